// What a contract asks of memory. In a precondition is_fresh is validity, and separation from what
// was called fresh before and from the globals in use. In a postcondition it is a new block.
#include "analysis/accesses.h"
#include "core/derivation.h"
#include "core/print.h"
#include "core/traits.h"
#include "front/c/link/types.h"
#include "front/c/lower/cbmc_internal.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/values.h"

typedef struct {
  const Expr *pointers, *guard;
  Range range;
} Fresh;

typedef struct {
  Lowering *lowering;
  const Written *written;
  bool is_after;
  GPtrArray *earlier;  // Fresh
  GPtrArray *globals;  // Variable: in memory, and named by the function
  GPtrArray *writable; // Expr: the roots of what is always fresh and writable
} Freshness;

// The pointer to the start of a location that lies behind one, or NULL.
static const Expr *start_of(Lowering *lowering, const Expr *location) {
  const Expr *root = place_root(location_without_condition(location));
  if (root->kind != EXPR_DEREF && root->kind != EXPR_INDEX)
    return NULL;
  const Expr *pointer = pointer_as_written(root->operands[0]);
  if (root->kind == EXPR_DEREF || root->type->kind == TYPE_SET)
    return pointer;
  return c_make(lowering, EXPR_ADD, pointer->type, root->range, pointer, root->operands[1]);
}

static gboolean is_same(const void *a, const void *b) {
  return expr_equal(a, b);
}

static bool is_assigned(const Freshness *freshness, const Expr *root, bool counts_conditional) {
  FOR_EACH(const Expr, location, freshness->written->assigns->locations) {
    const Expr *bare = location_without_condition(location);
    const Expr *start = start_of(freshness->lowering, location);
    if ((bare == location || counts_conditional) &&
        expr_equal(start ? pointer_derivation(start).root : place_root(bare), root))
      return true;
  }
  return false;
}

static bool find_global(const Expr *expr, void *globals) {
  const Variable *variable = expr->kind == EXPR_VARIABLE ? expr->variable : NULL;
  if (variable && variable->kind == VARIABLE_GLOBAL && variable->in_memory &&
      !variable->read_only && !variable->owner && !g_ptr_array_find(globals, variable, NULL))
    list_add(globals, variable);
  return true;
}

typedef struct {
  GPtrArray *globals;
  GHashTable *callees;
} GlobalSearch;

static bool find_globals_of_callee(const Stmt *stmt, void *data) {
  GlobalSearch *search = data;
  if (stmt->kind != STMT_CALL || stmt->callee->is_library ||
      !g_hash_table_add(search->callees, (void *)stmt->callee))
    return true;
  stmt_walk_exprs(stmt->callee->body, find_global, search->globals);
  stmt_walk(stmt->callee->body, find_globals_of_callee, search);
  return true;
}

static const Expr *apart(Lowering *lowering, const Expr *valid, const Expr *other,
                         const Expr *guard) {
  const Expr *separated =
      c_make(lowering, EXPR_SEPARATED, type_boolean(), valid->range, other, valid->operands[0]);
  return c_is_constant(guard, true)
             ? separated
             : c_make(lowering, EXPR_IMPLIES, type_boolean(), valid->range, guard, separated);
}

static const Expr *is_new(Lowering *lowering, const Expr *valid) {
  const Expr *pointers = valid->operands[0];
  const Expr *first = pointers->type->kind == TYPE_SET ? pointers->operands[0] : pointers;
  const Expr *was_free = c_make(lowering, EXPR_ALLOCABLE, type_boolean(), valid->range,
                                expr_at(lowering->arena, first, label_here()), NULL);
  return c_both(lowering, expr_at(lowering->arena, was_free, label_pre()),
                c_make(lowering, EXPR_FREEABLE, type_boolean(), valid->range, first, NULL));
}

static const Expr *apart_from_globals(const Freshness *freshness, const Expr *valid) {
  Lowering *lowering = freshness->lowering;
  const Expr *always = expr_boolean(lowering->arena, true), *all = always;
  bool is_written = is_assigned(freshness, pointer_derivation(valid->operands[0]).root, true);
  FOR_EACH(const Variable, global, freshness->globals) {
    const Expr *place = expr_variable(lowering->arena, global);
    if (is_written || is_assigned(freshness, place, true))
      all =
          c_both(lowering, all,
                 apart(lowering, valid,
                       c_make(lowering, EXPR_ADDRESS, c_pointer_to(lowering->loader, global->type),
                              valid->range, place, NULL),
                       always));
  }
  return all;
}

static const Expr *spell_fresh(Freshness *freshness, const Expr *fresh, const Expr *guard,
                               bool is_needed) {
  Lowering *lowering = freshness->lowering;
  const Expr *pointers = fresh->operands[0], *root = pointer_derivation(pointers).root;
  const Expr *always = expr_boolean(lowering->arena, true);
  bool is_written = freshness->is_after || is_assigned(freshness, root, false);
  const Expr *valid = c_make(lowering, is_written ? EXPR_VALID : EXPR_VALID_READ, type_boolean(),
                             fresh->range, pointers, NULL);
  if (is_written && is_needed && c_is_constant(guard, true))
    list_add(freshness->writable, root);
  const Expr *all =
      c_both(lowering, valid,
             freshness->is_after ? is_new(lowering, valid) : apart_from_globals(freshness, valid));
  FOR_EACH(const Fresh, earlier, freshness->earlier)
    all = c_both(lowering, all,
                 apart(lowering, valid, earlier->pointers,
                       earlier->guard == guard ? always : earlier->guard));
  Fresh own = {pointers, is_needed ? guard : c_both(lowering, guard, valid), fresh->range};
  list_add(freshness->earlier, arena_copy(lowering->arena, &own, sizeof own));
  return all;
}

static bool find_fresh(const Expr *expr, void *found) {
  *(bool *)found |= expr->is_fresh;
  return true;
}

// `expr` is evaluated where `guard` holds, and with `is_needed` the clause fails unless it is true.
static const Expr *spell_out(Freshness *freshness, const Expr *expr, const Expr *guard,
                             bool is_needed) {
  Lowering *lowering = freshness->lowering;
  bool has_fresh = false;
  expr_walk(expr, find_fresh, &has_fresh);
  if (!has_fresh)
    return expr;
  if (expr->is_fresh)
    return spell_fresh(freshness, expr, guard, is_needed);
  if (expr_has_binders(expr) || expr->kind == EXPR_AT) {
    c_mark_unsupported(lowering, expr->range,
                       "__CPROVER_is_fresh under a quantifier or in the past");
    return expr;
  }
  Expr *copy =
      expr_new(lowering->arena, expr->kind, expr->type, expr->range, expr->count, expr->operands);
  const Expr **operands = copy->operands, *first = operands[0];
  *copy = *expr;
  copy->operands = operands;
  ExprKind kind = expr->kind;
  bool chooses =
      kind == EXPR_AND || kind == EXPR_OR || kind == EXPR_IMPLIES || kind == EXPR_CONDITIONAL;
  bool needs_both = kind == EXPR_AND && is_needed;
  for (unsigned i = 0; i < expr->count; i++) {
    const Expr *reached = guard;
    if (chooses && i > 0 && !needs_both)
      reached =
          c_both(lowering, guard, kind == EXPR_OR || i == 2 ? c_negation(lowering, first) : first);
    operands[i] =
        spell_out(freshness, operands[i], reached, needs_both || (is_needed && chooses && i > 0));
  }
  return copy;
}

static void add_all(Freshness *freshness, const GPtrArray *clauses, Slot slot) {
  Lowering *lowering = freshness->lowering;
  const Expr *always = expr_boolean(lowering->arena, true);
  freshness->is_after = slot == SLOT_ENSURES;
  freshness->earlier = arena_list(lowering->arena);
  FOR_EACH(Clause, clause, clauses) {
    clause->predicate = spell_out(freshness, clause->predicate, always, true);
    contract_add(lowering->arena, lowering->function->contract, slot, clause, ALWAYS);
  }
}

static void require(Lowering *lowering, const Expr *location, const Expr *claim, const char *what) {
  const Expr *bare = location_without_condition(location);
  if (bare != location)
    claim = expr_test(lowering->arena, EXPR_IMPLIES, location->operands[1], claim);
  Clause *clause = clause_new(lowering->arena, GOAL_REQUIRES, claim, bare->range);
  clause->text =
      arena_printf(lowering->arena, "%s %s", range_text(lowering->arena, bare->range), what);
  contract_add(lowering->arena, lowering->function->contract, SLOT_REQUIRES, clause, ALWAYS);
}

// CBMC's validity does not tell a constant or a local from the rest, so the frames must.
static void require_targets(const Freshness *freshness) {
  Lowering *lowering = freshness->lowering;
  const Written *written = freshness->written;
  FOR_EACH(const Expr, location, written->assigns->locations) {
    const Expr *start = start_of(lowering, location);
    if (!start || g_ptr_array_find_with_equal_func(freshness->writable,
                                                   pointer_derivation(start).root, is_same, NULL))
      continue;
    start = cast_pointer(lowering, start, c_pointer_to(lowering->loader, type_byte()));
    require(lowering, location,
            expr_test(lowering->arena, EXPR_IMPLIES,
                      expr_unary(lowering->arena, EXPR_VALID_READ, type_boolean(), start),
                      expr_unary(lowering->arena, EXPR_VALID, type_boolean(), start)),
            "is no constant, as it may be assigned");
  }
  FOR_EACH(const Expr, location, written->frees ? written->frees->locations : NULL) {
    const Expr *pointer = location_without_condition(location);
    require(lowering, location,
            c_either(lowering, c_negation(lowering, c_as_condition(lowering, pointer)),
                     expr_unary(lowering->arena, EXPR_FREEABLE, type_boolean(), pointer)),
            "is null or from malloc, as it may be freed");
  }
}

// --- What the function takes from CBMC's fresh objects, beyond what a caller owes to CBMC ---

// A caller that cannot show it may be right all the same.
static void require_of_object(Lowering *lowering, const Fresh *fresh, const Expr *claim,
                              const char *what) {
  Arena *arena = lowering->arena;
  const Expr *pointer = pointer_derivation(fresh->pointers).root;
  Clause *clause = clause_new(arena, GOAL_REQUIRES,
                              c_is_constant(fresh->guard, true)
                                  ? claim
                                  : expr_test(arena, EXPR_IMPLIES, fresh->guard, claim),
                              fresh->range);
  clause->text = arena_printf(arena, "the fresh %s %s", expr_print(arena, pointer), what);
  clause->is_cautious = true;
  contract_add(arena, lowering->function->contract, SLOT_REQUIRES, clause, ALWAYS);
}

static bool comes_from(const Fresh *fresh, const Expr *root) {
  return expr_equal(pointer_derivation(fresh->pointers).root, root);
}

static bool is_asked(const GPtrArray *questions, ExprKind kind, const Fresh *fresh,
                     const Fresh *other) {
  FOR_EACH(const ObjectQuestion, question, questions) {
    if (question->kind == kind && comes_from(fresh, question->root) &&
        (!other || comes_from(other, question->other)))
      return true;
  }
  return false;
}

static const Expr *is_equal(Lowering *lowering, ExprKind query, const Fresh *fresh,
                            const Expr *value) {
  return expr_test(lowering->arena, EXPR_EQUAL,
                   expr_unary(lowering->arena, query, type_integer(), span_start(fresh->pointers)),
                   value);
}

static void require_answers(const Freshness *freshness, const Fresh *fresh) {
  Lowering *lowering = freshness->lowering;
  Arena *arena = lowering->arena;
  const GPtrArray *questions = object_questions(lowering->loader, lowering->function);
  bool asks_size = is_asked(questions, EXPR_BLOCK_LENGTH, fresh, NULL);
  if (asks_size || is_asked(questions, EXPR_OFFSET, fresh, NULL))
    require_of_object(lowering, fresh, is_equal(lowering, EXPR_OFFSET, fresh, expr_small(arena, 0)),
                      "starts its object, as the function asks where it lies");
  if (asks_size)
    require_of_object(
        lowering, fresh,
        is_equal(lowering, EXPR_BLOCK_LENGTH, fresh, span_bytes(lowering, fresh->pointers)),
        "fills its object, as the function asks for its size");
  FOR_EACH(const Fresh, other, freshness->earlier) {
    if (other == fresh)
      break;
    if (comes_from(fresh, pointer_derivation(other->pointers).root) ||
        (!is_asked(questions, EXPR_SAME_BLOCK, fresh, other) &&
         !is_asked(questions, EXPR_SAME_BLOCK, other, fresh)))
      continue;
    const Expr *shares =
        expr_test(arena, EXPR_SAME_BLOCK, span_start(fresh->pointers), span_start(other->pointers));
    require_of_object(lowering, fresh, c_negation(lowering, c_both(lowering, other->guard, shares)),
                      "has an object of its own, as the function asks about that");
  }
}

typedef struct {
  const Expr *root;
  bool is_found;
} Tie;

static bool find_tie(const Expr *expr, void *data) {
  Tie *tie = data;
  bool relates = (expr_is(expr, TRAIT_COMPARISON) || expr->kind == EXPR_SAME_BLOCK) &&
                 expr->operands[0]->type->kind == TYPE_POINTER &&
                 expr->operands[0]->kind != EXPR_NULL && expr->operands[1]->kind != EXPR_NULL;
  for (unsigned i = 0; relates && i < 2; i++)
    tie->is_found |= expr_equal(pointer_derivation(expr->operands[i]).root, tie->root);
  return true;
}

// Whether the precondition may place the pointer in a fresh range.
static bool is_tied(const Freshness *freshness, const Expr *root) {
  Tie tie = {root, false};
  FOR_EACH(const Fresh, fresh, freshness->earlier)
    tie.is_found |= comes_from(fresh, root);
  FOR_EACH(const Clause, clause, freshness->written->requires)
    expr_walk(clause->predicate, find_tie, &tie);
  return tie.is_found;
}

// What is merely valid was there before the fresh objects.
static void require_apart_from_valid(const Freshness *freshness, const Expr *predicate) {
  Lowering *lowering = freshness->lowering;
  for (unsigned i = 0; predicate->kind == EXPR_AND && i < 2; i++)
    require_apart_from_valid(freshness, predicate->operands[i]);
  if (predicate->kind != EXPR_VALID && predicate->kind != EXPR_VALID_READ)
    return;
  const Expr *root = pointer_derivation(predicate->operands[0]).root;
  FOR_EACH(const Fresh, fresh, is_tied(freshness, root) ? NULL : freshness->earlier) {
    if (is_assigned(freshness, root, true) ||
        is_assigned(freshness, pointer_derivation(fresh->pointers).root, true))
      require_of_object(
          lowering, fresh,
          apart(lowering, predicate, fresh->pointers, expr_boolean(lowering->arena, true)),
          arena_printf(lowering->arena, "is apart from %s", expr_print(lowering->arena, root)));
  }
}

void add_claims(Lowering *lowering, const Written *written) {
  Arena *arena = lowering->arena;
  Freshness freshness = {lowering, written, .globals = arena_list(arena),
                         .writable = arena_list(arena)};
  stmt_walk_exprs(written->function->body, find_global, freshness.globals);
  stmt_walk(written->function->body, find_globals_of_callee,
            &(GlobalSearch){freshness.globals, arena_pointer_map(arena)});
  FOR_EACH(const Clause, clause, written->requires)
    expr_walk(clause->predicate, find_global, freshness.globals);
  FOR_EACH(const Expr, location, written->assigns->locations)
    expr_walk(location, find_global, freshness.globals);
  FOR_EACH(const Clause, clause, written->ensures)
    expr_walk(clause->predicate, find_global, freshness.globals);
  add_all(&freshness, written->requires, SLOT_REQUIRES);
  FOR_EACH(const Fresh, fresh, freshness.earlier)
    require_answers(&freshness, fresh);
  FOR_EACH(const Clause, clause, written->requires)
    require_apart_from_valid(&freshness, clause->predicate);
  require_targets(&freshness);
  add_all(&freshness, written->ensures, SLOT_ENSURES);
}
