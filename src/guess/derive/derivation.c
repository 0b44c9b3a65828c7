#include "derive/derivation.h"

#include "base/json.h"
#include "core/traits.h"
#include "derive/simplify.h"

enum { LARGEST_FORMULA = 5000, STEP_LIMIT = 2000 };

const char *derivation_print(const Derivation *derivation, const Expr *formula) {
  return formula_print(derivation->arena, formula, derivation->program->language);
}

static const char *describe(const Derivation *derivation, const Stmt *stmt) {
  Arena *arena = derivation->arena;
  Language language = derivation->program->language;
  switch (stmt->kind) {
  case STMT_IF: return arena_printf(arena, "if %s", derivation_print(derivation, stmt->value));
  case STMT_LOOP:
    return stmt->loop->condition ? arena_printf(arena, "while %s",
                                                derivation_print(derivation, stmt->loop->condition))
                                 : "loop";
  case STMT_ASSERT:
    return arena_printf(arena, "assert %s", derivation_print(derivation, stmt->clause->predicate));
  case STMT_ASSUME:
    return arena_printf(arena, "assume %s", derivation_print(derivation, stmt->value));
  case STMT_ASSIGN:
    if (language == LANGUAGE_IMP)
      return range_text(arena, stmt->range);
    return arena_printf(arena, "%s = %s", derivation_print(derivation, stmt->target),
                        derivation_print(derivation, stmt->value));
  case STMT_LEAVE: return stmt->leaves->kind == STMT_LOOP ? "break" : "jump";
  case STMT_BLOCK: return "skip";
  default: return range_text(arena, stmt->range);
  }
}

json_t *derivation_step(Derivation *derivation, const char *rule, const Stmt *stmt,
                        const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  json_t *step = json_pack("{s:s, s:i, s:o}", "rule", rule, "depth", derivation->depth, "text",
                           json_text(text));
  if (stmt) {
    json_object_set_new(step, "statement", json_text(describe(derivation, stmt)));
    if (stmt->range.file)
      json_set_range(step, stmt->range);
  }
  json_array_append_new(derivation->steps, step);
  if (json_array_size(derivation->steps) > STEP_LIMIT && !derivation->unsupported.what)
    derivation->unsupported =
        (Unsupported){"a derivation of more than 2000 steps", derivation->function->range};
  return step;
}

const Expr *derivation_conclude(Derivation *derivation, json_t *step, const Expr *formula) {
  if (formula_size(formula, LARGEST_FORMULA) > LARGEST_FORMULA && !derivation->unsupported.what)
    derivation->unsupported =
        (Unsupported){"a formula of more than 5000 parts", derivation->function->range};
  if (derivation->unsupported.what)
    return expr_boolean(derivation->arena, false);
  const Expr *simplified = simplify_fully(derivation->terms, formula);
  json_object_set_new(step, "formula", json_text(derivation_print(derivation, formula)));
  json_object_set_new(step, "simplified", json_text(derivation_print(derivation, simplified)));
  return simplified;
}

void derivation_note(Derivation *derivation, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  size_t index;
  json_t *note;
  json_array_foreach(derivation->notes, index, note) {
    if (g_str_equal(json_string_value(note), text))
      return;
  }
  json_array_append_new(derivation->notes, json_text(text));
}

bool derivation_shows(Derivation *derivation, const Stmt *stmt) {
  if (stmt->kind == STMT_UNSET)
    return false;
  const Expr *predicate = stmt->kind == STMT_ASSERT   ? stmt->clause->predicate
                          : stmt->kind == STMT_ASSUME ? stmt->value
                                                      : NULL;
  if (expr_has_trait(predicate, TRAIT_OBJECT_RULE)) {
    derivation_note(derivation, "The checks on the lives and types of objects, and on the arrays "
                                "inside them, are proved, but not shown.");
    return false;
  }
  if (!expr_contains(predicate, EXPR_IS_SET))
    return true;
  derivation_note(derivation,
                  "The checks that variables are initialized are proved, but not shown.");
  return false;
}

typedef struct {
  const Stmt *target;
  bool found;
} JumpSearch;

static bool find_jump(const Stmt *stmt, void *data) {
  JumpSearch *search = data;
  search->found |= stmt->kind == STMT_LEAVE && stmt->leaves == search->target;
  return !search->found;
}

static bool is_left(const Stmt *block) {
  JumpSearch search = {block, false};
  stmt_walk(block, find_jump, &search);
  return search.found;
}

static bool is_skip(const Derivation *derivation, const Stmt *block) {
  return derivation->program->language == LANGUAGE_IMP && block->statements->len == 0 &&
         g_str_equal(range_text(derivation->arena, block->range), "skip");
}

void derivation_flatten(Derivation *derivation, const Stmt *stmt, GPtrArray *statements) {
  if (!stmt || !derivation_shows(derivation, stmt))
    return;
  if (stmt->kind != STMT_BLOCK || is_left(stmt) || is_skip(derivation, stmt)) {
    list_add(statements, stmt);
    return;
  }
  FOR_EACH(const Stmt, inner, stmt->statements)
    derivation_flatten(derivation, inner, statements);
}

static bool collect_targets(const Stmt *stmt, void *targets) {
  if (stmt->target && stmt->target->kind == EXPR_VARIABLE)
    g_hash_table_add(targets, (void *)stmt->target->variable);
  return true;
}

const Expr *derivation_postcondition(const Derivation *derivation) {
  Arena *arena = derivation->arena;
  const Function *function = derivation->function;
  const Expr *formula =
      function->contract ? formula_of_clauses(arena, function->contract->ensures) : NULL;
  GHashTable *targets = arena_pointer_map(arena), *values = arena_pointer_map(arena);
  stmt_walk(function->body, collect_targets, targets);
  FOR_EACH(const Variable, parameter, function->parameters) {
    if (parameter->in_memory || g_hash_table_contains(targets, parameter))
      g_hash_table_insert(values, (void *)parameter,
                          expr_at(arena, expr_variable(arena, parameter), label_pre()));
  }
  return formula ? formula_substitute_all(arena, formula, values) : NULL;
}

static const char *measure_name(Derivation *derivation, const Stmt *loop) {
  for (;;) {
    const char *name = arena_printf(derivation->arena, "V%u", ++derivation->measure_count);
    bool is_taken = false;
    FOR_EACH(const Variable, variable, loop->loop->visible)
      is_taken |= g_str_equal(variable->name, name);
    if (!is_taken)
      return name;
  }
}

static void read_variant(Derivation *derivation, const Stmt *loop, const Measure *variant,
                         LoopShape *shape) {
  Arena *arena = derivation->arena;
  FOR_EACH(const Expr, component, variant->components) {
    const Variable *name = variable_new(arena, measure_name(derivation, loop), type_integer(),
                                        VARIABLE_TEMPORARY, loop->range);
    list_add(shape->measures, name);
    list_add(shape->components, formula_of(arena, component));
    derivation_note(derivation, "%s is the value of %s before a turn.", name->name,
                    derivation_print(derivation, component));
  }
  for (unsigned i = variant->components->len; i-- > 0;) {
    const Expr *now = shape->components->pdata[i],
               *then = expr_variable(arena, shape->measures->pdata[i]);
    const Expr *here =
        expr_test(arena, EXPR_AND, expr_test(arena, EXPR_LESS_EQUAL, expr_small(arena, 0), then),
                  expr_test(arena, EXPR_LESS, now, then));
    const Expr *later =
        shape->progress
            ? expr_test(arena, EXPR_AND, expr_test(arena, EXPR_EQUAL, now, then), shape->progress)
            : NULL;
    shape->progress = formula_join(arena, EXPR_OR, here, later);
  }
}

// The condition under which `stmt`, an `if (...) break`, goes on in `loop`; else NULL.
static const Expr *loop_test(Derivation *derivation, const Stmt *stmt, const Stmt *loop) {
  g_autoptr(GPtrArray) then = g_ptr_array_new();
  if (stmt->kind != STMT_IF || stmt->otherwise)
    return NULL;
  derivation_flatten(derivation, stmt->body, then);
  const Stmt *only = then->len == 1 ? then->pdata[0] : NULL;
  if (!only || only->kind != STMT_LEAVE || only->leaves != loop)
    return NULL;
  const Expr *leaves = formula_of(derivation->arena, stmt->value);
  return leaves->kind == EXPR_NOT ? leaves->operands[0] : formula_negate(derivation->arena, leaves);
}

static void *added(GHashTable *table, const Stmt *loop) {
  return table ? g_hash_table_lookup(table, loop) : NULL;
}

static void read_loop_contract(Derivation *derivation, const Stmt *loop, LoopShape *shape) {
  Arena *arena = derivation->arena;
  const Additions *additions = derivation->additions;
  const Expr *written = formula_of_clauses(arena, loop->loop->contract.invariants);
  const Expr *inferred =
      additions ? formula_of_clauses(arena, added(additions->invariants, loop)) : NULL;
  shape->invariant = formula_join(arena, EXPR_AND, written, inferred);
  shape->description = inferred
                           ? (written ? "the partly inferred invariant" : "the inferred invariant")
                       : written ? "the invariant"
                                 : "no written invariant, so";
  if (!shape->invariant)
    shape->invariant = expr_boolean(arena, true);
  const Measure *variant = loop->loop->contract.variant;
  if (!variant && additions)
    variant = added(additions->variants, loop);
  if (variant && !variant->relation)
    read_variant(derivation, loop, variant, shape);
}

LoopShape derivation_loop(Derivation *derivation, const Stmt *loop) {
  Arena *arena = derivation->arena;
  LoopShape shape = {.measures = arena_list(arena),
                     .components = arena_list(arena),
                     .checks = arena_list(arena),
                     .body = arena_list(arena)};
  read_loop_contract(derivation, loop, &shape);
  derivation_flatten(derivation, loop->body, shape.body);
  unsigned test = 0;
  while (test < shape.body->len && ((const Stmt *)shape.body->pdata[test])->kind == STMT_ASSERT)
    test++;
  if (test < shape.body->len)
    shape.condition = loop_test(derivation, shape.body->pdata[test], loop);
  if (!shape.condition) {
    shape.condition = expr_boolean(arena, true);
    return shape;
  }
  for (unsigned i = 0; i < test; i++)
    list_add(shape.checks, shape.body->pdata[i]);
  g_ptr_array_remove_range(shape.body, 0, test + 1);
  return shape;
}

typedef struct {
  Arena *arena;
  GHashTable *arguments; // parameter to Expr
  const Label *before;
} CallRewrite;

static const Expr *in_caller(const Expr *expr, void *data) {
  const CallRewrite *call = data;
  const Expr *inner = expr->kind == EXPR_AT ? expr->operands[0] : expr;
  if (inner->kind == EXPR_VARIABLE && g_hash_table_contains(call->arguments, inner->variable))
    return g_hash_table_lookup(call->arguments, inner->variable);
  if (expr->kind != EXPR_AT && expr->kind != EXPR_APPLY)
    return NULL;
  Expr *copy = formula_copy(call->arena, expr);
  for (unsigned i = 0; i < copy->count; i++)
    copy->operands[i] = expr_rewrite(call->arena, copy->operands[i], in_caller, data);
  if (expr->kind == EXPR_AT) {
    copy->label = expr->label == label_pre() ? call->before : expr->label;
    return copy;
  }
  unsigned count = list_length(expr->logic_function->labels);
  copy->labels = ARENA_ARRAY(call->arena, const Label *, count + 1);
  for (unsigned i = 0; i < count; i++)
    copy->labels[i] = expr->labels[i] == label_pre() ? call->before : expr->labels[i];
  return copy;
}

CallContract derivation_call(Derivation *derivation, const Stmt *call) {
  Arena *arena = derivation->arena;
  const Function *callee = call->callee;
  Label *before = ARENA_NEW(arena, Label);
  before->name = "Call";
  CallRewrite rewrite = {arena, arena_pointer_map(arena), before};
  for (unsigned i = 0; i < callee->parameters->len && i < list_length(call->arguments); i++)
    g_hash_table_insert(
        rewrite.arguments, callee->parameters->pdata[i],
        (void *)formula_of(arena, expr_at(arena, call->arguments->pdata[i], before)));
  CallContract contract = {expr_boolean(arena, true), expr_boolean(arena, !callee->is_noreturn),
                           NULL, before};
  if (callee->result) {
    contract.result =
        variable_new(arena, "result", callee->result->type, VARIABLE_TEMPORARY, call->range);
    g_hash_table_insert(rewrite.arguments, callee->result, expr_variable(arena, contract.result));
  }
  if (callee->unsupported_contract.what && !derivation->unsupported.what)
    derivation->unsupported = callee->unsupported_contract;
  if (!callee->contract)
    return contract;
  const Expr *precondition = formula_of_clauses(arena, callee->contract->requires);
  const Expr *ensures = formula_of_clauses(arena, callee->contract->ensures);
  if (precondition)
    contract.requires =
        formula_arrive(arena, expr_rewrite(arena, precondition, in_caller, &rewrite), before);
  if (ensures && !callee->is_noreturn)
    contract.ensures = expr_rewrite(arena, ensures, in_caller, &rewrite);
  return contract;
}
