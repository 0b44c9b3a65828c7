#include "abstract/meaning.h"
#include "core/traits.h"

// A test with many cases leaves at most this many states.
enum { MOST_OUTCOMES = 4 };
// Each choice in an expression doubles the work.
enum { MOST_CHOICES = 4, WORK_PER_TEST = 300 };

static bool collect_choice(const Expr *expr, void *choices) {
  bool is_truth = expr->kind == EXPR_CAST && type_is_integral(expr->type) &&
                  expr->operands[0]->type->kind == TYPE_BOOLEAN;
  bool is_choice = is_truth || (expr->kind == EXPR_CONDITIONAL && type_is_tracked(expr->type));
  if (is_choice)
    list_add(choices, expr);
  return !is_choice && !expr_has_binders(expr) && expr->kind != EXPR_AT && expr->kind != EXPR_INDEX;
}

static const Expr *replace_choice(const Expr *expr, void *data) {
  const Expr *const *pair = data;
  return expr == pair[0] ? pair[1] : NULL;
}

const Expr *expr_choice(Arena *arena, const Expr *expr, const Expr *sides[2]) {
  g_autoptr(GPtrArray) choices = g_ptr_array_new();
  expr_walk(expr, collect_choice, choices);
  const Expr *choice = choices->len && choices->len <= MOST_CHOICES ? choices->pdata[0] : NULL;
  for (unsigned side = 0; choice && side < 2; side++) {
    const Expr *value =
        choice->kind == EXPR_CAST ? expr_small(arena, side) : choice->operands[2 - side];
    sides[side] = expr_rewrite(arena, expr, replace_choice, (const Expr *[]){choice, value});
  }
  return choice ? choice->operands[0] : NULL;
}

// Adds the states where `test` is `outcome` and `then`, unless NULL, is `truth`.
static void assume_both(View view, const Expr *test, bool outcome, const Expr *then, bool truth,
                        GPtrArray *out) {
  g_autoptr(GPtrArray) passed = g_ptr_array_new();
  view_assume(view, test, outcome, then ? passed : out);
  worlds_merge(view.universe, passed, MOST_OUTCOMES);
  FOR_EACH(World, world, passed) {
    view.world = world;
    view_assume(view, then, truth, out);
  }
}

// By the outcome of `test`, one of `sides` has its truth. A NULL one is met as it is.
static void assume_either(View view, const Expr *test, const Expr *const sides[2],
                          const bool truths[2], GPtrArray *out) {
  g_autoptr(GPtrArray) found = g_ptr_array_new();
  View other = view;
  other.world = world_copy(view.universe, view.world);
  assume_both(view, test, true, sides[1], truths[1], found);
  assume_both(other, test, false, sides[0], truths[0], found);
  worlds_merge(view.universe, found, MOST_OUTCOMES);
  g_ptr_array_extend(out, found, NULL, NULL);
}

// Only the last character of a string is zero.
static bool locate_terminator(View view, Amount gap) {
  Space *space = view.universe->space;
  const Constraint **known = &view.world->known;
  Amount rest = gap.count == 1 ? string_rest(view.universe, gap.addends[0].unknown) : amount_lost();
  if (rest.is_lost)
    return true;
  Amount character = amount_unknown(gap.addends[0].unknown);
  if (!constraints_allow(space, *known, character, 0))
    return constraints_exclude(space, known, rest, 0);
  Interval range = constraints_range(space, *known, character);
  return range.low < range.high ||
         constraints_confine(space, known, rest, (Interval){-INFINITY, 0});
}

static bool compare(View view, ExprKind kind, Amount gap) {
  Space *space = view.universe->space;
  const Constraint **known = &view.world->known;
  Interval range = {0, 0};
  if (kind == EXPR_LESS || kind == EXPR_LESS_EQUAL)
    range = (Interval){-INFINITY, kind == EXPR_LESS ? -1 : 0};
  else if (kind == EXPR_GREATER || kind == EXPR_GREATER_EQUAL)
    range = (Interval){kind == EXPR_GREATER ? 1 : 0, INFINITY};
  return (kind == EXPR_NOT_EQUAL ? constraints_exclude(space, known, gap, 0)
                                 : constraints_confine(space, known, gap, range)) &&
         locate_terminator(view, gap);
}

// `right` may be NULL, for zero.
static void assume_comparison(View view, ExprKind kind, const Expr *left, const Expr *right,
                              GPtrArray *out) {
  Universe *universe = view.universe;
  Datum one = view_value(view, left);
  Datum two = right ? view_value(view, right) : (Datum){amount_constant(0), NULL};
  bool is_null_test = left->type->kind == TYPE_POINTER && !one.object != !two.object;
  // A pointer that has been moved is not null.
  if (is_null_test && !(one.object ? one : two).amount.is_lost &&
      !amount_equal(&(one.object ? &one : &two)->amount, &(Amount){0})) {
    if (kind != EXPR_EQUAL)
      list_add(out, view.world);
    return;
  }
  Amount gap = one.object == two.object
                   ? amount_add(one.amount, -1, two.amount)
                   : amount_add(datum_number(universe, one), -1, datum_number(universe, two));
  if (compare(view, kind, gap))
    list_add(out, view.world);
}

static const Expr *definition_of(Arena *arena, const Expr *application) {
  const LogicFunction *function = application->logic_function;
  if (!function->body || expr_contains(function->body, EXPR_CONDITIONAL) ||
      (!function->is_library && expr_contains(function->body, EXPR_APPLY)))
    return NULL;
  g_autoptr(GHashTable) arguments = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < application->count; i++)
    g_hash_table_insert(arguments, function->parameters->pdata[i],
                        (void *)application->operands[i]);
  return expr_substitute(arena, function->body, arguments);
}

static void assume_atom(View view, const Expr *predicate, bool truth, GPtrArray *out) {
  Arena *arena = view.universe->arena;
  const Expr *sides[2] = {NULL, NULL}, *test = expr_choice(arena, predicate, sides);
  const Expr *definition = predicate->kind == EXPR_APPLY ? definition_of(arena, predicate) : NULL;
  ExprKind nonzero = truth ? EXPR_NOT_EQUAL : EXPR_EQUAL;
  if (test)
    assume_either(view, test, sides, (bool[]){truth, truth}, out);
  else if (definition)
    view_assume(view, definition, truth, out);
  else if (expr_is(predicate, TRAIT_COMPARISON))
    assume_comparison(view, truth ? predicate->kind : kind_opposite(predicate->kind),
                      predicate->operands[0], predicate->operands[1], out);
  else if (predicate->kind == EXPR_CAST)
    assume_comparison(view, nonzero, predicate->operands[0], NULL, out);
  else if (predicate->kind == EXPR_BOOLEAN || expr_is(predicate, TRAIT_LVALUE))
    assume_comparison(view, nonzero, predicate, NULL, out);
  else if (truth && (predicate->kind == EXPR_VALID || predicate->kind == EXPR_VALID_READ) &&
           predicate->operands[0]->type->kind == TYPE_POINTER)
    assume_comparison(view, EXPR_NOT_EQUAL, predicate->operands[0], NULL, out);
  else
    list_add(out, view.world);
}

void view_assume(View view, const Expr *predicate, bool truth, GPtrArray *out) {
  const Expr *const *operands = predicate->operands;
  space_charge(view.universe->space, WORK_PER_TEST);
  if (universe_is_spent(view.universe))
    return;
  switch (predicate->kind) {
  case EXPR_NOT: view_assume(view, operands[0], !truth, out); break;
  case EXPR_AND:
  case EXPR_OR:
  case EXPR_IMPLIES: {
    // The outcome of the first operand that leaves the result to the second.
    bool defers = predicate->kind != EXPR_OR;
    const Expr *sides[2] = {defers ? NULL : operands[1], defers ? operands[1] : NULL};
    if (truth == (predicate->kind == EXPR_AND))
      assume_both(view, operands[0], defers, operands[1], truth, out);
    else
      assume_either(view, operands[0], sides, (bool[]){truth, truth}, out);
    break;
  }
  case EXPR_IFF:
    assume_either(view, operands[0], (const Expr *[]){operands[1], operands[1]},
                  (bool[]){!truth, truth}, out);
    break;
  default: assume_atom(view, predicate, truth, out);
  }
}
