#include "front/c/lower/sequence.h"

#include "analysis/accesses.h"
#include "analysis/leaves.h"
#include "core/derivation.h"
#include "core/traits.h"
#include "front/c/link/types.h"
#include "front/c/lower/addressed.h"
#include "front/c/lower/casts.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/schedule.h"
#include "front/c/lower/values.h"

typedef struct {
  const Expr *place;
  Stmt *stmt; // NULL in the operand's result
  bool is_write;
  bool is_nested;   // in a branch, so it may not happen
  bool is_doubtful; // it may not happen, and no statement tells
  const Expr *happened;
  const GPtrArray *fellows; // Use: all of its operand, in order
  const Expr *held;         // its place, by an address taken when it happens
} Use;

typedef struct {
  Arena *arena;
  GPtrArray *uses;
  Use next;
} Gathering;

static void add_use(AccessKind kind, const Expr *place, void *data) {
  const Gathering *gathering = data;
  const Variable *variable = place ? place_variable(place) : NULL;
  if (!place || kind == ACCESS_ADDRESS || (variable && variable->kind == VARIABLE_TEMPORARY))
    return;
  Use *use = arena_copy(gathering->arena, &gathering->next, sizeof *use);
  use->place = place;
  use->fellows = gathering->uses;
  use->is_write = kind == ACCESS_WRITE && !use->stmt->is_synthetic;
  use->is_doubtful &= kind == ACCESS_READ;
  list_add(gathering->uses, use);
}

static bool has_choice(const Expr *value) {
  return value && (expr_contains(value, EXPR_CONDITIONAL) || expr_contains(value, EXPR_AND) ||
                   expr_contains(value, EXPR_OR));
}

static void gather(Gathering *gathering, const Stmt *stmt, bool is_nested) {
  if (!stmt || stmt->kind == STMT_COPY || stmt->kind == STMT_FILL)
    return;
  gathering->next =
      (Use){.stmt = (Stmt *)stmt, .is_nested = is_nested, .is_doubtful = has_choice(stmt->value)};
  FOR_EACH(const Expr, argument, stmt->arguments)
    gathering->next.is_doubtful |= has_choice(argument);
  accesses_of_statement(stmt, &(AccessVisitor){add_use, gathering});
  FOR_EACH(const Stmt, inner, stmt->statements)
    gather(gathering, inner, true);
  gather(gathering, stmt->body, true);
  gather(gathering, stmt->otherwise, true);
}

static GPtrArray *uses_of(Lowering *lowering, const Operand *operand) {
  Gathering gathering = {lowering->arena, .uses = arena_list(lowering->arena)};
  FOR_EACH(const Stmt, stmt, operand->statements)
    gather(&gathering, stmt, false);
  gathering.next = (Use){.is_doubtful = has_choice(operand->result)};
  AccessVisitor visitor = {add_use, &gathering};
  if (operand->is_place)
    accesses_of_location(operand->result, &visitor);
  else
    accesses_of_value(operand->result, &visitor);
  return gathering.uses;
}

static void put_before(Lowering *lowering, Stmt *stmt, const Stmt *first) {
  Stmt *block = stmt_new(lowering->arena, STMT_BLOCK, stmt->range);
  list_add(block->statements, first);
  list_add(block->statements, arena_copy(lowering->arena, stmt, sizeof *stmt));
  *stmt = *block;
}

// A condition, for after the operands.
static const Expr *has_happened(Lowering *lowering, Use *use, unsigned start) {
  // A schedule has taken away the place where a flag could be cleared.
  use->is_doubtful |= use->is_nested && is_scheduling(lowering);
  if (!use->is_nested || is_scheduling(lowering))
    return expr_boolean(lowering->arena, true);
  if (use->happened)
    return use->happened;
  Range range = use->stmt->range;
  const Expr *flag = c_temporary(lowering, c_basic_type(lowering->loader, "_Bool"), range);
  Stmt *marks[2];
  for (long value = 0; value < 2; value++) {
    marks[value] = stmt_assign(lowering->arena, flag, c_small_at(lowering, value, range), range);
    marks[value]->is_synthetic = true;
  }
  g_ptr_array_insert(lowering->out, (int)start, marks[0]);
  put_before(lowering, use->stmt, marks[1]);
  return use->happened = c_as_condition(lowering, flag);
}

static bool is_bit_field(const Expr *place) {
  return place->kind == EXPR_FIELD && place->field->is_bit_field;
}

// A bit-field has no address, so its struct stands for it.
static const Expr *address_of(Lowering *lowering, const Expr *place) {
  place = is_bit_field(place) ? place->operands[0] : place;
  return c_make(lowering, EXPR_ADDRESS, c_pointer_to(lowering->loader, place->type), place->range,
                place, NULL);
}

// Whether they may be two views of the same bytes: under a union, or by a cast.
static bool are_views(Lowering *lowering, const Expr *a, const Expr *b) {
  return are_in_rival_members(a, b) ||
         are_converted_views(address_of(lowering, a), address_of(lowering, b));
}

// Whether `view` may be a byte of the local that `place` lies in.
static bool is_byte_of_local(const Expr *view, const Expr *place) {
  const Variable *variable = place_variable(place);
  return variable && variable->kind != VARIABLE_GLOBAL && type_may_access(view->type, type_void());
}

// Whether C lets them be one object, for all that their types say.
static bool may_share_bytes(Lowering *lowering, const Expr *a, const Expr *b) {
  const Program *program = lowering->loader->program;
  if ((place_lies_in_union(a) && place_lies_in_union(b)) || are_views(lowering, a, b))
    return true;
  if (is_bit_field(a) && is_bit_field(b))
    return a->field == b->field;
  const Expr *bits = is_bit_field(a) ? a : b, *whole = is_bit_field(a) ? b : a;
  if (is_bit_field(bits))
    return type_contains(whole->type, bits->operands[0]->type) || is_byte_of_local(whole, bits);
  const Expr *first = place_without_indexes(a), *second = place_without_indexes(b);
  if (first->kind == EXPR_FIELD && second->kind == EXPR_FIELD && first->field != second->field &&
      !type_is_aggregate(a->type) && !type_is_aggregate(b->type))
    return false;
  return (type_heaps(program, a->type) & type_heaps(program, b->type)) || is_byte_of_local(a, b) ||
         is_byte_of_local(b, a);
}

// The condition that they are two objects, or NULL if that is plain. Where their types differ, it
// is marked to be dropped again unless the analysis finds that they may meet.
static const Expr *are_apart(Lowering *lowering, const Expr *a, const Expr *b) {
  const Variable *mine = place_variable(a), *theirs = place_variable(b);
  if (expr_equal(a, b))
    return expr_boolean(lowering->arena, false);
  if ((mine && theirs && mine != theirs) || places_are_other_members(a, b) ||
      (mine && !variable_is_addressed(lowering, mine)) ||
      (theirs && !variable_is_addressed(lowering, theirs)))
    return NULL;
  Expr *apart = c_make(lowering, EXPR_SEPARATED, type_boolean(), a->range, address_of(lowering, a),
                       address_of(lowering, b));
  apart->is_converted = !may_share_bytes(lowering, a, b);
  // Another member lies beside a bit-field, though it may lie in the struct that stands for it.
  bool is_beside =
      (is_bit_field(a) && place_outermost(b) != b) || (is_bit_field(b) && place_outermost(a) != a);
  return apart->is_converted && (is_beside || lowering->loader->options->no_safety ||
                                 !lowering->function || lowering->function->is_library)
             ? NULL
             : apart;
}

// Whether its own operand may go on to change where the place is, as a[a[0]]++ and (a[i], i++) do.
static bool may_move(Lowering *lowering, const Use *use) {
  Gathering reads = {lowering->arena, .uses = arena_list(lowering->arena)};
  accesses_of_location(use->place, &(AccessVisitor){add_use, &reads});
  bool is_later = false;
  FOR_EACH(const Use, fellow, use->stmt ? use->fellows : NULL) {
    is_later |= fellow->stmt == use->stmt;
    FOR_EACH(const Use, read, is_later && fellow->is_write ? reads.uses : NULL) {
      const Expr *apart = are_apart(lowering, fellow->place, read->place);
      if (apart && !apart->is_converted)
        return true;
    }
  }
  return false;
}

// What the use has touched, for after the operands.
static const Expr *place_afterwards(Lowering *lowering, Use *use, unsigned start) {
  if (use->held || !may_move(lowering, use))
    return use->held ? use->held : use->place;
  Range range = use->place->range;
  if (use->is_nested && is_scheduling(lowering))
    c_mark_unsupported(lowering, range, "a place that moves while operands interleave");
  const Expr *address = address_of(lowering, use->place);
  const Expr *copy = c_temporary(lowering, address->type, range);
  Stmt *steps[] = {
      stmt_assign(lowering->arena, copy, c_zero_of(lowering, copy->type, range), range),
      stmt_assign(lowering->arena, copy, address, range)};
  steps[0]->is_synthetic = steps[1]->is_synthetic = true;
  if (!is_scheduling(lowering))
    g_ptr_array_insert(lowering->out, (int)start, steps[0]);
  put_before(lowering, use->stmt, steps[1]);
  return use->held = c_make(lowering, EXPR_DEREF, address->type->element, range, copy, NULL);
}

static void check_pair(Lowering *lowering, Use *write, Use *other, Range range, unsigned start) {
  const Expr *apart = are_apart(lowering, write->place, other->place);
  if (!apart)
    return;
  const Expr *places[] = {place_afterwards(lowering, write, start),
                          place_afterwards(lowering, other, start)};
  if (write->held || other->held) {
    Expr *later = c_make(lowering, EXPR_SEPARATED, type_boolean(), write->place->range,
                         address_of(lowering, places[0]), address_of(lowering, places[1]));
    later->is_converted = apart->is_converted;
    apart = later;
  }
  const Expr *both =
      c_both(lowering, has_happened(lowering, write, start), has_happened(lowering, other, start));
  unsigned emitted = lowering->out->len;
  emit_assertion(lowering, c_either(lowering, c_negation(lowering, both), apart), range,
                 arena_printf(lowering->arena,
                              "%s is not both changed and used without a sequence point between",
                              range_text(lowering->arena, write->place->range)));
  // A bit-field may leave the other's bytes of its struct alone.
  bool is_coarse =
      (is_bit_field(write->place) || is_bit_field(other->place)) &&
      (write->place->kind != other->place->kind || write->place->field != other->place->field);
  if (lowering->out->len > emitted)
    ((Clause *)((const Stmt *)lowering->out->pdata[emitted])->clause)->is_cautious =
        write->is_doubtful || other->is_doubtful || is_coarse;
}

void check_sequenced(Lowering *lowering, const Node *parent, const Operand *operands,
                     unsigned count, unsigned start) {
  if (parent->kind == CXCursor_InitListExpr) // its entries are sequenced, in some order
    return;
  GPtrArray **uses = ARENA_ARRAY(lowering->arena, GPtrArray *, count);
  for (unsigned i = 0; i < count; i++)
    uses[i] = uses_of(lowering, &operands[i]);
  for (unsigned i = 0; i < count; i++)
    FOR_EACH(Use, write, uses[i])
      for (unsigned k = 0; k < count && write->is_write; k++)
        FOR_EACH(Use, other, k == i ? NULL : uses[k]) {
          if (!other->is_write || i < k)
            check_pair(lowering, write, other, parent->range, start);
        }
}

// --- Assignments ---

static bool is_writing(const Node *node) {
  if (node->kind == CXCursor_UnaryOperator)
    return cursor_unary_operator(node->cursor) <= CXUnaryOperator_PreDec;
  return node->kind == CXCursor_CompoundAssignOperator ||
         (node->kind == CXCursor_BinaryOperator &&
          cursor_binary_operator(node->cursor) == CXBinaryOperator_Assign);
}

// Whether a sequence point follows the child, before its parent has a value.
static bool is_sequenced(const Node *parent, unsigned child) {
  enum CXBinaryOperatorKind kind = parent->kind == CXCursor_BinaryOperator
                                       ? cursor_binary_operator(parent->cursor)
                                       : CXBinaryOperator_Invalid;
  return parent->kind == CXCursor_CallExpr || parent->kind == CXCursor_StmtExpr ||
         parent->kind == CXCursor_InitListExpr ||
         (child == 0 &&
          (parent->kind == CXCursor_ConditionalOperator || kind == CXBinaryOperator_Comma ||
           kind == CXBinaryOperator_LAnd || kind == CXBinaryOperator_LOr));
}

// Counts the writes at `range` that are sequenced, and those that are not. A macro can have both.
static void count_writes(const Node *node, Range range, bool is_past_point, unsigned counts[2]) {
  if (!node || !node->has_effects)
    return;
  counts[is_past_point] +=
      is_writing(node) && node->range.start == range.start && node->range.end == range.end;
  for (unsigned i = 0; i < node->count; i++)
    count_writes(node->children[i], range, is_past_point || is_sequenced(node, i), counts);
}

void check_single_assignment(Lowering *lowering, const Operand *target, const Operand *value,
                             unsigned start) {
  // No sequence point in the value orders it against the read of a compound assignment's target.
  bool reads_target = value->node->parent->kind == CXCursor_CompoundAssignOperator;
  const GPtrArray *uses = value->node->has_effects ? uses_of(lowering, value) : NULL;
  FOR_EACH(Use, use, uses) {
    unsigned counts[2] = {0, 0};
    if (use->is_write)
      count_writes(value->node, use->stmt->range, false, counts);
    use->is_doubtful = !reads_target && counts[true] > 0;
    if (counts[false] > 0 || (reads_target && counts[true] > 0))
      check_pair(lowering, use, &(Use){.place = target->result}, target->node->range, start);
  }
}
