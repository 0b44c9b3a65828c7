// Lvalues, and the checks that come before one is read or written.
#include "front/c/lower/places.h"

#include "analysis/leaves.h"
#include "core/derivation.h"
#include "front/c/link/types.h"
#include "front/c/lower/addressed.h"
#include "front/c/lower/addresses.h"
#include "front/c/lower/arrays.h"
#include "front/c/lower/casts.h"
#include "front/c/lower/checks.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/expressions.h"
#include "front/c/lower/heap.h"
#include "front/c/lower/initializers.h"
#include "front/c/lower/objects.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/order.h"
#include "front/c/lower/ports.h"
#include "front/c/lower/registers.h"
#include "front/c/lower/scope.h"
#include "front/c/lower/spellings.h"
#include "front/c/lower/values.h"

#include <string.h>

bool c_is_place(const Node *node) {
  switch (node->kind) {
  case CXCursor_DeclRefExpr: {
    enum CXCursorKind kind = cursor_referenced(node->cursor).kind;
    return kind == CXCursor_VarDecl || kind == CXCursor_ParmDecl;
  }
  case CXCursor_UnaryOperator: {
    enum CXUnaryOperatorKind kind = cursor_unary_operator(node->cursor);
    return kind == CXUnaryOperator_Deref ||
           (kind == CXUnaryOperator_Extension && c_is_place(node->children[0]));
  }
  case CXCursor_MemberRefExpr:
  case CXCursor_ArraySubscriptExpr:
  case CXCursor_StringLiteral:
  case CXCursor_CompoundLiteralExpr: return true;
  default: return false;
  }
}

static bool is_decay(const Expr *pointer) {
  return pointer->kind == EXPR_CAST && pointer->operands[0]->type->kind == TYPE_ARRAY;
}

static const Expr *fits_array(Lowering *lowering, const Expr *base, const Expr *index,
                              bool may_be_past) {
  if (base->type->kind != TYPE_ARRAY || base->type->length <= 0)
    return expr_boolean(lowering->arena, true);
  return c_both(lowering,
                c_compare(lowering, EXPR_LESS_EQUAL, c_small_at(lowering, 0, index->range), index),
                c_compare(lowering, may_be_past ? EXPR_LESS_EQUAL : EXPR_LESS, index,
                          c_small_at(lowering, base->type->length, index->range)));
}

static void check_index(Lowering *lowering, const Expr *base, const Expr *index, bool may_be_past,
                        Range range) {
  const Expr *fits = fits_array(lowering, base, index, may_be_past);
  if (c_is_constant(fits, true))
    return;
  emit_check(lowering, GOAL_MEMORY, fits, range,
             arena_printf(lowering->arena, "the index is from 0 to %" G_GINT64_FORMAT,
                          base->type->length - !may_be_past));
  const Stmt *check = lowering->out->pdata[lowering->out->len - 1];
  if (check->clause && is_inner_array(base))
    ((Clause *)check->clause)->check = CHECK_SUBOBJECT;
}

static const Expr *addressable_part(const Expr *place);

// Whether an index into the array may go on into the rest of its object.
static bool may_overrun(const Lowering *lowering, const Expr *array) {
  const Expr *root = place_root(array);
  return lowering->loader->options->skips[CHECK_SUBOBJECT] && is_inner_array(array) &&
         addressable_part(array) == array &&
         (root->kind == EXPR_VARIABLE ? root->variable->in_memory
                                      : root->kind == EXPR_DEREF || root->kind == EXPR_INDEX);
}

static const Expr *content_of(Lowering *lowering, const Expr *place) {
  const Field *content = unaligned_content(place->type);
  return content ? expr_field(lowering->arena, place, content) : place;
}

static const Expr *element(Lowering *lowering, const Expr *base, const Expr *index,
                           bool may_be_past, Range range) {
  if (is_decay(base)) {
    base = base->operands[0];
    // The row just past the end may become a pointer, but has no elements.
    if (base->kind == EXPR_INDEX)
      check_index(lowering, base->operands[0], base->operands[1], false, base->range);
  }
  if (base->type->element->size == 0 && base->type->element->kind == TYPE_ARRAY)
    c_mark_unsupported(lowering, range, "an array whose rows have a variable length");
  if (may_overrun(lowering, base) &&
      !c_is_constant(fits_array(lowering, base, index, may_be_past), true)) {
    Expr *first = c_make(lowering, EXPR_CAST, c_pointer_to(lowering->loader, base->type->element),
                         range, base, NULL);
    first->is_implicit = true;
    base = first;
  }
  check_index(lowering, base, index, may_be_past, range);
  return content_of(lowering,
                    c_make(lowering, EXPR_INDEX, base->type->element, range, base, index));
}

const Expr *c_dereference(Lowering *lowering, const Expr *pointer, Range range) {
  if (pointer->type->kind != TYPE_POINTER) {
    c_mark_unsupported(lowering, range, "this indirection");
    return pointer;
  }
  if (is_decay(pointer))
    return element(lowering, pointer, c_small_at(lowering, 0, range), false, range);
  return content_of(lowering,
                    c_make(lowering, EXPR_DEREF, pointer->type->element, range, pointer, NULL));
}

// A write that casts away such a qualifier is found by its pointer.
static bool is_qualified(const Expr *place) {
  for (; place_is_part(place); place = place->operands[0])
    if (place->kind == EXPR_FIELD && place->field->is_const)
      return true;
  return place->kind == EXPR_VARIABLE && place->variable->is_volatile;
}

// The part of a struct or union that the place is another spelling of, or else the place. `type` is
// that of the access.
static const Expr *respelled(Lowering *lowering, const Expr *place, ClangType type,
                             bool may_be_past) {
  if (place_is_part(place) || (place->kind != EXPR_DEREF && place->kind != EXPR_INDEX))
    return place;
  Spelled spelled = spelled_member(lowering, place->operands[0],
                                   place->kind == EXPR_INDEX ? place->operands[1] : NULL);
  if (!spelled.place || ctype_is_volatile(type) ||
      (is_qualified(spelled.place) && !ctype_is_const(type)))
    return place;
  if (!spelled.index)
    return spelled.place;
  return element(lowering, spelled.place, spelled.index, may_be_past, place->range);
}

static const Expr *lower_pointee(Lowering *lowering, const Node *pointer, Range range) {
  const Expr *value = lower_value(lowering, pointer);
  check_typedef_alignment(lowering, pointer, value);
  return c_dereference(lowering, value, range);
}

static bool is_underaligned(const Expr *member) {
  const Type *record = member->operands[0]->type;
  return member->kind == EXPR_FIELD &&
         (record->align < member->type->align || member->field->offset % member->type->align != 0);
}

// The innermost part of the place that an ordinary pointer can point to.
static const Expr *addressable_part(const Expr *place) {
  const Expr *part = place;
  for (; place_is_part(place); place = place->operands[0])
    if (place->kind == EXPR_FIELD && (place->field->is_bit_field || is_underaligned(place)))
      part = place->operands[0];
  return part;
}

static const Expr *plain_address(Lowering *lowering, const Expr *place, Range range) {
  if (place->kind == EXPR_DEREF)
    return place->operands[0];
  if (place->kind == EXPR_INDEX && !place_is_part(place))
    return c_is_constant(place->operands[1], 0)
               ? place->operands[0]
               : c_make(lowering, EXPR_ADD, place->operands[0]->type, range, place->operands[0],
                        place->operands[1]);
  return c_make(lowering, EXPR_ADDRESS, c_pointer_to(lowering->loader, place->type), range, place,
                NULL);
}

static void keep_in_memory(Lowering *lowering, const Expr *place, Range range) {
  const Expr *root = place_root(place);
  if (root->kind == EXPR_VARIABLE && root->variable->kind != VARIABLE_TEMPORARY)
    ((Variable *)root->variable)->in_memory = true;
  else if (root->kind != EXPR_DEREF && root->kind != EXPR_INDEX)
    c_mark_unsupported(lowering, range, "a pointer into a struct that is only a value");
}

// As a pointer to bytes, for a place that no pointer of its own type can point to.
static const Expr *byte_address(Lowering *lowering, const Expr *place, Range range) {
  const Type *bytes = c_pointer_to(lowering->loader, type_byte());
  if (addressable_part(place) == place)
    return cast_pointer(lowering, plain_address(lowering, place, range), bytes);
  const Expr *offset = place->kind == EXPR_FIELD
                           ? c_small_at(lowering, (long)place->field->offset, range)
                           : c_exact(lowering, EXPR_MULTIPLY, place->operands[1],
                                     c_small_at(lowering, (long)place->type->size, range), range);
  return c_operate(lowering, EXPR_ADD, bytes, byte_address(lowering, place->operands[0], range),
                   offset, range);
}

// A member of a packed struct must be aligned by chance, unless its address is at once made a
// pointer to bytes.
static const Expr *packed_address(Lowering *lowering, const Expr *place, const Type *pointee,
                                  const Node *node) {
  const Expr *address = byte_address(lowering, place, node->range);
  bool is_bytes = false;
  for (const Node *cast = node->parent;
       cast && (cast->kind == NODE_CONVERSION || cast->kind == CXCursor_CStyleCastExpr) &&
       !is_bytes;
       cast = cast->parent) {
    const Type *type = c_type_of(lowering, cast);
    is_bytes = type->kind == TYPE_POINTER && type->element->align == 1;
  }
  if (!is_bytes)
    check_alignment(lowering, address, pointee, node->range);
  return cast_pointer(lowering, address, c_pointer_to(lowering->loader, pointee));
}

static bool is_packed(const Expr *place) {
  return addressable_part(place) != place && place->type->align > 1;
}

// Checks the members on the way to `place`, and the subscripts that no array's length bounds.
static void check_subscripts(Lowering *lowering, const Expr *place, const Node *node) {
  check_member_address(lowering, addressable_part(place), node->range);
  for (bool goes_on = true; goes_on; place = goes_on ? place->operands[0] : NULL) {
    goes_on = place_is_part(place);
    if (place->kind != EXPR_INDEX || (goes_on && place->operands[0]->type->length > 0))
      continue;
    const Type *type = c_pointer_to(lowering->loader, place->type);
    const Expr *start = place->operands[0];
    if (goes_on)
      start = c_make(lowering, EXPR_CAST, type, place->range, start, NULL);
    if (!goes_on || addressable_part(place) == place)
      check_move(lowering, node,
                 c_make(lowering, EXPR_ADD, type, place->range, start, place->operands[1]));
  }
}

const Expr *c_address_of(Lowering *lowering, const Expr *place, const Node *node) {
  if (place->kind == EXPR_VARIABLE && lowering->lengths &&
      g_hash_table_contains(lowering->lengths, place->variable))
    c_mark_unsupported(lowering, node->range, "the address of a variable-length array");
  keep_in_memory(lowering, place, node->range);
  check_subscripts(lowering, place, node);
  return is_packed(place)
             ? packed_address(lowering, place, c_type_of(lowering, node)->element, node)
             : plain_address(lowering, place, node->range);
}

static const Expr *decay(Lowering *lowering, const Expr *array, const Node *node) {
  keep_in_memory(lowering, array, node->range);
  check_subscripts(lowering, array, node);
  if (is_packed(array))
    return packed_address(lowering, array, array->type->element, node);
  Expr *pointer = c_make(lowering, EXPR_CAST, c_pointer_to(lowering->loader, array->type->element),
                         node->range, array, NULL);
  pointer->is_implicit = true;
  return pointer;
}

static const char *member_name(const Node *node) {
  const char *name = cursor_spelling(node->cursor);
  return name[0] && !strchr(name, '(') ? name : NULL;
}

static const Expr *lower_member(Lowering *lowering, const Node *node) {
  const Node *base = node->children[0];
  while (base->kind == CXCursor_MemberRefExpr && !member_name(base))
    base = base->children[0];
  const Expr *place = c_type_of(lowering, base)->kind == TYPE_POINTER
                          ? respelled(lowering, lower_pointee(lowering, base, base->range),
                                      ctype_pointee(node_type(base)), false)
                          : lower_place(lowering, base, false);
  g_autoptr(GPtrArray) path = g_ptr_array_new();
  const char *name = member_name(node);
  if (!name || !c_find_member(lowering->loader, place->type, name, path))
    return unsupported_value(lowering, node, "this member access");
  for (unsigned i = path->len; i-- > 0;) {
    Expr *member = expr_field(lowering->arena, place, path->pdata[i]);
    member->range = node->range;
    place = member;
  }
  return place;
}

static const Expr *lower_subscript(Lowering *lowering, const Node *node, bool may_be_past) {
  bool is_swapped = c_type_of(lowering, node->children[0])->kind != TYPE_POINTER;
  const Node *base = node->children[is_swapped], *array = node_without_conversions(base);
  bool is_array = c_is_place(array) && is_array_type(node_type(array));
  Operand operands[] = {{.node = is_array ? array : base, .is_place = is_array},
                        {.node = node->children[!is_swapped]}};
  lower_operands(lowering, node, operands, 2);
  const Expr *first = operands[0].result;
  if (is_array && first->type->kind != TYPE_ARRAY) // a parameter, or of variable length
    first = read_place(lowering, first, array);
  if (is_array && is_variable_row(array, first)) {
    check_row_index(lowering, array, operands[1].result, may_be_past, node->range);
    first = may_be_past ? row_confined(lowering, array, first) : row_start(lowering, first);
  }
  if (node_type(node).kind == CXType_VariableArray)
    return variable_row(lowering, node, first, operands[1].result);
  if (first->type->kind != TYPE_ARRAY && first->type->kind != TYPE_POINTER)
    return unsupported_value(lowering, node, "a vector");
  check_typedef_alignment(lowering, base, first);
  return element(lowering, first, operands[1].result, may_be_past, node->range);
}

static const Expr *lower_compound_literal(Lowering *lowering, const Node *node) {
  const Type *type = lower_type(lowering->loader, node_type(node));
  if (is_variably_modified(node_type(node)))
    lower_lengths(lowering, node->cursor, true);
  const Expr *value = lower_initializer(lowering, node->children[0], type);
  Variable *variable = variable_new(
      lowering->arena, arena_printf(lowering->arena, "literal%u", ++lowering->temporaries), type,
      lowering->scope ? VARIABLE_LOCAL : VARIABLE_GLOBAL, node->range);
  variable->in_memory = type_is_aggregate(type);
  variable->is_ghost = lowering->is_ghost;
  variable->read_only = variable->is_const_literal = ctype_is_const(node_type(node));
  Expr *place = expr_variable(lowering->arena, variable);
  place->range = node->range;
  if (lowering->scope) {
    Scope *scope = lowering->scope;
    scope->literals = scope->literals ? scope->literals : arena_list(lowering->arena);
    list_add(scope->literals, variable);
    list_add(scope->block->locals, variable);
    emit_assign(lowering, place, value, node->range)->is_synthetic = true;
  } else {
    variable->is_static = true;
    variable->initializer = value;
    list_add(lowering->loader->program->globals, variable);
  }
  return place;
}

static const Expr *lower_name(Lowering *lowering, const Node *node) {
  Loader *loader = lowering->loader;
  const Variable *variable =
      c_variable_of(loader, cursor_referenced(node->cursor), lowering->function);
  const Unsupported *unmodelled = g_hash_table_lookup(loader->unmodelled, variable);
  if (unmodelled)
    c_mark_unsupported(lowering, unmodelled->range, unmodelled->what);
  if (variable->is_ghost && !node->is_ghost)
    ghost_error(
        loader, node->range,
        arena_printf(lowering->arena, "real code uses the ghost variable '%s'", variable->name));
  check_initial_addresses(lowering, variable, node->range);
  if (variable->kind == VARIABLE_GLOBAL && c_is_declared_otherwise(loader, variable, node->cursor))
    return unsupported_value(lowering, node, "a global that is declared with two types");
  Expr *place = expr_variable(lowering->arena, variable);
  place->range = node->range;
  return place;
}

const Expr *lower_place(Lowering *lowering, const Node *node, bool may_be_past) {
  if (!c_is_place(node))
    return lower_value(lowering, node);
  switch (node->kind) {
  case CXCursor_DeclRefExpr: return lower_name(lowering, node);
  case CXCursor_MemberRefExpr: return lower_member(lowering, node);
  case CXCursor_ArraySubscriptExpr:
    return respelled(lowering, lower_subscript(lowering, node, may_be_past), node_type(node),
                     may_be_past);
  case CXCursor_StringLiteral: return string_object(lowering, node);
  case CXCursor_CompoundLiteralExpr: return lower_compound_literal(lowering, node);
  default:
    if (cursor_unary_operator(node->cursor) == CXUnaryOperator_Extension)
      return lower_place(lowering, node->children[0], may_be_past);
    return respelled(lowering, lower_pointee(lowering, node->children[0], node->range),
                     node_type(node), may_be_past);
  }
}

static bool is_in_flexible_member(const Expr *place) {
  for (; place_is_part(place); place = place->operands[0])
    if (place->kind == EXPR_INDEX && place->operands[0]->type->length <= 0)
      return true;
  return false;
}

// A pointer may have stored any type to the union's array of characters, over what is read.
static bool may_lie_under_storage(const Expr *place) {
  bool is_under = type_holds_union(place->type) && type_holds_storage(place->type);
  for (const Expr *part = place; place_is_part(part); part = part->operands[0])
    is_under |= type_is_open_union(part->operands[0]->type);
  return is_under && type_binds_accesses(place->type) && place_variable(place) &&
         place_variable(place)->kind != VARIABLE_TEMPORARY;
}

static void check_valid(Lowering *lowering, ExprKind kind, const Expr *place, const Node *node) {
  Range range = node->range;
  ExprKind root = place_root(place)->kind;
  if (kind == EXPR_VALID_READ)
    mark_character_read(lowering, place, node);
  if (root != EXPR_DEREF && root != EXPR_INDEX && !is_in_flexible_member(place) &&
      !(kind == EXPR_VALID_READ && may_lie_under_storage(place)))
    return; // the bounds of each index have been checked
  const Expr *part = addressable_part(place);
  const Expr *of_part = plain_address(lowering, part, range);
  // A packed struct ends before its flexible member does.
  const Expr *address = is_in_flexible_member(place) && !is_in_flexible_member(part)
                            ? pointer_span(lowering, byte_address(lowering, place, range),
                                           c_small_at(lowering, (long)place->type->size, range))
                            : of_part;
  Expr *valid =
      check_access(lowering, kind, address, range,
                   arena_printf(lowering->arena, "%s can be %s", range_text(lowering->arena, range),
                                kind == EXPR_VALID ? "written" : "read"));
  valid->is_of_characters = kind == EXPR_VALID_READ && place->is_of_characters &&
                            root != EXPR_VARIABLE && address == of_part;
  check_access_type(lowering, of_part, node, part != place);
}

static void emit_where(Lowering *lowering, const Expr *condition, GPtrArray *statements,
                       Range range) {
  if (c_is_constant(condition, true))
    g_ptr_array_extend(lowering->out, statements, NULL, NULL);
  else if (!c_is_constant(condition, false))
    emit_if(lowering, condition, statements, NULL, range);
}

static const Expr *read_volatile(Lowering *lowering, const Expr *place, const Node *node) {
  if (type_is_aggregate(place->type))
    return unsupported_value(lowering, node, "a volatile struct that is read as a whole");
  const Expr *is_memory = c_negation(lowering, is_device_register(lowering, place, node));
  GPtrArray *outer = begin_capture(lowering);
  check_valid(lowering, EXPR_VALID_READ, place, node);
  emit_where(lowering, is_memory, end_capture(lowering, outer), node->range);
  return read_port(lowering, place, node);
}

// The bytes of a _Bool or of a pointer may have been written as another type.
static void check_value(Lowering *lowering, const Expr *place, Range range) {
  const Expr *root = place_root(place);
  bool has_rule = place->type->kind == TYPE_POINTER
                      ? place->type->element->align > 1 && lowering->function
                      : g_strcmp0(place->type->name, "_Bool") == 0;
  // A pointer is checked again where it is used, which is worth no second lowering.
  if (has_rule && addressable_part(place) == place &&
      (root->kind == EXPR_VARIABLE ? place->type->kind == TYPE_POINTER
                                         ? root->variable->in_memory
                                         : variable_is_addressed(lowering, root->variable)
                                   : root->kind == EXPR_DEREF || root->kind == EXPR_INDEX))
    emit_optional(
        lowering, CHECK_NONE,
        c_make(lowering, EXPR_HOLDS_VALUE, type_boolean(), range,
               plain_address(lowering, place, range), NULL),
        range,
        arena_printf(lowering->arena, "%s holds %s", range_text(lowering->arena, range),
                     place->type->kind == TYPE_POINTER ? "an aligned pointer" : "0 or 1"));
}

// The same place, by way of what its root is another spelling of.
static const Expr *rerooted(Lowering *lowering, const Expr *place, const Node *node) {
  if (!place_is_part(place))
    return respelled(lowering, place, node_type(node), false);
  return expr_with_first(lowering, place, rerooted(lowering, place->operands[0], node));
}

static const Expr *read_either(Lowering *lowering, const Expr *condition, const Expr *arms[2],
                               const Node *node) {
  const Expr *values[2];
  for (unsigned i = 0; i < 2; i++) {
    GPtrArray *outer = begin_capture(lowering);
    values[i] = read_place(lowering, rerooted(lowering, arms[i], node), node);
    emit_guarded(lowering, i ? c_negation(lowering, condition) : condition,
                 end_capture(lowering, outer));
  }
  return c_choice(lowering, condition, values[0], values[1], node->range);
}

const Expr *read_place(Lowering *lowering, const Expr *place, const Node *node) {
  if (is_variable_row(node, place))
    return row_confined(lowering, node, place);
  // The pointer that stands for a local array leads to its cells, and not to its rows.
  if (place->kind == EXPR_VARIABLE && lowering->lengths && has_variable_rows(node_type(node)) &&
      g_hash_table_contains(lowering->lengths, place->variable))
    return cast_pointer(lowering, place, c_type_of(lowering, node));
  switch (place->type->kind) {
  case TYPE_ARRAY: return decay(lowering, place, node);
  case TYPE_FUNCTION:
  case TYPE_VOID: return plain_address(lowering, place, node->range);
  case TYPE_OPAQUE:
    return unsupported_value(lowering, node,
                             arena_printf(lowering->arena, "the type %s", place->type->name));
  default: break;
  }
  ClangType type = node_type(node);
  if (ctype_is_volatile(type) && !is_array_type(type))
    return read_volatile(lowering, place, node);
  const Expr *arms[2], *condition = spelled_choice(lowering, place, arms);
  if (condition)
    return read_either(lowering, condition, arms, node);
  check_valid(lowering, EXPR_VALID_READ, place, node);
  if (!type_is_aggregate(place->type))
    emit_check(lowering, GOAL_INITIALIZED,
               c_make(lowering, EXPR_IS_SET, type_boolean(), node->range, place, NULL), node->range,
               arena_printf(lowering->arena, "%s is initialised",
                            range_text(lowering->arena, node->range)));
  check_value(lowering, place, node->range);
  return place;
}

static void check_store(Lowering *lowering, const Expr *place, const Node *node) {
  const Variable *variable = place_variable(place);
  // Nor may an array in the struct that a call returns be written.
  if (variable &&
      (variable->read_only || (variable->kind == VARIABLE_TEMPORARY && place_is_part(place))))
    emit_check(lowering, GOAL_MEMORY, expr_boolean(lowering->arena, false), node->range,
               arena_printf(lowering->arena, "%s can be written",
                            range_text(lowering->arena, node->range)));
  check_valid(lowering, EXPR_VALID, place, node);
}

void check_writable(Lowering *lowering, const Expr *place, const Node *node) {
  const Expr *is_memory = c_negation(lowering, is_device_register(lowering, place, node));
  GPtrArray *outer = begin_capture(lowering);
  check_store(lowering, place, node);
  emit_where(lowering, is_memory, end_capture(lowering, outer), node->range);
}

void write_place(Lowering *lowering, const Expr *place, const Expr *value, const Node *node,
                 Range range) {
  const Expr *arms[2], *condition = spelled_choice(lowering, place, arms);
  if (condition && !ctype_is_volatile(node_type(node))) {
    GPtrArray *stores[2];
    for (unsigned i = 0; i < 2; i++) {
      GPtrArray *outer = begin_capture(lowering);
      write_place(lowering, rerooted(lowering, arms[i], node), value, node, range);
      stores[i] = end_capture(lowering, outer);
    }
    emit_if(lowering, condition, stores[0], stores[1], range);
    return;
  }
  const Expr *is_memory = c_negation(lowering, is_device_register(lowering, place, node));
  GPtrArray *outer = begin_capture(lowering);
  check_store(lowering, place, node);
  emit_assign(lowering, place, value, range);
  emit_where(lowering, is_memory, end_capture(lowering, outer), range);
  write_port(lowering, place, value, node);
  if (!c_is_constant(is_memory, true))
    hand_to_device(lowering, value, range);
}
