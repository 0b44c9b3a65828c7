// What a function leaves to its callers by not testing it: indexes, and its assertions on entry.
#include "convention/library.h"

#include "analysis/accesses.h"
#include "convention/names.h"
#include "core/traits.h"
#include "infer/uses.h"

static bool is_element(const Expr *expr) {
  return expr->kind == EXPR_INDEX ||
         (expr->kind == EXPR_DEREF && expr->type->size == 1 && expr->type->kind == TYPE_INT);
}

static bool reads_buffer(const Expr *expr) {
  g_autoptr(GPtrArray) elements = g_ptr_array_new();
  forms_collect(expr, is_element, elements);
  return elements->len > 0;
}

static bool can_assume(const Entry *entry, const Expr *predicate) {
  return shape_can_name(entry->demands->entry, predicate) &&
         (entry->is_helper || !reads_buffer(predicate)) &&
         !expr_has_trait(predicate, TRAIT_OBJECT_RULE);
}

// --- Indexes ---

static bool is_untested_argument(const Entry *entry, const Cell *cell) {
  const Cell *handle = cell->pointer ? cell->pointer : cell;
  if (!cell->is_input || !type_is_integral(cell->type) || cell->is_tested ||
      !cell_is_single(cell) || cell_parent(handle) ||
      handle->place->variable->kind != VARIABLE_PARAMETER)
    return false;
  FOR_EACH(const Buffer, buffer, entry->buffers)
    if (buffer->length == cell)
      return false;
  return true;
}

static bool rises_with(const Expr *index, const Expr *argument) {
  bool is_monotone = index->kind == EXPR_ADD || index->kind == EXPR_MULTIPLY;
  bool is_left_only = index->kind == EXPR_SUBTRACT || index->kind == EXPR_DIVIDE ||
                      index->kind == EXPR_SHIFT_RIGHT || index->kind == EXPR_SHIFT_LEFT;
  return expr_equal(index, argument) ||
         ((is_monotone || is_left_only) && rises_with(index->operands[0], argument)) ||
         (is_monotone && rises_with(index->operands[1], argument));
}

typedef struct {
  const Expr *index, *predicate;
  GPtrArray *conditions; // Expr: those on the inputs that every way to it meets
} Promise;

static void add_promise(const Entry *entry, GPtrArray *promises, const Demand *demand,
                        Promise promise) {
  Arena *arena = entry->demands->entry->arena;
  FOR_EACH(Promise, known, promises) {
    if (!expr_equal(known->predicate, promise.predicate))
      continue;
    for (unsigned i = known->conditions->len; i-- > 0;)
      if (!forms_have(demand->conditions, known->conditions->pdata[i]))
        g_ptr_array_remove_index(known->conditions, i);
    return;
  }
  promise.conditions = arena_list(arena);
  FOR_EACH(const Expr, condition, demand->conditions)
    if (can_assume(entry, condition))
      forms_add(promise.conditions, condition);
  list_add(promises, arena_copy(arena, &promise, sizeof promise));
}

static const Buffer *buffer_at(const Entry *entry, const Expr *pointer) {
  FOR_EACH(const Buffer, buffer, entry->buffers)
    if (expr_equal(buffer->place, pointer))
      return buffer;
  return NULL;
}

// The function tests another part of the index against the length, so that part is any value.
static bool adds_tested_part(const Entry *entry, const Buffer *buffer, const Expr *last) {
  const Cell *length = buffer->length;
  Affine sum = affine_of(entry->demands->entry->arena, last);
  FOR_EACH(const Cell, cell, length ? entry->usage->cells : NULL)
    if (cell != length && cell->place && affine_factor(sum, cell->place) > 0 &&
        (cells_have(cell->compared, length->number) || cells_have(length->compared, cell->number)))
      return true;
  return false;
}

// What follows an index in a string is for the function to test.
static Promise promise_in_string(const Library *library, const Buffer *buffer, const Expr *last) {
  if (!buffer->is_uncertain || last->kind != EXPR_VARIABLE)
    return (Promise){0};
  const Expr *length = phrase_strlen(library->program, buffer->place);
  return (Promise){last, form_test(library->arena, EXPR_LESS_EQUAL, last, length), NULL};
}

static Promise promise_of(const Library *library, const Entry *entry, const Demand *demand) {
  Arena *arena = entry->demands->entry->arena;
  const Expr *claim = demand->claim;
  Use use;
  if (use_of(entry->demands, demand, &use)) {
    const Expr *last = use.kind >= USE_ELEMENT && use.kind <= USE_MOVE
                           ? demand_bound(entry->demands, demand, use.index).last
                           : NULL;
    const Buffer *buffer = buffer_at(entry, use.base);
    if (!last)
      return (Promise){0};
    if (buffer && buffer->kind == BUFFER_STRING)
      return promise_in_string(library, buffer, last);
    if (buffer && buffer->kind == BUFFER_COUNTED &&
        (buffer->count->kind == EXPR_MULTIPLY || adds_tested_part(entry, buffer, last)))
      return (Promise){0};
    if (buffer && buffer->kind == BUFFER_COUNTED)
      return (Promise){last, form_test(arena, EXPR_LESS, last, buffer->count), NULL};
    return (Promise){
        last,
        expr_test(arena, EXPR_AND, form_test(arena, EXPR_LESS, last, expr_small(arena, MOST_BYTES)),
                  phrase_valid(arena, use.base, form_shift(arena, last, 1), use.writes)),
        NULL};
  }
  const Expr *upper = claim->kind == EXPR_AND ? claim->operands[1] : claim;
  if (demand->clause->kind != GOAL_MEMORY ||
      (upper->kind != EXPR_LESS && upper->kind != EXPR_LESS_EQUAL) ||
      upper->operands[1]->kind != EXPR_INTEGER)
    return (Promise){0};
  const Expr *last =
      demand_bound(entry->demands, demand, affine_of(arena, upper->operands[0])).last;
  return (Promise){last, form_test(arena, upper->kind, last, upper->operands[1]), NULL};
}

void trust_indexes(const Library *library, Entry *entry) {
  Arena *arena = library->arena;
  Cells offsets = {0};
  FOR_EACH(const Cell, cell, entry->usage->cells)
    offsets = cells_or(offsets, cell->offsets);
  FOR_EACH_CELL(cell, entry->usage, offsets)
  if (is_untested_argument(entry, cell))
    entry->indexes = cells_or(entry->indexes, cells_of(cell->number));
  GPtrArray *promises = arena_list(arena);
  FOR_EACH(const Demand, demand, cells_count(entry->indexes) ? entry->demands->demands : NULL) {
    Promise promise = promise_of(library, entry, demand);
    if (promise.predicate && can_assume(entry, promise.predicate))
      add_promise(entry, promises, demand, promise);
  }
  FOR_EACH(const Promise, promise, promises)
    FOR_EACH_CELL(cell, entry->usage, entry->indexes) {
      if (!rises_with(promise->index, cell->place))
        continue;
      const Expr *premise = form_all(arena, promise->conditions);
      if (cell->type->is_signed)
        forms_add(entry->outer,
                  form_test(arena, EXPR_LESS_EQUAL, expr_small(arena, 0), cell->place));
      forms_add(entry->outer, promise->conditions->len
                                  ? expr_test(arena, EXPR_IMPLIES, premise, promise->predicate)
                                  : promise->predicate);
    }
}

// --- Assertions ---

typedef struct {
  const Library *library;
  Entry *entry;
  GHashTable *own; // Stmt: the assertions of its own body that lie in no loop
} Assertions;

static bool find_assertion(const Stmt *stmt, void *own) {
  // One in ACSL is there to be proved.
  if (stmt->kind == STMT_ASSERT && stmt->clause->kind == GOAL_ASSERT && !stmt->is_ghost &&
      stmt->clause->whole.start == stmt->clause->range.start)
    g_hash_table_add(own, (void *)stmt);
  return stmt->kind != STMT_LOOP;
}

static bool mentions_argument(const Entry *entry, const Expr *predicate) {
  FOR_EACH(const Variable, parameter, entry->function->parameters)
    if (expr_mentions(predicate, parameter))
      return true;
  return false;
}

static bool is_local_number(const Expr *expr) {
  return expr->kind == EXPR_VARIABLE && expr->variable->kind == VARIABLE_LOCAL &&
         type_is_integral(expr->type);
}

// An argument that has been changed is no longer the caller's.
static bool reads_changed_input(const Expr *predicate, const Path *path) {
  FOR_EACH(const PathWrite, binding, path->bindings) {
    const Variable *variable = place_variable(binding->place);
    if (variable && (variable->kind == VARIABLE_PARAMETER || variable->kind == VARIABLE_GLOBAL) &&
        form_has(predicate, binding->place))
      return true;
  }
  return false;
}

static void note_assertion(const Stmt *stmt, const Clause *clause, const Expr *check,
                           const Path *path, void *data) {
  const Assertions *assertions = data;
  Entry *entry = assertions->entry;
  Arena *arena = assertions->library->arena;
  if (!check || !g_hash_table_contains(assertions->own, stmt) || path->writes->len > 0 ||
      (!entry->is_helper && reads_changed_input(clause->predicate, path)))
    return;
  const Expr *premise = form_all(arena, path->conditions);
  if ((reads_buffer(check) && !entry->is_helper) || !can_assume(entry, premise))
    return;
  if (mentions_argument(entry, check) || mentions_argument(entry, premise))
    g_hash_table_add(entry->entry_assertions, (void *)stmt);
  // As it is written, it keeps the conversions that the rough run drops.
  if (can_assume(entry, clause->predicate) &&
      expr_equal(form_tidy(arena, clause->predicate), check))
    check = clause->predicate;
  g_autoptr(GPtrArray) computed = g_ptr_array_new();
  if (!entry->is_helper)
    forms_collect(clause->predicate, is_local_number, computed);
  if (!can_assume(entry, check) || !mentions_argument(entry, check) || computed->len > 0)
    return;
  g_autoptr(GPtrArray) conjuncts = g_ptr_array_new();
  expr_split(arena, path->conditions->len ? expr_test(arena, EXPR_IMPLIES, premise, check) : check,
             conjuncts);
  FOR_EACH(const Expr, conjunct, conjuncts)
    if (entry->is_helper || !forms_have(entry->requires, conjunct))
      forms_add(entry->is_helper ? entry->asserted : entry->outer, conjunct);
}

void trust_assertions(const Library *library, Entry *entry) {
  g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
  stmt_walk(entry->function->body, find_assertion, own);
  if (g_hash_table_size(own) > 0)
    paths_through(&(PathWalk){.arena = library->arena,
                              .program = library->program,
                              .frames = frames_new(library->arena, library->program),
                              .width = 4,
                              .data = &(Assertions){library, entry, own},
                              .on_check = note_assertion},
                  entry->function->body);
}
