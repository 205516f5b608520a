// The mistakes in a `recheck new` command that show before any compiler runs.
#pragma once

#include "Recipe.h"
#include "Template.h"
#include "recheck/generate/NewTest.h"

namespace recheck::generate {

/// Whether the new test may be written where it is asked for.
Error checkDestination(const NewTestRequest &request);

/// Whether the input, the RUN lines and the test's name agree on a language.
/// `source` is empty for a test from a file.
Error checkLanguages(const NewTestRequest &request, const RunLineRecipe &recipe,
                     const TestTemplate &source);

} // namespace recheck::generate
