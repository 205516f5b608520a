// Speeds up the forks of a preloaded compiler by moving its code to huge pages.
// A fork does not inherit the page table entries of mapped files, and faulting
// them in again takes a fifth of a small test's time. Anonymous huge pages are
// inherited, with a few dozen entries in all.
#pragma once

#include <cstdint>
#include <cstring>
#include <link.h>
#include <sys/mman.h>

namespace recheck::preload {

inline constexpr uintptr_t hugePage = uintptr_t{2} << 20;

/// Replaces a range of memory by a copy in huge pages. Leaves the pages as they
/// are if any step fails.
inline void moveToHugePages(uintptr_t start, size_t size, int protection) {
  auto at = [](uintptr_t address) {
    return __builtin_bit_cast(void *, address);
  };
  void *area = mmap(nullptr, size + hugePage, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (area == MAP_FAILED)
    return;
  void *copy =
      at((reinterpret_cast<uintptr_t>(area) + hugePage - 1) & ~(hugePage - 1));
  // Touch the first byte, and see whether the middle of that huge page became
  // resident too. If not, the kernel has no huge pages to give, and nothing is
  // copied.
  unsigned char isResident = 0;
  if (madvise(copy, size, MADV_HUGEPAGE) == 0) {
    *static_cast<volatile char *>(copy) = 0;
    mincore(static_cast<char *>(copy) + (hugePage / 2), 1, &isResident);
  }
  if ((isResident & 1) != 0) {
    std::memcpy(copy, at(start), size);
    if (mprotect(copy, size, protection) == 0)
      mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, at(start));
  }
  munmap(area, size + hugePage);
}

/// Moves the code and constants of the program and its large libraries to huge
/// pages.
inline void moveCodeToHugePages() {
  size_t budget = size_t{256} << 20;
  dl_iterate_phdr(
      [](dl_phdr_info *library, size_t, void *data) {
        size_t &left = *static_cast<size_t *>(data);
        for (unsigned index = 0; index < library->dlpi_phnum; ++index) {
          const ElfW(Phdr) &segment = library->dlpi_phdr[index];
          uintptr_t first = library->dlpi_addr + segment.p_vaddr;
          uintptr_t start = (first + hugePage - 1) & ~(hugePage - 1);
          uintptr_t end = (first + segment.p_filesz) & ~(hugePage - 1);
          if (segment.p_type != PT_LOAD ||
              (segment.p_flags | PF_X) != (PF_R | PF_X) || end <= start ||
              end - start > left)
            continue;
          left -= end - start;
          moveToHugePages(start, end - start,
                          PROT_READ |
                              ((segment.p_flags & PF_X) != 0 ? PROT_EXEC : 0));
        }
        return 0;
      },
      &budget);
}

} // namespace recheck::preload
