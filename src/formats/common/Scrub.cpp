#include "Scrub.h"

#include "recheck/support/Text.h"

namespace recheck::formats {
namespace {

constexpr size_t tabWidth = 2;

void appendSqueezed(StringRef text, std::string &out) {
  size_t size = out.size();
  out.resize(size + text.size());
  bool afterBlank = false;
  for (char c : text) {
    bool blank = isBlank(c);
    out[size] = blank ? ' ' : c;
    size += blank && afterBlank ? 0 : 1;
    afterBlank = blank;
  }
  out.resize(size);
}

size_t widthOf(StringRef indent) {
  size_t width = 0;
  for (char c : indent)
    width += c == '\t' ? tabWidth - (width % tabWidth) : 1;
  return width;
}

} // namespace

void appendAsmLine(StringRef line, std::string &out) {
  line = line.rtrim(" \t");
  if (!line.empty() && isBlank(line.front())) {
    out.append(widthOf(line.take_front()), ' ');
    line = line.drop_front();
  }
  appendSqueezed(line, out);
}

std::string squeezeLines(ArrayRef<StringRef> lines) {
  std::string text;
  for (StringRef line : lines) {
    bool first = text.empty();
    StringRef indent = consumeWhile(line, isBlank);
    // Drop the indentation of a line that starts with a one-character word, as
    // LLVM's update scripts do. They keep only the very first character of the
    // whole text.
    if (line.size() > 1 && isBlank(line[1]))
      indent = indent.take_front(first ? 1 : 0);
    line = line.rtrim(" \t");
    if (!line.empty())
      text.append(widthOf(indent), ' ');
    appendSqueezed(line, text);
    text += '\n';
  }
  return text;
}

void trimStressTest(StringRef name, std::string &body) {
  if (name.starts_with("stress") && !body.empty())
    body = splitLines(body).back().str() + "\n";
}

} // namespace recheck::formats
