// fgetpos and fsetpos, with the type of the target's header.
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
