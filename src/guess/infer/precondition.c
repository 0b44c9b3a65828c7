// The precondition that code with no contract takes for granted.
#include "infer/infer.h"

#include "infer/contracts.h"
#include "infer/edits.h"
#include "infer/hunt.h"

enum { MOST_LENGTHS = 8 };
static const double tier_share = 0.2;

typedef struct {
  Guesses *guesses;
  Arena *arena;
  const Shape *shape;
  GPtrArray *pointers, *lengths; // Expr
} Drafter;

static bool is_pointer_place(const Expr *expr) {
  return form_is_lvalue(expr) && expr->type->kind == TYPE_POINTER &&
         expr->type->element->kind != TYPE_FUNCTION && !expr_contains(expr, EXPR_INDEX);
}

static const Expr *span_of(const Drafter *drafter, const Expr *pointer, const Expr *length) {
  Arena *arena = drafter->arena;
  const Expr *last = form_shift(arena, length, -1);
  if (!last)
    return NULL;
  if (pointer->type->element->kind == TYPE_VOID)
    pointer =
        expr_unary(arena, EXPR_CAST,
                   type_pointer(arena, &drafter->shape->program->target, type_byte()), pointer);
  const Expr *range =
      expr_binary(arena, EXPR_RANGE, type_container(arena, TYPE_SET, type_integer()),
                  expr_small(arena, 0), last);
  return expr_binary(arena, EXPR_ADD, type_container(arena, TYPE_SET, pointer->type), pointer,
                     range);
}

static void draft_validity(const Drafter *drafter, const Expr *pointers, unsigned penalty) {
  if (!pointers)
    return;
  guess_add(drafter->guesses, expr_unary(drafter->arena, EXPR_VALID_READ, type_boolean(), pointers),
            penalty);
  guess_add(drafter->guesses, expr_unary(drafter->arena, EXPR_VALID, type_boolean(), pointers),
            penalty + 1);
}

// A string: some byte is zero, and all up to it can be read.
static void draft_string(const Drafter *drafter, const Expr *pointer) {
  Arena *arena = drafter->arena;
  const Expr *end = form_bound_integer(arena, "n"), *zero = expr_small(arena, 0);
  for (unsigned only_reads = 0; only_reads < 2; only_reads++) {
    ExprKind kind = only_reads ? EXPR_VALID_READ : EXPR_VALID;
    const Expr *body =
        form_test(arena, EXPR_AND, form_test(arena, EXPR_LESS_EQUAL, zero, end),
                  form_test(arena, EXPR_AND,
                            form_test(arena, EXPR_EQUAL, form_index(arena, pointer, end), zero),
                            expr_unary(arena, kind, type_boolean(),
                                       span_of(drafter, pointer, form_shift(arena, end, 1)))));
    GPtrArray *binders = arena_list(arena);
    list_add(binders, end->variable);
    guess_add(drafter->guesses, expr_quantifier(arena, EXPR_EXISTS, binders, body),
              kind == EXPR_VALID);
  }
}

static void draft_memory(const Drafter *drafter) {
  FOR_EACH(const Expr, pointer, drafter->pointers) {
    const Type *element = pointer->type->element;
    if (element->kind != TYPE_VOID)
      draft_validity(drafter, pointer, 0);
    FOR_EACH(const Expr, length, drafter->lengths) {
      // A longer constant asks more of the caller.
      unsigned penalty = length->kind == EXPR_INTEGER ? 2 + mpz_sizeinbase(length->integer, 2) : 0;
      draft_validity(drafter, span_of(drafter, pointer, length), penalty);
    }
    if (element->kind == TYPE_INT && element->bits == 8)
      draft_string(drafter, pointer);
  }
}

static void find_lengths(const Drafter *drafter) {
  const Shape *shape = drafter->shape;
  Arena *arena = drafter->arena;
  FOR_EACH(const Expr, term, shape->fixed)
    if (drafter->lengths->len < MOST_LENGTHS / 2)
      forms_add(drafter->lengths, term);
  // A loop that runs up to a constant or a product.
  FOR_EACH(const Expr, test, shape->tests)
    if (test->kind == EXPR_LESS && drafter->lengths->len < MOST_LENGTHS &&
        type_is_integral(test->operands[1]->type) && shape_can_name(shape, test->operands[1]) &&
        !shape_can_name(shape, test->operands[0]) && !expr_contains(test, EXPR_INDEX))
      forms_add(drafter->lengths, test->operands[1]);
  long most = 0;
  FOR_EACH(const Expr, check, shape->checks) {
    if (check->kind != EXPR_VALID && check->kind != EXPR_VALID_READ)
      continue;
    const Expr *address = check->operands[0];
    if (address->kind == EXPR_ADDRESS)
      address = address->operands[0];
    if (address->count == 2 && address->operands[1]->kind == EXPR_INTEGER)
      most = MAX(most, affine_offset(affine_of(arena, address->operands[1])));
  }
  if (most > 0)
    forms_add(drafter->lengths, expr_small(arena, most + 1));
}

// Candidate, from what the body checks of its inputs and from the usual conventions.
static GPtrArray *draft_preconditions(const Shape *shape) {
  Arena *arena = shape->arena;
  Drafter drafter = {guesses_new(shape), arena, shape, arena_list(arena), arena_list(arena)};
  g_autoptr(GPtrArray) places = g_ptr_array_new();
  FOR_EACH(const Variable, parameter, shape->function->parameters)
    forms_collect(expr_variable(arena, parameter), is_pointer_place, places);
  FOR_EACH(const Expr, check, shape->checks)
    forms_collect(check, is_pointer_place, places);
  FOR_EACH(const Expr, place, places)
    if (shape_can_name(shape, place))
      list_add(drafter.pointers, place);
  find_lengths(&drafter);
  draft_memory(&drafter);
  FOR_EACH(const Expr, term, shape->fixed)
    guess_add(drafter.guesses, form_test(arena, EXPR_LESS_EQUAL, expr_small(arena, 0), term), 0);
  // These ask exactly what one operation needs, so the usual forms come first.
  FOR_EACH(const Expr, check, shape->checks)
    guess_add(drafter.guesses, check, 6);
  return drafter.guesses->candidates;
}

static bool is_any(const Goal *goal, const void *data) {
  (void)goal;
  (void)data;
  return true;
}

// Indexes of the goals that were open and now hold. None if an inferred invariant fails.
static json_t *mended_goals(const Proof *attempted, Proof *proof, const Additions *additions) {
  json_t *indexes = json_array();
  proof_check(proof, is_any, NULL);
  g_autoptr(GPtrArray) proved = g_ptr_array_new();
  FOR_EACH(const ProofGoal, goal, proof->goals) {
    GPtrArray *clauses = g_hash_table_lookup(additions->invariants, goal->goal.statement);
    if (proof_goal_status(goal) == CLAIM_PROVED)
      list_add(proved, &goal->goal);
    else if (clauses && g_ptr_array_find(clauses, goal->goal.clause, NULL))
      return indexes;
  }
  for (unsigned i = 0; i < attempted->goals->len && !proof->conditions->unsupported.what; i++) {
    const ProofGoal *goal = attempted->goals->pdata[i];
    if (proof_goal_status(goal) != CLAIM_PROVED && goals_have(proved, &goal->goal))
      json_array_append_new(indexes, json_integer(i));
  }
  return indexes;
}

static json_t *find_precondition(Arena *arena, const Prover *prover, const Proof *attempted) {
  const Function *function = attempted->function;
  Shape *entry = shape_of_entry(arena, prover->program, function);
  Hunt hunt = {.arena = arena,
               .prover = prover,
               .function = function,
               .shapes = shapes_of_function(arena, prover->program, function),
               .preconditions = draft_preconditions(entry),
               .seconds = tier_share * prover->settings->timeout,
               .last_tier = TIER_LIKELY,
               .salvages = true};
  if (hunt.preconditions->len == 0)
    return NULL;
  list_add(hunt.shapes, entry);
  const Haul *haul = hunt_run(&hunt);
  const GPtrArray *predicates = haul_predicates(haul, entry);
  if (predicates->len == 0)
    return NULL;

  Contract *contract = contract_copy(arena, function->contract);
  FOR_EACH(const Expr, predicate, predicates)
    contract_add(arena, contract, SLOT_REQUIRES,
                 clause_new(arena, GOAL_REQUIRES, predicate, function->range), ALWAYS);
  Additions additions = hunt_additions(&hunt, haul);
  additions.contracts = arena_pointer_map(arena);
  g_hash_table_insert(additions.contracts, (void *)function, contract);
  json_t *goals =
      mended_goals(attempted, proof_new(arena, prover, function, &additions), &additions);
  if (json_array_size(goals) == 0) {
    json_decref(goals);
    return NULL;
  }
  json_t *suggestion = edits_as_suggestion(json_pack(
      "[o]", edit_contract(arena, prover->program->language, function, "requires", predicates)));
  json_object_set_new(suggestion, "goals", goals);
  return suggestion;
}

json_t *infer_precondition(const Prover *prover, const Proof *attempted) {
  const Function *function = attempted->function;
  if (prover->program->language != LANGUAGE_C || function->is_main ||
      (function->contract && list_length(function->contract->requires)))
    return NULL;
  Arena *arena = arena_new();
  json_t *suggestion = find_precondition(arena, prover, attempted);
  arena_free(arena);
  return suggestion;
}
