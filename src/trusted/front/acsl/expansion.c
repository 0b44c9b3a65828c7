// The way through the C preprocessor and back. Expansion loses columns, so its tokens are aligned
// with those of the comment. The alignment decides ranges only, never meaning.
#include "front/acsl/lexer.h"

#include <string.h>

enum { LONGEST_ALIGNED_MACRO = 4000 }; // tokens

// Follows each directive, with its place among the tokens.
#define BRANCH_MARK "__proviso_branch_"

// Words that programs also define as macros, as <assert.h> does.
static bool is_shielded(const Token *token, const Token *before) {
  static const char *const keywords[] = {"check",   "admit",     "requires", "ensures",
                                         "assumes", "invariant", NULL};
  static const char *const leaders[] = {";", ":", "loop", "check", "admit", NULL};
  return token_is(token, "assert") ||
         (token_is_one_of(token, keywords) && (!before || token_is_one_of(before, leaders)));
}

static void append_token(GString *text, const Token *token, const Token *before) {
  if (token->kind == TOKEN_BUILTIN) {
    g_string_append_printf(text, "$%s", token->text + 1);
  } else if (token->kind == TOKEN_STRING || token->kind == TOKEN_CHARACTER) {
    for (const char *at = token->text; *at; at++)
      g_string_append_printf(text, g_ascii_isprint(*at) ? "%c" : "\\%03o", (unsigned char)*at);
  } else {
    g_string_append(text, is_shielded(token, before) ? "$$" : "");
    g_string_append(text, token->text);
  }
}

static bool complain(Diagnostics *diagnostics, const Token *token, const char *message) {
  diagnostics_add(diagnostics, SEVERITY_ERROR, "syntax", token->range, "%s", message);
  return false;
}

// Parentheses and conditionals must nest in each other, or the branch that is taken could end the
// marker early, and a conditional could reach real code. `open` holds those that have begun.
static bool check_nesting(const Token *token, GPtrArray *open, Diagnostics *diagnostics) {
  const Token *last = open->len ? open->pdata[open->len - 1] : NULL;
  bool is_directive = token->kind == TOKEN_DIRECTIVE;
  const char *word = token->text + (is_directive ? strspn(token->text, "# \t") : 0);
  if (is_directive ? g_str_has_prefix(word, "if") : token_is(token, "(")) {
    list_add(open, token);
    return true;
  }
  if (!is_directive && !token_is(token, ")"))
    return true;
  if (is_directive && !g_regex_match_simple("^(else|elif(n?def)?|endif)\\b", word, G_REGEX_RAW, 0))
    return complain(diagnostics, token, "only #if and its kin can stand inside an annotation");
  if (!last || last->kind != token->kind)
    return complain(diagnostics, token,
                    !is_directive ? "this ')' has no '('"
                    : last        ? "a '(' of this branch is still open here"
                                  : "this has no #if in the same annotation");
  if (!is_directive || g_str_has_prefix(word, "endif"))
    g_ptr_array_set_size(open, (int)open->len - 1);
  return true;
}

const char *preprocessor_text(Arena *arena, const Token *tokens, Diagnostics *diagnostics) {
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(GPtrArray) open = g_ptr_array_new();
  for (const Token *token = tokens; token->kind != TOKEN_END; token++) {
    if (!check_nesting(token, open, diagnostics))
      return NULL;
    if (token->kind == TOKEN_DIRECTIVE)
      g_string_append_printf(
          text, "%s%s\n", token > tokens && token[-1].kind == token->kind ? "" : "\n", token->text);
    else
      append_token(text, token, token == tokens ? NULL : token - 1);
    if (token->kind == TOKEN_DIRECTIVE && token[1].kind != TOKEN_DIRECTIVE)
      g_string_append_printf(text, BRANCH_MARK "%td", token - tokens);
    g_string_append_c(text, ' ');
  }
  if (open->len == 0)
    return arena_strdup(arena, text->str);
  const Token *unclosed = open->pdata[open->len - 1];
  complain(diagnostics, unclosed,
           unclosed->kind == TOKEN_DIRECTIVE ? "this has no #endif in the same annotation"
                                             : "this '(' is never closed");
  return NULL;
}

// Leaves in `written` the branches that the preprocessor took, and takes their marks out of
// `expanded`.
static void drop_branches(Token *written, Token *expanded) {
  g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
  Token *kept = expanded;
  for (; expanded->kind != TOKEN_END; expanded++)
    if (g_str_has_prefix(expanded->text, BRANCH_MARK))
      g_hash_table_add(taken, GSIZE_TO_POINTER(g_ascii_strtoull(
                                  expanded->text + strlen(BRANCH_MARK), NULL, 10)));
    else
      *kept++ = *expanded;
  *kept = *expanded;
  kept = written;
  bool is_taken = true;
  Token *token = written;
  for (; token->kind != TOKEN_END; token++)
    if (token->kind == TOKEN_DIRECTIVE)
      is_taken = g_hash_table_contains(taken, GSIZE_TO_POINTER(token - written));
    else if (is_taken)
      *kept++ = *token;
  *kept = *token;
}

// Counts the end of the annotation as a token.
static unsigned common_length(const Token *written, const Token *expanded) {
  unsigned length = 0;
  while (token_is(&written[length], expanded[length].text))
    if (written[length++].kind == TOKEN_END)
      break;
  return length;
}

// Past a macro's name and its arguments, if it has any.
static const Token *skip_macro_use(const Token *token) {
  if (!token_is(++token, "("))
    return token;
  int depth = 0;
  do
    depth += token_nesting(token++);
  while (depth > 0 && token->kind != TOKEN_END);
  return token;
}

// Where the tokens that were written after a macro's use come again; NULL if nowhere. A false match
// stops at the next macro, as the true one does, so the first of the longest is taken.
static Token *find_continuation(const Token *written, Token *expanded) {
  Token *best = NULL;
  unsigned best_length = 0;
  int depth = 0;
  for (Token *at = expanded; at - expanded < LONGEST_ALIGNED_MACRO && depth >= 0; at++) {
    unsigned length = depth == 0 ? common_length(written, at) : 0;
    if (length > best_length) {
      best = at;
      best_length = length;
    }
    if (at->kind == TOKEN_END)
      break;
    depth += token_nesting(at);
  }
  return best;
}

static void align(const Token *written, Token *expanded) {
  while (written->kind != TOKEN_END && expanded->kind != TOKEN_END) {
    if (token_is(written, expanded->text)) {
      (expanded++)->range = (written++)->range;
      continue;
    }
    Range use = written->range;
    Token *next = NULL;
    while (!next && written->kind != TOKEN_END) {
      written = skip_macro_use(written);
      next = find_continuation(written, expanded);
    }
    use = range_join(use, written[-1].range);
    while (expanded != next && expanded->kind != TOKEN_END)
      (expanded++)->range = use;
  }
  if (expanded->kind == TOKEN_END)
    expanded->range.start = expanded->range.end;
}

// Undoes `#`, which escapes nothing outside literals: a macro's \valid is no vertical tab.
static const char *unquoted(Arena *arena, const char *text) {
  if (text[0] != '"')
    return text;
  char *bare = arena_strdup(arena, text), *end = bare;
  for (text++; text[0] && text[1]; text++) {
    text += text[0] == '\\' && (text[1] == '\\' || text[1] == '"');
    *end++ = *text;
  }
  *end = '\0';
  return bare;
}

// The expansion, with CBMC's operators as they were written.
static const char *restored(Arena *arena, const char *expanded) {
  GString *text = g_string_new(unquoted(arena, expanded));
  g_string_replace(text, IMPLICATION_EXPANDED, "==>", 0);
  g_string_replace(text, "__CPROVER_forall" QUANTIFIER_OPENING, "__CPROVER_forall{", 0);
  g_string_replace(text, "__CPROVER_exists" QUANTIFIER_OPENING, "__CPROVER_exists{", 0);
  g_string_replace(text, QUANTIFIER_CLOSING, "}", 0);
  return arena_own(arena, g_string_free(text, FALSE), g_free);
}

static Token *lex_clause(Arena *arena, const Annotation *annotation, Diagnostics *diagnostics) {
  const Token *written = lex_c(arena, NULL, annotation->text, diagnostics_new(arena));
  Token *expanded =
      lex_c(arena, restored(arena, annotation->expanded), annotation->text, diagnostics);
  if (written && expanded)
    align(written, expanded);
  return expanded;
}

Token *lex_annotation(Arena *arena, const Annotation *annotation, Diagnostics *diagnostics) {
  if (annotation->is_c)
    return lex_clause(arena, annotation, diagnostics);
  Token *written = lex_source(arena, annotation->text, diagnostics);
  if (!written || !annotation->expanded)
    return written;
  Token *expanded =
      lex_expansion(arena, restored(arena, annotation->expanded), annotation->text, diagnostics);
  if (!expanded)
    return NULL;
  drop_branches(written, expanded);
  align(written, expanded);
  return expanded;
}
