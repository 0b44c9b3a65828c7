#include "cache/cache.h"

#include "base/packed.h"
#include "base/store.h"

json_t *cache_load(const char *directory, const char *key) {
  g_autoptr(GBytes) bytes = store_load(directory, STORE_GOALS, key);
  return bytes ? packed_read(g_bytes_get_data(bytes, NULL)) : NULL;
}

void cache_store(const char *directory, const char *key, const json_t *value) {
  g_autoptr(GString) bytes = g_string_new(NULL);
  packed_write(bytes, value);
  store_save(directory, STORE_GOALS, key, bytes->str, bytes->len);
}
