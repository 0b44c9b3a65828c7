#include "front/c/finish/pairs.h"

#include "analysis/doubts.h"
#include "core/derivation.h"
#include "front/c/finish/extents.h"
#include "front/c/lower/checks.h"
#include "front/c/lower/values.h"

// `callee` is NULL unless they are arguments, of which the check asks more than C does.
typedef struct {
  Lowering *lowering;
  const Expr *guard, *left, *right;
  const Function *callee;
  Range range;
} Pair;

static unsigned doubts_on(const Pair *pair, const Expr *pointer) {
  return doubts_of(pair->lowering->loader->program, pointer);
}

static void require(const Pair *pair, Check check, bool is_cautious, const Expr *claim,
                    const char *text) {
  Lowering *lowering = pair->lowering;
  Clause *clause = emit_optional(
      lowering, check, c_either(lowering, c_negation(lowering, pair->guard), claim), pair->range,
      pair->callee ? arena_printf(lowering->arena, "in %s, %s", pair->callee->name, text) : text);
  if (clause)
    clause->is_cautious = is_cautious || pair->callee;
}

// Whether the byte that lies `shift` from `place` is in the array that `pointer` comes from.
static const Expr *has_byte(Lowering *lowering, const Expr *pointer, const Expr *place,
                            long shift) {
  return stays_in_array(lowering, byte_by_way_of(lowering, pointer, place, shift));
}

// Whether `place` lies in that array, or just past it.
static const Expr *reaches(Lowering *lowering, const Expr *pointer, const Expr *place) {
  return stays_in_array(lowering, empty_at(lowering, byte_by_way_of(lowering, pointer, place, 0)));
}

// Whether that array has all the elements that lie between the two.
static const Expr *spans(Lowering *lowering, const Expr *pointer, const Expr *place) {
  Arena *arena = lowering->arena;
  const Type *integer = type_integer();
  const Expr *zero = expr_small(arena, 0);
  const Expr *count = expr_binary(arena, EXPR_SUBTRACT, integer, place, pointer);
  const Expr *last =
      expr_binary(arena, EXPR_SUBTRACT, integer, expr_binary(arena, EXPR_MAX, integer, zero, count),
                  expr_small(arena, 1));
  return stays_in_array(
      lowering,
      pointer_range(arena, pointer, expr_binary(arena, EXPR_MIN, integer, zero, count), last));
}

// Characters may count from the start of what holds the array, but not from its neighbour.
static const Expr *is_nested(Lowering *lowering, const Expr *outer, const Expr *inner) {
  return c_both(lowering, reaches(lowering, outer, inner),
                c_either(lowering, reaches(lowering, inner, outer),
                         c_either(lowering, has_byte(lowering, outer, inner, 0),
                                  has_byte(lowering, inner, inner, -1))));
}

static void check_difference(const Pair *pair) {
  Lowering *lowering = pair->lowering;
  const Expr *left = pair->left, *right = pair->right;
  const Type *type = left->type->element;
  unsigned doubts = doubts_on(pair, left) | doubts_on(pair, right);
  if (doubts & DOUBT_INNER_ARRAY)
    require(pair, CHECK_SUBOBJECT, false,
            type_binds_accesses(type) && type_equal(left->type, right->type)
                ? c_both(lowering, spans(lowering, left, right), spans(lowering, right, left))
                : c_either(lowering, is_nested(lowering, left, right),
                           is_nested(lowering, right, left)),
            "the pointers that are subtracted come from one array");
  if (!(doubts & DOUBT_TYPE) || type->size <= type->align || !type_equal(left->type, right->type))
    return;
  const Expr *excess = c_exact(lowering, EXPR_REMAINDER, byte_distance(lowering, left, right),
                               c_small_at(lowering, (long)type->size, pair->range), pair->range);
  // Received pointers could break it only by an input that no caller can make.
  require(pair, CHECK_NONE, true,
          c_compare(lowering, EXPR_EQUAL, excess, c_small_at(lowering, 0, pair->range)),
          "the pointers that are subtracted lie a whole number of elements apart");
}

// A scalar is loaded before it is stored, but compilers copy a struct piece by piece.
static void check_copy(const Pair *pair) {
  Lowering *lowering = pair->lowering;
  const Expr *left = pair->left, *right = pair->right;
  if (doubts_on(pair, left) & doubts_on(pair, right) & DOUBT_TYPE)
    require(pair, CHECK_NONE, true,
            c_either(lowering, expr_test(lowering->arena, EXPR_SEPARATED, left, right),
                     c_compare(lowering, EXPR_EQUAL, byte_distance(lowering, left, right),
                               c_small_at(lowering, 0, pair->range))),
            "the two sides of a struct assignment are one object, or do not overlap");
}

// Whether it comes unconverted from parameters, for which each call answers.
static bool is_vouched_for(Placing *placing, const Expr *pointer) {
  Origin origin = origin_of(placing->origins, pointer);
  FOR_EACH(const Variable, source, origin.variables) {
    if (source->in_memory)
      return false;
  }
  return !origin.flags && !function_is_inlined(placing->lowering.function);
}

void pairs_place(Placing *placing, const Stmt *check) {
  Lowering *lowering = &placing->lowering;
  const Expr *test = check_conclusion(check);
  Pair pair = {lowering,
               check_guard(lowering, check->clause->predicate),
               test->operands[0],
               test->operands[1],
               NULL,
               check->range};
  if (checked_pair(check) == USE_SUBTRACT) {
    list_add(lowering->out, check);
    check_difference(&pair);
  } else if (!is_vouched_for(placing, pair.left) || !is_vouched_for(placing, pair.right)) {
    check_copy(&pair);
  }
}

void pairs_check_call(Placing *placing, const Stmt *call) {
  Lowering *lowering = &placing->lowering;
  const Function *callee = call->callee;
  unsigned count = callee->is_library ? 0 : MIN(callee->parameters->len, call->arguments->len);
  for (unsigned i = 0; i < count * count; i++) {
    const Expr *left = call->arguments->pdata[i / count],
               *right = call->arguments->pdata[i % count];
    if (i / count >= i % count || left->type->kind != TYPE_POINTER ||
        right->type->kind != TYPE_POINTER)
      continue;
    unsigned uses = origins_argument_uses(placing->origins, callee, i / count) &
                    origins_argument_uses(placing->origins, callee, i % count);
    if (!(uses & (USE_SUBTRACT | USE_COPY)))
      continue;
    Pair pair = {lowering, expr_test(lowering->arena, EXPR_SAME_BLOCK, left, right),
                 left,     right,
                 callee,   call->range};
    if (uses & USE_SUBTRACT)
      check_difference(&pair);
    if ((uses & USE_COPY) && type_equal(left->type, right->type) &&
        !(is_vouched_for(placing, left) && is_vouched_for(placing, right)))
      check_copy(&pair);
  }
}
