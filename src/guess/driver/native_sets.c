// The annotations that become loops: quantifiers, sums and sets.
#include "core/traits.h"
#include "driver/native.h"

#define TEXT(...) arena_printf(native->arena, __VA_ARGS__)

// What is known of some binders wherever the formula under them matters.
typedef struct {
  GPtrArray *guards;  // Expr
  GPtrArray *pending; // Variable: binders that have no value yet
} Guards;

static void add_conjuncts(Guards *guards, const Expr *expr) {
  if (expr->kind == EXPR_AND) {
    add_conjuncts(guards, expr->operands[0]);
    add_conjuncts(guards, expr->operands[1]);
  } else if (expr->kind == EXPR_EXISTS) {
    g_ptr_array_extend(guards->pending, (GPtrArray *)expr->binders, NULL, NULL);
    add_conjuncts(guards, expr->operands[0]);
  } else {
    list_add(guards->guards, expr);
  }
}

static void add_premises(Guards *guards, const Expr *expr) {
  if (expr->kind == EXPR_IMPLIES) {
    add_conjuncts(guards, expr->operands[0]);
    add_premises(guards, expr->operands[1]);
  } else if (expr->kind == EXPR_NOT) {
    add_conjuncts(guards, expr->operands[0]);
  } else if (expr->kind == EXPR_OR) {
    add_premises(guards, expr->operands[0]);
    add_premises(guards, expr->operands[1]);
  } else if (expr->kind == EXPR_FORALL) {
    g_ptr_array_extend(guards->pending, (GPtrArray *)expr->binders, NULL, NULL);
    add_premises(guards, expr->operands[0]);
  }
}

static bool is_known(const Guards *guards, const Expr *expr) {
  FOR_EACH(const Variable, binder, guards->pending)
    if (expr_mentions(expr, binder))
      return false;
  return true;
}

// Whether `expr` is `binder` plus something known, which is then added to `offset`.
static bool is_offset_of(Native *native, const Guards *guards, const Expr *expr,
                         const Variable *binder, const char *state, const char **offset) {
  if (expr->kind == EXPR_VARIABLE)
    return expr->variable == binder;
  if (expr->kind == EXPR_CAST && expr->type->kind == TYPE_INTEGER)
    return is_offset_of(native, guards, expr->operands[0], binder, state, offset);
  if (expr->kind != EXPR_ADD && expr->kind != EXPR_SUBTRACT)
    return false;
  unsigned known = is_known(guards, expr->operands[1]) ? 1 : 0;
  if (!is_known(guards, expr->operands[known]) || (known == 0 && expr->kind == EXPR_SUBTRACT) ||
      !is_offset_of(native, guards, expr->operands[1 - known], binder, state, offset))
    return false;
  *offset = TEXT("%s %c %s", *offset, expr->kind == EXPR_ADD ? '+' : '-',
                 native_value(native, expr->operands[known], state));
  return true;
}

static const char *bound(Native *native, const Guards *guards, const Variable *binder,
                         bool is_upper, const char *state, unsigned depth);

// A bound of `expr`, through that of another binder if need be. NULL if there is none.
static const char *limit(Native *native, const Guards *guards, const Expr *expr, bool is_upper,
                         const char *state, unsigned depth) {
  if (is_known(guards, expr))
    return native_value(native, expr, state);
  FOR_EACH(const Variable, other, guards->pending) {
    const char *offset = "";
    if (depth && is_offset_of(native, guards, expr, other, state, &offset)) {
      const char *through = bound(native, guards, other, is_upper, state, depth - 1);
      return through ? TEXT("((pv_int)%s%s)", through, offset) : NULL;
    }
  }
  return NULL;
}

static const char *bound_from(Native *native, const Guards *guards, const Expr *guard,
                              const Variable *binder, bool is_upper, const char *state,
                              unsigned depth) {
  ExprKind kind = guard->kind;
  if (kind == EXPR_MEMBER && guard->operands[1]->kind == EXPR_RANGE) {
    const Expr *end = guard->operands[1]->operands[is_upper];
    bool is_binder = guard->operands[0]->kind == EXPR_VARIABLE;
    return end && is_binder && guard->operands[0]->variable == binder
               ? limit(native, guards, end, is_upper, state, depth)
               : NULL;
  }
  if (!kind_is(kind, TRAIT_COMPARISON) || kind == EXPR_NOT_EQUAL ||
      !type_is_integral(guard->operands[0]->type))
    return NULL;
  for (unsigned side = 0; side < 2; side++) {
    bool is_smaller = (side == 0) == (kind == EXPR_LESS || kind == EXPR_LESS_EQUAL);
    const char *offset = "";
    if ((kind != EXPR_EQUAL && is_smaller != is_upper) ||
        !is_offset_of(native, guards, guard->operands[side], binder, state, &offset))
      continue;
    const char *end = limit(native, guards, guard->operands[1 - side], is_upper, state, depth);
    if (!end)
      continue;
    const char *step = kind != EXPR_LESS && kind != EXPR_GREATER ? "" : is_upper ? " - 1" : " + 1";
    return TEXT("((pv_int)%s%s%s)", end, step, offset[0] ? TEXT(" - ((pv_int)0%s)", offset) : "");
  }
  return NULL;
}

static const char *bound(Native *native, const Guards *guards, const Variable *binder,
                         bool is_upper, const char *state, unsigned depth) {
  const char *best = NULL;
  if (binder->type->kind == TYPE_INT && binder->type->bits <= 64) {
    mpz_ptr ends[] = {arena_integer(native->arena), arena_integer(native->arena)};
    type_bounds(binder->type, ends[0], ends[1]);
    best = native_integer(native, ends[is_upper]);
  }
  FOR_EACH(const Expr, guard, guards->guards) {
    const char *end = bound_from(native, guards, guard, binder, is_upper, state, depth);
    if (end)
      best = best ? TEXT("pv_%s(%s, %s)", is_upper ? "min" : "max", best, end) : end;
  }
  return best;
}

static const char *loop_over(Native *native, const Variable *binder, const char *low,
                             const char *high) {
  const char *range = native_fresh_name(native, binder->name);
  g_hash_table_insert(native->values, (void *)binder, TEXT("%s.value", range));
  return TEXT("PV_EACH(%s, %s, %s) ", range, low ? low : "-PV_NO_BOUND",
              high ? high : "PV_NO_BOUND");
}

// Nested loops through the values of the binders for which `formula` can be true, or false.
static const char *loops_over(Native *native, const GPtrArray *binders, const Expr *formula,
                              bool truth, const char *state) {
  Guards guards = {arena_list(native->arena), arena_list(native->arena)};
  g_ptr_array_extend(guards.pending, (GPtrArray *)binders, NULL, NULL);
  (truth ? add_conjuncts : add_premises)(&guards, formula);
  const char *loops = "";
  FOR_EACH(const Variable, binder, binders) {
    if (!type_is_integral(binder->type) && binder->type->kind != TYPE_BOOLEAN)
      native_refuse(native,
                    TEXT("a quantifier over %s", type_declare(native->arena, binder->type, "")));
    bool is_truth = binder->type->kind == TYPE_BOOLEAN;
    unsigned depth = MIN(guards.pending->len - 1, 3);
    const char *low = is_truth ? "0" : bound(native, &guards, binder, false, state, depth);
    const char *high = is_truth ? "1" : bound(native, &guards, binder, true, state, depth);
    loops = TEXT("%s%s", loops, loop_over(native, binder, low, high));
    g_ptr_array_remove(guards.pending, (void *)binder);
  }
  return loops;
}

// A search that stops at the first hit.
typedef struct {
  const char *found, *done;
  const Expr *expr;
  const Expr *member; // of the first set, where two are searched
} Search;

static Search search_new(Native *native, const Expr *expr) {
  return (Search){.found = native_fresh_name(native, "found"),
                  .done = native_fresh_name(native, "done"),
                  .expr = expr};
}

static const char *hit_if(Native *native, const Search *search, const char *condition) {
  return TEXT("if (%s) { %s = 1; goto %s; }", condition, search->found, search->done);
}

static const char *search_result(Native *native, const Search *search, const char *statement,
                                 bool truth_of_hit) {
  return TEXT("({ __label__ %s; int %s = 0; %s %s:; %s%s; })", search->done, search->found,
              statement, search->done, truth_of_hit ? "" : "!", search->found);
}

static const char *quantifier(Native *native, const Expr *expr, const char *state) {
  bool truth = expr->kind == EXPR_EXISTS;
  Search search = search_new(native, expr);
  const char *loops = loops_over(native, expr->binders, expr->operands[0], truth, state);
  const char *body = native_value(native, expr->operands[0], state);
  const char *test = hit_if(native, &search, TEXT("%s%s", truth ? "" : "!", body));
  return search_result(native, &search, TEXT("%s%s", loops, test), truth);
}

static const char *fold(Native *native, const Expr *expr, const char *state) {
  static const char *const starts[] = {[EXPR_ADD] = "0",
                                       [EXPR_MULTIPLY] = "1",
                                       [EXPR_MIN] = "PV_NO_BOUND",
                                       [EXPR_MAX] = "-PV_NO_BOUND"};
  ExprKind step = kind_folded(expr->kind);
  if (!type_is_integral(expr->type))
    return native_refuse(native, "a sum or product of reals");
  const char *total = native_fresh_name(native, "total");
  const char *low = native_value(native, expr->operands[0], state);
  const char *high = native_value(native, expr->operands[1], state);
  const char *loop = loop_over(native, expr->binders->pdata[0], low, high);
  const char *if_empty =
      step == EXPR_ADD || step == EXPR_MULTIPLY
          ? ""
          : TEXT("if ((pv_int)%s > %s) pv_doubt(\"\\\\min or \\\\max of nothing\"); ", low, high);
  return TEXT("({ pv_int %s = %s; %s%s%s = pv_%s(%s, %s); %s; })", total, starts[step], if_empty,
              loop, total, native_operator(step), total,
              native_value(native, expr->operands[2], state), total);
}

// The first part of a set that is not just an operation on each member of another.
static const Expr *find_source(const Expr *set) {
  if (set->type->kind != TYPE_SET)
    return NULL;
  if (expr_is(set, TRAIT_SET_FORMER))
    return set;
  for (unsigned i = 0; i < set->count; i++) {
    const Expr *source = find_source(set->operands[i]);
    if (source)
      return source;
  }
  return NULL;
}

static const Expr *replace(Arena *arena, const Expr *set, const Expr *part, const Expr *by) {
  if (set == part)
    return by;
  Expr *copy = arena_copy(arena, set, sizeof *set);
  copy->operands = arena_copy(arena, set->operands, set->count * sizeof(Expr *));
  for (unsigned i = 0; i < set->count; i++)
    if (find_source(set->operands[i]) == part) {
      copy->operands[i] = replace(arena, set->operands[i], part, by);
      break;
    }
  return copy;
}

// The state in which `part` of a set is read.
static const char *state_of(Native *native, const Expr *set, const Expr *part, const char *state) {
  if (set == part)
    return state;
  if (set->kind == EXPR_AT)
    state = native_state(native, set->label);
  for (unsigned i = 0; i < set->count; i++)
    if (find_source(set->operands[i]) == part)
      return state_of(native, set->operands[i], part, state);
  return state;
}

const char *native_each(Native *native, const Expr *set, const char *state, NativeUse use,
                        const void *data) {
  Arena *arena = native->arena;
  const Expr *source = find_source(set);
  if (!source)
    return use(native, set, state, data);
  const char *inner = state_of(native, set, source, state);
  const Expr *member = source->count ? source->operands[0] : NULL;
  const char *head = "";
  if (source->kind == EXPR_UNION) {
    for (unsigned i = 0; i < source->count; i++) {
      const Expr *part = replace(arena, set, source, source->operands[i]);
      head = TEXT("%s %s", head, native_each(native, part, state, use, data));
    }
    return TEXT("{%s }", head);
  }
  if (source->kind == EXPR_RANGE) {
    const Expr *low = source->operands[0], *high = source->operands[1];
    const Variable *index = variable_new(arena, "i", type_integer(), VARIABLE_BOUND, set->range);
    head = loop_over(native, index, low ? native_value(native, low, inner) : NULL,
                     high ? native_value(native, high, inner) : NULL);
    member = expr_variable(arena, index);
  } else if (source->kind == EXPR_COMPREHENSION) {
    head = loops_over(native, source->binders, source->operands[1], true, inner);
    head = TEXT("%sif (%s) ", head, native_value(native, source->operands[1], inner));
  } else {
    return native_refuse(native, "an intersection of sets");
  }
  return TEXT("%s{ %s }", head,
              native_each(native, replace(arena, set, source, member), state, use, data));
}

static unsigned long pointee_size(const Expr *pointer) {
  const Type *type = expr_member_type(pointer);
  return type->kind == TYPE_POINTER ? type->element->size : 1;
}

static const char *find_bad_pointer(Native *native, const Expr *member, const char *state,
                                    const void *data) {
  const Search *search = data;
  const char *pointer = native_value(native, member, state);
  if (search->expr->kind == EXPR_INITIALIZED) {
    native->uses_initialized = true;
    if (!g_str_equal(state, NATIVE_HERE))
      native_refuse(native, "\\initialized in an earlier state");
    return hit_if(native, search, TEXT("!pv_initialized(%s, %lu)", pointer, pointee_size(member)));
  }
  return hit_if(native, search,
                TEXT("!pv_valid(%s, %s, %lu, %lu, %d)", state, pointer, pointee_size(member),
                     (unsigned long)MAX(expr_member_type(member)->element->align, 1),
                     search->expr->kind == EXPR_VALID));
}

static const char *find_overlap(Native *native, const Expr *member, const char *state,
                                const void *data) {
  Search search = *(const Search *)data;
  if (!search.member) {
    search.member = member;
    return native_each(native, search.expr->operands[1], state, find_overlap, &search);
  }
  return hit_if(native, &search,
                TEXT("!pv_separated(%s, %lu, %s, %lu)", native_value(native, search.member, state),
                     pointee_size(search.member), native_value(native, member, state),
                     pointee_size(member)));
}

static const Expr *as_single(Arena *arena, const Expr *member) {
  Expr *single = arena_copy(arena, member, sizeof *member);
  single->type = expr_member_type(member);
  return single;
}

static const char *find_equal(Native *native, const Expr *member, const char *state,
                              const void *data) {
  const Search *search = data;
  const Expr *value = as_single(native->arena, search->expr->operands[0]);
  const Expr *test = expr_test(native->arena, EXPR_EQUAL, value, member);
  return hit_if(native, search, native_value(native, test, state));
}

static const char *find_outsider(Native *native, const Expr *member, const char *state,
                                 const void *data) {
  const Search *search = data;
  const Expr *test = expr_test(native->arena, EXPR_MEMBER, member, search->expr->operands[1]);
  return hit_if(native, search, TEXT("!%s", native_value(native, test, state)));
}

const char *native_aggregate(Native *native, const Expr *expr, const char *state) {
  if (expr->kind == EXPR_FORALL || expr->kind == EXPR_EXISTS)
    return quantifier(native, expr, state);
  if (expr_is(expr, TRAIT_FOLD))
    return fold(native, expr, state);
  Search search = search_new(native, expr);
  bool is_member = expr->kind == EXPR_MEMBER;
  NativeUse use = is_member                      ? find_equal
                  : expr->kind == EXPR_SUBSET    ? find_outsider
                  : expr->kind == EXPR_SEPARATED ? find_overlap
                                                 : find_bad_pointer;
  return search_result(native, &search,
                       native_each(native, expr->operands[is_member], state, use, &search),
                       is_member);
}
