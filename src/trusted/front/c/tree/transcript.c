#include "front/c/tree/transcript.h"

#include <string.h>

// An answer in the log starts with these words. `PREVIOUS` leads to another of the same subject.
enum { PREVIOUS, SUBJECT, HEADING, HEAD_WORDS };
// The heading is the question, with the number of words above it.
enum { QUESTION_BITS = 7, QUESTION_MASK = (1 << QUESTION_BITS) - 1 };

G_STATIC_ASSERT((int)ASK_BACKGROUND_NAMES <= (int)QUESTION_MASK);

typedef struct {
  Handle handle;
  const char *text;
} Text;

struct Transcript {
  Tree *tree;
  Arena *arena;
  GStringChunk *words;
  GArray *log;                // uint32_t; no answer starts at 0
  GPtrArray *handles, *texts; // by number
  GHashTable *by_text;
  unsigned decoded; // the length of the log as it was read
};

Transcript *transcript_new(Tree *tree, GStringChunk *words) {
  Arena *arena = arena_new();
  Transcript *transcript = ARENA_NEW(arena, Transcript);
  *transcript = (Transcript){
      .tree = tree,
      .arena = arena,
      .words = words,
      .log = arena_own(arena, g_array_set_size(g_array_new(FALSE, FALSE, sizeof(uint32_t)), 1),
                       (GDestroyNotify)g_array_unref),
      .handles = arena_list(arena),
      .texts = arena_list(arena),
      .by_text = arena_string_map(arena)};
  list_add(transcript->handles, NULL);
  list_add(transcript->texts, NULL);
  return transcript;
}

void transcript_free(Transcript *transcript) {
  arena_free(transcript->arena);
}

Handle *transcript_handle(Transcript *transcript, uint32_t number) {
  while (transcript->handles->len <= number) {
    Handle *handle = ARENA_NEW(transcript->arena, Handle);
    *handle = (Handle){transcript->tree, transcript->handles->len, .is_text = false};
    list_add(transcript->handles, handle);
  }
  return transcript->handles->pdata[number];
}

Handle *transcript_intern(Transcript *transcript, const char *text) {
  Text *known = g_hash_table_lookup(transcript->by_text, text);
  if (known)
    return &known->handle;
  known = ARENA_NEW(transcript->arena, Text);
  *known = (Text){{transcript->tree, transcript->texts->len, .is_text = true},
                  g_string_chunk_insert_const(transcript->words, text)};
  list_add(transcript->texts, known);
  g_hash_table_insert(transcript->by_text, (void *)known->text, known);
  return &known->handle;
}

const char *transcript_text(const Transcript *transcript, uint32_t number) {
  return number ? ((const Text *)transcript->texts->pdata[number])->text : NULL;
}

static uint32_t *answer_at(const Transcript *transcript, uint32_t at) {
  return &g_array_index(transcript->log, uint32_t, at);
}

static Reply reply_at(Transcript *transcript, uint32_t at) {
  uint32_t count = answer_at(transcript, at)[HEADING] >> QUESTION_BITS;
  return (Reply){transcript, at + HEAD_WORDS, at + HEAD_WORDS + count};
}

static Handle *subject_of(Transcript *transcript, uint32_t word) {
  return word & 1 ? transcript->texts->pdata[word >> 1] : transcript_handle(transcript, word >> 1);
}

bool transcript_find(Transcript *transcript, const Handle *subject, Question question,
                     Reply *reply) {
  for (uint32_t at = subject->last_answer; at; at = answer_at(transcript, at)[PREVIOUS]) {
    if ((answer_at(transcript, at)[HEADING] & QUESTION_MASK) == question) {
      *reply = reply_at(transcript, at);
      return true;
    }
  }
  return false;
}

// Returns where the words of the new answer go.
static uint32_t *begin_answer(Transcript *transcript, Handle *subject, uint32_t heading) {
  uint32_t at = transcript->log->len;
  g_array_set_size(transcript->log, at + HEAD_WORDS + (heading >> QUESTION_BITS));
  uint32_t *answer = answer_at(transcript, at);
  answer[PREVIOUS] = subject->last_answer;
  answer[SUBJECT] = (uint32_t)subject->number << 1 | subject->is_text;
  answer[HEADING] = heading;
  subject->last_answer = at;
  return answer + HEAD_WORDS;
}

Reply transcript_add(Transcript *transcript, Handle *subject, Question question,
                     const GArray *words) {
  g_assert(words->len <= UINT32_MAX >> QUESTION_BITS);
  uint32_t *place = begin_answer(transcript, subject, words->len << QUESTION_BITS | question);
  for (unsigned i = 0; i < words->len; i++)
    place[i] = g_array_index(words, uint32_t, i);
  return reply_at(transcript, subject->last_answer);
}

uint32_t reply_word(Reply *reply) {
  g_assert(reply->at < reply->end);
  return *answer_at(reply->transcript, reply->at++);
}

bool transcript_walk(Transcript *transcript, AnswerVisit *visit, void *data) {
  for (uint32_t at = 1; at < transcript->log->len; at = reply_at(transcript, at).end) {
    const uint32_t *answer = answer_at(transcript, at);
    if (!visit(subject_of(transcript, answer[SUBJECT]), answer[HEADING] & QUESTION_MASK,
               reply_at(transcript, at), data))
      return false;
  }
  return true;
}

// --- As bytes: the texts, then the log. A word is given by its distance from the last one that
// had its place in an answer to the same question, which is mostly small. ---

enum { COLUMNS = 4, MORE = 0x80 };

typedef struct {
  uint32_t subject, words[COLUMNS];
} Latest;

static void write_number(GString *out, uint32_t number) {
  for (; number >= MORE; number >>= 7)
    g_string_append_c(out, (char)(number | MORE));
  g_string_append_c(out, (char)number);
}

static uint32_t read_number(const char **at) {
  uint32_t number = 0;
  for (unsigned shift = 0;; shift += 7) {
    uint32_t byte = (unsigned char)*(*at)++;
    number |= (byte & (MORE - 1)) << shift;
    if (byte < MORE)
      return number;
  }
}

static void write_word(GString *out, uint32_t word, uint32_t *latest) {
  uint32_t distance = word - *latest;
  write_number(out, distance << 1 ^ -(distance >> 31));
  *latest = word;
}

static uint32_t read_word(const char **at, uint32_t *latest) {
  uint32_t number = read_number(at);
  return *latest += number >> 1 ^ -(number & 1);
}

size_t transcript_size(const Transcript *transcript) {
  return transcript->log->len;
}

bool transcript_has_grown(const Transcript *transcript) {
  return transcript->log->len != transcript->decoded;
}

void transcript_encode(const Transcript *transcript, GString *out) {
  write_number(out, transcript->texts->len - 1);
  for (unsigned i = 1; i < transcript->texts->len; i++)
    g_string_append_c(g_string_append(out, transcript_text(transcript, i)), '\0');
  Latest latest[QUESTION_MASK + 1] = {0};
  for (uint32_t at = 1; at < transcript->log->len;) {
    const uint32_t *answer = answer_at(transcript, at);
    uint32_t count = answer[HEADING] >> QUESTION_BITS;
    Latest *own = &latest[answer[HEADING] & QUESTION_MASK];
    write_number(out, answer[HEADING]);
    write_word(out, answer[SUBJECT], &own->subject);
    for (uint32_t i = 0; i < count; i++)
      write_word(out, answer[HEAD_WORDS + i], &own->words[i % COLUMNS]);
    at += HEAD_WORDS + count;
  }
}

void transcript_decode(Transcript *transcript, const char *data, const char *end) {
  for (uint32_t left = read_number(&data); left > 0; left--, data += strlen(data) + 1)
    transcript_intern(transcript, data);
  Latest latest[QUESTION_MASK + 1] = {0};
  while (data < end) {
    uint32_t heading = read_number(&data);
    Latest *own = &latest[heading & QUESTION_MASK];
    uint32_t *words =
        begin_answer(transcript, subject_of(transcript, read_word(&data, &own->subject)), heading);
    for (uint32_t i = 0; i < heading >> QUESTION_BITS; i++)
      words[i] = read_word(&data, &own->words[i % COLUMNS]);
  }
  transcript->decoded = transcript->log->len;
}
