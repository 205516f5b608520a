#include "recheck/merge/LineSharing.h"

#include "recheck/support/Diff.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringSet.h"

#include <map>

namespace recheck {
namespace {

/// A label and a return are too little to have in common.
constexpr size_t minSharedLines = 3;

bool isMost(size_t common, size_t all) { return 2 * common > all; }

/// A prefix whose RUN lines are exactly those of several blocks.
struct Umbrella {
  StringRef prefix;
  std::vector<size_t> blocks;
};

/// The widest first. There is none if a RUN line reads two of the blocks.
std::vector<Umbrella> findUmbrellas(ArrayRef<Block> blocks,
                                    const PrefixTable &table) {
  llvm::DenseMap<size_t, size_t> blockOfColumn;
  for (auto [index, block] : llvm::enumerate(blocks))
    for (size_t column : table.columnsOf(block.prefix))
      if (!blockOfColumn.try_emplace(column, index).second)
        return {};

  std::vector<Umbrella> umbrellas;
  llvm::StringSet<> seen;
  for (const PrefixTable::Column &column : table.columns())
    for (const std::string &prefix : column.prefixes) {
      if (!seen.insert(prefix).second)
        continue;
      ArrayRef<size_t> columns = table.columnsOf(prefix);
      Umbrella umbrella{prefix};
      size_t reached = 0;
      bool allHaveBlocks = true;
      for (size_t at : columns) {
        auto block = blockOfColumn.find(at);
        allHaveBlocks &= block != blockOfColumn.end();
        if (!allHaveBlocks ||
            llvm::is_contained(umbrella.blocks, block->second))
          continue;
        umbrella.blocks.push_back(block->second);
        reached += table.columnsOf(blocks[block->second].prefix).size();
      }
      if (allHaveBlocks && reached == columns.size() &&
          umbrella.blocks.size() > 1)
        umbrellas.push_back(std::move(umbrella));
    }
  llvm::stable_sort(umbrellas, [](const Umbrella &a, const Umbrella &b) {
    return a.blocks.size() > b.blocks.size();
  });
  return umbrellas;
}

/// For some of the blocks, by index: a stretch of their checks.
using Stretches = std::map<size_t, ArrayRef<std::string>>;
/// For each common line, its position in each of an umbrella's stretches.
using Alignment = std::vector<std::vector<size_t>>;
using Threshold = function_ref<bool(size_t common, size_t longest)>;

/// Empty unless the common lines are `enough`.
Alignment align(const Umbrella &umbrella, const Stretches &stretches,
                Threshold enough) {
  size_t longest = 0;
  for (size_t block : umbrella.blocks) {
    if (!stretches.contains(block))
      return {};
    longest = std::max(longest, stretches.at(block).size());
  }
  ArrayRef<std::string> first = stretches.at(umbrella.blocks.front());
  Alignment rows;
  for (size_t position : llvm::seq(first.size()))
    rows.push_back({position});
  for (size_t block : llvm::drop_begin(umbrella.blocks)) {
    std::vector<StringRef> common;
    for (const std::vector<size_t> &row : rows)
      common.emplace_back(first[row.front()]);
    ArrayRef<std::string> next = stretches.at(block);
    Alignment kept;
    for (CommonItem item : commonSubsequence(
             common, std::vector<StringRef>(next.begin(), next.end())))
      kept.emplace_back(std::move(rows[item.oldIndex]))
          .push_back(item.newIndex);
    if (!enough(kept.size(), longest))
      return {};
    rows = std::move(kept);
  }
  return rows;
}

class Weaver {
public:
  Weaver(ArrayRef<Block> blocks, const PrefixTable &table)
      : blocks(blocks), umbrellas(findUmbrellas(blocks, table)) {}

  /// The passages, each in the place of its first block.
  std::map<size_t, Passage> divide(Stretches stretches,
                                   Threshold enough) const {
    std::map<size_t, Passage> passages;
    for (const Umbrella &umbrella : umbrellas) {
      Alignment rows = align(umbrella, stretches, enough);
      if (rows.empty())
        continue;
      passages[*llvm::min_element(umbrella.blocks)] =
          weave(umbrella, stretches, rows);
      for (size_t block : umbrella.blocks)
        stretches.erase(block);
    }
    for (auto [block, checks] : stretches)
      passages[block] = {piece(blocks[block].prefix, block, checks)};
    return passages;
  }

private:
  Block piece(StringRef prefix, size_t block,
              ArrayRef<std::string> checks) const {
    return {prefix.str(), checks, blocks[block].indent,
            blocks[block].onlyLabel};
  }

  Passage weave(const Umbrella &umbrella, const Stretches &stretches,
                const Alignment &rows) const {
    Passage passage;
    for (size_t row = 0; row <= rows.size(); ++row) {
      Stretches gap;
      for (auto [index, block] : llvm::enumerate(umbrella.blocks)) {
        ArrayRef<std::string> checks = stretches.at(block);
        if (row < rows.size())
          checks = checks.take_front(rows[row][index]);
        if (row > 0)
          checks = checks.drop_front(rows[row - 1][index] + 1);
        if (!checks.empty())
          gap[block] = checks;
      }
      // Some of the blocks may agree where all of them do not.
      if (!gap.empty())
        for (auto &[block, pieces] : divide(std::move(gap), isMost))
          std::ranges::move(pieces, std::back_inserter(passage));
      if (size_t first = umbrella.blocks.front(); row < rows.size())
        passage.push_back(piece(umbrella.prefix, first,
                                stretches.at(first)[rows[row].front()]));
    }
    return passage;
  }

  ArrayRef<Block> blocks;
  std::vector<Umbrella> umbrellas;
};

/// Lines up the patterns behind prefixes of different lengths.
void pad(Passage &passage) {
  size_t width = 0;
  for (const Block &block : passage)
    width = std::max(width, block.prefix.size());
  for (Block &block : passage)
    for (std::string &check : block.checks)
      if (size_t pattern = check.find(':') + 1; pattern < check.size())
        check.insert(pattern, width - block.prefix.size(), ' ');
}

} // namespace

bool worthSharing(size_t common, size_t longestBlock) {
  return common >= minSharedLines && isMost(common, longestBlock);
}

std::vector<Passage> shareLines(ArrayRef<Block> blocks,
                                const PrefixTable &table) {
  Stretches whole;
  for (auto [index, block] : llvm::enumerate(blocks))
    whole[index] = block.checks;
  std::vector<Passage> passages;
  for (auto &[block, passage] :
       Weaver(blocks, table).divide(std::move(whole), worthSharing))
    pad(passages.emplace_back(std::move(passage)));
  return passages;
}

} // namespace recheck
