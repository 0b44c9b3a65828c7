#include "front/c/finish/objects.h"

#include "analysis/accesses.h"
#include "analysis/doubts.h"
#include "analysis/interface.h"
#include "analysis/leaves.h"
#include "core/derivation.h"
#include "core/print.h"
#include "core/traits.h"
#include "front/c/finish/characters.h"
#include "front/c/finish/extents.h"
#include "front/c/finish/ties.h"
#include "front/c/finish/unnamed.h"
#include "front/c/link/types.h"
#include "front/c/lower/checks.h"
#include "front/c/lower/heap.h"
#include "front/c/lower/operators.h"
#include "front/c/lower/values.h"

static Expr *rule_of(Lowering *lowering, ExprKind kind, const Expr *pointer, unsigned doubts,
                     Range range) {
  Expr *rule = c_make(lowering, kind, kind == EXPR_ALIGNMENT ? type_integer() : type_boolean(),
                      range, pointer, NULL);
  rule->is_converted = doubts & DOUBT_CONVERTED;
  return rule;
}

// The proof does not know how far a block is aligned that comes out of a contract or a loop.
static void check_known_block(Lowering *lowering, const Expr *guard, const Expr *pointer,
                              uint64_t align, Range range) {
  if (!(doubts_of(lowering->loader->program, pointer) & DOUBT_ALIGNMENT) ||
      align <= fundamental_alignment(lowering->loader))
    return;
  const Expr *is_known =
      expr_test(lowering->arena, EXPR_LESS,
                rule_of(lowering, EXPR_ALIGNMENT, pointer, DOUBT_CONVERTED, range),
                c_small_at(lowering, ANY_ALIGNMENT, range));
  guard = c_both(lowering, guard, c_as_condition(lowering, pointer));
  emit_cautious(lowering, CHECK_NONE, c_either(lowering, c_negation(lowering, guard), is_known),
                range,
                arena_printf(lowering->arena, "the block is known to be aligned to %lu bytes",
                             (unsigned long)align));
}

// No cast need have made the pointer: a union, a copy or an initialiser can.
static void check_aligned(Lowering *lowering, const Expr *guard, const Expr *pointer, Range range) {
  const Type *type = pointer->type->element;
  if (type->align == 1)
    return;
  const Expr *is_aligned =
      c_compare(lowering, EXPR_LESS_EQUAL, c_small_at(lowering, (long)type->align, range),
                rule_of(lowering, EXPR_ALIGNMENT, pointer, DOUBT_CONVERTED, range));
  emit_optional(lowering, CHECK_NONE, c_either(lowering, c_negation(lowering, guard), is_aligned),
                range, declared_alignment_text(lowering->arena, type));
  check_known_block(lowering, guard, pointer, type->align, range);
}

// --- Accesses ---

static const Expr *with_conclusion(Arena *arena, const Expr *predicate, const Expr *conclusion) {
  return predicate->kind == EXPR_IMPLIES
             ? expr_test(arena, EXPR_IMPLIES, predicate->operands[0],
                         with_conclusion(arena, predicate->operands[1], conclusion))
             : conclusion;
}

// A struct that lies in a union may be the wrong member of it, even if their own members agree.
static unsigned doubts_of_access(const Program *program, const Expr *pointer) {
  unsigned doubts = doubts_of(program, pointer);
  const Expr *place = pointer->kind == EXPR_ADDRESS ? pointer->operands[0] : NULL;
  return (doubts & DOUBT_IN_UNION) && place && place_outermost(place) != place &&
                 !points_into_union(pointer)
             ? doubts | DOUBT_TYPE
             : doubts;
}

static void place_access(Placing *placing, const Stmt *check, const Expr *access) {
  Lowering *lowering = &placing->lowering;
  const Expr *pointer = access->operands[0];
  placing->is_writing = access->kind == EXPR_VALID;
  list_add(lowering->out, check);
  characters_check_access(placing, check);
  unsigned doubts = pointer->type->kind == TYPE_POINTER
                        ? doubts_of_access(lowering->loader->program, pointer)
                        : 0;
  // A union, or a part of one or of an array of characters, may have no check of its type, but a
  // store to it gives the memory one.
  placing->is_typing = placing->is_writing && (doubts & (DOUBT_TYPE | DOUBT_ELSEWHERE)) &&
                       (pointer->type->element->is_union ||
                        (pointer->kind == EXPR_ADDRESS &&
                         place_outermost(pointer->operands[0]) != pointer->operands[0]));
  if (!(doubts & DOUBT_CONVERTED))
    return;
  const Expr *whole = pointer->kind == EXPR_ADDRESS ? place_root(pointer->operands[0]) : NULL;
  if (!whole || whole->kind == EXPR_DEREF || whole->kind == EXPR_INDEX)
    check_aligned(lowering, check_guard(lowering, check->clause->predicate),
                  whole ? whole->operands[0] : pointer, check->range);
}

static void place_type_check(Placing *placing, const Stmt *check, const Expr *pointer) {
  Lowering *lowering = &placing->lowering;
  unsigned doubts = doubts_of_access(lowering->loader->program, pointer);
  placing->is_typing = placing->is_writing && (doubts & (DOUBT_TYPE | DOUBT_ELSEWHERE));
  bool is_of_union = points_into_union(pointer) || pointer->type->element->is_union;
  if (!(doubts & (is_of_union ? DOUBT_CONVERTED : DOUBT_TYPE)))
    return;
  Expr *fits = rule_of(lowering, EXPR_FITS_TYPE, pointer, doubts, check->range);
  fits->is_typed = !placing->is_writing;
  // Pointers to two members of a union meet as converted ones do, though no cast shows it.
  fits->is_converted |= (doubts & DOUBT_IN_UNION) != 0;
  fits->is_in_code = true;
  ((Clause *)check->clause)->predicate =
      with_conclusion(lowering->arena, check->clause->predicate, fits);
  list_add(lowering->out, check);
}

static bool doubt_alignment(const Expr *expr, void *program) {
  if (expr->kind == EXPR_ALIGNMENT)
    ((Expr *)expr)->is_converted =
        doubts_of(program, expr->operands[0]) & (DOUBT_CONVERTED | DOUBT_ALIGNMENT);
  return true;
}

static bool may_fail(const Program *program, const Expr *check) {
  if (check->kind == EXPR_CONFINED)
    return doubts_of(program, check->operands[0]->operands[0]) & DOUBT_INNER_ARRAY;
  return check->kind != EXPR_HOLDS_VALUE ||
         check->operands[0]->type->element->kind != TYPE_POINTER ||
         (doubts_of(program, check->operands[0]) & DOUBT_CONVERTED);
}

// Whether `pointer` may be what code outside the run has loaded to see `global` as characters.
static bool may_be_handed_back(const Program *program, const Expr *pointer, const Expr *global) {
  PointerDerivation derivation = pointer_derivation(pointer);
  return (doubts_of(program, global) & DOUBT_HANDED_OUT) && pointer_derivation(global).is_object &&
         !derivation.is_object && !derivation.array &&
         !type_binds_accesses(expr_member_type(pointer)->element);
}

// Whether two pointers to different types may lead to one byte. A callee that is not inlined sees
// no conversion, but has bytes for its heaps where a call may pass it two views of one object.
static bool views_may_meet(const Lowering *lowering, const Expr *a, const Expr *b) {
  const Program *program = lowering->loader->program;
  unsigned mine = doubts_of(program, a), theirs = doubts_of(program, b);
  if (mine & theirs & DOUBT_CONVERTED)
    return true;
  const unsigned mixed = DOUBT_TYPE | DOUBT_ELSEWHERE;
  Heaps bytes = lowering->function ? lowering->function->interface->views.bytes : 0;
  return (bytes & type_heaps(program, expr_member_type(a)->element)) &&
         (bytes & type_heaps(program, expr_member_type(b)->element)) &&
         (((mine & mixed) && (theirs & mixed)) || ((mine | theirs) & DOUBT_LOOSE) ||
          may_be_handed_back(program, a, b) || may_be_handed_back(program, b, a));
}

// Whether it only asks that two accesses at different types, which cannot meet, are apart.
static bool is_apart_by_types(const Lowering *lowering, const Stmt *stmt) {
  const Expr *apart = stmt->kind == STMT_ASSERT ? stmt->clause->predicate : NULL;
  if (apart && apart->kind == EXPR_OR)
    apart = apart->operands[1];
  return apart && apart->kind == EXPR_SEPARATED && apart->is_converted &&
         !views_may_meet(lowering, apart->operands[0], apart->operands[1]);
}

// A text has no written end, but it is checked to stay in its array.
static void end_text_with_array(Lowering *lowering, const Stmt *stmt) {
  const Expr *apart = stmt->kind == STMT_ASSERT ? stmt->clause->predicate : NULL;
  const Expr *rest =
      apart && apart->kind == EXPR_SEPARATED && apart->is_converted ? apart->operands[0] : NULL;
  if (!rest || rest->kind != EXPR_ADD || rest->operands[1]->kind != EXPR_RANGE ||
      rest->operands[1]->operands[1])
    return;
  const Expr *text = rest->operands[0], *other = apart->operands[1];
  const Expr *meets = expr_boolean(lowering->arena, false);
  for (long i = 0; i < (long)other->type->element->size; i++)
    meets = c_either(lowering, meets,
                     stays_in_array(lowering, byte_by_way_of(lowering, text, other, i)));
  ((Clause *)stmt->clause)->predicate = c_either(lowering, c_negation(lowering, meets), apart);
}

void objects_place(Placing *placing, const Stmt *stmt) {
  Lowering *lowering = &placing->lowering;
  if (is_apart_by_types(lowering, stmt))
    return;
  end_text_with_array(lowering, stmt);
  const Expr *conclusion = check_conclusion(stmt);
  if (placing->is_typing && stmt->kind == STMT_ASSIGN) {
    Expr *target = arena_copy(lowering->arena, stmt->target, sizeof *target);
    target->is_typed = true;
    target->is_in_sight = place_is_in_sight(placing, target);
    ((Stmt *)stmt)->target = target;
  }
  placing->is_typing &= stmt->kind == STMT_ASSERT;
  expr_walk(conclusion, doubt_alignment, lowering->loader->program);
  if (checked_access(stmt))
    place_access(placing, stmt, conclusion);
  else if (conclusion && conclusion->kind == EXPR_FITS_TYPE)
    place_type_check(placing, stmt, conclusion->operands[0]);
  else if (!conclusion || may_fail(lowering->loader->program, conclusion))
    list_add(lowering->out, stmt);
  if (conclusion && conclusion->kind == EXPR_LESS_EQUAL &&
      conclusion->operands[1]->kind == EXPR_ALIGNMENT)
    check_known_block(lowering, check_guard(lowering, stmt->clause->predicate),
                      conclusion->operands[1]->operands[0],
                      mpz_get_ui(conclusion->operands[0]->integer), stmt->range);
}

// --- Calls ---

// What a predicate asks, also through its definitions.
typedef struct {
  const Program *program;
  GHashTable *seen; // LogicFunction
  bool asks_validity;
  unsigned doubts; // of the pointers that its globals lead to
} Survey;

static bool survey_part(const Expr *expr, void *data) {
  Survey *survey = data;
  survey->asks_validity |= expr->kind == EXPR_VALID || expr->kind == EXPR_VALID_READ;
  if (expr->kind == EXPR_VARIABLE)
    survey->doubts |= doubts_behind(survey->program, expr->variable);
  else if (expr->kind == EXPR_APPLY && g_hash_table_add(survey->seen, (void *)expr->logic_function))
    expr_walk(expr->logic_function->body, survey_part, survey);
  return true;
}

static bool find_any_doubt(const Expr *expr, void *data) {
  Survey *survey = data;
  survey->doubts |= doubts_of(survey->program, expr) | doubts_behind(survey->program, expr);
  return true;
}

static Survey survey_of(const Program *program, const Expr *predicate) {
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  Survey survey = {program, seen, false, 0};
  expr_walk(predicate, survey_part, &survey);
  survey.seen = NULL;
  return survey;
}

unsigned doubts_at_call(const Program *program, const Expr *expr, const Stmt *call, bool with_own) {
  const GPtrArray *parameters = call->callee->parameters;
  unsigned doubts = survey_of(program, expr).doubts;
  for (unsigned i = 0; i < MIN(parameters->len, call->arguments->len); i++) {
    const Expr *argument = call->arguments->pdata[i];
    if (expr_mentions(expr, parameters->pdata[i]))
      doubts |= doubts_behind(program, argument) | (with_own ? doubts_of(program, argument) : 0);
  }
  return doubts;
}

// The callee keeps to the memory that its precondition calls valid. So it keeps to an array if the
// precondition holds of that array alone.
static void check_arrays(Lowering *lowering, const Stmt *call) {
  const Program *program = lowering->loader->program;
  const Function *callee = call->callee;
  FOR_EACH(const Clause, clause, callee->contract ? callee->contract->requires : NULL) {
    if (clause->role == CLAUSE_ADMIT ||
        !(doubts_at_call(program, clause->predicate, call, true) & DOUBT_INNER_ARRAY))
      continue;
    const Expr *ties =
        callee->is_library ? NULL : ties_of_precondition(lowering, callee, clause->predicate);
    if (ties)
      emit_cautious(lowering, CHECK_SUBOBJECT, at_call(lowering->arena, ties, call), call->range,
                    arena_printf(lowering->arena, "for %s, these pointers come from one array: %s",
                                 callee->name, clause_text(lowering->arena, clause)));
    if (!survey_of(program, clause->predicate).asks_validity)
      continue;
    emit_optional(lowering, CHECK_SUBOBJECT,
                  c_make(lowering, EXPR_CONFINED, type_boolean(), call->range,
                         at_call(lowering->arena, clause->predicate, call), NULL),
                  call->range,
                  arena_printf(lowering->arena, "%s stays in the arrays that it is given: %s",
                               callee->name, clause_text(lowering->arena, clause)));
  }
}

typedef struct {
  const Variable *parameter;
  bool is_found;
} BlockQuestion;

static bool find_block_question(const Expr *expr, void *data) {
  BlockQuestion *question = data;
  question->is_found |= (expr->kind == EXPR_OFFSET || expr->kind == EXPR_BLOCK_LENGTH) &&
                        based_on(expr->operands[0]) == question->parameter;
  return true;
}

// A precondition that places a pointer only in its block, or not at all, lets the callee reach all
// of that block.
static void check_whole_block(Lowering *lowering, const Stmt *call, unsigned position) {
  Arena *arena = lowering->arena;
  const Function *callee = call->callee;
  BlockQuestion question = {callee->parameters->pdata[position], false};
  bool is_unmentioned = callee->body && function_has_written_contract(callee);
  FOR_EACH(const Clause, clause, callee->contract ? callee->contract->requires : NULL) {
    expr_walk(clause->predicate, find_block_question, &question);
    is_unmentioned &= !expr_mentions(clause->predicate, question.parameter);
  }
  question.is_found |= is_unmentioned;
  g_autoptr(GArray) extents =
      question.is_found ? extents_of(lowering, callee, question.parameter) : NULL;
  if (!extents || extents->len > 0)
    return;
  emit_cautious(
      lowering, CHECK_SUBOBJECT, reaches_whole_block(lowering, call->arguments->pdata[position]),
      call->range,
      arena_printf(arena,
                   "%s stays in the array of argument %u, which its precondition does not bound",
                   callee->name, position + 1));
}

typedef struct {
  Arena *arena;
  GPtrArray *pointers; // Expr
  unsigned depth;      // of the definitions that are being read
} Offsets;

static bool find_offset(const Expr *expr, void *data) {
  Offsets *offsets = data;
  if (expr->kind == EXPR_OFFSET && !is_among(offsets->pointers, expr->operands[0]))
    list_add(offsets->pointers, expr->operands[0]);
  const Expr *body = expr->kind == EXPR_APPLY && expr->logic_function->is_library
                         ? NULL
                         : predicate_unfolded(offsets->arena, expr, offsets->depth);
  expr_walk(body, find_offset, &(Offsets){offsets->arena, offsets->pointers, offsets->depth + 1});
  return !body;
}

static bool find_conversion(const Expr *expr, void *strictest) {
  const Type **type = strictest;
  const Expr *from =
      expr->kind == EXPR_CAST && expr->type->kind == TYPE_POINTER ? expr->operands[0] : NULL;
  if (from && from->type->kind == TYPE_POINTER && !pointer_derivation(from).is_object &&
      expr->type->element->align >
          MAX(from->type->element->align, *type ? (*type)->element->align : 1))
    *type = expr->type;
  return true;
}

const Type *strictest_conversion(Arena *arena, const Function *function) {
  const Type *type = NULL;
  const GPtrArray *reachable = function_reachable(arena, function);
  FOR_EACH(const Function, reached, reachable)
    stmt_walk_exprs(reached->is_library ? NULL : reached->body, find_conversion, (void *)&type);
  return type;
}

// A callee that is told an offset may convert the pointer, and takes its block to be aligned.
static void check_offset_alignments(Lowering *lowering, const Stmt *call) {
  Arena *arena = lowering->arena;
  const Function *callee = call->callee;
  g_autoptr(GPtrArray) pointers = g_ptr_array_new();
  FOR_EACH(const Clause, clause, callee->contract ? callee->contract->requires : NULL)
    expr_walk(clause->predicate, find_offset, &(Offsets){arena, pointers, 0});
  const Type *type = pointers->len ? strictest_conversion(arena, callee) : NULL;
  FOR_EACH(const Expr, pointer, type ? pointers : NULL) {
    const Expr *given = at_call(arena, pointer, call);
    const Expr *is_aligned =
        expr_test(arena, EXPR_LESS_EQUAL, expr_small(arena, (long)type->element->align),
                  rule_of(lowering, EXPR_ALIGNMENT, given, DOUBT_CONVERTED, call->range));
    const Expr *root = pointer_derivation(given).root;
    if (unnamed_binders(arena, root) && expr_is(root, TRAIT_LVALUE) && root->kind != EXPR_VARIABLE)
      is_aligned = claim_where(lowering, place_can_be_read(lowering, root), is_aligned);
    emit_cautious(lowering, CHECK_NONE, for_all_unnamed(arena, given, is_aligned), call->range,
                  arena_printf(arena, "%s may convert %s to %s, so its object is aligned for that",
                               callee->name, expr_print(arena, pointer),
                               type_declare(arena, type, "")));
  }
}

static void check_type(Lowering *lowering, const Stmt *call, const char *source, const Expr *guard,
                       const Expr *pointer, unsigned doubts, unsigned uses) {
  if (!(doubts & DOUBT_TYPE) || !type_binds_accesses(pointer->type->element))
    return;
  emit_optional(lowering, CHECK_ALIASING,
                c_either(lowering, c_negation(lowering, guard),
                         rule_of(lowering, EXPR_FITS_TYPE, pointer, doubts, call->range)),
                call->range,
                arena_printf(lowering->arena, "%s may access the object of %s as %s",
                             call->callee->name, source,
                             type_declare(lowering->arena, pointer->type->element, "")));
  if (!(uses & USE_READ))
    return;
  // The callee may store before it reads, so this asks more than C does.
  Expr *reads = rule_of(lowering, EXPR_FITS_TYPE, pointer, doubts, call->range);
  reads->is_typed = true;
  emit_cautious(
      lowering, CHECK_ALIASING, c_either(lowering, c_negation(lowering, guard), reads), call->range,
      arena_printf(lowering->arena, "%s may read what was stored in the object of %s as %s",
                   call->callee->name, source,
                   type_declare(lowering->arena, pointer->type->element, "")));
}

// --- The types that annotations give to what they call valid or initialised ---

typedef struct {
  Lowering *lowering;
  const Stmt *call; // if it is a precondition, of which only those that no extent has count
  unsigned depth;   // of the definitions that have been unfolded
  unsigned doubts;  // on their arguments
} Typing;

static const Expr *type_of_pointers(const Typing *typing, const Expr *test, bool is_quantified) {
  Lowering *lowering = typing->lowering;
  const Program *program = lowering->loader->program;
  const Expr *pointers = test->operands[0], *yes = expr_boolean(lowering->arena, true);
  unsigned doubts = typing->call ? doubts_at_call(program, pointers, typing->call, false)
                                 : doubts_of(program, pointers) | typing->doubts;
  if (pointers->kind == EXPR_ADD && pointers->type->kind == TYPE_SET)
    pointers = pointers->operands[0];
  Indexes chosen = {arena_list(lowering->arena), yes};
  const Expr *pointer = doubts & DOUBT_CONVERTED ? any_member(lowering, pointers, &chosen) : NULL;
  if (!pointer || pointer->type->kind != TYPE_POINTER ||
      !type_binds_accesses(pointer->type->element) ||
      (typing->call && !is_quantified && !chosen.variables->len))
    return yes;
  Expr *fits = rule_of(lowering, EXPR_FITS_TYPE, pointer, doubts, test->range);
  fits->is_typed = typing->call || test->kind == EXPR_INITIALIZED;
  return chosen.variables->len
             ? expr_quantifier(lowering->arena, EXPR_FORALL, chosen.variables,
                               expr_test(lowering->arena, EXPR_IMPLIES, chosen.bounds, fits))
             : fits;
}

// That the objects suit those types, where they are in doubt.
static const Expr *types_in(const Typing *typing, const Expr *predicate, bool is_quantified) {
  Lowering *lowering = typing->lowering;
  const Expr *all = expr_boolean(lowering->arena, true);
  switch (predicate->kind) {
  case EXPR_VALID:
  case EXPR_VALID_READ:
  case EXPR_INITIALIZED: return type_of_pointers(typing, predicate, is_quantified);
  case EXPR_IMPLIES:
    return claim_where(lowering, predicate->operands[0],
                       types_in(typing, predicate->operands[1], is_quantified));
  case EXPR_FORALL:
    all = types_in(typing, predicate->operands[0], true);
    return c_is_constant(all, true)
               ? all
               : expr_quantifier(lowering->arena, EXPR_FORALL, predicate->binders, all);
  case EXPR_AND:
  case EXPR_OR:
    for (unsigned i = 0; i < predicate->count; i++) {
      const Expr *part = predicate->operands[i], *types = types_in(typing, part, is_quantified);
      all = c_both(lowering, all,
                   predicate->kind == EXPR_OR ? claim_where(lowering, part, types) : types);
    }
    return all;
  case EXPR_APPLY:
  case EXPR_LET: {
    const Expr *body = predicate_unfolded(lowering->arena, predicate, typing->depth);
    Survey survey = {.program = lowering->loader->program, .doubts = typing->doubts};
    expr_walk(predicate, find_any_doubt, &survey);
    return body ? types_in(&(Typing){lowering, typing->call, typing->depth + 1, survey.doubts},
                           body, is_quantified)
                : all;
  }
  default: return all;
  }
}

static void check_quantified_types(Placing *placing, const Stmt *call) {
  Lowering *lowering = &placing->lowering;
  const Function *callee = call->callee;
  FOR_EACH(const Clause, clause,
           callee->contract && origins_types_memory(placing->origins, callee)
               ? callee->contract->requires
               : NULL) {
    const Expr *types = types_in(&(Typing){lowering, .call = call}, clause->predicate, false);
    if (!c_is_constant(types, true))
      emit_cautious(lowering, CHECK_ALIASING, at_call(lowering->arena, types, call), call->range,
                    arena_printf(lowering->arena, "%s may access these objects at their types: %s",
                                 callee->name, clause_text(lowering->arena, clause)));
  }
}

// The precondition says what the callee converts its parameter to, as in \valid((int *)p), and the
// types of the pointers that it finds in memory.
static void check_stated_types(Placing *placing, const Stmt *call) {
  Lowering *lowering = &placing->lowering;
  const Program *program = lowering->loader->program;
  const Function *callee = call->callee;
  Arena *arena = lowering->arena;
  g_autoptr(GArray) extents = extents_of(lowering, callee, NULL);
  for (unsigned i = 0; i < extents->len; i++) {
    const Extent *extent = &g_array_index(extents, Extent, i);
    const Expr *first =
        extent->pointers->kind == EXPR_ADD && extent->pointers->type->kind == TYPE_SET
            ? extent->pointers->operands[0]
            : extent->pointers;
    PointerDerivation derivation = pointer_derivation(first);
    const Variable *base = based_on(first);
    unsigned position = 0;
    bool is_argument = g_ptr_array_find(callee->parameters, base, &position);
    if (first->type->kind != TYPE_POINTER || derivation.is_object ||
        (is_argument && (!derivation.converted || position >= call->arguments->len)))
      continue;
    unsigned doubts = is_argument ? doubts_of(program, call->arguments->pdata[position])
                                  : doubts_at_call(program, first, call, false);
    if (!(doubts & DOUBT_TYPE))
      continue;
    const Expr *guard = at_call(arena, extent->guard, call), *pointer = at_call(arena, first, call);
    if (doubts & DOUBT_CONVERTED)
      check_aligned(lowering, guard, pointer, call->range);
    if (is_argument ? origins_argument_uses(placing->origins, callee, position) & USE_OTHER_TYPE
                    : origins_types_memory(placing->origins, callee))
      check_type(lowering, call,
                 is_argument ? arena_printf(arena, "argument %u", position + 1)
                             : expr_print(arena, derivation.root),
                 guard, pointer, doubts,
                 is_argument ? origins_argument_uses(placing->origins, callee, position)
                             : USE_READ);
  }
}

bool types_may_meet(const Type *a, const Type *b) {
  if (!type_binds_accesses(a) || !type_binds_accesses(b) || a == b || type_is_blind(a) ||
      type_is_blind(b) || type_holds_storage(a) || type_holds_storage(b) ||
      (type_is_aggregate(a) && type_contains(a, b)) ||
      (type_is_aggregate(b) && type_contains(b, a)))
    return true;
  const Type *whole = type_without_arrays(type_is_aggregate(a) ? a : b),
             *part = type_is_aggregate(a) ? b : a;
  if (type_is_aggregate(part))
    return !records_must_nest(whole, type_without_arrays(part));
  FOR_EACH(const Field, field, whole->fields) {
    if (types_may_meet(field->type, part))
      return true;
  }
  return member_may_access(part, whole);
}

// What the callee does with the extent at the type that it is stated with, if that is in doubt.
static unsigned doubted_uses(Placing *placing, const Stmt *call, const Extent *extent) {
  const Function *callee = call->callee;
  unsigned position = 0;
  bool is_argument = g_ptr_array_find(callee->parameters, based_on(extent->pointers), &position);
  unsigned uses = is_argument ? origins_argument_uses(placing->origins, callee, position)
                  : origins_types_memory(placing->origins, callee)
                      ? USE_OWN_TYPE | USE_READ | (extent->is_written ? USE_WRITE : 0)
                      : 0;
  const Type *type = expr_member_type(extent->pointers)->element;
  bool is_typed = uses & (USE_OWN_TYPE | USE_OTHER_TYPE);
  if ((!is_typed && !type_holds_storage(type)) ||
      !(doubts_at_call(placing->lowering.loader->program, extent->pointers, call, true) &
        DOUBT_TYPE))
    return 0;
  return is_typed ? uses : characters_are_read(placing, callee, type) ? USE_READ : 0;
}

// Whether the callee may store a `stored` and then read it as the characters of a `record`.
static bool may_store_under(Placing *placing, const Function *callee, const Type *stored,
                            unsigned uses, const Type *record) {
  return (uses & USE_WRITE) && type_binds_accesses(stored) &&
         (!type_is_aggregate(stored) ||
          (!type_contains(record, stored) && !type_contains(stored, record))) &&
         characters_are_read(placing, callee, record);
}

// The callee may store at one type and then read at the other.
static void check_rival_types(Placing *placing, const Stmt *call) {
  Lowering *lowering = &placing->lowering;
  Arena *arena = lowering->arena;
  g_autoptr(GArray) extents = extents_of(lowering, call->callee, NULL);
  g_autofree unsigned *uses = g_new0(unsigned, extents->len + 1);
  for (unsigned i = 0; i < extents->len; i++) {
    const Extent *a = &g_array_index(extents, Extent, i);
    uses[i] = doubted_uses(placing, call, a);
    for (unsigned k = 0; k < i && uses[i]; k++) {
      const Extent *b = &g_array_index(extents, Extent, k);
      bool conflicts = uses[k] && ((uses[i] | uses[k]) & USE_WRITE);
      const Type *mine = expr_member_type(a->pointers)->element,
                 *theirs = expr_member_type(b->pointers)->element;
      if (!conflicts || (types_may_meet(mine, theirs) &&
                         !may_store_under(placing, call->callee, mine, uses[i], theirs) &&
                         !may_store_under(placing, call->callee, theirs, uses[k], mine)))
        continue;
      const Expr *apart = expr_test(arena, EXPR_IMPLIES, c_both(lowering, a->guard, b->guard),
                                    expr_test(arena, EXPR_SEPARATED, b->pointers, a->pointers));
      emit_cautious(lowering, CHECK_ALIASING, at_call(arena, apart, call), call->range,
                    arena_printf(arena, "for %s, %s and %s, which differ in type, do not overlap",
                                 call->callee->name, expr_print(arena, b->pointers),
                                 expr_print(arena, a->pointers)));
    }
  }
}

// The library accesses a number with the type of its parameter.
static void check_library_number(Lowering *lowering, const Stmt *call, unsigned position,
                                 unsigned doubts) {
  const Expr *argument = call->arguments->pdata[position];
  const Type *type = argument->type->element;
  if ((type->kind == TYPE_INT || type->kind == TYPE_FLOAT) &&
      !lowering->loader->program->relaxes_aliasing)
    check_type(lowering, call, arena_printf(lowering->arena, "argument %u", position + 1),
               c_as_condition(lowering, argument), argument, doubts, USE_WRITE);
}

// The callee stores the pointer, and may load it again.
static void check_kept_type(Lowering *lowering, const Stmt *call, unsigned position,
                            unsigned doubts) {
  unsigned first = lowering->out->len;
  const Expr *argument = call->arguments->pdata[position];
  check_type(lowering, call, arena_printf(lowering->arena, "argument %u", position + 1),
             c_as_condition(lowering, argument), argument, doubts, USE_READ);
  for (unsigned i = first; i < lowering->out->len; i++)
    ((Clause *)((const Stmt *)lowering->out->pdata[i])->clause)->is_cautious = true;
}

void objects_check_call(Placing *placing, const Stmt *call) {
  Lowering *lowering = &placing->lowering;
  const Function *callee = call->callee;
  const Expr *always = expr_boolean(lowering->arena, true);
  for (unsigned i = 0; i < MIN(callee->parameters->len, call->arguments->len); i++) {
    const Expr *argument = call->arguments->pdata[i];
    unsigned doubts =
        argument->type->kind == TYPE_POINTER ? doubts_of(lowering->loader->program, argument) : 0;
    if (doubts & DOUBT_CONVERTED)
      check_aligned(lowering, always, argument, call->range);
    unsigned uses = doubts ? origins_argument_uses(placing->origins, callee, i) : 0;
    if ((doubts & DOUBT_INNER_ARRAY) && (uses & (USE_READ | USE_WRITE)) && !callee->is_library)
      check_whole_block(lowering, call, i);
    if ((doubts & DOUBT_CONVERTED) && callee->is_library)
      check_library_number(lowering, call, i, doubts);
    if (uses & USE_OWN_TYPE)
      check_type(lowering, call, arena_printf(lowering->arena, "argument %u", i + 1), always,
                 argument, doubts, uses);
    else if ((uses & USE_KEEP) && (doubts & DOUBT_CONVERTED) &&
             origins_types_memory(placing->origins, callee))
      check_kept_type(lowering, call, i, doubts);
  }
  if (!callee->is_library) {
    check_offset_alignments(lowering, call);
    check_stated_types(placing, call);
    check_quantified_types(placing, call);
    check_rival_types(placing, call);
  }
  check_arrays(lowering, call);
}

// --- Postconditions and invariants ---

static bool find_hidden_array(const Expr *expr, void *data) {
  Survey *survey = data;
  bool asks = expr->kind == EXPR_VALID || expr->kind == EXPR_VALID_READ || expr->kind == EXPR_APPLY;
  for (unsigned i = 0; asks && i < expr->count; i++) {
    const Expr *operand = expr->operands[i];
    survey->doubts |= doubts_behind(survey->program, operand);
    if (!pointer_derivation(operand).array)
      survey->doubts |= doubts_of(survey->program, operand);
  }
  return true;
}

static Clause *add_claim(Lowering *lowering, GPtrArray *claims, const Clause *claim, Check check,
                         const Expr *predicate, const char *what) {
  Clause *added = arena_copy(lowering->arena, claim, sizeof *claim);
  added->predicate = predicate;
  added->role = CLAUSE_CHECK;
  added->check = check;
  added->text = arena_printf(lowering->arena, "%s: %s", what, clause_text(lowering->arena, claim));
  list_add(claims, added);
  return added;
}

void objects_type_results(Placing *placing, GPtrArray *claims) {
  Lowering *lowering = &placing->lowering;
  const Loader *loader = lowering->loader;
  const Variable *result = lowering->function->result;
  if (!result || loader->program->skips[CHECK_ALIASING] || loader->program->relaxes_aliasing)
    return;
  for (unsigned i = 0, count = list_length(claims); i < count; i++) {
    const Clause *claim = claims->pdata[i];
    if (claim->role == CLAUSE_ADMIT || claim->role == CLAUSE_CHECK ||
        !expr_mentions(claim->predicate, result))
      continue;
    const Expr *types = types_in(&(Typing){.lowering = lowering}, claim->predicate, false);
    if (!c_is_constant(types, true))
      add_claim(lowering, claims, claim, CHECK_ALIASING, types,
                "these objects have the types that this gives them")
          ->is_cautious = true;
  }
}

static void tie_claim(Lowering *lowering, GPtrArray *claims, const Clause *claim,
                      const Loop *loop) {
  Survey survey = {.program = lowering->loader->program};
  expr_walk(claim->predicate, find_any_doubt, &survey);
  const Expr *ties = survey.doubts & DOUBT_INNER_ARRAY
                         ? ties_of_claim(lowering, claim->predicate, claims, loop)
                         : NULL;
  if (ties && !c_is_constant(ties, true))
    add_claim(lowering, claims, claim, CHECK_SUBOBJECT, ties, "these pointers come from one array")
        ->is_cautious = true;
}

void objects_confine_claims(Placing *placing, GPtrArray *claims, const Loop *loop) {
  Lowering *lowering = &placing->lowering;
  const Program *program = lowering->loader->program;
  for (unsigned i = 0, count = list_length(claims); i < count; i++) {
    const Clause *claim = claims->pdata[i];
    if (claim->role == CLAUSE_ADMIT || claim->role == CLAUSE_CHECK ||
        program->skips[CHECK_SUBOBJECT])
      continue;
    tie_claim(lowering, claims, claim, loop);
    Survey survey = {.program = program};
    expr_walk(claim->predicate, find_hidden_array, &survey);
    if (!(survey.doubts & DOUBT_INNER_ARRAY) || !survey_of(program, claim->predicate).asks_validity)
      continue;
    add_claim(lowering, claims, claim, CHECK_SUBOBJECT,
              c_make(lowering, EXPR_CONFINED, type_boolean(), claim->range, claim->predicate, NULL),
              "this holds inside the arrays that its pointers come from");
  }
}
