// Has libclang parse translation units, and maps its locations back to the files as they were
// saved.
#pragma once

#include "front/c/build/build.h"
#include "front/c/read/rewrite.h"
#include "front/c/tree/tree.h"
#include "front/common/loaders.h"

typedef struct Reader Reader;

// A declaration at file scope, or the marker of an annotation there.
typedef struct {
  Cursor cursor;
  const char *name;
  bool is_library;
  unsigned position; // as in a Declaration
} Item;

typedef struct {
  Tree *tree;
  GPtrArray *items;    // Item, in order
  bool has_background; // which `items` leaves out
  const Build *build;
  const SourceFile *source;
  Target target;
  FloatHardware floats;
  GHashTable *basic_types; // spelling to ClangType
} Unit;

// `arena` gets what outlives the reader: source files.
Reader *reader_new(Arena *arena, const GPtrArray *inputs, const FrontOptions *options,
                   Diagnostics *diagnostics);
void reader_free(Reader *reader);
// Frees those of clang's trees that are large, once they are unlikely to be asked again.
void reader_lighten(Reader *reader);
// Stores what clang has told of each unit, for later runs. No Cursor is valid afterwards.
void reader_finish(Reader *reader);
// For Nodes and what goes with them.
Arena *reader_arena(const Reader *reader);
// NULL after an error. A library unit is parsed for the target of `like`; others pass NULL.
const Unit *reader_parse(Reader *reader, SourceFile *source, const Unit *like);
// Asks of a unit what lowering it will ask, with no lasting effect but on its transcript.
typedef void Rehearsal(const Unit *unit, Arena *scratch, void *data);
// The Unit of each input, or NULL for one with an error. Clang reads several at once. Where there
// are many, each is rehearsed, so that clang's tree of it can go.
GPtrArray *reader_parse_inputs(Reader *reader, Rehearsal *rehearse, void *data);
// Item: with those of the background.
GPtrArray *reader_all_items(Reader *reader, const Unit *unit);
// The inputs, then the files that they include, but for the system's.
const GPtrArray *reader_files(const Reader *reader);

// In a macro, the place of the argument or else of the macro's use.
Range reader_range(Reader *reader, Span extent);
Range reader_name_range(Reader *reader, Cursor declaration);
bool reader_is_ghost(Reader *reader, Location location);
bool reader_has_ghost_qualifier(Reader *reader, Cursor declaration);
// NULL unless this is the name of a marker.
const Marker *reader_marker(const Reader *reader, const char *name);

bool cursor_is_at_word(Cursor cursor, const char *word);
bool location_is_in_macro(Location location);
