// <sys/socket.h>. No model opens a socket: all that arrives is an input.
#include "descriptors.h"

typedef __UINT32_TYPE__ socklen_t;

extern int pipe(int *ends);

// The array that an address or an option goes to, which is as long as `*length` says at first.
#define FILLED(to, length) ((unsigned char *)(to))[0 .. ((to) != NULL ? *(length) - 1 : -1)]
#define LENGTH(to, length) (length)[0 .. ((to) != NULL ? 0 : -1)]

/*@ predicate can_fill{L}(void *to, socklen_t *length) =
      \valid(length) && \valid_read(length) && \valid((unsigned char *)to + (0 .. *length - 1));
*/

/*@ assigns \errno;
    ensures \result >= 0 || (\result == -1 && \errno_is_set);
*/
int socket(int domain, int type, int protocol) {
  return HAPPENS("socket fails") ? failure() : new_descriptor();
}

/*@ requires \valid(ends + (0 .. 1));
    assigns ends[0 .. 1], \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
    ensures \result == 0 ==> \initialized(ends + (0 .. 1)) &&
      ends[0] >= 0 && ends[1] >= 0 && ends[0] != ends[1];
*/
int socketpair(int domain, int type, int protocol, int *ends) {
  return pipe(ends);
}

/*@ requires valid_to_copy(address, length);
    assigns \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
*/
int bind(int descriptor, const void *address, socklen_t length) {
  return HAPPENS("bind fails") ? failure() : 0;
}

/*@ requires valid_to_copy(address, length);
    assigns \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
*/
int connect(int descriptor, const void *address, socklen_t length) {
  return HAPPENS("connect fails") ? failure() : 0;
}

/*@ assigns \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
*/
int listen(int descriptor, int backlog) {
  return HAPPENS("listen fails") ? failure() : 0;
}

/*@ assigns \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
*/
int shutdown(int descriptor, int how) {
  return HAPPENS("shutdown fails") ? failure() : 0;
}

/*@ requires valid_to_copy(value, length);
    assigns \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
*/
int setsockopt(int descriptor, int level, int name, const void *value, socklen_t length) {
  return HAPPENS("setsockopt fails") ? failure() : 0;
}

// How long an address is depends on the socket, so these have no model.
/*@ requires address == \null || can_fill(address, length);
    assigns FILLED(address, length), LENGTH(address, length), \errno;
    ensures \result >= 0 || (\result == -1 && \errno_is_set);
    ensures \result >= 0 && address != \null ==>
      \initialized((unsigned char *)address + (0 .. \min(*length, \old(*length)) - 1));
*/
int accept(int descriptor, void *address, socklen_t *length);

/*@ requires can_fill(address, length);
    assigns FILLED(address, length), LENGTH(address, length), \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
    ensures \result >= 0 && address != \null ==>
      \initialized((unsigned char *)address + (0 .. \min(*length, \old(*length)) - 1));
*/
int getsockname(int descriptor, void *address, socklen_t *length);

/*@ requires can_fill(address, length);
    assigns FILLED(address, length), LENGTH(address, length), \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
    ensures \result >= 0 && address != \null ==>
      \initialized((unsigned char *)address + (0 .. \min(*length, \old(*length)) - 1));
*/
int getpeername(int descriptor, void *address, socklen_t *length);

/*@ requires can_fill(value, length);
    assigns FILLED(value, length), LENGTH(value, length), \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
    ensures \result == 0 ==>
      *length <= \old(*length) && \initialized((unsigned char *)value + (0 .. *length - 1));
*/
int getsockopt(int descriptor, int level, int name, void *value, socklen_t *length);

/*@ requires \valid_read((unsigned char *)from + (0 .. n - 1));
    assigns \errno;
    ensures 0 <= \result <= n || (\result == -1 && \errno_is_set);
*/
ssize_t send(int descriptor, const void *from, size_t n, int flags) {
  return HAPPENS("send fails") ? failure() : give_bytes(n);
}

/*@ requires \valid_read((unsigned char *)from + (0 .. n - 1));
    requires address == \null || valid_to_copy(address, length);
    assigns \errno;
    ensures 0 <= \result <= n || (\result == -1 && \errno_is_set);
*/
ssize_t sendto(int descriptor, const void *from, size_t n, int flags, const void *address,
               socklen_t length) {
  return HAPPENS("sendto fails") ? failure() : give_bytes(n);
}

// On Linux, MSG_TRUNC asks for the length of the whole message, or for none of its bytes.
#define MAY_TRUNCATE(flags) (((flags) & 0x20) != 0)

/*@ requires \valid((unsigned char *)to + (0 .. n - 1));
    assigns ((unsigned char *)to)[0 .. n - 1], \errno;
    ensures \result >= 0 || (\result == -1 && \errno_is_set);
    ensures !MAY_TRUNCATE(flags) ==>
      \result <= n && \initialized((unsigned char *)to + (0 .. \result - 1));
*/
ssize_t recv(int descriptor, void *to, size_t n, int flags) {
  return HAPPENS("recv fails") ? failure() : take_bytes(to, n);
}

/*@ requires \valid((unsigned char *)to + (0 .. n - 1));
    requires address == \null || can_fill(address, length);
    assigns ((unsigned char *)to)[0 .. n - 1];
    assigns FILLED(address, length), LENGTH(address, length), \errno;
    ensures \result >= 0 || (\result == -1 && \errno_is_set);
    ensures !MAY_TRUNCATE(flags) ==>
      \result <= n && \initialized((unsigned char *)to + (0 .. \result - 1));
    ensures \result >= 0 && address != \null ==>
      \initialized((unsigned char *)address + (0 .. \min(*length, \old(*length)) - 1));
*/
ssize_t recvfrom(int descriptor, void *to, size_t n, int flags, void *address, socklen_t *length);

// For structs, which may be sent with their padding, as they may be copied.
/*@ requires valid_to_copy(from, n);
    assigns \errno;
    ensures 0 <= \result <= n || (\result == -1 && \errno_is_set);
*/
ssize_t send__padded(int descriptor, const void *from, size_t n, int flags) {
  return HAPPENS("send fails") ? failure() : give_bytes(n);
}

/*@ requires valid_to_copy(from, n);
    requires address == \null || valid_to_copy(address, length);
    assigns \errno;
    ensures 0 <= \result <= n || (\result == -1 && \errno_is_set);
*/
ssize_t sendto__padded(int descriptor, const void *from, size_t n, int flags, const void *address,
                       socklen_t length) {
  return HAPPENS("sendto fails") ? failure() : give_bytes(n);
}
