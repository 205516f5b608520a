#include "Holes.h"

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
  // FileCheck also stops at a suffix that it rejects, such as `-NOT-DAG`.
  for (StringRef word = text.drop_front(start); !prefixes.contains(word);
       word = word.rsplit('-').first)
    if (!word.contains('-'))
      return false;
  return true;
}

} // namespace

void findUnquotable(StringRef line, const PrefixSet &prefixes, Holes &holes) {
  bool isUtf8 = llvm::json::isUTF8(line);
  for (auto [at, c] : llvm::enumerate(line)) {
    StringRef one = line.substr(at, 1);
    StringRef before = line.take_front(at);
    if (llvm::isASCII(c) ? !llvm::isPrint(c) && c != '\t' : !isUtf8)
      holes.push_back({one});
    else if (c == ':' && endsInDirective(before, prefixes))
      holes.push_back({one, "{{:}}"});
    else if (c == '-' && before.ends_with("expected"))
      holes.push_back({one, "{{-}}"});
  }
  // In C, it would continue the comment.
  if (StringRef text = line.rtrim(); text.ends_with("\\"))
    holes.push_back({text.take_back(), R"({{\\}})"});
}

void sortAndDropOverlaps(Holes &holes) {
  std::ranges::stable_sort(holes, {},
                           [](const Hole &hole) { return hole.text.begin(); });
  Holes kept;
  for (Hole &hole : holes)
    if (kept.empty() || kept.back().text.end() <= hole.text.begin())
      kept.push_back(std::move(hole));
  holes = std::move(kept);
}

bool hasSameText(StringRef line, const Holes &holes, StringRef other) {
  const char *next = line.begin();
  for (const Hole &hole : holes) {
    StringRef piece(next, hole.text.begin() - next);
    size_t at = other.find(piece);
    if (at == StringRef::npos)
      return false;
    other = other.drop_front(at + piece.size());
    next = hole.text.end();
  }
  return other.ends_with(StringRef(next, line.end() - next));
}

std::string patternOf(StringRef line, const Holes &holes) {
  std::string pattern;
  const char *next = line.begin();
  for (const Hole &hole : holes) {
    pattern += filecheck::escape({next, hole.text.begin()});
    if (hole.pattern != anything || !pattern.ends_with(anything))
      pattern += hole.pattern;
    next = hole.text.end();
  }
  pattern += filecheck::escape({next, line.end()});
  // A third brace would open the regex too early.
  return replaceAll(pattern, "{{{", "{{[{]}}{{");
}

} // namespace recheck::formats::text
