#include "analysis/doubts.h"

#include "analysis/flows.h"
#include "analysis/interface.h"

enum { CONVERTED_FLAGS = REGION_MIXED | REGION_CONVERTED };
enum { LOAN_FLAGS = REGION_LENT | REGION_STEPPED | REGION_RECAST };
enum { HANDED_OUT_FLAGS = REGION_MIXED | REGION_GLOBAL | REGION_EXPOSED | REGION_STORED };
// Only this file sets it: a caller passes a member of a union that has others in use.
enum { PASSED_RIVAL = 1 << 29 };
// Likewise: a caller passes any part of a union.
enum { PASSED_FROM_UNION = 1 << 28, UNION_FLAGS = REGION_IN_UNION | PASSED_FROM_UNION };

static const char own_key, behind_key;

// Only the union's own name may read one member after a store to another.
static bool has_rival_member(const Region *region) {
  FOR_EACH(const Link, link, region->flags & REGION_IN_UNION ? region->containers : NULL) {
    const Region *whole = region_find(link->other);
    if (link->record->is_union && list_length(whole->members) > 1)
      return true;
  }
  return region->flags & PASSED_RIVAL;
}

static bool may_leave_member(const Region *region) {
  return (region->flags & LOAN_FLAGS) == (REGION_LENT | REGION_STEPPED);
}

static unsigned doubts_of_region(const Region *region) {
  if (!region)
    return 0;
  bool is_loose = region->loose || region->loose_in_caller;
  bool is_found = (region->flags & REGION_FOUND) || is_loose;
  return (region->flags & (CONVERTED_FLAGS | REGION_FROM_NUMBER) ? DOUBT_TYPE | DOUBT_CONVERTED
                                                                 : 0) |
         (region->flags & REGION_UNDERALIGNED ? DOUBT_ALIGNMENT : 0) |
         (region->flags & UNION_FLAGS ? DOUBT_IN_UNION : 0) | (is_loose ? DOUBT_LOOSE : 0) |
         ((region->flags & HANDED_OUT_FLAGS) == HANDED_OUT_FLAGS ? DOUBT_HANDED_OUT : 0) |
         (is_found || has_rival_member(region) ? DOUBT_TYPE : 0) |
         (region->mixed_with || region_has_part((Region *)region, CONVERTED_FLAGS) ? DOUBT_ELSEWHERE
                                                                                   : 0) |
         (region->flags & (REGION_INNER_ARRAY | REGION_DISGUISED | REGION_FROM_NUMBER) ||
                  may_leave_member(region)
              ? DOUBT_INNER_ARRAY
              : 0);
}

// `known` maps a Region to one more than the answer.
static unsigned doubts_behind_region(Region *start, GHashTable *known) {
  unsigned doubts = GPOINTER_TO_UINT(g_hash_table_lookup(known, start));
  if (doubts || !start)
    return doubts ? doubts - 1 : 0;
  g_autoptr(GPtrArray) reached = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  list_add(reached, start);
  FOR_EACH(const Region, region, reached) {
    Region *target = region_find(region->target);
    doubts |= doubts_of_region(target);
    if (target && g_hash_table_add(seen, target))
      list_add(reached, target);
    FOR_EACH(const Link, link, region->members) {
      if (g_hash_table_add(seen, region_find(link->other)))
        list_add(reached, region_find(link->other));
    }
  }
  g_hash_table_insert(known, start, GUINT_TO_POINTER(doubts + 1));
  return doubts;
}

static void pass_down(void *original, void *copy, G_GNUC_UNUSED void *data) {
  unsigned flags = region_find(copy)->flags;
  region_find(original)->flags |=
      (flags & (REGION_INNER_ARRAY | REGION_UNDERALIGNED | LOAN_FLAGS)) |
      (flags & CONVERTED_FLAGS ? REGION_CONVERTED : 0) |
      (flags & UNION_FLAGS ? PASSED_FROM_UNION : 0) |
      (has_rival_member(region_find(copy)) ? PASSED_RIVAL : 0);
}

// A callee may hand out the address of a constant.
static void pass_to_variable(void *original, void *copy, G_GNUC_UNUSED void *data) {
  Region *own = region_find(original);
  if ((own->flags & REGION_DECLARED) && own->heaps != region_find(copy)->heaps)
    own->flags |= REGION_CONVERTED;
}

static void mark_variables(const Usage *usage) {
  FOR_EACH(const Touch, mention, usage->mentions) {
    Variable *variable = (Variable *)mention->root;
    variable->is_converted = variable->is_converted ||
                             region_has_part(mention->region, CONVERTED_FLAGS | REGION_DISGUISED);
  }
}

static unsigned recorded(const Program *program, const char *key, const void *source) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(program_memo(program, key), source));
}

static void record(const Program *program, const char *key, const void *source, unsigned doubts) {
  if (doubts)
    g_hash_table_insert(program_memo(program, key), (void *)source,
                        GUINT_TO_POINTER(doubts | recorded(program, key, source)));
}

static void answer(const Program *program, const Query *query, GHashTable *known) {
  Region *region = region_find(query->region);
  if (query->is_cell && query->pointer->type->kind == TYPE_POINTER)
    region = region_find(region->target);
  record(program, &own_key, query->pointer, doubts_of_region(region));
  if (query->is_cell)
    record(program, &behind_key, query->pointer, doubts_behind_region(region, known));
}

static unsigned doubts_of_member(const Region *target) {
  unsigned flags = target ? target->flags : 0;
  bool outlives = (flags & REGION_OWN_LOCAL) && (flags & REGION_GLOBAL);
  return doubts_of_region(target) | ((flags & REGION_MORTAL) || outlives ? DOUBT_MORTAL : 0) |
         (flags & REGION_RESTRICTED ? DOUBT_RESTRICT : 0);
}

static void record_members(const Program *program, const Procedure *procedure) {
  FOR_EACH(const Region, region, procedure->regions) {
    FOR_EACH(const Link, link, region->same ? NULL : region->members)
      record(program, &behind_key, link->field,
             doubts_of_member(region_find(region_find(link->other)->target)));
  }
}

// Whatever has been made a number may be seen at any type, once a number is made a pointer.
static void doubt_disguised(Flows *flows) {
  g_autoptr(GPtrArray) disguised = g_ptr_array_new();
  bool comes_back = false;
  FOR_EACH(const Procedure, procedure, flows->procedures) {
    FOR_EACH(Region, made, procedure->regions) {
      const Region *region = region_find(made);
      comes_back |= (region->flags & REGION_FROM_NUMBER) && region->loose;
      if (region->flags & REGION_DISGUISED)
        list_add(disguised, region);
    }
  }
  FOR_EACH(Region, region, comes_back ? disguised : NULL)
    region_mark(&flows->regions, region, REGION_CONVERTED);
}

void doubts_find(Flows *flows) {
  const Program *program = flows->regions.program;
  doubt_disguised(flows);
  // The checks of a callee that is inlined are made on what each call passes.
  for (unsigned i = flows->procedures->len; i-- > 0;) {
    const Procedure *procedure = flows->procedures->pdata[i];
    FOR_EACH(const Instance, call, procedure->body.instances) {
      const Function *callee = call->callee->function;
      if (call->copies && callee)
        g_hash_table_foreach(call->copies,
                             function_is_inlined(callee) ? pass_down : pass_to_variable, NULL);
    }
  }
  GHashTable *known = arena_pointer_map(flows->regions.arena);
  FOR_EACH(const Procedure, procedure, flows->procedures) {
    mark_variables(&procedure->contract);
    mark_variables(&procedure->body);
    record_members(program, procedure);
    FOR_EACH(const Query, loan, procedure->body.loans)
      ((Expr *)loan->pointer)->is_confining = may_leave_member(region_find(loan->region));
    FOR_EACH(const Query, query, procedure->contract.queries)
      answer(program, query, known);
    FOR_EACH(const Query, query, procedure->body.queries)
      answer(program, query, known);
  }
  FOR_EACH(const Variable, global, program->globals)
    record(program, &behind_key, global,
           doubts_behind_region(region_find(g_hash_table_lookup(flows->globals, global)), known));
}

unsigned doubts_of(const Program *program, const Expr *pointer) {
  return recorded(program, &own_key, pointer);
}

unsigned doubts_behind(const Program *program, const void *source) {
  return recorded(program, &behind_key, source);
}

bool call_passes_doubts(const Program *program, const Stmt *call) {
  const Effects *effects = &call->callee->interface->effects;
  if (!program->checks_initialization ||
      (!effects->reads.pointees && !effects->writes.pointees && !effects->reads.everything &&
       !effects->writes.everything))
    return false;
  unsigned doubts = 0;
  FOR_EACH(const Expr, argument, call->arguments)
    doubts |= doubts_of(program, argument) | doubts_behind(program, argument);
  Footprint named = {.globals = effects->reads.globals, .everything = effects->reads.everything};
  FOR_EACH(const Variable, global, program->globals)
    if (footprint_touches(program, &named, global))
      doubts |= doubts_behind(program, global);
  return doubts & (DOUBT_CONVERTED | (program->skips[CHECK_ALIASING] ? 0 : DOUBT_TYPE) |
                   (program->skips[CHECK_SUBOBJECT] ? 0 : DOUBT_INNER_ARRAY));
}
