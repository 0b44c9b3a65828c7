#include "encode/leaves.h"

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

bool types_share_one_heap(const Program *program, const Type *a, const Type *b) {
  const GPtrArray *left = type_leaves(program, a), *right = type_leaves(program, b);
  return left->len == 1 && right->len == 1 && has_key(right, leaf_key(*(Leaf *)left->pdata[0]));
}

// Only a struct counts as a first part: a pointer to a first scalar is apt to walk on over the
// rest.
static bool starts_with(const Type *whole, const Type *part) {
  if (whole->kind == TYPE_ARRAY)
    return type_equal(whole->element, part) || starts_with(whole->element, part);
  const Type *first = list_length(whole->fields) > 0 ? type_field(whole, 0)->type : NULL;
  return first && !whole->is_union && part->kind == TYPE_STRUCT &&
         (first == part || starts_with(first, part));
}

bool types_share_layout(const Program *program, const Type *from, const Type *to) {
  return type_equal(from, to) || types_share_one_heap(program, from, to);
}

bool types_are_convertible(const Program *program, const Type *a, const Type *b) {
  return a->kind == TYPE_FUNCTION || b->kind == TYPE_FUNCTION ||
         types_share_layout(program, a, b) || starts_with(a, b) || starts_with(b, a);
}
