// The one place that knows what each release and format version changed.
#pragma once

#include "recheck/testfile/Quirks.h"

namespace recheck::kinds {

inline constexpr unsigned oldestRelease = 21;
inline constexpr unsigned newestRelease = 24;
/// The release whose scripts are matched for a test outside an LLVM tree.
/// Raising it would make stored tests stale.
inline constexpr unsigned defaultRelease = 23;

/// How the scripts of an LLVM `release` behave in a format `version`. An older
/// release than we know is taken as the oldest, a newer as the newest.
testfile::Quirks quirksOf(unsigned release, int version);

/// The format version that `release` gives to a new test.
int defaultFormatVersion(unsigned release);

} // namespace recheck::kinds
