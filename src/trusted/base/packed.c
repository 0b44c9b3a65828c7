// A value is its json_type and then its contents. A text is spelled out where it first stands, and
// numbered afterwards.
#include "base/packed.h"

#include "base/bytes.h"

enum { NEW_TEXT = 0 };

typedef struct {
  GString *out;
  GHashTable *numbers; // of the texts, from 1
  unsigned count;
} Writer;

static void write_text(Writer *writer, const char *text, size_t length) {
  gboolean holds_nul = strlen(text) < length;
  unsigned number =
      holds_nul ? NEW_TEXT : GPOINTER_TO_UINT(g_hash_table_lookup(writer->numbers, text));
  bytes_add_number(writer->out, number);
  if (number != NEW_TEXT)
    return;
  writer->count++;
  if (!holds_nul)
    g_hash_table_insert(writer->numbers, (void *)text, GUINT_TO_POINTER(writer->count));
  bytes_add_number(writer->out, length);
  bytes_add(writer->out, text, length + 1);
}

static void write_value(Writer *writer, json_t *value) {
  GString *out = writer->out;
  bytes_add_number(out, json_typeof(value));
  switch (json_typeof(value)) {
  case JSON_OBJECT:
    bytes_add_number(out, json_object_size(value));
    for (void *each = json_object_iter(value); each; each = json_object_iter_next(value, each)) {
      const char *key = json_object_iter_key(each);
      write_text(writer, key, strlen(key));
      write_value(writer, json_object_iter_value(each));
    }
    break;
  case JSON_ARRAY:
    bytes_add_number(out, json_array_size(value));
    for (size_t i = 0; i < json_array_size(value); i++)
      write_value(writer, json_array_get(value, i));
    break;
  case JSON_STRING: write_text(writer, json_string_value(value), json_string_length(value)); break;
  case JSON_INTEGER: bytes_add_number(out, (uint64_t)json_integer_value(value)); break;
  case JSON_REAL: bytes_add(out, &(double){json_real_value(value)}, sizeof(double)); break;
  default: break;
  }
}

void packed_write(GString *out, const json_t *value) {
  g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
  write_value(&(Writer){out, numbers, 0}, (json_t *)value);
}

typedef struct {
  const char *text;
  size_t length;
  json_t *value; // made on demand
} Text;

typedef struct {
  const char *at;
  GArray *texts;
} Reader;

// It lasts until the next is read.
static Text *read_text(Reader *reader) {
  uint64_t number = bytes_take_number(&reader->at);
  if (number == NEW_TEXT) {
    size_t length = bytes_take_number(&reader->at);
    number = g_array_append_vals(reader->texts, &(Text){reader->at, length, NULL}, 1)->len;
    reader->at += length + 1;
  }
  return &g_array_index(reader->texts, Text, number - 1);
}

static json_t *read_value(Reader *reader);

static json_t *read_object(Reader *reader) {
  json_t *object = json_object();
  for (uint64_t left = bytes_take_number(&reader->at); left > 0; left--) {
    const char *key = read_text(reader)->text;
    json_object_set_new_nocheck(object, key, read_value(reader));
  }
  return object;
}

static json_t *read_array(Reader *reader) {
  json_t *array = json_array();
  for (uint64_t left = bytes_take_number(&reader->at); left > 0; left--)
    json_array_append_new(array, read_value(reader));
  return array;
}

static json_t *read_string(Reader *reader) {
  Text *text = read_text(reader);
  if (text->value)
    return json_incref(text->value);
  return text->value = json_stringn_nocheck(text->text, text->length);
}

static json_t *read_real(Reader *reader) {
  double real = 0;
  memcpy(&real, reader->at, sizeof real);
  reader->at += sizeof real;
  return json_real(real);
}

static json_t *read_value(Reader *reader) {
  switch (bytes_take_number(&reader->at)) {
  case JSON_OBJECT: return read_object(reader);
  case JSON_ARRAY: return read_array(reader);
  case JSON_STRING: return read_string(reader);
  case JSON_INTEGER: return json_integer((json_int_t)bytes_take_number(&reader->at));
  case JSON_REAL: return read_real(reader);
  case JSON_TRUE: return json_true();
  case JSON_FALSE: return json_false();
  default: return json_null();
  }
}

json_t *packed_read(const char *data) {
  g_autoptr(GArray) texts = g_array_new(FALSE, FALSE, sizeof(Text));
  return read_value(&(Reader){data, texts});
}
