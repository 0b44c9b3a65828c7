#include "front/c/lower/arrays.h"

#include "front/c/link/types.h"
#include "front/c/lower/checks.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/exits.h"
#include "front/c/lower/expressions.h"
#include "front/c/lower/heap.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/values.h"

static const char odd_array[] = "this kind of variable-length array";

// Each declaration makes types of its own.
static const void *type_key(ClangType type) {
  return ctype_unqualified(ctype_canonical(type)).handle;
}

static const Expr *length_of(const Lowering *lowering, ClangType type) {
  return lowering->lengths ? g_hash_table_lookup(lowering->lengths, type_key(type)) : NULL;
}

static ClangType inner_type(ClangType type) {
  return type.kind == CXType_Pointer ? ctype_pointee(type) : ctype_element(type);
}

bool has_variable_rows(ClangType type) {
  type = ctype_canonical(type);
  return (type.kind == CXType_Pointer || is_array_type(type)) &&
         is_variably_modified(inner_type(type));
}

// What a variable-length array is made of: the first part of it that has a size.
static ClangType fixed_part(ClangType type) {
  while (type.kind == CXType_VariableArray)
    type = inner_type(type);
  return type;
}

static const Expr *element_count(Lowering *lowering, ClangType type, Range range) {
  const Expr *length = length_of(lowering, type);
  if (!length || inner_type(type).kind != CXType_VariableArray)
    return length;
  const Expr *inner = element_count(lowering, inner_type(type), range);
  return inner ? c_exact(lowering, EXPR_MULTIPLY, length, inner, range) : NULL;
}

const Expr *variable_size(Lowering *lowering, ClangType type, Range range) {
  const Expr *count = element_count(lowering, type, range);
  long long size = ctype_size(fixed_part(type));
  return count && size > 0
             ? c_exact(lowering, EXPR_MULTIPLY, count, c_small_at(lowering, size, range), range)
             : NULL;
}

void check_positive_length(Lowering *lowering, const Expr *length, Range range) {
  emit_check(lowering, GOAL_MEMORY,
             c_compare(lowering, EXPR_LESS, c_small_at(lowering, 0, range), length), range,
             "the length of the array is positive");
}

static void keep_length(Lowering *lowering, ClangType type, const Node *written, bool is_binding) {
  const Expr *value = lower_value(lowering, written), *length = length_of(lowering, type);
  if (is_binding)
    check_positive_length(lowering, value, written->range);
  // A goto loop that is lowered twice has one scope.
  if (value->kind == EXPR_INTEGER)
    length = value;
  else if (!length || !g_ptr_array_find(lowering->scope->block->locals, length->variable, NULL))
    length = scope_temporary(lowering, lowering->scope, c_type_of(lowering, written), NULL);
  if (length != value)
    emit_assign(lowering, length, value, written->range);
  lowering->lengths = lowering->lengths ? lowering->lengths : arena_pointer_map(lowering->arena);
  g_hash_table_insert(lowering->lengths, (void *)type_key(type), (void *)length);
}

void lower_dimensions(Lowering *lowering, Cursor declaration) {
  Loader *loader = lowering->loader;
  const GPtrArray *written = node_read_lengths(loader->reader, declaration, loader->diagnostics);
  bool is_parameter = declaration.kind == CXCursor_ParmDecl;
  // The innermost length comes first, and an initialiser last.
  unsigned left = written->len - (!is_parameter && written->len &&
                                  !cursor_is_null(cursor_initializer(declaration)));
  bool is_alone = !is_parameter && left == 1;
  ClangType type = ctype_canonical(cursor_type(declaration));
  ClangType spelled = cursor_type(declaration);
  for (bool is_outermost = true; is_variably_modified(type); is_outermost = false) {
    if (type.kind != spelled.kind || (type.kind != CXType_Pointer && !is_array_type(type)))
      break; // a typedef or typeof hides the rest
    const Node *length = left && type.kind != CXType_Pointer && type.kind != CXType_IncompleteArray
                             ? written->pdata[--left]
                             : NULL;
    if (length && length->has_effects && !is_alone) // C does not say when they happen
      c_mark_unsupported(lowering, length->range, "an effect in the length of a type");
    else if (length)
      keep_length(lowering, type, length, !(is_parameter && is_outermost));
    type = inner_type(type);
    spelled = inner_type(spelled);
  }
  if (is_variably_modified(type))
    c_mark_unsupported(lowering, reader_name_range(loader->reader, declaration), odd_array);
}

void emit_automatic_block(Lowering *lowering, Scope *scope, const Node *declaration,
                          const Expr *pointer, const Expr *bytes, Range range) {
  Stmt *allocation = c_emit(lowering, STMT_ALLOCATE, range);
  allocation->target = pointer;
  allocation->value = bytes;
  allocation->is_automatic = true;
  GPtrArray *outer = begin_capture(lowering);
  Stmt *release = c_emit(lowering, STMT_FREE, range);
  release->value = pointer;
  release->is_synthetic = release->is_automatic = true;
  on_scope_exit(lowering, scope, declaration, end_capture(lowering, outer));
}

void lower_variable_array(Lowering *lowering, const Node *node, Variable *array) {
  ClangType type = node_type(node);
  if (array->read_only) // nothing can give it a value
    c_mark_unsupported(lowering, node->range, "a const array of variable length");
  array->type = c_pointer_to(lowering->loader, lower_type(lowering->loader, fixed_part(type)));
  array->in_memory = array->read_only = false;
  const Expr *bytes = variable_size(lowering, type, node->range);
  if (!bytes || !cursor_is_null(cursor_initializer(node->cursor))) {
    c_mark_unsupported(lowering, node->range, odd_array);
    return;
  }
  emit_check(lowering, GOAL_MEMORY, is_addressable_size(lowering, bytes), node->range,
             "the size of the array can be addressed");
  emit_automatic_block(lowering, lowering->scope, node, expr_variable(lowering->arena, array),
                       bytes, node->range);
  g_hash_table_add(lowering->lengths, array);
}

bool is_variable_row(const Node *node, const Expr *place) {
  return node_type(node).kind == CXType_VariableArray && place->kind == EXPR_DEREF &&
         place->type->kind == TYPE_ARRAY;
}

const Expr *row_start(Lowering *lowering, const Expr *row) {
  return cast_pointer(lowering, row->operands[0],
                      c_pointer_to(lowering->loader, row->type->element));
}

const Expr *row_confined(Lowering *lowering, const Node *node, const Expr *row) {
  Loader *loader = lowering->loader;
  const Expr *count = element_count(lowering, node_type(node), node->range);
  const Expr *start = row_start(lowering, row);
  if (!count)
    c_mark_unsupported(lowering, node->range, odd_array);
  if (!count || loader->options->skips[CHECK_SUBOBJECT])
    return start;
  const Type *cells = c_pointer_to(loader, lower_type(loader, fixed_part(node_type(node))));
  const Expr *end =
      c_make(lowering, EXPR_ADD, cells, node->range, cast_pointer(lowering, start, cells), count);
  Expr *confined = c_make(lowering, EXPR_SUBTRACT, cells, node->range, end, count);
  confined->is_confining = true;
  return cast_pointer(lowering, confined, start->type);
}

void check_row_index(Lowering *lowering, const Node *row, const Expr *index, bool may_be_past,
                     Range range) {
  const Expr *length = length_of(lowering, node_type(row));
  if (!length) {
    c_mark_unsupported(lowering, range, odd_array);
    return;
  }
  emit_optional(
      lowering, CHECK_SUBOBJECT,
      c_both(lowering, c_compare(lowering, EXPR_LESS_EQUAL, c_small_at(lowering, 0, range), index),
             c_compare(lowering, may_be_past ? EXPR_LESS_EQUAL : EXPR_LESS, index, length)),
      range, "the index lies in its row");
}

const Expr *variable_row(Lowering *lowering, const Node *node, const Expr *base,
                         const Expr *index) {
  Loader *loader = lowering->loader;
  ClangType type = node_type(node);
  const Type *row = lower_type(loader, type);
  const Type *cells = c_pointer_to(loader, lower_type(loader, fixed_part(type)));
  const Expr *count = element_count(lowering, type, node->range);
  if (!count || base->type->kind != TYPE_POINTER) {
    c_mark_unsupported(lowering, node->range, odd_array);
    count = index;
  }
  const Expr *start =
      c_operate(lowering, EXPR_ADD, cells, cast_pointer(lowering, base, cells),
                c_exact(lowering, EXPR_MULTIPLY, index, count, node->range), node->range);
  start = cast_pointer(lowering, check_move(lowering, node, start), c_pointer_to(loader, row));
  return c_make(lowering, EXPR_DEREF, row, node->range, start, NULL);
}

// --- Rows that must be equally long ---

static ClangType row_of(ClangType type) {
  return ctype_canonical(inner_type(ctype_canonical(type)));
}

// NULL if it is not known.
static const Expr *any_length(Lowering *lowering, ClangType row, Range range) {
  return row.kind == CXType_ConstantArray ? c_small_at(lowering, ctype_length(row), range)
                                          : length_of(lowering, row);
}

static void check_length(Lowering *lowering, ClangType row, const Expr *wanted, Range range) {
  const Expr *length = any_length(lowering, row, range);
  if (length && wanted)
    emit_optional(lowering, CHECK_ALIASING, c_compare(lowering, EXPR_EQUAL, length, wanted), range,
                  "the rows are as long as those of the type that they are converted to");
}

void check_converted_rows(Lowering *lowering, const Node *conversion) {
  ClangType to = node_type(conversion), from = node_type(conversion->children[0]);
  // The lengths of a parameter are those of the call, even in a recursion.
  bool is_argument = conversion->parent && conversion->parent->kind == CXCursor_CallExpr;
  if (!has_variable_rows(to) && !has_variable_rows(from))
    return;
  for (to = row_of(to), from = row_of(from); is_array_type(to) && is_array_type(from);
       to = row_of(to), from = row_of(from))
    if (!is_argument || to.kind == CXType_ConstantArray)
      check_length(lowering, from, any_length(lowering, to, conversion->range), conversion->range);
}

// Makes the parameters of `callee` that the node names stand for the arguments.
static void bind_parameters(GHashTable *values, const Node *node, Cursor callee,
                            const GPtrArray *arguments) {
  for (unsigned i = 0; node->kind == CXCursor_DeclRefExpr && i < arguments->len; i++)
    if (cursor_equal(cursor_referenced(node->cursor), cursor_argument(callee, i)))
      g_hash_table_insert(values, (void *)node, arguments->pdata[i]);
  for (unsigned i = 0; i < node->count; i++)
    if (node->children[i])
      bind_parameters(values, node->children[i], callee, arguments);
}

static const Expr *length_at_call(Lowering *lowering, const Node *length, Cursor callee,
                                  const GPtrArray *arguments) {
  g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
  bind_parameters(values, length, callee, arguments);
  GHashTable *outer = lowering->values;
  lowering->values = values;
  const Expr *value = length->has_effects ? NULL : lower_value(lowering, length);
  lowering->values = outer;
  return value;
}

void check_passed_rows(Lowering *lowering, const Node *call, Cursor callee,
                       const GPtrArray *arguments) {
  Loader *loader = lowering->loader;
  if (!cursor_is_null(cursor_definition(callee)))
    callee = cursor_definition(callee);
  int count = cursor_argument_count(callee);
  for (int i = 0; i < count && count <= (int)arguments->len; i++) {
    Cursor parameter = cursor_argument(callee, i);
    ClangType to = ctype_canonical(cursor_type(parameter));
    if (!has_variable_rows(to))
      continue;
    const Node *argument = call->children[i + 1];
    const GPtrArray *written = node_read_lengths(loader->reader, parameter, loader->diagnostics);
    // The innermost length comes first, and the outermost is not that of a row.
    int left = (int)written->len - (to.kind != CXType_Pointer && to.kind != CXType_IncompleteArray);
    ClangType from = row_of(node_type(node_without_conversions(argument)));
    for (to = row_of(to); left > 0 && to.kind == CXType_VariableArray && is_array_type(from);
         to = row_of(to), from = row_of(from))
      check_length(lowering, from,
                   length_at_call(lowering, written->pdata[--left], callee, arguments),
                   argument->range);
  }
}
