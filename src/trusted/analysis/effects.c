#include "analysis/effects.h"

#include "analysis/accesses.h"
#include "analysis/frames.h"
#include "analysis/interface.h"
#include "core/traits.h"

// --- Footprints ---

static unsigned bit_of(const Program *program, const Variable *global) {
  static const char memo_key;
  GHashTable *numbers = program_memo(program, &memo_key);
  unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, global));
  if (!number) {
    number = g_hash_table_size(numbers) + 1;
    g_hash_table_insert(numbers, (void *)global, GUINT_TO_POINTER(number));
  }
  return number - 1;
}

bool variable_is_reachable(const Variable *variable) {
  return !variable || (variable->kind == VARIABLE_GLOBAL ? variable->in_memory : variable->escapes);
}

bool footprint_is_empty(const Footprint *footprint) {
  return !footprint->globals && !footprint->pointees && !footprint->everything;
}

bool footprint_touches(const Program *program, const Footprint *footprint,
                       const Variable *variable) {
  if ((footprint->pointees || footprint->everything) && variable_is_reachable(variable))
    return true;
  if (!variable)
    return footprint->names_reachable;
  return variable->kind == VARIABLE_GLOBAL &&
         (footprint->everything ||
          (footprint->globals && mpz_tstbit(footprint->globals, bit_of(program, variable))));
}

static bool reaches_into(const Footprint *a, const Footprint *b) {
  return (a->everything && !footprint_is_empty(b)) ||
         (a->pointees && (b->pointees || b->names_reachable));
}

bool footprints_overlap(const Footprint *a, const Footprint *b) {
  if (reaches_into(a, b) || reaches_into(b, a))
    return true;
  if (!a->globals || !b->globals)
    return false;
  mpz_t both;
  mpz_init(both);
  mpz_and(both, a->globals, b->globals);
  bool overlap = mpz_sgn(both) != 0;
  mpz_clear(both);
  return overlap;
}

// --- Gathering ---

typedef struct {
  Arena *arena;
  const Program *program;
  unsigned component; // calls within it add nothing that its members' bodies do not; 0 for none
  Effects effects;
  // The Variable that hold variable-length arrays, and each LogicFunction read. Made on demand.
  GHashTable *met;
} Gathering;

static void gathering_clear(Gathering *gathering) {
  if (gathering->met)
    g_hash_table_unref(gathering->met);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Gathering, gathering_clear)

static GHashTable *met_by(Gathering *gathering) {
  if (!gathering->met)
    gathering->met = g_hash_table_new(NULL, NULL);
  return gathering->met;
}

static mpz_ptr own_globals(const Gathering *gathering, Footprint *footprint) {
  if (!footprint->globals)
    footprint->globals = arena_integer(gathering->arena);
  return footprint->globals;
}

static void add_place(const Gathering *gathering, Footprint *footprint, const Expr *place) {
  const Variable *variable = place ? place_variable(place) : NULL;
  footprint->pointees |= !variable;
  if (!variable || variable->kind != VARIABLE_GLOBAL || variable->read_only)
    return;
  mpz_setbit(own_globals(gathering, footprint), bit_of(gathering->program, variable));
  footprint->names_reachable |= variable->in_memory;
  footprint->names_real |= !variable->is_ghost;
}

static void add_footprint(const Gathering *gathering, Footprint *to, const Footprint *more) {
  to->names_reachable |= more->names_reachable;
  to->names_real |= more->names_real;
  to->pointees |= more->pointees;
  to->everything |= more->everything;
  if (!more->globals)
    return;
  mpz_ptr globals = own_globals(gathering, to);
  mpz_ior(globals, globals, more->globals);
}

static void add_effects(Gathering *gathering, const Effects *more) {
  Effects *to = &gathering->effects;
  add_footprint(gathering, &to->reads, &more->reads);
  add_footprint(gathering, &to->writes, &more->writes);
  to->allocates |= more->allocates;
  to->frees |= more->frees;
  to->exits |= more->exits;
  to->may_stop |= more->may_stop;
  to->copies |= more->copies;
  to->holds_unset |= more->holds_unset;
  to->makes_pointers |= more->makes_pointers;
}

// What a contract lets its code write. `frees` says whether that code frees.
static Footprint promised_writes(const Gathering *gathering, const Contract *contract, bool frees) {
  const Frame *frame = contract ? frames_unconditional(contract->assigns) : NULL;
  Footprint writes = {.pointees = frees, .everything = !frame};
  FOR_EACH(const Expr, location, frame ? frame->locations : NULL) {
    location = location_without_condition(location);
    // Any other set of places may be a union of globals.
    writes.everything |= !expr_is(place_root(location), TRAIT_LVALUE);
    add_place(gathering, &writes, location);
  }
  return writes;
}

// Code that is known only by its contract, which may be NULL.
static void add_promised(Gathering *gathering, const Contract *contract) {
  Effects effects = {.reads.everything = true};
  if (contract) {
    effects.allocates = frames_name_any(contract->allocations);
    effects.frees = frames_name_any(contract->deallocations);
    effects.exits = list_length(contract->exits) > 0;
    FOR_EACH(const Clause, clause, contract->ensures)
      effects.allocates |= expr_contains(clause->predicate, EXPR_ALLOCABLE) ||
                           expr_contains(clause->predicate, EXPR_FREEABLE);
  }
  effects.writes = promised_writes(gathering, contract, effects.frees);
  effects.may_stop = effects.exits;
  effects.holds_unset = effects.allocates;
  add_effects(gathering, &effects);
}

static bool copies_aggregate(const Expr *value) {
  for (unsigned i = 0; value && value->kind == EXPR_AGGREGATE && i < value->count; i++)
    if (copies_aggregate(value->operands[i]))
      return true;
  return value && value->kind != EXPR_AGGREGATE && type_is_aggregate(value->type);
}

static bool find_made_pointer(const Expr *expr, void *found) {
  *(bool *)found |= expr->kind == EXPR_CAST && expr->type->kind == TYPE_POINTER &&
                    type_is_integral(expr->operands[0]->type) &&
                    expr->operands[0]->kind != EXPR_INTEGER;
  return true;
}

static void add_access(AccessKind kind, const Expr *place, void *data) {
  Gathering *gathering = data;
  Effects *effects = &gathering->effects;
  if (kind != ACCESS_ADDRESS)
    add_place(gathering, kind == ACCESS_WRITE ? &effects->writes : &effects->reads, place);
}

static bool add_annotation(const Expr *expr, void *gathering);

static bool add_definitions(const Expr *expr, void *data) {
  Gathering *gathering = data;
  if (expr->kind != EXPR_APPLY ||
      !g_hash_table_add(met_by(gathering), (void *)expr->logic_function))
    return true;
  const LogicFunction *definition = expr->logic_function;
  gathering->effects.reads.everything |= !definition->body && list_length(definition->labels) > 0;
  expr_walk(definition->body, add_annotation, gathering);
  return true;
}

// An annotation is not run, but whether it holds depends on when it is reached.
static bool add_annotation(const Expr *expr, void *gathering) {
  accesses_of_value(expr, &(AccessVisitor){add_access, gathering});
  expr_walk(expr, add_definitions, gathering);
  return false;
}

static void add_own_effects(Gathering *gathering, const Stmt *stmt) {
  Effects *effects = &gathering->effects;
  if (!stmt->clause || stmt->clause->kind == GOAL_ASSERT)
    stmt_walk_annotations(stmt, add_annotation, gathering);
  effects->copies |= stmt->kind == STMT_COPY || copies_aggregate(stmt->value);
  FOR_EACH(const Expr, argument, stmt->arguments) {
    effects->copies |= copies_aggregate(argument);
    expr_walk(argument, find_made_pointer, &effects->makes_pointers);
  }
  expr_walk(stmt->target, find_made_pointer, &effects->makes_pointers);
  expr_walk(stmt->value, find_made_pointer, &effects->makes_pointers);
  effects->makes_pointers |= stmt->kind == STMT_INPUT && stmt->target->type->kind == TYPE_POINTER;
  FOR_EACH(const Variable, local, stmt->locals)
    effects->holds_unset |= local->may_be_unset;
  switch (stmt->kind) {
  case STMT_ALLOCATE:
    effects->holds_unset = true;
    effects->allocates |= !stmt->is_automatic;
    if (stmt->is_automatic)
      g_hash_table_add(met_by(gathering), (void *)stmt->target->variable);
    break;
  case STMT_FREE:
    effects->frees |= stmt->value->kind != EXPR_VARIABLE ||
                      !g_hash_table_contains(met_by(gathering), stmt->value->variable);
    break;
  case STMT_EXIT: effects->exits = effects->may_stop = true; break;
  case STMT_ASSUME: effects->may_stop = true; break;
  case STMT_ASSERT: effects->may_stop |= stmt->clause->role == CLAUSE_ADMIT; break;
  case STMT_LOOP: effects->may_stop |= !stmt->loop->contract.variant; break;
  case STMT_CONTRACT:
    if (!stmt->body)
      add_promised(gathering, stmt->contract);
    break;
  case STMT_CALL:
    if (stmt->callee->component != gathering->component)
      add_effects(gathering, &stmt->callee->interface->effects);
    break;
  default: break;
  }
}

static bool add_statement(const Stmt *stmt, void *gathering) {
  accesses_of_statement(stmt, &(AccessVisitor){add_access, gathering});
  add_own_effects(gathering, stmt);
  return true;
}

Effects effects_of_statement(Arena *arena, const Program *program, const Stmt *stmt) {
  g_auto(Gathering) gathering = {arena, program, .met = NULL};
  stmt_walk(stmt, add_statement, &gathering);
  return gathering.effects;
}

Effects effects_beyond_accesses(Arena *arena, const Program *program, const Stmt *stmt) {
  g_auto(Gathering) gathering = {arena, program, .met = NULL};
  add_own_effects(&gathering, stmt);
  return gathering.effects;
}

// --- Functions ---

static void add_function(Gathering *gathering, const Function *function) {
  const Contract *contract = function->contract;
  Effects *effects = &gathering->effects;
  FOR_EACH(const Clause, clause, contract && !function->is_library ? contract->requires : NULL)
    expr_walk(clause->predicate, add_annotation, gathering);
  // All of its contract may rest on the initial values.
  contract_walk_exprs(function->is_main ? contract : NULL, add_annotation, gathering);
  if (function->unsupported.what) {
    const Footprint all = {.everything = true};
    add_effects(gathering, &(Effects){all, all, true, true, true, true, true, true, true});
  } else if (!function->body) {
    add_promised(gathering, contract);
    effects->exits |= function->is_noreturn;
    // A postcondition may well rule out arguments.
    effects->may_stop |= function->is_noreturn ||
                         (contract && !function->is_library && list_length(contract->ensures) > 0);
  } else if (function_is_opaque(function)) {
    // Its model runs in searches, and its contract stands in proofs.
    stmt_walk(function->body, add_statement, gathering);
    Footprint reads = effects->reads;
    effects->may_stop = effects->exits;
    effects->copies = effects->holds_unset = false;
    add_promised(gathering, contract);
    effects->reads.everything = reads.everything;
  } else {
    stmt_walk(function->body, add_statement, gathering);
    effects->may_stop |= function->is_recursive && !(contract && contract->decreases);
  }
}

static void summarise_component(Program *program, const GPtrArray *members) {
  const Function *first = members->pdata[0];
  g_auto(Gathering) gathering = {program->arena, program, first->component, .met = NULL};
  FOR_EACH(const Function, function, members)
    add_function(&gathering, function);
  FOR_EACH(const Function, function, members) {
    Effects *effects = &function->interface->effects;
    *effects = gathering.effects;
    if (function->contract && frames_unconditional(function->contract->assigns))
      effects->writes = promised_writes(&gathering, function->contract, effects->frees);
  }
}

// --- Escapes ---

static void mark_escape(AccessKind kind, const Expr *place, G_GNUC_UNUSED void *data) {
  Variable *variable = place ? (Variable *)place_variable(place) : NULL;
  if (variable && kind == ACCESS_ADDRESS)
    variable->escapes = true;
  if (variable && kind == ACCESS_WRITE)
    variable->is_assigned = true;
}

static bool mark_function(const Expr *expr, G_GNUC_UNUSED void *data) {
  if (expr->kind == EXPR_FUNCTION)
    ((Function *)expr->function)->is_address_taken = true;
  // Comparing an address gives it to nobody.
  for (unsigned i = 0; expr_is(expr, TRAIT_EQUALITY) && i < expr->count; i++)
    if (expr->operands[i]->kind != EXPR_FUNCTION)
      expr_walk(expr->operands[i], mark_function, NULL);
  return !expr_is(expr, TRAIT_EQUALITY);
}

static bool mark_escapes(const Stmt *stmt, G_GNUC_UNUSED void *data) {
  accesses_of_statement(stmt, &(AccessVisitor){mark_escape, NULL});
  expr_walk(stmt->value, mark_function, NULL);
  FOR_EACH(const Expr, argument, stmt->arguments)
    expr_walk(argument, mark_function, NULL);
  return true;
}

void effects_find(Program *program) {
  FOR_EACH(const Variable, global, program->globals) {
    accesses_of_value(global->initializer, &(AccessVisitor){mark_escape, NULL});
    expr_walk(global->initializer, mark_function, NULL);
  }
  FOR_EACH(const Function, function, program->functions)
    stmt_walk(function->body, mark_escapes, NULL);
  FOR_EACH(const GPtrArray, members, program->components)
    summarise_component(program, members);
}
