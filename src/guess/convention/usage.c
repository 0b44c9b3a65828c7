// The walk over statements. It is repeated until no origin grows.
#include "convention/follower.h"

#include "analysis/leaves.h"
#include "core/streams.h"
#include "core/traits.h"
#include "infer/demands.h"

#include <string.h>

enum { MOST_PASSES = 5, MOST_STEPS = 150000, DEEPEST_CALL = 40 };

static void follow(Follower *follower, const Stmt *stmt);

// --- Ways out ---

static void leave(Follower *follower, const void *target) {
  Cells *known = g_hash_table_lookup(follower->leaving, target);
  if (known)
    *known = cells_and(*known, follower->written);
  else
    g_hash_table_insert(follower->leaving, (void *)target,
                        arena_copy(follower->arena, &follower->written, sizeof(Cells)));
  follower->written = cells_not((Cells){0});
}

static void arrive(Follower *follower, const void *target) {
  const Cells *known = g_hash_table_lookup(follower->leaving, target);
  if (known)
    follower->written = cells_and(follower->written, *known);
  g_hash_table_remove(follower->leaving, target);
}

static bool find_jump(const Stmt *stmt, void *found) {
  *(bool *)found |= stmt->kind == STMT_LEAVE || stmt->kind == STMT_RETURN;
  return stmt->kind == STMT_BLOCK;
}

bool value_without_nulls(const Expr *expr, long *value) {
  const Expr *first = expr->count ? expr->operands[0] : NULL;
  long own = 1;
  switch (expr->kind) {
  case EXPR_INTEGER: *value = mpz_get_si(expr->integer); return true;
  case EXPR_CAST:
    if (first->type->kind == TYPE_POINTER
            ? expr->type->kind != TYPE_BOOLEAN && expr->type->bits != 1
            : !value_without_nulls(first, &own))
      return false;
    *value = own;
    return true;
  case EXPR_EQUAL:
  case EXPR_NOT_EQUAL:
    *value = expr->kind == EXPR_NOT_EQUAL;
    return pointer_uncast(first)->kind == EXPR_NULL ||
           pointer_uncast(expr->operands[1])->kind == EXPR_NULL;
  case EXPR_NOT:
  case EXPR_NEGATE:
    if (!value_without_nulls(first, &own))
      return false;
    *value = expr->kind == EXPR_NOT ? !own : -own;
    return true;
  case EXPR_CONDITIONAL:
    return value_without_nulls(first, &own) &&
           value_without_nulls(expr->operands[own ? 1 : 2], value);
  case EXPR_AND:
  case EXPR_OR:
    return value_without_nulls(first, value) && ((*value != 0) == (expr->kind == EXPR_OR) ||
                                                 value_without_nulls(expr->operands[1], value));
  default: return false;
  }
}

static void follow_if(Follower *follower, const Stmt *stmt) {
  Origin test = follow_value(follower, stmt->value);
  bool jumps = false;
  stmt_walk(stmt->body, find_jump, &jumps);
  stmt_walk(stmt->otherwise, find_jump, &jumps);
  if (jumps)
    follower->tested = cells_or(follower->tested, test.numbers);
  Cells before = follower->written, steering = follower->steering;
  follower->steering = cells_or(steering, test.numbers);
  long usual = 0;
  bool has_met_null = follower->has_met_null, is_settled = value_without_nulls(stmt->value, &usual);
  follower->has_met_null |= is_settled && !usual;
  follow(follower, stmt->body);
  follower->has_met_null = has_met_null || (is_settled && usual);
  Cells taken = follower->written;
  follower->written = before;
  follow(follower, stmt->otherwise);
  follower->written = cells_and(follower->written, taken);
  follower->has_met_null = has_met_null || (follower->has_met_null && jumps && !stmt->otherwise);
  follower->steering = jumps ? follower->steering : steering;
}

static void follow_loop(Follower *follower, const Stmt *loop) {
  Cells walked = follower->walked, tested = follower->tested;
  follower->walked = follower->tested = (Cells){0};
  follow(follower, loop->body);
  FOR_EACH_CELL(cell, follower->usage, follower->walked) {
    cell->guards = cells_or(cell->guards, follower->tested);
    bool is_scanned = cell->is_read_first && cells_have(follower->tested, cell->number);
    cell->is_scanned |= is_scanned;
    cell->is_steered |= is_scanned && cell->meets_constant;
  }
  follower->walked = cells_or(follower->walked, walked);
  follower->tested = tested;
  follower->written = cells_not((Cells){0});
  arrive(follower, loop);
}

// --- Calls ---

static void follow_stakes(Follower *follower, const Stmt *stmt, const Expr *expr) {
  follower->stakes = g_hash_table_lookup(follower->usage->stakes, stmt);
  if (!follower->stakes)
    g_hash_table_insert(follower->usage->stakes, (void *)stmt,
                        follower->stakes = ARENA_NEW(follower->arena, Stakes));
  Cells walked = follower->walked;
  follower->stakes->steering = cells_or(follower->stakes->steering, follower->steering);
  follow_value(follower, expr);
  follower->walked = walked;
  follower->stakes = NULL;
}

static void follow_string(Follower *follower, const Expr *pointer, bool is_sure) {
  Origin origin = follow_value(follower, pointer);
  FOR_EACH_CELL(cell, follower->usage, origin.targets) {
    bool is_received = !cells_have(follower->written, cell->number);
    cell->is_string |= is_sure && is_received;
    cell->is_scanned |= is_received;
    cell->meets_zero |= is_received;
  }
  follow_access(follower, follow_move(follower, origin, (Origin){0}), pointer->type->element,
                false);
}

// What a precondition of the C library asks of the memory that it is given.
static void follow_requirement(Follower *follower, const Expr *claim) {
  const char *name = claim->kind == EXPR_APPLY ? claim->logic_function->name : "";
  const Expr *pointer = claim->count ? claim->operands[0] : NULL;
  if (claim->kind == EXPR_VALID || claim->kind == EXPR_VALID_READ) {
    follow_access(follower, follow_value(follower, pointer), expr_member_type(pointer)->element,
                  claim->kind == EXPR_VALID);
  } else if (g_str_equal(name, "open_stream")) {
    Cells streams = follow_value(follower, pointer).targets;
    FOR_EACH_CELL(cell, follower->usage, streams)
    cell->is_stream = true;
  } else if (g_str_has_prefix(name, "valid_")) {
    if (strstr(name, "string"))
      follow_string(follower, pointer, claim->count == 1);
    if (claim->count == 2)
      follow_access(follower,
                    follow_move(follower, follow_value(follower, pointer),
                                follow_value(follower, claim->operands[1])),
                    pointer->type->element, false);
  } else if (claim->kind == EXPR_AND || claim->kind == EXPR_IMPLIES || claim->kind == EXPR_OR) {
    if (claim->kind == EXPR_AND || !expr_is(pointer, TRAIT_COMPARISON))
      follow_requirement(follower, pointer);
    if (claim->kind != EXPR_OR || expr_is(pointer, TRAIT_COMPARISON))
      follow_requirement(follower, claim->operands[1]);
  }
}

static void follow_contract(Follower *follower, const Function *callee, Origin given) {
  const Contract *contract = callee->contract;
  FOR_EACH(const Clause, clause, contract ? contract->requires : NULL)
    follow_requirement(follower, clause->predicate);
  FOR_EACH(const Frame, frame, callee->is_callback ? contract->assigns : NULL)
    FOR_EACH(const Expr, location, frame->locations) {
      Cells handed = follow_value(follower, location->operands[0]).targets;
      FOR_EACH_CELL(cell, follower->usage, handed)
      cell->is_written = cell->is_handed_on = true;
    }
  // Another file of the library may change the structs that it is given.
  FOR_EACH(const Variable, parameter, contract || callee->is_library ? NULL : callee->parameters) {
    Cells handed = origin_of_plain(follower, parameter)->targets;
    FOR_EACH_CELL(cell, follower->usage, parameter->points_to_const ? (Cells){0} : handed)
    if (cell->type->kind == TYPE_STRUCT)
      cell->is_written = cell->is_handed_on = true;
  }
  FOR_EACH_CELL(cell, follower->usage,
                g_str_has_suffix(callee->name, "close") ? given.targets : (Cells){0})
  cell->is_closed |= cell->is_stream;
  Origin *result = &follower->activation->result;
  if (callee->is_library && callee->result && callee->result->type->kind == TYPE_POINTER &&
      !type_is_stream(callee->result->type) && callee->parameters->len > 0) {
    *result = *origin_of_plain(follower, callee->parameters->pdata[0]);
    result->is_moved = result->may_be_null = true;
  }
}

static Activation *activation_for(Follower *follower, const Function *callee, GArray *arguments) {
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  g_byte_array_append(bytes, (const guint8 *)&callee->position, sizeof callee->position);
  for (unsigned i = 0; i < arguments->len; i++)
    g_byte_array_append(bytes, (const guint8 *)&g_array_index(arguments, Origin, i),
                        offsetof(Origin, limits));
  g_autoptr(GBytes) key = g_bytes_new(bytes->data, bytes->len);
  Activation *activation = g_hash_table_lookup(follower->activations, key);
  if (!activation) {
    activation = ARENA_NEW(follower->arena, Activation);
    *activation = (Activation){callee, arena_pointer_map(follower->arena), .pass = 0};
    g_hash_table_insert(follower->activations, g_steal_pointer(&key), activation);
  }
  return activation;
}

static void follow_body(Follower *follower, Activation *activation) {
  Cells written = follower->written, walked = follower->walked, tested = follower->tested;
  Cells null_tested = follower->null_tested, steering = follower->steering;
  bool has_met_null = follower->has_met_null;
  if (activation->pass < follower->pass && follower->depth <= DEEPEST_CALL) {
    activation->pass = follower->pass;
    follower->walked = (Cells){0};
    follow(follower, activation->function->body);
    arrive(follower, activation);
    activation->written = cells_and(follower->written, cells_not(written));
    activation->walked = follower->walked;
  }
  follower->written = cells_or(written, activation->written);
  follower->walked = cells_or(walked, activation->walked);
  follower->tested = tested;
  follower->null_tested = null_tested;
  follower->steering = steering;
  follower->has_met_null = has_met_null;
}

static void follow_call(Follower *follower, const Stmt *call) {
  const Function *callee = call->callee;
  g_autoptr(GArray) arguments = g_array_new(false, false, sizeof(Origin));
  Origin given = {0};
  FOR_EACH(const Expr, argument, call->arguments) {
    Origin origin = follow_value(follower, argument);
    g_array_append_val(arguments, origin);
    given = origin_join(given, origin);
    follow_stakes(follower, call, argument);
  }
  Activation *caller = follower->activation,
             *activation = activation_for(follower, callee, arguments);
  follower->activation = activation;
  follower->depth++;
  for (unsigned i = 0; i < MIN(arguments->len, callee->parameters->len); i++)
    follow_assignment(follower, expr_variable(follower->arena, callee->parameters->pdata[i]),
                      g_array_index(arguments, Origin, i));
  if (function_is_opaque(callee) || (follower->stops_at_contracts && callee->contract))
    follow_contract(follower, callee, given);
  else
    follow_body(follower, activation);
  follower->depth--;
  follower->activation = caller;
  Origin result = activation->result;
  // A helper that classifies a character gives a result that only its tests tie to it.
  if (call->target && type_is_integral(call->target->type) && !cells_count(given.targets))
    result.numbers = cells_or(result.numbers, given.numbers);
  if (call->target)
    follow_assignment(follower, call->target, result);
}

// --- The rest ---

static void follow_bulk(Follower *follower, const Stmt *stmt) {
  const Expr *count = stmt->arguments->pdata[2];
  Origin bytes = follow_value(follower, count);
  while (count->kind == EXPR_CAST)
    count = count->operands[0];
  Cells copied = {0};
  for (unsigned i = stmt->kind == STMT_COPY ? 2 : 1; i-- > 0;) {
    const Expr *pointer = stmt->arguments->pdata[i];
    const Type *element = pointer->type->element;
    Origin origin = follow_value(follower, pointer);
    // A number of bytes that is no multiple of a struct's size is meant for one struct.
    bool is_one = count->kind == EXPR_INTEGER
                      ? !type_is_blind(element) && mpz_cmp_ui(count->integer, element->size) <= 0
                      : element->kind == TYPE_STRUCT && count->kind == EXPR_VARIABLE &&
                            count->variable->kind == VARIABLE_PARAMETER && follower->depth == 0;
    follow_access(follower, is_one ? origin : follow_move(follower, origin, bytes), element,
                  i == 0);
    FOR_EACH_CELL(cell, follower->usage, origin.targets) {
      if (i == 0)
        cell->recorded = cells_or(cell->recorded, cells_and(copied, cells_not(bytes.numbers)));
      else
        copied = cells_or(copied, cells_or(cell->stored.numbers, cells_of(cell->number)));
    }
    // Pointers that are copied as bytes are not followed.
    FOR_EACH_CELL(cell, follower->usage,
                  i == 0 && stmt->kind == STMT_COPY ? origin.targets : (Cells){0})
    if (type_holds_pointer(follower->program, element))
      cell->stored.targets =
          cells_or(cell->stored.targets, cells_of(follower->usage->beyond->number));
  }
}

static void follow_allocation(Follower *follower, const Stmt *stmt) {
  Cell *block = g_hash_table_lookup(follower->usage->variables, stmt);
  if (!block)
    g_hash_table_insert(follower->usage->variables, (void *)stmt,
                        block = cell_new(follower, (Cell){.type = type_void(), .is_fresh = true}));
  Cells sizes = follow_value(follower, stmt->value).numbers;
  FOR_EACH_CELL(cell, follower->usage, sizes)
  cell->is_allocated = true;
  follow_assignment(follower, stmt->target, (Origin){.targets = cells_of(block->number)});
}

static void follow_return(Follower *follower, const Stmt *stmt) {
  if (stmt->value)
    origin_add(follower, &follower->activation->result, follow_value(follower, stmt->value));
  if (stmt->value && follower->depth == 0 && follower->pass == 1)
    list_add(follower->usage->returns,
             arena_copy(follower->arena,
                        &(Return){stmt->value, cells_count(follower->written), follower->stores,
                                  follower->has_met_null},
                        sizeof(Return)));
  leave(follower, follower->activation);
}

static void follow_free(Follower *follower, const Stmt *stmt) {
  Cells blocks = follow_value(follower, stmt->value).targets;
  FOR_EACH_CELL(cell, follower->usage, blocks)
  cell->is_freed = cell->is_null_tested_by_callee = true;
}

static void follow(Follower *follower, const Stmt *stmt) {
  if (!stmt || ++follower->steps > MOST_STEPS)
    return;
  switch (stmt->kind) {
  case STMT_BLOCK:
    FOR_EACH(const Stmt, inner, stmt->statements)
      follow(follower, inner);
    arrive(follower, stmt);
    break;
  case STMT_ASSIGN:
    follow_assignment(follower, stmt->target, follow_value(follower, stmt->value));
    break;
  case STMT_ASSERT: follow_stakes(follower, stmt, stmt->clause->predicate); break;
  case STMT_CALL: follow_call(follower, stmt); break;
  case STMT_IF: follow_if(follower, stmt); break;
  case STMT_LOOP: follow_loop(follower, stmt); break;
  case STMT_LEAVE: leave(follower, stmt->leaves); break;
  case STMT_RETURN: follow_return(follower, stmt); break;
  case STMT_EXIT: follower->written = cells_not((Cells){0}); break;
  case STMT_CONTRACT: follow(follower, stmt->body); break;
  case STMT_ALLOCATE: follow_allocation(follower, stmt); break;
  case STMT_FREE: follow_free(follower, stmt); break;
  case STMT_COPY:
  case STMT_FILL: follow_bulk(follower, stmt); break;
  default: break;
  }
}

static void receive(Follower *follower, const Variable *parameter) {
  Cell *cell = cell_new(follower, (Cell){.type = parameter->type,
                                         .place = expr_variable(follower->arena, parameter),
                                         .is_input = true});
  g_hash_table_insert(follower->usage->variables, (void *)parameter, cell);
  Origin *origin = origin_of_plain(follower, parameter);
  if (parameter->type->kind == TYPE_POINTER)
    origin->targets = cells_of(cell_target(follower, cell)->number);
  else
    origin->numbers = origin->linear = cells_of(cell->number);
}

static Usage *survey(Arena *arena, const Program *program, const Function *function,
                     bool stops_at_contracts) {
  Usage *usage = ARENA_NEW(arena, Usage);
  *usage = (Usage){function,
                   arena_list(arena),
                   NULL,
                   arena_pointer_map(arena),
                   arena_pointer_map(arena),
                   arena_list(arena),
                   arena_list(arena),
                   .result = {.is_moved = false}};
  g_autoptr(GHashTable) activations =
      g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
  Activation top = {function, arena_pointer_map(arena), .pass = 0};
  Follower follower = {arena,
                       program,
                       usage,
                       &top,
                       activations,
                       arena_pointer_map(arena),
                       .has_grown = true,
                       .stops_at_contracts = stops_at_contracts};
  usage->beyond = cell_new(&follower, (Cell){.type = type_void(), .is_input = true});
  FOR_EACH(const Variable, parameter, function->parameters)
    receive(&follower, parameter);
  while (follower.has_grown && follower.pass++ < MOST_PASSES) {
    follower.has_grown = false;
    follower.steps = 0;
    follower.written = follower.null_tested = (Cells){0};
    follow_body(&follower, &top);
  }
  usage->result = top.result;
  return usage;
}

Usage *usage_of(Arena *arena, const Program *program, const Function *function) {
  return survey(arena, program, function, false);
}

Usage *usage_of_own_body(Arena *arena, const Program *program, const Function *function) {
  return survey(arena, program, function, true);
}
