#include "front/c/finish/unnamed.h"

#include "analysis/accesses.h"
#include "analysis/doubts.h"
#include "core/derivation.h"
#include "core/traits.h"
#include "front/c/finish/extents.h"
#include "front/c/link/types.h"

static bool find_unreceived(const Expr *expr, void *found) {
  const Variable *variable = expr->kind == EXPR_VARIABLE ? expr->variable : NULL;
  *(bool *)found |= variable ? variable->kind != VARIABLE_GLOBAL &&
                                   (variable->kind != VARIABLE_PARAMETER || variable->is_assigned)
                             : !expr_is(expr, TRAIT_LVALUE | TRAIT_CONSTANT | TRAIT_OPERATOR) &&
                                   expr->kind != EXPR_ADDRESS && expr->kind != EXPR_CAST;
  return true;
}

bool call_can_name(const Expr *expr) {
  bool found = false;
  expr_walk(expr, find_unreceived, &found);
  return !found;
}

// There is one for each `key`, so that equal places get equal trees.
static const Expr *any_value(Placing *placing, const void *key, const char *name,
                             const Type *type) {
  static const char memo_key;
  Arena *arena = placing->lowering.arena;
  GHashTable *known = program_memo(placing->lowering.loader->program, &memo_key);
  if (!g_hash_table_contains(known, key))
    g_hash_table_insert(known, (void *)key,
                        variable_new(arena, name, type, VARIABLE_BOUND, (Range){0}));
  return expr_variable(arena, g_hash_table_lookup(known, key));
}

const Expr *unnamed_element(Placing *placing, const Expr *base) {
  Arena *arena = placing->lowering.arena;
  unsigned earlier = list_length(unnamed_binders(arena, base));
  const char *name = earlier ? arena_printf(arena, "i%u", earlier) : "i";
  return expr_binary(arena, EXPR_INDEX, base->type->element, base,
                     any_value(placing, GUINT_TO_POINTER(earlier + 1), name, type_integer()));
}

const Expr *unnamed_object(Placing *placing, const Type *type) {
  return expr_unary(placing->lowering.arena, EXPR_DEREF, type,
                    any_value(placing, type, "any", c_pointer_to(placing->lowering.loader, type)));
}

// The element of `base` that stands for `place`.
static const Expr *limited_element(Placing *placing, const Expr *base, const Expr *place,
                                   GHashTable *limits) {
  Arena *arena = placing->lowering.arena;
  const Expr *any = unnamed_element(placing, base);
  const Expr *index = place->kind == EXPR_INDEX ? place->operands[1] : NULL;
  const Expr *last = limits && index && index->kind == EXPR_VARIABLE
                         ? g_hash_table_lookup(limits, index->variable)
                         : NULL;
  return last ? expr_binary(arena, EXPR_INDEX, any->type, base,
                            expr_binary(arena, EXPR_MIN, type_integer(), any->operands[1], last))
              : any;
}

static const Expr *unnamed_pointee(Placing *placing, const Expr *place, GHashTable *limits) {
  const Expr *pointer = place->operands[0];
  if (call_can_name(pointer))
    return limited_element(placing, pointer, place, limits);
  Origin origin = origin_of(placing->origins, pointer);
  bool is_local = origin.variables && !(origin.flags & (FROM_ELSEWHERE | FROM_GLOBAL));
  FOR_EACH(const Variable, source, origin.variables)
    is_local &= source->in_memory;
  if (is_local)
    return NULL;
  const Variable *only = list_length(origin.variables) == 1 ? origin.variables->pdata[0] : NULL;
  return only && only->kind == VARIABLE_PARAMETER && !origin.flags &&
                 type_equal(only->type, pointer->type)
             ? unnamed_element(placing, expr_variable(placing->lowering.arena, only))
             : unnamed_object(placing, pointer->type->element);
}

const Expr *unnamed_place(Placing *placing, const Expr *place, GHashTable *limits) {
  Arena *arena = placing->lowering.arena;
  if (call_can_name(place))
    return place;
  if (!place_is_part(place))
    return place->kind == EXPR_DEREF || place->kind == EXPR_INDEX
               ? unnamed_pointee(placing, place, limits)
               : NULL;
  const Expr *whole = unnamed_place(placing, place->operands[0], limits);
  if (!whole)
    return NULL;
  return place->kind == EXPR_FIELD ? expr_field(arena, whole, place->field)
                                   : limited_element(placing, whole, place, limits);
}

typedef struct {
  Arena *arena;
  GPtrArray *found;
} Binders;

static bool find_binder(const Expr *expr, void *data) {
  Binders *binders = data;
  if (expr->kind != EXPR_VARIABLE || expr->variable->kind != VARIABLE_BOUND)
    return true;
  binders->found = binders->found ? binders->found : arena_list(binders->arena);
  if (!g_ptr_array_find(binders->found, expr->variable, NULL))
    list_add(binders->found, expr->variable);
  return true;
}

const GPtrArray *unnamed_binders(Arena *arena, const Expr *place) {
  Binders binders = {arena, NULL};
  expr_walk(place, find_binder, &binders);
  return binders.found;
}

const Expr *for_all_unnamed(Arena *arena, const Expr *place, const Expr *claim) {
  const GPtrArray *binders = unnamed_binders(arena, place);
  return binders ? expr_quantifier(arena, EXPR_FORALL, binders, claim) : claim;
}

bool places_are_alike(const Expr *a, const Expr *b) {
  if (!expr_is(a, TRAIT_LVALUE) || !expr_is(b, TRAIT_LVALUE) ||
      !type_equal(expr_member_type(a), expr_member_type(b)))
    return false;
  const Variable *first = place_variable(a), *second = place_variable(b);
  if ((first && !first->in_memory) || (second && !second->in_memory) || (first && second))
    return first == second;
  return a->kind != EXPR_FIELD || b->kind != EXPR_FIELD || a->field == b->field;
}

bool is_found_by_walk(Arena *arena, const Expr *place) {
  const GPtrArray *binders = unnamed_binders(arena, place);
  return binders && ((const Variable *)binders->pdata[0])->type->kind == TYPE_POINTER;
}

const Expr *unnamed_bounds(Lowering *lowering, const Function *callee, const Expr *place) {
  const Expr *element = place_root(place), *any = expr_boolean(lowering->arena, true), *only = NULL;
  if (element->kind != EXPR_INDEX || !unnamed_binders(lowering->arena, element->operands[1]))
    return any;
  g_autoptr(GArray) extents = extents_of(lowering, callee, NULL);
  extents_add_quantified(lowering, callee, NULL, extents);
  for (unsigned i = 0; i < extents->len; i++) {
    const Extent *extent = &g_array_index(extents, Extent, i);
    if (!expr_equal(pointer_derivation(extent->pointers).root, element->operands[0]))
      continue;
    if (only || extent->binders || extent->pointers->kind != EXPR_ADD ||
        extent->pointers->operands[1]->kind != EXPR_RANGE ||
        !expr_equal(extent->pointers->operands[0], element->operands[0]))
      return any;
    only = extent->pointers->operands[1];
  }
  return only ? expr_test(lowering->arena, EXPR_MEMBER, element->operands[1], only) : any;
}

bool walk_may_find(const Program *program, const Expr *place, const Stmt *call, unsigned doubt) {
  while (place_is_part(place) && place->kind == EXPR_INDEX)
    place = place->operands[0];
  // The members of a struct that is converted are not told apart.
  unsigned doubts = place->kind == EXPR_FIELD ? doubts_behind(program, place->field) : doubt;
  FOR_EACH(const Expr, argument, call->arguments)
    doubts |= (doubts_of(program, argument) | doubts_behind(program, argument)) & DOUBT_CONVERTED;
  return doubts & (doubt | DOUBT_TYPE | DOUBT_CONVERTED);
}

const Stmt *call_at_any_depth(Placing *placing, const Stmt *call) {
  Arena *arena = placing->lowering.arena;
  Stmt *any = arena_copy(arena, call, sizeof *call);
  any->arguments = arena_list(arena);
  FOR_EACH(const Expr, argument, call->arguments) {
    const Type *type = argument->type;
    unsigned position = any->arguments->len;
    const GPtrArray *parameters = call->callee->parameters;
    const Expr *step = any_value(placing, GUINT_TO_POINTER(1), "i", type_integer());
    if (argument->kind == EXPR_VARIABLE && position < parameters->len &&
        argument->variable == parameters->pdata[position])
      list_add(any->arguments, argument);
    else if (type->kind == TYPE_POINTER && based_on(argument))
      list_add(any->arguments, expr_binary(arena, EXPR_ADD, type, argument, step));
    else if (type->kind == TYPE_POINTER)
      list_add(any->arguments, unnamed_object(placing, type->element)->operands[0]);
    else
      list_add(any->arguments, type_is_integral(type) ? step : argument);
  }
  return any;
}
