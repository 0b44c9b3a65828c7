// The way in. A thorough try takes the branches of the code and the parts of the goal one by one,
// since what is learnt in one is mostly a burden in the next.
#include "logic/definition.h"
#include "logic/opening.h"
#include "tactic/linked/linked.h"

enum { MOST_SPLITS = 2, MOST_PARTS = 8 };
static const double SECONDS_FOR_A_TEST = 0.02;

typedef struct {
  Linked *shared;
  bool is_found;
} AtomSearch;

static bool find_atom(Term term, void *data) {
  AtomSearch *search = data;
  search->is_found |= recursion_follows_links(search->shared, term);
  return !search->is_found;
}

bool sequent_is_linked(const Sequent *sequent) {
  unsigned features = features_of(1, &sequent->goal) |
                      features_of(sequent->hypotheses->len, terms_in(sequent->hypotheses));
  if (!(features & FEATURE_RECURSION))
    return false;
  AtomSearch search = {linked_new(sequent->terms, NULL), false};
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  term_walk(term_unfold(sequent->goal, false), seen, find_atom, &search);
  FOR_EACH(TermNode, hypothesis, sequent->hypotheses)
    term_walk(term_unfold(hypothesis, false), seen, find_atom, &search);
  return search.is_found;
}

// The oldest test that chooses between two memories.
static bool find_branch(Term term, void *data) {
  Term *test = data;
  if (term->kind == TERM_ITE && term->sort->kind == SORT_ARRAY &&
      term->arguments[0]->open_depth == 0 && !term->arguments[0]->has_quantifier &&
      (!*test || term->arguments[0]->id < (*test)->id))
    *test = term->arguments[0];
  return true;
}

static Sequent given(const Sequent *sequent, Term test) {
  Term from[] = {test, term_not(test)};
  Term to[] = {term_bool(sequent->terms, true), term_bool(sequent->terms, false)};
  Sequent result = *sequent;
  result.goal = term_substitute(sequent->goal, 2, from, to);
  result.hypotheses = arena_list(terms_arena(sequent->terms));
  FOR_EACH(TermNode, hypothesis, sequent->hypotheses)
    list_add(result.hypotheses, term_substitute(hypothesis, 2, from, to));
  list_add(result.hypotheses, test);
  return result;
}

// The test or its denial, if the hypotheses plainly give it; else NULL.
static Term decided(Linked *shared, const Sequent *sequent, Term test) {
  Solver *solver = linked_solver(sequent->terms);
  FOR_EACH(TermNode, hypothesis, sequent->hypotheses)
    solver_assert(solver, linked_abstract(shared, hypothesis));
  Term result = NULL;
  for (unsigned i = 0; i < 2 && !result; i++, test = term_not(test)) {
    Term denial = linked_abstract(shared, term_not(test));
    result = solver_check(solver, SECONDS_FOR_A_TEST, 1, &denial) == ANSWER_UNSAT ? test : NULL;
  }
  solver_free(solver);
  return result;
}

static LinkedResult prove_parts(Linked *shared, const Sequent *sequent, double *seconds) {
  LinkedResult result = LINKED_PROVED;
  Sequent part = *sequent;
  FOR_EACH(TermNode, goal, goal_split(sequent->goal, MOST_PARTS)) {
    part.goal = goal;
    result = result == LINKED_PROVED ? linked_search(shared, &part, seconds) : result;
  }
  return result;
}

static LinkedResult prove_cases(Linked *shared, const Sequent *sequent, unsigned splits,
                                double *seconds) {
  Term test = NULL;
  term_walk(sequent->goal, NULL, find_branch, (void *)&test);
  Term known = test ? decided(shared, sequent, test) : NULL;
  Sequent first = test ? given(sequent, known ? known : test) : *sequent;
  if (first.goal == sequent->goal || (!known && splits == MOST_SPLITS))
    return prove_parts(shared, sequent, seconds);
  LinkedResult result = prove_cases(shared, &first, splits + !known, seconds);
  if (known || result != LINKED_PROVED)
    return result;
  Sequent second = given(sequent, term_not(test));
  return prove_cases(shared, &second, splits + 1, seconds);
}

LinkedResult linked_prove(const Sequent *sequent, double seconds, bool is_thorough) {
  Arena *arena = terms_arena(sequent->terms);
  Linked *shared = linked_new(sequent->terms, NULL);
  shared->descends_first = is_thorough;
  Sequent plain = *sequent;
  plain.goal = goal_open(term_unfold(sequent->goal, false), arena_list(arena));
  plain.hypotheses = arena_list(arena);
  FOR_EACH(TermNode, hypothesis, sequent->hypotheses)
    list_add(plain.hypotheses, term_unfold(hypothesis, false));
  return is_thorough ? prove_cases(shared, &plain, 0, &seconds)
                     : linked_search(shared, &plain, &seconds);
}
