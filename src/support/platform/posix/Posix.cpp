#include "../../Spawn.h"
#include "../Platform.h"
#include "recheck/support/Machine.h"

#include <csignal>
#include <fcntl.h>

#ifdef __APPLE__
#include <copyfile.h>
#endif

namespace recheck::inline support::platform {

#ifdef __APPLE__

bool openPipe(std::array<int, 2> &ends) { return pipe(ends.data()) == 0; }

// macOS has no `pipe2` to make pipes close-on-exec. So have `posix_spawn` close
// all descriptors but those that we name.
short spawnFlags() { return POSIX_SPAWN_CLOEXEC_DEFAULT; }

void copyExtendedAttributes(const char *from, int to) {
  Descriptor source(open(from, O_RDONLY | O_CLOEXEC));
  fcopyfile(source.get(), to, nullptr, COPYFILE_XATTR | COPYFILE_ACL);
}

#else

bool openPipe(std::array<int, 2> &ends) {
  return pipe2(ends.data(), O_CLOEXEC) == 0;
}

short spawnFlags() { return 0; }

// Copies nothing, since POSIX has no extended attributes.
void copyExtendedAttributes(const char * /*from*/, int /*to*/) {}

#endif

// The group's leader is a shell that reads from the `lifeline` pipe, and kills
// the whole group when that pipe closes.
Expected<pid_t> createGroup(const Pipe &lifeline) {
  int reader = lifeline.reader.get();
  return spawn({.program = "/bin/sh",
                .arguments = {"sh", "-c", "read -r line; kill -s KILL 0"},
                .environment = {clearEnvironment.str()}},
               {.descriptors = {reader, reader, reader}});
}

void releaseGroup(pid_t group, const Pipe & /*lifeline*/) {
  kill(group, SIGKILL);
}

bool addChangeOfFolder(posix_spawn_file_actions_t &actions,
                       const std::string &folder) {
  return posix_spawn_file_actions_addchdir_np(&actions, folder.c_str()) == 0;
}

bool shareBlocks(const std::string & /*from*/, const std::string & /*to*/) {
  return false;
}

std::vector<std::string> loadedFiles() { return {ownProgram()}; }

std::unique_ptr<SyscallWatcher>
SyscallWatcher::start(FileAccessWatcher & /*owner*/) {
  return nullptr;
}

} // namespace recheck::inline support::platform
