#include "run/names.h"

#include "run/concrete.h"

#include <math.h>
#include <string.h>

enum { MOST_MEMBERS_SHOWN = 24 };

struct Names {
  Arena *arena;
  GHashTable *blocks;  // InputBlock to BlockName
  GHashTable *indexed; // the Variable and Field that are used as arrays
  GPtrArray *order;
};

void named_value_add(Arena *arena, GPtrArray *list, const char *name, const char *value) {
  list_add(list, arena_copy(arena, &(NamedValue){name, value}, sizeof(NamedValue)));
}

const BlockName *names_block(const Names *names, const InputBlock *block) {
  return g_hash_table_lookup(names->blocks, block);
}

const GPtrArray *names_order(const Names *names) {
  return names->order;
}

const char *names_variable(const Names *names, const Variable *variable) {
  if (variable->is_string_literal && variable->range.file)
    return range_text(names->arena, variable->range);
  return variable->name;
}

static bool note_indexed(const Expr *expr, void *indexed) {
  const Expr *base = expr->kind == EXPR_INDEX || expr->kind == EXPR_ADD ? expr->operands[0] : NULL;
  while (base && (base->kind == EXPR_AT || base->kind == EXPR_CAST))
    base = base->operands[0];
  if (base && base->kind == EXPR_VARIABLE)
    g_hash_table_add(indexed, (void *)base->variable);
  if (base && base->kind == EXPR_FIELD)
    g_hash_table_add(indexed, (void *)base->field);
  return true;
}

static const char *as_operand(const Names *names, const char *text) {
  return text[0] == '*' ? arena_printf(names->arena, "(%s)", text) : text;
}

static const char *member_name(const Names *names, const char *whole, const Field *field) {
  if (!field->name)
    return whole;
  if (whole[0] == '*' && whole[1] != '(')
    return arena_printf(names->arena, "%s->%s", as_operand(names, whole + 1), field->name);
  return arena_printf(names->arena, "%s.%s", as_operand(names, whole), field->name);
}

// A search for a place inside an object.
typedef struct {
  const char *name;
  const Type *type;
  int64_t offset;     // of the place, from the start of `name`
  const Field *field; // the last one passed
} Path;

static bool descend(const Names *names, Path *path, const Type *wanted, const Field *bit_field) {
  const Type *type = path->type;
  if (wanted && !bit_field && path->offset == 0 &&
      (type_equal(type, wanted) ||
       (type->kind == wanted->kind && type->size == wanted->size && !type_is_aggregate(type))))
    return true;
  if (type->kind == TYPE_ARRAY && type->element->size > 0) {
    int64_t size = (int64_t)type->element->size;
    int64_t index = (int64_t)wide_floor_divide(path->offset, size);
    *path = (Path){arena_printf(names->arena, "%s[%" G_GINT64_FORMAT "]",
                                as_operand(names, path->name), index),
                   type->element, path->offset - index * size, NULL};
    return descend(names, path, wanted, bit_field);
  }
  if (type->kind != TYPE_STRUCT)
    return !wanted && type->kind != TYPE_VOID;
  FOR_EACH(const Field, field, type->fields) {
    Path inner = {member_name(names, path->name, field), field->type,
                  path->offset - (int64_t)field->offset, field};
    bool is_flexible = field->type->kind == TYPE_ARRAY && field->type->length < 0;
    bool is_inside =
        inner.offset >= 0 && (is_flexible || inner.offset < (int64_t)field->type->size);
    if (field->is_bit_field ? (field == bit_field && path->offset == 0) || (!wanted && is_inside)
                            : is_inside && descend(names, &inner, wanted, bit_field)) {
      *path = inner;
      path->offset += field->is_bit_field ? (int64_t)field->offset : 0;
      return true;
    }
  }
  return false;
}

// The pointer that names the block, and its offset.
static const char *block_base(const Names *names, const InputBlock *block, int64_t *offset) {
  const BlockName *name = names_block(names, block);
  *offset = name ? name->datum->offset : 0;
  if (name)
    return name->pointer;
  if (block->variable)
    return arena_printf(names->arena, "&%s", names_variable(names, block->variable));
  return block->allocation ? arena_printf(names->arena, "allocation#%u", block->allocation)
                           : "memory";
}

static Path path_start(const Names *names, const InputBlock *block, int64_t offset) {
  if (block->variable)
    return (Path){names_variable(names, block->variable), block->variable->type, offset, NULL};
  const BlockName *name = names_block(names, block);
  const Type *element = name ? name->element : block->element ? block->element : type_byte();
  int64_t start = 0, size = (int64_t)MAX(element->size, 1);
  const char *base = block_base(names, block, &start);
  int64_t index = (int64_t)wide_floor_divide(offset - start, size);
  if (element->kind == TYPE_STRUCT && name && !name->is_array)
    index = MIN(index, 0); // the rest is a flexible member
  const char *text =
      index == 0 && name && !name->is_array
          ? arena_printf(names->arena, "*%s", base)
          : arena_printf(names->arena, "%s[%" G_GINT64_FORMAT "]", as_operand(names, base), index);
  return (Path){text, element, offset - start - index * size, NULL};
}

static const char *byte_address(const Names *names, const InputBlock *block, int64_t offset) {
  int64_t start = 0;
  const char *base = block_base(names, block, &start);
  if (offset == start)
    return base;
  return arena_printf(names->arena, "(char *)%s %c %" G_GINT64_FORMAT, base,
                      offset < start ? '-' : '+', ABS(offset - start));
}

static Path find_place(const Names *names, const InputBlock *block, const InputCell *where,
                       const Type *type) {
  Path path = path_start(names, block, where->offset);
  if (descend(names, &path, type, where->bit_field))
    return path;
  type = type ? type : type_byte();
  return (Path){arena_printf(names->arena, "*(%s)(%s)", type_declare(names->arena, type, "*"),
                             byte_address(names, block, where->offset)),
                type, 0, NULL};
}

const char *names_place(const Names *names, const InputBlock *block, InputCell *where,
                        const Type *type, const Type **found) {
  Path path = find_place(names, block, where, type);
  if (!type) {
    where->offset -= path.offset;
    where->bit_field = path.field && path.field->is_bit_field ? path.field : NULL;
    *found = path.type;
  }
  return path.name;
}

static void name_targets(Names *names, const char *name, const void *origin, const Datum *datum) {
  const InputBlock *block = datum->block;
  if (datum->type->kind == TYPE_POINTER && block && !block->variable && !block->allocation &&
      !names_block(names, block)) {
    const Type *element = datum->type->element;
    if (element->kind == TYPE_VOID || element->size == 0)
      element = block->element && block->element->kind != TYPE_VOID ? block->element : type_byte();
    bool is_array = g_hash_table_contains(names->indexed, origin) ||
                    (block->size >= 2 * element->size && element->kind != TYPE_STRUCT);
    FOR_EACH(const InputCell, cell, block->cells)
      is_array |= cell->offset - datum->offset >= (int64_t)element->size && !element->fields;
    g_hash_table_insert(
        names->blocks, (void *)block,
        arena_copy(names->arena, &(BlockName){name, datum, element, is_array}, sizeof(BlockName)));
    list_add(names->order, block);
  }
  if (!type_is_aggregate(datum->type) || datum->type->is_union)
    return;
  for (unsigned i = 0; i < list_length(datum->members); i++) {
    const Field *field = datum->type->kind == TYPE_STRUCT ? type_field(datum->type, i) : NULL;
    name_targets(names,
                 field ? member_name(names, name, field)
                       : arena_printf(names->arena, "%s[%u]", name, i),
                 field, datum->members->pdata[i]);
  }
}

Names *names_new(Arena *arena, const Inputs *inputs) {
  Names *names = ARENA_NEW(arena, Names);
  *names = (Names){arena, arena_pointer_map(arena), arena_pointer_map(arena), arena_list(arena)};
  if (!inputs)
    return names;
  if (inputs->function) {
    stmt_walk_exprs(inputs->function->body, note_indexed, names->indexed);
    contract_walk_exprs(inputs->function->contract, note_indexed, names->indexed);
  }
  FOR_EACH(const InputVariable, input, inputs->variables)
    name_targets(names, input->variable->name, input->variable, input->value);
  FOR_EACH(const InputBlock, block, inputs->blocks) {
    if (block->variable)
      list_add(names->order, block);
  }
  FOR_EACH(const InputBlock, block, names->order) {
    FOR_EACH(const InputCell, cell, block->cells) {
      if (!cell->value->block)
        continue;
      Path path = find_place(names, block, cell, cell->value->type);
      name_targets(names, path.name, path.field, cell->value);
    }
  }
  return names;
}

static const char *print_pointer(const Names *names, const Datum *datum) {
  const InputBlock *block = datum->block;
  if (datum->function)
    return datum->function->name;
  if (!block)
    return datum->offset ? arena_printf(names->arena, "0x%" G_GINT64_MODIFIER "x", datum->offset)
                         : "NULL";
  const Type *pointee = datum->type->element;
  const BlockName *name = names_block(names, block);
  int64_t start = 0, size = (int64_t)MAX(pointee->size, 1);
  const char *base = block_base(names, block, &start);
  int64_t distance = datum->offset - start;
  if (!block->variable && (!name || name->element->size == pointee->size) && distance % size == 0)
    return distance == 0 ? base
                         : arena_printf(names->arena, "%s %c %" G_GINT64_FORMAT, base,
                                        distance < 0 ? '-' : '+', ABS(distance / size));
  Path path = path_start(names, block, datum->offset);
  if (!descend(names, &path, pointee, NULL))
    return byte_address(names, block, datum->offset);
  return path.name[0] == '*' ? path.name + 1 : arena_printf(names->arena, "&%s", path.name);
}

static const char *print_float(Arena *arena, Real real, unsigned bits) {
  if (!isfinite(real))
    return isnan(real) ? "NAN" : real > 0 ? "INFINITY" : "-INFINITY";
  return ieee_print(arena, real, bits);
}

static int compare_keys(const void *a, const void *b, void *keys) {
  const Datum *const *list = (const Datum *const *)((GPtrArray *)keys)->pdata;
  return mpz_cmp(list[*(const unsigned *)a]->integer, list[*(const unsigned *)b]->integer);
}

static const char *print_members(const Names *names, const Datum *datum) {
  unsigned count = list_length(datum->members);
  g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(unsigned));
  for (unsigned i = 0; i < count; i++)
    g_array_append_val(order, i);
  if (datum->keys)
    g_array_sort_with_data(order, compare_keys, datum->keys);
  g_autoptr(GString) text = g_string_new(NULL);
  for (unsigned i = 0; i < MIN(count, MOST_MEMBERS_SHOWN); i++) {
    unsigned index = g_array_index(order, unsigned, i);
    g_string_append(text, i ? ", " : "");
    const Datum *key = datum->keys ? datum->keys->pdata[index] : NULL;
    if (key && mpz_cmp_ui(key->integer, i) != 0)
      g_string_append_printf(text, "[%s] = ", names_value(names, key));
    if (datum->type->kind == TYPE_STRUCT && !datum->type->is_union &&
        type_field(datum->type, i)->name)
      g_string_append_printf(text, ".%s = ", type_field(datum->type, i)->name);
    g_string_append(text, names_value(names, datum->members->pdata[index]));
  }
  return arena_printf(names->arena, datum->type->kind == TYPE_LIST ? "[| %s%s |]" : "{%s%s}",
                      text->str, count > MOST_MEMBERS_SHOWN ? ", ..." : "");
}

const char *names_value(const Names *names, const Datum *datum) {
  Arena *arena = names->arena;
  switch (datum->type->kind) {
  case TYPE_BOOLEAN: return mpz_sgn(datum->integer) ? "true" : "false";
  case TYPE_INTEGER:
  case TYPE_INT:
    return mpz_get_str(arena_alloc(arena, mpz_sizeinbase(datum->integer, 10) + 2), 10,
                       datum->integer);
  case TYPE_REAL:
    return mpq_get_str(arena_alloc(arena, mpz_sizeinbase(mpq_numref(datum->rational), 10) +
                                              mpz_sizeinbase(mpq_denref(datum->rational), 10) + 3),
                       10, datum->rational);
  case TYPE_FLOAT: return print_float(arena, datum->real, datum->type->bits);
  case TYPE_POINTER: return print_pointer(names, datum);
  default: return datum->members ? print_members(names, datum) : "?";
  }
}

const char *datum_print(Arena *arena, const Inputs *inputs, const Datum *datum) {
  return names_value(names_new(arena, inputs), datum);
}
