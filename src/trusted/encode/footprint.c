// What each logic function reads. Its symbol takes that as arguments, so it keeps its value across
// a write to anything else.
#include "core/traits.h"
#include "encode/internal.h"

// Reads one formula or term on behalf of `function`.
typedef struct {
  Encoder *encoder;
  const LogicFunction *function;
  GPtrArray *readings;
  const Expr *head;  // in a case or axiom, the application that the formula is about
  bool is_by_blocks; // a block that only a parameter points to is read alone
  bool *has_grown;
  GPtrArray *pending; // LogicFunction: those whose footprints are still growing
} Reader;

static const GPtrArray *readings_so_far(const Reader *reader, const LogicFunction *function);

// The variable that a pointer or lvalue shares its block with, or NULL.
static const Variable *block_root(const Expr *expr, bool is_lvalue) {
  const Expr *base = expr->count > 0 ? expr->operands[0] : NULL;
  if (expr->kind == EXPR_VARIABLE)
    return is_lvalue == expr->variable->in_memory ? expr->variable : NULL;
  if (!base)
    return NULL;
  bool is_array = expr_member_type(base)->kind == TYPE_ARRAY;
  if (expr->kind == EXPR_AT)
    return block_root(base, is_lvalue);
  if (is_lvalue)
    return expr->kind == EXPR_FIELD   ? block_root(base, true)
           : expr->kind == EXPR_DEREF ? block_root(base, false)
           : expr->kind == EXPR_INDEX ? block_root(base, is_array)
                                      : NULL;
  if (expr->kind == EXPR_ADDRESS || (expr->kind == EXPR_CAST && is_array))
    return block_root(base, true);
  bool keeps_block =
      expr->kind == EXPR_CAST || expr->kind == EXPR_ADD || expr->kind == EXPR_SUBTRACT;
  return keeps_block && expr_member_type(base)->kind == TYPE_POINTER ? block_root(base, false)
                                                                     : NULL;
}

static const Variable *own_root(const Reader *reader, const Variable *root) {
  if (!root || !reader->is_by_blocks)
    return NULL;
  if (root->kind == VARIABLE_GLOBAL)
    return root->in_memory ? root : NULL;
  const GPtrArray *parameters = reader->function->parameters;
  for (unsigned i = 0; i < list_length(parameters); i++) {
    const Variable *parameter = parameters->pdata[i];
    if (parameter->type->kind == TYPE_POINTER &&
        root == (reader->head ? block_root(reader->head->operands[i], false) : parameter))
      return parameter;
  }
  return NULL;
}

static void add_at(const Reader *reader, Reading reading) {
  FOR_EACH(const Reading, known, reader->readings) {
    if (known->label == reading.label && known->heap == reading.heap &&
        (known->variable == reading.variable || (reading.heap && !known->variable)))
      return;
  }
  for (unsigned i = reader->readings->len; reading.heap && !reading.variable && i-- > 0;) {
    const Reading *known = reader->readings->pdata[i];
    if (known->label == reading.label && known->heap == reading.heap)
      g_ptr_array_remove_index(reader->readings, i);
  }
  list_add(reader->readings, arena_copy(reader->encoder->arena, &reading, sizeof reading));
  *reader->has_grown = true;
}

// `label` is NULL for the first of the formula's own.
static void add(const Reader *reader, const Label *label, const Label *first, const Heap *heap,
                const Variable *variable) {
  label = label && label != label_here() ? label : first;
  const GPtrArray *labels = reader->function->labels;
  for (unsigned i = 0; i < list_length(labels); i++) {
    const Label *own = reader->head ? reader->head->labels[i] : labels->pdata[i];
    if ((own == label_here() ? first : own) == label)
      add_at(reader, (Reading){i, heap, heap ? own_root(reader, variable) : variable});
  }
}

typedef struct {
  const Label *current, *first;
} Labels;

static void add_cells(const Reader *reader, Labels labels, const Expr *expr, bool is_lvalue,
                      bool reads_set_bits) {
  Encoder *encoder = reader->encoder;
  const Type *type = is_lvalue ? expr_member_type(expr) : expr_member_type(expr)->element;
  const GPtrArray *all_cells =
      is_lvalue ? cells_of_location(encoder, type) : cells_in(encoder, type);
  if (is_lvalue && expr->kind == EXPR_FIELD && expr->field->is_bit_field) {
    GPtrArray *one = arena_list(encoder->arena);
    list_add(one, cells_of(encoder, (Leaf){expr->field->type, true}));
    all_cells = one;
  }
  FOR_EACH(const Cells, cells, all_cells) {
    for (unsigned part = 0; part < (reads_set_bits ? 1 : cells->count); part++)
      add(reader, labels.current, labels.first, reads_set_bits ? &cells->set : &cells->values[part],
          block_root(expr, is_lvalue));
  }
}

static void read_value(const Reader *reader, Labels labels, const Expr *expr);

// Reads what the lvalue's address needs. Returns false if it has none; else `labels` becomes those
// that it is read with.
static bool read_address(const Reader *reader, Labels *labels, const Expr *expr) {
  const Expr *base = expr->count > 0 ? expr->operands[0] : NULL;
  if (expr->kind == EXPR_VARIABLE && expr->variable->in_memory)
    return true;
  if (expr->kind == EXPR_VARIABLE) {
    if (expr->variable->kind == VARIABLE_GLOBAL)
      add(reader, labels->current, labels->first, NULL, expr->variable);
    return false;
  }
  if (!base || (expr->kind != EXPR_AT && expr->kind != EXPR_FIELD && expr->kind != EXPR_INDEX &&
                expr->kind != EXPR_DEREF)) {
    read_value(reader, *labels, expr);
    return false;
  }
  if (expr->kind == EXPR_INDEX)
    read_value(reader, *labels, expr->operands[1]);
  if (expr->kind == EXPR_AT)
    labels->current = expr->label;
  if (expr->kind == EXPR_AT || expr_member_type(base)->kind != TYPE_POINTER)
    return read_address(reader, labels, base);
  read_value(reader, *labels, base);
  return true;
}

static void read_application(const Reader *reader, Labels labels, const Expr *apply) {
  const LogicFunction *applied = apply->logic_function;
  const GPtrArray *readings = readings_so_far(reader, applied);
  g_autoptr(GPtrArray) snapshot = g_ptr_array_copy((GPtrArray *)readings, NULL, NULL);
  g_ptr_array_set_free_func(snapshot, NULL);
  FOR_EACH(const Reading, reading, snapshot) {
    const Variable *variable = reading->variable;
    unsigned position = 0;
    if (reading->heap && variable && g_ptr_array_find(applied->parameters, variable, &position))
      variable = block_root(apply->operands[position], false);
    add(reader, apply->labels[reading->label], labels.first, reading->heap, variable);
  }
}

static void read_value(const Reader *reader, Labels labels, const Expr *expr) {
  if (!expr)
    return;
  switch (expr->kind) {
  case EXPR_VARIABLE:
  case EXPR_DEREF:
  case EXPR_FIELD:
  case EXPR_INDEX:
    if (read_address(reader, &labels, expr))
      add_cells(reader, labels, expr, true, false);
    return;
  case EXPR_CAST:
    if (expr_member_type(expr->operands[0])->kind != TYPE_ARRAY ||
        expr_member_type(expr)->kind != TYPE_POINTER)
      break;
    G_GNUC_FALLTHROUGH;
  case EXPR_ADDRESS: read_address(reader, &labels, expr->operands[0]); return;
  case EXPR_AT: labels.current = expr->label; break;
  case EXPR_APPLY: read_application(reader, labels, expr); break;
  case EXPR_INITIALIZED: add_cells(reader, labels, expr->operands[0], false, true); break;
  case EXPR_VALID:
  case EXPR_VALID_READ:
  case EXPR_FREEABLE:
  case EXPR_ALLOCABLE:
    add(reader, labels.current, labels.first, &reader->encoder->kinds,
        block_root(expr->operands[0], false));
    break;
  default: break;
  }
  for (unsigned i = 0; i < expr->count; i++)
    read_value(reader, labels, expr->operands[i]);
}

static Labels first_of(const GPtrArray *labels) {
  const Label *first = list_length(labels) > 0 ? labels->pdata[0] : NULL;
  return (Labels){first, first};
}

typedef struct {
  const LogicFunction *function;
  GPtrArray *found;
} HeadSearch;

static bool find_heads(const Expr *expr, void *data) {
  const HeadSearch *search = data;
  if (expr->kind == EXPR_APPLY && expr->logic_function == search->function)
    list_add(search->found, expr);
  return true;
}

static const Expr *conclusion_of(const Expr *formula) {
  while (formula->kind == EXPR_FORALL || formula->kind == EXPR_IMPLIES || formula->kind == EXPR_LET)
    formula = formula->operands[formula->count - 1];
  return formula;
}

static void read_formula(Reader reader, const Lemma *lemma, bool is_case) {
  if (lemma->unsupported.what)
    return;
  const Expr *formula = lemma->clause->predicate;
  HeadSearch search = {reader.function, arena_list(reader.encoder->arena)};
  expr_walk(is_case ? conclusion_of(formula) : formula, find_heads, &search);
  reader.is_by_blocks = is_case;
  FOR_EACH(const Expr, head, search.found) {
    reader.head = head;
    read_value(&reader, first_of(lemma->labels), formula);
  }
}

static bool meet_cells(const Expr *expr, void *encoder) {
  const Type *type = expr_member_type(expr);
  if (type->kind == TYPE_POINTER)
    cells_in(encoder, type->element);
  if (expr_is(expr, TRAIT_LVALUE) && (expr->kind != EXPR_VARIABLE || expr->variable->in_memory))
    cells_of_location(encoder, type);
  return true;
}

void encoder_meet_heaps(Encoder *encoder, const Expr *expr) {
  expr_walk(expr, meet_cells, encoder);
}

static void read_everything(const Reader *reader) {
  Encoder *encoder = reader->encoder;
  // Heaps are made when first met, and one that is met later may be written too.
  FOR_EACH(const Function, function, encoder->program->functions) {
    contract_walk_exprs(function->contract, meet_cells, encoder);
    stmt_walk_exprs(function->body, meet_cells, encoder);
  }
  for (unsigned label = 0; label < list_length(reader->function->labels); label++) {
    add_at(reader, (Reading){label, &encoder->kinds, NULL});
    FOR_EACH(const Cells, cells, encoder->cells) {
      for (unsigned part = 0; part < cells->count; part++)
        add_at(reader, (Reading){label, &cells->values[part], NULL});
    }
    FOR_EACH(const Variable, global, encoder->program->globals) {
      if (!global->in_memory && !global->read_only)
        add_at(reader, (Reading){label, NULL, global});
    }
  }
}

static void read_function(Reader reader) {
  const LogicFunction *function = reader.function;
  reader.readings = g_hash_table_lookup(reader.encoder->footprints, function);
  reader.head = NULL;
  reader.is_by_blocks = true;
  const Expr *body = definition_body(function);
  read_value(&reader, first_of(function->labels), body);
  FOR_EACH(const Expr, location, body ? NULL : function->reads)
    read_value(&reader, first_of(function->labels), location);
  FOR_EACH(const Lemma, lemma, function->cases)
    read_formula(reader, lemma, true);
  FOR_EACH(const Lemma, lemma, body || function->reads ? NULL : function->axioms)
    read_formula(reader, lemma, false);
}

static const GPtrArray *readings_so_far(const Reader *reader, const LogicFunction *function) {
  GPtrArray *readings = g_hash_table_lookup(reader->encoder->footprints, function);
  if (!readings) {
    readings = arena_list(reader->encoder->arena);
    g_hash_table_insert(reader->encoder->footprints, (void *)function, readings);
    list_add(reader->pending, function);
    *reader->has_grown = true;
  }
  return readings;
}

const GPtrArray *footprint_of(Encoder *encoder, const LogicFunction *function) {
  bool has_grown = false;
  g_autoptr(GPtrArray) pending = g_ptr_array_new();
  Reader reader = {.encoder = encoder, .has_grown = &has_grown, .pending = pending};
  const GPtrArray *readings = readings_so_far(&reader, function);
  while (has_grown) {
    has_grown = false;
    FOR_EACH(const LogicFunction, each, pending) {
      reader.function = each;
      read_function(reader);
    }
    // One that has a label, but whose axioms read nothing, may depend on anything.
    FOR_EACH(const LogicFunction, each, has_grown ? NULL : pending) {
      reader.function = each;
      reader.readings = g_hash_table_lookup(encoder->footprints, each);
      if (!each->body && !each->reads && !each->cases && reader.readings->len == 0)
        read_everything(&reader);
    }
  }
  return readings;
}
