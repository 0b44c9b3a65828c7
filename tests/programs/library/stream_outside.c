// A stream that other code has opened may be one for update.
// expect: turn unsupported
// expect: turn_after_flush proved
#include <stdio.h>

extern FILE *port;

int turn(void) { return port ? fputc('a', port), fgetc(port) : 0; }
int turn_after_flush(void) { return port ? fputc('a', port), fflush(port), fgetc(port) : 0; }
