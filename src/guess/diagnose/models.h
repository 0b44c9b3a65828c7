// From a satisfiable question to a witness: a tidy model, and the run that it describes.
#pragma once

#include "diagnose/from_model.h"
#include "diagnose/witness.h"

typedef struct {
  Arena *arena;
  Solver *solver;
  ModelSource source;     // but for its model and readings
  GPtrArray *assumptions; // Term: the question
  double seconds;         // for each check
  double cost;            // of the check that gave the model, if that is known
} Question;

typedef struct {
  Model *model;
  GPtrArray *readings; // Reading: what the witness took from the model
} Answered;

Answer question_check(const Question *question, const GPtrArray *extra);
// Fills in the witness's inputs from the model as it is, and returns whether they break its goal.
bool question_replay(const Question *question, Witness *witness, Answered *answered);
// After question_check found a model. Fills in the witness's inputs, and returns whether they break
// its goal. With `tidies`, it first looks for a model with small numbers and separate blocks.
bool question_witness(const Question *question, Witness *witness, bool tidies, Answered *answered);
// That the reading has the value that the model gave it.
Term reading_pin(const Question *question, Model *model, const Reading *reading);
