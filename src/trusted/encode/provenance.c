#include "encode/provenance.h"

#include "analysis/leaves.h"
#include "core/derivation.h"

#include <string.h>

// What the pointers that one was compared with tell of it.
typedef struct {
  Provenance provenance;
  Term is_in_array, is_equated; // an equation leaves no doubt between two arrays
  GPtrArray *arrays;            // Term: the conditions that `is_in_array` has taken in
} Relation;

static bool is_blank(Provenance provenance) {
  return !provenance.block && !provenance.low && !provenance.first_type;
}

// A pointer's value, then perhaps what it points to, then perhaps where it was put.
typedef struct {
  uint64_t words[7];
} Key;
enum { KEY_VALUE = 0, KEY_POINTEE = 2, KEY_PLACE = 4 };

static guint hash_key(const void *key) {
  uint64_t hash = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(((const Key *)key)->words); i++)
    hash = (hash ^ ((const Key *)key)->words[i]) * 0x9E3779B97F4A7C15U;
  return (guint)(hash >> 32);
}

static gboolean is_same_key(const void *a, const void *b) {
  return memcmp(a, b, sizeof(Key)) == 0;
}

GHashTable *pointer_table_new(Arena *arena) {
  return arena_own(arena, g_hash_table_new(hash_key, is_same_key),
                   (GDestroyNotify)g_hash_table_unref);
}

static Key kept_key(Value pointer) {
  return (Key){{[KEY_VALUE] = (uintptr_t)pointer.parts[0], (uintptr_t)pointer.parts[1]}};
}

static Provenance or_related(const Encoder *encoder, Value pointer, const Provenance *known) {
  if (known && !is_blank(*known))
    return *known;
  if (encoder->limiting != LIMITS_ALL || g_hash_table_size(encoder->relations) == 0 ||
      pointer.count != 2)
    return (Provenance){0};
  Key key = kept_key(pointer);
  const Relation *relation = g_hash_table_lookup(encoder->relations, &key);
  return relation ? relation->provenance : (Provenance){0};
}

// The table's keys are the `parts` of values, which copies share.
static Provenance remembered(const Encoder *encoder, Value pointer) {
  return or_related(encoder, pointer, g_hash_table_lookup(encoder->provenances, pointer.parts));
}

static void remember(Encoder *encoder, Value pointer, Provenance provenance) {
  g_hash_table_insert(encoder->provenances, (void *)pointer.parts,
                      arena_copy(encoder->arena, &provenance, sizeof provenance));
}

// A struct and its first array have one address, so the pointers to them are also kept apart.
static Key typed_key(Value pointer) {
  Key key = kept_key(pointer);
  key.words[KEY_POINTEE] = (uint64_t)pointer.type->element->kind + 1;
  key.words[KEY_POINTEE + 1] = pointer.type->element->size;
  return key;
}

static const Provenance *find_kept(const Encoder *encoder, Value pointer) {
  Key typed = typed_key(pointer), any = kept_key(pointer);
  const Provenance *kept = g_hash_table_lookup(encoder->kept_provenances, &typed);
  return kept ? kept : g_hash_table_lookup(encoder->kept_provenances, &any);
}

static void narrow_array(Provenance *array, Term low, Term high) {
  array->high = array->low ? term_ite(term_less(array->high, high), array->high, high) : high;
  array->low = array->low ? term_ite(term_less(low, array->low), array->low, low) : low;
}

// Memory holds only the block and the offset, so it remembers what all that were stored with those
// agree on. With `is_strict`, each of their arrays limits them all. Returns whether this is the
// first to have an array.
static bool keep_under(Encoder *encoder, Key key, Provenance own, bool is_strict) {
  Provenance *kept = g_hash_table_lookup(encoder->kept_provenances, &key);
  if (!kept)
    g_hash_table_insert(encoder->kept_provenances, arena_copy(encoder->arena, &key, sizeof key),
                        arena_copy(encoder->arena, &own, sizeof own));
  bool is_first = own.low && !(kept && kept->low);
  if (kept && !is_strict && (kept->low != own.low || kept->high != own.high)) {
    kept->low = kept->high = NULL;
  } else if (kept && own.low) {
    narrow_array(kept, own.low, own.high);
  }
  if (kept && (kept->first_type != own.first_type || kept->first_offset != own.first_offset ||
               kept->first_where != own.first_where))
    kept->first_type = NULL;
  return is_first;
}

static const char unknown_block;

// Pointers to characters often share an address: the end of one array and the start of the next, or
// a struct and its first array. So they are also kept by where they are put.
static Key cell_key(Value pointer, const void *block, const void *cell) {
  Key key = typed_key(pointer);
  key.words[KEY_PLACE] = true;
  key.words[KEY_PLACE + 1] = (uintptr_t)block;
  key.words[KEY_PLACE + 2] = (uintptr_t)cell;
  return key;
}

static void keep_in(Encoder *encoder, Value pointer, const void *block, const void *cell) {
  Key key = cell_key(pointer, block, cell);
  keep_under(encoder, key, remembered(encoder, pointer), true);
}

// Narrows `common` by those that were put there. Returns whether any was.
static bool meet_kept(const Encoder *encoder, Provenance *common, Value pointer, const void *block,
                      const void *cell) {
  Key key = cell_key(pointer, block, cell);
  const Provenance *kept = g_hash_table_lookup(encoder->kept_provenances, &key);
  if (kept && kept->low)
    narrow_array(common, kept->low, kept->high);
  return kept;
}

static bool is_literal_address(Address address) {
  return address.block->kind == TERM_INTEGER && address.byte_offset->kind == TERM_INTEGER;
}

// The array of those that may have been put at the address, as long as no copy has moved any.
static void choose_by_cell(const Encoder *encoder, Provenance *array, Value pointer, Address at) {
  if (encoder->has_moved_pointers || at.byte_offset->kind != TERM_INTEGER)
    return;
  Provenance common = {0};
  bool is_exact = is_literal_address(at);
  bool is_found = meet_kept(encoder, &common, pointer, is_exact ? at.block : NULL, at.byte_offset);
  meet_kept(encoder, &common, pointer, is_exact ? &unknown_block : NULL, NULL);
  if (is_found) {
    array->low = common.low;
    array->high = common.high;
  }
}

void provenance_keep(Encoder *encoder, Value pointer, const Address *at) {
  if (pointer.type->kind != TYPE_POINTER)
    return;
  Key typed = typed_key(pointer), any = kept_key(pointer);
  Provenance own = remembered(encoder, pointer);
  keep_under(encoder, any, own, false);
  if (at && !type_binds_accesses(pointer.type->element)) {
    keep_in(encoder, pointer, NULL, at->byte_offset->kind == TERM_INTEGER ? at->byte_offset : NULL);
    if (is_literal_address(*at))
      keep_in(encoder, pointer, at->block, at->byte_offset);
    else
      keep_in(encoder, pointer, &unknown_block, NULL);
  }
  if (keep_under(encoder, typed, own, true))
    list_add(encoder->kept_pointers, arena_copy(encoder->arena, &pointer, sizeof pointer));
  encoder->keeps_provenance |= !is_blank(own);
}

void provenance_assign(Encoder *encoder, Scope scope, Address address, const Expr *value) {
  const Type *type = value->type;
  if (value->kind != EXPR_AGGREGATE)
    encoder->has_moved_pointers |= type_holds_pointer(encoder->program, type);
  for (unsigned i = 0; value->kind == EXPR_AGGREGATE && i < value->count; i++) {
    const Expr *part = value->operands[i];
    if (!type_holds_pointer(encoder->program, part->type))
      continue;
    Address at =
        type->kind == TYPE_STRUCT
            ? address_of_field(encoder, address, type_field(type, (unsigned)value->positions[i]))
            : address_plus(address, scaled(number(encoder, value->positions[i]), part->type->size));
    if (type_is_aggregate(part->type))
      provenance_assign(encoder, scope, at, part);
    else if (!type_binds_accesses(part->type->element))
      provenance_keep(encoder, encode_copy(encoder, scope, part), &at);
  }
}

// Only the array of a pointer that has been kept, if it is not NULL.
static Provenance kept_array(const Encoder *encoder, const Value *pointer) {
  const Provenance *kept = pointer ? find_kept(encoder, *pointer) : NULL;
  return kept ? (Provenance){.low = kept->low, .high = kept->high} : (Provenance){0};
}

// A side with no array is limited only by its block.
static void choose_array(Encoder *encoder, Provenance *either, Term condition, Provenance a,
                         Provenance b, Term a_block, Term b_block) {
  Term zero = number(encoder, 0);
  if (!a.low && !b.low)
    return;
  either->low = term_ite(condition, a.low ? a.low : zero, b.low ? b.low : zero);
  either->high = term_ite(condition, a.low ? a.high : encoder_block_size(encoder, a_block),
                          b.low ? b.high : encoder_block_size(encoder, b_block));
}

// What was stored as bytes comes back with other terms, and perhaps with another type.
static Provenance of_word(Encoder *encoder, Term lowest, Term block, GHashTable *known) {
  const Provenance *found = g_hash_table_lookup(known, lowest);
  if (found)
    return *found;
  const Value *word = g_hash_table_lookup(encoder->stored_words, lowest);
  Provenance provenance = {0};
  if (word) {
    provenance = kept_array(encoder, word->type->kind == TYPE_POINTER
                                         ? word
                                         : exposed_pointer(encoder, word->parts[0]));
  } else if (lowest->kind == TERM_ITE) {
    Provenance a = of_word(encoder, lowest->arguments[1], block, known);
    Provenance b = of_word(encoder, lowest->arguments[2], block, known);
    choose_array(encoder, &provenance, lowest->arguments[0], a, b, block, block);
  }
  g_hash_table_insert(known, (void *)lowest,
                      arena_copy(encoder->arena, &provenance, sizeof provenance));
  return provenance;
}

// What a claim says beside that a pointer may lie in an array. Either term may be NULL.
typedef struct {
  Term where;    // elsewhere it says nothing
  Term equation; // of the pointer with one into the array
  bool yields;   // to an array that is known already
} Hint;

static void relate_array(Encoder *encoder, Value pointer, Term block, Provenance array, Hint hint);

// Whether `loaded` reads a row that `value` has been stored in.
static bool may_be_stored(Term loaded, Term value) {
  if (loaded->kind == TERM_ITE)
    return loaded->arguments[1] == value || loaded->arguments[2] == value;
  for (Term row = loaded->kind == TERM_SELECT ? loaded->arguments[0] : NULL;
       row && row->kind == TERM_STORE; row = row->arguments[0])
    if (row->arguments[2] == value)
      return true;
  return false;
}

// A pointer that was moved in bulk or by a callee, or is loaded at an unknown index, may come from
// any that was stored. That holds of the proof's own objects, and of what its own memory holds.
static Provenance of_any_kept(Encoder *encoder, Value pointer, Term holder) {
  Provenance any = {0};
  bool is_own = !is_received(encoder, holder) && holder->kind == TERM_INTEGER;
  Term offset = value_address(encoder, pointer).byte_offset;
  for (unsigned is_exact = 0; is_exact < 2; is_exact++) {
    FOR_EACH(const Value, kept, encoder->kept_pointers) {
      bool may_be = type_equal(kept->type, pointer.type) &&
                    (is_own || kept->parts[0]->kind == TERM_INTEGER ||
                     (is_exact && may_be_stored(pointer.parts[1], kept->parts[1])));
      Provenance array = may_be ? kept_array(encoder, kept) : (Provenance){0};
      if (!array.low)
        continue;
      Term is_from = term_and(
          term_equal(kept->parts[0], pointer.parts[0]),
          is_exact ? term_equal(kept->parts[1], pointer.parts[1])
                   : term_and(term_less_equal(array.low, offset), term_less(offset, array.high)));
      if (is_from->kind != TERM_FALSE)
        choose_array(encoder, &any, is_from, array, any, kept->parts[0], pointer.parts[0]);
    }
  }
  return any;
}

// What all the arrays that vary with a quantifier have in common, seen from the pointer.
static Provenance of_varying_array(Encoder *encoder, Value pointer) {
  Provenance common = {0};
  FOR_EACH(const Provenance, tie, encoder->quantified_arrays) {
    if (tie->block || !type_equal(tie->first_type, pointer.type->element))
      continue;
    Term offset = value_address(encoder, pointer).byte_offset;
    narrow_array(&common, term_add(offset, tie->low), term_add(offset, tie->high));
  }
  return common;
}

static Provenance of_loaded(Encoder *encoder, Scope scope, const Expr *lvalue) {
  Place place = encoder->keeps_provenance ? encode_place(encoder, scope, lvalue) : (Place){0};
  if (!place.state && encoder->keeps_provenance && place_is_part(lvalue)) {
    Value whole = encode_copy(encoder, scope, lvalue->operands[0]); // it lies in no memory
    Value member =
        lvalue->kind == EXPR_FIELD
            ? value_field(encoder, whole, lvalue->field)
            : value_element(encoder, whole, encode_term(encoder, scope, lvalue->operands[1]));
    Provenance kept = kept_array(encoder, &member);
    return or_related(encoder, member, &kept);
  }
  if (!place.state)
    return (Provenance){0};
  Value pointer = state_load(encoder, place.state, place.address, lvalue->type);
  FOR_EACH(const Provenance, array,
           encoder->binder_depth == 0 || encoder->is_limiting_fixed ? encoder->quantified_arrays
                                                                    : NULL) {
    if (array->block && type_equal(array->first_type, lvalue->type->element))
      relate_array(encoder, pointer, array->block, *array, (Hint){0});
  }
  const Provenance *kept = find_kept(encoder, pointer);
  Provenance provenance = or_related(encoder, pointer, kept);
  if (kept && kept->low)
    choose_by_cell(encoder, &provenance, pointer, place.address);
  if (!is_blank(provenance))
    return provenance;
  provenance = kept ? provenance : of_varying_array(encoder, pointer);
  if (provenance.low)
    return provenance;
  if (cells_of(encoder, (Leaf){lvalue->type, false}) != encoder->bytes)
    return (encoder->binder_depth == 0 || encoder->is_limiting_fixed) && !kept
               ? of_any_kept(encoder, pointer, place.address.block)
               : provenance;
  g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
  provenance = of_word(encoder, lowest_byte(encoder, place.state, place.address, lvalue->type),
                       pointer.parts[0], known);
  // A pointer to what holds the array is not confined to it.
  return type_may_hold_array(lvalue->type->element) ? (Provenance){0} : provenance;
}

static Provenance of_root(Encoder *encoder, Scope scope, const Expr *root) {
  if (root->type->kind != TYPE_POINTER ||
      (root->kind == EXPR_AT && encoder->limiting != LIMITS_ALL))
    return (Provenance){0};
  if (root->kind == EXPR_AT) {
    scope.state = scope_state(encoder, scope, root->label);
    return provenance_of(encoder, scope, root->operands[0]);
  }
  if (root->kind == EXPR_CONDITIONAL)
    return remembered(encoder, encode_in(encoder, scope, root));
  const Variable *variable = root->kind == EXPR_VARIABLE ? root->variable : NULL;
  const Binding *binding = variable ? scope_binding(encoder, scope, variable) : NULL;
  if (binding && binding->expr)
    return provenance_of(encoder, binding->scope, binding->expr);
  // A claim must mean the same to those who prove it and to those who assume it.
  if (encoder->limiting == LIMITS_WRITTEN && !(variable && variable->kind == VARIABLE_BOUND))
    return (Provenance){0};
  if (root->kind == EXPR_CAST && type_is_integral(root->operands[0]->type))
    return type_may_hold_array(root->type->element)
               ? (Provenance){0}
               : kept_array(encoder, exposed_pointer(
                                         encoder, encode_term(encoder, scope, root->operands[0])));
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
  if (derivation.array && derivation.array->kind == EXPR_SUBTRACT) {
    provenance.low = pointer_target(encoder, scope, derivation.array, NULL).byte_offset;
    provenance.high =
        pointer_target(encoder, scope, derivation.array->operands[0], NULL).byte_offset;
  } else if (derivation.array && !encoder->program->skips[CHECK_SUBOBJECT]) {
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
    provenance.first_where = NULL;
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

static Relation *relation_of(Encoder *encoder, Value pointer) {
  Key key = kept_key(pointer);
  Relation *relation = g_hash_table_lookup(encoder->relations, &key);
  if (relation)
    return relation;
  relation = ARENA_NEW(encoder->arena, Relation);
  *relation = (Relation){.is_in_array = truth(encoder, false),
                         .is_equated = truth(encoder, false),
                         .arrays = arena_list(encoder->arena)};
  g_hash_table_insert(encoder->relations, arena_copy(encoder->arena, &key, sizeof key), relation);
  encoder->keeps_provenance = true;
  return relation;
}

// Where the pointer lies in the array or just past it, it comes from that. Between two arrays it
// may come from either, unless an equation with a pointer into one holds.
static void relate_array(Encoder *encoder, Value pointer, Term block, Provenance array, Hint hint) {
  Term equation = hint.equation;
  Address at = value_address(encoder, pointer);
  Term is_in =
      term_and(term_equal(at.block, block), term_and(term_less_equal(array.low, at.byte_offset),
                                                     term_less_equal(at.byte_offset, array.high)));
  is_in = hint.where ? term_and(is_in, hint.where) : is_in;
  Relation *relation = relation_of(encoder, pointer);
  Term is_equated = equation ? term_and(is_in, equation) : truth(encoder, false);
  if (g_ptr_array_find(relation->arrays, equation ? is_equated : is_in, NULL))
    return;
  list_add(relation->arrays, equation ? is_equated : is_in);
  Provenance *own = &relation->provenance;
  Term low = own->low ? own->low : number(encoder, 0);
  Term high = own->low ? own->high : encoder_block_size(encoder, at.block);
  Term is_first = term_or(term_not(relation->is_in_array), is_equated);
  Term counts =
      term_and(is_in, term_not(hint.yields ? relation->is_in_array : relation->is_equated));
  own->low =
      term_ite(term_and(counts, term_or(is_first, term_less(array.low, low))), array.low, low);
  own->high =
      term_ite(term_and(counts, term_or(is_first, term_less(high, array.high))), array.high, high);
  relation->is_equated = term_or(relation->is_equated, is_equated);
  relation->is_in_array = term_or(relation->is_in_array, is_in);
}

static void relate_type(Encoder *encoder, Value pointer, Address other, Provenance source) {
  Address at = value_address(encoder, pointer);
  Provenance *own = &relation_of(encoder, pointer)->provenance;
  Term is_received =
      source.first_where ? source.first_where : term_less_equal(number(encoder, 0), other.block);
  if (own->first_type || (!source.first_where && is_received->kind != TERM_TRUE))
    return;
  own->first_type = source.first_type;
  own->first_offset = source.first_offset;
  own->first_where = term_and(is_received, term_and(term_equal(at.block, other.block),
                                                    term_equal(at.byte_offset, other.byte_offset)));
}

static void relate(Encoder *encoder, Scope scope, const Expr *side, const Expr *other,
                   Value other_value, Hint hint) {
  PointerDerivation own = pointer_derivation(side);
  if (own.is_object || own.array || own.root->kind == EXPR_NULL ||
      own.root->type->kind != TYPE_POINTER)
    return;
  encoder->limiting = LIMITS_ALL;
  Provenance source = provenance_of(encoder, scope, other);
  // A pointer to what holds the array is not confined to it.
  bool is_of_array = source.low && (!type_may_hold_array(own.root->type->element) ||
                                    (!own.converted && !pointer_derivation(other).converted));
  if (!is_of_array && !type_binds_accesses(source.first_type))
    return;
  Value pointer = encode_in(encoder, scope, own.root);
  Address there = value_address(encoder, other_value);
  // Any other pointer was computed in this proof, which knows where it comes from.
  if (pointer.parts[0] == there.block || pointer.parts[0]->kind == TERM_INTEGER)
    return;
  if (is_of_array)
    relate_array(encoder, pointer, there.block, source, hint);
  if (encoder->binder_depth == 0 && type_binds_accesses(source.first_type))
    relate_type(encoder, pointer, there, source);
}

static bool find_bound(const Expr *expr, void *found) {
  *(bool *)found |= expr->kind == EXPR_VARIABLE && expr->variable->kind == VARIABLE_BOUND;
  return true;
}

// A quantifier names no one pointer, so any of that type in memory may come from the array. One
// that varies with the quantifier has no block, and is measured from the pointer, if that lies at a
// fixed place in it. Otherwise the quantified variables stay free in its bounds.
static void relate_all(Encoder *encoder, Scope scope, const Expr *side, const Expr *other,
                       bool is_equation) {
  PointerDerivation own = pointer_derivation(side);
  const Expr *array = pointer_derivation(other).array;
  bool varies = false;
  expr_walk(array, find_bound, &varies);
  if (!array || own.is_object || own.array || own.root->type->kind != TYPE_POINTER ||
      encoder->program->skips[CHECK_SUBOBJECT])
    return;
  Place place = encode_place(encoder, scope, array);
  if (!place.state)
    return;
  Provenance tie = {
      place.address.block, place.address.byte_offset,
      term_add(place.address.byte_offset, number_unsigned(encoder, array->type->size)),
      .first_type = own.root->type->element};
  if (varies && own.root->kind == EXPR_NULL)
    return;
  Term back = varies && is_equation && side == own.root
                  ? term_subtract(tie.low, pointer_target(encoder, scope, other, NULL).byte_offset)
                  : NULL;
  if (back && back->kind == TERM_INTEGER) {
    tie.block = NULL;
    tie.low = back;
    tie.high = term_add(back, number_unsigned(encoder, array->type->size));
  }
  list_add(encoder->quantified_arrays, arena_copy(encoder->arena, &tie, sizeof tie));
  encoder->keeps_provenance = true;
}

void provenance_relate(Encoder *encoder, Scope scope, const Expr *comparison, const Value *sides,
                       Term holds) {
  Limiting outer = encoder->limiting;
  for (unsigned i = 0; i < 2 && encoder->binder_depth > 0; i++)
    relate_all(encoder, scope, comparison->operands[i], comparison->operands[1 - i],
               comparison->kind == EXPR_EQUAL);
  Hint hint = {.equation = comparison->kind == EXPR_EQUAL ? holds : NULL,
               .yields = comparison->kind == EXPR_SUBTRACT};
  // The quantified variables stay free in it, so a goal must hold for each value that they can
  // have.
  if (encoder->binder_depth > 0)
    hint.where = hint.equation ? holds : truth(encoder, true);
  for (const Guard *guard = encoder->guard; guard && hint.where; guard = guard->outer)
    hint.where = term_and(hint.where, guard->condition);
  for (unsigned i = 0; i < 2; i++)
    relate(encoder, scope, comparison->operands[i], comparison->operands[1 - i], sides[1 - i],
           hint);
  encoder->limiting = outer;
}

void provenance_relate_members(Encoder *encoder, Scope scope, const Expr *whole, const Expr *built,
                               Term holds) {
  Arena *arena = encoder->arena;
  bool is_update = built->kind == EXPR_WITH_FIELD;
  if (built->type->kind != TYPE_STRUCT || (!is_update && built->kind != EXPR_AGGREGATE))
    return;
  for (unsigned i = is_update; i < built->count; i++) {
    const Field *field =
        is_update ? built->field : type_field(built->type, (unsigned)built->positions[i]);
    const Expr *member = expr_field(arena, whole, field), *given = built->operands[i];
    if (field->type->kind == TYPE_POINTER)
      provenance_relate(
          encoder, scope, expr_test(arena, EXPR_EQUAL, member, given),
          (Value[]){encode_in(encoder, scope, member), encode_in(encoder, scope, given)}, holds);
    provenance_relate_members(encoder, scope, member, given, holds);
  }
  if (is_update)
    provenance_relate_members(encoder, scope, whole, built->operands[0], holds);
}

void result_keep_provenance(Encoder *encoder, Value result, const GPtrArray *arguments) {
  if (!result.type || result.type->kind != TYPE_POINTER ||
      type_may_hold_array(result.type->element))
    return;
  FOR_EACH(const Value, argument, arguments) {
    Provenance source =
        argument->type->kind == TYPE_POINTER ? remembered(encoder, *argument) : (Provenance){0};
    if (source.low)
      relate_array(encoder, result, argument->parts[0], source, (Hint){0});
  }
}

static Provenance with_block(Encoder *encoder, Value pointer) {
  Provenance provenance = remembered(encoder, pointer);
  provenance.block = provenance.block ? provenance.block : pointer.parts[0];
  return provenance;
}

void provenance_choose(Encoder *encoder, Value chosen, Term condition, Value then,
                       Value otherwise) {
  if (chosen.type->kind != TYPE_POINTER ||
      (is_blank(remembered(encoder, then)) && is_blank(remembered(encoder, otherwise))))
    return;
  Provenance a = with_block(encoder, then), b = with_block(encoder, otherwise);
  Provenance either = {.block = term_ite(condition, a.block, b.block)};
  choose_array(encoder, &either, condition, a, b, a.block, b.block);
  if (a.first_type && b.first_type && type_equal(a.first_type, b.first_type)) {
    either.first_type = a.first_type;
    either.first_offset = term_ite(condition, a.first_offset, b.first_offset);
    if (a.first_where && b.first_where)
      either.first_where = term_ite(condition, a.first_where, b.first_where);
    else if (a.first_where || b.first_where)
      either.first_type = NULL;
  }
  remember(encoder, chosen, either);
}

typedef struct {
  GPtrArray *assigned; // Variable
  GHashTable *jumpers; // those of them that are not just moved
  GPtrArray *others;   // Expr: the jumpers, globals and pointers in memory that are assigned
  GHashTable *copies;  // temporary to the Variable whose value it takes, as in p++
} Cursors;

static bool find_cursors(const Stmt *stmt, void *data) {
  Cursors *cursors = data;
  const Expr *target = stmt->target;
  if (!target || target->type->kind != TYPE_POINTER)
    return true;
  if (target->kind != EXPR_VARIABLE || target->variable->in_memory ||
      target->variable->kind == VARIABLE_GLOBAL) {
    list_add(cursors->others, target);
    return true;
  }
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
  else if (g_hash_table_add(cursors->jumpers, (void *)target->variable))
    list_add(cursors->others, target);
  return true;
}

static bool is_there(Encoder *encoder, const State *state, const Expr *place) {
  while (place->kind == EXPR_FIELD || place->kind == EXPR_DEREF)
    place = place->operands[0];
  return place->kind == EXPR_VARIABLE && place->variable->kind != VARIABLE_TEMPORARY &&
         (place->variable->kind == VARIABLE_GLOBAL || state_holds(encoder, state, place->variable));
}

// Each may come from the array that any of them started in.
static void relate_to_starts(Encoder *encoder, const State *before, const State *after,
                             const GPtrArray *places) {
  FOR_EACH(const Expr, source, places) {
    bool is_plain = source->kind == EXPR_VARIABLE && !source->variable->in_memory;
    if (!(is_plain || encoder->keeps_provenance) || !is_there(encoder, before, source))
      continue;
    Value start = encode_in(encoder, scope_of(before), source);
    Provenance array = remembered(encoder, start);
    FOR_EACH(const Expr, place, array.low ? places : NULL) {
      if (type_equal(place->type, source->type) && is_there(encoder, before, place))
        relate_array(encoder, encode_in(encoder, scope_of(after), place), start.parts[0], array,
                     (Hint){0});
    }
  }
}

// An invariant that calls a pointer valid is proved of the array that it comes from.
static bool drop_valid(const Expr *expr, void *places) {
  GPtrArray *list = places;
  for (unsigned i = expr->kind == EXPR_VALID || expr->kind == EXPR_VALID_READ ? list->len : 0;
       i-- > 0;)
    if (expr_equal(list->pdata[i], pointer_derivation(expr->operands[0]).root))
      g_ptr_array_remove_index(list, i);
  return expr->kind != EXPR_CONFINED;
}

void state_keep_provenance(Encoder *encoder, const State *before, const State *after,
                           const Stmt *loop) {
  Cursors cursors = {arena_list(encoder->arena), arena_pointer_map(encoder->arena),
                     arena_list(encoder->arena), arena_pointer_map(encoder->arena)};
  stmt_walk(loop, find_cursors, &cursors);
  FOR_EACH(const Clause, invariant, loop->loop ? loop->loop->contract.invariants : NULL)
    expr_walk(invariant->predicate, drop_valid, cursors.others);
  relate_to_starts(encoder, before, after, cursors.others);
  FOR_EACH(const Variable, cursor, cursors.assigned) {
    if (g_hash_table_contains(cursors.jumpers, cursor) || !state_holds(encoder, before, cursor))
      continue;
    Value old = state_variable(encoder, before, cursor);
    Provenance provenance = remembered(encoder, old);
    provenance.block = provenance.block ? provenance.block : old.parts[0];
    remember(encoder, state_variable(encoder, after, cursor), provenance);
  }
}
