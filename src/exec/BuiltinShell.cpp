#include "BuiltinShell.h"

#include "recheck/exec/Programs.h"
#include "recheck/exec/Targets.h"
#include "recheck/support/FileDependencies.h"
#include "recheck/support/Files.h"
#include "recheck/support/Glob.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace path = llvm::sys::path;

namespace recheck::exec {
namespace {

bool meetsExpectation(const lit::Command &command, ExitStatus status) {
  if (command.expect == lit::Command::Expect::AnyStatus)
    return status.signal == 0;
  if (command.expect == lit::Command::Expect::Crash)
    return status.signal != 0;
  if (command.expect == lit::Command::Expect::Failure)
    return status.code != 0;
  return status.succeeded();
}

bool isExcused(const lit::Command &command, ExitStatus status,
               const lit::PipelineToRun &step, const ShellOptions &shell) {
  bool isLast = &command == &step.pipeline.commands.back();
  // Without `pipefail`, excuse a failing exit status in any stage but the last,
  // as lit does. A crash is not excused, even if lit would overlook it, since
  // it gives no output worth checking.
  if (status.signal == 0)
    return !shell.pipefail && (!isLast || step.endsInFileCheck);
  // A stage that dies of SIGPIPE only wrote more than the next stage wanted,
  // which lit's own shell allows. We read all that the last stage writes.
  return status.hitClosedPipe() && !isLast &&
         (!shell.usesBash || !shell.pipefail);
}

/// The line of `file` that a message such as `a.ll:3:7: error` names, or 0.
unsigned lineNamedIn(StringRef message, StringRef file) {
  StringRef rest = message.split((file + ":").str()).second;
  unsigned line = 0;
  return !rest.consumeInteger(10, line) && rest.starts_with(":") ? line : 0;
}

/// What LLVM's stack dump says the tool was working on, as in
/// ` on function '@f'`. Empty if there is no such dump.
std::string placeOfCrash(StringRef messages) {
  StringRef dump = messages.split("Stack dump:").second;
  for (StringRef lead : {" on function ", " Generating code for declaration ",
                         " parsing function body "})
    if (StringRef name = dump.rsplit(lead).second; !name.empty())
      return fmt::format(" on function {}", name.split('\n').first.trim());
  return "";
}

bool joinsStreams(const lit::Command &command) {
  return llvm::is_contained(command.redirects,
                            Redirect{Redirect::Mode::Duplicate, 2, "1"});
}

/// The `SOURCE_DATE_EPOCH` for a repeated run whose output may hold the time:
/// one of two moments that differ in every field of `__TIMESTAMP__`.
StringRef dateFor(const RunnerOptions &options) {
  StringRef text = options.text;
  if (options.variant == 0 ||
      (!text.contains("__DATE__") && !text.contains("__TIME")))
    return "";
  return options.variant % 2 == 0 ? "1700000000" : "1000000000";
}

std::string escapeGlob(StringRef word) {
  std::string pattern;
  bool marked = false;
  for (char c : word) {
    if (!marked && StringRef("*?[\\").contains(c))
      pattern += '\\';
    marked = c == lit::globMark;
    if (!marked)
      pattern += c;
  }
  return pattern;
}

size_t countStarts(const lit::RunPlan &plan, StringRef program) {
  size_t count = 0;
  for (const lit::PipelineToRun &step : plan.steps)
    for (const lit::Command &command : step.pipeline.commands)
      count += command.words.front() == program ? 1 : 0;
  return count;
}

} // namespace

StringRef keyLine(StringRef messages) {
  std::vector<StringRef> lines = splitLines(messages.trim());
  // In a Python traceback, pick the line that names the exception, and not one
  // of the indented source lines above it.
  bool isTraceback = messages.contains("Traceback (most recent call last)");
  auto error = llvm::find_if(lines, [&](StringRef line) {
    return isTraceback ? !startsWithAny(line, {" ", "Traceback"}) &&
                             containsAny(line, {"Error", "Exception"})
                       : line.contains_insensitive("error") ||
                             line.contains("Assertion");
  });
  if (error != lines.end())
    return error->trim().take_front(400);
  return lines.empty() ? "" : lines.front().trim().take_front(400);
}

std::vector<std::string> environmentOf(const RunnerOptions &options,
                                       const Toolchain &toolchain) {
  std::vector<std::string> changes = toolchain.testEnvironment();
  if (StringRef date = dateFor(options); !date.empty())
    changes.push_back(("SOURCE_DATE_EPOCH=" + date).str());
  return changes;
}

BuiltinShell::BuiltinShell(std::string folder, StringRef source,
                           const lit::RunPlan &plan,
                           const RunnerOptions &options, Toolchain &toolchain,
                           Executor &executor)
    : folder(std::move(folder)),
      temporary(fmt::format("{}/Output/{}.tmp", this->folder,
                            path::filename(source))),
      environment(environmentOf(options, toolchain)), source(source),
      plan(plan), options(options), toolchain(toolchain), executor(executor) {}

std::string BuiltinShell::fillPaths(StringRef word) const {
  return replaceAll(lit::fillSource(word, source), lit::placeholder::temporary,
                    temporary);
}

std::string BuiltinShell::pathOf(StringRef word) const {
  std::string filled = fillPaths(word);
  return path::is_absolute(filled) ? filled : folder + "/" + filled;
}

std::vector<std::string> BuiltinShell::expand(StringRef word) const {
  std::vector<std::string> words;
  if (word.contains(lit::globMark))
    words = expandGlob(escapeGlob(pathOf(word)), executor.dependencies());
  if (words.empty())
    std::erase(words.emplace_back(fillPaths(word)), lit::globMark);
  return words;
}

Expected<ProgramToStart> BuiltinShell::bind(const lit::Command &command) const {
  ProgramToStart process{.environment = environment,
                         .redirects = command.redirects};
  for (StringRef word : command.words) {
    StringRef unknown = lit::findUnknownSubstitution(word);
    if (!unknown.empty() &&
        (process.arguments.empty() || unknown.starts_with("%{")))
      return lit::unknownSubstitution(unknown);
    if (word != lit::placeholder::clangHeaders &&
        !toolchain.replacesHeaders(word)) {
      llvm::append_range(process.arguments, expand(word));
      continue;
    }
    if (Error error =
            toolchain.clangHeaders().moveInto(process.arguments.emplace_back()))
      return error;
  }
  for (const std::string &change : command.environment)
    process.environment.push_back(fillPaths(change));
  for (Redirect &redirect : process.redirects)
    redirect.target = expand(redirect.target).front();

  // Pass the date to `clang -cc1` as an option, since only clang's driver reads
  // `SOURCE_DATE_EPOCH` from the environment.
  if (StringRef date = dateFor(options);
      !date.empty() && command.role == "clang" && command.has("cc1") &&
      !command.has("source-date-epoch"))
    llvm::append_values(process.arguments, "-source-date-epoch", date.str());

  StringRef name = process.arguments.front();
  if (Error error = toolchain.find(name.contains('/') ? pathOf(name) : name)
                        .moveInto(process.program))
    return error;
  process.isLlvmTool = kindOf(command, toolchain) == ProgramKind::LlvmTool;
  process.isStartedAgain = countStarts(plan, command.words.front()) > 1;
  // LLVM's tools do not get `LIT_CURRENT_TESTCASE`: they do not read it, and
  // one loaded process of such a tool is forked for many tests.
  if (!process.isLlvmTool && options.shell.isSuite)
    process.environment.push_back(fmt::format("LIT_CURRENT_TESTCASE={}{}",
                                              options.shell.nameInLit,
                                              path::filename(options.path)));
  // Give clang its full path as `argv[0]`, from which it finds its resource
  // folder.
  if (command.role == "clang")
    process.arguments.front() = process.program;
  return process;
}

bool BuiltinShell::isOutsideScratch() const {
  return !StringRef(folder).starts_with(
             path::parent_path(path::parent_path(temporary))) ||
         StringRef(folder).contains("/..");
}

Expected<bool> BuiltinShell::runBuiltin(const lit::Command &command) {
  ArrayRef<std::string> arguments = ArrayRef(command.words).drop_front();
  if ((command.name() == "cd" || command.name() == "pushd") &&
      arguments.size() == 1) {
    if (command.name() == "pushd")
      earlierFolders.push_back(folder);
    folder = pathOf(expand(arguments.front()).front());
    if (!llvm::sys::fs::is_directory(folder))
      return makeError(ErrorCode::ToolFailed, unplaced,
                       "there is no folder '{}'",
                       lit::spellPlaceholders(arguments.front()));
    return true;
  }
  if (command.name() == "popd") {
    if (earlierFolders.empty())
      return makeError(ErrorCode::BadInput, unplaced, "'popd' has no 'pushd'");
    folder = std::move(earlierFolders.back());
    earlierFolders.pop_back();
    return true;
  }
  if (command.name() == "export") {
    for (const std::string &assignment : arguments)
      environment.push_back(fillPaths(assignment));
    return true;
  }
  return command.name() == ":";
}

Expected<PipelineResult>
BuiltinShell::runUnjudged(ArrayRef<lit::Command> commands, unsigned line,
                          function_ref<bool(StringRef)> onOutput) const {
  std::vector<ProgramToStart> stages;
  for (const lit::Command &command : commands)
    if (Error error = bind(command).moveInto(stages.emplace_back()))
      return error;
  // A command that sets an `LD_` variable must not be forked from an already
  // loaded tool. With `env LD_LIBRARY_PATH=%t opt`, an earlier RUN line may
  // have put a library in `%t` since that `opt` was loaded.
  size_t inherited = environmentOf(options, toolchain).size();
  bool steersLoader = llvm::any_of(stages, [&](const ProgramToStart &stage) {
    return llvm::any_of(
        llvm::drop_begin(stage.environment, inherited),
        [](StringRef change) { return change.starts_with("LD_"); });
  });
  return executor.run(
      {.stages = std::move(stages),
       .options = {.folder = folder,
                   .timeout = options.timeout,
                   .onOutput = onOutput},
       .description = describe(commands),
       .line = line,
       .needsFreshStart = options.variant != 0 || steersLoader});
}

/// Fails if a compiler lacks the target that its command names. opt only warns
/// of a missing target, and under `not` the error passes for the expected one.
/// The compiler is asked only if it complained, or may have.
Error BuiltinShell::requireTargets(ArrayRef<lit::Command> commands,
                                   const PipelineResult &result) const {
  for (const lit::Command &command : commands) {
    StringRef name = command.role.empty() ? "" : namedArchitecture(command);
    bool isSeen =
        llvm::none_of(command.redirects, [](const Redirect &redirect) {
          return redirect.descriptor == 2;
        });
    StringRef said = result.errors;
    if (joinsStreams(command) && &command == &commands.back() &&
        !result.output.empty()) {
      isSeen = true;
      said = result.output;
    }
    bool needsBackend = command.role != "clang" ||
                        command.expect != lit::Command::Expect::Success;
    if (!name.empty() && canHaveTarget(name) &&
        (isSeen ? complainsOfTarget(said) : needsBackend) &&
        toolchain.hasTarget({command.words.front(), command.role}, name) ==
            false)
      return makeError(ErrorCode::ToolFailed, unplaced,
                       "'{}' lacks the target {}", command.name(), name);
  }
  return Error::success();
}

void BuiltinShell::addDoubt(const lit::PipelineToRun &step, StringRef what,
                            const lit::Command &command) {
  if (!firstDoubt)
    firstDoubt = makeError(ErrorCode::ToolFailed, step.line, "{} '{}'", what,
                           lit::spellPlaceholders(command.name()));
}

Expected<PipelineResult> BuiltinShell::run(const lit::PipelineToRun &step) {
  for (const lit::Command &command : step.pipeline.commands)
    // Note that lit would give another result if `cat` reads a file with a
    // carriage return. lit's built-in `cat` turns each CR into LF, and the
    // system's does not.
    if (command.words.front() == "cat")
      for (StringRef word : llvm::drop_begin(command.words))
        for (const std::string &file : expand(word))
          if (auto text = llvm::expectedToOptional(readFile(pathOf(file)));
              text && StringRef(*text).contains('\r'))
            firstDoubt = makeError(ErrorCode::Unsupported, step.line,
                                   "a carriage return in a file of 'cat'");

  Expected<PipelineResult> result = runAndJudge(step);
  if (result)
    return result;
  Diagnostics failure = toDiagnostics(result.takeError());
  // If a command that is no LLVM tool was involved, note that lit might not
  // fail here. lit or bash may have that program built in, or it may call
  // FileCheck.
  if (!llvm::is_contained({ErrorCode::Limit, ErrorCode::Interrupted},
                          failure[0].code))
    for (const lit::Command &command : step.pipeline.commands)
      if (ProgramKind kind = kindOf(command, toolchain);
          kind == ProgramKind::FileUtility || kind == ProgramKind::Unknown)
        addDoubt(step, "the failure of a command with", command);
  return toError(failure);
}

Expected<PipelineResult>
BuiltinShell::runAndJudge(const lit::PipelineToRun &step) {
  ArrayRef<lit::Command> commands = step.pipeline.commands;
  Expected<bool> isDone = commands.size() == 1
                              ? runBuiltin(commands.front())
                              : Expected<bool>(commands.empty());
  if (!isDone)
    return isDone.takeError();
  if (*isDone)
    return PipelineResult();

  Expected<PipelineResult> result = runUnjudged(commands, step.line);
  if (!result)
    return result;
  for (auto [command, status] : llvm::zip(commands, result->statuses)) {
    if (status.hitClosedPipe())
      addDoubt(step, "a pipe that closed on", command);
    if (!isExcused(command, status, step, options.shell) &&
        !meetsExpectation(command, status))
      return describeFailure(command, status, step, *result);
  }
  if (options.needsTargets)
    if (Error error = requireTargets(commands, *result))
      return error;
  return result;
}

Diagnostic BuiltinShell::describeFailure(const lit::Command &failed,
                                         ExitStatus status,
                                         const lit::PipelineToRun &step,
                                         const PipelineResult &result) const {
  for (StringRef word : failed.words)
    if (StringRef unknown = lit::findUnknownSubstitution(word);
        !unknown.empty())
      return lit::unknownSubstitution(unknown);

  StringRef messages = joinsStreams(failed) ? result.output : result.errors;
  StringRef said = keyLine(messages);
  bool readsTest = llvm::is_contained(
      failed.redirects,
      Redirect{Redirect::Mode::Read, 0, lit::placeholder::source.str()});
  // Use the line number in the tool's message only if the tool read the test as
  // it is on disk. A new text that is not saved yet has other line numbers.
  unsigned named =
      options.isOnDisk ? lineNamedIn(said, readsTest ? "<stdin>" : source) : 0;
  std::string origin;
  if (!failed.role.empty() && toolchain.isFromUsersPath(failed.words.front()))
    origin =
        fmt::format("\n  '{}' was found only on PATH; name the folder that has "
                    "yours with --llvm-bin, or in .recheck.yaml",
                    failed.name());
  return makeError(status.signal != 0 ? ErrorCode::ToolCrashed
                                      : ErrorCode::ToolFailed,
                   named, "'{}' {}{}{}{}{}", failed.name(), status.describe(),
                   placeOfCrash(messages),
                   status.succeeded() ? ", but 'not' expects a failure" : "",
                   said.empty() ? "" : ": ",
                   replaceAll(said, source, options.path))
      .withHint("the command{} was: {}{}",
                named == 0 ? "" : fmt::format(" at line {}", step.line),
                describe(step.pipeline.commands), origin);
}

Expected<std::string> BuiltinShell::read(StringRef word) const {
  if (FileDependencies *dependencies = executor.dependencies())
    dependencies->add(pathOf(word));
  Expected<std::string> text =
      readFile(pathOf(word), ProcessOptions().maxOutput);
  if (!text)
    return makeError(ErrorCode::BadInput, unplaced, "FileCheck's file {}: {}",
                     lit::spellPlaceholders(word), toString(text.takeError()));
  return text;
}

std::string BuiltinShell::describe(ArrayRef<lit::Command> commands) const {
  std::vector<lit::Command> bound = commands.vec();
  auto fill = [&](std::string &word) {
    word = lit::fillSource(word, options.path);
    if (word == lit::placeholder::clangHeaders ||
        toolchain.replacesHeaders(word))
      word = llvm::expectedToOptional(toolchain.clangHeaders()).value_or(word);
  };
  for (lit::Command &command : bound) {
    command.words.front() =
        llvm::expectedToOptional(toolchain.find(command.words.front()))
            .value_or(command.words.front());
    llvm::for_each(command.words, fill);
    for (Redirect &redirect : command.redirects)
      fill(redirect.target);
  }
  return lit::describe(bound);
}

} // namespace recheck::exec
