// Quantifier elimination. An equation that gives the variable is used first; otherwise the formula
// is split into cases that are linear in it, and each is solved by pairing bounds (Fourier and
// Motzkin) where that is exact on integers, and by Cooper's trial values where it is not.
#include "derive/comparison.h"
#include "derive/simplify.h"

enum { CASE_LIMIT = 96, LARGEST_FORMULA = 2000 };

typedef struct {
  Arena *arena;
  const Variable *variable;
  unsigned cases_left;
} Elimination;

// factor * variable + rest, compared with 0 as `kind` says, or with a `modulus` its remainder is.
typedef struct {
  ExprKind kind; // EXPR_EQUAL, EXPR_NOT_EQUAL or EXPR_LESS_EQUAL
  mpz_srcptr factor;
  Affine rest;
  mpz_srcptr modulus;
} Constraint;

static const Expr *eliminate(Elimination *elimination, const Expr *formula);

static bool is_divisibility(const Expr *formula) {
  const Expr *left = formula->operands[0], *right = formula->operands[1];
  return (formula->kind == EXPR_EQUAL || formula->kind == EXPR_NOT_EQUAL) &&
         left->kind == EXPR_REMAINDER && left->operands[1]->kind == EXPR_INTEGER &&
         mpz_sgn(left->operands[1]->integer) > 0 && right->kind == EXPR_INTEGER &&
         mpz_sgn(right->integer) == 0;
}

// NULL unless it is linear in the variable.
static Constraint *constraint_of(const Elimination *elimination, const Expr *formula) {
  Arena *arena = elimination->arena;
  if (!formula_is_comparison(formula))
    return NULL;
  Constraint *constraint = ARENA_NEW(arena, Constraint);
  ExprKind kind = formula->kind;
  if (is_divisibility(formula)) {
    constraint->rest = affine_of_integers(arena, formula->operands[0]->operands[0]);
    constraint->modulus = formula->operands[0]->operands[1]->integer;
  } else {
    constraint->rest = comparison_gap(arena, formula);
  }
  if (kind == EXPR_GREATER || kind == EXPR_GREATER_EQUAL)
    constraint->rest = affine_scale(constraint->rest, -1);
  if (kind == EXPR_GREATER || kind == EXPR_LESS)
    constraint->rest = affine_shift(constraint->rest, 1);
  constraint->kind = kind == EXPR_EQUAL || kind == EXPR_NOT_EQUAL ? kind : EXPR_LESS_EQUAL;
  const Expr *variable = expr_variable(arena, elimination->variable);
  constraint->factor = linear_coefficient(constraint->rest, variable);
  if (!constraint->factor)
    return NULL;
  constraint->rest = affine_combine(constraint->rest, constraint->factor,
                                    affine_scale(affine_of_integers(arena, variable), -1));
  for (unsigned i = 0; i < constraint->rest->count; i++)
    if (expr_mentions(affine_atom(constraint->rest, i), elimination->variable))
      return NULL;
  return constraint;
}

static const Expr *divides(Arena *arena, mpz_srcptr modulus, Affine sum, ExprKind kind) {
  Linear *reduced = affine_copy(affine_factor_at(sum, 0) < 0 ? affine_scale(sum, -1) : sum);
  mpz_fdiv_r(reduced->constant, reduced->constant, modulus);
  const Expr *remainder = expr_binary(arena, EXPR_REMAINDER, type_integer(), affine_expr(reduced),
                                      expr_integer(arena, modulus));
  return expr_test(arena, kind, remainder, expr_small(arena, 0));
}

// The constraints at the value where factor * variable + rest is 0.
static const Expr *at_root(Arena *arena, const GPtrArray *constraints, mpz_srcptr factor,
                           Affine rest) {
  mpz_ptr scale = arena_integer(arena);
  mpz_abs(scale, factor);
  Affine scaled_value = mpz_sgn(factor) > 0 ? affine_scale(rest, -1) : rest;
  const Expr *all = divides(arena, scale, scaled_value, EXPR_EQUAL);
  FOR_EACH(const Constraint, constraint, constraints) {
    Affine sum =
        affine_combine(affine_multiple(constraint->rest, scale), constraint->factor, scaled_value);
    mpz_ptr modulus = arena_integer(arena);
    if (constraint->modulus)
      mpz_mul(modulus, constraint->modulus, scale);
    all = expr_test(arena, EXPR_AND, all,
                    constraint->modulus ? divides(arena, modulus, sum, constraint->kind)
                                        : comparison_of_gap(sum, constraint->kind));
  }
  return all;
}

static bool is_unit(const Constraint *constraint) {
  return mpz_cmpabs_ui(constraint->factor, 1) == 0;
}

// NULL where a gap between two bounds might hold no integer.
static const Expr *pair_bounds(Arena *arena, const GPtrArray *lower, const GPtrArray *upper) {
  const Expr *all = expr_boolean(arena, true);
  FOR_EACH(const Constraint, low, lower) {
    FOR_EACH(const Constraint, high, upper) {
      if (!is_unit(low) && !is_unit(high))
        return NULL;
      mpz_ptr scale = arena_integer(arena);
      mpz_neg(scale, low->factor);
      Affine sum = affine_combine(affine_multiple(low->rest, high->factor), scale, high->rest);
      all = expr_test(arena, EXPR_AND, all, comparison_of_gap(sum, EXPR_LESS_EQUAL));
    }
  }
  return all;
}

// If there is a solution, one lies within a period of one of `bounds`, which are all on one side.
static const Expr *try_values(Elimination *elimination, const GPtrArray *constraints,
                              const GPtrArray *bounds, mpz_srcptr period) {
  Arena *arena = elimination->arena;
  const Expr *any = NULL;
  FOR_EACH(const Constraint, bound, bounds) {
    mpz_ptr count = arena_integer(arena);
    mpz_mul(count, period, bound->factor);
    mpz_abs(count, count);
    if (mpz_cmp_ui(count, elimination->cases_left) > 0)
      return NULL;
    elimination->cases_left -= mpz_get_ui(count);
    for (unsigned long slack = 0; slack < mpz_get_ui(count); slack++) {
      Affine rest = affine_shift(bound->rest, (long)slack);
      any = formula_join(arena, EXPR_OR, any, at_root(arena, constraints, bound->factor, rest));
    }
  }
  return any;
}

// Sets `*to_split` to an inequation that stands in the way.
static const Expr *solve(Elimination *elimination, const GPtrArray *constraints, int *to_split) {
  Arena *arena = elimination->arena;
  GPtrArray *lower = arena_list(arena), *upper = arena_list(arena), *rest = arena_list(arena);
  mpz_ptr period = arena_integer(arena);
  mpz_set_ui(period, 1);
  int inequation = -1;
  for (unsigned i = 0; i < constraints->len; i++) {
    const Constraint *constraint = constraints->pdata[i];
    if (constraint->modulus) {
      mpz_lcm(period, period, constraint->modulus);
    } else if (constraint->kind == EXPR_EQUAL) {
      return at_root(arena, constraints, constraint->factor, constraint->rest);
    } else if (constraint->kind == EXPR_NOT_EQUAL) {
      inequation = (int)i;
    } else {
      list_add(mpz_sgn(constraint->factor) < 0 ? lower : upper, constraint);
    }
    if (constraint->modulus)
      list_add(rest, constraint);
  }
  if (lower->len == 0 || upper->len == 0) {
    // Far enough out, only the remainders matter.
    Constraint origin = {EXPR_LESS_EQUAL, SMALL_FACTOR(1), affine_constant(arena, 0), NULL};
    GPtrArray *bounds = arena_list(arena);
    list_add(bounds, &origin);
    return try_values(elimination, rest, bounds, period);
  }
  if (inequation >= 0) {
    *to_split = inequation;
    return NULL;
  }
  const Expr *paired = rest->len ? NULL : pair_bounds(arena, lower, upper);
  return paired ? paired : try_values(elimination, constraints, lower, period);
}

// The same formula with `and` or `or` on top where it can be, or itself.
static const Expr *expose(Arena *arena, const Expr *formula) {
  bool is_negated = formula->kind == EXPR_NOT;
  const Expr *inner = is_negated ? formula->operands[0] : formula;
  const Expr *a = inner->count ? inner->operands[0] : NULL,
             *b = inner->count > 1 ? inner->operands[1] : NULL;
  bool is_iff =
      inner->kind == EXPR_IFF || ((inner->kind == EXPR_EQUAL || inner->kind == EXPR_NOT_EQUAL) &&
                                  a->type->kind == TYPE_BOOLEAN);
  if (is_iff) {
    const Expr *same = is_negated != (inner->kind == EXPR_NOT_EQUAL) ? formula_negate(arena, b) : b;
    return expr_test(
        arena, EXPR_OR, expr_test(arena, EXPR_AND, a, same),
        expr_test(arena, EXPR_AND, formula_negate(arena, a), formula_negate(arena, same)));
  }
  if (inner->kind == EXPR_IMPLIES)
    return is_negated ? expr_test(arena, EXPR_AND, a, formula_negate(arena, b))
                      : expr_test(arena, EXPR_OR, formula_negate(arena, a), b);
  if (!is_negated)
    return formula;
  if (inner->kind == EXPR_AND || inner->kind == EXPR_OR)
    return expr_test(arena, inner->kind == EXPR_AND ? EXPR_OR : EXPR_AND, formula_negate(arena, a),
                     formula_negate(arena, b));
  return inner->kind == EXPR_NOT ? expose(arena, a) : formula_negate(arena, inner);
}

static void gather(const Elimination *elimination, const Expr *formula, GPtrArray *with,
                   GPtrArray *without) {
  const Expr *exposed = expose(elimination->arena, formula);
  if (!expr_mentions(formula, elimination->variable)) {
    list_add(without, formula);
  } else if (exposed->kind == EXPR_AND) {
    gather(elimination, exposed->operands[0], with, without);
    gather(elimination, exposed->operands[1], with, without);
  } else {
    list_add(with, formula);
  }
}

// The value that `formula` gives the variable, or NULL.
static const Expr *value_given(const Elimination *elimination, const Expr *formula) {
  if (formula->kind != EXPR_EQUAL && formula->kind != EXPR_IFF)
    return NULL;
  // Floats that compare equal need not be the same.
  if (formula->operands[0]->type->kind == TYPE_FLOAT)
    return NULL;
  for (unsigned side = 0; side < 2; side++) {
    const Expr *one = formula->operands[side], *other = formula->operands[1 - side];
    if (one->kind == EXPR_VARIABLE && one->variable == elimination->variable &&
        !expr_mentions(other, elimination->variable))
      return other;
  }
  const Constraint *constraint = constraint_of(elimination, formula);
  if (!constraint || constraint->modulus || !is_unit(constraint))
    return NULL;
  return affine_expr(mpz_sgn(constraint->factor) > 0 ? affine_scale(constraint->rest, -1)
                                                     : constraint->rest);
}

// Eliminates from `parts` with each of two cases in place of the one at `index`.
static const Expr *split(Elimination *elimination, GPtrArray *parts, unsigned index,
                         const Expr *first, const Expr *second) {
  if (elimination->cases_left == 0)
    return NULL;
  elimination->cases_left--;
  const Expr *cases[] = {first, second};
  for (unsigned i = 0; i < 2; i++) {
    parts->pdata[index] = (void *)cases[i];
    cases[i] = eliminate(elimination, formula_join_all(elimination->arena, EXPR_AND, parts));
    if (!cases[i])
      return NULL;
  }
  return expr_test(elimination->arena, EXPR_OR, cases[0], cases[1]);
}

typedef struct {
  const Variable *variable;
  const Expr *found, *replacement;
} ChoiceSearch;

static bool find_choice(const Expr *expr, void *data) {
  ChoiceSearch *search = data;
  if (!search->found && expr->kind == EXPR_CONDITIONAL && expr_mentions(expr, search->variable))
    search->found = expr;
  return !search->found && !expr_has_binders(expr);
}

static const Expr *replace_choice(const Expr *expr, void *data) {
  const ChoiceSearch *search = data;
  return expr == search->found ? search->replacement : NULL;
}

static const Expr *split_choice(Elimination *elimination, GPtrArray *parts, unsigned index) {
  Arena *arena = elimination->arena;
  const Expr *part = parts->pdata[index], *cases[2];
  ChoiceSearch search = {elimination->variable, NULL, NULL};
  expr_walk(part, find_choice, &search);
  if (!search.found)
    return NULL;
  const Expr *condition = search.found->operands[0];
  for (unsigned i = 0; i < 2; i++) {
    search.replacement = search.found->operands[1 + i];
    cases[i] = expr_test(arena, EXPR_AND, i ? formula_negate(arena, condition) : condition,
                         expr_rewrite(arena, part, replace_choice, &search));
  }
  return split(elimination, parts, index, cases[0], cases[1]);
}

static const Expr *eliminate_within(Elimination *elimination, GPtrArray *parts, unsigned index) {
  Arena *arena = elimination->arena;
  const Expr *inner = parts->pdata[index];
  inner = formula_bind(arena, EXPR_EXISTS, inner->binders, inner->operands[0]);
  if (inner->kind != EXPR_EXISTS)
    return NULL;
  parts->pdata[index] = (void *)inner->operands[0];
  const Expr *body = eliminate(elimination, formula_join_all(arena, EXPR_AND, parts));
  return body ? expr_quantifier(arena, EXPR_EXISTS, inner->binders, body) : NULL;
}

static const Expr *eliminate_from_all(Elimination *elimination, GPtrArray *parts) {
  Arena *arena = elimination->arena;
  const Expr *all = formula_join_all(arena, EXPR_AND, parts);
  FOR_EACH(const Expr, part, parts) {
    const Expr *value = value_given(elimination, expose(arena, part));
    if (value)
      return formula_substitute(arena, all, elimination->variable, value);
  }
  if (elimination->variable->type->kind == TYPE_BOOLEAN)
    return expr_test(
        arena, EXPR_OR,
        formula_substitute(arena, all, elimination->variable, expr_boolean(arena, true)),
        formula_substitute(arena, all, elimination->variable, expr_boolean(arena, false)));
  GPtrArray *constraints = arena_list(arena);
  for (unsigned i = 0; i < parts->len; i++) {
    const Expr *part = expose(arena, parts->pdata[i]);
    const Constraint *constraint = constraint_of(elimination, part);
    if (part->kind == EXPR_OR)
      return split(elimination, parts, i, part->operands[0], part->operands[1]);
    if (part->kind == EXPR_EXISTS && part == parts->pdata[i])
      return eliminate_within(elimination, parts, i);
    if (!constraint)
      return split_choice(elimination, parts, i);
    list_add(constraints, constraint);
  }
  int index = -1;
  const Expr *solved = solve(elimination, constraints, &index);
  if (index < 0)
    return solved;
  const Expr *const *sides = expose(arena, parts->pdata[index])->operands;
  return split(elimination, parts, (unsigned)index, expr_test(arena, EXPR_LESS, sides[0], sides[1]),
               expr_test(arena, EXPR_GREATER, sides[0], sides[1]));
}

static const Expr *eliminate(Elimination *elimination, const Expr *formula) {
  Arena *arena = elimination->arena;
  GPtrArray *with = arena_list(arena), *without = arena_list(arena);
  gather(elimination, formula, with, without);
  const Expr *rest = with->len ? eliminate_from_all(elimination, with) : expr_boolean(arena, true);
  if (!rest)
    return NULL;
  list_add(without, rest);
  return formula_join_all(arena, EXPR_AND, without);
}

const Expr *eliminate_exists(Arena *arena, const Variable *variable, const Expr *formula) {
  if (formula_size(formula, LARGEST_FORMULA) > LARGEST_FORMULA)
    return NULL;
  if (variable->type->kind == TYPE_INT) {
    mpz_ptr least = arena_integer(arena), greatest = arena_integer(arena);
    type_bounds(variable->type, least, greatest);
    const Expr *value = expr_variable(arena, variable);
    formula = expr_test(
        arena, EXPR_AND, formula,
        expr_test(arena, EXPR_AND,
                  expr_test(arena, EXPR_LESS_EQUAL, expr_integer(arena, least), value),
                  expr_test(arena, EXPR_LESS_EQUAL, value, expr_integer(arena, greatest))));
  }
  const Expr *result = eliminate(&(Elimination){arena, variable, CASE_LIMIT}, formula);
  return result ? simplify_by_rules(arena, result) : NULL;
}
