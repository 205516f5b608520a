#include "recheck/languages/ir/IrSyntax.h"

#include "recheck/support/Text.h"

namespace recheck::languages {

StringRef consumeIrToken(StringRef &text) {
  size_t size = 1;
  if (text.front() == ';')
    size = text.size();
  else if (startsWithAny(text, {"\"", "%\"", "@\""}))
    size = std::min(text.find('"', text.find('"') + 1), text.size() - 1) + 1;
  else if (isNameChar(text.front()) || StringRef("%@!#").contains(text.front()))
    size = text.find_if_not(isNameChar, 1);
  return std::exchange(text, text.substr(size)).take_front(size);
}

StringRef withoutIrComment(StringRef line) {
  StringRef rest = line;
  while ((rest = rest.substr(rest.find_first_of(";\""))).starts_with("\""))
    consumeIrToken(rest);
  return line.drop_back(rest.size());
}

bool isNumbered(StringRef token, StringRef sigil) {
  return token.consume_front(sigil) && consistsOf(token, isDigit);
}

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

std::optional<IrDefineLine> parseDefinition(StringRef line) {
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
  return IrDefineLine{returnType, spelling, rest};
}

std::optional<IrDefineLine> IrDefinitionFinder::read(StringRef line) {
  consumeWhile(line, isBlank);
  if (StringRef rest = line; rest.consume_front("define") &&
                             (rest.empty() || !isNameChar(rest.front())) &&
                             !rest.starts_with(":")) {
    head.clear();
    linesRead = 0;
    isOpen = true;
  }
  linesRead += isOpen || linesRead != 0 ? 1 : 0;
  if (!isOpen)
    return std::nullopt;

  StringRef code = withoutIrComment(line);
  head += code;
  head += ' ';
  if (!code.contains('('))
    return std::nullopt;
  // A `(` before the name belongs to an attribute, such as `range(i8 0, 2)`.
  isOpen = !StringRef(head).split('@').second.contains('(');
  return isOpen ? std::nullopt : parseDefinition(head);
}

const llvm::StringSet<> &definedFunctions(const SourceWithChecks &context) {
  return context.once(+[](const SourceWithChecks &all) {
    llvm::StringSet<> names;
    IrDefinitionFinder reader;
    for (const Line &line : all.lines)
      if (std::optional<IrDefineLine> definition = reader.read(line.text))
        names.insert(definition->name());
    return names;
  });
}

} // namespace recheck::languages
