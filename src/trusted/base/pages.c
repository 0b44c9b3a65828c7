#include "base/pages.h"

#include "base/threads.h"

#include <glib.h>
#include <link.h>
#include <malloc.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { LARGE_SEGMENT = 8 << 20 };
enum { HUGE_PAGE = 2 << 20, MAPPED_AT_ONCE = 128 << 10, PAUSE_MICROSECONDS = 500 };
enum { USUAL_HEAP_STEP = 128 << 10, LARGEST_HEAP_STEP = 16 << 20 };
// What glibc would raise its thresholds to by itself, which it stops doing once any option is set.
enum { LARGEST_IN_HEAP = 32 << 20, KEPT_WHEN_FREE = 2 * LARGEST_IN_HEAP };
// A huge page takes 0.1 ms, but 3 ms if the kernel has to compact memory for it, or a virtual
// machine to ask its host. After so many microseconds of that, small pages will do.
enum { SLOW_PAGE = 500, PATIENCE = 5000, PATIENCE_ASIDE = 30000 };

static Aside mapping;

// Mapping a page changes nothing that a program can see, whatever has become of it meanwhile.
static void map(uintptr_t start, size_t size) {
  madvise(GSIZE_TO_POINTER(start), size, MADV_POPULATE_WRITE);
}

// For memory that nothing else uses. Unlike `map`, it never holds up another thread's mmap.
static void touch(uintptr_t start, G_GNUC_UNUSED size_t size) {
  *(volatile char *)GSIZE_TO_POINTER(start) = 0;
}

static void map_huge_pages(uintptr_t start, uintptr_t end,
                           void (*bring)(uintptr_t start, size_t size), int64_t *patience) {
  for (uintptr_t at = (start + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
       at + HUGE_PAGE <= end && *patience > 0; at += HUGE_PAGE) {
    if (madvise(GSIZE_TO_POINTER(at), HUGE_PAGE, MADV_HUGEPAGE) != 0)
      return;
    int64_t began = g_get_monotonic_time();
    bring(at, 1);
    int64_t taken = g_get_monotonic_time() - began;
    *patience -= taken > SLOW_PAGE ? taken : 0;
  }
}

static void keep_blocks_in_heap(void) {
  mallopt(M_MMAP_THRESHOLD, LARGEST_IN_HEAP);
  mallopt(M_TRIM_THRESHOLD, KEPT_WHEN_FREE);
}

void pages_reserve(size_t size) {
  keep_blocks_in_heap();
  g_autofree void *block = g_malloc(size);
  map_huge_pages((uintptr_t)block, (uintptr_t)block + size, touch, &(int64_t){PATIENCE});
}

// The kernel is asked, since sbrk's own record is not safe to read from here.
static uintptr_t end_of_heap(void) {
  return (uintptr_t)syscall(SYS_brk, 0) & -(uintptr_t)getpagesize();
}

typedef struct {
  uintptr_t start;
  void (*urgent)(void);
} Orders;

static void *map_ahead(void *data) {
  const Orders *orders = data;
  if (orders->urgent)
    orders->urgent();
  int64_t patience = PATIENCE_ASIDE;
  for (uintptr_t at = orders->start; !mapping.is_awaited; g_usleep(PAUSE_MICROSECONDS)) {
    uintptr_t end = end_of_heap();
    map_huge_pages(at, end, map, &patience);
    for (; at < end && !mapping.is_awaited; at += MAPPED_AT_ONCE)
      map(at, MIN(MAPPED_AT_ONCE, end - at));
    at = end;
  }
  return NULL;
}

void pages_begin_mapping(size_t step, void (*urgent)(void)) {
  static Orders orders;
  aside_wait(&mapping);
  orders = (Orders){end_of_heap(), urgent};
  keep_blocks_in_heap();
  if (aside_start(&mapping, map_ahead, &orders))
    mallopt(M_TOP_PAD, (int)MIN(step, LARGEST_HEAP_STEP));
}

void pages_end_mapping(void) {
  aside_wait(&mapping);
  mallopt(M_TOP_PAD, USUAL_HEAP_STEP);
}

// Its code was written to when it was loaded, so it is no longer what the file holds.
static bool has_relocated_code(const ElfW(Dyn) * entry) {
  for (; entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == DT_TEXTREL ||
        (entry->d_tag == DT_FLAGS && (entry->d_un.d_val & DF_TEXTREL)))
      return true;
  return false;
}

static void *address_of(const struct dl_phdr_info *library, const ElfW(Phdr) * segment) {
  return GSIZE_TO_POINTER(library->dlpi_addr + segment->p_vaddr);
}

static int release_code(struct dl_phdr_info *library, G_GNUC_UNUSED size_t size,
                        G_GNUC_UNUSED void *data) {
  const ElfW(Phdr) *first = library->dlpi_phdr, *end = first + library->dlpi_phnum;
  for (const ElfW(Phdr) *segment = first; segment < end; segment++)
    if (segment->p_type == PT_DYNAMIC && has_relocated_code(address_of(library, segment)))
      return 0;
  size_t page = (size_t)getpagesize();
  for (const ElfW(Phdr) *segment = first; segment < end; segment++) {
    if (segment->p_type != PT_LOAD || (segment->p_flags & PF_W) ||
        segment->p_filesz < LARGE_SEGMENT)
      continue;
    size_t skipped = (page - (segment->p_vaddr % page)) % page;
    madvise((char *)address_of(library, segment) + skipped,
            (segment->p_filesz - skipped) / page * page, MADV_DONTNEED);
  }
  return 0;
}

void pages_release_code(void) {
  dl_iterate_phdr(release_code, NULL);
}
