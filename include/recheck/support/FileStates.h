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
enum class FileAspect : char {
  /// Whether it exists, and as what.
  Presence = 'p',
  /// Which file it leads to, its size and its times.
  Stamp = 's',
  /// The contents, of a file that is too new for its stamp to be trusted.
  Bytes = 'b',
  /// The names in a folder.
  Listing = 'l',
};

struct FileState {
  FileAspect aspect = FileAspect::Stamp;
  std::string path;
  /// A text that changes whenever that property of the file does. Empty if that
  /// cannot be told, as for a pipe.
  std::string summary;
  /// The file changed so lately that another change could get the same
  /// timestamp.
  bool isRecent = false;

  static FileState read(FileAspect aspect, StringRef path);
};

/// Looks at each path once. Safe to share between threads.
class FileStates {
public:
  /// The state that the file at the absolute `path` had when it was first asked
  /// for. It lasts as long as this object.
  const FileState &atFirstSight(FileAspect aspect, StringRef path);

private:
  std::mutex mutex;
  llvm::StringMap<FileState> known;
};

} // namespace recheck::inline support
