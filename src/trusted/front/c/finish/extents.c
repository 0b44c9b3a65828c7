#include "front/c/finish/extents.h"

#include "analysis/accesses.h"
#include "core/derivation.h"
#include "core/traits.h"
#include "front/c/link/types.h"
#include "front/c/lower/checks.h"
#include "front/c/lower/heap.h"
#include "front/c/lower/values.h"

const Variable *based_on(const Expr *pointer) {
  PointerDerivation derivation = pointer_derivation(pointer);
  return !derivation.is_object && derivation.root->kind == EXPR_VARIABLE ? derivation.root->variable
                                                                         : NULL;
}

static const Expr *relabel_here(const Expr *expr, void *arena) {
  if (expr->kind == EXPR_AT && expr->label != label_init())
    return expr_rewrite(arena, expr->operands[0], relabel_here, arena);
  if (expr->kind != EXPR_APPLY)
    return NULL;
  Expr *copy = expr_new(arena, expr->kind, expr->type, expr->range, expr->count, expr->operands);
  unsigned count = list_length(expr->logic_function->labels);
  copy->logic_function = expr->logic_function;
  copy->labels = ARENA_ARRAY(arena, const Label *, count + 1);
  for (unsigned i = 0; i < count; i++)
    copy->labels[i] = label_here();
  for (unsigned i = 0; i < expr->count; i++)
    copy->operands[i] = expr_rewrite(arena, expr->operands[i], relabel_here, arena);
  return copy;
}

// `predicate` reads one state, so Here serves for all its labels.
static const Expr *with_arguments(Arena *arena, const Expr *predicate, const GPtrArray *parameters,
                                  unsigned count, const Expr *const *arguments) {
  g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < MIN(list_length(parameters), count); i++)
    g_hash_table_insert(values, parameters->pdata[i], (void *)arguments[i]);
  return expr_substitute(arena, expr_rewrite(arena, predicate, relabel_here, arena), values);
}

const Expr *at_call(Arena *arena, const Expr *expr, const Stmt *call) {
  return with_arguments(arena, expr, call->callee->parameters, call->arguments->len,
                        (const Expr *const *)call->arguments->pdata);
}

const Expr *predicate_unfolded(Arena *arena, const Expr *predicate, unsigned depth) {
  enum { DEEPEST_DEFINITION = 4 };
  if (predicate->kind == EXPR_LET) {
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(values, predicate->binders->pdata[0], (void *)predicate->operands[0]);
    return expr_substitute(arena, predicate->operands[1], values);
  }
  const LogicFunction *applied = predicate->kind == EXPR_APPLY ? predicate->logic_function : NULL;
  return applied && applied->body && list_length(applied->labels) <= 1 && depth < DEEPEST_DEFINITION
             ? with_arguments(arena, applied->body, applied->parameters, predicate->count,
                              predicate->operands)
             : NULL;
}

const Expr *claim_where(Lowering *lowering, const Expr *guard, const Expr *claim) {
  return c_is_constant(guard, true) || c_is_constant(claim, true)
             ? claim
             : expr_test(lowering->arena, EXPR_IMPLIES, guard, claim);
}

void extent_bind(Arena *arena, Extent *extent, const GPtrArray *binders) {
  g_autoptr(GHashTable) renamed = g_hash_table_new(NULL, NULL);
  extent->binders = extent->binders ? extent->binders : arena_list(arena);
  FOR_EACH(const Variable, binder, binders) {
    Variable *own = variable_new(arena, binder->name, binder->type, VARIABLE_BOUND, binder->range);
    list_add(extent->binders, own);
    g_hash_table_insert(renamed, (void *)binder, expr_variable(arena, own));
  }
  extent->guard = expr_substitute(arena, extent->guard, renamed);
  extent->pointers = expr_substitute(arena, extent->pointers, renamed);
}

static void find_extents(Lowering *lowering, const Expr *predicate, const Expr *guard,
                         const Variable *parameter, GArray *extents, unsigned depth) {
  const Expr *body = predicate_unfolded(lowering->arena, predicate, depth);
  if (predicate->kind == EXPR_VALID || predicate->kind == EXPR_VALID_READ) {
    if (!parameter || based_on(predicate->operands[0]) == parameter)
      g_array_append_val(
          extents, ((Extent){guard, predicate->operands[0], predicate->kind == EXPR_VALID, NULL}));
  } else if (predicate->kind == EXPR_FORALL) {
    unsigned first = extents->len;
    find_extents(lowering, predicate->operands[0], guard, parameter, extents, depth);
    for (unsigned i = first; i < extents->len; i++)
      extent_bind(lowering->arena, &g_array_index(extents, Extent, i), predicate->binders);
  } else if (predicate->kind == EXPR_IMPLIES) {
    find_extents(lowering, predicate->operands[1], c_both(lowering, guard, predicate->operands[0]),
                 parameter, extents, depth);
  } else if (predicate->kind == EXPR_AND || predicate->kind == EXPR_OR) {
    for (unsigned i = 0; i < predicate->count; i++)
      find_extents(lowering, predicate->operands[i],
                   predicate->kind == EXPR_OR ? c_both(lowering, guard, predicate->operands[i])
                                              : guard,
                   parameter, extents, depth);
  } else if (body) {
    find_extents(lowering, body, guard, parameter, extents, depth + 1);
  }
}

static void add_extents(Lowering *lowering, const Function *function, const Variable *parameter,
                        bool are_quantified, GArray *chosen) {
  g_autoptr(GArray) extents = g_array_new(false, false, sizeof(Extent));
  FOR_EACH(const Clause, clause, function->contract ? function->contract->requires : NULL)
    find_extents(lowering, clause->predicate, expr_boolean(lowering->arena, true), parameter,
                 extents, 0);
  for (unsigned i = 0; i < extents->len; i++)
    if ((g_array_index(extents, Extent, i).binders != NULL) == are_quantified)
      g_array_append_val(chosen, g_array_index(extents, Extent, i));
}

GArray *extents_of(Lowering *lowering, const Function *function, const Variable *parameter) {
  GArray *extents = g_array_new(false, false, sizeof(Extent));
  add_extents(lowering, function, parameter, false, extents);
  return extents;
}

void extents_add_quantified(Lowering *lowering, const Function *function, const Variable *parameter,
                            GArray *extents) {
  add_extents(lowering, function, parameter, true, extents);
}

// Whether the expression's value follows from the arguments alone.
static bool is_of_arguments(const Expr *expr, bool is_read) {
  if (expr->kind == EXPR_VARIABLE)
    return expr->variable->kind == (is_read ? VARIABLE_PARAMETER : VARIABLE_GLOBAL);
  bool takes_place =
      expr->kind == EXPR_ADDRESS || (expr->count && type_is_aggregate(expr->operands[0]->type));
  bool holds = expr_is(expr, TRAIT_LVALUE)
                   ? !is_read
                   : expr_is(expr, TRAIT_CONSTANT | TRAIT_OPERATOR) || expr->kind == EXPR_ADDRESS;
  for (unsigned i = 0; holds && i < expr->count; i++)
    holds = is_of_arguments(expr->operands[i], i > 0 || !takes_place);
  return holds;
}

typedef struct {
  const Variable *result;
  const Expr *found;
} Equation;

static bool find_equation(const Expr *expr, void *data) {
  Equation *equation = data;
  for (unsigned i = 0; expr->kind == EXPR_EQUAL && i < 2; i++) {
    const Expr *side = expr->operands[i], *other = expr->operands[1 - i];
    if (side->kind == EXPR_VARIABLE && side->variable == equation->result &&
        other->kind != EXPR_NULL && is_of_arguments(other, true))
      equation->found = other;
  }
  return true;
}

const Expr *stated_result(Arena *arena, const Stmt *call) {
  const Function *callee = call->callee;
  Equation equation = {callee->result, NULL};
  if (!call->target || call->target->type->kind != TYPE_POINTER || !callee->contract)
    return NULL;
  FOR_EACH(const Clause, clause, callee->contract->ensures)
    expr_walk(clause->predicate, find_equation, &equation);
  return equation.found && type_equal(equation.found->type, call->target->type)
             ? at_call(arena, equation.found, call)
             : NULL;
}

// --- Places ---

bool is_among(const GPtrArray *places, const Expr *place) {
  FOR_EACH(const Expr, other, places) {
    if (expr_equal(other, place))
      return true;
  }
  return false;
}

const Variable *place_holder(const Expr *place) {
  while (place->kind == EXPR_FIELD || place->kind == EXPR_DEREF || place->kind == EXPR_ADDRESS ||
         (place->kind == EXPR_INDEX && place->operands[1]->kind == EXPR_INTEGER))
    place = place->operands[0];
  return place->kind == EXPR_VARIABLE ? place->variable : NULL;
}

const Expr *place_address(Lowering *lowering, const Expr *place) {
  return expr_unary(lowering->arena, EXPR_ADDRESS, c_pointer_to(lowering->loader, place->type),
                    place);
}

const Expr *place_can_be_read(Lowering *lowering, const Expr *place) {
  Arena *arena = lowering->arena;
  const Expr *is_set = expr_unary(arena, EXPR_IS_SET, type_boolean(), place);
  if (place_variable(place) && place_holder(place))
    return is_set;
  return c_both(lowering,
                expr_unary(arena, EXPR_VALID_READ, type_boolean(), place_address(lowering, place)),
                is_set);
}

static const Expr *without_round_trip(const Expr *expr, void *arena) {
  return expr->kind == EXPR_DEREF && expr->operands[0]->kind == EXPR_ADDRESS
             ? expr_rewrite(arena, expr->operands[0]->operands[0], without_round_trip, arena)
             : NULL;
}

const Expr *place_simplified(Arena *arena, const Expr *place) {
  return expr_rewrite(arena, place, without_round_trip, arena);
}

const Expr *place_at_call(Arena *arena, const Expr *place, const Stmt *call) {
  return place_simplified(arena, at_call(arena, place, call));
}

const Expr *any_member(Lowering *lowering, const Expr *set, Indexes *chosen) {
  Arena *arena = lowering->arena;
  if (set->type->kind != TYPE_SET)
    return set;
  if (set->kind == EXPR_RANGE) {
    Variable *variable = variable_new(arena, "i", type_integer(), VARIABLE_BOUND, set->range);
    const Expr *index = expr_variable(arena, variable);
    list_add(chosen->variables, variable);
    for (unsigned i = 0; i < 2; i++)
      if (set->operands[i])
        chosen->bounds = c_both(
            lowering, chosen->bounds,
            expr_test(arena, i ? EXPR_LESS_EQUAL : EXPR_GREATER_EQUAL, index, set->operands[i]));
    return index;
  }
  if (!expr_is(set, TRAIT_LVALUE) && set->kind != EXPR_ADD && set->kind != EXPR_CAST)
    return NULL;
  Expr *any = expr_new(arena, set->kind, set->type->element, set->range, set->count, set->operands);
  any->field = set->field;
  for (unsigned i = 0; i < any->count; i++) {
    any->operands[i] = any_member(lowering, set->operands[i], chosen);
    if (!any->operands[i])
      return NULL;
  }
  return any;
}

// --- Inner arrays ---

const Expr *byte_distance(Lowering *lowering, const Expr *to, const Expr *from) {
  Arena *arena = lowering->arena;
  return expr_binary(arena, EXPR_SUBTRACT, type_integer(),
                     expr_unary(arena, EXPR_OFFSET, type_integer(), to),
                     expr_unary(arena, EXPR_OFFSET, type_integer(), from));
}

const Expr *byte_by_way_of(Lowering *lowering, const Expr *pointer, const Expr *place, long shift) {
  Arena *arena = lowering->arena;
  const Type *bytes = c_pointer_to(lowering->loader, type_byte());
  return expr_binary(arena, EXPR_ADD, bytes, expr_unary(arena, EXPR_CAST, bytes, pointer),
                     expr_binary(arena, EXPR_ADD, type_integer(),
                                 byte_distance(lowering, place, pointer),
                                 expr_small(arena, shift)));
}

const Expr *stays_in_array(Lowering *lowering, const Expr *pointers) {
  return expr_unary(lowering->arena, EXPR_CONFINED, type_boolean(),
                    expr_unary(lowering->arena, EXPR_VALID_READ, type_boolean(), pointers));
}

const Expr *pointer_range(Arena *arena, const Expr *pointer, const Expr *first, const Expr *last) {
  return expr_binary(
      arena, EXPR_ADD, type_container(arena, TYPE_SET, pointer->type), pointer,
      expr_binary(arena, EXPR_RANGE, type_container(arena, TYPE_SET, type_integer()), first, last));
}

const Expr *reaches_whole_block(Lowering *lowering, const Expr *pointer) {
  Arena *arena = lowering->arena;
  const Expr *start = byte_by_way_of(
      lowering, pointer,
      expr_unary(arena, EXPR_BASE_ADDRESS, c_pointer_to(lowering->loader, type_byte()), pointer),
      0);
  return stays_in_array(
      lowering,
      pointer_span(lowering, start, expr_unary(arena, EXPR_BLOCK_LENGTH, type_integer(), pointer)));
}

const Expr *reaches_place(Lowering *lowering, const Expr *pointer, const Expr *place) {
  return stays_in_array(lowering, empty_at(lowering, byte_by_way_of(lowering, pointer, place, 0)));
}
