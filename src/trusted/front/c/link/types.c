// Clang's types to the core's. Structs with one tag and layout are one type in all units.
#include "front/c/link/types.h"
#include "base/ieee.h"
#include "front/c/link/symbols.h"

#include <string.h>

bool is_array_type(ClangType type) {
  return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray ||
         type.kind == CXType_VariableArray;
}

bool is_variably_modified(ClangType type) {
  type = ctype_canonical(type);
  if (type.kind == CXType_Pointer)
    return is_variably_modified(ctype_pointee(type));
  if (type.kind == CXType_FunctionProto || type.kind == CXType_FunctionNoProto)
    return is_variably_modified(ctype_result(type));
  return type.kind == CXType_VariableArray ||
         (is_array_type(type) && is_variably_modified(ctype_element(type)));
}

const Type *c_pointer_to(Loader *loader, const Type *pointee) {
  return type_pointer(loader->arena, &loader->program->target, pointee);
}

const Type *c_basic_type(Loader *loader, const char *spelling) {
  const ClangType *type = g_hash_table_lookup(loader->unit->basic_types, spelling);
  return type ? lower_type(loader, *type) : NULL;
}

static const char *spelling_of(ClangType type) {
  const char *spelling = ctype_spelling(type);
  if (type.kind != CXType_Record || !strchr(spelling, '('))
    return spelling;
  return ctype_declaration(type).kind == CXCursor_UnionDecl ? "union <anonymous>"
                                                            : "struct <anonymous>";
}

static Type *with_layout(Type *type, ClangType original) {
  type->size = MAX(ctype_size(original), 0);
  type->align = MAX(ctype_alignment(original), 1);
  return type;
}

// NULL for an anonymous member or padding.
static const char *field_name(Cursor field) {
  const char *name = cursor_spelling(field);
  return name[0] && !strchr(name, '(') ? name : NULL;
}

// Fills in the offsets between two that are known. Members lie in order and do not overlap, so
// those that leave no room need no asking. Libclang looks through all of them for each answer.
static void fill_offsets(const GArray *fields, Amount *offsets, unsigned low, unsigned high) {
  bool is_tight = true;
  Amount end = offsets[low];
  for (unsigned i = low; i < high && is_tight; i++) {
    Cursor field = g_array_index(fields, Cursor, i);
    offsets[i] = end;
    if (offsets[low] == offsets[high]) // as in a union
      continue;
    Amount size = ctype_size(cursor_type(field));
    is_tight = size >= 0 && !cursor_is_bit_field(field);
    end += 8 * size;
  }
  if (high - low < 2 || (is_tight && end == offsets[high]))
    return;
  unsigned middle = low + ((high - low) / 2);
  offsets[middle] = cursor_bit_offset(g_array_index(fields, Cursor, middle));
  fill_offsets(fields, offsets, low, middle);
  fill_offsets(fields, offsets, middle, high);
}

// In bits. The caller frees them.
static Amount *offsets_of(const GArray *fields) {
  enum { FEW_FIELDS = 64 };
  Amount *offsets = g_new0(Amount, fields->len);
  for (unsigned i = 0; i < fields->len; i++)
    if (fields->len <= FEW_FIELDS || i == 0 || i + 1 == fields->len)
      offsets[i] = cursor_bit_offset(g_array_index(fields, Cursor, i));
  if (fields->len > FEW_FIELDS)
    fill_offsets(fields, offsets, 0, fields->len - 1);
  return offsets;
}

static const char *layout_of(Loader *loader, ClangType type);

// Pointers are described by spelling alone, so that this ends.
static void describe_member(Loader *loader, ClangType type, GString *text) {
  type = ctype_unqualified(ctype_canonical(type));
  g_string_append_printf(text, "%lld ", ctype_size(type));
  if (is_array_type(type))
    describe_member(loader, ctype_element(type), text);
  else if (type.kind == CXType_Record)
    g_string_append_printf(text, "%p", (const void *)layout_of(loader, type));
  else
    g_string_append(text, spelling_of(type));
}

static void describe_record(Loader *loader, ClangType type, GString *text) {
  g_string_append_printf(text, "%lld %s", ctype_size(type), spelling_of(type));
  g_autoptr(GArray) fields = ctype_fields(type);
  g_autofree Amount *offsets = offsets_of(fields);
  g_string_append_printf(text, " %lld{", ctype_alignment(type));
  for (unsigned i = 0; i < fields->len; i++) {
    Cursor field = g_array_index(fields, Cursor, i);
    const char *name = field_name(field);
    g_string_append_printf(text, "%s@%lld:%d ", name ? name : "", offsets[i],
                           cursor_bit_width(field));
    ClangType own = cursor_type(field);
    long long align = pointee_alignment(own);
    if (align > 0 && align < ctype_alignment(ctype_pointee(ctype_canonical(own))))
      g_string_append_printf(text, "aligned %lld ", align);
    describe_member(loader, own, text);
    g_string_append_c(text, ';');
  }
  g_string_append_c(text, '}');
}

static const char *layout_of(Loader *loader, ClangType type) {
  type = ctype_unqualified(ctype_canonical(type));
  char *layout = g_hash_table_lookup(loader->layouts, type.handle);
  if (layout)
    return layout;
  g_autoptr(GString) text = g_string_new(NULL);
  describe_record(loader, type, text);
  layout = g_hash_table_lookup(loader->layout_texts, text->str);
  if (!layout)
    g_hash_table_add(loader->layout_texts, layout = arena_strdup(loader->arena, text->str));
  g_hash_table_insert(loader->layouts, type.handle, layout);
  return layout;
}

static void add_fields(Loader *loader, Type *record, ClangType original) {
  record->fields = arena_list(loader->arena);
  g_autoptr(GArray) fields = ctype_fields(original);
  g_autofree Amount *offsets = offsets_of(fields);
  for (unsigned i = 0; i < fields->len; i++) {
    Cursor cursor = g_array_index(fields, Cursor, i);
    Field *field = ARENA_NEW(loader->arena, Field);
    *field = (Field){.name = field_name(cursor),
                     .index = record->fields->len,
                     .is_bit_field = cursor_is_bit_field(cursor),
                     .is_restrict = ctype_is_restrict(ctype_canonical(cursor_type(cursor))),
                     .is_const = ctype_is_const(ctype_canonical(cursor_type(cursor))),
                     .bit_offset = offsets[i]};
    field->offset = field->bit_offset / 8;
    if (field->is_bit_field && !field->name)
      continue;
    field->type = lower_type(loader, cursor_type(cursor));
    if (field->is_bit_field) {
      Type *narrow = arena_copy(loader->arena, field->type, sizeof(Type));
      narrow->bits = cursor_bit_width(cursor);
      field->type = narrow;
    }
    list_add(record->fields, field);
  }
}

static const Type *lower_record(Loader *loader, ClangType original) {
  const char *name = spelling_of(original);
  Type *tagged = g_hash_table_lookup(loader->tags, name);
  if (!tagged) {
    tagged = type_new(loader->arena, TYPE_STRUCT, name);
    g_hash_table_insert(loader->tags, (void *)name, tagged);
  }
  if (ctype_size(original) < 0)
    return tagged;
  const char *layout = layout_of(loader, original);
  Type *record = g_hash_table_lookup(loader->structs, layout);
  if (record)
    return record;
  record = tagged->fields ? type_new(loader->arena, TYPE_STRUCT, name) : tagged;
  record->is_union = ctype_declaration(original).kind == CXCursor_UnionDecl;
  g_hash_table_insert(loader->structs, (void *)layout, record);
  add_fields(loader, with_layout(record, original), original);
  return record;
}

// An enum need have no tag, so it is known in all units by its first member.
static const Type *lower_enum(Loader *loader, Cursor declaration) {
  Type *type =
      arena_copy(loader->arena, lower_type(loader, cursor_enum_type(declaration)), sizeof(Type));
  g_autoptr(GArray) children = cursor_children(declaration);
  for (unsigned i = 0; i < children->len && !type->enumeration; i++) {
    Cursor child = g_array_index(children, Cursor, i);
    if (child.kind == CXCursor_EnumConstantDecl)
      type->enumeration = g_str_hash(cursor_spelling(child));
  }
  return type;
}

static const Type *lower_function_type(Loader *loader, ClangType original) {
  Type *type =
      type_container(loader->arena, TYPE_FUNCTION, lower_type(loader, ctype_result(original)));
  type->parameters = arena_list(loader->arena);
  for (int i = 0; i < ctype_argument_count(original); i++)
    list_add(type->parameters, lower_value_type(loader, ctype_argument(original, i)));
  return type;
}

// 0 for a pair of doubles, and for the 68881's layout.
static unsigned wide_format(const Loader *loader) {
  unsigned digits = loader->unit->floats.long_double_digits;
  if (digits == ieee_precision(X87_BITS) && !loader->unit->target.big_endian)
    return X87_BITS;
  return digits == ieee_precision(128) ? 128 : 0;
}

static const Type *lower_unqualified(Loader *loader, ClangType type) {
  Arena *arena = loader->arena;
  long long bits = type.kind == CXType_Void ? 0 : 8 * ctype_size(type);
  switch (type.kind) {
  case CXType_Void: return type_void();
  case CXType_Bool: return with_layout(type_int(arena, "_Bool", 1, false), type);
  case CXType_Char_U:
  case CXType_UChar:
  case CXType_UShort:
  case CXType_UInt:
  case CXType_ULong:
  case CXType_ULongLong:
  case CXType_UInt128: return with_layout(type_int(arena, spelling_of(type), bits, false), type);
  case CXType_Char_S:
  case CXType_SChar:
  case CXType_Short:
  case CXType_Int:
  case CXType_Long:
  case CXType_LongLong:
  case CXType_Int128: return with_layout(type_int(arena, spelling_of(type), bits, true), type);
  case CXType_Float:
  case CXType_Double:
  case CXType_LongDouble: {
    unsigned format = bits <= 64 ? bits : wide_format(loader);
    Type *real = type_new(arena, format ? TYPE_FLOAT : TYPE_OPAQUE, spelling_of(type));
    real->bits = format;
    return with_layout(real, type);
  }
  case CXType_Enum: return lower_enum(loader, ctype_declaration(type));
  case CXType_Pointer:
    return with_layout((Type *)c_pointer_to(loader, lower_type(loader, ctype_pointee(type))), type);
  case CXType_NullPtr: return c_pointer_to(loader, type_void());
  case CXType_ConstantArray:
  case CXType_IncompleteArray:
  case CXType_VariableArray:
    return type_array(arena, lower_type(loader, ctype_element(type)), ctype_length(type));
  case CXType_Atomic: {
    const Type *value = lower_type(loader, ctype_atomic_value(type));
    assume_one_thread(loader);
    if (!type_is_aggregate(value) && value->size == (uint64_t)ctype_size(type) &&
        value->align == (uint64_t)ctype_alignment(type))
      return value;
    return with_layout(type_new(arena, TYPE_OPAQUE, spelling_of(type)), type);
  }
  case CXType_Record: return lower_record(loader, type);
  case CXType_FunctionProto:
  case CXType_FunctionNoProto: return lower_function_type(loader, type);
  default: {
    Type *opaque = type_new(arena, TYPE_OPAQUE, spelling_of(type));
    return type.kind == CXType_Invalid ? opaque : with_layout(opaque, type);
  }
  }
}

static ClangType written_pointee(ClangType pointer) {
  while (pointer.kind == CXType_Elaborated || pointer.kind == CXType_Typedef)
    pointer = cursor_underlying_type(ctype_declaration(pointer));
  ClangType element = ctype_element(pointer);
  return element.kind == CXType_Invalid ? ctype_pointee(pointer) : element;
}

long long pointee_alignment(ClangType pointer) {
  ClangType pointee = written_pointee(pointer);
  return pointee.kind == CXType_Elaborated || pointee.kind == CXType_Typedef
             ? ctype_alignment(pointee)
             : -1;
}

const Type *c_pointee_at(Loader *loader, const Type *type, long long align) {
  if (align <= 0 || (uint64_t)align >= type->align)
    return type;
  const char *key = arena_printf(loader->arena, "%p at %lld", (const void *)type, align);
  Type *wrapper = g_hash_table_lookup(loader->structs, key);
  if (wrapper)
    return wrapper;
  wrapper = type_unaligned(loader->arena, type, align);
  g_hash_table_insert(loader->structs, (void *)key, wrapper);
  return wrapper;
}

static const Type *lower_canonical(Loader *loader, ClangType type) {
  if (type.kind != CXType_Invalid)
    type = ctype_unqualified(type);
  const Type *lowered = g_hash_table_lookup(loader->types, type.handle);
  if (!lowered) {
    lowered = lower_unqualified(loader, type);
    g_hash_table_insert(loader->types, type.handle, (void *)lowered);
  }
  return lowered;
}

// A typedef may lower the alignment of what a pointer points to.
static const Type *as_aligned(Loader *loader, const Type *lowered, ClangType type) {
  if (lowered->kind == TYPE_POINTER && lowered->element->kind == TYPE_POINTER) {
    const Type *inner = as_aligned(loader, lowered->element, written_pointee(type));
    lowered = inner == lowered->element ? lowered : c_pointer_to(loader, inner);
  }
  const Type *pointee = lowered->kind == TYPE_POINTER && lowered->element->align > 1
                            ? c_pointee_at(loader, lowered->element, pointee_alignment(type))
                            : lowered->element;
  return pointee == lowered->element ? lowered : c_pointer_to(loader, pointee);
}

const Type *lower_type(Loader *loader, ClangType type) {
  return as_aligned(loader, lower_canonical(loader, ctype_canonical(type)), type);
}

// Libclang also gives an array parameter, and what is computed from it, the type of an array.
const Type *lower_value_type(Loader *loader, ClangType type) {
  const Type *lowered = lower_type(loader, type);
  if (lowered->kind == TYPE_ARRAY)
    return as_aligned(loader, c_pointer_to(loader, lowered->element), type);
  return lowered->kind == TYPE_FUNCTION ? c_pointer_to(loader, lowered) : lowered;
}

// Name to Field: the member itself, or the first anonymous one that holds it.
static void index_members(GHashTable *index, const Type *record, const Field *outer) {
  FOR_EACH(const Field, field, record->fields) {
    if (!field->name)
      index_members(index, field->type, outer ? outer : field);
    else if (!g_hash_table_contains(index, field->name))
      g_hash_table_insert(index, (void *)field->name, (void *)(outer ? outer : field));
  }
}

bool c_find_member(Loader *loader, const Type *record, const char *name, GPtrArray *path) {
  if (!record->fields)
    return false;
  GHashTable *index = g_hash_table_lookup(loader->members, record);
  if (!index) {
    g_hash_table_insert(loader->members, (void *)record, index = arena_string_map(loader->arena));
    index_members(index, record, NULL);
  }
  const Field *field = g_hash_table_lookup(index, name);
  if (field && !field->name)
    c_find_member(loader, field->type, name, path);
  if (field)
    list_add(path, field);
  return field;
}
