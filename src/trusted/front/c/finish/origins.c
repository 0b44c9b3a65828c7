#include "front/c/finish/origins.h"

#include "analysis/doubts.h"
#include "core/derivation.h"
#include "front/c/finish/extents.h"

enum {
  BODY_DEPTH = 2,
  ENDS_OBJECTS = 1,
  SEES_DEATH = 2,
  TYPES_MEMORY = 4,
  FOLLOWS_MEMORY = 8,
  FOLLOWS_NUMBER = 16
};
// Deeds too, where the pointers come from memory.
enum { PAIR_USES = USE_SUBTRACT | USE_COPY };

typedef struct {
  Origin origin;
  unsigned passed; // of a parameter: the flags of its arguments, if the function is inlined
  unsigned uses, depth;
} Holder;

struct Origins {
  Arena *arena;
  GHashTable *holders; // Variable to Holder
  GHashTable *deeds;   // Function to a mask of those
  GHashTable *retypes; // Stmt or Function to a list of Type
  const Program *program;
  const Function *function;
  const Stmt *stmt;
  bool has_changed;
};

const Expr *check_conclusion(const Stmt *stmt) {
  if (stmt->kind != STMT_ASSERT || stmt->clause->kind != GOAL_MEMORY)
    return NULL;
  const Expr *predicate = stmt->clause->predicate;
  while (predicate->kind == EXPR_IMPLIES)
    predicate = predicate->operands[1];
  return predicate;
}

const Expr *checked_access(const Stmt *stmt) {
  const Expr *valid = check_conclusion(stmt);
  return valid && valid->is_in_code && (valid->kind == EXPR_VALID || valid->kind == EXPR_VALID_READ)
             ? valid
             : NULL;
}

const Expr *checked_alive(const Stmt *stmt) {
  const Expr *lives = check_conclusion(stmt);
  return lives && lives->kind == EXPR_NOT && lives->operands[0]->kind == EXPR_HAS_DIED
             ? lives->operands[0]->operands[0]
             : NULL;
}

unsigned checked_pair(const Stmt *stmt) {
  const Expr *test = check_conclusion(stmt);
  if (!test || !test->is_converted)
    return 0;
  return test->kind == EXPR_SAME_BLOCK                      ? USE_SUBTRACT
         : test->kind == EXPR_SEPARATED && test->is_in_code ? USE_COPY
                                                            : 0;
}

static bool is_followed(const Variable *variable) {
  return !variable->in_memory && variable->kind != VARIABLE_GLOBAL &&
         variable->type->kind == TYPE_POINTER;
}

static Holder *holder_of(Origins *origins, const Variable *variable) {
  Holder *holder = g_hash_table_lookup(origins->holders, variable);
  if (holder)
    return holder;
  holder = ARENA_NEW(origins->arena, Holder);
  holder->depth = variable->kind == VARIABLE_PARAMETER;
  if (is_followed(variable) && (variable->kind == VARIABLE_PARAMETER || variable->is_restrict))
    list_add(holder->origin.variables = arena_list(origins->arena), variable);
  g_hash_table_insert(origins->holders, (void *)variable, holder);
  return holder;
}

static void add_flags(Origins *origins, unsigned *flags, unsigned more) {
  origins->has_changed |= (more & ~*flags) != 0;
  *flags |= more;
}

bool origin_has(Origin origin, const Variable *variable) {
  return origin.variables && g_ptr_array_find(origin.variables, variable, NULL);
}

// The lists are shared, and so never change.
static Origin joined(Origins *origins, Origin origin, Origin other) {
  origin.flags |= other.flags;
  const GPtrArray *shared = origin.variables;
  FOR_EACH(const Variable, variable, other.variables) {
    if (!shared)
      return (Origin){origin.flags, other.variables};
    if (origin_has(origin, variable))
      continue;
    if (origin.variables == shared)
      g_ptr_array_extend(origin.variables = arena_list(origins->arena), (GPtrArray *)shared, NULL,
                         NULL);
    list_add(origin.variables, variable);
  }
  return origin;
}

bool is_held_restrict(const Expr *place) {
  return place->kind == EXPR_FIELD ? place->field->is_restrict
                                   : place->kind == EXPR_VARIABLE && place->variable->is_restrict &&
                                         place->variable->kind == VARIABLE_GLOBAL;
}

static Origin own_origin(Origins *origins, const Expr *pointer) {
  PointerDerivation derivation = pointer_derivation(pointer);
  const Expr *root = derivation.root;
  const Variable *variable = root->kind == EXPR_VARIABLE ? root->variable : NULL;
  Origin origin = {0};
  if (derivation.is_object) {
    if (variable && variable->kind != VARIABLE_GLOBAL)
      list_add(origin.variables = arena_list(origins->arena), variable);
    else if (variable)
      origin.flags = FROM_GLOBAL;
  } else if (variable && is_followed(variable)) {
    origin = holder_of(origins, variable)->origin;
  } else if (root->kind == EXPR_CONDITIONAL) {
    origin = joined(origins, own_origin(origins, root->operands[1]),
                    own_origin(origins, root->operands[2]));
  } else if (root->kind != EXPR_NULL && root->kind != EXPR_FUNCTION) {
    origin.flags = FROM_ELSEWHERE | (root->kind == EXPR_CAST ? FROM_CONVERSION | FROM_NUMBER : 0) |
                   (is_held_restrict(root) ? FROM_RESTRICT : 0);
  }
  const Type *pointee = expr_member_type(pointer)->element;
  bool is_typed = type_binds_accesses(pointee);
  origin.flags |= derivation.converted && is_typed ? FROM_CONVERSION : 0;
  return origin;
}

Origin origin_of(Origins *origins, const Expr *pointer) {
  Origin origin = own_origin(origins, pointer);
  FOR_EACH(const Variable, variable, origin.variables)
    origin.flags |= holder_of(origins, variable)->passed;
  return origin;
}

unsigned origins_uses(Origins *origins, const Variable *variable) {
  return holder_of(origins, variable)->uses;
}

unsigned origins_depth(Origins *origins, const Variable *variable) {
  return holder_of(origins, variable)->depth;
}

unsigned origins_argument_uses(Origins *origins, const Function *callee, unsigned position) {
  const Variable *parameter = callee->parameters->pdata[position];
  if (!callee->body)
    return USE_READ | (parameter->points_to_const ? 0 : USE_WRITE);
  return is_followed(parameter) ? origins_uses(origins, parameter)
                                : USE_READ | USE_WRITE | USE_KEEP;
}

static unsigned deeds_of(const Origins *origins, const Function *function) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(origins->deeds, function));
}

bool origins_may_see_death(const Origins *origins, const Function *function) {
  return deeds_of(origins, function) & SEES_DEATH;
}

bool origins_types_memory(const Origins *origins, const Function *function) {
  return deeds_of(origins, function) & TYPES_MEMORY;
}

unsigned origins_uses_with_copies(Origins *origins, const Function *callee, unsigned position) {
  unsigned uses = origins_argument_uses(origins, callee, position);
  const Variable *parameter = callee->parameters->pdata[position];
  unsigned ways =
      (uses & USE_KEEP ? FOLLOWS_MEMORY : 0) | (uses & USE_EXAMINE ? FOLLOWS_NUMBER : 0);
  return deeds_of(origins, callee) & ways
             ? uses | USE_READ | (parameter->points_to_const ? 0 : USE_WRITE)
             : uses;
}

unsigned origins_loaded_pairs(const Origins *origins, const Function *function) {
  return deeds_of(origins, function) & PAIR_USES;
}

static void add_deeds(Origins *origins, const Function *function, unsigned more) {
  unsigned deeds = deeds_of(origins, function);
  add_flags(origins, &deeds, more);
  g_hash_table_insert(origins->deeds, (void *)function, GUINT_TO_POINTER(deeds));
}

const GPtrArray *origins_retypes(const Origins *origins, const Stmt *stmt) {
  return g_hash_table_lookup(origins->retypes, stmt);
}

static void add_retype(Origins *origins, const Type *type) {
  const void *doers[] = {origins->stmt, origins->function};
  for (unsigned i = 0; i < G_N_ELEMENTS(doers); i++) {
    GPtrArray *types = g_hash_table_lookup(origins->retypes, doers[i]);
    if (!types)
      g_hash_table_insert(origins->retypes, (void *)doers[i], types = arena_list(origins->arena));
    if (!g_ptr_array_find(types, type, NULL)) {
      list_add(types, type);
      origins->has_changed = true;
    }
  }
}

static void use(Origins *origins, const Expr *value, unsigned uses) {
  for (unsigned i = 0; value->kind == EXPR_AGGREGATE && i < value->count; i++)
    use(origins, value->operands[i], uses);
  if (expr_member_type(value)->kind != TYPE_POINTER)
    return;
  Origin origin = origin_of(origins, value);
  if ((uses & (USE_OWN_TYPE | USE_OTHER_TYPE)) && (origin.flags & FROM_ELSEWHERE))
    add_deeds(origins, origins->function, TYPES_MEMORY);
  if ((uses & (USE_READ | USE_WRITE)) && (origin.flags & FROM_ELSEWHERE))
    add_deeds(origins, origins->function,
              FOLLOWS_MEMORY | (origin.flags & FROM_NUMBER ? FOLLOWS_NUMBER : 0));
  if ((uses & USE_WRITE) && (origin.flags & FROM_CONVERSION) && !origins->function->is_library &&
      type_binds_accesses(expr_member_type(value)->element) &&
      (doubts_of(origins->program, value) & DOUBT_CONVERTED))
    add_retype(origins, value->kind == EXPR_ADDRESS ? place_outermost(value->operands[0])->type
                                                    : expr_member_type(value)->element);
  if ((uses & PAIR_USES) && (origin.flags & FROM_ELSEWHERE))
    add_deeds(origins, origins->function, uses & PAIR_USES);
  if ((uses & USE_OWN_TYPE) && (own_origin(origins, value).flags & FROM_CONVERSION))
    uses = (uses & ~USE_OWN_TYPE) | USE_OTHER_TYPE;
  FOR_EACH(const Variable, variable, origin.variables) {
    Holder *holder = holder_of(origins, variable);
    add_flags(origins, &holder->uses, uses);
    if (variable->in_memory && (uses & USE_KEEP))
      add_deeds(origins, origins->function,
                ENDS_OBJECTS | (holder->depth > BODY_DEPTH ? SEES_DEATH : 0));
  }
}

static void hold(Origins *origins, const Variable *variable, Origin origin) {
  Holder *holder = holder_of(origins, variable);
  FOR_EACH(const Variable, local, origin.variables) {
    if (local->in_memory && variable->kind != VARIABLE_RESULT &&
        origins_depth(origins, local) > MAX(holder->depth, BODY_DEPTH))
      origin.flags |= FROM_ENDED_SCOPE;
  }
  origin = joined(origins, holder->origin, origin);
  origins->has_changed |= origin.flags != holder->origin.flags ||
                          list_length(origin.variables) != list_length(holder->origin.variables);
  holder->origin = origin;
}

static bool is_from_restrict(Origin origin) {
  FOR_EACH(const Variable, variable, origin.variables) {
    if (variable->is_restrict)
      return true;
  }
  return origin.flags & FROM_RESTRICT;
}

static void follow_call(Origins *origins, const Stmt *call) {
  const Function *callee = call->callee, *caller = origins->function;
  bool is_inlined = function_is_inlined(callee);
  Origin returned = callee->body && callee->result ? holder_of(origins, callee->result)->origin
                                                   : (Origin){FROM_ELSEWHERE, NULL};
  // A pointer that its callee lets outlive a local is that callee's fault.
  Origin result = {returned.flags &
                       (is_inlined ? ~FROM_ENDED_SCOPE
                                   : FROM_ELSEWHERE | FROM_RESTRICT | FROM_GLOBAL | FROM_NUMBER),
                   NULL};
  for (unsigned i = 0; i < MIN(call->arguments->len, callee->parameters->len); i++) {
    const Expr *argument = call->arguments->pdata[i];
    const Variable *parameter = callee->parameters->pdata[i];
    if (argument->type->kind != TYPE_POINTER)
      continue;
    use(origins, argument, origins_argument_uses(origins, callee, i));
    if (is_inlined)
      add_flags(origins, &holder_of(origins, parameter)->passed,
                origin_of(origins, argument).flags);
    if (!callee->body && is_from_restrict(origin_of(origins, argument)))
      result.flags |= FROM_RESTRICT;
    if (origin_has(returned, parameter))
      result = joined(origins, result, own_origin(origins, argument));
  }
  if ((deeds_of(origins, callee) & ENDS_OBJECTS) ||
      (callee->contract && frames_name_any(callee->contract->deallocations)))
    add_deeds(origins, caller, ENDS_OBJECTS | SEES_DEATH);
  add_deeds(origins, caller,
            deeds_of(origins, callee) &
                (TYPES_MEMORY | FOLLOWS_MEMORY | FOLLOWS_NUMBER | PAIR_USES));
  FOR_EACH(const Type, type, (GPtrArray *)g_hash_table_lookup(origins->retypes, callee))
    add_retype(origins, type);
  // A search or the shape analysis runs the body of any callee that has no contract.
  if (!callee->contract)
    add_deeds(origins, callee, deeds_of(origins, caller) & SEES_DEATH);
  const Expr *stated = stated_result(origins->arena, call);
  if (stated)
    result = joined(origins, result, own_origin(origins, stated));
  if (call->target && is_followed(call->target->variable))
    hold(origins, call->target->variable, result);
}

static void follow_check(Origins *origins, const Stmt *stmt) {
  const Expr *access = checked_access(stmt), *conclusion = check_conclusion(stmt);
  if (access)
    use(origins, access->operands[0], access->kind == EXPR_VALID ? USE_WRITE : USE_READ);
  else if (conclusion && conclusion->kind == EXPR_FITS_TYPE)
    use(origins, conclusion->operands[0], USE_OWN_TYPE);
  else if (checked_alive(stmt))
    use(origins, checked_alive(stmt), USE_EXAMINE);
  for (unsigned i = 0; checked_pair(stmt) && i < 2; i++)
    use(origins, conclusion->operands[i], checked_pair(stmt));
}

static bool follow(const Stmt *stmt, void *data) {
  Origins *origins = data;
  const Function *function = origins->function;
  const Variable *target =
      stmt->target && stmt->target->kind == EXPR_VARIABLE && is_followed(stmt->target->variable)
          ? stmt->target->variable
          : NULL;
  origins->stmt = stmt;
  if (stmt->ends_at_return)
    add_deeds(origins, function, ENDS_OBJECTS | SEES_DEATH);
  if (stmt->kind == STMT_ASSIGN && target) {
    Origin origin = own_origin(origins, stmt->value);
    if (!origin.variables && (origin.flags & FROM_ELSEWHERE)) // it stands for what it has loaded
      list_add(origin.variables = arena_list(origins->arena), target);
    hold(origins, target, origin);
  } else if (stmt->kind == STMT_ASSIGN) {
    use(origins, stmt->value, USE_KEEP);
  } else if (stmt->kind == STMT_RETURN && stmt->value && stmt->value->type->kind == TYPE_POINTER) {
    hold(origins, function->result, own_origin(origins, stmt->value));
    use(origins, stmt->value, function->is_library ? 0 : USE_EXAMINE);
  } else if (stmt->kind == STMT_RETURN && stmt->value) {
    use(origins, stmt->value, USE_KEEP);
  } else if (stmt->kind == STMT_CALL) {
    follow_call(origins, stmt);
  } else if (stmt->kind == STMT_FREE) {
    add_deeds(origins, function, ENDS_OBJECTS | SEES_DEATH);
  } else if (stmt->kind == STMT_ASSERT) {
    follow_check(origins, stmt);
  } else if (target && stmt->kind != STMT_UNSET) {
    hold(origins, target, (Origin){FROM_ELSEWHERE, NULL});
  }
  return true;
}

static void note_depths(Origins *origins, const Stmt *stmt, unsigned depth) {
  if (!stmt)
    return;
  FOR_EACH(const Variable, local, stmt->locals)
    holder_of(origins, local)->depth = depth;
  FOR_EACH(const Stmt, inner, stmt->statements)
    note_depths(origins, inner, depth + 1);
  note_depths(origins, stmt->body, depth);
  note_depths(origins, stmt->otherwise, depth);
}

Origins *origins_find(Arena *arena, const Program *program) {
  Origins *origins = ARENA_NEW(arena, Origins);
  *origins = (Origins){.arena = arena,
                       .holders = arena_pointer_map(arena),
                       .deeds = arena_pointer_map(arena),
                       .retypes = arena_pointer_map(arena),
                       .program = program};
  const GPtrArray *functions = program->functions;
  FOR_EACH(const Function, function, functions)
    note_depths(origins, function->body, BODY_DEPTH);
  // Some facts go from callers to callees and some the other way, so the rounds take turns.
  unsigned round = 0;
  do {
    origins->has_changed = false;
    for (unsigned i = 0; i < functions->len; i++) {
      origins->function = functions->pdata[round % 2 ? functions->len - 1 - i : i];
      stmt_walk(origins->function->body, follow, origins);
    }
    round++;
  } while (origins->has_changed);
  return origins;
}
