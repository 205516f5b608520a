// Adds functions to a test that exists.
#pragma once

#include "Recipe.h"
#include "recheck/generate/NewTest.h"

namespace recheck::generate {

/// What the first RUN line with a compiler runs, as far as it matters for
/// preparing more input.
Expected<Recipe> recipeOf(const engine::Test &test,
                          const engine::TestEnvironment &env);

/// Adds `input` and its checks to `test`, which is as the disk has it.
Expected<WrittenTest> append(StringRef input, const engine::Test &test,
                             const Recipe &recipe, edits::UpdateOptions options,
                             const engine::TestEnvironment &env);

WrittenTest describeWritten(const engine::EditOutcome &outcome,
                            const engine::TestEnvironment &env);

} // namespace recheck::generate
