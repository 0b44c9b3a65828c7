#include "base/diagnostics.h"

#include <string.h>

Diagnostics *diagnostics_new(Arena *arena) {
  Diagnostics *diagnostics = ARENA_NEW(arena, Diagnostics);
  diagnostics->arena = arena;
  diagnostics->items = arena_list(arena);
  return diagnostics;
}

void diagnostics_add(Diagnostics *diagnostics, Severity severity, const char *code, Range range,
                     const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *raw = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  char *message = arena_own(diagnostics->arena, g_utf8_make_valid(raw, -1), g_free);
  FOR_EACH(const Diagnostic, earlier, diagnostics->items) {
    if (earlier->range.file == range.file && earlier->range.start == range.start &&
        strcmp(earlier->message, message) == 0)
      return;
  }
  Diagnostic *diagnostic = ARENA_NEW(diagnostics->arena, Diagnostic);
  *diagnostic = (Diagnostic){severity, code, message, range};
  list_add(diagnostics->items, diagnostic);
  diagnostics->error_count += severity == SEVERITY_ERROR;
}
