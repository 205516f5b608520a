// Adds functions to a test that exists.
#pragma once

#include "Recipe.h"
#include "recheck/generate/NewTest.h"

namespace recheck::generate {

/// What the first RUN line with a compiler runs, as far as it matters for
/// preparing more input.
Expected<Recipe> recipeOf(const engine::Test &test,
                          const engine::Workbench &bench);

/// Adds `input` and its checks to `test`, which is as the disk has it.
Expected<WrittenTest> append(StringRef input, const engine::Test &test,
                             const Recipe &recipe, edits::UpdateOptions options,
                             const engine::Workbench &bench);

WrittenTest describeWritten(const engine::Outcome &outcome,
                            const engine::Workbench &bench);

} // namespace recheck::generate
