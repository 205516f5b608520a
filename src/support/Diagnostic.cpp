#include "recheck/support/Diagnostic.h"

#include "recheck/support/Terminal.h"

#include "llvm/Support/raw_ostream.h"

namespace recheck::inline support {
namespace {

class DiagnosticError : public llvm::ErrorInfo<DiagnosticError> {
public:
  // NOLINTNEXTLINE(readability-identifier-naming): LLVM fixes the name.
  static constexpr char ID = 0;

  explicit DiagnosticError(Diagnostic diagnostic)
      : diagnostic(std::move(diagnostic)) {}

  void log(llvm::raw_ostream &out) const override { out << diagnostic.message; }
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  Diagnostic diagnostic;
};

std::string labelOf(Severity severity, bool color) {
  if (severity == Severity::Note)
    return paint("note:", TerminalStyle::Note, color);
  if (severity == Severity::Warning)
    return paint("warning:", TerminalStyle::Warning, color);
  return paint("error:", TerminalStyle::Error, color);
}

} // namespace

Diagnostic Diagnostic::inFile(StringRef path) && {
  file = path;
  return std::move(*this);
}

Diagnostic::operator Error() const {
  assert((!isError() || code != ErrorCode::None) && "a failure has a code");
  return llvm::make_error<DiagnosticError>(*this);
}

Diagnostics toDiagnostics(Error error) {
  Diagnostics diagnostics;
  llvm::handleAllErrors(
      std::move(error),
      [&](const DiagnosticError &ours) {
        diagnostics.push_back(ours.diagnostic);
      },
      [&](const llvm::ErrorInfoBase &other) {
        diagnostics.push_back(
            makeError(ErrorCode::System, unplaced, "{}", other.message()));
      });
  return diagnostics;
}

Error toError(ArrayRef<Diagnostic> diagnostics) {
  Error error = Error::success();
  for (const Diagnostic &diagnostic : diagnostics)
    if (diagnostic.isError())
      error = joinErrors(std::move(error), diagnostic);
  return error;
}

Error locate(Error error, DiagnosticPlace place, StringRef file) {
  Diagnostics diagnostics = toDiagnostics(std::move(error));
  for (Diagnostic &diagnostic : diagnostics) {
    if (diagnostic.place.scope == DiagnosticPlace::Scope::Unknown)
      diagnostic.place = place;
    if (diagnostic.file.empty())
      diagnostic.file = file;
  }
  return toError(diagnostics);
}

std::string formatDiagnostic(const Diagnostic &diagnostic, StringRef file,
                             bool color) {
  if (!diagnostic.file.empty())
    file = diagnostic.file;
  else if (diagnostic.place.scope == DiagnosticPlace::Scope::CommandLine)
    file = "recheck";
  unsigned line = diagnostic.place.line;
  std::string hint = printable(diagnostic.hint, "\t\n");
  return fmt::format("{}{}: {} {}\n{}", printable(file),
                     line == 0 ? "" : fmt::format(":{}", line),
                     labelOf(diagnostic.severity, color),
                     printable(diagnostic.message, "\t\n"),
                     hint.empty() ? "" : fmt::format("  {}\n", hint));
}

} // namespace recheck::inline support
