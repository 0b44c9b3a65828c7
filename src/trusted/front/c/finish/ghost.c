// Ghost code may write only ghost variables, and what pointers declared with \ghost point to. Such
// a pointer may in turn be given only the address of ghost memory.
#include "front/c/finish/ghost.h"

#include "analysis/interface.h"
#include "analysis/leaves.h"
#include "front/c/lower/places.h"
#include "front/c/lower/scope.h"

static bool writes_real_state(const Function *function) {
  const Footprint *writes = &function->interface->effects.writes;
  return writes->names_real || writes->pointees || writes->everything;
}

static bool is_ghost_place(const Loader *loader, const Expr *place);

static bool points_to_ghost(const Loader *loader, const Expr *pointer) {
  switch (pointer->kind) {
  case EXPR_NULL: return true;
  case EXPR_VARIABLE: return g_hash_table_contains(loader->ghost_pointers, pointer->variable);
  case EXPR_ADDRESS: return is_ghost_place(loader, pointer->operands[0]);
  case EXPR_CAST:
    if (pointer->operands[0]->type->kind == TYPE_ARRAY)
      return is_ghost_place(loader, pointer->operands[0]);
    G_GNUC_FALLTHROUGH;
  case EXPR_ADD:
  case EXPR_SUBTRACT: return points_to_ghost(loader, pointer->operands[0]);
  case EXPR_CONDITIONAL:
    return points_to_ghost(loader, pointer->operands[1]) &&
           points_to_ghost(loader, pointer->operands[2]);
  default: return false;
  }
}

static bool is_ghost_place(const Loader *loader, const Expr *place) {
  const Expr *root = place_root(place);
  if (root->kind == EXPR_VARIABLE)
    return root->variable->is_ghost || root->variable->kind == VARIABLE_TEMPORARY;
  if (root->kind == EXPR_DEREF || root->kind == EXPR_INDEX)
    return points_to_ghost(loader, root->operands[0]);
  bool is_ghost = root->kind == EXPR_UNION;
  for (unsigned i = 0; is_ghost && i < root->count; i++)
    is_ghost = is_ghost_place(loader, root->operands[i]);
  return is_ghost;
}

static void check_handover(Loader *loader, const Variable *variable, const Expr *value) {
  if (g_hash_table_contains(loader->ghost_pointers, variable) &&
      variable->type->kind == TYPE_POINTER && !points_to_ghost(loader, value))
    ghost_error(loader, value->range, "a pointer to \\ghost memory is given real memory");
}

static void check_call(Loader *loader, const Stmt *call) {
  const Function *callee = call->callee;
  for (unsigned i = 0; i < callee->parameters->len; i++)
    check_handover(loader, callee->parameters->pdata[i], call->arguments->pdata[i]);
  if (call->is_ghost && !callee->is_ghost && writes_real_state(callee))
    ghost_error(loader, call->range,
                arena_printf(loader->arena, "ghost code calls %s, which may write real memory",
                             callee->name));
}

static void check_write(Loader *loader, const Stmt *stmt) {
  const Expr *target = stmt->target;
  const Variable *variable = target->kind == EXPR_VARIABLE ? target->variable : NULL;
  if (!is_ghost_place(loader, target))
    ghost_error(loader, target->range,
                arena_printf(loader->arena, "ghost code cannot write %s, which is not ghost%s",
                             range_text(loader->arena, target->range),
                             place_variable(target) ? "" : " (declare the pointer with \\ghost)"));
  if (!variable || variable->type->kind != TYPE_POINTER)
    return;
  if (stmt->kind == STMT_ALLOCATE && stmt->is_automatic)
    g_hash_table_add(loader->ghost_pointers, (void *)variable);
  else if (variable->kind != VARIABLE_TEMPORARY && stmt->kind == STMT_ASSIGN)
    check_handover(loader, variable, stmt->value);
  else if (stmt->kind == STMT_ASSIGN && stmt->value->kind == EXPR_VARIABLE &&
           points_to_ghost(loader, stmt->value) &&
           stmt->value->range.start == variable->range.start &&
           stmt->value->range.end == variable->range.end)
    g_hash_table_add(loader->ghost_pointers, (void *)variable); // the old value in `*p++`
}

static bool check_statement(const Stmt *stmt, void *data) {
  Loader *loader = data;
  if (stmt->kind == STMT_CALL)
    check_call(loader, stmt);
  if (!stmt->is_ghost)
    return true;
  if (stmt->target)
    check_write(loader, stmt);
  bool is_bytes = stmt->kind == STMT_COPY || stmt->kind == STMT_FILL;
  if ((is_bytes && !points_to_ghost(loader, stmt->arguments->pdata[0])) ||
      (stmt->kind == STMT_FREE && !stmt->is_automatic) || stmt->kind == STMT_EXIT ||
      (stmt->kind == STMT_CONTRACT && !stmt->body))
    ghost_error(loader, stmt->range, "ghost code cannot change real memory or end the program");
  return true;
}

// Ghost code is not compiled, so what it calls must not guard the real code after it.
static bool refuse_stopping(const Stmt *stmt, void *data) {
  Function *function = data;
  if (stmt->kind == STMT_CALL && stmt->is_ghost && !stmt->callee->is_ghost &&
      stmt->callee->interface->effects.may_stop && !function->unsupported.what)
    function->unsupported = (Unsupported){
        "a ghost call to a function that may exit, or has a loop with no variant", stmt->range};
  return true;
}

static void check_frames(Loader *loader, Function *function) {
  bool has_frame = false;
  FOR_EACH(const Frame, frame, (function->contract ? function->contract->assigns : NULL)) {
    has_frame |= !frame->condition;
    FOR_EACH(const Expr, location, frame->locations) {
      if (!is_ghost_place(loader, location))
        ghost_error(loader, location->range, "a ghost function cannot assign real memory");
    }
  }
  if (!has_frame && function->is_called)
    ghost_error(loader, function->range, "a ghost function without a body needs an assigns clause");
}

static void check_pointer(void *variable, void *same, void *loader) {
  (void)same;
  const Variable *pointer = variable;
  if (pointer->initializer)
    check_handover(loader, pointer, pointer->initializer);
  if (pointer->in_memory && pointer->kind != VARIABLE_GLOBAL && pointer->type->kind == TYPE_POINTER)
    ghost_error(loader, pointer->range, "the address of a pointer to \\ghost memory is taken");
}

static bool holds_ghost_pointer(const Program *program, const GPtrArray *variables) {
  FOR_EACH(const Variable, variable, variables) {
    if (variable->is_ghost && type_holds_pointer(program, variable->type))
      return true;
  }
  return false;
}

// A ghost pointer that a function receives may lead to any ghost global.
static void expose_ghosts(const Program *program) {
  bool is_received = holds_ghost_pointer(program, program->globals);
  FOR_EACH(const Function, function, program->functions)
    is_received |= holds_ghost_pointer(program, function->parameters);
  FOR_EACH(Variable, global, is_received ? program->globals : NULL)
    global->escapes |= global->is_ghost && global->in_memory;
}

static void doubt_array(Loader *loader, const Variable *variable, const Expr *value) {
  if (!g_hash_table_lookup(loader->ghost_pointers, variable) &&
      (variable->in_memory || !points_to_ghost(loader, value)))
    g_hash_table_remove(loader->ghost_pointers, variable);
}

static bool doubt_arrays(const Stmt *stmt, void *loader) {
  for (unsigned i = 0; stmt->kind == STMT_CALL && i < stmt->callee->parameters->len; i++)
    doubt_array(loader, stmt->callee->parameters->pdata[i], stmt->arguments->pdata[i]);
  if (stmt->kind == STMT_ASSIGN && stmt->target->kind == EXPR_VARIABLE)
    doubt_array(loader, stmt->target->variable, stmt->value);
  return true;
}

void check_ghost_code(Loader *loader) {
  for (unsigned count = 0; count != g_hash_table_size(loader->ghost_pointers);) {
    count = g_hash_table_size(loader->ghost_pointers);
    FOR_EACH(const Function, function, loader->program->functions)
      stmt_walk(function->body, doubt_arrays, loader);
  }
  FOR_EACH(Function, function, loader->program->functions) {
    stmt_walk(function->body, check_statement, loader);
    stmt_walk(function->body, refuse_stopping, function);
    if (function->is_ghost && !function->body && !function->unsupported.what)
      check_frames(loader, function);
  }
  g_hash_table_foreach(loader->ghost_pointers, check_pointer, loader);
  expose_ghosts(loader->program);
}
