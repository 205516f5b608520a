// Messages for the user, and errors that carry one.
#pragma once

#include "recheck/support/LLVM.h"

#include <string>
#include <vector>

namespace recheck {

enum class Severity { Note, Warning, Error };

struct Diagnostic {
  Severity severity = Severity::Error;
  /// Counts from 1; 0 means the file as a whole.
  unsigned line = 0;
  std::string message;
  /// The command or option that mends it.
  std::string hint;
  /// Set only if the message is about another file than the one being handled.
  std::string file;
};

using Diagnostics = std::vector<Diagnostic>;

Diagnostic makeNote(unsigned line, const Twine &message,
                    const Twine &hint = "");
Diagnostic makeWarning(unsigned line, const Twine &message,
                       const Twine &hint = "");

Error makeError(unsigned line, const Twine &message, const Twine &hint = "");
Error makeError(Diagnostic diagnostic);

/// Consumes a failure, which may be several joined ones.
Diagnostics toDiagnostics(Error error);

/// Gives a place to the parts of `error` that have none.
Error locate(Error error, unsigned line, StringRef file = "");

/// `file:line: error: message`, and the hint on a second line.
std::string formatDiagnostic(const Diagnostic &diagnostic, StringRef file,
                             bool color = false);

} // namespace recheck
