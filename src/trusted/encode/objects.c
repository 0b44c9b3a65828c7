// C's rules on objects that only run-time checks ask about: their lives, alignments and types.
#include "core/derivation.h"
#include "encode/provenance.h"
#include "encode/stored_types.h"

typedef struct Question Question;
struct Question {
  Term (*of_block)(Encoder *encoder, const Question *question, Term block);
  const Expr *rule; // may be NULL
  Term offset;
  Provenance provenance;
};

static bool is_received(Encoder *encoder, Term block) {
  return term_less_equal(number(encoder, 0), block)->kind == TERM_TRUE;
}

// After a union, a contract or a loop, only the solver can tell which block it is.
static Term ask_block(Encoder *encoder, const Question *question, Term block) {
  Term answer = question->of_block(encoder, question, block);
  if (!question->rule || !question->rule->is_converted || block->kind == TERM_INTEGER ||
      is_received(encoder, block))
    return answer;
  FOR_EACH(const struct TermNode, known, encoder->converted_blocks)
    answer =
        term_ite(term_equal(block, known), question->of_block(encoder, question, known), answer);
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
  return number_unsigned(encoder, variable ? MAX(variable->alignment, variable->type->align)
                                           : ANY_ALIGNMENT);
}

Term block_alignment(Encoder *encoder, Term block) {
  return ask(encoder, &(Question){.of_block = alignment_of}, block);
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

Term type_suits(Encoder *encoder, const Type *access, const Type *object, Term offset) {
  if (!type_is_aggregate(object) || type_is_storage(object))
    return truth(encoder, type_is_storage(object) || member_may_access(access, object));
  if (object->kind == TYPE_ARRAY)
    return type_suits(encoder, access, object->element,
                      term_mod(offset, number_unsigned(encoder, MAX(object->element->size, 1))));
  Term any = truth(encoder, !object->fields), all = truth(encoder, true);
  FOR_EACH(const Field, field, object->fields) {
    Term inner = term_subtract(offset, number_unsigned(encoder, field->offset));
    Term fits = field->is_bit_field ? truth(encoder, true)
                                    : type_suits(encoder, access, field->type, inner);
    any = term_or(any, term_and(is_within(encoder, inner, field->type), fits));
    all = term_and(all, fits);
  }
  return all->kind == TERM_TRUE ? all : any;
}

// Each scalar of `access` counts, and the first element stands for an array.
static Term suits_all(Encoder *encoder, const Type *access, const Type *object, Term offset) {
  if (access->kind == TYPE_ARRAY)
    return access->length > 0 && !type_is_storage(access)
               ? suits_all(encoder, access->element, object, offset)
               : truth(encoder, true);
  if (access->kind != TYPE_STRUCT)
    return term_implies(is_within(encoder, offset, object),
                        type_suits(encoder, access, object, offset));
  Term all = truth(encoder, true);
  FOR_EACH(const Field, field, access->is_union ? NULL : access->fields) {
    if (!field->is_bit_field)
      all = term_and(all, suits_all(encoder, field->type, object,
                                    term_add(offset, number_unsigned(encoder, field->offset))));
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
                      suits_all(encoder, question->rule->operands[0]->type->element, first,
                                term_subtract(question->offset, provenance.first_offset)));
}

static Term fits_type(Encoder *encoder, const Question *question, Term block) {
  const Type *access = question->rule->operands[0]->type->element;
  const Block *info = block_info(encoder, block);
  const Variable *variable = info ? info->variable : NULL;
  if (variable && !type_is_storage(variable->type))
    return suits_all(encoder, access, variable->type, question->offset);
  Term fits = variable ? truth(encoder, true) : suits_origin(encoder, question, block);
  if (!question->rule->is_typed || type_is_aggregate(access) || !type_binds_accesses(access))
    return fits;
  return term_and(fits,
                  stored_types_allow(encoder, (Address){block, question->offset, NULL}, access));
}

// Adds what `array`, a heap or a row, holds at `address` under all its stores.
static void find_underlying(Encoder *encoder, Term array, Address address, GPtrArray *bytes,
                            GHashTable *seen) {
  if (array->sort->kind != SORT_ARRAY || !g_hash_table_add(seen, (void *)array) ||
      g_hash_table_contains(encoder->rewritten_rows, array))
    return;
  if (array->kind == TERM_APPLY)
    list_add(bytes, term_select(array->sort->element->kind == SORT_ARRAY
                                    ? term_select(array, address.block)
                                    : array,
                                address.byte_offset));
  for (unsigned i = 0; i < array->count; i++)
    find_underlying(encoder, array->arguments[i], address, bytes, seen);
}

// What the function receives, and what contracts leave, is taken to suit its type. So is a copy of
// it. Initial values are not, nor is a variable that was not declared to hold a _Bool.
static Term is_bool(Encoder *encoder, const State *state, Address address, const Type *type) {
  const Cells *cells = cells_of(encoder, (Leaf){type, false});
  if (cells != encoder->bytes)
    return truth(encoder, true);
  Term row = state_row(encoder, state, &cells->values[0], address.block);
  Term byte = term_select(row, address.byte_offset);
  Term any = term_less_equal(byte, number(encoder, 1));
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) suitable = g_ptr_array_new();
  g_ptr_array_extend(suitable, encoder->copied_bytes, NULL, NULL);
  if (state->origin->is_initial)
    g_hash_table_add(seen, (void *)state_heap(encoder, state_of_origin(encoder, state->origin),
                                              &cells->values[0]));
  const Block *info = block_info(encoder, address.block);
  if (!info || !info->variable || type_holds_bool(info->variable->type) ||
      stored_types_hold_bool(encoder, address.block))
    find_underlying(encoder, row, address, suitable, seen);
  FOR_EACH(const struct TermNode, other, suitable)
    any = term_or(any, term_equal(byte, other));
  return any;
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
  if (expr->kind == EXPR_IS_BOOL)
    return is_bool(encoder, scope.state, target, operand->type->element);
  Question question = {expr->kind == EXPR_ALIGNMENT ? alignment_of : fits_type, expr,
                       target.byte_offset, provenance_of(encoder, scope, operand)};
  return ask(encoder, &question,
             question.provenance.block ? question.provenance.block : target.block);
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
