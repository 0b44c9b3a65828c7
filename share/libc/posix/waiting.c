// <poll.h> and <sys/select.h>.
#if __has_include(<poll.h>)
#include <poll.h>
#include <stddef.h>
#include <sys/select.h>

#define ONE_IF_ANY(pointer) (pointer)[0 .. ((pointer) != NULL ? 0 : -1)]

/*@ requires \valid(watched + (0 .. n - 1));
    requires \valid_read(&watched[0 .. n - 1].fd) && \valid_read(&watched[0 .. n - 1].events);
    assigns watched[0 .. n - 1].revents, \errno;
    ensures 0 <= \result <= n || (\result == -1 && \errno_is_set);
    ensures \result >= 0 ==> \initialized(&watched[0 .. n - 1].revents);
*/
int poll(struct pollfd *watched, nfds_t n, int timeout);

/*@ requires reading == \null || (\valid(reading) && \valid_read(reading));
    requires writing == \null || (\valid(writing) && \valid_read(writing));
    requires failing == \null || (\valid(failing) && \valid_read(failing));
    requires timeout == \null || (\valid(timeout) && \valid_read(timeout));
    requires reading == \null || (reading != writing && reading != failing);
    requires writing == \null || writing != failing;
    requires n <= FD_SETSIZE || undecided;
    assigns ONE_IF_ANY(reading), ONE_IF_ANY(writing), ONE_IF_ANY(failing), ONE_IF_ANY(timeout);
    assigns \errno;
    ensures \result >= 0 || (\result == -1 && \errno_is_set);
    ensures reading != \null ==> \initialized(reading);
*/
int select(int n, fd_set *reading, fd_set *writing, fd_set *failing, struct timeval *timeout);
#endif
