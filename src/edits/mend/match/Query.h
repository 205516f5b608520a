// Looks for one check in the output, as FileCheck would. FileCheck's library
// cannot do this for us: it takes a whole file, and stops at the first failure.
#pragma once

#include "../read/CheckList.h"

#include "llvm/ADT/SmallVector.h"

namespace recheck::edits::mending {

struct VariableBinding {
  unsigned variable = 0;
  StringRef value;

  bool operator==(const VariableBinding &) const = default;
};

/// The value of a variable, if it has one yet.
using VariableLookup =
    function_ref<std::optional<StringRef>(unsigned variable)>;

/// Where a check stands in the output.
struct CheckMatch {
  OutputSpan span;
  /// The lines of the span's two ends.
  size_t line = 0;
  size_t lastLine = 0;
  /// The variables that get their value here.
  llvm::SmallVector<VariableBinding, 2> bindings;
  /// What each token of the pattern matched; nothing for a token that has no
  /// place in the line.
  std::vector<std::optional<OutputSpan>> atoms;
  /// How much of the pattern still matches, from 0 to 1.
  double similarity = 1;
  /// The edit distance: the weight of the tokens in which the check and the
  /// line differ. A short word weighs about 1.
  double distance = 0;
  /// The cost of the edit that makes the pattern match here; 0 if it matches as
  /// it is.
  double cost = 0;

  bool isExact() const { return cost == 0; }
};

/// A check, with the values that its variables have at one point.
class CheckWithVariableValues {
public:
  CheckWithVariableValues(const TokenizedCheckList &checkList,
                          const IndexedOutput &output,
                          const TokenizedCheck &check, VariableLookup lookup);

  /// The first match within `range`.
  std::optional<CheckMatch> find(OutputSpan range) const;
  /// The first match within `range` that starts on `line`.
  std::optional<CheckMatch> findOnLine(size_t line, OutputSpan range) const;

  const TokenizedCheckList &checkList;
  const IndexedOutput &output;
  const TokenizedCheck &check;
  /// The exact text that each token must match; nothing for a token that is
  /// matched by its regex.
  std::vector<std::optional<std::string>> texts;

private:
  /// The longest run of literal text in the pattern. Only lines that have it
  /// are tried.
  std::string needle;
  /// The rarest whole word that the line of a match has, if there is one.
  StringRef rareWord;
};

} // namespace recheck::edits::mending
