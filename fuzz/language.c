// One of the small languages; the build sets LOAD to its front end.
#include "core/print.h"
#include "front/front.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Arena *arena = arena_new();
  Diagnostics *diagnostics = diagnostics_new(arena);
  GPtrArray *inputs = arena_list(arena);
  list_add(inputs, source_new(arena, "input", (const char *)data, size));
  const Program *program = LOAD(arena, inputs, &(FrontOptions){0}, diagnostics);
  g_assert((program == NULL) == (diagnostics->error_count > 0));
  check_diagnostics(diagnostics);
  if (program)
    program_print(arena, program);
  arena_free(arena);
  return 0;
}
