// Frame facts for recursive functions: two calls agree if their arrays agree on the cells read.
//
// The cells are found from the shape of the recursion. An index must move one way by a fixed step
// in each call, in step with a guard that stops it, so that both the range and the end of the
// recursion are certain. Any other function gets no frame.
#include "logic/definition.h"
#include "logic/wellfounded.h"
#include "solver/session.h"

typedef struct {
  const Symbol *symbol;
  const GPtrArray *calls; // Use
  Term array;             // one of its parameters
} Reader;

static bool is_use_of_array(Term term, const void *data) {
  const Reader *reader = data;
  for (unsigned i = 0; i < term->count; i++)
    if (term->arguments[i] == reader->array &&
        !(term->kind == TERM_APPLY && term->symbol == reader->symbol &&
          reader->symbol->parameters[i] == reader->array))
      return true;
  return false;
}

// -1, 0 or 1 if every call changes `term` by a literal of that sign, and 2 otherwise.
static int direction_of(const Reader *reader, Term term) {
  int direction = 2;
  FOR_EACH(const Use, use, reader->calls) {
    Term step = term_subtract(term_at_call(term, use->call), term);
    if (step->kind != TERM_INTEGER || (direction != 2 && direction != mpz_sgn(step->integer)))
      return 2;
    direction = mpz_sgn(step->integer);
  }
  return direction;
}

static bool is_over_integer_parameters(const Reader *reader, Term term) {
  if (term->kind == TERM_APPLY) {
    for (unsigned i = 0; i < reader->symbol->arity; i++)
      if (reader->symbol->parameters[i] == term)
        return term->sort->kind == SORT_INT;
    return false;
  }
  for (unsigned i = 0; i < term->count; i++)
    if (!is_over_integer_parameters(reader, term->arguments[i]))
      return false;
  return true;
}

// Term: what `condition` keeps from being negative and each call lessens.
static void find_falling(const Reader *reader, Term condition, GPtrArray *slacks) {
  g_autoptr(GPtrArray) guards = g_ptr_array_new();
  term_conjuncts(condition, guards);
  FOR_EACH(TermNode, guard, guards) {
    if (guard->kind != TERM_LESS_EQUAL || guard->arguments[0]->sort->kind != SORT_INT)
      continue;
    Term slack = term_subtract(guard->arguments[1], guard->arguments[0]);
    if (is_over_integer_parameters(reader, slack) && direction_of(reader, slack) == -1)
      list_add(slacks, slack);
  }
}

static bool surely_ends(const Reader *reader) {
  Descent *descent = descent_new(reader->symbol, NULL, NULL);
  FOR_EACH(const Use, use, reader->calls) {
    g_autoptr(GPtrArray) slacks = g_ptr_array_new();
    find_falling(reader, use->condition, slacks);
    if (use->is_quantified || slacks->len == 0)
      return false;
    descent_try(descent, terms_in(slacks));
  }
  return descent_ends(descent);
}

// Where the moving `index` of a read ends: a term that no call changes. NULL if none is known.
static Term far_end(const Reader *reader, Term index, int direction, Term condition) {
  g_autoptr(GPtrArray) slacks = g_ptr_array_new();
  find_falling(reader, condition, slacks);
  FOR_EACH(TermNode, slack, slacks) {
    Term end = direction < 0 ? term_subtract(index, slack) : term_add(index, slack);
    if (direction_of(reader, end) == 0)
      return end;
  }
  return NULL;
}

static Term lies_between(Term cell, Term start, int direction, Term end) {
  return term_and(term_less_equal(direction < 0 ? end : start, cell),
                  term_less_equal(cell, direction < 0 ? start : end));
}

// When a call may read the array's `cell`, over the parameters. NULL if any cell may be read.
static Term cells_read(const Reader *reader, Term cell) {
  Term read = term_bool(term_table(cell), false);
  FOR_EACH(const Use, use, symbol_uses(reader->symbol, is_use_of_array, reader)) {
    if (use->call->kind != TERM_SELECT || use->is_quantified)
      return NULL;
    Term index = use->call->arguments[1];
    int direction = is_over_integer_parameters(reader, index) ? direction_of(reader, index) : 2;
    if (direction == 2)
      return NULL;
    Term end = direction ? far_end(reader, index, direction, use->condition) : index;
    // With no guard on the read itself, the calls' guards still stop it, a step later.
    if (!end && reader->calls->len == 1) {
      const Use *call = reader->calls->pdata[0];
      end = far_end(reader, term_at_call(index, call->call), direction, call->condition);
      if (end)
        read = term_or(read, term_equal(cell, index));
    }
    if (!end)
      return NULL;
    read = term_or(read, lies_between(cell, index, direction, end));
  }
  return read;
}

static bool is_passed_on(const Reader *reader, unsigned place) {
  FOR_EACH(const Use, use, reader->calls)
    if (use->call->arguments[place] != reader->array)
      return false;
  return true;
}

// If the function adds up one term for each cell read: that term for `cell` holding `value`, over
// the parameters; `is_added` tells when the cell is one of those. Otherwise NULL.
static Term summand_at(const Reader *reader, Term cell, Term value, Term *is_added) {
  const Symbol *symbol = reader->symbol;
  Term body = term_unfold(symbol->body, false);
  GPtrArray *reads = symbol_uses(symbol, is_use_of_array, reader);
  if (reader->calls->len != 1 || body->kind != TERM_ITE || body->sort->kind != SORT_INT ||
      body->arguments[0]->kind != TERM_LESS_EQUAL || reads->len == 0)
    return NULL;
  const Use *call = reader->calls->pdata[0];
  bool recurses_first = call->condition == body->arguments[0];
  Term summand = term_subtract(body->arguments[recurses_first ? 1 : 2], call->call);
  Term read = ((const Use *)reads->pdata[0])->call, index = read->arguments[1], counter = NULL;
  Term step = term_subtract(term_at_call(index, call->call), index);
  if ((!recurses_first && call->condition != term_not(body->arguments[0])) ||
      term_contains(summand, call->call) || mpz_cmpabs_ui(step->integer, 1) != 0 ||
      !is_over_integer_parameters(reader, body->arguments[0]) ||
      term_contains(body->arguments[recurses_first ? 2 : 1], reader->array))
    return NULL;
  Term end = far_end(reader, index, mpz_sgn(step->integer), call->condition);
  if (!end)
    return NULL;
  *is_added = lies_between(cell, index, mpz_sgn(step->integer), end);
  summand = term_substitute(summand, 1, &read, &value);
  if (term_contains(summand, reader->array))
    return NULL;
  for (unsigned i = 0; i < symbol->arity; i++) {
    Term parameter = symbol->parameters[i], argument = call->call->arguments[i];
    if (argument == parameter)
      continue;
    if (!is_over_integer_parameters(reader, argument) || parameter->sort->kind != SORT_INT ||
        direction_of(reader, parameter) == 2)
      return NULL;
    if (term_contains(summand, parameter) && counter)
      return NULL;
    if (term_contains(summand, parameter))
      counter = parameter;
  }
  if (!counter)
    return summand;
  Term stride = term_subtract(term_at_call(counter, call->call), counter);
  Term steps = term_multiply(term_subtract(cell, index), step);
  Term later = term_add(counter, term_multiply(stride, steps));
  return term_substitute(summand, 1, &counter, &later);
}

// A store outside the cells read changes nothing, and one inside a sum changes one of its terms.
static void assert_store_rule(Solver *solver, const Reader *reader, unsigned place, Term cell,
                              Term read) {
  const Symbol *symbol = reader->symbol;
  Rule *rule = rule_new(solver, NULL, 1);
  Term arguments[symbol->arity];
  rule_add_variables(solver, rule, symbol->arity, symbol->parameters, arguments);
  Term before = term_apply(symbol, arguments), array = arguments[place];
  Term index = session_variable(solver, "i", cell->sort);
  Term value = session_variable(solver, "v", array->sort->element);
  list_add(rule->variables, index);
  list_add(rule->variables, value);
  arguments[place] = term_store(array, index, value);
  Term after = term_apply(symbol, arguments);
  list_add(rule->triggers, after);
  Term is_read = term_substitute(term_at_call(read, before), 1, &cell, &index);
  rule->body = term_or(is_read, term_equal(after, before));
  Term is_added, summand = summand_at(reader, index, value, &is_added);
  if (summand) {
    Term added = term_at_call(summand, before), old = term_select(array, index);
    Term change = term_subtract(added, term_substitute(added, 1, &value, &old));
    rule->body = term_and(rule->body, term_implies(term_at_call(is_added, before),
                                                   term_equal(after, term_add(before, change))));
  }
  rule_assert(solver, rule);
}

// The value that a sum starts from, if no call changes it. Otherwise NULL.
static Term start_of_sum(const Reader *reader) {
  Term body = term_unfold(reader->symbol->body, false);
  const Use *call = reader->calls->pdata[0];
  Term start = body->arguments[call->condition == body->arguments[0] ? 2 : 1];
  return term_at_call(start, call->call) == start && !term_contains(start, call->call) &&
                 is_over_integer_parameters(reader, start)
             ? start
             : NULL;
}

// A sum of terms that are never negative, such as a count, is at least each of them.
static void assert_least(Solver *solver, const Reader *reader, unsigned place) {
  const Symbol *symbol = reader->symbol;
  Rule *rule = rule_new(solver, NULL, 1);
  Term arguments[symbol->arity];
  rule_add_variables(solver, rule, symbol->arity, symbol->parameters, arguments);
  Term index = session_variable(solver, "i", sort_int(solver->terms));
  Term cell = term_select(arguments[place], index), sum = term_apply(symbol, arguments);
  Term is_added, summand = summand_at(reader, index, cell, &is_added);
  Term start = summand ? start_of_sum(reader) : NULL;
  if (!start || !summand->least || mpz_sgn(summand->least) < 0)
    return;
  list_add(rule->variables, index);
  list_add(rule->triggers, sum);
  list_add(rule->triggers, cell);
  rule->body = term_implies(term_at_call(is_added, sum),
                            term_less_equal(term_at_call(term_add(start, summand), sum), sum));
  rule_assert(solver, rule);
}

// The place of the one parameter that the only recursive call moves, and by one. -1 if none.
static int counter_of(const Reader *reader) {
  const Use *call = reader->calls->pdata[0];
  int counter = -1;
  for (unsigned i = 0; i < reader->symbol->arity; i++) {
    Term parameter = reader->symbol->parameters[i], argument = call->call->arguments[i];
    if (argument == parameter)
      continue;
    Term step = term_subtract(argument, parameter);
    if (counter >= 0 || mpz_cmpabs_ui(step->integer, 1) != 0)
      return -1;
    counter = (int)i;
  }
  return counter;
}

static Term with_argument(Term application, unsigned place, Term argument) {
  Term arguments[application->count];
  memcpy(arguments, application->arguments, sizeof arguments);
  arguments[place] = argument;
  return term_apply(application->symbol, arguments);
}

// Sums over two arrays differ as much as their partial sums do, if the other cells agree. And two
// that differ do so in some cell, whose mending brings them nearer.
static void assert_differences(Solver *solver, const Reader *reader, unsigned place) {
  const Symbol *symbol = reader->symbol;
  Term cell = term_fresh("k", sort_int(solver->terms)), is_added;
  if (!summand_at(reader, cell, term_fresh("v", reader->array->sort->element), &is_added))
    return;
  Rule *mending = rule_new(solver, NULL, 3);
  Term arguments[symbol->arity], other;
  rule_add_variables(solver, mending, symbol->arity, symbol->parameters, arguments);
  rule_add_variables(solver, mending, 1, &reader->array, &other);
  Term one = term_apply(symbol, arguments), two = with_argument(one, place, other);
  Term old = term_select(arguments[place], cell), new = term_select(other, cell);
  Term differs = term_and(term_at_call(is_added, one), term_not(term_equal(old, new)));
  Term before = term_at_call(summand_at(reader, cell, old, &is_added), one);
  Term after = term_at_call(summand_at(reader, cell, new, &is_added), one);
  Term mended = with_argument(one, place, term_store(arguments[place], cell, new));
  Term is_mended = term_equal(mended, term_add(one, term_subtract(after, before)));
  mending->body =
      term_or(term_equal(one, two), term_exists(1, &cell, term_and(differs, is_mended)));
  list_add(mending->triggers, one);
  list_add(mending->triggers, two);
  rule_assert(solver, mending);

  int counter = counter_of(reader);
  if (counter < 0 || !start_of_sum(reader))
    return;
  Rule *partial = rule_new(solver, NULL, 1);
  g_ptr_array_extend(partial->variables, mending->variables, NULL, NULL);
  Term middle, own = arguments[counter];
  rule_add_variables(solver, partial, 1, &own, &middle);
  Term parts[] = {with_argument(one, (unsigned)counter, middle),
                  with_argument(two, (unsigned)counter, middle)};
  bool falls = direction_of(reader, symbol->parameters[counter]) < 0;
  Term is_later = falls ? term_less_equal(own, middle) : term_less_equal(middle, own);
  Term differs_outside = term_and(differs, term_not(term_at_call(is_added, parts[0])));
  partial->body = term_or(term_or(is_later, term_exists(1, &cell, differs_outside)),
                          term_equal(term_subtract(one, two), term_subtract(parts[0], parts[1])));
  list_add(partial->triggers, one);
  list_add(partial->triggers, parts[0]);
  list_add(partial->triggers, parts[1]);
  rule_assert(solver, partial);
}

bool frames_are_known(const Symbol *symbol) {
  return symbol_cycle(symbol)->len == 1 && symbol->arity > 0 &&
         surely_ends(&(Reader){symbol, symbol_recursive_calls(symbol), NULL});
}

void frames_assert(Solver *solver, const Symbol *symbol) {
  if (!frames_are_known(symbol))
    return;
  Reader reader = {symbol, symbol_recursive_calls(symbol), NULL};
  Rule *rule = rule_new(solver, term_bool(solver->terms, false), 2);
  Term first[symbol->arity], second[symbol->arity];
  rule_add_variables(solver, rule, symbol->arity, symbol->parameters, first);
  Term one = term_apply(symbol, first), cell = term_fresh("k", sort_int(solver->terms));
  for (unsigned i = 0; i < symbol->arity; i++) {
    second[i] = first[i];
    reader.array = symbol->parameters[i];
    Term read = reader.array->sort->kind == SORT_ARRAY && is_passed_on(&reader, i)
                    ? cells_read(&reader, cell)
                    : NULL;
    if (!read)
      continue;
    assert_store_rule(solver, &reader, i, cell, read);
    if (solver->engine) {
      assert_least(solver, &reader, i);
      assert_differences(solver, &reader, i);
    }
    rule_add_variables(solver, rule, 1, &first[i], &second[i]);
    Term agrees = term_equal(term_select(first[i], cell), term_select(second[i], cell));
    rule->body = term_or(
        rule->body, term_exists(1, &cell, term_and(term_at_call(read, one), term_not(agrees))));
  }
  Term other = term_apply(symbol, second);
  if (one == other)
    return;
  rule->body = term_or(rule->body, term_equal(one, other));
  list_add(rule->triggers, one);
  list_add(rule->triggers, other);
  rule_assert(solver, rule);
}
