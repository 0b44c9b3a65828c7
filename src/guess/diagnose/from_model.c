#include "diagnose/from_model.h"

#include <string.h>

enum { MOST_ELEMENTS = 1024 };

// Where the model keeps a block.
typedef struct {
  Term number;
  const State *state; // that holds its first contents; NULL for the entry
  // The start of an input's block, by way of the pointer that led to it. A Reading then means the
  // same cell in a model that puts the block elsewhere. Its block is NULL if there is none.
  Address start;
} Home;

typedef struct {
  Supplier supplier;
  ModelSource source;
  Arena *arena;
  Terms *terms;
  Inputs *inputs;
  GHashTable *blocks;    // the literal Term of its number to InputBlock
  GHashTable *functions; // the same, for those outside the run
  GHashTable *homes;     // InputBlock to Home
  GHashTable *maps;      // Datum to Value
  unsigned next_event;
} Reader;

static Term literal(const Reader *reader, Term term) {
  return model_value(reader->source.model, term);
}

static bool holds(const Reader *reader, Term formula) {
  Term truth = literal(reader, formula);
  return truth && truth->kind == TERM_TRUE;
}

// Values beyond 62 bits are cut off there.
static long small_value(const Reader *reader, Term term) {
  Term value = literal(reader, term);
  if (!value || value->kind != TERM_INTEGER)
    return 0;
  return mpz_sizeinbase(value->integer, 2) <= 62 ? mpz_get_si(value->integer)
                                                 : mpz_sgn(value->integer) * (1L << 62);
}

static const State *first_state(const Reader *reader, unsigned index) {
  return reader->source.states->pdata[index];
}

static InputBlock *find_own_block(Reader *reader, const Event *occasion, Term number) {
  Encoder *encoder = reader->source.encoder;
  const State *state = occasion->after ? occasion->after : occasion->before;
  InputBlock *block = input_block_new(reader->arena);
  const GPtrArray *variables = state ? state_variables(encoder, state) : NULL;
  FOR_EACH(const Variable, variable, variables) {
    if (variable->in_memory && variable->kind != VARIABLE_GLOBAL &&
        literal(reader, state_address(encoder, state, variable).block) == number) {
      block->variable = variable;
      block->size = variable->type->size;
      return block;
    }
  }
  FOR_EACH(const Event, event, reader->source.events) {
    if (event == occasion)
      break;
    if (event->kind != EVENT_ALLOCATE || !holds(reader, event->guard))
      continue;
    block->allocation++;
    if (literal(reader, value_address(encoder, event->value).block) == number)
      return block;
  }
  return NULL;
}

static InputBlock *receive_block(Reader *reader, const Event *occasion, Term number) {
  Encoder *encoder = reader->source.encoder;
  InputBlock *block = input_block_new(reader->arena);
  Home *home = ARENA_NEW(reader->arena, Home);
  home->number = number;
  long kind = small_value(reader, state_block_kind(encoder, first_state(reader, 0), number));
  if (kind == BLOCK_DEAD && occasion && occasion->after) {
    kind = small_value(reader, state_block_kind(encoder, occasion->after, number));
    block->is_fresh = kind != BLOCK_DEAD;
    home->state = occasion->after;
  }
  long size = small_value(reader, encoder_block_size(encoder, number));
  block->size = (uint64_t)MAX(size, 0);
  block->is_dead = kind == BLOCK_DEAD;
  block->read_only = kind == BLOCK_READ_ONLY;
  block->is_allocated = kind == BLOCK_ALLOCATED;
  list_add(reader->inputs->blocks, block);
  g_hash_table_insert(reader->homes, block, home);
  return block;
}

// Wherever the model puts it, it is no object.
static InputBlock *outside_function(Reader *reader, Term number, const Type *type) {
  InputBlock *block = g_hash_table_lookup(reader->functions, number);
  if (!block || !type_equal(block->element, type)) {
    block = input_block_new(reader->arena);
    block->element = type;
    block->size = 0;
    list_add(reader->inputs->blocks, block);
    g_hash_table_insert(reader->functions, (void *)number, block);
  }
  return block;
}

static void read_pointer(Reader *reader, const Event *occasion, Value value, Datum *datum) {
  Encoder *encoder = reader->source.encoder;
  Address address = value_address(encoder, value);
  Term number = literal(reader, address.block);
  long index = number ? small_value(reader, number) : 0;
  datum->offset = small_value(reader, address.byte_offset);
  datum->function = index > 0 ? encoder_block_function(encoder, index) : NULL;
  if (datum->function || (index == 0 && datum->offset == 0))
    return;
  if (value.type->element->kind == TYPE_FUNCTION) {
    datum->block = outside_function(reader, number, value.type->element);
    datum->offset = 0;
  }
  if (index == 0 || datum->block)
    return;
  InputBlock *block = g_hash_table_lookup(reader->blocks, number);
  const Variable *global = index > 0 ? encoder_block_variable(encoder, index) : NULL;
  if (!block && global)
    block = inputs_global_block(reader->arena, reader->inputs, global);
  if (!block && index < 0 && occasion)
    block = find_own_block(reader, occasion, number);
  if (!block) {
    block = receive_block(reader, occasion, number);
    Home *home = g_hash_table_lookup(reader->homes, block);
    Term start = term_subtract(address.byte_offset, term_small(reader->terms, datum->offset));
    home->start = occasion ? home->start : (Address){address.block, start, NULL};
  }
  if (!block->element && value.type->element->kind != TYPE_VOID)
    block->element = value.type->element;
  g_hash_table_insert(reader->blocks, (void *)number, block);
  datum->block = block;
}

static void read_number(const Reader *reader, Term term, Datum *datum) {
  Term value = literal(reader, term);
  if (!value)
    return;
  if (value->kind == TERM_REAL && datum->rational) {
    mpq_set((mpq_ptr)datum->rational, value->rational);
  } else if (value->kind == TERM_FLOAT) {
    datum->real = term_float_value(value);
  } else if (value->kind == TERM_INTEGER && datum->integer) {
    mpz_set((mpz_ptr)datum->integer, value->integer);
    if (datum->type->kind == TYPE_INT)
      type_wrap(datum->type, (mpz_ptr)datum->integer);
  } else if (datum->integer) {
    mpz_set_ui((mpz_ptr)datum->integer, value->kind == TERM_TRUE);
  }
}

static Value single(const Reader *reader, const Type *type, Term term) {
  return (Value){type, 1, arena_copy(reader->arena, (const void *)&term, sizeof(Term)), NULL};
}

static Datum *read_value(Reader *reader, const Event *occasion, Value value);

static void read_members(Reader *reader, const Event *occasion, Value value, Datum *datum) {
  Encoder *encoder = reader->source.encoder;
  const Type *type = value.type;
  if (type->kind == TYPE_STRUCT && !type->is_union) {
    FOR_EACH(const Field, field, type->fields)
      list_add(datum->members, read_value(reader, occasion, value_field(encoder, value, field)));
    return;
  }
  long count = type->is_union ? (long)type->size : type->length;
  if (type->kind == TYPE_LIST)
    count = value.count != 1
                ? 0
                : small_value(reader,
                              term_make(TERM_LIST_LENGTH, sort_int(reader->terms), 1, value.parts));
  for (long i = 0; i < MIN(count, MOST_ELEMENTS); i++) {
    Term index = term_small(reader->terms, i);
    Value member = {0};
    if (type->is_union)
      member = single(reader, type_byte(), term_select(value.parts[0], index));
    else if (type->kind == TYPE_LIST)
      member = single(reader, type->element,
                      term_make(TERM_LIST_NTH, value.parts[0]->sort->element, 2,
                                (Term[]){value.parts[0], index}));
    else
      member = value_element(encoder, value, index);
    list_add(datum->members, read_value(reader, occasion, member));
  }
}

static Datum *read_value(Reader *reader, const Event *occasion, Value value) {
  Datum *datum = datum_new(reader->arena, value.type);
  if (value.count == 0)
    return datum;
  if (value.type->kind == TYPE_MAP) {
    g_hash_table_insert(reader->maps, datum, arena_copy(reader->arena, &value, sizeof value));
    return datum;
  }
  if (datum->members) {
    read_members(reader, occasion, value, datum);
    return datum;
  }
  if (value.type->kind == TYPE_POINTER)
    read_pointer(reader, occasion, value, datum);
  else if (value.parts[0]->sort->kind <= SORT_FLOAT)
    read_number(reader, value.parts[0], datum);
  Reading reading = {value, occasion && occasion->kind != EVENT_INPUT ? occasion->statement : NULL};
  if (reader->source.readings)
    list_add(reader->source.readings, arena_copy(reader->arena, &reading, sizeof reading));
  return datum;
}

// A run meets the events in their order, and passes over those of the paths it does not take.
static const void *choose(Supplier *self, const Stmt *statement, const Stmt *site) {
  Reader *reader = (Reader *)self;
  const GPtrArray *events = reader->source.events;
  for (unsigned i = reader->next_event; i < list_length(events); i++) {
    const Event *event = events->pdata[i];
    bool is_choice =
        event->kind == EVENT_INPUT || event->kind == EVENT_LOOP_TOP || event->kind == EVENT_CALL;
    if (is_choice && event->statement == statement && event->site == site &&
        holds(reader, event->guard)) {
      reader->next_event = i + 1;
      return event;
    }
  }
  return NULL;
}

static const Datum *supply_value(Supplier *self, const void *occasion, const Type *type) {
  Reader *reader = (Reader *)self;
  const Event *event = occasion;
  return event->value.type ? read_value(reader, event, event->value)
                           : datum_new(reader->arena, type);
}

static bool has_variable(const Reader *reader, const State *state, const Variable *variable) {
  return state &&
         (variable->kind == VARIABLE_GLOBAL ||
          g_ptr_array_find(state_variables(reader->source.encoder, state), variable, NULL));
}

// NULL if the occasion leaves it alone, or leaves it unset.
static const Datum *read_change(Reader *reader, const Event *event, Value before, Value after) {
  if (after.count == before.count &&
      (after.count == 0 || memcmp((const void *)after.parts, (const void *)before.parts,
                                  after.count * sizeof(Term)) == 0))
    return NULL;
  if (after.set && !type_is_aggregate(after.type) && !holds(reader, after.set[0]))
    return NULL;
  return read_value(reader, event, after);
}

static const Datum *supply_variable(Supplier *self, const void *occasion, const Variable *variable,
                                    unsigned state) {
  Reader *reader = (Reader *)self;
  Encoder *encoder = reader->source.encoder;
  const Event *event = occasion;
  const Value *given =
      reader->source.values ? g_hash_table_lookup(reader->source.values, variable) : NULL;
  if (given)
    return read_value(reader, NULL, *given);
  const State *after = event ? event->after : first_state(reader, state);
  if (!has_variable(reader, after, variable))
    return NULL;
  Value value = state_variable(encoder, after, variable);
  if (!event || event->kind == EVENT_INPUT || !has_variable(reader, event->before, variable))
    return read_value(reader, event, value);
  return read_change(reader, event, state_variable(encoder, event->before, variable), value);
}

static Term block_number(const Reader *reader, const State *state, const InputBlock *block) {
  Encoder *encoder = reader->source.encoder;
  const Home *home = g_hash_table_lookup(reader->homes, block);
  if (home)
    return home->number;
  if (block->variable)
    return has_variable(reader, state, block->variable)
               ? state_address(encoder, state, block->variable).block
               : NULL;
  unsigned left = block->allocation;
  FOR_EACH(const Event, event, reader->source.events) {
    if (left > 0 && event->kind == EVENT_ALLOCATE && holds(reader, event->guard) && --left == 0)
      return value_address(encoder, event->value).block;
  }
  return block->allocation ? NULL : term_small(reader->terms, 0);
}

static const Datum *supply_cell(Supplier *self, const void *occasion, const InputBlock *block,
                                const InputCell *where, const Type *type) {
  Reader *reader = (Reader *)self;
  Encoder *encoder = reader->source.encoder;
  const Event *event = occasion;
  const Home *home = g_hash_table_lookup(reader->homes, block);
  const State *state = home && home->state ? home->state : first_state(reader, where->state);
  state = event ? event->after : state;
  Address address = {block_number(reader, state, block), term_small(reader->terms, where->offset),
                     where->bit_field};
  if (!address.block)
    return NULL;
  if (home && home->start.block)
    address = (Address){home->start.block, term_add(home->start.byte_offset, address.byte_offset),
                        where->bit_field};
  Value value = state_load(encoder, state, address, type);
  return event
             ? read_change(reader, event, state_load(encoder, event->before, address, type), value)
             : read_value(reader, NULL, value);
}

static const Datum *supply_entry(Supplier *self, const Datum *map, const Datum *key) {
  Reader *reader = (Reader *)self;
  const Value *value = g_hash_table_lookup(reader->maps, map);
  if (!value)
    return NULL;
  Term index = term_integer(reader->terms, key->integer);
  return read_value(reader, NULL, value_element(reader->source.encoder, *value, index));
}

static bool frees(Supplier *self, const void *occasion, const InputBlock *block) {
  Reader *reader = (Reader *)self;
  const Event *event = occasion;
  Term number = block_number(reader, event->after, block);
  return number && small_value(reader, state_block_kind(reader->source.encoder, event->after,
                                                        number)) == BLOCK_DEAD;
}

Supplier *model_supplier(Arena *arena, const ModelSource *source, Inputs *inputs) {
  Reader *reader = ARENA_NEW(arena, Reader);
  *reader = (Reader){
      .supplier = {choose, supply_value, supply_variable, supply_cell, supply_entry,
                   .frees = frees},
      .source = *source,
      .arena = arena,
      .terms = encoder_terms(source->encoder),
      .inputs = inputs,
      .blocks = arena_pointer_map(arena),
      .functions = arena_pointer_map(arena),
      .homes = arena_pointer_map(arena),
      .maps = arena_pointer_map(arena),
  };
  return &reader->supplier;
}

const Datum *model_supplier_datum(Supplier *supplier, Value value) {
  return read_value((Reader *)supplier, NULL, value);
}

Inputs *inputs_from_model(Arena *arena, const Program *program, const Function *function,
                          const Conditions *conditions, Model *model) {
  Inputs *inputs = inputs_new(arena, function);
  GPtrArray *states = arena_list(arena);
  list_add(states, conditions->entry);
  ModelSource source = {conditions->encoder, model, states, conditions->events, NULL, NULL};
  run_function(arena, program, inputs,
               &(RunOptions){.passes_annotations = true,
                             .supplier = model_supplier(arena, &source, inputs)});
  return inputs;
}
