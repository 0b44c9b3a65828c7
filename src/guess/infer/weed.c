// Houdini's algorithm, used only to discard: what it leaves still has to be proved. Many quantified
// candidates would swamp the solver, so they can start dormant, where only models are tested on
// them.
#include "infer/selection.h"

static const double seconds_to_refute = 0.15, seconds_to_shelve = 0.02;
// How much longer a step of the solver takes with products.
static const double nonlinear_slowness = 10;

bool selection_has_time(const Selection *selection) {
  // The solvers share a context, which counts the steps of all.
  return solver_spent(selection->exact->solver) < selection->seconds;
}

static GPtrArray *with_standing(const Selection *selection, Checker *checker, Standing standing) {
  GPtrArray *found = arena_list(checker->arena);
  FOR_EACH(const Candidate, candidate, selection->candidates)
    if (selection->standings[candidate->id] == standing && checker_handles(checker, candidate))
      list_add(found, candidate);
  return found;
}

GPtrArray *selection_alive(const Selection *selection, Checker *checker) {
  return with_standing(selection, checker, STANDING_ALIVE);
}

bool selection_recall(Selection *selection, Standing from) {
  bool has_any = false;
  FOR_EACH(const Candidate, candidate, selection->candidates)
    if (selection->standings[candidate->id] == from) {
      selection->standings[candidate->id] = STANDING_ALIVE;
      has_any = true;
    }
  return has_any;
}

Answer selection_refute(Selection *selection, Checker *checker, Question question,
                        GPtrArray *needed) {
  double slowness = checker->takes_products ? nonlinear_slowness : 1;
  double before = solver_spent(checker->solver);
  Answer answer = checker_ask(checker, question, selection_alive(selection, checker),
                              seconds_to_refute / slowness, needed);
  selection->seconds -= (slowness - 1) * (solver_spent(checker->solver) - before);
  return answer;
}

unsigned selection_fell(Selection *selection, Checker *checker, const Checkpoint *point) {
  Model *model = solver_model(checker->solver);
  if (!model)
    return 0;
  unsigned count = 0;
  GPtrArray *suspects = selection_alive(selection, checker);
  if (checker->mode != CHECK_EXACT)
    g_ptr_array_extend(suspects, with_standing(selection, checker, STANDING_DORMANT), NULL, NULL);
  FOR_EACH(const Candidate, candidate, suspects)
    if (candidate->shape == point->shape &&
        !(candidate->is_deep && checker->mode <= CHECK_INSTANCES) &&
        model_refutes(model, checker_claim(checker, candidate, point->state))) {
      count += selection->standings[candidate->id] == STANDING_ALIVE;
      selection->standings[candidate->id] = STANDING_FALLEN;
    }
  model_free(model);
  return count;
}

// Returns whether a dormant candidate rules out the checker's last model. It is then alive.
static bool wake(Selection *selection, Checker *checker, Question question) {
  const GPtrArray *dormant = with_standing(selection, checker, STANDING_DORMANT);
  Model *model = dormant->len ? solver_model(checker->solver) : NULL;
  const Candidate *woken = model ? checker_find_broken(checker, model, dormant, question) : NULL;
  model_free(model);
  if (woken)
    selection->standings[woken->id] = STANDING_ALIVE;
  return woken != NULL;
}

Answer weed_probe(Selection *selection, Checker *checker, Question question, bool *has_woken) {
  while (selection_has_time(selection)) {
    Answer answer = selection_refute(selection, checker, question, NULL);
    if (answer != ANSWER_SAT || !wake(selection, checker, question))
      return answer;
    *has_woken = true;
  }
  return ANSWER_UNKNOWN;
}

static Question with_formula(Question question, Term formula) {
  question.formula = formula;
  return question;
}

// Sets aside the candidates whose ranges are too long to be written out, which would hide every
// counterexample. Returns whether there were any.
static bool release_confinement(Selection *selection, Checker *checker, const Checkpoint *point,
                                GPtrArray *wide) {
  g_autoptr(GPtrArray) needed = g_ptr_array_new();
  Term never = term_bool(term_table(point->question.guard), false);
  selection_refute(selection, checker, with_formula(point->question, never), needed);
  unsigned known = wide->len;
  FOR_EACH(const Candidate, candidate, needed)
    if (checker_confines(checker, candidate)) {
      selection->standings[candidate->id] = STANDING_SHELVED;
      list_add(wide, candidate);
    }
  return wide->len > known;
}

// Returns whether any fell or woke.
static bool weed_at(Selection *selection, Checker *checker, const Checkpoint *point,
                    GPtrArray *wide) {
  bool has_changed = false, is_reached = checker->mode != CHECK_BOUNDED || !point->is_back;
  while (selection_has_time(selection)) {
    g_autoptr(GPtrArray) claims = g_ptr_array_new();
    FOR_EACH(const Candidate, candidate, selection_alive(selection, checker))
      if (candidate->shape == point->shape)
        list_add(claims, checker_claim(checker, candidate, point->state));
    Term all =
        term_all(term_table(point->question.guard), claims->len, (const Term *)claims->pdata);
    Answer answer = selection_refute(selection, checker, with_formula(point->question, all), NULL);
    if (answer == ANSWER_SAT &&
        (wake(selection, checker, point->question) || selection_fell(selection, checker, point)))
      has_changed = is_reached = true;
    else if (is_reached || answer != ANSWER_UNSAT ||
             !release_confinement(selection, checker, point, wide))
      break;
  }
  return has_changed;
}

void weed_candidates(Selection *selection, Checker *checker) {
  const GPtrArray *points = checker->checkpoints;
  g_autoptr(GPtrArray) wide = g_ptr_array_new();
  // Round and round, until each checkpoint has been quiet since the last change.
  for (unsigned i = 0, quiet = 0; quiet < points->len; i = (i + 1) % points->len)
    quiet = weed_at(selection, checker, points->pdata[i], wide) ? 1 : quiet + 1;
  FOR_EACH(const Candidate, candidate, wide)
    selection->standings[candidate->id] = STANDING_ALIVE;
}

static void shelve_at(Selection *selection, Checker *checker, const Checkpoint *top) {
  g_autoptr(GPtrArray) kept = g_ptr_array_new();
  g_autoptr(GPtrArray) doubtful = g_ptr_array_new();
  FOR_EACH(const Candidate, candidate, selection_alive(selection, checker)) {
    // On short arrays, a bound that only long ones can break would seem to follow from nothing.
    bool is_doubtful = checker->mode != CHECK_BOUNDED || candidate->is_deep;
    is_doubtful &= !selection->is_blind || !form_is_recursive(candidate->guess);
    list_add(is_doubtful && candidate->shape == top->shape ? doubtful : kept, candidate);
  }
  FOR_EACH(const Candidate, candidate, doubtful) {
    Question question = with_formula(top->question, checker_claim(checker, candidate, top->state));
    // What follows from a recursive function on short arrays may take an induction to prove.
    g_autoptr(GPtrArray) reasons = g_ptr_array_new();
    FOR_EACH(const Candidate, reason, kept)
      if (!selection->is_blind || !form_is_recursive(reason->guess))
        list_add(reasons, reason);
    if (selection_has_time(selection) &&
        checker_ask(checker, question, reasons, seconds_to_shelve, NULL) == ANSWER_UNSAT)
      selection->standings[candidate->id] = STANDING_SHELVED;
    else
      list_add(kept, candidate);
  }
}

static void shelve_with(Selection *selection, Checker *checker) {
  FOR_EACH(const Checkpoint, top, checker->tops) {
    unsigned visits = 0;
    FOR_EACH(const Checkpoint, other, checker->tops)
      visits += other->shape == top->shape;
    if (visits == 1 && top->shape->loop)
      shelve_at(selection, checker, top);
  }
}

void weed_shelve_implied(Selection *selection) {
  shelve_with(selection, selection->ground);
  if (selection->rough != selection->ground)
    shelve_with(selection, selection->rough);
}

void weed_preconditions(Selection *selection) {
  Checker *checker = selection->exact;
  const Checkpoint *entry = checker->tops->len ? checker->tops->pdata[0] : NULL;
  if (!entry || entry->shape->loop)
    return;
  g_autoptr(GPtrArray) kept = g_ptr_array_new();
  FOR_EACH(const Candidate, candidate, selection->candidates) {
    if (candidate->shape != entry->shape)
      continue;
    Term absence = term_not(checker_claim(checker, candidate, entry->state));
    if (checker_ask(checker, with_formula(entry->question, absence), kept, seconds_to_shelve,
                    NULL) == ANSWER_UNSAT)
      selection->standings[candidate->id] = STANDING_FALLEN;
    else
      list_add(kept, candidate);
  }
}
