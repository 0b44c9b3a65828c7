// The diagnosis of one function. Its stages run in workers, as the solver may hang,
// and what it adds to the Inquiry is carried back.
#pragma once

#include "diagnose/diagnose.h"
#include "diagnose/search.h"

typedef struct {
  Failure *failure;
  bool is_refuted; // a run through the contracts breaks it, so no proof exists
  bool is_open;    // no bug or weakness is known yet, and this effort looks for one
  // A model or a test came up on which the interpreter could not evaluate it, or an assumption.
  bool is_undecided;
  const char *undefined; // an input on which it has no defined value, and why; may be NULL
  unsigned doubts;       // how many witnesses came to no more than that
} Case;

// How far the search for a bug went without finding one for the open cases.
typedef struct {
  unsigned bound;
  bool is_complete; // the bound cut nothing off
  bool is_stuck;    // the solver gave up at the next bound
  bool is_unsure;   // it gave up on the runs through the contracts
  bool is_vast;     // the real code is too large for the solver even at the least bound
  unsigned tests;
  unsigned shortest_run; // the fewest iterations with which a test reached the end
} Reach;

typedef struct {
  Arena *arena;
  const Prover *prover;
  const Proof *proof;
  const Function *function;
  Effort effort;
  const Archive *archive; // may be NULL
  double end;             // as pool_seconds_used counts
  unsigned count;
  Case *cases;
  Reach reach;
  unsigned bound; // for the stage at hand
  bool isolates_stages;
  bool is_layered;      // so much code is behind contracts that a search through it all is slow
  bool has_looked_deep; // in diagnose_early
  bool has_been_guided; // in diagnose_first
  unsigned tests_made;  // 1 after the usual number, 2 after many
  double extra_seconds; // for each stage
} Inquiry;

// The budget of one check.
double inquiry_seconds(const Inquiry *inquiry);
GPtrArray *inquiry_open_cases(const Inquiry *inquiry); // Case
void cases_drop_closed(GPtrArray *cases);
bool inquiry_has_bug(const Inquiry *inquiry);
// Whether it has a bug, and any further search would be slow.
bool inquiry_has_enough(const Inquiry *inquiry);
bool inquiry_has_pointer_bug(const Inquiry *inquiry); // one that a precondition would rule out
// Where the solver got nowhere, only tests stand between a bug and a contract that is blamed.
bool inquiry_wants_many_tests(const Inquiry *inquiry);
// With a bug to mend, only so many other goals each get a search of their own.
enum { MOST_SEARCHES_PAST_A_BUG = 4 };
GPtrArray *inquiry_open_goals(const Inquiry *inquiry); // Goal
// Shrinks the witness, which uses no contract that matters, and closes its case with it. Also
// closes the other cases that the same run goes on to break. A goal that merely has no defined
// value there stays open.
void inquiry_report_bug(Inquiry *inquiry, Case *which, Witness *witness);
// Counts the run as a test, and reports the bug that it shows, if any.
void inquiry_judge_test(Inquiry *inquiry, Arena *arena, Witness *witness, const Run *run);

// The same for a run that is too long to repeat for that.
void inquiry_report_long_bug(Inquiry *inquiry, Case *which, const Witness *witness);

// How many nondet calls it and its callees hold.
unsigned function_count_nondet(Arena *arena, const Function *function);

// The stages.
void stage_test_heaps(Inquiry *inquiry);
void stage_refute(Inquiry *inquiry);
void stage_search(Inquiry *inquiry); // up to inquiry->bound
void stage_test_briefly(Inquiry *inquiry);
void stage_test_bare(Inquiry *inquiry); // on null pointers, and pointers to no elements
void stage_test(Inquiry *inquiry);
void stage_test_deeply(Inquiry *inquiry); // long runs, and inputs that never run out
void stage_test_guided(Inquiry *inquiry); // by coverage
void stage_trap(Inquiry *inquiry);        // sets of states that a loop never leaves
void stage_sample(Inquiry *inquiry);  // tests on inputs that the solver makes of the precondition
void stage_descend(Inquiry *inquiry); // runs for real only what decides each goal
void stage_blame(Inquiry *inquiry);
