#include "recheck/report/Reporter.h"

#include "MendedLines.h"
#include "recheck/report/Changes.h"
#include "recheck/report/UnifiedDiff.h"
#include "recheck/support/Files.h"
#include "recheck/support/Terminal.h"
#include "recheck/support/Text.h"

namespace recheck::report {
namespace {

using batch::TestResult;
using Mode = ReporterOptions::Mode;
using Status = TestResult::Status;

/// With more tests than this, the summary repeats errors and warnings, since
/// they have scrolled out of view.
constexpr size_t mostTestsInView = 10;

/// What the cache keeps of a test.
struct CachedTestRecord {
  /// Which details, such as diffs, were asked for when the record was made (see
  /// `Reporter::needs`); empty if the test had no change.
  std::string needs;
  bool holdsBack = false;
  TestRecord record;
  /// The test's name or diff, for the listing of `--check` or `--diff`.
  std::string entry;

  /// The record as text for the cache. Empty if JSON cannot hold the record, as
  /// with a message in Latin-1.
  std::string encode() const {
    std::string json = encodeTest(record);
    constexpr StringLiteral replacementCharacter = "\xEF\xBF\xBD";
    return StringRef(json).contains(replacementCharacter)
               ? ""
               : fmt::format("{}\n{}\n{}\n{}", needs, holdsBack, json, entry);
  }

  static std::optional<CachedTestRecord> decode(StringRef text) {
    StringRef needs = consumeLine(text);
    bool holdsBack = consumeLine(text) == "true";
    std::optional<TestRecord> record = decodeTest(consumeLine(text));
    if (!record)
      return std::nullopt;
    return CachedTestRecord{needs.str(), holdsBack, std::move(*record),
                            text.str()};
  }
};

/// The status for each `TestOutcome`, in the order of that enum.
constexpr std::array statuses{Status::Changed, Status::Unchanged,
                              Status::Skipped, Status::Failed};

TestOutcome outcomeOf(Status status) {
  return static_cast<TestOutcome>(llvm::find(statuses, status) -
                                  statuses.begin());
}

Status statusOf(TestOutcome outcome) {
  return statuses[static_cast<size_t>(outcome)];
}

/// The patch that `--diff` prints for a test. A staged test is named from the
/// top of the work tree, as by `git diff`.
std::string patchFor(const batch::TestToProcess &test,
                     const edits::Proposal &change, bool color) {
  StringRef before = change.file().bytes();
  if (test.pathInGit.empty())
    return unifiedDiff(pathInPatch(test.path), before, change.text(), color);
  return gitDiffHeader(test.pathInGit, color) +
         unifiedDiff(test.pathInGit, before, change.text(), color);
}

/// Classifies the changes of a test. Changes that the user has not accepted are
/// included, since those still need review.
std::vector<FunctionChange> changesOf(const batch::ProposedTestChange &made,
                                      WhetherToComputeDiffs detail) {
  const edits::Proposal &proposal = made.proposal;
  const std::optional<engine::HeldBackChanges> &rest =
      proposal.details().heldBack;
  std::vector<FunctionChange> changes = classifyChanges(
      rest ? *rest->whole : proposal, detail, costToolsOf(made.env));
  for (FunctionChange &change : changes)
    change.heldBack = rest && rest->functions.contains(change.function);
  return changes;
}

} // namespace

Error Reporter::checkOutputs() const {
  if (options.mode == Mode::Diff && collector.takesStandardOutput())
    return makeError(ErrorCode::BadOption, commandLine,
                     "--diff and a report cannot share the standard output")
        .withHint("name a file for the report");
  return collector.checkPaths();
}

void Reporter::start(ArrayRef<batch::FoundTest> tests,
                     batch::PassedOverCounts passedOver) {
  collector.summary.passedOver = std::move(passedOver);
  testCount = tests.size();
  uint64_t weight = 0;
  for (const batch::FoundTest &test : tests)
    weight += test.weight;
  if ((options.summarizes || options.showsProgress) && tests.size() > 1)
    progress.emplace(console, tests.size(), weight);
}

std::string Reporter::needs() const {
  return fmt::format("{} {} {} {}", static_cast<int>(options.mode),
                     options.summarizes, collector.writesFiles(),
                     console.colorsData());
}

void Reporter::finished(const batch::FoundTest &test, const TestResult &result,
                        const batch::ProposedTestChange *change,
                        std::string *cachedRecord) {
  if (result.status == Status::Ignored) {
    if (progress)
      progress->advance(test.weight, false, false);
    return;
  }

  TestRecord record{result.path, outcomeOf(result.status), result.skipReason,
                    result.diagnostics, result.compilers};
  record.mends = result.mends;
  record.unnoticed = result.unnoticed;
  if (change != nullptr && options.comparesCode &&
      (options.summarizes || collector.writesFiles())) {
    const std::optional<engine::HeldBackChanges> &rest =
        change->proposal.details().heldBack;
    for (const engine::FileCheckCallSummary &run :
         rest ? rest->whole->runs() : change->proposal.runs())
      record.runs.push_back({run.line, run.command});
    record.changes = changesOf(*change, collector.writesFiles()
                                            ? WhetherToComputeDiffs::Diffs
                                            : WhetherToComputeDiffs::Counts);
  }
  std::string entry = printable(result.path) + "\n";
  if (result.status == Status::Changed && options.mode == Mode::Diff)
    entry = patchFor(test.input, change->proposal, console.colorsData());

  if (cachedRecord != nullptr)
    *cachedRecord = CachedTestRecord{change != nullptr ? needs() : "",
                                     result.holdsBack, record, entry}
                        .encode();
  add(test, record, std::move(entry));
}

std::optional<TestResult> Reporter::recall(const batch::FoundTest &test,
                                           StringRef cachedRecord) {
  std::optional<CachedTestRecord> kept = CachedTestRecord::decode(cachedRecord);
  if (!kept || (!kept->needs.empty() && kept->needs != needs()))
    return std::nullopt;
  add(test, kept->record, kept->entry);
  std::scoped_lock lock(mutex);
  ++collector.summary.fromCache;
  return TestResult{.path = kept->record.path,
                    .status = statusOf(kept->record.outcome),
                    .diagnostics = std::move(kept->record.diagnostics),
                    .mends = std::move(kept->record.mends),
                    .holdsBack = kept->holdsBack};
}

void Reporter::add(const batch::FoundTest &test, const TestRecord &record,
                   std::string entry) {
  bool isChanged = record.outcome == TestOutcome::Changed;
  if (progress)
    progress->advance(test.weight, isChanged,
                      record.outcome == TestOutcome::Failed);
  std::scoped_lock lock(mutex);
  collector.add(record);
  if (isChanged && options.mode != Mode::Write) {
    stale.push_back(record.path);
    listing.add(record.path, std::move(entry));
  }
}

void Reporter::deliver(const TestResult &result) {
  std::string text;
  for (const std::string &command : result.commands)
    text += printable(fmt::format("{}: {}", result.path, command)) + "\n";
  if (!options.quiet && options.mode != Mode::Diff)
    text += formatMendedLines(result.mends, result.path,
                              options.mode == ReporterOptions::Mode::Write,
                              console.colorsMessages());
  for (const Diagnostic &diagnostic : result.diagnostics) {
    if (options.quiet && diagnostic.severity == Severity::Note)
      continue;
    std::string message =
        formatDiagnostic(diagnostic, result.path, console.colorsMessages());
    // Print an error in a shared file, such as the configuration, only for the
    // first test that meets it.
    if (diagnostic.file.empty() || told.insert(message).second)
      text += message;
  }
  console.say(text);
}

Error Reporter::finish(std::optional<batch::Shard> shard, bool complete) {
  progress.reset();
  llvm::sort(stale);
  RunSummary &summary = collector.summary;
  summary.written = options.mode == Mode::Write;

  Error error =
      collector.takesStandardOutput()
          ? Error::success()
          : listing.forEach([&](StringRef text) { console.data() << text; });
  error = joinErrors(
      std::move(error),
      collector.writeFiles({summary.written, complete, shard}, console));
  error = joinErrors(std::move(error), console.flushData());
  if (options.summarizes &&
      (summary.testCount() != 0 || !summary.passedOver.empty()))
    console.say(formatSummary(
        summary, {.style = console.colorsMessages() ? SummaryStyle::Colored
                                                    : SummaryStyle::Plain,
                  .listMessages = testCount > mostTestsInView}));
  return error;
}

std::string Reporter::describeForHook() const {
  const RunSummary &summary = collector.summary;
  std::string text;
  if (!stale.empty())
    text += fmt::format("The staged checks of {} are out of date{}{}\n",
                        countOf(stale.size(), "test"),
                        summary.compilers.empty() ? "" : "; ran ",
                        printable(llvm::join(summary.compilers, ", ")));
  for (const auto &[reason, tests] : summary.skipReasons)
    text += fmt::format("Skipped {}: {}\n", countOf(tests, "staged test"),
                        printable(reason));
  return text;
}

} // namespace recheck::report
