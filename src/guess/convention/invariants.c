// What may hold of every struct of a family. Of those that hold, the earlier are kept in preference
// to the later.
#include "convention/library.h"

#include "analysis/leaves.h"
#include "core/print.h"
#include "core/streams.h"
#include "core/traits.h"
#include "infer/extents.h"

enum {
  MOST_NUMBERS = 10,
  FEW_NUMBERS = 5,
  MOST_CONSTANTS = 10,
  MOST_STATES = 4,
  MOST_INVARIANTS = 700
};

typedef struct {
  const Library *library;
  Family *family;
  Arena *arena;
  GPtrArray *numbers;         // Expr: the members that are numbers, and sizes that follow from them
  GPtrArray *pointers;        // Member
  GPtrArray *constants;       // Expr
  GPtrArray *relations;       // Expr: what the code compares or subtracts, in terms of members
  GPtrArray *states;          // Expr: its tests of a member for one value
  GPtrArray *masks, *factors; // Expr: the members that it uses so
  GHashTable *seen;
} Guesser;

static void add(const Guesser *guesser, const Expr *predicate, bool is_scaffold) {
  GPtrArray *invariants = guesser->family->invariants;
  if (predicate && predicate->kind != EXPR_BOOLEAN && invariants->len < MOST_INVARIANTS &&
      g_hash_table_add(guesser->seen, (void *)expr_print(guesser->arena, predicate)))
    list_add(invariants, arena_copy(guesser->arena, &(Guess){predicate, is_scaffold, .holds = true},
                                    sizeof(Guess)));
}

static void guess(const Guesser *guesser, ExprKind kind, const Expr *left, const Expr *right) {
  add(guesser, left && right ? expr_test(guesser->arena, kind, left, right) : NULL, false);
}

// --- What the code suggests ---

static const Expr *member_for(const Guesser *guesser, const Expr *expr) {
  FOR_EACH(const Member, member, guesser->family->members)
    if (expr->kind == EXPR_FIELD
            ? member->place->kind == EXPR_FIELD && member->place->field == expr->field
            : expr_equal(member->place, expr))
      return member->place;
  return NULL;
}

typedef struct {
  const Guesser *guesser;
  bool has_member, has_other;
} Translation;

static const Expr *translate_part(const Expr *expr, void *data) {
  Translation *translation = data;
  if (!form_is_lvalue(expr))
    return NULL;
  const Expr *member = member_for(translation->guesser, expr);
  translation->has_member |= member != NULL;
  translation->has_other |= !member;
  return member ? member : expr;
}

// NULL unless it is made of members and constants.
static const Expr *translate(const Guesser *guesser, const Expr *expr) {
  Translation translation = {guesser, false, false};
  expr = expr_rewrite(guesser->arena, expr, translate_part, &translation);
  return translation.has_member && !translation.has_other ? form_tidy(guesser->arena, expr) : NULL;
}

static void add_constant(const Guesser *guesser, const Expr *number) {
  if (number && number->kind == EXPR_INTEGER && mpz_cmp_ui(number->integer, 1) > 0 &&
      mpz_cmp_ui(number->integer, MOST_BYTES) < 0 && guesser->constants->len < MOST_CONSTANTS)
    forms_add(guesser->constants, expr_integer(guesser->arena, number->integer));
}

static bool study(const Expr *expr, void *data) {
  const Guesser *guesser = data;
  if (expr->count != 2 || !expr->operands[0] || !expr->operands[1] ||
      !type_is_integral(expr->operands[0]->type))
    return true;
  const Expr *sides[] = {translate(guesser, expr->operands[0]),
                         translate(guesser, expr->operands[1])};
  for (unsigned i = 0; i < 2; i++) {
    const Expr *other = sides[i] ? form_tidy(guesser->arena, expr->operands[1 - i]) : NULL;
    if (expr_is(expr, TRAIT_COMPARISON))
      add_constant(guesser, other);
    if (expr_is(expr, TRAIT_EQUALITY) && other && other->kind == EXPR_INTEGER &&
        form_is_lvalue(sides[i]))
      forms_add(guesser->states, expr_test(guesser->arena, EXPR_EQUAL, sides[i], other));
    if (other && other->kind != EXPR_INTEGER && form_is_lvalue(sides[i]) &&
        (expr->kind == EXPR_BIT_AND || expr->kind == EXPR_MULTIPLY))
      forms_add(expr->kind == EXPR_BIT_AND ? guesser->masks : guesser->factors, sides[i]);
  }
  if (sides[0] && sides[1] && (expr->kind == EXPR_SUBTRACT || expr_is(expr, TRAIT_COMPARISON)))
    list_add(guesser->relations, expr_test(guesser->arena, EXPR_LESS_EQUAL, sides[0], sides[1]));
  return true;
}

static bool study_constants(const Expr *expr, void *guesser) {
  for (unsigned i = 0; i < expr->count && expr_is(expr, TRAIT_COMPARISON); i++)
    add_constant(guesser, form_tidy(((const Guesser *)guesser)->arena, expr->operands[i]));
  return true;
}

typedef struct {
  const Guesser *guesser;
  ExprVisit visit;
} Study;

static bool study_statement(const Stmt *stmt, void *data) {
  const Study *reading = data;
  expr_walk(stmt->value, reading->visit, (void *)reading->guesser);
  expr_walk(stmt->target, reading->visit, (void *)reading->guesser);
  FOR_EACH(const Expr, argument, stmt->arguments)
    expr_walk(argument, reading->visit, (void *)reading->guesser);
  return true;
}

static void study_code(const Guesser *guesser) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  FOR_EACH(const Member, member, guesser->family->members)
    if (member->place->type->kind == TYPE_ARRAY)
      add_constant(guesser, expr_small(guesser->arena, member->place->type->length));
  FOR_EACH(const Field, field, guesser->family->type ? guesser->family->type->fields : NULL)
    if (field->type->kind == TYPE_ARRAY)
      add_constant(guesser, expr_small(guesser->arena, field->type->length));
  FOR_EACH(const Subject, subject, guesser->family->subjects) {
    const GPtrArray *reached = function_reachable(guesser->arena, subject->entry->function->inner);
    FOR_EACH(const Function, function, reached)
      if (!function->is_library && g_hash_table_add(seen, (void *)function))
        stmt_walk(function->body, study_statement, &(Study){guesser, study});
  }
  FOR_EACH(const Subject, subject, guesser->family->subjects)
    if (subject->is_written)
      stmt_walk(subject->entry->function->body, study_statement,
                &(Study){guesser, study_constants});
}

static int by_value(const void *a, const void *b) {
  return mpz_cmp((*(const Expr *const *)a)->integer, (*(const Expr *const *)b)->integer);
}

// --- Numbers ---

// Expr: that it lies above or below each constant, the closest first.
static GPtrArray *bounds_of(const Guesser *guesser, const Expr *number) {
  Arena *arena = guesser->arena;
  GPtrArray *bounds = arena_list(arena);
  const Type *type = number->type;
  for (long least = 1; least >= (type->is_signed ? -1 : 1); least--)
    list_add(bounds, expr_test(arena, EXPR_LESS_EQUAL, expr_small(arena, least), number));
  list_add(bounds, phrase_at_most(arena, number, 1));
  FOR_EACH(const Expr, constant, guesser->constants) {
    if (mpz_sizeinbase(constant->integer, 2) > type->bits - type->is_signed)
      continue;
    list_add(bounds, expr_test(arena, EXPR_LESS, number, constant));
    list_add(bounds, expr_test(arena, EXPR_LESS_EQUAL, number, constant));
  }
  if (type->bits - type->is_signed > 31)
    list_add(bounds, phrase_at_most(arena, number, MOST_BYTES));
  return bounds;
}

static void guess_relations(const Guesser *guesser) {
  Arena *arena = guesser->arena;
  const GPtrArray *numbers = guesser->numbers;
  FOR_EACH(const Expr, low, numbers)
    FOR_EACH(const Expr, high, numbers) {
      if (form_has(low, high) || form_has(high, low))
        continue;
      guess(guesser, EXPR_LESS, low, high);
      guess(guesser, EXPR_LESS_EQUAL, low, high);
      // An index into an array that may be empty.
      guess(guesser, EXPR_OR, expr_test(arena, EXPR_LESS, low, high),
            expr_test(arena, EXPR_EQUAL, low, expr_small(arena, 0)));
    }
  FOR_EACH(const Expr, relation, guesser->relations)
    for (unsigned side = 0; side < 2; side++) {
      add(guesser,
          form_test(arena, EXPR_LESS, relation->operands[side], relation->operands[1 - side]),
          false);
      add(guesser,
          form_test(arena, EXPR_LESS_EQUAL, relation->operands[side], relation->operands[1 - side]),
          false);
    }
}

static void guess_sums(const Guesser *guesser) {
  const GPtrArray *numbers = guesser->numbers;
  for (unsigned i = 0; i < numbers->len && numbers->len <= FEW_NUMBERS; i++)
    for (unsigned k = i + 1; k < numbers->len; k++)
      FOR_EACH(const Expr, total, numbers) {
        const Expr *sum = expr_binary(guesser->arena, EXPR_ADD, type_integer(), numbers->pdata[i],
                                      numbers->pdata[k]);
        if (!form_has(sum, total) && form_is_lvalue(total) && !expr_contains(sum, EXPR_CAST))
          guess(guesser, EXPR_LESS_EQUAL, sum, total);
      }
}

// What holds only in one state of a parser.
static void guess_states(const Guesser *guesser) {
  for (unsigned i = 0; i < MIN(guesser->states->len, MOST_STATES); i++) {
    const Expr *state = guesser->states->pdata[i];
    FOR_EACH(const Expr, number, guesser->numbers) {
      if (form_has(state, number))
        continue;
      FOR_EACH(const Expr, bound, bounds_of(guesser, number))
        if (bound->kind == EXPR_LESS || bound->operands[1] == number)
          guess(guesser, EXPR_IMPLIES, state, bound);
      FOR_EACH(const Expr, other, guesser->numbers->len <= FEW_NUMBERS ? guesser->numbers : NULL)
        if (!form_has(state, other) && !form_has(other, number))
          guess(guesser, EXPR_IMPLIES, state, expr_test(guesser->arena, EXPR_LESS, number, other));
    }
  }
}

// --- Pointers ---

// How all the functions together use what it leads to.
static Cell target_of(const Member *member) {
  Cell all = {.type = member->place->type->element};
  FOR_EACH(const Cell, cell, member->cells) {
    const Cell *target =
        cell->type->kind == TYPE_ARRAY && cell->parts->len ? cell->parts->pdata[0] : cell->target;
    if (!target)
      continue;
    all.type = all.type->kind == TYPE_VOID ? target->type : all.type;
    all.is_read |= target->is_read;
    all.is_written |= target->is_written;
    all.is_walked |= target->is_walked;
    all.is_freed |= target->is_freed;
    all.is_stream |= target->is_stream;
    all.is_string |= target->is_string || (target->is_scanned && target->meets_zero);
  }
  all.is_stream |= type_is_stream(member->place->type);
  return all;
}

static void guess_valid(const Guesser *guesser, const Expr *pointer, const Expr *predicate) {
  add(guesser, predicate, false);
  add(guesser, phrase_if_not_null(guesser->arena, pointer, predicate), false);
}

static GPtrArray *counts_for(const Guesser *guesser, const Expr *pointer) {
  Arena *arena = guesser->arena;
  GPtrArray *counts = arena_list(arena);
  FOR_EACH(const Expr, factor, guesser->factors)
    FOR_EACH(const Expr, number, guesser->numbers)
      if (!form_has(number, factor) && form_is_lvalue(number))
        list_add(counts, expr_binary(arena, EXPR_MULTIPLY, type_integer(), number, factor));
  FOR_EACH(const Expr, number, guesser->numbers) {
    if (form_is_lvalue(number))
      list_add(counts, form_shift(arena, number, 1));
    list_add(counts, number);
  }
  FOR_EACH(const Member, end, guesser->pointers)
    if (type_equal(end->place->type, pointer->type) && end->place != pointer)
      list_add(counts, expr_binary(arena, EXPR_SUBTRACT, type_integer(), end->place, pointer));
  for (unsigned i = guesser->constants->len; i-- > 0;)
    list_add(counts, guesser->constants->pdata[i]);
  return counts;
}

static void guess_extents(const Guesser *guesser, const Member *member, const Cell *target) {
  Arena *arena = guesser->arena;
  const Program *program = guesser->library->program;
  const Expr *pointer = phrase_seen_as(program, member->place, target->type);
  FOR_EACH(const Expr, count, target->is_walked ? counts_for(guesser, member->place) : NULL) {
    guess_valid(guesser, member->place, phrase_valid(arena, pointer, count, target->is_written));
    if (count->kind == EXPR_INTEGER)
      continue;
    add(guesser, phrase_ends_at(arena, pointer, count), true);
    if (count->kind == EXPR_SUBTRACT || count->kind == EXPR_MULTIPLY)
      add(guesser, phrase_at_most(arena, count, MOST_BYTES), false);
  }
  if (target->is_string && pointer->type->element->size == 1)
    guess_valid(guesser, member->place, extent_string(arena, program, pointer, target->is_written));
  guess_valid(guesser, member->place, phrase_valid(arena, pointer, NULL, target->is_written));
}

static bool is_memory(const Cell *target) {
  return (target->is_read || target->is_written || target->is_freed) && !target->is_stream &&
         target->type->kind != TYPE_FUNCTION;
}

static void guess_orders(const Guesser *guesser, const Expr *pointer) {
  FOR_EACH(const Member, other, guesser->family->members) {
    const Type *type = other->place->type;
    if (other->place == pointer || !type->element ||
        !type_equal(type->element, pointer->type->element))
      continue;
    if (type->kind == TYPE_POINTER) {
      guess(guesser, EXPR_LESS, other->place, pointer);
      guess(guesser, EXPR_LESS_EQUAL, other->place, pointer);
      continue;
    }
    const Expr *start = phrase_address(guesser->library->program, other->place);
    const Expr *end = expr_binary(guesser->arena, EXPR_ADD, start->type, start,
                                  expr_small(guesser->arena, type->length));
    guess(guesser, EXPR_LESS_EQUAL, start, pointer);
    guess(guesser, EXPR_LESS, pointer, end);
    guess(guesser, EXPR_LESS_EQUAL, pointer, end);
  }
}

static void guess_apart(const Guesser *guesser, const Member *member) {
  const Program *program = guesser->library->program;
  const Expr *self = guesser->family->self;
  if (self)
    add(guesser, phrase_apart(program, phrase_address(program, self), member->place), false);
  FOR_EACH(const Member, other, guesser->pointers) {
    Cell target = target_of(other);
    if (other == member)
      return;
    if (is_memory(&target))
      guess_valid(guesser, member->place, phrase_apart(program, other->place, member->place));
  }
}

typedef struct {
  const Guesser *guesser;
  const Expr *pointer;
  GPtrArray *functions; // Expr
} Stores;

static bool find_stored_function(const Stmt *stmt, void *data) {
  const Stores *stores = data;
  if (stmt->kind == STMT_ASSIGN && stmt->value->kind == EXPR_FUNCTION &&
      member_for(stores->guesser, stmt->target) == stores->pointer)
    forms_add(stores->functions, stmt->value);
  return true;
}

// That it is one of the functions which the library puts there.
static void guess_functions(const Guesser *guesser, const Expr *pointer) {
  Stores stores = {guesser, pointer, arena_list(guesser->arena)};
  FOR_EACH(const Function, function, guesser->library->program->functions)
    stmt_walk(function->body, find_stored_function, &stores);
  const Expr *any = NULL;
  FOR_EACH(const Expr, function, stores.functions) {
    const Expr *one = expr_test(guesser->arena, EXPR_EQUAL, pointer, function);
    any = any ? expr_test(guesser->arena, EXPR_OR, any, one) : one;
  }
  if (any)
    list_add(
        guesser->family->invariants,
        arena_copy(guesser->arena, &(Guess){any, .is_likely = true, .holds = true}, sizeof(Guess)));
}

static void guess_pointer(const Guesser *guesser, const Member *member) {
  Arena *arena = guesser->arena;
  const Expr *pointer = member->place;
  Cell target = target_of(member);
  if (target.type->kind == TYPE_FUNCTION)
    guess_functions(guesser, pointer);
  if (target.is_freed)
    guess_valid(guesser, pointer, expr_unary(arena, EXPR_FREEABLE, type_boolean(), pointer));
  if (is_memory(&target)) {
    guess_extents(guesser, member, &target);
    guess_apart(guesser, member);
  }
  if (!target.is_stream && target.type->kind != TYPE_FUNCTION)
    guess_orders(guesser, pointer);
  if (target.is_stream && pointer->type->element->kind == TYPE_VOID)
    add(guesser, phrase_aligned(arena, pointer, (unsigned)pointer->type->align), false);
  add(guesser, phrase_not_null(arena, pointer), false);
}

// --- Arrays ---

static void guess_array(const Guesser *guesser, const Member *member) {
  Arena *arena = guesser->arena;
  const Expr *array = member->place, *zero = expr_small(arena, 0);
  const Type *type = array->type;
  if (type->length <= 0 || type->element->kind != TYPE_INT)
    return;
  const Expr *length = expr_small(arena, type->length);
  if (target_of(member).is_string && type->element->size == 1) {
    guess(guesser, EXPR_EQUAL, form_index(arena, array, form_shift(arena, length, -1)), zero);
    FOR_EACH(const Expr, number, guesser->numbers)
      guess(guesser, EXPR_EQUAL, form_index(arena, array, number), zero);
  }
  if (!member->matters || type->element->bits == 1)
    return;
  const Expr *index = form_bound_integer(arena, "k");
  FOR_EACH(const Expr, bound, bounds_of(guesser, form_index(arena, array, index)))
    if (bound->kind == EXPR_LESS || bound->operands[0]->kind == EXPR_INTEGER)
      add(guesser, form_over(arena, EXPR_FORALL, index, zero, length, bound), false);
}

// --- The whole ---

static void sort_members(const Guesser *guesser) {
  Arena *arena = guesser->arena;
  FOR_EACH(const Member, member, guesser->family->members) {
    const Expr *place = member->place;
    if (place->type->kind == TYPE_POINTER)
      list_add(guesser->pointers, member);
    if (!type_is_integral(place->type) || !member->matters || guesser->numbers->len >= MOST_NUMBERS)
      continue;
    list_add(guesser->numbers, place);
    if (forms_have(guesser->masks, place) && !place->type->is_signed)
      list_add(guesser->numbers,
               expr_unary(arena, EXPR_CAST, place->type, form_shift(arena, place, 1)));
  }
}

void invariants_guess(const Library *library, Family *family) {
  Arena *arena = library->arena;
  Guesser guesser = {library,
                     family,
                     arena,
                     arena_list(arena),
                     arena_list(arena),
                     arena_list(arena),
                     arena_list(arena),
                     arena_list(arena),
                     arena_list(arena),
                     arena_list(arena),
                     arena_string_map(arena)};
  study_code(&guesser);
  g_ptr_array_sort(guesser.constants, by_value);
  sort_members(&guesser);
  FOR_EACH(const Member, member, guesser.pointers)
    guess_pointer(&guesser, member);
  guess_relations(&guesser);
  FOR_EACH(const Expr, number, guesser.numbers)
    FOR_EACH(const Expr, bound, bounds_of(&guesser, number))
      add(&guesser, bound, false);
  FOR_EACH(const Member, member, family->members)
    if (member->place->type->kind == TYPE_ARRAY)
      guess_array(&guesser, member);
  guess_sums(&guesser);
  guess_states(&guesser);
}
