// Facts on an integer or truth value that no fixed stride describes.
#include "export/trace.h"

typedef struct {
  const Trace *trace;
  unsigned index;
  Term now;
  Term changes; // when a turn changes it
} Scalar;

static Term at(const Scalar *scalar, Term iteration) {
  return trace_at(scalar->trace, scalar->now, iteration);
}

static Term successor(const Trace *trace, Term iteration) {
  return term_add(iteration, trace_number(trace, 1));
}

static Term some_past_turn(const Trace *trace, Term formula) {
  return term_exists(1, &trace->step, term_and(trace_is_past(trace), formula));
}

static void describe_turns(const Scalar *scalar) {
  const Trace *trace = scalar->trace;
  Term is_counted = term_less_equal(trace_number(trace, 0), trace->step);
  FOR_EACH(const Turn, turn, trace->transition.turns)
    trace_state(trace, scalar->index, "steps",
                term_and(is_counted, trace_at(trace, turn->guard, trace->step)),
                term_equal(at(scalar, successor(trace, trace->step)),
                           trace_at(trace, turn->next[scalar->index], trace->step)));
}

// 1 if the guards show that it never falls, -1 if it never rises, else 0.
static int direction_of(const Scalar *scalar) {
  if (scalar->now->sort->kind != SORT_INT)
    return 0;
  bool rises = true, falls = true;
  FOR_EACH(const Turn, turn, scalar->trace->transition.turns) {
    Term next = turn->next[scalar->index];
    Term up[] = {term_less_equal(scalar->now, next), term_less(scalar->now, next)};
    Term down[] = {term_less_equal(next, scalar->now), term_less(next, scalar->now)};
    rises &= term_implies(turn->guard, up[0])->kind == TERM_TRUE ||
             term_implies(turn->guard, up[1])->kind == TERM_TRUE;
    falls &= term_implies(turn->guard, down[0])->kind == TERM_TRUE ||
             term_implies(turn->guard, down[1])->kind == TERM_TRUE;
  }
  return rises ? 1 : -(int)falls;
}

static Term precedes(int direction, Term a, Term b) {
  return direction > 0 ? term_less_equal(a, b) : term_less_equal(b, a);
}

static void describe_monotone(const Scalar *scalar, int direction) {
  const Trace *trace = scalar->trace;
  Term last = at(scalar, trace->last);
  trace_state(trace, scalar->index, "is_monotone", NULL,
              precedes(direction, at(scalar, trace_number(trace, 0)), last));
  trace_state(trace, scalar->index, "is_monotone", trace_is_past(trace),
              term_and(precedes(direction, at(scalar, trace->step), last),
                       precedes(direction, at(scalar, successor(trace, trace->step)), last)));
}

// It moves by one or not at all.
static bool is_dense(const Scalar *scalar, int direction) {
  FOR_EACH(const Turn, turn, scalar->trace->transition.turns) {
    Term change = trace_change(scalar->trace, turn, scalar->now);
    if (!change || mpz_cmpabs_ui(change->integer, 1) > 0)
      return false;
  }
  return direction != 0;
}

static void describe_dense(const Scalar *scalar, int direction) {
  const Trace *trace = scalar->trace;
  Term unit = trace_number(trace, direction), zero = trace_number(trace, 0);
  Term first = at(scalar, zero), last = at(scalar, trace->last), then = at(scalar, trace->step);
  Term furthest = term_add(first, term_multiply(unit, trace->last));
  Term changes = trace_at(trace, scalar->changes, trace->step);
  Term is_passed = term_and(precedes(direction, first, trace->place),
                            term_not(precedes(direction, last, trace->place)));
  trace_state(trace, scalar->index, "is_dense", is_passed,
              some_past_turn(trace, term_and(changes, term_equal(then, trace->place))));
  trace_state(trace, scalar->index, "is_slow", NULL, precedes(direction, last, furthest));
  trace_state(trace, scalar->index, "is_slow", term_less_equal(zero, trace->step),
              precedes(direction, then, term_add(first, term_multiply(unit, trace->step))));
  trace_state(
      trace, scalar->index, "is_slow", trace_is_past(trace),
      precedes(direction, last,
               term_add(then, term_multiply(unit, term_subtract(trace->last, trace->step)))));
  trace_state(trace, scalar->index, "keeps_pace", NULL,
              term_or(term_equal(last, furthest), some_past_turn(trace, term_not(changes))));
}

// It has its first value if no turn has changed it, and otherwise one that some turn gave it.
static void describe_last_update(const Scalar *scalar) {
  const Trace *trace = scalar->trace;
  Term last = at(scalar, trace->last), given = term_bool(trace->query->terms, false);
  FOR_EACH(const Turn, turn, trace->transition.turns) {
    Term next = turn->next[scalar->index];
    if (next != scalar->now)
      given = term_or(given, term_and(trace_at(trace, turn->guard, trace->step),
                                      term_equal(last, trace_at(trace, next, trace->step))));
  }
  Term is_kept =
      term_and(term_equal(last, at(scalar, trace_number(trace, 0))),
               term_not(some_past_turn(trace, trace_at(trace, scalar->changes, trace->step))));
  trace_state(trace, scalar->index, "last_update", NULL,
              term_or(is_kept, some_past_turn(trace, given)));
}

void trace_describe_scalar(const Trace *trace, unsigned variable) {
  Scalar scalar = {trace, variable, trace->transition.now[variable],
                   term_bool(trace->query->terms, false)};
  FOR_EACH(const Turn, turn, trace->transition.turns) {
    if (turn->next[variable] != scalar.now)
      scalar.changes = term_or(scalar.changes, turn->guard);
  }
  describe_turns(&scalar);
  int direction = direction_of(&scalar);
  if (direction)
    describe_monotone(&scalar, direction);
  if (is_dense(&scalar, direction))
    describe_dense(&scalar, direction);
  else
    describe_last_update(&scalar);
}
