// The comments that hold a test's options: the scripts' header, our own line
// below it, and `UTC_ARGS:` further down.
#pragma once

#include "recheck/testfile/CheckOptions.h"
#include "recheck/testfile/Line.h"
#include "recheck/testfile/TestFile.h"

#include <optional>

namespace recheck::testfile {

/// The header lies within this many bytes of a test's start.
inline constexpr size_t headerSearchSize = 4096;

struct Header {
  unsigned line = 0;
  std::string scriptName;

  /// The text after `UTC_ARGS:`.
  std::string scriptOptions;
  /// What a person has written behind the script's name.
  std::string remark;
  /// The text after `recheck:`, and its line.
  std::string ownOptions;
  unsigned ownLine = 0;

  /// It names recheck, as for a kind that no script has.
  bool isOwn() const { return scriptName == "recheck"; }
};

/// Looks in the comments that open the test.
std::optional<Header> findHeader(StringRef test);

bool forbidsGeneration(StringRef test);

/// `ofScript` are the options that the header's script accepts.
Expected<OptionUses> parseHeaderOptions(const Header &header,
                                        ArrayRef<const Option *> ofScript);

/// Those of `others` that the script does not accept go on our own line. With
/// no `script`, all do.
Lines makeHeader(StringRef script, ArrayRef<const Option *> ofScript,
                 ArrayRef<const Option *> others, const CheckOptions &options,
                 const Quirks &quirks, StringRef comment);

/// Gives the lines that a new header replaces an owner.
void markHeader(Lines &lines, const std::optional<Header> &header,
                StringRef comment, const ScriptQuirks &quirks = {});

void removeHeader(Lines &lines);

/// The options in force at each line, which `UTC_ARGS:` comments can change.
class OptionSpans {
public:
  static Expected<OptionSpans> find(ArrayRef<Line> lines,
                                    ArrayRef<const Option *> known,
                                    const CheckOptions &initial);

  /// A change holds from its own line on.
  const CheckOptions &at(size_t index) const;
  const CheckOptions &last() const { return spans.back().second; }

private:
  std::vector<std::pair<size_t, CheckOptions>> spans;
};

} // namespace recheck::testfile
