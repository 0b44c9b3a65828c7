// Bit operations on unbounded integers, which no bit-vector can hold. Two integers are equal just
// when they agree at each place, and at one place every operation is a connective.
#include "logic/definition.h"
#include "logic/sum.h"
#include "tactic/search.h"

enum { MOST_EQUATIONS = 16, MOST_RUNS = 40 };

typedef struct {
  Terms *terms;
  const Symbol *bit;    // of a number, at a place that is not negative
  GPtrArray *equations; // Term
  GPtrArray *places;    // Term
  bool is_unbounded;
  unsigned steps;
} Places;

static Term number(const Places *places, unsigned long value) {
  return term_small(places->terms, (long)value);
}

static bool is_bit_operation(Term term) {
  return term->kind >= TERM_BIT_AND && term->kind <= TERM_SHIFT_RIGHT;
}

// Its logarithm, or NULL unless it is a literal power of two.
static Term exponent_of(const Places *places, Term term) {
  return term->kind == TERM_INTEGER && mpz_sgn(term->integer) > 0 &&
                 mpz_popcount(term->integer) == 1
             ? number(places, mpz_scan1(term->integer, 0))
             : NULL;
}

static Term unknown_bit(const Places *places, Term term, Term place) {
  return term_apply(places->bit, (Term[]){term, place});
}

static Term bit_of_literal(const Places *places, Term literal, Term place) {
  Term any = term_bool(places->terms, false);
  unsigned runs = 0;
  for (mp_bitcnt_t start = mpz_scan1(literal->integer, 0); start != ULONG_MAX; runs++) {
    if (runs == MOST_RUNS)
      return unknown_bit(places, literal, place);
    mp_bitcnt_t end = mpz_scan0(literal->integer, start);
    Term is_inside = term_less_equal(number(places, start), place);
    any =
        term_or(any, end == ULONG_MAX ? is_inside
                                      : term_and(is_inside, term_less(place, number(places, end))));
    start = end == ULONG_MAX ? end : mpz_scan1(literal->integer, end);
  }
  return any;
}

static Term bit_at(Places *places, Term term, Term place);

// Of `term` times 2 to the `count`, which is not negative.
static Term bit_moved_up(Places *places, Term term, Term count, Term place) {
  return term_and(term_less_equal(count, place), bit_at(places, term, term_subtract(place, count)));
}

static Term bit_of_shift(Places *places, Term shift, Term place) {
  Term value = shift->arguments[0], count = shift->arguments[1];
  Term bit = shift->kind == TERM_SHIFT_LEFT ? bit_moved_up(places, value, count, place)
                                            : bit_at(places, value, term_add(place, count));
  return term_ite(term_less_equal(number(places, 0), count), bit,
                  unknown_bit(places, shift, place));
}

// Of the forms that the simplifier gives ~x, and the mask (1 << n) - 1. NULL for any other.
static Term bit_of_sum(Places *places, Term term, Term place) {
  Term next = term_add(term, number(places, 1)), complement = term_negate(next);
  if (next->kind == TERM_SHIFT_LEFT && next->arguments[0] == number(places, 1))
    return term_ite(term_less_equal(number(places, 0), next->arguments[1]),
                    term_less(place, next->arguments[1]), unknown_bit(places, term, place));
  Linear sum;
  sum_init_term(&sum, term);
  bool is_negated = sum.count > 0 && mpz_sgn(sum.monomials[0].coefficient) < 0;
  linear_clear(&sum);
  return is_negated ? term_not(bit_at(places, complement, place)) : NULL;
}

// What it says at a negative place does not matter.
static Term bit_at(Places *places, Term term, Term place) {
  enum { MOST_STEPS = 20000 };
  const Term *parts = term->arguments;
  Term exponent = term->count == 2 ? exponent_of(places, parts[term->kind != TERM_MULTIPLY]) : NULL;
  if (++places->steps > MOST_STEPS)
    return unknown_bit(places, term, place);
  switch (term->kind) {
  case TERM_INTEGER: return bit_of_literal(places, term, place);
  case TERM_BIT_AND:
  case TERM_BIT_OR:
  case TERM_BIT_XOR: {
    Term a = bit_at(places, parts[0], place), b = bit_at(places, parts[1], place);
    return term->kind == TERM_BIT_AND  ? term_and(a, b)
           : term->kind == TERM_BIT_OR ? term_or(a, b)
                                       : term_not(term_equal(a, b));
  }
  case TERM_SHIFT_LEFT:
  case TERM_SHIFT_RIGHT: return bit_of_shift(places, term, place);
  case TERM_ITE: {
    Term then = bit_at(places, parts[1], place);
    return term_ite(parts[0], then, bit_at(places, parts[2], place));
  }
  case TERM_WRAP: {
    Term top = number(places, term->bits - 1), is_low = term_less_equal(place, top);
    return term->is_signed ? bit_at(places, parts[0], term_ite(is_low, place, top))
                           : term_and(is_low, bit_at(places, parts[0], place));
  }
  default: break;
  }
  if (exponent && term->kind == TERM_MULTIPLY)
    return bit_moved_up(places, parts[1], exponent, place);
  if (exponent && term->kind == TERM_DIV)
    return bit_at(places, parts[0], term_add(place, exponent));
  if (exponent && term->kind == TERM_MOD)
    return term_and(term_less(place, exponent), bit_at(places, parts[0], place));
  Term bit = bit_of_sum(places, term, place);
  if (bit)
    return bit;
  bit = unknown_bit(places, term, place);
  return term->least && mpz_sgn(term->least) >= 0 && term->greatest
             ? term_and(term_less(place, number(places, mpz_sizeinbase(term->greatest, 2))), bit)
             : bit;
}

static bool note_operation(Term term, void *data) {
  Places *places = data;
  if (!is_bit_operation(term))
    return true;
  for (unsigned i = 0; i < 2; i++)
    places->is_unbounded |= !term->arguments[i]->least || !term->arguments[i]->greatest;
  return true;
}

static bool collect_equation(Term term, void *data) {
  const Places *places = data;
  if (term->kind == TERM_EQUAL && term->open_depth == 0 &&
      term->arguments[0]->sort->kind == SORT_INT && places->equations->len < MOST_EQUATIONS &&
      (features_of(1, &term) & (FEATURE_BITS | FEATURE_WRAPS)))
    list_add(places->equations, term);
  return true;
}

// The simplifier moves summands across an equation, so it is solved for one of them again.
static void sides_of(Term equation, Term *sides) {
  sides[0] = equation->arguments[0];
  sides[1] = equation->arguments[1];
  Linear difference;
  sum_init_term(&difference, term_subtract(sides[0], sides[1]));
  for (unsigned i = 0; i < difference.count; i++) {
    Term atom = difference.monomials[i].atom;
    int sign = mpz_sgn(difference.monomials[i].coefficient);
    if (mpz_cmpabs_ui(difference.monomials[i].coefficient, 1) != 0)
      continue;
    Term all = term_subtract(equation->arguments[sign < 0], equation->arguments[sign > 0]);
    sides[0] = atom;
    sides[1] = term_subtract(atom, all);
  }
  linear_clear(&difference);
}

static Term agree_at(Places *places, Term equation, Term place) {
  Term sides[2];
  sides_of(equation, sides);
  Term first = bit_at(places, sides[0], place);
  return term_equal(first, bit_at(places, sides[1], place));
}

// The places that shifts by an unknown single out.
static bool collect_count(Term term, void *list) {
  if ((term->kind == TERM_SHIFT_LEFT || term->kind == TERM_SHIFT_RIGHT) &&
      list_length(list) < 2 * MOST_EQUATIONS && !g_ptr_array_find(list, term->arguments[1], NULL))
    list_add(list, term->arguments[1]);
  return true;
}

GPtrArray *restate_bits(Terms *terms, const GPtrArray *formulas, GPtrArray *witnesses) {
  Arena *arena = terms_arena(terms);
  const Sort *integer = sort_int(terms);
  Places places = {terms, .equations = arena_list(arena), .places = arena_list(arena)};
  GHashTable *seen = arena_pointer_map(arena);
  FOR_EACH(TermNode, formula, formulas)
    term_walk(formula, seen, note_operation, &places);
  if (!places.is_unbounded)
    return NULL;
  places.bit = symbol_new("bit", 2, (const Sort *[]){integer, integer}, sort_bool(terms));
  GPtrArray *ground = formulas_ground(terms, formulas, witnesses), *laws = arena_list(arena);
  g_hash_table_remove_all(seen);
  for (unsigned i = ground->len; i-- > 0;)
    term_walk(ground->pdata[i], seen, collect_equation, &places);
  Term zero = number(&places, 0);
  list_add(places.places, zero);
  FOR_EACH(TermNode, equation, places.equations) {
    Term place = term_fresh_within("place", integer, zero->integer, NULL);
    list_add(places.places, place);
    list_add(laws, term_or(equation, term_not(agree_at(&places, equation, place))));
    term_walk(equation, NULL, collect_count, places.places);
  }
  FOR_EACH(TermNode, equation, places.equations)
    FOR_EACH(TermNode, place, places.places)
      list_add(laws, term_implies(term_and(equation, term_less_equal(zero, place)),
                                  agree_at(&places, equation, place)));
  g_ptr_array_extend(laws, ground, NULL, NULL);
  return laws;
}
