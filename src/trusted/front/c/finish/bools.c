#include "front/c/finish/bools.h"

#include "analysis/accesses.h"
#include "analysis/doubts.h"
#include "analysis/interface.h"
#include "core/derivation.h"
#include "core/print.h"
#include "core/traits.h"
#include "front/c/link/types.h"
#include "front/c/lower/checks.h"
#include "front/c/lower/values.h"

// The first element stands for an array, and a union may hold something else.
static void find_bools(Lowering *lowering, const Expr *place, GPtrArray *found) {
  Arena *arena = lowering->arena;
  const Type *type = place->type;
  if (!type_holds_bool(type) || type->is_union ||
      type_holds_packed(lowering->loader->program, type) ||
      (place->kind == EXPR_FIELD && place->field->is_bit_field))
    return;
  FOR_EACH(const Field, field, type->fields)
    find_bools(lowering, expr_field(arena, place, field), found);
  if (type->kind == TYPE_ARRAY && type->length > 0)
    find_bools(lowering, expr_binary(arena, EXPR_INDEX, type->element, place, expr_small(arena, 0)),
               found);
  if (!type_is_aggregate(type))
    list_add(found, place);
}

static const Expr *is_proper(Lowering *lowering, const Expr *place) {
  Arena *arena = lowering->arena;
  const Expr *address =
      expr_unary(arena, EXPR_ADDRESS, c_pointer_to(lowering->loader, place->type), place);
  const Expr *is_there =
      c_both(lowering, expr_unary(arena, EXPR_VALID_READ, type_boolean(), address),
             expr_unary(arena, EXPR_IS_SET, type_boolean(), place));
  return expr_test(arena, EXPR_IMPLIES, is_there,
                   expr_unary(arena, EXPR_HOLDS_VALUE, type_boolean(), address));
}

void bools_check_call(Placing *placing, const Stmt *call) {
  Lowering *lowering = &placing->lowering;
  Arena *arena = lowering->arena;
  const Program *program = lowering->loader->program;
  const Function *callee = call->callee;
  g_autoptr(GPtrArray) found = g_ptr_array_new();
  for (unsigned i = 0; callee->body && i < MIN(callee->parameters->len, call->arguments->len);
       i++) {
    const Expr *argument = call->arguments->pdata[i];
    if (argument->type->kind == TYPE_POINTER && (doubts_of(program, argument) & DOUBT_CONVERTED) &&
        (origins_argument_uses(placing->origins, callee, i) & USE_READ))
      find_bools(lowering, expr_unary(arena, EXPR_DEREF, argument->type->element, argument), found);
  }
  Footprint named = {.globals = callee->interface->effects.reads.globals};
  FOR_EACH(const Variable, global, placing->overlaid_globals) {
    if (footprint_touches(program, &named, global))
      find_bools(lowering, expr_variable(arena, global), found);
  }
  FOR_EACH(const Expr, place, found)
    emit_cautious(
        lowering, CHECK_NONE, is_proper(lowering, place), call->range,
        arena_printf(arena, "for %s, %s holds 0 or 1", callee->name, expr_print(arena, place)));
}

static bool is_overlaid(const Placing *placing, const Expr *place) {
  const Variable *variable = place_variable(place);
  Heaps bytes = placing->lowering.function->interface->views.bytes;
  return expr_is(place, TRAIT_LVALUE) && (!variable || variable->is_converted) &&
         (bytes & type_heaps(placing->lowering.loader->program, place->type));
}

static void check_copy(Placing *placing, const Expr *value, Range range) {
  Lowering *lowering = &placing->lowering;
  if (!value || !type_is_aggregate(value->type) || !type_holds_bool(value->type))
    return;
  for (unsigned i = 0; value->kind == EXPR_AGGREGATE && i < value->count; i++)
    check_copy(placing, value->operands[i], range);
  g_autoptr(GPtrArray) found = g_ptr_array_new();
  if (is_overlaid(placing, value))
    find_bools(lowering, value, found);
  FOR_EACH(const Expr, place, found)
    emit_cautious(lowering, CHECK_NONE, is_proper(lowering, place), range,
                  arena_printf(lowering->arena, "%s holds 0 or 1 when it is copied",
                               expr_print(lowering->arena, place)));
}

void bools_check_copies(Placing *placing, const Stmt *stmt) {
  const Variable *target = stmt->kind == STMT_ASSIGN ? place_variable(stmt->target) : NULL;
  if (stmt->kind == STMT_RETURN || (target && !target->in_memory))
    check_copy(placing, stmt->value, stmt->range);
  FOR_EACH(const Expr, argument, stmt->kind == STMT_CALL ? stmt->arguments : NULL)
    check_copy(placing, argument, stmt->range);
}

// The lvalue itself, or the first of a range of them. NULL for any other set.
static const Expr *first_of(Arena *arena, const Expr *location) {
  if (location->type->kind != TYPE_SET)
    return location;
  if (location->kind == EXPR_RANGE)
    return location->operands[0];
  if (!expr_is(location, TRAIT_LVALUE) && location->kind != EXPR_ADD)
    return NULL;
  Expr *first = expr_new(arena, location->kind, location->type->element, location->range,
                         location->count, location->operands);
  first->field = location->field;
  for (unsigned i = 0; i < first->count; i++) {
    first->operands[i] = first_of(arena, location->operands[i]);
    if (!first->operands[i])
      return NULL;
  }
  return first;
}

static bool is_in_memory(const Expr *place) {
  const Variable *variable = place_variable(place);
  return expr_is(place, TRAIT_LVALUE) && (!variable || variable->is_converted) &&
         !place_lies_in_union(place);
}

void bools_claim(Placing *placing, const GPtrArray *frames, GoalKind kind, GPtrArray **claims) {
  Lowering *lowering = &placing->lowering;
  Arena *arena = lowering->arena;
  Heaps bytes = lowering->function->interface->views.bytes;
  FOR_EACH(const Frame, frame, bytes ? frames : NULL) {
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    FOR_EACH(const Expr, location, frame->clause ? frame->locations : NULL) {
      const Expr *place = first_of(arena, location);
      if (place && is_in_memory(place))
        find_bools(lowering, place, found);
    }
    FOR_EACH(const Expr, place, found) {
      if (!(bytes & leaf_heap((Leaf){place->type, false})))
        continue;
      Clause *claim = clause_new(arena, kind, is_proper(lowering, place), frame->clause->range);
      claim->role = CLAUSE_CHECK;
      claim->is_cautious = true;
      claim->text = arena_printf(arena, "%s holds 0 or 1", expr_print(arena, place));
      *claims = *claims ? *claims : arena_list(arena);
      list_add(*claims, claim);
    }
  }
}
