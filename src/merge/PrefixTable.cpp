// `FirstFit` follows LLVM's scripts step for step; see NOTICE.

#include "recheck/merge/PrefixTable.h"

#include "llvm/ADT/StringSet.h"

namespace recheck::merge {
namespace {

using Choices = std::vector<PrefixTable::Choice>;

/// Chooses the prefixes for one function's checks, so that no RUN line reads
/// two of them and as few RUN lines as possible read none. The first try is the
/// greedy one, which nearly always covers all RUN lines.
class PrefixSetCoverSearch {
public:
  PrefixSetCoverSearch(const PrefixTable &table, ArrayRef<Choices> fitting)
      : table(table), fitting(fitting), covered(fitting.size()) {}

  Choices run() {
    extend(0, 0);
    return best;
  }

private:
  static constexpr unsigned maxRetries = 1000;

  void extend(size_t column, size_t gaps) {
    while (column < fitting.size() &&
           (covered[column] || fitting[column].empty()))
      ++column;
    if (gaps >= fewestGaps ||
        (fewestGaps != SIZE_MAX && ++retries > maxRetries))
      return;
    if (column == fitting.size()) {
      best = chosen;
      fewestGaps = gaps;
      return;
    }
    for (const PrefixTable::Choice &choice : fitting[column]) {
      ArrayRef<size_t> reach = table.columnsOf(choice.prefix());
      if (llvm::any_of(reach,
                       [&](size_t at) { return at < column || covered[at]; }))
        continue;
      mark(reach, true);
      chosen.push_back(choice);
      extend(column + 1, gaps);
      chosen.pop_back();
      mark(reach, false);
    }
    extend(column + 1, gaps + 1);
  }

  void mark(ArrayRef<size_t> columns, bool value) {
    for (size_t at : columns)
      covered[at] = value;
  }

  const PrefixTable &table;
  ArrayRef<Choices> fitting;
  std::vector<bool> covered;
  Choices chosen;
  Choices best;
  size_t fewestGaps = SIZE_MAX;
  unsigned retries = 0;
};

} // namespace

PrefixTable::PrefixTable(std::vector<Column> columns, Reconcile reconcile)
    : runs(std::move(columns)) {
  for (auto [index, column] : llvm::enumerate(runs))
    for (const std::string &name : column.prefixes) {
      Prefix &prefix = prefixes[name];
      prefix.columns.push_back(index);
      for (const OutputUnit &unit : column.units)
        add(prefix, index, unit, reconcile);
    }
}

void PrefixTable::add(Prefix &prefix, size_t column, const OutputUnit &unit,
                      Reconcile reconcile) {
  auto [position, isNew] = prefix.entries.try_emplace(unit.name);
  Entry &entry = position->second;
  if (isNew || entry.lastColumn != column)
    ++entry.columnCount;
  entry.lastColumn = column;

  if (isNew && column == prefix.columns.front()) {
    entry.unit = &unit;
    prefix.names.emplace_back(unit.name);
  } else if (entry.unit != nullptr && !entry.unit->checksSameAs(unit)) {
    std::optional<OutputUnit> common = reconcile(*entry.unit, unit);
    entry.unit =
        common ? &reconciled.emplace_back(std::move(*common)) : nullptr;
  }
}

const OutputUnit *PrefixTable::find(StringRef prefix, StringRef name) const {
  return prefixes.at(prefix).entries.lookup(name).unit;
}

ArrayRef<StringRef> PrefixTable::namesOf(StringRef prefix) const {
  return prefixes.at(prefix).names;
}

ArrayRef<size_t> PrefixTable::columnsOf(StringRef prefix) const {
  return prefixes.at(prefix).columns;
}

std::vector<PrefixTable::Choice> PrefixTable::choose(StringRef name,
                                                     Strategy strategy) const {
  return strategy == Strategy::FirstFit ? chooseFirstFit(name)
                                        : chooseExactCover(name);
}

std::vector<PrefixTable::Choice>
PrefixTable::chooseFirstFit(StringRef name) const {
  // If one of a RUN line's prefixes has no output for this function, that RUN
  // line does not print it. So none of its prefixes may get the function's
  // checks.
  llvm::StringSet<> excluded;
  for (const Column &column : runs)
    if (llvm::any_of(column.prefixes, [&](StringRef prefix) {
          return !prefixes.at(prefix).entries.contains(name);
        }))
      excluded.insert_range(column.prefixes);

  std::vector<Choice> choices;
  llvm::StringSet<> chosen;
  for (const Column &column : runs)
    for (auto [index, prefix] : llvm::enumerate(column.prefixes)) {
      const OutputUnit *unit = find(prefix, name);
      if (unit == nullptr || excluded.contains(prefix))
        continue;
      if (chosen.insert(prefix).second)
        choices.push_back(
            {unit, ArrayRef(column.prefixes).take_front(index + 1)});
      break;
    }
  return choices;
}

std::vector<PrefixTable::Choice>
PrefixTable::chooseExactCover(StringRef name) const {
  // For each RUN line, its prefixes whose RUN lines all print the same for this
  // function. The prefix with the most RUN lines comes first.
  std::vector<std::vector<Choice>> fitting(runs.size());
  for (auto [column, choices] : llvm::zip(runs, fitting)) {
    for (auto [index, spelling] : llvm::enumerate(column.prefixes)) {
      const Prefix &prefix = prefixes.at(spelling);
      Entry entry = prefix.entries.lookup(name);
      if (entry.unit != nullptr && entry.columnCount == prefix.columns.size())
        choices.push_back(
            {entry.unit, ArrayRef(column.prefixes).take_front(index + 1)});
    }
    llvm::stable_sort(choices, [&](const Choice &a, const Choice &b) {
      return columnsOf(a.prefix()).size() > columnsOf(b.prefix()).size();
    });
  }
  return PrefixSetCoverSearch(*this, fitting).run();
}

void preferSharedPrefixes(std::vector<PrefixTable::Column> &columns) {
  llvm::StringMap<unsigned> uses;
  for (const PrefixTable::Column &column : columns)
    for (const std::string &prefix : column.prefixes)
      ++uses[prefix];
  for (PrefixTable::Column &column : columns)
    llvm::stable_sort(column.prefixes, [&](StringRef a, StringRef b) {
      return uses.lookup(a) > uses.lookup(b);
    });
}

} // namespace recheck::merge
