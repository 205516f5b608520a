// The one place that knows what each release and format version changed.
#pragma once

#include "recheck/testfile/Quirks.h"

namespace recheck::profiles {

inline constexpr unsigned oldestRelease = 21;
inline constexpr unsigned newestRelease = 24;
/// For a test outside an LLVM tree. Raising it would make stored tests stale.
inline constexpr unsigned defaultRelease = 23;

/// An older release than we know is taken as the oldest, a newer as the newest.
testfile::Quirks quirksOf(unsigned release, int version);

/// The format version that `release` gives to a new test.
int defaultFormatVersion(unsigned release);

} // namespace recheck::profiles
