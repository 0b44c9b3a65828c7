// Taking the run's choices: inputs, and the outcomes that contracts allow.
#include "run/machine.h"

static GQueue *pending_choices(Machine *machine, const Stmt *statement) {
  if (!machine->pending) {
    machine->pending = arena_own(
        machine->arena, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_queue_free),
        (GDestroyNotify)g_hash_table_unref);
    FOR_EACH(Choice, choice, machine->inputs->choices) {
      if (!g_hash_table_contains(machine->pending, choice->statement))
        g_hash_table_insert(machine->pending, (void *)choice->statement, g_queue_new());
      g_queue_push_tail(g_hash_table_lookup(machine->pending, choice->statement), choice);
    }
  }
  return g_hash_table_lookup(machine->pending, statement);
}

static bool supplier_chooses(const Machine *machine) {
  const RunOptions *options = &machine->options;
  return options->supplier &&
         (!options->most_choices || machine->run->choices->len < options->most_choices);
}

bool input_is_steady(Machine *machine, const Stmt *statement) {
  GQueue *queue = pending_choices(machine, statement);
  return statement_is_nondet(statement) && (!queue || g_queue_is_empty(queue)) &&
         !supplier_chooses(machine) && list_length(machine->inputs->cycle) <= 1;
}

Concrete cycle_value(const Machine *machine, const Type *type) {
  const GPtrArray *cycle = machine->inputs->cycle;
  const Datum *datum = cycle ? cycle->pdata[machine->cycle_position] : NULL;
  Concrete value = datum ? concrete_from_mpz(machine->arena, datum->integer) : concrete_integer(0);
  return type->bits == 1 ? concrete_integer(!concrete_is(value, false))
                         : number_convert(machine->arena, value, type);
}

Decision decision_take(Machine *machine, const Stmt *statement) {
  const Stmt *site = machine->activation->site;
  Decision decision = {0};
  GQueue *queue = pending_choices(machine, statement);
  for (GList *link = queue ? queue->head : NULL; link; link = link->next) {
    if (((Choice *)link->data)->site == site) {
      decision.choice = link->data;
      g_queue_delete_link(queue, link);
      break;
    }
  }
  Supplier *supplier = machine->options.supplier;
  if (!decision.choice && supplier_chooses(machine))
    decision.occasion = supplier->choose(supplier, statement, site);
  // With nothing to run, zeros and no writes are an outcome like any other, and must be on record.
  bool is_unforeseen = !decision.choice && statement->callee && !statement->callee->body &&
                       !statement->callee->unsupported.what;
  bool is_zero_between =
      !decision.choice && machine->options.records_zeros && statement_is_nondet(statement) &&
      machine->run->choices->len - machine->zeros_recorded < list_length(machine->inputs->choices);
  if (decision.occasion || is_unforeseen || is_zero_between) {
    Arena *arena = machine->arena;
    decision.choice = ARENA_NEW(arena, Choice);
    *decision.choice =
        (Choice){statement, site, NULL, arena_list(arena), arena_list(arena), arena_list(arena)};
    if (supplier)
      list_add(machine->inputs->choices, decision.choice);
    if (is_zero_between)
      decision.choice->value = datum_new(arena, statement->target->type);
    machine->zeros_recorded += is_zero_between;
  }
  if (decision.choice)
    list_add(machine->run->choices, decision.choice);
  return decision;
}

Concrete decision_value(Machine *machine, Decision decision, const Type *type) {
  Supplier *supplier = machine->options.supplier;
  machine->effects += !(decision.occasion && supplier->is_steady &&
                        statement_is_nondet(decision.choice->statement));
  if (decision.occasion)
    decision.choice->value = supplier->value(supplier, decision.occasion, type);
  const Datum *value = decision.choice ? decision.choice->value : NULL;
  return concrete_from_datum(machine, value ? value : datum_new(machine->arena, type));
}

static void apply_write(Machine *machine, const InputWrite *write) {
  Object *object = object_of_block(machine, write->block);
  const Datum *value = write->cell.value;
  if (object && !object->read_only)
    memory_store(machine, concrete_pointer(object, write->cell.offset), value->type,
                 write->cell.bit_field, concrete_from_datum(machine, value));
}

static void apply_free(Machine *machine, const InputBlock *block) {
  Object *object = object_of_block(machine, block);
  if (object && object->is_allocated)
    object->died = MIN(object->died, machine->clock);
}

typedef struct {
  Machine *machine;
  Decision decision;
} Asking;

// A model's objects are often huge, and a callee with no contract may leave them as they are.
static bool is_out_of_the_way(const Stmt *statement, const Object *object, int64_t offset) {
  enum { NEAR_BYTES = 256 };
  return statement->callee && !statement->callee->contract && !object->variable &&
         object->size > 4 * NEAR_BYTES && offset >= NEAR_BYTES;
}

static void ask_cell(Object *object, const InputCell *where, const Type *type, void *data) {
  const Asking *asking = data;
  Machine *machine = asking->machine;
  Supplier *supplier = machine->options.supplier;
  if (is_out_of_the_way(asking->decision.choice->statement, object, where->offset))
    return;
  InputWrite write = {block_of_object(machine, object), *where};
  write.cell.value = supplier->cell(supplier, asking->decision.occasion, write.block, where, type);
  if (!write.cell.value)
    return;
  Snapshot present = machine_present(machine);
  Concrete old =
      memory_load(&present, concrete_pointer(object, where->offset), type, where->bit_field);
  Concrete new = concrete_from_datum(machine, write.cell.value);
  if (concrete_is(concrete_equal(machine, type, old, new), true))
    return;
  list_add(asking->decision.choice->writes, arena_copy(machine->arena, &write, sizeof write));
  apply_write(machine, &write);
}

static void ask_variable(Machine *machine, Decision decision, const Variable *variable) {
  Supplier *supplier = machine->options.supplier;
  if (variable->in_memory || variable->read_only)
    return;
  InputVariable input = {variable, supplier->variable(supplier, decision.occasion, variable, 0), 0};
  if (!input.value)
    return;
  list_add(decision.choice->variables, arena_copy(machine->arena, &input, sizeof input));
  variable_write(machine, variable, concrete_from_datum(machine, input.value));
}

static bool collect_target(const Stmt *stmt, void *variables) {
  if (stmt->target && stmt->target->kind == EXPR_VARIABLE &&
      stmt->target->variable->kind != VARIABLE_GLOBAL &&
      !g_ptr_array_find(variables, stmt->target->variable, NULL))
    list_add(variables, stmt->target->variable);
  return true;
}

static void ask_supplier(Machine *machine, Decision decision, const GPtrArray *frames,
                         const Snapshot *at) {
  const Stmt *statement = decision.choice->statement;
  g_autoptr(GPtrArray) variables = g_ptr_array_new();
  stmt_walk(statement->body, collect_target, variables);
  FOR_EACH(const Frame, frame, frames) {
    FOR_EACH(const Expr, location, frame->locations) {
      if (statement->kind != STMT_CALL)
        collect_target(&(Stmt){.target = location}, variables);
    }
  }
  g_ptr_array_extend(variables, machine->program->globals, NULL, NULL);
  FOR_EACH(const Variable, variable, variables)
    ask_variable(machine, decision, variable);

  // A loop's frame may rest on cells that it holds itself, so it is read until it settles.
  Snapshot present = machine_present(machine);
  Scope scope = scope_at(at ? at : &present);
  unsigned written = 0;
  do {
    written = decision.choice->writes->len;
    FOR_EACH(const Frame, frame, frames)
      frame_walk_cells(&scope, frame, ask_cell, &(Asking){machine, decision});
  } while (!at && written < decision.choice->writes->len && machine_spend(machine, 100000));

  Supplier *supplier = machine->options.supplier;
  FOR_EACH(Object, object, machine->objects) {
    if (supplier->frees && object->is_allocated && object_is_alive(object, TIME_NOW) &&
        supplier->frees(supplier, decision.occasion, block_of_object(machine, object))) {
      list_add(decision.choice->freed, object->block);
      apply_free(machine, object->block);
    }
  }
}

void decision_apply(Machine *machine, Decision decision, const GPtrArray *frames,
                    const Snapshot *at) {
  machine->effects++;
  if (decision.occasion) {
    ask_supplier(machine, decision, frames, at);
    return;
  }
  if (!decision.choice)
    return;
  FOR_EACH(const InputVariable, input, decision.choice->variables)
    variable_write(machine, input->variable, concrete_from_datum(machine, input->value));
  FOR_EACH(const InputWrite, write, decision.choice->writes)
    apply_write(machine, write);
  FOR_EACH(const InputBlock, block, decision.choice->freed)
    apply_free(machine, block);
}
