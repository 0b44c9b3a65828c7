#include "front/c/finish/examined.h"

#include "analysis/accesses.h"
#include "core/derivation.h"
#include "core/print.h"
#include "core/traits.h"
#include "front/c/finish/extents.h"
#include "front/c/lower/checks.h"
#include "front/c/lower/values.h"

// Lvalues, in terms of a function's parameters and the globals.
typedef struct {
  Placing *placing;
  GPtrArray *examined; // before the function must have assigned them
  GPtrArray *assigned; // on every path to here, or NULL if there is none. It never changes.
  bool loses_track;    // it may have written pointers in bulk
  GHashTable *copies;  // a local to the Expr that it was last copied from
  GHashTable *exits;   // a Stmt to what is assigned on every path that leaves it, or NULL the body
} Survey;

static gboolean are_equal(const void *a, const void *b) {
  return expr_equal(a, b);
}

static bool is_listed(GPtrArray *places, const Expr *place) {
  return g_ptr_array_find_with_equal_func(places, place, are_equal, NULL);
}

static bool is_local(const Variable *variable) {
  return variable && variable->kind != VARIABLE_GLOBAL && variable->kind != VARIABLE_PARAMETER;
}

static bool find_unreceived(const Expr *expr, void *found) {
  const Variable *variable = expr->kind == EXPR_VARIABLE ? expr->variable : NULL;
  *(bool *)found |= variable ? variable->kind != VARIABLE_GLOBAL &&
                                   (variable->kind != VARIABLE_PARAMETER || variable->is_assigned)
                             : !expr_is(expr, TRAIT_LVALUE | TRAIT_CONSTANT | TRAIT_OPERATOR) &&
                                   expr->kind != EXPR_ADDRESS && expr->kind != EXPR_CAST;
  return true;
}

// Whether a call can name it.
static bool is_received(const Expr *expr) {
  bool found = false;
  expr_walk(expr, find_unreceived, &found);
  return !found;
}

static bool is_assigned(const Survey *survey, const Expr *place) {
  return !survey->assigned || is_listed(survey->assigned, place);
}

static void note_assigned(Survey *survey, const Expr *place) {
  if (place->type->kind != TYPE_POINTER || is_assigned(survey, place) ||
      (place->kind == EXPR_VARIABLE && is_local(place->variable)))
    return;
  GPtrArray *more = arena_list(survey->placing->lowering.arena);
  g_ptr_array_extend(more, survey->assigned, NULL, NULL);
  list_add(more, place);
  survey->assigned = more;
}

static GPtrArray *in_both(const Survey *survey, GPtrArray *one, GPtrArray *other) {
  if (!one || !other || one == other)
    return one ? one : other;
  GPtrArray *both = arena_list(survey->placing->lowering.arena);
  FOR_EACH(const Expr, place, one) {
    if (is_listed(other, place))
      list_add(both, place);
  }
  return both;
}

static const Expr *original(const Survey *survey, const Expr *expr) {
  Arena *arena = survey->placing->lowering.arena;
  return place_simplified(arena, expr_substitute(arena, expr, survey->copies));
}

static void note_examined(Survey *survey, const Expr *pointer) {
  if (pointer->type->kind != TYPE_POINTER || survey->loses_track)
    return;
  PointerDerivation derivation = pointer_derivation(pointer);
  if (derivation.is_object || is_assigned(survey, derivation.root))
    return;
  const Expr *place = original(survey, derivation.root);
  const Variable *holder = place_holder(place);
  bool is_plain_parameter = place->kind == EXPR_VARIABLE && !place->variable->in_memory &&
                            place->variable->kind == VARIABLE_PARAMETER;
  if (place->type->kind == TYPE_POINTER && expr_is(place, TRAIT_LVALUE) && is_received(place) &&
      !is_plain_parameter && !(holder && holder->kind == VARIABLE_GLOBAL && holder->read_only) &&
      !is_assigned(survey, place) && !is_listed(survey->examined, place))
    list_add(survey->examined, place);
}

static bool count_part(const Expr *expr, void *count) {
  (void)expr;
  ++*(unsigned *)count;
  return true;
}

static bool has_at_most(const Expr *expr, unsigned parts) {
  unsigned count = 0;
  expr_walk(expr, count_part, &count);
  return count <= parts;
}

static void note_store(Survey *survey, const Expr *target, const Expr *value) {
  enum { LONGEST_COPY = 12 }; // a walk down a list would make each longer than the last
  const Variable *variable = place_variable(target);
  if (!is_local(variable) || target->kind != EXPR_VARIABLE) {
    note_assigned(survey, is_local(variable) ? target : original(survey, target));
    return;
  }
  const Expr *source = value ? original(survey, value) : NULL;
  if (source && is_received(source) && has_at_most(source, LONGEST_COPY))
    g_hash_table_insert(survey->copies, (void *)variable, (void *)source);
  else
    g_hash_table_remove(survey->copies, variable);
}

static const Survey *survey_of(Placing *placing, const Function *function);

static void survey_call(Survey *survey, const Stmt *call) {
  Arena *arena = survey->placing->lowering.arena;
  const Function *callee = call->callee;
  for (unsigned i = 0; i < MIN(callee->parameters->len, call->arguments->len); i++)
    if (origins_argument_uses(survey->placing->origins, callee, i) & USE_EXAMINE)
      note_examined(survey, call->arguments->pdata[i]);
  const Survey *inner = survey_of(survey->placing, callee);
  FOR_EACH(const Expr, place, inner->examined)
    note_examined(survey, place_at_call(arena, place, call));
  FOR_EACH(const Expr, place, inner->assigned) {
    if (is_received(place))
      note_store(survey, place_at_call(arena, place, call), NULL);
  }
  survey->loses_track |= inner->loses_track;
}

static bool may_hold_pointer(const Type *type) {
  FOR_EACH(const Field, field, type->fields) {
    if (may_hold_pointer(field->type))
      return true;
  }
  return type->kind == TYPE_ARRAY ? may_hold_pointer(type->element)
                                  : type->kind == TYPE_POINTER || type->kind == TYPE_VOID;
}

// Whether it may overwrite, in bulk, a pointer that the function has received.
static bool overwrites_pointers(const Stmt *stmt) {
  if (stmt->kind == STMT_ASSIGN) {
    const Variable *variable = place_variable(stmt->target);
    return type_is_aggregate(stmt->target->type) && may_hold_pointer(stmt->target->type) &&
           (!variable || variable->kind == VARIABLE_GLOBAL);
  }
  if (stmt->kind != STMT_COPY && stmt->kind != STMT_FILL)
    return false;
  const Expr *start = stmt->arguments->pdata[0];
  PointerDerivation to = pointer_derivation(start);
  return !(to.is_object && is_local(place_variable(to.root))) &&
         may_hold_pointer((to.converted ? to.converted : start)->type->element);
}

static void leave(Survey *survey, const Stmt *left) {
  g_hash_table_insert(survey->exits, (void *)left,
                      in_both(survey, survey->assigned, g_hash_table_lookup(survey->exits, left)));
  survey->assigned = NULL;
}

static void survey_step(Survey *survey, const Stmt *stmt) {
  const Expr *target = stmt->kind == STMT_ASSIGN ? stmt->target : NULL;
  if (checked_alive(stmt))
    note_examined(survey, checked_alive(stmt));
  else if (stmt->kind == STMT_CALL)
    survey_call(survey, stmt);
  else if ((stmt->kind == STMT_RETURN && stmt->value) ||
           (target && target->kind == EXPR_VARIABLE &&
            (origins_uses(survey->placing->origins, target->variable) & USE_EXAMINE)))
    note_examined(survey, stmt->value);
  if (target || (stmt->target && stmt->target->kind == EXPR_VARIABLE))
    note_store(survey, stmt->target, target ? stmt->value : NULL);
  survey->loses_track |= overwrites_pointers(stmt);
  if (stmt->kind == STMT_LEAVE || stmt->kind == STMT_RETURN)
    leave(survey, stmt->kind == STMT_LEAVE ? stmt->leaves : NULL);
}

static void survey_statement(Survey *survey, const Stmt *stmt) {
  if (!stmt)
    return;
  survey_step(survey, stmt);
  GPtrArray *before = survey->assigned;
  FOR_EACH(const Stmt, inner, stmt->statements)
    survey_statement(survey, inner);
  survey_statement(survey, stmt->body);
  if (stmt->kind == STMT_IF) {
    GPtrArray *then = survey->assigned;
    survey->assigned = before;
    survey_statement(survey, stmt->otherwise);
    survey->assigned = in_both(survey, then, survey->assigned);
  }
  survey->assigned = in_both(survey, survey->assigned, g_hash_table_lookup(survey->exits, stmt));
}

static const Survey *survey_of(Placing *placing, const Function *function) {
  Survey *survey = g_hash_table_lookup(placing->examined, function);
  if (survey)
    return survey;
  Arena *arena = placing->lowering.arena;
  Survey found = {placing, arena_list(arena),        arena_list(arena),
                  false,   arena_pointer_map(arena), arena_pointer_map(arena)};
  // A recursion finds nothing there.
  survey = arena_copy(arena, &(Survey){0}, sizeof(Survey));
  g_hash_table_insert(placing->examined, (void *)function, survey);
  survey_statement(&found, function->is_library ? NULL : function->body);
  found.assigned = in_both(&found, found.assigned, g_hash_table_lookup(found.exits, NULL));
  *survey = found;
  return survey;
}

static bool survey_callee(const Stmt *stmt, void *placing) {
  if (stmt->kind == STMT_CALL && !function_is_inlined(stmt->callee))
    survey_of(placing, stmt->callee);
  return true;
}

void examined_find(Placing *placing, const Function *function) {
  if (origins_may_see_death(placing->origins, function))
    stmt_walk(function->body, survey_callee, placing);
}

typedef struct {
  const Expr *place;
  bool is_described;
} Description;

static bool find_description(const Expr *expr, void *data) {
  Description *description = data;
  if (expr->kind == EXPR_VALID || expr->kind == EXPR_VALID_READ || expr->kind == EXPR_FREEABLE)
    description->is_described |=
        expr_equal(pointer_derivation(expr->operands[0]).root, description->place);
  else if (expr->kind == EXPR_APPLY)
    description->is_described |= expr->count == 0 || !place_holder(description->place) ||
                                 expr_mentions(expr, place_holder(description->place));
  return true;
}

// Whether the precondition says what the pointer leads to, so that it decides.
static bool is_described(const Function *callee, const Expr *place) {
  Description description = {place, false};
  FOR_EACH(const Clause, clause, callee->contract ? callee->contract->requires : NULL)
    expr_walk(clause->predicate, find_description, &description);
  return description.is_described;
}

void examined_check_call(Placing *placing, const Stmt *call) {
  Lowering *lowering = &placing->lowering;
  Arena *arena = lowering->arena;
  if (!origins_may_see_death(placing->origins, lowering->function))
    return;
  FOR_EACH(const Expr, own, survey_of(placing, call->callee)->examined) {
    if (is_described(call->callee, own))
      continue;
    const Expr *place = place_at_call(arena, own, call);
    emit_cautious(
        lowering, CHECK_DANGLING,
        expr_test(arena, EXPR_IMPLIES, place_can_be_read(lowering, place),
                  expr_not(arena, expr_unary(arena, EXPR_HAS_DIED, type_boolean(), place))),
        call->range,
        arena_printf(arena, "for %s, %s does not point to a dead object", call->callee->name,
                     expr_print(arena, place)));
  }
}
