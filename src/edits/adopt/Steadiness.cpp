#include "Steadiness.h"

#include "recheck/edits/Edit.h"
#include "recheck/testfile/Parts.h"

namespace recheck::edits {
namespace {

using Clock = std::chrono::steady_clock;

/// Output that takes two forms equally often slips through once in 4,000 times,
/// or once in 16 if the tool is slow.
constexpr unsigned mostRepeats = 11;
constexpr unsigned fewestRepeats = 3;
constexpr std::chrono::seconds patience{10};

Error checkOutput(const lit::CheckCall &call, StringRef output,
                  const testfile::Document &after,
                  filecheck::Matcher &matcher) {
  ArrayRef<Line> lines = call.check.checkFile == lit::placeholder::source
                             ? after.lines()
                             : testfile::findPart(after.lines(), call.part);
  std::vector<filecheck::Failure> failures;
  if (Error error = matcher.match(call.check, testfile::textOf(lines), output)
                        .moveInto(failures))
    return error;
  for (const filecheck::Failure &failure : failures)
    if (const Line *line =
            failure.line == 0 ? nullptr : &lines[failure.line - 1];
        line != nullptr && line->isAdded() && line->owner)
      return makeError(Code::Unstable,
                       after.placeOf(line - after.lines().data()),
                       "the output differs from run to run, so this check "
                       "would fail at random: '{}'",
                       StringRef(line->text).trim().take_front(200))
          .withHint(
              "--adopt --function NAME adopts one of the other functions");
  return Error::success();
}

/// Then the gate has a better word for it.
bool failsAlready(const engine::Proposal &adoption, const lit::Plan &plan,
                  filecheck::Matcher &matcher) {
  return llvm::any_of(plan.calls, [&](const lit::CheckCall &call) {
    auto output = adoption.evidence.lookup(engine::commandsOf(call, plan));
    return output && call.readsTest() &&
           llvm::errorToBool(
               checkOutput(call, *output, adoption.after(), matcher));
  });
}

} // namespace

Error confirmSteadiness(const engine::Proposal &adoption,
                        const engine::Test &test,
                        const engine::Workbench &bench) {
  engine::Test copy{test.path, adoption.text(), test.named, /*isOnDisk=*/false,
                    /*variant=*/1};
  Expected<lit::Plan> plan = planTest(copy, bench);
  if (!plan)
    return plan.takeError();
  if (failsAlready(adoption, *plan, bench.matcher))
    return Error::success();
  Clock::time_point deadline = Clock::now() + patience;
  for (unsigned count = 0;
       count < (Clock::now() < deadline ? mostRepeats : fewestRepeats);
       ++count) {
    auto execution = engine::Execution::start(copy, *plan, bench);
    if (!execution)
      return execution.takeError();
    std::vector<const lit::CheckCall *> calls;
    for (const lit::CheckCall &call : (*execution)->plan().calls)
      if (call.readsTest() && !call.hypothetical &&
          llvm::any_of(adoption.runs, [&](const engine::RunSummary &run) {
            return run.prefixes == call.check.prefixes;
          }))
        calls.push_back(&call);
    for (auto [call, output] : llvm::zip(calls, (*execution)->run(calls))) {
      if (!output->failure.empty())
        return locateInFile(toError(output->failure), adoption);
      if (Error error =
              checkOutput(*call, output->text, adoption.after(), bench.matcher))
        return error;
    }
  }
  return Error::success();
}

} // namespace recheck::edits
