#include "derive/derive.h"

#include "base/json.h"
#include "base/pool.h"
#include "derive/abstraction.h"
#include "derive/derivation.h"
#include "derive/simplify.h"
#include "hints/hints.h"
#include "infer/infer.h"
#include "solver/solver.h"

enum { WORKER_SECONDS = 60 };

typedef struct {
  const Program *program;
  const Function *function;
  const Settings *settings;
  Direction direction;
  Verifier verify;
} Request;

static bool find_mixed_types(const Expr *expr, void *data) {
  const Type *from = expr->count && expr->operands[0] ? expr->operands[0]->type : expr->type;
  bool casts_pointer = expr->kind == EXPR_CAST && expr->type->kind == TYPE_POINTER &&
                       from->element && from->element->kind != TYPE_VOID &&
                       !type_equal(from->element, expr->type->element);
  *(bool *)data |= casts_pointer || (expr->kind == EXPR_FIELD && from->is_union);
  return true;
}

static bool mixes_types(Arena *arena, const Function *function) {
  bool mixes = false;
  const GPtrArray *functions = function_reachable(arena, function);
  FOR_EACH(const Function, reached, functions) {
    stmt_walk_exprs(reached->body, find_mixed_types, &mixes);
    contract_walk_exprs(reached->contract, find_mixed_types, &mixes);
  }
  return mixes;
}

static bool find_bare_loop(const Stmt *stmt, void *data) {
  *(bool *)data |= stmt->kind == STMT_LOOP && list_length(stmt->loop->contract.invariants) == 0;
  return true;
}

// A postcondition that is left to us is a fact, not a verdict, so inference may sharpen it unasked.
static bool wants_inference(const Request *request) {
  const Contract *contract = request->function->contract;
  bool has_bare_loop = false;
  stmt_walk(request->function->body, find_bare_loop, &has_bare_loop);
  return request->settings->infer || (has_bare_loop && request->direction == DERIVE_FORWARDS &&
                                      (!contract || list_length(contract->ensures) == 0));
}

// The values of its integers and truth values in a state where it fails, if one is found.
static json_t *find_counterexample(Terms *terms, const Expr *condition, double seconds) {
  Arena *arena = terms_arena(terms);
  Abstraction *abstraction = abstraction_new(terms);
  Term claim = abstraction_term(abstraction, condition);
  if (!abstraction->is_exact)
    return NULL;
  Solver *solver = solver_new(terms, SOLVER_SEARCH);
  solver_assert(solver, term_not(claim));
  json_t *values = solver_check(solver, seconds, 0, NULL) == ANSWER_SAT ? json_object() : NULL;
  Model *model = values ? solver_model(solver) : NULL;
  GPtrArray *variables = arena_list(arena);
  formula_variables(condition, variables);
  FOR_EACH(const Variable, variable, variables) {
    Term constant = g_hash_table_lookup(abstraction->values, variable);
    Term value = model && constant->sort->kind != SORT_ARRAY ? model_value(model, constant) : NULL;
    if (value)
      json_object_set_new(values, variable->name, json_text(term_print(arena, value)));
  }
  solver_free(solver);
  return values;
}

// The function's entry in the report of `proviso verify`, or NULL.
static json_t *verify_alone(const Derivation *derivation, const Request *request) {
  Settings settings = *request->settings;
  const Function *function = derivation->function;
  settings.functions = (char *[]){(char *)function->name, NULL};
  settings.infer = derivation->additions != NULL;
  json_t *report = arena_json(derivation->arena, request->verify(derivation->program, &settings));
  size_t index;
  json_t *entry;
  json_array_foreach(json_object_get(report, "functions"), index, entry) {
    if (g_str_equal(json_get_text(entry, "file"), function->range.file->path))
      return entry;
  }
  return NULL;
}

static void judge(Derivation *derivation, const Request *request, const Expr *formula,
                  json_t *document) {
  json_t *condition = json_object(), *open = json_array(), *item;
  json_object_set_new(document, "condition", condition);
  json_object_set_new(condition, "open_goals", open);
  const Expr *simplified = derivation_conclude(derivation, condition, formula);
  if (derivation->unsupported.what)
    return;
  const json_t *entry = verify_alone(derivation, request);
  const json_t *unsupported = json_object_get(entry, "unsupported");
  if (unsupported) {
    derivation->unsupported =
        (Unsupported){json_get_text(unsupported, "text"), derivation->function->range};
    return;
  }
  size_t index;
  json_array_foreach(json_object_get(entry, "goals"), index, item) {
    if (!g_str_equal(json_get_text(item, "verdict"), "proved"))
      json_array_append(open, item);
  }
  json_array_foreach(json_object_get(entry, "relies_on"), index, item)
    derivation_note(derivation, "The proof takes %s as given.", json_string_value(item));
  const char *verdict = json_get_text(entry, "verdict");
  // A contradictory precondition gives no verdict, but the implication is valid all the same.
  bool is_valid = g_str_equal(verdict, "proved") ||
                  (entry && json_array_size(open) == 0 && formula_is(simplified, true));
  if (*json_get_text(entry, "message"))
    derivation_note(derivation, "The prover says: %s.", json_get_text(entry, "message"));
  json_t *values =
      is_valid ? NULL
               : find_counterexample(derivation->terms, simplified, request->settings->timeout);
  if (values)
    json_object_set_new(condition, "counterexample", values);
  bool is_refuted = values || g_str_equal(verdict, "bug") || g_str_equal(verdict, "weak");
  json_object_set_new(document, "verdict",
                      json_string(is_valid     ? "valid"
                                  : is_refuted ? "invalid"
                                               : "unknown"));
}

static void set_clauses(const Derivation *derivation, json_t *document, const char *key,
                        const GPtrArray *clauses) {
  const Expr *formula = formula_of_clauses(derivation->arena, clauses);
  if (formula)
    json_object_set_new(document, key, json_text(derivation_print(derivation, formula)));
}

static void derive_into(Derivation *derivation, const Request *request, json_t *document) {
  const Function *function = request->function;
  Prover prover = {.program = request->program,
                   .settings = request->settings,
                   .guessers = &usual_guessers,
                   .wants_all_invariants = request->direction == DERIVE_FORWARDS};
  if (wants_inference(request))
    derivation->additions = &infer_function(derivation->arena, &prover, function, NULL)->additions;
  if (function->contract) {
    set_clauses(derivation, document, "precondition", function->contract->requires);
    set_clauses(derivation, document, "postcondition", function->contract->ensures);
  }
  const Expr *condition = NULL;
  const Expr *result = request->direction == DERIVE_BACKWARDS
                           ? derive_backwards(derivation, &condition)
                           : derive_forwards(derivation, &condition);
  if (derivation->unsupported.what)
    return;
  json_object_set_new(
      document, "result",
      json_text(derivation_print(derivation, simplify_fully(derivation->terms, result))));
  if (condition)
    judge(derivation, request, condition, document);
}

static json_t *work(size_t index, void *data) {
  (void)index;
  solver_share_context();
  const Request *request = data;
  const Function *function = request->function;
  Arena *arena = arena_new();
  json_t *document = json_pack("{s:i, s:s, s:o, s:s, s:[], s:[]}", "version", 1, "direction",
                               request->direction == DERIVE_BACKWARDS ? "wp" : "sp", "function",
                               json_text(function->name), "verdict", "derived", "steps", "notes");
  json_set_range(document, function->range);
  Derivation derivation = {.arena = arena,
                           .terms = terms_new(arena),
                           .program = request->program,
                           .function = function,
                           .frames = frames_new(arena, request->program),
                           .mixes_types = mixes_types(arena, function),
                           .steps = json_object_get(document, "steps"),
                           .notes = json_object_get(document, "notes"),
                           .unsupported = function->unsupported.what
                                              ? function->unsupported
                                              : function->unsupported_contract};
  if (!derivation.unsupported.what && !function->body)
    derivation.unsupported = (Unsupported){"a function with no body", function->range};
  if (!derivation.unsupported.what)
    derive_into(&derivation, request, document);
  if (derivation.unsupported.what) {
    json_array_clear(derivation.steps);
    json_array_clear(derivation.notes);
    json_object_del(document, "result");
    json_object_del(document, "condition");
    json_object_set_new(document, "verdict", json_string("unsupported"));
    json_object_set_new(
        document, "unsupported",
        json_set_range(json_pack("{s:o}", "text", json_text(derivation.unsupported.what)),
                       derivation.unsupported.range));
  }
  arena_free(arena);
  return document;
}

json_t *derive_function(const Program *program, const Function *function, const Settings *settings,
                        Direction direction, Verifier verify) {
  Request request = {program, function, settings, direction, verify};
  return pool_isolate(work, &request, WORKER_SECONDS + 2 * settings->timeout);
}
