// Arrays and lists.
#include "logic/node.h"
#include "logic/sum.h"

#include <string.h>

// A read moves inside the branches of an array no taller than this. Past that, each of n reads
// would copy n branches.
enum { TALLEST_SPLIT = 48 };
enum { SHORT_BRANCH = 8, MOST_SELECTIONS = 100000, SHORTEST_TABLE = 128, LONGEST_STRIDE = 1 << 16 };

// How many of a sum's parts are not its constant, which comes last. Any other term is one part.
static unsigned count_unknowns(Term term) {
  return term->kind != TERM_ADD
             ? 1
             : term->count - (term->arguments[term->count - 1]->kind == TERM_INTEGER);
}

// As the cells of one struct are. Two terms with the same parts and constant would be one.
static bool differ_in_constant(Term a, Term b) {
  unsigned count = count_unknowns(a);
  return a != b && count == count_unknowns(b) &&
         memcmp(a->kind == TERM_ADD ? a->arguments : &a, b->kind == TERM_ADD ? b->arguments : &b,
                count * sizeof(Term)) == 0;
}

// Cheaper than term_equal, and makes no term: true only for a fixed, non-zero distance or for
// bounds that do not meet.
static bool are_apart(Term a, Term b) {
  if ((a->greatest && b->least && mpz_cmp(a->greatest, b->least) < 0) ||
      (b->greatest && a->least && mpz_cmp(b->greatest, a->least) < 0))
    return true;
  return (a->kind == TERM_ADD || b->kind == TERM_ADD || a->kind == TERM_MULTIPLY) &&
         (differ_in_constant(a, b) || term_equal(a, b)->kind == TERM_FALSE);
}

// The array under the latest stores, if they are at literals that `index` lies outside of.
static Term past_run(Term array, Term index) {
  const Node *node = node_of(array);
  bool is_outside =
      node->under_run && ((index->least && mpz_cmp(index->least, node->highest->integer) > 0) ||
                          (index->greatest && mpz_cmp(index->greatest, node->lowest->integer) < 0));
  return is_outside ? node->under_run : array;
}

static void note_run(Node *store) {
  Term array = store->term.arguments[0], index = store->term.arguments[1];
  const Node *last = node_of(array)->under_run ? node_of(array) : NULL;
  store->under_run = last ? last->under_run : array;
  store->lowest = last && mpz_cmp(last->lowest->integer, index->integer) < 0 ? last->lowest : index;
  store->highest =
      last && mpz_cmp(last->highest->integer, index->integer) > 0 ? last->highest : index;
}

static Term split_select(Term array, Term index) {
  const Term *parts = array->arguments;
  bool is_store = array->kind == TERM_STORE;
  Term condition = is_store ? term_equal(parts[1], index) : parts[0];
  Term then = is_store ? parts[2] : term_select(parts[1], index);
  return term_ite(condition, then, term_select(parts[is_store ? 0 : 2], index));
}

static Term select_in_branches(Term array, Term index) {
  Terms *terms = term_table(array);
  if (!terms->selections)
    terms->selections = arena_pointer_map(terms->arena);
  Term plain = node_binary(TERM_SELECT, array->sort->element, array, index);
  Term split = g_hash_table_lookup(terms->selections, plain);
  if (!split) {
    split = split_select(array, index);
    g_hash_table_insert(terms->selections, (void *)plain, (void *)split);
  }
  return split;
}

// Whether it chooses among many short arrays, as a switch does, while there is room to read each.
static bool is_fan(Term array) {
  GHashTable *selections = term_table(array)->selections;
  return array->kind == TERM_ITE &&
         MIN(node_of(array->arguments[1])->height, node_of(array->arguments[2])->height) <=
             SHORT_BRANCH &&
         (!selections || g_hash_table_size(selections) < MOST_SELECTIONS);
}

// The cells from `first` to `last` are all of a long table that differ from its filler.
typedef struct {
  Term first, last, filler;
  Term dense; // the table with one of those values as its filler; NULL if that would not help
  GHashTable *columns; // NULL unless all its cells are literals
} Table;

// A string's characters have tighter bounds without the zeros round them.
static Table survey_table(Term array) {
  Term base = node_of(array)->under_run;
  Table table = {.filler = base->arguments[0]};
  g_autoptr(GPtrArray) stores = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  unsigned above = 0;
  for (Term store = array; store != base; store = store->arguments[0]) {
    Term index = store->arguments[1], value = store->arguments[2];
    if (value->kind != TERM_INTEGER)
      return table;
    if (!g_hash_table_add(seen, (void *)index) || value == table.filler)
      continue;
    list_add(stores, store);
    above += mpz_cmp(value->integer, table.filler->integer) > 0;
    table.first =
        table.first && mpz_cmp(table.first->integer, index->integer) < 0 ? table.first : index;
    table.last =
        table.last && mpz_cmp(table.last->integer, index->integer) > 0 ? table.last : index;
  }
  table.columns = arena_pointer_map(term_table(array)->arena);
  if (stores->len == 0 || (above > 0 && above < stores->len) ||
      term_subtract(table.last, table.first) != term_small(term_table(array), stores->len - 1))
    return table;
  table.dense = term_constant_array(((Term)stores->pdata[0])->arguments[2]);
  for (unsigned i = stores->len; i-- > 0;) {
    Term store = stores->pdata[i];
    table.dense = term_store(table.dense, store->arguments[1], store->arguments[2]);
  }
  return table;
}

// The cells at `residue`, and at each `stride` from there, with no others between them.
static Term column_of(Term array, long stride, long residue) {
  Term base = node_of(array)->under_run, step = term_small(term_table(array), stride);
  g_autoptr(GPtrArray) stores = g_ptr_array_new();
  for (Term store = array; store != base; store = store->arguments[0])
    if ((long)mpz_fdiv_ui(store->arguments[1]->integer, (unsigned long)stride) == residue)
      list_add(stores, store);
  for (unsigned i = stores->len; i-- > 0;) {
    const Term *parts = ((Term)stores->pdata[i])->arguments;
    base = term_store(base, term_div(parts[1], step), parts[2]);
  }
  return base;
}

// A member in a table of structs has tighter bounds, and fewer cases, without the other members.
static Term select_in_column(const Table *table, Term array, Term index) {
  Linear sum;
  sum_init_term(&sum, index);
  mpz_t factor;
  mpz_init(factor);
  linear_gcd(factor, &sum);
  long stride = mpz_cmp_ui(factor, LONGEST_STRIDE) <= 0 ? mpz_get_si(factor) : 0;
  long residue = stride > 1 ? (long)mpz_fdiv_ui(sum.constant, (unsigned long)stride) : 0;
  mpz_clear(factor);
  linear_clear(&sum);
  if (stride <= 1)
    return NULL;
  void *key = GSIZE_TO_POINTER((stride * LONGEST_STRIDE) + residue);
  if (!g_hash_table_contains(table->columns, key))
    g_hash_table_insert(table->columns, key, (void *)column_of(array, stride, residue));
  return term_select(g_hash_table_lookup(table->columns, key),
                     term_div(index, term_small(term_table(array), stride)));
}

// NULL unless the array is such a table. A solver is slow to go through all its cells.
static Term select_in_table(Term array, Term index) {
  Term base = node_of(array)->under_run;
  if (node_of(array)->height < SHORTEST_TABLE || !base || base->kind != TERM_CONSTANT_ARRAY ||
      base->arguments[0]->kind != TERM_INTEGER)
    return NULL;
  Terms *terms = term_table(array);
  if (!terms->tables)
    terms->tables = arena_pointer_map(terms->arena);
  Table *table = g_hash_table_lookup(terms->tables, array);
  if (!table) {
    Table found = survey_table(array);
    table = arena_copy(terms->arena, &found, sizeof found);
    g_hash_table_insert(terms->tables, (void *)array, table);
    if (found.dense)
      g_hash_table_insert(terms->tables, (void *)found.dense, ARENA_NEW(terms->arena, Table));
  }
  Term member = table->columns ? select_in_column(table, array, index) : NULL;
  if (member || !table->dense)
    return member;
  return term_ite(
      term_and(term_less_equal(table->first, index), term_less_equal(index, table->last)),
      term_select(table->dense, index), table->filler);
}

Term term_select(Term array, Term index) {
  g_assert(array->sort->kind == SORT_ARRAY && index->sort->kind == SORT_INT);
  while ((array = past_run(array, index))->kind == TERM_STORE) {
    if (array->arguments[1] == index)
      return array->arguments[2];
    if (!are_apart(array->arguments[1], index))
      break;
    array = array->arguments[0];
  }
  if (array->kind == TERM_CONSTANT_ARRAY)
    return array->arguments[0];
  if (array->kind == TERM_LAMBDA)
    return term_instantiate(array, &index);
  Term cell = select_in_table(array, index);
  if (cell)
    return cell;
  // A lambda that is left under a store would cost the solver a quantifier.
  bool splits =
      array->kind == TERM_ITE || (array->kind == TERM_STORE && node_of(array)->has_lambda);
  if (splits && (node_of(array)->height <= TALLEST_SPLIT || is_fan(array)))
    return select_in_branches(array, index);
  return node_binary(TERM_SELECT, array->sort->element, array, index);
}

Term term_store(Term array, Term index, Term value) {
  g_assert(array->sort->element == value->sort && index->sort->kind == SORT_INT);
  if (array->kind == TERM_STORE && array->arguments[1] == index)
    array = array->arguments[0];
  if (value->kind == TERM_SELECT && value->arguments[0] == array && value->arguments[1] == index)
    return array;
  if (array->kind == TERM_CONSTANT_ARRAY && array->arguments[0] == value)
    return array;
  Term store = node_new(TERM_STORE, array->sort, 3, (Term[]){array, index, value});
  if (index->kind == TERM_INTEGER)
    note_run(node_of(store));
  return store;
}

unsigned array_height(Term array) {
  return node_of(array)->height;
}

Term array_without(Term array, Term index) {
  Term under = past_run(array, index);
  if (array->kind != TERM_STORE || (under != array && under->kind != TERM_STORE))
    return array;
  Term rest = array_without(array->arguments[0], index);
  if (array->arguments[1] == index)
    return rest;
  return rest == array->arguments[0] ? array
                                     : term_store(rest, array->arguments[1], array->arguments[2]);
}

Term term_constant_array(Term value) {
  return node_unary(TERM_CONSTANT_ARRAY, sort_array(value->sort), value);
}

Term array_within(Term array, Term least, Term greatest) {
  g_assert(least->kind == TERM_INTEGER && greatest->kind == TERM_INTEGER);
  Terms *terms = term_table(array);
  if (array->sort->kind == SORT_INT)
    return term_and(term_less_equal(least, array), term_less_equal(array, greatest));
  if (array->sort->kind != SORT_ARRAY ||
      (array->least && array->greatest && mpz_cmp(least->integer, array->least) <= 0 &&
       mpz_cmp(array->greatest, greatest->integer) <= 0))
    return term_bool(terms, true);
  if (array->kind == TERM_CONSTANT_ARRAY)
    return array_within(array->arguments[0], least, greatest);
  return node_new(TERM_ARRAY_WITHIN, terms->boolean, 3, (Term[]){array, least, greatest});
}

// A concatenation has two arguments, and its first is no concatenation.
static Term concatenate(Term a, Term b) {
  if (a->kind == TERM_LIST_EMPTY)
    return b;
  if (b->kind == TERM_LIST_EMPTY)
    return a;
  if (a->kind == TERM_LIST_CONCAT)
    return concatenate(a->arguments[0], concatenate(a->arguments[1], b));
  return node_binary(TERM_LIST_CONCAT, a->sort, a, b);
}

static Term length_of(Term list) {
  Terms *terms = term_table(list);
  switch (list->kind) {
  case TERM_LIST_EMPTY: return term_small(terms, 0);
  case TERM_LIST_UNIT: return term_small(terms, 1);
  case TERM_LIST_CONCAT: {
    Term first = length_of(list->arguments[0]);
    return term_add(first, length_of(list->arguments[1]));
  }
  default: return node_unary(TERM_LIST_LENGTH, terms->integer, list);
  }
}

// NULL unless the list spells out that element.
static Term written_element(Term list, Term index) {
  if (index->kind != TERM_INTEGER || !mpz_fits_uint_p(index->integer))
    return NULL;
  for (unsigned long left = mpz_get_ui(index->integer);; left--) {
    Term first = list->kind == TERM_LIST_CONCAT ? list->arguments[0] : list;
    if (first->kind != TERM_LIST_UNIT)
      return NULL;
    if (left == 0)
      return first->arguments[0];
    if (first == list)
      return NULL;
    list = list->arguments[1];
  }
}

Term list_make(TermKind kind, const Sort *sort, unsigned count, const Term *arguments) {
  if (kind == TERM_LIST_LENGTH)
    return length_of(arguments[0]);
  if (kind == TERM_LIST_CONCAT) {
    Term whole = node_new(TERM_LIST_EMPTY, sort, 0, NULL);
    for (unsigned i = count; i-- > 0;)
      whole = concatenate(arguments[i], whole);
    return whole;
  }
  Term element = kind == TERM_LIST_NTH ? written_element(arguments[0], arguments[1]) : NULL;
  return element ? element : node_new(kind, sort, count, arguments);
}

static Term past_stores_at(Term array, Term index) {
  while (array->kind == TERM_STORE && array->arguments[1] == index)
    array = array->arguments[0];
  return array;
}

static bool agree_but_at(Term a, Term b, Term index) {
  for (;; a = a->arguments[0], b = b->arguments[0]) {
    a = past_stores_at(a, index);
    b = past_stores_at(b, index);
    if (a == b || a->kind != TERM_STORE || b->kind != TERM_STORE ||
        a->arguments[1] != b->arguments[1] || a->arguments[2] != b->arguments[2])
      return a == b;
  }
}

static Term read_written(Term written, Term is_same_row, Term index, Term otherwise) {
  if (written->kind != TERM_STORE)
    return otherwise;
  Term is_hit = term_and(is_same_row, term_equal(written->arguments[1], index));
  return term_ite(is_hit, written->arguments[2],
                  read_written(written->arguments[0], is_same_row, index, otherwise));
}

Term term_read_through_cells(Term row, Term index) {
  Term heap = row->kind == TERM_SELECT ? row->arguments[0] : NULL;
  if (!heap || heap->kind != TERM_STORE)
    return NULL;
  Term block = heap->arguments[1], written = heap->arguments[2], old = written;
  while (old->kind == TERM_STORE)
    old = old->arguments[0];
  if (old->kind != TERM_SELECT || old->arguments[1] != block ||
      !agree_but_at(old->arguments[0], heap->arguments[0], block))
    return NULL;
  Term otherwise = term_select(term_select(old->arguments[0], row->arguments[1]), index);
  return read_written(written, term_equal(block, row->arguments[1]), index, otherwise);
}
