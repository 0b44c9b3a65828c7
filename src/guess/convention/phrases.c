#include "convention/phrases.h"

#include "analysis/leaves.h"
#include "infer/extents.h"

static const Expr *null_test(Arena *arena, ExprKind kind, const Expr *pointer) {
  return pointer ? expr_test(arena, kind, pointer,
                             expr_new(arena, EXPR_NULL, pointer->type, (Range){0}, 0, NULL))
                 : NULL;
}

const Expr *phrase_not_null(Arena *arena, const Expr *pointer) {
  return null_test(arena, EXPR_NOT_EQUAL, pointer);
}

const Expr *phrase_if_not_null(Arena *arena, const Expr *pointer, const Expr *predicate) {
  return pointer && predicate
             ? expr_test(arena, EXPR_OR, null_test(arena, EXPR_EQUAL, pointer), predicate)
             : NULL;
}

const Expr *phrase_seen_as(const Program *program, const Expr *pointer, const Type *type) {
  type = type_is_blind(type) ? type_byte() : type;
  return !pointer || type_equal(pointer->type->element, type)
             ? pointer
             : expr_unary(program->arena, EXPR_CAST,
                          type_pointer(program->arena, &program->target, type), pointer);
}

static const Expr *span(Arena *arena, const Expr *pointer, const Expr *first, const Expr *last) {
  const Expr *range = expr_new(arena, EXPR_RANGE, type_container(arena, TYPE_SET, type_integer()),
                               (Range){0}, 2, (const Expr *[]){first, last});
  return expr_binary(arena, EXPR_ADD, type_container(arena, TYPE_SET, pointer->type), pointer,
                     range);
}

const Expr *phrase_valid(Arena *arena, const Expr *pointer, const Expr *count, bool writes) {
  if (!pointer)
    return NULL;
  const Expr *last =
      !count ? NULL
      : expr_contains(count, EXPR_CAST) || !form_shift(arena, count, -1)
          ? expr_binary(arena, EXPR_SUBTRACT, type_integer(), count, expr_small(arena, 1))
          : form_shift(arena, count, -1);
  return expr_unary(arena, writes ? EXPR_VALID : EXPR_VALID_READ, type_boolean(),
                    last ? span(arena, pointer, expr_small(arena, 0), last) : pointer);
}

const Expr *phrase_ends_at(Arena *arena, const Expr *pointer, const Expr *count) {
  return pointer && count
             ? expr_not(arena,
                        phrase_valid(arena,
                                     expr_binary(arena, EXPR_ADD, pointer->type, pointer, count),
                                     NULL, false))
             : NULL;
}

const Expr *phrase_block(const Program *program, const Expr *pointer) {
  return span(program->arena, phrase_seen_as(program, pointer, pointer->type->element), NULL, NULL);
}

const Expr *phrase_apart(const Program *program, const Expr *a, const Expr *b) {
  return a && b ? expr_test(program->arena, EXPR_SEPARATED, phrase_block(program, a),
                            phrase_block(program, b))
                : NULL;
}

const Expr *phrase_aligned(Arena *arena, const Expr *pointer, unsigned alignment) {
  const Expr *offset = expr_unary(arena, EXPR_OFFSET, type_integer(), pointer);
  return expr_test(
      arena, EXPR_EQUAL,
      expr_binary(arena, EXPR_REMAINDER, type_integer(), offset, expr_small(arena, alignment)),
      expr_small(arena, 0));
}

const Expr *phrase_at_most(Arena *arena, const Expr *number, long most) {
  return number ? expr_test(arena, EXPR_LESS_EQUAL, number, expr_small(arena, most)) : NULL;
}

const Expr *phrase_strlen(const Program *program, const Expr *pointer) {
  return pointer ? extent_strlen(program->arena, program, pointer) : NULL;
}

const Expr *phrase_address(const Program *program, const Expr *place) {
  Arena *arena = program->arena;
  if (place->kind == EXPR_DEREF)
    return place->operands[0];
  if (place->type->kind != TYPE_ARRAY)
    return expr_unary(arena, EXPR_ADDRESS, type_pointer(arena, &program->target, place->type),
                      place);
  const Expr *first =
      expr_binary(arena, EXPR_INDEX, place->type->element, place, expr_small(arena, 0));
  return expr_unary(arena, EXPR_ADDRESS, type_pointer(arena, &program->target, first->type), first);
}

typedef struct {
  const Expr *from, *to;
} Replacement;

static const Expr *replace_part(const Expr *expr, void *data) {
  const Replacement *replacement = data;
  if (expr->kind == EXPR_ADDRESS && replacement->to->kind == EXPR_DEREF &&
      expr_equal(expr->operands[0], replacement->from))
    return replacement->to->operands[0];
  return expr_equal(expr, replacement->from) ? replacement->to : NULL;
}

const Expr *phrase_replace(Arena *arena, const Expr *expr, const Expr *from, const Expr *to) {
  return expr && from && to ? expr_rewrite(arena, expr, replace_part, &(Replacement){from, to})
                            : expr;
}
