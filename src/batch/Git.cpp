#include "Git.h"

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Files.h"
#include "recheck/support/Text.h"

#include "llvm/Support/Program.h"

namespace recheck::batch {

Expected<std::string> Git::run(std::vector<std::string> arguments,
                               const ProcessOptions &options,
                               std::vector<Redirect> redirects) const {
  llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName("git");
  if (!program)
    return makeError(Code::MissingTool, commandLine,
                     "{} needs git, which is not on PATH", option);
  arguments.insert(arguments.begin(), {"git", "--literal-pathspecs"});
  Expected<PipelineResult> result = executor.run(
      {{Process{*program, std::move(arguments), {}, std::move(redirects)}},
       options});
  if (!result)
    return result.takeError();
  if (StringRef errors = result->errors; !result->statuses[0].succeeded())
    return makeError(Code::System, commandLine, "cannot read {}: {}", subject,
                     consumeLine(errors));
  return std::move(result->output);
}

Expected<std::string> Git::feed(StringRef input,
                                std::vector<std::string> arguments,
                                const ProcessOptions &options) const {
  Expected<ScratchFolder> scratch = ScratchFolder::create();
  if (!scratch)
    return scratch.takeError();
  // Not `writeFile`, which waits for the disk.
  std::string request = scratch->path() + "/request";
  if (std::error_code code = llvm::sys::writeFileWithEncoding(request, input))
    return makeError(Code::System, commandLine, "cannot write {}: {}", request,
                     code.message());
  return run(std::move(arguments), options, {{.target = request}});
}

Expected<std::string> Git::wayToTop() const {
  Expected<std::string> way = run({"rev-parse", "--show-cdup"});
  if (!way)
    return way;
  return StringRef(*way).rtrim().str();
}

} // namespace recheck::batch
