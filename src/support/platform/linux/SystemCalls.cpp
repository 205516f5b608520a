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

enum class SyscallEffect {
  /// The call opens a file. The argument after the path says whether the file
  /// is only written.
  Open,
  Read,
  /// The call makes or removes a path, and so depends on whether that exists.
  Name,
  Run,
  List,
  Connect,
  /// The system call lets the process escape the watch: afterwards we could
  /// miss its file accesses, or not know which test it belongs to.
  Escape,
};

struct WatchedSyscall {
  uint32_t number;
  SyscallEffect use;
  /// The first argument is the descriptor of a folder, and the second the path.
  bool isRelative = false;
  /// The index of the system call's flags argument. `AT_EMPTY_PATH` there marks
  /// the C library's `fstat`, which names no file and is too frequent to
  /// intercept.
  int flagsAt = 0;
};

constexpr auto shapes = std::to_array<WatchedSyscall>({
    {__NR_openat, SyscallEffect::Open, true},
    {__NR_newfstatat, SyscallEffect::Read, true, 3},
    {__NR_statx, SyscallEffect::Read, true},
    {__NR_openat2, SyscallEffect::Read, true},
    {__NR_faccessat, SyscallEffect::Read, true},
    {__NR_faccessat2, SyscallEffect::Read, true},
    {__NR_readlinkat, SyscallEffect::Read, true},
    {__NR_linkat, SyscallEffect::Read, true},
    {__NR_renameat, SyscallEffect::Read, true},
    {__NR_renameat2, SyscallEffect::Read, true},
    {__NR_chdir, SyscallEffect::Read},
    {__NR_getxattr, SyscallEffect::Read},
    {__NR_lgetxattr, SyscallEffect::Read},
    {__NR_listxattr, SyscallEffect::Read},
    {__NR_llistxattr, SyscallEffect::Read},
    {__NR_mkdirat, SyscallEffect::Name, true},
    {__NR_unlinkat, SyscallEffect::Name, true},
    {__NR_execve, SyscallEffect::Run},
    {__NR_execveat, SyscallEffect::Run, true},
    {__NR_getdents64, SyscallEffect::List},
    {__NR_connect, SyscallEffect::Connect},
    {__NR_setpgid, SyscallEffect::Escape},
    {__NR_setsid, SyscallEffect::Escape},
    {__NR_chroot, SyscallEffect::Escape},
    {__NR_setns, SyscallEffect::Escape},
    {__NR_unshare, SyscallEffect::Escape},
    {__NR_mount, SyscallEffect::Escape},
    {__NR_io_uring_setup, SyscallEffect::Escape},
#ifdef __x86_64__
    {__NR_open, SyscallEffect::Open},
    {__NR_stat, SyscallEffect::Read},
    {__NR_lstat, SyscallEffect::Read},
    {__NR_access, SyscallEffect::Read},
    {__NR_readlink, SyscallEffect::Read},
    {__NR_link, SyscallEffect::Read},
    {__NR_rename, SyscallEffect::Read},
    {__NR_mkdir, SyscallEffect::Name},
    {__NR_rmdir, SyscallEffect::Name},
    {__NR_unlink, SyscallEffect::Name},
    {__NR_getdents, SyscallEffect::List},
#endif
});

/// A process that waits in a system call.
class SuspendedProcess {
public:
  explicit SuspendedProcess(const seccomp_notif &call)
      : thread(static_cast<pid_t>(call.pid)), arguments(call.data.args) {}

  /// The absolute path that the system call names; nothing if it cannot be
  /// learnt.
  std::optional<std::string> path(const WatchedSyscall &shape) const {
    if (shape.use == SyscallEffect::List)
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

  /// For a `connect` to a Unix socket, the socket's path; else nothing.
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

  bool onlyWrites(const WatchedSyscall &shape) const {
    return shape.use == SyscallEffect::Open &&
           (arguments[shape.isRelative + 1] & (O_ACCMODE | O_EXCL)) == O_WRONLY;
  }

private:
  ssize_t copy(uint64_t address, void *into, size_t size) const {
    iovec ours{into, size};
    iovec theirs{std::bit_cast<void *>(static_cast<uintptr_t>(address)), size};
    return process_vm_readv(thread, &ours, 1, &theirs, 1, 0);
  }

  /// Reads a C string from the process's memory. It reads in short pieces,
  /// since the page after the string may not exist.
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

/// Records a program and its interpreters. The kernel opens a script's
/// interpreter, and a program's loader, without a system call that we see.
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
  for (const WatchedSyscall &shape : shapes) {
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
      shapes, static_cast<uint32_t>(call.data.nr), &WatchedSyscall::number);
  if (call.data.arch != architecture || shape == shapes.end() ||
      shape->use == SyscallEffect::Escape) {
    dependencies.giveUp("it starts a process that cannot be followed");
    return;
  }
  SuspendedProcess caller(call);
  if (shape->number == __NR_statx && caller.namesNoFile())
    return;
  std::optional<std::string> path = shape->use == SyscallEffect::Connect
                                        ? caller.socketPath()
                                        : caller.path(*shape);
  if (!path)
    dependencies.giveUp(shape->use == SyscallEffect::Connect
                            ? "it uses the network"
                            : "it uses a file whose name cannot be learnt");
  else if (caller.onlyWrites(*shape))
    dependencies.addWrite(*path);
  else if (shape->use == SyscallEffect::Run)
    addProgram(*path, dependencies);
  else if (shape->use == SyscallEffect::List)
    dependencies.add(*path, DependedOnFileProperty::Listing);
  else
    dependencies.add(*path, shape->use == SyscallEffect::Name
                                ? DependedOnFileProperty::Presence
                                : DependedOnFileProperty::Stamp);
}

} // namespace recheck::inline support
