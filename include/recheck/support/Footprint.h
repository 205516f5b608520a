// The files that a piece of work has depended on, its processes included.
#pragma once

#include "recheck/support/FileStates.h"

#include "llvm/ADT/DenseSet.h"

#include <memory>

namespace recheck::inline support {

class Footprint;

/// Starts processes so that the kernel reports each file that they, or theirs,
/// are about to use. It must outlive them. Safe to share between threads.
class FileWatcher {
public:
  FileWatcher();
  ~FileWatcher();

  FileStates &states();

  /// Calls `spawn` on a thread whose children are watched. It must take no lock
  /// and allocate nothing. If this system cannot watch, `footprint` is told so.
  void launch(function_ref<void()> spawn, Footprint &footprint);

  /// Moves what a process group has used so far to `footprint`.
  void collect(int group, Footprint &footprint);

  /// The files in `folder` are made by the work itself, and so are no input.
  void addScratchFolder(StringRef folder);

  /// Below `root` lies a mirror of the file system: `root/a/b` stands for
  /// `/a/b`, also where neither exists.
  void addMirror(StringRef root);

  /// The file outside the scratch folders that `path` leads to, if any.
  std::optional<std::string> outsidePath(StringRef path);

private:
  struct State;
  std::unique_ptr<State> state;
};

/// Safe to share between threads.
class Footprint {
public:
  explicit Footprint(FileWatcher &watcher) : watcher(watcher) {}

  /// To be called before the use. `path` is absolute.
  void add(StringRef path, Aspect aspect = Aspect::Stamp);
  /// A write is no dependency. But what reads the file afterwards must not take
  /// it for one that stood still.
  void addWrite(StringRef path);
  void add(const Footprint &other);

  /// Says that the work depends on more than can be listed, and why.
  void giveUp(StringRef reason);

  /// Fails if the list would not be whole, or a file has changed meanwhile.
  Expected<std::vector<const FileState *>> confirm() const;

  FileWatcher &watcher;

private:
  mutable std::mutex mutex;
  llvm::DenseSet<const FileState *> files;
  std::string whyUnknown;
};

} // namespace recheck::inline support
