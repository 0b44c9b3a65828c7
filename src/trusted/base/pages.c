#include "base/pages.h"

#include <glib.h>
#include <link.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LARGE_SEGMENT = 8 << 20 };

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
