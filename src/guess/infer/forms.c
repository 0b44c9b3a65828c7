#include "infer/forms.h"

#include "core/traits.h"

Expr *form_rebuild(Arena *arena, const Expr *expr, const Expr *const *operands) {
  Expr *copy = arena_copy(arena, expr, sizeof *expr);
  copy->operands = expr->count ? arena_copy(arena, operands, expr->count * sizeof(Expr *)) : NULL;
  return copy;
}

Expr *form_with_operand(Arena *arena, const Expr *expr, unsigned index, const Expr *operand) {
  if (!expr || !operand)
    return NULL;
  Expr *copy = form_rebuild(arena, expr, expr->operands);
  copy->operands[index] = operand;
  return copy;
}

bool form_is_comparison(const Expr *expr) {
  return expr_is(expr, TRAIT_COMPARISON);
}

bool form_is_scalar(const Expr *expr) {
  return type_is_integral(expr->type) || expr->type->kind == TYPE_POINTER;
}

bool form_is_lvalue(const Expr *expr) {
  return expr_is(expr, TRAIT_LVALUE);
}

static bool is_literal(const Expr *expr, bool value) {
  return expr->kind == EXPR_BOOLEAN && (mpz_sgn(expr->integer) != 0) == value;
}

static const Expr *connect(Arena *arena, ExprKind kind, const Expr *left, const Expr *right) {
  bool neutral = kind != EXPR_OR;
  if (is_literal(left, neutral))
    return right;
  if (kind == EXPR_IFF) {
    if (is_literal(left, false))
      return form_not(arena, right);
    return right->kind == EXPR_BOOLEAN ? connect(arena, kind, right, left)
                                       : expr_test(arena, kind, left, right);
  }
  if (left->kind == EXPR_BOOLEAN)
    return expr_boolean(arena, kind != EXPR_AND);
  if (right->kind != EXPR_BOOLEAN)
    return expr_test(arena, kind, left, right);
  if (kind == EXPR_IMPLIES)
    return is_literal(right, true) ? right : form_not(arena, left);
  return is_literal(right, neutral) ? left : right;
}

static const Expr *compare(Arena *arena, ExprKind kind, const Expr *left, const Expr *right) {
  Affine gap = affine_between(arena, left, right);
  if (affine_is_constant(gap)) {
    bool below = kind == EXPR_NOT_EQUAL || kind == EXPR_LESS || kind == EXPR_LESS_EQUAL;
    bool above = kind == EXPR_NOT_EQUAL || kind == EXPR_GREATER || kind == EXPR_GREATER_EQUAL;
    bool level = kind == EXPR_EQUAL || kind == EXPR_LESS_EQUAL || kind == EXPR_GREATER_EQUAL;
    return expr_boolean(arena, affine_offset(gap) < 0   ? below
                               : affine_offset(gap) > 0 ? above
                                                        : level);
  }
  // C's truth values: (c ? 1 : 0) != 0 is c.
  if (left->kind == EXPR_CONDITIONAL && right->kind == EXPR_INTEGER &&
      left->operands[1]->kind == EXPR_INTEGER && left->operands[2]->kind == EXPR_INTEGER) {
    const Expr *then = compare(arena, kind, left->operands[1], right);
    const Expr *otherwise = compare(arena, kind, left->operands[2], right);
    if (then->kind == EXPR_BOOLEAN && otherwise->kind == EXPR_BOOLEAN)
      return expr_equal(then, otherwise) ? then : connect(arena, EXPR_IFF, then, left->operands[0]);
  }
  return expr_test(arena, kind, left, right);
}

const Expr *form_test(Arena *arena, ExprKind kind, const Expr *left, const Expr *right) {
  if (!left || !right)
    return NULL;
  if (kind_is(kind, TRAIT_CONNECTIVE))
    return connect(arena, kind, left, right);
  bool comparable = type_is_integral(left->type) ? type_is_integral(right->type)
                                                 : type_equal(left->type, right->type);
  return comparable ? compare(arena, kind, left, right) : NULL;
}

const Expr *form_not(Arena *arena, const Expr *predicate) {
  if (!predicate)
    return NULL;
  const Expr *const *operands = predicate->operands;
  if (form_is_comparison(predicate) && operands[0]->type->kind != TYPE_FLOAT)
    return expr_test(arena, kind_opposite(predicate->kind), operands[0], operands[1]);
  switch (predicate->kind) {
  case EXPR_BOOLEAN: return expr_boolean(arena, is_literal(predicate, false));
  case EXPR_NOT: return operands[0];
  case EXPR_AND: return connect(arena, EXPR_IMPLIES, operands[0], form_not(arena, operands[1]));
  case EXPR_IMPLIES: return connect(arena, EXPR_AND, operands[0], form_not(arena, operands[1]));
  case EXPR_OR:
    return connect(arena, EXPR_AND, form_not(arena, operands[0]), form_not(arena, operands[1]));
  case EXPR_FORALL:
  case EXPR_EXISTS:
    return expr_quantifier(arena, predicate->kind == EXPR_FORALL ? EXPR_EXISTS : EXPR_FORALL,
                           predicate->binders, form_not(arena, operands[0]));
  default: return expr_not(arena, predicate);
  }
}

const Expr *form_all(Arena *arena, const GPtrArray *conjuncts) {
  const Expr *all = expr_boolean(arena, true);
  FOR_EACH(const Expr, conjunct, conjuncts)
    all = connect(arena, EXPR_AND, all, conjunct);
  return all;
}

const Expr *form_shift(Arena *arena, const Expr *expr, long amount) {
  return affine_expr(affine_shift(affine_of(arena, expr), amount));
}

const Expr *form_product(Arena *arena, const Expr *left, const Expr *right) {
  return left && right ? expr_binary(arena, EXPR_MULTIPLY, type_integer(), left, right) : NULL;
}

const Expr *form_index(Arena *arena, const Expr *array, const Expr *index) {
  if (!array || !index)
    return NULL;
  if (array->kind == EXPR_CAST && array->operands[0]->type->kind == TYPE_ARRAY &&
      type_equal(array->type->element, array->operands[0]->type->element))
    array = array->operands[0];
  if (array->kind == EXPR_ADD || array->kind == EXPR_SUBTRACT) {
    Affine sum = affine_add(affine_of(arena, index), array->kind == EXPR_ADD ? 1 : -1,
                            affine_of(arena, array->operands[1]));
    const Expr *moved = affine_expr(sum);
    if (moved)
      return form_index(arena, array->operands[0], moved);
  }
  return expr_binary(arena, EXPR_INDEX, array->type->element, array, index);
}

const Expr *form_within(Arena *arena, const Expr *low, const Expr *value, const Expr *high) {
  if (!low || !high)
    return NULL;
  bool after = low->kind != EXPR_INTEGER && affine_offset(affine_of(arena, low)) == 1;
  bool through = high->kind != EXPR_INTEGER && affine_offset(affine_of(arena, high)) == 1;
  return form_test(arena, EXPR_AND,
                   after ? form_test(arena, EXPR_LESS, form_shift(arena, low, -1), value)
                         : form_test(arena, EXPR_LESS_EQUAL, low, value),
                   through ? form_test(arena, EXPR_LESS_EQUAL, value, form_shift(arena, high, -1))
                           : form_test(arena, EXPR_LESS, value, high));
}

const Expr *form_over(Arena *arena, ExprKind quantifier, const Expr *index, const Expr *low,
                      const Expr *high, const Expr *body) {
  if (!body || body->kind == EXPR_BOOLEAN)
    return NULL;
  const Expr *guard = form_within(arena, low, index, high);
  if (quantifier == EXPR_FORALL && body->kind == EXPR_IMPLIES) {
    guard = form_test(arena, EXPR_AND, guard, body->operands[0]);
    body = body->operands[1];
  }
  body = form_test(arena, quantifier == EXPR_FORALL ? EXPR_IMPLIES : EXPR_AND, guard, body);
  GPtrArray *binders = arena_list(arena);
  list_add(binders, index->variable);
  return body ? expr_quantifier(arena, quantifier, binders, body) : NULL;
}

const Expr *form_bound_integer(Arena *arena, const char *name) {
  return expr_variable(arena,
                       variable_new(arena, name, type_integer(), VARIABLE_BOUND, (Range){0}));
}

static const Expr *tidy_cast(Arena *arena, const Expr *cast) {
  const Expr *operand = cast->operands[0];
  const Type *from = operand->type, *to = cast->type;
  if (type_equal(from, to))
    return operand;
  if (type_is_integral(from) && to->kind == TYPE_BOOLEAN)
    return compare(arena, EXPR_NOT_EQUAL, operand, expr_small(arena, 0));
  if (from->kind == TYPE_BOOLEAN && type_is_integral(to)) {
    if (operand->kind == EXPR_BOOLEAN)
      return expr_integer(arena, operand->integer);
    return expr_new(arena, EXPR_CONDITIONAL, type_integer(), cast->range, 3,
                    (const Expr *[]){operand, expr_small(arena, 1), expr_small(arena, 0)});
  }
  if (!type_is_integral(from) || !type_is_integral(to))
    return cast;
  if (to->kind == TYPE_INT && operand->kind == EXPR_INTEGER) {
    mpz_ptr wrapped = arena_integer(arena);
    mpz_set(wrapped, operand->integer);
    type_wrap(to, wrapped);
    return expr_integer(arena, wrapped);
  }
  // A narrow cast that the user wrote is there to wrap.
  bool widens = to->kind == TYPE_INTEGER || (from->kind == TYPE_INT && from->bits < to->bits);
  return cast->is_implicit || widens || to->bits > 16 ? operand : cast;
}

static const Expr *tidy_node(Arena *arena, const Expr *expr) {
  const Expr *first = expr->operands[0], *tidy = NULL;
  if (expr->type->kind == TYPE_SET)
    return expr;
  if (form_is_comparison(expr))
    return compare(arena, expr->kind, first, expr->operands[1]);
  switch (expr->kind) {
  case EXPR_CAST: return tidy_cast(arena, expr);
  case EXPR_NOT: return form_not(arena, first);
  case EXPR_AND:
  case EXPR_OR:
  case EXPR_IMPLIES:
  case EXPR_IFF: return connect(arena, expr->kind, first, expr->operands[1]);
  case EXPR_CONDITIONAL:
    return first->kind == EXPR_BOOLEAN ? expr->operands[is_literal(first, true) ? 1 : 2] : expr;
  case EXPR_FORALL:
  case EXPR_EXISTS: return first->kind == EXPR_BOOLEAN ? first : expr;
  case EXPR_AT: return first->kind == EXPR_INTEGER || first->kind == EXPR_BOOLEAN ? first : expr;
  case EXPR_NEGATE:
  case EXPR_ADD:
  case EXPR_SUBTRACT:
  case EXPR_MULTIPLY: tidy = affine_expr(affine_of(arena, expr)); break;
  case EXPR_INDEX: tidy = form_index(arena, first, expr->operands[1]); break;
  case EXPR_DEREF:
    if (first->kind == EXPR_ADDRESS)
      return first->operands[0];
    if (first->kind == EXPR_ADD || first->kind == EXPR_SUBTRACT)
      tidy = form_index(arena, first, expr_small(arena, 0));
    break;
  case EXPR_ADDRESS: return first->kind == EXPR_DEREF ? first->operands[0] : expr;
  default: break;
  }
  return tidy ? tidy : expr;
}

const Expr *form_tidy(Arena *arena, const Expr *expr) {
  if (!expr || expr->count == 0)
    return expr;
  const Expr *result = expr;
  for (unsigned i = 0; i < expr->count; i++) {
    const Expr *operand = form_tidy(arena, expr->operands[i]);
    if (operand != expr->operands[i])
      result = form_with_operand(arena, result, i, operand);
  }
  return tidy_node(arena, result);
}

typedef struct {
  const Expr *from, *to;
} Replacement;

static const Expr *replace_part(const Expr *expr, void *data) {
  const Replacement *replacement = data;
  if (expr_equal(expr, replacement->from))
    return replacement->to;
  bool is_pinned = expr->kind == EXPR_AT || expr->kind == EXPR_ADDRESS || expr->kind == EXPR_IS_SET;
  return is_pinned && expr_equal(expr->operands[0], replacement->from) ? expr : NULL;
}

const Expr *form_replace(Arena *arena, const Expr *expr, const Expr *from, const Expr *to) {
  if (!from || !to)
    return NULL;
  return form_tidy(arena, expr_rewrite(arena, expr, replace_part, &(Replacement){from, to}));
}

bool form_has(const Expr *expr, const Expr *part) {
  if (!expr)
    return false;
  if (expr_equal(expr, part))
    return true;
  if (expr->kind == EXPR_AT && expr_equal(expr->operands[0], part))
    return false;
  for (unsigned i = 0; i < expr->count; i++)
    if (form_has(expr->operands[i], part))
      return true;
  return false;
}

bool form_is_deep(const Expr *expr) {
  if (!expr)
    return false;
  for (unsigned i = 0; i < expr->count; i++)
    if (form_is_deep(expr->operands[i]))
      return true;
  return expr->kind == EXPR_APPLY || expr_has_binders(expr);
}

static bool is_opaque(const Expr *expr, GPtrArray *met) {
  if (!expr)
    return false;
  for (unsigned i = 0; i < expr->count; i++)
    if (is_opaque(expr->operands[i], met))
      return true;
  if (expr->kind != EXPR_APPLY || g_ptr_array_find(met, expr->logic_function, NULL))
    return false;
  list_add(met, expr->logic_function);
  return !expr->logic_function->body || is_opaque(expr->logic_function->body, met);
}

bool form_is_opaque(const Expr *expr) {
  g_autoptr(GPtrArray) met = g_ptr_array_new();
  return is_opaque(expr, met);
}

// `open` holds the logic functions whose bodies are being read.
static bool is_recursive(const Expr *expr, GPtrArray *open) {
  for (unsigned i = 0; expr && i < expr->count; i++)
    if (is_recursive(expr->operands[i], open))
      return true;
  if (!expr || expr->kind != EXPR_APPLY)
    return false;
  if (g_ptr_array_find(open, expr->logic_function, NULL))
    return true;
  list_add(open, expr->logic_function);
  bool recurs = is_recursive(expr->logic_function->body, open);
  g_ptr_array_remove_index(open, open->len - 1);
  return recurs;
}

bool form_is_recursive(const Expr *expr) {
  g_autoptr(GPtrArray) open = g_ptr_array_new();
  return is_recursive(expr, open);
}

bool form_has_product(const Expr *expr) {
  if (!expr)
    return false;
  for (unsigned i = 0; i < expr->count; i++)
    if (form_has_product(expr->operands[i]))
      return true;
  return expr->kind == EXPR_MULTIPLY && expr->operands[0]->kind != EXPR_INTEGER &&
         expr->operands[1]->kind != EXPR_INTEGER;
}

unsigned form_size(const Expr *expr) {
  unsigned size = expr != NULL;
  for (unsigned i = 0; expr && i < expr->count; i++)
    size += form_size(expr->operands[i]);
  return size;
}

const Expr *form_root(const Expr *lvalue) {
  if (lvalue->kind != EXPR_FIELD && lvalue->kind != EXPR_INDEX && lvalue->kind != EXPR_DEREF)
    return lvalue;
  const Expr *base = lvalue->operands[0];
  if (expr_member_type(base)->kind != TYPE_POINTER)
    return form_root(base);
  while (base->kind == EXPR_ADD || base->kind == EXPR_SUBTRACT || base->kind == EXPR_CAST)
    base = base->operands[0];
  return base;
}

bool forms_have(const GPtrArray *list, const Expr *expr) {
  FOR_EACH(const Expr, other, list)
    if (expr_equal(other, expr))
      return true;
  return false;
}

bool forms_add(GPtrArray *list, const Expr *expr) {
  if (!expr || forms_have(list, expr))
    return false;
  list_add(list, expr);
  return true;
}

void forms_flatten(const Expr *expr, ExprKind kind, GPtrArray *list) {
  if (!expr || expr->kind != kind) {
    forms_add(list, expr);
    return;
  }
  for (unsigned i = 0; i < expr->count; i++)
    forms_flatten(expr->operands[i], kind, list);
}

void forms_collect(const Expr *expr, bool (*wanted)(const Expr *), GPtrArray *list) {
  if (!expr)
    return;
  if (wanted(expr))
    forms_add(list, expr);
  for (unsigned i = 0; i < expr->count; i++)
    forms_collect(expr->operands[i], wanted, list);
}
