// The allocation functions, memcpy, memmove and memset, which the core has statements for.
#include "front/c/lower/heap.h"

#include "core/derivation.h"
#include "front/c/link/types.h"
#include "front/c/lower/calls.h"
#include "front/c/lower/checks.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/expressions.h"
#include "front/c/lower/intrinsics.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/values.h"

#include <string.h>

// As it was before its conversion to void *.
static const Expr *typed(const Expr *pointer) {
  return pointer->kind == EXPR_CAST && pointer->type->element->kind == TYPE_VOID &&
                 pointer->operands[0]->type->kind == TYPE_POINTER
             ? pointer->operands[0]
             : pointer;
}

// `bytes` / `size`, if that is plainly whole.
static const Expr *whole_count(Lowering *lowering, const Expr *bytes, uint64_t size) {
  if (size == 1)
    return bytes;
  if (bytes->kind == EXPR_INTEGER && mpz_divisible_ui_p(bytes->integer, size))
    return c_exact(lowering, EXPR_DIVIDE, bytes, c_small_at(lowering, (long)size, bytes->range),
                   bytes->range);
  for (unsigned i = 0; bytes->kind == EXPR_MULTIPLY && i < 2; i++)
    if (c_is_constant(bytes->operands[i], (long)size))
      return bytes->operands[1 - i];
  return NULL;
}

const Expr *pointer_span(Lowering *lowering, const Expr *pointer, const Expr *bytes) {
  const Type *element = pointer->type->element;
  Range range = pointer->range;
  bool is_sized = element->kind != TYPE_VOID && element->kind != TYPE_FUNCTION && element->size &&
                  (element->kind != TYPE_STRUCT || element->fields);
  const Expr *count = is_sized ? whole_count(lowering, bytes, element->size) : NULL;
  if (count && c_is_constant(count, 1))
    return pointer;
  if (!count) {
    pointer = cast_pointer(lowering, pointer, c_pointer_to(lowering->loader, type_byte()));
    count = bytes;
  }
  const Expr *offsets =
      c_make(lowering, EXPR_RANGE, type_container(lowering->arena, TYPE_SET, type_integer()), range,
             c_small_at(lowering, 0, range),
             c_exact(lowering, EXPR_SUBTRACT, count, c_small_at(lowering, 1, range), range));
  return c_make(lowering, EXPR_ADD, type_container(lowering->arena, TYPE_SET, pointer->type), range,
                pointer, offsets);
}

static void emit_bytes(Lowering *lowering, StmtKind kind, const Expr *to, const Expr *from,
                       const Expr *bytes, Range range) {
  GPtrArray *arguments = c_emit(lowering, kind, range)->arguments = arena_list(lowering->arena);
  list_add(arguments, to);
  list_add(arguments, from);
  list_add(arguments, bytes);
}

static bool is_result_used(const Node *call) {
  return !call->parent || call->parent->kind != CXCursor_CompoundStmt ||
         (call->parent->parent && call->parent->parent->kind == CXCursor_StmtExpr);
}

static const Expr *lower_bytes(Lowering *lowering, const Node *call, const char *name,
                               const Expr **values) {
  const Expr *to = typed(values[0]), *from = values[1], *bytes = values[2];
  bool is_fill = strcmp(name, "memset") == 0;
  const Expr *written = pointer_span(lowering, to, bytes);
  check_access(lowering, EXPR_VALID, written, call->range,
               "the destination has room for all the bytes");
  if (is_fill) {
    from = c_wrap(lowering, from, type_byte(), from->range);
    // Only as a byte can a _Bool be seen to hold more than 1.
    if (type_holds_bool(stmt_bulk_type(to)) && !c_is_constant(from, 0))
      to = cast_pointer(lowering, to, c_pointer_to(lowering->loader, type_byte()));
  } else {
    from = typed(from);
    const Expr *read = pointer_span(lowering, from, bytes);
    check_access(lowering, EXPR_VALID_READ, read, call->range,
                 "all the bytes of the source can be read");
    if (strcmp(name, "memcpy") == 0)
      emit_check(lowering, GOAL_MEMORY,
                 c_make(lowering, EXPR_SEPARATED, type_boolean(), call->range, written, read),
                 call->range, "the source and the destination do not overlap");
  }
  if (is_result_used(call))
    to = c_snapshot(lowering, to, to->type);
  emit_bytes(lowering, is_fill ? STMT_FILL : STMT_COPY, to, from, bytes, call->range);
  return cast_pointer(lowering, to, values[0]->type);
}

static const Expr *is_null(Lowering *lowering, const Expr *pointer) {
  return c_negation(lowering, c_as_condition(lowering, pointer));
}

static void check_freeable(Lowering *lowering, const Node *call, const Expr *pointer) {
  emit_check(lowering, GOAL_MEMORY,
             c_either(lowering, is_null(lowering, pointer),
                      c_make(lowering, EXPR_FREEABLE, type_boolean(), call->range, pointer, NULL)),
             call->range, "the pointer is null, or the start of a live block from malloc");
}

const Expr *is_addressable_size(Lowering *lowering, const Expr *bytes) {
  return c_fits(lowering, bytes,
                type_int(lowering->arena, "ptrdiff_t",
                         8 * lowering->loader->program->target.pointer_size, true));
}

const Type *allocated_type(Lowering *lowering, const Node *call) {
  const Node *parent = call->parent;
  bool is_cast =
      parent && (parent->kind == NODE_CONVERSION || parent->kind == CXCursor_CStyleCastExpr);
  const Type *type = c_type_of(lowering, is_cast ? parent : call);
  return type->kind == TYPE_POINTER ? type : c_pointer_to(lowering->loader, type_void());
}

uint64_t fundamental_alignment(Loader *loader) {
  const Type *widest = c_basic_type(loader, "long double");
  return MAX(2 * (uint64_t)loader->program->target.pointer_size, widest ? widest->align : 1);
}

void check_allocated_alignment(Lowering *lowering, const Expr *block, Range range) {
  const Type *type = block->type->element;
  if (type->align > fundamental_alignment(lowering->loader))
    emit_optional(lowering, CHECK_NONE,
                  c_compare(lowering, EXPR_LESS_EQUAL,
                            c_small_at(lowering, (long)type->align, range),
                            c_make(lowering, EXPR_ALIGNMENT, type_integer(), range, block, NULL)),
                  range,
                  arena_printf(lowering->arena, "the block is aligned for %s (use aligned_alloc)",
                               type_declare(lowering->arena, type, "")));
}

static void move_block(Lowering *lowering, const Expr *to, const Expr *from, const Expr *bytes,
                       Range range) {
  GPtrArray *outer = begin_capture(lowering);
  const Expr *length = c_make(lowering, EXPR_BLOCK_LENGTH, type_integer(), range, from, NULL);
  emit_bytes(lowering, STMT_COPY, to, from,
             c_make(lowering, EXPR_MIN, type_integer(), range, length, bytes), range);
  c_emit(lowering, STMT_FREE, range)->value = from;
  GPtrArray *moved = end_capture(lowering, outer);
  emit_if(lowering, c_as_condition(lowering, from), moved, NULL, range);
}

// `old` is the block that realloc replaces. It and `alignment` may be NULL.
static const Expr *allocate(Lowering *lowering, const Node *call, const char *name,
                            const Expr *bytes, const Expr *old, const Expr *alignment) {
  Range range = call->range;
  const Expr *result = c_temporary(lowering, allocated_type(lowering, call), range);
  const Expr *fails = c_negation(lowering, is_addressable_size(lowering, bytes));
  if (!lowering->loader->options->skips[CHECK_ALLOCATION]) {
    const Expr *input = emit_input(lowering, c_basic_type(lowering->loader, "_Bool"),
                                   arena_printf(lowering->arena, "%s fails", name), range);
    fails = c_either(lowering, c_as_condition(lowering, input), fails);
  }
  GPtrArray *outer = begin_capture(lowering);
  emit_errno_of_failure(lowering, bytes, range);
  if (old) { // given a size of zero, it may free the block and return null
    GPtrArray *failure = begin_capture(lowering);
    c_emit(lowering, STMT_FREE, range)->value = old;
    GPtrArray *freed = end_capture(lowering, failure);
    emit_if(lowering, c_compare(lowering, EXPR_EQUAL, bytes, c_small_at(lowering, 0, range)), freed,
            NULL, range);
  }
  emit_assign(lowering, result, c_zero_of(lowering, result->type, range), range);
  GPtrArray *failure = end_capture(lowering, outer);
  begin_capture(lowering);
  Stmt *allocation = c_emit(lowering, STMT_ALLOCATE, range);
  allocation->target = result;
  allocation->value = bytes;
  if (alignment)
    list_add(allocation->arguments = arena_list(lowering->arena), alignment);
  check_allocated_alignment(lowering, result, range);
  if (strcmp(name, "calloc") == 0)
    emit_bytes(lowering, STMT_FILL, result, c_small_at(lowering, 0, range), bytes, range);
  if (old)
    move_block(lowering, result, old, bytes, range);
  emit_errno_of_success(lowering, range);
  GPtrArray *success = end_capture(lowering, outer);
  emit_if(lowering, fails, failure, success, range);
  return cast_pointer(lowering, result, c_pointer_to(lowering->loader, type_void()));
}

// `shape` has the result and then each argument: p for a pointer, n for a number, v for void.
static bool has_shape(Lowering *lowering, const Node *call, const char *shape) {
  if (strlen(shape) != call->count)
    return false;
  for (unsigned i = 0; i < call->count; i++) {
    TypeKind kind = c_type_of(lowering, i ? call->children[i] : call)->kind;
    if (kind != (shape[i] == 'p' ? TYPE_POINTER : shape[i] == 'n' ? TYPE_INT : TYPE_VOID))
      return false;
  }
  return true;
}

bool lower_memory_function(Lowering *lowering, const Node *call, const char *name,
                           const Expr **result) {
  enum { MALLOC, CALLOC, REALLOC, ALIGNED, FREE };
  static const struct {
    const char *name, *shape;
  } known[] = {[MALLOC] = {"malloc", "pn"},
               [CALLOC] = {"calloc", "pnn"},
               [REALLOC] = {"realloc", "ppn"},
               [ALIGNED] = {"__model_aligned_alloc", "pnn"},
               [FREE] = {"free", "vp"},
               {"memcpy", "pppn"},
               {"memmove", "pppn"},
               {"memset", "ppnn"}};
  unsigned which = 0;
  while (which < G_N_ELEMENTS(known) && strcmp(known[which].name, name) != 0)
    which++;
  if (which == G_N_ELEMENTS(known) || !has_shape(lowering, call, known[which].shape))
    return false;
  const GPtrArray *arguments = lower_arguments(lowering, call);
  const Expr **values = (const Expr **)arguments->pdata;
  check_null_arguments(lowering, call, name, arguments);
  switch (which) {
  case MALLOC: *result = allocate(lowering, call, name, values[0], NULL, NULL); break;
  case ALIGNED: *result = allocate(lowering, call, "malloc", values[1], NULL, values[0]); break;
  case CALLOC:
    *result =
        allocate(lowering, call, name,
                 c_exact(lowering, EXPR_MULTIPLY, values[0], values[1], call->range), NULL, NULL);
    break;
  case REALLOC:
    check_freeable(lowering, call, typed(values[0]));
    *result = allocate(lowering, call, name, values[1], typed(values[0]), NULL);
    break;
  case FREE:
    check_freeable(lowering, call, typed(values[0]));
    c_emit(lowering, STMT_FREE, call->range)->value = typed(values[0]);
    break;
  default: *result = lower_bytes(lowering, call, name, values); break;
  }
  return true;
}
