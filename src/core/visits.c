#include "core/visits.h"

#include <sys/mman.h>

// A flag for each function. Workers share the memory, so one that is killed still counts.
static bool *visited;
static size_t count;

static void end_visits(void *flags) {
  munmap(flags, count);
  visited = NULL;
}

void visits_begin(Arena *arena, const Program *program) {
  count = program->functions->len + 1;
  visited = mmap(NULL, count, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (visited == MAP_FAILED)
    g_error("no memory is left");
  arena_own(arena, visited, end_visits);
}

void visits_note(const Function *function) {
  if (visited)
    visited[function->position] = true;
}

bool visits_hold(const Function *function) {
  return visited && visited[function->position];
}
