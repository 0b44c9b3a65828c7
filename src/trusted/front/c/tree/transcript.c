#include "front/c/tree/transcript.h"

#include "base/bytes.h"

// An answer in the log starts with these words. `PREVIOUS` leads to another of the same subject.
enum { PREVIOUS, SUBJECT, HEADING, HEAD_WORDS };
// The heading is the question, with the number of words above it.
enum { QUESTION_BITS = 7, QUESTION_MASK = (1 << QUESTION_BITS) - 1 };

G_STATIC_ASSERT((int)ASK_BACKGROUND_NAMES <= (int)QUESTION_MASK);

typedef struct {
  Handle handle;
  const char *text;
} Text;

static void reserve(Transcript *transcript, size_t room) {
  g_assert(room <= UINT32_MAX);
  transcript->room = room;
  transcript->log = g_renew(uint32_t, transcript->log, room);
}

Transcript *transcript_new(Tree *tree, GStringChunk *words) {
  Arena *arena = arena_new();
  Transcript *transcript = ARENA_NEW(arena, Transcript);
  *transcript = (Transcript){.tree = tree,
                             .arena = arena,
                             .words = words,
                             .length = 1,
                             .pages = arena_list(arena),
                             .texts = arena_list(arena),
                             .by_text = arena_string_map(arena)};
  list_add(transcript->texts, NULL);
  return transcript;
}

void transcript_free(Transcript *transcript) {
  g_free(transcript->log);
  arena_free(transcript->arena);
}

void transcript_add_page(Transcript *transcript) {
  Handle *page = ARENA_ARRAY(transcript->arena, Handle, HANDLES_A_PAGE);
  uint32_t first = transcript->pages->len * HANDLES_A_PAGE;
  for (uint32_t i = 0; i < HANDLES_A_PAGE; i++)
    page[i] = (Handle){transcript->tree, first + i, .is_text = false};
  list_add(transcript->pages, page);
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
  return &transcript->log[at];
}

static Reply reply_at(Transcript *transcript, uint32_t at) {
  uint32_t count = answer_at(transcript, at)[HEADING] >> QUESTION_BITS;
  return (Reply){transcript, at + HEAD_WORDS, at + HEAD_WORDS + count};
}

static Handle *subject_of(Transcript *transcript, uint32_t word) {
  return word & 1 ? transcript->texts->pdata[word >> 1] : transcript_handle(transcript, word >> 1);
}

static bool answers(const Transcript *transcript, uint32_t at, Question question) {
  return (answer_at(transcript, at)[HEADING] & QUESTION_MASK) == question;
}

// What is asked once is soon asked again, so the answer moves to the front.
Reply transcript_find(Transcript *transcript, Handle *subject, Question question) {
  uint32_t *link = &subject->last_answer;
  while (*link && !answers(transcript, *link, question))
    link = &answer_at(transcript, *link)[PREVIOUS];
  uint32_t at = *link;
  if (at && at != subject->last_answer) {
    *link = answer_at(transcript, at)[PREVIOUS];
    answer_at(transcript, at)[PREVIOUS] = subject->last_answer;
    subject->last_answer = at;
  }
  return at ? reply_at(transcript, at) : (Reply){0};
}

// Returns where the words of the new answer go.
static inline uint32_t *begin_answer(Transcript *transcript, Handle *subject, uint32_t heading) {
  uint32_t at = transcript->length;
  size_t end = (size_t)at + HEAD_WORDS + (heading >> QUESTION_BITS);
  if (end > transcript->room)
    reserve(transcript, 2 * end);
  transcript->length = end;
  uint32_t *answer = answer_at(transcript, at);
  answer[PREVIOUS] = subject->last_answer;
  answer[SUBJECT] = (uint32_t)subject->number << 1 | subject->is_text;
  answer[HEADING] = heading;
  subject->last_answer = at;
  return answer + HEAD_WORDS;
}

Reply transcript_add(Transcript *transcript, Handle *subject, Question question, Words words) {
  g_assert(words.count <= UINT32_MAX >> QUESTION_BITS);
  uint32_t *place = begin_answer(transcript, subject, words.count << QUESTION_BITS | question);
  for (uint32_t i = 0; i < words.count; i++)
    place[i] = words.data[i];
  return reply_at(transcript, subject->last_answer);
}

bool transcript_walk(Transcript *transcript, AnswerVisit *visit, void *data) {
  for (uint32_t at = 1; at < transcript->length; at = reply_at(transcript, at).end) {
    const uint32_t *answer = answer_at(transcript, at);
    if (!visit(subject_of(transcript, answer[SUBJECT]), answer[HEADING] & QUESTION_MASK,
               reply_at(transcript, at), data))
      return false;
  }
  return true;
}

// --- As bytes: the texts, then the log. A word is given by its distance from the last one that
// had its place in an answer to the same question, which is mostly small. ---

enum { COLUMNS = 4 };

typedef struct {
  uint32_t subject, words[COLUMNS];
} Latest;

static inline void write_word(GString *out, uint32_t word, uint32_t *latest) {
  uint32_t distance = word - *latest;
  bytes_add_number(out, distance << 1 ^ -(distance >> 31));
  *latest = word;
}

static inline uint32_t read_word(const char **at, uint32_t *latest) {
  uint32_t number = bytes_take_number(at);
  return *latest += number >> 1 ^ -(number & 1);
}

size_t transcript_size(const Transcript *transcript) {
  return transcript->length;
}

bool transcript_has_grown(const Transcript *transcript) {
  return transcript->length != transcript->decoded;
}

void transcript_encode(const Transcript *transcript, GString *out) {
  bytes_add_number(out, transcript->texts->len - 1);
  for (unsigned i = 1; i < transcript->texts->len; i++)
    g_string_append_c(g_string_append(out, transcript_text(transcript, i)), '\0');
  bytes_add_number(out, transcript->length);
  Latest latest[QUESTION_MASK + 1] = {0};
  for (uint32_t at = 1; at < transcript->length;) {
    const uint32_t *answer = answer_at(transcript, at);
    uint32_t count = answer[HEADING] >> QUESTION_BITS;
    Latest *own = &latest[answer[HEADING] & QUESTION_MASK];
    bytes_add_number(out, answer[HEADING]);
    write_word(out, answer[SUBJECT], &own->subject);
    for (uint32_t i = 0; i < count; i++)
      write_word(out, answer[HEAD_WORDS + i], &own->words[i % COLUMNS]);
    at += HEAD_WORDS + count;
  }
}

const char *transcript_decode_texts(Transcript *transcript, const char *data) {
  for (uint32_t left = bytes_take_number(&data); left > 0; left--, data += strlen(data) + 1)
    transcript_intern(transcript, data);
  return data;
}

// That is the order in which they will be wanted again.
static void put_oldest_first(const Transcript *transcript, Handle *subject) {
  uint32_t at = subject->last_answer;
  for (subject->last_answer = 0; at;) {
    uint32_t *answer = answer_at(transcript, at), previous = answer[PREVIOUS];
    answer[PREVIOUS] = subject->last_answer;
    subject->last_answer = at;
    at = previous;
  }
}

void transcript_decode_answers(Transcript *transcript, const char *data) {
  reserve(transcript, bytes_take_number(&data));
  Latest latest[QUESTION_MASK + 1] = {0};
  while (transcript->length < transcript->room) {
    uint32_t heading = bytes_take_number(&data);
    Latest *own = &latest[heading & QUESTION_MASK];
    uint32_t *words =
        begin_answer(transcript, subject_of(transcript, read_word(&data, &own->subject)), heading);
    for (uint32_t i = 0; i < heading >> QUESTION_BITS; i++)
      words[i] = read_word(&data, &own->words[i % COLUMNS]);
  }
  transcript->decoded = transcript->length;
  FOR_EACH(Handle, page, transcript->pages)
    for (unsigned i = 0; i < HANDLES_A_PAGE; i++)
      put_oldest_first(transcript, &page[i]);
}
