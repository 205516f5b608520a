// What lets a test pass here and now, although it does not test what it seems
// to.
#pragma once

#include "recheck/formats/OutputFormat.h"

namespace recheck::formats {

/// For any test: a CPU or a feature that the compiler has ignored, and code for
/// the CPU of this machine.
void warnAboutCommands(ArrayRef<GeneratedRunLine> runs, Diagnostics &warnings);

/// For checks that name values of the IR that `command` prints: a warning at
/// `line` if the names depend on how the compiler was built.
std::optional<Diagnostic> warnAboutValueNames(const lit::Command &command,
                                              unsigned line);

/// For a test's first checks: no triple, value names that depend on the build,
/// a fallback from GlobalISel, and functions that the output lacks.
void warnAboutNewTest(ArrayRef<GeneratedRunLine> runs,
                      const SourceWithChecks &context,
                      const languages::Language &language,
                      Diagnostics &warnings);

} // namespace recheck::formats
