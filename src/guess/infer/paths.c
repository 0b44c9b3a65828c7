#include "infer/paths.h"

#include "core/traits.h"
#include "core/visits.h"

enum { LARGEST_VALUE = 48, CALL_DEPTH = 3 };

typedef struct {
  PathWalk *walk;
  Arena *arena;
  GHashTable *leaving; // a block or loop to the Paths that leave it
  GPtrArray *returned; // of the body that is running
  unsigned depth;
} Walker;

static GPtrArray *run(Walker *walker, const Stmt *stmt, GPtrArray *paths);

static GPtrArray *copy_list(Arena *arena, const GPtrArray *list) {
  GPtrArray *copy = arena_list(arena);
  FOR_EACH(void, item, list)
    list_add(copy, item);
  return copy;
}

static Path *path_copy(Arena *arena, const Path *path) {
  return arena_copy(arena,
                    &(Path){copy_list(arena, path->bindings), copy_list(arena, path->writes),
                            copy_list(arena, path->conditions), NULL},
                    sizeof(Path));
}

static const Expr *unknown(Arena *arena, const Type *type) {
  return expr_variable(arena, variable_new(arena, "?", type, VARIABLE_TEMPORARY, (Range){0}));
}

const Expr *path_lookup(const Path *path, const Expr *place) {
  FOR_EACH(const PathWrite, binding, path->bindings)
    if (expr_equal(binding->place, place))
      return binding->value;
  return NULL;
}

static void unbind(Path *path, const Expr *place) {
  for (unsigned i = 0; i < path->bindings->len; i++)
    if (expr_equal(((const PathWrite *)path->bindings->pdata[i])->place, place)) {
      g_ptr_array_remove_index(path->bindings, i);
      return;
    }
}

// `value` may be NULL, for one that is not known.
static void bind(Arena *arena, Path *path, const Expr *place, const Expr *value) {
  if (!value || form_size(value) > LARGEST_VALUE)
    value = unknown(arena, expr_member_type(place));
  const PathWrite *write = arena_copy(arena, &(PathWrite){place, value}, sizeof(PathWrite));
  if (place->kind != EXPR_VARIABLE)
    list_add(path->writes, write);
  // An array stays the subject of later reads, whatever happens to its elements.
  if (place->type->kind == TYPE_SET || place->type->kind == TYPE_MAP ||
      type_is_aggregate(place->type))
    return;
  unbind(path, place);
  list_add(path->bindings, write);
}

// Binds `place` to a value that is not known, and gives that binding.
static const PathWrite *blur(Arena *arena, Path *path, const Expr *place) {
  const Expr *before = path_lookup(path, place), *value = unknown(arena, expr_member_type(place));
  if (form_is_scalar(place))
    ((Variable *)value->variable)->initializer = before ? before : place;
  bind(arena, path, place, value);
  return arena_copy(arena, &(PathWrite){place, value}, sizeof(PathWrite));
}

static const Expr *read_value(Arena *arena, const Path *path, const Expr *expr);

static const Expr *read_place(Arena *arena, const Path *path, const Expr *expr) {
  const Expr *place = expr;
  for (unsigned i = 0; i < expr->count; i++) {
    const Expr *operand = expr->operands[i];
    const Expr *read = expr->kind == EXPR_ADDRESS || expr->kind == EXPR_IS_SET
                           ? read_place(arena, path, operand)
                           : read_value(arena, path, operand);
    if (read != operand)
      place = form_with_operand(arena, place, i, read);
  }
  return form_is_lvalue(place) ? form_tidy(arena, place) : place;
}

static const Expr *read_value(Arena *arena, const Path *path, const Expr *expr) {
  if (!expr || expr->kind == EXPR_AT)
    return expr;
  const Expr *place = read_place(arena, path, expr);
  const Expr *value = form_is_lvalue(place) ? path_lookup(path, place) : NULL;
  return value ? value : place;
}

static const Expr *evaluate(Arena *arena, const Path *path, const Expr *expr) {
  return form_tidy(arena, read_value(arena, path, expr));
}

static void note_check(const Walker *walker, const Stmt *stmt, const Clause *clause,
                       const Path *path) {
  const PathWalk *walk = walker->walk;
  const Expr *check = evaluate(walker->arena, path, clause->predicate);
  if (walk->on_check)
    walk->on_check(stmt, clause, check, path, walk->data);
  else
    forms_add(walk->checks, check);
}

// How many of their first items are the same, as two paths have from before they parted.
static unsigned shared_length(const GPtrArray *a, const GPtrArray *b) {
  unsigned length = 0;
  while (length < MIN(a->len, b->len) && a->pdata[length] == b->pdata[length])
    length++;
  return length;
}

static void add_writes(Path *into, const Path *other) {
  unsigned shared = shared_length(into->writes, other->writes);
  g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
  for (unsigned i = shared; i < into->writes->len; i++)
    g_hash_table_add(known, into->writes->pdata[i]);
  for (unsigned i = shared; i < other->writes->len; i++)
    if (g_hash_table_add(known, other->writes->pdata[i]))
      list_add(into->writes, other->writes->pdata[i]);
}

static void merge_into(Arena *arena, Path *into, const Path *other) {
  GPtrArray *places = arena_list(arena);
  for (unsigned side = 0; side < 2; side++) {
    const Path *one = side ? other : into, *two = side ? into : other;
    for (unsigned i = shared_length(one->bindings, two->bindings); i < one->bindings->len; i++) {
      const PathWrite *binding = one->bindings->pdata[i];
      if (!expr_equal(binding->value, path_lookup(two, binding->place)))
        forms_add(places, binding->place);
    }
  }
  unsigned write_count = into->writes->len;
  FOR_EACH(const Expr, place, places)
    blur(arena, into, place);
  g_ptr_array_set_size(into->writes, (int)write_count);
  add_writes(into, other);
  unsigned shared = shared_length(into->conditions, other->conditions);
  for (unsigned i = into->conditions->len; i-- > shared;)
    if (!forms_have(other->conditions, into->conditions->pdata[i]))
      g_ptr_array_remove_index(into->conditions, i);
}

static GPtrArray *join(Walker *walker, GPtrArray *paths, const GPtrArray *more) {
  FOR_EACH(Path, path, more)
    list_add(paths, path);
  if (paths->len > walker->walk->width) {
    for (unsigned i = 1; i < paths->len; i++)
      merge_into(walker->arena, paths->pdata[0], paths->pdata[i]);
    g_ptr_array_set_size(paths, 1);
  }
  return paths;
}

static GPtrArray *with_those_leaving(Walker *walker, const Stmt *stmt, GPtrArray *paths) {
  const GPtrArray *leaving = g_hash_table_lookup(walker->leaving, stmt);
  g_hash_table_remove(walker->leaving, stmt);
  return join(walker, paths, leaving);
}

static bool assume(Path *path, const Expr *condition) {
  if (condition->kind == EXPR_BOOLEAN)
    return mpz_sgn(condition->integer) != 0;
  forms_flatten(condition, EXPR_AND, path->conditions);
  return true;
}

static GPtrArray *run_if(Walker *walker, const Stmt *stmt, const GPtrArray *paths) {
  Arena *arena = walker->arena;
  GPtrArray *taken = arena_list(arena), *skipped = arena_list(arena);
  FOR_EACH(Path, path, paths) {
    const Expr *condition = evaluate(arena, path, stmt->value);
    Path *other = path_copy(arena, path);
    if (assume(path, condition))
      list_add(taken, path);
    if (assume(other, form_not(arena, condition)))
      list_add(skipped, other);
  }
  taken = run(walker, stmt->body, taken);
  return join(walker, taken, run(walker, stmt->otherwise, skipped));
}

GPtrArray *paths_loop_locations(Arena *arena, Frames *frames, const Stmt *loop) {
  GPtrArray *locations = arena_list(arena);
  FOR_EACH(const Expr, location, frames_of_loop(frames, loop)->locations)
    forms_add(locations, form_tidy(arena, location));
  FOR_EACH(const Frame, frame, loop->loop->contract.assigns)
    FOR_EACH(const Expr, location, frame->locations)
      forms_add(locations, form_tidy(arena, location));
  return locations;
}

// `blurred` gets each new binding, if it is not NULL.
static void forget(Arena *arena, const Path *before, Path *path, const GPtrArray *locations,
                   GPtrArray *blurred) {
  FOR_EACH(const Expr, location, locations) {
    const Expr *place = form_is_lvalue(location) ? read_place(arena, before, location) : NULL;
    if (place && blurred)
      list_add(blurred, blur(arena, path, place));
    else if (place)
      bind(arena, path, place, NULL);
  }
}

static GPtrArray *run_loop(Walker *walker, const Stmt *stmt, GPtrArray *paths) {
  const PathWalk *walk = walker->walk;
  if (walk->on_loop)
    walk->on_loop(stmt, paths->pdata[0], walk->data);
  const GPtrArray *locations = paths_loop_locations(walker->arena, walk->frames, stmt);
  GPtrArray *tops = arena_list(walker->arena);
  FOR_EACH(Path, path, paths)
    forget(walker->arena, path_copy(walker->arena, path), path, locations, tops);
  const GPtrArray *again = run(walker, stmt->body, paths);
  if (walk->on_turn)
    walk->on_turn(tops, again, walk->data);
  GPtrArray *exits = with_those_leaving(walker, stmt, arena_list(walker->arena));
  FOR_EACH(Path, exit, exits)
    FOR_EACH(const Path, path, again)
      add_writes(exit, path);
  return exits;
}

static const Expr *drop_old(const Expr *expr, void *arena) {
  return expr->kind == EXPR_AT ? expr_rewrite(arena, expr->operands[0], drop_old, arena) : NULL;
}

// Follows the postconditions that say `place == value`.
static void run_contract(Walker *walker, const Stmt *call, const Path *before, Path *path) {
  Arena *arena = walker->arena;
  const Function *callee = call->callee;
  forget(arena, before, path, frames_of_function(walker->walk->frames, callee)->locations, NULL);
  if (!callee->contract)
    return;
  FOR_EACH(const Clause, clause, callee->contract->requires)
    note_check(walker, call, clause, before);
  FOR_EACH(const Clause, clause, callee->contract->ensures) {
    const Expr *predicate = form_tidy(arena, clause->predicate);
    if (predicate->kind != EXPR_EQUAL || !form_is_lvalue(predicate->operands[0]) ||
        expr_mentions(predicate->operands[1], callee->result))
      continue;
    const Expr *place = predicate->operands[0];
    const Expr *value =
        evaluate(arena, before, expr_rewrite(arena, predicate->operands[1], drop_old, arena));
    if (place->kind == EXPR_VARIABLE && place->variable == callee->result)
      path->result = value;
    else if (!expr_mentions(place, callee->result) && expr_contains(predicate, EXPR_AT))
      bind(arena, path, read_place(arena, before, place), value);
  }
}

// The path as the callee sees it, with its parameters bound.
static Path *pass_arguments(Arena *arena, const Stmt *call, const Path *path) {
  Path *inside = path_copy(arena, path);
  const GPtrArray *parameters = call->callee->parameters;
  for (unsigned i = 0; i < MIN(list_length(parameters), list_length(call->arguments)); i++)
    bind(arena, inside, expr_variable(arena, parameters->pdata[i]),
         evaluate(arena, path, call->arguments->pdata[i]));
  return inside;
}

static GPtrArray *run_call(Walker *walker, const Stmt *call, GPtrArray *paths) {
  Arena *arena = walker->arena;
  const Function *callee = call->callee;
  if (function_is_inlined(callee) && walker->depth < CALL_DEPTH && !callee->unsupported.what) {
    Walker inner = *walker;
    visits_note(walker->walk->program, callee);
    inner.depth++;
    inner.returned = arena_list(arena);
    for (unsigned i = 0; i < paths->len; i++)
      paths->pdata[i] = pass_arguments(arena, call, paths->pdata[i]);
    paths = run(&inner, callee->body, paths);
    FOR_EACH(Path, path, inner.returned)
      list_add(paths, path);
  } else {
    FOR_EACH(Path, path, paths)
      run_contract(walker, call, pass_arguments(arena, call, path), path);
  }
  FOR_EACH(Path, path, paths) {
    if (call->target)
      bind(arena, path, call->target, path->result);
    path->result = NULL;
  }
  return join(walker, paths, NULL);
}

static void run_assignment(Arena *arena, const Stmt *stmt, Path *path) {
  const Expr *value = evaluate(arena, path, stmt->value);
  // The small languages update a whole array.
  for (; value->kind == EXPR_WITH_INDEX; value = value->operands[0])
    bind(arena, path, form_index(arena, stmt->target, value->operands[1]), value->operands[2]);
  if (stmt->target->type->kind == TYPE_MAP && stmt->target->kind == EXPR_VARIABLE)
    return;
  bind(arena, path, read_place(arena, path, stmt->target), value);
}

// Returns whether the path goes on.
static bool run_simple(Walker *walker, const Stmt *stmt, Path *path) {
  Arena *arena = walker->arena;
  switch (stmt->kind) {
  case STMT_ASSIGN: run_assignment(arena, stmt, path); break;
  case STMT_INPUT:
  case STMT_ALLOCATE: bind(arena, path, stmt->target, NULL); break;
  // That no run-time error happens is no test that the code makes.
  case STMT_ASSUME: return stmt->is_synthetic || assume(path, evaluate(arena, path, stmt->value));
  case STMT_ASSERT:
    if (stmt->clause->kind != GOAL_INITIALIZED &&
        !expr_has_trait(stmt->clause->predicate, TRAIT_OBJECT_RULE))
      note_check(walker, stmt, stmt->clause, path);
    break;
  case STMT_RETURN:
    path->result = evaluate(arena, path, stmt->value);
    list_add(walker->returned, path);
    return false;
  case STMT_LEAVE:
    if (!g_hash_table_contains(walker->leaving, stmt->leaves))
      g_hash_table_insert(walker->leaving, (void *)stmt->leaves, arena_list(arena));
    list_add(g_hash_table_lookup(walker->leaving, stmt->leaves), path);
    return false;
  case STMT_EXIT: return false;
  default: break;
  }
  return true;
}

static GPtrArray *run(Walker *walker, const Stmt *stmt, GPtrArray *paths) {
  if (!stmt || paths->len == 0)
    return paths;
  const PathWalk *walk = walker->walk;
  if (walk->is_over && *walk->is_over)
    return arena_list(walker->arena);
  FOR_EACH(const Path, path,
           walk->on_value && stmt->value && stmt->kind != STMT_ASSUME ? paths : NULL)
    walk->on_value(evaluate(walker->arena, path, stmt->value), walker->depth > 0, walk->data);
  switch (stmt->kind) {
  case STMT_BLOCK:
    FOR_EACH(const Stmt, inner, stmt->statements)
      paths = run(walker, inner, paths);
    paths = with_those_leaving(walker, stmt, paths);
    FOR_EACH(Path, path, paths)
      FOR_EACH(const Variable, local, stmt->locals)
        unbind(path, expr_variable(walker->arena, local));
    return paths;
  case STMT_IF: return run_if(walker, stmt, paths);
  case STMT_LOOP: return run_loop(walker, stmt, paths);
  case STMT_CALL: return run_call(walker, stmt, paths);
  case STMT_CONTRACT: return run(walker, stmt->body, paths);
  default:
    for (unsigned i = paths->len; i-- > 0;)
      if (!run_simple(walker, stmt, paths->pdata[i]))
        g_ptr_array_remove_index(paths, i);
    return paths;
  }
}

GPtrArray *paths_through(PathWalk *walk, const Stmt *body) {
  Arena *arena = walk->arena;
  walk->checks = arena_list(arena);
  walk->returned = arena_list(arena);
  Walker walker = {walk, arena, arena_pointer_map(arena), walk->returned, 0};
  GPtrArray *paths = arena_list(arena);
  list_add(paths, path_copy(arena, &(Path){0}));
  return run(&walker, body, paths);
}
