// Reshaping a sequent before the solver sees it.
#include "logic/definition.h"
#include "logic/opening.h"
#include "tactic/search.h"

enum { SIMPLIFYING_ROUNDS = 4, MOST_EQUATIONS = 64 };

// The conjuncts of a formula, also of an equivalence or a conditional.
static void add_parts(Term formula, GPtrArray *parts) {
  const Term *arguments = formula->arguments;
  if ((formula->kind == TERM_EQUAL || formula->kind == TERM_ITE) && formula->has_quantifier &&
      arguments[0]->sort->kind == SORT_BOOL) {
    list_add(parts, term_implies(arguments[0], arguments[1]));
    list_add(parts, term_or(arguments[0],
                            formula->kind == TERM_ITE ? arguments[2] : term_not(arguments[1])));
  } else {
    term_conjuncts(formula, parts);
  }
}

static void split_into(Term goal, unsigned limit, GPtrArray *goals) {
  Terms *terms = term_table(goal);
  g_autoptr(GPtrArray) parts = g_ptr_array_new();
  add_parts(goal, parts);
  if (parts->len <= 1) {
    // a ==> b && c is two goals. Disjunctive hypotheses are left to the solver.
    g_autoptr(GPtrArray) denials = g_ptr_array_new();
    term_conjuncts(term_not(goal), denials);
    for (unsigned i = denials->len; i-- > 0 && parts->len <= 1;) {
      Term denial = denials->pdata[i];
      g_ptr_array_set_size(parts, 0);
      if (denial->kind != TERM_NOT)
        continue;
      add_parts(denial->arguments[0], parts);
      denials->pdata[i] = (void *)term_bool(terms, true);
      Term rest = term_all(terms, denials->len, terms_in(denials));
      denials->pdata[i] = (void *)denial;
      for (unsigned j = 0; j < parts->len; j++)
        parts->pdata[j] = (void *)term_implies(rest, parts->pdata[j]);
    }
  }
  if (parts->len <= 1 || parts->len > limit) {
    list_add(goals, goal);
    return;
  }
  g_autoptr(GPtrArray) constants = g_ptr_array_new();
  FOR_EACH(TermNode, part, parts)
    split_into(goal_open(part, constants), limit / parts->len, goals);
}

GPtrArray *goal_split(Term goal, unsigned limit) {
  Arena *arena = terms_arena(term_table(goal));
  GPtrArray *goals = arena_list(arena);
  split_into(goal_open(goal, arena_list(arena)), limit, goals);
  return goals;
}

// Replaces subterms whose values are known.
static Term rewrite(Term term, void *known) {
  Term result = g_hash_table_lookup(known, term);
  if (result || term->count == 0)
    return result ? result : term;
  result = term_map(term, rewrite, known);
  Term settled = g_hash_table_lookup(known, result);
  if (settled && term_is_literal(settled))
    result = settled;
  g_hash_table_insert(known, (void *)term, (void *)result);
  return result;
}

static GPtrArray *flatten(Terms *terms, const GPtrArray *formulas) {
  g_autoptr(GPtrArray) parts = g_ptr_array_new();
  FOR_EACH(TermNode, formula, formulas)
    term_conjuncts(formula, parts);
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  GPtrArray *flat = arena_list(terms_arena(terms));
  FOR_EACH(TermNode, part, parts)
    if (g_hash_table_add(seen, (void *)part))
      list_add(flat, part);
  return flat;
}

// Each formula is rewritten only by those that are its proper parts, so none justifies itself.
static GPtrArray *propagate_units(Terms *terms, const GPtrArray *formulas) {
  g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) rewritten = g_ptr_array_new();
  FOR_EACH(TermNode, formula, formulas) {
    if (formula->kind == TERM_OR || formula->kind == TERM_ITE ||
        (formula->kind == TERM_NOT && formula->arguments[0]->kind == TERM_AND))
      continue;
    if (g_hash_table_lookup(known, formula) == term_bool(terms, false))
      list_add(rewritten, term_bool(terms, false));
    g_hash_table_insert(known, (void *)formula, (void *)term_bool(terms, true));
    g_hash_table_insert(known, (void *)term_not(formula), (void *)term_bool(terms, false));
  }
  g_autoptr(GHashTable) units = g_hash_table_new(NULL, NULL);
  FOR_EACH(TermNode, formula, formulas)
    if (g_hash_table_contains(known, formula))
      g_hash_table_add(units, (void *)formula);
  FOR_EACH(TermNode, formula, formulas) {
    if (!g_hash_table_contains(units, formula))
      list_add(rewritten, rewrite(formula, known));
    else if (formula->kind == TERM_NOT)
      list_add(rewritten, term_not(term_map(formula->arguments[0], rewrite, known)));
    else
      list_add(rewritten, term_map(formula, rewrite, known));
  }
  return flatten(terms, rewritten);
}

static bool is_plain_unknown(Term term) {
  return term_is_constant(term) && term->sort->kind == SORT_INT && !term->symbol->body;
}

static GPtrArray *replace_all(Terms *terms, const GPtrArray *formulas, GHashTable *values) {
  g_autoptr(GPtrArray) rewritten = g_ptr_array_new();
  FOR_EACH(TermNode, formula, formulas)
    list_add(rewritten, rewrite(formula, values));
  return flatten(terms, rewritten);
}

// A constant that `equation` defines, with no loss of bounds. Sets `value`.
static Term defined_constant(Term equation, Term *value) {
  for (unsigned i = 0; equation->kind == TERM_EQUAL && i < 2; i++) {
    Term constant = equation->arguments[i];
    *value = equation->arguments[1 - i];
    if (is_plain_unknown(constant) && !(*value)->has_quantifier &&
        (!constant->least || (*value)->least) && (!constant->greatest || (*value)->greatest) &&
        !term_contains(*value, constant))
      return constant;
  }
  return NULL;
}

// The equations are kept, for the constants' bounds and for definitions that mention them.
static GPtrArray *use_equations(Terms *terms, GPtrArray *formulas, GPtrArray *kept) {
  for (unsigned i = 0, used = 0; i < formulas->len && used < MOST_EQUATIONS; i++) {
    Term value, constant = defined_constant(formulas->pdata[i], &value);
    if (!constant)
      continue;
    used++;
    list_add(kept, formulas->pdata[i]);
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(values, (void *)constant, (void *)value);
    for (unsigned j = 0; j < formulas->len; j++)
      formulas->pdata[j] = (void *)rewrite(formulas->pdata[j], values);
  }
  return flatten(terms, formulas);
}

// A constant with narrower bounds takes the place of one that the formulas confine.
static GPtrArray *tighten_bounds(Terms *terms, const GPtrArray *formulas, GPtrArray *kept) {
  g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) constants = g_ptr_array_new();
  FOR_EACH(TermNode, formula, formulas)
    for (unsigned side = 0; formula->kind == TERM_LESS_EQUAL && side < 2; side++) {
      Term constant = formula->arguments[side], limit = formula->arguments[1 - side];
      if (!is_plain_unknown(constant))
        continue;
      Term present = g_hash_table_lookup(values, constant);
      mpz_srcptr least = (present ? present : constant)->least;
      mpz_srcptr greatest = (present ? present : constant)->greatest;
      if (side == 0 && limit->greatest && (!greatest || mpz_cmp(limit->greatest, greatest) < 0))
        greatest = limit->greatest;
      else if (side == 1 && limit->least && (!least || mpz_cmp(limit->least, least) > 0))
        least = limit->least;
      else
        continue;
      if (least && greatest && mpz_cmp(least, greatest) > 0)
        continue;
      if (!present)
        list_add(constants, constant);
      g_hash_table_insert(
          values, (void *)constant,
          (void *)term_fresh_within(constant->symbol->name, constant->sort, least, greatest));
    }
  FOR_EACH(TermNode, constant, constants) {
    Term value = g_hash_table_lookup(values, constant);
    if (value->least && value->greatest && mpz_cmp(value->least, value->greatest) == 0)
      value = term_integer(terms, value->least);
    g_hash_table_insert(values, (void *)constant, (void *)value);
    list_add(kept, term_equal(constant, value));
  }
  return replace_all(terms, formulas, values);
}

static bool has_wrapped_part(Term sum) {
  for (unsigned i = 0; sum->kind == TERM_ADD && i < sum->count; i++) {
    Term part = sum->arguments[i];
    part = part->kind == TERM_MULTIPLY ? part->arguments[part->count - 1] : part;
    if (part->kind == TERM_WRAP || part->kind == TERM_MOD)
      return true;
  }
  return false;
}

// The simplifier sees when wrapped parts cancel in a remainder, as in Montgomery's reduction.
static bool state_remainder(Term term, void *laws) {
  if (term->kind != TERM_DIV || term->open_depth > 0 || term->arguments[1]->kind != TERM_INTEGER ||
      !has_wrapped_part(term->arguments[0]))
    return true;
  Term rest = term_mod(term->arguments[0], term->arguments[1]);
  if (rest->kind == TERM_INTEGER)
    list_add(laws, term_equal(term->arguments[0],
                              term_add(term_multiply(term->arguments[1], term), rest)));
  return true;
}

GPtrArray *formulas_simplify(Terms *terms, const GPtrArray *formulas) {
  GPtrArray *current = flatten(terms, formulas), *kept = arena_list(terms_arena(terms));
  for (unsigned round = 0; round < SIMPLIFYING_ROUNDS; round++) {
    current = use_equations(terms, propagate_units(terms, current), kept);
    if (round == 1 || round == 2)
      current = tighten_bounds(terms, current, kept);
  }
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  FOR_EACH(TermNode, formula, current)
    term_walk(formula, seen, state_remainder, kept);
  g_ptr_array_extend(kept, current, NULL, NULL);
  return kept;
}
