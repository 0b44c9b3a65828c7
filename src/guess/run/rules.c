// Functions with no body. Each case or axiom of the form
//     \forall x; premises ==> f(patterns) == value
// is a rule that gives f's value wherever the patterns match and the premises hold.
#include "run/machine.h"

enum { DERIVATION_STEPS = 50000, DEEPEST_DERIVATION = 300, MOST_SOLUTIONS = 64 };

typedef struct {
  Arena *arena;
  const LogicFunction *function;
  GPtrArray *rules;
  bool is_partial; // some formula gave no rule
  const Lemma *lemma;
  GPtrArray *binders, *premises; // of the part being read
} Rules;

static const Expr *without_widening(const Expr *expr) {
  while (expr->kind == EXPR_CAST && expr->type->kind == TYPE_INTEGER &&
         type_is_integral(expr->operands[0]->type))
    expr = expr->operands[0];
  return expr;
}

static bool is_application(const Rules *rules, const Expr *expr) {
  expr = without_widening(expr);
  return expr->kind == EXPR_APPLY && expr->logic_function == rules->function;
}

static bool binds_every_label(const Rules *rules, const Way *rule) {
  FOR_EACH(const Label, label, rules->lemma->labels) {
    if (!g_ptr_array_find(rule->names, label, NULL))
      return false;
  }
  return true;
}

static bool add_rule(Rules *rules, const Expr *application, const Expr *value) {
  Arena *arena = rules->arena;
  Way rule = {arena_list(arena), arena_list(arena), expr_boolean(arena, true), value};
  g_ptr_array_extend(rule.free, rules->binders, NULL, NULL);
  application = without_widening(application);
  for (unsigned i = 0; i < application->count; i++) {
    const Expr *pattern = application->operands[i];
    const Variable *parameter = rules->function->parameters->pdata[i];
    if (pattern->kind == EXPR_VARIABLE && type_equal(pattern->type, parameter->type) &&
        g_ptr_array_remove(rule.free, (void *)pattern->variable)) {
      list_add(rule.names, pattern->variable);
      continue;
    }
    Variable *hole = variable_new(arena, "argument", parameter->type, VARIABLE_BOUND, (Range){0});
    list_add(rule.names, hole);
    rule.condition = expr_test(arena, EXPR_AND, rule.condition,
                               expr_test(arena, EXPR_EQUAL, expr_variable(arena, hole), pattern));
  }
  for (unsigned i = 0; i < list_length(rules->function->labels); i++) {
    const Label *label = application->labels[i];
    if (label == label_here() && list_length(rules->lemma->labels) > 0)
      label = rules->lemma->labels->pdata[0];
    if (g_ptr_array_find(rule.names, label, NULL))
      return false;
    list_add(rule.names, label);
  }
  if (list_length(rules->function->labels) > 0 && !binds_every_label(rules, &rule))
    return false;
  FOR_EACH(const Expr, premise, rules->premises)
    rule.condition = expr_test(arena, EXPR_AND, rule.condition, premise);
  list_add(rules->rules, arena_copy(arena, &rule, sizeof rule));
  return true;
}

static bool read_conclusion(Rules *rules, const Expr *formula) {
  if (is_application(rules, formula))
    return add_rule(rules, formula, expr_boolean(rules->arena, true));
  if (formula->kind == EXPR_NOT && is_application(rules, formula->operands[0]))
    return add_rule(rules, formula->operands[0], expr_boolean(rules->arena, false));
  for (unsigned i = 0; i < 2 && (formula->kind == EXPR_EQUAL || formula->kind == EXPR_IFF); i++)
    if (is_application(rules, formula->operands[i]))
      return add_rule(rules, formula->operands[i], formula->operands[1 - i]);
  return false;
}

static void read_formula(Rules *rules, const Expr *formula) {
  int binder_count = (int)rules->binders->len, premise_count = (int)rules->premises->len;
  if (formula->kind == EXPR_FORALL) {
    g_ptr_array_extend(rules->binders, (GPtrArray *)formula->binders, NULL, NULL);
    read_formula(rules, formula->operands[0]);
  } else if (formula->kind == EXPR_IMPLIES) {
    list_add(rules->premises, formula->operands[0]);
    read_formula(rules, formula->operands[1]);
  } else if (formula->kind == EXPR_AND) {
    for (unsigned i = 0; i < formula->count; i++)
      read_formula(rules, formula->operands[i]);
  } else if (formula->kind == EXPR_LET) {
    GHashTable *replacements = arena_pointer_map(rules->arena);
    g_hash_table_insert(replacements, formula->binders->pdata[0], (void *)formula->operands[0]);
    if (list_length(rules->lemma->labels) > 1) // the value could end up under another label
      rules->is_partial = true;
    else
      read_formula(rules, expr_substitute(rules->arena, formula->operands[1], replacements));
  } else if (!read_conclusion(rules, formula)) {
    rules->is_partial = true;
  }
  g_ptr_array_set_size(rules->binders, binder_count);
  g_ptr_array_set_size(rules->premises, premise_count);
}

static const Rules *rules_of(Machine *machine, const LogicFunction *function) {
  Arena *arena = machine->arena;
  if (!machine->rules)
    machine->rules = arena_pointer_map(arena);
  Rules *rules = g_hash_table_lookup(machine->rules, function);
  if (rules)
    return rules;
  rules = ARENA_NEW(arena, Rules);
  *rules = (Rules){.arena = arena,
                   .function = function,
                   .rules = arena_list(arena),
                   .binders = arena_list(arena),
                   .premises = arena_list(arena)};
  const GPtrArray *formulas = function->cases  ? function->cases
                              : function->body ? NULL
                                               : function->axioms;
  FOR_EACH(const Lemma, lemma, formulas) {
    rules->lemma = lemma;
    if (lemma->unsupported.what || !lemma->clause)
      rules->is_partial = true;
    else if (function->cases || lemma->is_axiom)
      read_formula(rules, lemma->clause->predicate);
  }
  g_hash_table_insert(machine->rules, (void *)function, rules);
  return rules;
}

const GPtrArray *rules_ways(Machine *machine, const LogicFunction *function) {
  if (function->unsupported.what || !(function->cases || function->body))
    return NULL;
  const Rules *rules = rules_of(machine, function);
  if (function->body && rules->rules->len == 0) {
    Way way = {.names = arena_list(machine->arena), .condition = function->body};
    g_ptr_array_extend(way.names, function->parameters, NULL, NULL);
    FOR_EACH(const Label, label, function->labels)
      list_add(way.names, label);
    list_add(rules->rules, arena_copy(machine->arena, &way, sizeof way));
  }
  return rules->is_partial ? NULL : rules->rules;
}

typedef struct {
  const Expr *expr;
  Concrete value;
} Conclusion;

static bool conclude(const Scope *scope, void *data) {
  Conclusion *conclusion = data;
  conclusion->value = evaluate(scope, conclusion->expr);
  return false;
}

// `scope` with the rule's names bound to `values`, but for the one at `skipped`.
static Scope rule_scope(const Scope *scope, const Way *rule, const Concrete *values,
                        unsigned skipped, Binding *room) {
  Scope inner = *scope;
  inner.bindings = NULL;
  for (unsigned i = 0; i < rule->names->len; i++) {
    room[i] = (Binding){rule->names->pdata[i], values[i], inner.bindings};
    inner.bindings = i == skipped ? inner.bindings : &room[i];
  }
  return inner;
}

static Concrete derive(const Scope *scope, const Rules *rules, const Concrete *values) {
  bool is_exhaustive = rules->function->cases && !rules->is_partial;
  FOR_EACH(const Way, rule, rules->rules) {
    g_autofree Binding *room = g_new(Binding, rule->names->len + 1);
    Scope inner = rule_scope(scope, rule, values, UINT_MAX, room);
    Conclusion conclusion = {rule->value, concrete_unknown()};
    Concrete applies =
        quantifier_search(&inner, rule->free, rule->condition, true, conclude, &conclusion);
    if (concrete_is_known(conclusion.value))
      return conclusion.value;
    is_exhaustive &= concrete_is(applies, false);
  }
  return is_exhaustive ? concrete_integer(false) : concrete_unknown();
}

static bool same_arguments(const LogicFunction *function, const Concrete *a, const Concrete *b,
                           unsigned skipped) {
  for (unsigned i = 0; i < list_length(function->parameters) + list_length(function->labels); i++)
    if (i != skipped &&
        (a[i].kind != b[i].kind || a[i].kind == CONCRETE_UNDEFINED || a[i].number != b[i].number ||
         (a[i].kind != CONCRETE_INTEGER && a[i].handle != b[i].handle)))
      return false;
  return true;
}

// The solutions found so far for one argument of an inductive predicate. While they are being
// gathered they stand for the predicate, which makes the result its least fixed point.
typedef struct Table {
  const LogicFunction *function;
  const Concrete *values;
  unsigned position;
  GArray *solutions; // Progression, each of one pointer
  const void *name;  // of the argument, in the rule at hand
  bool is_used;
  struct Table *outer;
} Table;

static Table *find_table(const Machine *machine, const LogicFunction *function,
                         const Concrete *values) {
  Table *table = machine->tables;
  while (table && (table->function != function ||
                   !same_arguments(function, table->values, values, table->position)))
    table = table->outer;
  return table;
}

static bool table_holds(const Table *table, Concrete pointer) {
  for (unsigned i = 0; i < table->solutions->len; i++) {
    Concrete solution = g_array_index(table->solutions, Progression, i).first;
    if (solution.object == pointer.object && solution.number == pointer.number)
      return true;
  }
  return false;
}

static bool add_solution(const Scope *scope, void *data) {
  Table *table = data;
  Progression solution = {binding_find(scope->bindings, table->name)->value, 1, 1};
  if (solution.first.kind != CONCRETE_POINTER || table->solutions->len == MOST_SOLUTIONS)
    return false;
  if (!table_holds(table, solution.first))
    g_array_append_val(table->solutions, solution);
  return true;
}

static bool apply_rules_once(const Scope *scope, const Rules *rules, Table *table) {
  FOR_EACH(const Way, rule, rules->rules) {
    g_autofree Binding *room = g_new(Binding, rule->names->len + 1);
    g_autoptr(GPtrArray) unknowns = g_ptr_array_new();
    Scope inner = rule_scope(scope, rule, table->values, table->position, room);
    table->name = rule->names->pdata[table->position];
    g_ptr_array_extend(unknowns, rule->free, NULL, NULL);
    list_add(unknowns, table->name);
    if (!concrete_is(
            quantifier_search(&inner, unknowns, rule->condition, true, add_solution, table), false))
      return false;
  }
  return true;
}

// A derivation that wanders off must not use up the whole run. Returns the steps that are held
// back.
static long hold_back(Machine *machine) {
  long held = MAX(machine->fuel - DERIVATION_STEPS, 0);
  machine->fuel -= held;
  return held;
}

static void give_back(Machine *machine, long held) {
  if (held > 0)
    machine->fuel = MAX(machine->fuel, 0) + held;
}

const Set *rules_solve(const Scope *scope, const LogicFunction *function, const Concrete *values,
                       unsigned position) {
  Machine *machine = scope->machine;
  const Rules *rules = rules_of(machine, function);
  Table *begun = find_table(machine, function, values);
  if (begun && begun->position == position) {
    begun->is_used = true;
    return set_from(machine, g_array_copy(begun->solutions)).set;
  }
  Scope inner = *scope;
  if (list_length(function->labels) > 0)
    inner.now = inner.here = values[function->parameters->len].handle;
  Table table = {.function = function,
                 .values = values,
                 .position = position,
                 .solutions = g_array_new(FALSE, FALSE, sizeof(Progression)),
                 .outer = machine->tables};
  // The derivations under way must not cut this one short, as they do their own repeats.
  const Application *application = machine->application;
  machine->application = NULL;
  machine->tables = &table;
  long held = hold_back(machine);
  bool is_sure = !rules->is_partial;
  for (bool goes_on = is_sure; goes_on;) {
    unsigned known = table.solutions->len;
    is_sure = apply_rules_once(&inner, rules, &table) && machine->fuel >= 0;
    goes_on = is_sure && table.is_used && table.solutions->len > known;
  }
  give_back(machine, held);
  machine->tables = table.outer;
  machine->application = application;
  const Set *solutions = set_from(machine, table.solutions).set;
  return is_sure ? solutions : NULL;
}

Concrete rules_apply(const Scope *scope, const LogicFunction *function, const Concrete *values) {
  Machine *machine = scope->machine;
  Table *table = find_table(machine, function, values);
  if (table && values[table->position].kind == CONCRETE_POINTER) {
    table->is_used = true;
    return concrete_integer(table_holds(table, values[table->position]));
  }
  unsigned depth = 0;
  for (const Application *outer = machine->application->outer; outer; outer = outer->outer) {
    if (outer->function != function)
      continue;
    // A derivation that needs its own conclusion adds nothing to a least predicate.
    if (same_arguments(function, outer->arguments, values, UINT_MAX))
      return function->cases ? concrete_integer(false) : concrete_unknown();
    if (++depth > DEEPEST_DERIVATION)
      return concrete_unknown();
  }
  long held = hold_back(machine);
  Concrete result = derive(scope, rules_of(machine, function), values);
  give_back(machine, held);
  return result;
}
