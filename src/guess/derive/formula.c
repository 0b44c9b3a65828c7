#include "derive/formula.h"

#include "core/print.h"
#include "core/traits.h"

#include <string.h>

bool formula_is(const Expr *formula, bool value) {
  return formula->kind == EXPR_BOOLEAN && (mpz_sgn(formula->integer) != 0) == value;
}

bool formula_is_comparison(const Expr *formula) {
  return expr_is(formula, TRAIT_COMPARISON) && type_is_integral(formula->operands[0]->type) &&
         type_is_integral(formula->operands[1]->type);
}

const Expr *formula_join(Arena *arena, ExprKind kind, const Expr *a, const Expr *b) {
  if (a && b)
    return expr_test(arena, kind, a, b);
  return a ? a : b;
}

const Expr *formula_join_all(Arena *arena, ExprKind kind, const GPtrArray *parts) {
  const Expr *all = NULL;
  FOR_EACH(const Expr, part, parts)
    all = formula_join(arena, kind, all, part);
  return all ? all : expr_boolean(arena, kind == EXPR_AND);
}

void formula_flatten(const Expr *formula, ExprKind kind, GPtrArray *parts) {
  if (formula->kind != kind) {
    list_add(parts, formula);
    return;
  }
  formula_flatten(formula->operands[0], kind, parts);
  formula_flatten(formula->operands[1], kind, parts);
}

const Expr *formula_negate(Arena *arena, const Expr *formula) {
  if (formula->kind == EXPR_BOOLEAN)
    return expr_boolean(arena, formula_is(formula, false));
  if (formula->kind == EXPR_NOT)
    return formula->operands[0];
  if (!formula_is_comparison(formula) && formula->kind != EXPR_EQUAL &&
      formula->kind != EXPR_NOT_EQUAL)
    return expr_not(arena, formula);
  return expr_test(arena, kind_opposite(formula->kind), formula->operands[0], formula->operands[1]);
}

Expr *formula_copy(Arena *arena, const Expr *expr) {
  Expr *copy = arena_copy(arena, expr, sizeof *expr);
  if (expr->count)
    copy->operands = arena_copy(arena, expr->operands, expr->count * sizeof(Expr *));
  return copy;
}

unsigned formula_size(const Expr *expr, unsigned limit) {
  unsigned size = 1;
  for (unsigned i = 0; expr && i < expr->count && size <= limit; i++)
    size += formula_size(expr->operands[i], limit - size);
  return size;
}

static bool is_snapshot(const Expr *expr) {
  return expr->kind == EXPR_AT && expr->operands[0]->kind == EXPR_VARIABLE;
}

static void collect_variables(const Expr *expr, GPtrArray *bound, GPtrArray *variables) {
  if (!expr || is_snapshot(expr))
    return;
  if (expr->kind == EXPR_VARIABLE && !g_ptr_array_find(bound, expr->variable, NULL) &&
      !g_ptr_array_find(variables, expr->variable, NULL))
    list_add(variables, expr->variable);
  unsigned outer = bound->len;
  if (expr_has_binders(expr))
    g_ptr_array_extend(bound, (GPtrArray *)expr->binders, NULL, NULL);
  for (unsigned i = 0; i < expr->count; i++)
    collect_variables(expr->operands[i], bound, variables);
  g_ptr_array_set_size(bound, (int)outer);
}

void formula_variables(const Expr *expr, GPtrArray *variables) {
  g_autoptr(GPtrArray) bound = g_ptr_array_new();
  collect_variables(expr, bound, variables);
}

static bool is_in_memory(const Expr *expr) {
  switch (expr->kind) {
  case EXPR_VARIABLE: return expr->variable->in_memory;
  case EXPR_DEREF: return true;
  case EXPR_INDEX:
  case EXPR_FIELD:
    return expr_member_type(expr->operands[0])->kind == TYPE_POINTER ||
           is_in_memory(expr->operands[0]);
  default: return false;
  }
}

bool formula_reads_memory(const Expr *expr) {
  if (expr->kind == EXPR_APPLY) {
    for (unsigned i = 0; i < list_length(expr->logic_function->labels); i++)
      if (expr->labels[i] == label_here())
        return true;
    return false;
  }
  return is_in_memory(expr) || expr_is(expr, TRAIT_READS_BLOCKS);
}

// Whether only the place of its first operand matters, or that is read together with `expr`.
static bool takes_place(const Expr *expr) {
  switch (expr->kind) {
  case EXPR_ADDRESS:
  case EXPR_IS_SET:
  case EXPR_AT: return true;
  case EXPR_CAST:
  case EXPR_INDEX:
  case EXPR_FIELD: return type_is_aggregate(expr_member_type(expr->operands[0]));
  default: return false;
  }
}

typedef struct {
  Arena *arena;
  const Expr *(*change)(const Expr *read, void *data);
  void *data;
} ReadMap;

static const Expr *map_reads(const ReadMap *map, const Expr *expr, bool is_place) {
  if (!expr)
    return NULL;
  Expr *copy = formula_copy(map->arena, expr);
  for (unsigned i = 0; i < expr->count; i++)
    copy->operands[i] = map_reads(map, expr->operands[i], i == 0 && takes_place(expr));
  return !is_place && formula_reads_memory(expr) ? map->change(copy, map->data) : copy;
}

const Expr *formula_map_reads(Arena *arena, const Expr *formula,
                              const Expr *(*change)(const Expr *read, void *data), void *data) {
  return map_reads(&(ReadMap){arena, change, data}, formula, false);
}

static Expr *relabel(Arena *arena, const Expr *application, const Label *from, const Label *to) {
  Expr *copy = formula_copy(arena, application);
  unsigned count = list_length(application->logic_function->labels);
  copy->labels = ARENA_ARRAY(arena, const Label *, count + 1);
  for (unsigned i = 0; i < count; i++)
    copy->labels[i] = application->labels[i] == from ? to : application->labels[i];
  return copy;
}

const Expr *formula_read_at(Arena *arena, const Expr *read, const Label *label) {
  return read->kind == EXPR_APPLY ? relabel(arena, read, label_here(), label)
                                  : expr_at(arena, read, label);
}

static bool changes_nothing(const Expr *cast) {
  const Type *from = cast->operands[0]->type, *to = cast->type;
  if (!type_is_integral(from) || !type_is_integral(to))
    return false;
  return to->kind == TYPE_INTEGER ||
         (from->kind == TYPE_INT &&
          (from->is_signed == to->is_signed ? from->bits <= to->bits
                                            : to->is_signed && from->bits < to->bits));
}

static const Expr *normalize(Arena *arena, const Expr *expr, const Label *label, bool is_place) {
  if (!expr)
    return NULL;
  if (expr->kind == EXPR_AT)
    return normalize(arena, expr->operands[0], expr->label, is_place);
  Expr *copy = formula_copy(arena, expr);
  for (unsigned i = 0; i < expr->count; i++)
    copy->operands[i] = normalize(arena, expr->operands[i], label, i == 0 && takes_place(expr));
  if (expr->kind == EXPR_CAST && changes_nothing(copy))
    return copy->operands[0];
  if (expr->kind == EXPR_LET)
    return formula_substitute(arena, copy->operands[1], expr->binders->pdata[0], copy->operands[0]);
  if (label == label_here() || label == label_post())
    return copy;
  if (expr->kind == EXPR_VARIABLE && !expr->variable->in_memory)
    return expr->variable->kind == VARIABLE_BOUND || expr->variable->kind == VARIABLE_RESULT
               ? copy
               : expr_at(arena, copy, label);
  return !is_place && formula_reads_memory(expr) ? formula_read_at(arena, copy, label) : copy;
}

const Expr *formula_of(Arena *arena, const Expr *expr) {
  return normalize(arena, expr, label_here(), false);
}

const Expr *formula_of_clauses(Arena *arena, const GPtrArray *clauses) {
  const Expr *all = NULL;
  FOR_EACH(const Clause, clause, clauses)
    all = formula_join(arena, EXPR_AND, all, formula_of(arena, clause->predicate));
  return all;
}

static const Expr *replace_current(const Expr *expr, void *values) {
  if (is_snapshot(expr))
    return expr;
  return expr->kind == EXPR_VARIABLE ? g_hash_table_lookup(values, expr->variable) : NULL;
}

const Expr *formula_substitute_all(Arena *arena, const Expr *formula, GHashTable *values) {
  return expr_rewrite(arena, formula, replace_current, values);
}

const Expr *formula_substitute(Arena *arena, const Expr *formula, const Variable *variable,
                               const Expr *value) {
  g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
  g_hash_table_insert(values, (void *)variable, (void *)value);
  return formula_substitute_all(arena, formula, values);
}

const Expr *formula_bind(Arena *arena, ExprKind kind, const GPtrArray *variables,
                         const Expr *formula) {
  GPtrArray *mentioned = arena_list(arena), *binders = arena_list(arena);
  g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
  formula_variables(formula, mentioned);
  FOR_EACH(const Variable, variable, variables) {
    if (!g_ptr_array_find(mentioned, variable, NULL) || g_hash_table_contains(values, variable))
      continue;
    const char *name = variable->name + (variable->name[0] == '\\');
    Variable *bound = variable_new(arena, name, variable->type, VARIABLE_BOUND, variable->range);
    list_add(binders, bound);
    g_hash_table_insert(values, (void *)variable, expr_variable(arena, bound));
  }
  if (binders->len == 0)
    return formula;
  return expr_quantifier(arena, kind, binders, formula_substitute_all(arena, formula, values));
}

const Expr *formula_arrive(Arena *arena, const Expr *formula, const Label *label) {
  if (!formula)
    return NULL;
  if (formula->kind == EXPR_AT && formula->label == label)
    return formula_arrive(arena, formula->operands[0], label);
  Expr *copy = formula->kind == EXPR_APPLY ? relabel(arena, formula, label, label_here())
                                           : formula_copy(arena, formula);
  for (unsigned i = 0; i < formula->count; i++)
    copy->operands[i] = formula_arrive(arena, formula->operands[i], label);
  return copy;
}

typedef struct {
  const Variable *except;
  const char *name;
  bool is_taken;
} NameSearch;

static bool look_for_name(const Expr *expr, void *data) {
  NameSearch *search = data;
  search->is_taken |= expr->kind == EXPR_VARIABLE && expr->variable != search->except &&
                      strcmp(expr->variable->name, search->name) == 0;
  return !search->is_taken;
}

static bool hides_another(const Expr *binder, const Variable *variable, const char *name) {
  NameSearch search = {variable, name, false};
  expr_walk(binder, look_for_name, &search);
  return search.is_taken;
}

static const Expr *rename_binders(const Expr *expr, void *arena) {
  if (!expr_has_binders(expr))
    return NULL;
  Expr *copy = formula_copy(arena, expr);
  GPtrArray *binders = arena_list(arena);
  copy->binders = binders;
  FOR_EACH(const Variable, variable, expr->binders) {
    const char *name = variable->name;
    for (unsigned suffix = 0; hides_another(copy, variable, name); suffix++)
      name = arena_printf(arena, "%s%u", variable->name, suffix);
    const Variable *renamed =
        variable_new(arena, name, variable->type, VARIABLE_BOUND, variable->range);
    list_add(binders, renamed);
    for (unsigned i = 0; i < copy->count; i++)
      copy->operands[i] =
          formula_substitute(arena, copy->operands[i], variable, expr_variable(arena, renamed));
  }
  for (unsigned i = 0; i < copy->count; i++)
    copy->operands[i] = expr_rewrite(arena, copy->operands[i], rename_binders, arena);
  return copy;
}

const char *formula_print(Arena *arena, const Expr *formula, Language language) {
  return expr_print_in(arena, expr_rewrite(arena, formula, rename_binders, arena), language);
}
