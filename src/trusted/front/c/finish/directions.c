#include "front/c/finish/directions.h"

#include "analysis/interface.h"
#include "core/streams.h"
#include "front/c/finish/handovers.h"
#include "front/c/finish/streams.h"
#include "front/c/lower/order.h"
#include "front/c/lower/texts.h"
#include "front/c/lower/values.h"

#include <string.h>

// What was last done to a stream. A set of them is a mask; none means that no run gets here.
enum {
  UNUSED = 1,
  SETTLED = 2,
  WRITTEN = 4,
  READ = 8,
  BUFFERED = 16,
  TRIED = 32,  // by a setvbuf whose result is kept
  TESTED = 64, // and then a branch, which may be the one on which it failed
  STATES = 128
};

static const struct {
  unsigned forbidden, result; // no result leaves the state as it is
  const char *fault, *names[16];
} operations[] = {
    {WRITTEN,
     READ,
     "input that may follow output on one stream, with no fflush or fseek between",
     {"fgetc", "getc", "getc_unlocked", "fgets", "fread", "fscanf", "vfscanf", "getline",
      "getdelim", "ungetc", "fgetwc", "getwc", "fgetws", "ungetwc"}},
    {READ,
     WRITTEN,
     "output that may follow input on one stream, with no fseek between",
     {"fputc", "putc", "putc_unlocked", "fputs", "fwrite", "fprintf", "vfprintf", "fputwc", "putwc",
      "fputws"}},
    {0, SETTLED, NULL, {"fseek", "fseeko", "fsetpos", "rewind"}},
    {0, UNUSED, NULL, {"fclose", "pclose", "freopen"}},
    {SETTLED | WRITTEN | READ,
     0,
     "a change of buffering that may follow another use of the stream",
     {"setbuf", "setvbuf"}},
};

// A *name* of a stream is a Variable or a Field. Names that are assigned to each other are one.
typedef struct {
  Arena *arena;
  Program *program;
  GHashTable *same;      // name to another that stands for it
  GHashTable *shared;    // the names that outlive a call: globals and members
  GHashTable *summaries; // by function, name and states
  GHashTable *uses;      // Function to the list of names that it operates on
  const Function *function;
  GHashTable *crowded;        // the names that may stand for several streams at once
  GHashTable *openers;        // name to the mask of the ways in which its streams are opened
  GHashTable *globals;        // Variable, by its identifier
  const GPtrArray *objects;   // Variable: those and the string literals
  const Handovers *handovers; // if opens_in_any_mode
  GHashTable *lone;           // the names of globals that hold one stream, opened outside the run
  bool opens_for_update, opens_in_any_mode, sets_buffers;
} Streams;

static const void *representative(const Streams *streams, const void *name) {
  for (const void *next = NULL; (next = g_hash_table_lookup(streams->same, name));)
    name = next;
  return name;
}

static bool leads_to_stream(const Type *type) {
  while (type->element && !type_is_stream(type))
    type = type->element;
  return type_is_stream(type);
}

static const Expr *without_casts(const Expr *value) {
  while (value->kind == EXPR_CAST)
    value = value->operands[0];
  return value;
}

static const void *name_of(Streams *streams, const Expr *expr) {
  StreamHolder holder = stream_holder(expr);
  const void *name = representative(streams, holder.name);
  if (holder.is_shared)
    g_hash_table_add(streams->shared, (void *)name);
  return name;
}

static void unite_names(Streams *streams, const void *a, const void *b) {
  a = representative(streams, a);
  b = representative(streams, b);
  if (!a || !b || a == b)
    return;
  bool keeps_a = g_hash_table_contains(streams->shared, a);
  g_hash_table_insert(streams->same, (void *)(keeps_a ? b : a), (void *)(keeps_a ? a : b));
}

static void unite(Streams *streams, const void *target, const Expr *value) {
  value = without_casts(value);
  if (value->kind == EXPR_CONDITIONAL)
    unite(streams, target, value->operands[2]);
  unite_names(streams, target, name_of(streams, value));
}

static void note_mode(Streams *streams, const Stmt *call) {
  const char *name = call->callee->name;
  streams->opens_for_update |= strcmp(name, "tmpfile") == 0;
  if (!g_strv_contains((const char *[]){"fopen", "fdopen", "freopen", NULL}, name) ||
      call->arguments->len < 2)
    return;
  GPtrArray *modes = arena_list(streams->arena);
  bool is_known = find_texts(streams->arena, call->arguments->pdata[1], modes);
  FOR_EACH(const Variable, global, is_known || streams->opens_in_any_mode ? NULL : streams->objects)
    if (global->is_string_literal)
      find_texts(streams->arena, global->initializer, modes);
  streams->opens_in_any_mode |= !is_known;
  FOR_EACH(const char, mode, modes)
    streams->opens_for_update |= strchr("rwa", mode[0]) && strchr(mode, '+') && !strchr(mode, ' ');
}

static void unite_members(Streams *streams, const Expr *value) {
  for (unsigned i = 0; value->kind == EXPR_AGGREGATE && i < value->count; i++) {
    const Field *field = value->type->kind == TYPE_STRUCT
                             ? type_field(value->type, (unsigned)value->positions[i])
                             : NULL;
    if (field && type_is_stream(field->type)) {
      g_hash_table_add(streams->shared, (void *)representative(streams, field));
      unite(streams, field, value->operands[i]);
    }
    unite_members(streams, value->operands[i]);
  }
}

static bool is_stream(const Expr *value) {
  return leads_to_stream(value->type) || leads_to_stream(without_casts(value)->type);
}

static bool is_untyped(const Expr *value) {
  return value->type->kind == TYPE_POINTER && value->type->element->kind == TYPE_VOID;
}

// What the callee joins is one for the caller, and the other way round.
static void unite_across_call(Streams *streams, const Stmt *call) {
  const Function *callee = call->callee;
  unsigned count = MIN(callee->parameters->len, call->arguments->len);
  for (unsigned i = 0; i < count; i++) {
    const Expr *argument = call->arguments->pdata[i];
    if (!is_stream(argument))
      continue;
    unite(streams, name_of(streams, argument), argument);
    const void *own = callee->is_library || !callee->body
                          ? NULL
                          : representative(streams, callee->parameters->pdata[i]);
    if (own && (g_hash_table_contains(streams->shared, own) ||
                own == representative(streams, callee->result)))
      unite(streams, own, argument);
    if (own && call->target && own == representative(streams, callee->result))
      unite(streams, own, call->target);
    for (unsigned k = 0; own && k < count; k++) {
      const void *other = representative(streams, callee->parameters->pdata[k]);
      if (other == own)
        unite(streams, name_of(streams, argument), call->arguments->pdata[k]);
      else if (is_stream(call->arguments->pdata[k]) &&
               name_of(streams, argument) == name_of(streams, call->arguments->pdata[k]))
        unite_names(streams, own, other);
    }
  }
}

static bool sets_buffer(const Function *function) {
  return g_strv_contains((const char *[]){"setbuf", "setvbuf", NULL}, function->name);
}

// Where a stream is opened for update, any `void *` or copy of bytes may carry it.
static void unite_untyped(Streams *streams, const Stmt *stmt) {
  const Expr *value = stmt->value;
  const Function *callee = stmt->kind == STMT_CALL && stmt->callee->body ? stmt->callee : NULL;
  if (stmt->kind == STMT_COPY &&
      (is_stream(stmt->arguments->pdata[0]) || is_stream(stmt->arguments->pdata[1])))
    unite(streams, name_of(streams, stmt->arguments->pdata[0]), stmt->arguments->pdata[1]);
  if (value && is_untyped(value) && (stmt->kind == STMT_ASSIGN || stmt->kind == STMT_RETURN))
    unite(streams, stmt->target ? name_of(streams, stmt->target) : streams->function->result,
          value);
  for (unsigned i = 0; callee && callee->result && stmt->target &&
                       i < MIN(callee->parameters->len, stmt->arguments->len);
       i++)
    if (is_untyped(stmt->arguments->pdata[i]) &&
        representative(streams, callee->parameters->pdata[i]) ==
            representative(streams, callee->result))
      unite(streams, name_of(streams, stmt->target), stmt->arguments->pdata[i]);
}

static bool gather_names(const Stmt *stmt, void *data) {
  Streams *streams = data;
  const Variable *result = streams->function->result;
  if (streams->opens_for_update)
    unite_untyped(streams, stmt);
  if (stmt->kind == STMT_ASSIGN && (leads_to_stream(stmt->target->type) || is_stream(stmt->value)))
    unite(streams, name_of(streams, stmt->target), stmt->value);
  else if (stmt->kind == STMT_RETURN && stmt->value && result && leads_to_stream(result->type))
    unite(streams, result, stmt->value);
  else if (stmt->kind == STMT_ASSIGN)
    unite_members(streams, stmt->value);
  if (stmt->kind != STMT_CALL)
    return true;
  const Function *callee = stmt->callee;
  if (callee->is_library)
    note_mode(streams, stmt);
  streams->sets_buffers |= sets_buffer(callee);
  unite_across_call(streams, stmt);
  if (callee->is_library && strcmp(callee->name, "freopen") == 0 && stmt->target &&
      stmt->arguments->len == 3)
    unite(streams, name_of(streams, stmt->target), stmt->arguments->pdata[2]);
  // What a function opens is a new stream at each call.
  if (stmt->target && callee->body && callee->result && leads_to_stream(callee->result->type) &&
      !callee->interface->effects.allocates)
    unite(streams, callee->result, stmt->target);
  return true;
}

// --- Following one stream ---

typedef struct {
  unsigned states;
  const char *fault;
  Range range;
} Outcome;

typedef struct {
  Streams *streams;
  const Function *function;
  const void *name;
  GHashTable *leaving;   // block, loop or assignment to the states in which it is left
  Outcome outcome;       // at the returns
  const Expr *chooser;   // the pointer, in a choice between the functions that it may hold
  bool is_mixed;         // and those include a reader and a writer
  const Stmt *buffering; // the last call of setvbuf
} Walk;

static Outcome run_function(Streams *streams, const Function *function, const void *name,
                            unsigned states);

static const Expr *stream_argument(const Stmt *call) {
  for (unsigned i = 0; i < MIN(call->callee->parameters->len, call->arguments->len); i++)
    if (strcmp(((const Variable *)call->callee->parameters->pdata[i])->name, "stream") == 0)
      return call->arguments->pdata[i];
  return NULL;
}

static void note_fault(Walk *walk, const char *fault, Range range) {
  if (!walk->outcome.fault)
    walk->outcome = (Outcome){walk->outcome.states, fault, range};
}

static unsigned settled(unsigned states, unsigned from) {
  return states & from ? (states & ~from) | SETTLED : states;
}

// Only a call that has failed may be followed by another. The same call again, or one on a crowded
// name, may have got another stream.
static unsigned run_buffering(Walk *walk, const Stmt *call, unsigned states, bool is_crowded) {
  if ((states & (BUFFERED | TRIED)) && walk->buffering != call && !is_crowded)
    note_fault(walk, "a second change of buffering", call->range);
  else if (states & (BUFFERED | TRIED | TESTED))
    program_assume(walk->streams->program, walk->function, call->range,
                   "any earlier change of this stream's buffering has failed");
  walk->buffering = call;
  return states & UNUSED ? (states & ~UNUSED) | (call->target ? TRIED : BUFFERED) : states;
}

static unsigned run_library_call(Walk *walk, const Stmt *call, unsigned states) {
  const Expr *stream = stream_argument(call);
  const void *name = stream ? name_of(walk->streams, stream) : NULL;
  const char *standard = standard_stream_of(call->callee->name);
  if (standard && representative(walk->streams, g_hash_table_lookup(walk->streams->globals,
                                                                    standard)) == walk->name)
    return states | SETTLED;
  // What is done to one of several streams leaves the others as they were.
  unsigned others = g_hash_table_contains(walk->streams->crowded, name) ? states : 0;
  if (strcmp(call->callee->name, "fflush") == 0 && (!name || name == walk->name))
    return others | settled(states, name && !others ? WRITTEN | UNUSED : WRITTEN);
  if (name == walk->name && sets_buffer(call->callee))
    states = run_buffering(walk, call, states, others);
  for (unsigned i = 0; name == walk->name && i < G_N_ELEMENTS(operations); i++) {
    if (!g_strv_contains(operations[i].names, call->callee->name))
      continue;
    if (states & operations[i].forbidden)
      note_fault(walk, operations[i].fault, call->range);
    return others | (operations[i].result ? operations[i].result : states);
  }
  bool is_use = name == walk->name && !others && strcmp(call->callee->name, "fileno") != 0;
  return settled(states, is_use ? UNUSED | TRIED | TESTED : 0);
}

static unsigned run_call(Walk *walk, const Stmt *call, unsigned states) {
  Streams *streams = walk->streams;
  const Function *callee = call->callee;
  if (callee->is_library)
    return run_library_call(walk, call, states);
  // It counts only if the program shows that the pointer gets this function, and the mode is open.
  bool is_misled = walk->is_mixed && !(streams->opens_in_any_mode &&
                                       handovers_reach(streams->handovers, callee, walk->chooser));
  const void *name =
      !is_misled && g_hash_table_contains(streams->shared, walk->name) ? walk->name : NULL;
  for (unsigned i = 0; i < MIN(callee->parameters->len, call->arguments->len); i++) {
    const Expr *argument = call->arguments->pdata[i];
    if (argument->type->kind == TYPE_POINTER && name_of(streams, argument) == walk->name)
      name = representative(streams, callee->parameters->pdata[i]);
  }
  if (!name || !callee->body)
    return states;
  Outcome outcome = run_function(streams, callee, name, states);
  note_fault(walk, outcome.fault, call->range);
  return outcome.states;
}

static unsigned left_states(const Walk *walk, const Stmt *stmt) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(walk->leaving, stmt));
}

static unsigned after_branch(unsigned states) {
  return states & TRIED ? (states & ~TRIED) | TESTED : states;
}

// The states in which `condition` can be `truth`, if `previous` has just computed it, as for && and
// ||.
static unsigned states_where(const Walk *walk, const Stmt *previous, const Expr *condition,
                             bool truth) {
  if (condition->kind == EXPR_NOT)
    return states_where(walk, previous, condition->operands[0], !truth);
  if (!previous || previous->kind != STMT_IF || condition->kind != EXPR_VARIABLE)
    return STATES - 1;
  unsigned states = 0;
  for (unsigned i = 0; i < 2; i++) {
    const Stmt *branch = i ? previous->body : previous->otherwise;
    unsigned count = branch ? list_length(branch->statements) : 0;
    const Stmt *last = count ? branch->statements->pdata[count - 1] : NULL;
    if (!last || last->kind != STMT_ASSIGN || !expr_equal(last->target, condition))
      return STATES - 1;
    states |= c_is_constant(last->value, !truth) ? 0 : after_branch(left_states(walk, last));
  }
  return states;
}

static void note_states(Walk *walk, const Stmt *stmt, unsigned states) {
  g_hash_table_insert(walk->leaving, (void *)stmt,
                      GUINT_TO_POINTER(states | left_states(walk, stmt)));
}

static unsigned run(Walk *walk, const Stmt *previous, const Stmt *stmt, unsigned states);

// A call through a pointer may seem to lead to the reader and the writer alike.
static unsigned run_choice(Walk *walk, const Stmt *choice, unsigned states) {
  walk->chooser = choice->value->operands[0];
  Walk trial = *walk;
  walk->is_mixed = (run(&trial, NULL, choice, UNUSED) & (READ | WRITTEN)) == (READ | WRITTEN);
  states = run(walk, NULL, choice, states);
  walk->chooser = NULL;
  walk->is_mixed = false;
  return states;
}

static unsigned run(Walk *walk, const Stmt *previous, const Stmt *stmt, unsigned states) {
  if (!stmt || !states)
    return states;
  if (!walk->streams->opens_for_update && !walk->chooser && stmt->kind == STMT_IF &&
      stmt->value->kind == EXPR_EQUAL && stmt->value->operands[1]->kind == EXPR_FUNCTION &&
      list_length(stmt->body->statements) == 1)
    return run_choice(walk, stmt, states);
  switch (stmt->kind) {
  case STMT_CALL: return run_call(walk, stmt, states);
  case STMT_ASSIGN: note_states(walk, stmt, states); return states;
  case STMT_IF:
    states = after_branch(states);
    return run(walk, NULL, stmt->body, states & states_where(walk, previous, stmt->value, true)) |
           run(walk, NULL, stmt->otherwise,
               states & states_where(walk, previous, stmt->value, false));
  case STMT_LOOP:
    for (unsigned before = 0; before != states; states |= run(walk, NULL, stmt->body, states))
      before = states;
    return left_states(walk, stmt);
  case STMT_LEAVE: note_states(walk, stmt->leaves, states); return 0;
  case STMT_RETURN: walk->outcome.states |= states; return 0;
  case STMT_EXIT: return 0;
  default:
    for (unsigned i = 0; i < list_length(stmt->statements); i++)
      states =
          run(walk, i ? stmt->statements->pdata[i - 1] : NULL, stmt->statements->pdata[i], states);
    return run(walk, NULL, stmt->body, states) | left_states(walk, stmt);
  }
}

static Outcome run_function(Streams *streams, const Function *function, const void *name,
                            unsigned states) {
  char *key = arena_printf(streams->arena, "%p %p %u", (const void *)function, name, states);
  Outcome *known = g_hash_table_lookup(streams->summaries, key);
  if (known)
    return *known;
  known = ARENA_NEW(streams->arena, Outcome);
  g_hash_table_insert(streams->summaries, key, known);
  // A recursion starts from no state at its returns, and goes round until they grow no more.
  for (unsigned before = STATES; before != known->states;) {
    before = known->states;
    g_autoptr(GHashTable) leaving = g_hash_table_new(NULL, NULL);
    Walk walk = {streams, function, name, leaving, .outcome = *known};
    unsigned at_end = run(&walk, NULL, function->body, states);
    walk.outcome.states |= at_end;
    *known = walk.outcome;
    if (!function->is_recursive)
      break;
  }
  return *known;
}

// --- The program ---

static void add_use(Streams *streams, const void *name) {
  GPtrArray *names = g_hash_table_lookup(streams->uses, streams->function);
  if (name && !g_ptr_array_find(names, name, NULL))
    list_add(names, name);
}

// A member may hold many streams, so it counts only if the program shows that one may go both ways.
static void refuse(Streams *streams, Function *function, const void *name, Unsupported fault) {
  if (!streams->opens_for_update && !streams->opens_in_any_mode && !streams->sets_buffers &&
      g_hash_table_contains(streams->shared, name) && !g_hash_table_contains(streams->lone, name))
    program_assume(streams->program, function, fault.range,
                   "no stream changes direction here without a flush or a seek");
  else if (!function->unsupported.what)
    function->unsupported = fault;
}

static bool gather_uses(const Stmt *stmt, void *data) {
  Streams *streams = data;
  if (stmt->kind != STMT_CALL)
    return true;
  FOR_EACH(const Expr, argument, stmt->arguments) {
    if (leads_to_stream(argument->type) ||
        (stmt->callee->is_library && argument == stream_argument(stmt)))
      add_use(streams, name_of(streams, argument));
  }
  const GPtrArray *inner =
      stmt->callee == streams->function ? NULL : g_hash_table_lookup(streams->uses, stmt->callee);
  FOR_EACH(const void, name, inner) {
    if (g_hash_table_contains(streams->shared, name))
      add_use(streams, name);
  }
  return true;
}

typedef struct {
  Streams *streams;
  GHashTable *spellings; // name to the first Expr that the function passes it as
} Crowding;

static bool find_crowded(const Stmt *stmt, void *data) {
  const Crowding *crowding = data;
  FOR_EACH(const Expr, argument, stmt->kind == STMT_CALL ? stmt->arguments : NULL) {
    const Expr *spelling = without_casts(argument);
    const void *name = is_stream(argument) ? name_of(crowding->streams, argument) : NULL;
    if (!name || !type_is_stream(spelling->type) ||
        (spelling->kind == EXPR_VARIABLE && spelling->variable->kind == VARIABLE_TEMPORARY))
      continue;
    const Expr *first = g_hash_table_lookup(crowding->spellings, name);
    if (!first)
      g_hash_table_insert(crowding->spellings, (void *)name, (void *)spelling);
    else if (!expr_equal(first, spelling))
      g_hash_table_add(crowding->streams->crowded, (void *)name);
  }
  return true;
}

enum { AS_FILE = 1, AS_PIPE = 2 };

static bool note_opener(const Stmt *stmt, void *data) {
  Streams *streams = data;
  if (stmt->kind != STMT_CALL || !stmt->target || stmt->target->type->kind != TYPE_POINTER)
    return true;
  const void *name = name_of(streams, stmt->target);
  unsigned ways = !stmt->callee->is_library                  ? AS_FILE | AS_PIPE
                  : strcmp(stmt->callee->name, "popen") == 0 ? AS_PIPE
                                                             : AS_FILE;
  ways |= GPOINTER_TO_UINT(g_hash_table_lookup(streams->openers, name));
  g_hash_table_insert(streams->openers, (void *)name, GUINT_TO_POINTER(ways));
  return true;
}

static bool check_closer(const Stmt *stmt, void *data) {
  Streams *streams = data;
  Function *function = (Function *)streams->function;
  const Expr *stream =
      stmt->kind == STMT_CALL && stmt->callee->is_library ? stream_argument(stmt) : NULL;
  unsigned ways =
      stream ? GPOINTER_TO_UINT(g_hash_table_lookup(streams->openers, name_of(streams, stream)))
             : 0;
  if ((ways == AS_PIPE || ways == AS_FILE) && !function->unsupported.what &&
      strcmp(stmt->callee->name, ways == AS_PIPE ? "fclose" : "pclose") == 0)
    function->unsupported =
        (Unsupported){"fclose of a stream from popen, or pclose of any other", stmt->range};
  return true;
}

static void walk_program(Streams *streams, const Loader *loader, StmtVisit visit) {
  FOR_EACH(const Function, function, loader->defined) {
    streams->function = function;
    stmt_walk(function->is_library ? NULL : function->body, visit, streams);
  }
}

static void check_function(Streams *streams, Function *function) {
  streams->function = function;
  GPtrArray *names = arena_list(streams->arena);
  g_hash_table_insert(streams->uses, function, names);
  stmt_walk(function->body, gather_uses, streams);
  g_autoptr(GHashTable) spellings = g_hash_table_new(NULL, NULL);
  stmt_walk(names->len > 0 ? function->body : NULL, find_crowded, &(Crowding){streams, spellings});
  FOR_EACH(const void, name, names) {
    Outcome outcome = run_function(streams, function, name, UNUSED);
    if (outcome.fault)
      refuse(streams, function, name, (Unsupported){outcome.fault, outcome.range});
  }
}

static Outcome run_both(Streams *streams, const void *name, const Operand *first,
                        const Operand *second, unsigned states) {
  g_autoptr(GHashTable) leaving = g_hash_table_new(NULL, NULL);
  Walk walk = {streams, streams->function, name, leaving, .outcome = {0}};
  for (unsigned i = 0; i < 2; i++)
    FOR_EACH(const Stmt, stmt, (i ? second : first)->statements)
      states = run(&walk, NULL, stmt, states);
  return (Outcome){.states = states, .fault = walk.outcome.fault};
}

// Whether the other order can be faulty, or lead to a fault, where the one that was followed does
// not.
static bool order_matters(Streams *streams, const void *name, const Operand *a, const Operand *b) {
  for (unsigned state = UNUSED; state <= READ; state <<= 1) {
    Outcome followed = run_both(streams, name, a, b, state);
    Outcome other = run_both(streams, name, b, a, state);
    if (!followed.fault && (other.fault || (other.states & ~followed.states & (READ | WRITTEN))))
      return true;
  }
  return false;
}

// No effect tells that two calls use one stream, so only one of their orders has been lowered.
static void check_orders(Streams *streams, const Unordered *group) {
  Function *function = group->function;
  streams->function = function;
  FOR_EACH(const void, name, (GPtrArray *)g_hash_table_lookup(streams->uses, function)) {
    g_autoptr(GPtrArray) users = g_ptr_array_new();
    for (unsigned i = 0; i < group->count && !group->are_steps; i++) {
      const Operand *operand = &group->operands[i];
      if (run_both(streams, name, operand, &(Operand){0}, UNUSED).states == UNUSED &&
          run_both(streams, name, operand, &(Operand){0}, WRITTEN).states == WRITTEN)
        continue;
      bool is_lowered = i < 64 && (group->node->interfering >> i & 1);
      FOR_EACH(const Operand, earlier, users) {
        bool are_lowered =
            is_lowered && (group->node->interfering >> (earlier - group->operands) & 1);
        if (!are_lowered && !function->unsupported.what &&
            order_matters(streams, name, earlier, operand))
          refuse(streams, function, name,
                 (Unsupported){"two uses of one stream whose order is open, and matters",
                               group->node->range});
      }
      list_add(users, operand);
    }
  }
}

void refuse_unsynchronised_streams(Loader *loader) {
  Arena *arena = arena_new();
  g_autoptr(GHashTable) summaries = g_hash_table_new(g_str_hash, g_str_equal);
  Streams streams = {arena,
                     loader->program,
                     arena_pointer_map(arena),
                     arena_pointer_map(arena),
                     summaries,
                     .uses = arena_pointer_map(arena),
                     .crowded = arena_pointer_map(arena),
                     .openers = arena_pointer_map(arena),
                     .lone = arena_pointer_map(arena),
                     .globals = loader->globals,
                     .objects = loader->program->globals};
  unsigned joined = 0;
  do {
    joined = g_hash_table_size(streams.same) + streams.opens_for_update;
    walk_program(&streams, loader, gather_names);
  } while (joined != g_hash_table_size(streams.same) + streams.opens_for_update);
  walk_program(&streams, loader, note_opener);
  if (g_hash_table_contains(loader->functions, "popen") ||
      g_hash_table_contains(loader->functions, "pclose"))
    walk_program(&streams, loader, check_closer);
  FOR_EACH(const Variable, global, loader->program->globals) {
    if (type_is_stream(global->type) && !global->read_only &&
        representative(&streams, global) == global &&
        !g_hash_table_contains(streams.openers, global))
      g_hash_table_add(streams.lone, (void *)global);
  }
  streams.handovers = streams.opens_in_any_mode ? handovers_find(arena, loader) : NULL;
  FOR_EACH(const GPtrArray, members, loader->program->components)
    FOR_EACH(Function, function, members) {
      if (function->body && !function->is_library)
        check_function(&streams, function);
    }
  FOR_EACH(const Unordered, group, loader->unordered)
    check_orders(&streams, group);
  arena_free(arena);
}
