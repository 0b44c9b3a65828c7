#include "infer/contracts.h"

#include "core/traits.h"
#include "core/visits.h"
#include "infer/assigns.h"
#include "run/random_inputs.h"

enum { MOST_ENSURES = 48, FEWEST_ENSURES = 4, MOST_OUTPUTS = 4, GUESSES_TIMES_TERMS = 40000 };

// Returns the claims that it tried.
static GPtrArray *attempt(Effort effort, const Proof *proof,
                          bool (*wanted)(const Goal *goal, const void *data), const void *data) {
  GPtrArray *claims = arena_list(terms_arena(proof->problem.terms));
  FOR_EACH(const ProofGoal, goal, proof->goals)
    if (wanted(&goal->goal, data))
      g_ptr_array_extend(claims, goal->claims, NULL, NULL);
  tactic_prove(&proof->problem, claims, effort);
  return claims;
}

bool proof_check(Proof *proof, Effort effort, bool (*wanted)(const Goal *goal, const void *data),
                 const void *data) {
  if (proof->conditions->unsupported.what)
    return false;
  const GPtrArray *claims = attempt(EFFORT_LEAST, proof, wanted, data);
  FOR_EACH(const Claim, claim, claims)
    if (claim->status == CLAIM_REFUTED)
      return false;
  // One that fails spares the others their turn.
  g_autoptr(GPtrArray) alone = g_ptr_array_new();
  FOR_EACH(const Claim, claim, claims) {
    if (claim->status == CLAIM_OPEN && effort != EFFORT_LEAST) {
      g_ptr_array_set_size(alone, 0);
      list_add(alone, claim);
      tactic_prove(&proof->problem, alone, effort);
    }
    if (claim->status != CLAIM_PROVED)
      return false;
  }
  return true;
}

static Proof *proof_with_contract(Arena *arena, const Prover *prover, const Function *function,
                                  Contract *contract) {
  Additions *additions = ARENA_NEW(arena, Additions);
  additions->contracts = arena_pointer_map(arena);
  g_hash_table_insert(additions->contracts, (void *)function, contract);
  return proof_new(arena, prover, function, additions);
}

static bool is_among(const Goal *goal, const void *clauses) {
  return g_ptr_array_find((GPtrArray *)clauses, goal->clause, NULL);
}

// The others seldom need more than the least effort.
static bool is_quantified_among(const Goal *goal, const void *clauses) {
  return is_among(goal, clauses) && expr_has_trait(goal->clause->predicate, TRAIT_BINDS);
}

typedef struct {
  Arena *arena;
  const Shape *shape;
  GPtrArray *changed; // Expr: places that the caller can see change
  GPtrArray *guesses;
} Drafter;

static bool is_seen_outside(const Shape *shape, const Expr *place) {
  const Expr *root = form_root(place);
  bool is_own = root->kind == EXPR_VARIABLE && root->variable->kind != VARIABLE_GLOBAL &&
                root->type->kind != TYPE_POINTER;
  return shape_can_name(shape, place) && !is_own &&
         (place->kind != EXPR_VARIABLE || place->variable->kind == VARIABLE_GLOBAL);
}

static GPtrArray *changed_places(const Shape *shape) {
  GPtrArray *places = arena_list(shape->arena);
  FOR_EACH(const Path, path, shape->paths) {
    FOR_EACH(const PathWrite, write, path->writes)
      if (is_seen_outside(shape, write->place))
        forms_add(places, write->place);
    FOR_EACH(const PathWrite, write, path->bindings)
      if (is_seen_outside(shape, write->place))
        forms_add(places, write->place);
  }
  return places;
}

static const Expr *mark_old(const Expr *expr, void *data) {
  const Drafter *drafter = data;
  bool may_change = forms_have(drafter->changed, expr) ||
                    (drafter->changed->len && form_is_lvalue(expr) && expr->kind != EXPR_VARIABLE);
  return may_change ? expr_at(drafter->arena, expr, label_pre()) : NULL;
}

// A value of the symbolic run, as a postcondition says it.
static const Expr *as_old(const Drafter *drafter, const Expr *expr) {
  if (!shape_can_name(drafter->shape, expr))
    return NULL;
  return expr_rewrite(drafter->arena, expr, mark_old, (void *)drafter);
}

static void draft(const Drafter *drafter, const Expr *guess) {
  if (guess && guess->kind != EXPR_BOOLEAN && drafter->guesses->len < MOST_ENSURES)
    forms_add(drafter->guesses, guess);
}

static void draft_bounds(const Drafter *drafter, const Expr *output, const GPtrArray *bounds) {
  FOR_EACH(const Expr, bound, bounds) {
    draft(drafter, form_test(drafter->arena, EXPR_LESS_EQUAL, bound, output));
    draft(drafter, form_test(drafter->arena, EXPR_LESS_EQUAL, output, bound));
  }
}

static bool is_number(const Expr *expr) {
  return expr->kind == EXPR_INTEGER;
}

// `place` is NULL for the result.
static void draft_output(const Drafter *drafter, const Expr *output, const Expr *place) {
  Arena *arena = drafter->arena;
  const Shape *shape = drafter->shape;
  GPtrArray *values = arena_list(arena), *bounds = arena_list(arena), *cases = arena_list(arena);
  bool is_known = true;
  FOR_EACH(const Path, path, shape->paths) {
    const Expr *value = place ? path_lookup(path, place) : path->result;
    value = as_old(drafter, value ? value : place);
    is_known &= value != NULL;
    forms_add(values, value);
    forms_add(cases,
              form_test(arena, EXPR_IMPLIES, as_old(drafter, form_all(arena, path->conditions)),
                        form_test(arena, EXPR_EQUAL, output, value)));
  }
  if (type_is_integral(output->type)) {
    forms_add(bounds, expr_small(arena, 0));
    FOR_EACH(const Expr, value, values)
      forms_collect(value, is_number, bounds);
    FOR_EACH(const Expr, term, shape->fixed)
      if (bounds->len < 8)
        forms_add(bounds, as_old(drafter, term));
    draft_bounds(drafter, output, bounds);
  }
  for (unsigned i = 0; i < values->len; i++) {
    const Expr *value = values->pdata[i];
    if (value->kind != EXPR_CONDITIONAL)
      continue;
    draft(drafter, values->len == 1 ? form_test(arena, EXPR_EQUAL, output, value) : NULL);
    g_ptr_array_remove_index(values, i--);
    forms_add(values, value->operands[1]);
    forms_add(values, value->operands[2]);
  }
  const Expr *any = expr_boolean(arena, !is_known);
  FOR_EACH(const Expr, value, values)
    any = form_test(arena, EXPR_OR, any, form_test(arena, EXPR_EQUAL, output, value));
  draft(drafter, any);
  FOR_EACH(const Expr, each, cases)
    draft(drafter, each);
}

// What the written frame lets change may stay as it was.
static void draft_unchanged(const Drafter *drafter, const Expr *location) {
  Arena *arena = drafter->arena;
  if (location->type->kind == TYPE_STRUCT && !location->type->is_union) {
    FOR_EACH(const Field, field, location->type->fields)
      if (field->name)
        draft_unchanged(drafter, expr_field(arena, location, field));
  } else if (form_is_scalar(location) && !forms_have(drafter->changed, location)) {
    draft(drafter, form_test(arena, EXPR_EQUAL, location, expr_at(arena, location, label_pre())));
  }
}

static bool gather_returned(const Stmt *stmt, void *values) {
  if (stmt->kind == STMT_RETURN)
    forms_add(values, stmt->value);
  return true;
}

// A loop's invariant with its counter at the bound, or its returned variable as \result.
static void draft_from_loop(const Drafter *drafter, const Shape *loop) {
  Arena *arena = drafter->arena;
  const Function *function = loop->function;
  GPtrArray *values = arena_list(arena);
  stmt_walk(function->body, gather_returned, values);
  FOR_EACH(const Clause, clause, loop->loop->loop->contract.invariants) {
    GPtrArray *forms = arena_list(arena);
    list_add(forms, shape_guess(loop, clause->predicate, false));
    FOR_EACH(const Expr, guard, loop->guard)
      if (guard->kind == EXPR_LESS || guard->kind == EXPR_NOT_EQUAL)
        forms_add(forms,
                  form_replace(arena, forms->pdata[0], guard->operands[0], guard->operands[1]));
    for (unsigned i = 0, count = forms->len; i < count; i++)
      FOR_EACH(const Expr, returned, values)
        if (returned->kind == EXPR_VARIABLE)
          forms_add(forms, form_replace(arena, forms->pdata[i], returned,
                                        expr_variable(arena, function->result)));
    FOR_EACH(const Expr, form, forms)
      if (shape_can_name(drafter->shape, form))
        draft(drafter, shape_annotation(drafter->shape, form));
  }
}

static int by_size(const void *a, const void *b) {
  return (int)form_size(*(const Expr *const *)a) - (int)form_size(*(const Expr *const *)b);
}

static GPtrArray *draft_ensures(Arena *arena, const Program *program, const Function *callee) {
  Shape *shape = shape_of_entry(arena, program, callee);
  Drafter drafter = {arena, shape, changed_places(shape), arena_list(arena)};
  if (callee->result) {
    list_add(shape->visible, callee->result);
    if (form_is_scalar(expr_variable(arena, callee->result)))
      draft_output(&drafter, expr_variable(arena, callee->result), NULL);
  }
  FOR_EACH(const Shape, loop, shapes_of_function(arena, program, callee))
    if (loop->function == callee)
      draft_from_loop(&drafter, loop);
  const GPtrArray *frames = callee->contract ? callee->contract->assigns : NULL;
  FOR_EACH(const Frame, frame, frames)
    FOR_EACH(const Expr, location, frame->locations)
      draft_unchanged(&drafter, location);
  for (unsigned i = 0; i < MIN(drafter.changed->len, MOST_OUTPUTS); i++)
    if (form_is_scalar(drafter.changed->pdata[i]))
      draft_output(&drafter, drafter.changed->pdata[i], drafter.changed->pdata[i]);
  g_ptr_array_sort(drafter.guesses, by_size);
  return drafter.guesses;
}

// A test costs far less than a failed proof. What it breaks has none, whichever bodies it runs.
static GPtrArray *passing_tests(Arena *arena, Program program, const Function *callee,
                                GPtrArray *guesses) {
  enum { TESTS = 24, STEPS_A_TEST = 3000 };
  program.visits = visit_record_new(arena);
  const Hints *hints = hints_new(arena, callee, NULL);
  for (uint32_t seed = 0; seed < TESTS; seed++) {
    Inputs *inputs = inputs_new(arena, callee);
    RunOptions options = {.step_limit = STEPS_A_TEST,
                          .supplier = random_supplier(arena, hints, inputs, seed, 1 + (seed % 8))};
    const Run *run = run_function(arena, &program, inputs, &options);
    bool counts = run->status == RUN_RETURNED && !run->is_uncertain && !run->reads_outside;
    for (unsigned i = counts ? guesses->len : 0; i-- > 0;)
      if (snapshot_test(run->end, guesses->pdata[i]) == TRUTH_FALSE)
        g_ptr_array_remove_index(guesses, i);
  }
  return guesses;
}

GPtrArray *contract_provable_ensures(Arena *arena, const Prover *prover, const Function *callee) {
  GPtrArray *provable = arena_list(arena), *clauses = arena_list(arena);
  Contract *contract = contract_copy(arena, callee->contract);
  // Alone, so that none rests on a clause that is false.
  g_ptr_array_set_size(contract->ensures, callee->is_recursive ? (int)contract->ensures->len : 0);
  const GPtrArray *guesses =
      passing_tests(arena, *prover->program, callee, draft_ensures(arena, prover->program, callee));
  if (guesses->len == 0)
    return provable;
  FOR_EACH(const Expr, guess, guesses) {
    Clause *clause = clause_new(arena, GOAL_ENSURES, guess, callee->range);
    clause->role = CLAUSE_CHECK;
    list_add(clauses, clause);
    list_add(contract->ensures, clause);
  }
  Proof *proof = proof_with_contract(arena, prover, callee, contract);
  // A false guess costs the more, the longer the callee. The simplest come first.
  unsigned affordable = GUESSES_TIMES_TERMS / MAX(terms_count(proof->problem.terms), 1);
  g_ptr_array_set_size(clauses, (int)MIN(clauses->len, MAX(affordable, FEWEST_ENSURES)));
  if (proof->conditions->unsupported.what)
    return provable;
  attempt(EFFORT_LEAST, proof, is_among, clauses);
  if (affordable >= MOST_ENSURES / 2)
    attempt(EFFORT_QUICK, proof, affordable < 2 * MOST_ENSURES ? is_quantified_among : is_among,
            clauses);
  FOR_EACH(const ProofGoal, goal, proof->goals)
    if (is_among(&goal->goal, clauses) && proof_goal_status(goal) == CLAIM_PROVED)
      forms_add(provable, goal->goal.clause->predicate);
  return provable;
}

static bool is_frame_goal(const Goal *goal, const void *data) {
  (void)data;
  return goal->kind == GOAL_ASSIGNS;
}

const Frame *contract_narrower_frame(Arena *arena, const Prover *prover, const Function *callee) {
  if (!callee->contract || list_length(callee->contract->assigns) != 1)
    return NULL;
  const Frame *written = callee->contract->assigns->pdata[0];
  if (written->condition || !written->clause || list_length(written->locations) == 0)
    return NULL;
  const Frame *frame = assigns_frame(arena, GOAL_ASSIGNS,
                                     changed_places(shape_of_entry(arena, prover->program, callee)),
                                     written->clause->range);
  Contract *contract = contract_copy(arena, callee->contract);
  contract->assigns->pdata[0] = (void *)frame;
  return proof_check(proof_with_contract(arena, prover, callee, contract), EFFORT_QUICK,
                     is_frame_goal, NULL)
             ? frame
             : NULL;
}
