#include "explore/display.h"

#include "core/print.h"

#include <string.h>

#define TEXT(...) arena_printf(display->arena, __VA_ARGS__)
#define SHOWN_ELEMENTS 16

// A pointer that has a name.
typedef struct {
  const char *name;
  const Type *pointee;
  Address address;
  // How to reach it at the entry: by this expression, or by reading this cell. Or by neither.
  const Expr *source;
  const Cell *holder;
} Root;

struct Display {
  Arena *arena;
  Terms *terms;
  Encoder *encoder;
  const State *entry;
  Language language;
  GPtrArray *roots, *cells, *integers, *pointers;
  GHashTable *named;     // Term to the constant that shows it
  GHashTable *constants; // by name
  GHashTable *known;     // Term to a truth value
  GHashTable *cell_at;   // a pair of block and offset, as one term, to Cell
  Symbol *pair;
  unsigned block_count;
};

static Term constant(Display *display, const char *name, const Sort *sort) {
  Term found = g_hash_table_lookup(display->constants, name);
  if (!found || found->sort != sort) {
    found = term_fresh(name, sort);
    g_hash_table_insert(display->constants, (void *)name, (void *)found);
  }
  return found;
}

static bool name_term(Display *display, Term term, const char *name) {
  bool is_literal = term->kind < TERM_APPLY;
  if (is_literal || g_hash_table_contains(display->named, term))
    return false;
  g_hash_table_insert(display->named, (void *)term, (void *)constant(display, name, term->sort));
  return true;
}

static void add_root(Display *display, Root root) {
  list_add(display->roots, arena_copy(display->arena, &root, sizeof root));
}

static const char *operand_text(Display *display, const char *text) {
  return text[0] == '*' || text[0] == '&' || text[0] == '(' || strstr(text, " ")
             ? TEXT("(%s)", text)
             : text;
}

static const char *member_text(Display *display, const char *base, const Field *field) {
  if (!field->name)
    return base;
  if (base[0] == '*' && base[1] != '(' && !g_str_has_prefix(base, "**"))
    return TEXT("%s->%s", base + 1, field->name);
  return TEXT(base[0] == '*' ? "(%s).%s" : "%s.%s", base, field->name);
}

static void name_value(Display *display, const char *name, Value value, const Expr *source,
                       const Cell *holder) {
  const Type *type = value.type;
  if (type->kind == TYPE_POINTER) {
    if (!name_term(display, value.parts[0], TEXT("\\base_addr(%s)", name)))
      return;
    name_term(display, value.parts[1], TEXT("\\offset(%s)", name));
    Cell target = {.type = type->element, .address = value_address(display->encoder, value)};
    add_root(display, (Root){name, target.type, target.address, source, holder});
    list_add(display->pointers, arena_copy(display->arena, &target, sizeof target));
  } else if (type->kind == TYPE_STRUCT && !type->is_union) {
    FOR_EACH(const Field, field, type->fields)
      name_value(display, member_text(display, name, field),
                 value_field(display->encoder, value, field),
                 source ? expr_field(display->arena, source, field) : NULL, NULL);
  } else if (value.count == 1 && name_term(display, value.parts[0], name) &&
             type_is_integral(type)) {
    list_add(display->integers, value.parts[0]);
  }
}

void display_add(Display *display, const char *name, Value value) {
  if (!value.count)
    return;
  const char *unique = name;
  for (unsigned i = 2; g_hash_table_contains(display->constants, unique); i++)
    unique = TEXT("%s#%u", name, i);
  name_value(display, unique, value, NULL, NULL);
}

void display_add_block(Display *display, Value pointer) {
  add_root(display, (Root){TEXT("new_block#%u", ++display->block_count), pointer.type->element,
                           value_address(display->encoder, pointer), NULL, NULL});
}

Display *display_new(Encoder *encoder, const State *entry, const Function *function,
                     Language language) {
  Terms *terms = encoder_terms(encoder);
  Arena *arena = terms_arena(terms);
  Display *display = ARENA_NEW(arena, Display);
  const Sort *integer = sort_int(terms);
  *display = (Display){.arena = arena,
                       .terms = terms,
                       .encoder = encoder,
                       .entry = entry,
                       .language = language,
                       .roots = arena_list(arena),
                       .cells = arena_list(arena),
                       .integers = arena_list(arena),
                       .pointers = arena_list(arena),
                       .named = arena_pointer_map(arena),
                       .constants = arena_string_map(arena),
                       .known = arena_pointer_map(arena),
                       .cell_at = arena_pointer_map(arena),
                       .pair = symbol_new("pair", 2, (const Sort *[]){integer, integer}, integer)};
  FOR_EACH(const Variable, parameter, function->parameters)
    name_value(display, parameter->name, state_variable(encoder, entry, parameter),
               expr_at(arena, expr_variable(arena, parameter), label_pre()), NULL);
  const GPtrArray *variables = state_variables(encoder, entry);
  FOR_EACH(const Variable, global, variables)
    if (global->kind == VARIABLE_GLOBAL && !global->in_memory)
      name_value(display, global->name, state_variable(encoder, entry, global),
                 expr_at(arena, expr_variable(arena, global), label_pre()), NULL);
  // What the precondition reads gets a name, although the path may never touch it.
  FOR_EACH(const Clause, clause, function->contract ? function->contract->requires : NULL)
    display_see(display, clause->predicate, entry, false);
  g_ptr_array_set_size(display->cells, 0);
  return display;
}

// Terms.

void display_learn(Display *display, Term condition, bool holds) {
  g_hash_table_insert(display->known, (void *)condition, (void *)term_bool(display->terms, holds));
  g_hash_table_insert(display->known, (void *)term_not(condition),
                      (void *)term_bool(display->terms, !holds));
}

Term display_known(const Display *display, Term condition) {
  bool is_literal = condition->kind == TERM_TRUE || condition->kind == TERM_FALSE;
  return is_literal ? condition : g_hash_table_lookup(display->known, condition);
}

static Term show(Display *display, Term term, GHashTable *done);

static bool is_cell_read(Term term) {
  return term->kind == TERM_SELECT && term->sort->kind != SORT_ARRAY &&
         term->arguments[0]->kind == TERM_SELECT;
}

static const Cell *cell_at(Display *display, Term block, Term offset) {
  return g_hash_table_lookup(display->cell_at, term_apply(display->pair, (Term[]){block, offset}));
}

static Term first_cell_read(Term term) {
  if (is_cell_read(term))
    return term;
  return term->count == 1 ? first_cell_read(term->arguments[0]) : NULL;
}

// A cell that no statement names, as when it is copied in bulk. NULL if no pointer leads to it.
static Term show_element(Display *display, Term heap, Term block, Term offset) {
  FOR_EACH(const Root, root, display->roots) {
    const Type *type = root->pointee;
    if (root->address.block != block || type->kind != TYPE_INT)
      continue;
    Term first =
        first_cell_read(state_load(display->encoder, display->entry, root->address, type).parts[0]);
    if (first && first->arguments[0]->arguments[0] == heap) {
      const char *index = display_term(display, term_subtract(offset, first->arguments[1]));
      return constant(display, TEXT("%s[%s]", operand_text(display, root->name), index),
                      offset->sort);
    }
  }
  return NULL;
}

// C's / and %, which terms spell out by cases. Else NULL.
static Term show_division(Display *display, Term term) {
  Term core = term->kind == TERM_ITE ? term->arguments[1] : term;
  if (term->kind == TERM_ITE && core->kind != TERM_DIV && core->kind != TERM_MOD)
    core = term->arguments[2];
  if ((core->kind != TERM_DIV && core->kind != TERM_MOD) || core->sort->kind != SORT_INT)
    return NULL;
  Term a = core->arguments[0], b = core->arguments[1];
  if (term != (core->kind == TERM_DIV ? term_truncated_div : term_truncated_mod)(a, b))
    return NULL;
  return constant(display,
                  TEXT("(%s %c %s)", operand_text(display, display_term(display, a)),
                       core->kind == TERM_DIV ? '/' : '%',
                       operand_text(display, display_term(display, b))),
                  term->sort);
}

// A read of a heap, with each write that may be to the same cell as a choice. Else NULL.
static Term show_aliased(Display *display, Term read, GHashTable *done) {
  Term offset = read->arguments[1], block = read->arguments[0]->arguments[1];
  Term heap = read->arguments[0]->arguments[0];
  if (heap->kind != TERM_STORE)
    return show_element(display, heap, block, offset);
  Term earlier = heap->arguments[0], other_block = heap->arguments[1], row = heap->arguments[2];
  if (row->kind != TERM_STORE) {
    bool is_older_row = row->kind == TERM_SELECT && row->arguments[1] == other_block;
    Term same = term_select(is_older_row ? term_select(row->arguments[0], block) : row, offset);
    return show(display,
                term_ite(term_equal(block, other_block), same,
                         term_select(term_select(earlier, block), offset)),
                done);
  }
  if (row->arguments[0] != term_select(earlier, other_block))
    earlier = term_store(earlier, other_block, row->arguments[0]);
  const Cell *own = cell_at(display, block, offset);
  const Cell *other = cell_at(display, other_block, row->arguments[1]);
  Term same = term_and(term_equal(block, other_block), term_equal(offset, row->arguments[1]));
  same = own && other && !display_known(display, same)
             ? constant(display, TEXT("(%s == %s)", own->address_name, other->address_name),
                        same->sort)
             : show(display, same, done);
  return term_ite(same, show(display, row->arguments[2], done),
                  show(display, term_select(term_select(earlier, block), offset), done));
}

static Term show(Display *display, Term term, GHashTable *done) {
  Term shown = display_known(display, term);
  if (!shown)
    shown = g_hash_table_lookup(display->named, term);
  if (!shown)
    shown = g_hash_table_lookup(done, term);
  if (shown || !term->count)
    return shown ? shown : term;
  if (is_cell_read(term)) {
    shown = show_aliased(display, term, done);
  } else if (term->kind == TERM_SELECT && term->sort->kind != SORT_ARRAY &&
             term->arguments[0]->kind == TERM_STORE) {
    const Term *store = term->arguments[0]->arguments;
    Term index = term->arguments[1];
    shown =
        show(display, term_ite(term_equal(index, store[1]), store[2], term_select(store[0], index)),
             done);
  } else {
    shown = show_division(display, term);
  }
  if (!shown) {
    Term *arguments = ARENA_ARRAY(display->arena, Term, term->count);
    for (unsigned i = 0; i < term->count; i++)
      arguments[i] = show(display, term->arguments[i], done);
    shown = term_rebuild(term, arguments);
  }
  g_hash_table_insert(done, (void *)term, (void *)shown);
  return shown;
}

const char *display_term(Display *display, Term term) {
  g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
  Term shown = show(display, term, done);
  const char *text = term_print(display->arena, shown);
  bool is_bracketed = shown->kind == TERM_APPLY && text[0] == '(' && g_str_has_suffix(text, ")");
  return is_bracketed ? TEXT("%.*s", (int)strlen(text) - 2, text + 1) : text;
}

// Addresses.

static bool is_zero(Term term) {
  return term->kind == TERM_INTEGER && mpz_sgn(term->integer) == 0;
}

// A named pointer of this type that `address` lies a whole number of elements from, or NULL.
static const Root *find_root(Display *display, Address address, const Type *pointee, Term *index) {
  Term size = term_small(display->terms, (long)MAX(pointee->size, 1));
  const Root *found = NULL;
  FOR_EACH(const Root, root, display->roots) {
    if (root->address.block != address.block || !type_equal(root->pointee, pointee))
      continue;
    Term distance = term_subtract(address.byte_offset, root->address.byte_offset);
    if (is_zero(term_mod(distance, size)) &&
        (!found || (is_zero(distance) && root->name[0] == '&'))) {
      found = root;
      *index = term_div(distance, size);
    }
  }
  return found;
}

static const Root *first_root(const Display *display, Term block) {
  FOR_EACH(const Root, root, display->roots)
    if (root->address.block == block)
      return root;
  return NULL;
}

static const char *address_text(Display *display, Address address, const Type *pointee) {
  if (is_zero(address.block))
    return is_zero(address.byte_offset) ? "NULL" : display_term(display, address.byte_offset);
  Term index = NULL;
  const Root *root = find_root(display, address, pointee, &index);
  if (root)
    return is_zero(index) ? root->name : TEXT("%s + %s", root->name, display_term(display, index));
  root = first_root(display, address.block);
  if (!root)
    return TEXT("pointer(%s, %s)", display_term(display, address.block),
                display_term(display, address.byte_offset));
  Term distance = term_subtract(address.byte_offset, root->address.byte_offset);
  const char *type = type_declare(display->arena, pointee, "*");
  return is_zero(distance)
             ? TEXT("(%s)%s", type, root->name)
             : TEXT("(%s)((char *)%s + %s)", type, root->name, display_term(display, distance));
}

static const char *object_text(Display *display, Address address, const Type *type,
                               bool as_element) {
  Term index = NULL;
  const Root *root = find_root(display, address, type, &index);
  if (!root)
    return TEXT("*%s", operand_text(display, address_text(display, address, type)));
  if (is_zero(index) && root->name[0] == '&')
    return root->name + 1;
  if (is_zero(index) && !as_element)
    return TEXT("*%s", root->name);
  return TEXT("%s[%s]",
              root->name[0] == '*' || root->name[0] == '&' ? TEXT("(%s)", root->name) : root->name,
              display_term(display, index));
}

const char *display_value(Display *display, Value value) {
  const Type *type = value.type;
  if (type->kind == TYPE_POINTER)
    return address_text(display, value_address(display->encoder, value), type->element);
  const char *members = "";
  if (type->kind == TYPE_STRUCT && !type->is_union) {
    FOR_EACH(const Field, field, type->fields)
      members = TEXT("%s, %s%s", members, field->name ? TEXT(".%s = ", field->name) : "",
                     display_value(display, value_field(display->encoder, value, field)));
  } else if (type->kind == TYPE_ARRAY) {
    for (long i = 0; i < MIN(type->length, SHOWN_ELEMENTS); i++)
      members = TEXT("%s, %s", members,
                     display_value(display, value_element(display->encoder, value,
                                                          term_small(display->terms, i))));
    if (type->length > SHOWN_ELEMENTS)
      members = TEXT("%s, ...", members);
  } else if (value.count) {
    return display_term(display, value.parts[0]);
  }
  return TEXT("{%s}", members[0] ? members + 2 : "");
}

// Lvalues.

static bool is_in_memory(const Expr *expr) {
  switch (expr->kind) {
  case EXPR_VARIABLE: return expr->variable->in_memory;
  case EXPR_DEREF: return true;
  case EXPR_INDEX:
    return expr->operands[0]->type->kind == TYPE_POINTER || is_in_memory(expr->operands[0]);
  case EXPR_FIELD: return is_in_memory(expr->operands[0]);
  default: return false;
  }
}

static Cell locate_variable(Display *display, const Variable *variable, const State *state) {
  Arena *arena = display->arena;
  Cell cell = {.name = variable->is_string_literal ? range_text(arena, variable->range)
                                                   : variable->name,
               .address = state_address(display->encoder, state, variable)};
  if (!first_root(display, cell.address.block)) {
    const Type *pointer = type_container(arena, TYPE_POINTER, variable->type);
    const Expr *source = expr_unary(arena, EXPR_ADDRESS, pointer, expr_variable(arena, variable));
    add_root(display, (Root){TEXT("&%s", cell.name), variable->type, cell.address,
                             variable->kind == VARIABLE_GLOBAL ? source : NULL, NULL});
  }
  return cell;
}

static Cell locate(Display *display, const Expr *lvalue, const State *state) {
  if (lvalue->kind == EXPR_VARIABLE)
    return locate_variable(display, lvalue->variable, state);
  const Expr *base = lvalue->operands[0];
  bool is_indirect = lvalue->kind != EXPR_FIELD && base->type->kind == TYPE_POINTER;
  Cell cell = {0};
  if (is_indirect)
    cell.address = value_address(display->encoder, encode_value(display->encoder, state, base));
  else
    cell = locate(display, base, state);
  Term step = term_small(display->terms, 0);
  if (lvalue->kind == EXPR_FIELD) {
    cell.name = member_text(display, cell.name, lvalue->field);
    if (lvalue->field->is_bit_field)
      cell.address.bit_field = lvalue->field;
    else
      step = term_small(display->terms, (long)lvalue->field->offset);
  } else if (lvalue->kind == EXPR_INDEX) {
    Term index = encode_value(display->encoder, state, lvalue->operands[1]).parts[0];
    step = term_multiply(index, term_small(display->terms, (long)lvalue->type->size));
    if (!is_indirect)
      cell.name = TEXT(cell.name[0] == '*' ? "(%s)[%s]" : "%s[%s]", cell.name,
                       display_term(display, index));
  }
  cell.address.byte_offset = term_add(cell.address.byte_offset, step);
  if (is_indirect)
    cell.name = object_text(display, cell.address, lvalue->type, lvalue->kind == EXPR_INDEX);
  return cell;
}

static void add_cell(Display *display, Cell cell) {
  const Type *type = cell.type;
  if (type->kind == TYPE_STRUCT && !type->is_union) {
    FOR_EACH(const Field, field, type->fields) {
      Cell part = cell;
      part.name = member_text(display, cell.name, field);
      part.type = field->type;
      if (field->is_bit_field)
        part.address.bit_field = field;
      else
        part.address.byte_offset =
            term_add(cell.address.byte_offset, term_small(display->terms, (long)field->offset));
      if (field->name || !field->is_bit_field)
        add_cell(display, part);
    }
    return;
  }
  if (type->kind == TYPE_ARRAY) {
    for (long i = 0; i < MIN(type->length, SHOWN_ELEMENTS); i++) {
      Cell part = cell;
      part.name = TEXT("%s[%ld]", cell.name, i);
      part.type = type->element;
      part.address.byte_offset = term_add(
          cell.address.byte_offset, term_small(display->terms, i * (long)type->element->size));
      add_cell(display, part);
    }
    return;
  }
  if (type->kind != TYPE_INT && type->kind != TYPE_FLOAT && type->kind != TYPE_POINTER)
    return;
  FOR_EACH(Cell, known, display->cells)
    if (memcmp(&known->address, &cell.address, sizeof cell.address) == 0 &&
        type_equal(known->type, type)) {
      known->is_written |= cell.is_written;
      known->is_recent = true;
      return;
    }
  const Root *root = first_root(display, cell.address.block);
  cell.is_local = root && root->name[0] == '&' && !root->source;
  Term index = NULL;
  cell.address_name = find_root(display, cell.address, type, &index)
                          ? address_text(display, cell.address, type)
                          : TEXT("&%s", cell.name);
  Cell *kept = arena_copy(display->arena, &cell, sizeof cell);
  list_add(display->cells, kept);
  Value initial = state_load(display->encoder, display->entry, cell.address, type);
  Term read = first_cell_read(initial.parts[0]);
  kept->is_recent = true;
  if (read) {
    kept->heap = read->arguments[0]->arguments[0];
    kept->index = read->arguments[1];
    Term pair = term_apply(display->pair, (Term[]){cell.address.block, kept->index});
    g_hash_table_insert(display->cell_at, (void *)pair, kept);
  }
  if (!cell.is_local)
    name_value(display, cell.name, initial, NULL, kept);
}

typedef enum { USE_READ, USE_WRITE, USE_PART, USE_ADDRESS } Use;

static void see(Display *display, const Expr *expr, const State *state, Use use) {
  if (!expr || expr_has_binders(expr) || expr->kind == EXPR_AT || expr->type->kind == TYPE_SET)
    return;
  bool is_stored = is_in_memory(expr);
  for (unsigned i = 0; i < expr->count; i++) {
    const Expr *operand = expr->operands[i];
    bool decays = expr->kind == EXPR_CAST && operand->type->kind == TYPE_ARRAY;
    bool is_part = is_stored && i == 0 && type_is_aggregate(operand->type);
    see(display, operand, state,
        expr->kind == EXPR_ADDRESS || decays ? USE_ADDRESS
        : is_part                            ? USE_PART
                                             : USE_READ);
  }
  if (!is_stored || use == USE_PART || expr->type->kind == TYPE_FUNCTION)
    return;
  Cell cell = locate(display, expr, state);
  cell.type = expr->type;
  cell.is_written = use == USE_WRITE;
  bool is_array = expr->type->kind == TYPE_ARRAY;
  const Type *pointee = is_array ? expr->type->element : expr->type;
  Term index = NULL;
  if (use != USE_ADDRESS)
    add_cell(display, cell);
  else if (!find_root(display, cell.address, pointee, &index) ||
           (expr->kind == EXPR_FIELD && !is_zero(index)))
    add_root(display, (Root){is_array ? cell.name : TEXT("&%s", cell.name), pointee, cell.address,
                             NULL, NULL});
}

void display_see(Display *display, const Expr *expr, const State *state, bool is_written) {
  see(display, expr, state, is_written ? USE_WRITE : USE_READ);
}

// Conditions. Those on pointers are shown as written, with each operand's value put in.

typedef struct {
  Display *display;
  const State *state;
} Showing;

static bool find_pointer_test(const Expr *expr, void *data) {
  bool is_test = expr->type->kind == TYPE_BOOLEAN;
  *(bool *)data |=
      is_test && expr->count &&
      (expr_member_type(expr->operands[0])->kind == TYPE_POINTER || expr->kind == EXPR_IS_SET);
  return is_test;
}

static const Expr *put_value(const Expr *expr, void *data) {
  const Showing *showing = data;
  Display *display = showing->display;
  if (expr_has_binders(expr) || expr->kind == EXPR_IS_SET || expr->kind == EXPR_NULL)
    return expr;
  if (expr->type->kind == TYPE_BOOLEAN || expr->type->kind == TYPE_SET)
    return NULL;
  const char *text = display_value(display, encode_value(display->encoder, showing->state, expr));
  return expr_variable(display->arena,
                       variable_new(display->arena, text, expr->type, VARIABLE_LOCAL, (Range){0}));
}

const char *display_test(Display *display, const Test *test, bool holds) {
  if (test->first)
    return TEXT("%s %s %s", test->second->address_name,
                holds ? "==" : "!=", test->first->address_name);
  const Expr *condition = test->shown;
  const State *state = test->state;
  bool tests_pointers = false;
  expr_walk(condition, find_pointer_test, &tests_pointers);
  if (!tests_pointers)
    return display_term(display, holds ? test->term : term_not(test->term));
  const Expr *shown =
      expr_rewrite(display->arena, condition, put_value, &(Showing){display, state});
  if (!holds && (shown->kind == EXPR_EQUAL || shown->kind == EXPR_NOT_EQUAL))
    shown = expr_test(display->arena, shown->kind == EXPR_EQUAL ? EXPR_NOT_EQUAL : EXPR_EQUAL,
                      shown->operands[0], shown->operands[1]);
  else if (!holds)
    shown = shown->kind == EXPR_NOT ? shown->operands[0] : expr_not(display->arena, shown);
  return expr_print_in(display->arena, shown, display->language);
}

const GPtrArray *display_cells(const Display *display) {
  return display->cells;
}

const GPtrArray *display_integers(const Display *display) {
  return display->integers;
}

const GPtrArray *display_pointers(const Display *display) {
  return display->pointers;
}

static const Expr *as_pointer(Display *display, const Expr *pointer, const Type *pointee) {
  Type *type = type_container(display->arena, TYPE_POINTER, pointee);
  type->size = type->align = pointer->type->size;
  return expr_unary(display->arena, EXPR_CAST, type, pointer);
}

const Expr *display_address_expr(Display *display, Address address, Model *model) {
  const Root *root = first_root(display, address.block);
  const Expr *start = root ? root->source : NULL;
  if (root && root->holder) {
    start = display_cell_expr(display, root->holder, model);
    start = start ? expr_at(display->arena, start, label_pre()) : NULL;
  }
  Term distance =
      start ? model_value(model, term_subtract(address.byte_offset, root->address.byte_offset))
            : NULL;
  if (!distance)
    return NULL;
  const Expr *bytes = as_pointer(display, start, type_byte());
  return expr_binary(display->arena, EXPR_ADD, bytes->type, bytes,
                     expr_integer(display->arena, distance->integer));
}

const Expr *display_cell_expr(Display *display, const Cell *cell, Model *model) {
  const Expr *address = display_address_expr(display, cell->address, model);
  if (!address || cell->address.bit_field)
    return NULL;
  return expr_unary(display->arena, EXPR_DEREF, cell->type,
                    as_pointer(display, address, cell->type));
}
