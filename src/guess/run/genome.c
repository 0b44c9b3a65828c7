#include "run/genome.h"

enum { LONGEST_ROW = 1200, SHORT_RUN = 24 };

typedef struct {
  const void *source; // a Variable or a Stmt; NULL for the cells of a block
  unsigned block;     // its place among the inputs; 1 for what a callback writes
  int64_t offset;     // of a cell that is no part of a text; else -1
} Locus;

typedef struct {
  Locus locus;
  GArray *row; // long
  bool is_text;
  bool is_endless; // its last value comes again and again, and not zero
  unsigned taken;  // by the run at hand
} Gene;

struct Genome {
  Arena *arena;
  const Hints *hints;
  const Vocabulary *vocabulary;
  GRand *random;
  uint32_t seed; // decides the pointers, and what no gene does
  long scale;
  GPtrArray *genes; // Gene
  long wanted;      // by the change at hand
  const json_t *text;
};

static unsigned below(const Genome *genome, size_t limit) {
  return (unsigned)g_rand_int_range(genome->random, 0, (int)MAX(limit, 1));
}

Genome *genome_new(Arena *arena, const Hints *hints, const Vocabulary *vocabulary, GRand *random,
                   const json_t *text) {
  static const long scales[] = {2, 5, 12, 40};
  Genome genome = {arena, hints, vocabulary, random, g_rand_int(random), 0, arena_list(arena),
                   0,     text};
  genome.scale = scales[below(&genome, G_N_ELEMENTS(scales))];
  return arena_copy(arena, &genome, sizeof genome);
}

static Gene *add_gene(Genome *genome, Gene gene) {
  GArray *row = gene.row ? g_array_copy(gene.row) : g_array_new(false, true, sizeof(long));
  gene.row = arena_own(genome->arena, row, (GDestroyNotify)g_array_unref);
  gene.taken = 0;
  list_add(genome->genes, arena_copy(genome->arena, &gene, sizeof gene));
  return genome->genes->pdata[genome->genes->len - 1];
}

Genome *genome_copy(Arena *arena, const Genome *genome) {
  Genome *copy = arena_copy(arena, genome, sizeof *genome);
  copy->arena = arena;
  copy->genes = arena_list(arena);
  FOR_EACH(const Gene, gene, genome->genes)
    add_gene(copy, *gene);
  return copy;
}

json_t *genome_texts(const Genome *genome) {
  json_t *texts = json_array();
  FOR_EACH(const Gene, gene, genome->genes) {
    json_auto_t *bytes = json_array();
    for (unsigned i = 0; gene->is_text && i < gene->row->len; i++)
      json_array_append_new(bytes, json_integer(g_array_index(gene->row, long, i)));
    if (json_array_size(bytes) > 0)
      json_array_append(texts, bytes);
  }
  return texts;
}

// --- Changes ---

static void insert(GArray *row, unsigned at, long value) {
  if (row->len < LONGEST_ROW)
    g_array_insert_val(row, MIN(at, row->len), value);
}

static void insert_words(const Genome *genome, GArray *row, unsigned at, long least_length) {
  size_t size = 0;
  const guint8 *word = g_bytes_get_data(vocabulary_word(genome->vocabulary, genome->random), &size);
  if (genome->wanted && below(genome, 2)) {
    for (long i = 0; i < MAX(least_length, 1); i++)
      insert(row, at, genome->wanted);
    return;
  }
  for (long i = 0; i < MAX(least_length, (long)size); i++)
    insert(row, at + (unsigned)i, word[(size_t)i % size]);
}

static void mutate_text(const Genome *genome, GArray *row) {
  unsigned at = below(genome, 2) ? below(genome, row->len + 1) : row->len;
  at -= at > 0 && below(genome, 4) == 0;
  unsigned wanted = 1 + below(genome, 1 + below(genome, SHORT_RUN));
  unsigned span = MIN(wanted, row->len - at);
  long length = vocabulary_length(genome->vocabulary, genome->random);
  switch (below(genome, 12)) {
  case 0: insert_words(genome, g_array_set_size(row, at), at, 0); break;
  case 8: g_array_set_size(row, at); break;
  case 1: g_array_remove_range(row, at, span); break;
  case 2: insert(row, at, below(genome, 2) ? 0 : below(genome, UINT8_MAX + 1)); break;
  case 3: insert_words(genome, row, at, below(genome, SHORT_RUN)); break;
  case 4: insert_words(genome, row, at, below(genome, 2) ? length : length - row->len); break;
  case 5:
    for (unsigned i = 0, count = span * (1 + below(genome, 4)); i < count; i++)
      insert(row, at + span + i, g_array_index(row, long, at + (i % span)));
    break;
  case 6:
  case 7:
    g_array_remove_range(row, at, MIN(span, 1));
    insert_words(genome, row, at, 0);
    break;
  default: insert_words(genome, row, at, 0); break;
  }
}

static long other_number(const Genome *genome, long number) {
  const Gene *other = genome->genes->pdata[below(genome, genome->genes->len)];
  if (genome->wanted && below(genome, 4) == 0)
    return (long)((unsigned long)genome->wanted + below(genome, 3) - 1);
  switch (below(genome, 8)) {
  case 0: return (long)((unsigned long)number + 1);
  case 1: return (long)((unsigned long)number - 1);
  case 2: return (long)below(genome, 4) - 1;
  case 3: return (1L << (7 + (8 * below(genome, 4)) + below(genome, 2))) - below(genome, 2);
  case 4: return (long)other->row->len + below(genome, 2);
  case 5:
    return *(const guint8 *)g_bytes_get_data(vocabulary_word(genome->vocabulary, genome->random),
                                             NULL);
  default: return vocabulary_length(genome->vocabulary, genome->random);
  }
}

static void mutate_numbers(const Genome *genome, Gene *gene) {
  GArray *row = gene->row;
  unsigned at = below(genome, row->len);
  long *number = &g_array_index(row, long, at);
  if (gene->locus.offset < 0 && below(genome, 3) == 0)
    insert(row, at + below(genome, 2), other_number(genome, *number));
  else
    *number = other_number(genome, *number);
  gene->is_endless ^= below(genome, 8) == 0;
}

// A number that has been the length of a text most likely has to stay so.
static void follow_length(const Genome *genome, long before, long after) {
  FOR_EACH(const Gene, gene, genome->genes) {
    bool is_single = !gene->is_text && gene->locus.offset >= 0;
    if (is_single && (g_array_index(gene->row, long, 0) == before) == (below(genome, 8) > 0))
      g_array_index(gene->row, long, 0) = after;
  }
}

static GArray *longest_text(const Genome *genome) {
  GArray *longest = NULL;
  FOR_EACH(const Gene, gene, genome->genes)
    if (gene->is_text && (!longest || gene->row->len > longest->len))
      longest = gene->row;
  return longest;
}

unsigned genome_length(const Genome *genome) {
  const GArray *text = longest_text(genome);
  return text ? text->len : 0;
}

void genome_shorten(Genome *genome, unsigned amount) {
  GArray *text = longest_text(genome);
  follow_length(genome, text->len, text->len - amount);
  g_array_set_size(text, text->len - amount);
}

// Most of the choices lie in the texts. Many cells are only read because they are overwritten.
static Gene *choose_gene(const Genome *genome) {
  g_autoptr(GPtrArray) texts = g_ptr_array_new(), numbers = g_ptr_array_new();
  FOR_EACH(const Gene, gene, genome->genes)
    if (gene->is_text || gene->locus.source)
      list_add(gene->is_text ? texts : numbers, gene);
  unsigned lot = below(genome, 8);
  const GPtrArray *among = lot == 0                      ? genome->genes
                           : lot < 3 && numbers->len > 0 ? numbers
                           : texts->len > 0              ? texts
                                                         : genome->genes;
  return among->pdata[below(genome, among->len)];
}

void genome_mutate(Genome *genome, long wanted) {
  genome->wanted = wanted;
  for (unsigned left = 1 + below(genome, 1 + below(genome, 4)); left > 0 && genome->genes->len > 0;
       left--) {
    Gene *gene = choose_gene(genome);
    long length = gene->row->len;
    if (!gene->is_text) {
      mutate_numbers(genome, gene);
      continue;
    }
    mutate_text(genome, gene->row);
    follow_length(genome, length, gene->row->len);
  }
}

// --- A run ---

typedef struct {
  Supplier supplier;
  Arena *arena;
  Genome *genome;
  Inputs *inputs;
  Supplier *dice;
  Gene *latest;
} Reader;

static bool is_at(const Gene *gene, Locus locus) {
  return gene && gene->locus.source == locus.source && gene->locus.block == locus.block &&
         gene->locus.offset == locus.offset;
}

static void start_text(Arena *arena, const Genome *genome, GArray *row) {
  const GByteArray *text =
      genome->text ? NULL
                   : vocabulary_write(arena, genome->vocabulary, genome->random, genome->scale);
  for (unsigned i = 0; text && i < text->len; i++)
    insert(row, i, text->data[i]);
  for (unsigned i = 0; i < json_array_size(genome->text); i++)
    insert(row, i, json_integer_value(json_array_get(genome->text, i)));
  for (unsigned changes = genome->text ? below(genome, 3) : 0; changes > 0; changes--)
    mutate_text(genome, row);
}

static Gene *gene_at(Reader *reader, Locus locus, bool is_text) {
  Genome *genome = reader->genome;
  FOR_EACH(Gene, gene, is_at(reader->latest, locus) ? NULL : genome->genes)
    reader->latest = is_at(gene, locus) ? gene : reader->latest;
  if (is_at(reader->latest, locus))
    return reader->latest;
  reader->latest = add_gene(genome, (Gene){locus, .is_text = is_text});
  if (is_text)
    start_text(reader->arena, genome, reader->latest->row);
  return reader->latest;
}

static const Datum *value_at(const Reader *reader, const Gene *gene, size_t index,
                             const Type *type) {
  const GArray *row = gene->row;
  index = gene->is_endless ? MIN(index, row->len - 1) : index;
  Datum *datum =
      datum_small(reader->arena, type, index < row->len ? g_array_index(row, long, index) : 0);
  type_wrap(type, (mpz_ptr)datum->integer);
  return datum;
}

// `rolled` is what the dice gave, which starts a gene that is new.
static const Datum *number_at(Reader *reader, Locus locus, const Datum *rolled) {
  if (!rolled || rolled->type->kind != TYPE_INT)
    return rolled;
  Gene *gene = gene_at(reader, locus, false);
  if (gene->row->len == 0)
    insert(gene->row, 0,
           reader->genome->text && below(reader->genome, 2)
               ? (long)json_array_size(reader->genome->text)
               : mpz_get_si(rolled->integer));
  return value_at(reader, gene, locus.offset < 0 ? gene->taken++ : 0, rolled->type);
}

static const void *choose(Supplier *self, const Stmt *statement, const Stmt *site) {
  Supplier *dice = ((Reader *)self)->dice;
  return dice->choose(dice, statement, site) ? statement : NULL;
}

static const Datum *supply_value(Supplier *self, const void *statement, const Type *type) {
  Reader *reader = (Reader *)self;
  return number_at(reader, (Locus){statement, 0, -1},
                   reader->dice->value(reader->dice, reader->dice, type));
}

static const Datum *supply_variable(Supplier *self, const void *occasion, const Variable *variable,
                                    unsigned state) {
  Reader *reader = (Reader *)self;
  return number_at(reader, (Locus){variable, 0, 0},
                   reader->dice->variable(reader->dice, occasion, variable, state));
}

// In every other test, a callback writes text into the arrays of bytes that it is handed.
static bool is_filled_by_callback(const Reader *reader, const Stmt *call, const InputBlock *block) {
  const Type *array = block->variable ? block->variable->type : NULL;
  return call && call->callee && call->callee->is_callback && reader->genome->seed % 2 && array &&
         block->variable->kind == VARIABLE_LOCAL && array->kind == TYPE_ARRAY &&
         array->element->kind == TYPE_INT && array->element->bits == 8;
}

static const Datum *supply_cell(Supplier *self, const void *occasion, const InputBlock *block,
                                const InputCell *where, const Type *type) {
  enum { MOST_SINGLE_BYTES = 256 };
  Reader *reader = (Reader *)self;
  unsigned place = 0;
  if (is_filled_by_callback(reader, occasion, block))
    return value_at(reader, gene_at(reader, (Locus){occasion, 1, -1}, true), (size_t)where->offset,
                    type);
  bool has_genes =
      !occasion && where->offset >= 0 && g_ptr_array_find(reader->inputs->blocks, block, &place);
  if (has_genes && type->kind == TYPE_INT && type->bits == 8 && !block->variable &&
      !(block->element && block->element->kind == TYPE_STRUCT))
    return value_at(reader, gene_at(reader, (Locus){NULL, place, -1}, true), (size_t)where->offset,
                    type);
  const Datum *rolled = reader->dice->cell(reader->dice, occasion, block, where, type);
  return has_genes && where->offset < MOST_SINGLE_BYTES
             ? number_at(reader, (Locus){NULL, place, where->offset}, rolled)
             : rolled;
}

static const Datum *supply_entry(Supplier *self, const Datum *map, const Datum *key) {
  Supplier *dice = ((Reader *)self)->dice;
  return dice->entry(dice, map, key);
}

Supplier *genome_supplier(Arena *arena, Genome *genome, Inputs *inputs) {
  Reader reader = {
      {choose, supply_value, supply_variable, supply_cell, supply_entry, .is_elastic = true},
      arena,
      genome,
      inputs,
      .dice = random_supplier(arena, genome->hints, inputs, genome->seed, genome->scale)};
  return arena_copy(arena, &reader, sizeof reader);
}
