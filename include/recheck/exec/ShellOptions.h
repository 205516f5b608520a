#pragma once

#include "recheck/exec/Mirror.h"

#include <memory>
#include <string>

namespace recheck::exec {

class LitServer;

/// How the tests of one folder are run.
struct ShellOptions {
  /// The tests belong to a suite whose configuration lit has loaded. Otherwise
  /// lit gets a default one.
  bool isSuite = false;
  /// lit's `pipefail`. If it is off, only the last stage of a pipeline has to
  /// succeed.
  bool pipefail = true;
  bool usesBash = false;
  /// Where lit runs the commands; empty outside a suite.
  std::string executionFolder;
  /// What the names of the tests start with, as in `LLVM :: CodeGen/X86/`.
  std::string nameInLit;
  /// What in the suite's configuration keeps recheck's built-in shell from
  /// running its tests, in words for a message, such as "its preamble". Empty
  /// if nothing does.
  std::string obstacle;
  /// The lit that runs the tests which recheck's built-in shell cannot run.
  /// Null if there is no lit to ask.
  std::shared_ptr<LitServer> lit;
  std::shared_ptr<TestFolderMirrorPool> mirrors =
      std::make_shared<TestFolderMirrorPool>();
};

} // namespace recheck::exec
