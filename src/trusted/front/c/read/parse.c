// Has clang parse a unit, with the headers that hold annotations rewritten.
#include "base/pool.h"
#include "base/threads.h"
#include "front/c/build/gcc.h"
#include "front/c/build/target.h"
#include "front/c/read/clauses.h"
#include "front/c/read/dates.h"
#include "front/c/read/ignored.h"
#include "front/c/read/node.h"
#include "front/c/read/placement.h"
#include "front/c/read/reader_state.h"
#include "front/common/input.h"

#include <string.h>

#define VIRTUAL_DIRECTORY "/<proviso>"

#define SPEC_PATH VIRTUAL_DIRECTORY "/spec.h"

// Whether a function may end with no value is checked later. Clang would build a graph of each.
#define CHEAP_WARNINGS "-Wno-return-type", "-Wreturn-mismatch"

static const char prelude_path[] = VIRTUAL_DIRECTORY "/prelude.h";
static const char prelude[] =
    "#pragma clang system_header\n" MARKER_MACROS FLOAT_HARDWARE_MACROS
    "void __proviso_target(char, signed char, unsigned char, short, unsigned short, int, unsigned,"
    " long, unsigned long, long long, unsigned long long, _Bool, float, double, long double,"
    " char (*)[1 + __PROVISO_WIDE + 2 * __PROVISO_WIDE_IN_GCC + 4 * __PROVISO_FUSES"
    " + 8 * __LDBL_MANT_DIG__],"
    " char (*)[1 + (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)]);\n"
    "void __proviso_assert(_Bool), __proviso_removed_assert(void);\n";
static const char assert_header[] = "#undef assert\n"
                                    "#ifdef NDEBUG\n"
                                    "#define assert(...) __proviso_removed_assert()\n"
                                    "#else\n"
                                    "#define assert(...) __proviso_assert((__VA_ARGS__))\n"
                                    "#endif\n"
                                    "#undef static_assert\n"
                                    "#if __STDC_VERSION__ < 202311L\n"
                                    "#define static_assert _Static_assert\n"
                                    "#endif\n";

// A plain global, so that contracts can name it.
static const char errno_header[] = "#include_next <errno.h>\n"
                                   "#undef errno\n"
                                   "extern int errno;\n"
                                   "#define errno errno\n";

// With optimisation on, glibc would put bodies and checked variants in place of our contracts.
static const char features_header[] = "#if __has_include_next(<features.h>)\n"
                                      "#include_next <features.h>\n"
                                      "#endif\n"
                                      "#undef __USE_EXTERN_INLINES\n"
                                      "#undef __USE_FORTIFY_LEVEL\n"
                                      "#define __USE_FORTIFY_LEVEL 0\n";

// What clang refuses, and GCC 12 only warns of.
static const char *const old_c_warnings[] = {
    "implicit-function-declaration",       "implicit-int",    "int-conversion",
    "incompatible-function-pointer-types", "return-mismatch", NULL};

// How many units each thread parses before their trees are looked at.
enum { PARSES_PER_THREAD = 4 };

// One unit while it is parsed.
typedef struct {
  Reader *reader;
  Unit *unit;
  GPtrArray *given; // Rewritten: what clang gets from memory; the first is the unit's own
  bool is_stale;    // a header with annotations was read from the disk
  bool has_odd_main;
  const char *early_declarations; // of void functions that are called first; may be NULL
  bool is_refused;                // a file of it has an error, and must not reach clang
} Parse;

// The value of the flag at `index`, joined or apart, if it is `name`.
static const char *flag_value(const GPtrArray *flags, unsigned index, const char *name) {
  const char *flag = flags->pdata[index];
  if (!g_str_has_prefix(flag, name))
    return NULL;
  flag += strlen(name);
  return flag[0] || index + 1 == flags->len ? flag : flags->pdata[index + 1];
}

static bool give(Parse *parse, const char *path, bool is_library) {
  Rewritten *file = reader_load_file(parse->reader, path, is_library);
  if (!file || g_ptr_array_find(parse->given, file, NULL))
    return false;
  list_add(parse->given, file);
  return true;
}

static bool give_if_found(Parse *parse, const char *directory, const char *name) {
  g_autofree char *path =
      g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(directory, name, NULL);
  if (g_str_has_prefix(path, "/usr/include/") || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return false;
  give(parse, g_str_has_prefix(path, "./") ? path + 2 : path, parse->unit->source->is_library);
  return true;
}

// Guesses which headers will be included, to rewrite them in time. A wrong guess costs a parse.
static void give_likely_headers(Parse *parse) {
  const GPtrArray *flags = parse->unit->build->flags;
  for (unsigned i = 0; i < flags->len; i++)
    if (flag_value(flags, i, "-include"))
      give_if_found(parse, ".", flag_value(flags, i, "-include"));
  FOR_EACH(const Rewritten, file, parse->given) {
    g_autofree char *directory = g_path_get_dirname(file->source->path);
    FOR_EACH(const char, name, file->includes) {
      bool is_found = name[0] == '"' && give_if_found(parse, directory, name + 1);
      for (unsigned i = 0; !is_found && i < flags->len; i++)
        is_found = flag_value(flags, i, "-I") &&
                   give_if_found(parse, flag_value(flags, i, "-I"), name + 1);
    }
  }
}

static bool is_read_as_gcc(const Parse *parse, const SourceFile *source) {
  return parse->unit->build->is_gcc && !source->is_library;
}

static void check_inclusion(Parse *parse, Inclusion inclusion) {
  Reader *reader = parse->reader;
  const char *path = cfile_name(inclusion.file);
  if (g_str_has_prefix(path, VIRTUAL_DIRECTORY) || g_str_has_prefix(path, PROVISO_CLANG_HEADERS))
    return;
  if (inclusion.is_system && g_str_has_prefix(path, "/usr/"))
    return;
  if (give(parse, path, inclusion.is_system || parse->unit->source->is_library)) {
    const Rewritten *given = reader_known_file(reader, path);
    const SourceFile *source = given->source;
    parse->is_stale |= given->is_edited || may_hold_annotations(source->text, source->length) ||
                       input_overlay(reader->options->overlays, path) ||
                       (is_read_as_gcc(parse, source) && gcc_is_tested_in(source->text));
  }
  const Rewritten *file = reader_known_file(reader, path);
  if (file && !parse->unit->source->is_library && g_hash_table_add(reader->listed, file->source))
    list_add(reader->files, file->source);
}

static void request_tree(Parse *parse) {
  static const char *const always[] = {
      "-xc",           IGNORED_FLAGS,           "-fno-builtin", "-fbracket-depth=1000",
      "-D__PROVISO__", "-D__NO_CTYPE",          DATE_FLAGS,     "-U_FORTIFY_SOURCE",
      "-isystem",      VIRTUAL_DIRECTORY,       "-include",     prelude_path,
      "-resource-dir", PROVISO_CLANG_RESOURCES, CHEAP_WARNINGS};
  Arena *arena = arena_new();
  GPtrArray *arguments = arena_list(arena);
  for (unsigned i = 0; i < G_N_ELEMENTS(always); i++)
    list_add(arguments, always[i]);
  const Build *build = parse->unit->build;
  g_ptr_array_extend(arguments, build->arguments, NULL, NULL);
  for (const char *const *name = old_c_warnings; *name; name++)
    list_add(arguments, arena_printf(arena, "-Wno-error=%s", *name));
  // Only a freestanding main may have any parameters, but the headers must not see the difference.
  for (const char *const *flag =
           (const char *[]){"-ffreestanding", "-U__STDC_HOSTED__", "-D__STDC_HOSTED__", NULL};
       parse->has_odd_main && *flag; flag++)
    list_add(arguments, *flag);
  const Rewritten *spec = parse->unit->source->is_library ? NULL : parse->reader->spec_text;
  bool has_implication = false;
  FOR_EACH(const Rewritten, file, parse->given)
    has_implication |= file->has_implication;
  const char *const own[][2] = {
      {prelude_path, arena_printf(arena, "%s%s%s%s%s", prelude, cbmc_prelude,
                                  parse->early_declarations ? parse->early_declarations : "",
                                  has_implication ? IMPLICATION_MACRO : "", build->prelude)},
      {VIRTUAL_DIRECTORY "/assert.h", assert_header},
      {VIRTUAL_DIRECTORY "/errno.h", errno_header},
      {VIRTUAL_DIRECTORY "/features.h", features_header},
      {VIRTUAL_DIRECTORY "/stdint.h", target_stdint_header},
      {SPEC_PATH, spec ? spec->text : ""}};
  struct CXUnsavedFile *files =
      ARENA_ARRAY(arena, struct CXUnsavedFile, parse->given->len + G_N_ELEMENTS(own));
  unsigned count = 0;
  FOR_EACH(const Rewritten, file, parse->given) {
    const char *path = file->source->path;
    files[count++] = (struct CXUnsavedFile){
        strchr("-@", path[0]) ? arena_printf(arena, "./%s", path) : path,
        is_read_as_gcc(parse, file->source) ? gcc_rename_tests(arena, file->text) : file->text,
        file->length};
  }
  if (spec) {
    files[0].Contents =
        arena_printf(arena, "%s\n\n#include \"" SPEC_PATH "\"\n", files[0].Contents);
    files[0].Length = strlen(files[0].Contents);
  }
  for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
    files[count++] = (struct CXUnsavedFile){own[i][0], own[i][1], strlen(own[i][1])};
  parse->unit->tree = forest_add(parse->reader->forest, &(ParseRequest){arguments, files, count});
  arena_free(arena);
}

static void report_flags(const Parse *parse) {
  g_autoptr(GPtrArray) words = g_ptr_array_copy(parse->unit->build->arguments, NULL, NULL);
  list_add(words, NULL);
  g_autofree char *flags = g_strjoinv(" ", (char **)words->pdata);
  diagnostics_add(
      parse->reader->diagnostics, SEVERITY_ERROR, "input", (Range){parse->unit->source, 0, 0},
      "clang cannot read this file with the flags '%s'; check the target and standard", flags);
}

static void report(const Parse *parse, const ClangDiagnostic *diagnostic) {
  Reader *reader = parse->reader;
  Location location = diagnostic->location;
  FilePlace place = location_in_file(location);
  const Rewritten *file = reader_file_of(reader, place.file);
  const Marker *marker = file ? rewritten_marker_at(file, place.offset) : NULL;
  const char *message = diagnostic->message;
  if (parse->unit->build->is_gcc && gcc_explain(message))
    message = gcc_explain(message);
  else if (marker && marker->error)
    message = marker->error;
  else if (marker && !strstr(message, "macro"))
    message = "an annotation must stand between whole statements or declarations; is something "
              "missing before it?";
  diagnostics_add(reader->diagnostics, SEVERITY_ERROR,
                  strstr(message, "nesting level exceeded") ? "limit" : "syntax",
                  marker ? marker->annotation.comment
                         : reader_range(reader, (Span){location, location}),
                  "%s", message);
}

static void read_target(Parse *parse, Cursor probe) {
  Arena *arena = parse->reader->own;
  int count = cursor_argument_count(probe);
  ClangType *types = ARENA_ARRAY(arena, ClangType, count);
  for (int i = 0; i < count; i++) {
    types[i] = cursor_type(cursor_argument(probe, i));
    g_hash_table_insert(parse->unit->basic_types, (void *)ctype_spelling(types[i]), &types[i]);
  }
  Target *target = &parse->unit->target;
  target->pointer_size = ctype_size(types[count - 1]);
  target->big_endian = ctype_length(ctype_pointee(types[count - 1])) == 2;
  target->is_host = !parse->unit->build->is_cross && target->pointer_size == sizeof(void *);
  long long floats = ctype_length(ctype_pointee(types[count - 2])) - 1;
  parse->unit->floats = (FloatHardware){floats & 1, floats & 2, floats & 4, (unsigned)floats / 8};
}

// Frees `declarations`.
static GPtrArray *items_of(Reader *reader, const Unit *unit, GArray *declarations) {
  GPtrArray *items = arena_list(reader->own);
  for (unsigned i = 0; i < declarations->len; i++) {
    Declaration each = g_array_index(declarations, Declaration, i);
    Item item = {each.cursor, cursor_spelling(each.cursor),
                 unit->source->is_library || location_is_in_system(cursor_location(each.cursor)),
                 each.position};
    list_add(items, arena_copy(reader->own, &item, sizeof item));
  }
  g_array_unref(declarations);
  return items;
}

GPtrArray *reader_all_items(Reader *reader, const Unit *unit) {
  if (!unit->has_background)
    return unit->items;
  GPtrArray *items = g_hash_table_lookup(reader->all_items, unit->tree);
  items = items ? items : items_of(reader, unit, tree_declarations(unit->tree));
  g_hash_table_insert(reader->all_items, unit->tree, items);
  return items;
}

// A spec file may give a contract to anything in the background.
static void collect_items(Parse *parse) {
  Unit *unit = parse->unit;
  unit->has_background = !parse->reader->spec || unit->source->is_library;
  unit->items = items_of(parse->reader, unit,
                         (unit->has_background ? tree_foreground : tree_declarations)(unit->tree));
  g_autoptr(GArray) probes = tree_background(unit->tree, "__proviso_target");
  read_target(parse, g_array_index(probes, Declaration, 0).cursor);
}

static const Build *build_of(Reader *reader, SourceFile *source, const Unit *like) {
  if (like)
    return build_for_library(reader->own, like->build);
  const FrontOptions *options = reader->options;
  const Build *build =
      options->builds
          ? g_hash_table_lookup(options->builds, input_real_path(reader->own, source->path))
          : NULL;
  if (options->builds && !build)
    diagnostics_add(reader->diagnostics, SEVERITY_WARNING, "input", (Range){source, 0, 0},
                    "this file is not in the compilation database, so it gets no flags from it");
  build = build ? build : build_new(reader->arena, NULL, options);
  source->flags = build->flags;
  return build;
}

static void announce(const Reader *reader, const SourceFile *source) {
  if (reader->options->on_file)
    reader->options->on_file(source->path, reader->options->data);
}

static Parse *begin_parse(Reader *reader, SourceFile *source, const Unit *like) {
  announce(reader, source);
  Unit *unit = ARENA_NEW(reader->own, Unit);
  *unit = (Unit){.build = build_of(reader, source, like),
                 .source = source,
                 .basic_types = arena_string_map(reader->own)};
  Parse *parse = ARENA_NEW(reader->own, Parse);
  *parse = (Parse){reader, unit, .given = arena_list(reader->own)};
  unsigned errors = reader->diagnostics->error_count;
  if (!reader->is_refused) {
    const Rewritten *file = reader_known_file(reader, source->path);
    list_add(parse->given, file ? file : reader_add_file(reader, source));
    give_likely_headers(parse);
  }
  parse->is_refused = reader->is_refused || reader->diagnostics->error_count > errors;
  if (!parse->is_refused)
    request_tree(parse);
  return parse;
}

// Changes nothing but the tree, so that several may run at once.
static void run_first_clang(size_t index, void *parses) {
  Parse *parse = ((Parse **)parses)[index];
  if (!parse->is_refused)
    forest_parse(parse->unit->tree);
}

static bool refuses_main(Tree *tree) {
  g_autoptr(GArray) found = tree_diagnostics(tree);
  for (unsigned i = 0; i < found->len; i++) {
    const ClangDiagnostic *diagnostic = &g_array_index(found, ClangDiagnostic, i);
    if (diagnostic->is_error && strstr(diagnostic->message, " 'main'"))
      return true;
  }
  return false;
}

static bool follows_void(Location location) {
  FilePlace place = location_in_file(location);
  const char *text = place.file ? cfile_text(place.file) : NULL;
  size_t end = text ? place.offset : 0, length = strlen("void");
  while (end > 0 && g_ascii_isspace(text[end - 1]))
    end--;
  return end >= length && strncmp(text + end - length, "void", length) == 0;
}

// GCC 12 lets a function that was declared by a call turn out to be void. NULL if there is none.
static const char *declarations_to_add(const Parse *parse) {
  static const char conflict[] = "conflicting types for ";
  Arena *arena = parse->reader->own;
  const char *declarations = NULL;
  g_autoptr(GArray) found = tree_diagnostics(parse->unit->tree);
  const ClangDiagnostic *all = (const ClangDiagnostic *)found->data;
  for (unsigned i = 0; i < found->len; i++) {
    if (!g_str_has_prefix(all[i].message, conflict) || !follows_void(all[i].location))
      continue;
    const char *quoted = all[i].message + strlen(conflict);
    unsigned call = 0;
    while (call < i && !(g_str_equal(all[call].option, "-Wimplicit-function-declaration") &&
                         strstr(all[call].message, quoted)))
      call++;
    if (call == i)
      continue;
    const char *name = arena_printf(arena, "%.*s", (int)strcspn(quoted + 1, "'"), quoted + 1);
    declarations = arena_printf(arena, "%svoid %s();\n", declarations ? declarations : "", name);
    diagnostics_add(parse->reader->diagnostics, SEVERITY_WARNING, "old-c",
                    reader_range(parse->reader, (Span){all[call].location, all[call].location}),
                    "'%s' is called before it is declared to return void", name);
  }
  return declarations;
}

static void warn_of_old_c(const Parse *parse, const ClangDiagnostic *diagnostic) {
  Reader *reader = parse->reader;
  Location location = diagnostic->location;
  const char *option = diagnostic->option;
  if (g_str_has_prefix(option, "-W") && g_strv_contains(old_c_warnings, option + strlen("-W")) &&
      !parse->unit->source->is_library && !location_is_in_system(location))
    diagnostics_add(reader->diagnostics, SEVERITY_WARNING, "old-c",
                    reader_range(reader, (Span){location, location}), "%s", diagnostic->message);
}

// Parses again until no header with annotations comes from the disk. False after an error.
static bool settle_headers(Parse *parse) {
  const Diagnostics *diagnostics = parse->reader->diagnostics;
  unsigned errors = diagnostics->error_count;
  const Unit *unit = parse->unit;
  while (forest_accept(unit->tree)) {
    parse->is_stale = !parse->has_odd_main && refuses_main(unit->tree);
    parse->has_odd_main |= parse->is_stale;
    if (!parse->early_declarations) {
      parse->early_declarations = declarations_to_add(parse);
      parse->is_stale |= parse->early_declarations != NULL;
    }
    g_autoptr(GArray) inclusions = tree_inclusions(unit->tree);
    for (unsigned i = 0; i < inclusions->len; i++)
      check_inclusion(parse, g_array_index(inclusions, Inclusion, i));
    if (!parse->is_stale || diagnostics->error_count > errors)
      return !parse->is_stale;
    forest_close(unit->tree);
    request_tree(parse);
    forest_parse(unit->tree);
  }
  report_flags(parse);
  return false;
}

// Frama-C lets a ghost global start from the initial values of others. Clang keeps the initialiser.
static bool is_about_ghost_initializer(const Parse *parse, const ClangDiagnostic *diagnostic) {
  return reader_is_ghost(parse->reader, diagnostic->location) &&
         g_str_equal(diagnostic->message, "initializer element is not a compile-time constant");
}

static const Unit *end_parse(Parse *parse) {
  Reader *reader = parse->reader;
  announce(reader, parse->unit->source);
  unsigned errors = reader->diagnostics->error_count;
  if (parse->is_refused || !settle_headers(parse))
    return NULL;
  g_autoptr(GArray) found = tree_diagnostics(parse->unit->tree);
  bool has_errors = reader->diagnostics->error_count > errors;
  for (unsigned i = 0; i < found->len; i++) {
    const ClangDiagnostic *diagnostic = &g_array_index(found, ClangDiagnostic, i);
    if (diagnostic->is_error && !is_about_ghost_initializer(parse, diagnostic)) {
      report(parse, diagnostic);
      has_errors = true;
    } else {
      warn_of_old_c(parse, diagnostic);
    }
  }
  if (has_errors)
    return NULL;
  collect_items(parse);
  return parse->unit;
}

const Unit *reader_parse(Reader *reader, SourceFile *source, const Unit *like) {
  Parse *parse = begin_parse(reader, source, like);
  run_first_clang(0, (void *)&parse);
  return end_parse(parse);
}

static void make_room(const Parse *parse, Rehearsal *rehearse, void *data) {
  Reader *reader = parse->reader;
  if (parse->is_refused || !forest_is_crowded(parse->unit->tree))
    return;
  if (!reader->diagnostics->error_count) {
    reader->nodes = arena_new();
    rehearse(parse->unit, reader->nodes, data);
    arena_free(reader->nodes);
    reader->nodes = reader->own;
  }
  forest_close(parse->unit->tree);
}

// While clang parses the units that have changed, this thread reads the others into nodes.
static void parse_together(Reader *reader, const GPtrArray *parses, bool may_read_ahead) {
  g_autoptr(GPtrArray) changed = g_ptr_array_new();
  g_autoptr(GPtrArray) recalled = g_ptr_array_new();
  FOR_EACH(Parse, parse, parses)
    if (!parse->is_refused)
      list_add(forest_is_recalled(parse->unit->tree) ? recalled : changed, parse);
  if (!may_read_ahead || !recalled->len || !changed->len || changed->len >= pool_slot_count()) {
    threads_run(parses->len, run_first_clang, parses->pdata);
    return;
  }
  Threads *parsing = threads_begin(changed->len, run_first_clang, changed->pdata);
  FOR_EACH(const Parse, parse, recalled) {
    forest_parse(parse->unit->tree);
    node_read_ahead(reader, parse->unit->tree);
  }
  g_hash_table_remove_all(reader->by_file); // not all headers may be known yet
  threads_finish(parsing);
}

GPtrArray *reader_parse_inputs(Reader *reader, Rehearsal *rehearse, void *data) {
  // A file that is named twice is read once.
  g_autoptr(GPtrArray) sources = g_ptr_array_copy(reader->files, NULL, NULL);
  placement_begin(reader, SPEC_PATH);
  // The file that crashed clang is found by reading all again in turn. Standard input is gone then.
  const char *const *paths = (const char *const *)reader->options->paths;
  bool is_in_turn = pool_slot_count() == 1 || (paths && g_strv_contains(paths, "-"));
  unsigned batch = is_in_turn ? 1 : PARSES_PER_THREAD * pool_slot_count();
  GPtrArray *units = arena_list(reader->own);
  while (units->len < sources->len) {
    g_autoptr(GPtrArray) together = g_ptr_array_new();
    for (unsigned i = units->len; i < sources->len && together->len < batch; i++)
      list_add(together, begin_parse(reader, sources->pdata[i], NULL));
    parse_together(reader, together, together->len == sources->len && !reader->spec);
    unsigned files = g_hash_table_size(reader->by_path);
    FOR_EACH(Parse, parse, together) {
      list_add(units, end_parse(parse));
      make_room(parse, rehearse, data);
    }
    // Nodes may have places in the headers that have turned up since.
    if (g_hash_table_size(reader->by_path) != files)
      g_hash_table_remove_all(reader->read_ahead);
  }
  placement_place_items(reader, units);
  return units;
}
