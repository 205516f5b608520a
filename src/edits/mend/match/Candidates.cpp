#include "Similarity.h"

#include "../Tuning.h"

#include "recheck/support/Text.h"

namespace recheck::edits::mending {

std::vector<size_t> similarLines(const CheckWithVariableValues &query,
                                 OutputSpan range, size_t most) {
  constexpr size_t linesPerWord = 64;
  size_t first = query.output.lineOf(range.begin);
  size_t last = query.output.lineOf(range.end);
  std::vector<StringRef> words;
  StringRef lineNumber;
  for (auto [atom, text] : llvm::zip_equal(query.check.atoms, query.texts)) {
    if (text && atom.type == PatternToken::Type::Line)
      lineNumber = *text;
    for (StringRef rest = text ? StringRef(*text) : ""; !rest.empty();)
      if (StringRef token = consumeWordOrMark(rest); isWordChar(token.front()))
        words.push_back(token);
  }
  llvm::sort(words);
  words.erase(llvm::unique(words), words.end());

  std::vector<ArrayRef<unsigned>> lists;
  std::vector<unsigned> lines;
  for (StringRef word : words) {
    ArrayRef<unsigned> all = query.output.linesWith(word, first);
    lists.emplace_back(all.begin(), llvm::upper_bound(all, last));
    llvm::append_range(lines, lists.back().take_front(linesPerWord));
  }
  llvm::sort(lines);
  lines.erase(llvm::unique(lines), lines.end());

  std::vector<std::pair<float, size_t>> ranked;
  for (unsigned line : lines) {
    float score = 0;
    for (auto [word, list] : llvm::zip_equal(words, lists)) {
      list = {llvm::lower_bound(list, line), list.end()};
      if (!list.empty() && list.front() == line)
        score += word == lineNumber ? tuning::lineNumberWeight : weightOf(word);
    }
    ranked.emplace_back(-score, line);
  }
  llvm::sort(ranked);
  ranked.resize(std::min(ranked.size(), most));
  while (!ranked.empty() &&
         ranked.back().first >
             ranked.front().first + tuning::candidateWeightMargin)
    ranked.pop_back();
  std::vector<size_t> best;
  llvm::append_range(best, llvm::make_second_range(ranked));
  return best;
}

std::vector<size_t> nearestLine(const CheckWithVariableValues &query,
                                OutputSpan range) {
  const IndexedOutput &output = query.output;
  std::optional<CheckMatch> best;
  for (size_t line : similarLines(query, range, 8))
    if (std::optional<CheckMatch> match = fit(query, output.line(line));
        match && (!best || match->cost < best->cost))
      best = std::move(match);
  if (best)
    return {best->line};
  for (size_t line = output.lineOf(range.begin);
       line <= output.lineOf(range.end); ++line)
    if (OutputSpan span = output.trimmedLine(line);
        span.size() > 0 && span.begin >= range.begin)
      return {line};
  return {};
}

} // namespace recheck::edits::mending
