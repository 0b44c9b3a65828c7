// Blocks from malloc, streams and lists of addresses each have their own way to end.
// expect: stream_freed unsupported
// expect: stream_freed_by_helper unsupported
// expect: stream_freed_as_number not-proved
// expect: block_closed unsupported
// expect: list_freed unsupported
// expect: block_freed_as_list unsupported
// expect: stream_written unsupported
// expect: object_as_stream unsupported
// expect: beside_a_block proved
// expect: by_callbacks proved
// expect: each_its_own proved
#include <netdb.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void release(void *block) { free(block); }
static void *same(void *pointer) { return pointer; }

void stream_freed(void) { void *f = fopen("a", "r"); free(f); }
void stream_freed_by_helper(void) { release(tmpfile()); }
void stream_freed_as_number(void) { free((void *)(uintptr_t)tmpfile()); }
void block_closed(void) { void *p = strdup("a"); if (p) fclose(p); }

void list_freed(void) { struct addrinfo *r; if (getaddrinfo("a", 0, 0, &r) == 0) free(r); }
void block_freed_as_list(void) { struct addrinfo *r = malloc(sizeof *r); if (r) freeaddrinfo(r); }

void each_its_own(void) {
  void *f = same(fopen("a", "r"));
  release(same(malloc(4)));
  if (f)
    fclose(f);
  struct addrinfo *r;
  if (getaddrinfo("a", 0, 0, &r) == 0)
    freeaddrinfo(r);
}

void stream_written(void) { void *f = tmpfile(); if (f) memset(f, 0, 4); }
void object_as_stream(void) { int x; void *f = &x; fputc(1, f); }

void beside_a_block(void) {
  struct { FILE *file; char *text; } both;
  for (int i = 0; i < 16; i++)
    ((char *)&both)[i] = 0;
  both.file = tmpfile();
  both.text = malloc(3);
  fflush(both.file);
}

static void close_stream(void *f) { if (f) fclose(f); }
static void end(void (*how)(void *), void *what) { how(what); }

void by_callbacks(void) {
  end(close_stream, tmpfile());
  end(free, malloc(3));
}
