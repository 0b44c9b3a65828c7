// The regions of statements, contracts and calls.
#include "analysis/accesses.h"
#include "analysis/frames.h"
#include "analysis/tracer.h"
#include "core/traits.h"

// A callee with more is not copied, which keeps the cost of a call bounded.
enum { MOST_COPIED_REGIONS = 1024 };

// --- Procedures ---

static Usage usage_new(Arena *arena) {
  return (Usage){arena_list(arena), arena_list(arena), arena_list(arena), arena_list(arena),
                 arena_list(arena), arena_list(arena), arena_list(arena), 0};
}

static Procedure *procedure_new(Flows *flows, const void *key, const GPtrArray *parameters) {
  Arena *arena = flows->regions.arena;
  Procedure procedure = {.parameters = parameters,
                         .cells = arena_pointer_map(arena),
                         .contract = usage_new(arena),
                         .body = usage_new(arena),
                         .regions = arena_list(arena)};
  Procedure *made = arena_copy(arena, &procedure, sizeof procedure);
  if (key)
    g_hash_table_insert(flows->known, (void *)key, made);
  return made;
}

// Returns the list that new regions went to, for end_tracing.
static GPtrArray *begin_tracing(Tracer *tracer, Flows *flows, Procedure *procedure, Usage *usage) {
  *tracer = (Tracer){flows,     &flows->regions, flows->regions.program,
                     procedure, usage,           g_hash_table_new(NULL, NULL),
                     true};
  GPtrArray *outer = flows->regions.made;
  flows->regions.made = procedure->regions;
  return outer;
}

static void end_tracing(Tracer *tracer, GPtrArray *outer) {
  FOR_EACH(Leaf, leaf, tracer->usage->leaves) {
    int excess =
        GPOINTER_TO_INT(g_hash_table_lookup(tracer->signs, GUINT_TO_POINTER(leaf_key(*leaf))));
    if (excess != 0 && (excess > 0) != leaf->type->is_signed) {
      Type *other = arena_copy(tracer->program->arena, leaf->type, sizeof *other);
      other->is_signed = excess > 0;
      leaf->type = other;
    }
  }
  g_hash_table_destroy(tracer->signs);
  tracer->regions->made = outer;
}

static void complete(Flows *flows, Procedure *procedure) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  GPtrArray *passed = procedure->passed = arena_list(flows->regions.arena);
  FOR_EACH(const Variable, parameter, procedure->parameters)
    region_gather(g_hash_table_lookup(procedure->cells, parameter), passed, seen);
  region_gather(procedure->result, passed, seen);
  if (passed->len > MOST_COPIED_REGIONS || procedure->is_in_cycle) {
    FOR_EACH(Region, region, passed)
      region_mark(&flows->regions, region, REGION_GLOBAL);
    g_ptr_array_set_size(passed, 0);
  }
  list_add(flows->procedures, procedure);
}

// A parameter's cell is made before anything can call its procedure.
static void declare_cells(Flows *flows, Procedure *procedure, const Variable *result) {
  Tracer tracer;
  GPtrArray *outer = begin_tracing(&tracer, flows, procedure, &procedure->contract);
  FOR_EACH(const Variable, parameter, procedure->parameters) {
    trace_held_value(&tracer, parameter->type);
    if (type_holds_pointer(tracer.program, parameter->type) || !procedure->function)
      trace_variable(&tracer, parameter);
  }
  procedure->result = result ? trace_variable(&tracer, result) : NULL;
  end_tracing(&tracer, outer);
}

// --- Calls ---

static Region *in_caller(const Instance *instance, Region *region) {
  region = region_find(region);
  Region *copy = instance->copies ? g_hash_table_lookup(instance->copies, region) : NULL;
  return copy ? copy : region;
}

// Returns the cell that holds the result.
static Region *instantiate(Tracer *tracer, Procedure *callee, unsigned count,
                           const Expr *const *arguments) {
  Arena *arena = tracer->regions->arena;
  Instance *instance = ARENA_NEW(arena, Instance);
  *instance =
      (Instance){callee, NULL, ARENA_ARRAY(arena, const Variable *, callee->parameters->len + 1)};
  list_add(tracer->usage->instances, instance);
  if (list_length(callee->passed) > 0) {
    instance->copies = arena_pointer_map(arena);
    regions_copy(tracer->regions, callee->passed, instance->copies);
    handles_enter_call(tracer, instance->copies);
  }
  for (unsigned i = 0; i < count; i++) {
    const Variable *parameter = i < callee->parameters->len ? callee->parameters->pdata[i] : NULL;
    Region *cell = parameter ? g_hash_table_lookup(callee->cells, parameter) : NULL;
    trace_held_value(tracer, arguments[i]->type);
    if (parameter && parameter->type->kind == TYPE_POINTER)
      instance->roots[i] = pointer_root(arguments[i]);
    if (cell && !(callee->function && function_is_inlined(callee->function)))
      trace_query(tracer, (Query){arguments[i], in_caller(instance, cell), true});
    if (cell)
      trace_store(tracer, in_caller(instance, cell), parameter->type, arguments[i]);
    else
      region_mark(tracer->regions, trace_value(tracer, arguments[i]),
                  REGION_LOST | REGION_OPEN | REGION_EXPOSED);
  }
  return in_caller(instance, callee->result);
}

static void trace_location(Tracer *tracer, const Expr *location, unsigned flags) {
  if (location->kind == EXPR_UNION || location->kind == EXPR_AT ||
      location->kind == EXPR_COMPREHENSION) {
    for (unsigned i = 0; i < location->count; i++)
      trace_location(tracer, location->operands[i], flags);
  } else if (expr_is(location, TRAIT_LVALUE)) {
    region_mark(tracer->regions, trace_access(tracer, location), flags);
  } else {
    region_mark(tracer->regions, trace_value(tracer, location), flags);
  }
}

static void trace_lemmas(Tracer *tracer, const GPtrArray *lemmas) {
  FOR_EACH(const Lemma, lemma, lemmas) {
    if (!lemma->unsupported.what)
      trace_value(tracer, lemma->clause->predicate);
  }
}

static Procedure *trace_definition(Flows *flows, const LogicFunction *definition) {
  Procedure *procedure = procedure_new(flows, definition, definition->parameters);
  const Variable *result =
      variable_new(flows->regions.arena, "", definition->type, VARIABLE_RESULT, (Range){0});
  declare_cells(flows, procedure, result);
  list_add(flows->running, procedure);
  Tracer tracer;
  GPtrArray *outer = begin_tracing(&tracer, flows, procedure, &procedure->contract);
  if (definition->body)
    trace_store(&tracer, procedure->result, definition->type, definition->body);
  FOR_EACH(const Expr, location, definition->reads)
    trace_location(&tracer, location, 0);
  trace_lemmas(&tracer, definition->cases);
  trace_lemmas(&tracer, definition->axioms);
  end_tracing(&tracer, outer);
  g_ptr_array_remove_index(flows->running, flows->running->len - 1);
  complete(flows, procedure);
  return procedure;
}

Region *trace_application(Tracer *tracer, const Expr *apply) {
  Flows *flows = tracer->flows;
  Procedure *callee = g_hash_table_lookup(flows->known, apply->logic_function);
  callee = callee ? callee : trace_definition(flows, apply->logic_function);
  // What lies between a definition and its own use shares that definition's regions.
  for (unsigned i = flows->running->len; !callee->passed && flows->running->pdata[--i] != callee;)
    ((Procedure *)flows->running->pdata[i])->is_in_cycle = true;
  return instantiate(tracer, callee, apply->count, apply->operands);
}

// --- Contracts ---

static bool trace_annotation(const Expr *expr, void *tracer) {
  if (!expr_is(expr, TRAIT_LVALUE))
    trace_value(tracer, expr);
  else
    trace_access(tracer, expr);
  return false;
}

static void trace_frames(Tracer *tracer, const GPtrArray *frames) {
  bool is_library = tracer->procedure->function->is_library;
  FOR_EACH(const Frame, frame, frames)
    FOR_EACH(const Expr, location, frame->locations)
      trace_location(tracer, location, REGION_WRITTEN | (is_library ? REGION_OVERWRITTEN : 0));
}

// The pointers that code with no body puts into `cell` may lead to whatever it was given. C allows
// that only of pointers to void and to characters.
static void trace_unknown_output(Tracer *tracer, Region *cell, const Type *type) {
  type = type_without_arrays(type);
  if (type->kind == TYPE_POINTER) {
    bool is_generic = type_is_blind(type->element) || type->element->size == 1;
    region_mark(tracer->regions, region_target(tracer->regions, cell),
                REGION_OPEN | REGION_EXPOSED | (is_generic ? REGION_FOUND : 0));
  }
  FOR_EACH(const Field, field, type->fields) {
    if (type_holds_pointer(tracer->program, field->type))
      trace_unknown_output(tracer, region_member(tracer->regions, cell, type, field), field->type);
  }
}

static void trace_unknown_writes(Tracer *tracer, const Contract *contract) {
  FOR_EACH(const Frame, frame, contract ? contract->assigns : NULL) {
    FOR_EACH(const Expr, location, frame->locations) {
      location = location_without_condition(location);
      const Type *type = expr_member_type(location);
      const Expr *pointer =
          type->kind == TYPE_VOID && location->count ? location->operands[0] : NULL;
      if (pointer && pointer->kind == EXPR_CAST && pointer->operands[0]->type->element)
        type = pointer->operands[0]->type->element;
      if (expr_is(location, TRAIT_LVALUE))
        trace_unknown_output(tracer, trace_place(tracer, location), type);
    }
  }
}

// A function whose code is not there. The library's is known to keep to its contract's equalities.
static void trace_unknown_code(Tracer *tracer, const Function *function) {
  const Contract *contract = function->contract;
  if (function->is_library && contract && frames_unconditional(contract->assigns))
    return;
  FOR_EACH(const Variable, parameter, function->parameters) {
    Region *cell = g_hash_table_lookup(tracer->procedure->cells, parameter);
    region_mark(tracer->regions, cell, REGION_OPEN | REGION_EXPOSED);
    if (parameter->type->kind == TYPE_POINTER)
      region_mark(tracer->regions,
                  region_see(tracer->regions, region_target(tracer->regions, cell),
                             parameter->type->element),
                  REGION_LOST);
  }
  if (function->interface->effects.allocates && !function->unsupported.what)
    return;
  trace_unknown_writes(tracer, contract);
  if (tracer->procedure->result)
    trace_unknown_output(tracer, tracer->procedure->result, function->result->type);
}

// --- Statements ---

static const Expr *without_casts(const Expr *number) {
  while (number->kind == EXPR_CAST)
    number = number->operands[0];
  return number;
}

// Where the bytes of a copy or a fill lie, and at which type they are seen.
static Region *trace_bytes(Tracer *tracer, const Stmt *stmt, const Expr *pointer) {
  Regions *regions = tracer->regions;
  const Expr *bytes = without_casts(stmt->arguments->pdata[2]);
  const Type *element = pointer->type->element, *whole = stmt_bulk_type(pointer);
  element = type_is_blind(element) ? type_byte() : element;
  bool is_constant = bytes->kind == EXPR_INTEGER;
  Region *region = region_see(regions, trace_value(tracer, pointer), element);
  // A fill from the address of a member is modelled as one of the struct around it.
  bool is_of_one = is_constant && mpz_cmp_ui(bytes->integer, element->size) <= 0;
  bool is_confined =
      is_of_one || (stmt->kind == STMT_FILL && whole != element && pointer->kind == EXPR_ADDRESS);
  region_mark(regions, region,
              (is_confined ? 0 : REGION_INDEXED) |
                  (is_of_one || type_is_aggregate(element) ? 0 : REGION_RECAST));
  trace_touch(tracer, region, whole, pointer_root(pointer));
  if (is_constant && !mpz_divisible_ui_p(bytes->integer, element->align))
    tracer->usage->bytes |= type_heaps(tracer->program, whole);
  return region;
}

static void mark_pointees(Tracer *tracer, Region *cell, const Type *type, unsigned flags) {
  type = type_without_arrays(type);
  if (type->kind == TYPE_POINTER)
    region_mark(tracer->regions, region_target(tracer->regions, cell), flags);
  FOR_EACH(const Field, field, type->fields) {
    if (type_holds_pointer(tracer->program, field->type))
      mark_pointees(tracer, region_member(tracer->regions, cell, type, field), field->type, flags);
  }
}

static void trace_bulk(Tracer *tracer, const Stmt *stmt) {
  const Expr *to = stmt->arguments->pdata[0], *from = stmt->arguments->pdata[1];
  Region *written = trace_bytes(tracer, stmt, to);
  region_mark(tracer->regions, written, REGION_WRITTEN | REGION_OVERWRITTEN);
  trace_value(tracer, stmt->arguments->pdata[2]);
  if (stmt->kind == STMT_FILL) {
    trace_value(tracer, from);
    return;
  }
  Region *read = trace_bytes(tracer, stmt, from);
  const Type *types[] = {to->type->element, from->type->element};
  if (type_equal(types[0], types[1]) && !type_is_blind(types[0]) && types[0]->size > 1) {
    trace_copy(tracer, written, read, types[0]);
    mark_pointees(tracer, written, types[0], REGION_STORED);
    return;
  }
  if (heaps_are_several(type_heaps(tracer->program, types[0]) |
                        type_heaps(tracer->program, types[1])))
    tracer->usage->bytes |= type_heaps(tracer->program, stmt_bulk_type(to)) |
                            type_heaps(tracer->program, stmt_bulk_type(from));
  // Any pointers among the bytes go along, in whatever member they lie.
  for (unsigned i = 0; i < G_N_ELEMENTS(types); i++)
    if (type_is_aggregate(types[i]) && type_holds_pointer(tracer->program, types[i]))
      region_mark(tracer->regions, i == 0 ? written : read, REGION_MIXED);
  Region *pointees = region_merge(tracer->regions, region_target(tracer->regions, written),
                                  region_target(tracer->regions, read));
  for (unsigned i = 0; i < G_N_ELEMENTS(types); i++)
    if (type_without_arrays(types[i])->kind == TYPE_POINTER)
      region_see(tracer->regions, pointees, type_without_arrays(types[i])->element);
  region_mark(tracer->regions, pointees, REGION_RECAST);
  // Such a copy converts between pointers and numbers.
  if (type_holds_pointer(tracer->program, types[0]) !=
      type_holds_pointer(tracer->program, types[1]))
    region_mark(tracer->regions, pointees,
                REGION_LOST | REGION_FOUND | REGION_OPEN | REGION_EXPOSED | REGION_DISGUISED);
}

static void trace_assignment(Tracer *tracer, const Stmt *stmt, Region *cell) {
  const Expr *target = stmt->target;
  trace_store(tracer, cell, target->type, stmt->value);
  const Variable *variable = place_variable(target);
  bool is_in_memory = !variable || variable->in_memory;
  bool is_untyped = target->type->kind == TYPE_POINTER &&
                    ((variable && variable->is_volatile) ||
                     (is_in_memory && type_is_blind(target->type->element)));
  if (is_untyped)
    region_mark(tracer->regions, region_target(tracer->regions, cell), REGION_LOST);
  if (is_in_memory)
    mark_pointees(tracer, cell, target->type, REGION_STORED);
}

static void trace_code(Tracer *tracer, const Stmt *stmt) {
  Regions *regions = tracer->regions;
  const Expr *target = stmt->target;
  Region *cell = target ? trace_access(tracer, target) : NULL;
  region_mark(regions, cell,
              REGION_WRITTEN | (target && !place_variable(target) ? REGION_OVERWRITTEN : 0));
  const Variable *result = tracer->procedure->function->result;
  if (stmt->kind == STMT_ASSIGN) {
    trace_assignment(tracer, stmt, cell);
  } else if (stmt->kind == STMT_CALL) {
    Region *returned = instantiate(tracer, g_hash_table_lookup(tracer->flows->known, stmt->callee),
                                   list_length(stmt->arguments),
                                   stmt->arguments ? (const Expr **)stmt->arguments->pdata : NULL);
    if (target)
      trace_copy(tracer, cell, returned, target->type);
  } else if (stmt->kind == STMT_COPY || stmt->kind == STMT_FILL) {
    trace_bulk(tracer, stmt);
  } else if (stmt->kind == STMT_RETURN && stmt->value && result) {
    trace_held_value(tracer, result->type);
    trace_store(tracer, tracer->procedure->result, result->type, stmt->value);
  } else {
    region_mark(regions, trace_value(tracer, stmt->value),
                stmt->kind == STMT_FREE ? REGION_MORTAL : 0);
  }
  if (stmt->ends_at_return)
    region_mark(regions, region_target(regions, cell), REGION_MORTAL);
  if (stmt->kind == STMT_ALLOCATE && stmt->arguments && !stmt_declared_array(stmt))
    region_mark(regions, region_target(regions, cell), REGION_UNDERALIGNED);
  if (stmt->kind == STMT_INPUT && target && target->type->kind == TYPE_POINTER)
    region_mark(regions, region_target(regions, cell),
                REGION_FROM_NUMBER | REGION_OPEN | REGION_EXPOSED);
}

static bool trace_statement(const Stmt *stmt, void *data) {
  Tracer *tracer = data;
  tracer->is_annotation = false;
  trace_handles(tracer, stmt);
  trace_code(tracer, stmt);
  tracer->is_annotation = true;
  FOR_EACH(const Variable, local, stmt->locals) {
    if (local->in_memory)
      region_mark(tracer->regions, trace_variable(tracer, local),
                  stmt == tracer->procedure->function->body ? 0 : REGION_MORTAL);
  }
  stmt_walk_annotations(stmt, trace_annotation, tracer);
  trace_frames(tracer, stmt->contract ? stmt->contract->assigns : NULL);
  trace_frames(tracer, stmt->loop ? stmt->loop->contract.assigns : NULL);
  if (stmt->kind == STMT_CONTRACT && !stmt->body)
    trace_unknown_writes(tracer, stmt->contract);
  return true;
}

// --- The program ---

static void trace_function(Flows *flows, Procedure *procedure) {
  const Function *function = procedure->function;
  Tracer tracer;
  GPtrArray *outer = begin_tracing(&tracer, flows, procedure, &procedure->contract);
  if (!function->unsupported_contract.what) {
    contract_walk_exprs(function->contract, trace_annotation, &tracer);
    contract_walk_exprs(function->convention, trace_annotation, &tracer);
    trace_frames(&tracer, function->contract ? function->contract->assigns : NULL);
    FOR_EACH(const Frame, frame, function->contract ? function->contract->deallocations : NULL)
      FOR_EACH(const Expr, pointer, frame->locations)
        region_mark(tracer.regions, trace_value(&tracer, pointer), REGION_MORTAL);
  }
  if (!function->body)
    trace_unknown_code(&tracer, function);
  end_tracing(&tracer, outer);

  begin_tracing(&tracer, flows, procedure, &procedure->body);
  FOR_EACH(const Variable, parameter, function->body ? function->parameters : NULL) {
    if (parameter->in_memory)
      trace_variable(&tracer, parameter);
  }
  stmt_walk(function->body, trace_statement, &tracer);
  end_tracing(&tracer, outer);
}

static void trace_component(Flows *flows, const GPtrArray *members) {
  FOR_EACH(const Function, function, members) {
    Procedure *procedure = procedure_new(flows, function, function->parameters);
    procedure->function = function;
    declare_cells(flows, procedure, function->result);
  }
  FOR_EACH(const Function, function, members)
    trace_function(flows, g_hash_table_lookup(flows->known, function));
  FOR_EACH(const Function, function, members)
    complete(flows, g_hash_table_lookup(flows->known, function));
}

static void trace_surroundings(Flows *flows) {
  const Program *program = flows->regions.program;
  Tracer tracer;
  flows->initializers = procedure_new(flows, NULL, arena_list(flows->regions.arena));
  GPtrArray *outer = begin_tracing(&tracer, flows, flows->initializers, &flows->initializers->body);
  tracer.is_annotation = false;
  FOR_EACH(const Variable, global, program->globals) {
    const Type *type = global->type;
    // A number may start as an address.
    bool has_pointer =
        type_holds_pointer(program, type) || expr_contains_pointer(global->initializer);
    if (!global->initializer || (!has_pointer && !type_holds_union(type)))
      continue;
    Region *cell = trace_variable(&tracer, global);
    trace_store(&tracer, cell, type, global->initializer);
    if (type->kind == TYPE_POINTER && global->in_memory)
      mark_pointees(&tracer, cell, type, REGION_STORED);
  }
  end_tracing(&tracer, outer);
  complete(flows, flows->initializers);

  flows->lemmas = procedure_new(flows, NULL, arena_list(flows->regions.arena));
  begin_tracing(&tracer, flows, flows->lemmas, &flows->lemmas->body);
  FOR_EACH(const Lemma, lemma, program->lemmas) {
    if (!lemma->unsupported.what && !lemma->is_library)
      trace_value(&tracer, lemma->clause->predicate);
  }
  end_tracing(&tracer, outer);
  complete(flows, flows->lemmas);
}

// This comes last, so that no call copies it: a caller's argument is not open for being passed.
static void open_interfaces(Flows *flows) {
  FOR_EACH(const Procedure, procedure, flows->procedures) {
    const Function *function = procedure->function;
    bool is_exported = function && (!function->is_static || function->is_address_taken);
    unsigned flags = REGION_OPEN | (is_exported ? REGION_EXPOSED : 0);
    FOR_EACH(const Variable, parameter, function ? procedure->parameters : NULL)
      region_mark(&flows->regions, g_hash_table_lookup(procedure->cells, parameter), flags);
    region_mark(&flows->regions, procedure->result, is_exported ? flags : 0);
  }
}

Flows *flows_find(Arena *arena, const Program *program) {
  Flows *flows = ARENA_NEW(arena, Flows);
  *flows = (Flows){
      .regions = {arena, program, arena_list(arena), arena_list(arena), arena_pointer_map(arena)},
      .procedures = arena_list(arena),
      .known = arena_pointer_map(arena),
      .globals = arena_pointer_map(arena),
      .running = arena_list(arena)};
  handles_prepare(flows);
  trace_surroundings(flows);
  FOR_EACH(const GPtrArray, members, program->components)
    trace_component(flows, members);
  open_interfaces(flows);
  return flows;
}
