#include "Layout.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/DenseMap.h"

#include <array>

namespace recheck::edits::mending {
namespace {

using filecheck::Directive;

std::string suffixOf(const DirectiveText &wording) {
  std::string suffix = filecheck::suffixOf(wording.kind).str();
  if (wording.kind == DirectiveKind::Count)
    suffix += fmt::format("-{}", wording.count);
  return wording.literal ? suffix + "{LITERAL}" : suffix;
}

constexpr StringLiteral markerChars = ";#/@!*%";

/// The marker of the comment that `text` ends in, as in `x ; PR1:`.
StringRef openMarkerOf(StringRef text) {
  for (StringRef word : llvm::split(text.ltrim(), ' '))
    if (!word.empty() && word.ltrim(markerChars).empty())
      return word;
  return text.ltrim().take_while(
      [](char c) { return markerChars.contains(c); });
}

/// The parts of a check line, such as its indentation and comment marker, that
/// a new check copies.
struct CheckLineParts {
  CheckLineParts(StringRef line, const Directive &directive) {
    StringRef before = line.take_front(directive.prefix.begin() - line.begin());
    lead = before;
    // In `ret ; CHECK: ret` the comment starts after code.
    if (llvm::any_of(before, isWordChar)) {
      StringRef upToMarker = before.rtrim();
      code = upToMarker.rtrim(markerChars);
      lead = before.drop_front(code.size());
    }
    head = spanning(directive.prefix, directive.suffix);
    StringRef rest = line.drop_front(head.end() + 1 - line.begin());
    gap = directive.pattern.empty()
              ? " "
              : rest.take_front(directive.pattern.begin() - rest.begin());
    tail = directive.pattern.empty()
               ? rest.drop_while(isBlank)
               : rest.drop_front(gap.size() + directive.pattern.size());
  }

  StringRef code;
  /// The indent and the comment marker.
  StringRef lead;
  /// The prefix and the suffix.
  StringRef head;
  StringRef gap;
  /// What follows the pattern: blanks, and a carriage return.
  StringRef tail;
};

/// Returns the padding `blanks` with `change` more spaces. A single space is
/// left alone unless `linesUp` says that it aligns a column.
std::string stretch(StringRef blanks, ptrdiff_t change, bool linesUp = false) {
  StringRef kept = blanks.rtrim(' ');
  auto spaces = static_cast<ptrdiff_t>(blanks.size() - kept.size());
  return kept.str() + std::string(spaces > 1 || linesUp
                                      ? std::max<ptrdiff_t>(1, spaces + change)
                                      : spaces,
                                  ' ');
}

std::string writeCheck(const NewCheck &check, StringRef model,
                       const Directive &directive, bool takesCode,
                       bool linesUp) {
  CheckLineParts parts(model, directive);
  std::string head = check.prefix.str() + suffixOf(check.wording);
  auto change = static_cast<ptrdiff_t>(parts.head.size()) -
                static_cast<ptrdiff_t>(head.size());
  std::string line = takesCode ? parts.code.str() : indentOf(parts.code).str();
  if (!takesCode && parts.lead.trim().empty())
    line += openMarkerOf(parts.code);
  // If the neighbouring check is padded before its prefix, the author lines up
  // the colons, so adjust that padding. Otherwise adjust the blanks after the
  // colon, to line up the patterns.
  bool alignsColons = parts.lead.ends_with("  ") && !parts.lead.trim().empty();
  line += alignsColons ? stretch(parts.lead, change) : parts.lead.str();
  line += head + ":";
  if (!check.wording.pattern.empty())
    line +=
        (alignsColons ? parts.gap.str() : stretch(parts.gap, change, linesUp)) +
        check.wording.pattern;
  return line + (check.origin ? parts.tail : parts.tail.ltrim(" \t")).str();
}

/// `line` with each `[[@LINE+N]]` given the offset that `retarget` makes of N.
std::string retargetLines(StringRef line, const Directive &directive,
                          function_ref<int64_t(int64_t)> retarget) {
  std::string text =
      line.take_front(directive.pattern.begin() - line.begin()).str();
  for (StringRef rest = directive.pattern; !rest.empty();) {
    filecheck::PatternPiece piece = filecheck::consumePiece(rest);
    auto reference = piece.type == filecheck::PatternPiece::Type::Numeric
                         ? splitOffset(piece.body)
                         : std::nullopt;
    if (reference && reference->first == "@LINE" &&
        retarget(reference->second) != reference->second)
      text += withOffset(piece.whole, retarget(reference->second));
    else
      text += piece.whole;
  }
  return text + line.substr(directive.pattern.end() - line.begin()).str();
}

void keepLineTargets(std::vector<FormattedCheckLine> &lines,
                     const filecheck::PrefixSet &prefixes,
                     LineReferenceTarget target) {
  std::map<int64_t, int64_t> newNumbers;
  for (auto [index, line] : llvm::enumerate(lines))
    if (line.origin == line.place && line.origin != 0)
      newNumbers.try_emplace(line.origin, index + 1);
  for (auto [index, line] : llvm::enumerate(lines)) {
    if (line.origin == 0 || !StringRef(line.text).contains("@LINE"))
      continue;
    std::optional<Directive> directive =
        filecheck::findDirective(line.text, prefixes);
    if (!directive || directive->literal)
      continue;
    auto retarget = [&, here = static_cast<int64_t>(index + 1),
                     origin = line.origin](int64_t offset) {
      int64_t number = origin + offset;
      auto moved = newNumbers.lower_bound(number);
      if (target == LineReferenceTarget::SameText && moved != newNumbers.end())
        number += moved->second - moved->first;
      return number - here;
    };
    line.text = retargetLines(line.text, *directive, retarget);
  }
}

} // namespace

std::vector<FormattedCheckLine>
layOut(ArrayRef<StringRef> lines, ArrayRef<PlannedChecksOfFileCheckCall> calls,
       const LineChanges &changes, LineReferenceTarget target) {
  llvm::DenseMap<unsigned, const Directive *> directiveAt;
  for (const PlannedChecksOfFileCheckCall &call : calls)
    for (const TokenizedCheck &check : call.checkList->checks)
      directiveAt.try_emplace(check.line, &check.directive);

  // Whether a neighbour with a shorter suffix is padded to the same column.
  auto linesUp = [&](unsigned number) {
    const Directive &own = *directiveAt.at(number);
    return llvm::any_of(
        std::array{number - 1, number + 1}, [&](unsigned other) {
          const Directive *directive = directiveAt.lookup(other);
          return directive != nullptr &&
                 directive->suffix.size() < own.suffix.size() &&
                 directive->pattern.begin() - lines[other - 1].begin() ==
                     own.pattern.begin() - lines[number - 1].begin();
        });
  };
  std::vector<FormattedCheckLine> laidOut;
  auto write = [&](const NewCheck &check, unsigned place, bool takesCode) {
    laidOut.push_back(
        {writeCheck(check, lines[check.model - 1], *directiveAt.at(check.model),
                    takesCode, linesUp(check.model)),
         check.origin, place});
  };
  for (unsigned number = 0; number <= lines.size(); ++number) {
    if (auto replaced = changes.replaced.find(number);
        replaced != changes.replaced.end()) {
      for (auto [index, check] : llvm::enumerate(replaced->second))
        write(check, number, /*takesCode=*/index == 0);
      CheckLineParts parts(lines[number - 1], *directiveAt.at(number));
      if (replaced->second.empty() && !parts.code.empty())
        laidOut.push_back({(parts.code.rtrim() + parts.tail.ltrim(" \t")).str(),
                           number, number});
    } else if (number > 0) {
      laidOut.push_back({lines[number - 1].str(), number, number});
    }
    if (auto added = changes.added.find(number); added != changes.added.end())
      for (const NewCheck &check : added->second)
        write(check, number, /*takesCode=*/false);
  }
  filecheck::PrefixSet prefixes;
  for (const PlannedChecksOfFileCheckCall &call : calls)
    prefixes.insert_range(call.checkList->call.prefixes);
  keepLineTargets(laidOut, prefixes, target);
  return laidOut;
}

void keepLineVariables(Lines &lines, const lit::RunPlan &plan) {
  filecheck::PrefixSet prefixes;
  for (const lit::CheckCall &call : plan.calls)
    prefixes.insert_range(call.check.prefixes);
  std::vector<FormattedCheckLine> laidOut;
  for (const Line &line : lines)
    laidOut.push_back({line.text, line.number, line.number});
  keepLineTargets(laidOut, prefixes, LineReferenceTarget::SameText);
  for (auto [line, moved] : llvm::zip_equal(lines, laidOut))
    line.text = std::move(moved.text);
}

} // namespace recheck::edits::mending
