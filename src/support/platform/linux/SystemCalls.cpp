#include "SystemCalls.h"

#include "../../Executable.h"
#include "recheck/support/Format.h"

#include <array>
#include <climits>
#include <fcntl.h>
#include <linux/audit.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <unistd.h>

namespace recheck::inline support {
namespace {

#ifdef __x86_64__
constexpr uint32_t architecture = AUDIT_ARCH_X86_64;
#elif defined(__AARCH64EL__)
constexpr uint32_t architecture = AUDIT_ARCH_AARCH64;
#else
constexpr uint32_t architecture = 0;
#endif

enum class Use {
  /// The argument after the path says whether it is only written.
  Open,
  Read,
  /// It makes or removes a name, and so depends on whether that exists.
  Name,
  Run,
  List,
  Connect,
  /// After it, we would not see all that the process does, or as whose.
  Escape,
};

struct CallShape {
  uint32_t number;
  Use use;
  /// The first argument is the descriptor of a folder, and the second the path.
  bool isRelative = false;
  /// The argument whose `AT_EMPTY_PATH` marks the C library's `fstat`, which
  /// names no file and is too frequent to hold.
  int flagsAt = 0;
};

constexpr auto shapes = std::to_array<CallShape>({
    {__NR_openat, Use::Open, true},
    {__NR_newfstatat, Use::Read, true, 3},
    {__NR_statx, Use::Read, true},
    {__NR_openat2, Use::Read, true},
    {__NR_faccessat, Use::Read, true},
    {__NR_faccessat2, Use::Read, true},
    {__NR_readlinkat, Use::Read, true},
    {__NR_linkat, Use::Read, true},
    {__NR_renameat, Use::Read, true},
    {__NR_renameat2, Use::Read, true},
    {__NR_chdir, Use::Read},
    {__NR_getxattr, Use::Read},
    {__NR_lgetxattr, Use::Read},
    {__NR_listxattr, Use::Read},
    {__NR_llistxattr, Use::Read},
    {__NR_mkdirat, Use::Name, true},
    {__NR_unlinkat, Use::Name, true},
    {__NR_execve, Use::Run},
    {__NR_execveat, Use::Run, true},
    {__NR_getdents64, Use::List},
    {__NR_connect, Use::Connect},
    {__NR_setpgid, Use::Escape},
    {__NR_setsid, Use::Escape},
    {__NR_chroot, Use::Escape},
    {__NR_setns, Use::Escape},
    {__NR_unshare, Use::Escape},
    {__NR_mount, Use::Escape},
    {__NR_io_uring_setup, Use::Escape},
#ifdef __x86_64__
    {__NR_open, Use::Open},
    {__NR_stat, Use::Read},
    {__NR_lstat, Use::Read},
    {__NR_access, Use::Read},
    {__NR_readlink, Use::Read},
    {__NR_link, Use::Read},
    {__NR_rename, Use::Read},
    {__NR_mkdir, Use::Name},
    {__NR_rmdir, Use::Name},
    {__NR_unlink, Use::Name},
    {__NR_getdents, Use::List},
#endif
});

/// A process that waits in a system call.
class Caller {
public:
  explicit Caller(const seccomp_notif &call)
      : thread(static_cast<pid_t>(call.pid)), arguments(call.data.args) {}

  /// Absolute; nothing if it cannot be learnt.
  std::optional<std::string> path(const CallShape &shape) const {
    if (shape.use == Use::List)
      return pathOfDescriptor();
    std::optional<std::string> name = textAt(arguments[shape.isRelative]);
    if (!name || name->starts_with('/'))
      return name;
    std::optional<std::string> folder =
        shape.isRelative ? pathOfDescriptor() : readLink("cwd");
    if (!folder || name->empty())
      return folder;
    return *folder + "/" + *name;
  }

  /// The file of the local socket that it connects to, if that is what it does.
  std::optional<std::string> socketPath() const {
    sa_family_t family = AF_UNSPEC;
    copy(arguments[1], &family, sizeof family);
    std::optional<std::string> name =
        textAt(arguments[1] + offsetof(sockaddr_un, sun_path));
    return family == AF_UNIX && name && name->starts_with('/') ? name
                                                               : std::nullopt;
  }

  /// Whether the second argument is an empty path.
  bool namesNoFile() const { return textAt(arguments[1]) == ""; }

  bool onlyWrites(const CallShape &shape) const {
    return shape.use == Use::Open &&
           (arguments[shape.isRelative + 1] & (O_ACCMODE | O_EXCL)) == O_WRONLY;
  }

private:
  ssize_t copy(uint64_t address, void *into, size_t size) const {
    iovec ours{into, size};
    iovec theirs{std::bit_cast<void *>(static_cast<uintptr_t>(address)), size};
    return process_vm_readv(thread, &ours, 1, &theirs, 1, 0);
  }

  /// In short pieces, since the page after the text may not exist.
  std::optional<std::string> textAt(uint64_t address) const {
    std::array<char, 256> piece{};
    for (std::string text; text.size() < PATH_MAX;) {
      uint64_t from = address + text.size();
      ssize_t size =
          copy(from, piece.data(), piece.size() - (from % piece.size()));
      if (size <= 0)
        break;
      StringRef more = StringRef(piece.data(), size).split('\0').first;
      text += more;
      if (std::cmp_less(more.size(), size))
        return text;
    }
    return std::nullopt;
  }

  std::optional<std::string> pathOfDescriptor() const {
    int number = static_cast<int>(arguments[0]);
    return readLink(number == AT_FDCWD ? "cwd" : fmt::format("fd/{}", number));
  }

  std::optional<std::string> readLink(StringRef name) const {
    std::string target = linkTarget(fmt::format("/proc/{}/{}", thread, name));
    return target.starts_with('/') ? std::optional(target) : std::nullopt;
  }

  pid_t thread;
  ArrayRef<__u64> arguments;
};

/// The kernel opens a script's interpreter, and a program's loader, unasked.
void addProgram(std::string path, FileDependencies &dependencies) {
  constexpr unsigned deepestNesting = 6;
  for (unsigned depth = 0; depth < deepestNesting && !path.empty(); ++depth) {
    if (!path.starts_with('/'))
      dependencies.giveUp(
          "it runs a script whose interpreter has no full path");
    dependencies.add(path);
    path = interpreterOf(path);
  }
}

} // namespace

std::vector<sock_filter> makeCallFilter() {
  if (architecture == 0)
    return {};
  auto load = [](size_t offset) -> sock_filter {
    return BPF_STMT(BPF_LD | BPF_W | BPF_ABS, static_cast<uint32_t>(offset));
  };
  const sock_filter hold = BPF_STMT(BPF_RET, SECCOMP_RET_USER_NOTIF);
  const sock_filter pass = BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW);
  std::vector<sock_filter> program{
      load(offsetof(seccomp_data, arch)),
      BPF_JUMP(BPF_JMP | BPF_JEQ, architecture, 1, 0), hold,
      load(offsetof(seccomp_data, nr))};
  for (const CallShape &shape : shapes) {
    std::vector<sock_filter> action{hold};
    if (shape.flagsAt != 0)
      action = {load(offsetof(seccomp_data, args) +
                     (shape.flagsAt * sizeof(uint64_t))),
                BPF_JUMP(BPF_JMP | BPF_JSET, AT_EMPTY_PATH, 1, 0), hold, pass};
    program.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ, shape.number, 0,
                               static_cast<uint8_t>(action.size())));
    llvm::append_range(program, action);
  }
  program.push_back(pass);
  return program;
}

void recordCall(const seccomp_notif &call, FileDependencies &dependencies) {
  const auto *shape = std::ranges::find(
      shapes, static_cast<uint32_t>(call.data.nr), &CallShape::number);
  if (call.data.arch != architecture || shape == shapes.end() ||
      shape->use == Use::Escape) {
    dependencies.giveUp("it starts a process that cannot be followed");
    return;
  }
  Caller caller(call);
  if (shape->number == __NR_statx && caller.namesNoFile())
    return;
  std::optional<std::string> path =
      shape->use == Use::Connect ? caller.socketPath() : caller.path(*shape);
  if (!path)
    dependencies.giveUp(shape->use == Use::Connect
                            ? "it uses the network"
                            : "it uses a file whose name cannot be learnt");
  else if (caller.onlyWrites(*shape))
    dependencies.addWrite(*path);
  else if (shape->use == Use::Run)
    addProgram(*path, dependencies);
  else if (shape->use == Use::List)
    dependencies.add(*path, FileAspect::Listing);
  else
    dependencies.add(*path, shape->use == Use::Name ? FileAspect::Presence
                                                    : FileAspect::Stamp);
}

} // namespace recheck::inline support
