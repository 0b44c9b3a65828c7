// What CBMC's contracts need of the whole program.
#include "analysis/accesses.h"
#include "analysis/frames.h"
#include "analysis/interface.h"
#include "front/c/lower/cbmc_internal.h"
#include "front/c/lower/scope.h"

// --- Predicates ---

static void inline_in_list(Lowering *lowering, GPtrArray *exprs) {
  for (unsigned i = 0; i < list_length(exprs); i++)
    exprs->pdata[i] = (void *)predicates_inline(lowering, exprs->pdata[i]);
}

static void inline_in_clauses(Lowering *lowering, const GPtrArray *clauses) {
  FOR_EACH(Clause, clause, clauses)
    clause->predicate = predicates_inline(lowering, clause->predicate);
}

static bool inline_in_statement(const Stmt *visited, void *lowering) {
  Stmt *stmt = (Stmt *)visited;
  stmt->value = predicates_inline(lowering, stmt->value);
  stmt->target = predicates_inline(lowering, stmt->target);
  inline_in_list(lowering, stmt->arguments);
  if (stmt->clause)
    ((Clause *)stmt->clause)->predicate = predicates_inline(lowering, stmt->clause->predicate);
  if (!stmt->loop)
    return true;
  const LoopContract *contract = &stmt->loop->contract;
  stmt->loop->condition = predicates_inline(lowering, stmt->loop->condition);
  inline_in_clauses(lowering, contract->invariants);
  inline_in_list(lowering, contract->variant ? contract->variant->components : NULL);
  FOR_EACH(const Frame, frame, contract->assigns)
    inline_in_list(lowering, frame->locations);
  return true;
}

static bool has_clauses(const Contract *contract) {
  return list_length(contract->requires) + list_length(contract->ensures) +
             list_length(contract->assigns) + list_length(contract->deallocations) >
         0;
}

void cbmc_finish(Loader *loader) {
  const Cbmc *cbmc = loader->cbmc;
  FOR_EACH(const Written, written, cbmc ? cbmc->contracts : NULL) {
    const Function *function = written->function;
    if (has_clauses(function->contract) && !function->is_main)
      diagnostics_add(loader->diagnostics, SEVERITY_ERROR, "syntax", function->range,
                      "'%s' has a contract in both ACSL and CBMC's syntax", function->name);
  }
  FOR_EACH(const Written, written, cbmc ? cbmc->contracts : NULL) {
    Function *function = written->function;
    Lowering lowering = lowering_new(loader, function, &function->unsupported_contract);
    inline_in_clauses(&lowering, written->requires);
    inline_in_clauses(&lowering, written->ensures);
    inline_in_list(&lowering, written->assigns->locations);
    inline_in_list(&lowering, written->frees ? written->frees->locations : NULL);
  }
  FOR_EACH(Function, function, cbmc ? cbmc->callers : NULL) {
    Lowering lowering = lowering_new(loader, function, &function->unsupported);
    stmt_walk(function->body, inline_in_statement, &lowering);
  }
  // Both go by the contracts as they are written.
  FOR_EACH(const Written, written, cbmc ? cbmc->contracts : NULL)
    object_questions(loader, written->function);
  FOR_EACH(const Written, written, cbmc ? cbmc->contracts : NULL)
    narrow_objects(loader, written->function);
  FOR_EACH(const Written, written, cbmc ? cbmc->contracts : NULL) {
    Function *function = written->function;
    Lowering lowering = lowering_new(loader, function, &function->unsupported_contract);
    add_claims(&lowering, written);
    contract_add_frame(loader->arena, function->contract, FRAME_ASSIGNS, written->assigns, ALWAYS,
                       NULL);
    if (written->frees)
      contract_add_frame(loader->arena, function->contract, FRAME_FREES, written->frees, ALWAYS,
                         NULL);
  }
}

// --- What no clause can name: static locals, and the state of the C library ---

typedef struct {
  const Program *program;
  GPtrArray *locations;
  GHashTable *seen; // Function
} Hidden;

static gboolean is_same(const void *a, const void *b) {
  return expr_equal(a, b);
}

static void add_hidden(const Hidden *hidden, const Expr *location) {
  if (!g_ptr_array_find_with_equal_func(hidden->locations, location, is_same, NULL))
    list_add(hidden->locations, location);
}

static void add_statics(const Hidden *hidden, const Function *owner, Range within) {
  FOR_EACH(const Variable, global, hidden->program->globals) {
    bool is_inside =
        !within.file || (global->range.start >= within.start && global->range.end <= within.end);
    if (global->owner == owner && !global->read_only && is_inside)
      add_hidden(hidden, expr_variable(hidden->program->arena, global));
  }
}

static bool is_of_library(const Expr *location) {
  const Variable *variable = location ? place_variable(location) : NULL;
  return variable && variable->kind == VARIABLE_GLOBAL &&
         (!variable->range.file || variable->range.file->is_library);
}

static bool find_hidden(const Stmt *stmt, void *data) {
  const Hidden *hidden = data;
  if (is_of_library(stmt->target))
    add_hidden(hidden, place_root(stmt->target));
  const Function *callee = stmt->callee;
  if (!callee || !g_hash_table_add(hidden->seen, (void *)callee))
    return true;
  const Frame *frame = callee->contract ? frames_unconditional(callee->contract->assigns) : NULL;
  FOR_EACH(const Expr, location, frame && callee->is_library ? frame->locations : NULL) {
    if (is_of_library(location))
      add_hidden(hidden, place_root(location));
  }
  if (!function_is_opaque(callee)) {
    add_statics(hidden, callee, (Range){0});
    stmt_walk(callee->body, find_hidden, data);
  }
  return true;
}

static void complete(const Program *program, const GPtrArray *frames, const Function *function,
                     const Stmt *code) {
  FOR_EACH(const Frame, frame, code ? frames : NULL) {
    if (!frame->is_strict)
      continue;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Hidden hidden = {program, frame->locations, seen};
    add_statics(&hidden, function, code->loop ? code->range : (Range){0});
    stmt_walk(code, find_hidden, &hidden);
  }
}

typedef struct {
  const Program *program;
  const Function *function;
} Owner;

// --- Locals that only a loop's code uses, which CBMC takes as declared in that loop ---

typedef struct {
  const Stmt *skipped;
  GPtrArray *locals; // Variable
} Uses;

static bool find_local(const Expr *expr, void *locals) {
  if (expr->kind == EXPR_VARIABLE && expr->variable->kind == VARIABLE_LOCAL &&
      !g_ptr_array_find(locals, expr->variable, NULL))
    list_add(locals, expr->variable);
  return true;
}

static bool find_uses(const Stmt *stmt, void *data) {
  const Uses *uses = data;
  if (stmt == uses->skipped || stmt->kind == STMT_UNSET)
    return false;
  expr_walk(stmt->target, find_local, uses->locals);
  expr_walk(stmt->value, find_local, uses->locals);
  expr_walk(stmt->clause ? stmt->clause->predicate : NULL, find_local, uses->locals);
  FOR_EACH(const Expr, argument, stmt->arguments)
    expr_walk(argument, find_local, uses->locals);
  return true;
}

static bool drop_declared(const Stmt *stmt, void *locals) {
  FOR_EACH(Variable, local, stmt->locals)
    g_ptr_array_remove(locals, local);
  return true;
}

static void add_scratch(const Owner *owner, const Stmt *loop) {
  g_autoptr(GPtrArray) inside = g_ptr_array_new(), elsewhere = g_ptr_array_new();
  stmt_walk(loop, find_uses, &(Uses){NULL, inside});
  stmt_walk(loop, drop_declared, inside);
  stmt_walk(owner->function->body, find_uses, &(Uses){loop, elsewhere});
  stmt_walk_annotations(loop, find_local, elsewhere);
  FOR_EACH(const Frame, frame, loop->loop->contract.assigns) {
    FOR_EACH(const Variable, local, frame->is_strict ? inside : NULL) {
      if (!g_ptr_array_find(elsewhere, local, NULL))
        list_add(frame->locations, expr_variable(owner->program->arena, local));
    }
  }
}

static bool complete_loop(const Stmt *stmt, void *data) {
  const Owner *owner = data;
  if (!stmt->loop || !stmt->loop->contract.assigns)
    return true;
  complete(owner->program, stmt->loop->contract.assigns, owner->function, stmt);
  add_scratch(owner, stmt);
  return true;
}

void cbmc_complete_frames(Loader *loader) {
  FOR_EACH(const Function, function, loader->defined) {
    if (function->speaks_cbmc)
      stmt_walk(function->body, complete_loop, &(Owner){loader->program, function});
  }
  FOR_EACH(const Written, written, loader->cbmc ? loader->cbmc->contracts : NULL) {
    const Function *function = written->function;
    Contract *contract = function->contract;
    complete(loader->program, contract->assigns, function, function->body);
    if (written->frees || !function->interface->effects.frees)
      continue;
    Frame nothing = {written->assigns->clause, .locations = arena_list(loader->arena)};
    contract_add_frame(loader->arena, contract, FRAME_FREES, &nothing, ALWAYS, NULL);
  }
}
