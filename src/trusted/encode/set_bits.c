// Which cells have been given values, as the rules for calls and loops ask about them.
#include "encode/internal.h"

// With `only_received`, blocks that the function made itself do not count.
static bool may_hold_unset(Encoder *encoder, const State *state, bool only_received) {
  Term last_skipped = number(encoder, only_received ? -1 : FIRST_PRIVATE_BLOCK);
  FOR_EACH(const Cells, cells, encoder->cells) {
    Term array = state_heap(encoder, state, &cells->set);
    for (; array->kind == TERM_STORE; array = array->arguments[0])
      if (!is_always_set(array->arguments[2]) &&
          term_less_equal(array->arguments[1], last_skipped)->kind != TERM_TRUE)
        return true;
    if (!is_always_set(array))
      return true;
  }
  return false;
}

bool state_may_reach_unset(Encoder *encoder, const State *state, const Value *pointer) {
  FOR_EACH(const Cells, cells, pointer ? encoder->cells : NULL) {
    if (!is_always_set(state_row(encoder, state, &cells->set, pointer->parts[0])))
      return true;
  }
  return !pointer && may_hold_unset(encoder, state, false);
}

bool state_may_hold_unset_received(Encoder *encoder, const State *state) {
  return may_hold_unset(encoder, state, true);
}

bool state_may_hold_own_address(Encoder *encoder, const State *state) {
  const State *entry = state_of_origin(encoder, state->origin);
  FOR_EACH(const Cells, cells, encoder->cells) {
    const Heap *heap = &cells->values[0];
    if ((cells->leaf.type->kind == TYPE_POINTER || cells == encoder->bytes) &&
        state_heap(encoder, state, heap) != state_heap(encoder, entry, heap))
      return true;
  }
  const GPtrArray *changed = state_differences(encoder, entry, state);
  FOR_EACH(const Variable, variable, changed) {
    if (!type_is_integral(variable->type))
      return true;
  }
  return false;
}

Term set_bits_are_kept(Encoder *encoder, const State *before, const State *after) {
  Term at[] = {fresh_integer(encoder, "b"), fresh_integer(encoder, "j")},
       all = truth(encoder, true);
  FOR_EACH(const Cells, cells, encoder->cells) {
    Term was = cell_of(state_heap(encoder, before, &cells->set), at[0], at[1]);
    Term is = cell_of(state_heap(encoder, after, &cells->set), at[0], at[1]);
    all = term_and(all, term_implies(term_and(is_alive(encoder, before, at[0]), was), is));
  }
  all = term_forall(2, at, all);
  FOR_EACH(const Variable, variable, state_differences(encoder, before, after)) {
    Value was = value_set_bits(encoder, state_variable(encoder, before, variable));
    Value is = value_set_bits(encoder, state_variable(encoder, after, variable));
    for (unsigned i = 0; type_is_aggregate(variable->type) && i < was.count; i++)
      all = term_and(all, was.parts[i]->sort->kind == SORT_BOOL
                              ? term_implies(was.parts[i], is.parts[i])
                              : term_equal(was.parts[i], is.parts[i]));
  }
  return all;
}

Term encode_as_reads(Encoder *encoder, Scope scope, const Expr *precondition) {
  encoder->asks_reads = true;
  Term formula = encode_term(encoder, scope, precondition);
  encoder->asks_reads = false;
  return formula;
}

Value value_with_any_set_bits(Encoder *encoder, Value value) {
  Value all = value_set_bits(encoder, value);
  Term *bits = terms_array(encoder, value.count);
  for (unsigned i = 0; i < value.count; i++)
    bits[i] = term_fresh("is_set", all.parts[i]->sort);
  value.set = bits;
  return value;
}

bool state_may_be_unset(Encoder *encoder, const State *state, const Expr *lvalue) {
  Expr *is_set = expr_unary(encoder->arena, EXPR_IS_SET, type_boolean(), lvalue);
  return encode_predicate(encoder, state, is_set)->kind != TERM_TRUE;
}
