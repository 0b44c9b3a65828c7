// The globals that hold their initial value for ever: no code assigns them or takes their address.
#include "pipeline/whole.h"

typedef struct {
  GHashTable *changeable; // Variable
  bool calls_unknown;     // code that may write whatever has external linkage
} Search;

static void note_changeable(Search *search, const Expr *place) {
  while (place->kind == EXPR_FIELD ||
         (place->kind == EXPR_INDEX && expr_member_type(place->operands[0])->kind == TYPE_ARRAY))
    place = place->operands[0];
  if (place->kind == EXPR_VARIABLE)
    g_hash_table_add(search->changeable, (void *)place->variable);
}

static bool find_addresses(const Expr *expr, void *search) {
  if (expr->kind == EXPR_ADDRESS ||
      (expr->kind == EXPR_CAST && expr_member_type(expr->operands[0])->kind == TYPE_ARRAY))
    note_changeable(search, expr->operands[0]);
  return true;
}

// A constant is not \valid, so it must stay a variable where an annotation asks that.
static bool find_validity(const Expr *expr, void *search) {
  if (expr->kind == EXPR_VALID)
    expr_walk(expr, find_addresses, search);
  return true;
}

static void read_frames(Search *search, const Contract *contract) {
  FOR_EACH(const Frame, frame, contract ? contract->assigns : NULL) {
    FOR_EACH(const Expr, location, frame->locations) {
      note_changeable(search, location);
      expr_walk(location, find_addresses, search);
    }
  }
}

static bool read_statement(const Stmt *stmt, void *data) {
  Search *search = data;
  if (stmt->target)
    note_changeable(search, stmt->target);
  expr_walk(stmt->target, find_addresses, search);
  expr_walk(stmt->value, find_addresses, search);
  FOR_EACH(const Expr, argument, stmt->arguments)
    expr_walk(argument, find_addresses, search);
  read_frames(search, stmt->contract);
  const Function *callee = stmt->callee;
  search->calls_unknown |=
      callee && !callee->body && !(callee->contract && list_length(callee->contract->assigns));
  return true;
}

void constants_find(Program *program) {
  g_autoptr(GHashTable) changeable = g_hash_table_new(NULL, NULL);
  Search search = {changeable, false};
  FOR_EACH(const Variable, global, program->globals)
    expr_walk(global->initializer, find_addresses, &search);
  FOR_EACH(const LogicFunction, definition, program->logic_functions)
    expr_walk(definition->body, find_validity, &search);
  FOR_EACH(const Function, function, program->functions) {
    stmt_walk(function->body, read_statement, &search);
    stmt_walk_exprs(function->body, find_validity, &search);
    contract_walk_exprs(function->contract, find_validity, &search);
    // A contract may hand out an address.
    if (!function->body)
      contract_walk_exprs(function->contract, find_addresses, &search);
    read_frames(&search, function->contract);
  }
  FOR_EACH(Variable, global, program->globals) {
    global->read_only |= global->initializer && !global->is_volatile && global->range.file &&
                         !global->range.file->is_library &&
                         (global->is_static || !search.calls_unknown) &&
                         !g_hash_table_contains(changeable, global);
  }
}
