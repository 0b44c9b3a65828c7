// Induction, unasked. This only guesses measures and steps. The hypotheses are built in
// logic/wellfounded.c, so a bad guess only wastes a try.
#include "logic/definition.h"
#include "tactic/search.h"

enum { MOST_VARIABLES = 4, MOST_MEASURES = 3 };

typedef struct {
  Terms *terms;
  Subject subject;
  GPtrArray *applications; // Term: of recursive functions and inductive predicates
  GPtrArray *guards;       // Term: what comparisons in the goal and those definitions keep >= 0
  GPtrArray *measures;     // Term: the guards of recursive calls
  GPtrArray *indices;      // Term: of the cells that the goal reads
  GPtrArray *goals;
} Induction;

static void add_once(GPtrArray *list, Term term) {
  if (!g_ptr_array_find(list, term, NULL))
    list_add(list, term);
}

static Term slack_of(Term comparison) {
  if (comparison->kind != TERM_LESS_EQUAL || comparison->arguments[0]->sort->kind != SORT_INT)
    return NULL;
  return term_subtract(comparison->arguments[1], comparison->arguments[0]);
}

static void note_recursion(Induction *induction, Term application) {
  add_once(induction->applications, application);
  FOR_EACH(const Use, use, symbol_recursive_calls(application->symbol)) {
    g_autoptr(GPtrArray) conditions = g_ptr_array_new();
    term_conjuncts(use->condition, conditions);
    FOR_EACH(TermNode, condition, conditions) {
      Term slack = use->is_quantified ? NULL : slack_of(condition);
      if (!slack || (features_of(1, &slack) & FEATURE_RECURSION))
        continue;
      add_once(induction->guards, term_at_call(slack, application));
      add_once(induction->measures, term_at_call(slack, application));
    }
  }
}

// Axioms are likely to step through the range between two of its arguments.
static void note_undefined(Induction *induction, Term application) {
  Term before = NULL;
  for (unsigned i = 0; i < application->count; i++) {
    Term argument = application->arguments[i];
    if (argument->sort->kind != SORT_INT)
      continue;
    add_once(induction->guards, before ? term_subtract(argument, before) : argument);
    add_once(induction->indices, argument);
    before = argument;
  }
}

static bool collect_hints(Term term, void *data) {
  Induction *induction = data;
  if (term->open_depth > 0)
    return true;
  if (slack_of(term))
    add_once(induction->guards, slack_of(term));
  else if (term->kind == TERM_SELECT && term->sort->kind != SORT_ARRAY)
    add_once(induction->indices, term->arguments[1]);
  else if (term->kind == TERM_APPLY && symbol_is_recursive(term->symbol))
    note_recursion(induction, term);
  else if (term->kind == TERM_APPLY && term->symbol->cases)
    add_once(induction->applications, term);
  else if (term->kind == TERM_APPLY && !term->symbol->body)
    note_undefined(induction, term);
  return true;
}

static void add_goal(Induction *induction, Term goal) {
  if (goal)
    add_once(induction->goals, goal);
}

// A step that changes nothing yet.
static Term *new_step(const Induction *induction) {
  const GPtrArray *constants = induction->subject.constants;
  return arena_copy(terms_arena(induction->terms), constants->pdata, constants->len * sizeof(Term));
}

// Values of the goal's variables that may turn `application` into `call`.
static Term *step_to_call(const Induction *induction, Term application, Term call) {
  const GPtrArray *constants = induction->subject.constants;
  Term *step = new_step(induction);
  for (unsigned i = 0; i < call->count; i++) {
    Term before = application->arguments[i], after = call->arguments[i];
    for (unsigned j = constants->len; before != after && j-- > 0;) {
      Term variable = constants->pdata[j], target = term_fresh("t", before->sort);
      Term value = term_solve(term_equal(before, target), variable);
      if (value && step[j] == variable) {
        step[j] = term_substitute(value, 1, &target, &after);
        break;
      }
    }
  }
  return step;
}

static void follow_recursion(Induction *induction, Term application) {
  if (!symbol_is_recursive(application->symbol))
    return;
  g_autoptr(GPtrArray) steps = g_ptr_array_new();
  FOR_EACH(const Use, use, symbol_recursive_calls(application->symbol))
    if (!use->is_quantified && use->call->symbol == application->symbol)
      list_add(steps, step_to_call(induction, application, term_at_call(use->call, application)));
  if (steps->len > 0)
    add_goal(induction, induct_on_recursion(&induction->subject, application,
                                            recursion_descent(application->symbol), steps));
}

// How far `variable` can go in `direction` before it passes zero, and each limit.
static GPtrArray *distances_of(const Induction *induction, Term variable, int direction) {
  GPtrArray *distances = arena_list(terms_arena(induction->terms));
  Term zero = term_small(induction->terms, 0), one = term_small(induction->terms, 1);
  list_add(distances, direction < 0 ? variable : term_negate(variable));
  FOR_EACH(TermNode, guard, induction->guards) {
    Term limit = term_solve(term_equal(guard, zero), variable);
    if (limit)
      add_once(distances, term_add(one, direction < 0 ? term_subtract(variable, limit)
                                                      : term_subtract(limit, variable)));
  }
  return distances;
}

static void step_variable(Induction *induction, unsigned place, int direction) {
  const Subject *subject = &induction->subject;
  Term variable = subject->constants->pdata[place];
  g_autoptr(GPtrArray) steps = g_ptr_array_new();
  Term *by_one = new_step(induction), *by_any = new_step(induction);
  by_one[place] = term_add(variable, term_small(induction->terms, direction));
  by_any[place] = NULL;
  list_add(steps, by_one);
  // With no recursive function to follow, the step may be any distance.
  if (induction->applications->len == 0)
    list_add(steps, by_any);
  // Limits that are quantified further in give more room, but a weaker hypothesis.
  const GPtrArray *distances = distances_of(induction, variable, direction);
  g_autoptr(GPtrArray) outer = g_ptr_array_new();
  FOR_EACH(TermNode, distance, distances)
    if (subject_is_outer(subject, distance))
      list_add(outer, distance);
  add_goal(induction, induct_on_measures(subject, outer, steps));
  add_goal(induction, induct_on_measures(subject, distances, steps));
}

// The goal for all values of all its variables that make `measure` smaller.
static void generalise(Induction *induction, Term measure) {
  g_autoptr(GPtrArray) measures = g_ptr_array_new();
  g_autoptr(GPtrArray) steps = g_ptr_array_new();
  list_add(measures, measure);
  list_add(steps,
           ARENA_ARRAY(terms_arena(induction->terms), Term, induction->subject.constants->len));
  add_goal(induction, induct_on_measures(&induction->subject, measures, steps));
}

static bool occurs_in_any(Term variable, const GPtrArray *terms) {
  FOR_EACH(TermNode, term, terms)
    if (term_contains(term, variable))
      return true;
  return false;
}

// The innermost come first. A variable that no comparison limits is an address or a plain value.
static void step_variables(Induction *induction) {
  for (int direction = -1; direction <= 1; direction += 2)
    for (unsigned i = induction->subject.constants->len, tried = 0;
         i-- > 0 && tried < MOST_VARIABLES;) {
      Term variable = induction->subject.constants->pdata[i];
      bool is_counter =
          induction->applications->len > 0
              ? occurs_in_any(variable, induction->measures)
              : occurs_in_any(variable, induction->guards) &&
                    (induction->indices->len == 0 || occurs_in_any(variable, induction->indices));
      if (variable->sort->kind == SORT_INT && is_counter) {
        step_variable(induction, i, direction);
        tried++;
      }
    }
}

GPtrArray *induction_goals(Term goal, bool keeps_predicates) {
  Terms *terms = term_table(goal);
  Arena *arena = terms_arena(terms);
  Induction induction = {.terms = terms,
                         .subject = subject_open(goal, keeps_predicates),
                         .applications = arena_list(arena),
                         .guards = arena_list(arena),
                         .measures = arena_list(arena),
                         .indices = arena_list(arena),
                         .goals = arena_list(arena)};
  if (induction.subject.constants->len == 0)
    return induction.goals;
  term_walk(term_unfold(induction.subject.inner, false), NULL, collect_hints, &induction);
  for (unsigned i = induction.applications->len; i-- > 0;) {
    follow_recursion(&induction, induction.applications->pdata[i]);
    add_goal(&induction, induct_on_cases(&induction.subject, induction.applications->pdata[i]));
  }
  step_variables(&induction);
  for (unsigned i = 0; i < MIN(induction.measures->len, MOST_MEASURES); i++)
    generalise(&induction, induction.measures->pdata[i]);
  return induction.goals;
}
