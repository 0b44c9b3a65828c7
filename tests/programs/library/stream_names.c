// A stream is the same by each of its names, and one name may stand for several.
// expect: passed_twice unsupported
// expect: other_flushed unsupported
// expect: own_flushed proved
// expect: handed_back unsupported
// expect: untyped unsupported
// expect: reopened unsupported
// expect: chosen unsupported
// expect: buffered_late unsupported
// expect: buffered_first proved
// expect: pipe_as_file unsupported
// expect: file_as_pipe unsupported
// expect: pipe_as_pipe proved
#include <stdio.h>

static void both(FILE *out, FILE *in) { fputc(1, out); fgetc(in); }
static FILE *itself(FILE *file) { return file; }

void passed_twice(void) { FILE *f = tmpfile(); if (f) both(f, f); }
void other_flushed(void) {
  FILE *f[] = {tmpfile(), tmpfile()};
  if (f[0] && f[1]) { fputc(1, f[0]); fflush(f[1]); fgetc(f[0]); }
}
void own_flushed(void) { FILE *f[] = {tmpfile()}; if (f[0]) { fputc(1, f[0]); fflush(f[0]); fgetc(f[0]); } }
void handed_back(void) { FILE *f = tmpfile(); if (f) { fputc(1, f); fgetc(itself(f)); } }
void untyped(void) { FILE *f = tmpfile(); void *v = f; if (f) { fputc(1, f); fgetc(v); } }
void reopened(void) { FILE *f = tmpfile(), *g = f ? freopen("a", "r+", f) : NULL; if (g) { fputc(1, g); fgetc(f); } }
void chosen(int c) { FILE *f = tmpfile(), *g = tmpfile(); if (f && g) { fputc(1, g); fgetc(c ? f : g); } }
void buffered_late(void) { puts("a"); setvbuf(stdout, NULL, _IONBF, 0); }
void buffered_first(void) { setvbuf(stdout, NULL, _IONBF, 0); puts("a"); }
void pipe_as_file(void) { FILE *f = popen("ls", "r"); if (f) fclose(f); }
void file_as_pipe(void) { FILE *f = fopen("a", "r"); if (f) pclose(f); }
void pipe_as_pipe(void) { FILE *f = popen("ls", "r"); if (f) pclose(f); }
