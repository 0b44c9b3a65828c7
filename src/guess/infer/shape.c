#include "infer/shape.h"

#include "core/visits.h"

enum { MOST_PATHS = 24, MOST_FIXED = 12, MOST_CONSTANTS = 8 };

const Mover *shape_mover(const Shape *shape, const Expr *place) {
  FOR_EACH(const Mover, mover, shape->movers)
    if (expr_equal(mover->place, place))
      return mover;
  return NULL;
}

bool shape_moves(const Shape *shape, const Expr *expr) {
  FOR_EACH(const Mover, mover, shape->movers)
    if (form_has(expr, mover->place))
      return true;
  return false;
}

// Any other access to memory may alias an array that the loop writes.
static bool reads_memory(const Expr *expr) {
  if (!expr || expr->kind == EXPR_AT)
    return false;
  for (unsigned i = 0; i < expr->count; i++)
    if (reads_memory(expr->operands[i]))
      return true;
  return expr->kind == EXPR_INDEX || expr->kind == EXPR_DEREF || expr->kind == EXPR_APPLY;
}

bool shape_changes(const Shape *shape, const Expr *expr) {
  FOR_EACH(const Expr, location, shape->locations)
    if (location->kind == EXPR_ANYWHERE ? reads_memory(expr) : form_has(expr, location))
      return true;
  return shape_moves(shape, expr) || (shape->arrays->len && reads_memory(expr));
}

bool shape_has_deep_claim(const Shape *shape) {
  FOR_EACH(const Expr, claim, shape->claims)
    if (form_is_deep(claim))
      return true;
  return false;
}

Affine mover_progress(const Mover *mover) {
  return affine_between(mover->arena, mover->value, mover->origin);
}

const Expr *shape_own_condition(const Shape *shape, const Path *path) {
  g_autoptr(GPtrArray) own = g_ptr_array_new();
  FOR_EACH(const Expr, condition, path->conditions)
    if (!forms_have(shape->guard, condition) && shape_can_name(shape, condition))
      list_add(own, condition);
  return form_all(shape->arena, own);
}

Affine shape_advance(const Path *path, const Mover *mover) {
  const Expr *value = path_lookup(path, mover->place);
  return value ? affine_between(mover->arena, value, mover->place)
               : affine_constant(mover->arena, 0);
}

const Expr *shape_at_start(const Shape *shape, const Expr *expr) {
  FOR_EACH(const Mover, mover, shape->movers)
    expr = form_replace(shape->arena, expr, mover->place, mover->start);
  return expr;
}

typedef struct {
  const Shape *shape;
  const Path *entry;
  bool is_lost;
} Recall;

// Puts a value of the run from the function's entry in terms of what the loop sees.
static const Expr *recall_part(const Expr *expr, void *data) {
  Recall *recall = data;
  const Shape *shape = recall->shape;
  if (expr->kind == EXPR_INTEGER || expr->kind == EXPR_NULL)
    return expr;
  bool is_variable = expr->kind == EXPR_VARIABLE;
  if (is_variable && !path_lookup(recall->entry, expr) && !shape_mover(shape, expr) &&
      shape_can_name(shape, expr))
    return expr;
  FOR_EACH(const PathWrite, binding, recall->entry->bindings)
    if (expr_equal(binding->value, expr) && binding->place->kind == EXPR_VARIABLE &&
        !shape_mover(shape, binding->place) && shape_can_name(shape, binding->place))
      return binding->place;
  if (is_variable && expr->variable->kind <= VARIABLE_PARAMETER && shape_can_name(shape, expr))
    return expr_at(shape->arena, expr, label_pre());
  bool is_written = recall->entry->writes->len || shape->arrays->len || shape_mover(shape, expr);
  recall->is_lost |= is_variable || (form_is_lvalue(expr) && is_written);
  return NULL;
}

// The e of a precondition `place == e`, if that reads nothing which the loop changes.
static const Expr *required_value(const Shape *shape, const Expr *place) {
  const Contract *contract = shape->function->contract;
  FOR_EACH(const Clause, clause, contract ? contract->requires : NULL) {
    const Expr *test = form_tidy(shape->arena, clause->predicate);
    for (unsigned side = 0; side < 2 && test->kind == EXPR_EQUAL; side++)
      if (expr_equal(test->operands[side], place) && !reads_memory(test) &&
          !shape_changes(shape, test->operands[1 - side]))
        return test->operands[1 - side];
  }
  return NULL;
}

static const Expr *start_of(const Shape *shape, const Path *entry, const Expr *place) {
  const Expr *value = path_lookup(entry, place);
  if (!value && !shape->outer)
    value = required_value(shape, place);
  Recall recall = {shape, entry, false};
  const Expr *start = expr_rewrite(shape->arena, value ? value : place, recall_part, &recall);
  if (!recall.is_lost && !expr_contains(start, EXPR_CONDITIONAL) && form_size(start) < 12)
    return form_tidy(shape->arena, start);
  return expr_at(shape->arena, place, shape->loop->loop->entry);
}

static void count_from_base(Arena *arena, Mover *mover) {
  mover->value = mover->place;
  mover->origin = mover->start;
  if (mover->place->type->kind != TYPE_POINTER)
    return;
  const Expr *start = mover->start;
  if (start->kind == EXPR_ADDRESS && start->operands[0]->kind == EXPR_INDEX) {
    const Expr *array = start->operands[0]->operands[0];
    if (array->type->kind == TYPE_ARRAY) {
      Expr *decayed = expr_unary(arena, EXPR_CAST, mover->place->type, array);
      decayed->is_implicit = true;
      array = decayed;
    }
    start = expr_binary(arena, EXPR_ADD, array->type, array, start->operands[0]->operands[1]);
    mover->start = start = form_tidy(arena, start);
  }
  while (start->kind == EXPR_ADD || start->kind == EXPR_SUBTRACT)
    start = start->operands[0];
  mover->base = start->kind == EXPR_NULL ? NULL : start;
  mover->value = affine_expr(affine_between(arena, mover->place, mover->base));
  mover->origin = affine_expr(affine_between(arena, mover->start, mover->base));
}

static void find_movers(Shape *shape, const Path *entry) {
  Arena *arena = shape->arena;
  FOR_EACH(const Expr, location, shape->locations) {
    if (!form_is_lvalue(location) || !shape_can_name(shape, location))
      continue;
    bool is_truth = location->type->kind == TYPE_BOOLEAN;
    if (form_is_scalar(location) || is_truth)
      list_add(shape->movers,
               arena_copy(arena, &(Mover){.arena = arena, .place = location}, sizeof(Mover)));
    else if (location->type->kind != TYPE_FLOAT)
      forms_add(shape->arrays, form_root(location));
  }
  FOR_EACH(Mover, mover, shape->movers) {
    mover->start = start_of(shape, entry, mover->place);
    if (form_is_scalar(mover->place))
      count_from_base(arena, mover);
  }
}

static const Expr *index_from_base(const Expr *expr, void *data) {
  const Shape *shape = data;
  if ((expr->kind != EXPR_INDEX && expr->kind != EXPR_DEREF) || expr->type->kind == TYPE_SET)
    return NULL;
  const Mover *mover = shape_mover(shape, expr->operands[0]);
  if (!mover || !mover->value)
    return NULL;
  Affine index = affine_of(shape->arena, mover->value);
  if (expr->kind == EXPR_INDEX)
    index = affine_add(index, 1,
                       affine_of(shape->arena, expr_rewrite(shape->arena, expr->operands[1],
                                                            index_from_base, data)));
  return form_index(shape->arena, mover->base, affine_expr(index));
}

static void rebase_list(Shape *shape, GPtrArray *exprs) {
  for (unsigned i = 0; i < exprs->len; i++)
    exprs->pdata[i] = (void *)expr_rewrite(shape->arena, exprs->pdata[i], index_from_base, shape);
}

static void rebase_writes(Shape *shape, GPtrArray *writes) {
  Arena *arena = shape->arena;
  for (unsigned i = 0; i < writes->len; i++) {
    const PathWrite *write = writes->pdata[i];
    writes->pdata[i] =
        arena_copy(arena,
                   &(PathWrite){expr_rewrite(arena, write->place, index_from_base, shape),
                                expr_rewrite(arena, write->value, index_from_base, shape)},
                   sizeof(PathWrite));
  }
}

static void find_motion(const Shape *shape, Mover *mover) {
  bool rises = false, falls = false, is_steady = true;
  for (unsigned i = 0; i < shape->paths->len; i++) {
    Affine advance = shape_advance(shape->paths->pdata[i], mover);
    if (!affine_is_constant(advance)) {
      bool is_reset = !advance || affine_factor(advance, mover->place) < 0;
      rises |= is_reset || affine_factor_at(advance, 0) > 0;
      falls |= is_reset || affine_factor_at(advance, 0) < 0;
      is_steady = false;
      continue;
    }
    rises |= affine_offset(advance) > 0;
    falls |= affine_offset(advance) < 0;
    is_steady &= i == 0 || affine_offset(advance) == mover->step;
    mover->step = affine_offset(advance);
  }
  mover->direction = rises - falls;
  if (!is_steady)
    mover->step = 0;
}

static void follow_body(Shape *shape, Frames *frames) {
  PathWalk walk = {
      .arena = shape->arena, .program = shape->program, .frames = frames, .width = MOST_PATHS};
  shape->paths = paths_through(&walk, shape->loop->body);
  shape->checks = walk.checks;
  rebase_list(shape, shape->checks);
  FOR_EACH(Path, path, shape->paths) {
    rebase_list(shape, path->conditions);
    rebase_writes(shape, path->writes);
    rebase_writes(shape, path->bindings);
    FOR_EACH(const PathWrite, write, path->writes)
      if (expr_contains(write->place, EXPR_INDEX) && !shape_mover(shape, write->place) &&
          shape_can_name(shape, form_root(write->place)))
        forms_add(shape->arrays, form_root(write->place));
  }
  const Path *first = shape->paths->len ? shape->paths->pdata[0] : &(Path){0};
  FOR_EACH(const Expr, condition, first->conditions) {
    bool is_common = shape_can_name(shape, condition);
    FOR_EACH(const Path, path, shape->paths)
      is_common &= forms_have(path->conditions, condition);
    if (is_common)
      list_add(shape->guard, condition);
  }
  FOR_EACH(Mover, mover, shape->movers)
    find_motion(shape, mover);
}

static void add_claims(Shape *shape, const GPtrArray *clauses, bool is_in_contract) {
  FOR_EACH(const Clause, clause, clauses)
    forms_add(shape->claims, shape_guess(shape, clause->predicate, is_in_contract));
}

static bool note_proof_step(const Stmt *stmt, void *has_any) {
  *(bool *)has_any |= stmt->kind == STMT_ASSERT && stmt->clause->kind == GOAL_ASSERT &&
                      form_is_recursive(stmt->clause->predicate);
  return true;
}

static bool gather_claims(const Stmt *stmt, void *data) {
  Shape *shape = data;
  Arena *arena = shape->arena;
  // A step of a proof that compares two points inside an iteration says nothing of the top.
  if (stmt->kind == STMT_ASSERT && stmt->clause->kind == GOAL_ASSERT &&
      (!shape->has_proof_steps || shape_can_name_labels(shape, stmt->clause->predicate)))
    forms_add(shape->claims, shape_guess(shape, stmt->clause->predicate, false));
  if (stmt->kind == STMT_IF || (stmt->kind == STMT_ASSUME && !stmt->is_synthetic) ||
      (stmt->kind == STMT_ASSIGN && expr_contains(stmt->value, EXPR_CONDITIONAL)))
    forms_collect(form_tidy(arena, stmt->value), form_is_comparison, shape->tests);
  if (stmt->loop)
    add_claims(shape, stmt->loop->contract.invariants, false);
  if (stmt->contract)
    add_claims(shape, stmt->contract->ensures, false);
  if (stmt->kind == STMT_CALL && stmt->callee->contract && !stmt->callee->is_library) {
    GHashTable *arguments = arena_pointer_map(arena);
    const GPtrArray *parameters = stmt->callee->parameters;
    for (unsigned i = 0; i < MIN(list_length(parameters), list_length(stmt->arguments)); i++)
      g_hash_table_insert(arguments, parameters->pdata[i], stmt->arguments->pdata[i]);
    FOR_EACH(const Clause, clause, stmt->callee->contract->requires)
      if (form_is_deep(clause->predicate))
        forms_add(shape->claims,
                  form_tidy(arena, expr_substitute(arena, clause->predicate, arguments)));
  }
  return true;
}

static bool is_integer_place(const Expr *expr) {
  return type_is_integral(expr->type) && !expr_contains(expr, EXPR_INDEX) &&
         (form_is_lvalue(expr) || (expr->kind == EXPR_AT && form_is_lvalue(expr->operands[0])));
}

static bool is_integer_literal(const Expr *expr) {
  return expr->kind == EXPR_INTEGER && mpz_cmpabs_ui(expr->integer, 1) > 0 &&
         mpz_sizeinbase(expr->integer, 2) < 31;
}

static void gather_terms(Shape *shape, const GPtrArray *exprs) {
  g_autoptr(GPtrArray) places = g_ptr_array_new();
  FOR_EACH(const Expr, expr, exprs) {
    forms_collect(expr, is_integer_place, places);
    if (shape->constants->len < MOST_CONSTANTS)
      forms_collect(expr, is_integer_literal, shape->constants);
  }
  FOR_EACH(const Expr, place, places)
    if (shape->fixed->len < MOST_FIXED && !shape_moves(shape, place) &&
        shape_can_name(shape, place))
      forms_add(shape->fixed, place);
}

static void gather_context(Shape *shape) {
  const Contract *contract = shape->function->contract;
  if (contract)
    add_claims(shape, contract->ensures, true);
  FOR_EACH(const Path, path, shape->paths)
    FOR_EACH(const Expr, condition, path->conditions)
      forms_collect(condition, form_is_comparison, shape->tests);
  GPtrArray *near = arena_list(shape->arena);
  FOR_EACH(const Expr, test, shape->tests)
    list_add(near, test);
  FOR_EACH(const Mover, mover, shape->movers) {
    forms_add(near, mover->origin);
    FOR_EACH(const Path, path, shape->paths)
      forms_add(near, path_lookup(path, mover->place));
  }
  for (const Shape *outer = shape->outer; outer; outer = outer->outer)
    FOR_EACH(const Mover, mover, outer->movers)
      forms_add(near, mover->value);
  stmt_walk(shape->function->body, note_proof_step, &shape->has_proof_steps);
  stmt_walk(shape->function->body, gather_claims, shape);
  // A precondition on a parameter often holds of its later values too.
  if (contract)
    add_claims(shape, contract->requires, false);
  FOR_EACH(const Expr, claim, shape->claims)
    forms_collect(claim, form_is_comparison, shape->tests);
  gather_terms(shape, near);
  gather_terms(shape, shape->claims);
  gather_terms(shape, shape->checks);
  gather_terms(shape, shape->tests);
}

static Shape *shape_new(Arena *arena, const Program *program, const Function *function) {
  visits_note(program, function);
  Shape *shape = ARENA_NEW(arena, Shape);
  *shape = (Shape){.arena = arena, .program = program, .function = function};
  GPtrArray **lists[] = {&shape->visible, &shape->locations, &shape->movers, &shape->arrays,
                         &shape->guard,   &shape->claims,    &shape->tests,  &shape->fixed,
                         &shape->samples, &shape->constants};
  for (unsigned i = 0; i < G_N_ELEMENTS(lists); i++)
    *lists[i] = arena_list(arena);
  return shape;
}

typedef struct {
  const Stmt *wanted;
  bool is_found;
} Lookup;

static bool look_for(const Stmt *stmt, void *data) {
  Lookup *lookup = data;
  lookup->is_found |= stmt == lookup->wanted;
  return !lookup->is_found;
}

static bool holds(const Stmt *outer, const Stmt *inner) {
  Lookup lookup = {inner, false};
  stmt_walk(outer, look_for, &lookup);
  return lookup.is_found;
}

typedef struct {
  Arena *arena;
  const Program *program;
  const Function *function;
  Frames *frames;
  GPtrArray *shapes;
} Survey;

static void add_shape(const Stmt *loop, const Path *entry, void *data) {
  Survey *survey = data;
  if (!holds(survey->function->body, loop))
    return;
  Shape *shape = shape_new(survey->arena, survey->program, survey->function);
  shape->loop = loop;
  shape->neighbours = survey->shapes;
  FOR_EACH(const Variable, variable, loop->loop->visible)
    list_add(shape->visible, variable);
  FOR_EACH(const Shape, other, survey->shapes)
    if (holds(other->loop, loop))
      shape->outer = other;
  shape->locations = paths_loop_locations(survey->arena, survey->frames, loop);
  shape->before = entry->writes->len || shape->outer ? loop->loop->entry : label_pre();
  find_movers(shape, entry);
  follow_body(shape, survey->frames);
  gather_context(shape);
  list_add(survey->shapes, shape);
}

static bool note_loop(const Stmt *stmt, void *has_loop) {
  *(bool *)has_loop |= stmt->kind == STMT_LOOP;
  return true;
}

GPtrArray *shapes_of_function(Arena *arena, const Program *program, const Function *function) {
  Survey survey = {arena, program, NULL, frames_new(arena, program), arena_list(arena)};
  GPtrArray *bodies = arena_list(arena);
  list_add(bodies, function);
  FOR_EACH(const Function, owner, bodies) {
    FOR_EACH(const Function, callee, owner->callees)
      if (function_is_inlined(callee) && !g_ptr_array_find(bodies, callee, NULL))
        list_add(bodies, callee);
    bool has_loop = false;
    stmt_walk(owner->body, note_loop, &has_loop);
    survey.function = owner;
    if (has_loop && !owner->unsupported.what)
      paths_through(&(PathWalk){arena, program, survey.frames, 1, &survey, .on_loop = add_shape},
                    owner->body);
  }
  return survey.shapes;
}

Shape *shape_of_names(Arena *arena, const Program *program, const Function *function) {
  Shape *shape = shape_new(arena, program, function);
  FOR_EACH(const Variable, parameter, function->parameters)
    list_add(shape->visible, parameter);
  FOR_EACH(const Variable, global, program->globals)
    if (!global->owner && !global->is_string_literal)
      list_add(shape->visible, global);
  shape->before = label_pre();
  return shape;
}

Shape *shape_of_entry(Arena *arena, const Program *program, const Function *function) {
  Shape *shape = shape_of_names(arena, program, function);
  PathWalk walk = {.arena = arena,
                   .program = program,
                   .frames = frames_new(arena, program),
                   .width = MOST_PATHS / 3};
  shape->paths = paths_through(&walk, function->body);
  FOR_EACH(const Path, path, walk.returned)
    list_add(shape->paths, path);
  shape->checks = walk.checks;
  gather_context(shape);
  return shape;
}
