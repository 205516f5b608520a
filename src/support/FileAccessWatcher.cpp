#include "Executable.h"
#include "platform/Platform.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace recheck::inline support {

struct FileAccessWatcher::State {
  /// If `path` lies in one of `folders`, the length of that folder's path; else
  /// 0.
  size_t lengthOfFolder(StringRef path, const llvm::StringSet<> &folders) {
    std::scoped_lock lock(scratchMutex);
    for (; path.contains('/'); path = path.rsplit('/').first)
      if (folders.contains(path))
        return path.size();
    return 0;
  }

  FileStates states;
  std::mutex scratchMutex;
  llvm::StringSet<> scratchFolders;
  llvm::StringSet<> mirrors;

  std::mutex startMutex;
  bool isStarted = false;
  std::unique_ptr<platform::SyscallWatcher> calls;
};

FileAccessWatcher::FileAccessWatcher() : state(std::make_unique<State>()) {}

FileAccessWatcher::~FileAccessWatcher() { state->calls.reset(); }

FileStates &FileAccessWatcher::states() { return state->states; }

void FileAccessWatcher::launch(function_ref<void()> spawn,
                               FileDependencies &dependencies) {
  std::unique_lock lock(state->startMutex);
  if (!std::exchange(state->isStarted, true))
    state->calls = platform::SyscallWatcher::start(*this);
  lock.unlock();
  if (state->calls) {
    state->calls->launch(spawn);
    return;
  }
  dependencies.giveUp("this system does not show which files a process reads");
  spawn();
}

void FileAccessWatcher::collect(int group, FileDependencies &dependencies) {
  std::unique_lock lock(state->startMutex);
  platform::SyscallWatcher *calls = state->calls.get();
  lock.unlock();
  if (calls != nullptr)
    calls->collect(group, dependencies);
}

void FileAccessWatcher::addScratchFolder(StringRef folder) {
  llvm::SmallString<128> real;
  std::ignore = llvm::sys::fs::real_path(folder, real);
  std::scoped_lock lock(state->scratchMutex);
  state->scratchFolders.insert(folder);
  state->scratchFolders.insert(real);
}

void FileAccessWatcher::addMirror(StringRef root) {
  std::scoped_lock lock(state->scratchMutex);
  state->mirrors.insert(root);
}

std::optional<std::string> FileAccessWatcher::outsidePath(StringRef path) {
  constexpr unsigned mostDetours = 64;
  std::string whole = path.str();
  for (unsigned detours = 0; detours < mostDetours; ++detours) {
    size_t length = state->lengthOfFolder(whole, state->scratchFolders);
    if (length == 0)
      return whole;
    // The path starts in a scratch folder. Follow it one component at a time,
    // since a link or a `..` may lead out of that folder again.
    std::string target;
    size_t parent = 0;
    while (target.empty() && length < whole.size()) {
      parent = std::exchange(
          length, std::min(whole.find('/', length + 1), whole.size()));
      llvm::SmallString<256> folder = StringRef(whole).take_front(parent);
      llvm::sys::path::remove_dots(folder);
      target = StringRef(whole).slice(parent, length) == "/.."
                   ? llvm::sys::path::parent_path(folder).str()
                   : linkTarget(whole.substr(0, length));
    }
    if (target.empty()) {
      // The file is missing from a temporary stand-in for a real folder. It
      // would appear there once the real folder has it, so the test depends on
      // the real path.
      size_t root = state->lengthOfFolder(whole, state->mirrors);
      if (root != 0 && !llvm::sys::fs::exists(whole))
        return whole.substr(root);
      break;
    }
    whole = (target.starts_with('/') ? "" : whole.substr(0, parent + 1)) +
            target + whole.substr(length);
  }
  return std::nullopt;
}

} // namespace recheck::inline support
