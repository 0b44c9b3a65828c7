// Loops and jumps, in a language whose only jump leaves an enclosing statement.
//
// A forward jump leaves a block that ends at its target. If the target lies inside the next
// statement, a selector variable then steers control to it; a loop that is entered in this way has
// its first, partial iteration put in front of it, so that its invariant keeps its meaning.
#include "front/c/lower/control.h"

#include "front/c/link/types.h"
#include "front/c/lower/cbmc.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/exits.h"
#include "front/c/lower/expressions.h"
#include "front/c/lower/literals.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/scope.h"
#include "front/c/lower/statements.h"
#include "front/c/lower/values.h"

static const Expr *is_selected(Lowering *lowering, Entry entry, unsigned index) {
  return c_compare(lowering, EXPR_EQUAL, entry.selector,
                   c_small_at(lowering, index + 1, entry.selector->range));
}

const Expr *entry_reaches(Lowering *lowering, Entry entry, const Node *node) {
  const Expr *reaches = expr_boolean(lowering->arena, false);
  for (unsigned i = 0; i < list_length(entry.targets); i++)
    if (node_item_holding(node, entry.targets->pdata[i]))
      reaches = c_either(lowering, reaches, is_selected(lowering, entry, i));
  return reaches;
}

static void emit_leave_if(Lowering *lowering, const Expr *condition, const Stmt *leaves,
                          Range range) {
  Stmt *branch = c_emit(lowering, STMT_IF, range),
       *leave = stmt_new(lowering->arena, STMT_LEAVE, range);
  leave->leaves = leaves;
  leave->is_ghost = lowering->is_ghost;
  branch->value = condition;
  branch->body = leave;
}

// Moves all that has been emitted into `block`, and goes on after it.
static void land(Lowering *lowering, Stmt *block) {
  g_ptr_array_extend(block->statements, lowering->out, NULL, NULL);
  g_ptr_array_set_size(lowering->out, 0);
  list_add(lowering->out, block);
}

static Stmt *new_block(Lowering *lowering, Range range) {
  Stmt *block = stmt_new(lowering->arena, STMT_BLOCK, range);
  block->is_ghost = lowering->is_ghost;
  return block;
}

typedef struct {
  GPtrArray *targets;  // Node
  GPtrArray *landings; // Stmt, for each
} Arrivals;

static Stmt *add_landing(Lowering *lowering, Arrivals *arrivals, const Node *target) {
  if (!arrivals->targets)
    *arrivals = (Arrivals){arena_list(lowering->arena), arena_list(lowering->arena)};
  unsigned index;
  if (g_ptr_array_find(arrivals->targets, target, &index))
    return arrivals->landings->pdata[index];
  Stmt *landing = new_block(lowering, target->range);
  list_add(arrivals->targets, target);
  list_add(arrivals->landings, landing);
  g_hash_table_insert(lowering->landings, (void *)target, landing);
  return landing;
}

static Entry arrive(Lowering *lowering, const Node *item, Arrivals arrivals) {
  unsigned own;
  if (arrivals.targets && g_ptr_array_find(arrivals.targets, item, &own)) {
    g_ptr_array_remove_index(arrivals.targets, own);
    land(lowering, g_ptr_array_steal_index(arrivals.landings, own));
  }
  if (!list_length(arrivals.targets))
    return (Entry){0};
  Entry entry = {c_temporary(lowering, c_basic_type(lowering->loader, "int"), item->range),
                 arrivals.targets};
  Stmt *chosen = new_block(lowering, item->range);
  for (unsigned i = 0; i <= arrivals.targets->len; i++) {
    emit_assign(lowering, entry.selector, c_small_at(lowering, i, item->range), item->range);
    if (i < arrivals.targets->len)
      emit_leave(lowering, chosen, item->range);
    land(lowering, i < arrivals.targets->len ? arrivals.landings->pdata[i] : chosen);
  }
  return entry;
}

// Cases that stand together share one landing.
static bool joins_next(const Node *compound, unsigned index) {
  const Node *item = compound->children[index];
  const Node *next = index + 1 < compound->count ? compound->children[index + 1] : NULL;
  return item->kind == CXCursor_CaseStmt && next && next->arrivals &&
         (next->kind == CXCursor_CaseStmt || next->kind == CXCursor_DefaultStmt);
}

void lower_items(Lowering *lowering, const Node *compound, Entry entry, const Expr *result) {
  g_autofree Arrivals *arrivals = g_new0(Arrivals, compound->count);
  for (unsigned i = compound->count; i-- > 0;) {
    const Node *item = compound->children[i];
    FOR_EACH(const Node, target, item->arrivals) {
      if (joins_next(compound, i))
        g_hash_table_insert(lowering->landings, (void *)item,
                            g_hash_table_lookup(lowering->landings, compound->children[i + 1]));
      else
        add_landing(lowering, &arrivals[i], target);
    }
  }
  for (unsigned i = 0; i < list_length(entry.targets); i++) {
    Node *target = entry.targets->pdata[i];
    const Node *item = node_item_holding(compound, target);
    if (item)
      emit_leave_if(lowering, is_selected(lowering, entry, i),
                    add_landing(lowering, &arrivals[item->index], target), target->range);
  }
  for (unsigned i = 0; i < compound->count; i++) {
    const Node *item = compound->children[i];
    Entry inner = arrive(lowering, item, arrivals[i]);
    if (result && i + 1 == compound->count && kind_is_expression(item->cursor.kind))
      emit_assign(lowering, result,
                  c_convert(lowering, lower_value(lowering, item), result->type, item->range),
                  item->range);
    else
      lower_item(lowering, item, inner);
  }
}

typedef struct {
  const Node *start, *test, *step, *body;
  bool tests_last;
} LoopParts;

static LoopParts parts_of(const Node *loop) {
  Node *const *child = loop->children;
  switch (loop->kind) {
  case CXCursor_ForStmt: return (LoopParts){child[0], child[1], child[2], child[3], false};
  case CXCursor_WhileStmt: return (LoopParts){.test = child[0], .body = child[1]};
  case CXCursor_DoStmt: return (LoopParts){.test = child[1], .body = child[0], .tests_last = true};
  default: return (LoopParts){.body = child[0]};
  }
}

// Returns the condition for going on, if it has no effects.
static const Expr *lower_test(Lowering *lowering, const Node *test, const Stmt *exit) {
  if (!test)
    return NULL;
  GPtrArray *outer = begin_capture(lowering);
  const Expr *condition = lower_condition(lowering, test);
  GPtrArray *before = end_capture(lowering, outer);
  g_ptr_array_extend(outer, before, NULL, NULL);
  if (!c_is_constant(condition, true))
    emit_leave_if(lowering, c_negation(lowering, condition), exit, test->range);
  return only_checks(before) ? condition : NULL;
}

// From the body to the end of an iteration. Returns what lower_test does, if the test comes last.
static const Expr *lower_iteration(Lowering *lowering, const Node *node, Entry entry,
                                   const Stmt *exit) {
  LoopParts parts = parts_of(node);
  Exit on_break = lowering->on_break, on_continue = lowering->on_continue;
  Stmt *body = new_block(lowering, parts.body->range);
  if (node->kind == NODE_GOTO_LOOP) {
    g_hash_table_insert(lowering->landings, (void *)parts.body, body);
    lowering->goto_loops++;
  } else {
    lowering->on_break = (Exit){exit, node};
    lowering->on_continue = (Exit){body, node};
  }
  *body = *lower_compound(lowering, parts.body, entry, NULL);
  list_add(lowering->out, body);
  lowering->on_break = on_break;
  lowering->on_continue = on_continue;
  if (node->kind == NODE_GOTO_LOOP) {
    lowering->goto_loops--;
    GPtrArray *outer = lowering->out;
    lowering->out = body->statements;
    emit_leave(lowering, exit, node->range);
    lowering->out = outer;
  }
  if (parts.step)
    lower_effects(lowering, parts.step);
  return parts.tests_last ? lower_test(lowering, parts.test, exit) : NULL;
}

static void lower_start(Lowering *lowering, const Node *start) {
  if (start && start->kind == CXCursor_CompoundStmt)
    lower_items(lowering, start, (Entry){0}, NULL);
  else if (start)
    lower_effects(lowering, start);
}

// Whether control can reach the end of `stmt`. `left` gathers what its jumps leave.
static bool can_complete(const Stmt *stmt, GHashTable *left) {
  if (!stmt)
    return true;
  bool completes = stmt->kind != STMT_LEAVE && stmt->kind != STMT_RETURN && stmt->kind != STMT_EXIT;
  if (stmt->kind == STMT_LEAVE)
    g_hash_table_add(left, (void *)stmt->leaves);
  FOR_EACH(const Stmt, inner, stmt->statements)
    completes = completes && can_complete(inner, left);
  completes &= can_complete(stmt->body, left) && stmt->kind != STMT_LOOP;
  if (stmt->kind == STMT_IF)
    completes |= can_complete(stmt->otherwise, left);
  return completes || g_hash_table_contains(left, stmt);
}

// A backward goto that its label does not lead to forms no cycle, and needs no invariant.
static void dissolve_unless_cyclic(Lowering *lowering, Stmt *loop) {
  g_autoptr(GHashTable) left = g_hash_table_new(NULL, NULL);
  const Stmt *body = loop->body;
  if (can_complete(body, left))
    return;
  *loop = *new_block(lowering, loop->range);
  list_add(loop->statements, body);
}

static void lower_repetition(Lowering *lowering, const Node *node, const GPtrArray *annotations) {
  LoopParts parts = parts_of(node);
  const Expr *selector = g_hash_table_lookup(lowering->selectors, node);
  Stmt *loop = c_emit(lowering, STMT_LOOP, node->range), *body = new_block(lowering, node->range);
  loop->body = body;
  loop->loop->is_goto = node->kind == NODE_GOTO_LOOP;
  loop->loop->entries = loop->loop->is_goto ? list_length(node->targets) : 0;
  loop->loop->place = (loop->loop->is_goto ? node->children[0]->children[0] : node)->place;
  loop->loop->is_from_macro = location_is_in_macro(cursor_location(node->cursor));
  const Loop *outer_loop = lowering->loop;
  Stmt *outer_block = lowering->block;
  GPtrArray *outer = lowering->out;
  lowering->loop = loop->loop;
  FOR_EACH(const Node, marker, annotations) {
    AcslScope scope = scope_for_annotations(lowering);
    Annotation annotation = annotation_of(marker);
    acsl_read_loop_contract(lowering->loader->acsl, &scope, &annotation, loop->loop);
  }
  if (!loop->loop->is_goto)
    cbmc_read_loop(lowering, parts.body, loop->loop);
  lowering->block = body;
  lowering->out = body->statements;
  const Expr *first = parts.tests_last ? NULL : lower_test(lowering, parts.test, loop);
  const Expr *last = lower_iteration(lowering, node, (Entry){selector, node->targets}, loop);
  loop->loop->condition = first ? first : last;
  loop->loop->visible = scope_variables(lowering);
  lowering->loops = lowering->loops ? lowering->loops : arena_list(lowering->arena);
  list_add(lowering->loops, loop->loop);
  if (loop->loop->is_goto && !annotations)
    dissolve_unless_cyclic(lowering, loop);
  lowering->loop = outer_loop;
  lowering->block = outer_block;
  lowering->out = outer;
}

void lower_loop(Lowering *lowering, const Node *node, Entry entry, const GPtrArray *annotations) {
  LoopParts parts = parts_of(node);
  if (parts.tests_last && !annotations && !cbmc_loop_clauses(parts.body) &&
      node_is_zero_literal(parts.test)) {
    Stmt *once = c_emit(lowering, STMT_BLOCK, node->range);
    GPtrArray *outer = lowering->out;
    lowering->out = once->statements;
    lower_iteration(lowering, node, entry, once);
    g_ptr_array_set_size(once->statements, 1); // the test has nothing to add
    lowering->out = outer;
    return;
  }
  bool declares = parts.start && parts.start->kind == CXCursor_CompoundStmt;
  Stmt *whole = declares || entry.selector ? c_emit(lowering, STMT_BLOCK, node->range) : NULL;
  GPtrArray *outer = lowering->out;
  lowering->out = whole ? whole->statements : outer;
  if (declares)
    c_scope_enter(lowering, node, whole);
  if (node->targets) {
    const Expr *selector =
        c_temporary(lowering, c_basic_type(lowering->loader, "int"), node->range);
    emit_assign(lowering, selector, c_small_at(lowering, 0, node->range), node->range);
    g_hash_table_insert(lowering->selectors, (void *)node, (void *)selector);
  }
  if (entry.selector) {
    GPtrArray *inner = begin_capture(lowering);
    lower_start(lowering, parts.start);
    GPtrArray *started = end_capture(lowering, inner);
    begin_capture(lowering);
    lower_iteration(lowering, node, entry, whole);
    GPtrArray *entered = end_capture(lowering, inner);
    forget_scope_exits(lowering, node);
    emit_if(lowering, entry_reaches(lowering, entry, node), entered, started, node->range);
  } else {
    lower_start(lowering, parts.start);
  }
  lower_repetition(lowering, node, annotations);
  if (declares) {
    frame_literals(lowering, 0, 0);
    emit_scope_exits(lowering, node, NULL, node->range);
    c_scope_leave(lowering);
  }
  lowering->out = outer;
}

void lower_switch(Lowering *lowering, const Node *node, Entry entry) {
  const Type *type = c_type_of(lowering, node->children[0]);
  GPtrArray *outer = begin_capture(lowering);
  const Expr *value = lower_value(lowering, node->children[0]);
  if (entry.selector || value->count > 1)
    value = c_snapshot(lowering, value, type);
  GPtrArray *tested = end_capture(lowering, outer);
  emit_if(lowering, c_negation(lowering, entry_reaches(lowering, entry, node)), tested, NULL,
          node->range);
  Exit on_break = lowering->on_break;
  Stmt *body = c_emit(lowering, STMT_BLOCK, node->range);
  lowering->on_break = (Exit){body, node};
  lowering->selector = value;
  *body = *lower_compound(lowering, node->children[1], entry, NULL);
  body->range = node->range;
  lowering->on_break = on_break;
}

static const Expr *case_bound(Lowering *lowering, const Node *bound, const Type *type) {
  mpz_ptr value = arena_integer(lowering->arena);
  if (type->kind != TYPE_INT || type->bits > 64 || !cursor_integer(bound->cursor, value))
    c_mark_unsupported(lowering, bound->range, "a case of this type");
  else
    type_wrap(type, value);
  return c_integer_at(lowering, value, bound->range);
}

static void lower_dispatch(Lowering *lowering, const Node *dispatch) {
  const Type *type = c_type_of(lowering, lowering->on_break.owner->children[0]);
  const Expr *value = lowering->selector;
  const Stmt *otherwise = lowering->on_break.leaves;
  FOR_EACH(const Node, label, dispatch->targets) {
    const Stmt *landing = g_hash_table_lookup(lowering->landings, label);
    if (label->kind == CXCursor_DefaultStmt) {
      otherwise = landing;
      continue;
    }
    const Expr *low = case_bound(lowering, label->children[0], type);
    Expr *matches =
        (Expr *)(label->count == 1
                     ? c_compare(lowering, EXPR_EQUAL, value, low)
                     : c_both(lowering, c_compare(lowering, EXPR_LESS_EQUAL, low, value),
                              c_compare(lowering, EXPR_LESS_EQUAL, value,
                                        case_bound(lowering, label->children[1], type))));
    matches->range = range_join(label->range, label->children[label->count - 1]->range);
    emit_leave_if(lowering, matches, landing, matches->range);
  }
  emit_leave(lowering, otherwise, dispatch->range);
}

static void lower_goto(Lowering *lowering, const Node *node) {
  const Node *loop = node->repeats;
  const Node *label =
      node->target->kind == NODE_GOTO_LOOP ? node->target->children[0]->children[0] : node->target;
  bool stays_ghost = label->is_ghost;
  // Nor may it skip real code on its way to a ghost label.
  const Node *from = node;
  while (stays_ghost && from->parent && from->parent->is_ghost)
    from = from->parent;
  const Node *to = from->parent ? node_item_holding(from->parent, (Node *)label) : from;
  for (unsigned i = MIN(from->index, to ? to->index : 0);
       to && from->parent && i <= MAX(from->index, to->index); i++)
    stays_ghost &=
        from->parent->children[i]->is_ghost || from->parent->children[i]->kind == NODE_ANNOTATION;
  if (node->is_ghost ? !lowering->function->is_ghost && !(stays_ghost && to) : label->is_ghost)
    ghost_error(lowering->loader, node->range, "a goto cannot cross between ghost and real code");
  emit_scope_exits(lowering, node->target, loop, node->range);
  if (loop && loop->targets) {
    unsigned index;
    bool is_inside = g_ptr_array_find(loop->targets, node->target, &index);
    emit_assign(lowering, g_hash_table_lookup(lowering->selectors, loop),
                c_small_at(lowering, is_inside ? index + 1 : 0, node->range), node->range);
  }
  emit_leave(lowering,
             g_hash_table_lookup(lowering->landings, loop ? loop->children[0] : node->target),
             node->range);
}

void lower_jump(Lowering *lowering, const Node *node) {
  if (node->kind == NODE_DISPATCH) {
    lower_dispatch(lowering, node);
  } else if (node->kind == CXCursor_GotoStmt) {
    lower_goto(lowering, node);
  } else {
    Exit exit = node->kind == CXCursor_BreakStmt ? lowering->on_break : lowering->on_continue;
    // In the head of a loop, compilers disagree on which loop is meant.
    const Node *part = exit.owner ? node_item_holding(exit.owner, (Node *)node) : NULL;
    for (const Node *at = node; part && at != part; at = at->parent)
      if (at->index + 1 != at->parent->count && at->parent->kind != CXCursor_DoStmt &&
          (at->parent->kind == CXCursor_ForStmt || at->parent->kind == CXCursor_WhileStmt))
        part = NULL;
    if (!part) {
      c_mark_unsupported(lowering, node->range, "a jump out of the head of a loop");
      return;
    }
    if (node->is_ghost && !exit.owner->is_ghost)
      ghost_error(lowering->loader, node->range,
                  "ghost code cannot leave real code's loop or switch");
    emit_scope_exits(lowering, part, NULL, node->range);
    emit_leave(lowering, exit.leaves, node->range);
  }
}
