#include "front/c/finish/ties.h"

#include "core/derivation.h"
#include "core/traits.h"
#include "front/c/finish/extents.h"
#include "front/c/lower/values.h"

typedef struct Tying Tying;
struct Tying {
  Lowering *lowering;
  const Function *callee;  // if it is a precondition
  const Loop *loop;        // if it is an invariant
  const GPtrArray *claims; // Clause: those that are assumed along with it. May be NULL.
  // Inside a claim: the innermost conjunction that holds this part, and the Tying for that.
  const Expr *conjunction;
  const Tying *outer;
};

// That the array of `pointer` has the elements `first` to `last` from `start`.
static const Expr *covers(Lowering *lowering, const Expr *pointer, const Expr *start,
                          const Expr *first, const Expr *last) {
  Arena *arena = lowering->arena;
  const Type *integer = type_integer();
  const Expr *size = expr_small(arena, (long)start->type->element->size);
  const Expr *end =
      expr_binary(arena, EXPR_ADD, integer, expr_binary(arena, EXPR_MULTIPLY, integer, last, size),
                  expr_small(arena, (long)start->type->element->size - 1));
  return stays_in_array(
      lowering, pointer_range(arena, byte_by_way_of(lowering, pointer, start, 0),
                              expr_binary(arena, EXPR_MULTIPLY, integer, first, size), end));
}

static const Expr *covers_extent(Lowering *lowering, const Expr *pointer, const Expr *pointers) {
  const Expr *zero = expr_small(lowering->arena, 0);
  if (pointers->type->kind == TYPE_POINTER)
    return covers(lowering, pointer, pointers, zero, zero);
  const Expr *range = pointers->kind == EXPR_ADD ? pointers->operands[1] : NULL;
  return range && range->kind == EXPR_RANGE && range->operands[0] && range->operands[1] &&
                 pointers->operands[0]->type->kind == TYPE_POINTER
             ? covers(lowering, pointer, pointers->operands[0], range->operands[0],
                      range->operands[1])
             : reaches_whole_block(lowering, pointer);
}

// A callee reaches by a received pointer what its precondition calls valid.
static const Expr *covers_extents(const Tying *tying, const Expr *pointer, const Expr *other) {
  Lowering *lowering = tying->lowering;
  const Expr *all = expr_boolean(lowering->arena, true);
  g_autoptr(GArray) extents = extents_of(lowering, tying->callee, NULL);
  for (unsigned i = 0; i < extents->len; i++) {
    const Extent *extent = &g_array_index(extents, Extent, i);
    if (expr_equal(pointer_derivation(extent->pointers).root, other))
      all = c_both(
          lowering, all,
          claim_where(lowering, extent->guard, covers_extent(lowering, pointer, extent->pointers)));
  }
  return all;
}

// A loop keeps a pointer to the array that it started in, for as long as it lies there.
static const Expr *hides_no_array(const Tying *tying, const Expr *pointer) {
  Lowering *lowering = tying->lowering;
  const Expr *is_free = reaches_whole_block(lowering, pointer);
  if (!tying->loop)
    return is_free;
  const Expr *start = expr_at(lowering->arena, pointer, tying->loop->entry);
  const Expr *is_near =
      c_both(lowering, expr_test(lowering->arena, EXPR_SAME_BLOCK, start, pointer),
             reaches_place(lowering, start, pointer));
  return c_either(
      lowering, is_free,
      c_both(lowering, c_negation(lowering, reaches_whole_block(lowering, start)), is_near));
}

typedef struct {
  const Expr *pointer;
  bool is_found;
} Placement;

static bool find_placement(const Expr *expr, void *data) {
  Placement *placement = data;
  for (unsigned i = 0; expr_ties_pointers(expr) && i < 2; i++)
    placement->is_found |=
        expr_equal(pointer_derivation(expr->operands[i]).root, placement->pointer) &&
        pointer_derivation(expr->operands[1 - i]).array;
  return expr_is(expr, TRAIT_COMPARISON) || expr->kind == EXPR_ADD || expr->kind == EXPR_SUBTRACT;
}

// Where the claim, given that it holds, tells the array of the pointer.
static const Expr *where_told(Lowering *lowering, const Expr *claim, const Expr *pointer,
                              unsigned depth) {
  const Expr *body = predicate_unfolded(lowering->arena, claim, depth);
  if (body)
    return where_told(lowering, body, pointer, depth + 1);
  if (claim->kind == EXPR_IMPLIES)
    return c_both(lowering, where_told(lowering, claim->operands[1], pointer, depth),
                  claim->operands[0]);
  Placement placement = {pointer, false};
  expr_walk(claim, find_placement, &placement);
  const Expr *any = expr_boolean(lowering->arena, placement.is_found);
  for (unsigned i = 0; claim->kind == EXPR_AND && i < claim->count; i++)
    any = c_either(lowering, any, where_told(lowering, claim->operands[i], pointer, depth));
  return any;
}

// What is owed, but for where the claims around tell the array of the pointer.
static const Expr *unless_placed(const Tying *tying, const Expr *pointer, const Expr *owed) {
  Lowering *lowering = tying->lowering;
  const Expr *any = expr_boolean(lowering->arena, false);
  for (const Tying *part = tying; part->outer; part = part->outer)
    any = c_either(lowering, any, where_told(lowering, part->conjunction, pointer, 0));
  FOR_EACH(const Clause, claim, tying->claims) {
    if (claim->role != CLAUSE_CHECK && claim->predicate)
      any = c_either(lowering, any, where_told(lowering, claim->predicate, pointer, 0));
  }
  return c_either(lowering, any, owed);
}

// For two pointers that are tied, of which the other has no array that the claim names.
static const Expr *tie_unnamed(const Tying *tying, const Expr *pointer, const Expr *other,
                               bool is_by_block) {
  PointerDerivation far = pointer_derivation(other);
  if (far.is_object || far.root->type->kind != TYPE_POINTER)
    return hides_no_array(tying, pointer);
  if (tying->callee)
    return covers_extents(tying, pointer, far.root);
  return claim_where(tying->lowering,
                     reaches_whole_block(tying->lowering, is_by_block ? far.root : other),
                     hides_no_array(tying, pointer));
}

// With `is_by_block`, only their blocks are compared, which tells of no array.
static const Expr *tie(const Tying *tying, const Expr *side, const Expr *other, bool is_by_block) {
  Lowering *lowering = tying->lowering;
  PointerDerivation own = pointer_derivation(side), far = pointer_derivation(other);
  const Expr *pointer = own.root;
  bool is_received =
      pointer->kind == EXPR_VARIABLE && pointer->variable->kind == VARIABLE_PARAMETER;
  if (own.is_object || own.array || pointer->type->kind != TYPE_POINTER ||
      !expr_is(pointer, TRAIT_LVALUE) || (is_received && !tying->callee && !tying->loop) ||
      (pointer->kind == EXPR_VARIABLE && pointer->variable->kind == VARIABLE_BOUND) ||
      far.root->kind == EXPR_NULL || far.root->kind == EXPR_FUNCTION ||
      expr_equal(pointer, far.root))
    return expr_boolean(lowering->arena, true);
  if (is_by_block)
    return unless_placed(tying, pointer, tie_unnamed(tying, pointer, other, true));
  return far.array ? covers_extent(lowering, pointer, place_address(lowering, far.array))
                   : tie_unnamed(tying, pointer, other, false);
}

static const Expr *ties_of_operands(const Tying *tying, const Expr *pair) {
  const Expr *sides[] = {pair->operands[0], pair->operands[1]};
  bool is_by_block = !expr_ties_pointers(pair);
  for (unsigned i = 0; i < G_N_ELEMENTS(sides); i++) {
    if (sides[i]->type->kind != TYPE_POINTER)
      return expr_boolean(tying->lowering->arena, true);
    const Expr *root = pointer_derivation(sides[i]).root;
    is_by_block |= root->kind == EXPR_BASE_ADDRESS;
    sides[i] = root->kind == EXPR_BASE_ADDRESS ? root->operands[0] : sides[i];
  }
  return c_both(tying->lowering, tie(tying, sides[0], sides[1], is_by_block),
                tie(tying, sides[1], sides[0], is_by_block));
}

typedef struct {
  const Tying *tying;
  const Expr *all;
  bool is_negated;
} Atom;

// A block, a set and a denied inequality place a pointer too, but tell of no array.
static bool find_tie(const Expr *expr, void *data) {
  Atom *atom = data;
  Lowering *lowering = atom->tying->lowering;
  const Expr *first = expr->count == 2 ? expr->operands[0] : NULL;
  bool compares =
      expr_is(expr, TRAIT_COMPARISON) && (expr->kind == EXPR_NOT_EQUAL) == atom->is_negated;
  if (!first || first->type->kind != TYPE_POINTER)
    return !expr_has_binders(expr) && expr->kind != EXPR_AT;
  if (compares || expr->kind == EXPR_SUBTRACT ||
      (expr->kind == EXPR_SAME_BLOCK && !atom->is_negated))
    atom->all = c_both(lowering, atom->all, ties_of_operands(atom->tying, expr));
  else if (expr->kind == EXPR_MEMBER && !atom->is_negated)
    atom->all = c_both(lowering, atom->all,
                       unless_placed(atom->tying, first, hides_no_array(atom->tying, first)));
  return false;
}

static const Expr *ties_in(const Tying *tying, const Expr *predicate, unsigned depth) {
  Lowering *lowering = tying->lowering;
  const Expr *all = expr_boolean(lowering->arena, true);
  switch (predicate->kind) {
  case EXPR_IMPLIES:
    return claim_where(lowering, predicate->operands[0],
                       ties_in(tying, predicate->operands[1], depth));
  case EXPR_CONDITIONAL:
    return c_both(lowering,
                  claim_where(lowering, predicate->operands[0],
                              ties_in(tying, predicate->operands[1], depth)),
                  claim_where(lowering, expr_not(lowering->arena, predicate->operands[0]),
                              ties_in(tying, predicate->operands[2], depth)));
  case EXPR_FORALL:
  case EXPR_EXISTS:
    all = ties_in(tying, predicate->operands[0], depth);
    if (predicate->kind == EXPR_EXISTS)
      all = claim_where(lowering, predicate->operands[0], all);
    return c_is_constant(all, true)
               ? all
               : expr_quantifier(lowering->arena, EXPR_FORALL, predicate->binders, all);
  case EXPR_AND:
  case EXPR_OR:
  case EXPR_IFF:
    for (unsigned i = 0; i < predicate->count; i++) {
      Tying inner = {lowering, tying->callee, tying->loop, tying->claims, predicate, tying};
      const Expr *part = predicate->operands[i];
      const Expr *ties = ties_in(predicate->kind == EXPR_AND ? &inner : tying, part, depth);
      all = c_both(lowering, all,
                   predicate->kind == EXPR_AND ? ties : claim_where(lowering, part, ties));
    }
    return all;
  case EXPR_APPLY:
  case EXPR_LET: {
    const Expr *body = predicate_unfolded(lowering->arena, predicate, depth);
    return body ? ties_in(tying, body, depth + 1) : all;
  }
  default: {
    Atom atom = {tying, all, predicate->kind == EXPR_NOT};
    expr_walk(predicate, find_tie, &atom);
    return claim_where(lowering, predicate, atom.all);
  }
  }
}

const Expr *ties_of_claim(Lowering *lowering, const Expr *predicate, const GPtrArray *claims,
                          const Loop *loop) {
  return ties_in(&(Tying){lowering, NULL, loop, .claims = claims}, predicate, 0);
}

const Expr *ties_of_precondition(Lowering *lowering, const Function *callee,
                                 const Expr *predicate) {
  return ties_in(&(Tying){lowering, callee, .claims = callee->contract->requires}, predicate, 0);
}
