// What a file looks like, in just enough detail to notice that it has changed.
#pragma once

#include "recheck/support/LLVM.h"

#include "llvm/ADT/StringMap.h"

#include <mutex>

namespace recheck::inline support {

/// 128 bits, in hexadecimal.
std::string digestOf(StringRef bytes);

/// What about a path something depends on. The letters are stored.
enum class Aspect : char {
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
  Aspect aspect = Aspect::Stamp;
  std::string path;
  /// Differs if the aspect does. Empty if that cannot be told, as for a pipe.
  std::string summary;
  /// It changed so lately that another change could get the same stamp.
  bool isRecent = false;

  static FileState read(Aspect aspect, StringRef path);
};

/// Looks at each path once. Safe to share between threads.
class FileStates {
public:
  /// `path` is absolute. The result lasts as long as this object.
  const FileState &atFirstSight(Aspect aspect, StringRef path);

private:
  std::mutex mutex;
  llvm::StringMap<FileState> known;
};

} // namespace recheck::inline support
