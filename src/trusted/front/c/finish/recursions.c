#include "front/c/finish/recursions.h"

#include "analysis/doubts.h"
#include "core/derivation.h"
#include "front/c/finish/extents.h"
#include "front/c/finish/objects.h"
#include "front/c/lower/checks.h"
#include "front/c/lower/values.h"

// The doubts that matter to a definition, as far as they lie on the members that it follows.
typedef struct {
  const Program *program;
  GHashTable *seen; // LogicFunction
  bool asks_validity;
  unsigned doubts;
  unsigned element_doubts; // of the pointers that it finds in arrays
  bool subtracts;          // the callee does, with pointers in memory
} Reach;

static bool find_reached(const Expr *expr, void *data) {
  Reach *reach = data;
  const LogicFunction *applied = expr->kind == EXPR_APPLY ? expr->logic_function : NULL;
  bool is_validity = expr->kind == EXPR_VALID || expr->kind == EXPR_VALID_READ;
  reach->asks_validity |= is_validity;
  reach->doubts |= expr->kind == EXPR_OFFSET ? DOUBT_ALIGNMENT : 0;
  for (unsigned i = 0; (is_validity || applied) && i < expr->count; i++) {
    const Expr *operand = expr->operands[i];
    const Type *type = expr_member_type(operand);
    const Expr *root = type->kind == TYPE_POINTER ? pointer_derivation(operand).root : NULL;
    if (!root || (root->kind != EXPR_FIELD && root->kind != EXPR_DEREF && root->kind != EXPR_INDEX))
      continue;
    bool may_be_range =
        reach->subtracts || operand != root || (applied && type->element->kind != TYPE_STRUCT);
    reach->doubts |= (root->kind == EXPR_FIELD ? doubts_behind(reach->program, root->field)
                                               : reach->element_doubts) &
                     ((type_binds_accesses(type->element) ? DOUBT_CONVERTED : 0) |
                      (may_be_range ? DOUBT_INNER_ARRAY : 0));
  }
  if (!applied || !g_hash_table_add(reach->seen, (void *)applied))
    return true;
  expr_walk(applied->body, find_reached, reach);
  FOR_EACH(const Lemma, lemma, applied->cases ? applied->cases : applied->axioms)
    expr_walk(lemma->clause ? lemma->clause->predicate : NULL, find_reached, reach);
  return true;
}

typedef struct {
  Lowering *lowering;
  const Stmt *call;
  unsigned doubt; // the one that is asked about; DOUBT_ALIGNMENT stands for any \offset
  bool subtracts;
} Ending;

static bool is_doubted(const Ending *ending, const Expr *application) {
  const Program *program = ending->lowering->loader->program;
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  Reach reach = {
      program,          seen, false, 0, doubts_at_call(program, application, ending->call, false),
      ending->subtracts};
  expr_walk(application, find_reached, &reach);
  // A struct that is itself converted has no members of its own.
  for (unsigned i = 0; i < ending->call->arguments->len; i++)
    if (i < ending->call->callee->parameters->len &&
        expr_mentions(application, ending->call->callee->parameters->pdata[i]))
      reach.doubts |= doubts_of(program, ending->call->arguments->pdata[i]) & DOUBT_CONVERTED;
  return !application->logic_function->is_library && (reach.doubts & ending->doubt) &&
         (ending->doubt == DOUBT_ALIGNMENT
              ? strictest_conversion(ending->lowering->arena, ending->call->callee) != NULL
              : reach.asks_validity);
}

// That the predicate holds by no application that is left folded.
static const Expr *ends_in_time(const Ending *ending, const Expr *predicate, unsigned depth) {
  Lowering *lowering = ending->lowering;
  const Expr *all = expr_boolean(lowering->arena, true);
  const Expr *body = predicate_unfolded(lowering->arena, predicate, depth);
  if (body)
    return ends_in_time(ending, body, depth + 1);
  if (predicate->kind == EXPR_APPLY)
    return expr_boolean(lowering->arena, !is_doubted(ending, predicate));
  if (predicate->kind == EXPR_FORALL || predicate->kind == EXPR_EXISTS)
    return expr_boolean(lowering->arena,
                        c_is_constant(ends_in_time(ending, predicate->operands[0], depth), true));
  for (unsigned i = 0; predicate->type->kind == TYPE_BOOLEAN && i < predicate->count; i++) {
    const Expr *first = predicate->operands[0], *part = predicate->operands[i];
    if (part->type->kind != TYPE_BOOLEAN)
      continue;
    const Expr *ends = ends_in_time(ending, part, depth);
    if (predicate->kind == EXPR_OR)
      ends = claim_where(lowering, i ? expr_not(lowering->arena, first) : part, ends);
    else if (i > 0 && (predicate->kind == EXPR_IMPLIES || predicate->kind == EXPR_CONDITIONAL))
      ends = claim_where(lowering, i == 1 ? first : expr_not(lowering->arena, first), ends);
    all = c_both(lowering, all, ends);
  }
  return all;
}

void recursions_check_call(Placing *placing, const Stmt *call) {
  static const struct {
    Doubt doubt;
    Check check;
    const char *text;
  } rules[] = {
      {DOUBT_CONVERTED, CHECK_ALIASING, "has the type that it is read with"},
      {DOUBT_ALIGNMENT, CHECK_NONE, "is aligned for the types that it is converted to"},
      {DOUBT_INNER_ARRAY, CHECK_SUBOBJECT, "lies in the array that its pointer comes from"}};
  Lowering *lowering = &placing->lowering;
  Arena *arena = lowering->arena;
  const Function *callee = call->callee;
  FOR_EACH(const Clause, clause,
           callee->contract && callee->body && !callee->is_library ? callee->contract->requires
                                                                   : NULL) {
    unsigned doubts =
        expr_contains(clause->predicate, EXPR_APPLY)
            ? doubts_at_call(lowering->loader->program, clause->predicate, call, true) |
                  DOUBT_ALIGNMENT
            : 0;
    if (!origins_types_memory(placing->origins, callee))
      doubts &= ~DOUBT_CONVERTED;
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
      if (doubts & rules[i].doubt)
        emit_cautious(
            lowering, rules[i].check,
            at_call(arena,
                    ends_in_time(
                        &(Ending){lowering, call, rules[i].doubt,
                                  origins_loaded_pairs(placing->origins, callee) & USE_SUBTRACT},
                        clause->predicate, 0),
                    call),
            call->range,
            arena_printf(arena, "for %s, all that this leads to %s: %s", callee->name,
                         rules[i].text, clause_text(arena, clause)));
  }
}
