#include "front/c/read/placement.h"

#include "front/c/read/reader_state.h"
#include "front/common/input.h"

void placement_begin(Reader *reader, const char *path) {
  const FrontOptions *options = reader->options;
  SourceFile *file = options->spec_path ? input_read(reader->arena, options->spec_path,
                                                     options->overlays, reader->diagnostics)
                                        : NULL;
  reader->spec = file ? spec_read(reader->own, file, reader->diagnostics) : NULL;
  if (!reader->spec)
    return;
  reader->spec_text = rewrite_detached(reader->own, file, reader->spec->annotations,
                                       reader->quiet_acsl, reader->markers);
  reader->spec_bodies = arena_pointer_map(reader->own);
  g_hash_table_insert(reader->by_path, (void *)input_real_path(reader->own, path),
                      reader->spec_text);
  list_add(reader->files, file);
}

// An entry, with the markers of the unit in which it applies.
typedef struct {
  const SpecEntry *entry;
  const GPtrArray *markers; // Item, one for each annotation of the spec
} Placed;

static void add_to(Arena *arena, GHashTable *lists, const void *key, const void *item) {
  if (!g_hash_table_contains(lists, key))
    g_hash_table_insert(lists, (void *)key, arena_list(arena));
  list_add(g_hash_table_lookup(lists, key), item);
}

// --- Functions ---

typedef struct {
  Item *item;
  const Unit *unit;
  const GPtrArray *markers;
} Candidate;

// Takes the spec's markers out of the unit, and lists its functions in `by_name`.
static void survey_unit(Reader *reader, const Unit *unit, GHashTable *by_name) {
  GPtrArray *markers = arena_list(reader->own);
  unsigned kept = 0;
  FOR_EACH(Item, item, unit->items) {
    const Marker *marker = reader_marker(reader, item->name);
    if (marker && marker->is_detached) {
      list_add(markers, item);
      continue;
    }
    unit->items->pdata[kept++] = item;
    if (item->cursor.kind == CXCursor_FunctionDecl)
      add_to(reader->own, by_name, item->name,
             arena_copy(reader->own, &(Candidate){item, unit, markers}, sizeof(Candidate)));
  }
  g_ptr_array_set_size(unit->items, (int)kept);
  if (markers->len != reader->spec->annotations->len)
    diagnostics_add(reader->diagnostics, SEVERITY_ERROR, "spec", (Range){unit->source, 0, 0},
                    "the spec file cannot be read after this file");
}

static bool lies_in(Reader *reader, const Item *item, const char *file) {
  const SourceFile *source = file ? reader_name_range(reader, item->cursor).file : NULL;
  g_autofree char *whole = source ? g_canonicalize_filename(source->path, NULL) : NULL;
  g_autofree char *end = file ? g_canonicalize_filename(file, "/") : NULL;
  return !file || (whole && g_str_has_suffix(whole, end));
}

// Candidate: its definitions or, if it has none, the first declaration in each unit.
static GPtrArray *targets_of(Reader *reader, const SpecEntry *entry, const GPtrArray *candidates) {
  GPtrArray *definitions = arena_list(reader->own), *declarations = arena_list(reader->own);
  const Unit *declared_in = NULL;
  bool is_defined = false;
  FOR_EACH(const Candidate, candidate, candidates) {
    bool is_definition = cursor_is_definition(candidate->item->cursor);
    is_defined |= is_definition;
    if (!lies_in(reader, candidate->item, entry->file))
      continue;
    if (is_definition) {
      list_add(definitions, candidate);
    } else if (declared_in != candidate->unit) {
      list_add(declarations, candidate);
      declared_in = candidate->unit;
    }
  }
  return is_defined || entry->kind != PLACE_FUNCTION ? definitions : declarations;
}

static bool check_targets(Reader *reader, const SpecEntry *entry, const GPtrArray *targets,
                          bool is_known) {
  if (targets->len == 0 && !reader->options->reads_part_of_project)
    diagnostics_add(reader->diagnostics, SEVERITY_ERROR, "spec", entry->heading,
                    "no function '%s' is %s in %s", entry->function,
                    is_known ? "defined" : "declared",
                    entry->file ? entry->file : "the files of this run");
  Range first = {0};
  FOR_EACH(const Candidate, target, targets) {
    Range place = reader_name_range(reader, target->item->cursor);
    first = first.file ? first : place;
    if (!cursor_is_definition(target->item->cursor) || !place.file ||
        (place.file == first.file && place.start == first.start))
      continue;
    diagnostics_add(reader->diagnostics, SEVERITY_ERROR, "spec", entry->heading,
                    "'%s' is defined in both %s and %s; add 'in FILE'", entry->function,
                    first.file->path, place.file->path);
    return false;
  }
  return true;
}

static bool is_annotation_of_kind(Reader *reader, const Item *item, AnnotationKind kind) {
  const Node *node = node_read_annotation(reader, item->cursor, item->name);
  if (!node || !node->marker->text)
    return false;
  Annotation annotation = node->marker->annotation;
  annotation.expanded = node->name;
  return acsl_classify(reader->quiet_acsl, &annotation) == kind;
}

// Where the contracts start that wait at the end of `items` for their function.
static unsigned start_of_contracts(Reader *reader, const GPtrArray *items) {
  unsigned start = items->len;
  for (unsigned i = items->len; i-- > 0;) {
    const Item *item = items->pdata[i];
    if (is_annotation_of_kind(reader, item, ANNOTATION_CONTRACT))
      start = i;
    else if (item->cursor.kind == CXCursor_FunctionDecl || item->cursor.kind == CXCursor_VarDecl)
      break;
  }
  return start;
}

static void insert_markers(Reader *reader, const Unit *unit, GHashTable *in_front) {
  g_autoptr(GPtrArray) items = g_ptr_array_new();
  FOR_EACH(Item, item, unit->items) {
    FOR_EACH(Item, marker, g_hash_table_lookup(in_front, item)) {
      bool is_global = is_annotation_of_kind(reader, marker, ANNOTATION_GLOBAL);
      g_ptr_array_insert(items, (int)(is_global ? start_of_contracts(reader, items) : items->len),
                         marker);
    }
    list_add(items, item);
  }
  g_ptr_array_set_size(unit->items, 0);
  g_ptr_array_extend(unit->items, items, NULL, NULL);
}

void placement_place_items(Reader *reader, const GPtrArray *units) {
  if (!reader->spec || reader->diagnostics->error_count)
    return;
  Arena *arena = reader->own;
  GHashTable *by_name = arena_string_map(arena), *in_front = arena_pointer_map(arena);
  FOR_EACH(const Unit, unit, units)
    survey_unit(reader, unit, by_name);
  FOR_EACH(const SpecEntry, entry,
           reader->diagnostics->error_count ? NULL : reader->spec->entries) {
    const GPtrArray *candidates = g_hash_table_lookup(by_name, entry->function);
    const GPtrArray *targets = targets_of(reader, entry, candidates);
    FOR_EACH(const Candidate, target,
             check_targets(reader, entry, targets, candidates) ? targets : NULL) {
      // What the spec speaks of is the user's, even in a header of the system.
      target->item->is_library = false;
      for (unsigned i = 0; i < entry->count && entry->kind == PLACE_FUNCTION; i++)
        add_to(arena, in_front, target->item, target->markers->pdata[entry->first + i]);
      if (entry->kind != PLACE_FUNCTION)
        add_to(arena, reader->spec_bodies, cursor_key(target->item->cursor),
               arena_copy(arena, &(Placed){entry, target->markers}, sizeof(Placed)));
    }
  }
  FOR_EACH(const Unit, unit, units)
    insert_markers(reader, unit, in_front);
}

// --- Bodies ---

typedef struct {
  Reader *reader;
  const char *function, *where; // its name, and what tells it from others of that name
  GPtrArray *loops;             // Node
  GHashTable *labels;           // name to Node
} Body;

static bool is_counted_loop(const Node *node) {
  return node->kind == CXCursor_ForStmt || node->kind == CXCursor_WhileStmt ||
         (node->kind == CXCursor_DoStmt && !node_is_zero_literal(node->children[1]));
}

static void survey_node(const Body *body, Node *node) {
  Arena *arena = body->reader->arena;
  if (is_counted_loop(node) && !node->is_ghost) {
    list_add(body->loops, node);
    node->place =
        arena_printf(arena, "function %s loop %u%s", body->function, body->loops->len, body->where);
  } else if (node->kind == CXCursor_LabelStmt) {
    g_hash_table_insert(body->labels, (void *)node->name, node);
    node->place =
        arena_printf(arena, "function %s loop %s%s", body->function, node->name, body->where);
  }
  for (unsigned i = 0; i < node->count; i++)
    if (node->children[i])
      survey_node(body, node->children[i]);
}

static void insert_nodes(Reader *reader, const Placed *placed, Node *compound, unsigned index) {
  g_autoptr(GPtrArray) items = g_ptr_array_new();
  for (unsigned i = 0; i < compound->count; i++)
    list_add(items, compound->children[i]);
  for (unsigned i = 0; i < placed->entry->count; i++) {
    const Item *marker = placed->markers->pdata[placed->entry->first + i];
    g_ptr_array_insert(items, (int)(index + i),
                       node_read_annotation(reader, marker->cursor, marker->name));
  }
  node_adopt(reader->own, compound, (Node **)items->pdata, items->len);
}

// Entries for one place keep their order.
static unsigned past_earlier_entries(const Node *compound, unsigned index) {
  while (index < compound->count && compound->children[index]->marker &&
         compound->children[index]->marker->is_detached)
    index++;
  return index;
}

static void place_in_body(const Body *body, const Placed *placed, Diagnostics *diagnostics) {
  const SpecEntry *entry = placed->entry;
  Node *node = entry->label                      ? g_hash_table_lookup(body->labels, entry->label)
               : entry->loop <= body->loops->len ? body->loops->pdata[entry->loop - 1]
                                                 : NULL;
  if (!node && entry->label) {
    diagnostics_add(diagnostics, SEVERITY_ERROR, "spec", entry->heading, "'%s' has no label '%s'",
                    body->function, entry->label);
  } else if (!node) {
    diagnostics_add(diagnostics, SEVERITY_ERROR, "spec", entry->heading,
                    "'%s' has %u loop%s, so no loop %u", body->function, body->loops->len,
                    body->loops->len == 1 ? "" : "s", entry->loop);
  } else if (entry->kind == PLACE_LOOP) {
    insert_nodes(body->reader, placed, node->parent, node->index);
  } else if (entry->kind == PLACE_LABEL) {
    insert_nodes(body->reader, placed, node->parent,
                 past_earlier_entries(node->parent, node->index + 1));
  } else {
    Node *inside = node->children[node->kind == CXCursor_DoStmt ? 0 : node->count - 1];
    insert_nodes(body->reader, placed, inside, past_earlier_entries(inside, 0));
  }
}

void placement_place_nodes(Reader *reader, Cursor definition, Node *root,
                           Diagnostics *diagnostics) {
  if (!reader->spec || definition.kind != CXCursor_FunctionDecl)
    return;
  Arena *arena = reader->own;
  const SourceFile *file = reader_name_range(reader, definition).file;
  bool is_static = cursor_linkage(definition) == CXLinkage_Internal;
  Body body = {reader, cursor_spelling(definition),
               is_static && file ? arena_printf(arena, " in %s", source_base_name(file)) : "",
               arena_list(arena), arena_string_map(arena)};
  survey_node(&body, root);
  // What goes before a loop goes in last, so that nothing comes between the two.
  const GPtrArray *entries = g_hash_table_lookup(reader->spec_bodies, cursor_key(definition));
  for (unsigned is_before_loop = 0; is_before_loop < 2; is_before_loop++)
    FOR_EACH(const Placed, placed, entries)
      if ((placed->entry->kind == PLACE_LOOP) == is_before_loop)
        place_in_body(&body, placed, diagnostics);
}
