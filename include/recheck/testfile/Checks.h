// The check lines that a test already has.
#pragma once

#include "recheck/testfile/TestFile.h"

#include "llvm/ADT/StringSet.h"

#include <optional>

namespace recheck {

using PrefixSet = llvm::StringSet<>;

/// A comment of the form `; PREFIX-SUFFIX: pattern`. It points into its line.
struct CheckLine {
  StringRef prefix;
  /// Such as `NEXT` or `COUNT-2`; empty for a plain check.
  StringRef suffix;
  /// Trimmed.
  StringRef pattern;
  /// The line's position in the lines that were read.
  size_t index = 0;

  /// `-NOT`, `-DAG` or `-COUNT`, which are never generated.
  bool isHandWritten() const;
};

/// Says nothing about whether any RUN line uses the prefix.
std::optional<CheckLine> parseCheckLine(StringRef line);

bool isCheckOf(const Line &line, const PrefixSet &prefixes);

/// The function that a `-LABEL` pattern of any kind names.
std::string functionInLabel(StringRef pattern);

/// A label and the checks that follow it in the same stretch of comments.
struct CheckBlock {
  std::string function;
  /// Starts with the label.
  std::vector<CheckLine> checks;
};

/// An index of the check lines with the given prefixes. The lines must outlive
/// it.
class ExistingChecks {
public:
  ExistingChecks(ArrayRef<Line> lines, const PrefixSet &prefixes);

  ArrayRef<CheckLine> all() const { return checks; }
  bool uses(StringRef prefix) const { return used.contains(prefix); }
  bool hasLabelFor(StringRef function) const {
    return labelled.contains(function);
  }

  /// The blocks as a FileCheck call with `prefixes` sees them.
  std::vector<CheckBlock> blocksOf(ArrayRef<std::string> prefixes) const;

private:
  std::vector<CheckLine> checks;
  /// For each check, a number that changes where a block cannot go on.
  std::vector<unsigned> stretches;
  llvm::StringSet<> used;
  llvm::StringSet<> labelled;
};

/// Undoes the quotes and `\XX` escapes of an IR name.
std::string unquoteName(StringRef name);

} // namespace recheck
