// How a test's checks write values such as `%5`, which any change may rename:
// as captures, or spelled out.
#pragma once

#include "CheckList.h"

namespace recheck::edits::mending {

class CaptureStyle {
public:
  explicit CaptureStyle(const TokenizedCheckList &checkList);

  /// Whether values with `sigil` are more often captured than spelled out.
  bool captures(char sigil) const;
  /// Whether values such as `%5` are mostly spelled out.
  bool spellsNumbers(char sigil) const;

  /// Spells a capture `[[name:regex]]` for `operand`, in the test's usual way
  /// if there is one. With `exactly`, the capture cannot take in more than the
  /// operand.
  std::string capture(StringRef name, StringRef operand, bool exactly) const;
  /// Whether an existing check spells out the path `folders`, which shows that
  /// it is the same on every machine.
  bool spellsOut(StringRef folders) const;
  StringRef anyAddress() const { return address; }

private:
  struct SigilUsageCounts {
    size_t captured = 0;
    size_t matched = 0;
    size_t named = 0;
    size_t numbered = 0;
    /// For each way in which the test writes a capture: one variable that is
    /// written so, and how many are.
    std::vector<std::pair<const CheckVariable *, size_t>> models;
  };

  void count(ArrayRef<PatternToken> atoms, const TokenizedCheckList &checkList);

  std::map<char, SigilUsageCounts> usages;
  std::vector<StringRef> patternsWithPaths;
  std::string address = "0x{{[0-9a-f]+}}";
};

/// A regex for the operands that look like `operand`: `v[0-9]+` for `v12`.
std::string regexFor(StringRef operand);

} // namespace recheck::edits::mending
