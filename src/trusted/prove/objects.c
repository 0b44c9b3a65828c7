// A callee's object_whole(p) is only its fresh range, but CBMC has a caller forget the object that
// holds it. Forgetting more is always sound.
#include "analysis/accesses.h"
#include "core/derivation.h"
#include "prove/walk.h"

static Term block_of(const Walk *walk, Scope scope, const Expr *pointers) {
  const Expr *first = pointers->type->kind == TYPE_SET ? pointers->operands[0] : pointers;
  return first->type->kind == TYPE_POINTER ? encode_in(walk->encoder, scope, first).parts[0] : NULL;
}

static const State *forget(const Walk *walk, const State *state, const Expr *location,
                           Scope scope) {
  Frame frame = {.locations = arena_list(walk->arena)};
  list_add(frame.locations, location);
  return state_havoc(walk->encoder, state,
                     &(Change){.frame = &frame, .scope = scope, .set_bits = SET_BITS_GROW});
}

// The cells of the block that the verified function's precondition calls valid, or NULL.
static const Expr *own_object(const Walk *walk, Term block) {
  const Activation *top = walk->top;
  FOR_EACH(const Clause, clause,
           top->contract && top->function->speaks_cbmc ? top->contract->requires : NULL) {
    const Expr *claim = clause->predicate;
    if ((claim->kind != EXPR_VALID && claim->kind != EXPR_VALID_READ) ||
        block_of(walk, top->scope, claim->operands[0]) != block)
      continue;
    const Expr *pointers = claim->operands[0];
    const Type *cell = expr_member_type(pointers)->element;
    return expr_at(walk->arena,
                   expr_unary(walk->arena, EXPR_DEREF,
                              pointers->type->kind == TYPE_SET
                                  ? type_container(walk->arena, TYPE_SET, cell)
                                  : cell,
                              pointers),
                   label_pre());
  }
  return NULL;
}

const State *objects_forget(const Walk *walk, const State *state, const Frame *frame, Scope scope) {
  FOR_EACH(const Expr, object, frame->objects) {
    const Expr *bare = location_without_condition(object);
    const Expr *own = own_object(walk, block_of(walk, scope, bare->operands[0]));
    if (!own)
      state = forget(walk, state, expr_at(walk->arena, object, label_pre()), scope);
    else if (bare == object && !bare->operands[1]->operands[0])
      state = forget(walk, state, own, walk->top->scope);
  }
  return state;
}
