#include "recheck/merge/LineSharing.h"

#include "recheck/support/Diff.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringSet.h"

#include <map>

namespace recheck::merge {
namespace {

/// The checks of several prefixes are interleaved only if they have at least
/// this many lines in common. A label and a return are too little.
constexpr size_t minSharedLines = 3;

bool isMost(size_t common, size_t all) { return 2 * common > all; }

/// A prefix that can hold the lines which several blocks of checks have in
/// common, since exactly their RUN lines have it.
struct PrefixCommonToBlocks {
  StringRef prefix;
  std::vector<size_t> blocks;
};

/// Finds the prefixes under which several blocks could share lines, the widest
/// first. There are none if a RUN line reads two of the blocks.
std::vector<PrefixCommonToBlocks>
findCommonPrefixes(ArrayRef<CheckBlockText> blocks, const PrefixTable &table) {
  llvm::DenseMap<size_t, size_t> blockOfColumn;
  for (auto [index, block] : llvm::enumerate(blocks))
    for (size_t column : table.columnsOf(block.prefix))
      if (!blockOfColumn.try_emplace(column, index).second)
        return {};

  std::vector<PrefixCommonToBlocks> commonPrefixes;
  llvm::StringSet<> seen;
  for (const PrefixTable::Column &column : table.columns())
    for (const std::string &prefix : column.prefixes) {
      if (!seen.insert(prefix).second)
        continue;
      ArrayRef<size_t> columns = table.columnsOf(prefix);
      PrefixCommonToBlocks shared{prefix};
      size_t reached = 0;
      bool allHaveBlocks = true;
      for (size_t at : columns) {
        auto block = blockOfColumn.find(at);
        allHaveBlocks &= block != blockOfColumn.end();
        if (!allHaveBlocks || llvm::is_contained(shared.blocks, block->second))
          continue;
        shared.blocks.push_back(block->second);
        reached += table.columnsOf(blocks[block->second].prefix).size();
      }
      if (allHaveBlocks && reached == columns.size() &&
          shared.blocks.size() > 1)
        commonPrefixes.push_back(std::move(shared));
    }
  llvm::stable_sort(commonPrefixes, [](const PrefixCommonToBlocks &a,
                                       const PrefixCommonToBlocks &b) {
    return a.blocks.size() > b.blocks.size();
  });
  return commonPrefixes;
}

/// Maps the index of a block to a range of that block's checks.
using CheckRangesByBlock = std::map<size_t, ArrayRef<std::string>>;
/// For each check line that several blocks have in common, its index in each of
/// those blocks.
using Alignment = std::vector<std::vector<size_t>>;
using EnoughInCommonPredicate =
    function_ref<bool(size_t common, size_t longest)>;

/// Finds the check lines that all blocks of `shared` have in common. Empty
/// unless there are `enough` of them.
Alignment align(const PrefixCommonToBlocks &shared,
                const CheckRangesByBlock &stretches,
                EnoughInCommonPredicate enough) {
  size_t longest = 0;
  for (size_t block : shared.blocks) {
    if (!stretches.contains(block))
      return {};
    longest = std::max(longest, stretches.at(block).size());
  }
  ArrayRef<std::string> first = stretches.at(shared.blocks.front());
  Alignment rows;
  for (size_t position : llvm::seq(first.size()))
    rows.push_back({position});
  for (size_t block : llvm::drop_begin(shared.blocks)) {
    std::vector<StringRef> common;
    for (const std::vector<size_t> &row : rows)
      common.emplace_back(first[row.front()]);
    ArrayRef<std::string> next = stretches.at(block);
    Alignment kept;
    for (MatchedIndices item : commonSubsequence(
             common, std::vector<StringRef>(next.begin(), next.end())))
      kept.emplace_back(std::move(rows[item.oldIndex]))
          .push_back(item.newIndex);
    if (!enough(kept.size(), longest))
      return {};
    rows = std::move(kept);
  }
  return rows;
}

class CommonCheckLineMerger {
public:
  CommonCheckLineMerger(ArrayRef<CheckBlockText> blocks,
                        const PrefixTable &table)
      : blocks(blocks), commonPrefixes(findCommonPrefixes(blocks, table)) {}

  /// Interleaves the blocks that share `enough` lines, and leaves each other
  /// block as a group of its own. A group's key is the index of its first
  /// block.
  std::map<size_t, BlockGroup> divide(CheckRangesByBlock stretches,
                                      EnoughInCommonPredicate enough) const {
    std::map<size_t, BlockGroup> groups;
    for (const PrefixCommonToBlocks &shared : commonPrefixes) {
      Alignment rows = align(shared, stretches, enough);
      if (rows.empty())
        continue;
      groups[*llvm::min_element(shared.blocks)] =
          interleave(shared, stretches, rows);
      for (size_t block : shared.blocks)
        stretches.erase(block);
    }
    for (auto [block, checks] : stretches)
      groups[block] = {piece(blocks[block].prefix, block, checks)};
    return groups;
  }

private:
  CheckBlockText piece(StringRef prefix, size_t block,
                       ArrayRef<std::string> checks) const {
    return {prefix.str(), checks, blocks[block].indent,
            blocks[block].onlyLabel};
  }

  BlockGroup interleave(const PrefixCommonToBlocks &shared,
                        const CheckRangesByBlock &stretches,
                        const Alignment &rows) const {
    BlockGroup group;
    for (size_t row = 0; row <= rows.size(); ++row) {
      CheckRangesByBlock gap;
      for (auto [index, block] : llvm::enumerate(shared.blocks)) {
        ArrayRef<std::string> checks = stretches.at(block);
        if (row < rows.size())
          checks = checks.take_front(rows[row][index]);
        if (row > 0)
          checks = checks.drop_front(rows[row - 1][index] + 1);
        if (!checks.empty())
          gap[block] = checks;
      }
      // Between two lines that all blocks share, look for lines that only some
      // of the blocks share.
      if (!gap.empty())
        for (auto &[block, pieces] : divide(std::move(gap), isMost))
          std::ranges::move(pieces, std::back_inserter(group));
      if (size_t first = shared.blocks.front(); row < rows.size())
        group.push_back(piece(shared.prefix, first,
                              stretches.at(first)[rows[row].front()]));
    }
    return group;
  }

  ArrayRef<CheckBlockText> blocks;
  std::vector<PrefixCommonToBlocks> commonPrefixes;
};

/// Lines up the patterns behind prefixes of different lengths.
void pad(BlockGroup &group) {
  size_t width = 0;
  for (const CheckBlockText &block : group)
    width = std::max(width, block.prefix.size());
  for (CheckBlockText &block : group)
    for (std::string &check : block.checks)
      if (size_t pattern = check.find(':') + 1; pattern < check.size())
        check.insert(pattern, width - block.prefix.size(), ' ');
}

} // namespace

bool worthSharing(size_t common, size_t longestBlock) {
  return common >= minSharedLines && isMost(common, longestBlock);
}

std::vector<BlockGroup> shareLines(ArrayRef<CheckBlockText> blocks,
                                   const PrefixTable &table) {
  CheckRangesByBlock whole;
  for (auto [index, block] : llvm::enumerate(blocks))
    whole[index] = block.checks;
  std::vector<BlockGroup> groups;
  for (auto &[block, group] : CommonCheckLineMerger(blocks, table)
                                  .divide(std::move(whole), worthSharing))
    pad(groups.emplace_back(std::move(group)));
  return groups;
}

} // namespace recheck::merge
