// How the `expected-*` comments of a test have changed.
#pragma once

#include "recheck/report/Summary.h"

namespace recheck::report {

/// Compares the `expected-*` comments of two texts. Gives one entry for all the
/// expectations that the test's RUN lines read; nothing if they say the same in
/// both texts. It starts no process.
std::optional<FunctionChange> compareExpectations(StringRef before,
                                                  StringRef after);

/// For a line with expectations, what `--mend` has changed in their severity
/// and text. Nothing for any other line.
std::optional<std::vector<CheckTextEdit>>
editsOfExpectations(const engine::LineEdit &edit);

} // namespace recheck::report
