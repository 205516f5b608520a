#include "OtherDialect.h"

#include "recheck/filecheck/Directive.h"
#include "recheck/filecheck/Pattern.h"
#include "recheck/support/Text.h"

namespace recheck::edits::mending {
namespace {

constexpr auto characterClasses =
    std::to_array<std::pair<StringLiteral, StringLiteral>>({
        {"\\w", "[[:alnum:]_]"},
        {"\\d", "[[:digit:]]"},
        {"\\s", "[[:blank:]]"},
        {"\\S", "[^[:space:]]"},
    });

std::string withPosixClasses(StringRef pattern) {
  std::string result;
  while (!pattern.empty()) {
    filecheck::PatternPiece piece = filecheck::consumePiece(pattern);
    std::string text = piece.whole.str();
    if (piece.type != filecheck::PatternPiece::Type::Text)
      for (auto [python, posix] : characterClasses)
        text = replaceAll(text, python, posix);
    result += text;
  }
  return result;
}

} // namespace

Lines toLlvmDialect(ArrayRef<Line> lines,
                    ArrayRef<CheckCallWithInput> outputs) {
  Lines translated = lines;
  for (const CheckCallWithInput &output : outputs) {
    PrefixSet prefixes(llvm::from_range, output.call.prefixes);
    bool isFirst = true;
    for (Line &line : translated) {
      std::optional<filecheck::Directive> check =
          filecheck::findDirective(line.text, prefixes);
      if (!check)
        continue;
      bool dropsSuffix = std::exchange(isFirst, false) &&
                         check->kind == filecheck::DirectiveKind::Next;
      size_t suffix = check->prefix.end() - line.text.data();
      if (!check->literal && !check->pattern.empty())
        line.text.replace(check->pattern.begin() - line.text.data(),
                          check->pattern.size(),
                          withPosixClasses(check->pattern));
      if (dropsSuffix)
        line.text.erase(suffix, StringRef("-NEXT").size());
    }
  }
  return translated;
}

void fromLlvmDialect(Lines &mended, ArrayRef<Line> original,
                     ArrayRef<Line> translated) {
  for (Line &line : mended) {
    StringRef was =
        line.isAdded() ? "" : StringRef(original[line.number - 1].text);
    StringRef given =
        line.isAdded() ? "" : StringRef(translated[line.number - 1].text);
    if (line.text == given) {
      line.text = was;
      continue;
    }
    for (auto [python, posix] : characterClasses)
      line.text = replaceAll(line.text, posix, python);
    if (StringRef head = given.split(':').first;
        StringRef(line.text).split(':').first == head)
      line.text.replace(0, head.size(), was.split(':').first.str());
  }
}

} // namespace recheck::edits::mending
