// The regular expression of a `{{...}}` or of a capture.
#pragma once

#include "IndexedOutput.h"

#include <memory>

namespace re2 {
class RE2;
} // namespace re2

namespace recheck::edits::mending {

class PatternRegex {
public:
  /// Compiles `regex`, which has FileCheck's syntax. An invalid regex matches
  /// any text; FileCheck itself reports it.
  PatternRegex(StringRef regex, bool ignoreCase);
  ~PatternRegex();

  /// Where the longest match that starts at `start` ends. `^` and `$` match at
  /// the ends of `text` and of its lines.
  std::optional<size_t> longest(StringRef text, size_t start) const;
  /// Whether the regex matches exactly `span` of `text`. `span` must end at or
  /// before what `longest` gives for its start.
  bool matches(StringRef text, OutputSpan span) const;
  bool matchesAll(StringRef text) const {
    return longest(text, 0) == text.size();
  }

  bool canCrossLines() const { return crossesLines; }

private:
  /// The compiled regex; null for `.*`, which is matched without one.
  std::unique_ptr<re2::RE2> engine;
  bool crossesLines;
};

} // namespace recheck::edits::mending
