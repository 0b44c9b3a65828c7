// Offsets in files, and what is known of a file, in the types of the target's headers.
#if __has_include(<sys/stat.h>)
#include <sys/stat.h>
#include <sys/types.h>

/*@ assigns \errno;
    ensures \result >= 0 || (\result == -1 && \errno_is_set);
*/
off_t lseek(int descriptor, off_t offset, int whence);

/*@ requires open_stream(stream);
    assigns \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
*/
int fseeko(void *stream, off_t offset, int whence);

/*@ requires open_stream(stream);
    assigns \errno;
    ensures \result >= 0 || (\result == -1 && \errno_is_set);
*/
off_t ftello(void *stream);

/*@ requires valid_read_string(path) && \valid(status);
    assigns *status, \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
    ensures \result == 0 ==> \initialized(status) && status->st_size >= 0;
*/
int stat(const char *path, struct stat *status);

/*@ requires valid_read_string(path) && \valid(status);
    assigns *status, \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
    ensures \result == 0 ==> \initialized(status) && status->st_size >= 0;
*/
int lstat(const char *path, struct stat *status);

/*@ requires \valid(status);
    assigns *status, \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
    ensures \result == 0 ==> \initialized(status) && status->st_size >= 0;
*/
int fstat(int descriptor, struct stat *status);
#endif
