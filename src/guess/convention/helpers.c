// Which functions of a large library get a summary, and what it may say.
#include "convention/library.h"

#include "core/builder.h"
#include "core/print.h"
#include "core/traits.h"
#include "infer/extents.h"

#include <math.h>

enum {
  MOST_INLINED_LOOPS = 14,
  MOST_INLINED_STATEMENTS = 5000,
  WORTH_A_SUMMARY = 150, // statements
  FEW_POINTERS = 3,
  MOST_NUMBERS = 6,
  MOST_RESULTS = 5,
};

// --- Choosing ---

typedef struct {
  double statements, loops;
} Weight;

typedef struct {
  GHashTable *weights; // Function to Weight, with all that it inlines
  Weight sum;
} Scales;

static bool weigh_statement(const Stmt *stmt, void *data) {
  Scales *scales = data;
  const Weight *callee = stmt->callee ? g_hash_table_lookup(scales->weights, stmt->callee) : NULL;
  scales->sum.statements += 1 + (callee ? callee->statements : 0);
  scales->sum.loops += (stmt->kind == STMT_LOOP) + (callee ? callee->loops : 0);
  return true;
}

static Weight weigh(GHashTable *weights, const Function *function) {
  Scales scales = {weights, {0, 0}};
  stmt_walk(function->body, weigh_statement, &scales);
  return scales.sum;
}

static void keep_weight(Arena *arena, GHashTable *weights, const Function *function,
                        Weight weight) {
  if (function_is_inlined(function))
    g_hash_table_insert(weights, (void *)function, arena_copy(arena, &weight, sizeof weight));
}

// Function: those that the wanted entries reach, and of these only the heavy ones if asked.
static GHashTable *reached_by_entries(const Library *library, GHashTable *weights) {
  GHashTable *reached = arena_pointer_map(library->arena);
  FOR_EACH(const Entry, entry, library->entries) {
    Weight weight = weights ? weigh(weights, entry->function) : (Weight){INFINITY, INFINITY};
    bool is_heavy =
        weight.loops > MOST_INLINED_LOOPS || weight.statements > MOST_INLINED_STATEMENTS;
    const GPtrArray *functions = entry->is_wanted && !entry->is_settled && is_heavy
                                     ? function_reachable(library->arena, entry->function)
                                     : NULL;
    FOR_EACH(Function, function, functions)
      g_hash_table_add(reached, function);
  }
  return reached;
}

static unsigned count_pointers(const Function *function) {
  unsigned count = 0;
  FOR_EACH(const Variable, parameter, function->parameters)
    count += parameter->type->kind == TYPE_POINTER;
  return count;
}

// Many pointers that may overlap are dear to reason about, and in its callers they are known.
static bool is_large(const Function *function, Weight weight) {
  return weight.loops > 0 ||
         weight.statements >
             (count_pointers(function) <= FEW_POINTERS ? WORTH_A_SUMMARY : MOST_INLINED_STATEMENTS);
}

// No call can run its body, so it needs a precondition that suits the calls.
static bool needs_summary(const Function *function) {
  return !function_is_inlined(function) &&
         (function->is_inner
              ? !(function->contract && list_length(function->contract->requires))
              : function_lacks_precondition(function) && function->has_no_other_callers);
}

static bool can_be_summarised(const Function *function) {
  return (function_lacks_precondition(function) || (function->is_inner && !function->contract)) &&
         !function->presumed && count_pointers(function) > 0;
}

// As the rounds of a hash or a cipher do. A caller then loses little by knowing only its frame.
static bool only_stirs_arrays(const Library *library, const Function *function) {
  const Usage *usage =
      function->result ? NULL : usage_of(library->arena, library->program, function);
  FOR_EACH(const Cell, cell, usage ? usage->cells : NULL)
    if (cell->is_input && cell->is_written && cell_parent(cell) && !type_is_aggregate(cell->type) &&
        cell_is_single(cell))
      return false;
  return usage != NULL;
}

void conventions_choose_helpers(Library *library) {
  Arena *arena = library->arena;
  GHashTable *inlined = arena_pointer_map(arena), *left = arena_pointer_map(arena),
             *chosen = arena_pointer_map(arena);
  FOR_EACH(const GPtrArray, members, library->program->components)
    FOR_EACH(const Function, function, members)
      keep_weight(arena, inlined, function, weigh(inlined, function));
  GHashTable *heavy = reached_by_entries(library, inlined),
             *reached = reached_by_entries(library, NULL);
  FOR_EACH(const GPtrArray, members, library->program->components)
    FOR_EACH(Function, function, members) {
      Weight weight = weigh(left, function);
      bool is_worth_it = can_be_summarised(function) &&
                         (g_hash_table_contains(heavy, function)
                              ? is_large(function, weight)
                              : g_hash_table_contains(reached, function) && weight.loops > 1 &&
                                    only_stirs_arrays(library, function));
      if (!is_worth_it && !(g_hash_table_contains(reached, function) && needs_summary(function))) {
        keep_weight(arena, left, function, weight);
        continue;
      }
      Helper helper = {function, function->contract, arena_list(arena), arena_list(arena),
                       arena_list(arena)};
      g_ptr_array_insert(library->helpers, 0, arena_copy(arena, &helper, sizeof helper));
      g_hash_table_add(chosen, function);
    }
  FOR_EACH(Entry, entry, library->entries) {
    const GPtrArray *functions = entry->is_wanted && !entry->is_settled && library->helpers->len
                                     ? function_reachable(arena, entry->function)
                                     : NULL;
    FOR_EACH(const Function, function, functions)
      entry->calls_helper |= g_hash_table_contains(chosen, function);
  }
}

// --- Guessing ---

typedef struct {
  Library *library;
  Arena *arena;
  const Entry *entry;
  GPtrArray *inputs, *outputs; // Expr: the numbers that it is given, and that it leaves
  GPtrArray *predicates;
} Drafter;

static void guess(const Drafter *drafter, ExprKind kind, const Expr *left, const Expr *right) {
  forms_add(drafter->predicates,
            left && right ? expr_test(drafter->arena, kind, left, right) : NULL);
}

static const Expr *plus(const Drafter *drafter, const Expr *number, long amount) {
  return amount ? expr_binary(drafter->arena, EXPR_ADD,
                              number->type->kind == TYPE_POINTER ? number->type : type_integer(),
                              number, expr_small(drafter->arena, amount))
                : number;
}

static void find_numbers(const Drafter *drafter) {
  FOR_EACH(const Cell, cell, drafter->entry->usage->cells) {
    if (!cell->is_input || !cell_is_single(cell) || cell_root(cell)->place->variable->owner ||
        !(type_is_integral(cell->type)
              ? cell->type->bits > 8 || cell->outer
              : cell->type->kind == TYPE_POINTER && cell->target && cell->target->is_walked))
      continue;
    if ((cell->is_read_first || !cell_parent(cell)) && drafter->inputs->len < MOST_NUMBERS)
      list_add(drafter->inputs, cell);
    if (cell->is_written && (cell_parent(cell) || cell->place->variable->kind == VARIABLE_GLOBAL) &&
        drafter->outputs->len < MOST_NUMBERS)
      list_add(drafter->outputs, cell);
  }
}

static bool are_comparable(const Expr *a, const Expr *b) {
  return type_is_integral(a->type) ? type_is_integral(b->type) : type_equal(a->type, b->type);
}

static void guess_sizes(const Drafter *drafter, const Buffer *buffer) {
  Arena *arena = drafter->arena;
  const Expr *pointer = buffer->pointer->place;
  GPtrArray *sizes = arena_list(arena);
  FOR_EACH(const Cell, count, buffer->object->is_walked ? drafter->inputs : NULL)
    if (type_is_integral(count->type))
      forms_add(sizes, phrase_valid(arena, buffer->place, count->place, buffer->is_written));
  if (buffer->kind != BUFFER_OPAQUE)
    forms_add(sizes, phrase_valid(arena, buffer->place, NULL, buffer->is_written));
  FOR_EACH(const Expr, size, sizes) {
    forms_add(drafter->predicates, size);
    forms_add(drafter->predicates, phrase_if_not_null(arena, pointer, size));
  }
  forms_add(drafter->predicates, phrase_not_null(arena, pointer));
  FOR_EACH(const Buffer, other, drafter->entry->buffers) {
    if (other == buffer)
      return;
    if (buffer->kind == BUFFER_OBJECT && other->kind == BUFFER_OBJECT)
      forms_add(drafter->predicates, buffers_apart(drafter->library->program, other, buffer));
  }
}

static void guess_invariants(const Drafter *drafter, bool only_written) {
  FOR_EACH(const Family, family, drafter->library->families)
    FOR_EACH(const Cell, cell, drafter->entry->usage->cells) {
      bool is_subject = family->type
                            ? cell->type == family->type && cell->is_input &&
                                  cell_is_single(cell) && (cell->is_written || !only_written)
                            : cell->number == 0;
      FOR_EACH(const Guess, invariant, is_subject ? family->invariants : NULL)
        if (invariant->holds && !invariant->is_scaffold)
          forms_add(drafter->predicates, phrase_replace(drafter->arena, invariant->predicate,
                                                        family->self, cell->place));
    }
}

static void guess_requires(const Drafter *drafter) {
  Arena *arena = drafter->arena;
  const GPtrArray *usual[] = {drafter->entry->requires, drafter->entry->outer};
  for (unsigned i = 0; i < G_N_ELEMENTS(usual); i++)
    FOR_EACH(const Expr, predicate, usual[i])
      forms_add(drafter->predicates, predicate);
  FOR_EACH(const Buffer, buffer, drafter->entry->buffers)
    guess_sizes(drafter, buffer);
  guess_invariants(drafter, false);
  FOR_EACH(const Cell, low, drafter->inputs) {
    FOR_EACH(const Cell, high, drafter->inputs) {
      if (low == high || !are_comparable(low->place, high->place))
        continue;
      guess(drafter, EXPR_LESS, low->place, high->place);
      guess(drafter, EXPR_LESS_EQUAL, low->place, high->place);
      guess(drafter, EXPR_LESS_EQUAL, low->place, plus(drafter, high->place, 1));
    }
    for (long least = 1; least >= 0 && type_is_integral(low->type); least--)
      guess(drafter, EXPR_LESS_EQUAL, expr_small(arena, least), low->place);
    if (type_is_integral(low->type))
      guess(drafter, EXPR_LESS_EQUAL, low->place, expr_small(arena, MOST_BYTES));
  }
}

static const Expr *old(const Drafter *drafter, const Cell *cell) {
  return cell->is_written && (cell_parent(cell) || cell->place->variable->kind == VARIABLE_GLOBAL)
             ? expr_at(drafter->arena, cell->place, label_pre())
             : cell->place;
}

// Expr: how far a number or a pointer that it leaves may lie.
static GPtrArray *limits_for(const Drafter *drafter, const Expr *output, bool only_sizes) {
  Arena *arena = drafter->arena;
  GPtrArray *limits = arena_list(arena);
  FOR_EACH(const Cell, input, drafter->inputs)
    if (are_comparable(output, input->place) && !expr_equal(output, input->place) &&
        !(only_sizes && input->pointer))
      list_add(limits, old(drafter, input));
  FOR_EACH(const Buffer, buffer, drafter->entry->buffers) {
    const Expr *count = buffer->kind == BUFFER_STRING
                            ? phrase_strlen(drafter->library->program, buffer->place)
                            : buffer->count;
    count = count && (buffer->is_written || buffer->pointer->is_written) &&
                    buffer->kind == BUFFER_STRING
                ? expr_read_at(arena, count, label_pre())
                : count;
    if (count && are_comparable(output, buffer->place))
      list_add(limits,
               expr_binary(arena, EXPR_ADD, output->type, old(drafter, buffer->pointer), count));
    else if (count && type_is_integral(output->type))
      forms_add(limits, count);
  }
  return limits;
}

static bool is_count(const Drafter *drafter, const Expr *number) {
  FOR_EACH(const Buffer, buffer, drafter->entry->buffers)
    if (buffer->length && expr_equal(buffer->length->place, number))
      return type_is_integral(number->type);
  return false;
}

// `before` is NULL for the result.
static void guess_output(const Drafter *drafter, const Expr *output, const Expr *before) {
  Arena *arena = drafter->arena;
  guess(drafter, EXPR_EQUAL, output, before);
  for (long step = 2; before && step >= 0; step--)
    guess(drafter, EXPR_LESS_EQUAL, plus(drafter, before, step), output);
  guess(drafter, EXPR_LESS_EQUAL, output, before);
  const GPtrArray *limits = limits_for(drafter, output, !before);
  FOR_EACH(const Expr, limit, limits) {
    guess(drafter, EXPR_LESS, output, limit);
    guess(drafter, EXPR_LESS_EQUAL, output, limit);
    if (before || output->kind == EXPR_VARIABLE)
      guess(drafter, EXPR_LESS_EQUAL, limit, output);
    if (before) {
      guess(drafter, EXPR_OR, expr_test(arena, EXPR_LESS_EQUAL, output, limit),
            expr_test(arena, EXPR_EQUAL, output, before));
      guess(drafter, EXPR_LESS_EQUAL, output, plus(drafter, limit, 1));
    }
    // A length from an offset that it is given.
    FOR_EACH(const Cell, offset, !before && is_count(drafter, limit) ? drafter->inputs : NULL)
      if (type_is_integral(offset->type) && !is_count(drafter, offset->place))
        guess(drafter, EXPR_LESS_EQUAL,
              expr_binary(arena, EXPR_ADD, type_integer(), old(drafter, offset), output), limit);
    FOR_EACH(const Cell, other,
             output->kind != EXPR_VARIABLE && is_count(drafter, limit) ? drafter->outputs : NULL) {
      if (other->place == output)
        break;
      if (type_is_integral(other->type) && other->is_read_first == (before != NULL))
        guess(drafter, EXPR_LESS_EQUAL,
              expr_binary(arena, EXPR_ADD, type_integer(), other->place, output), limit);
    }
  }
  for (long least = 1;
       type_is_integral(output->type) && least >= (output->type->is_signed ? -1 : 1); least--)
    guess(drafter, EXPR_LESS_EQUAL, expr_small(arena, least), output);
}

static bool find_result(const Stmt *stmt, void *data) {
  const Drafter *drafter = data;
  const Expr *value =
      stmt->kind == STMT_RETURN ||
              (stmt->kind == STMT_ASSIGN &&
               type_equal(stmt->target->type, drafter->entry->function->result->type))
          ? form_tidy(drafter->arena, stmt->value)
          : NULL;
  if (value && value->kind == EXPR_INTEGER && drafter->predicates->len < MOST_RESULTS)
    guess(drafter, EXPR_EQUAL, expr_variable(drafter->arena, drafter->entry->function->result),
          value);
  return true;
}

// Expr: the kinds of result that callers may tell apart.
static GPtrArray *outcomes_of(Drafter drafter, const Expr *result) {
  Arena *arena = drafter.arena;
  drafter.predicates = arena_list(arena);
  if (result && result->type->kind == TYPE_POINTER)
    list_add(drafter.predicates, phrase_not_null(arena, result));
  if (!result || !type_is_integral(result->type))
    return drafter.predicates;
  if (result->type->bits > 1)
    stmt_walk(drafter.entry->function->body, find_result, &drafter);
  // One of several statuses, which a conditional may hide.
  if (drafter.predicates->len > 1)
    guess(&drafter, EXPR_EQUAL, result, expr_small(arena, 1));
  guess(&drafter, EXPR_NOT_EQUAL, result, expr_small(arena, 0));
  guess(&drafter, EXPR_EQUAL, result, expr_small(arena, 0));
  if (result->type->is_signed)
    guess(&drafter, EXPR_LESS_EQUAL, expr_small(arena, 0), result);
  return drafter.predicates;
}

static void guess_ensures(const Drafter *drafter) {
  Arena *arena = drafter->arena;
  const Function *function = drafter->entry->function;
  const Expr *result = function->result ? expr_variable(arena, function->result) : NULL;
  FOR_EACH(const Cell, output, drafter->outputs)
    guess_output(drafter, output->place, output->is_read_first ? old(drafter, output) : NULL);
  unsigned count = drafter->predicates->len;
  if (result && form_is_scalar(result) && result->type->bits != 1)
    guess_output(drafter, result, NULL);
  // Of a signed result, bounds hold only where it is no error code.
  count = result && result->type->is_signed ? drafter->predicates->len : count;
  FOR_EACH(const Buffer, buffer, drafter->entry->buffers)
    if (buffer->kind == BUFFER_STRING && buffer->is_written)
      forms_add(drafter->predicates,
                extent_string(arena, drafter->library->program, buffer->place, true));
  if (!only_stirs_arrays(drafter->library, function))
    guess_invariants(drafter, true);
  const GPtrArray *outcomes = outcomes_of(*drafter, result);
  FOR_EACH(const Expr, outcome, outcomes)
    for (unsigned i = 0; i < count; i++)
      guess(drafter, EXPR_IMPLIES, outcome, drafter->predicates->pdata[i]);
}

static void add_guesses(Drafter drafter, void (*source)(const Drafter *drafter),
                        GPtrArray *guesses) {
  drafter.predicates = arena_list(drafter.arena);
  source(&drafter);
  FOR_EACH(const Expr, predicate, drafter.predicates)
    list_add(guesses, guess_new(drafter.arena, predicate));
}

void helper_guess(Library *library, Helper *helper) {
  Arena *arena = library->arena;
  Entry *entry =
      entry_new(library, helper->function, usage_of(arena, library->program, helper->function));
  Library apart = *library;
  apart.vague = arena_list(arena);
  entry->is_helper = true;
  arguments_describe(&apart, entry);
  helper->asserted = entry->asserted;
  Drafter drafter = {library, arena, entry, arena_list(arena), arena_list(arena), NULL};
  find_numbers(&drafter);
  add_guesses(drafter, guess_requires, helper->requires);
  add_guesses(drafter, guess_ensures, helper->ensures);
}

Contract *helper_contract(const Library *library, const Helper *helper, Clauses clauses) {
  Contract *contract = contract_copy(library->arena, helper->written);
  FOR_EACH(Guess, each, helper->requires)
    if (each->holds)
      list_add(contract->requires,
               clauses.make(each, GOAL_REQUIRES, each->predicate, clauses.data));
  FOR_EACH(const Expr, predicate, helper->asserted)
    list_add(contract->requires, clauses.make(NULL, GOAL_REQUIRES, predicate, clauses.data));
  FOR_EACH(Guess, each, helper->ensures)
    if (each->holds)
      list_add(contract->ensures, clauses.make(each, GOAL_ENSURES, each->predicate, clauses.data));
  return contract;
}
