// The steps of a run, in words. They are put into words only at the end, when it is known which
// ones are kept.
#include "core/print.h"
#include "run/machine.h"
#include "run/names.h"

enum { FIRST_KEPT = 120, LAST_KEPT = 80 };

static bool is_visible(const Move *move) {
  const Stmt *stmt = move->statement;
  if (move->choice)
    return true;
  if (stmt->is_synthetic || !stmt->range.file || stmt->range.file->is_library)
    return false;
  if (stmt->kind == STMT_ASSIGN && stmt->target->kind == EXPR_VARIABLE)
    return stmt->target->variable->kind != VARIABLE_TEMPORARY;
  return true;
}

void trace_add(Machine *machine, Move move) {
  if (!machine->options.traces || !is_visible(&move))
    return;
  if (!machine->moves)
    machine->moves = arena_own(machine->arena, g_array_new(FALSE, FALSE, sizeof(Move)),
                               (GDestroyNotify)g_array_unref);
  move.function = machine->activation->function;
  unsigned long index = machine->move_count++;
  if (index < FIRST_KEPT + LAST_KEPT)
    g_array_append_val(machine->moves, move);
  else
    g_array_index(machine->moves, Move, FIRST_KEPT + (index - FIRST_KEPT) % LAST_KEPT) = move;
}

static const char *print_with(Machine *machine, const Names *names, Concrete value,
                              const Type *type) {
  const Datum *datum = concrete_to_datum(machine, value, type);
  if (datum)
    return names_value(names, datum);
  return value.kind == CONCRETE_UNDEFINED ? "no value" : "?";
}

const char *concrete_print(Machine *machine, Concrete value, const Type *type) {
  bool needs_names = value.kind >= CONCRETE_POINTER;
  return print_with(machine, names_new(machine->arena, needs_names ? machine->inputs : NULL), value,
                    type);
}

const char *change_print(Machine *machine, const Change *change, const Snapshot *since) {
  Names *names = names_new(machine->arena, machine->inputs);
  const History *history = change->history;
  Snapshot present = machine_present(machine);
  const Type *type = history->variable ? history->variable->type : NULL;
  const char *name = history->variable ? history->variable->name : NULL;
  Concrete values[2];
  InputCell where = {.offset = change->offset};
  if (history->object)
    name = names_place(names, block_of_object(machine, history->object), &where, NULL, &type);
  for (unsigned i = 0; i < 2; i++) {
    const Snapshot *at = i == 0 ? since : &present;
    const Concrete *plain = history->object ? NULL : history_read(history, at->time, sizeof *plain);
    values[i] = history->object ? memory_load(at, concrete_pointer(history->object, where.offset),
                                              type, where.bit_field)
                : plain         ? *plain
                                : concrete_undefined(NULL);
  }
  const char *after = print_with(machine, names, values[1], type);
  if (!concrete_is_known(values[0]))
    return arena_printf(machine->arena, "%s is set to %s", name, after);
  return arena_printf(machine->arena, "%s changes from %s to %s", name,
                      print_with(machine, names, values[0], type), after);
}

static const char *source_of(Machine *machine, const Expr *expr) {
  return expr->range.file ? range_text(machine->arena, expr->range)
                          : expr_print_in(machine->arena, expr, machine->program->language);
}

static const char *call_text(Machine *machine, const Names *names, const Move *move) {
  const char *text = "";
  for (const Binding *argument = move->arguments; argument; argument = argument->next)
    text = arena_printf(
        machine->arena, "%s%s%s",
        print_with(machine, names, argument->value, ((const Variable *)argument->name)->type),
        text[0] ? ", " : "", text);
  const Function *callee = move->statement->callee;
  text = arena_printf(machine->arena, "%s(%s)", callee->name, text);
  if (!move->choice || !callee->result)
    return text;
  return arena_printf(machine->arena, "%s returns %s", text,
                      print_with(machine, names, move->value, callee->result->type));
}

static void describe_assignment(Machine *machine, const Names *names, const Move *move,
                                Step *step) {
  const Expr *target = move->statement->target;
  const char *name = move->statement->text;
  Concrete value = move->value;
  const Type *type = target->type;
  if (move->place.kind == CONCRETE_POINTER && move->place.object != machine->absolute) {
    InputCell where = {.offset = (int64_t)move->place.number,
                       .bit_field = lvalue_bit_field(target)};
    name = names_place(names, block_of_object(machine, move->place.object), &where, type, NULL);
  } else if (move->statement->kind != STMT_INPUT || !name) {
    name = target->kind == EXPR_VARIABLE ? target->variable->name : source_of(machine, target);
  }
  if (value.kind == CONCRETE_MAP && value.map->older) {
    name = arena_printf(machine->arena, "%s[%s]", name,
                        print_with(machine, names, value.map->key, type_integer()));
    value = value.map->value;
    type = type->element;
  }
  const char *text = print_with(machine, names, value, type);
  named_value_add(machine->arena, step->values, name, text);
  step->text = arena_printf(machine->arena, "%s = %s", name, text);
}

static void describe_move(Machine *machine, const Names *names, const Move *move, Step *step) {
  Arena *arena = machine->arena;
  const Stmt *stmt = move->statement;
  if (move->choice)
    step->values = choice_list(arena, machine->inputs, move->choice);
  const char *changes = named_values_print(arena, step->values);
  switch (stmt->kind) {
  case STMT_ASSIGN:
  case STMT_INPUT: describe_assignment(machine, names, move, step); break;
  case STMT_IF: {
    const Expr *condition = stmt->value;
    bool truth = move->value.number != 0;
    for (; condition->kind == EXPR_NOT; truth = !truth)
      condition = condition->operands[0];
    step->range = condition->range.file ? condition->range : step->range;
    step->is_branch = true;
    step->text =
        arena_printf(arena, "%s is %s", source_of(machine, condition), truth ? "true" : "false");
    break;
  }
  case STMT_CALL:
    step->text = call_text(machine, names, move);
    if (move->choice)
      step->text = arena_printf(arena, "by its contract, %s%s%s", step->text,
                                changes[0] ? " and leaves " : "", changes);
    break;
  case STMT_RETURN:
  case STMT_EXIT:
    step->text = stmt->kind == STMT_RETURN ? "return" : "exit";
    if (stmt->value)
      step->text = arena_printf(arena, "%s %s", step->text,
                                print_with(machine, names, move->value, stmt->value->type));
    break;
  default:
    step->text =
        stmt->kind == STMT_LOOP && !move->choice
            ? arena_printf(arena, "%s turns later",
                           print_with(machine, names, move->value, type_integer()))
            : arena_printf(arena, "by its contract, %s", changes[0] ? changes : "nothing changes");
  }
}

void trace_finish(Machine *machine) {
  if (!machine->moves)
    return;
  machine->fuel = (long)machine->options.step_limit;
  Names *names = names_new(machine->arena, machine->inputs);
  unsigned long skipped = machine->move_count - machine->moves->len;
  for (unsigned i = 0; i < machine->moves->len; i++) {
    unsigned long index = i < FIRST_KEPT ? i : FIRST_KEPT + (i - FIRST_KEPT + skipped) % LAST_KEPT;
    const Move *move = &g_array_index(machine->moves, Move, index);
    Step step = {.range = move->statement->range,
                 .function = move->function,
                 .values = arena_list(machine->arena),
                 .choice = move->choice};
    if (i == FIRST_KEPT && skipped > 0) {
      step.text = arena_printf(machine->arena, "%lu steps later", skipped);
      list_add(machine->run->steps, arena_copy(machine->arena, &step, sizeof step));
      step.values = arena_list(machine->arena);
    }
    describe_move(machine, names, move, &step);
    list_add(machine->run->steps, arena_copy(machine->arena, &step, sizeof step));
  }
}
