// Products and quotients of unknown integers as plain unknowns, with the laws that programs need of
// them: signs, and that multiplying by one factor keeps the order of the others. What is left is
// linear, so the solver decides it.
#include "tactic/search.h"

enum { MOST_PRODUCTS = 40, MOST_COFACTORS = 14, MOST_CROSSED = 3, MOST_BOUNDS = 4 };

typedef struct {
  Terms *terms;
  GHashTable *seen;
  GPtrArray *products, *quotients; // Term
  GPtrArray *comparisons;          // Term: of something with a literal
  GPtrArray *formulas;
} Linearizing;

static bool is_product(Term term) {
  return term->kind == TERM_MULTIPLY && term->sort->kind == SORT_INT &&
         term->arguments[0]->kind != TERM_INTEGER;
}

static bool collect(Term term, void *data) {
  const Linearizing *work = data;
  if (term->open_depth > 0 || term->count < 2 || term->arguments[0]->sort->kind != SORT_INT)
    return true;
  if (is_product(term))
    list_add(work->products, term);
  else if ((term->kind == TERM_DIV || term->kind == TERM_MOD) &&
           term->arguments[1]->kind != TERM_INTEGER)
    list_add(work->quotients, term);
  else if ((term->kind == TERM_LESS_EQUAL || term->kind == TERM_EQUAL) &&
           (term->arguments[0]->kind == TERM_INTEGER || term->arguments[1]->kind == TERM_INTEGER))
    list_add(work->comparisons, term);
  return true;
}

static void add_formula(Linearizing *work, Term formula) {
  list_add(work->formulas, formula);
  term_walk(formula, work->seen, collect, work);
}

static void define_quotient(Linearizing *work, Term dividend, Term divisor) {
  Term zero = term_small(work->terms, 0), rest = term_mod(dividend, divisor);
  Term whole = term_add(term_multiply(divisor, term_div(dividend, divisor)), rest);
  Term is_small = term_or(term_less(rest, divisor), term_less(rest, term_negate(divisor)));
  add_formula(work, term_or(term_equal(divisor, zero),
                            term_and(term_equal(dividend, whole),
                                     term_and(term_less_equal(zero, rest), is_small))));
}

static Term cofactor(Term product, unsigned left_out) {
  Term rest = term_small(term_table(product), 1);
  for (unsigned i = 0; i < product->count; i++)
    rest = i == left_out ? rest : term_multiply(rest, product->arguments[i]);
  return rest;
}

// From a <= b and c <= d, a * c <= b * d follows by way of a * d.
static void cross_products(Linearizing *work) {
  unsigned count = work->products->len;
  for (unsigned i = 0; count <= MOST_CROSSED && i < count; i++)
    for (unsigned k = 0; k < i; k++) {
      Term a = work->products->pdata[i], b = work->products->pdata[k];
      if (a->count != 2 || b->count != 2 || term_contains(a, b->arguments[0]) ||
          term_contains(a, b->arguments[1]))
        continue;
      for (unsigned side = 0; side < 2; side++)
        term_walk(term_multiply(a->arguments[0], b->arguments[side]), work->seen, collect, work);
    }
}

static void add_once(GPtrArray *list, Term term) {
  if (list->len < MOST_COFACTORS && !g_ptr_array_find(list, term, NULL))
    list_add(list, term);
}

static void add_bounds(const Linearizing *work, Term term, GPtrArray *cofactors) {
  unsigned most = cofactors->len + MOST_BOUNDS;
  FOR_EACH(TermNode, comparison, work->comparisons)
    for (unsigned side = 0; side < 2 && cofactors->len < most; side++)
      if (comparison->arguments[side] == term)
        add_once(cofactors, comparison->arguments[1 - side]);
  if (term->least)
    add_once(cofactors, term_integer(work->terms, term->least));
  if (term->greatest)
    add_once(cofactors, term_integer(work->terms, term->greatest));
}

// Term: what `factor` is multiplied by, and the numbers that those are compared with.
static GPtrArray *cofactors_of(const Linearizing *work, Term factor) {
  GPtrArray *cofactors = arena_list(terms_arena(work->terms));
  for (long unit = -1; unit <= 1; unit++)
    list_add(cofactors, term_small(work->terms, unit));
  unsigned first = cofactors->len;
  // The goal's products come last, and matter most.
  for (unsigned i = work->products->len; i-- > 0;) {
    Term product = work->products->pdata[i];
    for (unsigned k = 0; k < product->count; k++)
      if (product->arguments[k] == factor)
        add_once(cofactors, cofactor(product, k));
  }
  for (unsigned i = first, count = cofactors->len; i < count; i++) {
    Term each = cofactors->pdata[i];
    // C's quotient of a negative number is a negated one.
    if (each->kind == TERM_DIV)
      add_once(cofactors, term_negate(each));
    add_bounds(work, each, cofactors);
  }
  return cofactors;
}

// The product of a and b is zero if either is, and else at least as far from zero as |a| + |b| - 1.
static void add_sign_laws(const Linearizing *work, Term a, Term b, Term product) {
  Term zero = term_small(work->terms, 0);
  list_add(work->formulas, term_implies(term_or(term_equal(a, zero), term_equal(b, zero)),
                                        term_equal(product, zero)));
  for (unsigned signs = 0; signs < 4; signs++) {
    Term x = signs & 1 ? term_negate(a) : a, y = signs & 2 ? term_negate(b) : b;
    Term size = signs == 0 || signs == 3 ? product : term_negate(product);
    list_add(
        work->formulas,
        term_implies(term_and(term_less(zero, x), term_less(zero, y)),
                     term_less_equal(term_add(x, y), term_add(size, term_small(work->terms, 1)))));
  }
}

static void add_order_laws(const Linearizing *work, Term factor) {
  const GPtrArray *cofactors = cofactors_of(work, factor);
  for (unsigned i = 0; i < cofactors->len; i++)
    for (unsigned k = 0; k < i; k++) {
      Term a = cofactors->pdata[i], b = cofactors->pdata[k];
      if (!term_is_literal(a) || !term_is_literal(b))
        add_sign_laws(work, factor, term_subtract(a, b),
                      term_subtract(term_multiply(factor, a), term_multiply(factor, b)));
    }
}

static void hide_nonlinear_terms(Linearizing *work) {
  FOR_EACH(TermNode, formula, work->formulas)
    term_walk(formula, work->seen, collect, work);
  g_ptr_array_extend(work->products, work->quotients, NULL, NULL);
  g_autoptr(GPtrArray) unknowns = g_ptr_array_new();
  FOR_EACH(TermNode, hidden, work->products)
    list_add(unknowns, term_fresh_within("product", hidden->sort, hidden->least, hidden->greatest));
  for (unsigned i = 0; i < work->formulas->len; i++)
    work->formulas->pdata[i] = (void *)term_substitute(
        work->formulas->pdata[i], unknowns->len, terms_in(work->products), terms_in(unknowns));
}

GPtrArray *formulas_linearize(Terms *terms, const GPtrArray *formulas) {
  Arena *arena = terms_arena(terms);
  Linearizing work = {terms,
                      arena_pointer_map(arena),
                      arena_list(arena),
                      arena_list(arena),
                      arena_list(arena),
                      arena_list(arena)};
  FOR_EACH(TermNode, formula, formulas)
    add_formula(&work, formula);
  for (unsigned i = 0; i < MIN(work.quotients->len, MOST_PRODUCTS); i++) {
    Term quotient = work.quotients->pdata[i];
    define_quotient(&work, quotient->arguments[0], quotient->arguments[1]);
  }
  cross_products(&work);
  GHashTable *factors = arena_pointer_map(arena);
  for (unsigned i = work.products->len - MIN(work.products->len, MOST_PRODUCTS);
       i < work.products->len; i++) {
    Term product = work.products->pdata[i];
    for (unsigned k = 0; k < product->count; k++)
      if (g_hash_table_add(factors, (void *)product->arguments[k]))
        add_order_laws(&work, product->arguments[k]);
  }
  hide_nonlinear_terms(&work);
  return work.formulas;
}

GPtrArray *formulas_hide_products(Terms *terms, GPtrArray *formulas) {
  Arena *arena = terms_arena(terms);
  Linearizing work = {
      terms,   arena_pointer_map(arena), arena_list(arena), arena_list(arena), arena_list(arena),
      formulas};
  hide_nonlinear_terms(&work);
  return formulas;
}

GPtrArray *restate_products(Terms *terms, const GPtrArray *formulas, GPtrArray *witnesses) {
  if (!(features_of(formulas->len, terms_in(formulas)) & FEATURE_PRODUCTS))
    return NULL;
  return formulas_linearize(terms,
                            formulas_simplify(terms, formulas_ground(terms, formulas, witnesses)));
}
