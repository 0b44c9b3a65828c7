// Constructors chosen by kind, and traversals.
#include "logic/node.h"
#include "logic/sum.h"

enum { FEW_ARGUMENTS = 8, FEW_PENDING = 64 };

static Term fold_left(Term (*operation)(Term, Term), unsigned count, const Term *arguments) {
  Term result = arguments[0];
  for (unsigned i = 1; i < count; i++)
    result = operation(result, arguments[i]);
  return result;
}

static Term add_integers(Terms *terms, unsigned count, const Term *arguments) {
  Linear sum;
  sum_init(&sum, terms);
  for (unsigned i = 0; i < count; i++)
    sum_add(&sum, SMALL_FACTOR(1), arguments[i]);
  return sum_finish(&sum);
}

Term term_make(TermKind kind, const Sort *sort, unsigned count, const Term *arguments) {
  switch (kind) {
  case TERM_NOT: return term_not(arguments[0]);
  case TERM_AND: return term_all(sort->terms, count, arguments);
  case TERM_OR: return term_any(sort->terms, count, arguments);
  case TERM_ITE: return term_ite(arguments[0], arguments[1], arguments[2]);
  case TERM_EQUAL: return term_equal(arguments[0], arguments[1]);
  case TERM_LESS_EQUAL: return term_less_equal(arguments[0], arguments[1]);
  case TERM_LESS: return term_less(arguments[0], arguments[1]);
  case TERM_ADD:
    return sort->kind == SORT_INT ? add_integers(sort->terms, count, arguments)
                                  : fold_left(term_add, count, arguments);
  case TERM_MULTIPLY: return fold_left(term_multiply, count, arguments);
  case TERM_DIV: return term_div(arguments[0], arguments[1]);
  case TERM_MOD: return term_mod(arguments[0], arguments[1]);
  case TERM_CONVERT: return term_convert(arguments[0], sort);
  case TERM_SELECT: return term_select(arguments[0], arguments[1]);
  case TERM_STORE: return term_store(arguments[0], arguments[1], arguments[2]);
  case TERM_CONSTANT_ARRAY: return term_constant_array(arguments[0]);
  case TERM_ARRAY_WITHIN: return array_within(arguments[0], arguments[1], arguments[2]);
  default: break;
  }
  if (kind >= TERM_BIT_AND && kind <= TERM_SHIFT_RIGHT)
    return bits_make(kind, arguments[0], arguments[1]);
  if (kind >= TERM_FLOAT_NEGATE && kind <= TERM_FLOAT_FROM_BITS)
    return float_make(kind, sort, count, arguments);
  g_assert(kind >= TERM_LIST_EMPTY && kind <= TERM_LIST_NTH);
  return list_make(kind, sort, count, arguments);
}

Term term_rebuild(Term term, const Term *arguments) {
  bool is_same = true;
  for (unsigned i = 0; i < term->count; i++)
    is_same &= arguments[i] == term->arguments[i];
  if (is_same)
    return term;
  if (term->kind == TERM_APPLY)
    return term_apply(term->symbol, arguments);
  if (term->kind == TERM_WRAP)
    return term_wrap(arguments[0], term->bits, term->is_signed);
  if (term_is_binder(term))
    return binder_make(term->kind, term->binders, arguments[0]);
  return term_make(term->kind, term->sort, term->count, arguments);
}

Term term_map(Term term, Term (*change)(Term argument, void *data), void *data) {
  if (term->count == 0)
    return term;
  Term few[FEW_ARGUMENTS];
  Term *arguments = term->count <= FEW_ARGUMENTS ? few : g_new(Term, term->count);
  for (unsigned i = 0; i < term->count; i++)
    arguments[i] = change(term->arguments[i], data);
  Term result = term_rebuild(term, arguments);
  if (arguments != few)
    g_free((void *)arguments);
  return result;
}

void term_walk(Term term, GHashTable *seen, bool (*visit)(Term term, void *data), void *data) {
  g_auto(TermMemo) own = {0};
  Term few[FEW_PENDING], *pending = few;
  size_t count = 0, room = FEW_PENDING;
  for (pending[count++] = term; count > 0;) {
    Term next = pending[--count];
    bool is_new =
        seen ? g_hash_table_add(seen, (void *)next) : term_memo_set(&own, term_key(next, 0), next);
    if (!is_new || !visit(next, data))
      continue;
    if (count + next->count > room) {
      room = 2 * (count + next->count);
      pending = pending == few ? memcpy((void *)g_new(Term, room), (const void *)few, sizeof few)
                               : g_renew(Term, (void *)pending, room);
    }
    for (unsigned i = next->count; i-- > 0;)
      pending[count++] = next->arguments[i];
  }
  if (pending != few)
    g_free((void *)pending);
}

typedef struct {
  Term part;
  bool is_found;
} Search;

static bool look_for_part(Term term, void *data) {
  Search *search = data;
  search->is_found |= term == search->part;
  return !search->is_found && term->id > search->part->id;
}

bool term_contains(Term term, Term part) {
  if (term->id <= part->id || term->count == 0)
    return term == part;
  Search search = {part, false};
  term_walk(term, NULL, look_for_part, &search);
  return search.is_found;
}

typedef struct {
  TermMemo *results;
  unsigned lowest_id; // no older term holds anything to replace
} Substitution;

static Term substitute(Term term, void *data) {
  Substitution *substitution = data;
  if (term->id < substitution->lowest_id)
    return term;
  Term result = term_memo_get(substitution->results, term_key(term, 0));
  if (result || term->count == 0)
    return result ? result : term;
  result = term_map(term, substitute, data);
  term_memo_set(substitution->results, term_key(term, 0), result);
  return result;
}

Term term_substitute(Term term, unsigned count, const Term *from, const Term *to) {
  g_auto(TermMemo) results = {0};
  Substitution substitution = {&results, UINT_MAX};
  for (unsigned i = 0; i < count; i++) {
    g_assert(from[i]->sort == to[i]->sort && from[i]->open_depth == 0 && to[i]->open_depth == 0);
    term_memo_set(&results, term_key(from[i], 0), to[i]);
    substitution.lowest_id = MIN(substitution.lowest_id, from[i]->id);
  }
  return substitute(term, &substitution);
}
