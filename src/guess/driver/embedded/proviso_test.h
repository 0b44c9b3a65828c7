// Support for the test drivers that proviso writes. It includes no header, so that it cannot clash
// with the program under test. Needs clang or gcc, on a 64-bit host.
#ifndef PROVISO_TEST_H
#define PROVISO_TEST_H

__extension__ typedef __int128 pv_int; // stands for the unbounded integers of annotations
typedef long double pv_real;
typedef __UINTPTR_TYPE__ pv_address;
typedef struct pv_state pv_state; // a copy of memory, for \old and \at

enum { PV_PASSED = 0, PV_FAILED = 1, PV_UNDECIDED = 77 };

// Running. pv_run gives 1 if `call` returned, and 0 if it called exit with `pv_exit_status`.
int pv_run(void (*call)(void), int seconds);
extern int pv_exit_status;
__attribute__((noreturn)) void pv_exit(int status);
int pv_finish(void);
// Fails the test unless `holds`. If pv_doubt was called since the last check, it is undecided.
void pv_check(int holds, const char *what);
void pv_doubt(const char *why);
void pv_give_up(const char *why);

// The memory that the function receives. Each block lies alone between inaccessible pages.
enum { PV_PLAIN, PV_READ_ONLY, PV_ALLOCATED, PV_DEAD, PV_BLOCK_LIMIT = 4096 };
extern char *pv_block[PV_BLOCK_LIMIT];
void pv_new_block(int index, pv_address size, int kind);
char *pv_allocation(unsigned number); // made by the function itself, counting from 1
void pv_free(void *start);
void pv_watch(const volatile void *global, pv_address size, int is_read_only);
void pv_set_bits(void *start, pv_address first_bit, int width, unsigned long long value);
#define PV_SET(address, type, value) __builtin_memcpy(address, &(type){value}, sizeof(type))

// What nondeterministic functions and volatile reads give, and which allocations fail, in order.
void pv_add_input(pv_real value);
void pv_repeat_inputs(unsigned last_count);
pv_real pv_next_input(void);
void pv_add_allocation(int fails);

// CBMC's annotations. The driver has its own check for the one that it is about.
#define __CPROVER_requires(...)
#define __CPROVER_ensures(...)
#define __CPROVER_assigns(...)
#define __CPROVER_frees(...)
#define __CPROVER_loop_invariant(...)
#define __CPROVER_decreases(...)
#define __CPROVER_assert(...) ((void)0)
#define __CPROVER_assume(...) ((void)0)
#define PV_NOT_RUN(...) (pv_give_up("the code asks CBMC about memory"), 1)
#define __CPROVER_is_fresh PV_NOT_RUN
#define __CPROVER_r_ok PV_NOT_RUN
#define __CPROVER_w_ok PV_NOT_RUN
#define __CPROVER_rw_ok PV_NOT_RUN
#define __CPROVER_same_object PV_NOT_RUN
#define __CPROVER_pointer_in_range_dfcc PV_NOT_RUN
#define __CPROVER_POINTER_OFFSET PV_NOT_RUN
#define __CPROVER_OBJECT_SIZE PV_NOT_RUN
#define __CPROVER_bool _Bool
#define __CPROVER_size_t __SIZE_TYPE__
#define __CPROVER_ssize_t __PTRDIFF_TYPE__

// Leaks: name the roots, then ask whether each allocated block is in reach of one.
void pv_reach(const volatile void *root, pv_address size);
int pv_all_reached(void);

// States.
#define PV_HERE ((pv_state *)0)
pv_state *pv_snapshot(void);
void pv_keep(pv_state *state, const volatile void *variable, pv_address size);
void *pv_read(const pv_state *state, const volatile void *at, pv_address size);
#define PV_KEEP(state, variable) pv_keep(state, &(variable), sizeof(variable))
#define PV_AT(state, place) (*(__typeof__(place) *)pv_read(state, &(place), sizeof(place)))
// Pointer arithmetic that no sanitizer objects to.
#define PV_SHIFT(pointer, count)                                                                   \
  ((__typeof__((pointer) + 0))((pv_address)(pointer) + (pv_address)(count) * sizeof *(pointer)))

// Frames: allow each location, then ask whether all else is as it was.
void pv_allow(pv_state *state, const volatile void *at, pv_address size);
int pv_unchanged(pv_state *state);
// Lifetimes: name each block, then ask whether any other was made, or else freed, since `before`.
void pv_name_block(pv_state *state, const volatile void *at);
int pv_others_stay(const pv_state *before, int of_new_blocks);

// Memory predicates.
int pv_valid(const pv_state *state, const volatile void *at, pv_address size, pv_address align,
             int for_writing);
int pv_initialized(const volatile void *at, pv_address size);
void pv_use(const volatile void *at, pv_address size); // MemorySanitizer objects if it is unset
void pv_use_memory(void);                              // likewise, for the blocks and globals
int pv_separated(const volatile void *a, pv_address a_size, const volatile void *b,
                 pv_address b_size);
char *pv_base_address(const pv_state *state, const volatile void *at);
pv_int pv_block_length(const pv_state *state, const volatile void *at);
int pv_freeable(const pv_state *state, const volatile void *at);
int pv_allocable(const pv_state *state, const volatile void *at);
int pv_ordered(const volatile void *a, const volatile void *b);

// Integers. A result that does not fit, or is undefined, raises a doubt.
pv_int pv_add(pv_int a, pv_int b);
pv_int pv_subtract(pv_int a, pv_int b);
pv_int pv_multiply(pv_int a, pv_int b);
pv_int pv_divide(pv_int a, pv_int b);
pv_int pv_remainder(pv_int a, pv_int b);
pv_int pv_shift_left(pv_int a, pv_int b);
pv_int pv_shift_right(pv_int a, pv_int b);
pv_int pv_abs(pv_int a);
pv_int pv_min(pv_int a, pv_int b);
pv_int pv_max(pv_int a, pv_int b);
pv_int pv_truncate(pv_real a);
// The integers from `low` to `high`; only some of them, with a doubt at the end, if too many.
#define PV_NO_BOUND ((pv_int)1 << 100)
typedef struct {
  pv_int value, high, skip_from, skip_to;
  int is_partial;
} pv_range;
pv_range pv_range_of(pv_int low, pv_int high);
int pv_in_range(pv_range *range);
#define PV_EACH(name, low, high)                                                                   \
  for (pv_range name = pv_range_of(low, high); pv_in_range(&name); name.value++)

// Whether `count` components fall lexicographically, from a value that is not negative.
int pv_falls(int count, const pv_int *before, const pv_int *after);

#endif
