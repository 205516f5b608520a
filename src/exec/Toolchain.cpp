#include "recheck/exec/Toolchain.h"

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Files.h"
#include "recheck/support/Pipeline.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Triple.h"

#include <mutex>

namespace fs = llvm::sys::fs;

namespace recheck::exec {
namespace {

/// clang keeps its headers in `../lib/clang/<version>/include`. With exactly
/// one such folder there is no need to start it and ask.
std::optional<std::string> onlyHeadersBeside(StringRef clang) {
  llvm::SmallString<256> versions;
  if (fs::real_path(clang, versions))
    return std::nullopt;
  llvm::sys::path::append(versions, "../../lib/clang");
  llvm::sys::path::remove_dots(versions, /*remove_dot_dot=*/true);
  std::vector<std::string> found;
  std::error_code code;
  for (fs::directory_iterator entry(versions, code), end; !code && entry != end;
       entry.increment(code))
    if (entry->type() == fs::file_type::directory_file &&
        fs::exists(entry->path() + "/include/stddef.h"))
      found.push_back(entry->path() + "/include");
  return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
}

/// How `--version` lists the backend that lit calls `name`.
StringRef listedName(StringRef name) {
  return llvm::StringSwitch<StringRef>(name)
      .Case("amdgpu", "amdgcn")
      .Case("directx", "dxil")
      .Case("loongarch", "loongarch64")
      .Case("powerpc", "ppc32")
      .Case("riscv", "riscv32")
      .Case("webassembly", "wasm32")
      .Default(name);
}

} // namespace

struct Toolchain::State {
  std::vector<std::string> folders;
  std::map<std::string, std::string> replacements;
  std::string pathVariable;
  std::recursive_mutex mutex;
  std::map<std::string, std::string, std::less<>> programs;
  std::map<std::string, std::string> answers;
  std::optional<std::string> clangHeaders;
};

Toolchain::Toolchain(Executor &executor, std::vector<std::string> folders,
                     std::map<std::string, std::string> replacements)
    : executor(executor), state(std::make_unique<State>()) {
  if (const char *path = std::getenv("PATH"))
    folders.emplace_back(path);
  // Absolute, because commands run in another folder.
  for (StringRef list : folders)
    for (StringRef folder : llvm::split(list, ':'))
      state->folders.push_back(absolutePath(folder));
  state->pathVariable = "PATH=" + llvm::join(state->folders, ":");
  state->replacements = std::move(replacements);
}

Toolchain::~Toolchain() = default;

Expected<std::string> Toolchain::find(StringRef name) {
  std::scoped_lock lock(state->mutex);
  if (auto known = state->programs.find(name); known != state->programs.end())
    return known->second;
  auto replaced = state->replacements.find(name.str());
  StringRef wanted =
      replaced == state->replacements.end() ? name : replaced->second;
  std::vector<StringRef> folders(state->folders.begin(), state->folders.end());
  auto path = wanted.empty() ? std::make_error_code(std::errc::invalid_argument)
                             : llvm::sys::findProgramByName(wanted, folders);
  if (!path || !fs::can_execute(*path))
    return makeError(Code::MissingTool, unplaced,
                     "no program named '{}' was found", wanted)
        .withHint("--llvm-bin names the folder of your LLVM tools");
  return state->programs[name.str()] = absolutePath(*path);
}

const std::string &Toolchain::pathVariable() const {
  return state->pathVariable;
}

Expected<std::string> Toolchain::ask(StringRef name, StringRef option) {
  std::scoped_lock lock(state->mutex);
  std::string question = (name + " " + option).str();
  if (auto known = state->answers.find(question); known != state->answers.end())
    return known->second;
  Expected<std::string> program = find(name);
  if (!program)
    return program.takeError();
  Expected<PipelineResult> result =
      executor.run({{Process{*program, {*program, option.str()}}}});
  if (!result)
    return result.takeError();
  return state->answers[question] = StringRef(result->output).trim().str();
}

Expected<std::string> Toolchain::clangHeaders() {
  std::scoped_lock lock(state->mutex);
  Expected<std::string> clang = find("clang");
  if (!clang)
    return clang.takeError();
  if (!state->clangHeaders)
    state->clangHeaders = onlyHeadersBeside(*clang);
  if (state->clangHeaders)
    return *state->clangHeaders;
  return ask("clang", "-print-file-name=include");
}

std::optional<std::string> Toolchain::versionText() {
  if (auto text = llvm::expectedToOptional(ask("llc", "--version")))
    return text;
  return llvm::expectedToOptional(ask("opt", "--version"));
}

std::optional<bool> Toolchain::hasAssertions() {
  if (std::optional<std::string> text = versionText())
    return StringRef(*text).contains("with assertions");
  return std::nullopt;
}

std::vector<std::string> Toolchain::listedTargets() {
  std::string text = versionText().value_or("");
  std::vector<std::string> names;
  for (StringRef line :
       splitLines(StringRef(text).split("Registered Targets:\n").second))
    names.push_back(line.trim().split(' ').first.str());
  return names;
}

std::optional<bool> Toolchain::hasTarget(StringRef name) {
  std::vector<std::string> names = listedTargets();
  if (names.empty())
    return std::nullopt;
  return llvm::is_contained(names, listedName(name));
}

bool Toolchain::lacksTargetOf(StringRef triple) {
  llvm::Triple::ArchType arch = llvm::Triple(triple).getArch();
  if (arch == llvm::Triple::UnknownArch)
    return false;
  std::vector<std::string> names = listedTargets();
  return !names.empty() && llvm::none_of(names, [&](StringRef name) {
    return llvm::Triple::getArchTypeForLLVMName(name) == arch;
  });
}

} // namespace recheck::exec
