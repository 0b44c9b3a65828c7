#include "front/front.h"

#include "front/c/read/database.h"
#include "front/common/input.h"

Program *front_load(Arena *arena, const FrontOptions *options, Diagnostics *diagnostics) {
  char **paths = options->paths;
  if (!(paths && paths[0]) && options->database_directory)
    paths = database_files(arena, options->database_directory, diagnostics);
  if (!paths)
    return NULL;
  GPtrArray *inputs = arena_list(arena);
  for (char **path = paths; *path; path++) {
    const SourceFile *file = input_read(arena, *path, options->overlays, diagnostics);
    if (!file)
      return NULL;
    list_add(inputs, file);
  }
  switch (options->language) {
  case LANGUAGE_IMP: return imp_load(arena, inputs, options, diagnostics);
  case LANGUAGE_GCL: return gcl_load(arena, inputs, options, diagnostics);
  case LANGUAGE_PVL: return pvl_load(arena, inputs, options, diagnostics);
  default: return c_load(arena, inputs, options, diagnostics);
  }
}
