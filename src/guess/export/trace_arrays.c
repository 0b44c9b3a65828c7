// Facts on an array: what a turn writes, and which write a cell shows in the end.
#include "export/trace.h"

typedef struct {
  const Turn *turn;
  Term condition, index, value; // the condition fails where a later write of the turn hides it
} Write;

static GPtrArray *writes_of(const Trace *trace, unsigned variable) {
  Arena *arena = terms_arena(trace->query->terms);
  GPtrArray *writes = arena_list(arena);
  FOR_EACH(const Turn, turn, trace->transition.turns) {
    unsigned first = writes->len;
    Term array = turn->next[variable];
    for (; array->kind == TERM_STORE; array = array->arguments[0]) {
      Write *write = ARENA_NEW(arena, Write);
      *write = (Write){turn, turn->guard, array->arguments[1], array->arguments[2]};
      for (unsigned i = first; i < writes->len; i++)
        write->condition =
            term_and(write->condition,
                     term_not(term_equal(write->index, ((const Write *)writes->pdata[i])->index)));
      list_add(writes, write);
    }
    g_assert(array == trace->transition.now[variable]);
  }
  return writes;
}

// Whether no index ever moves against `direction`, and each write leaves every index past its own.
// No cell is then written twice.
static bool sweeps(const Trace *trace, const GPtrArray *writes, int direction) {
  FOR_EACH(const Write, write, writes) {
    FOR_EACH(const Turn, turn, trace->transition.turns) {
      Term change = trace_change(trace, turn, write->index);
      if (!change || mpz_sgn(change->integer) == -direction)
        return false;
    }
    FOR_EACH(const Write, other, writes) {
      Term lead = term_subtract(transition_after(&trace->transition, write->turn, other->index),
                                write->index);
      if (lead->kind != TERM_INTEGER || mpz_sgn(lead->integer) != direction)
        return false;
    }
  }
  return true;
}

static int direction_of(const Trace *trace, const GPtrArray *writes) {
  enum { WRITES_COMPARED = 64 };
  if (writes->len == 0 || writes->len > WRITES_COMPARED)
    return 0;
  return sweeps(trace, writes, 1) ? 1 : -(int)sweeps(trace, writes, -1);
}

void trace_study_array(Trace *trace, unsigned variable) {
  const GPtrArray *writes = writes_of(trace, variable);
  if (direction_of(trace, writes) == 0)
    return;
  FOR_EACH(const Write, write, writes) {
    Term read = term_select(trace->transition.now[variable], write->index);
    if (!g_ptr_array_find(trace->unwritten, read, NULL))
      list_add(trace->unwritten, read);
  }
}

static Term cell(const Trace *trace, unsigned variable, Term iteration, Term index) {
  return term_select(trace_at(trace, trace->transition.now[variable], iteration), index);
}

static Term is_written(const Trace *trace, const GPtrArray *writes, Term iteration, Term index) {
  Term any = term_bool(trace->query->terms, false);
  FOR_EACH(const Write, write, writes)
    any = term_or(any, term_and(trace_at(trace, write->condition, iteration),
                                term_equal(trace_at(trace, write->index, iteration), index)));
  return any;
}

// Under `premise`, what the turn `step` writes is there at `iteration`.
static void state_writes(const Trace *trace, unsigned variable, const GPtrArray *writes,
                         const char *name, Term premise, Term iteration, bool unless_overwritten) {
  FOR_EACH(const Write, write, writes) {
    Term index = trace_at(trace, write->index, trace->step);
    Term applies = term_and(premise, trace_at(trace, write->condition, trace->step));
    Term is_between =
        term_and(term_less(trace->step, trace->later), term_less(trace->later, iteration));
    if (unless_overwritten)
      applies = term_and(
          applies, term_not(term_exists(
                       1, &trace->later,
                       term_and(is_between, is_written(trace, writes, trace->later, index)))));
    trace_state(trace, variable, name, applies,
                term_equal(cell(trace, variable, iteration, index),
                           trace_at(trace, write->value, trace->step)));
  }
}

static Term lies_before(int direction, Term a, Term b) {
  return direction > 0 ? term_less(a, b) : term_less(b, a);
}

static void describe_sweep(const Trace *trace, unsigned variable, const GPtrArray *writes,
                           int direction) {
  Term zero = trace_number(trace, 0), place = trace->place,
       last = cell(trace, variable, trace->last, place);
  Term is_behind = term_bool(trace->query->terms, true), is_ahead = term_not(is_behind);
  Term is_idle = is_behind;
  const Write *first = writes->pdata[0];
  bool has_one_index = true;
  FOR_EACH(const Write, write, writes) {
    is_behind = term_and(is_behind, lies_before(direction, place, write->index));
    is_ahead = term_or(is_ahead, term_not(lies_before(direction, place, write->index)));
    is_idle = term_and(is_idle, term_not(write->condition));
    has_one_index &= write->index == first->index;
  }
  Term is_first = term_equal(last, cell(trace, variable, zero, place));
  trace_state(trace, variable, "is_kept_ahead", trace_at(trace, is_ahead, trace->last), is_first);
  trace_state(trace, variable, "is_kept_behind", trace_at(trace, is_behind, zero), is_first);
  trace_state(trace, variable, "is_settled",
              term_and(trace_is_past(trace), trace_at(trace, is_behind, trace->step)),
              term_equal(last, cell(trace, variable, trace->step, place)));
  FOR_EACH(const Turn, turn, trace->transition.turns)
    has_one_index &= mpz_sgn(trace_change(trace, turn, first->index)->integer) != 0;
  Term index = trace_at(trace, first->index, trace->step);
  if (has_one_index)
    trace_state(
        trace, variable, "is_passed_over",
        term_and(trace_is_past(trace), trace_at(trace, is_idle, trace->step)),
        term_equal(cell(trace, variable, trace->last, index), cell(trace, variable, zero, index)));
}

// Whether there is one index, and it moves by one in just the turns that write.
static bool fills(const Trace *trace, unsigned variable, const GPtrArray *writes, int direction) {
  const Write *first = writes->pdata[0];
  FOR_EACH(const Write, write, writes) {
    if (write->index != first->index)
      return false;
  }
  FOR_EACH(const Turn, turn, trace->transition.turns) {
    bool is_idle = turn->next[variable] == trace->transition.now[variable];
    if (trace_change(trace, turn, first->index) != trace_number(trace, is_idle ? 0 : direction))
      return false;
  }
  return true;
}

static Term turn_that_wrote(const Trace *trace, unsigned variable) {
  const Sort *integer = trace->place->sort;
  g_autofree char *name = g_strconcat(trace->transition.variables[variable]->name, "_origin", NULL);
  return term_apply(symbol_new(name, 1, &integer, integer), &trace->place);
}

// Stated by position, so that a read of the array is enough to call it up.
static void describe_filling(const Trace *trace, unsigned variable, const GPtrArray *writes,
                             int direction) {
  Term index = ((const Write *)writes->pdata[0])->index, place = trace->place;
  Term start = trace_at(trace, index, trace_number(trace, 0));
  Term is_passed = term_and(term_not(lies_before(direction, place, start)),
                            lies_before(direction, place, trace_at(trace, index, trace->last)));
  bool always_writes = writes->len == trace->transition.turns->len;
  Term step = always_writes
                  ? term_multiply(trace_number(trace, direction), term_subtract(place, start))
                  : turn_that_wrote(trace, variable);
  Term origin = term_bool(trace->query->terms, false);
  FOR_EACH(const Write, write, writes)
    origin = term_or(origin, term_and(trace_at(trace, write->condition, step),
                                      term_equal(cell(trace, variable, trace->last, place),
                                                 trace_at(trace, write->value, step))));
  if (!always_writes)
    origin =
        term_and(term_and(term_substitute(trace_is_past(trace), 1, &trace->step, &step), origin),
                 term_equal(trace_at(trace, index, step), place));
  trace_state(trace, variable, "is_filled", is_passed, origin);
}

void trace_describe_array(const Trace *trace, unsigned variable) {
  const GPtrArray *writes = writes_of(trace, variable);
  Term zero = trace_number(trace, 0), next = term_add(trace->step, trace_number(trace, 1));
  Term is_counted = term_less_equal(zero, trace->step), place = trace->place;
  Term is_hit = is_written(trace, writes, trace->step, place);
  state_writes(trace, variable, writes, "steps", is_counted, next, false);
  trace_state(
      trace, variable, "steps", term_and(is_counted, term_not(is_hit)),
      term_equal(cell(trace, variable, next, place), cell(trace, variable, trace->step, place)));
  int direction = direction_of(trace, writes);
  state_writes(trace, variable, writes, "last_update", trace_is_past(trace), trace->last,
               direction == 0);
  if (direction)
    describe_sweep(trace, variable, writes, direction);
  if (direction && fills(trace, variable, writes, direction))
    describe_filling(trace, variable, writes, direction);
  trace_state(
      trace, variable, "is_kept",
      term_not(term_exists(1, &trace->step, term_and(trace_is_past(trace), is_hit))),
      term_equal(cell(trace, variable, trace->last, place), cell(trace, variable, zero, place)));
}
