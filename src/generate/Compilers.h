// Running compilers on text that is not in a test yet.
#pragma once

#include "Recipe.h"
#include "recheck/exec/Toolchain.h"
#include "recheck/support/Files.h"
#include "recheck/support/Pipeline.h"

namespace recheck::generate {

class CompilersForNewTest {
public:
  static Expected<CompilersForNewTest> create(exec::Toolchain &toolchain,
                                              exec::Executor &executor,
                                              std::chrono::seconds timeout);

  /// Runs a tool on `input` and gives its output. A failure is an error that
  /// quotes the tool's messages, with `inputName` in place of `<stdin>`.
  Expected<std::string> run(const ToolCall &call, StringRef input,
                            StringRef inputName = "<input>") const;

  /// Runs a tool with `input` as its standard input. Unlike `run`, it leaves
  /// the exit status to the caller.
  Expected<PipelineResult> attempt(const ToolCall &call, StringRef input) const;

  /// Runs a tool without a time limit. `onOutput` gets all that it prints.
  Expected<ExitStatus> runForLong(const ToolCall &call,
                                  function_ref<bool(StringRef)> onOutput) const;

  /// Runs each of the recipe's commands on `input`, and joins the outputs that
  /// FileCheck would get. Nothing if a command fails.
  std::optional<std::string> outputsFor(const RunLineRecipe &recipe,
                                        StringRef input) const;

  exec::Toolchain &tools() const { return toolchain; }

  /// A path in a folder that lasts as long as this object.
  std::string scratchPath(StringRef name) const {
    return folder.path() + "/" + name.str();
  }

  /// Fails if a tool knows no such target, CPU, feature or pass.
  Error checkOptions(const RunLineRecipe &recipe) const;

  /// Whether the recipe's machine pass is one that only GlobalISel runs.
  Expected<bool> needsGlobalIsel(const RunLineRecipe &recipe) const;

private:
  CompilersForNewTest(exec::Toolchain &toolchain, exec::Executor &executor,
                      ScratchFolder folder, std::chrono::seconds timeout)
      : toolchain(toolchain), executor(executor), folder(std::move(folder)),
        timeout(timeout) {}

  exec::Toolchain &toolchain;
  exec::Executor &executor;
  ScratchFolder folder;
  std::chrono::seconds timeout;
};

/// The output that FileCheck would read from `call`: the standard error for a
/// pass that prints an analysis, and else the standard output.
const std::string &checkedOutputOf(const ToolCall &call,
                                   const PipelineResult &result);

/// The start of what a failed tool said, without its stack dump.
std::string complaintOf(const PipelineResult &result);

} // namespace recheck::generate
