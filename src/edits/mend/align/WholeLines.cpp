#include "Align.h"

#include "recheck/formats/OutputSyntax.h"
#include "recheck/support/Text.h"

#include <array>

namespace recheck::edits::mending {
namespace {

using Type = PatternToken::Type;

bool hasNewTail(const CheckMatch &match) {
  auto kept = llvm::find_if(
      llvm::reverse(match.atoms),
      [](std::optional<OutputSpan> span) { return span.has_value(); });
  return kept == match.atoms.rend() || (*kept)->end < match.span.end;
}

/// Whether the check opens with a name, such as `c.slli`, that has changed.
bool changesOperation(const CheckWithOutputMatch &step) {
  ArrayRef<PatternToken> atoms = step.check->atoms;
  size_t size = atoms
                    .take_while([](const PatternToken &atom) {
                      return atom.type == Type::Word || atom.text == ".";
                    })
                    .size();
  return countFields(atoms) > 1 &&
         llvm::is_contained(ArrayRef(step.match->atoms).take_front(size),
                            std::nullopt);
}

/// Extends the match over the rest of its last word, if that longer word also
/// occurs earlier in the match. `(!reg) -> !reg` would otherwise still match at
/// its end when both types become `!reg64`. A number that has lost its sign is
/// another number, so `-1` must become `16` and not `1`.
void finishGrownWord(const IndexedOutput &output, CheckWithOutputMatch &step) {
  CheckMatch &match = *step.match;
  if (step.check->atoms.back().type != Type::Word || !match.atoms.back() ||
      match.atoms.back()->end != match.span.end)
    return;
  size_t start = match.atoms.back()->begin;
  StringRef word = output.text().drop_front(start).take_while(isWordChar);
  size_t size = match.atoms.size();
  bool losesSign = size > 1 && !match.atoms[size - 2] &&
                   step.check->atoms[size - 2].text == "-";
  if (start + word.size() > match.span.end &&
      (losesSign || output.text({match.span.begin, start}).contains(word))) {
    match.span.end = start + word.size();
    match.atoms.back().reset();
  }
}

/// Whether the check visibly covers only the start of a line: it has an
/// unclosed `(`, or ends in a comma, a regex or a variable.
bool endsOpen(const TokenizedCheck &check) {
  StringRef pattern = check.directive.pattern;
  return pattern.count('(') > pattern.count(')') || pattern.ends_with(",") ||
         !check.atoms.back().isLiteral();
}

/// `field` with each number replaced by `0`, so that two addresses compare
/// equal.
std::string shapeOf(StringRef field) {
  std::string shape;
  while (!field.empty()) {
    StringRef token = consumeWordOrMark(field);
    StringRef digits = token.starts_with("0x") ? token.drop_front(2) : token;
    shape += consistsOf(digits, llvm::isHexDigit) ? "0" : token;
  }
  return shape;
}

/// How many characters of `rest` to add to the edited check of a diagnostic.
/// `rest` is the part of the message after the check's match, and is added if
/// it may be new.
size_t sizeOfMessageEnd(StringRef rest, const CheckWithOutputMatch &step,
                        ArrayRef<CheckWithOutputMatch> steps) {
  // A flag such as `[-Wunused]` is no part of the message.
  if (rest.ends_with("]"))
    rest = rest.rsplit(" [").first;
  // If the check's last token is gone and nothing replaces it, take the rest of
  // the message, so that `error: cannot open` does not shrink to `error:`.
  if (!step.match->atoms.back() && !hasNewTail(*step.match))
    return rest.size();
  if (step.counterpart)
    return step.counterpart->widest.end < step.match->span.end + rest.size()
               ? 0
               : rest.size();
  // If another check spells out the rest of the message, this check left it out
  // on purpose.
  bool isOld = llvm::any_of(steps, [&](const CheckWithOutputMatch &other) {
    return rest.contains(' ') && other.check->directive.pattern.contains(rest);
  });
  return isOld ? 0 : rest.size();
}

} // namespace

bool startsOnLineBefore(const IndexedOutput &output,
                        const CheckWithOutputMatch &step) {
  StringRef line = output.text(output.trimmedLine(step.match->line - 1));
  return !step.match->atoms.front() && llvm::any_of(line, isWordChar) &&
         step.check->directive.pattern.starts_with(line);
}

bool endsOnLineAfter(const IndexedOutput &output,
                     const CheckWithOutputMatch &step) {
  std::string lost;
  for (auto [atom, span] :
       llvm::zip_equal(step.check->atoms, step.match->atoms))
    lost = span || !atom.isLiteral() ? "" : lost + atom.text;
  return llvm::any_of(lost, isWordChar) &&
         step.match->span.end >= output.trimmedLine(step.match->line).end &&
         output.text(output.trimmedLine(step.match->line + 1))
             .ends_with(StringRef(lost).trim());
}

OutputSpan trimLike(const IndexedOutput &output, OutputSpan line,
                    const CheckMatch &neighbour) {
  OutputSpan other = output.trimmedLine(neighbour.line);
  StringRef text = output.text(line);
  StringRef skipped =
      output.text({other.begin, std::max(other.begin, neighbour.span.begin)});
  if (!skipped.empty() && llvm::none_of(skipped, isWordChar)) {
    text = text.drop_while([&](char c) {
      return skipped.contains(c) || formats::treeDrawingChars.contains(c);
    });
  } else if (skipped.ends_with(" ")) {
    for (StringRef field : llvm::split(skipped.rtrim(), ' ')) {
      auto [own, rest] = text.split(' ');
      if (rest.empty() || shapeOf(own) != shapeOf(field) ||
          llvm::none_of(own, isDigit))
        break;
      text = rest;
    }
  }
  StringRef left =
      output.text({std::min(neighbour.span.end, other.end), other.end});
  if (!left.empty() && formats::withoutAnnotations(left).empty() &&
      neighbour.line == neighbour.lastLine)
    text = formats::withoutAnnotations(text);
  size_t begin = text.begin() - output.text().begin();
  return text.empty() ? line : OutputSpan{begin, begin + text.size()};
}

void finishLines(const IndexedOutput &output,
                 llvm::MutableArrayRef<CheckWithOutputMatch> steps) {
  auto reachesEnd = [&](const CheckMatch &match) {
    return match.span.end >= output.trimmedLine(match.lastLine).end;
  };
  size_t whole = 0;
  size_t partial = 0;
  for (const CheckWithOutputMatch &step : steps)
    if (step.match && step.match->isExact())
      ++(reachesEnd(*step.match) ? whole : partial);
  for (auto [index, step] : llvm::enumerate(steps)) {
    if (step.match && !step.match->isExact() && step.match->line > 0 &&
        startsOnLineBefore(output, step))
      step.match->span.begin = output.trimmedLine(step.match->line).begin;
    if (step.match && !step.match->isExact())
      finishGrownWord(output, step);
    if (!step.match || step.match->isExact() || reachesEnd(*step.match) ||
        llvm::any_of(
            steps.drop_front(index + 1).take_front(8),
            [&, line = step.match->line](const CheckWithOutputMatch &next) {
              return next.match && next.match->line == line;
            }))
      continue;
    OutputSpan line = output.trimmedLine(step.match->line);
    StringRef rest = output.text({step.match->span.end, line.end});
    if (isMessage(step.check->directive.pattern) &&
        step.check->atoms.back().isLiteral())
      step.match->span.end += sizeOfMessageEnd(rest, step, steps);
    else if (whole >= 2 && whole >= 9 * partial && !endsOpen(*step.check) &&
             (llvm::none_of(rest, isWordChar) || hasNewTail(*step.match)))
      step.match->span.end = line.end;
    // The new opcode may take more operands than the old one, so the check
    // takes the rest of them.
    else if (rest.starts_with(", ") && changesOperation(step))
      step.match->span.end += formats::withoutAnnotations(rest).size();
  }
}

} // namespace recheck::edits::mending
