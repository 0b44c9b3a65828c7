// Formats of the printf family: C17 7.21.6.1. The names in the text are share/libc/printing.h's.
#include "front/c/lower/printing.h"

#include "front/c/lower/checks.h"

#include "front/c/link/types.h"

#include <inttypes.h>
#include <string.h>

#define WRITE(...) arena_printf(printer->text->lowering->arena, __VA_ARGS__)

#define ROOM "the_destination_has_room_for_the_output_and_its_terminator"

enum {
  EXACT_DIGITS = 20,
  MOST_DIGITS = 309,
  MOST_WIDE_DIGITS = 4933,
  DEFAULT_PRECISION = 6,
  LONGEST_THRESHOLD = 400
};

typedef struct {
  VersionText *text;
  GString *least, *most; // terms: bounds on the length of the output
  GPtrArray *read;       // terms: each set of characters that is read
  bool may_print_zero;
} Printer;

typedef struct {
  const char *flags, *modifier;
  const char *width, *precision; // terms; "0" and "-1" if there is none
  int64_t written_precision;     // -1 if there is none, or it is an argument
  bool has_precision;
  char letter;
} Conversion;

static bool has_flag(const Conversion *conversion, const char *flags) {
  return strpbrk(conversion->flags, flags) != NULL;
}

static void add_length(Printer *printer, const Conversion *conversion, const char *least,
                       const char *most) {
  const char *lengths[] = {least, most};
  GString *sums[] = {printer->least, printer->most};
  for (unsigned i = 0; i < G_N_ELEMENTS(sums); i++)
    if (!conversion || strcmp(conversion->width, "0") == 0)
      g_string_append_printf(sums[i], " + (%s)", lengths[i]);
    else
      g_string_append_printf(sums[i], " + \\max(\\abs(%s), %s)", conversion->width, lengths[i]);
}

// A negative width pads on the right.
static const char *padding(Printer *printer, const Conversion *conversion) {
  return has_flag(conversion, "-") ? WRITE("LEFT_ALIGNED(%s)", conversion->width)
                                   : conversion->width;
}

static void add_plain(Printer *printer, const char *start, size_t length) {
  add_length(printer, NULL, WRITE("%zu", length), WRITE("%zu", length));
  GString *model = printer->text->model;
  g_string_append(model, "at = put_text(s, n, at, \"");
  for (size_t i = 0; i < length; i++)
    g_string_append_printf(model, "\\%03o", (unsigned char)start[i]);
  g_string_append_printf(model, "\", %zu, 0);\n", length);
}

static const char *take_integer(VersionText *text, const char *modifier, bool is_signed) {
  uint64_t size = 0;
  const char *name = version_integer_type(text, modifier, is_signed, &size);
  const Type *type = version_next_type(text);
  size = MAX(size, c_basic_type(text->lowering->loader, "int")->size);
  return version_take(text, name && type->kind == TYPE_INT && type->size == size, name);
}

static bool add_integer(Printer *printer, const Conversion *conversion) {
  char letter = conversion->letter;
  bool is_signed = strchr("di", letter), is_marked = has_flag(conversion, "#");
  int base = letter == 'o' ? 8 : strchr("xX", letter) ? 16 : 10;
  if (is_marked && base == 10)
    return version_is_invalid(printer->text);
  const char *value = take_integer(printer->text, conversion->modifier, is_signed);
  if (!value)
    return false;
  int sign = !is_signed ? 0 : has_flag(conversion, "+") ? '+' : has_flag(conversion, " ") ? ' ' : 0;
  const char *length = WRITE("integer_length(%s, %d, %s, %d, %d)", value, base,
                             conversion->precision, sign != 0, is_marked);
  add_length(printer, conversion, length, length);
  g_string_append_printf(printer->text->model,
                         "at = put_integer(s, n, at, %s < 0 ? '-' : %d, MAGNITUDE(%s), %d, '%c', "
                         "%d, %d, %s, %s);\n",
                         value, sign, value, base, letter, is_marked, has_flag(conversion, "0"),
                         conversion->precision, padding(printer, conversion));
  return true;
}

// How many digits stand before the point, once `value` is rounded to `decimals`.
static const char *whole_digits(Printer *printer, const char *value, int64_t decimals, int beyond) {
  g_autofree char *nines = g_strnfill(LONGEST_THRESHOLD, '9');
  const char *term = WRITE("%d", beyond);
  for (int digits = EXACT_DIGITS; digits > 0; digits--)
    term = WRITE("\\abs(%s) < %.*s.%.*s5 ? %d : %s", value, digits, nines, (int)decimals, nines,
                 digits, term);
  return term;
}

static bool add_real(Printer *printer, const Conversion *conversion) {
  VersionText *text = printer->text;
  const Type *type = version_next_type(text);
  const char *name = conversion->modifier[0] == 'L' ? "long double" : "double";
  const Type *wanted = c_basic_type(text->lowering->loader, name);
  if (wanted->kind != TYPE_FLOAT)
    return version_is_unmodelled(text);
  if (!strstr("l L", conversion->modifier))
    return version_is_invalid(text);
  bool is_wide = wanted->bits > 64;
  const char *value = version_take(text, type_equal(type, wanted), name);
  if (!value)
    return false;
  char letter = g_ascii_tolower(conversion->letter);
  int64_t decimals = conversion->has_precision ? conversion->written_precision : DEFAULT_PRECISION;
  const char *fraction =
      WRITE("fraction_length(%s, %d)", conversion->precision, has_flag(conversion, "#"));
  const char *least = "1", *most = WRITE("%s_length(%s)", letter == 'a' ? "hexadecimal" : "general",
                                         conversion->precision);
  // It may have more digits in its exponent, and in hexadecimal.
  const char *spare = !is_wide ? "" : letter == 'a' ? " + 16" : " + 1";
  most = WRITE("%s%s", most, spare);
  if (letter == 'e') {
    least = WRITE("5 + %s", fraction);
    most = WRITE("1 + %s + exponent_length((double)%s)%s", fraction, value, is_wide ? " + 2" : "");
  } else if (letter == 'f') {
    bool is_exact = decimals >= 0 && decimals <= LONGEST_THRESHOLD;
    least = WRITE("%s + (%s)", fraction,
                  is_exact ? whole_digits(printer, value, decimals, EXACT_DIGITS + 1) : "1");
    most = WRITE("%s + (%s)", fraction,
                 whole_digits(printer, value, is_exact ? decimals : 0,
                              is_wide ? MOST_WIDE_DIGITS : MOST_DIGITS));
  }
  int sign = has_flag(conversion, "+ ");
  add_length(printer, conversion,
             WRITE("\\is_finite(%s) ? (%s < 0 ? 1 : %d) + %s : 3", value, value, sign, least),
             WRITE("\\is_finite(%s) ? (%s > 0 ? %d : 1) + %s : 4", value, value, sign, most));
  text->lacks_model = true;
  return true;
}

static bool add_string(Printer *printer, const Conversion *conversion) {
  VersionText *text = printer->text;
  const char *string =
      version_take(text, points_to_characters(version_next_type(text)), "const char *");
  if (!string)
    return false;
  const char *length = WRITE("strlen(%s)", string), *precision = conversion->precision;
  if (!conversion->has_precision) {
    g_string_append_printf(text->contract, "requires valid_read_string(%s);\n", string);
    list_add(printer->read, WRITE("%s + (0 .. %s)", string, length));
  } else {
    g_string_append_printf(
        text->contract,
        "requires %s_is_a_string_or_as_long_as_the_precision:\n  %s < 0 ? valid_read_string(%s) : ",
        string, precision, string);
    g_string_append_printf(text->contract, "valid_read_nstring(%s, %s);\n", string, precision);
    length = WRITE("%s < 0 ? %s : strnlen(%s, %s)", precision, length, string, precision);
    list_add(printer->read, WRITE("%s + (0 .. (%s) - 1)", string, length));
  }
  add_length(printer, conversion, length, length);
  g_string_append_printf(text->model, "at = put_text(s, n, at, %s, text_length(%s, %s), %s);\n",
                         string, string, precision, padding(printer, conversion));
  return true;
}

static bool add_character(Printer *printer, const Conversion *conversion) {
  const char *value = take_integer(printer->text, "", true);
  if (!value)
    return false;
  add_length(printer, conversion, "1", "1");
  printer->may_print_zero = true;
  g_string_append_printf(printer->text->model, "at = put_character(s, n, at, %s, %s);\n", value,
                         padding(printer, conversion));
  return true;
}

static bool add_pointer(Printer *printer, const Conversion *conversion) {
  VersionText *text = printer->text;
  add_length(printer, conversion, "1", "3 + 2 * sizeof(void *)");
  text->lacks_model = true;
  if (!version_take(text, version_next_type(text)->kind == TYPE_POINTER, "const void *"))
    return false;
  check_alive(text->lowering, text->arguments->pdata[text->used - 1], text->call->range);
  return true;
}

// A width or a precision, as a term. NULL if its argument is unfit.
static const char *read_amount(Printer *printer, int64_t *written) {
  VersionText *text = printer->text;
  if (*text->at != '*') {
    *written = g_ascii_isdigit(*text->at) ? version_read_number(text) : 0;
    return WRITE("%" PRId64, *written);
  }
  text->at++;
  return g_ascii_isdigit(*text->at) ? "0" : take_integer(text, "", true);
}

static bool read_conversion(Printer *printer, Conversion *conversion) {
  VersionText *text = printer->text;
  const char *start = text->at;
  text->at += strspn(text->at, "-+ #0'");
  *conversion = (Conversion){.flags = WRITE("%.*s", (int)(text->at - start), start),
                             .precision = "-1",
                             .written_precision = -1};
  int64_t width = 0;
  conversion->width = read_amount(printer, &width);
  if (conversion->width && *text->at == '.') {
    text->at++;
    conversion->has_precision = true;
    conversion->precision = read_amount(printer, &conversion->written_precision);
  }
  conversion->modifier = version_read_modifier(text);
  conversion->letter = *text->at++;
  return conversion->width && conversion->precision;
}

static bool add_conversion(Printer *printer) {
  VersionText *text = printer->text;
  Conversion conversion;
  if (!read_conversion(printer, &conversion))
    return false;
  char letter = conversion.letter;
  if (!letter || letter == '%' || (has_flag(&conversion, "'") && !strchr("diufFgG", letter)))
    return version_is_invalid(text);
  if (strchr("diouxX", letter))
    return add_integer(printer, &conversion);
  if (strchr("aAeEfFgG", letter))
    return add_real(printer, &conversion);
  if (letter == 'm' && text->medium < MEDIUM_STRING)
    return true;
  // %n, wide characters, numbered arguments, and what some libraries add.
  if (!strchr("csp", letter) || strcmp(conversion.modifier, "l") == 0)
    return version_is_unmodelled(text);
  if (conversion.modifier[0] || has_flag(&conversion, "#0") ||
      (conversion.has_precision && letter != 's'))
    return version_is_invalid(text);
  return (letter == 's'   ? add_string
          : letter == 'c' ? add_character
                          : add_pointer)(printer, &conversion);
}

// The contract of sprintf or snprintf.
static void describe_output(Printer *printer) {
  VersionText *text = printer->text;
  GString *contract = text->contract;
  const char *least = printer->least->str, *most = printer->most->str;
  bool is_bounded = text->medium == MEDIUM_BOUNDED;
  const char *last = is_bounded ? WRITE("\\min(%s, n - 1)", most) : most;
  g_string_append(text->preamble, "#include \"printing.h\"\n");
  if (is_bounded)
    g_string_append(contract, "requires \\valid(s + (0 .. n - 1));\n");
  else
    g_string_append_printf(contract, "requires " ROOM ": \\valid(s + (0 .. %s));\n", least);
  if (!is_bounded && strcmp(least, most) != 0)
    g_string_append_printf(contract, "requires " ROOM ": \\valid(s + (0 .. %s)) || undecided;\n",
                           most);
  FOR_EACH(const char, read, printer->read)
    g_string_append_printf(
        contract,
        "requires no_string_printed_lies_in_the_destination: \\separated(s + (0 .. %s), %s);\n",
        last, read);
  g_string_append_printf(
      contract,
      "assigns s[0 .. %s], \\errno;\n"
      "ensures \\result < 0 ? \\old(%s) > __INT_MAX__ %s : \\old(%s) <= \\result <= \\old(%s);\n"
      "ensures %s ==> 0 <= strlen(s) <= \\old(%s) && \\initialized(s + (0 .. strlen(s)));\n"
      "ensures \\let end = %s; \\result >= 0 && end >= 0 ==>\n"
      "  s[end] == 0 && \\initialized(s + (0 .. end)) && strlen(s) %s end;\n",
      last, most, is_bounded ? "|| n > __INT_MAX__" : "", least, most,
      is_bounded ? "n > 0" : "\\true", last, is_bounded ? "\\min(\\result, n - 1)" : "\\result",
      printer->may_print_zero ? "<=" : "==");
  g_string_prepend(text->model, is_bounded ? "size_t at = 0;\n" : "size_t at = 0, n = -1;\n");
  g_string_append(text->model, "return put_end(s, n, at);\n");
}

static bool read_directives(Printer *printer) {
  VersionText *text = printer->text;
  while (*text->at) {
    const char *start = text->at;
    size_t plain = strcspn(start, "%");
    if (plain || start[1] == '%') {
      add_plain(printer, start, MAX(plain, 1));
      text->at += plain ? plain : 2;
      continue;
    }
    text->at++;
    if (!add_conversion(printer))
      return false;
  }
  return true;
}

bool read_print_format(VersionText *text) {
  g_autoptr(GString) least = g_string_new("0");
  g_autoptr(GString) most = g_string_new("0");
  Printer printer = {text, least, most, arena_list(text->lowering->arena), false};
  bool is_to_string = text->medium >= MEDIUM_STRING;
  if (!text->at && (is_to_string || version_next_type(text)->kind != TYPE_VOID))
    return version_is_unmodelled(text);
  if (!text->at)
    g_string_append(text->contract, "requires valid_read_string(format);\n"
                                    "requires has_no_conversion(format);\n");
  else if (!read_directives(&printer))
    return false;
  if (is_to_string) {
    describe_output(&printer);
  } else {
    g_string_append(text->contract, "assigns \\errno;\n");
    text->lacks_model = true;
  }
  return true;
}
