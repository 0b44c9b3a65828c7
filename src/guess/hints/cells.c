// Which cells a function needs set, and which it leaves set: from its body, and from its contract.
#include "analysis/accesses.h"
#include "core/traits.h"
#include "hints/cell_uses.h"
#include "hints/hints.h"
#include "hints/set_forms.h"

enum { MOST_PARTS = 24, DEEPEST_POINTER = 2, MOST_OUTCOMES = 48 };

// From what asks least of a caller to what asks most.
enum { TIER_SURE, TIER_EXACT, TIER_UNGUARDED, TIER_PROMISED, TIER_BLOCK, TIER_TYPE };

typedef struct {
  Arena *arena;
  const Program *program;
  const Function *function;
  Given given;
  const Frame *frame;
  CellUses uses;
  CellGuesses made;
  GPtrArray *outcomes;         // Expr: conditions that often decide whether cells are set
  const Expr *sources_are_set; // of the copies that go through a local; may be NULL
  GPtrArray *tried;            // Expr: the claims that have been given all their conditions
} Guesser;

static void add_guess(const Guesser *guesser, GPtrArray *guesses, CellGuess guess) {
  list_add(guesses, arena_copy(guesser->arena, &guess, sizeof guess));
}

static const Expr *is_set(const Guesser *guesser, const Expr *place) {
  return said_set(guesser->program, guesser->arena, place, NULL);
}

// `claim` on the path of the use, in each of its turns.
static const Expr *on_path(const Guesser *guesser, const CellUse *use, const Label *where,
                           const Expr *claim) {
  Arena *arena = guesser->arena;
  const Expr *condition = use->condition;
  claim =
      implied_by(arena, condition && where ? expr_at(arena, condition, where) : condition, claim);
  for (unsigned i = use->counters->len; i-- > 0;)
    claim = for_all(arena, use->counters->pdata[i], claim);
  return claim;
}

// Whether the analysis has left open that the pointer leads to an unset cell.
static bool is_doubted(const Guesser *guesser, const Expr *root) {
  return guesser->given == GIVEN_ANYTHING || !root || root->kind != EXPR_VARIABLE ||
         root->variable->kind != VARIABLE_PARAMETER || root->variable->may_be_unset;
}

// --- What it needs ---

static bool is_written(const Guesser *guesser, const Expr *root) {
  FOR_EACH(const Expr, location, guesser->frame->locations) {
    if (!root || root->kind != EXPR_VARIABLE || location->kind == EXPR_ANYWHERE ||
        expr_mentions(location, root->variable))
      return true;
  }
  return false;
}

static const Expr *valid_as_initialized(const Expr *expr, void *arena) {
  return expr->kind == EXPR_VALID || expr->kind == EXPR_VALID_READ
             ? expr_unary(arena, EXPR_INITIALIZED, type_boolean(), expr->operands[0])
             : NULL;
}

// The cells that the precondition makes readable through `root`.
static void need_promised(const Guesser *guesser, const void *owner, const Expr *root) {
  const Contract *contract = guesser->function->contract;
  FOR_EACH(const Clause, clause, contract ? contract->requires : NULL) {
    const Expr *claim = conclusion_of(clause->predicate);
    bool is_validity = claim->kind == EXPR_VALID || claim->kind == EXPR_VALID_READ;
    if (is_validity ? expr_equal(pointer_base(claim->operands[0]), root)
                    : root->kind == EXPR_VARIABLE && expr_mentions(claim, root->variable) &&
                          (claim->kind == EXPR_APPLY || claim->kind == EXPR_EXISTS))
      add_guess(guesser, guesser->made.needs,
                (CellGuess){expr_rewrite(guesser->arena, clause->predicate, valid_as_initialized,
                                         guesser->arena),
                            owner, NULL, TIER_PROMISED});
  }
}

// That `place`, which names `binder`, is set wherever `pointer` is valid.
static const Expr *set_where_valid(const Guesser *guesser, const Variable *binder,
                                   const Expr *pointer, const Expr *place) {
  Arena *arena = guesser->arena;
  const Expr *in_block =
      expr_test(arena, EXPR_AND,
                expr_test(arena, EXPR_LESS_EQUAL, expr_small(arena, 0),
                          expr_unary(arena, EXPR_OFFSET, type_integer(), pointer)),
                expr_test(arena, EXPR_LESS_EQUAL,
                          expr_binary(arena, EXPR_ADD, type_integer(),
                                      expr_unary(arena, EXPR_OFFSET, type_integer(), pointer),
                                      expr_small(arena, (long)pointer->type->element->size)),
                          expr_unary(arena, EXPR_BLOCK_LENGTH, type_integer(), pointer)));
  return for_all(arena, binder, implied_by(arena, in_block, is_set(guesser, place)));
}

static void need_block(const Guesser *guesser, const void *owner, const Expr *root) {
  Arena *arena = guesser->arena;
  if (type_is_blind(root->type->element))
    root = expr_unary(arena, EXPR_CAST, type_pointer(arena, &guesser->program->target, type_byte()),
                      root);
  const Variable *index = variable_new(arena, "k", type_integer(), VARIABLE_BOUND, (Range){0});
  const Expr *pointer = expr_binary(arena, EXPR_ADD, root->type, root, expr_variable(arena, index));
  add_guess(
      guesser, guesser->made.needs,
      (CellGuess){set_where_valid(guesser, index, pointer,
                                  expr_unary(arena, EXPR_DEREF, root->type->element, pointer)),
                  owner, NULL, TIER_BLOCK});
}

// The member that `place` reads, in every object that a pointer of its type may point to.
static void need_type(const Guesser *guesser, const void *owner, const Expr *place) {
  Arena *arena = guesser->arena;
  const Expr *whole = place_root(place);
  if (whole->kind == EXPR_VARIABLE || whole->type->kind == TYPE_SET)
    return;
  while (place != whole && place->operands[0] != whole)
    place = place->operands[0];
  const Variable *binder =
      variable_new(arena, "p", whole->operands[0]->type, VARIABLE_BOUND, (Range){0});
  const Expr *pointer = expr_variable(arena, binder);
  const Expr *any = expr_unary(arena, EXPR_DEREF, whole->type, pointer);
  any = place->kind == EXPR_FIELD ? expr_field(arena, any, place->field) : any;
  const Expr *is_live = expr_unary(arena, EXPR_VALID, type_boolean(), pointer);
  add_guess(guesser, guesser->made.needs,
            (CellGuess){for_all(arena, binder, implied_by(arena, is_live, is_set(guesser, any))),
                        owner, NULL, TIER_TYPE});
}

static void need(const Guesser *guesser, const CellUse *use, const void *owner) {
  const Expr *claim = use->predicate ? use->predicate
                      : use->place   ? is_set(guesser, use->place)
                                     : NULL;
  if (claim) {
    bool is_sure =
        owner && use->place && use->owner->kind == STMT_ASSERT && !is_written(guesser, use->root);
    add_guess(guesser, guesser->made.needs,
              (CellGuess){on_path(guesser, use, NULL, claim), owner, use->clause,
                          is_sure ? TIER_SURE : TIER_EXACT});
  }
  if (claim && use->condition && use->counters->len == 0)
    add_guess(guesser, guesser->made.needs, (CellGuess){claim, owner, use->clause, TIER_UNGUARDED});
  if (use->root) {
    need_promised(guesser, owner, use->root);
    need_block(guesser, owner, use->root);
  }
  if (use->written)
    need_type(guesser, owner, use->written);
}

// --- What a contract in CBMC's style says of it ---

// Such contracts name each buffer whole, and their users fill buffers whole.
static bool goes_by_contract(const Guesser *guesser) {
  return guesser->function->speaks_cbmc && guesser->function->contract;
}

static const Expr *parameter_behind(const Expr *pointer) {
  const Expr *base = pointer_base(pointer);
  return base->kind == EXPR_VARIABLE && base->variable->kind == VARIABLE_PARAMETER ? base : NULL;
}

static const Expr *parameter_holding(const Expr *place) {
  const Expr *root = place_root(place);
  return expr_is(root, TRAIT_LVALUE) && root->kind != EXPR_VARIABLE
             ? parameter_behind(root->operands[0])
             : NULL;
}

static bool is_assigned_through(const Guesser *guesser, const Expr *parameter) {
  FOR_EACH(const Expr, location, guesser->frame->locations) {
    const Expr *holder = parameter_holding(location_without_condition(location));
    if (holder && holder->variable == parameter->variable)
      return true;
  }
  return false;
}

static bool may_read_through(const CellUse *use, const Expr *parameter) {
  return use->predicate ? expr_mentions(use->predicate, parameter->variable)
                        : use->root && expr_equal(use->root, parameter);
}

// What a callee needs, or a copy takes, outside all counted loops; else NULL.
static const Expr *stretch_read(const Guesser *guesser, const CellUse *use) {
  if (use->counters->len > 0)
    return NULL;
  return use->place && use->place->type->kind == TYPE_SET ? is_set(guesser, use->place)
                                                          : use->predicate;
}

// The cells of `stretch` but for the single ones that the function writes itself.
static const Expr *without_written(const Guesser *guesser, const Expr *stretch) {
  Arena *arena = guesser->arena;
  const Expr *pointers = stretch->kind == EXPR_INITIALIZED ? stretch->operands[0] : NULL;
  if (!pointers || pointers->kind != EXPR_ADD || pointers->operands[1]->kind != EXPR_RANGE)
    return stretch;
  const Expr *start = pointers->operands[0], *const *ends = pointers->operands[1]->operands;
  const Variable *index = variable_new(arena, "k", type_integer(), VARIABLE_BOUND, (Range){0});
  const Expr *k = expr_variable(arena, index);
  const Expr *inside = expr_test(arena, EXPR_AND, expr_test(arena, EXPR_LESS_EQUAL, ends[0], k),
                                 expr_test(arena, EXPR_LESS_EQUAL, k, ends[1]));
  const Expr *left = inside;
  FOR_EACH(const CellUse, write, guesser->uses.writes) {
    const Expr *place = write->place;
    if (place && place->kind == EXPR_INDEX && place->type->kind != TYPE_SET &&
        write->counters->len == 0 && expr_equal(place->operands[0], start))
      left =
          expr_test(arena, EXPR_AND, left, expr_test(arena, EXPR_NOT_EQUAL, k, place->operands[1]));
  }
  const Expr *cell = expr_binary(arena, EXPR_INDEX, start->type->element, start, k);
  return left == inside ? stretch
                        : for_all(arena, index, implied_by(arena, left, is_set(guesser, cell)));
}

// Whether the read comes before any write that could set its cells.
static bool comes_first(const Guesser *guesser, const CellUse *read, const Expr *parameter) {
  FOR_EACH(const CellUse, write, guesser->uses.writes) {
    if (write->order <= read->order && (!write->root || expr_equal(write->root, parameter)))
      return false;
  }
  return read->counters->len == 0 && (read->place || read->predicate);
}

// An input is needed whole, unless it is only handed on. So is an output, once a read has failed,
// and what is handed on was not enough.
static void need_buffer(const Guesser *guesser, const Expr *guard, const Expr *pointers) {
  const Expr *parameter = parameter_behind(pointers);
  const Expr *whole =
      implied_by(guesser->arena, guard,
                 expr_unary(guesser->arena, EXPR_INITIALIZED, type_boolean(), pointers));
  bool is_input = !is_assigned_through(guesser, parameter), is_handed_on = true;
  FOR_EACH(const CellUse, use, guesser->uses.reads)
    is_handed_on &= !may_read_through(use, parameter) || stretch_read(guesser, use) ||
                    !(use->predicate || use->written);
  FOR_EACH(const CellUse, use, guesser->uses.reads) {
    // A pointer that a helper has returned may lead into any input.
    if (is_input && use->owner && !use->root && !use->predicate)
      add_guess(guesser, guesser->made.needs, (CellGuess){whole, use->owner, NULL, TIER_PROMISED});
    if (!may_read_through(use, parameter))
      continue;
    const Expr *stretch = stretch_read(guesser, use);
    bool is_first = comes_first(guesser, use, parameter);
    unsigned tier = (is_input && !is_handed_on) || (is_first && use->owner && !stretch && !is_input)
                        ? TIER_SURE
                    : stretch                        ? TIER_UNGUARDED
                    : use->predicate || use->written ? TIER_EXACT
                    : is_input                       ? TIER_PROMISED
                                                     : TIER_BLOCK;
    add_guess(guesser, guesser->made.needs, (CellGuess){whole, use->owner, use->clause, tier});
    if (stretch && is_input && is_handed_on)
      add_guess(guesser, guesser->made.needs,
                (CellGuess){implied_by(guesser->arena, guard, on_path(guesser, use, NULL, stretch)),
                            NULL, NULL, TIER_SURE});
    else if (stretch && !is_input)
      add_guess(
          guesser, guesser->made.needs,
          (CellGuess){implied_by(guesser->arena, guard,
                                 on_path(guesser, use, NULL, without_written(guesser, stretch))),
                      use->owner, use->clause, is_first && use->owner ? TIER_SURE : TIER_EXACT});
  }
}

// Of each buffer that `predicate` calls valid where `guard`, which may be NULL, holds.
static void need_valid(const Guesser *guesser, const Expr *guard, const Expr *predicate,
                       GPtrArray *covered) {
  Arena *arena = guesser->arena;
  const Expr *const *operands = predicate->operands;
  if (predicate->kind == EXPR_AND) {
    need_valid(guesser, guard, operands[0], covered);
    need_valid(guesser, guard, operands[1], covered);
  } else if (predicate->kind == EXPR_OR || predicate->kind == EXPR_IMPLIES) {
    const Expr *test = predicate->kind == EXPR_OR ? expr_not(arena, operands[0]) : operands[0];
    if (!expr_has_trait(test, TRAIT_READS_BLOCKS))
      need_valid(guesser, guard ? expr_test(arena, EXPR_AND, guard, test) : test, operands[1],
                 covered);
  } else if ((predicate->kind == EXPR_VALID || predicate->kind == EXPR_VALID_READ) &&
             parameter_behind(operands[0])) {
    need_buffer(guesser, guard, operands[0]);
    list_add(covered, parameter_behind(operands[0]));
  }
}

// Returns the parameters that it has dealt with.
static GPtrArray *need_buffers(const Guesser *guesser) {
  Arena *arena = guesser->arena;
  GPtrArray *covered = arena_list(arena);
  FOR_EACH(const Clause, clause, guesser->function->contract->requires) {
    need_valid(guesser, NULL, clause->predicate, covered);
    const GPtrArray *reads = conclusion_reads(arena, clause->predicate);
    FOR_EACH(const Expr, read, reads) {
      const Expr *holder = parameter_holding(read);
      if (holder && is_assigned_through(guesser, holder))
        add_guess(guesser, guesser->made.needs,
                  (CellGuess){with_conclusion(arena, clause->predicate, is_set(guesser, read)),
                              NULL, NULL, TIER_SURE});
    }
  }
  return covered;
}

static bool is_covered(const GPtrArray *parameters, const CellUse *use) {
  FOR_EACH(const Expr, parameter, parameters) {
    if (may_read_through(use, parameter))
      return true;
  }
  return false;
}

// --- What it sets ---

static gboolean is_same_expr(const void *a, const void *b) {
  return expr_equal(a, b);
}

// False if the claim has been made already.
static bool claim_once(const Guesser *guesser, const Expr *claim) {
  if (g_ptr_array_find_with_equal_func(guesser->tried, claim, is_same_expr, NULL))
    return false;
  list_add(guesser->tried, claim);
  add_guess(guesser, guesser->made.sets, (CellGuess){claim, claim, NULL, 0});
  return true;
}

static void claim_by_outcome(const Guesser *guesser, const Expr *claim) {
  if (!claim_once(guesser, claim) || guesser->tried->len > MOST_OUTCOMES)
    return;
  const Expr *copied =
      guesser->sources_are_set ? implied_by(guesser->arena, guesser->sources_are_set, claim) : NULL;
  if (copied)
    add_guess(guesser, guesser->made.sets, (CellGuess){copied, claim, NULL, 1});
  FOR_EACH(const Expr, outcome, guesser->outcomes) {
    const Expr *claims[] = {claim, copied};
    for (unsigned i = 0; i < G_N_ELEMENTS(claims) && claims[i]; i++)
      add_guess(guesser, guesser->made.sets,
                (CellGuess){implied_by(guesser->arena, outcome, claims[i]), claim, NULL, 1});
  }
}

// Its members down to scalars and arrays, unless they are many.
static void split(Arena *arena, const Expr *place, GPtrArray *parts) {
  if (place->type->kind != TYPE_STRUCT ||
      parts->len + list_length(place->type->fields) > MOST_PARTS) {
    list_add(parts, place);
    return;
  }
  FOR_EACH(const Field, field, place->type->fields)
    split(arena, expr_field(arena, place, field), parts);
}

static GPtrArray *parts_of(const Guesser *guesser, const Expr *place) {
  GPtrArray *parts = arena_list(guesser->arena);
  split(guesser->arena, place, parts);
  return parts;
}

static const Expr *ends_set(const Guesser *guesser, const Expr *place) {
  return said_set(guesser->program, guesser->arena, place, label_pre());
}

// That the cells are set up to the result plus `shift`.
static const Expr *counted_cells(const Guesser *guesser, const Expr *root, long shift) {
  Arena *arena = guesser->arena;
  const Expr *last = expr_variable(arena, guesser->function->result);
  if (shift != 0)
    last = expr_binary(arena, EXPR_SUBTRACT, type_integer(), last, expr_small(arena, -shift));
  const Expr *range =
      expr_binary(arena, EXPR_RANGE, type_container(arena, TYPE_SET, type_integer()),
                  expr_small(arena, 0), last);
  return ends_set(guesser,
                  expr_binary(arena, EXPR_INDEX,
                              type_container(arena, TYPE_SET, root->type->element), root, range));
}

// A function that returns a count has often set that many, and a terminator.
static void claim_counted(const Guesser *guesser, const Expr *root) {
  const Variable *result = guesser->function->result;
  if (!root || !result || result->type->kind != TYPE_INT || type_is_blind(root->type->element))
    return;
  claim_once(guesser, counted_cells(guesser, root, 0));
  claim_once(guesser, counted_cells(guesser, root, -1));
}

static void claim_written(const Guesser *guesser, const CellUse *use) {
  if (!is_doubted(guesser, use->root))
    return;
  if (!use->place || use->counters->len > 0)
    claim_counted(guesser, use->root);
  const Variable *variable = use->place ? place_variable(use->place) : NULL;
  if (!use->place || (variable && (variable->kind != VARIABLE_GLOBAL || !variable->in_memory)))
    return;
  const GPtrArray *parts = parts_of(guesser, use->place);
  const GPtrArray *sources = use->source ? parts_of(guesser, use->source) : NULL;
  for (unsigned i = 0; i < parts->len; i++) {
    const Expr *claim = ends_set(guesser, parts->pdata[i]);
    if (sources)
      claim = implied_by(guesser->arena,
                         expr_at(guesser->arena, is_set(guesser, sources->pdata[i]), label_pre()),
                         claim);
    claim_by_outcome(guesser,
                     use->counters->len > 0 ? on_path(guesser, use, label_pre(), claim) : claim);
    if (use->condition && use->counters->len == 0)
      add_guess(guesser, guesser->made.sets,
                (CellGuess){on_path(guesser, use, label_pre(), claim), claim, NULL, 0});
  }
}

// The members of a result, or of what it points to, and what those point to in turn.
static void claim_handed_out(const Guesser *guesser, const Expr *value, const Expr *premise,
                             unsigned depth) {
  Arena *arena = guesser->arena;
  const GPtrArray *parts = parts_of(guesser, value);
  FOR_EACH(const Expr, part, parts) {
    if (part->kind != EXPR_VARIABLE)
      claim_by_outcome(guesser, implied_by(arena, premise, is_set(guesser, part)));
    const Type *pointee = part->type->kind == TYPE_POINTER ? part->type->element : NULL;
    if (!pointee || type_is_blind(pointee) || pointee->kind == TYPE_FUNCTION ||
        depth == DEEPEST_POINTER || !guesser->function->interface->effects.allocates)
      continue;
    const Expr *is_there = expr_unary(arena, EXPR_CAST, type_boolean(), part);
    is_there = premise ? expr_test(arena, EXPR_AND, premise, is_there) : is_there;
    claim_handed_out(guesser, expr_unary(arena, EXPR_DEREF, pointee, part), is_there, depth + 1);
    const Variable *index = variable_new(arena, "k", type_integer(), VARIABLE_BOUND, (Range){0});
    const Expr *each = expr_binary(arena, EXPR_ADD, part->type, part, expr_variable(arena, index));
    if (!type_is_aggregate(pointee))
      claim_once(guesser,
                 implied_by(arena, is_there,
                            set_where_valid(guesser, index, each,
                                            expr_unary(arena, EXPR_DEREF, pointee, each))));
  }
}

static bool is_doubted_place(const Guesser *guesser, const Expr *place) {
  const Expr *root = place_root(place);
  return expr_is(root, TRAIT_LVALUE) && root->kind != EXPR_VARIABLE &&
         is_doubted(guesser, pointer_base(root->operands[0]));
}

// A slice of bytes, as the cells that its pointer's type has there.
static const Expr *with_typed_cells(const Guesser *guesser, const Expr *location) {
  Arena *arena = guesser->arena;
  if (location->kind != EXPR_INDEX || expr_member_type(location)->kind != TYPE_VOID ||
      location->operands[1]->kind != EXPR_RANGE || !location->operands[1]->operands[1])
    return location;
  const Expr *pointer = pointer_before_void(location->operands[0]), *bytes = location->operands[1];
  const Type *cell = uniform_cell(pointer->type->element);
  if (!cell || !bytes->operands[0])
    return location;
  const Expr *ends[2];
  for (unsigned i = 0; i < G_N_ELEMENTS(ends); i++)
    ends[i] = expr_binary(arena, EXPR_EUCLIDEAN_DIVIDE, type_integer(), bytes->operands[i],
                          expr_small(arena, (long)cell->size));
  return expr_binary(
      arena, EXPR_INDEX, type_container(arena, TYPE_SET, cell),
      expr_unary(arena, EXPR_CAST, type_pointer(arena, &guesser->program->target, cell), pointer),
      expr_binary(arena, EXPR_RANGE, bytes->type, ends[0], ends[1]));
}

static void claim_parts(const Guesser *guesser, const Expr *premise, const Expr *location) {
  const GPtrArray *parts = parts_of(guesser, location);
  FOR_EACH(const Expr, part, parts)
    claim_by_outcome(guesser, implied_by(guesser->arena, premise, ends_set(guesser, part)));
}

// The first claim that names the parameter, or NULL.
static const Expr *claim_about(const Guesser *guesser, const Expr *parameter) {
  FOR_EACH(const CellGuess, guess, guesser->made.sets) {
    if (guess->tier == 0 && expr_mentions(guess->predicate, parameter->variable))
      return guess->predicate;
  }
  return NULL;
}

// What may hold of a buffer that is not filled whole: always, or on success.
static void claim_piece(const Guesser *guesser, const Expr *whole, const Expr *claim) {
  Arena *arena = guesser->arena;
  const Variable *result = guesser->function->result;
  if (g_ptr_array_find_with_equal_func(guesser->tried, claim, is_same_expr, NULL))
    return;
  list_add(guesser->tried, claim);
  if (result && result->type->kind == TYPE_INT && result->type->is_signed)
    claim = implied_by(
        arena, expr_test(arena, EXPR_EQUAL, expr_variable(arena, result), expr_small(arena, 0)),
        claim);
  add_guess(guesser, guesser->made.sets, (CellGuess){claim, whole, NULL, 1});
}

static void claim_pieces(const Guesser *guesser, const Expr *parameter) {
  const Expr *whole = claim_about(guesser, parameter);
  const Variable *result = guesser->function->result;
  bool may_count = result && result->type->kind == TYPE_INT && !result->type->is_signed &&
                   uniform_cell(parameter->type->element) == parameter->type->element;
  FOR_EACH(const CellUse, use, may_count ? guesser->uses.returns : NULL) {
    if (use->counters->len == 0)
      claim_piece(guesser, whole,
                  on_path(guesser, use, label_pre(), counted_cells(guesser, parameter, -1)));
  }
  const GPtrArray *sources[] = {guesser->uses.pieces, guesser->uses.writes};
  for (unsigned i = 0; i < G_N_ELEMENTS(sources); i++) {
    FOR_EACH(const CellUse, use, sources[i]) {
      if (use->place && use->place->type->kind == TYPE_SET && expr_equal(use->root, parameter) &&
          (i == 0 || use->owner->kind != STMT_CALL))
        claim_piece(guesser, whole,
                    on_path(guesser, use, label_pre(), ends_set(guesser, use->place)));
    }
  }
}

static void claim_promised(const Guesser *guesser, const Contract *contract) {
  Arena *arena = guesser->arena;
  FOR_EACH(const Frame, frame, contract->assigns) {
    FOR_EACH(const Expr, location, frame->locations) {
      const Expr *premise = frame->condition ? expr_at(arena, frame->condition, label_pre()) : NULL;
      if (location != location_without_condition(location))
        premise = expr_at(arena, location->operands[1], label_pre());
      location = with_typed_cells(guesser, location_without_condition(location));
      if (!is_doubted_place(guesser, location) ||
          (location->type->kind == TYPE_STRUCT && !goes_by_contract(guesser)))
        continue;
      claim_parts(guesser, premise, location);
      if (goes_by_contract(guesser) && parameter_holding(location))
        claim_pieces(guesser, parameter_holding(location));
    }
  }
  // A postcondition that says what a cell holds surely means that it is set.
  FOR_EACH(const Clause, clause, contract->ensures) {
    const GPtrArray *reads = conclusion_reads(arena, clause->predicate);
    FOR_EACH(const Expr, read, reads) {
      const Expr *claim = with_conclusion(arena, clause->predicate, is_set(guesser, read));
      const Expr *holder = goes_by_contract(guesser) ? parameter_holding(read) : NULL;
      const Expr *whole = holder ? claim_about(guesser, holder) : NULL;
      if (whole && !g_ptr_array_find_with_equal_func(guesser->tried, claim, is_same_expr, NULL)) {
        list_add(guesser->tried, claim);
        add_guess(guesser, guesser->made.sets, (CellGuess){claim, whole, NULL, 1});
      } else if (!holder && is_doubted_place(guesser, read)) {
        claim_once(guesser, claim);
      }
    }
  }
}

static void find_outcomes(const Guesser *guesser) {
  Arena *arena = guesser->arena;
  const Variable *result = guesser->function->result;
  FOR_EACH(const Expr, condition, guesser->uses.conditions)
    list_add(guesser->outcomes, expr_at(arena, condition, label_pre()));
  if (!result || (result->type->kind != TYPE_INT && result->type->kind != TYPE_POINTER))
    return;
  const Expr *value = expr_variable(arena, result), *zero = expr_small(arena, 0);
  const Expr *is_true = expr_unary(arena, EXPR_CAST, type_boolean(), value);
  list_add(guesser->outcomes, is_true);
  list_add(guesser->outcomes, expr_not(arena, is_true));
  if (result->type->is_signed) {
    list_add(guesser->outcomes, expr_test(arena, EXPR_GREATER_EQUAL, value, zero));
    list_add(guesser->outcomes, expr_test(arena, EXPR_GREATER, value, zero));
  }
}

CellGuesses guess_cells(Arena *arena, const CellQuestion *question) {
  const Function *function = question->function;
  Guesser guesser = {arena,
                     question->program,
                     function,
                     question->given,
                     frames_of_function(frames_new(arena, question->program), function),
                     cell_uses_find(arena, question),
                     {arena_list(arena), arena_list(arena)},
                     arena_list(arena),
                     .tried = arena_list(arena)};
  const GPtrArray *covered =
      question->given != GIVEN_SET && goes_by_contract(&guesser) ? need_buffers(&guesser) : NULL;
  FOR_EACH(const CellUse, use, question->given != GIVEN_SET ? guesser.uses.reads : NULL) {
    if (!is_covered(covered, use))
      need(&guesser, use, use->owner);
  }
  FOR_EACH(const CellUse, use, question->given != GIVEN_SET ? guesser.uses.unnamed_sources : NULL) {
    if (is_covered(covered, use))
      continue;
    need(&guesser, use, function);
    if (!use->place || use->counters->len > 0)
      continue;
    const Expr *is_source_set = expr_at(arena, is_set(&guesser, use->place), label_pre());
    guesser.sources_are_set =
        guesser.sources_are_set ? expr_test(arena, EXPR_AND, guesser.sources_are_set, is_source_set)
                                : is_source_set;
  }
  find_outcomes(&guesser);
  FOR_EACH(const CellUse, use, guesser.uses.writes) {
    if (!is_covered(covered, use))
      claim_written(&guesser, use);
  }
  if (function->result)
    claim_handed_out(&guesser, expr_variable(arena, function->result), NULL, 0);
  FOR_EACH(const CellUse, use,
           function->interface->effects.allocates ? guesser.uses.writes : NULL) {
    if (use->place && use->counters->len == 0 && use->place->type->kind == TYPE_POINTER)
      claim_handed_out(&guesser, use->place, NULL, 0);
  }
  if (function->contract)
    claim_promised(&guesser, function->contract);
  return guesser.made;
}
