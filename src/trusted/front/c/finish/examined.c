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
  GPtrArray *examined; // before the function may have assigned them
  GPtrArray *assigned;
  bool loses_track; // it has written memory in bulk
} Survey;

static gboolean are_equal(const void *a, const void *b) {
  return expr_equal(a, b);
}

static bool is_listed(GPtrArray *places, const Expr *place) {
  return g_ptr_array_find_with_equal_func(places, place, are_equal, NULL);
}

static void add_place(GPtrArray *places, const Expr *place) {
  const Variable *holder = place->type->kind == TYPE_POINTER ? place_holder(place) : NULL;
  bool is_received = holder && (holder->kind == VARIABLE_GLOBAL
                                    ? !holder->read_only
                                    : holder->kind == VARIABLE_PARAMETER && !holder->is_assigned &&
                                          (place->kind != EXPR_VARIABLE || holder->in_memory));
  if (is_received && expr_is(place, TRAIT_LVALUE) && !is_listed(places, place))
    list_add(places, place);
}

static void note_examined(Survey *survey, const Expr *pointer) {
  if (pointer->type->kind != TYPE_POINTER || survey->loses_track)
    return;
  PointerDerivation derivation = pointer_derivation(pointer);
  if (!derivation.is_object && !is_listed(survey->assigned, derivation.root))
    add_place(survey->examined, derivation.root);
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
  FOR_EACH(const Expr, place, inner->assigned)
    add_place(survey->assigned, place_at_call(arena, place, call));
  survey->loses_track |= inner->loses_track;
}

static bool survey_statement(const Stmt *stmt, void *data) {
  Survey *survey = data;
  const Expr *target = stmt->kind == STMT_ASSIGN ? stmt->target : NULL;
  if (checked_alive(stmt))
    note_examined(survey, checked_alive(stmt));
  else if (stmt->kind == STMT_CALL)
    survey_call(survey, stmt);
  else if ((stmt->kind == STMT_RETURN && stmt->value) ||
           (target && target->kind == EXPR_VARIABLE &&
            (origins_uses(survey->placing->origins, target->variable) & USE_EXAMINE)))
    note_examined(survey, stmt->value);
  if (target)
    add_place(survey->assigned, target);
  const Variable *variable = target ? place_variable(target) : NULL;
  survey->loses_track |= stmt->kind == STMT_COPY || stmt->kind == STMT_FILL ||
                         (target && type_is_aggregate(target->type) &&
                          (!variable || variable->kind == VARIABLE_GLOBAL));
  return true;
}

static const Survey *survey_of(Placing *placing, const Function *function) {
  Survey *survey = g_hash_table_lookup(placing->examined, function);
  if (survey)
    return survey;
  Arena *arena = placing->lowering.arena;
  Survey found = {placing, arena_list(arena), arena_list(arena), false};
  // A recursion finds nothing there.
  survey = arena_copy(arena, &(Survey){0}, sizeof(Survey));
  g_hash_table_insert(placing->examined, (void *)function, survey);
  stmt_walk(function->is_library ? NULL : function->body, survey_statement, &found);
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
    description->is_described |=
        expr->count == 0 || expr_mentions(expr, place_holder(description->place));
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
