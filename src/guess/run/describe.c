// Inputs as people read them: a list of lvalues, and a summary on one line.
#include "core/streams.h"
#include "run/chains.h"

#include <string.h>

enum { MOST_ELEMENTS_SHOWN = 32, MOST_CELLS_LISTED = 256, LONGEST_SUMMARY = 160 };

typedef struct {
  Arena *arena;
  const Inputs *inputs;
  Names *names;
  GPtrArray *items; // NamedValue
  GPtrArray *drawings;
  GHashTable *drawn; // a set of InputBlock
  bool is_summary;
  bool is_terse;       // a summary with no cell or member that is zero
  unsigned zero_count; // of those
} Description;

static bool is_shown(const Variable *variable) {
  return variable->kind != VARIABLE_TEMPORARY && variable->name &&
         !variable_is_streams_mark(variable) &&
         !(variable->range.file && variable->range.file->is_library &&
           variable->kind != VARIABLE_GLOBAL);
}

static const char *in_state(const Description *description, const char *name, unsigned state) {
  return state ? arena_printf(description->arena, "%s in state %u", name, state + 1) : name;
}

static const char *block_note(const Description *description, const BlockName *name) {
  const InputBlock *block = name->datum->block;
  int64_t offset = name->datum->offset, size = (int64_t)MAX(name->element->size, 1);
  int64_t room = (int64_t)block->size - offset, count = room / size;
  if (block_is_function(block))
    return "a function outside these files";
  if (block->is_dead)
    return "a dangling pointer";
  if (offset != 0)
    return arena_printf(description->arena,
                        "a pointer to byte %" G_GINT64_FORMAT
                        " of an object of size %" G_GUINT64_FORMAT,
                        offset, block->size);
  if (room == 0)
    return "a pointer to no elements";
  if (count == 0)
    return arena_printf(description->arena, "a pointer to only %" G_GINT64_FORMAT " byte%s", room,
                        room == 1 ? "" : "s");
  return arena_printf(description->arena, "a pointer to %" G_GINT64_FORMAT " %selement%s", count,
                      block->read_only ? "read-only " : "", count == 1 ? "" : "s");
}

static const BlockName *named_by(const Description *description, const Datum *datum) {
  const BlockName *name = datum->block ? names_block(description->names, datum->block) : NULL;
  return name && name->datum == datum ? name : NULL;
}

static bool is_short_array(const BlockName *name) {
  const Type *element = name->element;
  uint64_t size = name->datum->block->size;
  return name->is_array && name->datum->offset == 0 &&
         (element->kind == TYPE_INT || element->kind == TYPE_FLOAT) && size >= element->size &&
         size / element->size <= MOST_ELEMENTS_SHOWN;
}

static bool is_all_zero(const InputBlock *block) {
  FOR_EACH(const InputCell, cell, block->cells)
    if (!datum_is_zero(cell->value))
      return false;
  return true;
}

static bool is_left_out(Description *description, const Datum *part) {
  bool is_out = description->is_terse && datum_is_zero(part);
  description->zero_count += is_out;
  return is_out;
}

static void describe_datum(Description *description, const char *name, const Datum *datum) {
  Arena *arena = description->arena;
  const Type *type = datum->type;
  const BlockName *target = named_by(description, datum);
  const Drawing *drawing = target && description->is_summary
                               ? drawing_of(arena, description->names, datum, description->drawn)
                               : NULL;
  if (drawing) {
    list_add(description->drawings, drawing);
    named_value_add(arena, description->items, drawing_print(arena, drawing), NULL);
    return;
  }
  if (target) {
    const InputBlock *block = datum->block;
    // Its cells say enough, unless something is odd about it.
    if ((block->cells->len == 0 && !(description->is_summary && is_short_array(target))) ||
        (description->is_terse && is_all_zero(block)) || block->is_dead || block->read_only ||
        datum->offset < 0 || datum->offset + target->element->size > block->size)
      named_value_add(arena, description->items, name,
                      description->is_summary && target->is_array && !block->is_dead &&
                              block->size == 0 && block->cells->len == 0
                          ? "{}"
                          : block_note(description, target));
    return;
  }
  if (!datum->members || type->kind == TYPE_LIST || type->is_union ||
      (description->is_summary && !description->is_terse)) {
    named_value_add(arena, description->items, name, names_value(description->names, datum));
    return;
  }
  for (unsigned i = 0; i < MIN(datum->members->len, MOST_CELLS_LISTED); i++) {
    const char *field = type->kind == TYPE_STRUCT ? type_field(type, i)->name : NULL;
    const char *inner = field ? arena_printf(arena, "%s.%s", name, field) : name;
    if (type->kind == TYPE_ARRAY)
      inner = arena_printf(arena, "%s[%u]", name, i);
    if (type->kind == TYPE_MAP)
      inner = arena_printf(arena, "%s[%s]", name,
                           names_value(description->names, datum->keys->pdata[i]));
    if (!is_left_out(description, datum->members->pdata[i]))
      describe_datum(description, inner, datum->members->pdata[i]);
  }
}

static int compare_cells(const void *a, const void *b) {
  const InputCell *x = *(const InputCell *const *)a, *y = *(const InputCell *const *)b;
  if (x->state != y->state)
    return x->state < y->state ? -1 : 1;
  return (x->offset > y->offset) - (x->offset < y->offset);
}

static void append_character(GString *text, const Datum *datum, char quote) {
  int character = (int)(mpz_get_si(datum->integer) & UINT8_MAX);
  if (character == quote || character == '\\')
    g_string_append_printf(text, "\\%c", character);
  else if (g_ascii_isprint(character))
    g_string_append_c(text, (char)character);
  else
    g_string_append_printf(text, "\\%0*o", quote == '"' ? 3 : 1, character);
}

// As a string if that is what they are, else one by one.
static const char *print_characters(Arena *arena, const GPtrArray *values) {
  unsigned length = 0;
  while (length < values->len && mpz_sgn(((const Datum *)values->pdata[length])->integer) != 0)
    length++;
  bool is_string = length + 1 == values->len;
  g_autoptr(GString) text = g_string_new(NULL);
  for (unsigned i = 0; i + is_string < values->len; i++) {
    g_string_append(text, is_string || i == 0 ? "" : "', '");
    append_character(text, values->pdata[i], is_string ? '"' : '\'');
  }
  return arena_printf(arena, is_string ? "\"%s\"" : "{'%s'}", text->str);
}

// The cells as `name = {1, 2}` or `name = "ab"`, if they are a short array of numbers.
static bool summarize_array(Description *description, const InputBlock *block,
                            const GPtrArray *cells) {
  const BlockName *name = names_block(description->names, block);
  const Type *whole = block->variable ? block->variable->type : NULL;
  if (name ? !name->is_array || name->datum->offset != 0 : !whole || whole->kind != TYPE_ARRAY)
    return false;
  const Type *element = name ? name->element : whole->element;
  if ((element->kind != TYPE_INT && element->kind != TYPE_FLOAT) ||
      block->size / element->size > MOST_ELEMENTS_SHOWN || block->size < element->size)
    return false;
  Datum *array = datum_new(description->arena, type_array(description->arena, element, -1));
  for (uint64_t i = 0; i < block->size / element->size; i++)
    list_add(array->members, datum_new(description->arena, element));
  FOR_EACH(const InputCell, cell, cells) {
    uint64_t index = (uint64_t)cell->offset / element->size;
    if (cell->state || index >= array->members->len || cell->value->type->size != element->size ||
        cell->value->type->kind != element->kind || cell->offset % element->size != 0)
      return false;
    array->members->pdata[index] = (void *)cell->value;
  }
  named_value_add(description->arena, description->items,
                  name ? name->pointer : block->variable->name,
                  type_is_character(element) ? print_characters(description->arena, array->members)
                                             : names_value(description->names, array));
  return true;
}

static const char *cell_name(const Description *description, const InputBlock *block,
                             const InputCell *cell) {
  InputCell place = *cell;
  return names_place(description->names, block, &place, cell->value->type, NULL);
}

// How many cells from `first` on lie side by side and hold the same integer.
static unsigned run_length(const GPtrArray *cells, unsigned first) {
  const InputCell *start = cells->pdata[first];
  unsigned count = 1;
  for (; start->value->integer && first + count < cells->len; count++) {
    const InputCell *cell = cells->pdata[first + count];
    if (!cell->value->integer || mpz_cmp(cell->value->integer, start->value->integer) != 0 ||
        cell->state != start->state ||
        cell->offset != start->offset + (int64_t)(count * start->value->type->size))
      break;
  }
  return count;
}

// t[2 .. 9], or NULL if the two are not elements of one array.
static const char *run_name(Arena *arena, const char *first, const char *last) {
  const char *index = strrchr(first, '[');
  int prefix = index ? (int)(index + 1 - first) : 0;
  if (!index || !g_str_has_suffix(first, "]") || !g_str_has_suffix(last, "]") ||
      strncmp(first, last, prefix) != 0 || strchr(last + prefix, '['))
    return NULL;
  return arena_printf(arena, "%.*s .. %s", (int)strlen(first) - 1, first, last + prefix);
}

static void describe_block(Description *description, const InputBlock *block) {
  if (g_hash_table_contains(description->drawn, block))
    return;
  g_autoptr(GPtrArray) cells = g_ptr_array_new();
  g_ptr_array_extend(cells, block->cells, NULL, NULL);
  g_ptr_array_sort(cells, compare_cells);
  if ((cells->len == 0 && (block->variable || block->is_dead)) ||
      (description->is_summary && !description->is_terse &&
       summarize_array(description, block, cells)))
    return;
  for (unsigned i = cells->len; i-- > 0;)
    if (is_left_out(description, ((const InputCell *)cells->pdata[i])->value))
      g_ptr_array_remove_index(cells, i);
  unsigned limit = description->is_summary ? MOST_ELEMENTS_SHOWN / 2 : MOST_CELLS_LISTED;
  unsigned next = 0;
  for (unsigned shown = 0; next < cells->len && shown < limit; shown++) {
    const InputCell *cell = cells->pdata[next];
    const char *name = cell_name(description, block, cell);
    unsigned count = description->is_terse ? run_length(cells, next) : 1;
    const char *run = count > 2
                          ? run_name(description->arena, name,
                                     cell_name(description, block, cells->pdata[next + count - 1]))
                          : NULL;
    describe_datum(description, in_state(description, run ? run : name, cell->state), cell->value);
    next += run ? count : 1;
  }
  if (next < cells->len && description->is_summary)
    named_value_add(description->arena, description->items, "...", NULL);
}

static void describe_choices(Description *description) {
  GHashTable *counts = arena_string_map(description->arena);
  unsigned shown = 0, limit = description->is_summary ? MOST_ELEMENTS_SHOWN / 2 : MOST_CELLS_LISTED;
  FOR_EACH(const Choice, choice, description->inputs->choices) {
    if (choice_is_contract(choice))
      continue;
    FOR_EACH(const InputVariable, input, choice->variables) {
      if (is_shown(input->variable))
        describe_datum(description, input->variable->name, input->value);
    }
    // A recursion makes such a choice at each call, and most do not matter.
    bool is_idle = statement_chooses_order(choice->statement) && choice->value &&
                   datum_is_zero(choice->value) &&
                   g_hash_table_contains(counts, choice->statement->text);
    if (is_idle)
      g_hash_table_insert(counts, (void *)choice->statement->text,
                          (char *)g_hash_table_lookup(counts, choice->statement->text) + 1);
    if (!choice->value || is_idle || shown++ > limit)
      continue;
    const char *name = choice->statement->text ? choice->statement->text : "input";
    unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, name)) + 1;
    g_hash_table_insert(counts, (void *)name, GUINT_TO_POINTER(count));
    if (shown <= limit)
      describe_datum(description,
                     count > 1 ? arena_printf(description->arena, "%s #%u", name, count) : name,
                     choice->value);
    else if (description->is_summary)
      named_value_add(description->arena, description->items, "...", NULL);
  }
}

static void describe_cycle(const Description *description) {
  const char *text = NULL;
  FOR_EACH(const Datum, datum, description->inputs->cycle)
    text = arena_printf(description->arena, "%s%s, ", text ? text : "",
                        names_value(description->names, datum));
  if (text)
    named_value_add(description->arena, description->items, "each further nondet call",
                    description->inputs->cycle->len == 1
                        ? names_value(description->names, description->inputs->cycle->pdata[0])
                        : arena_printf(description->arena, "{%s...} in turn", text));
}

// Fills in the names and items.
static Description describe(Description description) {
  const Inputs *inputs = description.inputs;
  description.names = names_new(description.arena, inputs);
  description.items = arena_list(description.arena);
  description.drawings = arena_list(description.arena);
  description.drawn = arena_pointer_map(description.arena);
  g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
  FOR_EACH(const InputVariable, input, inputs->variables) {
    if (!is_shown(input->variable))
      continue;
    describe_datum(&description, in_state(&description, input->variable->name, input->state),
                   input->value);
    if (named_by(&description, input->value)) {
      g_hash_table_add(done, (void *)input->value->block);
      describe_block(&description, input->value->block);
    }
  }
  FOR_EACH(const InputBlock, block, names_order(description.names)) {
    if (!g_hash_table_contains(done, block))
      describe_block(&description, block);
  }
  describe_choices(&description);
  describe_cycle(&description);
  return description;
}

GPtrArray *inputs_list(Arena *arena, const Inputs *inputs) {
  return describe((Description){.arena = arena, .inputs = inputs}).items;
}

GPtrArray *inputs_drawings(Arena *arena, const Inputs *inputs) {
  return describe((Description){.arena = arena, .inputs = inputs, .is_summary = true}).drawings;
}

const char *named_values_print(Arena *arena, const GPtrArray *values) {
  g_autoptr(GString) text = g_string_new(NULL);
  FOR_EACH(const NamedValue, item, values) {
    g_string_append_printf(text, "%s%s", text->len ? ", " : "", item->name);
    if (item->value)
      g_string_append_printf(text, g_str_has_prefix(item->value, "a ") ? " is %s" : " = %s",
                             item->value);
  }
  return arena_strdup(arena, text->str);
}

const char *inputs_print(Arena *arena, const Inputs *inputs) {
  Description summary = {.arena = arena, .inputs = inputs, .is_summary = true};
  const char *whole = named_values_print(arena, describe(summary).items);
  if ((strlen(whole) <= LONGEST_SUMMARY && !strstr(whole, "...")) || strstr(whole, " -> {"))
    return whole;
  summary.is_terse = true;
  summary = describe(summary);
  const char *terse = named_values_print(arena, summary.items);
  if (strlen(terse) >= strlen(whole) && !strstr(whole, "..."))
    return whole;
  if (summary.zero_count == 0 || strstr(terse, "..."))
    return terse;
  return arena_printf(arena, "%s%sall other cells 0", terse, terse[0] ? ", " : "");
}

GPtrArray *choice_list(Arena *arena, const Inputs *inputs, const Choice *choice) {
  GPtrArray *values = arena_list(arena);
  Names *names = names_new(arena, inputs);
  FOR_EACH(const InputVariable, input, choice->variables) {
    if (is_shown(input->variable))
      named_value_add(arena, values, input->variable->name, names_value(names, input->value));
  }
  FOR_EACH(const InputWrite, write, choice->writes) {
    InputCell cell = write->cell;
    if (values->len < MOST_ELEMENTS_SHOWN)
      named_value_add(arena, values,
                      names_place(names, write->block, &cell, cell.value->type, NULL),
                      names_value(names, cell.value));
  }
  return values;
}
