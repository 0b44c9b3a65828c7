// Contracts of functions and statements, with their behaviors flattened.
#include "front/acsl/parser.h"

#include <string.h>

// What outlasts one annotation of a function.
typedef struct {
  GPtrArray *behaviors; // Behavior
  Range comment;        // of the last contract that was read
  Frame *frame;         // its assigns outside any behavior
} Declared;

typedef struct {
  Contract *contract;
  bool of_function;
  const Label *old;
  const Expr *premise;  // of a statement contract's `for`
  GPtrArray *behaviors; // of this annotation
  Behavior *behavior;   // the one being read, if any
  bool past_assumes;
  Frame *default_frame, *behavior_frame;
} Reading;

static const char *const keywords[] = {
    "requires",  "ensures",    "assigns", "assumes",   "behavior", "complete",  "disjoint",
    "decreases", "terminates", "exits",   "allocates", "frees",    "typically", "breaks",
    "continues", "returns",    "check",   "admit",     NULL};

static Declared *declared_of(Parser *parser) {
  Function *function = parser->scope->function;
  Declared *declared = g_hash_table_lookup(parser->acsl->functions, function);
  if (!declared) {
    declared = ARENA_NEW(parser->arena, Declared);
    declared->behaviors = arena_list(parser->arena);
    g_hash_table_insert(parser->acsl->functions, function, declared);
  }
  return declared;
}

static const Behavior *find_behavior(const GPtrArray *behaviors, const char *name) {
  for (unsigned i = behaviors->len; i-- > 0;)
    if (strcmp(((const Behavior *)behaviors->pdata[i])->name, name) == 0)
      return behaviors->pdata[i];
  return NULL;
}

static GPtrArray *parse_behavior_names(Parser *parser, const GPtrArray *known) {
  GPtrArray *chosen = arena_list(parser->scratch);
  do {
    Range range = parser->token->range;
    const char *name = parser_name(parser, "a behavior's name");
    const Behavior *behavior = find_behavior(known, name);
    if (!behavior) {
      GPtrArray *names = arena_list(parser->scratch);
      FOR_EACH(const Behavior, other, known)
        list_add(names, other->name);
      parser_fail(parser, "name", range, "unknown behavior '%s'%s", name,
                  parser_suggest(parser, name, names));
    }
    if (!g_ptr_array_find(chosen, behavior, NULL))
      list_add(chosen, behavior);
  } while (parser_accept(parser, ","));
  return chosen;
}

static const Expr *assumes_of(Parser *parser, const Behavior *behavior) {
  return behavior->assumes ? parser_repeat(parser, behavior->assumes)
                           : expr_boolean(parser->arena, true);
}

static const Expr *any_applies(Parser *parser, const GPtrArray *behaviors) {
  const Expr *any = NULL;
  FOR_EACH(const Behavior, behavior, behaviors) {
    const Expr *assumes = assumes_of(parser, behavior);
    any = any ? expr_test(parser->arena, EXPR_OR, any, assumes) : assumes;
  }
  return any ? any : expr_boolean(parser->arena, true);
}

const Expr *parse_for(Parser *parser, const char **behavior) {
  const Token *start = parser->token;
  if (!parser_accept(parser, "for"))
    return NULL;
  if (parser->scope->function && parser->scope->function->unsupported_contract.what)
    parser_unsupported(parser, start->range, "'for' a behavior of a contract that is unsupported");
  GPtrArray *chosen = parse_behavior_names(parser, declared_of(parser)->behaviors);
  parser_expect(parser, ":");
  *behavior = chosen->len == 1 ? ((const Behavior *)chosen->pdata[0])->name : NULL;
  return read_at(parser->arena, any_applies(parser, chosen), label_pre());
}

static const Expr *entry_premise(Parser *parser, const Reading *reading) {
  return conjoin(parser, reading->premise, reading->behavior ? reading->behavior->assumes : NULL);
}

static void add_at_entry(Parser *parser, const Reading *reading, GPtrArray **clauses,
                         Clause *clause) {
  clause->behavior = reading->behavior ? reading->behavior->name : NULL;
  add_clause(parser, clauses, clause, entry_premise(parser, reading));
}

static void read_postcondition(Parser *parser, const Reading *reading, const Token *start,
                               ClauseRole role, bool is_exits) {
  parser->old = reading->old;
  parser->post = label_here();
  parser->has_result = reading->of_function && !is_exits;
  parser->has_exit_status = is_exits;
  Clause *clause = parse_clause(parser, start, GOAL_ENSURES, role);
  clause->behavior = reading->behavior ? reading->behavior->name : NULL;
  add_clause(parser, is_exits ? &reading->contract->exits : &reading->contract->ensures, clause,
             read_at(parser->arena, entry_premise(parser, reading), reading->old));
}

static void read_assigns(Parser *parser, Reading *reading, const Token *start) {
  parser->old = reading->old;
  parser->post = label_post();
  parser->has_result = parser->has_exit_status = reading->of_function;
  Frame *frame = parse_frame(parser, start, GOAL_ASSIGNS);
  Frame **open = reading->behavior ? &reading->behavior_frame : &reading->default_frame;
  if (*open) {
    merge_frames(parser, *open, frame);
    return;
  }
  *open = frame;
  frame->condition = entry_premise(parser, reading);
  ((Clause *)frame->clause)->behavior = reading->behavior ? reading->behavior->name : NULL;
  if (!reading->contract->assigns)
    reading->contract->assigns = arena_list(parser->arena);
  list_add(reading->contract->assigns, frame);
}

static void read_allocation(Parser *parser, const Reading *reading, bool is_allocates) {
  GPtrArray **pointers = is_allocates ? &reading->contract->allocates : &reading->contract->frees;
  parser->old = reading->old;
  parser->post = is_allocates ? label_here() : label_post();
  parser->has_result = is_allocates && reading->of_function;
  GPtrArray *parts = arena_list(parser->scratch);
  do
    flatten_union(parse_term(parser), parts);
  while (parser_accept(parser, ","));
  parser_expect(parser, ";");
  if (!*pointers)
    *pointers = arena_list(parser->arena);
  FOR_EACH(const Expr, part, parts) {
    if (expr_member_type(part)->kind != TYPE_POINTER)
      parser_fail(parser, "type", part->range, "expected a pointer here, but this has type '%s'",
                  parser_type_text(parser, part->type));
    list_add(*pointers, part);
  }
}

static void read_terminates(Parser *parser, Contract *contract, const Token *start) {
  Clause *clause = parse_clause(parser, start, GOAL_TERMINATES, CLAUSE_ASSERT);
  if (contract->terminates && !expr_equal(contract->terminates->predicate, clause->predicate))
    clause->predicate =
        expr_test(parser->arena, EXPR_OR, clause->predicate, contract->terminates->predicate);
  contract->terminates = clause;
}

static bool same_measure(const Measure *a, const Measure *b) {
  bool same = a->relation == b->relation && a->components->len == b->components->len;
  for (unsigned i = 0; same && i < a->components->len; i++)
    same = expr_equal(a->components->pdata[i], b->components->pdata[i]);
  return same;
}

static void read_decreases(Parser *parser, Contract *contract, const Token *start) {
  const Measure *measure = parse_measure(parser, start, GOAL_DECREASES);
  if (contract->decreases && !same_measure(contract->decreases, measure))
    parser_fail(parser, "syntax", measure->clause->range,
                "a function has one measure; write a tuple as 'decreases a, b;'");
  contract->decreases = measure;
}

static void begin_behavior(Parser *parser, Reading *reading) {
  Range range = parser->token->range;
  Behavior *behavior = ARENA_NEW(parser->arena, Behavior);
  behavior->name = parser_name(parser, "the behavior's name");
  if (find_behavior(reading->behaviors, behavior->name))
    parser_fail(parser, "name", range, "this contract already has a behavior '%s'", behavior->name);
  parser_expect(parser, ":");
  parser_descend(parser);
  list_add(reading->behaviors, behavior);
  if (reading->of_function)
    list_add(declared_of(parser)->behaviors, behavior);
  reading->behavior = behavior;
  reading->behavior_frame = NULL;
  reading->past_assumes = false;
}

static void read_assumes(Parser *parser, const Reading *reading, const Token *start) {
  if (!reading->behavior || reading->past_assumes)
    parser_fail(parser, "syntax", start->range, "'assumes' must come first in a behavior%s",
                reading->behavior ? "" : "; did you mean 'requires'?");
  const Clause *clause = parse_clause(parser, start, GOAL_REQUIRES, CLAUSE_ASSERT);
  parser_descend(parser);
  reading->behavior->assumes = conjoin(parser, reading->behavior->assumes, clause->predicate);
}

static void add_coverage(Parser *parser, const Reading *reading, GoalKind kind,
                         const Expr *predicate, Range range, const char *text) {
  if (reading->premise)
    predicate = expr_test(parser->arena, EXPR_IMPLIES, reading->premise, predicate);
  Clause *clause = clause_new(parser->arena, kind, predicate, range);
  clause->text = text;
  if (!reading->contract->coverage)
    reading->contract->coverage = arena_list(parser->arena);
  list_add(reading->contract->coverage, clause);
}

static void read_coverage(Parser *parser, Reading *reading, const Token *start) {
  parser_expect(parser, "behaviors");
  const GPtrArray *known = reading->of_function && reading->behaviors->len == 0
                               ? declared_of(parser)->behaviors
                               : reading->behaviors;
  const GPtrArray *chosen = parser_at(parser, ";") ? known : parse_behavior_names(parser, known);
  Range range = parser_since(parser, start);
  parser_expect(parser, ";");
  reading->behavior = NULL;
  if (token_is(start, "complete")) {
    add_coverage(parser, reading, GOAL_COMPLETE, any_applies(parser, chosen), range, NULL);
    return;
  }
  for (unsigned j = 1; j < chosen->len; j++)
    for (unsigned i = 0; i < j; i++) {
      const Behavior *first = chosen->pdata[i], *second = chosen->pdata[j];
      const Expr *both = conjoin(parser, assumes_of(parser, first), assumes_of(parser, second));
      add_coverage(
          parser, reading, GOAL_DISJOINT, expr_not(parser->arena, both), range,
          arena_printf(parser->arena, "disjoint behaviors %s, %s", first->name, second->name));
    }
}

static void read_clause(Parser *parser, Reading *reading) {
  static const char *const with_roles[] = {"requires", "ensures", "exits", NULL};
  static const char *const abrupt[] = {"breaks", "continues", "returns", NULL};
  Contract *contract = reading->contract;
  const Token *start = parser->token;
  ClauseRole role = parse_role(parser);
  const Token *keyword = parser->token;
  if (!token_is_one_of(keyword, role == CLAUSE_ASSERT ? keywords : with_roles))
    parser_expected_keyword(parser, "a clause of a contract", keywords);
  parser_next(parser);
  parser->old = parser->post = NULL;
  parser->has_result = parser->has_exit_status = false;
  bool is_measure = token_is(keyword, "terminates") || token_is(keyword, "decreases");
  if (is_measure && (!reading->of_function || reading->behavior))
    parser_fail(parser, "syntax", keyword->range,
                "'%s' belongs in a function's contract, before any behavior", keyword->text);
  if (token_is_one_of(keyword, abrupt) && reading->of_function)
    parser_fail(parser, "syntax", keyword->range, "'%s' belongs in a statement's contract%s",
                keyword->text, token_is(keyword, "returns") ? "; did you mean 'ensures'?" : "");
  reading->past_assumes |= !token_is(keyword, "assumes");

  if (token_is(keyword, "requires"))
    add_at_entry(parser, reading, &contract->requires,
                 parse_clause(parser, start, GOAL_REQUIRES, role));
  else if (token_is(keyword, "typically"))
    add_at_entry(parser, reading, &contract->typically,
                 parse_clause(parser, start, GOAL_REQUIRES, role));
  else if (token_is(keyword, "ensures") || token_is(keyword, "exits"))
    read_postcondition(parser, reading, start, role, token_is(keyword, "exits"));
  else if (token_is(keyword, "assigns"))
    read_assigns(parser, reading, start);
  else if (token_is(keyword, "allocates") || token_is(keyword, "frees"))
    read_allocation(parser, reading, token_is(keyword, "allocates"));
  else if (token_is(keyword, "terminates"))
    read_terminates(parser, contract, start);
  else if (token_is(keyword, "decreases"))
    read_decreases(parser, contract, start);
  else if (token_is(keyword, "behavior"))
    begin_behavior(parser, reading);
  else if (token_is(keyword, "assumes"))
    read_assumes(parser, reading, start);
  else if (token_is(keyword, "complete") || token_is(keyword, "disjoint"))
    read_coverage(parser, reading, start);
  else
    parser_unsupported(parser, keyword->range,
                       arena_printf(parser->scratch, "a '%s' clause", keyword->text));
}

static void read_clauses(Parser *parser, Reading *reading) {
  reading->behaviors = arena_list(parser->scratch);
  while (parser->token->kind != TOKEN_END)
    read_clause(parser, reading);
}

static bool are_adjacent(Range first, Range second) {
  return first.file == second.file && first.end <= second.start &&
         first.end + strspn(first.file->text + first.end, " \t\r\n") >= second.start;
}

void parse_function_contract(Parser *parser, void *annotation) {
  Function *function = parser->scope->function;
  Range comment = ((const Annotation *)annotation)->comment;
  if (!function->contract) {
    function->contract = ARENA_NEW(parser->arena, Contract);
    function->contract->range = comment;
  }
  // Comments in a row are one contract, whose assigns add up. Those of two declarations both hold.
  Declared *declared = declared_of(parser);
  bool continues = declared->comment.file && are_adjacent(declared->comment, comment);
  Reading reading = {.contract = function->contract,
                     .of_function = true,
                     .old = label_pre(),
                     .default_frame = continues ? declared->frame : NULL};
  if (continues)
    function->contract->range = range_join(function->contract->range, comment);
  read_clauses(parser, &reading);
  declared->comment = comment;
  declared->frame = reading.default_frame;
}

void parse_statement_contract(Parser *parser, void *contract) {
  const char *behavior = NULL;
  Reading reading = {.contract = contract, .old = ((Contract *)contract)->old};
  reading.premise = parse_for(parser, &behavior);
  read_clauses(parser, &reading);
}
