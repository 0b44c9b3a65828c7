// The values of a bound variable that a recursive predicate or a pattern leaves open, as the length
// and the contents of a list are. More values than needed do no harm, since each is tried.
#include "core/traits.h"
#include "run/machine.h"

enum { MOST_VALUES = 256, MOST_ARGUMENTS = 16, DEEPEST_SEARCH = 200 };

typedef struct {
  const Variable *variable;
  bool enters_predicates;
  GArray *values; // Concrete
} Wanted;

// A predicate whose solutions are being sought.
typedef struct Enquiry {
  const LogicFunction *function;
  const Concrete *arguments;
  unsigned position;
  const void *name; // of the argument at `position`, in the formula at hand
  GArray *solutions;
  bool is_repeated;
  struct Enquiry *outer;
} Enquiry;

static Concrete sublist(Machine *machine, const Sequence *list, size_t from, size_t to) {
  Sequence part = {to - from, .items = from < to ? list->items + from : NULL};
  return (Concrete){.kind = CONCRETE_LIST, .list = arena_copy(machine->arena, &part, sizeof part)};
}

static bool is_pattern(const Scope *scope, const Expr *expr, const Variable *variable) {
  switch (expr->kind) {
  case EXPR_VARIABLE: return expr->variable == variable;
  case EXPR_CAST:
    return expr->type->kind == TYPE_INTEGER && type_is_integral(expr->operands[0]->type) &&
           is_pattern(scope, expr->operands[0], variable);
  case EXPR_ADD:
  case EXPR_SUBTRACT:
    for (unsigned i = 0; i < 2 && type_is_integral(expr->operands[0]->type); i++)
      if (is_pattern(scope, expr->operands[i], variable) &&
          evaluate(scope, expr->operands[1 - i]).kind == CONCRETE_INTEGER)
        return true;
    return false;
  case EXPR_CONS:
  case EXPR_CONCAT:
  case EXPR_LIST:
    for (unsigned i = 0; i < expr->count; i++)
      if (is_pattern(scope, expr->operands[i], variable))
        return true;
    return false;
  default: return false;
  }
}

// Adds the values with which the pattern may be `value`. False if they are not known.
static bool invert(const Scope *scope, const Wanted *wanted, const Expr *pattern, Concrete value) {
  Machine *machine = scope->machine;
  if (pattern->kind == EXPR_VARIABLE) {
    g_array_append_val(wanted->values, value);
    return wanted->values->len <= MOST_VALUES;
  }
  unsigned side = 0;
  while (side + 1 < pattern->count && !is_pattern(scope, pattern->operands[side], wanted->variable))
    side++;
  const Expr *inner = pattern->operands[side];
  if (pattern->kind == EXPR_CAST)
    return invert(scope, wanted, inner, value);
  if (pattern->kind == EXPR_ADD || pattern->kind == EXPR_SUBTRACT) {
    Concrete other = evaluate(scope, pattern->operands[1 - side]);
    bool is_subtracted = pattern->kind == EXPR_SUBTRACT && side == 1;
    value = number_operate(
        machine->arena, pattern->kind == EXPR_ADD || is_subtracted ? EXPR_SUBTRACT : EXPR_ADD,
        type_integer(), is_subtracted ? other : value, is_subtracted ? value : other);
    return value.kind == CONCRETE_INTEGER && invert(scope, wanted, inner, value);
  }
  if (value.kind != CONCRETE_LIST)
    return false;
  size_t count = value.list->count;
  if (pattern->kind == EXPR_LIST)
    return count != pattern->count || invert(scope, wanted, inner, value.list->items[side]);
  if (pattern->kind == EXPR_CONS)
    return count == 0 ||
           invert(scope, wanted, inner,
                  side ? sublist(machine, value.list, 1, count) : value.list->items[0]);
  for (size_t cut = 0; cut <= count; cut++)
    if (!invert(scope, wanted, inner,
                sublist(machine, value.list, side ? cut : 0, side ? count : cut)))
      return false;
  return true;
}

// --- Predicates ---

static bool is_same_enquiry(Machine *machine, const Enquiry *a, const Enquiry *b) {
  if (a->function != b->function || a->position != b->position)
    return false;
  unsigned count = a->function->parameters->len;
  for (unsigned i = 0; i < count + list_length(a->function->labels); i++) {
    Concrete x = a->arguments[i], y = b->arguments[i];
    const Variable *parameter = i < count ? a->function->parameters->pdata[i] : NULL;
    if (x.kind != y.kind ||
        (parameter ? concrete_is_known(x) &&
                         !concrete_is(concrete_equal(machine, parameter->type, x, y), true)
                   : x.handle != y.handle))
      return false;
  }
  return true;
}

static bool note_solution(const Scope *scope, void *data) {
  Enquiry *enquiry = data;
  Concrete value = binding_find(scope->bindings, enquiry->name)->value;
  g_array_append_val(enquiry->solutions, value);
  return concrete_is_known(value) && enquiry->solutions->len <= MOST_VALUES;
}

static bool solve_way(const Scope *scope, Enquiry *enquiry, const Way *way) {
  const LogicFunction *function = enquiry->function;
  unsigned count = function->parameters->len;
  g_autoptr(GPtrArray) unknowns = g_ptr_array_new();
  Binding room[MOST_ARGUMENTS];
  Scope inner = *scope;
  inner.bindings = NULL;
  for (unsigned i = 0; i < way->names->len; i++) {
    room[i] = (Binding){way->names->pdata[i], enquiry->arguments[i], inner.bindings};
    inner.bindings = &room[i];
    if (i == count)
      inner.now = inner.here = enquiry->arguments[i].handle;
    if (enquiry->arguments[i].kind == CONCRETE_UNKNOWN)
      list_add(unknowns, way->names->pdata[i]);
  }
  FOR_EACH(const Variable, variable, way->free)
    list_add(unknowns, variable);
  enquiry->name = way->names->pdata[enquiry->position];
  return concrete_is(
      quantifier_search(&inner, unknowns, way->condition, true, note_solution, enquiry), false);
}

// Where the search comes back to itself, it has an answer only if that is "none".
static bool solve(const Scope *scope, Enquiry *enquiry) {
  Machine *machine = scope->machine;
  unsigned depth = 0;
  for (Enquiry *outer = machine->enquiry; outer; outer = outer->outer, depth++)
    if (is_same_enquiry(machine, outer, enquiry))
      return outer->is_repeated = true;
  const GPtrArray *ways = rules_ways(machine, enquiry->function);
  bool is_known = ways && depth < DEEPEST_SEARCH;
  enquiry->outer = machine->enquiry;
  machine->enquiry = enquiry;
  FOR_EACH(const Way, way, ways)
    is_known = is_known && solve_way(scope, enquiry, way);
  machine->enquiry = enquiry->outer;
  return is_known && machine->fuel >= 0 && !(enquiry->is_repeated && enquiry->solutions->len > 0);
}

static bool from_predicate(const Scope *scope, const Wanted *wanted, const Expr *apply) {
  Concrete arguments[MOST_ARGUMENTS];
  g_autoptr(GArray) solutions = g_array_new(false, false, sizeof(Concrete));
  Enquiry enquiry = {apply->logic_function, arguments, apply->count, .solutions = solutions};
  if (apply->count + list_length(apply->logic_function->labels) > MOST_ARGUMENTS ||
      !application_labels(scope, apply, arguments + apply->count))
    return false;
  bool has_anchor = false;
  for (unsigned i = 0; i < apply->count; i++) {
    arguments[i] = evaluate(scope, apply->operands[i]);
    has_anchor |= arguments[i].kind == CONCRETE_POINTER;
    if (concrete_is_known(arguments[i]))
      continue;
    arguments[i] = concrete_unknown();
    if (is_pattern(scope, apply->operands[i], wanted->variable))
      enquiry.position = i;
  }
  if (!has_anchor || enquiry.position == apply->count || !solve(scope, &enquiry))
    return false;
  for (unsigned i = 0; i < solutions->len; i++)
    if (!invert(scope, wanted, apply->operands[enquiry.position],
                g_array_index(solutions, Concrete, i)))
      return false;
  return true;
}

// --- Formulas ---

static bool from_formula(const Scope *scope, const Wanted *wanted, const Expr *expr, bool truth);

static bool from_one_of(const Scope *scope, const Wanted *wanted, const Expr *expr, bool truth) {
  unsigned known = wanted->values->len;
  if (from_formula(scope, wanted, expr, truth))
    return true;
  g_array_set_size(wanted->values, known);
  return false;
}

static bool from_connective(const Scope *scope, const Wanted *wanted, const Expr *expr,
                            bool truth) {
  bool needs_all = truth == (expr->kind == EXPR_AND);
  for (unsigned i = 0; i < expr->count; i++) {
    bool side = i == 0 && expr->kind == EXPR_IMPLIES ? !truth : truth;
    if (from_one_of(scope, wanted, expr->operands[i], side) == needs_all)
      return needs_all;
  }
  return !needs_all;
}

static bool from_conditional(const Scope *scope, const Wanted *wanted, const Expr *expr,
                             bool truth) {
  for (unsigned side = 0; side < 2; side++)
    if (!from_one_of(scope, wanted, expr->operands[0], side == 0) &&
        !from_formula(scope, wanted, expr->operands[1 + side], truth))
      return false;
  return true;
}

static bool from_equation(const Scope *scope, const Wanted *wanted, const Expr *expr) {
  for (unsigned i = 0; i < 2; i++) {
    if (!is_pattern(scope, expr->operands[i], wanted->variable))
      continue;
    Concrete value = evaluate(scope, expr->operands[1 - i]);
    if (concrete_is_known(value) && value.kind != CONCRETE_SET)
      return invert(scope, wanted, expr->operands[i], value);
  }
  return false;
}

static bool from_members(const Scope *scope, const Wanted *wanted, const Expr *expr) {
  const Set *set = is_pattern(scope, expr->operands[0], wanted->variable)
                       ? set_of(scope->machine, evaluate(scope, expr->operands[1]))
                       : NULL;
  for (size_t i = 0; set && i < set->count; i++)
    for (Wide j = 0; j < set->parts[i].count; j++)
      if (!invert(scope, wanted, expr->operands[0], progression_member(&set->parts[i], j)))
        return false;
  return set != NULL;
}

// Adds the values with which `expr` may be `truth`. False if they are not known.
static bool from_formula(const Scope *scope, const Wanted *wanted, const Expr *expr, bool truth) {
  if (concrete_is(evaluate(scope, expr), !truth))
    return true;
  if (!expr_mentions(expr, wanted->variable) && expr->kind != EXPR_CONDITIONAL)
    return false;
  Scope inner = *scope;
  switch (expr->kind) {
  case EXPR_NOT: return from_formula(scope, wanted, expr->operands[0], !truth);
  case EXPR_AND:
  case EXPR_OR:
  case EXPR_IMPLIES: return from_connective(scope, wanted, expr, truth);
  case EXPR_CONDITIONAL: return from_conditional(scope, wanted, expr, truth);
  case EXPR_EQUAL:
  case EXPR_NOT_EQUAL:
    return truth == (expr->kind == EXPR_EQUAL) && from_equation(scope, wanted, expr);
  case EXPR_MEMBER: return truth && from_members(scope, wanted, expr);
  case EXPR_APPLY: return truth && wanted->enters_predicates && from_predicate(scope, wanted, expr);
  case EXPR_AT:
    inner.now = label_find(scope, expr->label);
    return inner.now && from_formula(&inner, wanted, expr->operands[0], truth);
  default: return false;
  }
}

int solutions_find(const Scope *scope, const Variable *const *variables, unsigned count,
                   const Expr *body, bool truth, GArray *values) {
  Binding room[MOST_BINDERS];
  Scope inner = *scope;
  for (unsigned i = 0; i < count; i++) {
    room[i] = (Binding){variables[i], concrete_unknown(), inner.bindings};
    inner.bindings = &room[i];
  }
  // Equations are the cheaper.
  for (unsigned pass = 0; pass < 2; pass++)
    for (unsigned i = 0; i < count; i++)
      if (variables[i]->type->kind != TYPE_FLOAT &&
          from_one_of(&inner, &(Wanted){variables[i], pass == 1, values}, body, truth))
        return (int)i;
  return -1;
}
