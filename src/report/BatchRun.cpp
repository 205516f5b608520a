#include "recheck/report/BatchRun.h"

#include "recheck/report/Changes.h"
#include "recheck/report/Collector.h"
#include "recheck/report/Progress.h"
#include "recheck/report/UnifiedDiff.h"
#include "recheck/support/Files.h"
#include "recheck/support/Interrupt.h"
#include "recheck/support/Text.h"
#include "recheck/support/Words.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace recheck {
namespace {

using Mode = BatchOptions::Mode;
using Status = TestResult::Status;

constexpr size_t mostPathsInCommand = 20;

Outcome outcomeOf(Status status) {
  switch (status) {
  case Status::Changed:
    return Outcome::Changed;
  case Status::Unchanged:
    return Outcome::Unchanged;
  case Status::Failed:
    return Outcome::Failed;
  default:
    return Outcome::Skipped;
  }
}

/// `git apply` takes neither `./` nor an absolute path.
std::string pathInPatch(StringRef path) {
  std::string absolute = absolutePath(path);
  StringRef inside = absolute;
  bool isInside = inside.consume_front(absolutePath(".") + "/");
  return (isInside ? inside : path).str();
}

/// Keeps a file's name from being read as an option or a list.
std::string asOperand(const std::string &path) {
  return quoteForShell((startsWithAny(path, {"-", "@"}) ? "./" : "") + path);
}

class Reporter : public BatchObserver {
public:
  Reporter(const BatchOptions &batch, Console &console, Collector &collector)
      : batch(batch), console(console), collector(collector) {}

  void finished(const FoundTest &test, const TestResult &result) override {
    bool changed = result.status == Status::Changed;
    if (progress)
      progress->advance(test.weight, changed, result.status == Status::Failed);
    if (result.status == Status::Ignored)
      return;
    TestRecord record = makeRecord(result);
    std::string diff;
    if (changed && batch.mode == Mode::Diff)
      diff = unifiedDiff(pathInPatch(result.path), result.oldText,
                         result.newText, console.colorsData());

    std::scoped_lock lock(mutex);
    collector.add(record);
    if (changed && batch.mode != Mode::Write) {
      stale.push_back(result.path);
      listing.add(result.path, batch.mode == Mode::Diff ? std::move(diff)
                                                        : result.path + "\n");
    }
  }

  void deliver(const TestResult &result) override {
    std::string text;
    for (const std::string &command : result.commands)
      text += result.path + ": " + command + "\n";
    for (const Diagnostic &diagnostic : result.diagnostics) {
      if (batch.quiet && diagnostic.severity == Severity::Note)
        continue;
      std::string message =
          formatDiagnostic(diagnostic, result.path, console.colorsMessages());
      // A fault in a shared file, such as the configuration, is told once.
      if (diagnostic.file.empty() || told.insert(message).second)
        text += message;
    }
    console.say(text);
  }

  /// The stale files or their diffs, sorted by path.
  Error printListing() {
    if (collector.takesStandardOutput())
      return Error::success();
    return listing.forEach([&](StringRef text) { console.data() << text; });
  }

  std::string mendCommand() {
    llvm::sort(stale);
    bool repeatsQuery = stale.size() > mostPathsInCommand &&
                        batch.inputs.empty() && batch.fromLit.empty() &&
                        !batch.shard;
    std::string command = batch.mendCommand;
    for (const std::string &path : repeatsQuery ? batch.paths : stale)
      command += " " + (repeatsQuery && StringRef(path).starts_with("@")
                            ? quoteForShell(path)
                            : asOperand(path));
    return command;
  }

  std::optional<Progress> progress;
  std::vector<std::string> stale;

private:
  TestRecord makeRecord(const TestResult &result) const {
    TestRecord record{result.path, outcomeOf(result.status), result.skipReason,
                      result.diagnostics, result.compilers};
    if (result.status != Status::Changed ||
        (batch.quiet && !collector.writesFiles()))
      return record;
    for (const RunSummary &run : result.runs)
      record.runs.push_back({run.line, run.command});
    record.changes = findChanges(
        result, collector.writesFiles() ? Detail::Diffs : Detail::Counts);
    return record;
  }

  const BatchOptions &batch;
  Console &console;
  Collector &collector;
  std::mutex mutex;
  Spool listing;
  llvm::StringSet<> told;
};

} // namespace

int runBatch(const BatchOptions &batch, const UpdateOptions &options,
             const SettingsProvider &settingsFor,
             const ExcludePredicate &isExcluded) {
  Console console(batch.color);
  bool troubled = false;
  auto check = [&](Error error) {
    troubled |= static_cast<bool>(error);
    console.complain(std::move(error), "recheck");
  };
  Collector collector(batch.jsonPath, batch.htmlPath);
  check(collector.checkPaths());
  if (batch.mode == Mode::Diff && collector.takesStandardOutput())
    check(makeError(Code::BadOption, commandLine,
                    "--diff and a report cannot share the standard output")
              .withHint("name a file for the report"));
  if (troubled)
    return 2;

  std::vector<FoundTest> tests =
      discoverTests({batch.paths, batch.inputs, batch.fromLit, batch.shard,
                     options.updateOnly},
                    isExcluded);
  Reporter reporter(batch, console, collector);
  if (!batch.quiet && tests.size() > 1) {
    uint64_t weight = 0;
    for (const FoundTest &test : tests)
      weight += test.weight;
    reporter.progress.emplace(console, tests.size(), weight);
  }
  UpdateOptions update = options;
  update.logCommands |= batch.verbose;
  bool writes = batch.mode == Mode::Write;
  runTests(tests, {batch.jobs, writes}, update, settingsFor, reporter);
  reporter.progress.reset();

  bool interrupted = interruptPending();
  Summary &summary = collector.summary;
  summary.written = writes;
  check(reporter.printListing());
  check(collector.writeFiles({writes, !interrupted, batch.shard}, console));
  check(console.flushData());
  if (!batch.quiet && summary.testCount() != 0)
    console.say(formatSummary(summary, {.style = console.colorsMessages()
                                                     ? SummaryStyle::Colored
                                                     : SummaryStyle::Plain,
                                        .listMessages = tests.size() > 10}));
  if (!reporter.stale.empty())
    console.say("To update, run: " + reporter.mendCommand() + "\n");
  if (interrupted)
    check(makeError(Code::Interrupted, commandLine,
                    "interrupted; the remaining tests are as they were"));

  if (troubled || summary.errors.total != 0 ||
      summary.count(Outcome::Failed) != 0)
    return 2;
  return reporter.stale.empty() ? 0 : 1;
}

} // namespace recheck
