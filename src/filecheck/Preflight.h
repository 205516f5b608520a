// Faults that can be found without the input. On one of them the library would
// exit.
#pragma once

#include "recheck/filecheck/Directive.h"
#include "recheck/filecheck/Match.h"

#include <optional>

namespace recheck::filecheck {

struct NumberedDirective : Directive {
  unsigned line = 0;
};

std::vector<NumberedDirective> directivesOf(const CallOptions &call,
                                            StringRef checks);

/// A malformed or undefined variable, if there is one.
std::optional<Failure> preflight(const CallOptions &call,
                                 ArrayRef<NumberedDirective> directives);

} // namespace recheck::filecheck
