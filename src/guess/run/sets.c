// Sets, kept as progressions so that a range costs the same whatever its length.
#include "run/machine.h"

enum { MOST_LISTED = 1 << 16 };
// An open range ends here. No pointer or machine integer gets that far.
static const Wide horizon = (Wide)1 << 72;

static GArray *parts_new(void) {
  return g_array_new(FALSE, FALSE, sizeof(Progression));
}

static void add_part(GArray *parts, Concrete first, Wide count, Wide stride) {
  if (count <= 0)
    return;
  if (stride < 0)
    first.number += stride * (count - 1);
  Progression part = {first, stride == 0 ? 1 : count, count == 1 || stride == 0 ? 1 : ABS(stride)};
  g_array_append_val(parts, part);
}

Concrete set_from(Machine *machine, GArray *progressions) {
  Set *set = ARENA_NEW(machine->arena, Set);
  set->count = progressions->len;
  set->parts = arena_copy(machine->arena, progressions->data, set->count * sizeof(Progression));
  g_array_unref(progressions);
  return (Concrete){.kind = CONCRETE_SET, .set = set};
}

static Concrete give_up(GArray *parts) {
  g_array_unref(parts);
  return concrete_unknown();
}

const Set *set_of(Machine *machine, Concrete value) {
  if (!concrete_is_known(value))
    return NULL;
  if (value.kind == CONCRETE_SET)
    return value.set;
  Set *set = ARENA_NEW(machine->arena, Set);
  *set = (Set){1, arena_copy(machine->arena, &(Progression){value, 1, 1}, sizeof(Progression))};
  return set;
}

Concrete progression_member(const Progression *progression, Wide index) {
  Concrete member = progression->first;
  member.number += index * progression->stride;
  return member;
}

// Concrete: each member. NULL if it is unknown or too large.
static GArray *list_members(Machine *machine, Concrete value) {
  const Set *set = set_of(machine, value);
  Wide total = 0;
  for (size_t i = 0; set && i < set->count; i++)
    total += set->parts[i].count;
  if (!set || total > MOST_LISTED || !machine_spend(machine, total))
    return NULL;
  GArray *members = g_array_new(FALSE, FALSE, sizeof(Concrete));
  for (size_t i = 0; i < set->count; i++)
    for (Wide j = 0; j < set->parts[i].count; j++) {
      Concrete member = progression_member(&set->parts[i], j);
      g_array_append_val(members, member);
    }
  return members;
}

static bool is_countable(Concrete value) {
  return (value.kind == CONCRETE_INTEGER || value.kind == CONCRETE_POINTER) &&
         ABS(value.number) <= horizon << 40;
}

static bool add_sums(Machine *machine, GArray *parts, Progression a, Progression b, Wide stride) {
  Wide reach = (horizon << 40) / MAX(ABS(stride), 1);
  if (!is_countable(a.first) || b.first.kind != CONCRETE_INTEGER ||
      ABS(b.first.number) + b.count * b.stride > reach)
    return false;
  a.first.number += b.first.number * stride;
  b.stride *= stride;
  if (a.count > 1 && b.count * b.stride == a.stride) { // whole rows of a matrix
    add_part(parts, a.first, a.count * b.count, b.stride);
    return true;
  }
  Progression few = a.count < b.count ? a : b, many = a.count < b.count ? b : a;
  if (few.count > MOST_LISTED || !machine_spend(machine, few.count))
    return false;
  for (Wide i = 0; i < few.count; i++, a.first.number += few.stride)
    add_part(parts, a.first, many.count, many.stride);
  return true;
}

Concrete set_offset(Machine *machine, Concrete base, Concrete index, Wide stride) {
  if (is_countable(base) && index.kind == CONCRETE_INTEGER && ABS(index.number) <= horizon &&
      ABS(stride) < (Wide)1 << 40) {
    base.number += index.number * stride;
    return base;
  }
  if (base.kind != CONCRETE_SET && index.kind != CONCRETE_SET)
    return concrete_doubt(base, index);
  const Set *bases = set_of(machine, base), *indexes = set_of(machine, index);
  if (!bases || !indexes)
    return concrete_doubt(base, index);
  GArray *parts = parts_new();
  for (size_t i = 0; i < bases->count; i++)
    for (size_t j = 0; j < indexes->count; j++)
      if (!add_sums(machine, parts, bases->parts[i], indexes->parts[j], stride))
        return give_up(parts);
  return set_from(machine, parts);
}

Concrete set_load(const Snapshot *at, Concrete pointers, const Type *type, const Field *bit_field) {
  g_autoptr(GArray) members = list_members(at->machine, pointers);
  if (!members)
    return concrete_unknown();
  GArray *parts = parts_new();
  for (unsigned i = 0; i < members->len; i++) {
    Concrete value = memory_load(at, g_array_index(members, Concrete, i), type, bit_field);
    if (!concrete_is_known(value))
      return give_up(parts);
    add_part(parts, value, 1, 1);
  }
  return set_from(at->machine, parts);
}

static bool progression_holds(const Progression *part, Concrete value) {
  Wide distance = value.number - part->first.number;
  return value.kind == part->first.kind &&
         (value.kind != CONCRETE_POINTER || value.object == part->first.object) && distance >= 0 &&
         distance % part->stride == 0 && distance / part->stride < part->count;
}

static Concrete set_holds(Machine *machine, const Type *element, const Set *set, Concrete value) {
  Concrete result = concrete_integer(false);
  machine_spend(machine, set->count);
  for (size_t i = 0; i < set->count && !concrete_is(result, true); i++) {
    const Progression *part = &set->parts[i];
    if (part->count == 1)
      result = concrete_or(result, concrete_equal(machine, element, value, part->first));
    else if (is_countable(value) && ABS(value.number) < horizon)
      result = concrete_or(result, concrete_integer(progression_holds(part, value)));
    else
      result = concrete_unknown();
  }
  return result;
}

static Concrete set_covers(Machine *machine, const Type *element, const Set *set,
                           const Progression *part) {
  for (size_t i = 0; i < set->count && part->count > 1; i++) {
    const Progression *other = &set->parts[i];
    if (part->stride % other->stride == 0 && progression_holds(other, part->first) &&
        progression_holds(other, progression_member(part, part->count - 1)))
      return concrete_integer(true);
  }
  Concrete result = part->count > MOST_LISTED ? concrete_unknown() : concrete_integer(true);
  for (Wide i = 0; i < MIN(part->count, MOST_LISTED) && !concrete_is(result, false); i++) {
    if (machine->fuel < 0)
      return concrete_unknown();
    result = concrete_and(result, set_holds(machine, element, set, progression_member(part, i)));
  }
  return result;
}

Concrete set_subset(Machine *machine, const Type *element, Concrete a, Concrete b) {
  const Set *inner = set_of(machine, a), *outer = set_of(machine, b);
  if (!inner || !outer)
    return concrete_doubt(a, b);
  Concrete result = concrete_integer(true);
  for (size_t i = 0; i < inner->count; i++)
    result = concrete_and(result, set_covers(machine, element, outer, &inner->parts[i]));
  return result;
}

static Concrete evaluate_range(const Scope *scope, const Expr *expr) {
  Concrete low =
      expr->operands[0] ? evaluate(scope, expr->operands[0]) : concrete_integer(-horizon);
  Concrete high =
      expr->operands[1] ? evaluate(scope, expr->operands[1]) : concrete_integer(horizon);
  if (low.kind != CONCRETE_INTEGER || high.kind != CONCRETE_INTEGER || ABS(low.number) > horizon ||
      ABS(high.number) > horizon)
    return concrete_doubt(low, high);
  GArray *parts = parts_new();
  add_part(parts, low, high.number - low.number + 1, 1);
  return set_from(scope->machine, parts);
}

static Concrete evaluate_union(const Scope *scope, const Expr *expr) {
  GArray *parts = parts_new();
  for (unsigned i = 0; i < expr->count; i++) {
    const Set *set = set_of(scope->machine, evaluate(scope, expr->operands[i]));
    if (!set)
      return give_up(parts);
    g_array_append_vals(parts, set->parts, set->count);
  }
  return set_from(scope->machine, parts);
}

static Concrete intersect(Machine *machine, const Type *element, Concrete a, Concrete b) {
  g_autoptr(GArray) members = list_members(machine, a);
  const Set *other = set_of(machine, members ? b : a);
  if (!members)
    members = list_members(machine, b);
  if (!members || !other)
    return concrete_unknown();
  GArray *parts = parts_new();
  for (unsigned i = 0; i < members->len; i++) {
    Concrete member = g_array_index(members, Concrete, i);
    Concrete is_shared = set_holds(machine, element, other, member);
    if (!concrete_is_known(is_shared))
      return give_up(parts);
    add_part(parts, member, is_shared.number, 1);
  }
  return set_from(machine, parts);
}

typedef struct {
  const Expr *element;
  GArray *parts;
} Collection;

static bool collect(const Scope *scope, void *data) {
  Collection *collection = data;
  const Set *set = set_of(scope->machine, evaluate(scope, collection->element));
  if (set)
    g_array_append_vals(collection->parts, set->parts, set->count);
  return set != NULL;
}

static Concrete evaluate_comprehension(const Scope *scope, const Expr *expr) {
  Collection collection = {expr->operands[0], parts_new()};
  Concrete ended_early =
      quantifier_search(scope, expr->binders, expr->operands[1], true, collect, &collection);
  return concrete_is(ended_early, false) ? set_from(scope->machine, collection.parts)
                                         : give_up(collection.parts);
}

static Concrete apply_to_members(Machine *machine, const Expr *expr, Concrete a, Concrete b) {
  switch (expr->kind) {
  case EXPR_CAST: return concrete_cast(machine, a, expr->type->element);
  case EXPR_FIELD: return aggregate_field(machine, a, expr->field);
  case EXPR_INDEX: return aggregate_element(machine, a, expr_member_type(expr->operands[0]), b);
  default: return concrete_operate(machine, expr, a, b);
  }
}

static Concrete lift(const Scope *scope, const Expr *expr) {
  Machine *machine = scope->machine;
  const Type *from = expr_member_type(expr->operands[0]), *to = expr->type->element;
  Concrete a = evaluate(scope, expr->operands[0]);
  Concrete b = expr->count > 1 ? evaluate(scope, expr->operands[1]) : concrete_integer(0);
  if (expr->kind == EXPR_CAST && ((from->kind == TYPE_POINTER && to->kind == TYPE_POINTER) ||
                                  (type_is_integral(from) && to->kind == TYPE_INTEGER)))
    return a;
  if ((expr->kind == EXPR_ADD || expr->kind == EXPR_SUBTRACT) &&
      type_is_integral(expr_member_type(expr->operands[1]))) {
    Wide stride = from->kind == TYPE_POINTER ? from->element->size : 1;
    return set_offset(machine, a, b, expr->kind == EXPR_ADD ? stride : -stride);
  }
  g_autoptr(GArray) lefts = list_members(machine, a);
  g_autoptr(GArray) rights = list_members(machine, b);
  if (!lefts || !rights || !machine_spend(machine, (Wide)lefts->len * rights->len))
    return concrete_unknown();
  GArray *parts = parts_new();
  for (unsigned i = 0; i < lefts->len * rights->len; i++) {
    Concrete left = g_array_index(lefts, Concrete, i / rights->len);
    Concrete right = expr->count > 1 ? g_array_index(rights, Concrete, i % rights->len) : left;
    Concrete value = apply_to_members(machine, expr, left, right);
    if (!concrete_is_known(value))
      return give_up(parts);
    add_part(parts, value, 1, 1);
  }
  return set_from(machine, parts);
}

Concrete evaluate_set(const Scope *scope, const Expr *expr) {
  Machine *machine = scope->machine;
  switch (expr->kind) {
  case EXPR_RANGE: return evaluate_range(scope, expr);
  case EXPR_UNION: return evaluate_union(scope, expr);
  case EXPR_COMPREHENSION: return evaluate_comprehension(scope, expr);
  case EXPR_INTERSECTION: {
    Concrete result = evaluate(scope, expr->operands[0]);
    for (unsigned i = 1; i < expr->count; i++)
      result = intersect(machine, expr->type->element, result, evaluate(scope, expr->operands[i]));
    return result;
  }
  case EXPR_MEMBER:
  case EXPR_SUBSET: {
    Concrete inner = evaluate(scope, expr->operands[0]);
    return set_subset(machine, expr_member_type(expr->operands[0]), inner,
                      evaluate(scope, expr->operands[1]));
  }
  default: return lift(scope, expr);
  }
}
