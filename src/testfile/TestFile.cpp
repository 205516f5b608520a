#include "recheck/testfile/TestFile.h"

#include "recheck/support/Text.h"
#include "recheck/testfile/Literals.h"

namespace recheck {
namespace {

constexpr StringLiteral byteOrderMark = "\xEF\xBB\xBF";

bool endsInCr(StringRef line) { return line.ends_with("\r"); }

} // namespace

TestFile::TestFile(StringRef bytes)
    : hasByteOrderMark(bytes.consume_front(byteOrderMark)) {
  source = splitLines(bytes);
  mostlyCrlf =
      2 * static_cast<size_t>(llvm::count_if(source, endsInCr)) > source.size();
  // The last element is what follows the last line feed.
  if (bytes.ends_with("\n"))
    source.emplace_back();
}

Lines TestFile::rawLines() const {
  Lines lines;
  lines.reserve(source.size());
  for (StringRef line : source) {
    if (line.empty() && lines.size() + 1 == source.size())
      break;
    line.consume_back("\r");
    lines.push_back({line.str(), static_cast<unsigned>(lines.size() + 1)});
  }
  return lines;
}

Lines TestFile::lines(Syntax syntax) const {
  Lines lines = rawLines();
  markLiterals(lines, syntax);
  for (size_t index = 0; index < lines.size(); ++index) {
    std::string &text = lines[index].text;
    if (index + 1 == lines.size() || !lines[index + 1].inLiteral)
      text.resize(StringRef(text).rtrim().size());
  }
  return lines;
}

std::string TestFile::join(ArrayRef<Line> lines) const {
  size_t size = byteOrderMark.size();
  for (const Line &line : lines)
    size += line.text.size() + 2;
  std::string bytes;
  bytes.reserve(size);
  if (hasByteOrderMark)
    bytes += byteOrderMark;
  for (const Line &line : lines) {
    // The last line may have had no line end at all.
    bool keepsOwn = line.number != 0 && line.number < source.size();
    bytes += line.text;
    bytes += (keepsOwn ? endsInCr(source[line.number - 1]) : mostlyCrlf)
                 ? "\r\n"
                 : "\n";
  }
  return bytes;
}

} // namespace recheck
