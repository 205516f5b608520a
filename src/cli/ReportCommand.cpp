#include "Parser.h"
#include "recheck/report/SavedReport.h"

#include <CLI/CLI.hpp>

namespace recheck::cli {

int runReportCommand(Arguments arguments) {
  CLI::App app("Merges and renders the results that --json saved.",
               "recheck report");
  report::ReportOptions options;
  app.add_option("results", options.resultPaths, "One file for each shard")
      ->required()
      ->type_name("FILE");
  app.add_flag("--markdown", options.markdown,
               "Print Markdown, as for a pull request");
  app.add_option("--json", options.jsonPath, "Save the merged results")
      ->type_name("FILE");
  app.add_option("--html", options.htmlPath, "Write a page with all changes")
      ->type_name("FILE");
  addColorFlag(app, options.color);
  if (std::optional<int> status = parseArguments(app, arguments))
    return *status;
  return report::runReport(options);
}

} // namespace recheck::cli
