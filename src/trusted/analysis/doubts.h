// Which pointers may break C's rules on types, alignments and inner arrays, so that only those are
// checked.
#pragma once

#include "core/program.h"

typedef enum {
  DOUBT_TYPE = 1 << 0,      // its object may have another type
  DOUBT_CONVERTED = 1 << 1, // and the analysis has seen the conversion
  DOUBT_ELSEWHERE = 1 << 2, // a caller, or a pointer to a part, may see its object at another type
  DOUBT_INNER_ARRAY = 1 << 3, // it may come from a member or a row that is an array
  DOUBT_ALIGNMENT = 1 << 4,   // it may lead to an allocated block that some type is too aligned for
  DOUBT_IN_UNION = 1 << 5,    // it may lead into a member of a union, at any depth
  DOUBT_LOOSE = 1 << 6,       // it may lead to an object of another type that has no doubts itself
  DOUBT_HANDED_OUT = 1 << 7,  // code outside the run can load a converted pointer to its global
  // Only of a Field:
  DOUBT_MORTAL = 1 << 8,   // its object may die while it is kept
  DOUBT_RESTRICT = 1 << 9, // a restrict pointer may lead to its object
} Doubt;

// `pointer` is what a check or an annotation asks about, or an argument of what is not inlined.
unsigned doubts_of(const Program *program, const Expr *pointer);
// Whether the call passes pointers whose types or arrays are checked only against what a written
// precondition calls valid.
bool call_passes_doubts(const Program *program, const Stmt *call);
// Of the pointers in the memory that such an argument (an Expr) or a global (a Variable) leads to.
// For a Field, of the pointers that this member holds anywhere in the program.
unsigned doubts_behind(const Program *program, const void *source);
