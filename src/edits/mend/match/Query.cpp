#include "Query.h"

#include "recheck/support/Text.h"

#include "llvm/ADT/DenseSet.h"

namespace recheck::edits::mending {
namespace {

std::optional<std::string> textOf(const PatternToken &atom,
                                  const TokenizedCheckList &checkList,
                                  unsigned line, VariableLookup lookup) {
  if (atom.isLiteral())
    return atom.text;
  if (atom.type == PatternToken::Type::Line)
    return atom.format->print(line + atom.offset);
  std::optional<StringRef> value =
      atom.hasVariable() ? lookup(atom.variable) : std::nullopt;
  if (!value)
    return std::nullopt;
  const std::optional<NumberFormat> &format =
      checkList.variables[atom.variable].format;
  if (!atom.format || !format)
    return checkList.call.ignoreCase ? value->lower() : value->str();
  std::optional<int64_t> number = format->parse(*value);
  if (!number)
    return std::nullopt;
  return atom.format->print(static_cast<int64_t>(
      static_cast<uint64_t>(*number) + static_cast<uint64_t>(atom.offset)));
}

/// Matches token by token; each wildcard takes as much as it can.
class BacktrackingMatcher {
public:
  BacktrackingMatcher(const CheckWithVariableValues &query, OutputSpan range)
      : query(query), atoms(query.check.atoms), base(range.begin),
        text(query.output.text(range)), spans(atoms.size()) {}

  std::optional<CheckMatch> matchAt(size_t start) {
    if (!matchFrom(0, start - base))
      return std::nullopt;
    CheckMatch match{.span = {start, base + end}};
    for (auto [index, span] : llvm::enumerate(spans)) {
      match.atoms.emplace_back(OutputSpan{base + span.begin, base + span.end});
      if (atoms[index].type == PatternToken::Type::Capture &&
          !query.texts[index] && !earlierValue(index))
        match.bindings.push_back(
            {atoms[index].variable, text.slice(span.begin, span.end)});
    }
    return match;
  }

private:
  /// The value that a variable got earlier in the same check, for the second
  /// `X` of `add [[X:r[0-9]+]], [[X]]`.
  std::optional<StringRef> earlierValue(size_t index) const {
    if (atoms[index].type != PatternToken::Type::Capture)
      return std::nullopt;
    for (size_t other = 0; other < index; ++other)
      if (atoms[other].type == PatternToken::Type::Capture &&
          atoms[other].variable == atoms[index].variable)
        return text.slice(spans[other].begin, spans[other].end);
    return std::nullopt;
  }

  bool matchFrom(size_t index, size_t at) {
    for (; index < atoms.size(); ++index) {
      std::optional<StringRef> wanted = query.texts[index];
      if (!wanted) {
        wanted = earlierValue(index);
        dependsOnPath |= wanted.has_value();
      }
      if (!wanted)
        return matchWildcard(index, at);
      if (!text.substr(at).starts_with(*wanted))
        return false;
      spans[index] = {at, at + wanted->size()};
      at = spans[index].end;
    }
    end = at;
    if (!query.checkList.call.matchFullLines ||
        query.check.kind() == DirectiveKind::Not)
      return true;
    StringRef rest = text.substr(at).split('\n').first;
    return query.checkList.call.strictWhitespace ? rest.empty()
                                                 : rest.trim().empty();
  }

  bool matchWildcard(size_t index, size_t at) {
    if (failed.contains({index, at}) || ++steps > maxSteps)
      return false;
    const PatternRegex &wildcard = *atoms[index].wildcard;
    StringRef next;
    if (index + 1 < atoms.size() && query.texts[index + 1])
      next = *query.texts[index + 1];
    std::optional<size_t> longest = wildcard.longest(text, at);
    for (size_t size = longest ? *longest - at + 1 : 0; size-- > 0;) {
      spans[index] = {at, at + size};
      if (text.substr(at + size).starts_with(next) &&
          (at + size == longest || wildcard.matches(text, spans[index])) &&
          matchFrom(index + 1, at + size))
        return true;
    }
    if (!dependsOnPath)
      failed.insert({index, at});
    return false;
  }

  /// The limit on backtracking. Only a variable that is used on the line that
  /// defines it can need so many steps.
  static constexpr size_t maxSteps = 200'000;

  const CheckWithVariableValues &query;
  ArrayRef<PatternToken> atoms;
  size_t base;
  StringRef text;
  std::vector<OutputSpan> spans;
  size_t end = 0;
  llvm::DenseSet<std::pair<size_t, size_t>> failed;
  bool dependsOnPath = false;
  size_t steps = 0;
};

} // namespace

CheckWithVariableValues::CheckWithVariableValues(
    const TokenizedCheckList &checkList, const IndexedOutput &output,
    const TokenizedCheck &check, VariableLookup lookup)
    : checkList(checkList), output(output), check(check) {
  ArrayRef<PatternToken> atoms = check.atoms;
  for (const PatternToken &atom : atoms)
    texts.push_back(textOf(atom, checkList, check.line, lookup));

  std::string run;
  size_t fewestLines = SIZE_MAX;
  for (auto [index, atom] : llvm::enumerate(atoms)) {
    if (atom.wildcard && atom.wildcard->canCrossLines())
      break;
    if (texts[index])
      run += *texts[index];
    else
      run.clear();
    if (run.size() > needle.size())
      needle = run;
    // Only a word with literal text on both sides can be looked up in the
    // output's index of words. At an end of the pattern, or beside a wildcard,
    // it may match just a part of a word.
    if (atom.type != PatternToken::Type::Word || index == 0 ||
        index + 1 == atoms.size() || !atoms[index - 1].isLiteral() ||
        !atoms[index + 1].isLiteral())
      continue;
    if (size_t lines = output.linesWith(atom.text).size();
        lines < fewestLines) {
      fewestLines = lines;
      rareWord = atom.text;
    }
  }
}

std::optional<CheckMatch>
CheckWithVariableValues::find(OutputSpan range) const {
  size_t first = output.lineOf(range.begin);
  size_t last = output.lineOf(range.end);
  if (!rareWord.empty()) {
    for (size_t line : output.linesWith(rareWord, first)) {
      if (line > last)
        break;
      if (auto match = findOnLine(line, range))
        return match;
    }
    return std::nullopt;
  }
  StringRef text = output.text().take_front(range.end);
  for (size_t line = first; line <= last; ++line) {
    size_t at =
        text.find(needle, std::max(range.begin, output.line(line).begin));
    if (at == StringRef::npos)
      break;
    line = output.lineOf(at);
    if (auto match = findOnLine(line, range))
      return match;
  }
  return std::nullopt;
}

std::optional<CheckMatch>
CheckWithVariableValues::findOnLine(size_t line, OutputSpan range) const {
  OutputSpan whole = output.line(line);
  if (check.kind() == DirectiveKind::Empty) {
    if (whole.size() != 0 || whole.begin <= range.begin ||
        whole.begin > range.end)
      return std::nullopt;
    return CheckMatch{whole, line, line};
  }
  OutputSpan starts{std::max(whole.begin, range.begin),
                    std::min(whole.end, range.end)};
  if (starts.begin > starts.end || !output.text(starts).contains(needle))
    return std::nullopt;
  if (checkList.call.matchFullLines && check.kind() != DirectiveKind::Not)
    starts.end = starts.begin + (checkList.call.strictWhitespace
                                     ? 0
                                     : indentOf(output.text(starts)).size());
  BacktrackingMatcher backtracker(*this, range);
  for (size_t start = starts.begin; start <= starts.end; ++start) {
    if (std::optional<CheckMatch> match = backtracker.matchAt(start)) {
      match->line = line;
      match->lastLine = output.lineOf(match->span.end);
      return match;
    }
  }
  return std::nullopt;
}

} // namespace recheck::edits::mending
