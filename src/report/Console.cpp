#include "recheck/report/Console.h"

#include "recheck/support/Terminal.h"

#include "llvm/Support/Process.h"

namespace recheck::report {
namespace {

constexpr int standardOutput = 1;
constexpr int standardError = 2;

bool isSmartTerminal(int descriptor) {
  return llvm::sys::Process::FileDescriptorIsDisplayed(descriptor) &&
         StringRef(std::getenv("TERM")) != "dumb";
}

bool wantsColor(ColorChoice choice, int descriptor) {
  if (choice != ColorChoice::Auto)
    return choice == ColorChoice::Always;
  return StringRef(std::getenv("NO_COLOR")).empty() &&
         isSmartTerminal(descriptor);
}

void writeMessage(const Twine &text) {
  llvm::errs() << text.str();
  // Ignore a failure to write. There is nowhere left to report it, and the
  // stream would otherwise abort at exit.
  llvm::errs().clear_error();
}

} // namespace

Console::Console(ColorChoice color)
    : dataColor(wantsColor(color, standardOutput)),
      messageColor(wantsColor(color, standardError)) {}

unsigned Console::statusWidth() const {
  if (!isSmartTerminal(standardError))
    return 0;

  // Leave the last column empty, since some terminals wrap the line when it is
  // filled.
  return terminalColumns() - 1;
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
  // A broken pipe is no error: a reader such as `head` has seen enough.
  if (!code || code == std::errc::broken_pipe)
    return Error::success();
  return makeError(ErrorCode::System, commandLine,
                   "cannot write the standard output: {}", code.message());
}

} // namespace recheck::report
