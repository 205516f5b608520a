// Writes a whole test: RUN lines, input and checks.
#pragma once

#include "recheck/edits/Update.h"

namespace recheck::generate {

/// A callback that is told the share of the work that is done, from 0 to 1, and
/// what is going on.
using ProgressCallback = std::function<void(double share, StringRef status)>;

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
  /// If set, the input is this function of the source, and what it needs.
  std::string function;
  /// If set, the source is optimized up to this pass.
  std::string beforePass;
  /// The input is shrunk with llvm-reduce.
  bool reduces = false;
  ProgressCallback showProgress;
  /// The values of `--set`, each as in `AXIS=a,b`.
  std::vector<std::string> axisSettings;
  std::vector<std::string> targets;
  std::vector<std::string> pipelines;
  std::string machinePass;
  /// The values of `--variant`, each as in `NAME=FLAGS`.
  std::vector<std::string> variants;
  /// The options for generating the new test's checks and choosing its
  /// prefixes.
  edits::UpdateOptions update;
};

/// Describes the test templates that come with recheck, and the parameters
/// (axes) that `--set` can change in each.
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

/// Writes the test that `request` describes, or with `--append` extends it.
/// After an error, nothing has been written.
Expected<WrittenTest> writeNewTest(const NewTestRequest &request,
                                   const engine::TestEnvironment &env);

/// The recheck command that llvm-reduce runs as its interestingness test: does
/// the module still crash a tool, or make two compilers print different output?
inline constexpr StringLiteral symptomCommand = "check-symptom";

/// Runs `recheck check-symptom`, the interestingness test for llvm-reduce.
/// Gives its exit status, which is 0 if the module is still interesting.
int checkSymptom(ArrayRef<std::string> arguments);

} // namespace recheck::generate
