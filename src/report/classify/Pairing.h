// Which statement became which, in two listings that may differ in any way.
#pragma once

#include "Listing.h"

namespace recheck::report {

struct StatementPair {
  /// Why two statements were paired, from the surest reason to the least sure.
  enum class Likeness {
    /// The statements compute the same value from the same inputs, or have the
    /// same text.
    Same,
    /// The operands have changed places.
    Swapped,
    /// Only names differ.
    Shape,
    Opcode,
  };

  const StatementReadFromChecks *before;
  const StatementReadFromChecks *after;
  Likeness likeness;
};

/// Which old statement became which new one, and which were removed or added.
/// It points to the statements, and omits comments and no-op directives.
struct StatementPairing {
  /// The paired statements, in the order of the old listing.
  std::vector<StatementPair> pairs;
  std::vector<const StatementReadFromChecks *> removed;
  std::vector<const StatementReadFromChecks *> added;
};

StatementPairing pairStatements(const CodeReadFromChecks &olds,
                                const CodeReadFromChecks &news);

} // namespace recheck::report
