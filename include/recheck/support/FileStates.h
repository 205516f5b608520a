// What a file looks like, in just enough detail to notice that it has changed.
#pragma once

#include "recheck/support/LLVM.h"

#include "llvm/ADT/StringMap.h"

#include <mutex>

namespace recheck::inline support {

/// A 128-bit hash of `bytes`, in hexadecimal.
std::string digestOf(StringRef bytes);

/// Which property of a file a test depends on. The letters are stored in the
/// cache.
enum class DependedOnFileProperty : char {
  /// Whether the file exists, and its type and permissions.
  Presence = 'p',
  /// The inode that the path leads to, and its size and timestamps.
  Stamp = 's',
  /// The file's contents. They are compared, for example, when a file changed
  /// too recently for its timestamps to be trusted.
  Bytes = 'b',
  /// The names in a folder.
  Listing = 'l',
};

/// A snapshot of one property of a file, to compare with a later snapshot.
struct FileState {
  DependedOnFileProperty aspect = DependedOnFileProperty::Stamp;
  std::string path;
  /// A text that changes whenever the file's `aspect` does. Empty if changes
  /// cannot be detected, as for a pipe.
  std::string summary;
  /// The file changed so lately that another change could get the same
  /// timestamp.
  bool isRecent = false;

  static FileState read(DependedOnFileProperty aspect, StringRef path);
};

/// Remembers the state of files, so that each path is examined only once. Safe
/// to share between threads.
class FileStates {
public:
  /// The state that the file at the absolute `path` had when it was first asked
  /// for. It lasts as long as this object.
  const FileState &atFirstSight(DependedOnFileProperty aspect, StringRef path);

private:
  std::mutex mutex;
  llvm::StringMap<FileState> known;
};

} // namespace recheck::inline support
