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

typedef struct Transcript Transcript;

// An answer is a run of words.
typedef struct {
  Transcript *transcript;
  uint32_t at, end;
} Reply;

// Its texts go into `words`, and so outlive it.
Transcript *transcript_new(Tree *tree, GStringChunk *words);
void transcript_free(Transcript *transcript);

// The subject of questions about the whole unit.
enum { UNIT_NUMBER = 1 };
// NULL for the number 0.
Handle *transcript_handle(Transcript *transcript, uint32_t number);
Handle *transcript_intern(Transcript *transcript, const char *text);
const char *transcript_text(const Transcript *transcript, uint32_t number);

bool transcript_find(Transcript *transcript, const Handle *subject, Question question,
                     Reply *reply);
// `words` holds uint32_t.
Reply transcript_add(Transcript *transcript, Handle *subject, Question question,
                     const GArray *words);
uint32_t reply_word(Reply *reply);

// In the order of asking, while `visit` returns true. True if it always did.
typedef bool AnswerVisit(const Handle *subject, Question question, Reply reply, void *data);
bool transcript_walk(Transcript *transcript, AnswerVisit *visit, void *data);

// In words.
size_t transcript_size(const Transcript *transcript);
// Whether it has answers that were not read by transcript_decode.
bool transcript_has_grown(const Transcript *transcript);
void transcript_encode(const Transcript *transcript, GString *out);
// Into a new transcript.
void transcript_decode(Transcript *transcript, const char *data, const char *end);
