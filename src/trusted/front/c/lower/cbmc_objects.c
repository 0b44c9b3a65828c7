// In a function, the object of a fresh pointer is its fresh range. So its frames, and those of its
// loops, end there, and say nothing of another fresh range that a caller keeps in the same block.
#include "analysis/accesses.h"
#include "core/derivation.h"
#include "front/c/link/types.h"
#include "front/c/lower/cbmc_internal.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/scope.h"
#include "front/c/lower/values.h"

const Expr *span_start(const Expr *span) {
  return span->type->kind == TYPE_SET ? span->operands[0] : span;
}

const Expr *span_bytes(Lowering *lowering, const Expr *span) {
  Range range = span->range;
  const Expr *size = c_small_at(lowering, (long)span_start(span)->type->element->size, range);
  if (span->type->kind != TYPE_SET)
    return size;
  const Expr *count = c_exact(lowering, EXPR_ADD, span->operands[1]->operands[1],
                              c_small_at(lowering, 1, range), range);
  return c_exact(lowering, EXPR_MULTIPLY, count, size, range);
}

// The span of a conjunct is_fresh(p, n) in which p comes from `root`, or NULL.
static const Expr *fresh_span(const Expr *predicate, const Expr *root) {
  if (predicate->is_fresh)
    return expr_equal(pointer_derivation(predicate->operands[0]).root, root)
               ? predicate->operands[0]
               : NULL;
  if (predicate->kind != EXPR_AND)
    return NULL;
  const Expr *left = fresh_span(predicate->operands[0], root);
  return left ? left : fresh_span(predicate->operands[1], root);
}

static bool find_open_range(const Expr *expr, void *found) {
  *(bool *)found |= expr->kind == EXPR_RANGE && (!expr->operands[0] || !expr->operands[1]);
  return true;
}

static bool is_open(const Expr *location) {
  bool found = false;
  expr_walk(location, find_open_range, &found);
  return found;
}

typedef struct {
  Lowering *lowering;
  const Written *written;
  bool is_blocked; // a callee's frame takes in a whole block, and could not fit in a range
} Narrowing;

// In a loop, memory may no longer hold the pointer that was fresh.
static const Expr *span_around(const Narrowing *narrowing, const Expr *pointer, bool is_in_loop) {
  const Expr *root = pointer_derivation(pointer).root;
  if (is_in_loop) {
    const GPtrArray *roots =
        pointer_roots(narrowing->lowering->arena, narrowing->written->function, pointer);
    root = roots->len == 1 ? roots->pdata[0] : NULL;
    if (!root || root->kind != EXPR_VARIABLE || root->variable->kind != VARIABLE_PARAMETER ||
        root->variable->in_memory)
      return NULL;
  }
  FOR_EACH(const Clause, clause, narrowing->written->requires) {
    const Expr *span = fresh_span(clause->predicate, root);
    if (span)
      return span;
  }
  return NULL;
}

// `location` is object_whole or object_from. NULL if its pointer is not a fresh one.
static const Expr *narrowed(const Narrowing *narrowing, const Expr *location, bool is_in_loop) {
  Lowering *lowering = narrowing->lowering;
  Arena *arena = lowering->arena;
  const Expr *pointer = pointer_as_written(location->operands[0]);
  const Expr *span =
      pointer_derivation(pointer).is_object ? NULL : span_around(narrowing, pointer, is_in_loop);
  if (!span)
    return NULL;
  const Expr *start = span_start(span);
  const Label *entry = is_in_loop ? label_pre() : NULL;
  if (!location->operands[1]->operands[0] || (!is_in_loop && expr_equal(pointer, start)))
    return span_as_location(lowering, start->kind == EXPR_CAST ? start->operands[0] : start, span,
                            entry);
  const Type *bytes = c_pointer_to(lowering->loader, type_byte());
  Range range = location->range;
  const Expr *size = span_bytes(lowering, span);
  const Expr *before =
      c_make(lowering, EXPR_SUBTRACT, type_integer(), range, cast_pointer(lowering, pointer, bytes),
             cast_pointer(lowering, entry ? expr_at(arena, start, entry) : start, bytes));
  const Expr *count =
      c_exact(lowering, EXPR_SUBTRACT, entry ? expr_at(arena, size, entry) : size, before, range);
  return expr_slice(arena, &lowering->loader->program->target, pointer,
                    c_small_at(lowering, 0, range),
                    c_exact(lowering, EXPR_SUBTRACT, count, c_small_at(lowering, 1, range), range));
}

static void narrow_frame(const Narrowing *narrowing, Frame *frame, bool is_in_loop) {
  Arena *arena = narrowing->lowering->arena;
  for (unsigned i = 0; frame->is_strict && i < frame->locations->len; i++) {
    const Expr *location = frame->locations->pdata[i], *bare = location_without_condition(location);
    const Expr *narrow = is_open(bare) ? narrowed(narrowing, bare, is_in_loop) : NULL;
    if (!narrow)
      continue;
    Expr *placed = arena_copy(arena, narrow, sizeof *narrow);
    placed->range = bare->range;
    frame->locations->pdata[i] =
        bare == location ? placed : (void *)location_on(arena, placed, location->operands[1]);
    frame->objects = frame->objects ? frame->objects : arena_list(arena);
    list_add(frame->objects, location);
  }
}

static bool narrow_loop(const Stmt *stmt, void *narrowing) {
  FOR_EACH(Frame, frame, stmt->loop ? stmt->loop->contract.assigns : NULL)
    narrow_frame(narrowing, frame, true);
  return true;
}

static bool has_open_location(const Frame *frame) {
  FOR_EACH(const Expr, location, frame->locations) {
    if (is_open(location))
      return true;
  }
  return false;
}

static bool find_block(const Stmt *stmt, void *data) {
  Narrowing *narrowing = data;
  Loader *loader = narrowing->lowering->loader;
  const Function *callee = stmt->kind == STMT_CALL ? stmt->callee : NULL;
  if (!callee)
    return true;
  narrowing->is_blocked |= narrow_objects(loader, callee);
  return true;
}

bool narrow_objects(Loader *loader, const Function *function) {
  GHashTable *known = cbmc_of(loader)->narrowed;
  void *answer = NULL;
  if (g_hash_table_lookup_extended(known, function, NULL, &answer))
    return answer;
  g_hash_table_insert(known, (void *)function, NULL);
  Lowering lowering =
      lowering_new(loader, (Function *)function, &((Function *)function)->unsupported_contract);
  Narrowing narrowing = {.lowering = &lowering};
  stmt_walk(function->is_library ? NULL : function->body, find_block, &narrowing);
  bool has_open = !function->contract && narrowing.is_blocked;
  FOR_EACH(const Frame, frame, function->contract ? function->contract->assigns : NULL)
    has_open |= has_open_location(frame);
  FOR_EACH(const Written, written, written_for(loader, function)) {
    narrowing.written = written;
    if (!narrowing.is_blocked) {
      narrow_frame(&narrowing, written->assigns, false);
      stmt_walk(function->body, narrow_loop, &narrowing);
    }
    has_open |= has_open_location(written->assigns);
  }
  g_hash_table_insert(known, (void *)function, GINT_TO_POINTER(has_open));
  return has_open;
}
