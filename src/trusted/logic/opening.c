#include "logic/opening.h"

#include "logic/definition.h"

Term binder_open(Term binder, GPtrArray *constants) {
  Term opened[binder->binders->count];
  Term body = term_open(binder, opened);
  for (unsigned i = 0; i < binder->binders->count; i++)
    list_add(constants, opened[i]);
  return body;
}

static Term reveal(Term formula, void *data) {
  if (formula->kind == TERM_APPLY && formula->symbol->body && !symbol_is_recursive(formula->symbol))
    return reveal(term_at_call(term_unfold(formula->symbol->body, true), formula), data);
  if (formula->kind == TERM_AND || formula->kind == TERM_OR)
    return term_map(formula, reveal, data);
  return formula;
}

Term goal_reveal(Term goal) {
  return reveal(goal, NULL);
}

static Term open_at(Term formula, bool is_positive, GPtrArray *constants) {
  if (!formula->has_quantifier)
    return formula;
  if (formula->kind == TERM_NOT)
    return term_not(open_at(formula->arguments[0], !is_positive, constants));
  if (formula->kind == (is_positive ? TERM_FORALL : TERM_EXISTS))
    return open_at(binder_open(formula, constants), is_positive, constants);
  if (formula->kind != TERM_AND && formula->kind != TERM_OR)
    return formula;
  g_autofree Term *parts = g_new(Term, formula->count);
  for (unsigned i = 0; i < formula->count; i++)
    parts[i] = open_at(formula->arguments[i], is_positive, constants);
  return term_rebuild(formula, parts);
}

Term goal_open(Term goal, GPtrArray *constants) {
  return open_at(goal, true, constants);
}
