// From terms to phrases, in two passes: the first counts uses and gathers what the symbols promise,
// and the second writes. A term with several uses is written once, so the text stays linear.
#include "smtlib/script.h"

#include "logic/definition.h"

#include <string.h>

enum { LONGEST_PHRASE = 4000 };

static void survey(Script *script, Term term);

void script_add_late(Script *script, const char *name, Term formula) {
  if (!g_hash_table_add(script->stated, (void *)formula))
    return;
  Hypothesis *hypothesis = ARENA_NEW(script->arena, Hypothesis);
  *hypothesis = (Hypothesis){name, formula};
  list_add(script->pending, hypothesis);
  survey(script, formula);
}

static void open_binder(Script *script, Term binder) {
  GPtrArray *opened = arena_list(script->arena);
  for (unsigned i = 0; i < binder->binders->count; i++) {
    script_needs_values(script, binder->binders->sorts[i]);
    list_add(opened, term_fresh(binder->binders->names[i], binder->binders->sorts[i]));
  }
  Term body = term_instantiate(binder, (const Term *)opened->pdata);
  list_add(opened, body);
  g_hash_table_insert(script->opened, (void *)binder, opened);
  survey(script, body);
}

// The definition's parameters are replaced, as the query may use them too.
static void open_definition(Script *script, const Symbol *symbol) {
  GPtrArray *opened = arena_list(script->arena);
  for (unsigned i = 0; i < symbol->arity; i++)
    list_add(opened, term_fresh(symbol->parameters[i]->symbol->name, symbol->domain[i]));
  Term body =
      term_substitute(symbol->body, symbol->arity, symbol->parameters, (const Term *)opened->pdata);
  list_add(opened, body);
  g_hash_table_insert(script->opened, (void *)symbol, opened);
  list_add(script->defined, symbol);
  survey(script, body);
}

static void survey_symbol(Script *script, const Symbol *symbol) {
  for (unsigned i = 0; i < symbol->arity; i++)
    script_needs_values(script, symbol->domain[i]);
  if (symbol->body)
    open_definition(script, symbol);
  // That the predicate is the least one cannot be said.
  script->is_exact &= list_length(symbol->cases) == 0;
  FOR_EACH(const struct TermNode, formula, symbol->cases)
    script_add_late(script, arena_printf(script->arena, "%s_case", symbol->name), formula);
  FOR_EACH(const struct TermNode, formula, symbol->axioms)
    script_add_late(script, arena_printf(script->arena, "%s_axiom", symbol->name), formula);
}

static void survey(Script *script, Term term) {
  unsigned uses = GPOINTER_TO_UINT(g_hash_table_lookup(script->uses, term));
  g_hash_table_insert(script->uses, (void *)term, GUINT_TO_POINTER(uses + 1));
  if (uses)
    return;
  for (const Sort *sort = term->sort; sort; sort = sort->element)
    if (sort->kind == SORT_LIST)
      script_needs_values(script, sort);
  if (term_is_binder(term)) {
    open_binder(script, term);
    return;
  }
  for (unsigned i = 0; i < term->count; i++)
    survey(script, term->arguments[i]);
  if (term->kind == TERM_APPLY && g_hash_table_add(script->symbols, (void *)term->symbol))
    survey_symbol(script, term->symbol);
}

static const Phrase *translate(Script *script, Term term);

// Every integer in `phrase` lies between the bounds, either of which may be NULL.
static const Phrase *within(Script *script, const Phrase *phrase, mpz_srcptr least,
                            mpz_srcptr greatest) {
  const Sort *integer = sort_int(script->terms);
  if (phrase->sort->kind == SORT_ARRAY) {
    const Phrase *index = phrase_variable(script, "i", integer);
    return phrase_quantify(script, true, index->variables,
                           within(script, phrase_select(script, phrase, index), least, greatest));
  }
  if (phrase->sort != integer)
    return phrase_test(script, OP_TRUE, 0, NULL);
  const Phrase *sides[2];
  unsigned count = 0;
  if (least)
    sides[count++] =
        phrase_test(script, OP_LESS_EQUAL, PHRASES(phrase_number(script, least, integer), phrase));
  if (greatest)
    sides[count++] = phrase_test(script, OP_LESS_EQUAL,
                                 PHRASES(phrase, phrase_number(script, greatest, integer)));
  return count == 1 ? sides[0] : phrase_test(script, OP_AND, count, sides);
}

static const Phrase *translate_opened(Script *script, const void *key, GPtrArray *variables);

// Otherwise its definition is an axiom.
static bool is_macro(const Script *script, const Symbol *symbol) {
  return symbol->body && script->syntax->define && !script_is_function(script, symbol->sort) &&
         !symbol_is_recursive(symbol);
}

static const Signature *signature_of(Script *script, const Symbol *symbol) {
  g_autofree char *key = g_strdup_printf("%p", (const void *)symbol);
  const Signature *signature = g_hash_table_lookup(script->signatures, key);
  if (signature)
    return signature;
  if (is_macro(script, symbol)) {
    GPtrArray *variables = arena_list(script->arena);
    const Phrase *body = translate_opened(script, symbol, variables);
    return script_define(script, key, symbol->name, variables, body);
  }
  signature =
      script_declare(script, key, symbol->name, symbol->arity, symbol->domain, symbol->sort);
  if (symbol->least || symbol->greatest) {
    const Phrase **variables = ARENA_ARRAY(script->arena, const Phrase *, symbol->arity + 1);
    for (unsigned i = 0; i < symbol->arity; i++)
      variables[i] = phrase_variable(script, "x", symbol->domain[i]);
    const Phrase *value =
        phrase_apply(script, signature->name, symbol->sort, symbol->arity, variables);
    script_assume(script, arena_printf(script->arena, "%s_bounds", symbol->name),
                  within(script, value, symbol->least, symbol->greatest), NULL);
  }
  return signature;
}

// Makes a variable of each constant that `key` was opened with, and returns its body.
static const Phrase *translate_opened(Script *script, const void *key, GPtrArray *variables) {
  const GPtrArray *opened = g_hash_table_lookup(script->opened, key);
  for (unsigned i = 0; i + 1 < opened->len; i++) {
    Term constant = opened->pdata[i];
    const Phrase *variable = phrase_variable(script, constant->symbol->name, constant->sort);
    g_hash_table_insert(script->phrases, (void *)constant, (void *)variable);
    list_add(variables, variable);
  }
  return translate(script, opened->pdata[opened->len - 1]);
}

static const Phrase *translate_binder(Script *script, Term term) {
  GPtrArray *variables = arena_list(script->arena);
  const Phrase *body = translate_opened(script, term, variables);
  return term->kind == TERM_LAMBDA
             ? phrase_array(script, variables->pdata[0], body)
             : phrase_quantify(script, term->kind == TERM_FORALL, variables, body);
}

static void state_definition(Script *script, const Symbol *symbol) {
  GPtrArray *variables = arena_list(script->arena);
  const Phrase *body = translate_opened(script, symbol, variables);
  const Phrase *value = phrase_apply(script, signature_of(script, symbol)->name, symbol->sort,
                                     variables->len, (const Phrase **)variables->pdata);
  script_assume(script, arena_printf(script->arena, "%s_definition", symbol->name),
                phrase_equal(script, value, body), value->text ? value : NULL);
}

static bool is_subtracted(Term part) {
  Term factor = part->kind == TERM_MULTIPLY ? part->arguments[0] : part;
  return factor->kind == TERM_INTEGER && mpz_sgn(factor->integer) < 0;
}

static bool is_minus_one(Term term) {
  return term->kind == TERM_INTEGER && mpz_cmp_si(term->integer, -1) == 0;
}

// Provers that know little arithmetic do better on a - b than on a + -1 * b.
static const Phrase *translate_sum(Script *script, Term term) {
  const Phrase *sum = NULL;
  for (int subtracts = 0; subtracts < 2; subtracts++)
    for (unsigned i = 0; i < term->count; i++) {
      Term part = term->arguments[i];
      if (is_subtracted(part) != subtracts)
        continue;
      const Phrase *next = translate(script, subtracts && sum ? term_negate(part) : part);
      sum =
          sum ? phrase_op(script, subtracts ? OP_SUBTRACT : OP_ADD, term->sort, PHRASES(sum, next))
              : next;
    }
  return sum;
}

static const Phrase *translate_order(Script *script, Term a, Term b) {
  Term last = b->kind == TERM_ADD ? b->arguments[b->count - 1] : b;
  Term one = term_small(script->terms, 1);
  if (!is_minus_one(last) && a != one) {
    const Phrase *left = translate(script, a);
    return phrase_test(script, OP_LESS_EQUAL, PHRASES(left, translate(script, b)));
  }
  const Phrase *left = translate(script, a == one ? term_subtract(a, one) : a);
  return phrase_test(script, OP_LESS,
                     PHRASES(left, translate(script, a == one ? b : term_add(b, one))));
}

static const Phrase *translate_real(Script *script, Term term) {
  const Phrase *numerator = phrase_number(script, mpq_numref(term->rational), term->sort);
  if (mpz_cmp_ui(mpq_denref(term->rational), 1) == 0)
    return numerator;
  return phrase_op(
      script, OP_QUOTIENT, term->sort,
      PHRASES(numerator, phrase_number(script, mpq_denref(term->rational), term->sort)));
}

static const Phrase *wrap(Script *script, Term term, const Phrase *operand) {
  mpz_ptr size = arena_integer(script->arena);
  mpz_setbit(size, term->bits);
  const Phrase *modulus = phrase_number(script, size, term->sort);
  if (!term->is_signed)
    return phrase_op(script, OP_MOD, term->sort, PHRASES(operand, modulus));
  mpz_fdiv_q_2exp(size, size, 1);
  const Phrase *half = phrase_number(script, size, term->sort);
  const Phrase *shifted = phrase_op(script, OP_ADD, term->sort, PHRASES(operand, half));
  return phrase_op(script, OP_SUBTRACT, term->sort,
                   PHRASES(phrase_op(script, OP_MOD, term->sort, PHRASES(shifted, modulus)), half));
}

static const Phrase *fold(Script *script, Op op, Term term, const Phrase *const *operands) {
  const Phrase *result = operands[0];
  for (unsigned i = 1; i < term->count; i++)
    result = phrase_op(script, op, term->sort, PHRASES(result, operands[i]));
  return result;
}

static const Phrase *combine(Script *script, Term term, const Phrase *const *operands) {
  const Sort *sort = term->sort;
  bool of_floats =
      sort->kind == SORT_FLOAT || (term->count && operands[0]->sort->kind == SORT_FLOAT);
  switch (term->kind) {
  case TERM_TRUE: return phrase_test(script, OP_TRUE, 0, NULL);
  case TERM_FALSE: return phrase_test(script, OP_FALSE, 0, NULL);
  case TERM_INTEGER: return phrase_number(script, term->integer, sort);
  case TERM_REAL: return translate_real(script, term);
  case TERM_APPLY:
    return phrase_apply(script, signature_of(script, term->symbol)->name, sort, term->count,
                        operands);
  case TERM_NOT: return phrase_test(script, OP_NOT, 1, operands);
  case TERM_AND: return phrase_test(script, OP_AND, term->count, operands);
  case TERM_OR: return phrase_test(script, OP_OR, term->count, operands);
  case TERM_ITE: return phrase_ite(script, operands[0], operands[1], operands[2]);
  case TERM_EQUAL: return phrase_equal(script, operands[0], operands[1]);
  case TERM_LESS:
  case TERM_LESS_EQUAL:
    return of_floats ? phrase_of_theory(script, term, operands)
                     : phrase_test(script, term->kind == TERM_LESS ? OP_LESS : OP_LESS_EQUAL, 2,
                                   operands);
  case TERM_ADD: return fold(script, OP_ADD, term, operands);
  case TERM_MULTIPLY:
    return term->count == 2 && is_minus_one(term->arguments[0])
               ? phrase_op(script, OP_NEGATE, sort, 1, operands + 1)
               : fold(script, OP_MULTIPLY, term, operands);
  case TERM_DIV: return fold(script, sort->kind == SORT_INT ? OP_DIV : OP_QUOTIENT, term, operands);
  case TERM_MOD: return fold(script, OP_MOD, term, operands);
  case TERM_WRAP: return wrap(script, term, operands[0]);
  case TERM_CONVERT:
    return of_floats ? phrase_of_theory(script, term, operands)
                     : phrase_op(script, sort->kind == SORT_INT ? OP_TO_INT : OP_TO_REAL, sort, 1,
                                 operands);
  case TERM_SELECT: return phrase_select(script, operands[0], operands[1]);
  case TERM_STORE: return phrase_store(script, operands[0], operands[1], operands[2]);
  case TERM_CONSTANT_ARRAY:
    return phrase_array(script, phrase_variable(script, "i", sort_int(script->terms)), operands[0]);
  case TERM_ARRAY_WITHIN:
    return within(script, operands[0], term->arguments[1]->integer, term->arguments[2]->integer);
  default: return phrase_of_theory(script, term, operands);
  }
}

// The place of a negated conjunction in a disjunction, which reads better as a premise; or -1.
static int premise_of(Term term) {
  for (unsigned i = 0; term->kind == TERM_OR && i < term->count; i++)
    if (term->arguments[i]->kind == TERM_NOT && term->arguments[i]->arguments[0]->kind == TERM_AND)
      return (int)i;
  return -1;
}

static const Phrase *translate_implication(Script *script, Term term, unsigned place) {
  const Phrase *premise = translate(script, term->arguments[place]->arguments[0]);
  const Phrase **others = ARENA_ARRAY(script->arena, const Phrase *, term->count);
  unsigned count = 0;
  for (unsigned i = 0; i < term->count; i++)
    if (i != place)
      others[count++] = translate(script, term->arguments[i]);
  return phrase_test(
      script, OP_IMPLIES,
      PHRASES(premise, count == 1 ? others[0] : phrase_test(script, OP_OR, count, others)));
}

static const Phrase *translate_anew(Script *script, Term term) {
  if (premise_of(term) >= 0)
    return translate_implication(script, term, (unsigned)premise_of(term));
  if (term_is_binder(term))
    return translate_binder(script, term);
  if (term->kind == TERM_ADD && term->sort->kind == SORT_INT)
    return translate_sum(script, term);
  if (term->kind == TERM_LESS_EQUAL && term->arguments[0]->sort->kind == SORT_INT)
    return translate_order(script, term->arguments[0], term->arguments[1]);
  const Phrase **operands = ARENA_ARRAY(script->arena, const Phrase *, term->count + 1);
  for (unsigned i = 0; i < term->count; i++)
    operands[i] = translate(script, term->arguments[i]);
  return combine(script, term, operands);
}

static const Phrase *translate(Script *script, Term term) {
  const Phrase *phrase = g_hash_table_lookup(script->phrases, term);
  if (phrase)
    return phrase;
  phrase = translate_anew(script, term);
  if (GPOINTER_TO_UINT(g_hash_table_lookup(script->uses, term)) > 1 ||
      (phrase->text && strlen(phrase->text) > LONGEST_PHRASE))
    phrase = phrase_share(script, phrase);
  g_hash_table_insert(script->phrases, (void *)term, (void *)phrase);
  return phrase;
}

static void write_query(Script *script, const Query *query) {
  FOR_EACH(const Hypothesis, hypothesis, query->hypotheses)
    script_add_late(script, hypothesis->name, hypothesis->formula);
  if (query->conjecture)
    survey(script, query->conjecture);
  const Phrase *conjecture =
      query->conjecture ? phrase_quantify(script, true, NULL, translate(script, query->conjecture))
                        : NULL;
  FOR_EACH(const Symbol, symbol, script->defined) {
    if (!is_macro(script, symbol))
      state_definition(script, symbol);
  }
  FOR_EACH(const Hypothesis, hypothesis, script->pending)
    script_assume(script, hypothesis->name, translate(script, hypothesis->formula), NULL);
  if (conjecture)
    script->syntax->conjecture(script->assertions, conjecture->text);
  FOR_EACH(const Symbol, symbol, query->eliminated) {
    if (script->syntax->eliminate && g_hash_table_contains(script->symbols, symbol))
      script->syntax->eliminate(script->declarations, signature_of(script, symbol));
  }
}

const char *query_print(const Query *query, QueryStyle style, bool *is_exact) {
  Arena *arena = arena_new();
  g_autoptr(GString) declarations = g_string_new(NULL);
  g_autoptr(GString) assertions = g_string_new(NULL);
  Script script = {.arena = arena,
                   .terms = query->terms,
                   .syntax = style.syntax,
                   .style = style,
                   .is_exact = true,
                   .declarations = declarations,
                   .assertions = assertions,
                   .names = arena_string_map(arena),
                   .sort_names = arena_pointer_map(arena),
                   .valued_sorts = arena_pointer_map(arena),
                   .signatures = arena_string_map(arena),
                   .uses = arena_pointer_map(arena),
                   .opened = arena_pointer_map(arena),
                   .phrases = arena_pointer_map(arena),
                   .symbols = arena_pointer_map(arena),
                   .defined = arena_list(arena),
                   .stated = arena_pointer_map(arena),
                   .pending = arena_list(arena),
                   .helpers = arena_string_map(arena)};
  write_query(&script, query);
  GString *text = g_string_new(NULL);
  FOR_EACH(const char, comment, query->comments)
    g_string_append_printf(text, "%s %s\n", script.syntax->comment, comment);
  if (!script.is_exact)
    g_string_append_printf(text, "%s Some meaning is left out: a proof counts, a model does not.\n",
                           script.syntax->comment);
  g_string_append_printf(text, "%s%s%s%s", script.syntax->prologue, declarations->str,
                         assertions->str, script.syntax->epilogue);
  if (is_exact)
    *is_exact = script.is_exact;
  arena_free(arena);
  return arena_own(terms_arena(query->terms), g_string_free(text, FALSE), g_free);
}
