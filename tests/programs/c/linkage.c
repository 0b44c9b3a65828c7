// Symbols that the linker may leave null, or give two names.
// expect: tests_weak bug division
// expect: tests_weak_by_pragma bug division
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
// expect: tests_weak_by_macro bug division
// expect: tests_weak_after bug division
// expect: tests_weak_continued bug division
// expect: tests_weak_import bug division
// expect: tests_commented proved
// expect: tests_builtin proved
// expect: tests_weak_later unsupported
// expect: ensures_weak unsupported
// expect: ensures_weak_by_predicate unsupported
// expect: ensures_object_by_predicate unsupported
// expect: ensures_defined proved
// expect: compares_alias bug division
// expect: compares_label bug division
// expect: compares_with_label bug division
// expect: equates_with_label proved
// expect: compares_pragma unsupported
// expect: equates_names proved
// expect: reads_defined_by_macro proved
// expect: compares_distinct proved
// expect: compares_distinct_wrongly bug division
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

#define PRAGMA(text) _Pragma(#text)
PRAGMA(weak by_macro)
void by_macro(void);
void after(void);
int tests_weak_by_macro(void) { return 1 / (by_macro != 0); }
int tests_weak_after(void) { return 1 / (after != 0); }
PRAGMA(weak after)

#pragma weak /* optional */ \
  continued
void continued(void);
void imported(void) __attribute__((weak_import));
// #pragma weak commented
void commented(void);
int abs(int);
int tests_weak_continued(void) { return 1 / (continued != 0); }
int tests_weak_import(void) { return 1 / (imported != 0); }
int tests_commented(void) { return 1 / (commented != 0); }
int tests_builtin(void) { return 1 / (abs != 0); }

extern int late;
int tests_weak_later(void) { return 1 / (&late != 0); }
void makes_weak(void) { extern int late __attribute__((weak)); }

//@ predicate has_hook = hook != \null;
//@ predicate has_setting = \valid(&setting);
//@ ensures hook != \null;
void ensures_weak(void) {}
//@ ensures has_hook;
void ensures_weak_by_predicate(void) {}
//@ ensures has_setting;
void ensures_object_by_predicate(void) {}
//@ ensures commented != \null;
void ensures_defined(void) {}

void original(void) {}
void by_alias(void) __attribute__((alias("original")));
void by_label(void) __asm__("original");
#pragma weak by_pragma = original
void by_pragma(void);
int compares_pragma(void) { return 1 / (original != by_pragma); }
int compares_alias(void) { return 1 / (original != by_alias); }
int compares_label(void) { return 1 / (original != by_label); }
int equates_names(void) { return 1 / (by_alias == by_label); }
int compares_distinct(void) { return 1 / (original != makes_weak); }
int compares_distinct_wrongly(void) { return 1 / (original == makes_weak); }

void relabelled(void) __asm__("its_label");
void relabelled(void) {}
void its_label(void);
int compares_with_label(void) { return 1 / (relabelled != its_label); }
int equates_with_label(void) { return 1 / (relabelled == its_label); }

#define OPTION(name) int name##_option __attribute__((weak)) = 1
OPTION(speed);
int reads_defined_by_macro(void) { return speed_option; }
