// Finds templates: those that come with the program, and users' own.
#pragma once

#include "Template.h"

namespace recheck::generate {

/// The path that `--template` means by `nameOrPath`.
Expected<std::string> findTemplate(StringRef nameOrPath);

Expected<TestTemplate> loadTemplate(StringRef path);

} // namespace recheck::generate
