// Finds templates: those that come with the program, and users' own.
#pragma once

#include "recheck/generate/Template.h"

namespace recheck {

/// The path that `--template` means by `nameOrPath`.
Expected<std::string> findTemplate(StringRef nameOrPath);

Expected<Template> loadTemplate(StringRef path);

/// The shipped templates, with their axes.
Expected<std::string> describeShippedTemplates();

} // namespace recheck
