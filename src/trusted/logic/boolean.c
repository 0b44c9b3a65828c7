// Connectives and conditionals. The parts of a conjunction or disjunction are ordered by id.
#include "logic/node.h"

#include <stdlib.h>

// So many are handled on the stack, and searched one by one.
enum { FEW_PARTS = 32 };

static Term negate(Term a) {
  Terms *terms = term_table(a);
  if (term_is_literal(a))
    return term_bool(terms, a->kind == TERM_FALSE);
  if (a->kind == TERM_NOT)
    return a->arguments[0];
  if (a->kind == TERM_LESS_EQUAL && a->arguments[0]->sort->kind == SORT_INT)
    return term_less(a->arguments[1], a->arguments[0]);
  return node_unary(TERM_NOT, a->sort, a);
}

Term term_not(Term a) {
  g_assert(a->sort->kind == SORT_BOOL);
  if (!node_of(a)->negation)
    node_of(a)->negation = negate(a);
  return node_of(a)->negation;
}

static bool is_among(Term term, unsigned count, const Term *ordered) {
  if (count > FEW_PARTS)
    return bsearch((const void *)&term, (const void *)ordered, count, sizeof(Term), node_compare);
  for (unsigned i = 0; i < count; i++)
    if (ordered[i] == term)
      return true;
  return false;
}

static bool are_opposite(Term a, Term b) {
  return (a->kind == TERM_NOT && a->arguments[0] == b) ||
         (b->kind == TERM_NOT && b->arguments[0] == a) ||
         (a->kind == TERM_LESS_EQUAL && b->kind == TERM_LESS_EQUAL && term_not(a) == b);
}

static bool has_opposite(Term term, unsigned count, const Term *ordered) {
  return (term->kind == TERM_NOT || term->kind == TERM_LESS_EQUAL) &&
         is_among(term_not(term), count, ordered);
}

static unsigned sort_unique(unsigned count, Term *parts) {
  unsigned ordered = 1;
  while (ordered < count && parts[ordered - 1]->id <= parts[ordered]->id)
    ordered++;
  if (ordered < count)
    qsort((void *)parts, count, sizeof(Term), node_compare);
  unsigned kept = 0;
  for (unsigned i = 0; i < count; i++)
    if (kept == 0 || parts[kept - 1] != parts[i])
      parts[kept++] = parts[i];
  return kept;
}

// (g && c) || (g && !c) is g: the guard of a join is that of its branch again.
static Term rejoin(Term a, Term b) {
  if (a->kind != TERM_AND || b->kind != TERM_AND || a->count != b->count ||
      a->count > 2 * FLATTEN_LIMIT)
    return NULL;
  Term shared[2 * FLATTEN_LIMIT], only_a = NULL, only_b = NULL;
  unsigned count = 0;
  for (unsigned i = 0; i < a->count; i++) {
    if (is_among(a->arguments[i], b->count, b->arguments))
      shared[count++] = a->arguments[i];
    else
      only_a = a->arguments[i];
    if (!is_among(b->arguments[i], a->count, a->arguments))
      only_b = b->arguments[i];
  }
  if (count + 1 != a->count || !only_a || !only_b || !are_opposite(only_a, only_b))
    return NULL;
  return term_all(term_table(a), count, shared);
}

// Whether `part`, of the dual connective, repeats one of its siblings and so adds nothing.
static bool is_absorbed(Term part, TermKind kind, unsigned count, const Term *siblings) {
  if (part->kind != (kind == TERM_AND ? TERM_OR : TERM_AND) || part->count > FLATTEN_LIMIT)
    return false;
  for (unsigned i = 0; i < part->count; i++)
    if (is_among(part->arguments[i], count, siblings))
      return true;
  return false;
}

static Term connect_ordered(Terms *terms, TermKind kind, unsigned count, const Term *parts) {
  for (unsigned i = 0; i < count; i++)
    if (has_opposite(parts[i], count, parts))
      return term_bool(terms, kind == TERM_OR);
  g_autofree Term *many = count > FEW_PARTS ? g_new(Term, count) : NULL;
  Term few[FEW_PARTS], *kept = many ? many : few;
  unsigned kept_count = 0;
  for (unsigned i = 0; i < count; i++)
    if (!is_absorbed(parts[i], kind, count, parts))
      kept[kept_count++] = parts[i];
  Term result = kind == TERM_OR && kept_count == 2 ? rejoin(kept[0], kept[1]) : NULL;
  if (kept_count == 0)
    result = term_bool(terms, kind == TERM_AND);
  else if (kept_count == 1)
    result = kept[0];
  else if (!result)
    result = node_new(kind, terms->boolean, kept_count, kept);
  return result;
}

static Term connect(Terms *terms, TermKind kind, unsigned count, const Term *operands) {
  Term neutral = term_bool(terms, kind == TERM_AND), absorbing = term_bool(terms, kind == TERM_OR);
  unsigned room = 1, relevant = 0;
  Term last = neutral;
  for (unsigned i = 0; i < count; i++) {
    g_assert(operands[i]->sort == terms->boolean);
    if (operands[i] == absorbing)
      return absorbing;
    if (operands[i] != neutral && operands[i] != last) {
      last = operands[i];
      relevant++;
    }
    room += operands[i]->kind == kind ? operands[i]->count : 1;
  }
  if (relevant <= 1)
    return last;
  if (count == 2 && are_opposite(operands[0], operands[1]))
    return absorbing;

  g_autofree Term *many = room > FEW_PARTS ? g_new(Term, room) : NULL;
  Term few[FEW_PARTS], *parts = many ? many : few;
  unsigned used = 0;
  for (unsigned i = 0; i < count; i++) {
    Term operand = operands[i];
    if (operand->kind == kind && operand->count <= FLATTEN_LIMIT) {
      for (unsigned j = 0; j < operand->count; j++)
        parts[used++] = operand->arguments[j];
    } else if (operand != neutral) {
      parts[used++] = operand;
    }
  }
  return connect_ordered(terms, kind, sort_unique(used, parts), parts);
}

Term term_all(Terms *terms, unsigned count, const Term *conjuncts) {
  return connect(terms, TERM_AND, count, conjuncts);
}

Term term_any(Terms *terms, unsigned count, const Term *disjuncts) {
  return connect(terms, TERM_OR, count, disjuncts);
}

Term term_and(Term a, Term b) {
  return connect(term_table(a), TERM_AND, 2, (Term[]){a, b});
}

Term term_or(Term a, Term b) {
  return connect(term_table(a), TERM_OR, 2, (Term[]){a, b});
}

Term term_implies(Term premise, Term conclusion) {
  if (premise->kind == TERM_AND && is_among(conclusion, premise->count, premise->arguments))
    return term_bool(term_table(premise), true);
  return term_or(term_not(premise), conclusion);
}

Term term_ite(Term condition, Term then, Term otherwise) {
  g_assert(condition->sort->kind == SORT_BOOL && then->sort == otherwise->sort);
  if (term_is_literal(condition))
    return condition->kind == TERM_TRUE ? then : otherwise;
  if (condition->kind == TERM_NOT)
    return term_ite(condition->arguments[0], otherwise, then);
  if (then->kind == TERM_ITE && then->arguments[0] == condition)
    then = then->arguments[1];
  if (otherwise->kind == TERM_ITE && otherwise->arguments[0] == condition)
    otherwise = otherwise->arguments[2];
  if (then == otherwise)
    return then;
  if (then->kind == TERM_TRUE || then == condition)
    return term_or(condition, otherwise);
  if (otherwise->kind == TERM_FALSE || otherwise == condition)
    return term_and(condition, then);
  if (then->kind == TERM_FALSE)
    return term_and(term_not(condition), otherwise);
  if (otherwise->kind == TERM_TRUE)
    return term_implies(condition, then);
  return node_new(TERM_ITE, then->sort, 3, (Term[]){condition, then, otherwise});
}

static void add_conjuncts(Term formula, TermMemo *seen, GPtrArray *conjuncts) {
  if (formula->kind == TERM_TRUE || !term_memo_set(seen, term_key(formula, 0), formula))
    return;
  bool is_negated = formula->kind == TERM_NOT && formula->arguments[0]->kind == TERM_OR;
  if (formula->kind != TERM_AND && !is_negated) {
    list_add(conjuncts, formula);
    return;
  }
  Term connective = is_negated ? formula->arguments[0] : formula;
  for (unsigned i = 0; i < connective->count; i++) {
    Term part = connective->arguments[i];
    add_conjuncts(is_negated ? term_not(part) : part, seen, conjuncts);
  }
}

void term_conjuncts(Term formula, GPtrArray *conjuncts) {
  if (formula->kind == TERM_LESS_EQUAL || formula->kind == TERM_EQUAL || formula->kind == TERM_OR) {
    list_add(conjuncts, formula);
    return;
  }
  g_auto(TermMemo) seen = {0};
  add_conjuncts(formula, &seen, conjuncts);
}
