#include "analysis/interface.h"

#include "analysis/frames.h"
#include "core/print.h"

bool interface_separates_types(const Function *function) {
  const Effects *effects = &function->interface->effects;
  return !function->is_main && list_length(function->interface->views.leaves) > 1 &&
         (effects->reads.pointees || effects->writes.pointees);
}

bool interface_makes_unset(const Function *function) {
  const Effects *effects = &function->interface->effects;
  return effects->allocates || (effects->holds_unset && effects->copies);
}

// --- Inferred clauses ---

static const void *added(GHashTable *table, const void *owner) {
  return table ? g_hash_table_lookup(table, owner) : NULL;
}

const Contract *interface_contract(const Additions *additions, const Function *function) {
  const Contract *contract = additions ? added(additions->contracts, function) : NULL;
  return contract ? contract : function->contract;
}

const Measure *interface_decreases(const Additions *additions, const Function *function) {
  const Contract *contract = interface_contract(additions, function);
  const Measure *written = contract ? contract->decreases : NULL;
  return written || !additions ? written : added(additions->decreases, function);
}

const Measure *interface_variant(const Additions *additions, const Stmt *loop) {
  const Measure *written = loop->loop->contract.variant;
  return written || !additions ? written : added(additions->variants, loop);
}

static GPtrArray *both(Arena *arena, const GPtrArray *first, const GPtrArray *second) {
  GPtrArray *all = arena_list(arena);
  FOR_EACH(const void, item, first)
    list_add(all, item);
  FOR_EACH(const void, item, second)
    list_add(all, item);
  return all;
}

GPtrArray *interface_invariants(Arena *arena, const Additions *additions, const Stmt *loop) {
  return both(arena, loop->loop->contract.invariants,
              additions ? added(additions->invariants, loop) : NULL);
}

GPtrArray *interface_loop_frames(Arena *arena, const Additions *additions, const Stmt *loop) {
  return both(arena, loop->loop->contract.assigns,
              additions ? added(additions->frames, loop) : NULL);
}

static void adopt_contract(void *function, void *contract, G_GNUC_UNUSED void *data) {
  ((Function *)function)->contract = contract;
}

static void adopt_invariants(void *key, void *clauses, void *arena) {
  LoopContract *contract = &((const Stmt *)key)->loop->contract;
  contract->invariants = both(arena, contract->invariants, clauses);
}

void interface_adopt(const Program *program, const Additions *additions) {
  if (additions->contracts)
    g_hash_table_foreach(additions->contracts, adopt_contract, NULL);
  if (additions->invariants)
    g_hash_table_foreach(additions->invariants, adopt_invariants, program->arena);
}

// --- As text ---

typedef struct {
  Arena *arena;
  const Program *program;
  GString *out;
  const char *indent;
  GPtrArray *words;
} Printer;

static void add_word(const Printer *printer, bool is_wanted, const char *word) {
  if (is_wanted)
    list_add(printer->words, word);
}

static void end_line(const Printer *printer, const char *heading) {
  add_word(printer, printer->words->len == 0, "nothing");
  list_add(printer->words, NULL);
  g_autofree char *joined = g_strjoinv(", ", (char **)printer->words->pdata);
  g_string_append_printf(printer->out, "%s%s: %s\n", printer->indent, heading, joined);
  g_ptr_array_set_size(printer->words, 0);
}

static void print_footprint(const Printer *printer, const char *heading, Footprint footprint) {
  add_word(printer, footprint.everything, "everything");
  add_word(printer, footprint.pointees && !footprint.everything, "through pointers");
  Footprint named = {.globals = footprint.everything ? NULL : footprint.globals};
  FOR_EACH(const Variable, global, named.globals ? printer->program->globals : NULL)
    add_word(printer, footprint_touches(printer->program, &named, global), global->name);
  end_line(printer, heading);
}

static void print_heaps(const Printer *printer, const Views *views, bool are_bytes) {
  FOR_EACH(const Leaf, leaf, views->leaves)
    add_word(printer, ((views->bytes & leaf_heap(*leaf)) != 0) == are_bytes,
             type_declare(printer->arena, leaf->type, ""));
  end_line(printer, are_bytes ? "sees as bytes" : "sees by type");
}

static void print_initialization(const Printer *printer, const Initialization *initialization,
                                 const char *heading) {
  if (!initialization)
    return;
  FOR_EACH(const Clause, clause, initialization->needs)
    g_string_append_printf(printer->out, "%s%s, needs: %s\n", printer->indent, heading,
                           expr_print(printer->arena, clause->predicate));
  FOR_EACH(const Clause, clause, initialization->sets)
    g_string_append_printf(printer->out, "%s%s, sets: %s\n", printer->indent, heading,
                           expr_print(printer->arena, clause->predicate));
  if (!initialization->keeps)
    g_string_append_printf(printer->out, "%s%s, may unset what it assigns\n", printer->indent,
                           heading);
}

const char *interface_print(Arena *arena, const Program *program, const Function *function,
                            const char *indent) {
  g_autoptr(GString) out = g_string_new(NULL);
  Printer printer = {arena, program, out, indent, arena_list(arena)};
  const Effects *effects = &function->interface->effects;
  FOR_EACH(const Function, callee, function->callees)
    add_word(&printer, true, callee->name);
  end_line(&printer, "calls");
  print_footprint(&printer, "reads", effects->reads);
  print_footprint(&printer, "writes", effects->writes);
  FOR_EACH(const Expr, location,
           frames_of_function(frames_new(arena, program), function)->locations)
    add_word(&printer, true, expr_print(arena, location));
  end_line(&printer, "frame");
  add_word(&printer, effects->allocates, "allocate");
  add_word(&printer, effects->frees, "free");
  add_word(&printer, effects->exits, "exit");
  add_word(&printer, effects->may_stop, "not return");
  add_word(&printer, interface_makes_unset(function), "hand out unset cells");
  end_line(&printer, "may");
  print_heaps(&printer, &function->interface->views, false);
  print_heaps(&printer, &function->interface->views, true);
  add_word(&printer, function->is_main, "the initial values of the globals");
  add_word(&printer, interface_separates_types(function), "no overlap at different types");
  end_line(&printer, "takes for granted");
  for (unsigned i = 0; i < G_N_ELEMENTS(function->interface->initialization); i++)
    print_initialization(&printer, function->interface->initialization[i],
                         i == GIVEN_SET ? "given set cells" : "given any cells");
  return arena_strdup(arena, out->str);
}
