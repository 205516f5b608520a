#pragma once

#include "recheck/formats/OutputFormat.h"

namespace recheck::formats {

/// Passes that add globals often do so in the order of a hash table, and
/// authors then delete those checks by hand. So before `after` gives a checked
/// test its first checks of variables, the compilers must repeat their order.
Error confirmOrderOfGlobals(const Run &run, const testfile::Document &before,
                            const testfile::Document &after,
                            exec::Runner &runner);

} // namespace recheck::formats
