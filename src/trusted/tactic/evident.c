#include "tactic/evident.h"

#include "logic/sum.h"

// A longer sum gives no bounds to its atoms, which would cost the square of its length.
enum { MOST_SOLVED_ATOMS = 4 };
// For one denial. Separated ranges of one object are left to the solver past this.
enum { MOST_CLAUSES = 8 };
enum { DEEPEST_CONNECTIVE = 2 };

typedef struct {
  Terms *terms;
  GHashTable *facts;    // Term: the conjuncts of those that have been taken in
  GHashTable *greatest; // a sum with no constant, to a literal that it does not exceed
  // The denial of an equation to the disjunctions among the facts that have it, as \separated
  // gives.
  GHashTable *clauses;
  Arena *arena;
} Knowledge;

// The sum without its constant, times `sign`.
static Term form_of(const Linear *sum, long sign) {
  Linear form;
  sum_init(&form, sum->owner);
  linear_add(&form, SMALL_FACTOR(sign), sum);
  mpz_set_ui(form.constant, 0);
  return sum_finish(&form);
}

// NULL if it has no upper bound.
static mpz_srcptr greatest_of(const Knowledge *known, Term form) {
  Term learned = g_hash_table_lookup(known->greatest, form);
  return learned ? learned->integer : form->greatest;
}

static void limit(Knowledge *known, Term form, mpz_srcptr bound) {
  mpz_srcptr old = greatest_of(known, form);
  if (!old || mpz_cmp(bound, old) < 0)
    g_hash_table_insert(known->greatest, (void *)form, (void *)term_integer(known->terms, bound));
}

// Adds to `total` the most that `sign` times the monomials can be, leaving out `except`. False if
// they have no bound.
static bool add_greatest(const Knowledge *known, mpz_ptr total, const Linear *sum, long sign,
                         const Monomial *except) {
  for (const Monomial *each = sum->monomials; each < sum->monomials + sum->count; each++) {
    if (each == except)
      continue;
    bool is_negative = mpz_sgn(each->coefficient) < 0;
    mpz_srcptr bound =
        greatest_of(known, is_negative == (sign < 0) ? each->atom : term_negate(each->atom));
    if (!bound)
      return false;
    (is_negative ? mpz_submul : mpz_addmul)(total, each->coefficient, bound);
  }
  return true;
}

// Takes in that sign * sum <= 0.
static void learn_sign(Knowledge *known, const Linear *sum, long sign) {
  mpz_t room;
  mpz_init(room);
  mpz_mul_si(room, sum->constant, -sign);
  limit(known, form_of(sum, sign), room);
  for (unsigned i = 0; sum->count > 1 && sum->count <= MOST_SOLVED_ATOMS && i < sum->count; i++) {
    const Monomial *own = &sum->monomials[i];
    mpz_mul_si(room, sum->constant, -sign);
    if (mpz_cmpabs_ui(own->coefficient, 1) == 0 && add_greatest(known, room, sum, -sign, own))
      limit(known, mpz_sgn(own->coefficient) == sign ? own->atom : term_negate(own->atom), room);
  }
  mpz_clear(room);
}

// Whether sign * sum is at most `room`, by what is known of the sum without one of its atoms, as of
// a pointer's distance to the end of its block, and by that atom's bound.
static bool fits_without_one(const Knowledge *known, const Linear *sum, long sign,
                             mpz_srcptr room) {
  bool fits = false;
  mpz_t most;
  mpz_init(most);
  for (unsigned i = 0; !fits && sum->count > 2 && sum->count <= MOST_SOLVED_ATOMS && i < sum->count;
       i++) {
    Linear own, rest;
    sum_init(&own, sum->owner);
    sum_init(&rest, sum->owner);
    for (unsigned j = 0; j < sum->count; j++)
      sum_add(i == j ? &own : &rest, sum->monomials[j].coefficient, sum->monomials[j].atom);
    mpz_srcptr bound = greatest_of(known, form_of(&rest, sign));
    if (bound) {
      mpz_set(most, bound);
      fits = add_greatest(known, most, &own, sign, NULL) && mpz_cmp(most, room) <= 0;
    }
    linear_clear(&own);
    linear_clear(&rest);
  }
  mpz_clear(most);
  return fits;
}

// Whether sign * sum <= 0.
static bool has_sign(const Knowledge *known, const Linear *sum, long sign) {
  mpz_t room, most;
  mpz_inits(room, most, NULL);
  mpz_mul_si(room, sum->constant, -sign);
  mpz_srcptr whole = greatest_of(known, form_of(sum, sign));
  bool holds = (whole && mpz_cmp(whole, room) <= 0) ||
               (add_greatest(known, most, sum, sign, NULL) && mpz_cmp(most, room) <= 0) ||
               fits_without_one(known, sum, sign, room);
  mpz_clears(room, most, NULL);
  return holds;
}

// If the formula compares integers, makes `difference` its left side less its right.
static bool read_comparison(Term formula, Linear *difference) {
  if ((formula->kind != TERM_LESS_EQUAL && formula->kind != TERM_EQUAL) ||
      formula->arguments[0]->sort->kind != SORT_INT)
    return false;
  sum_init_term(difference, formula->arguments[0]);
  sum_add(difference, SMALL_FACTOR(-1), formula->arguments[1]);
  return true;
}

static void learn_clause(Knowledge *known, Term clause) {
  for (unsigned i = 0; i < clause->count; i++) {
    Term part = clause->arguments[i];
    if (part->kind != TERM_NOT || part->arguments[0]->kind != TERM_EQUAL)
      continue;
    GPtrArray *clauses = g_hash_table_lookup(known->clauses, part);
    if (!clauses)
      g_hash_table_insert(known->clauses, (void *)part, clauses = arena_list(known->arena));
    if (clauses->len < MOST_CLAUSES)
      list_add(clauses, clause);
  }
}

static void learn(Knowledge *known, Term fact) {
  g_autoptr(GPtrArray) conjuncts = g_ptr_array_new();
  term_conjuncts(fact, conjuncts);
  FOR_EACH(TermNode, conjunct, conjuncts) {
    Linear difference;
    if (!g_hash_table_add(known->facts, (void *)conjunct))
      continue;
    if (conjunct->kind == TERM_OR)
      learn_clause(known, conjunct);
    if (!read_comparison(conjunct, &difference))
      continue;
    learn_sign(known, &difference, 1);
    if (conjunct->kind == TERM_EQUAL)
      learn_sign(known, &difference, -1);
    linear_clear(&difference);
  }
}

static bool is_stated(const Knowledge *known, Term formula) {
  return formula->kind == TERM_TRUE || g_hash_table_contains(known->facts, formula);
}

static bool follows_from_bounds(const Knowledge *known, Term formula) {
  Linear difference;
  if (!read_comparison(formula, &difference))
    return false;
  bool holds = has_sign(known, &difference, 1) &&
               (formula->kind != TERM_EQUAL || has_sign(known, &difference, -1));
  linear_clear(&difference);
  return holds;
}

static Knowledge knowledge_new(Arena *arena, Terms *terms) {
  return (Knowledge){terms, arena_pointer_map(arena), arena_pointer_map(arena),
                     arena_pointer_map(arena), arena};
}

static bool refutes_clause(const Knowledge *known, Term clause) {
  for (unsigned i = 0; i < clause->count; i++) {
    Term denial = term_not(clause->arguments[i]);
    if (!is_stated(known, denial) && !follows_from_bounds(known, denial))
      return false;
  }
  return true;
}

// Whether one clause among the facts rules out that a write hit the cell that is read.
static bool is_miss(const Knowledge *known, Term hit) {
  Arena *arena = arena_new();
  Knowledge supposed = knowledge_new(arena, known->terms);
  learn(&supposed, hit);
  GPtrArray *conjuncts = arena_list(arena);
  term_conjuncts(hit, conjuncts);
  bool is_refuted = false;
  FOR_EACH(TermNode, conjunct, conjuncts) {
    is_refuted |= is_stated(known, term_not(conjunct));
    FOR_EACH(TermNode, clause, g_hash_table_lookup(known->clauses, term_not(conjunct)))
      is_refuted = is_refuted || refutes_clause(&supposed, clause);
  }
  arena_free(arena);
  return is_refuted;
}

// A read of a heap, from before the writes that the facts separate from it.
static Term past_separate_writes(Term read, void *known) {
  while (read->kind == TERM_SELECT) {
    Term cell = term_read_through_cells(read->arguments[0], read->arguments[1]);
    if (!cell)
      break;
    while (cell->kind == TERM_ITE && is_miss(known, cell->arguments[0]))
      cell = cell->arguments[2];
    if (cell->kind == TERM_ITE)
      break;
    read = cell;
  }
  return read;
}

static bool holds_of_older_cells(const Knowledge *known, Term formula) {
  if ((formula->kind != TERM_EQUAL && formula->kind != TERM_LESS_EQUAL) ||
      g_hash_table_size(known->clauses) == 0)
    return false;
  Term older = term_map(formula, past_separate_writes, (void *)known);
  return older != formula && (is_stated(known, older) || follows_from_bounds(known, older));
}

// A check inside `a && b` is a disjunction, of which the check itself is often known.
static bool is_known(const Knowledge *known, Term formula, unsigned depth) {
  if (is_stated(known, formula) || follows_from_bounds(known, formula))
    return true;
  bool wants_all = formula->kind == TERM_AND;
  if (depth == 0 || (!wants_all && formula->kind != TERM_OR))
    return false;
  for (unsigned i = 0; i < formula->count; i++)
    if (is_known(known, formula->arguments[i], depth - 1) != wants_all)
      return !wants_all;
  return wants_all;
}

static bool is_evident(const Knowledge *known, const Claim *claim) {
  if (is_stated(known, term_implies(claim->guard, claim->formula)))
    return true;
  g_autoptr(GPtrArray) conjuncts = g_ptr_array_new();
  term_conjuncts(claim->formula, conjuncts);
  FOR_EACH(TermNode, conjunct, conjuncts)
    if (!is_known(known, conjunct, DEEPEST_CONNECTIVE) &&
        !is_stated(known, term_implies(claim->guard, conjunct)) &&
        !holds_of_older_cells(known, conjunct))
      return false;
  return true;
}

void prove_evident(const Problem *problem, const GPtrArray *claims) {
  Arena *arena = arena_new();
  Knowledge known = knowledge_new(arena, problem->terms);
  unsigned learned = 0;
  FOR_EACH(Claim, claim, claims) {
    if (claim->tried) // it went on to the solver from here
      continue;
    g_assert(learned <= claim->fact_count);
    while (learned < claim->fact_count)
      learn(&known, problem->facts->pdata[learned++]);
    if (is_evident(&known, claim)) {
      claim->status = CLAIM_PROVED;
      claim->tried = "the simplifier";
    }
  }
  arena_free(arena);
}
