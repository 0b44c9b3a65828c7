// What the library reads or writes beside its plain arguments.
// expect: negative_index not-proved
// expect: late_index not-proved
// expect: second_word proved
// expect: restart proved
// expect: step_back proved
// expect: end_in_text not-proved
// expect: end_beside_text proved
// expect: advance proved
// expect: unset_zone not-proved
// expect: named_zone proved
// expect: local_zone proved
// expect: received_zone proved
// expect: end_in_same_struct proved
// expect: end_over_struct not-proved
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

int negative_index(void) { char *v[1] = {0}; optind = -3; return getopt(0, v, "a"); }
int late_index(void) { char *v[1] = {0}; int n = 5; optind = n; return getopt(0, v, "a"); }
int second_word(_Bool skips) { char a[] = "a", *v[] = {a, a, 0}; if (skips) optind = 2; return getopt(2, v, "a"); }
int restart(void) { char *v[1] = {0}; optind = 1; return getopt(0, v, "a"); }
void step_back(void) { char *v[1] = {0}; if (getopt(0, v, "a") != -1) optind--; }

void end_in_text(void) { _Alignas(8) char s[16] = "12"; strtol(s, (char **)(void *)s, 10); }
void end_beside_text(void) { char s[] = "12", *end; strtol(s, &end, 10); }

//@ requires \valid(p) && valid_read_string(*p);
long advance(char **p) { return strtol(*p, p, 10); }

void unset_zone(void) {
  struct tm t;
  t.tm_sec = t.tm_min = t.tm_hour = t.tm_mon = t.tm_year = t.tm_wday = t.tm_yday = t.tm_isdst = 0;
  t.tm_mday = 1;
  char s[8];
  strftime(s, 8, "%Z", &t);
}

void named_zone(void) { struct tm t = {.tm_zone = "UTC"}; char s[8]; strftime(s, 8, "%Z", &t); }
void local_zone(time_t now) { struct tm t; char s[8]; if (localtime_r(&now, &t)) strftime(s, 8, "%Z", &t); }

//@ requires \valid_read(t);
void received_zone(const struct tm *t) { char s[8]; strftime(s, 8, "%Z", t); }

struct scanner { char line[8], *end; };
void end_in_same_struct(void) { struct scanner s = {"12"}; s.end = s.line; strtol(s.end, &s.end, 10); }
void end_over_struct(void) {
  struct scanner s = {{'1', '2', '3', '4', '5', '6', '7', '8'}, 0};
  strtol((char *)&s, &s.end, 10);
}
