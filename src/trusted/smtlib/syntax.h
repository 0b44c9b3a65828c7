// How one format spells things. Lists are of strings.
#pragma once

#include "base/arena.h"

typedef enum {
  OP_TRUE,
  OP_FALSE,
  OP_NOT,
  OP_AND,
  OP_OR,
  OP_IMPLIES,
  OP_IFF,
  OP_EQUAL,
  OP_ITE,
  OP_LESS,
  OP_LESS_EQUAL,
  OP_ADD,
  OP_SUBTRACT,
  OP_NEGATE,
  OP_MULTIPLY,
  OP_DIV,
  OP_MOD,
  OP_QUOTIENT,
  OP_TO_REAL,
  OP_TO_INT,
  OP_SELECT,
  OP_STORE,
  OP_COUNT,
} Op;

typedef struct {
  const char *name;
  GPtrArray *domain;
  const char *sort;
} Signature;

typedef struct {
  const char *operators[OP_COUNT];
  const char *comment, *prologue, *epilogue;
  const char *bool_sort, *int_sort, *real_sort;
  const char *(*array_sort)(Arena *arena, const char *element);
  // `word` has only letters, digits and underscores, and starts with a letter.
  const char *(*name)(Arena *arena, const char *word, bool is_variable);
  const char *(*number)(Arena *arena, mpz_srcptr value, bool is_real);
  const char *(*apply)(Arena *arena, const char *head, const GPtrArray *arguments);
  // `trigger` may be NULL.
  const char *(*quantify)(Arena *arena, bool is_universal, const GPtrArray *names,
                          const GPtrArray *sorts, const char *body, const char *trigger);
  void (*declare_sort)(GString *out, const char *name);
  void (*declare)(GString *out, const Signature *signature);
  // NULL if the format has no definitions.
  void (*define)(GString *out, const Signature *signature, const GPtrArray *names,
                 const char *body);
  void (*assume)(GString *out, const char *label, const char *formula);
  void (*conjecture)(GString *out, const char *formula);
  // NULL if the format has no symbol elimination.
  void (*eliminate)(GString *out, const Signature *signature);
} Syntax;

extern const Syntax smtlib_syntax;
