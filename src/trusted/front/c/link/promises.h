#pragma once

#include "front/c/link/loader.h"

typedef struct {
  bool returns_nonnull;
  uint64_t nonnull;           // a bit for each parameter
  uint64_t nonnull_in_system; // counts only if no body or contract says more
} Promises;

// From any declaration of a function.
void note_promises(Loader *loader, CXCursor declaration);
bool is_nonnull(Loader *loader, const Function *function, unsigned index);
