// What an edit and the gate work with, apart from the test.
#pragma once

#include "recheck/exec/ShellOptions.h"
#include "recheck/exec/Toolchain.h"
#include "recheck/filecheck/Match.h"
#include "recheck/lit/Substitutions.h"
#include "recheck/profiles/Profile.h"
#include "recheck/profiles/Releases.h"
#include "recheck/support/WorkerPool.h"

namespace recheck::engine {

using formats::Run;
using profiles::Profile;
using testfile::Document;

/// What depends on where a test lies: its source tree and configuration.
struct Settings {
  unsigned release = profiles::defaultRelease;
  std::shared_ptr<exec::Toolchain> toolchain;
  lit::Substitutions substitutions;
  std::vector<std::string> features;
  /// They come from lit, so no other feature holds.
  bool hasAllFeatures = false;
  /// Downstream tools, and the LLVM tool that each acts like.
  std::map<std::string, std::string, std::less<>> toolRoles;
  /// The `FILECHECK_OPTS` of the tests' environment.
  std::string fileCheckOptions;
  /// The suite runs no test of this folder.
  bool unsupported = false;
  exec::ShellOptions shell;
};

/// There is one for each test, and it must outlive all that is made with it.
struct Workbench {
  const profiles::Catalog &catalog;
  const Settings &settings;
  exec::Executor &executor;
  WorkerPool &pool;
  filecheck::Matcher &matcher;
  /// For each command.
  std::chrono::seconds timeout = defaultTimeout;
  /// We were started under the name of one of LLVM's scripts.
  bool asScript = false;
};

class Proposal;

/// A text, and the path that it is a test under.
struct Test {
  /// As the user would name it.
  std::string path;
  std::string text;
  /// Named by the user, as opposed to found in a folder.
  bool named = true;
  /// If not, the file has another text or does not exist, so the text is run in
  /// a mirror of the folder.
  bool isOnDisk = true;
  /// Mirrors with different numbers lie at paths of different lengths.
  unsigned variant = 0;
  /// Set if the text is the result of this proposal, and the driver is asking
  /// whether it has settled.
  const Proposal *earlier = nullptr;
  /// The output has differed between mirrors, so what differs needs a pattern.
  bool hidesVariation = false;
};

} // namespace recheck::engine
