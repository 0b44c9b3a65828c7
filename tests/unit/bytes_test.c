// Digests, and texts that are printed into an arena.
#include "base/arena.h"
#include "base/hash.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <string.h>

static void digests_are_sha_256(G_GNUC_UNUSED void **state) {
  g_autofree char *text = g_strnfill(1000, 'x');
  for (size_t length = 0; length < 1000; length += 37) {
    g_autofree char *usual = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, (gssize)length);
    assert_string_equal(hash_of(text, length).text, usual);
  }
}

static void an_arena_prints_texts_of_any_length(G_GNUC_UNUSED void **state) {
  Arena *arena = arena_new();
  g_autofree char *text = g_strnfill(600, 'x');
  for (int length = 0; length < 600; length++)
    assert_int_equal(strlen(arena_printf(arena, "%.*s", length, text)), length);
  arena_free(arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(digests_are_sha_256),
      cmocka_unit_test(an_arena_prints_texts_of_any_length),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
