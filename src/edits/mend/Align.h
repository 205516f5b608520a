// Finds the line of output that each check of a block belongs to.
#pragma once

#include "Query.h"

#include "llvm/ADT/DenseMap.h"

namespace recheck::edits::mending {

/// Whether a check of that kind is placed by the end of the previous match.
inline bool isChained(Kind kind) {
  return filecheck::Directive{.kind = kind}.continues();
}

/// A check and its place. A `-COUNT` has one step for each of its matches.
struct Step {
  const Check *check = nullptr;
  /// It differs from the check's if lines around it moved or went.
  Kind kind = Kind::Plain;
  /// Nothing for a `-NOT`, and for a check whose line is gone.
  std::optional<Match> match;
  bool moved = false;
  /// For a check that moved: a line in its old place that is nearly its own.
  std::optional<size_t> lineLeftBehind;

  bool isGone() const { return !match && kind != Kind::Not; }
  bool holds() const { return match ? match->isExact() : kind == Kind::Not; }
};

/// The part of the output between two labels.
struct LabelRange {
  const CheckList &checkList;
  const IndexedOutput &output;
  /// From the end of one label's match to the start of the next one's.
  Span range;
  /// The values that variables have when the block starts.
  Lookup lookup;
};

struct Alignment {
  std::vector<Step> steps;
  double cost = 0;
};

/// What a check costs whose line is gone. Editing one costs from 0.3 to 1.3.
inline constexpr double goneCost = 1.1;

/// Places `steps` as FileCheck would. Gives nothing if one of them fails.
std::optional<Alignment> placeUnchanged(const LabelRange &block,
                                        std::vector<Step> steps);

/// Places `steps`, in their order, with the cheapest edits.
Alignment align(const LabelRange &block, std::vector<Step> steps);

/// The values that variables have in an alignment, wherever they got them.
class Values {
public:
  Values(const LabelRange &block, ArrayRef<Step> steps);

  /// The check of `step`, free to give its own variables other values.
  Query queryFor(const Step &step) const;

private:
  const LabelRange &block;
  llvm::DenseMap<unsigned, StringRef> values;
};

} // namespace recheck::edits::mending
