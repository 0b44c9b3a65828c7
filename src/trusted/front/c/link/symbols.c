// Functions. Each is made when it is first mentioned, and an external name means the same one in
// all units.
#include "front/c/link/symbols.h"

#include "front/c/link/promises.h"
#include "front/c/link/qualifiers.h"
#include "front/c/link/types.h"

#include <string.h>

const void *declaration_key(Cursor declaration) {
  return cursor_key(cursor_canonical(declaration));
}

bool is_external(Cursor declaration) {
  return cursor_linkage(declaration) == CXLinkage_External;
}

static Variable *new_parameter(Loader *loader, const Type *type, unsigned index) {
  Variable *parameter = variable_new(loader->arena, arena_printf(loader->arena, "arg%u", index + 1),
                                     type, VARIABLE_PARAMETER, (Range){0});
  parameter->in_memory = type_is_aggregate(type);
  return parameter;
}

void adopt_signature(Loader *loader, Function *function, Cursor declaration) {
  ClangType type = ctype_canonical(cursor_type(declaration));
  function->type = lower_type(loader, type);
  const Type *result = function->type->element;
  if (result->kind == TYPE_VOID)
    function->result = NULL;
  else if (!function->result || !type_equal(function->result->type, result))
    function->result =
        variable_new(loader->arena, "\\result", result, VARIABLE_RESULT, function->range);
  if (function->result)
    note_spellings(loader, function->result, cursor_result_type(declaration));
  unsigned count = MAX(cursor_argument_count(declaration), 0);
  for (unsigned i = 0; i < count; i++) {
    Cursor cursor = cursor_argument(declaration, i);
    const Type *own = lower_value_type(loader, cursor_type(cursor));
    if (i == function->parameters->len)
      list_add(function->parameters, new_parameter(loader, own, i));
    else if (!type_equal(((Variable *)function->parameters->pdata[i])->type, own))
      function->parameters->pdata[i] = new_parameter(loader, own, i);
    Variable *parameter = function->parameters->pdata[i];
    const char *name = cursor_spelling(cursor);
    parameter->name = name[0] ? name : parameter->name;
    parameter->range = reader_name_range(loader->reader, cursor);
    if (!function->body)
      read_qualifiers(loader, parameter, cursor);
    ClangType written = ctype_canonical(cursor_type(cursor));
    if (!function->body && cursor_is_definition(declaration))
      parameter->read_only = is_array_type(written) ? has_in_brackets(loader, cursor, "const")
                                                    : ctype_is_const(written);
    parameter->is_ghost = reader_is_ghost(loader->reader, cursor_location(cursor));
    if (parameter->is_ghost && reader_has_ghost_qualifier(loader->reader, cursor))
      g_hash_table_add(loader->ghost_pointers, parameter);
    else if (parameter->is_ghost && is_array_type(cursor_type(cursor)) &&
             !g_hash_table_contains(loader->ghost_pointers, parameter))
      g_hash_table_insert(loader->ghost_pointers, parameter, NULL);
  }
  g_ptr_array_set_size(function->parameters, (int)count);
}

Function *c_function_of(Loader *loader, Cursor declaration) {
  Function *function = g_hash_table_lookup(loader->symbols, declaration_key(declaration));
  if (function)
    return function;
  const char *name = cursor_spelling(declaration);
  if (g_hash_table_contains(loader->namesakes, name) && loader->unit->source->is_library) {
    const char *standard = arena_printf(loader->arena, "%s" STANDARD_SUFFIX, name);
    name = g_hash_table_contains(loader->functions, standard) ? standard : name;
  }
  function = is_external(declaration) ? g_hash_table_lookup(loader->functions, name) : NULL;
  if (!function) {
    const Item *item =
        is_external(declaration) ? g_hash_table_lookup(loader->definitions, name) : NULL;
    Cursor best = item && item->cursor.kind == CXCursor_FunctionDecl
                      ? item->cursor
                      : cursor_definition(declaration);
    best = cursor_is_null(best) ? declaration : best;
    function = program_add_function(loader->program, name, reader_name_range(loader->reader, best));
    function->is_static = !is_external(declaration);
    function->is_ghost = reader_is_ghost(loader->reader, cursor_location(best));
    function->is_library = !function->range.file || function->range.file->is_library;
    adopt_signature(loader, function, best);
    if (is_external(declaration))
      g_hash_table_insert(loader->functions, (void *)name, function);
  }
  g_hash_table_insert(loader->symbols, (void *)declaration_key(declaration), function);
  note_promises(loader, declaration);
  return function;
}

Function *function_mentioned(Loader *loader, Cursor declaration) {
  Function *function = c_function_of(loader, declaration);
  if (!function->body)
    list_add(loader->wanted, function);
  return function;
}

Function *library_function(Loader *loader, const char *name) {
  Function *function = g_hash_table_lookup(loader->functions, name);
  const Item *item = g_hash_table_lookup(loader->definitions, name);
  if (!function && item && item->cursor.kind == CXCursor_FunctionDecl)
    return c_function_of(loader, item->cursor);
  if (!function) {
    function = program_add_function(loader->program, name, (Range){0});
    function->is_library = true;
    g_hash_table_insert(loader->functions, (void *)function->name, function);
  }
  list_add(loader->wanted, function);
  return function;
}

const Expr *enumerator_value(Loader *loader, Cursor enumerator) {
  if (ctype_size(cursor_type(enumerator)) > 8)
    return NULL;
  mpz_ptr value = arena_integer(loader->arena);
  mpz_set_si(value, cursor_enum_value(enumerator));
  type_wrap(lower_type(loader, cursor_type(enumerator)), value);
  return expr_integer(loader->arena, value);
}

void assume_one_thread(Loader *loader) {
  if (!loader->has_atomics)
    program_assume(loader->program, NULL, (Range){0},
                   "no other thread changes an atomic object while a function runs");
  loader->has_atomics = true;
}
