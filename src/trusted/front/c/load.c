// C files to a core program: parses each unit, lowers them in order, adds what they use of the C
// library, and then runs the passes that need the whole program.
#include "analysis/analysis.h"
#include "analysis/entries.h"
#include "analysis/inlining.h"
#include "base/pages.h"
#include "base/pool.h"
#include "base/store.h"
#include "front/c/finish/alignments.h"
#include "front/c/finish/comparisons.h"
#include "front/c/finish/directions.h"
#include "front/c/finish/environment.h"
#include "front/c/finish/flags.h"
#include "front/c/finish/ghost.h"
#include "front/c/finish/interference.h"
#include "front/c/finish/library.h"
#include "front/c/finish/namesakes.h"
#include "front/c/finish/optional.h"
#include "front/c/finish/orderings.h"
#include "front/c/finish/promises.h"
#include "front/c/finish/purity.h"
#include "front/c/finish/tidy.h"
#include "front/c/link/linkage.h"
#include "front/c/link/promises.h"
#include "front/c/link/symbols.h"
#include "front/c/link/unknown.h"
#include "front/c/lower/addressed.h"
#include "front/c/lower/calls.h"
#include "front/c/lower/cbmc.h"
#include "front/c/lower/checks.h"
#include "front/c/lower/objects.h"
#include "front/c/lower/scope.h"
#include "front/c/lower/statements.h"
#include "front/c/read/attributes.h"
#include "front/c/read/clauses.h"
#include "front/c/tree/libclang.h"

#include <string.h>

// A program takes about 80 times the memory of its text.
enum { LARGE_INPUT_BYTES = 64 << 10, HEAP_STEP_PER_BYTE = 24 };

// What stays the same if the program has to be lowered a second time.
typedef struct {
  Arena *arena;
  const FrontOptions *options;
  Diagnostics *diagnostics;
  Reader *reader;
  GPtrArray *units;
  GHashTable *trees, *definitions;
  GHashTable *addressed_late; // as in Loader
  Linkage *linkage;
  Unknowns *unknowns;
  Library *library;
} Project;

static bool is_definition(const Item *item) {
  if (item->cursor.kind == CXCursor_VarDecl)
    return cursor_is_definition(item->cursor) || !cursor_has_external_storage(item->cursor);
  return item->cursor.kind == CXCursor_FunctionDecl && cursor_is_definition(item->cursor);
}

// A definition gives way to a stronger one, and to an earlier one that is as strong.
typedef enum { WEAK, TENTATIVE_OR_INLINE, STRONG } Strength;

static Strength strength_of(Loader *loader, const Item *item) {
  if (c_is_weak(loader->arena, item->cursor))
    return WEAK;
  return !cursor_is_definition(item->cursor) || cursor_is_inlined(item->cursor)
             ? TENTATIVE_OR_INLINE
             : STRONG;
}

static void collect_definitions(Loader *loader, const Unit *unit) {
  FOR_EACH(const Item, item, unit->items) {
    if (item->is_library || !is_definition(item) ||
        cursor_linkage(item->cursor) != CXLinkage_External)
      continue;
    const Item *earlier = g_hash_table_lookup(loader->definitions, item->name);
    if (!earlier || strength_of(loader, earlier) < strength_of(loader, item)) {
      g_hash_table_insert(loader->definitions, (void *)item->name, (void *)item);
      continue;
    }
    if (strength_of(loader, item) != STRONG)
      continue;
    Range first = reader_name_range(loader->reader, earlier->cursor);
    Range second = reader_name_range(loader->reader, item->cursor);
    if (first.file && (first.file != second.file || first.start != second.start))
      diagnostics_add(loader->diagnostics, SEVERITY_ERROR, "name", second,
                      "'%s' is also defined at %s:%u; verify separate programs in separate runs",
                      item->name, first.file->path, range_start(first).line);
  }
}

// Node: a header's contract is read in the first unit that has it. The caller frees the list.
static GPtrArray *unread_contracts(Loader *loader, const Function *function,
                                   const GPtrArray *annotations) {
  GPtrArray *unread = g_ptr_array_new();
  FOR_EACH(const Node, node, annotations) {
    g_autofree char *key = g_strdup_printf("%p %s", (const void *)function, node->marker->name);
    if (g_hash_table_contains(loader->read_contracts, key))
      continue;
    g_hash_table_add(loader->read_contracts, arena_strdup(loader->arena, key));
    list_add(unread, node);
  }
  return unread;
}

static void read_contracts(Loader *loader, const Item *item, const GPtrArray *annotations,
                           const GPtrArray *clauses) {
  Function *function = c_function_of(loader, item->cursor);
  unsigned count = MAX(cursor_argument_count(item->cursor), 0);
  if (!function->contract && !function->body &&
      !g_hash_table_contains(loader->definitions, item->name) &&
      cursor_is_null(cursor_definition(item->cursor))) {
    function->range = function->extent = reader_name_range(loader->reader, item->cursor);
    function->is_library = item->is_library;
    adopt_signature(loader, function, item->cursor);
  }
  g_autoptr(GPtrArray) unread = unread_contracts(loader, function, annotations);
  if (!unread->len && !clauses)
    return;
  Lowering lowering = lowering_new(loader, function, &function->unsupported_contract);
  c_scope_enter(&lowering, NULL, NULL);
  for (unsigned i = 0; i < count && i < function->parameters->len; i++) {
    Cursor parameter = cursor_argument(item->cursor, i);
    g_hash_table_insert(loader->symbols, (void *)declaration_key(parameter),
                        function->parameters->pdata[i]);
    c_scope_declare(&lowering, parameter, cursor_spelling(parameter));
  }
  AcslScope scope = scope_for_annotations(&lowering);
  FOR_EACH(const Node, node, unread) {
    Annotation annotation = annotation_of(node);
    acsl_read_function_contract(loader->acsl, &scope, &annotation);
  }
  if (clauses)
    cbmc_read_contract(&lowering, clauses);
}

// A program that declares `close` or `sleep` by itself may mean a function of its own. One that
// takes a pointer is too dangerous to leave unchecked.
static bool is_own_by_posix_name(const Function *function, const SourceFile *file) {
  FOR_EACH(const Variable, parameter, function->parameters) {
    if (parameter->type->kind == TYPE_POINTER)
      return false;
  }
  return !function->is_library && library_file_is_posix(file);
}

// A function of the system or the library, which is lowered only if something uses it.
typedef struct {
  const Item *declaration, *definition;
  GPtrArray *annotations;
} Dormant;

static void wake(Loader *loader, GHashTable *dormant) {
  FOR_EACH(Function, function, loader->wanted) {
    const char *name = library_own_name(loader->arena, function->name);
    Dormant *found = function->body ? NULL : g_hash_table_lookup(dormant, name);
    if (!found || (function->contract && !function->is_library) ||
        is_own_by_posix_name(function, loader->unit->source) ||
        (!function->is_static && g_hash_table_contains(loader->definitions, function->name)))
      continue;
    const Item *best = found->definition ? found->definition : found->declaration;
    if (c_function_of(loader, best->cursor) != function)
      continue;
    g_hash_table_remove(dormant, name);
    function->is_library = true;
    if (!function->contract)
      adopt_signature(loader, function, best->cursor);
    if (found->annotations && !function->contract)
      read_contracts(loader, found->declaration, found->annotations, NULL);
    if (found->definition)
      lower_function(loader, function, found->definition);
    // Nobody has proved the contract of a body in a system header.
    if (found->definition && function->contract && !loader->unit->source->is_library)
      function->is_library = false;
  }
}

static void load_function(Loader *loader, const Item *item, GPtrArray *annotations,
                          GHashTable *dormant) {
  bool has_body = is_definition(item);
  const GPtrArray *clauses = cbmc_clauses_of(loader->reader, item->cursor, loader->diagnostics);
  if (clauses) // what they speak of is the user's, even in a header of the system
    ((Item *)item)->is_library = false;
  if (item->is_library && (has_body || annotations)) {
    Dormant *entry = g_hash_table_lookup(dormant, item->name);
    entry = entry ? entry : ARENA_NEW(loader->arena, Dormant);
    g_hash_table_insert(dormant, (void *)item->name, entry);
    if (annotations)
      *entry = (Dormant){item, entry->definition, annotations};
    if (has_body)
      entry->definition = item;
    return;
  }
  if (!item->is_library)
    note_promises(loader, item->cursor);
  const Item *chosen = cursor_linkage(item->cursor) == CXLinkage_External
                           ? g_hash_table_lookup(loader->definitions, item->name)
                           : item;
  if ((annotations || clauses) && (!has_body || chosen == item))
    read_contracts(loader, item, annotations, clauses);
  if (has_body && chosen == item)
    lower_function(loader, c_function_of(loader, item->cursor), item);
}

static void misplaced(Loader *loader, const Node *annotation, const char *message) {
  diagnostics_add(loader->diagnostics, SEVERITY_ERROR, "syntax", annotation->range, "%s", message);
}

static void refuse_contracts(Loader *loader, const GPtrArray *contracts) {
  FOR_EACH(const Node, contract, contracts)
    misplaced(loader, contract, "a contract must stand just before a function");
}

static enum CXChildVisitResult find_name(Cursor cursor, G_GNUC_UNUSED Cursor parent,
                                         G_GNUC_UNUSED void *data) {
  enum CXCursorKind named =
      cursor.kind == CXCursor_DeclRefExpr ? cursor_referenced(cursor).kind : cursor.kind;
  return named == CXCursor_VarDecl || named == CXCursor_FunctionDecl ? CXChildVisit_Break
                                                                     : CXChildVisit_Recurse;
}

static bool is_initialised_struct(Cursor variable) {
  ClangType type = ctype_canonical(cursor_type(variable));
  while (type.kind == CXType_ConstantArray)
    type = ctype_element(type);
  return type.kind == CXType_Record && !cursor_is_null(cursor_initializer(variable));
}

// Other code can follow the addresses in an exported object, or pass it to the library, even if no
// function here names it.
static void load_exported_addresses(Loader *loader, const Unit *unit) {
  FOR_EACH(const Item, item, unit->items) {
    if (item->cursor.kind == CXCursor_VarDecl && !item->is_library &&
        (cursor_linkage(item->cursor) == CXLinkage_External ||
         cursor_has_attributes(item->cursor)) &&
        (cursor_visit(item->cursor, find_name, NULL) ||
         (loader->options->has_conventions && is_initialised_struct(item->cursor))))
      c_variable_of(loader, item->cursor, NULL);
  }
}

static bool find_text(const Expr *expr, void *found) {
  const Type *element = expr->type->kind == TYPE_POINTER ? expr->type->element : NULL;
  *(bool *)found |= element && element->kind == TYPE_INT && element->bits == 8;
  return !*(bool *)found;
}

static void offer_strings(Loader *loader) {
  bool has_text = false;
  FOR_EACH(const Function, function, loader->defined)
    if (!has_text && !function->is_library && !function->is_main)
      stmt_walk_exprs(function->body, find_text, &has_text);
  Unsupported unsupported = {0};
  Lowering lowering = lowering_new(loader, NULL, &unsupported);
  AcslScope scope = scope_for_annotations(&lowering);
  if (has_text)
    acsl_offer_strings(loader->acsl, &scope);
}

static void load_unit(Loader *loader, const Unit *unit) {
  loader->unit = unit;
  loader->file_names = loader->file_tags = NULL;
  acsl_begin_unit(loader->acsl);
  Unsupported unsupported = {0};
  Lowering lowering = lowering_new(loader, NULL, &unsupported);
  AcslScope scope = scope_for_annotations(&lowering);
  GHashTable *dormant = arena_string_map(loader->arena);
  GPtrArray *contracts = NULL;
  FOR_EACH(const Item, item, unit->items) {
    loader->position = item->position;
    const Node *node = node_read_annotation(loader->reader, item->cursor, item->name);
    if (!node) {
      c_scope_declare(&lowering, item->cursor, item->name);
      if (item->cursor.kind == CXCursor_FunctionDecl)
        load_function(loader, item, g_steal_pointer(&contracts), dormant);
      else if (!kind_is_tag(item->cursor.kind)) // which a result type may bring
        refuse_contracts(loader, g_steal_pointer(&contracts));
      if (item->cursor.kind != CXCursor_FunctionDecl && !item->is_library)
        cbmc_clauses_of(loader->reader, item->cursor, loader->diagnostics); // for its error
      continue;
    }
    Annotation annotation = annotation_of(node);
    AnnotationKind kind = classify_annotation(loader, node);
    if (kind == ANNOTATION_GLOBAL) {
      refuse_contracts(loader, g_steal_pointer(&contracts));
      acsl_read_global(loader->acsl, &scope, &annotation);
    } else if (kind == ANNOTATION_CONTRACT) {
      contracts = contracts ? contracts : arena_list(loader->arena);
      list_add(contracts, node);
    } else if (kind == ANNOTATION_HINT) {
      acsl_read_statements(loader->acsl, &scope, &annotation, arena_list(loader->arena));
    } else if (kind != ANNOTATION_UNKNOWN && kind != ANNOTATION_EMPTY) {
      misplaced(loader, node, "this annotation must stand inside a function");
    }
  }
  loader->position = UINT_MAX;
  refuse_contracts(loader, contracts);
  load_exported_addresses(loader, unit);
  wake(loader, dormant);
}

static bool lacks_meaning(const Function *function) {
  return !function->body && !function->contract && !function->is_static && !function->is_ghost;
}

// The library spells __builtin_clz as builtin_clz, and __builtin_strlen as strlen.
static bool rename_builtin(const Stmt *stmt, void *loader) {
  if (stmt->kind == STMT_CALL && !stmt->callee->type &&
      g_str_has_prefix(stmt->callee->name, "builtin_")) {
    const Function *plain =
        g_hash_table_lookup(((Loader *)loader)->functions, stmt->callee->name + strlen("builtin_"));
    if (plain && plain->type &&
        (plain->is_library || library_file_for(((Loader *)loader)->library, plain->name)))
      ((Stmt *)stmt)->callee = plain;
  }
  return true;
}

// A file is loaded again if a later one wants more of it.
static void load_library(Project *project, Loader *loader) {
  GHashTable *tried = arena_pointer_map(loader->arena);
  bool has_builtins = false;
  resolve_indirect_calls(loader);
  FOR_EACH(Function, function, loader->wanted) {
    if (!lacks_meaning(function) || !g_hash_table_add(tried, function))
      continue;
    SourceFile *file = library_file_for(project->library, function->name);
    if (!file && g_str_has_prefix(function->name, "builtin_")) {
      library_function(loader, function->name + strlen("builtin_"));
      has_builtins = true;
    }
    if (!file || is_own_by_posix_name(function, file))
      continue;
    const Unit *unit = library_parse(project->library, file, project->units->pdata[0]);
    if (!unit)
      return;
    load_unit(loader, unit);
    resolve_indirect_calls(loader);
  }
  FOR_EACH(const Function, function, (has_builtins ? loader->defined : NULL))
    stmt_walk(function->body, rename_builtin, loader);
}

static bool find_parameter(const Expr *expr, void *parameters) {
  if (expr->kind == EXPR_VARIABLE)
    g_hash_table_add(parameters, (void *)expr->variable);
  return true;
}

// What the standard promises of argc and argv, unless main has a precondition of its own.
static void describe_arguments(Project *project, Loader *loader) {
  Function *main = g_hash_table_lookup(loader->functions, "main");
  if (!main || !main->body || main->parameters->len < 2 ||
      (main->contract && list_length(main->contract->requires)))
    return;
  g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
  stmt_walk_exprs(main->body, find_parameter, used);
  if (!g_hash_table_contains(used, main->parameters->pdata[1]))
    return;
  const Function *model = library_function(loader, "proviso_main");
  load_library(project, loader);
  g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
  for (unsigned i = 0; i < model->parameters->len; i++) {
    const Variable *parameter = main->parameters->pdata[i];
    if (!type_equal(parameter->type, ((const Variable *)model->parameters->pdata[i])->type))
      return;
    g_hash_table_insert(own, model->parameters->pdata[i], expr_variable(loader->arena, parameter));
  }
  if (!main->contract)
    main->contract = ARENA_NEW(loader->arena, Contract);
  main->contract->requires = arena_list(loader->arena);
  FOR_EACH(const Clause, clause, model->contract ? model->contract->requires : NULL) {
    Clause *copy = arena_copy(loader->arena, clause, sizeof *clause);
    copy->predicate = expr_substitute(loader->arena, clause->predicate, own);
    list_add(main->contract->requires, copy);
  }
}

// A helper is not proved for all arguments just because its caller is unsupported.
static bool keep_called(const Stmt *stmt, G_GNUC_UNUSED void *data) {
  if (stmt->kind == STMT_CALL)
    ((Function *)stmt->callee)->is_called = true;
  return true;
}

static void drop_unsupported_bodies(Loader *loader) {
  FOR_EACH(Function, function, loader->defined) {
    if (function->is_run_around_main && function->contract &&
        list_length(function->contract->requires) > 0)
      function->unsupported = (Unsupported){
          "a constructor or destructor with a precondition, which nothing checks", function->range};
    if (function->unsupported.what)
      stmt_walk(g_steal_pointer(&function->body), keep_called, NULL);
    function->is_main &= !loader->has_constructor;
  }
}

// Those with a body come first, in the order of their definitions.
static void order_functions(Loader *loader) {
  GPtrArray *ordered = arena_list(loader->arena);
  g_ptr_array_extend(ordered, loader->defined, NULL, NULL);
  FOR_EACH(const Function, function, loader->program->functions) {
    if (!function->body && function->type)
      list_add(ordered, function);
  }
  loader->program->functions = ordered;
}

static Loader new_loader(Project *project) {
  Arena *arena = project->arena;
  Program *program = program_new(arena, LANGUAGE_C);
  program->target = ((const Unit *)project->units->pdata[0])->target;
  program->checks_initialization =
      !project->options->no_safety && !project->options->skips[CHECK_INITIALIZED];
  program->checks_leaks = project->options->check_leak;
  skip_checks(program, project->options);
  Acsl *acsl = acsl_new(program, project->diagnostics);
  acsl_set_library(acsl, project->options->share_directory);
  return (Loader){.arena = arena,
                  .program = program,
                  .options = project->options,
                  .diagnostics = project->diagnostics,
                  .reader = project->reader,
                  .acsl = acsl,
                  .trees = project->trees,
                  .definitions = project->definitions,
                  .taken_for_plain = arena_list(arena),
                  .addressed_late = project->addressed_late,
                  .linkage = project->linkage,
                  .unknowns = project->unknowns,
                  .library = project->library,
                  .errno_writes = arena_list(arena),
                  .types = arena_pointer_map(arena),
                  .structs = arena_string_map(arena),
                  .layouts = arena_pointer_map(arena),
                  .layout_texts = arena_string_map(arena),
                  .members = arena_pointer_map(arena),
                  .tags = arena_string_map(arena),
                  .symbols = arena_pointer_map(arena),
                  .functions = arena_string_map(arena),
                  .globals = arena_string_map(arena),
                  .faulty_globals = arena_pointer_map(arena),
                  .unmodelled = arena_pointer_map(arena),
                  .facts = arena_pointer_map(arena),
                  .ghost_pointers = arena_pointer_map(arena),
                  .used_labels = arena_pointer_map(arena),
                  .read_contracts = arena_string_map(arena),
                  .promises = arena_pointer_map(arena),
                  .namesakes = arena_string_map(arena),
                  .wanted = arena_list(arena),
                  .address_taken = arena_list(arena),
                  .defined = arena_list(arena),
                  .indirect_calls = arena_list(arena),
                  .unordered = arena_list(arena)};
}

static Program *lower_project(Project *project) {
  const Diagnostics *diagnostics = project->diagnostics;
  Loader loader = new_loader(project);
  g_hash_table_remove_all(project->definitions);
  FOR_EACH(const Unit, unit, project->units)
    collect_definitions(&loader, unit);
  survey_linkage(&loader);
  unsigned doubts = linkage_doubts(loader.linkage);
  FOR_EACH(const Unit, unit, project->units) {
    if (project->options->on_file)
      project->options->on_file(unit->source->path, project->options->data);
    unsigned defined = loader.defined->len;
    load_unit(&loader, unit);
    refuse_inexact_floats(&loader, unit, defined);
  }
  namesakes_want_standard(&loader);
  if (!diagnostics->error_count)
    load_library(project, &loader);
  if (!diagnostics->error_count)
    describe_arguments(project, &loader);
  if (!diagnostics->error_count)
    cbmc_finish(&loader);
  if (diagnostics->error_count)
    return NULL;
  refuse_unmodelled_flags(&loader, project->units);
  namesakes_offer_standard(&loader);
  order_functions(&loader);
  entries_detach_conventions(loader.program);
  offer_strings(&loader);
  acsl_finish(loader.acsl);
  drop_unsupported_bodies(&loader);
  FOR_EACH(Function, function, loader.defined) {
    check_library_calls(&loader, function);
    check_promises(&loader, function); // while calls still have their variadic arguments
    match_calls(&loader, function);
  }
  finish_library(&loader);
  drop_unsupported_bodies(&loader);
  trust_purity(&loader);
  program_summarise(loader.program);
  cbmc_complete_frames(&loader);
  check_ghost_code(&loader);
  check_purity(&loader);
  refuse_changed_environment(&loader);
  refuse_unsynchronised_streams(&loader);
  check_comparisons(&loader);
  check_orderings(&loader);
  if (diagnostics->error_count)
    return NULL;
  bool has_late_addresses = find_late_addresses(&loader);
  if (find_interference(&loader) || has_late_addresses || linkage_doubts(loader.linkage) != doubts)
    return lower_project(project);
  reader_lighten(project->reader);
  drop_unsupported_bodies(&loader);
  align_allocations(&loader);
  inlining_limit(loader.program);
  tidy_program(&loader);
  while (!program_analyse(loader.program))
    drop_unsupported_bodies(&loader);
  place_optional_checks(&loader);
  entries_open_all(loader.program);
  g_ptr_array_extend(loader.program->files, (GPtrArray *)reader_files(project->reader), NULL, NULL);
  return loader.program;
}

// `outline` has its arena, options, diagnostics, reader and library.
static Project project_new(Project outline) {
  outline.units = arena_list(outline.arena);
  outline.trees = arena_pointer_map(outline.arena);
  outline.definitions = arena_string_map(outline.arena);
  outline.addressed_late = arena_string_map(outline.arena);
  outline.linkage = linkage_new(outline.arena, outline.units);
  return outline;
}

// Lowers a copy of the unit alone. What that leaves unasked costs a second parse, and no more.
static void rehearse(const Unit *unit, Arena *scratch, void *stage) {
  Project project = *(const Project *)stage;
  project.arena = scratch;
  project.diagnostics = diagnostics_new(scratch);
  project = project_new(project);
  Unit copy = *unit;
  copy.items = arena_list(scratch);
  FOR_EACH(const Item, item, unit->items)
    list_add(copy.items, arena_copy(scratch, item, sizeof *item));
  list_add(project.units, &copy);
  project.unknowns = unknowns_new(project.reader, scratch, project.units);
  Loader loader = new_loader(&project);
  collect_definitions(&loader, &copy);
  survey_linkage(&loader);
  survey_linkage(&loader); // a second pass asks more, since it meets each definition again
  load_unit(&loader, &copy);
  // Another unit may name these.
  FOR_EACH(const Item, item, copy.items)
    if (item->cursor.kind == CXCursor_VarDecl &&
        g_hash_table_lookup(loader.definitions, item->name) == item)
      c_variable_of(&loader, item->cursor, NULL);
}

// Gives a spare processor what will be waited for first. True if the input is large.
static bool get_head_start(const GPtrArray *inputs, const FrontOptions *options) {
  size_t bytes = 0;
  FOR_EACH(const SourceFile, input, inputs)
    bytes += input->length;
  if (bytes < LARGE_INPUT_BYTES || pool_slot_count() == 1)
    return false;
  bool will_parse = !options->cache_directory;
  FOR_EACH(const SourceFile, input, inputs)
    will_parse = will_parse || store_is_older_than(options->cache_directory, input->path);
  pages_begin_mapping(HEAP_STEP_PER_BYTE * bytes, will_parse ? libclang_load : NULL);
  return true;
}

Program *c_load(Arena *arena, const GPtrArray *inputs, const FrontOptions *options,
                Diagnostics *diagnostics) {
  libclang_prepare();
  bool is_large = get_head_start(inputs, options);
  if (!is_large && options->on_spare_slot)
    options->on_spare_slot();
  Reader *reader = reader_new(arena, inputs, options, diagnostics);
  Project project =
      project_new((Project){arena, options, diagnostics, reader,
                            .library = library_new(arena, options, reader, diagnostics)});
  Project stage = project;
  stage.library = library_new(arena, options, reader, diagnostics_new(arena));
  FOR_EACH(const Unit, unit, reader_parse_inputs(reader, rehearse, &stage)) {
    const Unit *first = project.units->len ? project.units->pdata[0] : unit;
    if (unit && (unit->target.pointer_size != first->target.pointer_size ||
                 unit->target.big_endian != first->target.big_endian))
      diagnostics_add(diagnostics, SEVERITY_ERROR, "input", (Range){unit->source, 0, 0},
                      "this file is compiled for another target than %s", first->source->path);
    if (unit)
      list_add(project.units, unit);
  }
  if (is_large && options->on_spare_slot)
    options->on_spare_slot();
  project.unknowns = unknowns_new(project.reader, arena, project.units);
  Program *program =
      diagnostics->error_count || !project.units->len ? NULL : lower_project(&project);
  if (is_large)
    pages_end_mapping();
  reader_finish(reader);
  // The program has names that are the reader's.
  arena_own(arena, project.reader, (GDestroyNotify)reader_free);
  if (options->on_file)
    options->on_file(NULL, options->data);
  return program;
}
