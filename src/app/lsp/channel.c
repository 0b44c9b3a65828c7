#include "lsp/channel.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define MOST_MESSAGE_BYTES ((size_t)256 << 20)
#define LENGTH_HEADER "content-length:"
#define HEADER_END "\r\n\r\n"

bool channel_fill(Channel *channel) {
  char buffer[1 << 16];
  ssize_t length = read(channel->input, buffer, sizeof buffer);
  if (length <= 0)
    return length < 0 && errno == EINTR;
  g_string_append_len(channel->received, buffer, length);
  return true;
}

// What follows the last Content-Length before `end`, which skips the remains of a broken message.
static const char *find_length(const char *start, const char *end) {
  for (const char *at = end; at > start;)
    if (g_ascii_strncasecmp(--at, LENGTH_HEADER, strlen(LENGTH_HEADER)) == 0)
      return at + strlen(LENGTH_HEADER);
  return NULL;
}

static unsigned escaped_unit(const char *at) {
  char digits[5] = {0};
  if (at[0] == '\\' && at[1] == 'u')
    strncpy(digits, at + 2, 4);
  return strspn(digits, "0123456789abcdefABCDEF") == 4 ? g_ascii_strtoull(digits, NULL, 16) : 0;
}

// An editor's buffer may hold half of a surrogate pair, or bytes that are not UTF-8. Jansson would
// refuse the whole change.
static json_t *parse_mended(const char *bytes, size_t length) {
  g_autofree char *text = g_utf8_make_valid(bytes, (gssize)length);
  for (char *at = text; (at = strchr(at, '\\')) && at[1]; at += 2) {
    unsigned unit = escaped_unit(at);
    if ((unit & 0xFC00) == 0xD800 && (escaped_unit(at + 6) & 0xFC00) == 0xDC00)
      at += 6;
    else if ((unit & 0xF800) == 0xD800)
      memcpy(at + 2, (char[]){'F', 'F', 'F', 'D'}, 4);
  }
  return json_loads(text, JSON_ALLOW_NUL, NULL);
}

MessageStatus channel_take(Channel *channel, json_t **message) {
  GString *received = channel->received;
  const char *end = memmem(received->str, received->len, HEADER_END, strlen(HEADER_END));
  if (!end)
    return MESSAGE_NONE;
  size_t header = (size_t)(end - received->str) + strlen(HEADER_END);
  const char *number = find_length(received->str, end);
  gint64 length = number ? g_ascii_strtoll(number, NULL, 10) : 0;
  if (length <= 0 || (size_t)length > MOST_MESSAGE_BYTES) {
    g_string_erase(received, 0, (gssize)header);
    return MESSAGE_MALFORMED;
  }
  if (received->len < header + (size_t)length)
    return MESSAGE_NONE;
  *message = parse_mended(received->str + header, (size_t)length);
  g_string_erase(received, 0, (gssize)header + length);
  return *message ? MESSAGE_READ : MESSAGE_MALFORMED;
}

void channel_send(const Channel *channel, json_t *message) {
  g_autofree char *text = json_dumps(message, JSON_COMPACT);
  if (text)
    dprintf(channel->output, "Content-Length: %zu" HEADER_END "%s", strlen(text), text);
  json_decref(message);
}
