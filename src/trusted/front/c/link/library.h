// The files that hold the C library's contracts and models. Each is parsed when first needed.
#pragma once

#include "front/c/read/reader.h"

typedef struct Library Library;

Library *library_new(Arena *arena, const FrontOptions *options, Reader *reader,
                     Diagnostics *diagnostics);
// NULL if no file declares `name`.
SourceFile *library_file_for(Library *library, const char *name);
// C does not reserve such a file's names, so a program may have functions of its own under them.
bool library_file_is_posix(const SourceFile *file);
// Proofs go through its bodies, but only for the checks that they ask for.
bool library_file_is_unchecked(const SourceFile *file);
// NULL after an error.
const Unit *library_parse(Library *library, SourceFile *file, const Unit *like);
// Whether the C library or POSIX has a function of this name that can be passed a pointer.
bool library_takes_pointer(Library *library, const char *name, bool is_in_system_header);

// Adds a version of the function `name` for one format. `text` declares it as VERSION_NAME.
// Returns the name under which it is found. Users see no name's part from PART_MARK on.
#define PART_MARK "__"
#define VERSION_NAME "THIS_VERSION"
const char *library_add_version(Library *library, const char *name, const char *text);

// Where the program has a function of its own by the same name, the library's gets this suffix.
#define STANDARD_SUFFIX PART_MARK "standard"
// `name` without it.
const char *library_own_name(Arena *arena, const char *name);
