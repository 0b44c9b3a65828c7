// What reader.c, which keeps the files, shares with parse.c, which hands them to clang.
#pragma once

#include "front/c/read/reader.h"
#include "front/c/read/spec.h"

struct Reader {
  Arena *arena, *own;
  const FrontOptions *options;
  Diagnostics *diagnostics;
  Acsl *quiet_acsl;
  GHashTable *by_path; // real path to Rewritten
  GHashTable *by_file; // CXFile to Rewritten, or to NULL if it has no text of its own
  GHashTable *listed;
  GPtrArray *files, *markers;
  const Spec *spec; // may be NULL, and then so are the next two
  Rewritten *spec_text;
  GHashTable *spec_bodies; // clang's definition to the entries for places in it
  bool has_ghosts;
  bool is_refused; // some input is past a limit, and must not reach clang
};

// NULL unless it was added before.
Rewritten *reader_known_file(Reader *reader, const char *path);
Rewritten *reader_add_file(Reader *reader, SourceFile *source, bool is_scanned);
// NULL if it cannot be read.
Rewritten *reader_load_file(Reader *reader, const char *path, bool is_scanned, bool is_library);
const Rewritten *reader_file_of(Reader *reader, CXFile handle);
