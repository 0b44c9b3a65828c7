#include "front/c/finish/library_inputs.h"

#include "analysis/accesses.h"
#include "analysis/leaves.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/scope.h"
#include "front/c/lower/texts.h"
#include "front/c/lower/values.h"

#include <string.h>

typedef struct {
  Lowering lowering;
  GHashTable *done; // Stmt: orders of evaluation share statements
  const Variable *index;
  const Expr *start; // holds the last value of its own that the function gave `index`; may be NULL
  Range range;
  unsigned moves;  // the writes that may take `index` past 1
  unsigned starts; // those of them in this function that `start` follows
  bool has_odd_zone;
  bool may_hide_zone; // a struct tm may be written as another type
} Watch;

static const Expr *without_casts(const Expr *value) {
  while (value->kind == EXPR_CAST)
    value = value->operands[0];
  return value;
}

static bool calls(const Stmt *stmt, const char *name, unsigned count) {
  return stmt->kind == STMT_CALL && stmt->callee->is_library &&
         g_str_equal(stmt->callee->name, name) && stmt->arguments->len == count;
}

static Stmt *wrap(Watch *watch, const Stmt *stmt) {
  g_hash_table_add(watch->done, (void *)stmt);
  return begin_around(&watch->lowering, (Stmt *)stmt);
}

static void emit_doubt(Lowering *lowering, GoalKind kind, const Expr *predicate, const char *text) {
  Range range = lowering->block->range;
  Clause *clause = clause_new(lowering->arena, kind, predicate, range);
  clause->text = text;
  clause->is_cautious = true;
  c_emit(lowering, STMT_ASSERT, range)->clause = clause;
}

static void walk_functions(Watch *watch, Loader *loader, StmtVisit visit) {
  FOR_EACH(Function, function, loader->defined) {
    watch->lowering = lowering_new(loader, function, &function->unsupported);
    watch->start = NULL;
    watch->starts = 0;
    stmt_walk(function->is_library ? NULL : function->body, visit, watch);
    if (watch->start)
      g_ptr_array_insert(
          function->body->statements, 0,
          stmt_assign(loader->arena, watch->start, expr_small(loader->arena, 0), function->range));
  }
}

// --- optind ---

static void refuse_address(AccessKind kind, const Expr *place, void *data) {
  Watch *watch = data;
  if (kind == ACCESS_ADDRESS && place && place_variable(place) == watch->index)
    c_mark_unsupported(&watch->lowering, watch->range, "the address of optind");
}

static void check_start(Watch *watch, const Stmt *stmt) {
  Lowering *lowering = &watch->lowering;
  const Stmt *call = wrap(watch, stmt);
  emit_doubt(
      lowering, GOAL_ASSERT,
      c_either(lowering,
               c_compare(lowering, EXPR_LESS_EQUAL, watch->start, expr_small(lowering->arena, 1)),
               c_compare(lowering, EXPR_LESS_EQUAL, watch->start, call->arguments->pdata[0])),
      "optind does not start past the arguments");
  list_add(lowering->out, call);
}

static bool find_temporary(const Expr *expr, void *found) {
  *(bool *)found |= expr->kind == EXPR_VARIABLE && expr->variable->kind == VARIABLE_TEMPORARY;
  return true;
}

// As in `argv[optind++]`, whose old value is kept aside.
static bool is_step(const Stmt *assignment) {
  bool found = false;
  expr_walk(assignment->value, find_temporary, &found);
  return found;
}

static bool moves_index(const Watch *watch, const Stmt *stmt) {
  return stmt->kind == STMT_ASSIGN && place_variable(stmt->target) == watch->index &&
         !c_is_constant(stmt->value, 0) && !c_is_constant(stmt->value, 1);
}

static bool count_move(const Stmt *stmt, void *data) {
  Watch *watch = data;
  watch->moves += moves_index(watch, stmt);
  return true;
}

static void note_start(Watch *watch, const Stmt *assignment) {
  Lowering *lowering = &watch->lowering;
  if (!watch->start) {
    Stmt *block = lowering->block;
    lowering->block = (Stmt *)lowering->function->body;
    watch->start = c_temporary(lowering, watch->index->type, assignment->range);
    lowering->block = block;
  }
  watch->starts++;
  emit_assign(lowering, watch->start, assignment->target, assignment->range);
}

// It starts at 1, and getopt keeps it from being negative. So it is enough that each write does.
static bool watch_index(const Stmt *stmt, void *data) {
  Watch *watch = data;
  Lowering *lowering = &watch->lowering;
  if (g_hash_table_contains(watch->done, stmt))
    return false;
  watch->range = stmt->range;
  accesses_of_statement(stmt, &(AccessVisitor){refuse_address, watch});
  const Expr *first = watch->index->initializer;
  if (calls(stmt, "getopt", 3) && first && !c_is_constant(first, 0) && !c_is_constant(first, 1))
    c_mark_unsupported(lowering, stmt->range,
                       "getopt in a program whose optind does not start at 1");
  if (calls(stmt, "getopt", 3) && watch->moves > watch->starts)
    program_assume(lowering->loader->program, lowering->function, stmt->range,
                   "the program has not moved optind past the arguments when it calls getopt");
  if (calls(stmt, "getopt", 3) && watch->start) {
    check_start(watch, stmt);
    return false;
  }
  if (stmt->kind != STMT_ASSIGN || place_variable(stmt->target) != watch->index)
    return true;
  const Stmt *assignment = wrap(watch, stmt);
  const Expr *is_index = expr_test(lowering->arena, EXPR_LESS_EQUAL, expr_small(lowering->arena, 0),
                                   assignment->target);
  Stmt *known = c_emit(lowering, STMT_ASSUME, stmt->range);
  known->value = is_index;
  known->is_synthetic = true;
  list_add(lowering->out, assignment);
  if (moves_index(watch, assignment) && !expr_mentions(assignment->value, watch->index) &&
      !is_step(assignment))
    note_start(watch, assignment);
  emit_doubt(lowering, GOAL_ASSERT, is_index, "optind, which getopt reads, is not negative");
  return false;
}

// --- tm_zone ---

static bool is_zone(const Field *field) {
  return field->name && g_str_has_suffix(field->name, "tm_zone");
}

static const Field *zone_of(const Type *type) {
  FOR_EACH(const Field, field, type && type->kind == TYPE_STRUCT ? type->fields : NULL) {
    if (is_zone(field))
      return field;
  }
  return NULL;
}

static bool holds_zone(const Type *type) {
  type = type ? type_without_arrays(type) : NULL;
  FOR_EACH(const Field, field, type ? type->fields : NULL) {
    if (is_zone(field) || holds_zone(field->type))
      return true;
  }
  return false;
}

static bool converts_zone(const Type *from, const Type *to) {
  return from && to && (holds_zone(from) || holds_zone(to)) &&
         !type_equal(type_without_arrays(from), type_without_arrays(to));
}

static bool names_zone(const Expr *place) {
  return place && place->kind == EXPR_FIELD && is_zone(place->field);
}

static bool is_plain_zone(Arena *arena, const Expr *value) {
  const Expr *plain = without_casts(value);
  return plain->kind == EXPR_NULL || c_is_constant(plain, 0) || names_zone(plain) ||
         find_texts(arena, value, arena_list(arena));
}

static bool find_hidden_zone(const Expr *expr, void *data) {
  Watch *watch = data;
  watch->may_hide_zone |=
      expr->kind == EXPR_CAST
          ? expr->operands[0]->kind != EXPR_NULL &&
                converts_zone(expr->operands[0]->type->element, expr->type->element)
          : expr->type->is_union && holds_zone(expr->type);
  return true;
}

static bool find_odd_zone(const Expr *expr, void *data) {
  Watch *watch = data;
  watch->has_odd_zone |= expr->kind == EXPR_CAST && expr->type->kind == TYPE_POINTER &&
                         type_is_integral(expr->type->element) &&
                         zone_of(without_casts(expr)->type->element);
  find_hidden_zone(expr, watch);
  const Field *zone = expr->kind == EXPR_AGGREGATE ? zone_of(expr->type) : NULL;
  for (unsigned i = 0; zone && i < expr->count; i++)
    watch->has_odd_zone |= type_field(expr->type, (unsigned)expr->positions[i]) == zone &&
                           !is_plain_zone(watch->lowering.arena, expr->operands[i]);
  return true;
}

static void find_zone_address(AccessKind kind, const Expr *place, void *watch) {
  ((Watch *)watch)->has_odd_zone |= kind == ACCESS_ADDRESS && names_zone(place);
}

static bool find_zone_write(const Stmt *stmt, void *data) {
  Watch *watch = data;
  expr_walk(stmt->value, find_odd_zone, watch);
  expr_walk(stmt->target, find_hidden_zone, watch);
  FOR_EACH(const Expr, argument, stmt->arguments)
    expr_walk(argument, find_hidden_zone, watch);
  accesses_of_statement(stmt, &(AccessVisitor){find_zone_address, watch});
  if (stmt->kind == STMT_ASSIGN && names_zone(stmt->target))
    watch->has_odd_zone |= !is_plain_zone(watch->lowering.arena, stmt->value);
  const Expr *const *arguments = stmt->kind == STMT_FILL || stmt->kind == STMT_COPY
                                     ? (const Expr *const *)stmt->arguments->pdata
                                     : NULL;
  if (arguments && holds_zone(arguments[0]->type->element))
    watch->may_hide_zone |= stmt->kind == STMT_FILL ? !c_is_constant(arguments[1], 0)
                                                    : converts_zone(arguments[1]->type->element,
                                                                    arguments[0]->type->element);
  if (arguments && zone_of(arguments[0]->type->element))
    watch->has_odd_zone |= stmt->kind == STMT_FILL ? !c_is_constant(arguments[1], 0)
                                                   : !zone_of(arguments[1]->type->element);
  return true;
}

static bool may_print_zone(Arena *arena, const Expr *format) {
  GPtrArray *texts = arena_list(arena);
  bool may_print = !find_texts(arena, format, texts);
  FOR_EACH(const char, text, texts)
    may_print |= g_regex_match_simple("%[-_^#+0-9]*Z", text, G_REGEX_RAW, 0);
  return may_print;
}

static bool watch_zone(const Stmt *stmt, void *data) {
  Watch *watch = data;
  Lowering *lowering = &watch->lowering;
  if (!calls(stmt, "strftime", 4) || !may_print_zone(lowering->arena, stmt->arguments->pdata[2]))
    return !g_hash_table_contains(watch->done, stmt);
  const Expr *time = stmt->arguments->pdata[3];
  const Field *zone = zone_of(time->type->element);
  if (zone && watch->has_odd_zone)
    c_mark_unsupported(lowering, stmt->range,
                       "%Z in a program that may set tm_zone to other than a literal");
  if (zone && watch->may_hide_zone)
    program_assume(lowering->loader->program, lowering->function, stmt->range,
                   "tm_zone, which %Z prints, has not been written as another type");
  if (!zone || !lowering->loader->program->checks_initialization)
    return false;
  Stmt *call = wrap(watch, stmt);
  time = call->arguments->pdata[3] = (void *)c_snapshot(lowering, time, time->type);
  list_add(lowering->out, call);
  const Expr *place = expr_field(
      lowering->arena, expr_unary(lowering->arena, EXPR_DEREF, time->type->element, time), zone);
  emit_doubt(lowering, GOAL_INITIALIZED,
             expr_unary(lowering->arena, EXPR_IS_SET, type_boolean(), place),
             "tm_zone, which %Z prints, has a value");
  return false;
}

static bool uses(const Loader *loader, const char *name) {
  const Function *function = g_hash_table_lookup(loader->functions, name);
  return function && function->is_library;
}

void check_library_inputs(Loader *loader) {
  g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
  Watch watch = {.done = done, .index = g_hash_table_lookup(loader->globals, "optind")};
  if (uses(loader, "getopt") && watch.index && watch.index->type->kind == TYPE_INT) {
    walk_functions(&watch, loader, count_move);
    walk_functions(&watch, loader, watch_index);
  }
  if (!uses(loader, "strftime"))
    return;
  watch.lowering = lowering_new(loader, NULL, NULL);
  FOR_EACH(const Variable, global, loader->program->globals)
    expr_walk(global->initializer, find_odd_zone, &watch);
  walk_functions(&watch, loader, find_zone_write);
  walk_functions(&watch, loader, watch_zone);
}
