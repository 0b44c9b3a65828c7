// Libclang's own tree of a unit, which answers what the transcript cannot.
#pragma once

#include "front/c/tree/transcript.h"

// What clang is asked to parse.
typedef struct {
  GPtrArray *arguments;
  struct CXUnsavedFile *files; // read from memory; the first is the unit's own
  unsigned file_count;
} ParseRequest;

typedef struct Oracle Oracle;

// After libclang_load. NULL if clang cannot even start. Several threads may do this at once.
Oracle *oracle_open(const ParseRequest *request, Transcript *transcript);
void oracle_close(Oracle *oracle);
// Whether `accepts` holds of the contents of each file that clang read.
bool oracle_check_contents(const Oracle *oracle,
                           bool (*accepts)(const char *text, size_t length, void *data),
                           void *data);
// Finds what the transcript's handles stand for, by asking its questions again. It comes before any
// other question. False if some answer is not as it was.
bool oracle_catch_up(Oracle *oracle);
// They last until the next question.
Words oracle_answer(Oracle *oracle, const Handle *subject, Question question);
