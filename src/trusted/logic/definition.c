#include "logic/definition.h"

#include "logic/node.h"
#include "logic/opening.h"

typedef struct {
  GPtrArray *reached; // Symbol: defined ones that its body leads to
  GPtrArray *cycle, *calls, *cases;
  bool has_read_cases;
} Definition;

static Definition *definition_of(const Symbol *symbol) {
  Terms *terms = symbol->sort->terms;
  Definition *definition = g_hash_table_lookup(terms->definitions, symbol);
  if (!definition) {
    definition = ARENA_NEW(terms->arena, Definition);
    g_hash_table_insert(terms->definitions, (void *)symbol, definition);
  }
  return definition;
}

typedef struct {
  GHashTable *seen;       // symbols
  GHashTable *seen_terms; // may be NULL
  GPtrArray *symbols;
  bool follows_bodies_only;
} Reach;

static bool reach_from(Term term, void *data) {
  Reach *reach = data;
  if (term->kind != TERM_APPLY || !g_hash_table_add(reach->seen, (void *)term->symbol))
    return true;
  const Symbol *symbol = term->symbol;
  if (symbol->body || !reach->follows_bodies_only)
    list_add(reach->symbols, symbol);
  if (symbol->body) {
    for (unsigned i = 0; i < symbol->arity; i++)
      g_hash_table_add(reach->seen, (void *)symbol->parameters[i]->symbol);
    term_walk(symbol->body, reach->seen_terms, reach_from, reach);
  }
  if (!reach->follows_bodies_only) {
    FOR_EACH(TermNode, formula, symbol->cases)
      term_walk(formula, reach->seen_terms, reach_from, reach);
    FOR_EACH(TermNode, formula, symbol->axioms)
      term_walk(formula, reach->seen_terms, reach_from, reach);
  }
  return true;
}

void term_reach_symbols(Term term, GHashTable *seen, GPtrArray *symbols) {
  g_autoptr(GHashTable) own = seen ? NULL : g_hash_table_new(NULL, NULL);
  term_walk(term, seen, reach_from, &(Reach){seen ? seen : own, seen, symbols, false});
}

static const GPtrArray *reached_by(const Symbol *symbol) {
  Definition *definition = definition_of(symbol);
  if (!definition->reached) {
    definition->reached = arena_list(symbol->sort->terms->arena);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    term_walk(symbol->body, NULL, reach_from, &(Reach){seen, NULL, definition->reached, true});
  }
  return definition->reached;
}

static bool holds(const GPtrArray *list, const void *item) {
  return g_ptr_array_find((GPtrArray *)list, item, NULL);
}

const GPtrArray *symbol_cycle(const Symbol *symbol) {
  Definition *definition = definition_of(symbol);
  if (definition->cycle)
    return definition->cycle;
  definition->cycle = arena_list(symbol->sort->terms->arena);
  if (symbol->body && holds(reached_by(symbol), symbol)) {
    list_add(definition->cycle, symbol);
    FOR_EACH(const Symbol, other, reached_by(symbol))
      if (other != symbol && holds(reached_by(other), symbol))
        list_add(definition->cycle, other);
  }
  return definition->cycle;
}

typedef struct {
  bool (*matches)(Term term, const void *data);
  const void *data;
  GHashTable *holders; // Term to whether a match is in it, plus 1
  GPtrArray *uses;
} UseSearch;

static bool holds_match(UseSearch *search, Term term) {
  int known = GPOINTER_TO_INT(g_hash_table_lookup(search->holders, term));
  if (known)
    return known - 1;
  bool found = search->matches(term, search->data);
  for (unsigned i = 0; i < term->count && !found; i++)
    found = holds_match(search, term->arguments[i]);
  g_hash_table_insert(search->holders, (void *)term, GINT_TO_POINTER(found + 1));
  return found;
}

static void note_use(UseSearch *search, Use use) {
  FOR_EACH(const Use, known, search->uses)
    if (known->call == use.call && known->condition == use.condition)
      return;
  list_add(search->uses, arena_copy(term_table(use.call)->arena, &use, sizeof use));
}

// A connective's parts have no order, so only those with no match in them can guard the others.
static Term guard_by_siblings(UseSearch *search, Term connective, Term condition) {
  for (unsigned i = 0; i < connective->count; i++) {
    Term sibling = connective->arguments[i];
    if (!holds_match(search, sibling))
      condition = term_and(condition, connective->kind == TERM_AND ? sibling : term_not(sibling));
  }
  return condition;
}

static void find_uses(UseSearch *search, Term term, Term condition, bool is_quantified) {
  if (!holds_match(search, term))
    return;
  const Term *arguments = term->arguments;
  if (search->matches(term, search->data))
    note_use(search, (Use){term, condition, is_quantified});
  if (term_is_binder(term)) {
    Term constants[term->binders->count];
    find_uses(search, term_open(term, constants), condition, true);
  } else if (term->kind == TERM_ITE) {
    find_uses(search, arguments[0], condition, is_quantified);
    find_uses(search, arguments[1], term_and(condition, arguments[0]), is_quantified);
    find_uses(search, arguments[2], term_and(condition, term_not(arguments[0])), is_quantified);
  } else {
    if (term->kind == TERM_AND || term->kind == TERM_OR)
      condition = guard_by_siblings(search, term, condition);
    for (unsigned i = 0; i < term->count; i++)
      find_uses(search, arguments[i], condition, is_quantified);
  }
}

GPtrArray *symbol_uses(const Symbol *symbol, bool (*matches)(Term term, const void *data),
                       const void *data) {
  Terms *terms = symbol->sort->terms;
  g_autoptr(GHashTable) holders = g_hash_table_new(NULL, NULL);
  UseSearch search = {matches, data, holders, .uses = arena_list(terms->arena)};
  find_uses(&search, term_unfold(symbol->body, false), term_bool(terms, true), false);
  return search.uses;
}

static bool applies_one_of(Term term, const void *symbols) {
  return term->kind == TERM_APPLY && holds(symbols, term->symbol);
}

const GPtrArray *symbol_recursive_calls(const Symbol *symbol) {
  Definition *definition = definition_of(symbol);
  if (!definition->calls)
    definition->calls = symbol_uses(symbol, applies_one_of, symbol_cycle(symbol));
  return definition->calls;
}

Term term_at_call(Term term, Term application) {
  return term_substitute(term, application->count, application->symbol->parameters,
                         application->arguments);
}

typedef struct {
  bool keeps_predicates;
  bool has_work; // for look_for_definition
} Unfolding;

static bool unfolds(const Unfolding *unfolding, const Symbol *symbol) {
  if (!symbol->body || list_length(symbol->axioms) > 0 || symbol_is_recursive(symbol))
    return false;
  return !unfolding->keeps_predicates || symbol->sort->kind != SORT_BOOL || symbol->arity == 0 ||
         symbol->body->kind == TERM_APPLY;
}

static bool look_for_definition(Term term, void *data) {
  Unfolding *unfolding = data;
  unfolding->has_work |= term->kind == TERM_APPLY && unfolds(unfolding, term->symbol);
  return !unfolding->has_work;
}

static Term unfold(Term term, void *data);

static Term unfold_under_binder(Unfolding *unfolding, Term term) {
  unfolding->has_work = false;
  term_walk(term, NULL, look_for_definition, unfolding);
  if (!unfolding->has_work)
    return term;
  Term constants[term->binders->count];
  Term body = unfold(term_open(term, constants), unfolding);
  return term_close(term->kind, term->binders->count, constants, body);
}

static Term unfold(Term term, void *data) {
  Unfolding *unfolding = data;
  Term *known = &node_of(term)->unfolded[unfolding->keeps_predicates];
  if (*known)
    return *known;
  Term result = term_is_binder(term) ? unfold_under_binder(unfolding, term)
                                     : term_map(term, unfold, unfolding);
  if (term->kind == TERM_APPLY && unfolds(unfolding, term->symbol))
    result = term_at_call(unfold(term->symbol->body, unfolding), result);
  return *known = result;
}

Term term_unfold(Term term, bool keeps_predicates) {
  return unfold(term, &(Unfolding){.keeps_predicates = keeps_predicates});
}

static bool mentions(Term term, const Symbol *symbol) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) symbols = g_ptr_array_new();
  term_walk(term, seen, reach_from, &(Reach){seen, seen, symbols, true});
  return g_hash_table_contains(seen, symbol);
}

static bool is_monotone(Term term, const Symbol *symbol, bool is_positive) {
  if (!mentions(term, symbol))
    return true;
  bool is_atom = term->kind == TERM_APPLY && term->symbol == symbol;
  if (term->kind == TERM_NOT)
    return is_monotone(term->arguments[0], symbol, !is_positive);
  if (is_atom ? !is_positive
              : term->kind != TERM_AND && term->kind != TERM_OR && term->kind != TERM_ITE &&
                    term->kind != TERM_FORALL && term->kind != TERM_EXISTS)
    return false;
  for (unsigned i = 0; i < term->count; i++) {
    bool must_be_free = is_atom || (term->kind == TERM_ITE && i == 0);
    if (must_be_free ? mentions(term->arguments[i], symbol)
                     : !is_monotone(term->arguments[i], symbol, is_positive))
      return false;
  }
  return true;
}

// Adds the disjunct `formula` to the case.
static void read_case(Case *parsed, Term formula, const Symbol *symbol) {
  if (!parsed->conclusion && formula->kind == TERM_APPLY && formula->symbol == symbol) {
    parsed->conclusion = formula;
  } else if (formula->kind == TERM_FORALL) {
    read_case(parsed, binder_open(formula, parsed->variables), symbol);
  } else if (formula->kind == TERM_OR) {
    for (unsigned i = 0; i < formula->count; i++)
      read_case(parsed, formula->arguments[i], symbol);
  } else {
    parsed->premise = term_and(parsed->premise, term_not(formula));
  }
}

const GPtrArray *symbol_cases(const Symbol *symbol) {
  Definition *definition = definition_of(symbol);
  Terms *terms = symbol->sort->terms;
  if (definition->has_read_cases || !symbol->cases)
    return definition->cases;
  definition->has_read_cases = true;
  GPtrArray *cases = arena_list(terms->arena);
  FOR_EACH(TermNode, formula, symbol->cases) {
    if (formula->kind == TERM_TRUE)
      continue;
    Case *parsed = ARENA_NEW(terms->arena, Case);
    *parsed = (Case){.variables = arena_list(terms->arena), .premise = term_bool(terms, true)};
    read_case(parsed, term_unfold(formula, false), symbol);
    if (!parsed->conclusion || !is_monotone(parsed->conclusion, symbol, true) ||
        !is_monotone(parsed->premise, symbol, true))
      return NULL;
    list_add(cases, parsed);
  }
  definition->cases = cases;
  return cases;
}

Term term_solve(Term equation, Term unknown) {
  if (equation->kind != TERM_EQUAL || equation->arguments[0]->sort != unknown->sort)
    return NULL;
  Term a = equation->arguments[0], b = equation->arguments[1], value = a == unknown ? b : a;
  if (unknown->sort->kind == SORT_INT) {
    Term difference = term_subtract(a, b);
    value = term_subtract(unknown, difference);
    if (term_contains(value, unknown))
      value = term_add(unknown, difference);
  } else if (a != unknown && b != unknown) {
    return NULL;
  }
  return term_contains(value, unknown) ? NULL : value;
}

Term term_exists_solved(const GPtrArray *constants, Term body) {
  g_autoptr(GPtrArray) left = g_ptr_array_new();
  FOR_EACH(TermNode, constant, constants) {
    g_autoptr(GPtrArray) conjuncts = g_ptr_array_new();
    term_conjuncts(body, conjuncts);
    Term value = NULL;
    for (unsigned i = 0; i < conjuncts->len && !value; i++)
      value = term_solve(conjuncts->pdata[i], constant);
    if (value)
      body = term_substitute(body, 1, &constant, &value);
    else
      list_add(left, constant);
  }
  return term_exists(left->len, terms_in(left), body);
}

Term symbol_some_case(const Symbol *symbol, const Term *arguments) {
  Term any = term_bool(symbol->sort->terms, false);
  FOR_EACH(const Case, known, symbol_cases(symbol)) {
    Term reason = known->premise;
    for (unsigned i = 0; i < symbol->arity; i++)
      reason = term_and(reason, term_equal(arguments[i], known->conclusion->arguments[i]));
    any = term_or(any, term_exists_solved(known->variables, reason));
  }
  return any;
}
