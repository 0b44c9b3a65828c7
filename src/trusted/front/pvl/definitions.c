// The meaning of pure functions in annotations.
//
// A definition never rests on a proof. Its value is left open outside the precondition, and so is
// that of each recursive call whose measure does not fall: the recursion is then well-founded by
// construction. Where the function's own goals are proved, neither case arises. A recursive
// function with no measure, written or guessed, gets no definition.
#include "front/pvl/pvl.h"

PvlRoutine *pvl_callee(const PvlFile *file, const Expr *application) {
  return g_hash_table_lookup(file->by_name, application->logic_function->name);
}

typedef struct {
  const PvlFile *file;
  GHashTable *reached;
  GQueue waiting; // PvlRoutine
} Search;

static bool note_callee(const Expr *expr, void *data) {
  Search *search = data;
  PvlRoutine *callee = expr->kind == EXPR_APPLY ? pvl_callee(search->file, expr) : NULL;
  if (callee && g_hash_table_add(search->reached, callee))
    g_queue_push_tail(&search->waiting, callee);
  return true;
}

static void search_domain(Search *search, const PvlRoutine *routine) {
  const Contract *contract = routine->function->contract;
  if (!contract)
    return;
  FOR_EACH(const Clause, clause, contract->requires)
    expr_walk(clause->predicate, note_callee, search);
  if (routine->measure)
    FOR_EACH(const Expr, component, routine->measure->components)
      expr_walk(component, note_callee, search);
}

// What the precondition and the measure depend on, and with `with_body` the body too.
static GHashTable *dependencies(SmallReader *reader, const PvlRoutine *routine, bool with_body) {
  Search search = {reader->data, arena_pointer_map(reader->arena), G_QUEUE_INIT};
  search_domain(&search, routine);
  if (with_body)
    expr_walk(routine->expression, note_callee, &search);
  for (const PvlRoutine *next; (next = g_queue_pop_head(&search.waiting));) {
    search_domain(&search, next);
    expr_walk(next->expression, note_callee, &search);
  }
  return search.reached;
}

bool pvl_call_each_other(const PvlRoutine *a, const PvlRoutine *b) {
  return a->reached && b->reached && g_hash_table_contains(a->reached, b) &&
         g_hash_table_contains(b->reached, a);
}

static GHashTable *bind_parameters(Arena *arena, const GPtrArray *parameters,
                                   const Expr *const *values) {
  GHashTable *bindings = arena_pointer_map(arena);
  for (unsigned i = 0; i < parameters->len; i++)
    g_hash_table_insert(bindings, parameters->pdata[i], (void *)values[i]);
  return bindings;
}

static Expr *apply_to_parameters(Arena *arena, const LogicFunction *logic) {
  const Expr **arguments = ARENA_ARRAY(arena, const Expr *, logic->parameters->len + 1);
  for (unsigned i = 0; i < logic->parameters->len; i++)
    arguments[i] = expr_variable(arena, logic->parameters->pdata[i]);
  Expr *expr =
      expr_new(arena, EXPR_APPLY, logic->type, logic->range, logic->parameters->len, arguments);
  expr->logic_function = logic;
  return expr;
}

typedef struct {
  SmallReader *reader;
  const PvlRoutine *routine;
  GHashTable *open_values; // PvlRoutine to a LogicFunction about which nothing is known
} Definer;

// `application` where `condition` holds, and some unknown value elsewhere.
static const Expr *only_where(const Definer *definer, const Expr *condition, const Expr *value,
                              const Expr *application) {
  Arena *arena = definer->reader->arena;
  PvlRoutine *routine = pvl_callee(definer->reader->data, application);
  LogicFunction *open = g_hash_table_lookup(definer->open_values, routine);
  if (!open) {
    open = arena_copy(arena, routine->logic, sizeof *open);
    open->name = arena_printf(arena, "%s_undefined", open->name);
    open->body = NULL;
    list_add(definer->reader->program->logic_functions, open);
    g_hash_table_insert(definer->open_values, routine, open);
  }
  Expr *unknown = arena_copy(arena, application, sizeof *application);
  unknown->logic_function = open;
  return expr_new(arena, EXPR_CONDITIONAL, value->type, value->range, 3,
                  (const Expr *[]){condition, value, unknown});
}

static const Expr *measure_falls(Arena *arena, const PvlRoutine *caller, const PvlRoutine *callee,
                                 const Expr *call) {
  GHashTable *bindings = bind_parameters(arena, callee->function->parameters, call->operands);
  const GPtrArray *before = caller->measure->components, *after = callee->measure->components;
  const Expr *falls = NULL;
  for (unsigned i = before->len; i-- > 0;) {
    const Expr *old = before->pdata[i], *new = expr_substitute(arena, after->pdata[i], bindings);
    const Expr *here = expr_test(arena, EXPR_AND, expr_test(arena, EXPR_LESS, new, old),
                                 expr_test(arena, EXPR_LESS_EQUAL, expr_small(arena, 0), old));
    const Expr *same = expr_test(arena, EXPR_EQUAL, new, old);
    falls = falls ? expr_test(arena, EXPR_OR, here, expr_test(arena, EXPR_AND, same, falls)) : here;
  }
  return falls;
}

static const Expr *guard_recursion(const Expr *expr, void *data) {
  const Definer *definer = data;
  Arena *arena = definer->reader->arena;
  const PvlRoutine *callee =
      expr->kind == EXPR_APPLY ? pvl_callee(definer->reader->data, expr) : NULL;
  if (!callee || !pvl_call_each_other(definer->routine, callee))
    return NULL;
  Expr *call = expr_new(arena, EXPR_APPLY, expr->type, expr->range, expr->count, expr->operands);
  call->logic_function = expr->logic_function;
  // The guard repeats the arguments, so those that hold calls themselves are named first.
  for (unsigned i = 0; i < call->count; i++)
    if (expr_contains(expr->operands[i], EXPR_APPLY))
      call->operands[i] =
          expr_variable(arena, variable_new(arena, "argument", expr->operands[i]->type,
                                            VARIABLE_BOUND, expr->range));
  const Expr *guarded =
      only_where(definer, measure_falls(arena, definer->routine, callee, call), call, call);
  for (unsigned i = call->count; i-- > 0;) {
    if (call->operands[i] == expr->operands[i])
      continue;
    const Expr *value = expr_rewrite(arena, expr->operands[i], guard_recursion, data);
    Expr *let = expr_binary(arena, EXPR_LET, guarded->type, value, guarded);
    GPtrArray *binders = arena_list(arena);
    list_add(binders, call->operands[i]->variable);
    let->binders = binders;
    guarded = let;
  }
  return guarded;
}

static const Expr *conjunction(Arena *arena, const GPtrArray *clauses) {
  const Expr *all = NULL;
  FOR_EACH(const Clause, clause, clauses)
    all = all ? expr_test(arena, EXPR_AND, all, clause->predicate) : clause->predicate;
  return all;
}

static const Expr *drop_old(const Expr *expr, void *arena) {
  return expr->kind == EXPR_AT ? expr_rewrite(arena, expr->operands[0], drop_old, arena) : NULL;
}

// Adds the lemma that every value of a pure function meets its contract. NULL if it promises
// nothing.
static Lemma *add_contract_lemma(SmallReader *reader, const PvlRoutine *routine) {
  Arena *arena = reader->arena;
  const Function *function = routine->function;
  const Expr *claim = function->contract ? conjunction(arena, function->contract->ensures) : NULL;
  if (!claim)
    return NULL;
  const Expr *premise = conjunction(arena, function->contract->requires);
  const Expr *value = apply_to_parameters(arena, routine->logic);
  GHashTable *bindings = bind_parameters(arena, function->parameters, value->operands);
  g_hash_table_insert(bindings, function->result, (void *)value);
  claim = premise ? expr_test(arena, EXPR_IMPLIES, premise, claim) : claim;
  claim = expr_substitute(arena, expr_rewrite(arena, claim, drop_old, arena), bindings);
  if (function->parameters->len)
    claim = expr_quantifier(arena, EXPR_FORALL, routine->logic->parameters, claim);
  Lemma *lemma = ARENA_NEW(arena, Lemma);
  *lemma = (Lemma){.name = arena_printf(arena, "%s_contract", function->name),
                   .range = function->range,
                   .labels = arena_list(arena),
                   .clause = clause_new(arena, GOAL_LEMMA, claim, function->contract->range)};
  list_add(reader->program->lemmas, lemma);
  return lemma;
}

// A pure function with no body is known by its contract, which is taken on trust.
static void trust_contract(SmallReader *reader, const PvlRoutine *routine) {
  Lemma *axiom = add_contract_lemma(reader, routine);
  if (!axiom)
    return;
  axiom->is_axiom = true;
  routine->logic->axioms = arena_list(reader->arena);
  list_add(routine->logic->axioms, axiom);
}

// Unfolding does not show what a recursive function ensures, but its own proof does, if that also
// shows that it returns. Methods may rest on that proof: no pure function rests on theirs.
static void offer_contract(SmallReader *reader, const PvlRoutine *routine) {
  const PvlFile *file = reader->data;
  const Contract *contract = routine->function->contract;
  if (!pvl_call_each_other(routine, routine) || !contract || !contract->decreases ||
      !routine->function->body || reader->options->no_safety)
    return;
  Lemma *lemma = add_contract_lemma(reader, routine);
  if (!lemma)
    return;
  lemma->is_library = true;
  lemma->source = routine->function;
  lemma->users = arena_list(reader->arena);
  FOR_EACH(const PvlRoutine, user, file->routines) {
    if (!user->is_pure)
      list_add(lemma->users, user->function);
  }
}

static bool recursion_is_measured(const PvlFile *file, const PvlRoutine *routine) {
  FOR_EACH(const PvlRoutine, other, file->routines) {
    if (pvl_call_each_other(routine, other) && (!other->measure || other->logic->unsupported.what))
      return false;
  }
  return true;
}

static void define(const Definer *definer) {
  Arena *arena = definer->reader->arena;
  const Function *function = definer->routine->function;
  const Expr *body =
      expr_rewrite(arena, definer->routine->expression, guard_recursion, (void *)definer);
  const Expr *whole = apply_to_parameters(arena, definer->routine->logic);
  const Expr *premise =
      function->contract ? conjunction(arena, function->contract->requires) : NULL;
  if (premise)
    body = only_where(definer, premise, body, whole);
  definer->routine->logic->body =
      expr_substitute(arena, body, bind_parameters(arena, function->parameters, whole->operands));
}

// Measures that are compared with each other get the same length.
static void pad_measure(Arena *arena, const PvlFile *file, const PvlRoutine *routine) {
  FOR_EACH(const PvlRoutine, other, file->routines) {
    while (other->measure && pvl_call_each_other(routine, other) &&
           routine->measure->components->len < other->measure->components->len)
      list_add(routine->measure->components, expr_small(arena, 0));
  }
}

void pvl_define(SmallReader *reader) {
  const PvlFile *file = reader->data;
  FOR_EACH(PvlRoutine, routine, file->routines) {
    if (!routine->is_pure || !routine->logic)
      continue;
    Function *function = routine->function;
    routine->reached = dependencies(reader, routine, true);
    if (g_hash_table_contains(dependencies(reader, routine, false), routine))
      function->unsupported = function->unsupported_contract = (Unsupported){
          "a precondition or measure that depends on its own function", function->range};
    routine->logic->unsupported = function->unsupported;
  }
  FOR_EACH(PvlRoutine, routine, file->routines) {
    if (!routine->measure && routine->expression && pvl_call_each_other(routine, routine))
      routine->measure = pvl_guess_measure(reader->arena, file, routine);
  }
  FOR_EACH(const PvlRoutine, routine, file->routines) {
    if (routine->measure)
      pad_measure(reader->arena, file, routine);
  }
  Definer definer = {reader, NULL, arena_pointer_map(reader->arena)};
  FOR_EACH(const PvlRoutine, routine, file->routines) {
    definer.routine = routine;
    if (routine->reached && routine->expression && !routine->logic->unsupported.what &&
        recursion_is_measured(file, routine))
      define(&definer);
  }
}

void pvl_tie_calls(SmallReader *reader) {
  const PvlFile *file = reader->data;
  FOR_EACH(const PvlRoutine, routine, file->routines) {
    if (!routine->reached || !routine->is_in_annotation || routine->logic->unsupported.what)
      continue;
    if (!routine->expression)
      trust_contract(reader, routine);
    else if (routine->logic->body)
      offer_contract(reader, routine);
    else
      diagnostics_add(reader->diagnostics, SEVERITY_WARNING, "definition", routine->function->range,
                      "annotations cannot use the body of '%s' until its recursion has a measure: "
                      "add 'decreases'",
                      routine->function->name);
  }
  FOR_EACH(const PvlCall, call, file->calls) {
    const PvlRoutine *callee = call->callee;
    bool is_recursive = pvl_call_each_other(call->caller, callee);
    bool is_inlined = !callee->function->contract && !pvl_call_each_other(callee, callee);
    // Without a use, the equation would only burden the solver.
    bool helps = callee->is_in_annotation || !callee->expression ||
                 (callee->logic->body && !is_recursive && !is_inlined);
    if (!helps || callee->logic->unsupported.what)
      continue;
    call->tie->kind = STMT_ASSUME;
    call->tie->value = expr_test(reader->arena, EXPR_EQUAL, call->result, call->application);
  }
}
