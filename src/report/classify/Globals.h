// What the captures of metadata, attributes and global variables stand for.
#pragma once

#include "Listing.h"

namespace recheck::report {

struct OldAndNewGlobals {
  HashOfEachGlobal before;
  HashOfEachGlobal after;
};

/// Hashes what each capture of a global stands for, in both versions. `before`
/// and `after` are all checks that one RUN line reads.
///
/// A function with unchanged checks is not reported, so renaming a capture that
/// it uses must count as a change: if `[[RNG0]]` and `[[RNG1]]` exchange their
/// definitions, that function's loads have other ranges.
OldAndNewGlobals findGlobals(Checks before, Checks after);

} // namespace recheck::report
