// A loop's hulls grow until they hold after every iteration. They last from one visit to the next,
// so an inner loop mostly needs one pass, and nesting does not multiply the cost.
#include "abstract/runner.h"

enum { MOST_PASSES = 24, MOST_NARROWINGS = 2, MOST_WIDTH = 24 };

typedef struct {
  GArray *spoiled; // Binding: what the loop changes besides its terms
  bool *wanders;   // by term: a pointer that goes from object to object
  bool is_visited;
} LoopMemory;

typedef struct {
  Runner *runner;
  Universe *universe;
  const Stmt *loop;
  LoopWatch *watch;
  LoopMemory *memory;
  Spot *ghosts; // its cells keep the values of the fixed terms
  GPtrArray *entries;
  unsigned start; // by the universe's clock
} Visit;

static const Expr *term_at(const Visit *visit, unsigned index) {
  return visit->watch->terms->pdata[index];
}

static Spot *ghost_cell(const Visit *visit, unsigned index) {
  return spot_at(visit->universe, (Datum){amount_constant(index), visit->ghosts});
}

static Datum term_value(const Visit *visit, World *world, unsigned index) {
  const Expr *term = term_at(visit, index);
  return index < visit->watch->fixed_count
             ? world_read(visit->universe, world, ghost_cell(visit, index), term->type)
             : view_value(runner_view(visit->runner, world), term);
}

static const Expr *drop_entry_label(const Expr *expr, void *label) {
  return expr->kind == EXPR_AT && expr->label == label ? expr->operands[0] : NULL;
}

static void keep_fixed_terms(const Visit *visit, World *world) {
  for (unsigned i = 0; i < visit->watch->fixed_count; i++) {
    const Expr *term = expr_rewrite(visit->runner->arena, term_at(visit, i), drop_entry_label,
                                    (void *)visit->loop->loop->entry);
    world_write(visit->universe, world, ghost_cell(visit, i), term->type,
                view_value(runner_view(visit->runner, world), term));
  }
}

static LoopCase *case_of(const Visit *visit, unsigned outcomes) {
  LoopWatch *watch = visit->watch;
  FOR_EACH(LoopCase, each, watch->cases)
    if (each->outcomes == outcomes)
      return each;
  Arena *arena = visit->runner->results;
  LoopCase *added = ARENA_NEW(arena, LoopCase);
  *added = (LoopCase){outcomes, hull_new(arena, watch->terms->len, watch->templates),
                      hull_new(arena, watch->terms->len, watch->templates)};
  list_add(watch->cases, added);
  return added;
}

// `outcomes` has those of the first `decided` splits.
static void cover(const Visit *visit, World *world, bool is_first, unsigned decided,
                  unsigned outcomes) {
  const LoopWatch *watch = visit->watch;
  Universe *universe = visit->universe;
  if (decided == watch->splits->len) {
    g_autofree Amount *values = g_new(Amount, watch->terms->len + 1);
    for (unsigned i = 0; i < watch->terms->len; i++)
      values[i] = datum_number(universe, term_value(visit, world, i));
    const LoopCase *found = case_of(visit, outcomes);
    hull_cover(is_first ? found->first : found->later, universe->space, world->known, values);
    return;
  }
  for (unsigned outcome = 0; outcome < 2; outcome++) {
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    view_assume(runner_view(visit->runner, world_copy(universe, world)),
                watch->splits->pdata[decided], outcome, parts);
    FOR_EACH(World, part, parts)
      cover(visit, part, is_first, decided + 1, outcomes | outcome << decided);
  }
}

static void spoil(const Visit *visit, World *world) {
  const GArray *spoiled = visit->memory->spoiled;
  for (unsigned i = 0; i < spoiled->len; i++) {
    Binding binding = g_array_index(spoiled, Binding, i);
    if (binding.datum)
      world_write(visit->universe, world, binding.spot, binding.type,
                  universe_any(visit->universe, binding.type));
    else
      world_spoil(visit->universe, world, binding.spot);
  }
}

// Adds the states at the top that are in this case, and come from that entry.
static void add_tops(const Visit *visit, World *entry, const LoopCase *each, GPtrArray *tops) {
  Universe *universe = visit->universe;
  const LoopWatch *watch = visit->watch;
  World *top = world_copy(universe, entry);
  top->strand = (((entry->strand * 31) + each->outcomes) * 2) + 1;
  g_autofree Amount *values = g_new(Amount, watch->terms->len + 1);
  for (unsigned i = 0; i < watch->terms->len; i++) {
    Datum datum = term_value(visit, top, i);
    if (i >= watch->fixed_count)
      datum.amount = datum.object ? amount_constant(0) : amount_lost();
    values[i] = datum_number(universe, datum);
  }
  if (each->later->grid.is_empty ||
      !hull_impose(each->later, universe->space, &top->known, values, watch->fixed_count))
    return;
  spoil(visit, top);
  for (unsigned i = watch->fixed_count; i < watch->terms->len; i++) {
    const Expr *term = term_at(visit, i);
    Datum datum = {amount_constant(0), term_value(visit, entry, i).object};
    if (term->type->kind == TYPE_POINTER && (visit->memory->wanders[i] || !datum.object)) {
      datum = universe_any(universe, term->type);
      datum.object->address = values[i];
    } else {
      datum.amount = amount_add(values[i], -1, datum_number(universe, datum));
      constraints_confine(universe->space, &top->known, values[i], type_interval(term->type));
    }
    Spot *cell = view_cell(runner_view(visit->runner, entry), term);
    if (cell)
      world_write(universe, top, cell, term->type, datum);
  }
  g_autoptr(GPtrArray) parts = g_ptr_array_new();
  list_add(parts, top);
  for (unsigned i = 0; i < watch->splits->len; i++) {
    g_autoptr(GPtrArray) wider = g_steal_pointer(&parts);
    parts = g_ptr_array_new();
    FOR_EACH(World, part, wider)
      view_assume(runner_view(visit->runner, part), watch->splits->pdata[i],
                  each->outcomes >> i & 1, parts);
  }
  g_ptr_array_extend(tops, parts, NULL, NULL);
}

static bool is_accounted_for(const Visit *visit, World *world, const Spot *spot) {
  const GArray *spoiled = visit->memory->spoiled;
  for (unsigned i = 0; i < spoiled->len; i++)
    if (g_array_index(spoiled, Binding, i).spot == spot)
      return true;
  for (unsigned i = visit->watch->fixed_count; i < visit->watch->terms->len; i++)
    if (view_cell(runner_view(visit->runner, world), term_at(visit, i)) == spot)
      return true;
  // A callee's local that a return has left behind.
  const Variable *variable = spot->variable;
  return variable && variable->kind != VARIABLE_GLOBAL && !variable->in_memory &&
         !world_binding(visit->entries->pdata[0], spot);
}

// Returns whether the iteration has changed anything that the tops took as fixed.
static bool note_changes(const Visit *visit, World *back) {
  bool is_news = false;
  for (unsigned i = 0; i < back->count; i++) {
    Binding binding = back->bindings[i];
    if (binding.time > visit->start && !is_accounted_for(visit, back, binding.spot)) {
      g_array_append_val(visit->memory->spoiled, binding);
      is_news = true;
    }
  }
  for (unsigned i = visit->watch->fixed_count; i < visit->watch->terms->len; i++) {
    bool stays = term_at(visit, i)->type->kind != TYPE_POINTER || visit->memory->wanders[i];
    FOR_EACH(World, entry, stays ? NULL : visit->entries)
      stays |= term_value(visit, entry, i).object == term_value(visit, back, i).object;
    visit->memory->wanders[i] |= !stays;
    is_news |= !stays;
  }
  return is_news;
}

// Returns whether it has met a state that the tops left out.
static bool run_pass(const Visit *visit, unsigned width) {
  Runner *runner = visit->runner;
  GPtrArray *tops = arena_list(runner->arena);
  FOR_EACH(World, entry, visit->entries) {
    list_add(tops, world_copy(visit->universe, entry));
    FOR_EACH(const LoopCase, each, visit->watch->cases)
      add_tops(visit, entry, each, tops);
  }
  runner->width = visit->watch->splits->len ? MIN(width + (2 * tops->len), MOST_WIDTH) : width;
  tops = runner_assume(runner, runner_view(runner, NULL), tops,
                       visit->loop->loop->contract.invariants);
  bool is_news = false;
  FOR_EACH(World, back, runner_run(runner, visit->loop->body, tops)) {
    is_news |= note_changes(visit, back);
    cover(visit, back, false, 0, 0);
  }
  runner->width = width;
  FOR_EACH(const LoopCase, each, visit->watch->cases)
    is_news |= hull_is_exceeded(each->later);
  return is_news;
}

// Only the last pass has a say in what leaves. Returns whether it took more than one.
static bool iterate(const Visit *visit) {
  Runner *runner = visit->runner;
  GHashTable *outside = runner->leaving;
  g_autoptr(GHashTable) leaving = runner->leaving = g_hash_table_new(NULL, NULL);
  unsigned passes = 0, narrowings = 0;
  for (bool goes_on = true; goes_on && passes < MOST_PASSES; passes++) {
    g_hash_table_remove_all(leaving);
    bool has_grown = goes_on = run_pass(visit, runner->width);
    bool narrows = !has_grown && passes > 0 && narrowings++ < MOST_NARROWINGS;
    FOR_EACH(const LoopCase, each, visit->watch->cases)
      goes_on |= narrows ? hull_narrow(each->later) : hull_widen(each->later);
  }
  runner->leaving = outside;
  GHashTableIter each;
  g_hash_table_iter_init(&each, leaving);
  for (void *target = NULL, *worlds = NULL; g_hash_table_iter_next(&each, &target, &worlds);) {
    GPtrArray *all = runner_take_leaving(runner, target);
    FOR_EACH(World, world, worlds) {
      world_forget(world, visit->ghosts);
      world->strand = ((const World *)visit->entries->pdata[0])->strand;
      list_add(all, world);
    }
    g_hash_table_insert(outside, target, all);
  }
  return passes > 1;
}

static LoopWatch *watch_of(Runner *runner, const Stmt *loop) {
  LoopWatch *watch = g_hash_table_lookup(runner->watches, loop);
  if (watch)
    return watch;
  Arena *arena = runner->results;
  watch = ARENA_NEW(arena, LoopWatch);
  *watch =
      (LoopWatch){arena_list(arena), 0, templates_new(arena), arena_list(arena), arena_list(arena)};
  g_hash_table_insert(runner->watches, (void *)loop, watch);
  return watch;
}

static LoopMemory *memory_of(Runner *runner, const Stmt *loop, const LoopWatch *watch) {
  LoopMemory *memory = g_hash_table_lookup(runner->memories, loop);
  if (memory)
    return memory;
  Arena *arena = runner->arena;
  memory = ARENA_NEW(arena, LoopMemory);
  memory->spoiled =
      arena_own(arena, g_array_new(false, false, sizeof(Binding)), (GDestroyNotify)g_array_unref);
  memory->wanders = ARENA_ARRAY(arena, bool, watch->terms->len + 1);
  g_hash_table_insert(runner->memories, (void *)loop, memory);
  return memory;
}

GPtrArray *runner_run_loop(Runner *runner, const Stmt *loop, GPtrArray *worlds) {
  Universe *universe = runner->universe;
  LoopWatch *watch = watch_of(runner, loop);
  Visit visit = {runner,
                 universe,
                 loop,
                 watch,
                 memory_of(runner, loop, watch),
                 spot_root(universe, loop, NULL),
                 worlds,
                 0};
  FOR_EACH(World, entry, worlds) {
    keep_fixed_terms(&visit, entry);
    cover(&visit, entry, true, 0, 0);
    world_forget(entry, visit.ghosts);
  }
  FOR_EACH(const LoopCase, each, watch->cases)
    hull_extend(each->first);
  worlds_merge(universe, worlds, 1);
  FOR_EACH(World, entry, worlds)
    keep_fixed_terms(&visit, entry);
  visit.start = universe->clock;
  bool has_grown = iterate(&visit);
  FOR_EACH(const LoopCase, each, watch->cases)
    hull_settle(each->later);
  runner->has_weakened |=
      has_grown && visit.memory->is_visited && runner->function != universe->function;
  visit.memory->is_visited = true;
  return runner_take_leaving(runner, loop);
}
