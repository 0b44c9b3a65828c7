#include "hints/spans.h"

#include "analysis/accesses.h"
#include "analysis/frames.h"
#include "core/traits.h"
#include "hints/cell_uses.h"
#include "hints/set_forms.h"

enum { DEEPEST_CALL = 3, LARGEST_FACTOR = 1 << 20 };

// An address or an index, as `step` * the counter + `shift` + what the loop leaves alone.
typedef struct {
  const Variable *counter;
  long step, shift;
  bool is_crooked;
} Line;

typedef struct {
  const Expr *first; // points to the first cell that a turn writes
  long width;        // in bytes; 0 if it is not known
  Line line;         // in bytes
} Span;

typedef struct {
  Arena *arena;
  const LoopQuestion *question;
  GHashTable *values;  // Variable to the Expr that a turn first gives it
  GHashTable *changed; // Variable: all that the loop assigns
  GPtrArray *counters; // Variable: those whose new value comes from their old one
  GPtrArray *writes;   // Span: with no line yet
  unsigned depth;
  bool is_in_inner_loop;
} Turn;

// --- What one turn writes ---

static const Expr *expanded(const Turn *turn, const Expr *expr) {
  return expr_substitute(turn->arena, expr, turn->values);
}

static bool is_small(const Expr *expr) {
  return expr->kind == EXPR_INTEGER && mpz_cmpabs_ui(expr->integer, LARGEST_FACTOR) < 0;
}

static void add_pointer(const Turn *turn, const Expr *pointer, long width) {
  Arena *arena = turn->arena;
  pointer = pointer_before_void(pointer);
  const Type *cell = uniform_cell(pointer->type->element);
  if (!cell)
    return;
  Span span = {expr_unary(arena, EXPR_CAST,
                          type_pointer(arena, &turn->question->program->target, cell), pointer),
               .width = turn->is_in_inner_loop ? 0 : width};
  list_add(turn->writes, arena_copy(arena, &span, sizeof span));
}

static void add_place(const Turn *turn, const Expr *place) {
  Arena *arena = turn->arena;
  long width = (long)place->type->size;
  if (place->kind == EXPR_INDEX && place->operands[1]->kind == EXPR_RANGE &&
      place->operands[0]->type->kind != TYPE_SET) {
    const Expr *whole = expanded(turn, place->operands[0]);
    if (place->type->element->kind == TYPE_VOID) {
      add_pointer(turn, whole, 0);
      return;
    }
    const Expr *low = place->operands[1]->operands[0], *high = place->operands[1]->operands[1];
    width = low && high && is_small(low) && is_small(high)
                ? (mpz_get_si(high->integer) - mpz_get_si(low->integer) + 1) *
                      (long)place->type->element->size
                : 0;
    place = expr_binary(arena, EXPR_INDEX, place->type->element, place->operands[0],
                        low ? low : expr_small(arena, 0));
  }
  const Variable *variable = expr_is(place, TRAIT_LVALUE) ? place_variable(place) : NULL;
  if (expr_is(place, TRAIT_LVALUE) && place->type->kind != TYPE_SET &&
      (!variable || variable->in_memory) &&
      !(place->kind == EXPR_FIELD && place->field->is_bit_field))
    add_pointer(turn,
                expr_unary(arena, EXPR_ADDRESS,
                           type_pointer(arena, &turn->question->program->target, place->type),
                           expanded(turn, place)),
                width);
}

static void assign(const Turn *turn, const Variable *variable, const Expr *value) {
  bool moves_argument =
      turn->depth > 0 && !turn->is_in_inner_loop && variable->kind == VARIABLE_PARAMETER;
  if ((!g_hash_table_add(turn->changed, (void *)variable) && !moves_argument) || !value)
    return;
  value = expanded(turn, value);
  if (expr_mentions(value, variable))
    list_add(turn->counters, variable);
  else
    g_hash_table_insert(turn->values, (void *)variable, (void *)value);
}

static bool follow(const Stmt *stmt, void *data);

// Whether a number may tell it which part of its frame to write.
static bool may_write_part(const Stmt *call) {
  const Function *callee = call->callee;
  const Frame *frame = callee->contract ? frames_unconditional(callee->contract->assigns) : NULL;
  for (unsigned i = 0; frame && i < callee->parameters->len && i < list_length(call->arguments);
       i++) {
    const Variable *parameter = callee->parameters->pdata[i];
    bool is_free = type_is_integral(parameter->type) &&
                   expr_contains(call->arguments->pdata[i], EXPR_VARIABLE);
    FOR_EACH(const Expr, location, frame->locations)
      is_free &= !expr_mentions(location, parameter);
    if (is_free)
      return !function_is_opaque(callee);
  }
  return false;
}

static void follow_call(Turn *turn, const Stmt *call) {
  const Function *callee = call->callee;
  if (callee->is_recursive || turn->depth == DEEPEST_CALL)
    return;
  for (unsigned i = 0; i < callee->parameters->len && i < list_length(call->arguments); i++)
    g_hash_table_insert(turn->values, callee->parameters->pdata[i],
                        (void *)expanded(turn, call->arguments->pdata[i]));
  FOR_EACH(const Frame, frame, callee->contract ? callee->contract->assigns : NULL) {
    FOR_EACH(const Expr, location, frame->locations)
      add_place(turn, location);
  }
  turn->depth++;
  stmt_walk(function_is_inlined(callee) || may_write_part(call) ? callee->body : NULL, follow,
            turn);
  turn->depth--;
}

static bool follow(const Stmt *stmt, void *data) {
  Turn *turn = data;
  const Expr *target = stmt->kind == STMT_UNSET ? NULL : stmt->target;
  if (stmt->loop && stmt != turn->question->loop && !turn->is_in_inner_loop) {
    turn->is_in_inner_loop = true;
    stmt_walk(stmt->body, follow, turn);
    turn->is_in_inner_loop = false;
    return false;
  }
  if (stmt->kind == STMT_CALL)
    follow_call(turn, stmt);
  if (stmt->kind == STMT_COPY || stmt->kind == STMT_FILL) {
    const Expr *bytes = expanded(turn, stmt->arguments->pdata[2]);
    add_pointer(turn, expanded(turn, stmt->arguments->pdata[0]),
                is_small(bytes) ? mpz_get_si(bytes->integer) : 0);
  }
  if (target && target->kind == EXPR_VARIABLE && !target->variable->in_memory)
    assign(turn, target->variable, stmt->kind == STMT_ASSIGN ? stmt->value : NULL);
  else if (target)
    add_place(turn, target);
  FOR_EACH(Variable, local, stmt->locals) {
    if (local->in_memory)
      g_hash_table_add(turn->changed, local);
  }
  return true;
}

// --- How an address moves ---

typedef struct {
  const Turn *turn;
  bool is_found;
} Search;

static bool find_changed(const Expr *expr, void *data) {
  Search *search = data;
  search->is_found |=
      expr->kind == EXPR_VARIABLE && g_hash_table_contains(search->turn->changed, expr->variable);
  return true;
}

static long stride_of(const Expr *expr) {
  return expr->type->kind == TYPE_POINTER ? (long)expr->type->element->size : 1;
}

// Adds `factor` times the value of `expr`, or with `is_place` times its address.
static void trace(const Turn *turn, Line *line, const Expr *expr, long factor, bool is_place) {
  const Expr *const *parts = expr->operands;
  if (labs(factor) > LARGEST_FACTOR) {
    line->is_crooked = true;
  } else if (is_place && expr->kind == EXPR_FIELD) {
    long step = line->step;
    trace(turn, line, parts[0], factor, true);
    line->shift += (long)expr->field->offset;
    line->is_crooked |= line->step != step && parts[0]->type->fields->len > 1;
  } else if (is_place && expr->kind == EXPR_INDEX) {
    trace(turn, line, parts[0], factor, parts[0]->type->kind == TYPE_ARRAY);
    trace(turn, line, parts[1], (long)expr->type->size, false);
  } else if (is_place && expr->kind == EXPR_DEREF) {
    trace(turn, line, parts[0], factor, false);
  } else if (expr->kind == EXPR_ADDRESS || expr->kind == EXPR_CAST) {
    trace(turn, line, parts[0], factor,
          expr->kind == EXPR_ADDRESS || parts[0]->type->kind == TYPE_ARRAY);
  } else if (expr->kind == EXPR_ADD || expr->kind == EXPR_SUBTRACT) {
    trace(turn, line, parts[0], factor, false);
    trace(turn, line, parts[1], (expr->kind == EXPR_ADD ? factor : -factor) * stride_of(expr),
          false);
  } else if (expr->kind == EXPR_MULTIPLY && (is_small(parts[0]) || is_small(parts[1]))) {
    bool is_left = is_small(parts[0]);
    trace(turn, line, parts[is_left], factor * mpz_get_si(parts[!is_left]->integer), false);
  } else if (is_small(expr)) {
    line->shift += factor * mpz_get_si(expr->integer);
  } else if (expr->kind == EXPR_VARIABLE &&
             g_ptr_array_find(turn->counters, expr->variable, NULL)) {
    line->is_crooked |= line->counter && line->counter != expr->variable;
    line->counter = expr->variable;
    line->step += factor * stride_of(expr);
  } else {
    Search search = {turn, false};
    expr_walk(expr, find_changed, &search);
    line->is_crooked |= search.is_found;
  }
}

// The writes of one turn to one array make one span, which starts with the lowest.
static void add_span(const Turn *turn, GPtrArray *spans, Span span) {
  const Expr *pointer = span.first;
  trace(turn, &span.line, pointer, 1, false);
  if (span.line.is_crooked || span.line.step <= 0 || span.line.step % stride_of(pointer) != 0)
    return;
  FOR_EACH(Span, known, spans) {
    if (known->line.counter == span.line.counter && known->line.step == span.line.step &&
        labs(known->line.shift - span.line.shift) < span.line.step &&
        expr_equal(pointer_base(known->first), pointer_base(pointer))) {
      long end = MAX(span.line.shift + span.width, known->line.shift + known->width);
      bool is_measured = span.width > 0 && known->width > 0;
      *known = span.line.shift < known->line.shift ? span : *known;
      known->width = is_measured ? end - known->line.shift : 0;
      return;
    }
  }
  list_add(spans, arena_copy(turn->arena, &span, sizeof span));
}

static const Expr *new_index(Arena *arena) {
  return expr_variable(arena, variable_new(arena, "k", type_integer(), VARIABLE_BOUND, (Range){0}));
}

static const Expr *for_all_below(Arena *arena, const Expr *index, const Expr *count,
                                 const Expr *claim) {
  const Expr *inside =
      expr_test(arena, EXPR_AND, expr_test(arena, EXPR_LESS_EQUAL, expr_small(arena, 0), index),
                expr_test(arena, EXPR_LESS, index, count));
  return for_all(arena, index->variable, implied_by(arena, inside, claim));
}

// A span that is narrower than the step leaves gaps.
static SetGuess guess_of(const Turn *turn, const Span *span) {
  Arena *arena = turn->arena;
  const Type *integer = type_integer(), *cell = span->first->type->element;
  const Expr *now = expr_variable(arena, span->line.counter);
  const Label *entry = turn->question->loop->loop->entry;
  const Expr *turns = expr_binary(arena, EXPR_SUBTRACT, integer, now, expr_at(arena, now, entry));
  const Expr *step = expr_small(arena, span->line.step / stride_of(span->first));
  bool has_gaps = span->width > 0 && span->width < span->line.step;
  const Expr *row = new_index(arena), *k = new_index(arena);
  const Expr *rows = expr_binary(arena, EXPR_MULTIPLY, integer, step, has_gaps ? row : turns);
  const Expr *is_set =
      expr_unary(arena, EXPR_IS_SET, type_boolean(),
                 expr_binary(arena, EXPR_INDEX, cell, expr_at(arena, span->first, entry),
                             has_gaps ? expr_binary(arena, EXPR_ADD, integer, rows, k) : k));
  const Expr *claim = for_all_below(
      arena, k, has_gaps ? expr_small(arena, span->width / stride_of(span->first)) : rows, is_set);
  return (SetGuess){has_gaps ? for_all_below(arena, row, turns, claim) : claim,
                    expr_unary(arena, EXPR_DEREF, cell, span->first), NULL};
}

GPtrArray *guess_spans(Arena *arena, const LoopQuestion *question) {
  Turn turn = {arena,
               question,
               arena_pointer_map(arena),
               arena_pointer_map(arena),
               arena_list(arena),
               arena_list(arena),
               .depth = 0};
  stmt_walk(question->loop, follow, &turn);
  GPtrArray *spans = arena_list(arena), *guesses = arena_list(arena);
  FOR_EACH(const Span, write, turn.writes)
    add_span(&turn, spans, *write);
  FOR_EACH(const Span, span, spans) {
    SetGuess guess = guess_of(&turn, span);
    list_add(guesses, arena_copy(arena, &guess, sizeof guess));
  }
  return guesses;
}
