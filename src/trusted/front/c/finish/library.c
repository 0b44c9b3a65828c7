#include "front/c/finish/library.h"

#include "analysis/accesses.h"
#include "core/streams.h"
#include "front/c/finish/library_inputs.h"
#include "front/c/finish/streams.h"
#include "front/c/link/linkage.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/intrinsics.h"
#include "front/c/lower/placeholders.h"
#include "front/c/lower/scope.h"

#include <string.h>

static const Expr *without_casts(const Expr *pointer) {
  while (pointer->kind == EXPR_CAST && pointer->operands[0]->type->kind == TYPE_POINTER)
    pointer = pointer->operands[0];
  return pointer;
}

static bool passes_pointer(const Stmt *call, unsigned first) {
  for (unsigned i = first; i < call->arguments->len; i++)
    if (((const Expr *)call->arguments->pdata[i])->type->kind == TYPE_POINTER)
      return true;
  return false;
}

// A macro or a header of the program's own may give a type another size than the contract saw.
static bool has_other_layout(const Stmt *call, const Function *callee) {
  for (unsigned i = 0; i < MIN(call->arguments->len, callee->parameters->len); i++) {
    const Type *given = ((const Expr *)call->arguments->pdata[i])->type->element;
    const Type *taken = ((const Variable *)callee->parameters->pdata[i])->type->element;
    if (given && taken && given->kind == taken->kind && given->kind != TYPE_FUNCTION &&
        given->size != taken->size && (given->kind != TYPE_STRUCT || given->fields))
      return true;
  }
  return false;
}

static bool find_exit(const Stmt *stmt, void *seen) {
  if (stmt->kind == STMT_EXIT)
    g_hash_table_add(seen, NULL);
  if (stmt->kind == STMT_CALL && g_hash_table_add(seen, (void *)stmt->callee))
    stmt_walk(stmt->callee->body, find_exit, seen);
  return true;
}

static bool may_exit(const Function *function) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  stmt_walk(function->body, find_exit, seen);
  return g_hash_table_contains(seen, NULL);
}

// Nothing proves a handler's precondition, as it runs in whatever state the program ends. A second
// call of exit is undefined.
static bool is_safe_handler(const Expr *handler) {
  handler = without_casts(handler);
  if (handler->kind != EXPR_FUNCTION)
    return false;
  const Contract *contract = handler->function->contract;
  ((Function *)handler->function)->is_run_at_exit = true;
  return !(contract && list_length(contract->requires)) && !may_exit(handler->function);
}

// The contracts take any live object for a stream.
static bool fakes_stream(const Stmt *call, const Function *callee) {
  for (unsigned i = 0; i < callee->parameters->len; i++) {
    const Expr *given = without_casts(call->arguments->pdata[i]);
    if (strcmp(((const Variable *)callee->parameters->pdata[i])->name, "stream") == 0 &&
        (given->kind == EXPR_ADDRESS ||
         (given->kind == EXPR_CAST && type_is_aggregate(given->operands[0]->type)) ||
         (given->type->element && type_is_integral(given->type->element))))
      return true;
  }
  return false;
}

// A stream takes either bytes or wide characters, and which it has taken is not modelled.
static bool mixes_orientations(Loader *loader, const char *name) {
  static const char *const wide[] = {"fgetwc",  "getwc",  "getwchar", "fputwc", "putwc", "putwchar",
                                     "ungetwc", "fputws", "fgetws",   "fwide",  NULL};
  static const char *const narrow[] = {
      "fgetc",   "fgets", "fprintf", "fputc",    "fputs",    "fread",   "fscanf",
      "fwrite",  "getc",  "getchar", "getdelim", "getline",  "printf",  "putc",
      "putchar", "puts",  "scanf",   "ungetc",   "vfprintf", "vprintf", NULL};
  for (const char *const *other = narrow; *other && g_strv_contains(wide, name); other++)
    if (g_hash_table_contains(loader->functions, *other))
      return true;
  return false;
}

// Why the call is not modelled, with %s for the callee's name. NULL if it is.
static const char *gap_in(Loader *loader, const Stmt *call, const Function *callee) {
  const char *name = callee->name;
  if (callee->is_placeholder)
    return NULL;
  if (!callee->body && !callee->contract && !callee->unsupported.what)
    return !callee->is_static && passes_pointer(call, 0) &&
                   library_takes_pointer(loader->library, name, callee->is_library)
               ? "a call to %s, a library function that takes a pointer and has no contract"
               : NULL;
  if (!callee->is_library || !library_file_for(loader->library, name) ||
      call->arguments->len < callee->parameters->len)
    return NULL;
  if (mixes_orientations(loader, name))
    return "a call to %s in a program that also reads or writes bytes on streams";
  if (fakes_stream(call, callee))
    return "a stream that does not come from the library";
  if (passes_pointer(call, callee->parameters->len) && !strstr(name, PART_MARK))
    return "a pointer among the variable arguments of %s";
  if (has_other_layout(call, callee))
    return "a call to %s with a type whose layout its contract does not know";
  if (g_strv_contains((const char *[]){"setbuf", "setvbuf", NULL}, name) &&
      without_casts(call->arguments->pdata[1])->kind != EXPR_NULL)
    return "a buffer that %s hands to a stream";
  if (g_strv_contains((const char *[]){"atexit", "at_quick_exit", NULL}, name) &&
      !is_safe_handler(call->arguments->pdata[0]))
    return "a handler for %s that is not named, has a precondition, or may exit";
  return NULL;
}

// Whether it makes, writes or frees what may be a stream, which only the library can do.
static bool tampers_with_stream(const Stmt *stmt) {
  const Expr *written = stmt->kind == STMT_ASSIGN ? place_root(stmt->target) : NULL;
  const Expr *pointer = stmt->kind == STMT_FREE       ? stmt->value
                        : stmt->kind == STMT_ALLOCATE ? stmt->target
                        : stmt->kind == STMT_FILL || stmt->kind == STMT_COPY
                            ? stmt->arguments->pdata[0]
                        : written && written->count > 0 ? written->operands[0]
                                                        : NULL;
  return pointer && type_is_stream(without_casts(pointer)->type);
}

static bool check_statement(const Stmt *stmt, void *data) {
  Lowering *lowering = data;
  Loader *loader = lowering->loader;
  if (!lowering->function->is_library && tampers_with_stream(stmt))
    c_mark_unsupported(lowering, stmt->range,
                       stmt->kind == STMT_FREE ? "free of a stream"
                                               : "a stream that the program allocates or writes");
  const Function *callee = stmt->kind == STMT_CALL ? function_called(loader, stmt->callee) : NULL;
  const Function *kept = callee && callee->is_library && strcmp(callee->name, "strerror") == 0
                             ? g_hash_table_lookup(loader->functions, KEPT_STRERROR)
                             : NULL;
  if (kept)
    ((Stmt *)stmt)->callee = kept;
  const char *gap = callee ? gap_in(loader, stmt, callee) : NULL;
  if (gap) {
    g_autoptr(GString) text = g_string_new(gap);
    g_string_replace(text, "%s", callee->name, 1);
    refuse_call(lowering, (Stmt *)stmt, arena_strdup(loader->arena, text->str));
  }
  return true;
}

void check_library_calls(Loader *loader, Function *function) {
  Lowering lowering = lowering_new(loader, function, &function->unsupported);
  stmt_walk(function->body, check_statement, &lowering);
  if (function->is_run_at_exit && function->is_run_around_main && may_exit(function))
    c_mark_unsupported(&lowering, function->range, "a destructor that may exit");
}

// --- The library's own objects, which no annotation can name, are added to written frames ---

typedef struct {
  Arena *arena;
  GPtrArray *objects; // Variable
  GHashTable *seen;   // Function
} Hidden;

static bool find_object(const Expr *expr, void *data) {
  Hidden *hidden = data;
  const Variable *variable = expr->kind == EXPR_VARIABLE ? expr->variable : NULL;
  if (variable && variable->kind == VARIABLE_GLOBAL && variable->is_static &&
      !variable->read_only && !g_ptr_array_find(hidden->objects, variable, NULL))
    list_add(hidden->objects, variable);
  return true;
}

static void find_in_contract(Hidden *hidden, const Function *function) {
  FOR_EACH(const Frame, frame,
           (function->is_library && function->contract ? function->contract->assigns : NULL))
    FOR_EACH(const Expr, location, frame->locations)
      expr_walk(location, find_object, hidden);
}

static bool find_in_calls(const Stmt *stmt, void *data) {
  Hidden *hidden = data;
  if (stmt->kind == STMT_CALL && g_hash_table_add(hidden->seen, (void *)stmt->callee)) {
    find_in_contract(hidden, stmt->callee);
    stmt_walk(stmt->callee->body, find_in_calls, hidden);
  }
  return true;
}

static void widen(Arena *arena, const GPtrArray *frames, const Stmt *code) {
  if (!list_length(frames))
    return;
  g_autoptr(GPtrArray) objects = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  stmt_walk(code, find_in_calls, &(Hidden){arena, objects, seen});
  FOR_EACH(const Frame, frame, frames)
    FOR_EACH(const Variable, object, objects)
      list_add(frame->locations, expr_variable(arena, object));
}

static bool widen_statement(const Stmt *stmt, void *arena) {
  widen(arena, stmt->loop ? stmt->loop->contract.assigns : NULL, stmt);
  widen(arena, stmt->contract ? stmt->contract->assigns : NULL, stmt);
  return true;
}

static void widen_frames(Loader *loader) {
  Hidden all = {loader->arena, arena_list(loader->arena), NULL};
  FOR_EACH(const Function, function, loader->program->functions)
    find_in_contract(&all, function);
  FOR_EACH(const Function, function, (all.objects->len ? loader->defined : NULL)) {
    if (function->is_library)
      continue;
    widen(loader->arena, function->contract ? function->contract->assigns : NULL, function->body);
    stmt_walk(function->body, widen_statement, loader->arena);
  }
}

// The models take all that is read for an input, which what ungetc has put back is not.
static bool misses_pushed_back(Loader *loader, const Function *function) {
  static const char *const readers[] = {"getchar", "getc",  "getc_unlocked", "fgetc",   "fgets",
                                        "fread",   "scanf", "fscanf",        "getline", "getdelim",
                                        NULL};
  return g_hash_table_contains(loader->functions, "ungetc") &&
         g_strv_contains(readers, function->name);
}

// Where a precondition is too long to show, its name is a sentence.
static void word_clause(Arena *arena, Clause *clause) {
  if (clause->name)
    clause->text = g_strdelimit(arena_strdup(arena, clause->name), "_", ' ');
  clause->name = NULL;
}

// `requires f != \null` is all that a function needs to use a stream, so callers owe that it is
// open.
static void require_open_streams(Loader *loader, const Contract *contract) {
  FOR_EACH(Clause, clause, contract->requires) {
    const Expr *test = clause->predicate;
    bool is_test =
        test->kind == EXPR_VALID || test->kind == EXPR_VALID_READ || test->kind == EXPR_CAST ||
        (test->kind == EXPR_NOT_EQUAL && without_casts(test->operands[1])->kind == EXPR_NULL);
    const Expr *stream = is_test ? without_casts(test->operands[0]) : NULL;
    const Expr *is_closed = stream && type_is_stream(stream->type)
                                ? stream_is_closed(loader->arena, loader->program, stream)
                                : NULL;
    if (!is_closed)
      continue;
    clause->predicate =
        expr_test(loader->arena, EXPR_AND, test, expr_not(loader->arena, is_closed));
    clause->text = arena_printf(loader->arena, "%s is an open stream",
                                range_text(loader->arena, stream->range));
  }
}

// Unknown code that frees a stream closes it, and sets no mark.
static void allow_for_closers(Loader *loader, const Contract *contract) {
  FOR_EACH(const Frame, frame, contract->deallocations)
    FOR_EACH(const Expr, pointer, frame->locations) {
      if (type_is_stream(expr_member_type(pointer)))
        streams_mark(loader->program)->initializer = expr_small(loader->arena, 1);
    }
}

static bool find_errno_address(const Expr *expr, void *variable) {
  if (expr->kind == EXPR_ADDRESS && expr->operands[0]->kind == EXPR_VARIABLE &&
      expr->operands[0]->variable == variable)
    ((Variable *)variable)->escapes = true;
  return true;
}

// Otherwise each call of malloc or printf might change whatever an `int *` points to.
static void hide_errno(Loader *loader) {
  Variable *variable = g_hash_table_lookup(loader->globals, "errno");
  if (!variable || variable->initializer)
    return;
  FOR_EACH(const Function, function, loader->program->functions) {
    stmt_walk_exprs(function->body, find_errno_address, variable);
    contract_walk_exprs(function->contract, find_errno_address, variable);
  }
  FOR_EACH(const LogicFunction, definition, loader->program->logic_functions)
    expr_walk(definition->body, find_errno_address, variable);
  if (!variable->escapes)
    program_assume(loader->program, NULL, (Range){0},
                   "no pointer leads to errno, whose address the program never takes");
}

void finish_library(Loader *loader) {
  check_library_inputs(loader);
  complete_errno_writes(loader);
  hide_errno(loader);
  widen_frames(loader);
  FOR_EACH(Function, function, loader->program->functions) {
    if (function->contract && !function->is_library)
      require_open_streams(loader, function->contract);
    if (function->contract && !function->is_library && !function->body)
      allow_for_closers(loader, function->contract);
    const char *mark = strstr(function->name, PART_MARK);
    if (!function->is_library ||
        !(function->contract || (mark && function->body && function->range.file->is_library)))
      continue;
    if (mark && mark > function->name)
      function->name =
          arena_printf(loader->arena, "%.*s", (int)(mark - function->name), function->name);
    FOR_EACH(Clause, clause,
             (function->contract && (mark || library_file_for(loader->library, function->name))
                  ? function->contract->requires
                  : NULL))
      word_clause(loader->arena, clause);
    if (misses_pushed_back(loader, function))
      function->body = NULL;
  }
  model_standard_streams(loader);
}
