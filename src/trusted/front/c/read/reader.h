// Has libclang parse translation units, and maps its locations back to the files as they were
// saved.
#pragma once

#include "front/c/build/build.h"
#include "front/c/read/rewrite.h"
#include "front/common/loaders.h"

#include <clang-c/Index.h>

typedef struct Reader Reader;

// A declaration at file scope, or the marker of an annotation there.
typedef struct {
  CXCursor cursor;
  const char *name;
  bool is_library;
} Item;

typedef struct {
  GPtrArray *items; // Item, in order
  const Build *build;
  const SourceFile *source;
  Target target;
  FloatHardware floats;
  GHashTable *basic_types; // spelling to CXType
} Unit;

// `arena` gets what outlives the reader: source files.
Reader *reader_new(Arena *arena, const GPtrArray *inputs, const FrontOptions *options,
                   Diagnostics *diagnostics);
void reader_free(Reader *reader);
// For what lives as long as the reader.
Arena *reader_arena(const Reader *reader);
// NULL after an error. A library unit is parsed for the target of `like`; others pass NULL.
const Unit *reader_parse(Reader *reader, SourceFile *source, const Unit *like);
// The Unit of each input, or NULL for one with an error. Clang reads several at once.
GPtrArray *reader_parse_inputs(Reader *reader);
// The inputs, then the files that they include, but for the system's.
const GPtrArray *reader_files(const Reader *reader);

// In a macro, the place of the argument or else of the macro's use.
Range reader_range(Reader *reader, CXSourceRange extent);
Range reader_name_range(Reader *reader, CXCursor declaration);
bool reader_is_ghost(Reader *reader, CXSourceLocation location);
bool reader_has_ghost_qualifier(Reader *reader, CXCursor declaration);
// NULL unless this is the name of a marker.
const Marker *reader_marker(const Reader *reader, const char *name);

// Disposes of `string`.
const char *take_string(Arena *arena, CXString string);
// CXCursor, to be freed by the caller.
GArray *cursor_children(CXCursor cursor);
// The token as it is written, inside a macro too. NULL if there is none. The caller frees it.
char *spelled_token(CXTranslationUnit tree, CXSourceLocation location);
// The rest of the file from that token on. NULL if the preprocessor made it.
const char *spelled_text(CXTranslationUnit tree, CXSourceLocation location);
bool cursor_is_at_word(CXCursor cursor, const char *word);
bool cursor_integer(CXCursor expression, mpz_ptr value);
bool location_is_in_macro(CXSourceLocation location);
