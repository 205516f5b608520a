// A pipeline of programs, and what comes of it.
#pragma once

#include "recheck/support/LLVM.h"

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

namespace recheck::inline support {

class FileDependencies;

inline constexpr std::chrono::seconds defaultTimeout{600};

/// A shell redirection, such as `< file`, `>> file` or `2>&1`.
struct Redirect {
  enum class Mode { Read, Write, Append, Duplicate };
  Mode mode = Mode::Read;
  int descriptor = 0;
  /// A path, or for `Duplicate` the number of the descriptor to copy.
  std::string target;

  bool operator==(const Redirect &) const = default;
};

/// In a list of changes to an environment, this entry removes every variable,
/// as `env -i` does.
inline constexpr StringLiteral clearEnvironment = "-i";

/// recheck's own environment, with each variable as `NAME=value`.
std::vector<std::string> ownEnvironment();

struct ProgramToStart {
  /// The path of the executable.
  std::string program;
  /// The program's `argv`, starting with the name that it sees as its own.
  std::vector<std::string> arguments;
  /// Changes to our environment: `NAME=value` sets, `NAME` removes.
  std::vector<std::string> environment;
  std::vector<Redirect> redirects;
  /// The program is built on LLVM. So it is known to behave the same when it is
  /// forked from an already loaded copy, and when its file accesses are
  /// watched.
  bool isLlvmTool = false;
  /// The test starts this program more than once, so it pays to load the
  /// program once and fork it for each command.
  bool isStartedAgain = false;
};

struct ProcessOptions {
  /// The working folder of the processes; empty for recheck's own.
  std::string folder;
  std::chrono::seconds timeout = defaultTimeout;
  uint64_t maxOutput = uint64_t{1} << 30;
  /// If set, gets the standard output piece by piece. The output is then not
  /// kept in the result, and `maxOutput` does not apply to it. Returning false
  /// ends the pipeline, as a success.
  function_ref<bool(StringRef)> onOutput;
  /// If set, gets the files that the processes use.
  FileDependencies *dependencies = nullptr;
};

struct ExitStatus {
  int code = 0;
  int signal = 0;

  bool succeeded() const { return code == 0 && signal == 0; }
  /// Whether the process got SIGKILL, as from the kernel when memory runs out.
  bool wasKilled() const;
  /// Whether the process died of writing to a pipe that nobody read any more.
  bool hitClosedPipe() const;
  /// The status in words: "exited with status 1", "crashed (Aborted)".
  std::string describe() const;
};

struct PipelineResult {
  std::string output;
  /// The standard error of all stages.
  std::string errors;
  std::vector<ExitStatus> statuses;
};

} // namespace recheck::inline support
