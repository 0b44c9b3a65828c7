// Memory in a derivation. A write to one cell is a substitution that asks, at each read, whether it
// is of that cell. Any other change makes the reads that it may touch speak of another memory.
#include "core/traits.h"
#include "derive/derivation.h"

static void add_frame(Effect *effect, const Frame *frame) {
  FOR_EACH(const Expr, location, frame->locations) {
    const Type *type = expr_member_type(location);
    if (location->kind == EXPR_VARIABLE && !location->variable->in_memory)
      list_add(effect->variables, location->variable);
    else if (type->kind == TYPE_VOID || type_is_aggregate(type))
      effect->changes_all = true;
    else
      list_add(effect->locations, location);
  }
}

static bool find_allocation(const Stmt *stmt, void *data) {
  Effect *effect = data;
  const Contract *contract = stmt->kind == STMT_CALL ? stmt->callee->contract : NULL;
  effect->changes_blocks |= stmt->kind == STMT_ALLOCATE || stmt->kind == STMT_FREE ||
                            (contract && (frames_name_any(contract->allocations) ||
                                          frames_name_any(contract->deallocations)));
  return true;
}

static bool find_deep_allocation(const Stmt *stmt, void *data) {
  const Effect *effect = data;
  if (stmt->kind == STMT_CALL) {
    const GPtrArray *callees = function_reachable(effect->derivation->arena, stmt->callee);
    FOR_EACH(const Function, callee, callees)
      stmt_walk(callee->body, find_allocation, data);
  }
  return find_allocation(stmt, data);
}

static bool collect_target(const Stmt *stmt, void *variables) {
  if (stmt->target && stmt->target->kind == EXPR_VARIABLE && !stmt->target->variable->in_memory)
    list_add(variables, stmt->target->variable);
  return true;
}

Effect effect_of(Derivation *derivation, const Stmt *stmt, const char *when) {
  Arena *arena = derivation->arena;
  Effect effect = {
      .variables = arena_list(arena), .locations = arena_list(arena), .derivation = derivation};
  unsigned line = range_start(stmt->range).line;
  effect.other_memory = arena_printf(arena, "the memory %s the statement at line %u", when, line);
  stmt_walk(stmt, collect_target, effect.variables);
  stmt_walk(stmt, find_deep_allocation, &effect);
  if (stmt->kind == STMT_LOOP) {
    add_frame(&effect, frames_of_loop(derivation->frames, stmt));
    effect.other_memory = arena_printf(
        arena, "the memory %s %s of the loop at line %u, and differs only in what that assigns",
        when, g_str_equal(when, "after") ? "any number of turns" : "the first turn", line);
  } else if (stmt->kind == STMT_CALL) {
    add_frame(&effect, frames_of_function(derivation->frames, stmt->callee));
    effect.other_memory = arena_printf(
        arena, "the memory %s the call at line %u, and differs only in what that assigns", when,
        line);
  } else if (derivation_writes_cell(derivation, stmt)) {
    list_add(effect.locations, stmt->target);
  } else {
    effect.changes_all = stmt->kind != STMT_INPUT;
  }
  return effect;
}

bool derivation_writes_cell(const Derivation *derivation, const Stmt *stmt) {
  return stmt->kind == STMT_ASSIGN && formula_reads_memory(stmt->target) &&
         !type_is_aggregate(stmt->target->type) && !derivation->mixes_types;
}

// The variable that the lvalue is a part of, if that shows.
static const Variable *root_of(const Expr *lvalue) {
  while ((lvalue->kind == EXPR_FIELD || lvalue->kind == EXPR_INDEX) &&
         type_is_aggregate(expr_member_type(lvalue->operands[0])))
    lvalue = lvalue->operands[0];
  return lvalue->kind == EXPR_VARIABLE ? lvalue->variable : NULL;
}

static bool may_overlap(const Expr *a, const Expr *b) {
  const Type *first = expr_member_type(a), *second = expr_member_type(b);
  if (root_of(a) && root_of(b) && root_of(a) != root_of(b))
    return false;
  if (type_is_aggregate(first) || type_is_aggregate(second))
    return true;
  if (a->kind == EXPR_FIELD && b->kind == EXPR_FIELD && a->field != b->field)
    return false;
  return first->kind == second->kind && first->size == second->size;
}

static bool is_lvalue(const Expr *read) {
  return expr_is(read, TRAIT_LVALUE);
}

static bool may_change(const Effect *effect, const Expr *read) {
  bool writes = effect->changes_all || effect->locations->len > 0;
  if (read->kind == EXPR_APPLY || read->kind == EXPR_INITIALIZED)
    return writes || effect->changes_blocks;
  if (!is_lvalue(read))
    return effect->changes_blocks;
  if (root_of(read) && root_of(read)->read_only)
    return false;
  FOR_EACH(const Expr, location, effect->locations) {
    if (may_overlap(read, location))
      return true;
  }
  return effect->changes_all || (writes && effect->derivation->mixes_types);
}

static const Expr *read_elsewhere(const Expr *read, void *data) {
  Effect *effect = data;
  Derivation *derivation = effect->derivation;
  if (!may_change(effect, read))
    return read;
  if (!effect->label) {
    Label *label = ARENA_NEW(derivation->arena, Label);
    label->name = arena_printf(derivation->arena, "M%u", ++derivation->memory_count);
    effect->label = label;
    derivation_note(derivation, "%s is %s.", label->name, effect->other_memory);
  }
  return formula_read_at(derivation->arena, read, effect->label);
}

const Expr *effect_on_memory(Effect *effect, const Expr *formula) {
  if (effect->derivation->program->language != LANGUAGE_C)
    return formula;
  return formula_map_reads(effect->derivation->arena, formula, read_elsewhere, effect);
}

typedef struct {
  Effect *effect;
  const Expr *target, *value;
} Write;

static const Expr *address_of(const Derivation *derivation, const Expr *lvalue) {
  Arena *arena = derivation->arena;
  if (lvalue->kind == EXPR_DEREF)
    return lvalue->operands[0];
  return expr_unary(arena, EXPR_ADDRESS,
                    type_pointer(arena, &derivation->program->target, lvalue->type), lvalue);
}

static const Expr *same_place(const Derivation *derivation, const Expr *a, const Expr *b) {
  if (a->kind == EXPR_FIELD && b->kind == EXPR_FIELD && a->field == b->field)
    return same_place(derivation, a->operands[0], b->operands[0]);
  if (a->kind == EXPR_INDEX && b->kind == EXPR_INDEX && expr_equal(a->operands[0], b->operands[0]))
    return expr_test(derivation->arena, EXPR_EQUAL, a->operands[1], b->operands[1]);
  return expr_test(derivation->arena, EXPR_EQUAL, address_of(derivation, a),
                   address_of(derivation, b));
}

static const Expr *read_after_write(const Expr *read, void *data) {
  const Write *write = data;
  const Derivation *derivation = write->effect->derivation;
  if (!is_lvalue(read) || read->type->kind == TYPE_SET || type_is_aggregate(read->type))
    return read_elsewhere(read, write->effect);
  if (!may_change(write->effect, read))
    return read;
  const Expr *value = write->value;
  if (!type_equal(read->type, write->target->type))
    value = expr_unary(derivation->arena, EXPR_CAST, read->type, value);
  if (expr_equal(read, write->target))
    return value;
  return expr_new(derivation->arena, EXPR_CONDITIONAL, read->type, read->range, 3,
                  (const Expr *[]){same_place(derivation, read, write->target), value, read});
}

const Expr *effect_of_write(Effect *effect, const Expr *formula, const Expr *target,
                            const Expr *value) {
  return formula_map_reads(effect->derivation->arena, formula, read_after_write,
                           &(Write){effect, target, value});
}
