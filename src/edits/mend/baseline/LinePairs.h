// Pairs the lines that the baseline printed with those that today's compiler
// prints in their place. Checks play no part in that.
#pragma once

#include "../read/IndexedOutput.h"

namespace recheck::edits::mending {

/// The lines from `first` up to and with `last` of one output.
struct OutputLineRange {
  const IndexedOutput &output;
  size_t first = 0;
  size_t last = 0;
};

/// A diff of old and new output that also pairs moved and changed lines.
class OldAndNewLinePairs {
public:
  /// Pairs the lines of `olds` with those of `news`. If two old lines compete
  /// for a new one, one of `checkedLines` is preferred.
  OldAndNewLinePairs(OutputLineRange olds, OutputLineRange news,
                     ArrayRef<size_t> checkedLines);

  /// The line of the new output that `oldLine` has become; nothing if it is
  /// gone.
  std::optional<size_t> counterpartOf(size_t oldLine) const;

  /// For a line that is gone: whether lines that are new stand in its place.
  bool isReplaced(size_t oldLine) const;

  /// For a line that is gone: whether the old output had an equal line without
  /// a check, and that one is still there. Either may be the one that went.
  bool hasSurvivingTwin(size_t oldLine) const;

  /// Whether a line of the new output is the counterpart of no old one.
  bool isNew(size_t newLine) const;

private:
  /// The unpaired old and new lines between two pairs, as indices into
  /// `oldKeys` and `newKeys`.
  struct Gap {
    std::vector<size_t> olds;
    std::vector<size_t> news;
  };

  void pair(size_t oldIndex, size_t newIndex);
  std::vector<Gap> findGaps() const;
  void pairUniqueLines(ArrayRef<std::string> olds, ArrayRef<std::string> news,
                       std::optional<size_t> farthest = std::nullopt);
  void repairShiftedValues();
  void pairLinesBelowPairs();
  void pairEqualLines(const Gap &gap);
  void pairMovedLines();
  void pairSimilarLines(ArrayRef<size_t> olds, ArrayRef<size_t> news,
                        float leastShare);
  void pairMovedSimilarLines();

  static constexpr size_t unpaired = SIZE_MAX;
  size_t firstOld;
  size_t firstNew;
  /// The key by which each line is compared: its text without the numbers, such
  /// as that of `%5`, that any change elsewhere would alter.
  std::vector<std::string> oldKeys;
  std::vector<std::string> newKeys;
  std::vector<size_t> oldPartners;
  std::vector<size_t> newPartners;
  std::vector<bool> replaced;
  std::vector<bool> checked;
};

/// The tokens of a line, with `%5`, `%x.12`, `!7`, `37:` and addresses made
/// alike. Each key comes with its token.
std::vector<std::pair<std::string, StringRef>> tokenKeysOf(StringRef line);

/// The keys that `tokenKeysOf` gives for `line`, joined into one string.
std::string lineKeyOf(StringRef line);

} // namespace recheck::edits::mending
