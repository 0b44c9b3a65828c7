// Pointers as numbers, and when pointers into two objects can be equal. The machine may put one
// object right after another, merge string literals, and use the place of a dead object again.
#include "encode/provenance.h"

// A pointer that the code has converted to a number.
typedef struct {
  Value pointer;
  Term is_inside;
} Exposure;

static Term integer_function(Encoder *encoder, const char *name, Term argument) {
  return unspecified(encoder, name, sort_int(encoder->terms), 1, &argument);
}

static Term block_address(Encoder *encoder, Term block) {
  Term zero = number(encoder, 0);
  return term_ite(term_equal(block, zero), zero, integer_function(encoder, "address", block));
}

static Address address_where(Term condition, Address then, Address otherwise) {
  return (Address){term_ite(condition, then.block, otherwise.block),
                   term_ite(condition, then.byte_offset, otherwise.byte_offset), NULL};
}

// What lies at the address now. It is what lay there at first, until that dies.
static Address found_at(Encoder *encoder, Term integer) {
  Address found = {integer_function(encoder, "block_at", integer),
                   integer_function(encoder, "offset_at", integer), NULL};
  for (unsigned i = 0; i < encoder->deaths->len; i++) {
    Address later = {
        integer_function(encoder, arena_printf(encoder->arena, "block_at_%u", i + 1), integer),
        integer_function(encoder, arena_printf(encoder->arena, "offset_at_%u", i + 1), integer),
        NULL};
    found = address_where(block_has_died(encoder, encoder->deaths->pdata[i], found.block), later,
                          found);
  }
  return found;
}

void note_death(Encoder *encoder, const State *after) {
  encoder->has_death = true;
  if (g_hash_table_size(encoder->exposures) > 0)
    list_add(encoder->deaths, after);
}

static const Variable *literal_in(const Encoder *encoder, Term block) {
  const Block *info = block_info(encoder, block);
  const Variable *variable = info ? info->variable : NULL;
  return variable && (variable->is_string_literal || variable->is_const_literal) ? variable : NULL;
}

Term encode_pointer_number(Encoder *encoder, Value pointer, bool is_conversion) {
  Address target = value_address(encoder, pointer);
  Term zero = number(encoder, 0), base = block_address(encoder, target.block);
  Term sum = term_add(base, target.byte_offset), size = encoder_block_size(encoder, target.block);
  Term integer = term_wrap(sum, encoder->program->target.pointer_size * CHAR_BIT, false);
  if (target.block == zero)
    return integer;
  // Only a pointer into its object, or just past it, is sure to come back from its number.
  Term inside = term_and(term_not(term_equal(target.block, zero)),
                         term_and(term_less_equal(zero, target.byte_offset),
                                  term_less_equal(target.byte_offset, size)));
  Term facts[] = {
      term_less(zero, base), term_equal(integer, sum),
      term_equal(term_mod(base, number_unsigned(encoder, pointer.type->element->align)), zero)};
  know(encoder, term_implies(inside, term_all(encoder->terms, G_N_ELEMENTS(facts), facts)));
  // A number that code can compare may be that of another pointer too.
  Term is_unique = inside;
  if (is_conversion && encoder->binder_depth == 0) {
    provenance_keep(encoder, pointer, NULL);
    g_hash_table_insert(encoder->exposures, (void *)integer,
                        arena_copy(encoder->arena, &(Exposure){pointer, inside}, sizeof(Exposure)));
    is_unique = term_and(term_and(inside, term_less(target.byte_offset, size)),
                         truth(encoder, !literal_in(encoder, target.block)));
  }
  Address found = found_at(encoder, integer);
  know(encoder,
       term_implies(is_unique, term_and(term_equal(found.block, target.block),
                                        term_equal(found.byte_offset, target.byte_offset))));
  return integer;
}

const Value *exposed_pointer(Encoder *encoder, Term integer) {
  integer = term_wrap(integer, encoder->program->target.pointer_size * CHAR_BIT, false);
  const Exposure *exposure = g_hash_table_lookup(encoder->exposures, integer);
  return exposure ? &exposure->pointer : NULL;
}

Value integer_to_pointer(Encoder *encoder, Term integer, const Type *type) {
  Term zero = number(encoder, 0);
  integer = term_wrap(integer, encoder->program->target.pointer_size * CHAR_BIT, false);
  if (integer->kind == TERM_INTEGER)
    return pointer_at(encoder, type, (Address){zero, integer, NULL});
  Address target = address_where(term_equal(integer, zero), (Address){zero, zero, NULL},
                                 found_at(encoder, integer));
  know(encoder,
       term_equal(term_add(block_address(encoder, target.block), target.byte_offset), integer));
  const Exposure *exposure = g_hash_table_lookup(encoder->exposures, integer);
  return pointer_at(encoder, type,
                    exposure ? address_where(exposure->is_inside,
                                             value_address(encoder, exposure->pointer), target)
                             : target);
}

// --- Equality ---

static Term is_chosen(Encoder *encoder, const char *choice, Term first, Term second) {
  return unspecified(encoder, choice, sort_bool(encoder->terms), 2, (Term[]){first, second});
}

// Adds the blocks that the term chooses among. False if one is not known by its number.
static bool find_blocks(Term block, GPtrArray *blocks) {
  if (g_ptr_array_find(blocks, block, NULL))
    return true;
  list_add(blocks, block);
  if (block->kind != TERM_ITE)
    return block->kind == TERM_INTEGER;
  bool is_known = find_blocks(block->arguments[1], blocks);
  return find_blocks(block->arguments[2], blocks) && is_known;
}

static Term is_followed_by(Encoder *encoder, Address end, Address start) {
  return term_and(term_and(term_equal(end.byte_offset, encoder_block_size(encoder, end.block)),
                           term_equal(start.byte_offset, number(encoder, 0))),
                  is_chosen(encoder, "adjacent", end.block, start.block));
}

// The units of a string literal: NULL for a zero. The caller frees them.
static const Expr **units_of(const Variable *literal) {
  const Expr **units = g_new0(const Expr *, literal->type->length);
  const Expr *given = literal->initializer;
  for (unsigned i = 0; i < given->count; i++)
    if (given->operands[i]->kind != EXPR_INTEGER || mpz_sgn(given->operands[i]->integer))
      units[given->positions[i]] = given->operands[i];
  return units;
}

static bool may_be_alike(const Expr *a, const Expr *b) {
  return expr_equal(a, b) || (a && b && (a->kind != EXPR_INTEGER || b->kind != EXPR_INTEGER));
}

// Whether the machine puts the start of `right` this many bytes after that of `left`.
static Term lies_at(Encoder *encoder, Term left, Term right, int64_t distance) {
  Term choices[2];
  for (unsigned i = 0; i < 2; i++)
    choices[i] = unspecified(
        encoder, "merged", sort_bool(encoder->terms), 3,
        (Term[]){i ? right : left, i ? left : right, number(encoder, i ? -distance : distance)});
  return term_and(choices[0], choices[1]);
}

// Two strings may overlap wherever their units agree. `gap` is the difference of the two offsets.
static Term strings_meet(Encoder *encoder, Term left, Term right, Term gap) {
  const Variable *a = literal_in(encoder, left), *b = literal_in(encoder, right);
  int64_t size = (int64_t)a->type->element->size;
  Term any = truth(encoder, false);
  if (b->type->element->size != a->type->element->size)
    return any;
  g_autofree const Expr **mine = units_of(a);
  g_autofree const Expr **theirs = units_of(b);
  for (int64_t shift = 1 - b->type->length; shift < a->type->length; shift++) {
    int64_t end = MIN(a->type->length, shift + b->type->length);
    while (end > MAX(shift, 0) && may_be_alike(mine[end - 1], theirs[end - 1 - shift]))
      end--;
    if (end == MAX(shift, 0))
      any = term_or(any, term_and(term_equal(gap, number(encoder, shift * size)),
                                  lies_at(encoder, left, right, shift * size)));
  }
  return any;
}

static Term literals_meet(Encoder *encoder, Term left, Term right, Term gap) {
  if (literal_in(encoder, left)->is_string_literal && literal_in(encoder, right)->is_string_literal)
    return strings_meet(encoder, left, right, gap);
  // What a compound literal holds is not known here.
  return unspecified(encoder, "shared", sort_bool(encoder->terms), 3, (Term[]){left, right, gap});
}

static Term are_merged(Encoder *encoder, Address a, const GPtrArray *lefts, Address b,
                       const GPtrArray *rights) {
  Term any = truth(encoder, false);
  FOR_EACH(const struct TermNode, left, lefts) {
    FOR_EACH(const struct TermNode, right, literal_in(encoder, left) ? rights : NULL) {
      if (left != right && literal_in(encoder, right))
        any = term_or(any, term_and(term_and(term_equal(a.block, left), term_equal(b.block, right)),
                                    literals_meet(encoder, left, right,
                                                  term_subtract(a.byte_offset, b.byte_offset))));
    }
  }
  return any;
}

// For blocks that are not known by their numbers: any two literals that the proof has met.
static Term are_any_merged(Encoder *encoder, Address a, Address b) {
  enum { MOST_PAIRED = 32 };
  g_autoptr(GPtrArray) literals = g_ptr_array_new();
  Term is_one[] = {truth(encoder, false), truth(encoder, false)};
  for (long i = encoder->last_shared; i <= encoder->last_static; i++) {
    const Variable *variable = encoder_block_variable(encoder, i);
    if (variable && (variable->is_string_literal || variable->is_const_literal))
      list_add(literals, number(encoder, i));
  }
  if (literals->len <= MOST_PAIRED)
    return are_merged(encoder, a, literals, b, literals);
  FOR_EACH(const struct TermNode, literal, literals) {
    is_one[0] = term_or(is_one[0], term_equal(a.block, literal));
    is_one[1] = term_or(is_one[1], term_equal(b.block, literal));
  }
  return term_and(term_and(is_one[0], is_one[1]),
                  is_chosen(encoder, "any_merged", a.block, b.block));
}

// Whether it is one of the objects that the proof has met by name, or has made.
static Term is_numbered(Encoder *encoder, Term block) {
  return term_and(term_less_equal(number(encoder, encoder->last_shared), block),
                  term_less_equal(block, number(encoder, encoder->last_static)));
}

// Two received pointers that the machine finds equal can be taken to share a block, so only objects
// that the proof tells apart matter.
Term addresses_coincide(Encoder *encoder, const State *state, Value left, Value right,
                        bool is_in_code) {
  Address a = value_address(encoder, left), b = value_address(encoder, right);
  Term zero = number(encoder, 0), any = truth(encoder, false);
  if (a.block == b.block || a.block == zero || b.block == zero ||
      left.type->element->kind == TYPE_FUNCTION)
    return any;
  g_autoptr(GPtrArray) lefts = g_ptr_array_new();
  g_autoptr(GPtrArray) rights = g_ptr_array_new();
  bool knows_left = find_blocks(a.block, lefts), knows_right = find_blocks(b.block, rights);
  if ((knows_left && knows_right) || (is_in_code && knows_left != knows_right &&
                                      !is_taken_on_trust(encoder, knows_left ? b.block : a.block)))
    any = term_or(term_or(is_followed_by(encoder, a, b), is_followed_by(encoder, b, a)),
                  are_merged(encoder, a, lefts, b, rights));
  else if (is_in_code && !is_taken_on_trust(encoder, a.block) &&
           !is_taken_on_trust(encoder, b.block))
    any = term_and(term_and(is_numbered(encoder, a.block), is_numbered(encoder, b.block)),
                   term_or(is_followed_by(encoder, a, b), is_followed_by(encoder, b, a)));
  if (is_in_code && !(knows_left && knows_right) && !term_is_constant(a.block) &&
      !term_is_constant(b.block))
    any = term_or(any, are_any_merged(encoder, a, b));
  if (is_in_code && encoder->has_death && encoder->program->skips[CHECK_DANGLING])
    any = term_or(any,
                  term_and(term_or(block_has_died(encoder, state, a.block),
                                   block_has_died(encoder, state, b.block)),
                           term_equal(term_add(block_address(encoder, a.block), a.byte_offset),
                                      term_add(block_address(encoder, b.block), b.byte_offset))));
  Term are_objects =
      term_and(term_not(term_equal(a.block, zero)), term_not(term_equal(b.block, zero)));
  return term_and(term_and(are_objects, term_not(term_equal(a.block, b.block))), any);
}
