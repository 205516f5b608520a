// Turns a hand-written test into one that can be generated.
//
// FileCheck says which lines of the output each old check matches, and which
// the new ones would. An old check goes if the new ones cover its lines. Any
// other is about something that we do not generate, and stays, between
// `UTC_ARGS: --disable` and `--enable`, at the place in the test where
// FileCheck needs it.
#pragma once

#include "recheck/engine/Draft.h"

namespace recheck::edits {

/// Takes the hand-written checks out of `piece.lines`, the test's source,
/// except those that must stay. Fails if a `-NOT` is violated, since the new
/// checks would expect what it forbids; `force` overrules that.
Error adoptChecks(const engine::TestWithOutputs &observed,
                  engine::InputForGeneratingChecks &piece, bool force);

} // namespace recheck::edits
