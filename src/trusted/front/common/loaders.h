// What every front end is given, and the entry of each.
#pragma once

#include "base/diagnostics.h"
#include "core/program.h"

typedef struct {
  char **paths; // NULL-terminated; "-" is standard input
  Language language;
  char **compiler_flags;          // NULL-terminated, as GCC or clang takes them; may be NULL
  char **ignored_flags;           // the same: globs of flags that the user vouches for
  const GPtrArray *project_flags; // come before `compiler_flags`; may be NULL
  const char *project_directory;  // where their paths start; NULL for here
  const char *database_directory; // holds compile_commands.json; may be NULL
  GHashTable *builds;             // from that database, real path to Build; front.c sets it
  const char *spec_path;          // annotations for code that cannot be edited; may be NULL
  bool reads_part_of_project;     // so the spec may name functions that are not there
  const char *share_directory;    // holds the C library's contracts
  const char *cache_directory;    // for what clang tells of each file; may be NULL
  GHashTable *overlays;           // real path to GBytes, read instead of the disk; may be NULL
  bool no_safety, check_unsigned_overflow, check_downcast, check_leak;
  bool has_conventions;    // --auto: callbacks change only what they are handed
  bool skips[CHECK_COUNT]; // by --no-check
  // Told each input just before libclang sees it, and NULL at the end, so that a crash has a name.
  void (*on_file)(const char *path, void *data);
  void *data;
  void (*on_spare_slot)(void); // may be NULL; it is called once a processor is likely to be idle
} FrontOptions;

// Each returns a linked program, or NULL after adding an error to `diagnostics`. `inputs` holds the
// SourceFile of each path.
Program *c_load(Arena *arena, const GPtrArray *inputs, const FrontOptions *options,
                Diagnostics *diagnostics);
Program *imp_load(Arena *arena, const GPtrArray *inputs, const FrontOptions *options,
                  Diagnostics *diagnostics);
Program *gcl_load(Arena *arena, const GPtrArray *inputs, const FrontOptions *options,
                  Diagnostics *diagnostics);
Program *pvl_load(Arena *arena, const GPtrArray *inputs, const FrontOptions *options,
                  Diagnostics *diagnostics);
