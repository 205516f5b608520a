// Writes a whole test: RUN lines, input and checks.
#pragma once

#include "recheck/edits/Update.h"

namespace recheck::generate {

struct NewTestRequest {
  std::string output;
  bool overwrite = false;
  /// The output exists, and says what to run.
  bool appends = false;
  /// Exactly one of these two is set.
  std::string sourcePath;
  std::string templateName;
  std::vector<std::string> clangOptions;
  /// Each as in `AXIS=a,b`.
  std::vector<std::string> axisSettings;
  std::vector<std::string> targets;
  std::vector<std::string> pipelines;
  std::string machinePass;
  /// Each as in `NAME=FLAGS`.
  std::vector<std::string> variants;
  /// The options that shape checks, and those about prefixes.
  edits::UpdateOptions update;
};

/// The templates that come with the program, with their axes.
Expected<std::string> describeShippedTemplates();

struct WrittenTest {
  size_t runLineCount = 0;
  std::vector<std::string> compilers;
  Diagnostics notes;
  /// Set only for a test that was appended to.
  size_t newFunctions = 0;
};

/// After an error, nothing has been written.
Expected<WrittenTest> writeNewTest(const NewTestRequest &request,
                                   const engine::Workbench &bench);

} // namespace recheck::generate
