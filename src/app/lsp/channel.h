// JSON-RPC messages with the protocol's Content-Length framing, on a pair of descriptors.
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

typedef struct {
  int input, output;
  GString *received;
} Channel;

typedef enum { MESSAGE_NONE, MESSAGE_READ, MESSAGE_MALFORMED } MessageStatus;

// Reads what is available. False at the end of the input.
bool channel_fill(Channel *channel);
// Takes the next whole message, as a new reference. After a malformed one, reading goes on at the
// next header.
MessageStatus channel_take(Channel *channel, json_t **message);
// Takes over the reference.
void channel_send(const Channel *channel, json_t *message);
