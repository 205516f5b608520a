// Parses a test into the form that every command starts from. No RUN line is
// run for this.
#pragma once

#include "recheck/engine/TestEnvironment.h"
#include "recheck/testfile/Ownership.h"

namespace recheck::engine {

/// A parsed test: its lines, RUN lines and checks. `languages::findItems` gives
/// the source's functions from `document.lines()`, `testfile::VariableIndex`
/// the variables of its checks, and `lit::JoinedRunLine` the words of a
/// directive with their places.
struct Model {
  /// Parses `file`. `plan` must have been made from the file's RUN lines.
  Model(const testfile::TestFile &file, lit::RunPlan plan);
  Model(testfile::TestFile file, std::vector<lit::Directive> directives,
        lit::RunPlan plan);

  /// Finds the checks in a new version of the test's lines, with their prefixes
  /// and functions.
  Document readVersion(Lines lines) const;

  testfile::TestFile file;
  /// The RUN, DEFINE and REQUIRES lines and their kin, as they are written.
  std::vector<lit::Directive> directives;
  /// The commands and FileCheck calls that the RUN lines stand for.
  lit::RunPlan plan;
  /// All lines. Each check has its prefix, and the function of the label above.
  Document document;
};

/// Fails for a file that lit cannot read as lines.
Error checkEncoding(StringRef text);

/// Reads a test with the substitutions and features of its suite.
Expected<Model> readTest(
    const TestVersion &test, const TestEnvironment &env,
    testfile::TestFile::OpenEnd openEnd = testfile::TestFile::OpenEnd::Keep);

/// Reads a text that has no suite or must not be trusted, such as a revision in
/// git. It opens no file. A RUN line that cannot be read is left out, and gets
/// one of `warnings`.
Model readText(StringRef text, Diagnostics &warnings);

/// Describes, for `testfile::assignOwners`, the prefixes and the `split-file`
/// part of each FileCheck call that takes its checks from the test.
std::vector<testfile::HowFileCheckReadsChecks>
readersOf(const lit::RunPlan &plan);

} // namespace recheck::engine
