// Mapping and unmapping pages at times when nobody waits for it.
#pragma once

// Between these, another thread maps the heap's pages as it grows, before they are first written.
// Their faults would take a fifth of the time of reading a large program.
void pages_begin_mapping(void);
void pages_end_mapping(void);

// Unmaps those that large libraries have read from their files. Any that is used again comes back
// by itself. Ending the process would do the same, but its caller would wait 4 ms for that.
void pages_release_code(void);
