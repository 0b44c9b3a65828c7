// What `pure`, `const`, `leaf` and `malloc` promise of a function's effects. Optimisers drop, merge
// and reorder calls on their word.
#include "front/c/finish/purity.h"

#include "analysis/accesses.h"
#include "analysis/interface.h"
#include "front/c/link/linkage.h"
#include "front/c/link/promises.h"

#include <string.h>

void trust_purity(Loader *loader) {
  Arena *arena = loader->arena;
  FOR_EACH(Function, function, loader->program->functions) {
    if (function->body || function->contract || function->is_library ||
        function->unsupported.what || function_linked(loader, function) != function ||
        !(promises_of(loader, function)->flags & PROMISES_NO_WRITES))
      continue;
    Frame frame = {clause_new(arena, GOAL_ASSIGNS, NULL, function->range),
                   .locations = arena_list(arena)};
    function->contract = ARENA_NEW(arena, Contract);
    *function->contract = (Contract){.range = function->range, .assigns = arena_list(arena)};
    list_add(function->contract->assigns, arena_copy(arena, &frame, sizeof frame));
  }
}

static bool holds_pointer(const Type *type) {
  FOR_EACH(const Field, field, (type->kind == TYPE_STRUCT ? type->fields : NULL)) {
    if (holds_pointer(field->type))
      return true;
  }
  return type->kind == TYPE_POINTER || (type->kind == TYPE_ARRAY && holds_pointer(type->element));
}

// What the bodies that a call runs do, beyond what Effects tells.
typedef struct {
  bool reads_variable; // a global that can change, or an input
  bool follows_pointer, has_outside_pointer;
  bool stores_pointer; // where it outlives the call
  const Expr *literal; // a compound literal that was just made, and holds no pointer
} Habits;

static void note_access(AccessKind kind, const Expr *place, void *data) {
  Habits *habits = data;
  const Variable *variable = place ? place_variable(place) : NULL;
  habits->follows_pointer |= !variable && kind != ACCESS_ADDRESS;
  if (!variable || variable->kind != VARIABLE_GLOBAL || variable->is_ghost)
    return;
  bool can_change =
      !variable->read_only && (!variable->is_static || variable->is_assigned || variable->escapes);
  habits->reads_variable |= can_change && kind == ACCESS_READ;
  habits->has_outside_pointer |= can_change || holds_pointer(variable->type);
}

static bool find_address_from_number(const Expr *expr, void *habits) {
  ((Habits *)habits)->has_outside_pointer |= expr->kind == EXPR_CAST &&
                                             expr->type->kind == TYPE_POINTER &&
                                             type_is_integral(expr->operands[0]->type);
  return true;
}

static bool find_pointer(const Expr *expr, void *found) {
  bool is_zero = expr->kind == EXPR_NULL || (expr->kind == EXPR_AGGREGATE && !expr->count);
  if (is_zero || expr->kind == EXPR_FUNCTION)
    return false;
  if (expr->kind == EXPR_AGGREGATE)
    return true;
  *(bool *)found |=
      holds_pointer(expr->type) || (expr->kind == EXPR_CAST && expr->type->kind == TYPE_INT &&
                                    expr->operands[0]->type->kind == TYPE_POINTER);
  return false;
}

static bool note_statement(const Stmt *stmt, void *data) {
  Habits *habits = data;
  if (stmt->is_ghost)
    return false;
  accesses_of_statement(stmt, &(AccessVisitor){note_access, habits});
  expr_walk(stmt->value, find_address_from_number, habits);
  habits->reads_variable |= stmt->kind == STMT_INPUT && !stmt->is_synthetic;
  const Variable *target = stmt->kind == STMT_ASSIGN ? place_variable(stmt->target) : NULL;
  bool has_pointer = false;
  if (stmt->kind == STMT_ASSIGN && !(habits->literal && expr_equal(stmt->value, habits->literal)))
    expr_walk(stmt->value, find_pointer, &has_pointer);
  habits->stores_pointer |= has_pointer && (!target || target->kind == VARIABLE_GLOBAL);
  if (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_CALL)
    habits->literal = stmt->kind == STMT_ASSIGN && stmt->is_synthetic && target &&
                              target->kind == VARIABLE_LOCAL && !has_pointer
                          ? stmt->target
                          : NULL;
  habits->stores_pointer |=
      stmt->kind == STMT_COPY && holds_pointer(stmt_bulk_type(stmt->arguments->pdata[1]));
  return true;
}

static Habits habits_of(Loader *loader, const Function *function) {
  Habits habits = {0};
  FOR_EACH(const Variable, parameter, function->parameters)
    habits.has_outside_pointer |= holds_pointer(parameter->type);
  FOR_EACH(const Function, each, function_reachable(loader->arena, function)) {
    if (each->body && !(each->is_library && each->contract)) {
      stmt_walk(each->body, note_statement, &habits);
      continue;
    }
    bool takes_pointer = false;
    FOR_EACH(const Variable, parameter, each->parameters)
      takes_pointer |= holds_pointer(parameter->type);
    habits.follows_pointer |= takes_pointer;
    habits.has_outside_pointer |= each->result && holds_pointer(each->result->type);
    FOR_EACH(const Frame, frame, (each->contract ? each->contract->assigns : NULL))
      habits.has_outside_pointer |= frame->locations->len > 0; // it may name any pointer
    if (each->is_library)
      continue;
    habits.reads_variable |= !(promises_of(loader, each)->flags & PROMISES_NO_READS);
    habits.stores_pointer |= takes_pointer && !footprint_is_empty(&each->interface->effects.writes);
  }
  return habits;
}

static bool leaves_its_file(Loader *loader, const Function *function) {
  FOR_EACH(const Function, each, function_reachable(loader->arena, function)) {
    if (each->body && !each->is_library && !each->is_static &&
        each->range.file != function->range.file)
      return true;
  }
  return false;
}

// NULL if it plainly keeps them.
static const char *broken_promise(Loader *loader, const Function *function, unsigned flags) {
  const Effects *effects = &function->interface->effects;
  const Footprint *writes = &effects->writes;
  Habits habits = flags & (PROMISES_NO_WRITES | PROMISES_NEW_RESULT) ? habits_of(loader, function)
                                                                     : (Habits){0};
  if (flags & PROMISES_NO_WRITES) {
    if (writes->names_real ||
        (writes->pointees && (habits.has_outside_pointer || !function->body)) ||
        writes->everything || effects->allocates || effects->frees)
      return "a pure or const function that may write memory (prove `assigns \\nothing`)";
    if (effects->exits)
      return "a pure or const function that may end the program";
  }
  if (!function->body)
    return NULL;
  if (flags & PROMISES_LEAF && leaves_its_file(loader, function))
    return "a leaf function that calls into another file";
  if (flags & PROMISES_NO_READS &&
      (habits.reads_variable || (habits.follows_pointer && habits.has_outside_pointer)))
    return "a const function that may read memory which can change (make it pure)";
  if (flags & PROMISES_NEW_RESULT && habits.stores_pointer)
    return "a function with the attribute malloc that stores a pointer in memory";
  return NULL;
}

void check_purity(Loader *loader) {
  FOR_EACH(const Function, named, loader->program->functions) {
    unsigned flags = promises_of(loader, named)->flags;
    Function *function = (Function *)function_called(loader, named);
    if (!flags || !function || function->is_library || function->unsupported.what ||
        (!function->body && !function->contract))
      continue;
    const char *broken = broken_promise(loader, function, flags);
    if (!broken && flags & PROMISES_NO_WRITES && function->body &&
        function->interface->effects.may_stop)
      program_assume(loader->program, NULL, function->range,
                     arena_printf(loader->arena,
                                  "'%s' is pure or const, so each call of it returns",
                                  function->name));
    if (broken)
      *(function->body ? &function->unsupported : &function->unsupported_contract) =
          (Unsupported){broken, function->range};
  }
}
