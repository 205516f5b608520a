// From a file of IR, C or C++ to the module of a test.
#pragma once

#include "Source.h"

namespace recheck::generate {

/// Turns the source file of `recheck new` into the test's IR: compiles it,
/// extracts or reduces it if asked to, and removes what a test does not need.
Expected<PreparedInput> irFromFile(const InputPreparationRequest &input,
                                   InputKind language);

} // namespace recheck::generate
