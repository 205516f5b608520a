// Finds the tests to handle, from the files, folders and lists that the user
// named.
#pragma once

#include "recheck/batch/TestResult.h"

#include <functional>
#include <map>

namespace recheck::batch {

struct TestToProcess {
  /// The test's path, spelled as the user would type it.
  std::string path;
  /// Named by the user, as opposed to found in a folder.
  bool named = true;
  /// Text to judge in place of the file's, which then need not exist.
  std::optional<std::string> contents;
  /// The path from the top of the work tree, if the text comes from git.
  std::string pathInGit;
  /// The directory whose search found the test. It is empty if a git hook
  /// passed the test, and unset if the user named it. lit's `config.suffixes`
  /// and `config.excludes` apply only if this is set.
  std::optional<std::string> foundUnder;
};

/// Every `count`th test, starting with the one at `number`, counted from 1.
struct Shard {
  unsigned number = 1;
  unsigned count = 1;
};

/// Parses a shard that is written as `K/N`, such as `2/8`.
Expected<Shard> parseShard(StringRef text);

struct TestSearchOptions {
  /// Files, folders and `@list` files.
  std::vector<std::string> paths;
  /// More tests, which follow those of `paths`. A test that has `contents` is
  /// not looked for on disk.
  std::vector<TestToProcess> inputs;
  /// If set, only the tests that failed in this result file of lit. `paths`
  /// then say where to look for them.
  std::string fromLit;
  std::optional<Shard> shard;
  /// `--update-only`: skip any file without a `NOTE: Assertions ...` header,
  /// even if the user has named it.
  bool updateOnly = false;
  /// The files among `paths` come from a hook, not from the user.
  bool fromHook = false;
  /// `--adopt` was given. It takes only tests that are named one by one, so a
  /// directory gets a note that its hand-written tests were passed over.
  bool adopts = false;
  /// Folder searches and lit's results also yield hand-written tests, which
  /// have no `NOTE: Assertions ...` header.
  bool takesHandWritten = false;
};

struct FoundTest {
  TestToProcess input;
  /// An estimate of how long the test takes, so that slow ones can start first.
  uint64_t weight = 0;
  /// Set if the outcome is known without a run, as for a missing file.
  std::unique_ptr<TestResult> settled;
  /// The absolute paths of the files that the test includes, which may be tests
  /// too.
  std::vector<std::string> filesRead;
};

/// Says whether to pass over a file, or a folder and all in it. May be empty.
using ExcludePredicate = std::function<bool(StringRef path)>;

/// Replaces each `@FILE` among `words` by the paths that the file lists.
Expected<std::vector<std::string>> expandLists(ArrayRef<std::string> words);

/// How many tests a search of folders has passed over, by a description such as
/// "checks but no RUN line".
using PassedOverCounts = std::map<std::string, size_t>;

/// Finds the tests that `query` asks for. Gives each test once: in the order
/// named, and by name within a folder.
std::vector<FoundTest> discoverTests(const TestSearchOptions &query,
                                     const ExcludePredicate &isExcluded,
                                     PassedOverCounts *passedOver = nullptr);

} // namespace recheck::batch
