// What one pass over all units knows of their types and names.
#pragma once

#include "front/c/link/library.h"
#include "front/c/read/node.h"

typedef struct Linkage Linkage;
typedef struct Unknowns Unknowns;
typedef struct Cbmc Cbmc;

// One pass over all units.
typedef struct {
  Arena *arena; // the program's
  Program *program;
  const FrontOptions *options;
  Diagnostics *diagnostics;
  Reader *reader;
  Acsl *acsl;
  GHashTable *trees;       // clang's declaration to its Node; kept from pass to pass
  GHashTable *definitions; // external name to the Item that defines it
  const Unit *unit;
  unsigned position;                  // of the item that is being loaded
  GHashTable *file_names, *file_tags; // of `unit`, so far: name to Cursor

  GHashTable *types;          // clang's type to Type
  GHashTable *structs;        // layout, as text, to Type
  GHashTable *layouts;        // clang's record type to its layout
  GHashTable *layout_texts;   // a set of those, so that equal ones have one address
  GHashTable *members;        // struct Type to its members by name
  GHashTable *tags;           // "struct s" to the Type that its incomplete uses mean
  GHashTable *symbols;        // clang's first declaration to Variable or Function
  GHashTable *functions;      // external name to Function
  GHashTable *globals;        // external name to Variable
  GHashTable *faulty_globals; // Variable to the checks (Stmt) of an initialiser that may fail one
  GHashTable *unmodelled;     // Variable to Unsupported: globals whose value is unknown
  GHashTable *facts;          // Expr or Type to its interval
  // Variable: declared to point to \ghost memory. A ghost parameter that is written as an array
  // maps to NULL: it counts as one unless it is given real memory.
  GHashTable *ghost_pointers;
  GHashTable *used_labels;    // Label
  GHashTable *read_contracts; // text that names a function and an annotation's place
  GHashTable *promises;       // Function to what its attributes promise
  GHashTable *passed;         // the arguments of a call to their types_passed; made on demand
  // The external names that the program defines, and calls where a compiler may put its built-in,
  // to whether a call saw the system's declaration.
  GHashTable *namesakes;
  GPtrArray *wanted;         // Function: mentioned, in order
  GPtrArray *address_taken;  // Function
  GPtrArray *defined;        // Function, in source order
  GPtrArray *indirect_calls; // IndirectCall
  GPtrArray *unordered;      // Unordered
  GPtrArray *errno_writes;
  GPtrArray *taken_for_plain; // Variable: see lower/addressed.h
  GHashTable *addressed_late; // the names that it has for those; they outlast the loader
  Linkage *linkage;
  Unknowns *unknowns;
  Cbmc *cbmc;       // made on demand
  Library *library; // kept from pass to pass
  bool has_constructor, has_atomics;
} Loader;
