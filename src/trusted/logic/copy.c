#include "logic/copy.h"

#include "logic/node.h"

Copier copier_new(Arena *arena) {
  return (Copier){terms_new(arena), arena_pointer_map(arena)};
}

static const Sort *sort_copy(Terms *target, const Sort *sort) {
  switch (sort->kind) {
  case SORT_BOOL: return sort_bool(target);
  case SORT_INT: return sort_int(target);
  case SORT_REAL: return sort_real(target);
  case SORT_FLOAT: return sort_float(target, sort->bits);
  case SORT_ARRAY: return sort_array(sort_copy(target, sort->element));
  case SORT_LIST: return sort_list(sort_copy(target, sort->element));
  default: return sort_abstract(target, sort->name);
  }
}

static GPtrArray *formulas_copy(Copier *copier, const GPtrArray *formulas) {
  GPtrArray *copies = formulas ? arena_list(copier->target->arena) : NULL;
  FOR_EACH(TermNode, formula, formulas)
    list_add(copies, term_copy(copier, formula));
  return copies;
}

const Symbol *symbol_copy(Copier *copier, const Symbol *symbol) {
  Symbol *copy = g_hash_table_lookup(copier->copies, symbol);
  if (copy)
    return copy;
  Terms *target = copier->target;
  const Sort *domain[symbol->arity + 1];
  for (unsigned i = 0; i < symbol->arity; i++)
    domain[i] = sort_copy(target, symbol->domain[i]);
  copy = symbol_new(symbol->name, symbol->arity, domain, sort_copy(target, symbol->sort));
  copy->least = node_keep(target, symbol->least);
  copy->greatest = node_keep(target, symbol->greatest);
  g_hash_table_insert(copier->copies, (void *)symbol, copy);
  if (symbol->body) {
    Term *parameters = ARENA_ARRAY(target->arena, Term, symbol->arity);
    for (unsigned i = 0; i < symbol->arity; i++)
      parameters[i] = term_copy(copier, symbol->parameters[i]);
    copy->parameters = parameters;
    copy->body = term_copy(copier, symbol->body);
  }
  copy->cases = formulas_copy(copier, symbol->cases);
  copy->axioms = formulas_copy(copier, symbol->axioms);
  return copy;
}

static Term binder_copy(Terms *target, Term term, Term body) {
  const Sort *sorts[term->binders->count];
  for (unsigned i = 0; i < term->binders->count; i++)
    sorts[i] = sort_copy(target, term->binders->sorts[i]);
  return binder_make(term->kind, &(Binders){term->binders->count, sorts, term->binders->names},
                     body);
}

Term term_copy(Copier *copier, Term term) {
  Term copy = g_hash_table_lookup(copier->copies, term);
  if (copy)
    return copy;
  g_autofree Term *arguments = g_new0(Term, term->count + 1);
  for (unsigned i = 0; i < term->count; i++)
    arguments[i] = term_copy(copier, term->arguments[i]);
  struct TermNode shape = *term;
  shape.sort = sort_copy(copier->target, term->sort);
  if (term->kind == TERM_APPLY)
    copy = term_apply(symbol_copy(copier, term->symbol), arguments);
  else if (term->count == 0)
    copy = node_intern(&shape);
  else if (term->kind == TERM_WRAP)
    copy = term_wrap(arguments[0], term->bits, term->is_signed);
  else if (term_is_binder(term))
    copy = binder_copy(copier->target, term, arguments[0]);
  else
    copy = term_make(term->kind, shape.sort, term->count, arguments);
  g_hash_table_insert(copier->copies, (void *)term, (void *)copy);
  return copy;
}
