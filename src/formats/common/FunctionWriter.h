#pragma once

#include "recheck/formats/OutputFormat.h"
#include "recheck/merge/CheckBlockText.h"
#include "recheck/merge/PrefixTable.h"

namespace recheck::formats {

/// Writes the checks of each function once for every group of RUN lines that
/// agree on it. A subclass implements `render`, which words one block.
class FunctionCheckWriter : public CheckWriter {
public:
  struct Style {
    /// Where a bare comment line goes.
    enum class Separator { AfterEach, Between } separator;
    bool sharedPrefixesFirst = false;
    /// Two RUN lines disagree on a function if only one of the two bodies ends
    /// in a line feed, although the checks would be the same.
    bool lastLineFeedCounts = false;
    /// What stands before a unit's label where output mentions it.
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

  /// A bare comment line.
  Line separator(StringRef unit, size_t indent) const;

  /// Whether the unit's `-LABEL` must be anchored, because some output mentions
  /// the name before the line that defines it.
  bool needsAnchor(const OutputUnit &unit);
  virtual bool defines(StringRef /*line*/, StringRef /*label*/) const {
    return true;
  }

  /// Whether a RUN line forgets variables without a `$` at each label.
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
