#include "Parser.h"
#include "recheck/report/SavedReport.h"

#include <CLI/CLI.hpp>

namespace recheck::cli {

int runReportCommand(Arguments arguments) {
  CLI::App app("Merges and renders the results that --json saved, or compares "
               "the checks in git.",
               "recheck report");
  report::ReportOptions options;
  app.add_option("files", options.paths,
                 "Results, one for each shard; with --git, where to look")
      ->type_name("FILE");
  app.add_option_function<std::string>(
         "--git", [&](const std::string &range) { options.range = range; },
         "Compare BASE..HEAD, BASE...HEAD, or BASE and the work tree")
      ->type_name("RANGE");
  app.add_flag("--markdown", options.markdown,
               "Print Markdown, as for a pull request");
  app.add_option("--json", options.jsonPath, "Save the results")
      ->type_name("FILE");
  app.add_option("--html", options.htmlPath, "Write a page with all changes")
      ->type_name("FILE");
  addColorFlag(app, options.color);
  if (std::optional<int> status = parseArguments(app, arguments))
    return *status;
  if (options.paths.empty() && !options.range)
    return reportFailure(
        makeError(Code::BadOption, commandLine, "no results were given")
            .withHint("name a file that --json wrote, or use --git BASE"));
  return report::runReport(options);
}

} // namespace recheck::cli
