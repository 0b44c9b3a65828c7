#include "base/indented.h"

#include "base/bytes.h"

enum { INDENT = 2, BLOCK_BYTES = 32 << 10, LONGEST_INTEGER = 20 };

typedef struct {
  FILE *stream;
  GString *out;
} Printer;

static void flush(const Printer *printer) {
  (void)fwrite(printer->out->str, 1, printer->out->len, printer->stream);
  g_string_truncate(printer->out, 0);
}

// Whatever is rare is left to Jansson.
static void add_as_usual(GString *out, const json_t *value) {
  g_autofree char *text = json_dumps(value, JSON_ENCODE_ANY);
  g_string_append(out, text);
}

static void add_text(GString *out, const char *text, size_t length) {
  char *at = bytes_room(out, 2 * (length + 1));
  *at++ = '"';
  for (size_t i = 0; i < length; i++) {
    if ((unsigned char)text[i] < ' ') {
      json_auto_t *value = json_stringn_nocheck(text, length);
      add_as_usual(out, value);
      return;
    }
    if (text[i] == '"' || text[i] == '\\')
      *at++ = '\\';
    *at++ = text[i];
  }
  *at++ = '"';
  bytes_end_at(out, at);
}

static void add_natural(GString *out, uint64_t number) {
  char digits[LONGEST_INTEGER], *end = digits + sizeof digits, *at = end;
  do
    *--at = (char)('0' + (number % 10));
  while ((number /= 10) > 0);
  bytes_add(out, at, (size_t)(end - at));
}

static void begin_line(GString *out, char after, size_t depth) {
  char *at = bytes_room(out, 2 + (INDENT * depth));
  if (after)
    *at++ = after;
  *at++ = '\n';
  bytes_end_at(out, (char *)memset(at, ' ', INDENT * depth) + (INDENT * depth));
}

static void add_value(const Printer *printer, json_t *value, size_t depth) {
  GString *out = printer->out;
  if (json_is_string(value)) {
    add_text(out, json_string_value(value), json_string_length(value));
  } else if (json_is_integer(value) && json_integer_value(value) >= 0) {
    add_natural(out, (uint64_t)json_integer_value(value));
  } else if (json_object_size(value) > 0) {
    char after = '{';
    for (void *each = json_object_iter(value); each; each = json_object_iter_next(value, each)) {
      const char *key = json_object_iter_key(each);
      begin_line(out, after, depth + 1);
      add_text(out, key, strlen(key));
      bytes_add(out, ": ", strlen(": "));
      add_value(printer, json_object_iter_value(each), depth + 1);
      after = ',';
    }
    begin_line(out, '\0', depth);
    g_string_append_c(out, '}');
  } else if (json_array_size(value) > 0) {
    for (size_t i = 0; i < json_array_size(value); i++) {
      begin_line(out, i ? ',' : '[', depth + 1);
      add_value(printer, json_array_get(value, i), depth + 1);
    }
    begin_line(out, '\0', depth);
    g_string_append_c(out, ']');
  } else {
    add_as_usual(out, value);
  }
  if (out->len >= BLOCK_BYTES)
    flush(printer);
}

void indented_print(FILE *stream, const json_t *document) {
  g_autoptr(GString) out = g_string_new(NULL);
  Printer printer = {stream, out};
  add_value(&printer, (json_t *)document, 0);
  g_string_append_c(out, '\n');
  flush(&printer);
}
