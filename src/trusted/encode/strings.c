// The lengths of strings whose characters are known, which the axioms of strlen would take a step
// for each character to find.
#include "encode/internal.h"

// Of the text that a constant array of characters starts with; -1 if it is no such string.
static long constant_length(const Block *block, const Type *character) {
  const Variable *variable = block ? block->variable : NULL;
  const Expr *text =
      variable && variable->read_only && block->number > 0 ? variable->initializer : NULL;
  if (!text || text->kind != EXPR_AGGREGATE || text->type->kind != TYPE_ARRAY ||
      !type_equal(text->type->element, character))
    return -1;
  long length = 0;
  for (; length < text->count && text->positions[length] == length; length++) {
    if (expr_contains(text->operands[length], EXPR_EUCLIDEAN_DIVIDE))
      continue; // a character of __DATE__
    if (text->operands[length]->kind != EXPR_INTEGER)
      return -1;
    if (mpz_sgn(text->operands[length]->integer) == 0)
      break;
  }
  return length < text->type->length ? length : -1;
}

Term known_length(Encoder *encoder, const State *state, Value string, Term *condition) {
  const Type *character = string.type->element;
  Term index = string.parts[1];
  long length = constant_length(block_info(encoder, string.parts[0]), character), first = 0;
  *condition = truth(encoder, true);
  if (length >= 0 && character->align == character->size) {
    *condition = term_and(term_less_equal(number(encoder, 0), index),
                          term_less_equal(index, number(encoder, length)));
    return term_subtract(number(encoder, length), index);
  }
  long size = 0;
  if (!as_long(index, &first) || !as_long(encoder_block_size(encoder, string.parts[0]), &size))
    return NULL;
  Address start = value_address(encoder, string);
  for (length = 0; (first + length) * (long)character->size < size; length++) {
    Address address = address_plus(start, number(encoder, length * (long)character->size));
    Term cell = encode_load(encoder, state, address, character, false).parts[0];
    if (cell->kind != TERM_INTEGER)
      return NULL;
    if (mpz_sgn(cell->integer) == 0)
      return number(encoder, length);
  }
  return NULL;
}

void state_constant_lengths(Encoder *encoder, const LogicFunction *function, Scope scope,
                            Term (*length_in)(Encoder *, const LogicFunction *, Scope)) {
  const Variable *parameter = function->parameters->pdata[0];
  for (unsigned i = 0; i < encoder->globals->len; i++) {
    Block *block = encoder->globals->pdata[i];
    long length = block->has_stated_length ? -1 : constant_length(block, parameter->type->element);
    if (length < 0 || encoder->binder_depth > 0)
      continue;
    block->has_stated_length = true;
    Value start =
        value_pointer(encoder, parameter->type, number(encoder, block->number), number(encoder, 0));
    know(encoder, term_equal(length_in(encoder, function,
                                       scope_with_value(encoder, scope, parameter, start)),
                             number(encoder, length)));
  }
}
