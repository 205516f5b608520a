// From a user's file to the input of a test.
#pragma once

#include "Compilers.h"

namespace recheck::generate {

enum class InputKind { IR, MIR, C };

/// Goes by the extension. C++ counts as C.
Expected<InputKind> languageOf(StringRef path);

/// The cleaned IR, or for a MIR test the cleaned MIR. A clang test gets the
/// source.
Expected<std::string> inputFromFile(StringRef path,
                                    ArrayRef<std::string> clangOptions,
                                    const Recipe &recipe,
                                    const Compilers &compilers);

/// The cleaned machine code of `module` just before the recipe's pass.
Expected<std::string> lowerToMir(StringRef module, const Recipe &recipe,
                                 const Compilers &compilers);

} // namespace recheck::generate
