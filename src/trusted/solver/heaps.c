// A lemma about every heap H and block b that reads only H[b] is one about every row. Said so, it
// also matches rows that no term takes out of a heap.
#include "solver/session.h"

typedef struct {
  Term heap;
  GPtrArray *rows, *ranges; // Term: heap[block] and within(heap, ...)
  bool has_other_use;
} HeapUses;

static bool collect_uses(Term term, void *data) {
  HeapUses *uses = data;
  if (term->id <= uses->heap->id)
    return false;
  for (unsigned i = 0; i < term->count; i++) {
    if (term->arguments[i] != uses->heap)
      continue;
    if (term->kind == TERM_ARRAY_WITHIN)
      list_add(uses->ranges, term);
    else if (term->kind == TERM_SELECT && term->arguments[1]->count == 0 && term->open_depth == 0)
      list_add(uses->rows, term);
    else
      uses->has_other_use = true;
  }
  return true;
}

// Rows within a range are those of some heap within it, so the range must be a hypothesis.
static bool is_hypothesis(Term body, Term range) {
  g_autoptr(GPtrArray) hypotheses = g_ptr_array_new();
  term_conjuncts(term_not(body), hypotheses);
  bool is_found = false;
  FOR_EACH(TermNode, hypothesis, hypotheses) {
    if (hypothesis != range && term_contains(hypothesis, range))
      return false;
    is_found |= hypothesis == range;
  }
  return is_found && mpz_cmp(range->arguments[1]->integer, range->arguments[2]->integer) <= 0;
}

// Adds to `aliases` (Term, in fours) two blocks and their rows, which agree if the blocks do.
static bool split_heap(Solver *solver, Rule *rule, Term heap, GPtrArray *aliases) {
  g_autoptr(GPtrArray) from = g_ptr_array_new();
  g_autoptr(GPtrArray) ranges = g_ptr_array_new();
  g_autoptr(GPtrArray) to = g_ptr_array_new();
  HeapUses uses = {heap, from, ranges, false};
  term_walk(rule->body, NULL, collect_uses, &uses);
  if (uses.has_other_use || ranges->len > 1 ||
      (ranges->len == 1 && !is_hypothesis(rule->body, ranges->pdata[0])))
    return false;
  unsigned row_count = from->len;
  for (unsigned i = 0; i < row_count; i++) {
    Term row = session_variable(solver, "row", heap->sort->element);
    list_add(to, row);
    list_add(rule->variables, row);
    for (unsigned j = 0; j < i; j++) {
      list_add(aliases, terms_in(from)[i]->arguments[1]);
      list_add(aliases, terms_in(from)[j]->arguments[1]);
      list_add(aliases, row);
      list_add(aliases, to->pdata[j]);
    }
  }
  FOR_EACH(TermNode, range, ranges) {
    Term all = term_bool(solver->terms, true);
    for (unsigned i = 0; i < row_count; i++)
      all = term_and(all, term_rebuild(range, (Term[]){to->pdata[i], range->arguments[1],
                                                       range->arguments[2]}));
    list_add(from, range);
    list_add(to, all);
  }
  rule->body = term_substitute(rule->body, from->len, terms_in(from), terms_in(to));
  return true;
}

void rule_split_heaps(Solver *solver, Rule *rule) {
  g_autoptr(GPtrArray) aliases = g_ptr_array_new();
  for (unsigned i = rule->variables->len; i-- > 0;) {
    Term variable = rule->variables->pdata[i];
    if (variable->sort->kind == SORT_ARRAY && variable->sort->element->kind == SORT_ARRAY &&
        split_heap(solver, rule, variable, aliases))
      g_ptr_array_remove_index(rule->variables, i);
  }
  // A quantified block that nothing else mentions can be chosen apart from all others.
  Term guard = term_bool(solver->terms, true);
  for (const Term *alias = terms_in(aliases); alias < terms_in(aliases) + aliases->len;
       alias += 4) {
    bool is_free = false;
    for (unsigned i = 0; i < 2; i++)
      is_free |=
          g_ptr_array_find(rule->variables, alias[i], NULL) && !term_contains(rule->body, alias[i]);
    if (!is_free)
      guard = term_and(
          guard, term_implies(term_equal(alias[0], alias[1]), term_equal(alias[2], alias[3])));
  }
  rule->body = term_implies(guard, rule->body);
}
