#include "base/arena.h"

#include <stdio.h>
#include <string.h>

// Most arenas hold little and die young, so chunks start small and double.
enum { SMALLEST_CHUNK = 4 * 1024, LARGEST_CHUNK = 64 * 1024, ALIGNMENT = 16 };
enum { SHORT_TEXT = 256 };

// A list that lies in the chunks. An array would move as it grew, which a forked worker pays for
// by the page.
typedef struct Owned {
  void *object;
  GDestroyNotify destroy;
  const struct Owned *older;
} Owned;

struct Arena {
  const Owned *owned;
  char *next;
  size_t left, chunk_size;
};

Arena *arena_new(void) {
  return g_new0(Arena, 1);
}

void arena_free(Arena *arena) {
  if (!arena)
    return;
  // Newest first: an object may live in a chunk that is older than it.
  for (const Owned *next = arena->owned; next;) {
    Owned owned = *next;
    next = owned.older;
    owned.destroy(owned.object);
  }
  g_free(arena);
}

void *arena_own(Arena *arena, void *object, GDestroyNotify destroy) {
  Owned *owned = ARENA_NEW(arena, Owned);
  *owned = (Owned){object, destroy, arena->owned};
  arena->owned = owned;
  return object;
}

void *arena_alloc(Arena *arena, size_t size) {
  size = (MAX(size, 1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  if (size > arena->left) {
    size_t chunk_size = CLAMP(2 * arena->chunk_size, SMALLEST_CHUNK, LARGEST_CHUNK);
    if (size > chunk_size / 4)
      return arena_own(arena, g_malloc0(size), g_free);
    arena->left = arena->chunk_size = chunk_size;
    arena->next = g_malloc0(chunk_size);
    arena_own(arena, arena->next, g_free);
  }
  void *memory = arena->next;
  arena->next += size;
  arena->left -= size;
  return memory;
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
  void *copy = arena_alloc(arena, size);
  return size ? memcpy(copy, data, size) : copy;
}

char *arena_strdup(Arena *arena, const char *text) {
  return text ? arena_copy(arena, text, strlen(text) + 1) : NULL;
}

char *arena_printf(Arena *arena, const char *format, ...) {
  char start[SHORT_TEXT];
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(start, sizeof start, format, arguments);
  va_end(arguments);
  g_assert(length >= 0);
  if (length < SHORT_TEXT)
    return arena_copy(arena, start, (size_t)length + 1);
  va_start(arguments, format);
  char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  return arena_own(arena, text, g_free);
}

GPtrArray *arena_list(Arena *arena) {
  return arena_own(arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

GHashTable *arena_pointer_map(Arena *arena) {
  return arena_own(arena, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref);
}

GHashTable *arena_string_map(Arena *arena) {
  return arena_own(arena, g_hash_table_new(g_str_hash, g_str_equal),
                   (GDestroyNotify)g_hash_table_unref);
}

mpz_ptr arena_integer(Arena *arena) {
  mpz_ptr integer = arena_alloc(arena, sizeof(mpz_t));
  mpz_init(integer);
  return arena_own(arena, integer, (GDestroyNotify)mpz_clear);
}

mpq_ptr arena_rational(Arena *arena) {
  mpq_ptr rational = arena_alloc(arena, sizeof(mpq_t));
  mpq_init(rational);
  return arena_own(arena, rational, (GDestroyNotify)mpq_clear);
}
