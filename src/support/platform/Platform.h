// What differs between operating systems. `linux/` has one implementation, and
// `posix/` another for macOS and the rest. The latter cannot keep a tool loaded
// for forking (`WarmProgram`), so every command starts a new process.
#pragma once

#include "../Children.h"
#include "recheck/support/FileDependencies.h"

#include <array>
#include <spawn.h>

namespace recheck::inline support::platform {

/// Creates a pipe whose ends the programs that we start do not inherit. False
/// on failure.
bool openPipe(std::array<int, 2> &ends);

/// Makes a process group that the system kills when we close `lifeline`, as we
/// do by dying. Gives its id, which is that of a child to wait for.
Expected<pid_t> createGroup(const Pipe &lifeline);
/// Lets the group outlive its `lifeline`.
void releaseGroup(pid_t group, const Pipe &lifeline);

/// Adds a `chdir` to the `posix_spawn` actions; false if the C library cannot
/// do that.
bool addChangeOfFolder(posix_spawn_file_actions_t &actions,
                       const std::string &folder);
/// Further flags for `posix_spawn`.
short spawnFlags();

/// Copies the extended attributes of the file `from`, including access control
/// lists, to the descriptor `to`. Any that we may not set are lost.
void copyExtendedAttributes(const char *from, int to);
/// Makes `to` a copy that shares the blocks of `from`; false if it cannot.
bool shareBlocks(const std::string &from, const std::string &to);

/// The paths of this program, and of its libraries as far as they are known.
std::vector<std::string> loadedFiles();

/// Has the kernel report the files that processes use.
class SyscallWatcher {
public:
  /// Starts a watcher; null if this system cannot report file accesses.
  static std::unique_ptr<SyscallWatcher> start(FileAccessWatcher &owner);
  virtual ~SyscallWatcher() = default;

  /// These implement `FileAccessWatcher::launch` and `collect`.
  virtual void launch(function_ref<void()> spawn) = 0;
  virtual void collect(int group, FileDependencies &dependencies) = 0;
};

} // namespace recheck::inline support::platform
