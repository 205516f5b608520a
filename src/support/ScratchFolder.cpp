// A scratch folder is locked while it is in use. The kernel drops the lock of a
// process that is killed, which tells a later run that the folder can go.

#include "Descriptor.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <fcntl.h>
#include <filesystem>
#include <sys/file.h>
#include <sys/stat.h>

namespace fs = llvm::sys::fs;

namespace recheck::inline support {
namespace {

int openFolder(const std::string &path) {
  return open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

/// Removes a folder with all it holds. LLVM's `remove_directories` would stop
/// at a named pipe.
void removeTree(const std::string &path) {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

} // namespace

Expected<ScratchFolder> ScratchFolder::create() {
  while (true) {
    llvm::SmallString<128> path;
    if (auto code = fs::createUniqueDirectory(namePrefix.drop_back(), path))
      return makeError(ErrorCode::System, unplaced,
                       "cannot create a temporary folder: {}", code.message())
          .withHint("set TMPDIR to a writable folder");
    std::string location = inRealFolder(path);
    ScratchFolder folder(location, openFolder(location));
    flock(folder.lock, LOCK_SH);
    // Before we locked the folder, another run may have removed it as
    // abandoned. If so, try again.
    if (fs::setPermissions(location, fs::owner_all) !=
        std::errc::no_such_file_or_directory)
      return folder;
  }
}

ScratchFolder::ScratchFolder(ScratchFolder &&other) noexcept
    : location(std::exchange(other.location, {})),
      lock(std::exchange(other.lock, -1)) {}

ScratchFolder::~ScratchFolder() {
  Descriptor unlocks(lock);
  if (!location.empty() && rmdir(location.c_str()) != 0)
    removeTree(location);
}

void ScratchFolder::removeAbandoned() {
  llvm::SmallString<128> parent;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, parent);
  for (const std::string &path : listFolder(parent)) {
    if (!llvm::sys::path::filename(path).starts_with(namePrefix))
      continue;
    Descriptor folder(openFolder(path));
    if (struct stat status{}; fstat(folder.get(), &status) == 0 &&
                              status.st_uid == geteuid() &&
                              flock(folder.get(), LOCK_EX | LOCK_NB) == 0)
      removeTree(path);
  }
}

} // namespace recheck::inline support
