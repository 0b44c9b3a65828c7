// Hands claims to the pool, by way of the cache.
#include "base/json.h"
#include "base/pool.h"
#include "cache/cache.h"
#include "logic/copy.h"
#include "logic/definition.h"
#include "tactic/evident.h"
#include "tactic/search.h"
#include "tactic/slices.h"

#include <stdio.h>

enum { BATCH_SIZE = 400, FEW_FACTS = 100 };
#define CONTRADICTION_SECONDS 0.01
#define GRACE_SECONDS 0.5
#define SECONDS_PER_FACT 0.002
#define BATCH_SHARE 0.05
#define BATCH_SECONDS_PER_CLAIM 0.1

static const double ladder_shares[] = {[EFFORT_QUICK] = 0.2, [EFFORT_FULL] = 1.05};

// One thing to work out in a worker. Its answer depends only on what its key takes in.
typedef struct Question Question;
struct Question {
  const Problem *problem;
  Claim **claims;
  unsigned claim_count;
  GPtrArray *premises; // Premise
  unsigned close_count;
  const Symbol *symbol;
  Effort effort;
  bool takes_instances; // of a batch
  const char *key;
  json_t *answer; // NULL if the worker crashed or was stopped
};

typedef struct {
  const char *name;
  json_t *(*work)(const Question *question);
  double seconds;
  GPtrArray *open; // Question
  unsigned kills;  // as the pool counted them before
  bool is_fresh;   // its answers are not cached
  bool is_brief;   // on a small problem, a worker costs more than the work
} Inquiry;

static const char *key_of(Arena *arena, const char *name, bool is_in_place,
                          const Question *question) {
  const Problem *problem = question->problem;
  CacheKey *key = cache_key_new(name);
  cache_key_add_number(key, is_in_place + problem->settings->takes_only_easy +
                                (4 * question->takes_instances));
  cache_key_add_number(key, problem->settings->timeout);
  cache_key_add_number(key, question->effort == EFFORT_FULL ? 1 + !second_solver_path() : 0);
  for (unsigned i = 0, added = 0; i < question->claim_count; i++) {
    const Claim *claim = question->claims[i];
    for (; added < claim->fact_count; added++)
      cache_key_add_term(key, problem->facts->pdata[added]);
    cache_key_add_number(key, claim->is_lemma + (2 * claim->is_hurried) +
                                  (8 * claim->is_plain_guess) + (4 * claim->has_hurried) +
                                  (16 * claim->is_brief) + (32 * claim->waits_after));
    cache_key_add_term(key, claim->guard);
    cache_key_add_term(key, claim->formula);
  }
  cache_key_add_number(key, question->close_count);
  FOR_EACH(const Premise, premise, question->premises)
    cache_key_add_term(key, premise->formula);
  if (question->symbol)
    cache_key_add_term(key, term_apply(question->symbol, question->symbol->parameters));
  return cache_key_finish(key, arena);
}

static json_t *work_on(size_t index, void *data) {
  const Inquiry *inquiry = data;
  solver_share_context();
  return inquiry->work(inquiry->open->pdata[index]);
}

static void take_answer(size_t index, JobStatus status, json_t *answer, void *data) {
  const Inquiry *inquiry = data;
  Question *question = inquiry->open->pdata[index];
  question->answer = json_incref(answer);
  // A worker that used up its processor time would do so again. One that was killed might not.
  if (question->key && (answer || (status != JOB_CRASHED && inquiry->kills == pool_kill_count())))
    cache_store(question->problem->settings->cache_directory, question->key,
                answer ? answer : json_null());
}

static bool needs_no_worker(const Inquiry *inquiry, const Problem *problem) {
  return problem->settings->takes_only_easy ||
         (problem->settings->is_expendable && inquiry->is_brief &&
          list_length(problem->facts) <= FEW_FACTS);
}

static void answer_in_place(const Inquiry *inquiry, Question *question) {
  solver_share_context();
  question->answer = inquiry->work(question);
  if (question->key)
    cache_store(question->problem->settings->cache_directory, question->key, question->answer);
}

// Fills in each Question's answer, which the arena then owns.
static void ask(Arena *arena, Inquiry inquiry, const GPtrArray *questions) {
  inquiry.open = arena_list(arena);
  inquiry.kills = pool_kill_count();
  FOR_EACH(Question, question, questions) {
    const char *directory = question->problem->settings->cache_directory;
    bool is_in_place = needs_no_worker(&inquiry, question->problem);
    if (directory && !inquiry.is_fresh) {
      question->key = key_of(arena, inquiry.name, is_in_place, question);
      question->answer = cache_load(directory, question->key);
    }
    if (json_is_null(question->answer))
      question->answer = NULL;
    else if (!question->answer && is_in_place)
      answer_in_place(&inquiry, question);
    else if (!question->answer)
      list_add(inquiry.open, question);
  }
  unsigned count = inquiry.open->len;
  if (count > 0) {
    solver_warm_up();
    pool_run(&(Jobs){count, work_on, take_answer, &inquiry, inquiry.seconds, .stretch = 1});
  }
  FOR_EACH(Question, question, questions)
    arena_json(arena, question->answer);
}

// Budgets count steps, so processor time only stops a solver that has lost count.
static double patience(const Problem *problem) {
  return 10 + (6 * problem->settings->timeout);
}

// The same for a claim: its share of twice the timeout, and what it takes to read the facts.
static double allowance(const Problem *problem, double share) {
  return GRACE_SECONDS + (share * problem->settings->timeout) +
         (list_length(problem->facts) * SECONDS_PER_FACT);
}

static Question *question_new(Arena *arena, GPtrArray *questions, const Problem *problem,
                              Claim **claims, unsigned count) {
  Question *question = ARENA_NEW(arena, Question);
  *question = (Question){.problem = problem, .claims = claims, .claim_count = count};
  question->premises = arena_list(arena);
  list_add(questions, question);
  return question;
}

static void select_premises(Question *question) {
  g_autoptr(GPtrArray) formulas = g_ptr_array_new();
  for (unsigned i = 0, added = 0; i < question->claim_count; i++) {
    const Claim *claim = question->claims[i];
    for (; added < claim->fact_count; added++)
      list_add(formulas, question->problem->facts->pdata[added]);
    list_add(formulas, claim->guard);
    list_add(formulas, claim->formula);
  }
  question->close_count =
      premises_select(question->problem, formulas->len, terms_in(formulas), question->premises);
}

static Sequent sequent_of(Arena *arena, const Question *question) {
  const Claim *claim = question->claims[0];
  Copier copier = copier_new(arena);
  Sequent sequent = {copier.target,
                     arena_list(arena),
                     arena_list(arena),
                     question->close_count,
                     .is_lemma = claim->is_lemma,
                     .is_hurried = claim->is_hurried,
                     .is_brief = claim->is_brief,
                     .is_plain_guess = claim->is_plain_guess};
  sequent.takes_only_easy = question->problem->settings->takes_only_easy;
  sequent.tried_hurried = claim->has_hurried ? claim->tried : NULL;
  for (unsigned i = 0; i < claim->fact_count; i++)
    list_add(sequent.hypotheses, term_copy(&copier, question->problem->facts->pdata[i]));
  list_add(sequent.hypotheses, term_copy(&copier, claim->guard));
  sequent.goal = term_copy(&copier, claim->formula);
  FOR_EACH(const Premise, premise, question->premises)
    list_add(sequent.premises, term_copy(&copier, premise->formula));
  return sequent;
}

static json_t *work_on_batch(const Question *question) {
  return batch_prove(question->problem, question->claim_count, question->claims,
                     question->takes_instances ? question->premises : NULL);
}

static int by_fact_count(const void *a, const void *b) {
  unsigned first = (*(Claim *const *)a)->fact_count, second = (*(Claim *const *)b)->fact_count;
  return (first > second) - (first < second);
}

static void ask_batches(Arena *arena, const Problem *problem, unsigned claim_count,
                        const GPtrArray *questions) {
  double seconds =
      allowance(problem, BATCH_SHARE) + (MIN(claim_count, BATCH_SIZE) * BATCH_SECONDS_PER_CLAIM);
  ask(arena, (Inquiry){"batch", work_on_batch, .seconds = seconds, .is_brief = true}, questions);
}

// Returns the claims that are left.
static GPtrArray *prove_in_slices(Arena *arena, const Problem *problem, const GPtrArray *claims) {
  const GPtrArray *slices = slices_cut(arena, problem, claims);
  GPtrArray *questions = arena_list(arena), *left = arena_list(arena);
  FOR_EACH(const Slice, slice, slices)
    question_new(arena, questions, &slice->problem, (Claim **)slice->claims->pdata,
                 slice->claims->len);
  ask_batches(arena, problem, claims->len, questions);
  for (unsigned i = 0; i < slices->len; i++) {
    const GPtrArray *originals = ((const Slice *)slices->pdata[i])->originals;
    const json_t *answer = ((const Question *)questions->pdata[i])->answer;
    for (unsigned j = 0; j < originals->len; j++) {
      Claim *claim = originals->pdata[j];
      if (json_integer_value(json_array_get(answer, j)) != CLAIM_PROVED)
        continue;
      claim->status = CLAIM_PROVED;
      claim->tried = "the solver";
    }
  }
  FOR_EACH(Claim, claim, claims)
    if (claim->status == CLAIM_OPEN)
      list_add(left, claim);
  return left;
}

static void prove_together(Arena *arena, const Problem *problem, GPtrArray *claims) {
  GPtrArray *questions = arena_list(arena);
  for (unsigned i = 0; i < claims->len; i += BATCH_SIZE)
    question_new(arena, questions, problem, (Claim **)claims->pdata + i,
                 MIN(BATCH_SIZE, claims->len - i));
  FOR_EACH(Question, question, problem->settings->takes_only_easy ? questions : NULL) {
    question->takes_instances = true;
    select_premises(question);
    g_ptr_array_set_size(question->premises, (int)question->close_count);
  }
  ask_batches(arena, problem, claims->len, questions);
  FOR_EACH(const Question, question, questions)
    for (unsigned i = 0;
         i < (question->answer ? json_array_size(question->answer) : question->claim_count); i++) {
      Claim *claim = question->claims[i];
      json_int_t status = json_integer_value(json_array_get(question->answer, i));
      claim->status = status == BATCH_PROVED_BY_PREMISES ? CLAIM_PROVED : (ClaimStatus)status;
      claim->tried = "the solver";
      if (status == BATCH_PROVED_BY_PREMISES) {
        claim->used = arena_list(terms_arena(problem->terms));
        g_ptr_array_extend(claim->used, question->premises, NULL, NULL);
      }
      if (claim->status != CLAIM_REFUTED)
        continue;
      // The model knew of no premise.
      Question *alone = question_new(arena, arena_list(arena), problem, &question->claims[i], 1);
      select_premises(alone);
      if (alone->premises->len > 0)
        claim->status = CLAIM_OPEN;
    }
}

static json_t *work_on_claim(const Question *question) {
  Arena *arena = arena_new();
  Sequent sequent = sequent_of(arena, question);
  double timeout = question->problem->settings->timeout;
  if (g_getenv("PROVISO_TRACE"))
    fprintf(stderr, "goal: %.300s\n", term_print(arena, sequent.goal));

  Outcome outcome = ladder_climb(&sequent, question->effort, timeout);
  if (outcome.status == CLAIM_OPEN && question->effort == EFFORT_FULL && !sequent.is_hurried &&
      second_solver_path()) {
    outcome.premise_count = sequent.close_count;
    if (second_solver_check(&sequent, outcome.premise_count, timeout / 10) == OPINION_AGREES)
      outcome.status = CLAIM_PROVED;
    outcome.method =
        outcome.status == CLAIM_PROVED ? "cvc5" : arena_printf(arena, "%s, cvc5", outcome.method);
  }
  json_t *answer = json_pack("[isif]", outcome.status, outcome.method, outcome.premise_count,
                             pool_seconds_used());
  arena_free(arena);
  return answer;
}

static void prove_each(Arena *arena, const Problem *problem, const GPtrArray *claims,
                       Effort effort) {
  GPtrArray *questions = arena_list(arena);
  double whole = allowance(problem, ladder_shares[effort]), seconds = 0;
  for (unsigned i = 0; i < claims->len; i++) {
    Claim **claim = (Claim **)claims->pdata + i;
    double left = whole - ((*claim)->has_hurried ? GRACE_SECONDS + (*claim)->seconds : 0);
    if ((*claim)->status != CLAIM_OPEN || left <= 0 ||
        ((*claim)->has_hurried && (*claim)->is_hurried))
      continue;
    seconds = MAX(seconds, left);
    Question *question = question_new(arena, questions, problem, claim, 1);
    question->effort = effort;
    select_premises(question);
  }
  ask(arena, (Inquiry){"ladder", work_on_claim, .seconds = seconds}, questions);
  Arena *lasting = terms_arena(problem->terms);
  FOR_EACH(const Question, question, questions) {
    Claim *claim = question->claims[0];
    int status = CLAIM_OPEN, premise_count = 0;
    const char *method = "the solver, which ran out of time or memory, or died";
    claim->seconds = seconds;
    if (question->answer)
      json_unpack(question->answer, "[isiF]", &status, &method, &premise_count, &claim->seconds);
    claim->status = (ClaimStatus)status;
    claim->tried = arena_strdup(lasting, method);
    claim->has_climbed = true;
    claim->has_hurried = effort == EFFORT_FULL && claim->is_hurried;
    claim->used = arena_list(lasting);
    for (int i = 0; status == CLAIM_PROVED && i < premise_count; i++)
      list_add(claim->used, question->premises->pdata[i]);
  }
}

static json_t *work_on_opinion(const Question *question) {
  Arena *arena = arena_new();
  Sequent sequent = sequent_of(arena, question);
  Opinion opinion =
      second_solver_check(&sequent, sequent.premises->len, question->problem->settings->timeout);
  arena_free(arena);
  return json_integer(opinion);
}

static void seek_second_opinion(Arena *arena, const Problem *problem, const GPtrArray *claims) {
  GPtrArray *questions = arena_list(arena);
  for (unsigned i = 0; i < claims->len; i++) {
    Claim **claim = (Claim **)claims->pdata + i;
    if ((*claim)->status != CLAIM_PROVED || (*claim)->formula->kind == TERM_TRUE)
      continue;
    // It cannot be the second opinion on its own proof.
    (*claim)->opinion = OPINION_UNDECIDED;
    if (g_strcmp0((*claim)->tried, "cvc5") == 0)
      continue;
    Question *question = question_new(arena, questions, problem, claim, 1);
    FOR_EACH(const Premise, premise, (*claim)->used)
      list_add(question->premises, premise);
  }
  ask(arena, (Inquiry){"opinion", work_on_opinion, .seconds = patience(problem), .is_fresh = true},
      questions);
  FOR_EACH(const Question, question, questions)
    question->claims[0]->opinion =
        question->answer ? (Opinion)json_integer_value(question->answer) : OPINION_FAILED;
}

// Claim: those that were open, in the order of their facts.
static GPtrArray *simplify_open(Arena *arena, const Problem *problem, const GPtrArray *claims) {
  GPtrArray *open = arena_list(arena);
  FOR_EACH(Claim, claim, claims) {
    if (claim->status == CLAIM_OPEN)
      list_add(open, claim);
  }
  g_ptr_array_sort(open, by_fact_count);
  prove_evident(problem, open);
  return open;
}

void tactic_simplify(const Problem *problem, const GPtrArray *claims) {
  Arena *arena = arena_new();
  simplify_open(arena, problem, claims);
  arena_free(arena);
}

void tactic_prove(const Problem *problem, const GPtrArray *claims, Effort effort) {
  Arena *arena = arena_new();
  GPtrArray *open = simplify_open(arena, problem, claims);
  GPtrArray *untried = arena_list(arena), *batch = arena_list(arena);
  FOR_EACH(Claim, claim, open) {
    if (claim->status == CLAIM_OPEN && !claim->has_climbed) {
      list_add(untried, claim);
      if (!claim->is_lemma && !claim->tried)
        list_add(batch, claim);
    }
  }
  prove_together(arena, problem, prove_in_slices(arena, problem, batch));
  if (effort != EFFORT_LEAST)
    prove_each(arena, problem, untried, EFFORT_QUICK);
  if (effort == EFFORT_FULL)
    prove_each(arena, problem, open, EFFORT_FULL);
  if (problem->settings->second_opinion && second_solver_path())
    seek_second_opinion(arena, problem, open);
  arena_free(arena);
}

static json_t *work_on_contradiction(const Question *question) {
  Arena *arena = arena_new();
  Sequent sequent = sequent_of(arena, question);
  Encoding encoding = {.bits = BITS_ABSTRACT, .rounds_reals = true};
  encoding.models_quantifiers = question->claims[0]->fact_count == 0;
  Solver *solver = solver_new_encoded(sequent.terms, encoding);
  FOR_EACH(TermNode, hypothesis, sequent.hypotheses)
    solver_assert(solver, hypothesis);
  FOR_EACH(TermNode, premise, sequent.premises)
    solver_assert_premise(solver, premise);
  bool is_contradictory = solver_check(solver, CONTRADICTION_SECONDS, 0, NULL) == ANSWER_UNSAT;
  solver_free(solver);
  arena_free(arena);
  return json_boolean(is_contradictory);
}

bool tactic_is_contradictory(const Problem *problem, unsigned fact_count) {
  if (fact_count == 0 && list_length(problem->premises) == 0)
    return false;
  Arena *arena = arena_new();
  GPtrArray *questions = arena_list(arena);
  Claim falsehood = {fact_count, term_bool(problem->terms, true),
                     .formula = term_bool(problem->terms, false)};
  Claim *claims[] = {&falsehood};
  Question *question = question_new(arena, questions, problem, claims, 1);
  FOR_EACH(const Premise, premise, problem->premises)
    list_add(question->premises, premise);
  ask(arena, (Inquiry){"contradiction", work_on_contradiction, .seconds = 2, .is_brief = true},
      questions);
  bool is_contradictory = json_is_true(question->answer);
  arena_free(arena);
  return is_contradictory;
}

static json_t *work_on_recursion(const Question *question) {
  Arena *arena = arena_new();
  Copier copier = copier_new(arena);
  bool ends = descent_ends(recursion_descent(symbol_copy(&copier, question->symbol)));
  arena_free(arena);
  return json_boolean(ends);
}

bool tactic_is_well_founded(const Problem *problem, const Symbol *symbol) {
  if (descent_ends(recursion_plain_descent(symbol)))
    return true;
  Arena *arena = arena_new();
  GPtrArray *questions = arena_list(arena);
  Question *question = question_new(arena, questions, problem, NULL, 0);
  question->symbol = symbol;
  ask(arena, (Inquiry){"recursion", work_on_recursion, .seconds = patience(problem)}, questions);
  bool ends = json_is_true(question->answer);
  arena_free(arena);
  return ends;
}
