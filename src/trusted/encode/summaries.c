#include "encode/summaries.h"

static const char in_memory_holder;

static bool is_blind(const Type *type) {
  return type->kind == TYPE_POINTER &&
         (type->element->kind == TYPE_VOID ||
          (type->element->kind == TYPE_STRUCT && !type->element->fields));
}

static void add_flow(Summary *summary, Flow flow) {
  list_add(summary->flows, arena_copy(summary->program->arena, &flow, sizeof flow));
}

// Lets the blind pointer `expr` flow to `holder`.
static void flow_to(Summary *summary, const void *holder, const Expr *expr) {
  const Type *type = expr_member_type(expr);
  if (type->kind != TYPE_POINTER || expr->kind == EXPR_NULL)
    return;
  if (!is_blind(type)) {
    add_flow(summary, (Flow){holder, NULL, type->element});
  } else if (expr->kind == EXPR_VARIABLE && !expr->variable->in_memory) {
    add_flow(summary, (Flow){holder, expr->variable, NULL});
  } else if (expr->kind == EXPR_CAST || expr->kind == EXPR_ADD || expr->kind == EXPR_SUBTRACT ||
             expr->kind == EXPR_AT || expr->kind == EXPR_CONDITIONAL) {
    for (unsigned i = 0; i < expr->count; i++)
      flow_to(summary, holder, expr->operands[i]);
    if (expr->kind == EXPR_CAST && expr->operands[0]->type->kind == TYPE_ARRAY)
      add_flow(summary, (Flow){holder, NULL, expr->operands[0]->type});
    if (expr->kind == EXPR_CAST && type_is_integral(expr->operands[0]->type))
      add_flow(summary, (Flow){holder, &in_memory_holder, NULL});
  } else {
    add_flow(summary, (Flow){holder, &in_memory_holder, NULL});
  }
}

static void flow_into_variable(Summary *summary, const Variable *variable, const Expr *value) {
  if (is_blind(variable->type))
    flow_to(summary, variable->in_memory ? (const void *)&in_memory_holder : variable, value);
}

static void add_pun(GPtrArray *puns, const Type *type) {
  if (!g_ptr_array_find(puns, type, NULL))
    list_add(puns, type);
}

static bool is_pointer_cast(const Expr *expr) {
  return expr->kind == EXPR_CAST && expr_member_type(expr)->kind == TYPE_POINTER &&
         expr_member_type(expr->operands[0])->kind == TYPE_POINTER;
}

static bool visit_expr(const Expr *expr, void *data);

// container_of: a member's address, moved back by a constant number of bytes.
static bool read_container_cast(Summary *summary, const Expr *cast) {
  const Expr *moved = cast->operands[0];
  while (is_pointer_cast(moved))
    moved = moved->operands[0];
  if (moved->kind != EXPR_SUBTRACT || moved->operands[1]->kind != EXPR_INTEGER ||
      !is_pointer_cast(moved->operands[0]) || moved->type->element->size != 1)
    return false;
  const Expr *member = moved->operands[0]->operands[0];
  FOR_EACH(const Field, field, expr_member_type(cast)->element->fields) {
    if (mpz_cmp_ui(moved->operands[1]->integer, field->offset) == 0 &&
        type_equal(field->type, expr_member_type(member)->element)) {
      expr_walk(member, visit_expr, summary);
      return true;
    }
  }
  return false;
}

static bool read_cast(Summary *summary, const Expr *cast) {
  const Type *to = expr_member_type(cast), *from = expr_member_type(cast->operands[0]);
  if (to->kind != TYPE_POINTER) {
    // Its address is now a number, from which any pointer can be made.
    if (from->kind == TYPE_POINTER && type_is_integral(to))
      flow_to(summary, &in_memory_holder, cast->operands[0]);
    return true;
  }
  if (is_blind(to) || cast->operands[0]->kind == EXPR_NULL)
    return true;
  if (from->kind == TYPE_POINTER && read_container_cast(summary, cast))
    return false;
  if (type_is_integral(from)) {
    if (cast->operands[0]->kind != EXPR_INTEGER)
      add_flow(summary, (Flow){&in_memory_holder, NULL, to->element});
  } else if (is_blind(from)) {
    add_flow(summary, (Flow){cast, NULL, to->element});
    flow_to(summary, cast, cast->operands[0]);
  } else if (from->element &&
             !types_are_convertible(summary->program, from->element, to->element)) {
    add_pun(summary->puns, from->element);
    add_pun(summary->puns, to->element);
  }
  return true;
}

static void use_type(Summary *summary, const Type *type) {
  leaves_add_all(summary->program, summary->leaves, type);
  if (type->kind == TYPE_INT) {
    void *key = GUINT_TO_POINTER(leaf_key((Leaf){type, false}));
    int excess = GPOINTER_TO_INT(g_hash_table_lookup(summary->signs, key));
    g_hash_table_insert(summary->signs, key, GINT_TO_POINTER(excess + (type->is_signed ? 1 : -1)));
  }
  if (type_holds_packed(type) || (!type_is_aggregate(type) && type->align < MIN(type->size, 4)))
    add_pun(summary->puns, type);
}

static void use_as_value(Summary *summary, const Type *type) {
  if (type_holds_union(type))
    add_pun(summary->value_puns, type);
}

static void add_union_access(const Summary *summary, GPtrArray *accesses, const Expr *member) {
  UnionAccess access = {expr_member_type(member->operands[0]), member->field};
  if (access.record->is_union)
    list_add(accesses, arena_copy(summary->program->arena, &access, sizeof access));
}

static void read_field(Summary *summary, const Expr *expr) {
  add_union_access(summary, summary->accesses, expr);
  if (expr->field->is_bit_field)
    leaves_add(summary->program->arena, summary->leaves, (Leaf){expr->field->type, true});
  else
    use_type(summary, expr_member_type(expr));
}

static void read_definition(Summary *summary, const Expr *apply) {
  const LogicFunction *definition = apply->logic_function;
  for (unsigned i = 0; i < apply->count; i++) {
    flow_into_variable(summary, definition->parameters->pdata[i], apply->operands[i]);
    use_as_value(summary, apply->operands[i]->type);
  }
  if (!g_hash_table_add(summary->definitions, (void *)definition))
    return;
  expr_walk(definition->body, visit_expr, summary);
  FOR_EACH(const Expr, location, definition->reads)
    expr_walk(location, visit_expr, summary);
  FOR_EACH(const Lemma, lemma, definition->cases)
    expr_walk(lemma->clause->predicate, visit_expr, summary);
  FOR_EACH(const Lemma, lemma, definition->axioms)
    expr_walk(lemma->clause->predicate, visit_expr, summary);
}

// Comparing pointers or asking where they point views no memory, so their casts do not count.
static bool skip_casts(Summary *summary, const Expr *expr) {
  for (unsigned i = 0; i < expr->count; i++) {
    const Expr *operand = expr->operands[i];
    while (operand && (is_pointer_cast(operand) ||
                       (operand->kind == EXPR_ADD && is_pointer_cast(operand->operands[0])))) {
      if (operand->kind == EXPR_ADD)
        expr_walk(operand->operands[1], visit_expr, summary);
      operand = operand->operands[0];
    }
    expr_walk(operand, visit_expr, summary);
  }
  return false;
}

static bool visit_expr(const Expr *expr, void *data) {
  Summary *summary = data;
  switch (expr->kind) {
  case EXPR_VARIABLE:
    if (expr->variable->in_memory)
      use_type(summary, expr->type);
    else
      use_as_value(summary, expr->type);
    return true;
  case EXPR_DEREF:
  case EXPR_INDEX: use_type(summary, expr_member_type(expr)); return true;
  case EXPR_FIELD: read_field(summary, expr); return true;
  case EXPR_CAST: return read_cast(summary, expr);
  case EXPR_APPLY: read_definition(summary, expr); return true;
  case EXPR_LET: flow_into_variable(summary, expr->binders->pdata[0], expr->operands[0]); break;
  case EXPR_AGGREGATE:
    for (unsigned i = 0; i < expr->count; i++) {
      if (is_blind(expr->operands[i]->type))
        flow_to(summary, &in_memory_holder, expr->operands[i]);
      if (expr->type->is_union) {
        UnionAccess access = {expr->type, type_field(expr->type, (unsigned)expr->positions[i])};
        list_add(summary->accesses, arena_copy(summary->program->arena, &access, sizeof access));
      }
    }
    return true;
  case EXPR_EQUAL:
  case EXPR_NOT_EQUAL:
    if (expr->operands[0]->type->kind == TYPE_POINTER) {
      // A contract that equates two pointers passes one on as the other.
      flow_to(summary, expr, expr->operands[0]);
      flow_to(summary, expr, expr->operands[1]);
    }
    break;
  case EXPR_VALID:
  case EXPR_VALID_READ:
  case EXPR_SEPARATED:
  case EXPR_BASE_ADDRESS:
  case EXPR_OFFSET:
  case EXPR_BLOCK_LENGTH:
  case EXPR_FREEABLE:
  case EXPR_ALLOCABLE:
  case EXPR_HAS_DIED:
  case EXPR_ALIGNMENT:
  case EXPR_FITS_TYPE:
  case EXPR_SAME_BLOCK: return skip_casts(summary, expr);
  default: break;
  }
  for (unsigned i = 0; i < expr->count; i++)
    if (expr->operands[i] && expr->kind != EXPR_ADDRESS && expr->kind != EXPR_AT &&
        expr->kind != EXPR_IS_SET)
      use_as_value(summary, expr->operands[i]->type);
  return true;
}

static bool find_escapes(const Expr *expr, void *data) {
  Summary *summary = data;
  if (expr->kind == EXPR_ADDRESS ||
      (expr->kind == EXPR_CAST && expr->operands[0]->type->kind == TYPE_ARRAY)) {
    const Expr *place = expr->operands[0];
    while (place->kind == EXPR_FIELD ||
           (place->kind == EXPR_INDEX && place->operands[0]->type->kind == TYPE_ARRAY)) {
      if (place->kind == EXPR_FIELD)
        add_union_access(summary, summary->exposed, place);
      place = place->operands[0];
    }
    if (place->kind == EXPR_VARIABLE)
      list_add(summary->escaped, place->variable);
  }
  return true;
}

static void read_bulk(Summary *summary, const Stmt *stmt) {
  const Expr *to = stmt->arguments->pdata[0], *from = stmt->arguments->pdata[1];
  const Expr *bytes = stmt->arguments->pdata[2];
  const Expr *pointers[] = {to, stmt->kind == STMT_COPY ? from : to};
  bool is_punned =
      !types_share_layout(summary->program, pointers[0]->type->element, pointers[1]->type->element);
  while (bytes->kind == EXPR_CAST)
    bytes = bytes->operands[0];
  for (unsigned i = 0; i < G_N_ELEMENTS(pointers); i++) {
    const Type *type = stmt_bulk_type(pointers[i]);
    const Expr *start = pointers[i]->kind == EXPR_ADD ? pointers[i]->operands[0] : pointers[i];
    if (start->kind != EXPR_ADDRESS && start->kind != EXPR_CAST)
      expr_walk(pointers[i], find_escapes, summary);
    use_type(summary, type);
    if (is_blind(pointers[i]->type)) {
      add_flow(summary, (Flow){stmt, NULL, type_byte()});
      flow_to(summary, stmt, pointers[i]);
    }
    if (is_punned ||
        (bytes->kind == EXPR_INTEGER && !mpz_divisible_ui_p(bytes->integer, type->align)))
      add_pun(summary->puns, type);
  }
}

static void read_call(Summary *summary, const Stmt *call) {
  const Function *callee = call->callee;
  for (unsigned i = 0; i < list_length(call->arguments); i++) {
    const Expr *argument = call->arguments->pdata[i];
    use_as_value(summary, argument->type);
    if (i < callee->parameters->len)
      flow_into_variable(summary, callee->parameters->pdata[i], argument);
  }
  if (call->target && callee->result && is_blind(call->target->type))
    add_flow(summary, (Flow){call->target->variable, callee->result, NULL});
}

static bool visit_stmt(const Stmt *stmt, void *data) {
  Summary *summary = data;
  expr_walk(stmt->target, find_escapes, summary);
  expr_walk(stmt->value, find_escapes, summary);
  if (stmt->kind == STMT_CALL) {
    FOR_EACH(const Expr, argument, stmt->arguments)
      expr_walk(argument, find_escapes, summary);
    read_call(summary, stmt);
  } else if (stmt->kind == STMT_COPY || stmt->kind == STMT_FILL) {
    read_bulk(summary, stmt);
  } else if (stmt->kind == STMT_RETURN && stmt->value && summary->function->result) {
    use_as_value(summary, stmt->value->type);
    flow_into_variable(summary, summary->function->result, stmt->value);
  } else if (stmt->kind == STMT_ASSIGN && stmt->target->kind == EXPR_VARIABLE) {
    flow_into_variable(summary, stmt->target->variable, stmt->value);
  } else if (stmt->kind == STMT_ASSIGN && is_blind(stmt->target->type)) {
    flow_to(summary, &in_memory_holder, stmt->value);
  }
  FOR_EACH(const Variable, local, stmt->locals) {
    if (local->in_memory)
      use_type(summary, local->type);
  }
  return true;
}

static Summary *summary_new(const Program *program, const Function *function) {
  Arena *arena = program->arena;
  Summary summary = {.program = program,
                     .function = function,
                     .leaves = arena_list(arena),
                     .signs = arena_pointer_map(arena),
                     .puns = arena_list(arena),
                     .value_puns = arena_list(arena),
                     .flows = arena_list(arena),
                     .accesses = arena_list(arena),
                     .escaped = arena_list(arena),
                     .exposed = arena_list(arena),
                     .definitions = arena_pointer_map(arena)};
  return arena_copy(arena, &summary, sizeof summary);
}

const Summaries *summaries_of(const Program *program, const Function *function) {
  static const char memo_key;
  GHashTable *known = program_memo(program, &memo_key);
  Summaries *both = g_hash_table_lookup(known, function);
  if (both)
    return both;
  both = ARENA_NEW(program->arena, Summaries);
  *both = (Summaries){summary_new(program, function), summary_new(program, function)};
  g_hash_table_insert(known, (void *)function, both);
  if (!function) {
    FOR_EACH(const Lemma, lemma, program->lemmas) {
      if (!lemma->unsupported.what && !lemma->is_library)
        expr_walk(lemma->clause->predicate, visit_expr, both->contract);
    }
    return both;
  }
  contract_walk_exprs(function->contract, visit_expr, both->contract);
  FOR_EACH(const Variable, parameter, function->parameters) {
    use_as_value(both->contract, parameter->type);
    if (parameter->in_memory)
      use_type(both->body, parameter->type);
  }
  stmt_walk_exprs(function->body, visit_expr, both->body);
  stmt_walk(function->body, visit_stmt, both->body);
  return both;
}
