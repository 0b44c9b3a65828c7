// A derivation as text or LaTeX. Both have the same lines, which differ only in how they are set.
#include "base/json.h"
#include "derive/derive.h"

#include <string.h>

typedef struct {
  GString *out;
  bool is_latex;
  bool in_line;
} Page;

static void put_latex_text(GString *out, const char *text, size_t length) {
  for (size_t i = 0; i < length; i++) {
    if (strchr("#$%&_{}", text[i]))
      g_string_append_printf(out, "\\%c", text[i]);
    else if (strchr("\\^~<>|", text[i]))
      g_string_append_printf(out, "\\texttt{\\char%d}", text[i]);
    else
      g_string_append_c(out, g_ascii_isprint(text[i]) ? text[i] : '?');
  }
}

static size_t word_length(const char *text) {
  size_t length = text[0] == '\\';
  while (g_ascii_isalnum(text[length]) || text[length] == '_')
    length++;
  return length;
}

// Sets the operator or keyword that `text` starts with, and returns its length; 0 if there is none.
static size_t put_latex_symbol(GString *out, const char *text) {
  static const char *const symbols[][2] = {{"<==>", "\\Leftrightarrow"},
                                           {"<=>", "\\Leftrightarrow"},
                                           {"==>", "\\Rightarrow"},
                                           {"=>", "\\Rightarrow"},
                                           {"->", "{\\to}"},
                                           {"<<", "\\ll"},
                                           {">>", "\\gg"},
                                           {"<=", "\\le"},
                                           {">=", "\\ge"},
                                           {"!=", "\\ne"},
                                           {"==", "="},
                                           {":=", "\\mathrel{:=}"},
                                           {"&&", "\\land"},
                                           {"||", "\\lor"},
                                           {"!", "\\lnot"},
                                           {"*", "\\cdot"},
                                           {"%", "\\bmod"},
                                           {"&", "\\mathbin{\\&}"},
                                           {"|", "\\mid"},
                                           {"^", "\\oplus"},
                                           {"~", "{\\sim}"},
                                           {"?", "\\mathrel{?}"},
                                           {"..", "\\ldots"},
                                           {". ", ".\\;"},
                                           {"and", "\\land"},
                                           {"or", "\\lor"},
                                           {"forall", "\\forall"},
                                           {"exists", "\\exists"},
                                           {"\\forall", "\\forall"},
                                           {"\\exists", "\\exists"}};
  size_t word = word_length(text);
  for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++) {
    size_t length = strlen(symbols[i][0]);
    if ((word == 0 || word == length) && strncmp(text, symbols[i][0], length) == 0) {
      g_string_append_printf(out, "%s ", symbols[i][1]);
      return length;
    }
  }
  return 0;
}

static void put_latex_formula(GString *out, const char *text) {
  g_string_append_c(out, '$');
  while (*text) {
    size_t length = put_latex_symbol(out, text), word = word_length(text);
    if (length) {
      text += length;
    } else if (g_ascii_isdigit(*text) || strchr(" ()[]+-/<>=,.;:", *text)) {
      g_string_append_c(out, *text++);
    } else {
      length = MAX(word, 1);
      g_string_append(out, "\\textit{");
      put_latex_text(out, text, length);
      text += length;
      g_string_append(out, text[0] == ' ' && g_ascii_isalpha(text[1]) ? "}\\," : "}");
    }
  }
  g_string_append_c(out, '$');
}

static void start_line(Page *page, unsigned depth) {
  if (page->in_line)
    g_string_append(page->out, page->is_latex ? "}\n" : "\n");
  page->in_line = true;
  if (page->is_latex)
    g_string_append_printf(page->out, "\\step{%u}{", depth);
  else
    g_string_append_printf(page->out, "%*s", (int)depth * 2, "");
}

static void blank_line(Page *page) {
  g_string_append(page->out, page->is_latex ? "}\n\\medskip\n" : "\n\n");
  page->in_line = false;
}

static void G_GNUC_PRINTF(2, 3) put_words(Page *page, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  if (page->is_latex)
    put_latex_text(page->out, text, strlen(text));
  else
    g_string_append(page->out, text);
}

static void put_code(Page *page, const char *code) {
  g_string_append(page->out, page->is_latex ? "\\texttt{" : "");
  put_words(page, "%s", code);
  g_string_append(page->out, page->is_latex ? "}" : "");
}

static void put_formula(Page *page, const char *formula) {
  if (page->is_latex)
    put_latex_formula(page->out, formula);
  else
    g_string_append(page->out, formula);
}

// Each form on its own line, unless it repeats the one before.
static void put_forms(Page *page, const json_t *step, unsigned depth, bool with_substitution) {
  static const char *const keys[] = {"substitution", "formula", "simplified"};
  const char *previous = "";
  for (size_t i = !with_substitution; i < G_N_ELEMENTS(keys); i++) {
    const char *form = json_get_text(step, keys[i]);
    if (!*form || strcmp(form, previous) == 0)
      continue;
    start_line(page, depth + 1);
    if (page->is_latex)
      g_string_append(page->out, *previous ? "$\\equiv$ " : "\\phantom{$\\equiv$} ");
    else
      g_string_append(page->out, *previous ? "= " : "  ");
    put_formula(page, form);
    previous = form;
  }
}

static json_int_t number(const json_t *object, const char *key) {
  return json_integer_value(json_object_get(object, key));
}

static void put_step(Page *page, const json_t *step, bool is_backwards) {
  unsigned depth = (unsigned)number(step, "depth");
  start_line(page, depth);
  if (number(step, "line"))
    put_words(page, "line %" JSON_INTEGER_FORMAT ": ", number(step, "line"));
  if (*json_get_text(step, "statement")) {
    put_code(page, json_get_text(step, "statement"));
    put_words(page, "  (");
  }
  put_words(page, "%s", json_get_text(step, "text"));
  if (*json_get_text(step, "invariant")) {
    put_words(page, " ");
    put_formula(page, json_get_text(step, "invariant"));
  }
  if (!is_backwards && *json_get_text(step, "substitution")) {
    put_words(page, ", with ");
    put_formula(page, json_get_text(step, "substitution"));
  }
  if (*json_get_text(step, "statement"))
    put_words(page, ")");
  put_forms(page, step, depth, is_backwards);
}

static void put_titled(Page *page, const char *title, const char *formula) {
  start_line(page, 0);
  put_words(page, "%s: ", title);
  put_formula(page, formula);
}

static void put_verdict(Page *page, const json_t *derivation, json_t *condition) {
  const char *verdict = json_get_text(derivation, "verdict"), *name, *separator = ": it fails for ";
  json_t *value;
  start_line(page, 0);
  put_words(page, "%s", strcmp(verdict, "invalid") == 0 ? "not valid" : verdict);
  json_object_foreach(json_object_get(condition, "counterexample"), name, value) {
    g_autofree char *equation = g_strdup_printf("%s = %s", name, json_string_value(value));
    put_words(page, "%s", separator);
    put_formula(page, equation);
    separator = ", ";
  }
  size_t index;
  json_array_foreach(json_object_get(condition, "open_goals"), index, value) {
    start_line(page, 1);
    put_words(page, "line %" JSON_INTEGER_FORMAT ": %s: %s ", number(value, "line"),
              json_get_text(value, "verdict"), json_get_text(value, "kind"));
    put_code(page, json_get_text(value, "text"));
    start_line(page, 2);
    put_words(page, "%s", json_get_text(value, "message"));
  }
}

static void put_derivation(Page *page, const json_t *derivation) {
  const json_t *unsupported = json_object_get(derivation, "unsupported");
  if (unsupported) {
    start_line(page, 0);
    put_words(page, "%s:%" JSON_INTEGER_FORMAT ":%" JSON_INTEGER_FORMAT ": unsupported: %s",
              json_get_text(unsupported, "file"), number(unsupported, "line"),
              number(unsupported, "column"), json_get_text(unsupported, "text"));
    return;
  }
  bool is_backwards = strcmp(json_get_text(derivation, "direction"), "wp") == 0;
  const char *given = is_backwards ? "postcondition" : "precondition";
  put_titled(page, given,
             *json_get_text(derivation, given) ? json_get_text(derivation, given) : "none");
  blank_line(page);
  size_t index;
  json_t *item;
  json_array_foreach(json_object_get(derivation, "steps"), index, item)
    put_step(page, item, is_backwards);
  if (page->in_line)
    blank_line(page);
  json_array_foreach(json_object_get(derivation, "notes"), index, item) {
    start_line(page, 0);
    put_words(page, "%s", json_string_value(item));
  }
  put_titled(page, is_backwards ? "weakest precondition" : "strongest postcondition",
             json_get_text(derivation, "result"));
  json_t *condition = json_object_get(derivation, "condition");
  if (!condition)
    return;
  start_line(page, 0);
  put_words(page, "verification condition:");
  put_forms(page, condition, 0, false);
  put_verdict(page, derivation, condition);
}

char *derivation_text(const json_t *derivation) {
  Page page = {.out = g_string_new(NULL)};
  put_derivation(&page, derivation);
  return g_string_free(g_string_append_c(page.out, '\n'), FALSE);
}

char *derivation_latex(const json_t *derivation) {
  Page page = {.is_latex = true,
               .out = g_string_new("\\documentclass{article}\n"
                                   "\\newcommand{\\step}[2]{{\\raggedright\\leftskip=#1em"
                                   "\\noindent\\hangindent=3em #2\\par}}\n"
                                   "\\begin{document}\n")};
  put_derivation(&page, derivation);
  return g_string_free(g_string_append(page.out, "}\n\\end{document}\n"), FALSE);
}
