// A function that makes public calls in turn, so that the last gets a struct which the library has
// really built. Its parameters are the other arguments of all those calls.
#include "convention/library.h"

#include "convention/names.h"
#include "core/builder.h"
#include "core/print.h"

enum { DEEPEST = 3, MOST_TIMES = 5000 };

typedef struct {
  const Library *library;
  Arena *arena;
  History *history;
  Function *function;
  Stmt *body;
  GPtrArray *pointers; // Expr: the parameters that lead to memory of their own
  GHashTable *names;
  unsigned depth, maker; // which of a family's makers to prefer
} Builder;

static Variable *new_variable(const Builder *builder, const char *name, const Type *type,
                              VariableKind kind) {
  const char *own = name;
  for (unsigned number = 2; !g_hash_table_add(builder->names, (void *)own); number++)
    own = arena_printf(builder->arena, "%s_%u", name, number);
  Variable *variable = variable_new(builder->arena, own, type, kind, builder->function->range);
  variable->in_memory = type_is_aggregate(type) && kind != VARIABLE_TEMPORARY;
  list_add(kind == VARIABLE_PARAMETER ? builder->function->parameters : builder->body->locals,
           variable);
  return variable;
}

static const Expr *new_object(const Builder *builder, const char *name, const Type *type) {
  Variable *variable = new_variable(builder, name, type, VARIABLE_LOCAL);
  variable->in_memory = variable->escapes = variable->may_be_unset = true;
  return expr_variable(builder->arena, variable);
}

static void require(const Builder *builder, const Expr *predicate) {
  list_add(builder->function->contract->requires,
           clause_new(builder->arena, GOAL_REQUIRES, predicate, builder->function->range));
}

static void assume(const Builder *builder, GPtrArray *statements, const Expr *predicate) {
  Stmt *stmt = stmt_new(builder->arena, STMT_ASSUME, builder->function->range);
  stmt->value = predicate;
  stmt->is_synthetic = true;
  list_add(statements, stmt);
}

static void add_callee(const Builder *builder, const Function *callee) {
  Interface *own = builder->function->interface;
  const Interface *other = callee->interface;
  list_add(builder->function->callees, callee);
  FOR_EACH(const Leaf, leaf, other->views.leaves)
    leaves_add(builder->arena, own->views.leaves, *leaf);
  own->views.bytes = own->views.bytes_in_search |= other->views.bytes_in_search;
}

// --- One call ---

typedef struct {
  const Entry *entry;
  GHashTable *arguments; // each parameter to its Expr
  GPtrArray *built;      // Variable: the parameters that get a struct of the history's own
  const Expr *object;    // the one that the history is about; NULL until it is made
} Call;

static const Expr *build(Builder *builder, const Family *family);

static const Subject *subject_behind(const Entry *entry, const Variable *parameter) {
  FOR_EACH(const Subject, subject, entry->subjects)
    if (subject->object && expr_mentions(subject->object, parameter))
      return subject;
  return NULL;
}

// False if it lies inside something that the caller fills in.
static bool pass_subject(Builder *builder, Call *call, const Variable *parameter,
                         const Subject *subject, bool is_main) {
  Arena *arena = builder->arena;
  const Program *program = builder->library->program;
  const Cell *cell = subject->cell;
  if (cell && cell_parent(cell) && (!cell->pointer || cell_parent(cell->pointer)))
    return false;
  const Expr *place =
      is_main && call->object ? call->object
      : subject->role != ROLE_MAKER
          ? build(builder, subject->family)
          : new_object(builder, parameter->name, cell ? cell->type : parameter->type->element);
  if (!place)
    return false;
  if (is_main && !call->object)
    call->object = cell ? place : expr_unary(arena, EXPR_DEREF, subject->family->type, place);
  const Expr *argument =
      parameter->type->kind == TYPE_POINTER ? phrase_address(program, place) : place;
  if (!type_equal(argument->type, parameter->type))
    argument = expr_unary(arena, EXPR_CAST, parameter->type, argument);
  g_hash_table_insert(call->arguments, (void *)parameter, (void *)argument);
  list_add(call->built, parameter);
  return true;
}

static void pass_input(const Builder *builder, const Call *call, const Variable *parameter,
                       unsigned earlier) {
  Arena *arena = builder->arena;
  const Expr *input = expr_variable(
      arena, new_variable(builder, parameter->name, parameter->type, VARIABLE_PARAMETER));
  g_hash_table_insert(call->arguments, (void *)parameter, (void *)input);
  if (parameter->type->kind != TYPE_POINTER || parameter->type->element->kind == TYPE_FUNCTION)
    return;
  for (unsigned i = 0; i < earlier; i++)
    require(builder, phrase_if_not_null(arena, input,
                                        phrase_apart(builder->library->program,
                                                     builder->pointers->pdata[i], input)));
  list_add(builder->pointers, input);
}

static bool find_global(const Expr *expr, void *found) {
  *(bool *)found |= expr->kind == EXPR_VARIABLE && expr->variable->kind == VARIABLE_GLOBAL;
  return true;
}

// An earlier call may have changed an argument, so they are also assumed where the call stands.
static void keep_conventions(const Builder *builder, const Call *call, const GPtrArray *predicates,
                             GPtrArray *statements) {
  FOR_EACH(const Expr, predicate, predicates) {
    bool needs_state = false;
    expr_walk(predicate, find_global, &needs_state);
    FOR_EACH(const Variable, parameter, call->built)
      needs_state |= expr_mentions(predicate, parameter);
    const Expr *said = expr_substitute(builder->arena, predicate, call->arguments);
    if (!needs_state)
      require(builder, said);
    if (!expr_contains(predicate, EXPR_SEPARATED))
      assume(builder, statements, said);
  }
}

static bool pass_arguments(Builder *builder, Call *call, const Subject *main) {
  const Entry *entry = call->entry;
  FOR_EACH(const Variable, parameter, entry->function->parameters) {
    const Subject *subject = subject_behind(entry, parameter);
    if (subject && !pass_subject(builder, call, parameter, subject, subject == main))
      return false;
  }
  unsigned earlier = builder->pointers->len;
  FOR_EACH(const Variable, parameter, entry->function->parameters)
    if (!g_hash_table_contains(call->arguments, parameter))
      pass_input(builder, call, parameter, earlier);
  return true;
}

static const char *call_text(Arena *arena, const Stmt *call) {
  const char *text = "";
  FOR_EACH(const Expr, argument, call->arguments)
    text = arena_printf(arena, "%s%s%s", text, text[0] ? ", " : "",
                        expr_print(arena, pointer_uncast(argument)));
  return arena_printf(arena, "%s(%s)", call->callee->name, text);
}

// Returns the statements' list inside a loop that runs `times` times.
static GPtrArray *repeat(const Builder *builder, const Expr *times) {
  Arena *arena = builder->arena;
  Range range = builder->function->range;
  const Expr *count =
      expr_variable(arena, new_variable(builder, "turn", times->type, VARIABLE_TEMPORARY));
  Stmt *loop = stmt_new(arena, STMT_LOOP, range), *body = stmt_new(arena, STMT_BLOCK, range);
  Stmt *test = stmt_new(arena, STMT_IF, range), *leave = stmt_new(arena, STMT_LEAVE, range);
  Stmt *start = stmt_assign(arena, count, expr_small(arena, 0), range);
  Stmt *step = stmt_assign(
      arena, count, expr_binary(arena, EXPR_ADD, times->type, count, expr_small(arena, 1)), range);
  start->is_synthetic = step->is_synthetic = test->is_synthetic = true;
  leave->leaves = loop;
  test->value = expr_test(arena, EXPR_GREATER_EQUAL, count, times);
  test->body = leave;
  loop->body = body;
  list_add(body->statements, test);
  list_add(body->statements, step);
  list_add(builder->body->statements, start);
  list_add(builder->body->statements, loop);
  require(builder, phrase_at_most(arena, times, MOST_TIMES));
  return body->statements;
}

// Sets `*object` if `main` is made by it. NULL if no such call can be built.
static const Stmt *add_call(Builder *builder, const Subject *main, const Expr **object,
                            bool repeats) {
  Arena *arena = builder->arena;
  const Entry *entry = main->entry;
  const Function *callee = entry->function->inner;
  Call call = {entry, arena_pointer_map(arena), arena_list(arena), *object};
  if (!entry->is_wanted || callee->presumed || !pass_arguments(builder, &call, main))
    return NULL;
  const Expr *times =
      repeats ? expr_variable(arena,
                              new_variable(builder, "times", type_int(arena, "unsigned", 32, false),
                                           VARIABLE_PARAMETER))
              : NULL;
  GPtrArray *statements = times ? repeat(builder, times) : builder->body->statements;
  keep_conventions(builder, &call, entry->requires, statements);
  keep_conventions(builder, &call, entry->outer, statements);
  Stmt *stmt = stmt_new(arena, STMT_CALL, callee->range);
  stmt->callee = callee;
  stmt->arguments = arena_list(arena);
  FOR_EACH(const Variable, parameter, callee->parameters)
    list_add(stmt->arguments, g_hash_table_lookup(call.arguments, parameter));
  list_add(statements, stmt);
  add_callee(builder, callee);
  const char *text = call_text(arena, stmt);
  if (main->role == ROLE_MAKER && callee->result) {
    stmt->target = expr_variable(
        arena, new_variable(builder, "made", callee->result->type, VARIABLE_TEMPORARY));
    g_hash_table_insert(call.arguments, callee->result, (void *)stmt->target);
    const Expr *claims[] = {main->premise, main->success};
    for (unsigned i = 0; i < G_N_ELEMENTS(claims); i++)
      if (claims[i])
        assume(builder, statements, expr_substitute(arena, claims[i], call.arguments));
  }
  if (main->object && !call.object) {
    const Expr *kept =
        expr_variable(arena, new_variable(builder, "object", callee->result->type, VARIABLE_LOCAL));
    ((Variable *)kept->variable)->escapes = kept->variable->in_memory;
    list_add(statements, stmt_assign(arena, kept, stmt->target, callee->range));
    call.object = phrase_replace(arena, main->object, expr_variable(arena, callee->result), kept);
    text = arena_printf(arena, "%s = %s", kept->variable->name, text);
  }
  list_add(builder->history->calls,
           times ? arena_printf(arena, "repeat (%s) %s", times->variable->name, text) : text);
  *object = call.object;
  return stmt;
}

// --- The whole ---

static bool starts_state(const Subject *subject) {
  return subject->family->type
             ? subject->role == ROLE_MAKER
             : subject->is_written && name_says_initialise(subject->entry->function->name);
}

unsigned family_count_makers(const Family *family) {
  unsigned count = 0;
  FOR_EACH(const Subject, subject, family->subjects)
    count += starts_state(subject);
  return count;
}

static bool make(Builder *builder, const Family *family, const Expr **object) {
  unsigned count = family_count_makers(family), skipped = count ? builder->maker % count : 0;
  FOR_EACH(const Subject, subject, builder->depth < DEEPEST ? family->subjects : NULL) {
    if (!starts_state(subject) || skipped-- > 0)
      continue;
    builder->depth++;
    bool is_made = add_call(builder, subject, object, false) != NULL;
    builder->depth--;
    return is_made;
  }
  return !family->type;
}

static const Expr *build(Builder *builder, const Family *family) {
  const Expr *object = NULL;
  return make(builder, family, &object) ? object : NULL;
}

static Function *function_like(Arena *arena, const Function *last) {
  Function *function = ARENA_NEW(arena, Function);
  *function = (Function){.name = last->name,
                         .range = last->range,
                         .extent = last->extent,
                         .parameters = arena_list(arena),
                         .contract = contract_new(arena, (Range){0}),
                         .is_history = true,
                         .position = last->position,
                         .callees = arena_list(arena),
                         .component = last->component,
                         .interface = ARENA_NEW(arena, Interface)};
  function->interface->effects = (Effects){.reads = {.pointees = true, .everything = true},
                                           .writes = {.pointees = true, .everything = true},
                                           .allocates = true,
                                           .frees = true,
                                           .copies = true,
                                           .holds_unset = true};
  function->interface->views.leaves = arena_list(arena);
  return function;
}

const History *history_new(Arena *arena, const Library *library, const Subject *last,
                           unsigned maker, const GPtrArray *steps) {
  History *history = ARENA_NEW(arena, History);
  Function *function = function_like(arena, last->entry->function);
  *history = (History){function, NULL, arena_list(arena)};
  Builder builder = {library,
                     arena,
                     history,
                     function,
                     stmt_new(arena, STMT_BLOCK, function->range),
                     arena_list(arena),
                     arena_string_map(arena),
                     0,
                     maker};
  function->body = builder.body;
  FOR_EACH(const Function, other, library->program->functions)
    g_hash_table_add(builder.names, (void *)other->name);
  const Expr *object = NULL;
  bool is_made = starts_state(last) || make(&builder, last->family, &object);
  FOR_EACH(const Subject, step, steps)
    is_made = is_made && add_call(&builder, step, &object, true);
  history->last = is_made ? add_call(&builder, last, &object, false) : NULL;
  FOR_EACH(const Family, family, library->families)
    function->is_main |= !family->type;
  return history->last ? history : NULL;
}
