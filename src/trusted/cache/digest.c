#include "cache/digest.h"

#include "analysis/interface.h"
#include "base/bytes.h"
#include "base/hash.h"
#include "cache/numbering.h"

#include <string.h>

struct Parts {
  Arena *arena;
  const Program *program;
  GHashTable *known[PART_KIND_COUNT];   // item to Part
  GHashTable *spelled[PART_KIND_COUNT]; // item to Spelling, from parts_spell_ahead
  GHashTable *identities;               // a name to how many parts have it
};

enum { FUNCTIONS_WORTH_A_THREAD = 12, RECENT_TYPES = 31 };

typedef struct {
  PartKind kind;
  const void *item;
  bool is_followed; // or only its identity counts
} Reference;

// All of a digest but the identities of other parts. Making one changes nothing else.
typedef struct {
  PartKind kind;
  const void *item;
  Hash hash;
  GArray *references, *passages;
} Spelling;

// Bytes that spelling the type again would repeat.
typedef struct {
  const Type *type;
  size_t start, length;
} RecentType;

typedef struct {
  Spelling *spelling;
  GString *bytes;
  TermMemo *numbers; // of what has been written
  GArray *ranges;    // those that lay outside `widest`
  Range widest;      // so far
  RecentType recent_types[RECENT_TYPES];
} Writer;

typedef void Put(Writer *writer, const void *item);

#define TAKE(member) g_steal_pointer(&(member))
#define PUT_REST(writer, copy) (CLEAR_PADDING(&(copy)), put_sparse(writer, &(copy), sizeof(copy)))

static Put put_type, put_expr, put_stmt;

static void put_bytes(Writer *writer, const void *data, size_t size) {
  bytes_add(writer->bytes, data, size);
}

static inline void put_number(Writer *writer, uint64_t number) {
  bytes_add_number(writer->bytes, number);
}

// The words that are not zero, each after its place.
static inline void put_sparse(Writer *writer, const void *data, size_t size) {
  for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
    uint64_t word = 0;
    if (size - at >= sizeof word)
      memcpy(&word, (const char *)data + at, sizeof word);
    else
      memcpy(&word, (const char *)data + at, size - at);
    if (word) {
      put_number(writer, 1 + at / sizeof word);
      put_number(writer, word);
    }
  }
  put_number(writer, 0);
}

static void put_text(Writer *writer, const char *text) {
  size_t size = text ? strlen(text) + 1 : 0;
  put_number(writer, size);
  put_bytes(writer, text, size);
}

static void put_integer(Writer *writer, mpz_srcptr value) {
  put_number(writer, (unsigned)(mpz_sgn(value) + 1));
  put_number(writer, (unsigned)mpz_size(value));
  put_bytes(writer, mpz_limbs_read(value), mpz_size(value) * sizeof(mp_limb_t));
}

static void take_range(Writer *writer, Range *range) {
  Range *widest = &writer->widest;
  bool is_inside = range->file && range->file == widest->file && widest->start <= range->start &&
                   range->start <= range->end && range->end <= widest->end;
  put_number(writer, range->end - range->start);
  put_number(writer, is_inside ? 1 + range->start - widest->start : 0);
  if (range->file && !is_inside) {
    g_array_append_val(writer->ranges, *range);
    if (range->end - range->start > widest->end - widest->start)
      *widest = *range;
  }
  *range = (Range){0};
}

// Returns whether `item` is new, and so must be spelled out.
static inline bool introduce(Writer *writer, const void *item) {
  unsigned number = numbering_meet(writer->numbers, item);
  put_number(writer, number);
  return !number;
}

static inline void put_list(Writer *writer, const GPtrArray *list, Put *put) {
  put_number(writer, list ? list->len + 1 : 0);
  for (unsigned i = 0; i < list_length(list); i++)
    put(writer, list->pdata[i]);
}

static void put_identity(Writer *writer, PartKind kind, const void *item, bool is_followed) {
  g_array_append_vals(writer->spelling->references, &(Reference){kind, item, is_followed}, 1);
}

static void put_reference(Writer *writer, PartKind kind, const void *item) {
  if (introduce(writer, item))
    put_identity(writer, kind, item, true);
}

static void put_function_name(Writer *writer, const void *function) {
  put_reference(writer, PART_FUNCTION, function);
}

static void put_lemma_name(Writer *writer, const void *lemma) {
  put_reference(writer, PART_LEMMA, lemma);
}

static void put_field(Writer *writer, const void *item) {
  Field copy = *(const Field *)item;
  put_text(writer, TAKE(copy.name));
  put_type(writer, TAKE(copy.type));
  PUT_REST(writer, copy);
}

static void spell_type(Writer *writer, const void *item) {
  Type copy = *(const Type *)item;
  put_text(writer, TAKE(copy.name));
  put_type(writer, TAKE(copy.element));
  put_list(writer, TAKE(copy.fields), put_field);
  put_list(writer, TAKE(copy.parameters), put_type);
  PUT_REST(writer, copy);
}

// Most expressions have one of a few types.
static void spell_type_again(Writer *writer, const Type *type) {
  GString *bytes = writer->bytes;
  RecentType *recent = &writer->recent_types[(uintptr_t)type % RECENT_TYPES];
  if (recent->type == type) {
    bytes_room(bytes, recent->length); // which may move them
    put_bytes(writer, bytes->str + recent->start, recent->length);
    return;
  }
  size_t start = bytes->len, numbered = writer->numbers->used;
  spell_type(writer, type);
  if (writer->numbers->used == numbered)
    *recent = (RecentType){type, start, bytes->len - start};
}

// Which types are one object depends on the rest of the file, so only names are numbered.
static void put_type(Writer *writer, const void *item) {
  const Type *type = item;
  put_number(writer, type ? type->kind + 1 : 0);
  if (type && (type->kind == TYPE_STRUCT || type->kind == TYPE_ABSTRACT))
    put_reference(writer, PART_TYPE, type);
  else if (type)
    spell_type_again(writer, type);
}

static void spell_variable(Writer *writer, const void *item) {
  Variable copy = *(const Variable *)item;
  put_text(writer, TAKE(copy.name));
  put_type(writer, TAKE(copy.type));
  put_text(writer, copy.owner ? TAKE(copy.owner)->name : NULL);
  put_expr(writer, TAKE(copy.initializer));
  take_range(writer, &copy.range);
  PUT_REST(writer, copy);
}

static void put_variable(Writer *writer, const void *item) {
  if (!introduce(writer, item))
    return;
  bool is_global = ((const Variable *)item)->kind == VARIABLE_GLOBAL;
  put_number(writer, is_global);
  if (is_global)
    put_identity(writer, PART_GLOBAL, item, true);
  else
    spell_variable(writer, item);
}

static void put_label(Writer *writer, const void *label) {
  if (introduce(writer, label))
    put_text(writer, ((const Label *)label)->name);
}

static void take_payload(Writer *writer, Expr *copy) {
  if (expr_has_binders(copy))
    put_list(writer, TAKE(copy->binders), put_variable);
  switch (copy->kind) {
  case EXPR_INTEGER:
  case EXPR_BOOLEAN: put_integer(writer, TAKE(copy->integer)); break;
  case EXPR_REAL:
    put_integer(writer, mpq_numref(copy->rational));
    put_integer(writer, mpq_denref(TAKE(copy->rational)));
    break;
  case EXPR_VARIABLE: put_variable(writer, TAKE(copy->variable)); break;
  // A call through a pointer has a call of each function that it may lead to.
  case EXPR_FUNCTION:
    put_type(writer, copy->function->type);
    put_identity(writer, PART_FUNCTION, TAKE(copy->function), false);
    break;
  case EXPR_FIELD:
  case EXPR_WITH_FIELD: put_field(writer, TAKE(copy->field)); break;
  case EXPR_AT: put_label(writer, TAKE(copy->label)); break;
  case EXPR_AGGREGATE:
    put_bytes(writer, copy->positions, copy->count * sizeof *copy->positions);
    copy->positions = NULL;
    break;
  case EXPR_APPLY:
    for (unsigned i = 0; i < list_length(copy->logic_function->labels); i++)
      put_label(writer, copy->labels[i]);
    copy->labels = NULL;
    put_reference(writer, PART_DEFINITION, TAKE(copy->logic_function));
    break;
  default: break;
  }
}

static void put_expr(Writer *writer, const void *item) {
  if (!introduce(writer, item))
    return;
  Expr copy = *(const Expr *)item;
  put_number(writer, copy.kind);
  put_number(writer, copy.count);
  put_type(writer, TAKE(copy.type));
  take_range(writer, &copy.range);
  take_payload(writer, &copy);
  for (unsigned i = 0; i < copy.count; i++)
    put_expr(writer, copy.operands[i]);
  copy.operands = NULL;
  PUT_REST(writer, copy);
}

static void put_clause(Writer *writer, const void *item) {
  if (!introduce(writer, item))
    return;
  Clause copy = *(const Clause *)item;
  put_expr(writer, TAKE(copy.predicate));
  take_range(writer, &copy.range);
  take_range(writer, &copy.whole);
  put_text(writer, TAKE(copy.name));
  put_text(writer, TAKE(copy.behavior));
  put_text(writer, TAKE(copy.text));
  PUT_REST(writer, copy);
}

static void put_frame(Writer *writer, const void *item) {
  Frame copy = *(const Frame *)item;
  put_clause(writer, TAKE(copy.clause));
  put_expr(writer, TAKE(copy.condition));
  put_list(writer, TAKE(copy.locations), put_expr);
  put_list(writer, TAKE(copy.objects), put_expr);
  PUT_REST(writer, copy);
}

static void put_measure(Writer *writer, const Measure *measure) {
  if (!introduce(writer, measure))
    return;
  Measure copy = *measure;
  put_clause(writer, TAKE(copy.clause));
  put_list(writer, TAKE(copy.components), put_expr);
  put_reference(writer, PART_DEFINITION, TAKE(copy.relation));
  PUT_REST(writer, copy);
}

static void put_contract(Writer *writer, const Contract *contract) {
  if (!introduce(writer, contract))
    return;
  Contract copy = *contract;
  take_range(writer, &copy.range);
  put_list(writer, TAKE(copy.requires), put_clause);
  put_list(writer, TAKE(copy.typically), put_clause);
  put_list(writer, TAKE(copy.coverage), put_clause);
  put_list(writer, TAKE(copy.ensures), put_clause);
  put_list(writer, TAKE(copy.exits), put_clause);
  put_list(writer, TAKE(copy.assigns), put_frame);
  put_list(writer, TAKE(copy.allocations), put_frame);
  put_list(writer, TAKE(copy.deallocations), put_frame);
  put_clause(writer, TAKE(copy.terminates));
  put_measure(writer, TAKE(copy.decreases));
  put_label(writer, TAKE(copy.old));
  PUT_REST(writer, copy);
}

static void put_loop(Writer *writer, const Loop *loop) {
  if (!introduce(writer, loop))
    return;
  Loop copy = *loop;
  put_list(writer, TAKE(copy.contract.invariants), put_clause);
  put_list(writer, TAKE(copy.contract.assigns), put_frame);
  put_list(writer, TAKE(copy.contract.allocations), put_frame);
  put_list(writer, TAKE(copy.contract.deallocations), put_frame);
  put_measure(writer, TAKE(copy.contract.variant));
  take_range(writer, &copy.contract.annotation);
  put_label(writer, TAKE(copy.entry));
  put_label(writer, TAKE(copy.current));
  put_expr(writer, TAKE(copy.condition));
  put_list(writer, TAKE(copy.visible), put_variable);
  put_text(writer, TAKE(copy.place));
  PUT_REST(writer, copy);
}

static void put_stmt(Writer *writer, const void *item) {
  if (!introduce(writer, item))
    return;
  Stmt copy = *(const Stmt *)item;
  take_range(writer, &copy.range);
  put_expr(writer, TAKE(copy.target));
  put_expr(writer, TAKE(copy.value));
  put_stmt(writer, TAKE(copy.body));
  put_stmt(writer, TAKE(copy.otherwise));
  put_stmt(writer, TAKE(copy.leaves));
  put_list(writer, TAKE(copy.statements), put_stmt);
  put_list(writer, TAKE(copy.locals), put_variable);
  put_list(writer, TAKE(copy.arguments), put_expr);
  put_list(writer, TAKE(copy.retypes), put_type);
  put_function_name(writer, TAKE(copy.callee));
  put_clause(writer, TAKE(copy.clause));
  put_label(writer, TAKE(copy.label));
  put_contract(writer, TAKE(copy.contract));
  put_loop(writer, TAKE(copy.loop));
  put_text(writer, TAKE(copy.text));
  PUT_REST(writer, copy);
}

static void take_unsupported(Writer *writer, Unsupported *unsupported) {
  put_text(writer, TAKE(unsupported->what));
  take_range(writer, &unsupported->range);
}

static void spell_function(Writer *writer, const void *item) {
  Function copy = *(const Function *)item;
  put_text(writer, TAKE(copy.name));
  take_range(writer, &copy.range);
  put_type(writer, TAKE(copy.type));
  put_list(writer, TAKE(copy.parameters), put_variable);
  put_variable(writer, TAKE(copy.result));
  put_contract(writer, TAKE(copy.contract));
  put_contract(writer, TAKE(copy.convention));
  put_number(writer, TAKE(copy.inner) != NULL);
  put_list(writer, TAKE(copy.keepers), put_function_name);
  put_list(writer, TAKE(copy.presumed), put_clause);
  take_unsupported(writer, &copy.unsupported);
  take_unsupported(writer, &copy.unsupported_contract);
  put_number(writer, TAKE(copy.body) != NULL);
  copy.extent = (Range){0};
  copy.callees = NULL;
  // The rest of the interface follows from bodies, but a view also depends on the callers.
  put_number(writer, copy.interface->views.bytes);
  put_number(writer, TAKE(copy.interface)->views.bytes_in_search);
  // Components follow from the callees, and their numbers from the rest of the file.
  copy.component = copy.position = 0;
  PUT_REST(writer, copy);
}

static void spell_body(Writer *writer, const void *item) {
  Function copy = *(const Function *)item;
  take_range(writer, &copy.extent);
  put_list(writer, copy.parameters, put_variable);
  put_variable(writer, copy.result);
  put_stmt(writer, copy.body);
  put_list(writer, copy.callees, put_function_name);
}

static void spell_definition(Writer *writer, const void *item) {
  LogicFunction copy = *(const LogicFunction *)item;
  put_text(writer, TAKE(copy.name));
  take_range(writer, &copy.range);
  put_list(writer, TAKE(copy.labels), put_label);
  put_list(writer, TAKE(copy.parameters), put_variable);
  put_type(writer, TAKE(copy.type));
  put_expr(writer, TAKE(copy.body));
  put_list(writer, TAKE(copy.reads), put_expr);
  put_list(writer, TAKE(copy.cases), put_lemma_name);
  put_list(writer, TAKE(copy.axioms), put_lemma_name);
  take_unsupported(writer, &copy.unsupported);
  PUT_REST(writer, copy);
}

static void spell_lemma(Writer *writer, const void *item) {
  Lemma copy = *(const Lemma *)item;
  put_text(writer, TAKE(copy.name));
  take_range(writer, &copy.range);
  put_list(writer, TAKE(copy.labels), put_label);
  put_clause(writer, TAKE(copy.clause));
  put_function_name(writer, TAKE(copy.source));
  put_list(writer, TAKE(copy.users), put_function_name);
  take_unsupported(writer, &copy.unsupported);
  PUT_REST(writer, copy);
}

static void spell_assumption(Writer *writer, const void *item) {
  Assumption copy = *(const Assumption *)item;
  put_text(writer, TAKE(copy.text));
  take_range(writer, &copy.range);
  put_function_name(writer, TAKE(copy.function));
  PUT_REST(writer, copy);
}

uint32_t passage_start(const Passage *passage) {
  return g_array_index(passage->file->line_starts, uint32_t, passage->first_line - 1);
}

static uint32_t passage_end(const Passage *passage) {
  const GArray *starts = passage->file->line_starts;
  return passage->last_line < starts->len ? g_array_index(starts, uint32_t, passage->last_line)
                                          : (uint32_t)passage->file->length;
}

static int by_place(const void *first, const void *second) {
  const Range *a = first, *b = second;
  int order = a->file == b->file ? 0 : strcmp(a->file->path, b->file->path);
  return order ? order : (a->start > b->start) - (a->start < b->start);
}

static void put_passages(Writer *writer) {
  g_array_sort(writer->ranges, by_place);
  GArray *passages = writer->spelling->passages;
  Passage *last = NULL;
  for (unsigned i = 0; i < writer->ranges->len; i++) {
    Range range = g_array_index(writer->ranges, Range, i);
    bool continues = last && last->file == range.file && range.start < passage_end(last);
    if (!continues) {
      unsigned line = range_start(range).line;
      g_array_append_vals(passages, &(Passage){range.file, line, line}, 1);
      last = &g_array_index(passages, Passage, passages->len - 1);
    }
    if (range.end >= passage_end(last))
      last->last_line = MAX(last->last_line, range_end(range).line);
    put_number(writer, range.start - passage_start(last));
  }
  for (unsigned i = 0; i < passages->len; i++) {
    const Passage *passage = &g_array_index(passages, Passage, i);
    uint32_t start = passage_start(passage), length = passage_end(passage) - start;
    put_text(writer, passage->file->path);
    put_number(writer, length);
    put_bytes(writer, passage->file->text + start, length);
  }
}

static Spelling *spelling_new(PartKind kind, const void *item) {
  Spelling *spelling = g_new(Spelling, 1);
  *spelling = (Spelling){kind, item, .references = g_array_new(false, false, sizeof(Reference)),
                         .passages = g_array_new(false, false, sizeof(Passage))};
  return spelling;
}

static void spelling_free(void *data) {
  Spelling *spelling = data;
  g_array_unref(spelling->references);
  g_array_unref(spelling->passages);
  g_free(spelling);
}

static Spelling *spell_out(const Program *program, Spelling *spelling) {
  static Put *const spell[] = {[PART_FUNCTION] = spell_function,     [PART_BODY] = spell_body,
                               [PART_DEFINITION] = spell_definition, [PART_LEMMA] = spell_lemma,
                               [PART_GLOBAL] = spell_variable,       [PART_TYPE] = spell_type,
                               [PART_ASSUMPTION] = spell_assumption};
  g_autoptr(GString) bytes = g_string_new(NULL);
  g_auto(TermMemo) numbers = {0};
  g_autoptr(GArray) ranges = g_array_new(false, false, sizeof(Range));
  Writer writer = {spelling, bytes, &numbers, .ranges = ranges};
  const void *shared[] = {label_here(), label_pre(), label_post(), label_init(),
                          program->exit_status};
  for (unsigned i = 0; i < G_N_ELEMENTS(shared); i++)
    introduce(&writer, shared[i]);
  spell[spelling->kind](&writer, spelling->item);
  put_passages(&writer);
  spelling->hash = hash_of(bytes->str, bytes->len);
  return spelling;
}

void part_digest(Parts *parts, Part *part) {
  if (part->digest)
    return;
  Spelling *spelling = NULL;
  if (!g_hash_table_steal_extended(parts->spelled[part->kind], part->item, NULL,
                                   (void **)&spelling))
    spelling = spell_out(parts->program, spelling_new(part->kind, part->item));
  Hasher hasher = hasher_new();
  hasher_add_text(&hasher, part->identity);
  hasher_add_text(&hasher, spelling->hash.text);
  for (unsigned i = 0; i < spelling->references->len; i++) {
    Reference reference = g_array_index(spelling->references, Reference, i);
    Part *other = parts_find(parts, reference.kind, reference.item);
    hasher_add_text(&hasher, other->identity);
    if (reference.is_followed)
      list_add(part->named, other);
  }
  for (unsigned i = 0; i < spelling->passages->len; i++)
    list_add(
        part->passages,
        arena_copy(parts->arena, &g_array_index(spelling->passages, Passage, i), sizeof(Passage)));
  part->digest = arena_strdup(parts->arena, hasher_finish(&hasher).text);
  spelling_free(spelling);
}

typedef struct {
  Parts *parts;
  GPtrArray *spellings;
} Batch;

static void add_to_batch(const Batch *batch, PartKind kind, const void *item) {
  const Part *part = g_hash_table_lookup(batch->parts->known[kind], item);
  if ((part && part->digest) || g_hash_table_contains(batch->parts->spelled[kind], item))
    return;
  Spelling *spelling = spelling_new(kind, item);
  g_hash_table_insert(batch->parts->spelled[kind], (void *)item, spelling);
  list_add(batch->spellings, spelling);
}

static void spell_of_batch(size_t index, void *data) {
  const Batch *batch = data;
  spell_out(batch->parts->program, batch->spellings->pdata[index]);
}

static void drop_spellings(void *parts) {
  for (PartKind kind = 0; kind < PART_KIND_COUNT; kind++)
    g_hash_table_remove_all(((Parts *)parts)->spelled[kind]);
}

Threads *parts_spell_ahead(Parts *parts, Arena *arena, const GPtrArray *functions) {
  Batch *batch = ARENA_NEW(arena, Batch);
  *batch = (Batch){arena_own(arena, parts, drop_spellings), arena_list(arena)};
  if (functions->len >= FUNCTIONS_WORTH_A_THREAD) {
    FOR_EACH(const Variable, global, parts->program->globals)
      if (!global->is_string_literal)
        add_to_batch(batch, PART_GLOBAL, global);
    FOR_EACH(const Function, function, functions) {
      add_to_batch(batch, PART_FUNCTION, function);
      add_to_batch(batch, PART_BODY, function);
    }
  }
  return threads_begin(batch->spellings->len, spell_of_batch, batch);
}

static const char *name_of(PartKind kind, const void *item) {
  switch (kind) {
  case PART_FUNCTION:
  case PART_BODY: return ((const Function *)item)->name;
  case PART_DEFINITION: return ((const LogicFunction *)item)->name;
  case PART_LEMMA: return ((const Lemma *)item)->name;
  case PART_GLOBAL: return ((const Variable *)item)->name;
  case PART_TYPE: return ((const Type *)item)->name;
  default: return ((const Assumption *)item)->text;
  }
}

Part *parts_find(Parts *parts, PartKind kind, const void *item) {
  Part *part = g_hash_table_lookup(parts->known[kind], item);
  if (part)
    return part;
  Arena *arena = parts->arena;
  const char *name = name_of(kind, item);
  char *shared = arena_printf(arena, "%d %s", kind, name ? name : "");
  unsigned rank = GPOINTER_TO_UINT(g_hash_table_lookup(parts->identities, shared));
  g_hash_table_insert(parts->identities, shared, GUINT_TO_POINTER(rank + 1));
  part = ARENA_NEW(arena, Part);
  *part = (Part){kind, item, arena_printf(arena, "%u %s", rank, shared), .named = arena_list(arena),
                 .passages = arena_list(arena)};
  g_hash_table_insert(parts->known[kind], (void *)item, part);
  return part;
}

void part_forget(Parts *parts, Part *part) {
  g_hash_table_remove(parts->spelled[part->kind], part->item);
  part->digest = NULL;
  part->named = arena_list(parts->arena);
  part->passages = arena_list(parts->arena);
}

Parts *parts_of(const Program *program) {
  static const char memo_key;
  GHashTable *memo = program_memo(program, &memo_key);
  Parts *parts = g_hash_table_lookup(memo, program);
  if (parts)
    return parts;
  parts = ARENA_NEW(program->arena, Parts);
  *parts = (Parts){program->arena, program, .identities = arena_string_map(program->arena)};
  for (PartKind kind = 0; kind < PART_KIND_COUNT; kind++) {
    parts->known[kind] = arena_pointer_map(program->arena);
    parts->spelled[kind] =
        arena_own(program->arena, g_hash_table_new_full(NULL, NULL, NULL, spelling_free),
                  (GDestroyNotify)g_hash_table_unref);
  }
  g_hash_table_insert(memo, (void *)program, parts);
  return parts;
}
