#include "LitRun.h"

#include "Workspace.h"
#include "recheck/exec/LitServer.h"
#include "recheck/exec/Recorder.h"
#include "recheck/support/Machine.h"
#include "recheck/support/Regex.h"
#include "recheck/support/Text.h"

#include "llvm/Support/FileSystem.h"

namespace recheck::exec {
namespace {

using Lines = std::set<unsigned>;

/// One run of the test by lit.
struct Attempt {
  std::unique_ptr<Site> site;
  std::string workingFolder;
  /// Such as `PASS`, and what lit would print about the test.
  std::string code;
  std::string log;
  unsigned lastLine = 0;
  std::vector<RecordedCall> records;

  bool passes() const { return code == "PASS" || code == "FLAKYPASS"; }

  /// The RUN lines on which FileCheck has failed.
  Lines linesWithFailedCalls() const {
    Lines lines;
    for (const RecordedCall &record : records)
      if (!record.hasPassed)
        lines.insert(record.line);
    return lines;
  }
};

/// What the last RUN line in lit's log has to say.
std::string causeIn(StringRef log) {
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
  if (log.contains("Traceback (most recent call last)"))
    return log.trim().rsplit('\n').second.str();
  StringRef key = keyLine(said);
  if (key.empty())
    key = status.empty() ? log.split('\n').first : StringRef(status);
  return key.str();
}

class LitDriver {
public:
  LitDriver(const lit::Plan &plan, const RunnerOptions &options,
            const LitAdditions &additions, Toolchain &toolchain)
      : plan(plan), options(options), additions(additions),
        toolchain(toolchain) {}

  /// Forgiving every call is exact if none fails. Otherwise a strict attempt
  /// gives the verdict, and shows which calls are meant to fail, as under
  /// `not`.
  Expected<LitRun> run() {
    Expected<Attempt> lenient = attempt(Lines());
    if (!lenient)
      return lenient.takeError();
    if (bool passes = lenient->passes();
        lenient->linesWithFailedCalls().empty())
      return finish(std::move(*lenient), {}, passes);

    Expected<Attempt> strict = attempt(std::nullopt);
    if (!strict)
      return strict.takeError();
    Lines meantToFail = strict->linesWithFailedCalls();
    if (strict->passes())
      return finish(std::move(*strict), meantToFail, true);
    meantToFail.erase(strict->lastLine);

    for (bool isStale = !meantToFail.empty();; isStale = false) {
      // A line that fails although its call was forgiven may need that failure.
      if (!isStale && !lenient->passes() &&
          lenient->lastLine != strict->lastLine &&
          lenient->linesWithFailedCalls().contains(lenient->lastLine))
        isStale = meantToFail.insert(lenient->lastLine).second;
      if (!isStale)
        return finish(std::move(*lenient), meantToFail, false);
      if (lenient = attempt(meantToFail); !lenient)
        return lenient.takeError();
    }
  }

  Expected<bool> passesInRealFolder() {
    usesRealFolder = true;
    Expected<Attempt> strict = attempt(std::nullopt);
    if (!strict)
      return strict.takeError();
    return strict->passes();
  }

private:
  /// Forgives the calls of all lines but `strictLines`, or none if that is
  /// unset.
  Expected<Attempt> attempt(const std::optional<Lines> &strictLines) {
    Attempt result;
    std::string records;
    if (Error error = Site::create(plan, options, toolchain, nullptr)
                          .moveInto(result.site))
      return error;
    if (Error error =
            result.site->makeWorkingFolder().moveInto(result.workingFolder))
      return error;
    if (Error error = result.site->makeSideFolder().moveInto(records))
      return error;
    if (strictLines)
      if (Error error = forgiveCalls(records, *strictLines))
        return error;

    Expected<llvm::json::Object> answer = options.shell.lit->ask(
        makeRequest(result, records),
        options.timeout * std::max<size_t>(plan.steps.size(), 1));
    result.lastLine = currentLine(records);
    if (!answer) {
      Diagnostic cause = toDiagnostics(answer.takeError()).front();
      if (cause.code != Code::Interrupted)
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
      return makeError(Code::Skipped, wholeFile, "lit calls it {}",
                       result.code);
    if (Error error = readRecords(records).moveInto(result.records))
      return error;
    return result;
  }

  LitRequest makeRequest(const Attempt &attempt, const std::string &records) {
    LitRequest request("run");
    request.add(options.shell.isSuite ? "test" : "loneTest", options.path)
        .add("source", attempt.site->sourcePath())
        .add("execution", usesRealFolder ? options.shell.executionFolder
                                         : attempt.workingFolder)
        .add("temporary", attempt.workingFolder + "/Output")
        .add("records", records)
        .add("recorder", {ownProgram(), recorderCommand.str()})
        .add("feature", additions.features)
        .add("variable", environmentOf(options, toolchain));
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

  LitRun finish(Attempt attempt, const Lines &meantToFail, bool passes) const {
    LitRun run{.workingFolder = attempt.workingFolder, .passes = passes};
    if (!attempt.passes())
      run.failure =
          makeError(Code::ToolFailed,
                    attempt.lastLine != 0 ? attempt.lastLine : wholeFile,
                    "lit reports: {}",
                    replaceAll(causeIn(attempt.log), attempt.site->sourcePath(),
                               options.path));

    std::set<const lit::CheckCall *> matched;
    for (RecordedCall &record : attempt.records) {
      if (!record.hasPassed && meantToFail.contains(record.line))
        continue;
      bool isCutShort = run.failure && record.line == attempt.lastLine;
      run.calls.push_back(
          describe(record, attempt.site->sourcePath(), matched));
      run.outputs.push_back(
          {.text = replaceAll(record.input, "\r\n", "\n"),
           .failure = isCutShort ? Diagnostics{*run.failure} : Diagnostics(),
           .checks = std::move(record.checks),
           .hasPassed = record.hasPassed});
    }
    for (const lit::CheckCall &call : plan.calls) {
      if (call.hypothetical)
        run.outputs.push_back(
            {.failure = {makeError(Code::Unsupported, call.directive.line,
                                   "only lit can run the test")}});
      else if (run.failure && !matched.contains(&call) &&
               call.directive.line >= attempt.lastLine)
        run.outputs.push_back({.failure = {*run.failure}});
      else
        continue;
      run.calls.push_back(call);
    }
    run.site = std::move(attempt.site);
    return run;
  }

  /// The call as the plan has it, if it does. One that a script or a shell
  /// construct hides gets the commands of its RUN line for producers.
  lit::CheckCall describe(const RecordedCall &record, StringRef source,
                          std::set<const lit::CheckCall *> &matched) const {
    lit::CheckCall call;
    auto known = llvm::find_if(plan.calls, [&](const lit::CheckCall &each) {
      return each.directive.line == record.line && !each.hypothetical &&
             each.check.prefixes == record.call.prefixes &&
             !matched.contains(&each);
    });
    if (known != plan.calls.end()) {
      call = *known;
      matched.insert(&*known);
    } else {
      call = callOnLine(record.line);
    }
    filecheck::Call planned = std::exchange(call.check, record.call);
    call.check.inputFile = planned.inputFile;
    if (llvm::sys::fs::equivalent(record.call.checkFile, source))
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
    call.directive.line = call.directive.lastLine = plan.steps[call.step].line;
    for (lit::Directive &directive :
         llvm::expectedToOptional(lit::parseDirectives(options.text))
             .value_or(std::vector<lit::Directive>()))
      if (directive.line == call.directive.line)
        call.directive = std::move(directive);
    return call;
  }

  const lit::Plan &plan;
  const RunnerOptions &options;
  const LitAdditions &additions;
  Toolchain &toolchain;
  bool usesRealFolder = false;
};

} // namespace

Expected<LitRun> runWithLit(const lit::Plan &plan, const RunnerOptions &options,
                            const LitAdditions &additions,
                            Toolchain &toolchain) {
  return LitDriver(plan, options, additions, toolchain).run();
}

Expected<bool> passesInRealFolder(const lit::Plan &plan,
                                  const RunnerOptions &options,
                                  const LitAdditions &additions,
                                  Toolchain &toolchain) {
  assert(options.isOnDisk && options.shell.isSuite && "lit has such a folder");
  return LitDriver(plan, options, additions, toolchain).passesInRealFolder();
}

} // namespace recheck::exec
