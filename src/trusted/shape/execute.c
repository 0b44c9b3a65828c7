// Blocks, branches, loops and calls, on lists of abstract heaps.
#include "analysis/interface.h"
#include "analysis/liveness.h"
#include "shape/runner.h"

#include <stdio.h>

// Changes the list of AbstractHeap into those that come out of the statement at its end.
static void run(Runner *runner, const Stmt *stmt, GPtrArray *heaps);

void take_step(Runner *runner, Step step, const void *what, GPtrArray *heaps, GPtrArray *others) {
  Analyser *analyser = runner->analyser;
  g_autoptr(GPtrArray) cases = g_ptr_array_new();
  g_ptr_array_extend(cases, heaps, NULL, NULL);
  g_ptr_array_set_size(heaps, 0);
  for (unsigned i = 0; i < cases->len && --analyser->fuel >= 0; i++) {
    Evaluation evaluation = {analyser, cases->pdata[i], cases, false};
    bool goes_on = step(&evaluation, what);
    if (evaluation.is_split)
      continue;
    evaluation.heap->decisions = NULL;
    if (goes_on || others)
      list_add(goes_on ? heaps : others, evaluation.heap);
  }
}

static void move_all(GPtrArray *from, GPtrArray *to) {
  g_ptr_array_extend(to, from, NULL, NULL);
  g_ptr_array_set_size(from, 0);
}

static void leave(Runner *runner, const Stmt *target, GPtrArray *heaps) {
  FOR_EACH(AbstractHeap, heap, heaps)
    g_array_append_val(runner->exits, ((Exit){target, heap}));
  g_ptr_array_set_size(heaps, 0);
}

// Moves the exits from `first` on that leave `target` to the list.
static void gather(Runner *runner, unsigned first, const Stmt *target, GPtrArray *heaps) {
  unsigned kept = first;
  for (unsigned i = first; i < runner->exits->len; i++) {
    Exit exit = g_array_index(runner->exits, Exit, i);
    if (exit.leaves == target)
      list_add(heaps, exit.heap);
    else
      g_array_index(runner->exits, Exit, kept++) = exit;
  }
  g_array_set_size(runner->exits, kept);
}

static void end_variables(Runner *runner, const GPtrArray *variables, GPtrArray *heaps) {
  FOR_EACH(const Variable, variable, heaps->len > 0 ? variables : NULL)
    take_step(runner, step_end, variable, heaps, NULL);
}

static void run_block(Runner *runner, const Stmt *block, GPtrArray *heaps) {
  unsigned first = runner->exits->len;
  FOR_EACH(const Variable, local, block->locals) {
    bool is_read_unset =
        local->kind == VARIABLE_LOCAL && !runner->analyser->program->checks_initialization;
    FOR_EACH(AbstractHeap, heap,
             local->in_memory || is_read_unset || type_is_aggregate(local->type) ? heaps : NULL)
      heap_declare(runner->analyser, heap, local);
  }
  FOR_EACH(const Stmt, stmt, block->statements)
    run(runner, stmt, heaps);
  gather(runner, first, block, heaps);
  end_variables(runner, block->locals, heaps);
  if (list_length(block->locals) == 0)
    return;
  g_autoptr(GArray) leaving = g_array_new(false, false, sizeof(Exit));
  g_array_append_vals(leaving, &g_array_index(runner->exits, Exit, first),
                      runner->exits->len - first);
  g_array_set_size(runner->exits, first);
  g_autoptr(GPtrArray) one = g_ptr_array_new();
  for (unsigned i = 0; i < leaving->len; i++) {
    list_add(one, g_array_index(leaving, Exit, i).heap);
    end_variables(runner, block->locals, one);
    leave(runner, g_array_index(leaving, Exit, i).leaves, one);
  }
}

static bool is_live(const Runner *runner, const Stmt *loop, const Variable *variable) {
  const Stmt *place = loop;
  for (const Context *each = runner->context; each; place = each->call, each = each->caller)
    if (!variable_is_live(runner->analyser->program, each->function, place, variable))
      return false;
  return true;
}

// The table copies what it keeps.
static void add_summary(Analyser *analyser, Table *table, const AbstractHeap *heap) {
  Arena *lasting = analyser->arena, *scratch = analyser->arena = arena_new();
  size_t bytes = analyser->bytes;
  const AbstractHeap *summary = analyser->fuel < 0 ? NULL : heap_summarise(analyser, heap);
  analyser->arena = lasting;
  analyser->bytes = bytes;
  if (summary)
    table_add(table, summary);
  arena_free(scratch);
}

static bool count_place(const Stmt *stmt, void *places) {
  unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(places, stmt));
  g_hash_table_insert(places, (void *)stmt, GUINT_TO_POINTER(count + 1));
  return count < 2;
}

// Orders of evaluation share statements, and go on differently after them. What was seen at such a
// statement must then be forgotten.
static bool is_remembered(const Runner *runner, const Stmt *stmt) {
  static const char memo_key;
  GHashTable *places = program_memo(runner->analyser->program, &memo_key);
  if (!g_hash_table_contains(places, stmt))
    stmt_walk(runner->context->function->body, count_place, places);
  return GPOINTER_TO_UINT(g_hash_table_lookup(places, stmt)) == 1 &&
         g_hash_table_contains(runner->context->inner, stmt);
}

static Table *table_of(const Runner *runner, const Stmt *loop) {
  Analyser *analyser = runner->analyser;
  if (is_remembered(runner, loop))
    return g_hash_table_lookup(runner->context->inner, loop);
  Table *table = table_new(analyser);
  g_hash_table_insert(runner->context->inner, (void *)loop, table);
  if (!g_hash_table_contains(analyser->tables, loop))
    g_hash_table_insert(analyser->tables, (void *)loop, arena_list(analyser->arena));
  list_add(g_hash_table_lookup(analyser->tables, loop), table);
  return table;
}

static void run_loop(Runner *runner, const Stmt *loop, GPtrArray *heaps) {
  Analyser *analyser = runner->analyser;
  // A heap that was here before has already gone on through all that follows.
  Table *table = table_of(runner, loop);
  unsigned first = runner->exits->len;
  bool is_watched = ++analyser->depth == analyser->watched_depth;
  analyser->deepest = MAX(analyser->deepest, analyser->depth);
  while (heaps->len > 0 && analyser->fuel >= 0) {
    FOR_EACH(AbstractHeap, heap, heaps) {
      if (is_watched && !progress_begin_turn(analyser, heap))
        g_hash_table_add(analyser->endless, (void *)loop);
      // A plain variable holds no tree, so it can simply go.
      for (unsigned i = 0; i < heap->count; i++)
        if (heap->nodes[i] && heap->nodes[i]->variable &&
            !is_live(runner, loop, heap->nodes[i]->variable))
          heap->nodes[i] = NULL;
      add_summary(analyser, table, heap);
    }
    g_autoptr(GPtrArray) grown = table_take(table);
    g_ptr_array_set_size(heaps, 0);
    move_all(grown, heaps);
    run(runner, loop->body, heaps);
  }
  analyser->depth--;
  for (unsigned i = first; is_watched && i < runner->exits->len; i++)
    progress_forget(analyser, g_array_index(runner->exits, Exit, i).heap);
  gather(runner, first, loop, heaps);
}

Context *context_new(Analyser *analyser, const Function *function, const Stmt *call,
                     Context *caller) {
  Context context = {function, call, caller, arena_pointer_map(analyser->arena), NULL};
  if (function->result)
    context.result = variable_new(analyser->arena, "result", function->result->type,
                                  VARIABLE_TEMPORARY, function->range);
  return arena_copy(analyser->arena, &context, sizeof context);
}

void run_body(Runner *runner, Context *context, GPtrArray *heaps) {
  unsigned first = runner->exits->len;
  runner->context = context;
  run(runner, context->function->body, heaps);
  gather(runner, first, NULL, heaps);
  end_variables(runner, context->function->parameters, heaps);
  runner->context = context->caller;
}

// Whether code that is not there to look at cannot change what is followed here.
static bool keeps_away(const Runner *runner, const Stmt *call) {
  const Program *program = runner->analyser->program;
  const Function *callee = call->callee;
  const Effects *effects = &callee->interface->effects;
  if (effects->allocates || effects->frees || callee->is_placeholder || callee->unsupported.what ||
      (callee->body && !callee->is_library))
    return false;
  bool is_given_nothing = !runner->has_globals;
  FOR_EACH(const Expr, argument, call->arguments)
    is_given_nothing &= !type_holds_pointer(program, argument->type);
  bool writes_nothing = !effects->writes.pointees && !effects->writes.everything;
  FOR_EACH(const Variable, global, program->globals)
    writes_nothing &= !global_is_followed(global) || global->read_only ||
                      !footprint_touches(program, &effects->writes, global);
  // One that is given a pointer could keep it for a later call.
  return callee->is_library ? is_given_nothing || writes_nothing : is_given_nothing;
}

static void run_call(Runner *runner, const Stmt *call, GPtrArray *heaps) {
  Analyser *analyser = runner->analyser;
  const Function *callee = call->callee;
  if (!function_is_inlined(callee) || callee->presumed || callee->unsupported.what ||
      function_is_gap(callee) || list_length(call->arguments) != list_length(callee->parameters)) {
    if (!keeps_away(runner, call))
      give_up(analyser, "a call that is not inlined");
    if (callee->is_noreturn)
      g_ptr_array_set_size(heaps, 0);
    take_step(runner, step_plain, call, heaps, NULL);
    return;
  }
  GHashTable *inner = runner->context->inner;
  if (!is_remembered(runner, call))
    g_hash_table_insert(inner, (void *)call, context_new(analyser, callee, call, runner->context));
  Context *context = g_hash_table_lookup(inner, call);
  for (unsigned i = 0; i < list_length(callee->parameters); i++)
    take_step(runner, step_bind,
              &(Binding){callee->parameters->pdata[i], call->arguments->pdata[i]}, heaps, NULL);
  run_body(runner, context, heaps);
  if (call->target && context->result)
    take_step(runner, step_take_result,
              &(Binding){call->target->variable, expr_variable(analyser->arena, context->result)},
              heaps, NULL);
  else if (call->target)
    take_step(runner, step_unset, call->target->variable, heaps, NULL);
  if (context->result)
    take_step(runner, step_end, context->result, heaps, NULL);
}

static void run_assertion(Runner *runner, const Clause *clause, GPtrArray *heaps) {
  g_autoptr(GPtrArray) failing = g_ptr_array_new();
  g_hash_table_add(runner->analyser->reached, (void *)clause);
  take_step(runner, step_test, clause->predicate, heaps, failing);
  if (failing->len > 0 && g_hash_table_add(runner->analyser->failed, (void *)clause) &&
      g_getenv("PROVISO_TRACE"))
    fprintf(stderr, "shapes: line %u may fail: %s\n", range_start(clause->range).line,
            clause_text(runner->analyser->arena, clause));
  if (clause->role == CLAUSE_CHECK)
    move_all(failing, heaps);
}

static void run(Runner *runner, const Stmt *stmt, GPtrArray *heaps) {
  if (!stmt || heaps->len == 0 || runner->analyser->fuel < 0)
    return;
  g_autoptr(GPtrArray) others = NULL;
  switch (stmt->kind) {
  case STMT_BLOCK: run_block(runner, stmt, heaps); break;
  case STMT_LOOP: run_loop(runner, stmt, heaps); break;
  case STMT_CALL: run_call(runner, stmt, heaps); break;
  case STMT_ASSERT: run_assertion(runner, stmt->clause, heaps); break;
  case STMT_LEAVE: leave(runner, stmt->leaves, heaps); break;
  case STMT_RETURN:
    if (stmt->value && runner->context->result)
      take_step(runner, step_bind, &(Binding){runner->context->result, stmt->value}, heaps, NULL);
    leave(runner, NULL, heaps);
    break;
  case STMT_IF:
    others = g_ptr_array_new();
    take_step(runner, step_test, stmt->value, heaps, others);
    run(runner, stmt->body, heaps);
    run(runner, stmt->otherwise, others);
    move_all(others, heaps);
    break;
  default: take_step(runner, step_plain, stmt, heaps, NULL);
  }
}
