// Messages for the user, and errors that carry one.
#pragma once

#include "recheck/support/Format.h"

#include <string>
#include <vector>

namespace recheck::inline support {

enum class Severity { Note, Warning, Error };

/// What went wrong. Code that must tell faults apart reads this, never the
/// message.
enum class ErrorCode {
  /// Most notes and warnings have no code.
  None,
  /// A wrong option, on the command line, in a header or in the configuration.
  BadOption,
  /// A test, a template or a results file cannot be understood.
  BadInput,
  /// The input makes sense, but we cannot do what is asked with it.
  Unsupported,
  /// The system refused a file, a folder, a pipe or a process.
  System,
  MissingTool,
  /// A tool exited with another status than the RUN line expects.
  ToolFailed,
  ToolCrashed,
  /// A limit on time or size was reached.
  Limit,
  Interrupted,
  CheckFails,
  /// FileCheck fails a check that the edit has added.
  NewCheckFails,
  ChecksLost,
  /// RUN lines share a prefix, but print different code for a function.
  PrefixConflict,
  /// The output differs from one run to the next.
  Unstable,
  /// lit has failed a test and then passed it, so a further run proves nothing.
  VerdictChanged,
  /// No fault: the test is left alone, and the message is the reason.
  Skipped,
  /// No fault: the file is not a test that recheck handles, and gets no
  /// message.
  NotATest,
};

/// What a diagnostic points at: a line, a whole file or the command line.
struct DiagnosticPlace {
  enum class Scope { Unknown, Line, File, CommandLine };

  constexpr DiagnosticPlace(unsigned line)
      : scope(line == 0 ? Scope::Unknown : Scope::Line), line(line) {}
  constexpr explicit DiagnosticPlace(Scope scope = Scope::Unknown)
      : scope(scope) {}

  Scope scope;
  /// The line's number, from 1; 0 unless the place is a line.
  unsigned line = 0;
};

inline constexpr DiagnosticPlace wholeFile(DiagnosticPlace::Scope::File);
inline constexpr DiagnosticPlace
    commandLine(DiagnosticPlace::Scope::CommandLine);
/// The place of an error from code that sees only a piece of text. The caller
/// then fills in the real place with `locate`.
inline constexpr DiagnosticPlace unplaced;

struct [[nodiscard]] Diagnostic {
  Severity severity = Severity::Error;
  ErrorCode code = ErrorCode::None;
  DiagnosticPlace place = unplaced;
  std::string message;
  /// The command or option with which the user can fix the problem.
  std::string hint;
  /// Set only if the message is about another file than the one being handled.
  std::string file;

  template <typename... Args>
  Diagnostic withHint(fmt::format_string<Args...> format, Args &&...args) && {
    hint = fmt::format(format, std::forward<Args>(args)...);
    return std::move(*this);
  }
  Diagnostic inFile(StringRef path) &&;

  bool isError() const { return severity == Severity::Error; }

  /// Converts to an `Error`, so that a function can `return makeError(...)`.
  operator Error() const;
  template <typename T> operator Expected<T>() const { return Error(*this); }
};

using Diagnostics = std::vector<Diagnostic>;

template <typename... Args>
Diagnostic makeError(ErrorCode code, DiagnosticPlace place,
                     fmt::format_string<Args...> format, Args &&...args) {
  return {Severity::Error, code, place,
          fmt::format(format, std::forward<Args>(args)...)};
}

template <typename... Args>
Diagnostic makeWarning(DiagnosticPlace place,
                       fmt::format_string<Args...> format, Args &&...args) {
  return {Severity::Warning, ErrorCode::None, place,
          fmt::format(format, std::forward<Args>(args)...)};
}

template <typename... Args>
Diagnostic makeNote(DiagnosticPlace place, fmt::format_string<Args...> format,
                    Args &&...args) {
  return {Severity::Note, ErrorCode::None, place,
          fmt::format(format, std::forward<Args>(args)...)};
}

/// Consumes `error`, and gives a diagnostic for each failure that is joined in
/// it.
Diagnostics toDiagnostics(Error error);
/// Joins those of `diagnostics` that are errors; a success if none is.
Error toError(ArrayRef<Diagnostic> diagnostics);

/// Gives a place, and a file, to the parts of `error` that have none.
Error locate(Error error, DiagnosticPlace place, StringRef file = "");

/// Formats a diagnostic as `file:line: error: message`, and the hint on a
/// second line.
std::string formatDiagnostic(const Diagnostic &diagnostic, StringRef file,
                             bool color = false);

} // namespace recheck::inline support
