// What lit says about the folders of a test suite, and how it is asked.
// scripts/install/recheck_suite/answer.py is the other side.
#pragma once

#include "recheck/exec/Executor.h"
#include "recheck/exec/LitServer.h"
#include "recheck/lit/Substitutions.h"
#include "recheck/support/CacheStore.h"

#include <map>
#include <optional>

namespace recheck::config {

/// The substitutions, environment and features with which a lit suite runs
/// tests. Many folders share one such setup.
struct LitSuiteSetup {
  std::shared_ptr<const std::vector<lit::SuiteSubstitution>> rules;
  std::optional<unsigned> recursionLimit;
  /// The program that the suite substitutes for each tool's name.
  std::map<std::string, std::string> programs;
  /// The whole environment of the suite's tests, each variable as `NAME=value`.
  std::vector<std::string> environment;
  std::vector<std::string> features;
  bool pipefail = true;
  bool usesBash = false;
  /// Why only lit can run the suite's tests; empty if our shell can run some.
  std::string obstacle;
};

struct LitAnswerForFolder {
  /// How the folder's tests run. Null if lit failed, or if its search for tests
  /// does not reach the folder.
  std::shared_ptr<const LitSuiteSetup> setup;
  std::optional<Diagnostic> failure;
  /// lit has found that the folder belongs to no test suite.
  bool isOutside = false;
  std::string suiteName;
  /// The folder's path from the suite's root, with a `/` after each name.
  std::string pathInSuite;
  std::string executionFolder;
  bool unsupported = false;
  /// lit's `config.suffixes`; empty if the suite does not find its tests by
  /// name.
  std::vector<std::string> suffixes;
  std::vector<std::string> excludes;

  /// Whether lit's search would not take this file for a test.
  bool passesOver(StringRef name) const;
};

using exec::LitInvocation;

struct LitQuestionAboutFolder {
  std::string folder;
  /// Where the search for tests began; empty for the root of the suite.
  std::string top;

  auto operator<=>(const LitQuestionAboutFolder &) const = default;
};

/// Asks lit about folders, and gives an answer for each question. A
/// configuration that does not load is a failure of its folders, not an error.
/// `cache` may be null.
Expected<std::vector<LitAnswerForFolder>>
askLit(exec::LitServer &lit, ArrayRef<LitQuestionAboutFolder> questions,
       std::chrono::seconds timeout, CacheStore *cache);

/// Reads an answer that is about `count` folders.
Expected<std::vector<LitAnswerForFolder>>
readAnswer(const llvm::json::Object &answer, size_t count);

} // namespace recheck::config
