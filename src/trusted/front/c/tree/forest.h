// The trees of one program. A unit that is as it was in an earlier run takes its transcript from
// the cache, and is parsed only if that lacks an answer. Clang's own trees are large, so few of
// them stay open.
#pragma once

#include "front/c/tree/oracle.h"

typedef struct Forest Forest;

// `cache_directory` may be NULL.
Forest *forest_new(Arena *arena, const char *cache_directory);
// Stores the transcripts that have grown, perhaps as an Aside. Nothing can be asked afterwards.
void forest_finish(Forest *forest);

// Copies the request, and does not parse yet.
Tree *forest_add(Forest *forest, const ParseRequest *request);
bool forest_is_recalled(const Tree *tree);
// Parses it, or decodes what came from the cache. Several threads may do this at once.
void forest_parse(Tree *tree);
// After that: false if clang could not even start.
bool forest_accept(Tree *tree);
// Whether too many are open to keep this one so.
bool forest_is_crowded(const Tree *tree);
// Frees clang's tree, unless a second parse might give another.
void forest_close(Tree *tree);
void forest_close_large(Forest *forest);

// For tree.c.
Transcript *forest_transcript(const Tree *tree);
Reply forest_ask(Handle *subject, Question question);
