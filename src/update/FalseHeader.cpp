#include "recheck/update/FalseHeader.h"

#include "recheck/filecheck/Match.h"
#include "recheck/kinds/mca/Source.h"

namespace recheck {

Expected<std::string>
removeFalseHeader(StringRef test, const Header &header, const lit::Plan &plan,
                  exec::RunnerOptions options, exec::Toolchain &toolchain,
                  exec::Executor &executor, WorkerPool &pool) {
  TestFile file(test);
  Lines lines = file.lines(Syntax::Plain);
  std::erase_if(lines,
                [&](const Line &line) { return line.number == header.line; });
  lines = mca::tidySource(lines, {});
  std::string text = file.join(lines);

  options.standIn = text;
  auto runner =
      exec::Runner::create(plan, std::move(options), toolchain, executor, pool);
  if (!runner)
    return runner.takeError();
  std::vector<const lit::CheckRun *> runs;
  for (const lit::CheckRun &run : plan.runs)
    if (run.check.checkFile == lit::placeholder::source && !run.hypothetical)
      runs.push_back(&run);
  for (auto [run, output] : llvm::zip(runs, (*runner)->run(runs))) {
    if (!output->failure.empty())
      return output->failure.front();
    std::vector<filecheck::Failure> failures =
        filecheck::match(run->check, text, output->text);
    if (failures.empty())
      continue;
    unsigned line = failures.front().line;
    return makeError(
               Code::CheckFails,
               line != 0 ? lines[line - 1].number : run->directive.line,
               "this check fails, and is hand-written despite the header: {}",
               failures.front().message)
        .withHint("mend it by hand, or generate the checks with --adopt");
  }
  return text;
}

} // namespace recheck
