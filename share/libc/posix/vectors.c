// <sys/uio.h>.
#if __has_include(<sys/uio.h>)
#include <sys/uio.h>

#define PART(k) ((unsigned char *)parts[k].iov_base + (0 .. parts[k].iov_len - 1))

/*@ requires \valid_read(parts + (0 .. n - 1));
    requires \forall integer k; 0 <= k < n ==> valid_to_copy(parts[k].iov_base, parts[k].iov_len);
    assigns \errno;
    ensures \result >= 0 || (\result == -1 && \errno_is_set);
*/
ssize_t writev(int descriptor, const struct iovec *parts, int n);

/*@ requires \valid_read(parts + (0 .. n - 1));
    requires \forall integer k; 0 <= k < n ==> \valid(PART(k));
    assigns {((unsigned char *)parts[k].iov_base)[j] | integer k, j; 0 <= k < n &&
      0 <= j < parts[k].iov_len}, \errno;
    ensures \result >= 0 || (\result == -1 && \errno_is_set);
    ensures \result > 0 && n > 0 ==> \initialized((unsigned char *)\old(parts->iov_base) +
      (0 .. \min(\result, \old(parts->iov_len)) - 1));
*/
ssize_t readv(int descriptor, const struct iovec *parts, int n);
#endif
