// Scanning helpers. Text is bytes: character classes are ASCII.
#pragma once

#include "recheck/support/LLVM.h"

#include "llvm/ADT/StringExtras.h"

#include <string>
#include <vector>

namespace recheck::inline support {

using llvm::isAlpha;
using llvm::isDigit;
using llvm::isLower;
using llvm::isUpper;

inline constexpr StringLiteral byteOrderMark = "\xEF\xBB\xBF";

inline bool isBlank(char c) { return c == ' ' || c == '\t'; }
inline bool isWordChar(char c) { return llvm::isAlnum(c) || c == '_'; }

/// Removes and returns the longest start of `text` that `accepts` takes.
template <typename Predicate>
StringRef consumeWhile(StringRef &text, Predicate accepts) {
  size_t size = 0;
  while (size < text.size() && accepts(text[size]))
    ++size;
  StringRef taken = text.take_front(size);
  text = text.drop_front(size);
  return taken;
}

template <typename Predicate>
bool consistsOf(StringRef text, Predicate accepts) {
  return !consumeWhile(text, accepts).empty() && text.empty();
}

/// Removes and returns the first line, without its line feed.
inline StringRef consumeLine(StringRef &text) {
  auto [line, rest] = text.split('\n');
  text = rest;
  return line;
}

/// Splits `text` into lines. A final line feed starts no further line.
std::vector<StringRef> splitLines(StringRef text);

/// The text from the start of `first` to the end of `last`, which must be parts
/// of one buffer.
inline StringRef spanning(StringRef first, StringRef last) {
  return {first.begin(), static_cast<size_t>(last.end() - first.begin())};
}

inline StringRef indentOf(StringRef line) {
  return consumeWhile(line, isBlank);
}

bool startsWithAny(StringRef text, ArrayRef<StringLiteral> starts);
bool containsAny(StringRef text, ArrayRef<StringLiteral> parts);

std::string replaceAll(StringRef text, StringRef from, StringRef to);

/// A number with its noun, as in "1 test" and "2 tests".
std::string countOf(size_t count, StringRef noun);

/// A list that is cut short, as in "a, b, c and 4 more".
std::string listSome(ArrayRef<std::string> items, size_t most = 5);

} // namespace recheck::inline support
