// Which functions' bodies the engines have gone through, in this process and in its workers.
#pragma once

#include "core/program.h"

// The part of the record that was made from some moment on.
typedef struct {
  const VisitRecord *record;
  unsigned first_period;
} Visits;

VisitRecord *visit_record_new(Arena *arena);
// Starts a new record, which lasts as long as the arena.
Visits visits_begin(Arena *arena, const Program *program);
Visits visits_from_now(const Program *program);
// Does nothing while there is no record.
void visits_note(const Program *program, const Function *function);
bool visits_hold(Visits visits, const Function *function);
