#include "PassedOver.h"

#include "recheck/support/Text.h"

namespace recheck::languages {

llvm::StringSet<> printedFunctions(ArrayRef<CompilerOutput> compilations) {
  llvm::StringSet<> printed;
  for (const CompilerOutput &compilation : compilations)
    printed.insert_range(compilation.functions);
  return printed;
}

Diagnostic passedOverNote(ArrayRef<std::string> functions) {
  return makeNote(wholeFile, "{} left unchecked, as by LLVM's script: {}",
                  countOf(functions.size(), "function"), listSome(functions))
      .withHint("--all-functions checks them too");
}

void notePassedOver(std::vector<std::string> functions,
                    const llvm::StringSet<> &printed,
                    Diagnostics &diagnostics) {
  std::erase_if(functions,
                [&](StringRef name) { return !printed.contains(name); });
  if (!functions.empty())
    diagnostics.push_back(passedOverNote(functions));
}

} // namespace recheck::languages
