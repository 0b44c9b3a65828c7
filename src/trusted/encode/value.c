// Values as flat lists of terms.
#include "encode/provenance.h"

static bool is_indexed(const Type *type) {
  return type->kind == TYPE_ARRAY || type->kind == TYPE_MAP;
}

unsigned type_part_count(const Type *type) {
  unsigned count = 0;
  switch (type->kind) {
  case TYPE_VOID:
  case TYPE_FUNCTION:
  case TYPE_OPAQUE:
  case TYPE_SET: return 0;
  case TYPE_POINTER: return 2;
  case TYPE_ARRAY:
  case TYPE_MAP:
  case TYPE_LIST: return type_part_count(type->element);
  case TYPE_STRUCT:
    FOR_EACH(const Field, field, type->fields)
      count += type_part_count(field->type);
    return type->is_union ? 1 : count;
  default: return 1;
  }
}

// One term of a value.
typedef struct {
  const Sort *sort;
  const Type *scalar;
  const char *name;
  bool is_block, is_in_list;
} Part;

static Part *describe(Encoder *encoder, const Type *type, const char *name, Part *part) {
  Terms *terms = encoder->terms;
  const Sort *sort = sort_int(terms);
  Part *first = part;
  if (type_part_count(type) == 0)
    return part;
  if (is_indexed(type) || type->kind == TYPE_LIST || type->is_union) {
    part = describe(encoder, type->is_union ? type_byte() : type->element, name, part);
    for (; first < part; first++) {
      first->sort = type->kind == TYPE_LIST ? sort_list(first->sort) : sort_array(first->sort);
      first->is_in_list |= type->kind == TYPE_LIST;
    }
    return part;
  }
  switch (type->kind) {
  case TYPE_STRUCT:
    FOR_EACH(const Field, field, type->fields) {
      const char *member =
          name && field->name ? arena_printf(encoder->arena, "%s.%s", name, field->name) : name;
      part = describe(encoder, field->type, member, part);
    }
    return part;
  case TYPE_POINTER:
    *part++ = (Part){sort, type, name ? arena_printf(encoder->arena, "%s.block", name) : NULL,
                     .is_block = true};
    name = name ? arena_printf(encoder->arena, "%s.offset", name) : NULL;
    break;
  case TYPE_BOOLEAN: sort = sort_bool(terms); break;
  case TYPE_REAL: sort = sort_real(terms); break;
  case TYPE_FLOAT: sort = sort_float(terms, type->bits); break;
  case TYPE_ABSTRACT: sort = sort_abstract(terms, type->name); break;
  default: break;
  }
  *part = (Part){sort, type, name, false, false};
  return part + 1;
}

static const Part *type_parts(Encoder *encoder, const Type *type, const char *name) {
  Part *parts = ARENA_ARRAY(encoder->arena, Part, type_part_count(type) + 1);
  describe(encoder, type, name, parts);
  return parts;
}

const Sort **type_sorts(Encoder *encoder, const Type *type) {
  unsigned count = type_part_count(type);
  const Part *parts = type_parts(encoder, type, NULL);
  const Sort **sorts = ARENA_ARRAY(encoder->arena, const Sort *, count + 1);
  for (unsigned i = 0; i < count; i++)
    sorts[i] = parts[i].sort;
  return sorts;
}

Value value_scalar(Encoder *encoder, const Type *type, Term term) {
  return (Value){type, 1, arena_copy(encoder->arena, &term, sizeof(Term)), NULL};
}

Value value_pointer(Encoder *encoder, const Type *type, Term block, Term offset) {
  Term parts[] = {block, offset};
  return (Value){type, 2, arena_copy(encoder->arena, parts, sizeof parts), NULL};
}

Address value_address(Encoder *encoder, Value pointer) {
  (void)encoder;
  return (Address){pointer.parts[0], scaled(pointer.parts[1], pointer.type->element->align), NULL};
}

Value value_fresh(Encoder *encoder, const Type *type, const char *name, Bounds bounds) {
  unsigned count = type_part_count(type);
  const Part *parts = type_parts(encoder, type, name ? name : "value");
  Term *terms = terms_array(encoder, count);
  mpz_ptr least = arena_integer(encoder->arena), greatest = arena_integer(encoder->arena);
  for (unsigned i = 0; i < count; i++) {
    const Part *part = &parts[i];
    if (bounds == BOUNDS_NONE || part->is_in_list ||
        (part->scalar->kind != TYPE_INT && !part->is_block)) {
      terms[i] = term_fresh(part->name, part->sort);
    } else if (part->is_block) {
      mpz_set_si(least, bounds == BOUNDS_RECEIVED ? 0 : FIRST_PRIVATE_BLOCK + 1);
      terms[i] = term_fresh_within(part->name, part->sort, least, encoder->last_pointed);
    } else {
      type_bounds(part->scalar, least, greatest);
      terms[i] = term_fresh_within(part->name, part->sort, least, greatest);
    }
  }
  return (Value){type, count, terms, NULL};
}

// `bit` in the shape of `sort`.
static Term spread(Term bit, const Sort *sort) {
  return sort->kind == SORT_ARRAY ? term_constant_array(spread(bit, sort->element)) : bit;
}

static const Term *uniform_set_bits(Encoder *encoder, Value value, bool is_set) {
  Term *bits = terms_array(encoder, value.count);
  for (unsigned i = 0; i < value.count; i++)
    bits[i] = spread(truth(encoder, is_set), value.parts[i]->sort);
  return bits;
}

Value value_unset(Encoder *encoder, const Type *type, const char *name) {
  Value value = value_fresh(encoder, type, name, BOUNDS_ANY);
  if (encoder->program->checks_initialization)
    value.set = uniform_set_bits(encoder, value, false);
  return value;
}

Value value_set_bits(Encoder *encoder, Value value) {
  return (Value){value.type, value.count,
                 value.set ? value.set : uniform_set_bits(encoder, value, true), NULL};
}

bool value_is_all_set(Value value) {
  for (unsigned i = 0; value.set && i < value.count; i++) {
    Term bit = value.set[i];
    while (bit->kind == TERM_CONSTANT_ARRAY)
      bit = bit->arguments[0];
    if (bit->kind != TERM_TRUE)
      return false;
  }
  return true;
}

static Term zero_of(Encoder *encoder, const Sort *sort) {
  switch (sort->kind) {
  case SORT_BOOL: return truth(encoder, false);
  case SORT_INT: return number(encoder, 0);
  case SORT_REAL: return term_convert(number(encoder, 0), sort);
  case SORT_FLOAT: return term_float(sort, 0);
  case SORT_ARRAY: return term_constant_array(zero_of(encoder, sort->element));
  case SORT_LIST: return term_make(TERM_LIST_EMPTY, sort, 0, NULL);
  default: return term_fresh("any", sort);
  }
}

Value value_zero(Encoder *encoder, const Type *type) {
  unsigned count = type_part_count(type);
  const Sort **sorts = type_sorts(encoder, type);
  Term *parts = terms_array(encoder, count);
  for (unsigned i = 0; i < count; i++)
    parts[i] = zero_of(encoder, sorts[i]);
  return (Value){type, count, parts, NULL};
}

Term term_within_type(Encoder *encoder, Term term, const Type *type) {
  mpz_ptr least = arena_integer(encoder->arena), greatest = arena_integer(encoder->arena);
  type_bounds(type, least, greatest);
  Term low = term_integer(encoder->terms, least), high = term_integer(encoder->terms, greatest);
  if (term->sort->kind == SORT_ARRAY)
    return term_make(TERM_ARRAY_WITHIN, sort_bool(encoder->terms), 3, (Term[]){term, low, high});
  return term_and(term_less_equal(low, term), term_less_equal(term, high));
}

static Term list_length_of(Encoder *encoder, Term list) {
  return term_make(TERM_LIST_LENGTH, sort_int(encoder->terms), 1, &list);
}

static Term list_constraint(Encoder *encoder, Value list) {
  Term index = fresh_integer(encoder, "k"), all = truth(encoder, true);
  Term *parts = terms_array(encoder, list.count);
  for (unsigned i = 0; i < list.count; i++) {
    all = term_and(all, term_equal(list_length_of(encoder, list.parts[i]),
                                   list_length_of(encoder, list.parts[0])));
    parts[i] =
        term_make(TERM_LIST_NTH, list.parts[i]->sort->element, 2, (Term[]){list.parts[i], index});
  }
  Term inside = term_and(term_less_equal(number(encoder, 0), index),
                         term_less(index, list_length_of(encoder, list.parts[0])));
  Term each = value_constraint(encoder, (Value){list.type->element, list.count, parts, NULL});
  return term_and(all, term_forall(1, &index, term_implies(inside, each)));
}

Term value_constraint(Encoder *encoder, Value value) {
  if (value.type->kind == TYPE_LIST && value.count > 0)
    return list_constraint(encoder, value);
  const Part *parts = type_parts(encoder, value.type, NULL);
  Term all = truth(encoder, true);
  for (unsigned i = 0; i < value.count; i++)
    if (parts[i].scalar->kind == TYPE_INT && !parts[i].is_in_list)
      all = term_and(all, term_within_type(encoder, value.parts[i], parts[i].scalar));
  return all;
}

static const Term *choose_terms(Encoder *encoder, Term condition, Value then, Value otherwise) {
  Term *parts = terms_array(encoder, then.count);
  for (unsigned i = 0; i < then.count; i++)
    parts[i] = term_ite(condition, then.parts[i], otherwise.parts[i]);
  return parts;
}

Value value_choose(Encoder *encoder, Term condition, Value then, Value otherwise) {
  Value chosen = {then.type, then.count, choose_terms(encoder, condition, then, otherwise), NULL};
  provenance_choose(encoder, chosen, condition, then, otherwise);
  if (then.set || otherwise.set)
    chosen.set = choose_terms(encoder, condition, value_set_bits(encoder, then),
                              value_set_bits(encoder, otherwise));
  return chosen;
}

static unsigned first_part(const Type *record, const Field *field) {
  unsigned first = 0;
  for (unsigned i = 0; i < field->index; i++)
    first += type_part_count(type_field(record, i)->type);
  return first;
}

// A union's members are read and written by laying its bytes out in a memory of their own.
static const State *lay_out(Encoder *encoder, Value value, Address *address) {
  const State *scratch = scratch_state(encoder, address);
  encoder->binder_depth++;
  scratch = encode_store(encoder, scratch, *address, value);
  encoder->binder_depth--;
  return scratch;
}

Value value_field(Encoder *encoder, Value value, const Field *field) {
  if (value.type->is_union) {
    Address address;
    const State *scratch = lay_out(encoder, value, &address);
    return encode_load(encoder, scratch, address_of_field(encoder, address, field), field->type,
                       value.set != NULL);
  }
  unsigned first = first_part(value.type, field);
  return (Value){field->type, type_part_count(field->type), value.parts + first,
                 value.set ? value.set + first : NULL};
}

static const Term *splice(Encoder *encoder, Value whole, unsigned first, Value part) {
  Term *parts = terms_array(encoder, whole.count);
  for (unsigned i = 0; i < whole.count; i++)
    parts[i] = i >= first && i < first + part.count ? part.parts[i - first] : whole.parts[i];
  return parts;
}

Value value_with_field(Encoder *encoder, Value record, const Field *field, Value member) {
  member.type = field->type;
  if (record.type->is_union) {
    Address address;
    const State *scratch = lay_out(encoder, record, &address);
    encoder->binder_depth++;
    scratch = encode_store(encoder, scratch, address_of_field(encoder, address, field), member);
    encoder->binder_depth--;
    return encode_load(encoder, scratch, address, record.type, record.set || member.set);
  }
  unsigned first = first_part(record.type, field);
  Value result = {record.type, record.count, splice(encoder, record, first, member), NULL};
  if (record.set || member.set)
    result.set =
        splice(encoder, value_set_bits(encoder, record), first, value_set_bits(encoder, member));
  return result;
}

static const Term *select_each(Encoder *encoder, const Term *arrays, unsigned count, Term index) {
  Term *parts = terms_array(encoder, count);
  for (unsigned i = 0; i < count; i++)
    parts[i] = term_select(arrays[i], index);
  return parts;
}

Value value_element(Encoder *encoder, Value value, Term index) {
  return (Value){value.type->is_union ? type_byte() : value.type->element, value.count,
                 select_each(encoder, value.parts, value.count, index),
                 value.set ? select_each(encoder, value.set, value.count, index) : NULL};
}

static const Term *store_each(Encoder *encoder, Value array, Term index, Value element) {
  Term *parts = terms_array(encoder, array.count);
  for (unsigned i = 0; i < array.count; i++)
    parts[i] = term_store(array.parts[i], index, element.parts[i]);
  return parts;
}

Value value_with_element(Encoder *encoder, Value array, Term index, Value element) {
  Value result = {array.type, array.count, store_each(encoder, array, index, element), NULL};
  if (array.set || element.set)
    result.set = store_each(encoder, value_set_bits(encoder, array), index,
                            value_set_bits(encoder, element));
  return result;
}

static Term elements_equal(Encoder *encoder, Value a, Value b, int64_t length, bool is_identity) {
  enum { SPELLED_OUT = 16 };
  Term all = truth(encoder, true);
  for (long i = 0; length <= SPELLED_OUT && i < length; i++)
    all = term_and(all, value_equal(encoder, value_element(encoder, a, number(encoder, i)),
                                    value_element(encoder, b, number(encoder, i)), is_identity));
  if (length >= 0 && length <= SPELLED_OUT)
    return all;
  Term index = fresh_integer(encoder, "k");
  Term inside = length < 0 ? all
                           : term_and(term_less_equal(number(encoder, 0), index),
                                      term_less(index, number(encoder, length)));
  Term each = value_equal(encoder, value_element(encoder, a, index),
                          value_element(encoder, b, index), is_identity);
  return term_forall(1, &index, term_implies(inside, each));
}

Term value_equal(Encoder *encoder, Value a, Value b, bool is_identity) {
  const Type *type = a.type;
  Term all = truth(encoder, true);
  if (type->kind == TYPE_OPAQUE)
    refuse(encoder, "a comparison of values whose type is not modelled");
  if (type->kind == TYPE_FLOAT && !is_identity)
    return term_make(TERM_FLOAT_EQUAL, all->sort, 2, (Term[]){a.parts[0], b.parts[0]});
  if (type->kind == TYPE_ARRAY)
    return elements_equal(encoder, a, b, type->length, is_identity);
  if (type->kind == TYPE_STRUCT) {
    FOR_EACH(const Field, field, type->fields) {
      if (field->type->kind != TYPE_ARRAY || field->type->length >= 0)
        all = term_and(all, value_equal(encoder, value_field(encoder, a, field),
                                        value_field(encoder, b, field), is_identity));
    }
    return all;
  }
  for (unsigned i = 0; i < a.count; i++)
    all = term_and(all, term_equal(a.parts[i], b.parts[i]));
  return all;
}
