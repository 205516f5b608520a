// Works out the settings of each test: from flags, then the environment, then
// the nearest `.recheck.yaml`, then lit, then the checkout that holds it.
#pragma once

#include "recheck/engine/Workbench.h"
#include "recheck/support/Diagnostic.h"

namespace recheck::config {

struct SettingsFlags {
  /// A folder, or several with `:` between them.
  std::string llvmBin;
  /// 0 if not given.
  unsigned release = 0;
  /// The program to run for a tool's name.
  std::map<std::string, std::string> binaries;
  /// The lit to ask; a configuration that it cannot load is then an error.
  std::string lit;
  bool asksLit = true;
  /// If not, lit only runs the tests that are not plain, and sees no suite.
  bool loadsSuites = true;
  /// For lit to load the configurations.
  std::chrono::seconds timeout = defaultTimeout;
};

/// A test, and how it was come upon.
struct Candidate {
  std::string path;
  /// The folder that was searched; empty for a file that a hook passes on.
  /// There is none if the user named the file.
  std::optional<std::string> foundUnder;
};

struct LitVerdicts {
  /// For each candidate: the suite's `suffixes` or `excludes` rule it out.
  std::vector<bool> passedOver;
  /// One for each configuration that did not load.
  Diagnostics notes;
};

/// Safe to share between threads. The paths need not exist.
class SettingsResolver {
public:
  /// `forTools`, if set, runs the toolchains' questions in place of `executor`.
  SettingsResolver(SettingsFlags flags, const profiles::Catalog &catalog,
                   exec::Executor &executor,
                   exec::Executor *forTools = nullptr);
  ~SettingsResolver();

  /// Has lit load the configurations of all `candidates` at once. For any
  /// other test, `settingsFor` serves the built-in knowledge.
  LitVerdicts consultLit(ArrayRef<Candidate> candidates);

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
