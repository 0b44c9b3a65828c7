// <time.h>. What the clocks say is an input. The time zone is not known, so the calendar functions
// have bounds and no model.
#include "model.h"

#include <time.h>

/*@ predicate is_calendar_time{L}(struct tm *t) =
      0 <= t->tm_sec <= 60 && 0 <= t->tm_min < 60 && 0 <= t->tm_hour < 24 &&
      1 <= t->tm_mday <= 31 && 0 <= t->tm_mon < 12 && 0 <= t->tm_wday < 7 && 0 <= t->tm_yday < 366;
    predicate has_date_and_time{L}(struct tm *t) =
      \valid_read(&t->tm_sec) && \valid_read(&t->tm_min) && \valid_read(&t->tm_hour) &&
      \valid_read(&t->tm_mday) && \valid_read(&t->tm_mon) && \valid_read(&t->tm_year);
    // Up to the year 9999 or so, every library gives a result, and asctime's text fits.
    predicate is_ordinary_time(integer t) = -30000000000 <= t <= 250000000000;
    predicate is_printable{L}(struct tm *t) = has_date_and_time(t) && \valid_read(&t->tm_wday) &&
      0 <= t->tm_sec <= 60 && 0 <= t->tm_min < 60 && 0 <= t->tm_hour < 24 &&
      0 <= t->tm_mday <= 31 && 0 <= t->tm_mon < 12 && 0 <= t->tm_wday < 7 &&
      -999 <= t->tm_year + 1900 <= 9999;
    predicate is_broken_down{L}(struct tm *t, integer time) = is_calendar_time(t) &&
      (is_ordinary_time(time) ==> -999 <= t->tm_year + 1900 <= 9999);
*/

/*@ requires now == \null || \valid(now);
    assigns now[0 .. (now != \null ? 0 : -1)];
    ensures -1 <= \result <= LATEST_SECOND;
    ensures now != \null ==> *now == \result && \initialized(now);
*/
time_t time(time_t *now) {
  time_t result = (time_t)within(INPUT("time()"), -1, LATEST_SECOND);
  if (now)
    *now = result;
  return result;
}

/*@ assigns \errno;
    ensures \result >= -1;
*/
clock_t clock(void) {
  return (clock_t)within(INPUT("clock()"), -1, __LONG_MAX__);
}

/*@ assigns \nothing;
    ensures -0x1p64 <= \result <= 0x1p64;
    ensures end < start ? \result < 0 : end > start ? \result > 0 : \result == 0;
*/
double difftime(time_t end, time_t start) {
  return end < start ? -(double)((unsigned long long)start - end)
                     : (double)((unsigned long long)end - start);
}

/*@ requires \valid(now);
    assigns *now, \errno;
    ensures \result == 0 || \result == base;
    ensures \result != 0 ==> \initialized(now) && 0 <= now->tv_nsec < 1000000000;
    ensures \result != 0 ==> 0 <= now->tv_sec <= LATEST_SECOND;
*/
int timespec_get(struct timespec *now, int base);

/*@ requires \valid(t) && has_date_and_time(t) && \valid_read(&t->tm_isdst);
    assigns *t, \errno;
    ensures \result != (time_t)-1 ==> \initialized(t) && is_calendar_time(t);
*/
time_t mktime(struct tm *t);

/*@ requires \valid(t) && has_date_and_time(t);
    assigns *t, \errno;
    ensures \result != (time_t)-1 ==> \initialized(t) && is_calendar_time(t);
*/
time_t timegm(struct tm *t);

/*@ requires \valid_read(time) && \valid(t);
    assigns *t, \errno;
    ensures \result == t || (\result == \null && !is_ordinary_time(\old(*time)));
    ensures \result != \null ==> \initialized(t) && is_broken_down(t, \old(*time));
*/
struct tm *gmtime_r(const time_t *time, struct tm *t);

/*@ requires \valid_read(time) && \valid(t);
    assigns *t, \errno;
    ensures \result == t || (\result == \null && !is_ordinary_time(\old(*time)));
    ensures \result != \null ==> \initialized(t) && is_broken_down(t, \old(*time));
*/
struct tm *localtime_r(const time_t *time, struct tm *t);

// Each of these four may overwrite what any of them gave before.
static struct tm broken_down_time;
static char time_as_text[26];

/*@ requires \valid_read(time);
    assigns broken_down_time, time_as_text, \errno;
    ensures \result == &broken_down_time || (\result == \null && !is_ordinary_time(\old(*time)));
    ensures \result != \null ==> \initialized(\result) && is_broken_down(\result, \old(*time));
*/
struct tm *gmtime(const time_t *time);

/*@ requires \valid_read(time);
    assigns broken_down_time, time_as_text, \errno;
    ensures \result == &broken_down_time || (\result == \null && !is_ordinary_time(\old(*time)));
    ensures \result != \null ==> \initialized(\result) && is_broken_down(\result, \old(*time));
*/
struct tm *localtime(const time_t *time);

/*@ requires is_printable(t);
    assigns time_as_text, \errno;
    ensures \result == &time_as_text[0] && 22 <= strlen(\result) <= 25;
    ensures \initialized(\result + (0 .. 25));
*/
char *asctime(const struct tm *t);

// A year of more than four digits makes a longer text, which glibc puts in a larger array.
static char far_time_as_text[33];

/*@ requires \valid_read(time);
    assigns broken_down_time, time_as_text, far_time_as_text, \errno;
    ensures \result == &time_as_text[0] ||
      (!is_ordinary_time(\old(*time)) && (\result == \null || \result == &far_time_as_text[0]));
    ensures \result != \null ==> 22 <= strlen(\result) < \block_length(\result) &&
      \initialized(\result + (0 .. \block_length(\result) - 1));
*/
char *ctime(const time_t *time);

/*@ requires is_printable(t) && \valid(s + (0 .. 25));
    assigns s[0 .. 25], \errno;
    ensures \result == s && 22 <= strlen(s) <= 25 && \initialized(s + (0 .. strlen(s)));
*/
char *asctime_r(const struct tm *t, char *s);

/*@ requires \valid_read(time) && \valid(s + (0 .. 25));
    assigns s[0 .. 25], \errno;
    ensures \result == s || (\result == \null && !is_ordinary_time(\old(*time)));
    ensures \result != \null ==> 22 <= strlen(s) <= 25 && \initialized(s + (0 .. strlen(s)));
*/
char *ctime_r(const time_t *time, char *s);

// Which members it reads depends on the format, so one that is unset is no sure fault.
/*@ requires \valid(s + (0 .. n - 1)) && valid_read_string(format);
    requires \separated(s + (0 .. n - 1), format + (0 .. strlen(format)));
    requires valid_to_copy(t, sizeof *t);
    requires (has_date_and_time(t) && \valid_read(&t->tm_wday) && \valid_read(&t->tm_yday)) ||
      undecided;
    assigns s[0 .. n - 1], \errno;
    ensures \result == 0 || (\result < n && strlen(s) == \result);
    ensures \result > 0 ==> \initialized(s + (0 .. \result));
*/
size_t strftime(char *s, size_t n, const char *format, const struct tm *t);
