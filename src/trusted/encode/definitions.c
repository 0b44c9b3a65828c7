// Logic functions, inductive predicates and lemmas.
#include "encode/internal.h"

#include "analysis/leaves.h"
#include "logic/domain.h"
#include "logic/memo.h"

enum { DEEPEST_UNFOLDING = 100, UNFOLDING_BUDGET = 20000, MOST_INLINED = 50000 };

typedef struct {
  Symbol **symbols; // one for each part of the result
  Unsupported unsupported;
} Definition;

// --- Which functions are replaced by their bodies ---

// It goes on into the definitions.
static bool collect_reached(const Expr *expr, void *functions) {
  if (expr->kind == EXPR_APPLY && g_hash_table_add(functions, (void *)expr->logic_function))
    expr_walk(expr->logic_function->body, collect_reached, functions);
  return true;
}

const Expr *definition_body(const LogicFunction *function) {
  return is_library_length(function) ? NULL : function->body;
}

bool definition_is_recursive(Encoder *encoder, const LogicFunction *function) {
  void *known = g_hash_table_lookup(encoder->recursive, function);
  if (known)
    return known == function;
  g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
  expr_walk(function->body, collect_reached, reached);
  bool is_recursive = g_hash_table_contains(reached, function);
  g_hash_table_insert(encoder->recursive, (void *)function,
                      is_recursive ? (void *)function : encoder);
  return is_recursive;
}

static bool collect_named(const Expr *expr, void *functions) {
  if (expr->kind == EXPR_APPLY)
    g_hash_table_add(functions, (void *)expr->logic_function);
  return true;
}

static bool involves_sets(const LogicFunction *function) {
  FOR_EACH(const Variable, parameter, function->parameters) {
    if (parameter->type->kind == TYPE_SET)
      return true;
  }
  return function->type->kind == TYPE_SET;
}

// One that a lemma or an inductive case names stays a symbol, since that is what makes the lemma
// apply.
static bool is_inlined(Encoder *encoder, const LogicFunction *function) {
  if (!encoder->named_by_lemmas) {
    encoder->named_by_lemmas = arena_pointer_map(encoder->arena);
    FOR_EACH(const Lemma, lemma, encoder->program->lemmas) {
      if (!lemma->unsupported.what)
        expr_walk(lemma->clause->predicate, collect_named, encoder->named_by_lemmas);
    }
    FOR_EACH(const LogicFunction, inductive, encoder->program->logic_functions)
      FOR_EACH(const Lemma, rule, inductive->cases)
        expr_walk(rule->clause->predicate, collect_named, encoder->named_by_lemmas);
  }
  return function->body && !definition_is_recursive(encoder, function) &&
         (encoder->is_expanding || encoder->asks_reads || involves_sets(function) ||
          list_length(function->parameters) + list_length(function->labels) == 0 ||
          !g_hash_table_contains(encoder->named_by_lemmas, function));
}

static const State *applied_state(Encoder *encoder, Scope scope, const Expr *apply,
                                  unsigned label) {
  return scope_state(encoder, scope, apply->labels[label]);
}

Scope scope_of_application(Encoder *encoder, Scope scope, const Expr *apply) {
  const LogicFunction *function = apply->logic_function;
  unsigned labels = list_length(function->labels);
  Scope inner = scope_of(labels > 0 ? applied_state(encoder, scope, apply, 0) : scope.state);
  for (unsigned i = 0; i < labels; i++)
    inner = scope_with_label(encoder, inner, function->labels->pdata[i],
                             applied_state(encoder, scope, apply, i));
  for (unsigned i = 0; i < apply->count; i++)
    inner =
        scope_with_expr(encoder, inner, function->parameters->pdata[i], apply->operands[i], scope);
  return inner;
}

// --- Symbols ---

// States and variables that stand for any.
typedef struct {
  Scope scope;
  GPtrArray *origins;            // Origin, one for each label
  GPtrArray *constants, *guards; // Term: of the variables
} Generic;

static Generic generic_new(Encoder *encoder, const GPtrArray *labels, const GPtrArray *variables) {
  Arena *arena = encoder->arena;
  Generic generic = {
      .origins = arena_list(arena), .constants = arena_list(arena), .guards = arena_list(arena)};
  for (unsigned i = 0; i < MAX(list_length(labels), 1); i++) {
    Origin *origin = origin_new(encoder, "", true);
    const State *state = state_of_origin(encoder, origin);
    list_add(generic.origins, origin);
    if (i == 0)
      generic.scope = scope_of(state);
    if (i < list_length(labels))
      generic.scope = scope_with_label(encoder, generic.scope, labels->pdata[i], state);
  }
  generic.scope =
      bind_constants(encoder, generic.scope, variables, generic.constants, generic.guards);
  return generic;
}

static Term block_of(Encoder *encoder, Scope scope, const Variable *variable) {
  return variable->kind == VARIABLE_GLOBAL
             ? static_block(encoder, variable, NULL)
             : scope_binding(encoder, scope, variable)->value.parts[0];
}

// Term: the parameters' values, then what is read. `scope` is that of the function's body.
static GPtrArray *arguments_of(Encoder *encoder, Scope scope, const LogicFunction *function) {
  GPtrArray *arguments = arena_list(encoder->arena);
  FOR_EACH(const Variable, parameter, function->parameters) {
    Value value = scope_binding(encoder, scope, parameter)->value;
    for (unsigned i = 0; i < value.count; i++)
      list_add(arguments, value.parts[i]);
  }
  const GPtrArray *footprint = footprint_of(encoder, function);
  FOR_EACH(const Reading, reading, footprint) {
    const State *state = scope_state(encoder, scope, function->labels->pdata[reading->label]);
    if (!reading->heap) {
      Value value = state_variable(encoder, state, reading->variable);
      for (unsigned i = 0; i < value.count; i++)
        list_add(arguments, value.parts[i]);
    } else if (!reading->variable) {
      list_add(arguments, state_heap(encoder, state, reading->heap));
    } else {
      Term block = block_of(encoder, scope, reading->variable);
      list_add(arguments, reading->heap->cells ? state_row(encoder, state, reading->heap, block)
                                               : state_block_kind(encoder, state, block));
    }
  }
  return arguments;
}

static bool mentions_state(const Generic *generic, Term term, const GPtrArray *allowed) {
  FOR_EACH(const Origin, origin, generic->origins) {
    FOR_EACH(const struct TermNode, constant, origin->constants) {
      if (!g_ptr_array_find((GPtrArray *)allowed, constant, NULL) && term_contains(term, constant))
        return true;
    }
  }
  return false;
}

static Term replace(Term term, const GPtrArray *from, const GPtrArray *to) {
  return term_substitute(term, from->len, (const Term *)from->pdata, (const Term *)to->pdata);
}

static void define_body(Encoder *encoder, const LogicFunction *function, const Generic *generic,
                        const GPtrArray *arguments, Symbol **symbols) {
  GPtrArray *parameters = arena_list(encoder->arena);
  GPtrArray *rows = arena_list(encoder->arena), *names = arena_list(encoder->arena);
  FOR_EACH(const struct TermNode, argument, arguments) {
    bool is_own = term_is_constant(argument) && !g_ptr_array_find(parameters, argument, NULL) &&
                  !argument->symbol->least && !argument->symbol->greatest;
    Term parameter = is_own ? argument : term_fresh("row", argument->sort);
    list_add(parameters, parameter);
    // The contents of a constant global stay as they are.
    if (argument->kind == TERM_SELECT) {
      list_add(rows, argument);
      list_add(names, parameter);
    }
  }
  Value body = encode_in(encoder, generic->scope, function->body);
  for (unsigned i = 0; i < body.count; i++) {
    Term term = replace(body.parts[i], rows, names);
    if (mentions_state(generic, term, parameters)) {
      refuse(encoder, "a logic function that reads memory in this way");
      return;
    }
    symbols[i]->parameters = (const Term *)parameters->pdata;
    symbols[i]->body = term;
  }
  if (!function->is_library)
    symbols_keep_to_domain(symbols, body.count);
}

static Term close_formula(Encoder *encoder, const Generic *generic, Term body);

// The cell that stands for an incomplete struct.
static Term hidden_contents(Encoder *encoder, const Member *member) {
  Place place = encode_place(encoder, member->scope, member->element);
  if (!place.state)
    return fresh_integer(encoder, "hidden");
  const Cells *cells = cells_of_location(encoder, member->element->type)->pdata[0];
  return term_select(state_row(encoder, place.state, &cells->values[0], place.address.block),
                     cell_index(encoder, cells, place.address));
}

// Two states that agree on what the `reads` clause names give the same value.
static Term reads_axiom(Encoder *encoder, const LogicFunction *function, const Symbol *symbol) {
  Generic one = generic_new(encoder, function->labels, function->parameters);
  Generic other = generic_new(encoder, function->labels, NULL);
  FOR_EACH(const Variable, parameter, function->parameters)
    other.scope = scope_with_value(encoder, other.scope, parameter,
                                   scope_binding(encoder, one.scope, parameter)->value);
  Term agree = truth(encoder, true);
  FOR_EACH(const Expr, location, function->reads) {
    const GPtrArray *left = set_members(encoder, one.scope, location);
    const GPtrArray *right = set_members(encoder, other.scope, location);
    for (unsigned i = 0; i < MIN(left->len, right->len); i++) {
      const Member *a = left->pdata[i], *b = right->pdata[i];
      if (type_is_blind(a->element->type)) {
        agree = term_and(agree, a->indexes->len > 0 ? truth(encoder, false)
                                                    : term_equal(hidden_contents(encoder, a),
                                                                 hidden_contents(encoder, b)));
        continue;
      }
      Value there = member_value(encoder, b);
      Term *parts = terms_array(encoder, there.count);
      for (unsigned part = 0; part < there.count; part++) {
        parts[part] = there.parts[part];
        for (unsigned k = 0; k < b->indexes->len; k++)
          parts[part] = term_substitute(parts[part], 1, &((Index *)b->indexes->pdata[k])->constant,
                                        &((Index *)a->indexes->pdata[k])->constant);
      }
      there.parts = parts;
      Term same = value_equal(encoder, member_value(encoder, a), there, true);
      agree = term_and(agree,
                       indexes_close(encoder, a->indexes, term_implies(a->condition, same), true));
    }
  }
  Term equal = term_equal(
      term_apply(symbol, (const Term *)arguments_of(encoder, one.scope, function)->pdata),
      term_apply(symbol, (const Term *)arguments_of(encoder, other.scope, function)->pdata));
  g_ptr_array_extend(one.origins, other.origins, NULL, NULL);
  return close_formula(encoder, &one, term_implies(agree, equal));
}

static bool reads_only_variables(const LogicFunction *function) {
  FOR_EACH(const Expr, location, function->reads) {
    if (location->kind != EXPR_VARIABLE || location->variable->in_memory)
      return false;
  }
  return true;
}

// Whether the places that it reads depend on what they hold, which a frame axiom cannot follow.
static bool find_nested_read(const Expr *expr, void *found) {
  if (expr->kind == EXPR_RANGE || expr->kind == EXPR_COMPREHENSION)
    *(bool *)found |= expr_contains(expr, EXPR_DEREF) || expr_contains(expr, EXPR_INDEX) ||
                      expr_contains(expr, EXPR_APPLY);
  return true;
}

static void add_meaning(Encoder *encoder, const LogicFunction *function, const Generic *generic,
                        const GPtrArray *arguments, Symbol **symbols) {
  if (definition_body(function)) {
    define_body(encoder, function, generic, arguments, symbols);
  } else if (function->cases) {
    GPtrArray *cases = arena_list(encoder->arena);
    FOR_EACH(const Lemma, lemma, function->cases)
      list_add(cases, encode_lemma(encoder, lemma));
    symbols[0]->cases = cases;
  } else if (!reads_only_variables(function)) {
    bool is_nested = false;
    FOR_EACH(const Expr, location, function->reads)
      expr_walk(location, find_nested_read, &is_nested);
    for (unsigned i = 0; !is_nested && i < type_part_count(function->type); i++) {
      GPtrArray *axioms = arena_list(encoder->arena);
      list_add(axioms, reads_axiom(encoder, function, symbols[i]));
      symbols[i]->axioms = axioms;
    }
  }
}

// What is encoded inside stands alone: it states no facts and is not expanded.
typedef struct {
  unsigned width;
  bool asks_reads;
} Suspension;

static Suspension suspend(Encoder *encoder) {
  Suspension suspension = {encoder->width, encoder->asks_reads};
  encoder->asks_reads = false;
  encoder->width = 0;
  encoder->binder_depth++;
  return suspension;
}

static void resume(Encoder *encoder, Suspension suspension) {
  encoder->width = suspension.width;
  encoder->asks_reads = suspension.asks_reads;
  encoder->binder_depth--;
}

static const Definition *definition_of(Encoder *encoder, const LogicFunction *function) {
  Definition *definition = g_hash_table_lookup(encoder->definitions, function);
  if (definition && !encoder->unsupported.what)
    encoder->unsupported = definition->unsupported;
  if (definition)
    return definition;
  Unsupported before = encoder->unsupported;
  encoder->unsupported = (Unsupported){0};
  unsigned count = type_part_count(function->type);
  definition = ARENA_NEW(encoder->arena, Definition);
  definition->symbols = ARENA_ARRAY(encoder->arena, Symbol *, count + 1);
  Suspension suspension = suspend(encoder);
  Generic generic = generic_new(encoder, function->labels, function->parameters);
  const GPtrArray *arguments = arguments_of(encoder, generic.scope, function);
  const Sort **domain = ARENA_ARRAY(encoder->arena, const Sort *, arguments->len + 1);
  for (unsigned i = 0; i < arguments->len; i++)
    domain[i] = ((Term)arguments->pdata[i])->sort;
  const Sort **sorts = type_sorts(encoder, function->type);
  for (unsigned i = 0; i < count; i++) {
    Symbol *symbol = symbol_new(function->name, arguments->len, domain, sorts[i]);
    symbol->origin = function;
    if (function->type->kind == TYPE_INT && !function->body) {
      mpz_ptr least = arena_integer(encoder->arena), greatest = arena_integer(encoder->arena);
      type_bounds(function->type, least, greatest);
      symbol->least = least;
      symbol->greatest = greatest;
    }
    definition->symbols[i] = symbol;
  }
  g_hash_table_insert(encoder->definitions, (void *)function, definition);
  list_add(encoder->definitions_used, function);
  add_meaning(encoder, function, &generic, arguments, definition->symbols);
  resume(encoder, suspension);
  definition->unsupported = encoder->unsupported;
  if (definition->unsupported.what) {
    for (unsigned i = 0; i < count; i++)
      definition->symbols[i]->body = NULL;
  }
  if (before.what)
    encoder->unsupported = before;
  return definition;
}

const GPtrArray *encoder_applied(const Encoder *encoder) {
  return encoder->applied;
}

GPtrArray *encoder_recursive_symbols(Encoder *encoder) {
  GPtrArray *symbols = arena_list(encoder->arena);
  FOR_EACH(const LogicFunction, function, encoder->definitions_used) {
    const Definition *definition = g_hash_table_lookup(encoder->definitions, function);
    for (Symbol *const *part = definition->symbols; *part; part++)
      if ((*part)->body && !symbol_domain_test(*part) && definition_is_recursive(encoder, function))
        list_add(symbols, *part);
  }
  return symbols;
}

// --- Applications ---

static Value unfold(Encoder *encoder, Scope scope, const Expr *apply) {
  // A step that no open condition leads to costs no depth, so constant arguments unfold fully.
  unsigned unfolded = encoder->unfolded;
  Term under = encoder->unfolded_under;
  if (encoder->nesting == 0)
    encoder->spent = 0;
  encoder->unfolded += under != encoder->expansion_guard;
  encoder->unfolded_under = encoder->expansion_guard;
  Value value;
  if (encoder->unfolded > encoder->depth + 1 || encoder->nesting > DEEPEST_UNFOLDING ||
      ++encoder->spent > UNFOLDING_BUDGET) {
    limit_expansion(encoder, truth(encoder, false));
    value = value_fresh(encoder, apply->type, apply->logic_function->name, BOUNDS_ANY);
  } else {
    encoder->nesting++;
    value = encode_in(encoder, scope_of_application(encoder, scope, apply),
                      apply->logic_function->body);
    encoder->nesting--;
  }
  encoder->unfolded = unfolded;
  encoder->unfolded_under = under;
  return value;
}

// Definitions that each use the one before twice grow exponentially.
static Value inline_definition(Encoder *encoder, Scope scope, const Expr *apply) {
  const LogicFunction *function = apply->logic_function;
  encoder->inlined = encoder->inlining == 0 ? 0 : encoder->inlined + 1;
  if (encoder->inlined > MOST_INLINED) {
    refuse(encoder, "a definition that expands to more than 50,000 applications");
    return value_fresh(encoder, apply->type, function->name, BOUNDS_ANY);
  }
  encoder->inlining++;
  Value value = encode_in(encoder, scope_of_application(encoder, scope, apply), function->body);
  encoder->inlining--;
  return value;
}

static Term applied_length(Encoder *encoder, const LogicFunction *function, Scope inner) {
  const Symbol *symbol = definition_of(encoder, function)->symbols[0];
  return term_apply(symbol, (const Term *)arguments_of(encoder, inner, function)->pdata);
}

static Term encode_length(Encoder *encoder, Scope scope, const Expr *apply) {
  const LogicFunction *function = apply->logic_function;
  Scope inner = scope_of_application(encoder, scope, apply);
  Value string = scope_binding(encoder, inner, function->parameters->pdata[0])->value;
  Term applies = NULL, known = known_length(encoder, inner.state, string, &applies);
  if (known && applies->kind == TERM_TRUE)
    return known;
  Term general = encoder->width > 0 ? unfold(encoder, scope, apply).parts[0]
                                    : applied_length(encoder, function, inner);
  if (encoder->width == 0 && string.parts[0]->kind != TERM_INTEGER)
    state_constant_lengths(encoder, function, inner, applied_length);
  return known ? term_ite(applies, known, general) : general;
}

// One of the library's walks along a short string that is known, from a known place.
static bool walks_known_string(Encoder *encoder, Scope scope, const Expr *apply) {
  enum { LONGEST_WALK = 200 };
  if (!apply->logic_function->is_library || !apply->logic_function->body || apply->count == 0 ||
      apply->operands[0]->type->kind != TYPE_POINTER || !apply->logic_function->range.file ||
      !apply->logic_function->range.file->is_library)
    return false;
  for (unsigned i = 1; i < apply->count; i++)
    if (encode_in(encoder, scope, apply->operands[i]).parts[0]->kind != TERM_INTEGER)
      return false;
  Term applies = NULL;
  Term known = known_length(encoder, applied_state(encoder, scope, apply, 0),
                            encode_in(encoder, scope, apply->operands[0]), &applies);
  long length = 0;
  return known && applies->kind == TERM_TRUE && as_long(known, &length) && length <= LONGEST_WALK;
}

Value encode_application(Encoder *encoder, Scope scope, const Expr *apply) {
  const LogicFunction *function = apply->logic_function;
  if (function->unsupported.what && !encoder->unsupported.what)
    encoder->unsupported = function->unsupported;
  if (!g_ptr_array_find(encoder->applied, function, NULL))
    list_add(encoder->applied, function);
  bool has_model = !function->unsupported.what;
  if (has_model && is_inlined(encoder, function))
    return inline_definition(encoder, scope, apply);
  if (!has_model || involves_sets(function)) {
    refuse(encoder, "a recursive or declared logic function over sets");
    return value_fresh(encoder, apply->type, function->name, BOUNDS_ANY);
  }
  if (is_library_length(function))
    return value_scalar(encoder, apply->type, encode_length(encoder, scope, apply));
  if (walks_known_string(encoder, scope, apply))
    return inline_definition(encoder, scope, apply);
  if (function->body && encoder->width > 0)
    return unfold(encoder, scope, apply);
  const Definition *definition = definition_of(encoder, function);
  const GPtrArray *arguments =
      arguments_of(encoder, scope_of_application(encoder, scope, apply), function);
  unsigned count = type_part_count(function->type);
  Term *parts = terms_array(encoder, count);
  for (unsigned i = 0; i < count; i++)
    parts[i] = term_apply(definition->symbols[i], (const Term *)arguments->pdata);
  return (Value){function->type, count, parts, NULL};
}

// --- Lemmas ---

// Collects each select(heap, x) in `term`.
static void collect_rows(Term term, Term heap, GPtrArray *rows, TermMemo *seen) {
  if (term->id < heap->id || !term_memo_set(seen, term_key(term, 0), term))
    return;
  if (term->kind == TERM_SELECT && term->arguments[0] == heap)
    list_add(rows, term);
  for (unsigned i = 0; i < term->count; i++)
    collect_rows(term->arguments[i], heap, rows, seen);
}

// Quantifies over the rows that the formula reads of `heap`, if it reads nothing else of it. The
// states of a proof hold rows, so that is the form in which a lemma can match them.
static bool generalize_rows(Encoder *encoder, Term heap, Term heap_guard, Term *body,
                            GPtrArray *constants, GPtrArray *guards) {
  GPtrArray *rows = arena_list(encoder->arena), *names = arena_list(encoder->arena);
  g_auto(TermMemo) seen = {0};
  collect_rows(*body, heap, rows, &seen);
  FOR_EACH(const struct TermNode, row, rows) {
    Term block = row->arguments[1];
    if (!term_is_constant(block) && block->kind != TERM_INTEGER)
      return false;
    list_add(names, term_fresh("row", row->sort));
  }
  Term general = replace(*body, rows, names);
  if (term_contains(general, heap))
    return false;
  *body = general;
  for (unsigned i = 0; i < rows->len; i++) {
    Term row = rows->pdata[i], name = names->pdata[i];
    list_add(constants, name);
    if (heap_guard && name->sort->kind == SORT_ARRAY)
      list_add(guards, term_rebuild(heap_guard, (Term[]){name, heap_guard->arguments[1],
                                                         heap_guard->arguments[2]}));
    else if (heap_guard)
      list_add(guards, term_and(term_less_equal(heap_guard->arguments[1], name),
                                term_less_equal(name, heap_guard->arguments[2])));
    for (unsigned k = 0; k < i; k++)
      list_add(guards,
               term_implies(term_equal(row->arguments[1], ((Term)rows->pdata[k])->arguments[1]),
                            term_equal(name, names->pdata[k])));
  }
  return true;
}

static Term within_guard(const Origin *origin, Term array) {
  FOR_EACH(const struct TermNode, guard, origin->guards) {
    if (guard->kind == TERM_ARRAY_WITHIN && guard->arguments[0] == array)
      return guard;
  }
  return NULL;
}

static Term close_formula(Encoder *encoder, const Generic *generic, Term body) {
  GPtrArray *constants = arena_list(encoder->arena), *guards = arena_list(encoder->arena);
  g_ptr_array_extend(constants, generic->constants, NULL, NULL);
  g_ptr_array_extend(guards, generic->guards, NULL, NULL);
  FOR_EACH(const Origin, origin, generic->origins) {
    GPtrArray *replaced = arena_list(encoder->arena);
    FOR_EACH(const struct TermNode, constant, origin->constants) {
      Term guard = within_guard(origin, constant);
      if (!g_ptr_array_find(origin->heaps, constant, NULL) ||
          !generalize_rows(encoder, constant, guard, &body, constants, guards))
        list_add(constants, constant);
      else if (guard)
        list_add(replaced, guard);
    }
    FOR_EACH(const struct TermNode, guard, origin->guards) {
      if (!g_ptr_array_find(replaced, guard, NULL))
        list_add(guards, guard);
    }
  }
  return close_over(constants, term_implies(conjunction(encoder, guards), body), true);
}

// The body under the formula's outermost universal variables, which `variables` gets.
static const Expr *open_universals(const Expr *formula, GPtrArray *variables) {
  for (; formula->kind == EXPR_FORALL; formula = formula->operands[0])
    g_ptr_array_extend(variables, (GPtrArray *)formula->binders, NULL, NULL);
  return formula;
}

Term encode_lemma(Encoder *encoder, const Lemma *lemma) {
  if (lemma->unsupported.what) {
    if (!encoder->unsupported.what)
      encoder->unsupported = lemma->unsupported;
    return truth(encoder, true);
  }
  GPtrArray *variables = arena_list(encoder->arena);
  const Expr *body = open_universals(lemma->clause->predicate, variables);
  Suspension suspension = suspend(encoder);
  Generic generic = generic_new(encoder, lemma->labels, variables);
  Term formula = close_formula(encoder, &generic, encode_term(encoder, generic.scope, body));
  resume(encoder, suspension);
  return formula;
}

Term encode_lemma_instance(Encoder *encoder, const Lemma *lemma, GPtrArray *states,
                           GPtrArray *variables, GPtrArray *values) {
  const Expr *body = open_universals(lemma->clause->predicate, variables);
  Scope scope = scope_of(state_entry(encoder, false));
  for (unsigned i = 0; i < list_length(lemma->labels); i++) {
    const State *state = i == 0 ? scope.state : state_entry(encoder, false);
    list_add(states, state);
    scope = scope_with_label(encoder, scope, lemma->labels->pdata[i], state);
  }
  FOR_EACH(const Variable, variable, variables) {
    Value value = value_fresh(encoder, variable->type, variable->name, BOUNDS_RECEIVED);
    list_add(values, arena_copy(encoder->arena, &value, sizeof value));
    scope = scope_with_value(encoder, scope, variable, value);
  }
  return encode_term(encoder, scope, body);
}

Term encoder_try_lemma(Encoder *encoder, const Lemma *lemma) {
  Unsupported before = encoder->unsupported;
  encoder->unsupported = (Unsupported){0};
  Term formula = encode_lemma(encoder, lemma);
  bool is_modelled = !encoder->unsupported.what;
  encoder->unsupported = before;
  return is_modelled ? formula : NULL;
}
