// Addresses in a tool's own memory, which differ each time that it runs.
#pragma once

#include "Wildcards.h"
#include "recheck/formats/OutputFormat.h"

#include "llvm/ADT/DenseSet.h"

namespace recheck::formats::text {

class AddressCaptures {
public:
  /// Learns which numbers in `lines`, the output of `run`, are addresses that
  /// vary. Except in a clang AST dump, only a second run of the test can tell.
  AddressCaptures(ArrayRef<StringRef> lines, const GeneratedRunLine &run,
                  const SourceWithChecks &context);

  void find(StringRef line, Wildcards &wildcards) const;

  /// Turns the wildcards of an address that occurs more than once into a
  /// FileCheck variable. `wildcards` has a list for each of `lines`.
  void capture(ArrayRef<StringRef> lines,
               llvm::MutableArrayRef<Wildcards> wildcards) const;

private:
  llvm::DenseSet<StringRef> varying;
};

} // namespace recheck::formats::text
