// For `--check-data`: the constant pools and jump tables of functions.
#pragma once

#include "recheck/formats/OutputFormat.h"
#include "recheck/formats/OutputSyntax.h"

#include <map>

namespace recheck::formats {

class ConstantPoolsAndJumpTables {
public:
  /// Finds the tables in `output`, which must outlive this object.
  explicit ConstantPoolsAndJumpTables(StringRef output);

  /// Adds the constant pools and jump tables of the function `unit` to its
  /// checks. `body` is the function's text within the output. Numbered labels
  /// such as `.LCPI3_0` become captures, whose names begin with `sigil`.
  void addTo(OutputUnit &unit, StringRef body, StringRef sigil) const;

  /// The constants that RISC-V gathers in one `.promoted_doubles.` variable for
  /// each function. Each variable is checked under a `-LABEL` of its own.
  OutputUnits promotedConstants() const;

private:
  /// The number of the function with this `body`: the 3 of `.LCPI3_0`.
  StringRef numberOf(StringRef body) const;

  StringRef output;
  /// The text of each constant pool and jump table, by the number of its
  /// function.
  std::multimap<StringRef, StringRef> tables;
  std::vector<StringRef> promoted;
};

bool isPromotedLabel(StringRef line);

/// If `pattern` is the generated `-LABEL` of a RISC-V `.promoted_doubles.`
/// variable, the name that its checks are filed under; else empty.
std::string promotedInLabel(StringRef pattern);

} // namespace recheck::formats
