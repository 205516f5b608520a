#include "RunFolders.h"

#include "recheck/exec/Programs.h"
#include "recheck/support/FileDependencies.h"
#include "recheck/support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fs = llvm::sys::fs;
using llvm::sys::path::filename;
using llvm::sys::path::parent_path;

namespace recheck::exec {
namespace {

/// The size limit for copying a file from lit's execution folder into a run's
/// scratch folder. Larger files, such as programs, are symlinked.
constexpr uint64_t largestCopiedLeftover = uint64_t{1} << 20;

void forEachCommand(const lit::RunPlan &plan,
                    function_ref<void(const lit::Command &)> visit) {
  for (const lit::PipelineToRun &step : plan.steps)
    llvm::for_each(step.pipeline.commands, visit);
}

/// Whether the source has a directive with which one of LLVM's tools opens a
/// file beside it. `#include <a.h>` does not look there.
bool mayIncludeNeighbours(StringRef text) {
  for (size_t at = text.find("include"); at != StringRef::npos;
       at = text.find("include", at + 1))
    if (!startsWithAny(text.drop_front(at + 7).ltrim(" \t"), {"<", "-"}))
      return true;
  return containsAny(text, {"import", "embed", "incbin", "dependency"});
}

/// Whether a RUN line reaches the test's folder other than for the test itself.
bool namesFolder(const lit::RunPlan &plan) {
  auto leadsThere = [](StringRef word) {
    return word.contains(lit::placeholder::sourceFolder) ||
           (word.contains(lit::placeholder::source) &&
            !word.ends_with(lit::placeholder::source));
  };
  bool found = llvm::any_of(plan.calls, [&](const lit::CheckCall &call) {
    return leadsThere(call.check.checkFile) || leadsThere(call.check.inputFile);
  });
  forEachCommand(plan, [&](const lit::Command &command) {
    found |= llvm::any_of(command.words, leadsThere) ||
             llvm::any_of(command.environment, leadsThere) ||
             llvm::any_of(command.redirects, [&](const Redirect &redirect) {
               return leadsThere(redirect.target);
             });
  });
  return found;
}

/// Extracts the path from an argument such as `--load=a.so`, `@a.txt`,
/// `-Iinclude` or `lib/*.bc`.
StringRef pathIn(StringRef word) {
  if (word.starts_with("-") && word.contains('='))
    return word.split('=').second;
  std::ignore = word.consume_front("@") || word.consume_front("-I") ||
                word.consume_front("-L");
  return word;
}

/// The folder above the first wildcard of a glob: `a/` for `a/b*/c`. A path
/// without a wildcard stays whole.
StringRef folderAboveGlob(StringRef path) {
  size_t wildcard = path.find_first_of("*?");
  return wildcard == StringRef::npos
             ? path
             : path.take_front(path.take_front(wildcard).rfind('/') + 1);
}

/// The folders in `parent` that are small enough to copy for each run.
std::vector<std::string> findSmallFolders(StringRef parent) {
  // The limit is for all folders together. Each 64 KiB of a file count as one
  // more entry.
  constexpr size_t mostEntries = 1000;
  std::vector<std::string> folders;
  size_t budget = mostEntries;
  std::error_code code;
  for (fs::directory_iterator folder(parent, code, /*follow_symlinks=*/false);
       !code && folder != fs::directory_iterator(); folder.increment(code)) {
    StringRef name = filename(folder->path());
    if (folder->type() != fs::file_type::directory_file || name == ".git" ||
        name == "Output" || name.starts_with(ScratchFolder::namePrefix))
      continue;
    size_t entries = 1;
    std::error_code inner;
    for (fs::recursive_directory_iterator entry(folder->path(), inner, false);
         !inner && entries <= budget && entry != decltype(entry)();
         entry.increment(inner))
      entries += 1 + (entry->status() ? entry->status()->getSize() >> 16 : 0);
    if (!inner && entries <= budget) {
      budget -= entries;
      folders.push_back(name.str());
    }
  }
  return folders;
}

} // namespace

Expected<std::unique_ptr<ScratchFoldersOfTestRun>>
ScratchFoldersOfTestRun::create(const lit::RunPlan &plan,
                                const RunnerOptions &options,
                                Toolchain &toolchain,
                                FileDependencies *dependencies) {
  Expected<ScratchFolder> scratch = ScratchFolder::create();
  if (!scratch)
    return scratch.takeError();
  if (dependencies != nullptr)
    dependencies->watcher.addScratchFolder(scratch->path());
  std::unique_ptr<ScratchFoldersOfTestRun> folders(
      new ScratchFoldersOfTestRun(options, std::move(*scratch), dependencies));
  folders->isOpaque = !plan.obstacles.empty() ||
                      !options.shell.obstacle.empty() ||
                      hasUnknownProgram(plan, toolchain);
  folders->findRelativePaths(plan);
  folders->findCopiedOperands(plan, toolchain);
  if (!options.isOnDisk)
    if (Error error = folders->placeText(plan))
      return error;
  return folders;
}

void ScratchFoldersOfTestRun::findRelativePaths(const lit::RunPlan &plan) {
  const std::string &folder = options.shell.executionFolder;
  auto isRelative = [](StringRef path) {
    return !path.empty() && !startsWithAny(path, {"-", "/"}) &&
           !path.contains(lit::placeholder::mark);
  };
  llvm::StringSet<> seen;
  auto read = [&](StringRef path) {
    // A path with `../` counts as reading lit's execution folder, since
    // `%t/../..` and `cd %t; cat ../../a` climb out of lit's `Output`.
    readsThere |=
        !folder.empty() && path.contains("../") &&
        (isRelative(path) || path.contains(lit::placeholder::temporary));
    if (folder.empty() || !isRelative(path) || !seen.insert(path).second)
      return;
    std::string whole = fmt::format("{}/{}", folder, path);
    if (dependencies != nullptr)
      dependencies->add(whole, DependedOnFileProperty::Presence);
    readsThere |= fs::exists(whole);
  };
  auto write = [&](StringRef path) {
    if (isRelative(path) && seen.insert(path).second && !path.contains('/'))
      written.push_back(path.str());
  };
  forEachCommand(plan, [&](const lit::Command &command) {
    write(command.valueOf("o"));
    if (llvm::is_contained({"cp", "mv", "ln", "tee", "touch"}, command.name()))
      write(command.words.back());
    if (StringRef(command.words.front()).contains('/'))
      read(command.words.front());
    for (StringRef word : llvm::drop_begin(command.words))
      read(pathIn(word));
    for (const Redirect &redirect : command.redirects)
      if (redirect.mode == Redirect::Mode::Write)
        write(redirect.target);
      else if (redirect.mode != Redirect::Mode::Duplicate)
        read(redirect.target);
  });
  for (const lit::CheckCall &call : plan.calls) {
    read(call.check.checkFile);
    read(call.check.inputFile);
  }
}

Error ScratchFoldersOfTestRun::placeText(const lit::RunPlan &plan) {
  bool needsNeighbours = isOpaque || readsThere || namesFolder(plan) ||
                         mayIncludeNeighbours(options.text);
  if (Error error =
          borrow(parent_path(options.path), needsNeighbours).moveInto(home))
    return error;
  source = home->detach(filename(options.path));
  if (Error error = writeScratchFile(source, options.text))
    return error;
  if (auto mode = fs::getPermissions(options.path))
    std::ignore = fs::setPermissions(source, *mode);
  return copyOperands(*home);
}

/// Lists the paths that must be real copies, and not symlinks, in the temporary
/// stand-in for the test's folder. `cp -r` and `find` treat a link differently
/// from its target, so they get real copies of their operands. A shell or a
/// script may call them too, so it gets copies of all paths in its arguments,
/// of `Inputs`, and of the other small folders beside the test.
void ScratchFoldersOfTestRun::findCopiedOperands(const lit::RunPlan &plan,
                                                 Toolchain &toolchain) {
  // The folder that relative operands start from, itself relative to the test's
  // folder. A `cd %S/...` changes it.
  std::string base = ".";
  forEachCommand(plan, [&](const lit::Command &command) {
    if (StringRef target = command.words.back();
        command.name() == "cd" &&
        target.consume_front(lit::placeholder::sourceFolder))
      base = ("./" + target).str();
    bool seesLinks = llvm::is_contained(
        {"cp", "find", "ls", "mv", "rsync", "stat", "tar"}, command.name());
    if (seesLinks || kindOf(command, toolchain) == ProgramKind::Unknown)
      addCopiedOperands(command, base, seesLinks);
  });
}

void ScratchFoldersOfTestRun::addCopiedOperands(const lit::Command &command,
                                                StringRef base,
                                                bool seesLinks) {
  bool reachesFolder =
      options.shell.executionFolder == parent_path(options.path);
  llvm::SmallVector<StringRef> operands;
  for (StringRef word : llvm::drop_begin(command.words))
    llvm::SplitString(word, operands, seesLinks ? "" : " \"';&|()<>=");
  for (StringRef operand : operands) {
    bool isInFolder = operand.consume_front(lit::placeholder::sourceFolder);
    reachesFolder |= isInFolder;
    if (operand.contains(lit::placeholder::mark) ||
        (!isInFolder && startsWithAny(operand, {"/", "-"})))
      continue;
    std::string path =
        fmt::format("{}/{}", isInFolder ? "." : base, folderAboveGlob(operand));
    // For a script that is given `%S` itself, copy only `Inputs`. The script
    // seldom wants the thousands of tests in that folder.
    if (!seesLinks && operand.trim("./").empty())
      path += "/Inputs";
    if (seesLinks || isInFolder ||
        operand.find_first_of("*?") == StringRef::npos)
      copiedOperands.push_back(std::move(path));
  }
  if (!seesLinks && reachesFolder && !std::exchange(copiesSubfolders, true)) {
    copiedOperands.emplace_back("Inputs");
    llvm::append_range(copiedOperands,
                       findSmallFolders(parent_path(options.path)));
  }
}

Error ScratchFoldersOfTestRun::copyOperands(
    const TestFolderMirror &mirror) const {
  for (const std::string &path : copiedOperands)
    if (Error error = mirror.copyLinked(path))
      return error;
  return Error::success();
}

Expected<std::shared_ptr<const TestFolderMirror>>
ScratchFoldersOfTestRun::borrow(StringRef folder, bool isComplete) {
  Expected<std::shared_ptr<const TestFolderMirror>> mirror =
      options.shell.mirrors->borrow(
          {folder.str(), isComplete, options.variant});
  if (!mirror)
    return mirror;
  if (dependencies != nullptr) {
    dependencies->watcher.addScratchFolder((*mirror)->scratchPath());
    if (isComplete) {
      dependencies->watcher.addMirror((*mirror)->root());
      dependencies->add(folder, DependedOnFileProperty::Listing);
    }
  }
  std::scoped_lock lock(mutex);
  return mirrors.emplace_back(*mirror);
}

Expected<std::string> ScratchFoldersOfTestRun::makeWorkingFolder() {
  StringRef real = options.shell.executionFolder;
  std::shared_ptr<const TestFolderMirror> mirror;
  // In a suite without a build folder, lit runs a test in the test's own
  // folder. So the mirror that holds the test also serves as the working
  // folder.
  if (real == parent_path(options.path)) {
    std::scoped_lock lock(mutex);
    mirror = std::exchange(home, nullptr);
  }
  if (!mirror)
    if (Error error = borrow(real.empty() ? parent_path(options.path) : real,
                             !real.empty() && (isOpaque || readsThere))
                          .moveInto(mirror))
      return error;
  for (StringRef name : written)
    if (name != filename(options.path))
      mirror->detach(name);
  // A script may rewrite a file that an earlier run of lit has left in the
  // build. Copy such files, since parallel runs of one test would share them
  // through symlinks.
  if (isOpaque && !real.empty() && real != parent_path(options.path))
    for (const std::string &path : listFolder(real))
      if (fs::file_status status; !fs::status(path, status, /*follow=*/false) &&
                                  fs::is_regular_file(status) &&
                                  status.getSize() <= largestCopiedLeftover)
        if (Error error = mirror->copyLinked(filename(path)))
          return error;
  std::string output = mirror->detach("Output");
  if (auto code = fs::create_directory(output))
    return makeError(ErrorCode::System, unplaced, "cannot create {}: {}",
                     output, code.message());
  if (real == parent_path(options.path))
    if (Error error = copyOperands(*mirror))
      return error;
  return mirror->path();
}

Expected<std::string> ScratchFoldersOfTestRun::makeSideFolder() {
  Expected<ScratchFolder> folder = ScratchFolder::create();
  if (!folder)
    return folder.takeError();
  if (dependencies != nullptr)
    dependencies->watcher.addScratchFolder(folder->path());
  std::scoped_lock lock(mutex);
  return sideFolders.emplace_back(std::move(*folder)).path();
}

ScratchFoldersOfRunner ScratchFoldersOfTestRun::privateFolders() const {
  std::scoped_lock lock(mutex);
  ScratchFoldersOfRunner result{{scratch.path()}, {scratch.path()}};
  for (const std::shared_ptr<const TestFolderMirror> &mirror : mirrors) {
    result.roots.push_back(mirror->scratchPath());
    llvm::append_values(result.all, mirror->path(), mirror->path() + "/Output");
  }
  return result;
}

} // namespace recheck::exec
