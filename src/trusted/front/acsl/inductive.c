// An inductive predicate is the least one that meets its cases. It exists if each case concludes
// with the predicate, and uses it in its premises only positively. Several may use each other in
// that way: each of the least solutions is then also the least one given the others.
#include "front/acsl/parser.h"

typedef enum { NEGATIVE = -1, EITHER = 0, POSITIVE = 1 } Polarity;

typedef struct {
  const LogicFunction *predicate;
  GHashTable *visited;
  bool found;
} Search;

static bool search_uses(const Expr *expr, void *data) {
  Search *search = data;
  if (expr->kind != EXPR_APPLY)
    return true;
  const LogicFunction *function = expr->logic_function;
  search->found |= function == search->predicate;
  if (!search->found && g_hash_table_add(search->visited, (void *)function)) {
    expr_walk(function->body, search_uses, search);
    FOR_EACH(const Lemma, rule, function->cases)
      expr_walk(rule->clause->predicate, search_uses, search);
  }
  return true;
}

static void check_application(Parser *parser, const LogicFunction *predicate, const Expr *call,
                              Polarity polarity) {
  Search search = {predicate, arena_pointer_map(parser->scratch), false};
  search_uses(call, &search);
  if (!search.found)
    return;
  if (!call->logic_function->cases)
    ((LogicFunction *)predicate)->unsupported =
        (Unsupported){"an inductive predicate that recurses through a definition", call->range};
  else if (polarity != POSITIVE)
    parser_fail(parser, "inductive", call->range,
                "'%s' occurs here in a position that is not positive, so no least predicate need "
                "meet these cases",
                call->logic_function->name);
}

static Polarity operand_polarity(const Expr *expr, unsigned index, Polarity polarity) {
  switch (expr->kind) {
  case EXPR_AND:
  case EXPR_OR:
  case EXPR_FORALL:
  case EXPR_EXISTS:
  case EXPR_AT: return polarity;
  case EXPR_NOT: return (Polarity)-polarity;
  case EXPR_IMPLIES: return index == 0 ? (Polarity)-polarity : polarity;
  case EXPR_LET:
  case EXPR_CONDITIONAL: return index == 0 ? EITHER : polarity;
  default: return EITHER;
  }
}

static void check_premise(Parser *parser, const LogicFunction *predicate, const Expr *expr,
                          Polarity polarity) {
  if (!expr)
    return;
  if (expr->kind == EXPR_APPLY)
    check_application(parser, predicate, expr, polarity);
  for (unsigned i = 0; i < expr->count; i++)
    check_premise(parser, predicate, expr->operands[i], operand_polarity(expr, i, polarity));
}

static void check_conclusion(Parser *parser, const LogicFunction *predicate, const Expr *expr) {
  if (expr->kind == EXPR_APPLY && expr->logic_function == predicate) {
    check_premise(parser, predicate, expr, POSITIVE);
    return;
  }
  bool has_premise =
      expr->kind == EXPR_IMPLIES || expr->kind == EXPR_LET || expr->kind == EXPR_CONDITIONAL;
  if (!has_premise && expr->kind != EXPR_FORALL && expr->kind != EXPR_AT && expr->kind != EXPR_AND)
    parser_fail(parser, "inductive", expr->range, "each case of '%s' must conclude with %s(...)",
                predicate->name, predicate->name);
  if (has_premise)
    check_premise(parser, predicate, expr->operands[0],
                  expr->kind == EXPR_IMPLIES ? POSITIVE : EITHER);
  for (unsigned i = has_premise; i < expr->count; i++)
    check_conclusion(parser, predicate, expr->operands[i]);
}

void check_inductive(Parser *parser, const LogicFunction *predicate) {
  FOR_EACH(const Lemma, rule, predicate->cases)
    check_conclusion(parser, predicate, rule->clause->predicate);
}
