#include "front/c/finish/characters.h"

#include "analysis/accesses.h"
#include "analysis/doubts.h"
#include "analysis/interface.h"
#include "core/derivation.h"
#include "core/print.h"
#include "front/c/finish/extents.h"
#include "front/c/finish/objects.h"
#include "front/c/lower/checks.h"
#include "front/c/lower/values.h"

enum { MIXED_DOUBTS = DOUBT_CONVERTED | DOUBT_ELSEWHERE };
// Pointers that are copied further than this count as out of sight.
enum { MOST_COPIES = 8 };

// --- What a compiler sees ---

static bool note_value(const Stmt *stmt, void *values) {
  const Expr *target = stmt->target;
  if (target && target->kind == EXPR_VARIABLE && target->type->kind == TYPE_POINTER &&
      stmt->kind != STMT_UNSET) {
    bool is_only = stmt->kind == STMT_ASSIGN && !g_hash_table_contains(values, target->variable);
    g_hash_table_insert(values, (void *)target->variable, is_only ? (void *)stmt->value : NULL);
  }
  return true;
}

// What a plain local is assigned, if that happens in one place. Else NULL.
static const Expr *only_value(Placing *placing, const Variable *variable) {
  const Function *function = placing->lowering.function;
  if (!function || variable->in_memory || variable->is_volatile ||
      (variable->kind != VARIABLE_LOCAL && variable->kind != VARIABLE_TEMPORARY))
    return NULL;
  GHashTable *values = g_hash_table_lookup(placing->only_values, function);
  if (!values) {
    values = arena_pointer_map(placing->arena);
    stmt_walk(function->body, note_value, values);
    g_hash_table_insert(placing->only_values, (void *)function, values);
  }
  return g_hash_table_lookup(values, variable);
}

static bool lies_in_sight(Placing *placing, const Expr *place, unsigned copies);

static bool points_in_sight(Placing *placing, const Expr *pointer, unsigned copies) {
  if (!pointer || pointer->type->kind != TYPE_POINTER || copies > MOST_COPIES)
    return false;
  if (place_addressed(pointer))
    return lies_in_sight(placing, pointer->operands[0], copies);
  if (pointer->kind == EXPR_VARIABLE)
    return points_in_sight(placing, only_value(placing, pointer->variable), copies + 1);
  bool is_move = pointer->kind == EXPR_ADD || pointer->kind == EXPR_SUBTRACT;
  return (pointer->kind == EXPR_CAST || (is_move && pointer->operands[1]->kind == EXPR_INTEGER)) &&
         points_in_sight(placing, pointer->operands[0], copies);
}

static bool lies_in_sight(Placing *placing, const Expr *place, unsigned copies) {
  if (place->kind == EXPR_INDEX && place->operands[1]->kind != EXPR_INTEGER)
    return false;
  if (place_is_part(place))
    return lies_in_sight(placing, place->operands[0], copies);
  return place->kind == EXPR_DEREF || place->kind == EXPR_INDEX
             ? points_in_sight(placing, place->operands[0], copies)
             : place->kind == EXPR_VARIABLE;
}

bool place_is_in_sight(Placing *placing, const Expr *place) {
  return lies_in_sight(placing, place, 0);
}

// --- Reads ---

static const Expr *rule_for(Lowering *lowering, const Expr *pointer, bool is_in_sight) {
  Expr *fits = c_make(lowering, EXPR_FITS_TYPE, type_boolean(), pointer->range, pointer, NULL);
  fits->is_of_characters = fits->is_converted = true;
  fits->is_in_sight = is_in_sight;
  return fits;
}

static void check_claim(Lowering *lowering, const Expr *claim, Range range, const char *reader) {
  emit_cautious(
      lowering, CHECK_ALIASING, claim, range,
      arena_printf(lowering->arena,
                   "no other type was stored in the characters that %s by way of a struct or union",
                   reader));
}

void characters_check_access(Placing *placing, const Stmt *check) {
  Lowering *lowering = &placing->lowering;
  const Expr *access = checked_access(check), *pointer = access->operands[0];
  if (access->is_of_characters && (doubts_of(lowering->loader->program, pointer) & MIXED_DOUBTS))
    check_claim(lowering,
                claim_where(lowering, check_guard(lowering, check->clause->predicate),
                            rule_for(lowering, pointer, points_in_sight(placing, pointer, 0))),
                check->range, "this reads");
}

static void check_name_read(AccessKind kind, const Expr *place, void *data) {
  Placing *placing = data;
  Lowering *lowering = &placing->lowering;
  const Variable *variable =
      kind == ACCESS_READ && place && place->is_of_characters ? place_variable(place) : NULL;
  if (variable && variable->is_converted && !variable->read_only)
    check_claim(
        lowering,
        rule_for(lowering, place_address(lowering, place), place_is_in_sight(placing, place)),
        place->range, "this reads");
}

// C's `assert` reads too.
static void visit_code(const Stmt *stmt, const AccessVisitor *visitor) {
  if (stmt->kind == STMT_ASSERT && stmt->clause->kind == GOAL_ASSERT)
    accesses_of_value(stmt->clause->predicate, visitor);
  else if (stmt->kind != STMT_ASSERT)
    accesses_of_statement(stmt, visitor);
}

void characters_check_names(Placing *placing, const Stmt *stmt) {
  visit_code(stmt, &(AccessVisitor){check_name_read, placing});
}

// --- Loops and calls ---

static void add_retypes(Arena *arena, Stmt *stmt, const GPtrArray *types) {
  stmt->retypes = stmt->retypes ? stmt->retypes : arena_list(arena);
  FOR_EACH(const Type, type, types)
    if (!g_ptr_array_find(stmt->retypes, type, NULL))
      list_add(stmt->retypes, type);
}

void characters_note_stores(Placing *placing, Stmt *stmt) {
  const GPtrArray *types = origins_retypes(placing->origins, stmt);
  if (types && stmt->kind == STMT_CALL)
    add_retypes(placing->lowering.arena, stmt, types);
  FOR_EACH(Stmt, outer, types ? placing->blocks : NULL)
    if (outer->kind == STMT_LOOP)
      add_retypes(placing->lowering.arena, outer, types);
}

static void note_read(AccessKind kind, const Expr *place, void *reads) {
  if (kind != ACCESS_READ || !place || !place->is_of_characters)
    return;
  const Expr *part = place_without_indexes(place);
  g_hash_table_add(reads, part->kind == EXPR_FIELD ? (void *)part->field : (void *)place->type);
}

static bool note_reads(const Stmt *stmt, void *reads) {
  visit_code(stmt, &(AccessVisitor){note_read, reads});
  return true;
}

// Each Field, and each Type as a whole, whose characters the function or a callee reads.
static GHashTable *reads_of(Placing *placing, const Function *function) {
  GHashTable *reads = g_hash_table_lookup(placing->character_reads, function);
  if (reads)
    return reads;
  reads = arena_pointer_map(placing->arena);
  const GPtrArray *reachable = function_reachable(placing->arena, function);
  FOR_EACH(const Function, reached, reachable)
    stmt_walk(reached->is_library ? NULL : reached->body, note_reads, reads);
  g_hash_table_insert(placing->character_reads, (void *)function, reads);
  return reads;
}

static bool has_read_part(GHashTable *reads, const Type *type) {
  type = type_without_arrays(type);
  FOR_EACH(const Field, field, type->fields) {
    if (g_hash_table_contains(reads, field) || has_read_part(reads, field->type))
      return true;
  }
  return g_hash_table_contains(reads, type);
}

bool characters_are_read(Placing *placing, const Function *function, const Type *type) {
  return type_without_arrays(type)->kind == TYPE_STRUCT && type_holds_storage(type) &&
         has_read_part(reads_of(placing, function), type);
}

// A call, and for which values of the binders it may read a place.
typedef struct {
  const Stmt *call;
  const Expr *guard;
  GPtrArray *binders; // Variable; may be NULL
} Reach;

// An array of structs counts as a whole.
static void check_parts(Placing *placing, const Reach *reach, const Expr *place) {
  Lowering *lowering = &placing->lowering;
  Arena *arena = lowering->arena;
  const Stmt *call = reach->call;
  GHashTable *reads = reads_of(placing, call->callee);
  if (!g_hash_table_contains(reads, place->type) &&
      !(place->kind == EXPR_FIELD && g_hash_table_contains(reads, place->field)) &&
      !(place->type->kind == TYPE_ARRAY && has_read_part(reads, place->type))) {
    FOR_EACH(const Field, field, place->type->fields) {
      if (type_holds_storage(field->type))
        check_parts(placing, reach, expr_field(arena, place, field));
    }
    return;
  }
  const Expr *claim = claim_where(lowering, reach->guard,
                                  rule_for(lowering, place_address(lowering, place), false));
  check_claim(
      lowering,
      list_length(reach->binders) ? expr_quantifier(arena, EXPR_FORALL, reach->binders, claim)
                                  : claim,
      call->range,
      arena_printf(arena, "%s may read in %s", call->callee->name, expr_print(arena, place)));
}

static void check_pointee(Placing *placing, const Reach *reach, const Expr *pointer) {
  check_parts(placing, reach,
              c_make(&placing->lowering, EXPR_DEREF, pointer->type->element, reach->call->range,
                     pointer, NULL));
}

// The precondition tells of ranges, conversions and pointers in memory.
static void check_extents(Placing *placing, const Stmt *call) {
  Lowering *lowering = &placing->lowering;
  Arena *arena = lowering->arena;
  g_autoptr(GArray) extents = extents_of(lowering, call->callee, NULL);
  extents_add_quantified(lowering, call->callee, NULL, extents);
  for (unsigned i = 0; i < extents->len; i++) {
    const Extent *extent = &g_array_index(extents, Extent, i);
    const Expr *pointers = extent->pointers;
    const Type *type = expr_member_type(pointers)->element;
    if ((pointers->kind == EXPR_VARIABLE && pointers->variable->kind == VARIABLE_PARAMETER) ||
        !type_holds_storage(type) ||
        !(doubts_at_call(lowering->loader->program, pointers, call, true) & MIXED_DOUBTS) ||
        !characters_are_read(placing, call->callee, type))
      continue;
    Indexes chosen = {arena_list(arena), at_call(arena, extent->guard, call)};
    FOR_EACH(const Variable, binder, extent->binders)
      list_add(chosen.variables, binder);
    const Expr *pointer = any_member(lowering, at_call(arena, pointers, call), &chosen);
    if (pointer)
      check_pointee(placing, &(Reach){call, chosen.bounds, chosen.variables}, pointer);
  }
}

void characters_check_call(Placing *placing, const Stmt *call) {
  Lowering *lowering = &placing->lowering;
  const Program *program = lowering->loader->program;
  const Function *callee = call->callee;
  if (!callee->body || callee->is_library)
    return;
  Reach always = {call, expr_boolean(lowering->arena, true), NULL};
  for (unsigned i = 0; i < MIN(callee->parameters->len, call->arguments->len); i++) {
    const Expr *argument = call->arguments->pdata[i];
    if (argument->type->kind == TYPE_POINTER && (doubts_of(program, argument) & MIXED_DOUBTS) &&
        characters_are_read(placing, callee, argument->type->element))
      check_pointee(placing, &always, argument);
  }
  if (lowering->function->interface->views.bytes_in_search)
    check_extents(placing, call);
  Footprint named = {.globals = callee->interface->effects.reads.globals};
  FOR_EACH(const Variable, global, placing->storage_globals) {
    if (footprint_touches(program, &named, global) &&
        characters_are_read(placing, callee, global->type))
      check_parts(placing, &always, expr_variable(lowering->arena, global));
  }
}
