#include "front/c/lower/version.h"

#include "front/c/link/types.h"
#include "front/c/lower/expressions.h"

#include <string.h>

bool version_is_invalid(VersionText *text) {
  text->fault = text->fault ? text->fault : "each conversion of the format is valid";
  return false;
}

bool version_is_unmodelled(VersionText *text) {
  text->is_unmodelled = true;
  return false;
}

int64_t version_read_number(VersionText *text) {
  if (!g_ascii_isdigit(*text->at))
    return -1;
  uint64_t number = g_ascii_strtoull(text->at, (char **)&text->at, 10);
  return (int64_t)MIN(number, INT_MAX + 1U);
}

const char *version_read_modifier(VersionText *text) {
  static const char *const modifiers[] = {"hh", "h", "ll", "l", "j", "z", "t", "L", ""};
  const char *const *modifier = modifiers;
  while (!g_str_has_prefix(text->at, *modifier))
    modifier++;
  text->at += strlen(*modifier);
  return *modifier;
}

const char *version_integer_type(const VersionText *text, const char *modifier, bool is_signed,
                                 uint64_t *size) {
  static const struct {
    const char *modifier, *sized_like, *types[2];
  } table[] = {{"hh", "char", {"unsigned char", "signed char"}},
               {"h", "short", {"unsigned short", "short"}},
               {"", "int", {"unsigned", "int"}},
               {"l", "long", {"unsigned long", "long"}},
               {"ll", "long long", {"unsigned long long", "long long"}},
               {"j", "long long", {"__UINTMAX_TYPE__", "__INTMAX_TYPE__"}},
               {"z", NULL, {"__SIZE_TYPE__", "__PTRDIFF_TYPE__"}},
               {"t", NULL, {"__SIZE_TYPE__", "__PTRDIFF_TYPE__"}}};
  Loader *loader = text->lowering->loader;
  for (unsigned i = 0; i < G_N_ELEMENTS(table); i++) {
    if (strcmp(table[i].modifier, modifier) != 0)
      continue;
    *size = table[i].sized_like ? c_basic_type(loader, table[i].sized_like)->size
                                : loader->program->target.pointer_size;
    return table[i].types[is_signed];
  }
  return NULL;
}

const Type *version_next_type(const VersionText *text) {
  return text->used + 1 < text->call->count
             ? c_type_of(text->lowering, text->call->children[text->used + 1])
             : type_void();
}

const char *version_take(VersionText *text, bool fits, const char *type) {
  if (!fits) {
    text->fault = "the arguments have the types that the format calls for";
    return NULL;
  }
  const char *name = arena_printf(text->lowering->arena, "argument_%u", ++text->used);
  g_string_append_printf(text->parameters, ", %s %s", type, name);
  return name;
}

bool points_to_characters(const Type *type) {
  return type->kind == TYPE_POINTER &&
         (type->element->kind == TYPE_VOID ||
          (type->element->kind == TYPE_INT && type->element->bits == CHAR_BIT));
}
