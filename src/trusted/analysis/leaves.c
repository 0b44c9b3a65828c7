#include "analysis/leaves.h"

unsigned leaf_key(Leaf leaf) {
  const Type *type = leaf.type;
  unsigned detail = type->kind == TYPE_POINTER ? (unsigned)type->element->align : type->bits;
  unsigned bit_field = leaf.is_bit_field ? 1U + type->is_signed : 0;
  return (unsigned)type->kind << 26 | bit_field << 24 | detail;
}

static bool has_key(const GPtrArray *leaves, unsigned key) {
  FOR_EACH(const Leaf, leaf, leaves) {
    if (leaf_key(*leaf) == key)
      return true;
  }
  return false;
}

void leaves_add(Arena *arena, GPtrArray *leaves, Leaf leaf) {
  if (!has_key(leaves, leaf_key(leaf)))
    list_add(leaves, arena_copy(arena, &leaf, sizeof leaf));
}

void leaves_add_all(const Program *program, GPtrArray *leaves, const Type *type) {
  FOR_EACH(const Leaf, leaf, type_leaves(program, type))
    leaves_add(program->arena, leaves, *leaf);
}

const GPtrArray *type_leaves(const Program *program, const Type *type) {
  static const char memo_key;
  GHashTable *known = program_memo(program, &memo_key);
  GPtrArray *leaves = g_hash_table_lookup(known, type);
  if (leaves)
    return leaves;
  leaves = arena_list(program->arena);
  if (type->kind == TYPE_INT || type->kind == TYPE_FLOAT || type->kind == TYPE_POINTER)
    leaves_add(program->arena, leaves, (Leaf){type, false});
  else if (type->kind == TYPE_ARRAY)
    leaves_add_all(program, leaves, type->element);
  else if (type->kind == TYPE_VOID)
    leaves_add_all(program, leaves, type_byte());
  FOR_EACH(const Field, field, type->fields) {
    if (field->is_bit_field)
      leaves_add(program->arena, leaves, (Leaf){field->type, true});
    else
      leaves_add_all(program, leaves, field->type);
  }
  g_hash_table_insert(known, (void *)type, leaves);
  return leaves;
}

bool type_holds_union(const Type *type) {
  if (type->kind == TYPE_ARRAY)
    return type_holds_union(type->element);
  FOR_EACH(const Field, field, type->fields) {
    if (type->is_union || type_holds_union(field->type))
      return true;
  }
  return false;
}

static bool is_packed_member(const Type *record, const Field *field) {
  return !field->is_bit_field &&
         (field->offset % field->type->align != 0 || record->align < field->type->align);
}

bool type_holds_packed(const Type *type) {
  if (type->kind == TYPE_ARRAY)
    return type_holds_packed(type->element);
  FOR_EACH(const Field, field, type->fields) {
    if (is_packed_member(type, field) || type_holds_packed(field->type))
      return true;
  }
  return false;
}

// The bits of Heaps. The last is no heap: it marks cells that can overlap others of their own heap.
enum {
  FIRST_INTEGER_BIT = 0,
  FIRST_FLOAT_BIT = 8,
  FIRST_POINTER_BIT = 16,
  BIT_FIELD_BIT = 24,
  IRREGULAR_BIT = 25,
  WIDTH_CLASSES = 8,
};

Heaps leaf_heap(Leaf leaf) {
  const Type *type = leaf.type;
  if (leaf.is_bit_field)
    return 1U << BIT_FIELD_BIT;
  unsigned first = type->kind == TYPE_POINTER ? FIRST_POINTER_BIT
                   : type->kind == TYPE_FLOAT ? FIRST_FLOAT_BIT
                                              : FIRST_INTEGER_BIT;
  unsigned width = type->kind == TYPE_POINTER ? (unsigned)type->element->align : type->bits;
  return 1U << (first + MIN(g_bit_storage(width) - 1, WIDTH_CLASSES - 1));
}

Heaps leaf_heaps(Leaf leaf) {
  const Type *type = leaf.type;
  bool shares_its_bit = leaf.is_bit_field || (type->kind == TYPE_POINTER &&
                                              type->element->align >= 1U << (WIDTH_CLASSES - 1));
  return leaf_heap(leaf) | (shares_its_bit || type->align < type->size ? 1U << IRREGULAR_BIT : 0);
}

Heaps type_heaps(const Program *program, const Type *type) {
  Heaps heaps = 0;
  FOR_EACH(const Leaf, leaf, type_leaves(program, type))
    heaps |= leaf_heaps(*leaf);
  return heaps;
}

bool heaps_are_several(Heaps heaps) {
  return (heaps & (heaps - 1)) != 0;
}

bool heaps_hold_pointers(Heaps heaps) {
  return (heaps >> FIRST_POINTER_BIT & ((1U << WIDTH_CLASSES) - 1)) != 0;
}

bool type_holds_pointer(const Program *program, const Type *type) {
  return heaps_hold_pointers(type_heaps(program, type));
}

const Type *type_without_arrays(const Type *type) {
  while (type->kind == TYPE_ARRAY)
    type = type->element;
  return type;
}

bool type_is_blind(const Type *type) {
  return type->kind == TYPE_VOID || (type->kind == TYPE_STRUCT && !type->fields);
}
