// Makes a witness simpler by trial: each change stays only if the run still breaks the goal.
#include "diagnose/witness.h"

#include "run/supplier.h"

#include <math.h>

enum {
  MOST_RUNS = 600,
  MOST_STEPS = 4000000,
  ROUNDS = 4,
  MANY_CELLS = 8,
  MOST_GROWTH = 4096,
  LONGEST_SHORTENED = 40
};

typedef struct {
  const Witness *witness;
  GPtrArray *integers, *floats, *pointers; // Datum
  long runs, steps;                        // that are left
  unsigned long step_limit;
  // What is wrong with the current run, and must not become so.
  bool reads_outside, is_undefined;
  unsigned failed_checks;
  bool has_changed;
  GHashTable *entered; // a set of the Function that the first run entered; NULL if any will do
  bool is_first_run;
} Shrinker;

// A run through contracts that leaves their way would go on for real through all that follows.
static bool may_enter(const Function *function, G_GNUC_UNUSED const Stmt *call,
                      G_GNUC_UNUSED const Snapshot *now, void *data) {
  const Shrinker *shrinker = data;
  if (shrinker->is_first_run)
    g_hash_table_add(shrinker->entered, (void *)function);
  return !function_has_written_contract(function) ||
         g_hash_table_contains(shrinker->entered, function);
}

static bool still_breaks(Shrinker *shrinker) {
  if (shrinker->runs-- <= 0 || shrinker->steps <= 0)
    return false;
  Arena *arena = arena_new();
  const Run *run = witness_run(arena, shrinker->witness,
                               &(RunOptions){.step_limit = shrinker->step_limit,
                                             .data = shrinker,
                                             .on_entry = shrinker->entered ? may_enter : NULL});
  shrinker->is_first_run = false;
  const Breach *breach = witness_breach(arena, shrinker->witness, run);
  bool is_as_good = breach && run->reads_outside <= shrinker->reads_outside &&
                    breach->is_undefined <= shrinker->is_undefined &&
                    run->failed_checks->len <= shrinker->failed_checks;
  shrinker->steps -= (long)run->steps_taken;
  if (is_as_good) {
    shrinker->reads_outside = run->reads_outside;
    shrinker->is_undefined = breach->is_undefined;
    shrinker->failed_checks = run->failed_checks->len;
    shrinker->step_limit = 2 * run->steps_taken + 1000;
    shrinker->has_changed = true;
  }
  arena_free(arena);
  return is_as_good;
}

static void collect(Shrinker *shrinker, const Datum *datum) {
  if (!datum)
    return;
  if (datum->integer)
    list_add(shrinker->integers, datum);
  else if (datum->type->kind == TYPE_FLOAT)
    list_add(shrinker->floats, datum);
  else if (datum->type->kind == TYPE_POINTER)
    list_add(shrinker->pointers, datum);
  FOR_EACH(const Datum, member, datum->members)
    collect(shrinker, member);
}

static void collect_variables(Shrinker *shrinker, const GPtrArray *variables) {
  FOR_EACH(const InputVariable, input, variables)
    collect(shrinker, input->value);
}

static void collect_cells(Shrinker *shrinker, const InputBlock *block) {
  FOR_EACH(const InputCell, cell, block->cells)
    collect(shrinker, cell->value);
}

static void collect_all(Shrinker *shrinker, const Inputs *inputs) {
  collect_variables(shrinker, inputs->variables);
  FOR_EACH(const Choice, choice, inputs->choices) {
    collect(shrinker, choice->value);
    collect_variables(shrinker, choice->variables);
    FOR_EACH(const InputWrite, write, choice->writes)
      collect(shrinker, write->cell.value);
  }
  FOR_EACH(const InputBlock, block, inputs->blocks)
    collect_cells(shrinker, block);
  collect_cells(shrinker, inputs->absolute);
}

static bool fits(const Type *type, mpz_srcptr value) {
  if (type->kind != TYPE_INT)
    return true;
  mpz_t wrapped;
  mpz_init_set(wrapped, value);
  type_wrap(type, wrapped);
  bool is_same = mpz_cmp(wrapped, value) == 0;
  mpz_clear(wrapped);
  return is_same;
}

// Gives `value` to each of `group`, which are equal.
static bool try_integer(Shrinker *shrinker, const GPtrArray *group, mpz_srcptr value) {
  FOR_EACH(const Datum, datum, group) {
    if (!fits(datum->type, value))
      return false;
  }
  mpz_t old;
  mpz_init_set(old, ((const Datum *)group->pdata[0])->integer);
  FOR_EACH(Datum, datum, group)
    mpz_set((mpz_ptr)datum->integer, value);
  bool is_kept = still_breaks(shrinker);
  for (unsigned i = 0; i < group->len && !is_kept; i++)
    mpz_set((mpz_ptr)((Datum *)group->pdata[i])->integer, old);
  mpz_clear(old);
  return is_kept;
}

static void shrink_group(Shrinker *shrinker, const GPtrArray *group) {
  const Datum *first = group->pdata[0];
  mpz_srcptr value = first->integer;
  static const long numbers[] = {0, 1, 2, -1, 3}, letters[] = {0, 'a', 'b', 1, -1};
  const long *simplest = type_is_character(first->type) ? letters : numbers;
  mpz_t candidate, failed;
  mpz_inits(candidate, failed, NULL);
  bool is_done = false;
  for (unsigned i = 0; i < G_N_ELEMENTS(numbers) && !is_done; i++) {
    mpz_set_si(candidate, simplest[i]);
    is_done = mpz_cmp(value, candidate) == 0 || try_integer(shrinker, group, candidate);
  }
  mpz_neg(candidate, value);
  if (!is_done && mpz_sgn(value) < 0)
    try_integer(shrinker, group, candidate);
  // A value that cannot move by one or two is most likely the only one, so the halving is spared.
  bool moves = false;
  for (long step = 1; step <= 2 && !is_done && !moves; step++) {
    mpz_set_si(candidate, -step * mpz_sgn(value));
    mpz_add(candidate, candidate, value);
    moves = try_integer(shrinker, group, candidate);
  }
  while (moves && shrinker->runs > 0) {
    mpz_add(candidate, failed, value);
    mpz_tdiv_q_2exp(candidate, candidate, 1);
    moves = mpz_cmp(candidate, failed) != 0;
    if (moves && !try_integer(shrinker, group, candidate))
      mpz_set(failed, candidate);
  }
  mpz_clears(candidate, failed, NULL);
}

// Equal values are often equal for a reason, so they first move together.
static void shrink_integers(Shrinker *shrinker, bool together) {
  g_autoptr(GPtrArray) group = g_ptr_array_new();
  const GPtrArray *all = shrinker->integers;
  for (unsigned i = 0; i < all->len && shrinker->runs > 0; i++) {
    const Datum *datum = all->pdata[i];
    bool is_first = mpz_sgn(datum->integer) != 0;
    g_ptr_array_set_size(group, 0);
    for (unsigned j = 0; j < all->len && is_first && together; j++) {
      if (mpz_cmp(((const Datum *)all->pdata[j])->integer, datum->integer) == 0) {
        is_first = j >= i;
        list_add(group, all->pdata[j]);
      }
    }
    if (!together)
      list_add(group, datum);
    if (is_first && (!together || group->len > 1))
      shrink_group(shrinker, group);
  }
}

static void shrink_float(Shrinker *shrinker, Datum *datum) {
  Real old = datum->real;
  double near = (double)old, power = exp2(ceil(log2(fabs(near))));
  const double candidates[] = {0,           1,           -1,  0.5, copysign(power, near),
                               trunc(near), (float)near, near};
  for (unsigned i = 0; i < G_N_ELEMENTS(candidates) && candidates[i] != old; i++) {
    datum->real = datum->type->bits == 32 ? (float)candidates[i] : candidates[i];
    if (!isnan(datum->real) && isinf(datum->real) == isinf(old) && still_breaks(shrinker))
      return;
    datum->real = old;
  }
}

static void move_block(Shrinker *shrinker, InputBlock *block, int64_t distance) {
  FOR_EACH(Datum, pointer, shrinker->pointers)
    pointer->offset += pointer->block == block ? distance : 0;
  FOR_EACH(InputCell, cell, block->cells)
    cell->offset += distance;
  FOR_EACH(const Choice, choice, shrinker->witness->inputs->choices) {
    FOR_EACH(InputWrite, write, choice->writes)
      write->cell.offset += write->block == block ? distance : 0;
  }
}

static bool try_shape(Shrinker *shrinker, InputBlock *block, int64_t start, int64_t end) {
  InputBlock old = *block;
  if (end < start)
    return false;
  block->size = (uint64_t)(end - start);
  move_block(shrinker, block, -start);
  if (still_breaks(shrinker))
    return true;
  move_block(shrinker, block, start);
  *block = old;
  return false;
}

static void try_plain(Shrinker *shrinker, InputBlock *block) {
  bool *const oddities[] = {&block->is_dead, &block->read_only, &block->is_allocated};
  for (unsigned i = 0; i < G_N_ELEMENTS(oddities); i++) {
    if (!*oddities[i])
      continue;
    *oddities[i] = false;
    *oddities[i] = !still_breaks(shrinker);
  }
}

static void shrink_block(Shrinker *shrinker, InputBlock *block) {
  int64_t unit = block->element ? (int64_t)MAX(block->element->size, 1) : 1;
  int64_t first = INT64_MAX, start = INT64_MAX, end = INT64_MIN;
  FOR_EACH(const Datum, pointer, shrinker->pointers)
    first = pointer->block == block ? MIN(first, pointer->offset) : first;
  if (first == INT64_MAX)
    return;
  try_plain(shrinker, block);
  FOR_EACH(const InputCell, cell, block->cells) {
    start = MIN(start, cell->offset);
    end = MAX(end, cell->offset + (int64_t)cell->value->type->size);
  }
  start = MIN(start, first);
  end = MAX(end, first + unit);
  // It may grow to hold all that annotations read, and it starts at the first pointer if it can.
  bool is_moved = shrinker->reads_outside && end - start <= MOST_GROWTH &&
                  try_shape(shrinker, block, start, MAX(end, (int64_t)block->size));
  if (!is_moved && first != 0 && !try_shape(shrinker, block, first, (int64_t)block->size))
    try_shape(shrinker, block, first, first);

  int64_t failed = -1, known = ((int64_t)block->size + unit - 1) / unit;
  if (block->size % (uint64_t)unit != 0 && try_shape(shrinker, block, 0, (known - 1) * unit))
    known--;
  for (int64_t count = 0; failed + 1 < known && shrinker->runs > 0;) {
    if (try_shape(shrinker, block, 0, count * unit))
      known = count;
    else
      failed = count;
    count = MIN(2 * failed + 1, failed + (known - failed) / 2);
    count = MAX(count, failed + 1);
  }
}

// Closes up the block's cells over the element at `index`.
static void remove_element(Arena *arena, InputBlock *block, int64_t index) {
  int64_t unit = block->element ? (int64_t)block->element->size : 0;
  if (block->variable || unit == 0 || (int64_t)block->size < (index + 1) * unit)
    return;
  GPtrArray *cells = arena_list(arena);
  FOR_EACH(const InputCell, cell, block->cells) {
    InputCell *moved = arena_copy(arena, cell, sizeof *cell);
    moved->offset -= cell->offset >= (index + 1) * unit ? unit : 0;
    if (cell->offset < index * unit || cell->offset >= (index + 1) * unit)
      list_add(cells, moved);
  }
  block->cells = cells;
  block->size -= (uint64_t)unit;
}

// Takes one element out of each array that has `length` of them or more, and one off `length`.
static bool try_shorter(Arena *arena, Shrinker *shrinker, mpz_ptr length, int64_t index) {
  const GPtrArray *blocks = shrinker->witness->inputs->blocks;
  g_autofree InputBlock *old = g_new(InputBlock, blocks->len + 1);
  for (unsigned i = 0; i < blocks->len; i++) {
    InputBlock *block = blocks->pdata[i];
    old[i] = *block;
    if (block->element && block->size >= mpz_get_ui(length) * block->element->size)
      remove_element(arena, block, index);
  }
  mpz_sub_ui(length, length, 1);
  if (still_breaks(shrinker))
    return true;
  mpz_add_ui(length, length, 1);
  for (unsigned i = 0; i < blocks->len; i++)
    *(InputBlock *)blocks->pdata[i] = old[i];
  return false;
}

static void shorten_arrays(Arena *arena, Shrinker *shrinker) {
  const Inputs *inputs = shrinker->witness->inputs;
  FOR_EACH(const InputVariable, input, inputs->variables) {
    mpz_ptr length = (mpz_ptr)input->value->integer;
    if (!length || inputs->blocks->len == 0 || mpz_cmp_ui(length, LONGEST_SHORTENED) > 0)
      continue;
    for (long index = 0; mpz_cmp_si(length, MAX(index, 1)) > 0;)
      index += !try_shorter(arena, shrinker, length, index);
  }
}

static void shrink_pointer(Shrinker *shrinker, Datum *pointer) {
  Datum old = *pointer;
  if (!pointer->block && !pointer->offset)
    return;
  *pointer = (Datum){.type = old.type};
  if (still_breaks(shrinker))
    return;
  *pointer = old;
  // One byte in is the simplest way to be misaligned.
  for (pointer->offset = 0; pointer->offset <= 1 && pointer->offset != old.offset;
       pointer->offset++)
    if (still_breaks(shrinker))
      return;
  *pointer = old;
}

// Most cells of a long list matter as little as the next, so they first go all at once.
static void try_without_all(Shrinker *shrinker, GPtrArray *cells) {
  if (list_length(cells) < MANY_CELLS)
    return;
  g_autoptr(GPtrArray) kept = g_ptr_array_copy(cells, NULL, NULL);
  g_ptr_array_set_size(cells, 0);
  if (!still_breaks(shrinker))
    g_ptr_array_extend(cells, kept, NULL, NULL);
}

static void drop_long_lists(Shrinker *shrinker, const Inputs *inputs) {
  FOR_EACH(const Choice, choice, inputs->choices)
    try_without_all(shrinker, choice->writes);
  FOR_EACH(const InputBlock, block, inputs->blocks)
    try_without_all(shrinker, block->cells);
}

static void shrink_choice(Shrinker *shrinker, GPtrArray *changes) {
  for (unsigned i = list_length(changes); i-- > 0 && shrinker->runs > 0;) {
    void *change = g_ptr_array_steal_index(changes, i);
    if (!still_breaks(shrinker))
      g_ptr_array_insert(changes, (int)i, change);
  }
}

static const void *choose_nothing(G_GNUC_UNUSED Supplier *self, G_GNUC_UNUSED const Stmt *statement,
                                  G_GNUC_UNUSED const Stmt *site) {
  return NULL;
}

static const Datum *no_variable(G_GNUC_UNUSED Supplier *self, G_GNUC_UNUSED const void *occasion,
                                G_GNUC_UNUSED const Variable *variable,
                                G_GNUC_UNUSED unsigned state) {
  return NULL;
}

static const Datum *no_cell(G_GNUC_UNUSED Supplier *self, G_GNUC_UNUSED const void *occasion,
                            G_GNUC_UNUSED const InputBlock *block,
                            G_GNUC_UNUSED const InputCell *where, G_GNUC_UNUSED const Type *type) {
  return NULL;
}

// A run lists each cell that it looks at and finds missing, as zero.
static void forget_unread_cells(Arena *arena, const Witness *witness) {
  if (witness->lemma || witness->program->language != LANGUAGE_C)
    return;
  FOR_EACH(InputBlock, block, witness->inputs->blocks) {
    for (unsigned i = block->cells->len; i-- > 0;)
      if (datum_is_zero(((const InputCell *)block->cells->pdata[i])->value))
        g_ptr_array_remove_index(block->cells, i);
  }
  Supplier zeros = {.choose = choose_nothing, .variable = no_variable, .cell = no_cell};
  witness_run(arena, witness, &(RunOptions){.supplier = &zeros});
}

// Forgets what no longer plays a part: choices that are not taken, blocks that nothing points to,
// and cells that are not read or lie outside their block.
static void prune(Arena *arena, Shrinker *shrinker) {
  Inputs *inputs = shrinker->witness->inputs;
  const Run *run = witness_run(arena, shrinker->witness, NULL);
  inputs->choices = run->choices;
  forget_unread_cells(arena, shrinker->witness);
  FOR_EACH(InputBlock, block, inputs->blocks) {
    for (unsigned i = block->cells->len; i-- > 0 && !run->reads_outside;) {
      const InputCell *cell = block->cells->pdata[i];
      if (cell->offset < 0 || (uint64_t)cell->offset >= block->size)
        g_ptr_array_remove_index(block->cells, i);
    }
  }
  g_ptr_array_set_size(shrinker->pointers, 0);
  collect_all(shrinker, inputs);
  for (unsigned i = inputs->blocks->len; i-- > 0;) {
    const InputBlock *block = inputs->blocks->pdata[i];
    bool is_reached = block->variable != NULL;
    FOR_EACH(const Datum, pointer, shrinker->pointers)
      is_reached |= pointer->block == block;
    if (!is_reached)
      g_ptr_array_remove_index(inputs->blocks, i);
  }
}

static void shrink_values(Arena *arena, Shrinker *shrinker) {
  shorten_arrays(arena, shrinker);
  FOR_EACH(const Choice, choice, shrinker->witness->inputs->choices) {
    if (choice_is_contract(choice)) {
      if (choice->statement->kind != STMT_LOOP) // a loop's state is shown whole
        shrink_choice(shrinker, choice->variables);
      shrink_choice(shrinker, choice->writes);
    }
  }
  shrink_integers(shrinker, true);
  shrink_integers(shrinker, false);
  FOR_EACH(Datum, datum, shrinker->floats)
    shrink_float(shrinker, datum);
  FOR_EACH(Datum, pointer, shrinker->pointers)
    shrink_pointer(shrinker, pointer);
}

void witness_shrink(Arena *arena, const Witness *witness) {
  Shrinker shrinker = {.witness = witness,
                       .integers = arena_list(arena),
                       .floats = arena_list(arena),
                       .pointers = arena_list(arena),
                       .runs = MOST_RUNS,
                       .steps = MOST_STEPS,
                       .reads_outside = true,
                       .is_undefined = true,
                       .failed_checks = UINT_MAX,
                       .entered =
                           inputs_use_contracts(witness->inputs) ? arena_pointer_map(arena) : NULL,
                       .is_first_run = true};
  if (!still_breaks(&shrinker))
    return;
  if (!witness->keeps_outcomes)
    drop_long_lists(&shrinker, witness->inputs);
  collect_all(&shrinker, witness->inputs);
  for (unsigned round = 0; round < ROUNDS && shrinker.has_changed; round++) {
    FOR_EACH(InputBlock, block, witness->inputs->blocks) {
      if (!block->variable)
        shrink_block(&shrinker, block);
    }
    shrinker.has_changed = false;
    if (!witness->keeps_outcomes && round + 1 < ROUNDS)
      shrink_values(arena, &shrinker);
  }
  prune(arena, &shrinker);
}
