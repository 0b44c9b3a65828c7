#include "core/visits.h"

#include <sys/mman.h>

// For each function, the last period in which it was visited. Workers share the memory, so one that
// is killed still counts.
static unsigned *visited;
static size_t size;
static unsigned period;

static void end_visits(void *periods) {
  munmap(periods, size);
  visited = NULL;
}

Visits visits_begin(Arena *arena, const Program *program) {
  size = (program->functions->len + 1) * sizeof *visited;
  visited = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (visited == MAP_FAILED)
    g_error("no memory is left");
  arena_own(arena, visited, end_visits);
  return visits_from_now();
}

Visits visits_from_now(void) {
  return (Visits){++period};
}

void visits_note(const Function *function) {
  if (visited)
    visited[function->position] = period;
}

bool visits_hold(Visits visits, const Function *function) {
  return visited && visited[function->position] >= visits.first_period;
}
