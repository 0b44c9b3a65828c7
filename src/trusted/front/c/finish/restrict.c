// A proof keeps no record of which bytes have been accessed, so each check here asks a little more
// than C does. Where one fails, the interpreter decides whether the run breaks the rule itself.
//
// - Of two parameters of a function with a contract, the memory that the precondition calls valid
//   is apart. The function takes that for granted, and each call shows it.
// - Of two parameters of an inlined function, or two locals, each access stays on its own side of
//   the pointer that starts higher.
// - Members and globals are treated in the same two ways where both are restrict, and are in other
//   blocks if an inlined callee uses one.
// - No restrict member, global or local leads to an object that is also reached by its name, or by
//   a pointer that does not come from it.
#include "front/c/finish/restrict.h"

#include "analysis/accesses.h"
#include "analysis/doubts.h"
#include "analysis/interface.h"
#include "core/derivation.h"
#include "core/print.h"
#include "core/traits.h"
#include "front/c/finish/extents.h"
#include "front/c/finish/objects.h"
#include "front/c/finish/unnamed.h"
#include "front/c/link/types.h"
#include "front/c/lower/checks.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/places.h"
#include "front/c/lower/values.h"

// A restrict member or global that the function accesses memory through.
typedef struct {
  const Expr *place;
  unsigned uses;
} Held;

struct Restriction {
  Arena *arena;
  Placing *placing;
  GHashTable *demands; // Function to the list of Clause that its calls must meet
  GPtrArray *watched;  // Variable: the parameters and locals whose accesses are checked one by one
  GHashTable *starts;  // each of them to the Expr of its value, before any move
  GPtrArray *held;     // Held
  GHashTable *lent;    // Function to the list of Held that its calls can name
  GPtrArray *borrowed; // Held: those of the inlined callees
  GHashTable *loaded;  // Function to the list of Held: the other pointers in memory that it follows
};

Restriction *restriction_new(Arena *arena, Placing *placing) {
  Restriction restriction = {arena, placing, arena_pointer_map(arena),
                             .lent = arena_pointer_map(arena), .loaded = arena_pointer_map(arena)};
  return arena_copy(arena, &restriction, sizeof restriction);
}

static bool is_plain_pointer(const Variable *variable) {
  return variable->type->kind == TYPE_POINTER && !variable->in_memory && !variable->is_ghost;
}

static bool may_conflict(unsigned uses, unsigned other) {
  unsigned any = USE_READ | USE_WRITE;
  return (uses & any) && (other & any) && ((uses | other) & USE_WRITE);
}

static const Expr *in_other_blocks(Lowering *lowering, const Expr *a, const Expr *b) {
  return expr_not(lowering->arena, expr_test(lowering->arena, EXPR_SAME_BLOCK, a, b));
}

static const char *apart_text(Arena *arena, const char *a, const char *b) {
  return arena_printf(arena, "nothing that is written is reached through both %s and %s (restrict)",
                      a, b);
}

// The restrict member or global that the pointers are computed from, or NULL.
static const Expr *held_source(const Expr *pointers) {
  PointerDerivation derivation = pointer_derivation(pointers);
  return !derivation.is_object && derivation.root->type->kind == TYPE_POINTER &&
                 is_held_restrict(derivation.root)
             ? derivation.root
             : NULL;
}

// --- What calls must show ---

static const Expr *pair_is_apart(Lowering *lowering, const Extent *a, const Extent *b) {
  Arena *arena = lowering->arena;
  if (!a->is_written && !b->is_written)
    return expr_boolean(arena, true);
  const Expr *apart = claim_where(lowering, c_both(lowering, a->guard, b->guard),
                                  expr_test(arena, EXPR_SEPARATED, a->pointers, b->pointers));
  apart = b->binders ? expr_quantifier(arena, EXPR_FORALL, b->binders, apart) : apart;
  return a->binders ? expr_quantifier(arena, EXPR_FORALL, a->binders, apart) : apart;
}

// `other` is a parameter or a global.
static const Expr *extents_are_apart(Lowering *lowering, const Function *function,
                                     const Variable *pointer, const Variable *other) {
  Arena *arena = lowering->arena;
  const Expr *second = expr_variable(arena, other), *all = expr_boolean(arena, true);
  g_autoptr(GArray) firsts = extents_of(lowering, function, pointer);
  g_autoptr(GArray) seconds = extents_of(lowering, function, other);
  if (other->kind == VARIABLE_GLOBAL) {
    second = expr_unary(arena, EXPR_ADDRESS, c_pointer_to(lowering->loader, other->type), second);
    g_array_append_val(seconds, ((Extent){all, second, true, NULL}));
  }
  if (!firsts->len && other->kind == VARIABLE_GLOBAL)
    g_array_append_val(firsts, ((Extent){all, expr_variable(arena, pointer), true, NULL}));
  if (!firsts->len || !seconds->len) {
    const Expr *first = expr_variable(arena, pointer);
    return claim_where(lowering, c_as_condition(lowering, first),
                       in_other_blocks(lowering, first, second));
  }
  extents_add_quantified(lowering, function, pointer, firsts);
  extents_add_quantified(lowering, function, other, seconds);
  for (unsigned i = 0; i < firsts->len * seconds->len; i++) {
    const Extent *a = &g_array_index(firsts, Extent, i / seconds->len);
    const Extent *b = &g_array_index(seconds, Extent, i % seconds->len);
    all = c_both(lowering, all, pair_is_apart(lowering, a, b));
  }
  return all;
}

typedef struct {
  GPtrArray *named, *written, *addressed; // Variable
} Globals;

static bool find_global(const Expr *expr, void *globals) {
  const Variable *variable = expr->kind == EXPR_VARIABLE ? expr->variable : NULL;
  if (variable && variable->kind == VARIABLE_GLOBAL && variable->in_memory &&
      !variable->read_only && !variable->is_ghost && !g_ptr_array_find(globals, variable, NULL))
    list_add(globals, variable);
  return true;
}

static bool find_mention(const Expr *expr, void *data) {
  Globals *globals = data;
  if (place_addressed(expr))
    find_global(place_root(expr->operands[0]), globals->addressed);
  return find_global(expr, globals->named);
}

static bool find_globals(const Stmt *stmt, void *data) {
  Globals *globals = data;
  expr_walk(stmt->target, find_mention, globals);
  expr_walk(stmt->value, find_mention, globals);
  FOR_EACH(const Expr, argument, stmt->arguments)
    expr_walk(argument, find_mention, globals);
  if (stmt->kind == STMT_ASSIGN)
    find_global(place_root(stmt->target), globals->written);
  return true;
}

static void add_apartness(GPtrArray *demands, Arena *arena, const Expr *apart, Range range,
                          const char *text) {
  Clause *clause = clause_new(arena, GOAL_REQUIRES, apart, range);
  clause->role = CLAUSE_ADMIT;
  clause->is_cautious = true;
  clause->text = text;
  if (!c_is_constant(apart, true))
    list_add(demands, clause);
}

static void add_demand(Restriction *restriction, GPtrArray *demands, const Function *function,
                       const Variable *pointer, const Variable *other) {
  Lowering *lowering = &restriction->placing->lowering;
  add_apartness(demands, lowering->arena, extents_are_apart(lowering, function, pointer, other),
                pointer->range, apart_text(lowering->arena, pointer->name, other->name));
}

static void demand_of_held(Lowering *lowering, GPtrArray *demands, const Function *function) {
  Arena *arena = lowering->arena;
  g_autoptr(GArray) extents = extents_of(lowering, function, NULL);
  extents_add_quantified(lowering, function, NULL, extents);
  for (unsigned i = 0; i < extents->len; i++) {
    const Extent *a = &g_array_index(extents, Extent, i);
    const Expr *own = held_source(a->pointers);
    for (unsigned k = 0; own && k < extents->len; k++) {
      const Extent *b = &g_array_index(extents, Extent, k);
      const Expr *other = pointer_derivation(b->pointers).root;
      const Variable *parameter = based_on(b->pointers);
      if (held_source(b->pointers) ? k > i && !expr_equal(own, other)
                                   : !parameter || !expr_mentions(own, parameter))
        add_apartness(demands, arena, pair_is_apart(lowering, a, b), function->range,
                      apart_text(arena, expr_print(arena, own), expr_print(arena, other)));
    }
  }
}

// The pointers that the precondition finds in memory.
static void demand_of_loaded(Lowering *lowering, GPtrArray *demands, const Function *function,
                             const Variable *pointer, unsigned uses) {
  Arena *arena = lowering->arena;
  g_autoptr(GArray) own = extents_of(lowering, function, pointer);
  g_autoptr(GArray) all = extents_of(lowering, function, NULL);
  extents_add_quantified(lowering, function, pointer, own);
  extents_add_quantified(lowering, function, NULL, all);
  if (own->len == 0) {
    const Expr *start = expr_variable(arena, pointer);
    const Expr *bytes =
        expr_unary(arena, EXPR_CAST, c_pointer_to(lowering->loader, type_byte()), start);
    g_array_append_val(own, ((Extent){c_as_condition(lowering, start),
                                      pointer_range(arena, bytes, NULL, NULL), true, NULL}));
  }
  for (unsigned i = 0; i < own->len * all->len; i++) {
    const Extent *a = &g_array_index(own, Extent, i / all->len);
    const Extent *b = &g_array_index(all, Extent, i % all->len);
    PointerDerivation from = pointer_derivation(b->pointers);
    const Variable *base = based_on(b->pointers);
    if (!from.is_object && !held_source(b->pointers) &&
        !(base && base->kind == VARIABLE_PARAMETER) && !expr_mentions(from.root, pointer) &&
        may_conflict(uses, b->is_written ? USE_WRITE : USE_READ))
      add_apartness(demands, arena, pair_is_apart(lowering, a, b), pointer->range,
                    apart_text(arena, pointer->name, expr_print(arena, from.root)));
  }
}

static void demand_of_globals(Restriction *restriction, GPtrArray *demands,
                              const Function *function, const Variable *pointer, unsigned uses) {
  Globals globals = {arena_list(restriction->arena), arena_list(restriction->arena),
                     arena_list(restriction->arena)};
  FOR_EACH(const Function, reached, function_reachable(restriction->arena, function))
    stmt_walk(reached->is_library ? NULL : reached->body, find_globals, &globals);
  FOR_EACH(const Variable, global, globals.named) {
    bool is_written = g_ptr_array_find(globals.written, global, NULL) ||
                      (g_ptr_array_find(globals.addressed, global, NULL) &&
                       footprint_touches(restriction->placing->lowering.loader->program,
                                         &function->interface->effects.writes, global));
    if (may_conflict(uses, is_written ? USE_WRITE : USE_READ) &&
        (global->is_converted || type_contains(global->type, pointer->type->element)))
      add_demand(restriction, demands, function, pointer, global);
  }
}

// An inlined function checks the pointers that it loads at their accesses.
static unsigned parameter_uses(Origins *origins, const Function *function, unsigned position) {
  return function_is_inlined(function) ? origins_argument_uses(origins, function, position)
                                       : origins_uses_with_copies(origins, function, position);
}

static const GPtrArray *demands_of(Restriction *restriction, const Function *function) {
  GPtrArray *demands = g_hash_table_lookup(restriction->demands, function);
  if (demands || function->is_library)
    return demands;
  demands = arena_list(restriction->arena);
  g_hash_table_insert(restriction->demands, (void *)function, demands);
  Origins *origins = restriction->placing->origins;
  const GPtrArray *parameters = function->parameters;
  for (unsigned i = 0; i < parameters->len; i++) {
    const Variable *pointer = parameters->pdata[i];
    if (!pointer->is_restrict)
      continue;
    unsigned uses = parameter_uses(origins, function, i);
    for (unsigned k = 0; k < parameters->len; k++) {
      const Variable *other = parameters->pdata[k];
      bool are_watched = function_is_inlined(function) && !pointer->in_memory && !other->in_memory;
      if (other->type->kind == TYPE_POINTER && !are_watched && !(other->is_restrict && k <= i) &&
          may_conflict(uses, parameter_uses(origins, function, k)))
        add_demand(restriction, demands, function, pointer, other);
    }
    demand_of_globals(restriction, demands, function, pointer, uses);
    demand_of_loaded(&restriction->placing->lowering, demands, function, pointer, uses);
  }
  demand_of_held(&restriction->placing->lowering, demands, function);
  return demands;
}

// --- Accesses, one by one ---

static const Expr *bytes_from(Lowering *lowering, const Expr *pointer, const Expr *first,
                              const Expr *last) {
  const Type *bytes = c_pointer_to(lowering->loader, type_byte());
  return pointer_range(lowering->arena, cast_pointer(lowering, pointer, bytes), first, last);
}

// `pointers` come from `own`. NULL stands for any.
static const Expr *keeps_to_its_side(Lowering *lowering, const Expr *pointers, const Expr *own,
                                     const Expr *other) {
  Arena *arena = lowering->arena;
  const Expr *apart = in_other_blocks(lowering, own, other);
  if (!pointers)
    return apart;
  const Expr *here = expr_unary(arena, EXPR_OFFSET, type_integer(), own);
  const Expr *there = expr_unary(arena, EXPR_OFFSET, type_integer(), other);
  const Expr *above = bytes_from(lowering, other, expr_small(arena, 0),
                                 expr_unary(arena, EXPR_BLOCK_LENGTH, type_integer(), other));
  const Expr *below = bytes_from(
      lowering, own, expr_unary(arena, EXPR_NEGATE, type_integer(), here), expr_small(arena, -1));
  const Expr *is_lower = c_both(lowering, expr_test(arena, EXPR_LESS, here, there),
                                expr_test(arena, EXPR_SEPARATED, pointers, above));
  const Expr *is_higher = c_both(lowering, expr_test(arena, EXPR_LESS, there, here),
                                 expr_test(arena, EXPR_SEPARATED, pointers, below));
  return c_either(lowering, apart, c_either(lowering, is_lower, is_higher));
}

static bool is_in_scope(const Placing *placing, const Variable *variable) {
  FOR_EACH(const Stmt, block, placing->blocks) {
    if (block->locals && g_ptr_array_find(block->locals, variable, NULL))
      return true;
  }
  return variable->kind == VARIABLE_PARAMETER;
}

// An access of `extent`, whose pointers come from `pointer`.
static void check_sides(Restriction *restriction, const Expr *pointer, Extent extent, Range range) {
  Placing *placing = restriction->placing;
  Lowering *lowering = &placing->lowering;
  Origin origin = origin_of(placing->origins, pointer);
  FOR_EACH(const Variable, own, restriction->watched) {
    FOR_EACH(const Variable, other, origin_has(origin, own) ? restriction->watched : NULL) {
      const Expr *start = g_hash_table_lookup(restriction->starts, other);
      if (other->kind == own->kind && !origin_has(origin, other) &&
          (own->is_restrict || other->is_restrict) && is_in_scope(placing, other) &&
          is_in_scope(placing, own) &&
          !origin_has(origin_of(placing->origins, expr_variable(restriction->arena, other)), own) &&
          may_conflict(origins_uses(placing->origins, own), origins_uses(placing->origins, other)))
        emit_cautious(
            lowering, CHECK_ALIASING,
            claim_where(lowering, extent.guard,
                        keeps_to_its_side(lowering, extent.pointers,
                                          g_hash_table_lookup(restriction->starts, own), start)),
            range, apart_text(lowering->arena, own->name, other->name));
    }
  }
}

static void check_call(Restriction *restriction, const Stmt *call) {
  Lowering *lowering = &restriction->placing->lowering;
  Arena *arena = lowering->arena;
  const Function *callee = call->callee;
  FOR_EACH(const Clause, demand, demands_of(restriction, callee))
    emit_cautious(lowering, CHECK_ALIASING, at_call(arena, demand->predicate, call), call->range,
                  arena_printf(arena, "in %s, %s", callee->name, demand->text));
  for (unsigned i = 0; restriction->watched->len && i < call->arguments->len; i++) {
    const Expr *argument = call->arguments->pdata[i];
    if (argument->type->kind != TYPE_POINTER || i >= callee->parameters->len ||
        !(origins_argument_uses(restriction->placing->origins, callee, i) & (USE_READ | USE_WRITE)))
      continue;
    g_autoptr(GArray) extents = extents_of(lowering, callee, callee->parameters->pdata[i]);
    if (!extents->len)
      check_sides(restriction, argument, (Extent){.guard = expr_boolean(arena, true)}, call->range);
    for (unsigned k = 0; k < extents->len; k++) {
      Extent extent = g_array_index(extents, Extent, k);
      extent.guard = at_call(arena, extent.guard, call);
      extent.pointers = at_call(arena, extent.pointers, call);
      check_sides(restriction, argument, extent, call->range);
    }
  }
}

// Whether `other` can be read wherever `own` can.
static bool lies_beside(const Expr *own, const Expr *other) {
  const Expr *root = place_root(other);
  return (root->kind == EXPR_VARIABLE && root->variable->kind == VARIABLE_GLOBAL &&
          !expr_contains(other, EXPR_INDEX)) ||
         (own->kind == EXPR_FIELD && other->kind == EXPR_FIELD &&
          !own->operands[0]->type->is_union && expr_equal(own->operands[0], other->operands[0]));
}

static bool can_name(const Restriction *restriction, const Expr *place) {
  const Variable *holder = place_holder(place);
  return holder && (holder->kind == VARIABLE_GLOBAL || is_in_scope(restriction->placing, holder));
}

// Whether no precondition stands in for the checks on it.
static bool is_own_concern(const Restriction *restriction, const Expr *place) {
  return can_name(restriction, place) &&
         (function_is_inlined(restriction->placing->lowering.function) ||
          place_holder(place)->kind == VARIABLE_LOCAL);
}

// Whether `other` can be read, and is not `own` under another name.
static const Expr *is_rival(Lowering *lowering, const Expr *own, const Expr *other) {
  if (lies_beside(own, other))
    return expr_unary(lowering->arena, EXPR_IS_SET, type_boolean(), other);
  const Expr *is_there = place_can_be_read(lowering, other);
  return own->kind == EXPR_FIELD && other->kind == EXPR_FIELD && own->field == other->field &&
                 !(place_variable(own) && place_variable(other))
             ? c_both(lowering, is_there,
                      expr_test(lowering->arena, EXPR_NOT_EQUAL, place_address(lowering, own),
                                place_address(lowering, other)))
             : is_there;
}

static void check_held_sides(Restriction *restriction, const Expr *pointers, const Expr *guard,
                             Range range) {
  Lowering *lowering = &restriction->placing->lowering;
  Arena *arena = lowering->arena;
  FOR_EACH(const Held, own, restriction->held) {
    FOR_EACH(const Held, other,
             expr_equal(own->place, held_source(pointers)) ? restriction->held : NULL) {
      if (other == own || !may_conflict(own->uses, other->uses) ||
          !(lies_beside(own->place, other->place) || is_own_concern(restriction, other->place)))
        continue;
      emit_cautious(
          lowering, CHECK_ALIASING,
          claim_where(lowering,
                      c_both(lowering, guard, is_rival(lowering, own->place, other->place)),
                      keeps_to_its_side(lowering, pointers, own->place, other->place)),
          range, apart_text(arena, expr_print(arena, own->place), expr_print(arena, other->place)));
    }
  }
}

// --- Pointers that are not restrict, and other functions ---

static void add_held(Arena *arena, GPtrArray *list, const Expr *place, unsigned uses) {
  FOR_EACH(Held, known, list) {
    if (expr_equal(known->place, place)) {
      known->uses |= uses;
      return;
    }
  }
  list_add(list, arena_copy(arena, &(Held){place, uses}, sizeof(Held)));
}

typedef struct {
  Restriction *restriction;
  GPtrArray *own, *borrowed; // Held
} HeldSearch;

static GPtrArray *held_at_call(Restriction *restriction, const Stmt *call);

static bool find_held(const Stmt *stmt, void *data) {
  const HeldSearch *search = data;
  Arena *arena = search->restriction->arena;
  const Expr *access = checked_access(stmt);
  const Expr *place = access ? held_source(access->operands[0]) : NULL;
  if (place)
    add_held(arena, search->own, place, access->kind == EXPR_VALID ? USE_WRITE : USE_READ);
  const Expr *copied = stmt->kind == STMT_ASSIGN && stmt->target->kind == EXPR_VARIABLE &&
                               stmt->target->type->kind == TYPE_POINTER
                           ? held_source(stmt->value)
                           : NULL;
  if (copied)
    add_held(arena, search->own, copied,
             origins_uses(search->restriction->placing->origins, stmt->target->variable) &
                 (USE_READ | USE_WRITE));
  const GPtrArray *lent = stmt->kind == STMT_CALL && function_is_inlined(stmt->callee)
                              ? held_at_call(search->restriction, stmt)
                              : NULL;
  FOR_EACH(const Held, held, lent)
    add_held(arena, search->borrowed, held->place, held->uses);
  return true;
}

// Held: those that the callee uses, in terms of the arguments. May be NULL.
static GPtrArray *held_at_call(Restriction *restriction, const Stmt *call) {
  const Function *callee = call->callee;
  GPtrArray *all = g_hash_table_lookup(restriction->lent, callee), *named = NULL;
  if (!all) {
    g_hash_table_insert(restriction->lent, (void *)callee, all = arena_list(restriction->arena));
    stmt_walk(callee->is_library ? NULL : callee->body, find_held,
              &(HeldSearch){restriction, all, all});
  }
  Arena *arena = restriction->placing->lowering.arena;
  FOR_EACH(const Held, held, all) {
    const Variable *holder = place_holder(held->place);
    if (!holder || (holder->kind != VARIABLE_GLOBAL && holder->kind != VARIABLE_PARAMETER))
      continue;
    named = named ? named : arena_list(restriction->arena);
    add_held(restriction->arena, named, place_at_call(arena, held->place, call), held->uses);
  }
  return named;
}

// `pointer` comes from no restrict pointer. With `is_exact` it reaches only its target.
typedef struct {
  const Expr *pointer;
  unsigned uses;
  bool is_exact;
  Range range;
} PlainAccess;

// Whether it can only lead to the function's locals, and comes from no restrict pointer.
static bool is_plainly_local(const Restriction *restriction, const Expr *pointer) {
  if (pointer->type->kind != TYPE_POINTER)
    return false;
  Origin origin = origin_of(restriction->placing->origins, pointer);
  FOR_EACH(const Variable, variable, origin.variables) {
    if (!variable->in_memory)
      return false;
  }
  return origin.variables && !(origin.flags & FROM_ELSEWHERE);
}

static void check_misses(Restriction *restriction, const Held *held, PlainAccess access) {
  Lowering *lowering = &restriction->placing->lowering;
  Arena *arena = lowering->arena;
  if (!can_name(restriction, held->place) || !may_conflict(held->uses, access.uses) ||
      (is_found_by_walk(arena, access.pointer) &&
       !types_may_meet(held->place->type->element, access.pointer->type->element)))
    return;
  const Expr *apart = access.is_exact
                          ? expr_test(arena, EXPR_SEPARATED, held->place, access.pointer)
                          : in_other_blocks(lowering, held->place, access.pointer);
  // A precondition can say only that two ranges are apart.
  PointerDerivation from = pointer_derivation(access.pointer);
  if (!from.is_object && !is_plainly_local(restriction, access.pointer) &&
      from.root->type->kind == TYPE_POINTER && !function_is_inlined(lowering->function))
    apart = keeps_to_its_side(lowering, access.pointer, from.root, held->place);
  emit_cautious(
      lowering, CHECK_ALIASING,
      claim_where(lowering, place_can_be_read(lowering, held->place), apart), access.range,
      apart_text(arena, expr_print(arena, held->place), expr_print(arena, access.pointer)));
}

// Whether the pointer must miss what the restrict member or global leads to.
static bool must_miss(const Restriction *restriction, const Expr *pointer, const Held *held) {
  if (pointer->type->kind != TYPE_POINTER)
    return false;
  if (is_plainly_local(restriction, pointer) || pointer_derivation(pointer).is_object)
    return true;
  return is_own_concern(restriction, held->place) &&
         !(origin_of(restriction->placing->origins, pointer).flags & FROM_RESTRICT) &&
         based_on(pointer) != place_holder(held->place);
}

typedef struct {
  const Restriction *restriction;
  const Variable *own;
  const Expr *place;
  bool is_in_callee, is_found;
} StoreSearch;

static bool find_store(const Stmt *stmt, void *data) {
  StoreSearch *search = data;
  const Expr *target = stmt->kind == STMT_ASSIGN ? stmt->target : NULL;
  if (target && places_are_alike(target, search->place)) {
    Origin origin = origin_of(search->restriction->placing->origins, stmt->value);
    search->is_found |=
        search->is_in_callee || origin_has(origin, search->own) || (origin.flags & FROM_ELSEWHERE);
  }
  search->is_found |= stmt->kind == STMT_COPY ||
                      (stmt->kind == STMT_CALL && !stmt->callee->body &&
                       stmt->callee->interface->effects.writes.pointees) ||
                      (target && type_is_aggregate(target->type) &&
                       type_contains(target->type, search->place->type));
  return true;
}

// Whether a pointer that is based on `own` may have been stored in the place.
static bool may_hold_copy(const Restriction *restriction, const Expr *place, const Variable *own) {
  const Function *function = restriction->placing->lowering.function;
  const Variable *variable = place_variable(place);
  StoreSearch search = {
      restriction, own, place, false,
      !expr_is(place, TRAIT_LVALUE) ||
          (variable && variable->kind != VARIABLE_GLOBAL && !variable->in_memory)};
  const GPtrArray *reachable =
      search.is_found ? NULL : function_reachable(restriction->arena, function);
  FOR_EACH(const Function, reached, reachable) {
    search.is_in_callee = reached != function;
    stmt_walk(reached->body, find_store, &search);
  }
  return search.is_found;
}

// The same for a restrict local or parameter. Two of one kind are checked by their sides, and a
// parameter against the globals that are named at each call. Sets `*may_be_copy` if the pointer is
// let off only because it may be based on `own`.
static bool must_miss_local(const Restriction *restriction, const Expr *pointer,
                            const Variable *own, bool *may_be_copy) {
  Origins *origins = restriction->placing->origins;
  if (pointer->type->kind != TYPE_POINTER)
    return false;
  Origin origin = origin_of(origins, pointer);
  FOR_EACH(const Variable, source, origin.variables) {
    if (source->kind == own->kind && g_hash_table_contains(restriction->starts, source))
      return false;
  }
  if (!(origin.flags & FROM_ELSEWHERE))
    return own->kind == VARIABLE_LOCAL;
  const Variable *global = based_on(pointer);
  const Lowering *lowering = &restriction->placing->lowering;
  Footprint by_name = lowering->function->interface->effects.writes;
  by_name.pointees = false;
  if (own->kind == VARIABLE_PARAMETER && global && global->kind == VARIABLE_GLOBAL &&
      !global->is_restrict && !footprint_touches(lowering->loader->program, &by_name, global))
    return true; // it is older than the parameter
  // It may have gone through memory, a number or the library.
  unsigned uses = origins_uses(origins, own);
  *may_be_copy =
      ((uses & USE_EXAMINE) && (origin.flags & FROM_CONVERSION)) ||
      ((uses & USE_KEEP) && may_hold_copy(restriction, pointer_derivation(pointer).root, own));
  return !*may_be_copy && !(origin.flags & FROM_RESTRICT);
}

static bool has_rivals(const Restriction *restriction) {
  return restriction->held->len || restriction->borrowed->len || restriction->watched->len;
}

static void check_misses_watched(Restriction *restriction, PlainAccess access) {
  Lowering *lowering = &restriction->placing->lowering;
  FOR_EACH(const Variable, own, restriction->watched) {
    unsigned uses = origins_uses(restriction->placing->origins, own);
    bool may_be_copy = false;
    if (own->is_restrict && must_miss_local(restriction, access.pointer, own, &may_be_copy))
      check_misses(restriction, &(Held){expr_variable(lowering->arena, own), uses}, access);
    // The accesses through a copy are no uses of `own`, and any of them may be a write.
    if (may_be_copy && (access.uses & (USE_READ | USE_WRITE)))
      assume_optional(
          lowering, CHECK_ALIASING, own->range,
          arena_printf(lowering->arena,
                       "a pointer that may be a copy of the restrict pointer %s is one, "
                       "or leads elsewhere",
                       own->name));
  }
}

static void check_plain_access(Restriction *restriction, PlainAccess access) {
  for (unsigned i = 0; i < 2; i++) {
    FOR_EACH(const Held, held, i ? restriction->borrowed : restriction->held) {
      if (must_miss(restriction, access.pointer, held))
        check_misses(restriction, held, access);
    }
  }
  check_misses_watched(restriction, access);
}

typedef struct {
  Restriction *restriction;
  Range range;
} NamedSearch;

static void check_named(AccessKind kind, const Expr *place, void *data) {
  const NamedSearch *search = data;
  Lowering *lowering = &search->restriction->placing->lowering;
  const Variable *variable = place && kind != ACCESS_ADDRESS ? place_variable(place) : NULL;
  if (!variable || !variable->in_memory || !variable->escapes ||
      (place->kind == EXPR_FIELD && place->field->is_bit_field))
    return;
  place = place_without_indexes(place);
  check_plain_access(search->restriction, (PlainAccess){place_address(lowering, place),
                                                        kind == ACCESS_WRITE ? USE_WRITE : USE_READ,
                                                        true, search->range});
}

static bool is_listed(const GPtrArray *list, const Held *held) {
  FOR_EACH(const Held, other, list) {
    if (expr_equal(other->place, held->place))
      return true;
  }
  return false;
}

// `lent` are those that the callee uses, and so checks against each other.
static void check_other_held(Restriction *restriction, const GPtrArray *lent,
                             const GPtrArray *others, Range range) {
  Lowering *lowering = &restriction->placing->lowering;
  Arena *arena = lowering->arena;
  FOR_EACH(const Held, own, lent) {
    FOR_EACH(const Held, other, others) {
      if (is_listed(lent, other) || !may_conflict(own->uses, other->uses) ||
          !lies_beside(own->place, other->place))
        continue;
      const Expr *are_there = c_both(lowering,
                                     c_both(lowering, place_can_be_read(lowering, own->place),
                                            place_can_be_read(lowering, other->place)),
                                     c_as_condition(lowering, own->place));
      emit_cautious(
          lowering, CHECK_ALIASING,
          claim_where(lowering, are_there, in_other_blocks(lowering, own->place, other->place)),
          range, apart_text(arena, expr_print(arena, own->place), expr_print(arena, other->place)));
    }
  }
}

static GPtrArray *loaded_at_call(Restriction *restriction, const Stmt *call);

static void add_loaded(const HeldSearch *search, const Expr *pointer, unsigned uses) {
  if (!uses || expr_member_type(pointer)->kind != TYPE_POINTER)
    return;
  PointerDerivation from = pointer_derivation(pointer);
  if (from.is_object || from.root->type->kind != TYPE_POINTER || is_held_restrict(from.root) ||
      (from.root->kind == EXPR_VARIABLE && from.root->variable->kind != VARIABLE_GLOBAL))
    return;
  const Expr *place = expr_is(from.root, TRAIT_LVALUE)
                          ? unnamed_place(search->restriction->placing, from.root, NULL)
                          : NULL;
  if (place)
    add_held(search->restriction->arena, search->own, place, uses);
}

static bool find_loaded(const Stmt *stmt, void *data) {
  const HeldSearch *search = data;
  Origins *origins = search->restriction->placing->origins;
  const Expr *access = checked_access(stmt);
  if (access)
    add_loaded(search, access->operands[0], access->kind == EXPR_VALID ? USE_WRITE : USE_READ);
  if (stmt->kind == STMT_ASSIGN && stmt->target->kind == EXPR_VARIABLE)
    add_loaded(search, stmt->value,
               origins_uses(origins, stmt->target->variable) & (USE_READ | USE_WRITE));
  if (stmt->kind != STMT_CALL)
    return true;
  for (unsigned i = 0; i < MIN(stmt->arguments->len, stmt->callee->parameters->len); i++)
    add_loaded(search, stmt->arguments->pdata[i],
               origins_argument_uses(origins, stmt->callee, i) & (USE_READ | USE_WRITE));
  const GPtrArray *inner = loaded_at_call(search->restriction, stmt);
  FOR_EACH(const Held, held, inner)
    add_loaded(search, held->place, held->uses);
  return true;
}

// Held: the plain pointers in memory that the callee follows, in terms of the arguments.
static GPtrArray *loaded_at_call(Restriction *restriction, const Stmt *call) {
  const Function *callee = call->callee;
  GPtrArray *all = g_hash_table_lookup(restriction->loaded, callee);
  if (!all) {
    GPtrArray *found = arena_list(restriction->arena);
    // A recursion finds nothing there.
    g_hash_table_insert(restriction->loaded, (void *)callee, arena_list(restriction->arena));
    stmt_walk(callee->is_library ? NULL : callee->body, find_loaded,
              &(HeldSearch){restriction, found, NULL});
    g_hash_table_insert(restriction->loaded, (void *)callee, all = found);
  }
  GPtrArray *named = arena_list(restriction->arena);
  const Lowering *lowering = &restriction->placing->lowering;
  FOR_EACH(const Held, held, all) {
    if (!is_found_by_walk(lowering->arena, held->place) ||
        walk_may_find(lowering->loader->program, held->place, call, DOUBT_RESTRICT))
      add_held(restriction->arena, named, place_at_call(lowering->arena, held->place, call),
               held->uses);
  }
  return named;
}

static void check_loaded_at_call(Restriction *restriction, const Stmt *call) {
  Lowering *lowering = &restriction->placing->lowering;
  const GPtrArray *loaded = has_rivals(restriction) ? loaded_at_call(restriction, call) : NULL;
  FOR_EACH(const Held, held, loaded) {
    GPtrArray *outer = begin_capture(lowering);
    check_plain_access(restriction, (PlainAccess){held->place, held->uses, false, call->range});
    GPtrArray *checks = end_capture(lowering, outer);
    const Expr *is_there = c_both(lowering, place_can_be_read(lowering, held->place),
                                  c_as_condition(lowering, held->place));
    FOR_EACH(const Stmt, check, checks) {
      ((Clause *)check->clause)->predicate = for_all_unnamed(
          lowering->arena, held->place, claim_where(lowering, is_there, check->clause->predicate));
      list_add(lowering->out, check);
    }
  }
}

// A restrict parameter has no checks of its own if its address is taken, and a precondition names
// no pointer that a walk finds. No pointer that is in memory before the call is based on it.
static void check_unwatched(Restriction *restriction, const Stmt *call) {
  Lowering *lowering = &restriction->placing->lowering;
  Arena *arena = lowering->arena;
  const Function *callee = call->callee;
  for (unsigned i = 0; i < MIN(callee->parameters->len, call->arguments->len); i++) {
    const Variable *parameter = callee->parameters->pdata[i];
    const Expr *argument = call->arguments->pdata[i];
    const GPtrArray *loaded =
        parameter->is_restrict && (parameter->in_memory || !function_is_inlined(callee))
            ? loaded_at_call(restriction, call)
            : NULL;
    unsigned uses = loaded ? origins_argument_uses(restriction->placing->origins, callee, i) : 0;
    FOR_EACH(const Held, held, loaded) {
      if (!may_conflict(uses, held->uses) ||
          (is_found_by_walk(arena, held->place)
               ? !types_may_meet(parameter->type->element, held->place->type->element)
               : callee->contract != NULL))
        continue;
      const Expr *is_there = c_both(lowering, place_can_be_read(lowering, held->place),
                                    c_as_condition(lowering, held->place));
      emit_cautious(lowering, CHECK_ALIASING,
                    for_all_unnamed(arena, held->place,
                                    claim_where(lowering, is_there,
                                                in_other_blocks(lowering, argument, held->place))),
                    call->range,
                    apart_text(arena, parameter->name, expr_print(arena, held->place)));
    }
  }
}

static void check_held_at_call(Restriction *restriction, const Stmt *call) {
  const GPtrArray *lent = held_at_call(restriction, call);
  if (!lent && !has_rivals(restriction))
    return;
  for (unsigned i = 0; i < MIN(call->arguments->len, call->callee->parameters->len); i++) {
    PlainAccess access = {call->arguments->pdata[i],
                          origins_argument_uses(restriction->placing->origins, call->callee, i),
                          false, call->range};
    check_plain_access(restriction, access);
    FOR_EACH(const Held, held, lent) {
      if (must_miss(restriction, access.pointer, held) &&
          !expr_mentions(access.pointer, place_holder(held->place)))
        check_misses(restriction, held, access);
    }
  }
  if (function_is_inlined(call->callee)) {
    check_other_held(restriction, lent, restriction->held, call->range);
    check_other_held(restriction, lent, restriction->borrowed, call->range);
  }
}

// --- Placing ---

static void check_access_through(Restriction *restriction, const Stmt *check, const Expr *access) {
  Lowering *lowering = &restriction->placing->lowering;
  const Expr *pointers = access->operands[0],
             *guard = check_guard(lowering, check->clause->predicate);
  const Variable *base = based_on(pointers);
  if (base && base->is_restrict && base->points_to_const && access->kind == EXPR_VALID)
    emit_optional(lowering, CHECK_ALIASING, c_negation(lowering, guard), check->range,
                  arena_printf(lowering->arena,
                               "nothing is written through %s, a restrict pointer to const",
                               base->name));
  const Expr *held = held_source(pointers);
  if (held && !place_holder(held) && access->kind == EXPR_VALID && !lowering->function->contract)
    emit_cautious(lowering, CHECK_ALIASING, c_negation(lowering, guard), check->range,
                  "nothing is written through a restrict member that an index chooses");
  check_held_sides(restriction, pointers, guard, check->range);
  if (has_rivals(restriction))
    check_plain_access(restriction,
                       (PlainAccess){pointers, access->kind == EXPR_VALID ? USE_WRITE : USE_READ,
                                     false, check->range});
  if (restriction->watched->len)
    check_sides(restriction, pointers, (Extent){.guard = guard, .pointers = pointers},
                check->range);
}

// Once a restrict pointer has been stored, only the load shows whether a copy is based on it.
static void check_load(Restriction *restriction, const Stmt *load) {
  Origins *origins = restriction->placing->origins;
  bool is_kept = false;
  FOR_EACH(const Variable, own, restriction->watched)
    is_kept |= own->is_restrict && (origins_uses(origins, own) & USE_KEEP);
  if (is_kept && is_plain_pointer(load->target->variable) && !based_on(load->value))
    check_misses_watched(restriction,
                         (PlainAccess){load->value, origins_uses(origins, load->target->variable),
                                       false, load->range});
}

// No check follows a member or a global once a copy of it lies in plain memory or a number.
static void note_kept_copy(Restriction *restriction, const Expr *value, Range range) {
  bool may_carry = value->kind == EXPR_AGGREGATE ||
                   (type_is_integral(value->type) && value->type->kind != TYPE_BOOLEAN &&
                    (value->kind == EXPR_CAST || expr_is(value, TRAIT_OPERATOR)));
  for (unsigned i = 0; may_carry && i < value->count; i++)
    if (value->operands[i]->type->kind != TYPE_POINTER || value->kind != EXPR_SUBTRACT)
      note_kept_copy(restriction, value->operands[i], range);
  if (value->type->kind == TYPE_POINTER &&
      (origin_of(restriction->placing->origins, value).flags & FROM_RESTRICT))
    assume_optional(&restriction->placing->lowering, CHECK_ALIASING, range,
                    "what this copy of a restrict member or global leads to is reached in no "
                    "other way");
}

static void follow_assignment(Restriction *restriction, const Stmt *stmt) {
  Placing *placing = restriction->placing;
  Lowering *lowering = &placing->lowering;
  const Variable *target = stmt->target->variable;
  const Variable *base = stmt->kind == STMT_ASSIGN ? based_on(stmt->value) : NULL;
  if (base == target)
    return;
  if (base && base->is_restrict &&
      origins_depth(placing->origins, base) >= origins_depth(placing->origins, target))
    emit_optional(
        lowering, CHECK_ALIASING, expr_boolean(lowering->arena, false), stmt->range,
        arena_printf(lowering->arena,
                     "the restrict pointer %s is declared in an outer block to that of %s",
                     base->name, target->name));
  if (target->kind != VARIABLE_LOCAL || !is_plain_pointer(target))
    return;
  if (!g_hash_table_contains(restriction->starts, target)) {
    list_add(restriction->watched, target);
    g_hash_table_insert(restriction->starts, (void *)target,
                        (void *)c_temporary(lowering, target->type, stmt->range));
  }
  emit_assign(lowering, g_hash_table_lookup(restriction->starts, target), stmt->target,
              stmt->range);
}

static bool is_checked(const Restriction *restriction) {
  return !restriction->placing->lowering.loader->options->skips[CHECK_ALIASING];
}

void restrict_enter(Restriction *restriction) {
  Lowering *lowering = &restriction->placing->lowering;
  Function *function = lowering->function;
  restriction->watched = arena_list(restriction->arena);
  restriction->starts = arena_pointer_map(restriction->arena);
  restriction->held = arena_list(restriction->arena);
  restriction->borrowed = arena_list(restriction->arena);
  stmt_walk(function->body, find_held,
            &(HeldSearch){restriction, restriction->held, restriction->borrowed});
  bool has_restrict = false;
  FOR_EACH(const Variable, parameter, function->parameters)
    has_restrict |= parameter->is_restrict && is_checked(restriction);
  FOR_EACH(const Variable, parameter, has_restrict ? function->parameters : NULL) {
    if (!is_plain_pointer(parameter) || !function_is_inlined(function))
      continue;
    list_add(restriction->watched, parameter);
    g_hash_table_insert(
        restriction->starts, (void *)parameter,
        expr_at(lowering->arena, expr_variable(lowering->arena, parameter), label_pre()));
  }
  Contract *contract = is_checked(restriction) ? function->contract : NULL;
  FOR_EACH(const Clause, granted, contract ? demands_of(restriction, function) : NULL) {
    contract->requires = contract->requires ? contract->requires : arena_list(lowering->arena);
    list_add(contract->requires, granted);
  }
}

void restrict_before(Restriction *restriction, const Stmt *stmt) {
  if (!is_checked(restriction))
    return;
  if (stmt->kind == STMT_CALL) {
    check_call(restriction, stmt);
    check_held_at_call(restriction, stmt);
    check_loaded_at_call(restriction, stmt);
    check_unwatched(restriction, stmt);
  }
  if (stmt->kind == STMT_ASSIGN && stmt->target->kind == EXPR_VARIABLE)
    check_load(restriction, stmt);
  const Variable *target = stmt->kind == STMT_ASSIGN ? place_variable(stmt->target) : NULL;
  if (stmt->kind == STMT_ASSIGN && !is_held_restrict(stmt->target) &&
      !(target && target->kind != VARIABLE_GLOBAL && is_plain_pointer(target)))
    note_kept_copy(restriction, stmt->value, stmt->range);
  if (has_rivals(restriction))
    accesses_of_statement(stmt,
                          &(AccessVisitor){check_named, &(NamedSearch){restriction, stmt->range}});
}

void restrict_after(Restriction *restriction, const Stmt *stmt) {
  if (!is_checked(restriction))
    return;
  if (checked_access(stmt))
    check_access_through(restriction, stmt, checked_access(stmt));
  else if (stmt->kind != STMT_UNSET && stmt->target && stmt->target->kind == EXPR_VARIABLE &&
           stmt->target->variable->is_restrict)
    follow_assignment(restriction, stmt);
}
