// Which functions of a test the user has asked for.
#pragma once

#include "recheck/engine/Propose.h"

namespace recheck::edits {

/// The functions among `all` that `--function` names. Each of `names` is a
/// glob, or a name as the output or the source spells it. It is an error if a
/// name fits no function.
Expected<engine::UnitSet> chooseNamed(ArrayRef<std::string> names,
                                      const engine::UnitSet &all);

/// The functions among `all` that have no check in `test`, for `--only-new`.
engine::UnitSet chooseUnchecked(const testfile::Document &test,
                                engine::UnitSet all);

} // namespace recheck::edits
