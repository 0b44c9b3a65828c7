#include "explore/question.h"

#include "front/acsl/acsl.h"

#include <string.h>

typedef struct {
  Arena *arena;
  const Program *program;
  GPtrArray *variables; // the innermost last
} Scope;

static CName find_name(void *data, const char *name) {
  const Scope *scope = data;
  for (unsigned i = scope->variables->len; i-- > 0;) {
    Variable *variable = scope->variables->pdata[i];
    if (variable->kind != VARIABLE_TEMPORARY && g_strcmp0(variable->name, name) == 0)
      return (CName){.variable = variable};
  }
  return (CName){0};
}

static const Type *find_tag(void *data, const char *name) {
  (void)data, (void)name;
  return NULL;
}

static const Label *find_label(void *data, const char *name) {
  (void)data, (void)name;
  return NULL;
}

// The program keeps no table of these, so they are taken from the usual data models.
static const Type *find_basic_type(void *data, const char *spelling) {
  const Scope *scope = data;
  unsigned word = scope->program->target.pointer_size * 8;
  unsigned bits = strstr(spelling, "Bool")                ? 1
                  : strstr(spelling, "char")              ? 8
                  : strstr(spelling, "short")             ? 16
                  : strstr(spelling, "long long")         ? 64
                  : strstr(spelling, "long")              ? MAX(word, 32)
                  : strstr(spelling, "double")            ? 64
                  : word == 16 && strstr(spelling, "int") ? 16
                                                          : 32;
  Type *type = type_int(scope->arena, spelling, bits, bits > 1 && !strstr(spelling, "unsigned"));
  if (strstr(spelling, "float") || strstr(spelling, "double"))
    type->kind = TYPE_FLOAT;
  return type;
}

static void list_names(void *data, GPtrArray *names) {
  const Scope *scope = data;
  FOR_EACH(const Variable, variable, scope->variables)
    if (variable->kind != VARIABLE_TEMPORARY)
      list_add(names, variable->name);
}

static int by_place(const void *a, const void *b) {
  const Variable *first = *(const Variable *const *)a, *second = *(const Variable *const *)b;
  int locality = (first->kind != VARIABLE_GLOBAL) - (second->kind != VARIABLE_GLOBAL);
  return locality ? locality
                  : (first->range.start > second->range.start) -
                        (first->range.start < second->range.start);
}

// The variables of callers are alive too, but out of scope.
static GPtrArray *variables_in_scope(const Explorer *explorer, const Trail *trail) {
  const Function *current = explorer->function;
  Range at = trail->statement ? trail->statement->range : current->range;
  FOR_EACH(const Function, function, explorer->program->functions)
    if (function->extent.file == at.file && function->extent.start <= at.start &&
        at.start < function->extent.end)
      current = function;
  const GPtrArray *alive = state_variables(trail->conditions->encoder, trail->state);
  GPtrArray *variables = arena_list(terms_arena(explorer->terms));
  FOR_EACH(const Variable, variable, alive) {
    Range range = variable->range, extent = current->extent;
    if (variable->kind == VARIABLE_GLOBAL ||
        g_ptr_array_find(current->parameters, variable, NULL) ||
        (range.file == extent.file && extent.start <= range.start && range.start < extent.end))
      list_add(variables, variable);
  }
  g_ptr_array_sort(variables, by_place);
  return variables;
}

const Expr *question_predicate(const Explorer *explorer, const Trail *trail, const char *text,
                               const char **problem) {
  Arena *arena = terms_arena(explorer->terms);
  Scope scope = {arena, explorer->program, variables_in_scope(explorer, trail)};
  const char *clause = arena_printf(arena, "assert %s;", text);
  Range range = {source_new(arena, "command", clause, strlen(clause)), 0, (uint32_t)strlen(clause)};
  Diagnostics *diagnostics = diagnostics_new(arena);
  Unsupported unsupported = {0};
  GPtrArray *statements = arena_list(arena), *plain = arena_list(arena);
  FOR_EACH(Variable, variable, scope.variables)
    if (!variable->in_memory)
      list_add(plain, variable);

  Acsl *acsl = acsl_new((Program *)explorer->program, diagnostics);
  acsl_begin_unit(acsl);
  acsl_read_statements(acsl,
                       &(AcslScope){&scope, find_name, find_tag, find_basic_type, find_label,
                                    list_names, (Function *)explorer->function, NULL, &unsupported},
                       &(Annotation){range, .text = range}, statements);
  *problem = statements->len ? NULL : "there is no expression";
  FOR_EACH(Variable, variable, plain)
    if (variable->in_memory) {
      variable->in_memory = false;
      *problem = arena_printf(arena, "the program never takes the address of %s", variable->name);
    }
  if (unsupported.what)
    *problem = arena_printf(arena, "%s is not supported", unsupported.what);
  if (diagnostics->error_count)
    *problem = ((const Diagnostic *)diagnostics->items->pdata[0])->message;
  const Expr *all = NULL;
  FOR_EACH(const Stmt, statement, statements)
    all = all ? expr_test(arena, EXPR_AND, all, statement->clause->predicate)
              : statement->clause->predicate;
  return *problem ? NULL : all;
}

const Expr *question_value(const Explorer *explorer, const Trail *trail, const char *text,
                           const char **problem) {
  // The parser reads only predicates, so the term is found inside one.
  const char *wrapped =
      arena_printf(terms_arena(explorer->terms), "\\let value = (%s); \\true", text);
  const Expr *binding = question_predicate(explorer, trail, wrapped, problem);
  if (binding && binding->kind == EXPR_LET && binding->operands[0]->type->kind != TYPE_SET)
    return binding->operands[0];
  return binding ? question_predicate(explorer, trail, text, problem) : NULL;
}
