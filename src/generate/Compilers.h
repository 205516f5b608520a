// Running compilers on text that is not in a test yet.
#pragma once

#include "Recipe.h"
#include "recheck/exec/Toolchain.h"
#include "recheck/support/Files.h"
#include "recheck/support/Pipeline.h"

namespace recheck::generate {

class Compilers {
public:
  static Expected<Compilers> create(exec::Toolchain &toolchain,
                                    exec::Executor &executor,
                                    std::chrono::seconds timeout);

  /// The output. A failure is an error that quotes the tool, with `inputName`
  /// for the place of its complaints.
  Expected<std::string> run(const ToolCall &call, StringRef input,
                            StringRef inputName = "<input>") const;

  /// Fails if a tool knows no such target, CPU, feature or pass.
  Error checkOptions(const Recipe &recipe) const;

  /// Whether the recipe's machine pass is one that only GlobalISel runs.
  Expected<bool> needsGlobalIsel(const Recipe &recipe) const;

private:
  Compilers(exec::Toolchain &toolchain, exec::Executor &executor,
            ScratchFolder folder, std::chrono::seconds timeout)
      : toolchain(toolchain), executor(executor), folder(std::move(folder)),
        timeout(timeout) {}

  /// Leaves the exit status to the caller. `input` goes to the standard input.
  Expected<PipelineResult> attempt(const ToolCall &call, StringRef input) const;

  exec::Toolchain &toolchain;
  exec::Executor &executor;
  ScratchFolder folder;
  std::chrono::seconds timeout;
};

/// The start of what a failed tool said, without its stack dump.
std::string complaintOf(const PipelineResult &result);

} // namespace recheck::generate
