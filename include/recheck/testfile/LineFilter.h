#pragma once

#include "recheck/support/Regex.h"
#include "recheck/testfile/CheckOptions.h"

namespace recheck::testfile {

/// Selects the lines of output to check, by `--filter`, `--filter-out` and
/// `--filter-out-after`.
class LineFilter {
public:
  static Expected<LineFilter> compile(ArrayRef<OutputFilter> filters);

  /// Whether the filters may drop lines in the middle, so that `-NEXT` cannot
  /// be used.
  bool leavesGaps() const { return !selectors.empty(); }

  struct Rules {
    /// Patterns see a line as a check would spell it, with `[[` escaped.
    bool seesEscapes = false;
    /// If set, says which lines are exempt from `--filter` and `--filter-out`.
    /// Only `--filter-out-after` can remove those.
    bool (*isExempt)(StringRef line) = nullptr;
  };

  /// The lines of `body` that stay, as parts of it.
  Expected<std::vector<StringRef>> apply(StringRef body, Rules rules) const;
  Expected<std::vector<StringRef>> apply(StringRef body) const {
    return apply(body, {});
  }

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
