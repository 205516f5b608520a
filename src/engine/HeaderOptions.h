// Whether a file is a test that recheck may update, and with which options.
#pragma once

#include "recheck/engine/Observe.h"

namespace recheck::engine {

struct HeaderOptions {
  std::optional<testfile::Header> header;
  /// The kind of test, such as IR or assembly, that the header or `--kind`
  /// names; null if the output of the RUN lines is to decide.
  const TestKind *testKind = nullptr;
  ReasonForWritingChecks mode = ReasonForWritingChecks::Update;
  /// The options of the header, and those of the command line.
  testfile::HeaderOptionUses recorded;
  testfile::HeaderOptionUses asked;
};

/// Decides from the header alone whether the test is to be updated, and with
/// which options.
Expected<HeaderOptions> readHeaderOptions(const TestVersion &test,
                                          const CheckGenerationOptions &request,
                                          const TestEnvironment &env);

/// Combines the options of the header and the command line. If `kinds` is
/// given, this leaves out the options that none of those kinds of test (IR,
/// assembly, ...) can record in a header, and new options that have no effect.
Expected<testfile::CheckOptions>
resolveOptions(const HeaderOptions &given, const TestEnvironment &env,
               ArrayRef<const TestKind *> kinds = {});

/// Warns about each option in `uses` that has no effect on any of these kinds
/// of test (IR, assembly, ...).
void warnAboutIneffectiveOptions(ArrayRef<testfile::HeaderOptionUse> uses,
                                 ArrayRef<const TestKind *> kinds,
                                 const TestEnvironment &env,
                                 Diagnostics &notes);

} // namespace recheck::engine
