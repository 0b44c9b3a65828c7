#include "encode/ledger.h"

#include "analysis/disguises.h"
#include "core/traits.h"
#include "encode/internal.h"

enum { SPELLED_OUT_ELEMENTS = 16 };

// A block, in the executions where `guard` holds.
typedef struct {
  Term guard, block;
  const Type *type;
} Entry;

// A cell that holds a pointer.
typedef struct {
  Term guard;
  Address address;
  const Type *type;
} Link;

struct Ledger {
  Encoder *encoder;
  GPtrArray *roots, *owed; // Entry
  GPtrArray *damaged;      // Entry: received blocks that lost a link; a NULL block is any
  GPtrArray *plain;        // Entry: blocks made since the last stranger
  GPtrArray *erased;       // Entry: pointers to `type` that were converted to another
  GPtrArray *links;        // Link
  GPtrArray *globals;      // Variable: the plain ones that were assigned
  Term element;            // stands for each index of an array at once
  Term is_blind;           // a link may have gone unseen
  bool has_strangers, has_automatic_links, trusts_types;
};

static void enter(Ledger *ledger, GPtrArray *entries, Term guard, Term block, const Type *type) {
  if (guard->kind != TERM_FALSE && block != number(ledger->encoder, 0))
    list_add(entries,
             arena_copy(ledger->encoder->arena, &(Entry){guard, block, type}, sizeof(Entry)));
}

static bool holds_pointer(const Ledger *ledger, const Type *type) {
  return !type_is_blind(type) && type_holds_pointer(ledger->encoder->program, type);
}

// The indexes that stand for all elements of the array.
static GPtrArray *indexes_of(const Ledger *ledger, const Type *array, Term *guard) {
  Encoder *encoder = ledger->encoder;
  GPtrArray *indexes = arena_list(encoder->arena);
  bool is_short = array->length >= 0 && array->length <= SPELLED_OUT_ELEMENTS;
  for (long i = 0; is_short && i < array->length; i++)
    list_add(indexes, number(encoder, i));
  if (is_short)
    return indexes;
  Term index = fresh_integer(encoder, "k");
  *guard = term_and(*guard, term_less_equal(number(encoder, 0), index));
  if (array->length >= 0)
    *guard = term_and(*guard, term_less(index, number(encoder, array->length)));
  list_add(indexes, index);
  return indexes;
}

static void enter_value(Ledger *ledger, GPtrArray *entries, Term guard, Value value) {
  const Type *type = value.type;
  if (!type || !holds_pointer(ledger, type))
    return;
  if (type->kind == TYPE_POINTER) {
    enter(ledger, entries, value.set ? term_and(guard, value.set[0]) : guard, value.parts[0], NULL);
  } else if (type->is_union) {
    if (entries == ledger->owed)
      ledger->is_blind = term_or(ledger->is_blind, guard);
  } else if (type->kind == TYPE_ARRAY) {
    const GPtrArray *indexes = indexes_of(ledger, type, &guard);
    FOR_EACH(TermNode, index, indexes)
      enter_value(ledger, entries, guard, value_element(ledger->encoder, value, index));
  } else {
    FOR_EACH(const Field, field, type->fields)
      enter_value(ledger, entries, guard, value_field(ledger->encoder, value, field));
  }
}

Ledger *ledger_new(Encoder *encoder, const GPtrArray *arguments) {
  Arena *arena = encoder->arena;
  Ledger *ledger = ARENA_NEW(arena, Ledger);
  *ledger = (Ledger){.encoder = encoder,
                     .roots = arena_list(arena),
                     .owed = arena_list(arena),
                     .damaged = arena_list(arena),
                     .plain = arena_list(arena),
                     .erased = arena_list(arena),
                     .links = arena_list(arena),
                     .globals = arena_list(arena),
                     .element = fresh_integer(encoder, "k"),
                     .is_blind = truth(encoder, false)};
  FOR_EACH(const Value, argument, arguments)
    enter_value(ledger, ledger->roots, truth(encoder, true), *argument);
  return ledger;
}

void ledger_owe(Ledger *ledger, Term guard, Value value) {
  enter_value(ledger, ledger->owed, guard, value);
}

// --- Statements ---

// Adds a Link for each pointer in the object.
static void find_links(Ledger *ledger, Link object, GPtrArray *links) {
  Encoder *encoder = ledger->encoder;
  const Type *type = object.type;
  if (object.guard->kind == TERM_FALSE || !holds_pointer(ledger, type))
    return;
  if (type->kind == TYPE_POINTER)
    list_add(links, arena_copy(encoder->arena, &object, sizeof object));
  const GPtrArray *indexes =
      type->kind == TYPE_ARRAY ? indexes_of(ledger, type, &object.guard) : NULL;
  FOR_EACH(TermNode, index, indexes)
    find_links(ledger,
               (Link){object.guard,
                      address_plus(object.address, scaled(index, type->element->size)),
                      type->element},
               links);
  FOR_EACH(const Field, field, type->fields)
    find_links(ledger,
               (Link){object.guard, address_of_field(encoder, object.address, field), field->type},
               links);
}

static Term is_among(const Ledger *ledger, const GPtrArray *entries, Term block) {
  Term any = truth(ledger->encoder, false);
  FOR_EACH(const Entry, entry, entries)
    any = term_or(any, term_and(entry->guard, term_equal(entry->block, block)));
  return any;
}

// Whether the block may hold a link that the function's own statements did not store.
static Term holds_old_links(const Ledger *ledger, const State *state, Term block) {
  Encoder *encoder = ledger->encoder;
  Term is_received = term_less(number(encoder, 0), block);
  if (!ledger->has_strangers)
    return is_received;
  Term is_allocated =
      term_equal(state_block_kind(encoder, state, block), number(encoder, BLOCK_ALLOCATED));
  return term_or(is_received,
                 term_and(is_allocated, term_not(is_among(ledger, ledger->plain, block))));
}

static void lose_links(Ledger *ledger, const State *state, Link object) {
  Encoder *encoder = ledger->encoder;
  g_autoptr(GPtrArray) links = g_ptr_array_new();
  object.guard = term_and(object.guard, holds_old_links(ledger, state, object.address.block));
  find_links(ledger, object, links);
  FOR_EACH(const Link, link, links) {
    Value old = encode_load(encoder, state, link->address, link->type, true);
    ledger_owe(ledger, link->guard, old);
    enter(ledger, ledger->damaged,
          term_and(link->guard, term_not(term_equal(old.parts[0], number(encoder, 0)))),
          link->address.block, NULL);
  }
}

// Where pointers are bytes, a store of anything else may be over one.
static void note_store(Ledger *ledger, const State *state, Link object, bool is_bulk) {
  Encoder *encoder = ledger->encoder;
  if (heaps_hold_pointers(encoder->byte_heaps) && (is_bulk || object.type->kind != TYPE_POINTER) &&
      (type_heaps(encoder->program, object.type) & encoder->byte_heaps))
    ledger->is_blind =
        term_or(ledger->is_blind,
                term_and(object.guard, holds_old_links(ledger, state, object.address.block)));
  lose_links(ledger, state, object);
  find_links(ledger, object, ledger->links);
}

// Each element that starts in the first `bytes` bytes from the object.
static Link any_element(const Ledger *ledger, Link first, Term bytes) {
  Encoder *encoder = ledger->encoder;
  long count = 0;
  Term start = as_long(bytes, &count) && count <= (long)first.type->size
                   ? number(encoder, 0)
                   : scaled(ledger->element, first.type->size);
  Term is_inside = term_and(term_less_equal(number(encoder, 0), start), term_less(start, bytes));
  return (Link){term_and(first.guard, is_inside), address_plus(first.address, start), first.type};
}

typedef struct {
  const Type *type;
  bool is_found;
} StepSearch;

static bool find_step(const Expr *expr, void *data) {
  StepSearch *search = data;
  const Type *base = expr->kind == EXPR_INDEX || expr->kind == EXPR_ADD
                         ? expr_member_type(expr->operands[0])
                         : NULL;
  search->is_found |= base && base->kind == TYPE_POINTER && type_equal(base->element, search->type);
  return !search->is_found;
}

// Whether a block of this type may hold several: it is no struct, or the code steps through it.
static bool comes_in_arrays(const Encoder *encoder, const Type *type) {
  StepSearch search = {type, type->kind != TYPE_STRUCT};
  const GPtrArray *reached = function_reachable(encoder->arena, encoder->subject);
  FOR_EACH(const Function, function, reached) {
    contract_walk_exprs(function->contract, find_step, &search);
    stmt_walk_exprs(function->body, find_step, &search);
  }
  FOR_EACH(const LogicFunction, function, encoder->applied)
    expr_walk(function->body, find_step, &search);
  return search.is_found;
}

static void lose_block(Ledger *ledger, const State *state, Term guard, Term block,
                       const Type *type) {
  Encoder *encoder = ledger->encoder;
  Link first = {guard, {block, number(encoder, 0), NULL}, type};
  if (holds_pointer(ledger, type))
    lose_links(ledger, state,
               comes_in_arrays(encoder, type)
                   ? any_element(ledger, first, encoder_block_size(encoder, block))
                   : first);
}

static void note_free(Ledger *ledger, Term guard, const State *state, const Expr *pointer) {
  Encoder *encoder = ledger->encoder;
  Term block = encode_in(encoder, scope_of(state), pointer).parts[0];
  ledger->trusts_types |= holds_old_links(ledger, state, block)->kind != TERM_FALSE;
  if (type_may_hide_pointers(encoder->program, pointer->type->element))
    ledger->is_blind =
        term_or(ledger->is_blind, term_and(term_and(guard, holds_old_links(ledger, state, block)),
                                           term_not(is_among(ledger, ledger->erased, block))));
  lose_block(ledger, state, guard, block, pointer->type->element);
  FOR_EACH(const Entry, erased, ledger->erased) {
    if (!type_equal(erased->type, pointer->type->element))
      lose_block(ledger, state,
                 term_and(term_and(guard, erased->guard), term_equal(erased->block, block)), block,
                 erased->type);
  }
}

typedef struct {
  Ledger *ledger;
  Term guard;
  const State *state;
} Survey;

static bool survey_expr(const Expr *expr, void *data) {
  const Survey *survey = data;
  Ledger *ledger = survey->ledger;
  Encoder *encoder = ledger->encoder;
  if (expr->type->kind != TYPE_POINTER)
    return true;
  const Type *from = expr->kind == EXPR_CAST ? expr->operands[0]->type : NULL;
  if (from && from->kind == TYPE_POINTER && holds_pointer(ledger, from->element))
    enter(ledger, ledger->erased, survey->guard,
          encode_in(encoder, scope_of(survey->state), expr->operands[0]).parts[0], from->element);
  Place place = expr_is(expr, TRAIT_LVALUE) ? encode_place(encoder, scope_of(survey->state), expr)
                                            : (Place){0};
  if (place.state)
    find_links(ledger, (Link){survey->guard, place.address, expr->type}, ledger->links);
  return true;
}

static void note_assignment(Ledger *ledger, Term guard, const State *state, const Expr *target) {
  Encoder *encoder = ledger->encoder;
  const Variable *variable = target->kind == EXPR_VARIABLE ? target->variable : NULL;
  if (!variable || variable->in_memory) {
    Address address = encode_place(encoder, scope_of(state), target).address;
    note_store(ledger, state, (Link){guard, address, target->type}, false);
  } else if (variable->kind == VARIABLE_GLOBAL && holds_pointer(ledger, variable->type)) {
    Value old = state_variable(encoder, state, variable);
    ledger_owe(ledger, guard, old);
    if (variable->type->kind == TYPE_POINTER)
      guard = term_and(guard, term_not(term_equal(old.parts[0], number(encoder, 0))));
    enter(ledger, ledger->damaged, guard, NULL, NULL);
    if (!g_ptr_array_find(ledger->globals, variable, NULL))
      list_add(ledger->globals, variable);
  }
}

void ledger_note_statement(Ledger *ledger, Term guard, const State *state, const Stmt *stmt) {
  Encoder *encoder = ledger->encoder;
  Survey survey = {ledger, guard, state};
  if (stmt->kind != STMT_ASSUME)
    expr_walk(stmt->value, survey_expr, &survey);
  FOR_EACH(const Expr, argument, stmt->arguments)
    expr_walk(argument, survey_expr, &survey);
  if (stmt->target && stmt->kind != STMT_UNSET) {
    expr_walk(stmt->target, survey_expr, &survey);
    note_assignment(ledger, guard, state, stmt->target);
  }
  if (stmt->kind == STMT_FREE)
    note_free(ledger, guard, state, stmt->value);
  if (stmt->kind == STMT_CONTRACT && !stmt->body)
    ledger->is_blind = term_or(ledger->is_blind, guard);
  if (stmt->kind == STMT_COPY || stmt->kind == STMT_FILL) {
    const Expr *to = stmt->arguments->pdata[0];
    Link first = {guard, pointer_target(encoder, scope_of(state), to, NULL), to->type->element};
    Term bytes = encode_term(encoder, scope_of(state), stmt->arguments->pdata[2]);
    const Type *whole = stmt_bulk_type(to);
    if (type_is_blind(first.type))
      first.type = type_byte();
    if (!type_equal(whole, first.type) && holds_pointer(ledger, whole))
      ledger->is_blind =
          term_or(ledger->is_blind,
                  term_and(guard, term_less(number_unsigned(encoder, first.type->size), bytes)));
    note_store(ledger, state, any_element(ledger, first, bytes), true);
  }
}

void ledger_note_allocation(Ledger *ledger, Term guard, const State *state, const Stmt *stmt) {
  Term block = encode_in(ledger->encoder, scope_of(state), stmt->target).parts[0];
  if (stmt->is_automatic) {
    ledger->has_automatic_links |= holds_pointer(ledger, stmt->target->type->element);
    return;
  }
  enter(ledger, ledger->owed, guard, block, NULL);
  enter(ledger, ledger->plain, guard, block, NULL);
}

GPtrArray *ledger_locals(Ledger *ledger, const State *state) {
  Encoder *encoder = ledger->encoder;
  GPtrArray *values = arena_list(encoder->arena);
  const GPtrArray *variables = state_variables(encoder, state);
  FOR_EACH(const Variable, variable, variables) {
    if (!variable->in_memory || variable->kind == VARIABLE_GLOBAL ||
        !holds_pointer(ledger, variable->type))
      continue;
    Value value =
        encode_load(encoder, state, state_address(encoder, state, variable), variable->type, true);
    list_add(values, arena_copy(encoder->arena, &value, sizeof value));
  }
  return values;
}

GPtrArray *ledger_note_stranger(Ledger *ledger, Term guard, const State *state) {
  ledger->has_strangers = true;
  FOR_EACH(Entry, entry, ledger->plain)
    entry->guard = term_and(entry->guard, term_not(guard));
  enter(ledger, ledger->damaged, guard, NULL, NULL);
  if (ledger->has_automatic_links)
    ledger->is_blind = term_or(ledger->is_blind, guard);
  return ledger_locals(ledger, state);
}

// --- The balance ---

unsigned ledger_mark(const Ledger *ledger) {
  return ledger->owed->len;
}

bool ledger_trusts_types(const Ledger *ledger) {
  return ledger->trusts_types;
}

// The caller's own variables are roots. And the shortest way to a block takes none of its own
// links, so it is still there if no other block lost one.
static Term is_still_reached(const Ledger *ledger, const State *state, Term block) {
  Encoder *encoder = ledger->encoder;
  Term is_alone = truth(encoder, true);
  FOR_EACH(const Entry, entry, ledger->damaged)
    is_alone =
        term_and(is_alone, term_implies(entry->guard, entry->block ? term_equal(entry->block, block)
                                                                   : truth(encoder, false)));
  Term is_allocated =
      term_equal(state_block_kind(encoder, state, block), number(encoder, BLOCK_ALLOCATED));
  return term_and(term_less(number(encoder, 0), block), term_or(term_not(is_allocated), is_alone));
}

// `reached` is unknown, so the claim is about every set that has the roots and follows the links,
// and hence about the least.
Term ledger_balances(Ledger *ledger, const State *state, unsigned mark, const GPtrArray *holders) {
  Encoder *encoder = ledger->encoder;
  if (ledger->owed->len == 0 && ledger->is_blind->kind == TERM_FALSE)
    return NULL;
  Term reached = term_fresh("reached", sort_array(sort_bool(encoder->terms)));
  Term always = truth(encoder, true);
  GPtrArray *roots = arena_list(encoder->arena), *closed = arena_list(encoder->arena);
  g_ptr_array_extend(roots, ledger->roots, NULL, NULL);
  for (unsigned i = 0; i < mark; i++)
    list_add(roots, ledger->owed->pdata[i]);
  FOR_EACH(const Value, holder, holders)
    enter_value(ledger, roots, always, *holder);
  FOR_EACH(const Variable, global, ledger->globals)
    enter_value(ledger, roots, always, state_variable(encoder, state, global));
  FOR_EACH(const Entry, root, roots)
    list_add(closed, term_implies(root->guard, term_select(reached, root->block)));
  FOR_EACH(const Link, link, ledger->links) {
    Term holder = link->address.block;
    Value target = encode_load(encoder, state, link->address, link->type, true);
    Term counts = term_and(
        term_and(link->guard, target.set ? target.set[0] : always),
        term_and(is_alive(encoder, state, holder),
                 term_or(term_select(reached, holder), is_still_reached(ledger, state, holder))));
    list_add(closed, term_implies(counts, term_select(reached, target.parts[0])));
  }
  GPtrArray *claims = arena_list(encoder->arena);
  for (unsigned i = mark; i < ledger->owed->len; i++) {
    const Entry *owed = ledger->owed->pdata[i];
    Term is_allocated =
        term_equal(state_block_kind(encoder, state, owed->block), number(encoder, BLOCK_ALLOCATED));
    list_add(claims, term_implies(term_and(owed->guard, is_allocated),
                                  term_or(term_select(reached, owed->block),
                                          is_still_reached(ledger, state, owed->block))));
  }
  return term_and(term_not(ledger->is_blind),
                  term_implies(conjunction(encoder, closed), conjunction(encoder, claims)));
}
