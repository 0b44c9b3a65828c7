// Mapping and unmapping pages at times when nobody waits for it.
#pragma once

#include <stddef.h>

// Has so much of what this thread allocates next lie in huge pages, if the system has them at hand.
// They are several times as quick to map, to fork and to free.
void pages_reserve(size_t size);

// Between these, the heap grows by `step`, and another thread maps its pages before they are first
// written. Their faults would take a fifth of the time of reading a large program.
// That thread first calls `urgent`, if there is one.
void pages_begin_mapping(size_t step, void (*urgent)(void));
void pages_end_mapping(void);

// Unmaps those that large libraries have read from their files. Any that is used again comes back
// by itself. Ending the process would do the same, but its caller would wait 4 ms for that.
void pages_release_code(void);
