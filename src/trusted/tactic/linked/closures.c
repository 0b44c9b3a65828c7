// A path that grows at its far end is the same as one that grows at its start: either way it is
// any number of steps in a row. The second form follows links, as the other definitions do.
#include "logic/definition.h"
#include "tactic/linked/linked.h"

// The places of the two ends, each a block and an offset.
typedef struct {
  unsigned near, far;
} Ends;

static bool is_variable(const Case *known, Term term) {
  return g_ptr_array_find(known->variables, term, NULL);
}

static unsigned count_uses(Term atom, Term variable) {
  unsigned count = 0;
  for (unsigned i = 0; i < atom->count; i++)
    count += term_contains(atom->arguments[i], variable);
  return count;
}

static bool is_in_pair(unsigned first, unsigned place) {
  return place == first || place == first + 1;
}

static bool is_nothing(Term term) {
  return term->kind == TERM_LIST_EMPTY || term == term_small(term_table(term), 0);
}

static bool find_symbol(Term term, void *data) {
  const Symbol **sought = data;
  if (term->kind == TERM_APPLY && term->symbol == *sought)
    *sought = NULL;
  return *sought != NULL;
}

bool term_applies(Term term, const Symbol *symbol) {
  term_walk(term, NULL, find_symbol, (void *)&symbol);
  return !symbol;
}

// It holds of any equal ends, with nothing counted or listed.
static bool is_empty_path(const Case *base, Ends ends) {
  Term atom = base->conclusion;
  bool is = !term_applies(base->premise, atom->symbol);
  for (unsigned i = 0; is && i < atom->count; i++) {
    Term argument = atom->arguments[i];
    if (is_in_pair(ends.far, i))
      is = argument == atom->arguments[ends.near + i - ends.far];
    else if (is_in_pair(ends.near, i))
      is = is_variable(base, argument) && count_uses(atom, argument) == 2 &&
           !term_contains(base->premise, argument);
    else
      is = is_nothing(argument) || (is_variable(base, argument) && count_uses(atom, argument) == 1);
  }
  return is;
}

// The one call, which is a conjunct; NULL if there is not just one. Sets `*guard` to the rest.
static Term only_call(const Case *step, Term *guard) {
  const Symbol *symbol = step->conclusion->symbol;
  g_autoptr(GPtrArray) conjuncts = g_ptr_array_new();
  term_conjuncts(step->premise, conjuncts);
  Term call = NULL;
  *guard = term_bool(term_table(step->premise), true);
  FOR_EACH(TermNode, conjunct, conjuncts) {
    if (!call && conjunct->kind == TERM_APPLY && conjunct->symbol == symbol)
      call = conjunct;
    else
      *guard = term_and(*guard, conjunct);
  }
  return term_applies(*guard, symbol) ? NULL : call;
}

// `after` adds something to `before`. Returns the same with that in front; NULL if it is not so.
static Term added_in_front(Term before, Term after) {
  if (before->sort->kind == SORT_INT)
    return term_contains(term_subtract(after, before), before) ? NULL : after;
  bool is_longer = after->kind == TERM_LIST_CONCAT && after->arguments[0] == before &&
                   !term_contains(after->arguments[1], before);
  return is_longer ? list_joined(after->arguments[1], before) : NULL;
}

// NULL unless the step goes by the far end and the fixed arguments alone.
static const Case *turned(Arena *arena, const Case *base, const Case *step, Ends ends) {
  Term guard = NULL, call = only_call(step, &guard), whole = step->conclusion;
  if (!call)
    return NULL;
  g_autofree Term *above = g_memdup2(whole->arguments, whole->count * sizeof(Term));
  g_autofree Term *below = g_memdup2(call->arguments, whole->count * sizeof(Term));
  for (unsigned i = 0; i < whole->count; i++) {
    Term before = call->arguments[i], after = whole->arguments[i];
    bool is_total = is_nothing(base->conclusion->arguments[i]);
    bool is_private = is_total || is_in_pair(ends.near, i);
    if (!is_variable(step, before) || count_uses(call, before) != 1 ||
        (is_private && (term_contains(guard, before) || count_uses(whole, before) != 1)))
      return NULL;
    if (is_in_pair(ends.far, i)) {
      unsigned near = ends.near + i - ends.far;
      above[near] = before;
      below[near] = after;
      above[i] = below[i] = call->arguments[near];
    } else if (is_total ? !(above[i] = added_in_front(before, after)) : before != after) {
      return NULL;
    }
  }
  Case result = {step->variables, term_and(guard, term_apply(whole->symbol, below)),
                 term_apply(whole->symbol, above)};
  return arena_copy(arena, &result, sizeof result);
}

static GPtrArray *turned_at(Arena *arena, const GPtrArray *cases, Ends ends) {
  const Case *base = NULL;
  FOR_EACH(const Case, known, cases)
    base = is_empty_path(known, ends) ? known : base;
  GPtrArray *result = arena_list(arena);
  FOR_EACH(const Case, known, base ? cases : NULL) {
    const Case *other = known == base ? base : turned(arena, base, known, ends);
    if (!other)
      return NULL;
    list_add(result, other);
  }
  return result->len > 1 ? result : NULL;
}

const GPtrArray *cases_from_start(Arena *arena, const Symbol *symbol) {
  for (unsigned near = 0; near + 1 < symbol->arity; near++) {
    for (unsigned far = 0; far + 1 < symbol->arity; far++) {
      const GPtrArray *cases = near + 1 < far || far + 1 < near
                                   ? turned_at(arena, symbol_cases(symbol), (Ends){near, far})
                                   : NULL;
      if (cases)
        return cases;
    }
  }
  return NULL;
}
