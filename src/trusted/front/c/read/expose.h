// Edits that keep the length of a text, and make clang show what it would pass over in silence.
#pragma once

#include <stdbool.h>

// `assume` attributes become calls of this, since libclang does not give their expression.
#define EXPOSING_MACROS "#define _Assumption(...) __builtin_assume((__VA_ARGS__))\n"

// Takes each token of a file, outside comments. True if it changed the text.
bool expose_token(char *token);
