// The value of a pure method whose body is declarations, conditionals and returns.
#include "front/pvl/pvl.h"

static const Expr *read_rest(SmallReader *reader);

static const Expr *read_branch(SmallReader *reader) {
  unsigned outer = reader->scope->len;
  bool is_block = small_accept(reader, "{");
  const Expr *value = read_rest(reader);
  if (is_block && !small_accept(reader, "}"))
    small_unsupported(reader, small_peek(reader, 0)->range,
                      "a statement that no run of a pure method reaches");
  g_ptr_array_set_size(reader->scope, (int)outer);
  return value;
}

static const Expr *read_choice(SmallReader *reader, Range start) {
  small_expect(reader, "(");
  const Expr *condition = small_expression(reader, type_boolean());
  small_expect(reader, ")");
  const Expr *then = read_branch(reader);
  const Expr *otherwise = small_accept(reader, "else") ? read_branch(reader) : read_rest(reader);
  return small_node(reader, EXPR_CONDITIONAL, then->type, small_range_from(reader, start), 3,
                    (const Expr *[]){condition, then, otherwise});
}

static const Expr *read_binding(SmallReader *reader) {
  const Type *type = small_scalar_type(reader);
  const SmallToken *name = small_expect_name(reader, "the name of a variable");
  small_expect(reader, "=");
  const Expr *value = small_expression(reader, type);
  small_expect(reader, ";");
  Variable *variable = variable_new(reader->arena, name->text, type, VARIABLE_BOUND, name->range);
  list_add(reader->scope, variable);
  const Expr *rest = read_rest(reader);
  Expr *binding = small_node(reader, EXPR_LET, rest->type, small_range_from(reader, name->range), 2,
                             (const Expr *[]){value, rest});
  GPtrArray *binders = arena_list(reader->arena);
  list_add(binders, variable);
  binding->binders = binders;
  return binding;
}

// What the statements from here on return.
static const Expr *read_rest(SmallReader *reader) {
  const PvlFile *file = reader->data;
  while (small_at(reader, "assert"))
    pvl_skip_clause(reader);
  Range start = small_peek(reader, 0)->range;
  const Expr *value = expr_small(reader->arena, 0);
  small_enter(reader);
  if (small_accept(reader, "return")) {
    value = small_expression(reader, file->current->logic->type);
    small_expect(reader, ";");
  } else if (small_accept(reader, "if")) {
    value = read_choice(reader, start);
  } else if ((small_at(reader, "int") || small_at(reader, "boolean")) &&
             small_token_is(small_peek(reader, 2), "=")) {
    value = read_binding(reader);
  } else {
    small_unsupported(
        reader, start,
        "a pure method with more than initialized variables and branches that return");
  }
  small_leave(reader);
  return value;
}

const Expr *pvl_read_pure_body(SmallReader *reader) {
  return read_branch(reader);
}
