// Asks git which tests have changed or are staged, and for their earlier texts.
#pragma once

#include "recheck/batch/Discovery.h"
#include "recheck/exec/Executor.h"

#include "llvm/ADT/StringMap.h"

namespace recheck::batch {

/// The files of the work tree that differ from the revision `base`, and those
/// that git neither tracks nor ignores. If there are `paths`, only those under
/// them. Like the files of a folder, they may not be tests.
Expected<std::vector<TestToProcess>>
findChangedFiles(StringRef base, ArrayRef<std::string> paths,
                 exec::Executor &executor);

/// The staged files that have a header, or with `takesHandWritten` a RUN line,
/// each with its contents. If there are `paths`, only those under them. The
/// work tree is not looked at.
Expected<std::vector<TestToProcess>>
findStagedTests(ArrayRef<std::string> paths, bool takesHandWritten,
                exec::Executor &executor);

/// Reads from git what the files of the work tree or of the index were before
/// they changed. It follows renames. Safe to share between threads.
class EarlierVersionsInGit {
public:
  /// Compares the work tree with the revision `base`, or if that is empty, the
  /// index with `HEAD`.
  EarlierVersionsInGit(std::string base, exec::Executor &executor)
      : base(std::move(base)), executor(executor) {}

  /// The earlier text of the file at `path`; empty if the file is new.
  Expected<std::string> textOf(StringRef path);

private:
  std::string base;
  exec::Executor &executor;
  std::mutex mutex;
  /// The old blob of each changed file, by its absolute path.
  std::optional<llvm::StringMap<std::string>> blobs;
};

/// One file in two revisions of git. A text is empty if that revision lacks the
/// file.
struct FileInTwoRevisions {
  /// The file's path from the top of the work tree. For a deleted file, the
  /// path that it had.
  std::string path;
  /// Set if the file was renamed.
  std::string oldPath;
  std::string before;
  std::string after;
};

/// Calls `use` with both versions of each file that changed in a git range.
/// `range` is `BASE..HEAD`, `BASE...HEAD`, or `BASE` for a comparison with the
/// work tree. If there are `paths`, only the files under them count. `use` gets
/// a few files at a time, since a range may have any number.
Error forEachRevised(StringRef range, ArrayRef<std::string> paths,
                     exec::Executor &executor,
                     function_ref<void(ArrayRef<FileInTwoRevisions>)> use);

} // namespace recheck::batch
