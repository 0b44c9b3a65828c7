// Choosing triggers. A solver matches them by shape, so arithmetic in one almost never matches:
// `for all i, P(a[base + i])` is rebased to `for all k, P(a[k])` with i = k - base. A quantifier
// that reads several arrays gets one such form for each.
#include "logic/sum.h"
#include "solver/session.h"

enum { MOST_CANDIDATES = 12, MOST_VARIABLES = 64, MOST_TRIGGERS = 3, MOST_FORMS = 8 };
enum { PREMISE_WEIGHT = 2, LOOPING_WEIGHT = 3 };

typedef uint64_t Variables; // a set, by place in the rule

typedef struct {
  Solver *solver;
  const Rule *rule;
  TermMemo *held; // Term to the Variables in it
  Variables all;
  Term candidates[MOST_CANDIDATES];
  unsigned candidate_count;
} Choice;

static bool is_matchable(Term term) {
  return term->count > 0 && (term->kind == TERM_APPLY || term->kind == TERM_SELECT);
}

static bool collect_candidate(Term term, void *data) {
  Choice *choice = data;
  if (!term_variables(choice->held, term))
    return false;
  if (is_matchable(term) && term->open_depth == 0 && term->sort->kind != SORT_ARRAY &&
      choice->candidate_count < MOST_CANDIDATES)
    choice->candidates[choice->candidate_count++] = term;
  return true;
}

// One set of candidates on its way to being a form of the rule.
typedef struct {
  const Choice *choice;
  Rule *form;
  Variables matched;    // those that a trigger binds, or that were solved for
  GPtrArray *from, *to; // Term: arguments, and the new variables that match them
  GPtrArray *solved;    // Term: variables of the rule
  GPtrArray *solutions; // Term: their values
  bool is_valid;
} Rebasing;

static void mark_direct_variables(Rebasing *rebasing, Term trigger) {
  for (unsigned i = 0; i < trigger->count; i++) {
    Term argument = trigger->arguments[i];
    if (argument->count == 0)
      rebasing->matched |= term_variables(rebasing->choice->held, argument);
    else if (is_matchable(argument))
      mark_direct_variables(rebasing, argument);
  }
}

static Term new_variable(Rebasing *rebasing, const Sort *sort) {
  Term variable = session_variable(rebasing->choice->solver, "k", sort);
  list_add(rebasing->form->variables, variable);
  return variable;
}

// The trigger with a new variable for each argument that is computed from the rule's.
static Term purify(Rebasing *rebasing, Term trigger) {
  Term arguments[trigger->count];
  for (unsigned i = 0; i < trigger->count; i++) {
    Term argument = trigger->arguments[i];
    unsigned place;
    if (!term_variables(rebasing->choice->held, argument)) {
      // The same number is often written in two ways, so let any stand here.
      bool is_loose = trigger->kind == TERM_APPLY && argument->sort->kind == SORT_INT;
      arguments[i] = is_loose ? new_variable(rebasing, argument->sort) : argument;
    } else if (argument->count == 0) {
      arguments[i] = argument;
    } else if (is_matchable(argument) &&
               (argument->sort->kind == SORT_ARRAY || trigger->kind == TERM_SELECT ||
                (term_variables(rebasing->choice->held, argument) & ~rebasing->matched) == 0)) {
      arguments[i] = purify(rebasing, argument);
    } else if (g_ptr_array_find(rebasing->from, argument, &place)) {
      arguments[i] = rebasing->to->pdata[place];
    } else {
      arguments[i] = new_variable(rebasing, argument->sort);
      list_add(rebasing->from, argument);
      list_add(rebasing->to, arguments[i]);
    }
  }
  Term pure = term_rebuild(trigger, arguments);
  rebasing->is_valid &= pure->kind == trigger->kind;
  return pure;
}

static Term with_solutions(const Rebasing *rebasing, Term term) {
  return term_substitute(term, rebasing->solved->len, terms_in(rebasing->solved),
                         terms_in(rebasing->solutions));
}

// Solves `argument` == `value` for its last unmatched variable, if that is the only one or unless
// `is_strict`. The solution is exact where the equation holds.
static bool solve(Rebasing *rebasing, Term argument, Term value, bool is_strict) {
  const Choice *choice = rebasing->choice;
  if (argument->sort->kind != SORT_INT)
    return false;
  argument = with_solutions(rebasing, argument);
  Variables open = term_variables(choice->held, argument) & ~rebasing->matched;
  if (!open || (is_strict && (open & (open - 1))))
    return false;
  unsigned place = MOST_VARIABLES - 1 - (unsigned)__builtin_clzll(open);
  Term variable = choice->rule->variables->pdata[place];
  Linear sum;
  sum_init_term(&sum, argument);
  mpz_srcptr coefficient = linear_coefficient(&sum, variable);
  Term factor = coefficient ? term_integer(sum.owner, coefficient) : NULL;
  linear_clear(&sum);
  Term rest = factor ? term_subtract(argument, term_multiply(factor, variable)) : argument;
  if (term_contains(rest, variable))
    return false;
  Term solution = term_div(term_subtract(value, rest), factor);
  for (unsigned i = 0; i < rebasing->solutions->len; i++)
    rebasing->solutions->pdata[i] =
        (void *)term_substitute(rebasing->solutions->pdata[i], 1, &variable, &solution);
  list_add(rebasing->solved, variable);
  list_add(rebasing->solutions, solution);
  rebasing->matched |= (Variables)1 << place;
  return true;
}

static void solve_all(Rebasing *rebasing) {
  bool is_done[rebasing->from->len + 1];
  for (unsigned i = 0; i < rebasing->from->len; i++)
    is_done[i] = false;
  for (unsigned pass = 0; pass < 4; pass++)
    for (unsigned i = 0; i < rebasing->from->len; i++)
      is_done[i] = is_done[i] ||
                   solve(rebasing, rebasing->from->pdata[i], rebasing->to->pdata[i], pass != 2);
}

// The candidate with each argument that lies at a fixed distance from a matched one said through
// that one's variable, so that instances reuse the terms they were matched on.
static Term through_matched(const Rebasing *rebasing, Term candidate) {
  Term arguments[candidate->count];
  for (unsigned i = 0; i < candidate->count; i++) {
    Term argument = arguments[i] = candidate->arguments[i];
    for (unsigned j = 0; j < rebasing->from->len; j++) {
      Term matched = rebasing->from->pdata[j], variable = rebasing->to->pdata[j];
      if (argument == matched) {
        arguments[i] = variable;
        break;
      }
      if (argument->sort->kind == SORT_INT && matched->sort == argument->sort &&
          argument->count > 0 &&
          !term_variables(rebasing->choice->held, term_subtract(argument, matched)))
        arguments[i] = term_add(variable, term_subtract(argument, matched));
    }
  }
  return term_rebuild(candidate, arguments);
}

static Term rebased_body(Rebasing *rebasing) {
  const Choice *choice = rebasing->choice;
  if (rebasing->from->len == 0)
    return choice->rule->body;
  Term restated[MOST_CANDIDATES];
  for (unsigned i = 0; i < choice->candidate_count; i++)
    restated[i] = through_matched(rebasing, choice->candidates[i]);
  Term body =
      term_substitute(choice->rule->body, choice->candidate_count, choice->candidates, restated);
  for (unsigned i = 0; i < rebasing->from->len; i++)
    body = term_implies(term_equal(rebasing->to->pdata[i], rebasing->from->pdata[i]), body);
  return with_solutions(rebasing, body);
}

// The form whose triggers are the candidates in the set, or NULL if they leave a variable open.
static Rule *rebase(const Choice *choice, unsigned set) {
  g_autoptr(GPtrArray) from = g_ptr_array_new();
  g_autoptr(GPtrArray) to = g_ptr_array_new();
  g_autoptr(GPtrArray) solved = g_ptr_array_new();
  g_autoptr(GPtrArray) solutions = g_ptr_array_new();
  Rule *form = rule_new(choice->solver, NULL, choice->rule->weight);
  Rebasing rebasing = {choice, form, 0, from, to, solved, solutions, .is_valid = true};
  for (unsigned i = 0; i < choice->candidate_count; i++)
    if (set >> i & 1)
      mark_direct_variables(&rebasing, choice->candidates[i]);
  for (unsigned i = 0; i < choice->candidate_count; i++)
    if (set >> i & 1)
      list_add(form->triggers, purify(&rebasing, choice->candidates[i]));
  solve_all(&rebasing);
  if (!rebasing.is_valid || (choice->all & ~rebasing.matched))
    return NULL;
  FOR_EACH(TermNode, variable, choice->rule->variables)
    if ((term_variables(choice->held, variable) & choice->all) &&
        !g_ptr_array_find(solved, variable, NULL))
      list_add(form->variables, variable);
  form->body = rebased_body(&rebasing);
  return form;
}

// Whether `other` would match `trigger` again with other values, as f(n + 1) does f(n).
static bool matches_again(Term trigger, Term other) {
  if (trigger->kind != other->kind || trigger == other ||
      (trigger->kind == TERM_APPLY ? trigger->symbol != other->symbol
                                   : trigger->arguments[0] != other->arguments[0]))
    return false;
  for (unsigned i = 0; i < trigger->count; i++) {
    Term a = trigger->arguments[i], b = other->arguments[i];
    if (a == b || a->sort->kind != SORT_INT)
      continue;
    if (a->count + b->count > 0)
      return true;
  }
  return false;
}

// The candidates outside the set that an instance makes and that match the set again.
static unsigned looping_candidates(const Choice *choice, unsigned set) {
  unsigned looping = 0;
  for (unsigned i = 0; i < choice->candidate_count; i++)
    for (unsigned j = 0; j < choice->candidate_count; j++)
      if ((set >> i & 1) && !(set >> j & 1) &&
          matches_again(choice->candidates[i], choice->candidates[j]))
        looping |= 1U << j;
  return looping;
}

// Whether the set names every variable and has no part to spare.
static bool is_worth_trying(const Choice *choice, unsigned set, const GArray *taken) {
  for (unsigned i = 0; i < taken->len; i++)
    if ((g_array_index(taken, unsigned, i) & ~set) == 0)
      return false;
  Variables held = 0;
  for (unsigned i = 0; i < choice->candidate_count; i++)
    if (set >> i & 1)
      held |= term_variables(choice->held, choice->candidates[i]);
  return held == choice->all;
}

// Whether a candidate in the set holds another that has all its variables, and so matches more.
static bool has_smaller_trigger(const Choice *choice, unsigned set) {
  for (unsigned i = 0; i < choice->candidate_count; i++)
    for (unsigned j = 0; (set >> i & 1) && j < choice->candidate_count; j++) {
      Term outer = choice->candidates[i], inner = choice->candidates[j];
      if (i != j && term_variables(choice->held, outer) == term_variables(choice->held, inner) &&
          term_contains(outer, inner) && rebase(choice, (set & ~(1U << i)) | (1U << j)))
        return true;
    }
  return false;
}

static void add_form(const Choice *choice, unsigned set, GArray *taken, GPtrArray *forms) {
  Rule *form = rebase(choice, set);
  if (!form || has_smaller_trigger(choice, set))
    return;
  g_array_append_val(taken, set);
  const Solver *solver = choice->solver;
  bool is_premise = solver->in_premise && solver->binder_depth == 0;
  unsigned looping = looping_candidates(choice, set);
  if (looping && is_premise && !solver->encoding.is_liberal) {
    unsigned closed = set | looping;
    for (unsigned i = 0; i + 1 < taken->len; i++) {
      unsigned earlier = g_array_index(taken, unsigned, i);
      if ((earlier | looping_candidates(choice, earlier)) == closed)
        return;
    }
    form = rebase(choice, closed);
    looping = 0;
  }
  if (!form)
    return;
  if (looping || is_premise)
    form->weight = MAX(form->weight, looping ? LOOPING_WEIGHT : PREMISE_WEIGHT);
  list_add(forms, form);
}

static void add_forms(const Choice *choice, unsigned allowed, GPtrArray *forms) {
  g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(unsigned));
  for (int size = 1; size <= MOST_TRIGGERS + (forms->len == 0); size++)
    for (unsigned set = 1; set <= allowed && forms->len < MOST_FORMS; set++)
      if (__builtin_popcount(set) == size && (set & ~allowed) == 0 &&
          is_worth_trying(choice, set, taken))
        add_form(choice, set, taken, forms);
}

GPtrArray *triggers_choose(Solver *solver, const Rule *quantifier) {
  GPtrArray *forms = arena_list(solver->arena);
  if (quantifier->variables->len > MOST_VARIABLES)
    return forms;
  g_auto(TermMemo) held = {0};
  Choice choice = {solver, quantifier, &held, .all = 0};
  for (unsigned i = 0; i < quantifier->variables->len; i++)
    term_set_variables(&held, quantifier->variables->pdata[i], (Variables)1 << i);
  choice.all = term_variables(choice.held, quantifier->body);
  term_walk(quantifier->body, NULL, collect_candidate, &choice);

  // A cell of a quantified array matches every cell there is, so it comes last.
  unsigned specific = 0;
  for (unsigned i = 0; i < choice.candidate_count; i++) {
    Term candidate = choice.candidates[i];
    if (candidate->kind == TERM_APPLY || candidate->arguments[0]->count > 0 ||
        !term_variables(choice.held, candidate->arguments[0]))
      specific |= 1U << i;
  }
  add_forms(&choice, specific, forms);
  unsigned every = (1U << choice.candidate_count) - 1;
  if (forms->len == 0 && specific != every)
    add_forms(&choice, every, forms);
  return forms;
}
