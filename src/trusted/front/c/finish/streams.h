// stdin, stdout and stderr, which are open wherever a function starts.
#pragma once

#include "front/c/link/loader.h"

typedef struct {
  const void *name; // a Variable or a Field; NULL if there is none
  bool is_shared;   // it outlives a call: a global or a member
} StreamHolder;

// What stands for all that lies in `value` or behind it. Of a choice, for its first side.
StreamHolder stream_holder(const Expr *value);
// The name of the one that a function of the library uses unasked, or NULL.
const char *standard_stream_of(const char *function);
// Makes each point to an object of its own. Where a function may close one, its later calls owe
// that they do not use it. Calls must match their callees.
void model_standard_streams(Loader *loader);
