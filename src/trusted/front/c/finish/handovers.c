#include "front/c/finish/handovers.h"

#include "front/c/finish/streams.h"

struct Handovers {
  Arena *arena;
  GHashTable
      *sources; // a Variable or Field to the list of those, and the Function, that it is given
  const Function *function;
};

static void add_source(Handovers *handovers, const void *holder, const void *source) {
  GPtrArray *sources = g_hash_table_lookup(handovers->sources, holder);
  sources = sources ? sources : arena_list(handovers->arena);
  g_hash_table_insert(handovers->sources, (void *)holder, sources);
  list_add(sources, source);
}

static void hand_over(Handovers *handovers, const void *holder, const Expr *value) {
  bool is_whole = value->kind == EXPR_AGGREGATE;
  if (value->kind == EXPR_FUNCTION) {
    add_source(handovers, holder, value->function);
  } else if (is_whole || value->kind == EXPR_CONDITIONAL || value->kind == EXPR_CAST) {
    for (unsigned i = value->kind == EXPR_CONDITIONAL; i < value->count; i++)
      hand_over(handovers,
                is_whole && value->type->kind == TYPE_STRUCT
                    ? type_field(value->type, (unsigned)value->positions[i])
                    : holder,
                value->operands[i]);
  } else if (value->type->element && stream_holder(value).name) {
    add_source(handovers, holder, stream_holder(value).name);
  }
}

static bool find_handover(const Stmt *stmt, void *data) {
  Handovers *handovers = data;
  const Function *callee = stmt->kind == STMT_CALL ? stmt->callee : NULL;
  if (stmt->kind == STMT_ASSIGN)
    hand_over(handovers, stream_holder(stmt->target).name, stmt->value);
  if (stmt->kind == STMT_RETURN && stmt->value)
    hand_over(handovers, handovers->function->result, stmt->value);
  for (unsigned i = 0; callee && i < MIN(callee->parameters->len, stmt->arguments->len); i++)
    hand_over(handovers, callee->parameters->pdata[i], stmt->arguments->pdata[i]);
  if (callee && callee->result && stmt->target)
    add_source(handovers, stream_holder(stmt->target).name, callee->result);
  return true;
}

const Handovers *handovers_find(Arena *arena, const Loader *loader) {
  Handovers *handovers = ARENA_NEW(arena, Handovers);
  *handovers = (Handovers){.arena = arena, .sources = arena_pointer_map(arena)};
  FOR_EACH(const Variable, global, loader->program->globals) {
    if (global->initializer)
      hand_over(handovers, global, global->initializer);
  }
  FOR_EACH(const Function, function, loader->defined) {
    handovers->function = function;
    stmt_walk(function->is_library ? NULL : function->body, find_handover, handovers);
  }
  return handovers;
}

bool handovers_reach(const Handovers *handovers, const Function *function, const Expr *pointer) {
  g_autoptr(GPtrArray) reached = g_ptr_array_new();
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  list_add(reached, stream_holder(pointer).name);
  FOR_EACH(const void, holder, reached) {
    FOR_EACH(const void, source, (GPtrArray *)g_hash_table_lookup(handovers->sources, holder)) {
      if (g_hash_table_add(seen, (void *)source))
        list_add(reached, source);
    }
  }
  return g_hash_table_contains(seen, function);
}
