// What `-verify` or `-verify-diagnostics` has found in one RUN line.
#pragma once

#include "recheck/engine/TestEnvironment.h"
#include "recheck/languages/Expectations.h"

namespace recheck::edits::verifying {

using languages::VerifyExpectation;

struct DiagnosticSourceLine {
  /// The path of the line's file; empty for the test itself and its
  /// `split-file` parts.
  std::string otherFile;
  /// The line number, which in the test counts from the top of the whole file.
  /// It is 0 for a diagnostic without a location, and for an expectation of any
  /// line.
  unsigned line = 0;

  auto operator<=>(const DiagnosticSourceLine &) const = default;
};

/// A diagnostic of the compiler under test.
struct EmittedDiagnostic {
  std::string severity;
  DiagnosticSourceLine place;
  std::string message;
  /// For a note: the place of the error or warning that it belongs to.
  DiagnosticSourceLine parent;
  /// The line as the compiler counts it, within a `split-file` part.
  unsigned lineInFile = 0;
  bool isFatal = false;
};

/// An `expected-*` comment whose diagnostic was not emitted. One with a count
/// is listed once for each diagnostic that it lacks.
struct MissingDiagnostic {
  std::string severity;
  /// Where the expectation's comment starts.
  DiagnosticSourceLine comment;
  DiagnosticSourceLine target;
  /// The first line of the expected text.
  std::string text;
  /// The severity under which MLIR found the expected text, if that is not the
  /// expected severity.
  std::string actualSeverity;
};

struct DiagnosticsOfVerifyRun {
  lit::VerifyCall call;
  unsigned runLine = 0;
  std::vector<MissingDiagnostic> unmet;
  std::vector<EmittedDiagnostic> unexpected;
  /// All diagnostics, expected or not. Empty for MLIR, whose verifier does not
  /// list them.
  std::vector<EmittedDiagnostic> all;
  /// clang has found neither an expectation nor `expected-no-diagnostics`.
  bool lacksDirectives = false;
  /// The folders that a message may mention and an expectation must not.
  std::vector<std::string> privatePaths;

  bool reads(const VerifyExpectation &expectation) const {
    return llvm::is_contained(call.prefixes, expectation.prefix);
  }
};

/// Turns the file name and line number that a diagnostic prints into a line of
/// the test, or of another file.
using PlaceResolver =
    function_ref<DiagnosticSourceLine(StringRef file, unsigned line)>;

/// Reads what clang prints under `-verify` and `-diagnostic-log-file -`.
void readClangReport(StringRef errors, PlaceResolver resolve,
                     DiagnosticsOfVerifyRun &verdict);
void readMlirReport(StringRef errors, PlaceResolver resolve,
                    DiagnosticsOfVerifyRun &verdict);

/// Runs all RUN lines of `plan`, also after one has failed, and gives what each
/// `-verify` or `-verify-diagnostics` has found.
Expected<std::vector<DiagnosticsOfVerifyRun>>
runVerifiers(const engine::TestVersion &test, lit::RunPlan plan,
             const engine::TestEnvironment &env);

} // namespace recheck::edits::verifying
