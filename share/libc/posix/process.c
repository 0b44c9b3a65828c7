// Paths, the process, and random numbers.
#include "descriptors.h"

#define IS_IN_STRING(c) ((c) != 0)

/*@ requires valid_read_string(path);
    assigns \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
*/
int unlink(const char *path) {
  return HAPPENS("unlink fails") ? failure() : 0;
}

/*@ requires valid_read_string(path);
    assigns \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
*/
int rmdir(const char *path) {
  return HAPPENS("rmdir fails") ? failure() : 0;
}

/*@ requires valid_read_string(path);
    assigns \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
*/
int chdir(const char *path) {
  return HAPPENS("chdir fails") ? failure() : 0;
}

/*@ requires valid_read_string(path);
    assigns \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
*/
int access(const char *path, int mode) {
  return HAPPENS("access fails") ? failure() : 0;
}

/*@ requires valid_read_string(path);
    assigns \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
*/
int mkdir(const char *path, unsigned mode) {
  return HAPPENS("mkdir fails") ? failure() : 0;
}

/*@ requires valid_read_string(path);
    assigns \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
*/
int chmod(const char *path, unsigned mode) {
  return HAPPENS("chmod fails") ? failure() : 0;
}

/*@ requires valid_read_string(target) && valid_read_string(path);
    assigns \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
*/
int link(const char *target, const char *path) {
  return HAPPENS("link fails") ? failure() : 0;
}

/*@ requires valid_read_string(target) && valid_read_string(path);
    assigns \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
*/
int symlink(const char *target, const char *path) {
  return HAPPENS("symlink fails") ? failure() : 0;
}

/*@ requires valid_read_string(path) && \valid(to + (0 .. n - 1));
    assigns to[0 .. n - 1], \errno;
    ensures 0 <= \result <= n || (\result == -1 && \errno_is_set);
    ensures \initialized(to + (0 .. \result - 1));
*/
ssize_t readlink(const char *path, char *to, size_t n) {
  if (n == 0 || HAPPENS("readlink fails"))
    return failure();
  size_t count = (size_t)within(INPUT("the length of the target"), 1, n);
  READ_MEMBERS(to, count, IS_IN_STRING);
  return count;
}

// What a null array means is up to the library.
/*@ requires s == \null ? undecided : \valid(s + (0 .. n - 1));
    assigns s[0 .. n - 1], \errno;
    ensures \result == \null ? \errno_is_set
      : \result == s && 0 < strlen(s) < n && \initialized(s + (0 .. strlen(s)));
*/
char *getcwd(char *s, size_t n);

/*@ requires valid_string(pattern) && valid_read_string(pattern);
    assigns pattern[0 .. strlen(pattern) - 1], \errno;
    ensures \result >= 0 || (\result == -1 && \errno_is_set);
    ensures strlen(pattern) == \old(strlen(pattern));
*/
int mkstemp(char *pattern);

// A name that does not fit may be left with no terminator.
/*@ requires \valid(s + (0 .. n - 1));
    assigns s[0 .. n - 1], \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
    ensures \result == 0 ==> \initialized(s + (0 .. \min(strnlen(s, n), n - 1)));
*/
int gethostname(char *s, size_t n);

/*@ assigns \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
*/
int usleep(unsigned microseconds) {
  return HAPPENS("usleep fails") ? failure() : 0;
}

/*@ assigns \errno;
    ensures \result <= seconds;
*/
unsigned sleep(unsigned seconds) {
  return (unsigned)within(INPUT("the seconds left unslept"), 0, seconds);
}

/*@ assigns \nothing;
    ensures \result > 0;
*/
int getpid(void);

/*@ assigns \nothing;
    ensures \result >= 0;
*/
int getppid(void);

//@ assigns \nothing;
unsigned getuid(void);

//@ assigns \nothing;
unsigned geteuid(void);

//@ assigns \nothing;
unsigned getgid(void);

//@ assigns \nothing;
unsigned getegid(void);

//@ assigns \errno;
long sysconf(int name);

/*@ requires \valid((unsigned char *)to + (0 .. n - 1));
    assigns ((unsigned char *)to)[0 .. n - 1], \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
    ensures \result == 0 ==> \initialized((unsigned char *)to + (0 .. n - 1));
*/
int getentropy(void *to, size_t n) {
  if (n > 256 || HAPPENS("getentropy fails"))
    return failure();
  if (n > 0)
    read_bytes(to, n);
  return 0;
}

/*@ requires \valid((unsigned char *)to + (0 .. n - 1));
    assigns ((unsigned char *)to)[0 .. n - 1], \errno;
    ensures 0 <= \result <= n || (\result == -1 && \errno_is_set);
    ensures \initialized((unsigned char *)to + (0 .. \result - 1));
*/
ssize_t getrandom(void *to, size_t n, unsigned flags) {
  return HAPPENS("getrandom fails") ? failure() : take_bytes(to, n);
}

/*@ assigns \nothing;
    ensures 0 <= \result <= 0x7FFFFFFF;
*/
long random(void) {
  return (long)(INPUT("random()") & 0x7FFFFFFF);
}

//@ assigns \nothing;
void srandom(unsigned seed);

/*@ requires \valid(seed) && \valid_read(seed);
    assigns *seed;
    ensures \result >= 0;
*/
int rand_r(unsigned *seed);

int ffs(int x) {
  return __builtin_ffs(x);
}

/*@ requires status == \null || \valid(status);
    assigns status[0 .. (status != \null ? 0 : -1)], \errno;
    ensures \result >= 0 || (\result == -1 && \errno_is_set);
    ensures \result > 0 && status != \null ==> \initialized(status);
*/
int waitpid(int process, int *status, int options);

/*@ requires status == \null || \valid(status);
    assigns status[0 .. (status != \null ? 0 : -1)], \errno;
    ensures \result > 0 || (\result == -1 && \errno_is_set);
    ensures \result > 0 && status != \null ==> \initialized(status);
*/
int wait(int *status);
