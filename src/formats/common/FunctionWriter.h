#pragma once

#include "recheck/formats/OutputFormat.h"
#include "recheck/merge/BlockText.h"
#include "recheck/merge/PrefixTable.h"

namespace recheck::formats {

/// Writes each function once for every group of RUN lines that agree on it.
/// A kind adds how one block reads.
class FunctionWriter : public Writer {
public:
  struct Style {
    /// Where a bare comment line goes.
    enum class Separator { AfterEach, Between } separator;
    bool sharedPrefixesFirst = false;
  };

  FunctionWriter(ArrayRef<const Run *> runs, const Context &context,
                 Repairs repairs, Style style);

  Error write(const EmptySlot &slot, Lines &out) override;

protected:
  virtual merge::BlockText render(const merge::PrefixTable::Choice &choice,
                                  const EmptySlot &slot) = 0;

  /// Adds `lines` as checks that follow one another, or with a filter as plain
  /// ones.
  void addBody(ArrayRef<std::string> lines, merge::BlockText &block) const;

  /// Whether the label must be anchored: a RUN line mentions `text` before the
  /// line that defines the function, which is the one that `defines` accepts.
  bool needsAnchor(StringRef text, function_ref<bool(StringRef)> defines) const;

  std::vector<const Run *> runs;
  const Context &context;
  Repairs repairs;
  merge::PrefixTable table;

private:
  void writeUnit(const EmptySlot &slot, Lines &out);
  void writeAllUnits(const EmptySlot &slot, Lines &out);
  void writeGroup(StringRef unit, ArrayRef<merge::BlockText> blocks,
                  Lines &out);
  Line separator(StringRef unit, size_t indent) const;

  Style style;
};

} // namespace recheck::formats
