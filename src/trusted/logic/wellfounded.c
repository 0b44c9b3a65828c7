#include "logic/wellfounded.h"

#include "logic/definition.h"
#include "logic/opening.h"

// --- Recursion ---

typedef struct {
  unsigned from, to; // places in the cycle
  const Use *use;
} Edge;

struct Descent {
  const GPtrArray *cycle; // Symbol
  GPtrArray *open;        // Edge
  GHashTable *stand_ins;  // for the cycle's symbols, and for the terms that hold them
  bool (*is_valid)(Term claim, void *data);
  void *data;
};

static bool leads_on(const Descent *descent, const Edge *edge) {
  FOR_EACH(const Edge, next, descent->open)
    if (next->from == edge->to)
      return true;
  return false;
}

static void settle_dead_ends(Descent *descent) {
  for (unsigned pass = 0; pass < descent->cycle->len; pass++)
    for (unsigned i = descent->open->len; i-- > 0;)
      if (!leads_on(descent, descent->open->pdata[i]))
        g_ptr_array_remove_index(descent->open, i);
}

Descent *descent_new(const Symbol *symbol, bool (*is_valid)(Term claim, void *data), void *data) {
  Arena *arena = terms_arena(symbol->sort->terms);
  Descent *descent = ARENA_NEW(arena, Descent);
  *descent =
      (Descent){symbol_cycle(symbol), arena_list(arena), arena_pointer_map(arena), is_valid, data};
  for (unsigned from = 0; from < descent->cycle->len; from++) {
    const Symbol *member = descent->cycle->pdata[from];
    g_hash_table_insert(descent->stand_ins, (void *)member,
                        symbol_new(member->name, member->arity, member->domain, member->sort));
    FOR_EACH(const Use, use, symbol_recursive_calls(member)) {
      Edge edge = {.from = from, .use = use};
      g_ptr_array_find((GPtrArray *)descent->cycle, use->call->symbol, &edge.to);
      list_add(descent->open, arena_copy(arena, &edge, sizeof edge));
    }
  }
  settle_dead_ends(descent);
  return descent;
}

// The definitions in question may be contradictory, so their symbols count as unknown functions.
static Term without_definitions(Term term, void *stand_ins) {
  Term result = g_hash_table_lookup(stand_ins, term);
  if (result)
    return result;
  result = term_map(term, without_definitions, stand_ins);
  const Symbol *stand_in =
      term->kind == TERM_APPLY ? g_hash_table_lookup(stand_ins, term->symbol) : NULL;
  if (stand_in)
    result = term_apply(stand_in, result->arguments);
  g_hash_table_insert(stand_ins, (void *)term, (void *)result);
  return result;
}

static bool follows(const Descent *descent, const Edge *edge, Term formula) {
  Term claim = without_definitions(term_implies(edge->use->condition, formula), descent->stand_ins);
  if (term_is_literal(claim) || !descent->is_valid)
    return claim->kind == TERM_TRUE;
  return descent->is_valid(claim, descent->data);
}

// Any other constant might stand for a bound variable, which differs from one call to the next.
static bool is_function_of_parameters(const Symbol *symbol, Term term) {
  for (unsigned i = 0; i < symbol->arity; i++)
    if (term == symbol->parameters[i])
      return true;
  for (unsigned i = 0; i < term->count; i++)
    if (!is_function_of_parameters(symbol, term->arguments[i]))
      return false;
  return !term_is_constant(term) || term_contains(term_unfold(symbol->body, false), term);
}

bool descent_try(Descent *descent, const Term *measures) {
  for (unsigned i = 0; i < descent->cycle->len; i++)
    if (measures[i]->sort->kind != SORT_INT ||
        !is_function_of_parameters(descent->cycle->pdata[i], measures[i]))
      return false;
  g_autoptr(GPtrArray) lessening = g_ptr_array_new();
  FOR_EACH(const Edge, edge, descent->open) {
    Term before = measures[edge->from], after = term_at_call(measures[edge->to], edge->use->call);
    if (!follows(descent, edge, term_less_equal(after, before)))
      return false;
    if (follows(descent, edge, term_less(after, before)) &&
        follows(descent, edge, term_less_equal(term_small(term_table(before), 0), before)))
      list_add(lessening, edge);
  }
  FOR_EACH(Edge, edge, lessening)
    g_ptr_array_remove(descent->open, edge);
  settle_dead_ends(descent);
  return lessening->len > 0;
}

bool descent_ends(const Descent *descent) {
  return descent->open->len == 0;
}

// --- Induction ---

Subject subject_open(Term goal, bool keeps_predicates) {
  Subject subject = {.constants = arena_list(terms_arena(term_table(goal))),
                     .outer = term_unfold(goal, keeps_predicates)};
  while (subject.outer->kind == TERM_FORALL)
    subject.outer = binder_open(subject.outer, subject.constants);
  subject.outer_count = subject.constants->len;
  subject.inner = goal_open(goal_reveal(subject.outer), subject.constants);
  return subject;
}

bool subject_is_outer(const Subject *subject, Term term) {
  for (unsigned i = subject->outer_count; i < subject->constants->len; i++)
    if (term_contains(term, subject->constants->pdata[i]))
      return false;
  return true;
}

// A step, with a new constant for each value that may be any.
typedef struct {
  const Subject *subject;
  GPtrArray *values, *free; // Term
} Move;

static Move move_of(const Subject *subject, const Term *step) {
  Arena *arena = terms_arena(term_table(subject->inner));
  Move move = {subject, arena_list(arena), arena_list(arena)};
  FOR_EACH(TermNode, constant, subject->constants) {
    Term value = step ? step[move.values->len] : NULL;
    if (!value) {
      value = term_fresh(constant->symbol->name, constant->sort);
      list_add(move.free, value);
    }
    list_add(move.values, value);
  }
  return move;
}

static Term moved(const Move *move, Term term) {
  return term_substitute(term, move->values->len, terms_in(move->subject->constants),
                         terms_in(move->values));
}

// The outer goal speaks of all values of the inner variables, so the order must not rest on those.
static Term goal_after(const Move *move, Term is_smaller, bool is_order_outer) {
  Term goal = moved(move, is_order_outer ? move->subject->outer : move->subject->inner);
  return term_forall(move->free->len, terms_in(move->free), term_implies(is_smaller, goal));
}

static Term given(const Subject *subject, Term hypothesis) {
  return hypothesis->kind == TERM_TRUE ? NULL : term_implies(hypothesis, subject->inner);
}

// The greatest of the measures falls, from a value that is not negative.
Term induct_on_measures(const Subject *subject, const GPtrArray *measures, const GPtrArray *steps) {
  Terms *terms = term_table(subject->inner);
  Term has_room = term_bool(terms, false), hypothesis = term_bool(terms, true);
  bool is_outer = true;
  FOR_EACH(TermNode, measure, measures) {
    g_assert(measure->sort->kind == SORT_INT);
    has_room = term_or(has_room, term_less_equal(term_small(terms, 0), measure));
    is_outer &= subject_is_outer(subject, measure);
  }
  FOR_EACH(const Term, step, steps) {
    Move move = move_of(subject, step);
    Term all_fall = term_bool(terms, true);
    FOR_EACH(TermNode, measure, measures)
      all_fall = term_and(all_fall, term_less(moved(&move, measure), measure));
    hypothesis = term_and(hypothesis, goal_after(&move, all_fall, is_outer));
  }
  return given(subject, term_implies(has_room, hypothesis));
}

Term induct_on_recursion(const Subject *subject, Term application, const Descent *descent,
                         const GPtrArray *steps) {
  if (!descent_ends(descent) ||
      !g_ptr_array_find((GPtrArray *)descent->cycle, application->symbol, NULL))
    return NULL;
  Terms *terms = term_table(application);
  Term hypothesis = term_bool(terms, true);
  FOR_EACH(const Term, step, steps) {
    Move move = move_of(subject, step);
    Term is_called = term_bool(terms, false);
    FOR_EACH(const Use, use, symbol_recursive_calls(application->symbol))
      if (!use->is_quantified && term_at_call(use->call, application) == moved(&move, application))
        is_called = term_or(is_called, term_at_call(use->condition, application));
    hypothesis =
        term_and(hypothesis, goal_after(&move, is_called, subject_is_outer(subject, application)));
  }
  return given(subject, hypothesis);
}

typedef struct {
  const Subject *subject;
  Term application;
  bool is_in_partner;
} Closure;

// "Wherever the goal's application has the arguments of `other`, the goal holds."
static Term goal_for_arguments(const Closure *closure, Term other) {
  Move move = move_of(closure->subject, NULL);
  Term copy = moved(&move, closure->application);
  Term failure = term_not(moved(&move, closure->subject->inner));
  for (unsigned i = 0; i < other->count; i++)
    failure = term_and(failure, term_equal(copy->arguments[i], other->arguments[i]));
  return term_not(term_exists_solved(move.free, failure));
}

static bool uses_in_cases(const Symbol *user, const Symbol *used) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) symbols = g_ptr_array_new();
  FOR_EACH(TermNode, formula, user->cases)
    term_reach_symbols(formula, seen, symbols);
  return g_ptr_array_find(symbols, used, NULL);
}

static Term strengthen(Term term, void *data) {
  const Closure *closure = data;
  if (term->kind == TERM_APPLY && term->symbol == closure->application->symbol)
    return term_and(term, goal_for_arguments(closure, term));
  // Predicates that use each other are least together, so the goal also holds where the cases of
  // the other one use this one.
  if (term->kind == TERM_APPLY && !closure->is_in_partner && symbol_cases(term->symbol) &&
      uses_in_cases(term->symbol, closure->application->symbol))
    return term_and(term, strengthen(symbol_some_case(term->symbol, term->arguments),
                                     &(Closure){closure->subject, closure->application, true}));
  if (term->kind != TERM_FORALL && term->kind != TERM_EXISTS)
    return term->sort->kind == SORT_BOOL ? term_map(term, strengthen, data) : term;
  Term constants[term->binders->count];
  Term body = strengthen(term_open(term, constants), data);
  return term_close(term->kind, term->binders->count, constants, body);
}

// The predicate is the least that meets its cases. If the goal is closed under them, it holds
// wherever the predicate does; where the predicate does not, it must hold anyway.
Term induct_on_cases(const Subject *subject, Term application) {
  const GPtrArray *cases = symbol_cases(application->symbol);
  if (!cases)
    return NULL;
  Closure closure = {subject, application, false};
  Term goal = term_or(application, subject->inner);
  FOR_EACH(const Case, known, cases) {
    Term premise = strengthen(known->premise, &closure);
    goal = term_and(goal, term_implies(premise, goal_for_arguments(&closure, known->conclusion)));
  }
  return goal;
}
