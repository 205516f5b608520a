#include "recheck/config/SavedBaseline.h"
#include "FolderInfo.h"
#include "ToolCopier.h"

#include "recheck/support/Files.h"
#include "recheck/support/Interrupt.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace fs = llvm::sys::fs;

namespace recheck::config {
namespace {

using llvm::sys::path::filename;
using llvm::sys::path::parent_path;

/// Further tools that a saved baseline includes if the build has them, besides
/// the usual ones such as opt, llc and clang.
constexpr std::array<StringLiteral, 7> otherCompilers{
    "bbc", "clang-tidy", "fir-opt", "flang", "lld", "llvm-mca", "tco"};

Expected<std::string> savedFolderOf(StringRef checkout) {
  if (checkout.empty())
    return makeError(ErrorCode::BadOption, commandLine,
                     "a saved baseline belongs to a checkout, and this folder "
                     "lies in none")
        .withHint("--baseline DIR takes any folder of tools");
  std::string git = inside(checkout, ".git");
  // In a checkout from `git worktree add`, `.git` is a file that names git's
  // real folder. Use that folder.
  if (auto link = llvm::expectedToOptional(readFile(git));
      link && link->starts_with("gitdir: ")) {
    llvm::SmallString<256> folder(StringRef(*link).split(' ').second.trim());
    llvm::sys::path::make_absolute(checkout, folder);
    git = absolutePath(folder);
  }
  return fs::is_directory(git) ? inside(git, "recheck-baseline")
                               : inside(checkout, ".recheck-baseline");
}

Expected<std::string> findSavedFolder(StringRef checkout) {
  Expected<std::string> folder = savedFolderOf(checkout);
  if (folder && !fs::is_directory(*folder))
    return makeError(ErrorCode::MissingTool, commandLine,
                     "no baseline is saved for {}", checkout)
        .withHint("run 'recheck baseline save' before you rebuild");
  return folder;
}

/// The paths of the tools to save.
Expected<std::set<std::string>>
chooseTools(const ToolsOfTestFolder &build, const BaselineToolsToSave &request,
            const kinds::TestKindCatalog &catalog) {
  exec::Toolchain &toolchain = *build.settings->toolchain;
  std::set<std::string> tools;
  for (const std::string &name : request.tools) {
    Expected<std::string> path = toolchain.find(name);
    if (!path)
      return locate(path.takeError(), commandLine);
    tools.insert(*path);
  }
  std::vector<StringRef> usual = catalog.tools();
  llvm::append_range(usual, otherCompilers);
  llvm::append_range(usual, llvm::make_first_range(build.settings->toolRoles));
  for (StringRef name : usual)
    if (auto path = llvm::expectedToOptional(toolchain.find(name)))
      tools.insert(*path);
  for (const std::string &folder : build.toolFolders)
    for (const std::string &path : listFolder(folder))
      if (fs::can_execute(path) &&
          (request.savesAll || path.ends_with("-opt") ||
           path.ends_with("-translate")))
        tools.insert(path);
  return tools;
}

Error cannotReplace(StringRef folder, std::error_code code) {
  if (!code)
    return Error::success();
  return makeError(ErrorCode::System, commandLine, "cannot write {}: {}",
                   folder, code.message());
}

Error moveIntoPlace(const std::string &fresh, const std::string &folder) {
  std::string old = fresh + "-old";
  if (fs::exists(folder))
    if (Error error = cannotReplace(folder, fs::rename(folder, old)))
      return error;
  if (Error error = cannotReplace(folder, fs::rename(fresh, folder)))
    return error;
  return cannotReplace(old, fs::remove_directories(old));
}

} // namespace

Expected<std::string> findBaseline(StringRef value, StringRef checkout) {
  std::string folder = absolutePath(value);
  if (value == "saved") {
    if (Error error = findSavedFolder(checkout).moveInto(folder))
      return error;
  }
  // If the baseline is a build folder, use its `bin`.
  if (fs::is_directory(inside(folder, "bin")))
    folder = inside(folder, "bin");
  if (llvm::any_of(listFolder(folder), [](const std::string &path) {
        return fs::can_execute(path);
      }))
    return folder;
  return makeError(ErrorCode::MissingTool, commandLine, "the baseline, {}, {}",
                   folder,
                   fs::is_directory(folder) ? "has no programs"
                                            : "is no folder")
      .withHint("name the folder of the tools from before your change, or run "
                "'recheck baseline save' before you rebuild");
}

Expected<std::string> saveBaseline(const ToolsOfTestFolder &build,
                                   const BaselineToolsToSave &request,
                                   const kinds::TestKindCatalog &catalog,
                                   exec::Executor &executor) {
  auto start = std::chrono::system_clock::now();
  Expected<std::string> folder = savedFolderOf(build.checkout);
  if (!folder)
    return folder;
  Expected<std::set<std::string>> tools = chooseTools(build, request, catalog);
  if (!tools)
    return tools.takeError();
  auto isOfBuild = [&](const std::string &tool) {
    return isWithin(tool, build.checkout) ||
           llvm::is_contained(build.toolFolders, parent_path(tool)) ||
           llvm::is_contained(llvm::make_second_range(
                                  build.settings->toolchain->replacements()),
                              tool) ||
           llvm::is_contained(request.tools, filename(tool));
  };
  if (llvm::none_of(*tools, isOfBuild))
    return makeError(ErrorCode::MissingTool, commandLine,
                     "no build with compilers was found for {}", build.checkout)
        .withHint("name the folder of the compilers with --llvm-bin, or name "
                  "a folder of tests that has a build");

  llvm::SmallString<256> unique;
  if (Error error =
          cannotReplace(*folder, fs::createUniqueDirectory(*folder, unique)))
    return error;
  std::string fresh = unique.str().str();
  llvm::scope_exit cleanUp(
      [&] { std::ignore = fs::remove_directories(fresh); });

  BaselineToolCopier copier(fresh, build.checkout, executor);
  std::vector<std::string> names;
  std::set<StringRef> sources;
  for (const std::string &tool : llvm::make_filter_range(*tools, isOfBuild)) {
    if (Error error = copier.copyTool(tool))
      return error;
    names.push_back(filename(tool).str());
    sources.insert(parent_path(tool));
  }
  for (const std::string &tool : *tools)
    if (Error error =
            isOfBuild(tool) ? Error::success() : copier.linkTool(tool))
      return error;
  if (Error error = copier.cutTiesToBuild())
    return error;
  if (interruptPending())
    return makeError(ErrorCode::Interrupted, commandLine, "interrupted");

  std::chrono::duration<double> time = std::chrono::system_clock::now() - start;
  std::string description = fmt::format(
      "Saved {} from {}\n  at {}, in {}\n  {}, in {:.1f} s\n",
      listSome(names, /*most=*/20), llvm::join(sources, ", "),
      llvm::formatv("{0:%F %R}", llvm::sys::TimePoint<>(start)).str(), *folder,
      copier.describeCost(), time.count());
  if (Error error = writeScratchFile(fresh + "/description", description))
    return error;
  if (Error error = moveIntoPlace(fresh, *folder))
    return error;
  return description;
}

Expected<std::string> describeBaseline(StringRef checkout) {
  Expected<std::string> tools = findBaseline("saved", checkout);
  if (!tools)
    return tools;
  std::string path = inside(parent_path(*tools), "description");
  Expected<std::string> text = readFile(path);
  if (!text)
    return locate(text.takeError(), wholeFile, path);
  return text;
}

Error dropBaseline(StringRef checkout) {
  Expected<std::string> folder = findSavedFolder(checkout);
  if (!folder)
    return folder.takeError();
  return cannotReplace(*folder,
                       fs::remove_directories(*folder, /*IgnoreErrors=*/false));
}

} // namespace recheck::config
