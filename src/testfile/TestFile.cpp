#include "recheck/testfile/TestFile.h"

#include "recheck/support/Text.h"

namespace recheck::testfile {

TestFile::TestFile(StringRef bytes, OpenEnd openEnd)
    : contents(bytes),
      endsOpen(openEnd == OpenEnd::Keep && !bytes.ends_with("\n")) {
  for (size_t at = bytes.find('\n'); at != StringRef::npos;
       at = bytes.find('\n', at + 1))
    endsInCrlf.push_back(at > 0 && bytes[at - 1] == '\r');
  mostlyCrlf = 2 * static_cast<size_t>(llvm::count(endsInCrlf, true)) >
               endsInCrlf.size();
}

Lines TestFile::lines() const {
  StringRef rest = contents;
  rest.consume_front(byteOrderMark);
  Lines lines;
  lines.reserve(endsInCrlf.size() + 1);
  while (!rest.empty()) {
    StringRef line = consumeLine(rest);
    line.consume_back("\r");
    lines.push_back({line.str(), static_cast<unsigned>(lines.size() + 1)});
  }
  return lines;
}

std::string TestFile::join(ArrayRef<Line> lines) const {
  std::string bytes;
  bytes.reserve(contents.size());
  if (StringRef(contents).starts_with(byteOrderMark))
    bytes += byteOrderMark;
  for (const Line &line : lines) {
    bool keepsOwn = !line.isAdded() && line.number <= endsInCrlf.size();
    bytes += line.text;
    if (endsOpen && &line == &lines.back())
      break;
    bytes +=
        (keepsOwn ? endsInCrlf[line.number - 1] : mostlyCrlf) ? "\r\n" : "\n";
  }
  return bytes;
}

Lines trimmed(Lines lines) {
  for (size_t index = 0; index < lines.size(); ++index) {
    std::string &text = lines[index].text;
    if (index + 1 == lines.size() || !lines[index + 1].inLiteral)
      text.resize(StringRef(text).rtrim().size());
  }
  return lines;
}

std::string textOf(ArrayRef<Line> lines) {
  std::string text;
  for (const Line &line : lines)
    text.append(line.text).push_back('\n');
  return text;
}

} // namespace recheck::testfile
