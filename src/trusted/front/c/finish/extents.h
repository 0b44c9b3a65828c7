// What a contract says of the memory that a function reaches, and what that comes to at a call.
#pragma once

#include "front/c/lower/lowering.h"

// Pointers that may be accessed where `guard` holds.
typedef struct {
  const Expr *guard, *pointers;
  bool is_written;
  GPtrArray *binders; // Variable: it stands for all values of these. May be NULL.
} Extent;

// Extent: those that are based on the parameter, or all if it is NULL. Empty if the contract does
// not say. The caller frees it.
GArray *extents_of(Lowering *lowering, const Function *function, const Variable *parameter);
// Adds those that stand under \forall.
void extents_add_quantified(Lowering *lowering, const Function *function, const Variable *parameter,
                            GArray *extents);
// Gives it copies of `binders` as its own, so that two extents can stand under one quantifier.
void extent_bind(Arena *arena, Extent *extent, const GPtrArray *binders);
// `expr`, from the callee's precondition, in terms of the call's arguments.
const Expr *at_call(Arena *arena, const Expr *expr, const Stmt *call);
// The body of a \let or of a definition, with its arguments. NULL for any other predicate, and if
// `depth` definitions that have been unfolded around it are too many.
const Expr *predicate_unfolded(Arena *arena, const Expr *predicate, unsigned depth);
// guard ==> claim, or only the claim if either is plainly true.
const Expr *claim_where(Lowering *lowering, const Expr *guard, const Expr *claim);
// A pointer that the callee ensures its result may be, as it is before the call. NULL if none.
const Expr *stated_result(Arena *arena, const Stmt *call);
// The variable whose value the pointer is computed from, or NULL.
const Variable *based_on(const Expr *pointer);

bool is_among(const GPtrArray *places, const Expr *place);
// The variable whose member it is, perhaps through that variable as a pointer. NULL if there is
// none, or an index that varies comes between.
const Variable *place_holder(const Expr *place);
const Expr *place_address(Lowering *lowering, const Expr *place);
// That the scalar is there, and has a value.
const Expr *place_can_be_read(Lowering *lowering, const Expr *place);
// With x for each *&x.
const Expr *place_simplified(Arena *arena, const Expr *place);
// Like at_call, for an lvalue.
const Expr *place_at_call(Arena *arena, const Expr *place, const Stmt *call);

typedef struct {
  GPtrArray *variables; // Variable
  const Expr *bounds;   // of those
} Indexes;

// The member of the set that new indexes choose. NULL for a set that is not made of ranges.
const Expr *any_member(Lowering *lowering, const Expr *set, Indexes *chosen);

// How many bytes `to` lies past `from`.
const Expr *byte_distance(Lowering *lowering, const Expr *to, const Expr *from);
// A pointer to the byte that lies `shift` from `place`, but computed from `pointer`.
const Expr *byte_by_way_of(Lowering *lowering, const Expr *pointer, const Expr *place, long shift);
// That those of the pointers which are valid lie in the arrays that they come from.
const Expr *stays_in_array(Lowering *lowering, const Expr *pointers);
// The set pointer + (first .. last).
const Expr *pointer_range(Arena *arena, const Expr *pointer, const Expr *first, const Expr *last);
// That no inner array limits the pointer.
const Expr *reaches_whole_block(Lowering *lowering, const Expr *pointer);
// That `place` lies in the array that `pointer` comes from, or just past it.
const Expr *reaches_place(Lowering *lowering, const Expr *pointer, const Expr *place);
