// The only induction: heights are natural numbers, so a claim that holds anywhere holds somewhere
// with no lower place at which it does.
#include "tactic/linked/linked.h"

static Term with(Term term, const GPtrArray *variables, const Term *values) {
  return term_substitute(term, variables->len, terms_in(variables), values);
}

GPtrArray *assume_least(Linked *linked, const Counterexample *example, Age age) {
  const GPtrArray *variables = example->variables;
  Term height = example->height, least = example->claim;
  g_assert(height->least && mpz_sgn(height->least) >= 0);
  FOR_EACH(const Term, step, example->steps)
    least = term_and(least, term_not(term_and(term_less(with(height, variables, step), height),
                                              with(example->claim, variables, step))));
  GPtrArray *constants = arena_list(linked->arena);
  FOR_EACH(TermNode, variable, variables)
    list_add(constants, term_fresh("least", variable->sort));
  Term at_start = with(example->claim, variables, terms_in(example->start));
  linked_add(linked, term_implies(at_start, with(least, variables, terms_in(constants))), NULL,
             age);
  return constants;
}
