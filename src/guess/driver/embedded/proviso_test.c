// Support for the test drivers that proviso writes: see proviso_test.h.
// A driver's command redirects these, which this file needs for real.
#undef malloc
#undef calloc
#undef realloc
#undef free
#undef exit
#undef _Exit
#undef abort
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include "proviso_test.h"

#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <unistd.h>

#define WEAK __attribute__((weak))

// Each is null unless its sanitizer is linked.
WEAK void __asan_poison_memory_region(const volatile void *at, size_t size);
WEAK void *__asan_region_is_poisoned(void *at, size_t size);
WEAK long __msan_test_shadow(const volatile void *at, size_t size);
WEAK void __msan_check_mem_is_initialized(const volatile void *at, size_t size);

const char *__asan_default_options(void) {
  return "detect_leaks=0:allocator_may_return_null=1:detect_stack_use_after_return=1";
}

enum { GUARD = 1 << 24, MOST_STEPS = 1 << 22, SAMPLE = 300, MOST_INPUTS = 1 << 16 };

static const char *doubt, *undecided;
static jmp_buf leaving;
int pv_exit_status;

static void stop(int status, const char *word, const char *what) {
  fflush(NULL);
  fprintf(stderr, "%s: %s\n", word, what);
  _exit(status);
}

void pv_give_up(const char *why) {
  stop(PV_UNDECIDED, "UNDECIDED", why);
}

void pv_doubt(const char *why) {
  doubt = why;
}

void pv_check(int holds, const char *what) {
  if (doubt)
    undecided = doubt;
  else if (!holds)
    stop(PV_FAILED, "FAILED", what);
  doubt = NULL;
}

int pv_finish(void) {
  if (undecided)
    pv_give_up(undecided);
  puts("passed");
  return PV_PASSED;
}

static void on_timeout(int number) {
  static const char message[] = "FAILED: the function does not end\n";
  (void)number;
  (void)!write(STDERR_FILENO, message, sizeof message - 1);
  _exit(PV_FAILED);
}

// Objects.

typedef struct {
  char *start, *copy, *allowed;
  size_t size, guard;
  int kind, is_reached, is_named;
} Region;

struct pv_state {
  Region *regions;
  size_t count;
};

static pv_state memory, allocations;
char *pv_block[PV_BLOCK_LIMIT];

static void *checked(void *allocated) {
  if (!allocated || allocated == MAP_FAILED)
    pv_give_up("out of memory");
  return allocated;
}

static Region *add_region(pv_state *state, const volatile void *start, size_t size, int kind) {
  state->regions = checked(realloc(state->regions, (state->count + 1) * sizeof(Region)));
  state->regions[state->count] = (Region){.start = (char *)start, .size = size, .kind = kind};
  return &state->regions[state->count++];
}

static int covers(const Region *region, const volatile void *at, size_t size) {
  pv_address offset = (pv_address)at - (pv_address)region->start;
  return offset <= region->size && size <= region->size - offset;
}

// The newest one that holds `at`, or else that it lies just past or in the guard of.
static Region *find_region(const pv_state *state, const volatile void *at) {
  Region *near = NULL;
  state = state ? state : &memory;
  for (size_t i = state->count; i-- > 0;) {
    Region *region = &state->regions[i];
    if (covers(region, at, 1))
      return region;
    pv_address offset = (pv_address)at + region->guard - (pv_address)region->start;
    if (!near && offset <= region->size + 2 * region->guard)
      near = region;
  }
  return near;
}

void pv_new_block(int index, pv_address size, int kind) {
  if (kind == PV_ALLOCATED) {
    pv_block[index] = checked(calloc(size, 1));
    add_region(&memory, pv_block[index], size, kind);
    return;
  }
  size_t page = (size_t)sysconf(_SC_PAGESIZE), span = (size + page - 1) / page * page;
  char *start =
      checked(mmap(NULL, span + 2 * (size_t)GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  start += GUARD;
  mprotect(start, span, PROT_READ | PROT_WRITE);
  if (__asan_poison_memory_region)
    __asan_poison_memory_region(start + size, span - size);
  pv_block[index] = start;
  add_region(&memory, start, size, kind)->guard = GUARD;
}

void pv_watch(const volatile void *global, pv_address size, int is_read_only) {
  add_region(&memory, global, size, is_read_only ? PV_READ_ONLY : PV_PLAIN);
}

void pv_set_bits(void *start, pv_address first_bit, int width, unsigned long long value) {
  for (int i = 0; i < width; i++) {
    unsigned char *byte = (unsigned char *)start + (first_bit + i) / 8;
    unsigned bit = 1U << (first_bit + i) % 8;
    *byte = (unsigned char)(value >> i & 1 ? *byte | bit : *byte & ~bit);
  }
}

int pv_run(void (*call)(void), int seconds) {
  for (size_t i = 0; i < memory.count; i++) {
    const Region *region = &memory.regions[i];
    if (region->guard && region->kind != PV_PLAIN)
      mprotect(region->start, region->size, region->kind == PV_DEAD ? PROT_NONE : PROT_READ);
  }
  signal(SIGPROF, on_timeout);
  setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {.tv_sec = seconds}}, NULL);
  if (setjmp(leaving))
    return 0;
  call();
  return 1;
}

// Inputs.

static pv_real inputs[MOST_INPUTS];
static char failures[MOST_INPUTS];
static size_t input_count, inputs_used, inputs_repeated, allocation_count, allocations_used;

void pv_add_input(pv_real value) {
  if (input_count < MOST_INPUTS)
    inputs[input_count++] = value;
}

void pv_repeat_inputs(unsigned last_count) {
  inputs_repeated = last_count;
}

pv_real pv_next_input(void) {
  if (inputs_used == input_count)
    inputs_used -= inputs_repeated;
  return inputs_used < input_count ? inputs[inputs_used++] : 0;
}

void pv_add_allocation(int fails) {
  if (allocation_count < MOST_INPUTS)
    failures[allocation_count++] = (char)fails;
}

#define NONDET(name, type)                                                                         \
  WEAK type __VERIFIER_nondet_##name(void) {                                                       \
    return (type)pv_next_input();                                                                  \
  }
NONDET(bool, _Bool)
NONDET(char, char)
NONDET(uchar, unsigned char)
NONDET(short, short)
NONDET(ushort, unsigned short)
NONDET(int, int)
NONDET(uint, unsigned)
NONDET(unsigned, unsigned)
NONDET(long, long)
NONDET(ulong, unsigned long)
NONDET(longlong, long long)
NONDET(ulonglong, unsigned long long)
NONDET(size_t, size_t)
NONDET(float, float)
NONDET(double, double)

WEAK void __VERIFIER_assume(int holds) {
  if (!holds)
    stop(PV_PASSED, "passed", "an assumption rules this input out");
}

WEAK void __VERIFIER_assert(int holds) {
  pv_check(holds, "__VERIFIER_assert");
}

// For programs that use it without <assert.h>.
WEAK void assert(int holds) {
  pv_check(holds, "assert");
}

WEAK void reach_error(void) {
  pv_check(0, "reach_error is not reached");
}

WEAK void __VERIFIER_error(void) {
  pv_check(0, "__VERIFIER_error is not reached");
}

// The C library, as the program under test sees it.

static int allocation_fails(void) {
  int fails = allocations_used < allocation_count && failures[allocations_used++];
  if (fails)
    errno = ENOMEM;
  return fails;
}

static void *allocated(void *start, size_t size) {
  if (start) {
    add_region(&memory, start, size, PV_ALLOCATED);
    add_region(&allocations, start, size, PV_ALLOCATED);
  }
  return start;
}

char *pv_allocation(unsigned number) {
  if (number > allocations.count)
    pv_give_up("the run has left the path that was expected");
  return allocations.regions[number - 1].start;
}

static void forget(void *start) {
  Region *region = find_region(PV_HERE, start);
  if (region && region->start == start)
    region->kind = PV_DEAD;
}

void *pv_malloc(size_t size) {
  return allocation_fails() ? NULL : allocated(malloc(size), size);
}

void *pv_calloc(size_t count, size_t size) {
  return allocation_fails() ? NULL : allocated(calloc(count, size), count * size);
}

void *pv_realloc(void *start, size_t size) {
  if (allocation_fails())
    return NULL;
  forget(start);
  return allocated(realloc(start, size), size);
}

void pv_free(void *start) {
  forget(start);
  free(start);
}

// Any word may be a pointer, set or not.
__attribute__((no_sanitize("address"))) void pv_reach(const volatile void *root, pv_address size) {
  for (pv_address offset = 0; offset + sizeof(void *) <= size; offset += sizeof(void *)) {
    Region *region =
        find_region(PV_HERE, *(void *const volatile *)((const volatile char *)root + offset));
    if (region && region->kind == PV_ALLOCATED && !region->is_reached) {
      region->is_reached = 1;
      pv_reach(region->start, region->size);
    }
  }
}

int pv_all_reached(void) {
  for (size_t i = 0; i < memory.count; i++)
    if (memory.regions[i].kind == PV_PLAIN)
      pv_reach(memory.regions[i].start, memory.regions[i].size);
  for (size_t i = 0; i < memory.count; i++)
    if (memory.regions[i].kind == PV_ALLOCATED && !memory.regions[i].is_reached)
      return 0;
  return 1;
}

void pv_exit(int status) {
  pv_exit_status = status;
  longjmp(leaving, 1);
}

void pv_abort(void) {
  pv_exit(128 + SIGABRT);
}

// What the library's models are written with.

long long __model_input(const char *name) {
  (void)name;
  return (long long)pv_next_input();
}

double __model_real_input(const char *name) {
  (void)name;
  return (double)pv_next_input();
}

_Bool __model_truth_input(const char *name) {
  return __model_input(name) != 0;
}

void __model_set_errno(int code) {
  errno = code;
}

// A real one, so that the functions with no model can use it.
void *__model_open_stream(size_t size) {
  return allocated(checked(fopen("/dev/null", "r+")), size);
}

void __model_close_stream(void *stream) {
  if (pv_freeable(PV_HERE, stream))
    forget(stream);
}

// States.

void pv_keep(pv_state *state, const volatile void *variable, pv_address size) {
  Region *region = add_region(state, variable, size, PV_PLAIN);
  region->copy = memcpy(checked(malloc(size + 1)), region->start, size);
}

pv_state *pv_snapshot(void) {
  pv_state *state = checked(calloc(1, sizeof *state));
  for (size_t i = 0; i < memory.count; i++) {
    const Region *region = &memory.regions[i];
    pv_keep(state, region->start, region->kind == PV_DEAD ? 0 : region->size);
    Region *kept = &state->regions[i];
    kept->kind = region->kind;
    kept->guard = region->guard;
    kept->size = region->size;
  }
  return state;
}

int pv_valid(const pv_state *state, const volatile void *at, pv_address size, pv_address align,
             int for_writing) {
  const Region *region = find_region(state, at);
  if ((pv_address)at % align != 0)
    return 0;
  if (region)
    return covers(region, at, size) && region->kind != PV_DEAD &&
           !(for_writing && region->kind == PV_READ_ONLY);
  if (state && find_region(PV_HERE, at))
    return 0; // allocated since
  // What is left is a local or a literal, if anything.
  pv_address page = (pv_address)sysconf(_SC_PAGESIZE);
  unsigned char is_resident = 0;
  if (mincore((void *)((pv_address)at / page * page), 1, &is_resident) != 0)
    return 0;
  return !__asan_region_is_poisoned || !__asan_region_is_poisoned((void *)at, size);
}

void *pv_read(const pv_state *state, const volatile void *at, pv_address size) {
  const Region *region = find_region(state, at);
  if (!pv_valid(state, at, size, 1, 0)) {
    pv_doubt("the clause reads invalid memory");
    return checked(calloc(size + 1, 1));
  }
  if (state && region)
    return region->copy + ((const volatile char *)at - region->start);
  if (state)
    pv_doubt("the clause reads an earlier value that was not kept");
  return (void *)at;
}

void pv_allow(pv_state *state, const volatile void *at, pv_address size) {
  for (size_t i = 0; i < state->count; i++) {
    Region *region = &state->regions[i];
    if (!covers(region, at, 1))
      continue;
    size_t offset = (size_t)((const volatile char *)at - region->start);
    if (!region->allowed)
      region->allowed = checked(calloc(region->size, 1));
    memset(region->allowed + offset, 1, covers(region, at, size) ? size : region->size - offset);
  }
}

void pv_name_block(pv_state *state, const volatile void *at) {
  Region *region = find_region(state, at);
  if (region)
    region->is_named = 1;
}

// A snapshot has the blocks of its time in the same order.
int pv_others_stay(const pv_state *before, int of_new_blocks) {
  int stay = 1;
  for (size_t i = 0; i < memory.count; i++) {
    Region *now = &memory.regions[i], *then = i < before->count ? &before->regions[i] : NULL;
    int is = now->kind == PV_ALLOCATED, was = then && then->kind == PV_ALLOCATED;
    stay &= of_new_blocks ? was || !is || now->is_named : is || !was || then->is_named;
    now->is_named = 0;
    if (then)
      then->is_named = 0;
  }
  return stay;
}

int pv_unchanged(pv_state *state) {
  int unchanged = 1;
  for (size_t i = 0; i < state->count; i++) {
    Region *region = &state->regions[i];
    const Region *now = find_region(PV_HERE, region->start);
    if (region->kind != PV_DEAD && !(now && now->kind == PV_DEAD))
      for (size_t k = 0; k < region->size; k++)
        if (region->copy[k] != region->start[k] && !(region->allowed && region->allowed[k]))
          unchanged = 0;
    free(region->allowed);
    region->allowed = NULL;
  }
  return unchanged;
}

int pv_initialized(const volatile void *at, pv_address size) {
  if (!__msan_test_shadow)
    pv_doubt("\\initialized needs MemorySanitizer");
  return pv_valid(PV_HERE, at, size, 1, 0) &&
         (!__msan_test_shadow || __msan_test_shadow(at, size) < 0);
}

void pv_use(const volatile void *at, pv_address size) {
  if (__msan_check_mem_is_initialized)
    __msan_check_mem_is_initialized(at, size);
}

void pv_use_memory(void) {
  for (size_t i = 0; i < memory.count; i++)
    if (memory.regions[i].kind == PV_PLAIN)
      pv_use(memory.regions[i].start, memory.regions[i].size);
}

int pv_separated(const volatile void *a, pv_address a_size, const volatile void *b,
                 pv_address b_size) {
  return (pv_address)b - (pv_address)a >= a_size && (pv_address)a - (pv_address)b >= b_size;
}

static Region block_of(const pv_state *state, const volatile void *at) {
  const Region *region = find_region(state, at);
  if (!region && at)
    pv_doubt("the bounds of a local object are not known");
  return region ? *region : (Region){0};
}

char *pv_base_address(const pv_state *state, const volatile void *at) {
  return block_of(state, at).start;
}

pv_int pv_block_length(const pv_state *state, const volatile void *at) {
  return (pv_int)block_of(state, at).size;
}

int pv_freeable(const pv_state *state, const volatile void *at) {
  const Region *region = find_region(state, at);
  return region && region->start == at && region->kind == PV_ALLOCATED;
}

int pv_allocable(const pv_state *state, const volatile void *at) {
  return at && !pv_valid(state, at, 1, 1, 0);
}

int pv_ordered(const volatile void *a, const volatile void *b) {
  return find_region(PV_HERE, a) == find_region(PV_HERE, b);
}

// Integers.

static const char too_large[] = "the clause needs integers of more than 128 bits";

pv_int pv_add(pv_int a, pv_int b) {
  if (__builtin_add_overflow(a, b, &a))
    pv_doubt(too_large);
  return a;
}

pv_int pv_subtract(pv_int a, pv_int b) {
  if (__builtin_sub_overflow(a, b, &a))
    pv_doubt(too_large);
  return a;
}

pv_int pv_abs(pv_int a) {
  return a < 0 ? pv_subtract(0, a) : a;
}

// By hand: for the built-in, clang calls a function that gcc's library lacks.
pv_int pv_multiply(pv_int a, pv_int b) {
  pv_real product = (pv_real)a * (pv_real)b;
  if (product > -0x1p126L && product < 0x1p126L)
    return (pv_int)((unsigned __int128)a * (unsigned __int128)b);
  pv_doubt(too_large);
  return 0;
}

pv_int pv_divide(pv_int a, pv_int b) {
  if (b == 0)
    pv_doubt("the clause divides by zero");
  return b == 0 ? 0 : b == -1 ? pv_subtract(0, a) : a / b;
}

pv_int pv_remainder(pv_int a, pv_int b) {
  return pv_subtract(a, pv_multiply(pv_divide(a, b), b));
}

pv_int pv_shift_left(pv_int a, pv_int b) {
  if (b >= 0 && b < 126)
    return pv_multiply(a, (pv_int)1 << b);
  pv_doubt(b < 0 ? "the clause shifts by a negative count" : too_large);
  return 0;
}

pv_int pv_shift_right(pv_int a, pv_int b) {
  if (b < 0)
    pv_doubt("the clause shifts by a negative count");
  return a >> pv_max(0, pv_min(b, 127));
}

pv_int pv_min(pv_int a, pv_int b) {
  return a < b ? a : b;
}

pv_int pv_max(pv_int a, pv_int b) {
  return a > b ? a : b;
}

pv_int pv_truncate(pv_real a) {
  if (a > -0x1p126L && a < 0x1p126L)
    return (pv_int)a;
  pv_doubt(too_large);
  return 0;
}

pv_range pv_range_of(pv_int low, pv_int high) {
  if (high < low || high - low < MOST_STEPS)
    return (pv_range){low, high, high + 1, high + 1, 0};
  if (low <= -PV_NO_BOUND / 2)
    low = pv_min(high, 0) - SAMPLE;
  if (high >= PV_NO_BOUND / 2)
    high = pv_max(low, 0) + SAMPLE;
  return (pv_range){low, high, low + SAMPLE, pv_max(low + SAMPLE, high - SAMPLE), 1};
}

int pv_in_range(pv_range *range) {
  if (range->value == range->skip_from)
    range->value = range->skip_to;
  if (range->value > range->high && range->is_partial)
    pv_doubt("a quantifier or range has too many values to try");
  return range->value <= range->high;
}

int pv_falls(int count, const pv_int *before, const pv_int *after) {
  for (int i = 0; i < count; i++)
    if (before[i] != after[i])
      return before[i] >= 0 && after[i] < before[i];
  return 0;
}
