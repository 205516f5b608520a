// Works out the settings of each test: from flags, then the environment, then
// the nearest `.recheck.yaml`, then lit, then the checkout that holds it.
#pragma once

#include "recheck/engine/TestEnvironment.h"
#include "recheck/support/Diagnostic.h"

namespace recheck::config {

struct CommandLineSettings {
  /// The value of `--llvm-bin`: a folder, or several with `:` between them.
  std::string llvmBin;
  /// The value of `--baseline`: a folder of tools, or `saved`.
  std::string baseline;
  /// The value of `--llvm-release`; 0 if it was not given.
  unsigned release = 0;
  /// The program to run for a tool's name.
  std::map<std::string, std::string> binaries;
  /// The lit to ask; a configuration that it cannot load is then an error.
  std::string lit;
  bool asksLit = true;
  /// The values of `--param`, each as in `NAME=VALUE`.
  std::vector<std::string> litParameters;
  /// The value of `--run`.
  std::string defaultRun;
  /// If false, lit is not asked for the suite's configuration. lit still runs
  /// the tests whose RUN lines recheck's built-in shell cannot run.
  bool loadsSuites = true;
  /// Whether what earlier calls have found out may be used.
  bool usesCache = StringRef(std::getenv("RECHECK_NO_CACHE")).empty();
  /// The time that lit gets to load the configurations.
  std::chrono::seconds timeout = defaultTimeout;
};

/// A file that may be a test, and the folder search that found it.
struct PossibleTestFile {
  std::string path;
  /// The folder that was searched; empty for a file that a hook passes on.
  /// There is none if the user named the file.
  std::optional<std::string> foundUnder;
};

struct FilesThatLitExcludes {
  /// For each candidate: the suite's `suffixes` or `excludes` rule it out.
  std::vector<bool> passedOver;
  /// A note for each lit configuration that did not load.
  Diagnostics notes;
};

/// Where the tests of a folder get their tools from.
struct ToolsOfTestFolder {
  /// The top of the source tree; empty if the folder lies in none.
  std::string checkout;
  /// The tool folders from `--llvm-bin` or a like setting; empty if only lit or
  /// `PATH` knows them.
  std::vector<std::string> toolFolders;
  const engine::SuiteSettings *settings = nullptr;
};

/// Works out the settings and tools of each test. Safe to share between
/// threads. The paths that it is asked about need not exist.
class SettingsResolver {
public:
  /// If `forTools` is set, it runs the commands that ask a compiler about
  /// itself, such as `llc --version`.
  SettingsResolver(CommandLineSettings flags,
                   const kinds::TestKindCatalog &catalog,
                   exec::Executor &executor,
                   exec::Executor *forTools = nullptr);
  ~SettingsResolver();

  /// Calls `work`. Meanwhile lit starts, and loads the suites of those `paths`
  /// that are folders. lit is not started if its answers are in the cache.
  void loadSuitesDuring(ArrayRef<std::string> paths, function_ref<void()> work);

  /// Has lit load the configurations of all `candidates` at once. For a test
  /// that is not among them, `settingsFor` falls back on recheck's built-in
  /// knowledge of LLVM's suites.
  FilesThatLitExcludes consultLit(ArrayRef<PossibleTestFile> candidates);

  /// The settings for the test at `path`. They live as long as the resolver.
  Expected<const engine::SuiteSettings *> settingsFor(StringRef path);

  /// Finds the checkout and tools for a test, or for the tests in a folder.
  /// Asks lit if that is needed.
  Expected<ToolsOfTestFolder> findBuild(StringRef path);

  /// The `lint-ignore` rules for the test at `path`. Unlike `settingsFor`, this
  /// needs no tools.
  Expected<std::vector<std::string>> ignoredLintRules(StringRef path);

  /// The top of the source tree that holds `path`; empty if there is none.
  std::string checkoutOf(StringRef path);

  /// Whether `.recheck.yaml` excludes this file or folder. A faulty
  /// configuration excludes nothing, so that `settingsFor` gets to report it.
  bool isExcluded(StringRef path);

  /// The settings of a test, or of those in a folder, as a `.recheck.yaml` with
  /// comments that say where each came from.
  Expected<std::string> describe(StringRef path);

private:
  struct State;
  std::unique_ptr<State> state;
};

} // namespace recheck::config
