// Which structs the library looks after, and which functions make, use and close them.
#include "convention/library.h"

#include "analysis/accesses.h"
#include "analysis/leaves.h"
#include "convention/names.h"
#include "convention/structures.h"
#include "core/streams.h"
#include "core/traits.h"

enum { MOST_MEMBERS = 40 };

static bool is_own_struct(const Type *type) {
  return type->kind == TYPE_STRUCT && !type->is_union && list_length(type->fields) > 0;
}

const Family *library_family(const Library *library, const Type *type) {
  FOR_EACH(const Family, family, library->families)
    if (family->type == type)
      return family;
  return NULL;
}

static Family *family_of(Library *library, const Type *type) {
  if (library_family(library, type))
    return (Family *)library_family(library, type);
  Arena *arena = library->arena;
  Family family = {
      type,
      type ? expr_variable(arena, variable_new(arena, "self", type, VARIABLE_LOCAL, (Range){0}))
           : NULL,
      arena_list(arena),
      arena_list(arena),
      arena_list(arena),
      arena_list(arena),
      .exported = exported_objects(library, type)};
  list_add(library->families, arena_copy(arena, &family, sizeof family));
  return library->families->pdata[library->families->len - 1];
}

static Subject *add_subject(Library *library, Entry *entry, const Type *type, Subject subject) {
  subject.family = family_of(library, type);
  subject.entry = entry;
  Subject *added = arena_copy(library->arena, &subject, sizeof subject);
  list_add(subject.family->subjects, added);
  return added;
}

// --- Success ---

static const Expr *as_number(Arena *arena, const Expr *value) {
  value = form_tidy(arena, value);
  return value->kind == EXPR_INTEGER ? value : NULL;
}

static bool is_own_variable(const Expr *expr) {
  return expr->kind == EXPR_VARIABLE &&
         (expr->variable->kind == VARIABLE_TEMPORARY || expr->variable->kind == VARIABLE_LOCAL);
}

static bool is_computed(const Expr *value) {
  g_autoptr(GPtrArray) variables = g_ptr_array_new();
  forms_collect(value, is_own_variable, variables);
  return variables->len > 0;
}

// What it returns after writing the most, and meeting no null pointer, is taken to report success.
static const Expr *success_of(const Library *library, const Entry *entry) {
  Arena *arena = library->arena;
  const Variable *variable = entry->function->result;
  if (!variable || !(variable->type->kind == TYPE_POINTER || type_is_integral(variable->type)))
    return NULL;
  const Expr *result = expr_variable(arena, variable), *zero = expr_small(arena, 0);
  if (variable->type->kind == TYPE_POINTER)
    return phrase_not_null(arena, result);
  const Return *best = NULL;
  GPtrArray *values = arena_list(arena);
  bool has_negative = false, has_failing_zero = false, is_truth = variable->type->bits == 1;
  FOR_EACH(const Return, each, entry->usage->returns) {
    const Expr *number = as_number(arena, each->value);
    forms_add(values, number ? number : result);
    has_failing_zero |=
        number && mpz_sgn(number->integer) == 0 && (each->is_on_null || each->written == 0);
    has_negative |= number && mpz_sgn(number->integer) < 0;
    is_truth |=
        each->value->kind == EXPR_CAST && each->value->operands[0]->type->kind == TYPE_BOOLEAN;
    bool is_better = !best || each->is_on_null < best->is_on_null ||
                     (each->is_on_null == best->is_on_null && each->written >= best->written);
    best = is_better ? each : best;
  }
  if (values->len == 1 && values->pdata[0] != result)
    return NULL;
  const Expr *last = best ? as_number(arena, best->value) : NULL;
  long usual = 0;
  if (best && !last && value_without_nulls(best->value, &usual))
    return expr_test(arena, EXPR_EQUAL, result, expr_small(arena, usual));
  const Expr *named = best ? form_tidy(arena, best->value) : NULL;
  if (is_truth ||
      (named && named->kind == EXPR_VARIABLE && name_says_success(named->variable->name)))
    return expr_test(arena, EXPR_NOT_EQUAL, result, zero);
  if (has_negative && !forms_have(values, zero))
    return expr_test(arena, EXPR_GREATER_EQUAL, result, zero);
  bool is_error_code =
      last && mpz_cmp_ui(last->integer, 1) > 0 && forms_have(values, zero) && !has_failing_zero;
  // As with a size that is 0 on failure. What a callee returns is more likely its status.
  if (best && !last && !has_negative && forms_have(values, zero) && !is_computed(best->value))
    return expr_test(arena, EXPR_NOT_EQUAL, result, zero);
  return expr_test(arena, EXPR_EQUAL, result,
                   last && !has_negative && !is_error_code ? last : zero);
}

// --- Subjects ---

static bool is_static_state(const Cell *cell) {
  const Expr *place = cell_root(cell)->place;
  return place && place->variable->kind == VARIABLE_GLOBAL && place->variable->is_static &&
         !place->variable->is_volatile;
}

// Whether it leads only to the library's own memory.
static bool is_home_made(const Usage *usage, Origin pointer) {
  FOR_EACH_CELL(cell, usage, pointer.targets)
  if (!cell->is_fresh && !(is_static_state(cell) && !cell->pointer))
    return false;
  return cells_count(pointer.targets) > 0;
}

static void add_results(Library *library, Entry *entry) {
  Arena *arena = library->arena;
  const Variable *result = entry->function->result;
  const Expr *value = result ? expr_variable(arena, result) : NULL;
  Subject made = {.role = ROLE_MAKER, .is_written = true, .premise = success_of(library, entry)};
  made.success = made.premise;
  if (result && is_own_struct(result->type)) {
    made.object = value;
    add_subject(library, entry, result->type, made);
  } else if (result && result->type->kind == TYPE_POINTER && is_own_struct(result->type->element) &&
             is_home_made(entry->usage, entry->usage->result)) {
    made.object = expr_unary(arena, EXPR_DEREF, result->type->element, value);
    add_subject(library, entry, result->type->element, made);
  }
  FOR_EACH(const Cell, cell, entry->usage->cells) {
    if (!cell->pointer || cell_parent(cell->pointer) || cell->type->kind != TYPE_POINTER ||
        !is_own_struct(cell->type->element) || cell->is_read_first ||
        !is_home_made(entry->usage, cell->stored))
      continue;
    made.object = expr_unary(arena, EXPR_DEREF, cell->type->element, cell->place);
    add_subject(library, entry, cell->type->element, made);
  }
}

static bool has_written_part(const Usage *usage, const Cell *whole) {
  FOR_EACH(const Cell, cell, usage->cells)
    if ((cell->is_written || cell->is_freed) &&
        (whole ? cell == whole || cell_lies_under(cell, whole) : is_static_state(cell)))
      return true;
  return false;
}

// Whether it makes a call of a callback that a function which changes static variables makes too.
static bool shares_callback_with_writer(const Library *library, const Entry *entry) {
  const GPtrArray *reached = function_reachable(library->arena, entry->function);
  FOR_EACH(const Function, function, reached)
    FOR_EACH(const Entry, other, function->is_callback ? library->entries : NULL)
      if (has_written_part(other->usage, NULL) &&
          g_ptr_array_find(function_reachable(library->arena, other->function), function, NULL))
        return true;
  return false;
}

static void add_subjects(Library *library, Entry *entry) {
  bool has_state = shares_callback_with_writer(library, entry);
  FOR_EACH(const Cell, cell, entry->usage->cells) {
    has_state |= is_static_state(cell);
    if (cell->is_input && is_own_struct(cell->type) && cell_is_single(cell) &&
        !is_static_state(cell) && !(cell->pointer && type_is_stream(cell->pointer->type)))
      add_subject(library, entry, cell->type,
                  (Subject){.cell = cell,
                            .object = cell->place,
                            .is_written = has_written_part(entry->usage, cell)});
  }
  if (has_state)
    add_subject(library, entry, NULL,
                (Subject){.is_written = has_written_part(entry->usage, NULL)});
  add_results(library, entry);
}

// --- Roles ---

static bool writes_whole(const Subject *subject) {
  return !subject->cell || subject->cell->is_filled;
}

static bool writes_field(const Subject *subject, const Field *field) {
  FOR_EACH(const Cell, part, subject->cell ? subject->cell->parts : NULL)
    if (part->field == field && part->is_written)
      return true;
  return writes_whole(subject);
}

// Whether it sets each number and pointer that the library reads.
static bool sets_all_that_is_read(const Family *family, const Subject *subject) {
  FOR_EACH(const Subject, other, family->subjects)
    FOR_EACH(const Cell, part, other->cell ? other->cell->parts : NULL)
      if (part->is_read_first && part->type->kind != TYPE_ARRAY &&
          !writes_field(subject, part->field))
        return false;
  return true;
}

static bool starts_afresh(const Subject *subject) {
  const Cell *cell = subject->cell;
  return cell && cell->pointer && !cell_parent(cell->pointer) && cell->is_written &&
         !cell->is_read_first && !name_says_destroy(subject->entry->function->name);
}

// Beside a plain initialiser, a function that can fail is a setter: its struct lives on.
static bool is_maker(const Library *library, const Family *family, const Subject *subject) {
  const char *name = subject->entry->function->name;
  bool has_plain_one = false;
  FOR_EACH(const Subject, other, family->subjects) {
    const char *its = other->entry->function->name;
    has_plain_one |= starts_afresh(other) && name_says_initialise(its) && !name_says_begin(its);
  }
  bool is_setter = has_plain_one && success_of(library, subject->entry);
  if (!starts_afresh(subject))
    return false;
  return name_says_initialise(name)
             ? !(is_setter && name_says_begin(name))
             : sets_all_that_is_read(family, subject) && !subject->cell->is_handed_on && !is_setter;
}

static bool find_own_free(const Stmt *stmt, void *found) {
  *(bool *)found |= stmt->kind == STMT_FREE ||
                    (stmt->kind == STMT_CALL && g_str_equal(stmt->callee->name, "free"));
  return true;
}

// It frees what the struct holds, by itself, and leaves the struct.
static bool is_plain_destructor(const Subject *subject) {
  const Function *function = subject->entry->function;
  bool frees = false;
  stmt_walk(function->body, find_own_free, &frees);
  if (!frees || !subject->cell || subject->cell->is_freed || function->parameters->len != 1 ||
      !name_says_destroy(function->name) || name_says_finish(function->name))
    return false;
  FOR_EACH(const Cell, cell, subject->entry->usage->cells)
    if (cell->is_freed && cell_lies_under(cell, subject->cell))
      return true;
  return false;
}

// A `clear` may be the destructor, as in GMP, but not where another function has that very job.
static bool only_empties(const Family *family, const Subject *subject) {
  const char *name = subject->entry->function->name;
  bool has_destructor = false;
  FOR_EACH(const Subject, other, family->subjects)
    has_destructor |= is_plain_destructor(other);
  return has_destructor && (g_str_has_suffix(name, "clear") || g_str_has_suffix(name, "reset"));
}

// One that is not named so must do little else, or it is a step that can fail.
static bool is_closer(const Library *library, const Family *family, const Subject *subject) {
  if (structure_outlives(library->arena, subject))
    return false;
  const Function *function = subject->entry->function;
  bool releases = false, advances = false;
  FOR_EACH(const Cell, cell, subject->entry->usage->cells) {
    bool is_part = subject->cell ? cell_lies_under(cell, subject->cell) : is_static_state(cell);
    releases |= is_part && (cell->is_freed || cell->is_closed);
    advances |= is_part && type_is_integral(cell->type) && cell->is_written &&
                cells_have(cell->stored.numbers, cell->number);
  }
  const Cell *whole = subject->cell;
  if (whole && whole->is_freed)
    return true;
  if (releases && name_hints_at_destroy(function->name) &&
      (name_says_destroy(function->name) || !(advances || function->interface->effects.allocates)))
    return true;
  if (name_says_destroy(function->name))
    return whole && whole->is_written && !whole->is_read_first && !name_says_finish(function->name);
  return releases && whole && !whole->is_written && !function->interface->effects.allocates &&
         !success_of(library, subject->entry) && !only_empties(family, subject);
}

// When it must leave the invariants true. Where it is not clear which results report success, that
// is more than `success`.
static const Expr *duty_of_maker(const Library *library, const Entry *entry) {
  const Expr *success = success_of(library, entry);
  if (!success || success->kind != EXPR_EQUAL)
    return success;
  const GPtrArray *returns = entry->usage->returns;
  const Return *last = returns->len ? returns->pdata[returns->len - 1] : NULL;
  bool has_rival = false;
  FOR_EACH(const Return, each, returns) {
    const Expr *number = as_number(library->arena, each->value);
    if (number && mpz_sgn(number->integer) < 0)
      return expr_test(library->arena, EXPR_GREATER_EQUAL, success->operands[0],
                       expr_small(library->arena, 0));
    has_rival |= each != last && each->written >= last->written && each->stores < last->stores;
  }
  return has_rival && !entry->function->interface->effects.allocates ? NULL : success;
}

static void give_roles(const Library *library, Family *family) {
  FOR_EACH(Subject, subject, family->subjects) {
    if (subject->role == ROLE_MAKER)
      continue;
    subject->role = is_maker(library, family, subject)    ? ROLE_MAKER
                    : is_closer(library, family, subject) ? ROLE_CLOSER
                                                          : ROLE_USER;
    subject->may_live_on = subject->role == ROLE_CLOSER && subject->cell &&
                           subject->cell->is_freed &&
                           !name_hints_at_destroy(subject->entry->function->name);
    if (subject->role == ROLE_MAKER) {
      subject->success = success_of(library, subject->entry);
      subject->premise = duty_of_maker(library, subject->entry);
    }
  }
  FOR_EACH(const Field, field, family->type ? family->type->fields : NULL) {
    bool is_owned = false;
    FOR_EACH(const Subject, subject, family->subjects)
      is_owned |= writes_field(subject, field);
    if (is_owned)
      list_add(family->owned, field);
  }
}

// Invariants that contradict each other would hold of all that such a maker makes.
static bool needs_one_to_make_one(const Family *family, const Subject *maker) {
  FOR_EACH(const Subject, other, family->subjects)
    if (other->entry == maker->entry && other->role != ROLE_MAKER)
      return true;
  return false;
}

static bool is_looked_after(const Family *family) {
  bool has_maker = !family->type, has_user = false;
  FOR_EACH(const Subject, subject, family->subjects) {
    has_maker |= subject->role == ROLE_MAKER && !needs_one_to_make_one(family, subject);
    has_user |= subject->role != ROLE_MAKER;
  }
  return has_maker && has_user;
}

// --- Members ---

static bool is_member_of(const Subject *subject, const Cell *cell) {
  if (!subject->family->type)
    return is_static_state(cell);
  while (cell && cell->outer != subject->cell)
    cell = cell_parent(cell);
  return subject->cell && cell && g_ptr_array_find(subject->family->owned, cell->field, NULL);
}

const Subject *entry_owner(const Entry *entry, const Cell *cell) {
  FOR_EACH(const Subject, subject, entry->subjects)
    if (is_member_of(subject, cell))
      return subject;
  return NULL;
}

// Whether it writes that member of some struct, or that variable.
static bool writes_like(const Usage *usage, const Cell *member) {
  FOR_EACH(const Cell, cell, usage->cells) {
    const Cell *whole = cell->type->kind == TYPE_STRUCT && cell->is_filled ? cell : NULL;
    bool is_alike =
        is_static_state(member)
            ? is_static_state(cell) && expr_equal(cell_root(cell)->place, cell_root(member)->place)
            : member->field &&
                  (cell->field == member->field || (whole && whole->type == member->outer->type));
    if (is_alike && (cell->is_written || (cell->target && cell->target->is_freed)))
      return true;
  }
  return member->field && g_ptr_array_find(usage->wild, member->field, NULL);
}

static bool is_filled_in_bulk(const Usage *usage, const Cell *member) {
  FOR_EACH(const Cell, cell, member->outer ? usage->cells : NULL)
    if (cell->is_input && cell->is_filled && !cell_is_single(cell) &&
        cell->type == member->outer->type && cell->type->kind == TYPE_STRUCT)
      return true;
  return false;
}

// Whether a function returns a pointer to that member of a struct, which may be NULL.
static bool is_handed_out(const Library *library, const Field *inner) {
  FOR_EACH(const Entry, entry, inner ? library->entries : NULL)
    FOR_EACH_CELL(cell, entry->usage, entry->usage->result.targets)
  if (cell->field == inner)
    return true;
  return false;
}

// Whether the inner struct that it lies in is handed out, and a function changes such a one.
static bool is_changed_from_inside(const Library *library, const Cell *member) {
  bool is_open = member->outer && is_handed_out(library, member->outer->field);
  FOR_EACH(const Entry, entry, is_open ? library->entries : NULL)
    FOR_EACH(const Cell, cell, entry->usage->cells)
      if (cell->field == member->field && cell->is_written && cell->outer->pointer)
        return true;
  return false;
}

// Code that writes it where no contract can follow keeps no invariant.
static bool is_wild(const Library *library, const Cell *cell) {
  FOR_EACH(const Entry, entry, library->entries)
    if ((cell->field && g_ptr_array_find(entry->usage->wild, cell->field, NULL)) ||
        is_filled_in_bulk(entry->usage, cell))
      return true;
  FOR_EACH(const Usage, usage, library->strangers)
    if (writes_like(usage, cell))
      return true;
  return is_changed_from_inside(library, cell);
}

// Whether a function changes it in a struct whose pointer the library has kept or handed out,
// and owes that struct nothing.
static bool is_changed_from_afar(const Library *library, const Family *family, const Cell *member) {
  FOR_EACH(const Entry, entry, family->type && member->field ? library->entries : NULL)
    FOR_EACH(const Cell, cell, entry->usage->cells) {
      const Cell *whole = cell->field == member->field && cell->is_written ? cell->outer : NULL;
      while (whole && whole->type != family->type)
        whole = whole->outer;
      bool is_afar =
          whole && (whole->field ? is_handed_out(library, whole->field) : whole->pointer != NULL);
      FOR_EACH(const Subject, subject, is_afar ? family->subjects : NULL)
        is_afar &= subject->cell != whole;
      if (is_afar)
        return true;
    }
  return false;
}

static bool is_passed_on(const Cell *cell, const Field *own) {
  FOR_EACH(const Field, field, cell->kept_in)
    if (field != own)
      return true;
  return false;
}

static bool matters(const Usage *usage, const Cell *cell) {
  bool is_at_stake =
      cell->is_tested || is_passed_on(cell, cell->field) || cell->type->kind == TYPE_POINTER;
  GHashTableIter each;
  void *stakes = NULL;
  for (g_hash_table_iter_init(&each, usage->stakes);
       !is_at_stake && g_hash_table_iter_next(&each, NULL, &stakes);)
    is_at_stake = cells_have(((const Stakes *)stakes)->numbers, cell->number);
  return is_at_stake;
}

// Only elements that serve as links do, as facts about whole arrays are dear.
static bool element_matters(const Usage *usage, const Cell *element) {
  FOR_EACH(const Cell, cell, usage->cells)
    if (cells_have(cell->offsets, element->number) && cell->is_input)
      return true;
  return is_passed_on(element, element->outer->field);
}

static void add_member(const Library *library, const Subject *subject, const Cell *cell) {
  Family *family = subject->family;
  const Expr *place = phrase_replace(library->arena, cell->place, subject->object, family->self);
  Member *member = NULL;
  FOR_EACH(Member, known, family->members)
    member = expr_equal(known->place, place) ? known : member;
  if (!member && family->members->len == MOST_MEMBERS)
    return;
  if (!member)
    list_add(family->members,
             member =
                 arena_copy(library->arena, &(Member){place, arena_list(library->arena), false},
                            sizeof(Member)));
  list_add(member->cells, cell);
  const Usage *usage = subject->entry->usage;
  member->matters |= cell->type->kind != TYPE_ARRAY && matters(usage, cell);
  FOR_EACH(const Cell, part, cell->type->kind == TYPE_ARRAY ? cell->parts : NULL)
    member->matters |= element_matters(usage, part);
}

static void find_members(const Library *library, const Subject *subject) {
  FOR_EACH(const Cell, cell, subject->entry->usage->cells)
    if (cell_is_single(cell) && is_member_of(subject, cell) && !is_wild(library, cell) &&
        !is_changed_from_afar(library, subject->family, cell) &&
        (form_is_scalar(cell->place) || cell->type->kind == TYPE_ARRAY) && !cell->pointer)
      add_member(library, subject, cell);
}

static const Expr *is_there(const Library *library, const Subject *subject) {
  const Expr *premise = subject->premise;
  for (const Cell *cell = subject->cell; cell; cell = cell_parent(cell)) {
    if (!cell->pointer || !cell_may_be_null(cell))
      continue;
    const Expr *test = phrase_not_null(library->arena, cell->pointer->place);
    premise = premise ? expr_test(library->arena, EXPR_AND, test, premise) : test;
  }
  return premise;
}

static bool lies_in_other_subject(const Library *library, const Subject *subject) {
  FOR_EACH(const Family, family, subject->cell ? library->families : NULL)
    FOR_EACH(const Subject, other, family->subjects)
      if (other->entry == subject->entry && other->cell && is_member_of(other, subject->cell))
        return true;
  return false;
}

void families_find(Library *library) {
  FOR_EACH(Entry, entry, library->entries)
    add_subjects(library, entry);
  for (unsigned i = library->families->len; i-- > 0;) {
    give_roles(library, library->families->pdata[i]);
    if (!is_looked_after(library->families->pdata[i]))
      g_ptr_array_remove_index(library->families, i);
  }
  FOR_EACH(Family, family, library->families) {
    for (unsigned i = family->subjects->len; i-- > 0;)
      if (lies_in_other_subject(library, family->subjects->pdata[i]))
        g_ptr_array_remove_index(family->subjects, i);
    FOR_EACH(Subject, subject, family->subjects) {
      subject->premise = is_there(library, subject);
      list_add(subject->entry->subjects, subject);
      find_members(library, subject);
    }
  }
}

static bool find_address(const Expr *expr, void *self) {
  const Expr **sought = self;
  if (*sought && expr->kind == EXPR_ADDRESS &&
      place_variable(expr->operands[0]) == (*sought)->variable)
    *sought = NULL;
  return *sought != NULL;
}

const Expr *subject_instance(const Library *library, const Subject *subject,
                             const Expr *predicate) {
  const Expr *self = subject->family->self, *unless_addressed = self;
  if (self && subject->object->kind == EXPR_VARIABLE)
    expr_walk(predicate, find_address, (void *)&unless_addressed);
  if (unless_addressed != self)
    return NULL;
  predicate = phrase_replace(library->arena, predicate, self, subject->object);
  return subject->premise ? expr_test(library->arena, EXPR_IMPLIES, subject->premise, predicate)
                          : predicate;
}

typedef struct {
  const Usage *usage;
  bool is_touched;
} Contact;

static bool find_contact(const Expr *expr, void *data) {
  Contact *contact = data;
  contact->is_touched |=
      expr->kind == EXPR_INDEX || expr->kind == EXPR_APPLY ||
      (expr->kind == EXPR_FIELD && g_ptr_array_find(contact->usage->wild, expr->field, NULL));
  FOR_EACH(const Cell, cell, expr->kind == EXPR_FIELD ? contact->usage->cells : NULL)
    contact->is_touched |= cell->is_freed ||
                           (cell->is_input && cell->is_written && cell->field == expr->field) ||
                           (cell->is_input && (cell->is_filled || cell->is_handed_on) &&
                            cell->type == expr->operands[0]->type);
  return true;
}

bool subject_may_break(const Subject *subject, const Expr *predicate) {
  Contact contact = {subject->entry->usage, subject->role == ROLE_MAKER || !subject->family->type};
  expr_walk(predicate, find_contact, &contact);
  return contact.is_touched;
}
