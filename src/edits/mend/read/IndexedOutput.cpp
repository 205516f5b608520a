#include "IndexedOutput.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"

#include <array>

namespace recheck::edits::mending {

IndexedOutput::IndexedOutput(StringRef input,
                             const filecheck::CallOptions &call)
    : keepsBlanks(call.strictWhitespace) {
  canonical.reserve(input.size());
  // The empty line after the last line feed counts: `-EMPTY` can match it.
  for (StringRef raw : llvm::split(input, '\n')) {
    raw.consume_back("\r");
    if (!rawLines.empty())
      canonical += '\n';
    rawLines.push_back(raw);
    starts.push_back(canonical.size());
    while (!raw.empty()) {
      StringRef token = consumeWordOrMark(raw);
      canonical += isBlank(token.front()) && !keepsBlanks ? " " : token;
    }
  }
  starts.push_back(canonical.size() + 1);
  if (call.ignoreCase)
    folded = StringRef(canonical).lower();

  for (unsigned index = 0; index < lineCount(); ++index) {
    for (StringRef rest = text(line(index)); !rest.empty();) {
      StringRef token = consumeWordOrMark(rest);
      if (!isWordChar(token.front()))
        continue;
      std::vector<unsigned> &lines = linesByWord[token];
      if (lines.empty() || lines.back() != index)
        lines.push_back(index);
    }
  }
}

StringRef IndexedOutput::blanksAt(size_t offset) const {
  size_t index = lineOf(offset);
  StringRef raw = rawLines[index];
  if (keepsBlanks)
    return raw.substr(offset - starts[index], 1);
  for (size_t at = starts[index]; at < offset; ++at)
    if (consumeWhile(raw, isBlank).empty())
      raw = raw.drop_front();
  return indentOf(raw);
}

size_t IndexedOutput::lineOf(size_t offset) const {
  assert(offset <= canonical.size() && "the offset is in the text");
  return llvm::upper_bound(starts, offset) - starts.begin() - 1;
}

OutputSpan IndexedOutput::trimmed(OutputSpan span) const {
  span.begin += indentOf(text(span)).size();
  span.end = span.begin + text(span).rtrim(" \t").size();
  return span;
}

ArrayRef<unsigned> IndexedOutput::linesWith(StringRef word,
                                            size_t first) const {
  auto found = linesByWord.find(word);
  if (found == linesByWord.end())
    return {};
  ArrayRef<unsigned> lines = found->second;
  return {llvm::lower_bound(lines, first), lines.end()};
}

bool isMessage(StringRef line) {
  constexpr std::array<StringLiteral, 4> severities = {
      "error:", "warning:", "remark:", "note:"};
  return llvm::any_of(severities, [&](StringRef severity) {
    return line.contains_insensitive(severity);
  });
}

} // namespace recheck::edits::mending
