// \sum and its kin as recursive definitions. Two folds that differ only in the values they use
// share a definition, so that an invariant's fold and a postcondition's can be seen to be equal.
#include "core/traits.h"
#include "encode/internal.h"

typedef struct {
  Arena *arena;
  GPtrArray *inner;      // Variable: those that the fold or its body binds
  GPtrArray *parameters; // Variable: one for each value that the body takes from outside
  GPtrArray *arguments;  // Expr: those values
  GPtrArray *labels;     // Label: the states that the body reads, its own among them
  GPtrArray *formals;    // Label: the definition's own for each of them
  GString *key;
} Template;

static bool collect_binders(const Expr *expr, void *variables) {
  if (expr_has_binders(expr))
    g_ptr_array_extend(variables, (GPtrArray *)expr->binders, NULL, NULL);
  return true;
}

static bool is_outer(const Template *template, const Expr *expr) {
  FOR_EACH(const Variable, variable, template->inner) {
    if (expr_mentions(expr, variable))
      return false;
  }
  return true;
}

static const Label *formal_label(Template *template, const Label *label) {
  unsigned position = template->labels->len;
  if (!g_ptr_array_find(template->labels, label, &position)) {
    list_add(template->labels, label);
    list_add(template->formals, arena_copy(template->arena, label, sizeof *label));
  }
  g_string_append_printf(template->key, "@%u", position);
  return template->formals->pdata[position];
}

// Names will not do, since two blocks may each declare a type of one name.
static void key_type(Template *template, const Type *type) {
  g_string_append_printf(template->key, "<%d", type->kind);
  if (type->kind == TYPE_STRUCT || type->kind == TYPE_ABSTRACT)
    g_string_append_printf(template->key, " %p", (const void *)type);
  else if (type->element)
    key_type(template, type->element);
  g_string_append_printf(template->key, " %u %d %" G_GINT64_FORMAT ">", type->bits, type->is_signed,
                         type->length);
}

static const Expr *take_from_outside(Template *template, const Expr *expr, const Label *label) {
  const Type *type = type_is_integral(expr->type) ? type_integer() : expr->type;
  const Variable *parameter = variable_new(template->arena, "x", type, VARIABLE_BOUND, (Range){0});
  list_add(template->parameters, parameter);
  list_add(template->arguments,
           label == label_current() ? expr : expr_at(template->arena, expr, label));
  g_string_append_c(template->key, '$');
  key_type(template, type);
  return expr_variable(template->arena, parameter);
}

static bool is_in_memory(const Expr *lvalue) {
  if (lvalue->kind == EXPR_VARIABLE)
    return lvalue->variable->in_memory && lvalue->variable->kind != VARIABLE_PARAMETER;
  return lvalue->kind == EXPR_DEREF ||
         ((lvalue->kind == EXPR_FIELD || lvalue->kind == EXPR_INDEX) &&
          (lvalue->operands[0]->type->kind == TYPE_POINTER || is_in_memory(lvalue->operands[0])));
}

static bool reads_state(const Expr *expr) {
  return expr->kind == EXPR_DEREF || (expr->kind == EXPR_INDEX && is_in_memory(expr)) ||
         expr_is(expr, TRAIT_POINTERS_TEST | TRAIT_BLOCK_QUERY);
}

static const Expr *generalize(Template *template, const Expr *expr, const Label *label,
                              bool keeps_numerals);

static const Expr *generalize_node(Template *template, const Expr *expr, const Label *label) {
  Arena *arena = template->arena;
  Expr *copy = arena_copy(arena, expr, sizeof *expr);
  copy->operands = arena_copy(arena, expr->operands, expr->count * sizeof(Expr *));
  unsigned position = 0;
  bool is_typed = expr->kind == EXPR_CAST || expr->kind == EXPR_REAL || expr->kind == EXPR_LIST;
  g_string_append_printf(template->key, "(%d", expr->kind);
  if (is_typed)
    key_type(template, expr->type);
  if (expr->kind == EXPR_VARIABLE && g_ptr_array_find(template->inner, expr->variable, &position))
    g_string_append_printf(template->key, "#%u", position);
  else if (expr->kind == EXPR_INTEGER)
    g_string_append(template->key,
                    arena_own(arena, mpz_get_str(NULL, 10, expr->integer), (GDestroyNotify)free));
  else if (expr_has_binders(expr))
    FOR_EACH(const Variable, binder, expr->binders)
      key_type(template, binder->type);
  else
    g_string_append_printf(template->key, "%p", (const void *)expr->field);
  if (expr->kind == EXPR_APPLY) {
    unsigned count = list_length(expr->logic_function->labels);
    copy->labels = ARENA_ARRAY(arena, const Label *, count + 1);
    for (unsigned i = 0; i < count; i++)
      copy->labels[i] = formal_label(template, expr->labels[i]);
  }
  bool is_nonlinear = expr_is(expr, TRAIT_NONLINEAR);
  for (unsigned i = 0; i < expr->count; i++) {
    bool is_arm = expr->kind == EXPR_CONDITIONAL && i > 0;
    if (expr->operands[i])
      copy->operands[i] = generalize(template, expr->operands[i], label, is_nonlinear || is_arm);
    g_string_append_c(template->key, ',');
  }
  g_string_append_c(template->key, ')');
  return reads_state(copy) ? expr_at(arena, copy, formal_label(template, label)) : copy;
}

static const Expr *generalize(Template *template, const Expr *expr, const Label *label,
                              bool keeps_numerals) {
  if (expr->kind == EXPR_CAST && expr->type->kind == TYPE_INTEGER &&
      type_is_integral(expr->operands[0]->type))
    return generalize(template, expr->operands[0], label, keeps_numerals);
  if (is_outer(template, expr) && !(keeps_numerals && expr->kind == EXPR_INTEGER)) {
    if (expr->type->kind == TYPE_ARRAY && is_in_memory(expr))
      expr = expr_unary(template->arena, EXPR_CAST,
                        type_pointer(template->arena, &(Target){sizeof(void *), false, false},
                                     expr->type->element),
                        expr);
    return take_from_outside(template, expr, label);
  }
  if (expr->kind == EXPR_AT)
    return generalize(template, expr->operands[0], expr->label, keeps_numerals);
  return generalize_node(template, expr, label);
}

static Expr *application(Arena *arena, const LogicFunction *function, const GPtrArray *arguments,
                         const GPtrArray *labels) {
  Expr *apply = expr_new(arena, EXPR_APPLY, function->type, function->range, arguments->len,
                         (const Expr *const *)arguments->pdata);
  apply->logic_function = function;
  apply->labels = (const Label **)labels->pdata;
  return apply;
}

static const Expr *conditional(Arena *arena, const Expr *condition, const Expr *then,
                               const Expr *otherwise) {
  return expr_new(arena, EXPR_CONDITIONAL, otherwise->type, (Range){0}, 3,
                  (const Expr *[]){condition, then, otherwise});
}

// fold(low, high, ...), whose last term is `last`.
static const Expr *recursion(Arena *arena, const LogicFunction *function, ExprKind kind,
                             const Expr *last) {
  GPtrArray *arguments = arena_list(arena);
  FOR_EACH(const Variable, parameter, function->parameters)
    list_add(arguments, expr_variable(arena, parameter));
  const Expr *low = arguments->pdata[0], *high = arguments->pdata[1];
  const Type *type = function->type;
  arguments->pdata[1] = expr_binary(arena, EXPR_SUBTRACT, high->type, high, expr_small(arena, 1));
  const Expr *rest = application(arena, function, arguments, function->labels);
  const Expr *is_empty = expr_test(arena, EXPR_LESS, high, low);
  if (kind == EXPR_REPEAT)
    return conditional(arena, is_empty, expr_new(arena, EXPR_LIST, type, (Range){0}, 0, NULL),
                       expr_binary(arena, EXPR_CONCAT, type, rest, last));
  if (kind == EXPR_SUM || kind == EXPR_PRODUCT)
    return conditional(
        arena, is_empty,
        expr_unary(arena, EXPR_CAST, type, expr_small(arena, kind == EXPR_PRODUCT)),
        expr_binary(arena, kind == EXPR_SUM ? EXPR_ADD : EXPR_MULTIPLY, type, rest, last));
  // The extremum of nothing is some value that nobody may rely on.
  LogicFunction *unknown = arena_copy(arena, function, sizeof *function);
  unknown->name = "extremum_of_nothing";
  unknown->labels = NULL;
  arguments->pdata[1] = (void *)high;
  const Expr *some =
      conditional(arena, expr_test(arena, EXPR_EQUAL, high, low), last,
                  expr_binary(arena, kind == EXPR_MINIMUM ? EXPR_MIN : EXPR_MAX, type, rest, last));
  return conditional(arena, is_empty, application(arena, unknown, arguments, function->labels),
                     some);
}

static const char *fold_name(ExprKind kind) {
  return kind == EXPR_SUM       ? "\\sum"
         : kind == EXPR_PRODUCT ? "\\product"
         : kind == EXPR_MINIMUM ? "\\min"
         : kind == EXPR_MAXIMUM ? "\\max"
                                : "\\repeat";
}

const Expr *fold_as_application(Encoder *encoder, const Expr *fold) {
  const Expr *known = g_hash_table_lookup(encoder->fold_applications, fold);
  if (known)
    return known;
  Arena *arena = encoder->arena;
  g_autoptr(GString) key = g_string_new(fold_name(fold->kind));
  Template template = {arena,
                       arena_list(arena),
                       arena_list(arena),
                       arena_list(arena),
                       arena_list(arena),
                       arena_list(arena),
                       key};
  bool is_repeat = fold->kind == EXPR_REPEAT;
  const Expr *body = fold->operands[is_repeat ? 0 : 2];
  if (!is_repeat) {
    list_add(template.inner, fold->binders->pdata[0]);
    expr_walk(body, collect_binders, template.inner);
  }
  take_from_outside(&template, is_repeat ? expr_small(arena, 1) : fold->operands[0],
                    label_current());
  const Expr *high = take_from_outside(&template, fold->operands[1], label_current());
  body = generalize(&template, body, label_current(), false);
  LogicFunction *function = g_hash_table_lookup(encoder->folds, key->str);
  if (!function) {
    function = ARENA_NEW(arena, LogicFunction);
    *function = (LogicFunction){.name = fold_name(fold->kind),
                                .range = fold->range,
                                .labels = template.formals,
                                .parameters = template.parameters,
                                .type = type_is_integral(fold->type) ? type_integer() : fold->type,
                                .is_library = true};
    if (!is_repeat) {
      GHashTable *at_high = arena_pointer_map(arena);
      g_hash_table_insert(at_high, fold->binders->pdata[0], (void *)high);
      body = expr_substitute(arena, body, at_high);
    }
    function->body = recursion(arena, function, fold->kind, body);
    g_hash_table_insert(encoder->folds, arena_strdup(arena, key->str), function);
  }
  known = application(arena, function, template.arguments, template.labels);
  g_hash_table_insert(encoder->fold_applications, (void *)fold, (void *)known);
  return known;
}
