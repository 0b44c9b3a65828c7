// The meaning of core expressions and memory, as terms. One encoder serves one function or lemma.
//
// A pointer is a block and an offset. Block 0 holds null and plain addresses, globals and functions
// have small positive numbers, other memory that the function receives has greater ones, and what
// it allocates itself has negative ones. An offset counts units of the pointee's alignment, so an
// `int *` counts ints and a `void *` bytes. Each scalar type has a heap, block to offset to value;
// the types that the program views as one another share a heap of bytes.
#pragma once

#include "core/program.h"
#include "logic/term.h"

typedef struct Encoder Encoder;
typedef struct State
    State; // the variables, memory and labels at one point; never changes once shown

// The terms of a value, flattened: one for a number, (block, offset) for a pointer, each field's
// in turn for a struct, an array of each of its element's for an array, an array of bytes for a
// union.
typedef struct {
  const Type *type;
  unsigned count;
  const Term *parts;
  const Term *set; // for each part, whether it has been given a value; NULL if all have
} Value;

typedef struct {
  Term block, byte_offset;
  const Field *bit_field; // if set, `byte_offset` is that of the struct
} Address;

typedef enum { BLOCK_DEAD, BLOCK_READ_ONLY, BLOCK_WRITABLE, BLOCK_ALLOCATED } BlockKind;

// `function` may be NULL, for lemmas.
Encoder *encoder_new(Terms *terms, const Program *program, const Function *function);
Terms *encoder_terms(const Encoder *encoder);
// The first construct met that has no model. Nothing encoded may be trusted once it is set.
Unsupported encoder_unsupported(const Encoder *encoder);

// From now on, a quantifier over integers with bounds becomes a finite conjunction or disjunction
// of at most `width` instances, and a recursive definition is unfolded `depth` times. Formulas then
// mean what they should only where encoder_expansion_limits all hold. For finding models only.
void encoder_expand(Encoder *encoder, unsigned width, unsigned depth);
// Spends a tenth of the usual work on the checks of types before it leaves them undecided.
void encoder_sketch(Encoder *encoder);
const GPtrArray *encoder_expansion_limits(const Encoder *encoder); // Term

// Evaluates `expr` as an annotation that stands where `state` was taken.
Value encode_value(Encoder *encoder, const State *state, const Expr *expr);
Term encode_predicate(Encoder *encoder, const State *state, const Expr *expr);
// The lemma as a closed formula.
Term encode_lemma(Encoder *encoder, const Lemma *lemma);
// The lemma's body for new constants: `states` gets a State for each label, `values` a Value for
// each of its outermost universal variables, and `variables` those variables.
Term encode_lemma_instance(Encoder *encoder, const Lemma *lemma, GPtrArray *states,
                           GPtrArray *variables, GPtrArray *values);

Value value_field(Encoder *encoder, Value value, const Field *field);
Value value_element(Encoder *encoder, Value value, Term index);
Address value_address(Encoder *encoder, Value pointer);

// Variable: those alive in `state`, globals included, in a repeatable order.
GPtrArray *state_variables(Encoder *encoder, const State *state);
Value state_variable(Encoder *encoder, const State *state, const Variable *variable);
// Of a variable in memory.
Address state_address(Encoder *encoder, const State *state, const Variable *variable);
Value state_load(Encoder *encoder, const State *state, Address address, const Type *type);
Term state_block_kind(Encoder *encoder, const State *state, Term block); // a BlockKind
Term encoder_block_size(Encoder *encoder, Term block);                   // in bytes

// What lives in a block with a fixed number, or NULL.
const Variable *encoder_block_variable(const Encoder *encoder, long block);
const Function *encoder_block_function(const Encoder *encoder, long block);
// No global or function has a greater block.
long encoder_last_static_block(const Encoder *encoder);
// Whether the fact gives the kind, size or contents of a global, and so holds from the start.
bool encoder_is_static_fact(const Encoder *encoder, Term fact);
// Whether memory of this scalar type is modelled as bytes, so that other such types may overlap it.
bool encoder_views_as_bytes(const Encoder *encoder, const Type *type);
