// Writes a whole test: RUN lines, input and checks.
#pragma once

#include "recheck/edits/Update.h"

namespace recheck::generate {

struct NewTestRequest {
  std::string output;
  bool overwrite = false;
  /// Exactly one of these two is set.
  std::string sourcePath;
  std::string templateName;
  std::vector<std::string> clangOptions;
  /// Each as in `AXIS=a,b`.
  std::vector<std::string> axisSettings;
  std::vector<std::string> targets;
  std::vector<std::string> pipelines;
  std::string machinePass;
  testfile::OptionUses checkOptions;
};

/// The templates that come with the program, with their axes.
Expected<std::string> describeShippedTemplates();

struct WrittenTest {
  size_t runLineCount = 0;
  std::vector<std::string> compilers;
  Diagnostics notes;
};

/// After an error, nothing has been written.
Expected<WrittenTest> writeNewTest(const NewTestRequest &request,
                                   const engine::Workbench &bench);

} // namespace recheck::generate
