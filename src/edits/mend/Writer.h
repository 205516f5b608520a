// Words the checks of an alignment, and those that it needs besides.
#pragma once

#include "Align.h"
#include "Captures.h"
#include "Habits.h"
#include "Namer.h"
#include "Plan.h"

#include "llvm/ADT/DenseSet.h"

namespace recheck::edits::mending {

/// Takes the blocks of one call in the order of the output, and keeps track of
/// which variable holds which value.
class Writer {
public:
  Writer(const CheckList &checkList, const IndexedOutput &output, Namer &namer);

  std::optional<StringRef> valueOf(unsigned variable) const;

  /// Adds the steps that lie in `range`. A label is a block of its own.
  Error write(Span range, ArrayRef<Step> steps);

  Plan takePlan() && { return std::move(plan); }

private:
  /// A stretch of output that no atom of the check stands for.
  struct Gap {
    Span span;
    /// The atoms that it replaces.
    ArrayRef<Atom> lost;
    /// Of the operands that stand where the check used a variable.
    ArrayRef<Span> rebound;
  };

  Error writeStep(const Step &step, size_t nextLine);
  Expected<std::string> reword(const Step &step);
  std::vector<Span> dropRebound(const Step &step,
                                std::vector<std::optional<Span>> &spans);
  std::string spellAtom(const Atom &atom, Span span, const Check &check);
  std::string spellGap(const Gap &gap);
  std::optional<std::string> placeholderFor(Span span, ArrayRef<Atom> lost);
  std::string spellText(Span span) const;
  PlannedCheck newCheck(size_t line, Kind kind, const Match *neighbour);
  bool captureAtDefinition(Span operand);

  std::optional<std::string> useOf(StringRef operand, size_t line) const;
  StringRef nameFor(Span operand, bool isResult);
  std::string capture(StringRef name, Span operand, bool isResult);
  void add(PlannedCheck planned);

  const CheckList &checkList;
  const IndexedOutput &output;
  Namer &namer;
  Habits habits;
  Captures captures;
  Plan plan;

  std::vector<std::optional<StringRef>> values;

  // Of the block that is being written.
  Span range;
  size_t firstPlanned = 0;
  /// The variables whose definitions have a place in the output.
  llvm::DenseSet<unsigned> placed;

  // Of the step that is being written.
  unsigned testLine = 0;
  unsigned newCaptures = 0;
  bool literal = false;
  /// A label can have no variables.
  bool inLabel = false;
  /// The end of the previous match.
  size_t end = 0;
  const Match *previous = nullptr;
  /// The operand that a new check is added for.
  StringRef toCapture;
  /// The names that the check uses, and how many uses it has lost and not
  /// regained.
  llvm::SmallVector<StringRef> ownNames;
  llvm::SmallVector<StringRef, 1> abandoned;
  int missingUses = 0;
  const Atom *spelledUse = nullptr;
};

} // namespace recheck::edits::mending
