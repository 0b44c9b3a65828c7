// Evaluating expressions: names, states, places and the constructs that choose among them.
#include "core/derivation.h"
#include "core/traits.h"
#include "encode/provenance.h"

Scope scope_of(const State *state) {
  return (Scope){state, state, NULL};
}

Scope scope_moved(Scope scope, const State *state) {
  return (Scope){state, state, scope.bindings};
}

static Scope bind(Encoder *encoder, Scope scope, Binding binding) {
  binding.next = scope.bindings;
  scope.bindings = arena_copy(encoder->arena, &binding, sizeof binding);
  return scope;
}

Scope scope_with_value(Encoder *encoder, Scope scope, const Variable *variable, Value value) {
  return bind(encoder, scope, (Binding){.key = variable, .value = value});
}

Scope scope_with_label(Encoder *encoder, Scope scope, const Label *label, const State *state) {
  return bind(encoder, scope, (Binding){.key = label, .state = state});
}

Scope scope_with_expr(Encoder *encoder, Scope scope, const Variable *variable, const Expr *expr,
                      Scope its_scope) {
  if (variable->type->kind != TYPE_SET)
    return scope_with_value(encoder, scope, variable, encode_in(encoder, its_scope, expr));
  return bind(encoder, scope, (Binding){.key = variable, .expr = expr, .scope = its_scope});
}

const Binding *scope_binding(const Encoder *encoder, Scope scope, const void *key) {
  for (const Binding *binding = scope.bindings; binding; binding = binding->next)
    if (binding->key == key)
      return binding;
  return g_hash_table_lookup(encoder->thunks, key);
}

const Label *label_current(void) {
  static const Label label = {.name = "Current"};
  return &label;
}

const State *scope_state(Encoder *encoder, Scope scope, const Label *label) {
  const Binding *binding = scope_binding(encoder, scope, label);
  if (binding)
    return binding->state;
  if (label == label_current())
    return scope.state;
  if (label == label_here() || label == label_post())
    return scope.anchor;
  if (label == label_init())
    return state_entry(encoder, true);
  const State *state = state_label(encoder, scope.anchor, label);
  // Nothing is known of a label that no execution has passed.
  return state ? state : state_of_origin(encoder, origin_new(encoder, label->name, false));
}

static Scope scope_inside(Encoder *encoder, Scope scope, const Expr *at) {
  scope.state = scope_state(encoder, scope, at->label);
  return scope;
}

// --- Places ---

static Address array_address(Encoder *encoder, Scope scope, const Expr *array) {
  Place place = encode_place(encoder, scope, array);
  if (place.state)
    return place.address;
  refuse(encoder, "the address of a value that is not in memory");
  return (Address){number(encoder, 0), number(encoder, 0), NULL};
}

Address pointer_target(Encoder *encoder, Scope scope, const Expr *pointer, Term *aligned) {
  const Expr *operand = pointer->count > 0 ? pointer->operands[0] : NULL;
  const Binding *binding =
      pointer->kind == EXPR_VARIABLE ? scope_binding(encoder, scope, pointer->variable) : NULL;
  if (binding && binding->expr)
    return pointer_target(encoder, binding->scope, binding->expr, aligned);
  if (pointer->type->kind == TYPE_ARRAY)
    return array_address(encoder, scope, pointer);
  if (!operand)
    return value_address(encoder, encode_in(encoder, scope, pointer));
  if (pointer->kind == EXPR_ADDRESS)
    return array_address(encoder, scope, operand);
  if (pointer->kind == EXPR_ADD || pointer->kind == EXPR_SUBTRACT) {
    Address base = pointer_target(encoder, scope, operand, aligned);
    Term bytes =
        scaled(encode_term(encoder, scope, pointer->operands[1]), pointer->type->element->size);
    return address_plus(base, pointer->kind == EXPR_ADD ? bytes : term_negate(bytes));
  }
  if (pointer->kind == EXPR_CAST &&
      (operand->type->kind == TYPE_POINTER || operand->type->kind == TYPE_ARRAY)) {
    Address target = pointer_target(encoder, scope, operand, NULL);
    if (aligned)
      *aligned = is_aligned_for(encoder, target, pointer->type->element, false);
    return target;
  }
  return value_address(encoder, encode_in(encoder, scope, pointer));
}

static Place locate_variable(Encoder *encoder, Scope scope, const Variable *variable) {
  const Binding *binding = scope_binding(encoder, scope, variable);
  if (binding)
    return binding->expr ? encode_place(encoder, binding->scope, binding->expr) : (Place){0};
  if (!variable->in_memory)
    return (Place){0};
  // A local has its address even in a state from before its birth.
  const State *naming = state_holds(encoder, scope.state, variable) ? scope.state : scope.anchor;
  return (Place){scope.state, state_address(encoder, naming, variable)};
}

Place encode_place(Encoder *encoder, Scope scope, const Expr *expr) {
  const Expr *base = expr->count > 0 ? expr->operands[0] : NULL;
  Place place = {0};
  if (expr->kind == EXPR_VARIABLE)
    return locate_variable(encoder, scope, expr->variable);
  if (!base)
    return place;
  switch (expr->kind) {
  case EXPR_AT: return encode_place(encoder, scope_inside(encoder, scope, expr), base);
  case EXPR_DEREF: return (Place){scope.state, pointer_target(encoder, scope, base, NULL)};
  case EXPR_FIELD:
    place = encode_place(encoder, scope, base);
    if (place.state)
      place.address = address_of_field(encoder, place.address, expr->field);
    return place;
  case EXPR_INDEX:
    if (base->type->kind == TYPE_POINTER)
      place = (Place){scope.state, pointer_target(encoder, scope, base, NULL)};
    else if (base->type->kind == TYPE_ARRAY)
      place = encode_place(encoder, scope, base);
    if (place.state)
      place.address =
          address_plus(place.address, scaled(encode_term(encoder, scope, expr->operands[1]),
                                             base->type->element->size));
    return place;
  default: return place;
  }
}

static Value read_lvalue(Encoder *encoder, Scope scope, const Expr *expr, bool with_set_bits) {
  Place place = encode_place(encoder, scope, expr);
  if (place.state) {
    const Type *type = place.address.bit_field ? place.address.bit_field->type : expr->type;
    return encode_load(encoder, place.state, place.address, type,
                       with_set_bits && type_is_aggregate(type));
  }
  Value value;
  if (expr->kind == EXPR_VARIABLE) {
    const Binding *binding = scope_binding(encoder, scope, expr->variable);
    value = !binding        ? state_variable(encoder, scope.state, expr->variable)
            : binding->expr ? encode_in(encoder, binding->scope, binding->expr)
                            : binding->value;
  } else {
    Value whole = encode_copy(encoder, scope, expr->operands[0]);
    value = expr->kind == EXPR_FIELD
                ? value_field(encoder, whole, expr->field)
                : value_element(encoder, whole, encode_term(encoder, scope, expr->operands[1]));
  }
  value.set = with_set_bits ? value.set : NULL;
  return value;
}

static bool is_lvalue(const Expr *expr) {
  return expr->kind == EXPR_VARIABLE || expr->kind == EXPR_DEREF || expr->kind == EXPR_FIELD ||
         expr->kind == EXPR_INDEX;
}

static Term is_set(Encoder *encoder, Scope scope, const Expr *lvalue) {
  if (!encoder->program->checks_initialization)
    return truth(encoder, true);
  Place place = encode_place(encoder, scope, lvalue);
  if (place.state)
    return memory_is_set(encoder, place.state, place.address, lvalue->type, true);
  Value value = encode_copy(encoder, scope, lvalue);
  Term all = truth(encoder, true);
  for (unsigned i = 0; value.set && i < value.count; i++)
    if (value.set[i]->sort->kind == SORT_BOOL)
      all = term_and(all, value.set[i]);
  return all;
}

// --- Values ---

static Value evaluate_aggregate(Encoder *encoder, Scope scope, const Expr *expr) {
  Value whole = value_zero(encoder, expr->type);
  for (unsigned i = 0; i < expr->count; i++) {
    Value member = encode_copy(encoder, scope, expr->operands[i]);
    int64_t position = expr->positions[i];
    const Field *field =
        expr->type->kind == TYPE_STRUCT ? type_field(expr->type, (unsigned)position) : NULL;
    provenance_keep(encoder, member, NULL);
    whole = field ? value_with_field(encoder, whole, field, member)
                  : value_with_element(encoder, whole, number(encoder, position), member);
  }
  return whole;
}

Value encode_under(Encoder *encoder, Scope scope, Term condition, const Expr *expr) {
  const Expr *conclusion = expr;
  while (conclusion->kind == EXPR_IMPLIES)
    conclusion = conclusion->operands[1];
  Term outer = encoder->expansion_guard;
  if (encoder->width != 0 || conclusion->kind == EXPR_HOLDS_VALUE)
    encoder->expansion_guard = term_and(outer, condition);
  Guard guard = {condition, encoder->guard};
  encoder->guard = &guard;
  Value value = encode_copy(encoder, scope, expr);
  encoder->guard = guard.outer;
  encoder->expansion_guard = outer;
  return value;
}

static Term evaluate_connective(Encoder *encoder, Scope scope, const Expr *expr) {
  Term left = encode_term(encoder, scope, expr->operands[0]);
  Term goes_on = expr->kind == EXPR_OR ? term_not(left) : left;
  if (goes_on->kind == TERM_FALSE)
    return truth(encoder, expr->kind != EXPR_AND);
  Term right = encode_under(encoder, scope, goes_on, expr->operands[1]).parts[0];
  return expr->kind == EXPR_AND ? term_and(left, right) : term_implies(goes_on, right);
}

static Value evaluate_conditional(Encoder *encoder, Scope scope, const Expr *expr) {
  Term condition = encode_term(encoder, scope, expr->operands[0]);
  if (condition->kind == TERM_TRUE || condition->kind == TERM_FALSE)
    return encode_copy(encoder, scope, expr->operands[condition->kind == TERM_TRUE ? 1 : 2]);
  Value then = encode_under(encoder, scope, condition, expr->operands[1]);
  return value_choose(encoder, condition, then,
                      encode_under(encoder, scope, term_not(condition), expr->operands[2]));
}

static bool is_packed_place(const Expr *place) {
  for (; place->kind == EXPR_FIELD || place->kind == EXPR_INDEX; place = place->operands[0]) {
    const Type *whole = place->operands[0]->type;
    if (whole->kind == TYPE_POINTER)
      break;
    if (whole->align < place->type->align ||
        (place->kind == EXPR_FIELD && place->field->offset % place->type->align != 0))
      return true;
  }
  return false;
}

static Value evaluate_pointer(Encoder *encoder, Scope scope, const Expr *expr) {
  if (expr->type->element->align > 1 && is_packed_place(expr->operands[0]) &&
      (expr->kind == EXPR_ADDRESS || expr->operands[0]->type->kind == TYPE_ARRAY))
    refuse(encoder, "a pointer to a misaligned member of a packed struct");
  return pointer_at(encoder, expr->type, pointer_target(encoder, scope, expr, NULL));
}

static Term evaluate_set_relation(Encoder *encoder, Scope scope, const Expr *expr) {
  const Expr *left = expr->operands[0], *right = expr->operands[1];
  Term included = set_includes(encoder, scope, left, right);
  if (expr->kind == EXPR_MEMBER || expr->kind == EXPR_SUBSET)
    return included;
  Term equal = term_and(included, set_includes(encoder, scope, right, left));
  return expr->kind == EXPR_EQUAL ? equal : term_not(equal);
}

static Value evaluate_strict(Encoder *encoder, Scope scope, const Expr *expr) {
  Value *operands = ARENA_ARRAY(encoder->arena, Value, expr->count + 1);
  for (unsigned i = 0; i < expr->count; i++)
    operands[i] = encode_in(encoder, scope, expr->operands[i]);
  Value value = encode_operator(encoder, expr, operands);
  for (unsigned i = 0; expr->kind == EXPR_EQUAL && i < 2; i++)
    provenance_relate_members(encoder, scope, expr->operands[i], expr->operands[1 - i],
                              value.parts[0]);
  if (expr_ties_pointers(expr))
    provenance_relate(encoder, scope, expr, operands, value.parts[0]);
  if (!expr_is(expr, TRAIT_EQUALITY) || operands[0].type->kind != TYPE_POINTER ||
      operands[1].type->kind != TYPE_POINTER)
    return value;
  Term coincide =
      addresses_coincide(encoder, scope.state, operands[0], operands[1], expr->is_in_code);
  return value_scalar(encoder, expr->type,
                      expr->kind == EXPR_EQUAL ? term_or(value.parts[0], coincide)
                                               : term_and(value.parts[0], term_not(coincide)));
}

static Value evaluate_node(Encoder *encoder, Scope scope, const Expr *expr) {
  const Type *type = expr->type;
  if (type->kind == TYPE_SET) {
    refuse(encoder, "a set used as a value");
    return value_scalar(encoder, type, number(encoder, 0));
  }
  if (expr_is(expr, TRAIT_OBJECT_RULE))
    return value_scalar(encoder, type, encode_object_rule(encoder, scope, expr));
  if (is_lvalue(expr))
    return read_lvalue(encoder, scope, expr, true);
  switch (expr->kind) {
  case EXPR_FUNCTION:
    return value_pointer(encoder, type, static_block(encoder, NULL, expr->function),
                         number(encoder, 0));
  case EXPR_ADDRESS: return evaluate_pointer(encoder, scope, expr);
  case EXPR_CAST:
    if (type->kind == TYPE_POINTER && expr->operands[0]->type->kind == TYPE_ARRAY)
      return evaluate_pointer(encoder, scope, expr);
    if (type->kind == TYPE_POINTER && expr->operands[0]->type->kind == TYPE_POINTER &&
        expr->operands[0]->kind == EXPR_ADDRESS && type->element->align == 1)
      return pointer_at(encoder, type, pointer_target(encoder, scope, expr, NULL));
    return evaluate_strict(encoder, scope, expr);
  case EXPR_AND:
  case EXPR_OR:
  case EXPR_IMPLIES: return value_scalar(encoder, type, evaluate_connective(encoder, scope, expr));
  case EXPR_CONDITIONAL: return evaluate_conditional(encoder, scope, expr);
  case EXPR_AGGREGATE: return evaluate_aggregate(encoder, scope, expr);
  case EXPR_AT: return encode_in(encoder, scope_inside(encoder, scope, expr), expr->operands[0]);
  case EXPR_LET:
    return encode_in(
        encoder, scope_with_expr(encoder, scope, expr->binders->pdata[0], expr->operands[0], scope),
        expr->operands[1]);
  case EXPR_FORALL:
  case EXPR_EXISTS: return value_scalar(encoder, type, encode_quantifier(encoder, scope, expr));
  case EXPR_APPLY: return encode_application(encoder, scope, expr);
  case EXPR_SUM:
  case EXPR_PRODUCT:
  case EXPR_MINIMUM:
  case EXPR_MAXIMUM:
  case EXPR_REPEAT: return encode_in(encoder, scope, fold_as_application(encoder, expr));
  case EXPR_EQUAL:
  case EXPR_NOT_EQUAL:
    if (expr->operands[0]->type->kind != TYPE_SET && expr->operands[1]->type->kind != TYPE_SET)
      return evaluate_strict(encoder, scope, expr);
    G_GNUC_FALLTHROUGH;
  case EXPR_MEMBER:
  case EXPR_SUBSET: return value_scalar(encoder, type, evaluate_set_relation(encoder, scope, expr));
  case EXPR_VALID:
  case EXPR_VALID_READ:
  case EXPR_INITIALIZED:
  case EXPR_SEPARATED:
    return value_scalar(encoder, type, encode_memory_predicate(encoder, scope, expr));
  case EXPR_VALID_FUNCTION:
  case EXPR_BASE_ADDRESS:
  case EXPR_OFFSET:
  case EXPR_BLOCK_LENGTH:
  case EXPR_FREEABLE:
  case EXPR_ALLOCABLE: return encode_block_query(encoder, scope, expr);
  case EXPR_IS_SET: return value_scalar(encoder, type, is_set(encoder, scope, expr->operands[0]));
  default: return evaluate_strict(encoder, scope, expr);
  }
}

Value encode_copy(Encoder *encoder, Scope scope, const Expr *expr) {
  Range outer = encoder->place;
  if (expr->range.file && !expr->range.file->is_library)
    encoder->place = expr->range;
  Limiting limiting = encoder->limiting;
  if (expr->type->kind == TYPE_BOOLEAN && !encoder->is_limiting_fixed)
    encoder->limiting = expr->is_in_code ? LIMITS_NONE : LIMITS_WRITTEN;
  Value value = evaluate_node(encoder, scope, expr);
  if (expr->type->kind == TYPE_POINTER)
    value = value_with_provenance(encoder, scope, expr, value);
  encoder->limiting = limiting;
  encoder->place = outer;
  // A bit-field keeps its own, narrower type.
  if (!(value.type->kind == TYPE_INT && expr->kind == EXPR_FIELD))
    value.type = expr->type;
  return value;
}

Value encode_in(Encoder *encoder, Scope scope, const Expr *expr) {
  Value value = encode_copy(encoder, scope, expr);
  value.set = NULL;
  return value;
}

Term encode_term(Encoder *encoder, Scope scope, const Expr *expr) {
  Value value = encode_copy(encoder, scope, expr);
  return value.count > 0 ? value.parts[0] : number(encoder, 0);
}

Value encode_value(Encoder *encoder, const State *state, const Expr *expr) {
  return encode_in(encoder, scope_of(state), expr);
}

Term encode_predicate(Encoder *encoder, const State *state, const Expr *expr) {
  return encode_term(encoder, scope_of(state), expr);
}
