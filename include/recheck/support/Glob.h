// Wildcards in the names of files.
#pragma once

#include "recheck/support/LLVM.h"

#include <string>
#include <vector>

namespace recheck::inline support {

class FileDependencies;

/// Whether one name, without a `/`, fits `pattern`. As in a shell, a malformed
/// pattern stands for itself.
bool matchesGlob(StringRef pattern, StringRef name);

/// The files that the absolute `pattern` names, sorted. A wildcard does not
/// match the dot that opens a name. `dependencies`, if not null, gets the paths
/// and folders that were examined.
std::vector<std::string> expandGlob(StringRef pattern,
                                    FileDependencies *dependencies);

} // namespace recheck::inline support
