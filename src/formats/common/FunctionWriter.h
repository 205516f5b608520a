#pragma once

#include "recheck/formats/OutputFormat.h"
#include "recheck/merge/CheckBlockText.h"
#include "recheck/merge/PrefixTable.h"

namespace recheck::formats {

/// Writes the checks of each function once for every group of RUN lines that
/// agree on it. A subclass implements `render`, which makes the check lines of
/// one function for one prefix.
class FunctionCheckWriter : public CheckWriter {
public:
  struct Style {
    /// Where an empty comment line, such as `;`, goes among blocks of checks.
    enum class Separator { AfterEach, Between } separator;
    bool sharedPrefixesFirst = false;
    /// Two RUN lines disagree on a function if only one of the two bodies ends
    /// in a line feed, although the checks would be the same.
    bool lastLineFeedCounts = false;
    /// The text before a function's name where the output mentions it, such as
    /// `@` in IR.
    StringLiteral sigil = "";
  };

  FunctionCheckWriter(ArrayRef<const GeneratedRunLine *> runs,
                      const SourceWithChecks &context,
                      DeparturesFromScript repairs, Style style);

  Error write(const CheckSlot &slot, Lines &out) override;

protected:
  virtual merge::CheckBlockText render(const merge::PrefixTable::Choice &choice,
                                       const CheckSlot &slot) = 0;

  /// Adds `lines` as `-NEXT` checks, or as plain checks if a filter leaves
  /// gaps.
  void addBody(ArrayRef<std::string> lines, merge::CheckBlockText &block) const;

  /// Adds checks for lines of data, such as a constant pool. An unindented line
  /// opens a table and gets a plain check; the others get `-NEXT`.
  static void addData(StringRef lines, merge::CheckBlockText &block);

  /// The empty comment line, such as `;`, that separates blocks of checks.
  Line separator(StringRef unit, size_t indent) const;

  /// Whether the unit's `-LABEL` must be anchored, because some output mentions
  /// the name before the line that defines it.
  bool needsAnchor(const OutputUnit &unit);
  virtual bool defines(StringRef /*line*/, StringRef /*label*/) const {
    return true;
  }

  /// Whether some RUN line has `--enable-var-scope`, with which FileCheck
  /// clears the variables without a `$` at each `-LABEL`.
  bool scopesVariables() const;

  std::vector<const GeneratedRunLine *> runs;
  const SourceWithChecks &context;
  DeparturesFromScript repairs;
  merge::PrefixTable table;

private:
  void writeUnit(const CheckSlot &slot, Lines &out);
  void writeAllUnits(const CheckSlot &slot, Lines &out);
  void writeGroup(StringRef unit, ArrayRef<merge::CheckBlockText> blocks,
                  Lines &out);

  llvm::StringSet<> findMentionedEarly() const;

  Style style;
  std::optional<llvm::StringSet<>> mentionedEarly;
};

} // namespace recheck::formats
