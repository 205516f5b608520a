#include "recheck/report/MarkedDiff.h"

#include "recheck/support/Diff.h"
#include "recheck/support/Format.h"
#include "recheck/support/Terminal.h"
#include "recheck/support/Text.h"

#include "llvm/Support/Unicode.h"

namespace recheck::report {
namespace {

std::vector<StringRef> tokensOf(StringRef line) {
  std::vector<StringRef> tokens;
  while (!line.empty()) {
    // Treat non-ASCII bytes as part of a word, so that no UTF-8 character is
    // cut in two.
    StringRef word = consumeWhile(
        line, [](char c) { return isWordChar(c) || !llvm::isASCII(c); });
    tokens.push_back(word.empty() ? line.take_front() : word);
    line = line.drop_front(word.empty());
  }
  return tokens;
}

size_t widthOf(StringRef text) {
  int width = llvm::sys::unicode::columnWidthUTF8(text);
  return width < 0 ? text.size() : static_cast<size_t>(width);
}

/// Pairs the old and the new lines of a hunk: by position if there are as many
/// old lines as new, and else by their first word.
std::vector<MatchedIndices> pairLines(ArrayRef<std::string> olds,
                                      ArrayRef<std::string> news) {
  auto firstWords = [&](ArrayRef<std::string> lines) {
    std::vector<StringRef> words;
    for (StringRef line : lines)
      words.push_back(olds.size() == news.size() ? "" : line.split(' ').first);
    return words;
  };
  return commonSubsequence(firstWords(olds), firstWords(news));
}

std::string markedHunk(ArrayRef<std::string> olds, ArrayRef<std::string> news,
                       bool color) {
  std::vector<std::vector<StringRef>> removed(olds.size());
  std::vector<std::vector<StringRef>> added(news.size());
  for (auto [was, is] : pairLines(olds, news))
    for (auto [from, to] : differences(olds[was], news[is])) {
      removed[was].push_back(from);
      added[is].push_back(to);
    }
  std::string text;
  for (auto [line, parts] : llvm::zip_equal(olds, removed))
    text += markedLine('-', line, parts, color);
  for (auto [line, parts] : llvm::zip_equal(news, added))
    text += markedLine('+', line, parts, color);
  return text;
}

} // namespace

std::string withSingleBlanks(StringRef line) {
  llvm::SmallVector<StringRef> fields;
  llvm::SplitString(line, fields);
  return printable(llvm::join(fields, " "));
}

std::vector<std::pair<StringRef, StringRef>> differences(StringRef before,
                                                         StringRef after) {
  std::vector<StringRef> olds = tokensOf(before);
  std::vector<StringRef> news = tokensOf(after);
  std::vector<DiffRange> edits;
  for (const DiffRange &edit : diffSequences(olds, news)) {
    if (edits.empty() || edit.oldStart > edits.back().oldEnd() + 1 ||
        isWordChar(olds[edit.oldStart - 1].front())) {
      edits.push_back(edit);
      continue;
    }
    edits.back().oldSize = edit.oldEnd() - edits.back().oldStart;
    edits.back().newSize = edit.newEnd() - edits.back().newStart;
  }
  auto textOf = [](ArrayRef<StringRef> tokens) {
    return tokens.empty() ? StringRef()
                          : spanning(tokens.front(), tokens.back());
  };
  std::vector<std::pair<StringRef, StringRef>> pairs;
  for (const DiffRange &edit : edits)
    pairs.emplace_back(
        textOf(ArrayRef(olds).slice(edit.oldStart, edit.oldSize)),
        textOf(ArrayRef(news).slice(edit.newStart, edit.newSize)));
  return pairs;
}

std::string markedLine(char sign, StringRef line, ArrayRef<StringRef> parts,
                       bool color) {
  TerminalStyle style =
      sign == '-' ? TerminalStyle::Removed : TerminalStyle::Added;
  TerminalStyle mark =
      sign == '-' ? TerminalStyle::RemovedPart : TerminalStyle::AddedPart;
  std::string text;
  std::string carets;
  for (StringRef part : parts) {
    if (part.empty())
      continue;
    StringRef kept = line.take_front(part.begin() - line.begin());
    text += paint(kept, style, color) + paint(part, mark, color);
    carets += std::string(widthOf(kept), ' ') + std::string(widthOf(part), '^');
    line = line.drop_front(kept.size() + part.size());
  }
  text = fmt::format("  {} {}{}\n", paint({&sign, 1}, style, color), text,
                     paint(line, style, color));
  return color || carets.empty() ? text
                                 : fmt::format("{}    {}\n", text, carets);
}

std::string markedDiff(ArrayRef<std::string> diff, bool color) {
  std::string text;
  std::vector<std::string> olds;
  std::vector<std::string> news;
  for (StringRef line : diff) {
    std::string pattern = withSingleBlanks(line.substr(1));
    if (line.starts_with("-") || line.starts_with("+")) {
      (line.starts_with("-") ? olds : news).push_back(std::move(pattern));
      continue;
    }
    text += markedHunk(std::exchange(olds, {}), std::exchange(news, {}), color);
    text += line.starts_with("@")
                ? "  " + paint("@ " + pattern, TerminalStyle::Position, color) +
                      "\n"
                : "    " + pattern + "\n";
  }
  return text + markedHunk(olds, news, color);
}

} // namespace recheck::report
