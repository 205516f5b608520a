#include "recheck/languages/ir/IrSyntax.h"

#include "recheck/support/Text.h"

namespace recheck::languages {

std::string unquoteName(StringRef name) {
  if (name.size() > 1 && name.front() == '"' && name.back() == '"')
    name = name.drop_front().drop_back();
  std::string bytes;
  for (size_t at = 0; at < name.size(); ++at) {
    uint8_t byte = name[at];
    if (byte == '\\' && at + 2 < name.size() &&
        llvm::tryGetHexFromNibbles(name[at + 1], name[at + 2], byte))
      at += 2;
    else if (name.substr(at).starts_with("\\\\"))
      ++at;
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

bool isNameChar(char c) {
  return isWordChar(c) || c == '.' || c == '$' || c == '-';
}

std::optional<Definition> parseDefinition(StringRef line) {
  consumeWhile(line, isBlank);
  if (!line.consume_front("define") || consumeWhile(line, isBlank).empty())
    return std::nullopt;
  auto [returnType, rest] = line.split('@');
  StringRef spelling = rest.starts_with("\"")
                           ? rest.take_front(rest.find('"', 1) + 1)
                           : rest.take_while(isNameChar);
  rest = rest.drop_front(spelling.size()).ltrim();
  if (spelling.empty() || !rest.starts_with("("))
    return std::nullopt;
  return Definition{returnType, spelling, rest};
}

} // namespace recheck::languages
