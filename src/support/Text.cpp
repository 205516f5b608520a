#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace recheck {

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

std::string replaceAll(StringRef text, StringRef from, StringRef to) {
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
  return (Twine(count) + " " + noun + (count == 1 ? "" : "s")).str();
}

std::string listSome(ArrayRef<std::string> items, size_t most) {
  std::string list = llvm::join(items.take_front(most), ", ");
  if (items.size() > most)
    list += " and " + std::to_string(items.size() - most) + " more";
  return list;
}

std::string quoteForShell(StringRef word) {
  if (consistsOf(word, [](char c) {
        return isWordChar(c) || StringRef("@%+=:,./-").contains(c);
      }))
    return word.str();
  return "'" + replaceAll(word, "'", "'\\''") + "'";
}

} // namespace recheck
