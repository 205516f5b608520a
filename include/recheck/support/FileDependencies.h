// The files that a piece of work has depended on, its processes included.
#pragma once

#include "recheck/support/FileStates.h"

#include "llvm/ADT/DenseSet.h"

#include <memory>

namespace recheck::inline support {

class FileDependencies;

/// Starts processes so that the kernel reports each file that they or their
/// children are about to use. The watcher must outlive the processes. Safe to
/// share between threads.
class FileAccessWatcher {
public:
  FileAccessWatcher();
  ~FileAccessWatcher();

  FileStates &states();

  /// Calls `spawn` on a thread whose children are watched. `spawn` must take no
  /// lock and allocate nothing. If this system cannot watch, `dependencies` is
  /// told so.
  void launch(function_ref<void()> spawn, FileDependencies &dependencies);

  /// Adds the files that a process group has used so far to `dependencies`.
  void collect(int group, FileDependencies &dependencies);

  /// Marks `folder` as scratch space. The test makes the files in it itself, so
  /// they are not recorded as dependencies.
  void addScratchFolder(StringRef folder);

  /// Declares that below `root` lies a mirror of the file system: `root/a/b`
  /// stands for `/a/b`, also where neither exists.
  void addMirror(StringRef root);

  /// The file outside the scratch folders that `path` leads to, if any.
  std::optional<std::string> outsidePath(StringRef path);

private:
  struct State;
  std::unique_ptr<State> state;
};

/// The files that one test has used, for the cache. Safe to share between
/// threads.
class FileDependencies {
public:
  explicit FileDependencies(FileAccessWatcher &watcher) : watcher(watcher) {}

  /// Records a file, by its absolute path. Call this before reading the file.
  void add(StringRef path,
           DependedOnFileProperty aspect = DependedOnFileProperty::Stamp);
  /// Records that the test writes a file. That is no dependency in itself, but
  /// if the file is read later, its old state must not be trusted.
  void addWrite(StringRef path);
  void add(const FileDependencies &other);

  /// Makes only the contents of the file at `path` count, and not its inode or
  /// timestamps. It is then unchanged after `git checkout` has restored it.
  void compareByContents(StringRef path);

  /// Says that the test depends on more than files, and why. Its result is then
  /// not cached.
  void giveUp(StringRef reason);

  /// Gives the states of the recorded files. Fails if the list would be
  /// incomplete, or a file has changed meanwhile.
  Expected<std::vector<const FileState *>> confirm() const;

  FileAccessWatcher &watcher;

private:
  mutable std::mutex mutex;
  llvm::DenseSet<const FileState *> files;
  std::string comparedByContents;
  std::string whyUnknown;
};

} // namespace recheck::inline support
