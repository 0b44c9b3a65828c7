#include "front/c/finish/bools.h"

#include "analysis/accesses.h"
#include "analysis/doubts.h"
#include "analysis/interface.h"
#include "core/derivation.h"
#include "core/print.h"
#include "core/traits.h"
#include "front/c/finish/extents.h"
#include "front/c/link/types.h"
#include "front/c/lower/checks.h"
#include "front/c/lower/values.h"

// The lvalue, or the set of them, that has `type` and these operands.
static Expr *part_of(Arena *arena, ExprKind kind, const Type *type, const Expr *whole,
                     const Expr *index) {
  bool is_set = whole->type->kind == TYPE_SET || index;
  return expr_new(arena, kind, is_set ? type_container(arena, TYPE_SET, type) : type, whole->range,
                  index ? 2 : 1, (const Expr *[]){whole, index});
}

// `place` is an lvalue or a set of them, and so is what is found. A union may hold something else.
static void find_bools(Lowering *lowering, const Expr *place, GPtrArray *found) {
  Arena *arena = lowering->arena;
  const Type *type = expr_member_type(place);
  if (!type_holds_bool(type) || type->is_union ||
      type_holds_packed(lowering->loader->program, type) ||
      (place->kind == EXPR_FIELD && place->field->is_bit_field))
    return;
  FOR_EACH(const Field, field, type->fields) {
    Expr *member = part_of(arena, EXPR_FIELD, field->type, place, NULL);
    member->field = field;
    find_bools(lowering, member, found);
  }
  if (type->kind == TYPE_ARRAY && type->length > 0) {
    const Expr *all =
        expr_binary(arena, EXPR_RANGE, type_container(arena, TYPE_SET, type_integer()),
                    expr_small(arena, 0), expr_small(arena, type->length - 1));
    find_bools(lowering, part_of(arena, EXPR_INDEX, type->element, place, all), found);
  }
  if (!type_is_aggregate(type))
    list_add(found, place);
}

// It is false for a set of a form that is not known.
static const Expr *is_proper(Lowering *lowering, const Expr *places) {
  Arena *arena = lowering->arena;
  Indexes chosen = {arena_list(arena), expr_boolean(arena, true)};
  const Expr *place = any_member(lowering, places, &chosen);
  if (!place)
    return expr_boolean(arena, false);
  const Expr *address =
      expr_unary(arena, EXPR_ADDRESS, c_pointer_to(lowering->loader, place->type), place);
  const Expr *is_there =
      c_both(lowering, expr_unary(arena, EXPR_VALID_READ, type_boolean(), address),
             expr_unary(arena, EXPR_IS_SET, type_boolean(), place));
  const Expr *claim = expr_test(arena, EXPR_IMPLIES, c_both(lowering, chosen.bounds, is_there),
                                expr_unary(arena, EXPR_HOLDS_VALUE, type_boolean(), address));
  return chosen.variables->len ? expr_quantifier(arena, EXPR_FORALL, chosen.variables, claim)
                               : claim;
}

// What the argument points to, and the ranges from there that the precondition calls valid.
static void find_passed_bools(Lowering *lowering, const Stmt *call, unsigned position,
                              GPtrArray *found) {
  Arena *arena = lowering->arena;
  const Expr *argument = call->arguments->pdata[position];
  find_bools(lowering, part_of(arena, EXPR_DEREF, argument->type->element, argument, NULL), found);
  g_autoptr(GArray) extents =
      extents_of(lowering, call->callee, call->callee->parameters->pdata[position]);
  for (unsigned i = 0; i < extents->len; i++) {
    const Expr *pointers = g_array_index(extents, Extent, i).pointers;
    const Type *type = expr_member_type(pointers)->element;
    if (pointers->kind == EXPR_ADD || pointers->kind == EXPR_CAST)
      find_bools(lowering, part_of(arena, EXPR_DEREF, type, at_call(arena, pointers, call), NULL),
                 found);
    else if (pointers->kind == EXPR_ADDRESS && pointers->type->kind == TYPE_SET)
      find_bools(lowering, at_call(arena, pointers->operands[0], call), found);
  }
}

// The same for the pointers in memory that the argument leads to.
static void find_linked_bools(Lowering *lowering, const Stmt *call, unsigned position,
                              GPtrArray *found) {
  Arena *arena = lowering->arena;
  g_autoptr(GArray) extents = extents_of(lowering, call->callee, NULL);
  for (unsigned i = 0; i < extents->len; i++) {
    const Expr *pointers = g_array_index(extents, Extent, i).pointers;
    if (!based_on(pointers) && expr_mentions(pointers, call->callee->parameters->pdata[position]))
      find_bools(lowering,
                 part_of(arena, EXPR_DEREF, expr_member_type(pointers)->element,
                         at_call(arena, pointers, call), NULL),
                 found);
  }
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
      find_passed_bools(lowering, call, i, found);
    if (doubts_behind(program, argument) & DOUBT_CONVERTED)
      find_linked_bools(lowering, call, i, found);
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
      const Expr *place =
          any_member(lowering, location, &(Indexes){arena_list(arena), expr_boolean(arena, true)});
      if (place && is_in_memory(place))
        find_bools(lowering, location, found);
    }
    FOR_EACH(const Expr, place, found) {
      if (!(bytes & leaf_heap((Leaf){expr_member_type(place), false})))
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
