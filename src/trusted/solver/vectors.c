// Integers as bit-vectors, exactly. The low bits of a sum, product or bit operation follow from the
// low bits of its operands, and a bounded term is whole once the vector is wide enough.
#include "solver/session.h"

enum { WIDEST = 264 };

static bool is_natural(Term term) {
  return term->least && mpz_sgn(term->least) >= 0;
}

// The bits that hold every value, with a sign only if one can be negative. 0 if there are too many.
static unsigned width_of(Term term) {
  if (!term->least || !term->greatest)
    return 0;
  size_t width = mpz_sgn(term->greatest) > 0 ? mpz_sizeinbase(term->greatest, 2) : 1;
  if (!is_natural(term)) {
    bool is_power = mpz_scan1(term->least, 0) + 1 == mpz_sizeinbase(term->least, 2);
    width = MAX(width + 1, mpz_sizeinbase(term->least, 2) + !is_power);
  }
  return width <= WIDEST ? (unsigned)width : 0;
}

static unsigned signed_width_of(Term term) {
  return width_of(term) + is_natural(term);
}

// The exponent of a literal power of two, or 0.
static unsigned exponent_of(Term term) {
  return term->kind == TERM_INTEGER && mpz_popcount(term->integer) == 1 &&
                 mpz_sizeinbase(term->integer, 2) <= WIDEST
             ? (unsigned)mpz_scan1(term->integer, 0)
             : 0;
}

static Z3_ast resize(Solver *solver, Z3_ast vector, unsigned width, bool is_signed) {
  Z3_context z3 = solver->z3;
  unsigned present = Z3_get_bv_sort_size(z3, Z3_get_sort(z3, vector));
  if (width <= present)
    return width == present ? vector : Z3_mk_extract(z3, width - 1, 0, vector);
  return (is_signed ? Z3_mk_sign_ext : Z3_mk_zero_ext)(z3, width - present, vector);
}

static Z3_ast numeral(Solver *solver, mpz_srcptr value, unsigned width) {
  mpz_t rest;
  mpz_init(rest);
  mpz_fdiv_r_2exp(rest, value, width);
  Z3_ast vector = session_numeral(solver, rest, Z3_mk_bv_sort(solver->z3, width));
  mpz_clear(rest);
  return vector;
}

bool vector_can_compute(Term term) {
  if (term->count == 0)
    return term->kind == TERM_INTEGER;
  Term a = term->arguments[0], b = term->arguments[term->count - 1];
  switch (term->kind) {
  case TERM_ITE:
  case TERM_ADD:
  case TERM_MULTIPLY:
  case TERM_WRAP:
  case TERM_BIT_AND:
  case TERM_BIT_OR:
  case TERM_BIT_XOR: return true;
  case TERM_DIV:
  case TERM_MOD: return exponent_of(b) || (width_of(a) && width_of(b) && mpz_sgn(b->least) > 0);
  case TERM_SHIFT_LEFT: return width_of(b) && is_natural(b);
  case TERM_SHIFT_RIGHT: return width_of(a) && width_of(b) && is_natural(b);
  case TERM_CONVERT: return a->sort->kind == SORT_FLOAT && term->sort->kind == SORT_INT;
  default: return false;
  }
}

static Z3_ast divide(Solver *solver, Term term, unsigned width) {
  Z3_context z3 = solver->z3;
  Term a = term->arguments[0], b = term->arguments[1];
  unsigned exponent = exponent_of(b);
  if (exponent && term->kind == TERM_MOD)
    return resize(solver, vector_low_bits(solver, a, MIN(width, exponent)), width, false);
  if (exponent)
    return Z3_mk_extract(z3, width + exponent - 1, exponent,
                         vector_low_bits(solver, a, width + exponent));
  unsigned whole = MAX(width_of(a), width_of(b)) + (is_natural(a) ? 0 : 2);
  Z3_ast x = vector_low_bits(solver, a, whole), y = vector_low_bits(solver, b, whole);
  if (is_natural(a))
    return resize(solver, (term->kind == TERM_MOD ? Z3_mk_bvurem : Z3_mk_bvudiv)(z3, x, y), width,
                  false);
  Z3_ast rest = Z3_mk_bvsmod(z3, x, y);
  return resize(solver,
                term->kind == TERM_MOD ? rest : Z3_mk_bvsdiv(z3, Z3_mk_bvsub(z3, x, rest), y),
                width, true);
}

static Z3_ast shift(Solver *solver, Term term, unsigned width) {
  Term a = term->arguments[0], count = term->arguments[1];
  bool is_left = term->kind == TERM_SHIFT_LEFT;
  unsigned whole = MAX(is_left ? width : width_of(a), width_of(count));
  Z3_ast value = vector_low_bits(solver, a, whole),
         distance = vector_low_bits(solver, count, whole);
  Z3_ast (*right)(Z3_context, Z3_ast, Z3_ast) = is_natural(a) ? Z3_mk_bvlshr : Z3_mk_bvashr;
  return resize(solver, (is_left ? Z3_mk_bvshl : right)(solver->z3, value, distance), width,
                !is_natural(a));
}

static Z3_ast fold(Solver *solver, Term term, unsigned width,
                   Z3_ast (*operation)(Z3_context, Z3_ast, Z3_ast)) {
  Z3_ast result = vector_low_bits(solver, term->arguments[0], width);
  for (unsigned i = 1; i < term->count; i++)
    result = operation(solver->z3, result, vector_low_bits(solver, term->arguments[i], width));
  return result;
}

static Z3_ast compute(Solver *solver, Term term, unsigned width) {
  const Term *arguments = term->arguments;
  switch (term->kind) {
  case TERM_ITE: {
    Z3_ast condition = translate(solver, arguments[0]);
    Z3_ast then = vector_low_bits(solver, arguments[1], width);
    return Z3_mk_ite(solver->z3, condition, then, vector_low_bits(solver, arguments[2], width));
  }
  case TERM_ADD: return fold(solver, term, width, Z3_mk_bvadd);
  case TERM_MULTIPLY: return fold(solver, term, width, Z3_mk_bvmul);
  case TERM_BIT_AND: return fold(solver, term, width, Z3_mk_bvand);
  case TERM_BIT_OR: return fold(solver, term, width, Z3_mk_bvor);
  case TERM_BIT_XOR: return fold(solver, term, width, Z3_mk_bvxor);
  case TERM_WRAP:
    return resize(solver, vector_low_bits(solver, arguments[0], MIN(width, term->bits)), width,
                  term->is_signed);
  case TERM_DIV:
  case TERM_MOD: return divide(solver, term, width);
  case TERM_CONVERT: return float_to_vector(solver, arguments[0], width);
  default: return shift(solver, term, width);
  }
}

// The bits of a term that only the integers know, tied to it.
static Z3_ast leaf(Solver *solver, Term term, unsigned width) {
  Z3_context z3 = solver->z3;
  Z3_sort sort = Z3_mk_bv_sort(z3, width);
  bool is_whole = width == width_of(term), is_signed = is_whole && !is_natural(term);
  Z3_ast vector;
  if (solver->encoding.bits == BITS_ONLY) {
    vector = session_fresh(solver, sort);
  } else {
    Z3_ast value = translate(solver, term);
    if (solver->is_evaluating || !is_ground(solver, term))
      return Z3_mk_int2bv(z3, width, value);
    vector = session_helper(solver, "bits", sort, 1, &value);
    if (!is_whole)
      value = Z3_mk_mod(z3, value, session_power_of_two(solver, width));
    session_side_fact(solver, Z3_mk_eq(z3, value, Z3_mk_bv2int(solver->z3, vector, is_signed)));
  }
  if (is_whole) {
    Z3_ast (*at_most)(Z3_context, Z3_ast, Z3_ast) = is_signed ? Z3_mk_bvsle : Z3_mk_bvule;
    session_side_fact(solver, at_most(z3, numeral(solver, term->least, width), vector));
    session_side_fact(solver, at_most(z3, vector, numeral(solver, term->greatest, width)));
  }
  return vector;
}

Z3_ast vector_low_bits(Solver *solver, Term term, unsigned width) {
  if (term->kind == TERM_INTEGER)
    return numeral(solver, term->integer, width);
  Z3_ast result = session_recall(solver, term, MEMO_VECTOR + width);
  if (result)
    return result;
  bool can_compute =
      vector_can_compute(term) && !(term->kind == TERM_CONVERT && solver->encoding.rounds_reals);
  unsigned whole = width_of(term);
  // The unbounded are cut at one width where they can be, so that their bits are shared.
  if (!whole && !can_compute && width < 64)
    result = resize(solver, vector_low_bits(solver, term, 64), width, false);
  else if (whole && (whole < width || (whole > width && !can_compute)))
    result = resize(solver, vector_low_bits(solver, term, whole), width, !is_natural(term));
  else
    result = can_compute ? compute(solver, term, width) : leaf(solver, term, width);
  return session_remember(solver, term, MEMO_VECTOR + width, result);
}

Z3_ast vector_signed(Solver *solver, Term term) {
  return width_of(term) ? vector_low_bits(solver, term, signed_width_of(term)) : NULL;
}

Z3_ast vector_integer(Solver *solver, Term term) {
  return width_of(term) ? Z3_mk_bv2int(solver->z3, vector_low_bits(solver, term, width_of(term)),
                                       !is_natural(term))
                        : NULL;
}

// Whether its arithmetic holds an operation that only bit-vectors compute well.
static bool needs_vectors(Solver *solver, Term term) {
  if (term->count == 0 || !vector_can_compute(term))
    return false;
  Z3_ast known = session_recall(solver, term, MEMO_MARK);
  if (known)
    return known == Z3_mk_true(solver->z3);
  bool needs = term->kind >= TERM_BIT_AND && !bits_is_plain_mask(term->arguments[term->count - 1]);
  needs |= term->kind >= TERM_SHIFT_LEFT;
  for (unsigned i = term->kind == TERM_ITE; i < term->count && !needs; i++)
    needs = needs_vectors(solver, term->arguments[i]);
  session_remember(solver, term, MEMO_MARK,
                   needs ? Z3_mk_true(solver->z3) : Z3_mk_false(solver->z3));
  return needs;
}

Z3_ast vector_comparison(Solver *solver, Term comparison) {
  Term a = comparison->arguments[0], b = comparison->arguments[1];
  BitEncoding encoding = solver->encoding.bits;
  if (encoding == BITS_ABSTRACT || a->sort->kind != SORT_INT || !width_of(a) || !width_of(b) ||
      solver->is_evaluating)
    return NULL;
  if ((encoding == BITS_EXACT || !is_ground(solver, comparison)) && !needs_vectors(solver, a) &&
      !needs_vectors(solver, b))
    return NULL;
  bool is_unsigned = is_natural(a) && is_natural(b);
  unsigned width =
      is_unsigned ? MAX(width_of(a), width_of(b)) : MAX(signed_width_of(a), signed_width_of(b));
  Z3_ast x = vector_low_bits(solver, a, width), y = vector_low_bits(solver, b, width);
  if (comparison->kind == TERM_EQUAL)
    return Z3_mk_eq(solver->z3, x, y);
  return (is_unsigned ? Z3_mk_bvule : Z3_mk_bvsle)(solver->z3, x, y);
}
