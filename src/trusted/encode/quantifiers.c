// Quantifiers, as they stand or expanded into instances.
#include "core/traits.h"
#include "encode/internal.h"

// A range with constant bounds is expanded whole up to this length.
enum { LONGEST_CONSTANT_RANGE = 300, INSTANCE_BUDGET = 20000 };

Scope bind_constants(Encoder *encoder, Scope scope, const GPtrArray *variables,
                     GPtrArray *constants, GPtrArray *guards) {
  FOR_EACH(const Variable, variable, variables) {
    if (variable->type->kind == TYPE_SET)
      refuse(encoder, "a variable that ranges over sets");
    Value value = value_fresh(encoder, variable->type, variable->name, BOUNDS_NONE);
    for (unsigned i = 0; i < value.count; i++)
      list_add(constants, value.parts[i]);
    list_add(guards, value_constraint(encoder, value));
    scope = scope_with_value(encoder, scope, variable, value);
  }
  return scope;
}

Term close_over(const GPtrArray *constants, Term body, bool is_universal) {
  if (constants->len == 0)
    return body;
  return (is_universal ? term_forall : term_exists)(constants->len, (const Term *)constants->pdata,
                                                    body);
}

void limit_expansion(Encoder *encoder, Term limit) {
  limit = term_implies(term_and(encoder->path, encoder->expansion_guard), limit);
  if (limit->kind != TERM_TRUE && encoder->binder_depth == 0)
    list_add(encoder->limits, limit);
}

// A run of quantifiers of one kind, and the comparisons that guard its body.
typedef struct {
  Encoder *encoder;
  bool is_universal;
  const Expr *body;
  GPtrArray *comparisons; // Expr
} Quantifier;

static Term quantify(const Quantifier *quantifier, Scope scope, const GPtrArray *variables) {
  Encoder *encoder = quantifier->encoder;
  GPtrArray *constants = arena_list(encoder->arena), *guards = arena_list(encoder->arena);
  scope = bind_constants(encoder, scope, variables, constants, guards);
  encoder->binder_depth++;
  unsigned width = encoder->width;
  // No limit can be stated under a binder, so nothing is expanded there.
  encoder->width = 0;
  Term body = encode_term(encoder, scope, quantifier->body);
  encoder->width = width;
  encoder->binder_depth--;
  Term guard = conjunction(encoder, guards);
  return close_over(constants,
                    quantifier->is_universal ? term_implies(guard, body) : term_and(guard, body),
                    quantifier->is_universal);
}

// Collects what must be true for `expr` to be `wanted`.
static void collect_comparisons(GPtrArray *comparisons, const Expr *expr, bool wanted) {
  if (expr->kind == (wanted ? EXPR_AND : EXPR_OR) || (expr->kind == EXPR_IMPLIES && !wanted)) {
    collect_comparisons(comparisons, expr->operands[0], expr->kind != EXPR_OR);
    collect_comparisons(comparisons, expr->operands[1], wanted);
  } else if (expr->kind == EXPR_NOT) {
    collect_comparisons(comparisons, expr->operands[0], !wanted);
  } else if (wanted && expr_is(expr, TRAIT_COMPARISON) && expr->kind != EXPR_NOT_EQUAL &&
             type_is_integral(expr->operands[0]->type)) {
    list_add(comparisons, expr);
  }
}

static const Expr *without_widening(const Expr *expr) {
  return expr->kind == EXPR_CAST && expr->type->kind == TYPE_INTEGER &&
                 type_is_integral(expr->operands[0]->type)
             ? without_widening(expr->operands[0])
             : expr;
}

// The variable in `x` or `x + c`, with c in `offset`.
static const Variable *shifted_variable(const Expr *expr, long *offset) {
  expr = without_widening(expr);
  *offset = 0;
  if ((expr->kind == EXPR_ADD || expr->kind == EXPR_SUBTRACT) &&
      expr->operands[1]->kind == EXPR_INTEGER && mpz_fits_sint_p(expr->operands[1]->integer)) {
    *offset = mpz_get_si(expr->operands[1]->integer) * (expr->kind == EXPR_ADD ? 1 : -1);
    expr = without_widening(expr->operands[0]);
  }
  return expr->kind == EXPR_VARIABLE ? expr->variable : NULL;
}

static bool mentions_any(const Expr *expr, const GPtrArray *variables) {
  FOR_EACH(const Variable, variable, variables) {
    if (expr_mentions(expr, variable))
      return true;
  }
  return false;
}

// A bound of `variable` that needs none of those still `open`, found through at most `hops` of
// them.
static Term find_bound(const Quantifier *quantifier, Scope scope, const GPtrArray *open,
                       const Variable *variable, bool is_upper, unsigned hops) {
  Encoder *encoder = quantifier->encoder;
  FOR_EACH(const Expr, comparison, quantifier->comparisons) {
    ExprKind kind = comparison->kind;
    for (unsigned side = 0; side < 2; side++) {
      long offset = 0, other_offset = 0;
      bool is_below = (kind == EXPR_LESS || kind == EXPR_LESS_EQUAL) == (side == 0);
      if (shifted_variable(comparison->operands[side], &offset) != variable ||
          (kind != EXPR_EQUAL && is_below != is_upper))
        continue;
      const Expr *other = comparison->operands[1 - side];
      const Variable *next = shifted_variable(other, &other_offset);
      Term bound = NULL;
      if (!mentions_any(other, open))
        bound = encode_term(encoder, scope, other);
      else if (hops > 0 && next && next != variable &&
               (bound = find_bound(quantifier, scope, open, next, is_upper, hops - 1)))
        bound = term_add(bound, number(encoder, other_offset));
      long strictness = kind == EXPR_LESS || kind == EXPR_GREATER ? (is_upper ? -1 : 1) : 0;
      if (bound)
        return term_add(bound, number(encoder, strictness - offset));
    }
  }
  return variable->type->kind == TYPE_INT && !variable->type->is_signed && !is_upper
             ? number(encoder, 0)
             : NULL;
}

static Term expand(const Quantifier *quantifier, Scope scope, const GPtrArray *open);

static Term instances(const Quantifier *quantifier, Scope scope, const GPtrArray *open,
                      const Variable *variable, Term low, Term high) {
  Encoder *encoder = quantifier->encoder;
  GPtrArray *rest = arena_list(encoder->arena), *all = arena_list(encoder->arena);
  FOR_EACH(const Variable, other, open) {
    if (other != variable)
      list_add(rest, other);
  }
  Term length = term_add(term_subtract(high, low), number(encoder, 1));
  long count = 0;
  if (!as_long(length, &count) || count > LONGEST_CONSTANT_RANGE)
    count = encoder->width;
  if (encoder->spent > INSTANCE_BUDGET)
    count = MIN(count, 1);
  limit_expansion(encoder, term_less_equal(length, number(encoder, count)));
  Term outer = encoder->expansion_guard;
  for (long i = 0; i < count; i++) {
    Term value = term_add(low, number(encoder, i)), inside = term_less_equal(value, high);
    if (variable->type->kind == TYPE_INT)
      inside = term_and(inside, term_within_type(encoder, value, variable->type));
    if (inside->kind == TERM_FALSE)
      continue;
    encoder->spent++;
    encoder->expansion_guard = term_and(outer, inside);
    Term instance = expand(
        quantifier,
        scope_with_value(encoder, scope, variable, value_scalar(encoder, variable->type, value)),
        rest);
    list_add(all, term_implies(inside, quantifier->is_universal ? instance : term_not(instance)));
  }
  encoder->expansion_guard = outer;
  return quantifier->is_universal ? conjunction(encoder, all) : term_not(conjunction(encoder, all));
}

static Term expand(const Quantifier *quantifier, Scope scope, const GPtrArray *open) {
  if (open->len == 0)
    return encode_term(quantifier->encoder, scope, quantifier->body);
  FOR_EACH(const Variable, variable, open) {
    if (!type_is_integral(variable->type))
      continue;
    Term low = find_bound(quantifier, scope, open, variable, false, open->len);
    Term high = low ? find_bound(quantifier, scope, open, variable, true, open->len) : NULL;
    if (high)
      return instances(quantifier, scope, open, variable, low, high);
  }
  return quantify(quantifier, scope, open);
}

Term encode_quantifier(Encoder *encoder, Scope scope, const Expr *expr) {
  Quantifier quantifier = {encoder, expr->kind == EXPR_FORALL, expr, arena_list(encoder->arena)};
  GPtrArray *variables = arena_list(encoder->arena);
  for (; quantifier.body->kind == expr->kind; quantifier.body = quantifier.body->operands[0])
    g_ptr_array_extend(variables, (GPtrArray *)quantifier.body->binders, NULL, NULL);
  if (encoder->width == 0)
    return quantify(&quantifier, scope, variables);
  collect_comparisons(quantifier.comparisons, quantifier.body, !quantifier.is_universal);
  if (encoder->nesting == 0)
    encoder->spent = 0;
  encoder->nesting++;
  Term expanded = expand(&quantifier, scope, variables);
  encoder->nesting--;
  return expanded;
}
