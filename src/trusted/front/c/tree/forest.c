#include "front/c/tree/forest.h"

#include "base/pages.h"
#include "base/pool.h"
#include "base/store.h"
#include "base/threads.h"
#include "front/c/tree/libclang.h"
#include "front/c/tree/probes.h"

#include <malloc.h>
#include <string.h>

// So many trees stay open from their first parse on, and as many of those that were parsed again.
enum { OPEN_TREES = 16 };
enum {
  MANY_WORDS = 1 << 20,
  WORDS_WORTH_A_THREAD = 1 << 17,
  WORDS_WORTH_TRIMMING = 4 * MANY_WORDS
};

// A text that clang gets from memory. Units share it.
typedef struct {
  const char *text, *digest;
  size_t length;
} Given;

struct Forest {
  Arena *arena;
  const char *cache_directory;
  const char *setting; // what bears on each parse
  Surroundings *surroundings;
  GStringChunk *words;
  GHashTable *given; // path to the Given that it last had
  GPtrArray *trees;
  GPtrArray *reopened; // Tree, oldest first
  unsigned open_count;
};

struct Tree {
  Forest *forest;
  ParseRequest request;
  const char *key;            // of its entry, which the unit keeps through edits
  const char *request_digest; // of all in `request`
  Transcript *transcript;
  Oracle *oracle;
  GString *probes;    // of its last parse in this run
  const char *digest; // of the request and of what the probes found; NULL if it is not known
  bool is_recalled;
  GBytes *entry;         // from the cache, until its answers are decoded
  const char *undecoded; // where they start
};

Forest *forest_new(Arena *arena, const char *cache_directory) {
  g_autofree char *here = g_get_current_dir();
  Forest forest = {
      .arena = arena,
      .cache_directory = cache_directory,
      .setting = arena_printf(arena, "%s %s %s", sources_digest, libclang_identity(arena), here),
      .surroundings = surroundings_new(arena),
      .words = arena_own(arena, g_string_chunk_new(1 << 12), (GDestroyNotify)g_string_chunk_free),
      .given = arena_string_map(arena),
      .trees = arena_list(arena),
      .reopened = arena_list(arena)};
  return arena_copy(arena, &forest, sizeof forest);
}

// --- Digests ---

static Given *given_of(Forest *forest, const char *path, const char *text, size_t length) {
  Given *given = g_hash_table_lookup(forest->given, path);
  if (given && given->length == length && memcmp(given->text, text, length) == 0)
    return given;
  given = ARENA_NEW(forest->arena, Given);
  *given = (Given){g_string_chunk_insert_len(forest->words, text, (gssize)length),
                   arena_strdup(forest->arena, hash_of(text, length).text), length};
  g_hash_table_insert(forest->given, (void *)path, given);
  return given;
}

static void copy_request(Tree *tree, const ParseRequest *request) {
  Forest *forest = tree->forest;
  ParseRequest *own = &tree->request;
  *own = (ParseRequest){arena_list(forest->arena),
                        ARENA_ARRAY(forest->arena, struct CXUnsavedFile, request->file_count),
                        request->file_count};
  Hasher names = hasher_new(), texts = hasher_new();
  hasher_add_text(&names, forest->setting);
  FOR_EACH(const char, argument, request->arguments) {
    list_add(own->arguments, g_string_chunk_insert_const(forest->words, argument));
    hasher_add_text(&names, argument);
  }
  for (unsigned i = 0; i < request->file_count; i++) {
    const struct CXUnsavedFile *file = &request->files[i];
    const char *path = g_string_chunk_insert_const(forest->words, file->Filename);
    const Given *given = given_of(forest, path, file->Contents, file->Length);
    own->files[i] = (struct CXUnsavedFile){path, given->text, given->length};
    hasher_add_text(&names, path);
    hasher_add_text(&texts, given->digest);
  }
  tree->key = arena_strdup(forest->arena, hasher_finish(&names).text);
  tree->request_digest = arena_strdup(forest->arena, hasher_finish(&texts).text);
}

// The processor itself then says which macros there are.
static bool is_for_this_processor(const ParseRequest *request) {
  FOR_EACH(const char, argument, request->arguments)
    if (g_str_has_suffix(argument, "=native"))
      return true;
  return false;
}

static const char *digest_of(const Tree *tree, const GString *probes, GPtrArray *texts) {
  Hasher hasher = hasher_new();
  hasher_add_text(&hasher, tree->request_digest);
  return surroundings_digest(tree->forest->surroundings, probes, &hasher, texts)
             ? arena_strdup(tree->forest->arena, hasher_finish(&hasher).text)
             : NULL;
}

typedef struct {
  const ParseRequest *request;
  GPtrArray *texts; // GBytes
} Expected;

static bool is_expected(const char *text, size_t length, void *data) {
  const Expected *expected = data;
  for (unsigned i = 0; i < expected->request->file_count; i++) {
    const struct CXUnsavedFile *file = &expected->request->files[i];
    if (file->Length == length && memcmp(file->Contents, text, length) == 0)
      return true;
  }
  FOR_EACH(GBytes, known, expected->texts)
    if (g_bytes_get_size(known) == length &&
        (length == 0 || memcmp(g_bytes_get_data(known, NULL), text, length) == 0))
      return true;
  return false;
}

// NULL unless each text that clang read is in the digest, as it read it.
static const char *digest_of_parse(const Tree *tree) {
  g_autoptr(GPtrArray) texts = g_ptr_array_new();
  const char *digest = digest_of(tree, tree->probes, texts);
  return oracle_check_contents(tree->oracle, is_expected, &(Expected){&tree->request, texts})
             ? digest
             : NULL;
}

// --- The cache. An entry is the digest, the probes, an empty probe, and the transcript. ---

static bool uses_cache(const Tree *tree) {
  return tree->forest->cache_directory && !is_for_this_processor(&tree->request);
}

static void recall(Tree *tree) {
  g_autoptr(GBytes) entry = store_load(tree->forest->cache_directory, STORE_TREES, tree->key);
  if (!entry)
    return;
  const char *start = g_bytes_get_data(entry, NULL), *at = start + HASH_LENGTH;
  while (*at)
    at += strlen(at) + 1;
  g_autoptr(GString) probes = g_string_new_len(start + HASH_LENGTH, at - start - HASH_LENGTH);
  const char *digest = digest_of(tree, probes, NULL);
  if (!digest || memcmp(digest, start, HASH_LENGTH) != 0)
    return;
  tree->digest = digest;
  tree->is_recalled = true;
  tree->undecoded = transcript_decode_texts(tree->transcript, at + 1);
  tree->entry = g_steal_pointer(&entry);
}

static void store(const Tree *tree) {
  g_autoptr(GString) entry = g_string_new(tree->digest);
  g_string_append_c(g_string_append_len(entry, tree->probes->str, (gssize)tree->probes->len), 0);
  transcript_encode(tree->transcript, entry);
  store_save(tree->forest->cache_directory, STORE_TREES, tree->key, entry->str, entry->len);
}

// --- Opening and closing ---

static void free_transcript(Tree *tree) {
  if (!tree->transcript)
    return;
  g_string_free(tree->probes, TRUE);
  transcript_free(g_steal_pointer(&tree->transcript));
}

static void close_oracle(Tree *tree) {
  if (tree->oracle)
    oracle_close(g_steal_pointer(&tree->oracle));
}

static void free_tree(void *tree) {
  close_oracle(tree);
  free_transcript(tree);
}

Tree *forest_add(Forest *forest, const ParseRequest *request) {
  Tree *tree = ARENA_NEW(forest->arena, Tree);
  *tree = (Tree){forest, .transcript = transcript_new(tree, forest->words),
                 .probes = g_string_new(NULL)};
  list_add(forest->trees, arena_own(forest->arena, tree, free_tree));
  copy_request(tree, request);
  if (uses_cache(tree))
    recall(tree);
  return tree;
}

static void parse(Tree *tree) {
  libclang_load();
  probes_watch(g_string_truncate(tree->probes, 0));
  tree->oracle = oracle_open(&tree->request, tree->transcript);
  probes_watch(NULL);
}

bool forest_is_recalled(const Tree *tree) {
  return tree->is_recalled;
}

void forest_parse(Tree *tree) {
  g_autoptr(GBytes) entry = g_steal_pointer(&tree->entry);
  if (entry)
    transcript_decode_answers(tree->transcript, tree->undecoded);
  else
    parse(tree);
}

bool forest_accept(Tree *tree) {
  if (tree->oracle && uses_cache(tree))
    tree->digest = digest_of_parse(tree);
  tree->forest->open_count += tree->oracle != NULL;
  return tree->oracle || tree->is_recalled;
}

bool forest_is_crowded(const Tree *tree) {
  return tree->oracle && tree->forest->open_count > OPEN_TREES;
}

void forest_close(Tree *tree) {
  if (tree->oracle && !tree->digest)
    tree->digest = digest_of_parse(tree);
  if (!tree->oracle || !tree->digest)
    return;
  if (!g_ptr_array_remove(tree->forest->reopened, tree))
    tree->forest->open_count--;
  close_oracle(tree);
}

void forest_close_large(Forest *forest) {
  FOR_EACH(Tree, tree, forest->trees)
    if (transcript_size(tree->transcript) > MANY_WORDS)
      forest_close(tree);
}

static size_t count_words(const Forest *forest) {
  size_t words = 0;
  FOR_EACH(const Tree, tree, forest->trees)
    words += transcript_size(tree->transcript);
  return words;
}

// Each fork costs as much as the pages in use. But freeing a few small trees would only leave holes
// in the heap, whose pages each worker then copies.
static void *finish(void *data) {
  Forest *forest = data;
  size_t words = count_words(forest);
  FOR_EACH(Tree, tree, forest->trees) {
    if (tree->digest && uses_cache(tree) && transcript_has_grown(tree->transcript))
      store(tree);
    free_transcript(tree);
  }
  if (words <= MANY_WORDS && forest->open_count < OPEN_TREES)
    return NULL;
  FOR_EACH(Tree, tree, forest->trees)
    close_oracle(tree);
  if (words > WORDS_WORTH_TRIMMING || forest->open_count >= OPEN_TREES)
    malloc_trim(0);
  pages_release_code();
  return NULL;
}

void forest_finish(Forest *forest) {
  static Aside finishing = {.must_finish = true};
  if (pool_slot_count() > 1 && count_words(forest) > WORDS_WORTH_A_THREAD &&
      aside_start(&finishing, finish, forest))
    arena_own(forest->arena, &finishing, (GDestroyNotify)aside_wait);
  else
    finish(forest);
}

static void reopen(Tree *tree) {
  Forest *forest = tree->forest;
  if (forest->reopened->len == OPEN_TREES)
    close_oracle(g_ptr_array_steal_index(forest->reopened, 0));
  list_add(forest->reopened, tree);
  parse(tree);
  if (tree->oracle && oracle_catch_up(tree->oracle)) {
    tree->digest = uses_cache(tree) ? digest_of_parse(tree) : NULL;
    return;
  }
  // Part of the program is already made from the old answers.
  if (forest->cache_directory)
    store_remove(forest->cache_directory, STORE_TREES, tree->key);
  g_error("a file that %s includes changed while it was being read; run again",
          tree->request.files[0].Filename);
}

Transcript *forest_transcript(const Tree *tree) {
  return tree->transcript;
}

Reply forest_ask(Handle *subject, Question question) {
  Tree *tree = subject->tree;
  Reply reply = transcript_find(tree->transcript, subject, question);
  if (reply.at)
    return reply;
  if (!tree->oracle)
    reopen(tree);
  return transcript_add(tree->transcript, subject, question,
                        oracle_answer(tree->oracle, subject, question));
}
