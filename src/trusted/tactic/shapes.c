// Values for the variables of a quantifier that solving a linear equation does not find: those
// under a remainder or a product, and all those of a short range. They are guesses; any instance is
// sound.
#include "logic/definition.h"
#include "logic/sum.h"
#include "tactic/search.h"

#include <string.h>

enum { MOST_CHOICES = 24, LONGEST_RANGE = 64, MOST_READS = 200, MOST_PATTERNS = 8 };

typedef struct {
  unsigned count;
  const Term *variables;
  GPtrArray *patterns, *choices;
  const GPtrArray *reads;
  bool *is_new;
} Matcher;

// A variable that has no value yet is its own.
typedef struct {
  Term *values;
  bool has_descended;
} Binding;

static Binding binding_copy(const Matcher *matcher, Binding binding) {
  binding.values = arena_copy(terms_arena(term_table(matcher->variables[0])), binding.values,
                              matcher->count * sizeof(Term));
  return binding;
}

// How many of the variables it holds. `place` gets that of one.
static unsigned count_open(const Matcher *matcher, Term term, unsigned *place) {
  unsigned open = 0;
  for (unsigned i = 0; i < matcher->count; i++)
    if (term_contains(term, matcher->variables[i])) {
      open++;
      *place = i;
    }
  return open;
}

static void match(const Matcher *matcher, Term pattern, Term term, Binding *binding);

static void match_parts(const Matcher *matcher, Term pattern, Term term, Binding *binding) {
  for (unsigned i = 0; i < pattern->count; i++)
    match(matcher, pattern->arguments[i], term->arguments[i], binding);
}

// C's remainder is a choice by the sign of the dividend, which is seldom negative.
static Term usual_value(Term term) {
  while (term->kind == TERM_ITE || term->kind == TERM_WRAP)
    term = term->arguments[term->kind == TERM_ITE];
  return term;
}

static void match_atoms(const Matcher *matcher, Term pattern, Term term, Binding *binding) {
  Linear wanted, given;
  sum_init_term(&wanted, pattern);
  sum_init_term(&given, term);
  for (unsigned i = 0; i < wanted.count * given.count; i++) {
    Term a = usual_value(wanted.monomials[i / given.count].atom);
    Term b = usual_value(given.monomials[i % given.count].atom);
    if (a->kind == b->kind && a->count == b->count && a->kind >= TERM_MULTIPLY &&
        a->kind <= TERM_SHIFT_RIGHT) {
      binding->has_descended = true;
      match_parts(matcher, a, b, binding);
    }
  }
  linear_clear(&wanted);
  linear_clear(&given);
}

static void match(const Matcher *matcher, Term pattern, Term term, Binding *binding) {
  pattern = term_substitute(pattern, matcher->count, matcher->variables, binding->values);
  unsigned place = 0, open = count_open(matcher, pattern, &place);
  if (open == 0 || pattern->sort != term->sort)
    return;
  Term variable = matcher->variables[place];
  Term value = pattern == variable ? term
               : open == 1         ? term_solve(term_equal(pattern, term), variable)
                                   : NULL;
  if (value)
    binding->values[place] = value;
  else if (pattern->sort->kind == SORT_INT)
    match_atoms(matcher, pattern, term, binding);
}

static void choose(const Matcher *matcher, const Term *values) {
  FOR_EACH(const Term, earlier, matcher->choices)
    if (memcmp(earlier, values, matcher->count * sizeof(Term)) == 0)
      return;
  list_add(matcher->choices, values);
}

static unsigned count_unbound(const Matcher *matcher, Binding binding) {
  unsigned unbound = 0;
  for (unsigned i = 0; i < matcher->count; i++)
    unbound += binding.values[i] == matcher->variables[i];
  return unbound;
}

static bool may_read_alike(const Matcher *matcher, Term pattern, Term read) {
  return reads_have_one_source(pattern, read) ||
         (pattern->kind == TERM_SELECT && read->kind == TERM_SELECT &&
          g_ptr_array_find(matcher->patterns, pattern, NULL) && pattern->sort == read->sort &&
          count_open(matcher, pattern->arguments[0], &(unsigned){0}) > 0);
}

// Matches up to `most` more of the patterns from `first` on.
static void extend(const Matcher *matcher, Binding binding, unsigned first, unsigned most) {
  unsigned unbound = count_unbound(matcher, binding);
  if (unbound == 0) {
    *matcher->is_new |= binding.has_descended;
    choose(matcher, binding.values);
    return;
  }
  const GPtrArray *reads = matcher->reads;
  for (unsigned i = 0;
       most > 0 && i < MIN(reads->len, most > 1 || first == 0 ? MOST_READS : MOST_CHOICES); i++)
    for (unsigned k = first; k < matcher->patterns->len && matcher->choices->len < MOST_CHOICES;
         k++) {
      Term pattern = matcher->patterns->pdata[k], read = reads->pdata[reads->len - 1 - i];
      if (!may_read_alike(matcher, pattern, read))
        continue;
      Binding next = binding_copy(matcher, binding);
      match_parts(matcher, pattern, read, &next);
      if (count_unbound(matcher, next) < unbound)
        extend(matcher, next, k + 1, most - 1);
    }
}

static void choose_value(const Matcher *matcher, Term value) {
  choose(matcher, arena_copy(terms_arena(term_table(value)), (const void *)&value, sizeof(Term)));
}

// `guard` holds of all the values of the one variable that matter.
static void choose_range(const Matcher *matcher, Term guard) {
  Term variable = matcher->variables[0];
  mpz_srcptr least = NULL, greatest = NULL;
  g_autoptr(GPtrArray) conditions = g_ptr_array_new();
  term_conjuncts(guard, conditions);
  FOR_EACH(TermNode, condition, conditions) {
    if (condition->kind != TERM_LESS_EQUAL || condition->arguments[0]->sort != variable->sort)
      continue;
    Term slack = term_subtract(condition->arguments[1], condition->arguments[0]);
    Term low = term_subtract(variable, slack), high = term_add(variable, slack);
    if (low->least && (!least || mpz_cmp(low->least, least) > 0))
      least = low->least;
    if (high->greatest && (!greatest || mpz_cmp(high->greatest, greatest) < 0))
      greatest = high->greatest;
  }
  if (!least || !greatest || !mpz_fits_sint_p(least) || !mpz_fits_sint_p(greatest) ||
      mpz_get_si(greatest) - mpz_get_si(least) >= LONGEST_RANGE)
    return;
  *matcher->is_new = true;
  for (long value = mpz_get_si(least); value <= mpz_get_si(greatest); value++)
    choose_value(matcher, term_small(term_table(variable), value));
}

GPtrArray *shapes_match(Term body, bool is_universal, unsigned count, const Term *variables,
                        const GPtrArray *reads, const GPtrArray *witnesses, bool *is_new) {
  g_autoptr(GPtrArray) all = g_ptr_array_new(), patterns = g_ptr_array_new();
  Matcher matcher = {count, variables, patterns, arena_list(terms_arena(term_table(body))),
                     reads, is_new};
  bool is_single = count == 1 && variables[0]->sort->kind == SORT_INT;
  if (is_single)
    choose_range(&matcher, is_universal ? term_not(body) : body);
  if (matcher.choices->len > 0)
    return matcher.choices;
  FOR_EACH(TermNode, witness, is_single ? witnesses : NULL)
    if (witness->sort == variables[0]->sort)
      choose_value(&matcher, witness);
  term_collect_reads(body, NULL, all);
  FOR_EACH(TermNode, read, all)
    if (patterns->len < MOST_PATTERNS && count_open(&matcher, read, &(unsigned){0}) > 0)
      list_add(patterns, read);
  for (unsigned most = 1; most <= 2 && matcher.choices->len <= is_single * list_length(witnesses);
       most++)
    extend(&matcher, (Binding){(Term *)variables, false}, 0, most);
  return matcher.choices;
}

// A choice among factors becomes one among products, which the simplifier can then compare.
static Term lift_choices(Term term, void *known) {
  Term result = term->count ? g_hash_table_lookup(known, term) : term;
  if (result)
    return result;
  result = term_map(term, lift_choices, known);
  for (unsigned i = 0;
       result->kind == TERM_MULTIPLY && !term_is_literal(result->arguments[0]) && i < result->count;
       i++) {
    Term choice = result->arguments[i];
    if (choice->kind != TERM_ITE || result->open_depth > 0)
      continue;
    Term then = term_substitute(result, 1, &choice, &choice->arguments[1]);
    result = term_ite(choice->arguments[0], then,
                      term_substitute(result, 1, &choice, &choice->arguments[2]));
    break;
  }
  g_hash_table_insert(known, (void *)term, (void *)result);
  return result;
}

static GPtrArray *by_shapes(Terms *terms, const GPtrArray *formulas, GPtrArray *witnesses,
                            bool is_new) {
  GPtrArray *ground = formulas_ground_by_shapes(terms, formulas, witnesses, &is_new);
  g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; is_new && i < ground->len; i++)
    ground->pdata[i] = (void *)lift_choices(ground->pdata[i], known);
  return is_new ? formulas_hide_products(terms, formulas_simplify(terms, ground)) : NULL;
}

GPtrArray *restate_by_shapes(Terms *terms, const GPtrArray *formulas, GPtrArray *witnesses) {
  return by_shapes(terms, formulas, witnesses, false);
}

GPtrArray *restate_by_cases(Terms *terms, const GPtrArray *formulas, GPtrArray *witnesses) {
  Arena *arena = terms_arena(terms);
  GPtrArray *symbols = arena_list(arena), *all = arena_list(arena);
  GHashTable *seen = arena_pointer_map(arena);
  FOR_EACH(TermNode, formula, formulas)
    term_reach_symbols(formula, seen, symbols);
  FOR_EACH(const Symbol, symbol, symbols)
    FOR_EACH(TermNode, rule, symbol->cases)
      list_add(all, term_unfold(rule, false));
  if (all->len == 0)
    return NULL;
  g_ptr_array_extend(all, (GPtrArray *)formulas, NULL, NULL);
  return by_shapes(terms, all, witnesses, true);
}
