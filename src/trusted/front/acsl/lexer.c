#include "front/acsl/lexer.h"

#include "base/bytes.h"

enum { USUAL_TOKENS = 30 };

typedef struct {
  Arena *arena;
  Diagnostics *diagnostics;
  const char *at, *end;
  Range place;
  bool is_expansion; // the text is not the file's, and `$` stands for a backslash
  GString *tokens;   // Token
  bool is_c;
} Lexer;

// Longer spellings come first.
static const char *const symbols[] = {
    "<==>", "<-->", "==>", "-->", "...", "==", "!=", "<=", ">=", "&&", "||", "^^", "<<", ">>", "->",
    "..",   "[|",   "|]",  "*^",  "(",   ")",  "[",  "]",  "{",  "}",  "<",  ">",  "+",  "-",  "*",
    "/",    "%",    "&",   "|",   "^",   "~",  "!",  "?",  ":",  ";",  ",",  ".",  "="};

// Where C's differ.
static const char *const c_symbols[] = {
    "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="};

static const struct {
  gunichar character;
  TokenKind kind;
  const char *text;
} wide_symbols[] = {
    {0x2265, TOKEN_SYMBOL, ">="},        {0x2264, TOKEN_SYMBOL, "<="},
    {0x2262, TOKEN_SYMBOL, "!="},        {0x2260, TOKEN_SYMBOL, "!="},
    {0x2261, TOKEN_SYMBOL, "=="},        {0x21D2, TOKEN_SYMBOL, "==>"},
    {0x27F9, TOKEN_SYMBOL, "==>"},       {0x21D4, TOKEN_SYMBOL, "<==>"},
    {0x27FA, TOKEN_SYMBOL, "<==>"},      {0x2227, TOKEN_SYMBOL, "&&"},
    {0x2228, TOKEN_SYMBOL, "||"},        {0x22BB, TOKEN_SYMBOL, "^^"},
    {0x00AC, TOKEN_SYMBOL, "!"},         {0x2212, TOKEN_SYMBOL, "-"},
    {0x2200, TOKEN_BUILTIN, "\\forall"}, {0x2203, TOKEN_BUILTIN, "\\exists"},
    {0x2208, TOKEN_BUILTIN, "\\in"},     {0x03C0, TOKEN_BUILTIN, "\\pi"},
    {0x2124, TOKEN_NAME, "integer"},     {0x211D, TOKEN_NAME, "real"},
    {0x1D539, TOKEN_NAME, "boolean"},
};

bool token_is_one_of(const Token *token, const char *const *texts) {
  while (*texts && !token_is(token, *texts))
    texts++;
  return *texts != NULL;
}

int token_nesting(const Token *token) {
  if (token->kind != TOKEN_SYMBOL)
    return 0;
  return (strpbrk(token->text, "([{") != NULL) - (strpbrk(token->text, ")]}") != NULL);
}

static char ahead(const Lexer *lexer, ptrdiff_t distance) {
  return distance < lexer->end - lexer->at ? lexer->at[distance] : '\0';
}

static bool looking_at(const Lexer *lexer, const char *text) {
  size_t length = strlen(text);
  return (size_t)(lexer->end - lexer->at) >= length && memcmp(lexer->at, text, length) == 0;
}

static Range range_from(const Lexer *lexer, const char *start) {
  if (lexer->is_expansion)
    return lexer->place;
  const char *origin = lexer->place.file->text;
  return (Range){lexer->place.file, (uint32_t)(start - origin), (uint32_t)(lexer->at - origin)};
}

static bool complain(const Lexer *lexer, const char *start, const char *message) {
  diagnostics_add(lexer->diagnostics, SEVERITY_ERROR, "syntax", range_from(lexer, start), "%s",
                  message);
  return false;
}

static char *text_from(const Lexer *lexer, const char *start) {
  size_t length = (size_t)(lexer->at - start);
  return memcpy(arena_alloc(lexer->arena, length + 1), start, length);
}

static bool add_token(Lexer *lexer, TokenKind kind, const char *start, const char *text) {
  Token token = {kind, text ? text : text_from(lexer, start), range_from(lexer, start)};
  bytes_add(lexer->tokens, &token, sizeof token);
  return true;
}

static bool is_line_end(char c) {
  return c == '\n' || c == '\r';
}

static void skip_blanks(Lexer *lexer) {
  while (lexer->at < lexer->end) {
    char c = *lexer->at;
    if (g_ascii_isspace(c) || c == '\v' || c == '@' ||
        (c == '\\' && is_line_end(ahead(lexer, 1)))) {
      lexer->at++;
    } else if (looking_at(lexer, "//")) {
      while (lexer->at < lexer->end && !is_line_end(*lexer->at))
        lexer->at++;
    } else if (looking_at(lexer, "/*")) {
      const char *close = memmem(lexer->at + 2, (size_t)(lexer->end - lexer->at - 2), "*/", 2);
      if (!close)
        return;
      lexer->at = close + 2;
    } else {
      return;
    }
  }
}

static gunichar wide_character(const Lexer *lexer) {
  return g_utf8_get_char_validated(lexer->at, lexer->end - lexer->at);
}

static int find_wide_symbol(gunichar character) {
  for (unsigned i = 0; i < G_N_ELEMENTS(wide_symbols); i++)
    if (wide_symbols[i].character == character)
      return (int)i;
  return -1;
}

static bool at_name_character(const Lexer *lexer) {
  char c = ahead(lexer, 0);
  if (!(c & 0x80))
    return g_ascii_isalnum(c) || c == '_' || c == '$';
  gunichar character = wide_character(lexer);
  return g_unichar_validate(character) && g_unichar_isalnum(character) &&
         find_wide_symbol(character) < 0;
}

static bool read_quoted(Lexer *lexer, const char *start) {
  char quote = *lexer->at++;
  for (char c; (c = ahead(lexer, 0)) != quote; lexer->at += c == '\\' ? 2 : 1)
    if (!c || is_line_end(c) || (c == '\\' && (!ahead(lexer, 1) || is_line_end(ahead(lexer, 1)))))
      return complain(lexer, start, arena_printf(lexer->arena, "missing the closing %c", quote));
  lexer->at++;
  return add_token(lexer, quote == '"' ? TOKEN_STRING : TOKEN_CHARACTER, start, NULL);
}

static bool read_name(Lexer *lexer) {
  const char *start = lexer->at;
  lexer->at += *start == '\\';
  while (lexer->at < lexer->end && (g_ascii_isalnum(*lexer->at) || *lexer->at == '_'))
    lexer->at++;
  while (at_name_character(lexer))
    lexer->at = g_utf8_next_char(lexer->at);
  char *text = text_from(lexer, start);
  if (strcmp(text, "L") == 0 && (looking_at(lexer, "'") || looking_at(lexer, "\"")))
    return read_quoted(lexer, start);
  if (lexer->is_expansion && g_str_has_prefix(text, "$$") && text[2])
    return add_token(lexer, TOKEN_NAME, start, text + 2);
  if (lexer->is_expansion && text[0] == '$')
    text[0] = '\\';
  if (strcmp(text, "\\") == 0)
    return complain(lexer, start, "expected a name after the backslash");
  return add_token(lexer, text[0] == '\\' ? TOKEN_BUILTIN : TOKEN_NAME, start, text);
}

// As the preprocessor reads a number, except that `..` ends it.
static bool read_number(Lexer *lexer) {
  const char *start = lexer->at;
  char exponent = looking_at(lexer, "0x") || looking_at(lexer, "0X") ? 'p' : 'e';
  for (lexer->at++; !looking_at(lexer, ".."); lexer->at++) {
    char c = ahead(lexer, 0);
    bool is_sign = (c == '+' || c == '-') && g_ascii_tolower(lexer->at[-1]) == exponent;
    if (!g_ascii_isalnum(c) && c != '.' && c != '_' && !is_sign)
      break;
  }
  return add_token(lexer, TOKEN_NUMBER, start, NULL);
}

static bool read_symbol(Lexer *lexer, const char *const *spellings, size_t count) {
  const char *start = lexer->at;
  for (size_t i = 0; i < count; i++)
    if (*start == spellings[i][0] && looking_at(lexer, spellings[i])) {
      lexer->at += strlen(spellings[i]);
      return add_token(lexer, TOKEN_SYMBOL, start, spellings[i]);
    }
  return false;
}

static bool read_other(Lexer *lexer) {
  const char *start = lexer->at;
  if ((lexer->is_c && read_symbol(lexer, c_symbols, G_N_ELEMENTS(c_symbols))) ||
      read_symbol(lexer, symbols, G_N_ELEMENTS(symbols)))
    return true;
  gunichar character = *start ? wide_character(lexer) : 0;
  if (!g_unichar_validate(character)) {
    lexer->at++;
    return complain(lexer, start, "this annotation has a byte that is not UTF-8 outside a comment");
  }
  lexer->at = g_utf8_next_char(start);
  int wide = find_wide_symbol(character);
  if (wide >= 0)
    return add_token(lexer, wide_symbols[wide].kind, start, wide_symbols[wide].text);
  const char *what = g_unichar_isgraph(character)   ? text_from(lexer, start)
                     : g_unichar_isspace(character) ? "a special space"
                                                    : "invisible";
  return complain(lexer, start,
                  arena_printf(lexer->arena, "unexpected character U+%04X (%s) in an annotation",
                               character, what));
}

static bool is_first_on_line(const Lexer *lexer) {
  const char *start = lexer->place.file->text + lexer->place.start, *at = lexer->at;
  while (at > start && strchr(" \t@", at[-1]))
    at--;
  return at > start && is_line_end(at[-1]);
}

static bool read_directive(Lexer *lexer) {
  const char *start = lexer->at;
  while (lexer->at < lexer->end && !is_line_end(*lexer->at) && !looking_at(lexer, "//"))
    lexer->at += looking_at(lexer, "\\\r\n") ? 3 : looking_at(lexer, "\\\n") ? 2 : 1;
  return add_token(lexer, TOKEN_DIRECTIVE, start, NULL);
}

static bool read_token(Lexer *lexer) {
  char c = *lexer->at;
  if (c == '#' && !lexer->is_expansion && is_first_on_line(lexer))
    return read_directive(lexer);
  if (g_ascii_isdigit(c) || (c == '.' && g_ascii_isdigit(ahead(lexer, 1))))
    return read_number(lexer);
  if (c == '\\' || at_name_character(lexer))
    return read_name(lexer);
  if (c == '"' || c == '\'')
    return read_quoted(lexer, lexer->at);
  return read_other(lexer);
}

static Token *read_all(Lexer *lexer) {
  g_autoptr(GString) tokens = g_string_sized_new(USUAL_TOKENS * sizeof(Token));
  lexer->tokens = tokens;
  for (skip_blanks(lexer); lexer->at < lexer->end; skip_blanks(lexer))
    if (!read_token(lexer))
      return NULL;
  add_token(lexer, TOKEN_END, lexer->at, "");
  return arena_copy(lexer->arena, tokens->str, tokens->len);
}

Token *lex_source(Arena *arena, Range text, Diagnostics *diagnostics) {
  const char *origin = text.file->text;
  return read_all(&(Lexer){arena, diagnostics, origin + text.start, origin + text.end, text, false,
                           NULL, false});
}

Token *lex_expansion(Arena *arena, const char *text, Range place, Diagnostics *diagnostics) {
  return read_all(
      &(Lexer){arena, diagnostics, text, text + strlen(text), place, true, NULL, false});
}

Token *lex_c(Arena *arena, const char *text, Range place, Diagnostics *diagnostics) {
  const char *start = text ? text : place.file->text + place.start;
  const char *end = start + (text ? strlen(text) : place.end - place.start);
  return read_all(&(Lexer){arena, diagnostics, start, end, place, text != NULL, .is_c = true});
}
