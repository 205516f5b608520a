#include "WeakerChecks.h"

#include "../align/Align.h"

#include "recheck/support/Diff.h"
#include "recheck/support/Terminal.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace recheck::edits::mending {
namespace {

/// Tokens that an edit has taken out of a check, with some of those around
/// them.
struct ReplacedPhrase {
  std::vector<StringRef> tokens;
  /// How many of `tokens`, from the first, a pattern must have to overlap the
  /// text that the edit replaced.
  size_t leastSize = 0;

  bool operator<(const ReplacedPhrase &other) const {
    return tokens < other.tokens;
  }

  /// The length of the common start of `tokens` and `pattern`. It is 0 unless
  /// `pattern` has all of `tokens`, or has at least `leastSize` of them and
  /// then ends or goes on with a regex.
  size_t sizeAtStartOf(ArrayRef<StringRef> pattern) const {
    size_t size = std::ranges::mismatch(tokens, pattern).in1 - tokens.begin();
    ArrayRef<StringRef> rest = pattern.drop_front(size).take_front(2);
    bool isAtEnd = rest.empty() || llvm::join(rest, "") == "{{";
    return size == tokens.size() || (size >= leastSize && isAtEnd) ? size : 0;
  }
};

/// The phrases of the pattern `before` that the pattern `after` no longer has.
/// A long word is a phrase by itself. A short token such as `i32` or `1`, or
/// the place where a token is inserted, comes with the two tokens on each side.
std::vector<ReplacedPhrase> replacedPhrases(StringRef before, StringRef after) {
  constexpr size_t longWord = 6;
  std::vector<StringRef> tokens = wordsAndMarksOf(before);
  std::vector<StringRef> newTokens = wordsAndMarksOf(after);
  std::vector<ReplacedPhrase> phrases;
  for (const DiffRange &edit : diffSequences(tokens, newTokens)) {
    ArrayRef<StringRef> lost =
        ArrayRef(tokens).slice(edit.oldStart, edit.oldSize);
    size_t known = phrases.size();
    for (StringRef token : lost)
      if (token.size() >= longWord && !isDigit(token.front()) &&
          !llvm::is_contained(newTokens, token))
        phrases.push_back({{token}, 1});
    size_t first = edit.oldStart - std::min<size_t>(edit.oldStart, 2);
    size_t last = std::min(edit.oldEnd() + 2, tokens.size());
    // A long word needs no tokens around it to be found, and is the clearer
    // thing to quote.
    size_t leastEnd = phrases.size() > known ? last : edit.oldStart + 1;
    if (!lost.empty() || (edit.oldStart > 0 && edit.oldEnd() < tokens.size()))
      phrases.push_back(
          {{tokens.begin() + first, tokens.begin() + last}, leastEnd - first});
  }
  return phrases;
}

using ChecksByLine = std::map<unsigned, const TokenizedCheck *>;

/// Finds a neighbouring check whose pattern now contains all of `after`, the
/// new pattern of the check on `line`. For example, `call @free(ptr` may have
/// shrunk to `call`, beside a check of `call @malloc`. Gives the neighbour's
/// line, or 0 if there is none.
unsigned findCoveringNeighbour(const ChecksByLine &checks, unsigned line,
                               StringRef after, const LineChanges &changes) {
  auto own = checks.find(line);
  for (auto other : {own == checks.begin() ? checks.end() : std::prev(own),
                     std::next(own)}) {
    if (other == checks.end() || other->second->kind() == DirectiveKind::Not ||
        other->second->directive.prefix != own->second->directive.prefix)
      continue;
    StringRef was = other->second->directive.pattern;
    auto edit = changes.replaced.find(other->first);
    StringRef is = edit == changes.replaced.end() || edit->second.empty()
                       ? was
                       : StringRef(edit->second.front().wording.pattern);
    if (is != after && is.contains(after) &&
        !was.contains(own->second->directive.pattern))
      return other->first;
  }
  return 0;
}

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
      if (checks.at(first)->directive.pattern == before)
        first = isChained(replacement.wording.kind)
                    ? 0
                    : findCoveringNeighbour(checks, line, after, changes);
      if (first != 0)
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

Diagnostics findWeakerChecks(ArrayRef<PlannedChecksOfFileCheckCall> calls,
                             const LineChanges &changes) {
  ChecksByLine checks;
  for (const PlannedChecksOfFileCheckCall &call : calls)
    for (const TokenizedCheck &check : call.checkList->checks)
      checks.try_emplace(check.line, &check);

  // The phrases that edits remove from checks, by their first token, each with
  // the first line that loses it.
  llvm::StringMap<std::map<ReplacedPhrase, unsigned>> phrases;
  for (const auto &[line, replacements] : changes.replaced)
    for (const NewCheck &replacement : replacements)
      for (auto &phrase : replacedPhrases(checks.at(line)->directive.pattern,
                                          replacement.wording.pattern))
        phrases[phrase.tokens.front()].try_emplace(phrase, line);

  Diagnostics warnings = findMergedChecks(checks, changes);
  auto examine = [&](const TokenizedCheck &check) {
    std::vector<StringRef> tokens = wordsAndMarksOf(check.directive.pattern);
    for (ArrayRef<StringRef> rest = tokens; !rest.empty();
         rest = rest.drop_front()) {
      for (const auto &[phrase, line] : phrases[rest.front()]) {
        size_t size = phrase.sizeAtStartOf(rest);
        if (size == 0)
          continue;
        warnings.push_back(
            makeWarning(check.line,
                        "this -NOT may now be dead: it holds '{}', which was "
                        "replaced on line {}",
                        printable(spanning(rest.front(), rest[size - 1])), line)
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
