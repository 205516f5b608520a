#include "Verdict.h"
#include "recheck/engine/Planning.h"
#include "recheck/support/Files.h"
#include "recheck/support/Text.h"
#include "recheck/testfile/Parts.h"

#include "llvm/Support/Path.h"

namespace recheck::edits::verifying {
namespace {

/// Cuts a RUN line's pipeline off after the command with `-verify`. Returns a
/// made-up FileCheck call, through which that command's standard error can be
/// read.
lit::CheckCall captureErrors(const lit::VerifyCall &verify,
                             lit::RunPlan &plan) {
  lit::PipelineToRun &step = plan.steps[verify.step];
  step.pipeline.commands.resize(verify.command + 1);
  step.endsInFileCheck = true;
  lit::Command &command = step.pipeline.commands.back();
  std::erase_if(command.redirects, [](const Redirect &redirect) {
    return redirect.descriptor == 2;
  });
  if (verify.verifier == lit::VerifierKind::Clang) {
    std::vector<std::string> options{"-diagnostic-log-file", "-"};
    if (!command.has("cc1"))
      options = {"-Xclang", options[0], "-Xclang", options[1]};
    command.words.insert(llvm::find(command.words, "--"), options.begin(),
                         options.end());
  }
  lit::CheckCall call{.program = "FileCheck", .step = verify.step};
  call.directive.line = step.line;
  call.check.checkFile = lit::placeholder::source;
  return call;
}

/// Knows which files of a run are the test, or its `split-file` parts.
class DiagnosticFileResolver {
public:
  DiagnosticFileResolver(StringRef text, StringRef path) : path(path) {
    bool keepsNumbers = text.contains("-leading-lines");
    for (auto [index, line] : llvm::enumerate(splitLines(text)))
      if (std::optional<StringRef> name = testfile::partStartedBy(line))
        parts.emplace_back("/" + name->str(), keepsNumbers ? 0 : index + 1);
    // Sort the `split-file` parts by longest name first, so that a path ending
    // in `a/m.h` is not taken for the part `m.h`.
    std::ranges::stable_sort(parts, std::greater(), [](const auto &part) {
      return part.first.size();
    });
  }

  DiagnosticSourceLine resolve(StringRef file, unsigned line) const {
    if (line == 0)
      return {};
    for (const auto &[name, separator] : parts)
      if (StringRef("/" + file.str()).ends_with(name))
        return {"", separator + line};
    bool isTest =
        file.empty() || file == "<stdin>" ||
        llvm::sys::path::filename(file) == llvm::sys::path::filename(path);
    return {isTest ? "" : file.str(), line};
  }

private:
  StringRef path;
  /// The name of each `split-file` part, and the offset that turns its line
  /// numbers into those of the whole test.
  std::vector<std::pair<std::string, unsigned>> parts;
};

} // namespace

Expected<std::vector<DiagnosticsOfVerifyRun>>
runVerifiers(const engine::TestVersion &test, lit::RunPlan plan,
             const engine::TestEnvironment &env) {
  std::vector<lit::VerifyCall> verifiers = findVerifyCalls(plan);
  forEachCommand(plan, [](lit::Command &command) {
    if (command.expect != lit::Command::Expect::Crash)
      command.expect = lit::Command::Expect::AnyStatus;
  });
  plan.calls.clear();
  for (const lit::VerifyCall &verify : verifiers)
    plan.calls.push_back(captureErrors(verify, plan));

  // Use recheck's own shell. lit would run the test's unmodified RUN lines, and
  // stop at the first that fails.
  engine::SuiteSettings settings = env.settings;
  settings.shell.lit = nullptr;
  engine::TestEnvironment ownShell{env.catalog, settings,    env.executor,
                                   env.pool,    env.matcher, env.timeout};
  auto runner = runTest(test, std::move(plan), ownShell);
  if (!runner) {
    Diagnostic cause = toDiagnostics(runner.takeError()).front();
    cause.message = "cannot mend the expected diagnostics: " + cause.message;
    cause.hint.clear();
    return cause;
  }

  DiagnosticFileResolver files(test.text, test.path);
  auto resolve = [&](StringRef file, unsigned line) {
    return files.resolve(file, line);
  };
  std::vector<std::string> paths = (*runner)->privateFolders().roots;
  paths.push_back(llvm::sys::path::parent_path((*runner)->sourcePath()).str());
  std::vector<DiagnosticsOfVerifyRun> verdicts;
  for (auto [verify, output] :
       llvm::zip_equal(verifiers, (*runner)->runAll())) {
    if (!output->failure.empty() &&
        output->failure.front().code != ErrorCode::Skipped)
      return toError(output->failure);
    DiagnosticsOfVerifyRun &verdict =
        verdicts.emplace_back(DiagnosticsOfVerifyRun{
            .call = verify,
            .runLine = (*runner)->plan().steps[verify.step].line,
            .privatePaths = paths});
    if (verify.verifier == lit::VerifierKind::Clang)
      readClangReport(output->errors, resolve, verdict);
    else
      readMlirReport(output->errors, resolve, verdict);
  }
  return verdicts;
}

} // namespace recheck::edits::verifying
