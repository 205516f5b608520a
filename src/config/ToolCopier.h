// Copies programs out of a build, so that they still run after it has changed.
#pragma once

#include "recheck/exec/Executor.h"
#include "recheck/support/Diagnostic.h"

#include <set>

namespace recheck::config {

class BaselineToolCopier {
public:
  /// The copies go into `bin` and `lib` under `target`. A library is copied if
  /// it lies in `checkout`, or in the same installation as its tool.
  BaselineToolCopier(std::string target, std::string checkout,
                     exec::Executor &executor)
      : target(std::move(target)), executor(executor),
        changingFolders{std::move(checkout)} {}

  /// Copies `program` with its libraries and headers, and with the other names
  /// that it has in its folder, as `clang++` is one of `clang`.
  Error copyTool(const std::string &program);

  /// Links to a tool instead of copying it. This is for a tool that is no part
  /// of the build, and so will not change.
  Error linkTool(const std::string &program);

  /// Makes sure that no copy loads a library from the build.
  Error cutTiesToBuild();

  /// Says what was copied, as in "3 programs and 2 libraries: 210.0 MB copied".
  std::string describeCost() const;

private:
  Error copyFile(const std::string &from, const std::string &to);
  Error copyHeaders(StringRef program, StringRef prefix);
  /// The libraries that `program` loads from a folder that a build may change.
  Expected<std::vector<std::string>>
  findChangingLibraries(const std::string &program, StringRef searchFirst = "");
  Error wrapTools();

  std::string target;
  exec::Executor &executor;
  std::set<std::string> changingFolders;
  /// The paths of the copies.
  std::set<std::string> programs;
  std::set<std::string> libraries;
  uint64_t copiedBytes = 0;
  uint64_t sharedBytes = 0;
};

} // namespace recheck::config
