#pragma once

#include "recheck/exec/Executor.h"
#include "recheck/support/LLVM.h"

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace recheck::exec {

/// Finds programs and learns what they can do. Each answer is looked up once,
/// and only on demand: starting a compiler costs as much as a small test.
/// Safe to share between threads.
class Toolchain {
public:
  /// `folders` are searched before `PATH`. `replacements` maps a program's name
  /// to the name or path to use for it.
  Toolchain(Executor &executor, std::vector<std::string> folders,
            std::map<std::string, std::string> replacements = {});
  ~Toolchain();

  /// The absolute path of the program.
  Expected<std::string> find(StringRef name);

  /// `PATH=...` for commands that start other tools themselves.
  const std::string &pathVariable() const;

  /// The folder of clang's own headers.
  Expected<std::string> clangHeaders();

  /// No answer if there is no compiler to ask.
  std::optional<bool> hasAssertions();
  /// `name` as in lit's `<name>-registered-target`.
  std::optional<bool> hasTarget(StringRef name);

  /// True only if the triple is a valid one that the compilers were built
  /// without.
  bool lacksTargetOf(StringRef triple);

private:
  /// The output of a program that only answers a question.
  Expected<std::string> ask(StringRef name, StringRef option);
  std::optional<std::string> versionText();
  std::vector<std::string> listedTargets();

  struct State;
  Executor &executor;
  std::unique_ptr<State> state;
};

} // namespace recheck::exec
