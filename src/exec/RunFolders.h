#pragma once

#include "recheck/exec/Runner.h"

#include <deque>

namespace recheck::exec {

/// The private folders of one run of a test: those that its commands work in,
/// and a stand-in for the test's folder (a mirror) if the text to run differs
/// from the file on disk.
class ScratchFoldersOfTestRun {
public:
  /// Sets up the folders for a run of `plan`. The arguments must outlive the
  /// result.
  static Expected<std::unique_ptr<ScratchFoldersOfTestRun>>
  create(const lit::RunPlan &plan, const RunnerOptions &options,
         Toolchain &toolchain, FileDependencies *dependencies);

  /// The path that `%s` stands for.
  const std::string &sourcePath() const { return source; }

  /// Makes a stand-in for lit's execution folder, with an empty `Output` folder
  /// in it.
  Expected<std::string> makeWorkingFolder();

  /// The working folder that independent RUN lines share. It is empty, and
  /// stays so if the commands write no file.
  const std::string &sharedFolder() const { return scratch.path(); }

  /// A folder for our own files.
  Expected<std::string> makeSideFolder();

  /// Whether a command names a file of lit's execution folder.
  bool readsExecutionFolder() const { return readsThere; }

  ScratchFoldersOfRunner privateFolders() const;

private:
  ScratchFoldersOfTestRun(const RunnerOptions &options, ScratchFolder scratch,
                          FileDependencies *dependencies)
      : options(options), scratch(std::move(scratch)),
        dependencies(dependencies), source(options.path) {}

  Error placeText(const lit::RunPlan &plan);
  void findCopiedOperands(const lit::RunPlan &plan, Toolchain &toolchain);
  void addCopiedOperands(const lit::Command &command, StringRef base,
                         bool seesLinks);
  Error copyOperands(const TestFolderMirror &mirror) const;
  void findRelativePaths(const lit::RunPlan &plan);
  Expected<std::shared_ptr<const TestFolderMirror>> borrow(StringRef folder,
                                                           bool isComplete);

  const RunnerOptions &options;
  ScratchFolder scratch;
  FileDependencies *dependencies;
  std::string source;
  /// The commands may look at any file, since we cannot see what they do.
  bool isOpaque = false;
  bool readsThere = false;
  /// The files that commands create in their working folder.
  std::vector<std::string> written;
  /// Paths, relative to the test's folder, that must be real copies and not
  /// symlinks in the temporary stand-in for that folder.
  std::vector<std::string> copiedOperands;
  bool copiesSubfolders = false;

  mutable std::mutex mutex;
  /// The mirror (private stand-in) of the test's folder that holds the text to
  /// run. It becomes null once that mirror is also used as a working folder.
  std::shared_ptr<const TestFolderMirror> home;
  std::vector<std::shared_ptr<const TestFolderMirror>> mirrors;
  std::deque<ScratchFolder> sideFolders;
};

} // namespace recheck::exec
