// Calls, direct and through pointers.
#include "front/c/lower/calls.h"

#include "front/c/link/linkage.h"
#include "front/c/link/symbols.h"
#include "front/c/link/types.h"
#include "front/c/lower/arrays.h"
#include "front/c/lower/builtins.h"
#include "front/c/lower/callbacks.h"
#include "front/c/lower/cbmc.h"
#include "front/c/lower/checks.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/expressions.h"
#include "front/c/lower/formats.h"
#include "front/c/lower/heap.h"
#include "front/c/lower/intrinsics.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/order.h"
#include "front/c/lower/passing.h"
#include "front/c/lower/placeholders.h"
#include "front/c/lower/places.h"
#include "front/c/lower/scope.h"
#include "front/c/lower/targets.h"
#include "front/c/lower/texts.h"
#include "front/c/lower/values.h"
#include "front/c/lower/variadic.h"
#include "front/c/read/attributes.h"

#include <string.h>

// The system's headers take socket addresses as transparent unions, which clang wraps around them.
static const Node *as_passed(const Node *call, const Node *argument) {
  const Node *list = argument->kind == CXCursor_CompoundLiteralExpr && argument->count == 1
                         ? argument->children[0]
                         : NULL;
  bool is_wrapped = list && list->count == 1 &&
                    list->children[0]->range.start == argument->range.start &&
                    node_type(list->children[0]).kind == CXType_Pointer &&
                    location_is_in_system(cursor_location(cursor_referenced(call->cursor)));
  return is_wrapped ? list->children[0] : argument;
}

// The first operand is the function pointer, if there is one.
static GPtrArray *lower_children(Lowering *lowering, const Node *call, unsigned first) {
  unsigned count = call->count - first;
  g_autofree Operand *operands = g_new0(Operand, count);
  for (unsigned i = 0; i < count; i++)
    operands[i].node = as_passed(call, call->children[first + i]);
  bool was_ghost = lowering->is_ghost;
  unsigned real = count;
  while (!was_ghost && real > 0 && operands[real - 1].node->is_ghost)
    real--;
  lower_operands(lowering, call, operands, real);
  lowering->is_ghost = true;
  for (unsigned i = real; i < count; i++)
    operands[i].result = lower_value(lowering, operands[i].node);
  lowering->is_ghost = was_ghost;
  GPtrArray *values = arena_list(lowering->arena);
  for (unsigned i = 0; i < count; i++)
    list_add(values, operands[i].result);
  return values;
}

GPtrArray *lower_arguments(Lowering *lowering, const Node *call) {
  return lower_children(lowering, call, 1);
}

const Expr *emit_call(Lowering *lowering, const Function *callee, GPtrArray *arguments,
                      const Type *result, Range range) {
  const Expr *target = result->kind == TYPE_VOID ? NULL : c_temporary(lowering, result, range);
  Stmt *call = c_emit(lowering, STMT_CALL, range);
  call->callee = callee;
  call->arguments = arguments;
  call->target = target;
  return target;
}

static void check_returned(Lowering *lowering, const Expr *result, const char *name, Range range) {
  if (result && !type_is_aggregate(result->type))
    emit_check(lowering, GOAL_RETURN,
               c_make(lowering, EXPR_IS_SET, type_boolean(), range, result, NULL), range,
               arena_printf(lowering->arena, "%s returns a value", name));
}

static void note_passed(Loader *loader, const GPtrArray *arguments, const Passed *types) {
  loader->passed = loader->passed ? loader->passed : arena_pointer_map(loader->arena);
  g_hash_table_insert(loader->passed, (void *)arguments, (void *)types);
}

static const Passed *passed_in(const Loader *loader, const Stmt *call) {
  return loader->passed ? g_hash_table_lookup(loader->passed, call->arguments) : NULL;
}

static const Expr *lower_indirect(Lowering *lowering, const Node *node, const Type *result) {
  IndirectCall *indirect = ARENA_NEW(lowering->arena, IndirectCall);
  GPtrArray *arguments = lower_children(lowering, node, 0);
  indirect->pointer = g_ptr_array_steal_index(arguments, 0);
  indirect->caller = lowering->function;
  const Node *named = node_without_conversions(node->children[0]);
  while (named->kind == CXCursor_UnaryOperator &&
         lower_type(lowering->loader, node_type(named))->kind == TYPE_FUNCTION)
    named = node_without_conversions(named->children[0]);
  indirect->name = range_text(lowering->arena, named->range);
  indirect->calls = lowering->calls;
  GPtrArray *afterwards = lend_lists(lowering, arguments), *outer = begin_capture(lowering);
  const Expr *target = emit_call(lowering, NULL, arguments, result, node->range);
  indirect->call = end_capture(lowering, outer)->pdata[0];
  indirect->block = c_emit(lowering, STMT_BLOCK, node->range);
  g_ptr_array_extend(lowering->out, afterwards, NULL, NULL);
  list_add(lowering->loader->indirect_calls, indirect);
  note_passed(lowering->loader, arguments, types_passed(lowering, node));
  ClangType called = ctype_pointee(node_type(node->children[0]));
  indirect->const_arguments = callback_const_arguments(called);
  if (called.kind != CXType_Invalid && c_is_noreturn_type(called))
    emit_check(lowering, GOAL_ASSERT, expr_boolean(lowering->arena, false), node->range,
               "the function called does not return");
  check_returned(lowering, target, "the function", node->range);
  return target;
}

static bool defines(Loader *loader, Cursor declaration, const char *name) {
  const Function *known = g_hash_table_lookup(loader->functions, name);
  Cursor definition = cursor_definition(declaration);
  return (known && known->contract && !known->is_library) ||
         g_hash_table_contains(loader->definitions, name) ||
         linkage_defines(loader->linkage, name) ||
         (!cursor_is_null(definition) && !location_is_in_system(cursor_location(definition)));
}

static void check_ghost_arguments(Lowering *lowering, const Node *call, const Function *callee) {
  if (callee->is_ghost && !call->is_ghost)
    ghost_error(lowering->loader, call->range, "real code calls a ghost function");
  for (unsigned i = 1; i < call->count && !call->is_ghost; i++) {
    const Variable *parameter =
        i <= callee->parameters->len ? callee->parameters->pdata[i - 1] : NULL;
    if (call->children[i]->is_ghost != (parameter && parameter->is_ghost))
      ghost_error(lowering->loader, call->children[i]->range,
                  "ghost parameters take ghost arguments, and real parameters real ones");
  }
}

void note_namesake(Lowering *lowering, const char *name, Cursor declaration) {
  Loader *loader = lowering->loader;
  if (loader->unit->source->is_library || lowering->is_ghost ||
      (lowering->function && g_str_equal(name, lowering->function->name)) ||
      !g_hash_table_contains(loader->definitions, name))
    return;
  bool is_declared = g_hash_table_lookup(loader->namesakes, name) ||
                     location_is_in_system(cursor_location(cursor_canonical(declaration)));
  g_hash_table_insert(loader->namesakes, (void *)name, GINT_TO_POINTER(is_declared));
}

const Expr *lower_call(Lowering *lowering, const Node *call, bool is_used) {
  Loader *loader = lowering->loader;
  const Type *type = c_type_of(lowering, call);
  if (type->kind == TYPE_OPAQUE)
    return unsupported_value(lowering, call,
                             arena_printf(lowering->arena, "the type %s", type->name));
  const Type *wanted = is_used ? type : type_void();
  const Node *head = node_without_conversions(call->children[0]);
  Cursor declaration = cursor_referenced(head->cursor);
  if (head->kind != CXCursor_DeclRefExpr || declaration.kind != CXCursor_FunctionDecl)
    return lower_indirect(lowering, call, wanted);
  const char *name = cursor_spelling(declaration);
  Cursor linked = declaration_linked(loader, declaration, name);
  const char *linked_name = cursor_spelling(linked);
  const char *ambiguous = ambiguous_linkage(loader, linked, linked_name);
  if (ambiguous)
    return unsupported_value(lowering, call, ambiguous);
  bool is_builtin = g_str_has_prefix(name, "__builtin_");
  bool is_standard = !defines(loader, declaration, name) && !defines(loader, linked, linked_name);
  const char *plain = is_builtin ? name + strlen("__builtin_") : linked_name;
  const Expr *result = NULL;
  if (is_standard && (cbmc_lower_call(lowering, call, name, &result) ||
                      lower_builtin(lowering, call, linked_name, &result) ||
                      lower_intrinsic(lowering, call, name, &result) ||
                      lower_memory_function(lowering, call, plain, &result)))
    return result;
  // Such as __sync_fetch_and_add, which no library defines.
  if (!is_builtin && node_type(head).kind == CXType_Unexposed)
    return unsupported_value(lowering, call,
                             arena_printf(lowering->arena, "the built-in function %s", name));
  if (!lowering->function)
    return unsupported_value(lowering, call, "a call in a global's initialiser");
  const Function *callee = is_builtin ? library_function(loader, name + strlen("__"))
                                      : function_named_in_call(loader, declaration, linked);
  if (!is_builtin)
    check_ghost_arguments(lowering, call, callee);
  if (is_builtin || (!callee->is_static && !loader->unit->build->no_builtins))
    note_namesake(lowering, plain, declaration);
  GPtrArray *arguments = lower_arguments(lowering, call);
  check_passed_rows(lowering, call, declaration, arguments);
  if (is_standard) {
    check_null_arguments(lowering, call, plain, arguments);
    check_spans(lowering, call->range, plain, arguments);
    check_texts(lowering, call, plain, arguments);
  }
  if (is_standard && strcmp(plain, "strerror") == 0)
    note_message(lowering, call);
  const Function *version =
      is_standard ? version_for_format(lowering, call, callee, plain, arguments) : callee;
  if (version == callee && !is_builtin)
    note_passed(loader, arguments, types_passed(lowering, call));
  GPtrArray *afterwards = lend_lists(lowering, arguments);
  result = emit_call(lowering, version, arguments, wanted, call->range);
  g_ptr_array_extend(lowering->out, afterwards, NULL, NULL);
  check_returned(lowering, result, name, call->range);
  return result;
}

static const Expr *points_to(Lowering *lowering, const Expr *pointer, const Function *function) {
  Expr *address = c_make(lowering, EXPR_FUNCTION, pointer->type, pointer->range, NULL, NULL);
  address->function = function;
  return expr_test(lowering->arena, EXPR_EQUAL, pointer, address);
}

static void emit_choice(Lowering *lowering, const IndirectCall *indirect, const GPtrArray *targets,
                        unsigned first) {
  GPtrArray *outer = first + 1 < targets->len ? begin_capture(lowering) : NULL;
  Stmt *call = arena_copy(lowering->arena, indirect->call, sizeof(Stmt));
  call->callee = targets->pdata[first];
  call->arguments = arena_list(lowering->arena);
  g_ptr_array_extend(call->arguments, indirect->call->arguments, NULL, NULL);
  note_passed(lowering->loader, call->arguments, passed_in(lowering->loader, indirect->call));
  if (call->callee->is_library) {
    check_spans(lowering, call->range, call->callee->name, call->arguments);
    check_end_pointer(lowering, call->range, call->callee->name, call->arguments);
  }
  list_add(lowering->out, call);
  if (!call->callee->is_placeholder)
    list_add(lowering->loader->wanted, call->callee);
  if (!outer)
    return;
  GPtrArray *taken = end_capture(lowering, outer);
  begin_capture(lowering);
  emit_choice(lowering, indirect, targets, first + 1);
  GPtrArray *others = end_capture(lowering, outer);
  emit_if(lowering, points_to(lowering, indirect->pointer, call->callee), taken, others,
          call->range);
}

// `written` is the clause that lists the targets, if one does.
static void check_listed(Lowering *lowering, const IndirectCall *indirect, const GPtrArray *targets,
                         const Calls *written) {
  const Expr *is_listed = expr_boolean(lowering->arena, false);
  const char *text = "the function called is ";
  FOR_EACH(const Function, target, targets) {
    is_listed = c_either(lowering, is_listed, points_to(lowering, indirect->pointer, target));
    text = arena_printf(lowering->arena, "%s%s%s", text, target == targets->pdata[0] ? "" : " or ",
                        target->name);
  }
  text = targets->len ? text : "the pointer that is called holds a function";
  if (written && written->condition)
    is_listed = expr_test(lowering->arena, EXPR_IMPLIES, written->condition, is_listed);
  if (written)
    emit_assertion(lowering, is_listed, written->range, text);
  else if (lowering->loader->options->no_safety) // the list is a guess, and so cannot be assumed
    emit_assertion(lowering, is_listed, indirect->call->range, text);
  else
    emit_check(lowering, GOAL_MEMORY, is_listed, indirect->call->range, text);
}

static void resolve_call(Loader *loader, const IndirectCall *indirect, Targets targets) {
  Lowering lowering = lowering_new(loader, indirect->caller, &indirect->caller->unsupported);
  lowering.out = indirect->block->statements;
  lowering.is_ghost = indirect->call->is_ghost;
  if (targets.is_unclear) {
    list_add(lowering.out, indirect->call);
    refuse_call(&lowering, (Stmt *)indirect->call,
                "a call through a pointer that may hold a function of another type");
    return;
  }
  const Calls *written = indirect->calls;
  if (written)
    check_listed(&lowering, indirect, written->targets, written);
  FOR_EACH(Function, listed, written && written->condition ? written->targets : NULL)
    if (!g_ptr_array_find(targets.functions, listed, NULL))
      list_add(targets.functions, listed);
  if (targets.is_open) {
    emit_check(&lowering, GOAL_MEMORY, c_as_condition(&lowering, indirect->pointer),
               indirect->call->range,
               arena_printf(loader->arena, "%s, which is called, is not null", indirect->name));
    Function *outside =
        placeholder_for(loader, indirect->call, arena_printf(loader->arena, "*%s", indirect->name));
    outside->type = indirect->pointer->type->element;
    if (loader->options->has_conventions)
      callback_confine(loader->program, outside, indirect);
    list_add(targets.functions, outside);
  } else if (!written || written->condition) {
    check_listed(&lowering, indirect, targets.functions, NULL);
  }
  // The library's own calls are checked too, as the program chose what they call.
  Lowering anywhere = lowering;
  anywhere.function = NULL;
  FOR_EACH(const Function, other, targets.mistyped)
    emit_optional(&anywhere, CHECK_ALIASING,
                  c_negation(&lowering, points_to(&lowering, indirect->pointer, other)),
                  indirect->call->range,
                  arena_printf(loader->arena,
                               "the function called is not %s, which has another type",
                               other->name));
  if (targets.functions->len)
    emit_choice(&lowering, indirect, targets.functions, 0);
}

static bool has_targets_written(const IndirectCall *indirect) {
  return indirect->calls && !indirect->calls->condition;
}

void resolve_indirect_calls(Loader *loader) {
  if (!loader->indirect_calls->len)
    return;
  Arena *scratch = arena_new();
  bool needs_flow = false;
  FOR_EACH(const IndirectCall, indirect, loader->indirect_calls)
    needs_flow |= !has_targets_written(indirect);
  const PointerFlow *flow = needs_flow ? pointer_flow_new(scratch, loader) : NULL;
  FOR_EACH(const IndirectCall, indirect, loader->indirect_calls) {
    if (indirect->caller && !indirect->caller->unsupported.what)
      resolve_call(loader, indirect,
                   has_targets_written(indirect) ? (Targets){.functions = indirect->calls->targets}
                                                 : targets_of(flow, indirect));
  }
  g_ptr_array_set_size(loader->indirect_calls, 0);
  arena_free(scratch);
}

// What is only declared can reach all its arguments, so it gets a parameter for each.
static const Function *with_parameters_for(Lowering *lowering, const Stmt *call) {
  const Function *callee = call->callee;
  Function *copy = program_add_function(lowering->loader->program, callee->name, callee->range);
  GPtrArray *parameters = copy->parameters;
  *copy = *callee;
  copy->parameters = parameters;
  g_ptr_array_extend(parameters, callee->parameters, NULL, NULL);
  for (unsigned i = parameters->len; i < call->arguments->len; i++) {
    const Expr *argument = call->arguments->pdata[i];
    list_add(parameters,
             variable_new(lowering->arena, arena_printf(lowering->arena, "arg%u", i + 1),
                          argument->type, VARIABLE_PARAMETER, argument->range));
  }
  return copy;
}

static bool can_pass(const Type *from, const Type *to) {
  return type_is_integral(from) ? to->kind == TYPE_INT
                                : from->kind == to->kind && (to->kind != TYPE_STRUCT || from == to);
}

static void match_call(Lowering *lowering, Stmt *call) {
  const Function *callee = function_called(lowering->loader, call->callee);
  if (!callee) {
    refuse_call(lowering, call, "a call to an alias made by a pragma or by ifunc");
    return;
  }
  bool is_noreturn =
      call->callee->is_noreturn || function_linked(lowering->loader, call->callee)->is_noreturn;
  call->callee = callee;
  if (!callee->type) {
    refuse_call(lowering, call,
                arena_printf(lowering->arena, "the function %s%s",
                             g_str_has_prefix(callee->name, "builtin_") ? "__" : "", callee->name));
    return;
  }
  bool is_opaque = !callee->body && !callee->unsupported.what;
  if (is_noreturn && !is_opaque && !callee->is_noreturn) {
    refuse_call(lowering, call, "a call to a noreturn alias of a function that is not");
    return;
  }
  for (unsigned i = callee->parameters->len; i < call->arguments->len; i++)
    if (is_opaque && !callee->contract &&
        ((const Expr *)call->arguments->pdata[i])->type->kind == TYPE_POINTER)
      call->callee = callee = with_parameters_for(lowering, call);
  const Passed *passed = passed_in(lowering->loader, call);
  unsigned named = named_parameter_count(callee);
  bool matches = call->arguments->len >= named && callee_takes(lowering->loader, callee, passed);
  for (unsigned i = 0; matches && i < named; i++) {
    const Type *type = ((const Variable *)callee->parameters->pdata[i])->type;
    const Expr *argument = call->arguments->pdata[i];
    matches = type_equal(argument->type, type) || can_pass(argument->type, type);
    if (matches && type->kind == TYPE_POINTER)
      argument = cast_pointer(lowering, argument, type);
    else if (matches && type->kind == TYPE_INT)
      argument = c_wrap(lowering, argument, type, argument->range);
    else if (matches && type->kind == TYPE_FLOAT)
      argument = c_convert(lowering, argument, type, argument->range);
    call->arguments->pdata[i] = (void *)argument;
  }
  const Expr *target = call->target;
  const Type *result = callee->type->element;
  if (!matches || (target && !type_equal(target->type, result) &&
                   (result->kind != TYPE_POINTER || target->type->kind != TYPE_POINTER))) {
    refuse_call(
        lowering, call,
        arena_printf(lowering->arena, "a call that does not match the type of %s", callee->name));
    return;
  }
  bool packs = named < callee->parameters->len;
  if (!packs)
    g_ptr_array_set_size(call->arguments, (int)named);
  bool converts = target && !type_equal(target->type, result), stops = is_opaque && is_noreturn;
  if (!converts && !stops && !packs)
    return;
  GPtrArray *arguments = call->arguments;
  Stmt *inner = begin_around(lowering, call);
  if (packs) {
    inner->arguments = arena_list(lowering->arena); // copies of the call share theirs
    g_ptr_array_extend(inner->arguments, arguments, NULL, NULL);
    pack_arguments(lowering, inner, passed->rest);
  }
  list_add(lowering->out, inner);
  if (converts) {
    inner->target = c_temporary(lowering, result, call->range);
    emit_assign(lowering, target, cast_pointer(lowering, inner->target, target->type), call->range);
  }
  if (stops)
    c_emit(lowering, STMT_ASSUME, call->range)->value = expr_boolean(lowering->arena, false);
}

typedef struct {
  Lowering lowering;
  GHashTable *matched; // Stmt: orders of evaluation share statements
} Matching;

static bool match_statement(const Stmt *stmt, void *data) {
  Matching *matching = data;
  if (stmt->kind != STMT_CALL || stmt->callee->is_placeholder)
    return !g_hash_table_contains(matching->matched, stmt);
  match_call(&matching->lowering, (Stmt *)stmt);
  g_hash_table_add(matching->matched, (void *)stmt);
  return false;
}

void match_calls(Loader *loader, Function *function) {
  g_autoptr(GHashTable) matched = g_hash_table_new(NULL, NULL);
  Matching matching = {lowering_new(loader, function, &function->unsupported), matched};
  stmt_walk(function->body, match_statement, &matching);
}
