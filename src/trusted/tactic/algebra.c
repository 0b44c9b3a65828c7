// Equalities of polynomials. Terms multiply out, so once choices are taken out of the products and
// equations are solved, an identity is left as a linear matter.
#include "logic/sum.h"
#include "tactic/search.h"

enum { MOST_SPLITS = 3, MOST_SOLVED = 16 };

static bool is_product(Term term) {
  return term->kind == TERM_MULTIPLY && term->sort->kind == SORT_INT &&
         term->arguments[0]->kind != TERM_INTEGER;
}

typedef struct {
  bool (*test)(Term term);
  Term found;
} Finding;

static bool note_match(Term term, void *data) {
  Finding *finding = data;
  if (!finding->found && !term_is_binder(term) && finding->test(term))
    finding->found = term;
  return !finding->found && !term_is_binder(term);
}

// The first part that passes, outside any binder; or NULL.
static Term find(Term term, bool (*test)(Term term)) {
  Finding finding = {test, NULL};
  term_walk(term, NULL, note_match, &finding);
  return finding.found;
}

static bool is_polynomial_equation(Term term) {
  return term->kind == TERM_EQUAL && term->arguments[0]->sort->kind == SORT_INT &&
         find(term, is_product);
}

static bool is_choice(Term term) {
  return term->kind == TERM_ITE;
}

static bool is_product_of_choice(Term term) {
  return is_product(term) && find(term, is_choice);
}

// Bounds on products, such as those against overflow, only slow the solver here.
static GPtrArray *without_bounds(Terms *terms, const GPtrArray *formulas) {
  GPtrArray *kept = arena_list(terms_arena(terms));
  FOR_EACH(TermNode, formula, formulas)
    if (!find(formula, is_product) || find(formula, is_polynomial_equation))
      list_add(kept, formula);
  return kept;
}

// A term that leaves the same remainder modulo 2^bits, with no wrap in its sums and products.
static Term unwrapped(Term term, void *bits) {
  if (term->kind == TERM_WRAP && term->bits >= GPOINTER_TO_UINT(bits))
    return unwrapped(term->arguments[0], bits);
  return term->kind == TERM_ADD || term->kind == TERM_MULTIPLY ? term_map(term, unwrapped, bits)
                                                               : term;
}

static Term wrap_once(Term term, void *memo) {
  if (term->count == 0 || term_is_binder(term))
    return term;
  Term result = g_hash_table_lookup(memo, term);
  if (result)
    return result;
  result = term_map(term, wrap_once, memo);
  if (result->kind == TERM_WRAP)
    result = term_wrap(unwrapped(result->arguments[0], GUINT_TO_POINTER(result->bits)),
                       result->bits, result->is_signed);
  g_hash_table_insert(memo, (void *)term, (void *)result);
  return result;
}

// An unknown that the equation gives in terms of others, or NULL. Sets `value`.
static Term solve(Term equation, Term *value) {
  if (equation->kind != TERM_EQUAL || equation->arguments[0]->sort->kind != SORT_INT)
    return NULL;
  Term gap = term_subtract(equation->arguments[0], equation->arguments[1]), solved = NULL;
  Linear sum;
  sum_init_term(&sum, gap);
  for (unsigned i = sum.count; i-- > 0 && !solved;) {
    Term atom = sum.monomials[i].atom;
    if (!term_is_constant(atom) || mpz_cmpabs_ui(sum.monomials[i].coefficient, 1) != 0)
      continue;
    *value =
        mpz_sgn(sum.monomials[i].coefficient) > 0 ? term_subtract(atom, gap) : term_add(atom, gap);
    solved = term_contains(*value, atom) ? NULL : atom;
  }
  linear_clear(&sum);
  return solved;
}

static void replace_in(GPtrArray *formulas, Term from, Term to) {
  for (unsigned i = 0; i < formulas->len; i++)
    formulas->pdata[i] = (void *)term_substitute(formulas->pdata[i], 1, &from, &to);
}

// Each equation that is used stays, since its unknown has bounds.
static Term solve_all(Terms *terms, GPtrArray *formulas) {
  g_autoptr(GPtrArray) used = g_ptr_array_new();
  for (unsigned i = 0; i < formulas->len && used->len < MOST_SOLVED; i++) {
    Term value = NULL, unknown = solve(formulas->pdata[i], &value);
    if (unknown) {
      list_add(used, formulas->pdata[i]);
      replace_in(formulas, unknown, value);
    }
  }
  g_ptr_array_extend(formulas, used, NULL, NULL);
  return term_all(terms, formulas->len, terms_in(formulas));
}

// A formula that can be met if all of `given` can.
static Term by_cases(Terms *terms, const GPtrArray *given, unsigned depth) {
  GPtrArray *formulas = without_bounds(terms, formulas_simplify(terms, given));
  g_autoptr(GHashTable) memo = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < formulas->len; i++)
    formulas->pdata[i] = (void *)wrap_once(formulas->pdata[i], memo);
  Term product = NULL;
  for (unsigned i = formulas->len; i-- > 0 && !product && depth < MOST_SPLITS;)
    product = find(formulas->pdata[i], is_product_of_choice);
  if (!product)
    return solve_all(terms, formulas);
  Term condition = find(product, is_choice)->arguments[0], any = term_bool(terms, false);
  for (unsigned holds = 0; holds < 2; holds++) {
    g_autoptr(GPtrArray) narrowed = g_ptr_array_new();
    g_ptr_array_extend(narrowed, formulas, NULL, NULL);
    replace_in(narrowed, condition, term_bool(terms, holds));
    list_add(narrowed, holds ? condition : term_not(condition));
    any = term_or(any, by_cases(terms, narrowed, depth + 1));
  }
  return any;
}

GPtrArray *formulas_solve_polynomials(Terms *terms, const GPtrArray *formulas) {
  if (!find(term_all(terms, formulas->len, terms_in(formulas)), is_polynomial_equation))
    return NULL;
  GPtrArray *solved = arena_list(terms_arena(terms));
  term_conjuncts(by_cases(terms, formulas, 0), solved);
  return formulas_simplify(terms, solved);
}
