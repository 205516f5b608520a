// Finds the line of output that each check of a block belongs to.
#pragma once

#include "../match/Query.h"
#include "llvm/ADT/DenseMap.h"

namespace recheck::edits::mending {

/// Whether a check of `kind` is tied to the end of the previous match, as
/// `-NEXT`, `-SAME` and `-EMPTY` are.
inline bool isChained(DirectiveKind kind) {
  return filecheck::Directive{.kind = kind}.continues();
}

/// What has become of the text that a check matched in the baseline's output.
struct CounterpartInNewOutput {
  /// The line of the new output that the check's old line has become; unset if
  /// the old line is gone.
  std::optional<size_t> line;
  /// The part of `line` that surely corresponds to the text that the check
  /// matched.
  std::optional<OutputSpan> certain;
  /// The span `certain`, and the changed tokens on either side of it.
  OutputSpan widest;
  /// If the check's old match began or ended in the middle of a word, and that
  /// word has changed: the new word. For example, `{{.*}}lambda5` may have
  /// matched a part of a mangled name.
  std::optional<OutputSpan> wordAtStart;
  std::optional<OutputSpan> wordAtEnd;
  /// The old line is gone, and new lines stand in its place.
  bool isReplaced = false;
  /// The old line is gone, but an equal one that had no check is not.
  bool hasSurvivingTwin = false;
  /// `line` has only a part of the old text, and new lines beside it have more.
  bool isScattered = false;
  /// If the old line ended a paragraph of the output: how many new lines now
  /// follow it there.
  size_t appendedLines = 0;
};

/// A check and where it matches in the output. A `-COUNT-n` has one such entry,
/// or "step", for each of its n matches.
struct CheckWithOutputMatch {
  const TokenizedCheck *check = nullptr;
  /// The suffix that the check will have. It differs from the old one if lines
  /// around it moved or went, as when a `-NEXT` must become a plain check.
  DirectiveKind kind = DirectiveKind::Plain;
  /// Where the check matches. Unset for a `-NOT`, and for a check whose line is
  /// gone.
  std::optional<CheckMatch> match;
  bool moved = false;
  /// For a check that moved: an output line at its old place that it would also
  /// fit after a small edit.
  std::optional<size_t> lineLeftBehind;

  /// Set if a baseline shows where the check belongs.
  std::optional<CounterpartInNewOutput> counterpart;

  bool isGone() const { return !match && kind != DirectiveKind::Not; }
  bool holds() const {
    return match ? match->isExact() : kind == DirectiveKind::Not;
  }
};

/// The part of the output between two labels.
struct OutputBetweenLabels {
  const TokenizedCheckList &checkList;
  const IndexedOutput &output;
  /// From the end of one label's match to the start of the next one's.
  OutputSpan range;
  /// The values that variables have when the block starts.
  VariableLookup lookup;
};

struct CheckAlignment {
  std::vector<CheckWithOutputMatch> steps;
  double cost = 0;
};

/// Places `steps` as FileCheck would. Gives nothing if one of them fails.
std::optional<CheckAlignment>
placeUnchanged(const OutputBetweenLabels &block,
               std::vector<CheckWithOutputMatch> steps);

/// Places `steps`, in their order, with the cheapest edits.
CheckAlignment align(const OutputBetweenLabels &block,
                     std::vector<CheckWithOutputMatch> steps);

/// The value of each FileCheck variable in an alignment, whichever check
/// captures it.
class CapturedValues {
public:
  CapturedValues(const OutputBetweenLabels &block,
                 ArrayRef<CheckWithOutputMatch> steps);

  std::optional<StringRef> valueOf(unsigned variable) const;

  /// The check of `step` with the captured values filled in, except for the
  /// variables that this check itself captures.
  CheckWithVariableValues queryFor(const CheckWithOutputMatch &step) const;

private:
  const OutputBetweenLabels &block;
  llvm::DenseMap<unsigned, StringRef> values;
};

/// Matches the check of `query`, with edits if needed, on the new line of
/// output that replaces the one it matched in the old output. The match lies
/// within `room`. `nextLine` is the new line of the next check.
std::optional<CheckMatch>
matchAtCounterpart(const CheckWithVariableValues &query,
                   const CounterpartInNewOutput &counterpart, OutputSpan room,
                   size_t nextLine);

// Moving the checks whose lines of output have changed their order.

struct CheckMove {
  /// The index of the check that moves, among the `steps` of its block.
  size_t step = 0;
  CheckMatch target;
  double cost = 0;
};

/// `steps` after `moves`, with the suffixes that keep each `-NEXT` chain whole.
std::vector<CheckWithOutputMatch>
reorder(const OutputBetweenLabels &block,
        std::vector<CheckWithOutputMatch> steps, std::vector<CheckMove> moves);

/// Like `align`, but a check whose line now stands elsewhere in the block is
/// moved there, where that is cheaper than to edit or drop it. No check moves
/// past a `-NOT`, which would then guard another part of the output.
CheckAlignment alignWithMoves(const OutputBetweenLabels &block,
                              std::vector<CheckWithOutputMatch> steps);

// How much of its line of output, and of the lines beside it, an edited check
// covers.

/// Extends each edited check to the end of its line of output, if the passing
/// checks show that the author checks whole lines, or if the check quotes a
/// diagnostic.
void finishLines(const IndexedOutput &output,
                 llvm::MutableArrayRef<CheckWithOutputMatch> steps);

/// Whether a line of output has been split, so that the start of an edited
/// check's pattern is now alone on the line before its match, or its end on the
/// line after.
bool startsOnLineBefore(const IndexedOutput &output,
                        const CheckWithOutputMatch &step);
bool endsOnLineAfter(const IndexedOutput &output,
                     const CheckWithOutputMatch &step);

/// Trims `line`, the span of a new check, by the columns that the neighbouring
/// check leaves out: an address before the text, or a comment after it.
OutputSpan trimLike(const IndexedOutput &output, OutputSpan line,
                    const CheckMatch &neighbour);

} // namespace recheck::edits::mending
