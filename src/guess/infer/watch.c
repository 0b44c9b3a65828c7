#include "infer/watch.h"

#include <stdlib.h>

enum { MOST_MOVING = 24, MOST_PAIRED = 10, MOST_FIXED = 20, MOST_SPLITS = 4 };

typedef struct {
  const Shape *shape;
  Arena *arena;
  LoopWatch *watch;
  GPtrArray *read;   // Expr: the scalars and structs that the loop names
  GPtrArray *tests;  // Expr: its own comparisons, in order
  GPtrArray *fixed;  // Expr: the fixed terms that are no mere starts
  GPtrArray *moving; // Expr
} Plan;

Affine watch_affine(Arena *arena, const LoopWatch *watch, Amount sum) {
  Affine affine = affine_constant(arena, sum.constant);
  for (unsigned i = sum.count; i-- > 0;)
    affine = affine_add(affine, sum.addends[i].factor,
                        affine_of(arena, watch->terms->pdata[sum.addends[i].unknown]));
  return affine;
}

static int are_equal(const void *a, const void *b) {
  return expr_equal(a, b);
}

Amount watch_amount(const LoopWatch *watch, Affine sum) {
  Amount amount = sum ? amount_of_integer(sum->constant) : amount_lost();
  for (unsigned i = 0; i < affine_count(sum); i++) {
    unsigned index = 0;
    if (!g_ptr_array_find_with_equal_func(watch->terms, affine_atom(sum, i), are_equal, &index))
      return amount_lost();
    amount = amount_add(amount, affine_factor_at(sum, i), amount_unknown(index));
  }
  return amount;
}

static bool is_earlier_memory(const Expr *expr) {
  return expr->kind == EXPR_AT && expr->label == label_pre() &&
         (expr->operands[0]->kind != EXPR_VARIABLE ||
          expr->operands[0]->variable->kind != VARIABLE_PARAMETER);
}

const Expr *watch_start(const Shape *shape, const Mover *mover) {
  g_autoptr(GPtrArray) earlier = g_ptr_array_new();
  forms_collect(mover->start, is_earlier_memory, earlier);
  return earlier->len || mover->start->kind == EXPR_NULL
             ? expr_at(shape->arena, mover->place, shape->loop->loop->entry)
             : mover->start;
}

static bool is_single_place(const Expr *expr) {
  return form_is_lvalue(expr) && expr->type->kind != TYPE_SET && !expr_contains(expr, EXPR_INDEX);
}

// A callee may read any of them.
static void add_pointees(const Plan *plan, const Expr *pointer) {
  const Type *type = pointer->type->element;
  const Expr *place = form_tidy(plan->arena, expr_unary(plan->arena, EXPR_DEREF, type, pointer));
  if (!is_single_place(place))
    return;
  forms_add(plan->read, place);
  if (type->kind == TYPE_STRUCT && !type->is_union)
    FOR_EACH(const Field, field, type->fields)
      if (field->name)
        forms_add(plan->read, expr_field(plan->arena, place, field));
}

static bool survey_statement(const Stmt *stmt, void *data) {
  const Plan *plan = data;
  if (stmt->kind == STMT_ASSUME && stmt->is_synthetic)
    return true;
  const Expr *value = form_tidy(plan->arena, stmt->value);
  forms_collect(value, is_single_place, plan->read);
  forms_collect(value, form_is_comparison, plan->tests);
  FOR_EACH(const Expr, argument, stmt->arguments) {
    const Expr *tidy = form_tidy(plan->arena, argument);
    forms_collect(tidy, is_single_place, plan->read);
    if (stmt->kind == STMT_CALL && !stmt->callee->is_library && tidy->type->kind == TYPE_POINTER)
      add_pointees(plan, tidy);
  }
  return true;
}

// The prover takes it to change, as it has the type of some elements that do.
static bool may_be_hit(const Shape *shape, const Expr *place) {
  if (place->kind == EXPR_VARIABLE ? !place->variable->escapes : !form_is_lvalue(place))
    return false;
  FOR_EACH(const Expr, location, shape->locations) {
    const Type *type = expr_member_type(location);
    if ((location->kind == EXPR_ANYWHERE || location->type->kind == TYPE_SET) &&
        (type->kind == TYPE_VOID || type_equal(type, place->type)))
      return true;
  }
  return false;
}

static void add_atoms(Plan *plan, const Expr *expr) {
  Affine sum = affine_of(plan->arena, expr);
  for (unsigned i = 0; i < affine_count(sum); i++)
    forms_add(plan->watch->terms, affine_atom(sum, i));
}

static bool is_string_length(const Expr *expr) {
  return expr->kind == EXPR_APPLY && is_library_length(expr->logic_function);
}

// The length of the string at `pointer`, if some contract speaks of such strings; else NULL.
static const Expr *length_of(const Shape *shape, const Expr *pointer) {
  if (!pointer || pointer->type->kind != TYPE_POINTER)
    return NULL;
  FOR_EACH(const LogicFunction, function, shape->program->logic_functions) {
    if (!is_library_length(function) ||
        !type_equal(((const Variable *)function->parameters->pdata[0])->type, pointer->type))
      continue;
    Expr *length = expr_unary(shape->arena, EXPR_APPLY, function->type, pointer);
    length->logic_function = function;
    length->labels = arena_copy(shape->arena, (const Label *[]){label_here()}, sizeof(Label *));
    return length;
  }
  return NULL;
}

static bool is_element(const Expr *expr) {
  return expr->kind == EXPR_INDEX || expr->kind == EXPR_DEREF;
}

static void add_string_lengths(Plan *plan) {
  const Shape *shape = plan->shape;
  g_autoptr(GPtrArray) reads = g_ptr_array_new();
  FOR_EACH(const Expr, check, shape->checks)
    if (check->kind == EXPR_VALID_READ && check->operands[0]->type->kind == TYPE_POINTER)
      forms_add(reads, form_index(plan->arena, check->operands[0], expr_small(plan->arena, 0)));
  FOR_EACH(const Expr, test, plan->tests)
    forms_collect(test, is_element, reads);
  FOR_EACH(const Expr, read, reads) {
    const Expr *root = form_root(read);
    const Mover *mover = shape_mover(shape, root);
    const Expr *length = length_of(shape, mover ? mover->base : root);
    if (shape_can_name(shape, length) && !shape_moves(shape, length))
      forms_add(plan->fixed, length);
  }
}

static bool is_character(const Expr *place) {
  return place->kind == EXPR_DEREF && place->type->size == 1;
}

static void choose_terms(Plan *plan) {
  const Shape *shape = plan->shape;
  FOR_EACH(const Expr, term, shape->fixed)
    forms_add(plan->read, term);
  FOR_EACH(const Mover, mover, shape->movers)
    if (form_is_scalar(mover->place) && plan->moving->len < MOST_MOVING) {
      list_add(plan->moving, mover->place);
      add_atoms(plan, watch_start(shape, mover));
    }
  add_string_lengths(plan);
  FOR_EACH(const Expr, place, plan->read) {
    if (!form_is_scalar(place) || !shape_can_name(shape, place) || shape_moves(shape, place) ||
        is_earlier_memory(place) || is_character(place) || plan->fixed->len == MOST_FIXED)
      continue;
    bool moves = may_be_hit(shape, place) && forms_add(plan->moving, place);
    const Expr *term = moves ? expr_at(plan->arena, place, shape->loop->loop->entry) : place;
    forms_add(plan->fixed, term);
  }
  // The later a term, the sooner it is written in terms of the others.
  GPtrArray *starts = plan->watch->terms, *terms = plan->watch->terms = arena_list(plan->arena);
  g_ptr_array_extend(terms, plan->fixed, NULL, NULL);
  FOR_EACH(const Expr, start, starts)
    forms_add(terms, start);
  FOR_EACH(const Expr, term, plan->fixed)
    if (is_string_length(term))
      forms_add(terms, term->operands[0]);
  plan->watch->fixed_count = terms->len;
  for (unsigned is_counter = 2; is_counter-- > 0;)
    FOR_EACH(const Expr, term, plan->moving) {
      const Mover *mover = shape_mover(shape, term);
      if ((mover && labs(mover->step) == 1 && !mover->base) == is_counter)
        list_add(terms, term);
    }
}

static void add_both_ways(const Plan *plan, Affine sum) {
  Amount amount = watch_amount(plan->watch, sum);
  templates_add(plan->watch->templates, amount);
  templates_add(plan->watch->templates, amount_scale(amount, -1));
}

// The term as a number: a pointer is counted from its base. NULL if it has none.
static Affine position_of(const Plan *plan, const Expr *term) {
  const Mover *mover = shape_mover(plan->shape, term);
  if (term->type->kind != TYPE_POINTER)
    return affine_of(plan->arena, term);
  return mover ? affine_between(plan->arena, term, mover->base) : NULL;
}

static Affine progress_of(const Plan *plan, const Expr *term) {
  const Mover *mover = shape_mover(plan->shape, term);
  return mover ? affine_between(plan->arena, term, watch_start(plan->shape, mover)) : NULL;
}

static void add_pair(const Plan *plan, const Expr *term, const Expr *other) {
  if (term->type->kind == TYPE_POINTER && type_equal(term->type, other->type))
    add_both_ways(plan, affine_between(plan->arena, term, other));
  add_both_ways(plan, affine_add(position_of(plan, term), -1, position_of(plan, other)));
}

// The loop's tests, which an iteration may overshoot by a little.
static void add_tests(const Plan *plan, const GPtrArray *tests) {
  FOR_EACH(const Expr, test, tests) {
    if (!form_is_comparison(test) || !shape_moves(plan->shape, test))
      continue;
    Affine gap = affine_between(plan->arena, test->operands[0], test->operands[1]);
    for (long slack = -1; slack <= 1; slack++)
      add_both_ways(plan, affine_shift(gap, slack));
  }
}

// Simple ones come first, since those that follow from earlier ones are not written.
static void choose_templates(const Plan *plan) {
  const LoopWatch *watch = plan->watch;
  for (unsigned i = 0; i < watch->terms->len; i++)
    add_both_ways(plan, position_of(plan, watch->terms->pdata[i]));
  FOR_EACH(const Expr, term, plan->moving)
    FOR_EACH(const Expr, other, progress_of(plan, term) ? plan->fixed : NULL)
      if (type_is_integral(term->type) ? type_is_integral(other->type)
                                       : type_equal(term->type, other->type))
        add_both_ways(plan, affine_between(plan->arena,
                                           watch_start(plan->shape, shape_mover(plan->shape, term)),
                                           other));
  FOR_EACH(const Expr, term, plan->moving)
    add_both_ways(plan, progress_of(plan, term));
  add_tests(plan, plan->tests);
  add_tests(plan, plan->shape->guard);
  FOR_EACH(const Expr, term, plan->moving)
    FOR_EACH(const Expr, other, plan->fixed) {
      add_pair(plan, term, other);
      if (is_string_length(other) && type_equal(term->type, other->operands[0]->type))
        add_both_ways(plan, affine_add(affine_between(plan->arena, term, other->operands[0]), -1,
                                       affine_of(plan->arena, other)));
    }
  unsigned count = MIN(plan->moving->len, MOST_PAIRED);
  for (unsigned i = 0; i < count; i++)
    for (unsigned j = 0; j < i; j++)
      add_pair(plan, plan->moving->pdata[i], plan->moving->pdata[j]);
  for (unsigned i = 0; i < count; i++)
    for (unsigned j = 0; j < i; j++)
      for (long sign = -1; sign <= 1; sign += 2)
        add_both_ways(plan, affine_add(progress_of(plan, plan->moving->pdata[i]), sign,
                                       progress_of(plan, plan->moving->pdata[j])));
}

static void choose_splits(const Plan *plan) {
  const Shape *shape = plan->shape;
  GPtrArray *splits = plan->watch->splits;
  FOR_EACH(const Expr, test, plan->tests) {
    const Expr *opposite = form_not(plan->arena, test);
    if (splits->len < MOST_SPLITS && shape_can_name(shape, test) &&
        form_is_scalar(test->operands[0]) && !expr_contains(test, EXPR_INDEX) &&
        !expr_contains(test, EXPR_DEREF) && !form_has_product(test) &&
        !forms_have(splits, opposite))
      forms_add(splits, test);
  }
}

LoopWatch *watch_of_shape(const Shape *shape, bool has_cases) {
  Arena *arena = shape->arena;
  LoopWatch *watch = ARENA_NEW(arena, LoopWatch);
  *watch =
      (LoopWatch){arena_list(arena), 0, templates_new(arena), arena_list(arena), arena_list(arena)};
  Plan plan = {shape,
               arena,
               watch,
               arena_list(arena),
               arena_list(arena),
               arena_list(arena),
               arena_list(arena)};
  stmt_walk(shape->loop->body, survey_statement, &plan);
  choose_terms(&plan);
  choose_templates(&plan);
  if (has_cases)
    choose_splits(&plan);
  return watch;
}
