#include "OldChecks.h"

#include "recheck/support/Text.h"

namespace recheck::edits {
namespace {

using engine::TestWithOutputs;
using testfile::Check;

StringRef textOf(const Check &check, const TestWithOutputs &observed) {
  return StringRef(observed.document.lines()[check.index].text).trim();
}

/// The comment marker that the test's RUN lines use, such as `@` for ARM or `;`
/// for MSP430.
StringRef markerOfRunLines(const TestWithOutputs &observed) {
  StringRef line =
      observed.document.lines()[observed.runs.front().line - 1].text;
  return line.ltrim().take_while(llvm::isPunct);
}

bool closesFunction(StringRef line, size_t indent) {
  return line.starts_with("...") ||
         (line.ltrim().starts_with("}") && indentOf(line).size() <= indent);
}

} // namespace

Expected<OldMatchesByCall> traceAll(ArrayRef<engine::GeneratedRunLine> runs,
                                    const TestWithOutputs &observed) {
  OldMatchesByCall traces;
  for (const engine::GeneratedRunLine &run : runs)
    if (Error error =
            traceOldChecks(run, observed).moveInto(traces[run.source]))
      return error;
  return traces;
}

Error reportFailures(ArrayRef<const Check *> checks,
                     const OldMatchesByCall &traces,
                     const TestWithOutputs &observed, bool force,
                     Diagnostics &notes) {
  std::map<unsigned, StringRef> failures;
  bool isIncomplete = false;
  for (const OldCheckMatches &trace : llvm::make_second_range(traces)) {
    failures.insert(trace.failures.begin(), trace.failures.end());
    isIncomplete |= trace.isIncomplete;
  }
  Diagnostics violations;
  for (const Check &check : llvm::make_pointee_range(checks)) {
    unsigned number = check.index + 1;
    if (check.kind == filecheck::DirectiveKind::Not && !force &&
        (failures.contains(number) || isIncomplete))
      violations.push_back(
          makeError(ErrorCode::CheckFails, number,
                    "this check {} violated, and adopting would expect what it "
                    "forbids: {}",
                    failures.contains(number) ? "is" : "may be",
                    textOf(check, observed))
              .withHint("if the output is right, --force adopts the test all "
                        "the same"));
    else if (failures.contains(number))
      notes.push_back(
          makeWarning(number, "this check fails: {}", textOf(check, observed)));
  }
  return toError(violations);
}

Diagnostic lossOf(const Check &check, bool isKept,
                  const TestWithOutputs &observed) {
  Diagnostic loss =
      makeWarning(static_cast<unsigned>(check.index + 1), "{}: {}",
                  isKept ? "kept, but no longer tied to the checks around it"
                         : "removed, and not plainly covered by the new checks",
                  textOf(check, observed));
  loss.code = ErrorCode::ChecksLost;
  return loss;
}

bool spellOut(StringRef patterns, const Check &old) {
  bool hasVariables = patterns.contains("[[");
  for (StringRef rest = old.pattern; !rest.empty();) {
    filecheck::PatternPiece piece =
        old.literal ? filecheck::PatternPiece{.whole = std::exchange(rest, {})}
                    : filecheck::consumePiece(rest);
    for (StringRef text = piece.type == filecheck::PatternPiece::Type::Text
                              ? piece.whole
                              : "";
         !text.empty();) {
      StringRef lead = consumeWhile(text, std::not_fn(isWordChar));
      bool isName = hasVariables && !lead.empty() &&
                    StringRef("%#!").contains(lead.back());
      StringRef word = consumeWhile(
          text, [&](char c) { return isWordChar(c) || (isName && c == '.'); });
      if (!isName && !patterns.contains_insensitive(word))
        return false;
    }
  }
  return true;
}

std::optional<StringRef> codeBeside(const Check &check,
                                    const TestWithOutputs &observed) {
  if (check.standsAlone)
    return "";
  StringRef whole = observed.document.lines()[check.index].text;
  StringRef code =
      whole.take_front(check.prefix.begin() - whole.begin()).rtrim();
  StringRef ownMarker = markerOfRunLines(observed);
  if (!code.consume_back(observed.setup.checkComment()) &&
      (ownMarker.empty() || !code.consume_back(ownMarker)))
    return std::nullopt;
  return code.ltrim(" \t;#/").empty() ? "" : code.rtrim();
}

std::vector<bool> linesOf(const FunctionLines &functions,
                          ArrayRef<Line> lines) {
  std::vector<bool> marked(lines.size());
  for (unsigned number : llvm::make_second_range(functions)) {
    size_t index = number - 1;
    for (size_t below = index;
         below > 0 && !marked[below - 1] &&
         startsWithAny(StringRef(lines[below - 1].text).ltrim(),
                       {";", "#", "//"});
         --below)
      marked[below - 1] = true;
    if (StringRef(lines[index].text).rtrim().ends_with("}"))
      continue;
    for (size_t indent = indentOf(lines[index].text).size();
         index < lines.size() && !marked[index] &&
         !closesFunction(lines[index].text, indent);
         ++index)
      marked[index] = true;
  }
  for (auto [index, line] : llvm::enumerate(lines))
    if (line.has(LineOwner::Role::Unit) &&
        functions.contains(line.owner->unit.name))
      marked[index] = true;
  return marked;
}

} // namespace recheck::edits
