#include "core/expr.h"

#include "core/program.h"
#include "core/traits.h"

#include <string.h>

const Label *label_here(void) {
  static const Label label = {.name = "Here"};
  return &label;
}

const Label *label_pre(void) {
  static const Label label = {.name = "Pre"};
  return &label;
}

const Label *label_post(void) {
  static const Label label = {.name = "Post"};
  return &label;
}

const Label *label_init(void) {
  static const Label label = {.name = "Init"};
  return &label;
}

Variable *variable_new(Arena *arena, const char *name, const Type *type, VariableKind kind,
                       Range range) {
  Variable *variable = ARENA_NEW(arena, Variable);
  *variable =
      (Variable){.name = arena_strdup(arena, name), .type = type, .kind = kind, .range = range};
  return variable;
}

Expr *expr_new(Arena *arena, ExprKind kind, const Type *type, Range range, unsigned count,
               const Expr *const *operands) {
  Expr *expr = ARENA_NEW(arena, Expr);
  expr->kind = kind;
  expr->type = type;
  expr->range = range;
  expr->count = count;
  expr->operands = count ? arena_copy(arena, operands, count * sizeof(Expr *)) : NULL;
  return expr;
}

Expr *expr_unary(Arena *arena, ExprKind kind, const Type *type, const Expr *operand) {
  return expr_new(arena, kind, type, operand->range, 1, &operand);
}

Expr *expr_binary(Arena *arena, ExprKind kind, const Type *type, const Expr *left,
                  const Expr *right) {
  Range range = range_join(left ? left->range : (Range){0}, right ? right->range : (Range){0});
  return expr_new(arena, kind, type, range, 2, (const Expr *[]){left, right});
}

Expr *expr_integer(Arena *arena, mpz_srcptr value) {
  Expr *expr = expr_new(arena, EXPR_INTEGER, type_integer(), (Range){0}, 0, NULL);
  // It never changes, so its limbs can lie in the arena. GMP may read one even of a zero.
  size_t size = mpz_size(value) * sizeof(mp_limb_t);
  mpz_ptr copy = arena_alloc(arena, sizeof(mpz_t) + MAX(size, sizeof(mp_limb_t)));
  expr->integer = mpz_roinit_n(copy, memcpy(copy + 1, mpz_limbs_read(value), size),
                               mpz_sgn(value) * (mp_size_t)mpz_size(value));
  return expr;
}

Expr *expr_small(Arena *arena, long value) {
  mp_limb_t limb = value < 0 ? -(mp_limb_t)value : (mp_limb_t)value;
  mpz_t big;
  return expr_integer(arena, mpz_roinit_n(big, &limb, value < 0 ? -1 : 1));
}

Expr *expr_boolean(Arena *arena, bool value) {
  Expr *expr = expr_small(arena, value);
  expr->kind = EXPR_BOOLEAN;
  expr->type = type_boolean();
  return expr;
}

Expr *expr_variable(Arena *arena, const Variable *variable) {
  Expr *expr = expr_new(arena, EXPR_VARIABLE, variable->type, (Range){0}, 0, NULL);
  expr->variable = variable;
  return expr;
}

Expr *expr_field(Arena *arena, const Expr *base, const Field *field) {
  const Type *type =
      base->type->kind == TYPE_SET ? type_container(arena, TYPE_SET, field->type) : field->type;
  Expr *expr = expr_unary(arena, EXPR_FIELD, type, base);
  expr->field = field;
  return expr;
}

Expr *expr_at(Arena *arena, const Expr *operand, const Label *label) {
  Expr *expr = expr_unary(arena, EXPR_AT, operand->type, operand);
  expr->label = label;
  return expr;
}

Expr *expr_not(Arena *arena, const Expr *operand) {
  return expr_unary(arena, EXPR_NOT, type_boolean(), operand);
}

Expr *expr_test(Arena *arena, ExprKind kind, const Expr *left, const Expr *right) {
  return expr_binary(arena, kind, type_boolean(), left, right);
}

Expr *expr_quantifier(Arena *arena, ExprKind kind, const GPtrArray *binders, const Expr *body) {
  Expr *expr = expr_unary(arena, kind, type_boolean(), body);
  expr->binders = binders;
  return expr;
}

Expr *expr_slice(Arena *arena, const Target *target, const Expr *pointer, const Expr *low,
                 const Expr *high) {
  if (pointer->type->element->kind != TYPE_VOID)
    pointer = expr_unary(arena, EXPR_CAST, type_pointer(arena, target, type_void()), pointer);
  const Expr *offsets = expr_new(arena, EXPR_RANGE, type_container(arena, TYPE_SET, type_integer()),
                                 pointer->range, 2, (const Expr *[]){low, high});
  return expr_binary(arena, EXPR_INDEX, type_container(arena, TYPE_SET, type_void()), pointer,
                     offsets);
}

bool expr_has_binders(const Expr *expr) {
  return expr_is(expr, TRAIT_BINDS);
}

const Type *expr_member_type(const Expr *expr) {
  return expr->type->kind == TYPE_SET ? expr->type->element : expr->type;
}

static bool same_bytes(const void *a, const void *b, size_t size) {
  return size == 0 || memcmp(a, b, size) == 0;
}

static bool same_payload(const Expr *a, const Expr *b) {
  if (expr_has_binders(a))
    return a->binders->len == b->binders->len &&
           same_bytes(a->binders->pdata, b->binders->pdata, a->binders->len * sizeof(void *));
  switch (a->kind) {
  case EXPR_INTEGER:
  case EXPR_BOOLEAN: return mpz_cmp(a->integer, b->integer) == 0;
  case EXPR_REAL: return mpq_equal(a->rational, b->rational) && type_equal(a->type, b->type);
  case EXPR_FUNCTION: return a->function == b->function;
  case EXPR_VARIABLE: return a->variable == b->variable;
  case EXPR_FIELD:
  case EXPR_WITH_FIELD: return a->field == b->field;
  case EXPR_AT: return a->label == b->label;
  case EXPR_CAST:
  case EXPR_ANYWHERE: return type_equal(a->type, b->type);
  case EXPR_AGGREGATE:
    return type_equal(a->type, b->type) &&
           same_bytes(a->positions, b->positions, a->count * sizeof(int64_t));
  case EXPR_APPLY:
    return a->logic_function == b->logic_function &&
           same_bytes(a->labels, b->labels,
                      list_length(a->logic_function->labels) * sizeof(Label *));
  default: return true;
  }
}

bool expr_equal(const Expr *a, const Expr *b) {
  if (a == b)
    return true;
  if (!a || !b || a->kind != b->kind || a->count != b->count || !same_payload(a, b))
    return false;
  for (unsigned i = 0; i < a->count; i++)
    if (!expr_equal(a->operands[i], b->operands[i]))
      return false;
  return true;
}

void expr_walk(const Expr *expr, ExprVisit visit, void *data) {
  if (expr && visit(expr, data))
    for (unsigned i = 0; i < expr->count; i++)
      expr_walk(expr->operands[i], visit, data);
}

bool expr_mentions(const Expr *expr, const Variable *variable) {
  if (!expr)
    return false;
  for (unsigned i = 0; i < expr->count; i++)
    if (expr_mentions(expr->operands[i], variable))
      return true;
  return expr->kind == EXPR_VARIABLE && expr->variable == variable;
}

bool expr_contains(const Expr *expr, ExprKind kind) {
  if (!expr)
    return false;
  for (unsigned i = 0; i < expr->count; i++)
    if (expr_contains(expr->operands[i], kind))
      return true;
  return expr->kind == kind;
}

bool expr_contains_pointer(const Expr *expr) {
  for (unsigned i = 0; expr && i < expr->count; i++)
    if (expr_contains_pointer(expr->operands[i]))
      return true;
  return expr && expr->type->kind == TYPE_POINTER;
}

static Expr *shallow_copy(Arena *arena, const Expr *expr) {
  Expr *copy = arena_copy(arena, expr, sizeof *expr);
  copy->operands = arena_copy(arena, expr->operands, expr->count * sizeof(Expr *));
  return copy;
}

const Expr *expr_rewrite(Arena *arena, const Expr *expr, ExprRewrite rewrite, void *data) {
  if (!expr)
    return NULL;
  const Expr *replacement = rewrite(expr, data);
  if (replacement)
    return replacement;
  Expr *copy = NULL;
  for (unsigned i = 0; i < expr->count; i++) {
    const Expr *operand = expr_rewrite(arena, expr->operands[i], rewrite, data);
    if (operand == expr->operands[i])
      continue;
    if (!copy)
      copy = shallow_copy(arena, expr);
    copy->operands[i] = operand;
  }
  return copy ? copy : expr;
}

static const Expr *replace_variable(const Expr *expr, void *replacements) {
  return expr->kind == EXPR_VARIABLE ? g_hash_table_lookup(replacements, expr->variable) : NULL;
}

const Expr *expr_substitute(Arena *arena, const Expr *expr, GHashTable *replacements) {
  return expr_rewrite(arena, expr, replace_variable, replacements);
}

void expr_split(Arena *arena, const Expr *predicate, GPtrArray *conjuncts) {
  ExprKind kind = predicate->kind;
  if (kind == EXPR_AND) {
    expr_split(arena, predicate->operands[0], conjuncts);
    expr_split(arena, predicate->operands[1], conjuncts);
    return;
  }
  g_autoptr(GPtrArray) inner = g_ptr_array_new();
  if (kind == EXPR_IMPLIES || kind == EXPR_FORALL || kind == EXPR_LET || kind == EXPR_AT)
    expr_split(arena, predicate->operands[predicate->count - 1], inner);
  if (inner->len < 2) {
    list_add(conjuncts, predicate);
    return;
  }
  FOR_EACH(const Expr, part, inner) {
    Expr *copy = shallow_copy(arena, predicate);
    copy->operands[copy->count - 1] = part;
    if (part->range.file)
      copy->range = part->range;
    list_add(conjuncts, copy);
  }
}
