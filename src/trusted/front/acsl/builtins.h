// The terms that start with a backslash, as tables. Each table ends with a row that has no name.
#pragma once

#include "front/acsl/parser.h"

typedef struct Builtin Builtin;

typedef struct {
  const Builtin *builtin;
  const GPtrArray *labels; // NULL if none are written
  const GPtrArray *all;    // the arguments
  const Expr *first, *second;
  Range range;
} Call;

enum { BY_HAND = -2, ONE_OR_MORE = -1 };

struct Builtin {
  const char *name;
  const Expr *(*build)(Parser *parser, const Call *call);
  ExprKind kind;
  int arity; // with BY_HAND, `build` reads whatever follows the name
  unsigned labels;
};

extern const Builtin memory_builtins[], number_builtins[], library_builtins[];
// Each has a version for each floating type: \eq_float, \eq_double and \eq_long_double.
extern const Builtin float_builtins[];
