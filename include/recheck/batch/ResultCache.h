// Caches the result of each test, so that the test need not run again.
//
// An entry's key covers all that recheck itself was given. The entry is valid
// while every file that the test's commands read, or looked for, is unchanged.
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

  /// The cache for what the `--baseline` compilers print, for a test that runs
  /// with `settings` and records the files that it uses in `dependencies`.
  exec::SavedBaselineOutputs::Cache
  outputsFor(const engine::SuiteSettings &settings,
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
