// The rules of the weakest precondition.
#include "base/json.h"
#include "derive/derivation.h"

// Where control may go other than on, and what must hold there.
typedef struct Exit {
  const Stmt *left; // a block, a loop, or the call that a `return` ends; NULL for the function
  bool is_return;
  const Variable *result;
  const Expr *formula;
  const struct Exit *outer;
} Exit;

static const Expr *wp_of(Derivation *derivation, const Stmt *stmt, const Expr *post,
                         const Exit *exits);

static const Expr *implies(const Derivation *derivation, const Expr *premise,
                           const Expr *conclusion) {
  return expr_test(derivation->arena, EXPR_IMPLIES, premise, conclusion);
}

static const Expr *both(const Derivation *derivation, const Expr *a, const Expr *b) {
  return formula_join(derivation->arena, EXPR_AND, a, b);
}

static const Expr *wp_of_list(Derivation *derivation, const GPtrArray *statements, const Expr *post,
                              const Exit *exits) {
  if (statements->len > 1 && derivation->program->language == LANGUAGE_IMP)
    derivation_step(derivation, "sequence", NULL, "sequence rule: from the last of %u statements",
                    statements->len);
  for (unsigned i = statements->len; i-- > 0;)
    post = wp_of(derivation, statements->pdata[i], post, exits);
  return post;
}

static const Expr *wp_of_body(Derivation *derivation, const Stmt *stmt, const Expr *post,
                              const Exit *exits) {
  GPtrArray *statements = arena_list(derivation->arena);
  derivation_flatten(derivation, stmt, statements);
  return wp_of_list(derivation, statements, post, exits);
}

static const Expr *substitution_step(Derivation *derivation, json_t *step, const Expr *post,
                                     const Expr *target, const Expr *value, const Expr *result) {
  json_object_set_new(step, "substitution",
                      json_text(arena_printf(derivation->arena, "(%s)[%s := %s]",
                                             derivation_print(derivation, post),
                                             derivation_print(derivation, target),
                                             derivation_print(derivation, value))));
  return derivation_conclude(derivation, step, result);
}

// It holds whatever `effect` does.
static const Expr *for_any(Effect *effect, const Expr *formula) {
  return formula_bind(effect->derivation->arena, EXPR_FORALL, effect->variables,
                      effect_on_memory(effect, formula));
}

static const Expr *wp_of_change(Derivation *derivation, const Stmt *stmt, const Expr *post) {
  Effect effect = effect_of(derivation, stmt, "after");
  json_t *step = stmt->kind == STMT_INPUT
                     ? derivation_step(derivation, "input", stmt, "input rule: any value may come")
                     : derivation_step(derivation, "memory", stmt, "memory changes as a whole");
  return derivation_conclude(derivation, step, for_any(&effect, post));
}

static const Expr *wp_of_assignment(Derivation *derivation, const Stmt *stmt, const Expr *post) {
  Arena *arena = derivation->arena;
  const Expr *target = formula_of(arena, stmt->target), *value = formula_of(arena, stmt->value);
  const Expr *result;
  if (!formula_reads_memory(target)) {
    result = formula_substitute(arena, post, target->variable, value);
  } else if (derivation_writes_cell(derivation, stmt)) {
    Effect effect = effect_of(derivation, stmt, "after");
    result = effect_of_write(&effect, post, target, value);
  } else {
    return wp_of_change(derivation, stmt, post);
  }
  return substitution_step(derivation,
                           derivation_step(derivation, "assignment", stmt, "assignment rule"), post,
                           target, value, result);
}

static const Expr *wp_of_branch(Derivation *derivation, const char *name, const Stmt *branch,
                                const Expr *post, const Exit *exits) {
  if (!branch)
    return post;
  derivation_step(derivation, name, NULL, "the %s branch", name);
  derivation->depth++;
  post = wp_of_body(derivation, branch, post, exits);
  derivation->depth--;
  return post;
}

static const Expr *wp_of_if(Derivation *derivation, const Stmt *stmt, const Expr *post,
                            const Exit *exits) {
  derivation_step(derivation, "conditional", stmt, "conditional rule");
  derivation->depth++;
  const Expr *condition = formula_of(derivation->arena, stmt->value);
  const Expr *then = wp_of_branch(derivation, "then", stmt->body, post, exits);
  const Expr *otherwise = wp_of_branch(derivation, "else", stmt->otherwise, post, exits);
  const Expr *result = derivation_conclude(
      derivation, derivation_step(derivation, "conditional-result", NULL, "both branches"),
      both(derivation, implies(derivation, condition, then),
           implies(derivation, expr_not(derivation->arena, condition), otherwise)));
  derivation->depth--;
  return result;
}

static const Expr *wp_of_turn(Derivation *derivation, const Stmt *stmt, const LoopShape *loop,
                              Effect *effect, const Exit *exits) {
  Arena *arena = derivation->arena;
  derivation_step(derivation, "loop-body", NULL, "the body, back from the invariant%s",
                  loop->progress ? " and a smaller variant" : "");
  derivation->depth++;
  const Expr *body =
      wp_of_list(derivation, loop->body, both(derivation, loop->invariant, loop->progress), exits);
  derivation->depth--;
  for (unsigned i = 0; i < loop->measures->len; i++)
    body = formula_substitute(arena, body, loop->measures->pdata[i], loop->components->pdata[i]);
  const Expr *turn = implies(derivation, both(derivation, loop->invariant, loop->condition), body);
  const Expr *checks = NULL;
  FOR_EACH(const Stmt, check, loop->checks)
    checks = both(derivation, checks, formula_of(arena, check->clause->predicate));
  if (checks)
    turn = both(derivation, implies(derivation, loop->invariant, checks), turn);
  return derivation_conclude(
      derivation, derivation_step(derivation, "loop-step", NULL, "2. every turn preserves it"),
      for_any(effect, formula_arrive(arena, turn, stmt->loop->current)));
}

// The second and third conjunct hold for all values of what the loop changes. Without that, a later
// substitution would make them speak of the first turn only.
static const Expr *wp_of_loop(Derivation *derivation, const Stmt *stmt, const Expr *post,
                              const Exit *exits) {
  Arena *arena = derivation->arena;
  LoopShape loop = derivation_loop(derivation, stmt);
  loop.invariant = formula_arrive(arena, loop.invariant, stmt->loop->current);
  Effect effect = effect_of(derivation, stmt, "after");
  json_object_set_new(
      derivation_step(derivation, "loop", stmt, "loop rule, with %s", loop.description),
      "invariant", json_text(derivation_print(derivation, loop.invariant)));
  derivation->depth++;
  const Expr *entry = derivation_conclude(
      derivation,
      derivation_step(derivation, "loop-entry", NULL, "1. the invariant holds on entry"),
      formula_arrive(arena, loop.invariant, stmt->loop->entry));
  const Expr *turn = wp_of_turn(derivation, stmt, &loop, &effect,
                                &(Exit){.left = stmt, .formula = post, .outer = exits});
  const Expr *leaving =
      implies(derivation, both(derivation, loop.invariant, expr_not(arena, loop.condition)), post);
  const Expr *end = derivation_conclude(
      derivation,
      derivation_step(derivation, "loop-exit", NULL, "3. on exit it gives what comes after"),
      for_any(&effect, leaving));
  const Expr *result = derivation_conclude(
      derivation, derivation_step(derivation, "loop-result", NULL, "the three conjuncts together"),
      formula_arrive(arena, both(derivation, both(derivation, entry, turn), end),
                     stmt->loop->entry));
  derivation->depth--;
  return result;
}

static const Expr *wp_of_inlined(Derivation *derivation, const Stmt *stmt, const Expr *post,
                                 const Exit *exits) {
  Arena *arena = derivation->arena;
  const Function *callee = stmt->callee;
  derivation_step(derivation, "inline", stmt, "the callee has no contract, so its body counts");
  derivation->depth++;
  Exit exit = {stmt, true, stmt->target ? stmt->target->variable : NULL, post, exits};
  const Expr *body = wp_of_body(derivation, callee->body, post, &exit);
  GHashTable *arguments = arena_pointer_map(arena);
  for (unsigned i = 0; i < callee->parameters->len && i < list_length(stmt->arguments); i++) {
    const Variable *parameter = callee->parameters->pdata[i];
    if (parameter->in_memory && !derivation->unsupported.what)
      derivation->unsupported =
          (Unsupported){"an inlined callee's parameter in memory", parameter->range};
    g_hash_table_insert(arguments, (void *)parameter,
                        (void *)formula_of(arena, stmt->arguments->pdata[i]));
  }
  const Expr *result = derivation_conclude(
      derivation,
      derivation_step(derivation, "arguments", NULL, "the arguments for the parameters"),
      derivation->unsupported.what ? body : formula_substitute_all(arena, body, arguments));
  derivation->depth--;
  return result;
}

static const Expr *wp_of_call(Derivation *derivation, const Stmt *stmt, const Expr *post,
                              const Exit *exits) {
  Arena *arena = derivation->arena;
  if (function_is_inlined(stmt->callee) && !derivation->unsupported.what)
    derivation->unsupported = stmt->callee->unsupported;
  if (function_is_inlined(stmt->callee))
    return wp_of_inlined(derivation, stmt, post, exits);
  CallContract contract = derivation_call(derivation, stmt);
  Effect effect = effect_of(derivation, stmt, "after");
  if (contract.result)
    list_add(effect.variables, contract.result);
  if (contract.result && stmt->target)
    post = formula_substitute(arena, post, stmt->target->variable,
                              expr_variable(arena, contract.result));
  const Expr *after = for_any(&effect, implies(derivation, contract.ensures, post));
  return derivation_conclude(
      derivation, derivation_step(derivation, "call", stmt, "call rule, by the callee's contract"),
      both(derivation, contract.requires, formula_arrive(arena, after, contract.before)));
}

static const Expr *wp_of_jump(Derivation *derivation, const Stmt *stmt, const Exit *exit) {
  bool returns = stmt->kind == STMT_RETURN;
  while (returns ? !exit->is_return : exit->left != stmt->leaves)
    exit = exit->outer;
  if (!returns)
    return derivation_conclude(
        derivation,
        derivation_step(derivation, "break", stmt, "break rule: what must hold where it goes"),
        exit->formula);
  json_t *step = derivation_step(derivation, "return", stmt, "return rule");
  if (!exit->result || !stmt->value)
    return derivation_conclude(derivation, step, exit->formula);
  Arena *arena = derivation->arena;
  const Expr *value = formula_of(arena, stmt->value);
  return substitution_step(derivation, step, exit->formula, expr_variable(arena, exit->result),
                           value, formula_substitute(arena, exit->formula, exit->result, value));
}

static const Expr *wp_of_claim(Derivation *derivation, const Stmt *stmt, const Expr *post) {
  bool is_assumed = stmt->kind == STMT_ASSUME || stmt->clause->role == CLAUSE_ADMIT;
  const Expr *claim = formula_of(derivation->arena,
                                 stmt->kind == STMT_ASSUME ? stmt->value : stmt->clause->predicate);
  if (is_assumed)
    return derivation_conclude(derivation,
                               derivation_step(derivation, "assume", stmt, "assume rule"),
                               implies(derivation, claim, post));
  json_t *step = stmt->clause->kind == GOAL_ASSERT
                     ? derivation_step(derivation, "assert", stmt, "assert rule")
                     : derivation_step(derivation, "assert", stmt, "assert rule, for the %s check",
                                       goal_kind_name(stmt->clause->kind));
  return derivation_conclude(derivation, step, both(derivation, claim, post));
}

static const Expr *wp_of_block(Derivation *derivation, const Stmt *stmt, const Expr *post,
                               const Exit *exits) {
  if (stmt->statements->len == 0)
    return derivation_conclude(derivation, derivation_step(derivation, "skip", stmt, "skip rule"),
                               post);
  GPtrArray *statements = arena_list(derivation->arena);
  FOR_EACH(const Stmt, inner, stmt->statements)
    derivation_flatten(derivation, inner, statements);
  return wp_of_list(derivation, statements, post,
                    &(Exit){.left = stmt, .formula = post, .outer = exits});
}

static const Expr *wp_of(Derivation *derivation, const Stmt *stmt, const Expr *post,
                         const Exit *exits) {
  if (derivation->unsupported.what)
    return post;
  switch (stmt->kind) {
  case STMT_BLOCK: return wp_of_block(derivation, stmt, post, exits);
  case STMT_ASSIGN: return wp_of_assignment(derivation, stmt, post);
  case STMT_ASSUME:
  case STMT_ASSERT: return wp_of_claim(derivation, stmt, post);
  case STMT_CALL: return wp_of_call(derivation, stmt, post, exits);
  case STMT_IF: return wp_of_if(derivation, stmt, post, exits);
  case STMT_LOOP: return wp_of_loop(derivation, stmt, post, exits);
  case STMT_LEAVE:
  case STMT_RETURN: return wp_of_jump(derivation, stmt, exits);
  case STMT_EXIT:
    return derivation_conclude(derivation,
                               derivation_step(derivation, "exit", stmt, "nothing comes after"),
                               expr_boolean(derivation->arena, true));
  case STMT_MARK: return formula_arrive(derivation->arena, post, stmt->label);
  case STMT_CONTRACT:
    derivation->unsupported = (Unsupported){"a statement contract", stmt->range};
    return post;
  default: return wp_of_change(derivation, stmt, post);
  }
}

const Expr *derive_backwards(Derivation *derivation, const Expr **condition) {
  Arena *arena = derivation->arena;
  const Function *function = derivation->function;
  const Expr *post = derivation_postcondition(derivation);
  post = post ? post : expr_boolean(arena, true);
  const Expr *result =
      wp_of_body(derivation, function->body, post,
                 &(Exit){.is_return = true, .result = function->result, .formula = post});
  const Expr *at_entry = formula_arrive(arena, result, label_pre());
  if (!expr_equal(at_entry, result))
    result = derivation_conclude(
        derivation,
        derivation_step(derivation, "entry", NULL, "at the start, old values are the current ones"),
        at_entry);
  const Expr *pre =
      function->contract ? formula_of_clauses(arena, function->contract->requires) : NULL;
  if (!pre && derivation->program->language != LANGUAGE_IMP)
    pre = expr_boolean(arena, true);
  *condition = pre ? implies(derivation, formula_arrive(arena, pre, label_pre()), result) : NULL;
  return result;
}
