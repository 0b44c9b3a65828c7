// What `allocates` and `frees` allow, as a goal and as an effect.
#include "encode/havoc.h"

static Term is_block_of_any(Encoder *encoder, Scope scope, const GPtrArray *pointers, Term block) {
  Term any = truth(encoder, false);
  encoder->binder_depth++;
  FOR_EACH(const Expr, set, pointers) {
    const GPtrArray *members = set_members(encoder, scope, set);
    FOR_EACH(const Member, member, members) {
      Term is_it = term_equal(block, member_value(encoder, member).parts[0]);
      any = term_or(
          any, indexes_close(encoder, member->indexes, term_and(member->condition, is_it), false));
    }
  }
  encoder->binder_depth--;
  return any;
}

// The conditions are read in `before`, and the pointers in `scope`.
static Term is_allowed(Encoder *encoder, Scope before, Scope scope, const GPtrArray *frames,
                       Term block) {
  Term all = truth(encoder, true);
  FOR_EACH(const Frame, frame, frames) {
    Term is_named = is_block_of_any(encoder, scope, frame->locations, block);
    all = term_and(all, frame->condition
                            ? term_implies(encode_term(encoder, before, frame->condition), is_named)
                            : is_named);
  }
  return all;
}

Term allocation_holds(Encoder *encoder, Scope before, Scope after, const GPtrArray *allocates,
                      const GPtrArray *frees) {
  if (state_heap(encoder, before.state, &encoder->kinds) ==
      state_heap(encoder, after.state, &encoder->kinds))
    return truth(encoder, true);
  Term block = fresh_integer(encoder, "b"), allocated = number(encoder, BLOCK_ALLOCATED);
  Term was = term_equal(state_block_kind(encoder, before.state, block), allocated);
  Term is = term_equal(state_block_kind(encoder, after.state, block), allocated);
  Term born = term_implies(term_and(term_not(was), is),
                           is_allowed(encoder, before, after, allocates, block));
  Term died =
      term_implies(term_and(was, term_not(is)), is_allowed(encoder, before, before, frees, block));
  return term_forall(1, &block, term_and(born, died));
}

// The row of each block is `then`'s where `condition`, a formula in `block`, holds.
static Term choose_rows(Encoder *encoder, const Heap *heap, Term block, Term condition, Term then,
                        Term old) {
  Term content = term_ite(condition, then, term_select(old, block)), array = NULL;
  if (encoder->width > 0) {
    array = term_lambda(block, content);
  } else {
    array = heap_fresh(encoder, heap, 2, BOUNDS_ANY);
    assume(encoder, term_forall(1, &block, term_equal(term_select(array, block), content)));
  }
  return with_private_rows(array, old);
}

const State *state_havoc_blocks(Encoder *encoder, const State *before, bool may_allocate,
                                bool may_free, const GPtrArray *frees, Scope scope,
                                bool are_new_cells_set) {
  Term block = fresh_integer(encoder, "b"), dead = number(encoder, BLOCK_DEAD);
  Term allocated = number(encoder, BLOCK_ALLOCATED);
  Term kinds = state_heap(encoder, before, &encoder->kinds), kind = term_select(kinds, block);
  // New blocks are the function's own, so reads of them are checked.
  Term is_new = term_and(may_allocate ? term_equal(kind, dead) : truth(encoder, false),
                         term_and(term_less(number(encoder, FIRST_PRIVATE_BLOCK), block),
                                  term_less(block, number(encoder, 0))));
  Term may_die = may_free ? term_and(term_equal(kind, allocated),
                                     is_allowed(encoder, scope, scope, frees, block))
                          : truth(encoder, false);
  Term lives = term_select(term_fresh("lives", sort_array(sort_bool(encoder->terms))), block);
  const State *state =
      state_with_heap(encoder, before, &encoder->kinds,
                      choose_rows(encoder, &encoder->kinds, block, term_or(is_new, may_die),
                                  term_ite(lives, allocated, dead), kinds));
  if (may_free)
    note_death(encoder, state);
  FOR_EACH(const Cells, cells, may_allocate ? encoder->cells : NULL) {
    for (unsigned part = 0; part <= cells->count; part++) {
      const Heap *heap = part < cells->count ? &cells->values[part] : &cells->set;
      Term old = state_heap(encoder, before, heap);
      bool is_set =
          heap->holds_set_bits && (are_new_cells_set || !encoder->program->checks_initialization);
      if (is_set && is_always_set(old))
        continue;
      Term row = is_set ? term_constant_array(truth(encoder, true))
                        : term_select(heap_fresh(encoder, heap, 2, BOUNDS_ANY), block);
      state = state_with_heap(encoder, state, heap,
                              choose_rows(encoder, heap, block, is_new, row, old));
    }
  }
  return state;
}
