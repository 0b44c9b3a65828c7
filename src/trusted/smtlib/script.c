#include "smtlib/script.h"

#include <string.h>

// No prover reserves a letter with digits, or a word that ends in an underscore.
static const char *escape(Arena *arena, const char *hint) {
  g_autoptr(GString) word = g_string_new(NULL);
  for (const char *at = hint; *at; at++)
    if (g_ascii_isalpha(*at) || (word->len && g_ascii_isdigit(*at)))
      g_string_append_c(word, *at);
    else if (word->len && word->str[word->len - 1] != '_')
      g_string_append_c(word, '_');
  if (!word->len)
    g_string_append_c(word, 'x');
  if (strspn(word->str + 1, "0123456789") < word->len - 1 && word->str[word->len - 1] != '_')
    g_string_append_c(word, '_');
  return arena_strdup(arena, word->str);
}

static const char *new_name(Script *script, const char *hint, bool is_variable) {
  const char *stem = script->syntax->name(script->arena, escape(script->arena, hint), is_variable);
  const char *name = stem;
  unsigned tries = GPOINTER_TO_UINT(g_hash_table_lookup(script->names, stem));
  while (g_hash_table_contains(script->names, name))
    name = arena_printf(script->arena, "%s%s%u", stem, g_str_has_suffix(stem, "_") ? "" : "_",
                        ++tries);
  g_hash_table_insert(script->names, (void *)name, NULL);
  g_hash_table_insert(script->names, (void *)stem, GUINT_TO_POINTER(tries));
  return name;
}

static bool has_boolean_terms(const Script *script) {
  return script->style.format == FORMAT_SMTLIB || script->style.fool;
}

static const char *declare_sort(Script *script, const char *hint) {
  const char *name = new_name(script, hint, false);
  script->syntax->declare_sort(script->declarations, name);
  return name;
}

static const char *spell_sort(Script *script, const Sort *sort) {
  bool is_smtlib = script->style.format == FORMAT_SMTLIB;
  switch (sort->kind) {
  case SORT_BOOL:
    return has_boolean_terms(script) ? script->syntax->bool_sort : declare_sort(script, "truth");
  case SORT_INT: return script->syntax->int_sort;
  case SORT_REAL: return script->syntax->real_sort;
  case SORT_FLOAT:
    if (is_smtlib)
      return arena_printf(script->arena, "(_ FloatingPoint %u %u)", ieee_exponent_bits(sort->bits),
                          ieee_precision(sort->bits));
    return declare_sort(script, sort->bits > 64 ? "long_double" : ieee_c_name(sort->bits));
  case SORT_ARRAY:
    if (!script->style.arrays_as_functions)
      return script->syntax->array_sort(script->arena, script_sort(script, sort->element));
    script->is_exact = false;
    return declare_sort(script, "array");
  case SORT_LIST:
    return is_smtlib ? arena_printf(script->arena, "(Seq %s)", script_sort(script, sort->element))
                     : declare_sort(script, "list");
  case SORT_ABSTRACT: return declare_sort(script, sort->name);
  }
  g_assert_not_reached();
}

static const Phrase *truth_constant(Script *script, const char *hint) {
  const Sort *sort = sort_bool(script->terms);
  Signature signature = {new_name(script, hint, false), arena_list(script->arena),
                         script_sort(script, sort)};
  script->syntax->declare(script->declarations, &signature);
  Phrase *phrase = ARENA_NEW(script->arena, Phrase);
  *phrase = (Phrase){.sort = sort, .text = signature.name, .is_truth_value = true};
  return phrase;
}

static const Phrase *build(Script *script, const char *head, const Sort *sort, unsigned count,
                           const Phrase *const *operands);

static const Phrase *identical(Script *script, const Phrase *a, const Phrase *b) {
  return build(script, script->syntax->operators[OP_EQUAL], sort_bool(script->terms),
               PHRASES(a, b));
}

static void describe_truth(Script *script) {
  script->yes = truth_constant(script, "yes");
  script->no = truth_constant(script, "no");
  const Phrase *any = phrase_variable(script, "b", sort_bool(script->terms));
  const Phrase *is_not_no =
      phrase_test(script, OP_NOT, PHRASES(identical(script, any, script->no)));
  script_assume(script, "two_truth_values", phrase_test(script, OP_IFF, PHRASES(any, is_not_no)),
                NULL);
}

static void describe_extension(Script *script, const Sort *sort) {
  const Phrase *a = phrase_variable(script, "a", sort), *b = phrase_variable(script, "b", sort);
  const Phrase *index = phrase_variable(script, "i", sort_int(script->terms));
  const Phrase *agree = phrase_quantify(
      script, true, index->variables,
      phrase_equal(script, phrase_select(script, a, index), phrase_select(script, b, index)));
  script_assume(script, "extensionality",
                phrase_test(script, OP_IMPLIES, PHRASES(agree, identical(script, a, b))), NULL);
}

const char *script_sort(Script *script, const Sort *sort) {
  const char *name = g_hash_table_lookup(script->sort_names, sort);
  if (name)
    return name;
  name = spell_sort(script, sort);
  g_hash_table_insert(script->sort_names, (void *)sort, (void *)name);
  if (sort->kind == SORT_BOOL && !has_boolean_terms(script))
    describe_truth(script);
  if (sort->kind == SORT_ARRAY && script->style.arrays_as_functions)
    describe_extension(script, sort);
  return name;
}

void script_needs_values(Script *script, const Sort *sort) {
  for (; sort; sort = sort->element)
    g_hash_table_add(script->valued_sorts, (void *)sort);
}

bool script_is_function(const Script *script, const Sort *sort) {
  return sort->kind == SORT_ARRAY && script->style.arrays_as_functions &&
         !g_hash_table_contains(script->valued_sorts, sort);
}

static Signature *new_signature(Script *script, const char *hint, unsigned arity,
                                const Sort *const *domain, const Sort *sort) {
  Signature *signature = ARENA_NEW(script->arena, Signature);
  signature->name = new_name(script, hint, false);
  signature->domain = arena_list(script->arena);
  for (unsigned i = 0; i < arity; i++)
    list_add(signature->domain, script_sort(script, domain[i]));
  for (; script_is_function(script, sort); sort = sort->element)
    list_add(signature->domain, script->syntax->int_sort);
  signature->sort = sort->kind == SORT_BOOL ? script->syntax->bool_sort : script_sort(script, sort);
  return signature;
}

const Signature *script_declare(Script *script, const char *key, const char *hint, unsigned arity,
                                const Sort *const *domain, const Sort *sort) {
  // Naming a sort may declare functions on it, this one among them.
  for (unsigned i = 0; i < arity; i++)
    script_sort(script, domain[i]);
  Signature *signature = key ? g_hash_table_lookup(script->signatures, key) : NULL;
  if (signature)
    return signature;
  signature = new_signature(script, hint, arity, domain, sort);
  script->syntax->declare(script->declarations, signature);
  if (key)
    g_hash_table_insert(script->signatures, arena_strdup(script->arena, key), signature);
  return signature;
}

static GPtrArray *texts_of(Script *script, const GPtrArray *phrases) {
  GPtrArray *texts = arena_list(script->arena);
  FOR_EACH(const Phrase, phrase, phrases)
    list_add(texts, phrase->text);
  return texts;
}

// `variables` without those of `bound`, added to `list`, which may be NULL.
static GPtrArray *add_variables(Script *script, GPtrArray *list, const GPtrArray *variables,
                                const GPtrArray *bound) {
  FOR_EACH(const Phrase, variable, variables) {
    if ((bound && g_ptr_array_find((GPtrArray *)bound, variable, NULL)) ||
        (list && g_ptr_array_find(list, variable, NULL)))
      continue;
    list = list ? list : arena_list(script->arena);
    list_add(list, variable);
  }
  return list;
}

static const Phrase *build(Script *script, const char *head, const Sort *sort, unsigned count,
                           const Phrase *const *operands) {
  Phrase *phrase = ARENA_NEW(script->arena, Phrase);
  *phrase = (Phrase){.sort = sort, .head = head, .arguments = arena_list(script->arena)};
  for (unsigned i = 0; i < count; i++) {
    list_add(phrase->arguments, operands[i]);
    phrase->variables = add_variables(script, phrase->variables, operands[i]->variables, NULL);
  }
  if (!script_is_function(script, sort))
    phrase->text = script->syntax->apply(script->arena, head, texts_of(script, phrase->arguments));
  return phrase;
}

static const Phrase *as_formula(Script *script, const Phrase *phrase) {
  return phrase->is_truth_value ? identical(script, phrase, script->yes) : phrase;
}

static const Phrase *as_value(Script *script, const Phrase *phrase) {
  if (phrase->sort->kind != SORT_BOOL || phrase->is_truth_value || has_boolean_terms(script))
    return phrase;
  Signature signature = {new_name(script, "truth_of", false), arena_list(script->arena),
                         script_sort(script, phrase->sort)};
  FOR_EACH(const Phrase, variable, phrase->variables)
    list_add(signature.domain, script_sort(script, variable->sort));
  script->syntax->declare(script->declarations, &signature);
  Phrase *value =
      (Phrase *)build(script, signature.name, phrase->sort, list_length(phrase->variables),
                      phrase->variables ? (const Phrase **)phrase->variables->pdata : NULL);
  value->is_truth_value = true;
  script_assume(script, "definition", phrase_equal(script, value, phrase), NULL);
  return value;
}

const Phrase *phrase_apply(Script *script, const char *head, const Sort *sort, unsigned count,
                           const Phrase *const *arguments) {
  g_autofree const Phrase **values = g_new(const Phrase *, count + 1);
  for (unsigned i = 0; i < count; i++)
    values[i] = as_value(script, arguments[i]);
  return build(script, head, sort, count, values);
}

const Phrase *phrase_op(Script *script, Op op, const Sort *sort, unsigned count,
                        const Phrase *const *operands) {
  g_autofree const Phrase **formulas = g_new(const Phrase *, count + 1);
  for (unsigned i = 0; i < count; i++)
    formulas[i] = as_formula(script, operands[i]);
  return build(script, script->syntax->operators[op], sort, count, formulas);
}

const Phrase *phrase_test(Script *script, Op op, unsigned count, const Phrase *const *operands) {
  return phrase_op(script, op, sort_bool(script->terms), count, operands);
}

const Phrase *phrase_variable(Script *script, const char *hint, const Sort *sort) {
  script_sort(script, sort);
  Phrase *phrase = ARENA_NEW(script->arena, Phrase);
  *phrase = (Phrase){.sort = sort,
                     .text = new_name(script, hint, true),
                     .variables = arena_list(script->arena),
                     .is_truth_value = sort->kind == SORT_BOOL && !has_boolean_terms(script)};
  list_add(phrase->variables, phrase);
  return phrase;
}

const Phrase *phrase_number(Script *script, mpz_srcptr value, const Sort *sort) {
  return build(script, script->syntax->number(script->arena, value, sort->kind == SORT_REAL), sort,
               0, NULL);
}

static const Phrase *quantify(Script *script, bool is_universal, const GPtrArray *variables,
                              const Phrase *body, const Phrase *trigger) {
  body = as_formula(script, body);
  if (list_length(variables) == 0)
    return body;
  GPtrArray *sorts = arena_list(script->arena);
  FOR_EACH(const Phrase, variable, variables)
    list_add(sorts, script_sort(script, variable->sort));
  Phrase *phrase = ARENA_NEW(script->arena, Phrase);
  phrase->sort = body->sort;
  phrase->text = script->syntax->quantify(script->arena, is_universal, texts_of(script, variables),
                                          sorts, body->text, trigger ? trigger->text : NULL);
  phrase->variables = add_variables(script, NULL, body->variables, variables);
  return phrase;
}

const Phrase *phrase_quantify(Script *script, bool is_universal, const GPtrArray *variables,
                              const Phrase *body) {
  return quantify(script, is_universal, variables, body, NULL);
}

void script_assume(Script *script, const char *label, const Phrase *formula,
                   const Phrase *trigger) {
  const Phrase *closed = quantify(script, true, formula->variables, formula, trigger);
  const char *name = new_name(script, arena_printf(script->arena, "h_%s", label), false);
  script->syntax->assume(script->assertions, name, closed->text);
}

const Phrase *phrase_equal(Script *script, const Phrase *a, const Phrase *b) {
  if (a->sort->kind == SORT_BOOL)
    return phrase_test(script, OP_IFF, PHRASES(a, b));
  if (!script_is_function(script, a->sort))
    return identical(script, a, b);
  const Phrase *index = phrase_variable(script, "i", sort_int(script->terms));
  return phrase_quantify(
      script, true, index->variables,
      phrase_equal(script, phrase_select(script, a, index), phrase_select(script, b, index)));
}

static Signature *signature_over(Script *script, const char *hint, const GPtrArray *variables,
                                 const Sort *sort) {
  g_autoptr(GPtrArray) domain = g_ptr_array_new();
  FOR_EACH(const Phrase, variable, variables)
    list_add(domain, variable->sort);
  return new_signature(script, hint, domain->len, (const Sort *const *)domain->pdata, sort);
}

const Signature *script_define(Script *script, const char *key, const char *hint,
                               const GPtrArray *variables, const Phrase *body) {
  Signature *signature = signature_over(script, hint, variables, body->sort);
  script->syntax->define(script->declarations, signature, texts_of(script, variables), body->text);
  if (key)
    g_hash_table_insert(script->signatures, arena_strdup(script->arena, key), signature);
  return signature;
}

static const Phrase *apply_to_variables(Script *script, const Signature *signature,
                                        const GPtrArray *variables, const Sort *sort) {
  return build(script, signature->name, sort, list_length(variables),
               variables ? (const Phrase *const *)variables->pdata : NULL);
}

// A new function, applied to `variables`.
static const Phrase *apply_new(Script *script, const char *hint, const Sort *sort,
                               const GPtrArray *variables) {
  const Signature *signature = signature_over(script, hint, variables, sort);
  script->syntax->declare(script->declarations, signature);
  return apply_to_variables(script, signature, variables, sort);
}

static void assume_if(Script *script, const Phrase *condition, const Phrase *formula) {
  script_assume(script, "definition", phrase_test(script, OP_IMPLIES, PHRASES(condition, formula)),
                NULL);
}

const Phrase *phrase_ite(Script *script, const Phrase *condition, const Phrase *then,
                         const Phrase *otherwise) {
  if (has_boolean_terms(script) && !script_is_function(script, then->sort))
    return phrase_op(script, OP_ITE, then->sort, PHRASES(condition, then, otherwise));
  condition = phrase_share(script, condition);
  const Phrase *opposite = phrase_test(script, OP_NOT, PHRASES(condition));
  if (then->sort->kind == SORT_BOOL)
    return phrase_test(script, OP_AND,
                       PHRASES(phrase_test(script, OP_IMPLIES, PHRASES(condition, then)),
                               phrase_test(script, OP_IMPLIES, PHRASES(opposite, otherwise))));
  GPtrArray *variables = add_variables(script, NULL, condition->variables, NULL);
  variables = add_variables(script, variables, then->variables, NULL);
  variables = add_variables(script, variables, otherwise->variables, NULL);
  const Phrase *choice = apply_new(script, "choice", then->sort, variables);
  assume_if(script, condition, phrase_equal(script, choice, then));
  assume_if(script, opposite, phrase_equal(script, choice, otherwise));
  return choice;
}

const Phrase *phrase_select(Script *script, const Phrase *array, const Phrase *index) {
  const Sort *element = array->sort->element;
  if (script_is_function(script, array->sort)) {
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    g_ptr_array_extend(arguments, array->arguments, NULL, NULL);
    list_add(arguments, index);
    return build(script, array->head, element, arguments->len, (const Phrase **)arguments->pdata);
  }
  if (!script->style.arrays_as_functions) {
    Phrase *read = (Phrase *)build(script, script->syntax->operators[OP_SELECT], element,
                                   PHRASES(array, index));
    read->is_truth_value = element->kind == SORT_BOOL && !has_boolean_terms(script);
    return read;
  }
  const char *key = arena_printf(script->arena, "read %s", script_sort(script, array->sort));
  const Signature *read =
      script_declare(script, key, "read", 2, (const Sort *[]){array->sort, index->sort}, element);
  return build(script, read->name, element, PHRASES(array, index));
}

const Phrase *phrase_store(Script *script, const Phrase *array, const Phrase *index,
                           const Phrase *value) {
  if (!script->style.arrays_as_functions)
    return phrase_apply(script, script->syntax->operators[OP_STORE], array->sort,
                        PHRASES(array, index, value));
  index = phrase_share(script, index);
  GPtrArray *variables = add_variables(script, NULL, array->variables, NULL);
  variables = add_variables(script, variables, index->variables, NULL);
  variables = add_variables(script, variables, value->variables, NULL);
  const Phrase *updated = apply_new(script, "updated", array->sort, variables);
  const Phrase *other = phrase_variable(script, "i", index->sort);
  script_assume(script, "definition",
                phrase_equal(script, phrase_select(script, updated, index), value), NULL);
  assume_if(script, phrase_test(script, OP_NOT, PHRASES(identical(script, other, index))),
            phrase_equal(script, phrase_select(script, updated, other),
                         phrase_select(script, array, other)));
  return updated;
}

const Phrase *phrase_array(Script *script, const Phrase *index, const Phrase *element) {
  const GPtrArray *variables = add_variables(script, NULL, element->variables, index->variables);
  const Phrase *array = apply_new(script, "table", sort_array(element->sort), variables);
  const Phrase *read = phrase_select(script, array, index);
  script_assume(script, "definition", phrase_equal(script, read, element),
                read->text ? read : NULL);
  return array;
}

const Phrase *phrase_share(Script *script, const Phrase *phrase) {
  enum { SHORT_TEXT = 100 };
  if (!phrase->text || strlen(phrase->text) <= SHORT_TEXT)
    return phrase;
  if (script->syntax->define)
    return apply_to_variables(script, script_define(script, NULL, "t", phrase->variables, phrase),
                              phrase->variables, phrase->sort);
  const Phrase *name = apply_new(script, "t", phrase->sort, phrase->variables);
  script_assume(script, "definition", phrase_equal(script, name, phrase), NULL);
  return name;
}
