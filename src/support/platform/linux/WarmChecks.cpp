#include "WarmChecks.h"

#include "../../Executable.h"
#include "../../Spawn.h"
#include "preload/Protocol.h"
#include "recheck/support/Diagnostic.h"
#include "recheck/support/Files.h"
#include "recheck/support/Text.h"

#include "llvm/Support/MemoryBuffer.h"

#include <elf.h>

namespace recheck::inline support {
namespace {

bool loadsFromWorkingFolder(StringRef variable) {
  return (variable.consume_front("LD_LIBRARY_PATH=") ||
          variable.consume_front("LD_PRELOAD=")) &&
         llvm::any_of(llvm::split(variable, ':'), [](StringRef path) {
           return !path.empty() && !path.starts_with("/");
         });
}

} // namespace

Error checkCanPreload(const ProgramToStart &process) {
  if (interpreterOf(process.program).empty())
    return because("it is linked statically");
  if (llvm::any_of(environmentWith(process.environment),
                   loadsFromWorkingFolder))
    return because("its libraries depend on the working folder");
  return Error::success();
}

Expected<std::vector<std::string>> checkCanFork(pid_t waiting) {
  std::string folder = fmt::format("/proc/{}", waiting);
  auto maps = llvm::MemoryBuffer::getFileAsStream(folder + "/maps");
  if (!maps)
    return because("it cannot be examined");
  if (listFolder(folder + "/task").size() != 1)
    return because("it has threads before main");
  if (listFolder(folder + "/fd").size() != preload::socketDescriptor + 1)
    return because("it opens a file before main");
  std::vector<std::string> files;
  for (StringRef line : splitLines((*maps)->getBuffer())) {
    StringRef permissions = line.split(' ').second.take_front(4);
    StringRef path = line.substr(line.find('/'));
    if (permissions.contains('w') && permissions.contains('s'))
      return because("it shares memory before main");
    if (permissions.contains('x') && !path.empty() &&
        !path.starts_with("/memfd:"))
      files.push_back(path.str());
  }
  return files;
}

} // namespace recheck::inline support
