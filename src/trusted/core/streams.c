#include "core/streams.h"

#include <string.h>

static const char mark_name[] = "\\closings";

bool type_is_stream(const Type *type) {
  static const char *const names[] = {"struct _IO_FILE", "struct __sFILE", "struct __stream", NULL};
  return type->kind == TYPE_POINTER && type->element->name &&
         g_strv_contains(names, type->element->name);
}

bool variable_is_streams_mark(const Variable *variable) {
  return variable->name && strcmp(variable->name, mark_name) == 0;
}

static Variable *find_mark(const Program *program) {
  FOR_EACH(Variable, global, program->globals) {
    if (variable_is_streams_mark(global))
      return global;
  }
  return NULL;
}

Variable *streams_mark(Program *program) {
  Variable *mark = find_mark(program);
  if (mark)
    return mark;
  mark = variable_new(program->arena, mark_name, type_byte(), VARIABLE_GLOBAL, (Range){0});
  mark->is_static = true;
  mark->initializer = expr_small(program->arena, 0);
  list_add(program->globals, mark);
  return mark;
}

const Expr *stream_is_closed(Arena *arena, const Program *program, const Expr *stream) {
  const Variable *mark = find_mark(program);
  if (!mark)
    return NULL;
  return expr_test(
      arena, EXPR_AND,
      expr_test(arena, EXPR_NOT_EQUAL, expr_variable(arena, mark), expr_small(arena, 0)),
      expr_unary(arena, EXPR_HAS_DIED, type_boolean(), stream));
}
