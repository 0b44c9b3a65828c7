// Which lemmas and axioms a goal is given. One that is left out can neither slow the proof nor
// change its entry in the cache.
#include "logic/definition.h"
#include "tactic/search.h"

static bool has_unknown_factors(Term term) {
  if (term->kind == TERM_MULTIPLY)
    return !term_is_literal(term->arguments[0]) && !term_is_literal(term->arguments[1]);
  return !term_is_literal(term->arguments[1]);
}

static bool has_many_rows(Term heap) {
  enum { MANY = 6 };
  unsigned count = 0;
  for (; count < MANY && heap->kind == TERM_STORE && heap->sort->element->kind == SORT_ARRAY &&
         !term_is_literal(heap->arguments[1]);
       heap = heap->arguments[0])
    count++;
  return count == MANY;
}

static bool survey_term(Term term, void *data);

static void survey_symbol(Survey *survey, const Symbol *symbol) {
  if (symbol->cases || symbol_is_recursive(symbol))
    survey->features |= FEATURE_RECURSION | FEATURE_QUANTIFIERS;
  if (symbol->body && symbol->sort->kind == SORT_BOOL)
    survey->features |= FEATURE_PREDICATES;
  if (symbol->body)
    term_walk(symbol->body, survey->seen, survey_term, survey);
  FOR_EACH(TermNode, axiom, symbol->axioms)
    term_walk(axiom, survey->seen, survey_term, survey);
}

static bool reads_table(Term term) {
  Term array = term->kind == TERM_SELECT ? term->arguments[0] : NULL;
  return array && array->kind == TERM_STORE && term_is_literal(array->arguments[1]) &&
         term_is_literal(array->arguments[2]);
}

static bool survey_term(Term term, void *data) {
  Survey *survey = data;
  if (term->kind == TERM_APPLY)
    survey_symbol(survey, term->symbol);
  else if (term_is_binder(term))
    survey->features |= FEATURE_QUANTIFIERS;
  else if (term->kind >= TERM_BIT_AND && term->kind <= TERM_SHIFT_RIGHT)
    survey->features |= FEATURE_BITS;
  else if (term->kind >= TERM_MULTIPLY && term->kind <= TERM_MOD && has_unknown_factors(term))
    survey->features |= FEATURE_PRODUCTS;
  else if (term->kind >= TERM_DIV && term->kind <= TERM_WRAP)
    survey->features |= FEATURE_WRAPS;
  else if (term->kind == TERM_SELECT && reads_table(term->arguments[1]))
    survey->features |= FEATURE_LOOKUPS;
  if (term->sort->kind == SORT_FLOAT)
    survey->features |= FEATURE_FLOATS;
  else if (term->sort->kind == SORT_REAL)
    survey->features |= FEATURE_REALS;
  else if (term->sort->kind == SORT_ARRAY)
    survey->features |= FEATURE_ARRAYS | (has_many_rows(term) ? FEATURE_ALIASES : 0);
  return true;
}

void survey_add(Survey *survey, Term formula) {
  term_walk(formula, survey->seen, survey_term, survey);
}

unsigned features_of(unsigned count, const Term *formulas) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  Survey survey = {seen, 0};
  for (unsigned i = 0; i < count; i++)
    survey_add(&survey, formulas[i]);
  return survey.features;
}

typedef enum { UNRELATED, LOOSELY_RELATED, CLOSELY_RELATED } Relation;

// A premise is close if the goal has every recursive function that it speaks of, or if it is about
// a symbol of the goal that has no definition to go by.
static Relation relation_of(Term premise, const GPtrArray *symbols, GHashTable *reached,
                            unsigned features) {
  bool shares = false, needs_more = false, has_function = false;
  FOR_EACH(const Symbol, symbol, symbols) {
    bool is_reached = g_hash_table_contains(reached, symbol);
    if (is_reached && !symbol->body && !symbol->cases)
      return CLOSELY_RELATED;
    shares |= is_reached;
    needs_more |= !is_reached && (symbol->cases || symbol_is_recursive(symbol));
    has_function |= !symbol->body || symbol_is_recursive(symbol);
  }
  if (shares)
    return needs_more ? LOOSELY_RELATED : CLOSELY_RELATED;
  unsigned hard = FEATURE_PRODUCTS | FEATURE_BITS | FEATURE_FLOATS | FEATURE_REALS;
  if (has_function)
    return UNRELATED;
  unsigned common = features_of(1, &premise) & features;
  if (common & hard)
    return CLOSELY_RELATED;
  return common & (FEATURE_WRAPS | FEATURE_ARRAYS) && symbols->len == 0 ? LOOSELY_RELATED
                                                                        : UNRELATED;
}

static bool has_undefined_symbol(const GPtrArray *symbols) {
  FOR_EACH(const Symbol, symbol, symbols)
    if (!symbol->body && !symbol->cases)
      return true;
  return false;
}

unsigned premises_select(const Problem *problem, unsigned count, const Term *formulas,
                         GPtrArray *selected) {
  unsigned premise_count = list_length(problem->premises);
  if (premise_count == 0)
    return 0;
  Arena *arena = arena_new();
  GHashTable *reached = arena_pointer_map(arena);
  GPtrArray *goal_symbols = arena_list(arena);
  for (unsigned i = 0; i < count; i++)
    term_reach_symbols(formulas[i], reached, goal_symbols);
  unsigned features = features_of(count, formulas);

  Premise *const *premises = (Premise *const *)problem->premises->pdata;
  GPtrArray **symbols = ARENA_ARRAY(arena, GPtrArray *, premise_count);
  Relation *relations = ARENA_ARRAY(arena, Relation, premise_count);
  for (unsigned i = 0; i < premise_count; i++) {
    symbols[i] = arena_list(arena);
    term_reach_symbols(premises[i]->formula, NULL, symbols[i]);
  }
  // Axioms lead on to the other symbols that they mention.
  for (bool has_grown = true; has_grown;) {
    unsigned before = goal_symbols->len;
    for (unsigned i = 0; i < premise_count; i++) {
      if (relations[i] == CLOSELY_RELATED)
        continue;
      relations[i] = relation_of(premises[i]->formula, symbols[i], reached, features);
      if (relations[i] == CLOSELY_RELATED && has_undefined_symbol(symbols[i]))
        term_reach_symbols(premises[i]->formula, reached, goal_symbols);
    }
    has_grown = goal_symbols->len > before;
  }
  for (unsigned i = 0; i < premise_count; i++)
    if (relations[i] == CLOSELY_RELATED)
      list_add(selected, premises[i]);
  unsigned close_count = selected->len;
  for (unsigned i = 0; i < premise_count; i++)
    if (relations[i] == LOOSELY_RELATED)
      list_add(selected, premises[i]);
  arena_free(arena);
  return close_count;
}

GPtrArray *tactic_relevant_premises(const Problem *problem, unsigned count, const Term *formulas) {
  GPtrArray *selected = g_ptr_array_new();
  g_ptr_array_set_size(selected, (int)premises_select(problem, count, formulas, selected));
  return selected;
}
