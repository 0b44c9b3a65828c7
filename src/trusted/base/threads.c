#include "base/threads.h"

#include "base/pool.h"

#include <glib.h>
#include <signal.h>

struct Threads {
  size_t count;
  void (*work)(size_t index, void *data);
  void *data;
  atomic_size_t next;
  size_t started;
  pthread_t helpers[];
};

static void *drain(void *data) {
  Threads *threads = data;
  for (size_t index; (index = threads->next++) < threads->count;)
    threads->work(index, threads->data);
  return NULL;
}

// Signals are for the main thread.
static bool start(pthread_t *thread, void *(*work)(void *data), void *data) {
  sigset_t others, before;
  sigfillset(&others);
  for (const int *fault = (const int[]){SIGSEGV, SIGBUS, SIGFPE, SIGILL, 0}; *fault; fault++)
    sigdelset(&others, *fault);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  pthread_sigmask(SIG_BLOCK, &others, &before);
  bool has_started = pthread_create(thread, &attributes, work, data) == 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  pthread_attr_destroy(&attributes);
  return has_started;
}

static Threads *begin(size_t count, void (*work)(size_t index, void *data), void *data,
                      size_t most_helpers) {
  size_t wanted = MIN(most_helpers, pool_slot_count() - 1);
  Threads *threads = g_malloc(sizeof *threads + (wanted * sizeof(pthread_t)));
  *threads = (Threads){count, work, data, 0, 0};
  while (threads->started < wanted && start(&threads->helpers[threads->started], drain, threads))
    threads->started++;
  return threads;
}

Threads *threads_begin(size_t count, void (*work)(size_t index, void *data), void *data) {
  return begin(count, work, data, count);
}

void threads_finish(Threads *threads) {
  drain(threads);
  for (size_t i = 0; i < threads->started; i++)
    pthread_join(threads->helpers[i], NULL);
  g_free(threads);
}

void threads_run(size_t count, void (*work)(size_t index, void *data), void *data) {
  if (count > 0)
    threads_finish(begin(count, work, data, count - 1));
}

static Aside *running;

static void wait_for_all(void) {
  while (running)
    aside_wait(running);
}

bool aside_start(Aside *aside, void *(*work)(void *data), void *data) {
  static bool guards_forks;
  guards_forks = guards_forks || pthread_atfork(wait_for_all, NULL, NULL) == 0;
  aside_wait(aside);
  aside->is_awaited = false;
  if (!guards_forks || !start(&aside->thread, work, data))
    return false;
  aside->is_running = true;
  aside->next = running;
  running = aside;
  return true;
}

void aside_wait(Aside *aside) {
  if (!aside->is_running)
    return;
  aside->is_awaited = true;
  pthread_join(aside->thread, NULL);
  aside->is_running = false;
  Aside **link = &running;
  while (*link != aside)
    link = &(*link)->next;
  *link = aside->next;
}

void asides_finish(void) {
  for (Aside *aside = running, *next = NULL; aside; aside = next) {
    next = aside->next;
    if (aside->must_finish)
      aside_wait(aside);
  }
}
