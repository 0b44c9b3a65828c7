// Sorts, symbols, literals and the table that makes equal terms one pointer.
#include "logic/node.h"

#include "base/linear.h"

#include <string.h>

static unsigned mix(unsigned hash, unsigned value) {
  hash = (hash ^ value) * 0x9E3779B1U;
  return hash ^ (hash >> 15);
}

static unsigned hash_integer(mpz_srcptr value) {
  unsigned hash = (unsigned)mpz_sgn(value);
  for (size_t i = 0; i < mpz_size(value); i++) {
    uint64_t limb = mpz_getlimbn(value, (mp_size_t)i);
    hash = mix(mix(hash, (unsigned)limb), (unsigned)(limb >> 32));
  }
  return hash;
}

static unsigned hash_shape(Term shape) {
  unsigned hash = mix(shape->kind, shape->sort->kind);
  for (unsigned i = 0; i < shape->count; i++)
    hash = mix(hash, shape->arguments[i]->id);
  switch (shape->kind) {
  case TERM_INTEGER:
  case TERM_FLOAT: return mix(hash, hash_integer(shape->integer));
  case TERM_REAL: return mix(hash, hash_integer(mpq_numref(shape->rational)));
  case TERM_APPLY: return mix(hash, shape->symbol->id);
  case TERM_BOUND: return mix(hash, shape->index);
  default: return hash;
  }
}

static bool is_same_shape(Term a, Term b) {
  if (a->kind != b->kind || a->sort != b->sort || a->count != b->count)
    return false;
  for (unsigned i = 0; i < a->count; i++)
    if (a->arguments[i] != b->arguments[i])
      return false;
  if (term_is_binder(a)) {
    if (a->binders->count != b->binders->count)
      return false;
    for (unsigned i = 0; i < a->binders->count; i++)
      if (a->binders->sorts[i] != b->binders->sorts[i])
        return false;
    return true;
  }
  switch (a->kind) {
  case TERM_INTEGER:
  case TERM_FLOAT: return mpz_cmp(a->integer, b->integer) == 0;
  case TERM_REAL: return mpq_equal(a->rational, b->rational);
  case TERM_APPLY: return a->symbol == b->symbol;
  case TERM_BOUND: return a->index == b->index;
  case TERM_WRAP: return a->bits == b->bits && a->is_signed == b->is_signed;
  default: return true;
  }
}

mpz_srcptr node_keep(Terms *terms, mpz_srcptr value) {
  if (!value)
    return NULL;
  size_t size = mpz_size(value);
  mpz_ptr copy = arena_alloc(terms->arena, sizeof(mpz_t) + (MAX(size, 1) * sizeof(mp_limb_t)));
  mp_limb_t *limbs = (mp_limb_t *)(copy + 1);
  memcpy(limbs, mpz_limbs_read(value), size * sizeof(mp_limb_t));
  return mpz_roinit_n(copy, limbs, mpz_sgn(value) < 0 ? -(mp_size_t)size : (mp_size_t)size);
}

static void keep_payload(Terms *terms, struct TermNode *term) {
  if (term->kind == TERM_INTEGER || term->kind == TERM_FLOAT) {
    term->integer = node_keep(terms, term->integer);
  } else if (term->kind == TERM_REAL) {
    mpq_ptr copy = arena_rational(terms->arena);
    mpq_set(copy, term->rational);
    term->rational = copy;
  } else if (term_is_binder(term)) {
    Binders *copy = arena_copy(terms->arena, term->binders, sizeof(Binders));
    copy->sorts = arena_copy(terms->arena, copy->sorts, copy->count * sizeof(Sort *));
    copy->names = arena_copy(terms->arena, copy->names, copy->count * sizeof(char *));
    term->binders = copy;
  }
}

Term node_intern(const struct TermNode *shape) {
  Terms *terms = shape->sort->terms;
  uint64_t key = (uint64_t)hash_shape(shape) + 1;
  Term newest = term_memo_get(terms->nodes, key);
  for (Term known = newest; known; known = node_of(known)->same_hash)
    if (is_same_shape(known, shape))
      return known;

  Node *node = ARENA_NEW(terms->arena, Node);
  node->term = *shape;
  node->same_hash = newest;
  struct TermNode *term = &node->term;
  term->id = terms->count++;
  term->arguments =
      term->count ? arena_copy(terms->arena, shape->arguments, term->count * sizeof(Term)) : NULL;
  keep_payload(terms, term);
  term->open_depth = term->kind == TERM_BOUND ? term->index + 1 : 0;
  term->has_quantifier = term->kind == TERM_FORALL || term->kind == TERM_EXISTS;
  node->has_lambda = term->kind == TERM_LAMBDA;
  for (unsigned i = 0; i < term->count; i++) {
    Term argument = term->arguments[i];
    term->open_depth = MAX(term->open_depth, argument->open_depth);
    term->has_quantifier |= argument->has_quantifier;
    node->has_lambda |= term->sort->kind == SORT_ARRAY && node_of(argument)->has_lambda;
    if (argument->sort == term->sort && term->sort->kind == SORT_ARRAY)
      node->height = MAX(node->height, node_of(argument)->height + 1);
  }
  if (term_is_binder(term))
    term->open_depth -= MIN(term->open_depth, term->binders->count);
  term->least = term->greatest = NULL;
  bounds_compute(term);
  term_memo_set(terms->nodes, key, term);
  return term;
}

Term node_new(TermKind kind, const Sort *sort, unsigned count, const Term *arguments) {
  return node_intern(
      &(struct TermNode){.kind = kind, .sort = sort, .count = count, .arguments = arguments});
}

Term node_unary(TermKind kind, const Sort *sort, Term a) {
  return node_new(kind, sort, 1, &a);
}

Term node_binary(TermKind kind, const Sort *sort, Term a, Term b) {
  return node_new(kind, sort, 2, (Term[]){a, b});
}

Term node_recall(TermKind kind, Term (*make)(Term a, Term b), Term a, Term b) {
  enum { ID_BITS = 28 };
  if ((a->id | b->id) >> ID_BITS)
    return make(a, b);
  uint64_t key = (((((uint64_t)kind + 1) << ID_BITS) | a->id) << ID_BITS) | b->id;
  MemoSlot *slot = &term_table(a)->recent[mix(mix(mix(0, kind), a->id), b->id) % RECENT_RESULTS];
  if (slot->key != key) {
    Term result = make(a, b);
    *slot = (MemoSlot){key, result};
  }
  return slot->value;
}

int node_compare(const void *a, const void *b) {
  unsigned first = (*(const Term *)a)->id, second = (*(const Term *)b)->id;
  return (first > second) - (first < second);
}

static const Sort *sort_intern(Sort shape) {
  FOR_EACH(const Sort, sort, shape.terms->sorts)
    if (sort->kind == shape.kind && sort->bits == shape.bits && sort->element == shape.element &&
        g_strcmp0(sort->name, shape.name) == 0)
      return sort;
  shape.name = arena_strdup(shape.terms->arena, shape.name);
  const Sort *sort = arena_copy(shape.terms->arena, &shape, sizeof shape);
  list_add(shape.terms->sorts, sort);
  return sort;
}

Terms *terms_new(Arena *arena) {
  Terms *terms = ARENA_NEW(arena, Terms);
  terms->arena = arena;
  terms->nodes = term_memo_new(arena);
  terms->definitions = arena_pointer_map(arena);
  terms->sorts = arena_list(arena);
  terms->boolean = sort_intern((Sort){.kind = SORT_BOOL, .terms = terms});
  terms->integer = sort_intern((Sort){.kind = SORT_INT, .terms = terms});
  terms->real = sort_intern((Sort){.kind = SORT_REAL, .terms = terms});
  terms->truth[true] = node_new(TERM_TRUE, terms->boolean, 0, NULL);
  terms->truth[false] = node_new(TERM_FALSE, terms->boolean, 0, NULL);
  return terms;
}

unsigned terms_count(const Terms *terms) {
  return terms->count;
}

Arena *terms_arena(const Terms *terms) {
  return terms->arena;
}

const Sort *sort_bool(Terms *terms) {
  return terms->boolean;
}

const Sort *sort_int(Terms *terms) {
  return terms->integer;
}

const Sort *sort_real(Terms *terms) {
  return terms->real;
}

const Sort *sort_float(Terms *terms, unsigned bits) {
  g_assert(bits == 32 || bits == 64 || bits == X87_BITS || bits == 128);
  return sort_intern((Sort){.kind = SORT_FLOAT, .terms = terms, .bits = bits});
}

const Sort *sort_array(const Sort *element) {
  return sort_intern((Sort){.kind = SORT_ARRAY, .terms = element->terms, .element = element});
}

const Sort *sort_list(const Sort *element) {
  return sort_intern((Sort){.kind = SORT_LIST, .terms = element->terms, .element = element});
}

const Sort *sort_abstract(Terms *terms, const char *name) {
  return sort_intern((Sort){.kind = SORT_ABSTRACT, .terms = terms, .name = name});
}

Symbol *symbol_new(const char *name, unsigned arity, const Sort *const *domain, const Sort *sort) {
  Terms *terms = sort->terms;
  Symbol *symbol = ARENA_NEW(terms->arena, Symbol);
  symbol->name = arena_strdup(terms->arena, name ? name : "x");
  symbol->id = terms->symbol_count++;
  symbol->arity = arity;
  symbol->domain = arity ? arena_copy(terms->arena, domain, arity * sizeof(Sort *)) : NULL;
  symbol->sort = sort;
  return symbol;
}

Term term_apply(const Symbol *symbol, const Term *arguments) {
  for (unsigned i = 0; i < symbol->arity; i++)
    g_assert(arguments[i]->sort == symbol->domain[i]);
  return node_intern(&(struct TermNode){.kind = TERM_APPLY,
                                        .sort = symbol->sort,
                                        .count = symbol->arity,
                                        .arguments = arguments,
                                        .symbol = symbol});
}

Term term_fresh(const char *name, const Sort *sort) {
  return term_fresh_within(name, sort, NULL, NULL);
}

Term term_fresh_within(const char *name, const Sort *sort, mpz_srcptr least, mpz_srcptr greatest) {
  Symbol *symbol = symbol_new(name, 0, NULL, sort);
  symbol->least = node_keep(sort->terms, least);
  symbol->greatest = node_keep(sort->terms, greatest);
  return term_apply(symbol, NULL);
}

Term term_bool(Terms *terms, bool value) {
  return terms->truth[value];
}

static Term intern_integer(Terms *terms, mpz_srcptr value) {
  return node_intern(
      &(struct TermNode){.kind = TERM_INTEGER, .sort = terms->integer, .integer = value});
}

Term term_integer(Terms *terms, mpz_srcptr value) {
  return mpz_size(value) <= 1 && mpz_getlimbn(value, 0) < LISTED_LITERALS
             ? term_small(terms, mpz_sgn(value) * (long)mpz_getlimbn(value, 0))
             : intern_integer(terms, value);
}

Term term_small(Terms *terms, long value) {
  if (value < LEAST_LISTED || value >= LEAST_LISTED + LISTED_LITERALS)
    return intern_integer(terms, SMALL_FACTOR(value));
  Term *listed = &terms->literals[value - LEAST_LISTED];
  if (!*listed)
    *listed = intern_integer(terms, SMALL_FACTOR(value));
  return *listed;
}

Term term_real(Terms *terms, mpq_srcptr value) {
  return node_intern(&(struct TermNode){.kind = TERM_REAL, .sort = terms->real, .rational = value});
}
