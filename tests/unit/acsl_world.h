// A fixed set of C declarations for the ACSL reader to ask about, so that its unit test and its
// fuzzer need no C front end:
//
//   struct node { int key; struct node *next; char name[4]; union { int count; float ratio; }; };
//   typedef unsigned long size_t;  enum { RED = 2 };  int table[8], grid[2][3];  struct node head;
//   int f(int x, int y, unsigned n, int *p, int *q, char *s, struct node *node, double d, float r)
//   { int local; done: ... }
#pragma once

#include "front/acsl/acsl.h"

#include <string.h>

typedef struct {
  Arena *arena;
  Program *program;
  Diagnostics *diagnostics;
  Acsl *acsl;
  GHashTable *names, *types; // to CName and to Type
  Label done;
  Unsupported unsupported;
  AcslScope scope;
  GPtrArray *statements; // what the annotations inside the body have given
  Stmt *loop;
} World;

static CName world_find_name(void *world, const char *name) {
  const CName *found = g_hash_table_lookup(((World *)world)->names, name);
  return found ? *found : (CName){0};
}

static const Type *world_find_type(void *world, const char *name) {
  return g_hash_table_lookup(((World *)world)->types, name);
}

static const Type *world_find_tag(void *world, const char *name) {
  return strcmp(name, "node") == 0 ? world_find_type(world, name) : NULL;
}

static const Label *world_find_label(void *world, const char *name) {
  return strcmp(name, "done") == 0 ? &((World *)world)->done : NULL;
}

static void world_list_names(void *world, GPtrArray *names) {
  g_autofree void **keys = g_hash_table_get_keys_as_array(((World *)world)->names, NULL);
  for (void **key = keys; *key; key++)
    list_add(names, *key);
}

static void world_name(World *world, const char *name, CName meaning) {
  g_hash_table_insert(world->names, (void *)name,
                      arena_copy(world->arena, &meaning, sizeof meaning));
}

static void world_variable(World *world, const char *name, const Type *type, VariableKind kind) {
  Variable *variable = variable_new(world->arena, name, type, kind, (Range){0});
  world_name(world, name, (CName){.variable = variable});
  if (kind == VARIABLE_PARAMETER)
    list_add(world->scope.function->parameters, variable);
}

static void world_field(World *world, Type *holder, const char *name, const Type *type) {
  if (!holder->fields)
    holder->fields = arena_list(world->arena);
  Field field = {.name = name, .type = type, .index = holder->fields->len};
  list_add(holder->fields, arena_copy(world->arena, &field, sizeof field));
}

static void world_add_types(World *world) {
  static const struct {
    const char *name;
    unsigned bits;
  } basics[] = {{"_Bool", 1},         {"char", 8},           {"signed char", 8},
                {"unsigned char", 8}, {"short", 16},         {"unsigned short", 16},
                {"int", 32},          {"unsigned int", 32},  {"long", 64},
                {"long long", 64},    {"unsigned long", 64}, {"unsigned long long", 64},
                {"float", 32},        {"double", 64},        {"long double", 128}};
  Arena *arena = world->arena;
  for (unsigned i = 0; i < G_N_ELEMENTS(basics); i++) {
    const char *name = basics[i].name;
    Type *type = type_int(arena, name, basics[i].bits, !strchr("u_fd", name[0]));
    type->kind = name[0] == 'f' || strstr(name, "double") ? TYPE_FLOAT : TYPE_INT;
    g_hash_table_insert(world->types, (void *)name, type);
  }
  Type *node = type_new(arena, TYPE_STRUCT, "struct node");
  Type *either = type_new(arena, TYPE_STRUCT, "union <anonymous>");
  either->is_union = true;
  world_field(world, either, "count", world_find_type(world, "int"));
  world_field(world, either, "ratio", world_find_type(world, "float"));
  world_field(world, node, "key", world_find_type(world, "int"));
  world_field(world, node, "next", type_pointer(arena, &world->program->target, node));
  world_field(world, node, "name", type_array(arena, world_find_type(world, "char"), 4));
  world_field(world, node, NULL, either);
  g_hash_table_insert(world->types, "node", node);
}

static void world_add_names(World *world) {
  Arena *arena = world->arena;
  const Target *target = &world->program->target;
  const Type *integer = world_find_type(world, "int"), *node = world_find_type(world, "node");
  Function *function = world->scope.function;
  function->type = type_container(arena, TYPE_FUNCTION, integer);
  function->result = variable_new(arena, "\\result", integer, VARIABLE_RESULT, (Range){0});
  world_name(world, "f", (CName){.function = function});
  world_name(world, "size_t", (CName){.type = world_find_type(world, "unsigned long")});
  world_name(world, "RED", (CName){.constant = expr_small(arena, 2)});
  world_variable(world, "table", type_array(arena, integer, 8), VARIABLE_GLOBAL);
  world_variable(world, "grid", type_array(arena, type_array(arena, integer, 3), 2),
                 VARIABLE_GLOBAL);
  world_variable(world, "head", node, VARIABLE_GLOBAL);
  world_variable(world, "x", integer, VARIABLE_PARAMETER);
  world_variable(world, "y", integer, VARIABLE_PARAMETER);
  world_variable(world, "n", world_find_type(world, "unsigned int"), VARIABLE_PARAMETER);
  world_variable(world, "p", type_pointer(arena, target, integer), VARIABLE_PARAMETER);
  world_variable(world, "q", type_pointer(arena, target, integer), VARIABLE_PARAMETER);
  world_variable(world, "s", type_pointer(arena, target, world_find_type(world, "char")),
                 VARIABLE_PARAMETER);
  world_variable(world, "node", type_pointer(arena, target, node), VARIABLE_PARAMETER);
  world_variable(world, "d", world_find_type(world, "double"), VARIABLE_PARAMETER);
  world_variable(world, "r", world_find_type(world, "float"), VARIABLE_PARAMETER);
  world_variable(world, "local", integer, VARIABLE_LOCAL);
}

// Its arena owns it.
static World *world_new(void) {
  Arena *arena = arena_new();
  World *world = ARENA_NEW(arena, World);
  *world = (World){.arena = arena,
                   .program = program_new(arena, LANGUAGE_C),
                   .diagnostics = diagnostics_new(arena),
                   .names = arena_string_map(arena),
                   .types = arena_string_map(arena),
                   .done = {.name = "done"},
                   .loop = stmt_new(arena, STMT_LOOP, (Range){0})};
  world->acsl = acsl_new(world->program, world->diagnostics);
  world->scope = (AcslScope){.data = world,
                             .find_name = world_find_name,
                             .find_tag = world_find_tag,
                             .find_basic_type = world_find_type,
                             .find_label = world_find_label,
                             .list_names = world_list_names,
                             .function = program_add_function(world->program, "f", (Range){0}),
                             .unsupported = &world->unsupported};
  Stmt *body = stmt_new(arena, STMT_BLOCK, (Range){0});
  world->loop->body = stmt_new(arena, STMT_BLOCK, (Range){0});
  world->statements = body->statements;
  list_add(world->statements, world->loop);
  world->scope.function->body = body;
  world_add_types(world);
  world_add_names(world);
  return world;
}

// Reads one annotation of any kind. `expanded` may be NULL.
static void world_read(World *world, const char *text, size_t length, const char *expanded) {
  Range all = {source_new(world->arena, "test.c", text, length), 0, (uint32_t)length};
  Annotation annotation = {all, all, expanded, false};
  Acsl *acsl = world->acsl;
  const AcslScope *scope = &world->scope;
  ((SourceFile *)all.file)->path = arena_printf(world->arena, "%p.c", (const void *)all.file);
  if (!acsl_for_preprocessor(acsl, &annotation))
    return;
  switch (acsl_classify(acsl, &annotation)) {
  case ANNOTATION_GLOBAL: acsl_read_global(acsl, scope, &annotation); break;
  case ANNOTATION_CONTRACT: acsl_read_function_contract(acsl, scope, &annotation); break;
  case ANNOTATION_LOOP: acsl_read_loop_contract(acsl, scope, &annotation, world->loop->loop); break;
  case ANNOTATION_HINT:
  case ANNOTATION_STATEMENT:
    acsl_read_statements(acsl, scope, &annotation, world->statements);
    break;
  case ANNOTATION_CALLS: acsl_read_calls(acsl, scope, &annotation); break;
  default: break;
  }
}
