#include "recheck/support/Machine.h"

#include "platform/Platform.h"
#include "recheck/support/FileStates.h"
#include "recheck/support/Format.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Host.h"

#include <sys/utsname.h>
#include <unistd.h>

namespace recheck::inline support {

std::string cacheFolder() {
  namespace path = llvm::sys::path;
  // Fall back on `~/.cache` if `XDG_CACHE_HOME` is empty or relative, as the
  // XDG specification demands.
  llvm::SmallString<128> folder(StringRef(std::getenv("XDG_CACHE_HOME")));
  if (!path::is_absolute(folder) && path::home_directory(folder))
    folder += "/.cache";
  return path::is_absolute(folder) ? (folder + "/recheck").str() : "";
}

std::string ownProgram() {
  return llvm::sys::fs::getMainExecutable(
      "recheck", reinterpret_cast<void *>(&ownProgram));
}

std::vector<std::string> describeProgramAndMachine() {
  utsname system{};
  uname(&system);
  std::vector<std::string> parts{system.nodename, system.release,
                                 std::to_string(geteuid()),
                                 llvm::sys::getHostCPUName().str()};
  for (const std::string &path : platform::loadedFiles())
    parts.push_back(
        FileState::read(DependedOnFileProperty::Stamp, path).summary);
  return parts;
}

} // namespace recheck::inline support
