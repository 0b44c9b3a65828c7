#include "run/random_text.h"

#include "core/traits.h"

enum { MOST_WORDS = 96, LONGEST_WORD = 12, LONGEST_TEXT = 600, MOST_CHOSEN = 6 };

struct Vocabulary {
  Arena *arena;
  GPtrArray *words; // GBytes
  GArray *lengths;  // long: sizes at which the code may change its ways
};

static void add_word(const Vocabulary *vocabulary, const guint8 *bytes, size_t length) {
  GBytes *word =
      arena_own(vocabulary->arena, g_bytes_new(bytes, length), (GDestroyNotify)g_bytes_unref);
  if (vocabulary->words->len < MOST_WORDS &&
      !g_ptr_array_find_with_equal_func(vocabulary->words, word, g_bytes_equal, NULL))
    list_add(vocabulary->words, word);
}

static const Expr *constant_in(const Expr *expr) {
  while (expr && expr->kind == EXPR_CAST)
    expr = expr->operands[0];
  return expr && expr->kind == EXPR_INTEGER && mpz_fits_sint_p(expr->integer) ? expr : NULL;
}

static void add_literal(const Vocabulary *vocabulary, const Expr *characters) {
  guint8 bytes[LONGEST_WORD];
  size_t length = 0;
  for (; length < MIN(characters->count, LONGEST_WORD) && constant_in(characters->operands[length]);
       length++)
    bytes[length] = (guint8)mpz_get_si(constant_in(characters->operands[length])->integer);
  length -= length > 0 && bytes[length - 1] == 0;
  if (length > 0)
    add_word(vocabulary, bytes, length);
  // It may be a set of characters.
  for (size_t i = 0; i < length && length <= 4; i++)
    add_word(vocabulary, &bytes[i], 1);
}

static bool note_expression(const Expr *expr, void *data) {
  const Vocabulary *vocabulary = data;
  const Variable *variable = expr->kind == EXPR_VARIABLE ? expr->variable : NULL;
  if (variable && variable->is_string_literal && variable->initializer)
    add_literal(vocabulary, variable->initializer);
  long length = expr->type->kind == TYPE_ARRAY && !(variable && variable->is_string_literal)
                    ? expr->type->length
                    : 0;
  for (unsigned i = 0; i < expr->count && expr_is(expr, TRAIT_COMPARISON) && expr->range.file;
       i++) {
    const Expr *constant = constant_in(expr->operands[i]);
    long value = constant ? mpz_get_si(constant->integer) : 0;
    if (value > 0 && value <= UINT8_MAX)
      add_word(vocabulary, &(guint8){(guint8)value}, 1);
    length = expr_is(expr, TRAIT_ORDER) && constant ? value : length;
  }
  if (length > 1 && length <= LONGEST_TEXT)
    g_array_append_val(vocabulary->lengths, length);
  return true;
}

static bool spell(const Expr *expr, void *word) {
  const Expr *constant =
      expr_is(expr, TRAIT_EQUALITY) && expr->range.file ? constant_in(expr->operands[1]) : NULL;
  if (constant && mpz_sgn(constant->integer) && ((GByteArray *)word)->len < LONGEST_WORD)
    g_byte_array_append(word, &(guint8){(guint8)mpz_get_si(constant->integer)}, 1);
  return true;
}

static bool note_statement(const Stmt *stmt, void *vocabulary) {
  // One test of several characters in a row, as of a magic number.
  g_autoptr(GByteArray) word = g_byte_array_new();
  expr_walk(stmt->kind == STMT_IF ? stmt->value : NULL, spell, word);
  if (word->len > 1)
    add_word(vocabulary, word->data, word->len);
  expr_walk(stmt->value, note_expression, vocabulary);
  expr_walk(stmt->target, note_expression, vocabulary);
  FOR_EACH(const Expr, argument, stmt->arguments) {
    expr_walk(argument, note_expression, vocabulary);
    long value = constant_in(argument) ? mpz_get_si(constant_in(argument)->integer) : 0;
    if (value > 0 && value <= INT8_MAX)
      add_word(vocabulary, &(guint8){(guint8)value}, 1);
  }
  return true;
}

const Vocabulary *vocabulary_new(Arena *arena, const Function *function) {
  Vocabulary *vocabulary = ARENA_NEW(arena, Vocabulary);
  *vocabulary = (Vocabulary){
      arena, arena_list(arena),
      arena_own(arena, g_array_new(false, false, sizeof(long)), (GDestroyNotify)g_array_unref)};
  for (const char *usual = "a09\x01\x80\xff"; *usual; usual++)
    add_word(vocabulary, (const guint8 *)usual, 1);
  const GPtrArray *reached = function_reachable(arena, function);
  FOR_EACH(const Function, each, reached)
    stmt_walk(each->is_library ? NULL : each->body, note_statement, vocabulary);
  return vocabulary;
}

static unsigned below(GRand *random, long limit) {
  return (unsigned)g_rand_int_range(random, 0, (int)limit);
}

GBytes *vocabulary_word(const Vocabulary *vocabulary, GRand *random) {
  return vocabulary->words->pdata[below(random, vocabulary->words->len)];
}

long vocabulary_length(const Vocabulary *vocabulary, GRand *random) {
  const GArray *lengths = vocabulary->lengths;
  long length = lengths->len ? g_array_index(lengths, long, below(random, lengths->len)) : 2;
  return length - 2 + below(random, 4);
}

const GByteArray *vocabulary_write(Arena *arena, const Vocabulary *vocabulary, GRand *random,
                                   long scale) {
  GByteArray *text = arena_own(arena, g_byte_array_new(), (GDestroyNotify)g_byte_array_unref);
  long length = below(random, MIN(2 * scale + 2, LONGEST_TEXT));
  if (vocabulary->lengths->len > 0 && scale > 4 && g_rand_boolean(random))
    length = vocabulary_length(vocabulary, random);
  // Few words make for long runs of one kind.
  GBytes *chosen[MOST_CHOSEN];
  unsigned count = g_rand_boolean(random) ? 1 + below(random, 2) : 1 + below(random, MOST_CHOSEN);
  for (unsigned i = 0; i < count; i++)
    chosen[i] = vocabulary_word(vocabulary, random);
  while (text->len < length) {
    size_t size = 0;
    const guint8 *word = g_bytes_get_data(chosen[below(random, count)], &size);
    g_byte_array_append(text, word, (unsigned)size);
  }
  return g_byte_array_set_size(text, (unsigned)length);
}
