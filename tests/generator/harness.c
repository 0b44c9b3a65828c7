// Runs generated functions natively. Each input line is an index into `runners` and its three
// arguments. A run prints a line for each probe, and then its checksum or the tag of the statement
// where a sanitizer stopped it. The linker sends AddressSanitizer's reports here, and UBSan traps,
// so that one process survives any number of errors.
#include <sanitizer/asan_interface.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

extern unsigned long long (*const runners[])(long long, long long, int);
int at;
static sigjmp_buf stopped;

void probe(int tag, int count, ...) {
  va_list values;
  va_start(values, count);
  printf("%d", tag);
  while (count-- > 0)
    printf(" %lld", va_arg(values, long long));
  putchar('\n');
  va_end(values);
}

int stop(int reason) {
  siglongjmp(stopped, reason);
}

static void on_signal(int number) {
  stop(number);
}

#define REPORT(access)                                                                             \
  void __wrap___asan_report_##access(void) {                                                       \
    stop(SIGSEGV);                                                                                 \
  }
REPORT(load1)
REPORT(load2)
REPORT(load4)
REPORT(load8)
REPORT(store8)
REPORT(store1)
REPORT(store2)
REPORT(store4)

static void check_region(const void *start, size_t size) {
  if (__asan_region_is_poisoned((void *)start, size))
    stop(SIGSEGV);
}

void *__wrap___asan_memset(void *to, int byte, size_t size) {
  check_region(to, size);
  return memset(to, byte, size);
}

void *__wrap___asan_memmove(void *to, const void *from, size_t size) {
  check_region(to, size);
  check_region(from, size);
  return memmove(to, from, size);
}

void *__wrap___asan_memcpy(void *to, const void *from, size_t size) {
  const char *a = to, *b = from;
  if (a != b && a < b + size && b < a + size)
    stop(SIGSEGV);
  return __wrap___asan_memmove(to, from, size);
}

int main(void) {
  signal(SIGILL, on_signal);
  signal(SIGTRAP, on_signal);
  int index = 0, target = 0;
  long long a = 0, b = 0;
  while (scanf("%d %lld %lld %d", &index, &a, &b, &target) == 4)
    if (sigsetjmp(stopped, 1) == 0)
      printf("end %llu\n", runners[index](a, b, target));
    else
      printf("stop %d\n", at);
  return 0;
}
