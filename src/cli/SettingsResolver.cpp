#include "recheck/cli/SettingsResolver.h"

#include "recheck/support/Diagnostic.h"
#include "recheck/support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace recheck {

Expected<unsigned> SettingsResolver::releaseFor(StringRef folder) const {
  unsigned release = flags.release;
  if (release != 0)
    return release;
  if (const char *value = std::getenv("RECHECK_LLVM_RELEASE");
      value != nullptr && *value != 0) {
    if (StringRef(value).getAsInteger(10, release))
      return makeError(0, "RECHECK_LLVM_RELEASE must be a number such as 22");
    return release;
  }
  for (; !folder.empty(); folder = llvm::sys::path::parent_path(folder)) {
    std::string path = (folder + "/cmake/Modules/LLVMVersion.cmake").str();
    if (!llvm::sys::fs::exists(path))
      continue;
    Expected<std::string> text = readFile(path);
    if (!text)
      return locate(text.takeError(), 0, path);
    StringRef rest =
        StringRef(*text).split("set(LLVM_VERSION_MAJOR").second.ltrim();
    if (!rest.consumeInteger(10, release))
      return release;
  }
  return newestRelease;
}

Expected<const Settings *> SettingsResolver::settingsFor(StringRef path) {
  std::string folder = llvm::sys::path::parent_path(absolutePath(path)).str();
  std::scoped_lock lock(mutex);
  if (auto known = byFolder.find(folder); known != byFolder.end())
    return &known->second;
  if (!toolchain) {
    std::vector<std::string> folders;
    if (!flags.llvmBin.empty())
      folders.push_back(flags.llvmBin);
    toolchain = std::make_shared<lit::Toolchain>(folders, flags.binaries);
  }
  Settings settings{.toolchain = toolchain};
  if (Error error = releaseFor(folder).moveInto(settings.release))
    return error;
  return &(byFolder[folder] = std::move(settings));
}

} // namespace recheck
