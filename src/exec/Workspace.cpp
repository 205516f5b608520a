#include "Workspace.h"

#include "recheck/exec/Targets.h"
#include "recheck/support/Files.h"
#include "recheck/support/Footprint.h"
#include "recheck/support/Glob.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace path = llvm::sys::path;

namespace recheck::exec {
namespace {

Error unknownSubstitution(StringRef name) {
  return makeError(Code::BadInput, unplaced, "unknown substitution '{}'", name)
      .withHint("define it in the suite's lit configuration, or under "
                "'substitutions' in .recheck.yaml");
}

bool meetsExpectation(const lit::Command &command, ExitStatus status) {
  if (command.expect == lit::Command::Expect::Crash)
    return status.signal != 0;
  if (command.expect == lit::Command::Expect::Failure)
    return status.code != 0;
  return status.succeeded();
}

bool isExcused(const lit::Command &command, ExitStatus status,
               const lit::Step &step, const ShellOptions &shell) {
  bool isLast = &command == &step.pipeline.commands.back();
  // Even if lit would overlook it, a crash gives no output worth checking.
  if (status.signal == 0)
    return !shell.pipefail && (!isLast || step.endsInFileCheck);
  // It only wrote more than the next stage wanted. We read all that the last
  // one writes.
  return status.hitClosedPipe() && !isLast;
}

/// The line of a tool's messages that says what went wrong.
StringRef keyLine(StringRef messages) {
  std::vector<StringRef> lines = splitLines(messages.trim());
  auto error = llvm::find_if(lines, [](StringRef line) {
    return line.contains_insensitive("error") || line.contains("Assertion");
  });
  if (error != lines.end())
    return error->trim().take_front(400);
  return lines.empty() ? "" : lines.front().trim().take_front(400);
}

/// The line of `file` that a message such as `a.ll:3:7: error` names, or 0.
unsigned lineNamedIn(StringRef message, StringRef file) {
  StringRef rest = message.split((file + ":").str()).second;
  unsigned line = 0;
  return !rest.consumeInteger(10, line) && rest.starts_with(":") ? line : 0;
}

bool joinsStreams(const lit::Command &command) {
  return llvm::is_contained(command.redirects,
                            Redirect{Redirect::Mode::Duplicate, 2, "1"});
}

/// For a stand-in whose output may hold the time: one of two moments that
/// differ in every field of `__TIMESTAMP__`.
StringRef dateFor(const RunnerOptions &options) {
  StringRef text = options.standIn ? StringRef(*options.standIn) : "";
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

} // namespace

Workspace::Workspace(std::string folder, StringRef source,
                     const RunnerOptions &options, Toolchain &toolchain,
                     Executor &executor)
    : folder(std::move(folder)),
      temporary((this->folder + "/" + path::filename(source) + ".tmp").str()),
      environment(toolchain.testEnvironment()), source(source),
      options(options), toolchain(toolchain), executor(executor) {
  if (StringRef date = dateFor(options); !date.empty())
    environment.push_back(("SOURCE_DATE_EPOCH=" + date).str());
}

std::string Workspace::fillPaths(StringRef word) const {
  return replaceAll(lit::fillSource(word, source), lit::placeholder::temporary,
                    temporary);
}

std::string Workspace::pathOf(StringRef word) const {
  std::string filled = fillPaths(word);
  return path::is_absolute(filled) ? filled : folder + "/" + filled;
}

std::vector<std::string> Workspace::expand(StringRef word) const {
  std::vector<std::string> words;
  if (word.contains(lit::globMark))
    words = expandGlob(escapeGlob(pathOf(word)), executor.footprint());
  if (words.empty())
    std::erase(words.emplace_back(fillPaths(word)), lit::globMark);
  return words;
}

Expected<Process> Workspace::bind(const lit::Command &command) const {
  Process process{.environment = environment, .redirects = command.redirects};
  for (StringRef word : command.words) {
    StringRef unknown = lit::findUnknownSubstitution(word);
    if (!unknown.empty() &&
        (process.arguments.empty() || unknown.starts_with("%{")))
      return unknownSubstitution(unknown);
    if (word != lit::placeholder::clangHeaders) {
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

  if (options.standIn && command.role == "clang" &&
      llvm::is_contained(process.arguments, "-cc1")) {
    // A header beside the test may itself reach up with `../`.
    llvm::append_values(process.arguments, "-iquote",
                        path::parent_path(options.path).str());
    // Only the driver reads the date from the environment.
    if (StringRef date = dateFor(options);
        !date.empty() && !command.has("source-date-epoch"))
      llvm::append_values(process.arguments, "-source-date-epoch", date.str());
  }

  StringRef name = process.arguments.front();
  if (Error error = toolchain.find(name.contains('/') ? pathOf(name) : name)
                        .moveInto(process.program))
    return error;
  // clang finds its resources from the name it is called by.
  if (command.role == "clang")
    process.arguments.front() = process.program;
  return process;
}

bool Workspace::isOutsideScratch() const {
  return !StringRef(folder).starts_with(path::parent_path(temporary)) ||
         StringRef(folder).contains("/..");
}

Expected<bool> Workspace::runBuiltin(const lit::Command &command) {
  ArrayRef<std::string> arguments = ArrayRef(command.words).drop_front();
  if ((command.name() == "cd" || command.name() == "pushd") &&
      arguments.size() == 1) {
    if (command.name() == "pushd")
      earlierFolders.push_back(folder);
    folder = pathOf(expand(arguments.front()).front());
    return true;
  }
  if (command.name() == "popd") {
    if (earlierFolders.empty())
      return makeError(Code::BadInput, unplaced, "'popd' has no 'pushd'");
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
Workspace::runUnjudged(ArrayRef<lit::Command> commands, unsigned line,
                       function_ref<bool(StringRef)> onOutput,
                       bool isRepeat) const {
  std::vector<Process> stages;
  for (const lit::Command &command : commands)
    if (Error error = bind(command).moveInto(stages.emplace_back()))
      return error;
  return executor.run({.stages = std::move(stages),
                       .options = {.folder = folder,
                                   .timeout = options.timeout,
                                   .onOutput = onOutput},
                       .description = describe(commands),
                       .line = line,
                       .needsFreshStart = isRepeat || options.variant != 0});
}

/// opt only warns of a missing target, and under `not` the error passes for the
/// expected one. The compiler is asked only if it complained, or may have.
Error Workspace::requireTargets(ArrayRef<lit::Command> commands,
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
      return makeError(Code::ToolFailed, unplaced, "'{}' lacks the target {}",
                       command.name(), name);
  }
  return Error::success();
}

Expected<PipelineResult> Workspace::run(const lit::Step &step) {
  ArrayRef<lit::Command> commands = step.pipeline.commands;
  unsigned line = step.line;
  Expected<bool> isDone = commands.size() == 1
                              ? runBuiltin(commands.front())
                              : Expected<bool>(commands.empty());
  if (!isDone)
    return isDone.takeError();
  if (*isDone)
    return PipelineResult();
  Expected<PipelineResult> result = runUnjudged(commands, line);
  if (!result)
    return result;

  const lit::Command *failed = nullptr;
  ExitStatus failure;
  for (auto [command, status] : llvm::zip(commands, result->statuses))
    if (failed == nullptr && !isExcused(command, status, step, options.shell) &&
        !meetsExpectation(command, status)) {
      failed = &command;
      failure = status;
    }
  if (failed == nullptr) {
    if (options.needsTargets)
      if (Error error = requireTargets(commands, *result))
        return error;
    return result;
  }

  for (StringRef word : failed->words)
    if (StringRef unknown = lit::findUnknownSubstitution(word);
        !unknown.empty())
      return unknownSubstitution(unknown);
  StringRef said =
      keyLine(joinsStreams(*failed) ? result->output : result->errors);
  bool readsTest = llvm::is_contained(
      failed->redirects,
      Redirect{Redirect::Mode::Read, 0, lit::placeholder::source.str()});
  // The lines of a stand-in are not those of the file.
  unsigned named =
      options.standIn ? 0 : lineNamedIn(said, readsTest ? "<stdin>" : source);
  return makeError(failure.signal != 0 ? Code::ToolCrashed : Code::ToolFailed,
                   named, "'{}' {}{}{}{}", failed->name(), failure.describe(),
                   failure.succeeded() ? ", but 'not' expects a failure" : "",
                   said.empty() ? "" : ": ",
                   replaceAll(said, source, options.path))
      .withHint("the command{} was: {}",
                named == 0 ? "" : fmt::format(" at line {}", line),
                describe(commands));
}

Expected<std::string> Workspace::read(StringRef word) const {
  if (Footprint *footprint = executor.footprint())
    footprint->add(pathOf(word));
  Expected<std::string> text =
      readFile(pathOf(word), ProcessOptions().maxOutput);
  if (!text)
    return makeError(Code::BadInput, unplaced, "FileCheck's file {}: {}",
                     lit::spellPlaceholders(word), toString(text.takeError()));
  return text;
}

std::string Workspace::describe(ArrayRef<lit::Command> commands) const {
  std::vector<lit::Command> bound = commands.vec();
  auto fill = [&](std::string &word) {
    word = lit::fillSource(word, options.path);
    if (word == lit::placeholder::clangHeaders)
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
