#pragma once

#include "recheck/exec/Toolchain.h"
#include "recheck/lit/Substitutions.h"
#include "recheck/testfile/CheckOptions.h"

#include <chrono>
#include <map>
#include <memory>

namespace recheck {

/// What depends on where a test lies: its source tree and configuration.
struct Settings {
  unsigned release = newestRelease;
  std::shared_ptr<exec::Toolchain> toolchain;
  exec::Executor *executor = nullptr;
  lit::SubstitutionList substitutions;
  std::vector<std::string> features;
  /// Downstream tools, and the LLVM tool that each acts like.
  std::map<std::string, std::string, std::less<>> toolRoles;
};

/// What the user asked for, the same for every test.
struct UpdateOptions {
  /// How to behave when started under a script's name.
  struct DropIn {
    bool forceUpdate = false;
  };

  std::optional<KindId> kind;
  OptionUses checkOptions;
  /// Update this function only.
  std::string function;
  std::chrono::seconds timeout{600};
  std::optional<DropIn> dropIn;
  /// Pass quietly over named files that have no header.
  bool updateOnly = false;
  bool adopt = false;
  bool mergePrefixes = false;
  bool onlyFailing = false;
  bool logCommands = false;
};

} // namespace recheck
