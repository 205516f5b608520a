// Checks whose prefix no FileCheck call has.

#include "Rules.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/MapVector.h"

namespace recheck::lint {
namespace {

using Comments = ArrayRef<const DirectiveLikeComment *>;

std::string withoutCaseOrDashes(StringRef prefix) {
  std::string text = prefix.upper();
  std::erase_if(text, [](char c) { return c == '-' || c == '_'; });
  return text;
}

std::string digitsOf(StringRef prefix) {
  std::string digits = prefix.str();
  std::erase_if(digits, std::not_fn(isDigit));
  return digits;
}

bool isMostlyUpper(StringRef prefix) {
  return llvm::count_if(prefix, isUpper) > llvm::count_if(prefix, isLower);
}

bool hasClearMarks(const DirectiveLikeComment *comment) {
  return (!comment->suffix.empty() || comment->hasPatternSyntax()) &&
         (comment->hasPatternSyntax() || !isProse(comment->pattern()) ||
          comment->suffix != "-LABEL");
}

/// The prefixes in use that `prefix` may be a typo for. A prefix with other
/// digits is no typo: it is about another version.
std::vector<StringRef>
findLikelyPrefixes(StringRef prefix, const PrefixesReadByRunLines &readers) {
  constexpr size_t shortestWithSlip = 4;
  std::vector<StringRef> likely;
  for (StringRef live : readers.live.keys())
    if (withoutCaseOrDashes(live) == withoutCaseOrDashes(prefix) ||
        (isOneSlipApart(live, prefix) && digitsOf(live) == digitsOf(prefix) &&
         std::max(live.size(), prefix.size()) >= shortestWithSlip))
      likely.push_back(live);
  llvm::sort(likely);
  return likely;
}

/// Whether `prefix`, which `lineCount` lines have, can only be a typo for
/// `live`, a prefix in use. `CHECK-LE` beside `CHECK-BE` is more likely left
/// over from a removed RUN line.
bool isSurelySlip(StringRef prefix, StringRef live, size_t lineCount) {
  constexpr size_t mostCopiesOfSlip = 4;
  if (withoutCaseOrDashes(prefix) == withoutCaseOrDashes(live))
    return true;
  size_t slip = std::ranges::mismatch(prefix, live).in1 - prefix.begin();
  bool isInCheck =
      live.starts_with("CHECK") && slip < StringRef("CHECK").size();
  return lineCount <= mostCopiesOfSlip &&
         (prefix.size() != live.size() || isInCheck ||
          std::ranges::is_permutation(prefix, live));
}

/// Whether the prefix has `CHECK` in it or starts like a prefix in use, as
/// `AVX-SLOW` does beside `AVX`, and `GFX9` beside `GFX11`.
bool isKinOfLivePrefix(StringRef prefix,
                       const PrefixesReadByRunLines &readers) {
  auto stemOf = [](StringRef part) { return part.rtrim("0123456789"); };
  StringRef stem = stemOf(prefix.split('-').first);
  return prefix.contains("CHECK") ||
         llvm::any_of(readers.live.keys(), [&](StringRef live) {
           return stem.size() > 1 && stem == stemOf(live.split('-').first);
         });
}

/// Whether the comments, which share a prefix, were written as checks.
bool areChecks(Comments comments, const PrefixesReadByRunLines &readers) {
  StringRef prefix = comments.front()->prefix;
  if (!isMostlyUpper(prefix))
    return llvm::count_if(comments, hasClearMarks) > 1 &&
           llvm::any_of(comments, [](const DirectiveLikeComment *it) {
             return !it->suffix.empty();
           });
  if (llvm::any_of(comments, hasClearMarks))
    return true;
  auto isOutput = [&](const DirectiveLikeComment *comment) {
    return !comment->pattern().empty() && !comment->isRemark &&
           (prefix.contains("CHECK") || !isProse(comment->pattern()));
  };
  return isKinOfLivePrefix(prefix, readers) && llvm::all_of(comments, isOutput);
}

/// Reports `comments`, which share a prefix, as typos for a prefix in use.
/// Gives false if they are not such typos.
bool findMisspelled(Comments comments, const PrefixesReadByRunLines &readers,
                    Findings &findings) {
  StringRef prefix = comments.front()->prefix;
  std::vector<StringRef> likely = findLikelyPrefixes(prefix, readers);
  // Many checks with several labels are no typo: their prefix once had a RUN
  // line.
  auto isLabel = [](const DirectiveLikeComment *it) {
    return it->suffix == "-LABEL";
  };
  if (likely.empty() ||
      (llvm::count_if(comments, isLabel) > 1 &&
       !llvm::all_of(comments, isLabel) && comments.size() > 8))
    return false;
  for (const DirectiveLikeComment *comment : comments) {
    // Do not report prose that merely starts with a word like a prefix, such as
    // `Check: the sum is folded` or `CHECKS: ...`.
    bool mayOpenRemark = !prefix.starts_with("CH") || prefix == "CHECKS";
    if (comment->isBelowFixme ||
        (!hasClearMarks(comment) &&
         (comment->pattern().empty() ||
          (isMostlyUpper(prefix) ? isProse(comment->pattern()) && mayOpenRemark
                                 : !isMostlyUpper(likely.front()) ||
                                       comment->pattern().find_first_of(
                                           "%@$=") == StringRef::npos))))
      continue;
    LintFinding &finding = findings.emplace_back(comment->finding(
        LintRule::MisspelledPrefix, comment->prefix,
        fmt::format("no RUN line has the prefix '{}'", prefix)));
    finding.hint =
        fmt::format("did you mean '{}'?", llvm::join(likely, "' or '"));
    if (likely.size() == 1 &&
        isSurelySlip(prefix, likely.front(), comments.size()))
      finding.replacement = likely.front();
  }
  return true;
}

LintFinding describeOrphans(LintRule rule, Comments comments,
                            std::string message) {
  const DirectiveLikeComment &first = *comments.front();
  LintFinding finding = first.finding(rule, first.prefix, std::move(message));
  for (const DirectiveLikeComment *comment : comments)
    finding.deadLines.push_back(comment->line->number);
  return finding;
}

} // namespace

bool isDisabled(StringRef word, const PrefixesReadByRunLines &readers) {
  std::string upper = word.upper();
  if (containsAny(upper, {"FIXME", "TODO", "DISABLE", "XFAIL", "BROKEN", "XXX",
                          "SHOULD", "NOTYET", "-TBD", "CHECX", "_HECK"}) ||
      startsWithAny(upper, {"COM-", "NOTE-", "RUN", "EXPECTED"}) ||
      word == "COM" || upper == "NOTE")
    return true;
  // An `X` before or after a known prefix, as in `XCHECK:`, means that the
  // author has turned the check off.
  auto isKnown = [&](StringRef name) {
    return name == "CHECK" || readers.live.contains(name);
  };
  for (size_t end = 1; end <= word.size(); ++end) {
    if (end < word.size() && word[end] != '-')
      continue;
    StringRef name = word.take_front(end);
    if ((StringRef("Xx_").contains(name.front()) &&
         isKnown(name.drop_front().ltrim("-_"))) ||
        (StringRef("Xx").contains(name.back()) && isKnown(name.drop_back())))
      return true;
  }
  return false;
}

void findUnreadPrefixes(Comments comments,
                        const PrefixesReadByRunLines &readers,
                        Findings &findings) {
  llvm::MapVector<StringRef, std::vector<const DirectiveLikeComment *>>
      byPrefix;
  for (const DirectiveLikeComment *comment : comments)
    if (comment->hasColon() && !readers.live.contains(comment->prefix) &&
        (readers.hasNoReader || (!readers.mentioned.contains(comment->prefix) &&
                                 !readers.mentioned.contains(comment->word))))
      byPrefix[comment->prefix].push_back(comment);

  std::vector<const DirectiveLikeComment *> unread;
  for (const auto &[prefix, group] : byPrefix) {
    if (!readers.knowsAllPrefixes || isDisabled(prefix, readers) ||
        findMisspelled(group, readers, findings) ||
        llvm::all_of(group, std::mem_fn(&DirectiveLikeComment::isBelowFixme)) ||
        !areChecks(group, readers))
      continue;
    if (readers.live.empty()) {
      if (!readers.mentioned.contains(prefix))
        llvm::append_range(unread, group);
      continue;
    }
    findings.push_back(describeOrphans(
        LintRule::OrphanedPrefix, group,
        fmt::format("no RUN line has the prefix '{}', so {} nothing", prefix,
                    group.size() == 1
                        ? "this line checks"
                        : fmt::format("its {} lines check", group.size()))));
    findings.back().hint =
        "add it to a RUN line's --check-prefixes, or delete its lines";
  }
  if (unread.empty() || !readers.hasNoReader)
    return;
  std::ranges::sort(unread, {},
                    [](const DirectiveLikeComment *it) { return it->line; });
  findings.push_back(describeOrphans(
      LintRule::NoFileCheck, unread,
      fmt::format("no RUN line calls FileCheck, so nothing reads the test's {}",
                  countOf(unread.size(), "check"))));
  findings.back().hint =
      "add '| FileCheck %s' to a RUN line, or delete the checks";
}

} // namespace recheck::lint
