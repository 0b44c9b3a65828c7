// Blocks that alloca makes in a loop, which no statement can name to end them all.
#include "prove/walk.h"

typedef struct {
  Term guard, block;
} StackBlock;

void stack_note_block(Walk *walk, Path path, const Stmt *allocation) {
  StackBlock made = {path.guard,
                     encode_value(walk->encoder, path.state, allocation->target).parts[0]};
  walk->stack = walk->stack ? walk->stack : arena_list(walk->arena);
  list_add(walk->stack, arena_copy(walk->arena, &made, sizeof made));
}

const State *stack_end_blocks(Walk *walk, const State *state, unsigned first) {
  for (unsigned i = first; i < list_length(walk->stack); i++) {
    const StackBlock *made = walk->stack->pdata[i];
    state = state_merge(walk->encoder, made->guard,
                        state_end_block(walk->encoder, state, made->block), state);
  }
  return state;
}
