#include "convention/structures.h"

#include "analysis/clients.h"
#include "analysis/interface.h"
#include "analysis/links.h"
#include "convention/names.h"

// What one public function does with a structure.
typedef struct {
  ClientCall call;
  bool is_concerned; // it takes or gives one
  bool starts, changes;
  bool is_odd; // no convention says how to call it
} Part;

// The struct behind one pointer or two; NULL if there is none.
static const Type *struct_behind(const Type *type) {
  for (unsigned i = 0; i < 2 && type->kind == TYPE_POINTER; i++) {
    type = type->element;
    if (type->kind == TYPE_STRUCT)
      return type;
  }
  return NULL;
}

static bool is_node(const Type *type) {
  FOR_EACH(const Field, field, type->fields)
    if (field->type->kind == TYPE_POINTER && field->type->element == type)
      return true;
  return false;
}

static bool holds_links(const Type *type) {
  if (type->kind == TYPE_ARRAY)
    return holds_links(type->element);
  if (type->kind == TYPE_POINTER)
    return struct_behind(type) && is_node(struct_behind(type));
  FOR_EACH(const Field, field, type->fields)
    if (holds_links(field->type))
      return true;
  return false;
}

static bool takes_links(const Variable *parameter) {
  return holds_links(struct_behind(parameter->type) ? struct_behind(parameter->type)
                                                    : parameter->type);
}

static bool is_mutable_global(const Cell *cell) {
  const Expr *place = cell_parent(cell) ? NULL : cell->place;
  return place && place->kind == EXPR_VARIABLE && place->variable->kind == VARIABLE_GLOBAL &&
         !place->variable->read_only &&
         !(place->variable->range.file && place->variable->range.file->is_library);
}

static const Cell *object_of(const Usage *usage, const Variable *parameter) {
  const Cell *cell = g_hash_table_lookup(usage->variables, parameter);
  return cell ? cell->target : NULL;
}

static bool changes_under(const Usage *usage, const Cell *object) {
  FOR_EACH(const Cell, cell, object ? usage->cells : NULL)
    if ((cell->is_written || cell->is_freed) && (cell == object || cell_lies_under(cell, object)))
      return true;
  return false;
}

static bool is_one_object(const Entry *entry, const Cell *object) {
  FOR_EACH(const Buffer, buffer, entry->buffers)
    if (buffer->object == object)
      return buffer->kind == BUFFER_OBJECT;
  return !entry->is_wanted && !object->is_walked;
}

static const Subject *subject_of_type(const Entry *entry, const Type *type) {
  FOR_EACH(const Subject, subject, entry->subjects)
    if (subject->family->type == type)
      return subject;
  return NULL;
}

// `type` is that of the structure, or NULL for the static variables.
static void pass_parameters(const Entry *entry, const Type *type, Part *part) {
  FOR_EACH(const Variable, parameter, entry->function->parameters) {
    const Cell *object = object_of(entry->usage, parameter);
    bool is_handle = type && struct_behind(parameter->type) == type;
    part->is_odd |= is_handle ? part->call.handle != NULL : takes_links(parameter);
    part->is_concerned |= is_handle || parameter->type == type;
    part->changes |= takes_links(parameter) && changes_under(entry->usage, object);
    if (is_handle)
      part->call.handle = parameter;
    else if (changes_under(entry->usage, object) && is_one_object(entry, object) &&
             parameter->type->element->kind != TYPE_VOID)
      list_add(part->call.outputs, parameter);
    // A list that is only passed on may be empty.
    if (!object || cell_may_be_null(object) ||
        (is_handle && is_node(type) && !object->is_read && !changes_under(entry->usage, object)))
      list_add(part->call.nullable, parameter);
  }
}

static bool find_loop(const Stmt *stmt, void *found) {
  *(bool *)found |= stmt->kind == STMT_LOOP;
  return true;
}

static bool repeats(Arena *arena, const Function *function) {
  bool does = false;
  const GPtrArray *reached = function_reachable(arena, function);
  FOR_EACH(const Function, each, reached) {
    does |= each->is_recursive;
    stmt_walk(each->is_library ? NULL : each->body, find_loop, &does);
  }
  return does;
}

bool structure_outlives(Arena *arena, const Subject *subject) {
  return subject->cell && !subject->cell->is_freed && holds_links(subject->cell->type) &&
         !repeats(arena, subject->entry->function);
}

// As opposed to taking one item out.
static bool tears_down(Arena *arena, const Function *function) {
  return name_says_destroy(function->name) && function->interface->effects.frees &&
         function->parameters->len == 1 && !function->result && repeats(arena, function);
}

static void give_role(Arena *arena, const Entry *entry, const Type *type, Part *part) {
  ClientCall *call = &part->call;
  const Variable *result = entry->function->result;
  const Subject *subject = subject_of_type(entry, type);
  bool is_by_value = call->handle && call->handle->type->element == type;
  bool returns_one = result && result->type->kind == TYPE_POINTER && result->type->element == type;
  bool is_bare = is_node(type);
  part->starts =
      (returns_one && !call->handle) || (subject && subject->role == ROLE_MAKER &&
                                         (!is_bare || name_says_initialise(entry->function->name)));
  part->is_concerned |= part->starts;
  part->changes |= returns_one && entry->function->interface->effects.allocates;
  call->success = part->starts && subject && subject->role == ROLE_MAKER ? subject->premise : NULL;
  call->gives_handle = returns_one && (!call->handle || (is_by_value && is_bare && part->changes));
  call->closes = !part->starts && is_by_value && !is_bare && tears_down(arena, entry->function);
  part->is_odd |= result && result->type == type;
}

static Part part_of(const Library *library, const Entry *entry, const Type *type) {
  Arena *arena = library->arena;
  const Usage *usage = entry->usage;
  Part part = {{entry->function, .outputs = arena_list(arena), .nullable = arena_list(arena)},
               .changes = usage->wild->len > 0 || entry->function->interface->effects.frees};
  pass_parameters(entry, type, &part);
  FOR_EACH(const Cell, cell, usage->cells) {
    if (!is_mutable_global(cell))
      continue;
    // Other code could change it between the calls.
    part.is_odd |= type || !cell->place->variable->is_static;
    part.is_concerned |= !type;
    part.changes |= changes_under(usage, cell);
  }
  if (type)
    give_role(arena, entry, type, &part);
  return part;
}

static bool leads_to(const Type *from, const Type *to, GPtrArray *seen) {
  if (from == to || g_ptr_array_find(seen, from, NULL))
    return from == to;
  list_add(seen, from);
  FOR_EACH(const Field, field, from->fields)
    if (leads_to(field->type, to, seen))
      return true;
  return from->element && leads_to(from->element, to, seen);
}

// Whether a caller could give it a part of the structure, or all of it under another type.
static bool may_get_part(const Function *function, const Type *type) {
  FOR_EACH(const Variable, parameter, function->parameters) {
    const Type *target = struct_behind(parameter->type);
    g_autoptr(GPtrArray) seen = g_ptr_array_new();
    if (target
            ? !type || leads_to(type, target, seen)
            : parameter->type->kind == TYPE_POINTER && parameter->type->element->kind == TYPE_VOID)
      return true;
  }
  return false;
}

static bool is_meddler(const Entry *entry, const Type *type) {
  bool changes = entry->usage->wild->len > 0 || entry->function->interface->effects.frees;
  FOR_EACH(const Cell, cell, entry->usage->cells)
    changes |= cell->is_input && cell->is_written && holds_links(cell->type);
  // One that is about another structure may be given anything to keep there.
  FOR_EACH(const Variable, parameter, entry->function->parameters) {
    g_autoptr(GPtrArray) seen = g_ptr_array_new();
    if (type && takes_links(parameter) && struct_behind(parameter->type) &&
        !leads_to(type, struct_behind(parameter->type), seen))
      return false;
  }
  return changes && may_get_part(entry->function, type);
}

// Code that has its own precondition, or that is called through a pointer, may build anything.
static bool has_stranger(const Library *library) {
  FOR_EACH(const Usage, usage, library->strangers)
    if (function_follows_links(library->arena, usage->function))
      return true;
  return false;
}

// The type of the first structure that it takes; NULL for the static variables.
static const Type *structure_of(const Entry *entry) {
  FOR_EACH(const Variable, parameter, entry->function->parameters)
    if (takes_links(parameter))
      return struct_behind(parameter->type);
  return NULL;
}

// Function: those that the client calls. NULL if there can be none.
static GPtrArray *make_plan(const Library *library, const Entry *own, ClientPlan *plan) {
  Arena *arena = library->arena;
  const Type *type = structure_of(own);
  *plan = (ClientPlan){type ? type_pointer(arena, &library->program->target, type) : NULL,
                       arena_list(arena), .steps = arena_list(arena)};
  GPtrArray *called = arena_list(arena);
  bool has_initialiser = false, grows = false;
  FOR_EACH(const Entry, entry, library->entries) {
    Part part = part_of(library, entry, type);
    if (entry == own && (!part.is_concerned || part.starts))
      return NULL;
    if (!part.is_concerned && is_meddler(entry, type))
      return NULL;
    if (entry != own &&
        (!part.is_concerned || !(part.starts || (part.changes && !part.call.closes))))
      continue;
    if (part.is_odd)
      return NULL;
    has_initialiser |= part.starts && (part.call.handle || !is_node(type));
    grows |= entry->function->interface->effects.allocates;
    list_add(part.starts ? plan->starts : plan->steps,
             arena_copy(arena, &part.call, sizeof part.call));
    list_add(called, entry->function);
  }
  plan->starts_null = type && is_node(type) && !has_initialiser;
  plan->starts_zeroed = type && !is_node(type) && !has_initialiser;
  // If the library makes no node, it is the caller who does.
  return grows ? called : NULL;
}

void structures_add_clients(const Library *library) {
  FOR_EACH(const Entry, entry, library->entries) {
    if (!entry->is_wanted || !function_follows_links(library->arena, entry->function) ||
        has_stranger(library))
      continue;
    ClientPlan plan;
    const GPtrArray *called = make_plan(library, entry, &plan);
    if (called)
      client_add(library->program, entry->function, &plan);
    FOR_EACH(Function, keeper, called)
      if (keeper != entry->function && !g_ptr_array_find(entry->function->keepers, keeper, NULL))
        list_add(entry->function->keepers, keeper);
  }
}
