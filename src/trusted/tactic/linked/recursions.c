// Recursive and inductive definitions, and their heights.
//
// Where an inductive predicate holds it has a derivation, and a recursion that is proved to end has
// a tree of calls. With no call under a \forall these are finite, so each has a height above those
// of its calls. If the pointers alone decide which pointers are followed, the least height over all
// other arguments is such a height too. That is what shows that a list has no cycle. By induction
// on the heights, a count or a list that the pointers settle in one step is a function of them.
#include "logic/definition.h"
#include "logic/domain.h"
#include "tactic/linked/linked.h"

enum { MOST_ARGUMENTS = 60 };
static const double SECONDS_FOR_A_CHECK = 0.02;

// --- Inductive predicates as equations ---

// `unknown` is the rest of a list whose first element is written.
static Term solve_tail(Linked *linked, Term equation, Term unknown) {
  for (unsigned i = 0; equation->kind == TERM_EQUAL && i < 2; i++) {
    Term pattern = equation->arguments[i], list = equation->arguments[1 - i];
    if (pattern->kind != TERM_LIST_CONCAT || pattern->arguments[0]->kind != TERM_LIST_UNIT ||
        term_contains(list, unknown))
      continue;
    if (pattern->arguments[1] == unknown)
      return list_tail(linked, list);
    if (pattern->arguments[0]->arguments[0] == unknown)
      return list_at(list, term_small(linked->terms, 0));
  }
  return NULL;
}

static Term case_applies(Linked *linked, const Case *known, const Term *parameters) {
  Term reason = known->premise;
  for (unsigned i = 0; i < known->conclusion->count; i++)
    reason = term_and(reason, term_equal(parameters[i], known->conclusion->arguments[i]));
  g_autoptr(GPtrArray) left = g_ptr_array_new();
  FOR_EACH(TermNode, variable, known->variables) {
    Term value = NULL;
    for (unsigned i = 0; i < known->conclusion->count && !value; i++)
      value = known->conclusion->arguments[i] == variable ? parameters[i] : NULL;
    g_autoptr(GPtrArray) conjuncts = g_ptr_array_new();
    term_conjuncts(reason, conjuncts);
    FOR_EACH(TermNode, conjunct, conjuncts)
      value = value ? value : solve_tail(linked, conjunct, variable);
    if (value)
      reason = term_substitute(reason, 1, &variable, &value);
    else
      list_add(left, variable);
  }
  return term_exists_solved(left, reason);
}

// With functions of the parameters for the values that the lowest derivation has.
static Term with_witnesses(const Recursion *recursion, Term reason) {
  if (reason->kind != TERM_EXISTS)
    return reason;
  const Symbol *symbol = recursion->symbol;
  Term witnesses[reason->binders->count];
  for (unsigned i = 0; i < reason->binders->count; i++)
    witnesses[i] =
        term_apply(symbol_new("witness", symbol->arity, symbol->domain, reason->binders->sorts[i]),
                   recursion->parameters);
  return term_instantiate(reason, witnesses);
}

// --- What moves ---

static bool applies(Term term, const Recursion *recursion) {
  return term->kind == TERM_APPLY && term->symbol == recursion->symbol;
}

static bool survey(Term term, void *data) {
  Recursion *recursion = data;
  if (applies(term, recursion) && term->open_depth == 0)
    list_add(recursion->calls, term);
  for (unsigned i = 0; i < recursion->symbol->arity; i++) {
    Term parameter = recursion->parameters[i];
    if (applies(term, recursion) && term->arguments[i] != parameter)
      recursion->moving |= (uint64_t)1 << i;
    if (term->kind == TERM_SELECT && term->sort->kind == SORT_ARRAY &&
        term->arguments[1] == parameter && i + 1 < recursion->symbol->arity &&
        recursion->parameters[i + 1]->sort == parameter->sort)
      recursion->blocks |= (uint64_t)1 << i;
  }
  return true;
}

static bool find_comparison(Term term, void *data) {
  Term *sought = data;
  if (*sought && term->kind == TERM_LESS_EQUAL && term_contains(term, *sought))
    *sought = NULL;
  return *sought != NULL;
}

bool recursion_compares(const Recursion *recursion, unsigned place) {
  Term sought = recursion->parameters[place];
  term_walk(recursion->body, NULL, find_comparison, (void *)&sought);
  return !sought;
}

// --- Heights ---

static Symbol *function_of_measured(const Recursion *recursion, const char *name,
                                    const Sort *sort) {
  g_autoptr(GPtrArray) domain = g_ptr_array_new();
  for (unsigned i = 0; i < recursion->symbol->arity; i++)
    if (has_place(recursion->measured, i))
      list_add(domain, recursion->symbol->domain[i]);
  return symbol_new(name, domain->len, (const Sort *const *)domain->pdata, sort);
}

static Term at_measured(const Recursion *recursion, const Symbol *function, Term atom) {
  g_autoptr(GPtrArray) arguments = g_ptr_array_new();
  for (unsigned i = 0; i < atom->count; i++)
    if (has_place(recursion->measured, i))
      list_add(arguments, atom->arguments[i]);
  return term_apply(function, terms_in(arguments));
}

Term recursion_height(const Recursion *recursion, Term atom) {
  return at_measured(recursion, recursion->height, atom);
}

typedef struct {
  const Recursion *recursion;
  Term height;
  bool is_finite;
} Lowering;

static bool find_call(Term term, void *data) {
  Lowering *lowering = data;
  lowering->is_finite &= !applies(term, lowering->recursion);
  return lowering->is_finite;
}

static Term lower(Term term, void *data) {
  Lowering *lowering = data;
  if (term->kind == TERM_EXISTS && lowering->recursion->symbol->cases) {
    Term constants[term->binders->count];
    Term body = lower(term_open(term, constants), data);
    return term_exists(term->binders->count, constants, body);
  }
  if (term->kind == TERM_AND || term->kind == TERM_OR || term->kind == TERM_ITE)
    return term_map(term, lower, data);
  bool is_call = applies(term, lowering->recursion);
  for (unsigned i = 0; i < term->count; i++)
    term_walk(term->arguments[i], NULL, find_call, data);
  return is_call ? term_and(term, term_less(recursion_height(lowering->recursion, term),
                                            lowering->height))
                 : term;
}

static void measure(Linked *linked, Recursion *recursion, uint64_t places) {
  recursion->measured = places;
  Symbol *height = function_of_measured(recursion, "height", sort_int(linked->terms));
  height->least = arena_integer(linked->arena);
  recursion->height = height;
  Term whole = term_apply(recursion->symbol, recursion->parameters);
  Lowering lowering = {recursion, recursion_height(recursion, whole), true};
  Term descent = lower(recursion->body, &lowering);
  recursion->descent = lowering.is_finite ? descent : NULL;
}

static bool follows(Linked *linked, Term given, Term claim) {
  Term denial = linked_abstract(linked, term_and(given, term_not(claim)));
  if (term_is_literal(denial))
    return denial->kind == TERM_FALSE;
  Solver *solver = linked_solver(linked->terms);
  solver_assert(solver, denial);
  bool is_valid = solver_check(solver, SECONDS_FOR_A_CHECK, 0, NULL) == ANSWER_UNSAT;
  solver_free(solver);
  return is_valid;
}

// An atom with the same pointers, and any other arguments.
static Term twin_atom(const Recursion *recursion) {
  Term arguments[MOST_ARGUMENTS];
  for (unsigned i = 0; i < recursion->symbol->arity; i++)
    arguments[i] = has_place(recursion->measured, i)
                       ? recursion->parameters[i]
                       : term_fresh("twin", recursion->symbol->domain[i]);
  return term_apply(recursion->symbol, arguments);
}

// The lowest derivation for the same pointers descends, as its calls are no lower than the lowest
// for theirs. So every one does, if that follows.
static bool descends_by_pointers(Linked *linked, const Recursion *recursion) {
  Term lowest = recursion_at(recursion, recursion->descent, twin_atom(recursion));
  return follows(linked, term_and(recursion->body, lowest), recursion->descent);
}

// Two derivations for the same pointers agree at `place` if their calls do.
static void find_output(Linked *linked, Recursion *recursion, unsigned place) {
  Term parameter = recursion->parameters[place], twin = twin_atom(recursion);
  const Symbol *output = function_of_measured(recursion, "output", parameter->sort);
  g_autoptr(GPtrArray) settled = g_ptr_array_new();
  FOR_EACH(TermNode, call, recursion->calls)
    list_add(settled, term_and(call, term_equal(call->arguments[place],
                                                at_measured(recursion, output, call))));
  Term step =
      term_substitute(recursion->body, settled->len, terms_in(recursion->calls), terms_in(settled));
  if (!follows(linked, term_and(step, recursion_at(recursion, step, twin)),
               term_equal(parameter, twin->arguments[place])))
    return;
  recursion->outputs |= (uint64_t)1 << place;
  recursion->descent =
      term_and(recursion->descent, term_equal(parameter, at_measured(recursion, output, twin)));
}

static void find_directions(Linked *linked, Recursion *recursion) {
  for (unsigned i = 0; i < recursion->symbol->arity; i++) {
    Term parameter = recursion->parameters[i];
    if (!has_place(recursion->moving & ~(recursion->blocks | recursion->blocks << 1), i) ||
        parameter->sort->kind != SORT_INT)
      continue;
    Term rises = term_bool(linked->terms, true), falls = rises;
    FOR_EACH(TermNode, call, recursion->calls) {
      Term never = term_bool(linked->terms, false);
      Term is_spare = term_substitute(recursion->body, 1, &call, &never);
      rises = term_and(rises, term_or(is_spare, term_less_equal(parameter, call->arguments[i])));
      falls = term_and(falls, term_or(is_spare, term_less_equal(call->arguments[i], parameter)));
    }
    if (follows(linked, recursion->body, falls))
      recursion->falling |= (uint64_t)1 << i;
    else if (follows(linked, recursion->body, rises))
      recursion->rising |= (uint64_t)1 << i;
  }
}

static Term with_calls(const Recursion *recursion, bool truth) {
  Term body = recursion->body, value = term_bool(term_table(body), truth);
  FOR_EACH(TermNode, call, recursion->calls)
    body = term_substitute(body, 1, &call, &value);
  return body;
}

// It is like a set if, for all that it is asked of, one condition lets it hold by a call.
static void find_members(Linked *linked, Recursion *recursion) {
  unsigned arity = recursion->symbol->arity;
  Term others[MOST_ARGUMENTS];
  uint64_t members = 0;
  for (unsigned i = 0; i < arity; i++) {
    const Sort *sort = recursion->symbol->domain[i];
    bool is_asked = !has_place(recursion->moving, i) && sort->kind != SORT_ARRAY;
    others[i] = is_asked ? term_fresh("other", sort) : recursion->parameters[i];
    members |= (uint64_t)is_asked << i;
  }
  Term by_call = with_calls(recursion, true), at_once = with_calls(recursion, false);
  Term other_by_call = term_substitute(by_call, arity, recursion->parameters, others);
  Term other_at_once = term_substitute(at_once, arity, recursion->parameters, others);
  if (members && follows(linked, term_and(by_call, term_not(at_once)), other_by_call) &&
      !follows(linked, term_and(at_once, other_by_call), other_at_once))
    recursion->members = members;
}

static bool stays_natural(Linked *linked, const Recursion *recursion) {
  Term zero = term_small(linked->terms, 0), given = recursion->domain;
  FOR_EACH(TermNode, call, recursion->calls)
    given = term_and(given, term_less_equal(zero, call));
  return follows(linked, given, term_less_equal(zero, recursion->body));
}

static void find_heights(Linked *linked, Recursion *recursion) {
  const Symbol *symbol = recursion->symbol;
  if (symbol->sort->kind == SORT_BOOL)
    find_members(linked, recursion);
  recursion->is_natural = symbol->sort->kind == SORT_INT && stays_natural(linked, recursion);
  if (symbol->sort->kind != SORT_BOOL ||
      (!symbol->cases &&
       (symbol_cycle(symbol)->len != 1 || !descent_ends(recursion_descent(symbol)))))
    return;
  measure(linked, recursion, ~recursion->moving | recursion->blocks | recursion->blocks << 1);
  recursion->is_acyclic = recursion->descent && descends_by_pointers(linked, recursion);
  if (!recursion->is_acyclic)
    measure(linked, recursion, UINT64_MAX);
  for (unsigned i = 0; recursion->is_acyclic && i < symbol->arity; i++)
    if (!has_place(recursion->measured, i))
      find_output(linked, recursion, i);
  find_directions(linked, recursion);
}

static Recursion *recursion_new(Linked *linked, const Symbol *symbol) {
  Recursion *recursion = ARENA_NEW(linked->arena, Recursion);
  *recursion = (Recursion){symbol, symbol->parameters, .calls = arena_list(linked->arena)};
  if (symbol->cases) {
    Term *parameters = ARENA_ARRAY(linked->arena, Term, symbol->arity + 1);
    for (unsigned i = 0; i < symbol->arity; i++)
      parameters[i] = term_fresh("x", symbol->domain[i]);
    recursion->parameters = parameters;
    recursion->body = recursion->meaning = term_bool(linked->terms, false);
    const GPtrArray *turned = cases_from_start(linked->arena, symbol);
    FOR_EACH(const Case, known, turned ? symbol_cases(symbol) : NULL)
      recursion->extension = term_or(recursion->extension ? recursion->extension : recursion->body,
                                     case_applies(linked, known, parameters));
    FOR_EACH(const Case, known, turned ? turned : symbol_cases(symbol)) {
      Term reason = case_applies(linked, known, parameters);
      recursion->meaning = term_or(recursion->meaning, reason);
      recursion->body = term_or(recursion->body, with_witnesses(recursion, reason));
    }
  } else {
    recursion->body = recursion->meaning = term_unfold(symbol->body, false);
  }
  recursion->domain = symbol_domain_test(symbol);
  if (!recursion->domain)
    recursion->domain = term_bool(linked->terms, true);
  term_walk(recursion->body, NULL, survey, recursion);
  recursion->blocks &= recursion->moving;
  return recursion;
}

static Recursion *surveyed(Linked *linked, Term term) {
  const Symbol *symbol = term->kind == TERM_APPLY ? term->symbol : NULL;
  if (!symbol || symbol->arity > MOST_ARGUMENTS ||
      !(symbol->cases ? symbol_cases(symbol) != NULL : symbol_is_recursive(symbol)))
    return NULL;
  if (!g_hash_table_contains(linked->recursions, symbol))
    g_hash_table_insert(linked->recursions, (void *)symbol, recursion_new(linked, symbol));
  return g_hash_table_lookup(linked->recursions, symbol);
}

bool recursion_follows_links(Linked *linked, Term term) {
  const Recursion *recursion = surveyed(linked, term);
  return recursion && recursion->blocks;
}

const Recursion *recursion_of(Linked *linked, Term term) {
  Recursion *recursion = surveyed(linked, term);
  if (recursion && recursion->blocks && !recursion->has_sought_heights) {
    recursion->has_sought_heights = true;
    find_heights(linked, recursion);
  }
  return recursion;
}

const Term *recursion_root(Linked *linked, Term atom) {
  uint64_t blocks = recursion_of(linked, atom)->blocks;
  return blocks ? atom->arguments + __builtin_ctzll(blocks) : NULL;
}

Term recursion_at(const Recursion *recursion, Term term, Term atom) {
  return lists_reduce(term_substitute(term, atom->count, recursion->parameters, atom->arguments));
}

void recursion_unfold(Linked *linked, Term atom) {
  if (!g_hash_table_add(linked->opened, (void *)atom))
    return;
  const Recursion *recursion = recursion_of(linked, atom);
  Age age = linked_age(linked, atom);
  age.generation++;
  Term body = recursion_at(recursion, recursion->meaning, atom);
  linked_add(linked,
             recursion->descent
                 ? term_ite(atom, recursion_at(recursion, recursion->descent, atom), term_not(body))
                 : term_equal(atom, body),
             atom, age);
  if (recursion->extension)
    linked_add(linked, term_implies(recursion_at(recursion, recursion->extension, atom), atom),
               atom, age);
}
