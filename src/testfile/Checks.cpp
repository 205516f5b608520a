#include "recheck/testfile/Checks.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace recheck {
namespace {

bool consumeCommentMarker(StringRef &line) {
  consumeWhile(line, isBlank);
  return line.consume_front(";") || line.consume_front("#") ||
         line.consume_front("//");
}

void splitOffSuffix(CheckLine &check) {
  StringRef word = check.prefix;
  auto [head, last] = word.rsplit('-');
  if (llvm::is_contained({"NEXT", "LABEL", "SAME", "EMPTY", "NOT", "DAG"},
                         last) ||
      (consistsOf(last, isDigit) && head.consume_back("-COUNT")))
    check.prefix = head;
  check.suffix = word.substr(check.prefix.size() + 1);
}

/// The name that opens `text`: quoted, or up to one of `enders`.
StringRef leadingName(StringRef text, StringRef enders) {
  if (text.starts_with("\"") || text.starts_with("'"))
    return text.take_front(text.find(text.front(), 1)).drop_front();
  // A name may hold a `{{pattern}}` with any characters.
  for (size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at).starts_with("{{"))
      at = std::min(text.find("}}", at), text.size());
    else if (enders.contains(text[at]))
      return text.take_front(at);
  }
  return text;
}

} // namespace

bool CheckLine::isHandWritten() const {
  return suffix == "NOT" || suffix == "DAG" || suffix.starts_with("COUNT");
}

std::optional<CheckLine> parseCheckLine(StringRef line) {
  if (!consumeCommentMarker(line))
    return std::nullopt;
  consumeWhile(line, isBlank);
  CheckLine check{
      consumeWhile(line, [](char c) { return isWordChar(c) || c == '-'; })};
  if (check.prefix.empty() || !line.consume_front(":"))
    return std::nullopt;
  splitOffSuffix(check);
  check.pattern = line.trim();
  return check;
}

bool isCheckOf(const Line &line, const PrefixSet &prefixes) {
  std::optional<CheckLine> check = parseCheckLine(line.text);
  return check && !line.inLiteral && prefixes.contains(check->prefix);
}

std::string functionInLabel(StringRef pattern) {
  if (pattern.starts_with("{{^"))
    pattern = pattern.split("}}").second;
  if (pattern.consume_front("name:"))
    if (StringRef name = pattern.ltrim().ltrim('@'); !name.empty())
      return leadingName(name, " {").str();
  if (pattern.empty())
    return "name";
  if (size_t quote = pattern.find('\''); quote != StringRef::npos)
    return leadingName(pattern.substr(quote), "").str();
  for (StringRef heading : {" for function", "Function: "})
    if (pattern.contains(heading))
      return leadingName(pattern.split(heading).second.ltrim(": @"), ": ")
          .str();
  std::string plain = replaceAll(pattern, "{{[^@]+}}", "");
  StringRef text = plain;
  // In assembly, `@` is part of a decorated name.
  if (!text.starts_with("\"") && !text.ends_with(":") && text.contains('@'))
    text = text.split('@').second;
  return unquoteName(leadingName(text, ":(\" "));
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

ExistingChecks::ExistingChecks(ArrayRef<Line> lines,
                               const PrefixSet &prefixes) {
  unsigned stretch = 0;
  for (auto [index, line] : llvm::enumerate(lines)) {
    std::optional<CheckLine> check = parseCheckLine(line.text);
    if (!check || line.inLiteral || !prefixes.contains(check->prefix)) {
      // `;.` stands around the checks of globals, `;;` before the footer.
      StringRef rest = line.text;
      if (!consumeCommentMarker(rest) || rest == "." ||
          rest.contains("NOTE: These prefixes"))
        ++stretch;
      continue;
    }
    check->index = index;
    checks.push_back(*check);
    stretches.push_back(stretch);
    used.insert(check->prefix);
    if (check->suffix == "LABEL")
      labelled.insert(functionInLabel(check->pattern));
  }
}

std::vector<CheckBlock>
ExistingChecks::blocksOf(ArrayRef<std::string> prefixes) const {
  std::vector<CheckBlock> blocks;
  std::optional<unsigned> openStretch;
  for (auto [check, stretch] : llvm::zip(checks, stretches)) {
    if (!llvm::is_contained(prefixes, check.prefix))
      continue;
    if (check.suffix == "LABEL") {
      blocks.push_back({functionInLabel(check.pattern)});
      openStretch = stretch;
    }
    // The attributes that precede a label belong to no block.
    if (openStretch == stretch && !check.pattern.starts_with("Function Attrs:"))
      blocks.back().checks.push_back(check);
  }
  return blocks;
}

} // namespace recheck
