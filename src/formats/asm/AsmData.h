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

  /// Sets what lies above and below `unit`, whose `body` is a part of the
  /// output. All labels that the compiler has numbered become captures, whose
  /// names begin with `sigil`.
  void addTo(OutputUnit &unit, StringRef body, StringRef sigil) const;

  /// The constants that RISC-V gathers in one `.promoted_doubles.` variable for
  /// each function, as units to check.
  OutputUnits promotedConstants() const;

private:
  /// The number in the labels of the function with this body.
  StringRef numberOf(StringRef body) const;

  StringRef output;
  /// The text of each constant pool and jump table, by the number of its
  /// function.
  std::multimap<StringRef, StringRef> tables;
  std::vector<StringRef> promoted;
};

bool isPromotedLabel(StringRef line);

/// The name of the unit for RISC-V's promoted constants, if `pattern` is the
/// generated label of such a unit; else empty.
std::string promotedInLabel(StringRef pattern);

} // namespace recheck::formats
