// What goes through a va_list keeps to its array, its type and its lifetime.
// expect: past_member not-proved
// expect: in_member proved
// expect: format_in_destination not-proved
// expect: prints_dead not-proved
// expect: prints_live proved
// expect: groups_string not-proved
// expect: groups_string_directly not-proved
// expect: scans_untyped not-proved
// expect: scans_mistyped not-proved
// expect: scans_typed proved
// expect: object_for_function not-proved
// expect: function_for_function proved
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define WITH_LIST(last, call) { va_list list; va_start(list, last); call; va_end(list); }
static void put(char *to, const char *format, ...) WITH_LIST(format, vsprintf(to, format, list))
static void get(const char *from, const char *format, ...) WITH_LIST(format, vsscanf(from, format, list))
static void ask(const char *format, ...) WITH_LIST(format, vscanf(format, list))
static void say(void *old, const char *format, ...) WITH_LIST(format, free(old); vprintf(format, list))
static void take(int count, ...) WITH_LIST(count, va_arg(list, void (*)(int)))

struct halves { char first[4], second[8]; };

void past_member(void) { struct halves h; put(h.first, "%d", 1234); }
void in_member(void) { struct halves h; put(h.first, "%d", 123); }
void format_in_destination(void) { char text[8] = "a%d"; put(text, text, 1); }
void prints_dead(void) { void *p = malloc(1); if (p) say(p, "%p", p); }
void prints_live(void) { void *p = malloc(1); say(NULL, "%p %'d", p, 1); }
void groups_string(void) { say(NULL, "%'s", "a"); }
void groups_string_directly(void) { printf("%'s", "a"); }
void scans_untyped(void) { float x; get("1", "%d", (void *)&x); }
void scans_mistyped(void) { float x; get("1", "%d", (int *)&x); }
//@ requires \valid(n);
void scans_typed(unsigned *n) { double x; ask("%lf %u", &x, n); }
void object_for_function(void) { int x; take(1, &x); }
void function_for_function(void) { take(1, srand); }
