#include "BatchCommand.h"
#include "Parser.h"

#include "recheck/batch/FromGit.h"
#include "recheck/batch/PassedOver.h"
#include "recheck/edits/DeadChecks.h"
#include "recheck/edits/Mend.h"
#include "recheck/kinds/Kinds.h"
#include "recheck/support/Files.h"
#include "recheck/support/Interrupt.h"
#include "recheck/support/Text.h"

#include "llvm/Support/Threading.h"

#include <CLI/CLI.hpp>

namespace recheck::cli {
namespace {

struct LintOptions {
  /// The paths to lint, and the options with which `--fix` runs the tests.
  BatchCommand batch;
  bool fixes = false;
  bool mends = false;
  std::string format = "text";
};

struct LintedTest {
  batch::TestToProcess input;
  lint::Findings findings;
  bool canBeFixed = false;
  Diagnostics faults;
  /// The file has a RUN line or a check.
  bool isTest = false;
};

class Linter {
public:
  explicit Linter(const LintOptions &options)
      : command(options.batch),
        resolver(command.settings, kinds::allKinds(), executor) {}

  /// Lints the tests. Gives those that have findings, or errors such as an
  /// unreadable file.
  Expected<std::vector<LintedTest>> run() {
    if (command.staged || !command.changedSince.empty()) {
      if (Error error = askGitForTests(command, executor))
        return error;
      earlier.emplace(command.staged ? "" : command.changedSince, executor);
    }
    std::vector<batch::FoundTest> found =
        discoverTests(command.query, [&](StringRef path) {
          return resolver.isExcluded(path);
        });
    std::vector<LintedTest> tests(found.size());
    WorkerPool(command.schedule.jobs != 0
                   ? command.schedule.jobs
                   : llvm::hardware_concurrency().compute_thread_count())
        .forEach(found.size(), [&](size_t index) {
          LintedTest &test = tests[index];
          test.input = std::move(found[index].input);
          if (found[index].settled)
            llvm::copy_if(found[index].settled->diagnostics,
                          std::back_inserter(test.faults),
                          std::mem_fn(&Diagnostic::isError));
          else if (!interruptPending() && !batch::holdsNoTest(test.input.path))
            test.faults = toDiagnostics(locate(examine(test), wholeFile));
        });
    if (interruptPending())
      return makeError(ErrorCode::Interrupted, commandLine, "interrupted");
    if (!earlier && !command.query.fromHook &&
        llvm::none_of(tests, std::mem_fn(&LintedTest::isTest)))
      report::Console(command.report.color).say("no test was found\n");
    std::erase_if(tests, [](const LintedTest &test) {
      return test.findings.empty() && test.faults.empty();
    });
    return tests;
  }

private:
  Error examine(LintedTest &test) {
    const batch::TestToProcess &input = test.input;
    Expected<std::vector<std::string>> ignored =
        resolver.ignoredLintRules(input.path);
    if (!ignored)
      return ignored.takeError();
    Expected<std::string> text =
        input.contents ? *input.contents : readFile(input.path);
    if (!text)
      return text.takeError();
    if (Error error =
            input.named ? engine::checkEncoding(*text) : Error::success())
      return error;
    test.findings = lint::lintText(*text, *ignored);
    test.isTest = !test.findings.empty() || StringRef(*text).contains("RUN:") ||
                  StringRef(*text).contains("CHECK:");
    if (earlier && !test.findings.empty()) {
      Expected<std::string> old = earlier->textOf(input.path);
      if (!old)
        return old.takeError();
      test.findings = lint::findIntroduced(lint::lintText(*old, *ignored),
                                           std::move(test.findings));
    }
    test.canBeFixed =
        llvm::any_of(test.findings, [&](const lint::LintFinding &finding) {
          return edits::canFix(finding, *text);
        });
    return Error::success();
  }

  BatchCommand command;
  exec::ProcessExecutor executor;
  config::SettingsResolver resolver;
  /// The tests as they were before a change. Set if only the findings that the
  /// change introduces count.
  std::optional<batch::EarlierVersionsInGit> earlier;
};

/// Applies the corrections of `--fix`, and gives the exit status.
int fixTests(ArrayRef<LintedTest> tests, const LintOptions &options) {
  BatchCommand command = options.batch;
  command.changedSince.clear();
  command.report.comparesCode = options.mends;
  command.query = {.takesHandWritten = true};
  llvm::StringMap<ArrayRef<lint::LintFinding>> findings;
  for (const LintedTest &test : tests)
    if (test.canBeFixed) {
      command.query.inputs.push_back({test.input.path});
      findings[test.input.path] = test.findings;
    }
  if (findings.empty())
    return 0;
  edits::UpdateOptions mendOptions;
  edits::Edit mend;
  if (options.mends)
    mend = [&](const engine::TestVersion &test,
               const engine::TestEnvironment &env) {
      return edits::mend(test, mendOptions, env);
    };
  return runBatch(std::move(command),
                  {.edit =
                       [&](const engine::TestVersion &test,
                           const engine::TestEnvironment &env) {
                         return edits::fixDeadChecks(
                             test, findings.lookup(test.path), mend, env);
                       },
                   .contract = {.allowsOldGaps = true},
                   .explain = edits::explainRevivedFailure});
}

/// Prints the findings in the chosen format, and gives the exit status.
int printFindings(ArrayRef<LintedTest> tests, const LintOptions &options) {
  report::Console console(options.batch.report.color);
  std::vector<std::string> entries;
  size_t fixable = 0;
  size_t testCount = 0;
  int status = 0;
  for (const auto &[input, findings, canBeFixed, faults, isTest] : tests) {
    console.complain(toError(faults), input.path);
    status = std::max(status, faults.empty() ? 1 : exitFailure);
    fixable += canBeFixed ? 1 : 0;
    testCount += findings.empty() ? 0 : 1;
    for (const lint::LintFinding &finding : findings)
      entries.push_back(
          options.format == "json" ? formatJson(finding, input.path)
          : options.format == "github"
              ? formatAnnotation(finding, input.path)
              : formatFinding(finding, input.path, console.colorsData()));
  }
  if (options.format == "json")
    console.data() << R"({"format":"recheck-lint","version":1,"findings":[)"
                   << "\n"
                   << llvm::join(entries, ",\n") << "\n]}\n";
  else
    console.data() << llvm::join(entries, "");
  if (Error error = console.flushData())
    return reportFailure(std::move(error));
  if (!entries.empty())
    console.say(fmt::format(
        "{} in {}{}\n", countOf(entries.size(), "finding"),
        countOf(testCount, "test"),
        fixable == 0 || options.fixes
            ? ""
            : fmt::format("; 'recheck lint --fix' has corrections for {}",
                          countOf(fixable, "test"))));
  return status;
}

} // namespace

int runLintCommand(Arguments arguments) {
  CLI::App app(
      "Finds the checks that check nothing. Only --fix starts a compiler.",
      "recheck lint");
  LintOptions options{.batch = {.query = {.takesHandWritten = true}}};
  BatchCommand &command = options.batch;
  app.add_option("paths", command.query.paths, "Tests, folders and @list files")
      ->type_name("PATH");
  CLI::Option *fix = app.add_flag(
      "--fix", options.fixes,
      "Apply the unambiguous corrections, if the test then still passes");
  app.add_flag("--mend", options.mends,
               "Also repair a corrected check that fails")
      ->needs(fix);
  app.add_flag("--staged", command.staged,
               "Report only what the staged changes introduce")
      ->excludes(fix);
  app.add_flag("--changed{HEAD}", command.changedSince,
               "Report only what is new since HEAD, or --changed=BASE")
      ->excludes("--staged");
  app.add_option("--format", options.format,
                 "Print the findings as: text, json or github")
      ->check(CLI::IsMember({"text", "json", "github"}).description(""))
      ->type_name("FORMAT");
  addJobsOption(app, command.schedule.jobs);
  addColorFlag(app, command.report.color);
  addTimeoutFlag(app, command.schedule.timeout);
  addSettingsFlags(app, command.settings);
  if (std::optional<int> status = parseArguments(app, arguments))
    return *status;
  if (command.query.paths.empty() && !command.staged &&
      command.changedSince.empty())
    return reportFailure(
        makeError(ErrorCode::BadOption, commandLine, "no tests were given")
            .withHint("see 'recheck lint --help'"));

  int status = 0;
  Expected<std::vector<LintedTest>> tests = Linter(options).run();
  if (tests && options.fixes) {
    status = fixTests(*tests, options);
    tests = Linter(options).run();
  }
  if (!tests)
    return reportFailure(tests.takeError());
  return std::max(status, printFindings(*tests, options));
}

} // namespace recheck::cli
