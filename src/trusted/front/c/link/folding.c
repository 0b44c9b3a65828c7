#include "front/c/link/folding.h"

#include "front/c/read/dates.h"

struct Folding {
  GHashTable *wrapping;    // Tree: those built with -fwrapv
  GHashTable *enumerators; // by clang's declaration: its fault, or NULL
};

Folding *folding_new(Arena *arena, const GPtrArray *units) {
  Folding folding = {arena_pointer_map(arena), arena_pointer_map(arena)};
  FOR_EACH(const Unit, unit, units) {
    if (unit->build->signed_wraps)
      g_hash_table_add(folding.wrapping, unit->tree);
  }
  return arena_copy(arena, &folding, sizeof folding);
}

static bool is_signed_type(ClangType type) {
  return type.kind == CXType_Int || type.kind == CXType_Long || type.kind == CXType_LongLong;
}

static bool exceeds(mpz_ptr value, ClangType type) {
  if (mpz_sgn(value) < 0)
    mpz_com(value, value);
  return is_signed_type(type) && mpz_sizeinbase(value, 2) >= 8 * (size_t)ctype_size(type);
}

// `left` is used up.
static bool breaks(Choice operation, ClangType type, bool wraps, mpz_ptr left, mpz_srcptr right) {
  switch (operation) {
  case CXBinaryOperator_Add: mpz_add(left, left, right); break;
  case CXBinaryOperator_Sub: mpz_sub(left, left, right); break;
  case CXBinaryOperator_Mul: mpz_mul(left, left, right); break;
  case CXBinaryOperator_Div:
  case CXBinaryOperator_Rem:
    if (mpz_sgn(right) == 0)
      return true;
    mpz_tdiv_q(left, left, right);
    return exceeds(left, type);
  default:
    if (mpz_sgn(right) < 0 || mpz_cmp_si(right, 8 * (long)ctype_size(type)) >= 0)
      return true;
    if (operation == CXBinaryOperator_Shr)
      return false;
    // Both compilers shift a negative number, and into the sign bit, as masks and flags need.
    mpz_mul_2exp(left, left, mpz_get_ui(right));
    mpz_fdiv_q_2exp(left, left, mpz_sgn(left) > 0);
    return exceeds(left, type);
  }
  return !wraps && exceeds(left, type);
}

static bool overflows(const Folding *folding, Cursor expression, const GArray *operands) {
  bool is_binary = expression.kind == CXCursor_BinaryOperator;
  bool negates = expression.kind == CXCursor_UnaryOperator &&
                 cursor_unary_operator(expression) == CXUnaryOperator_Minus;
  Choice operation = is_binary ? cursor_binary_operator(expression) : CXBinaryOperator_Sub;
  if ((!is_binary && !negates) || operation < CXBinaryOperator_Mul ||
      operation > CXBinaryOperator_Shr)
    return false;
  mpz_t left, right;
  mpz_inits(left, right, NULL);
  bool is_broken =
      (negates || cursor_integer(g_array_index(operands, Cursor, 0), left)) &&
      cursor_integer(g_array_index(operands, Cursor, operands->len - 1), right) &&
      breaks(operation, ctype_canonical(cursor_type(expression)),
             g_hash_table_contains(folding->wrapping, cursor_tree(expression)), left, right);
  mpz_clears(left, right, NULL);
  return is_broken;
}

// The position of the operand that ?:, && or || passes over; 0 if there is none.
static unsigned skipped_operand(Cursor expression, const GArray *operands) {
  Choice operation = expression.kind == CXCursor_BinaryOperator ? cursor_binary_operator(expression)
                                                                : CXBinaryOperator_Invalid;
  bool is_choice = expression.kind == CXCursor_ConditionalOperator;
  if (!is_choice && operation != CXBinaryOperator_LAnd && operation != CXBinaryOperator_LOr)
    return 0;
  mpz_t first;
  mpz_init(first);
  bool is_known = cursor_integer(g_array_index(operands, Cursor, 0), first);
  bool holds = mpz_sgn(first) != 0;
  mpz_clear(first);
  return !is_known ? 0 : is_choice ? 1 + holds : holds == (operation == CXBinaryOperator_LOr);
}

// One with no value of its own goes on from the one before it.
static const char *enumerator_fault(Folding *folding, Cursor enumerator) {
  if (!g_hash_table_contains(folding->enumerators, cursor_key(enumerator)) &&
      !location_is_in_system(cursor_location(enumerator))) {
    g_autoptr(GArray) all = cursor_children(cursor_semantic_parent(enumerator));
    for (unsigned i = 0; i < all->len; i++)
      g_hash_table_insert(folding->enumerators, cursor_key(g_array_index(all, Cursor, i)), NULL);
    const char *fault = NULL;
    for (unsigned i = 0; i < all->len; i++) {
      g_autoptr(GArray) parts = cursor_children(g_array_index(all, Cursor, i));
      for (unsigned k = 0; k < parts->len; k++)
        if (kind_is_expression(g_array_index(parts, Cursor, k).kind))
          fault = folding_fault(folding, g_array_index(parts, Cursor, k));
      g_hash_table_insert(folding->enumerators, cursor_key(g_array_index(all, Cursor, i)),
                          (void *)fault);
    }
  }
  return g_hash_table_lookup(folding->enumerators, cursor_key(enumerator));
}

const char *folding_fault(Folding *folding, Cursor expression) {
  if (expression.kind == CXCursor_DeclRefExpr) {
    Cursor named = cursor_referenced(expression);
    return named.kind == CXCursor_EnumConstantDecl ? enumerator_fault(folding, named) : NULL;
  }
  if (expression.kind == CXCursor_StringLiteral)
    return is_dated(cursor_spelling(expression)) ? "the time of the build in a constant expression"
                                                 : NULL;
  if (expression.kind == CXCursor_UnaryExpr || !kind_is_expression(expression.kind))
    return NULL;
  g_autoptr(GArray) operands = cursor_children(expression);
  unsigned skipped = skipped_operand(expression, operands);
  for (unsigned i = 0; i < operands->len; i++) {
    const char *fault =
        i > 0 && i == skipped ? NULL : folding_fault(folding, g_array_index(operands, Cursor, i));
    if (fault)
      return fault;
  }
  return overflows(folding, expression, operands)
             ? "a constant expression that overflows or shifts too far"
             : NULL;
}
