#include "encode/provenance.h"

#include "core/derivation.h"

// The table's keys are the `parts` of values, which copies share.
static Provenance remembered(const Encoder *encoder, Value pointer) {
  const Provenance *known = g_hash_table_lookup(encoder->provenances, pointer.parts);
  return known ? *known : (Provenance){0};
}

static void remember(Encoder *encoder, Value pointer, Provenance provenance) {
  g_hash_table_insert(encoder->provenances, (void *)pointer.parts,
                      arena_copy(encoder->arena, &provenance, sizeof provenance));
}

static bool is_blank(Provenance provenance) {
  return !provenance.block && !provenance.low && !provenance.first_type;
}

static char *kept_key(Value pointer) {
  return g_strdup_printf("%p %p", (const void *)pointer.parts[0], (const void *)pointer.parts[1]);
}

// Memory holds only the block and the offset, so it remembers what all that were stored with those
// agree on.
void provenance_keep(Encoder *encoder, Value pointer) {
  if (pointer.type->kind != TYPE_POINTER)
    return;
  g_autofree char *key = kept_key(pointer);
  Provenance own = remembered(encoder, pointer);
  Provenance *kept = g_hash_table_lookup(encoder->kept_provenances, key);
  if (!kept)
    g_hash_table_insert(encoder->kept_provenances, arena_strdup(encoder->arena, key),
                        arena_copy(encoder->arena, &own, sizeof own));
  if (kept && (kept->low != own.low || kept->high != own.high))
    kept->low = kept->high = NULL;
  if (kept && (kept->first_type != own.first_type || kept->first_offset != own.first_offset))
    kept->first_type = NULL;
  encoder->keeps_provenance |= !is_blank(own);
}

static Provenance of_loaded(Encoder *encoder, Scope scope, const Expr *lvalue) {
  Place place = encoder->keeps_provenance ? encode_place(encoder, scope, lvalue) : (Place){0};
  if (!place.state)
    return (Provenance){0};
  g_autofree char *key = kept_key(state_load(encoder, place.state, place.address, lvalue->type));
  const Provenance *kept = g_hash_table_lookup(encoder->kept_provenances, key);
  return kept ? *kept : (Provenance){0};
}

static Provenance of_root(Encoder *encoder, Scope scope, const Expr *root) {
  if (root->type->kind != TYPE_POINTER || root->kind == EXPR_AT)
    return (Provenance){0};
  if (root->kind == EXPR_CONDITIONAL)
    return remembered(encoder, encode_in(encoder, scope, root));
  const Variable *variable = root->kind == EXPR_VARIABLE ? root->variable : NULL;
  const Binding *binding = variable ? scope_binding(encoder, scope, variable) : NULL;
  if (binding && binding->expr)
    return provenance_of(encoder, binding->scope, binding->expr);
  // A claim must mean the same to those who prove it and to those who assume it.
  if (encoder->limiting == LIMITS_WRITTEN && !(variable && variable->kind == VARIABLE_BOUND))
    return (Provenance){0};
  if (!binding && (!variable || variable->in_memory))
    return of_loaded(encoder, scope, root);
  return remembered(encoder,
                    binding ? binding->value : state_variable(encoder, scope.state, variable));
}

Provenance provenance_of(Encoder *encoder, Scope scope, const Expr *pointer) {
  if (encoder->limiting == LIMITS_NONE || expr_member_type(pointer)->kind != TYPE_POINTER)
    return (Provenance){0};
  PointerDerivation derivation = pointer_derivation(pointer);
  Provenance provenance =
      derivation.is_object ? (Provenance){0} : of_root(encoder, scope, derivation.root);
  if (derivation.leaves_array)
    provenance.low = provenance.high = NULL;
  if (derivation.array && !encoder->program->skips[CHECK_SUBOBJECT]) {
    Place array = encode_place(encoder, scope, derivation.array);
    provenance.low = array.state ? array.address.byte_offset : NULL;
    provenance.high = array.state ? term_add(provenance.low,
                                             number_unsigned(encoder, derivation.array->type->size))
                                  : NULL;
  }
  const Expr *first = derivation.converted;
  if (first && !provenance.first_type && first->type->kind == TYPE_POINTER &&
      encoder->limiting == LIMITS_ALL) {
    provenance.first_type = first->type->element;
    provenance.first_offset = pointer_target(encoder, scope, first, NULL).byte_offset;
  }
  return provenance;
}

Value value_with_provenance(Encoder *encoder, Scope scope, const Expr *pointer, Value value) {
  if (pointer->kind == EXPR_CONDITIONAL || value.count != 2)
    return value;
  Provenance provenance = provenance_of(encoder, scope, pointer);
  if (is_blank(provenance) && is_blank(remembered(encoder, value)))
    return value;
  value.parts = arena_copy(encoder->arena, value.parts, value.count * sizeof(Term));
  remember(encoder, value, provenance);
  return value;
}

static Provenance with_limits(Encoder *encoder, Value pointer) {
  Provenance provenance = remembered(encoder, pointer);
  provenance.block = provenance.block ? provenance.block : pointer.parts[0];
  if (!provenance.low) {
    provenance.low = number(encoder, 0);
    provenance.high = encoder_block_size(encoder, provenance.block);
  }
  return provenance;
}

void provenance_choose(Encoder *encoder, Value chosen, Term condition, Value then,
                       Value otherwise) {
  if (chosen.type->kind != TYPE_POINTER ||
      (is_blank(remembered(encoder, then)) && is_blank(remembered(encoder, otherwise))))
    return;
  Provenance a = with_limits(encoder, then), b = with_limits(encoder, otherwise);
  Provenance either = {.block = term_ite(condition, a.block, b.block)};
  if (remembered(encoder, then).low || remembered(encoder, otherwise).low) {
    either.low = term_ite(condition, a.low, b.low);
    either.high = term_ite(condition, a.high, b.high);
  }
  if (a.first_type && b.first_type && type_equal(a.first_type, b.first_type)) {
    either.first_type = a.first_type;
    either.first_offset = term_ite(condition, a.first_offset, b.first_offset);
  }
  remember(encoder, chosen, either);
}

typedef struct {
  GPtrArray *assigned; // Variable
  GHashTable *jumpers; // those of them that are not just moved
  GHashTable *copies;  // temporary to the Variable whose value it takes, as in p++
} Cursors;

static bool find_cursors(const Stmt *stmt, void *data) {
  Cursors *cursors = data;
  const Expr *target = stmt->target;
  if (!target || target->kind != EXPR_VARIABLE || target->type->kind != TYPE_POINTER ||
      target->variable->in_memory || target->variable->kind == VARIABLE_GLOBAL)
    return true;
  PointerDerivation derivation =
      stmt->kind == STMT_ASSIGN ? pointer_derivation(stmt->value) : (PointerDerivation){0};
  const Variable *from = derivation.root && derivation.root->kind == EXPR_VARIABLE &&
                                 !derivation.is_object && !derivation.array &&
                                 !derivation.leaves_array
                             ? derivation.root->variable
                             : NULL;
  if (from && from->kind == VARIABLE_TEMPORARY)
    from = g_hash_table_lookup(cursors->copies, from);
  if (target->variable->kind == VARIABLE_TEMPORARY)
    g_hash_table_insert(cursors->copies, (void *)target->variable,
                        g_hash_table_contains(cursors->copies, target->variable) ? NULL
                                                                                 : (void *)from);
  else if (from == target->variable)
    list_add(cursors->assigned, target->variable);
  else
    g_hash_table_add(cursors->jumpers, (void *)target->variable);
  return true;
}

void state_keep_provenance(Encoder *encoder, const State *before, const State *after,
                           const Stmt *loop) {
  Cursors cursors = {arena_list(encoder->arena), arena_pointer_map(encoder->arena),
                     arena_pointer_map(encoder->arena)};
  stmt_walk(loop, find_cursors, &cursors);
  FOR_EACH(const Variable, cursor, cursors.assigned) {
    if (g_hash_table_contains(cursors.jumpers, cursor) || !state_holds(encoder, before, cursor))
      continue;
    Value old = state_variable(encoder, before, cursor);
    Provenance provenance = remembered(encoder, old);
    provenance.block = provenance.block ? provenance.block : old.parts[0];
    remember(encoder, state_variable(encoder, after, cursor), provenance);
  }
}
