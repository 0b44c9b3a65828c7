// <stdio.h>: opening, positions and output. An open stream is a block that fopen allocates and
// fclose frees. What is written is not recorded, so those functions need no model. The printf and
// scanf families get their contracts from their formats.
#include "model.h"

// No FILE is larger.
#define STREAM_SIZE 256

static void *new_stream(void) {
  if (!HAPPENS("the stream cannot be opened"))
    return __model_open_stream(STREAM_SIZE);
  failure();
  return NULL;
}

/*@ requires valid_read_string(path) && valid_read_string(mode);
    assigns \errno;
    allocates \result;
    ensures \result == \null ? \errno_is_set : \fresh(\result, STREAM_SIZE);
*/
void *fopen(const char *path, const char *mode) {
  return new_stream();
}

/*@ requires valid_read_string(mode);
    assigns \errno;
    allocates \result;
    ensures \result == \null ? \errno_is_set : \fresh(\result, STREAM_SIZE);
*/
void *fdopen(int descriptor, const char *mode) {
  return new_stream();
}

/*@ assigns \errno;
    allocates \result;
    ensures \result == \null ? \errno_is_set : \fresh(\result, STREAM_SIZE);
*/
void *tmpfile(void) {
  return new_stream();
}

/*@ requires open_stream(stream);
    assigns \closings, \errno;
    frees stream;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
    ensures \old(\freeable(stream)) ==> \is_closed(stream);
*/
int fclose(void *stream) {
  __model_close_stream(stream);
  return HAPPENS("fclose fails") ? failure() : 0;
}

/*@ requires (path == \null || valid_read_string(path)) && valid_read_string(mode);
    requires open_stream(stream);
    assigns \closings, \errno;
    frees stream;
    ensures \result == \null ? \errno_is_set : \result == stream;
    ensures \result != \null && \old(\freeable(stream)) ==> \freeable(stream);
    ensures \result == \null && \old(\freeable(stream)) ==> \is_closed(stream);
*/
void *freopen(const char *path, const char *mode, void *stream) {
  if (!HAPPENS("the stream cannot be opened"))
    return stream;
  __model_close_stream(stream);
  failure();
  return NULL;
}

/*@ requires stream == \null || open_stream(stream);
    assigns \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
*/
int fflush(void *stream);

// A call with a buffer is refused, as the stream would go on writing it.
/*@ requires open_stream(stream);
    assigns \errno;
*/
void setbuf(void *stream, char *buffer);

/*@ requires open_stream(stream);
    assigns \errno;
*/
int setvbuf(void *stream, char *buffer, int mode, size_t size);

/*@ requires open_stream(stream);
    assigns \nothing;
*/
int feof(void *stream);

/*@ requires open_stream(stream);
    assigns \nothing;
*/
int ferror(void *stream);

/*@ requires open_stream(stream);
    assigns \nothing;
*/
void clearerr(void *stream);

/*@ requires open_stream(stream);
    assigns \errno;
    ensures \result >= 0 || (\result == -1 && \errno_is_set);
*/
int fileno(void *stream);

/*@ requires open_stream(stream);
    assigns \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
*/
int fseek(void *stream, long offset, int whence) {
  return HAPPENS("fseek fails") ? failure() : 0;
}

/*@ requires open_stream(stream);
    assigns \errno;
    ensures \result >= 0 || (\result == -1 && \errno_is_set);
*/
long ftell(void *stream);

/*@ requires open_stream(stream);
    assigns \errno;
*/
void rewind(void *stream);

/*@ requires valid_read_string(path);
    assigns \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
*/
int remove(const char *path) {
  return HAPPENS("remove fails") ? failure() : 0;
}

/*@ requires valid_read_string(from) && valid_read_string(to);
    assigns \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
*/
int rename(const char *from, const char *to) {
  return HAPPENS("rename fails") ? failure() : 0;
}

/*@ assigns \errno;
    ensures \result == (unsigned char)c || \result == -1;
*/
int putchar(int c);

/*@ requires open_stream(stream);
    assigns \errno;
    ensures \result == (unsigned char)c || \result == -1;
*/
int fputc(int c, void *stream);

/*@ requires open_stream(stream);
    assigns \errno;
    ensures \result == (unsigned char)c || \result == -1;
*/
int putc(int c, void *stream);

/*@ requires valid_read_string(s);
    assigns \errno;
    ensures \result >= -1;
*/
int puts(const char *s);

/*@ requires open_stream(stream) && valid_read_string(s);
    assigns \errno;
    ensures \result >= -1;
*/
int fputs(const char *s, void *stream);

/*@ requires s == \null || valid_read_string(s);
    assigns \errno;
*/
void perror(const char *s);

/*@ requires open_stream(stream) && \valid_read(BYTES(from) + (0 .. size * count - 1));
    assigns \errno;
    ensures \result <= count;
*/
size_t fwrite(const void *from, size_t size, size_t count, void *stream);

// For structs, which may be written with their padding, as they may be copied.
/*@ requires open_stream(stream) && valid_to_copy(from, size * count);
    assigns \errno;
    ensures \result <= count;
*/
size_t fwrite__padded(const void *from, size_t size, size_t count, void *stream);

/*@ requires valid_read_string(command) && valid_read_string(mode);
    assigns \errno;
    allocates \result;
    ensures \result == \null || \fresh(\result, STREAM_SIZE);
*/
void *popen(const char *command, const char *mode) {
  return new_stream();
}

/*@ requires open_stream(stream);
    assigns \closings, \errno;
    frees stream;
    ensures \old(\freeable(stream)) ==> \is_closed(stream);
*/
int pclose(void *stream) {
  __model_close_stream(stream);
  return HAPPENS("pclose fails") ? failure() : (int)within(INPUT("the exit status"), 0, 255) << 8;
}

/*@ requires open_stream(stream);
    assigns \errno;
    ensures \result == (unsigned char)c || \result == -1;
*/
int putc_unlocked(int c, void *stream);
