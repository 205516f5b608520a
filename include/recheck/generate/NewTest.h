// Writes a whole test: RUN lines, input and checks.
#pragma once

#include "recheck/edits/Update.h"

namespace recheck::generate {

struct NewTestRequest {
  std::string output;
  bool overwrite = false;
  /// `--append`: the test exists, and its RUN lines say what to run.
  bool appends = false;
  /// Where the input comes from: a file or a template. Exactly one of the two
  /// is set.
  std::string sourcePath;
  std::string templateName;
  std::vector<std::string> clangOptions;
  /// The values of `--set`, each as in `AXIS=a,b`.
  std::vector<std::string> axisSettings;
  std::vector<std::string> targets;
  std::vector<std::string> pipelines;
  std::string machinePass;
  /// The values of `--variant`, each as in `NAME=FLAGS`.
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
  /// How many functions `--append` has added.
  size_t newFunctions = 0;
  std::string oldText;
  std::string newText;
};

/// After an error, nothing has been written.
Expected<WrittenTest> writeNewTest(const NewTestRequest &request,
                                   const engine::TestEnvironment &env);

} // namespace recheck::generate
