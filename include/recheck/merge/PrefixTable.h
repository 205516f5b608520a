// Decides under which FileCheck prefixes to write the checks of each function,
// given what each RUN line prints.
#pragma once

#include "recheck/merge/OutputUnit.h"
#include "recheck/support/LLVM.h"

#include "llvm/ADT/StringMap.h"

#include <deque>
#include <optional>

namespace recheck::merge {

/// For a function that two RUN lines print differently, gives a version whose
/// checks fit both, if there is one.
using Reconcile = function_ref<std::optional<OutputUnit>(const OutputUnit &,
                                                         const OutputUnit &)>;

class PrefixTable {
public:
  /// One RUN line: its prefixes, best first, and its output.
  struct Column {
    std::vector<std::string> prefixes;
    ArrayRef<OutputUnit> units;
  };

  struct Choice {
    const OutputUnit *unit;
    /// The prefixes of the RUN line that made this choice, ending with the
    /// chosen one.
    ArrayRef<std::string> prefixes;

    StringRef prefix() const { return prefixes.back(); }
  };

  enum class Strategy {
    /// Each RUN line takes its first prefix that fits, as in LLVM's scripts.
    /// With an unlucky order, a RUN line then gets a function's checks twice,
    /// or those of a function that it does not print.
    FirstFit,
    /// Each RUN line gets the checks of a function just as often as it prints
    /// that function.
    ExactCover,
  };

  PrefixTable(std::vector<Column> columns, Reconcile reconcile);

  ArrayRef<Column> columns() const { return runs; }

  /// The prefixes to write `name` under. RUN lines that disagree under all
  /// their prefixes are left without one.
  std::vector<Choice> choose(StringRef name, Strategy strategy) const;

  /// The function `name` as all RUN lines with `prefix` print it; null if they
  /// disagree, or lack it.
  const OutputUnit *find(StringRef prefix, StringRef name) const;

  /// The names of the functions that the first RUN line with `prefix` prints,
  /// in the order of its output.
  ArrayRef<StringRef> namesOf(StringRef prefix) const;

  /// The indices in `columns` of the RUN lines that have `prefix`.
  ArrayRef<size_t> columnsOf(StringRef prefix) const;

private:
  struct Entry {
    /// The function as the prefix's RUN lines print it; null once two have
    /// disagreed.
    const OutputUnit *unit = nullptr;
    /// How many of the prefix's RUN lines print the function, and the index of
    /// the latest to do so.
    size_t columnCount = 0;
    size_t lastColumn = 0;
  };
  struct Prefix {
    llvm::StringMap<Entry> entries;
    std::vector<StringRef> names;
    std::vector<size_t> columns;
  };

  void add(Prefix &prefix, size_t column, const OutputUnit &unit,
           Reconcile reconcile);
  std::vector<Choice> chooseFirstFit(StringRef name) const;
  std::vector<Choice> chooseExactCover(StringRef name) const;

  std::vector<Column> runs;
  llvm::StringMap<Prefix> prefixes;
  std::deque<OutputUnit> reconciled;
};

/// Sorts each RUN line's prefixes so that the most widely shared come first.
void preferSharedPrefixes(std::vector<PrefixTable::Column> &columns);

} // namespace recheck::merge
