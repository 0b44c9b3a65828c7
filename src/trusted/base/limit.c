#include "base/limit.h"

#include <glib.h>
#include <math.h>
#include <sys/time.h>

// The reports are written within the limit.
#define PART_FOR_REPORTS 0.03
#define LONGEST_LIMIT 1e8

static double end = INFINITY, kept_back;

static double now(void) {
  return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static void set_alarm(double seconds) {
  int64_t microseconds = (int64_t)ceil(MIN(seconds, LONGEST_LIMIT) * G_USEC_PER_SEC);
  struct itimerval timer = {
      .it_value = {microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC}};
  setitimer(ITIMER_REAL, &timer, NULL);
}

static void mask_interrupts(int how) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGINT);
  sigaddset(&set, SIGTERM);
  pthread_sigmask(how, &set, NULL);
}

void limit_start(double seconds) {
  end = seconds > 0 ? now() + seconds * (1 - PART_FOR_REPORTS) : INFINITY;
  set_alarm(seconds);
}

// Blocked and not caught, since Z3 would put in a handler of its own and take SIGINT for a timeout.
void limit_hold(void) {
  mask_interrupts(SIG_BLOCK);
  set_alarm(0);
}

void limit_release(void) {
  mask_interrupts(SIG_UNBLOCK);
}

void limit_keep_back(double part) {
  kept_back = isfinite(end) ? part * MAX(end - now(), 0) : 0;
}

double limit_seconds_left(void) {
  return limit_is_interrupted() ? 0 : MAX(end - kept_back - now(), 0);
}

// A signal that is ignored waits too, while it is blocked.
bool limit_is_interrupted(void) {
  sigset_t heeded, pending;
  sigemptyset(&heeded);
  limit_add_interrupts(&heeded);
  sigpending(&pending);
  sigandset(&pending, &pending, &heeded);
  return !sigisemptyset(&pending);
}

void limit_add_interrupts(sigset_t *set) {
  for (const int *number = (const int[]){SIGINT, SIGTERM, 0}; *number; number++) {
    struct sigaction action;
    if (sigaction(*number, NULL, &action) == 0 && action.sa_handler != SIG_IGN)
      sigaddset(set, *number);
  }
}
