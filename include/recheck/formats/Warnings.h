// Warnings about tests that pass on this machine and build, although they do
// not test what they seem to.
#pragma once

#include "recheck/formats/OutputFormat.h"

namespace recheck::formats {

/// Warns, in any test, about a CPU or a feature that the compiler has ignored,
/// and about code for the CPU of this machine.
void warnAboutCommands(ArrayRef<GeneratedRunLine> runs, Diagnostics &warnings);

/// For checks that name values of the IR that `command` prints: a warning at
/// `line` if the names depend on how the compiler was built.
std::optional<Diagnostic> warnAboutValueNames(const lit::Command &command,
                                              unsigned line);

/// Warns, when a test gets its first checks, about a missing triple, value
/// names that depend on the build, a fallback from GlobalISel, and functions
/// that the output lacks.
void warnAboutNewTest(ArrayRef<GeneratedRunLine> runs,
                      const SourceWithChecks &context,
                      const languages::TestLanguage &language,
                      Diagnostics &warnings);

} // namespace recheck::formats
