// Expressions on an abstract heap. Whatever is not followed is CELL_ANY, or a test that may go
// either way.
#include "core/derivation.h"
#include "core/traits.h"
#include "shape/heap.h"

enum { MOST_CASES = 8, MOST_ELEMENTS = 64, FARTHEST = 1 << 29 };

static const Cell ANY = {.kind = CELL_ANY};

// --- Splitting ---

static AbstractHeap *add_case(Evaluation *evaluation, const Expr *test, bool truth) {
  AbstractHeap *heap = heap_copy(evaluation->analyser, evaluation->heap);
  if (test) {
    Fact *decision = analyser_alloc(evaluation->analyser, sizeof *decision);
    *decision = (Fact){.test = test, .low = truth, .next = heap->decisions};
    heap->decisions = decision;
  }
  list_add(evaluation->cases, heap);
  evaluation->is_split = true;
  return heap;
}

static void add_fact(Analyser *analyser, AbstractHeap *heap, Cell number, Wide low, Wide high) {
  if (!number.symbol || (low <= number.low && number.high <= high))
    return;
  Fact *fact = analyser_alloc(analyser, sizeof *fact);
  *fact = (Fact){number.symbol, NULL, MAX(low, number.low), MIN(high, number.high), heap->facts};
  heap->facts = fact;
}

static const Fact *decision_on(const Evaluation *evaluation, const Expr *test) {
  const Fact *decision = evaluation->heap->decisions;
  while (decision && decision->test != test)
    decision = decision->next;
  return decision;
}

bool shape_decide(Evaluation *evaluation, const Expr *test) {
  const Fact *decision = decision_on(evaluation, test);
  if (!decision && !evaluation->is_split) {
    add_case(evaluation, test, true);
    add_case(evaluation, test, false);
  }
  return decision && decision->low;
}

// One value of a number that has few.
static bool pin_down(Evaluation *evaluation, Cell number) {
  if (number.kind != CELL_NUMBER || number.low == number.high)
    return number.kind == CELL_NUMBER;
  if (!evaluation->is_split && number.symbol && number.high - number.low < MOST_CASES)
    for (Wide value = number.low; value <= number.high; value++)
      add_fact(evaluation->analyser, add_case(evaluation, NULL, false), number, value, value);
  return false;
}

// --- Memory ---

const Object *shape_open(Evaluation *evaluation, Cell pointer, Wide size) {
  const Object *object = pointer.kind == CELL_NODE ? evaluation->heap->nodes[pointer.target] : NULL;
  if (!object || object->is_dead || evaluation->is_split || pointer.shift < 0 || size < 0 ||
      pointer.shift + size > object->size)
    return NULL;
  for (unsigned i = 0; i < object->count; i++) {
    const Cell *cell = &object->cells[i];
    if ((cell->kind == CELL_TREE || cell->kind == CELL_BACK) &&
        cell->offset < pointer.shift + size && pointer.shift < cell->offset + cell->size) {
      heap_focus(evaluation->analyser, evaluation->heap, pointer.target, i, evaluation->cases);
      evaluation->is_split = true;
      return NULL;
    }
  }
  return object;
}

static Cell moved(Evaluation *evaluation, Cell pointer, Cell count, Wide stride) {
  if (pointer.kind == CELL_DANGLING)
    return pointer;
  if ((pointer.kind != CELL_NODE && pointer.kind != CELL_NULL) || !pin_down(evaluation, count) ||
      ABS(stride) > FARTHEST || ABS(pointer.shift + count.low * stride) > FARTHEST)
    return ANY;
  pointer.shift += (int32_t)(count.low * stride);
  return pointer;
}

Cell shape_address(Evaluation *evaluation, const Expr *lvalue) {
  const Expr *base = lvalue->count > 0 ? lvalue->operands[0] : NULL;
  switch (lvalue->kind) {
  case EXPR_VARIABLE: {
    int32_t node = heap_find_variable(evaluation->heap, lvalue->variable);
    return node < 0 ? ANY : (Cell){.kind = CELL_NODE, .target = node};
  }
  case EXPR_DEREF: return shape_value(evaluation, base);
  case EXPR_FIELD:
    return lvalue->field->is_bit_field ? ANY
                                       : moved(evaluation, shape_address(evaluation, base),
                                               number_exactly(1), lvalue->field->offset);
  case EXPR_INDEX: {
    Cell start = base->type->kind == TYPE_POINTER ? shape_value(evaluation, base)
                                                  : shape_address(evaluation, base);
    return moved(evaluation, start, shape_value(evaluation, lvalue->operands[1]),
                 lvalue->type->size);
  }
  default: return ANY;
  }
}

static Cell load(Evaluation *evaluation, const Expr *lvalue) {
  Analyser *analyser = evaluation->analyser;
  const Type *type = lvalue->type;
  Cell place = shape_address(evaluation, lvalue);
  const Object *object = shape_open(evaluation, place, type->size);
  for (unsigned i = 0; object && i < object->count; i++) {
    Cell cell = object->cells[i];
    if (cell.offset > place.shift || place.shift + (Wide)type->size > cell.offset + cell.size)
      continue;
    if (cell.kind == CELL_ZERO && type->kind == TYPE_POINTER)
      return (Cell){.kind = CELL_NULL};
    if (cell.kind == CELL_ZERO && type->kind == TYPE_INT)
      return number_exactly(0);
    if ((uint64_t)cell.size != type->size)
      break;
    if (cell.kind > CELL_NUMBER && type->kind == TYPE_POINTER)
      return cell;
    // Another _Bool than 0 or 1 does not wrap.
    if (cell.kind == CELL_NUMBER && (type->bits > 1 || (cell.low >= 0 && cell.high <= 1)))
      return number_wrap(analyser, heap_narrow(evaluation->heap, cell), type);
    break;
  }
  Cell value = number_of_type(analyser, type);
  // An unset plain variable holds the same whenever it is read. Elsewhere nothing names the value.
  const Variable *plain = object ? object->variable : NULL;
  if (plain && !plain->in_memory && object->count == 0 && value.kind == CELL_NUMBER &&
      !analyser->program->checks_initialization) {
    value.size = (int32_t)type->size;
    value.type = analyser_type(analyser, type);
    evaluation->heap->nodes[place.target] =
        object_write(analyser, object, place.shift, value.size, &value, 1);
  } else {
    value.symbol = 0;
  }
  return value;
}

// --- Values ---

static Cell cast(Evaluation *evaluation, const Expr *expr) {
  const Expr *operand = expr->operands[0];
  TypeKind from = operand->type->kind, to = expr->type->kind;
  if (from == TYPE_ARRAY)
    return to == TYPE_POINTER ? shape_address(evaluation, operand) : ANY;
  Cell value = shape_value(evaluation, operand);
  if (to == TYPE_POINTER) {
    bool is_zero = value.kind == CELL_NUMBER && value.low == 0 && value.high == 0;
    return from == TYPE_POINTER ? value : is_zero ? (Cell){.kind = CELL_NULL} : ANY;
  }
  if (from == TYPE_POINTER && value.kind != CELL_NULL && !evaluation->is_split)
    give_up(evaluation->analyser, "an address that becomes a number");
  if (from == TYPE_POINTER)
    value = value.shift >= 0 ? number_exactly(value.shift) : ANY;
  return to == TYPE_INTEGER ? value : number_wrap(evaluation->analyser, value, expr->type);
}

static Cell calculate(Evaluation *evaluation, const Expr *expr) {
  const Type *type = expr->operands[0]->type;
  Cell a = shape_value(evaluation, expr->operands[0]);
  Cell b = expr->count > 1 ? shape_value(evaluation, expr->operands[1]) : a;
  if (type->kind != TYPE_POINTER)
    return heap_narrow(evaluation->heap, number_calculate(evaluation->analyser, expr->kind, a, b));
  Wide stride = MAX(type->element->size, 1);
  return expr->type->kind == TYPE_POINTER
             ? moved(evaluation, a, b, expr->kind == EXPR_ADD ? stride : -stride)
             : ANY;
}

static Cell value_of(Evaluation *evaluation, const Expr *expr) {
  Wide integer = 0;
  switch (expr->kind) {
  case EXPR_INTEGER: return wide_from_mpz(expr->integer, &integer) ? number_exactly(integer) : ANY;
  case EXPR_NULL: return (Cell){.kind = CELL_NULL};
  case EXPR_ADDRESS: return shape_address(evaluation, expr->operands[0]);
  case EXPR_CAST: return cast(evaluation, expr);
  case EXPR_CONDITIONAL:
    return shape_value(evaluation,
                       expr->operands[shape_test(evaluation, expr->operands[0]) ? 1 : 2]);
  case EXPR_BASE_ADDRESS:
  case EXPR_OFFSET:
  case EXPR_BLOCK_LENGTH:
  case EXPR_ALIGNMENT: return shape_measure(evaluation, expr);
  default:
    return expr_is(expr, TRAIT_LVALUE)       ? load(evaluation, expr)
           : expr_is(expr, TRAIT_ARITHMETIC) ? calculate(evaluation, expr)
                                             : ANY;
  }
}

Cell shape_value(Evaluation *evaluation, const Expr *expr) {
  const Type *type = expr->type;
  if (evaluation->is_split)
    return ANY;
  if (type->kind == TYPE_BOOLEAN)
    return number_exactly(shape_test(evaluation, expr));
  if (type->kind != TYPE_POINTER && !type_is_integral(type))
    return ANY;
  Cell value = value_of(evaluation, expr);
  if (value.kind == CELL_NODE && (expr->kind == EXPR_ADDRESS || expr->kind == EXPR_CAST) &&
      !evaluation->analyser->program->skips[CHECK_SUBOBJECT])
    value.is_from_array |= pointer_derivation(expr).array != NULL;
  return value;
}

// Makes unset what lies between the members.
static const Object *without_padding(Analyser *analyser, const Object *object, const Type *type,
                                     int32_t offset) {
  const Type *element = type->kind == TYPE_ARRAY ? type->element : NULL;
  if (type->is_union || (element && type_is_aggregate(element) && type->length > MOST_ELEMENTS))
    return object_write(analyser, object, offset, (int32_t)type->size, NULL, 0);
  for (int32_t i = 0; element && type_is_aggregate(element) && i < type->length; i++)
    object = without_padding(analyser, object, element, offset + i * (int32_t)element->size);
  uint64_t end = 0;
  FOR_EACH(const Field, field, type->fields) {
    if (field->is_bit_field)
      continue;
    object = object_write(analyser, object, offset + (int32_t)end, (int32_t)(field->offset - end),
                          NULL, 0);
    object = without_padding(analyser, object, field->type, offset + (int32_t)field->offset);
    end = field->offset + field->type->size;
  }
  return type->fields && end < type->size ? object_write(analyser, object, offset + (int32_t)end,
                                                         (int32_t)(type->size - end), NULL, 0)
                                          : object;
}

static const Object *build_aggregate(Evaluation *evaluation, const Expr *expr) {
  Analyser *analyser = evaluation->analyser;
  const Type *type = expr->type;
  int32_t size = (int32_t)type->size;
  const Object *object = object_write(
      analyser, &(Object){.size = size}, 0, size,
      &(Cell){.size = size, .type = analyser_type(analyser, type), .kind = CELL_ZERO}, 1);
  for (unsigned i = 0; i < expr->count; i++) {
    const Field *field = type->fields ? type_field(type, (unsigned)expr->positions[i]) : NULL;
    const Type *member = field ? field->type : type->element;
    g_autoptr(GArray) cells = g_array_new(false, false, sizeof(Cell));
    shape_cells(evaluation, expr->operands[i], 0, cells);
    if (expr->operands[i]->type->size != member->size && type_is_aggregate(member))
      give_up(analyser, "an initialiser of another size");
    if (!type_is_aggregate(member) && cells->len == 1) {
      g_array_index(cells, Cell, 0).size = (int32_t)member->size;
      g_array_index(cells, Cell, 0).type = analyser_type(analyser, member);
    }
    if (!field || !field->is_bit_field)
      object = object_write(analyser, object,
                            (int32_t)(field ? field->offset : expr->positions[i] * member->size),
                            (int32_t)member->size, (const Cell *)(void *)cells->data, cells->len);
  }
  return object;
}

void shape_cells(Evaluation *evaluation, const Expr *expr, int32_t base, GArray *cells) {
  Analyser *analyser = evaluation->analyser;
  const Type *type = expr->type;
  if (!type_is_aggregate(type)) {
    Cell cell = shape_value(evaluation, expr);
    cell.offset = base;
    g_array_append_val(cells, cell);
    return;
  }
  Cell place = expr->kind == EXPR_AGGREGATE ? (Cell){0} : shape_address(evaluation, expr);
  const Object *object = expr->kind == EXPR_AGGREGATE && type->size < FARTHEST
                             ? build_aggregate(evaluation, expr)
                             : shape_open(evaluation, place, type->size);
  if (object)
    object_read(without_padding(analyser, object, type, place.shift), place.shift,
                (int32_t)type->size, base, cells);
  else if (!evaluation->is_split)
    give_up(analyser, "a struct that comes from nowhere");
}

// --- Tests ---

// The case that `a - b` lies between `low` and `high`, if it can.
static void add_order(Evaluation *evaluation, const Expr *test, bool truth, const Cell *numbers,
                      Wide low, Wide high) {
  Analyser *analyser = evaluation->analyser;
  Cell a = numbers[0], b = numbers[1], difference = numbers[2];
  low = MAX(low, difference.low);
  high = MIN(high, difference.high);
  if (low > high)
    return;
  AbstractHeap *heap = add_case(evaluation, test, truth);
  add_fact(analyser, heap, difference, low, high);
  add_fact(analyser, heap, a, b.low + low, b.high + high);
  add_fact(analyser, heap, b, a.low - high, a.high - low);
}

static bool holds_for(ExprKind kind, int sign) {
  switch (kind) {
  case EXPR_EQUAL: return sign == 0;
  case EXPR_LESS: return sign < 0;
  case EXPR_LESS_EQUAL: return sign <= 0;
  case EXPR_GREATER: return sign > 0;
  case EXPR_GREATER_EQUAL: return sign >= 0;
  default: return sign != 0;
  }
}

static int sign_of(Wide number) {
  return (number > 0) - (number < 0);
}

static bool compare_numbers(Evaluation *evaluation, const Expr *test, ExprKind kind, Cell a,
                            Cell b) {
  Cell difference =
      a.kind == CELL_NUMBER && b.kind == CELL_NUMBER && a.symbol && a.symbol == b.symbol
          ? number_exactly(0)
          : heap_narrow(evaluation->heap,
                        number_calculate(evaluation->analyser, EXPR_SUBTRACT, a, b));
  if (difference.kind != CELL_NUMBER || evaluation->is_split)
    return shape_decide(evaluation, test);
  int first = sign_of(difference.low), last = sign_of(difference.high);
  bool truth = holds_for(kind, first);
  if (truth == holds_for(kind, last) && (last - first < 2 || truth == holds_for(kind, 0)))
    return truth;
  Cell numbers[] = {a, b, difference};
  bool below = holds_for(kind, -1), same = holds_for(kind, 0), above = holds_for(kind, 1);
  add_order(evaluation, test, below, numbers, difference.low, same == below ? 0 : -1);
  if (same != below && same != above)
    add_order(evaluation, test, same, numbers, 0, 0);
  add_order(evaluation, test, above, numbers, same == above ? 0 : 1, difference.high);
  return false;
}

// No other object can have that address.
static bool has_own_address(const AbstractHeap *heap, Cell pointer) {
  const Object *object = pointer.kind == CELL_NODE ? heap->nodes[pointer.target] : NULL;
  return object && !object->is_dead && pointer.shift >= 0 && pointer.shift < object->size &&
         !(object->variable && object->variable->read_only);
}

// A dangling pointer has lost its offset, which may have been any.
static bool is_surely_not_null(const AbstractHeap *heap, Cell pointer) {
  return pointer.kind == CELL_NODE && pointer.shift >= 0 &&
         pointer.shift <= heap->nodes[pointer.target]->size;
}

static bool compare_pointers(Evaluation *evaluation, const Expr *test, ExprKind kind, Cell a,
                             Cell b) {
  const AbstractHeap *heap = evaluation->heap;
  if (a.kind == b.kind && (a.kind == CELL_NULL || (a.kind == CELL_NODE && a.target == b.target)))
    return holds_for(kind, sign_of(a.shift - b.shift));
  bool differ = (has_own_address(heap, a) && has_own_address(heap, b)) ||
                (a.kind == CELL_NULL && a.shift == 0 && is_surely_not_null(heap, b)) ||
                (b.kind == CELL_NULL && b.shift == 0 && is_surely_not_null(heap, a));
  return differ && (kind == EXPR_EQUAL || kind == EXPR_NOT_EQUAL) ? kind == EXPR_NOT_EQUAL
                                                                  : shape_decide(evaluation, test);
}

// With no second operand, it is zero.
static bool compare(Evaluation *evaluation, const Expr *test, ExprKind kind) {
  bool of_pointers = test->operands[0]->type->kind == TYPE_POINTER;
  Cell a = shape_value(evaluation, test->operands[0]);
  Cell b = test->count > 1 ? shape_value(evaluation, test->operands[1])
           : of_pointers   ? (Cell){.kind = CELL_NULL}
                           : number_exactly(0);
  return (of_pointers ? compare_pointers : compare_numbers)(evaluation, test, kind, a, b);
}

bool shape_test(Evaluation *evaluation, const Expr *expr) {
  const Fact *decision = decision_on(evaluation, expr);
  if (decision || evaluation->is_split)
    return decision && decision->low;
  const Expr *const *operands = expr->operands;
  switch (expr->kind) {
  case EXPR_BOOLEAN: return mpz_sgn(expr->integer) != 0;
  case EXPR_NOT: return !shape_test(evaluation, operands[0]);
  case EXPR_AND:
  case EXPR_OR:
    for (unsigned i = 0; i < expr->count; i++)
      if (shape_test(evaluation, operands[i]) == (expr->kind == EXPR_OR))
        return expr->kind == EXPR_OR;
    return expr->kind == EXPR_AND;
  case EXPR_IMPLIES:
    return !shape_test(evaluation, operands[0]) || shape_test(evaluation, operands[1]);
  case EXPR_IFF: return compare(evaluation, expr, EXPR_EQUAL);
  case EXPR_CONDITIONAL:
    return shape_test(evaluation, operands[shape_test(evaluation, operands[0]) ? 1 : 2]);
  case EXPR_CAST: return compare(evaluation, expr, EXPR_NOT_EQUAL);
  case EXPR_VARIABLE:
    return compare_numbers(evaluation, expr, EXPR_NOT_EQUAL, load(evaluation, expr),
                           number_exactly(0));
  default:
    return expr_is(expr, TRAIT_COMPARISON) ? compare(evaluation, expr, expr->kind)
                                           : shape_ask(evaluation, expr);
  }
}
