#include "BatchCommand.h"

#include "Commands.h"
#include "Review.h"
#include "recheck/batch/FromGit.h"
#include "recheck/batch/ResultCache.h"
#include "recheck/edits/Baseline.h"
#include "recheck/edits/DeadChecks.h"
#include "recheck/edits/Mend.h"
#include "recheck/exec/WarmExecutor.h"
#include "recheck/kinds/Kinds.h"
#include "recheck/review/AcceptFilter.h"
#include "recheck/support/Interrupt.h"
#include "recheck/support/Terminal.h"
#include "recheck/support/Text.h"
#include "recheck/support/Words.h"

namespace recheck::cli {
namespace {

using Mode = report::ReporterOptions::Mode;

constexpr size_t mostPathsInCommand = 20;
/// In a batch of at least `manyTests`, a tool is kept warm (loaded once, and
/// forked for each command) from its second start, since it will probably run
/// again. In a smaller batch, it first starts normally `coldStartsOfFew` times.
constexpr size_t manyTests = 8;
constexpr unsigned coldStartsOfFew = 6;

/// Quotes a path for a shell, and keeps it from being read as an option or an
/// `@list`.
std::string asOperand(const std::string &path) {
  std::string name = (startsWithAny(path, {"-", "@"}) ? "./" : "") + path;
  if (printable(name) == name)
    return quoteForShell(name);
  // Write the name as `$'...'` with octal escapes. Printed as they are, its
  // control characters would act on the terminal.
  std::string quoted = "$'";
  for (unsigned char c : name)
    if (llvm::isPrint(c) && c != '\'' && c != '\\')
      quoted += static_cast<char>(c);
    else
      quoted += fmt::format("\\{:03o}", c);
  return quoted + "'";
}

std::string commandThatWrites(const BatchCommand &command,
                              ArrayRef<std::string> stale) {
  const batch::TestSearchOptions &query = command.query;
  bool repeatsQuery = stale.size() > mostPathsInCommand &&
                      query.inputs.empty() && query.fromLit.empty() &&
                      !query.shard;
  std::string text = command.writingCommand;
  for (const std::string &path : repeatsQuery ? ArrayRef(query.paths) : stale)
    text += " " + (repeatsQuery && path.starts_with("@") ? quoteForShell(path)
                                                         : asOperand(path));
  return text;
}

int runAccepting(BatchCommand command, engine::EditTask task) {
  std::vector<report::ChangeClass> classes =
      std::exchange(command.accepted, {});
  auto keys = llvm::map_range(classes, [](report::ChangeClass each) {
    return report::nameOf(each).key;
  });
  command.writingCommand += " --accept " + llvm::join(keys, ",");
  task.filter = review::keepAccepted(review::byClass(classes));
  return runBatch(std::move(command), std::move(task));
}

/// The message that tells the user how to commit the checks that `--precommit`
/// has generated with the tools from before the user's change.
std::string describePrecommit(const BatchCommand &command) {
  const std::string &baseline = command.settings.baseline;
  std::string value =
      quoteForShell(baseline == "saved" ? baseline : absolutePath(baseline));
  return fmt::format(
      "These are the baseline's checks, and only its tools have verified "
      "them.\n"
      "To commit them past the hooks: RECHECK_PRECOMMIT={} git commit\n"
      "Then run recheck again without --precommit, for the commit of your "
      "change.\n",
      value);
}

/// Runs `edits::update` or `edits::mend`.
int runRegenerating(BatchCommand command, decltype(&edits::update) edit,
                    const edits::UpdateOptions &options,
                    const engine::Contract &contract) {
  engine::EditTask task{
      .edit =
          [&](const engine::TestVersion &test,
              const engine::TestEnvironment &env) {
            return edit(test, options, env);
          },
      .contract = contract,
      .explain =
          [&](const engine::Proposal &proposal, Diagnostic &failure) {
            adviseOnConflict(proposal, options, failure);
          },
      .usesBaselineTools = command.precommits};
  edits::UpdateOptions onlyNew = options;
  onlyNew.onlyNew = true;
  if (command.precommits)
    task.edit =
        edits::precommit(task.edit, [&](const engine::TestVersion &test,
                                        const engine::TestEnvironment &env) {
          return update(test, onlyNew, env);
        });
  else if (!command.settings.baseline.empty())
    task.edit = edits::comparedWithBaseline(task.edit);
  if (!contract.standsInForScript)
    task.edit = edits::mentioningDeadChecks(task.edit);
  return runBatch(std::move(command), std::move(task));
}

} // namespace

Error askGitForTests(BatchCommand &command, exec::Executor &executor) {
  std::vector<std::string> words = std::exchange(command.query.paths, {});
  Expected<std::vector<std::string>> paths = batch::expandLists(words);
  if (!paths)
    return paths.takeError();
  // If the `@list` files named no path, select no tests. Given no path, git
  // would list the whole work tree.
  if (paths->empty() && !words.empty())
    return Error::success();
  return (command.staged
              ? batch::findStagedTests(*paths, command.query.takesHandWritten,
                                       executor)
              : batch::findChangedFiles(command.changedSince, *paths, executor))
      .moveInto(command.query.inputs);
}

int runBatch(BatchCommand command, engine::EditTask task) {
  if (command.review)
    return reviewBatch(std::move(command), task);
  if (!command.accepted.empty())
    return runAccepting(std::move(command), std::move(task));
  command.settings.timeout = command.schedule.timeout;
  ScratchFolder::removeAbandoned();
  exec::ProcessExecutor executor;
  if (command.staged || !command.changedSince.empty())
    if (Error error = askGitForTests(command, executor))
      return reportFailure(std::move(error));
  if (command.staged)
    command.report.mode = std::max(command.report.mode, Mode::Check);
  task.saves = command.report.mode == Mode::Write;
  report::Reporter reporter(command.report);
  auto fail = [&](Error error) {
    reporter.console.complain(std::move(error), "recheck");
    return exitFailure;
  };
  if (Error error = reporter.checkOutputs())
    return fail(std::move(error));

  const kinds::TestKindCatalog &catalog = kinds::allKinds();
  command.query.fromHook = std::getenv("RECHECK_HOOK") != nullptr;
  std::unique_ptr<batch::ResultCache> cache =
      command.cacheKey ? batch::ResultCache::open(*command.cacheKey) : nullptr;
  std::optional<exec::FileWatchingExecutor> forTools;
  if (cache)
    forTools.emplace(executor, cache->ofTools);
  command.schedule.cache = cache.get();
  config::SettingsResolver resolver(command.settings, catalog, executor,
                                    forTools ? &*forTools : nullptr);
  batch::PassedOverCounts passedOver;
  std::vector<batch::FoundTest> tests;
  resolver.loadSuitesDuring(command.query.paths, [&] {
    tests = discoverTests(
        command.query,
        [&](StringRef path) { return resolver.isExcluded(path); }, &passedOver);
  });
  if (Diagnostics notes = consultLit(tests, resolver); !notes.empty())
    reporter.deliver({.diagnostics = std::move(notes)});
  // Updating a single test does not fill the cache: the user expects the test
  // to change, and recording the files that its compiler reads would make the
  // run a tenth slower.
  command.schedule.fillsCache = tests.size() > 1 || !task.saves;
  reporter.start(tests, std::move(passedOver));
  exec::WarmExecutor warm(tests.size() < manyTests ? coldStartsOfFew : 1);
  batch::BatchExitStatus verdict =
      runTests(tests, task, command.schedule, resolver, catalog,
               command.warmsTools ? warm : executor, reporter);
  if (command.schedule.logsCommands)
    for (const std::string &line : warm.describe())
      reporter.console.say(printable(line) + "\n");

  bool interrupted = interruptPending();
  Error error = reporter.finish(command.query.shard, !interrupted);
  if (command.staged && command.report.quiet)
    reporter.console.say(reporter.describeForHook());
  if (!reporter.staleTests().empty())
    reporter.console.say(
        fmt::format("To update, run: {}\n",
                    commandThatWrites(command, reporter.staleTests())));
  if (command.precommits && task.saves && reporter.hasChangedTests())
    reporter.console.say(describePrecommit(command));
  // Remind the user to stage the tests. They may be up to date in the work tree
  // already, and then the update command would change nothing.
  if (command.staged && verdict == batch::BatchExitStatus::WorkLeft)
    reporter.console.say(
        "Then stage the result with 'git add'. If you have "
        "already updated the tests, only that is left to do.\n");
  if (interrupted)
    error = joinErrors(
        std::move(error),
        makeError(ErrorCode::Interrupted, commandLine,
                  "interrupted; the remaining tests are as they were"));
  return error ? fail(std::move(error)) : static_cast<int>(verdict);
}

int runUpdateBatch(BatchCommand command, const edits::UpdateOptions &options,
                   bool asScript) {
  command.query.updateOnly = options.request.updateOnly;
  command.query.adopts = options.request.adopt;
  using enum engine::Contract::OtherFailures;
  engine::Contract contract{.otherFailures = Report,
                            .judgesOnlyChecksOfUnchanged = !options.onlyFailing,
                            .changesOnlyFailing =
                                options.onlyFailing && !options.request.adopt,
                            .allowsOldGaps = true,
                            .replacesHandWritten = options.request.adopt,
                            .standsInForScript = asScript};
  // `--adopt` refuses to write a test in which another check fails. But if it
  // adopts only some functions, a test that was already failing may be written,
  // since its other functions may be adopted later.
  if (options.request.adopt)
    contract.otherFailures = options.functions.empty() && !options.onlyNew
                                 ? Refuse
                                 : RefuseUnlessFailing;
  return runRegenerating(std::move(command), edits::update, options, contract);
}

int runMendBatch(BatchCommand command, const edits::UpdateOptions &options) {
  command.query.takesHandWritten = true;
  return runRegenerating(std::move(command), edits::mend, options,
                         {.changesOnlyFailing = true, .allowsOldGaps = true});
}

} // namespace recheck::cli
