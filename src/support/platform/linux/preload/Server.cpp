// The library that recheck preloads into a compiler. It stops the program just
// before `main`, when its libraries are loaded and initialised, and forks it
// for each command.
//
// It runs inside another program, so it uses nothing but the C library.

#include "HugePages.h"
#include "Protocol.h"

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <sched.h>
#include <stdio_ext.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace recheck::preload {
namespace {

using Main = int (*)(int, char **, char **);
using Descriptors = std::array<int, descriptorCount>;

/// The number of forks after which the program's code is copied to huge pages.
/// The copy costs about as much as it saves on that many forks.
constexpr unsigned forksBeforeCopying = 40;

/// Gives the program's own `main`, which the first call stores. The C library
/// offers no way to pass that pointer to the function that replaces `main`.
Main realMain(Main given = nullptr) {
  static const Main main = given;
  return main;
}

/// Forks a process as a child of recheck and not of this program, so that
/// recheck can wait for it and kill it. The C library has no call for that, so
/// the thread id and robust mutex list, which `fork` would renew, are set here.
class SiblingProcessForker {
public:
  bool prepare() {
    return prctl(PR_GET_TID_ADDRESS, &threadId) == 0 && threadId != nullptr &&
           *threadId == syscall(SYS_gettid) &&
           syscall(SYS_get_robust_list, 0, &mutexes, &mutexesSize) == 0;
  }

  long fork() const {
    constexpr long flags =
        CLONE_PARENT | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID | SIGCHLD;
#ifdef __x86_64__
    long child = syscall(SYS_clone, flags, 0, 0, threadId, 0);
#elif defined(__aarch64__) || defined(__riscv) || defined(__powerpc__)
    long child = syscall(SYS_clone, flags, 0, 0, 0, threadId);
#else
    long child = -flags;
#endif
    if (child == 0)
      syscall(SYS_set_robust_list, mutexes, mutexesSize);
    return child;
  }

private:
  pid_t *threadId = nullptr;
  void *mutexes = nullptr;
  size_t mutexesSize = 0;
};

/// Waits for the next request and its descriptors. False once recheck has gone.
bool receive(char *buffer, Descriptors &descriptors) {
  iovec data{buffer, longestRequest};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof descriptors)> control{};
  msghdr message{.msg_iov = &data,
                 .msg_iovlen = 1,
                 .msg_control = control.data(),
                 .msg_controllen = control.size()};
  if (recvmsg(socketDescriptor, &message, 0) <= 0 || message.msg_flags != 0 ||
      CMSG_FIRSTHDR(&message) == nullptr)
    return false;
  std::memcpy(descriptors.data(), CMSG_DATA(CMSG_FIRSTHDR(&message)),
              sizeof descriptors);
  return true;
}

char **takeStrings(char *&text, int count) {
  auto **strings = static_cast<char **>(std::calloc(count + 1, sizeof(char *)));
  for (int index = 0; strings != nullptr && index < count; ++index) {
    strings[index] = text;
    text += std::strlen(text) + 1;
  }
  return strings;
}

int runCommand(char *buffer, const Descriptors &descriptors, pid_t parent) {
  ForkRequest request{};
  std::memcpy(&request, buffer, sizeof request);
  char *folder = buffer + sizeof request;
  char *text = folder + std::strlen(folder) + 1;
  char **arguments = takeStrings(text, request.argumentCount);
  environ = takeStrings(text, request.variableCount);

  ForkReply reply{getpid(), arguments != nullptr && environ != nullptr &&
                                prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 &&
                                getppid() == parent &&
                                setpgid(0, request.group) == 0 &&
                                (*folder == '\0' || chdir(folder) == 0)};
  for (int number = 0; number < 3; ++number)
    reply.isReady &= dup2(descriptors[number], number) == number;
  if (write(descriptors.back(), &reply, sizeof reply) != sizeof reply ||
      !reply.isReady)
    _exit(EXIT_FAILURE);
  for (int descriptor : descriptors)
    close(descriptor);
  close(socketDescriptor);
  return realMain()(request.argumentCount, arguments, environ);
}

WarmToolStartupStatus examine(SiblingProcessForker &forker) {
  if (dlsym(RTLD_DEFAULT, "__sanitizer_set_report_path") != nullptr)
    return WarmToolStartupStatus::Sanitized;
  if (__fpending(stdout) != 0 || __fpending(stderr) != 0)
    return WarmToolStartupStatus::BufferedOutput;
  return forker.prepare() ? WarmToolStartupStatus::Ready
                          : WarmToolStartupStatus::CannotFork;
}

int serve(int, char **, char **) {
  close(libraryDescriptor);
  pid_t parent = getppid();
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Map the buffer for requests, and do not put it on the stack, so that the
  // real `main` has the whole stack to itself.
  void *memory = mmap(nullptr, longestRequest, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  reserveHeapInHugePages();
  SiblingProcessForker forker;
  WarmToolStartupStatus greeting = memory == MAP_FAILED
                                       ? WarmToolStartupStatus::CannotFork
                                       : examine(forker);
  if (write(socketDescriptor, &greeting, 1) != 1 ||
      greeting != WarmToolStartupStatus::Ready)
    _exit(EXIT_FAILURE);

  auto *buffer = static_cast<char *>(memory);
  unsigned forks = 0;
  for (Descriptors descriptors{}; receive(buffer, descriptors);) {
    if (++forks == forksBeforeCopying)
      moveCodeToHugePages();
    if (forker.fork() == 0)
      return runCommand(buffer, descriptors, parent);
    for (int descriptor : descriptors)
      close(descriptor);
  }
  _exit(EXIT_SUCCESS);
}

} // namespace

/// Takes the place of the C library's function that runs the program's
/// constructors and then its `main`.
int startMain(Main main, int count, char **arguments, void *init, void *fini,
              void *loaderFini, void *stackEnd) asm("__libc_start_main");

int startMain(Main main, int count, char **arguments, void *init, void *fini,
              void *loaderFini, void *stackEnd) {
  realMain(main);
  auto *real = reinterpret_cast<decltype(&startMain)>(
      dlsym(RTLD_NEXT, "__libc_start_main"));
  return real(serve, count, arguments, init, fini, loaderFini, stackEnd);
}

} // namespace recheck::preload
