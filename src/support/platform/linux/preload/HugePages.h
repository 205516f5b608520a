// Spares the forks of a preloaded compiler most of their page faults, by giving
// its code and its heap huge pages.
//
// A fork does not inherit the page table entries of mapped files, and faulting
// them in again takes a fifth of a small test's time. Anonymous huge pages are
// inherited, with a few dozen entries in all. On the heap, a fork takes one
// fault for each 2 MiB that it allocates, and not 512.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <link.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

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

/// Extends `malloc`'s heap in advance, and asks for huge pages there. Only
/// addresses are reserved: a page takes memory once a fork touches it.
inline void reserveHeapInHugePages() {
  constexpr int reserve = 64 << 20;
  constexpr int usualPadding = 128 << 10;
  // Take large blocks from the heap too, and do not shrink it again.
  mallopt(M_MMAP_THRESHOLD, reserve / 2);
  mallopt(M_TRIM_THRESHOLD, reserve * 2);

  // `malloc` adds this padding when a block does not fit. The `volatile` keeps
  // the compiler from removing the allocation.
  auto *oldEnd = static_cast<char *>(sbrk(0));
  mallopt(M_TOP_PAD, reserve);
  void *volatile block = std::malloc(hugePage);
  std::free(block);
  mallopt(M_TOP_PAD, usualPadding);
  // The end has not moved if the program brings its own `malloc`.
  madvise(oldEnd, static_cast<char *>(sbrk(0)) - oldEnd, MADV_HUGEPAGE);
}

} // namespace recheck::preload
