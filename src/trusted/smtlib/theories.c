// Floats, lists and bit operations: by SMT-LIB's theories where they apply, else uninterpreted.
#include "smtlib/script.h"

enum { WIDEST_VECTOR = 130, POWERS_STATED = 64 };

static const char *const smtlib_names[TERM_LAMBDA + 1] = {
    [TERM_LESS] = "fp.lt",
    [TERM_LESS_EQUAL] = "fp.leq",
    [TERM_FLOAT_NEGATE] = "fp.neg",
    [TERM_FLOAT_ABS] = "fp.abs",
    [TERM_FLOAT_SQRT] = "fp.sqrt RNE",
    [TERM_FLOAT_FLOOR] = "fp.roundToIntegral RTN",
    [TERM_FLOAT_CEIL] = "fp.roundToIntegral RTP",
    [TERM_FLOAT_ADD] = "fp.add RNE",
    [TERM_FLOAT_SUBTRACT] = "fp.sub RNE",
    [TERM_FLOAT_MULTIPLY] = "fp.mul RNE",
    [TERM_FLOAT_DIVIDE] = "fp.div RNE",
    [TERM_FLOAT_EQUAL] = "fp.eq",
    [TERM_FLOAT_IS_NAN] = "fp.isNaN",
    [TERM_FLOAT_IS_INFINITE] = "fp.isInfinite",
    [TERM_LIST_UNIT] = "seq.unit",
    [TERM_LIST_CONCAT] = "seq.++",
    [TERM_LIST_LENGTH] = "seq.len",
    [TERM_LIST_NTH] = "seq.nth",
};

static const Phrase *uninterpreted(Script *script, Term term, const Phrase *const *operands) {
  script->is_exact = false;
  const char *hint = smtlib_names[term->kind] ? smtlib_names[term->kind] : "convert";
  if (term->kind == TERM_FLOAT)
    hint = script->syntax->number(script->arena, term->integer, false);
  g_autoptr(GString) key = g_string_new(NULL);
  g_string_printf(key, "%d %s %p", term->kind, hint, (const void *)term->sort);
  g_autofree const Sort **domain = g_new(const Sort *, term->count + 1);
  for (unsigned i = 0; i < term->count; i++) {
    domain[i] = operands[i]->sort;
    g_string_append_printf(key, " %p", (const void *)domain[i]);
  }
  if (term->count == 0)
    hint = term->kind == TERM_FLOAT ? arena_printf(script->arena, "bits_%s", hint) : "empty";
  const Signature *signature =
      script_declare(script, key->str, hint, term->count, domain, term->sort);
  return phrase_apply(script, signature->name, term->sort, term->count, operands);
}

static const Phrase *raw(Script *script, const Sort *sort, const Phrase *operand,
                         const char *head) {
  return phrase_apply(script, head, sort, PHRASES(operand));
}

// Its `sort` is a stand-in: bit-vectors occur only between two conversions.
static const Phrase *to_vector(Script *script, const Phrase *integer, unsigned bits) {
  return raw(script, integer->sort, integer, arena_printf(script->arena, "(_ int2bv %u)", bits));
}

static const char *to_float(const Sort *sort) {
  return arena_printf(terms_arena(sort->terms), "(_ to_fp %u %u)", ieee_exponent_bits(sort->bits),
                      ieee_precision(sort->bits));
}

static const Phrase *float_literal(Script *script, Term term) {
  const char *digits = script->syntax->number(script->arena, term->integer, false);
  const char *text = arena_printf(script->arena, "(%s (_ bv%s %u))", to_float(term->sort), digits,
                                  term->sort->bits);
  return phrase_apply(script, text, term->sort, 0, NULL);
}

static const Phrase *convert_float(Script *script, const Phrase *from, const Sort *sort) {
  const Sort *real = sort_real(script->terms);
  if (sort->kind == SORT_FLOAT) {
    if (from->sort->kind == SORT_INT)
      from = phrase_op(script, OP_TO_REAL, real, PHRASES(from));
    return raw(script, sort, from, arena_printf(script->arena, "%s RNE", to_float(sort)));
  }
  if (sort->kind == SORT_REAL)
    return raw(script, real, from, "fp.to_real");
  const Phrase *whole = raw(script, from->sort, from, "fp.roundToIntegral RTZ");
  return phrase_op(script, OP_TO_INT, sort, PHRASES(raw(script, real, whole, "fp.to_real")));
}

static const Phrase *small_number(Script *script, long value, unsigned shift) {
  mpz_ptr number = arena_integer(script->arena);
  mpz_set_si(number, value);
  mpz_mul_2exp(number, number, shift);
  return phrase_number(script, number, sort_int(script->terms));
}

static void describe_power(Script *script, const Symbol *power) {
  Terms *terms = script->terms;
  Term value = term_small(terms, 1), count = term_fresh("n", sort_int(terms));
  Term is_counted = term_less_equal(term_small(terms, 0), count);
  script_add_late(
      script, "power_is_positive",
      term_forall(1, &count,
                  term_implies(is_counted, term_less_equal(value, term_apply(power, &count)))));
  for (long i = 0; i <= POWERS_STATED; i++, value = term_add(value, value))
    script_add_late(script, "power",
                    term_equal(term_apply(power, (Term[]){term_small(terms, i)}), value));
}

static void describe_and(Script *script, const Symbol *and) {
  Terms *terms = script->terms;
  Term pair[] = {term_fresh("x", sort_int(terms)), term_fresh("y", sort_int(terms))};
  Term both = term_apply(and, pair), zero = term_small(terms, 0);
  Term within = term_and(term_less_equal(zero, both), term_less_equal(both, pair[0]));
  script_add_late(script, "and_is_within",
                  term_forall(2, pair, term_implies(term_less_equal(zero, pair[0]), within)));
  script_add_late(
      script, "and_commutes",
      term_forall(2, pair, term_equal(both, term_apply(and, (Term[]){pair[1], pair[0]}))));
}

static const Phrase *apply_helper(Script *script, const char *name,
                                  void (*describe)(Script *script, const Symbol *symbol),
                                  unsigned count, const Phrase *const *operands) {
  const Sort *integer = sort_int(script->terms), *domain[] = {integer, integer};
  script->is_exact = false;
  Symbol *symbol = g_hash_table_lookup(script->helpers, name);
  if (!symbol) {
    symbol = symbol_new(name, count, domain, integer);
    g_hash_table_insert(script->helpers, (void *)name, symbol);
    describe(script, symbol);
  }
  const char *key = arena_printf(script->arena, "%p", (void *)symbol);
  return phrase_apply(script, script_declare(script, key, name, count, domain, integer)->name,
                      integer, count, operands);
}

// The bits that hold every operand in two's complement, or 0 if there is no such bound.
static unsigned vector_width(Term term, bool *is_signed) {
  size_t bits = 1;
  for (unsigned i = 0; i < term->count; i++) {
    Term operand = term->arguments[i];
    if (!operand->least || !operand->greatest)
      return 0;
    *is_signed |= mpz_sgn(operand->least) < 0;
    bits = MAX(bits, MAX(mpz_sizeinbase(operand->least, 2), mpz_sizeinbase(operand->greatest, 2)));
  }
  return bits < WIDEST_VECTOR ? (unsigned)bits + *is_signed : 0;
}

static const Phrase *bitwise_pair(Script *script, TermKind kind, const Phrase *a, const Phrase *b) {
  a = phrase_share(script, a);
  b = phrase_share(script, b);
  const Phrase *both = apply_helper(script, "bit_and", describe_and, PHRASES(a, b));
  if (kind == TERM_BIT_AND)
    return both;
  if (kind == TERM_BIT_XOR)
    both = phrase_op(script, OP_MULTIPLY, a->sort, PHRASES(small_number(script, 2, 0), both));
  return phrase_op(script, OP_SUBTRACT, a->sort,
                   PHRASES(phrase_op(script, OP_ADD, a->sort, PHRASES(a, b)), both));
}

static const Phrase *bitwise(Script *script, Term term, const Phrase *const *operands) {
  bool is_signed = false;
  unsigned bits = script->style.format == FORMAT_SMTLIB ? vector_width(term, &is_signed) : 0;
  const char *head = term->kind == TERM_BIT_AND  ? "bvand"
                     : term->kind == TERM_BIT_OR ? "bvor"
                                                 : "bvxor";
  const Phrase *result = bits ? to_vector(script, operands[0], bits) : operands[0];
  for (unsigned i = 1; i < term->count; i++)
    result = bits ? phrase_apply(script, head, term->sort,
                                 PHRASES(result, to_vector(script, operands[i], bits)))
                  : bitwise_pair(script, term->kind, result, operands[i]);
  if (!bits)
    return result;
  result = raw(script, term->sort, result, "bv2nat");
  if (!is_signed)
    return result;
  result = phrase_share(script, result);
  return phrase_ite(
      script, phrase_test(script, OP_LESS, PHRASES(result, small_number(script, 1, bits - 1))),
      result,
      phrase_op(script, OP_SUBTRACT, term->sort, PHRASES(result, small_number(script, 1, bits))));
}

const Phrase *phrase_of_theory(Script *script, Term term, const Phrase *const *operands) {
  TermKind kind = term->kind;
  if (kind == TERM_BIT_AND || kind == TERM_BIT_OR || kind == TERM_BIT_XOR)
    return bitwise(script, term, operands);
  if (kind == TERM_SHIFT_LEFT || kind == TERM_SHIFT_RIGHT) {
    const Phrase *power = apply_helper(script, "power_of_two", describe_power, 1, operands + 1);
    return phrase_op(script, kind == TERM_SHIFT_LEFT ? OP_MULTIPLY : OP_DIV, term->sort,
                     PHRASES(operands[0], power));
  }
  if (script->style.format != FORMAT_SMTLIB)
    return uninterpreted(script, term, operands);
  switch (kind) {
  case TERM_FLOAT: return float_literal(script, term);
  case TERM_CONVERT: return convert_float(script, operands[0], term->sort);
  case TERM_FLOAT_FROM_BITS:
    return raw(script, term->sort, to_vector(script, operands[0], term->sort->bits),
               to_float(term->sort));
  case TERM_LIST_EMPTY:
    return phrase_apply(
        script, arena_printf(script->arena, "(as seq.empty %s)", script_sort(script, term->sort)),
        term->sort, 0, NULL);
  default:
    g_assert(smtlib_names[kind]);
    return phrase_apply(script, smtlib_names[kind], term->sort, term->count, operands);
  }
}
