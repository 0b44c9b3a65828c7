// Between guesses and annotations: which names a loop can use, and what they mean under \at.
#include "infer/shape.h"

#include <string.h>

static bool is_scalar_variable(const Expr *expr) {
  return expr->kind == EXPR_VARIABLE && expr->variable->kind != VARIABLE_BOUND &&
         expr->variable->kind != VARIABLE_RESULT && form_is_scalar(expr);
}

static bool can_name_label(const Shape *shape, const Label *label) {
  return label == label_here() || label == label_pre() ||
         (shape->loop && label == shape->loop->loop->entry);
}

bool shape_can_name_labels(const Shape *shape, const Expr *expr) {
  if (!expr)
    return true;
  bool can = expr->kind != EXPR_AT || can_name_label(shape, expr->label);
  for (unsigned i = 0; expr->kind == EXPR_APPLY && i < list_length(expr->logic_function->labels);
       i++)
    can &= can_name_label(shape, expr->labels[i]);
  for (unsigned i = 0; i < expr->count && can; i++)
    can = shape_can_name_labels(shape, expr->operands[i]);
  return can;
}

// ACSL converts no integer to a narrower type unasked.
static bool fits(const Expr *argument, const Type *wanted) {
  const Type *given = argument->type;
  if (wanted->kind != TYPE_INT)
    return wanted->kind != TYPE_INTEGER || type_is_integral(given);
  if (argument->kind == EXPR_INTEGER)
    return mpz_sizeinbase(argument->integer, 2) < wanted->bits &&
           (wanted->is_signed || mpz_sgn(argument->integer) >= 0);
  if (argument->kind == EXPR_AT)
    return fits(argument->operands[0], wanted);
  if (given->kind != TYPE_INT ||
      !(form_is_lvalue(argument) || argument->kind == EXPR_APPLY || argument->kind == EXPR_CAST))
    return false;
  return given->is_signed == wanted->is_signed ? given->bits <= wanted->bits
                                               : wanted->is_signed && given->bits < wanted->bits;
}

static bool can_name(const Shape *shape, const Expr *expr, GPtrArray *bound) {
  if (!expr)
    return true;
  switch (expr->kind) {
  case EXPR_VARIABLE:
    return g_ptr_array_find(expr->variable->kind == VARIABLE_BOUND ? bound : shape->visible,
                            expr->variable, NULL);
  case EXPR_AT:
    if (!can_name_label(shape, expr->label) ||
        (expr->label == label_pre() && expr->operands[0]->kind == EXPR_VARIABLE &&
         expr->operands[0]->variable->kind == VARIABLE_LOCAL &&
         shape->program->language == LANGUAGE_C))
      return false;
    break;
  case EXPR_APPLY:
    for (unsigned i = 0; i < list_length(expr->logic_function->labels); i++)
      if (!can_name_label(shape, expr->labels[i]))
        return false;
    for (unsigned i = 0; i < expr->count; i++)
      if (!fits(expr->operands[i], ((Variable *)expr->logic_function->parameters->pdata[i])->type))
        return false;
    break;
  case EXPR_ANYWHERE:
  case EXPR_AGGREGATE: return false;
  default: break;
  }
  unsigned depth = bound->len;
  if (expr_has_binders(expr))
    FOR_EACH(const Variable, binder, expr->binders)
      list_add(bound, binder);
  bool can = true;
  for (unsigned i = 0; i < expr->count && can; i++)
    can = can_name(shape, expr->operands[i], bound);
  g_ptr_array_set_size(bound, (int)depth);
  return can;
}

bool shape_can_name(const Shape *shape, const Expr *expr) {
  g_autoptr(GPtrArray) bound = g_ptr_array_new();
  return expr && can_name(shape, expr, bound);
}

typedef struct {
  const Variable *variable;
  bool is_assigned;
} AssignmentSearch;

static bool note_assignment(const Stmt *stmt, void *data) {
  AssignmentSearch *search = data;
  search->is_assigned |= stmt->target && stmt->target->kind == EXPR_VARIABLE &&
                         stmt->target->variable == search->variable;
  return !search->is_assigned;
}

// Whether the variable has one value from `label` to the top of the loop.
static bool is_steady(const Shape *shape, const Expr *variable, const Label *label) {
  if (label != label_pre())
    return !shape_mover(shape, variable);
  AssignmentSearch search = {variable->variable, false};
  stmt_walk(shape->function->body, note_assignment, &search);
  if (shape->program->language != LANGUAGE_C)
    return !search.is_assigned;
  return variable->variable->kind == VARIABLE_PARAMETER && !variable->variable->in_memory &&
         !search.is_assigned;
}

typedef struct Renaming {
  const Variable *from, *to;
  const struct Renaming *outer;
} Renaming;

static bool is_taken(const Shape *shape, const Renaming *renaming, const char *name) {
  for (; renaming; renaming = renaming->outer)
    if (strcmp(renaming->to->name, name) == 0)
      return true;
  FOR_EACH(const Variable, variable, shape->visible)
    if (strcmp(variable->name, name) == 0)
      return true;
  return false;
}

static const char *free_name(const Shape *shape, const Renaming *renaming) {
  static const char *const names[] = {"j", "k", "l", "m", "p", "q"};
  for (unsigned i = 0;; i++) {
    const char *name = i < G_N_ELEMENTS(names)
                           ? names[i]
                           : arena_printf(shape->arena, "k%zu", i - G_N_ELEMENTS(names) + 1);
    if (!is_taken(shape, renaming, name))
      return name;
  }
}

// `label` is that of the nearest \at around `expr`.
static const Expr *write_part(const Shape *shape, const Expr *expr, const Label *label,
                              const Renaming *renaming) {
  Arena *arena = shape->arena;
  if (!expr)
    return NULL;
  if (expr->kind == EXPR_VARIABLE) {
    for (; renaming; renaming = renaming->outer)
      if (renaming->from == expr->variable)
        return expr_variable(arena, renaming->to);
    bool is_moved =
        label != label_here() && is_scalar_variable(expr) && !is_steady(shape, expr, label);
    return is_moved ? expr_at(arena, expr, label_here()) : expr;
  }
  if (expr->kind == EXPR_AT) {
    const Expr *operand = expr->operands[0];
    if (!is_scalar_variable(operand))
      operand = write_part(shape, operand, expr->label, renaming);
    return expr->label == label ? operand : expr_at(arena, operand, expr->label);
  }
  Expr *copy = form_rebuild(arena, expr, expr->operands);
  copy->range = (Range){0};
  if (expr_has_binders(expr)) {
    GPtrArray *binders = arena_list(arena);
    FOR_EACH(const Variable, binder, expr->binders) {
      const Variable *fresh =
          variable_new(arena, free_name(shape, renaming), binder->type, VARIABLE_BOUND, (Range){0});
      renaming = arena_copy(arena, &(Renaming){binder, fresh, renaming}, sizeof(Renaming));
      list_add(binders, fresh);
    }
    copy->binders = binders;
  }
  bool is_place = expr->kind == EXPR_ADDRESS || expr->kind == EXPR_IS_SET;
  for (unsigned i = 0; i < expr->count; i++)
    if (!is_place || !is_scalar_variable(expr->operands[i]))
      copy->operands[i] = write_part(shape, expr->operands[i], label, renaming);
  // Tidying drops implicit casts between integers, but logic functions are applied at their types.
  for (unsigned i = 0; expr->kind == EXPR_APPLY && i < expr->count; i++) {
    const Type *wanted = ((const Variable *)expr->logic_function->parameters->pdata[i])->type;
    if (type_is_integral(wanted) && !type_equal(wanted, copy->operands[i]->type)) {
      Expr *cast = expr_unary(arena, EXPR_CAST, wanted, copy->operands[i]);
      cast->is_implicit = true;
      copy->operands[i] = cast;
    }
  }
  return copy;
}

const Expr *shape_annotation(const Shape *shape, const Expr *guess) {
  return write_part(shape, guess, label_here(), NULL);
}

static const Label *read_label(const Shape *shape, const Label *label) {
  if (label == label_post())
    return label_here();
  return can_name_label(shape, label) ? label : shape->before;
}

static const Expr *read_part(const Shape *shape, const Expr *expr, const Label *label,
                             bool is_in_contract) {
  Arena *arena = shape->arena;
  if (!expr)
    return NULL;
  if (is_scalar_variable(expr)) {
    if (is_in_contract && expr->variable->kind == VARIABLE_PARAMETER &&
        shape->program->language != LANGUAGE_GCL && shape->program->language != LANGUAGE_IMP)
      label = label_pre();
    bool is_present = label == label_here() || is_steady(shape, expr, label);
    return is_present ? expr : expr_at(arena, expr, label);
  }
  if (expr->kind == EXPR_AT) {
    const Label *inner = read_label(shape, expr->label);
    const Expr *operand = read_part(shape, expr->operands[0], inner, is_in_contract);
    bool is_settled = inner == label || operand->kind == EXPR_AT || is_scalar_variable(operand);
    return is_settled ? operand : expr_at(arena, operand, inner);
  }
  Expr *copy = form_rebuild(arena, expr, expr->operands);
  for (unsigned i = 0; i < expr->count; i++)
    if (expr->kind != EXPR_ADDRESS || expr->operands[i]->kind != EXPR_VARIABLE)
      copy->operands[i] = read_part(shape, expr->operands[i], label, is_in_contract);
  if (expr->kind == EXPR_APPLY) {
    unsigned count = list_length(expr->logic_function->labels);
    copy->labels = ARENA_ARRAY(arena, const Label *, count + 1);
    for (unsigned i = 0; i < count; i++)
      copy->labels[i] = read_label(shape, expr->labels[i]);
  }
  return copy;
}

const Expr *shape_guess(const Shape *shape, const Expr *annotation, bool is_in_contract) {
  return form_tidy(shape->arena, read_part(shape, annotation, label_here(), is_in_contract));
}
