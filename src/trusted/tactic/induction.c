// Induction, unasked. Each hypothesis is the goal at smaller values of its own variables, in an
// order that is well-founded whatever the guess, so a bad guess only wastes a try.
#include "logic/definition.h"
#include "tactic/search.h"

enum { MOST_VARIABLES = 4, MOST_MEASURES = 3 };

typedef struct {
  Terms *terms;
  GPtrArray *constants; // Term: the outermost variables, then those of inner quantifiers
  unsigned outer_count;
  Term outer, inner;       // the goal over the former, and over all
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

static void add_goal(Induction *induction, Term hypothesis) {
  if (hypothesis->kind != TERM_TRUE)
    add_once(induction->goals, term_implies(hypothesis, induction->inner));
}

// The goal in its strongest form that still has `variable` free.
static Term goal_over(const Induction *induction, Term variable) {
  unsigned place = 0;
  g_ptr_array_find(induction->constants, variable, &place);
  return place < induction->outer_count ? induction->outer : induction->inner;
}

// The goal at values of its variables that turn `application` into `call`, or NULL.
static Term goal_at_call(const Induction *induction, Term application, Term call) {
  g_autoptr(GPtrArray) from = g_ptr_array_new();
  g_autoptr(GPtrArray) to = g_ptr_array_new();
  Term goal = induction->outer;
  for (unsigned i = 0; i < call->count; i++) {
    Term before = application->arguments[i], after = call->arguments[i];
    for (unsigned j = induction->constants->len; before != after && j-- > 0;) {
      Term variable = induction->constants->pdata[j], target = term_fresh("t", before->sort);
      Term value = term_solve(term_equal(before, target), variable);
      if (!value || g_ptr_array_find(from, variable, NULL))
        continue;
      list_add(from, variable);
      list_add(to, term_substitute(value, 1, &target, &after));
      if (j >= induction->outer_count)
        goal = induction->inner;
      break;
    }
  }
  if (term_substitute(application, from->len, terms_in(from), terms_in(to)) != call)
    return NULL;
  return term_substitute(goal, from->len, terms_in(from), terms_in(to));
}

static void follow_recursion(Induction *induction, Term application) {
  if (!symbol_is_recursive(application->symbol))
    return;
  Term hypothesis = term_bool(induction->terms, true);
  FOR_EACH(const Use, use, symbol_recursive_calls(application->symbol)) {
    if (use->is_quantified || use->call->symbol != application->symbol)
      continue;
    Term smaller = goal_at_call(induction, application, term_at_call(use->call, application));
    if (smaller)
      hypothesis =
          term_and(hypothesis, term_implies(term_at_call(use->condition, application), smaller));
  }
  if (hypothesis->kind != TERM_TRUE && recursion_ends(application->symbol))
    add_goal(induction, hypothesis);
}

// "Wherever the goal's application has these arguments, the goal holds."
static Term goal_for_arguments(const Induction *induction, Term application, Term other) {
  g_autoptr(GPtrArray) copies = g_ptr_array_new();
  FOR_EACH(TermNode, constant, induction->constants)
    list_add(copies, term_fresh(constant->symbol->name, constant->sort));
  const Term *constants = terms_in(induction->constants);
  Term copy = term_substitute(application, copies->len, constants, terms_in(copies));
  Term failure =
      term_not(term_substitute(induction->inner, copies->len, constants, terms_in(copies)));
  for (unsigned i = 0; i < other->count; i++)
    failure = term_and(failure, term_equal(copy->arguments[i], other->arguments[i]));
  return term_not(term_exists_solved(copies, failure));
}

typedef struct {
  const Induction *induction;
  Term application;
} Strengthening;

static Term strengthen(Term term, void *data) {
  const Strengthening *strengthening = data;
  if (term->kind == TERM_APPLY && term->symbol == strengthening->application->symbol)
    return term_and(term,
                    goal_for_arguments(strengthening->induction, strengthening->application, term));
  if (term->kind != TERM_FORALL && term->kind != TERM_EXISTS)
    return term->sort->kind == SORT_BOOL ? term_map(term, strengthen, data) : term;
  Term constants[term->binders->count];
  Term body = strengthen(term_open(term, constants), data);
  return term_close(term->kind, term->binders->count, constants, body);
}

// The predicate is the least that meets its cases. If the goal is closed under them, it holds
// wherever the predicate does; where the predicate does not, it must hold anyway.
static void follow_cases(Induction *induction, Term application) {
  const GPtrArray *cases = symbol_cases(application->symbol);
  if (!cases)
    return;
  Term goal = term_or(application, induction->inner);
  FOR_EACH(const Case, known, cases) {
    Term premise = strengthen(known->premise, &(Strengthening){induction, application});
    goal = term_and(
        goal, term_implies(premise, goal_for_arguments(induction, application, known->conclusion)));
  }
  add_once(induction->goals, goal);
}

// That `variable` has not yet passed every limit in `direction`. The limits do not move with it,
// so it can go that way only so long.
static Term has_room(const Induction *induction, Term variable, int direction) {
  Term zero = term_small(induction->terms, 0), one = term_small(induction->terms, 1);
  Term room = direction < 0 ? term_less_equal(zero, variable) : term_less_equal(variable, zero);
  FOR_EACH(TermNode, guard, induction->guards) {
    Term limit = term_solve(term_equal(guard, zero), variable);
    if (limit)
      room = term_or(room, direction < 0 ? term_less_equal(term_subtract(limit, one), variable)
                                         : term_less_equal(variable, term_add(limit, one)));
  }
  return room;
}

static void step_variable(Induction *induction, Term variable, int direction) {
  Term goal = goal_over(induction, variable);
  Term next = term_add(variable, term_small(induction->terms, direction));
  Term hypothesis = term_substitute(goal, 1, &variable, &next);
  // With no recursive function to follow, the step may be any distance.
  if (induction->applications->len == 0) {
    Term other = term_fresh("j", variable->sort);
    Term is_nearer = direction < 0 ? term_less(other, variable) : term_less(variable, other);
    Term all = term_implies(is_nearer, term_substitute(goal, 1, &variable, &other));
    hypothesis = term_and(hypothesis, term_forall(1, &other, all));
  }
  add_goal(induction, term_implies(has_room(induction, variable, direction), hypothesis));
}

// The goal for all values of all its outermost variables that make `measure` smaller.
static void generalise(Induction *induction, Term measure) {
  g_autoptr(GPtrArray) copies = g_ptr_array_new();
  Term goal = induction->outer;
  for (unsigned i = 0; i < induction->constants->len; i++) {
    Term constant = induction->constants->pdata[i];
    if (i >= induction->outer_count && term_contains(measure, constant))
      goal = induction->inner;
    list_add(copies, term_fresh(constant->symbol->name, constant->sort));
  }
  const Term *constants = terms_in(induction->constants);
  Term smaller = term_substitute(measure, copies->len, constants, terms_in(copies));
  Term all = term_implies(term_less(smaller, measure),
                          term_substitute(goal, copies->len, constants, terms_in(copies)));
  add_goal(induction, term_implies(term_less_equal(term_small(induction->terms, 0), measure),
                                   term_forall(copies->len, terms_in(copies), all)));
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
    for (unsigned i = induction->constants->len, tried = 0; i-- > 0 && tried < MOST_VARIABLES;) {
      Term variable = induction->constants->pdata[i];
      bool is_counter =
          induction->applications->len > 0
              ? occurs_in_any(variable, induction->measures)
              : occurs_in_any(variable, induction->guards) &&
                    (induction->indices->len == 0 || occurs_in_any(variable, induction->indices));
      if (variable->sort->kind == SORT_INT && is_counter) {
        step_variable(induction, variable, direction);
        tried++;
      }
    }
}

GPtrArray *induction_goals(Term goal, bool keeps_predicates) {
  Terms *terms = term_table(goal);
  Arena *arena = terms_arena(terms);
  Induction induction = {.terms = terms,
                         .constants = arena_list(arena),
                         .outer = term_unfold(goal, keeps_predicates),
                         .applications = arena_list(arena),
                         .guards = arena_list(arena),
                         .measures = arena_list(arena),
                         .indices = arena_list(arena),
                         .goals = arena_list(arena)};
  while (induction.outer->kind == TERM_FORALL) {
    Term opened[induction.outer->binders->count];
    unsigned count = induction.outer->binders->count;
    induction.outer = term_open(induction.outer, opened);
    for (unsigned i = 0; i < count; i++)
      list_add(induction.constants, opened[i]);
  }
  induction.outer_count = induction.constants->len;
  induction.inner = goal_open(goal_reveal(induction.outer), induction.constants);
  if (induction.constants->len == 0)
    return induction.goals;
  term_walk(term_unfold(induction.inner, false), NULL, collect_hints, &induction);
  for (unsigned i = induction.applications->len; i-- > 0;) {
    follow_recursion(&induction, induction.applications->pdata[i]);
    follow_cases(&induction, induction.applications->pdata[i]);
  }
  step_variables(&induction);
  for (unsigned i = 0; i < MIN(induction.measures->len, MOST_MEASURES); i++)
    generalise(&induction, induction.measures->pdata[i]);
  return induction.goals;
}
