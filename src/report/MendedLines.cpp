#include "MendedLines.h"

#include "recheck/support/Diff.h"
#include "recheck/support/Terminal.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Unicode.h"

namespace recheck::report {
namespace {

/// With its blanks made single spaces, so that marks can stand below it.
std::string tidied(StringRef line) {
  llvm::SmallVector<StringRef> fields;
  llvm::SplitString(line, fields);
  return printable(llvm::join(fields, " "));
}

std::vector<StringRef> tokensOf(StringRef line) {
  std::vector<StringRef> tokens;
  while (!line.empty()) {
    // A character of UTF-8 is never cut.
    StringRef word = consumeWhile(
        line, [](char c) { return isWordChar(c) || !llvm::isASCII(c); });
    tokens.push_back(word.empty() ? line.take_front() : word);
    line = line.drop_front(word.empty());
  }
  return tokens;
}

/// What differs between two lines: parts of the first, and parts of the second.
/// Two changes that only blanks and marks separate are one.
std::vector<std::pair<StringRef, StringRef>> differences(StringRef before,
                                                         StringRef after) {
  std::vector<StringRef> olds = tokensOf(before);
  std::vector<StringRef> news = tokensOf(after);
  std::vector<Edit> edits;
  for (const Edit &edit : diffSequences(olds, news)) {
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
  for (const Edit &edit : edits)
    pairs.emplace_back(
        textOf(ArrayRef(olds).slice(edit.oldStart, edit.oldSize)),
        textOf(ArrayRef(news).slice(edit.newStart, edit.newSize)));
  return pairs;
}

size_t widthOf(StringRef text) {
  int width = llvm::sys::unicode::columnWidthUTF8(text);
  return width < 0 ? text.size() : static_cast<size_t>(width);
}

/// `parts` point into `line`. Without colours, carets stand below them.
std::string marked(char sign, StringRef line, ArrayRef<StringRef> parts,
                   bool color) {
  Style style = sign == '-' ? Style::Removed : Style::Added;
  std::string text;
  std::string carets;
  for (StringRef part : parts) {
    if (part.empty())
      continue;
    StringRef kept = line.take_front(part.begin() - line.begin());
    text += kept.str() + paint(part, style, color);
    carets += std::string(widthOf(kept), ' ') + std::string(widthOf(part), '^');
    line = line.drop_front(kept.size() + part.size());
  }
  text =
      fmt::format("  {} {}{}\n", paint({&sign, 1}, style, color), text, line);
  return color || carets.empty() ? text
                                 : fmt::format("{}    {}\n", text, carets);
}

/// Without its comment marker and prefix, which differ between tests.
StringRef patternIn(StringRef line) { return line.split(':').second.trim(); }

} // namespace

std::string formatMendedLines(ArrayRef<engine::LineEdit> edits, StringRef path,
                              bool color) {
  std::string text;
  for (const engine::LineEdit &edit : edits) {
    std::string before = tidied(edit.before);
    std::string after = tidied(edit.after);
    text += formatDiagnostic(makeNote(edit.line, "{}",
                                      before.empty()  ? "check added"
                                      : after.empty() ? "check removed"
                                                      : "check edited"),
                             path, color);
    std::vector<StringRef> removed;
    std::vector<StringRef> added;
    if (!before.empty() && !after.empty())
      for (auto [from, to] : differences(before, after)) {
        removed.push_back(from);
        added.push_back(to);
      }
    if (!before.empty())
      text += marked('-', before, removed, color);
    if (!after.empty())
      text += marked('+', after, added, color);
  }
  return text;
}

std::set<TextEdit> textEditsOf(ArrayRef<engine::LineEdit> edits) {
  std::set<TextEdit> found;
  for (const engine::LineEdit &edit : edits) {
    std::string before = tidied(patternIn(edit.before));
    std::string after = tidied(patternIn(edit.after));
    for (auto [from, to] : differences(before, after))
      if (from.trim() != to.trim())
        found.insert({from.trim().str(), to.trim().str()});
  }
  return found;
}

} // namespace recheck::report
