// Which cells have been given values, as the rules for calls and loops ask about them.
#include "encode/internal.h"

static Term name_of(Encoder *encoder, Term term, GPtrArray *names) {
  if (term->kind == TERM_TRUE || term->kind == TERM_FALSE)
    return term;
  Symbol *symbol = symbol_new("set_by_callee", 0, NULL, term->sort);
  symbol->origin = names;
  Term name = term_apply(symbol, NULL);
  list_add(names, name);
  assume(encoder, term_equal(name, term));
  return name;
}

bool state_may_reach_unset(Encoder *encoder, const State *state, const Value *pointer) {
  FOR_EACH(const Cells, cells, encoder->cells) {
    Term array = state_heap(encoder, state, &cells->set);
    long block = 0;
    if (pointer) {
      if (counts_as_set(encoder, pointer->parts[0])->kind != TERM_TRUE &&
          !is_always_set(term_select(array, pointer->parts[0])))
        return true;
      continue;
    }
    for (; array->kind == TERM_STORE; array = array->arguments[0])
      if (!is_always_set(array->arguments[2]) &&
          !(as_long(array->arguments[1], &block) && block <= FIRST_PRIVATE_BLOCK) &&
          counts_as_set(encoder, array->arguments[1])->kind != TERM_TRUE)
        return true;
    if (array != state_heap(encoder, state_of_origin(encoder, state->origin), &cells->set))
      return true;
  }
  return false;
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

Value value_with_set_bits(Encoder *encoder, Value value, Value source, GPtrArray *names) {
  if (value_is_all_set(source))
    return value;
  Term *bits = terms_array(encoder, value.count);
  for (unsigned i = 0; i < value.count; i++)
    bits[i] = name_of(encoder, source.set[i], names);
  value.set = bits;
  return value;
}

bool state_may_be_unset(Encoder *encoder, const State *state, const Expr *lvalue) {
  Expr *is_set = expr_unary(encoder->arena, EXPR_IS_SET, type_boolean(), lvalue);
  return encode_predicate(encoder, state, is_set)->kind != TERM_TRUE;
}

// Whether it is made of numerals and of `old` alone.
static bool is_plain(Term term, Term old) {
  if (term == old || term->kind == TERM_TRUE || term->kind == TERM_FALSE ||
      term->kind == TERM_INTEGER)
    return true;
  for (unsigned i = 0; i < term->count; i++)
    if ((term->kind != TERM_STORE && term->kind != TERM_CONSTANT_ARRAY) ||
        !is_plain(term->arguments[i], old))
      return false;
  return term->count > 0;
}

static Term named(Encoder *encoder, Term term, Term old, GPtrArray *names) {
  if (is_plain(term, old))
    return term;
  if (term->kind == TERM_STORE && term->arguments[1]->kind == TERM_INTEGER) {
    Term index = term->arguments[1];
    return term_store(named(encoder, term->arguments[0], old, names), index,
                      named(encoder, term->arguments[2], term_select(old, index), names));
  }
  if (term == array_base(old))
    return term;
  return name_of(encoder, term, names);
}

const State *state_with_set_bits(Encoder *encoder, const State *state, const State *source,
                                 GPtrArray *names) {
  FOR_EACH(const Cells, cells, encoder->cells) {
    Term old = state_heap(encoder, state, &cells->set);
    Term array = state_heap(encoder, source, &cells->set);
    if (array != old)
      state = state_with_heap(encoder, state, &cells->set, named(encoder, array, old, names));
  }
  return state;
}
