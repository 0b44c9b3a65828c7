// Removing quantifiers and arrays from a problem by instances of our own choosing. Unlike the
// solver's, these pass through the simplifier, and get the laws of bit operations and of rounding.
#include "logic/definition.h"
#include "tactic/search.h"

enum { ROUNDS = 2, ROUNDS_BY_SHAPES = 3, MOST_VALUES = 10, MOST_INSTANCES = 100, MOST_CELLS = 60 };
// The solver's budget does not cover this work. With fewer instances, a problem is only weaker.
enum { MOST_COMPARISONS = 1000000 };

typedef struct {
  Terms *terms;
  GHashTable *expanded;
  GPtrArray *reads;     // Term: ground cells and applications
  GPtrArray *witnesses; // Term: the goal's own constants
  GHashTable *openings; // an existential quantifier to its body over new constants
  bool *is_new;         // set only if instances go by shapes
  unsigned comparisons; // of a pattern with a read, so far
} Grounding;

static Term read_cell(Grounding *grounding, Term array, Term index) {
  Term cell = term_select(array, index);
  if (cell->kind != TERM_SELECT || cell->arguments[1] != index)
    return cell;
  Term known = g_hash_table_lookup(grounding->expanded, cell);
  if (known)
    return known;
  const Term *parts = cell->arguments[0]->arguments;
  Term result = cell;
  if (cell->arguments[0]->kind == TERM_STORE) {
    Term is_written = term_equal(parts[1], index);
    result = term_ite(is_written, parts[2], read_cell(grounding, parts[0], index));
  } else if (cell->arguments[0]->kind == TERM_ITE) {
    Term then = read_cell(grounding, parts[1], index);
    result = term_ite(parts[0], then, read_cell(grounding, parts[2], index));
  }
  g_hash_table_insert(grounding->expanded, (void *)cell, (void *)result);
  return result;
}

// Reads through every store, so that only unknown arrays are read.
static Term expand(Term term, void *data) {
  Grounding *grounding = data;
  Term result = term->count ? g_hash_table_lookup(grounding->expanded, term) : term;
  if (result)
    return result;
  Term cell = term->kind == TERM_SELECT
                  ? term_read_through_cells(term->arguments[0], term->arguments[1])
                  : NULL;
  if (cell) {
    result = expand(cell, data);
  } else if (term->kind == TERM_SELECT) {
    Term array = expand(term->arguments[0], data), index = expand(term->arguments[1], data);
    if (array->kind == TERM_ITE) {
      Term then = expand(term_select(array->arguments[1], index), data);
      result = term_ite(array->arguments[0], then,
                        expand(term_select(array->arguments[2], index), data));
    } else {
      result = read_cell(grounding, array, index);
    }
  } else {
    result = term_map(term, expand, data);
  }
  g_hash_table_insert(grounding->expanded, (void *)term, (void *)result);
  return result;
}

static bool is_read(Term term) {
  return term->count > 0 && term->sort->kind != SORT_ARRAY &&
         (term->kind == TERM_SELECT || term->kind == TERM_APPLY);
}

static bool collect_read(Term term, void *reads) {
  if (is_read(term) && term->open_depth == 0)
    list_add(reads, term);
  return true;
}

void term_collect_reads(Term term, GHashTable *seen, GPtrArray *reads) {
  term_walk(term, seen, collect_read, reads);
}

bool reads_have_one_source(Term a, Term b) {
  if (a->kind != b->kind)
    return false;
  if (a->kind == TERM_APPLY)
    return a->symbol == b->symbol;
  Term x = a->arguments[0], y = b->arguments[0];
  return x == y ||
         (x->kind == TERM_SELECT && y->kind == TERM_SELECT && x->arguments[0] == y->arguments[0]);
}

static void add_value(GPtrArray *values, Term value, unsigned count, const Term *variables) {
  for (unsigned i = 0; value && i < count; i++)
    if (term_contains(value, variables[i]))
      return;
  if (value && values->len < MOST_VALUES && !g_ptr_array_find(values, value, NULL))
    list_add(values, value);
}

// The values of one variable that make a read in `body` one that the problem already has.
static GPtrArray *values_for(Grounding *grounding, Term body, unsigned count, const Term *variables,
                             Term variable) {
  GPtrArray *values = arena_list(terms_arena(grounding->terms));
  g_autoptr(GPtrArray) patterns = g_ptr_array_new();
  term_walk(body, NULL, collect_read, patterns);
  for (unsigned i = grounding->reads->len;
       i-- > 0 && values->len < MOST_VALUES && grounding->comparisons < MOST_COMPARISONS;) {
    Term read = grounding->reads->pdata[i];
    grounding->comparisons += patterns->len;
    FOR_EACH(TermNode, pattern, patterns)
      for (unsigned j = 0; reads_have_one_source(pattern, read) && j < read->count; j++)
        if (read->arguments[j]->sort == variable->sort &&
            (read->kind == TERM_APPLY || pattern->arguments[0] == read->arguments[0]))
          add_value(values,
                    term_solve(term_equal(pattern->arguments[j], read->arguments[j]), variable),
                    count, variables);
  }
  FOR_EACH(TermNode, witness, grounding->witnesses)
    if (witness->sort == variable->sort)
      add_value(values, witness, count, variables);
  return values;
}

static Term instantiate(Grounding *grounding, Term formula, bool is_positive);

static Term instances_by_shape(Grounding *grounding, Term quantifier, bool is_positive) {
  Term variables[quantifier->binders->count];
  Term body = expand(term_open(quantifier, variables), grounding);
  const GPtrArray *choices =
      shapes_match(body, is_positive, quantifier->binders->count, variables, grounding->reads,
                   grounding->witnesses, grounding->is_new);
  g_autoptr(GPtrArray) instances = g_ptr_array_new();
  FOR_EACH(const Term, values, choices)
    list_add(instances,
             instantiate(grounding, expand(term_instantiate(quantifier, values), grounding),
                         is_positive));
  return (is_positive ? term_all : term_any)(grounding->terms, instances->len, terms_in(instances));
}

static Term instances_of(Grounding *grounding, Term quantifier, bool is_positive) {
  if (grounding->is_new)
    return instances_by_shape(grounding, quantifier, is_positive);
  unsigned count = quantifier->binders->count, total = 1;
  Term variables[count], chosen[count];
  GPtrArray *values[count];
  Term body = term_open(quantifier, variables);
  for (unsigned i = 0; i < count; i++) {
    values[i] = values_for(grounding, body, count, variables, variables[i]);
    total = MIN(total * values[i]->len, MOST_INSTANCES);
  }
  Term instances[total + 1];
  for (unsigned i = 0; i < total; i++) {
    for (unsigned j = 0, rest = i; j < count; rest /= values[j++]->len)
      chosen[j] = values[j]->pdata[rest % values[j]->len];
    instances[i] = instantiate(grounding, expand(term_instantiate(quantifier, chosen), grounding),
                               is_positive);
  }
  return (is_positive ? term_all : term_any)(grounding->terms, total, instances);
}

static Term instantiate(Grounding *grounding, Term formula, bool is_positive) {
  if (!formula->has_quantifier)
    return formula;
  if (formula->kind == TERM_NOT)
    return term_not(instantiate(grounding, formula->arguments[0], !is_positive));
  if (formula->kind == (is_positive ? TERM_FORALL : TERM_EXISTS))
    return instances_of(grounding, formula, is_positive);
  if (formula->kind == TERM_FORALL || formula->kind == TERM_EXISTS) {
    Term body = g_hash_table_lookup(grounding->openings, formula);
    if (!body) {
      Term constants[formula->binders->count];
      body = term_open(formula, constants);
      g_hash_table_insert(grounding->openings, (void *)formula, (void *)body);
    }
    return instantiate(grounding, body, is_positive);
  }
  if (formula->kind != TERM_AND && formula->kind != TERM_OR)
    return formula;
  g_autofree Term *parts = g_new(Term, formula->count);
  for (unsigned i = 0; i < formula->count; i++)
    parts[i] = instantiate(grounding, formula->arguments[i], is_positive);
  return term_rebuild(formula, parts);
}

// Equal arguments give equal values. Spelled out, it holds even where reads are mere unknowns.
static void add_congruences(const GPtrArray *reads, GPtrArray *formulas) {
  for (unsigned i = reads->len - MIN(reads->len, MOST_CELLS); i < reads->len; i++)
    for (unsigned j = i + 1; j < reads->len; j++) {
      Term a = reads->pdata[i], b = reads->pdata[j];
      if (!reads_have_one_source(a, b))
        continue;
      Term same = term_bool(term_table(a), true);
      for (unsigned k = 0; k < a->count; k++) {
        Term x = a->arguments[k], y = b->arguments[k];
        bool are_rows = a->kind == TERM_SELECT && k == 0 && x != y;
        same = term_and(same,
                        are_rows ? term_equal(x->arguments[1], y->arguments[1]) : term_equal(x, y));
      }
      list_add(formulas, term_implies(same, term_equal(a, b)));
    }
}

GPtrArray *formulas_ground(Terms *terms, const GPtrArray *formulas, GPtrArray *witnesses) {
  return formulas_ground_by_shapes(terms, formulas, witnesses, NULL);
}

GPtrArray *formulas_ground_by_shapes(Terms *terms, const GPtrArray *formulas, GPtrArray *witnesses,
                                     bool *is_new) {
  Arena *arena = terms_arena(terms);
  Grounding grounding = {terms,     arena_pointer_map(arena), arena_list(arena),
                         witnesses, arena_pointer_map(arena), .is_new = is_new};
  GHashTable *seen = arena_pointer_map(arena);
  GPtrArray *ground = arena_list(arena);
  FOR_EACH(TermNode, formula, formulas)
    term_walk(expand(formula, &grounding), seen, collect_read, grounding.reads);
  for (unsigned round = 0; round < (is_new ? ROUNDS_BY_SHAPES : ROUNDS); round++) {
    g_ptr_array_set_size(ground, 0);
    FOR_EACH(TermNode, formula, formulas)
      list_add(ground, instantiate(&grounding, expand(formula, &grounding), true));
    FOR_EACH(TermNode, formula, ground)
      term_walk(formula, seen, collect_read, grounding.reads);
  }
  if (!is_new)
    add_congruences(grounding.reads, ground);
  return ground;
}

GPtrArray *restate_reads(Terms *terms, const GPtrArray *formulas,
                         G_GNUC_UNUSED GPtrArray *witnesses) {
  Arena *arena = terms_arena(terms);
  Grounding grounding = {terms, .expanded = arena_pointer_map(arena)};
  GPtrArray *plain = arena_list(arena);
  FOR_EACH(TermNode, formula, formulas)
    list_add(plain, expand(formula, &grounding));
  return formulas_simplify(terms, plain);
}
