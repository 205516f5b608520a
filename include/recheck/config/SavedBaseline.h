// A copy of a checkout's compilers, for people with one build folder.
//
// The copy is laid out like an installation, with `bin` and `lib`, so the tools
// find their libraries and headers as they did in the build. It lies in git's
// folder, which as a rule is on the build's file system and outlasts the build.
#pragma once

#include "recheck/config/SettingsResolver.h"

namespace recheck::config {

/// The folder of tools that `--baseline value` stands for in `checkout`. Fails
/// if there is none.
Expected<std::string> findBaseline(StringRef value, StringRef checkout);

struct BaselineToolsToSave {
  /// Tools to save besides the usual compilers.
  std::vector<std::string> tools;
  /// Save every program in the build's folder of tools.
  bool savesAll = false;
};

/// Replaces the saved baseline, but only once the new one is complete. Gives a
/// description of it.
Expected<std::string> saveBaseline(const ToolsOfTestFolder &build,
                                   const BaselineToolsToSave &request,
                                   const kinds::TestKindCatalog &catalog,
                                   exec::Executor &executor);

/// The description that `saveBaseline` gave of the checkout's baseline.
Expected<std::string> describeBaseline(StringRef checkout);

Error dropBaseline(StringRef checkout);

} // namespace recheck::config
