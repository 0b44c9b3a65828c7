// What reader.c, which keeps the files, shares with parse.c, which hands them to clang.
#pragma once

#include "front/c/read/reader.h"
#include "front/c/read/spec.h"
#include "front/c/tree/forest.h"

struct Reader {
  Arena *arena, *own;
  Arena *nodes; // `own`, but in a rehearsal
  Forest *forest;
  const FrontOptions *options;
  Diagnostics *diagnostics;
  Acsl *quiet_acsl;
  GHashTable *by_path;    // real path to Rewritten
  GHashTable *unscanned;  // the same, for the headers that clang read from the disk
  GHashTable *real_paths; // by path
  GHashTable *by_file;    // ClangFile to Rewritten, or to NULL if it has no text of its own
  GHashTable *listed;
  GHashTable *markers;    // by name
  GHashTable *all_items;  // Unit to its list; made on demand
  GHashTable *read_ahead; // the handle of a body or an initialiser to its Node
  GPtrArray *files;
  const Spec *spec; // may be NULL, and then so are the next two
  Rewritten *spec_text;
  GHashTable *spec_bodies; // clang's definition to the entries for places in it
  bool has_ghosts;
  bool is_refused; // some input is past a limit, and must not reach clang
};

// NULL unless it was added before.
Rewritten *reader_known_file(Reader *reader, const char *path);
Rewritten *reader_add_file(Reader *reader, SourceFile *source);
// NULL if it cannot be read.
Rewritten *reader_load_file(Reader *reader, const char *path, bool is_library);
const Rewritten *reader_file_of(Reader *reader, ClangFile handle);
