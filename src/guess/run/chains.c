#include "run/chains.h"

#include <string.h>

enum { MOST_NODES_DRAWN = 24 };

static bool is_link(const Type *member, const Type *node) {
  return member->kind == TYPE_POINTER && member->element == node;
}

static bool is_whole_node(const BlockName *name) {
  const InputBlock *block = name->datum->block;
  bool is_whole = !name->is_array && name->datum->offset == 0 && !block->is_dead &&
                  !block->read_only && block->size >= name->element->size && block->cells->len > 0;
  FOR_EACH(const InputCell, cell, block->cells)
    is_whole &=
        cell->state == 0 && cell->offset >= 0 && (uint64_t)cell->offset < name->element->size;
  return is_whole;
}

static int by_offset(const void *a, const void *b) {
  const InputCell *x = *(const InputCell *const *)a, *y = *(const InputCell *const *)b;
  return (x->offset > y->offset) - (x->offset < y->offset);
}

static void draw_cell(Arena *arena, const Names *names, const BlockName *name, InputCell cell,
                      Drawing *drawing, GHashTable *drawn) {
  const Datum *value = cell.value;
  const char *place = names_place(names, name->datum->block, &cell, value->type, NULL);
  const char *member = g_strrstr(place, "->") ? g_strrstr(place, "->") + 2 : place;
  const char *text = names_value(names, value);
  const BlockName *target = value->block ? names_block(names, value->block) : NULL;
  // What it points to is described elsewhere, under this very name.
  text = target && target->datum == value ? "..." : text;
  if (!is_link(value->type, name->element)) {
    named_value_add(arena, drawing->values, member, text);
    return;
  }
  DrawnLink link = {member, drawing_of(arena, names, value, drawn), text};
  list_add(drawing->links, arena_copy(arena, &link, sizeof link));
}

const Drawing *drawing_of(Arena *arena, const Names *names, const Datum *pointer,
                          GHashTable *drawn) {
  const BlockName *name = pointer->block ? names_block(names, pointer->block) : NULL;
  if (!name || name->datum != pointer || name->element->is_union || !is_whole_node(name) ||
      g_hash_table_size(drawn) >= MOST_NODES_DRAWN)
    return NULL;
  unsigned links = 0;
  FOR_EACH(const Field, field, name->element->fields)
    links += is_link(field->type, name->element);
  if (links == 0 || !g_hash_table_add(drawn, (void *)pointer->block))
    return NULL;
  Drawing *drawing = ARENA_NEW(arena, Drawing);
  *drawing = (Drawing){name->pointer, arena_list(arena), arena_list(arena),
                       name->element->fields->len == links + 1, links == 1};
  g_autoptr(GPtrArray) cells = g_ptr_array_new();
  g_ptr_array_extend(cells, pointer->block->cells, NULL, NULL);
  g_ptr_array_sort(cells, by_offset);
  FOR_EACH(const InputCell, cell, cells)
    draw_cell(arena, names, name, *cell, drawing, drawn);
  return drawing;
}

static void print_node(GString *text, const Drawing *drawing);

static void print_link(GString *text, const DrawnLink *link) {
  if (link->node)
    print_node(text, link->node);
  else
    g_string_append(text, link->value);
}

// With several links in its type, each stands inside the braces, under its name.
static void print_node(GString *text, const Drawing *drawing) {
  g_string_append_c(text, '{');
  const char *joint = "";
  FOR_EACH(const NamedValue, item, drawing->values) {
    if (drawing->has_one_value && drawing->values->len == 1)
      g_string_append(text, item->value);
    else
      g_string_append_printf(text, "%s%s = %s", joint, item->name, item->value);
    joint = ", ";
  }
  FOR_EACH(const DrawnLink, link, drawing->has_one_link ? NULL : drawing->links) {
    g_string_append_printf(text, "%s%s -> ", joint, link->member);
    print_link(text, link);
    joint = ", ";
  }
  g_string_append_c(text, '}');
  FOR_EACH(const DrawnLink, link, drawing->has_one_link ? drawing->links : NULL) {
    g_string_append(text, " -> ");
    print_link(text, link);
  }
}

const char *drawing_print(Arena *arena, const Drawing *drawing) {
  g_autoptr(GString) text = g_string_new(drawing->name);
  g_string_append(text, " -> ");
  print_node(text, drawing);
  return arena_strdup(arena, text->str);
}
