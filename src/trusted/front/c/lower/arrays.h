// Variable-length arrays. One that is a local is a pointer to a block that lives as long as its
// scope. A row of variable length has no size in the core, so its place is computed here.
#pragma once

#include "front/c/lower/lowering.h"

// Evaluates the lengths that the declaration of a local or a parameter spells, and keeps them.
void lower_dimensions(Lowering *lowering, Cursor declaration);
void lower_variable_array(Lowering *lowering, const Node *node, Variable *array);
// Gives `pointer` a block that ends with `scope`.
void emit_automatic_block(Lowering *lowering, Scope *scope, const Node *declaration,
                          const Expr *pointer, const Expr *bytes, Range range);
bool has_variable_rows(ClangType type);
// In bytes. NULL if a length is not known.
const Expr *variable_size(Lowering *lowering, ClangType type, Range range);
// Whether `node`, whose place is `place`, is a row of variable length.
bool is_variable_row(const Node *node, const Expr *place);
// A pointer to the first element of such a row.
const Expr *row_start(Lowering *lowering, const Expr *row);
// The same, as a pointer that must stay in the row: its end, moved back by its length.
const Expr *row_confined(Lowering *lowering, const Node *node, const Expr *row);
void check_row_index(Lowering *lowering, const Node *row, const Expr *index, bool may_be_past,
                     Range range);
// The place of the subscript `node`, whose type has a variable length.
const Expr *variable_row(Lowering *lowering, const Node *node, const Expr *base, const Expr *index);
// A pointer to rows converts without a cast only to one whose rows have the same lengths.
void check_converted_rows(Lowering *lowering, const Node *conversion);
void check_passed_rows(Lowering *lowering, const Node *call, Cursor callee,
                       const GPtrArray *arguments);
void check_positive_length(Lowering *lowering, const Expr *length, Range range);
