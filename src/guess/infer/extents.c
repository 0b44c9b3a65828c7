#include "infer/extents.h"

// All from base[0] up to base[last].
typedef struct {
  const Expr *base;
  Affine last;
  bool needs_order;
  bool
      is_weak; // only a pointer is made, or a zero may come first: any other span is a better guess
} Span;

typedef struct {
  Arena *arena;
  const Demands *all;
  GPtrArray *spans;    // Span
  GPtrArray *elements; // Use: at one place that the inputs fix
  const Expr *string;
  bool is_passed_as_string;
  Extent extent;
} Measurer;

static bool is_text(const Expr *pointer) {
  const Type *element = pointer->type->element;
  return element->kind == TYPE_INT && element->bits == 8;
}

static void add_span(const Measurer *measurer, Span span) {
  FOR_EACH(Span, known, measurer->spans) {
    Affine gap = affine_add(span.last, -1, known->last);
    if (!expr_equal(known->base, span.base) || !affine_is_constant(gap))
      continue;
    if (span.is_weak < known->is_weak || (span.is_weak == known->is_weak && affine_offset(gap) > 0))
      known->last = span.last;
    known->needs_order |= span.needs_order;
    known->is_weak &= span.is_weak;
    return;
  }
  list_add(measurer->spans, arena_copy(measurer->arena, &span, sizeof span));
}

static int parameter_position(const Function *function, const Expr *expr) {
  unsigned position = 0;
  return expr->kind == EXPR_VARIABLE &&
                 g_ptr_array_find(function->parameters, expr->variable, &position)
             ? (int)position
             : -2;
}

// Whether `last` comes of the pointer's end, of the next parameter, or of a member beside it.
static bool belong_together(const Measurer *measurer, const Expr *pointer, const Expr *last) {
  Affine sum = affine_of(measurer->arena, last);
  if (affine_count(sum) == 0)
    return false;
  const Expr *length = affine_atom(sum, 0);
  const Function *function = measurer->all->entry->function;
  pointer = pointer_uncast(pointer);
  if (affine_count(sum) > 1)
    return affine_factor(sum, pointer) == -1;
  if (pointer->kind == EXPR_FIELD && length->kind == EXPR_FIELD)
    return expr_equal(pointer->operands[0], length->operands[0]);
  int position = parameter_position(function, pointer);
  return position >= 0 && parameter_position(function, length) == position + 1;
}

static void measure_fixed(Measurer *measurer, const Use *use) {
  Arena *arena = measurer->arena;
  bool is_constant = affine_is_constant(use->index);
  // Where the code tests the length, it is its fault if a fixed place lies beyond what it tested.
  Affine index = is_constant ? affine_constant(arena, 0) : use->index;
  const Expr *tested =
      use->kind == USE_OBJECT ? NULL : demand_tested_bound(measurer->all, use->demand, index);
  if (tested && (!is_constant || belong_together(measurer, use->base, tested))) {
    add_span(measurer, (Span){use->base, affine_of(arena, tested), false, use->kind == USE_MOVE});
    return;
  }
  bool is_last = affine_count(use->index) == 1 && affine_factor_at(use->index, 0) == 1 &&
                 affine_offset(use->index) < 0;
  if (is_constant ? affine_offset(use->index) >= 0 : use->kind != USE_ELEMENT || is_last)
    add_span(measurer,
             (Span){use->base, use->index, use->kind != USE_ELEMENT, use->kind == USE_MOVE});
  else if (use->kind != USE_MOVE)
    list_add(measurer->elements, use);
}

static bool find_narrowing(const Expr *expr, void *found) {
  *(bool *)found |= expr->kind == EXPR_CAST && type_is_integral(expr->type);
  return true;
}

static bool narrows(const Expr *expr) {
  bool found = false;
  expr_walk(expr, find_narrowing, &found);
  return found;
}

// The parameter after the pointer, if the index comes of it. NULL if there is none.
static const Expr *likely_length(const Measurer *measurer, const Use *use) {
  const Function *function = measurer->all->entry->function;
  int position = parameter_position(function, use->base);
  const Variable *next = position >= 0 && position + 1 < (int)function->parameters->len
                             ? function->parameters->pdata[position + 1]
                             : NULL;
  return next && type_is_integral(next->type) && use->kind == USE_ELEMENT &&
                 demand_comes_of(affine_expr(use->index), next)
             ? expr_variable(measurer->arena, next)
             : NULL;
}

static void measure(Measurer *measurer, const Use *use) {
  if (use->kind == USE_OTHER)
    return;
  measurer->is_passed_as_string |= use->kind == USE_STRING;
  Bound bound =
      use->kind == USE_VAGUE ? (Bound){0} : demand_bound(measurer->all, use->demand, use->index);
  // A bound that wraps round is no length.
  Affine last = bound.last && narrows(bound.last) ? NULL : affine_of(measurer->arena, bound.last);
  Affine slack = affine_add(last, -1, use->index);
  bool reads_text = is_text(use->base) && !use->writes && use->kind == USE_ELEMENT;
  bool is_string = reads_text && (bound.is_open || demands_stop_at_zero(measurer->all, use->base));
  if (use->kind == USE_STRING || is_string)
    measurer->string = use->base;
  const Expr *length = last || use->kind == USE_STRING ? NULL : likely_length(measurer, use);
  if (length && !is_string)
    last = affine_shift(affine_of(measurer->arena, length), -1);
  if (affine_is_constant(slack) && use->kind != USE_STRING)
    measure_fixed(measurer, use);
  else if (last && use->kind != USE_STRING)
    add_span(measurer,
             (Span){use->base, last, bound.needs_order, use->kind == USE_MOVE || is_string});
  if ((!last && use->kind != USE_MOVE) || use->demand->is_first_of_many)
    list_add(measurer->extent.vague, use->demand);
}

typedef struct {
  Arena *arena;
  const Function *function;
  const Expr *pointer, *length;
  bool walks;
} Recursion;

static bool find_recursion(const Stmt *stmt, void *data) {
  Recursion *recursion = data;
  const GPtrArray *parameters = recursion->function->parameters;
  if (stmt->kind != STMT_CALL || stmt->callee->component != recursion->function->component)
    return true;
  Arena *arena = recursion->arena;
  for (unsigned i = 0; i < MIN(parameters->len, stmt->arguments->len); i++) {
    const Expr *argument = form_tidy(arena, stmt->arguments->pdata[i]);
    const Expr *parameter = expr_variable(arena, parameters->pdata[i]);
    Affine step = affine_between(arena, argument, parameter);
    if (affine_is_constant(step) && affine_offset(step) > 0)
      recursion->walks |= expr_equal(parameter, recursion->pointer);
    if (affine_is_constant(step) && affine_offset(step) < 0 && type_is_integral(parameter->type))
      recursion->length = parameter;
  }
  return true;
}

// A function that recurses on p + 1 walks to the end of a string, or for as long as a count
// lasts.
static void measure_recursion(Measurer *measurer, const Expr *pointer) {
  Recursion recursion = {measurer->arena, measurer->all->entry->function, pointer, NULL, false};
  stmt_walk(recursion.function->body, find_recursion, &recursion);
  if (recursion.walks && recursion.length)
    add_span(measurer,
             (Span){pointer, affine_shift(affine_of(measurer->arena, recursion.length), -1), true,
                    false});
  else if (recursion.walks && is_text(pointer))
    measurer->string = pointer;
}

const Expr *extent_string(Arena *arena, const Program *program, const Expr *string, bool writes) {
  const LogicFunction *found = NULL;
  FOR_EACH(const LogicFunction, function, program->logic_functions) {
    if (!g_str_equal(function->name, writes ? "valid_string" : "valid_read_string"))
      continue;
    if (!function->is_library)
      return NULL;
    found = function;
  }
  if (!found)
    return NULL;
  const Type *wanted = ((const Variable *)found->parameters->pdata[0])->type;
  if (!type_equal(string->type, wanted))
    string = expr_unary(arena, EXPR_CAST, wanted, pointer_uncast(string));
  Expr *test = expr_unary(arena, EXPR_APPLY, type_boolean(), string);
  test->logic_function = found;
  test->labels = ARENA_ARRAY(arena, const Label *, 1);
  test->labels[0] = label_here();
  return test;
}

static bool is_application(const Expr *expr) {
  return expr->kind == EXPR_APPLY;
}

const Expr *extent_strlen(Arena *arena, const Program *program, const Expr *string) {
  const Expr *test = extent_string(arena, program, string, false);
  if (!test)
    return NULL;
  g_autoptr(GPtrArray) applied = g_ptr_array_new();
  forms_collect(test->logic_function->body, is_application, applied);
  Expr *length = arena_copy(arena, test, sizeof *test);
  length->logic_function = ((const Expr *)applied->pdata[0])->logic_function;
  length->type = length->logic_function->type;
  return length;
}

static bool publish_applied(const Expr *expr, void *data) {
  const Program *program = data;
  const LogicFunction *function = expr->kind == EXPR_APPLY ? expr->logic_function : NULL;
  if (function && function->is_library && !function->axioms)
    expr_walk(function->body, publish_applied, data);
  FOR_EACH(const Lemma, axiom, function && function->is_library ? function->axioms : NULL)
    if (!g_ptr_array_find(program->lemmas, axiom, NULL))
      list_add(program->lemmas, axiom);
  return true;
}

void extent_publish(const Program *program, const Expr *predicate) {
  expr_walk(predicate, publish_applied, (void *)program);
}

const Expr *extent_same_block(Arena *arena, const Expr *a, const Expr *b) {
  if (expr_equal(a, b))
    return NULL;
  bool is_reversed = a->kind == EXPR_VARIABLE && b->kind == EXPR_VARIABLE &&
                     a->variable->range.start > b->variable->range.start;
  return expr_test(arena, EXPR_SAME_BLOCK, is_reversed ? b : a, is_reversed ? a : b);
}

// As n - 1 does.
static bool can_underflow(const Demands *all, const Expr *length) {
  FOR_EACH(const Demand, demand, all->demands) {
    const Expr *claim = demand->claim;
    if (demand->clause->kind == GOAL_OVERFLOW && claim->kind == EXPR_LESS_EQUAL &&
        claim->operands[0]->kind == EXPR_INTEGER && form_has(claim, length) &&
        shape_can_name(all->entry, claim))
      return true;
  }
  return false;
}

// That a length is not negative, or that an end does not come before the start.
static void add_order(const Measurer *measurer, const Span *span) {
  Arena *arena = measurer->arena;
  GPtrArray *predicates = measurer->extent.predicates;
  const Expr *ends[2] = {NULL, NULL};
  for (unsigned i = 0; i < affine_count(span->last); i++) {
    const Expr *atom = affine_atom(span->last, i);
    bool rises = affine_factor_at(span->last, i) > 0;
    if (atom->type->kind == TYPE_POINTER)
      ends[rises] = atom;
    else if (rises && form_is_lvalue(atom) && atom->type->is_signed &&
             (span->needs_order || can_underflow(measurer->all, atom)))
      forms_add(predicates, form_test(arena, EXPR_LESS_EQUAL, expr_small(arena, 0), atom));
  }
  if (ends[0] && ends[1]) {
    forms_add(predicates, extent_same_block(arena, ends[0], ends[1]));
    forms_add(predicates, expr_test(arena, EXPR_LESS_EQUAL, ends[0], ends[1]));
  }
  FOR_EACH(const Expr, premise, measurer->all->premises)
    if (premise->count == 2 && form_has(affine_expr(span->last), premise->operands[1]) &&
        shape_can_name(measurer->all->entry, premise))
      forms_add(predicates, premise);
}

static const Expr *span_pointers(const Measurer *measurer, const Span *span) {
  Arena *arena = measurer->arena;
  const Expr *base = span->base;
  if (base->type->element->kind == TYPE_VOID)
    base =
        expr_unary(arena, EXPR_CAST,
                   type_pointer(arena, &measurer->all->entry->program->target, type_byte()), base);
  if (affine_is_constant(span->last) && affine_offset(span->last) == 0)
    return base;
  // What is added comes first, so that it is end - p.
  Affine added = affine_side(span->last, 1);
  Affine last = affine_add(added, 1, affine_add(span->last, -1, added));
  const Expr *range =
      expr_binary(arena, EXPR_RANGE, type_container(arena, TYPE_SET, type_integer()),
                  expr_small(arena, 0), affine_expr(last));
  return expr_binary(arena, EXPR_ADD, type_container(arena, TYPE_SET, base->type), base, range);
}

static bool is_own_length(const Measurer *measurer, const Span *span) {
  return belong_together(measurer, span->base, affine_expr(span->last));
}

static bool has_own_length(const Measurer *measurer) {
  FOR_EACH(const Span, span, measurer->spans)
    if (is_own_length(measurer, span))
      return true;
  return false;
}

// A length or a terminator says how large the object is. A use at a fixed place that goes beyond it
// is then the code's fault.
static bool is_outranked(const Measurer *measurer, const Span *span) {
  bool is_constant = affine_is_constant(span->last);
  if (measurer->string && (is_constant || span->is_weak))
    return true;
  if (has_own_length(measurer) && !is_constant && !is_own_length(measurer, span))
    return span->is_weak || affine_count(span->last) > 1 || affine_offset(span->last) != -1;
  FOR_EACH(const Span, other, measurer->spans) {
    bool is_better = is_constant
                         ? expr_equal(other->base, span->base)
                         : span->is_weak && !other->is_weak && is_own_length(measurer, other);
    if (is_better && !affine_is_constant(other->last))
      return true;
  }
  return false;
}

// An element just past a span makes that longer.
static void join_elements(const Measurer *measurer) {
  for (unsigned i = measurer->elements->len; i-- > 0;) {
    const Use *use = measurer->elements->pdata[i];
    bool is_near = false;
    FOR_EACH(const Span, span, measurer->spans)
      is_near |= expr_equal(span->base, use->base) &&
                 affine_is_constant(affine_add(span->last, -1, use->index));
    if (is_near) {
      add_span(measurer, (Span){use->base, use->index, false, false});
      g_ptr_array_remove_index(measurer->elements, i);
    }
  }
}

Extent extent_of(const Demands *all, const GPtrArray *uses) {
  Arena *arena = all->entry->arena;
  Measurer measurer = {arena, all, arena_list(arena), arena_list(arena),
                       .extent = {arena_list(arena), arena_list(arena)}};
  GPtrArray *predicates = measurer.extent.predicates;
  bool writes = false;
  FOR_EACH(const Use, use, uses) {
    measure(&measurer, use);
    writes |= use->writes;
  }
  measure_recursion(&measurer, ((const Use *)uses->pdata[0])->base);
  join_elements(&measurer);
  if (!measurer.is_passed_as_string && has_own_length(&measurer))
    measurer.string = NULL;
  if (measurer.string &&
      forms_add(predicates, extent_string(arena, all->entry->program, measurer.string, writes))) {
    g_ptr_array_set_size(measurer.elements, 0);
    for (unsigned i = measurer.extent.vague->len; i-- > 0;)
      if (!((const Demand *)measurer.extent.vague->pdata[i])->is_first_of_many &&
          !(writes && ((const Demand *)measurer.extent.vague->pdata[i])->claim->kind == EXPR_VALID))
        g_ptr_array_remove_index(measurer.extent.vague, i);
  }
  ExprKind valid = writes ? EXPR_VALID : EXPR_VALID_READ;
  FOR_EACH(const Span, span, measurer.spans) {
    if (is_outranked(&measurer, span))
      continue;
    add_order(&measurer, span);
    forms_add(predicates, expr_unary(arena, valid, type_boolean(), span_pointers(&measurer, span)));
  }
  FOR_EACH(const Use, use, measurer.elements) {
    const Expr *element = affine_expr(affine_add(affine_of(arena, use->base), 1, use->index));
    forms_add(predicates, element ? expr_unary(arena, valid, type_boolean(), element) : NULL);
  }
  return measurer.extent;
}
