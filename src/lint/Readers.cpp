#include "Readers.h"

#include "recheck/lit/JoinedRunLine.h"
#include "recheck/support/Text.h"

namespace recheck::lint {
namespace {

/// Whether the program is known not to call FileCheck or to read checks.
bool isPlainTool(StringRef name) {
  name.consume_front("%");
  return (startsWithAny(name, {"bbc", "c-index-test", "clang", "dsymutil",
                               "fir-", "flang", "ld.lld", "llc", "lld", "lli",
                               "llvm-", "mlir-", "obj2yaml", "opt", "tco",
                               "verify-uselistorder", "wasm-ld", "yaml2obj"}) &&
          !containsAny(name, {"check", "lit", "reduce"})) ||
         llvm::is_contained({"cat", "cd", "cmp", "count", "cp", "diff", "echo",
                             "grep", "mkdir", "rm", "split-file", "touch",
                             "true"},
                            name);
}

/// Whether a command that is given the test may read or rewrite its checks.
bool mayReadChecks(StringRef name) {
  return containsAny(name.lower(), {"check", "python", ".py", ".sh", "reduce",
                                    "bugpoint", "test_", "-run"}) ||
         llvm::is_contained({"awk", "bash", "perl", "sed", "sh", "%{lit}"},
                            name);
}

bool namesTest(const lit::Command &command) {
  auto isTest = [](StringRef word) {
    return word.contains(lit::placeholder::source);
  };
  return llvm::any_of(command.words, isTest) ||
         llvm::any_of(command.redirects, [&](const Redirect &redirect) {
           return isTest(redirect.target);
         });
}

/// Whether some FileCheck command in `text` names no prefix, and so has
/// `CHECK`.
bool usesDefaultPrefix(StringRef text) {
  for (StringRef call : llvm::drop_begin(llvm::split(text, "FileCheck")))
    if (!call.split('|').first.contains("check-prefix"))
      return true;
  return false;
}

} // namespace

PrefixesReadByRunLines::PrefixesReadByRunLines(const engine::Model &test) {
  for (const lit::CheckCall &call : test.plan.calls) {
    // The prefixes of a FileCheck call count as used, unless the call reads its
    // checks from another file under `%S/Inputs`.
    if (!StringRef(call.check.checkFile)
             .starts_with((lit::placeholder::sourceFolder + "/Inputs").str()))
      live.insert_range(call.check.prefixes);
    mentioned.insert_range(call.check.commentPrefixes);
    hasNoReader = false;
  }
  for (const lit::PipelineToRun &step : test.plan.steps)
    for (const lit::Command &command : step.pipeline.commands)
      addCommand(command);
  for (const lit::Directive &directive : test.directives) {
    auto isOfLine = [&](const lit::CheckCall &call) {
      return call.directive.line == directive.line;
    };
    // If the RUN line mentions FileCheck more often than we found calls, as
    // with one inside `sh -c`, it may use prefixes that we do not know.
    if (directive.keyword == lit::Directive::Keyword::Run &&
        StringRef(directive.text).count("FileCheck") >
            static_cast<size_t>(llvm::count_if(test.plan.calls, isOfLine))) {
      hasNoReader = false;
      knowsAllPrefixes = false;
    }
    addDirective(directive);
  }
  addDisabledRunLines(test.document.lines());
  hasNoReader &= knowsAllPrefixes && !test.plan.steps.empty();
}

void PrefixesReadByRunLines::addCommand(const lit::Command &command) {
  StringRef name = command.name();
  testsFileCheck |= lit::isFileCheck(command) ||
                    name.contains("FileCheckOutput") ||
                    name.starts_with("%update_");
  hasNoReader &= isPlainTool(name);
  if (mayReadChecks(name) && (namesTest(command) || name.starts_with("%")))
    knowsAllPrefixes = false;
}

void PrefixesReadByRunLines::addDirective(const lit::Directive &directive) {
  using enum lit::Directive::Keyword;
  if (!llvm::is_contained({Run, Define, Redefine}, directive.keyword))
    return;
  for (StringRef rest = directive.text; !rest.empty();) {
    consumeWhile(rest, std::not_fn(filecheck::isPrefixChar));
    mentioned.insert(consumeWhile(rest, filecheck::isPrefixChar));
  }
  // Count prefixes that a tool passes on to FileCheck as used, as in
  // llvm-reduce's `--test-arg --check-prefix=A`.
  if (StringRef(directive.text).contains("--test-arg"))
    for (const lit::ShellToken &prefix :
         lit::JoinedRunLine(directive.text).findPrefixes())
      live.insert(prefix.text);
  // If FileCheck gets a substitution of the suite or an `@file`, as in
  // `FileCheck %s %opts`, that may hold prefixes that we do not know.
  for (StringRef call :
       llvm::drop_begin(llvm::split(directive.text, "FileCheck")))
    for (StringRef word : llvm::split(call.split('|').first, ' '))
      if ((word.starts_with("%") || word.starts_with("@")) && word.size() > 2 &&
          !startsWithAny(
              word, {"%s", "%t", "%S", "%p", "%/", "%if", "%else", "%T", "%{"}))
        knowsAllPrefixes = false;
}

/// Notes the prefixes of RUN lines that are turned off.
/// `XUN: llc < %s | FileCheck %s --check-prefix=A` keeps `A` from being
/// reported as an orphan.
void PrefixesReadByRunLines::addDisabledRunLines(ArrayRef<Line> lines) {
  for (const Line &line : lines) {
    StringRef text = line.text;
    if (line.owner || !containsAny(text, {"FileCheck", "check-prefix"}))
      continue;
    for (const lit::ShellToken &prefix :
         lit::JoinedRunLine(text).findPrefixes())
      mentioned.insert(prefix.text);
    if (!text.contains("RUN:") && text.contains('%') &&
        usesDefaultPrefix(text)) {
      mentioned.insert("CHECK");
      hasNoReader = false;
    }
  }
}

} // namespace recheck::lint
