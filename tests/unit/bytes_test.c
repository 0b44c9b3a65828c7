// The quick ways to write JSON and digests agree with the usual ones.
#include "base/arena.h"
#include "base/hash.h"
#include "base/indented.h"
#include "base/packed.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#include <string.h>

enum { MANY_ITEMS = 5000 };

static json_t *sample(void) {
  json_t *value = json_loads(
      "{\"z\": [0, -1, 127, 128, 9223372036854775807, -9223372036854775808, 0.1, -2e300],"
      " \"a\": [true, false, null, {}, [], [[]], {\"\": \"\"}],"
      " \"k\\\"e\\ty\": [\"a\", \"a\\u0000b\", \"a\", \"a\\u0000b\", \"z\", "
      "\"\\\\valid(\\\"/\\\")\","
      " \"line\\n\\u001f\\u007f\", \"caf\\u00e9\"], \"many\": []}",
      JSON_ALLOW_NUL, NULL);
  assert_non_null(value);
  for (int i = 0; i < MANY_ITEMS; i++)
    json_array_append_new(json_object_get(value, "many"),
                          json_pack("{si so}", "line", i, "text", json_sprintf("t%d", i % 300)));
  return value;
}

static void packing_keeps_values_and_their_order(G_GNUC_UNUSED void **state) {
  json_auto_t *value = sample();
  g_autoptr(GString) bytes = g_string_new(NULL);
  packed_write(bytes, value);
  json_auto_t *copy = packed_read(bytes->str);
  g_autofree char *before = json_dumps(value, 0), *after = json_dumps(copy, 0);
  assert_string_equal(after, before);
}

static void printing_is_as_janssons(G_GNUC_UNUSED void **state) {
  json_auto_t *value = sample();
  g_autofree char *printed = NULL;
  size_t length = 0;
  FILE *stream = open_memstream(&printed, &length);
  indented_print(stream, value);
  assert_int_equal(fclose(stream), 0);
  g_autofree char *usual = json_dumps(value, JSON_INDENT(2));
  g_autofree char *line = g_strconcat(usual, "\n", NULL);
  assert_string_equal(printed, line);
}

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
      cmocka_unit_test(packing_keeps_values_and_their_order),
      cmocka_unit_test(printing_is_as_janssons),
      cmocka_unit_test(digests_are_sha_256),
      cmocka_unit_test(an_arena_prints_texts_of_any_length),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
