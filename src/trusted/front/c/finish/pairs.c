#include "front/c/finish/pairs.h"

#include "analysis/accesses.h"
#include "analysis/doubts.h"
#include "core/derivation.h"
#include "core/traits.h"
#include "front/c/finish/extents.h"
#include "front/c/finish/objects.h"
#include "front/c/finish/unnamed.h"
#include "front/c/lower/checks.h"
#include "front/c/lower/values.h"

// `callee` is NULL unless they are arguments, of which the check asks more than C does.
typedef struct {
  Lowering *lowering;
  const Expr *guard, *left, *right;
  unsigned left_doubts, right_doubts;
  const Function *callee;
  Range range;
  const GPtrArray *binders; // Variable: it stands for all values of these. May be NULL.
} Pair;

static Pair pair_of(Lowering *lowering, const Expr *guard, const Expr *left, const Expr *right,
                    const Stmt *stmt) {
  const Program *program = lowering->loader->program;
  return (Pair){
      lowering,     guard,       left, right, doubts_of(program, left), doubts_of(program, right),
      stmt->callee, stmt->range, NULL};
}

static void require(const Pair *pair, Check check, bool is_cautious, const Expr *claim,
                    const char *text) {
  Lowering *lowering = pair->lowering;
  claim = c_either(lowering, c_negation(lowering, pair->guard), claim);
  if (list_length(pair->binders))
    claim = expr_quantifier(lowering->arena, EXPR_FORALL, pair->binders, claim);
  Clause *clause = emit_optional(
      lowering, check, claim, pair->range,
      pair->callee ? arena_printf(lowering->arena, "in %s, %s", pair->callee->name, text) : text);
  if (clause)
    clause->is_cautious = is_cautious || pair->callee;
}

// Whether the byte that lies `shift` from `place` is in the array that `pointer` comes from.
static const Expr *has_byte(Lowering *lowering, const Expr *pointer, const Expr *place,
                            long shift) {
  return stays_in_array(lowering, byte_by_way_of(lowering, pointer, place, shift));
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
  return c_both(lowering, reaches_place(lowering, outer, inner),
                c_either(lowering, reaches_place(lowering, inner, outer),
                         c_either(lowering, has_byte(lowering, outer, inner, 0),
                                  has_byte(lowering, inner, inner, -1))));
}

// Equal pointers have no element between them, but one may end an array and the other start the
// next.
static const Expr *share_byte(Lowering *lowering, const Expr *left, const Expr *right) {
  const Expr *any = c_compare(lowering, EXPR_NOT_EQUAL, byte_distance(lowering, left, right),
                              expr_small(lowering->arena, 0));
  for (long shift = -1; shift <= 0; shift++)
    any = c_either(lowering, any,
                   c_both(lowering, has_byte(lowering, left, left, shift),
                          has_byte(lowering, right, right, shift)));
  return any;
}

static void check_difference(const Pair *pair) {
  Lowering *lowering = pair->lowering;
  const Expr *left = pair->left, *right = pair->right;
  const Type *type = left->type->element;
  unsigned doubts = pair->left_doubts | pair->right_doubts;
  if (doubts & DOUBT_INNER_ARRAY)
    require(pair, CHECK_SUBOBJECT, false,
            type_binds_accesses(type) && type_equal(left->type, right->type)
                ? c_both(lowering, spans(lowering, left, right), spans(lowering, right, left))
                : c_either(lowering, is_nested(lowering, left, right),
                           is_nested(lowering, right, left)),
            "the pointers that are subtracted come from one array");
  if (pair->left_doubts & pair->right_doubts & DOUBT_INNER_ARRAY)
    require(pair, CHECK_SUBOBJECT, true, share_byte(lowering, left, right),
            "the pointers that are subtracted do not come from neighbouring arrays");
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
  if (pair->left_doubts & pair->right_doubts & (DOUBT_TYPE | DOUBT_IN_UNION))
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

// Where calls answer for it: also for a pointer in memory that is as the function received it.
static const Expr *where_vouched_for(Placing *placing, const Expr *pointer) {
  Lowering *lowering = &placing->lowering;
  PointerDerivation from = pointer_derivation(pointer);
  if (is_vouched_for(placing, pointer) || !lowering->function->contract || from.is_object ||
      from.converted || !expr_is(from.root, TRAIT_LVALUE) || !call_can_name(from.root))
    return expr_boolean(lowering->arena, is_vouched_for(placing, pointer));
  return expr_test(lowering->arena, EXPR_EQUAL, from.root,
                   expr_at(lowering->arena, from.root, label_pre()));
}

void pairs_place(Placing *placing, const Stmt *check) {
  Lowering *lowering = &placing->lowering;
  const Expr *test = check_conclusion(check);
  Pair pair = pair_of(lowering, check_guard(lowering, check->clause->predicate), test->operands[0],
                      test->operands[1], check);
  if (checked_pair(check) == USE_SUBTRACT) {
    list_add(lowering->out, check);
    check_difference(&pair);
  } else {
    const Expr *are_vouched_for = c_both(lowering, where_vouched_for(placing, pair.left),
                                         where_vouched_for(placing, pair.right));
    pair.guard = c_both(lowering, pair.guard, c_negation(lowering, are_vouched_for));
    check_copy(&pair);
  }
}

// A pointer that the callee receives, as an argument or in memory.
typedef struct {
  const Expr *pointer, *guard; // in terms of the arguments
  unsigned uses, doubts;
  GPtrArray *binders; // Variable: those of the quantifiers and ranges that name it. May be NULL.
} Received;

typedef struct {
  Placing *placing;
  const Stmt *call;
  GArray *all;       // Received
  GPtrArray *places; // Expr: those in memory, in the callee's terms
  unsigned depth;    // of the definitions that are being read
} Reception;

static void receive_loaded(Reception *reception, const Expr *place) {
  Lowering *lowering = &reception->placing->lowering;
  const Stmt *call = reception->call;
  const Variable *variable = place_variable(place);
  if (expr_member_type(place)->kind != TYPE_POINTER || !expr_is(place, TRAIT_LVALUE) ||
      (variable && variable->kind != VARIABLE_GLOBAL && !variable->in_memory) ||
      is_among(reception->places, place))
    return;
  list_add(reception->places, place);
  Arena *arena = lowering->arena;
  Indexes chosen = {arena_list(arena), expr_boolean(arena, true)};
  const Expr *member = any_member(lowering, place, &chosen);
  const GPtrArray *binders = member ? unnamed_binders(arena, member) : NULL;
  // What a quantifier names is received twice, as two of its values may make the pair.
  for (unsigned i = 0; member && i < (binders ? 2 : 1); i++) {
    Extent own = {chosen.bounds, member, false, NULL};
    if (binders)
      extent_bind(arena, &own, binders);
    const Expr *pointer = place_at_call(arena, own.pointers, call);
    Received received = {
        pointer,
        c_both(lowering, at_call(arena, own.guard, call), place_can_be_read(lowering, pointer)),
        origins_loaded_pairs(reception->placing->origins, call->callee),
        doubts_at_call(lowering->loader->program, place, call, false), own.binders};
    g_array_append_val(reception->all, received);
  }
}

static bool find_loaded(const Expr *expr, void *data) {
  Reception *reception = data;
  const Expr *body = predicate_unfolded(reception->placing->lowering.arena, expr, reception->depth);
  reception->depth++;
  expr_walk(body, find_loaded, reception);
  reception->depth--;
  receive_loaded(reception, expr);
  return true;
}

static void check_received(Reception *reception, const Received *a, const Received *b) {
  Placing *placing = reception->placing;
  Lowering *lowering = &placing->lowering;
  unsigned uses = a->uses & b->uses & (USE_SUBTRACT | USE_COPY);
  if (!uses || !(a->doubts | b->doubts))
    return;
  const Expr *guard = c_both(lowering, c_both(lowering, a->guard, b->guard),
                             expr_test(lowering->arena, EXPR_SAME_BLOCK, a->pointer, b->pointer));
  Pair pair = pair_of(lowering, guard, a->pointer, b->pointer, reception->call);
  pair.left_doubts = a->doubts;
  pair.right_doubts = b->doubts;
  GPtrArray *binders = arena_list(lowering->arena);
  FOR_EACH(const Variable, binder, a->binders)
    list_add(binders, binder);
  FOR_EACH(const Variable, binder, b->binders)
    list_add(binders, binder);
  pair.binders = binders;
  bool are_alike = type_equal(a->pointer->type, b->pointer->type);
  if (uses & USE_SUBTRACT)
    check_difference(&pair);
  if ((uses & USE_COPY) && are_alike && type_is_aggregate(a->pointer->type->element) &&
      !(is_vouched_for(placing, a->pointer) && is_vouched_for(placing, b->pointer)))
    check_copy(&pair);
}

void pairs_check_call(Placing *placing, const Stmt *call) {
  Lowering *lowering = &placing->lowering;
  const Function *callee = call->callee;
  if (callee->is_library)
    return;
  g_autoptr(GArray) all = g_array_new(false, false, sizeof(Received));
  g_autoptr(GPtrArray) places = g_ptr_array_new();
  Reception reception = {placing, call, all, places, 0};
  for (unsigned i = 0; i < MIN(callee->parameters->len, call->arguments->len); i++) {
    const Expr *argument = call->arguments->pdata[i];
    if (argument->type->kind == TYPE_POINTER)
      g_array_append_val(all, ((Received){argument, expr_boolean(lowering->arena, true),
                                          origins_argument_uses(placing->origins, callee, i),
                                          doubts_of(lowering->loader->program, argument), NULL}));
  }
  FOR_EACH(const Clause, clause,
           callee->contract && origins_loaded_pairs(placing->origins, callee)
               ? callee->contract->requires
               : NULL)
    expr_walk(clause->predicate, find_loaded, &reception);
  for (unsigned i = 0; i < all->len; i++)
    for (unsigned k = 0; k < i; k++)
      check_received(&reception, &g_array_index(all, Received, k),
                     &g_array_index(all, Received, i));
}
