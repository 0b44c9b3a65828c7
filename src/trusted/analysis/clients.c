#include "analysis/clients.h"

static const char memo_key;

typedef struct {
  Program *program;
  Arena *arena;
  Function *client;
  const Expr *handle, *storage; // NULL for the static variables
} Writer;

static Stmt *add(const Writer *writer, const Stmt *block, StmtKind kind) {
  Stmt *stmt = stmt_new(writer->arena, kind, writer->client->range);
  list_add(block->statements, stmt);
  return stmt;
}

static void add_assignment(const Writer *writer, const Stmt *block, const Expr *target,
                           const Expr *value) {
  list_add(block->statements, stmt_assign(writer->arena, target, value, writer->client->range));
}

static const Expr *add_local(const Writer *writer, const Stmt *block, const Type *type,
                             bool in_memory) {
  Variable *local = variable_new(writer->arena, "own", type,
                                 in_memory ? VARIABLE_LOCAL : VARIABLE_TEMPORARY, (Range){0});
  local->in_memory = in_memory;
  list_add(block->locals, local);
  return expr_variable(writer->arena, local);
}

static const Expr *add_input(const Writer *writer, const Stmt *block, const Type *type,
                             bool in_memory) {
  return add(writer, block, STMT_INPUT)->target = add_local(writer, block, type, in_memory);
}

// Returns a block that may or may not be run.
static Stmt *add_option(const Writer *writer, const Stmt *block) {
  const Expr *choice = add_input(writer, block, type_byte(), false);
  Stmt *test = add(writer, block, STMT_IF);
  Stmt *option = stmt_new(writer->arena, STMT_BLOCK, writer->client->range);
  test->value = expr_test(writer->arena, EXPR_EQUAL, choice, expr_small(writer->arena, 0));
  test->body = option;
  return option;
}

static const Expr *null_like(const Writer *writer, const Expr *pointer) {
  return expr_new(writer->arena, EXPR_NULL, pointer->type, (Range){0}, 0, NULL);
}

static const Expr *address_of(const Writer *writer, const Expr *place) {
  return expr_unary(writer->arena, EXPR_ADDRESS,
                    type_pointer(writer->arena, &writer->program->target, place->type), place);
}

static const Expr *argument_for(const Writer *writer, const Stmt *block, const ClientCall *call,
                                const Variable *parameter) {
  const Type *type = parameter->type;
  bool is_nullable = g_ptr_array_find(call->nullable, parameter, NULL);
  if (parameter != call->handle && !g_ptr_array_find(call->outputs, parameter, NULL))
    return add_input(writer, block, type, false);
  const Expr *argument = add_local(writer, block, type, false);
  add_assignment(writer, block, argument,
                 parameter != call->handle
                     ? address_of(writer, add_input(writer, block, type->element, true))
                 : type_equal(type, writer->handle->type) ? writer->handle
                                                          : address_of(writer, writer->handle));
  if (is_nullable)
    add_assignment(writer, add_option(writer, block), argument, null_like(writer, argument));
  else
    add(writer, block, STMT_ASSUME)->value =
        expr_test(writer->arena, EXPR_NOT_EQUAL, argument, null_like(writer, argument));
  return argument;
}

static const Expr *is_alive(const Writer *writer) {
  return expr_unary(writer->arena, EXPR_VALID, type_boolean(), writer->handle);
}

// Returns a block that is left out if the caller goes on with the pointer that it had.
static const Stmt *add_unless_kept(const Writer *writer, const Stmt *block) {
  const Stmt *rest = add(writer, block, STMT_BLOCK), *keeping = add_option(writer, rest);
  add(writer, keeping, STMT_ASSUME)->value = is_alive(writer);
  add(writer, keeping, STMT_LEAVE)->leaves = rest;
  return rest;
}

static void add_call(const Writer *writer, const Stmt *block, const ClientCall *call) {
  Arena *arena = writer->arena;
  const Function *callee = call->entry->inner;
  GHashTable *values = arena_pointer_map(arena);
  GPtrArray *arguments = arena_list(arena);
  FOR_EACH(const Variable, parameter, callee->parameters) {
    list_add(arguments, argument_for(writer, block, call, parameter));
    g_hash_table_insert(values, (void *)parameter, arguments->pdata[arguments->len - 1]);
  }
  bool is_by_value = call->handle && type_equal(call->handle->type, writer->handle->type);
  const Expr *was_null = is_by_value ? add_local(writer, block, type_byte(), false) : NULL;
  if (was_null)
    add_assignment(writer, block, was_null,
                   expr_test(arena, EXPR_EQUAL, writer->handle, null_like(writer, writer->handle)));
  Stmt *stmt = add(writer, block, STMT_CALL);
  stmt->callee = callee;
  stmt->arguments = arguments;
  if (!g_ptr_array_find(writer->client->callees, callee, NULL))
    list_add(writer->client->callees, callee);
  if (callee->result) {
    stmt->target = add_local(writer, block, callee->result->type, false);
    g_hash_table_insert(values, callee->result, (void *)stmt->target);
  }
  if (call->success)
    add(writer, block, STMT_ASSUME)->value = expr_substitute(arena, call->success, values);
  if (call->gives_handle)
    add_assignment(writer, call->handle ? add_unless_kept(writer, block) : block, writer->handle,
                   stmt->target);
  else if (was_null)
    add(writer, block, STMT_ASSUME)->value =
        expr_test(arena, EXPR_OR, expr_test(arena, EXPR_NOT_EQUAL, was_null, expr_small(arena, 0)),
                  is_alive(writer));
}

static void add_starts(const Writer *writer, const Stmt *body, const ClientPlan *plan) {
  const Stmt *choice = add(writer, body, STMT_BLOCK);
  const Expr *handle = writer->handle, *storage = writer->storage;
  FOR_EACH(const ClientCall, start, plan->starts) {
    const Stmt *option = add_option(writer, choice);
    bool is_in_place = start->handle && type_equal(start->handle->type, handle->type);
    add_assignment(writer, option, handle,
                   is_in_place ? address_of(writer, storage) : null_like(writer, handle));
    add_call(writer, option, start);
    add(writer, option, STMT_LEAVE)->leaves = choice;
  }
  if (plan->starts_zeroed) {
    add_assignment(writer, choice, storage,
                   expr_new(writer->arena, EXPR_AGGREGATE, storage->type, (Range){0}, 0, NULL));
    add_assignment(writer, choice, handle, address_of(writer, storage));
  } else if (plan->starts_null) {
    add_assignment(writer, choice, handle, null_like(writer, handle));
  } else {
    add(writer, choice, STMT_RETURN);
  }
}

// Adds those that do not close it to `text`, which may be NULL.
static const char *names_of(Arena *arena, const char *glue, const char *text,
                            const GPtrArray *calls) {
  FOR_EACH(const ClientCall, call, calls)
    if (!call->closes)
      text =
          text ? arena_printf(arena, "%s%s%s", text, glue, call->entry->name) : call->entry->name;
  return text;
}

static const char *assumption_of(Arena *arena, const Function *entry, const ClientPlan *plan) {
  const char *start = !plan->pointer        ? "the initial values"
                      : plan->starts_zeroed ? "zeros"
                      : plan->starts_null   ? "NULL"
                                            : NULL;
  const char *steps = names_of(arena, ", ", NULL, plan->steps);
  return arena_printf(arena, "the %s that outside callers give %s starts from %s%s%s",
                      plan->pointer ? plan->pointer->element->name : "static state", entry->name,
                      names_of(arena, " or ", start, plan->starts),
                      steps ? ", and goes only through " : "", steps ? steps : "");
}

void client_add(Program *program, const Function *entry, const ClientPlan *plan) {
  Arena *arena = program->arena;
  Stmt *body = stmt_new(arena, STMT_BLOCK, entry->range);
  Function *client = ARENA_NEW(arena, Function);
  *client = (Function){.name = entry->name,
                       .range = entry->range,
                       .parameters = arena_list(arena),
                       .body = body,
                       .is_main = !plan->pointer,
                       .is_history = true,
                       .callees = arena_list(arena)};
  Writer writer = {program, arena, client, NULL, NULL};
  if (plan->pointer) {
    writer.handle = add_local(&writer, body, plan->pointer, true);
    writer.storage = add_local(&writer, body, plan->pointer->element, true);
    add_starts(&writer, body, plan);
  }
  Stmt *loop = add(&writer, body, STMT_LOOP);
  loop->body = stmt_new(arena, STMT_BLOCK, entry->range);
  const Stmt *turn = add(&writer, loop->body, STMT_BLOCK);
  FOR_EACH(const ClientCall, step, plan->steps) {
    const Stmt *option = add_option(&writer, turn);
    add_call(&writer, option, step);
    add(&writer, option, STMT_LEAVE)->leaves = step->closes ? loop : turn;
  }
  g_assert(g_ptr_array_find(client->callees, entry->inner, NULL));
  g_hash_table_insert(program_memo(program, &memo_key), (void *)entry, client);
  program_assume(program, entry, entry->range, assumption_of(arena, entry, plan));
}

const Function *client_of(const Program *program, const Function *entry) {
  return g_hash_table_lookup(program_memo(program, &memo_key), entry);
}
