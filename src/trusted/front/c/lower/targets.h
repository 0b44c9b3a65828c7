// Where a call through a pointer can go, judged from what is assigned and passed, in no order.
#pragma once

#include "front/c/lower/calls.h"

typedef struct PointerFlow PointerFlow;

typedef struct {
  GPtrArray *functions; // of the run, and of the pointer's type
  // It may also lead outside the run. If not, the list is only a guess, which a goal must confirm.
  bool is_open;
  bool may_be_mistyped; // it may lead to a function of another type, and no goal would say so
} Targets;

PointerFlow *pointer_flow_new(Arena *arena, Loader *loader);
Targets targets_of(const PointerFlow *flow, const IndirectCall *call);
