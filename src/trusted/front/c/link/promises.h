// What the declarations of a function promise to the compiler.
#pragma once

#include "front/c/link/loader.h"

typedef enum {
  PROMISES_NONNULL_RESULT = 1 << 0,
  PROMISES_NEW_RESULT = 1 << 1, // malloc
  PROMISES_NO_WRITES = 1 << 2,  // pure and const
  PROMISES_NO_READS = 1 << 3,   // const
  PROMISES_LEAF = 1 << 4,
  PROMISES_TO_INTERRUPT = 1 << 5,
} PromiseFlag;

// One of `alloc_size`, `alloc_align` and `assume_aligned`.
typedef struct {
  const char *name;
  int64_t arguments[2]; // 0 where there is none, and -1 where it is no literal
} ResultPromise;

// A parameter `T name[static length]`.
typedef struct {
  Cursor declaration; // of the function
  unsigned index;
  const Expr *length; // over the function's parameters, once it is lowered
} ArrayPromise;

typedef struct {
  unsigned flags;
  uint64_t nonnull;           // a bit for each parameter
  uint64_t nonnull_in_system; // counts only if no body or contract says more
  GPtrArray *results;         // ResultPromise
  GPtrArray *arrays;          // ArrayPromise
} Promises;

// From any declaration of a function.
void note_promises(Loader *loader, Cursor declaration);
// Never NULL.
const Promises *promises_of(const Loader *loader, const Function *function);
bool is_nonnull(Loader *loader, const Function *function, unsigned index);
