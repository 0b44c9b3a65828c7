// Sets, as lists of members that range over indexes.
#include "encode/internal.h"

static Member *member_new(Encoder *encoder, const Expr *element, Scope scope) {
  Member member = {arena_list(encoder->arena), truth(encoder, true), element, scope};
  return arena_copy(encoder->arena, &member, sizeof member);
}

static GPtrArray *only(Encoder *encoder, const Member *member) {
  GPtrArray *members = arena_list(encoder->arena);
  list_add(members, member);
  return members;
}

// A variable that means `binding` in every scope.
static const Expr *stand_in(Encoder *encoder, const Type *type, Binding binding) {
  const Variable *variable =
      variable_new(encoder->arena, "member", type, VARIABLE_BOUND, (Range){0});
  binding.key = variable;
  g_hash_table_insert(encoder->thunks, (void *)variable,
                      arena_copy(encoder->arena, &binding, sizeof binding));
  return expr_variable(encoder->arena, variable);
}

static void add_index(Encoder *encoder, Member *member, Index index) {
  list_add(member->indexes, arena_copy(encoder->arena, &index, sizeof index));
}

// An open end of a range that indexes `array`, which may be NULL, stops where the array does.
static Member *range_member(Encoder *encoder, Scope scope, const Expr *range, const Type *array) {
  bool is_bounded = array && array->kind == TYPE_ARRAY;
  Index index = {fresh_integer(encoder, "k"), is_bounded ? number(encoder, 0) : NULL,
                 is_bounded && array->length >= 0 ? number(encoder, array->length - 1) : NULL};
  if (range->operands[0])
    index.low = encode_term(encoder, scope, range->operands[0]);
  if (range->operands[1])
    index.high = encode_term(encoder, scope, range->operands[1]);
  Value value = value_scalar(encoder, type_integer(), index.constant);
  Member *member =
      member_new(encoder, stand_in(encoder, type_integer(), (Binding){.value = value}), scope);
  add_index(encoder, member, index);
  return member;
}

static GPtrArray *restricted(GPtrArray *members, Term condition) {
  FOR_EACH(Member, member, members)
    member->condition = term_and(member->condition, condition);
  return members;
}

static Term tighter(Term known, Term bound, bool is_upper) {
  return known ? term_ite(is_upper ? term_less_equal(known, bound) : term_less_equal(bound, known),
                          known, bound)
               : bound;
}

Term index_take_bounds(Encoder *encoder, Term condition, Index *index) {
  Term rest = truth(encoder, true), constant = index->constant;
  bool is_conjunction = condition->kind == TERM_AND;
  for (unsigned i = 0; i < (is_conjunction ? condition->count : 1); i++) {
    Term conjunct = is_conjunction ? condition->arguments[i] : condition;
    Term order = conjunct->kind == TERM_NOT ? conjunct->arguments[0] : conjunct, slack = NULL;
    if (order->kind == TERM_LESS_EQUAL && order->arguments[0]->sort == constant->sort &&
        constant->sort->kind == SORT_INT)
      slack = term_subtract(order->arguments[1], order->arguments[0]);
    if (slack && order != conjunct)
      slack = term_subtract(number(encoder, -1), slack);
    if (slack && !term_contains(term_subtract(constant, slack), constant))
      index->low = tighter(index->low, term_subtract(constant, slack), false);
    else if (slack && !term_contains(term_add(constant, slack), constant))
      index->high = tighter(index->high, term_add(constant, slack), true);
    else
      rest = term_and(rest, conjunct);
  }
  return rest;
}

static GPtrArray *comprehension_members(Encoder *encoder, Scope scope, const Expr *expr) {
  GPtrArray *constants = arena_list(encoder->arena), *guards = arena_list(encoder->arena);
  scope = bind_constants(encoder, scope, expr->binders, constants, guards);
  encoder->binder_depth++;
  unsigned width = encoder->width;
  encoder->width = 0;
  if (expr->count > 1 && expr->operands[1])
    list_add(guards, encode_term(encoder, scope, expr->operands[1]));
  GPtrArray *members = set_members(encoder, scope, expr->operands[0]);
  encoder->width = width;
  encoder->binder_depth--;
  Term condition = conjunction(encoder, guards);
  for (unsigned i = constants->len; i-- > 0;) {
    Index index = {constants->pdata[i], NULL, NULL};
    condition = index_take_bounds(encoder, condition, &index);
    FOR_EACH(Member, member, members)
      g_ptr_array_insert(member->indexes, 0, arena_copy(encoder->arena, &index, sizeof index));
  }
  return restricted(members, condition);
}

// The operation applied to each choice of members for its operands from `position` on.
static void lift(Encoder *encoder, const Expr *expr, unsigned position, const Member *so_far,
                 GPtrArray *members) {
  if (position == expr->count) {
    list_add(members, so_far);
    return;
  }
  const Expr *operand = expr->operands[position];
  if (operand->type->kind != TYPE_SET) {
    lift(encoder, expr, position + 1, so_far, members);
    return;
  }
  const GPtrArray *choices = expr->kind == EXPR_INDEX && operand->kind == EXPR_RANGE
                                 ? only(encoder, range_member(encoder, so_far->scope, operand,
                                                              expr_member_type(expr->operands[0])))
                                 : set_members(encoder, so_far->scope, operand);
  FOR_EACH(const Member, choice, choices) {
    Expr *element = arena_copy(encoder->arena, so_far->element, sizeof *element);
    element->operands = arena_copy(encoder->arena, element->operands, expr->count * sizeof(Expr *));
    element->operands[position] = stand_in(
        encoder, choice->element->type, (Binding){.expr = choice->element, .scope = choice->scope});
    Member *next = member_new(encoder, element, so_far->scope);
    g_ptr_array_extend(next->indexes, so_far->indexes, NULL, NULL);
    g_ptr_array_extend(next->indexes, choice->indexes, NULL, NULL);
    next->condition = term_and(so_far->condition, choice->condition);
    lift(encoder, expr, position + 1, next, members);
  }
}

static Term set_contains(Encoder *encoder, Scope scope, const Expr *set, Value value);

Value member_value(Encoder *encoder, const Member *member) {
  unsigned width = encoder->width;
  bool is_open = member->indexes->len > 0;
  encoder->binder_depth += is_open;
  encoder->width = is_open ? 0 : width;
  Value value = encode_in(encoder, member->scope, member->element);
  encoder->width = width;
  encoder->binder_depth -= is_open;
  return value;
}

static GPtrArray *intersection_members(Encoder *encoder, Scope scope, const Expr *expr) {
  GPtrArray *members = set_members(encoder, scope, expr->operands[0]);
  FOR_EACH(Member, member, members) {
    for (unsigned i = 1; i < expr->count; i++)
      member->condition =
          term_and(member->condition,
                   set_contains(encoder, scope, expr->operands[i], member_value(encoder, member)));
  }
  return members;
}

static GPtrArray *applied_members(Encoder *encoder, Scope scope, const Expr *apply) {
  const LogicFunction *function = apply->logic_function;
  if (function->body && !function->unsupported.what && !definition_is_recursive(encoder, function))
    return set_members(encoder, scope_of_application(encoder, scope, apply), function->body);
  if (function->body && !function->unsupported.what && apply->type->element->kind != TYPE_SET)
    return comprehension_members(encoder, scope, set_by_membership(encoder, apply));
  refuse(encoder, "a set that is defined by axioms");
  return arena_list(encoder->arena);
}

GPtrArray *set_members(Encoder *encoder, Scope scope, const Expr *expr) {
  if (expr->type->kind != TYPE_SET)
    return only(encoder, member_new(encoder, expr, scope));
  GPtrArray *members = arena_list(encoder->arena);
  const Expr *const *operands = expr->operands;
  switch (expr->kind) {
  case EXPR_VARIABLE: {
    const Binding *binding = scope_binding(encoder, scope, expr->variable);
    if (binding && binding->expr)
      return set_members(encoder, binding->scope, binding->expr);
    refuse(encoder, "a variable that ranges over sets");
    return members;
  }
  case EXPR_RANGE: return only(encoder, range_member(encoder, scope, expr, NULL));
  case EXPR_UNION:
    for (unsigned i = 0; i < expr->count; i++)
      g_ptr_array_extend(members, set_members(encoder, scope, operands[i]), NULL, NULL);
    return members;
  case EXPR_INTERSECTION: return intersection_members(encoder, scope, expr);
  case EXPR_COMPREHENSION: return comprehension_members(encoder, scope, expr);
  case EXPR_APPLY: return applied_members(encoder, scope, expr);
  case EXPR_AT:
    scope.state = scope_state(encoder, scope, expr->label);
    return set_members(encoder, scope, operands[0]);
  case EXPR_LET:
    return set_members(encoder,
                       scope_with_expr(encoder, scope, expr->binders->pdata[0], operands[0], scope),
                       operands[1]);
  case EXPR_CONDITIONAL: {
    Term condition = encode_term(encoder, scope, operands[0]);
    members = restricted(set_members(encoder, scope, operands[1]), condition);
    g_ptr_array_extend(members,
                       restricted(set_members(encoder, scope, operands[2]), term_not(condition)),
                       NULL, NULL);
    return members;
  }
  default: break;
  }
  Expr *element = arena_copy(encoder->arena, expr, sizeof *expr);
  element->type = expr->type->element;
  lift(encoder, expr, 0, member_new(encoder, element, scope), members);
  return members;
}

Term indexes_condition(Encoder *encoder, const GPtrArray *indexes) {
  Term all = truth(encoder, true);
  FOR_EACH(const Index, index, indexes) {
    if (index->low)
      all = term_and(all, term_less_equal(index->low, index->constant));
    if (index->high)
      all = term_and(all, term_less_equal(index->constant, index->high));
  }
  return all;
}

// For a search, one index with both bounds becomes its first instances.
static Term expand_index(Encoder *encoder, const Index *index, Term body, bool is_universal) {
  enum { LONGEST_CONSTANT_RANGE = 64 };
  Term length = term_add(term_subtract(index->high, index->low), number(encoder, 1));
  Term all = truth(encoder, true);
  long count = 0;
  if (!as_long(length, &count) || count > LONGEST_CONSTANT_RANGE)
    count = encoder->width;
  limit_expansion(encoder, term_less_equal(length, number(encoder, count)));
  for (long i = 0; i < count; i++) {
    Term value = term_add(index->low, number(encoder, i));
    Term instance = term_substitute(body, 1, &index->constant, &value);
    all = term_and(all, is_universal ? instance : term_not(instance));
  }
  return is_universal ? all : term_not(all);
}

Term indexes_close(Encoder *encoder, const GPtrArray *indexes, Term body, bool is_universal) {
  GPtrArray *constants = arena_list(encoder->arena);
  FOR_EACH(const Index, index, indexes)
    list_add(constants, index->constant);
  Term inside = indexes_condition(encoder, indexes);
  body = is_universal ? term_implies(inside, body) : term_and(inside, body);
  const Index *first = indexes->len == 1 ? indexes->pdata[0] : NULL;
  if (first && first->low && first->high && encoder->width > 0 && encoder->binder_depth == 0 &&
      term_contains(body, first->constant))
    return expand_index(encoder, first, body, is_universal);
  return close_over(constants, body, is_universal);
}

// Whether the parts of `element` are the member's indexes, and nothing else.
static bool is_any_value(const Member *member, Value element) {
  bool is_any = element.type->kind == TYPE_POINTER && member->indexes->len == element.count;
  for (unsigned i = 0; is_any && i < element.count; i++)
    is_any = ((const Index *)member->indexes->pdata[i])->constant == element.parts[i];
  return is_any;
}

static Term member_equals(Encoder *encoder, const Member *member, Value value) {
  Value element = member_value(encoder, member);
  if (is_any_value(member, element) && type_equal(element.type, value.type))
    return term_substitute(term_and(indexes_condition(encoder, member->indexes), member->condition),
                           element.count, element.parts, value.parts);
  Term equal = term_and(member->condition, are_equal(encoder, element, value));
  if (member->indexes->len == 1 && element.count > 0 && element.count == value.count &&
      (type_is_integral(element.type) || type_equal(element.type, value.type))) {
    // If the last part is the index plus something else, only one index can do.
    const Index *index = member->indexes->pdata[0];
    Term last = element.parts[element.count - 1];
    Term rest = last->sort == index->constant->sort && last->sort->kind == SORT_INT
                    ? term_subtract(last, index->constant)
                    : NULL;
    if (rest && !term_contains(rest, index->constant)) {
      Term witness = term_subtract(value.parts[value.count - 1], rest);
      return term_substitute(term_and(indexes_condition(encoder, member->indexes), equal), 1,
                             &index->constant, &witness);
    }
  }
  return indexes_close(encoder, member->indexes, equal, false);
}

static Term set_contains(Encoder *encoder, Scope scope, const Expr *set, Value value) {
  Term any = truth(encoder, false);
  const GPtrArray *members = set_members(encoder, scope, set);
  FOR_EACH(const Member, member, members)
    any = term_or(any, member_equals(encoder, member, value));
  return any;
}

Term set_includes(Encoder *encoder, Scope scope, const Expr *part, const Expr *whole) {
  Term all = truth(encoder, true);
  const GPtrArray *members = set_members(encoder, scope, part);
  FOR_EACH(const Member, member, members) {
    bool is_open = member->indexes->len > 0;
    Value value = member_value(encoder, member);
    unsigned width = encoder->width;
    encoder->binder_depth += is_open;
    encoder->width = is_open ? 0 : width;
    Term contained = set_contains(encoder, scope, whole, value);
    encoder->width = width;
    encoder->binder_depth -= is_open;
    all = term_and(all, indexes_close(encoder, member->indexes,
                                      term_implies(member->condition, contained), true));
  }
  return all;
}
