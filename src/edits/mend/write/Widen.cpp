#include "Spelling.h"

#include "../read/Operands.h"

#include "recheck/formats/Banners.h"
#include "recheck/support/Text.h"

namespace recheck::edits::mending {
namespace {

using Type = PatternToken::Type;

/// Drops the wildcards that stood for text which is gone: they match nothing,
/// and are beside a token that is lost.
void dropIdleWildcards(ArrayRef<PatternToken> atoms,
                       std::vector<std::optional<OutputSpan>> &spans) {
  std::optional<size_t> lastKept;
  for (size_t index = 0; index < atoms.size(); ++index) {
    if (!spans[index])
      continue;
    bool nextIsLost = index + 1 < atoms.size() && !spans[index + 1];
    bool repeats = lastKept && *lastKept + 1 < index &&
                   atoms[*lastKept].spelling == atoms[index].spelling &&
                   spans[*lastKept]->end == spans[index]->begin;
    if (atoms[index].type == Type::Regex && repeats) {
      spans[*lastKept]->end = spans[index]->end;
      spans[index].reset();
    } else if (atoms[index].type == Type::Regex && spans[index]->size() == 0 &&
               nextIsLost && atoms[index + 1].text == "," &&
               !atoms[index].spelling.contains("{{^")) {
      spans[index].reset();
    } else {
      lastKept = index;
    }
  }
}

/// If only a part of an operand has changed, marks its other literal tokens as
/// changed too, so that the operand is written anew as a whole. For example,
/// the `%` of `%5` must be able to become part of a capture.
void dropBrokenOperands(const IndexedOutput &output,
                        const CheckWithOutputMatch &step,
                        std::vector<std::optional<OutputSpan>> &spans) {
  ArrayRef<PatternToken> atoms = step.check->atoms;
  OutputSpan whole = step.match->span;
  for (OutputSpan operand : operandsIn(output, whole)) {
    size_t covered = 0;
    bool isLiteral = operand.begin >= whole.begin && operand.end <= whole.end;
    for (auto [atom, span] : llvm::zip_equal(atoms, spans)) {
      if (span && span->overlaps(operand)) {
        covered += span->size();
        isLiteral &= atom.isLiteral();
      }
    }
    if (isLiteral && covered < operand.size())
      for (std::optional<OutputSpan> &span : spans)
        if (span && span->overlaps(operand))
          span.reset();
  }
}

/// If the `| |-` before a node of a tree dump has changed at all, marks all of
/// it as changed, so that its blanks line up with those of the neighbouring
/// checks.
void dropChangedDrawing(const IndexedOutput &output,
                        const CheckWithOutputMatch &step,
                        std::vector<std::optional<OutputSpan>> &spans) {
  ArrayRef<PatternToken> drawing =
      ArrayRef(step.check->atoms).take_while([](const PatternToken &atom) {
        return atom.type == Type::Mark || atom.type == Type::Blank;
      });
  std::string old;
  for (const PatternToken &atom : drawing)
    old += atom.text;
  if (output.text(step.match->span).take_until(isWordChar) != old &&
      drawing.size() < spans.size() &&
      step.check->atoms[drawing.size()].type == Type::Word &&
      StringRef(old).contains("-"))
    std::fill_n(spans.begin(), drawing.size(), std::nullopt);
}

/// Keeps the author's blanks before a new last token, as in `Value:     1024`,
/// since they line it up with the checks around it.
void keepBlanksBeforeEnd(const IndexedOutput &output,
                         const CheckWithOutputMatch &step,
                         std::vector<std::optional<OutputSpan>> &spans) {
  size_t next = spans.size();
  while (next > 0 && !spans[next - 1])
    --next;
  if (next == 0 || next + 1 >= spans.size() ||
      step.check->atoms[next].type != Type::Blank)
    return;
  size_t end = spans[next - 1]->end;
  if (end + 1 < step.match->span.end && output.text()[end] == ' ')
    spans[next] = OutputSpan{end, end + 1};
}

/// If a vendor's name is new, as in `Debian LLVM version`, marks the blank
/// after it as new too. The wildcard for the vendor must take that blank, since
/// other builds print neither.
void dropBlankAfterNewVendor(const IndexedOutput &output,
                             const CheckWithOutputMatch &step,
                             std::vector<std::optional<OutputSpan>> &spans) {
  OutputSpan whole = output.line(step.match->line);
  StringRef line = output.shown(whole);
  for (const formats::CompilerVersionText &banner :
       formats::findBanners(line)) {
    if (!banner.vendor || banner.vendor->empty())
      continue;
    size_t end = whole.begin + (banner.vendor->end() - line.begin());
    if (llvm::any_of(spans, [&](std::optional<OutputSpan> span) {
          return span && span->overlaps({end - 2, end - 1});
        }))
      continue;
    for (std::optional<OutputSpan> &span : spans)
      if (span && span->begin == end - 1 && span->end == end)
        span.reset();
  }
}

} // namespace

void widenEdits(const IndexedOutput &output, const CheckWithOutputMatch &step,
                std::vector<std::optional<OutputSpan>> &spans) {
  dropIdleWildcards(step.check->atoms, spans);
  dropBrokenOperands(output, step, spans);
  dropChangedDrawing(output, step, spans);
  dropBlankAfterNewVendor(output, step, spans);
  keepBlanksBeforeEnd(output, step, spans);
}

} // namespace recheck::edits::mending
