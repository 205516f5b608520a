// The commands that rewrite tests without generating checks.

#include "BatchCommand.h"
#include "Commands.h"
#include "Parser.h"
#include "recheck/edits/Rewrites.h"
#include "recheck/support/Words.h"

#include <CLI/CLI.hpp>

namespace recheck::cli {
namespace {

int runRewrite(CLI::App &app, Arguments arguments, const edits::Edit &edit,
               bool asScript = false) {
  // Handle one test at a time, since `recheck body` runs a script from the
  // test, which may print messages, or opens an interactive shell.
  BatchCommand command{.schedule = {.jobs = 1},
                       .report = {.summarizes = false},
                       .writingCommand = app.get_name()};
  app.add_option("files", command.query.paths, "The tests")->required();
  addModeFlags(app, command.report);
  addTimeoutFlag(app, command.schedule.timeout);
  addSettingsFlags(app, command.settings);
  if (std::optional<int> status = parseArguments(app, arguments))
    return *status;
  return runBatch(std::move(command),
                  {edit,
                   {.otherFailures = engine::Contract::OtherFailures::Report,
                    .judgesOnlyChecksOfUnchanged = true,
                    .standsInForScript = asScript}});
}

} // namespace

int runBodyCommand(Arguments arguments, bool asScript) {
  CLI::App app("Replaces the body of a test by what its 'gen' part prints.",
               "recheck body");
  bool shell = false;
  app.add_flag("--shell", shell,
               "Open a shell among the parts, and change nothing");
  return runRewrite(
      app, arguments,
      [&](const engine::TestVersion &test, const engine::TestEnvironment &env) {
        return (shell ? edits::openShellAmongParts
                      : edits::regenerateBody)(test, env, llvm::errs());
      },
      asScript);
}

int runPruneCommand(Arguments arguments) {
  CLI::App app("Removes the FileCheck prefixes that no check uses.",
               "recheck prune-prefixes");
  return runRewrite(app, arguments, edits::prunePrefixes);
}

int runRenameCommand(Arguments arguments) {
  CLI::App app("Renames a FileCheck prefix: on RUN lines, in checks and in the "
               "footer.",
               "recheck rename-prefix");
  std::string from;
  std::string to;
  BatchCommand command{.query = {.takesHandWritten = true}};
  app.add_option("old", from, "The prefix")->required();
  app.add_option("new", to, "Its new name")->required();
  app.add_option("paths", command.query.paths, "Tests, folders and @list files")
      ->required();
  addModeFlags(app, command.report);
  addTimeoutFlag(app, command.schedule.timeout);
  addSettingsFlags(app, command.settings);
  if (std::optional<int> status = parseArguments(app, arguments))
    return *status;
  if (Error error = edits::checkRenaming(from, to))
    return reportFailure(std::move(error));
  command.writingCommand =
      fmt::format("{} {} {}", app.get_name(), quoteForShell(from), to);
  return runBatch(std::move(command), {[&](const engine::TestVersion &test,
                                           const engine::TestEnvironment &env) {
                    return edits::renamePrefix(test, from, to, env);
                  }});
}

} // namespace recheck::cli
