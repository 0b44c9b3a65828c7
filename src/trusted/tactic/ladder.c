// The ladder: ways to put one goal to the solver, each tried on a small budget before any gets a
// larger one. A way that ended within its budget has nothing more to find and is not tried again.
#include "base/pool.h"
#include "logic/definition.h"
#include "logic/opening.h"
#include "tactic/search.h"

#include <stdio.h>
#include <time.h>

typedef enum { PREMISES_NONE, PREMISES_CLOSE, PREMISES_ALL } Premises;

typedef struct {
  const char *method;
  Encoding encoding;
  Premises premises;
  unsigned needs;  // it is tried if the problem has one of these features; 0 for always
  unsigned recent; // if not 0, only this many quantified hypotheses are kept: the last ones
  unsigned stage;  // the first that it is tried in
  double share;    // of the stage's budget; 0 for 1
  bool grounds;    // puts instances in place of the quantifiers
  bool solves;     // after grounding, substitutes by the equations of polynomials
  bool linearizes; // after grounding, puts laws in place of products
  bool inducts;
  bool is_easy_on_products; // the easy round tries it where there are products, whatever its stage
  Restatement *restates;    // also takes in the premises
} Rung;

enum { HAS_PREMISES = 1 << 16, HAS_LOOSE_PREMISES = 1 << 17, MOST_PARTS = 24, FEW_PREMISES = 4 };

#define QUANTIFIED (FEATURE_QUANTIFIERS | HAS_PREMISES)
#define ABSTRACT .bits = BITS_ABSTRACT, .rounds_reals = true

#define HARD (FEATURE_BITS | FEATURE_FLOATS)
#define FOLDED .keeps_predicates = true
#define GUIDED .follows_models = true, FOLDED
#define NONLINEAR .arithmetic = ARITHMETIC_NONLINEAR
#define ON_PRODUCTS .is_easy_on_products = true
#define ALL_CELLS .bounds_all_cells = true

// clang-format off
static const Rung RUNGS[] = {
  {"instances", {ABSTRACT, GUIDED}, PREMISES_CLOSE, QUANTIFIED, .share = 4},
  {"induction", {ABSTRACT, GUIDED}, PREMISES_CLOSE, QUANTIFIED, .share = 2, .inducts = true},
  {"cells", {ABSTRACT, .drops_recursion = true, .depth = 4}, PREMISES_NONE, FEATURE_ALIASES, .share = 4, .restates = restate_reads},
  {"the solver", {ABSTRACT, .drops_recursion = true, .depth = 4}, PREMISES_NONE, .stage = 0},
  {"the solver", {ABSTRACT, .drops_recursion = true, .takes_whole_tables = true, .depth = 4}, PREMISES_NONE, FEATURE_LOOKUPS, .stage = 1},
  {"algebra", {ABSTRACT, .depth = 4}, PREMISES_NONE, FEATURE_PRODUCTS, .grounds = true, .solves = true, .linearizes = true, ON_PRODUCTS},
  {"laws of bits", {ABSTRACT}, PREMISES_NONE, FEATURE_BITS, .stage = 1, .share = 2, .restates = restate_bits},
  {"instances", {ABSTRACT, GUIDED}, PREMISES_NONE, FEATURE_PRODUCTS, .stage = 1, .share = 2, .restates = restate_ring_indexes},
  {"laws of remainders", {ABSTRACT, .drops_quantifiers = true}, PREMISES_NONE, FEATURE_PRODUCTS, .stage = 1, .share = 2, .restates = restate_remainders},
  {"instances", {ABSTRACT, .depth = 2}, PREMISES_CLOSE, QUANTIFIED, .stage = 1, .share = 2, .restates = restate_by_shapes, ON_PRODUCTS},
  {"unfolding", {.bits = BITS_ONLY}, PREMISES_NONE, FEATURE_RECURSION, .stage = 1, .share = 8, .restates = restate_recursions},
  {"least witnesses", {ABSTRACT, GUIDED, .takes_least = true}, PREMISES_CLOSE, HAS_PREMISES, .stage = 1},
  {"laws of products", {ABSTRACT, .depth = 4}, PREMISES_NONE, FEATURE_PRODUCTS, .share = 2, .grounds = true, .linearizes = true, ON_PRODUCTS},
  {"unfolding", {ABSTRACT, .depth = 6}, PREMISES_NONE, FEATURE_RECURSION, .stage = 0},
  {"induction", {ABSTRACT}, PREMISES_NONE, QUANTIFIED, .inducts = true},
  {"bit-vectors", {.bits = BITS_ONLY}, PREMISES_NONE, HARD, .share = 8, .grounds = true},
  {"lemmas", {ABSTRACT, FOLDED, .drops_recursion = true, .depth = 6}, PREMISES_CLOSE, HAS_PREMISES | FEATURE_PREDICATES, .stage = 0},
  {"lemmas", {ABSTRACT, .depth = 6}, PREMISES_CLOSE, HAS_PREMISES, .stage = 0},
  {"laws of products", {ABSTRACT, .drops_recursion = true}, PREMISES_CLOSE, HAS_PREMISES, .stage = 1, .share = 2, .restates = restate_products, ON_PRODUCTS},
  {"nonlinear arithmetic", {ABSTRACT, NONLINEAR}, PREMISES_CLOSE, FEATURE_PRODUCTS, ON_PRODUCTS},
  {"bit-vectors", {.bits = BITS_EXACT}, PREMISES_CLOSE, HARD, .stage = 0},
  {"instances", {ABSTRACT}, PREMISES_NONE, FEATURE_QUANTIFIERS, .grounds = true},
  {"instances", {ABSTRACT, GUIDED, .is_liberal = true}, PREMISES_CLOSE, FEATURE_RECURSION | HAS_PREMISES, .share = 1.5},

  {"instances", {ABSTRACT, GUIDED, NONLINEAR, .is_liberal = true}, PREMISES_CLOSE, FEATURE_PRODUCTS, .stage = 1},
  {"instances", {ABSTRACT, GUIDED, .seed = 1}, PREMISES_ALL, HAS_LOOSE_PREMISES, .stage = 1},
  {"the solver", {ABSTRACT, ALL_CELLS, .is_liberal = true, .depth = 12, .seed = 1}, PREMISES_NONE, QUANTIFIED, .stage = 1},
  {"lemmas", {ABSTRACT, FOLDED, ALL_CELLS, .depth = 5}, PREMISES_CLOSE, QUANTIFIED, .recent = 4, .stage = 1},
  {"lemmas", {ABSTRACT, ALL_CELLS, .is_liberal = true, .depth = 5}, PREMISES_CLOSE, HAS_PREMISES, .stage = 1},
  {"induction", {ABSTRACT, ALL_CELLS}, PREMISES_CLOSE, QUANTIFIED, .stage = 1, .inducts = true},
  {"induction", {ABSTRACT, .drops_quantifiers = true}, PREMISES_NONE, FEATURE_RECURSION, .stage = 1, .share = 2, .inducts = true, .restates = restate_by_cases, ON_PRODUCTS},
  {"induction", {ABSTRACT, NONLINEAR}, PREMISES_CLOSE, FEATURE_PRODUCTS, .stage = 1, .inducts = true},
  {"bit-vectors", {.bits = BITS_VECTORS}, PREMISES_NONE, HARD, .stage = 1, .grounds = true},
  {"bit-vectors", {.bits = BITS_ONLY}, PREMISES_NONE, FEATURE_WRAPS | FEATURE_PRODUCTS, .stage = 1},
  {"nonlinear arithmetic", {ABSTRACT, NONLINEAR, .seed = 1}, PREMISES_NONE, FEATURE_PRODUCTS | FEATURE_WRAPS, .stage = 1, .share = 0.5, .grounds = true},
  {"models of quantifiers", {ABSTRACT, .models_quantifiers = true}, PREMISES_CLOSE, QUANTIFIED, .stage = 1, .share = 0.5},
  {"lemmas", {ABSTRACT, FOLDED, ALL_CELLS, .is_liberal = true, .seed = 2}, PREMISES_ALL, HAS_PREMISES | HAS_LOOSE_PREMISES, .stage = 1},
  {"lemmas", {ABSTRACT, ALL_CELLS, .seed = 3}, PREMISES_ALL, HAS_LOOSE_PREMISES, .stage = 1},
  {"induction", {ABSTRACT, FOLDED, .is_liberal = true, .depth = 6}, PREMISES_ALL, HAS_PREMISES | HAS_LOOSE_PREMISES, .stage = 1, .inducts = true},
};
// clang-format on

// The budget of one try in each stage, as a part of the timeout. The first is EFFORT_QUICK.
static const double STAGES[] = {0.004, 0.015, 0.1};
// The same for a first, short try of the first rungs. A lemma that needs induction would otherwise
// wait for the instances to use up their budget. One that applies a recursion is likelier to.
static const double LEMMA_PRELUDE[][2] = {{0.0004, 0.0002}, {0.001, 0.001}};
enum { EASY_RUNGS = 4, MOST_INDUCTIONS = 5, PRELUDE_INDUCTIONS = 3 };

// How the formulas are prepared for a rung.
typedef enum { FORM_UNFOLDED, FORM_FOLDED, FORM_GROUND, FORM_WRITTEN, FORM_COUNT } Form;

typedef struct {
  const Sequent *sequent;
  double left;           // seconds
  double reserve;        // processor time that it leaves to its job, where steps are slow
  bool is_hasty;         // it is EFFORT_QUICK
  GHashTable *exhausted; // tries that have nothing more to find
  GHashTable *formulas[FORM_COUNT]; // goal to its formulas
  Outcome outcome;
  GString *methods;
  bool has_model; // the first rung found one, which only its abstractions may have allowed
} Climb;

typedef struct {
  const Climb *climb;
  const Rung *rung;
  const GPtrArray *formulas;
  double seconds;
} Try;

static unsigned premise_count(const Sequent *sequent, const Rung *rung) {
  if (rung->premises == PREMISES_NONE)
    return 0;
  return rung->premises == PREMISES_CLOSE ? sequent->close_count : sequent->premises->len;
}

// Gives [answer, seconds spent, whether a model is one of the whole problem].
static json_t *run_solver(G_GNUC_UNUSED size_t index, void *data) {
  const Try *try = data;
  const Sequent *sequent = try->climb->sequent;
  const Rung *rung = try->rung;
  Solver *solver = solver_new_encoded(sequent->terms, rung->encoding);
  unsigned quantified = 0;
  FOR_EACH(TermNode, formula, try->formulas)
    quantified += formula->has_quantifier;
  bool is_whole =
      premise_count(sequent, rung) == sequent->premises->len && !rung->grounds && !rung->restates;
  FOR_EACH(TermNode, formula, try->formulas) {
    bool is_dropped = formula->has_quantifier && rung->recent && quantified-- > rung->recent;
    is_whole &= !is_dropped;
    if (formula == try->formulas->pdata[try->formulas->len - 1])
      solver_assert_denial(solver, formula);
    else if (!is_dropped)
      solver_assert(solver, formula);
  }
  for (unsigned i = 0; !rung->restates && i < premise_count(sequent, rung); i++)
    solver_assert_premise(solver, sequent->premises->pdata[i]);
  Answer answer = solver_check(solver, try->seconds, 0, NULL);
  json_t *result =
      json_pack("[ifb]", answer, solver_spent(solver), is_whole && solver_is_exact(solver));
  solver_free(solver);
  return result;
}

static Form form_of(const Rung *rung) {
  if (rung->encoding.follows_models)
    return FORM_WRITTEN;
  if (rung->grounds)
    return FORM_GROUND;
  return rung->encoding.keeps_predicates ? FORM_FOLDED : FORM_UNFOLDED;
}

// The hypotheses, then the denial of the goal.
static const GPtrArray *formulas_for(Climb *climb, Term goal, const Rung *rung) {
  bool keeps_predicates = rung->encoding.keeps_predicates;
  Form form = form_of(rung);
  const Sequent *sequent = climb->sequent;
  GPtrArray *formulas = g_hash_table_lookup(climb->formulas[form], goal);
  if (formulas)
    return formulas;
  formulas = arena_list(terms_arena(sequent->terms));
  g_autoptr(GPtrArray) constants = g_ptr_array_new();
  FOR_EACH(TermNode, hypothesis, sequent->hypotheses)
    list_add(formulas, term_unfold(hypothesis, keeps_predicates));
  list_add(formulas, term_not(goal_open(term_unfold(goal, keeps_predicates), constants)));
  if (form == FORM_GROUND)
    formulas = formulas_ground(sequent->terms, formulas, constants);
  if (form != FORM_WRITTEN)
    formulas = formulas_simplify(sequent->terms, formulas);
  g_hash_table_insert(climb->formulas[form], (void *)goal, formulas);
  return formulas;
}

// NULL if the rung has nothing to add.
static const GPtrArray *restated(const Climb *climb, Term goal, const Rung *rung) {
  const Sequent *sequent = climb->sequent;
  Arena *arena = terms_arena(sequent->terms);
  GPtrArray *formulas = arena_list(arena), *constants = arena_list(arena);
  for (unsigned i = 0; i < premise_count(sequent, rung); i++)
    list_add(formulas, term_unfold(sequent->premises->pdata[i], false));
  FOR_EACH(TermNode, hypothesis, sequent->hypotheses)
    list_add(formulas, term_unfold(hypothesis, false));
  list_add(formulas, term_not(goal_open(term_unfold(goal, false), constants)));
  return rung->restates(sequent->terms, formulas_simplify(sequent->terms, formulas), constants);
}

static void note_method(Climb *climb, const char *method) {
  if (!strstr(climb->methods->str, method))
    g_string_append_printf(climb->methods, "%s%s", climb->methods->len ? ", " : "", method);
}

static ClaimStatus try_once(Climb *climb, const Rung *rung, Term goal, double seconds) {
  void *key = GSIZE_TO_POINTER((goal->id * G_N_ELEMENTS(RUNGS)) + (size_t)(rung - RUNGS));
  seconds = MIN(seconds * (rung->share > 0 ? rung->share : 1), climb->left);
  if (seconds <= 0 || pool_seconds_left() < climb->reserve ||
      g_hash_table_contains(climb->exhausted, key))
    return CLAIM_OPEN;
  const GPtrArray *formulas =
      rung->restates ? restated(climb, goal, rung) : formulas_for(climb, goal, rung);
  if (rung->solves)
    formulas = formulas_solve_polynomials(climb->sequent->terms, formulas);
  if (!formulas) {
    g_hash_table_add(climb->exhausted, key);
    return CLAIM_OPEN;
  }
  if (!rung->restates &&
      g_ptr_array_find((GPtrArray *)formulas, term_bool(climb->sequent->terms, false), NULL))
    return CLAIM_PROVED;
  if (rung->linearizes)
    formulas = formulas_linearize(climb->sequent->terms, formulas);
  note_method(climb, rung->method);
  Try try = {climb, rung, formulas, seconds};
  // Z3's nonlinear arithmetic can run on past its budget, which must not cost the other tries.
  bool may_hang = rung->encoding.arithmetic != ARITHMETIC_SIMPLEX &&
                  (features_of(formulas->len, terms_in(formulas)) & FEATURE_PRODUCTS);
  json_auto_t *result =
      may_hang ? pool_isolate(run_solver, &try, 0.5 + (4 * seconds)) : run_solver(0, &try);
  int answer = ANSWER_UNKNOWN, is_exact = false;
  double spent = seconds;
  if (result)
    json_unpack(result, "[iFb]", &answer, &spent, &is_exact);
  if (g_getenv("PROVISO_TRACE"))
    fprintf(stderr, "  rung %2td (%s), goal %u: %s after %.4f of %.4f, at %ld ms\n", rung - RUNGS,
            rung->method, goal->id, answer == ANSWER_UNSAT ? "proved" : "open", spent, seconds,
            clock() * 1000 / CLOCKS_PER_SEC);
  climb->left -= spent;
  climb->has_model |= rung == RUNGS && result && spent < seconds * 0.9;
  if (!result || spent < seconds * 0.9)
    g_hash_table_add(climb->exhausted, key);
  if (answer == ANSWER_UNSAT) {
    climb->outcome.premise_count =
        MAX(climb->outcome.premise_count, premise_count(climb->sequent, rung));
    return CLAIM_PROVED;
  }
  return answer == ANSWER_SAT && is_exact ? CLAIM_REFUTED : CLAIM_OPEN;
}

static ClaimStatus try_each_part(Climb *climb, const Rung *rung, Term goal, double seconds) {
  const GPtrArray *parts = goal_split(goal, MOST_PARTS);
  FOR_EACH(TermNode, part, parts)
    if (try_once(climb, rung, part, seconds / parts->len) != CLAIM_PROVED)
      return CLAIM_OPEN;
  return CLAIM_PROVED;
}

typedef struct {
  GPtrArray *parts;         // Term: what is left to prove of the goal
  GPtrArray *inductions[2]; // Term, with predicates unfolded and kept; NULL until needed
  unsigned most_inductions; // 0 for all
} Progress;

// The first ways of induction are the likeliest, so in haste they get most of the budget.
static double share_of_induction(const Climb *climb, unsigned rank, unsigned count) {
  return climb->is_hasty ? MIN(count, MOST_INDUCTIONS) / (2.0 * (rank + 1)) : 0.5;
}

static ClaimStatus try_rung(Climb *climb, Progress *progress, const Rung *rung, double seconds) {
  if (rung->inducts) {
    bool keeps = rung->encoding.keeps_predicates;
    if (!progress->inductions[keeps])
      progress->inductions[keeps] = induction_goals(climb->sequent->goal, keeps);
    const GPtrArray *goals = progress->inductions[keeps];
    for (unsigned i = 0;
         i < goals->len && (i < progress->most_inductions || !progress->most_inductions); i++)
      if ((rung->restates ? try_each_part : try_once)(
              climb, rung, goals->pdata[i], seconds * share_of_induction(climb, i, goals->len)) ==
          CLAIM_PROVED)
        return CLAIM_PROVED;
    return CLAIM_OPEN;
  }
  for (unsigned i = 0; i < progress->parts->len;) {
    ClaimStatus status = try_once(climb, rung, progress->parts->pdata[i], seconds);
    if (status == CLAIM_REFUTED)
      return status;
    if (status == CLAIM_PROVED)
      g_ptr_array_remove_index(progress->parts, i);
    else
      i++;
  }
  return progress->parts->len == 0 ? CLAIM_PROVED : CLAIM_OPEN;
}

static unsigned features_of_sequent(const Sequent *sequent) {
  unsigned features = features_of(sequent->hypotheses->len, terms_in(sequent->hypotheses)) |
                      features_of(1, &sequent->goal);
  if (sequent->close_count > 0)
    features |= HAS_PREMISES;
  if (sequent->premises->len > sequent->close_count)
    features |= HAS_LOOSE_PREMISES;
  return features;
}

static bool suits_products(const Rung *rung, unsigned features) {
  return rung->is_easy_on_products && (features & FEATURE_PRODUCTS);
}

static bool is_tried(const Rung *rung, const Sequent *sequent, unsigned features, unsigned stage) {
  if ((rung->needs && !(rung->needs & features)) ||
      (rung->inducts && !sequent->is_lemma && stage == 0) ||
      (sequent->is_brief && rung >= RUNGS + EASY_RUNGS))
    return false;
  if (sequent->takes_only_easy && stage == 0)
    return rung < RUNGS + EASY_RUNGS || suits_products(rung, features);
  return rung->stage <= stage;
}

static bool find_recursion(Term term, void *found) {
  *(bool *)found |=
      term->kind == TERM_APPLY && (term->symbol->cases || symbol_is_recursive(term->symbol));
  return !*(bool *)found;
}

// Returns whether that settles the lemma.
static bool try_prelude(Climb *climb, Progress *progress, unsigned features, double timeout) {
  bool recurs = false;
  term_walk(term_unfold(climb->sequent->goal, true), NULL, find_recursion, &recurs);
  progress->most_inductions = PRELUDE_INDUCTIONS;
  for (size_t i = 0; i < G_N_ELEMENTS(RUNGS) && climb->outcome.status == CLAIM_OPEN; i++) {
    const Rung *rung = &RUNGS[i];
    bool is_first = i < G_N_ELEMENTS(LEMMA_PRELUDE);
    // Models know nothing of products, so they guide an induction over them poorly.
    if (!(rung->needs & features) ||
        !(is_first || (rung->inducts && suits_products(rung, features))))
      continue;
    climb->outcome.status = try_rung(climb, progress, rung,
                                     (is_first ? LEMMA_PRELUDE[i][recurs] : STAGES[0]) * timeout);
    climb->outcome.method = rung->method;
  }
  progress->most_inductions = climb->sequent->takes_only_easy ? MOST_INDUCTIONS : 0;
  return climb->outcome.status != CLAIM_OPEN;
}

// By how much the easy round stretches a rung's first budget, to save a proof from starting afresh.
static double patience_with(const Rung *rung, unsigned features) {
  // With no quantifier and no hard arithmetic, a false goal soon has a model.
  if (!(features & (QUANTIFIED | HARD | FEATURE_PRODUCTS)))
    return 4;
  return rung->inducts ? 1.5 : 1; // it leaves out the least likely ways
}

static void climb_stage(Climb *climb, Progress *progress, unsigned stage, double timeout) {
  const Sequent *sequent = climb->sequent;
  unsigned features = features_of_sequent(sequent);
  bool trusts_model = sequent->is_plain_guess &&
                      !(features & (FEATURE_PRODUCTS | FEATURE_RECURSION | HAS_PREMISES)) &&
                      !(features_of(1, &sequent->goal) & HARD);
  if (sequent->is_lemma && stage == 0 && try_prelude(climb, progress, features, timeout))
    return;
  for (const Rung *rung = RUNGS; rung < RUNGS + G_N_ELEMENTS(RUNGS); rung++) {
    if (!is_tried(rung, sequent, features, stage))
      continue;
    double patience = sequent->takes_only_easy && stage == 0 ? patience_with(rung, features) : 1;
    climb->outcome.status = try_rung(climb, progress, rung, patience * STAGES[stage] * timeout);
    climb->outcome.method = rung->method;
    if (climb->outcome.status != CLAIM_OPEN || (trusts_model && climb->has_model))
      return;
  }
}

static Outcome climb_rungs(const Sequent *sequent, Effort effort, double timeout) {
  Arena *arena = terms_arena(sequent->terms);
  g_autoptr(GString) methods = g_string_new(sequent->tried_hurried);
  Climb climb = {.sequent = sequent,
                 .left = timeout,
                 .reserve = effort == EFFORT_FULL && !sequent->takes_only_easy ? timeout / 4 : 0,
                 .is_hasty = effort == EFFORT_QUICK,
                 .exhausted = arena_pointer_map(arena),
                 .methods = methods};
  for (Form form = 0; form < FORM_COUNT; form++)
    climb.formulas[form] = arena_pointer_map(arena);
  Progress progress = {.parts = arena_list(arena)};
  list_add(progress.parts, sequent->goal);
  if (effort == EFFORT_QUICK) {
    climb_stage(&climb, &progress, 0, timeout);
  } else {
    if (!sequent->tried_hurried)
      climb_stage(&climb, &progress, 1, timeout);
    GPtrArray *parts = goal_split(term_unfold(sequent->goal, false), MOST_PARTS);
    if (climb.outcome.status == CLAIM_OPEN && parts->len > 1 && !sequent->is_hurried) {
      progress.parts = parts;
      climb_stage(&climb, &progress, 1, timeout);
    }
    if (climb.outcome.status == CLAIM_OPEN && !sequent->is_hurried)
      climb_stage(&climb, &progress, 2, timeout);
  }
  if (climb.outcome.status == CLAIM_OPEN)
    climb.outcome.method = arena_strdup(arena, methods->str);
  return climb.outcome;
}

static bool find_list(Term term, void *found) {
  *(bool *)found |= term->sort->kind == SORT_LIST;
  return !*(bool *)found;
}

// Z3 is slow on them, and may crash.
static bool has_lists(const Sequent *sequent) {
  bool is_found = false;
  term_walk(sequent->goal, NULL, find_list, &is_found);
  FOR_EACH(TermNode, hypothesis, sequent->hypotheses)
    term_walk(hypothesis, NULL, find_list, &is_found);
  return is_found;
}

// Where the user has written many lemmas about lists or trees, they are likely to do the work. With
// none, the long tries of the rungs are in vain unless there is hard arithmetic.
Outcome ladder_climb(const Sequent *sequent, Effort effort, double timeout) {
  if (!sequent_is_linked(sequent))
    return climb_rungs(sequent, effort, timeout);
  static const char method[] = "induction along links";
  Outcome linked = {CLAIM_PROVED, method, sequent->close_count};
  bool has_lemmas = sequent->close_count > FEW_PREMISES;
  double seconds = (sequent->is_hurried ? 0.004 : 0.3) * timeout;
  bool is_thorough = effort == EFFORT_FULL && !sequent->is_hurried;
  LinkedResult result = LINKED_STUCK;
  if (!has_lemmas && (effort == EFFORT_QUICK || is_thorough))
    result = linked_prove(sequent, is_thorough ? timeout : seconds, is_thorough);
  if (result == LINKED_PROVED)
    return linked;
  bool is_hard = features_of(1, &sequent->goal) & (HARD | FEATURE_PRODUCTS);
  if (sequent->close_count == 0 && !is_hard && !sequent->is_lemma &&
      (effort == EFFORT_FULL || has_lists(sequent) ||
       (result == LINKED_BUSY && !sequent->is_hurried)))
    return (Outcome){CLAIM_OPEN, method, 0};
  Sequent brief = *sequent;
  brief.is_hurried |= !has_lemmas && !is_hard && !sequent->is_lemma;
  Outcome outcome = climb_rungs(&brief, effort, timeout);
  return effort == EFFORT_QUICK && has_lemmas && outcome.status == CLAIM_OPEN &&
                 linked_prove(sequent, seconds, false) == LINKED_PROVED
             ? linked
             : outcome;
}
