// The file that `lit -o FILE` writes.
#pragma once

#include "recheck/support/LLVM.h"

#include <string>
#include <vector>

namespace recheck::batch {

struct LitTestName {
  std::string suite;
  /// The test's path, relative to the suite's folder, which lit does not
  /// record.
  std::string path;

  auto operator<=>(const LitTestName &) const = default;
};

/// The tests that lit counts as failures, sorted.
Expected<std::vector<LitTestName>> parseLitFailures(StringRef json);

struct FileOfLitTest {
  /// The path of the test's file; empty if none was found.
  std::string path;
  /// The file lies in one of the places searched, not merely in the same suite.
  bool inside = false;
};

/// Finds the file of a test that lit's results name. Each of `places` is a
/// suite's folder, something in one, or a source tree that has the suite in
/// `test` or `<suite>/test`.
FileOfLitTest locateLitTest(const LitTestName &name,
                            ArrayRef<std::string> places);

} // namespace recheck::batch
