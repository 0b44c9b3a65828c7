// What libFuzzer calls, and what holds of every answer to bad input.
#pragma once

#include "base/diagnostics.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Each message has text, and a place inside its file.
static inline void check_diagnostics(const Diagnostics *diagnostics) {
  FOR_EACH(const Diagnostic, diagnostic, diagnostics->items) {
    Range range = diagnostic->range;
    g_assert(diagnostic->message[0]);
    g_assert(!range.file || (range.start <= range.end && range.end <= range.file->length));
    range_text(diagnostics->arena, range);
    source_line(diagnostics->arena, range.file, range_start(range).line);
  }
}
