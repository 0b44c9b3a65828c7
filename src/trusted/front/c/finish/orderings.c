#include "front/c/finish/orderings.h"

#include "analysis/analysis.h"
#include "front/c/lower/casts.h"

typedef struct {
  Loader *loader;
  const Function *claimant; // the part of a model that is being changed
  const Function *caller;
  GHashTable *bodies; // a Function with a contract to its twin without
  GHashTable *sorted; // Variable: those that qsort gets, or NULL for any
  bool is_hard, has_floats;
} Study;

static const Function *model_named(const Loader *loader, const char *name) {
  const Function *function = g_hash_table_lookup(loader->functions, name);
  return function && function->is_library && function->body ? function : NULL;
}

// --- Comparisons ---

static bool find_float(const Expr *expr, void *study) {
  ((Study *)study)->has_floats |= expr->type->kind == TYPE_FLOAT;
  return true;
}

static bool find_loop(const Stmt *stmt, void *study) {
  ((Study *)study)->is_hard |= stmt->kind == STMT_LOOP;
  return true;
}

static bool takes_pointer(const Function *function) {
  FOR_EACH(const Variable, parameter, function->parameters) {
    if (parameter->type->kind == TYPE_POINTER)
      return true;
  }
  return false;
}

// No contract says that two calls agree, and no invariant relates two runs of a loop.
static void survey(Study *study, const Function *function, bool is_comparison) {
  if (function->is_library && function->contract) {
    study->is_hard |= takes_pointer(function);
  } else if (!function->body || function->is_recursive || (function->contract && !is_comparison)) {
    study->is_hard = true;
  } else {
    stmt_walk(function->body, find_loop, study);
    stmt_walk_exprs(function->body, find_float, study);
    FOR_EACH(const Function, callee, function->callees)
      survey(study, callee, false);
  }
}

// A contract seldom says enough, so the claims go through the body.
static const Function *without_contract(Study *study, const Function *function) {
  Function *twin = g_hash_table_lookup(study->bodies, function);
  if (twin || !function->contract)
    return twin ? twin : function;
  twin = arena_copy(study->loader->arena, function, sizeof *function);
  twin->contract = twin->convention = NULL;
  twin->is_library = true;
  list_add(study->loader->program->functions, twin);
  g_hash_table_insert(study->bodies, (void *)function, twin);
  return twin;
}

static void assume_order(const Study *study, const Function *comparison) {
  Loader *loader = study->loader;
  bool searches = g_str_has_prefix(study->claimant->name, "bsearch");
  program_assume(loader->program, study->claimant, comparison->range,
                 arena_printf(loader->arena,
                              searches         ? "the array that bsearch gets is sorted by %s"
                              : study->is_hard ? "the comparison %s is a total order"
                                               : "the comparison %s is transitive, as with no NaN",
                              comparison->name));
}

static bool keep_if_followed(const Stmt *stmt, void *data) {
  Study *study = data;
  if (stmt->kind != STMT_CALL || (stmt->callee->is_library && stmt->callee->is_static))
    return true;
  Stmt *call = (Stmt *)stmt;
  study->is_hard = study->has_floats = false;
  survey(study, call->callee, true);
  bool is_transitivity =
      study->claimant->parameters->len == 4 && g_str_has_prefix(study->claimant->name, "qsort");
  if (study->is_hard || (study->has_floats && is_transitivity)) {
    assume_order(study, call->callee);
    *call = *stmt_new(study->loader->arena, STMT_RETURN, stmt->range);
  } else {
    call->callee = without_contract(study, call->callee);
  }
  return true;
}

// --- Arrays ---

static bool find_sorted(const Stmt *stmt, void *data) {
  Study *study = data;
  if (stmt->kind == STMT_CALL && stmt->callee == model_named(study->loader, "qsort"))
    g_hash_table_add(study->sorted, (void *)variable_pointed_to(stmt->arguments->pdata[0]));
  return true;
}

// What qsort leaves is not known, and nor is what another function has put in a global.
static bool is_shown(const Study *study, const Variable *array) {
  if (array->read_only)
    return array->kind != VARIABLE_GLOBAL || array->initializer;
  return !g_hash_table_contains(study->sorted, array) &&
         !g_hash_table_contains(study->sorted, NULL) &&
         (array->kind == VARIABLE_LOCAL || (study->caller->is_main && array->initializer));
}

static bool keep_if_shown(const Stmt *stmt, void *data) {
  Study *study = data;
  const Function *plain = model_named(study->loader, "bsearch");
  if (stmt->kind != STMT_CALL)
    return true;
  const Variable *array = stmt->callee == model_named(study->loader, "bsearch" PART_MARK "shown")
                              ? variable_pointed_to(stmt->arguments->pdata[1])
                              : NULL;
  if (array && !is_shown(study, array))
    ((Stmt *)stmt)->callee = plain;
  if (stmt->callee == plain)
    program_assume(study->loader->program, study->caller, stmt->range,
                   "the array that bsearch gets here is sorted by its comparison");
  return true;
}

static void walk_program(Study *study, StmtVisit visit) {
  FOR_EACH(const Function, function, study->loader->defined) {
    study->caller = function;
    stmt_walk(function->is_library ? NULL : function->body, visit, study);
  }
}

void check_orderings(Loader *loader) {
  if (!model_named(loader, "qsort") && !model_named(loader, "bsearch"))
    return;
  g_autoptr(GHashTable) bodies = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) sorted = g_hash_table_new(NULL, NULL);
  Study study = {.loader = loader, .bodies = bodies, .sorted = sorted};
  walk_program(&study, find_sorted);
  walk_program(&study, keep_if_shown);
  FOR_EACH(const Function, function, loader->defined) {
    const GPtrArray *parameters = function->parameters;
    study.claimant = function;
    if (function->is_library && parameters->len > 0 &&
        g_str_equal(((const Variable *)parameters->pdata[parameters->len - 1])->name, "claimed"))
      stmt_walk(function->body, keep_if_followed, &study);
  }
  program_summarise(loader->program);
}
