#include "tactic/linked/linked.h"

#include "logic/definition.h"
#include "logic/opening.h"

#include <stdio.h>
#include <time.h>

enum { MOST_ROUNDS = 400, MOST_FORMULAS = 4000 };
static const double SECONDS_A_TERM = 5e-6; // in each round, for the work outside the solver

typedef struct {
  Linked *linked;
  Age age;
} Dating;

static bool date_term(Term term, void *data) {
  const Dating *dating = data;
  Linked *linked = dating->linked;
  Age *known = g_hash_table_lookup(linked->ages, term);
  if (known && (known->level != dating->age.level || known->generation <= dating->age.generation))
    return false;
  g_hash_table_insert(linked->ages, (void *)term,
                      arena_copy(linked->arena, &dating->age, sizeof(Age)));
  return !term_is_binder(term);
}

static void assert_axioms(Linked *linked, Term formula) {
  g_autoptr(GPtrArray) symbols = g_ptr_array_new();
  term_reach_symbols(formula, linked->symbols_seen, symbols);
  FOR_EACH(const Symbol, symbol, symbols) {
    FOR_EACH(TermNode, axiom, symbol->axioms)
      linked_add(linked, axiom, NULL, (Age){0});
  }
}

void linked_add(Linked *linked, Term formula, Term owner, Age age) {
  formula = lists_reduce(term_unfold(formula, false));
  if (formula->kind == TERM_TRUE)
    return;
  GPtrArray *list = owner ? g_hash_table_lookup(linked->dependents, owner) : linked->roots;
  if (!list)
    g_hash_table_insert(linked->dependents, (void *)owner, list = arena_list(linked->arena));
  if (g_ptr_array_find(list, formula, NULL))
    return;
  list_add(list, formula);
  linked->news++;
  if (!g_hash_table_add(linked->added, (void *)formula))
    return;
  term_walk(formula, NULL, date_term, &(Dating){linked, age});
  list_add(linked->pending, formula);
  assert_axioms(linked, formula);
}

Age linked_age(const Linked *linked, Term term) {
  const Age *age = g_hash_table_lookup(linked->ages, term);
  return age ? *age : (Age){0};
}

// --- Models ---

static Term evaluate(Term term, void *data);

// The solver is asked only about unknowns at numbers, which is many times as fast.
static Term compute(Linked *linked, Term term) {
  if (term->kind == TERM_ITE) {
    Term test = evaluate(term->arguments[0], linked);
    if (term_is_literal(test))
      return evaluate(term->arguments[test->kind == TERM_TRUE ? 1 : 2], linked);
  }
  for (unsigned i = 0; (term->kind == TERM_AND || term->kind == TERM_OR) && i < term->count; i++)
    if (evaluate(term->arguments[i], linked) == term_bool(linked->terms, term->kind == TERM_OR))
      return term_bool(linked->terms, term->kind == TERM_OR);
  Term flat = term_map(term, evaluate, linked);
  if (flat != term && (term_is_literal(flat) || flat->kind == TERM_APPLY))
    return evaluate(flat, linked);
  Term value = model_value(linked->model, flat);
  return value ? value : flat;
}

static Term evaluate(Term term, void *data) {
  Linked *linked = data;
  Term value = term_is_literal(term) ? term : g_hash_table_lookup(linked->values, term);
  if (!value) {
    value = compute(linked, term);
    g_hash_table_insert(linked->values, (void *)term, (void *)value);
  }
  return value;
}

Term linked_value(Linked *linked, Term term) {
  Term value = term->sort->kind == SORT_ARRAY || term->open_depth > 0
                   ? NULL
                   : evaluate(linked_abstract(linked, term), linked);
  return value && term_is_literal(value) ? value : NULL;
}

Term linked_fingerprint(Linked *linked, Term term) {
  Term plain = linked_abstract(linked, term);
  return term->sort->kind == SORT_BOOL ? term_map(plain, evaluate, linked)
                                       : evaluate(plain, linked);
}

bool linked_holds(Linked *linked, Term formula) {
  Term value = linked_value(linked, formula);
  return value && value->kind == TERM_TRUE;
}

bool linked_agree(Linked *linked, Term a, Term b) {
  return a == b || (a->sort == b->sort && linked_value(linked, a) &&
                    linked_value(linked, a) == linked_value(linked, b));
}

// Whether nothing more could be learnt about the term.
static bool is_plain(Linked *linked, Term term) {
  void *known = g_hash_table_lookup(linked->plain, term);
  if (known)
    return known == linked;
  bool is = !term_is_binder(term) && !recursion_of(linked, term) && !list_is_member(term) &&
            term->kind != TERM_LIST_CONCAT &&
            !(term->kind == TERM_EQUAL && term->arguments[0]->sort->kind == SORT_ARRAY);
  for (unsigned i = 0; is && i < term->count; i++)
    is = is_plain(linked, term->arguments[i]);
  g_hash_table_insert(linked->plain, (void *)term, is ? (void *)linked : (void *)term);
  return is;
}

// One part that settles the connective, the cheapest to justify; NULL if it takes them all.
static Term reason_for(Linked *linked, Term connective) {
  Term decisive = term_bool(linked->terms, connective->kind == TERM_OR), reason = NULL;
  uint64_t least = UINT64_MAX;
  for (unsigned i = 0; i < connective->count; i++) {
    Term part = connective->arguments[i];
    Term core = part->kind == TERM_NOT ? part->arguments[0] : part;
    uint64_t cost = g_hash_table_contains(linked->counting, core)
                        ? 0
                        : (uint64_t)!is_plain(linked, part) << 32 | core->id;
    if (cost < least && linked_value(linked, part) == decisive) {
      least = cost;
      reason = part;
    }
  }
  return reason;
}

static bool is_known(Linked *linked, Term term) {
  if (term_is_literal(term) || term_is_constant(term) ||
      g_hash_table_contains(linked->counting, term))
    return true;
  bool is = term->kind != TERM_APPLY && term->kind != TERM_SELECT && !term_is_binder(term) &&
            term->sort->kind != SORT_LIST && term->kind < TERM_LIST_EMPTY;
  for (unsigned i = 0; is && i < term->count; i++)
    is = term->arguments[i]->sort->element == NULL && is_known(linked, term->arguments[i]);
  return is;
}

bool linked_is_settled(Linked *linked, Term formula, bool truth) {
  if (formula->kind == TERM_NOT)
    return linked_is_settled(linked, formula->arguments[0], !truth);
  if (formula->kind != TERM_AND && formula->kind != TERM_OR)
    return (is_known(linked, formula) ||
            (list_is_member(formula) && member_twin(linked, formula))) &&
           linked_holds(linked, formula) == truth;
  bool takes_all = (formula->kind == TERM_AND) == truth;
  for (unsigned i = 0; i < formula->count; i++)
    if (linked_is_settled(linked, formula->arguments[i], truth) != takes_all)
      return !takes_all;
  return takes_all;
}

static void count_in(Linked *linked, Term term) {
  if (term_is_literal(term) || g_hash_table_contains(linked->counting, term))
    return;
  g_hash_table_insert(linked->counting, (void *)term,
                      GUINT_TO_POINTER(g_hash_table_size(linked->counting)));
  Term reason = term->kind == TERM_AND || term->kind == TERM_OR ? reason_for(linked, term) : NULL;
  Term test = term->kind == TERM_ITE ? linked_value(linked, term->arguments[0]) : NULL;
  bool is_atom = recursion_of(linked, term) != NULL;
  for (unsigned i = 0; i < term->count && !term_is_binder(term); i++) {
    Term part = term->arguments[i];
    if ((!reason || part == reason) && (!test || i != (test->kind == TERM_TRUE ? 2 : 1)) &&
        !(term->kind == TERM_APPLY && part->sort->kind == SORT_ARRAY))
      count_in(linked, part);
  }
  if (is_atom)
    list_add(linked->atoms, term);
  if (term->kind == TERM_FORALL || term->kind == TERM_EXISTS)
    list_add(linked->quantifiers, term);
  if (term->kind == TERM_EQUAL && term->arguments[0]->sort->element)
    list_add(linked->equations, term);
  if (term->sort->kind == SORT_LIST)
    list_add(linked->lists, term);
  if (term->kind == TERM_SELECT || term->kind == TERM_LIST_NTH ||
      (term->kind == TERM_APPLY && term->count > 0))
    list_add(linked->triggers, term);
  FOR_EACH(TermNode, formula, g_hash_table_lookup(linked->dependents, term))
    count_in(linked, formula);
}

bool linked_is_wanted(const Linked *linked, Term term) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(linked->counting, term)) < linked->wanted;
}

static void explain_arrays(Linked *linked, Term equation) {
  if (equation->arguments[0]->sort->kind != SORT_ARRAY ||
      !g_hash_table_add(linked->explained, (void *)equation))
    return;
  Term index = term_fresh("i", sort_int(linked->terms));
  Term cells = term_equal(term_select(equation->arguments[0], index),
                          term_select(equation->arguments[1], index));
  linked_add(linked, term_equal(equation, term_forall(1, &index, cells)), equation,
             linked_age(linked, equation));
}

static bool collect_block(Term term, void *blocks) {
  bool is_row = term->kind == TERM_SELECT
                    ? term->sort->kind == SORT_ARRAY
                    : term->kind == TERM_STORE && term->sort->element->element;
  if (is_row && term->arguments[1]->open_depth == 0 &&
      !g_ptr_array_find(blocks, term->arguments[1], NULL))
    list_add(blocks, term->arguments[1]);
  return true;
}

bool linked_is_accessed(Linked *linked, Term block) {
  FOR_EACH(TermNode, accessed, linked->accessed) {
    if (linked_agree(linked, block, accessed))
      return true;
  }
  return false;
}

// Most of a tree is of no interest, so it is first unfolded where the code goes.
static unsigned unfolding_delay(Linked *linked, Term atom) {
  const Recursion *recursion = recursion_of(linked, atom);
  unsigned generation = linked_age(linked, atom).generation;
  if (generation == 0 || !recursion->blocks || recursion->calls->len < 2)
    return generation;
  Term block = recursion_root(linked, atom)[0];
  bool is_met = linked_agree(linked, block, term_small(linked->terms, 0)) ||
                linked_is_accessed(linked, block);
  return generation + (is_met ? 0 : 2);
}

static void answer_model(Linked *linked) {
  g_hash_table_remove_all(linked->values);
  g_hash_table_remove_all(linked->counting);
  GPtrArray *lists[] = {linked->atoms, linked->quantifiers, linked->triggers, linked->lists,
                        linked->equations};
  for (unsigned i = 0; i < G_N_ELEMENTS(lists); i++)
    g_ptr_array_set_size(lists[i], 0);
  if (!conjectures_take_over(linked))
    count_in(linked, term_not(linked->goal));
  FOR_EACH(TermNode, formula, linked->aims)
    count_in(linked, formula);
  linked->wanted = g_hash_table_size(linked->counting);
  FOR_EACH(TermNode, formula, linked->roots)
    count_in(linked, formula);
  linked->news = 0;
  lists_classify(linked);
  FOR_EACH(TermNode, equation, linked->equations)
    explain_arrays(linked, equation);
  for (linked->generation = 0; linked->generation <= LAST_GENERATION + 1; linked->generation++) {
    FOR_EACH(TermNode, atom, linked->atoms) {
      if (linked_age(linked, atom).generation < LAST_GENERATION &&
          !g_hash_table_contains(linked->opened, atom) &&
          unfolding_delay(linked, atom) <= linked->generation)
        recursion_unfold(linked, atom);
    }
    lists_explain(linked);
    FOR_EACH(TermNode, quantifier, linked->quantifiers)
      quantifier_instantiate(linked, quantifier);
    if (linked->generation > 0 && linked->descends_first)
      conjectures_deny_goal(linked);
    if (linked->news == 0 && linked->generation > 0)
      conjectures_add_frames(linked);
    if (linked->news == 0 && linked->generation > 0)
      conjectures_add(linked);
    if (linked->news > 0)
      return;
  }
}

// --- The search ---

Linked *linked_new(Terms *terms, const Linked *shared) {
  Arena *arena = terms_arena(terms);
  Linked *linked = ARENA_NEW(arena, Linked);
  *linked = (Linked){.terms = terms, .arena = arena};
  GHashTable **tables[] = {
      &linked->recursions, &linked->abstractions, &linked->ages,         &linked->added,
      &linked->dependents, &linked->values,       &linked->symbols_seen, &linked->counting,
      &linked->plain,      &linked->opened,       &linked->tails,        &linked->explained,
      &linked->bodies,     &linked->conjectured,  &linked->classes,      &linked->restated};
  for (unsigned i = 0; i < G_N_ELEMENTS(tables); i++)
    *tables[i] = arena_pointer_map(arena);
  GPtrArray **lists[] = {&linked->roots,   &linked->inductions, &linked->atoms,
                         &linked->pending, &linked->triggers,   &linked->quantifiers,
                         &linked->lists,   &linked->laws,       &linked->equations,
                         &linked->aims,    &linked->accessed};
  for (unsigned i = 0; i < G_N_ELEMENTS(lists); i++)
    *lists[i] = arena_list(arena);
  linked->peers =
      arena_own(arena, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
                (GDestroyNotify)g_hash_table_unref);
  linked->names = arena_string_map(arena);
  if (shared) {
    linked->recursions = shared->recursions;
    linked->tails = shared->tails;
    linked->descends_first = shared->descends_first;
  }
  return linked;
}

Solver *linked_solver(Terms *terms) {
  return solver_new_encoded(terms, (Encoding){.bits = BITS_ABSTRACT, .rounds_reals = true});
}

static Answer search(Linked *linked, double *seconds) {
  Answer answer = ANSWER_UNKNOWN;
  unsigned round = 0;
  for (; round < MOST_ROUNDS && linked->news > 0; round++) {
    FOR_EACH(TermNode, formula, linked->pending)
      solver_assert(linked->solver, linked_abstract(linked, formula));
    FOR_EACH(TermNode, law, linked->laws)
      solver_assert(linked->solver, law);
    g_ptr_array_set_size(linked->pending, 0);
    g_ptr_array_set_size(linked->laws, 0);
    *seconds -= SECONDS_A_TERM * g_hash_table_size(linked->counting);
    double left = *seconds - solver_spent(linked->solver);
    if (linked->is_stuck || left <= 0 || g_hash_table_size(linked->added) > MOST_FORMULAS)
      break;
    answer = solver_check(linked->solver, left, 0, NULL);
    linked->model = answer == ANSWER_UNSAT ? NULL : solver_model(linked->solver);
    if (!linked->model)
      break;
    answer_model(linked);
    model_free(linked->model);
  }
  if (g_getenv("PROVISO_TRACE"))
    fprintf(stderr, "  links: %s after %u rounds, %u formulas, %u inductions, %.4f, at %ld ms\n",
            answer == ANSWER_UNSAT ? "proved" : "open", round, g_hash_table_size(linked->added),
            linked->inductions->len, solver_spent(linked->solver), clock() * 1000 / CLOCKS_PER_SEC);
  return answer;
}

LinkedResult linked_search(const Linked *shared, const Sequent *sequent, double *seconds) {
  Linked *linked = linked_new(sequent->terms, shared);
  linked->goal = lists_reduce(term_unfold(sequent->goal, false));
  linked_add(linked, term_not(linked->goal), NULL, (Age){0});
  FOR_EACH(TermNode, hypothesis, sequent->hypotheses)
    linked_add(linked, hypothesis, NULL, (Age){0});
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  FOR_EACH(TermNode, root, linked->roots)
    term_walk(root, seen, collect_block, linked->accessed);
  for (unsigned i = 0; i < sequent->close_count; i++)
    linked_add(linked, sequent->premises->pdata[i], NULL, (Age){0});
  linked->solver = linked_solver(linked->terms);
  bool is_proved = search(linked, seconds) == ANSWER_UNSAT && !linked->is_stuck;
  *seconds -= solver_spent(linked->solver);
  solver_free(linked->solver);
  return is_proved                               ? LINKED_PROVED
         : linked->is_stuck || linked->news == 0 ? LINKED_STUCK
                                                 : LINKED_BUSY;
}
