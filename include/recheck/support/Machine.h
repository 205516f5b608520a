// Facts about this executable, and the machine and user that it runs under.
#pragma once

#include <string>
#include <vector>

namespace recheck::inline support {

/// The user's folder for what recheck remembers; it may not exist yet. Empty if
/// there is none.
std::string cacheFolder();

/// The path of this executable.
std::string ownProgram();

/// Strings that identify this build of recheck, the user and the machine, for
/// the cache's key.
std::vector<std::string> describeProgramAndMachine();

} // namespace recheck::inline support
