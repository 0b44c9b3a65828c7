#include "base/threads.h"

#include "base/pool.h"

#include <glib.h>
#include <pthread.h>
#include <stdatomic.h>

typedef struct {
  size_t count;
  void (*work)(size_t index, void *data);
  void *data;
  atomic_size_t next;
} Queue;

static void *drain(void *data) {
  Queue *queue = data;
  for (size_t index; (index = queue->next++) < queue->count;)
    queue->work(index, queue->data);
  return NULL;
}

void threads_run(size_t count, void (*work)(size_t index, void *data), void *data) {
  Queue queue = {count, work, data, 0};
  size_t wanted = MIN(count, pool_slot_count()), started = 0;
  g_autofree pthread_t *helpers = g_new(pthread_t, wanted);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  while (started + 1 < wanted && pthread_create(&helpers[started], &attributes, drain, &queue) == 0)
    started++;
  pthread_attr_destroy(&attributes);
  drain(&queue);
  while (started > 0)
    pthread_join(helpers[--started], NULL);
}
