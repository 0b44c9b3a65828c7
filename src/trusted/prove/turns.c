// Which loops take a constant number of turns. This is an estimate: a loop that goes on beyond it
// is still cut by its contract.
#include "analysis/inlining.h"
#include "prove/walk.h"

enum { MOST_TURNS = 256, LONGEST_FORMAT = 4096, MOST_UNROLLED_STATEMENTS = 20000 };
// With no postcondition to prove, a long loop is cheaper by its invariants.
enum { MOST_AUTOMATIC_STATEMENTS = 800 };

typedef struct {
  const Variable *counter;
  const Stmt *step; // its only assignment
  unsigned assignments;
} Survey;

static bool count_statement(const Stmt *stmt, void *count) {
  if (stmt->kind == STMT_CALL && function_is_inlined(stmt->callee) &&
      *(unsigned *)count < MOST_UNROLLED_STATEMENTS)
    stmt_walk(stmt->callee->body, count_statement, count);
  ++*(unsigned *)count;
  return true;
}

static bool find_step(const Stmt *stmt, void *data) {
  Survey *survey = data;
  if (stmt->target && stmt->target->kind == EXPR_VARIABLE &&
      stmt->target->variable == survey->counter) {
    survey->step = stmt;
    survey->assignments++;
  }
  return true;
}

// The library's annotated loops go over a format, and each turn takes one short path.
static bool reads_format(const Stmt *loop) {
  return loop->range.file && loop->range.file->is_library && loop->loop->contract.variant;
}

// Follows the counter alone until `test` is plainly false. 0 if that does not happen in time.
static unsigned count_turns(Walk *walk, const State *state, const Expr *test, const Stmt *step,
                            unsigned most) {
  for (unsigned turns = 0; turns <= most; turns++) {
    Term goes_on = encode_predicate(walk->encoder, state, test);
    if (goes_on->kind != TERM_TRUE)
      return goes_on->kind == TERM_FALSE ? turns + 1 : 0;
    state = state_assign(walk->encoder, state, step->target, step->value);
  }
  return 0;
}

typedef struct {
  Walk *walk;
  const State *state;
  const Stmt *loop;
  const Expr *test;
  unsigned passes;
} Estimate;

static bool try_counter(const Expr *expr, void *data) {
  Estimate *estimate = data;
  if (expr->kind != EXPR_VARIABLE || expr->variable->in_memory || estimate->passes > 0)
    return true;
  Survey survey = {.counter = expr->variable};
  stmt_walk(estimate->loop, find_step, &survey);
  if (survey.assignments == 1 && survey.step->kind == STMT_ASSIGN &&
      expr_mentions(survey.step->value, survey.counter))
    estimate->passes = count_turns(estimate->walk, estimate->state, estimate->test, survey.step,
                                   reads_format(estimate->loop) ? LONGEST_FORMAT : MOST_TURNS);
  return true;
}

static void try_test(Estimate *estimate, const Expr *test) {
  for (unsigned i = 0; test->kind == EXPR_AND && i < test->count; i++)
    try_test(estimate, test->operands[i]);
  estimate->test = test;
  if (test->kind != EXPR_AND)
    expr_walk(test, try_counter, estimate);
}

static unsigned if_affordable(const Walk *walk, const Stmt *loop, unsigned passes) {
  unsigned statements = 0;
  stmt_walk(passes > 0 && !reads_format(loop) ? loop : NULL, count_statement, &statements);
  enum { MOST_FRUGAL_STATEMENTS = 400 };
  unsigned most = walk->options->is_frugal             ? MOST_FRUGAL_STATEMENTS
                  : walk->options->settings->automatic ? MOST_AUTOMATIC_STATEMENTS
                                                       : MOST_UNROLLED_STATEMENTS;
  return (uint64_t)passes * statements * MAX(walk->copies, 1) <= most ? passes : 0;
}

unsigned turns_to_unroll(Walk *walk, const State *state, const Stmt *loop) {
  if (!walk->options->step_limit && !reads_format(loop) && walk->steps > MOST_INLINED_STATEMENTS)
    return 0;
  Estimate estimate = {walk, state, .loop = loop};
  if (loop->loop->condition)
    try_test(&estimate, loop->loop->condition);
  // Gotos that form no cycle come to each of their labels once.
  if (loop->loop->entries > 0)
    estimate.passes = loop->loop->entries + 1;
  return if_affordable(walk, loop, estimate.passes);
}

unsigned turns_asked_for(const Walk *walk, const Stmt *loop) {
  unsigned turns = loop->loop->contract.unrolled;
  return if_affordable(walk, loop, turns > 0 ? MIN(turns, MOST_TURNS) + 1 : 0);
}
