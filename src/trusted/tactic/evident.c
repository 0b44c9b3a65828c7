#include "tactic/evident.h"

#include "logic/sum.h"

// A longer sum gives no bounds to its atoms, which would cost the square of its length.
enum { MOST_SOLVED_ATOMS = 4 };

typedef struct {
  Terms *terms;
  GHashTable *facts;    // Term: the conjuncts of those that have been taken in
  GHashTable *greatest; // a sum with no constant, to a literal that it does not exceed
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

// Whether sign * sum <= 0.
static bool has_sign(const Knowledge *known, const Linear *sum, long sign) {
  mpz_t room, most;
  mpz_inits(room, most, NULL);
  mpz_mul_si(room, sum->constant, -sign);
  mpz_srcptr whole = greatest_of(known, form_of(sum, sign));
  bool holds = (whole && mpz_cmp(whole, room) <= 0) ||
               (add_greatest(known, most, sum, sign, NULL) && mpz_cmp(most, room) <= 0);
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

static void learn(Knowledge *known, Term fact) {
  g_autoptr(GPtrArray) conjuncts = g_ptr_array_new();
  term_conjuncts(fact, conjuncts);
  FOR_EACH(TermNode, conjunct, conjuncts) {
    Linear difference;
    if (!g_hash_table_add(known->facts, (void *)conjunct) ||
        !read_comparison(conjunct, &difference))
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

static bool is_evident(const Knowledge *known, const Claim *claim) {
  if (is_stated(known, term_implies(claim->guard, claim->formula)))
    return true;
  g_autoptr(GPtrArray) conjuncts = g_ptr_array_new();
  term_conjuncts(claim->formula, conjuncts);
  FOR_EACH(TermNode, conjunct, conjuncts)
    if (!is_stated(known, conjunct) && !is_stated(known, term_implies(claim->guard, conjunct)) &&
        !follows_from_bounds(known, conjunct))
      return false;
  return true;
}

void prove_evident(const Problem *problem, const GPtrArray *claims) {
  Arena *arena = arena_new();
  Knowledge known = {problem->terms, arena_pointer_map(arena), arena_pointer_map(arena)};
  unsigned learned = 0;
  FOR_EACH(Claim, claim, claims) {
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
