// Which statement became which, in two listings that may differ in any way.
#pragma once

#include "Listing.h"

namespace recheck::report {

struct StatementPair {
  /// From the surest to the least sure.
  enum class Likeness {
    /// It computes the same from the same, or has the same text.
    Same,
    /// Its operands have changed places.
    Swapped,
    /// Only names differ.
    Shape,
    Opcode,
  };

  const CheckedStatement *before;
  const CheckedStatement *after;
  Likeness likeness;
};

/// It points into the listings, and leaves out their remarks.
struct StatementPairing {
  /// In the order of the old listing.
  std::vector<StatementPair> pairs;
  std::vector<const CheckedStatement *> removed;
  std::vector<const CheckedStatement *> added;
};

StatementPairing pairStatements(const FunctionListing &olds,
                                const FunctionListing &news);

} // namespace recheck::report
