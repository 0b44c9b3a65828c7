// Where a call through a pointer can go, judged from what is assigned and passed, in no order.
#pragma once

#include "front/c/lower/calls.h"

typedef struct PointerFlow PointerFlow;

typedef struct {
  GPtrArray *functions; // of the run
  GPtrArray *mistyped;  // those of them that are cast to the pointer's type; may be NULL
  // It may also lead outside the run. If not, the list is only a guess, which a goal must confirm.
  bool is_open;
  bool is_unclear; // only functions of other types come near it
} Targets;

PointerFlow *pointer_flow_new(Arena *arena, Loader *loader);
Targets targets_of(const PointerFlow *flow, const IndirectCall *call);
