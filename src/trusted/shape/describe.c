// What the heaps at the top of a loop have in common, in words. No proof reads it.
#include "shape/runner.h"

#include <inttypes.h>

// Of one member, in all the objects of one type that a variable leads to.
typedef struct {
  bool is_null, goes_on, goes_back, is_other;
  bool is_number;
  Wide low, high;
} Tally;

typedef struct {
  const Type *type;
  Tally *members;
  bool has_ring, has_lasso, is_shared;
  bool has_pairs, has_singles; // of links: those that another leads back along, and the rest
} Kind;

typedef struct {
  const Variable *variable;
  Tally own;
  GPtrArray *kinds; // Kind, as they are met
} Account;

typedef struct {
  Cell cell;
  const Type *type;
} Back;

typedef struct {
  Analyser *analyser;
  Account *account;
  const AbstractHeap *heap;
  GPtrArray *seen, *path; // Object; the latter along the links of one kind
  GPtrArray *backs;       // Back: followed last, as they close no cycle
  uint64_t twice;         // the nodes that two links may lead to
} Tour;

static bool is_struct(const Type *type) {
  return type->kind == TYPE_STRUCT && !type->is_union && type->fields;
}

static bool is_link(const Kind *kind, const Field *field) {
  return field->type->kind == TYPE_POINTER && field->type->element == kind->type;
}

static Kind *kind_of(const Tour *tour, const Type *type) {
  FOR_EACH(Kind, kind, tour->account->kinds)
    if (kind->type == type)
      return kind;
  Arena *arena = tour->analyser->arena;
  Kind kind = {type, .members = ARENA_ARRAY(arena, Tally, type->fields->len + 1)};
  list_add(tour->account->kinds, arena_copy(arena, &kind, sizeof kind));
  return kind_of(tour, type);
}

static Cell cell_at(const Object *object, int32_t offset, const Type *type) {
  for (const Cell *cell = object->cells; cell < object->cells + object->count; cell++) {
    if (cell->kind == CELL_ZERO && cell->offset <= offset && offset < cell->offset + cell->size)
      return type->kind == TYPE_POINTER ? (Cell){.kind = CELL_NULL} : number_exactly(0);
    if (cell->offset == offset && (uint64_t)cell->size == type->size)
      return *cell;
  }
  return (Cell){.kind = CELL_ANY};
}

static void count_cell(Tally *tally, Cell cell) {
  if (cell.kind == CELL_NUMBER) {
    tally->low = tally->is_number ? MIN(tally->low, cell.low) : cell.low;
    tally->high = tally->is_number ? MAX(tally->high, cell.high) : cell.high;
  }
  tally->is_number |= cell.kind == CELL_NUMBER;
  tally->is_null |= cell.kind == CELL_NULL;
  tally->goes_on |= cell.kind == CELL_NODE || cell.kind == CELL_TREE;
  tally->goes_back |= cell.kind == CELL_BACK || cell.kind == CELL_UP;
  tally->is_other |= cell.kind < CELL_NUMBER || cell.kind == CELL_DANGLING;
}

static void visit(Tour *tour, const Object *object, const Type *type, int32_t base);

static void follow(Tour *tour, Cell cell, const Type *type) {
  const AbstractHeap *heap = tour->heap;
  if (cell.kind == CELL_NODE && heap->nodes[cell.target])
    visit(tour, heap->nodes[cell.target], type, cell.shift);
  for (const Rule *rule = heap->rules; rule < heap->rules + heap->rule_count; rule++)
    if (cell.kind == CELL_TREE && rule->tree == cell.target)
      visit(tour, rule->object, type, cell.shift);
}

// The objects that may point to one which points back.
static void follow_back(Tour *tour, Cell back, const Type *type) {
  const AbstractHeap *heap = tour->heap;
  for (unsigned i = 0; i < heap->count + heap->rule_count; i++) {
    const Object *holder = i < heap->count ? heap->nodes[i] : heap->rules[i - heap->count].object;
    for (unsigned k = 0; holder && k < holder->count; k++)
      if (holder->cells[k].tie == back.offset + 1 && holder->cells[k].type == back.type)
        visit(tour, holder, type, back.shift);
  }
}

static void note_link(const Tour *tour, Kind *kind, Cell link) {
  unsigned place = 0;
  const Object *target = link.kind == CELL_NODE ? tour->heap->nodes[link.target] : NULL;
  if (target && g_ptr_array_find(tour->path, target, &place))
    *(place == 0 ? &kind->has_ring : &kind->has_lasso) = true;
  else if (target && link.target < MOST_NODES)
    kind->is_shared |= tour->twice >> link.target & 1;
  kind->has_lasso |= link.kind == CELL_UP;
  kind->has_pairs |= link.tie || link.kind == CELL_BACK;
  kind->has_singles |= (link.kind == CELL_TREE || target) && !link.tie &&
                       target != tour->path->pdata[tour->path->len - 1];
}

static void visit_members(Tour *tour, const Object *object, const Type *type, int32_t base) {
  Kind *kind = kind_of(tour, type);
  FOR_EACH(const Field, field, type->fields) {
    int32_t offset = base + (int32_t)field->offset;
    Cell cell =
        field->is_bit_field ? (Cell){.kind = CELL_ANY} : cell_at(object, offset, field->type);
    count_cell(&kind->members[field->index], cell);
    g_autoptr(GPtrArray) path = g_ptr_array_new();
    Tour inner = *tour;
    inner.path = path;
    if (is_link(kind, field))
      note_link(tour, kind, cell);
    if (is_link(kind, field) && cell.kind == CELL_BACK) {
      list_add(tour->backs, arena_copy(tour->analyser->arena, &(Back){cell, type}, sizeof(Back)));
    } else if (field->type->kind == TYPE_POINTER) {
      follow(is_link(kind, field) ? tour : &inner, cell, field->type->element);
    } else if (is_struct(field->type)) {
      list_add(path, object);
      visit_members(&inner, object, field->type, offset);
    }
  }
}

static void visit(Tour *tour, const Object *object, const Type *type, int32_t base) {
  if (!is_struct(type) || g_ptr_array_find(tour->seen, object, NULL))
    return;
  list_add(tour->seen, object);
  list_add(tour->path, object);
  visit_members(tour, object, type, base);
  g_ptr_array_set_size(tour->path, (int)tour->path->len - 1);
}

static void take_heap(Analyser *analyser, Account *account, const AbstractHeap *heap) {
  int32_t node = heap_find_variable(heap, account->variable);
  account->own.is_other |= node < 0;
  if (node < 0)
    return;
  g_autofree Targets *trees = trees_targets(analyser, heap);
  Targets all = {0};
  for (unsigned i = 0; i < heap->count; i++)
    if (heap->nodes[i] && !heap->nodes[i]->variable)
      all = targets_add(all, object_targets(heap->nodes[i], trees));
  g_autoptr(GPtrArray) seen = g_ptr_array_new(), path = g_ptr_array_new();
  Tour tour = {analyser, account, heap, seen, path, arena_list(analyser->arena), all.twice};
  const Type *type = account->variable->type;
  if (type->kind == TYPE_POINTER) {
    count_cell(&account->own, cell_at(heap->nodes[node], 0, type));
    follow(&tour, cell_at(heap->nodes[node], 0, type), type->element);
  } else {
    visit(&tour, heap->nodes[node], type, 0);
  }
  FOR_EACH(const Back, back, tour.backs)
    follow_back(&tour, back->cell, back->type);
}

// --- Words ---

static const char *joined(Arena *arena, const char *text, const char *glue, const char *more) {
  return !text ? more : more ? arena_printf(arena, "%s%s%s", text, glue, more) : text;
}

// NULL if the member may have any value.
static const char *bounds_text(Analyser *analyser, const Field *field, Tally tally) {
  Cell all = number_of_type(analyser, field->type);
  if (!tally.is_number || tally.is_other || all.kind != CELL_NUMBER || !field->name)
    return NULL;
  Arena *arena = analyser->arena;
  bool has_low = tally.low > all.low && tally.low <= INT64_MAX;
  bool has_high = tally.high < all.high && tally.high <= INT64_MAX;
  if (has_low && tally.low == tally.high)
    return arena_printf(arena, "%s == %" PRId64, field->name, (int64_t)tally.low);
  const char *low = has_low ? arena_printf(arena, "%" PRId64, (int64_t)tally.low) : NULL;
  const char *high = has_high ? arena_printf(arena, "%" PRId64, (int64_t)tally.high) : NULL;
  return low || high ? joined(arena, joined(arena, low, " <= ", field->name), " <= ", high) : NULL;
}

static const char *noun_for(const Kind *kind, unsigned links, bool has_end) {
  bool is_chain = links == (kind->has_pairs ? 2 : 1);
  if (kind->has_lasso || (kind->has_pairs && kind->has_singles) ||
      (kind->has_ring ? has_end || !is_chain : kind->is_shared && !is_chain))
    return "graph";
  if (kind->has_pairs)
    return kind->has_ring ? "doubly linked ring"
           : is_chain     ? "doubly linked list"
                          : "doubly linked tree";
  return kind->has_ring ? "ring" : is_chain ? "list" : "tree";
}

// Sets `*is_linked` if the kind has a link that is followed.
static const char *kind_text(Analyser *analyser, const Kind *kind, bool *is_linked) {
  Arena *arena = analyser->arena;
  const char *links = NULL, *facts = NULL;
  unsigned count = 0;
  bool has_end = false, is_loose = false;
  FOR_EACH(const Field, field, kind->type->fields) {
    Tally tally = kind->members[field->index];
    facts = joined(arena, facts, ", ", bounds_text(analyser, field, tally));
    if (field->type->kind != TYPE_POINTER || !field->name)
      continue;
    if (is_link(kind, field) && (tally.goes_on || tally.goes_back)) {
      links = joined(arena, links, " and ", field->name);
      count++;
      has_end |= tally.is_null;
      is_loose |= tally.is_other;
    } else if (tally.goes_back) {
      facts = joined(arena, facts, ", ", arena_printf(arena, "%s leading back", field->name));
    }
  }
  const char *noun = is_loose ? "graph" : noun_for(kind, count, has_end);
  *is_linked |= links != NULL;
  return joined(arena,
                links ? arena_printf(arena, "a %s of %s along %s", noun, kind->type->name, links)
                      : arena_printf(arena, "a %s", kind->type->name),
                ", with ", facts);
}

// NULL if it leads to no linked structure.
static const char *account_text(Analyser *analyser, const Account *account) {
  const char *text = NULL;
  bool is_linked = false;
  FOR_EACH(const Kind, kind, account->kinds)
    text = joined(analyser->arena, text, "; it leads to ", kind_text(analyser, kind, &is_linked));
  return is_linked && !account->own.is_other
             ? arena_printf(analyser->arena, "%s is %s%s", account->variable->name,
                            account->own.is_null ? "NULL or " : "", text)
             : NULL;
}

GPtrArray *tables_describe(Arena *arena, Analyser *analyser, const GPtrArray *tables,
                           const GPtrArray *variables) {
  GPtrArray *heaps = arena_list(analyser->arena), *texts = arena_list(arena);
  FOR_EACH(const Table, table, tables)
    table_heaps(table, heaps);
  FOR_EACH(AbstractHeap, heap, heaps)
    heap_tie_links(analyser, heap);
  FOR_EACH(const Variable, variable, variables) {
    Account account = {variable, .kinds = arena_list(analyser->arena)};
    FOR_EACH(const AbstractHeap, heap, heaps)
      take_heap(analyser, &account, heap);
    const char *text = account_text(analyser, &account);
    if (text)
      list_add(texts, arena_strdup(arena, text));
  }
  return texts;
}
