#include "recheck/kinds/common/Cover.h"

#include "recheck/merge/PrefixTable.h"

namespace recheck {

PrefixSet coverOnce(ArrayRef<const Run *> runs, ArrayRef<StringRef> texts) {
  std::vector<Units> units(runs.size());
  std::vector<PrefixTable::Column> columns;
  for (auto [run, text, own] : llvm::zip(runs, texts, units)) {
    if (!text.empty())
      own.push_back({.body = text.str()});
    columns.push_back({run->prefixes, own});
  }
  preferSharedPrefixes(columns);
  PrefixTable table(std::move(columns), [](const Unit &, const Unit &) {
    return std::optional<Unit>();
  });
  PrefixSet chosen;
  for (const PrefixTable::Choice &choice :
       table.choose("", PrefixTable::Strategy::ExactCover))
    chosen.insert(choice.prefix());
  return chosen;
}

} // namespace recheck
