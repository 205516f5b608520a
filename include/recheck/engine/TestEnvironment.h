// The tools and settings with which a test is edited and then verified.
#pragma once

#include "recheck/exec/SavedOutputs.h"
#include "recheck/exec/ShellOptions.h"
#include "recheck/exec/Toolchain.h"
#include "recheck/filecheck/Match.h"
#include "recheck/kinds/Releases.h"
#include "recheck/kinds/TestKind.h"
#include "recheck/lit/Substitutions.h"
#include "recheck/support/WorkerPool.h"

namespace recheck::engine {

using formats::GeneratedRunLine;
using kinds::TestKind;
using testfile::Document;

/// The settings that depend on where a test lies: its source tree and
/// configuration.
struct SuiteSettings {
  unsigned release = kinds::defaultRelease;
  std::shared_ptr<exec::Toolchain> toolchain;
  lit::Substitutions substitutions;
  std::vector<std::string> features;
  /// `features` is lit's complete list, so no other feature holds.
  bool hasAllFeatures = false;
  /// Downstream tools, and the LLVM tool that each acts like.
  std::map<std::string, std::string, std::less<>> toolRoles;
  /// The `FILECHECK_OPTS` of the tests' environment.
  std::string fileCheckOptions;
  /// The command of `--run`, for a test that has no RUN line; else empty.
  std::string defaultRun;
  /// The suite runs no test of this folder.
  bool unsupported = false;
  exec::ShellOptions shell;
  /// The rules of `recheck lint` that `.recheck.yaml` turns off.
  std::vector<std::string> ignoredLintRules;
  /// With `--baseline`: the same settings, with the tools from before the
  /// user's change.
  std::shared_ptr<const SuiteSettings> baseline;
};

/// The tools, settings and threads with which one test is handled. It must
/// outlive all that is made with it.
struct TestEnvironment {
  const kinds::TestKindCatalog &catalog;
  const SuiteSettings &settings;
  exec::Executor &executor;
  WorkerPool &pool;
  filecheck::Matcher &matcher;
  /// The time limit for each command of a RUN line.
  std::chrono::seconds timeout = defaultTimeout;
  /// recheck was started under the name of one of LLVM's update scripts, such
  /// as `update_test_checks.py`.
  bool asScript = false;
  /// With `--baseline`: the environment with the other set of tools. Those are
  /// the baseline's, except under `--precommit`.
  const TestEnvironment *counterpart = nullptr;
  /// If set, keeps the outputs of each text that is run.
  exec::SavedBaselineOutputs *savedOutputs = nullptr;

  bool isBaseline() const {
    return !settings.toolchain->baselineFolder().empty();
  }
};

class Proposal;

/// One version of a test: a text, and the path at which lit would find it.
struct TestVersion {
  /// The test's path, spelled as the user would type it.
  std::string path;
  std::string text;
  /// Named by the user, as opposed to found in a folder.
  bool named = true;
  /// False if the file has another text or does not exist. The text is then run
  /// in a mirror of the folder.
  bool isOnDisk = true;
  /// Picks one of several mirrors (temporary stand-ins for the test's folder),
  /// whose paths differ in length. Runs in two mirrors reveal output that
  /// depends on the path.
  unsigned variant = 0;
  /// Set if this text is the result of that proposal. The edit is then being
  /// applied a second time, to see whether it would change the text any
  /// further.
  const Proposal *earlier = nullptr;
  /// The output differed when the test was run from two different folders, so
  /// the parts that differ must be checked with a regex.
  bool hidesVariation = false;
  /// The output has varied from run to run, perhaps only in its order.
  bool mayBeUnordered = false;
};

} // namespace recheck::engine
