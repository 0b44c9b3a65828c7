// Memory that is released all at once. Everything handed out is zeroed.
#pragma once

#include <glib.h>
#include <gmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);

void *arena_alloc(Arena *arena, size_t size);
void *arena_copy(Arena *arena, const void *data, size_t size);
char *arena_strdup(Arena *arena, const char *text);
char *arena_printf(Arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Hands `object` to the arena, which calls `destroy` on it when freed. Returns `object`.
void *arena_own(Arena *arena, void *object, GDestroyNotify destroy);
GPtrArray *arena_list(Arena *arena);
GHashTable *arena_pointer_map(Arena *arena);
GHashTable *arena_string_map(Arena *arena);
mpz_ptr arena_integer(Arena *arena);
mpq_ptr arena_rational(Arena *arena);

#define ARENA_NEW(arena, type) ((type *)arena_alloc((arena), sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_alloc((arena), sizeof(type) * (count)))

static inline unsigned list_length(const GPtrArray *list) {
  return list ? list->len : 0;
}
static inline void list_add(GPtrArray *list, const void *item) {
  g_ptr_array_add(list, (void *)item);
}

// Visits a GPtrArray of non-null pointers, which may be NULL or grow meanwhile:
// FOR_EACH(const Clause, clause, list) { ... }
// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_EACH(type, item, list)                                                                 \
  for (type *item = NULL, *item##_index = NULL, *item##_list = (type *)(list);                     \
       (uintptr_t)item##_index < list_length((const GPtrArray *)item##_list) &&                    \
       (item = ((const GPtrArray *)item##_list)->pdata[(uintptr_t)item##_index], true);            \
       item##_index = (type *)((uintptr_t)item##_index + 1))
// NOLINTEND(bugprone-macro-parentheses)
