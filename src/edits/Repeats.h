// A test is often written by hand because its output varies: a pass walks a set
// of pointers, say. The old checks allow for that, and new ones may not.
#pragma once

#include "recheck/engine/Proposal.h"

namespace recheck::edits {

struct Repeats {
  unsigned most = 1;
  /// For a tool that is slow.
  unsigned fewest = 1;
  /// What the user can do about output that varies.
  StringRef hint;
};

/// Runs the RUN lines of `proposal` again, on a copy in another folder, and
/// fails if a check does that it adds or edits.
Error confirmByRepeats(const engine::Proposal &proposal,
                       const engine::Test &test, const Repeats &repeats,
                       const engine::Workbench &bench);

} // namespace recheck::edits
