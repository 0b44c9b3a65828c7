// A loop's variables as functions of the iteration number, and what is stated of them. Besides the
// meaning of one turn, provers need the facts that would take an induction over the iterations.
#pragma once

#include "export/transition.h"
#include "smtlib/query.h"

typedef struct {
  Query *query;
  Transition transition;
  const Symbol **functions; // for each changing variable
  Term *initial;            // its value at the start, a literal if the precondition gives one
  Term *stride;             // what every turn adds to it, or NULL
  // The iteration that the problem speaks of. If `is_any`, facts are stated for all its values.
  Term last;
  bool is_any;
  // Variables that facts are closed over: iterations and a position or value.
  Term step, later, place;
  GPtrArray *unwritten; // Term: reads of a cell that no earlier turn can have written
} Trace;

// `term`, over the constants of the state, at `iteration`.
Term trace_at(const Trace *trace, Term term, Term iteration);
// 0 <= step < last
Term trace_is_past(const Trace *trace);
// States `conclusion` for all values of the trace's variables that meet `premise`.
void trace_state(const Trace *trace, unsigned variable, const char *name, Term premise,
                 Term conclusion);
Term trace_number(const Trace *trace, long value);
// What `turn` adds to `term`, if that is a literal; else NULL.
Term trace_change(const Trace *trace, const Turn *turn, Term term);

void trace_describe_scalar(const Trace *trace, unsigned variable);
// For all arrays, before anything is described.
void trace_study_array(Trace *trace, unsigned variable);
void trace_describe_array(const Trace *trace, unsigned variable);
