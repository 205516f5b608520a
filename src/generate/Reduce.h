// Shrinking a module with llvm-reduce.
#pragma once

#include "Symptom.h"
#include "recheck/generate/NewTest.h"

namespace recheck::generate {

/// The smallest module that llvm-reduce finds to have `symptom`.
Expected<std::string> reduceModule(StringRef module,
                                   const ReductionSymptom &symptom,
                                   const CompilersForNewTest &compilers,
                                   const ProgressCallback &showProgress);

/// The text of a test that is expected to fail until the crash is fixed.
/// `runLines` end in a line feed.
std::string expectCrash(const ReductionSymptom &symptom, StringRef runLines,
                        StringRef module, const RunLineRecipe &recipe);

} // namespace recheck::generate
