// The clocks of POSIX.
#if __has_include(<sys/time.h>)
#include "../model.h"

#include <sys/time.h>
#include <time.h>

// POSIX requires these two.
#define IS_ALWAYS_THERE(clock) ((clock) == CLOCK_REALTIME || (clock) == CLOCK_MONOTONIC)

/*@ requires \valid(now);
    assigns *now, \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set && !IS_ALWAYS_THERE(clock));
    ensures \result == 0 ==> \initialized(now) && 0 <= now->tv_nsec < 1000000000;
    ensures \result == 0 ==> 0 <= now->tv_sec <= LATEST_SECOND;
*/
int clock_gettime(clockid_t clock, struct timespec *now) {
  if (!IS_ALWAYS_THERE(clock) && HAPPENS("clock_gettime fails"))
    return failure();
  now->tv_sec = (time_t)within(INPUT("the seconds of the clock"), 0, LATEST_SECOND);
  now->tv_nsec = within(INPUT("the nanoseconds of the clock"), 0, 999999999);
  return 0;
}

/*@ requires step == \null || \valid(step);
    assigns step[0 .. (step != \null ? 0 : -1)], \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
    ensures \result == 0 && step != \null ==>
      \initialized(step) && step->tv_sec >= 0 && 0 <= step->tv_nsec < 1000000000;
*/
int clock_getres(clockid_t clock, struct timespec *step);

/*@ requires \valid(now) && (zone == \null || undecided);
    assigns *now;
    ensures \result == 0 && \initialized(now) && 0 <= now->tv_usec < 1000000;
    ensures 0 <= now->tv_sec <= LATEST_SECOND;
*/
int gettimeofday(struct timeval *now, void *zone) {
  now->tv_sec = (time_t)within(INPUT("the seconds of the clock"), 0, LATEST_SECOND);
  now->tv_usec = within(INPUT("the microseconds of the clock"), 0, 999999);
  return 0;
}

/*@ requires \valid_read(&span->tv_sec) && \valid_read(&span->tv_nsec);
    requires rest == \null || \valid(rest);
    assigns rest[0 .. (rest != \null ? 0 : -1)], \errno;
    ensures \result == 0 || (\result == -1 && \errno_is_set);
    ensures \result == -1 && rest != \null && \old(span->tv_sec >= 0 &&
      0 <= span->tv_nsec < 1000000000)
      ==> \initialized(rest) && rest->tv_sec >= 0 && 0 <= rest->tv_nsec < 1000000000;
*/
int nanosleep(const struct timespec *span, struct timespec *rest);
#endif
