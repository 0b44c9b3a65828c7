// When a run must end: at its --time-limit, or on SIGINT or SIGTERM.
#pragma once

#include <signal.h>
#include <stdbool.h>

// 0 is no limit. Until limit_hold, the limit ends the process by SIGALRM.
void limit_start(double seconds);
// From now on neither the limit nor those signals end this process or its workers: it must ask.
void limit_hold(void);
// Ends the process if one of those signals has come meanwhile.
void limit_release(void);
// Brings the end forward by this part of the time that is left, for a later phase. 0 undoes that.
void limit_keep_back(double part);
// INFINITY without a limit, and 0 once the run must end.
double limit_seconds_left(void);
bool limit_is_interrupted(void);
// Adds those of the two signals that this process does not ignore.
void limit_add_interrupts(sigset_t *set);
