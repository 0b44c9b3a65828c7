// Which of the caller's pointers a check goes through, and how far.
#pragma once

#include "infer/demands.h"

typedef enum {
  USE_OBJECT,  // *p or p->member
  USE_ELEMENT, // p[index]
  USE_SPAN,    // all up to p[index]
  USE_MOVE,    // a pointer just past p[index] is made
  USE_STRING,
  USE_OTHER, // it holds of any valid pointer, such as its alignment
  USE_VAGUE, // somewhere in the object
} UseKind;

typedef struct {
  UseKind kind;
  const Demand *demand;
  const Expr *base; // as it is used, and so perhaps converted
  Affine index;
  bool writes;
} Use;

// False if the demand is about no single pointer that the function receives.
bool use_of(const Demands *all, const Demand *demand, Use *use);
