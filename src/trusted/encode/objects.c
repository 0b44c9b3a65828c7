// C's rules on objects that only run-time checks ask about: their lives, alignments and types.
#include "analysis/leaves.h"
#include "core/derivation.h"
#include "encode/memo.h"
#include "encode/provenance.h"
#include "encode/stored_types.h"

typedef struct Question Question;
struct Question {
  Term (*of_block)(Encoder *encoder, const Question *question, Term block);
  const Expr *rule; // may be NULL
  Term offset;
  Provenance provenance;
  Term record_start; // of the outermost struct on the way to what is accessed
  const Type *record;
  bool is_converted;
};

// After a union, a contract or a loop, only the solver can tell which block it is.
static Term ask_block(Encoder *encoder, const Question *question, Term block) {
  Term answer = question->of_block(encoder, question, block);
  if (!question->is_converted || block->kind == TERM_INTEGER || is_taken_on_trust(encoder, block))
    return answer;
  FOR_EACH(const struct TermNode, known, encoder->converted_blocks)
    answer =
        term_ite(term_equal(block, known), question->of_block(encoder, question, known), answer);
  encoder->rule_work += encoder->converted_blocks->len;
  return answer;
}

static Term ask_each_block(Encoder *encoder, const Question *question, Term block,
                           GHashTable *known) {
  Term answer = g_hash_table_lookup(known, block);
  if (answer)
    return answer;
  answer = block->kind == TERM_ITE
               ? term_ite(block->arguments[0],
                          ask_each_block(encoder, question, block->arguments[1], known),
                          ask_each_block(encoder, question, block->arguments[2], known))
               : ask_block(encoder, question, block);
  g_hash_table_insert(known, (void *)block, (void *)answer);
  return answer;
}

static Term ask(Encoder *encoder, const Question *question, Term block) {
  g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
  return ask_each_block(encoder, question, block, known);
}

static Term alignment_of(Encoder *encoder, const Question *question, Term block) {
  (void)question;
  const Block *info = block_info(encoder, block);
  const Variable *variable = info ? info->variable : NULL;
  if (!variable)
    return info && info->alignment ? info->alignment : number(encoder, ANY_ALIGNMENT);
  Term least = number_unsigned(encoder, variable->type->align);
  Term own = variable->alignment == ANY_ALIGNMENT
                 ? unspecified(encoder, "alignment", block->sort, 1, &block)
                 : number_unsigned(encoder, variable->alignment);
  return term_ite(term_less(own, least), least, own);
}

Term is_aligned_for(Encoder *encoder, Address target, const Type *type, bool is_converted) {
  Term unit = number_unsigned(encoder, type->align);
  Question question = {.of_block = alignment_of, .is_converted = is_converted};
  return term_and(term_equal(term_mod(target.byte_offset, unit), number(encoder, 0)),
                  term_less_equal(unit, ask(encoder, &question, target.block)));
}

Term block_has_died(Encoder *encoder, const State *state, Term block) {
  Term dead = number(encoder, BLOCK_DEAD);
  Term at_entry = state_block_kind(encoder, state_of_origin(encoder, state->origin), block);
  Term has_lived =
      term_or(term_less(block, number(encoder, 0)), term_not(term_equal(at_entry, dead)));
  return term_and(has_lived, term_equal(state_block_kind(encoder, state, block), dead));
}

static Term is_within(Encoder *encoder, Term offset, const Type *type) {
  bool is_endless = type->kind == TYPE_ARRAY && type->length <= 0;
  return term_and(term_less_equal(number(encoder, 0), offset),
                  is_endless ? truth(encoder, true)
                             : term_less(offset, number_unsigned(encoder, type->size)));
}

// Whether the offset is a literal that lies outside the member. It makes no term.
static bool misses(Term offset, const Field *field) {
  long at = 0;
  const Type *type = field->type;
  return as_long(offset, &at) &&
         (at < (long)field->offset || (at >= (long)(field->offset + type->size) &&
                                       !(type->kind == TYPE_ARRAY && type->length <= 0)));
}

// With `is_quick` only the members at a literal offset count, so only the answer `true` does.
static Term member_suits(Encoder *encoder, const Type *access, const Type *object, Term offset,
                         bool has_storage, bool is_quick) {
  Term any = truth(encoder, !object->fields), all = truth(encoder, !is_quick);
  FOR_EACH(const Field, field, object->fields) {
    if (is_quick && misses(offset, field))
      continue;
    if (!field->is_bit_field && !type_is_aggregate(field->type) &&
        type_suits(encoder, access, field->type, offset, has_storage)->kind == TERM_FALSE) {
      all = truth(encoder, false);
      continue;
    }
    Term inner = term_subtract(offset, number_unsigned(encoder, field->offset));
    Term fits = field->is_bit_field ? truth(encoder, bit_field_may_overlay(field, access))
                                    : type_suits(encoder, access, field->type, inner, has_storage);
    if (fits->kind != TERM_FALSE)
      any = term_or(any, term_and(is_within(encoder, inner, field->type), fits));
    all = term_and(all, fits);
  }
  return all->kind == TERM_TRUE ? all : any;
}

Term type_suits(Encoder *encoder, const Type *access, const Type *object, Term offset,
                bool has_storage) {
  if (has_storage && type_is_storage(object))
    return truth(encoder, true);
  if (!type_is_aggregate(object))
    return truth(encoder, member_may_access(access, object));
  if (object->kind == TYPE_ARRAY)
    return type_suits(encoder, access, object->element,
                      term_mod(offset, number_unsigned(encoder, MAX(object->element->size, 1))),
                      has_storage);
  if (offset->kind == TERM_INTEGER &&
      member_suits(encoder, access, object, offset, has_storage, true)->kind == TERM_TRUE)
    return truth(encoder, true);
  return member_suits(encoder, access, object, offset, has_storage, false);
}

Term lies_in_union(Encoder *encoder, const Type *object, Term offset) {
  if (object->is_union || !type_holds_union(object))
    return truth(encoder, object->is_union);
  if (object->kind == TYPE_ARRAY)
    return lies_in_union(encoder, object->element,
                         term_mod(offset, number_unsigned(encoder, MAX(object->element->size, 1))));
  Term any = truth(encoder, false);
  FOR_EACH(const Field, field, object->fields) {
    if (misses(offset, field) || !type_holds_union(field->type))
      continue;
    Term inner = term_subtract(offset, number_unsigned(encoder, field->offset));
    any = term_or(any, term_and(is_within(encoder, inner, field->type),
                                lies_in_union(encoder, field->type, inner)));
  }
  return any;
}

// Whether `part` lies at `start` in `whole`. With `has_storage` an array of characters that holds
// the byte at `offset` may hold anything, and so may a union with one.
static Term holds_record(Encoder *encoder, const Type *whole, const Type *part, Term start,
                         Term offset, bool has_storage) {
  if (whole == part)
    return term_equal(start, number(encoder, 0));
  if ((has_storage && type_is_open_union(whole)) || type_is_storage(whole) ||
      !type_is_aggregate(whole))
    return truth(encoder, has_storage && type_is_aggregate(whole));
  if (whole->kind == TYPE_ARRAY) {
    Term inner = term_mod(offset, number_unsigned(encoder, MAX(whole->element->size, 1)));
    return holds_record(encoder, whole->element, part,
                        term_subtract(start, term_subtract(offset, inner)), inner, has_storage);
  }
  Term any = truth(encoder, false);
  FOR_EACH(const Field, field, whole->fields) {
    if (misses(offset, field) || (field->type != part && !type_is_aggregate(field->type)))
      continue;
    Term at = number_unsigned(encoder, field->offset), inner = term_subtract(offset, at);
    any = term_or(any, term_and(is_within(encoder, inner, field->type),
                                holds_record(encoder, field->type, part, term_subtract(start, at),
                                             inner, has_storage)));
  }
  return any;
}

// Whether the one lies in the other, so that the byte at `offset` in the object is at `own` in the
// record.
static Term records_nest(Encoder *encoder, const Type *record, Term own, const Type *object,
                         Term offset, bool record_has_storage, bool object_has_storage) {
  const Type *element = type_without_arrays(object);
  Term inner = object == element
                   ? offset
                   : term_mod(offset, number_unsigned(encoder, MAX(element->size, 1)));
  return term_or(
      holds_record(encoder, object, record, term_subtract(offset, own), offset, object_has_storage),
      holds_record(encoder, record, element, term_subtract(own, inner), own, record_has_storage));
}

Term record_suits(Encoder *encoder, const Type *record, Term start, const Type *object,
                  Term offset) {
  return records_must_nest(record, type_without_arrays(object))
             ? records_nest(encoder, record, term_subtract(offset, start), object, offset, true,
                            true)
             : truth(encoder, true);
}

static bool holds_socket_address(const Type *type) {
  FOR_EACH(const Field, field, type->is_union ? type->fields : NULL) {
    if (holds_socket_address(field->type))
      return true;
  }
  return type->kind == TYPE_STRUCT && type_is_socket_address(type);
}

Term characters_suit(Encoder *encoder, const Type *record, Term own, const Type *object,
                     Term offset, bool has_storage) {
  const Type *element = type_without_arrays(object);
  if (!type_binds_accesses(element) || type_is_blind(element) ||
      (holds_socket_address(record) && holds_socket_address(element)))
    return truth(encoder, true);
  if (!type_is_aggregate(element))
    return type_suits(encoder, element, record, own, false);
  Term nests = records_nest(encoder, record, own, object, offset, false, has_storage);
  return nests->kind == TERM_TRUE || !type_holds_union(record) || !type_holds_union(object) ||
                 type_holds_storage(object)
             ? nests
             : term_or(nests, has_member_for(encoder, record, own, object, offset, true));
}

// Each scalar of `access` counts, and the first element stands for an array.
static Term suits_all(Encoder *encoder, const Type *access, const Type *object, Term offset) {
  if (access->kind == TYPE_ARRAY)
    return access->length > 0 && !type_is_storage(access)
               ? suits_all(encoder, access->element, object, offset)
               : truth(encoder, true);
  if (access->kind != TYPE_STRUCT)
    return term_implies(is_within(encoder, offset, object),
                        type_suits(encoder, access, object, offset, true));
  Term all = truth(encoder, true);
  const Type *element = type_without_arrays(object);
  FOR_EACH(const Field, field, access->is_union ? NULL : access->fields) {
    if (!field->is_bit_field)
      all = term_and(all, suits_all(encoder, field->type, object,
                                    term_add(offset, number_unsigned(encoder, field->offset))));
    else if (!type_is_aggregate(element) && !bit_field_may_overlay(field, element))
      return truth(encoder, false);
  }
  return all;
}

Term has_member_for(Encoder *encoder, const Type *record, Term own, const Type *object, Term offset,
                    bool is_any_in_use) {
  if ((object->is_union && type_contains(record, object)) ||
      !type_binds_accesses(type_without_arrays(object)))
    return truth(encoder, true);
  if (object->kind == TYPE_ARRAY)
    return has_member_for(encoder, record, own, object->element,
                          term_mod(offset, number_unsigned(encoder, MAX(object->element->size, 1))),
                          is_any_in_use);
  if (object->kind != TYPE_STRUCT)
    return type_suits(encoder, object, record, own, false);
  // A union that has the record as a member may be read through that.
  is_any_in_use &= !object->is_union || !type_contains(object, record);
  Term is_held = truth(encoder, false), some = is_held, all = truth(encoder, true);
  FOR_EACH(const Field, field, object->fields) {
    if (field->is_bit_field || misses(offset, field))
      continue;
    Term inner = term_subtract(offset, number_unsigned(encoder, field->offset));
    Term holds = is_within(encoder, inner, field->type);
    is_held = term_or(is_held, holds);
    Term has_one = has_member_for(encoder, record, own, field->type, inner, is_any_in_use);
    if (is_any_in_use)
      all = term_and(all, term_implies(holds, has_one));
    else
      some = term_or(some, term_and(holds, has_one));
  }
  return is_any_in_use ? all : term_implies(is_held, some);
}

static TypedAccess access_of(const Question *question, Term block) {
  const Expr *rule = question->rule, *pointer = rule->operands[0];
  return (TypedAccess){{block, question->offset, NULL},
                       pointer->type->element,
                       question->record,
                       question->record_start,
                       rule->is_in_code && points_into_union(pointer),
                       question->provenance.low != NULL,
                       pointer_derivation(pointer).is_object,
                       rule->is_in_sight};
}

// A union may reach an object only if the object's type is among its own. `offset` is in the
// object.
static Term suits_object(Encoder *encoder, const Question *question, Term block, const Type *object,
                         Term offset) {
  const Expr *pointer = question->rule->operands[0];
  Term own = term_subtract(question->offset, question->record_start);
  if (question->rule->is_of_characters)
    return term_implies(is_within(encoder, offset, object),
                        characters_suit(encoder, question->record, own, object, offset, true));
  const Type *access = pointer->type->element;
  bool is_punned = question->rule->is_in_code && points_into_union(pointer);
  Term all = is_punned ? truth(encoder, true) : suits_all(encoder, access, object, offset);
  bool is_bound = (is_punned || (question->rule->is_in_code && access->is_union)) &&
                  type_binds_accesses(access) && question->record != type_without_arrays(object);
  TypedAccess read = access_of(question, block);
  bool needs_member =
      question->rule->is_typed && type_holds_union(object) && !is_storage_for(read.record, object);
  for (uint64_t i = 0; is_bound && i < MIN(access->size, MOST_TYPED_BYTES); i++) {
    Term byte = number_unsigned(encoder, i), at = term_add(offset, byte);
    all =
        term_and(all, has_member_for(encoder, read.record, term_add(own, byte), object, at, false));
    // Until a store says which member is in use, it may be any.
    Term is_safe = needs_member
                       ? has_member_for(encoder, read.record, term_add(own, byte), object, at, true)
                       : truth(encoder, true);
    if (is_safe->kind != TERM_TRUE)
      all = term_and(
          all, term_or(is_safe, stored_types_cover(encoder, address_plus(read.address, byte))));
  }
  return all;
}

// Memory that the function receives has the type that it came with.
static Term suits_origin(Encoder *encoder, const Question *question, Term block) {
  Provenance provenance = question->provenance;
  const Type *first = provenance.first_type;
  if (!type_binds_accesses(first) || (!provenance.first_where && !is_received(encoder, block)))
    return truth(encoder, true);
  return term_implies(provenance.first_where ? provenance.first_where : truth(encoder, true),
                      suits_object(encoder, question, block, first,
                                   term_subtract(question->offset, provenance.first_offset)));
}

static const Type *declared_type(Encoder *encoder, Term block) {
  const Block *info = block_info(encoder, block);
  return !info ? NULL : info->variable ? info->variable->type : info->array;
}

static Term fits_characters(Encoder *encoder, const Question *question, Term block) {
  const Type *declared = declared_type(encoder, block);
  Term fits = !declared ? suits_origin(encoder, question, block)
              : question->rule->is_in_sight
                  ? truth(encoder, true)
                  : suits_object(encoder, question, block, declared, question->offset);
  return term_and(fits, stored_types_allow_character(encoder, access_of(question, block)));
}

static Term fits_type(Encoder *encoder, const Question *question, Term block) {
  const Type *declared = declared_type(encoder, block);
  Term yes = truth(encoder, true);
  Term fits =
      !declared ? suits_origin(encoder, question, block)
      : type_is_storage(declared)
          ? yes
          : term_and(suits_object(encoder, question, block, declared, question->offset),
                     term_implies(is_within(encoder, question->offset, declared),
                                  record_suits(encoder, question->record, question->record_start,
                                               declared, question->offset)));
  if (!question->rule->is_typed ||
      (declared && !type_holds_storage(declared) && !type_holds_union(declared)))
    return fits;
  return term_and(fits,
                  stored_types_allow(encoder, access_of(question, block), question->is_converted));
}

// One character, at an offset about which nothing is known, stands for each of an aggregate.
static Term ask_of_characters(Encoder *encoder, Question question, Term block) {
  const Type *type = question.rule->operands[0]->type->element;
  Term byte = type->size == 1 ? number(encoder, 0) : fresh_integer(encoder, "byte");
  question.of_block = fits_characters;
  question.offset = term_add(question.offset, byte);
  Term is_character =
      term_and(is_within(encoder, byte, type), type_suits(encoder, type_byte(), type, byte, false));
  return term_implies(is_character, ask(encoder, &question, block));
}

static Term is_confined(Encoder *encoder, Scope scope, const Expr *predicate) {
  unsigned limited = encoder->limited;
  Term within = encode_term(encoder, scope, predicate);
  if (encoder->limited == limited)
    return truth(encoder, true);
  encoder->limiting = LIMITS_NONE;
  return term_implies(encode_term(encoder, scope, predicate), within);
}

static Term evaluate_rule(Encoder *encoder, Scope scope, const Expr *expr) {
  const Expr *operand = expr->operands[0];
  if (expr->kind == EXPR_CONFINED)
    return is_confined(encoder, scope, operand);
  Address target = pointer_target(encoder, scope, operand, NULL);
  if (expr->kind == EXPR_HAS_DIED && scope.state->origin->constants)
    refuse(encoder, "open_stream in a lemma or a recursive definition");
  if (expr->kind == EXPR_HAS_DIED)
    return block_has_died(encoder, scope.state, target.block);
  if (expr->kind == EXPR_HOLDS_VALUE)
    return holds_value(encoder, scope.state, target, operand->type->element);
  Term undecided = expr->is_typed || expr->is_converted ? undecided_past_limit(encoder) : NULL;
  if (undecided)
    return expr->kind == EXPR_ALIGNMENT ? fresh_integer(encoder, "alignment") : undecided;
  Question question = {expr->kind == EXPR_ALIGNMENT ? alignment_of : fits_type,
                       expr,
                       target.byte_offset,
                       provenance_of(encoder, scope, operand),
                       target.byte_offset,
                       operand->type->element,
                       expr->is_converted};
  const Expr *outermost =
      operand->kind == EXPR_ADDRESS ? place_outermost(operand->operands[0]) : NULL;
  Place place = outermost ? encode_place(encoder, scope, outermost) : (Place){0};
  if (place.state) {
    question.record = outermost->type;
    question.record_start = place.address.byte_offset;
  }
  Term block = question.provenance.block ? question.provenance.block : target.block;
  return expr->is_of_characters ? ask_of_characters(encoder, question, block)
                                : ask(encoder, &question, block);
}

Term encode_object_rule(Encoder *encoder, Scope scope, const Expr *expr) {
  Limiting outer = encoder->limiting;
  bool was_fixed = encoder->is_limiting_fixed;
  encoder->limiting = LIMITS_ALL;
  encoder->is_limiting_fixed = true;
  Term answer = evaluate_rule(encoder, scope, expr);
  encoder->limiting = outer;
  encoder->is_limiting_fixed = was_fixed;
  return answer;
}
