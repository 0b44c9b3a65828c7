// Sum types, records and tuples. Each is an abstract type whose constructors, selectors and tag are
// declared functions, bound by axioms that any term algebra meets.
#include "front/acsl/datatypes.h"

bool at_constructors(Parser *parser) {
  return !starts_type(parser, parser->token) && !parser_at(parser, "(");
}

const Datatype *datatype_of(Parser *parser, const Type *type) {
  return type->kind == TYPE_ABSTRACT
             ? g_hash_table_lookup(parser->acsl->datatypes, type_family(parser->scratch, type))
             : NULL;
}

static GPtrArray *one_variable(Parser *parser, const Type *type, Range range) {
  GPtrArray *variables = arena_list(parser->arena);
  list_add(variables, variable_new(parser->arena, "value", type, VARIABLE_BOUND, range));
  return variables;
}

static LogicFunction *new_function(Parser *parser, const Datatype *datatype, const char *name,
                                   const Type *result, GPtrArray *parameters, Range range) {
  LogicFunction *function = ARENA_NEW(parser->arena, LogicFunction);
  *function = (LogicFunction){.name = name,
                              .range = range,
                              .labels = arena_list(parser->arena),
                              .parameters = parameters,
                              .type = result,
                              .axioms = datatype->axioms};
  list_add(parser->acsl->program->logic_functions, function);
  generics_add_function(parser->acsl, function, list_length(datatype->type->parameters));
  return function;
}

static Expr *apply(Parser *parser, const LogicFunction *function, const Expr *const *arguments) {
  Expr *call = expr_new(parser->arena, EXPR_APPLY, function->type, function->range,
                        function->parameters->len, arguments);
  call->logic_function = function;
  return call;
}

const Expr *datatype_part(Parser *parser, const LogicFunction *selector, const Expr *value) {
  Expr *part = apply(parser, function_at(parser->acsl, selector, value->type->parameters), &value);
  part->range = value->range;
  return part;
}

const Expr *datatype_has_tag(Parser *parser, const Datatype *datatype, const Expr *value,
                             unsigned index) {
  return expr_test(parser->arena, EXPR_EQUAL, datatype_part(parser, datatype->tag, value),
                   expr_small(parser->arena, index));
}

static void add_axiom(Parser *parser, const Datatype *datatype, const LogicFunction *about,
                      const GPtrArray *binders, const Expr *body) {
  Lemma *axiom = ARENA_NEW(parser->arena, Lemma);
  const Expr *all =
      binders->len ? expr_quantifier(parser->arena, EXPR_FORALL, binders, body) : body;
  *axiom = (Lemma){.name = about->name,
                   .range = about->range,
                   .labels = arena_list(parser->arena),
                   .clause = clause_new(parser->arena, GOAL_LEMMA, all, about->range),
                   .is_axiom = true,
                   .is_library = true};
  list_add(datatype->axioms, axiom);
  list_add(parser->acsl->program->lemmas, axiom);
  generics_add_lemma(parser->acsl, axiom, list_length(datatype->type->parameters),
                     datatype->axioms);
}

// What a constructor builds has its tag, and gives its arguments back.
static void describe_constructor(Parser *parser, const Datatype *datatype, unsigned index) {
  const Constructor *constructor = datatype->constructors->pdata[index];
  const GPtrArray *parameters = constructor->function->parameters;
  const Expr **arguments = ARENA_ARRAY(parser->scratch, const Expr *, parameters->len + 1);
  for (unsigned i = 0; i < parameters->len; i++)
    arguments[i] = expr_variable(parser->arena, parameters->pdata[i]);
  const Expr *built = apply(parser, constructor->function, arguments);
  const Expr *facts = datatype_has_tag(parser, datatype, built, index);
  for (unsigned i = 0; i < parameters->len; i++)
    facts =
        conjoin(parser, facts,
                expr_test(parser->arena, EXPR_EQUAL,
                          apply(parser, constructor->selectors->pdata[i], &built), arguments[i]));
  add_axiom(parser, datatype, constructor->function, parameters, facts);
}

// Every value is built by some constructor.
static void describe_values(Parser *parser, const Datatype *datatype) {
  const GPtrArray *binders = one_variable(parser, datatype->type, datatype->tag->range);
  const Expr *value = expr_variable(parser->arena, binders->pdata[0]), *any = NULL;
  FOR_EACH(const Constructor, constructor, datatype->constructors) {
    GPtrArray *parts = arena_list(parser->scratch);
    FOR_EACH(const LogicFunction, selector, constructor->selectors)
      list_add(parts, apply(parser, selector, &value));
    const Expr *built =
        expr_test(parser->arena, EXPR_EQUAL, value,
                  apply(parser, constructor->function, (const Expr **)parts->pdata));
    any = any ? expr_test(parser->arena, EXPR_OR, any, built) : built;
  }
  add_axiom(parser, datatype, datatype->tag, binders, any);
}

static Datatype *begin_datatype(Parser *parser, const Type *type, Range range) {
  Arena *arena = parser->arena;
  Datatype *datatype = ARENA_NEW(arena, Datatype);
  *datatype = (Datatype){type, .constructors = arena_list(arena), .axioms = arena_list(arena)};
  datatype->tag =
      new_function(parser, datatype, arena_printf(arena, "%s_tag", type_family(arena, type)),
                   type_integer(), one_variable(parser, type, range), range);
  datatype->tag->building.role = BUILDING_TAG;
  return datatype;
}

// `parts` (Variable) give the selectors their names and types.
static LogicFunction *add_constructor(Parser *parser, const Datatype *datatype, const char *name,
                                      GPtrArray *parts, Range range) {
  Constructor *constructor = ARENA_NEW(parser->arena, Constructor);
  constructor->selectors = arena_list(parser->arena);
  unsigned index = datatype->constructors->len;
  FOR_EACH(const Variable, part, parts) {
    // Equality on floats is not identity, so axioms that take a float apart again would contradict.
    if (!type_has_identity(part->type))
      parser_unsupported(parser, range, "a constructor or record that holds a float or a set");
    LogicFunction *selector = new_function(parser, datatype, part->name, part->type,
                                           one_variable(parser, datatype->type, range), range);
    selector->building = (Building){BUILDING_SELECTOR, index, constructor->selectors->len};
    list_add(constructor->selectors, selector);
  }
  constructor->function = new_function(parser, datatype, name, datatype->type, parts, range);
  constructor->function->building = (Building){BUILDING_CONSTRUCTOR, .constructor = index};
  list_add(datatype->constructors, constructor);
  return constructor->function;
}

static void end_datatype(Parser *parser, Datatype *datatype) {
  for (unsigned i = 0; i < datatype->constructors->len; i++)
    describe_constructor(parser, datatype, i);
  describe_values(parser, datatype);
  g_hash_table_insert(parser->acsl->datatypes, (void *)type_family(parser->arena, datatype->type),
                      datatype);
}

static void add_numbered(Parser *parser, GPtrArray *parts, const char *name, const Type *type,
                         Range range) {
  list_add(parts,
           variable_new(parser->arena, arena_printf(parser->arena, "%s_%u", name, parts->len + 1),
                        type, VARIABLE_BOUND, range));
}

// --- Sum types ---

static void parse_constructor(Parser *parser, const Datatype *datatype, GPtrArray *symbols) {
  Range range = parser->token->range;
  const char *name = parser_name(parser, "a type or a constructor");
  GPtrArray *parts = arena_list(parser->arena);
  for (bool more = parser_accept(parser, "("); more; more = parser_accept(parser, ",")) {
    parser_descend(parser);
    add_numbered(parser, parts, name, parse_result_type(parser), range);
  }
  if (parts->len)
    parser_expect(parser, ")");
  Symbol *symbol = ARENA_NEW(parser->arena, Symbol);
  *symbol = (Symbol){.kind = SYMBOL_FUNCTION,
                     .name = name,
                     .range = range,
                     .function = add_constructor(parser, datatype, name, parts, range)};
  symbols_declare(parser, symbol);
  list_add(symbols, symbol);
}

void parse_constructors(Parser *parser, const Type *type, GPtrArray *symbols) {
  unsigned depth = parser->depth;
  Datatype *datatype = begin_datatype(parser, type, parser->token->range);
  parser_accept(parser, "|");
  do {
    parser_descend(parser);
    parse_constructor(parser, datatype, symbols);
  } while (parser_accept(parser, "|"));
  end_datatype(parser, datatype);
  parser->depth = depth;
}

// --- Tuples ---

static const Datatype *tuples_of(Parser *parser, unsigned count, Range range) {
  enum { LONGEST_TUPLE = 26 };
  if (count > LONGEST_TUPLE)
    parser_unsupported(parser, range, "a tuple of more than 26 values");
  Acsl *acsl = parser->acsl;
  const char *family = arena_printf(parser->arena, "%u-tuple", count);
  Datatype *datatype = g_hash_table_lookup(acsl->datatypes, family);
  if (datatype)
    return datatype;
  GPtrArray *variables = type_variables(acsl, count), *parts = arena_list(parser->arena);
  FOR_EACH(const Type, variable, variables)
    add_numbered(parser, parts, "part", variable, range);
  datatype = begin_datatype(parser, abstract_type(acsl, family, variables), range);
  datatype->is_tuple = true;
  add_constructor(parser, datatype, "tuple", parts, range);
  end_datatype(parser, datatype);
  return datatype;
}

static const Constructor *only_constructor(const Datatype *datatype) {
  return datatype->constructors->pdata[0];
}

const Type *tuple_type(Parser *parser, GPtrArray *parts, Range range) {
  return type_at(parser->acsl, tuples_of(parser, parts->len, range)->type, parts);
}

const Expr *make_tuple(Parser *parser, const GPtrArray *parts, Range range) {
  return apply_function(parser, only_constructor(tuples_of(parser, parts->len, range))->function,
                        parts, range);
}

// --- Records ---

void parse_record(Parser *parser, const Type *type) {
  Range range = parser->token->range;
  GPtrArray *fields = arena_list(parser->arena);
  unsigned depth = parser->depth;
  do {
    const GPtrArray *declared = parse_binders(parser);
    unbind(parser, declared->len);
    FOR_EACH(const Variable, field, declared) {
      FOR_EACH(const Variable, earlier, fields)
        if (g_str_equal(earlier->name, field->name))
          parser_fail(parser, "name", field->range, "'%s' is declared twice", field->name);
      parser_descend(parser);
      list_add(fields, field);
    }
  } while (parser_accept(parser, ";") && !parser_at(parser, "}"));
  parser_expect(parser, "}");
  parser->depth = depth;
  Datatype *datatype = begin_datatype(parser, type, range);
  add_constructor(parser, datatype, type_family(parser->arena, type), fields, range);
  end_datatype(parser, datatype);
  list_add(parser->acsl->records, datatype);
}

// -1 if it has none of that name.
static int field_place(const Datatype *record, const char *name) {
  const GPtrArray *selectors = only_constructor(record)->selectors;
  for (unsigned i = 0; i < selectors->len; i++)
    if (g_str_equal(((const LogicFunction *)selectors->pdata[i])->name, name))
      return (int)i;
  return -1;
}

// The latest record type that has just these fields.
static const Datatype *record_with_fields(Parser *parser, const GPtrArray *names, Range range) {
  for (unsigned i = parser->acsl->records->len; i-- > 0;) {
    const Datatype *record = parser->acsl->records->pdata[i];
    bool fits = only_constructor(record)->selectors->len == names->len;
    FOR_EACH(const char, name, names)
      fits &= field_place(record, name) >= 0;
    if (fits)
      return record;
  }
  parser_unsupported(parser, range, "a literal that gives no record type all its fields");
}

const Expr *parse_record_value(Parser *parser) {
  const Token *start = parser->token;
  GPtrArray *names = arena_list(parser->scratch), *values = arena_list(parser->scratch);
  do {
    parser_expect(parser, ".");
    const char *name = parser_name(parser, "a field's name");
    if (g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
      parser_fail(parser, "name", parser->token[-1].range, "'%s' is given twice", name);
    list_add(names, name);
    parser_expect(parser, "=");
    list_add(values, parse_enclosed(parser));
  } while ((parser_accept(parser, ",") || parser_accept(parser, ";")) && !parser_at(parser, "}"));
  Range range = parser_since(parser, start);
  const Datatype *record = record_with_fields(parser, names, range);
  GPtrArray *ordered = arena_list(parser->scratch);
  g_ptr_array_set_size(ordered, (int)names->len);
  for (unsigned i = 0; i < names->len; i++)
    ordered->pdata[field_place(record, names->pdata[i])] = values->pdata[i];
  return apply_function(parser, only_constructor(record)->function, ordered, range);
}

const Expr *record_field(Parser *parser, const Expr *record, const char *name, Range range) {
  const Datatype *datatype = datatype_of(parser, record->type);
  if (!datatype || !g_ptr_array_find(parser->acsl->records, datatype, NULL))
    return NULL;
  int place = field_place(datatype, name);
  if (place < 0)
    parser_fail(parser, "name", range, "'%s' has no field '%s'", record->type->name, name);
  return with_range(
      parser, datatype_part(parser, only_constructor(datatype)->selectors->pdata[place], record),
      range);
}

const Expr *record_with(Parser *parser, const Expr *field, const Expr *value) {
  const Expr *record = field->operands[0];
  const Constructor *constructor = only_constructor(datatype_of(parser, record->type));
  GPtrArray *parts = arena_list(parser->scratch);
  FOR_EACH(const LogicFunction, selector, constructor->selectors)
    list_add(parts, g_str_equal(selector->name, field->logic_function->name)
                        ? value
                        : datatype_part(parser, selector, parser_repeat(parser, record)));
  return with_range(
      parser,
      apply(parser, function_at(parser->acsl, constructor->function, record->type->parameters),
            (const Expr **)parts->pdata),
      field->range);
}
