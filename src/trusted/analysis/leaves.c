#include "analysis/leaves.h"

enum { POINTEE_CLASSES = 8, POINTEE_ALIGNMENTS = 6, WIDTHS = 8 };

// Pointers to structs of different names, to pointers and to numbers seldom share a heap.
static unsigned pointee_class(const Type *pointee) {
  pointee = type_without_arrays(pointee);
  if (pointee->align == 1 || pointee->kind != TYPE_STRUCT)
    return pointee->kind == TYPE_POINTER;
  return 2 + g_str_hash(pointee->name) % (POINTEE_CLASSES - 2);
}

unsigned leaf_key(Leaf leaf) {
  const Type *type = leaf.type;
  unsigned detail =
      type->kind == TYPE_POINTER
          ? g_bit_storage(type->element->align) * POINTEE_CLASSES + pointee_class(type->element)
          : type->bits;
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

bool type_holds_packed(const Program *program, const Type *type) {
  static const char memo_key;
  type = type_without_arrays(type);
  if (!type->fields)
    return false;
  GHashTable *known = program_memo(program, &memo_key);
  void *answer = NULL;
  if (g_hash_table_lookup_extended(known, type, NULL, &answer))
    return answer;
  bool holds = false;
  FOR_EACH(const Field, field, type->fields)
    holds |= is_packed_member(type, field) || type_holds_packed(program, field->type);
  g_hash_table_insert(known, (void *)type, GINT_TO_POINTER(holds));
  return holds;
}

// The bits of Heaps. The last is no heap: it marks cells that can overlap others of their own heap.
enum {
  FIRST_INTEGER_BIT = POINTEE_CLASSES * POINTEE_ALIGNMENTS,
  FIRST_FLOAT_BIT = FIRST_INTEGER_BIT + WIDTHS,
  BIT_FIELD_BIT = FIRST_FLOAT_BIT + 4,
  IRREGULAR_BIT,
};

static Heaps heap_bit(unsigned bit) {
  return (Heaps)1 << bit;
}

Heaps leaf_heap(Leaf leaf) {
  const Type *type = leaf.type;
  if (leaf.is_bit_field)
    return heap_bit(BIT_FIELD_BIT);
  if (type->kind == TYPE_POINTER)
    return heap_bit((MIN(g_bit_storage(type->element->align), POINTEE_ALIGNMENTS) - 1) *
                        POINTEE_CLASSES +
                    pointee_class(type->element));
  return heap_bit(type->kind == TYPE_FLOAT
                      ? FIRST_FLOAT_BIT + MIN((type->bits + 31) / 32, 3)
                      : FIRST_INTEGER_BIT + MIN(g_bit_storage(type->bits), WIDTHS) - 1);
}

Heaps leaf_heaps(Leaf leaf) {
  const Type *type = leaf.type;
  bool shares_its_bit =
      leaf.is_bit_field ||
      (type->kind == TYPE_POINTER && g_bit_storage(type->element->align) >= POINTEE_ALIGNMENTS);
  return leaf_heap(leaf) |
         (shares_its_bit || type->align < type->size ? heap_bit(IRREGULAR_BIT) : 0);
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
  return (heaps & (heap_bit(FIRST_INTEGER_BIT) - 1)) != 0;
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
