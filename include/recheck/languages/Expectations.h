// The `expected-error {{...}}` comments of clang's and MLIR's tests of
// diagnostics. The rules are those of "Verifying Diagnostics" in clang's
// internals manual, and of "SourceMgr Diagnostic Verifier Handler" in MLIR's.
#pragma once

#include "recheck/lit/VerifyCalls.h"
#include "recheck/testfile/Line.h"

namespace recheck::languages {

/// The severity of `expected-no-diagnostics`, which has no text.
inline constexpr StringLiteral noDiagnostics = "no-diagnostics";

/// One expected diagnostic, such as `cxx11-error-re@-1 2 {{no member {{.*}}}}`.
/// All parts point into the test's text. A part that is absent is empty, but
/// still marks its place.
struct VerifyExpectation {
  StringRef whole;
  /// `cxx11`
  StringRef prefix;
  /// `error`
  StringRef severity;
  /// `-re`
  StringRef regexSuffix;
  /// `@-1`, or one of `@12`, `@#marker`, `@*`, `@file.h:3` and `@below`.
  StringRef location;
  /// `2`, or one of `+`, `1+` and `0-1`.
  StringRef count;
  /// `no member {{.*}}`
  StringRef spelling;
  /// The comment that holds the expectation, with its `//` or `/*`.
  StringRef comment;

  /// The line on which the `expected-*` comment starts. A location such as
  /// `@+1` counts from there.
  unsigned commentLine = 0;
  /// The line of the test that the expectation points to. It is 0 for any line,
  /// for another file and for an unknown marker.
  unsigned target = 0;

  bool isRegex() const { return !regexSuffix.empty(); }
  /// `spelling` without the line breaks that a backslash continues.
  std::string text() const;
  /// How many diagnostics the expectation needs at least.
  unsigned leastCount() const;
  /// Whether the expected text is found in `message`.
  bool matches(StringRef message) const;
};

/// The expectations in `text`, under any prefix, in order. Those that the
/// preprocessor skips are among them.
std::vector<VerifyExpectation> findExpectations(StringRef text,
                                                lit::VerifierKind verifier);

/// The comments of a source in the C family, with their markers.
std::vector<StringRef> findCComments(StringRef text);

/// The POSIX regex for the text of an expectation with `-re`.
std::string regexOfExpectation(StringRef text);

/// After lines were added or removed, rewrites each `@+1` and `@12` so that it
/// points to the same line as before. The lines must have their old numbers. An
/// added line counts as if it had the number of the next line that has one.
void keepExpectationTargets(Lines &lines, size_t oldLineCount,
                            lit::VerifierKind verifier);

} // namespace recheck::languages
