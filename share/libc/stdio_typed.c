// <stdio.h>: what depends on the types and sizes of the target's header.
#include <stdio.h>

/*@ requires open_stream(stream) && \valid(position);
    assigns *position, \errno;
    ensures \result == 0 ? \initialized(position) : \errno_is_set;
*/
int fgetpos(FILE *stream, fpos_t *position);

/*@ requires open_stream(stream) && \valid_read(position);
    assigns \errno;
    ensures \result == 0 || \errno_is_set;
*/
int fsetpos(FILE *stream, const fpos_t *position);

static char temporary_name[L_tmpnam];

/*@ requires s == \null || \valid(s + (0 .. L_tmpnam - 1));
    assigns temporary_name, s[0 .. (s != \null ? L_tmpnam - 1 : -1)], \errno;
    ensures \result != \null ==> \result == (s != \null ? s : &temporary_name[0]) &&
      0 < strlen(\result) < L_tmpnam && \initialized(\result + (0 .. strlen(\result)));
*/
char *tmpnam(char *s);
