// Compiling an example and its variants with the test's own RUN lines, before
// anything is written.
#pragma once

#include "Variants.h"
#include "recheck/engine/Observe.h"

namespace recheck::generate::vary {

/// What one RUN line printed for one function.
struct CompiledFunction {
  merge::OutputUnit unit;
  /// Set if the output is LLVM IR.
  std::optional<IrFunction> ir;
};

/// What one RUN line printed for the example and its variants.
struct VariantTrialOfRunLine {
  unsigned line = 0;
  std::vector<std::string> prefixes;
  bool printsAssembly = false;
  /// The output for each function, by the function's name.
  std::map<std::string, CompiledFunction> functions;
};

struct VariantTrialResult {
  /// The results of each RUN line that gets generated checks.
  std::vector<VariantTrialOfRunLine> runs;
  /// Why a tool failed on a variant, by the variant's name.
  std::map<std::string, Diagnostic> failures;
};

/// Runs a copy of `test` that has the example, `variants`, and no function that
/// these do not need. Fails if a tool fails even without variants.
Expected<VariantTrialResult>
tryVariants(const engine::TestVersion &test, const ExampleFunction &example,
            ArrayRef<FunctionVariant> variants,
            const engine::CheckGenerationOptions &request,
            const engine::TestEnvironment &env);

/// Prints as IR the declarations that `variants` need, and then each variant
/// below its comment. A blank line precedes the declarations and each variant.
std::string printVariants(ArrayRef<FunctionVariant> variants);

} // namespace recheck::generate::vary
