// Numbers, characters and strings. Their spelling is C's, and their values are exact.
#include "front/acsl/parser.h"

#include <float.h>
#include <string.h>

enum { LARGEST_EXPONENT = 20000 };

static _Noreturn void fail_number(Parser *parser, const Token *token) {
  parser_fail(parser, "syntax", token->range, "'%s' is not a number", token->text);
}

// Appends the digits at `*text` to `value`, and returns how many there were.
static long read_digits(Parser *parser, const char **text, int base, mpz_ptr value) {
  long count = 0;
  for (int digit; (digit = g_ascii_xdigit_value(**text)) >= 0 && digit < base; ++*text) {
    if (++count > LARGEST_EXPONENT)
      parser_fail(parser, "limit", parser->token[-1].range, "this number has more than %d digits",
                  LARGEST_EXPONENT);
    mpz_mul_ui(value, value, (unsigned)base);
    mpz_add_ui(value, value, (unsigned)digit);
  }
  return count;
}

static const Expr *read_integer(Parser *parser, const Token *token, const char *text, int base) {
  static const char *const suffixes[] = {"", "u", "l", "ul", "lu", "ll", "ull", "llu", NULL};
  mpz_ptr value = arena_integer(parser->scratch);
  if (!read_digits(parser, &text, base, value) ||
      !g_strv_contains(suffixes, arena_own(parser->scratch, g_ascii_strdown(text, -1), g_free)))
    fail_number(parser, token);
  Expr *literal = expr_integer(parser->arena, value);
  literal->range = token->range;
  return literal;
}

static long read_exponent(Parser *parser, const Token *token, const char **text) {
  long sign = **text == '-' ? -1 : 1;
  *text += **text == '-' || **text == '+';
  mpz_ptr value = arena_integer(parser->scratch);
  if (!read_digits(parser, text, 10, value))
    fail_number(parser, token);
  if (mpz_cmp_ui(value, LARGEST_EXPONENT) > 0)
    parser_fail(parser, "limit", token->range, "this number's exponent is beyond %d",
                LARGEST_EXPONENT);
  return sign * mpz_get_si(value);
}

// <float.h> gives the limits of double in 17 digits, which as exact reals are slightly off.
static void correct_limit(Parser *parser, const Token *token, mpq_ptr value) {
  static const double limits[] = {DBL_MAX, DBL_MIN, DBL_EPSILON, DBL_TRUE_MIN};
  if (strcmp(range_text(parser->scratch, token->range), token->text) == 0)
    return;
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  for (unsigned i = 0; i < G_N_ELEMENTS(limits); i++)
    if (strcmp(token->text, g_ascii_formatd(digits, sizeof digits, "%.16e", limits[i])) == 0)
      mpq_set_d(value, limits[i]);
}

static const Expr *read_real(Parser *parser, const Token *token, const char *text, int base) {
  mpq_ptr value = arena_rational(parser->arena);
  long digits = read_digits(parser, &text, base, mpq_numref(value)), places = 0;
  if (*text == '.') {
    text++;
    places = read_digits(parser, &text, base, mpq_numref(value));
  }
  long exponent = base == 16 ? -4 * places : -places;
  if (g_ascii_tolower(*text) == (base == 16 ? 'p' : 'e')) {
    text++;
    exponent += read_exponent(parser, token, &text);
  }
  char suffix = g_ascii_tolower(*text);
  if (digits + places == 0 || (suffix && (text[1] || !strchr("fdl", suffix))))
    fail_number(parser, token);
  mpz_ptr scale = exponent < 0 ? mpq_denref(value) : arena_integer(parser->scratch);
  mpz_ui_pow_ui(scale, base == 16 ? 2 : 10, (unsigned long)labs(exponent));
  if (exponent >= 0)
    mpz_mul(mpq_numref(value), mpq_numref(value), scale);
  mpq_canonicalize(value);
  correct_limit(parser, token, value);
  const Type *type = suffix == 'f'   ? basic_type(parser, "float")
                     : suffix == 'd' ? basic_type(parser, "double")
                     : suffix == 'l' && basic_type(parser, "long double")->kind == TYPE_FLOAT
                         ? basic_type(parser, "long double")
                         : type_real();
  Expr *literal = make(parser, EXPR_REAL, type, token->range, NULL, NULL);
  literal->rational = value;
  return literal;
}

static const Expr *read_number(Parser *parser, const Token *token) {
  const char *text = token->text;
  char marker = text[0] == '0' ? g_ascii_tolower(text[1]) : '\0';
  if (marker == 'x')
    return (strpbrk(text, ".pP") ? read_real : read_integer)(parser, token, text + 2, 16);
  if (marker == 'b')
    return read_integer(parser, token, text + 2, 2);
  if (strpbrk(text, ".eE"))
    return read_real(parser, token, text, 10);
  return read_integer(parser, token, text, text[0] == '0' ? 8 : 10);
}

// One `char` of a quoted literal.
static const Expr *read_character(Parser *parser, const Token *token, const char **text) {
  static const char letters[] = "abefnrtv\\'\"?", meanings[] = "\a\b\033\f\n\r\t\v\\'\"?";
  mpz_ptr value = arena_integer(parser->scratch);
  char first = *(*text)++;
  const char *letter = strchr(letters, **text);
  if (first != '\\') {
    mpz_set_ui(value, (unsigned char)first);
  } else if (letter) {
    mpz_set_ui(value, (unsigned char)meanings[letter - letters]);
    ++*text;
  } else if (**text == 'x' && g_ascii_isxdigit((*text)[1])) {
    ++*text;
    read_digits(parser, text, 16, value);
  } else {
    const char *octal = arena_printf(parser->scratch, "%.3s", *text);
    long count = read_digits(parser, &octal, 8, value);
    if (count == 0)
      parser_fail(parser, "syntax", token->range, "unknown escape sequence in this literal");
    *text += count;
  }
  if (mpz_cmp_ui(value, UCHAR_MAX) > 0)
    parser_fail(parser, "syntax", token->range, "this escape sequence does not fit a char");
  type_wrap(basic_type(parser, "char"), value);
  return make_integer(parser, mpz_get_si(value), token->range);
}

static const Expr *read_string(Parser *parser, const Token *token) {
  GPtrArray *characters = arena_list(parser->scratch);
  for (const Token *part = token;; part = parser_next(parser)) {
    for (const char *text = part->text + 1; text[1];)
      list_add(characters, read_character(parser, part, &text));
    if (parser->token->text[0] != '"')
      break;
  }
  Range range = parser_since(parser, token);
  const Type *type = type_array(parser->arena, basic_type(parser, "char"), characters->len + 1);
  Expr *contents = expr_new(parser->arena, EXPR_AGGREGATE, type, range, characters->len,
                            (const Expr **)characters->pdata);
  int64_t *positions = ARENA_ARRAY(parser->arena, int64_t, characters->len + 1);
  for (unsigned i = 0; i < characters->len; i++)
    positions[i] = i;
  contents->positions = positions;
  Variable *string = variable_new(parser->arena, token->text, type, VARIABLE_GLOBAL, range);
  string->in_memory = string->read_only = string->is_string_literal = true;
  string->initializer = contents;
  list_add(parser->acsl->program->globals, string);
  return with_range(parser, expr_variable(parser->arena, string), range);
}

const Expr *parse_literal(Parser *parser) {
  const Token *token = parser_next(parser);
  if (token->kind == TOKEN_NUMBER)
    return read_number(parser, token);
  if (token->text[0] == 'L')
    parser_unsupported(parser, token->range, "a wide literal in an annotation");
  if (token->kind == TOKEN_STRING)
    return read_string(parser, token);
  const char *text = token->text + 1;
  const Expr *value = text[1] ? read_character(parser, token, &text) : NULL;
  if (!value || text[1])
    parser_fail(parser, "syntax", token->range, "a character literal must hold one byte");
  return value;
}
