// Plans for finding the values of a rule's variables. A pattern is an application, read or store in
// the rule. Matching one gives a value for each of its arguments, and an argument that is linear in
// the one variable it has left is solved for it.
#include "logic/definition.h"
#include "logic/sum.h"
#include "solver/engine.h"

enum { MOST_PATTERNS = 14, MOST_TRIGGERS = 3, MOST_PLANS = 16, MOST_CHOSEN = 2, CHOICE_COST = 2 };

typedef uint32_t Variables; // a set, by place in the rule

typedef struct {
  Solver *solver;
  const Rule *rule;
  TermMemo *held; // Term to the Variables in it
  Variables all;
  GPtrArray *patterns; // Term: applications first
  GPtrArray *plans;
  bool splits; // one argument may give several variables
} Planner;

// A plan in the making.
typedef struct {
  const Planner *planner;
  Plan *plan;
  Variables bound;
  unsigned slot_count;
  Term slots[MOST_MATCHED];
  uint64_t settled[MOST_MATCHED]; // the arguments that have their step
} Draft;

static bool collect_pattern(Term term, void *data) {
  Planner *planner = data;
  if (!term_variables(planner->held, term))
    return false;
  if (is_occurrence(term) && term->open_depth == 0 && term->count <= MOST_ARGUMENTS &&
      !g_ptr_array_find(planner->patterns, term, NULL))
    list_add(planner->patterns, term);
  return true;
}

static Step *add_step(Draft *draft, Step step) {
  Step *own = arena_copy(draft->planner->solver->arena, &step, sizeof step);
  list_add(draft->plan->steps, own);
  return own;
}

// Sets the step's term and factor so that `sum` is term + factor * variable, if it can.
static bool isolate(Step *step, Term sum) {
  if (sum == step->variable)
    return true;
  if (sum->sort->kind != SORT_INT || step->variable->sort != sum->sort)
    return false;
  Linear linear;
  sum_init_term(&linear, sum);
  mpz_srcptr coefficient = linear_coefficient(&linear, step->variable);
  step->factor = coefficient && mpz_fits_sint_p(coefficient) ? mpz_get_si(coefficient) : 0;
  linear_clear(&linear);
  step->term =
      term_subtract(sum, term_multiply(term_small(term_table(sum), step->factor), step->variable));
  return !term_contains(step->term, step->variable);
}

// Sets the step to find the open variable with the greatest factor, if all have different ones.
static bool isolate_leading(const Planner *planner, Step *step, Term sum, Variables open) {
  Step leading = {.factor = 0};
  for (; open; open &= open - 1) {
    step->variable = planner->rule->variables->pdata[__builtin_ctz(open)];
    if (sum == step->variable)
      *step = (Step){.variable = sum, .factor = 1, .term = term_small(term_table(sum), 0)};
    if (!isolate(step, sum) || step->factor <= 0 || step->factor == leading.factor)
      return false;
    leading = step->factor > leading.factor ? *step : leading;
    sum = step->term;
  }
  *step = (Step){STEP_SOLVE, sum, leading.variable, leading.factor, .leaves_remainder = true};
  return true;
}

// Adds the step that the argument allows by now, if any.
static bool settle_argument(Draft *draft, unsigned slot, unsigned place) {
  const Planner *planner = draft->planner;
  Term pattern = draft->slots[slot], argument = pattern->arguments[place];
  Variables held = term_variables(planner->held, argument), open = held & ~draft->bound;
  Step step = {.slot = slot, .argument = place}, leading = {0};
  if (planner->splits && (open & (open - 1)) && argument->sort->kind == SORT_INT &&
      isolate_leading(planner, &leading, argument, open)) {
    leading.slot = slot;
    leading.argument = place;
    add_step(draft, leading);
    draft->bound |= term_variables(planner->held, leading.variable);
    draft->plan->splits = true;
    return settle_argument(draft, slot, place);
  }
  if (!open) {
    step.term = argument;
    if (pattern->kind == TERM_SELECT && place == 0)
      step.kind = STEP_FAMILY;
    else if (pattern->kind == TERM_APPLY && !held && planner->rule->triggers->len == 0)
      step.kind = STEP_PREFER;
    else
      step.kind = STEP_CHECK;
  } else {
    step.kind = STEP_SOLVE;
    step.variable = planner->rule->variables->pdata[__builtin_ctz(open)];
    if ((open & (open - 1)) || !isolate(&step, argument))
      return false;
    draft->bound |= open;
  }
  add_step(draft, step);
  return true;
}

static void settle(Draft *draft) {
  for (bool has_moved = true; has_moved;) {
    has_moved = false;
    for (unsigned slot = 0; slot < draft->slot_count; slot++)
      for (unsigned i = 0; i < draft->slots[slot]->count; i++)
        if (!(draft->settled[slot] >> i & 1) && settle_argument(draft, slot, i)) {
          draft->settled[slot] |= (uint64_t)1 << i;
          has_moved = true;
        }
  }
}

// Matches the patterns in the set, in their order.
static Draft draft_for(const Planner *planner, unsigned set) {
  Arena *arena = planner->solver->arena;
  Draft draft = {planner, ARENA_NEW(arena, Plan), .bound = 0};
  draft.plan->steps = arena_list(arena);
  for (unsigned i = 0; i < planner->patterns->len && draft.slot_count < MOST_MATCHED; i++) {
    if (!(set >> i & 1))
      continue;
    Term pattern = planner->patterns->pdata[i];
    add_step(&draft, (Step){STEP_MATCH, pattern, .slot = draft.slot_count});
    draft.slots[draft.slot_count++] = pattern;
    settle(&draft);
  }
  return draft;
}

typedef struct {
  const Draft *draft;
  Step *step;
} Boundaries;

// The values at which a comparison turns.
static bool collect_boundary(Term term, void *data) {
  const Boundaries *boundaries = data;
  const Planner *planner = boundaries->draft->planner;
  Term variable = boundaries->step->variable;
  Variables open = term_variables(planner->held, term) & ~boundaries->draft->bound;
  if (open == term_variables(planner->held, variable) && term->open_depth == 0 &&
      (term->kind == TERM_LESS_EQUAL || term->kind == TERM_EQUAL)) {
    Term value = term_solve(term_equal(term->arguments[0], term->arguments[1]), variable);
    if (value && !g_ptr_array_find(boundaries->step->choices, value, NULL))
      list_add(boundaries->step->choices, value);
  }
  return open != 0;
}

// Gives the variables that no pattern binds the ends of their ranges, and the problem's constants.
static void add_choosing_plan(const Planner *planner, Draft draft, unsigned most_chosen) {
  for (unsigned chosen = 0; draft.bound != planner->all; chosen++) {
    Variables open = planner->all & ~draft.bound;
    Term variable = planner->rule->variables->pdata[g_bit_nth_msf(open, -1)];
    if (chosen == most_chosen || variable->sort->kind != SORT_INT ||
        draft.slot_count == MOST_MATCHED)
      return;
    Step *step =
        add_step(&draft, (Step){STEP_CHOOSE, .variable = variable, .slot = draft.slot_count,
                                .choices = arena_list(planner->solver->arena)});
    term_walk(planner->rule->body, NULL, collect_boundary, &(Boundaries){&draft, step});
    draft.slots[draft.slot_count++] = variable;
    draft.bound |= term_variables(planner->held, variable);
    draft.plan->cost += CHOICE_COST;
    settle(&draft);
  }
  list_add(planner->plans, draft.plan);
}

// A cell of a quantified array matches every cell there is.
static bool is_specific(const Planner *planner, Term pattern) {
  return pattern->kind == TERM_APPLY || !term_variables(planner->held, pattern->arguments[0]) ||
         (pattern->arguments[0]->count > 0 && is_specific(planner, pattern->arguments[0]));
}

static bool may_cover(const Planner *planner, unsigned set, const GArray *taken) {
  for (unsigned i = 0; i < taken->len; i++)
    if ((g_array_index(taken, unsigned, i) & ~set) == 0)
      return false;
  Variables held = 0;
  for (unsigned i = 0; i < planner->patterns->len; i++)
    if (set >> i & 1)
      held |= term_variables(planner->held, planner->patterns->pdata[i]);
  return held == planner->all;
}

// One for each least set of patterns that binds all variables, and has one of `leaders`.
static void add_matching_plans(const Planner *planner, unsigned leaders) {
  g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(unsigned));
  GPtrArray *plans = planner->plans;
  for (int size = 1; size <= MOST_TRIGGERS + (plans->len == 0 && size <= MOST_MATCHED); size++)
    for (unsigned set = 1; set < 1U << planner->patterns->len && plans->len < MOST_PLANS; set++) {
      if (__builtin_popcount(set) != size || !(set & leaders) || !may_cover(planner, set, taken))
        continue;
      Draft draft = draft_for(planner, set);
      if (draft.bound == planner->all) {
        g_array_append_val(taken, set);
        list_add(plans, draft.plan);
      }
    }
}

static int applications_first(const void *a, const void *b) {
  return ((*(const Term *)a)->kind != TERM_APPLY) - ((*(const Term *)b)->kind != TERM_APPLY);
}

static void add_free_plans(Planner *planner, bool is_lemma) {
  Term body = planner->rule->body;
  term_walk(body, NULL, collect_pattern, planner);
  if (!is_lemma)
    term_walk(term_unfold(body, false), NULL, collect_pattern, planner);
  g_ptr_array_sort(planner->patterns, applications_first);
  g_ptr_array_set_size(planner->patterns, (int)MIN(planner->patterns->len, MOST_PATTERNS));
  unsigned leaders = 0;
  for (unsigned i = 0; i < planner->patterns->len; i++)
    leaders |= (unsigned)is_specific(planner, planner->patterns->pdata[i]) << i;
  add_matching_plans(planner, leaders ? leaders : UINT_MAX);
  planner->splits = planner->plans->len == 0;
  if (planner->splits)
    add_matching_plans(planner, leaders ? leaders : UINT_MAX);
  bool is_covered = planner->plans->len > 0 && !planner->splits;
  planner->splits = false;
  for (unsigned i = 0; !is_covered && i < planner->patterns->len; i++)
    add_choosing_plan(planner, draft_for(planner, 1U << i), MOST_CHOSEN);
  if (!is_lemma) {
    unsigned before = planner->plans->len;
    add_choosing_plan(planner, draft_for(planner, 0), is_covered ? 1 : MOST_CHOSEN);
    if (is_covered && planner->plans->len > before)
      ((Plan *)planner->plans->pdata[before])->is_last_resort = true;
  }
}

GPtrArray *plans_make(Solver *solver, const Rule *rule, bool is_lemma) {
  g_auto(TermMemo) held = {0};
  g_autoptr(GPtrArray) patterns = g_ptr_array_new();
  Planner planner = {solver, rule, &held, 0, patterns, arena_list(solver->arena), false};
  if (rule->variables->len > MOST_RULE_VARIABLES)
    return planner.plans;
  for (unsigned i = 0; i < rule->variables->len; i++)
    term_set_variables(&held, rule->variables->pdata[i], 1U << i);
  planner.all = term_variables(planner.held, rule->body);
  if (rule->triggers->len == 0) {
    add_free_plans(&planner, is_lemma);
    return planner.plans;
  }
  FOR_EACH(TermNode, trigger, rule->triggers)
    term_walk(trigger, NULL, collect_pattern, &planner);
  Draft draft = draft_for(&planner, UINT_MAX);
  if ((planner.all & ~draft.bound) == 0)
    list_add(planner.plans, draft.plan);
  return planner.plans;
}
