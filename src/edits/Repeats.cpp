#include "Repeats.h"

#include "recheck/edits/Edit.h"
#include "recheck/testfile/Parts.h"

namespace recheck::edits {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds patience{10};

Error checkOutput(const lit::CheckCall &call, StringRef output,
                  const engine::Proposal &proposal, StringRef hint,
                  filecheck::Matcher &matcher) {
  const testfile::Document &after = proposal.after();
  auto isOurs = [&](const Line &line) {
    return line.owner &&
           (line.isAdded() ||
            (proposal.showsEdits &&
             line.text != proposal.before().lines()[line.number - 1].text));
  };
  ArrayRef<Line> lines = testfile::findPart(after.lines(), call.checkedPart());
  std::vector<filecheck::Failure> failures;
  if (Error error = matcher.match(call.check, testfile::textOf(lines), output)
                        .moveInto(failures))
    return error;
  for (const filecheck::Failure &failure : failures)
    if (const Line *line =
            failure.line == 0 ? nullptr : &lines[failure.line - 1];
        line != nullptr && isOurs(*line))
      return makeError(Code::Unstable,
                       after.placeOf(line - after.lines().data()),
                       "the output differs from run to run, so this check "
                       "would fail at random: '{}'",
                       StringRef(line->text).trim().take_front(200))
          .withHint("{}", hint);
  return Error::success();
}

/// True if a new check fails on the first output; the gate reports that better.
bool failsAlready(const engine::Proposal &proposal, const lit::Plan &plan,
                  filecheck::Matcher &matcher) {
  return llvm::any_of(plan.calls, [&](const lit::CheckCall &call) {
    auto output = proposal.evidence.lookup(engine::commandsOf(call, plan));
    return output && call.readsTest() &&
           llvm::errorToBool(checkOutput(call, *output, proposal, "", matcher));
  });
}

} // namespace

Error confirmByRepeats(const engine::Proposal &proposal,
                       const engine::Test &test, const Repeats &repeats,
                       const engine::Workbench &bench) {
  engine::Test copy{test.path, proposal.text(), test.named, /*isOnDisk=*/false,
                    /*variant=*/1};
  Expected<lit::Plan> plan =
      planTest(copy, bench, {.keepsOrder = proposal.provesEveryLine});
  if (!plan)
    return plan.takeError();
  if (failsAlready(proposal, *plan, bench.matcher))
    return Error::success();
  Clock::time_point deadline = Clock::now() + patience;
  for (unsigned count = 0;
       count < (Clock::now() < deadline ? repeats.most : repeats.fewest);
       ++count) {
    auto execution = engine::Execution::start(copy, *plan, bench);
    if (!execution)
      return execution.takeError();
    std::vector<const lit::CheckCall *> calls;
    for (const lit::CheckCall &call : (*execution)->plan().calls)
      if (call.readsTest() && !call.hypothetical &&
          llvm::any_of(proposal.runs, [&](const engine::RunSummary &run) {
            return run.prefixes == call.check.prefixes;
          }))
        calls.push_back(&call);
    for (auto [call, output] : llvm::zip(calls, (*execution)->run(calls))) {
      if (!output->failure.empty())
        return locateInFile(toError(output->failure), proposal);
      if (Error error = checkOutput(*call, output->text, proposal, repeats.hint,
                                    bench.matcher))
        return error;
    }
  }
  return Error::success();
}

} // namespace recheck::edits
