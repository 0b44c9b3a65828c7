#include "front/c/link/promises.h"

#include "front/c/link/symbols.h"
#include "front/c/link/types.h"
#include "front/c/read/attributes.h"

#include <string.h>

// The last bit stands for all later parameters too.
static uint64_t parameter_bit(uint64_t index) {
  return UINT64_C(1) << MIN(index, 63);
}

static Promises *own_promises(Loader *loader, Cursor declaration) {
  Function *function = c_function_of(loader, declaration);
  Promises *all = g_hash_table_lookup(loader->promises, function);
  if (!all) {
    all = ARENA_NEW(loader->arena, Promises);
    *all = (Promises){.results = arena_list(loader->arena), .arrays = arena_list(loader->arena)};
    g_hash_table_insert(loader->promises, function, all);
  }
  return all;
}

static int64_t literal_value(const char *text) {
  char *end;
  int64_t value = g_ascii_strtoll(text + strspn(text, " ("), &end, 10);
  return end[strspn(end, "UL)")] ? -1 : value;
}

static bool is_in_system(Cursor cursor) {
  return location_is_in_system(cursor_location(cursor));
}

static void note_result(Loader *loader, Cursor declaration, const Attribute *attribute) {
  g_auto(GStrv) parts = g_strsplit(attribute->arguments, ",", 2);
  ResultPromise promise = {attribute->name,
                           {parts[0] ? literal_value(parts[0]) : -1,
                            parts[0] && parts[1] ? literal_value(parts[1]) : 0}};
  GPtrArray *results = own_promises(loader, declaration)->results;
  FOR_EACH(const ResultPromise, known, results) {
    if (strcmp(known->name, promise.name) == 0 && known->arguments[0] == promise.arguments[0] &&
        known->arguments[1] == promise.arguments[1])
      return;
  }
  list_add(results, arena_copy(loader->arena, &promise, sizeof promise));
}

// `marked` has the parameters that carry `nonnull` themselves.
static void note_arguments(Loader *loader, Cursor declaration, uint64_t marked) {
  uint64_t nonnull = marked;
  int bare = 0;
  FOR_EACH(const Attribute, attribute, printed_attributes(loader->arena, declaration, false)) {
    if (g_str_has_prefix(attribute->name, "alloc_") ||
        strcmp(attribute->name, "assume_aligned") == 0) {
      if (!is_in_system(declaration))
        note_result(loader, declaration, attribute);
    } else if (strcmp(attribute->name, "nonnull") == 0) {
      g_auto(GStrv) positions = g_strsplit(attribute->arguments, ",", 0);
      bare += !positions[0];
      for (char **position = positions; *position; position++)
        nonnull |= parameter_bit(literal_value(*position) - 1);
    }
  }
  Promises *all = own_promises(loader, declaration);
  // With no list it covers every parameter, unless it stands on one of them.
  *(is_in_system(declaration) ? &all->nonnull_in_system : &all->nonnull) |=
      bare > __builtin_popcountll(marked) ? UINT64_MAX : nonnull;
}

static void note_array(Loader *loader, Cursor declaration, unsigned index) {
  ClangType type = cursor_type(cursor_argument(declaration, index));
  if (!is_array_type(ctype_canonical(type)) ||
      !g_regex_match_simple("\\[[a-z_ ]*\\bstatic ", ctype_spelling(type), G_REGEX_RAW, 0))
    return;
  Promises *all = own_promises(loader, declaration);
  all->nonnull |= parameter_bit(index);
  FOR_EACH(const ArrayPromise, known, all->arrays) {
    if (known->index == index && cursor_key(known->declaration) == cursor_key(declaration))
      return;
  }
  ArrayPromise promise = {declaration, index, NULL};
  list_add(all->arrays, arena_copy(loader->arena, &promise, sizeof promise));
}

static unsigned flags_of(const Attribute *attribute) {
  static const struct {
    const char *name;
    unsigned flags;
    bool counts_in_system; // an allocator that replaces the system's is compiled with care
  } rows[] = {{"returns_nonnull", PROMISES_NONNULL_RESULT, false},
              {"malloc", PROMISES_NEW_RESULT, false},
              {"leaf", PROMISES_LEAF, false},
              {"interrupt", PROMISES_TO_INTERRUPT, true},
              {"signal", PROMISES_TO_INTERRUPT, true},
              {"pure", PROMISES_NO_WRITES, true},
              {"const", PROMISES_NO_WRITES | PROMISES_NO_READS, true}};
  for (unsigned i = 0; i < G_N_ELEMENTS(rows); i++)
    if (strcmp(rows[i].name, attribute->name) == 0 &&
        (rows[i].counts_in_system || !is_in_system(attribute->cursor)))
      return rows[i].flags;
  return 0;
}

void note_promises(Loader *loader, Cursor declaration) {
  static const char *const with_arguments[] = {"nonnull", "alloc_size", "alloc_align",
                                               "assume_aligned", NULL};
  bool is_noreturn = c_is_noreturn_type(cursor_type(declaration));
  bool has_arguments = false;
  FOR_EACH(const Attribute, attribute, attributes_of(loader->arena, declaration)) {
    is_noreturn |= strcmp(attribute->name, "noreturn") == 0;
    has_arguments |= g_strv_contains(with_arguments, attribute->name);
    if (flags_of(attribute))
      own_promises(loader, declaration)->flags |= flags_of(attribute);
  }
  if (is_noreturn)
    c_function_of(loader, declaration)->is_noreturn = true;
  uint64_t marked = 0;
  for (int i = 0; i < cursor_argument_count(declaration); i++) {
    note_array(loader, declaration, i);
    if (c_has_attribute(loader->arena, cursor_argument(declaration, i), "nonnull"))
      marked |= parameter_bit(i);
  }
  if (has_arguments || marked)
    note_arguments(loader, declaration, marked);
}

const Promises *promises_of(const Loader *loader, const Function *function) {
  static const Promises none;
  const Promises *promises = g_hash_table_lookup(loader->promises, function);
  return promises ? promises : &none;
}

bool is_nonnull(Loader *loader, const Function *function, unsigned index) {
  const Promises *promises = promises_of(loader, function);
  uint64_t parameters = promises->nonnull;
  if (!function->body && !function->contract)
    parameters |= promises->nonnull_in_system;
  return parameters & parameter_bit(index);
}
