#include "front/c/finish/examined.h"

#include "analysis/accesses.h"
#include "analysis/doubts.h"
#include "analysis/interface.h"
#include "core/derivation.h"
#include "core/print.h"
#include "core/traits.h"
#include "front/c/finish/extents.h"
#include "front/c/finish/unnamed.h"
#include "front/c/lower/checks.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/values.h"

enum { RECURSION_ROUNDS = 3 };

// A pointer that has been copied. It counts as examined once a place like its target is.
typedef struct {
  const Expr *target, *source;
  bool is_overwritten; // the source no longer held what the function received
  bool is_followed;
} Move;

// Lvalues, in terms of a function's parameters and the globals.
typedef struct {
  Placing *placing;
  const Function *function;
  GPtrArray *examined;  // before the function must have assigned them
  GPtrArray *assigned;  // on every path to here, or NULL if there is none. It never changes.
  GPtrArray *moves;     // Move
  bool moves_bytes;     // of no known type, which may be any pointers
  bool has_written;     // anything but its plain locals
  GHashTable *limits;   // an index to the Expr of the greatest value that a test has left it
  unsigned surprises;   // what an earlier turn of a loop may have done to a later one
  GHashTable *stores;   // a local to how many statements assign it
  GHashTable *copies;   // a local that only one does, to the Expr that it is copied from
  GHashTable *repeated; // the loops whose second turn has been surveyed
  GHashTable *exits;    // a Stmt to what is assigned on every path that leaves it, or NULL the body
} Survey;

static bool is_local(const Variable *variable) {
  return variable && variable->kind != VARIABLE_GLOBAL && variable->kind != VARIABLE_PARAMETER;
}

static bool may_hold_pointer(const Type *type) {
  FOR_EACH(const Field, field, type->fields) {
    if (may_hold_pointer(field->type))
      return true;
  }
  return type->kind == TYPE_ARRAY ? may_hold_pointer(type->element) : type->kind == TYPE_POINTER;
}

static bool is_assigned(const Survey *survey, const Expr *place) {
  return !survey->assigned || is_among(survey->assigned, place) ||
         (place_is_part(place) && is_assigned(survey, place->operands[0]));
}

static void note_assigned(Survey *survey, const Expr *place) {
  if (!may_hold_pointer(place->type) || is_assigned(survey, place) ||
      (place->kind == EXPR_VARIABLE && is_local(place->variable)))
    return;
  GPtrArray *more = arena_list(survey->placing->lowering.arena);
  g_ptr_array_extend(more, survey->assigned, NULL, NULL);
  list_add(more, place);
  survey->assigned = more;
}

// The places that it indexes or points to are now other ones.
static void forget_assigned(Survey *survey, const Variable *changed) {
  GPtrArray *kept = NULL;
  for (unsigned i = list_length(survey->assigned); i-- > 0;) {
    if (!expr_mentions(survey->assigned->pdata[i], changed))
      continue;
    if (!kept)
      g_ptr_array_extend(kept = arena_list(survey->placing->lowering.arena), survey->assigned, NULL,
                         NULL);
    g_ptr_array_remove_index(kept, i);
    survey->surprises++;
  }
  survey->assigned = kept ? kept : survey->assigned;
}

static GPtrArray *in_both(const Survey *survey, GPtrArray *one, GPtrArray *other) {
  if (!one || !other || one == other)
    return one ? one : other;
  GPtrArray *both = arena_list(survey->placing->lowering.arena);
  FOR_EACH(const Expr, place, one) {
    if (is_among(other, place))
      list_add(both, place);
  }
  return both;
}

static const Expr *original(const Survey *survey, const Expr *expr) {
  Arena *arena = survey->placing->lowering.arena;
  return place_simplified(arena, expr_substitute(arena, expr, survey->copies));
}

static bool is_plain_parameter(const Expr *place) {
  return place->kind == EXPR_VARIABLE && !place->variable->in_memory &&
         place->variable->kind == VARIABLE_PARAMETER;
}

static void add_examined(Survey *survey, const Expr *place) {
  const Variable *holder = place ? place_holder(place) : NULL;
  if (place && !(holder && holder->kind == VARIABLE_GLOBAL && holder->read_only) &&
      !is_among(survey->examined, place))
    list_add(survey->examined, place);
}

static void follow_moves(Survey *survey, const Expr *place) {
  const Variable *variable = place_variable(place);
  if (survey->moves_bytes && (!variable || variable->in_memory))
    add_examined(survey, unnamed_object(survey->placing, place->type));
  FOR_EACH(Move, move, survey->moves) {
    if (move->is_followed || !places_are_alike(move->target, place))
      continue;
    move->is_followed = true;
    if (!move->is_overwritten)
      add_examined(survey, is_plain_parameter(move->source)
                               ? move->source
                               : unnamed_place(survey->placing, move->source, NULL));
    follow_moves(survey, move->source);
  }
}

static bool is_overwritten(const Survey *survey, const Expr *place) {
  return is_assigned(survey, place) || is_assigned(survey, original(survey, place));
}

static void note_examined(Survey *survey, const Expr *pointer) {
  if (pointer->type->kind != TYPE_POINTER)
    return;
  PointerDerivation derivation = pointer_derivation(pointer);
  if (derivation.is_object)
    return;
  for (unsigned i = 1; derivation.root->kind == EXPR_CONDITIONAL && i <= 2; i++)
    note_examined(survey, derivation.root->operands[i]);
  const Expr *place = original(survey, derivation.root);
  if (place->type->kind != TYPE_POINTER || !expr_is(place, TRAIT_LVALUE))
    return;
  follow_moves(survey, place);
  if (!is_plain_parameter(place) && !is_overwritten(survey, derivation.root))
    add_examined(survey, unnamed_place(survey->placing, place, survey->limits));
}

static void add_move(Survey *survey, const Expr *target, const Expr *source) {
  Move move = {target, original(survey, source), is_overwritten(survey, source), false};
  FOR_EACH(const Move, known, survey->moves) {
    if (known->is_overwritten == move.is_overwritten && expr_equal(known->target, target) &&
        expr_equal(known->source, move.source))
      return;
  }
  if (!expr_is(move.source, TRAIT_LVALUE))
    return;
  list_add(survey->moves, arena_copy(survey->placing->lowering.arena, &move, sizeof move));
  survey->surprises++;
}

static void note_moves(Survey *survey, const Expr *target, const Expr *value) {
  Arena *arena = survey->placing->lowering.arena;
  const Type *type = target->type;
  if (!may_hold_pointer(type))
    return;
  PointerDerivation from =
      type->kind == TYPE_POINTER ? pointer_derivation(value) : (PointerDerivation){.root = value};
  const Expr *source = from.root;
  for (unsigned i = 1; source->kind == EXPR_CONDITIONAL && i <= 2; i++)
    note_moves(survey, target, source->operands[i]);
  for (unsigned i = 0; source->kind == EXPR_AGGREGATE && i < source->count; i++)
    note_moves(survey,
               type->kind == TYPE_ARRAY
                   ? unnamed_element(survey->placing, target)
                   : expr_field(arena, target, type_field(type, (unsigned)source->positions[i])),
               source->operands[i]);
  if (from.is_object || !expr_is(source, TRAIT_LVALUE) || source->type->kind != type->kind)
    return;
  if (type->kind == TYPE_POINTER)
    add_move(survey, target, source);
  if (type->kind == TYPE_ARRAY)
    note_moves(survey, unnamed_element(survey->placing, target),
               unnamed_element(survey->placing, source));
  FOR_EACH(const Field, field, type->fields)
    note_moves(survey, expr_field(arena, target, field), expr_field(arena, source, field));
}

static bool count_part(const Expr *expr, void *count) {
  (void)expr;
  ++*(unsigned *)count;
  return true;
}

static bool has_at_most(const Expr *expr, unsigned parts) {
  unsigned count = 0;
  expr_walk(expr, count_part, &count);
  return count <= parts;
}

static void note_store(Survey *survey, const Expr *target, const Expr *value) {
  enum { LONGEST_COPY = 12 }; // a walk down a list would make each longer than the last
  const Variable *variable = place_variable(target);
  const Expr *place = is_local(variable) ? target : original(survey, target);
  const Expr *source = value ? original(survey, value) : NULL;
  if (source && is_local(variable) && target->kind == EXPR_VARIABLE && !variable->in_memory &&
      GPOINTER_TO_UINT(g_hash_table_lookup(survey->stores, variable)) == 1 &&
      call_can_name(source) && has_at_most(source, LONGEST_COPY))
    g_hash_table_insert(survey->copies, (void *)variable, (void *)source);
  else if (value)
    note_moves(survey, place, value);
  if (target->kind == EXPR_VARIABLE) {
    forget_assigned(survey, variable);
    survey->surprises += g_hash_table_remove(survey->limits, variable);
  }
  note_assigned(survey, place);
}

static const Survey *survey_of(Placing *placing, const Function *function);

static void survey_call(Survey *survey, const Stmt *call) {
  Arena *arena = survey->placing->lowering.arena;
  const Function *callee = call->callee;
  for (unsigned i = 0; i < MIN(callee->parameters->len, call->arguments->len); i++)
    if (origins_argument_uses(survey->placing->origins, callee, i) & USE_EXAMINE)
      note_examined(survey, call->arguments->pdata[i]);
  const Survey *inner = survey_of(survey->placing, callee);
  const Stmt *widened =
      callee->is_recursive && callee->component == survey->function->component && callee->contract
          ? call_at_any_depth(survey->placing, call)
          : call;
  FOR_EACH(const Expr, place, inner->examined)
    note_examined(survey, place_at_call(arena, place, widened));
  FOR_EACH(const Move, move, inner->moves) {
    const Variable *kept = place_variable(move->target);
    const Expr *source = kept && kept->kind != VARIABLE_GLOBAL
                             ? NULL
                             : unnamed_place(survey->placing, move->source, NULL);
    if (source && !move->is_overwritten)
      note_moves(survey, move->target, place_at_call(arena, source, call));
  }
  FOR_EACH(const Expr, place, inner->assigned) {
    if (call_can_name(place) && !is_plain_parameter(place))
      note_store(survey, place_at_call(arena, place, call), NULL);
  }
  survey->moves_bytes |= inner->moves_bytes;
}

static const Expr *pointee_of(Arena *arena, const Expr *pointer) {
  return place_simplified(arena, expr_unary(arena, EXPR_DEREF, pointer->type->element, pointer));
}

static void survey_bulk(Survey *survey, const Stmt *stmt) {
  Lowering *lowering = &survey->placing->lowering;
  const Expr *to = stmt->arguments->pdata[0], *from = stmt->arguments->pdata[1];
  const Type *type = to->type->element;
  bool is_one = c_is_constant(stmt->arguments->pdata[2], (long)type->size);
  if (stmt->kind == STMT_COPY && may_hold_pointer(type)) {
    from = cast_pointer(lowering, from, to->type);
    note_moves(survey, pointee_of(lowering->arena, to),
               is_one ? pointee_of(lowering->arena, from) : unnamed_element(survey->placing, from));
  }
  survey->moves_bytes |= stmt->kind == STMT_COPY && type->kind == TYPE_VOID;
  if (is_one)
    note_assigned(survey, original(survey, pointee_of(lowering->arena, to)));
}

static bool reads_memory(const Expr *expr, void *found) {
  *(bool *)found |= expr_is(expr, TRAIT_LVALUE) && !is_plain_parameter(expr);
  return true;
}

// After `if (i >= n) break;`. Returns the index, or NULL.
static const Variable *note_limit(Survey *survey, const Stmt *stmt) {
  const Stmt *then = stmt->kind == STMT_IF && !stmt->otherwise ? stmt->body : NULL;
  then = then && list_length(then->statements) == 1 ? then->statements->pdata[0] : then;
  if (!then || then->kind != STMT_LEAVE)
    return NULL;
  bool is_negated = stmt->value->kind == EXPR_NOT, is_read = false;
  const Expr *test = is_negated ? stmt->value->operands[0] : stmt->value;
  if (test->kind != (is_negated ? EXPR_LESS : EXPR_GREATER_EQUAL))
    return NULL;
  const Expr *index = test->operands[0], *count = original(survey, test->operands[1]);
  expr_walk(count, reads_memory, &is_read);
  if (index->kind != EXPR_VARIABLE || !is_local(index->variable) || index->variable->in_memory ||
      !type_is_integral(count->type) || !call_can_name(count) || (is_read && survey->has_written))
    return NULL;
  Arena *arena = survey->placing->lowering.arena;
  g_hash_table_insert(
      survey->limits, (void *)index->variable,
      expr_binary(arena, EXPR_SUBTRACT, type_integer(), count, expr_small(arena, 1)));
  return index->variable;
}

static bool writes_memory(const Stmt *stmt) {
  const Variable *target = stmt->target ? place_variable(stmt->target) : NULL;
  return (stmt->target && !is_local(target)) || stmt->kind == STMT_COPY ||
         stmt->kind == STMT_FILL || stmt->kind == STMT_CONTRACT ||
         (stmt->kind == STMT_CALL && !footprint_is_empty(&stmt->callee->interface->effects.writes));
}

static void leave(Survey *survey, const Stmt *left) {
  g_hash_table_insert(survey->exits, (void *)left,
                      in_both(survey, survey->assigned, g_hash_table_lookup(survey->exits, left)));
  survey->assigned = NULL;
}

static void survey_step(Survey *survey, const Stmt *stmt) {
  const Expr *target = stmt->kind == STMT_ASSIGN ? stmt->target : NULL;
  if (checked_alive(stmt))
    note_examined(survey, checked_alive(stmt));
  else if (stmt->kind == STMT_CALL)
    survey_call(survey, stmt);
  else if ((stmt->kind == STMT_RETURN && stmt->value) ||
           (target && target->kind == EXPR_VARIABLE &&
            (origins_uses(survey->placing->origins, target->variable) & USE_EXAMINE)))
    note_examined(survey, stmt->value);
  if (target || (stmt->target && stmt->target->kind == EXPR_VARIABLE))
    note_store(survey, stmt->target, target ? stmt->value : NULL);
  if (stmt->kind == STMT_COPY || stmt->kind == STMT_FILL)
    survey_bulk(survey, stmt);
  if (!survey->has_written && writes_memory(stmt)) {
    survey->has_written = true;
    survey->surprises++;
  }
  if (stmt->kind == STMT_LEAVE || stmt->kind == STMT_RETURN)
    leave(survey, stmt->kind == STMT_LEAVE ? stmt->leaves : NULL);
}

static void survey_statement(Survey *survey, const Stmt *stmt) {
  if (!stmt)
    return;
  survey_step(survey, stmt);
  GPtrArray *before = survey->assigned;
  g_autoptr(GPtrArray) limited = g_ptr_array_new();
  FOR_EACH(const Stmt, inner, stmt->statements) {
    survey_statement(survey, inner);
    const Variable *index = note_limit(survey, inner);
    if (index)
      list_add(limited, index);
  }
  FOR_EACH(const Variable, index, limited)
    g_hash_table_remove(survey->limits, index);
  unsigned surprises = survey->surprises;
  survey_statement(survey, stmt->body);
  if (stmt->kind == STMT_LOOP && survey->assigned && survey->surprises != surprises &&
      g_hash_table_add(survey->repeated, (void *)stmt)) {
    survey->assigned = in_both(survey, before, survey->assigned);
    survey_statement(survey, stmt->body);
  }
  if (stmt->kind == STMT_IF) {
    GPtrArray *then = survey->assigned;
    survey->assigned = before;
    survey_statement(survey, stmt->otherwise);
    survey->assigned = in_both(survey, then, survey->assigned);
  }
  survey->assigned = in_both(survey, survey->assigned, g_hash_table_lookup(survey->exits, stmt));
}

static bool count_store(const Stmt *stmt, void *stores) {
  if (stmt->kind != STMT_UNSET && stmt->target && stmt->target->kind == EXPR_VARIABLE) {
    void *variable = (void *)stmt->target->variable;
    g_hash_table_insert(
        stores, variable,
        GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(stores, variable)) + 1));
  }
  return true;
}

static Survey survey_body(Placing *placing, const Function *function) {
  Arena *arena = placing->lowering.arena;
  const Stmt *body = function->is_library ? NULL : function->body;
  Survey found = {placing,
                  function,
                  arena_list(arena),
                  arena_list(arena),
                  arena_list(arena),
                  .limits = arena_pointer_map(arena),
                  .stores = arena_pointer_map(arena),
                  .copies = arena_pointer_map(arena),
                  .repeated = arena_pointer_map(arena),
                  .exits = arena_pointer_map(arena)};
  stmt_walk(body, count_store, found.stores);
  survey_statement(&found, body);
  found.assigned = in_both(&found, found.assigned, g_hash_table_lookup(found.exits, NULL));
  return found;
}

// A recursion finds nothing of itself in its first round.
static const Survey *survey_of(Placing *placing, const Function *function) {
  const Survey *known = g_hash_table_lookup(placing->examined, function);
  if (known)
    return known;
  const Program *program = placing->lowering.loader->program;
  g_autoptr(GPtrArray) members = g_ptr_array_new();
  list_add(members, function);
  FOR_EACH(const Function, other, function->is_recursive ? program->functions : NULL) {
    if (other != function && other->component == function->component)
      list_add(members, other);
  }
  FOR_EACH(Function, member, members)
    g_hash_table_insert(placing->examined, member, ARENA_NEW(placing->lowering.arena, Survey));
  for (unsigned round = 0; round < (function->is_recursive ? RECURSION_ROUNDS : 1); round++) {
    FOR_EACH(const Function, member, members) {
      Survey found = survey_body(placing, member);
      *(Survey *)g_hash_table_lookup(placing->examined, member) = found;
    }
  }
  return g_hash_table_lookup(placing->examined, function);
}

static bool survey_callee(const Stmt *stmt, void *placing) {
  if (stmt->kind == STMT_CALL && !function_is_inlined(stmt->callee))
    survey_of(placing, stmt->callee);
  return true;
}

void examined_find(Placing *placing, const Function *function) {
  if (origins_may_see_death(placing->origins, function))
    stmt_walk(function->body, survey_callee, placing);
}

typedef struct {
  const Expr *place;
  GHashTable *seen; // LogicFunction
  bool is_unnamed;  // the place has binders, and no test limits them
  bool is_indirect; // under a quantifier or in a definition, where no one place is named
  bool is_described;
  bool is_named; // by a description of this very place
} Description;

static bool find_description(const Expr *expr, void *data);

static void describe_within(Description *description, const Expr *body) {
  Description inner = *description;
  inner.is_indirect = true;
  expr_walk(body, find_description, &inner);
  description->is_described = inner.is_described;
}

static void describe_by_definition(Description *description, const LogicFunction *applied) {
  if (!g_hash_table_add(description->seen, (void *)applied))
    return;
  describe_within(description, applied->body);
  FOR_EACH(const Lemma, lemma, applied->cases ? applied->cases : applied->axioms)
    describe_within(description, lemma->clause ? lemma->clause->predicate : NULL);
}

static bool find_description(const Expr *expr, void *data) {
  Description *description = data;
  bool describes =
      expr->kind == EXPR_VALID || expr->kind == EXPR_VALID_READ || expr->kind == EXPR_FREEABLE ||
      expr->kind == EXPR_APPLY ||
      (expr->kind == EXPR_EQUAL && description->is_indirect && !expr_contains(expr, EXPR_NULL));
  for (unsigned i = 0; describes && i < expr->count; i++) {
    if (expr_member_type(expr->operands[i])->kind != TYPE_POINTER)
      continue;
    const Expr *root = pointer_derivation(expr->operands[i]).root, *place = description->place;
    bool names_many =
        description->is_indirect || (root->type->kind == TYPE_SET && description->is_unnamed);
    description->is_named |= expr_equal(root, place);
    description->is_described |=
        expr_equal(root, place) ||
        (names_many && root->kind != EXPR_VARIABLE && places_are_alike(root, place) &&
         (root->kind == EXPR_FIELD) == (place->kind == EXPR_FIELD));
  }
  if (expr->kind == EXPR_APPLY)
    describe_by_definition(description, expr->logic_function);
  if (expr->kind == EXPR_FORALL && (description->is_unnamed || description->is_indirect))
    describe_within(description, expr->operands[0]);
  return expr->kind != EXPR_FORALL;
}

// What the precondition says of where the pointer leads.
static Description description_of(Arena *arena, const Function *callee, const Expr *place) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  Description description = {
      place, seen, .is_unnamed = unnamed_binders(arena, place) && !expr_contains(place, EXPR_MIN)};
  FOR_EACH(const Clause, clause, callee->contract ? callee->contract->requires : NULL)
    expr_walk(clause->predicate, find_description, &description);
  description.seen = NULL;
  return description;
}

void examined_check_call(Placing *placing, const Stmt *call) {
  Lowering *lowering = &placing->lowering;
  Arena *arena = lowering->arena;
  const Function *callee = call->callee;
  if (!origins_may_see_death(placing->origins, lowering->function))
    return;
  FOR_EACH(const Expr, own, survey_of(placing, callee)->examined) {
    Description description = description_of(arena, callee, own);
    // With no contract, a walk is proved only by running it, and then with its own checks.
    if (description.is_named ||
        (is_found_by_walk(arena, own) &&
         (!callee->contract || !walk_may_find(lowering->loader->program, own, call, DOUBT_MORTAL))))
      continue;
    // Right code leaves stale pointers in the slots and nodes that are no longer in use.
    if (description.is_described) {
      assume_optional(lowering, CHECK_DANGLING, call->range,
                      arena_printf(arena,
                                   "%s tests no dangling pointer that its precondition leaves out",
                                   callee->name));
      continue;
    }
    const Expr *place = place_at_call(arena, own, call);
    const Expr *is_there =
        is_plain_parameter(own)
            ? expr_boolean(arena, true)
            : c_both(lowering, at_call(arena, unnamed_bounds(lowering, callee, own), call),
                     place_can_be_read(lowering, place));
    const Expr *lives = expr_not(arena, expr_unary(arena, EXPR_HAS_DIED, type_boolean(), place));
    emit_cautious(lowering, CHECK_DANGLING,
                  for_all_unnamed(arena, place, claim_where(lowering, is_there, lives)),
                  call->range,
                  arena_printf(arena, "for %s, %s does not point to a dead object", callee->name,
                               expr_print(arena, place)));
  }
}
