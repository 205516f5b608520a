// The functions that differ from an example in one thing.
#pragma once

#include "IrFunction.h"
#include "recheck/generate/Vary.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace recheck::generate::vary {

struct FunctionVariant {
  /// The variant's code. Its name is the example's, an underscore and a suffix.
  IrFunction function;
  /// A sentence that says what differs from the example.
  std::string comment;
  /// Declarations of the functions that the variant calls and the test lacks.
  std::vector<std::string> declarations;
  VariantKind kind = VariantKind::Commute;
  /// If this is a name such as `@strlen`, the variant is only worth a test if
  /// the compiler folds the example's call of that function.
  std::string needsFoldOfCallee;
};

/// The function to vary, and what its variants must know about the test.
struct ExampleFunction {
  IrFunction function;
  /// All RUN lines print machine code.
  bool isForBackend = false;
  /// A RUN line runs InstCombine, which reorders commutative operands.
  bool isForInstCombine = false;
  /// The names of the test's functions and globals, with their `@`.
  llvm::StringSet<> symbols;
  /// The test's declarations such as `@use`, by the type of their parameter.
  llvm::StringMap<std::string> useFunctions;

  /// A copy of the function under a new name, for the caller to edit.
  FunctionVariant startVariant(StringRef suffix, std::string comment) const;
};

using Variants = std::vector<FunctionVariant>;

// Each of these functions makes one sort of variant, and lists the most telling
// variants first.
Variants commuteOperands(const ExampleFunction &example);
Variants addExtraUses(const ExampleFunction &example);
Variants useVectors(const ExampleFunction &example);
Variants toggleFlags(const ExampleFunction &example);
Variants toggleEffects(const ExampleFunction &example);
Variants changeTypes(const ExampleFunction &example);
Variants switchLogicalForm(const ExampleFunction &example);
Variants makeNearMisses(const ExampleFunction &example);
Variants changeArgumentsAndMasks(const ExampleFunction &example);
Variants changeAtomics(const ExampleFunction &example);

/// The variants of one example function that fit within the limit.
struct VariantsWithinLimit {
  Variants variants;
  /// How many more variants there would be without the limit.
  size_t overLimit = 0;
};

/// At most `limit` variants of these kinds, all different.
VariantsWithinLimit makeFamily(const ExampleFunction &example,
                               ArrayRef<VariantKind> kinds, size_t limit);

} // namespace recheck::generate::vary
