#include "recheck/cli/Parser.h"
#include "recheck/update/Update.h"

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

} // namespace

int runSerially(Arguments paths, const UpdateOptions &options,
                SettingsFlags flags, bool write) {
  SettingsResolver resolver(std::move(flags));
  WorkerPool pool(1);
  int status = 0;
  for (const std::string &path : paths) {
    Expected<const Settings *> settings = resolver.settingsFor(path);
    if (!settings)
      return reportFailure(settings.takeError());
    TestResult result = regenerate({path}, options, **settings, pool);
    if (write)
      save(result);
    else if (result.status == TestResult::Status::Changed) {
      llvm::outs() << path << "\n";
      status = std::max(status, 1);
    }
    for (const Diagnostic &diagnostic : result.diagnostics)
      llvm::errs() << formatDiagnostic(diagnostic, path);
    if (result.hasErrors())
      status = exitFailure;
  }
  return status;
}

int runUpdate(Arguments arguments) {
  CLI::App app("Regenerates the FileCheck lines of lit tests.", "recheck");
  app.set_version_flag("--version", "recheck " RECHECK_VERSION);
  UpdateOptions options;
  SettingsFlags flags;
  std::vector<std::string> paths;
  bool check = false;
  app.add_option("paths", paths, "Tests, folders and @list files");
  app.add_flag("--check", check, "Write nothing; list the stale tests");
  addUpdateOptions(app, options);
  addSettingsFlags(app, flags);
  if (std::optional<int> status =
          parseArguments(app, arguments, &options.checkOptions))
    return *status;
  return runSerially(paths, options, std::move(flags), !check);
}

} // namespace recheck
