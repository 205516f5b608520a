// Reads the messages of MLIR's `-verify-diagnostics`, which has no
// machine-readable output. It reports each difference as an error with a
// location.

#include "Verdict.h"
#include "recheck/support/Text.h"

namespace recheck::edits::verifying {
namespace {

/// Reads `a.mlir:3:6`, or `within split at a.mlir:10 offset :3:6`.
DiagnosticSourceLine readMlirPlace(StringRef text, PlaceResolver resolve) {
  auto [file, number] = text.rsplit(':').first.rsplit(':');
  unsigned line = 0;
  llvm::to_integer(number, line);
  if (file.consume_front("within split at ") && file.consume_back(" offset ")) {
    unsigned start = 1;
    std::tie(file, number) = file.rsplit(':');
    llvm::to_integer(number, start);
    line += start - 1;
  }
  return line == 0 ? DiagnosticSourceLine() : resolve(file, line);
}

} // namespace

void readMlirReport(StringRef errors, PlaceResolver resolve,
                    DiagnosticsOfVerifyRun &verdict) {
  std::map<DiagnosticSourceLine, std::string> actualSeverities;
  for (StringRef line : splitLines(errors)) {
    auto [location, text] = line.split(": error: ");
    DiagnosticSourceLine place = readMlirPlace(location, resolve);
    if (text.consume_front("unexpected ")) {
      auto [severity, message] = text.split(": ");
      // Record equal diagnostics on one line only once. In MLIR, one
      // `expected-*` comment matches any number of them.
      if (consistsOf(severity, isLower) &&
          llvm::none_of(
              verdict.unexpected, [&](const EmittedDiagnostic &known) {
                return known.place == place && known.message == message;
              }))
        verdict.unexpected.push_back({severity.str(), place, message.str()});
    } else if (text.consume_front("expected ") &&
               text.consume_back("\" was not produced")) {
      auto [severity, expected] = text.split(" \"");
      verdict.unmet.push_back({.severity = severity.str(),
                               .comment = place,
                               .text = expected.str()});
    } else if (text.contains("' diagnostic emitted when expecting a '")) {
      actualSeverities[place] = text.drop_front().split('\'').first;
    }
  }
  for (MissingDiagnostic &unmet : verdict.unmet)
    unmet.actualSeverity = actualSeverities[unmet.comment];
}

} // namespace recheck::edits::verifying
