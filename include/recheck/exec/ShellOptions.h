#pragma once

#include <string>

namespace recheck::exec {

/// What a suite's configuration says about lit's shell.
struct ShellOptions {
  /// If not, only the last stage of a pipeline has to succeed.
  bool pipefail = true;
  /// Where lit runs the commands; empty if that is not known.
  std::string executionFolder;
};

} // namespace recheck::exec
