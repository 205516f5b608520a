#include "recheck/languages/mlir/Syntax.h"

#include "recheck/support/Text.h"

namespace recheck::languages::mlir {
namespace {

constexpr StringLiteral symbolProperty = "sym_name = ";

bool isIdentifierChar(char c) { return isWordChar(c) || c == '.' || c == '$'; }

StringRef unquoted(StringRef string) {
  return string.drop_front().drop_back(
      string.size() > 1 && string.ends_with("\"") ? 1 : 0);
}

/// Removes a symbol's name from `text`, which starts just after the `@`, and
/// gives it without quotes.
StringRef consumeSymbol(StringRef &text) {
  return text.starts_with("\"") ? unquoted(consumeString(text))
                                : consumeWhile(text, isIdentifierChar);
}

/// Reads the symbol of an operation in its custom form. Only keywords such as
/// `private` stand between the operation's name and its symbol.
void readCustomSymbol(MlirOperationHead &head) {
  StringRef text = head.rest.ltrim();
  // The source may be LLVM IR that is imported into MLIR. There, skip the
  // return type that stands between `define` and the symbol.
  if (head.operation == "define" || head.operation == "declare")
    text = text.substr(text.find('@'));
  while (!(text.starts_with("\"") ? consumeString(text)
                                  : consumeWhile(text, isWordChar))
              .empty())
    text = text.ltrim();
  if (!text.consume_front("@"))
    return;
  StringRef symbol = consumeSymbol(text);
  if (text.starts_with("::"))
    return;
  head.symbol = symbol;
  head.rest = text;
}

void readGenericSymbol(MlirOperationHead &head) {
  StringRef text = head.rest.split(symbolProperty).second;
  if (!text.starts_with("\""))
    return;
  head.symbol = unquoted(consumeString(text));
  head.rest = text;
}

/// Whether `text` starts an operation or an alias. Otherwise it continues the
/// operation above, as `outs(%b)` or `-> i32` do.
bool startsOperation(StringRef text) {
  if (text.starts_with("{-#") || !aliasDefinedBy(text).empty())
    return true;
  MlirOperationHead head = readHead(text);
  if (head.operation.empty() || !head.results.empty() || head.isGeneric)
    return !head.operation.empty();
  if (head.symbol.empty() && startsWithAny(head.rest.ltrim(), {"=", ","}))
    return false;
  return head.operation.contains('.') ||
         (!startsWithAny(head.rest.ltrim(), {"(", "<"}) &&
          !llvm::is_contained({"attributes", "to", "into", "step", "else"},
                              head.operation)) ||
         !head.symbol.empty();
}

} // namespace

StringRef consumeString(StringRef &text) {
  size_t end = 1;
  while (end < text.size() && text[end] != '"')
    end += text[end] == '\\' ? 2 : 1;
  StringRef string = text.take_front(end + 1);
  text = text.drop_front(string.size());
  return string;
}

StringRef consumeName(StringRef &text) {
  // A name that starts with a digit is a number, or recheck's placeholder for
  // text that differs between runs. For example, a `%c15` that holds the length
  // of the test's path has been replaced by `%0varies3`.
  if (!text.empty() && isDigit(text.front()))
    return consumeWhile(text, isIdentifierChar);
  size_t size = 0;
  // `%c-1` is a name, and `->` an arrow.
  while (size < text.size() &&
         (isIdentifierChar(text[size]) ||
          (text[size] == '-' && !text.substr(size).starts_with("->"))))
    ++size;
  StringRef name = text.take_front(size);
  text = text.drop_front(size);
  return name;
}

StringRef withoutComment(StringRef line) {
  StringRef rest = line;
  while (!rest.empty() && !rest.starts_with("//"))
    if (rest.front() == '"')
      consumeString(rest);
    else
      rest = rest.drop_front();
  return line.drop_back(rest.size()).rtrim();
}

StringRef firstSymbolIn(StringRef text) {
  if (StringRef name = text.split(symbolProperty).second;
      name.starts_with("\""))
    return unquoted(consumeString(name));
  text = text.split('@').second;
  return consumeSymbol(text);
}

std::string decodeSymbol(StringRef spelling) {
  std::string name;
  while (!spelling.empty()) {
    bool isEscaped = spelling.size() > 1 && spelling.consume_front("\\");
    uint8_t byte = spelling.front();
    spelling = spelling.drop_front();
    if (isEscaped && (byte == 'n' || byte == 't'))
      byte = byte == 'n' ? '\n' : '\t';
    else if (isEscaped && !spelling.empty() &&
             llvm::tryGetHexFromNibbles(static_cast<char>(byte),
                                        spelling.front(), byte))
      spelling = spelling.drop_front();
    name += static_cast<char>(byte);
  }
  return name;
}

StringRef aliasDefinedBy(StringRef text) {
  text = text.ltrim();
  StringRef rest = text;
  if (!(rest.consume_front("#") || rest.consume_front("!")) ||
      consumeName(rest).empty() || !rest.ltrim().starts_with("="))
    return "";
  return text.drop_back(rest.size());
}

llvm::SmallVector<StringRef, 8> findMentions(StringRef text) {
  llvm::SmallVector<StringRef, 8> mentions;
  while (!(text = text.substr(text.find_first_of("\"%^#!"))).empty()) {
    if (text.front() == '"') {
      consumeString(text);
      continue;
    }
    StringRef sigil = text.take_front();
    text = text.drop_front();
    StringRef name = consumeName(text);
    // `#gpu.thread`, `!spirv<...>` and the `#1` of `%0#1` are no aliases.
    if (!name.empty() &&
        !(isAlias(sigil) && (isDigit(name.front()) || name.contains('.') ||
                             text.starts_with("<"))))
      mentions.push_back(spanning(sigil, name));
  }
  return mentions;
}

MlirOperationHead readHead(StringRef text) {
  MlirOperationHead head;
  text = text.ltrim();
  if (text.starts_with("%")) {
    auto [results, rest] = text.split('=');
    if (results.find_first_of("()<\"") != StringRef::npos)
      return {};
    head.results = results.rtrim();
    text = rest.ltrim();
  }
  head.isGeneric = text.starts_with("\"");
  if (head.isGeneric)
    head.operation = unquoted(consumeString(text));
  else if (!text.empty() && (isAlpha(text.front()) || text.front() == '_'))
    head.operation = consumeWhile(text, isIdentifierChar);
  if (head.operation.empty() ||
      (head.isGeneric && !text.ltrim().starts_with("(")))
    return {};
  head.rest = text;
  if (!head.results.empty() || head.operation.ends_with("call"))
    return head;
  if (head.isGeneric)
    readGenericSymbol(head);
  else
    readCustomSymbol(head);
  return head;
}

MlirCodeLine MlirBracketTracker::read(StringRef code, size_t line) {
  StringRef text = code.ltrim();
  MlirCodeLine statement{.text = code, .line = line, .depth = braces};
  if (braces > 0 && startsWithAny(text, {"}", "#-}"}))
    --statement.depth;
  statement.starts =
      (open.empty() || open.back() == '{') && startsOperation(text);
  follow(text);
  statement.opens = braces > statement.depth;
  return statement;
}

void MlirBracketTracker::follow(StringRef code) {
  // `->` and `>=` close nothing, and the `<` of `a < b` opens nothing.
  for (char previous = ' '; !code.empty();) {
    char c = code.front();
    if (c == '"') {
      consumeString(code);
      continue;
    }
    code = code.drop_front();
    if (c == '(' || c == '[' || c == '{' || (c == '<' && isWordChar(previous)))
      open += c;
    else if (c == '>' && previous != '-' && open.ends_with('<'))
      open.pop_back();
    else if (c == ')' || c == ']' || c == '}')
      close(c);
    braces += c == '{' ? 1 : 0;
    previous = c;
  }
}

/// Closes the innermost open bracket that `bracket` can close, and any that
/// were left open inside it.
void MlirBracketTracker::close(char bracket) {
  size_t opener = open.find_last_of(bracket == '}' ? "{" : "([{");
  if (opener == std::string::npos || (bracket != '}' && open[opener] == '{'))
    return;
  open.resize(opener);
  braces -= bracket == '}' ? 1 : 0;
}

} // namespace recheck::languages::mlir
