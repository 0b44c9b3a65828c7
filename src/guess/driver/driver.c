// Puts a driver together: its main file, the copies, and the command that builds and runs it.
#include "analysis/implicit.h"
#include "base/json.h"
#include "base/output.h"
#include "driver/writer.h"

#include <dlfcn.h>
#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

extern const char embedded_proviso_test_c[], embedded_proviso_test_h[];

// Of processor time, after which a run counts as endless.
enum { SECONDS = 10, SECONDS_IF_ENDLESS = 1 };

void writer_note(Writer *writer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *note = arena_own(writer->arena, g_strdup_vprintf(format, arguments), g_free);
  va_end(arguments);
  if (!g_ptr_array_find_with_equal_func(writer->notes, note, g_str_equal, NULL))
    list_add(writer->notes, note);
}

Copy *writer_copy(Writer *writer, const SourceFile *file) {
  FOR_EACH(Copy, copy, writer->copies)
    if (copy->file == file)
      return copy;
  Copy *copy = copy_new(writer->arena, file, writer->with_ghosts);
  list_add(writer->copies, copy);
  return copy;
}

bool is_system_name(const char *name) {
  return dlsym(RTLD_NEXT, name) != NULL;
}

static bool collect_global(const Expr *expr, void *data) {
  Writer *writer = data;
  if (expr->kind == EXPR_VARIABLE && expr->variable->kind == VARIABLE_GLOBAL &&
      !g_ptr_array_find(writer->globals, expr->variable, NULL))
    list_add(writer->globals, expr->variable);
  return true;
}

static bool is_unit(Writer *writer, const SourceFile *file) {
  const GPtrArray *files = writer->request->program->files;
  if (file == files->pdata[0])
    return true;
  if (file->is_library ||
      !(g_str_has_suffix(file->path, ".c") || g_str_has_suffix(file->path, ".i")))
    return false;
  g_autofree char *name = g_path_get_basename(file->path);
  g_autofree char *escaped = g_regex_escape_string(name, -1);
  const char *pattern = WRITE("^\\s*#\\s*include.*[\"</]%s[\">]", escaped);
  FOR_EACH(const SourceFile, other, files)
    if (!other->is_library &&
        g_regex_match_simple(pattern, other->text, G_REGEX_MULTILINE | G_REGEX_RAW, 0))
      return false;
  return true;
}

static Writer *writer_new(Arena *arena, const DriverRequest *request, bool with_ghosts) {
  const Function *function = request->inputs->function;
  Writer *writer = ARENA_NEW(arena, Writer);
  *writer = (Writer){.arena = arena,
                     .request = request,
                     .function = function,
                     .reachable = function_reachable(arena, function),
                     .globals = arena_list(arena),
                     .units = arena_list(arena),
                     .copies = arena_list(arena),
                     .blocks = arena_list(arena),
                     .notes = arena_list(arena),
                     .native = native_new(arena, &writer->name_count),
                     .declarations = "",
                     .with_ghosts = with_ghosts};
  FOR_EACH(const SourceFile, file, request->program->files) {
    if (is_unit(writer, file))
      g_ptr_array_insert(writer->units, file == function->extent.file ? 0 : -1, (void *)file);
    if (with_ghosts && !file->is_library)
      writer_copy(writer, file);
  }
  FOR_EACH(const Function, reached, writer->reachable) {
    stmt_walk_exprs(reached->body, collect_global, writer);
    contract_walk_exprs(reached->contract, collect_global, writer);
  }
  models_find(writer);
  FOR_EACH(const LogicFunction, defined, request->program->logic_functions)
    if (writer->units->len == 1)
      expr_walk(defined->body, collect_global, writer);
  return writer;
}

// The arguments and the result live in one struct. Returns the function that makes the call.
static const char *declare_call(Writer *writer) {
  const Function *function = writer->function;
  Native *native = writer->native;
  const char *members = "", *arguments = "";
  FOR_EACH(const Variable, parameter, function->parameters) {
    const char *name = parameter->name && parameter->name[0] ? parameter->name
                                                             : native_fresh_name(native, "unnamed");
    members = WRITE("%s  %s;\n", members, native_declare(native, parameter->type, name));
    g_hash_table_insert(native->values, (void *)parameter, WRITE("pv_in.%s", name));
    if (!parameter->is_ghost || writer->with_ghosts)
      arguments = WRITE("%s%spv_in.%s", arguments, arguments[0] ? ", " : "", name);
  }
  const char *call =
      WRITE("%s(%s)", function->is_main ? "pv_user_main" : function->name, arguments);
  const char *result = "", *calls = function->is_history ? history_text(writer) : NULL;
  if (function->result) {
    g_hash_table_insert(native->values, function->result, "pv_result");
    result = WRITE("static __typeof__(%s) pv_result;\n", call);
  }
  if (writer->request->program->exit_status)
    g_hash_table_insert(native->values, (void *)writer->request->program->exit_status,
                        "pv_exit_status");
  if (native->obstacle) {
    writer_note(writer, "the driver cannot declare %s", native->obstacle);
    writer->is_incomplete = true;
    native->obstacle = NULL;
  }
  return WRITE("static struct {\n%s} pv_in;\n%s\nstatic void pv_call(void) {\n%s}\n", members,
               result, calls ? calls : WRITE("  %s%s;\n", result[0] ? "pv_result = " : "", call));
}

static const char *line(Writer *writer, const char *margin, const char *statements) {
  return statements[0] ? WRITE("%s%s\n", margin, statements) : "";
}

// The goal, if it is among `clauses`; with no goal, all of them.
static const char *check_among(Writer *writer, const GPtrArray *clauses, const char *margin) {
  const Goal *goal = writer->request->goal;
  const char *text = "";
  FOR_EACH(const Clause, clause, clauses)
    if (goal ? goal->clause == clause && goal_is_outside(goal) : clause->role != CLAUSE_ADMIT) {
      Goal own = {.kind = clause->kind, .clause = clause};
      text = WRITE("%s%s", text, line(writer, margin, check_clause(writer, writer->native, &own)));
    }
  return text;
}

static const char *check_result(Writer *writer) {
  const Datum *result = writer->request->result;
  if (!result || !writer->function->result)
    return "";
  const char *what =
      WRITE("the result is %s", datum_print(writer->arena, writer->request->inputs, result));
  return WRITE("    pv_check(%s, %s);\n", values_compare(writer, "pv_result", result),
               native_string(writer->arena, what));
}

// MemorySanitizer objects only when an unset value is used.
static const char *use_outputs(Writer *writer) {
  const Goal *goal = writer->request->goal;
  const Variable *result = writer->function->result;
  if (!goal || (goal->kind != GOAL_INITIALIZED && goal->kind != GOAL_RETURN))
    return "";
  writer->needs_memory_sanitizer = true;
  return WRITE("%s    pv_use_memory();\n", result && !type_is_aggregate(result->type)
                                               ? "    pv_use(&pv_result, sizeof pv_result);\n"
                                               : "");
}

static const char *check_leaks(Writer *writer) {
  return WRITE("    pv_reach(&pv_in, sizeof pv_in);\n%s"
               "    pv_check(pv_all_reached(), \"no block is lost\");\n",
               writer->function->result ? "    pv_reach(&pv_result, sizeof pv_result);\n" : "");
}

static const char *main_function(Writer *writer) {
  static const Contract empty;
  const Contract *contract = writer->function->contract ? writer->function->contract : &empty;
  const Goal *goal = writer->request->goal;
  Native *native = writer->native;
  g_hash_table_insert(native->aliases, (void *)label_pre(), "pv_old");
  g_hash_table_insert(native->aliases, (void *)label_post(), NATIVE_HERE);
  g_hash_table_insert(native->aliases, (void *)label_init(), "pv_init");

  const char *at_entry = goal ? check_among(writer, contract->coverage, "  ") : "";
  const char *at_exit = check_among(writer, contract->exits, "    ");
  const char *at_return = check_among(writer, contract->ensures, "    ");
  at_return = WRITE("%s%s%s", use_outputs(writer), check_result(writer), at_return);
  if (goal && goal->kind == GOAL_ASSIGNS && goal_is_outside(goal))
    at_return = line(writer, "    ",
                     check_frame(writer, native, goal, contract->assigns, "pv_old", "pv_old"));
  if (goal && goal->kind == GOAL_ASSIGNS && writer->function->speaks_cbmc) {
    writer_note(writer, "a write that leaves its cell as it was cannot be seen here");
    writer->is_incomplete = true;
  }
  if (goal && goal->kind == GOAL_LEAK)
    at_return = check_leaks(writer);
  if (goal && clause_is_about_lifetimes(goal->clause) && goal_is_outside(goal))
    at_return = line(writer, "    ",
                     check_lifetimes(writer, native, goal, contract->allocations,
                                     contract->deallocations, "pv_old"));
  const char *all = WRITE("%s%s%s", at_entry, at_exit, at_return);
  int seconds = goal && goal->kind == GOAL_TERMINATES ? SECONDS_IF_ENDLESS : SECONDS;
  const char *run = WRITE("pv_run(pv_call, %d)", seconds);
  if (at_exit[0])
    run = WRITE("  if (%s) {\n%s  } else {\n%s  }\n", run, at_return, at_exit);
  else
    run = at_return[0] ? WRITE("  if (%s) {\n%s  }\n", run, at_return) : WRITE("  %s;\n", run);
  return WRITE(
      "int main(void) {\n%s%s%s%s%s%s  return pv_finish();\n}\n",
      strstr(all, "pv_init") ? "  pv_state *pv_init = pv_snapshot();\n" : "", values_set_up(writer),
      strstr(all, "pv_old") ? "  pv_state *pv_old = pv_snapshot();\n" : "", at_entry, run,
      writer->is_incomplete ? "  pv_give_up(\"see the notes at the top of the driver\");\n" : "");
}

// All that follows the user's code.
static const char *own_code(Writer *writer) {
  const char *call = declare_call(writer);
  writer->needs_ghosts |= writer->function->is_ghost;
  instrument(writer);
  const char *main_text = main_function(writer), *missing = "";
  FOR_EACH(const Variable, global, writer->globals)
    if (!global->initializer && global->range.file && !global->range.file->is_library &&
        !global->is_static && !global->is_ghost && !global->owner && !is_system_name(global->name))
      missing =
          WRITE("%s__attribute__((weak, aligned(16))) char pv_%s[%lu] __asm__(\"%s\");\n", missing,
                global->name, (unsigned long)MAX(global->type->size, 1), global->name);
  return WRITE("%s%s%s%s%s\n%s", missing, writer->declarations, writer->native->prototypes,
               writer->native->definitions, call, main_text);
}

static const char *quote(Writer *writer, const char *word) {
  const char *safe = G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-+=/.,:@%";
  return word[0] && !word[strspn(word, safe)]
             ? word
             : arena_own(writer->arena, g_shell_quote(word), g_free);
}

static const char *absolute(Writer *writer, const char *path) {
  return arena_own(writer->arena, g_canonicalize_filename(path, NULL), g_free);
}

static const char *compiler(void) {
  static const char *const names[] = {"clang-19", "clang"};
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
    g_autofree char *found = g_find_program_in_path(names[i]);
    if (found)
      return names[i];
  }
  return NULL;
}

static const char *sanitizers(Writer *writer) {
  const Goal *goal = writer->request->goal;
  const char *text = goal && goal->kind == GOAL_OVERFLOW ? goal_text(writer->arena, goal) : "";
  if (writer->needs_memory_sanitizer)
    return "memory";
  if (strstr(text, "does not wrap"))
    return "address,undefined,unsigned-integer-overflow";
  if (strstr(text, "keeps its value"))
    return "address,undefined,implicit-conversion";
  return "address,undefined,float-cast-overflow";
}

static bool find_kinds(const Stmt *statement, void *data) {
  ((bool *)data)[statement->kind] = true;
  return true;
}

// Sends the calls that the driver must see to functions of its own.
static const char *redirections(Writer *writer) {
  static const struct {
    StmtKind kind;
    const char *name, *by;
  } table[] = {{STMT_ALLOCATE, "malloc", "malloc"},   {STMT_ALLOCATE, "calloc", "calloc"},
               {STMT_ALLOCATE, "realloc", "realloc"}, {STMT_FREE, "free", "free"},
               {STMT_EXIT, "exit", "exit"},           {STMT_EXIT, "_Exit", "exit"},
               {STMT_EXIT, "abort", "abort"}};
  bool has_kind[STMT_FILL + 1] = {0};
  FOR_EACH(const Function, function, writer->reachable)
    stmt_walk(function->body, find_kinds, has_kind);
  const Goal *goal = writer->request->goal;
  has_kind[STMT_FREE] |= goal && goal->kind == GOAL_LEAK; // the mended code will call it
  const char *flags = "";
  for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
    const Function *own = program_find_function(writer->request->program, table[i].name);
    if (has_kind[table[i].kind] && !(own && own->body && !own->is_library))
      flags = WRITE("%s -D%s=pv_%s", flags, table[i].name, table[i].by);
  }
  return flags;
}

static const char *compiler_flags(Writer *writer) {
  const char *flags = "-g -w -fno-builtin -ffunction-sections -Wl,--gc-sections";
  if (compiler())
    flags = WRITE("%s -Wno-everything", flags);
  flags = WRITE("%s -fsanitize=%s -fno-sanitize-recover=all", flags, sanitizers(writer));
  FOR_EACH(const char, flag, ((const SourceFile *)writer->units->pdata[0])->flags) {
    bool is_path = g_str_has_prefix(flag, "-I");
    // The driver is GNU C.
    const char *word = g_str_has_prefix(flag, "-std=c") ? WRITE("-std=gnu%s", flag + 6)
                       : is_path                        ? WRITE("-I%s", absolute(writer, flag + 2))
                                                        : flag;
    flags = WRITE("%s %s", flags, quote(writer, word));
  }
  return WRITE("%s%s", flags, redirections(writer));
}

// Keeps the user's names apart from the driver's and from those of the C library.
static const char *renamings(Writer *writer) {
  const char *text = "#define main pv_user_main\n";
  FOR_EACH(const Function, function, writer->request->program->functions)
    if (function->body && !function->is_library && !function->is_main && writer->units->len == 1 &&
        is_system_name(function->name))
      text = WRITE("%s#define %s pv_user_%s\n", text, function->name, function->name);
  FOR_EACH(const Copy, copy, writer->copies)
    if (copy->edits->len && strstr(copy->code, "register"))
      return WRITE("%s#define register\n", text);
  return text;
}

static const char *comment(Writer *writer, const char *text) {
  char *safe = g_strdelimit(arena_strdup(writer->arena, text), "\r\n", ' ');
  bool would_join_lines =
      g_str_has_suffix(g_strchomp(safe), "\\") || g_str_has_suffix(safe, "?\?/");
  return WRITE("// %s%s\n", safe, would_join_lines ? " ." : "");
}

static const char *file_stem(Writer *writer) {
  const Goal *goal = writer->request->goal;
  if (writer->request->name)
    return writer->request->name;
  // Goals may share a line, and static functions a name.
  const char *identity =
      WRITE("%s %u %u %u", check_description(writer, goal), goal_range(goal).start,
            goal->site ? goal->site->range.start : 0, goal->clause ? goal->clause->range.start : 0);
  g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA1, identity, -1);
  char *stem = WRITE("%s_%s_%u_%.4s", writer->function->name, goal_kind_name(goal->kind),
                     range_start(goal_range(goal)).line, digest);
  return g_strcanon(stem, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
}

static const char *in_directory(Writer *writer, const char *name) {
  const char *directory = writer->request->settings->tests_directory;
  return arena_own(writer->arena,
                   g_build_filename(g_path_is_absolute(directory) || directory[0] != '-' ? "" : ".",
                                    directory, name, NULL),
                   g_free);
}

static bool save(Writer *writer, const char *name, OutputKind kind, const char *text) {
  const char *path = in_directory(writer, name);
  const char *problem = output_write(writer->arena, path, kind, text);
  if (problem)
    writer_note(writer, "cannot write %s: %s", path, problem);
  return !problem;
}

// File 0 is the driver itself, and the rest are its copies of the sources.
static const char *file_name(Writer *writer, const char *stem, unsigned number) {
  return number == 0   ? WRITE("%s.c", stem)
         : number == 1 ? WRITE("%s.copy.c", stem)
                       : WRITE("%s.copy%u.c", stem, number);
}

static bool is_taken(Writer *writer, const char *stem) {
  for (unsigned number = 0; number <= writer->copies->len + 2; number++) {
    const char *path = in_directory(writer, file_name(writer, stem, number));
    const char *obstacle = g_file_test(path, G_FILE_TEST_EXISTS)
                               ? output_obstacle(writer->arena, path, OUTPUT_DRIVER)
                               : NULL;
    if (obstacle) {
      writer_note(writer, "%s is left as it is: %s", path, obstacle);
      return true;
    }
  }
  return false;
}

// A driver that its user has edited stays whole, and the new one stands beside it.
static const char *free_stem(Writer *writer) {
  const char *first = file_stem(writer), *stem = first;
  for (unsigned number = 2; is_taken(writer, stem); number++)
    stem = WRITE("%s_v%u", first, number);
  return stem;
}

// The files to build: what the driver includes, and the words for the rest.
typedef struct {
  const char *included, *words;
  bool is_saved;
} Sources;

static void save_models(Writer *writer, const char *name, Sources *sources) {
  GPtrArray *folders = arena_list(writer->arena);
  sources->is_saved &= save(writer, name, OUTPUT_DRIVER, models_text(writer, folders));
  // Last on the path, so that the user's own headers keep their names.
  FOR_EACH(const char, folder, folders)
    sources->words =
        WRITE("%s -idirafter %s", sources->words, quote(writer, absolute(writer, folder)));
  sources->words = WRITE("%s %s", sources->words, quote(writer, in_directory(writer, name)));
}

static Sources save_sources(Writer *writer, const char *stem) {
  const SourceFile *own = writer->units->pdata[0];
  Sources sources = {absolute(writer, own->path), "", true};
  bool is_includable = g_file_test(own->path, G_FILE_TEST_IS_REGULAR) &&
                       !strpbrk(sources.included, "\"\n\r") && !strstr(sources.included, "??");
  writer_copy(writer, own);
  g_autoptr(GPtrArray) others = g_ptr_array_copy(writer->units, NULL, NULL);
  g_ptr_array_remove(others, (void *)own);
  unsigned count = 0;
  FOR_EACH(const Copy, copy, writer->copies) {
    if (!copy->edits->len && !copy->has_ghosts && (copy->file != own || is_includable))
      continue;
    const char *name = file_name(writer, stem, ++count);
    const char *original = absolute(writer, copy->file->path);
    g_autofree char *folder = g_path_get_dirname(original);
    const char *words = WRITE("-iquote %s", quote(writer, folder)), *head = "";
    if (copy->file == own) {
      sources.included = name;
    } else if (g_ptr_array_remove(others, (void *)copy->file)) {
      head = "#include \"proviso_test.h\"\n";
      words = WRITE("%s %s", words, quote(writer, in_directory(writer, name)));
    } else {
      head = WRITE("#include \"%s\"\n", absolute(writer, in_directory(writer, "proviso_test.h")));
      words = WRITE("-Xclang -remap-file -Xclang %s",
                    quote(writer, WRITE("%s;%s", original, in_directory(writer, name))));
    }
    sources.words = WRITE("%s %s", sources.words, words);
    sources.is_saved &= save(writer, name, OUTPUT_DRIVER, WRITE("%s%s", head, copy_print(copy)));
  }
  if (writer->models->len)
    save_models(writer, file_name(writer, stem, ++count), &sources);
  FOR_EACH(const SourceFile, other, others)
    sources.words = WRITE("%s %s", sources.words, quote(writer, absolute(writer, other->path)));
  if (writer->units->len > 1)
    sources.words = WRITE(" -Dmain=pv_user_main%s", sources.words);
  return sources;
}

static const char *heading(Writer *writer, const char *command) {
  const DriverRequest *request = writer->request;
  const char *inputs = inputs_print(writer->arena, request->inputs);
  const char *text = comment(
      writer, WRITE("Runs %s%s%s", writer->function->name, inputs[0] ? " with " : "", inputs));
  if (request->goal)
    text = WRITE("%s%s", text,
                 comment(writer, WRITE("to show: %s", check_description(writer, request->goal))));
  if (request->is_weak)
    text = WRITE(
        "%s%s", text,
        comment(writer, "What is blamed is replaced by an outcome that its contract allows."));
  FOR_EACH(const char, note, writer->notes)
    text = WRITE("%s%s", text, comment(writer, WRITE("Note: %s", note)));
  return WRITE("%s//\n%s", text, comment(writer, command));
}

// Sets "file" and "command", unless something cannot be written.
static void save_driver(Writer *writer, const char *code, json_t *test) {
  const char *directory = writer->request->settings->tests_directory;
  if (g_mkdir_with_parents(directory, 0777) != 0) {
    writer_note(writer, "cannot make %s: %s", directory, g_strerror(errno));
    return;
  }
  const char *stem = free_stem(writer), *name = file_name(writer, stem, 0);
  Sources sources = save_sources(writer, stem);
  if (!compiler() && writer->needs_memory_sanitizer)
    writer_note(writer, "MemorySanitizer needs clang, which is not installed");
  const char *program = quote(writer, in_directory(writer, stem));
  const char *command =
      WRITE("%s %s%s %s %s -lm -o %s && %s",
            compiler()                       ? compiler()
            : writer->needs_memory_sanitizer ? "clang"
                                             : "cc",
            compiler_flags(writer), sources.words, quote(writer, in_directory(writer, name)),
            quote(writer, in_directory(writer, "proviso_test.c")), program, program);
  const char *text =
      WRITE("%s#include \"proviso_test.h\"\n#undef main\n%s#include \"%s\"\n#undef main\n\n%s",
            heading(writer, command), renamings(writer), sources.included, code);
  if (sources.is_saved &&
      save(writer, "proviso_test.h", OUTPUT_DRIVER_SUPPORT, embedded_proviso_test_h) &&
      save(writer, "proviso_test.c", OUTPUT_DRIVER_SUPPORT, embedded_proviso_test_c) &&
      save(writer, name, OUTPUT_DRIVER, text)) {
    json_object_set_new(test, "file", json_text(in_directory(writer, name)));
    json_object_set_new(test, "command", json_text(command));
  }
}

json_t *driver_write(const DriverRequest *request) {
  const Program *program = request->program;
  if (program->language != LANGUAGE_C || !request->inputs->function)
    return json_pack("{s[s]}", "notes", "there are test drivers only for C functions");
  if (!program->target.is_host)
    return json_pack("{s[s]}", "notes", "no test driver, since the target is not this machine");
  Arena *arena = arena_new();
  Writer *writer = writer_new(arena, request, false);
  const char *code = own_code(writer);
  if (writer->needs_ghosts) {
    writer = writer_new(arena, request, true);
    code = own_code(writer);
  }
  json_t *test = json_object(), *notes = json_array();
  save_driver(writer, code, test);
  FOR_EACH(const char, note, writer->notes)
    json_array_append_new(notes, json_text(note));
  json_object_set_new(test, "notes", notes);
  arena_free(arena);
  return test;
}
