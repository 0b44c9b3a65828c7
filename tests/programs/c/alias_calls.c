// A call by another name of a function owes that function what a direct call does.
// expect: by_alias proved
// expect: by_alias_wrongly bug
// expect: by_label proved
// expect: by_label_wrongly bug
// expect: by_label_of_definition proved
// expect: by_label_of_definition_wrongly bug
// expect: by_pragma unsupported
// expect: by_resolver unsupported
// expect: of_library proved
// expect: of_library_wrongly bug
// expect: gives_address proved
// expect: gives_null bug memory
// expect: gives_null_to_marked_alias bug memory
// expect: sees_effect proved
// expect: misses_effect bug division
// expect: with_another_type unsupported
// expect: by_own_contract proved
// expect: by_own_contract_wrongly bug
// expect: after_stop proved
// expect: after_no_stop bug division
#include <string.h>

//@ requires x > 0; assigns \nothing; ensures \result <= 100;
int share(int x) { return 100 / x; }
int aliased(int) __attribute__((alias("share")));
int labelled(int) __asm__("share");
int by_alias(void) { return aliased(1) + 1; }
int by_alias_wrongly(void) { return aliased(0); }
int by_label(void) { return labelled(1) + 1; }
int by_label_wrongly(void) { return labelled(0); }

int inverse(int) __asm__("its_label");
//@ requires x > 0;
int inverse(int x) { return 1 / x; }
int its_label(int);
int by_label_of_definition(void) { return its_label(1); }
int by_label_of_definition_wrongly(void) { return its_label(0); }

#pragma weak twin = share
int twin(int);
int by_pragma(void) { return twin(0); }
static int (*choose(void))(int) { return share; }
int chosen(int) __attribute__((ifunc("choose")));
int by_resolver(void) { return chosen(0); }

size_t length(const char *) __asm__("strlen");
size_t of_library(void) { return length("text"); }
size_t of_library_wrongly(void) { return length(0); }

static int cell;
__attribute__((nonnull)) int needs(int *p) { return 1 / (p != 0); }
int unmarked(int *) __attribute__((alias("needs")));
int gives_address(void) { return unmarked(&cell); }
int gives_null(void) { return unmarked(0); }
int takes_any(int *p) { return p != 0; }
int marked(int *) __attribute__((nonnull, alias("takes_any")));
int gives_null_to_marked_alias(void) { return marked(0); }

void set(int value) { cell = value; }
void put(int) __attribute__((alias("set")));
int sees_effect(void) { return put(1), 1 / cell; }
int misses_effect(void) { return put(0), 1 / cell; }

int mistyped(void) __asm__("share");
int with_another_type(void) { return mistyped(); }

//@ requires x > 1; assigns \nothing; ensures \result <= 50;
int narrowed(int x) __attribute__((alias("share")));
//@ ensures \result <= 50;
int by_own_contract(void) { return narrowed(2); }
int by_own_contract_wrongly(void) { return narrowed(1); }

void leave(void);
_Noreturn void stop(void) __asm__("leave");
void go_on(void) __asm__("leave");
int after_stop(unsigned d) { return d ? 0 : (stop(), 1 / d); }
int after_no_stop(unsigned d) { return d ? 0 : (go_on(), 1 / d); }
