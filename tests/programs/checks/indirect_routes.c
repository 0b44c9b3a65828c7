// The rules on constants, arrays, types and values also hold by less direct routes.
// expect: const_parameter bug memory
// expect: plain_parameter proved
// expect: const_member_by_number unsupported
// expect: volatile_constant unsupported
// expect: volatile_constant_read proved
// expect: past_separator not-proved
// expect: at_separator proved
// expect: returned_array bug memory
// expect: copied_array proved
// expect: past_found bug memory
// expect: at_found proved
// expect: past_any_stored bug memory
// expect: at_any_stored proved
// expect: copied_flag bug memory
// expect: passed_flag not-proved
// expect: passed_proper_flag proved
// expect: rival_pointers not-proved
// expect: rival_arguments not-proved
// expect: past_wrapped bug memory
// expect: at_wrapped proved
// expect: one_member proved
// expect: scanned_as_other not-proved
// expect: scanned_as_own proved
// expect: nothing_to_dead bug memory
// expect: nothing_to_live proved
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct halves { char first[4], second[4]; };
struct flag { _Bool on; };
struct entry { const int id; int value; };
union number { int whole; float real; };

void const_parameter(const int x) { *(int *)&x = 3; }
void plain_parameter(int x, const int rest[]) { *(int *)&x = 3; rest = 0; }
void const_member_by_number(void) {
  struct entry entry = {1, 2};
  uintptr_t address = (uintptr_t)&entry.id;
  *(int *)address = 3;
}

void volatile_constant(void) { const volatile int x = 1; *(volatile int *)&x = 2; }
int volatile_constant_read(void) { const volatile int x = 1; return *&x; }

void past_separator(void) { struct halves h = {"a:b", "c"}; char *p = h.first; strsep(&p, ":"); if (p) p[3] = 1; }
void at_separator(void) { struct halves h = {"a:b", "c"}; char *p = h.first; strsep(&p, ":"); if (p) *p = 1; }

static struct halves made(void) { return (struct halves){"ab", "cd"}; }
void returned_array(void) { made().first[0] = 1; }
void copied_array(void) { struct halves h = made(); h.first[0] = made().first[1]; }

void past_found(void) { struct halves h = {"ab", "cd"}; strchr(h.first, 'b')[4] = 1; }
void at_found(void) { struct halves h = {"ab", "cd"}; strchr(h.first, 'b')[2] = 1; }
void past_any_stored(_Bool i) { struct halves h; char *all[] = {h.first, h.first + 1}; all[i][4] = 1; }
void at_any_stored(_Bool i) { struct halves h; char *all[] = {h.first, h.second}; all[i][3] = 1; }

static int is_on(struct flag flag) { return flag.on; }
int copied_flag(void) { struct flag a, b; memset(&a, 2, 1); b = a; return b.on; }
int passed_flag(void) { struct flag a; memset(&a, 2, 1); return is_on(a); }
int passed_proper_flag(void) { struct flag a; memset(&a, 1, 1); return is_on(a); }

int rival_pointers(void) { union number n; int *p = &n.whole; float *q = &n.real; *q = 1; return *p; }
int one_member(void) { union number n; int *p = &n.whole; float *q = &n.real; *q = 1; *p = 2; return *p; }

static int store_both(int *p, float *q) { *p = 1; *q = 2; return *p; }
int rival_arguments(void) { union number n; return store_both(&n.whole, &n.real); }

struct cursor { char *at; };
static struct cursor wrap(char *at) { return (struct cursor){at}; }
void past_wrapped(void) { struct halves h; wrap(h.first).at[4] = 1; }
void at_wrapped(void) { struct halves h; wrap(h.first).at[3] = 1; }

void scanned_as_other(void) { float x; sscanf("1", "%d", (int *)&x); }
void scanned_as_own(void) { unsigned x; sscanf("1", "%d", (int *)&x); }

void nothing_to_dead(void) { char *p = malloc(1); if (p) { free(p); memset(p, 0, 0); } }
void nothing_to_live(void) { char *p = malloc(1); if (p) { memset(p, 0, 0); free(p); } }
