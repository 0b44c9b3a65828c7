#include "core/builder.h"

#include "core/program.h"

typedef struct {
  Arena *arena;
  const Label *label;
} Relabelling;

static const Expr *replace_here(const Expr *expr, void *data) {
  const Relabelling *to = data;
  if (expr->kind != EXPR_AT && expr->kind != EXPR_APPLY)
    return NULL;
  Expr *copy = arena_copy(to->arena, expr, sizeof *expr);
  copy->operands = ARENA_ARRAY(to->arena, const Expr *, expr->count + 1);
  for (unsigned i = 0; i < expr->count; i++)
    copy->operands[i] = expr_rewrite(to->arena, expr->operands[i], replace_here, data);
  if (expr->kind == EXPR_AT) {
    copy->label = expr->label == label_here() ? to->label : expr->label;
    return copy;
  }
  unsigned count = list_length(expr->logic_function->labels);
  copy->labels = ARENA_ARRAY(to->arena, const Label *, count + 1);
  for (unsigned i = 0; i < count; i++)
    copy->labels[i] = expr->labels[i] == label_here() ? to->label : expr->labels[i];
  return copy;
}

const Expr *expr_read_at(Arena *arena, const Expr *expr, const Label *label) {
  if (!expr)
    return NULL;
  return expr_at(arena, expr_rewrite(arena, expr, replace_here, &(Relabelling){arena, label}),
                 label);
}

static void append(Arena *arena, GPtrArray **list, const void *item) {
  *list = *list ? *list : arena_list(arena);
  list_add(*list, item);
}

static GPtrArray *copied(Arena *arena, GPtrArray *list) {
  GPtrArray *copy = arena_list(arena);
  if (list)
    g_ptr_array_extend(copy, list, NULL, NULL);
  return copy;
}

Contract *contract_copy(Arena *arena, const Contract *contract) {
  Contract *copy = arena_copy(arena, contract ? contract : &(Contract){0}, sizeof *copy);
  GPtrArray **lists[] = {&copy->requires,    &copy->typically,    &copy->coverage,
                         &copy->ensures,     &copy->exits,        &copy->assigns,
                         &copy->allocations, &copy->deallocations};
  for (unsigned i = 0; i < G_N_ELEMENTS(lists); i++)
    *lists[i] = copied(arena, *lists[i]);
  return copy;
}

Contract *contract_new(Arena *arena, Range range) {
  return contract_copy(arena, &(Contract){.range = range});
}

// --- Clauses ---

static Clause *under(Arena *arena, const Clause *clause, ExprKind connective, Condition when) {
  Clause *copy = arena_copy(arena, clause, sizeof *clause);
  copy->behavior = when.behavior;
  if (when.holds)
    copy->predicate = expr_new(arena, connective, type_boolean(), clause->range, 2,
                               (const Expr *[]){when.holds, clause->predicate});
  return copy;
}

static void add_conjuncts(Arena *arena, GPtrArray **clauses, const Clause *clause, Condition when) {
  const Clause *whole = under(arena, clause, EXPR_IMPLIES, when);
  g_autoptr(GPtrArray) conjuncts = g_ptr_array_new();
  expr_split(arena, whole->predicate, conjuncts);
  FOR_EACH(const Expr, conjunct, conjuncts) {
    Clause *part = arena_copy(arena, whole, sizeof *whole);
    part->predicate = conjunct;
    if (conjuncts->len > 1 && conjunct->range.file)
      part->range = conjunct->range;
    append(arena, clauses, part);
  }
}

static void add_terminates(Arena *arena, Contract *contract, Clause *clause) {
  if (contract->terminates && !expr_equal(contract->terminates->predicate, clause->predicate))
    clause->predicate =
        expr_test(arena, EXPR_OR, clause->predicate, contract->terminates->predicate);
  contract->terminates = clause;
}

void contract_add(Arena *arena, Contract *contract, Slot slot, const Clause *clause,
                  Condition when) {
  if (slot == SLOT_ENSURES || slot == SLOT_EXITS)
    when.holds = expr_read_at(arena, when.holds, contract->old ? contract->old : label_pre());
  switch (slot) {
  case SLOT_REQUIRES: add_conjuncts(arena, &contract->requires, clause, when); break;
  case SLOT_TYPICALLY: add_conjuncts(arena, &contract->typically, clause, when); break;
  case SLOT_ENSURES: add_conjuncts(arena, &contract->ensures, clause, when); break;
  case SLOT_EXITS: add_conjuncts(arena, &contract->exits, clause, when); break;
  case SLOT_TERMINATES:
    add_terminates(arena, contract, under(arena, clause, EXPR_AND, when));
    break;
  }
}

void loop_add_invariant(Arena *arena, LoopContract *loop, const Clause *clause, Condition when) {
  add_conjuncts(arena, &loop->invariants, clause, when);
}

void statements_add_clause(Arena *arena, GPtrArray *statements, const Clause *clause,
                           Condition when) {
  GPtrArray *conjuncts = NULL;
  add_conjuncts(arena, &conjuncts, clause, when);
  FOR_EACH(const Clause, conjunct, conjuncts)
    list_add(statements, stmt_assert(arena, conjunct));
}

// --- Frames ---

static void add_up(Arena *arena, Frame *into, const Frame *more) {
  Clause *clause = arena_copy(arena, into->clause, sizeof *clause);
  clause->text =
      arena_printf(arena, "%s; %s", clause_text(arena, clause), clause_text(arena, more->clause));
  into->clause = clause;
  g_ptr_array_extend(into->locations, more->locations, NULL, NULL);
}

// Returns the frame that it added, or NULL if it went into one of those that are `open`.
static Frame *add_frame(Arena *arena, GPtrArray **frames, const Frame *frame, Condition when,
                        GPtrArray *open) {
  FOR_EACH(Frame, earlier, *frames)
    if (open && g_ptr_array_find(open, earlier, NULL) &&
        expr_equal(earlier->condition, when.holds) &&
        g_strcmp0(earlier->clause->behavior, when.behavior) == 0) {
      add_up(arena, earlier, frame);
      return NULL;
    }
  Clause *clause = arena_copy(arena, frame->clause, sizeof *clause);
  clause->behavior = when.behavior;
  Frame *added = arena_copy(arena, frame, sizeof *frame);
  added->clause = clause;
  added->condition = when.holds;
  added->locations = copied(arena, frame->locations);
  append(arena, frames, added);
  return added;
}

void contract_add_frame(Arena *arena, Contract *contract, FrameSlot slot, const Frame *frame,
                        Condition when, GPtrArray *open) {
  GPtrArray **frames[] = {[FRAME_ASSIGNS] = &contract->assigns,
                          [FRAME_ALLOCATES] = &contract->allocations,
                          [FRAME_FREES] = &contract->deallocations};
  const Frame *added = add_frame(arena, frames[slot], frame, when, open);
  if (added && open)
    list_add(open, added);
}

void loop_add_frame(Arena *arena, LoopContract *loop, const Frame *frame, Condition when) {
  add_frame(arena, &loop->assigns, frame, when, loop->assigns);
}

void loop_add_lifetimes(Arena *arena, LoopContract *loop, FrameSlot slot, const Frame *frame,
                        Condition when) {
  GPtrArray **frames = slot == FRAME_FREES ? &loop->deallocations : &loop->allocations;
  add_frame(arena, frames, frame, when, *frames);
}

void contract_bound_deallocations(Arena *arena, Contract *contract) {
  Frame all = {.locations = arena_list(arena)};
  FOR_EACH(const Frame, frame, contract->deallocations) {
    if (!frame->condition)
      return;
    all.clause = frame->clause;
    g_ptr_array_extend(all.locations, frame->locations, NULL, NULL);
  }
  if (all.clause)
    contract_add_frame(arena, contract, FRAME_FREES, &all, ALWAYS, NULL);
}

// --- Measures ---

static bool same_measure(const Measure *a, const Measure *b) {
  bool same = a->relation == b->relation && a->components->len == b->components->len;
  for (unsigned i = 0; same && i < a->components->len; i++)
    same = expr_equal(a->components->pdata[i], b->components->pdata[i]);
  return same;
}

bool contract_set_measure(Contract *contract, const Measure *measure) {
  if (contract->decreases && !same_measure(contract->decreases, measure))
    return false;
  contract->decreases = measure;
  return true;
}

bool loop_set_variant(LoopContract *loop, const Measure *variant) {
  if (loop->variant)
    return false;
  loop->variant = variant;
  return true;
}

// --- Cases ---

static const Expr *holds_of(Arena *arena, const Condition *condition) {
  return condition->holds ? condition->holds : expr_boolean(arena, true);
}

const Expr *conditions_any(Arena *arena, const GPtrArray *cases) {
  const Expr *any = NULL;
  FOR_EACH(const Condition, each, cases)
    any = any ? expr_test(arena, EXPR_OR, any, holds_of(arena, each)) : holds_of(arena, each);
  return any ? any : expr_boolean(arena, true);
}

void contract_add_complete(Arena *arena, Contract *contract, const GPtrArray *cases, Range range,
                           Condition when) {
  const Clause *clause = clause_new(arena, GOAL_COMPLETE, conditions_any(arena, cases), range);
  append(arena, &contract->coverage, under(arena, clause, EXPR_IMPLIES, when));
}

void contract_add_disjoint(Arena *arena, Contract *contract, const GPtrArray *cases, Range range,
                           Condition when) {
  for (unsigned j = 1; j < cases->len; j++)
    for (unsigned i = 0; i < j; i++) {
      const Condition *first = cases->pdata[i], *second = cases->pdata[j];
      const Expr *both =
          expr_test(arena, EXPR_AND, holds_of(arena, first), holds_of(arena, second));
      Clause *clause = clause_new(arena, GOAL_DISJOINT, expr_not(arena, both), range);
      clause->text =
          arena_printf(arena, "disjoint behaviors %s, %s", first->behavior, second->behavior);
      append(arena, &contract->coverage, under(arena, clause, EXPR_IMPLIES, when));
    }
}
