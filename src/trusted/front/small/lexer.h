// The tokens of the small languages: .imp, .gcl and .pvl.
#pragma once

#include "base/diagnostics.h"
#include "core/program.h"

typedef enum { SMALL_END, SMALL_NAME, SMALL_NUMBER, SMALL_KEYWORD, SMALL_SYMBOL } SmallTokenKind;

typedef struct {
  SmallTokenKind kind;
  const char *text; // one spelling for each meaning: `and`, `&` and `&&` are all "&&"
  Range range;
} SmallToken;

// The file's SmallToken, the last of which is SMALL_END; NULL after adding an error.
GPtrArray *small_tokenize(Arena *arena, const SourceFile *file, Language language,
                          Diagnostics *diagnostics);
