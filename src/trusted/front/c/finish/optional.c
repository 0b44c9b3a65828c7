#include "front/c/finish/optional.h"

#include "core/derivation.h"
#include "front/c/finish/extents.h"
#include "front/c/finish/restrict.h"
#include "front/c/link/types.h"
#include "front/c/lower/checks.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/scope.h"
#include "front/c/lower/values.h"

// --- Dangling pointers ---

static bool is_from_outside(Origin origin) {
  FOR_EACH(const Variable, variable, origin.variables) {
    if (!variable->in_memory)
      return true;
  }
  return origin.flags & FROM_ELSEWHERE;
}

static bool may_dangle(Placing *placing, const Expr *pointer) {
  Origin origin = origin_of(placing->origins, pointer);
  return (origin.flags & FROM_ENDED_SCOPE) ||
         (is_from_outside(origin) &&
          origins_may_see_death(placing->origins, placing->lowering.function));
}

static const Expr *is_outside_locals(Placing *placing, const Expr *pointer,
                                     const GPtrArray *locals) {
  Lowering *lowering = &placing->lowering;
  Origin origin = origin_of(placing->origins, pointer);
  const Expr *all = expr_boolean(lowering->arena, true);
  FOR_EACH(const Variable, local, locals) {
    bool is_kept = local->in_memory && (origins_uses(placing->origins, local) & USE_KEEP);
    if (!local->in_memory ||
        !(origin_has(origin, local) || (is_kept && (origin.flags & FROM_ELSEWHERE))))
      continue;
    const Expr *address =
        c_make(lowering, EXPR_ADDRESS, c_pointer_to(lowering->loader, local->type), pointer->range,
               expr_variable(lowering->arena, local), NULL);
    all = c_both(
        lowering, all,
        expr_not(lowering->arena, expr_test(lowering->arena, EXPR_SAME_BLOCK, pointer, address)));
  }
  return all;
}

static void check_result(Placing *placing, const Stmt *stmt) {
  Lowering *lowering = &placing->lowering;
  if (may_dangle(placing, stmt->value))
    check_alive(lowering, stmt->value, stmt->range);
  const Expr *outlives = is_outside_locals(placing, stmt->value, lowering->function->parameters);
  FOR_EACH(const Stmt, block, placing->blocks)
    outlives = c_both(lowering, outlives, is_outside_locals(placing, stmt->value, block->locals));
  emit_optional(lowering, CHECK_DANGLING, outlives, stmt->range,
                "the result does not point to a local, which dies on return");
}

static bool find_pointer_relation(const Expr *expr, void *found) {
  bool is_relation = expr->kind == EXPR_EQUAL || expr->kind == EXPR_LESS ||
                     expr->kind == EXPR_LESS_EQUAL || expr->kind == EXPR_GREATER ||
                     expr->kind == EXPR_GREATER_EQUAL || expr->kind == EXPR_NOT_EQUAL;
  *(bool *)found |= expr->kind == EXPR_APPLY || expr->kind == EXPR_ALLOCABLE ||
                    (is_relation && expr->operands[0]->type->kind == TYPE_POINTER &&
                     pointer_derivation(expr->operands[0]).root->kind != EXPR_NULL &&
                     pointer_derivation(expr->operands[1]).root->kind != EXPR_NULL);
  return true;
}

// No function returns a dangling pointer. Where the contract says which pointer it is, that
// decides.
static void assume_result_alive(Placing *placing, const Stmt *call) {
  Lowering *lowering = &placing->lowering;
  const Function *callee = call->callee;
  bool is_described = false;
  FOR_EACH(const Clause, clause, callee->contract ? callee->contract->ensures : NULL)
    expr_walk(clause->predicate, find_pointer_relation, &is_described);
  if (is_described || function_is_inlined(callee) || !may_dangle(placing, call->target) ||
      lowering->loader->options->skips[CHECK_DANGLING])
    return;
  Stmt *assumption = c_emit(lowering, STMT_ASSUME, call->range);
  assumption->value = expr_not(lowering->arena, c_make(lowering, EXPR_HAS_DIED, type_boolean(),
                                                       call->range, call->target, NULL));
  assumption->is_synthetic = true;
}

// --- What a callee's own proof takes for granted of its arguments ---

static bool find_validity(const Expr *expr, void *seen) {
  if (expr->kind == EXPR_VALID || expr->kind == EXPR_VALID_READ)
    g_hash_table_add(seen, NULL);
  else if (expr->kind == EXPR_APPLY && g_hash_table_add(seen, (void *)expr->logic_function))
    expr_walk(expr->logic_function->body, find_validity, seen);
  return true;
}

static bool asks_validity(const Expr *predicate) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  expr_walk(predicate, find_validity, seen);
  return g_hash_table_contains(seen, NULL);
}

// The callee keeps to the memory that its precondition calls valid. So it keeps to an array if the
// precondition holds of that array alone.
static void check_arrays(Placing *placing, const Stmt *call) {
  Lowering *lowering = &placing->lowering;
  const Function *callee = call->callee;
  FOR_EACH(const Clause, clause, callee->contract ? callee->contract->requires : NULL) {
    bool is_of_array = origins_keep_inner_array(placing->origins);
    for (unsigned i = 0; i < MIN(callee->parameters->len, call->arguments->len); i++) {
      const Expr *argument = call->arguments->pdata[i];
      is_of_array |= argument->type->kind == TYPE_POINTER &&
                     (origin_of(placing->origins, argument).flags & FROM_INNER_ARRAY) &&
                     expr_mentions(clause->predicate, callee->parameters->pdata[i]);
    }
    if (!is_of_array || clause->role == CLAUSE_ADMIT || !asks_validity(clause->predicate))
      continue;
    emit_optional(lowering, CHECK_SUBOBJECT,
                  c_make(lowering, EXPR_CONFINED, type_boolean(), call->range,
                         at_call(lowering->arena, clause->predicate, call), NULL),
                  call->range,
                  arena_printf(lowering->arena, "%s stays in the arrays that it is given: %s",
                               callee->name, clause_text(lowering->arena, clause)));
  }
}

static void check_type(Lowering *lowering, const Stmt *call, unsigned position, const Expr *guard,
                       const Expr *pointer) {
  const Expr *fits = c_make(lowering, EXPR_FITS_TYPE, type_boolean(), call->range, pointer, NULL);
  emit_optional(lowering, CHECK_ALIASING, c_either(lowering, c_negation(lowering, guard), fits),
                call->range,
                arena_printf(lowering->arena, "%s may access the object of argument %u as %s",
                             call->callee->name, position + 1,
                             type_declare(lowering->arena, pointer->type->element, "")));
}

// The precondition says what the callee converts its parameter to, as in \valid((int *)p).
static void check_stated_types(Lowering *lowering, const Stmt *call, unsigned position) {
  Arena *arena = lowering->arena;
  g_autoptr(GArray) extents =
      extents_of(lowering, call->callee, call->callee->parameters->pdata[position]);
  for (unsigned i = 0; i < extents->len; i++) {
    const Extent *extent = &g_array_index(extents, Extent, i);
    const Expr *first =
        extent->pointers->kind == EXPR_ADD && extent->pointers->type->kind == TYPE_SET
            ? extent->pointers->operands[0]
            : extent->pointers;
    if (first->type->kind == TYPE_POINTER && pointer_derivation(first).converted &&
        first->type->element->kind != TYPE_VOID &&
        !type_may_access(first->type->element, type_void()))
      check_type(lowering, call, position, at_call(arena, extent->guard, call),
                 at_call(arena, first, call));
  }
}

static void check_arguments(Placing *placing, const Stmt *call) {
  Lowering *lowering = &placing->lowering;
  const Function *callee = call->callee;
  if (function_is_inlined(callee))
    return;
  for (unsigned i = 0; i < MIN(callee->parameters->len, call->arguments->len); i++) {
    const Expr *argument = call->arguments->pdata[i];
    if (argument->type->kind != TYPE_POINTER)
      continue;
    unsigned uses = origins_argument_uses(placing->origins, callee, i);
    if ((uses & USE_EXAMINE) && may_dangle(placing, argument))
      check_alive(lowering, argument, call->range);
    if ((uses & USE_OWN_TYPE) && (origin_of(placing->origins, argument).flags & FROM_CONVERSION))
      check_type(lowering, call, i, expr_boolean(lowering->arena, true), argument);
    if (uses & USE_OTHER_TYPE)
      check_stated_types(lowering, call, i);
  }
  check_arrays(placing, call);
}

// Where the result equals that pointer, it comes from where that does.
static void emit_call_to_array(Lowering *lowering, const Stmt *call, const Expr *stated) {
  const Expr *copy = c_temporary(lowering, stated->type, call->range);
  emit_assign(lowering, copy, stated, call->range);
  list_add(lowering->out, call);
  const Expr *is_it = expr_test(lowering->arena, EXPR_EQUAL, call->target, copy);
  emit_assign(lowering, call->target, c_choice(lowering, is_it, copy, call->target, call->range),
              call->range)
      ->is_synthetic = true;
}

static bool cannot_fail(Placing *placing, const Stmt *stmt) {
  const Expr *conclusion = check_conclusion(stmt);
  if (!conclusion)
    return false;
  if (stmt->clause->check == CHECK_DANGLING)
    return !may_dangle(placing, conclusion->operands[0]->operands[0]);
  if (conclusion->kind == EXPR_CONFINED)
    return !(origin_of(placing->origins, conclusion->operands[0]->operands[0]).flags &
             FROM_INNER_ARRAY);
  return conclusion->kind == EXPR_FITS_TYPE &&
         !(origin_of(placing->origins, conclusion->operands[0]).flags & FROM_CONVERSION);
}

static void place_around(Placing *placing, Restriction *restriction, const Stmt *stmt) {
  if (cannot_fail(placing, stmt))
    return;
  placing->lowering.is_ghost = stmt->is_ghost;
  if (stmt->kind == STMT_RETURN && stmt->value && stmt->value->type->kind == TYPE_POINTER)
    check_result(placing, stmt);
  else if (stmt->kind == STMT_CALL)
    check_arguments(placing, stmt);
  restrict_before(restriction, stmt);
  const Expr *stated =
      stmt->kind == STMT_CALL ? stated_result(placing->lowering.arena, stmt) : NULL;
  if (stated && (origin_of(placing->origins, stated).flags & FROM_INNER_ARRAY) &&
      !placing->lowering.loader->options->skips[CHECK_SUBOBJECT])
    emit_call_to_array(&placing->lowering, stmt, stated);
  else
    list_add(placing->lowering.out, stmt);
  restrict_after(restriction, stmt);
  if (stmt->kind == STMT_CALL && stmt->target && stmt->target->type->kind == TYPE_POINTER)
    assume_result_alive(placing, stmt);
}

// Orders of evaluation share statements, so `done` has each block that has been seen.
static void place_in(Placing *placing, Restriction *restriction, Stmt *stmt, GHashTable *done) {
  if (!stmt || (stmt->statements && !g_hash_table_add(done, stmt)))
    return;
  list_add(placing->blocks, stmt);
  GPtrArray *placed = stmt->statements ? arena_list(placing->lowering.arena) : NULL;
  FOR_EACH(Stmt, inner, stmt->statements) {
    place_in(placing, restriction, inner, done);
    placing->lowering.out = placed;
    place_around(placing, restriction, inner);
  }
  stmt->statements = placed;
  place_in(placing, restriction, (Stmt *)stmt->body, done);
  place_in(placing, restriction, (Stmt *)stmt->otherwise, done);
  g_ptr_array_set_size(placing->blocks, (int)placing->blocks->len - 1);
}

void place_optional_checks(Loader *loader) {
  if (loader->options->no_safety)
    return;
  Arena *arena = arena_new();
  Placing placing = {.origins = origins_find(arena, loader->program), .blocks = arena_list(arena)};
  Restriction *restriction = restriction_new(arena, &placing);
  GHashTable *done = arena_pointer_map(arena);
  FOR_EACH(Function, function, loader->defined) {
    if (!function->body || function->is_library)
      continue;
    placing.lowering = lowering_new(loader, function, &function->unsupported);
    placing.lowering.block = (Stmt *)function->body;
    restrict_enter(restriction);
    place_in(&placing, restriction, (Stmt *)function->body, done);
  }
  arena_free(arena);
}
