#include "recheck/support/Diagnostic.h"

namespace recheck {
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

struct SeverityStyle {
  StringLiteral name;
  StringLiteral color;
};

SeverityStyle styleOf(Severity severity) {
  if (severity == Severity::Note)
    return {"note", "\033[1;36m"};
  if (severity == Severity::Warning)
    return {"warning", "\033[1;35m"};
  return {"error", "\033[1;31m"};
}

} // namespace

Diagnostic makeNote(unsigned line, const Twine &message, const Twine &hint) {
  return {Severity::Note, line, message.str(), hint.str()};
}

Diagnostic makeWarning(unsigned line, const Twine &message, const Twine &hint) {
  return {Severity::Warning, line, message.str(), hint.str()};
}

Error makeError(unsigned line, const Twine &message, const Twine &hint) {
  return makeError({Severity::Error, line, message.str(), hint.str()});
}

Error makeError(Diagnostic diagnostic) {
  return llvm::make_error<DiagnosticError>(std::move(diagnostic));
}

Diagnostics toDiagnostics(Error error) {
  Diagnostics diagnostics;
  llvm::handleAllErrors(
      std::move(error),
      [&](const DiagnosticError &ours) {
        diagnostics.push_back(ours.diagnostic);
      },
      [&](const llvm::ErrorInfoBase &other) {
        diagnostics.push_back({.message = other.message()});
      });
  return diagnostics;
}

Error locate(Error error, unsigned line, StringRef file) {
  Error located = Error::success();
  for (Diagnostic &diagnostic : toDiagnostics(std::move(error))) {
    if (diagnostic.line == 0)
      diagnostic.line = line;
    if (diagnostic.file.empty())
      diagnostic.file = file;
    located = joinErrors(std::move(located), makeError(std::move(diagnostic)));
  }
  return located;
}

std::string formatDiagnostic(const Diagnostic &diagnostic, StringRef file,
                             bool color) {
  std::string text = diagnostic.file.empty() ? file.str() : diagnostic.file;
  llvm::raw_string_ostream out(text);
  if (diagnostic.line != 0)
    out << ':' << diagnostic.line;
  SeverityStyle style = styleOf(diagnostic.severity);
  out << ": " << (color ? style.color : "") << style.name << ':'
      << (color ? "\033[0m " : " ") << diagnostic.message << '\n';
  if (!diagnostic.hint.empty())
    out << "  " << diagnostic.hint << '\n';
  return text;
}

} // namespace recheck
