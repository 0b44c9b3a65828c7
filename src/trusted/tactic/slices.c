// A slice has the facts that arise among its claims, a few before those, and the older ones that
// introduce their symbols, nearest first.
#include "tactic/slices.h"

#include "logic/memo.h"

enum {
  FEWEST_FACTS = 600, // below this, one solver with all of them is as quick
  LONGEST_SPAN = 120, // of facts from a slice's first claim to its last
  MOST_CLAIMS = 100,
  RECENT_FACTS = 40,
  MOST_OLDER_FACTS = 120,
  MOST_FOR_A_SYMBOL = 24,
};

typedef struct {
  Arena *arena;
  const Problem *problem;
  TermMemo *newest;       // Term to the last Symbol to be made of those in it, or to NULL
  GHashTable *introduced; // Symbol to the numbers of the first facts in which it is the newest
  unsigned indexed;       // how many facts that covers
} Slicer;

static const Symbol *newest_symbol(Slicer *slicer, Term term) {
  const MemoSlot *known = term_memo_slot(slicer->newest, term_key(term, 0));
  if (known->key)
    return known->value;
  const Symbol *newest = term->kind == TERM_APPLY ? term->symbol : NULL;
  for (unsigned i = 0; i < term->count; i++) {
    const Symbol *inner = newest_symbol(slicer, term->arguments[i]);
    newest = inner && (!newest || inner->id > newest->id) ? inner : newest;
  }
  term_memo_set(slicer->newest, term_key(term, 0), newest);
  return newest;
}

static void index_facts(Slicer *slicer, unsigned count) {
  for (; slicer->indexed < count; slicer->indexed++) {
    const Symbol *symbol = newest_symbol(slicer, slicer->problem->facts->pdata[slicer->indexed]);
    GPtrArray *numbers = g_hash_table_lookup(slicer->introduced, symbol);
    if (!numbers)
      g_hash_table_insert(slicer->introduced, (void *)symbol, numbers = arena_list(slicer->arena));
    if (numbers->len < MOST_FOR_A_SYMBOL)
      list_add(numbers, GUINT_TO_POINTER(slicer->indexed));
  }
}

static int compare_numbers(const void *a, const void *b) {
  unsigned first = *(const unsigned *)a, second = *(const unsigned *)b;
  return (first > second) - (first < second);
}

// Term: in their order. It looks breadth first, so it does not stray into a long chain of states.
static GPtrArray *older_facts(Slicer *slicer, GPtrArray *roots) {
  enum { MOST_TERMS = 20000 };
  const GPtrArray *facts = slicer->problem->facts;
  g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(unsigned));
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  for (unsigned next = 0; next < MIN(roots->len, MOST_TERMS) && chosen->len < MOST_OLDER_FACTS;
       next++) {
    Term term = roots->pdata[next];
    for (unsigned i = 0; i < term->count; i++)
      if (g_hash_table_add(seen, (void *)term->arguments[i]))
        list_add(roots, term->arguments[i]);
    const GPtrArray *numbers =
        term->kind == TERM_APPLY && g_hash_table_add(seen, (void *)term->symbol)
            ? g_hash_table_lookup(slicer->introduced, term->symbol)
            : NULL;
    for (unsigned i = 0; i < list_length(numbers); i++) {
      unsigned number = GPOINTER_TO_UINT(numbers->pdata[i]);
      g_array_append_val(chosen, number);
      list_add(roots, facts->pdata[number]);
    }
  }
  g_array_sort(chosen, compare_numbers);
  GPtrArray *older = arena_list(slicer->arena);
  for (unsigned i = 0; i < chosen->len; i++)
    list_add(older, facts->pdata[g_array_index(chosen, unsigned, i)]);
  return older;
}

static Slice *slice_of(Slicer *slicer, GPtrArray *claims) {
  const GPtrArray *all = slicer->problem->facts;
  unsigned start = ((const Claim *)claims->pdata[0])->fact_count - RECENT_FACTS;
  unsigned end = ((const Claim *)claims->pdata[claims->len - 1])->fact_count;
  index_facts(slicer, start);
  g_autoptr(GPtrArray) roots = g_ptr_array_new();
  FOR_EACH(const Claim, claim, claims) {
    list_add(roots, claim->formula);
    list_add(roots, claim->guard);
  }
  for (unsigned i = start; i < end; i++)
    list_add(roots, all->pdata[i]);
  GPtrArray *facts = older_facts(slicer, roots);
  Slice slice = {*slicer->problem, arena_list(slicer->arena), claims};
  FOR_EACH(const Claim, claim, claims) {
    Claim *copy = arena_copy(slicer->arena, claim, sizeof *claim);
    copy->fact_count = facts->len + (claim->fact_count - start);
    list_add(slice.claims, copy);
  }
  for (unsigned i = start; i < end; i++)
    list_add(facts, all->pdata[i]);
  slice.problem.facts = facts;
  return arena_copy(slicer->arena, &slice, sizeof slice);
}

GPtrArray *slices_cut(Arena *arena, const Problem *problem, const GPtrArray *claims) {
  GPtrArray *groups = arena_list(arena), *group = NULL, *slices = arena_list(arena);
  FOR_EACH(const Claim, claim, claims) {
    if (claim->fact_count < FEWEST_FACTS)
      continue;
    if (!group || group->len == MOST_CLAIMS ||
        claim->fact_count > ((const Claim *)group->pdata[0])->fact_count + LONGEST_SPAN)
      list_add(groups, group = arena_list(arena));
    list_add(group, claim);
  }
  Slicer slicer = {arena, problem, term_memo_new(arena), arena_pointer_map(arena), 0};
  FOR_EACH(GPtrArray, each, groups)
    list_add(slices, slice_of(&slicer, each));
  return slices;
}
