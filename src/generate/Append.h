// Adds functions to a test that exists.
#pragma once

#include "Recipe.h"
#include "recheck/generate/NewTest.h"

namespace recheck::generate {

/// Reads the target and the passes from the first RUN line of `test` that runs
/// a compiler, so that more input can be prepared to suit them.
Expected<RunLineRecipe> recipeOf(const engine::TestVersion &test,
                                 const engine::TestEnvironment &env);

/// A test's lines with new functions inserted, before these have checks.
struct TestWithAddedFunctions {
  /// All lines of the test. The inserted lines have the line number 0.
  Lines lines;
  /// The functions that are to get checks. If empty, every function without
  /// checks gets them.
  std::vector<std::string> functions;
  bool saves = true;
};

/// Generates the checks of the added functions, and saves the result in place
/// of `test`.
Expected<WrittenTest> addWithChecks(TestWithAddedFunctions addition,
                                    const engine::TestVersion &test,
                                    edits::UpdateOptions options,
                                    const engine::TestEnvironment &env);

/// Adds `input` and its checks to `test`, whose text must be that of the file
/// on disk.
Expected<WrittenTest> append(StringRef input, const engine::TestVersion &test,
                             const RunLineRecipe &recipe,
                             edits::UpdateOptions options,
                             const engine::TestEnvironment &env);

/// Makes the failed command that `failure` quotes runnable. The text of `test`
/// is not on disk, so this saves it in a temporary file, and puts that file's
/// path into the command.
Error withReproducer(Error failure, const engine::TestVersion &test);

WrittenTest describeWritten(const engine::EditOutcome &outcome,
                            const engine::TestEnvironment &env);

} // namespace recheck::generate
