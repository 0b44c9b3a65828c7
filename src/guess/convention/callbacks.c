// A callback may call the library. So a struct that it may change has all its invariants then, and
// what it can only look at has those on which the functions that only look rely.
#include "convention/library.h"

bool function_reaches_callback(Arena *arena, const Function *function) {
  const GPtrArray *reached = function_reachable(arena, function);
  FOR_EACH(const Function, each, reached)
    if (each->is_callback)
      return true;
  return false;
}

// Expr: the family's structs that the callback may change.
static GPtrArray *changed_by(Arena *arena, const Function *callback, const Family *family) {
  GPtrArray *objects = arena_list(arena);
  FOR_EACH(const Frame, frame, callback->contract->assigns)
    FOR_EACH(const Expr, location, frame->locations)
      if (location->type == family->type)
        list_add(objects, location);
  return objects;
}

static bool is_called_by_writer(Arena *arena, const Function *callback, const Family *family) {
  FOR_EACH(const Subject, subject, family->subjects)
    if (subject->is_written &&
        g_ptr_array_find(function_reachable(arena, subject->entry->function), callback, NULL))
      return true;
  return false;
}

// Expr: those that it can only look at. NULL stands for the static variables.
static GPtrArray *seen_by(Arena *arena, const Function *callback, const Family *family) {
  GPtrArray *objects = arena_list(arena), *changed = changed_by(arena, callback, family);
  if (!family->type)
    list_add(objects, NULL);
  FOR_EACH(const Variable, parameter, family->type ? callback->parameters : NULL) {
    if (parameter->type->kind != TYPE_POINTER || parameter->type->element != family->type)
      continue;
    const Expr *object =
        expr_unary(arena, EXPR_DEREF, family->type, expr_variable(arena, parameter));
    if (!forms_have(changed, object))
      list_add(objects, object);
  }
  return objects->len > 0 && is_called_by_writer(arena, callback, family) ? objects : NULL;
}

void callbacks_guess(const Library *library, Family *family) {
  bool is_seen = false, has_reader = false;
  FOR_EACH(const Subject, subject, family->subjects)
    has_reader |= subject->role == ROLE_USER && !subject->is_written;
  FOR_EACH(const Function, function, has_reader ? library->program->functions : NULL)
    is_seen = is_seen || (function->is_callback && seen_by(library->arena, function, family));
  family->lasting = is_seen ? arena_list(library->arena) : NULL;
  FOR_EACH(const Guess, guess, is_seen ? family->invariants : NULL) {
    Guess *twin = arena_copy(library->arena, guess, sizeof *guess);
    twin->ground = guess;
    list_add(family->lasting, twin);
  }
}

bool subject_may_be_called_back(const Subject *subject) {
  return subject->family->lasting && subject->role == ROLE_USER && !subject->is_written;
}

typedef struct {
  const Library *library;
  const Family *family;
  const Contract *contract;
  Clauses clauses;
} Binding;

static void bind(const Binding *binding, GoalKind kind, const GPtrArray *guesses,
                 const Expr *object) {
  Arena *arena = binding->library->arena;
  FOR_EACH(Guess, guess, guesses_holding(arena, guesses)) {
    const Expr *said = phrase_replace(arena, guess->predicate, binding->family->self, object);
    if (object && kind == GOAL_REQUIRES)
      said = phrase_if_not_null(arena, phrase_address(binding->library->program, object), said);
    Clause *clause = (Clause *)binding->clauses.make(guess, kind, said, binding->clauses.data);
    clause->is_cautious = kind == GOAL_REQUIRES;
    list_add(kind == GOAL_REQUIRES ? binding->contract->requires : binding->contract->ensures,
             clause);
  }
}

void callbacks_keep_invariants(const Library *library, const Clauses *trial) {
  Arena *arena = library->arena;
  FOR_EACH(const Function, function, library->program->functions)
    FOR_EACH(const Family, family, function->is_callback ? library->families : NULL) {
      Binding binding = {library, family, function->contract,
                         trial ? *trial : clauses_for_good(library, function)};
      const GPtrArray *changed = changed_by(arena, function, family),
                      *seen = family->lasting ? seen_by(arena, function, family) : NULL;
      FOR_EACH(const Expr, object, changed) {
        bind(&binding, GOAL_REQUIRES, family->invariants, object);
        bind(&binding, GOAL_ENSURES, family->invariants, object);
      }
      for (unsigned i = 0; i < list_length(seen); i++)
        bind(&binding, GOAL_REQUIRES, family->lasting, seen->pdata[i]);
    }
}
