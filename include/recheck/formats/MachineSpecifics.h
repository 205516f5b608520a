// Finds the paths, versions and dates in an output. Every rerun on this machine
// prints those alike, so comparing runs would not reveal them.
#pragma once

#include "recheck/support/LLVM.h"

#include <vector>

namespace recheck::formats {

/// The parts of `line` that are the folders of an absolute path, a compiler's
/// vendor or version, or the present date or time. `isInput` says whether the
/// test itself spells out a folder or a version, which then is the same
/// anywhere.
std::vector<StringRef>
findMachineSpecifics(StringRef line, function_ref<bool(StringRef)> isInput);

/// `line` with a `*` for each folder, version, present date or time, and
/// address. What two builds of a compiler print is then the same.
std::string withoutMachineSpecifics(StringRef line);

/// The first date or time in `line` that is the present one; empty if there is
/// none.
StringRef findPresentTime(StringRef line);

/// The numbers in `text` that are spelled as `%p` would print an address.
std::vector<StringRef> findPointers(StringRef text);

/// Whether `word` is an address so surely that no second run need confirm it.
bool isSurelyAddress(StringRef word);

} // namespace recheck::formats
