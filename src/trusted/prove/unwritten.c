// The checks of types and arrays round a call were placed for the precondition that was written.
// Where they matter, nothing else may let the callee reach memory: no inferred clause, and no
// search.
#include "analysis/doubts.h"
#include "prove/walk.h"

static bool find_pointer(const Expr *expr, void *found) {
  *(bool *)found |= expr->type->kind == TYPE_POINTER;
  return true;
}

// Of a clause that is added to a written contract, which can only name the arguments themselves.
static bool may_leave_array(const Program *program, const Stmt *call, const Expr *predicate) {
  const GPtrArray *parameters = call->callee->parameters;
  bool has_array = false;
  for (unsigned i = 0; i < MIN(parameters->len, list_length(call->arguments)); i++)
    has_array |= expr_mentions(predicate, parameters->pdata[i]) &&
                 (doubts_of(program, call->arguments->pdata[i]) & DOUBT_INNER_ARRAY);
  return has_array && program->checks_initialization && !program->skips[CHECK_SUBOBJECT] &&
         (expr_contains(predicate, EXPR_VALID) || expr_contains(predicate, EXPR_VALID_READ));
}

void unwritten_check_call(Walk *walk, Path path, const Stmt *call, bool is_run) {
  const Program *program = walk->program;
  const Contract *contract = walk_contract_of(walk, call->callee);
  bool is_searched = is_run && walk->options->is_exhaustive && !call->callee->presumed;
  bool is_in_doubt =
      (is_searched || (contract && contract->is_inferred)) && call_passes_doubts(program, call);
  if (is_searched && is_in_doubt)
    walk_refuse(walk, (Unsupported){"a search through this call", call->range});
  FOR_EACH(const Clause, clause, contract ? contract->requires : NULL) {
    bool has_pointer = false;
    expr_walk(is_in_doubt ? clause->predicate : NULL, find_pointer, &has_pointer);
    if (clause->role != CLAUSE_ADMIT &&
        (has_pointer || (clause->is_inferred && may_leave_array(program, call, clause->predicate))))
      walk_oblige(walk, path, (Goal){GOAL_REQUIRES, clause, call, NULL},
                  term_bool(walk->terms, false), false);
  }
}
