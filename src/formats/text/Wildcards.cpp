#include "Wildcards.h"

#include "recheck/filecheck/Pattern.h"
#include "recheck/lit/Directives.h"
#include "recheck/support/Text.h"

#include "llvm/Support/JSON.h"

namespace recheck::formats::text {
namespace {

bool endsInDirective(StringRef text, const PrefixSet &prefixes) {
  if (lit::endsInKeyword(text) || text.ends_with("UTC_ARGS") ||
      text.ends_with("NOTE"))
    return true;
  text.consume_back("{LITERAL}");
  size_t start = text.size();
  while (start > 0 && filecheck::isPrefixChar(text[start - 1]))
    --start;
  // The word counts if it is a prefix with any suffixes, even invalid ones such
  // as `-NOT-DAG`, since FileCheck reports those as errors.
  for (StringRef word = text.drop_front(start); !prefixes.contains(word);
       word = word.rsplit('-').first)
    if (!word.contains('-'))
      return false;
  return true;
}

} // namespace

void findUnquotable(StringRef line, const PrefixSet &prefixes,
                    Wildcards &wildcards) {
  bool isUtf8 = llvm::json::isUTF8(line);
  for (auto [at, c] : llvm::enumerate(line)) {
    StringRef one = line.substr(at, 1);
    StringRef before = line.take_front(at);
    if (llvm::isASCII(c) ? !llvm::isPrint(c) && c != '\t' : !isUtf8)
      wildcards.push_back({one});
    else if (c == ':' && endsInDirective(before, prefixes))
      wildcards.push_back({one, "{{:}}"});
    else if (c == '-' && before.ends_with("expected"))
      wildcards.push_back({one, "{{-}}"});
  }
  // Hide a final backslash, which in C would continue the check's comment.
  if (StringRef text = line.rtrim(); text.ends_with("\\"))
    wildcards.push_back({text.take_back(), R"({{\\}})"});
}

void sortAndDropOverlaps(Wildcards &wildcards) {
  std::ranges::stable_sort(wildcards, {}, [](const WildcardInLine &wildcard) {
    return wildcard.text.begin();
  });
  Wildcards kept;
  for (WildcardInLine &wildcard : wildcards)
    if (kept.empty() || kept.back().text.end() <= wildcard.text.begin())
      kept.push_back(std::move(wildcard));
  wildcards = std::move(kept);
}

bool hasSameText(StringRef line, const Wildcards &wildcards, StringRef other) {
  const char *next = line.begin();
  for (const WildcardInLine &wildcard : wildcards) {
    StringRef piece(next, wildcard.text.begin() - next);
    size_t at = other.find(piece);
    if (at == StringRef::npos)
      return false;
    other = other.drop_front(at + piece.size());
    next = wildcard.text.end();
  }
  return other.ends_with(StringRef(next, line.end() - next));
}

std::string patternOf(StringRef line, const Wildcards &wildcards) {
  std::string pattern;
  const char *next = line.begin();
  for (const WildcardInLine &wildcard : wildcards) {
    pattern += filecheck::escape({next, wildcard.text.begin()});
    if (wildcard.pattern != anything || !pattern.ends_with(anything))
      pattern += wildcard.pattern;
    next = wildcard.text.end();
  }
  pattern += filecheck::escape({next, line.end()});
  // Escape a `{` right before a regex. FileCheck would take the first two
  // braces of `{{{` for the start of the regex.
  return replaceAll(pattern, "{{{", "{{[{]}}{{");
}

} // namespace recheck::formats::text
