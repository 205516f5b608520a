// Remembers what came of a test, so that it need not run again.
//
// An entry is found by a key: all that recheck itself was given. It holds if
// each file that the test's commands looked at, or for, is as it was then.
#pragma once

#include "recheck/batch/Discovery.h"
#include "recheck/support/Footprint.h"

#include <atomic>

namespace recheck::batch {

/// Safe to share between threads, and between processes.
class ResultCache {
public:
  struct Key {
    /// One for a test and the options, so that an edit leaves no stale file.
    std::string file;
    std::string digest;
  };

  /// `options` are all those that can change a result. Null if the user has no
  /// folder for caches.
  static std::unique_ptr<ResultCache> open(ArrayRef<std::string> options);

  /// Drops the entries that were used longest ago, if there are too many.
  ~ResultCache();

  Key keyOf(const TestInput &test, StringRef bytes,
            const engine::Settings &settings);

  std::optional<std::string> find(const Key &key);

  /// The error says why it is not kept, and is no fault of the test.
  Error store(const Key &key, Footprint &footprint, StringRef cachedRecord);

  FileWatcher watcher;
  /// What the toolchains have looked at. They ask once for all tests, so it is
  /// part of every entry.
  Footprint ofTools{watcher};

private:
  std::string folder;
  std::string optionsDigest;
  std::string programDigest;
  std::mutex mutex;
  std::map<const engine::Settings *, std::string> settingsDigests;
  std::atomic<bool> hasGrown = false;
};

} // namespace recheck::batch
