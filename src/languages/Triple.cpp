#include "recheck/languages/Triple.h"

#include "recheck/support/Text.h"

namespace recheck::languages {

StringRef findTriple(const lit::Command &compiler, ArrayRef<Line> lines) {
  for (StringRef option : {"mtriple", "triple", "target"})
    if (compiler.has(option))
      return compiler.valueOf(option);
  return findTriple(lines);
}

StringRef findTriple(ArrayRef<Line> lines) {
  for (const Line &line : lines) {
    StringRef text = line.text;
    consumeWhile(text, isBlank);
    if (text.consume_front("target ") && text.ltrim().starts_with("triple"))
      return text.split('"').second.split('"').first;
  }
  return "";
}

} // namespace recheck::languages
