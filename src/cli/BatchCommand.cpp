#include "BatchCommand.h"

#include "Commands.h"
#include "Review.h"
#include "recheck/batch/Changed.h"
#include "recheck/batch/ResultCache.h"
#include "recheck/batch/Staged.h"
#include "recheck/exec/WarmExecutor.h"
#include "recheck/profiles/Kinds.h"
#include "recheck/review/Choice.h"
#include "recheck/support/Interrupt.h"
#include "recheck/support/Terminal.h"
#include "recheck/support/Text.h"
#include "recheck/support/Words.h"

namespace recheck::cli {
namespace {

using Mode = report::ReporterOptions::Mode;

constexpr size_t mostPathsInCommand = 20;
/// Among many tests, a tool that runs twice will run again.
constexpr size_t manyTests = 8;
constexpr unsigned coldStartsOfFew = 6;

/// Keeps a file's name from being read as an option or a list.
std::string asOperand(const std::string &path) {
  std::string name = (startsWithAny(path, {"-", "@"}) ? "./" : "") + path;
  if (printable(name) == name)
    return quoteForShell(name);
  // The shell turns these escapes into bytes that the terminal would obey.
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
  const batch::TestQuery &query = command.query;
  bool repeatsQuery = stale.size() > mostPathsInCommand &&
                      query.inputs.empty() && query.fromLit.empty() &&
                      !query.shard;
  std::string text = command.writingCommand;
  for (const std::string &path : repeatsQuery ? ArrayRef(query.paths) : stale)
    text += " " + (repeatsQuery && path.starts_with("@") ? quoteForShell(path)
                                                         : asOperand(path));
  return text;
}

int runAccepting(BatchCommand command, const edits::Edit &edit) {
  std::vector<report::ChangeClass> classes =
      std::exchange(command.accepted, {});
  auto keys = llvm::map_range(classes, [](report::ChangeClass each) {
    return report::nameOf(each).key;
  });
  command.writingCommand += " --accept " + llvm::join(keys, ",");
  return runBatch(std::move(command),
                  review::keepAccepted(edit, review::byClass(classes)));
}

/// For `--staged` and `--changed`, under which the paths only narrow the tests.
Error askGitForTests(BatchCommand &command, exec::Executor &executor) {
  std::vector<std::string> words = std::exchange(command.query.paths, {});
  Expected<std::vector<std::string>> paths = batch::expandLists(words);
  if (!paths)
    return paths.takeError();
  // git would take an empty list for the whole work tree.
  if (paths->empty() && !words.empty())
    return Error::success();
  return (command.staged
              ? batch::findStagedTests(*paths, executor)
              : batch::findChangedFiles(command.changedSince, *paths, executor))
      .moveInto(command.query.inputs);
}

} // namespace

int runBatch(BatchCommand command, const edits::Edit &edit) {
  if (command.review)
    return reviewBatch(std::move(command), edit);
  if (!command.accepted.empty())
    return runAccepting(std::move(command), edit);
  command.settings.timeout = command.schedule.timeout;
  exec::ProcessExecutor executor;
  if (command.staged || !command.changedSince.empty())
    if (Error error = askGitForTests(command, executor))
      return reportFailure(std::move(error));
  if (command.staged)
    command.report.mode = std::max(command.report.mode, Mode::Check);
  command.schedule.savesChanges = command.report.mode == Mode::Write;
  report::Reporter reporter(command.report);
  auto fail = [&](Error error) {
    reporter.console.complain(std::move(error), "recheck");
    return exitFailure;
  };
  if (Error error = reporter.checkOutputs())
    return fail(std::move(error));

  const profiles::Catalog &catalog = profiles::allKinds();
  command.query.fromHook = std::getenv("RECHECK_HOOK") != nullptr;
  std::unique_ptr<batch::ResultCache> cache =
      command.cacheKey ? batch::ResultCache::open(*command.cacheKey) : nullptr;
  std::optional<exec::WatchingExecutor> forTools;
  if (cache)
    forTools.emplace(executor, cache->ofTools);
  command.schedule.cache = cache.get();
  config::SettingsResolver resolver(command.settings, catalog, executor,
                                    forTools ? &*forTools : nullptr);
  std::vector<batch::FoundTest> tests = discoverTests(
      command.query, [&](StringRef path) { return resolver.isExcluded(path); });
  if (Diagnostics notes = consultLit(tests, resolver); !notes.empty())
    reporter.deliver({.diagnostics = std::move(notes)});
  // Whoever updates a single test expects it to change, and watching its
  // compiler start would cost a tenth more.
  command.schedule.fillsCache =
      tests.size() > 1 || !command.schedule.savesChanges;
  reporter.start(tests);
  exec::WarmExecutor warm(tests.size() < manyTests ? coldStartsOfFew : 1);
  batch::Verdict verdict =
      runTests(tests, edit, command.schedule, resolver, catalog,
               command.warmsTools ? warm : executor, reporter);
  if (command.schedule.logsCommands)
    for (const std::string &line : warm.describe())
      reporter.console.say(printable(line) + "\n");

  bool interrupted = interruptPending();
  Error error = reporter.finish(command.query.shard, !interrupted);
  if (!reporter.staleTests().empty())
    reporter.console.say(
        fmt::format("To update, run: {}\n",
                    commandThatWrites(command, reporter.staleTests())));
  // The work tree may be up to date already, which the command would not show.
  if (command.staged && verdict == batch::Verdict::WorkLeft)
    reporter.console.say("Then stage the result with 'git add'.\n");
  if (interrupted)
    error = joinErrors(
        std::move(error),
        makeError(Code::Interrupted, commandLine,
                  "interrupted; the remaining tests are as they were"));
  return error ? fail(std::move(error)) : static_cast<int>(verdict);
}

int runUpdateBatch(BatchCommand command, const edits::UpdateOptions &options) {
  command.query.updateOnly = options.request.updateOnly;
  command.query.adopts = options.request.adopt;
  return runBatch(std::move(command), [&](const engine::Test &test,
                                          const engine::Workbench &bench) {
    return update(test, options, bench);
  });
}

} // namespace recheck::cli
