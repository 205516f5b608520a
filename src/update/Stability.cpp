#include "recheck/update/Stability.h"

#include "recheck/support/Text.h"

#include <chrono>

namespace recheck {
namespace {

/// With two possible orders, a few repeats would often miss the other one.
constexpr unsigned maxRepeats = 24;
constexpr std::chrono::seconds maxTime{20};

size_t countVariableChecks(const ExistingChecks &checks) {
  return llvm::count_if(checks.all(), [](const CheckLine &check) {
    return check.suffix.empty() && check.pattern.starts_with("@");
  });
}

std::vector<StringRef> variablesIn(StringRef output) {
  std::vector<StringRef> names;
  for (StringRef line : splitLines(output))
    if (line.starts_with("@"))
      names.push_back(line.split(" = ").first);
  return names;
}

Error confirm(const Run &run, exec::Runner &runner) {
  std::vector<StringRef> first = variablesIn(run.output->text);
  auto deadline = std::chrono::steady_clock::now() + maxTime;
  for (unsigned count = 0;
       count < maxRepeats && std::chrono::steady_clock::now() < deadline;
       ++count) {
    Expected<PipelineResult> again =
        runner.runBeside(*run.source, run.source->producers);
    if (!again)
      return locate(again.takeError(), run.line());
    if (variablesIn(again->output) != first)
      return makeError(Code::Unstable, run.line(),
                       "'{}' prints its global variables in an order that "
                       "varies, so their checks would fail at random",
                       run.compiler->name())
          .withHint("leave them out with --check-globals smart, or pick some "
                    "with --global-value-regex");
  }
  return Error::success();
}

} // namespace

Error confirmOrderOfGlobals(const Sections &sections, ArrayRef<Line> draft) {
  for (const auto &section : sections) {
    const Context &context = section->context;
    if (context.options.checkGlobals != CheckGlobals::All ||
        section->existing.all().empty() ||
        countVariableChecks(section->existing) != 0 ||
        countVariableChecks({draft, section->prefixes}) < 2)
      continue;
    for (const Run &run : section->runs)
      if (run.kind->traits.id == KindId::IR &&
          run.source->check.inputFile.empty())
        if (Error error = confirm(run, context.runner))
          return error;
  }
  return Error::success();
}

} // namespace recheck
