// The contents of one `.recheck.yaml`.
#pragma once

#include "recheck/engine/TestEnvironment.h"

namespace recheck::config {

inline constexpr StringLiteral configurationName = ".recheck.yaml";

struct Configuration {
  /// Absolute.
  std::string path;
  /// Absolute.
  std::vector<std::string> toolFolders;
  /// An absolute path or a program's name; empty if not given.
  std::string litProgram;
  bool asksLit = true;
  /// Absolute; the folders of the site files.
  std::vector<std::string> litSites;
  /// Each as in `NAME=VALUE`.
  std::vector<std::string> litParameters;
  std::string defaultRun;
  /// 0 if not given.
  unsigned release = 0;
  std::vector<std::string> excludes;
  lit::SubstitutionList substitutions;
  std::vector<std::string> features;
  std::vector<std::string> ignoredLintRules;
  std::map<std::string, std::string, std::less<>> toolRoles;
  /// Where each key that is present stands.
  std::map<std::string, unsigned, std::less<>> lines;

  /// Whether a pattern matches `absolute`, or a folder that holds it.
  bool isExcluded(StringRef absolute) const;
};

/// `path` must be absolute; errors name it. A tool can act like one of `roles`.
Expected<Configuration> readConfiguration(StringRef path,
                                          ArrayRef<StringRef> roles);

} // namespace recheck::config
