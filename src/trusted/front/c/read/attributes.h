// The attributes of declarations. Each is a cursor, which is named by the token at its place.
#pragma once

#include "front/c/read/reader.h"

typedef struct {
  const char *name;      // with no namespace, and no underscores round it
  const char *arguments; // only from printed_attributes
  Cursor cursor;         // only from attributes_of
  bool is_adjacent;      // only from printed_attributes: it follows another at once
} Attribute;

// Of the word that starts `text`.
const char *attribute_name(Arena *arena, const char *text);
// Of the attribute that starts at `location`. NULL if none is written there.
const char *attribute_name_at(Arena *arena, Location location);
// NULL if clang has added it unasked.
const char *attribute_name_of(Arena *arena, Cursor attribute, Cursor declaration);

// With those that it inherits from earlier declarations. NULL for none.
GPtrArray *attributes_of(Arena *arena, Cursor declaration);
bool c_has_attribute(Arena *arena, Cursor declaration, const char *name);

// Libclang gives neither the arguments of attributes, with macros expanded, nor the attributes of
// statements, but it prints them. This has those of parameters too, and no inherited ones.
GPtrArray *printed_attributes(Arena *arena, Cursor declaration, bool with_body);
// Its one argument, without the quotes. NULL unless this very declaration has the attribute.
const char *attribute_string(Arena *arena, Cursor declaration, const char *name);

bool c_is_noreturn_type(ClangType function);
bool c_is_weak(Arena *arena, Cursor declaration);
bool c_is_alias_by_pragma(Cursor declaration);
// NULL if it is no alias.
const char *c_alias_target(Arena *arena, Cursor declaration);
