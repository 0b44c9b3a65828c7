#include "front/small/lexer.h"

#include <string.h>

enum { NUMBER_DIGIT_LIMIT = 10000 };
enum { IMP = 1 << LANGUAGE_IMP, GCL = 1 << LANGUAGE_GCL, PVL = 1 << LANGUAGE_PVL };
enum { ALL = IMP | GCL | PVL };

typedef struct {
  const char *written, *meaning;
  unsigned languages;
} Spelling;

// A longer symbol stands before its prefixes. Any other ASCII sign is a symbol by itself.
static const Spelling symbols[] = {
    {"<==>", "<==>", IMP | PVL},
    {"<=>", "<==>", IMP},
    {"==>", "==>", ALL},
    {"=>", "==>", IMP},
    {"==", "==", ALL},
    {"=", "==", IMP},
    {"!=", "!=", ALL},
    {"<=", "<=", ALL},
    {">=", ">=", ALL},
    {"&&", "&&", ALL},
    {"&", "&&", IMP | GCL},
    {"||", "||", ALL},
    {"|", "||", IMP | GCL},
    {"**", "&&", PVL},
    {":=", ":=", IMP | GCL},
    {"::", "::", GCL},
    {"->", "->", GCL},
    {"->", "==>", IMP},
    {"++", "++", PVL},
    {"--", "--", PVL},
    {"+=", "+=", PVL},
    {"-=", "-=", PVL},
    {"*=", "*=", PVL},
    {"/=", "/=", PVL},
    {"%=", "%=", PVL},
    {"..", "..", PVL},
    {"/\\", "&&", IMP},
    {"\\/", "||", IMP},
    {"<>", "!=", IMP},
    {"∧", "&&", IMP},
    {"∨", "||", IMP},
    {"¬", "!", IMP},
    {"⇒", "==>", IMP},
    {"→", "==>", IMP},
    {"⇔", "<==>", IMP},
    {"≤", "<=", IMP},
    {"≥", ">=", IMP},
    {"≠", "!=", IMP},
    {"∀", "forall", IMP},
    {"∃", "exists", IMP},
};

static const Spelling words[] = {
    {"and", "&&", IMP},          {"or", "||", IMP},
    {"not", "!", IMP},           {"True", "true", IMP},
    {"TRUE", "true", IMP},       {"False", "false", IMP},
    {"FALSE", "false", IMP},     {"\\forall", "forall", PVL},
    {"\\exists", "exists", PVL}, {"bool", "boolean", GCL | PVL},
};

static const char *const *keywords(Language language) {
  static const char *const imp[] = {"true",  "false", "if",     "then",   "else",   "while",  "do",
                                    "break", "skip",  "assert", "assume", "forall", "exists", NULL};
  static const char *const gcl[] = {"true",   "false",    "while",   "do",     "od",
                                    "int",    "requires", "ensures", "forall", "exists",
                                    "record", "null",     NULL};
  static const char *const pvl[] = {"true",
                                    "false",
                                    "if",
                                    "else",
                                    "while",
                                    "for",
                                    "break",
                                    "continue",
                                    "return",
                                    "assert",
                                    "assume",
                                    "int",
                                    "boolean",
                                    "void",
                                    "pure",
                                    "requires",
                                    "ensures",
                                    "context",
                                    "context_everywhere",
                                    "decreases",
                                    "loop_invariant",
                                    "\\result",
                                    "\\old",
                                    NULL};
  return language == LANGUAGE_IMP ? imp : language == LANGUAGE_GCL ? gcl : pvl;
}

typedef struct {
  Arena *arena;
  const SourceFile *file;
  Language language;
  Diagnostics *diagnostics;
  const char *at;
  const char *annotation; // the open /*@ of PVL, if any
} Lexer;

static Range range_from(const Lexer *lexer, const char *start, size_t length) {
  uint32_t offset = (uint32_t)(start - lexer->file->text);
  return (Range){lexer->file, offset, offset + (uint32_t)length};
}

static bool reject(const Lexer *lexer, const char *code, const char *start, const char *message) {
  diagnostics_add(lexer->diagnostics, SEVERITY_ERROR, code, range_from(lexer, start, 1), "%s",
                  message);
  return false;
}

static bool skip(Lexer *lexer, const char *prefix) {
  if (strncmp(lexer->at, prefix, strlen(prefix)) != 0)
    return false;
  lexer->at += strlen(prefix);
  return true;
}

// PVL's annotations mean the same bare or in a comment, so the markers count as blanks.
static bool skip_annotation_marker(Lexer *lexer) {
  const char *start = lexer->at;
  if (lexer->annotation && skip(lexer, "*/")) {
    lexer->annotation = NULL;
    return true;
  }
  if (!lexer->annotation && skip(lexer, "/*@")) {
    lexer->annotation = start;
    return true;
  }
  return skip(lexer, "//@") || (lexer->annotation && skip(lexer, "@"));
}

static bool skip_blanks(Lexer *lexer) {
  for (;;) {
    lexer->at += strspn(lexer->at, " \t\r\n\f\v");
    const char *start = lexer->at;
    if (skip(lexer, "\u00A0") || (lexer->language == LANGUAGE_PVL && skip_annotation_marker(lexer)))
      continue;
    if (skip(lexer, "//") || (lexer->language == LANGUAGE_IMP && skip(lexer, "#"))) {
      lexer->at += strcspn(lexer->at, "\r\n");
    } else if (skip(lexer, "/*")) {
      const char *end = strstr(lexer->at, "*/");
      if (!end)
        return reject(lexer, "syntax", start, "expected '*/' to close this comment");
      lexer->at = end + 2;
    } else {
      return true;
    }
  }
}

static bool is_word_character(char character) {
  return g_ascii_isalnum(character) || character == '_';
}

static const char *take(Lexer *lexer, size_t length) {
  char *text = memcpy(arena_alloc(lexer->arena, length + 1), lexer->at, length);
  lexer->at += length;
  return text;
}

static void read_word(Lexer *lexer, SmallToken *token) {
  size_t length = 1;
  while (is_word_character(lexer->at[length]))
    length++;
  token->text = take(lexer, length);
  token->kind =
      g_strv_contains(keywords(lexer->language), token->text) ? SMALL_KEYWORD : SMALL_NAME;
  for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
    if (words[i].languages & (1U << lexer->language) &&
        strcmp(words[i].written, token->text) == 0) {
      token->kind = SMALL_KEYWORD;
      token->text = words[i].meaning;
    }
}

static bool read_symbol(Lexer *lexer, SmallToken *token) {
  token->kind = SMALL_SYMBOL;
  for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++)
    if (symbols[i].languages & (1U << lexer->language) && skip(lexer, symbols[i].written)) {
      token->text = symbols[i].meaning;
      return true;
    }
  if (g_ascii_ispunct(*lexer->at)) {
    token->text = take(lexer, 1);
    return true;
  }
  gunichar character = g_utf8_get_char_validated(lexer->at, -1);
  if (!g_unichar_validate(character))
    return reject(lexer, "encoding", lexer->at, "this is not UTF-8: save the file as UTF-8");
  return reject(lexer, "syntax", lexer->at,
                arena_printf(lexer->arena,
                             "expected a name, a number or an operator, found the character U+%04X",
                             character));
}

static bool read_token(Lexer *lexer, SmallToken *token) {
  const char *start = lexer->at;
  if (!*start) {
    token->text = "";
  } else if (g_ascii_isdigit(*start)) {
    size_t length = strspn(start, "0123456789");
    if (length > NUMBER_DIGIT_LIMIT)
      return reject(lexer, "limit", start, "a number may have at most 10000 digits");
    token->kind = SMALL_NUMBER;
    token->text = take(lexer, length);
  } else if (is_word_character(*start) ||
             (lexer->language == LANGUAGE_PVL && *start == '\\' && g_ascii_isalpha(start[1]))) {
    read_word(lexer, token);
  } else if (!read_symbol(lexer, token)) {
    return false;
  }
  token->range = range_from(lexer, start, (size_t)(lexer->at - start));
  return true;
}

GPtrArray *small_tokenize(Arena *arena, const SourceFile *file, Language language,
                          Diagnostics *diagnostics) {
  Lexer lexer = {.arena = arena,
                 .file = file,
                 .language = language,
                 .diagnostics = diagnostics,
                 .at = file->text + g_array_index(file->line_starts, uint32_t, 0)};
  if (strlen(file->text) < file->length) {
    reject(&lexer, "encoding", strchr(file->text, '\0'),
           "the file holds a NUL byte: if it is UTF-16, save it as UTF-8");
    return NULL;
  }
  GPtrArray *tokens = arena_list(arena);
  SmallToken *token;
  do {
    token = ARENA_NEW(arena, SmallToken);
    if (!skip_blanks(&lexer) || !read_token(&lexer, token))
      return NULL;
    list_add(tokens, token);
  } while (token->kind != SMALL_END);
  if (lexer.annotation) {
    reject(&lexer, "syntax", lexer.annotation, "expected '*/' to close this annotation");
    return NULL;
  }
  // What is missing at the end belongs after the last token, not on some blank line below it.
  if (tokens->len > 1) {
    const SmallToken *last = tokens->pdata[tokens->len - 2];
    token->range.start = token->range.end = last->range.end;
  }
  return tokens;
}
