#include "SuiteCache.h"

#include "recheck/support/Json.h"
#include "recheck/support/LlvmTool.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace recheck::config {
namespace {

using exec::textOf;
using exec::textsOf;

/// Whether `variable` is one that shells, git or the benchmarking tool
/// hyperfine change from one call to the next. lit reads none of them, so they
/// matter only if a configuration does.
bool isTransient(StringRef variable) {
  return llvm::is_contained({"_", "OLDPWD", "SHLVL", "GIT_AUTHOR_DATE",
                             "GIT_COMMITTER_DATE", "GIT_INDEX_FILE",
                             "HYPERFINE_ITERATION",
                             "HYPERFINE_RANDOMIZED_ENVIRONMENT_OFFSET"},
                            variable.split('=').first);
}

/// Whether `program` is known not to read a variable such as `OLDPWD`. `not`
/// and `lli` are left out, since they run code that may read any variable.
bool ignoresTransients(StringRef program) {
  return llvm::is_contained(
      {"clang", "llc", "llvm-config", "llvm-readobj", "opt"},
      llvm::sys::path::filename(program));
}

/// Whether `result` is what the configuration saw when it ran `command`. A
/// stream or a status that it did not look at is not recorded, and may differ.
bool isAsRecorded(const PipelineResult &result,
                  const llvm::json::Object &command) {
  auto agrees = [&](StringRef stream, StringRef text) {
    const llvm::json::Value *recorded = command.get(stream);
    return recorded == nullptr || textOf(recorded) == text;
  };
  // Python gives the signal that ended a process as a negative status.
  const auto &[code, signal] = result.statuses.front();
  int status = signal != 0 ? -signal : code;
  return agrees("stdout", result.output) && agrees("stderr", result.errors) &&
         command.getInteger("status").value_or(status) == status;
}

/// Runs a `command` that a configuration ran, and adds what it reads to
/// `files`.
Expected<PipelineResult> runAgain(const llvm::json::Object &command,
                                  FileDependencies &files,
                                  std::chrono::seconds timeout) {
  Expected<ScratchFolder> scratch = ScratchFolder::create();
  if (!scratch)
    return scratch.takeError();
  files.watcher.addScratchFolder(scratch->path());
  std::string input = scratch->path() + "/input";
  if (Error error = writeScratchFile(input, textOf(command.get("stdin"))))
    return error;
  ProgramToStart process{textOf(command.get("program")),
                         textsOf(command.get("arguments")),
                         textsOf(command.get("environment")),
                         {{Redirect::Mode::Read, 0, input}}};
  if (command.getBoolean("mergesErrors") == true)
    process.redirects.push_back({Redirect::Mode::Duplicate, 2, "1"});
  // Send temporary files, such as those of clang's driver, to a scratch folder,
  // so that they are not recorded as inputs of the command.
  process.environment.push_back("TMPDIR=" + scratch->path());
  process.isLlvmTool = isBuiltOnLlvm(process.program);
  exec::ProcessExecutor processes;
  return exec::FileWatchingExecutor(processes, files)
      .run({{process},
            {.folder = textOf(command.get("folder")), .timeout = timeout}});
}

/// Asks lit which inputs, such as files and commands, its configuration files
/// have used so far.
Expected<llvm::json::Object> askForInputs(exec::LitServer &lit,
                                          std::chrono::seconds timeout) {
  exec::LitRequest request("inputs");
  request.add("lit", lit.program());
  Expected<llvm::json::Object> inputs = lit.ask(std::move(request), timeout);
  if (!inputs)
    return inputs;
  if (std::string why = textOf(inputs->get("untracked")); !why.empty())
    return makeError(ErrorCode::Unsupported, unplaced, "{}", why);
  return inputs;
}

} // namespace

SuiteCacheEntry::SuiteCacheEntry(CacheStore &cache, const LitInvocation &call,
                                 ArrayRef<LitQuestionAboutFolder> questions,
                                 std::chrono::seconds timeout)
    : cache(cache), timeout(timeout) {
  // The structured binding names every field, so that a new field of
  // `LitInvocation` fails to compile here until it is considered for the cache
  // key.
  const auto &[program, toolFolders, prefersToolFolders, sites, builds,
               parameters, isRunning] = call;
  assert(!isRunning && "a lit that has started us is not tracked");
  std::vector<std::string> environment = ownEnvironment();
  llvm::sort(environment);
  std::string wholeEnvironment = digestOfAll(environment);
  std::erase_if(environment, isTransient);
  environmentDigest = digestOfAll(environment);
  std::vector<std::string> parts{program,
                                 fmt::to_string(prefersToolFolders),
                                 absolutePath("."),
                                 environmentDigest,
                                 digestOfAll(toolFolders),
                                 digestOfAll(sites),
                                 digestOfAll(builds),
                                 digestOfAll(parameters)};
  for (const auto &[folder, top] : questions)
    llvm::append_values(parts, folder, top);
  key.slot = digestOfAll(parts);
  exactKey = {key.slot, wholeEnvironment};
}

/// Whether a command that a lit configuration ran still prints the same. Runs
/// the command again, unless an earlier run has shown which files decide its
/// output, and they are unchanged. So a rebuilt `llc` costs one run of `llc
/// --version`, and no start of lit.
bool SuiteCacheEntry::printsTheSame(const llvm::json::Value &recorded) {
  const llvm::json::Object *command = recorded.getAsObject();
  if (command == nullptr)
    return false;
  CacheStore::Key commandKey{
      digestOfAll({environmentDigest, llvm::formatv("{0}", recorded)}),
      ignoresTransients(textOf(command->get("program"))) ? ""
                                                         : exactKey.digest};
  if (cache.find(commandKey, watcher.states()))
    return true;

  hasRunCommand = true;
  FileDependencies files(watcher);
  std::optional<PipelineResult> result =
      llvm::expectedToOptional(runAgain(*command, files, timeout));
  if (!result || !isAsRecorded(*result, *command))
    return false;
  // The store fails for a program that is not built on LLVM, whose file
  // accesses are not recorded. Such a command is run again every time.
  llvm::consumeError(cache.store(commandKey, files, ""));
  return true;
}

std::optional<std::string> SuiteCacheEntry::findText(FileStates &states) const {
  std::optional<std::string> saved = cache.find(key, states);
  return saved ? saved : cache.find(exactKey, states);
}

std::optional<llvm::json::Object> SuiteCacheEntry::find() {
  std::optional<std::string> saved = findText(watcher.states());
  if (!saved)
    return std::nullopt;
  std::optional<llvm::json::Value> value =
      llvm::expectedToOptional(parseJson(*saved));
  llvm::json::Object *answer = value ? value->getAsObject() : nullptr;
  const llvm::json::Array *commands =
      answer != nullptr ? answer->getArray("commands") : nullptr;
  if (commands == nullptr ||
      !llvm::all_of(*commands, [this](const llvm::json::Value &command) {
        return printsTheSame(command);
      }))
    return std::nullopt;
  // If a command had to be run again, check the files once more. The command
  // may have rewritten a file that the lit configuration reads afterwards.
  if (FileStates now; hasRunCommand && !findText(now))
    return std::nullopt;
  return std::move(*answer);
}

Error SuiteCacheEntry::store(exec::LitServer &lit, llvm::json::Object answer) {
  Expected<llvm::json::Object> inputs = askForInputs(lit, timeout);
  if (!inputs)
    return inputs.takeError();
  FileDependencies files(watcher);
  for (StringRef file : textsOf(inputs->get("files")))
    files.add(file.drop_front(),
              static_cast<DependedOnFileProperty>(file.front()));
  // Ask lit a second time, now that we have recorded the files' states. It
  // fails if a file has changed since the configuration read it.
  if (Error error = askForInputs(lit, timeout).takeError())
    return error;
  answer["commands"] = std::move((*inputs)["commands"]);
  bool readsTransient =
      inputs->getBoolean("listsVariables") != false ||
      llvm::any_of(textsOf(inputs->get("variables")), isTransient);
  return cache.store(
      readsTransient ? exactKey : key, files,
      llvm::formatv("{0}", llvm::json::Value(std::move(answer))).str());
}

} // namespace recheck::config
