#include "../Platform.h"
#include "recheck/support/Diagnostic.h"

#include "llvm/ADT/StringExtras.h"

#include <csignal>
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/xattr.h>

namespace recheck::inline support::platform {
namespace {

pid_t startExitedChild() {
  // Use `vfork`, since `fork` would copy all our page tables.
  pid_t child = vfork(); // NOLINT(bugprone-unsafe-functions)
  if (child == 0)
    _exit(0);
  return child;
}

/// Calls `fill` twice, as `getxattr` wants: first to learn the size, and then
/// to get the bytes. Gives nothing if that fails.
std::optional<std::string> fetch(function_ref<ssize_t(char *, size_t)> fill) {
  std::string bytes(std::max<ssize_t>(fill(nullptr, 0), 0), '\0');
  if (fill(bytes.data(), bytes.size()) != static_cast<ssize_t>(bytes.size()))
    return std::nullopt;
  return bytes;
}

} // namespace

bool openPipe(std::array<int, 2> &ends) {
  return pipe2(ends.data(), O_CLOEXEC) == 0;
}

// The group's leader is a child that exits at once, and is waited for last. So
// the `lifeline` pipe, whose closing kills the group, is set up before any
// program runs. And the group's id cannot be reused while we may still signal
// it.
Expected<pid_t> createGroup(const Pipe &lifeline) {
  pid_t leader = startExitedChild();
  if (leader < 0)
    return makeError(ErrorCode::System, unplaced, "cannot start a process: {}",
                     llvm::errnoAsErrorCode().message());
  setpgid(leader, leader);
  for (const Descriptor *end : {&lifeline.reader, &lifeline.writer}) {
    fcntl(end->get(), F_SETOWN, -leader);
    fcntl(end->get(), F_SETSIG, SIGKILL);
    fcntl(end->get(), F_SETFL, O_ASYNC);
  }
  return leader;
}

void releaseGroup(pid_t /*group*/, const Pipe &lifeline) {
  for (const Descriptor *end : {&lifeline.reader, &lifeline.writer})
    fcntl(end->get(), F_SETOWN, 0);
}

bool addChangeOfFolder(posix_spawn_file_actions_t &actions,
                       const std::string &folder) {
  // Look the function up at run time: it came with glibc 2.29, and our release
  // binary also runs on 2.28.
  static const auto add =
      reinterpret_cast<int (*)(posix_spawn_file_actions_t *, const char *)>(
          dlsym(RTLD_DEFAULT, "posix_spawn_file_actions_addchdir_np"));
  return add != nullptr && add(&actions, folder.c_str()) == 0;
}

short spawnFlags() { return 0; }

void copyExtendedAttributes(const char *from, int to) {
  std::string names = fetch([&](char *into, size_t size) {
                        return listxattr(from, into, size);
                      }).value_or("");
  for (StringRef name : llvm::split(names, StringRef("\0", 1)))
    if (!name.empty())
      if (auto value = fetch([&](char *into, size_t size) {
            return getxattr(from, name.str().c_str(), into, size);
          }))
        fsetxattr(to, name.str().c_str(), value->data(), value->size(), 0);
}

bool shareBlocks(const std::string &from, const std::string &to) {
  Descriptor source(open(from.c_str(), O_RDONLY | O_CLOEXEC));
  Descriptor target(open(to.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRWXU));
  return ioctl(target.get(), FICLONE, source.get()) == 0;
}

std::vector<std::string> loadedFiles() {
  std::vector<std::string> paths;
  dl_iterate_phdr(
      [](dl_phdr_info *library, size_t, void *list) {
        StringRef path = library->dlpi_name;
        static_cast<decltype(paths) *>(list)->emplace_back(
            path.empty() ? "/proc/self/exe" : path);
        return 0;
      },
      &paths);
  return paths;
}

} // namespace recheck::inline support::platform
