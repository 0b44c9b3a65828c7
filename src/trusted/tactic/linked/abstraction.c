// Quantified formulas become unknown truth values, lists unknown numbers, and each function, with
// the memory that it reads, an unknown function of its other arguments. So does each array, once
// its reads have gone through the stores.
#include "tactic/linked/linked.h"

static const char TAIL[] = "tail";

Term list_tail(Linked *linked, Term list) {
  const Sort *sort = list->sort;
  if (!g_hash_table_contains(linked->tails, sort)) {
    Symbol *tail = symbol_new(TAIL, 1, &sort, sort);
    tail->origin = TAIL;
    g_hash_table_insert(linked->tails, (void *)sort, tail);
  }
  return lists_reduce(term_apply(g_hash_table_lookup(linked->tails, sort), &list));
}

bool list_is_tail(Term term) {
  return term->kind == TERM_APPLY && term->symbol->origin == TAIL;
}

static Term reduce(Term term, void *done) {
  if (term->count == 0 || term->sort->kind == SORT_ARRAY)
    return term;
  Term result = g_hash_table_lookup(done, term);
  if (result)
    return result;
  result = term_map(term, reduce, done);
  Term list = list_is_tail(result) ? result->arguments[0] : NULL;
  if (list && list->kind == TERM_LIST_UNIT)
    result = term_make(TERM_LIST_EMPTY, list->sort, 0, NULL);
  else if (list && list->kind == TERM_LIST_CONCAT && list->arguments[0]->kind == TERM_LIST_UNIT)
    result = list->arguments[1];
  g_hash_table_insert(done, (void *)term, (void *)result);
  return result;
}

Term lists_reduce(Term term) {
  g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
  return reduce(term, done);
}

Term list_at(Term list, Term index) {
  return term_make(TERM_LIST_NTH, list->sort->element, 2, (Term[]){list, index});
}

Term list_size(Term list) {
  return term_make(TERM_LIST_LENGTH, sort_int(term_table(list)), 1, &list);
}

Term list_joined(Term front, Term back) {
  return term_make(TERM_LIST_CONCAT, front->sort, 2, (Term[]){front, back});
}

static const Sort *abstract_sort(Linked *linked, const Sort *sort) {
  linked->is_stuck |= sort->kind == SORT_ARRAY;
  return sort->kind == SORT_LIST ? sort_int(linked->terms) : sort;
}

Term linked_unknown(Linked *linked, TermKind kind, const Symbol *symbol, const Sort *sort,
                    unsigned count, const Term *arguments) {
  g_autoptr(GString) name = g_string_new(NULL);
  g_autoptr(GPtrArray) kept = g_ptr_array_new(), domain = g_ptr_array_new();
  g_string_printf(name, "%d %p %p", kind, (const void *)symbol, (const void *)sort);
  for (unsigned i = 0; i < count; i++) {
    if (arguments[i]->sort->kind == SORT_ARRAY) {
      g_string_append_printf(name, " %u", arguments[i]->id);
      continue;
    }
    g_string_append_printf(name, " %p", (const void *)arguments[i]->sort);
    Term argument = linked_abstract(linked, arguments[i]);
    list_add(kept, argument);
    list_add(domain, argument->sort);
  }
  Symbol *unknown = g_hash_table_lookup(linked->names, name->str);
  if (!unknown) {
    unknown = symbol_new(symbol ? symbol->name : "list", domain->len,
                         (const Sort *const *)domain->pdata, abstract_sort(linked, sort));
    if (symbol && sort->kind != SORT_LIST) {
      unknown->least = symbol->least;
      unknown->greatest = symbol->greatest;
    }
    g_hash_table_insert(linked->names, arena_strdup(linked->arena, name->str), unknown);
  }
  return term_apply(unknown, terms_in(kept));
}

static Term abstract_part(Term term, void *linked) {
  return linked_abstract(linked, term);
}

// The same read, with one store or choice less under it; NULL if there is none.
static Term read_through(Term read) {
  Term array = read->arguments[0], index = read->arguments[1];
  const Term *parts = array->arguments;
  if (array->kind == TERM_STORE)
    return term_ite(term_equal(parts[1], index), parts[2], term_select(parts[0], index));
  if (array->kind == TERM_ITE)
    return term_ite(parts[0], term_select(parts[1], index), term_select(parts[2], index));
  Term row = array->kind == TERM_SELECT ? read_through(array) : NULL;
  return row ? term_select(row, index) : NULL;
}

static Term abstract_read(Linked *linked, Term read) {
  Term simpler = read_through(read), array = read;
  if (simpler)
    return linked_abstract(linked, simpler);
  g_autoptr(GPtrArray) arguments = g_ptr_array_new();
  for (; array->kind == TERM_SELECT; array = array->arguments[0])
    list_add(arguments, array->arguments[1]);
  // The scalar arguments of an array that is a function's result go with its identity.
  list_add(arguments, array);
  return linked_unknown(linked, TERM_SELECT, array->kind == TERM_APPLY ? array->symbol : NULL,
                        read->sort, arguments->len, terms_in(arguments));
}

// It holds at least where it does of the parts.
static Term abstract_within(Linked *linked, Term within) {
  Term array = within->arguments[0], parts = term_bool(linked->terms, false);
  if (array->kind == TERM_STORE || array->kind == TERM_ITE) {
    const Term *bounds = within->arguments + 1;
    parts = term_and(term_rebuild(within, (Term[]){array->arguments[array->kind == TERM_ITE],
                                                   bounds[0], bounds[1]}),
                     term_rebuild(within, (Term[]){array->arguments[2], bounds[0], bounds[1]}));
  }
  return term_or(term_fresh("within", within->sort), linked_abstract(linked, parts));
}

static Term abstract(Linked *linked, Term term) {
  const Term *parts = term->arguments;
  const Symbol *symbol = term->kind == TERM_APPLY ? term->symbol : NULL;
  if (term_is_binder(term) || (term->kind == TERM_EQUAL && parts[0]->sort->kind == SORT_ARRAY))
    return term_fresh("quantified", abstract_sort(linked, term->sort));
  if (term->kind == TERM_SELECT)
    return abstract_read(linked, term);
  if (term->kind == TERM_ARRAY_WITHIN)
    return abstract_within(linked, term);
  if (symbol && !symbol->body && !symbol->cases && !symbol->axioms && term->count == 0 &&
      abstract_sort(linked, term->sort) == term->sort)
    return term;
  if (symbol || (term->kind >= TERM_LIST_EMPTY && term->kind <= TERM_LIST_NTH))
    return linked_unknown(linked, term->kind, symbol, term->sort, term->count, parts);
  if (term->kind == TERM_ITE)
    return term_ite(linked_abstract(linked, parts[0]), linked_abstract(linked, parts[1]),
                    linked_abstract(linked, parts[2]));
  if (term->kind == TERM_EQUAL)
    return term_equal(linked_abstract(linked, parts[0]), linked_abstract(linked, parts[1]));
  for (unsigned i = 0; i < term->count; i++)
    linked->is_stuck |= abstract_sort(linked, parts[i]->sort) != parts[i]->sort;
  return linked->is_stuck ? term_fresh("lost", abstract_sort(linked, term->sort))
                          : term_map(term, abstract_part, linked);
}

Term linked_abstract(Linked *linked, Term term) {
  if (term_is_literal(term))
    return term;
  Term result = g_hash_table_lookup(linked->abstractions, term);
  if (!result) {
    result = abstract(linked, term);
    g_hash_table_insert(linked->abstractions, (void *)term, (void *)result);
  }
  return result;
}
