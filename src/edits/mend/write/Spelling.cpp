#include "Spelling.h"

#include "recheck/formats/MachineSpecifics.h"
#include "recheck/support/Text.h"

#include <array>

namespace recheck::edits::mending {
namespace {

/// The keywords that a pattern must not spell, since lit finds them anywhere in
/// a line. The last is for clang's `-verify`.
constexpr std::array<StringLiteral, 8> litKeywords = {
    "RUN:",    "XFAIL:",         "REQUIRES:", "UNSUPPORTED:",
    "DEFINE:", "ALLOW_RETRIES:", "END.",      "expected-"};

std::string disarm(std::string pattern) {
  for (StringRef keyword : litKeywords)
    pattern = replaceAll(
        pattern, keyword,
        (keyword.drop_back() + "{{[" + keyword.take_back() + "]}}").str());
  // A backslash at the end would continue a `//` comment on the next line.
  if (pattern.ends_with('\\'))
    pattern.replace(pattern.size() - 1, 1, "{{\\\\}}");
  return pattern;
}

} // namespace

std::string patternFor(const IndexedOutput &output, OutputSpan span,
                       bool keepsBlanks, const CaptureStyle &style) {
  OutputSpan whole = output.line(output.lineOf(span.begin));
  size_t lineStart = whole.begin;
  StringRef line = output.shown(whole);
  std::vector<StringRef> specifics = formats::findMachineSpecifics(
      line, [&](StringRef text) { return style.spellsOut(text); });
  std::string pattern;
  std::string text;
  auto flushWith = [&](StringRef wildcard) {
    append(pattern, disarm(filecheck::escape(std::exchange(text, {}))));
    append(pattern, wildcard);
  };
  for (size_t at = span.begin; at < span.end; ++at) {
    StringRef rest = output.shown({at, span.end});
    auto specific = llvm::find_if(specifics, [&](StringRef part) {
      return part.begin() == rest.begin() && !part.empty() &&
             part.size() <= rest.size();
    });
    if (specific != specifics.end()) {
      flushWith("{{.*}}");
      at += specific->size() - 1;
    } else if (static_cast<unsigned char>(rest.front()) < ' ' &&
               rest.front() != '\t') {
      flushWith("{{.}}");
    } else if (!isBlank(rest.front())) {
      text += rest.front();
    } else if (keepsBlanks) {
      text += output.blanksAt(at);
    } else {
      // Keep the blanks inside the `| |-` of a tree dump. Reduce any other run
      // of blanks to one, since it only lines up columns, which the test lays
      // out in its own way.
      bool inDrawing = llvm::none_of(output.text({lineStart, at}), isWordChar);
      text += inDrawing && !output.blanksAt(at).contains('\t')
                  ? output.blanksAt(at)
                  : " ";
    }
  }
  flushWith("");
  return pattern;
}

void append(std::string &pattern, StringRef more) {
  if (!pattern.empty() && pattern.back() == '{' && more.starts_with("{"))
    pattern.replace(pattern.size() - 1, 1, "{{[{]}}");
  else if (!pattern.empty() && pattern.back() == '[' && more.starts_with("[") &&
           !more.starts_with("[["))
    pattern.replace(pattern.size() - 1, 1, "{{\\[}}");
  pattern += more;
}

std::string pinEnds(std::string pattern, const CheckWithOutputMatch &step,
                    const IndexedOutput &output) {
  const CheckMatch &match = *step.match;
  if (!step.check->directive.pattern.contains(pattern))
    return pattern;
  ArrayRef<PatternToken> atoms = step.check->atoms;
  OutputSpan line = output.line(match.line);
  StringRef text = output.text(match.span);
  StringRef last = text.take_back(
      llvm::find_if_not(llvm::reverse(text), isWordChar) - text.rbegin());
  if (!match.atoms.back() && !last.empty() && atoms.back().text != last &&
      StringRef(atoms.back().text).starts_with(last) &&
      StringRef(pattern).ends_with(last)) {
    StringRef rest = output.shown({match.span.end, line.end});
    pattern += rest.empty()            ? "{{$}}"
               : isBlank(rest.front()) ? "{{ }}"
                                       : rest.take_front();
  }
  StringRef first = text.take_while(isWordChar);
  if (!match.atoms.front() && !first.empty() && atoms.front().text != first &&
      StringRef(atoms.front().text).ends_with(first) &&
      StringRef(pattern).starts_with(first)) {
    StringRef before = output.shown({line.begin, match.span.begin});
    pattern.insert(0, before.empty()           ? "{{^}}"
                      : isBlank(before.back()) ? "{{ }}"
                                               : before.take_back());
  }
  return pattern;
}

size_t countLitKeywords(StringRef text) {
  size_t count = 0;
  for (StringRef keyword : litKeywords)
    count += text.count(keyword);
  return count;
}

} // namespace recheck::edits::mending
