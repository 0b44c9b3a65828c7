// Objects and their bytes.
#include "run/machine.h"

#include <string.h>

enum { ALL_BITS = 0xff, OBJECT_ALIGNMENT = 16, LARGEST_SCALAR = 24, STATE_BITS = 3 };
static const size_t word_size = WORD_BYTES * sizeof(Byte);
static const int64_t farthest = (int64_t)1 << 59;

void object_place(Machine *machine, Object *object, uint64_t alignment) {
  uint64_t unit =
      alignment < ANY_ALIGNMENT ? MAX(alignment & -alignment, OBJECT_ALIGNMENT) : OBJECT_ALIGNMENT;
  object->address = (machine->next_address + unit - 1) / unit * unit;
  machine->next_address =
      object->address + ((object->size / OBJECT_ALIGNMENT + 2) * OBJECT_ALIGNMENT);
}

Object *object_new(Machine *machine, uint64_t size, const Type *element) {
  Object *object = ARENA_NEW(machine->arena, Object);
  list_add(machine->objects, object);
  *object = (Object){.number = machine->objects->len,
                     .size = size,
                     .born = machine->clock,
                     .died = TIME_NEVER,
                     .element = element};
  object_place(machine, object, element ? element->align : 1);
  return object;
}

Object *object_of_function(Machine *machine, const Function *function) {
  Object *object = g_hash_table_lookup(machine->known, function);
  if (!object) {
    object = object_new(machine, 0, NULL);
    object->born = 0;
    object->function = function;
    g_hash_table_insert(machine->known, (void *)function, object);
  }
  return object;
}

bool object_is_alive(const Object *object, unsigned time) {
  return object->born <= time && time < object->died;
}

static void *word_key(int64_t offset, unsigned state) {
  int64_t start = offset & ~(int64_t)(WORD_BYTES - 1);
  return GSIZE_TO_POINTER((size_t)start | (state & ((1U << STATE_BITS) - 1)));
}

static void *find_word(GHashTable *words, int64_t offset, unsigned state) {
  return words ? g_hash_table_lookup(words, word_key(offset, state)) : NULL;
}

// Gives `upper` the bits of `lower` that it does not speak for.
static void show_through(Byte *upper, Byte lower) {
  uint8_t bits = lower.known & ~upper->known;
  if (!upper->known) {
    upper->object = lower.object;
    upper->origin = lower.origin;
  }
  upper->value = (upper->value & ~bits) | (lower.value & bits);
  upper->set = (upper->set & ~bits) | (lower.set & bits);
  upper->known |= bits;
}

void memory_read(const Snapshot *at, Object *object, int64_t offset, size_t count, Byte *bytes) {
  if (object->initializer)
    object_initialize(at->machine, object);
  const Byte *written = NULL, *base = NULL;
  for (size_t i = 0; i < count; i++, offset++) {
    size_t within = (size_t)offset % WORD_BYTES;
    if (i == 0 || within == 0) {
      const History *word = find_word(object->words, offset, 0);
      written = word ? history_read(word, at->time, word_size) : NULL;
      base = find_word(object->base, offset, object->is_received ? at->state : 0);
    }
    bytes[i] = written ? written[within] : (Byte){0};
    if (base && bytes[i].known != ALL_BITS)
      show_through(&bytes[i], base[within]);
    if (object->is_zeroed)
      show_through(&bytes[i], (Byte){.set = ALL_BITS, .known = ALL_BITS});
  }
}

static void memory_write(Machine *machine, Object *object, int64_t offset, size_t count,
                         const Byte *bytes) {
  if (!object->words)
    object->words = arena_pointer_map(machine->arena);
  Byte *version = NULL;
  for (size_t i = 0; i < count; i++, offset++) {
    size_t within = (size_t)offset % WORD_BYTES;
    if (object->stores)
      g_hash_table_remove(object->stores, GSIZE_TO_POINTER((size_t)offset));
    if (i == 0 || within == 0) {
      History *word = find_word(object->words, offset, 0);
      if (!word) {
        word = ARENA_NEW(machine->arena, History);
        *word =
            (History){.born = object->born, .object = object, .offset = offset - (int64_t)within};
        g_hash_table_insert(object->words, word_key(offset, 0), word);
      }
      version = history_write(machine, word, word_size);
    }
    Byte byte = bytes[i];
    show_through(&byte, version[within]);
    version[within] = byte;
  }
}

// The bytes that a value takes. A bit-field is moved so that its struct starts at its first byte.
typedef struct {
  int64_t offset;
  size_t count;
  Field moved;
} Extent;

static Extent extent_of(int64_t offset, const Type *type, const Field *bit_field) {
  if (!bit_field)
    return (Extent){.offset = offset, .count = type->size};
  Extent extent = {.offset = offset + (int64_t)(bit_field->bit_offset / 8), .moved = *bit_field};
  extent.moved.bit_offset %= 8;
  extent.count = (extent.moved.bit_offset + bit_field->type->bits + 7) / 8;
  return extent;
}

static const Field *extent_field(const Extent *extent) {
  return extent->moved.is_bit_field ? &extent->moved : NULL;
}

void object_underlay(Machine *machine, Object *object, const InputCell *where, const Type *type,
                     Concrete value) {
  Extent extent = extent_of(where->offset, type, where->bit_field);
  g_autofree Byte *bytes = g_new0(Byte, extent.count + 1);
  bytes_encode(machine, bytes, type, extent_field(&extent), value);
  if (!object->base)
    object->base = arena_pointer_map(machine->arena);
  for (size_t i = 0; i < extent.count; i++) {
    int64_t offset = extent.offset + (int64_t)i;
    Byte *word = find_word(object->base, offset, where->state);
    if (!word) {
      word = arena_alloc(machine->arena, word_size);
      g_hash_table_insert(object->base, word_key(offset, where->state), word);
    }
    show_through(&word[(size_t)offset % WORD_BYTES], bytes[i]);
  }
}

void object_receive(Machine *machine, Object *object, InputBlock *block) {
  object->block = block;
  object->is_received = true;
  object->is_zeroed = !machine->options.supplier;
  FOR_EACH(const InputCell, cell, block->cells)
    object_underlay(machine, object, cell, cell->value->type,
                    concrete_from_datum(machine, cell->value));
}

typedef struct {
  const Snapshot *at;
  Object *object;
} Supply;

static bool supply_cell(const InputCell *where, const Type *type, void *data) {
  const Supply *supply = data;
  Machine *machine = supply->at->machine;
  Extent extent = extent_of(where->offset, type, where->bit_field);
  Byte bytes[LARGEST_SCALAR];
  memory_read(supply->at, supply->object, extent.offset, extent.count, bytes);
  if (concrete_is_known(bytes_decode(machine, bytes, type, extent_field(&extent))))
    return machine_spend(machine, 1);
  bool is_written = true;
  for (size_t i = 0; i < extent.count; i++)
    is_written &= bytes[i].known == ALL_BITS;
  if (is_written)
    return true;

  Supplier *supplier = machine->options.supplier;
  InputBlock *block = supply->object->block;
  InputCell *cell = arena_copy(machine->arena, where, sizeof *where);
  cell->state = supply->at->state;
  cell->value = supplier->cell(supplier, NULL, block, cell, type);
  if (!cell->value)
    cell->value = datum_new(machine->arena, type);
  list_add(block->cells, cell);
  object_underlay(machine, supply->object, cell, type, concrete_from_datum(machine, cell->value));
  return machine_spend(machine, 50);
}

// Sees to it that the base has values for a place that is about to be read or overwritten.
static void prepare(const Snapshot *at, Object *object, int64_t offset, const Type *type,
                    const Field *bit_field) {
  Machine *machine = at->machine;
  if (!object->element && type->kind != TYPE_VOID)
    object->element = type;
  if (!object->is_received || object->is_zeroed)
    return;
  if (!machine->options.supplier) {
    object->is_zeroed = true;
    return;
  }
  Supply supply = {at, object};
  if (bit_field)
    supply_cell(&(InputCell){.offset = offset, .bit_field = bit_field}, type, &supply);
  else
    type_walk_cells(type, offset, supply_cell, &supply);
}

static bool is_inside(Concrete pointer, Wide start, Wide count, unsigned time) {
  return object_is_alive(pointer.object, time) && start >= 0 &&
         start + count <= pointer.object->size;
}

static bool take_garbage(Machine *machine, Object *object) {
  Garbage *garbage = object->garbage;
  if (!garbage)
    return false;
  object->garbage = NULL;
  object_underlay(machine, object, &(InputCell){0}, object->element,
                  garbage_value(machine, garbage));
  return true;
}

Concrete memory_load(const Snapshot *at, Concrete pointer, const Type *type,
                     const Field *bit_field) {
  if (pointer.kind != CONCRETE_POINTER)
    return concrete_doubt(pointer, pointer);
  Machine *machine = at->machine;
  Object *object = pointer.object;
  if (at->is_initial || ABS(pointer.number) > farthest)
    return concrete_unknown();
  Extent extent = extent_of((int64_t)pointer.number, type, bit_field);
  // What lies round the memory that the function received is an input like any other.
  bool is_input = object->is_received && (object->died == 0 || object_is_alive(object, at->time));
  if (!is_inside(pointer, extent.offset, extent.count, at->time)) {
    if (!is_input || machine->options.stays_inside)
      return concrete_undefined(NULL);
    machine->run->reads_outside = true;
  }

  Byte scalar[LARGEST_SCALAR];
  Byte *bytes = type_is_aggregate(type) ? bytes_zeroed(machine, type) : scalar;
  if (!bytes || (bytes == scalar && extent.count > LARGEST_SCALAR))
    return concrete_unknown();
  prepare(at, object, (int64_t)pointer.number, type, bit_field);
  if (bytes != scalar)
    take_garbage(machine, object);
  memory_read(at, object, extent.offset, extent.count, bytes);
  Concrete value = bytes_decode(machine, bytes, type, extent_field(&extent));
  if (value.kind == CONCRETE_UNDEFINED && take_garbage(machine, object))
    return memory_load(at, pointer, type, bit_field);
  return machine->fuel < 0 ? concrete_unknown() : value;
}

bool memory_store(Machine *machine, Concrete pointer, const Type *type, const Field *bit_field,
                  Concrete value) {
  if (pointer.kind != CONCRETE_POINTER || ABS(pointer.number) > farthest)
    return false;
  Extent extent = extent_of((int64_t)pointer.number, type, bit_field);
  bool is_register = pointer.object == machine->absolute;
  if (!is_register && !is_inside(pointer, extent.offset, extent.count, TIME_NOW))
    return false;
  if (!machine_spend(machine, extent.count / WORD_BYTES))
    return false;
  Snapshot present = machine_present(machine);
  prepare(&present, pointer.object, (int64_t)pointer.number, type, bit_field);
  Byte scalar[LARGEST_SCALAR] = {0};
  g_autofree Byte *large = extent.count > LARGEST_SCALAR ? g_new0(Byte, extent.count) : NULL;
  Byte *bytes = large ? large : scalar;
  bytes_encode(machine, bytes, type, extent_field(&extent), value);
  for (size_t i = 0; i < extent.count && !bit_field; i++)
    bytes[i].known = ALL_BITS;
  memory_write(machine, pointer.object, extent.offset, extent.count, bytes);
  return machine->fuel >= 0;
}

static bool prepare_range(Machine *machine, Concrete pointer, const Type *type, Wide count) {
  if (pointer.kind != CONCRETE_POINTER || !is_inside(pointer, pointer.number, count, TIME_NOW) ||
      !machine_spend(machine, count / 2))
    return false;
  Object *object = pointer.object;
  Snapshot present = machine_present(machine);
  if (type->kind == TYPE_VOID && object->element)
    type = object->element;
  for (Wide done = 0; done < count && machine->fuel >= 0; done += type->size) {
    if (type->size == 0 || type->kind == TYPE_VOID || done + type->size > count)
      type = type_byte();
    prepare(&present, object, (int64_t)(pointer.number + done), type, NULL);
  }
  return machine->fuel >= 0;
}

bool memory_copy(Machine *machine, Concrete to, const Type *to_type, Concrete from,
                 const Type *from_type, Wide count) {
  if (count <= 0)
    return true;
  if (!prepare_range(machine, from, from_type, count) ||
      !prepare_range(machine, to, to_type, count))
    return false;
  take_garbage(machine, from.object);
  g_autofree Byte *bytes = g_new(Byte, (size_t)count);
  Snapshot present = machine_present(machine);
  memory_read(&present, from.object, (int64_t)from.number, (size_t)count, bytes);
  for (size_t i = 0; i < count; i++) {
    if (from.object->is_received) // its padding counts as set
      show_through(&bytes[i], (Byte){.set = ALL_BITS, .known = ALL_BITS});
    bytes[i].known = ALL_BITS;
  }
  memory_write(machine, to.object, (int64_t)to.number, (size_t)count, bytes);
  return true;
}

bool memory_fill(Machine *machine, Concrete to, const Type *to_type, uint8_t byte, Wide count) {
  if (count <= 0)
    return true;
  if (!prepare_range(machine, to, to_type, count))
    return false;
  g_autofree Byte *bytes = g_new(Byte, (size_t)count);
  for (size_t i = 0; i < count; i++)
    bytes[i] = (Byte){.value = byte, .set = ALL_BITS, .known = ALL_BITS};
  memory_write(machine, to.object, (int64_t)to.number, (size_t)count, bytes);
  return true;
}
