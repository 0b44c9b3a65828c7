// Expressions. Whatever cannot be computed comes out as unknown, and spreads as Kleene's logic
// says.
#include "core/traits.h"
#include "run/machine.h"

#include <math.h>

enum { DEEPEST_NESTING = 10000 };

static bool is_set(const Expr *expr) {
  return expr->type->kind == TYPE_SET;
}

const Field *lvalue_bit_field(const Expr *lvalue) {
  return lvalue->kind == EXPR_FIELD && lvalue->field->is_bit_field ? lvalue->field : NULL;
}

// Whether it is read from memory, and not out of a value.
static bool lies_in_memory(const Scope *scope, const Expr *expr) {
  switch (expr->kind) {
  case EXPR_VARIABLE:
    return expr->variable->in_memory && !scope->now->is_initial &&
           !binding_find(scope->bindings, expr->variable);
  case EXPR_DEREF: return true;
  case EXPR_FIELD: return lies_in_memory(scope, expr->operands[0]);
  case EXPR_INDEX:
    return expr_member_type(expr->operands[0])->kind == TYPE_POINTER ||
           lies_in_memory(scope, expr->operands[0]);
  default: return false;
  }
}

static Concrete at_label(const Scope *scope, const Expr *expr,
                         Concrete (*read)(const Scope *, const Expr *)) {
  Scope inner = *scope;
  inner.now = label_find(scope, expr->label);
  return inner.now ? read(&inner, expr->operands[0]) : concrete_unknown();
}

static Concrete locate_union(const Scope *scope, const Expr *expr) {
  GArray *parts = g_array_new(FALSE, FALSE, sizeof(Progression));
  for (unsigned i = 0; i < expr->count; i++) {
    const Set *set = set_of(scope->machine, locate(scope, expr->operands[i]));
    if (!set) {
      g_array_unref(parts);
      return concrete_unknown();
    }
    g_array_append_vals(parts, set->parts, set->count);
  }
  return set_from(scope->machine, parts);
}

Concrete locate(const Scope *scope, const Expr *lvalue) {
  Machine *machine = scope->machine;
  switch (lvalue->kind) {
  case EXPR_VARIABLE:
    return lvalue->variable->in_memory ? variable_read(scope->now, lvalue->variable)
                                       : concrete_unknown();
  case EXPR_DEREF: return evaluate(scope, lvalue->operands[0]);
  case EXPR_FIELD:
    return set_offset(machine, locate(scope, lvalue->operands[0]),
                      concrete_integer(lvalue->field->is_bit_field ? 0 : lvalue->field->offset), 1);
  case EXPR_INDEX: {
    const Expr *base = lvalue->operands[0];
    const Type *type = expr_member_type(base);
    Concrete start = type->kind == TYPE_POINTER ? evaluate(scope, base) : locate(scope, base);
    return set_offset(machine, start, evaluate(scope, lvalue->operands[1]), type->element->size);
  }
  case EXPR_AT: return at_label(scope, lvalue, locate);
  case EXPR_UNION: return locate_union(scope, lvalue);
  default: return concrete_unknown();
  }
}

static Concrete read_variable(const Scope *scope, const Variable *variable) {
  const Binding *binding = binding_find(scope->bindings, variable);
  if (binding)
    return binding->value;
  if (scope->now->is_initial)
    return variable->initializer ? evaluate(scope, variable->initializer) : concrete_unknown();
  Concrete value = variable_read(scope->now, variable);
  return variable->in_memory ? memory_load(scope->now, value, variable->type, NULL) : value;
}

static Concrete read_part(const Scope *scope, const Expr *expr) {
  if (lies_in_memory(scope, expr))
    return (is_set(expr) ? set_load : memory_load)(scope->now, locate(scope, expr),
                                                   expr_member_type(expr), lvalue_bit_field(expr));
  if (is_set(expr))
    return evaluate_set(scope, expr);
  Concrete whole = evaluate(scope, expr->operands[0]);
  if (expr->kind == EXPR_FIELD)
    return aggregate_field(scope->machine, whole, expr->field);
  return aggregate_element(scope->machine, whole, expr->operands[0]->type,
                           evaluate(scope, expr->operands[1]));
}

Concrete concrete_operate(Machine *machine, const Expr *expr, Concrete a, Concrete b) {
  if (expr->kind == EXPR_EUCLIDEAN_DIVIDE && expr->is_implicit) // a character of __DATE__
    return concrete_integer((unsigned char)mpz_get_ui(expr->operands[0]->integer));
  const Type *type = expr_member_type(expr->operands[0]);
  if (type->kind != TYPE_POINTER)
    return number_operate(machine->arena, expr->kind, expr_member_type(expr), a, b);
  Wide size = MAX(type->element->size, 1);
  if (b.kind != CONCRETE_POINTER)
    return set_offset(machine, a, b, expr->kind == EXPR_ADD ? size : -size);
  if (a.kind != CONCRETE_POINTER)
    return concrete_doubt(a, b);
  if (a.object != b.object || (a.number - b.number) % size != 0)
    return concrete_unknown();
  return concrete_integer((a.number - b.number) / size);
}

Concrete concrete_equal(Machine *machine, const Type *type, Concrete a, Concrete b) {
  if (a.kind == CONCRETE_PROBE || b.kind == CONCRETE_PROBE)
    return a.kind == CONCRETE_PROBE ? probe_compare(a, b) : probe_compare(b, a);
  if (!concrete_is_known(a) || !concrete_is_known(b))
    return concrete_doubt(a, b);
  if (a.kind == CONCRETE_SET || b.kind == CONCRETE_SET) {
    const Type *element = type->kind == TYPE_SET ? type->element : type;
    return concrete_and(set_subset(machine, element, a, b), set_subset(machine, element, b, a));
  }
  if (a.kind == CONCRETE_POINTER && b.kind == CONCRETE_POINTER)
    return concrete_integer(a.object == b.object && a.number == b.number);
  if (a.kind >= CONCRETE_BYTES && a.kind == b.kind)
    return aggregate_equal(machine, type, a, b);
  return number_compare(EXPR_EQUAL, a, b);
}

static Concrete compare(const Scope *scope, const Expr *expr) {
  Concrete a = evaluate(scope, expr->operands[0]), b = evaluate(scope, expr->operands[1]);
  if (expr->kind == EXPR_EQUAL || expr->kind == EXPR_NOT_EQUAL) {
    Concrete equal = concrete_equal(scope->machine, expr->operands[0]->type, a, b);
    return expr->kind == EXPR_EQUAL ? equal : concrete_not(equal);
  }
  if (a.kind != CONCRETE_POINTER || b.kind != CONCRETE_POINTER)
    return number_compare(expr->kind, a, b);
  if (a.object != b.object)
    return concrete_integer(false);
  return number_compare(expr->kind, concrete_integer(a.number), concrete_integer(b.number));
}

static Concrete connect(const Scope *scope, const Expr *expr) {
  Concrete result = evaluate(scope, expr->operands[0]);
  if (expr->kind == EXPR_IFF)
    return number_compare(EXPR_EQUAL, result, evaluate(scope, expr->operands[1]));
  if (expr->kind == EXPR_IMPLIES)
    result = concrete_not(result);
  bool decisive = expr->kind != EXPR_AND;
  for (unsigned i = 1; i < expr->count && !concrete_is(result, decisive); i++)
    result = (decisive ? concrete_or : concrete_and)(result, evaluate(scope, expr->operands[i]));
  return result;
}

Concrete concrete_cast(Machine *machine, Concrete value, const Type *to) {
  if (value.kind == CONCRETE_POINTER) {
    if (to->kind == TYPE_POINTER)
      return value;
    if (to->kind == TYPE_BOOLEAN)
      return concrete_integer(value.object != machine->absolute || value.number != 0);
    return number_convert(machine->arena, pointer_to_integer(machine, value), to);
  }
  if (to->kind == TYPE_POINTER)
    return value.kind == CONCRETE_INTEGER ? pointer_from_integer(machine, (uint64_t)value.number)
                                          : concrete_doubt(value, value);
  if (value.kind >= CONCRETE_BYTES || (value.kind == CONCRETE_PROBE && to->kind == TYPE_INTEGER))
    return value;
  return number_convert(machine->arena, value, to);
}

static Concrete cast(const Scope *scope, const Expr *expr) {
  const Expr *operand = expr->operands[0];
  if (expr_member_type(operand)->kind == TYPE_ARRAY && expr_member_type(expr)->kind == TYPE_POINTER)
    return locate(scope, operand);
  if (is_set(expr))
    return evaluate_set(scope, expr);
  Concrete value = evaluate(scope, operand);
  if (type_equal(operand->type, expr->type))
    return value;
  return concrete_cast(scope->machine, value, expr->type);
}

static Concrete evaluate_let(const Scope *scope, const Expr *expr) {
  Binding binding = {expr->binders->pdata[0], evaluate(scope, expr->operands[0]), scope->bindings};
  Scope inner = *scope;
  inner.bindings = &binding;
  return evaluate(&inner, expr->operands[1]);
}

static Concrete evaluate_constant(Machine *machine, const Expr *expr) {
  switch (expr->kind) {
  case EXPR_REAL:
    return expr->type->kind == TYPE_FLOAT
               ? concrete_float(expr->rational, expr->type->bits)
               : (Concrete){.kind = CONCRETE_REAL, .rational = expr->rational};
  case EXPR_INFINITY: return (Concrete){.kind = CONCRETE_FLOAT, .real = INFINITY};
  case EXPR_NAN: return (Concrete){.kind = CONCRETE_FLOAT, .real = NAN};
  case EXPR_NULL: return concrete_pointer(machine->absolute, 0);
  case EXPR_FUNCTION: return concrete_pointer(object_of_function(machine, expr->function), 0);
  default: return concrete_from_mpz(machine->arena, expr->integer);
  }
}

static Concrete evaluate_is_set(const Scope *scope, const Expr *lvalue) {
  if (!scope->machine->program->checks_initialization)
    return concrete_integer(true);
  Concrete value = evaluate(scope, lvalue);
  if (value.kind == CONCRETE_UNDEFINED)
    return concrete_integer(false);
  return concrete_is_known(value) ? concrete_integer(true) : concrete_unknown();
}

static Concrete evaluate_group(const Scope *scope, const Expr *expr) {
  ExprKind kind = expr->kind;
  if (kind_is(kind, TRAIT_OBJECT_RULE))
    return evaluate_object_rule(scope, expr);
  if (kind_is(kind, TRAIT_CONSTANT))
    return evaluate_constant(scope->machine, expr);
  if (kind_is(kind, TRAIT_ARITHMETIC | TRAIT_FLOAT_TEST)) {
    if (is_set(expr))
      return evaluate_set(scope, expr);
    Concrete a = evaluate(scope, expr->operands[0]);
    return concrete_operate(scope->machine, expr, a,
                            expr->count > 1 ? evaluate(scope, expr->operands[1]) : a);
  }
  if (kind_is(kind, TRAIT_COMPARISON))
    return compare(scope, expr);
  if (kind_is(kind, TRAIT_CONNECTIVE))
    return connect(scope, expr);
  if (kind_is(kind, TRAIT_AGGREGATE))
    return evaluate_aggregate(scope, expr);
  if (kind_is(kind, TRAIT_FOLD))
    return evaluate_fold(scope, expr);
  if (kind_is(kind, TRAIT_SET_FORMER | TRAIT_SET_TEST))
    return evaluate_set(scope, expr);
  if (kind_is(kind, TRAIT_LIST))
    return evaluate_list(scope, expr);
  if (kind_is(kind, TRAIT_POINTERS_TEST | TRAIT_BLOCK_QUERY))
    return evaluate_pointer_test(scope, expr);
  return concrete_unknown();
}

static Concrete evaluate_node(const Scope *scope, const Expr *expr) {
  switch (expr->kind) {
  case EXPR_VARIABLE: return read_variable(scope, expr->variable);
  case EXPR_DEREF:
  case EXPR_FIELD:
  case EXPR_INDEX: return read_part(scope, expr);
  case EXPR_ADDRESS: return locate(scope, expr->operands[0]);
  case EXPR_NOT: return concrete_not(evaluate(scope, expr->operands[0]));
  case EXPR_CONDITIONAL: {
    Concrete condition = evaluate(scope, expr->operands[0]);
    return condition.kind == CONCRETE_INTEGER
               ? evaluate(scope, expr->operands[condition.number ? 1 : 2])
               : concrete_unknown();
  }
  case EXPR_CAST: return cast(scope, expr);
  case EXPR_AT: return at_label(scope, expr, evaluate);
  case EXPR_LET: return evaluate_let(scope, expr);
  case EXPR_FORALL:
    return concrete_not(
        quantifier_search(scope, expr->binders, expr->operands[0], false, NULL, NULL));
  case EXPR_EXISTS:
    return quantifier_search(scope, expr->binders, expr->operands[0], true, NULL, NULL);
  case EXPR_APPLY: return evaluate_application(scope, expr);
  case EXPR_IS_SET: return evaluate_is_set(scope, expr->operands[0]);
  default: return evaluate_group(scope, expr);
  }
}

Concrete evaluate(const Scope *scope, const Expr *expr) {
  Machine *machine = scope->machine;
  if (--machine->fuel < 0 || machine->nesting >= DEEPEST_NESTING)
    return concrete_unknown();
  machine->nesting++;
  Confinement confinement = machine->confinement;
  if (expr->type->kind == TYPE_BOOLEAN && !machine->is_confinement_fixed)
    machine->confinement = expr->is_in_code ? ARRAYS_NONE : ARRAYS_WRITTEN;
  Concrete value = evaluate_node(scope, expr);
  if (value.kind == CONCRETE_POINTER && expr->type->kind == TYPE_POINTER)
    value = pointer_with_array(scope, expr, value);
  machine->confinement = confinement;
  machine->nesting--;
  if (value.kind == CONCRETE_BIG) // it takes that much time and memory
    machine_spend(machine, 4 * mpz_size(value.big));
  else if (value.kind == CONCRETE_REAL)
    machine_spend(
        machine, 4 * (mpz_size(mpq_numref(value.rational)) + mpz_size(mpq_denref(value.rational))));
  if (value.kind == CONCRETE_UNDEFINED && !value.culprit)
    value.culprit = expr;
  return value;
}
