// Any integer will do as a measure, so only the definitions need an argument:
//
//   inductive finite(p, end): p is null or `end`, or finite holds of each link of p
//   size(p, end) = finite(p, end) && p is neither ? 1 + the sizes of its links : 0
//
// The recursion of `size` follows a derivation of `finite`, so it ends in every memory.
#include "prove/depths.h"

#include "analysis/links.h"

typedef struct {
  Arena *arena;
  const Type *pointer;
  const GPtrArray *links; // Field
  const Label *label;
} Definer;

static const Expr *applied(Arena *arena, const LogicFunction *function, const Label *label,
                           const Expr *node, const Expr *end) {
  Expr *apply = expr_binary(arena, EXPR_APPLY, function->type, node, end);
  apply->logic_function = function;
  apply->labels = arena_copy(arena, (const void *)&label, sizeof(const Label *));
  return apply;
}

static const Expr *null_of(Arena *arena, const Type *pointer) {
  return expr_new(arena, EXPR_NULL, pointer, (Range){0}, 0, NULL);
}

static const Expr *link_of(const Definer *definer, const Expr *node, const Field *link) {
  return expr_field(definer->arena,
                    expr_unary(definer->arena, EXPR_DEREF, definer->pointer->element, node), link);
}

static const Expr *is_leaf(const Definer *definer, const Expr *node, const Expr *end) {
  Arena *arena = definer->arena;
  return expr_test(arena, EXPR_OR,
                   expr_test(arena, EXPR_EQUAL, node, null_of(arena, definer->pointer)),
                   expr_test(arena, EXPR_EQUAL, node, end));
}

// Variable: a node and an end, which are also put in `operands`.
static GPtrArray *new_pointers(const Definer *definer, const Expr **operands) {
  GPtrArray *variables = arena_list(definer->arena);
  for (unsigned i = 0; i < 2; i++) {
    list_add(variables, variable_new(definer->arena, i ? "end" : "p", definer->pointer,
                                     VARIABLE_BOUND, (Range){0}));
    operands[i] = expr_variable(definer->arena, variables->pdata[i]);
  }
  return variables;
}

static LogicFunction *declare(const Definer *definer, const char *name, const Type *type,
                              const Expr **operands) {
  LogicFunction function = {name, .labels = arena_list(definer->arena),
                            .parameters = new_pointers(definer, operands), .type = type,
                            .is_library = true};
  list_add(function.labels, definer->label);
  return arena_copy(definer->arena, &function, sizeof function);
}

static const LogicFunction *define_finite(const Definer *definer) {
  Arena *arena = definer->arena;
  const Expr *at[2];
  LogicFunction *finite = declare(definer, "finite", type_boolean(), at);
  finite->cases = arena_list(arena);
  for (unsigned is_node = 0; is_node < 2; is_node++) {
    const GPtrArray *variables = new_pointers(definer, at);
    const Expr *premise = is_leaf(definer, at[0], at[1]);
    premise = is_node ? expr_not(arena, premise) : premise;
    FOR_EACH(const Field, link, is_node ? definer->links : NULL)
      premise =
          expr_test(arena, EXPR_AND, premise,
                    applied(arena, finite, definer->label, link_of(definer, at[0], link), at[1]));
    const Expr *rule =
        expr_quantifier(arena, EXPR_FORALL, variables,
                        expr_test(arena, EXPR_IMPLIES, premise,
                                  applied(arena, finite, definer->label, at[0], at[1])));
    Lemma lemma = {"finite", .labels = finite->labels,
                   .clause = clause_new(arena, GOAL_LEMMA, rule, (Range){0}), .is_library = true};
    list_add(finite->cases, arena_copy(arena, &lemma, sizeof lemma));
  }
  return finite;
}

static const LogicFunction *define_size(const Definer *definer) {
  Arena *arena = definer->arena;
  const Expr *at[2], *sum = expr_small(arena, 1);
  LogicFunction *size = declare(definer, "size", type_integer(), at);
  FOR_EACH(const Field, link, definer->links)
    sum = expr_binary(arena, EXPR_ADD, type_integer(), sum,
                      applied(arena, size, definer->label, link_of(definer, at[0], link), at[1]));
  const Expr *counts = expr_test(
      arena, EXPR_AND, applied(arena, define_finite(definer), definer->label, at[0], at[1]),
      expr_not(arena, is_leaf(definer, at[0], at[1])));
  size->body = expr_new(arena, EXPR_CONDITIONAL, type_integer(), (Range){0}, 3,
                        (const Expr *[]){counts, sum, expr_small(arena, 0)});
  return size;
}

// `end` may be NULL. NULL unless the function's annotations follow links from such a pointer.
static const Expr *size_below(const Program *program, const Function *function, const Expr *node,
                              const Expr *end) {
  Arena *arena = program->arena;
  const GPtrArray *links = node->type->kind == TYPE_POINTER
                               ? contract_links(arena, function, node->type->element)
                               : NULL;
  if (list_length(links) == 0)
    return NULL;
  static const char memo_key;
  GHashTable *memo = program_memo(program, &memo_key);
  if (!g_hash_table_contains(memo, function))
    g_hash_table_insert(memo, (void *)function, arena_pointer_map(arena));
  GHashTable *sizes = g_hash_table_lookup(memo, function);
  if (!g_hash_table_contains(sizes, node->type->element)) {
    Definer definer = {arena, node->type, links,
                       arena_copy(arena, &(Label){"L", false}, sizeof(Label))};
    g_hash_table_insert(sizes, (void *)node->type->element, (void *)define_size(&definer));
  }
  return applied(arena, g_hash_table_lookup(sizes, node->type->element), label_here(), node,
                 end ? end : null_of(arena, node->type));
}

// `total` and `more` may be NULL.
static const Expr *plus(Arena *arena, const Expr *total, const Expr *more) {
  return total && more ? expr_binary(arena, EXPR_ADD, type_integer(), total, more)
         : total       ? total
                       : more;
}

static const Measure *measure_of(Arena *arena, const Expr *total) {
  Measure measure = {.components = arena_list(arena)};
  list_add(measure.components, total);
  return total ? arena_copy(arena, &measure, sizeof measure) : NULL;
}

const Measure *depth_of_loop(const Program *program, const Function *function, const Stmt *loop) {
  const Expr *total = NULL;
  FOR_EACH(const Cursor, cursor, loop_cursors(program->arena, loop))
    total = plus(program->arena, total, size_below(program, function, cursor->place, cursor->end));
  return measure_of(program->arena, total);
}

const Measure *depth_of_recursion(const Program *program, const Function *function) {
  const Expr *total = NULL;
  FOR_EACH(const Variable, parameter, function->parameters)
    total = plus(program->arena, total,
                 size_below(program, function, expr_variable(program->arena, parameter), NULL));
  return measure_of(program->arena, total);
}
