#include "front/c/finish/optional.h"

#include "analysis/confinement.h"
#include "core/derivation.h"
#include "front/c/finish/bools.h"
#include "front/c/finish/characters.h"
#include "front/c/finish/examined.h"
#include "front/c/finish/objects.h"
#include "front/c/finish/pairs.h"
#include "front/c/finish/recursions.h"
#include "front/c/finish/restrict.h"
#include "front/c/link/types.h"
#include "front/c/lower/checks.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/scope.h"
#include "front/c/lower/values.h"

#include <string.h>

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

// A callee's own proof takes for granted that what it tests is alive.
static void check_arguments(Placing *placing, const Stmt *call) {
  const Function *callee = call->callee;
  for (unsigned i = 0; i < MIN(callee->parameters->len, call->arguments->len); i++) {
    const Expr *argument = call->arguments->pdata[i];
    if (argument->type->kind == TYPE_POINTER &&
        (origins_argument_uses(placing->origins, callee, i) & USE_EXAMINE) &&
        may_dangle(placing, argument))
      check_alive(&placing->lowering, argument, call->range);
  }
}

// --- Placing ---

// The library's functions that take a va_list say what they touch by calls, for which no caller can
// vouch.
static void place_in_library(Placing *placing, const Stmt *stmt) {
  if (stmt->kind == STMT_CALL && !function_is_inlined(stmt->callee))
    objects_check_call(placing, stmt);
  list_add(placing->lowering.out, stmt);
}

static void place_around(Placing *placing, Restriction *restriction, const Stmt *stmt) {
  if (checked_alive(stmt) && !may_dangle(placing, checked_alive(stmt)))
    return;
  placing->lowering.is_ghost = stmt->is_ghost;
  if (stmt->kind == STMT_RETURN && stmt->value && stmt->value->type->kind == TYPE_POINTER)
    check_result(placing, stmt);
  if (stmt->kind == STMT_CALL && !function_is_inlined(stmt->callee)) {
    check_arguments(placing, stmt);
    examined_check_call(placing, stmt);
    objects_check_call(placing, stmt);
    pairs_check_call(placing, stmt);
    recursions_check_call(placing, stmt);
    bools_check_call(placing, stmt);
    characters_check_call(placing, stmt);
  }
  characters_check_names(placing, stmt);
  characters_note_stores(placing, (Stmt *)stmt);
  bools_check_copies(placing, stmt);
  if (stmt->kind == STMT_LOOP) {
    LoopContract *contract = &stmt->loop->contract;
    objects_confine_claims(placing, contract->invariants, stmt->loop);
    bools_claim(placing, contract->assigns, GOAL_INVARIANT_INIT, &contract->invariants);
  }
  restrict_before(restriction, stmt);
  if (checked_pair(stmt))
    pairs_place(placing, stmt);
  else
    objects_place(placing, stmt);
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
    if (restriction)
      place_around(placing, restriction, inner);
    else
      place_in_library(placing, inner);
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
  placing.overlaid_globals = arena_list(arena);
  placing.storage_globals = arena_list(arena);
  placing.arena = arena;
  placing.examined = arena_pointer_map(arena);
  placing.only_values = arena_pointer_map(arena);
  placing.character_reads = arena_pointer_map(arena);
  FOR_EACH(const Variable, global, loader->program->globals) {
    if (global->is_converted && type_holds_bool(global->type))
      list_add(placing.overlaid_globals, global);
    if (global->is_converted && !global->read_only && type_holds_storage(global->type))
      list_add(placing.storage_globals, global);
  }
  Restriction *restriction = restriction_new(arena, &placing);
  GHashTable *done = arena_pointer_map(arena);
  FOR_EACH(Function, function, loader->defined) {
    placing.lowering = lowering_new(loader, function, &function->unsupported);
    examined_find(&placing, function);
  }
  FOR_EACH(Function, function, loader->defined) {
    if (function->body && function->is_library && function_is_inlined(function) &&
        strstr(function->range.file->path, "lists/")) {
      placing.lowering = lowering_new(loader, NULL, &function->unsupported);
      place_in(&placing, NULL, (Stmt *)function->body, done);
    }
    if (!function->body || function->is_library)
      continue;
    placing.lowering = lowering_new(loader, function, &function->unsupported);
    placing.lowering.block = (Stmt *)function->body;
    restrict_enter(restriction);
    objects_type_results(&placing, function->contract ? function->contract->ensures : NULL);
    objects_confine_claims(&placing, function->contract ? function->contract->ensures : NULL, NULL);
    if (function->contract)
      bools_claim(&placing, function->contract->assigns, GOAL_ENSURES,
                  &function->contract->ensures);
    place_in(&placing, restriction, (Stmt *)function->body, done);
  }
  confinement_survey(loader->program);
  arena_free(arena);
}
