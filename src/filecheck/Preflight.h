// Finds the faults in checks that show without the input. One of them, a
// variable with unbalanced brackets, would make FileCheck's library exit.
#pragma once

#include "recheck/filecheck/Directive.h"
#include "recheck/filecheck/Match.h"

#include <optional>

namespace recheck::filecheck {

struct DirectiveWithLineNumber : Directive {
  unsigned line = 0;
};

std::vector<DirectiveWithLineNumber> directivesOf(const CallOptions &call,
                                                  StringRef checks);

/// The first malformed or undefined variable, if there is one.
std::optional<Failure> preflight(const CallOptions &call,
                                 ArrayRef<DirectiveWithLineNumber> directives);

} // namespace recheck::filecheck
