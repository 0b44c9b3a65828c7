#include "front/front.h"

#include "front/c/build/database.h"
#include "front/c/tree/libclang.h"
#include "front/common/input.h"

void front_warm_up(void) {
  libclang_load();
}

static Program *load_files(Arena *arena, char **paths, const FrontOptions *options,
                           Diagnostics *diagnostics) {
  GPtrArray *inputs = arena_list(arena);
  for (char **path = paths; *path; path++) {
    const SourceFile *file = input_read(arena, *path, options->overlays, diagnostics);
    if (!file)
      return NULL;
    list_add(inputs, file);
  }
  if (options->spec_path && options->language != LANGUAGE_C && !options->reads_part_of_project) {
    diagnostics_add(diagnostics, SEVERITY_ERROR, "usage", (Range){0}, "--spec is for C only");
    return NULL;
  }
  if (options->language != LANGUAGE_C && options->on_spare_slot)
    options->on_spare_slot();
  switch (options->language) {
  case LANGUAGE_IMP: return imp_load(arena, inputs, options, diagnostics);
  case LANGUAGE_GCL: return gcl_load(arena, inputs, options, diagnostics);
  case LANGUAGE_PVL: return pvl_load(arena, inputs, options, diagnostics);
  default: return c_load(arena, inputs, options, diagnostics);
  }
}

static GPtrArray *find_configurations(Arena *arena, const FrontOptions *options, char ***paths,
                                      Diagnostics *diagnostics) {
  static const Configuration plain = {NULL, ""};
  if (!options->database_directory) {
    GPtrArray *configurations = arena_list(arena);
    list_add(configurations, &plain);
    return configurations;
  }
  const Database *database = database_read(arena, options, diagnostics);
  if (database && !(*paths && **paths))
    *paths = database_files(database);
  return database && *paths ? database_configurations(database, *paths) : NULL;
}

static GPtrArray *load_variants(Arena *arena, const FrontOptions *options, bool wants_all,
                                Diagnostics *diagnostics) {
  char **paths = options->paths;
  const GPtrArray *configurations = find_configurations(arena, options, &paths, diagnostics);
  GPtrArray *variants = configurations ? arena_list(arena) : NULL;
  FOR_EACH(const Configuration, configuration, configurations) {
    FrontOptions *own = arena_copy(arena, options, sizeof *options);
    own->builds = configuration->builds;
    Variant variant = {load_files(arena, paths, own, diagnostics), configuration->label};
    if (!variant.program && variant.label[0])
      diagnostics_add(diagnostics, SEVERITY_NOTE, "input", (Range){0},
                      "that is in the build with %s", variant.label);
    if (!variant.program)
      return NULL;
    list_add(variants, arena_copy(arena, &variant, sizeof variant));
    if (!wants_all && configurations->len > 1) {
      diagnostics_add(diagnostics, SEVERITY_WARNING, "input", (Range){0},
                      "the files are built in %u ways, and this is only the one with %s",
                      configurations->len, variant.label);
      break;
    }
  }
  return variants;
}

GPtrArray *front_load_variants(Arena *arena, const FrontOptions *options,
                               Diagnostics *diagnostics) {
  return load_variants(arena, options, true, diagnostics);
}

Program *front_load(Arena *arena, const FrontOptions *options, Diagnostics *diagnostics) {
  const GPtrArray *variants = load_variants(arena, options, false, diagnostics);
  return variants ? ((const Variant *)variants->pdata[0])->program : NULL;
}
