#include "recheck/lit/Directives.h"

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Text.h"

#include <array>
#include <optional>

namespace recheck::lit {
namespace {

using Keyword = Directive::Keyword;

constexpr std::array<std::pair<StringLiteral, Keyword>, 6> keywords{{
    {"RUN", Keyword::Run},
    {"REDEFINE", Keyword::Redefine},
    {"DEFINE", Keyword::Define},
    {"REQUIRES", Keyword::Requires},
    {"UNSUPPORTED", Keyword::Unsupported},
    {"XFAIL", Keyword::XFail},
}};

/// Expands `%(line)`, `%(line+1)` and `%(line-1)`.
std::string expandLineNumbers(StringRef text, unsigned line) {
  std::string result;
  while (text.contains("%(line")) {
    auto [before, after] = text.split("%(line");
    result += before;
    auto [offsetText, rest] = after.split(')');
    std::string compact = replaceAll(offsetText, " ", "");
    int offset = 0;
    if (compact.empty() ||
        !StringRef(compact).ltrim('+').getAsInteger(10, offset)) {
      result += std::to_string(int64_t{line} + offset);
      text = rest;
    } else {
      result += "%(line";
      text = after;
    }
  }
  return result + text.str();
}

std::optional<Directive> parseDirective(StringRef line, unsigned number) {
  for (size_t colon = line.find(':'); colon != StringRef::npos;
       colon = line.find(':', colon + 1)) {
    if (colon == 0 || !isUpper(line[colon - 1]))
      continue;
    for (auto [name, keyword] : keywords) {
      StringRef before = line.take_front(colon);
      if (!before.consume_back(name))
        continue;
      StringRef comment = before.trim();
      return Directive{
          keyword, expandLineNumbers(line.drop_front(colon + 1).trim(), number),
          number, number, comment == ";" || comment == "#" || comment == "//"};
    }
  }
  return std::nullopt;
}

Error unfinished(const Directive &directive) {
  return makeError(Code::BadInput, directive.lastLine,
                   "this line ends in '\\' but nothing continues it");
}

} // namespace

bool endsInKeyword(StringRef text) {
  return llvm::any_of(keywords, [&](const auto &keyword) {
    return text.ends_with(keyword.first);
  });
}

Expected<std::vector<Directive>> parseDirectives(StringRef test) {
  test.consume_front("\xEF\xBB\xBF");
  std::vector<Directive> directives;
  // The directive that waits for its continuation.
  std::optional<size_t> open;
  for (unsigned number = 1; !test.empty(); ++number) {
    StringRef line = consumeLine(test);
    std::optional<Directive> found = parseDirective(line, number);
    if (!found) {
      if (line.rtrim().ends_with("END."))
        break;
      continue;
    }
    size_t index = directives.size();
    if (open && directives[*open].keyword == found->keyword) {
      index = *open;
      Directive &continued = directives[index];
      continued.text.back() = ' ';
      continued.text += found->text;
      continued.lastLine = number;
      continued.plainComment &= found->plainComment;
      open.reset();
    } else {
      directives.push_back(std::move(*found));
    }
    if (StringRef(directives[index].text).ends_with("\\")) {
      if (open)
        return unfinished(directives[*open]);
      open = index;
    }
  }
  if (open)
    return unfinished(directives[*open]);
  return directives;
}

} // namespace recheck::lit
