// The origins of expressions, and what their reads, writes and tests say of the cells.
#include "convention/follower.h"

#include "analysis/leaves.h"
#include "core/traits.h"
#include "infer/forms.h"

#include <string.h>

Origin origin_join(Origin a, Origin b) {
  return (Origin){cells_or(a.targets, b.targets), cells_or(a.numbers, b.numbers),
                  cells_or(a.linear, b.linear),   cells_or(a.limits, b.limits),
                  a.is_moved || b.is_moved,       a.may_be_null || b.may_be_null};
}

void origin_add(Follower *follower, Origin *to, Origin more) {
  Origin joined = origin_join(*to, more);
  follower->has_grown |= memcmp(&joined, to, offsetof(Origin, is_moved)) != 0;
  *to = joined;
}

Origin *origin_of_plain(Follower *follower, const Variable *variable) {
  Origin *origin = g_hash_table_lookup(follower->activation->origins, variable);
  if (!origin)
    g_hash_table_insert(follower->activation->origins, (void *)variable,
                        origin = ARENA_NEW(follower->arena, Origin));
  return origin;
}

Origin follow_move(Follower *follower, Origin pointer, Origin offset) {
  offset.targets = (Cells){0};
  offset.is_moved = true;
  Origin moved = origin_join(pointer, offset);
  FOR_EACH_CELL(cell, follower->usage, follower->stakes ? (Cells){0} : moved.targets) {
    cell->is_walked = true;
    cell->offsets = cells_or(cell->offsets, moved.numbers);
    cell->limits = cells_or(cell->limits, moved.limits);
  }
  follower->walked = cells_or(follower->walked, moved.targets);
  return moved;
}

// --- Places ---

static void see_as(Follower *follower, Cell *cell, const Type *type) {
  if (!cell->pointer || !cell->place || type_is_blind(type) || type_equal(cell->type, type))
    return;
  Arena *arena = follower->arena;
  if (cell->type->kind != TYPE_VOID) {
    cell->is_walked |= type->size > cell->type->size;
    return;
  }
  const Type *pointer = type_pointer(arena, &follower->program->target, type);
  cell->type = type;
  cell->place = expr_unary(arena, EXPR_DEREF, type,
                           expr_unary(arena, EXPR_CAST, pointer, cell->pointer->place));
}

static Origin through(Follower *follower, Origin pointer, const Type *type) {
  FOR_EACH_CELL(cell, follower->usage, follower->stakes ? (Cells){0} : pointer.targets)
  see_as(follower, cell, type);
  return pointer;
}

static Origin parts_of(Follower *follower, Origin whole, const Type *type, const Field *field) {
  Cells parts = {0};
  FOR_EACH_CELL(cell, follower->usage, whole.targets)
  parts = cells_or(parts, cells_of(cell_part(follower, cell, type, field)->number));
  whole.targets = parts;
  return whole;
}

static bool is_zero(const Expr *expr) {
  while (expr && expr->kind == EXPR_CAST)
    expr = expr->operands[0];
  return expr &&
         (expr->kind == EXPR_NULL || (expr->kind == EXPR_INTEGER && !mpz_sgn(expr->integer)));
}

static void note_step_back(Follower *follower, Origin pointer, const Expr *offset, int sign) {
  if (pointer.is_moved || follower->stakes || cells_count(pointer.targets) == 0)
    return;
  offset = form_tidy(follower->arena, offset);
  FOR_EACH_CELL(cell, follower->usage, pointer.targets)
  cell->has_header |= offset->kind == EXPR_INTEGER && mpz_sgn(offset->integer) * sign < 0;
}

// The origin of its address.
static Origin follow_place(Follower *follower, const Expr *place) {
  const Expr *whole = place->count ? place->operands[0] : NULL;
  switch (place->kind) {
  case EXPR_VARIABLE: {
    const Cell *cell = cell_of_variable(follower, place->variable);
    return cell ? (Origin){.targets = cells_of(cell->number)} : (Origin){0};
  }
  case EXPR_DEREF: return through(follower, follow_value(follower, whole), expr_member_type(place));
  case EXPR_FIELD:
    return parts_of(follower, follow_place(follower, whole), expr_member_type(whole), place->field);
  case EXPR_INDEX: {
    const Type *type = expr_member_type(whole);
    Origin start = type->kind == TYPE_ARRAY
                       ? parts_of(follower, follow_place(follower, whole), type, NULL)
                       : through(follower, follow_value(follower, whole), type->element);
    note_step_back(follower, start, place->operands[1], 1);
    return is_zero(place->operands[1])
               ? start
               : follow_move(follower, start, follow_value(follower, place->operands[1]));
  }
  default: return (Origin){0};
  }
}

static bool was_written(const Follower *follower, const Cell *cell) {
  return cell &&
         (cells_have(follower->written, cell->number) || was_written(follower, cell->outer));
}

void follow_access(Follower *follower, Origin pointer, const Type *type, bool writes) {
  if (follower->stakes)
    return;
  FOR_EACH_CELL(cell, follower->usage, through(follower, pointer, type).targets) {
    bool is_first = !writes && !was_written(follower, cell);
    for (Cell *part = cell; part; part = part->outer) {
      part->is_read |= !writes;
      part->is_written |= writes;
      part->is_read_first |= is_first;
      part->is_used_untested |= !cells_have(follower->null_tested, part->number);
    }
    cell->limits = cells_or(cell->limits, pointer.limits);
    cell->is_filled |= writes;
    cell->is_steered |= is_first && pointer.is_moved && cell->meets_constant &&
                        cells_have(follower->steering, cell->number);
  }
  if (pointer.is_moved)
    follower->walked = cells_or(follower->walked, pointer.targets);
  follower->stores += writes;
  if (writes)
    follower->written = cells_or(follower->written, pointer.targets);
}

static Origin content_of(Follower *follower, Cell *cell, const Type *type) {
  Origin origin = {0};
  for (const Cell *part = cell; part; part = part->outer)
    origin = origin_join(origin, part->stored);
  bool is_received = cell->is_input && !was_written(follower, cell);
  if (type->kind == TYPE_POINTER && is_received)
    origin.targets = cells_or(origin.targets, cells_of(cell_target(follower, cell)->number));
  if (type_is_integral(type) && cell->is_input)
    origin = origin_join(
        origin, (Origin){.numbers = cells_of(cell->number), .linear = cells_of(cell->number)});
  if (type->kind != TYPE_STRUCT || follower->stakes)
    return origin;
  // The members of a copy cannot be told apart.
  if (is_received && type_holds_pointer(follower->program, type))
    origin.targets = cells_or(origin.targets, cells_of(follower->usage->beyond->number));
  FOR_EACH(const Cell, part, cell->parts)
    origin = origin_join(origin, part->stored);
  return origin;
}

static bool is_plain(Follower *follower, const Expr *place) {
  while (place->kind == EXPR_FIELD)
    place = place->operands[0];
  return place->kind == EXPR_VARIABLE && !place->variable->in_memory &&
         place->variable->kind != VARIABLE_GLOBAL &&
         (place->type->kind != TYPE_STRUCT || !cell_of_variable(follower, place->variable));
}

static const Variable *plain_variable(const Expr *place) {
  return place->kind == EXPR_FIELD ? plain_variable(place->operands[0]) : place->variable;
}

static void stake(Follower *follower, Origin origin) {
  Stakes *stakes = follower->stakes;
  if (!stakes)
    return;
  stakes->targets = cells_or(stakes->targets, origin.targets);
  stakes->numbers = cells_or(stakes->numbers, cells_or(origin.numbers, origin.limits));
  stakes->linear = cells_or(stakes->linear, origin.linear);
}

static Origin follow_read(Follower *follower, const Expr *place) {
  if (is_plain(follower, place))
    return *origin_of_plain(follower, plain_variable(place));
  // The read has a check of its own.
  Stakes before = follower->stakes ? *follower->stakes : (Stakes){0};
  Origin address = follow_place(follower, place), origin = {0};
  if (follower->stakes)
    *follower->stakes = before;
  const Type *type = expr_member_type(place);
  follow_access(follower, address, type, false);
  FOR_EACH_CELL(cell, follower->usage, address.targets)
  origin = origin_join(origin, content_of(follower, cell, type));
  return origin;
}

static void note_keeping(Follower *follower, const Field *field, Origin value, bool is_pointer) {
  FOR_EACH_CELL(cell, follower->usage, is_pointer ? value.targets : value.numbers)
  if (!g_ptr_array_find(cell->kept_in, field, NULL))
    list_add(cell->kept_in, field);
}

void follow_assignment(Follower *follower, const Expr *target, Origin value) {
  if (is_plain(follower, target)) {
    origin_add(follower, origin_of_plain(follower, plain_variable(target)), value);
    return;
  }
  Origin address = follow_place(follower, target);
  follow_access(follower, address, target->type, true);
  Usage *usage = follower->usage;
  FOR_EACH_CELL(cell, usage, address.targets) {
    if (cell != usage->beyond)
      origin_add(follower, &cell->stored, value);
    cell->recorded =
        cells_or(cell->recorded,
                 cells_and(value.numbers, cells_not(cells_or(address.numbers, address.limits))));
    if (target->kind == EXPR_FIELD && cell->is_input && !cell_is_single(cell) &&
        !g_ptr_array_find(usage->wild, target->field, NULL))
      list_add(usage->wild, target->field);
  }
  bool is_global = target->kind == EXPR_VARIABLE && target->variable->kind == VARIABLE_GLOBAL;
  FOR_EACH_CELL(cell, usage, is_global ? value.targets : (Cells){0})
  cell->is_remembered = true;
  if (target->kind == EXPR_FIELD) {
    note_keeping(follower, target->field, value, false);
    note_keeping(follower, target->field, value, target->type->kind == TYPE_POINTER);
  }
}

// --- Tests ---

static void note_null_test(Follower *follower, Origin pointer) {
  // Later passes see values that the pointer takes only further on.
  if (follower->pass > 1 || pointer.is_moved || pointer.may_be_null)
    return;
  // A small test of one argument is made on the caller's behalf.
  const Function *tester = follower->activation->function;
  bool is_own =
      follower->depth == 0 ||
      (follower->depth == 1 && tester->is_static && tester->parameters->len == 1 &&
       tester->callees->len == 0 && tester->result && type_is_integral(tester->result->type));
  FOR_EACH_CELL(cell, follower->usage, pointer.targets)
  *(is_own ? &cell->is_null_tested : &cell->is_null_tested_by_callee) = true;
  follower->null_tested = cells_or(follower->null_tested, pointer.targets);
}

static void add_limits(Follower *follower, const Expr *side, Cells limits) {
  Origin more = {.limits = limits};
  if (side->kind == EXPR_CAST || side->kind == EXPR_ADD || side->kind == EXPR_SUBTRACT ||
      side->kind == EXPR_MULTIPLY) {
    for (unsigned i = 0; i < side->count; i++)
      add_limits(follower, side->operands[i], limits);
  } else if (expr_is(side, TRAIT_LVALUE) && is_plain(follower, side)) {
    origin_add(follower, origin_of_plain(follower, plain_variable(side)), more);
  } else if (expr_is(side, TRAIT_LVALUE) && side->kind != EXPR_INDEX) {
    Cells cells = follow_place(follower, side).targets;
    FOR_EACH_CELL(cell, follower->usage, cells)
    if (!cell->is_walked && cell != follower->usage->beyond)
      origin_add(follower, &cell->stored, more);
  }
}

// A test that only a negative or a huge length passes, or fails.
static void note_extreme(Follower *follower, const Expr *test, unsigned side, Origin origin) {
  const Expr *own = form_tidy(follower->arena, test->operands[side]);
  const Expr *other = form_tidy(follower->arena, test->operands[1 - side]);
  if (other->kind != EXPR_INTEGER || !form_is_lvalue(own))
    return;
  bool splits_below = test->kind == (side ? EXPR_GREATER : EXPR_LESS) ||
                      test->kind == (side ? EXPR_LESS_EQUAL : EXPR_GREATER_EQUAL);
  bool is_negative = mpz_sgn(other->integer) < splits_below;
  FOR_EACH_CELL(cell, follower->usage, origin.linear) {
    cell->may_be_negative |= is_negative && cell->type->is_signed;
    cell->may_be_huge |= mpz_cmp_si(other->integer, INT32_MAX) >= 0 ||
                         (mpz_sgn(other->integer) < 0 && !cell->type->is_signed);
  }
}

static void note_number_test(Follower *follower, Origin origin, Origin other, bool is_with_zero) {
  FOR_EACH_CELL(cell, follower->usage, origin.numbers) {
    cell->is_tested = true;
    cell->meets_constant |= cells_count(other.numbers) == 0;
    cell->meets_zero |= is_with_zero && cells_have(origin.linear, cell->number);
  }
}

static void note_rivals(Follower *follower, Origin own, Origin other, bool is_ordered) {
  Cells others = cells_and(other.targets, cells_not(own.targets));
  FOR_EACH_CELL(cell, follower->usage, own.targets) {
    cell->limits = cells_or(cell->limits, other.numbers);
    cell->rivals = cells_or(cell->rivals, others);
    if (is_ordered || own.is_moved || other.is_moved)
      cell->ends = cells_or(cell->ends, others);
  }
}

static void note_comparison(Follower *follower, const Expr *test, const Origin *sides) {
  for (unsigned i = 0; i < 2; i++) {
    const Expr *own = test->operands[i], *other = test->operands[1 - i];
    bool is_pointer = own->type->kind == TYPE_POINTER;
    bool is_address = own->kind == EXPR_CAST && own->operands[0]->type->kind == TYPE_POINTER;
    if ((is_pointer || is_address) && is_zero(other)) {
      note_null_test(follower, sides[i]);
      continue;
    }
    note_number_test(follower, sides[i], sides[1 - i], !is_pointer && is_zero(other));
    FOR_EACH_CELL(cell, follower->usage, expr_is(test, TRAIT_ORDER) ? sides[i].linear : (Cells){0})
    cell->compared = cells_or(cell->compared, sides[1 - i].numbers);
    if (is_pointer)
      note_rivals(follower, sides[i], sides[1 - i], expr_is(test, TRAIT_ORDER));
    else if (follower->pass == 1 && cells_count(sides[i].linear) == 1)
      note_extreme(follower, test, i, sides[i]);
    add_limits(follower, own,
               cells_or(sides[1 - i].numbers,
                        expr_is(test, TRAIT_ORDER) ? sides[1 - i].limits : (Cells){0}));
  }
}

// --- Values ---

static Origin follow_cast(Follower *follower, const Expr *cast) {
  const Expr *operand = cast->operands[0];
  const Type *from = expr_member_type(operand), *to = expr_member_type(cast);
  if (from->kind == TYPE_ARRAY)
    return parts_of(follower, follow_place(follower, operand), from, NULL);
  Origin origin = follow_value(follower, operand);
  if (to->kind == TYPE_BOOLEAN && !follower->stakes && operand->range.file) {
    if (from->kind == TYPE_POINTER)
      note_null_test(follower, origin);
    else
      note_number_test(follower, origin, (Origin){0}, true);
  }
  bool is_typed = to->kind == TYPE_POINTER && from->kind == TYPE_POINTER &&
                  from->element->kind == TYPE_VOID && !origin.is_moved;
  FOR_EACH_CELL(cell, follower->usage, is_typed ? origin.targets : (Cells){0})
  cell->alignment = MAX(cell->alignment, (unsigned)to->element->align);
  if (to->kind == TYPE_POINTER && from->kind != TYPE_POINTER && cells_count(origin.numbers))
    origin.targets = cells_or(origin.targets, cells_of(follower->usage->beyond->number));
  if (to->kind == TYPE_BOOLEAN)
    origin.targets = (Cells){0};
  return origin;
}

static Origin follow_operator(Follower *follower, const Expr *expr) {
  Origin sides[2] = {0}, all = {0};
  Cells steering = follower->steering;
  bool is_lazy = expr->kind == EXPR_AND || expr->kind == EXPR_OR || expr->kind == EXPR_CONDITIONAL;
  for (unsigned i = 0; i < expr->count; i++) {
    Origin origin = expr->operands[i] ? follow_value(follower, expr->operands[i]) : (Origin){0};
    sides[MIN(i, 1)] = origin;
    if (expr->kind != EXPR_CONDITIONAL || i > 0)
      all = origin_join(all, origin);
    if (is_lazy && i == 0)
      follower->steering = cells_or(steering, origin.numbers);
  }
  follower->steering = steering;
  bool is_sum = expr->kind == EXPR_ADD || expr->kind == EXPR_SUBTRACT;
  if (is_sum && expr_member_type(expr)->kind == TYPE_POINTER) {
    note_step_back(follower, sides[0], expr->operands[1], expr->kind == EXPR_ADD ? 1 : -1);
    return follow_move(follower, sides[0], sides[1]);
  }
  if (expr_is(expr, TRAIT_COMPARISON) && !follower->stakes && expr->range.file)
    note_comparison(follower, expr, sides);
  if (is_sum && expr->operands[1]->type->kind == TYPE_POINTER && !follower->stakes) {
    note_rivals(follower, sides[0], sides[1], true);
    note_rivals(follower, sides[1], sides[0], true);
  }
  if (expr->kind == EXPR_REMAINDER || expr->kind == EXPR_BIT_AND || expr->kind == EXPR_BIT_XOR ||
      expr->type->kind == TYPE_BOOLEAN)
    all.linear = (Cells){0};
  if (expr->kind != EXPR_CONDITIONAL && !expr_is(expr, TRAIT_AGGREGATE))
    all.targets = (Cells){0};
  for (unsigned i = 0; expr->kind == EXPR_AGGREGATE && expr->type->fields && i < expr->count; i++)
    note_keeping(follower, type_field(expr->type, (unsigned)expr->positions[i]),
                 follow_value(follower, expr->operands[i]),
                 expr->operands[i]->type->kind == TYPE_POINTER);
  return all;
}

Origin follow_value(Follower *follower, const Expr *expr) {
  Origin origin = {.may_be_null = expr->kind == EXPR_NULL};
  if (expr_is(expr, TRAIT_LVALUE))
    origin = follow_read(follower, expr);
  else if (expr->kind == EXPR_ADDRESS || expr->kind == EXPR_IS_SET)
    origin = follow_place(follower, expr->operands[0]);
  else if (expr->kind == EXPR_CAST)
    origin = follow_cast(follower, expr);
  else if (expr->count > 0)
    origin = follow_operator(follower, expr);
  stake(follower, origin);
  return origin;
}
