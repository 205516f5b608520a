// Reading files, and writing them so that no fault leaves one half written.
#pragma once

#include "recheck/support/LLVM.h"

#include <cstdint>
#include <string>
#include <vector>

namespace recheck::inline support {

inline constexpr uint64_t maxFileSize = uint64_t{256} << 20;

Expected<std::string> readFile(StringRef path, uint64_t limit = maxFileSize);

/// Reads at most the first `size` bytes of a file.
Expected<std::string> readFileStart(StringRef path, size_t size);

/// Creates or overwrites a file in one step.
Error writeFile(StringRef path, StringRef contents);

/// Like `writeFile`, for contents that come piece by piece.
Error writeFileWith(StringRef path,
                    function_ref<Error(llvm::raw_ostream &)> produce);

/// Writes a file that only this run reads, and so does not wait for the disk.
/// Creates missing parent folders.
Error writeScratchFile(StringRef path, StringRef contents);

/// Replaces the file that `path` leads to in one step, keeping its mode. Fails,
/// and changes nothing, if the file is read-only or no longer holds `expected`.
Error replaceFile(StringRef path, StringRef expected, StringRef contents);

/// Copies a file with its mode, and creates the folders on its way. Gives true
/// if the two share their blocks, as the file system may allow (a reflink).
Expected<bool> cloneFile(const std::string &from, const std::string &to);

/// The paths of what `folder` holds, in no order; none if it cannot be read.
std::vector<std::string> listFolder(const Twine &folder);

std::string absolutePath(StringRef path);

/// `path` with the links in its folders resolved, if those exist.
std::string inRealFolder(StringRef path);

/// A file is saved under a name that starts with this, and then renamed. So any
/// folder of tests may have such a file for a moment.
inline constexpr StringLiteral fileBeingSavedPrefix = ".recheck-saving-";

/// A private folder that is removed with all it holds.
class ScratchFolder {
public:
  /// The start of each scratch folder's name. A random word follows.
  static constexpr StringLiteral namePrefix = "recheck-scratch-";

  static Expected<ScratchFolder> create();
  ScratchFolder(ScratchFolder &&other) noexcept;
  ScratchFolder &operator=(ScratchFolder &&) = delete;
  ~ScratchFolder();

  /// Removes the folders that a killed recheck has left behind.
  static void removeAbandoned();

  const std::string &path() const { return location; }

private:
  ScratchFolder(std::string location, int lock)
      : location(std::move(location)), lock(lock) {}

  std::string location;
  /// A descriptor that holds a lock on the folder for as long as it is in use.
  int lock;
};

} // namespace recheck::inline support
