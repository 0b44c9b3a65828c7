// Applications of logic functions and predicates.
#include "run/machine.h"

enum { MOST_ARGUMENTS = 16 };

bool application_labels(const Scope *scope, const Expr *expr, Concrete *moments) {
  for (unsigned i = 0; i < list_length(expr->logic_function->labels); i++) {
    const Snapshot *snapshot = label_find(scope, expr->labels[i]);
    if (!snapshot)
      return false;
    moments[i] = (Concrete){.kind = CONCRETE_MOMENT, .handle = (void *)snapshot};
  }
  return true;
}

Scope definition_scope(const Scope *scope, const LogicFunction *function, const Concrete *values,
                       Binding *room) {
  Scope inner = {scope->machine, scope->now, scope->now, NULL};
  unsigned count = list_length(function->parameters);
  for (unsigned i = 0; i < count + list_length(function->labels); i++) {
    const void *name =
        i < count ? function->parameters->pdata[i] : function->labels->pdata[i - count];
    room[i] = (Binding){name, values[i], inner.bindings};
    inner.bindings = &room[i];
    if (i == count)
      inner.now = inner.here = values[i].handle;
  }
  return inner;
}

// What identifies a recursive call on integers alone, or NULL.
static GBytes *result_key(const Machine *machine, const LogicFunction *function,
                          const Concrete *values) {
  if (!machine->application || machine->application->function != function ||
      list_length(function->labels) > 0 || !function->body)
    return NULL;
  unsigned count = list_length(function->parameters);
  Wide key[MOST_ARGUMENTS + 1] = {(intptr_t)function};
  for (unsigned i = 0; i < count; i++) {
    if (values[i].kind != CONCRETE_INTEGER)
      return NULL;
    key[i + 1] = values[i].number;
  }
  return g_bytes_new(key, (count + 1) * sizeof *key);
}

// The library's strlen, whose definition is `invalid ? -1 : is_zero ? 0 : ...`. As a loop, it takes
// strings of any length. `string` binds its parameter.
static Concrete measure_string(const Scope *scope, const LogicFunction *function, Binding *string) {
  const Expr *invalid = function->body->operands[0];
  const Expr *is_zero = function->body->operands[2]->operands[0];
  const Variable *parameter = string->name;
  for (Wide length = 0;; length++, string->value.number += parameter->type->element->size) {
    Concrete test = evaluate(scope, invalid);
    if (!concrete_is(test, false))
      return concrete_is(test, true) ? concrete_integer(-1) : test;
    test = evaluate(scope, is_zero);
    if (!concrete_is(test, false))
      return concrete_is(test, true) ? concrete_integer(length) : test;
  }
}

Concrete definition_apply(const Scope *scope, const LogicFunction *function,
                          const Concrete *values) {
  Machine *machine = scope->machine;
  if (function->unsupported.what)
    return concrete_unknown();
  if (function->building.role != BUILDING_NONE)
    return building_apply(machine, function, values);
  g_autoptr(GBytes) key = result_key(machine, function, values);
  if (key && !machine->results)
    machine->results = arena_own(
        machine->arena,
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
        (GDestroyNotify)g_hash_table_unref);
  const Concrete *remembered = key ? g_hash_table_lookup(machine->results, key) : NULL;
  if (remembered)
    return *remembered;

  Application application = {function, values, machine->application};
  machine->application = &application;
  g_autofree Binding *room =
      g_new(Binding, list_length(function->parameters) + list_length(function->labels) + 1);
  Scope inner = definition_scope(scope, function, values, room);
  Concrete result = is_library_length(function) ? measure_string(&inner, function, &room[0])
                    : function->body            ? evaluate(&inner, function->body)
                                                : rules_apply(&inner, function, values);
  machine->application = application.outer;
  if (key && concrete_is_known(result))
    g_hash_table_insert(machine->results, g_steal_pointer(&key),
                        arena_copy(machine->arena, &result, sizeof result));
  return result;
}

Concrete evaluate_application(const Scope *scope, const Expr *expr) {
  unsigned total = expr->count + list_length(expr->logic_function->labels);
  if (total > MOST_ARGUMENTS)
    return concrete_unknown();
  g_autofree Concrete *values = g_new(Concrete, total + 1);
  for (unsigned i = 0; i < expr->count; i++) {
    values[i] = evaluate(scope, expr->operands[i]);
    if (values[i].kind == CONCRETE_UNKNOWN || values[i].kind == CONCRETE_OPEN)
      return concrete_unknown();
  }
  if (!application_labels(scope, expr, values + expr->count))
    return concrete_unknown();
  return definition_apply(scope, expr->logic_function, values);
}
