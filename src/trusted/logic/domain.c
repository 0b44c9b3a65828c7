#include "logic/domain.h"

static const char ENDS[] = "ends";

typedef struct {
  Symbol *const *parts;
  unsigned count;
  const Symbol *ends;
  GHashTable *known;
  bool builds_on_call, follows_link, is_other;
} Survey;

static bool is_call(const Survey *survey, Term term) {
  for (unsigned i = 0; term->kind == TERM_APPLY && i < survey->count; i++)
    if (term->symbol == survey->parts[i])
      return true;
  return false;
}

static void survey_call(Survey *survey, Term call) {
  for (unsigned i = 0; i < call->count; i++) {
    Term argument = call->arguments[i], parameter = survey->parts[0]->parameters[i];
    Term row = argument->kind == TERM_SELECT ? argument->arguments[0] : NULL;
    survey->follows_link |= row && row->kind == TERM_SELECT && row->arguments[1] == parameter;
    // A count may end it, even on a cycle.
    survey->is_other |= argument != parameter && !row;
  }
}

// That each call which the term's value depends on ends.
static Term calls_end(Survey *survey, Term term) {
  Term all = g_hash_table_lookup(survey->known, term);
  if (all)
    return all;
  all = term_bool(term_table(term), true);
  for (unsigned i = 0; i < (term->kind == TERM_ITE ? 1 : term->count); i++)
    all = term_and(all, calls_end(survey, term->arguments[i]));
  survey->builds_on_call |= all->kind != TERM_TRUE;
  survey->is_other |= all->kind != TERM_TRUE && (term_is_binder(term) || is_call(survey, term));
  if (term->kind == TERM_ITE) {
    Term then = calls_end(survey, term->arguments[1]),
         other = calls_end(survey, term->arguments[2]);
    // Under a test that recurses, both branches must end.
    all = all->kind == TERM_TRUE
              ? term_and(term_implies(term->arguments[0], then), term_or(term->arguments[0], other))
              : term_and(all, term_and(then, other));
  } else if (is_call(survey, term)) {
    survey_call(survey, term);
    all = term_apply(survey->ends, term->arguments);
  }
  g_hash_table_insert(survey->known, (void *)term, (void *)all);
  return all;
}

// Whether each call is in a place where it can only help the formula to have that truth.
static bool is_monotone(Survey *survey, Term formula, bool truth) {
  if (calls_end(survey, formula)->kind == TERM_TRUE || is_call(survey, formula))
    return truth || !is_call(survey, formula);
  bool is_choice = formula->kind == TERM_ITE;
  bool is = formula->kind == TERM_NOT || formula->kind == TERM_AND || formula->kind == TERM_OR ||
            (is_choice && calls_end(survey, formula->arguments[0])->kind == TERM_TRUE);
  for (unsigned i = is_choice; is && i < formula->count; i++)
    is = is_monotone(survey, formula->arguments[i], truth != (formula->kind == TERM_NOT));
  return is;
}

void symbols_keep_to_domain(Symbol *const *parts, unsigned count) {
  const Symbol *first = count > 0 ? parts[0] : NULL;
  if (!first || !first->body)
    return;
  Terms *terms = first->sort->terms;
  Symbol *ends = symbol_new(ENDS, first->arity, first->domain, sort_bool(terms));
  g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
  Survey survey = {parts, count, ends, .known = known};
  Term below = term_bool(terms, true);
  for (unsigned i = 0; i < count; i++)
    below = parts[i]->body ? term_and(below, calls_end(&survey, parts[i]->body)) : below;
  if (!survey.builds_on_call || !survey.follows_link || survey.is_other ||
      (first->sort->kind == SORT_BOOL && is_monotone(&survey, first->body, true)))
    return;
  ends->cases = arena_list(terms_arena(terms));
  Term test = term_apply(ends, first->parameters);
  list_add(ends->cases, term_forall(first->arity, first->parameters, term_implies(below, test)));
  for (unsigned i = 0; i < count && parts[i]->body; i++) {
    const Symbol *unknown = symbol_new("undefined", first->arity, first->domain, parts[i]->sort);
    parts[i]->body = term_ite(test, parts[i]->body, term_apply(unknown, first->parameters));
  }
}

Term symbol_domain_test(const Symbol *symbol) {
  Term test = symbol->body && symbol->body->kind == TERM_ITE ? symbol->body->arguments[0] : NULL;
  return test && test->kind == TERM_APPLY && test->symbol->cases && !test->symbol->origin &&
                 g_str_equal(test->symbol->name, ENDS)
             ? test
             : NULL;
}
