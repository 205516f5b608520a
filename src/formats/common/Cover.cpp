#include "Cover.h"

#include "recheck/merge/PrefixTable.h"

namespace recheck::formats {

PrefixSet coverOnce(ArrayRef<const GeneratedRunLine *> runs,
                    ArrayRef<StringRef> texts) {
  std::vector<OutputUnits> units(runs.size());
  std::vector<merge::PrefixTable::Column> columns;
  for (auto [run, text, own] : llvm::zip(runs, texts, units)) {
    if (!text.empty())
      own.push_back({.body = text.str()});
    columns.push_back({run->prefixes, own});
  }
  merge::preferSharedPrefixes(columns);
  merge::PrefixTable table(std::move(columns),
                           [](const OutputUnit &, const OutputUnit &) {
                             return std::optional<OutputUnit>();
                           });
  PrefixSet chosen;
  for (const merge::PrefixTable::Choice &choice :
       table.choose("", merge::PrefixTable::Strategy::ExactCover))
    chosen.insert(choice.prefix());
  return chosen;
}

} // namespace recheck::formats
