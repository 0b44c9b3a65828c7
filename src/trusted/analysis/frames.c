#include "analysis/frames.h"

#include "analysis/accesses.h"
#include "core/traits.h"

struct Frames {
  Arena *arena;
  const Program *program;
  GHashTable *known; // loop Stmt or Function to Frame
  bool distrusts_memory;
};

Frames *frames_new(Arena *arena, const Program *program) {
  Frames frames = {arena, program, arena_pointer_map(arena), false};
  return arena_copy(arena, &frames, sizeof frames);
}

void frames_distrust_memory(Frames *frames) {
  frames->distrusts_memory = true;
}

const Frame *frames_unconditional(const GPtrArray *frames) {
  FOR_EACH(const Frame, frame, frames) {
    if (!frame->condition)
      return frame;
  }
  return NULL;
}

// --- Collecting what a piece of code writes ---

typedef struct {
  Frames *frames;
  const Function *function; // whose frame is computed; NULL for a loop
  GPtrArray *targets;       // Expr: lvalues, each read where it is written
  GHashTable *own;          // the Variable that are born inside
  GHashTable *sources;      // plain Variable to the list of Expr assigned to it, or to NULL
  GHashTable *entered;      // the Function of the same recursion that have been read
} Writes;

static Expr *anywhere(Arena *arena, const Type *type) {
  return expr_new(arena, EXPR_ANYWHERE, type, (Range){0}, 0, NULL);
}

static const Type *set_of(Arena *arena, const Type *type) {
  return type->kind == TYPE_SET ? type : type_container(arena, TYPE_SET, type);
}

static const Expr *index_range(Arena *arena, const Expr *base, const Expr *low, const Expr *high) {
  const Expr *range = expr_new(arena, EXPR_RANGE, set_of(arena, type_integer()), (Range){0}, 2,
                               (const Expr *[]){low, high});
  return expr_binary(arena, EXPR_INDEX, set_of(arena, expr_member_type(base)->element), base,
                     range);
}

// Every `type` in the block that `pointer` points into.
static const Expr *whole_block(const Frames *frames, const Expr *pointer, const Type *type) {
  Arena *arena = frames->arena;
  if (pointer->type->kind != TYPE_POINTER || !type_equal(pointer->type->element, type))
    pointer =
        expr_unary(arena, EXPR_CAST, type_pointer(arena, &frames->program->target, type), pointer);
  return index_range(arena, pointer, NULL, NULL);
}

// `source` is NULL if the value is not known.
static void add_source(Writes *writes, const Variable *variable, const Expr *source) {
  void *sources = NULL;
  if (!g_hash_table_lookup_extended(writes->sources, variable, NULL, &sources))
    sources = arena_list(writes->frames->arena);
  if (sources && source)
    list_add(sources, source);
  g_hash_table_insert(writes->sources, (void *)variable, source ? sources : NULL);
}

static const Variable *plain_root(const Expr *lvalue) {
  const Variable *variable = place_variable(lvalue);
  return variable && !variable->in_memory ? variable : NULL;
}

static void add_target(Writes *writes, const Expr *target, const Expr *source) {
  const Variable *plain = plain_root(target);
  if (plain) {
    add_source(writes, plain, target->kind == EXPR_VARIABLE ? source : NULL);
    target = expr_variable(writes->frames->arena, plain);
  }
  list_add(writes->targets, target);
}

static bool collect_writes(const Stmt *stmt, void *data);

static bool is_callee_own(const Function *callee, const Expr *location) {
  const Variable *variable = place_variable(location);
  return variable &&
         (variable == callee->result || g_ptr_array_find(callee->parameters, variable, NULL));
}

static void collect_call(Writes *writes, const Stmt *call) {
  Arena *arena = writes->frames->arena;
  const Function *callee = call->callee;
  const Function *own = writes->function;
  if (own && callee->component == own->component && callee->body &&
      !(callee->contract && frames_unconditional(callee->contract->assigns))) {
    // Its parameters become more variables that the recursion assigns.
    for (unsigned i = 0; i < callee->parameters->len && i < list_length(call->arguments); i++) {
      const Variable *parameter = callee->parameters->pdata[i];
      const Expr *argument = call->arguments->pdata[i];
      if (argument->kind != EXPR_VARIABLE || argument->variable != parameter)
        add_source(writes, parameter, argument);
      if (callee != own)
        g_hash_table_add(writes->own, (void *)parameter);
    }
    if (g_hash_table_add(writes->entered, (void *)callee))
      stmt_walk(callee->body, collect_writes, writes);
    return;
  }
  GHashTable *arguments = arena_pointer_map(arena);
  for (unsigned i = 0; i < callee->parameters->len && i < list_length(call->arguments); i++)
    g_hash_table_insert(arguments, callee->parameters->pdata[i], call->arguments->pdata[i]);
  const Frame *frame = frames_of_function(writes->frames, callee);
  FOR_EACH(const Expr, location, frame->locations) {
    location = location_without_condition(location);
    if (!is_callee_own(callee, location))
      add_target(writes, expr_substitute(arena, location, arguments), NULL);
  }
}

static bool collect_writes(const Stmt *stmt, void *data) {
  Writes *writes = data;
  FOR_EACH(Variable, local, stmt->locals)
    g_hash_table_add(writes->own, local);
  if (stmt->kind == STMT_ALLOCATE) {
    // A new block is exempt from every frame, like the null that it stands beside.
    add_target(
        writes, stmt->target,
        expr_new(writes->frames->arena, EXPR_NULL, stmt->target->type, stmt->range, 0, NULL));
  } else if (stmt->target) {
    add_target(writes, stmt->target, stmt->kind == STMT_ASSIGN ? stmt->value : NULL);
  }
  if (stmt->kind == STMT_CALL)
    collect_call(writes, stmt);
  if (stmt->kind == STMT_COPY || stmt->kind == STMT_FILL) {
    const Expr *to = stmt->arguments->pdata[0];
    const Type *type = stmt_bulk_type(to);
    list_add(writes->targets,
             whole_block(writes->frames, to, type->kind == TYPE_VOID ? type_byte() : type));
  }
  if (stmt->kind == STMT_CONTRACT && !stmt->body) {
    const Frame *frame = frames_unconditional(stmt->contract->assigns);
    FOR_EACH(const Expr, location, frame ? frame->locations : NULL)
      add_target(writes, location, NULL);
    if (!frame)
      list_add(writes->targets, anywhere(writes->frames->arena, type_void()));
  }
  return true;
}

// --- Naming those writes in the state before the code ---

static bool may_overlap(const Type *a, const Type *b) {
  if (a->kind == TYPE_ARRAY || b->kind == TYPE_ARRAY)
    return may_overlap(a->kind == TYPE_ARRAY ? a->element : a,
                       b->kind == TYPE_ARRAY ? b->element : b);
  const Type *record = a->fields ? a : b;
  FOR_EACH(const Field, field, record->fields) {
    if (may_overlap(field->type, record == a ? b : a))
      return true;
  }
  return a->kind == TYPE_VOID || b->kind == TYPE_VOID ||
         (a->kind == b->kind && !record->fields && a->bits == b->bits);
}

static bool is_stable(const Writes *writes, const Expr *expr);

static bool is_address_stable(const Writes *writes, const Expr *lvalue) {
  const Expr *base = lvalue->count > 0 ? lvalue->operands[0] : NULL;
  if (lvalue->kind == EXPR_VARIABLE)
    return lvalue->variable->kind == VARIABLE_GLOBAL ||
           (!g_hash_table_contains(writes->own, lvalue->variable) && !writes->function);
  if (!base || (lvalue->kind == EXPR_INDEX && !is_stable(writes, lvalue->operands[1])))
    return false;
  if (lvalue->kind != EXPR_FIELD && lvalue->kind != EXPR_INDEX && lvalue->kind != EXPR_DEREF)
    return false;
  return expr_member_type(base)->kind == TYPE_POINTER ? is_stable(writes, base)
                                                      : is_address_stable(writes, base);
}

static bool is_read_stable(const Writes *writes, const Expr *lvalue) {
  const Variable *plain = plain_root(lvalue);
  if (plain) {
    for (; lvalue->kind != EXPR_VARIABLE; lvalue = lvalue->operands[0])
      if (lvalue->kind == EXPR_INDEX && !is_stable(writes, lvalue->operands[1]))
        return false;
    return plain->kind != VARIABLE_RESULT && plain->kind != VARIABLE_BOUND &&
           !g_hash_table_contains(writes->own, plain) &&
           !g_hash_table_contains(writes->sources, plain);
  }
  FOR_EACH(const Expr, target, writes->targets) {
    if (!plain_root(target) && (writes->frames->distrusts_memory ||
                                may_overlap(expr_member_type(target), expr_member_type(lvalue))))
      return false;
  }
  return is_address_stable(writes, lvalue);
}

// Whether it has the same value wherever the code evaluates it as it has before the code.
static bool is_stable(const Writes *writes, const Expr *expr) {
  if (!expr)
    return true;
  if (expr->kind == EXPR_VARIABLE || expr->kind == EXPR_DEREF || expr->kind == EXPR_FIELD ||
      expr->kind == EXPR_INDEX)
    return is_read_stable(writes, expr);
  if (expr->kind == EXPR_ADDRESS ||
      (expr->kind == EXPR_CAST && expr_member_type(expr->operands[0])->kind == TYPE_ARRAY))
    return is_address_stable(writes, expr->operands[0]);
  if (!expr_is(expr, TRAIT_CONSTANT | TRAIT_LVALUE | TRAIT_OPERATOR) && expr->kind != EXPR_RANGE &&
      expr->kind != EXPR_UNION)
    return false;
  for (unsigned i = 0; i < expr->count; i++)
    if (!is_stable(writes, expr->operands[i]))
      return false;
  return true;
}

// Stable pointers that between them point into every block that an unstable one can.
typedef struct {
  const Writes *writes;
  GPtrArray *pointers; // Expr
  GHashTable *seen;    // Variable
  bool is_unknown;
  bool keeps_stride; // it differs from each of them by whole elements
} Roots;

static void find_roots(Roots *roots, const Expr *pointer);

static void find_place_roots(Roots *roots, const Expr *lvalue) {
  const Writes *writes = roots->writes;
  roots->keeps_stride = false;
  lvalue = place_root(lvalue);
  if (lvalue->kind == EXPR_DEREF || lvalue->kind == EXPR_INDEX) {
    find_roots(roots, lvalue->operands[0]);
  } else if (lvalue->kind != EXPR_VARIABLE || !lvalue->variable->in_memory) {
    roots->is_unknown = true;
  } else if (is_address_stable(writes, lvalue)) {
    Arena *arena = writes->frames->arena;
    bool is_array = lvalue->type->kind == TYPE_ARRAY;
    const Type *type = type_pointer(arena, &writes->frames->program->target,
                                    is_array ? lvalue->type->element : lvalue->type);
    Expr *address = expr_unary(arena, is_array ? EXPR_CAST : EXPR_ADDRESS, type, lvalue);
    address->is_implicit = is_array;
    list_add(roots->pointers, address);
  }
}

static void find_variable_roots(Roots *roots, const Expr *pointer) {
  const Variable *variable = pointer->variable;
  void *sources = NULL;
  if (!g_hash_table_add(roots->seen, (void *)variable))
    return;
  bool is_assigned = g_hash_table_lookup_extended(roots->writes->sources, variable, NULL, &sources);
  roots->is_unknown |= variable->in_memory || (is_assigned && !sources) ||
                       variable->kind == VARIABLE_RESULT || variable->kind == VARIABLE_BOUND;
  if (!g_hash_table_contains(roots->writes->own, variable))
    list_add(roots->pointers, pointer);
  FOR_EACH(const Expr, source, (GPtrArray *)sources)
    find_roots(roots, source);
}

static void find_roots(Roots *roots, const Expr *pointer) {
  const Expr *first = pointer->count > 0 ? pointer->operands[0] : NULL;
  if (pointer->kind == EXPR_NULL)
    return;
  if (pointer->type->kind == TYPE_POINTER && is_stable(roots->writes, pointer)) {
    list_add(roots->pointers, pointer);
  } else if (pointer->kind == EXPR_VARIABLE) {
    find_variable_roots(roots, pointer);
  } else if (first && (pointer->kind == EXPR_ADD || pointer->kind == EXPR_SUBTRACT)) {
    find_roots(roots, first);
  } else if (first &&
             (pointer->kind == EXPR_ADDRESS ||
              (pointer->kind == EXPR_CAST && expr_member_type(first)->kind == TYPE_ARRAY))) {
    find_place_roots(roots, first);
  } else if (first && pointer->kind == EXPR_CAST && expr_member_type(first)->kind == TYPE_POINTER) {
    roots->keeps_stride = false;
    find_roots(roots, first);
  } else if (first && pointer->kind == EXPR_CONDITIONAL) {
    find_roots(roots, pointer->operands[1]);
    find_roots(roots, pointer->operands[2]);
  } else {
    roots->is_unknown = true;
  }
}

// Adds to `found` locations that hold `lvalue`, of which the code writes a part of type `written`.
// Returns false if they hold that part alone, so that no member is to be taken of them.
static bool name_location(const Writes *writes, const Expr *lvalue, const Type *written,
                          GPtrArray *found) {
  Arena *arena = writes->frames->arena;
  const Expr *base = lvalue->count > 0 ? lvalue->operands[0] : NULL;
  if (lvalue->kind == EXPR_ANYWHERE || is_address_stable(writes, lvalue)) {
    list_add(found, lvalue);
    return true;
  }
  if (lvalue->kind == EXPR_VARIABLE)
    return false;
  if (!base ||
      (lvalue->kind != EXPR_FIELD && lvalue->kind != EXPR_INDEX && lvalue->kind != EXPR_DEREF)) {
    list_add(found, anywhere(arena, type_void()));
    FOR_EACH(const Variable, global, writes->frames->program->globals) {
      if (!global->in_memory && !global->read_only)
        list_add(found, expr_variable(arena, global));
    }
    return false;
  }
  if (expr_member_type(base)->kind == TYPE_POINTER) {
    Roots roots = {writes, arena_list(arena), arena_pointer_map(arena), false, true};
    find_roots(&roots, base);
    const Type *type = roots.keeps_stride ? expr_member_type(lvalue) : written;
    FOR_EACH(const Expr, root, roots.is_unknown ? NULL : roots.pointers)
      list_add(found, whole_block(writes->frames, root, type));
    if (roots.is_unknown)
      list_add(found, anywhere(arena, written));
    return roots.keeps_stride && !roots.is_unknown;
  }
  unsigned first = found->len;
  if (!name_location(writes, base, written, found))
    return false;
  for (unsigned i = first; i < found->len; i++) {
    const Expr *whole = found->pdata[i];
    if (lvalue->kind == EXPR_INDEX && !is_stable(writes, lvalue->operands[1])) {
      found->pdata[i] = (void *)index_range(arena, whole, NULL, NULL);
      continue;
    }
    Expr *part = arena_copy(arena, lvalue, sizeof *lvalue);
    part->operands = arena_copy(arena, lvalue->operands, lvalue->count * sizeof(Expr *));
    part->operands[0] = whole;
    part->type = whole->type->kind == TYPE_SET ? set_of(arena, part->type) : part->type;
    found->pdata[i] = part;
  }
  return true;
}

static gboolean is_same_location(const void *a, const void *b) {
  return expr_equal(a, b) && type_equal(((const Expr *)a)->type, ((const Expr *)b)->type);
}

static const Frame *frame_of_writes(Writes *writes) {
  Arena *arena = writes->frames->arena;
  Frame *frame = ARENA_NEW(arena, Frame);
  frame->locations = arena_list(arena);
  GHashTable *variables = arena_pointer_map(arena);
  FOR_EACH(const Expr, target, writes->targets) {
    if (target->kind == EXPR_VARIABLE && !g_hash_table_add(variables, (void *)target->variable))
      continue;
    // A bit-field has no pointer to it, so its whole struct stands for it.
    bool is_bit_field = target->kind == EXPR_FIELD && target->field->is_bit_field;
    GPtrArray *found = arena_list(arena);
    name_location(writes, target, expr_member_type(is_bit_field ? target->operands[0] : target),
                  found);
    FOR_EACH(const Expr, location, found) {
      if (location->kind == EXPR_VARIABLE ||
          !g_ptr_array_find_with_equal_func(frame->locations, location, is_same_location, NULL))
        list_add(frame->locations, location);
    }
  }
  return frame;
}

static Writes writes_new(Frames *frames, const Function *function) {
  Arena *arena = frames->arena;
  return (Writes){.frames = frames,
                  .function = function,
                  .targets = arena_list(arena),
                  .own = arena_pointer_map(arena),
                  .sources = arena_pointer_map(arena),
                  .entered = arena_pointer_map(arena)};
}

typedef struct {
  GHashTable *leads_round;
  bool found;
} ExitSearch;

static bool find_way_round(const Stmt *stmt, void *data) {
  ExitSearch *search = data;
  search->found |=
      stmt->kind == STMT_LEAVE && g_hash_table_contains(search->leads_round, stmt->leaves);
  return !search->found;
}

// Whether the loop's top can be reached from the start of `stmt`, given whether it can from its
// end. `leads_round` holds the blocks around it from whose end it can.
static bool goes_round(const Stmt *stmt, bool from_end, GHashTable *leads_round) {
  ExitSearch search = {leads_round, from_end && stmt->kind != STMT_LEAVE &&
                                        stmt->kind != STMT_RETURN && stmt->kind != STMT_EXIT};
  stmt_walk(stmt, find_way_round, &search);
  return search.found;
}

// Collects the writes after which the loop can go round. Returns whether it can from here.
static bool collect_round(Writes *writes, const Stmt *stmt, bool from_end,
                          GHashTable *leads_round) {
  if (!stmt)
    return from_end;
  if (stmt->kind == STMT_IF) {
    bool then = collect_round(writes, stmt->body, from_end, leads_round);
    return collect_round(writes, stmt->otherwise, from_end, leads_round) || then;
  }
  if (stmt->kind != STMT_BLOCK) {
    bool does = goes_round(stmt, from_end, leads_round);
    stmt_walk(does ? stmt : NULL, collect_writes, writes);
    return does;
  }
  collect_writes(stmt, writes);
  if (from_end)
    g_hash_table_add(leads_round, (void *)stmt);
  // Guesses follow the order of the targets, which is that of the code.
  unsigned first = writes->targets->len;
  g_autoptr(GPtrArray) later = g_ptr_array_new();
  for (unsigned i = stmt->statements->len; i-- > 0;) {
    from_end = collect_round(writes, stmt->statements->pdata[i], from_end, leads_round);
    while (writes->targets->len > first)
      list_add(later, g_ptr_array_remove_index(writes->targets, writes->targets->len - 1));
  }
  for (unsigned i = later->len; i-- > 0;)
    list_add(writes->targets, later->pdata[i]);
  return from_end;
}

const Frame *frames_of_loop(Frames *frames, const Stmt *loop) {
  const Frame *frame = g_hash_table_lookup(frames->known, loop);
  if (!frame) {
    Writes writes = writes_new(frames, NULL);
    g_autoptr(GHashTable) leads_round = g_hash_table_new(NULL, NULL);
    collect_round(&writes, loop->body, true, leads_round);
    frame = frame_of_writes(&writes);
    g_hash_table_insert(frames->known, (void *)loop, (void *)frame);
  }
  return frame;
}

static bool can_call_back(const Function *function) {
  FOR_EACH(const Variable, parameter, function->parameters) {
    if (parameter->type->kind == TYPE_POINTER && parameter->type->element->kind == TYPE_FUNCTION)
      return true;
  }
  return !function->is_library;
}

// Unknown code can write what pointers reach, and call back into the program for the rest.
static const Frame *frame_of_unknown(Frames *frames, const Function *function) {
  Frame *frame = ARENA_NEW(frames->arena, Frame);
  frame->locations = arena_list(frames->arena);
  list_add(frame->locations, anywhere(frames->arena, type_void()));
  bool calls_back = can_call_back(function);
  FOR_EACH(const Variable, global, frames->program->globals) {
    // A contract may be all that changes a ghost variable.
    bool changes = global->is_assigned || (global->is_ghost && function->contract);
    if (!global->in_memory && changes && !global->read_only &&
        (function->unsupported.what || calls_back))
      list_add(frame->locations, expr_variable(frames->arena, global));
  }
  return frame;
}

const Frame *frames_of_function(Frames *frames, const Function *function) {
  const Frame *frame =
      function->contract ? frames_unconditional(function->contract->assigns) : NULL;
  frame = frame ? frame : g_hash_table_lookup(frames->known, function);
  if (frame)
    return frame;
  if (function->body && !function->unsupported.what) {
    Writes writes = writes_new(frames, function);
    g_hash_table_add(writes.entered, (void *)function);
    stmt_walk(function->body, collect_writes, &writes);
    frame = frame_of_writes(&writes);
  } else {
    frame = frame_of_unknown(frames, function);
  }
  g_hash_table_insert(frames->known, (void *)function, (void *)frame);
  return frame;
}
