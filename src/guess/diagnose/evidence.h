// Runs through contracts that break a goal: finding them, and reporting what they show.
#pragma once

#include "diagnose/inquiry.h"

// The searches that several goals share, made when first needed.
typedef struct {
  Inquiry *inquiry;
  GPtrArray *plans, *searches;
} Searches;

Searches searches_new(Inquiry *inquiry);
// For all open goals. NULL if the function has no model.
Search *searches_get(Searches *searches, Plan plan);

typedef struct {
  Search *search;
  Witness witness;
  GPtrArray *needed; // Place: the opaque ones
} Evidence;

// Whether each real run that breaks it has a run through the contracts that does. No contract
// stands for what a callee reads unset, or for its running for ever.
bool goal_is_told_by_contracts(const Goal *goal);
// ANSWER_SAT only if the witness replays. `search` may be NULL.
Answer search_find_witness(Search *search, const Goal *goal, bool tidies, Witness *witness);
// Place: the loops and calls that the inputs replace, although they could run.
GPtrArray *inputs_suspects(Arena *arena, const Inputs *inputs);
// The real code may break the goal on this very input, further on than the search went. Returns
// whether that closes the case.
bool inquiry_reports_real_run(Inquiry *inquiry, Case *which, const Witness *weak);
void inquiry_report_weak(const Inquiry *inquiry, Case *which, const Witness *witness,
                         const GPtrArray *blamed);
