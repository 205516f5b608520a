#include "recheck/cli/Parser.h"
#include "recheck/support/Text.h"
#include "recheck/support/Words.h"
#include "recheck/update/Staged.h"

#include <CLI/CLI.hpp>

namespace recheck {
namespace {

void addUpdateOptions(CLI::App &app, UpdateOptions &options) {
  std::vector<std::string> kinds;
  for (const Script &script : allScripts())
    kinds.push_back(script.kindName.str());
  app.add_option_function<std::string>(
         "--kind",
         [&](const std::string &name) { options.kind = findKind(name)->kind; },
         "The kind of checks (default: from the header or the RUN lines)")
      ->check(CLI::IsMember(kinds))
      ->type_name("KIND");
  app.add_option("--function", options.function, "Update this function only")
      ->type_name("NAME");
  app.add_flag("--adopt", options.adopt,
               "Replace hand-written checks by generated ones");
  app.add_flag("--merge-prefixes", options.mergePrefixes,
               "Choose the prefixes, and edit the RUN lines");
  app.add_flag("--only-failing", options.onlyFailing,
               "Leave a test alone if its checks still pass");
  app.add_flag("-u,--update-only", options.updateOnly,
               "Pass quietly over files without the header");
  app.add_option_function<unsigned>(
         "--timeout",
         [&](unsigned seconds) {
           options.timeout = std::chrono::seconds(seconds);
         },
         "Seconds for each command (default: 600)")
      ->check(CLI::PositiveNumber.description(""))
      ->type_name("S");
}

void addBatchOptions(CLI::App &app, BatchOptions &batch) {
  using enum BatchOptions::Mode;
  app.add_option("paths", batch.paths, "Tests, folders and @list files")
      ->type_name("PATH");
  app.add_flag_callback(
      "--check", [&] { batch.mode = std::max(batch.mode, Check); },
      "Write nothing; list the tests that would change");
  app.add_flag_callback(
      "--diff", [&] { batch.mode = Diff; }, "Write nothing; print the changes");
  app.add_option("-j,--jobs", batch.jobs, "Jobs (default: one for each core)")
      ->check(CLI::Range(1, 4096).description(""))
      ->type_name("N");
  app.add_option("--from-lit", batch.fromLit,
                 "Take the tests that failed in this result file of 'lit -o'")
      ->type_name("FILE");
  app.add_option_function<std::string>(
         "--shard",
         [&](const std::string &text) {
           if (Error error = parseShard(text).moveInto(batch.shard))
             throw CLI::ValidationError(toString(std::move(error)));
         },
         "Take only the Kth of N shares of the tests")
      ->type_name("K/N");
  app.add_option("--json", batch.jsonPath, "Save the results")
      ->type_name("FILE");
  app.add_option("--html", batch.htmlPath, "Write a page with all changes")
      ->type_name("FILE");
  app.add_flag("-q,--quiet", batch.quiet, "Print only warnings and errors");
  app.add_flag("-v,--verbose", batch.verbose, "Show the commands that run");
  addColorFlag(app, batch.color);
}

/// This command line, less what stops it from writing and what names tests.
std::string mendCommand(const UpdateOptions &options,
                        const SettingsFlags &flags) {
  std::string command = "recheck";
  auto add = [&](StringRef option, StringRef value) {
    if (!value.empty())
      command += " " + option.str() + " " + quoteForShell(value);
  };
  add("--llvm-bin", flags.llvmBin);
  add("--llvm-release",
      flags.release == 0 ? "" : std::to_string(flags.release));
  add("--kind", options.kind ? scriptFor(*options.kind).kindName : "");
  add("--function", options.function);
  command += options.adopt ? " --adopt" : "";
  command += options.mergePrefixes ? " --merge-prefixes" : "";
  for (const OptionUse &use : options.checkOptions) {
    StringRef name = use.option->name;
    command += name == "--version" ? " --format-version" : " " + name.str();
    for (const std::string &value : use.values)
      command += (use.values.size() == 1 ? "=" : " ") + quoteForShell(value);
  }
  return command;
}

int dumpSettings(std::vector<std::string> paths, SettingsFlags flags) {
  exec::ProcessExecutor executor;
  SettingsResolver resolver(std::move(flags), executor);
  if (paths.empty())
    paths.emplace_back(".");
  for (const std::string &path : paths) {
    Expected<std::string> text = resolver.describe(path);
    if (!text)
      return reportFailure(text.takeError());
    llvm::outs() << *text;
  }
  return 0;
}

int checkStaged(BatchOptions batch, const UpdateOptions &options,
                SettingsFlags flags) {
  exec::ProcessExecutor executor;
  if (Error error = findStagedTests(std::exchange(batch.paths, {}), executor)
                        .moveInto(batch.inputs))
    return reportFailure(std::move(error));
  batch.mode = std::max(batch.mode, BatchOptions::Mode::Check);
  int status = updateTests(batch, options, std::move(flags));
  // The work tree may be up to date already, which the command would not show.
  if (status == 1)
    llvm::errs() << "Then stage the result with 'git add'.\n";
  return status;
}

} // namespace

int updateTests(const BatchOptions &batch, const UpdateOptions &options,
                SettingsFlags flags) {
  exec::ProcessExecutor executor;
  SettingsResolver resolver(std::move(flags), executor);
  return runBatch(
      batch, options,
      [&](StringRef path) { return resolver.settingsFor(path); },
      [&](StringRef path) { return resolver.isExcluded(path); });
}

int runUpdate(Arguments arguments) {
  CLI::App app("Regenerates the FileCheck lines of lit tests.\n\n"
               "Other commands, each with its own --help:\n"
               "  recheck new             write a new test\n"
               "  recheck report          render saved results\n"
               "  recheck body            regenerate a test's input\n"
               "  recheck prune-prefixes  drop unused prefixes\n",
               "recheck");
  app.set_version_flag("--version", "recheck " RECHECK_VERSION);
  BatchOptions batch;
  UpdateOptions options;
  SettingsFlags flags;
  addBatchOptions(app, batch);
  addUpdateOptions(app, options);
  addSettingsFlags(app, flags);
  bool staged = false;
  bool dump = false;
  app.add_flag("--staged", staged,
               "Write nothing; judge the staged tests as git's index has them")
      ->excludes("--from-lit");
  app.add_flag("--dump-config", dump,
               "Print the settings in force and where they come from");
  if (std::optional<int> status =
          parseArguments(app, arguments, &options.checkOptions))
    return *status;
  if (dump)
    return dumpSettings(batch.paths, std::move(flags));
  if (batch.paths.empty() && batch.fromLit.empty() && !staged)
    return reportFailure(
        makeError(Code::BadOption, commandLine, "no tests were given")
            .withHint("see 'recheck --help'"));
  batch.mendCommand = mendCommand(options, flags);
  return staged ? checkStaged(batch, options, std::move(flags))
                : updateTests(batch, options, std::move(flags));
}

} // namespace recheck
