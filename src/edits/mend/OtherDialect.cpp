#include "OtherDialect.h"

#include "recheck/filecheck/Directive.h"
#include "recheck/filecheck/Pattern.h"
#include "recheck/support/Text.h"

namespace recheck::edits::mending {
namespace {

/// A class of characters, as Python's regular expressions and LLVM's spell it.
struct CharacterClass {
  StringLiteral python;
  StringLiteral posix;
  /// The class as LLVM's regexes spell it inside brackets: `[:alnum:]_` for the
  /// `\w` of `[\w.]`.
  StringLiteral posixInBrackets;
};

constexpr auto characterClasses = std::to_array<CharacterClass>({
    {"\\w", "[[:alnum:]_]", "[:alnum:]_"},
    {"\\d", "[[:digit:]]", "[:digit:]"},
    {"\\s", "[[:blank:]]", "[:blank:]"},
    {"\\S", "[^[:space:]]", "[:graph:]"},
});

std::string toPosixRegex(StringRef regex) {
  std::string result;
  bool isInBrackets = false;
  while (!regex.empty()) {
    size_t size = regex.starts_with("\\") ? 2 : 1;
    if (isInBrackets && regex.starts_with("[:") && regex.contains(":]"))
      size = regex.find(":]") + 2;
    StringRef token = regex.take_front(size);
    regex = regex.substr(size);
    if (token == "[" || token == "]")
      isInBrackets = token == "[";
    for (const CharacterClass &each : characterClasses)
      if (token == each.python)
        token = isInBrackets ? each.posixInBrackets : each.posix;
    result += token;
  }
  return result;
}

std::string withPosixClasses(StringRef pattern) {
  using Type = filecheck::PatternPiece::Type;
  std::string result;
  while (!pattern.empty()) {
    filecheck::PatternPiece piece = filecheck::consumePiece(pattern);
    std::string text = piece.whole.str();
    if (piece.type == Type::Regex || piece.type == Type::Definition)
      text.replace(piece.body.begin() - piece.whole.begin(), piece.body.size(),
                   toPosixRegex(piece.body));
    result += text;
  }
  return result;
}

} // namespace

Lines toLlvmDialect(ArrayRef<Line> lines,
                    ArrayRef<FileCheckCallWithInput> outputs) {
  Lines translated = lines;
  for (const FileCheckCallWithInput &output : outputs) {
    PrefixSet prefixes(llvm::from_range, output.call.prefixes);
    bool isFirst = true;
    for (Line &line : translated) {
      std::optional<filecheck::Directive> check =
          filecheck::findDirective(line.text, prefixes);
      if (!check)
        continue;
      bool isNext = check->kind == filecheck::DirectiveKind::Next;
      bool dropsSuffix = std::exchange(isFirst, false) && isNext;
      size_t suffix = check->prefix.end() - line.text.data();
      if (!check->literal && !check->pattern.empty())
        line.text.replace(check->pattern.begin() - line.text.data(),
                          check->pattern.size(),
                          withPosixClasses(check->pattern));
      if (dropsSuffix || (isNext && check->pattern.empty()))
        line.text.replace(suffix, StringRef("-NEXT").size(),
                          dropsSuffix ? "" : "-EMPTY");
    }
  }
  return translated;
}

void fromLlvmDialect(Lines &mended, ArrayRef<Line> original,
                     ArrayRef<Line> translated) {
  bool hasBareNext = llvm::any_of(original, [](const Line &line) {
    return StringRef(line.text).ends_with("-NEXT:");
  });
  for (Line &line : mended) {
    StringRef was =
        line.isAdded() ? "" : StringRef(original[line.number - 1].text);
    StringRef given =
        line.isAdded() ? "" : StringRef(translated[line.number - 1].text);
    if (line.text == given) {
      line.text = was;
      continue;
    }
    if (hasBareNext && StringRef(line.text).ends_with("-EMPTY:"))
      line.text = replaceAll(line.text, "-EMPTY:", "-NEXT:");
    for (const CharacterClass &each : characterClasses)
      if (line.isAdded() || was.contains(each.python))
        for (StringRef posix : {each.posix, each.posixInBrackets})
          line.text = replaceAll(line.text, posix, each.python);
    if (StringRef head = given.split(':').first;
        StringRef(line.text).split(':').first == head)
      line.text.replace(0, head.size(), was.split(':').first.str());
  }
}

} // namespace recheck::edits::mending
