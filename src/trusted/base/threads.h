// Work whose results are too large to send back from a forked worker, such as clang's trees.
#pragma once

#include <stddef.h>

// Parsers and engines recurse over the input. Linux leaves at least 128 MB free below the stack.
#define STACK_BYTES ((size_t)112 << 20)

// Calls `work` once for each index below `count`, on as many threads as the pool has slots. They
// have all ended when it returns, so the caller may fork.
void threads_run(size_t count, void (*work)(size_t index, void *data), void *data);
