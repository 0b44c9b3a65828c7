// Which cells may lack a value when they are read, anywhere in the program.
#pragma once

#include "core/program.h"

// What is known from the order of statements within each function.
typedef struct {
  GHashTable *sources;  // Expr: mentions of a local in memory where it may lack a value
  GHashTable *doubtful; // Stmt: checks of a local that may lack a value there
  GHashTable *may_lack; // Function: those that can end without a value
  bool loses_track;     // an object that had a value may come to lack one
} Definite;

Definite definite_find(Arena *arena, const Program *program);
// What a check asks to be set, under its guards. NULL if it is another kind of statement.
const Expr *checked_place(const Stmt *stmt);

typedef struct Unset Unset;

// Sets Variable.may_be_unset and Stmt.reaches_only_set. The program must be summarised.
Unset *unset_find(Arena *arena, const Program *program, const Definite *definite);
// Whether this is a check of initialisation that cannot fail.
bool unset_check_is_needless(const Unset *unset, const Stmt *stmt);
// Whether it has \initialized in it, or in a definition that it uses.
bool expr_asks_initialized(const Expr *expr);
bool contract_asks_initialized(const Contract *contract);
