#include "run/random_inputs.h"

#include "core/traits.h"
#include "run/random_text.h"

#include <math.h>

enum { TRIES = 30, SAMPLING_STEPS = 100000, MOST_CONSTANTS = 64, MOST_ELEMENTS = 64 };

typedef struct {
  mpz_srcptr least, greatest;
} Limits;

// The precondition says that one variable is another plus `offset`.
typedef struct {
  const Variable *variable, *other;
  long offset;
} Tie;

struct Hints {
  Arena *arena;
  GPtrArray *constants; // mpz_srcptr
  GHashTable *limits;   // Variable to Limits
  GPtrArray *ties;      // Tie, each both ways round
  bool asks_validity, equates_arrays;
  const Vocabulary *vocabulary; // of a function that outside code may give any text; else NULL
};

typedef enum { PATTERN_ANY, PATTERN_RISING, PATTERN_FLAT, PATTERN_FEW, PATTERN_COUNT } Pattern;

typedef struct {
  Supplier supplier;
  Arena *arena;
  const Hints *hints;
  Inputs *inputs;
  GRand *random;
  long scale;
  Pattern pattern;    // of the arrays
  GHashTable *rolled; // Variable to its Datum
  guint32 array_seed; // if not 0, all arrays are alike
  GHashTable *genes;  // as in random_steady_supplier; may be NULL
  bool is_tame;       // it keeps away from constants and limits
  GHashTable *texts;  // InputBlock to its GByteArray; NULL if bytes are rolled one by one
} Dice;

static bool note_constant(const Expr *expr, void *data) {
  Hints *hints = data;
  if (expr->kind != EXPR_INTEGER || hints->constants->len >= MOST_CONSTANTS || !expr->range.file ||
      mpz_cmpabs_ui(expr->integer, 1) <= 0)
    return true;
  FOR_EACH(const __mpz_struct, constant, hints->constants) {
    if (mpz_cmp(constant, expr->integer) == 0)
      return true;
  }
  list_add(hints->constants, expr->integer);
  return true;
}

static const Expr *uncast(const Expr *expr) {
  while (expr->kind == EXPR_CAST || expr->kind == EXPR_AT)
    expr = expr->operands[0];
  return expr;
}

static void note_limit(Hints *hints, const Expr *comparison, unsigned side) {
  const Expr *variable = uncast(comparison->operands[side]);
  const Expr *constant = uncast(comparison->operands[1 - side]);
  bool is_negated = constant->kind == EXPR_NEGATE;
  constant = is_negated ? uncast(constant->operands[0]) : constant;
  if (variable->kind != EXPR_VARIABLE || constant->kind != EXPR_INTEGER)
    return;
  Limits *limits = g_hash_table_lookup(hints->limits, variable->variable);
  if (!limits) {
    limits = ARENA_NEW(hints->arena, Limits);
    g_hash_table_insert(hints->limits, (void *)variable->variable, limits);
  }
  ExprKind kind = comparison->kind;
  bool is_upper = (kind == EXPR_LESS || kind == EXPR_LESS_EQUAL) == (side == 0);
  mpz_ptr bound = arena_integer(hints->arena);
  mpz_mul_si(bound, constant->integer, is_negated ? -1 : 1);
  (is_upper ? mpz_sub_ui : mpz_add_ui)(bound, bound, kind == EXPR_LESS || kind == EXPR_GREATER);
  if (kind == EXPR_EQUAL || is_upper)
    limits->greatest = bound;
  if (kind == EXPR_EQUAL || !is_upper)
    limits->least = bound;
}

static void note_tie(Hints *hints, const Expr *equation, unsigned side) {
  const Expr *variable = uncast(equation->operands[side]);
  const Expr *other = uncast(equation->operands[1 - side]);
  long offset = 0;
  if ((other->kind == EXPR_ADD || other->kind == EXPR_SUBTRACT) &&
      other->operands[1]->kind == EXPR_INTEGER && mpz_fits_sshort_p(other->operands[1]->integer)) {
    offset = mpz_get_si(other->operands[1]->integer) * (other->kind == EXPR_ADD ? 1 : -1);
    other = uncast(other->operands[0]);
  }
  if (variable->kind != EXPR_VARIABLE || other->kind != EXPR_VARIABLE ||
      !type_is_integral(variable->type) || !type_is_integral(other->type))
    return;
  Tie both[] = {{variable->variable, other->variable, offset},
                {other->variable, variable->variable, -offset}};
  for (unsigned i = 0; i < 2; i++)
    list_add(hints->ties, arena_copy(hints->arena, &both[i], sizeof(Tie)));
}

static bool note_equal_elements(const Expr *expr, void *data) {
  Hints *hints = data;
  hints->equates_arrays |= expr->kind == EXPR_EQUAL &&
                           uncast(expr->operands[0])->kind == EXPR_INDEX &&
                           uncast(expr->operands[1])->kind == EXPR_INDEX;
  return true;
}

static bool note_limits(const Expr *expr, void *hints) {
  for (unsigned side = 0; side < 2 && expr->kind == EXPR_EQUAL; side++)
    note_tie(hints, expr, side);
  if (expr_is(expr, TRAIT_COMPARISON) && expr->kind != EXPR_NOT_EQUAL) {
    note_limit(hints, expr, 0);
    note_limit(hints, expr, 1);
  }
  return expr->kind == EXPR_AND || expr->kind == EXPR_AT;
}

const Hints *hints_new(Arena *arena, const Function *function, const Expr *formula) {
  Hints *hints = ARENA_NEW(arena, Hints);
  *hints = (Hints){
      arena, arena_list(arena), arena_pointer_map(arena), arena_list(arena), false, false, NULL};
  if (!function) {
    expr_walk(formula, note_constant, hints);
    return hints;
  }
  contract_walk_exprs(function->contract, note_constant, hints);
  stmt_walk_exprs(function->body, note_constant, hints);
  if (function->inner || function->is_history)
    hints->vocabulary = vocabulary_new(arena, function);
  // A closed program may keep all its work in helpers.
  const GPtrArray *reached = function->is_main ? function_reachable(arena, function) : NULL;
  FOR_EACH(const Function, callee, reached)
    stmt_walk_exprs(callee->is_library ? NULL : callee->body, note_constant, hints);
  const GPtrArray *requires = function->contract ? function->contract->requires : NULL;
  FOR_EACH(const Clause, clause, requires) {
    expr_walk(clause->predicate, note_limits, hints);
    expr_walk(clause->predicate, note_equal_elements, hints);
    hints->asks_validity |= expr_contains(clause->predicate, EXPR_VALID) ||
                            expr_contains(clause->predicate, EXPR_VALID_READ) ||
                            expr_contains(clause->predicate, EXPR_APPLY);
  }
  return hints;
}

long hints_greatest_constant(const Hints *hints, long limit) {
  long greatest = 0;
  FOR_EACH(const __mpz_struct, constant, hints->constants) {
    if (mpz_sgn(constant) > 0 && mpz_cmp_si(constant, limit) <= 0)
      greatest = MAX(greatest, mpz_get_si(constant));
  }
  return greatest;
}

static bool chance(Dice *dice, int percent) {
  return g_rand_int_range(dice->random, 0, 100) < percent;
}

static long between(Dice *dice, long least, long greatest) {
  return least + (long)(g_rand_double(dice->random) * (double)(greatest - least + 1));
}

static void roll_extreme(Dice *dice, const Type *type, mpz_ptr value) {
  const GPtrArray *constants = dice->hints->constants;
  if (constants->len > 0 && chance(dice, 65)) {
    mpz_set_si(value, between(dice, -1, 2));
    mpz_add(value, value, constants->pdata[between(dice, 0, (long)constants->len - 1)]);
  } else if (type->kind == TYPE_INT && chance(dice, 50)) {
    mpz_t other;
    mpz_init(other);
    type_bounds(type, other, value);
    if (chance(dice, 40))
      mpz_set(value, other);
    mpz_clear(other);
  } else if (type->kind == TYPE_INT) {
    mpz_set_ui(value, (uint64_t)g_rand_int(dice->random) << 32 | g_rand_int(dice->random));
    mpz_fdiv_q_2exp(value, value, (mp_bitcnt_t)between(dice, 0, 60));
  }
}

static void roll_integer(Dice *dice, const Type *type, long scale, mpz_ptr value) {
  bool may_be_negative = type->kind == TYPE_INTEGER || type->is_signed;
  mpz_set_si(value, between(dice, may_be_negative && chance(dice, 25) ? -scale : 0, scale));
  if (!dice->is_tame && chance(dice, 40))
    roll_extreme(dice, type, value);
  if (type->kind == TYPE_INT)
    type_wrap(type, value);
}

// A value beyond a limit is reflected back inside.
static void keep_within(const Limits *limits, const Type *type, mpz_ptr value) {
  if (limits->greatest && mpz_cmp(value, limits->greatest) > 0)
    mpz_set(value, limits->greatest);
  if (limits->least && mpz_cmp(value, limits->least) < 0) {
    mpz_abs(value, value);
    mpz_add(value, value, limits->least);
    if (limits->greatest && mpz_cmp(value, limits->greatest) > 0)
      mpz_set(value, limits->least);
  }
  if (type->kind == TYPE_INT)
    type_wrap(type, value);
}

static Real roll_float(Dice *dice, unsigned bits) {
  const Real extremes[] = {NAN,   INFINITY,           1e16, 0.1,
                           1e-30, ieee_largest(bits), -0.0, ieee_least(bits)};
  Real real = (double)between(dice, -4 * dice->scale, 4 * dice->scale) / 4;
  if (!dice->is_tame && chance(dice, 40))
    real = extremes[between(dice, 0, G_N_ELEMENTS(extremes) - 1)] * (chance(dice, 30) ? -1 : 1);
  else if (chance(dice, 40))
    real *= g_rand_double(dice->random);
  return ieee_narrow(real, bits);
}

static const InputBlock *roll_block(Dice *dice, const Type *pointee, bool is_stored) {
  if (is_stored && chance(dice, 35))
    return NULL;
  FOR_EACH(const InputBlock, block, dice->inputs->blocks) {
    if (!block->variable && block->element && type_equal(block->element, pointee) &&
        chance(dice, 10))
      return block;
  }
  InputBlock *block = input_block_new(dice->arena);
  block->element = pointee->kind == TYPE_VOID ? NULL : pointee;
  if (!dice->hints->asks_validity)
    block->size = pointee->size * (uint64_t)(pointee->fields ? 1 : dice->scale + 1);
  list_add(dice->inputs->blocks, block);
  return block;
}

static Datum *roll(Dice *dice, const Type *type, bool is_stored) {
  Datum *datum = datum_new(dice->arena, type);
  long scale = is_stored ? MIN(dice->scale, MOST_ELEMENTS) : dice->scale;
  switch (type->kind) {
  case TYPE_BOOLEAN: mpz_set_ui((mpz_ptr)datum->integer, chance(dice, 50)); break;
  case TYPE_INTEGER:
  case TYPE_INT: roll_integer(dice, type, scale, (mpz_ptr)datum->integer); break;
  case TYPE_REAL:
    mpq_set_d((mpq_ptr)datum->rational, (double)between(dice, -4 * scale, 4 * scale) / 4);
    break;
  case TYPE_FLOAT: datum->real = roll_float(dice, type->bits); break;
  case TYPE_POINTER: datum->block = roll_block(dice, type->element, is_stored); break;
  case TYPE_LIST:
    for (long i = between(dice, 0, MIN(scale, 4)); i > 0; i--)
      list_add(datum->members, roll(dice, type->element, true));
    break;
  case TYPE_ARRAY:
    for (int64_t i = 0; i < MIN(type->length, MOST_ELEMENTS); i++)
      list_add(datum->members, roll(dice, type->element, true));
    break;
  case TYPE_STRUCT:
    for (uint64_t i = 0; i < (type->is_union ? type->size : list_length(type->fields)); i++)
      list_add(
          datum->members,
          roll(dice, type->is_union ? type_byte() : type_field(type, (unsigned)i)->type, true));
    break;
  default: break;
  }
  return datum;
}

static const Datum *roll_element(Dice *dice, const Type *type, long index) {
  if (dice->array_seed && type_is_integral(type)) {
    guint32 mixed = (dice->array_seed + (guint32)index) * 2654435761U;
    return datum_small(dice->arena, type,
                       (mixed ^ mixed >> 15) % (MIN(dice->scale, MOST_ELEMENTS) + 1));
  }
  if (!type_is_integral(type) || dice->pattern == PATTERN_ANY)
    return roll(dice, type, true);
  long value = dice->pattern == PATTERN_RISING ? index + chance(dice, 50) : 0;
  if (dice->pattern == PATTERN_FEW)
    value = between(dice, 0, 2);
  Datum *datum = datum_small(dice->arena, type, value);
  if (type->kind == TYPE_INT)
    type_wrap(type, (mpz_ptr)datum->integer);
  return datum;
}

static const Datum *roll_character(Dice *dice, const InputBlock *block, const Type *type,
                                   int64_t index) {
  const GByteArray *text = g_hash_table_lookup(dice->texts, block);
  if (!text) {
    text = vocabulary_write(dice->arena, dice->hints->vocabulary, dice->random, dice->scale);
    g_hash_table_insert(dice->texts, (void *)block, (void *)text);
  }
  size_t at = (size_t)index % (text->len + 1);
  Datum *datum = datum_small(dice->arena, type, at < text->len ? text->data[at] : 0);
  type_wrap(type, (mpz_ptr)datum->integer);
  return datum;
}

static const void *choose(Supplier *self, const Stmt *statement, const Stmt *site) {
  (void)site;
  if (self->is_steady && statement_is_nondet(statement))
    return statement;
  bool has_body = statement->body || (statement->callee && statement->callee->body);
  return has_body ? NULL : self;
}

// Code mostly tests its inputs for zero, for their sign, or against its own constants.
static long roll_gene(Dice *dice) {
  const GPtrArray *constants = dice->hints->constants;
  if (chance(dice, 75) || constants->len == 0)
    return chance(dice, 80) ? chance(dice, 75) : between(dice, -4, 9);
  long constant = mpz_get_si(constants->pdata[between(dice, 0, (long)constants->len - 1)]);
  return (chance(dice, 30) ? -constant : constant) + (chance(dice, 30) ? between(dice, -1, 1) : 0);
}

static const Datum *gene_of(Dice *dice, const void *source, const Type *type) {
  void *gene = NULL;
  if (!g_hash_table_lookup_extended(dice->genes, source, NULL, &gene))
    g_hash_table_insert(dice->genes, (void *)source, gene = GSIZE_TO_POINTER(roll_gene(dice)));
  Datum *datum = datum_small(dice->arena, type, (long)GPOINTER_TO_SIZE(gene));
  type_wrap(type, (mpz_ptr)datum->integer);
  return datum;
}

static const Datum *supply_value(Supplier *self, const void *occasion, const Type *type) {
  return self->is_steady && occasion != self ? gene_of((Dice *)self, occasion, type)
                                             : roll((Dice *)self, type, false);
}

static const Datum *supply_variable(Supplier *self, const void *occasion, const Variable *variable,
                                    unsigned state) {
  (void)state;
  Dice *dice = (Dice *)self;
  if (occasion && variable->kind == VARIABLE_GLOBAL)
    return NULL;
  // A run starts with no list of variable arguments.
  if (!occasion && variable->kind == VARIABLE_TEMPORARY)
    return datum_new(dice->arena, variable->type);
  if (self->is_steady && occasion && variable->type->kind == TYPE_INT)
    return gene_of(dice, variable, variable->type);
  Datum *datum = roll(dice, variable->type, false);
  FOR_EACH(const Tie, tie, dice->hints->ties) {
    const Datum *other = g_hash_table_lookup(dice->rolled, tie->other);
    if (tie->variable != variable || !other)
      continue;
    mpz_set_si((mpz_ptr)datum->integer, tie->offset);
    mpz_add((mpz_ptr)datum->integer, datum->integer, other->integer);
    if (variable->type->kind == TYPE_INT)
      type_wrap(variable->type, (mpz_ptr)datum->integer);
  }
  g_hash_table_insert(dice->rolled, (void *)variable, datum);
  const Limits *limits = g_hash_table_lookup(dice->hints->limits, variable);
  if (limits && type_is_integral(variable->type))
    keep_within(limits, variable->type, (mpz_ptr)datum->integer);
  return datum;
}

static const Datum *supply_cell(Supplier *self, const void *occasion, const InputBlock *block,
                                const InputCell *where, const Type *type) {
  if (occasion)
    return NULL;
  if (block->variable && type_equal(block->variable->type, type))
    return supply_variable(self, NULL, block->variable, 0);
  if (block->element && block->element->kind == TYPE_STRUCT)
    return roll((Dice *)self, type, true);
  if (((Dice *)self)->texts && type->kind == TYPE_INT && type->bits == 8)
    return roll_character((Dice *)self, block, type, where->offset);
  return roll_element((Dice *)self, type, where->offset / (int64_t)MAX(type->size, 1));
}

static const Datum *supply_entry(Supplier *self, const Datum *map, const Datum *key) {
  return roll_element((Dice *)self, map->type->element, mpz_get_si(key->integer) % INT32_MAX);
}

Supplier *random_supplier(Arena *arena, const Hints *hints, Inputs *inputs, uint32_t seed,
                          long scale) {
  Dice *dice = ARENA_NEW(arena, Dice);
  *dice = (Dice){
      .supplier = {choose, supply_value, supply_variable, supply_cell, supply_entry,
                   .is_elastic = true},
      .arena = arena,
      .hints = hints,
      .inputs = inputs,
      .random = arena_own(arena, g_rand_new_with_seed(seed), (GDestroyNotify)g_rand_free),
      .scale = scale,
      .rolled = arena_pointer_map(arena),
  };
  dice->pattern = chance(dice, 50) ? PATTERN_ANY : (Pattern)between(dice, 1, PATTERN_COUNT - 1);
  dice->is_tame = chance(dice, 65);
  dice->array_seed = hints->equates_arrays && chance(dice, 60) ? g_rand_int(dice->random) : 0;
  dice->texts = hints->vocabulary && chance(dice, 75) ? arena_pointer_map(arena) : NULL;
  return &dice->supplier;
}

Supplier *random_steady_supplier(Arena *arena, const Hints *hints, Inputs *inputs, uint32_t seed,
                                 GHashTable *genes) {
  Supplier *supplier = random_supplier(arena, hints, inputs, seed, 4);
  supplier->is_steady = true;
  ((Dice *)supplier)->genes = genes;
  return supplier;
}

Inputs *inputs_random(Arena *arena, const Program *program, const Function *function, uint32_t seed,
                      long scale) {
  const Hints *hints = hints_new(arena, function, NULL);
  for (uint32_t i = 0; i < TRIES; i++) {
    Inputs *inputs = inputs_new(arena, function);
    RunOptions options = {.step_limit = SAMPLING_STEPS,
                          .ignores_annotations = true,
                          .supplier =
                              random_supplier(arena, hints, inputs, seed * TRIES + i, scale)};
    const Run *run = run_function(arena, program, inputs, &options);
    if (run->status != RUN_EXCLUDED && !run->is_uncertain)
      return inputs;
  }
  return NULL;
}

GPtrArray *random_cycle(Arena *arena, const Hints *hints, uint32_t seed, unsigned length) {
  Dice *dice = (Dice *)random_supplier(arena, hints, NULL, seed, 9);
  const Type *type = type_int(arena, "int", 32, true);
  GPtrArray *cycle = arena_list(arena);
  while (cycle->len < length)
    list_add(cycle, chance(dice, 50) ? datum_small(arena, type, between(dice, 0, 3) != 0)
                                     : roll(dice, type, false));
  return cycle;
}
