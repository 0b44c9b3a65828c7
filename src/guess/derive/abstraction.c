#include "derive/abstraction.h"

#include "core/traits.h"
#include "derive/formula.h"

#include <string.h>

typedef struct {
  const Expr *expr;
  const Symbol *symbol;
} Unknown;

Abstraction *abstraction_new(Terms *terms) {
  Arena *arena = terms_arena(terms);
  Abstraction *abstraction = ARENA_NEW(arena, Abstraction);
  *abstraction = (Abstraction){terms,
                               arena_pointer_map(arena),
                               arena_pointer_map(arena),
                               arena_list(arena),
                               arena_list(arena),
                               true};
  return abstraction;
}

const Sort *abstraction_sort(Terms *terms, const Type *type) {
  if (type_is_integral(type))
    return sort_int(terms);
  if (type->kind == TYPE_BOOLEAN)
    return sort_bool(terms);
  return type->kind == TYPE_MAP ? sort_array(abstraction_sort(terms, type->element)) : NULL;
}

static void bound_by_type(Arena *arena, Symbol *symbol, const Type *type) {
  if (type->kind != TYPE_INT)
    return;
  mpz_ptr least = arena_integer(arena), greatest = arena_integer(arena);
  type_bounds(type, least, greatest);
  symbol->least = least;
  symbol->greatest = greatest;
}

// A function of the bound variables in `key`.
static Term unknown(Abstraction *abstraction, const Expr *key, const Sort *sort, const Type *type) {
  Arena *arena = terms_arena(abstraction->terms);
  abstraction->is_exact = false;
  GPtrArray *arguments = arena_list(arena), *domain = arena_list(arena);
  FOR_EACH(const Variable, variable, abstraction->bound) {
    Term value = g_hash_table_lookup(abstraction->values, variable);
    if (expr_mentions(key, variable)) {
      list_add(arguments, value);
      list_add(domain, value->sort);
    }
  }
  FOR_EACH(const Unknown, known, abstraction->unknowns) {
    if (known->symbol->sort == sort && known->symbol->arity == domain->len &&
        (domain->len == 0 ||
         memcmp(known->symbol->domain, domain->pdata, domain->len * sizeof(Sort *)) == 0) &&
        expr_equal(known->expr, key))
      return term_apply(known->symbol, (const Term *)arguments->pdata);
  }
  Symbol *symbol = symbol_new("unknown", domain->len, (const Sort *const *)domain->pdata, sort);
  bound_by_type(arena, symbol, type);
  Unknown *entry = ARENA_NEW(arena, Unknown);
  *entry = (Unknown){key, symbol};
  list_add(abstraction->unknowns, entry);
  return term_apply(symbol, (const Term *)arguments->pdata);
}

static Term unknown_value(Abstraction *abstraction, const Expr *expr) {
  // Only what is read is sure to lie within its type.
  const Expr *read = expr->kind == EXPR_AT ? expr->operands[0] : expr;
  const Sort *sort = abstraction_sort(abstraction->terms, expr->type);
  bool is_read = expr_is(read, TRAIT_LVALUE);
  if (read->kind != EXPR_INDEX || !type_is_integral(read->operands[1]->type))
    return unknown(abstraction, expr, sort, is_read ? expr->type : type_integer());
  Arena *arena = terms_arena(abstraction->terms);
  Expr *row = formula_copy(arena, read);
  row->operands[1] = NULL;
  const Expr *key = read == expr ? row : expr_at(arena, row, expr->label);
  return term_select(unknown(abstraction, key, sort_array(sort), expr->type),
                     abstraction_term(abstraction, read->operands[1]));
}

static Term value_of(Abstraction *abstraction, GHashTable *values, const Variable *variable) {
  Term value = g_hash_table_lookup(values, variable);
  if (!value) {
    Symbol *symbol =
        symbol_new(variable->name, 0, NULL, abstraction_sort(abstraction->terms, variable->type));
    bound_by_type(terms_arena(abstraction->terms), symbol, variable->type);
    value = term_apply(symbol, NULL);
    g_hash_table_insert(values, (void *)variable, (void *)value);
  }
  return value;
}

static Term fits(Terms *terms, Term value, const Type *type) {
  Symbol bounds = {0};
  bound_by_type(terms_arena(terms), &bounds, type);
  if (!bounds.least)
    return term_bool(terms, true);
  return term_and(term_less_equal(term_integer(terms, bounds.least), value),
                  term_less_equal(value, term_integer(terms, bounds.greatest)));
}

static Term quantifier(Abstraction *abstraction, const Expr *expr) {
  Terms *terms = abstraction->terms;
  FOR_EACH(const Variable, variable, expr->binders) {
    if (!abstraction_sort(terms, variable->type))
      return unknown_value(abstraction, expr);
  }
  unsigned outer = abstraction->bound->len, count = expr->binders->len;
  g_autofree Term *constants = g_new(Term, count);
  g_autofree Term *hidden = g_new(Term, count);
  Term range = term_bool(terms, true);
  for (unsigned i = 0; i < count; i++) {
    const Variable *variable = expr->binders->pdata[i];
    constants[i] = term_fresh(variable->name, abstraction_sort(terms, variable->type));
    hidden[i] = g_hash_table_lookup(abstraction->values, variable);
    range = term_and(range, fits(terms, constants[i], variable->type));
    g_hash_table_insert(abstraction->values, (void *)variable, (void *)constants[i]);
    list_add(abstraction->bound, variable);
  }
  Term body = abstraction_term(abstraction, expr->operands[0]);
  g_ptr_array_set_size(abstraction->bound, (int)outer);
  for (unsigned i = 0; i < count; i++)
    g_hash_table_insert(abstraction->values, expr->binders->pdata[i], (void *)hidden[i]);
  return expr->kind == EXPR_FORALL ? term_forall(count, constants, term_implies(range, body))
                                   : term_exists(count, constants, term_and(range, body));
}

static Term cast(Term value, const Type *type) {
  Terms *terms = term_table(value);
  Term zero = term_small(terms, 0);
  if (type->kind == TYPE_BOOLEAN)
    return value->sort->kind == SORT_BOOL ? value : term_not(term_equal(value, zero));
  if (value->sort->kind == SORT_BOOL)
    return term_ite(value, term_small(terms, 1), zero);
  return type->kind == TYPE_INT ? term_wrap(value, type->bits, type->is_signed) : value;
}

// NULL for an operation that is not modelled.
static Term operate(const Expr *expr, Term a, Term b, Term c) {
  switch (expr->kind) {
  case EXPR_INDEX: return term_select(a, b);
  case EXPR_WITH_INDEX: return term_store(a, b, c);
  case EXPR_NEGATE: return term_negate(a);
  case EXPR_ADD: return term_add(a, b);
  case EXPR_SUBTRACT: return term_subtract(a, b);
  case EXPR_MULTIPLY: return term_multiply(a, b);
  case EXPR_DIVIDE: return term_truncated_div(a, b);
  case EXPR_REMAINDER: return term_truncated_mod(a, b);
  case EXPR_EUCLIDEAN_DIVIDE: return term_div(a, b);
  case EXPR_ABS: return term_ite(term_less(a, term_negate(a)), term_negate(a), a);
  case EXPR_MIN: return term_ite(term_less_equal(a, b), a, b);
  case EXPR_MAX: return term_ite(term_less_equal(a, b), b, a);
  case EXPR_IFF:
  case EXPR_EQUAL: return term_equal(a, b);
  case EXPR_NOT_EQUAL: return term_not(term_equal(a, b));
  case EXPR_LESS: return term_less(a, b);
  case EXPR_LESS_EQUAL: return term_less_equal(a, b);
  case EXPR_GREATER: return term_less(b, a);
  case EXPR_GREATER_EQUAL: return term_less_equal(b, a);
  case EXPR_NOT: return term_not(a);
  case EXPR_AND: return term_and(a, b);
  case EXPR_OR: return term_or(a, b);
  case EXPR_IMPLIES: return term_implies(a, b);
  case EXPR_CONDITIONAL: return term_ite(a, b, c);
  case EXPR_CAST: return cast(a, expr->type);
  default: return NULL;
  }
}

static Term is_valid_at(Abstraction *abstraction, ExprKind kind, const Expr *base, Term index) {
  const Sort *cells = sort_array(sort_bool(abstraction->terms));
  const Expr *key = expr_unary(terms_arena(abstraction->terms), kind, type_boolean(), base);
  Term own = term_select(unknown(abstraction, key, cells, type_boolean()), index);
  return kind == EXPR_VALID ? own : term_or(own, is_valid_at(abstraction, EXPR_VALID, base, index));
}

// Of p, p + i or p + (i .. j), as a property of each index; else NULL.
static Term validity(Abstraction *abstraction, const Expr *expr) {
  const Expr *pointer = expr->operands[0];
  bool has_offset = pointer->kind == EXPR_ADD;
  const Expr *base = has_offset ? pointer->operands[0] : pointer,
             *offset = has_offset ? pointer->operands[1] : NULL;
  if (base->type->kind != TYPE_POINTER)
    return NULL;
  if (!offset || type_is_integral(offset->type))
    return is_valid_at(abstraction, expr->kind, base,
                       offset ? abstraction_term(abstraction, offset)
                              : term_small(abstraction->terms, 0));
  if (offset->kind != EXPR_RANGE || !offset->operands[0] || !offset->operands[1])
    return NULL;
  Term index = term_fresh("i", sort_int(abstraction->terms));
  Term within =
      term_and(term_less_equal(abstraction_term(abstraction, offset->operands[0]), index),
               term_less_equal(index, abstraction_term(abstraction, offset->operands[1])));
  return term_forall(1, &index,
                     term_implies(within, is_valid_at(abstraction, expr->kind, base, index)));
}

static bool has_plain_operands(Terms *terms, const Expr *expr) {
  for (unsigned i = 0; i < expr->count; i++)
    if (!expr->operands[i] || !abstraction_sort(terms, expr->operands[i]->type))
      return false;
  return expr->count > 0 && expr->count <= 3 && !expr_has_binders(expr) && expr->kind != EXPR_AT;
}

Term abstraction_term(Abstraction *abstraction, const Expr *expr) {
  Terms *terms = abstraction->terms;
  if (expr->kind == EXPR_INTEGER)
    return term_integer(terms, expr->integer);
  if (expr->kind == EXPR_BOOLEAN)
    return term_bool(terms, formula_is(expr, true));
  if (expr->kind == EXPR_VARIABLE)
    return value_of(abstraction, abstraction->values, expr->variable);
  if (expr->kind == EXPR_AT && expr->label == label_pre() &&
      expr->operands[0]->kind == EXPR_VARIABLE)
    return value_of(abstraction, abstraction->old_values, expr->operands[0]->variable);
  if (expr->kind == EXPR_FORALL || expr->kind == EXPR_EXISTS)
    return quantifier(abstraction, expr);
  Term operands[3] = {0}, result = NULL;
  if (has_plain_operands(terms, expr)) {
    for (unsigned i = 0; i < expr->count; i++)
      operands[i] = abstraction_term(abstraction, expr->operands[i]);
    result = operate(expr, operands[0], operands[1], operands[2]);
  } else if (expr->kind == EXPR_VALID || expr->kind == EXPR_VALID_READ) {
    result = validity(abstraction, expr);
  } else if (expr->kind == EXPR_NOT_EQUAL) {
    result = term_not(unknown_value(abstraction, formula_negate(terms_arena(terms), expr)));
  }
  return result ? result : unknown_value(abstraction, expr);
}
