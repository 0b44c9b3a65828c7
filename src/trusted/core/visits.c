#include "core/visits.h"

#include <sys/mman.h>

struct VisitRecord {
  // For each function, the last period in which it was visited. Workers share the memory, so one
  // that is killed still counts. NULL while nothing is recorded.
  unsigned *periods;
  size_t size;
  unsigned period;
};

VisitRecord *visit_record_new(Arena *arena) {
  return ARENA_NEW(arena, VisitRecord);
}

static void end_visits(void *data) {
  VisitRecord *record = data;
  munmap(g_steal_pointer(&record->periods), record->size);
}

Visits visits_begin(Arena *arena, const Program *program) {
  VisitRecord *record = program->visits;
  record->size = (program->functions->len + 1) * sizeof *record->periods;
  record->periods =
      mmap(NULL, record->size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (record->periods == MAP_FAILED)
    g_error("no memory is left");
  arena_own(arena, record, end_visits);
  return visits_from_now(program);
}

Visits visits_from_now(const Program *program) {
  return (Visits){program->visits, ++program->visits->period};
}

void visits_note(const Program *program, const Function *function) {
  if (program->visits->periods)
    program->visits->periods[function->position] = program->visits->period;
}

bool visits_hold(Visits visits, const Function *function) {
  return visits.record->periods &&
         visits.record->periods[function->position] >= visits.first_period;
}
