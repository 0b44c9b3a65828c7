// SMT-LIB 2.6.
#include "smtlib/syntax.h"

static const char *finish(Arena *arena, GString *text) {
  return arena_own(arena, g_string_free(text, FALSE), g_free);
}

static const char *array_sort(Arena *arena, const char *element) {
  return arena_printf(arena, "(Array Int %s)", element);
}

static const char *name(Arena *arena, const char *word, bool is_variable) {
  (void)is_variable;
  return arena_strdup(arena, word);
}

static const char *number(Arena *arena, mpz_srcptr value, bool is_real) {
  const char *digits = mpz_get_str(arena_alloc(arena, mpz_sizeinbase(value, 10) + 2), 10, value);
  const char *fraction = is_real ? ".0" : "";
  return mpz_sgn(value) < 0 ? arena_printf(arena, "(- %s%s)", digits + 1, fraction)
                            : arena_printf(arena, "%s%s", digits, fraction);
}

static const char *apply(Arena *arena, const char *head, const GPtrArray *arguments) {
  if (arguments->len == 0)
    return head;
  GString *text = g_string_new("(");
  g_string_append(text, head);
  FOR_EACH(const char, argument, arguments)
    g_string_append(g_string_append_c(text, ' '), argument);
  return finish(arena, g_string_append_c(text, ')'));
}

static void put_variables(GString *out, const GPtrArray *names, const GPtrArray *sorts) {
  g_string_append_c(out, '(');
  for (unsigned i = 0; i < names->len; i++)
    g_string_append_printf(out, "%s(%s %s)", i ? " " : "", (const char *)names->pdata[i],
                           (const char *)sorts->pdata[i]);
  g_string_append_c(out, ')');
}

static const char *quantify(Arena *arena, bool is_universal, const GPtrArray *names,
                            const GPtrArray *sorts, const char *body, const char *trigger) {
  GString *text = g_string_new(is_universal ? "(forall " : "(exists ");
  put_variables(text, names, sorts);
  if (trigger)
    g_string_append_printf(text, " (! %s :pattern (%s)))", body, trigger);
  else
    g_string_append_printf(text, " %s)", body);
  return finish(arena, text);
}

static void declare_sort(GString *out, const char *sort) {
  g_string_append_printf(out, "(declare-sort %s 0)\n", sort);
}

static void declare(GString *out, const Signature *signature) {
  g_string_append_printf(out, "(declare-fun %s (", signature->name);
  for (unsigned i = 0; i < signature->domain->len; i++)
    g_string_append_printf(out, "%s%s", i ? " " : "", (const char *)signature->domain->pdata[i]);
  g_string_append_printf(out, ") %s)\n", signature->sort);
}

static void define(GString *out, const Signature *signature, const GPtrArray *names,
                   const char *body) {
  g_string_append_printf(out, "(define-fun %s ", signature->name);
  put_variables(out, names, signature->domain);
  g_string_append_printf(out, " %s %s)\n", signature->sort, body);
}

static void assume(GString *out, const char *label, const char *formula) {
  g_string_append_printf(out, "(assert %s) ; %s\n", formula, label);
}

static void conjecture(GString *out, const char *formula) {
  g_string_append_printf(out, "(assert (not %s)) ; conjecture\n", formula);
}

const Syntax smtlib_syntax = {
    .operators = {[OP_TRUE] = "true",       [OP_FALSE] = "false",   [OP_NOT] = "not",
                  [OP_AND] = "and",         [OP_OR] = "or",         [OP_IMPLIES] = "=>",
                  [OP_IFF] = "=",           [OP_EQUAL] = "=",       [OP_ITE] = "ite",
                  [OP_LESS] = "<",          [OP_LESS_EQUAL] = "<=", [OP_ADD] = "+",
                  [OP_SUBTRACT] = "-",      [OP_NEGATE] = "-",      [OP_MULTIPLY] = "*",
                  [OP_DIV] = "div",         [OP_MOD] = "mod",       [OP_QUOTIENT] = "/",
                  [OP_TO_REAL] = "to_real", [OP_TO_INT] = "to_int", [OP_SELECT] = "select",
                  [OP_STORE] = "store"},
    .comment = ";",
    .prologue = "(set-info :smt-lib-version 2.6)\n(set-logic ALL)\n",
    .epilogue = "(check-sat)\n",
    .bool_sort = "Bool",
    .int_sort = "Int",
    .real_sort = "Real",
    .array_sort = array_sort,
    .name = name,
    .number = number,
    .apply = apply,
    .quantify = quantify,
    .declare_sort = declare_sort,
    .declare = declare,
    .define = define,
    .assume = assume,
    .conjecture = conjecture,
};
