// The plain language: the RUN lines that lit's shell, bash and recheck's own
// shell all run alike. docs/run-lines.md lists it for users.
//
// The functions here accept what they know, and name the first thing that they
// do not. So a construct that nobody has thought of goes to the real lit.
#pragma once

#include "recheck/lit/Shell.h"

namespace recheck::lit {

/// The first character or operator of `line` that is not plain, in words such
/// as "an unquoted '$'". Empty if there is none. `line` is already substituted.
std::string findUnplainSyntax(StringRef line);

/// Names the first command of a pipeline that is not plain, as in "'echo -E'".
std::string findUnplainCommand(const Pipeline &pipeline);

} // namespace recheck::lit
