#include "recheck/support/Interrupt.h"

#include <algorithm>
#include <array>
#include <csignal>

namespace recheck::inline support {
namespace {

constexpr std::array interrupts{SIGINT, SIGTERM, SIGHUP};

void changeMask(int how) {
  sigset_t signals;
  sigemptyset(&signals);
  for (int number : interrupts) {
    // Do not block a signal that is being ignored, as SIGHUP is under `nohup`.
    // Blocked, it would stay pending and count as an interrupt.
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_IGN)
      sigaddset(&signals, number);
  }
  // A closed pipe or a file size limit must fail the write, not end us halfway.
  sigaddset(&signals, SIGPIPE);
  pthread_sigmask(how, &signals, nullptr);
}

} // namespace

void holdInterrupts() {
  std::signal(SIGXFSZ, SIG_IGN);
  // If SIGCHLD were ignored, the system would discard our children's exit
  // statuses.
  std::signal(SIGCHLD, SIG_DFL);
  changeMask(SIG_BLOCK);
}

bool interruptPending() {
  sigset_t pending;
  sigpending(&pending);
  return std::ranges::any_of(
      interrupts, [&](int number) { return sigismember(&pending, number); });
}

void releaseInterrupts() { changeMask(SIG_UNBLOCK); }

} // namespace recheck::inline support
