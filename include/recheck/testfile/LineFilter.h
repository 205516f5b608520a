#pragma once

#include "recheck/support/Regex.h"
#include "recheck/testfile/CheckOptions.h"

namespace recheck::testfile {

/// `--filter`, `--filter-out` and `--filter-out-after`.
class LineFilter {
public:
  static Expected<LineFilter> compile(ArrayRef<Filter> filters);

  /// Whether lines that stay may no longer be neighbours.
  bool leavesGaps() const { return !selectors.empty(); }

  /// The lines of `body` that stay, as parts of it.
  Expected<std::vector<StringRef>> apply(StringRef body) const;

private:
  struct Selector {
    UserRegex pattern;
    bool keeps;
  };

  Expected<bool> keeps(StringRef line) const;

  std::vector<Selector> selectors;
  std::vector<UserRegex> lastLines;
};

} // namespace recheck::testfile
