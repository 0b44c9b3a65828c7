// The core language as text. Expressions come out as ACSL that reads back to the same meaning,
// with no more parentheses than it needs. A cast that nobody wrote shows only if it can wrap.
#pragma once

#include "core/program.h"

const char *expr_print(Arena *arena, const Expr *expr);
// In the syntax of `language`.
const char *expr_print_in(Arena *arena, const Expr *expr, Language language);
// Its globals, definitions and lemmas.
const char *program_print_declarations(Arena *arena, const Program *program);
const char *function_print(Arena *arena, const Function *function);
const char *program_print(Arena *arena, const Program *program);
