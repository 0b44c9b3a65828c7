// Variables and labels. A global comes to life when it is first touched, as of the run's start.
#include "run/machine.h"

#include "core/streams.h"

struct Garbage {
  const Variable *variable;
  Choice *choice;
  const void *occasion;
  Concrete value;
};

Activation *activation_new(Machine *machine, const Function *function) {
  Activation *activation = ARENA_NEW(machine->arena, Activation);
  activation->function = function;
  activation->caller = machine->activation;
  activation->depth = activation->caller ? activation->caller->depth + 1 : 0;
  activation->slots = arena_pointer_map(machine->arena);
  activation->effects = machine->effects;
  activation->cycle_position = machine->cycle_position;
  machine->activation = activation;
  activation->entry = activation->before = machine_snapshot(machine);
  return activation;
}

static const Datum *find_variable(const GPtrArray *inputs, const Variable *variable,
                                  unsigned state) {
  FOR_EACH(const InputVariable, input, inputs) {
    if (input->variable == variable && input->state == state)
      return input->value;
  }
  return NULL;
}

static Concrete take_variable(Machine *machine, GPtrArray *inputs, const InputVariable *wanted,
                              const void *occasion, Supplier *supplier) {
  InputVariable input = *wanted;
  input.value = find_variable(inputs, input.variable, input.state);
  if (!input.value && supplier) {
    input.value = supplier->variable(supplier, occasion, input.variable, input.state);
    if (!input.value)
      input.value = datum_new(machine->arena, input.variable->type);
    list_add(inputs, arena_copy(machine->arena, &input, sizeof input));
  }
  return concrete_from_datum(
      machine, input.value ? input.value : datum_new(machine->arena, input.variable->type));
}

Concrete variable_input(Machine *machine, const Variable *variable, unsigned state) {
  return take_variable(machine, machine->inputs->variables,
                       &(InputVariable){.variable = variable, .state = state}, NULL,
                       machine->options.supplier);
}

Garbage *garbage_new(Machine *machine, const Variable *variable, Choice *choice,
                     const void *occasion) {
  return arena_copy(machine->arena, &(Garbage){variable, choice, occasion, concrete_unknown()},
                    sizeof(Garbage));
}

Concrete garbage_value(Machine *machine, Garbage *garbage) {
  if (garbage->value.kind == CONCRETE_UNKNOWN) {
    machine->effects++;
    garbage->value =
        take_variable(machine, garbage->choice ? garbage->choice->variables : NULL,
                      &(InputVariable){.variable = garbage->variable}, garbage->occasion,
                      garbage->occasion ? machine->options.supplier : NULL);
  }
  return garbage->value;
}

static bool starts_initialized(const Machine *machine, const Variable *global) {
  const Function *function = machine->inputs->function;
  return global->initializer &&
         (global->read_only || variable_is_streams_mark(global) || (function && function->is_main));
}

// It keeps its array, whatever question first comes to need it.
static Concrete initial_value(const Scope *scope, const Expr *value) {
  Confinement outer = scope->machine->confinement;
  scope->machine->confinement = ARRAYS_ALL;
  Concrete result = evaluate(scope, value);
  scope->machine->confinement = outer;
  return result;
}

static void underlay_initializer(const Scope *scope, Object *object, InputCell where,
                                 const Expr *value) {
  if (value->kind != EXPR_AGGREGATE) {
    object_underlay(scope->machine, object, &where,
                    where.bit_field ? where.bit_field->type : value->type,
                    initial_value(scope, value));
    return;
  }
  for (unsigned i = 0; i < value->count; i++) {
    InputCell inner = where;
    const Type *type = value->type->element;
    if (value->type->kind == TYPE_ARRAY) {
      inner.offset += value->positions[i] * (int64_t)type->size;
    } else {
      const Field *field = type_field(value->type, (unsigned)value->positions[i]);
      type = field->type;
      inner.bit_field = field->is_bit_field ? field : NULL;
      inner.offset += field->is_bit_field ? 0 : (int64_t)field->offset;
    }
    if (type_is_aggregate(type))
      underlay_initializer(scope, object, inner, value->operands[i]);
    else
      object_underlay(scope->machine, object, &inner, type,
                      initial_value(scope, value->operands[i]));
  }
}

void object_initialize(Machine *machine, Object *object) {
  Snapshot present = machine_present(machine);
  Scope scope = scope_at(&present);
  const Expr *initializer = g_steal_pointer(&object->initializer);
  const Type *type = object->variable->type;
  if (type_is_aggregate(type))
    underlay_initializer(&scope, object, (InputCell){0}, initializer);
  else
    object_underlay(machine, object, &(InputCell){0}, type, initial_value(&scope, initializer));
}

static History *create_global(Machine *machine, const Variable *global) {
  History *slot = ARENA_NEW(machine->arena, History);
  Concrete *first = ARENA_NEW(machine->arena, Concrete);
  *slot = (History){.count = 1,
                    .capacity = 1,
                    .times = ARENA_NEW(machine->arena, unsigned),
                    .versions = (char *)first,
                    .variable = global->in_memory ? NULL : global};
  g_hash_table_insert(machine->globals, (void *)global, slot);
  Snapshot present = machine_present(machine);
  Scope scope = scope_at(&present);
  bool is_initialized = starts_initialized(machine, global);
  if (!global->in_memory) {
    *first = is_initialized ? initial_value(&scope, global->initializer)
                            : variable_input(machine, global, 0);
    return slot;
  }
  Object *object = object_new(machine, global->type->size, global->type);
  object->born = 0;
  object->variable = global;
  if (global->alignment)
    object_place(machine, object, object_alignment(object));
  object->read_only = global->read_only;
  *first = concrete_pointer(object, 0);
  if (is_initialized) {
    object->is_zeroed = true;
    object->initializer = global->initializer;
    if (!global->read_only)
      object_initialize(machine, object);
    return slot;
  }
  Arena *arena = machine->options.supplier ? machine->arena : NULL;
  InputBlock *block = inputs_global_block(arena, machine->inputs, global);
  object_receive(machine, object, block ? block : block_of_object(machine, object));
  return slot;
}

History *variable_slot(Machine *machine, const Activation *activation, const Variable *variable) {
  if (variable->kind != VARIABLE_GLOBAL)
    return g_hash_table_lookup(activation->slots, variable);
  History *slot = g_hash_table_lookup(machine->globals, variable);
  return slot ? slot : create_global(machine, variable);
}

Concrete variable_read(const Snapshot *at, const Variable *variable) {
  Machine *machine = at->machine;
  if (at->state > 0 && !variable->in_memory && !starts_initialized(machine, variable))
    return variable_input(machine, variable, at->state);
  const History *slot = variable_slot(machine, at->activation, variable);
  const Concrete *value = slot ? history_read(slot, at->time, sizeof *value) : NULL;
  if (!value)
    return concrete_undefined(NULL);
  return value->kind == CONCRETE_GARBAGE ? garbage_value(machine, value->handle) : *value;
}

static History *own_slot(Machine *machine, const void *name) {
  History *slot = g_hash_table_lookup(machine->activation->slots, name);
  if (!slot) {
    slot = ARENA_NEW(machine->arena, History);
    slot->born = machine->clock;
    g_hash_table_insert(machine->activation->slots, (void *)name, slot);
  }
  return slot;
}

static void slot_write(Machine *machine, History *slot, Concrete value) {
  *(Concrete *)history_write(machine, slot, sizeof value) = value;
}

void variable_write(Machine *machine, const Variable *variable, Concrete value) {
  if (variable->is_restrict && !variable->in_memory)
    value = restrict_hold(machine, variable, value);
  if (variable->in_memory) {
    Snapshot present = machine_present(machine);
    memory_store(machine, variable_read(&present, variable), variable->type, NULL, value);
    return;
  }
  History *slot = variable->kind == VARIABLE_GLOBAL
                      ? variable_slot(machine, machine->activation, variable)
                      : own_slot(machine, variable);
  slot->variable = variable;
  slot_write(machine, slot, value);
}

void variable_unset(Machine *machine, const Variable *variable, Garbage *garbage) {
  if (!garbage)
    variable_write(machine, variable, concrete_undefined(NULL));
  else if (!variable->in_memory)
    variable_write(machine, variable, (Concrete){.kind = CONCRETE_GARBAGE, .handle = garbage});
}

void variable_create(Machine *machine, const Variable *variable, Garbage *garbage) {
  History *slot = own_slot(machine, variable);
  slot->born = machine->clock;
  if (!variable->in_memory) {
    variable_unset(machine, variable, garbage);
    return;
  }
  Object *object = object_new(machine, variable->type->size, variable->type);
  object->variable = variable;
  if (variable->alignment)
    object_place(machine, object, object_alignment(object));
  object->read_only = variable->read_only;
  object->garbage = garbage;
  slot_write(machine, slot, concrete_pointer(object, 0));
}

void variable_destroy(Machine *machine, const Variable *variable) {
  if (variable->is_restrict)
    restrict_release(machine, variable);
  if (!variable->in_memory)
    return;
  Snapshot present = machine_present(machine);
  Concrete address = variable_read(&present, variable);
  if (address.kind == CONCRETE_POINTER)
    address.object->died = machine->clock;
}

void label_mark(Machine *machine, const Label *label, const Snapshot *snapshot) {
  slot_write(machine, own_slot(machine, label),
             (Concrete){.kind = CONCRETE_MOMENT, .handle = (void *)snapshot});
}

const Snapshot *label_find(const Scope *scope, const Label *label) {
  const Binding *binding = binding_find(scope->bindings, label);
  if (binding)
    return binding->value.handle;
  const Snapshot *here = scope->here;
  if (label == label_here() || label == label_post())
    return here;
  if (label == label_pre())
    return here->activation->entry;
  if (label == label_init()) {
    Snapshot *initial = arena_copy(scope->machine->arena, here, sizeof *here);
    initial->is_initial = true;
    return initial;
  }
  const History *slot = g_hash_table_lookup(here->activation->slots, label);
  if (!slot)
    return NULL;
  // A label is marked just after its snapshot is taken, so one tick later.
  const Concrete *mark = history_read(slot, here->time + 1, sizeof *mark);
  if (mark && ((const Snapshot *)mark->handle)->time > here->time)
    mark = history_read(slot, here->time, sizeof *mark);
  return mark ? mark->handle : NULL;
}
