// Regenerating the checks of a test.
#pragma once

#include "recheck/edits/Edit.h"
#include "recheck/edits/Neighbours.h"

namespace recheck::edits {

struct UpdateOptions {
  engine::Request request;
  /// Names or globs of the functions to update; empty for all.
  std::vector<std::string> functions;
  /// Update only the functions that have no checks.
  bool onlyNew = false;
  /// Adopt a test although one of its `-NOT` checks is violated.
  bool force = false;
  bool mergePrefixes = false;
  /// On a merged RUN line; 0 for the usual limit.
  unsigned maxPrefixes = 0;
  bool splitPrefixes = false;
  bool onlyFailing = false;
  /// All tests that get these options share it.
  std::shared_ptr<Neighbours> neighbours = std::make_shared<Neighbours>();
};

/// Also resolves the conflicts that git has left in generated lines.
Expected<Proposal> update(const Test &test, const UpdateOptions &options,
                          const Workbench &bench);

/// For `engine::Task::adviseOnConflict`: what `--split-prefixes` would add.
std::string adviseOnConflict(const engine::Generation &generation,
                             const UpdateOptions &options);

} // namespace recheck::edits
