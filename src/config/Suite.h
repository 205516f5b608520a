// What lit says about the folders of a test suite, and how it is asked.
// scripts/recheck_suite.py is the other side.
#pragma once

#include "recheck/exec/Executor.h"
#include "recheck/lit/Substitutions.h"
#include "recheck/support/Diagnostic.h"

#include <map>
#include <optional>

namespace recheck::config {

/// How a suite runs tests. Many folders share one.
struct SuiteSetup {
  std::shared_ptr<const std::vector<lit::SuiteRule>> rules;
  std::optional<unsigned> recursionLimit;
  /// The program that each of these names stands for.
  std::map<std::string, std::string> programs;
  /// Every variable, as `NAME=value`.
  std::vector<std::string> environment;
  std::vector<std::string> features;
  bool pipefail = true;
};

struct SuiteFolder {
  /// Null if lit failed, or if the search does not get here.
  std::shared_ptr<const SuiteSetup> setup;
  std::optional<Diagnostic> failure;
  std::string suiteName;
  std::string executionFolder;
  bool unsupported = false;
  /// Empty if the suite does not find its tests by name.
  std::vector<std::string> suffixes;
  std::vector<std::string> excludes;

  /// Whether lit's search would not take this file for a test.
  bool passesOver(StringRef name) const;
};

/// Which lit to ask, and where it may look. All paths are absolute.
struct LitCall {
  std::string program;
  /// They come first on lit's own `PATH`.
  std::vector<std::string> toolFolders;
  /// Their tools also replace those that the suite names.
  bool prefersToolFolders = false;
  /// Folders that have a site file.
  std::vector<std::string> sites;
  /// Folders that may have one somewhere below.
  std::vector<std::string> builds;

  auto operator<=>(const LitCall &) const = default;
};

struct FolderQuestion {
  std::string folder;
  /// Where the search for tests began; empty for the root of the suite.
  std::string top;

  auto operator<=>(const FolderQuestion &) const = default;
};

/// Starts lit once, and gives a folder for each question. A configuration that
/// does not load is a failure of its folders, not an error.
Expected<std::vector<SuiteFolder>> askLit(const LitCall &call,
                                          ArrayRef<FolderQuestion> questions,
                                          exec::Executor &executor,
                                          std::chrono::seconds timeout);

/// Reads an answer that is about `count` folders.
Expected<std::vector<SuiteFolder>> readAnswer(StringRef path, size_t count);

} // namespace recheck::config
