#include "cache/cache.h"

#include "base/store.h"

#include <string.h>

json_t *cache_load(const char *directory, const char *key) {
  g_autoptr(GBytes) text = store_load(directory, STORE_GOALS, key);
  return text ? json_loadb(g_bytes_get_data(text, NULL), g_bytes_get_size(text), JSON_DECODE_ANY,
                           NULL)
              : NULL;
}

void cache_store(const char *directory, const char *key, const json_t *value) {
  g_autofree char *text = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
  store_save(directory, STORE_GOALS, key, text, strlen(text));
}
