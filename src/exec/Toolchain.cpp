#include "recheck/exec/Toolchain.h"

#include "Environment.h"
#include "recheck/exec/Targets.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/FileDependencies.h"
#include "recheck/support/Files.h"
#include "recheck/support/LlvmTool.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

#include <mutex>

namespace fs = llvm::sys::fs;

namespace recheck::exec {
namespace {

/// Finds clang's own headers without running it. clang keeps its headers in
/// `../lib/clang/<version>/include`. With exactly one such folder there is no
/// need to start it and ask.
std::optional<std::string> onlyHeadersBeside(StringRef clang,
                                             FileDependencies *dependencies) {
  llvm::SmallString<256> versions;
  if (fs::real_path(clang, versions))
    return std::nullopt;
  llvm::sys::path::append(versions, "../../lib/clang");
  llvm::sys::path::remove_dots(versions, /*remove_dot_dot=*/true);
  if (dependencies != nullptr)
    dependencies->add(versions, DependedOnFileProperty::Listing);
  std::vector<std::string> found;
  for (const std::string &version : listFolder(versions))
    if (!fs::is_symlink_file(version) &&
        fs::exists(version + "/include/stddef.h"))
      found.push_back(version + "/include");
  return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
}

/// Records each path that the search for `name` tries, since a program that
/// appears in an earlier folder would be found instead.
void addSearch(StringRef name, ArrayRef<StringRef> folders,
               FileDependencies &dependencies) {
  if (name.contains('/')) {
    dependencies.add(absolutePath(name), DependedOnFileProperty::Presence);
    return;
  }
  for (StringRef folder : folders) {
    std::string path = (folder + "/" + name).str();
    dependencies.add(path, DependedOnFileProperty::Presence);
    if (fs::can_execute(path))
      break;
  }
}

/// The program in `folder` that stands for `program`: `llc` does for
/// `/build/bin/llc`, and for `llc-22`.
std::optional<std::string> findCounterpart(StringRef program, StringRef folder,
                                           FileDependencies *dependencies) {
  StringRef name = llvm::sys::path::filename(program);
  auto [stem, version] = name.rsplit('-');
  for (StringRef each : {name, consistsOf(version, isDigit) ? stem : name}) {
    std::string path = (folder + "/" + each).str();
    if (dependencies != nullptr)
      dependencies->add(path, DependedOnFileProperty::Presence);
    if (fs::can_execute(path))
      return path;
  }
  return std::nullopt;
}

llvm::Triple::ArchType archNamed(StringRef name) {
  llvm::Triple::ArchType arch = llvm::Triple::getArchTypeForLLVMName(name);
  return arch != llvm::Triple::UnknownArch ? arch
                                           : llvm::Triple(name).getArch();
}

} // namespace

StringRef variableIn(ArrayRef<std::string> environment, StringRef name) {
  for (StringRef entry : environment)
    if (entry.consume_front(name) && entry.consume_front("="))
      return entry;
  return "";
}

struct Toolchain::State {
  std::vector<std::string> folders;
  /// How many of `folders` come before those of the user's `PATH`.
  size_t chosenFolders = 0;
  std::map<std::string, std::string> replacements;
  std::string pathVariable;
  std::vector<std::string> testEnvironment;
  std::string baselineFolder;
  std::recursive_mutex mutex;
  std::map<std::string, std::string, std::less<>> programs;
  std::map<std::vector<std::string>, PipelineResult> answers;
  std::optional<std::string> clangHeaders;
  std::map<std::string, bool> llvmTools;
  std::map<std::string, bool> mlirTools;
};

Toolchain::Toolchain(Executor &executor, std::vector<std::string> folders,
                     std::map<std::string, std::string> replacements,
                     std::optional<ArrayRef<std::string>> environment)
    : executor(executor), state(std::make_unique<State>()) {
  StringRef path = environment ? variableIn(*environment, "PATH")
                               : StringRef(std::getenv("PATH"));
  // Make the search folders absolute, because commands run in another working
  // folder.
  auto add = [&](StringRef list) {
    for (StringRef folder : llvm::split(list, ':'))
      state->folders.push_back(absolutePath(folder));
  };
  llvm::for_each(folders, add);
  state->chosenFolders = state->folders.size();
  if (!path.empty())
    add(path);
  if (environment)
    state->chosenFolders = state->folders.size();
  state->pathVariable = "PATH=" + llvm::join(state->folders, ":");
  state->testEnvironment = litEnvironment(environment);
  state->testEnvironment.push_back(state->pathVariable);
  state->replacements = std::move(replacements);
}

Toolchain::~Toolchain() = default;

std::shared_ptr<Toolchain>
Toolchain::withBaseline(const std::string &folder) const {
  auto tools = std::make_shared<Toolchain>(executor, std::vector<std::string>(),
                                           state->replacements);
  State &copy = *tools->state;
  copy.baselineFolder = folder;
  copy.folders = {folder};
  llvm::append_range(copy.folders, state->folders);
  copy.chosenFolders = state->chosenFolders + 1;
  copy.pathVariable = "PATH=" + llvm::join(copy.folders, ":");
  copy.testEnvironment = state->testEnvironment;
  copy.testEnvironment.back() = copy.pathVariable;
  return tools;
}

const std::string &Toolchain::baselineFolder() const {
  return state->baselineFolder;
}

bool Toolchain::isInBaseline(StringRef name) {
  std::optional<std::string> path = llvm::expectedToOptional(find(name));
  return path && llvm::sys::path::parent_path(*path) == state->baselineFolder;
}

bool Toolchain::replacesHeaders(StringRef path) {
  return !state->baselineFolder.empty() && path.starts_with("/") &&
         path.consume_back("/include") &&
         path.rsplit('/').first.ends_with("/clang") && isInBaseline("clang");
}

std::string Toolchain::whyCannotStart(StringRef name) {
  // The exit statuses with which the shell or the dynamic loader says that it
  // could not start a program.
  constexpr int notExecutable = 126;
  constexpr int notFound = 127;
  Expected<PipelineResult> answer = ask(name, {"--version"});
  if (!answer)
    return toDiagnostics(answer.takeError()).front().message;
  const ExitStatus &status = answer->statuses.front();
  StringRef said = StringRef(answer->errors).trim().split('\n').first;
  if (status.signal == 0 && status.code != notExecutable &&
      status.code != notFound && !said.contains("' not found (required by"))
    return "";
  return said.empty() ? "it " + status.describe() : said.str();
}

Expected<std::string> Toolchain::find(StringRef name) {
  std::scoped_lock lock(state->mutex);
  if (auto known = state->programs.find(name); known != state->programs.end())
    return known->second;
  auto replaced = state->replacements.find(name.str());
  StringRef wanted =
      replaced == state->replacements.end() ? name : replaced->second;
  if (!state->baselineFolder.empty())
    if (std::optional<std::string> path = findCounterpart(
            wanted, state->baselineFolder, executor.dependencies()))
      return state->programs[name.str()] = *path;
  std::vector<StringRef> folders(state->folders.begin(), state->folders.end());
  if (FileDependencies *dependencies = executor.dependencies())
    addSearch(wanted, folders, *dependencies);
  auto path = wanted.empty() ? std::make_error_code(std::errc::invalid_argument)
                             : llvm::sys::findProgramByName(wanted, folders);
  if (!path || !fs::can_execute(*path))
    return makeError(ErrorCode::MissingTool, unplaced,
                     "no program named '{}' was found", wanted)
        .withHint("--llvm-bin names the folder of your LLVM tools");
  return state->programs[name.str()] = absolutePath(*path);
}

bool Toolchain::isFromUsersPath(StringRef name) {
  std::optional<std::string> path = llvm::expectedToOptional(find(name));
  return path && !name.contains('/') &&
         !state->replacements.contains(name.str()) &&
         !llvm::is_contained(
             ArrayRef(state->folders).take_front(state->chosenFolders),
             llvm::sys::path::parent_path(*path));
}

bool Toolchain::isLikelyUnintended(StringRef path) {
  bool isOfSystem = llvm::is_contained({"/bin", "/usr/bin", "/usr/local/bin"},
                                       llvm::sys::path::parent_path(path));
  std::scoped_lock lock(state->mutex);
  return (isOfSystem || state->chosenFolders > 0) &&
         llvm::any_of(state->programs, [&](const auto &program) {
           return program.second == path && isFromUsersPath(program.first);
         });
}

bool Toolchain::isLlvmTool(const std::string &path) {
  std::scoped_lock lock(state->mutex);
  auto [answer, isNew] = state->llvmTools.try_emplace(path);
  return answer->second = isNew ? isBuiltOnLlvm(path) : answer->second;
}

bool Toolchain::isMlirTool(const std::string &path) {
  std::scoped_lock lock(state->mutex);
  auto [answer, isNew] = state->mlirTools.try_emplace(path);
  return answer->second = isNew ? isBuiltOnMlir(path) : answer->second;
}

const std::map<std::string, std::string> &Toolchain::replacements() const {
  return state->replacements;
}

StringRef Toolchain::nameOf(StringRef program) const {
  for (const auto &[name, replacement] : state->replacements)
    if (replacement == program)
      return name;
  return program;
}

const std::string &Toolchain::pathVariable() const {
  return state->pathVariable;
}

const std::vector<std::string> &Toolchain::testEnvironment() const {
  return state->testEnvironment;
}

Expected<PipelineResult> Toolchain::ask(StringRef name,
                                        std::vector<std::string> arguments) {
  std::scoped_lock lock(state->mutex);
  Expected<std::string> program = find(name);
  if (!program)
    return program.takeError();
  arguments.insert(arguments.begin(), *program);
  if (auto known = state->answers.find(arguments);
      known != state->answers.end())
    return known->second;
  Expected<PipelineResult> result =
      executor.run({{ProgramToStart{*program,
                                    arguments,
                                    state->testEnvironment,
                                    {},
                                    isLlvmTool(*program)}},
                    {.timeout = std::chrono::seconds(60)}});
  if (result)
    state->answers[arguments] = *result;
  return result;
}

std::vector<std::string> Toolchain::identity() const {
  std::vector<std::string> parts = state->testEnvironment;
  for (const auto &[name, replacement] : state->replacements)
    llvm::append_values(parts, name, replacement);
  if (parts.front() != clearEnvironment)
    llvm::append_range(parts, ownEnvironment());
  return parts;
}

bool Toolchain::fileCheckTakes(const std::string &option) {
  // Run FileCheck on an empty check file. It says "no check strings found" only
  // if it has accepted the option.
  std::optional<PipelineResult> answer =
      llvm::expectedToOptional(ask("FileCheck", {option, "/dev/null"}));
  return answer && StringRef(answer->errors).contains("no check strings found");
}

Expected<std::string> Toolchain::clangHeaders() {
  std::scoped_lock lock(state->mutex);
  Expected<std::string> clang = find("clang");
  if (!clang)
    return clang.takeError();
  if (!state->clangHeaders)
    state->clangHeaders = onlyHeadersBeside(*clang, executor.dependencies());
  if (state->clangHeaders)
    return *state->clangHeaders;
  Expected<PipelineResult> answer = ask("clang", {"-print-file-name=include"});
  if (!answer)
    return answer.takeError();
  return StringRef(answer->output).trim().str();
}

std::string Toolchain::versionText(const ProgramWithLlvmRole &compiler) {
  // Ask clang with `-cc1 -version`, since the driver's `--version` prints less.
  auto answer = llvm::expectedToOptional(
      compiler.role == "clang" ? ask(compiler.name, {"-cc1", "-version"})
                               : ask(compiler.name, {"--version"}));
  return answer ? answer->output : "";
}

std::optional<bool>
Toolchain::hasAssertions(const ProgramWithLlvmRole &compiler) {
  std::string text = versionText(compiler);
  if (!StringRef(text).contains(" build"))
    return std::nullopt;
  return StringRef(text).contains("with assertions");
}

std::optional<std::string>
Toolchain::defaultTriple(const ProgramWithLlvmRole &compiler) {
  auto program = llvm::expectedToOptional(find(compiler.name));
  if (!program)
    return std::nullopt;
  bool isClang = compiler.role == "clang";
  StringRef label = isClang ? "\nTarget:" : "Default target:";
  // If the tool's `--version` has no default target, as that of llvm-mc has
  // not, ask the llc in the same folder.
  for (const std::string &name :
       {*program, llvm::sys::path::parent_path(*program).str() + "/llc"})
    if (auto answer = llvm::expectedToOptional(ask(name, {"--version"})))
      if (StringRef text = answer->output; text.contains(label))
        return text.split(label).second.split('\n').first.trim().str();
  return llvm::sys::getProcessTriple();
}

std::optional<bool> Toolchain::hasTarget(const ProgramWithLlvmRole &compiler,
                                         StringRef architecture) {
  llvm::Triple::ArchType arch = archNamed(architecture);
  if (arch == llvm::Triple::UnknownArch)
    return std::nullopt;
  // opt cannot list its targets. So run it on an empty module with this triple,
  // and see whether it complains.
  if (compiler.role == "opt") {
    auto answer = llvm::expectedToOptional(ask(
        compiler.name, {"-mtriple=" + llvm::Triple::getArchTypeName(arch).str(),
                        "-disable-output"}));
    if (!answer)
      return std::nullopt;
    return !complainsOfTarget(answer->errors);
  }
  auto answer = llvm::expectedToOptional(
      ask(compiler.name,
          {compiler.role == "clang" ? "-print-targets" : "--version"}));
  StringRef text = answer ? StringRef(answer->output) : "";
  if (!text.contains("Registered Targets:\n"))
    return std::nullopt;
  return llvm::any_of(splitLines(text.split("Registered Targets:\n").second),
                      [&](StringRef line) {
                        return archNamed(line.trim().split(' ').first) == arch;
                      });
}

} // namespace recheck::exec
