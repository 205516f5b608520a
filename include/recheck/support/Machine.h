// Where this process runs.
#pragma once

#include <string>
#include <vector>

namespace recheck::inline support {

/// The user's folder for what recheck remembers; it may not exist yet. Empty if
/// there is none.
std::string cacheFolder();

/// The path of this executable.
std::string ownProgram();

/// Differs for another build of recheck, another user and another machine.
std::vector<std::string> describeProgramAndMachine();

} // namespace recheck::inline support
