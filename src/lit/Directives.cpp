#include "recheck/lit/Directives.h"

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Text.h"

#include <array>
#include <map>
#include <optional>

namespace recheck::lit {
namespace {

using Keyword = Directive::Keyword;

constexpr std::array<std::pair<StringLiteral, Keyword>, 7> keywords{{
    {"RUN", Keyword::Run},
    {"REDEFINE", Keyword::Redefine},
    {"DEFINE", Keyword::Define},
    {"REQUIRES", Keyword::Requires},
    {"UNSUPPORTED", Keyword::Unsupported},
    {"XFAIL", Keyword::XFail},
    {"ALLOW_RETRIES", Keyword::AllowRetries},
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

/// Parses the lit directive in `line`, if there is one. The directive's text
/// keeps its leading blanks.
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
          keyword,
          expandLineNumbers(line.drop_front(colon + 1).rtrim(), number), number,
          number, comment == ";" || comment == "#" || comment == "//"};
    }
  }
  return std::nullopt;
}

Error unfinished(const Directive &directive) {
  return makeError(ErrorCode::BadInput, directive.lastLine,
                   "this line ends in '\\' but nothing continues it");
}

/// The keyword that stands for the sequence of lines that `keyword` belongs to.
/// RUN lines and definitions form one sequence, in which a continuation must
/// come next. Each kind of condition has a sequence of its own.
Keyword sequenceOf(Keyword keyword) {
  return keyword == Keyword::Define || keyword == Keyword::Redefine
             ? Keyword::Run
             : keyword;
}

Error join(Directive &open, const Directive &next) {
  StringRef start = StringRef(open.text).drop_back();
  StringRef rest = next.text;
  if (open.keyword != next.keyword)
    return unfinished(open);
  // Join continued RUN lines without adding a blank, as lit does: `a,\`
  // followed by `RUN:b` gives the one word `a,b`.
  if (open.keyword == Keyword::Run)
    open.text = (start + rest).str();
  else if (sequenceOf(open.keyword) != Keyword::Run)
    open.text = (start + rest.ltrim()).str();
  else if (rest.empty())
    return unfinished(open);
  else
    open.text = (start.rtrim() + " " + rest.ltrim()).str();
  open.text = StringRef(open.text).trim().str();
  open.lastLine = next.line;
  open.plainComment &= next.plainComment;
  return Error::success();
}

} // namespace

bool endsInKeyword(StringRef text) {
  return llvm::any_of(keywords, [&](const auto &keyword) {
    return text.ends_with(keyword.first);
  });
}

Expected<std::vector<Directive>> parseDirectives(StringRef test) {
  test.consume_front(byteOrderMark);
  std::vector<Directive> directives;
  // In each sequence, the directive that waits for its continuation.
  std::map<Keyword, size_t> open;
  for (unsigned number = 1; !test.empty(); ++number) {
    StringRef line = consumeLine(test);
    // Only the first keyword of a line counts, and `END.` is one.
    size_t end = std::string_view(line).find("END.");
    if (end != StringRef::npos &&
        !parseDirective(line.take_front(end), number)) {
      if (line.drop_front(end).rtrim() == "END.")
        break;
      continue;
    }
    std::optional<Directive> found = parseDirective(line, number);
    if (!found)
      continue;
    Keyword sequence = sequenceOf(found->keyword);
    size_t index = directives.size();
    if (auto waiting = open.extract(sequence)) {
      index = waiting.mapped();
      if (Error error = join(directives[index], *found))
        return error;
    } else {
      found->text = StringRef(found->text).ltrim().str();
      directives.push_back(std::move(*found));
    }
    if (StringRef(directives[index].text).ends_with("\\"))
      open[sequence] = index;
  }
  if (!open.empty())
    return unfinished(directives[open.begin()->second]);
  return directives;
}

} // namespace recheck::lit
