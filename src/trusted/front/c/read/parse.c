// Has clang parse a unit, with the headers that hold annotations rewritten.
#include "base/pool.h"
#include "base/threads.h"
#include "front/c/build/gcc.h"
#include "front/c/build/target.h"
#include "front/c/read/clauses.h"
#include "front/c/read/ignored.h"
#include "front/c/read/placement.h"
#include "front/c/read/reader_state.h"
#include "front/common/input.h"

#include <string.h>

#define VIRTUAL_DIRECTORY "/<proviso>"

#define SPEC_PATH VIRTUAL_DIRECTORY "/spec.h"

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

// One unit while it is parsed.
typedef struct {
  Reader *reader;
  Unit *unit;
  CXIndex index; // its own, since threads may not share one
  CXTranslationUnit tree;
  GPtrArray *given; // Rewritten: what clang gets from memory; the first is the unit's own
  bool is_stale;    // a header with annotations was read from the disk
  bool has_odd_main;
  bool is_refused; // a file of it has an error, and must not reach clang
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
  Rewritten *file = reader_load_file(parse->reader, path, true, is_library);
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

static void check_inclusion(CXFile handle, CXSourceLocation *stack, unsigned depth, void *data) {
  (void)stack;
  Parse *parse = data;
  Reader *reader = parse->reader;
  const char *path = take_string(reader->own, clang_getFileName(handle));
  if (g_str_has_prefix(path, VIRTUAL_DIRECTORY) || g_str_has_prefix(path, PROVISO_CLANG_HEADERS))
    return;
  bool is_system =
      depth && clang_Location_isInSystemHeader(clang_getLocationForOffset(parse->tree, handle, 0));
  if (is_system && g_str_has_prefix(path, "/usr/"))
    return;
  if (give(parse, path, is_system || parse->unit->source->is_library)) {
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

// Changes nothing but the tree, so that several may run at once.
static void run_clang(Parse *parse) {
  static const char *const always[] = {"-xc",
                                       IGNORED_FLAGS,
                                       "-fno-builtin",
                                       "-fbracket-depth=1000",
                                       "-D__PROVISO__",
                                       "-D__NO_CTYPE",
                                       "-U_FORTIFY_SOURCE",
                                       "-isystem",
                                       VIRTUAL_DIRECTORY,
                                       "-include",
                                       prelude_path,
                                       "-resource-dir",
                                       PROVISO_CLANG_RESOURCES};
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
      {prelude_path, arena_printf(arena, "%s%s%s%s", prelude, cbmc_prelude,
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
  clang_disposeTranslationUnit(parse->tree);
  if (clang_parseTranslationUnit2(parse->index, files[0].Filename,
                                  (const char *const *)arguments->pdata, (int)arguments->len, files,
                                  count, CXTranslationUnit_VisitImplicitAttributes,
                                  &parse->tree) != CXError_Success)
    parse->tree = NULL;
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

static void report(const Parse *parse, CXDiagnostic diagnostic) {
  Reader *reader = parse->reader;
  CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
  CXFile handle;
  unsigned offset;
  clang_getFileLocation(location, &handle, NULL, NULL, &offset);
  const Rewritten *file = reader_file_of(reader, handle);
  const Marker *marker = file ? rewritten_marker_at(file, offset) : NULL;
  const char *message = take_string(reader->own, clang_getDiagnosticSpelling(diagnostic));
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
                         : reader_range(reader, clang_getRange(location, location)),
                  "%s", message);
}

static void read_target(Parse *parse, CXCursor probe) {
  Arena *arena = parse->reader->own;
  int count = clang_Cursor_getNumArguments(probe);
  CXType *types = ARENA_ARRAY(arena, CXType, count);
  for (int i = 0; i < count; i++) {
    types[i] = clang_getCursorType(clang_Cursor_getArgument(probe, i));
    g_hash_table_insert(parse->unit->basic_types,
                        (void *)take_string(arena, clang_getTypeSpelling(types[i])), &types[i]);
  }
  Target *target = &parse->unit->target;
  target->pointer_size = clang_Type_getSizeOf(types[count - 1]);
  target->big_endian = clang_getArraySize(clang_getPointeeType(types[count - 1])) == 2;
  target->is_host = !parse->unit->build->is_cross && target->pointer_size == sizeof(void *);
  long long floats = clang_getArraySize(clang_getPointeeType(types[count - 2])) - 1;
  parse->unit->floats = (FloatHardware){floats & 1, floats & 2, floats & 4, (unsigned)floats / 8};
}

static enum CXChildVisitResult collect_item(CXCursor cursor, CXCursor parent, void *data) {
  (void)parent;
  Parse *parse = data;
  Item *item = ARENA_NEW(parse->reader->own, Item);
  *item = (Item){cursor, take_string(parse->reader->own, clang_getCursorSpelling(cursor)),
                 parse->unit->source->is_library ||
                     clang_Location_isInSystemHeader(clang_getCursorLocation(cursor))};
  if (!parse->unit->target.pointer_size && strcmp(item->name, "__proviso_target") == 0)
    read_target(parse, cursor);
  else
    list_add(parse->unit->items, item);
  return CXChildVisit_Continue;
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

static void dispose(void *data) {
  const Parse *parse = data;
  clang_disposeTranslationUnit(parse->tree);
  clang_disposeIndex(parse->index);
}

static Parse *begin_parse(Reader *reader, SourceFile *source, const Unit *like) {
  announce(reader, source);
  Unit *unit = ARENA_NEW(reader->own, Unit);
  *unit = (Unit){.items = arena_list(reader->own),
                 .build = build_of(reader, source, like),
                 .source = source,
                 .basic_types = arena_string_map(reader->own)};
  Parse *parse = ARENA_NEW(reader->own, Parse);
  *parse = (Parse){reader, unit, clang_createIndex(0, 0), .given = arena_list(reader->own)};
  arena_own(reader->own, parse, dispose);
  unsigned errors = reader->diagnostics->error_count;
  if (!reader->is_refused) {
    const Rewritten *file = reader_known_file(reader, source->path);
    list_add(parse->given, file ? file : reader_add_file(reader, source, true));
    give_likely_headers(parse);
  }
  parse->is_refused = reader->is_refused || reader->diagnostics->error_count > errors;
  return parse;
}

static void run_first_clang(size_t index, void *parses) {
  Parse *parse = ((Parse **)parses)[index];
  if (!parse->is_refused)
    run_clang(parse);
}

static bool refuses_main(CXTranslationUnit tree, Arena *arena) {
  CXDiagnosticSet found = clang_getDiagnosticSetFromTU(tree);
  for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(found); i++) {
    CXDiagnostic diagnostic = clang_getDiagnosticInSet(found, i);
    if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error &&
        strstr(take_string(arena, clang_getDiagnosticSpelling(diagnostic)), " 'main'"))
      return true;
  }
  return false;
}

static void warn_of_old_c(const Parse *parse, CXDiagnostic diagnostic) {
  Reader *reader = parse->reader;
  CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
  const char *option = take_string(reader->own, clang_getDiagnosticOption(diagnostic, NULL));
  if (g_str_has_prefix(option, "-W") && g_strv_contains(old_c_warnings, option + strlen("-W")) &&
      !parse->unit->source->is_library && !clang_Location_isInSystemHeader(location))
    diagnostics_add(reader->diagnostics, SEVERITY_WARNING, "old-c",
                    reader_range(reader, clang_getRange(location, location)), "%s",
                    take_string(reader->own, clang_getDiagnosticSpelling(diagnostic)));
}

// Parses again until no header with annotations comes from the disk. False after an error.
static bool settle_headers(Parse *parse) {
  const Diagnostics *diagnostics = parse->reader->diagnostics;
  unsigned errors = diagnostics->error_count;
  while (parse->tree) {
    parse->is_stale = !parse->has_odd_main && refuses_main(parse->tree, parse->reader->own);
    parse->has_odd_main |= parse->is_stale;
    clang_getInclusions(parse->tree, check_inclusion, parse);
    if (!parse->is_stale || diagnostics->error_count > errors)
      return !parse->is_stale;
    run_clang(parse);
  }
  report_flags(parse);
  return false;
}

// Frama-C lets a ghost global start from the initial values of others. Clang keeps the initialiser.
static bool is_about_ghost_initializer(const Parse *parse, CXDiagnostic diagnostic) {
  return reader_is_ghost(parse->reader, clang_getDiagnosticLocation(diagnostic)) &&
         g_str_equal(take_string(parse->reader->own, clang_getDiagnosticSpelling(diagnostic)),
                     "initializer element is not a compile-time constant");
}

static const Unit *end_parse(Parse *parse) {
  Reader *reader = parse->reader;
  announce(reader, parse->unit->source);
  unsigned errors = reader->diagnostics->error_count;
  if (parse->is_refused || !settle_headers(parse))
    return NULL;
  CXDiagnosticSet found = clang_getDiagnosticSetFromTU(parse->tree);
  bool has_errors = reader->diagnostics->error_count > errors;
  for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(found); i++) {
    CXDiagnostic diagnostic = clang_getDiagnosticInSet(found, i);
    if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error &&
        !is_about_ghost_initializer(parse, diagnostic)) {
      report(parse, diagnostic);
      has_errors = true;
    } else {
      warn_of_old_c(parse, diagnostic);
    }
  }
  if (has_errors)
    return NULL;
  clang_visitChildren(clang_getTranslationUnitCursor(parse->tree), collect_item, parse);
  return parse->unit;
}

const Unit *reader_parse(Reader *reader, SourceFile *source, const Unit *like) {
  Parse *parse = begin_parse(reader, source, like);
  run_first_clang(0, (void *)&parse);
  return end_parse(parse);
}

GPtrArray *reader_parse_inputs(Reader *reader) {
  // A file that is named twice is read once.
  g_autoptr(GPtrArray) sources = g_ptr_array_copy(reader->files, NULL, NULL);
  placement_begin(reader, SPEC_PATH);
  // The file that crashed clang is found by reading all again in turn. Standard input is gone then.
  const char *const *paths = (const char *const *)reader->options->paths;
  bool is_in_turn = pool_slot_count() == 1 || (paths && g_strv_contains(paths, "-"));
  GPtrArray *units = arena_list(reader->own), *together = arena_list(reader->own);
  FOR_EACH(SourceFile, source, sources) {
    if (is_in_turn)
      list_add(units, reader_parse(reader, source, NULL));
    else
      list_add(together, begin_parse(reader, source, NULL));
  }
  threads_run(together->len, run_first_clang, together->pdata);
  FOR_EACH(Parse, parse, together)
    list_add(units, end_parse(parse));
  placement_place_items(reader, units);
  return units;
}
