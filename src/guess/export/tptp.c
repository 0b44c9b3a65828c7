// TPTP's typed first-order form, with arithmetic. $array, $select and $store are Vampire's.
#include "export/export.h"

#include <string.h>

static const char *finish(Arena *arena, GString *text) {
  return arena_own(arena, g_string_free(text, FALSE), g_free);
}

static void put_list(GString *out, const GPtrArray *items, const char *separator) {
  for (unsigned i = 0; i < items->len; i++)
    g_string_append(g_string_append(out, i ? separator : ""), items->pdata[i]);
}

static const char *array_sort(Arena *arena, const char *element) {
  return arena_printf(arena, "$array($int, %s)", element);
}

// Variables start with a capital, and nothing else may.
static const char *name(Arena *arena, const char *word, bool is_variable) {
  if (is_variable)
    return arena_printf(arena, "%c%s", g_ascii_toupper(word[0]), word + 1);
  return arena_printf(arena, "%s%s", g_ascii_isupper(word[0]) ? "v_" : "", word);
}

static const char *number(Arena *arena, mpz_srcptr value, bool is_real) {
  const char *digits = mpz_get_str(arena_alloc(arena, mpz_sizeinbase(value, 10) + 2), 10, value);
  return is_real ? arena_printf(arena, "%s.0", digits) : digits;
}

static const char *apply(Arena *arena, const char *head, const GPtrArray *arguments) {
  if (arguments->len == 0)
    return head;
  GString *text = g_string_new(NULL);
  if (head[0] == ' ') { // infix
    put_list(g_string_append_c(text, '('), arguments, head);
    return finish(arena, g_string_append_c(text, ')'));
  }
  if (strcmp(head, "~") == 0)
    g_string_append_printf(text, "(~ %s", (const char *)arguments->pdata[0]);
  else
    put_list(g_string_append_c(g_string_append(text, head), '('), arguments, ", ");
  return finish(arena, g_string_append_c(text, ')'));
}

static const char *quantify(Arena *arena, bool is_universal, const GPtrArray *names,
                            const GPtrArray *sorts, const char *body, const char *trigger) {
  (void)trigger;
  GString *text = g_string_new(is_universal ? "(! [" : "(? [");
  for (unsigned i = 0; i < names->len; i++)
    g_string_append_printf(text, "%s%s: %s", i ? ", " : "", (const char *)names->pdata[i],
                           (const char *)sorts->pdata[i]);
  g_string_append_printf(text, "]: %s)", body);
  return finish(arena, text);
}

static void declare_sort(GString *out, const char *sort) {
  g_string_append_printf(out, "tff(%s_type, type, %s: $tType).\n", sort, sort);
}

static void declare(GString *out, const Signature *signature) {
  unsigned arity = signature->domain->len;
  g_string_append_printf(out, "tff(%s_type, type, %s: %s", signature->name, signature->name,
                         arity > 1 ? "(" : "");
  put_list(out, signature->domain, " * ");
  g_string_append_printf(out, "%s%s%s).\n", arity > 1 ? ")" : "", arity ? " > " : "",
                         signature->sort);
}

static void assume(GString *out, const char *label, const char *formula) {
  g_string_append_printf(out, "tff(%s, axiom, %s).\n", label, formula);
}

static void conjecture(GString *out, const char *formula) {
  g_string_append_printf(out, "tff(goal, conjecture, %s).\n", formula);
}

static void eliminate(GString *out, const Signature *signature) {
  g_string_append_printf(out, "vampire(symbol, %s, %s, %u, left).\n",
                         strcmp(signature->sort, "$o") == 0 ? "predicate" : "function",
                         signature->name, signature->domain->len);
}

const Syntax tptp_syntax = {
    .operators = {[OP_TRUE] = "$true",
                  [OP_FALSE] = "$false",
                  [OP_NOT] = "~",
                  [OP_AND] = " & ",
                  [OP_OR] = " | ",
                  [OP_IMPLIES] = " => ",
                  [OP_IFF] = " <=> ",
                  [OP_EQUAL] = " = ",
                  [OP_ITE] = "$ite",
                  [OP_LESS] = "$less",
                  [OP_LESS_EQUAL] = "$lesseq",
                  [OP_ADD] = "$sum",
                  [OP_SUBTRACT] = "$difference",
                  [OP_NEGATE] = "$uminus",
                  [OP_MULTIPLY] = "$product",
                  [OP_DIV] = "$quotient_e",
                  [OP_MOD] = "$remainder_e",
                  [OP_QUOTIENT] = "$quotient",
                  [OP_TO_REAL] = "$to_real",
                  [OP_TO_INT] = "$to_int",
                  [OP_SELECT] = "$select",
                  [OP_STORE] = "$store"},
    .comment = "%",
    .prologue = "",
    .epilogue = "",
    .bool_sort = "$o",
    .int_sort = "$int",
    .real_sort = "$real",
    .array_sort = array_sort,
    .name = name,
    .number = number,
    .apply = apply,
    .quantify = quantify,
    .declare_sort = declare_sort,
    .declare = declare,
    .assume = assume,
    .conjecture = conjecture,
    .eliminate = eliminate,
};
