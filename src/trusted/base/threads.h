// Work whose results are too large to send back from a forked worker, such as clang's trees.
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

// Parsers and engines recurse over the input. Linux leaves at least 128 MB free below the stack.
#define STACK_BYTES ((size_t)112 << 20)

// Calls `work` once for each index below `count`, on as many threads as the pool has slots. They
// have all ended when it returns, so the caller may fork.
void threads_run(size_t count, void (*work)(size_t index, void *data), void *data);

// The same in two steps, between which the caller may do other work, but not fork.
typedef struct Threads Threads;
Threads *threads_begin(size_t count, void (*work)(size_t index, void *data), void *data);
void threads_finish(Threads *threads);

// Work on a thread of its own, beside the main one. Each fork first waits for it. It is a static
// object, and starts out zeroed.
typedef struct Aside {
  bool must_finish; // before the process ends
  pthread_t thread;
  bool is_running;
  atomic_bool is_awaited; // for work that goes on until then
  struct Aside *next;
} Aside;

// False if no thread can be started. Only the main thread calls these.
bool aside_start(Aside *aside, void *(*work)(void *data), void *data);
void aside_wait(Aside *aside);
// Comes before the process ends.
void asides_finish(void);
