// Which variable stands for which operand of the output.
#pragma once

#include "../read/CheckList.h"

namespace recheck::edits::mending {

/// A use of the variable `name`: `[[name]]`, or `[[#name]]` for a numeric one.
std::string useOfName(StringRef name, bool numeric);

class CapturesOfOutputOperands {
public:
  CapturesOfOutputOperands(const IndexedOutput &output, bool scopedByLabels)
      : output(output), scopedByLabels(scopedByLabels) {}

  void startBlock() { ++block; }

  /// Records that the variable `name` holds the text of `value` from here on.
  void define(StringRef name, OutputSpan value, bool numeric);

  /// Records that a check uses the variable `name` for the text of `value`. So
  /// the variable stands for what that line writes, even if it was captured
  /// further up, as the incoming value of a `phi` is.
  void noteUse(StringRef name, OutputSpan value);

  /// How a check on `line` can write `operand`: `%[[X]]` for `%5`. Of several
  /// variables that hold it, one of `preferred` is taken, or else the latest.
  std::optional<std::string> useOf(StringRef operand, size_t line,
                                   ArrayRef<StringRef> preferred) const;

private:
  struct CapturingVariable {
    StringRef name;
    std::string use;
    size_t line = 0;
    size_t block = 0;
  };

  const IndexedOutput &output;
  bool scopedByLabels;
  size_t block = 0;
  /// The variables that have captured each operand, the latest last.
  llvm::StringMap<std::vector<CapturingVariable>> holders;
  llvm::StringMap<StringRef> operandOfName;
};

} // namespace recheck::edits::mending
