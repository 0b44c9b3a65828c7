#include "infer/needs.h"

#include "core/traits.h"
#include "infer/extents.h"

enum { LARGEST_EXACT = 40 };

typedef struct {
  Arena *arena;
  const Demands *all;
  const Function *function;
  GPtrArray *needs;
} Drafter;

bool need_answers(const Need *need, const Goal *goal) {
  FOR_EACH(const Demand, demand, need->demands)
    if (demand->statement == goal->statement && demand->clause == goal->clause)
      return true;
  return false;
}

bool needs_cover(const GPtrArray *needs, const Goal *goal) {
  FOR_EACH(const Need, need, needs)
    if (need->is_usual && need->predicate && need_answers(need, goal))
      return true;
  return false;
}

// --- What the written precondition covers ---

// Whether `predicate` says more of `place` than that it is not null, or lies apart.
static bool speaks_of(const Expr *predicate, const Expr *place) {
  if (!predicate || predicate->kind == EXPR_SEPARATED ||
      (expr_is(predicate, TRAIT_EQUALITY) &&
       pointer_uncast(predicate->operands[1])->kind == EXPR_NULL))
    return false;
  if (expr_equal(predicate, place))
    return true;
  for (unsigned i = 0; i < predicate->count; i++) {
    const Expr *operand = predicate->operands[i];
    bool may_look_inside = predicate->kind == EXPR_APPLY && !predicate->logic_function->is_library;
    if (speaks_of(operand, place) || (may_look_inside && form_has(place, operand)))
      return true;
  }
  // What is said of v[k] or of every v[i] may be said of this one.
  return predicate->kind == EXPR_INDEX && place->kind == EXPR_INDEX &&
         expr_equal(predicate->operands[0], place->operands[0]);
}

static bool is_written(const Drafter *drafter, const Expr *place) {
  const Contract *contract = drafter->function->contract;
  FOR_EACH(const Clause, clause, contract ? contract->requires : NULL)
    if (!clause->is_inferred && speaks_of(form_tidy(drafter->arena, clause->predicate), place))
      return true;
  return false;
}

// --- Clauses ---

static const Expr *is_not_null(Arena *arena, const Expr *pointer) {
  return expr_test(arena, EXPR_NOT_EQUAL, pointer,
                   expr_new(arena, EXPR_NULL, pointer->type, (Range){0}, 0, NULL));
}

// Code that tests a pointer for null accepts null.
static const Expr *unless_null(const Drafter *drafter, const Expr *predicate) {
  Arena *arena = drafter->arena;
  const Expr *premise = expr_boolean(arena, true);
  FOR_EACH(const Expr, pointer, drafter->all->null_tested)
    if (form_has(predicate, pointer) &&
        !(predicate->kind == EXPR_OR && expr_contains(predicate, EXPR_NULL)))
      premise = form_test(arena, EXPR_AND, premise, is_not_null(arena, pointer));
  return form_test(arena, EXPR_IMPLIES, premise, predicate);
}

// The tests on the inputs that come before each of the demands.
static GPtrArray *common_conditions(const Drafter *drafter, const GPtrArray *demands) {
  GPtrArray *common = arena_list(drafter->arena);
  FOR_EACH(const Expr, condition, ((const Demand *)demands->pdata[0])->conditions) {
    bool is_common = shape_can_name(drafter->all->entry, condition);
    FOR_EACH(const Demand, demand, demands)
      is_common &= forms_have(demand->conditions, condition);
    if (is_common)
      forms_add(common, condition);
  }
  return common;
}

static const Expr *on_their_paths(const Drafter *drafter, const GPtrArray *demands,
                                  const Expr *predicate) {
  return form_test(drafter->arena, EXPR_IMPLIES,
                   form_all(drafter->arena, common_conditions(drafter, demands)), predicate);
}

static void add_need(const Drafter *drafter, Need need) {
  FOR_EACH(Need, known, drafter->needs) {
    if (known->is_usual == need.is_usual && expr_equal(known->predicate, need.predicate) &&
        (need.predicate || expr_equal(known->subject, need.subject))) {
      g_ptr_array_extend(known->demands, need.demands, NULL, NULL);
      return;
    }
  }
  GPtrArray *own = arena_list(drafter->arena);
  g_ptr_array_extend(own, need.demands, NULL, NULL);
  need.demands = own;
  list_add(drafter->needs, arena_copy(drafter->arena, &need, sizeof need));
}

static void add_usual(const Drafter *drafter, const Expr *predicate, const Expr *subject,
                      GPtrArray *demands) {
  add_need(drafter, (Need){predicate ? unless_null(drafter, predicate) : NULL,
                           on_their_paths(drafter, demands, predicate), subject, true, demands});
}

static bool is_scalar_place(const Expr *expr) {
  return form_is_lvalue(expr) && (form_is_scalar(expr) || expr->type->kind == TYPE_FLOAT);
}

// No caller is at fault for a value that the code has tested, or that the precondition has its say
// on, or that lies in a buffer.
static bool is_up_to_callers(const Drafter *drafter, const Expr *claim, const GPtrArray *tests) {
  g_autoptr(GPtrArray) places = g_ptr_array_new();
  forms_collect(claim, is_scalar_place, places);
  bool has_free = false;
  FOR_EACH(const Expr, place, places) {
    bool is_pointer = place->type->kind == TYPE_POINTER;
    FOR_EACH(const Expr, test, is_pointer ? NULL : tests)
      if (form_has(test, place))
        return false;
    if (is_pointer && is_written(drafter, place))
      return false;
    has_free |= !is_written(drafter, place);
  }
  return has_free && !expr_contains(claim, EXPR_INDEX);
}

static bool is_convention(const Expr *claim) {
  return claim->kind == EXPR_SEPARATED || claim->kind == EXPR_SAME_BLOCK ||
         expr_contains(claim, EXPR_FREEABLE) || expr_contains(claim, EXPR_VALID_FUNCTION) ||
         (claim->kind == EXPR_APPLY && claim->logic_function->is_library &&
          (g_str_has_prefix(claim->logic_function->name, "valid_") ||
           (claim->count == 1 && claim->operands[0]->type->kind == TYPE_POINTER)));
}

static bool is_pointer_place(const Expr *expr) {
  return form_is_lvalue(expr) && expr->type->kind == TYPE_POINTER;
}

static const Expr *without_moves(const Expr *pointer) {
  while (pointer->kind == EXPR_ADD || pointer->kind == EXPR_SUBTRACT)
    pointer = pointer->operands[0];
  return pointer;
}

// `demands` are one claim on each of the paths to it.
static void draft_single(const Drafter *drafter, GPtrArray *demands) {
  Arena *arena = drafter->arena;
  const Demand *demand = demands->pdata[0];
  const Expr *claim = demand->claim;
  if (claim->kind == EXPR_SAME_BLOCK)
    claim = extent_same_block(arena, without_moves(claim->operands[0]),
                              without_moves(claim->operands[1]));
  // A pointer is not null even where its length is zero.
  if (demand->clause->check == CHECK_NULL_EMPTY && claim->kind == EXPR_OR)
    claim = claim->operands[1];
  g_autoptr(GPtrArray) pointers = g_ptr_array_new();
  forms_collect(claim, is_pointer_place, pointers);
  // Which functions a pointer may lead to is for the user to say.
  if (!shape_can_name(drafter->all->entry, claim) || expr_has_trait(claim, TRAIT_OBJECT_RULE) ||
      expr_contains(claim, EXPR_FUNCTION))
    return;
  bool is_null_check = demand->clause->kind == GOAL_MEMORY && pointers->len > 0 &&
                       (claim->kind == EXPR_CAST || claim->kind == EXPR_NOT_EQUAL) &&
                       claim->operands[0]->type->kind == TYPE_POINTER;
  if (is_null_check) {
    const Expr *pointer = pointer_uncast(without_moves(pointer_uncast(claim->operands[0])));
    if (form_is_lvalue(pointer) && !is_written(drafter, pointer) &&
        !forms_have(drafter->all->null_tested, pointer))
      add_usual(drafter, is_not_null(arena, pointer), pointer, demands);
  } else if (is_convention(demand->claim)) {
    if (pointers->len > 0 &&
        (claim->kind == EXPR_SEPARATED || !is_written(drafter, pointers->pdata[0])))
      add_usual(drafter, claim, pointers->pdata[0], demands);
  } else if (form_size(claim) <= LARGEST_EXACT && !expr_contains(claim, EXPR_OFFSET) &&
             is_up_to_callers(drafter, claim, common_conditions(drafter, demands))) {
    const Expr *exact = on_their_paths(drafter, demands, claim);
    if (form_size(exact) <= LARGEST_EXACT)
      add_need(drafter, (Need){.predicate = exact, .demands = demands});
  }
}

static void draft_pointer(const Drafter *drafter, const Expr *pointer, const GPtrArray *uses) {
  Arena *arena = drafter->arena;
  if (is_written(drafter, pointer))
    return;
  GPtrArray *demands = arena_list(arena);
  FOR_EACH(const Use, use, uses)
    list_add(demands, use->demand);
  Extent extent = extent_of(drafter->all, uses);
  FOR_EACH(const Expr, predicate, extent.predicates)
    add_usual(drafter, predicate, pointer, demands);
  // A pointer that is only converted and handed on must still be aligned.
  FOR_EACH(const Use, use, extent.predicates->len == 0 ? uses : NULL)
    if (use->kind == USE_OTHER && shape_can_name(drafter->all->entry, use->demand->claim) &&
        !expr_has_trait(use->demand->claim, TRAIT_OBJECT_RULE))
      add_usual(drafter, use->demand->claim, pointer, demands);
  if (extent.vague->len > 0)
    add_usual(drafter, NULL, pointer, extent.vague);
}

static void add_single(Arena *arena, GPtrArray *singles, const Demand *demand) {
  FOR_EACH(GPtrArray, demands, singles) {
    const Demand *first = demands->pdata[0];
    if (first->statement == demand->statement && expr_equal(first->claim, demand->claim)) {
      list_add(demands, demand);
      return;
    }
  }
  GPtrArray *demands = arena_list(arena);
  list_add(demands, demand);
  list_add(singles, demands);
}

GPtrArray *needs_of(Arena *arena, const Program *program, const Function *function) {
  Drafter drafter = {arena, NULL, function, arena_list(arena)};
  if (program->language != LANGUAGE_C || function->is_main)
    return drafter.needs;
  drafter.all = demands_of(arena, program, function);
  GPtrArray *pointers = arena_list(arena), *groups = arena_list(arena);
  GPtrArray *singles = arena_list(arena);
  FOR_EACH(const Demand, demand, drafter.all->demands) {
    Use use;
    if (!use_of(drafter.all, demand, &use)) {
      add_single(arena, singles, demand);
      continue;
    }
    unsigned at = 0;
    while (at < pointers->len && !expr_equal(pointers->pdata[at], pointer_uncast(use.base)))
      at++;
    if (forms_add(pointers, pointer_uncast(use.base)))
      list_add(groups, arena_list(arena));
    list_add(groups->pdata[at], arena_copy(arena, &use, sizeof use));
  }
  for (unsigned i = 0; i < pointers->len; i++)
    draft_pointer(&drafter, pointers->pdata[i], groups->pdata[i]);
  FOR_EACH(GPtrArray, demands, singles)
    draft_single(&drafter, demands);
  return drafter.needs;
}
