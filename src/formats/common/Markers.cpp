#include "recheck/formats/Markers.h"

#include "recheck/support/Diff.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/Path.h"

#include <bit>
#include <re2/re2.h>

namespace recheck::formats {
namespace {

/// A word that stands in for a varying part of the output, and the FileCheck
/// regex that replaces it in the checks.
struct WildcardForVaryingText {
  StringLiteral word;
  StringLiteral pattern;
};

constexpr WildcardForVaryingText anything{"0varies0", "{{.*}}"};
constexpr WildcardForVaryingText decimal{"0varies1", "{{[0-9]+}}"};
constexpr WildcardForVaryingText signedDecimal{"0varies2", "{{-?[0-9]+}}"};
constexpr WildcardForVaryingText hexadecimal{"0varies3", "{{[0-9a-fA-F]+}}"};
constexpr WildcardForVaryingText alphanumeric{"0varies4", "{{[0-9A-Za-z]+}}"};

/// A number with at least this many digits may be a hash, which can come out
/// positive or negative.
constexpr size_t hashDigits = 7;
/// The fewest digits of a number that may be a file's inode, which a frontend
/// such as clang can print.
constexpr size_t inodeDigits = 4;

/// Splits `text` into tokens. Each is a run of letters and digits, with the
/// sign of a negative number, or else a single character.
std::vector<StringRef> tokensOf(StringRef text) {
  std::vector<StringRef> tokens;
  while (!text.empty()) {
    bool isSign = text.size() > 1 && text[0] == '-' && isDigit(text[1]) &&
                  !tokens.empty() && !llvm::isAlnum(tokens.back().back());
    size_t size =
        (isSign ? 1 : 0) +
        text.drop_front(isSign ? 1 : 0).take_while(llvm::isAlnum).size();
    tokens.push_back(text.take_front(std::max<size_t>(size, 1)));
    text = text.drop_front(tokens.back().size());
  }
  return tokens;
}

/// Whether a printed character can stand for a character of a path. Tools turn
/// the `/` of a path into `_` and the like.
bool spellsSame(char printed, char inPath) {
  return printed == inPath ||
         (!llvm::isAlnum(printed) && !llvm::isAlnum(inPath));
}

StringRef uniqueWordOf(StringRef root) { return root.rsplit('-').second; }

/// `text` starts with the random word that ends the name of the scratch folder
/// `root`. Returns how many of its characters go on to spell the path of one of
/// `folders`, which lie in `root`.
size_t spelledFolderSize(StringRef text, StringRef root,
                         ArrayRef<std::string> folders) {
  size_t longest = 0;
  for (const std::string &folder : folders) {
    if (!folder.starts_with(root))
      continue;
    std::string rest =
        folder.substr(root.size() - uniqueWordOf(root).size()) + "/";
    for (size_t size = 0; size < rest.size() && size < text.size() &&
                          spellsSame(text[size], rest[size]);
         ++size)
      if (rest[size] == '/')
        longest = std::max(
            longest, StringRef("/_").contains(text[size]) ? size + 1 : size);
  }
  return longest;
}

/// Replaces each path of the scratch folder `root`, or of one of `folders` in
/// it, by the placeholder for `{{.*}}`. Paths are found by the random word that
/// ends `root`, so they may be relative.
std::string markFolder(StringRef text, StringRef root,
                       ArrayRef<std::string> folders) {
  StringRef unique = uniqueWordOf(root);
  size_t offset = root.size() - unique.size();
  std::string marked;
  for (size_t at = text.find(unique); at != StringRef::npos;
       at = text.find(unique)) {
    size_t before = 0;
    while (before < std::min(at, offset) &&
           spellsSame(text[at - before - 1], root[offset - before - 1]))
      ++before;
    // Do not count a character that merely opens a relative path, such as a
    // quote, as part of the path. It only happened to line up with a `/` of
    // `root`.
    if (before > 0 && !llvm::isAlnum(text[at - before]) &&
        text[at - before] != '/' && before < offset)
      --before;
    size_t after = spelledFolderSize(text.drop_front(at), root, folders);
    bool isFolder =
        after != 0 &&
        before >= llvm::sys::path::filename(root).size() - unique.size();
    size_t start = at - before;
    // If the cut-off start of the path is earlier on the line, hide it too.
    // clang prints `"/tmp" "a/b.c"` for `/tmp/a/b.c` if it runs somewhere in
    // `/tmp`.
    StringRef cutOff = root.take_front(offset - before).rtrim('/');
    if (size_t line = text.rfind('\n', start) + 1; !cutOff.empty())
      start = std::min(start, text.take_front(start).find(cutOff, line));
    marked += text.take_front(isFolder ? start : at + 1);
    marked += isFolder ? anything.word : "";
    text = text.drop_front(at + (isFolder ? after : 1));
  }
  return marked + text.str();
}

std::string markFolders(const OutputInOtherFolder &sighting) {
  std::string text = sighting.output.str();
  for (const std::string &root : sighting.folders.roots)
    text = markFolder(text, root, sighting.folders.all);
  return text;
}

bool isDecimal(StringRef token) {
  token.consume_front("-");
  return consistsOf(token, isDigit);
}

/// The marker for a token that differs between two copies of the test. The
/// choice must be the same whatever the two values happen to be, or else the
/// next update would change it.
std::string markToken(StringRef first, StringRef second, StringRef previous) {
  if (isDecimal(first) && isDecimal(second) &&
      !StringRef("_.\"").contains(previous)) {
    bool isLong = std::max(first.size(), second.size()) >= hashDigits;
    return (isLong || first[0] == '-' || second[0] == '-' ? signedDecimal
                                                          : decimal)
        .word.str();
  }
  // Keep a common start that is not hexadecimal, such as the `A0x` of
  // `A0x1B2C`.
  auto head = [](StringRef token) {
    return token.take_front(token.find_last_not_of("0123456789abcdefABCDEF") +
                            1);
  };
  return head(first) == head(second) ? (head(first) + hexadecimal.word).str()
                                     : alphanumeric.word.str();
}

/// For a line that differs between two runs in more than single words: replaces
/// all from the first difference to the last by one placeholder. A string, such
/// as the bytes of a hash, is replaced as a whole.
std::string markMiddle(StringRef line, ArrayRef<StringRef> first,
                       ArrayRef<StringRef> second) {
  auto [start, other] = std::ranges::mismatch(first, second);
  size_t end = first.size();
  for (size_t limit = start - first.begin(), size = second.size();
       end > limit && size > limit && first[end - 1] == second[size - 1];
       --size)
    --end;
  StringRef before = start == first.end()
                         ? line
                         : line.take_front(start->begin() - line.begin());
  StringRef after = end == first.size()
                        ? ""
                        : line.drop_front(first[end].begin() - line.begin());
  if (before.count('"') % 2 == 1 && after.contains('"'))
    before = before.take_front(before.rfind('"') + 1);
  if (after.count('"') % 2 == 1)
    after = after.substr(after.find('"'));
  return (before + anything.word + after).str();
}

std::string markLine(StringRef line, StringRef otherLine, StringRef device) {
  std::vector<StringRef> tokens = tokensOf(line);
  std::vector<StringRef> others = tokensOf(otherLine);
  auto differs = [&](size_t at) {
    return at < tokens.size() && tokens[at] != others[at];
  };
  if (tokens.size() != others.size())
    return markMiddle(line, tokens, others);
  std::string marked;
  for (size_t at = 0; at < tokens.size(); ++at) {
    StringRef previous = at == 0 ? " " : tokens[at - 1];
    if (differs(at) && (previous == "\\" || !llvm::isAlnum(tokens[at].back()) ||
                        !llvm::isAlnum(others[at].back())))
      return markMiddle(line, tokens, others);
    if (differs(at))
      marked += markToken(tokens[at], others[at], previous);
    else // A file is known by its device and its inode.
      marked += tokens[at] == device && differs(at + 2)
                    ? StringRef(hexadecimal.word)
                    : tokens[at];
  }
  return marked;
}

/// Whether `token` is long and irregular enough to be a hash. Masks and powers
/// of two are long too, but their bits seldom change.
bool mayBeHash(StringRef token, size_t leastDigits) {
  token.consume_front("-");
  if (token.size() < leastDigits || llvm::none_of(token, isDigit))
    return false;
  uint64_t value = 0;
  if (token.getAsInteger(0, value))
    return static_cast<size_t>(llvm::count_if(token, llvm::isHexDigit)) >=
           leastDigits;
  // The number of places where the bits change.
  return std::popcount(value ^ (value >> 1)) >
         (token.size() < hashDigits ? 2 : 6);
}

/// Whether `token` is part of a shape or a fraction, as in `tensor<64x64xf32>`
/// and `1.000000e+00`, and so no hash.
bool isShapeOrFraction(StringRef token) {
  if (token.size() == 7 && token.consume_back("e"))
    return consistsOf(token, isDigit);
  auto [size, rest] = token.ltrim('x').split('x');
  return !rest.empty() && size != "0" && consistsOf(size, isDigit);
}

bool mentions(StringRef text, StringRef path) {
  auto spells = [](char printed, char inPath) {
    return printed == inPath || (printed == '_' && !llvm::isAlnum(inPath));
  };
  return !std::ranges::search(text, path, spells).empty();
}

} // namespace

std::string markVariation(const OutputInOtherFolder &first,
                          const OutputInOtherFolder &second) {
  std::string text = markFolders(first);
  std::string otherText = markFolders(second);
  std::vector<StringRef> lines = splitLines(text);
  std::vector<StringRef> others = splitLines(otherText);
  // Outputs with different numbers of lines cannot be compared line by line, so
  // mark nothing more. The checks will then differ on each run, and recheck
  // refuses to write the test.
  if (lines.size() != others.size())
    return text;
  std::string device =
      llvm::utohexstr(static_cast<uint32_t>(first.device), /*LowerCase=*/true);
  std::string marked;
  size_t next = 0;
  auto copyUpTo = [&](size_t end) {
    for (; next < end; ++next)
      marked.append(lines[next]).push_back('\n');
  };
  llvm::DenseSet<StringRef> known(llvm::from_range, others);
  // Mark only lines that changed in place. A line that merely moved must not
  // turn into a wildcard.
  for (const DiffRange &edit : diffSequences(lines, others)) {
    if (edit.oldStart != edit.newStart || edit.oldSize != edit.newSize)
      continue;
    for (copyUpTo(edit.oldStart); next < edit.oldEnd(); ++next)
      marked += (known.contains(lines[next])
                     ? lines[next].str()
                     : markLine(lines[next], others[next], device)) +
                "\n";
  }
  copyUpTo(lines.size());
  return marked;
}

std::string markSymbolHashes(StringRef output) {
  static const RE2 legacy(R"(17h[0-9a-f]{16}E)");
  static const RE2 crate(R"(\b(_R\w*?C)s[0-9A-Za-z]+_)");
  static const RE2 constant(R"(\b(alloc_|anon\.)[0-9a-f]{32})");
  std::string text = output.str();
  RE2::GlobalReplace(&text, legacy, "17h" + hexadecimal.word.str() + "E");
  RE2::GlobalReplace(&text, crate, "\\1s" + alphanumeric.word.str() + "_");
  RE2::GlobalReplace(&text, constant, "\\1" + hexadecimal.word.str());
  return text;
}

std::string revealPatterns(std::string text) {
  if (!StringRef(text).contains(markerStart))
    return text;
  for (const WildcardForVaryingText &marker :
       {anything, decimal, signedDecimal, hexadecimal, alphanumeric}) {
    // Escape a `{` right before a marker. FileCheck would take the first two
    // braces of `{{{` for the start of the regex.
    text = replaceAll(text, ("{" + marker.word).str(),
                      ("{{[{]}}" + marker.word).str());
    text = replaceAll(text, marker.word, marker.pattern);
  }
  return replaceAll(text, "{{.*}}{{.*}}", anything.pattern);
}

bool mayHoldPath(ArrayRef<StringRef> texts,
                 const WaysPathReachesOutput &clues) {
  // Say yes for a source that uses its file name or the date, since
  // `sizeof(__FILE__)` or a day can be any small number. A `{{[0-9]+}}` from an
  // earlier update counts too: it shows that an included header gave such a
  // number.
  if (clues.isFrontend &&
      containsAny(clues.oldText, {"_FILE", "source_location", "__DATE__",
                                  "__TIME", decimal.pattern}))
    return true;
  std::vector<std::string> roots = clues.runner.privateFolders().roots;
  StringRef path = clues.runner.sourcePath();
  StringRef name = llvm::sys::path::filename(path);
  std::string folder = fmt::format(
      "/{}", llvm::sys::path::filename(llvm::sys::path::parent_path(path)));

  std::optional<llvm::DenseSet<StringRef>> oldTokens;
  auto isNewHash = [&](StringRef token) {
    if (!mayBeHash(token, clues.isFrontend ? inodeDigits : hashDigits) ||
        isShapeOrFraction(token))
      return false;
    if (!oldTokens)
      oldTokens.emplace(llvm::from_range, tokensOf(clues.oldText));
    return !oldTokens->contains(token);
  };
  return llvm::any_of(texts, [&](StringRef text) {
    return llvm::any_of(roots,
                        [&](StringRef root) {
                          return text.contains(uniqueWordOf(root));
                        }) ||
           (clues.toolsKnowPath &&
            (mentions(text, name) || mentions(text, folder) ||
             llvm::any_of(tokensOf(text), isNewHash)));
  });
}

} // namespace recheck::formats
