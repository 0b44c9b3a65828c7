#include "front/c/lower/variadic.h"

#include "analysis/accesses.h"
#include "front/c/link/symbols.h"
#include "front/c/link/types.h"
#include "front/c/lower/checks.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/exits.h"
#include "front/c/lower/expressions.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/places.h"
#include "front/c/lower/values.h"

// The members of an argument. An integer's kind is its size, and the array ends with KIND_NONE. A
// pointer's `integer` says what it points to. share/libc/lists.h has the same codes.
enum { KIND, INTEGER, REAL, POINTER };
enum { KIND_NONE, KIND_REAL = -1, KIND_POINTER = -2, KIND_OTHER = -3, KIND_LONG_REAL = -4 };
enum { POINTEE_FUNCTION = 98, POINTEE_OTHER };
// Those of a cursor. Its `arguments` are null if no call in the run has passed them.
enum { ARGUMENTS, POSITION, IS_USABLE };

// A local or a parameter that is a va_list.
typedef struct {
  const Expr *cursor;   // of a local
  const Expr *is_open;  // of a local: started and not ended. Of a parameter: read from.
  const Expr *is_spent; // of a parameter: the library or another callee has read from it
  bool is_indirect;     // of a parameter: it points to the list
} List;

// --- Types ---

static const Type *record(Loader *loader, const char *name, const Field *fields, unsigned count) {
  Type *type = g_hash_table_lookup(loader->structs, name);
  if (type)
    return type;
  type = type_new(loader->arena, TYPE_STRUCT, name);
  type->fields = arena_list(loader->arena);
  type->align = 16;
  type->size = count * type->align;
  for (unsigned i = 0; i < count; i++) {
    Field field = {fields[i].name, fields[i].type, i, i * type->align,
                   .bit_offset = 8 * i * type->align};
    list_add(type->fields, arena_copy(loader->arena, &field, sizeof field));
  }
  g_hash_table_insert(loader->structs, (void *)name, type);
  return type;
}

// It holds any integer that can be passed, and few programs have a heap of it.
static const Type *wide_integer(Loader *loader) {
  return type_int(loader->arena, "__int128", 128, true);
}

static const Type *argument_type(Loader *loader) {
  const Field fields[] = {
      [KIND] = {.name = "kind", .type = wide_integer(loader)},
      [INTEGER] = {.name = "integer", .type = wide_integer(loader)},
      [REAL] = {.name = "real", .type = c_basic_type(loader, "double")},
      [POINTER] = {.name = "pointer", .type = c_pointer_to(loader, type_void())}};
  return record(loader, LIST_ARGUMENT, fields, G_N_ELEMENTS(fields));
}

static const Type *list_cursor_type(Loader *loader) {
  const Field fields[] = {
      [ARGUMENTS] = {.name = "arguments", .type = c_pointer_to(loader, argument_type(loader))},
      [POSITION] = {.name = "position", .type = wide_integer(loader)},
      [IS_USABLE] = {.name = "is_usable", .type = wide_integer(loader)}};
  return record(loader, LIST_CURSOR, fields, G_N_ELEMENTS(fields));
}

static const Expr *member(Lowering *lowering, const Expr *whole, unsigned index) {
  return expr_field(lowering->arena, whole, type_field(whole->type, index));
}

static long kind_of(Lowering *lowering, const Type *type) {
  if (type->kind == TYPE_INT && type->size <= 8)
    return (long)type->size;
  if (type_equal(type, c_basic_type(lowering->loader, "double")))
    return KIND_REAL;
  if (type->kind == TYPE_FLOAT && type->bits > 64)
    return KIND_LONG_REAL;
  return type->kind == TYPE_POINTER ? KIND_POINTER : KIND_OTHER;
}

static long pointee_code(const Type *pointee) {
  if (pointee->kind == TYPE_FUNCTION)
    return POINTEE_FUNCTION;
  if (pointee->kind == TYPE_FLOAT)
    return -(long)pointee->size;
  return pointee->kind == TYPE_VOID                       ? 0
         : pointee->kind == TYPE_INT && pointee->bits > 1 ? (long)pointee->size
                                                          : POINTEE_OTHER;
}

static unsigned member_for(long kind) {
  return kind == KIND_REAL                                ? REAL
         : kind == KIND_POINTER || kind == KIND_LONG_REAL ? POINTER
                                                          : INTEGER;
}

// --- Calls ---

unsigned named_parameter_count(const Function *function) {
  unsigned count = function->parameters->len;
  const Variable *last = count ? function->parameters->pdata[count - 1] : NULL;
  return count - (last && last->kind == VARIABLE_TEMPORARY);
}

static Expr *aggregate(Lowering *lowering, const Type *type, Range range, unsigned count,
                       const Expr *const *parts, const int64_t *positions) {
  Expr *whole = expr_new(lowering->arena, EXPR_AGGREGATE, type, range, count, parts);
  whole->positions = arena_copy(lowering->arena, positions, (count + 1) * sizeof *positions);
  return whole;
}

// A long double lies apart, so that other calls need no heap of them.
static const Expr *address_of_copy(Lowering *lowering, const Expr *value, const Type *pointer) {
  const Expr *copy = c_temporary(lowering, value->type, value->range);
  ((Variable *)copy->variable)->in_memory = true;
  emit_assign(lowering, copy, value, value->range);
  return cast_pointer(lowering,
                      c_make(lowering, EXPR_ADDRESS, c_pointer_to(lowering->loader, copy->type),
                             value->range, copy, NULL),
                      pointer);
}

void pack_arguments(Lowering *lowering, Stmt *call, const GPtrArray *types) {
  Loader *loader = lowering->loader;
  const Type *type = argument_type(loader);
  unsigned named = named_parameter_count(call->callee);
  g_autofree const Expr **packed = g_new0(const Expr *, types->len + 1);
  g_autofree int64_t *positions = g_new0(int64_t, types->len + 1);
  for (unsigned i = 0; i < types->len; i++) {
    long kind = kind_of(lowering, types->pdata[i]);
    const Expr *value = call->arguments->pdata[named + i];
    const Expr *code = c_small_at(lowering, kind, call->range);
    if (kind == KIND_POINTER) // the callee may print it
      check_alive(lowering, value, call->range);
    if (kind == KIND_LONG_REAL)
      value = address_of_copy(lowering, value, type_field(type, POINTER)->type);
    if (kind == KIND_POINTER) {
      long pointee = pointee_code(((const Type *)types->pdata[i])->element);
      packed[i] = aggregate(
          lowering, type, call->range, 3,
          (const Expr *[]){code, c_small_at(lowering, pointee, call->range),
                           cast_pointer(lowering, value, type_field(type, POINTER)->type)},
          (int64_t[]){KIND, INTEGER, POINTER, 0});
    } else {
      packed[i] = aggregate(lowering, type, call->range, kind == KIND_OTHER ? 1 : 2,
                            (const Expr *[]){code, value}, (int64_t[]){KIND, member_for(kind), 0});
    }
    positions[i] = i;
  }
  const Expr *array =
      c_temporary(lowering, type_array(loader->arena, type, types->len + 1), call->range);
  ((Variable *)array->variable)->in_memory = true;
  emit_assign(lowering, array,
              aggregate(lowering, array->type, call->range, types->len, packed, positions),
              call->range);
  Expr *first = c_make(lowering, EXPR_CAST, c_pointer_to(loader, type), call->range, array, NULL);
  first->is_implicit = true;
  g_ptr_array_set_size(call->arguments, (int)named);
  list_add(call->arguments, cast_pointer(lowering, first, c_pointer_to(loader, type_void())));
}

// --- Lists ---

static void presume(Lowering *lowering, const Expr *predicate) {
  Function *function = lowering->function;
  Clause *clause = clause_new(lowering->arena, GOAL_REQUIRES, predicate, function->range);
  clause->text = arena_printf(
      lowering->arena, "a caller outside the run passes %s the variable arguments that it reads",
      function->name);
  function->presumed = function->presumed ? function->presumed : arena_list(lowering->arena);
  list_add(function->presumed, clause);
}

static const Expr *is_null(Lowering *lowering, const Expr *pointer) {
  return c_negation(lowering, c_as_condition(lowering, pointer));
}

// The first pointer in the va_list at `place`, whose type each ABI chooses. NULL if it has none.
static const Expr *link_in(Lowering *lowering, const Expr *place) {
  const Type *type = place->type;
  if (type->kind == TYPE_ARRAY)
    return link_in(lowering, c_make(lowering, EXPR_INDEX, type->element, place->range, place,
                                    c_small_at(lowering, 0, place->range)));
  if (type->kind == TYPE_POINTER) // an array that is a parameter, or else the link
    return type->element->kind == TYPE_STRUCT
               ? link_in(lowering, c_dereference(lowering, place, place->range))
               : place;
  FOR_EACH(const Field, field, type->fields) {
    if (field->type->kind == TYPE_POINTER)
      return expr_field(lowering->arena, place, field);
  }
  return NULL;
}

// That the link can be reached. NULL if it lies in a variable.
static const Expr *is_valid(Lowering *lowering, const Expr *link) {
  return place_variable(link)
             ? NULL
             : c_make(lowering, EXPR_VALID, type_boolean(), link->range,
                      c_make(lowering, EXPR_ADDRESS, c_pointer_to(lowering->loader, link->type),
                             link->range, link, NULL),
                      NULL);
}

static const Expr *cursor_at(Lowering *lowering, const Expr *link) {
  const Type *type = c_pointer_to(lowering->loader, list_cursor_type(lowering->loader));
  return c_dereference(lowering, cast_pointer(lowering, link, type), link->range);
}

static void emit_hidden(Lowering *lowering, const Expr *target, const Expr *value, Range range) {
  emit_assign(lowering, target, value, range)->is_synthetic = true;
}

static void emit_spent(Lowering *lowering, const Expr *cursor, Range range) {
  emit_hidden(lowering, member(lowering, cursor, IS_USABLE), c_small_at(lowering, 0, range), range);
}

static List *add_list(Lowering *lowering, const Variable *variable, Scope *scope) {
  List *list = ARENA_NEW(lowering->arena, List);
  list->is_open =
      scope_temporary(lowering, scope, type_boolean(), expr_boolean(lowering->arena, false));
  if (!lowering->lists) {
    lowering->lists = arena_pointer_map(lowering->arena);
    lowering->cursors = arena_list(lowering->arena);
  }
  g_hash_table_insert(lowering->lists, (void *)variable, list);
  return list;
}

static bool is_list_type(ClangType type) {
  while (type.kind == CXType_Elaborated || type.kind == CXType_Typedef) {
    Cursor name = ctype_declaration(type);
    if (name.kind != CXCursor_TypedefDecl)
      break;
    if (g_str_equal(cursor_spelling(name), "__builtin_va_list"))
      return true;
    type = cursor_underlying_type(name);
  }
  return false;
}

void receive_list(Lowering *lowering, Cursor declaration, const Variable *parameter) {
  ClangType type = cursor_type(declaration);
  bool is_own = is_list_type(type);
  if (!is_own && !(type.kind == CXType_Pointer && is_list_type(ctype_pointee(type))))
    return;
  Expr *place = expr_variable(lowering->arena, parameter);
  place->range = parameter->range;
  const Expr *link =
      link_in(lowering, is_own ? place : c_dereference(lowering, place, place->range));
  if (!link)
    return;
  if (is_valid(lowering, link))
    presume(lowering, is_valid(lowering, link));
  presume(lowering, is_null(lowering, link));
  List *list = add_list(lowering, parameter, lowering->scope);
  list->is_spent = scope_temporary(lowering, lowering->scope, type_boolean(),
                                   expr_boolean(lowering->arena, false));
  list->is_indirect = !place_variable(link);
  list_add(lowering->cursors, cursor_at(lowering, link));
  if (!is_own)
    return;
  // Whether the caller's list has moved on depends on the ABI, so C lets it only be ended.
  GPtrArray *outer = begin_capture(lowering), *before = begin_capture(lowering);
  emit_spent(lowering, cursor_at(lowering, link), place->range);
  emit_if(lowering, c_both(lowering, list->is_open, c_as_condition(lowering, link)),
          end_capture(lowering, before), NULL, place->range);
  on_scope_exit(lowering, lowering->scope, NULL, end_capture(lowering, outer));
}

static void add_to_frames(const GPtrArray *frames, const Expr *location) {
  FOR_EACH(const Frame, frame, frames)
    list_add(frame->locations, location);
}

// Stops at an assignment to a member other than the position.
static bool find_restart(const Stmt *stmt, void *data) {
  const Expr **cursor = data;
  const Expr *target = stmt->kind == STMT_ASSIGN ? stmt->target : NULL;
  if (*cursor && target && target->kind == EXPR_FIELD && target->field->index != POSITION &&
      expr_equal(target->operands[0], *cursor))
    *cursor = NULL;
  return *cursor != NULL;
}

static bool frame_statement(const Stmt *stmt, void *data) {
  Lowering *lowering = data;
  FOR_EACH(const Expr, cursor, lowering->cursors) {
    add_to_frames(stmt->contract ? stmt->contract->assigns : NULL, cursor);
    const GPtrArray *frames = stmt->loop ? stmt->loop->contract.assigns : NULL;
    const Expr *only_moved = cursor;
    stmt_walk(list_length(frames) ? stmt : NULL, find_restart, &only_moved);
    add_to_frames(frames, only_moved ? member(lowering, cursor, POSITION) : cursor);
  }
  return true;
}

// No clause could name a cursor, so each written frame gets it.
void frame_lists(Lowering *lowering, const Stmt *body) {
  const Contract *contract = lowering->function->contract;
  stmt_walk(lowering->cursors ? body : NULL, frame_statement, lowering);
  FOR_EACH(const Expr, cursor, lowering->cursors)
    add_to_frames(contract && !place_variable(cursor) ? contract->assigns : NULL, cursor);
}

static Scope *scope_of_local(const Lowering *lowering, const Variable *variable) {
  for (Scope *scope = lowering->scope; scope && scope->outer; scope = scope->outer)
    if (scope->variables && g_ptr_array_find(scope->variables, variable, NULL))
      return scope;
  return NULL;
}

// NULL unless the place is a local or a parameter.
static const List *list_at(Lowering *lowering, const Expr *place, Range range) {
  const Variable *variable = place->kind == EXPR_VARIABLE ? place->variable : NULL;
  List *list = lowering->lists ? g_hash_table_lookup(lowering->lists, variable) : NULL;
  Scope *scope = variable && !list ? scope_of_local(lowering, variable) : NULL;
  if (!scope)
    return list;
  list = add_list(lowering, variable, scope);
  const Type *type = list_cursor_type(lowering->loader);
  list->cursor =
      scope_temporary(lowering, function_scope(lowering), type, c_zero_of(lowering, type, range));
  // No temporary, since the order in which operands change it matters.
  Variable *cursor = (Variable *)list->cursor->variable;
  cursor->name = variable->name;
  cursor->range = (Range){0};
  cursor->kind = VARIABLE_LOCAL;
  cursor->in_memory = true;
  list_add(lowering->cursors, list->cursor);
  GPtrArray *outer = begin_capture(lowering);
  emit_check(lowering, GOAL_ASSERT, c_negation(lowering, list->is_open), range,
             arena_printf(lowering->arena, "va_end ends %s before its scope ends", variable->name));
  on_scope_exit(lowering, scope, NULL, end_capture(lowering, outer));
  return list;
}

// An operand that is a va_list. Its `link` is NULL if it is not modelled.
typedef struct {
  const Expr *link, *cursor;
  const List *list;
  const char *name;
} Use;

static Use use_of(Lowering *lowering, const Node *operand, const Node *user) {
  operand = node_without_conversions(operand);
  const Expr *place = c_is_place(operand) && lowering->function && !operand->has_effects
                          ? lower_place(lowering, operand, false)
                          : NULL;
  const Variable *root = place ? place_variable(place) : NULL;
  Use use = {place && !(root && root->kind == VARIABLE_GLOBAL) ? link_in(lowering, place) : NULL,
             .name = range_text(lowering->arena, operand->range)};
  if (!use.link) {
    c_mark_unsupported(lowering, user->range, "a va_list that is neither a local nor received");
    return use;
  }
  use.list = list_at(lowering, place, user->range);
  use.cursor = use.list && use.list->cursor ? use.list->cursor : cursor_at(lowering, use.link);
  return use;
}

static bool is_local(const Use *use) {
  return use->list && use->list->cursor;
}

static void check_open(Lowering *lowering, const Use *use, bool is_open, Range range) {
  const char *text = arena_printf(lowering->arena,
                                  is_open ? "%s has been started, and not ended"
                                          : "%s is not in use when it is started",
                                  use->name);
  if (is_local(use)) {
    emit_check(lowering, GOAL_ASSERT,
               is_open ? use->list->is_open : c_negation(lowering, use->list->is_open), range,
               text);
    return;
  }
  if (is_valid(lowering, use->link))
    emit_check(lowering, GOAL_MEMORY, is_valid(lowering, use->link), range, text);
  emit_check(lowering, GOAL_INITIALIZED,
             c_make(lowering, EXPR_IS_SET, type_boolean(), range, use->link, NULL), range, text);
}

// Where the list is that of a caller in the run, checks that its cursor can still be used.
static void check_cursor(Lowering *lowering, const Use *use, Range range) {
  const Expr *is_usable = c_as_condition(lowering, member(lowering, use->cursor, IS_USABLE));
  if (!is_local(use))
    is_usable =
        c_both(lowering,
               c_make(lowering, EXPR_VALID, type_boolean(), range, use->cursor->operands[0], NULL),
               is_usable);
  if (!is_local(use))
    is_usable = c_either(lowering, is_null(lowering, use->link), is_usable);
  if (use->list && use->list->is_spent)
    is_usable = c_both(lowering, c_negation(lowering, use->list->is_spent), is_usable);
  emit_check(lowering, GOAL_ASSERT, is_usable, range,
             arena_printf(lowering->arena,
                          "%s has not been ended, nor read by a function that it was passed to",
                          use->name));
}

// The first operand of va_start, va_copy or va_end. Its `link` is NULL if it is not modelled.
static Use set_open(Lowering *lowering, const Node *call, bool is_open) {
  Use use = use_of(lowering, call->children[1], call);
  if (use.link && !is_local(&use))
    c_mark_unsupported(lowering, call->range, "starting or ending a va_list that is not a local");
  if (!is_local(&use))
    return (Use){0};
  check_open(lowering, &use, !is_open, call->range);
  emit_assign(lowering, use.list->is_open, expr_boolean(lowering->arena, is_open), call->range);
  return use;
}

// Whether a call in the run has passed the list's arguments.
static const Expr *is_known(Lowering *lowering, const Use *use) {
  const Expr *has = c_as_condition(lowering, member(lowering, use->cursor, ARGUMENTS));
  return is_local(use) ? has : c_both(lowering, c_as_condition(lowering, use->link), has);
}

// Links the list to its cursor, which gets these members.
static void start_list(Lowering *lowering, const Use *use, const Expr *arguments,
                       const Expr *position, Range range) {
  emit_hidden(lowering, member(lowering, use->cursor, ARGUMENTS), arguments, range);
  emit_hidden(lowering, member(lowering, use->cursor, POSITION), position, range);
  emit_hidden(lowering, member(lowering, use->cursor, IS_USABLE), c_small_at(lowering, 1, range),
              range);
  const Expr *address =
      c_make(lowering, EXPR_ADDRESS, c_pointer_to(lowering->loader, use->cursor->type), range,
             use->cursor, NULL);
  emit_hidden(lowering, use->link, cast_pointer(lowering, address, use->link->type), range);
}

static const Expr *rest_of_arguments(Lowering *lowering) {
  Function *function = lowering->function;
  unsigned named = named_parameter_count(function);
  if (named == function->parameters->len) {
    const Variable *rest =
        variable_new(lowering->arena, "pv_rest", c_pointer_to(lowering->loader, type_void()),
                     VARIABLE_TEMPORARY, function->range);
    list_add(function->parameters, rest);
    presume(lowering, is_null(lowering, expr_variable(lowering->arena, rest)));
  }
  return expr_variable(lowering->arena, function->parameters->pdata[named]);
}

// C23 needs no second operand.
static bool names_last_parameter(Lowering *lowering, const Node *operand) {
  operand = node_without_conversions(operand);
  if (operand->kind != CXCursor_DeclRefExpr)
    return node_is_zero_literal(operand);
  Cursor named = cursor_referenced(operand->cursor);
  const Function *function = lowering->function;
  unsigned count = named_parameter_count(function);
  const Variable *last = count ? function->parameters->pdata[count - 1] : NULL;
  ClangType type = node_type(operand);
  return last && g_hash_table_lookup(lowering->loader->symbols, declaration_key(named)) == last &&
         cursor_storage_class(named) != CX_SC_Register && type.kind != CXType_Float &&
         (last->type->kind != TYPE_INT || type.kind == CXType_Enum ||
          last->type->size >= c_basic_type(lowering->loader, "int")->size);
}

const Expr *lower_va_start(Lowering *lowering, const Node *call) {
  Range range = call->range;
  Use use = set_open(lowering, call, true);
  if (!use.link)
    return NULL;
  emit_check(lowering, GOAL_ASSERT,
             expr_boolean(lowering->arena,
                          call->count < 3 || names_last_parameter(lowering, call->children[2])),
             range, "va_start names the last parameter, which is neither `register` nor promoted");
  const Expr *rest = rest_of_arguments(lowering);
  start_list(lowering, &use,
             cast_pointer(lowering, rest, type_field(use.cursor->type, ARGUMENTS)->type),
             c_small_at(lowering, 0, range), range);
  return NULL;
}

const Expr *lower_va_copy(Lowering *lowering, const Node *call) {
  Use from = use_of(lowering, call->children[2], call);
  if (!from.link)
    return NULL;
  check_open(lowering, &from, true, call->range);
  check_cursor(lowering, &from, call->range);
  Use to = set_open(lowering, call, true);
  if (!to.link)
    return NULL;
  const Expr *arguments = member(lowering, from.cursor, ARGUMENTS);
  GPtrArray *outer = begin_capture(lowering);
  start_list(lowering, &to, arguments, member(lowering, from.cursor, POSITION), call->range);
  GPtrArray *known = end_capture(lowering, outer);
  begin_capture(lowering);
  start_list(lowering, &to, c_zero_of(lowering, arguments->type, call->range),
             c_small_at(lowering, 0, call->range), call->range);
  emit_if(lowering, is_known(lowering, &from), known, end_capture(lowering, outer), call->range);
  return NULL;
}

const Expr *lower_va_end(Lowering *lowering, const Node *call) {
  Use use = set_open(lowering, call, false);
  if (use.link)
    emit_spent(lowering, use.cursor, call->range);
  return NULL;
}

// An integer may be read with the other sign, if it fits both.
static void take_argument(Lowering *lowering, const Expr *cursor, const Expr *result, Range range) {
  const Type *type = result->type;
  long kind = kind_of(lowering, type);
  const Expr *position = member(lowering, cursor, POSITION);
  const Expr *argument = c_make(lowering, EXPR_INDEX, argument_type(lowering->loader), range,
                                member(lowering, cursor, ARGUMENTS), position);
  const Expr *passed = member(lowering, argument, KIND);
  const Expr *value = member(lowering, argument, member_for(kind));
  const Expr *address =
      c_make(lowering, EXPR_ADDRESS, c_pointer_to(lowering->loader, argument->type), range,
             argument, NULL);
  emit_check(
      lowering, GOAL_MEMORY,
      c_both(lowering, c_make(lowering, EXPR_VALID_READ, type_boolean(), range, address, NULL),
             c_compare(lowering, EXPR_NOT_EQUAL, passed, c_small_at(lowering, KIND_NONE, range))),
      range, "the call has passed another argument");
  const Expr *suits = c_compare(lowering, EXPR_EQUAL, passed, c_small_at(lowering, kind, range));
  if (type->kind == TYPE_INT)
    suits = c_both(lowering, suits, c_fits(lowering, value, type));
  if (type->kind == TYPE_POINTER) {
    const Expr *is_same_sort = c_compare(
        lowering, type->element->kind == TYPE_FUNCTION ? EXPR_EQUAL : EXPR_NOT_EQUAL,
        member(lowering, argument, INTEGER), c_small_at(lowering, POINTEE_FUNCTION, range));
    suits = c_both(lowering, suits, c_either(lowering, is_same_sort, is_null(lowering, value)));
  }
  emit_check(lowering, GOAL_MEMORY, suits, range,
             arena_printf(lowering->arena, "the argument that was passed can be read as %s",
                          type_declare(lowering->arena, type, "")));
  if (kind == KIND_LONG_REAL)
    value = c_dereference(
        lowering, cast_pointer(lowering, value, c_pointer_to(lowering->loader, type)), range);
  emit_assign(lowering, result,
              type->kind == TYPE_POINTER ? c_convert(lowering, value, type, range) : value, range);
  emit_hidden(lowering, position,
              c_exact(lowering, EXPR_ADD, position, c_small_at(lowering, 1, range), range), range);
}

const Expr *lower_va_arg(Lowering *lowering, const Node *node) {
  const Type *type = c_type_of(lowering, node);
  Range range = node->range;
  if (kind_of(lowering, type) == KIND_OTHER || !node->count ||
      is_variably_modified(node_type(node)) ||
      (type->kind == TYPE_INT && type->size < c_basic_type(lowering->loader, "int")->size))
    return unsupported_value(lowering, node, "a variable argument of this type");
  const Expr *result = c_temporary(lowering, type, range);
  Use use = use_of(lowering, node->children[node->count - 1], node);
  if (!use.link)
    return result;
  check_open(lowering, &use, true, range);
  check_cursor(lowering, &use, range);
  if (use.list && !is_local(&use))
    emit_assign(lowering, use.list->is_open, expr_boolean(lowering->arena, true), range);
  GPtrArray *outer = begin_capture(lowering);
  take_argument(lowering, use.cursor, result, range);
  GPtrArray *known = end_capture(lowering, outer);
  begin_capture(lowering);
  emit_assign(lowering, result,
              emit_input(lowering, type, range_text(lowering->arena, range), range), range);
  emit_if(lowering, is_known(lowering, &use), known, end_capture(lowering, outer), range);
  return result;
}

// --- Lists that are passed on ---

// A list from outside the run has no cursor in which a callee could note that it has read from it.
// So the callee gets a list that has one.
static const Expr *lend_list(Lowering *lowering, const Expr *list, const List *state,
                             GPtrArray *afterwards) {
  Range range = list->range;
  bool is_pointer = state->is_indirect;
  const Expr *link = link_in(lowering, is_pointer ? c_dereference(lowering, list, range) : list);
  const Expr *copy = c_temporary(lowering, is_pointer ? list->type->element : list->type, range);
  const Expr *cursor = c_temporary(lowering, list_cursor_type(lowering->loader), range);
  ((Variable *)cursor->variable)->in_memory = true;
  ((Variable *)copy->variable)->in_memory = is_pointer || type_is_aggregate(copy->type);
  const Expr *usable = member(lowering, cursor, IS_USABLE);
  emit_hidden(lowering, copy, c_zero_of(lowering, copy->type, range), range);
  emit_hidden(lowering, cursor, c_zero_of(lowering, cursor->type, range), range);
  emit_hidden(lowering, usable, c_as_number(lowering, c_negation(lowering, state->is_spent)),
              range);
  const Expr *own = c_make(lowering, EXPR_ADDRESS, c_pointer_to(lowering->loader, cursor->type),
                           range, cursor, NULL);
  emit_hidden(lowering, link_in(lowering, copy),
              expr_new(lowering->arena, EXPR_CONDITIONAL, link->type, range, 3,
                       (const Expr *[]){c_as_condition(lowering, link), link,
                                        cast_pointer(lowering, own, link->type)}),
              range);
  GPtrArray *outer = lowering->out;
  lowering->out = afterwards;
  emit_hidden(lowering, state->is_spent, is_null(lowering, usable), range);
  lowering->out = outer;
  return is_pointer ? c_make(lowering, EXPR_ADDRESS, list->type, range, copy, NULL) : copy;
}

GPtrArray *lend_lists(Lowering *lowering, GPtrArray *arguments) {
  GPtrArray *afterwards = arena_list(lowering->arena);
  for (unsigned i = 0; lowering->lists && i < arguments->len; i++) {
    const Expr *argument = arguments->pdata[i];
    const List *list = argument->kind == EXPR_VARIABLE
                           ? g_hash_table_lookup(lowering->lists, argument->variable)
                           : NULL;
    if (list && list->is_spent)
      arguments->pdata[i] = (void *)lend_list(lowering, argument, list, afterwards);
  }
  return afterwards;
}

// --- The library's functions that take a list ---

const Expr *hand_over_list(Lowering *lowering, const Node *operand, const Node *call) {
  Range range = call->range;
  const Type *blind = c_pointer_to(lowering->loader, type_void());
  Use use = use_of(lowering, operand, call);
  if (!use.link)
    return c_zero_of(lowering, blind, range);
  check_open(lowering, &use, true, range);
  check_cursor(lowering, &use, range);
  const Expr *rest = c_temporary(lowering, blind, range);
  emit_assign(lowering, rest, c_zero_of(lowering, blind, range), range);
  const Expr *arguments = member(lowering, use.cursor, ARGUMENTS);
  GPtrArray *outer = begin_capture(lowering);
  emit_assign(lowering, rest,
              cast_pointer(lowering,
                           c_make(lowering, EXPR_ADD, arguments->type, range, arguments,
                                  member(lowering, use.cursor, POSITION)),
                           blind),
              range);
  emit_if(lowering, is_known(lowering, &use), end_capture(lowering, outer), NULL, range);
  begin_capture(lowering);
  emit_spent(lowering, use.cursor, range);
  emit_if(lowering, c_as_condition(lowering, use.link), end_capture(lowering, outer), NULL, range);
  if (use.list && use.list->is_spent)
    emit_assign(lowering, use.list->is_spent, expr_boolean(lowering->arena, true), range);
  program_assume(lowering->loader->program, lowering->function, (Range){range.file, 0, 0},
                 "a format that comes with variable arguments from outside the run suits them, and "
                 "prints with no %n");
  return rest;
}

const Expr *lower_argument_member(Lowering *lowering, const Node *call, const char *name) {
  const Type *type = argument_type(lowering->loader);
  const Expr *rest = cast_pointer(lowering, lower_value(lowering, call->children[1]),
                                  c_pointer_to(lowering->loader, type));
  const Expr *argument = c_make(lowering, EXPR_INDEX, type, call->range, rest,
                                lower_value(lowering, call->children[2]));
  unsigned index = KIND;
  while (index < POINTER && !g_str_equal(type_field(type, index)->name, name))
    index++;
  return c_convert(lowering, member(lowering, argument, index), c_type_of(lowering, call),
                   call->range);
}
