// What the library hands out, and what is handed to it. Proofs take a stream and a list of
// addresses for blocks like any other, and a function that runs at the exit gets no check from a
// caller, so regions must show that neither can go wrong.
#include "analysis/accesses.h"
#include "analysis/tracer.h"
#include "core/streams.h"

#include <string.h>

enum { BLOCK_KINDS = REGION_PLAIN_BLOCK | REGION_STREAM | REGION_ADDRESS_LIST };

static bool is_among(const Function *function, const char *const *names) {
  const char *mark = strstr(function->name, "__");
  g_autofree char *name =
      g_strndup(function->name, mark ? (size_t)(mark - function->name) : strlen(function->name));
  return g_strv_contains(names, name);
}

static const Expr *without_casts(const Expr *pointer) {
  while (pointer->kind == EXPR_CAST && pointer->operands[0]->type->kind == TYPE_POINTER)
    pointer = pointer->operands[0];
  return pointer;
}

// Only the regions are wanted: the statement's accesses have been noted.
static Region *pointee_of(const Tracer *tracer, const Expr *pointer) {
  Arena *arena = tracer->regions->arena;
  GPtrArray *unused = arena_list(arena);
  Tracer quiet = *tracer;
  quiet.usage = &(Usage){unused, unused, unused, unused, unused, unused, arena_list(arena), 0};
  return trace_value(&quiet, without_casts(pointer));
}

static bool points_to_named(const Expr *pointer, const char *prefix) {
  const Type *element = without_casts(pointer)->type->element;
  return element && element->name && g_str_has_prefix(element->name, prefix);
}

static bool find_address_copy(const Stmt *stmt, void *flows) {
  ((Flows *)flows)->copies_addresses |=
      stmt->kind == STMT_COPY && points_to_named(stmt->arguments->pdata[1], "struct sockaddr");
  return true;
}

void handles_prepare(Flows *flows) {
  flows->exit_handlers = arena_list(flows->regions.arena);
  bool has_lists = program_find_function(flows->regions.program, "getaddrinfo");
  FOR_EACH(const Function, function, flows->regions.program->functions) {
    if (function->is_run_at_exit)
      list_add(flows->exit_handlers, function);
    stmt_walk(has_lists ? function->body : NULL, find_address_copy, flows);
  }
}

// Where regions cannot tell other blocks from a list of addresses, their types do.
static unsigned plain_kind(const Tracer *tracer, const Expr *pointer) {
  return !tracer->flows->copies_addresses || points_to_named(pointer, "struct addrinfo") ||
                 type_is_blind(without_casts(pointer)->type->element)
             ? REGION_PLAIN_BLOCK
             : 0;
}

// --- Ends of blocks ---

static bool is_only_run_at_exit(const Tracer *tracer) {
  FOR_EACH(const Function, handler, tracer->flows->exit_handlers) {
    if (!handler->is_called && g_ptr_array_find(function_reachable(tracer->regions->arena, handler),
                                                tracer->procedure->function, NULL))
      return true;
  }
  return false;
}

typedef struct {
  const Stmt *end;
  const Expr *pointer;
  bool is_past, is_replaced;
} Clearing;

static bool find_replacement(const Stmt *stmt, void *data) {
  Clearing *clearing = data;
  clearing->is_past |= stmt == clearing->end;
  clearing->is_replaced |=
      clearing->is_past && stmt->kind == STMT_ASSIGN && expr_equal(stmt->target, clearing->pointer);
  return true;
}

static void note_end(Tracer *tracer, const Stmt *stmt, const Expr *pointer, unsigned kind) {
  Region *region = pointee_of(tracer, pointer);
  region_mark(tracer->regions, region, kind);
  if (!tracer->flows->exit_handlers->len || is_only_run_at_exit(tracer))
    return;
  Clearing clearing = {.end = stmt, .pointer = without_casts(pointer)};
  stmt_walk(tracer->procedure->function->body, find_replacement, &clearing);
  const Variable *holder = place_variable(clearing.pointer);
  if (!clearing.is_replaced || (holder && holder->kind != VARIABLE_GLOBAL))
    region_mark(tracer->regions, region, REGION_LEFT_DEAD);
}

// --- Calls of the library ---

// Whoever reads an address that is printed, or whose bytes are put out, may write the object.
static void note_output(Tracer *tracer, const Stmt *call) {
  bool prints = strstr(call->callee->name, "printf") || strstr(call->callee->name, "syslog");
  bool sends = is_among(call->callee, (const char *[]){"fwrite", "write", "pwrite", "writev",
                                                       "send", "sendto", NULL});
  for (unsigned i = 0; (prints || sends) && i < call->arguments->len; i++) {
    const Expr *argument = call->arguments->pdata[i];
    const Variable *parameter = call->callee->parameters->pdata[i];
    const Type *given = without_casts(argument)->type->element;
    if (argument->type->kind != TYPE_POINTER || g_str_equal(parameter->name, "stream") ||
        (prints && parameter->type->element->kind != TYPE_VOID))
      continue;
    Region *region = pointee_of(tracer, argument);
    if (region && !prints && given->kind != TYPE_VOID &&
        !type_holds_pointer(tracer->program, given))
      region = region_target(tracer->regions, region);
    region_mark(tracer->regions, region, REGION_EXPOSED);
  }
}

static void trace_library_call(Tracer *tracer, const Stmt *call) {
  Regions *regions = tracer->regions;
  const Function *callee = call->callee;
  const Expr *const *arguments = (const Expr *const *)call->arguments->pdata;
  note_output(tracer, call);
  for (unsigned i = 0; i < call->arguments->len; i++) {
    if (!g_str_equal(((const Variable *)callee->parameters->pdata[i])->name, "stream"))
      continue;
    if (is_among(callee, (const char *[]){"fclose", "pclose", NULL}))
      note_end(tracer, call, arguments[i], REGION_STREAM);
    else
      region_mark(regions, pointee_of(tracer, arguments[i]), REGION_STREAM);
  }
  if (call->target &&
      is_among(callee, (const char *[]){"fopen", "fdopen", "freopen", "popen", "tmpfile", NULL}))
    region_mark(regions, pointee_of(tracer, call->target), REGION_STREAM);
  else if (call->target && call->target->type->kind == TYPE_POINTER &&
           callee->interface->effects.allocates)
    region_mark(regions, pointee_of(tracer, call->target), plain_kind(tracer, call->target));
  if (g_str_equal(callee->name, "getaddrinfo"))
    region_mark(regions, region_target(regions, pointee_of(tracer, arguments[3])),
                REGION_ADDRESS_LIST);
  else if (g_str_equal(callee->name, "freeaddrinfo"))
    note_end(tracer, call, arguments[0], REGION_ADDRESS_LIST);
  else if (is_among(callee, (const char *[]){"free", "realloc", "reallocarray", NULL}))
    note_end(tracer, call, arguments[0], plain_kind(tracer, arguments[0]));
  else if (is_among(callee, (const char *[]){"posix_memalign", "getline", "getdelim", NULL}))
    region_mark(regions, region_target(regions, pointee_of(tracer, arguments[0])),
                REGION_PLAIN_BLOCK);
}

void trace_handles(Tracer *tracer, const Stmt *stmt) {
  if (tracer->procedure->function->is_library)
    return;
  if (stmt->kind == STMT_ALLOCATE)
    region_mark(tracer->regions, pointee_of(tracer, stmt->target),
                plain_kind(tracer, stmt->target));
  else if (stmt->kind == STMT_FREE)
    note_end(tracer, stmt, stmt->value, plain_kind(tracer, stmt->value));
  else if (stmt->kind == STMT_CALL && stmt->callee->is_library && stmt->callee->range.file &&
           stmt->callee->range.file->is_library && !stmt->callee->is_static &&
           list_length(stmt->arguments) == stmt->callee->parameters->len)
    trace_library_call(tracer, stmt);
}

// --- Verdicts ---

static unsigned kinds_of(const Region *region) {
  bool is_stream =
      region->type && type_is_stream(&(Type){.kind = TYPE_POINTER, .element = region->type});
  return (region->flags & BLOCK_KINDS) | (is_stream ? REGION_STREAM : 0);
}

// `disguised` has the kinds of the blocks whose addresses are made numbers.
static bool is_mixed_up(Region *region, unsigned disguised) {
  region = region_find(region);
  unsigned kinds = kinds_of(region);
  if (kinds && (region->flags & REGION_FROM_NUMBER) && !(kinds & disguised))
    kinds |= disguised;
  return (kinds & (kinds - 1)) != 0;
}

static bool mixes_up(const Procedure *procedure, unsigned disguised) {
  FOR_EACH(Region, region, procedure->regions) {
    if (is_mixed_up(region, disguised))
      return true;
  }
  return false;
}

typedef struct {
  GPtrArray
      *reached; // Region: those that globals hold or lead to, as far as the handler names them
  GHashTable *seen;
  const Flows *flows;
  bool tests;
} Legacy;

static void reach(Legacy *legacy, Region *region) {
  if (region && g_hash_table_add(legacy->seen, region_find(region)))
    list_add(legacy->reached, region_find(region));
}

static bool find_test(const Expr *expr, void *data) {
  Legacy *legacy = data;
  legacy->tests |= expr->kind == EXPR_HAS_DIED;
  if (expr->kind == EXPR_VARIABLE)
    reach(legacy, g_hash_table_lookup(legacy->flows->globals, expr->variable));
  return true;
}

static bool holds_local(const Procedure *procedure, GHashTable *regions) {
  FOR_EACH(const Touch, mention, procedure->body.mentions) {
    if (mention->root->kind != VARIABLE_GLOBAL && mention->root->escapes &&
        g_hash_table_contains(regions, region_find(mention->region)))
      return true;
  }
  return false;
}

static bool may_test_dead(const Flows *flows, const Function *handler) {
  Arena *arena = flows->regions.arena;
  Legacy legacy = {arena_list(arena), arena_pointer_map(arena), flows, false};
  GPtrArray *callees = function_reachable(arena, handler);
  FOR_EACH(const Function, callee, callees)
    stmt_walk_exprs(callee->is_library ? NULL : callee->body, find_test, &legacy);
  FOR_EACH(const Region, region, legacy.tests ? legacy.reached : NULL) {
    if (region->flags & REGION_LEFT_DEAD)
      return true;
    reach(&legacy, region->target);
    FOR_EACH(const Link, link, region->members)
      reach(&legacy, link->other);
    FOR_EACH(const Link, link, region->containers)
      reach(&legacy, link->other);
  }
  FOR_EACH(const Procedure, procedure, legacy.tests ? flows->procedures : NULL) {
    if (!g_ptr_array_find(callees, procedure->function, NULL) &&
        holds_local(procedure, legacy.seen))
      return true;
  }
  return false;
}

bool handles_refuse_misuse(Flows *flows) {
  unsigned disguised = 0;
  FOR_EACH(const Procedure, procedure, flows->procedures)
    FOR_EACH(Region, region, procedure->regions)
      disguised |=
          region_find(region)->flags & REGION_DISGUISED ? kinds_of(region_find(region)) : 0;
  bool has_refused = false;
  FOR_EACH(const Procedure, procedure, flows->procedures) {
    Function *function = (Function *)procedure->function;
    if (!function || !function->body || function->is_library)
      continue;
    const char *what =
        mixes_up(procedure, disguised) ? "a pointer that is used as two of a block from malloc, a "
                                         "stream and a list of addresses"
        : function->is_run_at_exit && !flows->regions.program->skips[CHECK_DANGLING] &&
                may_test_dead(flows, function)
            ? "a test, at the exit, of a pointer that may lead to a local or to what was freed"
            : NULL;
    if (what)
      function->unsupported = (Unsupported){what, function->range};
    has_refused |= what != NULL;
  }
  return has_refused;
}
