// A program's constant tables give hundreds of facts of the form `f(3) = 12` or `heap[3] = {...}`,
// and Z3 pays for each in every check. So those past the first few wait until a model reads what
// they speak of, and in a search for a model so does any long table. Leaving a fact out is always
// sound.
#include "solver/session.h"

enum { POINT_FACTS_AT_ONCE = 48, LONG_TABLE = 32 };

typedef struct {
  Term fact, index;
  const Symbol *symbol;
  bool is_long;     // Z3 takes a time for a model that is quadratic in its length
  bool is_asserted; // in an open scope or outside all
} Deferred;

static bool is_literal_store(Term term) {
  return term->kind == TERM_STORE && term_is_literal(term->arguments[1]) &&
         term_is_literal(term->arguments[2]);
}

static bool is_table(Term term) {
  while (is_literal_store(term))
    term = term->arguments[0];
  return term_is_literal(term->kind == TERM_CONSTANT_ARRAY ? term->arguments[0] : term);
}

// Z3 gets through a choice far sooner than through a chain of stores.
Term table_read_as_cases(Term term) {
  enum { FEWEST_ENTRIES = 8, MOST_ENTRIES = 300 };
  if (term->kind != TERM_SELECT || !is_table(term->arguments[0]))
    return NULL;
  g_autoptr(GPtrArray) stores = g_ptr_array_new();
  Term rest = term->arguments[0];
  for (; is_literal_store(rest); rest = rest->arguments[0])
    list_add(stores, rest);
  if (stores->len < FEWEST_ENTRIES || stores->len > MOST_ENTRIES)
    return NULL;
  Term cases = rest->arguments[0];
  for (unsigned i = stores->len; i-- > 0;) {
    const Term *parts = ((Term)stores->pdata[i])->arguments;
    cases = term_ite(term_equal(parts[1], term->arguments[1]), parts[2], cases);
  }
  return cases;
}

// The index at which the term reads an array or a function of one integer, or NULL.
static Term index_of(Term term) {
  if (term->kind == TERM_SELECT)
    return term->arguments[1];
  bool is_unary = term->kind == TERM_APPLY && term->count == 1;
  return is_unary && term->arguments[0]->sort->kind == SORT_INT ? term->arguments[0] : NULL;
}

// Its symbol is NULL unless the fact gives one point of an unknown array or function.
static Deferred as_point_fact(Term fact) {
  for (unsigned side = 0; fact->kind == TERM_EQUAL && side < 2; side++) {
    Term read = fact->arguments[side], index = index_of(read);
    Term head = read->kind == TERM_SELECT ? read->arguments[0] : read;
    if (index && index->kind == TERM_INTEGER && head->kind == TERM_APPLY &&
        (head == read || head->count == 0) && !head->symbol->body && !head->symbol->axioms &&
        is_table(fact->arguments[1 - side]))
      return (Deferred){fact, index, head->symbol,
                        array_height(fact->arguments[1 - side]) >= LONG_TABLE, false};
  }
  return (Deferred){0};
}

static void *point_key(const Symbol *symbol, Term index) {
  return GSIZE_TO_POINTER(((gsize)symbol->id << 32) + (index ? index->id + 1 : 0));
}

bool deferral_takes(Solver *solver, Term fact) {
  Deferred deferred = solver->encoding.takes_whole_tables ? (Deferred){0} : as_point_fact(fact);
  bool is_shunned = deferred.is_long && solver->encoding.shuns_tables;
  if (!deferred.symbol ||
      (!is_shunned && (solver->scopes->len > 0 || ++solver->point_facts <= POINT_FACTS_AT_ONCE)))
    return false;
  list_add(solver->deferred, arena_copy(solver->arena, &deferred, sizeof deferred));
  solver->is_approximate = true;
  return true;
}

void deferral_note_term(Solver *solver, Term term) {
  bool has_array = false;
  for (unsigned i = 0; i < term->count; i++)
    has_array |= term->arguments[i]->sort->kind == SORT_ARRAY;
  if (!solver->is_evaluating && (has_array || index_of(term)))
    list_add(solver->reads, term);
}

typedef struct {
  Solver *solver;
  Z3_model model;      // may be NULL
  GHashTable *waiting; // Symbol: those that have a fact which is not asserted
  GHashTable *points;  // the keys of what is read; one with no index stands for all
  GHashTable *roots;   // array Term to a GPtrArray of Symbol
  GPtrArray *unknown;  // Term: the indexes that are not literals; may be NULL
} Survey;

// Symbol: the waiting arrays from which `array` has its unwritten cells.
static const GPtrArray *roots_of(const Survey *survey, Term array) {
  while (array->kind == TERM_STORE)
    array = array->arguments[0];
  GPtrArray *roots = g_hash_table_lookup(survey->roots, array);
  if (roots)
    return roots;
  g_hash_table_insert(survey->roots, (void *)array, roots = g_ptr_array_new());
  if (array->kind == TERM_APPLY && g_hash_table_contains(survey->waiting, array->symbol))
    list_add(roots, array->symbol);
  for (unsigned i = 1; array->kind == TERM_ITE && i < array->count; i++) {
    const GPtrArray *inner = roots_of(survey, array->arguments[i]);
    FOR_EACH(const Symbol, root, inner)
      if (!g_ptr_array_find(roots, root, NULL))
        list_add(roots, root);
  }
  return roots;
}

static void note_point(const Survey *survey, const Symbol *symbol, Term index) {
  Solver *solver = survey->solver;
  if (index && !is_ground(solver, index))
    index = NULL;
  if (survey->unknown && index && !term_is_literal(index))
    list_add(survey->unknown, index);
  if (!survey->model && !(index && term_is_literal(index)))
    return;
  if (index && !term_is_literal(index))
    index = session_value(solver, survey->model, translate(solver, index), index->sort);
  g_hash_table_add(survey->points, point_key(symbol, index));
}

static void note_read(const Survey *survey, Term term) {
  if (term->kind == TERM_APPLY && g_hash_table_contains(survey->waiting, term->symbol))
    note_point(survey, term->symbol, index_of(term));
  for (unsigned i = term->kind == TERM_STORE; i < term->count && term->kind != TERM_ITE; i++) {
    Term argument = term->arguments[i];
    const GPtrArray *roots = argument->sort->kind == SORT_ARRAY ? roots_of(survey, argument) : NULL;
    FOR_EACH(const Symbol, root, roots)
      note_point(survey, root, term->kind == TERM_SELECT ? index_of(term) : NULL);
  }
}

static void release(Solver *solver, Deferred *deferred) {
  solver->released_count += !deferred->is_asserted;
  deferred->is_asserted = true;
  if (solver->scopes->len > 0)
    list_add(solver->released, deferred);
  session_assume(solver, deferred->fact);
}

bool deferral_waits(const Solver *solver) {
  FOR_EACH(const Deferred, deferred, solver->deferred)
    if (!deferred->is_asserted)
      return true;
  return false;
}

static void survey_reads(Survey survey) {
  g_autoptr(GHashTable) roots =
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
  survey.roots = roots;
  FOR_EACH(TermNode, term, survey.solver->reads)
    note_read(&survey, term);
}

Term deferral_detour(Solver *solver) {
  g_autoptr(GHashTable) waiting = g_hash_table_new(NULL, NULL);
  Term first = NULL, last = NULL;
  FOR_EACH(const Deferred, deferred, solver->deferred) {
    if (deferred->is_asserted || !deferred->is_long)
      continue;
    g_hash_table_add(waiting, (void *)deferred->symbol);
    Term index = deferred->index;
    first = first && mpz_cmp(first->integer, index->integer) < 0 ? first : index;
    last = last && mpz_cmp(last->integer, index->integer) > 0 ? last : index;
  }
  if (!first)
    return NULL;
  g_autoptr(GHashTable) points = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) ways = g_ptr_array_new();
  survey_reads((Survey){solver, NULL, waiting, points, .unknown = ways});
  for (unsigned i = 0; i < ways->len; i++)
    ways->pdata[i] =
        (void *)term_or(term_less(ways->pdata[i], first), term_less(last, ways->pdata[i]));
  Term detour = term_all(solver->terms, ways->len, (const Term *)ways->pdata);
  return term_is_literal(detour) ? NULL : detour;
}

bool deferral_release(Solver *solver, Z3_model model, bool is_lavish) {
  if (!deferral_waits(solver))
    return false;
  g_autoptr(GHashTable) waiting = g_hash_table_new(NULL, NULL);
  FOR_EACH(const Deferred, deferred, solver->deferred)
    if (!deferred->is_asserted)
      g_hash_table_add(waiting, (void *)deferred->symbol);

  g_autoptr(GHashTable) points = g_hash_table_new(NULL, NULL);
  survey_reads((Survey){solver, model, waiting, .points = points});
  FOR_EACH(const Deferred, deferred, is_lavish ? solver->deferred : NULL)
    if (!deferred->is_asserted &&
        g_hash_table_contains(points, point_key(deferred->symbol, deferred->index)))
      g_hash_table_add(points, point_key(deferred->symbol, NULL));
  bool has_released = false;
  FOR_EACH(Deferred, deferred, solver->deferred) {
    if (!deferred->is_asserted &&
        (g_hash_table_contains(points, point_key(deferred->symbol, deferred->index)) ||
         g_hash_table_contains(points, point_key(deferred->symbol, NULL)))) {
      release(solver, deferred);
      has_released = true;
    }
  }
  axioms_flush(solver);
  return has_released;
}

void deferral_after_pop(Solver *solver, unsigned kept) {
  while (solver->deferred->len > kept)
    g_ptr_array_remove(solver->released,
                       g_ptr_array_remove_index(solver->deferred, solver->deferred->len - 1));
  g_autoptr(GPtrArray) lost = g_ptr_array_copy(solver->released, NULL, NULL);
  g_ptr_array_set_size(solver->released, 0);
  FOR_EACH(Deferred, deferred, lost)
    release(solver, deferred);
  axioms_flush(solver);
}
