// The answers that libclang gave about one unit, in the order of asking. It holds no address of
// clang's, so it can outlive clang's tree, and be stored.
#pragma once

#include "front/c/tree/tree.h"

typedef enum {
#define NAME_QUESTION(Result, name, Subject, source) ASK_##name,
  PLAIN_QUESTIONS(NAME_QUESTION)
#undef NAME_QUESTION
      ASK_IDENTITY,
  ASK_ARGUMENTS,
  ASK_CHILDREN,
  ASK_INTEGER,
  ASK_FLOAT,
  ASK_ARGUMENT_TYPES,
  ASK_FIELDS,
  ASK_IN_FILE,
  ASK_EXPANSION,
  ASK_SPELLING,
  ASK_TOKEN,
  ASK_SPELLED_TEXT,
  ASK_HOLDER,
  ASK_FILE_TEXT,
  ASK_DIAGNOSTICS,
  ASK_INCLUSIONS,
  ASK_DECLARATIONS,
  ASK_FOREGROUND,
  ASK_BACKGROUND,
  ASK_BACKGROUND_NAMES,
} Question;

// What a question can be about: something of clang's, or a text. Numbers start at 1, in the order
// of first mention.
struct Handle {
  Tree *tree;
  uint32_t number : 31;
  bool is_text : 1;
  uint32_t last_answer; // where it starts in the log
};

enum { HANDLES_A_PAGE = 256 };

// Only transcript.c and the functions below look inside. They run a million times in a large file.
typedef struct {
  Tree *tree;
  Arena *arena;
  GStringChunk *words;
  uint32_t *log; // no answer starts at 0
  uint32_t length, room;
  uint32_t decoded; // the length as it was read
  GPtrArray *pages; // of handles
  GPtrArray *texts; // by number
  GHashTable *by_text;
} Transcript;

typedef struct {
  const uint32_t *data;
  uint32_t count;
} Words;

// An answer is a run of words. It starts at 0 if there is none.
typedef struct {
  Transcript *transcript;
  uint32_t at, end;
} Reply;

// Its texts go into `words`, and so outlive it.
Transcript *transcript_new(Tree *tree, GStringChunk *words);
void transcript_free(Transcript *transcript);

// The subject of questions about the whole unit.
enum { UNIT_NUMBER = 1 };
void transcript_add_page(Transcript *transcript);
// NULL for the number 0.
static inline Handle *transcript_handle(Transcript *transcript, uint32_t number) {
  while (G_UNLIKELY(transcript->pages->len <= number / HANDLES_A_PAGE))
    transcript_add_page(transcript);
  Handle *page = transcript->pages->pdata[number / HANDLES_A_PAGE];
  return number ? &page[number % HANDLES_A_PAGE] : NULL;
}
Handle *transcript_intern(Transcript *transcript, const char *text);
const char *transcript_text(const Transcript *transcript, uint32_t number);

Reply transcript_find(Transcript *transcript, Handle *subject, Question question);
Reply transcript_add(Transcript *transcript, Handle *subject, Question question, Words words);
static inline uint32_t reply_word(Reply *reply) {
  g_assert(reply->at < reply->end);
  return reply->transcript->log[reply->at++];
}

// In the order of asking, while `visit` returns true. True if it always did.
typedef bool AnswerVisit(const Handle *subject, Question question, Reply reply, void *data);
bool transcript_walk(Transcript *transcript, AnswerVisit *visit, void *data);

// In words.
size_t transcript_size(const Transcript *transcript);
// Whether it has answers that were not read by transcript_decode_answers.
bool transcript_has_grown(const Transcript *transcript);
void transcript_encode(const Transcript *transcript, GString *out);
// Into a new transcript. Returns where the answers start.
const char *transcript_decode_texts(Transcript *transcript, const char *data);
// Several threads may do this at once.
void transcript_decode_answers(Transcript *transcript, const char *data);
