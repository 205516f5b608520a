// The lines that frame a generated test: the scripts' header, our own options
// below it, and the footer that lists unused prefixes.
#pragma once

#include "recheck/testfile/CheckOptions.h"
#include "recheck/testfile/TestFile.h"

#include <optional>

namespace recheck {

/// The header lies within this many bytes of a test's start.
inline constexpr size_t headerSearchSize = 4096;

struct Header {
  unsigned line = 0;
  std::string scriptName;
  /// Null if we do not know the script.
  const Script *script = nullptr;
  /// The text after `UTC_ARGS:`.
  std::string scriptOptions;
  /// The text after `recheck:`, and its line.
  std::string ownOptions;
  unsigned ownLine = 0;
};

/// Looks in the comments that open the test.
std::optional<Header> findHeader(StringRef test);

bool forbidsGeneration(StringRef test);

Expected<OptionUses> parseHeaderOptions(const Header &header,
                                        const Script &script);

/// Options that only `otherKinds` take go on our own line.
Lines makeHeader(const Script &script, ArrayRef<KindId> otherKinds,
                 const CheckOptions &options, const Format &format,
                 StringRef comment);

Lines makeFooter(ArrayRef<std::string> unusedPrefixes, StringRef comment);

void removeHeader(Lines &lines, const std::optional<Header> &header,
                  StringRef comment);

/// Text below the footer stays.
void removeFooter(Lines &lines);

/// The options in force at each line, which `UTC_ARGS:` comments can change.
class OptionSpans {
public:
  static Expected<OptionSpans> find(ArrayRef<Line> lines, const Script &script,
                                    const CheckOptions &initial);

  /// A change holds from its own line on.
  const CheckOptions &at(size_t index) const;
  const CheckOptions &last() const { return spans.back().second; }

private:
  std::vector<std::pair<size_t, CheckOptions>> spans;
};

} // namespace recheck
