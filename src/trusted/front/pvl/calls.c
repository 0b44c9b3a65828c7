// The operands that only PVL has: calls, \result, and what is refused by name.
#include "front/pvl/pvl.h"

#include <string.h>

static const struct {
  const char *feature, *words;
} refused[] = {
    {"classes", " class new this null constructor instanceof enum "},
    {"permissions", " Perm PointsTo Value HPerm APerm perm resource fold unfold unfolding "
                    "\\unfolding inhale exhale \\array \\pointer frac zfrac write read none "},
    {"threads", " fork join lock unlock wait notify par parallel barrier atomic run "
                "lock_invariant invariant commit held idle running thread_local vec "},
    {"ghost code", " given yields ghost with then refute label goto "},
    {"exceptions", " throw throws try signals "},
    {"types other than int and boolean",
     " seq set bag map tuple option either pointer string char float32 float64 rational adt "},
};

const char *pvl_unsupported_feature(const SmallReader *reader) {
  const PvlFile *file = reader->data;
  const SmallToken *token = small_peek(reader, 0);
  if (token->kind != SMALL_NAME || small_lookup(reader, token->text) ||
      g_hash_table_contains(file->by_name, token->text))
    return NULL;
  g_autofree char *word = g_strdup_printf(" %s ", token->text);
  for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
    if (strstr(refused[i].words, word))
      return arena_printf(reader->arena, "%s ('%s')", refused[i].feature, token->text);
  if (small_token_is(small_peek(reader, 1), "."))
    return "classes (a field or method of an object)";
  return token->text[0] == '\\' ? arena_printf(reader->arena, "'%s'", token->text) : NULL;
}

static const Expr *read_call(SmallReader *reader) {
  const PvlFile *file = reader->data;
  const SmallToken *name = small_next(reader);
  PvlRoutine *callee = g_hash_table_lookup(file->by_name, name->text);
  if (!callee)
    small_error(reader, "name", name->range, "expected a declared function, found '%s'",
                name->text);
  else if (!callee->logic)
    small_unsupported(reader, name->range, callee->function->unsupported.what);
  else if (!callee->is_pure && (file->in_annotation || file->current->is_pure))
    small_error(reader, "type", name->range, "expected a pure function, found the method '%s'",
                name->text);
  if (!callee || small_stopped(reader))
    return NULL;
  callee->is_in_annotation |= file->in_annotation;
  small_expect(reader, "(");
  GPtrArray *arguments = arena_list(reader->arena);
  FOR_EACH(const Variable, parameter, callee->function->parameters) {
    if (small_at(reader, ")") || (arguments->len && !small_accept(reader, ",")))
      small_expected(reader, arena_printf(reader->arena, "the argument '%s' of '%s'",
                                          parameter->name, name->text));
    list_add(arguments, small_expression(reader, parameter->type));
  }
  if (!small_accept(reader, ")"))
    small_expected(reader,
                   arena_printf(reader->arena, "')' after the %u argument%s of '%s'",
                                arguments->len, arguments->len == 1 ? "" : "s", name->text));
  Expr *call =
      small_node(reader, EXPR_APPLY, callee->logic->type, small_range_from(reader, name->range),
                 arguments->len, (const Expr *const *)arguments->pdata);
  call->logic_function = callee->logic;
  return call;
}

const Expr *pvl_operand(SmallReader *reader) {
  const PvlFile *file = reader->data;
  const SmallToken *token = small_peek(reader, 0);
  const char *feature = pvl_unsupported_feature(reader);
  if (feature) {
    small_unsupported(reader, token->range, feature);
  } else if (small_accept(reader, "\\result")) {
    const Variable *result = file->current->function->result;
    if (result && file->allows_result)
      return small_variable(reader, result, token->range);
    small_error(reader, "name", token->range,
                "'\\result' belongs in the 'ensures' of a function that returns a value");
  } else if (token->kind == SMALL_NAME && small_token_is(small_peek(reader, 1), "(")) {
    return read_call(reader);
  }
  return NULL;
}

const Expr *pvl_call(SmallReader *reader, Stmt *block, const Expr *application) {
  const PvlFile *file = reader->data;
  const PvlRoutine *callee = pvl_callee(file, application);
  Stmt *stmt = small_emit(reader, block, STMT_CALL, application->range);
  stmt->callee = callee->function;
  stmt->arguments = arena_list(reader->arena);
  for (unsigned i = 0; i < application->count; i++)
    list_add(stmt->arguments, application->operands[i]);
  if (!callee->function->result)
    return application;
  stmt->target = small_temporary(reader, block,
                                 arena_printf(reader->arena, "%s_result", callee->function->name),
                                 application->type, application->range);
  if (callee->is_pure) {
    PvlCall *call = ARENA_NEW(reader->arena, PvlCall);
    *call = (PvlCall){file->current, callee, application, stmt->target,
                      small_emit(reader, block, STMT_BLOCK, application->range)};
    call->tie->is_synthetic = true;
    list_add(file->calls, call);
  }
  return stmt->target;
}
