// The arguments that a printf format calls for. A contract cannot speak of them.
#include "front/c/lower/formats.h"

#include "front/c/link/symbols.h"
#include "front/c/link/types.h"
#include "front/c/lower/calls.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/expressions.h"
#include "front/c/lower/places.h"

#include <string.h>

static bool matches(const Type *type, char conversion, const char *length, const Loader *loader) {
  if (strchr("sp", conversion))
    return type->kind == TYPE_POINTER;
  if (strchr("aAeEfFgG", conversion))
    return type->kind == TYPE_FLOAT;
  const char *spelling = g_str_has_prefix(length, "ll") || length[0] == 'j' ? "long long"
                         : length[0] == 'l'                                 ? "long"
                                                                            : "int";
  uint64_t size = length[0] == 'z' || length[0] == 't'
                      ? loader->program->target.pointer_size
                      : c_basic_type((Loader *)loader, spelling)->size;
  return type->kind == TYPE_INT && type->size == size;
}

static void check_string(Lowering *lowering, const Expr *string, Range range) {
  const Expr *root = string->count ? place_root(string->operands[0]) : string;
  if (string->kind == EXPR_CAST && root->kind == EXPR_VARIABLE && root->variable->is_string_literal)
    return;
  GPtrArray *arguments = arena_list(lowering->arena);
  list_add(arguments, string);
  emit_call(lowering, library_function(lowering->loader, "strlen"), arguments, type_void(), range);
}

// Takes the argument after `*used`. False, with a failing check, if it is missing or unfit.
static bool take(Lowering *lowering, const Node *call, unsigned *used, char conversion,
                 const char *length) {
  if (++*used < call->count &&
      matches(c_type_of(lowering, call->children[*used]), conversion, length, lowering->loader))
    return true;
  emit_assertion(lowering, expr_boolean(lowering->arena, false), call->range,
                 "the arguments have the types that the format calls for");
  return false;
}

void check_format(Lowering *lowering, const Node *call, const char *name, GPtrArray *arguments) {
  static const struct {
    const char *name;
    unsigned position;
  } printers[] = {{"printf", 1}, {"fprintf", 2}, {"dprintf", 2}, {"snprintf", 3}};
  unsigned used = 0;
  for (unsigned i = 0; i < G_N_ELEMENTS(printers); i++)
    used = strcmp(name, printers[i].name) == 0 ? printers[i].position : used;
  if (!used || used >= call->count)
    return;
  const Node *format = node_without_conversions(call->children[used]);
  if (format->kind != CXCursor_StringLiteral) {
    c_mark_unsupported(lowering, format->range, "a format that is not a string literal");
    return;
  }
  const char *at = take_string(lowering->arena, clang_getCursorSpelling(format->cursor));
  while ((at = strchr(at, '%'))) {
    const char *start = ++at, *length = at + strspn(at, "-+ #'0123456789.*");
    for (; at < length; at++)
      if (*at == '*' && !take(lowering, call, &used, 'd', ""))
        return;
    at += strspn(at, "hljzt");
    char conversion = *at++;
    if (conversion == '%')
      continue;
    if (!strchr("diouxXcspaAeEfFgG", conversion) ||
        (conversion == 's' && (*length == 'l' || memchr(start, '.', length - start)))) {
      c_mark_unsupported(lowering, format->range, "a conversion in this format");
      return;
    }
    if (!take(lowering, call, &used, conversion, conversion == 'c' ? "" : length))
      return;
    if (conversion == 's')
      check_string(lowering, arguments->pdata[used - 1], call->children[used]->range);
  }
}
