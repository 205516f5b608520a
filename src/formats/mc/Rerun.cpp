#include "Rerun.h"

#include "recheck/support/Files.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/DenseMap.h"

namespace recheck::formats::mc {
namespace {

/// Makes `commands` read `path` in place of `%s`. Returns whether any command
/// read the test.
bool replaceInput(std::vector<lit::Command> &commands, StringRef path) {
  bool replaced = false;
  auto replace = [&](std::string &word) {
    if (word != lit::placeholder::source)
      return;
    word = path;
    replaced = true;
  };
  for (lit::Command &command : commands) {
    llvm::for_each(command.words, replace);
    for (Redirect &redirect : command.redirects)
      replace(redirect.target);
  }
  return replaced;
}

/// Makes `commands` print what they would have saved in `file`, and keep their
/// messages apart.
void separateStreams(std::vector<lit::Command> &commands, StringRef file) {
  for (lit::Command &command : commands) {
    std::erase_if(command.redirects, [&](const Redirect &redirect) {
      return redirect.descriptor == 2 ||
             (redirect.descriptor == 1 && redirect.target == file);
    });
    if (!file.empty())
      std::ranges::replace(command.words, file.str(), std::string("-"));
  }
}

Expected<OutputOfAssemblerRerun> runOn(StringRef text,
                                       std::vector<lit::Command> commands,
                                       const lit::CheckCall &source,
                                       exec::Runner &runner) {
  Expected<std::string> path = runner.saveScratchFile(text);
  if (!path)
    return path.takeError();
  if (!replaceInput(commands, *path))
    return makeError(ErrorCode::Unsupported, source.directive.line,
                     "cannot tell which line each instruction comes from")
        .withHint("give '%s' to llvm-mc in the pipeline that is checked");
  Expected<PipelineResult> result = runner.runBeside(source, commands);
  if (!result)
    return result.takeError();
  for (auto [command, status] : llvm::zip(commands, result->statuses))
    if (status.signal != 0 && command.expect != lit::Command::Expect::Crash)
      return makeError(ErrorCode::ToolCrashed, source.directive.line,
                       "'{}' {} on a rearranged copy of the test",
                       command.name(), status.describe());
  return OutputOfAssemblerRerun{std::move(*path), std::move(result->output),
                                std::move(result->errors)};
}

} // namespace

Expected<OutputOfAssemblerRerun> rerun(const lit::CheckCall &source,
                                       StringRef text, exec::Runner &runner) {
  std::vector<lit::Command> commands = source.producers;
  separateStreams(commands, source.check.inputFile);
  return runOn(text, std::move(commands), source, runner);
}

} // namespace recheck::formats::mc
