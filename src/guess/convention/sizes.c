// How large the code needs a buffer to be: by its checks, or else by running it.
#include "convention/library.h"

#include "convention/names.h"
#include "core/builder.h"
#include "infer/extents.h"
#include "run/random_inputs.h"

#include <math.h>

enum { SOME_LENGTH = 6000, LARGEST_FIXED = 1024, TESTS = 48, STEPS_A_TEST = 40000 };

void sizes_find_uses(const Library *library, const Entry *entry, Buffer *buffer) {
  buffer->uses = arena_list(library->arena);
  FOR_EACH(const Demand, demand, entry->demands ? entry->demands->demands : NULL) {
    Use use;
    if (use_of(entry->demands, demand, &use) &&
        expr_equal(pointer_uncast(use.base), buffer->pointer->place))
      list_add(buffer->uses, arena_copy(library->arena, &use, sizeof use));
  }
}

// For SOME_LENGTH. NAN if it depends on anything else.
static double rough_value(const Expr *expr, const Expr *length) {
  if (expr_equal(expr, length))
    return SOME_LENGTH;
  if (expr->kind == EXPR_INTEGER)
    return mpz_get_d(expr->integer);
  if (expr->count != 2)
    return NAN;
  double left = rough_value(expr->operands[0], length),
         right = rough_value(expr->operands[1], length);
  switch (expr->kind) {
  case EXPR_ADD: return left + right;
  case EXPR_SUBTRACT: return left - right;
  case EXPR_MULTIPLY: return left * right;
  case EXPR_DIVIDE: return left / right;
  case EXPR_REMAINDER: return fmod(left, right);
  default: return NAN;
  }
}

static Pace pace_of(const Entry *entry, const Use *use, const Cell *length) {
  const Expr *last = demand_bound(entry->demands, use->demand, use->index).last;
  if (!last)
    return PACE_UNKNOWN;
  if (!form_has(last, length->place))
    return PACE_FIXED;
  if (use->kind == USE_ELEMENT && expr_equal(affine_expr(use->index), length->place))
    return PACE_INDEX;
  double far = rough_value(last, length->place);
  if (fabs(far / SOME_LENGTH - 1) < 0.02)
    return PACE_EVEN;
  return form_has_product(last)            ? PACE_PRODUCT
         : isnan(far) || far < SOME_LENGTH ? PACE_MIXED
                                           : PACE_OTHER;
}

Pace sizes_pace(const Entry *entry, const Buffer *buffer, const Cell *length) {
  Pace pace = PACE_UNKNOWN;
  bool has_unknown = false, has_mixed = false;
  FOR_EACH(const Use, use, buffer->uses) {
    Pace own = use->kind <= USE_SPAN ? pace_of(entry, use, length) : PACE_FIXED;
    has_unknown |= own == PACE_UNKNOWN;
    has_mixed |= own == PACE_MIXED;
    pace = MAX(pace, own);
  }
  if (has_mixed && pace < PACE_EVEN)
    return PACE_OTHER;
  return has_unknown && pace == PACE_FIXED ? PACE_UNKNOWN : pace;
}

bool sizes_start_at(const Buffer *buffer, const Cell *number) {
  FOR_EACH(const Use, use, buffer->uses)
    if (use->kind == USE_ELEMENT && affine_factor(use->index, number->place) == 1 &&
        affine_count(use->index) > 1)
      return true;
  return false;
}

bool sizes_add_lengths(const Entry *entry, const Buffer *buffer, const Cell *length) {
  FOR_EACH(const Use, use, buffer->uses) {
    const Expr *last =
        use->kind <= USE_SPAN ? demand_bound(entry->demands, use->demand, use->index).last : NULL;
    Affine sum = affine_of(entry->demands->entry->arena, last);
    for (unsigned i = 0; i < affine_count(sum) && affine_factor(sum, length->place) == 1; i++) {
      const Expr *atom = affine_atom(sum, i);
      bool is_length =
          atom->kind != EXPR_VARIABLE || name_of_number(atom->variable->name) >= NAMED_COUNT;
      if (is_length && !expr_equal(atom, length->place))
        return true;
    }
  }
  return false;
}

// --- By its checks ---

static bool is_signed_input(const Expr *expr) {
  return form_is_lvalue(expr) && expr->type->kind == TYPE_INT && expr->type->is_signed;
}

static bool is_string_test(const Expr *expr) {
  return expr->kind == EXPR_APPLY && expr->type->kind == TYPE_BOOLEAN;
}

static void add_limits(Arena *arena, const Expr *valid, GPtrArray *predicates) {
  const Expr *pointers = valid->operands[0];
  const Expr *last = pointers->type->kind == TYPE_SET ? pointers->operands[1]->operands[1] : NULL;
  if (!last || last->kind == EXPR_INTEGER)
    return;
  g_autoptr(GPtrArray) numbers = g_ptr_array_new();
  forms_collect(last, is_signed_input, numbers);
  FOR_EACH(const Expr, number, numbers)
    forms_add(predicates, form_test(arena, EXPR_LESS_EQUAL, expr_small(arena, 0), number));
  long most = MOST_BYTES / (long)expr_member_type(pointers)->element->size;
  forms_add(predicates, form_test(arena, EXPR_LESS, last, expr_small(arena, most)));
}

// A matrix has its rows times its columns, and not one element more.
static const Expr *without_excess(Arena *arena, const Buffer *buffer, const Expr *valid) {
  const Expr *pointers = valid->operands[0];
  const Expr *last = pointers->type->kind == TYPE_SET ? pointers->operands[1]->operands[1] : NULL;
  Affine sum = affine_of(arena, last);
  bool is_past_product = affine_count(sum) == 1 && affine_factor_at(sum, 0) == 1 &&
                         affine_offset(sum) >= 0 && affine_atom(sum, 0)->kind == EXPR_MULTIPLY;
  return is_past_product && g_strcmp0(buffer->place->type->element->name, "char") != 0
             ? phrase_valid(arena, buffer->place, affine_atom(sum, 0), valid->kind == EXPR_VALID)
             : valid;
}

GPtrArray *sizes_by_checks(const Library *library, const Entry *entry, const Buffer *buffer) {
  if (buffer->uses->len == 0)
    return NULL;
  Extent extent = extent_of(entry->demands, buffer->uses);
  GPtrArray *predicates = arena_list(library->arena);
  FOR_EACH(const Expr, predicate, extent.predicates) {
    // Nothing is assumed of what a buffer holds.
    if (expr_contains(predicate, EXPR_INDEX) || is_string_test(predicate))
      return NULL;
    if (predicate->kind == EXPR_VALID || predicate->kind == EXPR_VALID_READ) {
      predicate = without_excess(library->arena, buffer, predicate);
      add_limits(library->arena, predicate, predicates);
    }
    forms_add(predicates, predicate);
  }
  return extent.vague->len == 0 && predicates->len > 0 ? predicates : NULL;
}

// --- By tests ---

typedef struct {
  const Library *library;
  const Entry *entry;
  const Buffer *buffer;
  const GPtrArray *others;
} Trial;

static bool is_overrun(const Trial *trial, const Run *run) {
  const Goal *goal = &run->breach.goal;
  const Stakes *stakes =
      run->status == RUN_BROKEN && (goal->kind == GOAL_MEMORY || goal->kind == GOAL_REQUIRES)
          ? g_hash_table_lookup(trial->entry->usage->stakes, goal->statement)
          : NULL;
  FOR_EACH_CELL(cell, trial->entry->usage, stakes ? stakes->targets : (Cells){0})
  if (cell_object(cell) == trial->buffer->object)
    return true;
  return false;
}

static bool is_enough(const Trial *trial, const Expr *count) {
  Arena *arena = arena_new();
  Function function = *trial->entry->function;
  function.contract = contract_new(arena, function.range);
  FOR_EACH(const Expr, predicate, trial->others)
    list_add(function.contract->requires,
             clause_new(arena, GOAL_REQUIRES, predicate, function.range));
  list_add(function.contract->requires,
           clause_new(arena, GOAL_REQUIRES, phrase_valid(arena, trial->buffer->place, count, true),
                      function.range));
  const Hints *hints = hints_new(arena, &function, NULL);
  static const long scales[] = {2, 5, 12, 150};
  bool overruns = false;
  for (uint32_t seed = 0; seed < TESTS && !overruns; seed++) {
    Inputs *inputs = inputs_new(arena, &function);
    RunOptions options = {.step_limit = STEPS_A_TEST,
                          .supplier = random_supplier(arena, hints, inputs, seed,
                                                      scales[seed % G_N_ELEMENTS(scales)])};
    overruns = is_overrun(trial, run_function(arena, trial->library->program, inputs, &options));
  }
  arena_free(arena);
  return !overruns;
}

// The length of the buffer or the string with which it is likeliest to grow; may be NULL.
static const Expr *measure_of(const Trial *trial) {
  const Expr *measure = trial->buffer->length ? trial->buffer->length->place : NULL;
  FOR_EACH(const Buffer, other, trial->entry->buffers) {
    if (!measure && other->kind == BUFFER_COUNTED && other->length)
      measure = other->count;
    if (!measure && other->kind == BUFFER_STRING && !other->is_nullable)
      measure = phrase_strlen(trial->library->program, other->place);
  }
  return measure;
}

const Expr *sizes_by_tests(const Library *library, const Entry *entry, const Buffer *buffer,
                           const GPtrArray *others) {
  static const long steps[][2] = {{1, 0}, {1, 1}, {1, 4}, {2, 0}, {2, 1},
                                  {2, 4}, {3, 1}, {4, 4}, {6, 8}, {8, 16}};
  Arena *arena = library->arena;
  Trial trial = {library, entry, buffer, others};
  const Expr *measure = measure_of(&trial);
  const Cell *object = buffer->object;
  if (measure &&
      cells_count(cells_or(object->guards, cells_or(object->limits, object->offsets))) > 0) {
    for (unsigned i = 0; i < G_N_ELEMENTS(steps); i++) {
      const Expr *count = affine_expr(
          affine_shift(affine_scale(affine_of(arena, measure), steps[i][0]), steps[i][1]));
      if (count && is_enough(&trial, count))
        return count;
    }
  }
  long enough = LARGEST_FIXED, too_few = 0;
  if (!is_enough(&trial, expr_small(arena, enough)))
    return NULL;
  while (enough - too_few > 1) {
    long middle = (enough + too_few) / 2;
    *(is_enough(&trial, expr_small(arena, middle)) ? &enough : &too_few) = middle;
  }
  return expr_small(arena, enough);
}
