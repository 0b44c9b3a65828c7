// The syntax of CBMC's clauses.
#include "analysis/accesses.h"
#include "core/derivation.h"
#include "front/c/lower/cbmc_internal.h"
#include "front/c/lower/emit.h"
#include "front/c/lower/heap.h"
#include "front/c/lower/scope.h"
#include "front/c/lower/values.h"
#include "front/c/read/clauses.h"

Cbmc *cbmc_of(Loader *loader) {
  Arena *arena = loader->arena;
  if (!loader->cbmc) {
    Cbmc cbmc = {arena_list(arena),       arena_string_map(arena),  arena_pointer_map(arena),
                 arena_list(arena),       arena_pointer_map(arena), arena_pointer_map(arena),
                 arena_pointer_map(arena)};
    loader->cbmc = arena_copy(arena, &cbmc, sizeof cbmc);
  }
  return loader->cbmc;
}

const GPtrArray *written_for(Loader *loader, const Function *function) {
  return g_hash_table_lookup(cbmc_of(loader)->written, function);
}

// --- Targets ---

// The variable that `pointer` plainly points into, or NULL.
static const Expr *variable_behind(const Expr *pointer) {
  PointerDerivation derivation = pointer_derivation(pointer);
  return derivation.is_object && derivation.root->kind == EXPR_VARIABLE ? derivation.root : NULL;
}

// As whole elements, where that is plain to see.
const Expr *span_as_location(Lowering *lowering, const Expr *pointer, const Expr *span,
                             const Label *where) {
  Arena *arena = lowering->arena;
  const Type *element = span_start(span)->type->element;
  bool is_in_bytes = span->type->kind == TYPE_SET && span->operands[0] != pointer;
  pointer = is_in_bytes ? pointer : span_start(span);
  pointer = where ? expr_at(arena, pointer, where) : pointer;
  if (span->type->kind != TYPE_SET)
    return expr_unary(arena, EXPR_DEREF, element, pointer);
  const Expr *first = span->operands[1]->operands[0], *last = span->operands[1]->operands[1];
  last = where ? expr_at(arena, last, where) : last;
  if (is_in_bytes)
    return expr_slice(arena, &lowering->loader->program->target, pointer, first, last);
  return expr_binary(
      arena, EXPR_INDEX, type_container(arena, TYPE_SET, element), pointer,
      c_make(lowering, EXPR_RANGE, span->operands[1]->type, span->range, first, last));
}

const Expr *location_on(Arena *arena, const Expr *location, const Expr *condition) {
  Expr *set = expr_new(arena, EXPR_COMPREHENSION,
                       type_container(arena, TYPE_SET, expr_member_type(location)), location->range,
                       2, (const Expr *[]){location, condition});
  set->binders = arena_list(arena);
  return set;
}

// NULL unless one of CBMC's three kinds of slice stands here.
static const Expr *read_slice(ClauseReader *reader) {
  Parser *parser = &reader->parser;
  Lowering *lowering = reader->lowering;
  const Token *name = parser->token;
  bool is_whole = token_is(name, "__CPROVER_object_whole"),
       is_sized = token_is(name, "__CPROVER_object_upto");
  if (!is_whole && !is_sized && !token_is(name, "__CPROVER_object_from"))
    return NULL;
  parser_next(parser);
  const GPtrArray *arguments = read_arguments(reader);
  Range range = parser_since(parser, name);
  const Expr **values = (const Expr **)arguments->pdata;
  if (arguments->len != 1u + is_sized || values[0]->type->kind != TYPE_POINTER ||
      (is_sized && !type_is_integral(values[1]->type)))
    parser_fail(parser, "type", range, "%s takes a pointer%s", name->text,
                is_sized ? " and a number of bytes" : "");
  const Expr *pointer = pointer_as_written(values[0]), *location = NULL;
  if (is_sized)
    location = span_as_location(
        lowering, pointer,
        pointer_span(lowering, pointer, c_wrap(lowering, values[1], size_type(lowering), range)),
        NULL);
  else if (is_whole && variable_behind(pointer))
    location = variable_behind(pointer);
  else
    location = expr_slice(parser->arena, &lowering->loader->program->target, pointer,
                          is_whole ? NULL : make_integer(parser, 0, range), NULL);
  return with_range(parser, location, range);
}

static const Expr *as_target(ClauseReader *reader, Typed operand, bool is_freed) {
  const Expr *target = is_freed ? pointer_as_written(as_value(reader, operand).expr) : operand.expr;
  if (is_freed ? target->type->kind != TYPE_POINTER : !is_lvalue(target))
    parser_fail(&reader->parser, "type", target->range,
                is_freed ? "only a pointer can be freed"
                         : "this is a value, not a location that can be assigned");
  return target;
}

static void add_target(ClauseReader *reader, Frame *frame, const Expr *target,
                       const Expr *condition, bool is_freed) {
  Parser *parser = &reader->parser;
  if (expr_contains(target, EXPR_APPLY))
    parser_fail(parser, "syntax", target->range, "a target cannot call a function");
  Variable *variable = is_freed ? NULL : (Variable *)place_variable(target);
  if (variable && variable->kind == VARIABLE_PARAMETER && !parser->scope->loop)
    return; // a function may always write those
  if (condition && variable)
    variable->in_memory = true; // only memory can be in a frame on a condition
  list_add(frame->locations,
           condition ? location_on(parser->arena, target, parser_repeat(parser, condition))
                     : target);
}

// `condition: a, b; c`
static void read_targets(ClauseReader *reader, Frame *frame, bool is_freed) {
  Parser *parser = &reader->parser;
  const Expr *condition = NULL;
  for (bool starts_group = true; parser->token->kind != TOKEN_END || !starts_group;) {
    const Expr *target = is_freed ? NULL : read_slice(reader);
    Typed operand = target ? (Typed){0} : read_expression(reader);
    if (!target && starts_group && parser_accept(parser, ":")) {
      condition = as_predicate(reader, operand);
      starts_group = false;
      continue;
    }
    add_target(reader, frame, target ? target : as_target(reader, operand, is_freed), condition,
               is_freed);
    starts_group = !parser_accept(parser, ",");
    if (starts_group && parser->token->kind != TOKEN_END)
      parser_expect(parser, ";");
    condition = starts_group ? NULL : condition;
  }
}

// --- Clauses ---

typedef struct {
  ClauseReader reader;
  Written *written;
  Range whole;
} Reading;

static Clause *new_clause(const Reading *reading, GoalKind kind, const Expr *predicate) {
  Clause *clause =
      clause_new(reading->reader.parser.arena, kind, predicate,
                 predicate && predicate->range.file ? predicate->range : reading->whole);
  clause->whole = reading->whole;
  return clause;
}

// The clauses of one kind add up, and their goal stands at the first.
static void read_frame(Reading *reading, Frame **frame, GoalKind kind, bool is_freed) {
  Arena *arena = reading->reader.parser.arena;
  if (*frame) {
    Clause *clause = (Clause *)(*frame)->clause;
    clause->text =
        arena_printf(arena, "%s %s", clause_text(arena, clause), range_text(arena, reading->whole));
  } else {
    *frame = ARENA_NEW(arena, Frame);
    **frame =
        (Frame){new_clause(reading, kind, NULL), NULL, arena_list(arena), .is_strict = !is_freed};
  }
  read_targets(&reading->reader, *frame, is_freed);
}

static void read_measure(Reading *reading) {
  Parser *parser = &reading->reader.parser;
  if (reading->written->decreases)
    parser_fail(parser, "syntax", reading->whole, "a loop can have only one measure");
  Measure *measure = reading->written->decreases = ARENA_NEW(parser->arena, Measure);
  *measure = (Measure){new_clause(reading, GOAL_VARIANT, NULL), arena_list(parser->arena),
                       .may_be_negative = true};
  do {
    Typed component = read_expression(&reading->reader);
    if (component.type->kind != TYPE_INT)
      parser_unsupported(parser, component.expr->range, "a measure that is not an integer");
    list_add(measure->components, component.expr);
  } while (parser_accept(parser, ","));
}

static void read_clause(Parser *parser, void *data) {
  Reading *reading = data;
  ClauseReader *reader = &reading->reader;
  Written *written = reading->written;
  const char *keyword = reader->keyword;
  bool is_loop = parser->scope->loop, is_invariant = g_str_equal(keyword, "loop_invariant");
  if (g_str_equal(keyword, "assigns")) {
    read_frame(reading, &written->assigns, is_loop ? GOAL_LOOP_ASSIGNS : GOAL_ASSIGNS, false);
  } else if (is_loop != (is_invariant || g_str_equal(keyword, "decreases"))) {
    parser_fail(parser, "syntax", reading->whole, "a %s cannot have __CPROVER_%s",
                is_loop ? "loop" : "function", keyword);
  } else if (g_str_equal(keyword, "frees")) {
    read_frame(reading, &written->frees, GOAL_ASSIGNS, true);
  } else if (g_str_equal(keyword, "decreases")) {
    read_measure(reading);
  } else {
    bool is_after = g_str_equal(keyword, "ensures");
    GoalKind kind = is_after ? GOAL_ENSURES : is_invariant ? GOAL_INVARIANT_INIT : GOAL_REQUIRES;
    const Expr *predicate = as_predicate(reader, read_expression(reader));
    list_add(is_after ? written->ensures : written->requires, new_clause(reading, kind, predicate));
  }
  if (parser->token->kind != TOKEN_END)
    parser_expected(parser, "the end of the clause");
}

static Written *read_clauses(Lowering *lowering, const GPtrArray *clauses, const Loop *loop) {
  Arena *arena = lowering->arena;
  Written *written = ARENA_NEW(arena, Written);
  *written =
      (Written){lowering->function, .requires = arena_list(arena), .ensures = arena_list(arena)};
  AcslScope scope = scope_for_annotations(lowering);
  scope.loop = loop;
  lowering->function->speaks_cbmc = lowering->in_clause = true;
  GPtrArray *outer = begin_capture(lowering); // for the checks, which a clause does not make
  FOR_EACH(const CbmcClause, clause, clauses) {
    Reading reading = {
        {.lowering = lowering, .keyword = clause->keyword}, written, clause->annotation.comment};
    Parser *parser = &reading.reader.parser;
    if (parser_open(parser, lowering->loader->acsl, &scope, &clause->annotation)) {
      parser->read_length = read_array_length;
      if (!parser_attempt(parser, read_clause, &reading) && parser->unsupported.what)
        c_mark_unsupported(lowering, parser->unsupported.range, parser->unsupported.what);
    }
    parser_close(parser);
  }
  end_capture(lowering, outer);
  lowering->in_clause = false;
  return written;
}

static Range extent_of(const GPtrArray *clauses) {
  return range_join(((const CbmcClause *)clauses->pdata[0])->annotation.comment,
                    ((const CbmcClause *)clauses->pdata[clauses->len - 1])->annotation.comment);
}

// Equal for a contract that several units include, whatever __COUNTER__ has named in it.
static char *contract_key(Lowering *lowering, const GPtrArray *clauses) {
  Range extent = extent_of(clauses);
  GString *key = g_string_new(NULL);
  g_string_printf(key, "%p %p %u", (void *)lowering->function, (void *)extent.file, extent.start);
  FOR_EACH(const CbmcClause, clause, clauses) {
    bool in_name = false;
    for (const char *at = clause->annotation.expanded; *at; at++) {
      in_name = g_ascii_isalpha(*at) || *at == '_' || (in_name && g_ascii_isdigit(*at));
      if (!in_name || !g_ascii_isdigit(*at))
        g_string_append_c(key, *at);
    }
  }
  return arena_own(lowering->arena, g_string_free(key, FALSE), g_free);
}

void cbmc_read_contract(Lowering *lowering, const GPtrArray *clauses) {
  Cbmc *cbmc = cbmc_of(lowering->loader);
  Function *function = lowering->function;
  if (!g_hash_table_add(cbmc->read, contract_key(lowering, clauses)))
    return;
  Range extent = extent_of(clauses);
  if (!function->contract)
    function->contract = contract_new(lowering->arena, extent);
  Written *written = read_clauses(lowering, clauses, NULL);
  if (!written->assigns) {
    Clause *clause = clause_new(lowering->arena, GOAL_ASSIGNS, NULL, extent);
    clause->text = "it writes only its own variables, as it has no __CPROVER_assigns";
    written->assigns = ARENA_NEW(lowering->arena, Frame);
    *written->assigns = (Frame){clause, NULL, arena_list(lowering->arena), .is_strict = true};
  }
  list_add(cbmc->contracts, written);
  if (!written_for(lowering->loader, function))
    g_hash_table_insert(cbmc->written, function, arena_list(lowering->arena));
  list_add(g_hash_table_lookup(cbmc->written, function), written);
}

const GPtrArray *cbmc_loop_clauses(const Node *body) {
  return body->count ? body->children[0]->clauses : NULL;
}

void cbmc_read_loop(Lowering *lowering, const Node *body, Loop *loop) {
  const GPtrArray *clauses = cbmc_loop_clauses(body);
  if (!list_length(clauses))
    return;
  LoopContract *contract = &loop->contract;
  if (contract->annotation.file) {
    diagnostics_add(lowering->loader->diagnostics, SEVERITY_ERROR, "syntax", extent_of(clauses),
                    "a loop cannot have clauses of both ACSL and CBMC");
    return;
  }
  const Written *written = read_clauses(lowering, clauses, loop);
  FOR_EACH(const Clause, invariant, written->requires)
    loop_add_invariant(lowering->arena, contract, invariant, ALWAYS);
  if (written->assigns)
    loop_add_frame(lowering->arena, contract, written->assigns, ALWAYS);
  loop_set_variant(contract, written->decreases);
}
