// Quantifiers and lambdas: closing over constants, and instantiating. The last variable of a binder
// is its innermost.
#include "logic/node.h"

typedef enum { CLOSE, INSTANTIATE, LIFT } Operation;

// One pass over a term, which changes variables according to how many binders it has gone under.
typedef struct {
  Operation operation;
  unsigned count;    // of variables closed or instantiated, or of levels lifted
  const Term *items; // the constants or the values
  unsigned lowest_id, depth;
  TermMemo *results; // at each depth
} Pass;

static Term bound_variable(const Sort *sort, unsigned index) {
  return node_intern(&(struct TermNode){.kind = TERM_BOUND, .sort = sort, .index = index});
}

static Term run_pass(Operation operation, Term term, unsigned count, const Term *items);

static Term change_variable(const Pass *pass, Term variable) {
  if (pass->operation != INSTANTIATE)
    return bound_variable(variable->sort, variable->index + pass->count);
  unsigned index = variable->index - pass->depth;
  if (index >= pass->count)
    return bound_variable(variable->sort, variable->index - pass->count);
  Term value = pass->items[pass->count - 1 - index];
  g_assert(value->sort == variable->sort);
  return value->open_depth && pass->depth ? run_pass(LIFT, value, pass->depth, NULL) : value;
}

static Term change(Term term, void *data) {
  Pass *pass = data;
  if (term->open_depth <= pass->depth && term->id < pass->lowest_id)
    return term;
  if (term->kind == TERM_BOUND)
    return term->index < pass->depth ? term : change_variable(pass, term);
  if (term->count == 0) {
    for (unsigned i = 0; i < pass->count; i++)
      if (pass->items[i] == term)
        return bound_variable(term->sort, pass->depth + pass->count - 1 - i);
    return term;
  }
  Term result = term_memo_get(pass->results, term_key(term, pass->depth));
  if (result)
    return result;
  unsigned bound = term_is_binder(term) ? term->binders->count : 0;
  pass->depth += bound;
  result = term_map(term, change, pass);
  pass->depth -= bound;
  term_memo_set(pass->results, term_key(term, pass->depth), result);
  return result;
}

static Term run_pass(Operation operation, Term term, unsigned count, const Term *items) {
  g_auto(TermMemo) results = {0};
  Pass pass = {operation, count, items, .lowest_id = UINT_MAX, .results = &results};
  for (unsigned i = 0; operation == CLOSE && i < count; i++)
    pass.lowest_id = MIN(pass.lowest_id, items[i]->id);
  return change(term, &pass);
}

Term binder_make(TermKind kind, const Binders *binders, Term body) {
  if (body->open_depth == 0)
    return kind == TERM_LAMBDA ? term_constant_array(body) : body;
  g_assert(kind == TERM_LAMBDA || body->sort->kind == SORT_BOOL);
  return node_intern(
      &(struct TermNode){.kind = kind,
                         .sort = kind == TERM_LAMBDA ? sort_array(body->sort) : body->sort,
                         .count = 1,
                         .arguments = &body,
                         .binders = binders});
}

Term term_close(TermKind kind, unsigned count, const Term *constants, Term body) {
  if (count == 0)
    return body;
  const Sort *sorts[count];
  const char *names[count];
  for (unsigned i = 0; i < count; i++) {
    // The body may already have been simplified with a constant's bounds.
    g_assert(term_is_constant(constants[i]) && !constants[i]->least && !constants[i]->greatest);
    sorts[i] = constants[i]->sort;
    names[i] = constants[i]->symbol->name;
  }
  return binder_make(kind, &(Binders){count, sorts, names},
                     run_pass(CLOSE, body, count, constants));
}

Term term_forall(unsigned count, const Term *constants, Term body) {
  return term_close(TERM_FORALL, count, constants, body);
}

Term term_exists(unsigned count, const Term *constants, Term body) {
  return term_close(TERM_EXISTS, count, constants, body);
}

Term term_lambda(Term constant, Term body) {
  return term_close(TERM_LAMBDA, 1, &constant, body);
}

Term term_instantiate(Term binder, const Term *values) {
  g_assert(term_is_binder(binder));
  return run_pass(INSTANTIATE, binder->arguments[0], binder->binders->count, values);
}

Term term_open(Term binder, Term *constants) {
  for (unsigned i = 0; i < binder->binders->count; i++)
    constants[i] = term_fresh(binder->binders->names[i], binder->binders->sorts[i]);
  return term_instantiate(binder, constants);
}
