// The alignment follows LLVM's script step for step; see NOTICE.

#include "Rows.h"

#include "../common/Cover.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

#include <set>

namespace recheck::formats::mca {
namespace {

/// One RUN line's report, with a number for each distinct paragraph so that
/// comparing them is cheap.
using Column = std::vector<size_t>;
constexpr size_t gap = 0;

class McaParagraphAligner {
public:
  void add(ArrayRef<OutputUnit> paragraphs) {
    Column &column = columns.emplace_back();
    for (const OutputUnit &paragraph : paragraphs) {
      auto [entry, isNew] = numbers.try_emplace(paragraph.body, texts.size());
      if (isNew)
        texts.push_back(paragraph.body);
      column.push_back(entry->second);
    }
    longestReport = std::max(longestReport, column.size());
    lowestRows.resize(texts.size());
    do
      findLowestRows();
    while (llvm::any_of(columns, [&](Column &next) { return lowerOne(next); }));
  }

  std::vector<Row> rows() const {
    std::vector<Row> result;
    for (auto [index, column] : llvm::enumerate(columns))
      for (size_t row = 0; row < std::max(column.size(), longestReport);
           ++row) {
        if (row == result.size())
          result.emplace_back(columns.size());
        result[row][index] = texts[row < column.size() ? column[row] : gap];
      }
    return result;
  }

private:
  /// Records the lowest row that each paragraph has in any column. Only its
  /// first occurrence in each column counts.
  void findLowestRows() {
    for (const Column &column : columns) {
      std::vector<bool> seen(texts.size());
      for (auto [row, paragraph] : llvm::enumerate(column))
        if (paragraph != gap && !seen[paragraph]) {
          seen[paragraph] = true;
          lowestRows[paragraph] = std::max(lowestRows[paragraph], row);
        }
    }
  }

  /// Moves one paragraph of `column` down to the row that it has in another
  /// column; false if none can move. A paragraph below a gap stays, so each
  /// moves once and the search ends.
  bool lowerOne(Column &column) const {
    for (size_t row = 1; row < column.size(); ++row)
      if (size_t goal = lowestRows[column[row]];
          goal > row && column[row - 1] != gap) {
        column.insert(column.begin() + static_cast<ptrdiff_t>(row), goal - row,
                      gap);
        return true;
      }
    return false;
  }

  std::vector<StringRef> texts{""};
  llvm::DenseMap<StringRef, size_t> numbers{{"", gap}};
  std::vector<size_t> lowestRows;
  std::vector<Column> columns;
  size_t longestReport = 0;
};

/// The prefixes that LLVM's script chooses for `variant`: the first in the
/// alphabet that serves all its RUN lines, or else the first of each RUN line.
std::set<StringRef> firstFitting(const McaParagraphVariant &variant,
                                 const Row &row,
                                 ArrayRef<const GeneratedRunLine *> runs) {
  llvm::DenseSet<StringRef> taken;
  for (auto [text, run] : llvm::zip(row, runs))
    if (text && text != variant.text)
      taken.insert(run->prefixes.begin(), run->prefixes.end());

  std::set<StringRef> firsts;
  std::set<StringRef> shared;
  for (size_t run : variant.runs) {
    std::set<StringRef> own;
    for (StringRef prefix : runs[run]->prefixes)
      if (!taken.contains(prefix))
        own.insert(prefix);
    if (!own.empty())
      firsts.insert(*own.begin());
    if (run == variant.runs.front())
      shared = own;
    std::erase_if(shared, [&](StringRef name) { return !own.contains(name); });
  }
  return shared.empty() ? firsts : std::set{*shared.begin()};
}

/// Whether each RUN line that prints `variant` has exactly one of `prefixes`,
/// and every other RUN line has none.
bool servesExactly(const std::set<StringRef> &prefixes,
                   const McaParagraphVariant &variant,
                   ArrayRef<const GeneratedRunLine *> runs) {
  return llvm::all_of(llvm::enumerate(runs), [&](const auto &entry) {
    return llvm::count_if(entry.value()->prefixes, [&](StringRef prefix) {
             return prefixes.contains(prefix);
           }) == llvm::count(variant.runs, entry.index());
  });
}

std::set<StringRef> exactCover(const McaParagraphVariant &variant,
                               ArrayRef<const GeneratedRunLine *> runs) {
  std::vector<StringRef> texts(runs.size());
  for (size_t run : variant.runs)
    texts[run] = variant.text;
  PrefixSet cover = coverOnce(runs, texts);
  std::set<StringRef> prefixes;
  for (size_t run : variant.runs)
    for (StringRef prefix : runs[run]->prefixes)
      if (cover.contains(prefix))
        prefixes.insert(prefix);
  return prefixes;
}

} // namespace

std::vector<Row> alignParagraphs(ArrayRef<const GeneratedRunLine *> runs) {
  McaParagraphAligner aligner;
  for (const GeneratedRunLine *run : runs)
    aligner.add(run->units);
  return aligner.rows();
}

std::vector<McaParagraphVariant>
findVariants(const Row &row, ArrayRef<const GeneratedRunLine *> runs,
             bool exact) {
  std::vector<McaParagraphVariant> variants;
  for (auto [run, text] : llvm::enumerate(row)) {
    if (!text && !exact)
      continue;
    auto known = std::ranges::find(variants, text.value_or(""),
                                   &McaParagraphVariant::text);
    (known == variants.end()
         ? variants.emplace_back(McaParagraphVariant{text.value_or("")})
         : *known)
        .runs.push_back(run);
  }
  for (McaParagraphVariant &variant : variants) {
    if (variant.text.empty())
      continue;
    std::set<StringRef> prefixes = firstFitting(variant, row, runs);
    if (exact && !servesExactly(prefixes, variant, runs))
      prefixes = exactCover(variant, runs);
    variant.prefixes.assign(prefixes.begin(), prefixes.end());
  }
  return variants;
}

} // namespace recheck::formats::mca
