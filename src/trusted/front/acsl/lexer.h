// The tokens of an annotation, each with its place in the user's file.
#pragma once

#include "front/acsl/acsl.h"

#include <string.h>

typedef enum {
  TOKEN_END,
  TOKEN_NAME,    // keywords too: none is reserved
  TOKEN_BUILTIN, // starts with a backslash
  TOKEN_NUMBER,
  TOKEN_CHARACTER,
  TOKEN_STRING,
  TOKEN_SYMBOL,
  TOKEN_DIRECTIVE, // a whole line, for the preprocessor
} TokenKind;

typedef struct {
  TokenKind kind;
  const char *text; // a UTF-8 symbol has its ASCII spelling
  Range range;      // what a macro gave has the range of the macro's use
} Token;

// These return tokens that end with a TOKEN_END, or NULL after adding an error.
Token *lex_source(Arena *arena, Range text, Diagnostics *diagnostics);
// `text` is preprocessor_text's after expansion. Every token gets the range `place`.
Token *lex_expansion(Arena *arena, const char *text, Range place, Diagnostics *diagnostics);
// The same for C's tokens. They have their own places if `text` is NULL, for that of `place`.
Token *lex_c(Arena *arena, const char *text, Range place, Diagnostics *diagnostics);
Token *lex_annotation(Arena *arena, const Annotation *annotation, Diagnostics *diagnostics);

// See acsl_for_preprocessor.
const char *preprocessor_text(Arena *arena, const Token *tokens, Diagnostics *diagnostics);

static inline bool token_is(const Token *token, const char *text) {
  return token->text[0] == text[0] && (!text[0] || token->text[1] == text[1]) &&
         strcmp(token->text, text) == 0;
}
// `texts` ends with NULL.
bool token_is_one_of(const Token *token, const char *const *texts);
// 1 for an opening bracket of any kind, -1 for a closing one, else 0.
int token_nesting(const Token *token);
