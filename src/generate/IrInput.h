// From a file of IR, C or C++ to the module of a test.
#pragma once

#include "Source.h"

namespace recheck::generate {

/// Compiles, narrows and cleans the request's source file.
Expected<PreparedInput> irFromFile(const InputPreparationRequest &input,
                                   InputKind language);

} // namespace recheck::generate
