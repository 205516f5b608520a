// RUN lines that lit does not see, or that pass without testing anything.

#include "Rules.h"

#include "recheck/support/Text.h"

namespace recheck::lint {
namespace {

/// Reports a misspelled RUN line: `RUN opt ...`, `RUN; opt ...` or
/// `Run: opt ...`. A spelling such as `XUN:` or `RUNx:` turns the line off on
/// purpose.
std::optional<LintFinding>
findMisspelledRun(const DirectiveLikeComment &comment) {
  StringRef word = comment.word;
  bool isSlip =
      word == "RUN"
          ? !comment.hasColon()
          : comment.hasColon() &&
                (word.equals_insensitive("RUN") ||
                 llvm::is_contained({"RNU", "URN", "RUM", "RUUN", "RUNN", "UN"},
                                    word));
  if (!isSlip || comment.isBelowFixme || comment.rest.contains("RUN:") ||
      !containsAny(comment.rest, {"%s", "%t", "| FileCheck"}) ||
      isProse(comment.rest))
    return std::nullopt;
  StringRef command = comment.rest.ltrim(" \t").ltrim(":;.");
  bool hasMark = command.size() < comment.rest.ltrim(" \t").size();
  LintFinding finding = comment.finding(
      LintRule::BrokenRunLine,
      hasMark ? spanning(word, command.take_front(0)) : word,
      "lit does not take this for a RUN line, and so does not run it");
  finding.hint = "write 'RUN:'";
  finding.replacement = "RUN:";
  return finding;
}

LintFinding atRunLine(const engine::Model &test, unsigned number,
                      StringRef word, std::string message, std::string hint) {
  const Line &line = test.document.lines()[number - 1];
  StringRef text = line.text;
  size_t at = word.empty() ? StringRef::npos : text.rfind(word);
  LintFinding finding =
      makeFinding(LintRule::BrokenRunLine, line,
                  at == StringRef::npos ? text.substr(text.find(':') + 1).trim()
                                        : text.substr(at, word.size()),
                  std::move(message));
  finding.hint = std::move(hint);
  return finding;
}

/// Whether `opt` or `llc` would read the empty standard input that lit gives
/// it.
bool lacksInput(const lit::Command &command) {
  auto mayNameInput = [&](const std::string &word) {
    return word != command.valueOf("o") &&
           (containsAny(word, {"help", "version", "print-pass", "list", "%"}) ||
            StringRef(word).contains(lit::placeholder::mark) ||
            (!word.starts_with("-") && StringRef(word).contains('/')) ||
            word.ends_with(".ll") || word.ends_with(".bc"));
  };
  return llvm::is_contained({"opt", "llc"}, command.name()) &&
         command.expect == lit::Command::Expect::Success &&
         llvm::none_of(llvm::drop_begin(command.words), mayNameInput) &&
         llvm::none_of(command.redirects, [](const Redirect &redirect) {
           return redirect.mode == Redirect::Mode::Read;
         });
}

/// Whether FileCheck is an argument of the command, for want of a `|`.
bool swallowsFileCheck(const lit::Command &command) {
  auto word = llvm::find(llvm::drop_begin(command.words), "FileCheck");
  return word != command.words.end() && !command.has("test") &&
         !containsAny(command.name(), {"reduce", "bugpoint", "python", "%"}) &&
         !StringRef(word[-1]).contains("-test") && command.name() != "echo" &&
         word + 1 != command.words.end();
}

/// Whether the FileCheck call only forbids errors and warnings, which never
/// reach it since the standard error is not redirected.
bool missesDiagnostics(const lit::CheckCall &call, const engine::Model &test) {
  if (!call.readsTest() || !call.singlePipeline || call.producers.size() != 1 ||
      !call.check.inputFile.empty() ||
      llvm::any_of(call.producers[0].redirects,
                   [](const Redirect &redirect) {
                     return redirect.mode != Redirect::Mode::Read;
                   }) ||
      !startsWithAny(call.producers[0].name().ltrim('%'),
                     {"clang", "flang", "llc", "llvm-mc", "mlir-opt", "opt"}))
    return false;
  std::vector<const testfile::Check *> checks =
      test.document.checksOf(call.check.prefixes);
  return !checks.empty() &&
         llvm::all_of(checks, [](const testfile::Check *check) {
           return check->kind == filecheck::DirectiveKind::Not &&
                  startsWithAny(check->pattern, {"error", "warning"});
         });
}

/// Finds the line of `directive` that ends in a `\` too many, which makes the
/// next command an argument of the one before.
std::optional<unsigned> findStrayContinuation(const lit::Directive &directive,
                                              ArrayRef<Line> lines) {
  StringRef program = StringRef(directive.text).take_until(isBlank);
  for (unsigned number = directive.line; number < directive.lastLine;
       ++number) {
    StringRef above = StringRef(lines[number - 1].text).rtrim(" \t\r\\");
    StringRef below =
        StringRef(lines[number].text).split("RUN:").second.ltrim();
    if (below.take_until(isBlank) == program &&
        startsWithAny(program, {"%clang", "llc", "opt"}) &&
        above.contains("%s") && !StringRef("|&;({").contains(above.back()))
      return number;
  }
  return std::nullopt;
}

} // namespace

void findBrokenRunLines(const engine::Model &test,
                        ArrayRef<DirectiveLikeComment> comments,
                        Findings &findings) {
  for (const DirectiveLikeComment &comment : comments)
    if (std::optional<LintFinding> finding = findMisspelledRun(comment))
      findings.push_back(std::move(*finding));

  for (const lit::PipelineToRun &step : test.plan.steps) {
    ArrayRef<lit::Command> commands = step.pipeline.commands;
    if (step.hypothetical || commands.empty())
      continue;
    if (lacksInput(commands.front()))
      findings.push_back(atRunLine(
          test, step.line, "",
          fmt::format("'{}' is given no input, so it compiles an empty module",
                      commands.front().name()),
          "add '< %s'"));
    if (llvm::any_of(commands, swallowsFileCheck))
      findings.push_back(
          atRunLine(test, step.line, "FileCheck",
                    "FileCheck is an argument here, and is not run",
                    "put a '|' before it"));
  }
  for (const lit::CheckCall &call : test.plan.calls)
    if (missesDiagnostics(call, test))
      findings.push_back(atRunLine(
          test, call.directive.line, "|",
          "these checks only forbid diagnostics, which go to the standard "
          "error and not to FileCheck",
          "put '2>&1' before the '|'"));
  for (const lit::Directive &directive : test.directives)
    if (auto number = findStrayContinuation(directive, test.document.lines()))
      findings.push_back(atRunLine(
          test, *number, "\\",
          "this '\\' makes the next RUN line's command an argument of this one",
          "remove the '\\'"));
}

} // namespace recheck::lint
