#include "GlobalOrder.h"

#include "recheck/support/Text.h"

#include <chrono>

namespace recheck::formats {
namespace {

/// With two possible orders, a few repeats would often miss the other one.
constexpr unsigned maxRepeats = 24;
constexpr std::chrono::seconds maxTime{20};

size_t countVariableChecks(ArrayRef<const testfile::Check *> checks) {
  return llvm::count_if(checks, [](const testfile::Check *check) {
    return check->kind == filecheck::Kind::Plain &&
           check->pattern.starts_with("@");
  });
}

std::vector<StringRef> variablesIn(StringRef output) {
  std::vector<StringRef> names;
  for (StringRef line : splitLines(output))
    if (line.starts_with("@"))
      names.push_back(line.split(" = ").first);
  return names;
}

} // namespace

Error confirmOrderOfGlobals(const Run &run, const testfile::Document &before,
                            const testfile::Document &after,
                            exec::Runner &runner) {
  std::vector<const testfile::Check *> old = before.checksOf(run.oldPrefixes);
  if (old.empty() || countVariableChecks(old) != 0 ||
      countVariableChecks(after.checksOf(run.prefixes)) < 2 ||
      !run.source->check.inputFile.empty())
    return Error::success();

  std::vector<StringRef> first = variablesIn(run.output->text);
  auto deadline = std::chrono::steady_clock::now() + maxTime;
  for (unsigned count = 0;
       count < maxRepeats && std::chrono::steady_clock::now() < deadline;
       ++count) {
    Expected<PipelineResult> again =
        runner.runBeside(*run.source, run.source->producers);
    if (!again)
      return locate(again.takeError(), run.line);
    if (variablesIn(again->output) != first)
      return makeError(Code::Unstable, run.line,
                       "'{}' prints its global variables in an order that "
                       "varies, so their checks would fail at random",
                       run.compiler->name())
          .withHint("leave them out with --check-globals smart, or pick some "
                    "with --global-value-regex");
  }
  return Error::success();
}

} // namespace recheck::formats
