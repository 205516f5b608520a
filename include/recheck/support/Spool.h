#pragma once

#include "recheck/support/LLVM.h"

#include <cstdio>
#include <memory>
#include <string>
#include <vector>

namespace recheck::inline support {

/// Takes texts in any order and gives them back sorted by a key. What does not
/// fit in `memoryLimit` bytes waits in a temporary file.
class SortedTextBuffer {
public:
  explicit SortedTextBuffer(size_t memoryLimit = 1 << 20)
      : memoryLeft(memoryLimit) {}

  void add(StringRef key, std::string text);

  /// Visits the texts in the order of their keys. Also reports a failure of an
  /// earlier `add`.
  Error forEach(function_ref<void(StringRef text)> use);

private:
  struct Entry {
    std::string key;
    std::string text;
    /// Where the text is in the temporary file, if `size` is not 0.
    uint64_t offset = 0;
    size_t size = 0;
  };

  std::error_code moveToFile(Entry &entry);

  std::vector<Entry> entries;
  size_t memoryLeft;
  std::unique_ptr<FILE, int (*)(FILE *)> file{nullptr, std::fclose};
  std::error_code fault;
};

} // namespace recheck::inline support
