// What may come before setvbuf, and uses of a stream whose order is open.
// expect: flush_then_buffer unsupported
// expect: tell_then_buffer unsupported
// expect: buffer_twice unsupported
// expect: buffer_then_flush proved
// expect: buffer_each proved
// expect: flush_beside_read unsupported
// expect: flush_before_read proved
// expect: two_reads proved
// expect: turn_by_void unsupported
// expect: turn_by_copy unsupported
// expect: two_by_void proved
#include <stdio.h>
#include <string.h>

static int two(int a, int b) { return a ^ b; }

void flush_then_buffer(void) { FILE *f = fopen("a", "w"); if (f) fflush(f), setvbuf(f, 0, _IONBF, 0); }
void tell_then_buffer(void) { FILE *f = fopen("a", "w"); if (f) ftell(f), setbuf(f, 0); }
void buffer_twice(void) { FILE *f = fopen("a", "w"); if (f) { setbuf(f, 0); setbuf(f, 0); } }
void buffer_then_flush(void) { FILE *f = fopen("a", "w"); if (f) { fflush(NULL); setbuf(f, 0); fflush(f); } }
void buffer_each(void) { setbuf(stdout, 0); setbuf(stderr, 0); puts("a"); }

int flush_beside_read(void) { FILE *f = tmpfile(); return f ? fputc(1, f), two(fflush(f), fgetc(f)) : 0; }
int flush_before_read(void) { FILE *f = tmpfile(); return f ? fputc(1, f), fflush(f), fgetc(f) : 0; }
int two_reads(void) { FILE *f = tmpfile(); return f ? two(fgetc(f), fgetc(f)) : 0; }

static void *same(void *pointer) { return pointer; }

int turn_by_void(void) { FILE *f = tmpfile(); void *p = f, *q = same(p); return f ? fputc(1, f), fgetc(q) : 0; }
int turn_by_copy(void) { FILE *f = tmpfile(), *g; memcpy(&g, &f, sizeof f); return f ? fputc(1, f), fgetc(g) : 0; }
int two_by_void(void) { void *f = tmpfile(), *p = tmpfile(), *g = p; return f && g ? fputc(1, f), fgetc(g) : 0; }
