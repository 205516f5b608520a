// Works out the settings of each test: from flags, then the environment, then
// the nearest `.recheck.yaml`, then the checkout that holds it.
#pragma once

#include "recheck/engine/Workbench.h"

namespace recheck::config {

struct SettingsFlags {
  /// A folder, or several with `:` between them.
  std::string llvmBin;
  /// 0 if not given.
  unsigned release = 0;
  /// The program to run for a tool's name.
  std::map<std::string, std::string> binaries;
};

/// Safe to share between threads. The paths need not exist.
class SettingsResolver {
public:
  SettingsResolver(SettingsFlags flags, const profiles::Catalog &catalog,
                   exec::Executor &executor);
  ~SettingsResolver();

  /// The result lives as long as the resolver.
  Expected<const engine::Settings *> settingsFor(StringRef path);

  /// For a file or a folder. A faulty configuration excludes nothing, so that
  /// `settingsFor` gets to report it.
  bool isExcluded(StringRef path);

  /// The settings of a test, or of those in a folder, as a `.recheck.yaml` with
  /// comments that say where each came from.
  Expected<std::string> describe(StringRef path);

private:
  struct State;
  std::unique_ptr<State> state;
};

} // namespace recheck::config
