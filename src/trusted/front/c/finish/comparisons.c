#include "front/c/finish/comparisons.h"

#include "analysis/interface.h"
#include "front/c/link/types.h"
#include "front/c/lower/checks.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/scope.h"
#include "front/c/lower/values.h"

typedef struct {
  Lowering lowering;
  const Function *sorter;
} Sorting;

// The last parameters of both are the array, the count, the size and the comparison.
static const Expr *parameter_from_end(Sorting *sorting, unsigned distance) {
  const GPtrArray *parameters = sorting->sorter->parameters;
  return expr_variable(sorting->lowering.arena, parameters->pdata[parameters->len - distance]);
}

static const Expr *is_unchanged(Sorting *sorting, const Label *before, Range range) {
  Lowering *lowering = &sorting->lowering;
  Arena *arena = lowering->arena;
  GPtrArray *binders = arena_list(arena);
  list_add(binders, variable_new(arena, "k", type_integer(), VARIABLE_BOUND, range));
  const Expr *k = expr_variable(arena, binders->pdata[0]);
  const Expr *size = c_exact(lowering, EXPR_MULTIPLY, parameter_from_end(sorting, 3),
                             parameter_from_end(sorting, 2), range);
  const Expr *bytes = cast_pointer(lowering, parameter_from_end(sorting, 4),
                                   c_pointer_to(lowering->loader, type_byte()));
  const Expr *byte = expr_binary(arena, EXPR_INDEX, type_byte(), bytes, k);
  const Expr *is_inside =
      c_both(lowering, expr_test(arena, EXPR_LESS_EQUAL, expr_small(arena, 0), k),
             expr_test(arena, EXPR_LESS, k, size));
  return expr_quantifier(
      arena, EXPR_FORALL, binders,
      expr_test(arena, EXPR_IMPLIES, is_inside,
                expr_test(arena, EXPR_EQUAL, byte, expr_at(arena, byte, before))));
}

static bool watch_comparison(const Stmt *stmt, void *data) {
  Sorting *sorting = data;
  Lowering *lowering = &sorting->lowering;
  if (stmt->kind != STMT_CALL || stmt->callee->is_library || !stmt->callee->body ||
      footprint_is_empty(&stmt->callee->interface->effects.writes))
    return true;
  const Stmt *call = begin_around(lowering, (Stmt *)stmt);
  const Label *before = arena_copy(lowering->arena, &(Label){.name = "Compared"}, sizeof(Label));
  g_hash_table_add(lowering->loader->used_labels, (void *)before);
  c_emit(lowering, STMT_MARK, call->range)->label = before;
  list_add(lowering->out, call);
  emit_optional(lowering, CHECK_NONE, is_unchanged(sorting, before, call->range), call->range,
                arena_printf(lowering->arena, "the comparison %s leaves the array as it is",
                             call->callee->name));
  return false;
}

void check_comparisons(Loader *loader) {
  static const char *const names[] = {"qsort", "bsearch"};
  for (unsigned i = 0; i < G_N_ELEMENTS(names); i++) {
    Function *sorter = g_hash_table_lookup(loader->functions, names[i]);
    if (sorter && sorter->is_library)
      stmt_walk(sorter->body, watch_comparison,
                &(Sorting){lowering_new(loader, NULL, &sorter->unsupported), sorter});
  }
}
