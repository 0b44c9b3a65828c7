// Whether a recursive definition ends. Measures are guessed from the guards and parameters. One
// that no call increases disposes of the calls that lessen it, and the rest are tried again, which
// makes the order lexicographic.
#include "logic/definition.h"
#include "tactic/search.h"

enum { MOST_COMBINATIONS = 200 };
#define SECONDS_PER_CHECK 0.05

typedef struct {
  unsigned from, to; // places in the cycle
  const Use *use;
  bool is_settled;
} Edge;

typedef struct {
  const GPtrArray *cycle; // Symbol
  GArray *edges;
  GPtrArray *measures; // for each symbol, a list of Term over its parameters
  Solver *solver;      // NULL to go by the simplifier alone
} Recursion;

static void add_measure(GPtrArray *measures, Term measure) {
  if (!g_ptr_array_find(measures, measure, NULL) && !(features_of(1, &measure) & FEATURE_RECURSION))
    list_add(measures, measure);
}

static GPtrArray *guess_measures(const Symbol *symbol) {
  Terms *terms = symbol->sort->terms;
  GPtrArray *measures = arena_list(terms_arena(terms));
  FOR_EACH(const Use, use, symbol_recursive_calls(symbol)) {
    g_autoptr(GPtrArray) guards = g_ptr_array_new();
    term_conjuncts(use->condition, guards);
    FOR_EACH(TermNode, guard, guards)
      if (!use->is_quantified && guard->kind == TERM_LESS_EQUAL &&
          guard->arguments[0]->sort->kind == SORT_INT)
        add_measure(measures, term_subtract(guard->arguments[1], guard->arguments[0]));
  }
  Term total = term_small(terms, 0);
  for (unsigned i = 0; i < symbol->arity; i++) {
    Term parameter = symbol->parameters[i];
    if (parameter->sort->kind == SORT_LIST)
      add_measure(measures, term_make(TERM_LIST_LENGTH, sort_int(terms), 1, &parameter));
    if (parameter->sort->kind != SORT_INT)
      continue;
    Term size =
        term_ite(term_less(parameter, term_small(terms, 0)), term_negate(parameter), parameter);
    add_measure(measures, parameter);
    add_measure(measures, size);
    total = term_add(total, size);
  }
  add_measure(measures, total);
  return measures;
}

static bool follows(const Recursion *recursion, Term condition, Term formula) {
  Term claim = term_implies(condition, formula);
  if (term_is_literal(claim) || !recursion->solver)
    return claim->kind == TERM_TRUE;
  solver_push(recursion->solver);
  solver_assert(recursion->solver, term_not(claim));
  bool is_proved = solver_check(recursion->solver, SECONDS_PER_CHECK, 0, NULL) == ANSWER_UNSAT;
  solver_pop(recursion->solver);
  return is_proved;
}

// The definitions in question may be contradictory, so their symbols count as unknown functions.
static Term without_definitions(Term term, void *data) {
  GHashTable *stand_ins = data;
  Term known = g_hash_table_lookup(stand_ins, term);
  if (known)
    return known;
  Term result = term_map(term, without_definitions, data);
  const Symbol *stand_in =
      term->kind == TERM_APPLY ? g_hash_table_lookup(stand_ins, term->symbol) : NULL;
  if (stand_in)
    result = term_apply(stand_in, result->arguments);
  g_hash_table_insert(stand_ins, (void *)term, (void *)result);
  return result;
}

// Settles the calls that lessen the chosen measures, unless some open call may increase them.
static bool try_measures(Recursion *recursion, const Term *chosen, GHashTable *stand_ins) {
  g_autofree bool *lessens = g_new0(bool, recursion->edges->len);
  bool any_lessens = false;
  for (unsigned i = 0; i < recursion->edges->len; i++) {
    const Edge *edge = &g_array_index(recursion->edges, Edge, i);
    if (edge->is_settled)
      continue;
    Term condition = without_definitions(edge->use->condition, stand_ins);
    Term before = chosen[edge->from];
    Term after = without_definitions(term_at_call(chosen[edge->to], edge->use->call), stand_ins);
    if (!follows(recursion, condition, term_less_equal(after, before)))
      return false;
    lessens[i] =
        follows(recursion, condition, term_less(after, before)) &&
        follows(recursion, condition, term_less_equal(term_small(term_table(before), 0), before));
    any_lessens |= lessens[i];
  }
  for (unsigned i = 0; i < recursion->edges->len; i++)
    g_array_index(recursion->edges, Edge, i).is_settled |= lessens[i];
  return any_lessens;
}

// Settles each call into a symbol that makes no open call. True if none is left.
static bool settle_dead_ends(Recursion *recursion) {
  Edge *edges = &g_array_index(recursion->edges, Edge, 0);
  unsigned count = recursion->edges->len, open = 0;
  for (unsigned pass = 0; pass < recursion->cycle->len; pass++) {
    open = 0;
    for (unsigned i = 0; i < count; i++) {
      bool leads_on = false;
      for (unsigned j = 0; j < count; j++)
        leads_on |= !edges[j].is_settled && edges[j].from == edges[i].to;
      edges[i].is_settled |= !leads_on;
      open += !edges[i].is_settled;
    }
  }
  return open == 0;
}

static bool find_measures(Recursion *recursion, GHashTable *stand_ins) {
  unsigned count = recursion->cycle->len;
  Term chosen[count];
  for (unsigned combination = 0; combination < MOST_COMBINATIONS; combination++) {
    unsigned rest = combination;
    for (unsigned i = 0; i < count; i++) {
      const GPtrArray *measures = recursion->measures->pdata[i];
      chosen[i] = measures->pdata[rest % measures->len];
      rest /= measures->len;
    }
    if (rest > 0)
      break;
    if (try_measures(recursion, chosen, stand_ins))
      return true;
  }
  return false;
}

static bool search(const Symbol *symbol, Solver *solver) {
  g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(Edge));
  g_autoptr(GPtrArray) measures = g_ptr_array_new();
  g_autoptr(GHashTable) stand_ins = g_hash_table_new(NULL, NULL);
  Recursion recursion = {symbol_cycle(symbol), edges, measures, solver};
  FOR_EACH(const Symbol, member, recursion.cycle) {
    g_hash_table_insert(stand_ins, (void *)member,
                        symbol_new(member->name, member->arity, member->domain, member->sort));
    FOR_EACH(const Use, use, symbol_recursive_calls(member)) {
      Edge edge = {.from = measures->len, .use = use};
      g_ptr_array_find((GPtrArray *)recursion.cycle, use->call->symbol, &edge.to);
      g_array_append_val(edges, edge);
    }
    list_add(measures, guess_measures(member));
  }
  while (edges->len > 0 && !settle_dead_ends(&recursion))
    if (!find_measures(&recursion, stand_ins))
      return false;
  return true;
}

bool recursion_plainly_ends(const Symbol *symbol) {
  return search(symbol, NULL);
}

bool recursion_ends(const Symbol *symbol) {
  if (recursion_plainly_ends(symbol))
    return true;
  Solver *solver = solver_new_encoded(symbol->sort->terms, (Encoding){.bits = BITS_ABSTRACT});
  bool ends = search(symbol, solver);
  solver_free(solver);
  return ends;
}
