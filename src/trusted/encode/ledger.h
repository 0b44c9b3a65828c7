// The books that show that no block is lost.
//
// They keep this true: each live allocated block that the function made or could reach at its entry
// can be reached from a root or from an *owed* block, along links that the function's own
// statements did not store. So a new block is owed, and so is the old target of a link that is
// overwritten or freed. Nothing is lost if, in the end, each owed block is dead or can be reached.
#pragma once

#include "encode/effects.h"

typedef struct Ledger Ledger;

// The blocks that `arguments` (Value) point to are roots, like the globals.
Ledger *ledger_new(Encoder *encoder, const GPtrArray *arguments);
// `state` is the one before the statement, and after the allocation.
void ledger_note_statement(Ledger *ledger, Term guard, const State *state, const Stmt *stmt);
void ledger_note_allocation(Ledger *ledger, Term guard, const State *state, const Stmt *stmt);
void ledger_owe(Ledger *ledger, Term guard, Value value);
// Code that keeps its own books, a callee or earlier iterations, may have moved any link. Returns
// Value: the locals in memory, which may now be all that holds a block.
GPtrArray *ledger_note_stranger(Ledger *ledger, Term guard, const State *state);
GPtrArray *ledger_locals(Ledger *ledger, const State *state);

// How many blocks are owed so far.
unsigned ledger_mark(const Ledger *ledger);
// That each block owed since `mark` is dead, or is reached from a root, from one owed before, or
// from one of `holders` (Value). NULL if no block was ever at stake.
Term ledger_balances(Ledger *ledger, const State *state, unsigned mark, const GPtrArray *holders);
// Whether that took the type of a freed pointer to tell where its block holds pointers.
bool ledger_trusts_types(const Ledger *ledger);
