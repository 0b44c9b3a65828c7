#include "infer/demands.h"

#include "core/traits.h"

enum { MOST_PATHS = 8, MOST_DEMANDS = 2000, MOST_SUBSTITUTIONS = 6 };

typedef struct {
  Arena *arena;
  Demands *all;
  GPtrArray *tests, *callee_tests; // Expr: values that may hold a test
  GHashTable *meanings;            // a temporary Variable to its value, by the counts
  GHashTable *jumpers;             // the temporaries for pointers that go from object to object
  bool is_full;
} Survey;

const Expr *pointer_uncast(const Expr *pointer) {
  while (pointer->kind == EXPR_CAST && pointer->operands[0]->type->kind == TYPE_POINTER)
    pointer = pointer->operands[0];
  return pointer;
}

static const Expr *new_count(const Survey *survey) {
  Variable *count =
      variable_new(survey->arena, "#", type_integer(), VARIABLE_TEMPORARY, (Range){0});
  g_hash_table_add(survey->all->counts, count);
  return expr_variable(survey->arena, count);
}

static const Expr *moved_by(Arena *arena, const Expr *start, long factor, const Expr *count) {
  return affine_expr(affine_add(affine_of(arena, start), factor, affine_of(arena, count)));
}

static void add_demand(Survey *survey, Demand demand) {
  Arena *arena = survey->arena;
  const Expr *claim = demand.claim;
  survey->is_full = survey->all->demands->len == MOST_DEMANDS;
  if (claim->kind == EXPR_BOOLEAN || survey->is_full)
    return;
  if (claim->kind == EXPR_AND && expr_has_trait(claim, TRAIT_POINTERS_TEST)) {
    for (unsigned i = 0; i < claim->count; i++) {
      demand.claim = claim->operands[i];
      add_demand(survey, demand);
    }
    return;
  }
  GPtrArray *conditions = arena_list(arena);
  g_ptr_array_extend(conditions, demand.conditions, NULL, NULL);
  demand.conditions = conditions;
  if (claim->kind != EXPR_IMPLIES) {
    list_add(survey->all->demands, arena_copy(arena, &demand, sizeof demand));
    return;
  }
  forms_flatten(claim->operands[0], EXPR_AND, conditions);
  list_add(demand.statement->kind == STMT_ASSERT ? survey->tests : survey->callee_tests,
           claim->operands[0]);
  demand.claim = claim->operands[1];
  add_demand(survey, demand);
}

static void note_check(const Stmt *statement, const Clause *clause, const Expr *check,
                       const Path *path, void *survey) {
  if (check && clause->kind != GOAL_ASSERT && clause->role != CLAUSE_ADMIT)
    add_demand(survey, (Demand){statement, clause, check, path->conditions, false});
}

static void note_value(const Expr *value, bool is_in_callee, void *data) {
  const Survey *survey = data;
  list_add(is_in_callee ? survey->callee_tests : survey->tests, value);
}

// What the ways round a loop add to one of the places that it changes.
typedef struct {
  long least, greatest;
  bool is_vague;     // some step is no constant
  const Expr *reset; // a value that it takes afresh
} Steps;

static Steps steps_of(Arena *arena, const PathWrite *top, const GPtrArray *tops,
                      const GPtrArray *again) {
  Steps steps = {.least = G_MAXLONG, .greatest = G_MINLONG};
  FOR_EACH(const Path, path, again) {
    const Expr *next = path_lookup(path, top->place);
    Affine sum = affine_of(arena, next), step = NULL;
    FOR_EACH(const PathWrite, other, tops)
      if (expr_equal(other->place, top->place) && affine_factor(sum, other->value) == 1)
        step = affine_between(arena, next, other->value);
    bool is_merged = next && next->kind == EXPR_VARIABLE && next->variable->initializer &&
                     next->variable->kind == VARIABLE_TEMPORARY;
    if (!step && next && !is_merged)
      steps.reset = next;
    steps.is_vague |= !affine_is_constant(step);
    long amount = affine_is_constant(step) ? affine_offset(step) : affine_factor_at(step, 0);
    steps.least = MIN(steps.least, amount);
    steps.greatest = MAX(steps.greatest, amount);
  }
  return steps;
}

// An index that wraps round stays below its modulus, if it starts there.
static void limit_wrapping(const Survey *survey, const Expr *index, const Expr *next) {
  Arena *arena = survey->arena;
  if (next->kind != EXPR_BIT_AND && next->kind != EXPR_REMAINDER)
    return;
  ExprKind kind = next->kind == EXPR_BIT_AND ? EXPR_LESS_EQUAL : EXPR_LESS;
  forms_add(survey->all->limits, form_test(arena, kind, index, next->operands[1]));
  forms_add(survey->all->premises,
            form_test(arena, kind, index->variable->initializer, next->operands[1]));
}

static const Expr *meaning_of(const Survey *survey, const Expr *top, Steps steps,
                              const Expr *turn) {
  Arena *arena = survey->arena;
  const Expr *start = top->variable->initializer;
  if (steps.reset && top->type->kind == TYPE_POINTER) {
    g_hash_table_add(survey->jumpers, (void *)top->variable);
    return start;
  }
  if (steps.reset) {
    limit_wrapping(survey, top, steps.reset);
    return NULL;
  }
  if (steps.least > steps.greatest)
    return start;
  if (!steps.is_vague && steps.least == steps.greatest)
    return moved_by(arena, start, steps.least, turn);
  if (steps.least < 0 && steps.greatest > 0)
    return NULL;
  const Expr *count = new_count(survey);
  if (!steps.is_vague && steps.least >= 0)
    forms_add(survey->all->limits,
              form_test(arena, EXPR_LESS_EQUAL, count,
                        moved_by(arena, expr_small(arena, 0), steps.greatest, turn)));
  return moved_by(arena, start, steps.least < 0 ? -1 : 1, count);
}

static const Expr *resolve_part(const Expr *expr, void *data) {
  const Survey *survey = data;
  const Variable *variable = expr->kind == EXPR_VARIABLE ? expr->variable : NULL;
  if (!variable || variable->kind != VARIABLE_TEMPORARY || !variable->initializer)
    return NULL;
  // Where paths were merged, a pointer has most likely only moved on.
  if (!g_hash_table_contains(survey->meanings, variable) && variable->type->kind == TYPE_POINTER)
    g_hash_table_insert(
        survey->meanings, (void *)variable,
        (void *)moved_by(survey->arena, variable->initializer, 1, new_count(survey)));
  return g_hash_table_lookup(survey->meanings, variable);
}

static bool find_jumper(const Expr *expr, void *data) {
  const Survey **survey = data;
  if (*survey && expr->kind == EXPR_VARIABLE &&
      g_hash_table_contains((*survey)->jumpers, expr->variable))
    *survey = NULL;
  return *survey != NULL;
}

// `jumps` may be NULL.
static const Expr *resolve(Survey *survey, const Expr *expr, bool *jumps) {
  for (unsigned i = 0; i < MOST_SUBSTITUTIONS; i++) {
    const Survey *unless_found = survey;
    expr_walk(expr, find_jumper, (void *)&unless_found);
    if (jumps)
      *jumps |= !unless_found;
    const Expr *next = expr_rewrite(survey->arena, expr, resolve_part, survey);
    if (expr_equal(next, expr))
      break;
    expr = next;
  }
  return form_tidy(survey->arena, expr);
}

static void note_turn(const GPtrArray *tops, const GPtrArray *again, void *data) {
  Survey *survey = data;
  Arena *arena = survey->arena;
  const Expr *turn = new_count(survey);
  FOR_EACH(const PathWrite, top, tops) {
    if (form_is_scalar(top->value) && top->value->variable->initializer)
      g_hash_table_insert(
          survey->meanings, (void *)top->value->variable,
          (void *)meaning_of(survey, top->value, steps_of(arena, top, tops, again), turn));
  }
  // The turn before this one passed the tests that every way round makes.
  const Path *first = again->len ? again->pdata[0] : &(Path){0};
  FOR_EACH(const Expr, condition, first->conditions) {
    bool is_common = form_is_comparison(condition);
    FOR_EACH(const Path, path, again)
      is_common &= forms_have(path->conditions, condition);
    const Expr *test = is_common ? resolve(survey, condition, NULL) : NULL;
    if (form_has(test, turn))
      forms_add(survey->all->limits, form_replace(arena, test, turn, form_shift(arena, turn, -1)));
  }
}

static bool is_null_test(const Expr *expr) {
  if (expr->kind == EXPR_CAST)
    return expr->type->kind == TYPE_BOOLEAN && expr->operands[0]->type->kind == TYPE_POINTER;
  return expr_is(expr, TRAIT_EQUALITY) && (pointer_uncast(expr->operands[0])->kind == EXPR_NULL ||
                                           pointer_uncast(expr->operands[1])->kind == EXPR_NULL);
}

static void find_null_tests(Survey *survey, const GPtrArray *conditions, GPtrArray *pointers) {
  g_autoptr(GPtrArray) tests = g_ptr_array_new();
  FOR_EACH(const Expr, condition, conditions)
    forms_collect(condition, is_null_test, tests);
  FOR_EACH(const Expr, test, tests) {
    const Expr *side =
        test->operands[pointer_uncast(test->operands[0])->kind == EXPR_NULL && test->count > 1];
    const Expr *pointer = pointer_uncast(resolve(survey, side, NULL));
    while (pointer->kind == EXPR_ADD && !shape_can_name(survey->all->entry, pointer))
      pointer = pointer_uncast(pointer->operands[0]);
    if (form_is_lvalue(pointer))
      forms_add(pointers, pointer);
  }
}

// A helper that is careful of null does not make its caller so.
static bool is_used_untested(Survey *survey, const Expr *pointer) {
  FOR_EACH(const Demand, demand, survey->all->demands) {
    if (!expr_is(demand->claim, TRAIT_POINTERS_TEST) || !form_has(demand->claim, pointer))
      continue;
    g_autoptr(GPtrArray) tested = g_ptr_array_new();
    find_null_tests(survey, demand->conditions, tested);
    if (!forms_have(tested, pointer))
      return true;
  }
  return false;
}

static void resolve_all(Survey *survey, GPtrArray *exprs, GHashTable *known) {
  for (unsigned i = 0; i < exprs->len; i++) {
    if (!g_hash_table_contains(known, exprs->pdata[i]))
      g_hash_table_insert(known, exprs->pdata[i], (void *)resolve(survey, exprs->pdata[i], NULL));
    exprs->pdata[i] = g_hash_table_lookup(known, exprs->pdata[i]);
  }
}

const Demands *demands_of(Arena *arena, const Program *program, const Function *function) {
  Demands *all = ARENA_NEW(arena, Demands);
  *all = (Demands){shape_of_names(arena, program, function),
                   arena_list(arena),
                   arena_list(arena),
                   arena_pointer_map(arena),
                   arena_list(arena),
                   arena_list(arena)};
  Survey survey = {arena,
                   all,
                   arena_list(arena),
                   arena_list(arena),
                   arena_pointer_map(arena),
                   arena_pointer_map(arena),
                   false};
  paths_through(&(PathWalk){.arena = arena,
                            .program = program,
                            .frames = frames_new(arena, program),
                            .width = MOST_PATHS,
                            .data = &survey,
                            .on_check = note_check,
                            .on_value = note_value,
                            .on_turn = note_turn,
                            .is_over = &survey.is_full},
                function->body);
  GHashTable *known = arena_pointer_map(arena);
  FOR_EACH(Demand, demand, all->demands) {
    demand->claim = resolve(&survey, demand->claim, &demand->is_first_of_many);
    resolve_all(&survey, demand->conditions, known);
  }
  resolve_all(&survey, all->limits, known);
  resolve_all(&survey, all->premises, known);
  find_null_tests(&survey, survey.tests, all->null_tested);
  GPtrArray *guarded = arena_list(arena);
  find_null_tests(&survey, survey.callee_tests, guarded);
  FOR_EACH(const Expr, pointer, guarded)
    if (!is_used_untested(&survey, pointer))
      forms_add(all->null_tested, pointer);
  return all;
}
