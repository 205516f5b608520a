#include "WeakerChecks.h"

#include "recheck/support/Diff.h"
#include "recheck/support/Terminal.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace recheck::edits::mending {
namespace {

/// The words and punctuation of a pattern, without its blanks.
std::vector<StringRef> tokensOf(StringRef pattern) {
  std::vector<StringRef> tokens;
  while (!pattern.empty())
    if (StringRef token = consumeWordOrMark(pattern); !isBlank(token.front()))
      tokens.push_back(token);
  return tokens;
}

/// The phrases of the pattern `before` that the pattern `after` no longer has.
/// A long word is a phrase by itself. A short token such as `i32` or `1`, or
/// the place where a token is inserted, comes with the two tokens on each side.
std::vector<std::vector<StringRef>> replacedPhrases(StringRef before,
                                                    StringRef after) {
  constexpr size_t longWord = 6;
  std::vector<StringRef> tokens = tokensOf(before);
  std::vector<std::vector<StringRef>> phrases;
  for (const DiffRange &edit : diffSequences(tokens, tokensOf(after))) {
    ArrayRef<StringRef> lost =
        ArrayRef(tokens).slice(edit.oldStart, edit.oldSize);
    for (StringRef token : lost)
      if (token.size() >= longWord && !isDigit(token.front()) &&
          !llvm::is_contained(tokensOf(after), token))
        phrases.push_back({token});
    size_t first = edit.oldStart - std::min<size_t>(edit.oldStart, 2);
    size_t last = std::min(edit.oldEnd() + 2, tokens.size());
    if (!lost.empty() || (edit.oldStart > 0 && edit.oldEnd() < tokens.size()))
      phrases.emplace_back(tokens.begin() + first, tokens.begin() + last);
  }
  return phrases;
}

using ChecksByLine = std::map<unsigned, const TokenizedCheck *>;

Diagnostics findMergedChecks(const ChecksByLine &checks,
                             const LineChanges &changes) {
  Diagnostics warnings;
  std::map<std::pair<StringRef, StringRef>, unsigned> firstLines;
  for (const auto &[line, replacements] : changes.replaced)
    for (const NewCheck &replacement : replacements) {
      StringRef before = checks.at(line)->directive.pattern;
      StringRef after = replacement.wording.pattern;
      if (!before.contains(after))
        continue;
      unsigned first = firstLines.try_emplace({replacement.prefix, after}, line)
                           .first->second;
      if (checks.at(first)->directive.pattern != before)
        warnings.push_back(
            makeWarning(
                line,
                "this check has lost what told it from the one on line {}",
                first)
                .withHint("add something that only its own line has"));
    }
  return warnings;
}

} // namespace

Diagnostics findWeakerChecks(ArrayRef<PlannedChecksOfCall> calls,
                             const LineChanges &changes) {
  ChecksByLine checks;
  for (const PlannedChecksOfCall &call : calls)
    for (const TokenizedCheck &check : call.checkList->checks)
      checks.try_emplace(check.line, &check);

  // The phrases that edits remove from checks, by their first token, each with
  // the first line that loses it.
  llvm::StringMap<std::map<std::vector<StringRef>, unsigned>> phrases;
  for (const auto &[line, replacements] : changes.replaced)
    for (const NewCheck &replacement : replacements)
      for (auto &phrase : replacedPhrases(checks.at(line)->directive.pattern,
                                          replacement.wording.pattern))
        phrases[phrase.front()].try_emplace(phrase, line);

  Diagnostics warnings = findMergedChecks(checks, changes);
  auto examine = [&](const TokenizedCheck &check) {
    std::vector<StringRef> tokens = tokensOf(check.directive.pattern);
    for (ArrayRef<StringRef> rest = tokens; !rest.empty();
         rest = rest.drop_front()) {
      for (const auto &[phrase, line] : phrases[rest.front()]) {
        if (rest.take_front(phrase.size()) != ArrayRef(phrase))
          continue;
        warnings.push_back(
            makeWarning(check.line,
                        "this -NOT may now be dead: it holds '{}', which was "
                        "replaced on line {}",
                        printable(spanning(phrase.front(), phrase.back())),
                        line)
                .withHint("reword it as the tool now would"));
        return;
      }
    }
  };
  for (const TokenizedCheck *check : llvm::make_second_range(checks))
    if (check->kind() == DirectiveKind::Not)
      examine(*check);
  return warnings;
}

} // namespace recheck::edits::mending
