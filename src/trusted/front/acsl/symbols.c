// The names that logic definitions declare, the library's among them, and the choice of an
// overload.
#include "front/acsl/parser.h"

#include <string.h>

Symbols symbols_new(Arena *arena) {
  Symbols symbols;
  for (unsigned kind = 0; kind < SYMBOL_KINDS; kind++)
    symbols.by_kind[kind] = arena_string_map(arena);
  return symbols;
}

void symbols_add(Arena *arena, Symbols *symbols, Symbol *symbol) {
  GPtrArray *overloads = g_hash_table_lookup(symbols->by_kind[symbol->kind], symbol->name);
  if (!overloads) {
    overloads = arena_list(arena);
    g_hash_table_insert(symbols->by_kind[symbol->kind], (void *)symbol->name, overloads);
  }
  if (!g_ptr_array_find(overloads, symbol, NULL))
    list_add(overloads, symbol);
}

static CName no_name(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const char *name) {
  return (CName){0};
}

// Reads one of the library's files, once.
static void read_library(Acsl *acsl, const char *name, const AcslScope *user, Range range) {
  if (!acsl->share || !g_hash_table_add(acsl->seen, (void *)name))
    return;
  Arena *arena = acsl->program->arena;
  const char *path = arena_printf(arena, "%s/libc/%s", acsl->share, name);
  g_autofree char *text = NULL;
  size_t length = 0;
  if (!g_file_get_contents(path, &text, &length, NULL)) {
    diagnostics_add(acsl->diagnostics, SEVERITY_ERROR, "file", range,
                    "cannot read the C library's logic from %s", path);
    return;
  }
  SourceFile *file = source_new(arena, path, text, length);
  file->is_library = true;
  AcslScope scope = *user;
  scope.find_name = no_name;
  scope.function = NULL;
  scope.loop = NULL;
  Range all = {file, 0, (uint32_t)length};
  Parser parser;
  if (parser_open(&parser, acsl, &scope, &(Annotation){.comment = all, .text = all}))
    parser_attempt(&parser, parse_definitions, arena_list(parser.scratch));
  parser_close(&parser);
}

const GPtrArray *symbols_find(Parser *parser, SymbolKind kind, const char *name) {
  Acsl *acsl = parser->acsl;
  const GPtrArray *own =
      parser->is_library ? NULL : g_hash_table_lookup(acsl->symbols.by_kind[kind], name);
  if (own)
    return own;
  if (kind == SYMBOL_FUNCTION)
    read_library(acsl, name[0] == '\\' ? "reals.acsl" : "logic.acsl", parser->scope,
                 parser->token->range);
  return g_hash_table_lookup(acsl->library.by_kind[kind], name);
}

bool names_predicate(const Parser *parser, const char *name) {
  const GPtrArray *overloads =
      parser->is_library
          ? NULL
          : g_hash_table_lookup(parser->acsl->symbols.by_kind[SYMBOL_FUNCTION], name);
  FOR_EACH(const Symbol, symbol, overloads)
    if (!symbol->function ||
        (symbol->function->parameters->len == 0 && symbol->function->type->kind == TYPE_BOOLEAN))
      return true;
  return false;
}

static void add_key(void *key, G_GNUC_UNUSED void *value, void *names) {
  list_add(names, key);
}

void symbols_list(Parser *parser, SymbolKind kind, GPtrArray *names) {
  g_hash_table_foreach(parser->acsl->symbols.by_kind[kind], add_key, names);
  g_hash_table_foreach(parser->acsl->library.by_kind[kind], add_key, names);
}

static const Type *parameter_type(const LogicFunction *function, unsigned index) {
  return ((const Variable *)function->parameters->pdata[index])->type;
}

static bool clash(const Symbol *a, const Symbol *b) {
  if (a->kind != SYMBOL_FUNCTION)
    return true;
  if (!a->function || !b->function || a->function->parameters->len != b->function->parameters->len)
    return false;
  for (unsigned i = 0; i < a->function->parameters->len; i++)
    if (!type_equal(parameter_type(a->function, i), parameter_type(b->function, i)))
      return false;
  return true;
}

void symbols_declare(Parser *parser, Symbol *symbol) {
  Symbols *symbols = parser->is_library ? &parser->acsl->library : &parser->acsl->symbols;
  const GPtrArray *overloads = g_hash_table_lookup(symbols->by_kind[symbol->kind], symbol->name);
  FOR_EACH(const Symbol, earlier, overloads)
    if (clash(earlier, symbol))
      parser_fail(parser, "name", symbol->range, "'%s' is already declared%s, at %s:%u",
                  symbol->name, symbol->function ? " with these parameter types" : "",
                  earlier->range.file->path, range_start(earlier->range).line);
  symbols_add(parser->arena, symbols, symbol);
}

static void publish(Acsl *acsl, const LogicFunction *function);

static bool publish_applied(const Expr *expr, void *acsl) {
  if (expr->kind == EXPR_APPLY)
    publish(acsl, expr->logic_function);
  return true;
}

// The program holds only as much of the library as it uses.
static void publish(Acsl *acsl, const LogicFunction *function) {
  if (!function->is_library || !g_hash_table_add(acsl->published, (void *)function))
    return;
  expr_walk(function->body, publish_applied, acsl);
  list_add(acsl->program->logic_functions, function);
  FOR_EACH(const Lemma, axiom, function->axioms)
    if (g_hash_table_add(acsl->published, (void *)axiom)) {
      list_add(acsl->program->lemmas, axiom);
      expr_walk(axiom->clause->predicate, publish_applied, acsl);
    }
}

void acsl_offer_strings(Acsl *acsl, const AcslScope *scope) {
  read_library(acsl, "logic.acsl", scope, (Range){0});
  for (const char *const *name = (const char *[]){"valid_read_string", "valid_string", NULL}; *name;
       name++) {
    FOR_EACH(const Symbol, symbol,
             g_hash_table_lookup(acsl->library.by_kind[SYMBOL_FUNCTION], *name))
      if (!g_hash_table_contains(acsl->published, symbol->function))
        list_add(acsl->program->logic_functions, symbol->function);
  }
}

void symbols_use(Parser *parser, const Symbol *symbol, Range range) {
  parser->uses_static |= symbol->uses_static;
  const char *missing = symbol->function ? symbol->function->unsupported.what : symbol->unsupported;
  if (missing)
    parser_unsupported(parser, range, missing);
  if (symbol->function && !(parser->is_library && parser->labels))
    publish(parser->acsl, symbol->function);
}

static int call_cost(Parser *parser, const LogicFunction *written, const GPtrArray *arguments) {
  if (written->parameters->len != list_length(arguments))
    return -1;
  const LogicFunction *function = function_for(parser->acsl, written, arguments, NULL, NULL);
  int total = function != written;
  for (unsigned i = 0; i < function->parameters->len; i++) {
    int cost = conversion_cost(arguments->pdata[i], parameter_type(function, i));
    if (cost < 0)
      return -1;
    total += cost;
  }
  return total;
}

static _Noreturn void fail_call(Parser *parser, const GPtrArray *overloads,
                                const GPtrArray *arguments, Range range) {
  const Symbol *only = NULL, *first = overloads->pdata[0];
  unsigned count = list_length(arguments), fitting = 0;
  FOR_EACH(const Symbol, symbol, overloads)
    if (symbol->function->parameters->len == count && fitting++ == 0)
      only = symbol;
  if (fitting == 1)
    apply_function(parser, only->function, arguments, range);
  unsigned wanted = first->function->parameters->len;
  if (overloads->len == 1)
    parser_fail(parser, "type", range, "'%s' takes %u argument%s, not %u", first->name, wanted,
                wanted == 1 ? "" : "s", count);
  const char *types = "";
  FOR_EACH(const Expr, argument, arguments)
    types = arena_printf(parser->scratch, "%s%s%s", types, *types ? ", " : "",
                         parser_type_text(parser, argument->type));
  parser_fail(parser, "type", range, "no overload of '%s' takes (%s)", first->name, types);
}

static const Symbol *choose_overload(Parser *parser, const GPtrArray *overloads,
                                     const GPtrArray *arguments, Range range) {
  const Symbol *best = NULL, *rival = NULL;
  int least = INT_MAX;
  FOR_EACH(const Symbol, symbol, overloads) {
    if (!symbol->function)
      return symbol;
    int cost = call_cost(parser, symbol->function, arguments);
    if (cost < 0 || cost > least)
      continue;
    rival = cost == least ? best : NULL;
    best = symbol;
    least = cost;
  }
  if (!best)
    fail_call(parser, overloads, arguments, range);
  if (rival)
    parser_fail(parser, "type", range,
                "this use of '%s' fits its overloads at lines %u and %u equally; add a cast",
                best->name, range_start(rival->range).line, range_start(best->range).line);
  return best;
}

// There is always room for one label: a function that is still being read may yet need it.
static const Label **actual_labels(Parser *parser, const LogicFunction *function,
                                   const GPtrArray *written, Range range) {
  unsigned wanted = function->labels->len;
  if (written ? written->len != MAX(wanted, 1) : wanted > 1)
    parser_fail(parser, "type", range, "'%s' takes %u label%s, not %u", function->name, wanted,
                wanted == 1 ? "" : "s", list_length(written));
  if (written)
    return arena_copy(parser->arena, written->pdata, written->len * sizeof(Label *));
  if (wanted && !parser->state && list_length(parser->labels) > 1)
    parser_fail(parser, "type", range,
                "'%s' reads memory, and this definition has several labels: name one, as in %s{%s}",
                function->name, function->name, current_label(parser)->name);
  const Label *current = current_label(parser);
  return arena_copy(parser->arena, (const void *)&current, sizeof(Label *));
}

const Expr *apply_named(Parser *parser, const char *name, const GPtrArray *labels,
                        const GPtrArray *arguments, Range range) {
  const Symbol *symbol =
      choose_overload(parser, symbols_find(parser, SYMBOL_FUNCTION, name), arguments, range);
  symbols_use(parser, symbol, range);
  Expr *call = apply_function(parser, symbol->function, arguments, range);
  call->labels = actual_labels(parser, symbol->function, labels, range);
  return call;
}

static Expr *apply_for(Parser *parser, const LogicFunction *written, const GPtrArray *arguments,
                       const Type *result, Range range) {
  bool is_open = false;
  const LogicFunction *function = function_for(parser->acsl, written, arguments, result, &is_open);
  if (function->unsupported.what)
    parser_unsupported(parser, range, function->unsupported.what);
  Expr *call = expr_new(parser->arena, EXPR_APPLY, function->type, range, list_length(arguments),
                        arguments ? (const Expr **)arguments->pdata : NULL);
  for (unsigned i = 0; i < call->count; i++)
    call->operands[i] = convert(parser, call->operands[i], parameter_type(function, i));
  call->logic_function = function;
  call->is_implicit = is_open;
  return call;
}

Expr *apply_function(Parser *parser, const LogicFunction *function, const GPtrArray *arguments,
                     Range range) {
  return apply_for(parser, function, arguments, NULL, range);
}

const Expr *adapt(Parser *parser, const Expr *call, const Type *type) {
  GPtrArray *arguments = arena_list(parser->scratch);
  for (unsigned i = 0; i < call->count; i++)
    list_add(arguments, call->operands[i]);
  Expr *adapted = apply_for(parser, call->logic_function, arguments, type, call->range);
  adapted->labels = call->labels;
  if (!type_equal(adapted->type, type))
    parser_fail(parser, "type", call->range, "expected type '%s' here, but this has type '%s'",
                parser_type_text(parser, type), parser_type_text(parser, call->type));
  return adapted;
}
