// Finds checks whose prefix is right but that check nothing: a missing colon, a
// wrong suffix, or a regex without braces.

#include "Rules.h"

#include "recheck/filecheck/Pattern.h"
#include "recheck/support/Regex.h"
#include "recheck/support/Text.h"

namespace recheck::lint {
namespace {

constexpr std::array<StringLiteral, 7> suffixNames{
    "NEXT", "SAME", "NOT", "DAG", "LABEL", "EMPTY", "COUNT"};

/// The longest prefix in use that `word` starts with, followed by a `-` or `_`.
StringRef leadingPrefixOf(StringRef word,
                          const PrefixesReadByRunLines &readers) {
  for (size_t size = word.size(); size-- > 1;)
    if (!llvm::isAlnum(word[size]) &&
        readers.live.contains(word.take_front(size)))
      return word.take_front(size);
  return "";
}

/// The suffixes that `text` may be a typo for, such as `NEXT` for `NXET`.
std::vector<std::string> suffixesLike(StringRef text) {
  std::string upper = text.trim("-_").upper();
  StringRef name = upper;
  StringRef count = name.substr(name.rtrim("0123456789").size());
  if (!count.empty()) {
    name = name.drop_back(count.size()).rtrim("-_");
    if (name == "COUNT" || isOneSlipApart(name, "COUNT"))
      return {"COUNT-" + count.str()};
    return {};
  }
  if (name == "NOTE")
    return {};
  std::vector<std::string> found;
  for (StringRef suffix : ArrayRef(suffixNames).drop_back()) {
    if (name == suffix)
      return {suffix.str()};
    // For the three-letter suffixes, a wrong letter is not taken for a typo,
    // since it gives another word, such as `NOP` or `TAG`.
    if (isOneSlipApart(name, suffix) &&
        (suffix.size() > 3 || name.size() != suffix.size() ||
         std::ranges::is_permutation(name, suffix)))
      found.push_back(suffix.str());
  }
  // If the word is also one typo away from `NOT` or `DAG`, offer that too:
  // `NET` is as near to `NOT` as to `NEXT`.
  for (StringRef suffix : {"NOT", "DAG"})
    if (found.size() == 1 && found.front() != suffix &&
        isOneSlipApart(name, suffix))
      found.push_back(suffix.str());
  return found;
}

std::optional<LintFinding>
findWrongSuffix(const DirectiveLikeComment &comment,
                const PrefixesReadByRunLines &readers) {
  StringRef prefix = leadingPrefixOf(comment.word, readers);
  if (prefix.empty() || readers.mentioned.contains(comment.word))
    return std::nullopt;
  StringRef suffix = comment.word.drop_front(prefix.size());
  LintFinding finding = comment.finding(
      LintRule::MisspelledSuffix, suffix,
      fmt::format("FileCheck has no suffix '{}', so it ignores this line",
                  suffix));
  if (auto likely = suffixesLike(suffix); !likely.empty()) {
    finding.hint = fmt::format("did you mean '{}-{}'?", prefix, likely.front());
    if (likely.size() == 1)
      finding.replacement = "-" + likely.front();
    return finding;
  }
  StringRef first = suffix.ltrim("-_").take_while(isAlpha);
  if (!llvm::is_contained(suffixNames, first))
    return std::nullopt;
  finding.hint = "a check can have only one suffix";
  if (StringRef second = suffix.rsplit('-').second; second == "LITERAL") {
    finding.replacement = fmt::format("-{}{{LITERAL}}", first);
    finding.hint =
        fmt::format("did you mean '{}{}'?", prefix, *finding.replacement);
  } else if (first == "COUNT") {
    finding.hint = "write it as in '-COUNT-2'";
  }
  return finding;
}

/// Reports a blank between the dash and the suffix, as in `CHECK- NEXT:`.
std::optional<LintFinding>
findDetachedSuffix(const DirectiveLikeComment &comment,
                   const PrefixesReadByRunLines &readers) {
  StringRef prefix = comment.word;
  StringRef rest = comment.rest;
  StringRef gap = consumeWhile(rest, isBlank);
  StringRef name = consumeWhile(rest, isAlpha);
  if (!prefix.consume_back("-") || !readers.live.contains(prefix) ||
      !llvm::is_contained(suffixNames, name) || !rest.starts_with(":"))
    return std::nullopt;
  LintFinding finding = comment.finding(
      LintRule::MisspelledSuffix, spanning(gap, name),
      "a blank stands before the suffix, so FileCheck ignores this line");
  finding.replacement = name;
  finding.hint = fmt::format("did you mean '{}-{}'?", prefix, name);
  return finding;
}

/// Whether the text after a prefix has characters typical of code, such as `%`.
bool looksLikeCode(StringRef text) {
  return text.find_first_of("%@$={}[]<>\"") != StringRef::npos &&
         !text.starts_with("- ");
}

/// Whether `text` is one or two words in lower case, as `ret` and `bl lock`
/// are.
bool looksLikeShortInstruction(StringRef text) {
  auto [opcode, operand] = llvm::getToken(text);
  return consistsOf(opcode, isLower) && llvm::all_of(operand.ltrim(), isLower);
}

bool wasMeantAsCheck(const DirectiveLikeComment &comment, StringRef pattern) {
  bool isEmptyCheck = comment.suffix == "-EMPTY";
  if (pattern.empty() || comment.hasPatternSyntax())
    return isEmptyCheck || !pattern.empty();
  StringRef first = pattern.take_until(isBlank);
  if (!comment.suffix.empty())
    return !isProse(first) || (!isProse(pattern) && looksLikeCode(pattern));
  // Do not take prose or a heading for a check. In `BE representation: ...`,
  // the prefix `BE` is only the first word of a heading.
  if (comment.isRemark || isProse(pattern) || isProse(first) ||
      (first.ends_with(":") && consistsOf(first.drop_back(), isLower) &&
       !comment.prefix.contains("CHECK")))
    return false;
  return looksLikeCode(pattern) ||
         (comment.prefix.contains("CHECK") && !pattern.starts_with("-") &&
          (pattern.find_first_of(",.(_:0123456789") != StringRef::npos ||
           looksLikeShortInstruction(pattern)));
}

std::optional<LintFinding>
findMissingColon(const DirectiveLikeComment &comment) {
  StringRef rest = comment.rest;
  StringRef gap = consumeWhile(rest, isBlank);
  LintFinding finding = comment.finding(
      LintRule::MissingColon, comment.rest.take_front(0),
      fmt::format("'{}' lacks its colon, so FileCheck ignores this line",
                  comment.word));
  finding.replacement = ":";
  finding.hint = fmt::format("write '{}:'", comment.word);

  // For `CHECK=LABEL:` and `CHECK NEXT:`, report the missing dash and not a
  // missing colon.
  if (auto [name, pattern] = comment.rest.substr(1).split(':');
      comment.suffix.empty() && llvm::is_contained(suffixNames, name) &&
      name.size() + 1 < comment.rest.size()) {
    finding = comment.finding(
        LintRule::MisspelledSuffix, comment.rest.take_front(),
        "a suffix needs a '-' before it, so FileCheck ignores this line");
    if (finding.culprit() != "-")
      finding.replacement = "-";
    finding.hint = fmt::format("did you mean '{}-{}'?", comment.word, name);
    return finding;
  }

  bool hasStandIn = startsWithAny(rest, {": ", ":\t"}) || rest == ":" ||
                    (gap.empty() && startsWithAny(rest, {";", ". "}));
  if (hasStandIn) {
    finding.length = gap.size() + 1;
    rest = rest.drop_front().ltrim();
    if (!gap.empty())
      finding.message = "a blank stands before the colon, so FileCheck ignores "
                        "this line";
  } else if (rest.starts_with_insensitive("{literal}:") && gap.empty()) {
    finding = comment.finding(LintRule::MisspelledSuffix, rest.split(':').first,
                              "FileCheck knows this modifier only in capitals");
    finding.replacement = "{LITERAL}";
    finding.hint = "write '{LITERAL}'";
    return finding;
  } else if (gap.empty() && !rest.empty() && !comment.hasPatternSyntax() &&
             comment.suffix.empty()) {
    return std::nullopt;
  }
  bool isPlainWithStandIn = hasStandIn && !rest.empty() && !isProse(rest) &&
                            (comment.prefix.contains("CHECK") || !gap.empty());
  if (!isPlainWithStandIn && !wasMeantAsCheck(comment, rest.rtrim()))
    return std::nullopt;
  return finding;
}

} // namespace

std::optional<LintFinding>
findBrokenDirective(const DirectiveLikeComment &comment,
                    const PrefixesReadByRunLines &readers) {
  if (comment.isBelowFixme && comment.suffix.empty() && !comment.hasColon())
    return std::nullopt;
  if (!comment.hasColon() && (readers.live.contains(comment.prefix) ||
                              readers.live.contains(comment.word)))
    return findMissingColon(comment);
  if (std::optional<LintFinding> finding = findDetachedSuffix(comment, readers))
    return finding;
  if (isDisabled(comment.word, readers) ||
      (!comment.hasColon() && !wasMeantAsCheck(comment, comment.pattern())))
    return std::nullopt;
  std::optional<LintFinding> finding = findWrongSuffix(comment, readers);
  if (finding && finding->replacement && !comment.hasColon())
    *finding->replacement += ":";
  return finding;
}

void findBareRegexes(const engine::Model &test, Findings &findings) {
  static const UserRegex regexSyntax = llvm::cantFail(
      UserRegex::compile(R"(\.\*|\[\^?(?:0-9|a-z|A-Z)[^\]]*\][*+]?)"));
  for (const testfile::Check &check : test.document.checks()) {
    if (check.kind != filecheck::DirectiveKind::Not || check.literal)
      continue;
    std::vector<StringRef> regexes;
    for (StringRef rest = check.pattern; !rest.empty();) {
      filecheck::PatternPiece piece = filecheck::consumePiece(rest);
      for (size_t from = 0;
           piece.type == filecheck::PatternPiece::Type::Text;) {
        UserRegex::Match match =
            llvm::cantFail(regexSyntax.find(piece.whole, from));
        if (match.empty())
          break;
        regexes.push_back(match[0]);
        from = match[0].end() - piece.whole.begin();
      }
    }
    // Do not report a `.*` that is the C++ operator, as in `operator.*`.
    if (regexes.empty() || containsAny(check.pattern, {"operator.*", "'.*'"}))
      continue;
    LintFinding &finding = findings.emplace_back(makeFinding(
        LintRule::BareRegex, test.document.lines()[check.index],
        regexes.front(),
        fmt::format("FileCheck takes '{}' literally, so this -NOT cannot fail",
                    regexes.front())));
    finding.hint = fmt::format("write '{{{{{}}}}}'", regexes.front());
    // Offer an automatic fix only for a single, simple regex. With more regex
    // syntax around, a person must say where the regex ends.
    if (regexes.size() == 1 && !containsAny(check.pattern, {"[^", "\\", "{{{"}))
      finding.replacement = fmt::format("{{{{{}}}}}", regexes.front());
  }
}

} // namespace recheck::lint
