// <unistd.h> and <fcntl.h>: descriptors.
#include "descriptors.h"

/*@ requires \valid((unsigned char *)to + (0 .. n - 1));
    assigns ((unsigned char *)to)[0 .. n - 1], \errno;
    ensures 0 <= \result <= n || (\result == -1 && \errno_is_set);
    ensures \initialized((unsigned char *)to + (0 .. \result - 1));
*/
ssize_t read(int descriptor, void *to, size_t n) {
  return HAPPENS("read fails") ? failure() : take_bytes(to, n);
}

/*@ requires \valid((unsigned char *)to + (0 .. n - 1));
    assigns ((unsigned char *)to)[0 .. n - 1], \errno;
    ensures 0 <= \result <= n || (\result == -1 && \errno_is_set);
    ensures \initialized((unsigned char *)to + (0 .. \result - 1));
*/
ssize_t pread(int descriptor, void *to, size_t n, long offset) {
  return HAPPENS("pread fails") ? failure() : take_bytes(to, n);
}

/*@ requires \valid_read((unsigned char *)from + (0 .. n - 1));
    assigns \errno;
    ensures 0 <= \result <= n || (\result == -1 && \errno_is_set);
*/
ssize_t write(int descriptor, const void *from, size_t n) {
  return HAPPENS("write fails") ? failure() : give_bytes(n);
}

/*@ requires \valid_read((unsigned char *)from + (0 .. n - 1));
    assigns \errno;
    ensures 0 <= \result <= n || (\result == -1 && \errno_is_set);
*/
ssize_t pwrite(int descriptor, const void *from, size_t n, long offset) {
  return HAPPENS("pwrite fails") ? failure() : give_bytes(n);
}

/*@ requires valid_read_string(path);
    assigns \errno;
    ensures \result >= 0 || (\result == -1 && \errno_is_set);
*/
int open(const char *path, int flags, ...) {
  return HAPPENS("open fails") ? failure() : new_descriptor();
}

/*@ requires valid_read_string(path);
    assigns \errno;
    ensures \result >= 0 || (\result == -1 && \errno_is_set);
*/
int openat(int directory, const char *path, int flags, ...) {
  return HAPPENS("openat fails") ? failure() : new_descriptor();
}

/*@ requires valid_read_string(path);
    assigns \errno;
    ensures \result >= 0 || (\result == -1 && \errno_is_set);
*/
int creat(const char *path, unsigned mode) {
  return HAPPENS("creat fails") ? failure() : new_descriptor();
}

/*@ assigns \errno;
    ensures \result >= 0 || (\result == -1 && \errno_is_set);
*/
int dup(int descriptor) {
  return HAPPENS("dup fails") ? failure() : new_descriptor();
}

/*@ assigns \errno;
    ensures (\result == other && other >= 0) || (\result == -1 && \errno_is_set);
*/
int dup2(int descriptor, int other) {
  return other < 0 || HAPPENS("dup2 fails") ? failure() : other;
}

/*@ assigns \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
*/
int close(int descriptor) {
  return HAPPENS("close fails") ? failure() : 0;
}

/*@ assigns \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
*/
int fsync(int descriptor) {
  return HAPPENS("fsync fails") ? failure() : 0;
}

/*@ assigns \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
*/
int fdatasync(int descriptor) {
  return HAPPENS("fdatasync fails") ? failure() : 0;
}

/*@ assigns \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
*/
int ftruncate(int descriptor, long length) {
  return HAPPENS("ftruncate fails") ? failure() : 0;
}

/*@ assigns \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
*/
int fchmod(int descriptor, unsigned mode) {
  return HAPPENS("fchmod fails") ? failure() : 0;
}

/*@ requires \valid(ends + (0 .. 1));
    assigns ends[0 .. 1], \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
    ensures \result == 0 ==> \initialized(ends + (0 .. 1)) &&
      ends[0] >= 0 && ends[1] >= 0 && ends[0] != ends[1];
*/
int pipe(int *ends) {
  if (HAPPENS("the pair cannot be made"))
    return failure();
  ends[0] = new_descriptor();
  ends[1] = ends[0] ^ 1;
  return 0;
}

// A call that passes a pointer is refused.
/*@ assigns \errno;
    ensures \result == -1 ==> \errno_is_set;
*/
int fcntl(int descriptor, int command, ...);

/*@ assigns \errno;
    ensures \result == 0 || \result == 1;
*/
int isatty(int descriptor) {
  return HAPPENS("the descriptor is a terminal");
}

// For structs, which may be written with their padding, as they may be copied.
/*@ requires valid_to_copy(from, n);
    assigns \errno;
    ensures 0 <= \result <= n || (\result == -1 && \errno_is_set);
*/
ssize_t write__padded(int descriptor, const void *from, size_t n) {
  return HAPPENS("write fails") ? failure() : give_bytes(n);
}

/*@ requires valid_to_copy(from, n);
    assigns \errno;
    ensures 0 <= \result <= n || (\result == -1 && \errno_is_set);
*/
ssize_t pwrite__padded(int descriptor, const void *from, size_t n, long offset) {
  return HAPPENS("pwrite fails") ? failure() : give_bytes(n);
}
