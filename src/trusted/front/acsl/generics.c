// Polymorphism. A definition is read once, with abstract types for its type variables, and copied
// for each list of types that it is used at. The copy of a lemma is proved like any other.
#include "front/acsl/parser.h"

#include <string.h>

enum { DEEPEST_ARGUMENT = 6, DEEPEST_FOR_LEMMAS = 3, MOST_INSTANCES = 2000 };

// A polymorphic function is its own instance at its variables.
typedef struct {
  const LogicFunction *generic;
  LogicFunction *function;
  GPtrArray *arguments; // Type
} Instance;

typedef struct {
  const Lemma *lemma;
  GPtrArray *axioms;
  GPtrArray *stated; // lists of Type: the first is that of its variables
} GenericLemma;

struct Generics {
  GPtrArray *variables;  // Type
  GHashTable *types;     // family to its list of Type
  GHashTable *instances; // polymorphic LogicFunction to its list of Instance
  GHashTable *origins;   // LogicFunction to the Instance that it is
  GPtrArray *waiting;    // Instance: those that lack their definitions
  GPtrArray *lemmas;     // GenericLemma
};

Generics *generics_new(Arena *arena) {
  Generics generics = {arena_list(arena),        arena_string_map(arena), arena_pointer_map(arena),
                       arena_pointer_map(arena), arena_list(arena),       arena_list(arena)};
  return arena_copy(arena, &generics, sizeof generics);
}

// --- Types ---

// The solver tells abstract types apart by name, and two files may each have one of this name.
const char *new_family(Acsl *acsl, const char *name) {
  unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(acsl->type_names, name)) + 1;
  g_hash_table_insert(acsl->type_names, (void *)name, GUINT_TO_POINTER(count));
  return count == 1 ? name : arena_printf(acsl->program->arena, "%s#%u", name, count);
}

const char *type_family(Arena *arena, const Type *type) {
  return arena_printf(arena, "%.*s", (int)strcspn(type->name, "<"), type->name);
}

static bool same_family(const Type *a, const Type *b) {
  return a->kind == TYPE_ABSTRACT && b->kind == TYPE_ABSTRACT && a->parameters && b->parameters &&
         strncmp(a->name, b->name, strcspn(a->name, "<") + 1) == 0;
}

static gboolean same_types(const void *first, const void *second) {
  const GPtrArray *a = first, *b = second;
  for (unsigned i = 0; i < a->len; i++)
    if (!type_equal(a->pdata[i], b->pdata[i]))
      return false;
  return true;
}

static const char *with_arguments(Arena *arena, const char *name, const GPtrArray *arguments) {
  for (unsigned i = 0; i < arguments->len; i++)
    name = arena_printf(arena, "%s%s%.200s", name, i ? ", " : "<",
                        type_declare(arena, arguments->pdata[i], ""));
  return arena_printf(arena, "%s>", name);
}

const Type *abstract_type(Acsl *acsl, const char *name, GPtrArray *arguments) {
  Arena *arena = acsl->program->arena;
  if (list_length(arguments) == 0)
    return type_new(arena, TYPE_ABSTRACT, name);
  GPtrArray *known = g_hash_table_lookup(acsl->generics->types, name);
  if (!known)
    g_hash_table_insert(acsl->generics->types, (void *)name, known = arena_list(arena));
  FOR_EACH(const Type, type, known)
    if (same_types(type->parameters, arguments))
      return type;
  Type *type =
      type_new(arena, TYPE_ABSTRACT, new_family(acsl, with_arguments(arena, name, arguments)));
  type->parameters = arena_list(arena);
  g_ptr_array_extend(type->parameters, arguments, NULL, NULL);
  list_add(known, type);
  return type;
}

GPtrArray *type_variables(Acsl *acsl, unsigned count) {
  Arena *arena = acsl->program->arena;
  GPtrArray *all = acsl->generics->variables, *first = arena_list(arena);
  while (all->len < count) {
    const char *name = arena_printf(arena, "'%c", 'a' + (int)(all->len % 26));
    list_add(all, abstract_type(acsl, new_family(acsl, name), NULL));
  }
  for (unsigned i = 0; i < count; i++)
    list_add(first, all->pdata[i]);
  return first;
}

static bool is_container(const Type *type) {
  return type->kind == TYPE_LIST || type->kind == TYPE_SET || type->kind == TYPE_MAP;
}

static GPtrArray *types_at(Acsl *acsl, const GPtrArray *types, const GPtrArray *arguments) {
  GPtrArray *changed = arena_list(acsl->program->arena);
  FOR_EACH(const Type, type, types)
    list_add(changed, type_at(acsl, type, arguments));
  return changed;
}

const Type *type_at(Acsl *acsl, const Type *type, const GPtrArray *arguments) {
  Arena *arena = acsl->program->arena;
  unsigned place = 0;
  if (is_container(type))
    return type_container(arena, type->kind, type_at(acsl, type->element, arguments));
  if (g_ptr_array_find(acsl->generics->variables, type, &place) && place < arguments->len)
    return arguments->pdata[place];
  if (type->kind != TYPE_ABSTRACT || !type->parameters)
    return type;
  return abstract_type(acsl, type_family(arena, type), types_at(acsl, type->parameters, arguments));
}

// Gives up past `most`, since a type may hold another twice at each level.
static bool are_shallow(const GPtrArray *types, unsigned most) {
  FOR_EACH(const Type, each, types) {
    const Type *type = each;
    unsigned depth = 1;
    for (; is_container(type); type = type->element)
      depth++;
    if (depth > most ||
        (type->kind == TYPE_ABSTRACT && !are_shallow(type->parameters, most - depth)))
      return false;
  }
  return true;
}

bool type_has_identity(const Type *type) {
  FOR_EACH(const Field, field, type->fields)
    if (!type_has_identity(field->type))
      return false;
  return type->kind != TYPE_FLOAT && type->kind != TYPE_SET && type->kind != TYPE_VOID &&
         type->kind != TYPE_OPAQUE &&
         (type->kind == TYPE_POINTER || !type->element || type_has_identity(type->element));
}

// --- Instances ---

static void add_instance(Acsl *acsl, Instance instance) {
  Instance *kept = arena_copy(acsl->program->arena, &instance, sizeof instance);
  list_add(g_hash_table_lookup(acsl->generics->instances, instance.generic), kept);
  g_hash_table_insert(acsl->generics->origins, instance.function, kept);
  if (instance.function != instance.generic && !instance.function->unsupported.what)
    list_add(acsl->generics->waiting, kept);
}

void generics_add_function(Acsl *acsl, const LogicFunction *function, unsigned count) {
  if (count == 0)
    return;
  g_hash_table_insert(acsl->generics->instances, (void *)function,
                      arena_list(acsl->program->arena));
  add_instance(acsl, (Instance){function, (LogicFunction *)function, type_variables(acsl, count)});
}

static const char *obstacle_to(const Acsl *acsl, const GPtrArray *arguments) {
  FOR_EACH(const Type, type, arguments)
    if (!type_has_identity(type))
      return "a polymorphic definition at a float or a set";
  return are_shallow(arguments, DEEPEST_ARGUMENT) &&
                 g_hash_table_size(acsl->generics->origins) < MOST_INSTANCES
             ? NULL
             : "a polymorphic definition at ever larger types";
}

static GPtrArray *variables_at(Acsl *acsl, const GPtrArray *variables, const GPtrArray *arguments) {
  GPtrArray *copies = arena_list(acsl->program->arena);
  FOR_EACH(const Variable, variable, variables) {
    Variable *copy = arena_copy(acsl->program->arena, variable, sizeof *copy);
    copy->type = type_at(acsl, variable->type, arguments);
    list_add(copies, copy);
  }
  return copies;
}

const LogicFunction *function_at(Acsl *acsl, const LogicFunction *function, GPtrArray *arguments) {
  const Instance *origin = g_hash_table_lookup(acsl->generics->origins, function);
  if (!origin)
    return function;
  const LogicFunction *generic = origin->generic;
  FOR_EACH(const Instance, known,
           (const GPtrArray *)g_hash_table_lookup(acsl->generics->instances, generic))
    if (same_types(known->arguments, arguments))
      return known->function;
  LogicFunction *copy = ARENA_NEW(acsl->program->arena, LogicFunction);
  *copy = (LogicFunction){.name = generic->name,
                          .range = generic->range,
                          .labels = generic->labels,
                          .parameters = variables_at(acsl, generic->parameters, arguments),
                          .type = type_at(acsl, generic->type, arguments),
                          .axioms = generic->axioms,
                          .building = generic->building,
                          .unsupported = {obstacle_to(acsl, arguments), generic->range}};
  add_instance(acsl, (Instance){generic, copy, arguments});
  list_add(acsl->program->logic_functions, copy);
  return copy;
}

// --- Which types an application means ---

// Gives the variables of `pattern` that have no type yet the parts of `type` in their places.
static void match(const Acsl *acsl, const Type *pattern, const Type *type, GPtrArray *found) {
  unsigned place = 0;
  if (g_ptr_array_find(acsl->generics->variables, pattern, &place)) {
    if (place < found->len && !found->pdata[place] && type->kind != TYPE_VOID)
      found->pdata[place] = (void *)type;
  } else if (is_container(pattern) && type->kind == pattern->kind) {
    match(acsl, pattern->element, type->element, found);
  } else if (same_family(pattern, type)) {
    for (unsigned i = 0; i < pattern->parameters->len; i++)
      match(acsl, pattern->parameters->pdata[i], type->parameters->pdata[i], found);
  }
}

static GPtrArray *no_types(Acsl *acsl, unsigned count) {
  GPtrArray *found = arena_list(acsl->program->arena);
  g_ptr_array_set_size(found, (int)count);
  return found;
}

// Operands are asked in this order, since the later ones can be converted.
typedef enum { FIRM, REAL, LOOSE } Firmness;

static Firmness firmness_of(const Expr *operand) {
  if (type_is_integral(operand->type) || operand->kind == EXPR_NULL ||
      (operand->kind == EXPR_APPLY && operand->is_implicit))
    return LOOSE;
  return operand->type->kind == TYPE_REAL ? REAL : FIRM;
}

const LogicFunction *function_for(Acsl *acsl, const LogicFunction *function,
                                  const GPtrArray *operands, const Type *result, bool *is_open) {
  const Instance *origin = g_hash_table_lookup(acsl->generics->origins, function);
  if (!origin)
    return function;
  const GPtrArray *parameters = origin->generic->parameters;
  GPtrArray *found = no_types(acsl, origin->arguments->len);
  if (result)
    match(acsl, origin->generic->type, result, found);
  for (Firmness firmness = FIRM; firmness <= LOOSE; firmness++) {
    if (is_open && firmness == LOOSE)
      *is_open = result || g_ptr_array_find(found, NULL, NULL);
    for (unsigned i = 0; i < parameters->len; i++) {
      const Expr *operand = operands->pdata[i];
      if (firmness_of(operand) == firmness)
        match(acsl, ((const Variable *)parameters->pdata[i])->type,
              type_is_integral(operand->type) ? type_integer() : operand->type, found);
    }
  }
  for (unsigned i = 0; i < found->len; i++)
    found->pdata[i] = found->pdata[i] ? found->pdata[i] : (void *)type_integer();
  return function_at(acsl, function, found);
}

bool can_adapt(const Expr *expr, const Type *type) {
  return expr->kind == EXPR_APPLY && expr->is_implicit &&
         (same_family(expr->type, type) ||
          (expr->type->kind == TYPE_LIST && type->kind == TYPE_LIST &&
           !(type_is_integral(expr->type->element) && type->element->kind == TYPE_INTEGER)));
}

// --- Copies ---

typedef struct {
  Acsl *acsl;
  const GPtrArray *arguments;
  GHashTable *variables; // to their copies
  bool is_unsupported;
} Copier;

static void rename_variables(Copier *copier, const GPtrArray *from, const GPtrArray *to) {
  for (unsigned i = 0; i < from->len; i++)
    g_hash_table_insert(copier->variables, from->pdata[i], to->pdata[i]);
}

static const Expr *expr_at_types(Copier *copier, const Expr *expr) {
  if (!expr)
    return NULL;
  Acsl *acsl = copier->acsl;
  Arena *arena = acsl->program->arena;
  Expr *copy = arena_copy(arena, expr, sizeof *expr);
  copy->type = type_at(acsl, expr->type, copier->arguments);
  if (expr_has_binders(expr)) {
    copy->binders = variables_at(acsl, expr->binders, copier->arguments);
    rename_variables(copier, expr->binders, copy->binders);
  }
  if (expr->kind == EXPR_VARIABLE && g_hash_table_contains(copier->variables, expr->variable))
    copy->variable = g_hash_table_lookup(copier->variables, expr->variable);
  const Instance *applied = expr->kind == EXPR_APPLY
                                ? g_hash_table_lookup(acsl->generics->origins, expr->logic_function)
                                : NULL;
  if (applied) {
    copy->logic_function =
        function_at(acsl, applied->generic, types_at(acsl, applied->arguments, copier->arguments));
    copier->is_unsupported |= copy->logic_function->unsupported.what != NULL;
  }
  copy->operands = ARENA_ARRAY(arena, const Expr *, expr->count + 1);
  for (unsigned i = 0; i < expr->count; i++)
    copy->operands[i] = expr_at_types(copier, expr->operands[i]);
  return copy;
}

static Lemma *lemma_at_types(Copier *copier, const Lemma *lemma) {
  Arena *arena = copier->acsl->program->arena;
  Lemma *copy = arena_copy(arena, lemma, sizeof *lemma);
  Clause *clause = arena_copy(arena, lemma->clause, sizeof *clause);
  clause->predicate = expr_at_types(copier, clause->predicate);
  clause->name = copy->name = with_arguments(arena, lemma->name, copier->arguments);
  copy->clause = clause;
  return copy;
}

static void define(Acsl *acsl, const Instance *instance) {
  const LogicFunction *generic = instance->generic;
  LogicFunction *function = instance->function;
  function->unsupported = generic->unsupported;
  if (generic->unsupported.what)
    return;
  g_autoptr(GHashTable) variables = g_hash_table_new(NULL, NULL);
  Copier copier = {acsl, instance->arguments, variables, false};
  rename_variables(&copier, generic->parameters, function->parameters);
  function->body = expr_at_types(&copier, generic->body);
  function->reads = generic->reads ? arena_list(acsl->program->arena) : NULL;
  FOR_EACH(const Expr, location, generic->reads)
    list_add(function->reads, expr_at_types(&copier, location));
  function->cases = generic->cases ? arena_list(acsl->program->arena) : NULL;
  FOR_EACH(const Lemma, rule, generic->cases)
    list_add(function->cases, lemma_at_types(&copier, rule));
}

GPtrArray *generics_complete(Acsl *acsl) {
  GPtrArray *inductive = arena_list(acsl->program->arena);
  FOR_EACH(const Instance, instance, acsl->generics->waiting) {
    define(acsl, instance);
    if (instance->function->cases)
      list_add(inductive, instance->function);
  }
  g_ptr_array_set_size(acsl->generics->waiting, 0);
  return inductive;
}

// --- Lemmas ---

void generics_add_lemma(Acsl *acsl, const Lemma *lemma, unsigned count, GPtrArray *axioms) {
  if (count == 0)
    return;
  GenericLemma generic = {lemma, axioms, arena_list(acsl->program->arena)};
  list_add(generic.stated, type_variables(acsl, count));
  list_add(acsl->generics->lemmas, arena_copy(acsl->program->arena, &generic, sizeof generic));
}

// It goes just after the polymorphic one, and so may use the same lemmas.
static void state_at(Acsl *acsl, const GenericLemma *generic, GPtrArray *arguments) {
  if (g_ptr_array_find(arguments, NULL, NULL) || !are_shallow(arguments, DEEPEST_FOR_LEMMAS) ||
      obstacle_to(acsl, arguments) ||
      g_ptr_array_find_with_equal_func(generic->stated, arguments, same_types, NULL))
    return;
  list_add(generic->stated, arguments);
  g_autoptr(GHashTable) variables = g_hash_table_new(NULL, NULL);
  Copier copier = {acsl, arguments, variables, false};
  Lemma *copy = lemma_at_types(&copier, generic->lemma);
  unsigned place = 0;
  if (copier.is_unsupported || !g_ptr_array_find(acsl->program->lemmas, generic->lemma, &place))
    return;
  g_ptr_array_insert(acsl->program->lemmas, (int)place + 1, copy);
  if (generic->axioms)
    list_add(generic->axioms, copy);
}

typedef struct {
  Acsl *acsl;
  const GenericLemma *generic;
} Statement;

static bool state_of_instances(const Expr *expr, void *data) {
  const Statement *statement = data;
  Acsl *acsl = statement->acsl;
  const Instance *used = expr->kind == EXPR_APPLY
                             ? g_hash_table_lookup(acsl->generics->origins, expr->logic_function)
                             : NULL;
  const GPtrArray *instances =
      used ? g_hash_table_lookup(acsl->generics->instances, used->generic) : NULL;
  FOR_EACH(const Instance, instance, instances) {
    GPtrArray *found = no_types(acsl, list_length(statement->generic->stated->pdata[0]));
    for (unsigned i = 0; i < used->arguments->len; i++)
      match(acsl, used->arguments->pdata[i], instance->arguments->pdata[i], found);
    state_at(acsl, statement->generic, found);
  }
  return true;
}

void generics_finish(Acsl *acsl) {
  for (unsigned count = 0; count != g_hash_table_size(acsl->generics->origins);) {
    generics_complete(acsl);
    count = g_hash_table_size(acsl->generics->origins);
    FOR_EACH(const GenericLemma, generic, acsl->generics->lemmas)
      if (!generic->lemma->unsupported.what)
        expr_walk(generic->lemma->clause->predicate, state_of_instances,
                  &(Statement){acsl, generic});
  }
}
