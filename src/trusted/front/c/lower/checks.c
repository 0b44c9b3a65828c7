// The checks that --no-check can leave out: undefined behaviour that only optimisers punish.
#include "front/c/lower/checks.h"

#include "core/derivation.h"
#include "front/c/link/types.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/expressions.h"
#include "front/c/lower/heap.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/places.h"
#include "front/c/lower/registers.h"
#include "front/c/lower/values.h"
#include "front/c/read/attributes.h"

#include <string.h>

void skip_checks(Program *program, const FrontOptions *options) {
  static const char *const allowed[] = {
      [CHECK_POINTER_ARITHMETIC] =
          "a pointer may leave its object, which lies far from address 0 and the highest",
      [CHECK_DANGLING] = "a pointer to a dead object may be compared, converted and returned",
      [CHECK_SUBOBJECT] = "a pointer may leave an array for the rest of its object",
      [CHECK_ALIASING] = "an object may be accessed with any type, and restrict promises nothing",
      [CHECK_NULL_EMPTY] = "memcpy and its kin may get a null pointer for no bytes",
      [CHECK_INITIALIZED] = "what has not been given a value may be read, and holds any",
      [CHECK_ALLOCATION] = "malloc and its kin fail only for a size that no object can have",
  };
  for (Check check = CHECK_NONE; check < CHECK_COUNT; check++) {
    program->skips[check] = options->skips[check];
    if (options->skips[check])
      program_assume(
          program, NULL, (Range){0},
          arena_printf(program->arena, "--no-check %s: %s", check_name(check), allowed[check]));
  }
}

Clause *emit_optional(Lowering *lowering, Check check, const Expr *predicate, Range range,
                      const char *text) {
  const FrontOptions *options = lowering->loader->options;
  if (options->skips[check] || options->no_safety || c_is_constant(predicate, true) ||
      (lowering->function && lowering->function->is_library))
    return NULL;
  Clause *clause = clause_new(lowering->arena, GOAL_MEMORY, predicate, range);
  clause->text = text;
  clause->check = check;
  c_emit(lowering, STMT_ASSERT, range)->clause = clause;
  return clause;
}

void emit_cautious(Lowering *lowering, Check check, const Expr *predicate, Range range,
                   const char *text) {
  Clause *clause = emit_optional(lowering, check, predicate, range, text);
  if (clause)
    clause->is_cautious = true;
}

void assume_optional(Lowering *lowering, Check check, Range range, const char *text) {
  if (!lowering->loader->options->skips[check])
    program_assume(lowering->loader->program, lowering->function, range, text);
}

const Expr *check_guard(Lowering *lowering, const Expr *predicate) {
  return predicate->kind == EXPR_IMPLIES ? c_both(lowering, predicate->operands[0],
                                                  check_guard(lowering, predicate->operands[1]))
                                         : expr_boolean(lowering->arena, true);
}

// Most of what follows cannot fail, and is dropped again once the whole program is known.

static void check_alive_where(Lowering *lowering, Check check, const Expr *guard, const Expr *value,
                              Range range) {
  if (value->type->kind != TYPE_POINTER || value->kind == EXPR_NULL || !lowering->function ||
      c_is_constant(guard, false))
    return;
  const Expr *lives =
      c_negation(lowering, c_make(lowering, EXPR_HAS_DIED, type_boolean(), range, value, NULL));
  emit_optional(
      lowering, check,
      c_is_constant(guard, true) ? lives : expr_test(lowering->arena, EXPR_IMPLIES, guard, lives),
      range,
      arena_printf(lowering->arena, "%s does not point to a dead object",
                   range_text(lowering->arena, value->range.file ? value->range : range)));
}

const Expr *check_alive(Lowering *lowering, const Expr *value, Range range) {
  check_alive_where(lowering, CHECK_DANGLING, expr_boolean(lowering->arena, true), value, range);
  return value;
}

static Expr *is_accessible(Lowering *lowering, ExprKind kind, const Expr *pointers, Range range) {
  Expr *valid = c_make(lowering, kind, type_boolean(), range, pointers, NULL);
  valid->is_in_code = true;
  return valid;
}

static Clause *check_confined(Lowering *lowering, const Expr *pointers, Range range) {
  const Expr *valid = c_make(lowering, EXPR_VALID_READ, type_boolean(), range, pointers, NULL);
  if (!lowering->function)
    return NULL;
  return emit_optional(lowering, CHECK_SUBOBJECT,
                       c_make(lowering, EXPR_CONFINED, type_boolean(), range, valid, NULL), range,
                       arena_printf(lowering->arena,
                                    "%s stays in the array that the pointer comes from",
                                    range_text(lowering->arena, range)));
}

// A pointer into a row, or into an array in a struct, forgets the array that those lie in.
static Clause *check_holder_confined(Lowering *lowering, const Expr *address, Range range) {
  const Expr *holder = place_root(address->operands[0]);
  if (holder->kind != EXPR_DEREF && holder->kind != EXPR_INDEX)
    return NULL;
  return check_confined(lowering,
                        c_make(lowering, EXPR_ADDRESS, c_pointer_to(lowering->loader, holder->type),
                               range, holder, NULL),
                        range);
}

Expr *check_access(Lowering *lowering, ExprKind kind, const Expr *pointers, Range range,
                   const char *text) {
  Expr *valid = is_accessible(lowering, kind, pointers, range);
  emit_check(lowering, GOAL_MEMORY, valid, range, text);
  // The bounds of an index have been checked, and a member lies in its struct.
  if (pointers->kind != EXPR_ADDRESS || !pointer_derivation(pointers).array)
    check_confined(lowering, pointers, range);
  else
    check_holder_confined(lowering, pointers, range);
  return valid;
}

static bool may_alias(Loader *loader, ClangType type) {
  if (type.kind == CXType_Pointer)
    return false;
  Cursor declaration = ctype_declaration(type);
  if (!kind_is_declaration(declaration.kind))
    return false;
  return c_has_attribute(loader->arena, declaration, "may_alias") ||
         (declaration.kind == CXCursor_TypedefDecl &&
          may_alias(loader, cursor_underlying_type(declaration)));
}

// Whether the lvalue, or one that it is a member or element of, is exempt from the rule on types.
static bool is_free_to_alias(Loader *loader, const Node *node) {
  if (may_alias(loader, cursor_type(node->cursor)))
    return true;
  if (node->kind != CXCursor_MemberRefExpr && node->kind != CXCursor_ArraySubscriptExpr)
    return false;
  const Node *base = node_without_conversions(node->children[0]);
  ClangType pointee = ctype_pointee(cursor_type(node->children[0]->cursor));
  return may_alias(loader, pointee) || is_free_to_alias(loader, base);
}

static bool is_bound_by_types(const Lowering *lowering, const Node *node) {
  return lowering->function && !lowering->loader->unit->build->no_strict_aliasing &&
         !is_free_to_alias(lowering->loader, node);
}

void mark_character_read(Lowering *lowering, const Expr *place, const Node *node) {
  const Expr *outermost = place_outermost(place);
  bool is_element = !type_binds_accesses(place->type) && outermost != place &&
                    (place->kind == EXPR_INDEX || type_is_open_union(outermost->type));
  if ((is_element || type_holds_storage(place->type)) && is_bound_by_types(lowering, node))
    ((Expr *)place)->is_of_characters = true;
}

void check_access_type(Lowering *lowering, const Expr *address, const Node *node, bool is_wider) {
  const Type *type = address->type->element;
  bool is_free = type_may_access(type, type_void()) &&
                 (!points_to_member(address) ||
                  type_is_open_union(place_outermost(address->operands[0])->type));
  if (is_free || !is_bound_by_types(lowering, node))
    return;
  Clause *clause = emit_optional(
      lowering, CHECK_ALIASING,
      c_make(lowering, EXPR_FITS_TYPE, type_boolean(), node->range, address, NULL), node->range,
      arena_printf(lowering->arena, "the object may be accessed as %s",
                   type_declare(lowering->arena, type, "")));
  if (clause)
    clause->is_cautious = is_wider;
}

// --- Pointer arithmetic ---

static bool is_unary(const Node *node, enum CXUnaryOperatorKind kind) {
  return node && node->kind == CXCursor_UnaryOperator &&
         cursor_unary_operator(node->cursor) == kind;
}

static bool is_place_accessed(const Node *place) {
  ClangType type = node_type(place);
  const Node *parent = place->parent;
  if (type.kind == CXType_Record && parent && parent->kind == CXCursor_MemberRefExpr)
    return is_place_accessed(parent);
  return !is_unary(parent, CXUnaryOperator_AddrOf) && type.kind != CXType_Void &&
         ctype_element(type).kind == CXType_Invalid;
}

// The outermost of the conversions to other pointers that `pointer` goes through.
static const Node *converted(const Node *pointer) {
  const Node *parent = pointer->parent;
  return parent && (parent->kind == NODE_CONVERSION || parent->kind == CXCursor_CStyleCastExpr) &&
                 node_type(parent).kind == CXType_Pointer
             ? converted(parent)
             : pointer;
}

// Whether the check of an access, as in *(p + i) and *p++, keeps the moved pointer in its object.
static bool is_implied_by_access(const Node *move) {
  bool yields_old = is_unary(move, CXUnaryOperator_PostInc);
  const Node *user = (yields_old ? move : converted(move))->parent;
  if (!user || is_unary(move, CXUnaryOperator_PostDec))
    return false;
  return (is_unary(user, CXUnaryOperator_Deref) ||
          (user->kind == CXCursor_MemberRefExpr && !yields_old)) &&
         is_place_accessed(user);
}

static const Expr *is_between(Lowering *lowering, const Expr *value, const Expr *greatest) {
  return c_both(lowering,
                c_compare(lowering, EXPR_LESS_EQUAL, c_small_at(lowering, 0, value->range), value),
                c_compare(lowering, EXPR_LESS_EQUAL, value, greatest));
}

static const Expr *offset_of(Lowering *lowering, const Expr *pointer) {
  return c_make(lowering, EXPR_OFFSET, type_integer(), pointer->range, pointer, NULL);
}

static const Expr *lies_in_object(Lowering *lowering, const Expr *moved, const Expr *start) {
  Range range = moved->range;
  const Expr *inside =
      is_between(lowering, offset_of(lowering, moved),
                 c_make(lowering, EXPR_BLOCK_LENGTH, type_integer(), range, start, NULL));
  return c_either(lowering, inside, is_plain_address(lowering, start, range));
}

// `step` counts elements from `start`.
static const Expr *stays_in_object(Lowering *lowering, const Expr *moved, const Expr *start,
                                   const Expr *step) {
  Range range = moved->range;
  const Expr *array = start->kind == EXPR_CAST ? start->operands[0] : start;
  if (array->kind == EXPR_VARIABLE && array->type->kind == TYPE_ARRAY && array->type->length > 0)
    return is_between(lowering, step, c_small_at(lowering, array->type->length, range));
  return c_either(lowering, c_compare(lowering, EXPR_EQUAL, step, c_small_at(lowering, 0, range)),
                  lies_in_object(lowering, moved, start));
}

static void check_inside(Lowering *lowering, const Expr *predicate, Range range) {
  emit_optional(lowering, CHECK_POINTER_ARITHMETIC, predicate, range,
                arena_printf(lowering->arena, "%s points into its object, or just past it",
                             range_text(lowering->arena, range)));
}

// The machine takes the distance modulo the size of the address space.
static const Expr *wrapped_move(Lowering *lowering, const Expr *moved) {
  unsigned bits = 8 * lowering->loader->program->target.pointer_size;
  const Type *distance = type_int(lowering->arena, "ptrdiff_t", bits, true);
  return c_make(lowering, moved->kind, moved->type, moved->range, moved->operands[0],
                c_wrap(lowering, moved->operands[1], distance, moved->range));
}

static bool is_offset_of(const Node *node) {
  node = node_without_conversions(node);
  return node->kind == CXCursor_UnexposedExpr &&
         cursor_is_at_word(node->cursor, "__builtin_offsetof");
}

const Expr *empty_at(Lowering *lowering, const Expr *pointer) {
  static const Type nothing = {.kind = TYPE_STRUCT, .name = "struct {}", .align = 1};
  return c_make(lowering, EXPR_CAST, c_pointer_to(lowering->loader, &nothing), pointer->range,
                pointer, NULL);
}

const Expr *check_move(Lowering *lowering, const Node *node, const Expr *value) {
  // Arithmetic on a pointer to void is done on one to bytes.
  const Expr *moved = value->kind == EXPR_CAST ? value->operands[0] : value;
  if (value->type->kind != TYPE_POINTER || moved->type->kind != TYPE_POINTER ||
      (moved->kind != EXPR_ADD && moved->kind != EXPR_SUBTRACT) || is_implied_by_access(node))
    return value;
  check_alive_where(lowering, CHECK_POINTER_ARITHMETIC,
                    c_as_condition(lowering, moved->operands[1]), moved->operands[0], node->range);
  if (lowering->loader->options->skips[CHECK_POINTER_ARITHMETIC])
    return cast_pointer(lowering, wrapped_move(lowering, moved), value->type);
  const Expr *step = moved->operands[1];
  if (moved->kind == EXPR_SUBTRACT)
    step = c_exact(lowering, EXPR_NEGATE, step, NULL, step->range);
  check_inside(lowering, stays_in_object(lowering, moved, moved->operands[0], step), node->range);
  const Type *made = c_type_of(lowering, converted(node));
  bool finds_container = converted(node) != node && type_may_hold_array(made->element);
  if (!finds_container &&
      !(moved->kind == EXPR_SUBTRACT && is_offset_of(node->children[node->count - 1])))
    check_confined(lowering, empty_at(lowering, moved), node->range);
  return value;
}

void check_member_address(Lowering *lowering, const Expr *place, Range range) {
  const Expr *root = place;
  bool moves = false, may_move = false;
  for (; place_is_part(root); root = root->operands[0]) {
    moves |= root->kind == EXPR_FIELD && root->field->offset > 0;
    may_move |= root->kind == EXPR_INDEX && !c_is_constant(root->operands[1], 0);
  }
  if ((root == place && !is_inner_array(place)) ||
      (root->kind != EXPR_DEREF && root->kind != EXPR_INDEX) || !lowering->function)
    return;
  const Expr *start = root->operands[0];
  if (pointer_derivation(start).root->kind == EXPR_NULL) // an offsetof of the program's own
    return;
  const Expr *address = c_make(lowering, EXPR_ADDRESS, c_pointer_to(lowering->loader, place->type),
                               range, place, NULL);
  bool has_array = pointer_derivation(address).array || is_inner_array(place);
  Clause *confined = has_array ? check_holder_confined(lowering, address, range) : NULL;
  if (confined) // the row just past the end may serve as a bound
    confined->is_cautious = root->type->kind == TYPE_ARRAY;
  if (!moves && !may_move)
    return;
  const Expr *is_moved = moves ? expr_boolean(lowering->arena, true)
                               : c_compare(lowering, EXPR_NOT_EQUAL, offset_of(lowering, address),
                                           offset_of(lowering, start));
  check_alive_where(lowering, CHECK_POINTER_ARITHMETIC, is_moved, start, range);
  check_inside(
      lowering,
      c_either(lowering, lies_in_object(lowering, address, start), c_negation(lowering, is_moved)),
      range);
}

// --- The arrays that the C library is given ---

static const char *shape_of(const char *name, const GPtrArray *arguments) {
  // A letter for each argument: p points to as many things as the product of the n says.
  static const char *const takers[][2] = {
      {"memcpy", "ppn"},   {"memmove", "ppn"},       {"memset", "p-n"},  {"memcmp", "ppn"},
      {"memchr", "p-n"},   {"memrchr", "p-n"},       {"mempcpy", "ppn"}, {"memccpy", "pp-n"},
      {"strncpy", "ppn"},  {"stpncpy", "ppn"},       {"strncat", "-pn"}, {"strncmp", "ppn"},
      {"strnlen", "pn"},   {"strncasecmp", "ppn"},   {"strndup", "pn"},  {"bzero", "pn"},
      {"bcopy", "ppn"},    {"explicit_bzero", "pn"}, {"bcmp", "ppn"},    {"wmemcpy", "ppn"},
      {"wmemmove", "ppn"}, {"wmemset", "p-n"},       {"wmemcmp", "ppn"}, {"wmemchr", "p-n"},
      {"wcsncpy", "ppn"},  {"wcsncmp", "ppn"},       {"qsort", "pnn-"},  {"bsearch", "-pnn-"},
      {"fread", "pnn-"},   {"fwrite", "pnn-"}};
  const char *shape = "";
  for (size_t i = 0; i < G_N_ELEMENTS(takers); i++)
    if (strcmp(takers[i][0], name) == 0 && strlen(takers[i][1]) == arguments->len)
      shape = takers[i][1];
  return shape;
}

void check_null_arguments(Lowering *lowering, const Node *call, const char *name,
                          const GPtrArray *arguments) {
  const char *shape = shape_of(name, arguments);
  // For any other count, the check that the memory is valid rules null out.
  const Expr *is_some = expr_boolean(lowering->arena, true);
  for (unsigned i = 0; shape[i]; i++) {
    const Expr *count = arguments->pdata[i];
    if (shape[i] == 'n' && type_is_integral(count->type))
      is_some = c_both(lowering, is_some, c_as_condition(lowering, count));
  }
  for (unsigned i = 0; shape[i]; i++) {
    const Expr *pointer = arguments->pdata[i];
    while (pointer->kind == EXPR_CAST && pointer->operands[0]->type->kind == TYPE_POINTER)
      pointer = pointer->operands[0];
    const Expr *named = pointer->kind == EXPR_ADDRESS || pointer->kind == EXPR_CAST
                            ? place_root(pointer->operands[0])
                            : NULL;
    bool is_variable = named && named->kind == EXPR_VARIABLE &&
                       (pointer->kind == EXPR_ADDRESS || type_is_aggregate(named->type));
    if (shape[i] != 'p' || pointer->type->kind != TYPE_POINTER || is_variable)
      continue;
    emit_optional(lowering, CHECK_NULL_EMPTY,
                  c_either(lowering, is_some, c_as_condition(lowering, pointer)), call->range,
                  arena_printf(lowering->arena,
                               "argument %u of %s is not null, even for a length of zero", i + 1,
                               name));
    if (!c_is_constant(is_some, true))
      check_alive(lowering, pointer, call->range);
  }
}

void check_spans(Lowering *lowering, Range range, const char *name, const GPtrArray *arguments) {
  // These have a body in place of a contract, whose precondition would be confined.
  static const char *const inlined[] = {"bcmp",           "bcopy",   "bsearch", "bzero",
                                        "explicit_bzero", "memccpy", "memcpy",  "memmove",
                                        "mempcpy",        "memset",  "qsort",   NULL};
  const char *shape = g_strv_contains(inlined, name) ? shape_of(name, arguments) : "";
  const Expr *bytes = NULL;
  for (unsigned i = 0; shape[i]; i++) {
    const Expr *count = arguments->pdata[i];
    if (shape[i] == 'n' && type_is_integral(count->type))
      bytes = bytes ? c_exact(lowering, EXPR_MULTIPLY, bytes, count, range) : count;
  }
  unsigned start = lowering->out->len;
  const Type *type = c_pointer_to(lowering->loader, type_byte());
  for (unsigned i = 0; bytes && shape[i]; i++) {
    const Expr *pointer = arguments->pdata[i];
    if (shape[i] == 'p' && pointer->type->kind == TYPE_POINTER)
      check_confined(lowering, pointer_span(lowering, cast_pointer(lowering, pointer, type), bytes),
                     range);
  }
  // It may stop early.
  for (unsigned i = start; g_str_equal(name, "memccpy") && i < lowering->out->len; i++)
    ((Clause *)((const Stmt *)lowering->out->pdata[i])->clause)->is_cautious = true;
}
