// program_print: a whole core program, for those who debug a front end or an engine.
#include "core/print.h"

typedef struct {
  Arena *arena;
  GString *out;
  unsigned depth;
  GHashTable *numbers; // each block or loop that something leaves, to its number
} Listing;

G_GNUC_PRINTF(2, 3) static void line(Listing *listing, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_string_append_printf(listing->out, "%*s", (int)(2 * listing->depth), "");
  g_string_append_vprintf(listing->out, format, arguments);
  g_string_append_c(listing->out, '\n');
  va_end(arguments);
}

static const char *text_of(const Listing *listing, const Expr *expr) {
  return expr ? expr_print(listing->arena, expr) : "";
}

static const char *append_item(const Listing *listing, const char *list, const char *item) {
  return arena_printf(listing->arena, "%s%s%s", list, *list ? ", " : "", item);
}

static const char *exprs_text(const Listing *listing, const GPtrArray *exprs, const char *if_none) {
  const char *text = "";
  FOR_EACH(const Expr, expr, exprs)
    text = append_item(listing, text, text_of(listing, expr));
  return *text ? text : if_none;
}

static const char *declaration(const Listing *listing, const Variable *variable) {
  return arena_printf(listing->arena, "%s%s%s%s", variable->is_ghost ? "ghost " : "",
                      variable->read_only ? "const " : "", variable->in_memory ? "memory " : "",
                      type_declare(listing->arena, variable->type, variable->name));
}

static const char *heading(const Listing *listing, const char *name, const GPtrArray *labels,
                           const GPtrArray *parameters) {
  const char *states = "", *variables = "";
  FOR_EACH(const Label, label, labels)
    states = append_item(listing, states, label->name);
  FOR_EACH(const Variable, variable, parameters)
    variables = append_item(listing, variables, declaration(listing, variable));
  return arena_printf(listing->arena, "%s%s%s", name,
                      *states ? arena_printf(listing->arena, "{%s}", states) : "",
                      parameters ? arena_printf(listing->arena, "(%s)", variables) : "");
}

static void list_clause(Listing *listing, const char *keyword, const Clause *clause) {
  static const char *const roles[] = {
      [CLAUSE_ASSERT] = "", [CLAUSE_CHECK] = "check ", [CLAUSE_ADMIT] = "admit "};
  line(listing, "%s%s %s;", roles[clause->role], keyword ? keyword : goal_kind_name(clause->kind),
       text_of(listing, clause->predicate));
}

static void list_clauses(Listing *listing, const char *keyword, const GPtrArray *clauses) {
  FOR_EACH(const Clause, clause, clauses)
    list_clause(listing, keyword, clause);
}

static void list_frames(Listing *listing, const char *keyword, const GPtrArray *frames) {
  FOR_EACH(const Frame, frame, frames)
    line(listing, "%s %s%s%s;", keyword, exprs_text(listing, frame->locations, "\\nothing"),
         frame->condition ? " if " : "", text_of(listing, frame->condition));
}

static void list_measure(Listing *listing, const char *keyword, const Measure *measure) {
  if (measure)
    line(listing, "%s %s%s%s;", keyword, exprs_text(listing, measure->components, ""),
         measure->relation ? " for " : "", measure->relation ? measure->relation->name : "");
}

static void list_contract(Listing *listing, const Contract *contract) {
  if (!contract)
    return;
  list_clauses(listing, "requires", contract->requires);
  list_clauses(listing, "typically", contract->typically);
  list_clauses(listing, NULL, contract->coverage);
  if (contract->terminates)
    list_clause(listing, "terminates", contract->terminates);
  list_measure(listing, "decreases", contract->decreases);
  list_frames(listing, "assigns", contract->assigns);
  list_frames(listing, "allocates", contract->allocations);
  list_frames(listing, "frees", contract->deallocations);
  list_clauses(listing, "ensures", contract->ensures);
  list_clauses(listing, "exits", contract->exits);
}

static bool number_target(const Stmt *stmt, void *numbers) {
  if (stmt->kind == STMT_LEAVE && !g_hash_table_contains(numbers, stmt->leaves))
    g_hash_table_insert(numbers, (void *)stmt->leaves,
                        GUINT_TO_POINTER(g_hash_table_size(numbers) + 1));
  return true;
}

static const char *target_name(const Listing *listing, const Stmt *stmt) {
  unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(listing->numbers, stmt));
  return number ? arena_printf(listing->arena, " #%u", number) : "";
}

static void list_stmt(Listing *listing, const Stmt *stmt);

static void list_inside(Listing *listing, const Stmt *stmt) {
  listing->depth++;
  if (stmt)
    list_stmt(listing, stmt);
  listing->depth--;
}

static void list_block(Listing *listing, const Stmt *block) {
  line(listing, "{%s", target_name(listing, block));
  listing->depth++;
  FOR_EACH(const Variable, local, block->locals)
    line(listing, "%s;", declaration(listing, local));
  FOR_EACH(const Stmt, stmt, block->statements)
    list_stmt(listing, stmt);
  listing->depth--;
  line(listing, "}");
}

static void list_stmt(Listing *listing, const Stmt *stmt) {
  const char *target = text_of(listing, stmt->target), *value = text_of(listing, stmt->value);
  const char *arguments = exprs_text(listing, stmt->arguments, "");
  switch (stmt->kind) {
  case STMT_BLOCK: list_block(listing, stmt); break;
  case STMT_ASSIGN: line(listing, "%s = %s;", target, value); break;
  case STMT_UNSET: line(listing, "unset %s;", target); break;
  case STMT_INPUT: line(listing, "%s = input(%s);", target, stmt->text ? stmt->text : ""); break;
  case STMT_ASSUME: line(listing, "assume %s;", value); break;
  case STMT_ASSERT: list_clause(listing, NULL, stmt->clause); break;
  case STMT_CALL:
    line(listing, "%s%s%s(%s);", target, *target ? " = " : "", stmt->callee->name, arguments);
    break;
  case STMT_IF:
    line(listing, "if (%s)", value);
    list_inside(listing, stmt->body);
    if (stmt->otherwise)
      line(listing, "else");
    list_inside(listing, stmt->otherwise);
    break;
  case STMT_LOOP:
    list_clauses(listing, "loop invariant", stmt->loop->contract.invariants);
    list_frames(listing, "loop assigns", stmt->loop->contract.assigns);
    list_frames(listing, "loop allocates", stmt->loop->contract.allocations);
    list_frames(listing, "loop frees", stmt->loop->contract.deallocations);
    list_measure(listing, "loop variant", stmt->loop->contract.variant);
    line(listing, "loop%s", target_name(listing, stmt));
    list_inside(listing, stmt->body);
    break;
  case STMT_LEAVE: line(listing, "leave%s;", target_name(listing, stmt->leaves)); break;
  case STMT_RETURN: line(listing, "return%s%s;", *value ? " " : "", value); break;
  case STMT_EXIT: line(listing, "exit %s;", value); break;
  case STMT_MARK: line(listing, "%s:", stmt->label->name); break;
  case STMT_CONTRACT:
    list_contract(listing, stmt->contract);
    line(listing, "under this contract");
    list_inside(listing, stmt->body);
    break;
  case STMT_ALLOCATE: line(listing, "%s = allocate(%s);", target, value); break;
  case STMT_FREE: line(listing, "free %s;", value); break;
  case STMT_COPY: line(listing, "copy(%s);", arguments); break;
  case STMT_FILL: line(listing, "fill(%s);", arguments); break;
  }
}

static void list_unsupported(Listing *listing, Unsupported unsupported) {
  if (unsupported.what)
    line(listing, "unsupported: %s;", unsupported.what);
}

static void list_lemma(Listing *listing, const char *keyword, const Lemma *lemma) {
  line(listing, "%s %s: %s;", keyword, heading(listing, lemma->name, lemma->labels, NULL),
       text_of(listing, lemma->clause->predicate));
  list_unsupported(listing, lemma->unsupported);
}

static void list_logic_function(Listing *listing, const LogicFunction *function) {
  line(listing, "logic %s %s%s%s%s%s;", type_declare(listing->arena, function->type, ""),
       heading(listing, function->name, function->labels, function->parameters),
       function->reads ? " reads " : "",
       exprs_text(listing, function->reads, function->reads ? "\\nothing" : ""),
       function->body ? " = " : "", text_of(listing, function->body));
  listing->depth++;
  FOR_EACH(const Lemma, rule, function->cases)
    list_lemma(listing, "case", rule);
  list_unsupported(listing, function->unsupported);
  listing->depth--;
}

static void list_function(Listing *listing, const Function *function) {
  line(listing, "%s %s",
       type_declare(listing->arena, function->result ? function->result->type : type_void(), ""),
       heading(listing, function->name, NULL, function->parameters));
  listing->depth++;
  list_contract(listing, function->contract);
  list_unsupported(listing, function->unsupported_contract);
  list_unsupported(listing, function->unsupported);
  listing->depth--;
  if (!function->body)
    return;
  g_hash_table_remove_all(listing->numbers);
  stmt_walk(function->body, number_target, listing->numbers);
  list_stmt(listing, function->body);
}

const char *program_print_declarations(Arena *arena, const Program *program) {
  Arena *scratch = arena_new();
  g_autoptr(GString) out = g_string_new(NULL);
  Listing listing = {scratch, out, 0, arena_pointer_map(scratch)};
  FOR_EACH(const Variable, global, program->globals)
    line(&listing, "%s%s%s;", declaration(&listing, global), global->initializer ? " = " : "",
         text_of(&listing, global->initializer));
  FOR_EACH(const LogicFunction, function, program->logic_functions)
    list_logic_function(&listing, function);
  FOR_EACH(const Lemma, lemma, program->lemmas)
    list_lemma(&listing, lemma->is_axiom ? "axiom" : "lemma", lemma);
  arena_free(scratch);
  return arena_strdup(arena, out->str);
}

const char *function_print(Arena *arena, const Function *function) {
  Arena *scratch = arena_new();
  g_autoptr(GString) out = g_string_new(NULL);
  list_function(&(Listing){scratch, out, 0, arena_pointer_map(scratch)}, function);
  arena_free(scratch);
  return arena_strdup(arena, out->str);
}

const char *program_print(Arena *arena, const Program *program) {
  g_autoptr(GString) out = g_string_new(program_print_declarations(arena, program));
  FOR_EACH(const Function, function, program->functions)
    g_string_append(out, function_print(arena, function));
  return arena_strdup(arena, out->str);
}
