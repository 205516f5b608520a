// What the compiler made of a variant, compared with its example.
#pragma once

#include "Trial.h"

namespace recheck::generate::vary {

/// Compares what the compiler did to `variant` with what it did to `example`.
/// If the RUN lines disagree, gives the outcome that is least like the example.
VariantOutcome judgeVariant(const IrFunction &variant,
                            const IrFunction &example,
                            const VariantTrialResult &trial);

/// Whether some RUN line prints IR in which the example has changed. Nothing if
/// none prints IR.
std::optional<bool> isTransformed(const IrFunction &example,
                                  const VariantTrialResult &trial);

/// Whether two sets of tools print different code for the function.
bool differsBetween(const std::string &function, const VariantTrialResult &one,
                    const VariantTrialResult &other);

/// Whether each RUN line can get checks for `function`. That takes a FileCheck
/// prefix whose RUN lines all print the same code for the function.
bool hasPrefixesFor(const std::string &function,
                    const VariantTrialResult &trial);

/// Whether a RUN line's output for the example has fewer calls of `callee`.
bool foldsCallOf(StringRef callee, const IrFunction &example,
                 const VariantTrialResult &trial);

} // namespace recheck::generate::vary
