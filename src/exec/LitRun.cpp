#include "LitRun.h"

#include "BuiltinShell.h"
#include "recheck/exec/LitServer.h"
#include "recheck/exec/Recorder.h"
#include "recheck/filecheck/Directive.h"
#include "recheck/support/Machine.h"
#include "recheck/support/Regex.h"
#include "recheck/support/Text.h"

#include "llvm/Support/FileSystem.h"

namespace recheck::exec {
namespace {

using Lines = std::set<unsigned>;

/// One run of the test by lit.
struct LitRunAttempt {
  std::unique_ptr<ScratchFoldersOfTestRun> folders;
  std::string workingFolder;
  /// lit's verdict, such as `PASS`, and what it would print about the test.
  std::string code;
  std::string log;
  unsigned lastLine = 0;
  std::vector<RecordedFileCheckCall> records;

  bool passes() const { return code == "PASS" || code == "FLAKYPASS"; }

  bool hasFailedCallOn(unsigned line) const {
    return llvm::any_of(records, [&](const RecordedFileCheckCall &record) {
      return record.line == line && !record.hasPassed;
    });
  }
};

/// The cause of a failure, in one line, from the last RUN line in lit's log.
std::string causeIn(StringRef log) {
  // lit has raised an exception before any RUN line ran.
  if (log.starts_with("Traceback"))
    return keyLine(log).str();
  std::string said;
  std::string status;
  StringRef last = log.substr(std::min(log.rfind("RUN: at line"), log.size()));
  for (StringRef line :
       splitLines((last.empty() ? log : last).split('\n').second)) {
    if (line.consume_front("# error: "))
      status = line;
    else if (line.consume_front("# | ") ||
             (!startsWithAny(line, {"#", "+", "--", "Command Output"}) &&
              !last.contains("# executed command")))
      said += line.str() + "\n";
  }
  StringRef key = keyLine(said);
  if (key.empty())
    key = status.empty() ? log.split('\n').first : StringRef(status);
  return key.str();
}

/// Whether the call's check file is a copy of the test, as far as its checks
/// go. A script may have edited the other lines of such a copy.
bool hasChecksOfTest(const RecordedFileCheckCall &record, StringRef test) {
  filecheck::PrefixSet prefixes(llvm::from_range, record.call.prefixes);
  auto checksIn = [&](StringRef text) {
    std::vector<std::tuple<size_t, StringRef, StringRef>> checks;
    for (auto [index, line] : llvm::enumerate(splitLines(text)))
      if (auto check = filecheck::findDirective(line.rtrim(), prefixes))
        checks.emplace_back(check->pattern.contains("@LINE") ? index : 0,
                            spanning(check->prefix, check->suffix),
                            check->pattern);
    return checks;
  };
  auto copied = checksIn(record.checks);
  return !copied.empty() && copied == checksIn(test);
}

/// Has lit run one test, repeatedly if needed, and records its FileCheck calls.
class RecordingLitDriver {
public:
  RecordingLitDriver(const lit::RunPlan &plan, const RunnerOptions &options,
                     const ExtraLitSettings &additions, Toolchain &toolchain)
      : plan(plan), options(options), additions(additions),
        toolchain(toolchain) {}

  /// Has lit run the test. lit stops at the first FileCheck call that fails,
  /// but we want the input of all. So the recorder *forgives* the calls whose
  /// failure would fail their RUN line: it exits with 0. On a plain RUN line,
  /// that is known beforehand. Any other line may allow for a failure, as `if
  /// FileCheck ...; then` does, and is forgiven only once lit stops there.
  Expected<LitRun> run() {
    Lines forgiven = findPlainCallLines();
    for (unsigned failedLine = 0;;) {
      Expected<LitRunAttempt> tried = attempt(forgiven);
      if (!tried)
        return tried.takeError();
      // A RUN line that failed in the previous attempt must not pass now. With
      // the test on disk, that attempt may have written to the test's real
      // inputs.
      if (options.isOnDisk && failedLine != 0 && tried->passes() &&
          !tried->hasFailedCallOn(failedLine))
        return makeError(ErrorCode::VerdictChanged, failedLine,
                         "lit failed this RUN line, and then passed it")
            .withHint("the test changes its own inputs, or its output varies");
      failedLine = tried->lastLine;
      if (tried->passes() || !tried->hasFailedCallOn(tried->lastLine) ||
          !forgiven.insert(tried->lastLine).second)
        return finish(std::move(*tried), forgiven);
    }
  }

  Expected<bool> passesInRealFolder() {
    usesRealFolder = true;
    Expected<LitRunAttempt> strict = attempt({});
    if (!strict)
      return strict.takeError();
    return strict->passes();
  }

private:
  Lines findPlainCallLines() const {
    Lines lines;
    if (plan.allowsRetries || !options.shell.obstacle.empty())
      return lines;
    for (const lit::CheckCall &call : plan.calls)
      if (!call.hypothetical)
        lines.insert(call.directive.line);
    for (const Diagnostic &obstacle : plan.obstacles)
      lines.erase(obstacle.place.line);
    for (const lit::PipelineToRun &step : plan.steps)
      if (llvm::any_of(step.pipeline.commands, lit::isFileCheck))
        lines.erase(step.line);
    return lines;
  }

  Expected<LitRunAttempt> attempt(const Lines &forgiven) {
    LitRunAttempt result;
    std::string records;
    if (Error error =
            ScratchFoldersOfTestRun::create(plan, options, toolchain, nullptr)
                .moveInto(result.folders))
      return error;
    if (Error error =
            result.folders->makeWorkingFolder().moveInto(result.workingFolder))
      return error;
    if (Error error = result.folders->makeSideFolder().moveInto(records))
      return error;
    if (Error error = forgiveCalls(records, forgiven))
      return error;

    Expected<llvm::json::Object> answer = options.shell.lit->ask(
        makeRequest(result, records),
        options.timeout * std::max<size_t>(plan.steps.size(), 1));
    result.lastLine = currentLine(records);
    if (!answer) {
      Diagnostic cause = toDiagnostics(answer.takeError()).front();
      if (cause.code != ErrorCode::Interrupted)
        cause.message =
            fmt::format("{} cannot run the test: {}",
                        options.shell.lit->program(), cause.message);
      cause.place = result.lastLine != 0 ? result.lastLine : wholeFile;
      return cause;
    }
    result.code = textOf(answer->get("code"));
    result.log = textOf(answer->get("output"));
    if (llvm::is_contained({"UNSUPPORTED", "EXCLUDED", "XFAIL", "XPASS"},
                           result.code))
      return makeError(ErrorCode::Skipped, wholeFile, "lit calls it {}",
                       result.code);
    if (Error error = readRecords(records).moveInto(result.records))
      return error;
    return result;
  }

  LitRequest makeRequest(const LitRunAttempt &attempt,
                         const std::string &records) {
    const std::string &folder =
        usesRealFolder ? options.shell.executionFolder : attempt.workingFolder;
    LitRequest request("run");
    request.add(options.shell.isSuite ? "test" : "loneTest", options.path)
        .add("source", attempt.folders->sourcePath())
        .add("execution", folder)
        .add("records", records)
        .add("recorder", {ownProgram(), recorderCommand.str()})
        .add("feature", additions.features)
        .add("variable", environmentOf(options, toolchain));
    if (!toolchain.baselineFolder().empty())
      request.add("preferred", toolchain.baselineFolder());
    std::string headers;
    if (StringRef(options.text).contains("%clang"))
      headers = llvm::expectedToOptional(toolchain.clangHeaders()).value_or("");
    request.add("clangHeaders", headers);
    for (const auto &[pattern, value] : additions.substitutions)
      request.add("pattern", pattern).add("value", value);
    if (!options.shell.isSuite)
      for (const auto &[name, program] : toolchain.replacements())
        request.add("tool", name)
            .add("program", llvm::expectedToOptional(toolchain.find(name))
                                .value_or(program));
    return request;
  }

  LitRun finish(LitRunAttempt attempt, const Lines &forgiven) const {
    LitRun run{.workingFolder = attempt.workingFolder,
               .passes = attempt.passes() &&
                         llvm::none_of(forgiven, [&](unsigned line) {
                           return attempt.hasFailedCallOn(line);
                         })};
    if (!attempt.passes())
      run.failure =
          makeError(ErrorCode::ToolFailed,
                    attempt.lastLine != 0 ? attempt.lastLine : wholeFile,
                    "lit reports: {}",
                    replaceAll(causeIn(attempt.log),
                               attempt.folders->sourcePath(), options.path));

    std::set<const lit::CheckCall *> matched;
    for (RecordedFileCheckCall &record : attempt.records) {
      if (!record.hasPassed && !forgiven.contains(record.line))
        continue;
      bool isCutShort = run.failure && record.line == attempt.lastLine;
      run.calls.push_back(
          describe(record, attempt.folders->sourcePath(), matched));
      run.outputs.push_back(
          {.text = replaceAll(record.input, "\r\n", "\n"),
           .failure = isCutShort ? Diagnostics{*run.failure} : Diagnostics(),
           .checks = std::move(record.checks),
           .hasPassed = record.hasPassed});
    }
    for (const lit::CheckCall &call : plan.calls) {
      if (call.hypothetical)
        run.outputs.push_back(
            {.failure = {makeError(ErrorCode::Unsupported, call.directive.line,
                                   "only lit can run the test")}});
      else if (run.failure && !matched.contains(&call) &&
               call.directive.line >= attempt.lastLine)
        run.outputs.push_back({.failure = {*run.failure}});
      else
        continue;
      run.calls.push_back(call);
    }
    run.folders = std::move(attempt.folders);
    return run;
  }

  /// Turns a recorded FileCheck call into a `CheckCall`, taken from the parsed
  /// RUN lines if they have the call. For a call that a script or a shell
  /// construct hides, the commands of its RUN line count as printing its input.
  lit::CheckCall describe(const RecordedFileCheckCall &record, StringRef source,
                          std::set<const lit::CheckCall *> &matched) const {
    lit::CheckCall call;
    auto known = llvm::find_if(plan.calls, [&](const lit::CheckCall &each) {
      return each.directive.line == record.line && !each.hypothetical &&
             each.check.prefixes == record.call.prefixes &&
             !matched.contains(&each);
    });
    if (known != plan.calls.end()) {
      call = *known;
      // If we could not tell from the RUN line which commands print FileCheck's
      // input, name lit itself as the producer.
      if (call.producers.empty())
        call.producers = {lit::Command{{"lit"}}};
      matched.insert(&*known);
    } else {
      call = callOnLine(record.line);
    }
    filecheck::CallOptions planned = std::exchange(call.check, record.call);
    call.check.inputFile = planned.inputFile;
    if (llvm::sys::fs::equivalent(record.call.checkFile, source) ||
        (known == plan.calls.end() && hasChecksOfTest(record, options.text)))
      call.check.checkFile = lit::placeholder::source;
    else if (!planned.checkFile.empty() &&
             planned.checkFile != lit::placeholder::source)
      call.check.checkFile = planned.checkFile;
    return call;
  }

  lit::CheckCall callOnLine(unsigned line) const {
    assert(!plan.steps.empty() && "a test for lit has at least one step");
    lit::CheckCall call;
    for (auto [index, step] : llvm::enumerate(plan.steps))
      if (!step.hypothetical && !step.pipeline.commands.empty() &&
          (step.line <= line || call.producers.empty())) {
        call.step = index;
        call.producers = step.pipeline.commands;
      }
    if (call.producers.empty())
      call.producers = {lit::Command{{"lit"}}};
    call.directive.line = call.directive.lastLine = plan.steps[call.step].line;
    for (lit::Directive &directive :
         llvm::expectedToOptional(lit::parseDirectives(options.text))
             .value_or(std::vector<lit::Directive>()))
      if (directive.line == call.directive.line)
        call.directive = std::move(directive);
    return call;
  }

  const lit::RunPlan &plan;
  const RunnerOptions &options;
  const ExtraLitSettings &additions;
  Toolchain &toolchain;
  bool usesRealFolder = false;
};

} // namespace

Expected<LitRun> runWithLit(const lit::RunPlan &plan,
                            const RunnerOptions &options,
                            const ExtraLitSettings &additions,
                            Toolchain &toolchain) {
  return RecordingLitDriver(plan, options, additions, toolchain).run();
}

Expected<bool> passesInRealFolder(const lit::RunPlan &plan,
                                  const RunnerOptions &options,
                                  const ExtraLitSettings &additions,
                                  Toolchain &toolchain) {
  assert(options.isOnDisk && options.shell.isSuite && "lit has such a folder");
  return RecordingLitDriver(plan, options, additions, toolchain)
      .passesInRealFolder();
}

} // namespace recheck::exec
