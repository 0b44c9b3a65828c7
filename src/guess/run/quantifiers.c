// Quantifiers, sums and products, by going through the values that can matter.
#include "core/traits.h"
#include "run/machine.h"

#include <string.h>

enum { LONGEST_RANGE = 1 << 20, SAMPLES = 12 };

typedef struct {
  const Expr *body;
  bool wanted;
  Found found;
  void *data;
} Search;

// One variable of a search, with those that come after it.
typedef struct {
  const Search *search;
  const Scope *scope;
  const Variable *variable;
  const Variable *rest[MOST_BINDERS];
  unsigned rest_count;
} Level;

typedef struct {
  GArray *compared; // Concrete
} Probe;

Concrete probe_compare(Concrete probe, Concrete other) {
  if (other.kind == CONCRETE_PROBE && other.handle == probe.handle)
    return concrete_integer(true);
  if (other.kind != CONCRETE_INTEGER && other.kind != CONCRETE_POINTER)
    return concrete_unknown();
  GArray *compared = ((Probe *)probe.handle)->compared;
  for (unsigned i = 0; i < compared->len; i++) {
    Concrete seen = g_array_index(compared, Concrete, i);
    if (seen.number == other.number &&
        (seen.kind != CONCRETE_POINTER || seen.object == other.object))
      return concrete_integer(false);
  }
  g_array_append_val(compared, other);
  return concrete_integer(false);
}

static Concrete search_all(const Search *search, const Scope *scope,
                           const Variable *const *variables, unsigned count);

static Concrete try_value(const Level *level, const Search *search, Concrete value) {
  Binding binding = {level->variable, value, level->scope->bindings};
  Scope inner = *level->scope;
  inner.bindings = &binding;
  return search_all(search, &inner, level->rest, level->rest_count);
}

static Concrete try_range(const Level *level, Wide least, Wide greatest) {
  Concrete result = concrete_integer(false);
  for (Wide value = least; value <= greatest && !concrete_is(result, true); value++) {
    if (level->scope->machine->fuel < 0)
      return concrete_unknown();
    result = concrete_or(result, try_value(level, level->search, concrete_integer(value)));
  }
  return result;
}

static bool may_hold(Interval interval, Wide number) {
  return (interval.least <= number || interval.least == -UNBOUNDED) &&
         (number <= interval.greatest || interval.greatest == UNBOUNDED);
}

// If the variable is only ever compared for equality, all values but those it is compared with
// behave alike, and one probe stands for them.
static Concrete try_probe(const Level *level, Interval interval) {
  g_autoptr(GArray) compared = g_array_new(FALSE, FALSE, sizeof(Concrete));
  Probe probe = {compared};
  Search silent = {level->search->body, level->search->wanted, NULL, NULL};
  Concrete others = try_value(level, &silent, (Concrete){.kind = CONCRETE_PROBE, .handle = &probe});
  Concrete result =
      level->search->found && !concrete_is(others, false) ? concrete_unknown() : others;
  for (unsigned i = 0; i < compared->len && !concrete_is(result, true); i++) {
    Concrete value = g_array_index(compared, Concrete, i);
    if (value.kind == CONCRETE_POINTER || may_hold(interval, value.number))
      result = concrete_or(result, try_value(level, level->search, value));
  }
  return result;
}

static Concrete try_endless(const Level *level, Interval interval) {
  const Type *type = level->variable->type;
  if (!type_is_integral(type) && type->kind != TYPE_POINTER)
    return concrete_unknown();
  Concrete result = try_probe(level, interval);
  if (concrete_is_known(result) || type->kind == TYPE_POINTER)
    return result;
  Wide start = CLAMP(-SAMPLES / 4, interval.least, interval.greatest - SAMPLES);
  return concrete_or(concrete_unknown(), try_range(level, start, start + SAMPLES));
}

static Wide interval_size(const Variable *variable, Interval interval) {
  if (interval.among)
    return interval.among->count;
  if (!type_is_integral(variable->type) && variable->type->kind != TYPE_BOOLEAN)
    return 4 * UNBOUNDED;
  return interval.greatest - interval.least + 1;
}

static Concrete try_solutions(const Level *level, const GArray *solutions, Interval interval) {
  Concrete result = concrete_integer(false);
  for (unsigned i = 0; i < solutions->len && !concrete_is(result, true); i++) {
    Concrete value = g_array_index(solutions, Concrete, i);
    if (value.kind == CONCRETE_BIG)
      result = concrete_or(result, concrete_unknown());
    else if (value.kind != CONCRETE_INTEGER || may_hold(interval, value.number))
      result = concrete_or(result, try_value(level, level->search, value));
  }
  return result;
}

static Concrete search_all(const Search *search, const Scope *scope,
                           const Variable *const *variables, unsigned count) {
  if (count == 0) {
    Concrete truth = evaluate(scope, search->body);
    truth = search->wanted ? truth : concrete_not(truth);
    if (concrete_is(truth, true) && search->found)
      return concrete_integer(!search->found(scope, search->data));
    return truth;
  }
  Interval intervals[MOST_BINDERS];
  if (!bounds_find(scope, variables, count, search->body, search->wanted, intervals))
    return concrete_integer(false);
  unsigned best = 0;
  for (unsigned i = 1; i < count; i++)
    if (interval_size(variables[i], intervals[i]) < interval_size(variables[best], intervals[best]))
      best = i;
  g_autoptr(GArray) solutions = NULL;
  int solved = -1;
  if (interval_size(variables[best], intervals[best]) > LONGEST_RANGE) {
    solutions = g_array_new(false, false, sizeof(Concrete));
    solved = solutions_find(scope, variables, count, search->body, search->wanted, solutions);
    best = solved < 0 ? best : (unsigned)solved;
  }
  Level level = {.search = search, .scope = scope, .variable = variables[best]};
  for (unsigned i = 0; i < count; i++)
    if (i != best)
      level.rest[level.rest_count++] = variables[i];

  Interval interval = intervals[best];
  if (solved >= 0)
    return try_solutions(&level, solutions, interval);
  if (interval.among) {
    Concrete result = concrete_integer(false);
    for (size_t i = 0; i < interval.among->count && !concrete_is(result, true); i++)
      result = concrete_or(result, try_value(&level, search, interval.among->parts[i].first));
    return result;
  }
  if (interval_size(level.variable, interval) > LONGEST_RANGE)
    return try_endless(&level, interval);
  return try_range(&level, interval.least, interval.greatest);
}

Concrete quantifier_search(const Scope *scope, const GPtrArray *binders, const Expr *body,
                           bool wanted, Found found, void *data) {
  if (binders->len > MOST_BINDERS)
    return concrete_unknown();
  return search_all(&(Search){body, wanted, found, data}, scope,
                    (const Variable *const *)binders->pdata, binders->len);
}

Concrete evaluate_fold(const Scope *scope, const Expr *expr) {
  Arena *arena = scope->machine->arena;
  Concrete low = evaluate(scope, expr->operands[0]), high = evaluate(scope, expr->operands[1]);
  if (low.kind != CONCRETE_INTEGER || high.kind != CONCRETE_INTEGER)
    return concrete_doubt(low, high);
  if (high.number - low.number > LONGEST_RANGE)
    return concrete_unknown();
  if (high.number < low.number)
    return expr->kind == EXPR_SUM || expr->kind == EXPR_PRODUCT
               ? number_convert(arena, concrete_integer(expr->kind == EXPR_PRODUCT), expr->type)
               : concrete_undefined(NULL);
  Binding binding = {expr->binders->pdata[0], low, scope->bindings};
  Scope inner = *scope;
  inner.bindings = &binding;
  Concrete result = evaluate(&inner, expr->operands[2]);
  while (binding.value.number++ < high.number && result.kind != CONCRETE_UNKNOWN &&
         machine_spend(scope->machine, result.kind == CONCRETE_BIG ? 4 * mpz_size(result.big) : 0))
    result = number_operate(arena, kind_folded(expr->kind), expr->type, result,
                            evaluate(&inner, expr->operands[2]));
  return scope->machine->fuel < 0 ? concrete_unknown() : result;
}
