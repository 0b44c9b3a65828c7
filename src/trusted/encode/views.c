#include "encode/views.h"

#include "analysis/frames.h"
#include "encode/summaries.h"

typedef struct {
  Arena *arena;
  const Program *program;
  Views views;
  GHashTable *parents; // holder to holder: a union-find
  GPtrArray *typed_flows;
  GHashTable *members; // union Type to the first Field that is accessed
} Gathering;

static void pun(Gathering *gathering, const Type *type) {
  FOR_EACH(const Leaf, leaf, type_leaves(gathering->program, type))
    g_hash_table_add(gathering->views.punned, GUINT_TO_POINTER(leaf_key(*leaf)));
}

static void *find_holder(const Gathering *gathering, const void *holder) {
  void *parent = g_hash_table_lookup(gathering->parents, holder);
  if (!parent)
    return (void *)holder;
  void *root = find_holder(gathering, parent);
  g_hash_table_insert(gathering->parents, (void *)holder, root);
  return root;
}

static void pun_member(Gathering *gathering, const Field *field) {
  if (field->is_bit_field)
    g_hash_table_add(gathering->views.punned,
                     GUINT_TO_POINTER(leaf_key((Leaf){field->type, true})));
  else
    pun(gathering, field->type);
}

static void gather_accesses(Gathering *gathering, const GPtrArray *accesses) {
  FOR_EACH(const UnionAccess, access, accesses) {
    const Field *first = g_hash_table_lookup(gathering->members, access->record);
    if (!first) {
      g_hash_table_insert(gathering->members, (void *)access->record, (void *)access->field);
    } else if (first != access->field &&
               (first->is_bit_field || access->field->is_bit_field ||
                !types_share_one_heap(gathering->program, first->type, access->field->type))) {
      FOR_EACH(const Field, field, access->record->fields)
        pun_member(gathering, field);
    }
  }
}

static void gather_unions(Gathering *gathering, const Summary *summary) {
  FOR_EACH(const Type, type, summary->value_puns)
    pun(gathering, type);
  gather_accesses(gathering, summary->accesses);
}

static void gather(Gathering *gathering, const Summary *summary, bool with_leaves) {
  Arena *arena = gathering->arena;
  FOR_EACH(const Leaf, leaf, with_leaves ? summary->leaves : NULL) {
    Leaf usual = *leaf;
    int excess =
        GPOINTER_TO_INT(g_hash_table_lookup(summary->signs, GUINT_TO_POINTER(leaf_key(usual))));
    if (excess != 0 && (excess > 0) != usual.type->is_signed) {
      Type *other = arena_copy(arena, usual.type, sizeof *other);
      other->is_signed = excess > 0;
      usual.type = other;
    }
    leaves_add(arena, gathering->views.leaves, usual);
  }
  FOR_EACH(const Type, type, summary->puns)
    pun(gathering, type);
  FOR_EACH(const Variable, variable, summary->escaped)
    g_hash_table_add(gathering->views.escaped, (void *)variable);
  FOR_EACH(const Flow, flow, summary->flows) {
    if (flow->type) {
      list_add(gathering->typed_flows, flow);
      continue;
    }
    void *a = find_holder(gathering, flow->holder), *b = find_holder(gathering, flow->other);
    if (a != b)
      g_hash_table_insert(gathering->parents, a, b);
  }
}

static void pun_flows(Gathering *gathering) {
  Arena *arena = gathering->arena;
  GHashTable *pointees = arena_pointer_map(arena); // holder to a list of Type
  FOR_EACH(const Flow, flow, gathering->typed_flows) {
    void *holder = find_holder(gathering, flow->holder);
    GPtrArray *types = g_hash_table_lookup(pointees, holder);
    if (!types)
      g_hash_table_insert(pointees, holder, types = arena_list(arena));
    if (g_ptr_array_find(types, flow->type, NULL))
      continue;
    FOR_EACH(const Type, type, types) {
      if (!types_are_convertible(gathering->program, type, flow->type)) {
        pun(gathering, type);
        pun(gathering, flow->type);
      }
    }
    list_add(types, flow->type);
  }
}

static bool has_written_frame(const Function *function) {
  return function->contract && frames_unconditional(function->contract->assigns);
}

static bool holds_pointer(const Program *program, const Type *type) {
  FOR_EACH(const Leaf, leaf, type_leaves(program, type)) {
    if (leaf->type->kind == TYPE_POINTER)
      return true;
  }
  return false;
}

static bool may_hand_back_pointer(const Program *program, const Function *function) {
  bool may = function->result && holds_pointer(program, function->result->type);
  FOR_EACH(const Expr, location, frames_unconditional(function->contract->assigns)->locations)
    may |= holds_pointer(program, expr_member_type(location));
  return may;
}

// A callee's use of unions stays behind its `assigns` clause, unless it can hand back the address
// of a member.
static void gather_visible_unions(Gathering *gathering, const Function *function, bool runs_body,
                                  bool runs_callees, GHashTable *seen) {
  if (!g_hash_table_add(seen, (void *)function))
    return;
  const Summaries *both = summaries_of(gathering->program, function);
  gather_unions(gathering, both->contract);
  if (function && !runs_body && may_hand_back_pointer(gathering->program, function)) {
    const GPtrArray *reached = function_reachable(gathering->arena, function);
    FOR_EACH(const Function, each, reached)
      gather_accesses(gathering, summaries_of(gathering->program, each)->body->exposed);
  }
  if (!function || !runs_body)
    return;
  gather_unions(gathering, both->body);
  FOR_EACH(const Function, callee, function->callees)
    gather_visible_unions(gathering, callee, runs_callees || !has_written_frame(callee),
                          runs_callees, seen);
}

Views views_of(Arena *arena, const Program *program, const Function *function, bool runs_callees) {
  Gathering gathering = {
      .arena = arena,
      .program = program,
      .views = {arena_list(arena), arena_pointer_map(arena), arena_pointer_map(arena)},
      .parents = arena_pointer_map(arena),
      .typed_flows = arena_list(arena),
      .members = arena_pointer_map(arena)};
  // A lemma that was proved of bytes is false of separate heaps.
  const Summary *lemmas = summaries_of(program, NULL)->contract;
  gather(&gathering, lemmas, !function);
  gather_unions(&gathering, lemmas);
  const GPtrArray *reached = function ? function_reachable(arena, function) : NULL;
  FOR_EACH(const Function, each, reached) {
    gather(&gathering, summaries_of(program, each)->body, true);
    gather(&gathering, summaries_of(program, each)->contract, true);
  }
  pun_flows(&gathering);
  gather_visible_unions(&gathering, function, true, runs_callees, arena_pointer_map(arena));
  return gathering.views;
}
