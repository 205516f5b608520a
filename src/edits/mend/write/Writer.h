// Writes the patterns of the checks in an alignment, and of the new checks that
// the alignment needs.
#pragma once

#include "../Plan.h"
#include "../align/Align.h"
#include "../read/CaptureStyle.h"
#include "Captures.h"
#include "Namer.h"

#include "llvm/ADT/DenseSet.h"

namespace recheck::edits::mending {

/// Writes the mended patterns of one FileCheck call. It takes the label blocks
/// in the order of the output, and keeps track of which variable holds which
/// value.
class PatternWriter {
public:
  PatternWriter(const TokenizedCheckList &checkList,
                const IndexedOutput &output, CaptureNamer &namer);

  std::optional<StringRef> valueOf(unsigned variable) const;

  /// Adds to the plan the checks of `steps`, which match within `range`. A
  /// `-LABEL` is written as a block of its own.
  Error write(OutputSpan range, ArrayRef<CheckWithOutputMatch> steps);

  PlannedChecks takePlan() && { return std::move(plan); }

  Diagnostics warnings;

private:
  /// A stretch of the matched output that no token of the old check matches,
  /// and for which new text is written.
  struct Gap {
    OutputSpan span;
    /// The old pattern's tokens that this text replaces.
    ArrayRef<PatternToken> lost;
    /// The operands that stand where the check used a variable, and have
    /// another value than that variable.
    ArrayRef<OutputSpan> rebound;
  };

  Error writeStep(const CheckWithOutputMatch &step, size_t nextLine);
  Expected<std::string> reword(const CheckWithOutputMatch &step);
  std::vector<OutputSpan>
  dropRebound(const CheckWithOutputMatch &step,
              std::vector<std::optional<OutputSpan>> &spans);
  std::string spellAtom(const PatternToken &atom, OutputSpan span,
                        const TokenizedCheck &check);
  std::string spellGap(const Gap &gap);
  std::optional<std::string> placeholderFor(OutputSpan span,
                                            ArrayRef<PatternToken> lost);
  std::optional<std::string> redefine(const PatternToken &lostUse,
                                      OutputSpan operand);
  std::optional<std::string> replaceUse(const PatternToken &lostUse,
                                        OutputSpan operand);
  std::string spellText(OutputSpan span) const;
  PlannedMendedCheck newCheck(size_t line, DirectiveKind kind,
                              const CheckMatch *neighbour);
  bool captureAtDefinition(OutputSpan operand);

  std::optional<std::string> useOf(StringRef operand, size_t line) const;
  StringRef nameFor(OutputSpan operand, bool isResult);
  std::string capture(StringRef name, OutputSpan operand, bool isResult);
  void addLinesAbove(const CheckWithOutputMatch &step);
  void add(PlannedMendedCheck planned);

  const TokenizedCheckList &checkList;
  const IndexedOutput &output;
  CaptureNamer &namer;
  CaptureStyle style;
  CapturesOfOutputOperands captures;
  PlannedChecks plan;

  std::vector<std::optional<StringRef>> values;

  // The output of the label block that is being written.
  OutputSpan range;
  size_t firstPlanned = 0;
  /// The variables whose definitions have a place in the output.
  llvm::DenseSet<unsigned> placed;

  // The line, in the test, of the check that is being written.
  unsigned testLine = 0;
  unsigned newCaptures = 0;
  bool literal = false;
  /// The check is a `-LABEL`, in which FileCheck allows no variables.
  bool inLabel = false;
  /// New text keeps the blanks that line up the columns of the output.
  bool keepsColumns = false;
  /// A baseline has shown which line the check is for.
  bool isVouchedFor = false;
  /// The offset in the output at which the previous check's match ends.
  size_t end = 0;
  const CheckMatch *previous = nullptr;
  /// The operand whose defining line is getting a new check, so that it can be
  /// captured.
  StringRef toCapture;
  /// For the check that is being written: the variables that it uses, those
  /// whose values the output no longer has there, and how many uses were
  /// dropped without a replacement.
  llvm::SmallVector<StringRef> ownNames;
  llvm::SmallVector<StringRef, 1> abandoned;
  int missingUses = 0;
  const PatternToken *spelledUse = nullptr;
};

} // namespace recheck::edits::mending
