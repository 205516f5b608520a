#include "BatchCommand.h"
#include "Parser.h"
#include "Review.h"
#include "recheck/kinds/Kinds.h"
#include "recheck/support/Text.h"
#include "recheck/support/Words.h"

#include <CLI/CLI.hpp>

namespace recheck::cli {
namespace {

void addUpdateOptions(CLI::App &app, edits::UpdateOptions &options) {
  std::vector<std::string> kinds;
  for (const kinds::TestKind &testKind : kinds::allKinds().all())
    kinds.push_back(testKind.name.str());
  app.add_option_function<std::string>(
         "--kind",
         [&](const std::string &name) {
           options.request.testKind = kinds::allKinds().findKind(name);
         },
         "The kind of checks (default: from the header or the RUN lines)")
      ->check(CLI::IsMember(kinds))
      ->type_name("KIND");
  app.add_option(
         "--function", options.functions,
         "Update only the functions of this name or glob; may be repeated")
      ->allow_extra_args(false)
      ->type_name("NAME");
  app.add_flag("--only-new", options.onlyNew,
               "Write checks only for the functions that have none");
  app.add_flag("--adopt", options.request.adopt,
               "Replace hand-written checks by generated ones");
  app.add_flag("--force", options.force,
               "With --adopt, go past a violated -NOT; with --mend, add and "
               "remove expected-* comments");
  CLI::Option *merge =
      app.add_flag("--merge-prefixes", options.mergePrefixes,
                   "Choose the prefixes, and edit the RUN lines");
  addMaxPrefixesOption(app, options.maxPrefixes)->needs(merge);
  app.add_flag("--split-prefixes", options.splitPrefixes,
               "Add a narrower prefix to the RUN lines that disagree")
      ->excludes(merge);
  app.add_flag("--only-failing", options.onlyFailing,
               "Leave a test alone if its checks still pass");
  app.add_flag("-u,--update-only", options.request.updateOnly,
               "Pass quietly over files without the header");
}

void addBatchOptions(CLI::App &app, BatchCommand &command) {
  app.add_option("paths", command.query.paths, "Tests, folders and @list files")
      ->type_name("PATH");
  addModeFlags(app, command.report);
  addTimeoutFlag(app, command.schedule.timeout);
  app.add_flag_callback(
      "--no-warm", [&command] { command.warmsTools = false; },
      "Start every command afresh, and fork no tool");
  app.add_flag_callback(
      "--no-cache", [&command] { command.settings.usesCache = false; },
      "Run every test afresh, and remember no result");
  addJobsOption(app, command.schedule.jobs);
  app.add_option("--from-lit", command.query.fromLit,
                 "Take the tests that failed in this result file of 'lit -o'")
      ->type_name("FILE");
  app.add_option_function<std::string>(
         "--shard",
         [&](const std::string &text) {
           if (Error error =
                   batch::parseShard(text).moveInto(command.query.shard))
             throw CLI::ValidationError(toString(std::move(error)));
         },
         "Take only the Kth of N shares of the tests")
      ->type_name("K/N");
  app.add_option("--json", command.report.jsonPath, "Save the results")
      ->type_name("FILE");
  app.add_option("--html", command.report.htmlPath,
                 "Write a page with all changes")
      ->type_name("FILE");
  app.add_flag("-q,--quiet", command.report.quiet,
               "Print only warnings and errors");
  app.add_flag("-v,--verbose", command.schedule.logsCommands,
               "Show the commands that run");
  addColorFlag(app, command.report.color);
}

/// The options that the user gave and that bear on a test's result, spelled for
/// a shell. Only those that choose tests or present results are left out, so
/// one that is added later cannot be forgotten here.
std::vector<std::string>
spellOptions(const CLI::App &app,
             const testfile::HeaderOptionUses &checkOptions) {
  std::vector<std::string> words;
  for (const CLI::Option *option : app.get_options()) {
    std::string name = option->get_name();
    if (llvm::is_contained({"paths", "--changed", "--check", "--color",
                            "--diff", "--from-lit", "--html", "--jobs",
                            "--json", "--no-cache", "--no-warm", "--quiet",
                            "--shard", "--staged", "--verbose"},
                           name))
      continue;
    for (const std::string &value : option->results())
      words.push_back(option->get_expected_max() == 0
                          ? name
                          : name + " " + quoteForShell(value));
  }
  for (const testfile::HeaderOptionUse &use : checkOptions) {
    StringRef name = use.option->name;
    words.emplace_back(name == "--version" ? "--format-version" : name);
    for (const std::string &value : use.values)
      words.back() +=
          (use.values.size() == 1 ? "=" : " ") + quoteForShell(value);
  }
  return words;
}

void addBaselineOptions(CLI::App &app, BatchCommand &command) {
  CLI::Option *baseline = addBaselineOption(app, command.settings);
  app.add_flag("--precommit", command.precommits,
               "Write the baseline's checks where your change has an effect")
      ->needs(baseline);
}

/// Turns the environment variable `RECHECK_PRECOMMIT=DIR` into
/// `--baseline=DIR --precommit`, since there is no way to pass options to a git
/// hook.
std::vector<std::string> withPrecommitOfHook(Arguments arguments) {
  std::vector<std::string> words = arguments;
  StringRef baseline = std::getenv("RECHECK_PRECOMMIT");
  if (!baseline.empty() && llvm::none_of(words, [](StringRef word) {
        return word.starts_with("--baseline");
      }))
    words.insert(words.begin(),
                 {"--baseline=" + baseline.str(), "--precommit"});
  return words;
}

int dumpSettings(std::vector<std::string> paths,
                 config::CommandLineSettings flags) {
  exec::ProcessExecutor executor;
  config::SettingsResolver resolver(std::move(flags), kinds::allKinds(),
                                    executor);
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

/// Fails if a path that does not exist is probably a misplaced or misspelled
/// command, as in `recheck -j2 lint a.ll`. The other paths must then not be
/// updated.
Error rejectCommandsAmong(ArrayRef<std::string> paths) {
  for (const std::string &word : paths)
    if (word.find_first_of("./@") == std::string::npos && !looksLikeTest(word))
      if (std::string hint = suggestCommand(word); !hint.empty())
        return makeError(ErrorCode::BadOption, commandLine,
                         "there is no test or folder named '{}'", word)
            .withHint("{}", hint);
  return Error::success();
}

constexpr StringLiteral shortHelp =
    R"(recheck keeps the FileCheck lines of lit tests true.

  recheck TEST...                  Regenerate checks, or write the first ones
  recheck --check TEST...          List the tests that are out of date
  recheck --mend TEST...           Repair failing checks, also hand-written ones
  recheck --adopt TEST             Replace hand-written checks by generated ones
  recheck vary TEST --function F   Add variants of a function
  recheck new --from FILE -o TEST  Write a new test
  recheck lint TEST...             Find the checks that check nothing
  recheck baseline save            Keep the compilers from before your change
  recheck review TEST...           Accept or reject each change
  recheck report --git BASE        Find the regressions in a branch

A TEST may be a folder. Everyday options:

  --llvm-bin DIR     Look for tools here first, then on PATH
  --baseline DIR     Compare with the old tools in DIR, or with 'saved' ones
  --diff             Print the changes instead of writing them
  --function NAME    Update only this function
  --html FILE        Write a page with all changes

'recheck --help' lists all commands and options. The manual starts at
share/doc/recheck/README.md, in the folder where recheck is installed.
)";

} // namespace

int runUpdate(Arguments arguments, WhenToAskUser asking) {
  CLI::App app(
      "Regenerates and mends the FileCheck lines of lit tests.\n\n"
      "Other commands, each with its own --help:\n"
      "  recheck new             write a new test\n"
      "  recheck vary            add variants of a function to a test\n"
      "  recheck lint            find the checks that check nothing\n"
      "  recheck baseline        keep the compilers from before a change\n"
      "  recheck review          accept or reject each change\n"
      "  recheck report          render saved results, or changes in git\n"
      "  recheck body            regenerate a test's input\n"
      "  recheck prune-prefixes  drop unused prefixes\n"
      "  recheck rename-prefix   give a prefix another name\n",
      "recheck");
  bool wantsVersion = false;
  app.add_flag("--version", wantsVersion, "Print the version of recheck");
  bool wantsShortHelp = false;
  if (asking != WhenToAskUser::EachChange) {
    app.set_help_flag("--help", "Show all commands and options");
    app.add_flag("-h", wantsShortHelp,
                 "Show the everyday commands and options");
  }
  BatchCommand command;
  edits::UpdateOptions options;
  addBatchOptions(app, command);
  addUpdateOptions(app, options);
  addSettingsFlags(app, command.settings);
  addBaselineOptions(app, command);
  bool mends = false;
  app.add_flag("--mend", mends,
               "Repair the checks that fail, also hand-written ones")
      ->excludes("--adopt", "--function", "--merge-prefixes", "--update-only",
                 "--kind", "--only-new");
  bool dump = false;
  app.add_flag("--staged", command.staged,
               "Write nothing; judge the staged tests as git's index has them")
      ->excludes("--from-lit");
  app.add_flag(
         "--changed{HEAD}", command.changedSince,
         "Take the tests that are new, or differ from HEAD or --changed=BASE")
      ->excludes("--from-lit", "--staged");
  app.add_flag("--dump-config", dump,
               "Print the settings in force and where they come from");
  addAcceptOption(app, command);
  if (asking == WhenToAskUser::EachChange)
    adaptToReview(app, command);
  if (std::optional<int> status =
          parseArguments(app, withPrecommitOfHook(arguments),
                         &options.request.checkOptions, HelpLayout::ByTask))
    return *status;
  if (wantsVersion && !command.query.paths.empty())
    return reportFailure(
        makeError(ErrorCode::BadOption, commandLine,
                  "--version prints recheck's version, and takes no tests")
            .withHint(
                "the --version of LLVM's scripts is --format-version here"));
  if (wantsVersion) {
    llvm::outs() << "recheck " RECHECK_VERSION "\n";
    return 0;
  }
  if (wantsShortHelp) {
    llvm::outs() << shortHelp;
    return 0;
  }
  if (Error error = rejectCommandsAmong(command.query.paths))
    return reportFailure(std::move(error));
  if (options.force && !mends && !options.request.adopt)
    return reportFailure(makeError(ErrorCode::BadOption, commandLine,
                                   "--force requires --adopt or --mend"));
  command.settings.timeout = command.schedule.timeout;
  if (dump)
    return dumpSettings(command.query.paths, command.settings);
  if (command.query.paths.empty() && command.query.fromLit.empty() &&
      !command.staged && command.changedSince.empty())
    return reportFailure(
        makeError(ErrorCode::BadOption, commandLine, "no tests were given")
            .withHint("see 'recheck --help'"));
  std::vector<std::string> given =
      spellOptions(app, options.request.checkOptions);
  command.writingCommand = "recheck";
  for (const std::string &option : given)
    if (!option.starts_with("--accept") && option != "--update-only")
      command.writingCommand += " " + option;
  command.report.summarizes = !command.report.quiet;
  if (command.settings.usesCache && asking != WhenToAskUser::EachChange)
    command.cacheKey = given;
  return mends ? runMendBatch(std::move(command), options)
               : runUpdateBatch(std::move(command), options);
}

} // namespace recheck::cli
