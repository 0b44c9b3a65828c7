#include "infer/reads.h"

static Term spell_out_part(Term term, void *memo) {
  return reads_spell_out(memo, term);
}

static Term spell_out_read(GHashTable *memo, Term read) {
  Term array = read->arguments[0], index = read->arguments[1];
  if (array->kind == TERM_SELECT)
    array = reads_spell_out(memo, array);
  const Term *parts = array->arguments;
  Term choice = NULL;
  if (array->kind == TERM_STORE)
    choice = term_ite(term_equal(parts[1], index), parts[2], term_select(parts[0], index));
  else if (array->kind == TERM_ITE)
    choice = term_ite(parts[0], term_select(parts[1], index), term_select(parts[2], index));
  else if (array->kind == TERM_LAMBDA)
    choice = term_select(array, index);
  return choice ? reads_spell_out(memo, choice) : term_select(array, reads_spell_out(memo, index));
}

Term reads_spell_out(GHashTable *memo, Term term) {
  if (term->count == 0 || term_is_binder(term))
    return term;
  Term result = g_hash_table_lookup(memo, term);
  if (!result) {
    result = term->kind == TERM_SELECT ? spell_out_read(memo, term)
                                       : term_map(term, spell_out_part, memo);
    g_hash_table_insert(memo, (void *)term, (void *)result);
  }
  return result;
}
