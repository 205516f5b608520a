#include "recheck/support/FileStates.h"

#include "Executable.h"
#include "recheck/support/Files.h"
#include "recheck/support/Format.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

#include <ctime>
#include <sys/stat.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

namespace recheck::inline support {
namespace {

/// A file that changed this recently could change again under the same
/// timestamp. The coarsest file systems count time in steps of two seconds.
constexpr time_t settlingSeconds = 2;

std::string listing(const std::string &folder) {
  std::vector<std::string> names = listFolder(folder);
  llvm::sort(names);
  return digestOf(llvm::join(names, "\n"));
}

void addStatus(FileState &state) {
  struct stat status{};
  int failed = lstat(state.path.c_str(), &status);
  if (failed == 0 && S_ISLNK(status.st_mode)) {
    state.summary = linkTarget(state.path) + " is ";
    failed = stat(state.path.c_str(), &status);
  }
  if (failed != 0) {
    state.summary += "missing";
    return;
  }
  state.summary += fmt::format("{:o}", status.st_mode);
  if (state.aspect == DependedOnFileProperty::Presence)
    return;
  // A folder's timestamps are left out, since each new file in it changes them.
  state.summary += fmt::format(" {}:{}", status.st_dev, status.st_ino);
  if (S_ISREG(status.st_mode)) {
    // ctime is included because, unlike mtime, it cannot be set back.
    state.summary += fmt::format(" {} {}.{} {}.{}", status.st_size,
                                 status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                                 status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    state.isRecent =
        status.st_ctim.tv_sec + settlingSeconds >= std::time(nullptr);
  } else if (!S_ISDIR(status.st_mode)) {
    state.summary.clear();
  }
}

} // namespace

std::string digestOf(StringRef bytes) {
  llvm::XXH128_hash_t hash =
      llvm::xxh3_128bits(llvm::arrayRefFromStringRef(bytes));
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

FileState FileState::read(DependedOnFileProperty aspect, StringRef path) {
  FileState state{aspect, path.str()};
  if (aspect == DependedOnFileProperty::Listing) {
    state.summary = listing(state.path);
  } else if (aspect != DependedOnFileProperty::Bytes) {
    addStatus(state);
  } else if (llvm::sys::fs::is_regular_file(path)) {
    if (auto bytes = llvm::expectedToOptional(readFile(path)))
      state.summary = digestOf(*bytes);
  }
  return state;
}

const FileState &FileStates::atFirstSight(DependedOnFileProperty aspect,
                                          StringRef path) {
  std::scoped_lock lock(mutex);
  auto [entry, isNew] =
      known.try_emplace(static_cast<char>(aspect) + path.str());
  if (isNew)
    entry->second = FileState::read(aspect, path);
  return entry->second;
}

} // namespace recheck::inline support
