// Formats of the scanf family: C17 7.21.6.2. The names in the text are share/libc/scanning.h's.
#include "front/c/lower/scanning.h"

#include "front/c/link/types.h"

#include <inttypes.h>
#include <string.h>

#define WRITE(...) arena_printf(scanner->text->lowering->arena, __VA_ARGS__)

typedef struct {
  VersionText *text;
  bool is_string;    // it reads `s`, not a stream
  unsigned assigned; // the conversions so far that count towards the result
  unsigned sets;     // the sets of characters so far
  // A term: how far `s` has been read, or -1 after a failure. NULL once that is too hard to say.
  const char *position;
  bool may_have_failed;             // since the last of those conversions
  bool follows_item, follows_space; // the last directive has refused the next character
  bool fails_only_at_end;           // the first conversion that counts takes any input
  GString *targets; // terms, each followed by a comma: the pointers to all that is written
  GString *ensures; // conjuncts, each after &&
} Scanner;

typedef struct {
  bool is_suppressed;
  int64_t width; // -1 if there is none
  const char *modifier;
  char letter;
} Conversion;

static const char *limit_of(Scanner *scanner, const Conversion *conversion) {
  return conversion->width < 0 ? "__PTRDIFF_MAX__" : WRITE("%" PRId64, conversion->width);
}

// What the model returns if the string ends early.
static int result_at_end(const Scanner *scanner) {
  return scanner->assigned ? (int)scanner->assigned : -1;
}

static void skip_space(Scanner *scanner) {
  if (scanner->position)
    scanner->position = WRITE("after_space(s, %s)", scanner->position);
  if (scanner->is_string)
    g_string_append(scanner->text->model, "at = after_space(s, at);\n");
  scanner->follows_item = false;
  scanner->follows_space = true;
}

// Leaves the model unless the string's next item, which ends at `end`, is there.
static void take_item(Scanner *scanner, const char *end) {
  g_string_append_printf(scanner->text->model,
                         "start = at;\nat = %s;\nif (at == start) return s[at] ? %u : %d;\n", end,
                         scanner->assigned, result_at_end(scanner));
}

static void add_plain(Scanner *scanner, char character) {
  int code = (unsigned char)character;
  if (scanner->position)
    scanner->position = WRITE("after_character(s, %s, %d)", scanner->position, code);
  if (scanner->is_string)
    take_item(scanner, WRITE("at + ((unsigned char)s[at] == %d)", code));
  scanner->may_have_failed = true;
  scanner->follows_item = scanner->follows_space = false;
}

// Counts a conversion that stores through `target`. `made` holds if it is reached, `kept` if not.
static void add_store(Scanner *scanner, const char *targets, const char *made, const char *kept,
                      const char *store) {
  unsigned number = ++scanner->assigned;
  g_string_append_printf(scanner->targets, "%s, ", targets);
  g_string_append_printf(scanner->ensures, " &&\n(\\result >= %u ==> %s) && (\\result < %u ==> %s)",
                         number, made, number, kept);
  g_string_append_printf(scanner->text->contract, "assigns *(%s);\n", targets);
  if (!scanner->is_string)
    g_string_append_printf(scanner->text->model, "if (count < %u) return count;\n", number);
  g_string_append_printf(scanner->text->model, "%s\n", store);
  scanner->may_have_failed = false;
}

static const char *take_scalar(Scanner *scanner, TypeKind kind, uint64_t size, const char *name) {
  VersionText *text = scanner->text;
  const Type *type = version_next_type(text);
  bool fits = name && type->kind == TYPE_POINTER &&
              (type->element->kind == TYPE_VOID ||
               (type->element->kind == kind && type->element->size == size &&
                type->element->bits >= CHAR_BIT));
  const char *target = version_take(text, fits, name ? WRITE("%s *", name) : NULL);
  if (target)
    g_string_append_printf(text->contract, "requires \\valid(%s);\n", target);
  if (target && scanner->is_string)
    g_string_append_printf(
        text->contract,
        "requires %s_does_not_lie_in_the_string_that_is_read:\n"
        "\\base_addr(%s) != \\base_addr(s) || \\separated(%s, s + (0 .. strlen(s)));\n",
        target, target, target);
  return target;
}

static const char *take_integer(Scanner *scanner, const Conversion *conversion, uint64_t *size) {
  bool is_signed = strchr("din", conversion->letter);
  const char *name = version_integer_type(scanner->text, conversion->modifier, is_signed, size);
  return take_scalar(scanner, TYPE_INT, *size, name);
}

static bool add_integer(Scanner *scanner, const Conversion *conversion) {
  enum { LONGEST_BOUNDED = 18 };
  char letter = conversion->letter;
  int base = letter == 'i' ? 0 : letter == 'o' ? 8 : strchr("xX", letter) ? 16 : 10;
  const char *limit = limit_of(scanner, conversion), *value = "INPUT(\"the number read\")";
  skip_space(scanner);
  scanner->position = scanner->position && base == 10
                          ? WRITE("after_decimal(s, %s, %s)", scanner->position, limit)
                          : NULL;
  if (scanner->is_string) {
    take_item(scanner, WRITE("integer_end(s, at, %s, %d)", limit, base));
    value = WRITE("%s_value(s, start, at, %d)", strchr("di", letter) ? "signed" : "unsigned", base);
  }
  scanner->may_have_failed = scanner->follows_item = true;
  uint64_t size = 0;
  const char *target = conversion->is_suppressed ? NULL : take_integer(scanner, conversion, &size);
  if (!target)
    return conversion->is_suppressed;
  const char *made = WRITE("\\initialized(%s)", target);
  // A minus sign takes the place of a digit, and wraps an unsigned number around.
  if (conversion->width > 0 && conversion->width <= LONGEST_BOUNDED) {
    uint64_t bound = 1;
    for (int64_t i = 0; i < conversion->width && bound >> 56 == 0; i++)
      bound *= base ? base : 16;
    bool is_bounded = bound >> MIN(size * CHAR_BIT - 1, 56) == 0;
    if (is_bounded && letter == 'd')
      made = WRITE("%s && -%" PRIu64 " < *%s < %" PRIu64, made, bound / 10, target, bound);
    if (is_bounded && !scanner->is_string)
      value = WRITE("within(%s, 1 - %" PRIu64 ", %" PRIu64 " - 1)", value,
                    bound / (base ? base : 16), letter == 'i' ? bound / 16 + 1 : bound);
  }
  add_store(scanner, target, made, WRITE("*%s == \\old(*%s)", target, target),
            WRITE("*%s = %s;", target, value));
  return true;
}

static bool add_real(Scanner *scanner, const Conversion *conversion) {
  VersionText *text = scanner->text;
  const char *name = conversion->modifier[0] == 'L' ? "long double"
                     : conversion->modifier[0]      ? "double"
                                                    : "float";
  const Type *wanted = c_basic_type(text->lowering->loader, name);
  if (wanted->kind != TYPE_FLOAT)
    return version_is_unmodelled(text);
  if (!strstr("l L", conversion->modifier))
    return version_is_invalid(text);
  text->lacks_model |= scanner->is_string || conversion->width > 0;
  scanner->position = NULL;
  scanner->may_have_failed = scanner->follows_item = true;
  if (conversion->is_suppressed)
    return true;
  const char *target = take_scalar(scanner, TYPE_FLOAT, wanted->size, name);
  if (target)
    add_store(scanner, target, WRITE("\\initialized(%s)", target),
              WRITE("\\is_NaN(\\old(*%s)) || *%s == \\old(*%s)", target, target, target),
              WRITE("*%s = REAL_INPUT(\"the number read\");", target));
  return target;
}

static bool add_count(Scanner *scanner, const Conversion *conversion) {
  VersionText *text = scanner->text;
  if (conversion->is_suppressed || conversion->width >= 0)
    return version_is_invalid(text);
  uint64_t size = 0;
  const char *target = take_integer(scanner, conversion, &size);
  if (!target)
    return false;
  const char *made = WRITE("\\initialized(%s)", target);
  if (scanner->is_string)
    made = WRITE("%s && (\\old(strlen(s)) < 1 << %d ==> 0 <= *%s <= \\old(strlen(s)))", made,
                 (int)size * CHAR_BIT - 1, target);
  const char *is_reached = scanner->may_have_failed ? WRITE("\\result > %u", scanner->assigned)
                           : scanner->assigned      ? WRITE("\\result >= %u", scanner->assigned)
                                                    : "\\true";
  g_string_append_printf(scanner->targets, "%s, ", target);
  g_string_append_printf(text->contract, "assigns *%s;\n", target);
  g_string_append_printf(scanner->ensures, " &&\n((%s) || (!(%s) && *%s == \\old(*%s)))", made,
                         is_reached, target, target);
  g_string_append_printf(text->model, "*%s = at;\n", target);
  text->lacks_model |= !scanner->is_string;
  return true;
}

// The characters that %s, %c or %[ takes. False if the bracket is not closed.
static bool read_members(VersionText *text, char letter, bool *members) {
  bool is_negated = letter != '[' || *text->at == '^';
  const unsigned char *listed = (const unsigned char *)(letter == 's' ? " \t\n\v\f\r" : "");
  size_t count = strlen((const char *)listed);
  if (letter == '[') {
    listed = (const unsigned char *)text->at + is_negated;
    const char *end = *listed ? strchr((const char *)listed + 1, ']') : NULL;
    if (!end)
      return false;
    count = end - (const char *)listed;
    text->at = end + 1;
  }
  memset(members, is_negated, UCHAR_MAX + 1);
  for (size_t i = 0; i < count; i++) {
    bool is_range = listed[i] == '-' && i > 0 && i + 1 < count && listed[i - 1] <= listed[i + 1];
    for (int c = listed[i - is_range]; c <= listed[i + is_range]; c++)
      members[c] = !is_negated;
  }
  return true;
}

// Defines the set's test, in C and in ACSL, and where a run of its members ends. Returns its name.
static const char *define_set(Scanner *scanner, const bool *members) {
  const char *name = WRITE(VERSION_NAME "_set_%u", ++scanner->sets), *test = "0";
  for (int first = 0, last = 0; first <= UCHAR_MAX; first = ++last) {
    while (members[first] && last < UCHAR_MAX && members[last + 1])
      last++;
    if (members[first])
      test =
          WRITE("%s || (%d <= (unsigned char)(c) && (unsigned char)(c) <= %d)", test, first, last);
  }
  g_string_append_printf(scanner->text->preamble,
                         "#define %s(c) (%s)\n"
                         "/*@ logic integer %s_end{L}(char *s, integer at, integer n) =\n"
                         "  at >= 0 && n > 0 && s[at] != 0 && %s(s[at]) ?\n"
                         "  %s_end(s, at + 1, n - 1) : at; */\n",
                         name, test, name, name, name);
  return name;
}

// A string may hold far more than the conversion takes of it, so the exact length gets a say.
static void require_room(Scanner *scanner, const char *target, const char *last, const char *end,
                         int spare) {
  GString *contract = scanner->text->contract;
  g_string_append_printf(contract, "requires %s_has_room_for_all_that_the_conversion_may_store:\n",
                         target);
  if (!scanner->is_string)
    g_string_append_printf(contract, "\\valid(%s + (0 .. %s));\n", target, last);
  else if (!end)
    g_string_append_printf(contract, "has_room(%s, %s, s) || undecided;\n", target, last);
  else
    g_string_append_printf(contract,
                           "has_room(%s, %s, s) || \\let length = %s - %s;\n"
                           "  length == 0 || has_room(%s, length - %d, s);\n",
                           target, last, end, scanner->position, target, spare);
}

static const char *model_characters(Scanner *scanner, const char *target, const char *set,
                                    const char *limit, bool is_word) {
  const char *end = is_word ? WRITE("%s[length] = 0;", target) : "";
  if (scanner->is_string)
    return WRITE("memmove(%s, s + start, length);\n%s", target, end);
  return WRITE(
      "length = %s;\nREAD_MEMBERS(%s, length, %s);\nif (%d && IS_SPACE(*%s)) EXCLUDE();\n%s",
      is_word ? WRITE("within(INPUT(\"the length of the word read\"), 1, %s)", limit) : limit,
      target, set, scanner->follows_space, target, end);
}

// Some libraries let %c end early, so only its first character is sure to be stored.
static bool store_characters(Scanner *scanner, const Conversion *conversion, const char *set,
                             const char *end) {
  VersionText *text = scanner->text;
  const char *target = version_take(text, points_to_characters(version_next_type(text)), "char *");
  if (!target)
    return false;
  bool is_word = conversion->letter != 'c';
  const char *limit = limit_of(scanner, conversion);
  const char *most = scanner->is_string ? WRITE("\\min(%s, strlen(s))", limit) : limit;
  const char *last = is_word ? most : WRITE("%s - 1", most);
  require_room(scanner, target, last, end, !is_word);
  const char *made = WRITE("\\initialized(%s)", target);
  const char *kept = WRITE("*%s == \\old(*%s)", target, target);
  if (is_word) {
    made = WRITE("%d <= strlen(%s) <= \\old(%s) && \\initialized(%s + (0 .. 1)) && "
                 "\\initialized(%s + (0 .. strlen(%s)))",
                 scanner->is_string, target, most, target, target, target);
    kept = WRITE("%s && strlen(%s) == \\old(strlen(%s))", kept, target, target);
  }
  add_store(scanner, WRITE("%s + (0 .. %s)", target, last), made,
            is_word || conversion->width == 1 ? kept : "\\true",
            model_characters(scanner, target, set, limit, is_word));
  return true;
}

static bool add_characters(Scanner *scanner, Conversion conversion) {
  VersionText *text = scanner->text;
  bool members[UCHAR_MAX + 1], is_word = conversion.letter != 'c';
  if (strcmp(conversion.modifier, "l") == 0)
    return version_is_unmodelled(text);
  if (conversion.modifier[0] || !read_members(text, conversion.letter, members))
    return version_is_invalid(text);
  // Which characters can follow what went before is more than the model of a stream knows.
  text->lacks_model |= !scanner->is_string && conversion.letter != 's' && scanner->follows_item;
  if (conversion.letter == 's')
    skip_space(scanner);
  conversion.width = !is_word && conversion.width < 0 ? 1 : conversion.width;
  scanner->fails_only_at_end |= !scanner->assigned && !scanner->may_have_failed &&
                                !conversion.is_suppressed &&
                                (conversion.letter == 's' || (!is_word && conversion.width == 1));
  const char *set = define_set(scanner, members), *limit = limit_of(scanner, &conversion);
  const char *end =
      scanner->position ? WRITE("%s_end(s, %s, %s)", set, scanner->position, limit) : NULL;
  if (scanner->is_string) {
    g_string_append_printf(
        text->model, "for (start = at; start - at < %s && s[start] && %s(s[start]);) start++;\n",
        limit, set);
    g_string_append(text->model, "length = start - at;\n");
    take_item(scanner, "at + length");
  }
  scanner->may_have_failed = true;
  if (!conversion.is_suppressed && !store_characters(scanner, &conversion, set, end))
    return false;
  if (end)
    scanner->position = WRITE("after_item(%s, %s)", scanner->position, end);
  scanner->follows_item = is_word;
  scanner->follows_space = false;
  return true;
}

static bool add_conversion(Scanner *scanner) {
  VersionText *text = scanner->text;
  Conversion conversion = {.is_suppressed = *text->at == '*'};
  text->at += conversion.is_suppressed;
  conversion.width = version_read_number(text);
  conversion.modifier = version_read_modifier(text);
  char letter = conversion.letter = *text->at++;
  if (!letter || letter == '%' || conversion.width == 0)
    return version_is_invalid(text);
  if (strchr("diouxX", letter))
    return add_integer(scanner, &conversion);
  if (strchr("aAeEfFgG", letter))
    return add_real(scanner, &conversion);
  if (strchr("sc[", letter))
    return add_characters(scanner, conversion);
  return letter == 'n' ? add_count(scanner, &conversion) : version_is_unmodelled(text);
}

static bool read_directives(Scanner *scanner) {
  enum { LONGEST_POSITION = 2000 };
  VersionText *text = scanner->text;
  while (*text->at) {
    char character = *text->at++;
    if (scanner->position && strlen(scanner->position) > LONGEST_POSITION)
      scanner->position = NULL;
    if (strchr(" \t\n\v\f\r", character)) {
      skip_space(scanner);
    } else if (character != '%') {
      add_plain(scanner, character);
    } else if (*text->at == '%') {
      skip_space(scanner);
      add_plain(scanner, *text->at++);
    } else if (!add_conversion(scanner)) {
      return false;
    }
  }
  return true;
}

bool read_scan_format(VersionText *text) {
  g_autoptr(GString) targets = g_string_new(NULL);
  g_autoptr(GString) ensures = g_string_new(NULL);
  bool is_string = text->medium == MEDIUM_STRING;
  Scanner scanner = {.text = text,
                     .is_string = is_string,
                     .position = is_string ? "0" : NULL,
                     .targets = targets,
                     .ensures = ensures};
  if (!text->at)
    return version_is_unmodelled(text);
  g_string_append(text->preamble, "#include \"scanning.h\"\n");
  if (is_string)
    g_string_append(text->contract, "requires valid_read_string(s);\n");
  if (!read_directives(&scanner))
    return false;
  g_string_append_printf(text->contract, "assigns \\errno;\nensures -1 <= \\result <= %u;\n",
                         scanner.assigned);
  if (scanner.fails_only_at_end)
    g_string_append(text->contract, "ensures \\result != 0;\n");
  if (targets->len)
    g_string_append_printf(text->contract, "ensures \\old(\\separated(%.*s)) ==> \\true%s;\n",
                           (int)targets->len - 2, targets->str, ensures->str);
  if (!is_string)
    g_string_prepend(text->model,
                     arena_printf(text->lowering->arena, "int count = item_count(%u, %d);\n",
                                  scanner.assigned, scanner.fails_only_at_end));
  g_string_prepend(text->model, "size_t at = 0, start = 0, length = 0;\n");
  if (is_string)
    g_string_append_printf(text->model, "return %u;\n", scanner.assigned);
  else
    g_string_append(text->model, "return count;\n");
  return true;
}
