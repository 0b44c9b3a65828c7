// Which unordered operands can disturb each other, judged from what they and their callees touch.
#include "front/c/finish/interference.h"

#include "analysis/accesses.h"
#include "analysis/effects.h"
#include "front/c/lower/order.h"

enum { MOST_OPERANDS = 3 };

// One step that nothing can come between: a read, a write or a whole call.
typedef struct {
  const Expr *place; // NULL for a call
  bool is_write;
  Effects effects;
} Event;

typedef struct {
  Arena *arena;
  const Program *program;
  GPtrArray *events; // of the operand under study
  GHashTable *seen;  // place to Event
  bool may_stop, may_fail;
  bool frees, needs_life; // the latter without any access
} Study;

static Event *add_event(Study *study) {
  Event *event = ARENA_NEW(study->arena, Event);
  list_add(study->events, event);
  return event;
}

static void add_access(AccessKind kind, const Expr *place, void *data) {
  Study *study = data;
  const Variable *variable = place ? place_variable(place) : NULL;
  if (kind == ACCESS_ADDRESS ||
      (variable && (variable->kind == VARIABLE_TEMPORARY || variable->read_only)))
    return;
  if (!place) {
    Effects *effects = &add_event(study)->effects;
    (kind == ACCESS_WRITE ? &effects->writes : &effects->reads)->pointees = true;
    return;
  }
  Event *event = g_hash_table_lookup(study->seen, place);
  if (!event) {
    event = add_event(study);
    event->place = place;
    g_hash_table_insert(study->seen, (void *)place, event);
  }
  event->is_write |= kind == ACCESS_WRITE;
}

static bool find_events(const Stmt *stmt, void *data) {
  Study *study = data;
  accesses_of_statement(stmt, &(AccessVisitor){add_access, study});
  Effects effects = effects_beyond_accesses(study->arena, study->program, stmt);
  if (!footprint_is_empty(&effects.reads) || !footprint_is_empty(&effects.writes))
    add_event(study)->effects = effects;
  study->frees |= effects.frees;
  study->needs_life |=
      stmt->kind == STMT_CALL ||
      (stmt->kind == STMT_ASSERT && expr_contains(stmt->clause->predicate, EXPR_HAS_DIED));
  study->may_stop |= effects.may_stop;
  study->may_fail |= stmt->kind == STMT_ASSERT || stmt->kind == STMT_CALL;
  return true;
}

// Whether `a` may write what `b` touches.
static bool disturbs(const Study *study, const Event *a, const Event *b) {
  const Variable *mine = a->place ? place_variable(a->place) : NULL;
  const Variable *theirs = b->place ? place_variable(b->place) : NULL;
  if (a->place && !a->is_write)
    return false;
  if (a->place && b->place)
    return !places_are_other_members(a->place, b->place) &&
           (mine && theirs ? mine == theirs
                           : variable_is_reachable(mine) && variable_is_reachable(theirs));
  if (a->place)
    return footprint_touches(study->program, &b->effects.reads, mine) ||
           footprint_touches(study->program, &b->effects.writes, mine);
  if (b->place)
    return footprint_touches(study->program, &a->effects.writes, theirs);
  return footprints_overlap(&a->effects.writes, &b->effects.reads) ||
         footprints_overlap(&a->effects.writes, &b->effects.writes);
}

static GPtrArray *events_of(Study *study, const Operand *operand) {
  *study = (Study){study->arena, study->program, arena_list(study->arena), .seen = study->seen};
  g_hash_table_remove_all(study->seen);
  FOR_EACH(const Stmt, stmt, operand->statements)
    stmt_walk(stmt, find_events, study);
  if (operand->is_place)
    accesses_of_location(operand->result, &(AccessVisitor){add_access, study});
  else
    accesses_of_value(operand->result, &(AccessVisitor){add_access, study});
  return study->events;
}

static bool can_write(const Event *event) {
  return event->is_write || !footprint_is_empty(&event->effects.writes);
}

typedef struct {
  uint64_t operands;
  bool interleaves; // some operand is disturbed at two of its steps
  bool has_many;
  uint64_t stopping, failing; // the operands that may not come back, and those that may fail
} Finding;

// The events of one operand that disturb another or are disturbed.
typedef struct {
  const void *first;
  bool has_more;
} Involved;

static void involve(Involved *involved, const void *event) {
  involved->has_more |= involved->first && involved->first != event;
  involved->first = involved->first ? involved->first : event;
}

static void judge_pair(const Study *study, GPtrArray *const *events, unsigned writer,
                       unsigned other, Involved *involved) {
  FOR_EACH(const Event, a, events[writer]) {
    FOR_EACH(const Event, b, (can_write(a) ? events[other] : NULL)) {
      if (disturbs(study, a, b)) {
        involve(&involved[writer], a);
        involve(&involved[other], b);
      }
    }
  }
}

static bool are_ordered(const Unordered *group, unsigned a, unsigned b) {
  return a == b || (group->are_steps && group->operands[MAX(a, b)].after >> MIN(a, b) & 1);
}

typedef struct {
  bool frees, needs_life;
} Lifetimes;

// A free also disturbs an operand that only tests a pointer or passes it on. That is worst off
// wholly after the free, so it counts as one step.
static void judge_free(const Lifetimes *lifetimes, unsigned freer, unsigned other,
                       Involved *involved) {
  const unsigned pair[] = {freer, other};
  for (unsigned i = 0; i < 2 && lifetimes[freer].frees && lifetimes[other].needs_life; i++)
    if (!involved[pair[i]].first)
      involve(&involved[pair[i]], lifetimes);
}

static Finding judge(Study *study, const Unordered *group) {
  GPtrArray **events = ARENA_ARRAY(study->arena, GPtrArray *, group->count);
  Involved *involved = ARENA_ARRAY(study->arena, Involved, group->count);
  Lifetimes *lifetimes = ARENA_ARRAY(study->arena, Lifetimes, group->count);
  Finding finding = {0};
  for (unsigned i = 0; i < group->count; i++) {
    events[i] = events_of(study, &group->operands[i]);
    lifetimes[i] = (Lifetimes){study->frees, study->needs_life};
    finding.stopping |= (uint64_t)study->may_stop << i % 64;
    finding.failing |= (uint64_t)study->may_fail << i % 64;
  }
  for (unsigned i = 0; i < group->count; i++)
    for (unsigned k = 0; k < group->count && group->operands[i].node->has_effects; k++)
      if (!are_ordered(group, i, k))
        judge_pair(study, events, i, k, involved);
  for (unsigned i = 0; i < group->count; i++)
    for (unsigned k = 0; k < group->count && lifetimes[i].frees; k++)
      if (!are_ordered(group, i, k))
        judge_free(lifetimes, i, k, involved);
  for (unsigned i = 0, count = 0; i < group->count; i++) {
    if (!involved[i].first)
      continue;
    finding.interleaves |= involved[i].has_more;
    finding.has_many |= ++count > MOST_OPERANDS || i >= 64;
    finding.operands |= 1ULL << i % 64;
  }
  return finding;
}

// Whether, from left to right, an operand that may not come back would hide another's failure.
static bool guards_another(Finding finding, uint64_t interfering) {
  uint64_t stopping = finding.stopping & ~interfering, first = stopping & -stopping;
  return stopping && (interfering || (finding.failing & -(first << 1)));
}

// The operands of nested operators form one group, and the checks of those operators follow them
// all. Beside an operand that may not come back they must not. Returns whether there are any.
static bool split_operators(const Unordered *group) {
  Node *top = group->node;
  if (top->kind != CXCursor_BinaryOperator || top->is_split || group->count <= 2)
    return false;
  for (unsigned i = 0; i < group->count; i++)
    for (Node *node = group->operands[i].node->parent; node != top; node = node->parent)
      node->is_split = true;
  top->interfering = top->stopping = 0;
  return top->is_split = true;
}

bool find_interference(Loader *loader) {
  Arena *arena = arena_new();
  Study study = {.arena = arena, .program = loader->program, .seen = arena_pointer_map(arena)};
  bool must_repeat = false;
  FOR_EACH(const Unordered, group, loader->unordered) {
    Function *function = group->function;
    if (!function->body)
      continue;
    Node *node = group->node;
    // A loop may be lowered twice, and then its first copy has just split this group.
    if (node->is_split && group->count > 2 && !group->are_steps)
      continue;
    Finding finding = judge(&study, group);
    if (group->are_steps) {
      if (finding.interleaves)
        function->unsupported = (Unsupported){TOO_MANY_ORDERS, node->range};
      continue;
    }
    if (finding.stopping && !node->interleaves && split_operators(group)) {
      must_repeat = true;
      continue;
    }
    must_repeat |=
        (finding.operands & ~node->interfering) || finding.interleaves || finding.has_many;
    node->interleaves |= finding.interleaves || finding.has_many;
    node->interfering |= finding.operands;
    if (guards_another(finding, node->interfering) && !node->interleaves) {
      must_repeat |= (finding.stopping & ~node->stopping) != 0;
      node->stopping |= finding.stopping;
    }
  }
  arena_free(arena);
  return must_repeat;
}
