// Data invariants become clauses of contracts. A function that one bears on may count on it when it
// starts, and owes it to its callees and when it returns.
#include "front/acsl/data.h"

typedef struct {
  Acsl *acsl;
  Arena *arena;
  GHashTable *called, *addressed; // Function
} Imposition;

void acsl_note_spelling(Acsl *acsl, const Variable *variable, const char *name) {
  GPtrArray *names = g_hash_table_lookup(acsl->spellings, variable);
  if (!names)
    g_hash_table_insert(acsl->spellings, (void *)variable,
                        names = arena_list(acsl->program->arena));
  list_add(names, name);
}

static bool note_call(const Stmt *stmt, void *called) {
  if (stmt->kind == STMT_CALL)
    g_hash_table_add(called, (void *)stmt->callee);
  return true;
}

static bool note_address(const Expr *expr, void *addressed) {
  if (expr->kind == EXPR_FUNCTION)
    g_hash_table_add(addressed, (void *)expr->function);
  return true;
}

// A static helper with no contract is a part of its callers.
static bool keeps_invariants(const Imposition *imposition, const Function *function) {
  bool is_helper = function->is_static && g_hash_table_contains(imposition->called, function) &&
                   !g_hash_table_contains(imposition->addressed, function);
  return !function->is_library && !function->is_placeholder &&
         (function->contract || (function->body && !is_helper));
}

static Clause *clause_of(Arena *arena, const DataClause *invariant, GoalKind kind,
                         const Expr *predicate) {
  Clause *clause = clause_new(arena, kind, predicate, invariant->range);
  clause->name = invariant->name;
  clause->text = arena_printf(arena, "the invariant %s", invariant->name);
  return clause;
}

static void impose(Arena *arena, Function *function, Slot slot, const DataClause *invariant,
                   const Expr *predicate) {
  if (!function->contract)
    function->contract = contract_new(arena, invariant->range);
  // It comes first, since the other preconditions may count on it.
  GPtrArray *clauses =
      slot == SLOT_REQUIRES ? function->contract->requires : function->contract->ensures;
  g_ptr_array_insert(
      clauses, slot == SLOT_REQUIRES ? 0 : -1,
      clause_of(arena, invariant, slot == SLOT_REQUIRES ? GOAL_REQUIRES : GOAL_ENSURES, predicate));
}

static void assert_at(Arena *arena, const DataClause *invariant, const Stmt *block, unsigned place,
                      Range range) {
  Clause *clause = clause_of(arena, invariant, GOAL_ASSERT, invariant->predicate);
  clause->range = clause->whole = range;
  g_ptr_array_insert(block->statements, (int)place, stmt_assert(arena, clause));
}

// --- After each statement ---

typedef struct {
  Arena *arena;
  const DataClause *invariant;
  GHashTable *seen; // Stmt: orders of evaluation share statements
} Guarding;

static bool may_break(const DataClause *invariant, const Stmt *stmt) {
  if (stmt->body || stmt->statements || stmt->kind == STMT_ASSERT || stmt->kind == STMT_RETURN ||
      (stmt->target && stmt->target->kind == EXPR_VARIABLE && stmt->kind != STMT_CALL &&
       !stmt->target->variable->in_memory &&
       !g_hash_table_contains(invariant->variables, stmt->target->variable)))
    return false;
  return data_clause_bears_on(invariant, stmt);
}

static bool guard_statements(const Stmt *stmt, void *data) {
  const Guarding *guarding = data;
  const DataClause *invariant = guarding->invariant;
  Arena *arena = guarding->arena;
  if (!g_hash_table_add(guarding->seen, (void *)stmt))
    return false;
  LoopContract *loop = stmt->loop ? &stmt->loop->contract : NULL;
  if (loop && (loop->invariants || loop->assigns || loop->variant) &&
      data_clause_bears_on(invariant, stmt))
    loop_add_invariant(arena, loop,
                       clause_of(arena, invariant, GOAL_INVARIANT_INIT, invariant->predicate),
                       ALWAYS);
  for (unsigned i = list_length(stmt->statements); i-- > 0;) {
    const Stmt *inner = stmt->statements->pdata[i];
    if (may_break(invariant, inner))
      assert_at(arena, invariant, stmt, i + 1, inner->range);
  }
  return true;
}

static void guard(Arena *arena, const DataClause *invariant, const Stmt *body) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  stmt_walk(body, guard_statements, &(Guarding){arena, invariant, seen});
}

// --- Global invariants ---

typedef struct {
  GHashTable *functions;
  bool is_found;
} CallSearch;

static bool find_call(const Stmt *stmt, void *data) {
  CallSearch *search = data;
  search->is_found |=
      stmt->kind == STMT_CALL && g_hash_table_contains(search->functions, stmt->callee);
  return !search->is_found;
}

static bool is_touched_by(const DataClause *invariant, const Function *function) {
  if (function->body && data_clause_bears_on(invariant, function->body))
    return true;
  bool has_frame = function->body != NULL;
  FOR_EACH(const Frame, frame, function->contract ? function->contract->assigns : NULL)
    has_frame |= !frame->condition;
  return function->contract &&
         (!has_frame || data_clause_is_named_in(invariant, function->contract));
}

// Those that touch it, and all that can call one of them.
static GHashTable *functions_under(const Program *program, const DataClause *invariant) {
  GHashTable *functions = g_hash_table_new(NULL, NULL);
  FOR_EACH(Function, function, program->functions)
    if (!function->is_library && is_touched_by(invariant, function))
      g_hash_table_add(functions, function);
  for (unsigned count = 0; count != g_hash_table_size(functions);) {
    count = g_hash_table_size(functions);
    FOR_EACH(Function, function, program->functions) {
      CallSearch search = {functions, g_hash_table_contains(functions, function)};
      stmt_walk(function->body, find_call, &search);
      if (search.is_found)
        g_hash_table_add(functions, function);
    }
  }
  return functions;
}

typedef struct {
  GHashTable *under, *seen; // Function
  bool is_found;
} UnknownSearch;

static bool find_unknown_call(const Stmt *stmt, void *data) {
  UnknownSearch *search = data;
  const Function *callee = stmt->kind == STMT_CALL ? stmt->callee : NULL;
  if (callee && !callee->is_library && !g_hash_table_contains(search->under, callee) &&
      g_hash_table_add(search->seen, (void *)callee)) {
    search->is_found |= !callee->body && !callee->contract;
    stmt_walk(callee->body, find_unknown_call, search);
  }
  return !search->is_found;
}

typedef struct {
  Guarding guarding;
  GHashTable *under; // Function
} Leaving;

// Code with neither body nor contract may call a function that counts on the invariant.
static bool guard_unknown_calls(const Stmt *stmt, void *data) {
  const Leaving *leaving = data;
  const Guarding *guarding = &leaving->guarding;
  if (!g_hash_table_add(guarding->seen, (void *)stmt))
    return false;
  for (unsigned i = list_length(stmt->statements); i-- > 0;) {
    const Stmt *inner = stmt->statements->pdata[i];
    if (inner->kind != STMT_CALL)
      continue;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    UnknownSearch search = {leaving->under, seen, false};
    find_unknown_call(inner, &search);
    if (search.is_found)
      assert_at(guarding->arena, guarding->invariant, stmt, i, inner->range);
  }
  return true;
}

static bool starts_known(const Program *program, const DataClause *invariant) {
  FOR_EACH(const Variable, global, program->globals)
    if (g_hash_table_contains(invariant->variables, global) && !global->initializer)
      return false;
  return true;
}

static void establish(Program *program, const DataClause *invariant) {
  Arena *arena = program->arena;
  if (!starts_known(program, invariant)) {
    program_assume(program, NULL, invariant->range,
                   arena_printf(arena, "the invariant %s holds at the start", invariant->name));
    return;
  }
  Lemma *lemma = lemma_new(arena, invariant->name, invariant->range);
  Clause *clause = clause_of(arena, invariant, GOAL_LEMMA,
                             expr_read_at(arena, invariant->predicate, label_init()));
  clause->text = arena_printf(arena, "%s holds at the start", clause->text);
  lemma->clause = clause;
  list_add(program->lemmas, lemma);
}

static void impose_global(const Imposition *imposition, const DataClause *invariant) {
  Program *program = imposition->acsl->program;
  g_autoptr(GHashTable) functions = functions_under(program, invariant);
  establish(program, invariant);
  FOR_EACH(Function, function, program->functions) {
    if (!g_hash_table_contains(functions, function) || function->is_library)
      continue;
    if (invariant->is_strong)
      guard(imposition->arena, invariant, function->body);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    stmt_walk(function->body, guard_unknown_calls,
              &(Leaving){{imposition->arena, invariant, seen}, functions});
    if (!keeps_invariants(imposition, function))
      continue;
    impose(imposition->arena, function, SLOT_REQUIRES, invariant, invariant->predicate);
    impose(imposition->arena, function, SLOT_ENSURES, invariant, invariant->predicate);
  }
}

// --- Type invariants ---

static bool has_type(const Acsl *acsl, const Variable *variable, const DataClause *invariant) {
  const Variable *subject = invariant->of_value->parameters->pdata[0];
  GPtrArray *names = g_hash_table_lookup(acsl->spellings, variable);
  return variable && variable->kind != VARIABLE_TEMPORARY &&
         type_equal(variable->type, subject->type) &&
         (!invariant->spelling || (names && g_ptr_array_find_with_equal_func(
                                                names, invariant->spelling, g_str_equal, NULL)));
}

// The invariant, said of one variable.
static const DataClause *said_of(Arena *arena, const DataClause *invariant,
                                 const Variable *variable) {
  const LogicFunction *predicate = invariant->of_value;
  Expr *call = expr_unary(arena, EXPR_APPLY, type_boolean(), expr_variable(arena, variable));
  const Label *here = label_here();
  call->range = invariant->range;
  call->logic_function = predicate;
  call->labels = arena_copy(arena, (const void *)&here, sizeof(Label *));
  DataClause *said = data_clause_new(arena);
  said->name = arena_printf(arena, "%s(%s)", invariant->name, variable->name);
  said->range = invariant->range;
  said->is_strong = invariant->is_strong;
  said->predicate = call;
  if (variable->kind == VARIABLE_GLOBAL)
    data_clause_add_subjects(said, call);
  else
    g_hash_table_add(said->variables, (void *)variable);
  return said;
}

typedef struct {
  const Imposition *imposition;
  const DataClause *invariant;
  Function *function;
} Locals;

static const Variable *variable_under(const Expr *place) {
  while (place->kind == EXPR_FIELD ||
         (place->kind == EXPR_INDEX && place->operands[0]->type->kind == TYPE_ARRAY))
    place = place->operands[0];
  return place->kind == EXPR_VARIABLE && place->variable->kind != VARIABLE_GLOBAL ? place->variable
                                                                                  : NULL;
}

static bool refuse_addressed(const Expr *expr, void *data) {
  const Locals *locals = data;
  bool is_address = expr->kind == EXPR_ADDRESS ||
                    (expr->kind == EXPR_CAST && expr->operands[0]->type->kind == TYPE_ARRAY);
  if (is_address && !locals->function->unsupported.what &&
      has_type(locals->imposition->acsl, variable_under(expr->operands[0]), locals->invariant))
    locals->function->unsupported =
        (Unsupported){"the address of a local whose type has a strong invariant", expr->range};
  return true;
}

static bool guard_locals(const Stmt *stmt, void *data) {
  const Locals *locals = data;
  Arena *arena = locals->imposition->arena;
  for (unsigned i = list_length(stmt->statements); i-- > 0;) {
    const Stmt *inner = stmt->statements->pdata[i];
    const Variable *variable = inner->kind == STMT_ASSIGN ? variable_under(inner->target) : NULL;
    if (!has_type(locals->imposition->acsl, variable, locals->invariant))
      continue;
    assert_at(arena, said_of(arena, locals->invariant, variable), stmt, i + 1, inner->range);
  }
  return true;
}

static void impose_on_values(const Imposition *imposition, const DataClause *invariant,
                             Function *function) {
  Arena *arena = imposition->arena;
  if (invariant->is_strong && !function->is_library) {
    Locals locals = {imposition, invariant, function};
    stmt_walk_exprs(function->body, refuse_addressed, &locals);
    stmt_walk(function->body, guard_locals, &locals);
  }
  if (!keeps_invariants(imposition, function))
    return;
  for (unsigned i = 0; i <= function->parameters->len; i++) {
    bool is_result = i == function->parameters->len;
    const Variable *variable = is_result ? function->result : function->parameters->pdata[i];
    const DataClause *said = has_type(imposition->acsl, variable, invariant)
                                 ? said_of(arena, invariant, variable)
                                 : NULL;
    if (said)
      impose(arena, function, is_result ? SLOT_ENSURES : SLOT_REQUIRES, said, said->predicate);
  }
}

static void impose_on_type(const Imposition *imposition, const DataClause *invariant) {
  const Program *program = imposition->acsl->program;
  FOR_EACH(const Variable, global, program->globals)
    if (has_type(imposition->acsl, global, invariant))
      impose_global(imposition, said_of(imposition->arena, invariant, global));
  FOR_EACH(Function, function, program->functions)
    impose_on_values(imposition, invariant, function);
}

static void refuse_users(const Program *program, const DataClause *clause) {
  FOR_EACH(Function, function, program->functions)
    if (function->body && !function->is_library && !function->unsupported.what &&
        (!clause->earlier || g_hash_table_contains(clause->earlier, function)) &&
        is_touched_by(clause, function))
      function->unsupported = clause->why;
}

void apply_data_clauses(Acsl *acsl) {
  if (acsl->data_clauses->len == 0)
    return;
  const Program *program = acsl->program;
  g_autoptr(GHashTable) called = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) addressed = g_hash_table_new(NULL, NULL);
  FOR_EACH(const Function, function, program->functions) {
    stmt_walk(function->body, note_call, called);
    stmt_walk_exprs(function->body, note_address, addressed);
  }
  FOR_EACH(const Variable, global, program->globals)
    expr_walk(global->initializer, note_address, addressed);
  Imposition imposition = {acsl, program->arena, called, addressed};
  // Only now is it known which variables have their addresses taken.
  FOR_EACH(DataClause, clause, acsl->data_clauses)
    data_clause_add_subjects(clause, clause->predicate);
  FOR_EACH(const DataClause, clause, acsl->data_clauses)
    if (clause->why.what)
      refuse_users(program, clause);
    else if (clause->of_value)
      impose_on_type(&imposition, clause);
    else
      impose_global(&imposition, clause);
}
