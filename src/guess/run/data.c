// Between the interpreter's values and the data of inputs and results.
#include "run/machine.h"

static Object *object_of_variable(Machine *machine, const Variable *variable) {
  Snapshot present = machine_present(machine);
  for (; present.activation; present.activation = present.activation->caller) {
    Concrete address = variable_read(&present, variable);
    if (address.kind == CONCRETE_POINTER)
      return address.object;
  }
  return NULL;
}

Object *object_of_block(Machine *machine, const InputBlock *block) {
  if (!block || block == machine->inputs->absolute)
    return machine->absolute;
  if (block->variable)
    return object_of_variable(machine, block->variable);
  if (block->allocation)
    return block->allocation <= machine->allocations->len
               ? machine->allocations->pdata[block->allocation - 1]
               : NULL;
  Object *object = g_hash_table_lookup(machine->known, block);
  if (object)
    return object;
  object = object_new(machine, block->size, block->element);
  g_hash_table_insert(machine->known, (void *)block, object);
  object->born = block->is_fresh ? machine->clock : 0;
  object->died = block->is_dead ? 0 : TIME_NEVER;
  object->read_only = block->read_only;
  object->is_allocated = block->is_allocated;
  object_receive(machine, object, (InputBlock *)block);
  return object;
}

InputBlock *block_of_object(Machine *machine, Object *object) {
  if (!object->block) {
    object->block = input_block_new(machine->arena);
    object->block->variable = object->variable;
    object->block->allocation = object->allocation;
    object->block->size = object->size;
    object->block->read_only = object->read_only;
    object->block->is_allocated = object->is_allocated;
  }
  if (!object->block->element && (!object->is_received || machine->options.supplier))
    object->block->element = object->element;
  return object->block;
}

// Where member `index` of an aggregate datum lies. False if there is no such member.
static bool member_place(const Type *type, unsigned index, const Type **member, size_t *offset,
                         const Field **bit_field) {
  *bit_field = NULL;
  if (type->kind == TYPE_ARRAY || type->is_union) {
    *member = type->is_union ? type_byte() : type->element;
    *offset = index * (*member)->size;
    return *offset < type->size;
  }
  if (index >= list_length(type->fields))
    return false;
  const Field *field = type_field(type, index);
  *member = field->type;
  *bit_field = field->is_bit_field ? field : NULL;
  *offset = field->is_bit_field ? 0 : field->offset;
  return true;
}

static Concrete aggregate_from_datum(Machine *machine, const Datum *datum) {
  Byte *bytes = bytes_zeroed(machine, datum->type);
  if (!bytes)
    return concrete_unknown();
  const Type *member = NULL;
  const Field *bit_field = NULL;
  size_t offset = 0;
  for (unsigned i = 0; i < list_length(datum->members); i++)
    if (member_place(datum->type, i, &member, &offset, &bit_field))
      bytes_encode(machine, bytes + offset, member, bit_field,
                   concrete_from_datum(machine, datum->members->pdata[i]));
  return bytes_decode(machine, bytes, datum->type, NULL);
}

Concrete concrete_from_datum(Machine *machine, const Datum *datum) {
  Arena *arena = machine->arena;
  switch (datum->type->kind) {
  case TYPE_BOOLEAN:
  case TYPE_INTEGER:
  case TYPE_INT: return concrete_from_mpz(arena, datum->integer);
  case TYPE_REAL: return (Concrete){.kind = CONCRETE_REAL, .rational = datum->rational};
  case TYPE_FLOAT: return (Concrete){.kind = CONCRETE_FLOAT, .real = datum->real};
  case TYPE_POINTER: {
    Object *object = datum->function ? object_of_function(machine, datum->function)
                                     : object_of_block(machine, datum->block);
    return object ? concrete_pointer(object, datum->offset) : concrete_unknown();
  }
  case TYPE_ARRAY:
  case TYPE_STRUCT: return aggregate_from_datum(machine, datum);
  case TYPE_MAP: {
    MapEntry *root = ARENA_NEW(arena, MapEntry);
    root->base = datum;
    return (Concrete){.kind = CONCRETE_MAP, .map = root};
  }
  case TYPE_LIST: {
    Sequence *list = ARENA_NEW(arena, Sequence);
    list->items = ARENA_ARRAY(arena, Concrete, list_length(datum->members));
    FOR_EACH(const Datum, member, datum->members)
      list->items[list->count++] = concrete_from_datum(machine, member);
    return (Concrete){.kind = CONCRETE_LIST, .list = list};
  }
  default: return concrete_unknown();
  }
}

static bool map_has_key(const Datum *map, mpz_srcptr key, unsigned *index) {
  for (*index = 0; *index < list_length(map->keys); ++*index)
    if (mpz_cmp(((const Datum *)map->keys->pdata[*index])->integer, key) == 0)
      return true;
  return false;
}

Concrete map_read(Machine *machine, Concrete map, const Type *type, Concrete key) {
  if (map.kind != CONCRETE_MAP || !concrete_is_known(key))
    return concrete_doubt(map, key);
  const MapEntry *entry = map.map;
  for (; entry->older; entry = entry->older) {
    if (!machine_spend(machine, 1))
      return concrete_unknown();
    if (concrete_is(number_compare(EXPR_EQUAL, entry->key, key), true))
      return entry->value;
  }
  const Datum *base = entry->base, *wanted = concrete_to_datum(machine, key, type_integer());
  unsigned index = 0;
  machine_spend(machine, list_length(base->keys) / 4);
  if (map_has_key(base, wanted->integer, &index))
    return concrete_from_datum(machine, base->members->pdata[index]);
  Supplier *supplier = machine->options.supplier;
  const Datum *value = supplier ? supplier->entry(supplier, base, wanted) : NULL;
  if (!value)
    return concrete_from_datum(machine, datum_new(machine->arena, type->element));
  list_add(base->keys, wanted);
  list_add(base->members, value);
  return concrete_from_datum(machine, value);
}

// What is unset in a part comes out as zero.
static void add_member(Machine *machine, Datum *whole, Concrete value, const Type *type) {
  const Datum *member = concrete_to_datum(machine, value, type);
  list_add(whole->members, member ? member : datum_new(machine->arena, type));
}

static void add_entries(Machine *machine, Datum *map, const MapEntry *entry) {
  unsigned index = 0;
  for (; entry->older; entry = entry->older) {
    const Datum *key = concrete_to_datum(machine, entry->key, type_integer());
    if (!map_has_key(map, key->integer, &index)) {
      list_add(map->keys, key);
      add_member(machine, map, entry->value, map->type->element);
    }
  }
  for (unsigned i = 0; i < list_length(entry->base->keys); i++) {
    const Datum *key = entry->base->keys->pdata[i];
    if (!map_has_key(map, key->integer, &index)) {
      list_add(map->keys, key);
      list_add(map->members, entry->base->members->pdata[i]);
    }
  }
}

const Datum *concrete_to_datum(Machine *machine, Concrete value, const Type *type) {
  if (!concrete_is_known(value) || value.kind == CONCRETE_SET)
    return NULL;
  Datum *datum = datum_new(machine->arena, type);
  const Type *member = NULL;
  const Field *bit_field = NULL;
  size_t offset = 0;
  switch (value.kind) {
  case CONCRETE_REAL: datum->rational = value.rational; break;
  case CONCRETE_FLOAT: datum->real = value.real; break;
  case CONCRETE_POINTER:
    datum->offset = (int64_t)value.number;
    datum->function = value.object->function;
    if (value.object != machine->absolute && !datum->function)
      datum->block = block_of_object(machine, value.object);
    break;
  case CONCRETE_BYTES:
    for (unsigned i = 0; member_place(type, i, &member, &offset, &bit_field); i++)
      add_member(machine, datum, bytes_decode(machine, value.bytes + offset, member, bit_field),
                 member);
    break;
  case CONCRETE_MAP: add_entries(machine, datum, value.map); break;
  case CONCRETE_LIST:
    if (value.list->constructor)
      return NULL;
    for (size_t i = 0; i < value.list->count; i++)
      add_member(machine, datum, value.list->items[i], type->element);
    break;
  default:
    if (!datum->integer)
      return NULL;
    concrete_to_mpz(value, (mpz_ptr)datum->integer);
  }
  return datum;
}
