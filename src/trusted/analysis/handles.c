// What the library hands out, and what is handed to it. Proofs take a stream and a list of
// addresses for blocks like any other, and a function that runs at the exit gets no check from a
// caller, so regions must show that neither can go wrong.
#include "analysis/accesses.h"
#include "analysis/tracer.h"
#include "core/streams.h"

#include <string.h>

enum {
  MADE_PLAIN = 1 << 0,
  MADE_STREAM = 1 << 1,
  MADE_LIST = 1 << 2,
  AS_PLAIN = 1 << 3, // the program frees or writes it
  AS_STREAM = 1 << 4,
  AS_LIST = 1 << 5,
  FREED = 1 << 6,
  // The same in one of several functions that a pointer may hold, which may never get this block.
  PERHAPS_AS_STREAM = 1 << 7,
  PERHAPS_AS_LIST = 1 << 8,
  PERHAPS_FREED = 1 << 9,
  UNTYPED = 1 << 10,   // as a plain block, it has a type that could be that of the library's
  LEFT_DEAD = 1 << 11, // it is ended, and pointers to it may stay in place
  PERHAPS_AS_PLAIN = 1 << 12,
};

struct Handles {
  GPtrArray *exit_handlers; // Function
  GHashTable *chosen;       // Stmt: the calls in a choice between the targets of a pointer
  bool is_in_choice;
  bool has_handles;
  bool copies_addresses; // of sockets, which merges their list with what the copy's neighbours hold
};

static bool is_among(const Function *function, const char *const *names) {
  const char *mark = strstr(function->name, "__");
  g_autofree char *name =
      g_strndup(function->name, mark ? (size_t)(mark - function->name) : strlen(function->name));
  return g_strv_contains(names, name);
}

static bool opens_stream(const Function *function) {
  return function->is_library && is_among(function, (const char *[]){"fopen", "fdopen", "freopen",
                                                                     "popen", "tmpfile", NULL});
}

// Of a function of the library.
static bool is_stream_parameter(const Variable *parameter) {
  return g_str_equal(parameter->name, "stream");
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

static bool is_choice(const Stmt *stmt) {
  return stmt->kind == STMT_IF && stmt->value->kind == EXPR_EQUAL && stmt->otherwise &&
         stmt->value->operands[1]->kind == EXPR_FUNCTION;
}

static bool note_chosen(const Stmt *stmt, void *handles) {
  if (stmt->kind == STMT_CALL)
    g_hash_table_add(((Handles *)handles)->chosen, (void *)stmt);
  return true;
}

static bool survey(const Stmt *stmt, void *data) {
  Handles *handles = data;
  handles->copies_addresses |=
      stmt->kind == STMT_COPY && points_to_named(stmt->arguments->pdata[1], "struct sockaddr");
  if (is_choice(stmt))
    stmt_walk(stmt, note_chosen, handles);
  return !is_choice(stmt);
}

void handles_prepare(Flows *flows) {
  Arena *arena = flows->regions.arena;
  const GPtrArray *functions = flows->regions.program->functions;
  Handles *handles = flows->handles = ARENA_NEW(arena, Handles);
  *handles = (Handles){.exit_handlers = arena_list(arena), .chosen = arena_pointer_map(arena)};
  FOR_EACH(const Function, function, functions) {
    if (function->is_run_at_exit)
      list_add(handles->exit_handlers, function);
    handles->has_handles |=
        function->is_run_at_exit || g_str_has_suffix(function->name, "addrinfo") ||
        (function->result && type_is_stream(function->result->type)) || opens_stream(function);
    FOR_EACH(const Variable, parameter, function->parameters)
      handles->has_handles |= is_stream_parameter(parameter) || type_is_stream(parameter->type);
  }
  FOR_EACH(const Function, function, handles->has_handles ? functions : NULL)
    stmt_walk(function->body, survey, handles);
}

static unsigned weakened(unsigned handling) {
  return (handling & ~(AS_PLAIN | AS_STREAM | AS_LIST | FREED)) |
         (handling & AS_PLAIN ? PERHAPS_AS_PLAIN : 0) |
         (handling & AS_STREAM ? PERHAPS_AS_STREAM : 0) |
         (handling & AS_LIST ? PERHAPS_AS_LIST : 0) | (handling & FREED ? PERHAPS_FREED : 0);
}

// At its worst: each function behind a pointer gets the block, and no type tells it apart.
static unsigned worst(unsigned handling) {
  return handling | UNTYPED | (handling & PERHAPS_AS_PLAIN ? AS_PLAIN : 0) |
         (handling & PERHAPS_AS_STREAM ? AS_STREAM : 0) |
         (handling & PERHAPS_AS_LIST ? AS_LIST : 0) | (handling & PERHAPS_FREED ? FREED : 0);
}

static void weaken_copy(G_GNUC_UNUSED void *original, void *copy, G_GNUC_UNUSED void *data) {
  ((Region *)copy)->handling = weakened(((Region *)copy)->handling);
}

void handles_enter_call(const Tracer *tracer, GHashTable *copies) {
  if (tracer->flows->handles->is_in_choice)
    g_hash_table_foreach(copies, weaken_copy, NULL);
}

static void note(const Tracer *tracer, Region *region, unsigned handling) {
  if (region)
    region_find(region)->handling |=
        tracer->flows->handles->is_in_choice ? weakened(handling) : handling;
}

static unsigned typing_of(const Expr *pointer) {
  const Type *type = without_casts(pointer)->type;
  return type_is_blind(type->element) || type_is_stream(type) ||
                 points_to_named(pointer, "struct addrinfo")
             ? UNTYPED
             : 0;
}

// --- Ends of blocks ---

static bool is_only_run_at_exit(const Tracer *tracer) {
  FOR_EACH(const Function, handler, tracer->flows->handles->exit_handlers) {
    if (!handler->is_called && g_ptr_array_find(function_reachable(tracer->regions->arena, handler),
                                                tracer->procedure->function, NULL))
      return true;
  }
  return false;
}

typedef struct {
  const Stmt *end;
  const Expr *pointer;
  bool is_past, is_replaced, may_leave;
} Clearing;

static bool find_leaving(const Stmt *stmt, void *clearing) {
  ((Clearing *)clearing)->may_leave |= stmt->kind == STMT_RETURN || stmt->kind == STMT_EXIT;
  return true;
}

// It counts only if no branch lies round it, and nothing returns before it.
static bool find_replacement(const Stmt *stmt, void *data) {
  Clearing *clearing = data;
  clearing->is_past |= stmt == clearing->end;
  if (!clearing->is_past || stmt->kind == STMT_BLOCK)
    return true;
  stmt_walk(stmt, find_leaving, clearing);
  clearing->is_replaced |= !clearing->may_leave && stmt->kind == STMT_ASSIGN &&
                           expr_equal(stmt->target, clearing->pointer);
  return false;
}

static void note_end(Tracer *tracer, const Stmt *stmt, const Expr *pointer, unsigned kind) {
  Region *region = pointee_of(tracer, pointer);
  note(tracer, region, kind);
  if (!tracer->flows->handles->exit_handlers->len || is_only_run_at_exit(tracer))
    return;
  Clearing clearing = {.end = stmt, .pointer = without_casts(pointer)};
  stmt_walk(tracer->procedure->function->body, find_replacement, &clearing);
  const Variable *holder = place_variable(clearing.pointer);
  if (!clearing.is_replaced || (holder && holder->kind != VARIABLE_GLOBAL))
    note(tracer, region, LEFT_DEAD);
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
    if (argument->type->kind != TYPE_POINTER || is_stream_parameter(parameter) ||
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
  const Function *callee = call->callee;
  const Expr *const *arguments = (const Expr *const *)call->arguments->pdata;
  for (unsigned i = 0; i < call->arguments->len; i++) {
    if (!is_stream_parameter(callee->parameters->pdata[i]))
      continue;
    if (is_among(callee, (const char *[]){"fclose", "pclose", NULL}))
      note_end(tracer, call, arguments[i], AS_STREAM);
    else
      note(tracer, pointee_of(tracer, arguments[i]), AS_STREAM);
  }
  if (call->target && call->target->type->kind == TYPE_POINTER &&
      (opens_stream(callee) || callee->interface->effects.allocates))
    note(tracer, pointee_of(tracer, call->target),
         opens_stream(callee) ? MADE_STREAM : MADE_PLAIN | typing_of(call->target));
  if (g_str_equal(callee->name, "getaddrinfo"))
    note(tracer, region_target(tracer->regions, pointee_of(tracer, arguments[3])), MADE_LIST);
  else if (g_str_equal(callee->name, "freeaddrinfo"))
    note_end(tracer, call, arguments[0], AS_LIST);
  else if (is_among(callee, (const char *[]){"free", "realloc", "reallocarray", NULL}))
    note_end(tracer, call, arguments[0], FREED | typing_of(arguments[0]));
  else if (is_among(callee, (const char *[]){"posix_memalign", "getline", "getdelim", NULL}))
    note(tracer, region_target(tracer->regions, pointee_of(tracer, arguments[0])), MADE_PLAIN);
}

// The pointer through which the statement writes, or NULL.
static const Expr *written_through(const Stmt *stmt) {
  if (stmt->kind == STMT_FILL || stmt->kind == STMT_COPY)
    return stmt->arguments->pdata[0];
  const Expr *root = stmt->kind == STMT_ASSIGN ? place_root(stmt->target) : NULL;
  return root && root->count > 0 && root->operands[0]->type->kind == TYPE_POINTER
             ? root->operands[0]
             : NULL;
}

// Whether it converts one to a type that no longer tells.
static bool hides_handle(const Expr *value) {
  return value->type->kind == TYPE_POINTER && value->type->element->size == 1 &&
         !type_is_blind(value->type->element) &&
         (type_is_stream(without_casts(value)->type) || points_to_named(value, "struct addrinfo"));
}

void trace_handles(Tracer *tracer, const Stmt *stmt) {
  Handles *handles = tracer->flows->handles;
  handles->is_in_choice = g_hash_table_contains(handles->chosen, stmt);
  if (tracer->procedure->function->is_library)
    return;
  bool calls_library = stmt->kind == STMT_CALL && stmt->callee->is_library &&
                       stmt->callee->range.file && stmt->callee->range.file->is_library &&
                       !stmt->callee->is_static &&
                       list_length(stmt->arguments) == stmt->callee->parameters->len;
  if (calls_library)
    note_output(tracer, stmt);
  if (!handles->has_handles)
    return;
  if (stmt->kind == STMT_ASSIGN && hides_handle(stmt->value))
    note(tracer, pointee_of(tracer, stmt->value), UNTYPED);
  if (calls_library)
    trace_library_call(tracer, stmt);
  else if (stmt->kind == STMT_ALLOCATE)
    note(tracer, pointee_of(tracer, stmt->target), MADE_PLAIN | typing_of(stmt->target));
  else if (stmt->kind == STMT_FREE)
    note_end(tracer, stmt, stmt->value, FREED | typing_of(stmt->value));
  else if (written_through(stmt))
    note(tracer, pointee_of(tracer, written_through(stmt)), AS_PLAIN);
}

// --- Verdicts ---

static bool has_both(unsigned handling, unsigned one, unsigned other) {
  return (handling & one) && (handling & other);
}

static bool mistakes_stream(const Region *region, unsigned handling, bool is_wary) {
  handling = is_wary ? worst(handling) : handling;
  bool is_freed =
      (handling & FREED) || ((handling & PERHAPS_FREED) && !(handling & PERHAPS_AS_STREAM));
  bool is_swapped =
      ((handling & MADE_STREAM) && is_freed) || has_both(handling, MADE_PLAIN, AS_STREAM);
  // The members of a struct that is seen as bytes are one region, and only their types differ.
  if ((region->flags & REGION_DISGUISED) && !is_wary)
    return is_swapped && (handling & UNTYPED);
  bool is_object =
      (region->flags & REGION_DECLARED) &&
      ((region->flags & REGION_MIXED) ||
       (region->type && !type_is_stream(&(Type){.kind = TYPE_POINTER, .element = region->type})));
  return is_swapped || has_both(handling, MADE_STREAM, AS_PLAIN | AS_LIST) ||
         (is_object && (handling & AS_STREAM));
}

static bool mistakes_list(const Handles *handles, unsigned handling, bool is_wary) {
  handling = is_wary ? worst(handling) : handling;
  bool is_freed =
      (handling & FREED) || ((handling & PERHAPS_FREED) && !(handling & PERHAPS_AS_LIST));
  return (!handles->copies_addresses || (handling & UNTYPED)) &&
         (((handling & MADE_LIST) && (is_freed || (handling & AS_STREAM))) ||
          has_both(handling, MADE_PLAIN, AS_LIST));
}

// `disguised` says how the blocks are made whose addresses become numbers. With `is_wary`, what
// right code does too is enough, such as a generic destructor.
static bool mixes_up(const Flows *flows, const Procedure *procedure, unsigned disguised,
                     bool is_wary) {
  FOR_EACH(const Variable, parameter, procedure->parameters) {
    Region *cell =
        type_is_stream(parameter->type) ? g_hash_table_lookup(procedure->cells, parameter) : NULL;
    const Region *stream = cell ? region_find(region_find(cell)->target) : NULL;
    if (stream && mistakes_stream(stream, stream->handling | MADE_STREAM, is_wary))
      return true;
  }
  FOR_EACH(Region, made, procedure->regions) {
    const Region *region = region_find(made);
    unsigned handling = region->handling;
    if ((region->flags & REGION_FROM_NUMBER) && ((is_wary ? worst(handling) : handling) & FREED))
      handling |= disguised;
    if (handling && (mistakes_stream(region, handling, is_wary) ||
                     mistakes_list(flows->handles, handling, is_wary)))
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
    if (region->handling & LEFT_DEAD)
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
  if (!flows->handles->has_handles)
    return false;
  unsigned disguised = 0;
  FOR_EACH(const Procedure, procedure, flows->procedures)
    FOR_EACH(Region, region, procedure->regions) {
      if (region_find(region)->flags & REGION_DISGUISED)
        disguised |= region_find(region)->handling & (MADE_STREAM | MADE_LIST);
    }
  bool has_refused = false;
  FOR_EACH(const Procedure, procedure, flows->procedures) {
    Function *function = (Function *)procedure->function;
    if (!function || !function->body || function->is_library)
      continue;
    const char *what =
        mixes_up(flows, procedure, disguised, false)
            ? "a pointer that is used as two of a block from malloc, a "
              "stream and a list of addresses"
        : function->is_run_at_exit && !flows->regions.program->skips[CHECK_DANGLING] &&
                may_test_dead(flows, function)
            ? "a test, at the exit, of a pointer that may lead to a local or to what was freed"
            : NULL;
    if (what)
      function->unsupported = (Unsupported){what, function->range};
    else if (mixes_up(flows, procedure, disguised, true))
      program_assume((Program *)flows->regions.program, function, function->range,
                     arena_printf(flows->regions.arena,
                                  "in %s, no pointer is used as two of a block from malloc, a "
                                  "stream and a list of addresses",
                                  function->name));
    has_refused |= what != NULL;
  }
  return has_refused;
}
