#pragma once

#include "recheck/exec/Executor.h"
#include "recheck/support/LLVM.h"

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace recheck::exec {

/// A program, and the tool of LLVM that it acts like.
struct ProgramWithLlvmRole {
  std::string name;
  std::string role;
};

/// The compiler to ask about targets and assertions, if a test names none.
inline ProgramWithLlvmRole defaultCompiler() { return {"llc", "llc"}; }

/// The value of a variable among `NAME=value` entries; empty if it has none.
StringRef variableIn(ArrayRef<std::string> environment, StringRef name);

/// Finds programs and learns what they can do. Each answer is looked up once,
/// and only on demand: starting a compiler costs as much as a small test.
/// Safe to share between threads.
class Toolchain {
public:
  /// `folders` are searched before `PATH`. `replacements` maps a program's name
  /// to the name or path to use for it. `environment` is all that a suite gives
  /// its tests, if that is known; its `PATH` then replaces ours.
  Toolchain(Executor &executor, std::vector<std::string> folders,
            std::map<std::string, std::string> replacements = {},
            std::optional<ArrayRef<std::string>> environment = {});
  ~Toolchain();

  /// The same tools, except that each program in `folder` takes the place of
  /// the one with its name, even if a RUN line gives that one's full path.
  std::shared_ptr<Toolchain> withBaseline(const std::string &folder) const;
  /// The folder of baseline tools that was passed to `withBaseline`; empty if
  /// this toolchain is not a baseline.
  const std::string &baselineFolder() const;
  /// Whether the baseline has the program that a RUN line gets for `name`.
  bool isInBaseline(StringRef name);
  /// Whether `path` is a clang's built-in include folder, as in a suite's
  /// `%clang_cc1`, that must be replaced by the folder of the baseline's clang.
  /// Always false without a baseline that has a clang.
  bool replacesHeaders(StringRef path);

  /// Why the program cannot be loaded, as for want of a library; empty if it
  /// can.
  std::string whyCannotStart(StringRef name);

  /// The absolute path of the program.
  Expected<std::string> find(StringRef name);

  /// Whether nothing has chosen the program for `name` but the user's `PATH`:
  /// no option, no configuration and no suite.
  bool isFromUsersPath(StringRef name);
  /// Whether `path`, a result of `find`, is probably not the user's own build:
  /// only `PATH` has chosen it, and it is the system's, such as `/usr/bin/llc`,
  /// or the folders that the user named lack it.
  bool isLikelyUnintended(StringRef path);

  /// Whether the program at `path` is built on LLVM, or on MLIR.
  bool isLlvmTool(const std::string &path);
  bool isMlirTool(const std::string &path);

  const std::map<std::string, std::string> &replacements() const;

  /// The tool name for which `program` is the configured replacement: `llc` if
  /// `my-llc` runs in place of `llc`. Otherwise `program` itself.
  StringRef nameOf(StringRef program) const;

  /// `PATH=...` for commands that start other tools themselves.
  const std::string &pathVariable() const;

  /// The changes that turn our environment into the one that lit gives a test.
  const std::vector<std::string> &testEnvironment() const;

  /// The search paths and replacements as strings, for the cache's key. They
  /// differ if a program could be found or started differently.
  std::vector<std::string> identity() const;

  /// Whether the FileCheck that a RUN line gets accepts `option`.
  bool fileCheckTakes(const std::string &option);

  /// The folder of clang's own headers.
  Expected<std::string> clangHeaders();

  /// Whether the compiler was built with assertions. This and the next two have
  /// no answer if the compiler is missing or does not tell.
  std::optional<bool> hasAssertions(const ProgramWithLlvmRole &compiler);
  /// The compiler's default target triple; empty if it was built without one.
  std::optional<std::string> defaultTriple(const ProgramWithLlvmRole &compiler);
  /// Whether the compiler has a backend for `architecture`, which is spelled as
  /// in a triple or after `-march`. There is no answer for one that LLVM does
  /// not know.
  std::optional<bool> hasTarget(const ProgramWithLlvmRole &compiler,
                                StringRef architecture);

private:
  /// Runs a program with a query such as `--version`, and remembers the result.
  Expected<PipelineResult> ask(StringRef name,
                               std::vector<std::string> arguments);
  /// What the compiler prints for `--version`; empty if it is missing.
  std::string versionText(const ProgramWithLlvmRole &compiler);

  struct State;
  Executor &executor;
  std::unique_ptr<State> state;
};

} // namespace recheck::exec
