#pragma once

#include "front/c/lower/lowering.h"

typedef struct {
  const Node *node;
  bool is_place;
  const Expr *result;
  GPtrArray *statements;
  uint64_t after; // of a step in a schedule: those that must come before it, one bit each
} Operand;

// Operands with effects whose order C leaves open.
typedef struct {
  Function *function;
  Node *node;
  unsigned count;
  Operand *operands;
  bool are_steps;
} Unordered;

#define TOO_MANY_ORDERS "an expression whose parts can disturb each other in too many orders"

void lower_operand(Lowering *lowering, Operand *operand);
Unordered *record_unordered(Lowering *lowering, const Node *parent, const Operand *operands,
                            unsigned count);

// Fills in each `result`. If they interfere, every order is a path.
void lower_operands(Lowering *lowering, const Node *parent, Operand *operands, unsigned count);
