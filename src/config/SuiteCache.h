// Remembers what lit has said about a suite's folders, so that the next call
// need not start it. scripts/install/recheck_suite/inputs.py lists what such an
// answer depends on.
#pragma once

#include "Suite.h"
#include "recheck/support/CacheStore.h"

namespace recheck::config {

/// The place in the cache for lit's answer to some questions.
class SuiteCacheEntry {
public:
  SuiteCacheEntry(CacheStore &cache, const LitInvocation &call,
                  ArrayRef<LitQuestionAboutFolder> questions,
                  std::chrono::seconds timeout);

  /// The saved answer, if the files that the configurations read are unchanged,
  /// and the programs that they ran still print the same.
  std::optional<llvm::json::Object> find();

  /// Saves the `answer` that `lit` has just given. An error says why it cannot
  /// be kept.
  Error store(exec::LitServer &lit, llvm::json::Object answer);

private:
  bool printsTheSame(const llvm::json::Value &recorded);
  std::optional<std::string> findText(FileStates &states) const;

  CacheStore &cache;
  /// The usual key. It leaves out environment variables such as `OLDPWD`, which
  /// change from call to call.
  CacheStore::Key key;
  /// The key for a configuration that reads a variable such as `OLDPWD`. It
  /// covers the whole environment.
  CacheStore::Key exactKey;
  std::string environmentDigest;
  std::chrono::seconds timeout;
  FileAccessWatcher watcher;
  bool hasRunCommand = false;
};

} // namespace recheck::config
