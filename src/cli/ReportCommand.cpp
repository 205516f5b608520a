#include "Parser.h"
#include "recheck/report/GitReport.h"
#include "recheck/report/SavedReport.h"
#include "recheck/support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Threading.h"

#include <CLI/CLI.hpp>

namespace recheck::cli {
namespace {

using namespace report;

struct ReportOptions {
  /// The files of saved results to report on. With `--git`, the test files and
  /// folders to compare instead.
  std::vector<std::string> paths;
  /// The revisions of `--git`, as `batch::forEachRevised` takes it.
  std::optional<std::string> range;
  /// The folder of `llvm-mca`. Without it, no tool but git is run.
  std::string toolFolder;
  bool markdown = false;
  ColorChoice color = ColorChoice::Auto;
  /// Where to save the results. `-` is the standard output, which then gets no
  /// summary.
  std::string jsonPath;
  std::string htmlPath;
};

Expected<ResultsFileMetadata> addFromGit(StringRef range,
                                         const ReportOptions &options,
                                         TestRecordCollector &collector) {
  exec::ProcessExecutor executor;
  WorkerPool pool(llvm::hardware_concurrency().compute_thread_count());
  if (options.toolFolder.empty())
    return addRevised(range, options.paths, collector, executor, pool, {});
  if (!llvm::sys::fs::can_execute(options.toolFolder + "/llvm-mca"))
    return makeError(ErrorCode::MissingTool, commandLine,
                     "there is no llvm-mca in '{}'", options.toolFolder);
  exec::Toolchain toolchain(executor, {absolutePath(options.toolFolder)});
  return addRevised(range, options.paths, collector, executor, pool,
                    McaTools{toolchain, executor});
}

Error render(const ReportOptions &options, Console &console) {
  TestRecordCollector collector(options.jsonPath, options.htmlPath);
  if (Error error = collector.checkPaths())
    return error;
  Expected<ResultsFileMetadata> facts =
      options.range ? addFromGit(*options.range, options, collector)
                    : addSaved(options.paths, collector, console);
  if (!facts)
    return facts.takeError();

  collector.summary.written = facts->written;
  collector.summary.isFromGit = !facts->range.empty();
  if (!collector.takesStandardOutput()) {
    SummaryStyle style =
        console.colorsData() ? SummaryStyle::Colored : SummaryStyle::Plain;
    console.data() << formatSummary(
        collector.summary, {options.markdown ? SummaryStyle::Markdown : style});
    // Say in the Markdown itself that results are missing. It is meant for a
    // pull request, whose readers never see the warning on standard error.
    if (options.markdown && !facts->complete)
      console.data() << "\n**These results are incomplete.**\n";
  }
  return collector.writeFiles(*facts, console);
}

} // namespace

int runReportCommand(Arguments arguments) {
  CLI::App app("Merges and renders the results that --json saved, or compares "
               "the checks in git.",
               "recheck report");
  ReportOptions options;
  app.add_option("files", options.paths,
                 "Results, one for each shard; with --git, where to look")
      ->type_name("FILE");
  app.add_option_function<std::string>(
         "--git", [&](const std::string &range) { options.range = range; },
         "Compare BASE..HEAD, BASE...HEAD, or BASE and the work tree")
      ->type_name("RANGE");
  app.add_option("--llvm-bin", options.toolFolder,
                 "With --git, estimate costs with the llvm-mca in this folder")
      ->type_name("DIR")
      ->needs("--git");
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
        makeError(ErrorCode::BadOption, commandLine, "no results were given")
            .withHint("name a file that --json wrote, or use --git BASE"));
  Console console(options.color);
  Error rendered = render(options, console);
  Error error = joinErrors(std::move(rendered), console.flushData());
  // The exit status says only whether the report could be made, and not whether
  // the tests in it passed.
  int status = error ? exitFailure : 0;
  console.complain(std::move(error), "recheck");
  return status;
}

} // namespace recheck::cli
