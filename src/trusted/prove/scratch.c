// Callees that allocate only for their own use. Their calls leave the heaps as they are, which
// keeps the caller's own blocks plain to see.
#include "analysis/accesses.h"
#include "analysis/leaves.h"
#include "core/traits.h"
#include "prove/walk.h"

static bool promises_blocks(const Contract *contract) {
  FOR_EACH(const Clause, clause, contract ? contract->ensures : NULL) {
    if (expr_has_trait(clause->predicate, TRAIT_READS_BLOCKS))
      return true;
  }
  return false;
}

static bool may_hand_out(const Program *program, const Function *callee, const Frame *frame) {
  FOR_EACH(const Expr, location, frame->locations) {
    const Type *type = expr_member_type(location);
    if (type_is_blind(type) || type_holds_pointer(program, type))
      return true;
  }
  return callee->result && type_holds_pointer(program, callee->result->type);
}

static bool may_free_received(const Function *callee) {
  FOR_EACH(const Frame, frame, callee->contract->deallocations) {
    if (!frame->condition && frame->locations->len == 0)
      return false;
  }
  return callee->interface->effects.frees;
}

// Only ACSL can ask which blocks there are without naming them.
bool scratch_is_unseen(const Walk *walk, const Function *callee, const Frame *frame) {
  for (const Activation *each = walk->activation; each; each = each->caller)
    if (!each->function->speaks_cbmc || promises_blocks(each->contract))
      return false;
  return frame->is_strict && !walk->program->checks_leaks && !promises_blocks(callee->contract) &&
         !may_hand_out(walk->program, callee, frame) && !may_free_received(callee);
}

typedef struct {
  const Walk *walk;
  bool is_seen;
} Search;

static bool find_seen(const Stmt *stmt, void *data) {
  Search *search = data;
  const Function *callee = stmt->kind == STMT_CALL ? stmt->callee : NULL;
  const Frame *frame =
      callee && callee->contract ? frames_unconditional(callee->contract->assigns) : NULL;
  Effects effects = effects_beyond_accesses(search->walk->arena, search->walk->program, stmt);
  if (effects.allocates || effects.frees)
    search->is_seen |= !frame || !scratch_is_unseen(search->walk, callee, frame);
  return !search->is_seen;
}

bool scratch_is_unseen_in(const Walk *walk, const Stmt *loop) {
  Search search = {walk, false};
  stmt_walk(loop, find_seen, &search);
  return !search.is_seen;
}
