// A folder of saved values, each of which holds until a file that it was
// computed from changes.
#pragma once

#include "recheck/support/Diagnostic.h"
#include "recheck/support/FileDependencies.h"

#include <atomic>
#include <optional>

namespace recheck::inline support {

/// A hash of several strings, which also covers where each one ends.
std::string digestOfAll(ArrayRef<std::string> parts);

/// A cache on disk, whose entries hold until a file that they depend on
/// changes. Safe to share between threads, and between processes.
class CacheStore {
public:
  struct Key {
    /// Names the entry's file. A value saved with the same `slot` replaces the
    /// entry, whatever its `digest`.
    std::string slot;
    /// A hash of all else that the value depends on, apart from files.
    std::string digest;
  };

  /// The store called `name` in the user's folder for caches; null if there is
  /// no such folder.
  static std::unique_ptr<CacheStore> open(StringRef name);

  /// Drops the entries that were used longest ago, if there are too many.
  ~CacheStore();

  /// The value saved under `key`, if the files that it depends on are
  /// unchanged. `states` gives the present state of each file.
  std::optional<std::string> find(const Key &key, FileStates &states) const;

  /// Finds a value, and adds the files that it depends on to `dependencies`.
  std::optional<std::string> find(const Key &key,
                                  FileDependencies &dependencies) const;

  /// Saves `value`, which holds until one of `dependencies` changes. An error
  /// says why the value cannot be kept.
  Error store(const Key &key, const FileDependencies &dependencies,
              StringRef value);

private:
  std::optional<std::string> read(const Key &key, FileStates &states,
                                  std::vector<const FileState *> &files) const;
  std::string pathOf(const Key &key) const;
  std::string sealOf(const Key &key, ArrayRef<const FileState *> files,
                     StringRef rest) const;

  std::string folder;
  std::string programDigest;
  std::atomic<bool> hasGrown = false;
};

} // namespace recheck::inline support
