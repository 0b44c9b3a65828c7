// JSON as bytes that only this program reads: in the cache, and on the way back from a worker. They
// are a quarter as long as the text, and several times as quick to write and to read.
#pragma once

#include <glib.h>
#include <jansson.h>

void packed_write(GString *out, const json_t *value);
// `data` is all that packed_write wrote. Equal strings share one value, so none may be changed.
json_t *packed_read(const char *data);
