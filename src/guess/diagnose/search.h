// A bounded search of one function for executions that break its goals.
#pragma once

#include "diagnose/models.h"
#include "prove/proof.h"

// A loop or call, as a Goal or an Event names it.
typedef struct {
  const Stmt *statement, *site;
} Place;

typedef struct {
  // These stand under their contracts, and the rest run for real. NULL for all of the user's.
  const GPtrArray *replaced; // Place
  const GPtrArray *opened;   // Place: instead of that, the only ones that run for real; may be NULL
  const GPtrArray *goals;    // Goal: the only ones that it will be asked about
  unsigned bound;            // on iterations, nested calls and the length of quantifiers' ranges
  bool keeps_quantifiers;
  bool stops_at_entry; // it knows the precondition, and no goal
  double seconds;      // for each check
} Plan;

typedef struct Search Search;

// NULL if the function has no model. Contracts are as strong as they are in the proof.
Search *search_new(Arena *arena, const Prover *prover, const Proof *proof, Plan plan);
// Whether that loop or call stands under its contract in it.
bool search_replaces(const Search *search, Place place);
// Whether a greater bound would let it see more executions.
bool search_is_cut(const Search *search);
// Whether it ran out of steps, and so misses executions that are within the bound.
bool search_is_unfinished(const Search *search);
// Whether it ran out of steps before it came to any goal of its plan.
bool search_falls_short(const Search *search);
// Whether it is unfinished, or has more terms than the solver handles quickly.
bool search_is_vast(const Search *search);
// Whether it was so large or so slow that a greater bound is hopeless.
bool search_is_strained(const Search *search);

// Asks for an execution that breaks one of `goals` (Goal). If there is one, `which` is its index.
Answer search_ask(Search *search, const GPtrArray *goals, unsigned *which);
// Follows an ANSWER_SAT. Whether the model replays; the witness is filled in either way.
bool search_witness(Search *search, const Goal *goal, bool tidies, Witness *witness);
// Inputs that meet the precondition and differ from those of earlier calls. False if none is found.
bool search_sample(Search *search, GRand *random, Witness *witness);
// Follows search_witness. Place: the calls and statements with no body on whose outcomes the
// failure depends.
GPtrArray *search_needed_outcomes(Search *search, const Witness *witness);
// Follows search_witness. Place: those of `places` with another outcome of which, all else being
// equal, the run takes the same way and the goal holds.
GPtrArray *search_deciding_outcomes(Search *search, const Goal *goal, const GPtrArray *places);

bool places_hold(const GPtrArray *places, Place place);
void places_add(Arena *arena, GPtrArray *places, Place place); // unless it is there
