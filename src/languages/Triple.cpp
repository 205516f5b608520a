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

std::string targetOf(const lit::CheckCall &call, ArrayRef<Line> lines) {
  for (const lit::Command &command : llvm::reverse(call.producers))
    if (StringRef triple = findTriple(command, {}); !triple.empty())
      return triple.str();
  if (StringRef triple = findTriple(lines); !triple.empty())
    return triple.str();
  for (const lit::Command &command : call.producers)
    if (command.name().contains("llc") && command.has("march"))
      return command.valueOf("march").str();
  return "";
}

} // namespace recheck::languages
