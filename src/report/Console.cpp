#include "recheck/report/Console.h"

#include "llvm/Support/Format.h"

#include <sys/ioctl.h>
#include <unistd.h>

namespace recheck {
namespace {

constexpr StringLiteral eraseLine = "\r\033[K";

bool isSmartTerminal(int descriptor) {
  return isatty(descriptor) && StringRef(std::getenv("TERM")) != "dumb";
}

bool wantsColor(ColorChoice choice, int descriptor) {
  if (choice != ColorChoice::Auto)
    return choice == ColorChoice::Always;
  return StringRef(std::getenv("NO_COLOR")).empty() &&
         isSmartTerminal(descriptor);
}

void writeMessage(const Twine &text) {
  llvm::errs() << text.str();
  // There is nowhere left to report this, and the stream would abort at exit.
  llvm::errs().clear_error();
}

} // namespace

Console::Console(ColorChoice color)
    : dataColor(wantsColor(color, STDOUT_FILENO)),
      messageColor(wantsColor(color, STDERR_FILENO)) {}

unsigned Console::statusWidth() const {
  if (!isSmartTerminal(STDERR_FILENO))
    return 0;
  winsize size{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  // A character in the last column would wrap on some terminals.
  return (size.ws_col > 1 ? size.ws_col : 80) - 1;
}

void Console::say(StringRef text) {
  if (text.empty())
    return;
  std::scoped_lock lock(mutex);
  writeMessage(status.empty() ? text : eraseLine + text + status);
}

void Console::complain(Error error, StringRef file) {
  for (const Diagnostic &diagnostic : toDiagnostics(std::move(error)))
    say(formatDiagnostic(diagnostic, file, messageColor));
}

void Console::setStatus(StringRef line) {
  std::scoped_lock lock(mutex);
  if (line != status)
    writeMessage(eraseLine + line);
  status = line;
}

llvm::raw_ostream &Console::data() { return llvm::outs(); }

Error Console::flushData() {
  llvm::outs().flush();
  std::error_code code = llvm::outs().error();
  llvm::outs().clear_error();
  // A reader such as `head` has simply seen enough.
  if (!code || code == std::errc::broken_pipe)
    return Error::success();
  return makeError(0, "cannot write the standard output: " + code.message());
}

std::string printable(StringRef text) {
  std::string result;
  llvm::raw_string_ostream out(result);
  for (unsigned char c : text) {
    if (c < ' ' || c == 0x7F)
      out << llvm::format("\\%02X", c);
    else
      out << c;
  }
  return result;
}

} // namespace recheck
