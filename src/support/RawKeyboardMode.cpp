#include "recheck/support/RawKeyboardMode.h"

#include "Descriptor.h"
#include "recheck/support/Interrupt.h"

#include <csignal>
#include <poll.h>
#include <termios.h>

namespace recheck::inline support {
namespace {

constexpr char controlC = 3;
constexpr char controlD = 4;
constexpr char escape = 27;

bool awaitInput() {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  return poll(&input, 1, interruptCheckMs) > 0;
}

std::optional<char> readByte() {
  char byte = 0;
  return read(STDIN_FILENO, &byte, 1) == 1 ? std::optional(byte) : std::nullopt;
}

/// An arrow sends `ESC [ A`, whose last byte must not count as a key.
void skipEscapeSequence() {
  std::optional<char> byte = awaitInput() ? readByte() : std::nullopt;
  if (byte != '[' && byte != 'O')
    return;
  do
    byte = awaitInput() ? readByte() : std::nullopt;
  while (byte && *byte < '@');
}

void takeInterrupts() {
  for (int number : {SIGINT, SIGTERM, SIGHUP}) {
    sigset_t signals;
    sigpending(&signals);
    if (sigismember(&signals, number) != 1)
      continue;
    sigemptyset(&signals);
    sigaddset(&signals, number);
    sigwait(&signals, &number);
  }
}

} // namespace

struct RawKeyboardMode::Settings {
  termios terminal{};
};

bool hasTerminal() {
  return isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0;
}

RawKeyboardMode::RawKeyboardMode() : saved(std::make_unique<Settings>()) {
  tcgetattr(STDIN_FILENO, &saved->terminal);
  termios raw = saved->terminal;
  raw.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO | ISIG);
  raw.c_cc[VMIN] = 1;
  raw.c_cc[VTIME] = 0;
  tcsetattr(STDIN_FILENO, TCSANOW, &raw);
}

RawKeyboardMode::~RawKeyboardMode() {
  tcsetattr(STDIN_FILENO, TCSANOW, &saved->terminal);
}

std::optional<char> RawKeyboardMode::readKey() {
  while (!interruptPending()) {
    if (!awaitInput())
      continue;
    std::optional<char> key = readByte();
    if (!key || key == controlC || key == controlD)
      break;
    if (key == escape)
      skipEscapeSequence();
    else if (*key > ' ')
      return key;
  }
  takeInterrupts();
  return std::nullopt;
}

} // namespace recheck::inline support
