#include "recheck/filecheck/Pattern.h"

#include "recheck/support/Text.h"

namespace recheck::filecheck {
namespace {

using Type = PatternPiece::Type;

/// Whether `text` starts with a variable's `[[`. In `[[[`, the first bracket is
/// literal text.
bool opensVariable(StringRef text) {
  return text.starts_with("[[") && !text.starts_with("[[[");
}

size_t sizeOfText(StringRef pattern) {
  for (size_t at = 0; at + 1 < pattern.size(); ++at)
    if ((pattern[at] == '{' && pattern[at + 1] == '{') ||
        (pattern[at] == '[' && opensVariable(pattern.drop_front(at))))
      return at;
  return pattern.size();
}

/// The position of the `]]` that closes the variable at the start of `text`.
size_t findVariableEnd(StringRef text) {
  size_t depth = 0;
  for (size_t at = 2; at < text.size(); ++at) {
    if (depth == 0 && text.drop_front(at).starts_with("]]"))
      return at;
    if (text[at] == '\\')
      ++at;
    else if (text[at] == '[')
      ++depth;
    else if (text[at] == ']' && depth-- == 0)
      break;
  }
  return StringRef::npos;
}

PatternPiece parseVariable(StringRef whole) {
  StringRef inside = whole.drop_front(2).drop_back(2);
  if (inside.starts_with("@"))
    return {Type::Numeric, whole, "", inside};
  if (!inside.consume_front("#")) {
    auto [name, body] = inside.split(':');
    return {name == inside ? Type::Use : Type::Definition, whole, name.rtrim(),
            body};
  }
  if (inside.ltrim().starts_with("%"))
    inside = inside.split(',').second;
  if (!inside.contains(':'))
    return {Type::Numeric, whole, "", inside.trim()};
  auto [name, expression] = inside.split(':');
  return {Type::Numeric, whole, name.trim(), expression.trim()};
}

PatternPiece firstPiece(StringRef pattern) {
  if (size_t size = sizeOfText(pattern))
    return {Type::Text, pattern.take_front(size)};
  bool isRegex = pattern.front() == '{';
  size_t end = isRegex ? pattern.find("}}") : findVariableEnd(pattern);
  if (end == StringRef::npos)
    return {Type::Malformed, pattern.take_front(2)};
  StringRef whole = pattern.take_front(end + 2);
  return isRegex ? PatternPiece{Type::Regex, whole, "", pattern.slice(2, end)}
                 : parseVariable(whole);
}

} // namespace

PatternPiece consumePiece(StringRef &pattern) {
  assert(!pattern.empty() && "there is a piece to take");
  PatternPiece piece = firstPiece(pattern);
  pattern = pattern.drop_front(piece.whole.size());
  return piece;
}

StringRef consumeWordOrMark(StringRef &text) {
  if (isWordChar(text.front()))
    return consumeWhile(text, isWordChar);
  if (isBlank(text.front()))
    return consumeWhile(text, isBlank);
  return std::exchange(text, text.drop_front()).take_front();
}

std::vector<StringRef> wordsAndMarksOf(StringRef text) {
  std::vector<StringRef> tokens;
  while (!text.empty())
    if (StringRef token = consumeWordOrMark(text); !isBlank(token.front()))
      tokens.push_back(token);
  return tokens;
}

StringRef consumePatternToken(StringRef &pattern) {
  if (pattern.starts_with("{{") || opensVariable(pattern))
    return consumePiece(pattern).whole;
  size_t end = pattern.front() == '"' ? pattern.find('"', 1) : StringRef::npos;
  if (end == StringRef::npos)
    return consumeWordOrMark(pattern);
  return std::exchange(pattern, pattern.substr(end + 1)).take_front(end + 1);
}

void MentionedVariables::add(const PatternPiece &piece) {
  if (piece.type == Type::Use)
    used.push_back(piece.name);
  else if (!piece.name.empty())
    defined.push_back(piece.name);
  if (piece.type != Type::Numeric)
    return;
  auto isNameChar = [](char c) {
    return isWordChar(c) || c == '$' || c == '@';
  };
  for (StringRef rest = piece.body; !rest.empty();) {
    consumeWhile(rest, std::not_fn(isNameChar));
    StringRef word = consumeWhile(rest, isNameChar);
    // A word in a numeric expression is a variable, unless it is a number,
    // `@LINE`, or a function such as `mul(`.
    if (!word.empty() && !isDigit(word.front()) && word.front() != '@' &&
        !rest.ltrim().starts_with("("))
      used.push_back(word);
  }
}

void MentionedVariables::add(StringRef pattern) {
  while (!pattern.empty())
    add(consumePiece(pattern));
}

std::string escape(std::string text) {
  if (!StringRef(text).contains("[[") && !StringRef(text).contains("{{"))
    return text;
  std::string escaped;
  for (StringRef rest = text; !rest.empty();) {
    char c = rest.front();
    StringRef run = consumeWhile(rest, [c](char next) { return next == c; });
    if (run.size() < 2 || (c != '[' && c != '{')) {
      escaped += run;
      continue;
    }
    escaped += "{{";
    for (char bracket : run)
      escaped += {'\\', bracket};
    escaped += "}}";
  }
  return escaped;
}

bool lastTokenMayGrow(StringRef pattern, StringRef line) {
  PatternPiece last;
  while (!pattern.empty())
    last = consumePiece(pattern);
  line = line.rtrim();
  StringRef token = line.take_back(
      llvm::find_if_not(llvm::reverse(line), llvm::isAlnum) - line.rbegin());
  // A pattern that ends in `i1` also matches `i16`, and one that ends in the
  // use of a variable has the same risk. A final regex is there to match the
  // whole token, however long.
  return (last.type == PatternPiece::Type::Text ||
          last.type == PatternPiece::Type::Use) &&
         !token.empty() && (isDigit(token.front()) || isDigit(token.back()));
}

std::optional<std::string> literalOf(const PatternPiece &piece) {
  if (piece.whole == lineEnd || piece.whole == previousMatchEnd)
    return "";
  if (piece.type == PatternPiece::Type::Text)
    return piece.whole.str();
  if (piece.type != PatternPiece::Type::Regex)
    return std::nullopt;
  StringRef regex = piece.body;
  if (regex == "//" || regex == "-")
    return regex.str();
  std::string text;
  while (!regex.empty()) {
    size_t size = regex.starts_with("\\") ? 2 : 3;
    if (regex.size() < size ||
        (size == 3 && (regex[0] != '[' || regex[2] != ']')))
      return std::nullopt;
    text += regex[1];
    regex = regex.drop_front(size);
  }
  return text;
}

std::string unescape(StringRef pattern) {
  std::string text;
  while (!pattern.empty()) {
    PatternPiece piece = consumePiece(pattern);
    text += literalOf(piece).value_or(piece.whole.str());
  }
  return text;
}

} // namespace recheck::filecheck
