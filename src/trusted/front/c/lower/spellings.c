#include "front/c/lower/spellings.h"

#include "analysis/accesses.h"
#include "analysis/leaves.h"
#include "core/derivation.h"
#include "front/c/lower/values.h"

#include <limits.h>

static bool is_move(const Expr *pointer) {
  return pointer->type->kind == TYPE_POINTER &&
         (pointer->kind == EXPR_ADD || pointer->kind == EXPR_SUBTRACT) && !pointer->is_confining;
}

static bool holds_address(const Lowering *lowering, const Type *type) {
  return type->kind == TYPE_POINTER ||
         (type->kind == TYPE_INT && type->size == lowering->loader->program->target.pointer_size);
}

static bool keeps_address(const Lowering *lowering, const Expr *cast) {
  return cast->kind == EXPR_CAST && holds_address(lowering, cast->type) &&
         holds_address(lowering, cast->operands[0]->type);
}

// What lies under the moves and conversions of a pointer.
static const Expr *start_of(const Lowering *lowering, const Expr *pointer) {
  while (is_move(pointer) || keeps_address(lowering, pointer))
    pointer = pointer->operands[0];
  return pointer;
}

static bool is_same_type(const Type *a, const Type *b) {
  return type_equal(a, b) && !type_ranks_differ(a, b) &&
         (a->kind != TYPE_POINTER || member_may_access(a, b));
}

// A union's members may be read as each other only by name, so it gets no other spellings but for
// its characters.
static bool has_spellings(const Expr *place, const Type *type) {
  const Expr *part = place;
  while (place_is_part(part) && !part->operands[0]->type->is_union)
    part = part->operands[0];
  return place_outermost(place) != place &&
         (!place_is_part(part) || !type_binds_accesses(type_without_arrays(type)));
}

// Either may be NULL for zero.
static const Expr *sum(Lowering *lowering, const Expr *a, const Expr *b) {
  return a && b ? c_exact(lowering, EXPR_ADD, a, b, b->range) : a ? a : b;
}

// How many objects of the type a move goes on by. NULL if that is not plainly a whole number.
static const Expr *step_in(Lowering *lowering, const Type *type, const Expr *move) {
  const Expr *step = move->operands[1];
  if (move->kind == EXPR_SUBTRACT)
    step = c_exact(lowering, EXPR_NEGATE, step, NULL, step->range);
  long unit = (long)move->type->element->size, size = (long)type->size;
  if (unit == size)
    return step;
  if (step->kind != EXPR_INTEGER || !mpz_fits_sint_p(step->integer) || size == 0 || unit > INT_MAX)
    return NULL;
  long bytes = mpz_get_si(step->integer) * unit;
  return bytes % size == 0 ? c_small_at(lowering, bytes / size, step->range) : NULL;
}

// An index is checked against its array, which must ask no more than the pointer's own limits.
static Spelled element_of(const Expr *whole, const Expr *array, const Expr *index) {
  PointerDerivation derivation = pointer_derivation(whole);
  bool is_inside = index->kind == EXPR_INTEGER && mpz_sgn(index->integer) >= 0 &&
                   mpz_cmp_si(index->integer, array->type->length) < 0;
  bool is_confined = array->type->length > 0 ? derivation.array == array : !derivation.leaves_array;
  return (Spelled){is_inside || is_confined ? array : NULL, index};
}

static Spelled spelled_as(Lowering *lowering, const Type *type, const Expr *whole,
                          const Expr *index) {
  const Expr *pointer = start_of(lowering, whole);
  bool is_decay = pointer->kind == EXPR_CAST && pointer->operands[0]->type->kind == TYPE_ARRAY;
  const Expr *place = is_decay || pointer->kind == EXPR_ADDRESS ? pointer->operands[0] : NULL;
  if (!place || !has_spellings(place, type))
    return (Spelled){0};
  for (const Expr *on = whole; on != pointer; on = on->operands[0]) {
    const Expr *step = is_move(on) ? step_in(lowering, type, on) : NULL;
    if (is_move(on) && !step)
      return (Spelled){0};
    index = sum(lowering, step, index);
  }
  if (place->type->kind == TYPE_ARRAY && is_same_type(place->type->element, type))
    return element_of(whole, place, index ? index : c_small_at(lowering, 0, whole->range));
  if (!is_same_type(place->type, type))
    return (Spelled){0};
  bool stays = !index || c_is_constant(index, 0);
  if (place->kind != EXPR_INDEX)
    return (Spelled){stays ? place : NULL, NULL};
  return stays ? (Spelled){place->operands[0], place->operands[1]}
               : element_of(whole, place->operands[0], sum(lowering, place->operands[1], index));
}

Spelled spelled_member(Lowering *lowering, const Expr *pointer, const Expr *index) {
  return lowering->function && pointer->type->kind == TYPE_POINTER
             ? spelled_as(lowering, pointer->type->element, pointer, index)
             : (Spelled){0};
}

const Expr *expr_with_first(Lowering *lowering, const Expr *expr, const Expr *first) {
  Expr *copy = arena_copy(lowering->arena, expr, sizeof *expr);
  copy->operands = arena_copy(lowering->arena, expr->operands, expr->count * sizeof(Expr *));
  copy->operands[0] = first;
  return copy;
}

static const Expr *with_arm(Lowering *lowering, const Expr *expr, const Expr *choice,
                            unsigned arm) {
  return expr == choice
             ? choice->operands[1 + arm]
             : expr_with_first(lowering, expr, with_arm(lowering, expr->operands[0], choice, arm));
}

static bool may_be_spelled(Lowering *lowering, const Type *type, const Expr *pointer) {
  const Expr *choice = start_of(lowering, pointer);
  return choice->kind == EXPR_CONDITIONAL ? may_be_spelled(lowering, type, choice->operands[1]) ||
                                                may_be_spelled(lowering, type, choice->operands[2])
                                          : spelled_as(lowering, type, pointer, NULL).place != NULL;
}

const Expr *spelled_choice(Lowering *lowering, const Expr *place, const Expr *arms[2]) {
  const Expr *root = place_root(place);
  if (!lowering->function || type_is_aggregate(place->type) ||
      (place->kind == EXPR_FIELD && place->field->is_bit_field) ||
      (root->kind != EXPR_DEREF && root->kind != EXPR_INDEX))
    return NULL;
  const Expr *choice = start_of(lowering, root->operands[0]);
  if (choice->kind != EXPR_CONDITIONAL || !may_be_spelled(lowering, root->type, choice))
    return NULL;
  for (unsigned i = 0; i < 2; i++)
    arms[i] = with_arm(lowering, place, choice, i);
  return choice->operands[0];
}
