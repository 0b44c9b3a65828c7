// Clang's types to the core's. Structs with one tag and layout are one type in all units.
#include "front/c/link/types.h"
#include "base/ieee.h"
#include "front/c/link/symbols.h"

#include <string.h>

bool is_array_type(CXType type) {
  return type.kind == CXType_ConstantArray || type.kind == CXType_IncompleteArray ||
         type.kind == CXType_VariableArray;
}

bool is_variably_modified(CXType type) {
  type = clang_getCanonicalType(type);
  if (type.kind == CXType_Pointer)
    return is_variably_modified(clang_getPointeeType(type));
  if (type.kind == CXType_FunctionProto || type.kind == CXType_FunctionNoProto)
    return is_variably_modified(clang_getResultType(type));
  return type.kind == CXType_VariableArray ||
         (is_array_type(type) && is_variably_modified(clang_getArrayElementType(type)));
}

const Type *c_pointer_to(Loader *loader, const Type *pointee) {
  return type_pointer(loader->arena, &loader->program->target, pointee);
}

const Type *c_basic_type(Loader *loader, const char *spelling) {
  const CXType *type = g_hash_table_lookup(loader->unit->basic_types, spelling);
  return type ? lower_type(loader, *type) : NULL;
}

static const char *spelling_of(Loader *loader, CXType type) {
  const char *spelling = take_string(loader->arena, clang_getTypeSpelling(type));
  if (type.kind != CXType_Record || !strchr(spelling, '('))
    return spelling;
  return clang_getTypeDeclaration(type).kind == CXCursor_UnionDecl ? "union <anonymous>"
                                                                   : "struct <anonymous>";
}

static Type *with_layout(Type *type, CXType original) {
  type->size = MAX(clang_Type_getSizeOf(original), 0);
  type->align = MAX(clang_Type_getAlignOf(original), 1);
  return type;
}

static enum CXVisitorResult collect_field(CXCursor field, CXClientData fields) {
  g_array_append_val((GArray *)fields, field);
  return CXVisit_Continue;
}

static GArray *fields_of(CXType record) {
  GArray *fields = g_array_new(FALSE, FALSE, sizeof(CXCursor));
  clang_Type_visitFields(record, collect_field, fields);
  return fields;
}

// NULL for an anonymous member or padding.
static const char *field_name(Loader *loader, CXCursor field) {
  const char *name = take_string(loader->arena, clang_getCursorSpelling(field));
  return name[0] && !strchr(name, '(') ? name : NULL;
}

// Pointers are described by spelling alone, so that this ends.
static void describe(Loader *loader, CXType type, GString *text) {
  type = clang_getUnqualifiedType(clang_getCanonicalType(type));
  g_string_append_printf(text, "%lld ", clang_Type_getSizeOf(type));
  if (is_array_type(type)) {
    describe(loader, clang_getArrayElementType(type), text);
    return;
  }
  g_string_append(text, spelling_of(loader, type));
  if (type.kind != CXType_Record)
    return;
  g_autoptr(GArray) fields = fields_of(type);
  g_string_append_printf(text, " %lld{", clang_Type_getAlignOf(type));
  for (unsigned i = 0; i < fields->len; i++) {
    CXCursor field = g_array_index(fields, CXCursor, i);
    const char *name = field_name(loader, field);
    g_string_append_printf(text, "%s@%lld:%d ", name ? name : "",
                           clang_Cursor_getOffsetOfField(field), clang_getFieldDeclBitWidth(field));
    describe(loader, clang_getCursorType(field), text);
    g_string_append_c(text, ';');
  }
  g_string_append_c(text, '}');
}

static void add_fields(Loader *loader, Type *record, CXType original) {
  record->fields = arena_list(loader->arena);
  g_autoptr(GArray) fields = fields_of(original);
  for (unsigned i = 0; i < fields->len; i++) {
    CXCursor cursor = g_array_index(fields, CXCursor, i);
    Field *field = ARENA_NEW(loader->arena, Field);
    *field = (Field){
        .name = field_name(loader, cursor),
        .index = record->fields->len,
        .is_bit_field = clang_Cursor_isBitField(cursor),
        .is_restrict =
            clang_isRestrictQualifiedType(clang_getCanonicalType(clang_getCursorType(cursor))),
        .is_const = clang_isConstQualifiedType(clang_getCanonicalType(clang_getCursorType(cursor))),
        .bit_offset = clang_Cursor_getOffsetOfField(cursor)};
    field->offset = field->bit_offset / 8;
    if (field->is_bit_field && !field->name)
      continue;
    field->type = lower_type(loader, clang_getCursorType(cursor));
    if (field->is_bit_field) {
      Type *narrow = arena_copy(loader->arena, field->type, sizeof(Type));
      narrow->bits = clang_getFieldDeclBitWidth(cursor);
      field->type = narrow;
    }
    list_add(record->fields, field);
  }
}

static const Type *lower_record(Loader *loader, CXType original) {
  const char *name = spelling_of(loader, original);
  Type *tagged = g_hash_table_lookup(loader->tags, name);
  if (!tagged) {
    tagged = type_new(loader->arena, TYPE_STRUCT, name);
    g_hash_table_insert(loader->tags, (void *)name, tagged);
  }
  if (clang_Type_getSizeOf(original) < 0)
    return tagged;
  g_autoptr(GString) layout = g_string_new(NULL);
  describe(loader, original, layout);
  Type *record = g_hash_table_lookup(loader->structs, layout->str);
  if (record)
    return record;
  record = tagged->fields ? type_new(loader->arena, TYPE_STRUCT, name) : tagged;
  record->is_union = clang_getTypeDeclaration(original).kind == CXCursor_UnionDecl;
  g_hash_table_insert(loader->structs, arena_strdup(loader->arena, layout->str), record);
  add_fields(loader, with_layout(record, original), original);
  return record;
}

static const Type *lower_function_type(Loader *loader, CXType original) {
  Type *type = type_container(loader->arena, TYPE_FUNCTION,
                              lower_type(loader, clang_getResultType(original)));
  type->parameters = arena_list(loader->arena);
  for (int i = 0; i < clang_getNumArgTypes(original); i++)
    list_add(type->parameters, lower_value_type(loader, clang_getArgType(original, i)));
  return type;
}

// 0 for a pair of doubles, and for the 68881's layout.
static unsigned wide_format(const Loader *loader) {
  unsigned digits = loader->unit->floats.long_double_digits;
  if (digits == ieee_precision(X87_BITS) && !loader->unit->target.big_endian)
    return X87_BITS;
  return digits == ieee_precision(128) ? 128 : 0;
}

static const Type *lower_unqualified(Loader *loader, CXType type) {
  Arena *arena = loader->arena;
  long long bits = type.kind == CXType_Void ? 0 : 8 * clang_Type_getSizeOf(type);
  switch (type.kind) {
  case CXType_Void: return type_void();
  case CXType_Bool: return with_layout(type_int(arena, "_Bool", 1, false), type);
  case CXType_Char_U:
  case CXType_UChar:
  case CXType_UShort:
  case CXType_UInt:
  case CXType_ULong:
  case CXType_ULongLong:
  case CXType_UInt128:
    return with_layout(type_int(arena, spelling_of(loader, type), bits, false), type);
  case CXType_Char_S:
  case CXType_SChar:
  case CXType_Short:
  case CXType_Int:
  case CXType_Long:
  case CXType_LongLong:
  case CXType_Int128:
    return with_layout(type_int(arena, spelling_of(loader, type), bits, true), type);
  case CXType_Float:
  case CXType_Double:
  case CXType_LongDouble: {
    unsigned format = bits <= 64 ? bits : wide_format(loader);
    Type *real = type_new(arena, format ? TYPE_FLOAT : TYPE_OPAQUE, spelling_of(loader, type));
    real->bits = format;
    return with_layout(real, type);
  }
  case CXType_Enum:
    return lower_type(loader, clang_getEnumDeclIntegerType(clang_getTypeDeclaration(type)));
  case CXType_Pointer:
    return with_layout((Type *)c_pointer_to(loader, lower_type(loader, clang_getPointeeType(type))),
                       type);
  case CXType_NullPtr: return c_pointer_to(loader, type_void());
  case CXType_ConstantArray:
  case CXType_IncompleteArray:
  case CXType_VariableArray:
    return type_array(arena, lower_type(loader, clang_getArrayElementType(type)),
                      clang_getArraySize(type));
  case CXType_Atomic: {
    const Type *value = lower_type(loader, clang_Type_getValueType(type));
    assume_one_thread(loader);
    if (!type_is_aggregate(value) && value->size == (uint64_t)clang_Type_getSizeOf(type) &&
        value->align == (uint64_t)clang_Type_getAlignOf(type))
      return value;
    return with_layout(type_new(arena, TYPE_OPAQUE, spelling_of(loader, type)), type);
  }
  case CXType_Record: return lower_record(loader, type);
  case CXType_FunctionProto:
  case CXType_FunctionNoProto: return lower_function_type(loader, type);
  default: {
    Type *opaque = type_new(arena, TYPE_OPAQUE, spelling_of(loader, type));
    return type.kind == CXType_Invalid ? opaque : with_layout(opaque, type);
  }
  }
}

static CXType written_pointee(CXType pointer) {
  while (pointer.kind == CXType_Elaborated || pointer.kind == CXType_Typedef)
    pointer = clang_getTypedefDeclUnderlyingType(clang_getTypeDeclaration(pointer));
  CXType element = clang_getArrayElementType(pointer);
  return element.kind == CXType_Invalid ? clang_getPointeeType(pointer) : element;
}

long long pointee_alignment(CXType pointer) {
  CXType pointee = written_pointee(pointer);
  return pointee.kind == CXType_Elaborated || pointee.kind == CXType_Typedef
             ? clang_Type_getAlignOf(pointee)
             : -1;
}

static const Type *unaligned(Loader *loader, const Type *type, long long align) {
  const char *key = arena_printf(loader->arena, "%p at %lld", (const void *)type, align);
  Type *wrapper = g_hash_table_lookup(loader->structs, key);
  if (wrapper)
    return wrapper;
  wrapper = type_unaligned(loader->arena, type, align);
  g_hash_table_insert(loader->structs, (void *)key, wrapper);
  return wrapper;
}

static const Type *lower_canonical(Loader *loader, CXType type) {
  if (type.kind != CXType_Invalid)
    type = clang_getUnqualifiedType(type);
  const Type *lowered = g_hash_table_lookup(loader->types, type.data[0]);
  if (!lowered) {
    lowered = lower_unqualified(loader, type);
    g_hash_table_insert(loader->types, type.data[0], (void *)lowered);
  }
  return lowered;
}

// A typedef may lower the alignment of what a pointer points to.
static const Type *as_aligned(Loader *loader, const Type *lowered, CXType type) {
  if (lowered->kind == TYPE_POINTER && lowered->element->kind == TYPE_POINTER) {
    const Type *inner = as_aligned(loader, lowered->element, written_pointee(type));
    lowered = inner == lowered->element ? lowered : c_pointer_to(loader, inner);
  }
  long long align =
      lowered->kind == TYPE_POINTER && lowered->element->align > 1 ? pointee_alignment(type) : -1;
  return align > 0 && (uint64_t)align < lowered->element->align
             ? c_pointer_to(loader, unaligned(loader, lowered->element, align))
             : lowered;
}

const Type *lower_type(Loader *loader, CXType type) {
  return as_aligned(loader, lower_canonical(loader, clang_getCanonicalType(type)), type);
}

// Libclang also gives an array parameter, and what is computed from it, the type of an array.
const Type *lower_value_type(Loader *loader, CXType type) {
  const Type *lowered = lower_type(loader, type);
  if (lowered->kind == TYPE_ARRAY)
    return as_aligned(loader, c_pointer_to(loader, lowered->element), type);
  return lowered->kind == TYPE_FUNCTION ? c_pointer_to(loader, lowered) : lowered;
}

bool c_find_member(const Type *record, const char *name, GPtrArray *path) {
  FOR_EACH(const Field, field, record->fields) {
    if (field->name ? strcmp(field->name, name) == 0 : c_find_member(field->type, name, path)) {
      list_add(path, field);
      return true;
    }
  }
  return false;
}
