// One pass, which keeps for each local the value that it has in terms of the entry, if that is
// plain. Memory is read as it was at the entry: a wrong guess only fails its proof.
#include "hints/cell_uses.h"

#include "analysis/accesses.h"
#include "analysis/frames.h"
#include "analysis/unset.h"
#include "core/traits.h"

enum { MOST_STEPS = 4000, LARGEST_NAME = 60, MOST_CONDITIONS = 6 };

typedef struct {
  Arena *arena;
  const CellQuestion *question;
  Frames *frames;
  CellUses found;
  GHashTable *values, *roots; // plain Variable to Expr
  GPtrArray *conditions;      // Expr: those of the path so far
  GPtrArray *counters;        // Variable
  GHashTable *left;           // Stmt: the blocks that something leaves
  const Stmt *site;           // the call whose callee is being followed
  unsigned steps;
} Pass;

// --- Names ---

typedef struct {
  const Pass *pass;
  unsigned size;
  bool is_named;
} Naming;

static bool count_node(G_GNUC_UNUSED const Expr *expr, void *size) {
  return ++*(unsigned *)size <= LARGEST_NAME;
}

static const Expr *name_variable(const Expr *expr, void *data) {
  Naming *naming = data;
  const Variable *addressed = place_addressed(expr) ? place_variable(expr->operands[0]) : NULL;
  naming->is_named &= expr->kind != EXPR_AT && !expr_is(expr, TRAIT_OBJECT_RULE) &&
                      (!addressed || addressed->kind == VARIABLE_GLOBAL);
  const Variable *variable = expr->kind == EXPR_VARIABLE ? expr->variable : NULL;
  if (!variable || variable->kind == VARIABLE_GLOBAL || variable->kind == VARIABLE_BOUND)
    return NULL;
  const Expr *value = g_hash_table_lookup(naming->pass->values, variable);
  naming->is_named &= value != NULL;
  return value;
}

// NULL if it has no name at the entry.
static const Expr *named(const Pass *pass, const Expr *expr) {
  Naming naming = {pass, 0, true};
  const Expr *name = expr_rewrite(pass->arena, expr, name_variable, &naming);
  expr_walk(name, count_node, &naming.size);
  return naming.is_named && naming.size <= LARGEST_NAME ? name : NULL;
}

const Expr *pointer_base(const Expr *pointer) {
  for (;;) {
    const Expr *place = expr_is(pointer, TRAIT_LVALUE) ? NULL : place_addressed(pointer);
    if (place && place_variable(place))
      return pointer;
    if (place && expr_is(place_root(place), TRAIT_LVALUE))
      pointer = place_root(place)->operands[0];
    else if (pointer->kind == EXPR_ADD || pointer->kind == EXPR_SUBTRACT ||
             (pointer->kind == EXPR_CAST &&
              expr_member_type(pointer->operands[0])->kind == TYPE_POINTER))
      pointer = pointer->operands[0];
    else
      return pointer;
  }
}

static const Expr *root_of(const Pass *pass, const Expr *pointer) {
  const Expr *base = pointer_base(pointer), *name = named(pass, base);
  if (name)
    return pointer_base(name);
  return base->kind == EXPR_VARIABLE ? g_hash_table_lookup(pass->roots, base->variable) : NULL;
}

static void assign(const Pass *pass, const Variable *variable, const Expr *value) {
  const Expr *root = value && value->type->kind == TYPE_POINTER ? root_of(pass, value) : NULL;
  g_hash_table_insert(pass->values, (void *)variable, value ? (void *)named(pass, value) : NULL);
  if (root && root->kind != EXPR_NULL)
    g_hash_table_insert(pass->roots, (void *)variable, (void *)root);
}

static bool forget_target(const Stmt *stmt, void *values) {
  if (stmt->target && stmt->target->kind == EXPR_VARIABLE)
    g_hash_table_remove(values, stmt->target->variable);
  return true;
}

// --- Uses ---

static const Expr *path_condition(const Pass *pass) {
  const Expr *all = NULL;
  for (unsigned i = 0; i < pass->conditions->len; i++) {
    const Expr *condition = pass->conditions->pdata[i];
    all = all ? expr_test(pass->arena, EXPR_AND, all, condition) : condition;
  }
  return all;
}

static CellUse *add_use(const Pass *pass, GPtrArray *uses, const Stmt *stmt) {
  CellUse *use = ARENA_NEW(pass->arena, CellUse);
  *use = (CellUse){stmt, path_condition(pass), .counters = arena_list(pass->arena)};
  use->order = pass->found.reads->len + pass->found.writes->len;
  g_ptr_array_extend(use->counters, pass->counters, NULL, NULL);
  list_add(uses, use);
  return use;
}

static bool is_own(const Expr *pointer) {
  const Expr *place = pointer ? place_addressed(pointer_base(pointer)) : NULL;
  return place && place_variable(place)->kind != VARIABLE_GLOBAL;
}

// NULL for a place in a local.
static CellUse *add_place(const Pass *pass, GPtrArray *uses, const Stmt *stmt, const Expr *place) {
  const Expr *root = place_root(place), *name = named(pass, place);
  const Variable *variable = place_variable(place);
  bool is_received =
      variable && (variable->kind == VARIABLE_GLOBAL
                       ? variable->in_memory && !variable->read_only
                       : variable->kind == VARIABLE_PARAMETER && type_is_aggregate(variable->type));
  if (!expr_is(root, TRAIT_LVALUE) ||
      (variable ? !is_received || !name : is_own(root->operands[0])))
    return NULL;
  CellUse *use = add_use(pass, uses, stmt);
  use->place = name;
  use->root = variable ? NULL : root_of(pass, root->operands[0]);
  use->written = place;
  return use;
}

static void add_pointee(const Pass *pass, GPtrArray *uses, const Stmt *stmt, const Expr *pointer) {
  if (pointer->type->kind == TYPE_POINTER && !is_own(pointer))
    add_use(pass, uses, stmt)->root = root_of(pass, pointer);
}

// The elements that a copy or a fill touches through the pointer.
static const Expr *span_of(const Pass *pass, const Stmt *stmt, const Expr *pointer) {
  Arena *arena = pass->arena;
  const Expr *bytes = stmt->arguments->pdata[2];
  if (type_is_blind(pointer->type->element))
    pointer =
        expr_unary(arena, EXPR_CAST,
                   type_pointer(arena, &pass->question->program->target, type_byte()), pointer);
  const Type *element = pointer->type->element, *integer = type_integer();
  if (bytes->kind == EXPR_INTEGER && mpz_cmp_ui(bytes->integer, element->size) == 0)
    return expr_unary(arena, EXPR_DEREF, element, pointer);
  const Expr *count = expr_binary(arena, EXPR_DIVIDE, integer, bytes,
                                  expr_small(arena, (long)MAX(element->size, 1)));
  const Expr *range =
      expr_binary(arena, EXPR_RANGE, type_container(arena, TYPE_SET, integer), expr_small(arena, 0),
                  expr_binary(arena, EXPR_SUBTRACT, integer, count, expr_small(arena, 1)));
  return expr_binary(arena, EXPR_INDEX, type_container(arena, TYPE_SET, element), pointer, range);
}

static void add_copy(Pass *pass, const Stmt *stmt, const Expr *to, const Expr *from) {
  CellUse *write = to ? add_place(pass, pass->found.writes, stmt, to) : NULL;
  const Expr *condition = path_condition(pass);
  if (to && !write && condition && pass->counters->len == 0 &&
      pass->found.conditions->len < MOST_CONDITIONS && type_is_aggregate(place_root(to)->type))
    list_add(pass->found.conditions, condition);
  if (!from || !expr_is(from, TRAIT_LVALUE))
    return;
  if (write && write->place && pass->counters->len == 0 && type_equal(to->type, from->type))
    write->source = named(pass, from);
  if (!write || !write->source)
    add_place(pass, pass->found.unnamed_sources, stmt, from);
  // An annotation may count on the copy being set.
  add_place(pass, pass->found.reads, NULL, from);
}

// --- Calls ---

static void follow(Pass *pass, const Stmt *stmt);

static void bind_parameters(const Pass *pass, const Stmt *call) {
  const GPtrArray *parameters = call->callee->parameters;
  for (unsigned i = 0; i < parameters->len && i < list_length(call->arguments); i++)
    assign(pass, parameters->pdata[i], call->arguments->pdata[i]);
}

static const Expr *with_arguments(const Pass *pass, const Stmt *call, const Expr *expr) {
  g_autoptr(GHashTable) arguments = g_hash_table_new(NULL, NULL);
  const GPtrArray *parameters = call->callee->parameters;
  for (unsigned i = 0; i < parameters->len && i < list_length(call->arguments); i++)
    g_hash_table_insert(arguments, parameters->pdata[i], call->arguments->pdata[i]);
  return expr_substitute(pass->arena, expr, arguments);
}

static void add_needs(const Pass *pass, const Stmt *call) {
  const Function *callee = call->callee;
  const CellQuestion *question = pass->question;
  const GPtrArray *needs = NULL;
  if (function_is_opaque(callee))
    needs = callee->contract ? callee->contract->requires : NULL;
  else if (callee->component != question->function->component && question->given != GIVEN_SET)
    needs = question->of_callee(callee, question->given, question->data)->needs;
  FOR_EACH(const Clause, clause, needs) {
    const Expr *need = named(pass, with_arguments(pass, call, clause->predicate));
    if (!need)
      continue;
    CellUse *use = add_use(pass, pass->found.reads, call);
    use->predicate = need;
    use->clause = clause;
  }
  FOR_EACH(const Expr, argument, call->arguments)
    add_pointee(pass, pass->found.reads, call, argument);
}

// An offset that is taken not to wrap leaves the cells of all turns one range.
static const Expr *without_wrapping(const Expr *expr, void *arena) {
  bool wraps = expr->kind == EXPR_CAST && expr->type->kind == TYPE_INT &&
               expr->operands[0]->type->kind == TYPE_INTEGER;
  return wraps ? expr_rewrite(arena, expr->operands[0], without_wrapping, arena) : NULL;
}

// The parts of its buffers that the callee is known to set.
static void add_pieces(const Pass *pass, const Stmt *call) {
  const Function *callee = call->callee;
  const CellQuestion *question = pass->question;
  if (!callee->speaks_cbmc || function_is_opaque(callee) || question->given == GIVEN_SET ||
      callee->component == question->function->component)
    return;
  FOR_EACH(const Clause, claim,
           question->of_callee(callee, question->given, question->data)->sets) {
    const Expr *pointers =
        claim->predicate->kind == EXPR_INITIALIZED ? claim->predicate->operands[0] : NULL;
    if (pointers && pointers->kind == EXPR_AT && pointers->operands[0]->kind == EXPR_ADDRESS)
      add_place(pass, pass->found.pieces, call,
                with_arguments(pass, call,
                               expr_rewrite(pass->arena, pointers->operands[0]->operands[0],
                                            without_wrapping, pass->arena)));
  }
}

static void follow_call(Pass *pass, const Stmt *call) {
  const Function *callee = call->callee;
  FOR_EACH(const Expr, argument, call->arguments) {
    if (type_is_aggregate(argument->type) && expr_is(argument, TRAIT_LVALUE))
      add_place(pass, pass->found.reads, call, argument);
  }
  if (function_is_inlined(callee)) {
    const Stmt *site = pass->site;
    unsigned known = pass->conditions->len;
    pass->site = site ? site : call;
    bind_parameters(pass, call);
    follow(pass, callee->body);
    g_ptr_array_set_size(pass->conditions, (int)known);
    pass->site = site;
    return;
  }
  if (!call->reaches_only_set || pass->question->given == GIVEN_ANYTHING) {
    add_needs(pass, call);
    add_pieces(pass, call);
  }
  FOR_EACH(const Expr, location, frames_of_function(pass->frames, callee)->locations) {
    if (expr_is(location, TRAIT_LVALUE))
      add_place(pass, pass->found.writes, call, with_arguments(pass, call, location));
  }
}

// --- Control ---

static bool falls_through(const Stmt *stmt) {
  while (stmt && stmt->kind == STMT_BLOCK && stmt->statements->len > 0)
    stmt = stmt->statements->pdata[stmt->statements->len - 1];
  return !stmt ||
         (stmt->kind != STMT_LEAVE && stmt->kind != STMT_RETURN && stmt->kind != STMT_EXIT);
}

static void follow_under(Pass *pass, const Expr *condition, const Stmt *stmt) {
  unsigned known = pass->conditions->len;
  if (condition)
    list_add(pass->conditions, condition);
  follow(pass, stmt);
  g_ptr_array_set_size(pass->conditions, (int)known);
  if (falls_through(stmt))
    stmt_walk(stmt, forget_target, pass->values);
}

// A test of memory reads it, so it cannot guard what a caller must have set.
static bool find_load(const Expr *expr, void *found) {
  *(bool *)found |=
      expr_is(expr, TRAIT_LVALUE) && expr->kind != EXPR_VARIABLE && expr_contains(expr, EXPR_INDEX);
  return true;
}

static void follow_if(Pass *pass, const Stmt *stmt) {
  const Expr *condition = named(pass, stmt->value);
  bool is_indexed = false;
  expr_walk(condition, find_load, &is_indexed);
  condition = is_indexed ? NULL : condition;
  const Expr *opposite = condition ? expr_not(pass->arena, condition) : NULL;
  follow_under(pass, condition, stmt->body);
  follow_under(pass, opposite, stmt->otherwise);
  if (condition && falls_through(stmt->body) != falls_through(stmt->otherwise))
    list_add(pass->conditions, falls_through(stmt->body) ? condition : opposite);
}

// The loop's own test, which comes first in its body, gives the counter its upper bound.
static void follow_loop(Pass *pass, const Stmt *loop) {
  const Expr *test = loop->loop->condition;
  while (test && test->kind == EXPR_AND)
    test = test->operands[0];
  const Expr *counter =
      test && (test->kind == EXPR_LESS || test->kind == EXPR_LESS_EQUAL) ? test->operands[0] : NULL;
  while (counter && counter->kind == EXPR_CAST)
    counter = counter->operands[0];
  bool counts = counter && counter->kind == EXPR_VARIABLE && type_is_integral(counter->type);
  const Expr *start = counts ? named(pass, counter) : NULL;
  unsigned known = pass->conditions->len, counters = pass->counters->len;
  stmt_walk(loop, forget_target, pass->values);
  if (start && named(pass, test->operands[1])) {
    const Variable *turn =
        variable_new(pass->arena, "k", type_integer(), VARIABLE_BOUND, (Range){0});
    const Expr *now = expr_variable(pass->arena, turn);
    list_add(pass->counters, turn);
    list_add(pass->conditions, expr_test(pass->arena, EXPR_LESS_EQUAL, start, now));
    g_hash_table_insert(pass->values, (void *)counter->variable, (void *)now);
  }
  follow(pass, loop->body);
  stmt_walk(loop, forget_target, pass->values);
  g_ptr_array_set_size(pass->conditions, (int)known);
  g_ptr_array_set_size(pass->counters, (int)counters);
}

static void follow_check(Pass *pass, const Stmt *stmt) {
  const Expr *place = checked_place(stmt);
  if (!place) {
    if (expr_asks_initialized(stmt->clause->predicate))
      add_use(pass, pass->found.reads, stmt)->predicate = named(pass, stmt->clause->predicate);
    return;
  }
  unsigned known = pass->conditions->len;
  for (const Expr *each = stmt->clause->predicate; each->kind == EXPR_IMPLIES;
       each = each->operands[1])
    if (named(pass, each->operands[0]))
      list_add(pass->conditions, named(pass, each->operands[0]));
  add_place(pass, pass->found.reads, stmt, place);
  g_ptr_array_set_size(pass->conditions, (int)known);
}

static void follow_block(Pass *pass, const Stmt *block) {
  unsigned known = pass->conditions->len;
  FOR_EACH(const Stmt, inner, block->statements)
    follow(pass, inner);
  if (!g_hash_table_contains(pass->left, block))
    return;
  g_ptr_array_set_size(pass->conditions, (int)known);
  stmt_walk(block, forget_target, pass->values);
}

static void follow(Pass *pass, const Stmt *stmt) {
  if (!stmt || (pass->site && ++pass->steps > MOST_STEPS))
    return;
  const Expr *target = stmt->target, *value = stmt->value;
  const GPtrArray *arguments = stmt->arguments;
  switch (stmt->kind) {
  case STMT_BLOCK: follow_block(pass, stmt); break;
  case STMT_IF: follow_if(pass, stmt); break;
  case STMT_LOOP: follow_loop(pass, stmt); break;
  case STMT_CONTRACT: follow(pass, stmt->body); break;
  case STMT_LEAVE: g_hash_table_add(pass->left, (void *)stmt->leaves); break;
  case STMT_ASSERT: follow_check(pass, stmt); break;
  case STMT_CALL: follow_call(pass, stmt); break;
  case STMT_FILL: add_copy(pass, stmt, span_of(pass, stmt, arguments->pdata[0]), NULL); break;
  case STMT_COPY:
    add_copy(pass, stmt, span_of(pass, stmt, arguments->pdata[0]),
             span_of(pass, stmt, arguments->pdata[1]));
    break;
  case STMT_ASSIGN:
  case STMT_RETURN:
    if (stmt->kind == STMT_RETURN && !pass->site && value && value->kind != EXPR_INTEGER)
      add_use(pass, pass->found.returns, stmt);
    add_copy(pass, stmt, target, value && type_is_aggregate(value->type) ? value : NULL);
    break;
  default: break;
  }
  if (target && target->kind == EXPR_VARIABLE && target->variable->kind != VARIABLE_GLOBAL)
    assign(pass, target->variable,
           stmt->kind == STMT_ASSIGN && !target->variable->in_memory ? value : NULL);
}

CellUses cell_uses_find(Arena *arena, const CellQuestion *question) {
  Pass pass = {.arena = arena,
               .question = question,
               .frames = frames_new(arena, question->program),
               .found = {arena_list(arena), arena_list(arena), arena_list(arena), arena_list(arena),
                         arena_list(arena), arena_list(arena)},
               .values = arena_pointer_map(arena),
               .roots = arena_pointer_map(arena),
               .conditions = arena_list(arena),
               .counters = arena_list(arena),
               .left = arena_pointer_map(arena)};
  FOR_EACH(Variable, parameter, question->function->parameters) {
    g_hash_table_insert(pass.values, parameter, expr_variable(arena, parameter));
    g_hash_table_insert(pass.roots, parameter, expr_variable(arena, parameter));
  }
  follow(&pass, question->function->body);
  return pass.found;
}
