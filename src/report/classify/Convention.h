// Which registers a function's signature gives a meaning.
#pragma once

#include "Machines.h"

namespace recheck::report {

/// The convention of the function that `context` describes. Null if the triple,
/// the calling convention or an attribute is not known, or the function's
/// `define` line is missing.
const CallingConvention *
findConvention(const TargetFacts &machine,
               const FunctionTargetAndSignature &context);

/// The register families that may carry a value into or out of the function.
/// With `takesAll`, gives all families that can do so in any function.
std::vector<std::string>
conventionalRegisters(const CallingConvention &convention,
                      const FunctionTargetAndSignature &context, bool takesAll);

/// Whether a list of registers, such as `ax r8-11`, has `family`.
bool isAmong(StringRef family, StringRef list);

} // namespace recheck::report
