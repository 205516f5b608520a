#include "recheck/support/Text.h"

#include "recheck/support/Format.h"

#include "llvm/ADT/StringExtras.h"

namespace recheck::inline support {

std::vector<StringRef> splitLines(StringRef text) {
  std::vector<StringRef> lines;
  while (!text.empty())
    lines.push_back(consumeLine(text));
  return lines;
}

bool startsWithAny(StringRef text, ArrayRef<StringLiteral> starts) {
  return llvm::any_of(starts,
                      [&](StringRef start) { return text.starts_with(start); });
}

bool containsAny(StringRef text, ArrayRef<StringLiteral> parts) {
  // `StringRef::find` sets up a table, which takes longer than a line's search.
  return llvm::any_of(parts, [&](StringRef part) {
    return std::string_view(text).find(part) != std::string_view::npos;
  });
}

std::string replaceAll(StringRef text, StringRef from, StringRef to) {
  if (from.empty())
    return text.str();
  std::string result;
  for (size_t at = text.find(from); at != StringRef::npos;
       at = text.find(from)) {
    result += text.take_front(at);
    result += to;
    text = text.drop_front(at + from.size());
  }
  result += text;
  return result;
}

std::string countOf(size_t count, StringRef noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string listSome(ArrayRef<std::string> items, size_t most) {
  std::string list = llvm::join(items.take_front(most), ", ");
  if (items.size() > most)
    list += fmt::format(" and {} more", items.size() - most);
  return list;
}

} // namespace recheck::inline support
