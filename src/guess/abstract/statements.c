#include "abstract/runner.h"
#include "core/visits.h"

enum { WIDTH = 3, MOST_ROUNDS = 3, MOST_COPIED_FIELDS = 32 };

static GPtrArray *merged(Runner *runner, GPtrArray *worlds, GPtrArray *more) {
  if (more)
    g_ptr_array_extend(worlds, more, NULL, NULL);
  worlds_merge(runner->universe, worlds, runner->width);
  return worlds;
}

GPtrArray *runner_take_leaving(Runner *runner, const void *target) {
  GPtrArray *worlds = g_hash_table_lookup(runner->leaving, target);
  g_hash_table_remove(runner->leaving, target);
  return worlds ? worlds : arena_list(runner->arena);
}

static void leave(Runner *runner, const void *target, GPtrArray *worlds) {
  GPtrArray *all = runner_take_leaving(runner, target);
  g_ptr_array_extend(all, worlds, NULL, NULL);
  g_ptr_array_set_size(worlds, 0);
  g_hash_table_insert(runner->leaving, (void *)target, all);
}

static GPtrArray *where(Runner *runner, View view, const GPtrArray *worlds, const Expr *test,
                        bool truth) {
  GPtrArray *found = arena_list(runner->arena);
  FOR_EACH(World, world, worlds) {
    view.world = world;
    view_assume(view, test, truth, found);
  }
  return merged(runner, found, NULL);
}

GPtrArray *runner_assume(Runner *runner, View view, GPtrArray *worlds, const GPtrArray *clauses) {
  runner->universe->is_reading_contract = true;
  FOR_EACH(const Clause, clause, clauses)
    if (clause->role != CLAUSE_CHECK)
      worlds = where(runner, view, worlds, clause->predicate, true);
  runner->universe->is_reading_contract = false;
  return worlds;
}

// By the outcome of the test, false first.
static void branch(Runner *runner, const GPtrArray *worlds, const Expr *test, GPtrArray *sides[2]) {
  g_autoptr(GPtrArray) copies = g_ptr_array_new();
  FOR_EACH(const World, world, worlds)
    list_add(copies, world_copy(runner->universe, world));
  sides[0] = where(runner, runner_view(runner, NULL), copies, test, false);
  sides[1] = where(runner, runner_view(runner, NULL), worlds, test, true);
}

static void forget(Runner *runner, const GPtrArray *worlds, const GPtrArray *variables) {
  FOR_EACH(const Variable, variable, variables)
    FOR_EACH(World, world, worlds)
      world_forget(world, spot_root(runner->universe, variable, variable));
}

static void store(View view, Spot *cell, const Type *type, const Expr *value);

static void store_fields(View view, Spot *cell, const Type *type, const Expr *value) {
  Universe *universe = view.universe;
  if (type->kind != TYPE_STRUCT || type->is_union || !cell->is_definite ||
      list_length(type->fields) > MOST_COPIED_FIELDS)
    return;
  unsigned next = 0;
  FOR_EACH(const Field, field, type->fields) {
    const Expr *part = NULL;
    if (value->kind != EXPR_AGGREGATE)
      part = expr_field(universe->arena, value, field);
    else if (next < value->count && value->positions[next] == field->index)
      part = value->operands[next++];
    else if (type_is_integral(field->type))
      part = expr_small(universe->arena, 0);
    if (part)
      store(view, spot_at(universe, (Datum){{0}, spot_member(universe, cell, field)}), field->type,
            part);
  }
}

static void store(View view, Spot *cell, const Type *type, const Expr *value) {
  if (type_is_tracked(type)) {
    world_write(view.universe, view.world, cell, type, view_value(view, value));
    return;
  }
  world_spoil(view.universe, view.world, cell);
  store_fields(view, cell, type, value);
}

static GPtrArray *assign(Runner *runner, GPtrArray *worlds, const Expr *target, const Expr *value) {
  Arena *arena = runner->arena;
  const Expr *values[2] = {NULL, NULL}, *test = NULL;
  if (value->type->kind == TYPE_BOOLEAN && value->kind != EXPR_BOOLEAN) {
    test = value;
    values[0] = expr_boolean(arena, false);
    values[1] = expr_boolean(arena, true);
  } else if (worlds->len && !universe_is_spent(runner->universe)) {
    test = expr_choice(arena, value, values);
  }
  if (test) {
    GPtrArray *sides[2];
    branch(runner, worlds, test, sides);
    sides[1] = assign(runner, sides[1], target, values[1]);
    return merged(runner, sides[1], assign(runner, sides[0], target, values[0]));
  }
  FOR_EACH(World, world, worlds) {
    View view = runner_view(runner, world);
    Spot *cell = view_cell(view, target);
    if (cell)
      store(view, cell, target->type, value);
  }
  return worlds;
}

static void write_any(View view, const Expr *place) {
  Spot *cell = view_cell(view, place);
  if (cell && type_is_tracked(place->type))
    world_write(view.universe, view.world, cell, place->type,
                universe_any(view.universe, place->type));
  else if (cell)
    world_spoil(view.universe, view.world, cell);
}

static void spoil_pointee(View view, const Expr *pointer) {
  Spot *object = pointer->type->kind == TYPE_POINTER ? view_value(view, pointer).object : NULL;
  if (object)
    world_spoil(view.universe, view.world, object);
}

static bool note_loop(const Stmt *stmt, void *has_loop) {
  *(bool *)has_loop |= stmt->kind == STMT_LOOP;
  return !*(bool *)has_loop;
}

// A loop's terms may name what a parameter was passed.
static void keep_arguments(Runner *runner, const Function *function, const GPtrArray *worlds) {
  Universe *universe = runner->universe;
  bool has_loop = false;
  stmt_walk(function->body, note_loop, &has_loop);
  FOR_EACH(const Variable, parameter, has_loop ? function->parameters : NULL)
    FOR_EACH(World, world, type_is_tracked(parameter->type) ? worlds : NULL)
      world_write(
          universe, world, spot_of_argument(universe, parameter), parameter->type,
          world_read(universe, world, spot_of_variable(universe, parameter), parameter->type));
}

static GPtrArray *run_body(Runner *runner, const Function *function, GPtrArray *worlds) {
  const Function *caller = runner->function;
  runner->function = function;
  visits_note(runner->universe->program, function);
  keep_arguments(runner, function, worlds);
  worlds = runner_run(runner, function->body, worlds);
  runner->function = caller;
  g_ptr_array_extend(worlds, runner_take_leaving(runner, function), NULL, NULL);
  forget(runner, worlds, function->parameters);
  return worlds;
}

static GPtrArray *run_inlined(Runner *runner, const Stmt *call, GPtrArray *worlds) {
  const Function *callee = call->callee;
  Arena *arena = runner->arena;
  for (unsigned i = 0; i < MIN(list_length(callee->parameters), list_length(call->arguments)); i++)
    worlds = assign(runner, worlds, expr_variable(arena, callee->parameters->pdata[i]),
                    call->arguments->pdata[i]);
  worlds = run_body(runner, callee, worlds);
  if (call->target && callee->result)
    worlds = assign(runner, worlds, call->target, expr_variable(arena, callee->result));
  FOR_EACH(World, world, callee->result ? worlds : NULL)
    world_forget(world, spot_root(runner->universe, callee->result, callee->result));
  return merged(runner, worlds, NULL);
}

static void apply_frame(Runner *runner, const Stmt *call, View view) {
  FOR_EACH(const Expr, location, frames_of_function(runner->frames, call->callee)->locations) {
    if (location->kind != EXPR_ANYWHERE)
      write_any(view, location);
    FOR_EACH(const Expr, argument, location->kind == EXPR_ANYWHERE ? call->arguments : NULL)
      spoil_pointee((View){view.universe, view.world, NULL, NULL}, argument);
  }
}

static GPtrArray *run_contract(Runner *runner, const Stmt *call, World *world) {
  const Function *callee = call->callee;
  const Contract *contract = interface_contract(runner->additions, callee);
  View view = runner_view(runner, world);
  g_autoptr(GHashTable) arguments = g_hash_table_new(NULL, NULL);
  unsigned count = MIN(list_length(callee->parameters), list_length(call->arguments));
  g_autofree Datum *data = g_new(Datum, count + 1);
  for (unsigned i = 0; i < count; i++) {
    data[i] = view_value(view, call->arguments->pdata[i]);
    g_hash_table_insert(arguments, callee->parameters->pdata[i], &data[i]);
  }
  view.arguments = arguments;
  view.before = world_copy(runner->universe, world);
  apply_frame(runner, call, view);
  if (callee->result) {
    data[count] = universe_any(runner->universe, callee->result->type);
    g_hash_table_insert(arguments, callee->result, &data[count]);
  }
  if (callee->result && call->target)
    store(view, view_cell(view, call->target), call->target->type,
          expr_variable(runner->arena, callee->result));
  GPtrArray *worlds = arena_list(runner->arena);
  list_add(worlds, world);
  return runner_assume(runner, view, worlds, contract ? contract->ensures : NULL);
}

static GPtrArray *run_call(Runner *runner, const Stmt *call, GPtrArray *worlds) {
  if (function_is_inlined(call->callee) && !call->callee->unsupported.what &&
      !interface_contract(runner->additions, call->callee))
    return run_inlined(runner, call, worlds);
  GPtrArray *after = arena_list(runner->arena);
  FOR_EACH(World, world, call->callee->is_noreturn ? NULL : worlds)
    g_ptr_array_extend(after, run_contract(runner, call, world), NULL, NULL);
  return merged(runner, after, NULL);
}

typedef struct {
  const Stmt *stmt;
  GHashTable *last_uses; // Variable to Stmt
} UseSurvey;

static bool note_use(const Expr *expr, void *data) {
  const UseSurvey *survey = data;
  if (expr->kind == EXPR_VARIABLE && g_hash_table_contains(survey->last_uses, expr->variable))
    g_hash_table_insert(survey->last_uses, (void *)expr->variable, (void *)survey->stmt);
  return true;
}

// Dead temporaries would keep states apart, and make joins slow.
static void find_deaths(Runner *runner, const Stmt *block) {
  if (list_length(block->locals) == 0 || g_hash_table_contains(runner->deaths, block->locals))
    return;
  g_hash_table_add(runner->deaths, block->locals);
  g_autoptr(GHashTable) last_uses = g_hash_table_new(NULL, NULL);
  FOR_EACH(Variable, local, block->locals)
    if (local->kind == VARIABLE_TEMPORARY && !local->in_memory)
      g_hash_table_insert(last_uses, local, NULL);
  FOR_EACH(const Stmt, stmt, g_hash_table_size(last_uses) ? block->statements : NULL)
    stmt_walk_exprs(stmt, note_use, &(UseSurvey){stmt, last_uses});
  FOR_EACH(const Variable, local, block->locals) {
    void *stmt = g_hash_table_lookup(last_uses, local);
    if (stmt && !g_hash_table_contains(runner->deaths, stmt))
      g_hash_table_insert(runner->deaths, stmt, arena_list(runner->arena));
    if (stmt)
      list_add(g_hash_table_lookup(runner->deaths, stmt), local);
  }
}

static GPtrArray *run_block(Runner *runner, const Stmt *block, GPtrArray *worlds) {
  find_deaths(runner, block);
  FOR_EACH(const Stmt, stmt, block->statements) {
    worlds = runner_run(runner, stmt, worlds);
    forget(runner, worlds, g_hash_table_lookup(runner->deaths, stmt));
  }
  const GPtrArray *leaving = g_hash_table_lookup(runner->leaving, block);
  FOR_EACH(World, world, leaving ? runner_take_leaving(runner, block) : NULL)
    list_add(worlds, world);
  forget(runner, worlds, block->locals);
  return merged(runner, worlds, NULL);
}

static void run_simple(const Stmt *stmt, View view) {
  switch (stmt->kind) {
  case STMT_UNSET:
  case STMT_INPUT: write_any(view, stmt->target); break;
  case STMT_ALLOCATE:
    write_any(view, stmt->target);
    constraints_exclude(view.universe->space, &view.world->known,
                        datum_number(view.universe, view_value(view, stmt->target)), 0);
    break;
  case STMT_COPY:
  case STMT_FILL: spoil_pointee(view, stmt->arguments->pdata[0]); break;
  default: break;
  }
}

GPtrArray *runner_run(Runner *runner, const Stmt *stmt, GPtrArray *worlds) {
  if (universe_is_spent(runner->universe))
    g_ptr_array_set_size(worlds, 0);
  if (!stmt || worlds->len == 0)
    return worlds;
  space_charge(runner->universe->space, 500UL * worlds->len);
  GPtrArray *sides[2];
  switch (stmt->kind) {
  case STMT_BLOCK: return run_block(runner, stmt, worlds);
  case STMT_ASSIGN: return assign(runner, worlds, stmt->target, stmt->value);
  // Checks are not assumed: an invariant that leans on one cannot prove it.
  case STMT_ASSUME:
    return stmt->is_synthetic ? worlds
                              : where(runner, runner_view(runner, NULL), worlds, stmt->value, true);
  case STMT_CALL: return run_call(runner, stmt, worlds);
  case STMT_IF:
    branch(runner, worlds, stmt->value, sides);
    sides[1] = runner_run(runner, stmt->body, sides[1]);
    return merged(runner, sides[1], runner_run(runner, stmt->otherwise, sides[0]));
  case STMT_LOOP: return merged(runner, runner_run_loop(runner, stmt, worlds), NULL);
  case STMT_CONTRACT: return runner_run(runner, stmt->body, worlds);
  case STMT_LEAVE: leave(runner, stmt->leaves, worlds); break;
  case STMT_RETURN:
    if (stmt->value && runner->function->result)
      worlds = assign(runner, worlds, expr_variable(runner->arena, runner->function->result),
                      stmt->value);
    leave(runner, runner->function, worlds);
    break;
  case STMT_EXIT: g_ptr_array_set_size(worlds, 0); break;
  default: FOR_EACH(World, world, worlds) run_simple(stmt, runner_view(runner, world));
  }
  return worlds;
}

static void run_from_entry(Runner *runner) {
  Universe *universe = runner->universe;
  const Function *function = universe->function;
  World *world = ARENA_NEW(runner->arena, World);
  FOR_EACH(const Variable, global, function->is_main ? universe->program->globals : NULL)
    if (global->initializer && !global->read_only)
      store(runner_view(runner, world), spot_of_variable(universe, global), global->type,
            global->initializer);
  GPtrArray *worlds = arena_list(runner->arena);
  list_add(worlds, world);
  const Contract *contract = interface_contract(runner->additions, function);
  run_body(runner, function,
           runner_assume(runner, runner_view(runner, NULL), worlds,
                         contract ? contract->requires : NULL));
}

bool abstract_run(Arena *arena, const Program *program, const Function *function,
                  const Additions *additions, GHashTable *watches) {
  Arena *scratch = arena_new();
  Runner runner = {.universe = universe_new(scratch, program, function),
                   .arena = scratch,
                   .results = arena,
                   .additions = additions,
                   .frames = frames_new(scratch, program),
                   .watches = watches,
                   .leaving = arena_pointer_map(scratch),
                   .deaths = arena_pointer_map(scratch),
                   .memories = arena_pointer_map(scratch),
                   .width = WIDTH,
                   .has_weakened = true};
  // What follows a loop may have counted on more than all its calls have in common.
  for (unsigned round = 0; round < MOST_ROUNDS && runner.has_weakened; round++) {
    runner.has_weakened = false;
    run_from_entry(&runner);
  }
  bool is_finished = !universe_is_spent(runner.universe);
  g_debug("%s: abstract run of %lu steps", function->name, space_work(runner.universe->space));
  arena_free(scratch);
  return is_finished;
}
