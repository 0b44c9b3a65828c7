// Remainders by an unknown as one unknown function, with the laws of divisibility. What is left is
// linear, where the solver's own definition by a product is not.
#include "logic/sum.h"
#include "tactic/search.h"

enum { MOST_REMAINDERS = 60, MOST_CROSSED = 12, MOST_SUMMANDS = 4 };

typedef struct {
  Terms *terms;
  GHashTable *seen;
  GPtrArray *remainders; // Term
  GPtrArray *formulas;
} Laws;

static bool is_remainder(Term term) {
  return term->kind == TERM_MOD && term->arguments[1]->kind != TERM_INTEGER;
}

static bool collect(Term term, void *remainders) {
  if (is_remainder(term) && term->open_depth == 0)
    list_add(remainders, term);
  return true;
}

static void state(const Laws *laws, Term condition, Term law) {
  law = term_implies(condition, law);
  list_add(laws->formulas, law);
  term_walk(law, laws->seen, collect, laws->remainders);
}

static Term is_zero(Term term) {
  return term_equal(term, term_small(term_table(term), 0));
}

static Term is_positive(Term term) {
  return term_less(term_small(term_table(term), 0), term);
}

static Term divides(Term divisor, Term term) {
  return is_zero(term_mod(term, divisor));
}

// Where the dividend is near zero, the remainder is it, less a few divisors.
static void state_near_zero(const Laws *laws, Term rest) {
  Term dividend = rest->arguments[0], divisor = rest->arguments[1];
  Term zero = term_small(laws->terms, 0);
  state(laws, is_positive(divisor),
        term_and(term_less_equal(zero, rest), term_less(rest, divisor)));
  for (long turns = -1; turns <= 1; turns++) {
    Term left = term_subtract(dividend, term_multiply(term_small(laws->terms, turns), divisor));
    state(laws, term_and(term_less_equal(zero, left), term_less(left, divisor)),
          term_equal(rest, left));
  }
}

static void state_of_sum(const Laws *laws, Term rest) {
  Term divisor = rest->arguments[1];
  Linear sum;
  sum_init_term(&sum, rest->arguments[0]);
  Term residue = term_small(laws->terms, 0);
  unsigned long weight = 0;
  for (unsigned i = 0; i < sum.count + (mpz_sgn(sum.constant) != 0); i++) {
    Term part = i < sum.count ? sum.monomials[i].atom : term_integer(laws->terms, sum.constant);
    Term factor = i < sum.count ? term_integer(laws->terms, sum.monomials[i].coefficient)
                                : term_small(laws->terms, 1);
    residue = term_add(residue, term_multiply(factor, term_mod(part, divisor)));
    weight += mpz_cmpabs_ui(factor->integer, MOST_SUMMANDS) > 0 ? MOST_SUMMANDS + 1
                                                                : mpz_get_ui(factor->integer);
  }
  linear_clear(&sum);
  if (weight > MOST_SUMMANDS) {
    state(laws, term_and(is_positive(divisor), is_zero(residue)), is_zero(rest));
    return;
  }
  Term some = term_bool(laws->terms, false);
  for (long turns = -(long)weight; turns <= (long)weight; turns++)
    some = term_or(
        some, term_equal(
                  rest, term_add(residue, term_multiply(term_small(laws->terms, turns), divisor))));
  state(laws, is_positive(divisor), some);
}

static void state_of_product(const Laws *laws, Term rest) {
  Term product = rest->arguments[0], divisor = rest->arguments[1];
  for (unsigned i = 0; i < product->count; i++) {
    Term factor = product->arguments[i];
    state(laws, term_and(is_positive(divisor), divides(divisor, factor)), is_zero(rest));
    // A factor may be replaced by what it is the remainder of.
    Term whole = term_small(laws->terms, 1);
    for (unsigned k = 0; is_remainder(factor) && k < product->count; k++)
      whole = term_multiply(whole, k == i ? factor->arguments[0] : product->arguments[k]);
    if (is_remainder(factor))
      state(laws, term_and(is_positive(divisor), term_equal(factor->arguments[1], divisor)),
            term_equal(rest, term_mod(whole, divisor)));
  }
}

static void state_laws(const Laws *laws, Term rest) {
  Term dividend = rest->arguments[0], divisor = rest->arguments[1];
  const Term *parts = dividend->arguments;
  state_near_zero(laws, rest);
  if (dividend->kind == TERM_ITE)
    state(laws, term_bool(laws->terms, true),
          term_equal(rest,
                     term_ite(parts[0], term_mod(parts[1], divisor), term_mod(parts[2], divisor))));
  else if (is_remainder(dividend))
    state(
        laws,
        term_and(term_and(is_positive(divisor), is_positive(parts[1])), divides(divisor, parts[1])),
        term_equal(rest, term_mod(parts[0], divisor)));
  else if (dividend->kind == TERM_ADD ||
           (dividend->kind == TERM_MULTIPLY && parts[0]->kind == TERM_INTEGER))
    state_of_sum(laws, rest);
  else if (dividend->kind == TERM_MULTIPLY)
    state_of_product(laws, rest);
}

// A divisor of a divisor is one too.
static void cross_divisors(const Laws *laws) {
  unsigned count = laws->remainders->len;
  for (unsigned i = 0; count <= MOST_CROSSED && i < count * count; i++) {
    Term a = laws->remainders->pdata[i / count], b = laws->remainders->pdata[i % count];
    if (a->arguments[1] == b->arguments[0])
      term_walk(term_mod(a, b->arguments[1]), laws->seen, collect, laws->remainders);
  }
}

typedef struct {
  const Symbol *unknown;
  GHashTable *known;
} Hiding;

static Term hide(Term term, void *data) {
  const Hiding *hiding = data;
  Term result = term->count ? g_hash_table_lookup(hiding->known, term) : term;
  if (result)
    return result;
  result = term_map(term, hide, data);
  if (is_remainder(result))
    result = term_apply(hiding->unknown, result->arguments);
  g_hash_table_insert(hiding->known, (void *)term, (void *)result);
  return result;
}

static bool find_remainder(Term term, void *found) {
  *(bool *)found |= is_remainder(term);
  return !*(bool *)found;
}

static bool has_remainder(const GPtrArray *formulas) {
  bool is_found = false;
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  FOR_EACH(TermNode, formula, formulas)
    term_walk(formula, seen, find_remainder, &is_found);
  return is_found;
}

static GPtrArray *hide_all(const Laws *laws) {
  const Sort *integer = sort_int(laws->terms);
  Hiding hiding = {symbol_new("remainder", 2, (const Sort *[]){integer, integer}, integer),
                   arena_pointer_map(terms_arena(laws->terms))};
  for (unsigned i = 0; i < laws->formulas->len; i++)
    laws->formulas->pdata[i] = (void *)hide(laws->formulas->pdata[i], &hiding);
  // The simplifier knew these of a remainder, and so left them out.
  FOR_EACH(TermNode, rest, laws->remainders)
    if (rest->least)
      g_ptr_array_insert(
          laws->formulas, 0,
          (void *)term_less_equal(term_integer(laws->terms, rest->least), hide(rest, &hiding)));
  return laws->formulas;
}

GPtrArray *restate_remainders(Terms *terms, const GPtrArray *formulas, GPtrArray *witnesses) {
  if (!has_remainder(formulas))
    return NULL;
  Arena *arena = terms_arena(terms);
  Laws laws = {
      terms, arena_pointer_map(arena), arena_list(arena),
      formulas_simplify(terms, formulas_ground_by_shapes(terms, formulas, witnesses, &(bool){0}))};
  // The goal comes last, and matters most.
  for (unsigned i = laws.formulas->len; i-- > 0;)
    term_walk(laws.formulas->pdata[i], laws.seen, collect, laws.remainders);
  cross_divisors(&laws);
  for (unsigned i = 0; i < MIN(laws.remainders->len, MOST_REMAINDERS); i++)
    state_laws(&laws, laws.remainders->pdata[i]);
  return hide_all(&laws);
}

GPtrArray *restate_ring_indexes(Terms *terms, const GPtrArray *formulas,
                                G_GNUC_UNUSED GPtrArray *witnesses) {
  if (!has_remainder(formulas) ||
      !(features_of(formulas->len, terms_in(formulas)) & FEATURE_QUANTIFIERS))
    return NULL;
  Arena *arena = terms_arena(terms);
  Laws laws = {terms, arena_pointer_map(arena), arena_list(arena), arena_list(arena)};
  Term any[] = {term_fresh("dividend", sort_int(terms)), term_fresh("divisor", sort_int(terms))};
  state_near_zero(&laws, term_mod(any[0], any[1]));
  Term near_zero =
      term_forall(2, any, term_all(terms, laws.formulas->len, terms_in(laws.formulas)));
  laws.formulas = arena_list(arena);
  g_ptr_array_set_size(laws.remainders, 0);
  list_add(laws.formulas, near_zero);
  g_ptr_array_extend(laws.formulas, (GPtrArray *)formulas, NULL, NULL);
  return hide_all(&laws);
}
