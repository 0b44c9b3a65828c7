// Which unordered operands can disturb each other, judged from what they and their callees touch.
#include "front/c/finish/interference.h"

#include "core/traits.h"
#include "front/c/lower/order.h"
#include "front/c/lower/places.h"

enum { MOST_OPERANDS = 3 };

// What a function may touch that its caller can see.
typedef struct {
  GHashTable *variables; // globals, by name in the code
  bool pointees;         // whatever a pointer reaches
  bool everything;
} Footprint;

typedef struct {
  Footprint reads, writes;
} Effects;

// One step that nothing can come between: a read, a write or a whole call.
typedef struct {
  const Expr *place; // NULL for a call
  bool is_write;
  Effects effects;
} Event;

typedef struct {
  Arena *arena;
  GHashTable *effects; // Function to Effects
  GHashTable *escaped; // Variable: locals whose address is taken
  GPtrArray *events;   // of the operand under study
  GHashTable *seen;    // place to Event
} Study;

static void add_access(Study *study, const Expr *place, bool is_write);

static bool find_reads(const Expr *expr, void *study);

// The pointers and indices that say where a place is.
static void find_reads_in_place(const Expr *place, Study *study) {
  for (unsigned i = 0; i < place->count; i++) {
    if (type_is_aggregate(place->operands[i]->type) && place->kind != EXPR_CONDITIONAL)
      find_reads_in_place(place->operands[i], study);
    else
      expr_walk(place->operands[i], find_reads, study);
  }
}

static bool takes_address(const Expr *expr) {
  return expr->kind == EXPR_ADDRESS ||
         (expr->kind == EXPR_CAST && expr->operands[0]->type->kind == TYPE_ARRAY);
}

static bool find_reads(const Expr *expr, void *study) {
  if (takes_address(expr)) {
    find_reads_in_place(expr->operands[0], study);
    return false;
  }
  if (!expr_is(expr, TRAIT_LVALUE))
    return true;
  add_access(study, expr, false);
  return false;
}

static Event *add_event(Study *study) {
  Event *event = ARENA_NEW(study->arena, Event);
  list_add(study->events, event);
  return event;
}

static void add_access(Study *study, const Expr *place, bool is_write) {
  const Variable *variable = place_variable(place);
  Event *event = g_hash_table_lookup(study->seen, place);
  if (!event)
    find_reads_in_place(place, study);
  if (variable && (variable->kind == VARIABLE_TEMPORARY || variable->read_only))
    return;
  if (!event) {
    event = add_event(study);
    event->place = place;
    g_hash_table_insert(study->seen, (void *)place, event);
  }
  event->is_write |= is_write;
}

static const Effects *effects_of(Study *study, const Function *function);

static bool find_events(const Stmt *stmt, void *data) {
  Study *study = data;
  expr_walk(stmt->value, find_reads, study);
  FOR_EACH(const Expr, argument, stmt->arguments)
    expr_walk(argument, find_reads, study);
  if (stmt->target)
    add_access(study, stmt->target, true);
  if (stmt->kind == STMT_CALL)
    add_event(study)->effects = *effects_of(study, stmt->callee);
  else if (stmt->kind == STMT_FREE || stmt->kind == STMT_COPY || stmt->kind == STMT_FILL)
    add_event(study)->effects.writes.pointees = true;
  else if (stmt->kind == STMT_CONTRACT && !stmt->body)
    add_event(study)->effects.writes.everything = true;
  return true;
}

static void add_place(Arena *arena, Footprint *footprint, const Expr *place) {
  const Variable *variable = place_variable(place);
  footprint->pointees |= !variable;
  if (!variable || variable->kind != VARIABLE_GLOBAL)
    return;
  footprint->variables = footprint->variables ? footprint->variables : arena_pointer_map(arena);
  g_hash_table_add(footprint->variables, (void *)variable);
}

static void add_footprint(Arena *arena, Footprint *footprint, const Footprint *other) {
  footprint->pointees |= other->pointees;
  footprint->everything |= other->everything;
  if (!other->variables || other->variables == footprint->variables)
    return;
  g_autoptr(GList) variables = g_hash_table_get_keys(other->variables);
  for (const GList *at = variables; at; at = at->next)
    add_place(arena, footprint, expr_variable(arena, at->data));
}

static const Frame *plain_frame(const Function *function) {
  FOR_EACH(const Frame, frame, (function->contract ? function->contract->assigns : NULL)) {
    if (!frame->condition)
      return frame;
  }
  return NULL;
}

typedef struct {
  Study inner;
  const Function *function;
} BodyWalk;

// Calls within a cycle add nothing that the walk of its other members does not.
static bool find_own_events(const Stmt *stmt, void *data) {
  BodyWalk *walk = data;
  if (stmt->kind != STMT_CALL || stmt->callee->component != walk->function->component)
    return find_events(stmt, &walk->inner);
  Stmt rest = *stmt;
  rest.kind = STMT_ASSIGN;
  return find_events(&rest, &walk->inner);
}

static void add_body(Study *study, Effects *effects, const Function *function) {
  effects->reads.everything |= !function->body;
  effects->writes.everything |= !function->body;
  BodyWalk walk = {*study, function};
  walk.inner.events = arena_list(study->arena);
  walk.inner.seen = arena_pointer_map(study->arena);
  stmt_walk(function->body, find_own_events, &walk);
  FOR_EACH(const Event, event, walk.inner.events) {
    if (event->place)
      add_place(study->arena, event->is_write ? &effects->writes : &effects->reads, event->place);
    add_footprint(study->arena, &effects->reads, &event->effects.reads);
    add_footprint(study->arena, &effects->writes, &event->effects.writes);
  }
}

static const Effects *effects_of(Study *study, const Function *function) {
  Effects *effects = g_hash_table_lookup(study->effects, function);
  if (effects)
    return effects;
  effects = ARENA_NEW(study->arena, Effects);
  g_hash_table_insert(study->effects, (void *)function, effects);
  if (function->is_recursive) {
    FOR_EACH(const Function, member, function_reachable(study->arena, function)) {
      if (member->component == function->component)
        add_body(study, effects, member);
    }
  } else {
    add_body(study, effects, function);
  }
  const Frame *frame = plain_frame(function);
  if (frame) {
    effects->writes = (Footprint){.pointees = frames_name_any(function->contract->deallocations)};
    FOR_EACH(const Expr, location, frame->locations) {
      // A set of places may be a union of globals.
      effects->writes.everything |= !expr_is(location, TRAIT_LVALUE);
      add_place(study->arena, &effects->writes, location);
    }
  }
  return effects;
}

static bool is_reachable(const Study *study, const Variable *variable) {
  return !variable ||
         (variable->kind == VARIABLE_GLOBAL ? variable->in_memory
                                            : g_hash_table_contains(study->escaped, variable));
}

// `variable` is NULL for whatever a pointer reaches.
static bool touches(const Study *study, const Footprint *footprint, const Variable *variable) {
  if ((footprint->pointees || footprint->everything) && is_reachable(study, variable))
    return true;
  if (variable)
    return (footprint->everything && variable->kind == VARIABLE_GLOBAL) ||
           (footprint->variables && g_hash_table_contains(footprint->variables, variable));
  g_autoptr(GList) variables =
      footprint->variables ? g_hash_table_get_keys(footprint->variables) : NULL;
  for (const GList *at = variables; at; at = at->next)
    if (is_reachable(study, at->data))
      return true;
  return false;
}

static bool overlap(const Study *study, const Footprint *a, const Footprint *b) {
  if ((a->pointees || a->everything) &&
      (touches(study, b, NULL) || (a->everything && b->variables)))
    return true;
  g_autoptr(GList) variables = a->variables ? g_hash_table_get_keys(a->variables) : NULL;
  for (const GList *at = variables; at; at = at->next)
    if (touches(study, b, at->data))
      return true;
  return false;
}

static bool are_other_members(const Expr *a, const Expr *b) {
  while (a->kind == EXPR_INDEX && a->operands[0]->type->kind == TYPE_ARRAY)
    a = a->operands[0];
  while (b->kind == EXPR_INDEX && b->operands[0]->type->kind == TYPE_ARRAY)
    b = b->operands[0];
  return a->kind == EXPR_FIELD && b->kind == EXPR_FIELD && a->field != b->field &&
         a->operands[0]->type == b->operands[0]->type && !a->operands[0]->type->is_union;
}

// Whether `a` may write what `b` touches.
static bool disturbs(const Study *study, const Event *a, const Event *b) {
  const Variable *mine = a->place ? place_variable(a->place) : NULL;
  const Variable *theirs = b->place ? place_variable(b->place) : NULL;
  if (a->place && !a->is_write)
    return false;
  if (a->place && b->place)
    return !are_other_members(a->place, b->place) &&
           (mine && theirs ? mine == theirs
                           : is_reachable(study, mine) && is_reachable(study, theirs));
  if (a->place)
    return touches(study, &b->effects.reads, mine) || touches(study, &b->effects.writes, mine);
  if (b->place)
    return touches(study, &a->effects.writes, theirs);
  return overlap(study, &a->effects.writes, &b->effects.reads) ||
         overlap(study, &a->effects.writes, &b->effects.writes);
}

static bool find_escapes(const Expr *expr, void *escaped) {
  if (takes_address(expr) && place_variable(expr->operands[0]))
    g_hash_table_add(escaped, (void *)place_variable(expr->operands[0]));
  return true;
}

static GPtrArray *events_of(Study *study, const Operand *operand) {
  study->events = arena_list(study->arena);
  study->seen = arena_pointer_map(study->arena);
  FOR_EACH(const Stmt, stmt, operand->statements)
    stmt_walk(stmt, find_events, study);
  if (operand->is_place)
    find_reads_in_place(operand->result, study);
  else
    expr_walk(operand->result, find_reads, study);
  return study->events;
}

static bool can_write(const Event *event) {
  const Footprint *writes = &event->effects.writes;
  return event->is_write || writes->pointees || writes->everything || writes->variables;
}

typedef struct {
  uint64_t operands;
  bool interleaves; // some operand is disturbed at two of its steps
  bool has_many;
} Verdict;

static void judge_pair(const Study *study, GPtrArray *const *events, unsigned writer,
                       unsigned other, GHashTable *const *involved) {
  FOR_EACH(const Event, a, events[writer]) {
    FOR_EACH(const Event, b, (can_write(a) ? events[other] : NULL)) {
      if (disturbs(study, a, b)) {
        g_hash_table_add(involved[writer], (void *)a);
        g_hash_table_add(involved[other], (void *)b);
      }
    }
  }
}

static bool are_ordered(const Unordered *group, unsigned a, unsigned b) {
  return a == b || (group->are_steps && group->operands[MAX(a, b)].after >> MIN(a, b) & 1);
}

static Verdict judge(Study *study, const Unordered *group) {
  GPtrArray **events = ARENA_ARRAY(study->arena, GPtrArray *, group->count);
  GHashTable **involved = ARENA_ARRAY(study->arena, GHashTable *, group->count);
  for (unsigned i = 0; i < group->count; i++) {
    events[i] = events_of(study, &group->operands[i]);
    involved[i] = arena_pointer_map(study->arena);
  }
  for (unsigned i = 0; i < group->count; i++)
    for (unsigned k = 0; k < group->count && group->operands[i].node->has_effects; k++)
      if (!are_ordered(group, i, k))
        judge_pair(study, events, i, k, involved);
  Verdict verdict = {0};
  for (unsigned i = 0, count = 0; i < group->count; i++) {
    if (g_hash_table_size(involved[i]) == 0)
      continue;
    verdict.interleaves |= g_hash_table_size(involved[i]) > 1;
    verdict.has_many |= ++count > MOST_OPERANDS || i >= 64;
    verdict.operands |= 1ULL << i % 64;
  }
  return verdict;
}

bool find_interference(Loader *loader) {
  Arena *arena = arena_new();
  Study study = {
      .arena = arena, .effects = arena_pointer_map(arena), .escaped = arena_pointer_map(arena)};
  GHashTable *searched = arena_pointer_map(arena);
  bool must_repeat = false;
  FOR_EACH(const Unordered, group, loader->unordered) {
    Function *function = group->function;
    if (!function->body)
      continue;
    if (g_hash_table_add(searched, function))
      stmt_walk_exprs(function->body, find_escapes, study.escaped);
    Verdict verdict = judge(&study, group);
    Node *node = group->node;
    if (group->are_steps) {
      if (verdict.interleaves)
        function->unsupported = (Unsupported){TOO_MANY_ORDERS, node->range};
      continue;
    }
    must_repeat |=
        (verdict.operands & ~node->interfering) || verdict.interleaves || verdict.has_many;
    node->interleaves |= verdict.interleaves || verdict.has_many;
    node->interfering |= verdict.operands;
  }
  arena_free(arena);
  return must_repeat;
}

bool function_has_effects(Loader *loader, const Function *function) {
  Study study = {.arena = loader->arena, .effects = arena_pointer_map(loader->arena)};
  const Footprint *writes = &effects_of(&study, function)->writes;
  g_autoptr(GList) variables = writes->variables ? g_hash_table_get_keys(writes->variables) : NULL;
  for (const GList *at = variables; at; at = at->next)
    if (!((const Variable *)at->data)->is_ghost)
      return true;
  return writes->pointees || writes->everything;
}
