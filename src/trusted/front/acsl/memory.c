// The built-ins that ask about pointers and blocks.
#include "front/acsl/builtins.h"

static const Expr *pointers(Parser *parser, const Call *call, const Expr *argument) {
  argument = decay(parser, argument);
  if (expr_member_type(argument)->kind != TYPE_POINTER)
    parser_fail(parser, "type", argument->range, "%s takes a pointer, but this has type '%s'%s",
                call->builtin->name, parser_type_text(parser, argument->type),
                is_lvalue(argument) ? "; is a '&' missing?" : "");
  return argument;
}

static const Expr *one_pointer(Parser *parser, const Call *call) {
  if (is_set(call->first))
    parser_fail(parser, "type", call->first->range, "%s takes one pointer, not a set",
                call->builtin->name);
  return pointers(parser, call, call->first);
}

// Asks about `pointer` in the state `label`. The pointer itself is still computed in the current.
static const Expr *ask_at(Parser *parser, ExprKind kind, const Type *type, const Expr *pointer,
                          const Label *label, Range range) {
  if (!label)
    return make(parser, kind, type, range, pointer, NULL);
  if (find_state_read(pointer, false))
    pointer = expr_at(parser->arena, pointer, current_label(parser));
  return expr_at(parser->arena, make(parser, kind, type, range, pointer, NULL), label);
}

static const Label *written_label(const Call *call, unsigned index) {
  return call->labels ? call->labels->pdata[index] : NULL;
}

static const Expr *or_true(Parser *parser, const Expr *predicate) {
  return predicate ? predicate : expr_boolean(parser->arena, true);
}

// The parameter that `pointer` leads into, if a precondition takes its address. `bounds` gets what
// keeps the pointer inside.
static const Variable *parameter_within(Parser *parser, const Expr *pointer, const Expr **bounds) {
  if (!parser->in_function_contract || parser->old)
    return NULL;
  const Expr *index = pointer->kind == EXPR_ADD ? pointer->operands[1] : NULL;
  const Expr *start = index ? pointer->operands[0] : pointer;
  bool is_decay = start->kind == EXPR_CAST && start->is_implicit &&
                  start->operands[0]->type->kind == TYPE_ARRAY;
  if (!is_decay && start->kind != EXPR_ADDRESS)
    return NULL;
  const Expr *place = start->operands[0];
  if (!is_decay && !index && place->kind == EXPR_INDEX) {
    index = place->operands[1];
    place = place->operands[0];
    is_decay = true;
  }
  long length = is_decay ? place->type->length : 1;
  if (is_decay && (place->type->kind != TYPE_ARRAY || length <= 0))
    return NULL;
  while (place->kind == EXPR_FIELD)
    place = place->operands[0];
  if (place->kind != EXPR_VARIABLE || place->variable->kind != VARIABLE_PARAMETER)
    return NULL;
  const Expr *all = make(
      parser, EXPR_RANGE, type_container(parser->arena, TYPE_SET, type_integer()), pointer->range,
      make_integer(parser, 0, pointer->range), make_integer(parser, length - 1, pointer->range));
  *bounds = !index
                ? expr_boolean(parser->arena, true)
                : expr_test(parser->arena, is_set(index) ? EXPR_SUBSET : EXPR_MEMBER, index, all);
  return place->variable;
}

static const Expr *ask_validity(Parser *parser, ExprKind kind, const Expr *pointer,
                                const Label *label, Range range) {
  const Expr *bounds = NULL;
  const Variable *parameter = label ? NULL : parameter_within(parser, pointer, &bounds);
  if (parameter && (kind == EXPR_VALID_READ || (kind == EXPR_VALID && !parameter->read_only) ||
                    (kind == EXPR_INITIALIZED && !type_is_aggregate(parameter->type))))
    return with_range(parser, bounds, range);
  return ask_at(parser, kind, type_boolean(), pointer, label, range);
}

static const Expr *build_validity(Parser *parser, const Call *call) {
  GPtrArray *parts = arena_list(parser->scratch);
  FOR_EACH(const Expr, argument, call->all)
    flatten_union(argument, parts);
  const Expr *all = NULL;
  FOR_EACH(const Expr, part, parts) {
    parser_descend(parser);
    all = conjoin(parser, all,
                  ask_validity(parser, call->builtin->kind, pointers(parser, call, part),
                               written_label(call, 0), parts->len > 1 ? part->range : call->range));
  }
  return or_true(parser, all);
}

// A balanced tree, since the pairs of n pointers would make a chain of depth n * n.
static const Expr *conjoin_all(Parser *parser, const Expr **parts, unsigned count) {
  if (count <= 1)
    return count ? parts[0] : NULL;
  return conjoin(parser, conjoin_all(parser, parts, count / 2),
                 conjoin_all(parser, parts + count / 2, count - count / 2));
}

static bool find_address(const Expr *expr, void *found) {
  bool is_address =
      expr->kind == EXPR_ADDRESS ||
      (expr->kind == EXPR_CAST && expr_member_type(expr->operands[0])->kind == TYPE_ARRAY);
  *(bool *)found |= is_address || expr->kind == EXPR_LET ||
                    (expr->kind == EXPR_VARIABLE && expr->variable->kind == VARIABLE_BOUND);
  return true;
}

// A parameter is a new object, which no pointer that the function receives can lead to.
static bool are_born_apart(Parser *parser, const Expr *a, const Expr *b) {
  const Expr *bounds = NULL;
  const Variable *first = parameter_within(parser, a, &bounds);
  const Variable *second = parameter_within(parser, b, &bounds);
  if (!first == !second)
    return first != second;
  bool may_be_inside = false;
  expr_walk(first ? b : a, find_address, &may_be_inside);
  return !may_be_inside;
}

static const Expr *build_separated(Parser *parser, const Call *call) {
  GPtrArray *earlier = arena_list(parser->scratch), *pairs = arena_list(parser->scratch);
  FOR_EACH(const Expr, argument, call->all) {
    unsigned count = earlier->len;
    flatten_union(argument, earlier);
    for (unsigned j = count; j < earlier->len; j++) {
      earlier->pdata[j] = (void *)pointers(parser, call, earlier->pdata[j]);
      for (unsigned i = 0; i < count; i++)
        if (!are_born_apart(parser, earlier->pdata[i], earlier->pdata[j]))
          list_add(pairs, make(parser, EXPR_SEPARATED, type_boolean(), call->range,
                               parser_repeat(parser, earlier->pdata[i]),
                               parser_repeat(parser, earlier->pdata[j])));
    }
  }
  return or_true(parser, conjoin_all(parser, (const Expr **)pairs->pdata, pairs->len));
}

static const Expr *build_block_query(Parser *parser, const Call *call) {
  ExprKind kind = call->builtin->kind;
  const Type *type = kind == EXPR_BASE_ADDRESS ? pointer_to(parser, basic_type(parser, "char"))
                     : kind == EXPR_OFFSET || kind == EXPR_BLOCK_LENGTH ? type_integer()
                                                                        : type_boolean();
  return ask_at(parser, kind, type, one_pointer(parser, call), written_label(call, 0), call->range);
}

static const Expr *build_dangling(Parser *parser, const Call *call) {
  const Expr *cell = one_pointer(parser, call);
  if (cell->type->element->kind != TYPE_POINTER)
    parser_unsupported(parser, call->range, "\\dangling of something other than one pointer");
  const Label *label = written_label(call, 0);
  const Expr *held = ask_at(parser, EXPR_DEREF, cell->type->element, cell, label, call->range);
  return ask_at(parser, EXPR_ALLOCABLE, type_boolean(), held, label, call->range);
}

static const Expr *build_fresh(Parser *parser, const Call *call) {
  const Label *before = call->labels ? written_label(call, 0) : parser->old;
  const Label *after = written_label(call, 1);
  if (!before)
    parser_fail(parser, "name", call->range, "outside an ensures, write \\fresh{Pre, Here}(...)");
  const Expr *pointer = parser_repeat(parser, parser_repeat(parser, one_pointer(parser, call)));
  Range range = call->range;
  const Expr *length = ask_at(parser, EXPR_BLOCK_LENGTH, type_integer(), pointer, after, range);
  const Expr *is_new =
      conjoin(parser, ask_at(parser, EXPR_ALLOCABLE, type_boolean(), pointer, before, range),
              ask_at(parser, EXPR_FREEABLE, type_boolean(), pointer, after, range));
  return conjoin(
      parser, is_new,
      make_comparison(parser, EXPR_EQUAL, length, convert(parser, call->second, type_integer())));
}

// The old \valid_index(p, i) and \valid_range(p, low, high).
static const Expr *build_valid_cells(Parser *parser, const Call *call) {
  const Expr *index = convert(parser, call->second, type_integer());
  if (call->all->len == 3)
    index = make(parser, EXPR_RANGE, type_container(parser->arena, TYPE_SET, type_integer()),
                 call->range, index, convert(parser, call->all->pdata[2], type_integer()));
  return ask_validity(parser, EXPR_VALID,
                      make_binary(parser, "+", one_pointer(parser, call), index),
                      written_label(call, 0), call->range);
}

static const Expr *build_aligned(Parser *parser, const Call *call) {
  const Type *address = basic_type(parser, "unsigned long");
  if (address->size != parser->acsl->program->target.pointer_size)
    address = basic_type(parser, "unsigned long long");
  const Expr *number = make_cast(parser, one_pointer(parser, call), address, call->range);
  return make_comparison(
      parser, EXPR_EQUAL,
      make_binary(parser, "%", number, convert(parser, call->second, type_integer())),
      make_integer(parser, 0, call->range));
}

// Null, or into a live object or just past it.
static const Expr *build_object_pointer(Parser *parser, const Call *call) {
  Range range = call->range;
  const Expr *pointer = parser_repeat(parser, parser_repeat(parser, one_pointer(parser, call)));
  const Expr *byte =
      make_cast(parser, pointer, pointer_to(parser, basic_type(parser, "char")), range);
  const Expr *any = make_comparison(parser, EXPR_EQUAL, pointer, make_integer(parser, 0, range));
  for (long back = 0; back < 2; back++)
    any = expr_test(parser->arena, EXPR_OR, any,
                    ask_at(parser, EXPR_VALID_READ, type_boolean(),
                           make_binary(parser, "-", byte, make_integer(parser, back, range)),
                           written_label(call, 0), range));
  return any;
}

const Builtin memory_builtins[] = {
    {"\\valid_index", build_valid_cells, EXPR_VALID, 2, 1},
    {"\\valid_range", build_valid_cells, EXPR_VALID, 3, 1},
    {"\\aligned", build_aligned, EXPR_EQUAL, 2, 0},
    {"\\object_pointer", build_object_pointer, EXPR_OR, 1, 1},
    {"\\valid", build_validity, EXPR_VALID, ONE_OR_MORE, 1},
    {"\\valid_read", build_validity, EXPR_VALID_READ, ONE_OR_MORE, 1},
    {"\\valid_function", build_validity, EXPR_VALID_FUNCTION, ONE_OR_MORE, 0},
    {"\\initialized", build_validity, EXPR_INITIALIZED, ONE_OR_MORE, 1},
    {"\\separated", build_separated, EXPR_SEPARATED, ONE_OR_MORE, 0},
    {"\\base_addr", build_block_query, EXPR_BASE_ADDRESS, 1, 1},
    {"\\offset", build_block_query, EXPR_OFFSET, 1, 1},
    {"\\block_length", build_block_query, EXPR_BLOCK_LENGTH, 1, 1},
    {"\\freeable", build_block_query, EXPR_FREEABLE, 1, 1},
    {"\\allocable", build_block_query, EXPR_ALLOCABLE, 1, 1},
    {"\\dangling", build_dangling, EXPR_ALLOCABLE, 1, 1},
    {"\\fresh", build_fresh, EXPR_AND, 2, 2},
    {0},
};
