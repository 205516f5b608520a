// The contents of one `.recheck.yaml`.
#pragma once

#include "recheck/engine/TestEnvironment.h"

namespace recheck::config {

inline constexpr StringLiteral configurationName = ".recheck.yaml";

struct Configuration {
  /// The absolute path of this `.recheck.yaml`.
  std::string path;
  /// The folders of `llvm-bin`, as absolute paths.
  std::vector<std::string> toolFolders;
  /// The lit to ask: an absolute path or a program's name; empty if not given.
  std::string litProgram;
  bool asksLit = true;
  /// The folders of the `lit-site` files, as absolute paths.
  std::vector<std::string> litSites;
  /// The `lit-params`, each as `NAME=VALUE`.
  std::vector<std::string> litParameters;
  std::string defaultRun;
  /// The value of `llvm-release`; 0 if not given.
  unsigned release = 0;
  std::vector<std::string> excludes;
  lit::SubstitutionList substitutions;
  std::vector<std::string> features;
  std::vector<std::string> ignoredLintRules;
  std::map<std::string, std::string, std::less<>> toolRoles;
  /// The line number of each key that the file has.
  std::map<std::string, unsigned, std::less<>> lines;

  /// Whether a pattern matches `absolute`, or a folder that holds it.
  bool isExcluded(StringRef absolute) const;
};

/// Reads a `.recheck.yaml`. `path` must be absolute; errors name it. `roles`
/// are the known tools, such as `opt`, that the file may say a project's own
/// tool acts like.
Expected<Configuration> readConfiguration(StringRef path,
                                          ArrayRef<StringRef> roles);

} // namespace recheck::config
