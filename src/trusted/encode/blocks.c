// The lives of blocks: globals and their initial values, locals, and allocations.
#include "core/derivation.h"
#include "encode/internal.h"

// An array of the heap that is known to hold the values of globals.
typedef struct {
  const Heap *heap;
  Term array;
  bool is_initial;
} Base;

static Block *block_new(Encoder *encoder, long block_number) {
  Block *block = ARENA_NEW(encoder->arena, Block);
  block->number = block_number;
  g_hash_table_insert(encoder->blocks, GINT_TO_POINTER(block_number), block);
  return block;
}

static const Block *block_numbered(const Encoder *encoder, long block_number) {
  return block_number == (int)block_number
             ? g_hash_table_lookup(encoder->blocks, GINT_TO_POINTER(block_number))
             : NULL;
}

const Block *block_info(const Encoder *encoder, Term block) {
  long block_number = 0;
  return as_long(block, &block_number) ? block_numbered(encoder, block_number) : NULL;
}

bool is_received(Encoder *encoder, Term block) {
  if (block->kind != TERM_ADD && block->kind != TERM_MULTIPLY)
    return block->least && mpz_sgn(block->least) >= 0;
  return term_less_equal(number(encoder, 0), block)->kind == TERM_TRUE;
}

bool is_taken_on_trust(Encoder *encoder, Term block) {
  bool has_initial_values = encoder->subject && encoder->subject->is_main;
  return is_received(encoder, block) && (!has_initial_values || block->kind == TERM_INTEGER);
}

const Variable *encoder_block_variable(const Encoder *encoder, long block) {
  const Block *info = block_numbered(encoder, block);
  return info ? info->variable : NULL;
}

const Function *encoder_block_function(const Encoder *encoder, long block) {
  const Block *info = block_numbered(encoder, block);
  return info ? info->function : NULL;
}

long encoder_last_static_block(const Encoder *encoder) {
  return encoder->last_static;
}

static Term size_function(Encoder *encoder, Term block) {
  static const char name[] = "size";
  Symbol *symbol = g_hash_table_lookup(encoder->functions, name);
  if (!symbol) {
    symbol = symbol_new(name, 1, &block->sort, block->sort);
    mpz_ptr greatest = arena_integer(encoder->arena);
    mpz_setbit(greatest, encoder->program->target.pointer_size * CHAR_BIT - 1);
    mpz_sub_ui(greatest, greatest, 1);
    symbol->least = arena_integer(encoder->arena);
    symbol->greatest = greatest;
    g_hash_table_insert(encoder->functions, (void *)name, symbol);
  }
  return term_apply(symbol, &block);
}

Term encoder_block_size(Encoder *encoder, Term block) {
  const Block *info = block_info(encoder, block);
  return info && info->size ? info->size : size_function(encoder, block);
}

static BlockKind static_kind(const Block *block) {
  return !block->variable             ? BLOCK_DEAD
         : block->variable->read_only ? BLOCK_READ_ONLY
                                      : BLOCK_WRITABLE;
}

// Whether it is a known block or null, as the result of an allocation is.
static bool is_block_or_null(Encoder *encoder, Term block) {
  return block->kind == TERM_ITE && block->arguments[1]->kind == TERM_INTEGER &&
         block->arguments[2]->kind == TERM_INTEGER &&
         (block->arguments[1] == number(encoder, 0) || block->arguments[2] == number(encoder, 0));
}

Term state_block_kind(Encoder *encoder, const State *state, Term block) {
  if (is_block_or_null(encoder, block)) {
    Term then = state_block_kind(encoder, state, block->arguments[1]);
    return term_ite(block->arguments[0], then,
                    state_block_kind(encoder, state, block->arguments[2]));
  }
  const Block *info = block_info(encoder, block);
  if (block == number(encoder, 0))
    return number(encoder, BLOCK_DEAD);
  if (info && info->number > 0)
    return number(encoder, static_kind(info));
  return term_select(state_heap(encoder, state, &encoder->kinds), block);
}

// --- Globals ---

static void know_of_global(Encoder *encoder, Term fact) {
  g_hash_table_add(encoder->static_facts, (void *)fact);
  if (fact->kind != TERM_TRUE)
    list_add(encoder->facts, fact);
}

bool encoder_is_static_fact(const Encoder *encoder, Term fact) {
  return g_hash_table_contains(encoder->static_facts, fact);
}

static bool has_initial_value(const Variable *variable) {
  return variable && variable->initializer && !variable->is_volatile;
}

// A global's first value: its only row, or else a block in a state of its own.
typedef struct {
  Term row, block;
  const State *state;
} Initial;

static Initial *evaluate_initializer(Encoder *encoder, const Variable *variable) {
  Initial *initial = ARENA_NEW(encoder->arena, Initial);
  initial->row = row_of_literals(encoder, variable->type, variable->initializer);
  if (initial->row)
    return initial;
  Address address;
  const State *empty = scratch_state(encoder, &address);
  Limiting outer = encoder->limiting;
  encoder->limiting = LIMITS_ALL; // whatever question first comes to need it
  initial->state = memory_assign(encoder, empty, address, variable->type, variable->initializer,
                                 scope_of(empty));
  encoder->limiting = outer;
  initial->block = address.block;
  return initial;
}

// What the global's cells hold at the start, or NULL if it has none in this heap.
static Term initial_row(Encoder *encoder, const Block *block, const Heap *heap) {
  const Variable *variable = block->variable;
  if (!has_initial_value(variable) ||
      !g_ptr_array_find(cells_in(encoder, variable->type), heap->cells, NULL))
    return NULL;
  Initial *initial = g_hash_table_lookup(encoder->initial_rows, block);
  if (!initial) {
    initial = evaluate_initializer(encoder, variable);
    g_hash_table_insert(encoder->initial_rows, (void *)block, initial);
  }
  return initial->row ? initial->row
                      : term_select(state_heap(encoder, initial->state, heap), initial->block);
}

Term constant_row(Encoder *encoder, const Heap *heap, Term block) {
  const Block *info = block_info(encoder, block);
  if (!info || info->number < 0 || !info->variable || !heap->cells)
    return NULL;
  if (heap->holds_set_bits)
    return info->variable->read_only ||
                   (encoder->received == RECEIVED_READABLE && !encoder->may_unset_globals)
               ? term_constant_array(truth(encoder, true))
               : NULL;
  if (!info->variable->read_only ||
      !g_ptr_array_find(cells_in(encoder, info->variable->type), heap->cells, NULL))
    return NULL;
  Term row = initial_row(encoder, info, heap);
  // One that is defined elsewhere is unknown, but the same in every state.
  if (!row && !info->variable->is_volatile)
    row = term_select(state_heap(encoder, state_entry(encoder, true), heap), block);
  return row;
}

static void state_global(Encoder *encoder, const Base *base, const Block *block) {
  Term block_number = number(encoder, block->number), content = NULL;
  // These facts are closed, whatever binder the encoder is under.
  unsigned binder_depth = encoder->binder_depth;
  encoder->binder_depth = 0;
  if (!base->heap->cells)
    content = number(encoder, static_kind(block));
  else if (block->variable && block->variable->read_only)
    content = constant_row(encoder, base->heap, block_number);
  else if (block->variable && base->is_initial)
    content = initial_row(encoder, block, base->heap);
  if (content)
    know_of_global(encoder, term_equal(term_select(base->array, block_number), content));
  encoder->binder_depth = binder_depth;
}

void add_base(Encoder *encoder, const Heap *heap, Term array, bool is_initial) {
  Base *base = arena_copy(encoder->arena, &(Base){heap, array, is_initial}, sizeof(Base));
  list_add(encoder->bases, base);
  if (!heap->cells)
    list_add(encoder->facts,
             term_equal(term_select(array, number(encoder, 0)), number(encoder, BLOCK_DEAD)));
  for (unsigned i = 0, count = encoder->globals->len; i < count; i++)
    state_global(encoder, base, encoder->globals->pdata[i]);
}

bool is_beyond_pointers(const Variable *global) {
  bool is_errno = !global->initializer && g_str_equal(global->name, "errno");
  return (global->is_ghost || is_errno) && global->in_memory && !global->escapes;
}

Term static_block(Encoder *encoder, const Variable *variable, const Function *function) {
  const void *key = variable ? (const void *)variable : function;
  Block *block = g_hash_table_lookup(encoder->static_blocks, key);
  if (block)
    return number(encoder, block->number);
  block = block_new(encoder, variable && is_beyond_pointers(variable)
                                 ? LAST_REAL_BLOCK + 1 + (long)encoder->globals->len
                                 : ++encoder->last_static);
  block->variable = variable;
  block->function = function;
  g_hash_table_insert(encoder->static_blocks, (void *)key, block);
  Term block_number = number(encoder, block->number);
  const Type *type = variable ? variable->type : NULL;
  if (!type) {
    list_add(encoder->facts,
             unspecified(encoder, "is_function", sort_bool(encoder->terms), 1, &block_number));
  } else if (type->kind == TYPE_ARRAY ? type->length >= 0
                                      : type->kind != TYPE_STRUCT || type->fields) {
    block->size = number_unsigned(encoder, type->size);
    know_of_global(encoder, term_equal(size_function(encoder, block_number), block->size));
  }
  list_add(encoder->globals, block);
  if (variable && variable->is_converted)
    list_add(encoder->converted_blocks, block_number);
  for (unsigned i = 0, count = encoder->bases->len; i < count; i++)
    state_global(encoder, encoder->bases->pdata[i], block);
  return block_number;
}

Address state_address(Encoder *encoder, const State *state, const Variable *variable) {
  Term block = variable->kind == VARIABLE_GLOBAL ? static_block(encoder, variable, NULL)
                                                 : state_local_block(encoder, state, variable);
  return (Address){block ? block : fresh_integer(encoder, variable->name), number(encoder, 0),
                   NULL};
}

// --- Locals and allocations ---

static const State *with_kind(Encoder *encoder, const State *state, Term block, Term kind) {
  return state_with_row(encoder, state, &encoder->kinds, block, kind);
}

static const State *with_set_bits(Encoder *encoder, const State *state, const GPtrArray *all_cells,
                                  Term block, bool is_set) {
  Term row =
      term_constant_array(truth(encoder, is_set || !encoder->program->checks_initialization));
  FOR_EACH(const Cells, cells, all_cells)
    state = state_with_row(encoder, state, &cells->set, block, row);
  return state;
}

// Each birth gets a number of its own. Any dead block would do, and nothing known so far tells this
// one from the others, so choosing it loses no execution.
static const State *give_birth(Encoder *encoder, const State *state, Block **born, bool is_private,
                               Term size, BlockKind kind) {
  Block *block = block_new(encoder, is_private ? --encoder->last_private : --encoder->last_shared);
  if (encoder->last_shared <= FIRST_PRIVATE_BLOCK)
    refuse(encoder, "a function with this many objects");
  Term block_number = number(encoder, block->number);
  Term kinds = state_heap(encoder, state, &encoder->kinds);
  block->size = size;
  block->kinds_base = array_base(kinds);
  assume(encoder, term_equal(term_select(kinds, block_number), number(encoder, BLOCK_DEAD)));
  if (!is_private)
    assume(encoder, term_equal(size_function(encoder, block_number), size));
  else
    know(encoder, term_equal(size_function(encoder, block_number), size));
  *born = block;
  return with_kind(encoder, state, block_number, number(encoder, kind));
}

const State *state_declare(Encoder *encoder, const State *state, const Variable *local,
                           bool is_set) {
  if (!local->in_memory && local->kind == VARIABLE_TEMPORARY)
    return state_restore(encoder, state, local, NULL);
  if (!local->in_memory)
    return state_with_value(encoder, state, local,
                            is_set ? value_fresh(encoder, local->type, local->name, BOUNDS_ANY)
                                   : value_unset(encoder, local->type, local->name));
  Block *block = NULL;
  state = give_birth(encoder, state, &block, !local->escapes,
                     number_unsigned(encoder, local->type->size),
                     local->read_only ? BLOCK_READ_ONLY : BLOCK_WRITABLE);
  block->variable = local;
  Term block_number = number(encoder, block->number);
  if (local->is_converted && local->escapes)
    list_add(encoder->converted_blocks, block_number);
  // Its cells get a row of their own, since the heap's bounds are those of older memory.
  FOR_EACH(const Cells, cells, cells_in(encoder, local->type)) {
    for (unsigned part = 0; part < cells->count; part++)
      state = state_with_row(encoder, state, &cells->values[part], block_number,
                             heap_fresh(encoder, &cells->values[part], 1, BOUNDS_ANY));
  }
  state = state_with_local_block(encoder, state, local, block_number);
  return with_set_bits(encoder, state, cells_in(encoder, local->type), block_number, is_set);
}

static const State *without_row(Encoder *encoder, const State *state, const Heap *heap,
                                Term block) {
  Term array = state_heap(encoder, state, heap), rest = array_without(array, block);
  return rest == array ? state : state_with_heap(encoder, state, heap, rest);
}

// Whether it is a named array with stores at known blocks. Any other store may be at a local's
// block, and may have been given its kind when paths were merged.
static bool has_plain_stores(Term kinds) {
  while (kinds->kind == TERM_STORE && kinds->arguments[1]->kind == TERM_INTEGER)
    kinds = kinds->arguments[0];
  return kinds->kind == TERM_APPLY;
}

const State *state_undeclare(Encoder *encoder, const State *state, const Variable *local,
                             const State *outer) {
  Term block = local->in_memory ? state_local_block(encoder, state, local) : NULL;
  if (block) {
    const Block *info = block_info(encoder, block);
    Term kinds = state_heap(encoder, state, &encoder->kinds);
    state = info && info->kinds_base == array_base(kinds) && has_plain_stores(kinds)
                ? without_row(encoder, state, &encoder->kinds, block)
                : with_kind(encoder, state, block, number(encoder, BLOCK_DEAD));
    FOR_EACH(const Cells, cells, cells_in(encoder, local->type)) {
      for (unsigned part = 0; part < cells->count; part++)
        state = without_row(encoder, state, &cells->values[part], block);
      state = without_row(encoder, state, &cells->set, block);
    }
    if (!info || info->number > FIRST_PRIVATE_BLOCK)
      note_death(encoder, state);
  }
  return state_restore(encoder, state, local, outer);
}

const State *state_unset(Encoder *encoder, const State *state, const Variable *local) {
  if (!local->in_memory)
    return state_with_value(encoder, state, local, value_unset(encoder, local->type, local->name));
  Term block = state_address(encoder, state, local).block;
  const GPtrArray *all_cells = cells_in(encoder, local->type);
  FOR_EACH(const Cells, cells, all_cells) {
    for (unsigned part = 0; part < cells->count; part++)
      state = state_with_row(encoder, state, &cells->values[part], block,
                             heap_fresh(encoder, &cells->values[part], 1, BOUNDS_ANY));
  }
  return with_set_bits(encoder, state, all_cells, block, false);
}

const State *state_allocate(Encoder *encoder, const State *state, const Stmt *allocation,
                            bool is_set) {
  Block *block = NULL;
  state = give_birth(encoder, state, &block, false,
                     encode_term(encoder, scope_of(state), allocation->value),
                     allocation->is_automatic ? BLOCK_WRITABLE : BLOCK_ALLOCATED);
  Term block_number = number(encoder, block->number);
  const Variable *array = stmt_declared_array(allocation);
  block->array = array ? type_array(encoder->arena, array->type->element, -1) : NULL;
  if (allocation->arguments)
    block->alignment = encode_term(encoder, scope_of(state), allocation->arguments->pdata[0]);
  if (block->alignment || (array && !type_is_storage(block->array)))
    list_add(encoder->converted_blocks, block_number);
  FOR_EACH(const Cells, cells, encoder->cells) {
    for (unsigned part = 0; part < cells->count; part++)
      state = state_with_row(encoder, state, &cells->values[part], block_number,
                             heap_fresh(encoder, &cells->values[part], 1, BOUNDS_ANY));
  }
  state = with_set_bits(encoder, state, encoder->cells, block_number, is_set);
  const Variable *target = allocation->target->variable;
  return state_write(encoder, state, target,
                     value_pointer(encoder, target->type, block_number, number(encoder, 0)));
}

const State *state_free(Encoder *encoder, const State *state, const Expr *pointer) {
  // The null block is dead already.
  return state_end_block(encoder, state, encode_in(encoder, scope_of(state), pointer).parts[0]);
}

const State *state_end_block(Encoder *encoder, const State *state, Term block) {
  Term kind = number(encoder, BLOCK_DEAD);
  // A store at a known block does not stand in the way of later reads.
  if (is_block_or_null(encoder, block)) {
    Term known = block->arguments[block->arguments[1] == number(encoder, 0) ? 2 : 1];
    kind = term_ite(term_equal(block, known), kind,
                    term_select(state_heap(encoder, state, &encoder->kinds), known));
    block = known;
  }
  state = with_kind(encoder, state, block, kind);
  note_death(encoder, state);
  return state;
}
