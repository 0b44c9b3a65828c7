// CBMC's syntax, as clang gets to see it. A clause becomes an attribute that holds its text after
// macro expansion, and which may stand both after a declarator and before a loop's body. In code, a
// quantifier becomes a call and `==>` a conditional.
#pragma once

#include "front/c/read/node.h"

extern const char cbmc_prelude[];
// For a unit in which some `==>` has been replaced by `$`.
#define IMPLICATION_MACRO "#define $ " IMPLICATION_EXPANDED "\n"

typedef struct {
  const char *keyword; // without its prefix: "requires"
  Annotation annotation;
} CbmcClause;

// CbmcClause: those that this very declaration has. NULL for none.
GPtrArray *cbmc_clauses_of(Reader *reader, Cursor declaration, Diagnostics *diagnostics);
// Whether clauses stand in front of what this statement holds.
bool cbmc_has_clauses(Cursor statement);
// Gives each Node its `clauses`. The nodes stand for those statements, in order.
void cbmc_complete_clauses(Reader *reader, const GPtrArray *nodes, Cursor definition,
                           Diagnostics *diagnostics);
