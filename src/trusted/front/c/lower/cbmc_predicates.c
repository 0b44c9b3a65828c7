// Pure C as one expression: the functions that clauses call, and the bodies of quantifiers in code.
#include "analysis/accesses.h"
#include "core/traits.h"
#include "front/c/link/linkage.h"
#include "front/c/lower/cbmc_internal.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/values.h"

enum { MOST_STEPS = 2000, MOST_NODES = 100000, DEEPEST_CALL = 50 };

// The condition, if the value is a truth value or the 0 or 1 of one. Else NULL.
static const Expr *truth_of(Lowering *lowering, const Expr *value) {
  if (value->type->kind == TYPE_BOOLEAN)
    return value;
  if (c_is_constant(value, 0) || c_is_constant(value, 1))
    return expr_boolean(lowering->arena, c_is_constant(value, 1));
  return value->kind == EXPR_CAST && value->type->kind == TYPE_INT &&
                 (value->type->bits > 1 || !value->type->is_signed)
             ? truth_of(lowering, value->operands[0])
             : NULL;
}

const Expr *value_choice(Lowering *lowering, const Expr *condition, const Expr *then,
                         const Expr *otherwise) {
  const Expr *a = truth_of(lowering, then), *b = truth_of(lowering, otherwise), *choice = NULL;
  Range range = range_join(condition->range, otherwise->range);
  if (!a || !b)
    return c_choice(lowering, condition, then, otherwise, range);
  const Expr *opposite = c_negation(lowering, condition);
  if (a->kind == EXPR_BOOLEAN && expr_equal(a, b))
    choice = a;
  else if (a->kind == EXPR_BOOLEAN)
    choice = c_is_constant(a, 1) ? c_either(lowering, condition, b) : c_both(lowering, opposite, b);
  else if (b->kind == EXPR_BOOLEAN)
    choice = c_is_constant(b, 1) ? c_either(lowering, opposite, a) : c_both(lowering, condition, a);
  else
    choice = c_choice(lowering, condition, a, b, range);
  return then->type->kind == TYPE_BOOLEAN ? choice : c_as_number(lowering, choice);
}

// Once a value has taken the place of a name, `(_Bool)p != 0` is plainly p.
static const Expr *without_numbers(const Expr *expr, void *lowering) {
  const Expr *truth = expr->kind == EXPR_NOT_EQUAL && c_is_constant(expr->operands[1], 0)
                          ? truth_of(lowering, expr->operands[0])
                          : NULL;
  return truth ? expr_rewrite(((Lowering *)lowering)->arena, truth, without_numbers, lowering)
               : NULL;
}

const Expr *predicate_call(Lowering *lowering, const Function *callee, const GPtrArray *arguments,
                           Range range) {
  Cbmc *cbmc = cbmc_of(lowering->loader);
  LogicFunction *stand_in = ARENA_NEW(lowering->arena, LogicFunction);
  stand_in->name = callee->name;
  g_hash_table_insert(cbmc->called, stand_in, (void *)callee);
  if (!g_ptr_array_find(cbmc->callers, lowering->function, NULL))
    list_add(cbmc->callers, lowering->function);
  Expr *call = expr_new(lowering->arena, EXPR_APPLY, callee->result->type, range, arguments->len,
                        (const Expr **)arguments->pdata);
  call->logic_function = stand_in;
  return call;
}

// --- Statements ---

// What remains of a block, and of those around it.
typedef struct Rest {
  const Stmt *block;
  const GPtrArray *statements;
  unsigned next;
  const struct Rest *outer;
} Rest;

// The latest value of a variable, which is NULL while it has none.
typedef struct Assignment {
  const Variable *variable;
  const Expr *value;
  const struct Assignment *earlier;
} Assignment;

typedef struct {
  Lowering *lowering;
  const Expr *result; // at the end of the statements; NULL if they must return one
  Range range;        // of what is being computed
  const Assignment *known;
  unsigned steps, nodes;
  bool has_failed;
} Folding;

typedef struct {
  const Expr *value, *is_defined;
} Folded;

static Folded refuse(Folding *folding, Range range, const char *what) {
  Lowering *lowering = folding->lowering;
  c_mark_unsupported(lowering, range.file ? range : folding->range,
                     arena_printf(lowering->arena, "%s, in a predicate", what));
  folding->has_failed = true;
  return (Folded){0};
}

static const Assignment *latest(const Folding *folding, const Variable *variable) {
  const Assignment *known = folding->known;
  while (known && known->variable != variable)
    known = known->earlier;
  return known;
}

static void assign(Folding *folding, const Variable *variable, const Expr *value) {
  Assignment assignment = {variable, value, folding->known};
  folding->known = arena_copy(folding->lowering->arena, &assignment, sizeof assignment);
}

static const Expr *put_value(const Expr *expr, void *folding) {
  const Variable *addressed = place_addressed(expr) ? place_variable(expr->operands[0]) : NULL;
  if (addressed && latest(folding, addressed))
    refuse(folding, expr->range, "the address of a local");
  const Assignment *known = expr->kind == EXPR_VARIABLE ? latest(folding, expr->variable) : NULL;
  if (known && !known->value)
    refuse(folding, expr->range, "a local that may have no value");
  return known ? known->value : NULL;
}

static bool count_node(G_GNUC_UNUSED const Expr *expr, void *data) {
  Folding *folding = data;
  return ++folding->nodes <= MOST_NODES;
}

// Arguments may have made a test constant, which is how a recursion ends.
static const Expr *with_constants(const Expr *expr, void *data) {
  Lowering *lowering = data;
  bool is_sum = expr->kind == EXPR_ADD || expr->kind == EXPR_SUBTRACT;
  if ((!is_sum && !expr_is(expr, TRAIT_COMPARISON) && expr->kind != EXPR_NOT &&
       (expr->kind != EXPR_CAST || expr->type->kind != TYPE_INT)) ||
      !type_is_integral(expr->operands[0]->type))
    return NULL;
  const Expr *operands[2] = {0};
  for (unsigned i = 0; i < expr->count; i++) {
    operands[i] = with_constants(expr->operands[i], data);
    operands[i] = operands[i] ? operands[i] : expr->operands[i];
    if (operands[i]->kind != (expr->kind == EXPR_NOT ? EXPR_BOOLEAN : EXPR_INTEGER))
      return NULL;
  }
  if (expr->kind == EXPR_CAST)
    return expr->type->bits > 1 ? c_wrap(lowering, operands[0], expr->type, expr->range) : NULL;
  if (is_sum)
    return c_exact(lowering, expr->kind, operands[0], operands[1], expr->range);
  return expr->kind == EXPR_NOT ? c_negation(lowering, operands[0])
                                : c_compare(lowering, expr->kind, operands[0], operands[1]);
}

static const Expr *evaluated(Folding *folding, const Expr *expr) {
  Arena *arena = folding->lowering->arena;
  const Expr *value = expr_rewrite(arena, expr, put_value, folding);
  expr_walk(value, count_node, folding);
  if (folding->nodes <= MOST_NODES)
    return expr_rewrite(arena, expr_rewrite(arena, value, with_constants, folding->lowering),
                        without_numbers, folding->lowering);
  refuse(folding, folding->range, "a formula of more than 100,000 operators");
  return expr;
}

static Folded fold(Folding *folding, Rest rest);

static Folded fold_inside(Folding *folding, const Stmt *stmt, const Rest *rest) {
  g_autoptr(GPtrArray) only = g_ptr_array_new();
  if (stmt)
    list_add(only, stmt);
  const Assignment *known = folding->known;
  Folded folded = fold(folding, (Rest){NULL, only, 0, rest});
  folding->known = known;
  return folded;
}

static Folded fold_branch(Folding *folding, const Stmt *branch, const Rest *rest) {
  Lowering *lowering = folding->lowering;
  const Expr *condition = evaluated(folding, branch->value);
  if (condition->kind == EXPR_BOOLEAN)
    return fold_inside(folding, c_is_constant(condition, 1) ? branch->body : branch->otherwise,
                       rest);
  Folded then = fold_inside(folding, branch->body, rest);
  Folded otherwise = fold_inside(folding, branch->otherwise, rest);
  if (folding->has_failed)
    return (Folded){0};
  return (Folded){value_choice(lowering, condition, then.value, otherwise.value),
                  value_choice(lowering, condition, then.is_defined, otherwise.is_defined)};
}

static void fold_write(Folding *folding, const Stmt *stmt, const Expr *value) {
  const Variable *variable = place_variable(stmt->target);
  if (!variable || (variable->kind != VARIABLE_TEMPORARY && !latest(folding, variable))) {
    diagnostics_add(folding->lowering->loader->diagnostics, SEVERITY_ERROR, "syntax", stmt->range,
                    "a predicate cannot change anything, but a clause or a quantifier runs this");
    folding->has_failed = true;
  } else if (stmt->target->kind != EXPR_VARIABLE) {
    refuse(folding, stmt->range, "a write to a part of a local");
  } else {
    assign(folding, variable, value);
  }
}

static void fold_call(Folding *folding, const Stmt *call) {
  if (!call->target || !call->callee->result || call->callee->is_placeholder) {
    refuse(folding, call->range, "this call");
    return;
  }
  GPtrArray *arguments = arena_list(folding->lowering->arena);
  FOR_EACH(const Expr, argument, call->arguments)
    list_add(arguments, evaluated(folding, argument));
  fold_write(folding, call,
             predicate_call(folding->lowering, call->callee, arguments, call->range));
}

// As in any clause, a read outside an object gives a value that nobody may rely on.
static Folded fold_check(Folding *folding, const Clause *check, const Rest *rest) {
  bool is_arithmetic =
      check->kind == GOAL_OVERFLOW || check->kind == GOAL_DIVISION || check->kind == GOAL_SHIFT;
  const Expr *holds = is_arithmetic ? evaluated(folding, check->predicate) : NULL;
  Folded folded = fold(folding, *rest);
  if (holds && !folding->has_failed)
    folded.is_defined = c_both(folding->lowering, holds, folded.is_defined);
  return folded;
}

static Folded fold_result(Folding *folding, const Expr *result) {
  if (!result)
    return refuse(folding, folding->range, "a way to end without a value");
  return (Folded){evaluated(folding, result), expr_boolean(folding->lowering->arena, true)};
}

static Folded fold(Folding *folding, Rest rest) {
  while (rest.next == list_length(rest.statements) && rest.outer)
    rest = *rest.outer;
  if (folding->has_failed)
    return (Folded){0};
  if (rest.next == list_length(rest.statements))
    return fold_result(folding, folding->result);
  const Stmt *stmt = rest.statements->pdata[rest.next++];
  if (++folding->steps > MOST_STEPS)
    return refuse(folding, folding->range, "more than 2,000 steps");
  const Rest *left = &rest;
  switch (stmt->kind) {
  case STMT_BLOCK:
    FOR_EACH(const Variable, local, stmt->locals)
      assign(folding, local, NULL);
    return fold(folding, (Rest){stmt, stmt->statements, 0, &rest});
  case STMT_IF: return fold_branch(folding, stmt, &rest);
  case STMT_RETURN: return fold_result(folding, folding->result ? NULL : stmt->value);
  case STMT_ASSERT: return fold_check(folding, stmt->clause, &rest);
  case STMT_LEAVE:
    while (left && left->block != stmt->leaves)
      left = left->outer;
    return left ? fold(folding, *left->outer) : refuse(folding, stmt->range, "this jump");
  case STMT_ASSIGN: fold_write(folding, stmt, evaluated(folding, stmt->value)); break;
  case STMT_CALL: fold_call(folding, stmt); break;
  case STMT_MARK: break;
  default:
    if (stmt->kind != STMT_ASSUME || !stmt->is_synthetic)
      return refuse(folding, stmt->range, stmt->kind == STMT_LOOP ? "a loop" : "this statement");
  }
  return fold(folding, rest);
}

const Expr *statements_as_value(Lowering *lowering, const GPtrArray *statements, const Expr *result,
                                const Expr **is_defined) {
  Folding folding = {lowering, result, .range = result->range};
  Folded folded = fold(&folding, (Rest){.statements = statements});
  *is_defined = folded.is_defined;
  return folding.has_failed ? NULL : folded.value;
}

// --- Calls ---

typedef struct {
  Lowering *lowering;
  GPtrArray *running; // Function
  unsigned nodes;
  bool has_failed;
} Inlining;

// Some value of the type that nobody may rely on.
static const Expr *undefined(Lowering *lowering, const Type *type, Range range) {
  const Expr *quotient = c_make(lowering, EXPR_DIVIDE, type_integer(), range,
                                c_small_at(lowering, 1, range), c_small_at(lowering, 0, range));
  return c_make(lowering, EXPR_CAST, type, range, quotient, NULL);
}

static const char *why_not_inlined(const Inlining *inlining, const Function *callee,
                                   const Expr *call) {
  if (!callee || !callee->body || callee->is_library)
    return "a function without a body";
  if (callee->unsupported.what)
    return callee->unsupported.what;
  if (inlining->running->len > DEEPEST_CALL)
    return "a recursion that constant arguments do not end within 50 calls";
  bool matches = callee->parameters->len == call->count && callee->result &&
                 type_equal(callee->result->type, call->type);
  for (unsigned i = 0; matches && i < call->count; i++) {
    const Type *type = ((const Variable *)callee->parameters->pdata[i])->type;
    matches = type->kind == TYPE_INT ? type_is_integral(call->operands[i]->type)
                                     : type_equal(type, call->operands[i]->type);
  }
  return matches ? NULL : "a call that does not match its function";
}

static const Expr *inline_call(const Expr *call, void *data) {
  Inlining *inlining = data;
  Lowering *lowering = inlining->lowering;
  const Function *callee =
      call->kind == EXPR_APPLY
          ? g_hash_table_lookup(lowering->loader->cbmc->called, call->logic_function)
          : NULL;
  if (!callee)
    return NULL;
  if (inlining->has_failed)
    return c_zero_of(lowering, call->type, call->range);
  callee = function_called(lowering->loader, callee);
  Folding folding = {lowering, .range = call->range, .nodes = inlining->nodes};
  const char *obstacle = why_not_inlined(inlining, callee, call);
  if (obstacle)
    refuse(&folding, call->range, obstacle);
  for (unsigned i = 0; !obstacle && i < call->count; i++) {
    const Variable *parameter = callee->parameters->pdata[i];
    const Expr *argument = expr_rewrite(lowering->arena, call->operands[i], inline_call, data);
    assign(&folding, parameter,
           parameter->type->kind == TYPE_INT
               ? c_wrap(lowering, argument, parameter->type, argument->range)
               : argument);
  }
  Folded folded = obstacle ? (Folded){0} : fold_inside(&folding, callee->body, NULL);
  inlining->nodes = folding.nodes;
  if (callee)
    ((Function *)callee)->is_called = true;
  if (!folding.has_failed && !c_is_constant(folded.is_defined, 1) && call->type->kind != TYPE_INT)
    refuse(&folding, call->range, "arithmetic that may be undefined");
  inlining->has_failed |= folding.has_failed;
  if (folding.has_failed)
    return c_zero_of(lowering, call->type, call->range);
  const Expr *value = c_choice(lowering, folded.is_defined, folded.value,
                               undefined(lowering, call->type, call->range), call->range);
  list_add(inlining->running, callee);
  value = expr_rewrite(lowering->arena, value, inline_call, data);
  g_ptr_array_set_size(inlining->running, (int)inlining->running->len - 1);
  return value;
}

const Expr *predicates_inline(Lowering *lowering, const Expr *expr) {
  g_autoptr(GPtrArray) running = g_ptr_array_new();
  const Expr *inlined =
      expr_rewrite(lowering->arena, expr, inline_call, &(Inlining){lowering, running, 0, false});
  return inlined == expr ? expr : expr_rewrite(lowering->arena, inlined, without_numbers, lowering);
}
