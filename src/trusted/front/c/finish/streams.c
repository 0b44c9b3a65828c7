#include "front/c/finish/streams.h"

#include "front/c/link/types.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/scope.h"
#include "front/c/lower/values.h"

#include <string.h>

static const struct {
  const char *name, *users[6]; // the functions that use it unasked
} standard[] = {{"stdin", {"getchar", "scanf", "gets", "getwchar"}},
                {"stdout", {"putchar", "puts", "printf", "vprintf", "putwchar"}},
                {"stderr", {"perror"}}};

const char *standard_stream_of(const char *function) {
  for (unsigned i = 0; i < G_N_ELEMENTS(standard); i++)
    if (g_strv_contains(standard[i].users, function))
      return standard[i].name;
  return NULL;
}

// One stream in one function.
typedef struct {
  Lowering lowering;
  const Variable *pointer;
  const char *const *users;
  GHashTable *holders; // Variable or Field: those of the program that may be given the stream
  GHashTable *seen;    // Function or Stmt
  const Expr *is_closed;
  const Expr *guard; // of the statement that find_closing is at; may be NULL
  bool closes_in_callee;
  bool found;
} Watch;

StreamHolder stream_holder(const Expr *value) {
  while (value->kind != EXPR_VARIABLE && value->kind != EXPR_FIELD && value->count > 0)
    value = value->operands[value->kind == EXPR_CONDITIONAL];
  if (value->kind == EXPR_VARIABLE)
    return (StreamHolder){value->variable, value->variable->kind == VARIABLE_GLOBAL};
  return value->kind == EXPR_FIELD ? (StreamHolder){value->field, true} : (StreamHolder){0};
}

static bool find_holder(const Expr *expr, void *data) {
  Watch *watch = data;
  watch->found |= g_hash_table_contains(watch->holders, stream_holder(expr).name);
  return true;
}

static bool may_be_stream(Watch watch, const Expr *value) {
  watch.found = false;
  expr_walk(value, find_holder, &watch);
  return watch.found && value->type->kind == TYPE_POINTER;
}

static void pass_on(Watch *watch, const void *holder, const Expr *value) {
  if (holder && may_be_stream(*watch, value))
    watch->found |= g_hash_table_add(watch->holders, (void *)holder);
  for (unsigned i = 0; value->kind == EXPR_AGGREGATE && i < value->count; i++)
    pass_on(watch,
            value->type->kind == TYPE_STRUCT
                ? type_field(value->type, (unsigned)value->positions[i])
                : holder,
            value->operands[i]);
}

static bool collect_holders(const Stmt *stmt, void *data) {
  Watch *watch = data;
  const Function *callee =
      stmt->kind == STMT_CALL && !stmt->callee->is_library ? stmt->callee : NULL;
  if (stmt->kind == STMT_ASSIGN)
    pass_on(watch, stream_holder(stmt->target).name, stmt->value);
  if (stmt->kind == STMT_RETURN && stmt->value)
    pass_on(watch, watch->lowering.function->result, stmt->value);
  for (unsigned i = 0; callee && i < MIN(callee->parameters->len, stmt->arguments->len); i++)
    pass_on(watch, callee->parameters->pdata[i], stmt->arguments->pdata[i]);
  if (callee && stmt->target && g_hash_table_contains(watch->holders, callee->result))
    watch->found |= g_hash_table_add(watch->holders, (void *)stmt->target->variable);
  if (stmt->kind == STMT_ASSIGN && stmt->target->kind == EXPR_VARIABLE &&
      stmt->target->variable == watch->pointer)
    c_mark_unsupported(&watch->lowering, stmt->range, "an assignment to a standard stream");
  return true;
}

// The stream that the call closes, or NULL. freopen does so only if it fails.
static const Expr *closed_by(const Stmt *call) {
  bool closes = call->kind == STMT_CALL && call->callee->is_library && call->arguments->len > 0 &&
                g_strv_contains((const char *[]){"fclose", "freopen", NULL}, call->callee->name);
  return closes ? call->arguments->pdata[call->arguments->len - 1] : NULL;
}

static bool is_named(const Watch *watch, const Expr *stream) {
  while (stream && stream->kind == EXPR_CAST)
    stream = stream->operands[0];
  return stream && stream->kind == EXPR_VARIABLE && stream->variable == watch->pointer;
}

// Whether the condition says that `closed` is another stream.
static bool rules_out(const Watch *watch, const Expr *condition, const Expr *closed) {
  if (condition->kind == EXPR_AND)
    return rules_out(watch, condition->operands[0], closed) ||
           rules_out(watch, condition->operands[1], closed);
  for (unsigned i = 0; condition->kind == EXPR_NOT_EQUAL && i < 2; i++)
    if (is_named(watch, condition->operands[i]) && closed->kind != EXPR_CONDITIONAL &&
        stream_holder(condition->operands[1 - i]).name == stream_holder(closed).name)
      return true;
  return false;
}

static bool find_closing(const Stmt *stmt, void *data) {
  Watch *watch = data;
  const Expr *closed = closed_by(stmt), *guard = watch->guard;
  watch->found |= closed && strcmp(stmt->callee->name, "fclose") == 0 &&
                  may_be_stream(*watch, closed) && !(guard && rules_out(watch, guard, closed));
  if (stmt->kind == STMT_IF) {
    watch->guard = guard ? c_both(&watch->lowering, guard, stmt->value) : stmt->value;
    stmt_walk(stmt->body, find_closing, watch);
    watch->guard = guard;
    stmt_walk(stmt->otherwise, find_closing, watch);
    return false;
  }
  if (stmt->kind == STMT_CALL && g_hash_table_add(watch->seen, (void *)stmt->callee))
    stmt_walk(stmt->callee->body, find_closing, watch);
  return true;
}

static bool uses_unasked(const Watch *watch, const Stmt *call) {
  return call->callee->is_library && g_strv_contains(watch->users, call->callee->name);
}

static bool find_use(const Stmt *stmt, void *data) {
  Watch *watch = data;
  if (stmt->kind != STMT_CALL)
    return true;
  watch->found |= uses_unasked(watch, stmt);
  FOR_EACH(const Expr, argument, stmt->arguments)
    watch->found |= is_named(watch, argument);
  if (!stmt->callee->is_library && g_hash_table_add(watch->seen, (void *)stmt->callee))
    stmt_walk(stmt->callee->body, find_use, watch);
  return true;
}

static bool callee_has(Watch watch, const Stmt *call, StmtVisit find) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  watch.seen = seen;
  watch.found = false;
  stmt_walk(call->callee->is_library ? NULL : call->callee->body, find, &watch);
  return watch.found;
}

static bool find_closer(const Stmt *stmt, void *data) {
  Watch *watch = data;
  watch->closes_in_callee |= stmt->kind == STMT_CALL && callee_has(*watch, stmt, find_closing);
  watch->found |=
      watch->closes_in_callee || (closed_by(stmt) && may_be_stream(*watch, closed_by(stmt)));
  return true;
}

static const Expr *is_stream(Watch *watch, const Expr *pointer) {
  Lowering *lowering = &watch->lowering;
  const Expr *stream = expr_variable(lowering->arena, watch->pointer);
  return expr_test(lowering->arena, EXPR_EQUAL, pointer,
                   cast_pointer(lowering, stream, pointer->type));
}

static void check_still_open(Watch *watch, const Stmt *call) {
  Lowering *lowering = &watch->lowering;
  bool may_use = callee_has(*watch, call, find_use);
  const Expr *uses = expr_boolean(lowering->arena, may_use || uses_unasked(watch, call));
  FOR_EACH(const Expr, argument, call->arguments) {
    if (may_be_stream(*watch, argument))
      uses = c_either(lowering, uses, is_stream(watch, argument));
  }
  emit_check(lowering, GOAL_MEMORY, c_negation(lowering, c_both(lowering, watch->is_closed, uses)),
             call->range, arena_printf(lowering->arena, "%s is still open", watch->pointer->name));
  // Whether a callee comes to its use, or to its fclose, is not known here.
  const Stmt *check = lowering->out->len ? lowering->out->pdata[0] : NULL;
  if (check && check->clause)
    ((Clause *)check->clause)->is_cautious = !call->callee->is_library || watch->closes_in_callee;
}

static bool watch_call(const Stmt *stmt, void *data) {
  Watch *watch = data;
  if (stmt->kind != STMT_CALL || !g_hash_table_add(watch->seen, (void *)stmt))
    return !g_hash_table_contains(watch->seen, stmt);
  Lowering *lowering = &watch->lowering;
  Stmt *call = begin_around(lowering, (Stmt *)stmt);
  check_still_open(watch, call);
  const Expr *closed = closed_by(call);
  const Expr *closes = closed && may_be_stream(*watch, closed)
                           ? c_snapshot(lowering, is_stream(watch, closed), type_boolean())
                           : expr_boolean(lowering->arena, callee_has(*watch, call, find_closing));
  list_add(lowering->out, call);
  if (closed && strcmp(call->callee->name, "freopen") == 0) {
    if (!call->target)
      call->target = c_temporary(lowering, call->callee->result->type, call->range);
    closes = c_both(lowering, closes, c_negation(lowering, c_as_condition(lowering, call->target)));
  }
  if (!c_is_constant(closes, false))
    emit_assign(lowering, watch->is_closed, c_either(lowering, watch->is_closed, closes),
                call->range);
  return false;
}

static void watch_function(Watch watch, Function *function) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  watch.seen = seen;
  Stmt *body = (Stmt *)function->body;
  stmt_walk(body, find_closer, &watch);
  if (!watch.found)
    return;
  Lowering *lowering = &watch.lowering;
  lowering->block = body;
  watch.is_closed = c_temporary(lowering, type_boolean(), function->range);
  const Stmt *start =
      emit_assign(lowering, watch.is_closed, expr_boolean(lowering->arena, false), function->range);
  stmt_walk(body, watch_call, &watch);
  g_ptr_array_insert(body->statements, 0, (void *)start);
}

static void define_stream(Loader *loader, Variable *pointer) {
  Arena *arena = loader->arena;
  Variable *stream = variable_new(arena, arena_printf(arena, "(*%s)", pointer->name),
                                  pointer->type->element, VARIABLE_GLOBAL, pointer->range);
  stream->in_memory = stream->is_static = true;
  list_add(loader->program->globals, stream);
  pointer->read_only = true;
  pointer->initializer =
      expr_unary(arena, EXPR_ADDRESS, pointer->type, expr_variable(arena, stream));
}

void model_standard_streams(Loader *loader) {
  bool may_close = g_hash_table_contains(loader->functions, "fclose") ||
                   g_hash_table_contains(loader->functions, "freopen");
  for (unsigned i = 0; i < G_N_ELEMENTS(standard); i++) {
    Variable *pointer = g_hash_table_lookup(loader->globals, standard[i].name);
    if (!pointer || pointer->type->kind != TYPE_POINTER ||
        g_hash_table_contains(loader->definitions, pointer->name))
      continue;
    define_stream(loader, pointer);
    g_autoptr(GHashTable) holders = g_hash_table_new(NULL, NULL);
    g_hash_table_add(holders, pointer);
    Watch watch = {.pointer = pointer, .users = standard[i].users, .holders = holders};
    do {
      watch.found = false;
      FOR_EACH(Function, function, loader->defined) {
        watch.lowering = lowering_new(loader, function, &function->unsupported);
        stmt_walk(function->is_library ? NULL : function->body, collect_holders, &watch);
      }
    } while (watch.found && may_close);
    FOR_EACH(Function, function, may_close ? loader->defined : NULL) {
      watch.lowering = lowering_new(loader, function, &function->unsupported);
      watch.found = false;
      if (function->body && !function->is_library && !function->unsupported.what)
        watch_function(watch, function);
    }
  }
}
