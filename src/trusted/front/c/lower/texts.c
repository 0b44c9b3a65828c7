#include "front/c/lower/texts.h"

#include "front/c/link/symbols.h"
#include "front/c/lower/checks.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/expressions.h"
#include "front/c/lower/objects.h"
#include "front/c/lower/values.h"
#include "front/c/read/dates.h"

#include <string.h>

// The characters before the first zero of a constant array. NULL if there is no zero.
static const char *text_of_array(Arena *arena, const Expr *array) {
  char *text = arena_alloc(arena, array->count + 1);
  unsigned length = 0;
  for (; length < array->count && array->positions[length] == length; length++) {
    const Expr *unit = array->operands[length];
    if (unit->kind != EXPR_INTEGER && !is_dated_unit(unit))
      return NULL;
    text[length] = (char)(unit->kind == EXPR_INTEGER ? mpz_get_si(unit->integer) : '0');
  }
  return (int64_t)strlen(text) < array->type->length ? text : NULL;
}

bool find_texts(Arena *arena, const Expr *string, GPtrArray *texts) {
  if (string->kind == EXPR_CAST)
    return find_texts(arena, string->operands[0], texts);
  if (string->kind == EXPR_CONDITIONAL)
    return find_texts(arena, string->operands[1], texts) &&
           find_texts(arena, string->operands[2], texts);
  if (string->kind == EXPR_VARIABLE)
    return string->variable->read_only && string->variable->initializer &&
           find_texts(arena, string->variable->initializer, texts);
  bool is_text = string->kind == EXPR_AGGREGATE && string->type->kind == TYPE_ARRAY &&
                 string->type->element->bits == CHAR_BIT;
  const char *text = is_text ? text_of_array(arena, string) : NULL;
  if (text)
    list_add(texts, text);
  return text != NULL;
}

// The literal that initialises the local which `use` names, or NULL.
static const Node *local_literal(const Node *use) {
  const void *key = declaration_key(cursor_referenced(use->cursor));
  for (const Node *scope = use->parent; scope; scope = scope->parent) {
    for (unsigned i = 0; scope->kind == CXCursor_CompoundStmt && i < scope->count; i++) {
      const Node *item = scope->children[i];
      if (item->kind != CXCursor_VarDecl || !item->count || declaration_key(item->cursor) != key)
        continue;
      const Node *value = node_without_conversions(item->children[item->count - 1]);
      return value->kind == CXCursor_StringLiteral ? value : NULL;
    }
  }
  return NULL;
}

const Expr *first_value_of(Lowering *lowering, const Node *argument, const Expr *value) {
  const Node *use = node_without_conversions(argument);
  const Expr *held = value;
  while (held->kind == EXPR_CAST)
    held = held->operands[0];
  if (use->kind != CXCursor_DeclRefExpr || held->kind != EXPR_VARIABLE)
    return value;
  const Node *literal = held->variable->kind == VARIABLE_LOCAL ? local_literal(use) : NULL;
  const Expr *first = literal ? c_make(lowering, EXPR_CAST, value->type, value->range,
                                       string_object(lowering, literal), NULL)
                              : held->variable->initializer;
  if (literal && held->variable->read_only)
    return first;
  if (!first || held->variable->read_only || held->type->kind != TYPE_POINTER ||
      !type_equal(first->type, value->type) ||
      !find_texts(lowering->arena, first, arena_list(lowering->arena)))
    return value;
  Clause *clause =
      clause_new(lowering->arena, GOAL_ASSERT, expr_test(lowering->arena, EXPR_EQUAL, value, first),
                 argument->range);
  clause->text = "the format is still the one that its variable starts with";
  clause->is_cautious = true;
  c_emit(lowering, STMT_ASSERT, argument->range)->clause = clause;
  return first;
}

static bool fits_result(Lowering *lowering, const Node *call, const char *text) {
  text += strspn(text, " \t\n\v\f\r");
  const char *first = text + (*text == '+' || *text == '-');
  g_autofree char *digits =
      g_strdup_printf("%s0%.*s", *text == '-' ? "-" : "", (int)strspn(first, G_CSET_DIGITS), first);
  mpz_ptr value = arena_integer(lowering->arena);
  mpz_set_str(value, digits, 10);
  const Type *type = c_type_of(lowering, call);
  return type->kind != TYPE_INT ||
         !c_is_constant(c_fits(lowering, expr_integer(lowering->arena, value), type), false);
}

// Those of C and POSIX, with their flags and widths, and those that glibc, musl and the BSDs add.
static bool has_known_conversions(const char *format) {
  while ((format = strchr(format, '%'))) {
    format += 1 + strspn(format + 1, "_-^#+" G_CSET_DIGITS);
    const char *letters = *format == 'E'   ? "cCxXyY"
                          : *format == 'O' ? "bBdehHImMSuUVwWy"
                                           : "aAbBcCdDeFgGhHIjklmMnpPrRsStTuUVwWxXyYzZ%";
    format += *format == 'E' || *format == 'O';
    if (!*format || !strchr(letters, *format++))
      return false;
  }
  return true;
}

static void check_time_format(Lowering *lowering, const Node *call, const Expr *format) {
  GPtrArray *texts = arena_list(lowering->arena);
  bool is_valid = true;
  if (!find_texts(lowering->arena, first_value_of(lowering, call->children[3], format), texts))
    c_mark_unsupported(lowering, call->children[3]->range, "a format that is not a constant");
  FOR_EACH(const char, text, texts)
    is_valid &= has_known_conversions(text);
  if (!is_valid && texts->len > 1)
    c_mark_unsupported(lowering, call->children[3]->range, "a conversion in this format");
  else if (!is_valid)
    emit_assertion(lowering, expr_boolean(lowering->arena, false), call->range,
                   "each conversion in the format is one that strftime has");
}

// Only pointers that have been converted can break this, so the check is dropped for all others.
void check_end_pointer(Lowering *lowering, Range range, const char *name,
                       const GPtrArray *arguments) {
  static const char *const readers[] = {"strtol",    "strtoul", "strtoll",  "strtoull", "strtoimax",
                                        "strtoumax", "strtod",  "strtof",   "strtold",  "wcstol",
                                        "wcstoul",   "wcstoll", "wcstoull", NULL};
  if (!g_strv_contains(readers, name) || arguments->len < 2)
    return;
  const Expr *text = arguments->pdata[0], *end = arguments->pdata[1];
  if (text->type->kind != TYPE_POINTER || end->type->kind != TYPE_POINTER || end->kind == EXPR_NULL)
    return;
  Arena *arena = lowering->arena;
  const Expr *offsets = expr_new(arena, EXPR_RANGE, type_container(arena, TYPE_SET, type_integer()),
                                 range, 2, (const Expr *[]){expr_small(arena, 0), NULL});
  const Expr *rest =
      expr_binary(arena, EXPR_ADD, type_container(arena, TYPE_SET, text->type), text, offsets);
  Expr *apart = c_make(lowering, EXPR_SEPARATED, type_boolean(), range, rest, end);
  apart->is_converted = true;
  emit_cautious(lowering, CHECK_ALIASING, apart, range, "the end pointer lies outside the text");
}

void check_texts(Lowering *lowering, const Node *call, const char *name,
                 const GPtrArray *arguments) {
  if (strcmp(name, "strftime") == 0 && arguments->len == 4)
    check_time_format(lowering, call, arguments->pdata[2]);
  check_end_pointer(lowering, call->range, name, arguments);
  bool opens = g_strv_contains((const char *[]){"fopen", "freopen", NULL}, name);
  bool converts = g_strv_contains((const char *[]){"atoi", "atol", "atoll", NULL}, name);
  GPtrArray *texts = arena_list(lowering->arena);
  if ((!opens && !converts) || arguments->len <= opens ||
      !find_texts(lowering->arena, arguments->pdata[opens], texts) || texts->len > 1)
    return;
  const char *text = texts->pdata[0];
  if (opens ? !text[0] || !strchr("rwa", text[0]) : !fits_result(lowering, call, text))
    emit_check(lowering, opens ? GOAL_ASSERT : GOAL_OVERFLOW, expr_boolean(lowering->arena, false),
               call->range,
               opens ? "the mode starts with r, w or a" : "the number fits the result");
}
