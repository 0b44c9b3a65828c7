// The encoder's own tables: its heaps and its facts.
#include "analysis/leaves.h"
#include "encode/provenance.h"

static const Type *unsigned_byte_or(const Encoder *encoder, const Type *type) {
  return encoder->bytes && type->kind == TYPE_INT && type->bits == 8 ? type_byte() : type;
}

static Cells *cells_new(Encoder *encoder, Leaf leaf) {
  const Type *type = leaf.type;
  Cells *cells = ARENA_NEW(encoder->arena, Cells);
  *cells = (Cells){.leaf = leaf,
                   .unit = MAX(1, MIN(type->align, type->size)),
                   .count = type_part_count(type),
                   .is_late = encoder->is_registered};
  const char *name = type->kind == TYPE_POINTER ? "pointer"
                     : type->kind == TYPE_FLOAT
                         ? (type->bits > 64 ? "long_double" : ieee_c_name(type->bits))
                         : arena_printf(encoder->arena, "int%u", type->bits);
  const Sort **sorts = type_sorts(encoder, type);
  for (unsigned part = 0; part < cells->count; part++) {
    const char *suffix = cells->count == 1 ? "s" : part == 0 ? "_blocks" : "_offsets";
    cells->values[part] = (Heap){arena_printf(encoder->arena, "%s%s", name, suffix),
                                 sort_array(sort_array(sorts[part])), cells, part, false};
  }
  cells->set = (Heap){arena_printf(encoder->arena, "%s_set", name),
                      sort_array(sort_array(sort_bool(encoder->terms))), cells, 0, true};
  g_hash_table_insert(encoder->cells_by_key, GUINT_TO_POINTER(leaf_key(leaf)), cells);
  list_add(encoder->cells, cells);
  return cells;
}

Cells *cells_of(Encoder *encoder, Leaf leaf) {
  void *key = GUINT_TO_POINTER(leaf_key(leaf));
  if (encoder->byte_heaps & leaf_heap(leaf))
    return encoder->bytes;
  Cells *cells = g_hash_table_lookup(encoder->cells_by_key, key);
  if (!leaf.is_bit_field)
    leaf.type = unsigned_byte_or(encoder, leaf.type);
  return cells ? cells : cells_new(encoder, leaf);
}

GPtrArray *cells_in(Encoder *encoder, const Type *type) {
  // The elements of all arrays are mostly of a few types.
  type = type_without_arrays(type);
  GPtrArray *all = g_hash_table_lookup(encoder->cells_by_type, type);
  if (all)
    return all;
  all = arena_list(encoder->arena);
  g_hash_table_insert(encoder->cells_by_type, (void *)type, all);
  FOR_EACH(const Leaf, leaf, type_leaves(encoder->program, type)) {
    Cells *cells = cells_of(encoder, *leaf);
    if (!g_ptr_array_find(all, cells, NULL))
      list_add(all, cells);
  }
  return all;
}

GPtrArray *cells_of_location(Encoder *encoder, const Type *type) {
  // No type of C has this width, so the heap is one of its own.
  static const Type hidden = {.kind = TYPE_INT, .name = "hidden", .size = 1, .align = 1, .bits = 7};
  return cells_in(encoder, type->kind == TYPE_STRUCT && !type->fields ? &hidden : type);
}

static Encoder *encoder_make(Terms *terms, const Program *program, const Function *function,
                             bool runs_callees) {
  Arena *arena = terms_arena(terms);
  const Views *views = views_of(program, function);
  Encoder *encoder = ARENA_NEW(arena, Encoder);
  *encoder = (Encoder){
      .arena = arena,
      .terms = terms,
      .program = program,
      .subject = function,
      .byte_heaps = runs_callees ? views->bytes_in_search : views->bytes,
      .place = function ? function->range : (Range){0},
      .facts = arena_list(arena),
      .path = term_bool(terms, true),
      .cells_by_key = arena_pointer_map(arena),
      .cells_by_type = arena_pointer_map(arena),
      .cells = arena_list(arena),
      .kinds = {.name = "kinds", .sort = sort_array(sort_int(terms))},
      .received = function ? RECEIVED_SET : RECEIVED_READABLE,
      .slot_numbers = arena_pointer_map(arena),
      .slot_keys = arena_list(arena),
      .blocks = arena_pointer_map(arena),
      .static_facts = arena_pointer_map(arena),
      .static_blocks = arena_pointer_map(arena),
      .globals = arena_list(arena),
      .bases = arena_list(arena),
      .initial_rows = arena_pointer_map(arena),
      .row_changes = arena_pointer_map(arena),
      .rewritten_rows = arena_pointer_map(arena),
      .copied_bytes = arena_list(arena),
      .kept_pointers = arena_list(arena),
      .quantified_arrays = arena_list(arena),
      .converted_blocks = arena_list(arena),
      .writes = arena_list(arena),
      .relations = pointer_table_new(arena),
      .exposures = arena_pointer_map(arena),
      .deaths = arena_list(arena),
      .kept_provenances = pointer_table_new(arena),
      .provenances = arena_pointer_map(arena),
      .stored_words = arena_pointer_map(arena),
      .joined_bytes = arena_pointer_map(arena),
      .last_private = FIRST_PRIVATE_BLOCK + 1,
      .functions = arena_string_map(arena),
      .definitions = arena_pointer_map(arena),
      .footprints = arena_pointer_map(arena),
      .folds = arena_string_map(arena),
      .recursive = arena_pointer_map(arena),
      .fold_applications = arena_pointer_map(arena),
      .thunks = arena_pointer_map(arena),
      .applied = arena_list(arena),
      .definitions_used = arena_list(arena),
      .expansion_guard = term_bool(terms, true),
      .limits = arena_list(arena),
  };
  if (encoder->byte_heaps)
    encoder->bytes = cells_new(encoder, (Leaf){type_byte(), false});
  FOR_EACH(const Leaf, leaf, views->leaves)
    cells_of(encoder, *leaf);
  encoder->is_registered = true;
  FOR_EACH(const Variable, global, program->globals) {
    if (is_beyond_pointers(global))
      encoder->last_pointed = number(encoder, LAST_REAL_BLOCK)->integer;
  }
  return encoder;
}

Encoder *encoder_new(Terms *terms, const Program *program, const Function *function) {
  return encoder_make(terms, program, function, false);
}

Encoder *encoder_new_for_search(Terms *terms, const Program *program, const Function *function) {
  return encoder_make(terms, program, function, true);
}

Terms *encoder_terms(const Encoder *encoder) {
  return encoder->terms;
}

Unsupported encoder_unsupported(const Encoder *encoder) {
  return encoder->unsupported;
}

GPtrArray *encoder_facts(const Encoder *encoder) {
  return encoder->facts;
}

void encoder_set_path(Encoder *encoder, Term path, Range place) {
  encoder->path = path;
  if (place.file)
    encoder->place = place;
}

void encoder_receive(Encoder *encoder, ReceivedBits received, bool may_unset_globals) {
  encoder->received = received;
  encoder->may_unset_globals = may_unset_globals;
}

void encoder_expand(Encoder *encoder, unsigned width, unsigned depth) {
  encoder->width = MAX(width, 1);
  encoder->depth = depth;
  encoder->is_expanding = true;
}

const GPtrArray *encoder_expansion_limits(const Encoder *encoder) {
  return encoder->limits;
}

bool encoder_views_as_bytes(const Encoder *encoder, const Type *type) {
  return encoder->bytes && ((type->kind == TYPE_INT && type->bits == 8) ||
                            (encoder->byte_heaps & leaf_heap((Leaf){type, false})));
}

bool encoder_has_byte_view(const Encoder *encoder) {
  return encoder->bytes != NULL;
}

void refuse(Encoder *encoder, const char *what) {
  if (!encoder->unsupported.what)
    encoder->unsupported = (Unsupported){what, encoder->place};
}

void know(Encoder *encoder, Term fact) {
  if (encoder->binder_depth == 0 && fact->kind != TERM_TRUE)
    list_add(encoder->facts, fact);
}

void assume(Encoder *encoder, Term fact) {
  fact = term_implies(encoder->path, fact);
  if (encoder->binder_depth == 0 && fact->kind != TERM_TRUE)
    list_add(encoder->facts, fact);
}

Term number(const Encoder *encoder, long value) {
  return term_small(encoder->terms, value);
}

Term number_unsigned(const Encoder *encoder, uint64_t value) {
  if (value <= LONG_MAX)
    return number(encoder, (long)value);
  mpz_ptr integer = arena_integer(encoder->arena);
  mpz_set_ui(integer, value);
  return term_integer(encoder->terms, integer);
}

Term truth(const Encoder *encoder, bool value) {
  return term_bool(encoder->terms, value);
}

Term scaled(Term term, uint64_t factor) {
  return factor == 1 ? term : term_multiply(term_small(term_table(term), (long)factor), term);
}

Term fresh_integer(const Encoder *encoder, const char *name) {
  return term_fresh(name, sort_int(encoder->terms));
}

bool as_long(Term term, long *value) {
  if (!term || term->kind != TERM_INTEGER || !mpz_fits_slong_p(term->integer))
    return false;
  *value = mpz_get_si(term->integer);
  return true;
}

Term unspecified(Encoder *encoder, const char *name, const Sort *sort, unsigned count,
                 const Term *arguments) {
  Symbol *symbol = g_hash_table_lookup(encoder->functions, name);
  if (!symbol) {
    const Sort **domain = ARENA_ARRAY(encoder->arena, const Sort *, count);
    for (unsigned i = 0; i < count; i++)
      domain[i] = arguments[i]->sort;
    symbol = symbol_new(name, count, domain, sort);
    g_hash_table_insert(encoder->functions, arena_strdup(encoder->arena, name), symbol);
  }
  return term_apply(symbol, arguments);
}

Term *terms_array(const Encoder *encoder, unsigned count) {
  return ARENA_ARRAY(encoder->arena, Term, count + 1);
}

Term conjunction(const Encoder *encoder, const GPtrArray *terms) {
  return term_all(encoder->terms, terms->len, (const Term *)terms->pdata);
}

// Sets the bounds that every integer in the heap has. Returns false if there are none.
static bool heap_bounds(const Heap *heap, mpz_ptr least, mpz_ptr greatest) {
  if (!heap->cells) {
    mpz_set_si(least, BLOCK_DEAD);
    mpz_set_si(greatest, BLOCK_ALLOCATED);
    return true;
  }
  if (heap->holds_set_bits || heap->cells->leaf.type->kind != TYPE_INT)
    return false;
  type_bounds(heap->cells->leaf.type, least, greatest);
  return true;
}

Term heap_fresh(Encoder *encoder, const Heap *heap, unsigned depth, Bounds bounds) {
  const Sort *sort = heap->sort;
  for (unsigned level = heap->cells ? 2 : 1; level > depth; level--)
    sort = sort->element;
  mpz_ptr least = arena_integer(encoder->arena), greatest = arena_integer(encoder->arena);
  if (bounds == BOUNDS_NONE)
    return term_fresh(heap->name, sort);
  if (heap_bounds(heap, least, greatest))
    return term_fresh_within(heap->name, sort, least, greatest);
  if (heap->holds_set_bits || heap->cells->leaf.type->kind != TYPE_POINTER || heap->part != 0)
    return term_fresh(heap->name, sort);
  mpz_set_si(least, bounds == BOUNDS_RECEIVED ? 0 : FIRST_PRIVATE_BLOCK + 1);
  return term_fresh_within(heap->name, sort, least, encoder->last_pointed);
}

Term heap_constraint(Encoder *encoder, const Heap *heap, Term array) {
  mpz_ptr least = arena_integer(encoder->arena), greatest = arena_integer(encoder->arena);
  if (!heap_bounds(heap, least, greatest))
    return truth(encoder, true);
  Term arguments[] = {array, term_integer(encoder->terms, least),
                      term_integer(encoder->terms, greatest)};
  return term_make(TERM_ARRAY_WITHIN, sort_bool(encoder->terms), 3, arguments);
}
