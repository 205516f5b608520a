// The commands that rewrite tests without generating checks.

#include "recheck/cli/Parser.h"
#include "recheck/generate/TestBody.h"
#include "recheck/report/Console.h"
#include "recheck/report/UnifiedDiff.h"
#include "recheck/support/Interrupt.h"
#include "recheck/update/PrunePrefixes.h"

#include "llvm/Support/Program.h"

#include <CLI/CLI.hpp>

namespace recheck {
namespace {

/// Gives the new text of a test.
using Rewrite = function_ref<Expected<std::string>(
    StringRef test, const Settings &settings, Diagnostics &diagnostics)>;

class RewriteCommand {
public:
  RewriteCommand(const std::string &description, const std::string &name)
      : app(description, name) {
    app.add_option("files", paths, "The tests")->required();
    app.add_flag("--check", check, "Write nothing; list the stale tests");
    app.add_flag("--diff", diff, "Write nothing; print a unified diff");
    addSettingsFlags(app, flags);
  }

  int run(Arguments arguments, Rewrite rewrite) {
    if (std::optional<int> status = parseArguments(app, arguments))
      return *status;
    exec::ProcessExecutor executor;
    SettingsResolver resolver(flags, executor);
    bool failed = false;
    for (const std::string &path : paths) {
      if (interruptPending())
        return exitFailure;
      if (Error error = update(path, resolver, rewrite)) {
        console.complain(std::move(error), path);
        failed = true;
      }
    }
    if (Error error = console.flushData())
      return reportFailure(std::move(error));
    return failed ? exitFailure : static_cast<int>(foundWork);
  }

  CLI::App app;

private:
  Error update(const std::string &path, SettingsResolver &resolver,
               Rewrite rewrite) {
    Expected<std::string> oldText = readFile(path);
    if (!oldText)
      return oldText.takeError();
    Expected<const Settings *> settings = resolver.settingsFor(path);
    if (!settings)
      return settings.takeError();
    Diagnostics diagnostics;
    Expected<std::string> newText = rewrite(*oldText, **settings, diagnostics);
    for (const Diagnostic &diagnostic : diagnostics)
      console.say(formatDiagnostic(diagnostic, path, console.colorsMessages()));
    if (!newText || *newText == *oldText)
      return newText.takeError();
    if (!check && !diff)
      return replaceFile(path, *oldText, *newText);
    foundWork = true;
    console.data() << (diff ? unifiedDiff(path, *oldText, *newText,
                                          console.colorsData())
                            : path + "\n");
    return Error::success();
  }

  Console console{ColorChoice::Auto};
  std::vector<std::string> paths;
  SettingsFlags flags;
  bool check = false;
  bool diff = false;
  bool foundWork = false;
};

/// The user's shell gets our terminal, so it is no pipeline of ours.
Error openShellAmongParts(StringRef test, exec::Toolchain &toolchain,
                          exec::Executor &executor) {
  Expected<ScratchFolder> folder = unpackGenerator(test, toolchain, executor);
  if (!folder)
    return folder.takeError();
  llvm::errs() << "the parts are in " << folder->path()
               << " until you leave the shell\n";
  Process shell{
      "/bin/sh",
      {"sh", "-c", R"(cd "$1" && exec "${SHELL:-sh}")", "sh", folder->path()},
      {toolchain.pathVariable()}};
  return executor.run({.stages = {shell}, .interactive = true}).takeError();
}

} // namespace

int runBodyCommand(Arguments arguments) {
  RewriteCommand command(
      "Replaces the body of a test by what its 'gen' part prints.",
      "recheck body");
  bool shell = false;
  command.app.add_flag("--shell", shell,
                       "Open a shell among the parts, and change nothing");
  return command.run(arguments,
                     [&](StringRef test, const Settings &settings,
                         Diagnostics &) -> Expected<std::string> {
                       if (!shell)
                         return regenerateBody(test, *settings.toolchain,
                                               *settings.executor,
                                               llvm::errs());
                       if (Error error = openShellAmongParts(
                               test, *settings.toolchain, *settings.executor))
                         return error;
                       return test.str();
                     });
}

int runPruneCommand(Arguments arguments) {
  return RewriteCommand("Removes the FileCheck prefixes that no check uses.",
                        "recheck prune-prefixes")
      .run(arguments, prunePrefixes);
}

} // namespace recheck
