// Symbols that the linker may leave null, or give two names.
// expect: tests_weak unsupported
// expect: tests_weak_by_pragma unsupported
// expect: tests_weak_in_block unsupported
// expect: reads_weak unsupported
// expect: tests_defined proved
// expect: tests_defined_wrongly bug division
// expect: tests_weak_alias proved
// expect: calls_weak proved
// expect: writes_by_label unsupported
// expect: writes_by_pragma unsupported
// expect: writes_by_new_name unsupported
// expect: writes_own_label proved
void hook(void) __attribute__((weak));
#pragma weak other_hook
void other_hook(void);
extern int setting __attribute__((weak));
__attribute__((weak)) void fallback(void) {}
void handler(void) __attribute__((weak, alias("fallback")));

int tests_weak(void) { return 1 / (hook != 0); }
int tests_weak_by_pragma(void) { return 1 / (other_hook != 0); }
int reads_weak(void) { return setting; }
int tests_defined(void) { return 1 / (fallback != 0); }
int tests_defined_wrongly(void) { return 1 / (fallback == 0); }
int tests_weak_alias(void) { return 1 / (handler != 0); }
void calls_weak(void) { hook(); }

int tests_weak_in_block(void) {
  extern int option __attribute__((weak));
  return 1 / (&option != 0);
}

int count;
extern int labelled __asm__("count");
#pragma weak twin = count
extern int twin;
#pragma redefine_extname renamed count
extern int renamed;
extern int apart __asm__("elsewhere");

#define DIVIDE_AFTER_CLEARING(name) (count = 1, (name) = 0, 1 / count)
int writes_by_label(void) { return DIVIDE_AFTER_CLEARING(labelled); }
int writes_by_pragma(void) { return DIVIDE_AFTER_CLEARING(twin); }
int writes_by_new_name(void) { return DIVIDE_AFTER_CLEARING(renamed); }
int writes_own_label(void) { return DIVIDE_AFTER_CLEARING(apart); }
