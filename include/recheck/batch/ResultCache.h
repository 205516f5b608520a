// Remembers what came of a test, so that it need not run again.
//
// An entry is found by a key: all that recheck itself was given. It holds if
// each file that the test's commands looked at, or for, is as it was then.
#pragma once

#include "recheck/batch/Discovery.h"
#include "recheck/support/CacheStore.h"

namespace recheck::batch {

/// The cache of test results on disk. Safe to share between threads, and
/// between processes.
class ResultCache {
public:
  using Key = CacheStore::Key;

  /// Opens the cache. `options` are all of recheck's options that can change a
  /// result. Null if the user has no folder for caches.
  static std::unique_ptr<ResultCache> open(ArrayRef<std::string> options);

  Key keyOf(const TestToProcess &test, StringRef bytes,
            const engine::SuiteSettings &settings);

  std::optional<std::string> find(const Key &key);

  /// Saves a test's result. An error only says why the result cannot be cached,
  /// and is no fault of the test.
  Error store(const Key &key, FileDependencies &dependencies,
              StringRef cachedRecord);

  /// Where the baseline's outputs are kept, for a test that runs with
  /// `settings` and records its files in `dependencies`.
  exec::SavedOutputs::Cache outputsFor(const engine::SuiteSettings &settings,
                                       FileDependencies &dependencies);

  FileAccessWatcher watcher;
  /// The files that were read to find the tools and ask about them. That is
  /// done once for all tests, so every entry depends on these.
  FileDependencies ofTools{watcher};

private:
  std::string digestOf(const engine::SuiteSettings &settings);

  std::unique_ptr<CacheStore> entries;
  std::unique_ptr<CacheStore> baselineOutputs;
  std::string optionsDigest;
  std::mutex mutex;
  std::map<const engine::SuiteSettings *, std::string> settingsDigests;
};

} // namespace recheck::batch
