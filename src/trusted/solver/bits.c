// Bit operations as integers. Masks and short shifts are exact; the rest is one unknown function,
// `and`, with the laws that everyday code needs.
#include "solver/session.h"

enum { MOST_RUNS = 4, LONGEST_SHIFT = 64 };

static Z3_ast add(Solver *solver, Z3_ast a, Z3_ast b) {
  return Z3_mk_add(solver->z3, 2, (Z3_ast[]){a, b});
}

static Z3_ast subtract(Solver *solver, Z3_ast a, Z3_ast b) {
  return Z3_mk_sub(solver->z3, 2, (Z3_ast[]){a, b});
}

static Z3_ast low_bits(Solver *solver, Term operand, mp_bitcnt_t count) {
  mpz_ptr power = arena_integer(solver->arena);
  mpz_setbit(power, count);
  return count ? translate_division(solver, TERM_MOD, operand, term_integer(solver->terms, power))
               : session_small(solver, 0);
}

static unsigned count_runs(mpz_srcptr mask) {
  unsigned runs = 0;
  for (mp_bitcnt_t at = mpz_scan1(mask, 0); at != ULONG_MAX; runs++) {
    at = mpz_scan0(mask, at);
    at = at == ULONG_MAX ? at : mpz_scan1(mask, at);
  }
  return runs;
}

// Each run of ones in the mask takes the difference of two remainders.
static Z3_ast mask_exactly(Solver *solver, Term operand, mpz_srcptr mask) {
  Z3_ast value = translate(solver, operand), sum = session_small(solver, 0);
  bool is_natural = operand->least && mpz_sgn(operand->least) >= 0 && operand->greatest;
  for (mp_bitcnt_t start = mpz_scan1(mask, 0); start != ULONG_MAX;) {
    mp_bitcnt_t end = mpz_scan0(mask, start);
    bool takes_all =
        end == ULONG_MAX || (is_natural && end >= mpz_sizeinbase(operand->greatest, 2));
    Z3_ast upper = takes_all ? value : low_bits(solver, operand, end);
    sum = add(solver, sum, subtract(solver, upper, low_bits(solver, operand, start)));
    start = takes_all ? ULONG_MAX : mpz_scan1(mask, end);
  }
  return sum;
}

static void state_laws(Solver *solver, Z3_ast a, Z3_ast b, Z3_ast both) {
  Z3_context z3 = solver->z3;
  Z3_ast zero = session_small(solver, 0), either = subtract(solver, add(solver, a, b), both);
  for (unsigned i = 0; i < 2; i++) {
    Z3_ast x = i ? b : a, y = i ? a : b;
    Z3_ast if_natural = session_and(solver, Z3_mk_ge(z3, both, zero), Z3_mk_le(z3, both, x));
    Z3_ast if_negative = session_and(solver, Z3_mk_lt(z3, either, zero), Z3_mk_ge(z3, either, x));
    session_side_fact(solver, Z3_mk_ite(z3, Z3_mk_ge(z3, x, zero), if_natural, if_negative));
    Z3_ast keeps_all =
        Z3_mk_or(z3, 2, (Z3_ast[]){Z3_mk_eq(z3, y, session_small(solver, -1)), Z3_mk_eq(z3, x, y)});
    session_side_fact(solver, Z3_mk_implies(z3, keeps_all, Z3_mk_eq(z3, both, x)));
  }
  session_side_fact(
      solver,
      Z3_mk_eq(z3, both, session_helper(solver, "and", Z3_mk_int_sort(z3), 2, (Z3_ast[]){b, a})));
}

bool bits_is_plain_mask(Term term) {
  return term->kind == TERM_INTEGER && count_runs(term->integer) <= MOST_RUNS;
}

static Z3_ast translate_bitwise(Solver *solver, Term term) {
  Term first = term->arguments[0], second = term->arguments[1];
  Z3_ast a = translate(solver, first), b = translate(solver, second), both;
  if (bits_is_plain_mask(second)) {
    both = mask_exactly(solver, first, second->integer);
  } else {
    both = session_helper(solver, "and", Z3_mk_int_sort(solver->z3), 2, (Z3_ast[]){a, b});
    solver->is_approximate = true;
    if (is_ground(solver, term))
      state_laws(solver, a, b, both);
  }
  if (term->kind == TERM_BIT_AND)
    return both;
  Z3_ast either = subtract(solver, add(solver, a, b), both);
  return term->kind == TERM_BIT_OR ? either : subtract(solver, either, both);
}

static Z3_ast translate_shift(Solver *solver, Term term) {
  Z3_context z3 = solver->z3;
  Term count = term->arguments[1];
  Z3_ast value = translate(solver, term->arguments[0]), distance = translate(solver, count);
  bool is_left = term->kind == TERM_SHIFT_LEFT;
  Z3_ast result = session_helper(solver, is_left ? "left" : "right", Z3_mk_int_sort(z3), 2,
                                 (Z3_ast[]){value, distance});
  bool is_short = count->greatest && mpz_cmp_si(count->greatest, LONGEST_SHIFT) <= 0 &&
                  mpz_sgn(count->greatest) >= 0;
  solver->is_approximate |= !is_short;
  for (int by = is_short ? (int)mpz_get_si(count->greatest) : LONGEST_SHIFT; by >= 0; by--) {
    Z3_ast power = session_power_of_two(solver, (unsigned)by);
    Z3_ast shifted =
        is_left ? Z3_mk_mul(z3, 2, (Z3_ast[]){power, value}) : Z3_mk_div(z3, value, power);
    result = Z3_mk_ite(z3, Z3_mk_eq(z3, distance, session_small(solver, by)), shifted, result);
  }
  return result;
}

Z3_ast translate_bits(Solver *solver, Term term) {
  bool is_shift = term->kind == TERM_SHIFT_LEFT || term->kind == TERM_SHIFT_RIGHT;
  bool wants_vector = solver->encoding.bits != BITS_ABSTRACT && vector_can_compute(term) &&
                      (is_shift || !bits_is_plain_mask(term->arguments[1]));
  Z3_ast result = wants_vector ? vector_integer(solver, term) : NULL;
  if (!result)
    result = is_shift ? translate_shift(solver, term) : translate_bitwise(solver, term);
  if (is_ground(solver, term))
    session_side_fact(solver, session_between(solver, term->least, result, term->greatest));
  return result;
}
